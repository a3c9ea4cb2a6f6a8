/* IDirect3D9Ex: adapters, their modes, and what they support. */
#include "d3d9/device.h"

/* 0 unless a monitor can have it. */
static uint32_t display_format_bits(D3DFORMAT format)
{
    return format == D3DFMT_X8R8G8B8 ? 32 : format == D3DFMT_R5G6B5 ? 16 : 0;
}

static bool is_display_format(D3DFORMAT format)
{
    return display_format_bits(format) || format == D3DFMT_X1R5G5B5 || format == D3DFMT_A2R10G10B10;
}

static D3DDISPLAYMODE plain_mode(struct display_mode mode)
{
    return (D3DDISPLAYMODE){ mode.width, mode.height, mode.refresh_rate,
                             mode.bits == 16 ? D3DFMT_R5G6B5 : D3DFMT_X8R8G8B8 };
}

static D3DDISPLAYMODEEX extended_mode(D3DDISPLAYMODE mode)
{
    return (D3DDISPLAYMODEEX){ sizeof(D3DDISPLAYMODEEX), mode.Width,  mode.Height,
                               mode.RefreshRate,         mode.Format, D3DSCANLINEORDERING_PROGRESSIVE };
}

HRESULT adapter_mode(UINT adapter, D3DDISPLAYMODE *mode)
{
    struct display_mode current;
    if (!mode || !monitor_current_mode(monitor_at(adapter), &current))
        return INVALID("the output is NULL, or adapter %u has no monitor", adapter);
    *mode = plain_mode(current);
    return D3D_OK;
}

HRESULT adapter_extended_mode(UINT adapter, D3DDISPLAYMODEEX *mode, D3DDISPLAYROTATION *rotation)
{
    D3DDISPLAYMODE current;
    if ((mode && mode->Size != sizeof(*mode)) || FAILED(adapter_mode(adapter, &current)))
        return INVALID("the mode's Size is wrong, or adapter %u has no monitor", adapter);
    if (mode)
        *mode = extended_mode(current);
    if (rotation)
        *rotation = D3DDISPLAYROTATION_IDENTITY + monitor_rotation(monitor_at(adapter));
    return D3D_OK;
}

static const struct gpu_adapter *gpu_of(IDirect3D9Ex *iface)
{
    return ((struct direct3d *)iface)->gpu;
}

static UINT WINAPI direct3d_GetAdapterCount(IDirect3D9Ex *iface)
{
    return ((struct direct3d *)iface)->adapter_count;
}

static bool has_adapter(IDirect3D9Ex *iface, UINT adapter)
{
    return adapter < direct3d_GetAdapterCount(iface) || REJECT(false, "there is no adapter %u", adapter);
}

static HRESULT check_device(IDirect3D9Ex *iface, UINT adapter, D3DDEVTYPE type)
{
    if (!has_adapter(iface, adapter))
        return D3DERR_INVALIDCALL;
    if (type == D3DDEVTYPE_HAL || type == D3DDEVTYPE_REF || type == D3DDEVTYPE_NULLREF)
        return D3D_OK;
    return type == D3DDEVTYPE_SW ? D3DERR_NOTAVAILABLE : INVALID("there is no device type %u", type);
}

static HRESULT WINAPI direct3d_RegisterSoftwareDevice(IDirect3D9Ex *iface, void *initialize)
{
    return REJECT(D3DERR_NOTAVAILABLE, "software devices are not supported");
}

static HRESULT WINAPI direct3d_GetAdapterIdentifier(IDirect3D9Ex *iface, UINT adapter, DWORD flags,
                                                    D3DADAPTER_IDENTIFIER9 *identifier)
{
    if (!has_adapter(iface, adapter) || !identifier)
        return D3DERR_INVALIDCALL;
    caps_identify(gpu_of(iface), adapter, identifier);
    return D3D_OK;
}

static HRESULT WINAPI direct3d_GetAdapterLUID(IDirect3D9Ex *iface, UINT adapter, LUID *luid)
{
    if (!has_adapter(iface, adapter) || !luid)
        return D3DERR_INVALIDCALL;
    memcpy(luid, gpu_of(iface)->luid, sizeof(*luid));
    return D3D_OK;
}

static HMONITOR WINAPI direct3d_GetAdapterMonitor(IDirect3D9Ex *iface, UINT adapter)
{
    return has_adapter(iface, adapter) ? monitor_at(adapter) : nullptr;
}

