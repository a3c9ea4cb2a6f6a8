#include "d3d9/device.h"

void resource_enlist(struct resource *resource, uint64_t bytes)
{
    struct device *device = resource->device;
    atomic_fetch_add(&device->kib_since_sweep, bytes / KIB);
    /* Released resources are freed by a submission, and a loading screen may cause no other. */
    if (device_may_record(device)) {
        LOCKED(locked, device);
        stream_submit_if_idle(locked->stream);
    }
    if (resource->pool != D3DPOOL_DEFAULT && resource->pool != D3DPOOL_MANAGED)
        return;
    mutex_lock(&device->lists_lock);
    list_append(resource->pool == D3DPOOL_DEFAULT ? &device->default_pool : &device->managed_pool, &resource->link);
    resource->video_bytes = resource->pool == D3DPOOL_DEFAULT ? bytes : 0;
    device->video_bytes += resource->video_bytes;
    mutex_unlock(&device->lists_lock);
}

void resource_finish(struct resource *resource)
{
    if (!resource->link.next)
        return;
    mutex_lock(&resource->device->lists_lock);
    list_remove(&resource->link);
    resource->device->video_bytes -= resource->video_bytes;
    mutex_unlock(&resource->device->lists_lock);
}

HRESULT resource_check_pool(const struct device *device, D3DPOOL pool, DWORD usage)
{
    if (pool > D3DPOOL_SCRATCH)
        return INVALID("there is no pool %u", pool);
    if (pool == D3DPOOL_MANAGED && device->is_extended)
        return INVALID("Direct3D 9Ex has no managed pool");
    if (pool == D3DPOOL_MANAGED && (usage & D3DUSAGE_DYNAMIC))
        return INVALID("a managed resource cannot be dynamic");
    if (pool != D3DPOOL_DEFAULT && (usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL)))
        return INVALID("targets belong in the default pool");
    return D3D_OK;
}

HRESULT hresult_from_vk(VkResult result)
{
    switch (result) {
    case VK_SUCCESS:
        return D3D_OK;
    case VK_ERROR_OUT_OF_DEVICE_MEMORY:
        return REJECT(D3DERR_OUTOFVIDEOMEMORY, "video memory has run out");
    case VK_ERROR_OUT_OF_HOST_MEMORY:
    case VK_ERROR_MEMORY_MAP_FAILED:
        return REJECT(E_OUTOFMEMORY, "memory has run out");
    case VK_ERROR_DEVICE_LOST:
        return D3DERR_DEVICELOST;
    case VK_ERROR_FORMAT_NOT_SUPPORTED:
        return INVALID("the driver cannot make such a texture");
    default:
        return REJECT(D3DERR_NOTAVAILABLE, "Vulkan failed with error %d", result);
    }
}

HRESULT WINAPI child_GetDevice(struct com_object *child, IDirect3DDevice9 **device)
{
    if (!device)
        return INVALID("the output is NULL");
    *device = com_share(child->parent);
    return D3D_OK;
}

HRESULT WINAPI resource_SetPrivateData(struct resource *resource, REFGUID guid, const void *data, DWORD size,
                                       DWORD flags)
{
    bool is_interface = flags & D3DSPD_IUNKNOWN;
    if (!data || (is_interface && size != sizeof(IUnknown *)))
        return INVALID("the data is NULL, or not the size of an interface pointer");
    IUnknown *unknown = is_interface ? (IUnknown *)data : nullptr;
    return com_set_data(&resource->com, guid, data, size, unknown) ? D3D_OK : E_OUTOFMEMORY;
}

HRESULT WINAPI resource_GetPrivateData(struct resource *resource, REFGUID guid, void *data, DWORD *size)
{
    UINT room = size ? *size : 0;
    enum com_data found = com_get_data(&resource->com, guid, data, &room);
    if (found == COM_DATA_MISSING)
        return D3DERR_NOTFOUND;
    if (!size)
        return INVALID("the size is NULL");
    *size = room;
    return found == COM_DATA_FOUND ? D3D_OK : D3DERR_MOREDATA;
}

HRESULT WINAPI resource_FreePrivateData(struct resource *resource, REFGUID guid)
{
    return com_remove_data(&resource->com, guid) ? D3D_OK : D3DERR_NOTFOUND;
}

DWORD WINAPI resource_SetPriority(struct resource *resource, DWORD priority)
{
    DWORD old = resource->priority;
    D3DPOOL paged_pool = resource->device->is_extended ? D3DPOOL_DEFAULT : D3DPOOL_MANAGED;
    if (resource->pool == paged_pool && resource->com.counted == &resource->com)
        resource->priority = priority;
    return old;
}

DWORD WINAPI resource_GetPriority(struct resource *resource)
{
    return resource->priority;
}

void WINAPI resource_PreLoad(struct resource *resource)
{
    LOCKED(device, resource->device);
    if (resource->pool != D3DPOOL_MANAGED || com_is_destroyed(&resource->com))
        return;
    if (resource->type == D3DRTYPE_VERTEXBUFFER || resource->type == D3DRTYPE_INDEXBUFFER)
        buffer_upload((struct buffer *)resource);
    else
        storage_refresh(&((struct texture *)resource->com.counted)->storage);
}

D3DRESOURCETYPE WINAPI resource_GetType(struct resource *resource)
{
    return resource->type;
}
