/* Fences, which the devices of one process can share. */
#include "d3d11/sharing.h"
#include "d3d11/signals.h"
#include "d3d11/ticket.h"
#include "util/reserve.h"

enum { LONGEST_WAIT_MILLISECONDS = 2000 };

struct fence_waiter {
    UINT64 value;
    HANDLE event;
};

/* What the fence objects of several devices have in common. The lock guards all of it. */
struct counter {
    struct list link;
    uint32_t id, users;
    bool is_shared;
    UINT64 value;
    UINT64 promised; /* by the latest Signal, which the GPU may not have reached */
    ARRAY(struct fence_waiter) waiters;
};

struct fence {
    struct child child;
    struct counter *counter;
};

static SRWLOCK lock;
static CONDITION_VARIABLE changed;
static struct list counters = { &counters, &counters };

static struct counter *counter_of(const void *fence)
{
    return ((const struct fence *)fence)->counter;
}

static void counter_drop(struct counter *counter)
{
    AcquireSRWLockExclusive(&lock);
    if (!--counter->users) {
        FOR_EACH_ITEM (waiter, counter->waiters)
            CloseHandle(waiter->event);
        list_remove(&counter->link);
        free(counter->waiters.items);
        free(counter);
    }
    ReleaseSRWLockExclusive(&lock);
}

static void counter_reach(void *subject, UINT64 value)
{
    struct counter *counter = subject;
    AcquireSRWLockExclusive(&lock);
    counter->value = value;
    size_t still_waiting = 0;
    FOR_EACH_ITEM (waiter, counter->waiters) {
        if (waiter->value > value) {
            counter->waiters.items[still_waiting++] = *waiter;
            continue;
        }
        SetEvent(waiter->event);
        CloseHandle(waiter->event);
    }
    counter->waiters.count = still_waiting;
    ReleaseSRWLockExclusive(&lock);
    WakeAllConditionVariable(&changed);
    counter_drop(counter);
}

static HRESULT WINAPI fence_CreateSharedHandle(ID3D11Fence *iface, const SECURITY_ATTRIBUTES *attributes, DWORD access,
                                               const WCHAR *name, HANDLE *handle)
{
    GIVE(handle, nullptr);
    if (!handle || !counter_of(iface)->is_shared)
        return REJECT(E_INVALIDARG, "there is nowhere to put the handle, or the fence was not made for sharing");
    return ticket_create(counter_of(iface)->id, attributes, name, handle);
}

static UINT64 WINAPI fence_GetCompletedValue(ID3D11Fence *iface)
{
    AcquireSRWLockShared(&lock);
    UINT64 value = counter_of(iface)->value;
    ReleaseSRWLockShared(&lock);
    return gpu_device_is_lost(child_device(iface)->gpu) ? UINT64_MAX : value;
}

static HRESULT WINAPI fence_SetEventOnCompletion(ID3D11Fence *iface, UINT64 value, HANDLE event)
{
    struct counter *counter = counter_of(iface);
    AcquireSRWLockExclusive(&lock);
    while (!event && counter->value < value)
        SleepConditionVariableSRW(&changed, &lock, INFINITE, 0);
    HRESULT result = S_OK;
    if (counter->value < value && !memory_is_available(2 * sizeof(struct fence_waiter) * counter->waiters.count))
        result = E_OUTOFMEMORY;
    else if (counter->value < value)
        ARRAY_PUSH(counter->waiters, (struct fence_waiter){ value, copy_handle(event) });
    else if (event)
        SetEvent(event);
    ReleaseSRWLockExclusive(&lock);
    return result;
}

static void fence_finish(struct com_object *object)
{
    counter_drop(counter_of(object));
}

static ID3D11FenceVtbl fence_vtbl = {
    CHILD_METHODS,
    .CreateSharedHandle = fence_CreateSharedHandle,
    .GetCompletedValue = fence_GetCompletedValue,
    .SetEventOnCompletion = fence_SetEventOnCompletion,
};
COM_ENTRY_POINTS(fence_vtbl)

