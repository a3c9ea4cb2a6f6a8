#include "d3d9/device.h"
#include "hud/hud.h"

enum { UNIFORM_SLOTS = LEGACY_UNIFORM_STATE + 1, OWN_BUFFERS = 2 * UNIFORM_SLOTS + STREAMS + 1 };

#define FOR_EACH_USER(user, device)                                                                                \
    for (struct gpu_user *user = (struct gpu_user *)(device)->gpu_users.next; &user->link != &(device)->gpu_users; \
         user = (struct gpu_user *)user->link.next)

void gpu_user_join(struct gpu_user *user, struct device *device)
{
    mutex_lock(&device->lists_lock);
    list_append(&device->gpu_users, &user->link);
    mutex_unlock(&device->lists_lock);
}

void gpu_user_leave(struct gpu_user *user, struct device *device)
{
    mutex_lock(&device->lists_lock);
    if (user->link.next)
        list_remove(&user->link);
    mutex_unlock(&device->lists_lock);
}

struct device *device_keep_gpu(struct device *device)
{
    AcquireSRWLockShared(&device->gpu_lock);
    return device;
}

void device_free_gpu(struct device *const *device)
{
    ReleaseSRWLockShared(&(*device)->gpu_lock);
}

static struct gpu_buffer **own_buffer(struct device *device, uint32_t index)
{
    if (index < 2 * UNIFORM_SLOTS)
        return &device->uniforms[index / UNIFORM_SLOTS][index % UNIFORM_SLOTS];
    return &device->rings[index - 2 * UNIFORM_SLOTS].buffer;
}

/* Everything that can fail. */
static VkResult prepare(struct device *device, struct gpu_device *next, struct gpu_buffer *buffers[OWN_BUFFERS])
{
    enum { FIRST_BYTES = 16 }; /* each is discarded before its first use */
    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < OWN_BUFFERS && result >= 0; i++)
        result = gpu_buffer_create(next, GPU_BUFFER_HOST, FIRST_BYTES, nullptr, &buffers[i]);
    FOR_EACH_USER (user, device) {
        user->fresh = nullptr;
        if (user->prepare && result >= 0)
            result = user->prepare(user, next);
    }
    if (result >= 0)
        return result;
    for (uint32_t i = 0; i < OWN_BUFFERS; i++)
        gpu_destroy(next, buffers[i]);
    FOR_EACH_USER (user, device)
        gpu_destroy(next, user->fresh);
    return result;
}

static void drop_own_objects(struct device *device)
{
    samplers_drop(device);
    map_clear(&device->blend_cache);
    map_clear(&device->layout_cache);
    for (uint32_t i = 0; i < OWN_BUFFERS; i++)
        gpu_destroy(device->gpu, *own_buffer(device, i));
}

static void move(struct device *device, struct gpu_device *next, struct gpu_buffer *buffers[OWN_BUFFERS])
{
    struct gpu_device *old = device->gpu;
    drop_own_objects(device);
    device->gpu = next;
    device->stream = gpu_device_stream(next);
    memset(device->rings, 0, sizeof(device->rings));
    for (uint32_t i = 0; i < OWN_BUFFERS; i++)
        *own_buffer(device, i) = buffers[i];
    for (int stage = STAGE_VERTEX; stage <= STAGE_PIXEL; stage++)
        device->fixed_programs[stage] = gpu_program_add(next, program_fixed_function(stage), nullptr, nullptr);
    device->fixed_capture_program = nullptr;
    device->geometry_program = nullptr;
    FOR_EACH_USER (user, device)
        user->move(user, device, old);
    if (device->swap_chain)
        hud_change_device(device->swap_chain->hud, next);
}

HRESULT device_start_gpu(struct device *device)
{
    struct gpu_device *old = device->gpu;
    struct gpu_device *next;
    if (old)
        stream_reclaim(device->stream);
    VkResult result = gpu_device_create(device->adapter, &next);
    if (result < 0)
        return hresult_from_vk(result);
    /* Waiting would deadlock with a thread that nests KEEPING_GPU. The game will try again. */
    if (!TryAcquireSRWLockExclusive(&device->gpu_lock)) {
        gpu_device_destroy(next);
        return D3DERR_DEVICELOST;
    }
    struct gpu_buffer *buffers[OWN_BUFFERS] = {};
    mutex_lock(&device->lists_lock);
    result = prepare(device, next, buffers);
    if (result >= 0)
        move(device, next, buffers);
    mutex_unlock(&device->lists_lock);
    ReleaseSRWLockExclusive(&device->gpu_lock);
    gpu_device_destroy(result >= 0 ? old : next);
    if (result < 0)
        return hresult_from_vk(result);
    device_sweep(device);
    return D3D_OK;
}

void device_stop_gpu(struct device *device)
{
    drop_own_objects(device);
    gpu_device_destroy(device->gpu);
}

bool device_reclaim(struct device *device, HRESULT result)
{
    if ((result != D3DERR_OUTOFVIDEOMEMORY && result != E_OUTOFMEMORY) || !device_may_record(device))
        return false;
    LOCKED(locked, device);
    if (result == E_OUTOFMEMORY)
        backing_unmap_all();
    device_sweep(locked);
    stream_reclaim(locked->stream);
    return true;
}
