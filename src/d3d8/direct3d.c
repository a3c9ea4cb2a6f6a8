/* IDirect3D8: adapters, their modes, and what they support. */
#include "d3d8/layer.h"

#define DIRECT3D_9(method, direct3d, ...) METHODS_9(IDirect3D9Ex, direct3d)->method((void *)(direct3d), __VA_ARGS__)

bool format_is_in_8(D3DFORMAT format)
{
    switch (format) {
    case D3DFMT_A8B8G8R8:
    case D3DFMT_X8B8G8R8:
    case D3DFMT_A2R10G10B10:
    case D3DFMT_A16B16G16R16:
    case D3DFMT_L16 ... D3DFMT_S8_LOCKABLE:
    case D3DFMT_Q16W16V16U16 ... D3DFMT_CxV8U8:
        return false;
    default:
        return true;
    }
}

void caps_to_8(D3DCAPS9 caps, D3DCAPS8 *out)
{
    enum { CAN_RENDER_WINDOWED = 0x80000, Z_BIAS = 0x4000 };
    caps.Caps2 = (caps.Caps2 & ~D3DCAPS2_CANAUTOGENMIPMAP) | CAN_RENDER_WINDOWED;
    caps.Caps3 &= D3DCAPS3_ALPHA_FULLSCREEN_FLIP_OR_DISCARD;
    caps.PrimitiveMiscCaps &= 2 * D3DPMISCCAPS_BLENDOP - 1;
    caps.RasterCaps = (caps.RasterCaps & (2 * D3DPRASTERCAPS_COLORPERSPECTIVE - 1)) | Z_BIAS;
    caps.SrcBlendCaps &= D3DPBLENDCAPS_BLENDFACTOR - 1;
    caps.DestBlendCaps &= D3DPBLENDCAPS_BLENDFACTOR - 1;
    caps.LineCaps &= D3DLINECAPS_ANTIALIAS - 1;
    caps.StencilCaps &= D3DSTENCILCAPS_TWOSIDED - 1;
    caps.VertexProcessingCaps &= D3DVTXPCAPS_TEXGEN_SPHEREMAP - 1;
    caps.VertexShaderVersion = D3DVS_VERSION(1, 1);
    caps.MaxVertexShaderConst = VERTEX_FLOATS;
    caps.PixelShaderVersion = D3DPS_VERSION(1, 4);
    memcpy(out, &caps, offsetof(D3DCAPS9, DevCaps2));
}

static HRESULT WINAPI direct3d_8_GetAdapterIdentifier(struct direct3d *direct3d, UINT adapter, DWORD flags,
                                                      D3DADAPTER_IDENTIFIER8 *out)
{
    D3DADAPTER_IDENTIFIER9 identifier;
    HRESULT result = DIRECT3D_9(GetAdapterIdentifier, direct3d, adapter, 0, out ? &identifier : nullptr);
    if (FAILED(result) || !out)
        return result;
    /* Direct3D 9 put the monitor's name in the middle. */
    size_t first_part = offsetof(D3DADAPTER_IDENTIFIER8, DriverVersionLowPart);
    memcpy(out, &identifier, first_part);
    memcpy((char *)out + first_part, (char *)&identifier + offsetof(D3DADAPTER_IDENTIFIER9, DriverVersion),
           sizeof(*out) - first_part);
    return result;
}

/* One list has the modes of both depths. */
static UINT WINAPI direct3d_8_GetAdapterModeCount(struct direct3d *direct3d, UINT adapter)
{
    return direct3d_find_mode(direct3d, adapter, 0, 0, nullptr);
}

static HRESULT WINAPI direct3d_8_EnumAdapterModes(struct direct3d *direct3d, UINT adapter, UINT index,
                                                  D3DDISPLAYMODE *mode)
{
    return mode && index < direct3d_find_mode(direct3d, adapter, 0, index, mode) ? D3D_OK : D3DERR_INVALIDCALL;
}

/* Even in a window, the back buffer has the display's format, give or take alpha. */
static HRESULT WINAPI direct3d_8_CheckDeviceType(struct direct3d *direct3d, UINT adapter, D3DDEVTYPE type,
                                                 D3DFORMAT display, D3DFORMAT back_buffer, BOOL windowed)
{
    HRESULT result = DIRECT3D_9(CheckDeviceType, direct3d, adapter, type, display, back_buffer, windowed);
    return SUCCEEDED(result) && back_buffer_display_format(back_buffer) != display ? D3DERR_NOTAVAILABLE : result;
}

