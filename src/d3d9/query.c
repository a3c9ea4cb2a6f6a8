#include "d3d9/device.h"

struct query {
    struct com_object com;
    D3DQUERYTYPE type;
    enum { QUERY_NEW, QUERY_OPEN, QUERY_ISSUED } phase;
    struct gpu_query *gpu; /* null for those that only wait for `serial` */
    uint64_t serial;
    struct gpu_user user;
};

/* 0 for a type that we lack. */
static DWORD data_size(D3DQUERYTYPE type)
{
    switch (type) {
    case D3DQUERYTYPE_VCACHE:
        return sizeof(D3DDEVINFO_VCACHE);
    case D3DQUERYTYPE_EVENT:
    case D3DQUERYTYPE_OCCLUSION:
    case D3DQUERYTYPE_TIMESTAMPDISJOINT:
        return sizeof(DWORD);
    case D3DQUERYTYPE_TIMESTAMP:
    case D3DQUERYTYPE_TIMESTAMPFREQ:
        return sizeof(UINT64);
    default:
        return 0;
    }
}

static D3DQUERYTYPE WINAPI query_GetType(IDirect3DQuery9 *iface)
{
    return ((struct query *)iface)->type;
}

static DWORD WINAPI query_GetDataSize(IDirect3DQuery9 *iface)
{
    return data_size(query_GetType(iface));
}

static HRESULT WINAPI query_Issue(IDirect3DQuery9 *iface, DWORD flags)
{
    struct query *query = (struct query *)iface;
    LOCKED(device, query->com.parent);
    bool counts = query->type == D3DQUERYTYPE_OCCLUSION;
    /* An end with no beginning counts nothing. */
    if (counts && ((flags & D3DISSUE_BEGIN) || ((flags & D3DISSUE_END) && query->phase != QUERY_OPEN)))
        stream_begin_query(device->stream, query->gpu);
    if ((flags & D3DISSUE_BEGIN) && (counts || query->type == D3DQUERYTYPE_TIMESTAMPDISJOINT))
        query->phase = QUERY_OPEN;
    if (flags & D3DISSUE_END) {
        if (query->gpu)
            stream_end_query(device->stream, query->gpu);
        query->serial = device->stream->serial;
        query->phase = QUERY_ISSUED;
    }
    return D3D_OK;
}

static bool read_result(struct device *device, const struct query *query, uint64_t *value)
{
    uint64_t values[GPU_QUERY_VALUES] = { query->type == D3DQUERYTYPE_EVENT };
    if (query->type == D3DQUERYTYPE_TIMESTAMPFREQ)
        values[0] = (uint64_t)(1e9 / device->adapter->properties.limits.timestampPeriod);
    bool is_ready = query->gpu ? stream_query_result(device->stream, query->gpu, false, values)
                               : stream_is_done(device->stream, query->serial);
    *value = values[0];
    return is_ready;
}

static HRESULT WINAPI query_GetData(IDirect3DQuery9 *iface, void *data, DWORD size, DWORD flags)
{
    const uint64_t unissued = 0xdddddddddddddddd; /* what Windows gives */
    struct query *query = (struct query *)iface;
    LOCKED(device, query->com.parent);
    if (size && !data)
        return INVALID("the output is NULL");
    if (gpu_device_is_lost(device->gpu))
        return D3DERR_DEVICELOST;
    if (query->type == D3DQUERYTYPE_VCACHE) {
        /* A hint for mesh optimizers. Vulkan reports no cache size, so this is a conservative one. */
        D3DDEVINFO_VCACHE cache = { MAKEFOURCC('C', 'A', 'C', 'H'), .OptMethod = 1, .CacheSize = 16, .MagicNumber = 7 };
        if (size)
            memcpy(data, &cache, MIN(size, sizeof(cache)));
        return D3D_OK;
    }
    uint64_t value = unissued;
    if (query->phase == QUERY_OPEN || (query->phase == QUERY_ISSUED && !read_result(device, query, &value)))
        return S_FALSE;
    /* Drivers give all 64 bits of a count to a caller that has room. */
    DWORD most = query->type == D3DQUERYTYPE_OCCLUSION ? sizeof(value) : data_size(query->type);
    if (size)
        memcpy(data, &value, MIN(size, most));
    return D3D_OK;
}

static void query_move(struct gpu_user *user, struct device *device, struct gpu_device *old)
{
    struct query *query = CONTAINER_OF(user, struct query, user);
    gpu_destroy(old, query->gpu);
    query->serial = 0;
    if (query->type == D3DQUERYTYPE_OCCLUSION || query->type == D3DQUERYTYPE_TIMESTAMP)
        query->gpu = gpu_query_create(device->gpu, query->type == D3DQUERYTYPE_TIMESTAMP ? GPU_QUERY_TIMESTAMP
                                                                                         : GPU_QUERY_OCCLUSION);
}

static void query_finish(struct com_object *object)
{
    struct query *query = (struct query *)object;
    struct device *device = (struct device *)object->parent;
    if (query->phase == QUERY_OPEN)
        query_Issue((IDirect3DQuery9 *)query, D3DISSUE_END);
    KEEPING_GPU(device);
    gpu_user_leave(&query->user, device);
    gpu_destroy(device->gpu, query->gpu);
}

static IDirect3DQuery9Vtbl query_methods = {
    CHILD_METHODS,        .GetType = query_GetType, .GetDataSize = query_GetDataSize,
    .Issue = query_Issue, .GetData = query_GetData,
};
COM_ENTRY_POINTS(query_methods)

static const struct com_class query_class = {
    .vtbl = &query_methods,
    .iids = (const IID *const[]){ &IID_IDirect3DQuery9, nullptr },
    .size = sizeof(struct query),
    .finish = query_finish,
};

static HRESULT WINAPI device_CreateQuery(IDirect3DDevice9Ex *iface, D3DQUERYTYPE type, IDirect3DQuery9 **out)
{
    struct device *device = (struct device *)iface;
    bool is_timing = type >= D3DQUERYTYPE_TIMESTAMP;
    if (!data_size(type) || (is_timing && !device->adapter->properties.limits.timestampComputeAndGraphics))
        return D3DERR_NOTAVAILABLE;
    if (!out)
        return D3D_OK;
    struct query *query = com_new(&query_class, &device->com);
    if (!query)
        return E_OUTOFMEMORY;
    query->type = type;
    query->user.move = query_move;
    KEEPING_GPU(device);
    query_move(&query->user, device, nullptr);
    gpu_user_join(&query->user, device);
    *out = (IDirect3DQuery9 *)query;
    return D3D_OK;
}

void query_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(CreateQuery);
}
