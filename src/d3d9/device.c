/* A device's life, and the methods that belong to no larger subject. */
#include "d3d9/device.h"

enum { MOST_KIB_BETWEEN_SWEEPS = 64 * KIB, DEFAULT_FRAME_LATENCY = 3, MOST_FRAME_LATENCY = 30, MOST_GPU_PRIORITY = 7 };

static void hold_bound(void *context)
{
    struct device *device = context;
    const struct state *state = &device->state;
    for (int i = 0; i < STREAMS; i++)
        com_hold(&device->holder, state->streams[i].buffer);
    for (int i = 0; i < SAMPLERS; i++)
        com_hold(&device->holder, state->textures[i]);
    for (int i = 0; i < TARGETS; i++)
        com_hold(&device->holder, device->targets[i]);
    com_hold(&device->holder, device->depth_stencil);
    com_hold(&device->holder, state->indices);
    com_hold(&device->holder, state->declaration);
    com_hold(&device->holder, state->shaders[STAGE_VERTEX]);
    com_hold(&device->holder, state->shaders[STAGE_PIXEL]);
}

void device_sweep(struct device *device)
{
    RECORD(device->stream, reset_state);
    for (int stage = STAGE_VERTEX; stage <= STAGE_PIXEL; stage++) {
        for (int slot = 0; slot <= LEGACY_UNIFORM_STATE; slot++)
            RECORD(device->stream, set_uniform, .stage = stage, .slot = slot, .buffer = device->uniforms[stage][slot]);
    }
    RECORD(device->stream, set_uniform, .stage = STAGE_GEOMETRY, .slot = LEGACY_UNIFORM_STATE,
           .buffer = device->uniforms[STAGE_VERTEX][LEGACY_UNIFORM_STATE]);
    device->sent = (struct sent){};
    device->derived = (struct derived){};
    device->dirty = DIRTY_ALL;
    device->dirty_streams = ~0u;
    device->dirty_textures = ~0u;
    device->dirty_samplers = ~0u;
    device->kib_since_sweep = 0;
    com_holder_sweep(&device->holder, hold_bound, device);
    backing_check_pressure();
}

/* A loading screen may never present. */
static void sweep_if_due(struct device *device)
{
    if (com_holder_is_full(&device->holder) || device->kib_since_sweep > MOST_KIB_BETWEEN_SWEEPS) {
        device_sweep(device);
        stream_submit(device->stream);
    }
}

static HRESULT WINAPI device_BeginScene(IDirect3DDevice9Ex *iface)
{
    LOCKED(device, iface);
    if (device->in_scene)
        return INVALID("a scene has begun already");
    device->in_scene = true;
    return D3D_OK;
}

static HRESULT WINAPI device_EndScene(IDirect3DDevice9Ex *iface)
{
    LOCKED(device, iface);
    if (!device->in_scene)
        return INVALID("no scene has begun");
    device->in_scene = false;
    sweep_if_due(device);
    return D3D_OK;
}

static UINT WINAPI device_GetAvailableTextureMem(IDirect3DDevice9Ex *iface)
{
    LOCKED(device, iface);
    uint64_t total =
        MIN(device->adapter->video_memory + device->adapter->system_memory, IS_32_BIT ? INT_MAX : UINT_MAX);
    total = gpu_reported_memory(total);
    /* Direct3D 9Ex has virtual video memory, which does not run out. */
    uint64_t used = device->is_extended ? 0 : MIN(device->video_bytes, total);
    return (total - used) / MIB * MIB;
}

/* Nothing is evicted, but what was written behind our back is uploaded as if it had been. */
static HRESULT WINAPI device_EvictManagedResources(IDirect3DDevice9Ex *iface)
{
    LOCKED(device, iface);
    mutex_lock(&device->lists_lock);
    for (struct list *node = device->managed_pool.next; node != &device->managed_pool; node = node->next) {
        struct texture *texture = CONTAINER_OF(node, struct texture, resource.link);
        if (texture->resource.type >= D3DRTYPE_VERTEXBUFFER || !texture->storage.has_unmarked_writes)
            continue;
        for (size_t face = 0; face < texture->storage.layers; face++)
            surface_mark_dirty(&texture->storage.surfaces[face * texture->storage.desc.levels], nullptr);
        texture->storage.has_unmarked_writes = false;
    }
    mutex_unlock(&device->lists_lock);
    return D3D_OK;
}