static HRESULT WINAPI direct3d_8_CheckDeviceFormat(struct direct3d *direct3d, UINT adapter, D3DDEVTYPE device_type,
                                                   D3DFORMAT display, DWORD usage, D3DRESOURCETYPE type,
                                                   D3DFORMAT format)
{
    usage &= D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL | D3DUSAGE_DYNAMIC;
    HRESULT result = DIRECT3D_9(CheckDeviceFormat, direct3d, adapter, device_type, display, usage, type, format);
    return SUCCEEDED(result) && !format_is_in_8(format) ? D3DERR_NOTAVAILABLE : result;
}

static HRESULT WINAPI direct3d_8_CheckDeviceMultiSampleType(struct direct3d *direct3d, UINT adapter,
                                                            D3DDEVTYPE device_type, D3DFORMAT format, BOOL windowed,
                                                            D3DMULTISAMPLE_TYPE type)
{
    HRESULT result =
        DIRECT3D_9(CheckDeviceMultiSampleType, direct3d, adapter, device_type, format, windowed, type, nullptr);
    return SUCCEEDED(result) && type == D3DMULTISAMPLE_NONMASKABLE ? D3DERR_NOTAVAILABLE : result;
}

static HRESULT WINAPI direct3d_8_GetDeviceCaps(struct direct3d *direct3d, UINT adapter, D3DDEVTYPE type, D3DCAPS8 *out)
{
    D3DCAPS9 caps;
    HRESULT result = out ? DIRECT3D_9(GetDeviceCaps, direct3d, adapter, type, &caps) : INVALID("the output is NULL");
    if (SUCCEEDED(result))
        caps_to_8(caps, out);
    return result;
}

static HRESULT WINAPI direct3d_8_CreateDevice(struct direct3d *direct3d, UINT adapter, D3DDEVTYPE type,
                                              HWND focus_window, DWORD flags, struct present_parameters_8 *given,
                                              struct device **out)
{
    if (!out)
        return INVALID("the output is NULL");
    *out = nullptr;
    D3DPRESENT_PARAMETERS parameters;
    struct device *device = nullptr;
    HRESULT result = present_parameters_to_9(given, &parameters);
    if (SUCCEEDED(result))
        result = DIRECT3D_9(CreateDevice, direct3d, adapter, type, focus_window, flags, &parameters, (void *)&device);
    if (FAILED(result))
        return result;
    if (!device_adopt(device)) {
        com_release(device);
        return E_OUTOFMEMORY;
    }
    *out = device;
    return D3D_OK;
}

static IDirect3D8Vtbl direct3d_methods = {
    UNKNOWN_METHODS_8,
    .GetAdapterIdentifier = (void *)direct3d_8_GetAdapterIdentifier,
    .GetAdapterModeCount = (void *)direct3d_8_GetAdapterModeCount,
    .EnumAdapterModes = (void *)direct3d_8_EnumAdapterModes,
    .CheckDeviceType = (void *)direct3d_8_CheckDeviceType,
    .CheckDeviceFormat = (void *)direct3d_8_CheckDeviceFormat,
    .CheckDeviceMultiSampleType = (void *)direct3d_8_CheckDeviceMultiSampleType,
    .GetDeviceCaps = (void *)direct3d_8_GetDeviceCaps,
    .CreateDevice = (void *)direct3d_8_CreateDevice,
};

static BOOL CALLBACK add_shared_methods(INIT_ONCE *once, void *direct3d, void **context)
{
#define SHARE(name) (direct3d_methods.name = (void *)METHODS_9(IDirect3D9Ex, direct3d)->name)
    SHARE(RegisterSoftwareDevice);
    SHARE(GetAdapterCount);
    SHARE(GetAdapterDisplayMode);
    SHARE(GetAdapterMonitor);
    SHARE(CheckDepthStencilMatch);
    com_create_entry_points(&direct3d_methods, sizeof(direct3d_methods));
    return TRUE;
}

IDirect3D8 *direct3d_create_8(void)
{
    static INIT_ONCE once;
    struct direct3d *direct3d = direct3d_create(false);
    if (!direct3d)
        return nullptr;
    direct3d->is_version_8 = true;
    InitOnceExecuteOnce(&once, add_shared_methods, direct3d, nullptr);
    return adopt(direct3d, &direct3d_methods);
}
