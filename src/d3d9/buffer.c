/* Creates and describes vertex and index buffers. */
#include "d3d9/device.h"

enum {
    /* A vertex element that straddles the end of its buffer keeps the components that are inside. Vulkan would return
     * zero for the whole element. */
    VERTEX_PADDING = 16,
    DIRECT_PADDING = 128, /* also absorbs small overruns, since a renamed buffer has other data right after it */
};

HRESULT WINAPI vertex_buffer_GetDesc(IDirect3DVertexBuffer9 *iface, D3DVERTEXBUFFER_DESC *desc)
{
    const struct buffer *buffer = (struct buffer *)iface;
    const struct resource *resource = &buffer->resource;
    if (!desc)
        return INVALID("the output is NULL");
    *desc = (D3DVERTEXBUFFER_DESC){ D3DFMT_VERTEXDATA, resource->type, resource->usage,
                                    resource->pool,    buffer->size,   buffer->fvf };
    return D3D_OK;
}

HRESULT WINAPI index_buffer_GetDesc(IDirect3DIndexBuffer9 *iface, D3DINDEXBUFFER_DESC *desc)
{
    const struct buffer *buffer = (struct buffer *)iface;
    const struct resource *resource = &buffer->resource;
    if (!desc)
        return INVALID("the output is NULL");
    D3DFORMAT format = buffer->index_bytes == 2 ? D3DFMT_INDEX16 : D3DFMT_INDEX32;
    *desc = (D3DINDEXBUFFER_DESC){ format, resource->type, resource->usage, resource->pool, buffer->size };
    return D3D_OK;
}

static VkResult buffer_prepare(struct gpu_user *user, struct gpu_device *gpu)
{
    const struct buffer *buffer = CONTAINER_OF(user, struct buffer, user);
    struct gpu_buffer **created = (struct gpu_buffer **)&user->fresh;
    if (buffer->allows_direct)
        return gpu_buffer_create(gpu, GPU_BUFFER_HOST, buffer->padded_size, nullptr, created);
    uint32_t size = align_up(buffer->size, 4);
    return gpu_mesh_buffer_create_unfilled(gpu, buffer->index_bytes, size, buffer->padded_size - size, created);
}

static void buffer_move(struct gpu_user *user, struct device *device, struct gpu_device *old)
{
    struct buffer *buffer = CONTAINER_OF(user, struct buffer, user);
    gpu_destroy(old, buffer->gpu);
    buffer->gpu = user->fresh;
    buffer->gpu->pins = buffer->is_direct ? buffer->lock_count : 0;
    buffer_reset_tracking(buffer);
}

static HRESULT join_gpu(struct buffer *buffer)
{
    struct device *device = buffer->resource.device;
    KEEPING_GPU(device);
    buffer->user = (struct gpu_user){ .prepare = buffer_prepare, .move = buffer_move };
    HRESULT result = hresult_from_vk(buffer_prepare(&buffer->user, device->gpu));
    if (FAILED(result))
        return result;
    buffer->gpu = buffer->user.fresh;
    buffer_reset_tracking(buffer);
    gpu_user_join(&buffer->user, device);
    return D3D_OK;
}

static void buffer_finish(struct com_object *object)
{
    struct buffer *buffer = (struct buffer *)object;
    KEEPING_GPU(buffer->resource.device);
    gpu_user_leave(&buffer->user, buffer->resource.device);
    resource_finish(&buffer->resource);
    gpu_destroy(buffer->resource.device->gpu, buffer->gpu);
    backing_finish(&buffer->copy);
    free(buffer->tracking.stale_ranges.items);
    /* What the application still calls on the destroyed object then does nothing. */
    buffer->is_direct = buffer->allows_direct = false;
    buffer->lock_count = 0;
}

#define BUFFER_METHODS RESOURCE_METHODS, .Lock = (void *)buffer_Lock, .Unlock = (void *)buffer_Unlock

static IDirect3DVertexBuffer9Vtbl vertex_buffer_methods = { BUFFER_METHODS, .GetDesc = vertex_buffer_GetDesc };
COM_ENTRY_POINTS(vertex_buffer_methods)
static IDirect3DIndexBuffer9Vtbl index_buffer_methods = { BUFFER_METHODS, .GetDesc = index_buffer_GetDesc };
COM_ENTRY_POINTS(index_buffer_methods)

static const struct com_class vertex_buffer_class = {
    .vtbl = &vertex_buffer_methods,
    .iids = (const IID *const[]){ &IID_IDirect3DVertexBuffer9, &IID_IDirect3DResource9, nullptr },
    .size = sizeof(struct buffer),
    .finish = buffer_finish,
};