static void list_modes(struct mode_list *list, UINT adapter, uint32_t bits)
{
    list->adapter = adapter;
    list->bits = bits;
    list->modes.count = 0;
    for (uint32_t depth = bits ? bits : 16; depth <= (bits ? bits : 32); depth *= 2) {
        display_modes found = monitor_modes(monitor_at(adapter), depth);
        FOR_EACH_ITEM (mode, found)
            ARRAY_PUSH(list->modes, *mode);
        free(found.items);
    }
}

/* The last list is kept, since games ask for every mode in turn. */
UINT direct3d_find_mode(struct direct3d *direct3d, UINT adapter, uint32_t bits, UINT index, D3DDISPLAYMODE *mode)
{
    struct mode_list *list = &direct3d->modes;
    if (!has_adapter((IDirect3D9Ex *)direct3d, adapter))
        return 0;
    mutex_lock(&list->lock);
    if (!mode || !list->modes.count || list->adapter != adapter || list->bits != bits)
        list_modes(list, adapter, bits);
    UINT count = list->modes.count;
    if (mode && index < count)
        *mode = plain_mode(list->modes.items[index]);
    mutex_unlock(&list->lock);
    return count;
}

static UINT find_mode(IDirect3D9Ex *iface, UINT adapter, D3DFORMAT format, UINT index, D3DDISPLAYMODE *mode)
{
    uint32_t bits = display_format_bits(format);
    return bits ? direct3d_find_mode((struct direct3d *)iface, adapter, bits, index, mode) : 0;
}

static UINT WINAPI direct3d_GetAdapterModeCount(IDirect3D9Ex *iface, UINT adapter, D3DFORMAT format)
{
    return find_mode(iface, adapter, format, 0, nullptr);
}

static HRESULT WINAPI direct3d_EnumAdapterModes(IDirect3D9Ex *iface, UINT adapter, D3DFORMAT format, UINT index,
                                                D3DDISPLAYMODE *mode)
{
    return mode && index < find_mode(iface, adapter, format, index, mode) ? D3D_OK : D3DERR_INVALIDCALL;
}

static D3DFORMAT filter_format(const D3DDISPLAYMODEFILTER *filter)
{
    return filter && filter->ScanLineOrdering != D3DSCANLINEORDERING_INTERLACED ? filter->Format : D3DFMT_UNKNOWN;
}

static UINT WINAPI direct3d_GetAdapterModeCountEx(IDirect3D9Ex *iface, UINT adapter, const D3DDISPLAYMODEFILTER *filter)
{
    return find_mode(iface, adapter, filter_format(filter), 0, nullptr);
}

static HRESULT WINAPI direct3d_EnumAdapterModesEx(IDirect3D9Ex *iface, UINT adapter, const D3DDISPLAYMODEFILTER *filter,
                                                  UINT index, D3DDISPLAYMODEEX *mode)
{
    D3DDISPLAYMODE plain;
    if (!mode || index >= find_mode(iface, adapter, filter_format(filter), index, &plain))
        return D3DERR_INVALIDCALL;
    *mode = extended_mode(plain);
    return D3D_OK;
}

static HRESULT WINAPI direct3d_GetAdapterDisplayMode(IDirect3D9Ex *iface, UINT adapter, D3DDISPLAYMODE *mode)
{
    return has_adapter(iface, adapter) ? adapter_mode(adapter, mode) : D3DERR_INVALIDCALL;
}

static HRESULT WINAPI direct3d_GetAdapterDisplayModeEx(IDirect3D9Ex *iface, UINT adapter, D3DDISPLAYMODEEX *mode,
                                                       D3DDISPLAYROTATION *rotation)
{
    return has_adapter(iface, adapter) ? adapter_extended_mode(adapter, mode, rotation) : D3DERR_INVALIDCALL;
}

static HRESULT available_if(bool condition)
{
    return condition ? D3D_OK : D3DERR_NOTAVAILABLE;
}

D3DFORMAT back_buffer_display_format(D3DFORMAT format)
{
    if (format == D3DFMT_A8R8G8B8)
        return D3DFMT_X8R8G8B8;
    if (format == D3DFMT_A1R5G5B5)
        return D3DFMT_X1R5G5B5;
    return is_display_format(format) ? format : D3DFMT_UNKNOWN;
}