static HRESULT give(void *out, const void *value, size_t size)
{
    if (!out || !value)
        return INVALID("an argument is NULL");
    memcpy(out, value, size);
    return D3D_OK;
}

static HRESULT WINAPI device_GetDirect3D(IDirect3DDevice9Ex *iface, IDirect3D9 **out)
{
    return child_GetDevice((struct com_object *)iface, (IDirect3DDevice9 **)out);
}

static HRESULT WINAPI device_GetDeviceCaps(IDirect3DDevice9Ex *iface, D3DCAPS9 *caps)
{
    const struct device *device = (struct device *)iface;
    if (!caps)
        return INVALID("the output is NULL");
    caps_fill(device->adapter, device->creation.AdapterOrdinal, device->creation.DeviceType, caps);
    if (device->creation.BehaviorFlags & D3DCREATE_SOFTWARE_VERTEXPROCESSING) {
        caps->MaxVertexShaderConst = SOFTWARE_FLOATS;
        caps->MaxActiveLights = SOFTWARE_LIGHTS;
    }
    return D3D_OK;
}

static HRESULT WINAPI device_GetCreationParameters(IDirect3DDevice9Ex *iface, D3DDEVICE_CREATION_PARAMETERS *out)
{
    return give(out, &((struct device *)iface)->creation, sizeof(*out));
}

static HRESULT WINAPI device_SetClipStatus(IDirect3DDevice9Ex *iface, const D3DCLIPSTATUS9 *status)
{
    return give(&((struct device *)iface)->clip_status, status, sizeof(*status));
}

static HRESULT WINAPI device_GetClipStatus(IDirect3DDevice9Ex *iface, D3DCLIPSTATUS9 *out)
{
    return give(out, &((struct device *)iface)->clip_status, sizeof(*out));
}

static HRESULT WINAPI device_ValidateDevice(IDirect3DDevice9Ex *iface, DWORD *passes)
{
    LOCKED(device, iface);
    for (int i = 0; i < LEGACY_STAGES; i++) {
        const DWORD *sampler = device->state.samplers[i];
        DWORD finest = MAX(MAX(sampler[D3DSAMP_MINFILTER], sampler[D3DSAMP_MAGFILTER]), sampler[D3DSAMP_MIPFILTER]);
        if (sampler[D3DSAMP_MINFILTER] == D3DTEXF_NONE || sampler[D3DSAMP_MAGFILTER] == D3DTEXF_NONE)
            return D3DERR_UNSUPPORTEDTEXTUREFILTER;
        if ((device->texture_traits[i] & TRAIT_UNFILTERED) && finest > D3DTEXF_POINT)
            return E_FAIL;
    }
    return give(passes, &(DWORD){ 1 }, sizeof(*passes));
}

static HRESULT WINAPI device_SetSoftwareVertexProcessing(IDirect3DDevice9Ex *iface, BOOL software)
{
    LOCKED(device, iface);
    if (!!software != device->software_processing &&
        !(device->creation.BehaviorFlags & D3DCREATE_MIXED_VERTEXPROCESSING))
        return INVALID("only a device with mixed vertex processing can switch");
    device->software_processing = software;
    device->dirty |= DIRTY_VERTEX_KEY | DIRTY_VERTEX_FLOATS;
    return D3D_OK;
}

static BOOL WINAPI device_GetSoftwareVertexProcessing(IDirect3DDevice9Ex *iface)
{
    return ((struct device *)iface)->software_processing;
}

static HRESULT WINAPI device_SetPaletteEntries(IDirect3DDevice9Ex *iface, UINT index, const PALETTEENTRY *entries)
{
    LOCKED(device, iface);
    if (!entries || index > UINT16_MAX)
        return INVALID("the entries are NULL, or there can be no palette %u", index);
    void *palette = map_find(&device->palettes, &index, sizeof(index));
    if (!palette)
        palette = map_add(&device->palettes, &index, sizeof(index), sizeof(PALETTEENTRY[256]));
    if (index == device->state.palette) {
        device->palette_version++;
        device->dirty_textures = ~0u;
    }
    return give(palette, entries, sizeof(PALETTEENTRY[256]));
}

static HRESULT WINAPI device_GetPaletteEntries(IDirect3DDevice9Ex *iface, UINT index, PALETTEENTRY *entries)
{
    LOCKED(device, iface);
    return give(entries, map_find(&device->palettes, &index, sizeof(index)), sizeof(PALETTEENTRY[256]));
}

