#include "d3d11/signals.h"

#include "util/reserve.h"

struct signal {
    struct list link;
    uint64_t serial;
    void (*give)(void *subject, UINT64 value);
    void *subject;
    UINT64 value;
};

struct loss_event {
    DWORD cookie;
    HANDLE event;
};

struct signals {
    struct gpu_device *gpu;
    struct mutex lock;
    struct condition added;
    struct list due;
    bool is_stopping;
    struct thread thread;
    ARRAY(struct loss_event) loss_events;
    DWORD last_cookie;
};

static void give_when_done(struct gpu_device *gpu, struct signal *signal)
{
    gpu_wait(gpu, signal->serial);
    signal->give(signal->subject, signal->value);
    free(signal);
}

static void give_signals(void *argument)
{
    struct signals *signals = argument;
    mutex_lock(&signals->lock);
    while (!signals->is_stopping || !list_is_empty(&signals->due)) {
        struct list *node = list_pop(&signals->due);
        if (!node) {
            condition_wait(&signals->added, &signals->lock);
            continue;
        }
        mutex_unlock(&signals->lock);
        give_when_done(signals->gpu, CONTAINER_OF(node, struct signal, link));
        mutex_lock(&signals->lock);
    }
    mutex_unlock(&signals->lock);
}

void signals_submit(struct signals *signals, void (*give)(void *subject, UINT64 value), void *subject, UINT64 value)
{
    struct stream *stream = gpu_device_stream(signals->gpu);
    struct signal *signal = allocate(sizeof(*signal));
    *signal = (struct signal){ .serial = stream->serial, .give = give, .subject = subject, .value = value };
    stream_submit(stream);
    if (!signals->thread.handle && !thread_start(&signals->thread, THREAD_NORMAL, give_signals, signals)) {
        give_when_done(signals->gpu, signal);
        return;
    }
    mutex_lock(&signals->lock);
    list_append(&signals->due, &signal->link);
    mutex_unlock(&signals->lock);
    condition_wake_all(&signals->added);
}

static void set_event(void *event, UINT64 unused)
{
    SetEvent(event);
    CloseHandle(event);
}

void signals_submit_for_event(struct signals *signals, HANDLE event)
{
    signals_submit(signals, set_event, copy_handle(event), 0);
}

static void tell_loss(void *argument)
{
    struct signals *signals = argument;
    mutex_lock(&signals->lock);
    FOR_EACH_ITEM (entry, signals->loss_events)
        SetEvent(entry->event);
    mutex_unlock(&signals->lock);
}

struct signals *signals_create(struct gpu_device *gpu)
{
    struct signals *signals = allocate(sizeof(*signals));
    signals->gpu = gpu;
    list_init(&signals->due);
    gpu_device_watch_loss(gpu, tell_loss, signals);
    return signals;
}

void signals_stop(struct signals *signals)
{
    if (!signals)
        return;
    mutex_lock(&signals->lock);
    signals->is_stopping = true;
    mutex_unlock(&signals->lock);
    condition_wake_all(&signals->added);
    thread_join(&signals->thread);
}

void signals_free(struct signals *signals)
{
    if (!signals)
        return;
    FOR_EACH_ITEM (entry, signals->loss_events)
        CloseHandle(entry->event);
    free(signals->loss_events.items);
    free(signals);
}

static HRESULT WINAPI device_RegisterDeviceRemovedEvent(ID3D11Device5 *iface, HANDLE event, DWORD *cookie)
{
    struct signals *signals = device_from(iface)->signals;
    if (!memory_is_available(0))
        return E_OUTOFMEMORY;
    HANDLE own = cookie ? copy_handle(event) : nullptr;
    if (!own)
        return REJECT(E_INVALIDARG, "it needs an event, and somewhere to put the cookie");
    mutex_lock(&signals->lock);
    *cookie = ++signals->last_cookie;
    ARRAY_PUSH(signals->loss_events, (struct loss_event){ *cookie, own });
    mutex_unlock(&signals->lock);
    if (gpu_device_is_lost(signals->gpu))
        SetEvent(event);
    return S_OK;
}

static void WINAPI device_UnregisterDeviceRemoved(ID3D11Device5 *iface, DWORD cookie)
{
    struct signals *signals = device_from(iface)->signals;
    mutex_lock(&signals->lock);
    FOR_EACH_ITEM (entry, signals->loss_events) {
        if (entry->cookie == cookie) {
            CloseHandle(entry->event);
            *entry = signals->loss_events.items[--signals->loss_events.count];
        }
    }
    mutex_unlock(&signals->lock);
}

void signals_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(RegisterDeviceRemovedEvent);
    DEVICE_METHOD(UnregisterDeviceRemoved);
}