static const struct com_class index_buffer_class = {
    .vtbl = &index_buffer_methods,
    .iids = (const IID *const[]){ &IID_IDirect3DIndexBuffer9, &IID_IDirect3DResource9, nullptr },
    .size = sizeof(struct buffer),
    .finish = buffer_finish,
};

static HRESULT check_buffer(const struct device *device, UINT size, DWORD usage, D3DPOOL pool, const HANDLE *shared)
{
    if (shared)
        return REJECT(device->is_extended ? D3DERR_NOTAVAILABLE : E_NOTIMPL, "buffers cannot be shared");
    if (!size || pool == D3DPOOL_SCRATCH)
        return INVALID("a buffer needs a size, and a pool other than scratch");
    if (usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL | D3DUSAGE_AUTOGENMIPMAP))
        return INVALID("usage %#lx is for textures", usage);
    if (size > INT_MAX)
        return REJECT(E_OUTOFMEMORY, "a buffer of %u bytes is too large", size);
    /* Direct3D 8 has dynamic buffers in the managed pool too. */
    return resource_check_pool(device, pool, device->is_version_8 ? 0 : usage);
}

/* `index_bytes` is 0 for a vertex buffer. */
static HRESULT buffer_create(struct device *device, UINT size, DWORD usage, D3DPOOL pool, uint8_t index_bytes,
                             const HANDLE *shared, struct buffer **out)
{
    if (!out)
        return INVALID("the output is NULL");
    *out = nullptr;
    HRESULT result = check_buffer(device, size, usage, pool, shared);
    if (FAILED(result))
        return result;
    struct buffer *buffer = com_new(index_bytes ? &index_buffer_class : &vertex_buffer_class, &device->com);
    if (!buffer)
        return E_OUTOFMEMORY;
    buffer->resource.device = device;
    buffer->resource.type = index_bytes ? D3DRTYPE_INDEXBUFFER : D3DRTYPE_VERTEXBUFFER;
    buffer->resource.pool = pool;
    buffer->resource.usage = usage;
    buffer->size = size;
    buffer->index_bytes = index_bytes;

    /* Software processing has consumed the vertices when a draw returns, and games count on that. */
    bool is_software =
        (device->creation.BehaviorFlags & D3DCREATE_SOFTWARE_VERTEXPROCESSING) || (usage & D3DUSAGE_SOFTWAREPROCESSING);
    bool is_dynamic = usage & D3DUSAGE_DYNAMIC;
    buffer->allows_direct = buffer->is_direct = is_dynamic && pool == D3DPOOL_DEFAULT && !is_software;
    buffer->is_volatile = is_dynamic || pool == D3DPOOL_SYSTEMMEM;
    buffer->padded_size = align_up(size, 4) + (buffer->is_direct ? DIRECT_PADDING : index_bytes ? 0 : VERTEX_PADDING);
    bool has_memory =
        buffer->is_direct || backing_init(&buffer->copy, size, buffer->is_volatile ? BACKING_FIXED : BACKING_BUFFER);
    result = has_memory ? join_gpu(buffer) : hresult_from_vk(VK_ERROR_OUT_OF_HOST_MEMORY);
    if (has_memory && device_reclaim(device, result))
        result = join_gpu(buffer);
    if (FAILED(result)) {
        com_release(buffer);
        return result;
    }
    resource_enlist(&buffer->resource, size);
    *out = buffer;
    return D3D_OK;
}

static HRESULT WINAPI device_CreateVertexBuffer(IDirect3DDevice9Ex *iface, UINT size, DWORD usage, DWORD fvf,
                                                D3DPOOL pool, IDirect3DVertexBuffer9 **out, HANDLE *shared)
{
    HRESULT result = buffer_create((struct device *)iface, size, usage, pool, 0, shared, (struct buffer **)out);
    if (SUCCEEDED(result))
        ((struct buffer *)*out)->fvf = fvf;
    return result;
}

static HRESULT WINAPI device_CreateIndexBuffer(IDirect3DDevice9Ex *iface, UINT size, DWORD usage, D3DFORMAT format,
                                               D3DPOOL pool, IDirect3DIndexBuffer9 **out, HANDLE *shared)
{
    if (!shared && format != D3DFMT_INDEX16 && format != D3DFMT_INDEX32)
        return INVALID("format %u is not for indices", format);
    uint8_t index_bytes = format == D3DFMT_INDEX16 ? 2 : 4;
    return buffer_create((struct device *)iface, size, usage, pool, index_bytes, shared, (struct buffer **)out);
}

void buffer_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(CreateVertexBuffer);
    ADD_METHOD(CreateIndexBuffer);
}