static HRESULT WINAPI device_SetConvolutionMonoKernel(IDirect3DDevice9Ex *iface, UINT width, UINT height, float *rows,
                                                      float *columns)
{
    return INVALID("convolution filters are not supported");
}

static HRESULT WINAPI device_SetGPUThreadPriority(IDirect3DDevice9Ex *iface, INT priority)
{
    if (priority < -MOST_GPU_PRIORITY || priority > MOST_GPU_PRIORITY)
        return INVALID("priority %d is out of range", priority);
    ((struct device *)iface)->gpu_priority = priority;
    return D3D_OK;
}

static HRESULT WINAPI device_GetGPUThreadPriority(IDirect3DDevice9Ex *iface, INT *out)
{
    return give(out, &((struct device *)iface)->gpu_priority, sizeof(*out));
}

/* Vulkan keeps everything resident. */
static HRESULT WINAPI device_CheckResourceResidency(IDirect3DDevice9Ex *iface, IDirect3DResource9 **resources,
                                                    UINT32 count)
{
    return count && !resources ? INVALID("the resources are NULL") : D3D_OK;
}

static HRESULT WINAPI device_SetMaximumFrameLatency(IDirect3DDevice9Ex *iface, UINT latency)
{
    if (latency > MOST_FRAME_LATENCY)
        return INVALID("a latency of %u frames is too long", latency);
    ((struct device *)iface)->frame_latency = latency ? latency : DEFAULT_FRAME_LATENCY;
    return D3D_OK;
}

static HRESULT WINAPI device_GetMaximumFrameLatency(IDirect3DDevice9Ex *iface, UINT *out)
{
    return give(out, &((struct device *)iface)->frame_latency, sizeof(*out));
}

static IDirect3DDevice9ExVtbl device_methods = { UNKNOWN_METHODS };

/* The vtable that applications see. Direct3D 8 calls the implementations in device_methods. */
static IDirect3DDevice9ExVtbl device_entry_points;

/* Runs when the DLL loads: hooks find the vtable through init_device and read it before any device exists. */
[[gnu::constructor]] static void fill_methods(void)
{
    IDirect3DDevice9ExVtbl *methods = &device_methods;
    ADD_METHOD(BeginScene);
    ADD_METHOD(EndScene);
    ADD_METHOD(GetAvailableTextureMem);
    ADD_METHOD(EvictManagedResources);
    ADD_METHOD(GetDirect3D);
    ADD_METHOD(GetDeviceCaps);
    ADD_METHOD(GetCreationParameters);
    ADD_METHOD(SetClipStatus);
    ADD_METHOD(GetClipStatus);
    ADD_METHOD(ValidateDevice);
    ADD_METHOD(SetSoftwareVertexProcessing);
    ADD_METHOD(GetSoftwareVertexProcessing);
    ADD_METHOD(SetPaletteEntries);
    ADD_METHOD(GetPaletteEntries);
    ADD_METHOD(SetConvolutionMonoKernel);
    ADD_METHOD(SetGPUThreadPriority);
    ADD_METHOD(GetGPUThreadPriority);
    ADD_METHOD(CheckResourceResidency);
    ADD_METHOD(SetMaximumFrameLatency);
    ADD_METHOD(GetMaximumFrameLatency);
    buffer_add_methods(methods);
    constant_add_methods(methods);
    copy_add_methods(methods);
    cursor_add_methods(methods);
    declaration_add_methods(methods);
    display_add_methods(methods);
    draw_add_methods(methods);
    process_add_methods(methods);
    query_add_methods(methods);
    reset_add_methods(methods);
    shader_add_methods(methods);
    state_add_methods(methods);
    state_block_add_methods(methods);
    surface_add_methods(methods);
    swap_chain_add_methods(methods);
    target_add_methods(methods);
    texture_add_methods(methods);
    device_entry_points = device_methods;
    com_create_entry_points(&device_entry_points, sizeof(device_entry_points));
}

static void *device_find_interface(struct com_object *object, REFIID iid)
{
    return ((struct device *)object)->is_extended && IsEqualIID(iid, &IID_IDirect3DDevice9Ex) ? object : nullptr;
}