static const struct com_class fence_class = {
    .vtbl = &fence_vtbl,
    .iids = CHILD_IIDS(&IID_ID3D11Fence),
    .size = sizeof(struct fence),
    .finish = fence_finish,
};

/* Takes over one use of the counter. */
static HRESULT fence_create(ID3D11Device5 *device, struct counter *counter, REFIID iid, void **out)
{
    struct fence *fence = com_new(&fence_class, com_owner(device));
    if (fence)
        fence->counter = counter;
    else
        counter_drop(counter);
    return object_convert(fence, iid, out);
}

static HRESULT WINAPI device_CreateFence(ID3D11Device5 *iface, UINT64 value, D3D11_FENCE_FLAG flags, REFIID iid,
                                         void **out)
{
    if (!out)
        return S_FALSE;
    if (FAILED(device_status(device_from(iface))))
        return child_hand_over(nullptr, DXGI_ERROR_DEVICE_REMOVED, (void *)out);
    struct counter *counter = allocate(sizeof(*counter));
    *counter = (struct counter){ .id = ticket_new_id(),
                                 .users = 1,
                                 .is_shared = flags & (D3D11_FENCE_FLAG_SHARED | D3D11_FENCE_FLAG_SHARED_CROSS_ADAPTER),
                                 .value = value,
                                 .promised = value };
    AcquireSRWLockExclusive(&lock);
    list_append(&counters, &counter->link);
    ReleaseSRWLockExclusive(&lock);
    return fence_create(iface, counter, iid, out);
}

static HRESULT WINAPI device_OpenSharedFence(ID3D11Device5 *iface, HANDLE handle, REFIID iid, void **out)
{
    GIVE(out, nullptr);
    uint32_t id = ticket_read(handle);
    struct counter *found = nullptr;
    AcquireSRWLockExclusive(&lock);
    FOR_EACH_NODE (struct counter, counter, &counters) {
        if (counter->id == id && out) {
            counter->users++;
            found = counter;
        }
    }
    ReleaseSRWLockExclusive(&lock);
    return found ? fence_create(iface, found, iid, out)
                 : REJECT(E_INVALIDARG, "the handle is of no live fence in this process");
}

void fence_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateFence);
    DEVICE_METHOD(OpenSharedFence);
}

static bool can_use_fence(const struct context *context, const ID3D11Fence *fence)
{
    if (!fence || context->is_deferred)
        return REJECT(false, "it needs a fence and the immediate context");
    return context_owns(context, fence);
}

static HRESULT WINAPI context_Signal(ID3D11DeviceContext4 *iface, ID3D11Fence *fence, UINT64 value)
{
    ENTER_CONTEXT(iface);
    if (!can_use_fence(context, fence))
        return E_INVALIDARG;
    struct counter *counter = counter_of(fence);
    if (counter->is_shared)
        sharing_publish(child_device(context));
    AcquireSRWLockExclusive(&lock);
    counter->users++;
    counter->promised = value;
    ReleaseSRWLockExclusive(&lock);
    WakeAllConditionVariable(&changed);
    signals_submit(child_device(context)->signals, counter_reach, counter, value);
    return S_OK;
}

/* A device keeps to the order of its own calls, and another's Signal publishes its textures before it returns. So the
 * only thing to wait for is that call, which would never come if this thread were to make it. */
static HRESULT WINAPI context_Wait(ID3D11DeviceContext4 *iface, ID3D11Fence *fence, UINT64 value)
{
    if (!can_use_fence((struct context *)iface, fence))
        return E_INVALIDARG;
    const struct counter *counter = counter_of(fence);
    ULONGLONG deadline = GetTickCount64() + LONGEST_WAIT_MILLISECONDS;
    AcquireSRWLockExclusive(&lock);
    for (ULONGLONG now; counter->is_shared && counter->promised < value && (now = GetTickCount64()) < deadline;)
        SleepConditionVariableSRW(&changed, &lock, deadline - now, 0);
    if (counter->promised < value)
        WARN_ONCE("no device has signalled the value yet, and later work does not wait for it");
    ReleaseSRWLockExclusive(&lock);
    return S_OK;
}

void fence_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(Signal);
    CONTEXT_METHOD(Wait);
}