static HRESULT WINAPI direct3d_CheckDeviceType(IDirect3D9Ex *iface, UINT adapter, D3DDEVTYPE type, D3DFORMAT display,
                                               D3DFORMAT back_buffer, BOOL windowed)
{
    HRESULT result = check_device(iface, adapter, type);
    if (FAILED(result))
        return result;
    if (windowed && back_buffer == D3DFMT_UNKNOWN)
        back_buffer = display;
    D3DFORMAT shown = back_buffer_display_format(back_buffer);
    if (!shown || !format_supports(format_find(back_buffer), gpu_of(iface), D3DRTYPE_SURFACE, D3DUSAGE_RENDERTARGET))
        return D3DERR_NOTAVAILABLE;
    if (windowed)
        return available_if(is_display_format(display) && display != D3DFMT_A2R10G10B10 &&
                            format_converts(back_buffer, display));
    return available_if(shown == display && direct3d_GetAdapterModeCount(iface, adapter, display));
}

static HRESULT WINAPI direct3d_CheckDeviceFormat(IDirect3D9Ex *iface, UINT adapter, D3DDEVTYPE device_type,
                                                 D3DFORMAT display, DWORD usage, D3DRESOURCETYPE type,
                                                 D3DFORMAT d3d_format)
{
    if (!display || type == D3DRTYPE_VERTEXBUFFER || type == D3DRTYPE_INDEXBUFFER)
        return INVALID("the adapter's format is unknown, or the resource is a buffer");
    HRESULT result = check_device(iface, adapter, device_type);
    if (FAILED(result) || !is_display_format(display))
        return FAILED(result) ? result : D3DERR_NOTAVAILABLE;

    const struct gpu_adapter *gpu = gpu_of(iface);
    switch ((DWORD)d3d_format) {
    case FOURCC_ATOC:
    case FOURCC_INST:
    case FOURCC_RESZ:
        return available_if(type == D3DRTYPE_SURFACE);
    case FOURCC_NVDB:
        return available_if(type == D3DRTYPE_SURFACE && gpu->features.depthBounds);
    default:
        break;
    }
    const struct format *format = format_find(d3d_format);
    if (!format_supports(format, gpu, type, usage))
        return D3DERR_NOTAVAILABLE;
    if (!(usage & D3DUSAGE_AUTOGENMIPMAP))
        return D3D_OK;
    if (type != D3DRTYPE_TEXTURE && type != D3DRTYPE_CUBETEXTURE)
        return D3DERR_NOTAVAILABLE;
    return format_supports(format, gpu, type, D3DUSAGE_RENDERTARGET) ? D3D_OK : D3DOK_NOAUTOGEN;
}

static HRESULT WINAPI direct3d_CheckDeviceMultiSampleType(IDirect3D9Ex *iface, UINT adapter, D3DDEVTYPE device_type,
                                                          D3DFORMAT d3d_format, BOOL windowed, D3DMULTISAMPLE_TYPE type,
                                                          DWORD *qualities)
{
    HRESULT result = check_device(iface, adapter, device_type);
    if (FAILED(result))
        return result;
    if (!d3d_format || type > D3DMULTISAMPLE_16_SAMPLES)
        return INVALID("the format is unknown, or there is no multisample type %u", type);
    const struct format *format = format_find(d3d_format);
    uint32_t count = format ? format_sample_qualities(format, gpu_of(iface), type) : 0;
    if (qualities)
        *qualities = MAX(count, 1);
    return available_if(count);
}

static HRESULT WINAPI direct3d_CheckDepthStencilMatch(IDirect3D9Ex *iface, UINT adapter, D3DDEVTYPE type,
                                                      D3DFORMAT display, D3DFORMAT color, D3DFORMAT depth)
{
    HRESULT result = check_device(iface, adapter, type);
    if (FAILED(result))
        return result;
    /* Windows matches D32 with no render target. It works here for games that do not ask. */
    return available_if(depth != D3DFMT_D32 &&
                        format_supports(format_find(color), gpu_of(iface), D3DRTYPE_SURFACE, D3DUSAGE_RENDERTARGET) &&
                        format_supports(format_find(depth), gpu_of(iface), D3DRTYPE_SURFACE, D3DUSAGE_DEPTHSTENCIL));
}

static HRESULT WINAPI direct3d_CheckDeviceFormatConversion(IDirect3D9Ex *iface, UINT adapter, D3DDEVTYPE type,
                                                           D3DFORMAT from, D3DFORMAT to)
{
    HRESULT result = check_device(iface, adapter, type);
    return FAILED(result) ? result : available_if(format_converts(from, to));
}

static HRESULT WINAPI direct3d_GetDeviceCaps(IDirect3D9Ex *iface, UINT adapter, D3DDEVTYPE type, D3DCAPS9 *caps)
{
    HRESULT result = caps ? check_device(iface, adapter, type) : INVALID("the output is NULL");
    if (SUCCEEDED(result))
        caps_fill(gpu_of(iface), adapter, type, caps);
    return result;
}