static void release_gpu(struct device *device)
{
    com_drop(device->recording);
    com_drop(device->handles);
    com_holder_sweep(&device->holder, nullptr, nullptr);
    com_drop(device->swap_chain);
    com_drop(device->automatic_depth);
    com_drop(device->gamma.table);
    FOR_EACH_VALUE (struct declaration *, declaration, &device->fvf_declarations)
        com_drop(*declaration);
    device_stop_gpu(device);
}

static void device_finish(struct com_object *object)
{
    struct device *device = (struct device *)object;
    device_leave_fullscreen(device);
    if (device->gpu)
        release_gpu(device);
    if (device->cursor.handle)
        DestroyCursor(device->cursor.handle);
    state_finish(&device->state);
    map_clear(&device->fvf_declarations);
    map_clear(&device->palettes);
    DeleteCriticalSection(&device->lock);
}

/* Games release a device in a loop until its count is zero, with resources still alive, and then create another. */
static void device_abandon(struct com_object *object)
{
    device_leave_fullscreen((struct device *)object);
}

static const struct com_class device_class = {
    .vtbl = &device_methods,
    .iids = (const IID *const[]){ &IID_IDirect3DDevice9, nullptr },
    .size = sizeof(struct device),
    .find_interface = device_find_interface,
    .finish = device_finish,
    .abandon = device_abandon,
};

/* Single precision, rounding to nearest, and no exceptions: games' own arithmetic has come to depend on it. */
static void set_x87_control_word(void)
{
    enum { PRECISION_AND_ROUNDING = 0xf00, EXCEPTION_MASKS = 0x3f };
    uint16_t word = 0;
    __asm__ volatile("fnstcw %0" : "=m"(word));
    word = (word & ~PRECISION_AND_ROUNDING) | EXCEPTION_MASKS;
    __asm__ volatile("fldcw %0" : : "m"(word));
}

/* 32-bit hooks find the vtable by scanning d3d9.dll for the first instructions of Microsoft's device constructor,
 * C7 06 <vtable> 89 86 <offset> 89 86 <offset>, so the same three stores are encoded that way here. */
static void init_device(struct device *device)
{
#ifdef __i386__
    static_assert(offsetof(struct device, status) > INT8_MAX && offsetof(struct device, gpu_priority) > INT8_MAX);
    static_assert(DEVICE_READY == 0);
    __asm__ volatile("movl %1, (%%esi)\n\tmovl %%eax, %c2(%%esi)\n\tmovl %%eax, %c3(%%esi)"
                     :
                     : "S"(device), "i"(&device_entry_points), "i"(offsetof(struct device, status)),
                       "i"(offsetof(struct device, gpu_priority)), "a"(0)
                     : "memory");
#else
    device->com.iface.vtbl = &device_entry_points;
    device->status = DEVICE_READY;
    device->gpu_priority = 0;
#endif
}

HRESULT device_create(struct direct3d *direct3d, const D3DDEVICE_CREATION_PARAMETERS *creation,
                      D3DPRESENT_PARAMETERS *parameters, const D3DDISPLAYMODEEX *mode, struct device **out)
{
    struct device *device = com_new(&device_class, &direct3d->com);
    if (!device)
        return E_OUTOFMEMORY;
    init_device(device);
    InitializeCriticalSectionAndSpinCount(&device->lock, 1000);
    list_init(&device->default_pool);
    list_init(&device->managed_pool);
    list_init(&device->gpu_users);
    list_init(&device->present_windows);
    device->holder.owner = &device->com;
    device->adapter = direct3d->gpu;
    device->creation = *creation;
    device->creating_thread = GetCurrentThreadId();
    device->is_extended = direct3d->is_extended;
    device->is_version_8 = direct3d->is_version_8;
    device->is_multithreaded = creation->BehaviorFlags & D3DCREATE_MULTITHREADED;
    device->software_processing = creation->BehaviorFlags & D3DCREATE_SOFTWARE_VERTEXPROCESSING;
    device->frame_latency = DEFAULT_FRAME_LATENCY;
    device->clip_status.ClipIntersection = ~0u;
    gamma_init(&device->gamma);

    HRESULT result = device_start_gpu(device);
    if (SUCCEEDED(result))
        result = device_reset(device, parameters, mode);
    if (FAILED(result)) {
        com_release(device);
        return result;
    }
    if (!(creation->BehaviorFlags & D3DCREATE_FPU_PRESERVE))
        set_x87_control_word();
    *out = device;
    return D3D_OK;
}