static HRESULT WINAPI direct3d_CreateDeviceEx(IDirect3D9Ex *iface, UINT adapter, D3DDEVTYPE type, HWND focus_window,
                                              DWORD flags, D3DPRESENT_PARAMETERS *parameters, D3DDISPLAYMODEEX *mode,
                                              IDirect3DDevice9Ex **out)
{
    if (!out)
        return INVALID("the output is NULL");
    *out = nullptr;
    if (!gpu_of(iface))
        return D3DERR_NOTAVAILABLE;
    HRESULT result = check_device(iface, adapter, type);
    if (FAILED(result))
        return result;
    DWORD processing = flags & (D3DCREATE_SOFTWARE_VERTEXPROCESSING | D3DCREATE_HARDWARE_VERTEXPROCESSING |
                                D3DCREATE_MIXED_VERTEXPROCESSING);
    if (!parameters || __builtin_popcount(processing) != 1)
        return INVALID("the parameters are NULL, or the flags do not choose one kind of vertex processing");
    D3DDEVICE_CREATION_PARAMETERS creation = { adapter, type, focus_window, flags };
    return device_create((struct direct3d *)iface, &creation, parameters, mode, (struct device **)out);
}

static HRESULT WINAPI direct3d_CreateDevice(IDirect3D9Ex *iface, UINT adapter, D3DDEVTYPE type, HWND focus_window,
                                            DWORD flags, D3DPRESENT_PARAMETERS *parameters, IDirect3DDevice9 **out)
{
    return direct3d_CreateDeviceEx(iface, adapter, type, focus_window, flags, parameters, nullptr,
                                   (IDirect3DDevice9Ex **)out);
}

static void *direct3d_find_interface(struct com_object *object, REFIID iid)
{
    return ((struct direct3d *)object)->is_extended && IsEqualIID(iid, &IID_IDirect3D9Ex) ? object : nullptr;
}

static void direct3d_finish(struct com_object *object)
{
    struct direct3d *direct3d = (struct direct3d *)object;
    free(direct3d->modes.modes.items);
    gpu_instance_release(direct3d->instance);
}

static IDirect3D9ExVtbl direct3d_methods = {
    UNKNOWN_METHODS,
    .GetAdapterCount = direct3d_GetAdapterCount,
    .RegisterSoftwareDevice = direct3d_RegisterSoftwareDevice,
    .GetAdapterIdentifier = direct3d_GetAdapterIdentifier,
    .GetAdapterLUID = direct3d_GetAdapterLUID,
    .GetAdapterMonitor = direct3d_GetAdapterMonitor,
    .GetAdapterModeCount = direct3d_GetAdapterModeCount,
    .EnumAdapterModes = direct3d_EnumAdapterModes,
    .GetAdapterModeCountEx = direct3d_GetAdapterModeCountEx,
    .EnumAdapterModesEx = direct3d_EnumAdapterModesEx,
    .GetAdapterDisplayMode = direct3d_GetAdapterDisplayMode,
    .GetAdapterDisplayModeEx = direct3d_GetAdapterDisplayModeEx,
    .CheckDeviceType = direct3d_CheckDeviceType,
    .CheckDeviceFormat = direct3d_CheckDeviceFormat,
    .CheckDeviceMultiSampleType = direct3d_CheckDeviceMultiSampleType,
    .CheckDepthStencilMatch = direct3d_CheckDepthStencilMatch,
    .CheckDeviceFormatConversion = direct3d_CheckDeviceFormatConversion,
    .GetDeviceCaps = direct3d_GetDeviceCaps,
    .CreateDeviceEx = direct3d_CreateDeviceEx,
    .CreateDevice = direct3d_CreateDevice,
};
COM_ENTRY_POINTS(direct3d_methods)

static const struct com_class direct3d_class = {
    .vtbl = &direct3d_methods,
    .iids = (const IID *const[]){ &IID_IDirect3D9, nullptr },
    .size = sizeof(struct direct3d),
    .find_interface = direct3d_find_interface,
    .finish = direct3d_finish,
};

struct direct3d *direct3d_create(bool is_extended)
{
    struct direct3d *direct3d = com_new(&direct3d_class, nullptr);
    if (!direct3d)
        return nullptr;
    direct3d->is_extended = is_extended;
    direct3d->instance = gpu_instance_acquire();
    if (direct3d->instance->adapter_count) {
        direct3d->gpu = &direct3d->instance->adapters[0];
        direct3d->adapter_count = monitor_count();
    }
    return direct3d;
}
