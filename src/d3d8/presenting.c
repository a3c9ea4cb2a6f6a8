/* Present parameters, swap chains, and the device's methods that reach its own swap chain. */
#include "d3d8/layer.h"

enum { SWAP_EFFECT_COPY_VSYNC = 4, RATE_UNLIMITED = 0x7fffffff };

/* In a window only the swap effect waits for the vertical blank. */
static UINT presentation_interval(const struct present_parameters_8 *given)
{
    if (given->FullScreen_PresentationInterval != D3DPRESENT_INTERVAL_DEFAULT)
        return given->FullScreen_PresentationInterval;
    bool waits = !given->Windowed || given->SwapEffect == (D3DSWAPEFFECT)SWAP_EFFECT_COPY_VSYNC;
    return waits ? D3DPRESENT_INTERVAL_ONE : D3DPRESENT_INTERVAL_IMMEDIATE;
}

HRESULT present_parameters_to_9(struct present_parameters_8 *given, D3DPRESENT_PARAMETERS *out)
{
    if (!given || !given->BackBufferFormat || !format_is_in_8(given->BackBufferFormat) ||
        given->MultiSampleType == D3DMULTISAMPLE_NONMASKABLE)
        return INVALID("the parameters are NULL, or Direct3D 8 has no such format or multisample type");
    if (!given->BackBufferCount)
        given->BackBufferCount = 1;
    UINT rate = given->FullScreen_RefreshRateInHz;
    *out = (D3DPRESENT_PARAMETERS){
        .BackBufferWidth = given->BackBufferWidth,
        .BackBufferHeight = given->BackBufferHeight,
        .BackBufferFormat = given->BackBufferFormat,
        .BackBufferCount = given->BackBufferCount,
        .MultiSampleType = given->MultiSampleType,
        .SwapEffect =
            given->SwapEffect == (D3DSWAPEFFECT)SWAP_EFFECT_COPY_VSYNC ? D3DSWAPEFFECT_COPY : given->SwapEffect,
        .hDeviceWindow = given->hDeviceWindow,
        .Windowed = given->Windowed,
        .EnableAutoDepthStencil = given->EnableAutoDepthStencil,
        .AutoDepthStencilFormat = given->AutoDepthStencilFormat,
        .Flags = given->Flags & D3DPRESENTFLAG_LOCKABLE_BACKBUFFER,
        .FullScreen_RefreshRateInHz = rate == RATE_UNLIMITED ? 0 : rate,
        .PresentationInterval = presentation_interval(given),
    };
    return D3D_OK;
}

static HRESULT WINAPI swap_chain_8_Present(struct swap_chain *chain, const RECT *from, const RECT *to, HWND window,
                                           const RGNDATA *dirty_region)
{
    /* Even a frame that goes nowhere has to end. Programs present one as they exit, so it is not logged. */
    HRESULT result = swap_chain_present(chain, from, to, window, dirty_region, 0);
    window = window && chain->parameters.Windowed ? window : chain->parameters.hDeviceWindow;
    return SUCCEEDED(result) && window && !IsWindow(window) ? D3DERR_INVALIDCALL : result;
}

static HRESULT WINAPI swap_chain_8_GetBackBuffer(struct swap_chain *chain, UINT index, D3DBACKBUFFER_TYPE type,
                                                 void **out)
{
    HRESULT result = swap_chain_get_back_buffer(chain, index, (void *)out);
    if (SUCCEEDED(result))
        surface_adopt(*out);
    return result;
}

static IDirect3DSwapChain8Vtbl swap_chain_methods = {
    UNKNOWN_METHODS_8,
    .Present = (void *)swap_chain_8_Present,
    .GetBackBuffer = (void *)swap_chain_8_GetBackBuffer,
};
COM_ENTRY_POINTS(swap_chain_methods)

static HRESULT WINAPI device_8_CreateAdditionalSwapChain(struct device *device, struct present_parameters_8 *given,
                                                         void **out)
{
    if (!out)
        return INVALID("the output is NULL");
    *out = nullptr;
    D3DPRESENT_PARAMETERS parameters;
    HRESULT result = present_parameters_to_9(given, &parameters);
    if (SUCCEEDED(result))
        result = DEVICE_9(CreateAdditionalSwapChain, device, &parameters, (void *)out);
    adopt(*out, &swap_chain_methods);
    return result;
}

static HRESULT WINAPI device_8_Reset(struct device *iface, struct present_parameters_8 *given)
{
    LOCKED(device, iface);
    D3DPRESENT_PARAMETERS parameters;
    /* Bad parameters leave the device in need of a reset, whichever version finds them. */
    if (FAILED(present_parameters_to_9(given, &parameters)))
        parameters = (D3DPRESENT_PARAMETERS){};
    return device_reset(device, given ? &parameters : nullptr, nullptr);
}

static HRESULT WINAPI device_8_Present(struct device *device, const RECT *from, const RECT *to, HWND window,
                                       const RGNDATA *dirty_region)
{
    return swap_chain_8_Present(device->swap_chain, from, to, window, dirty_region);
}

static HRESULT WINAPI device_8_GetBackBuffer(struct device *device, UINT index, D3DBACKBUFFER_TYPE type, void **out)
{
    if (out)
        *out = nullptr;
    return swap_chain_8_GetBackBuffer(device->swap_chain, index, type, out);
}

static HRESULT WINAPI device_8_GetFrontBuffer(struct device *device, void *target)
{
    return DEVICE_9(GetFrontBufferData, device, 0, target);
}

static HRESULT WINAPI device_8_GetDisplayMode(struct device *device, D3DDISPLAYMODE *mode)
{
    return DEVICE_9(GetDisplayMode, device, 0, mode);
}

static HRESULT WINAPI device_8_GetRasterStatus(struct device *device, D3DRASTER_STATUS *status)
{
    return DEVICE_9(GetRasterStatus, device, 0, status);
}

static void WINAPI device_8_SetGammaRamp(struct device *device, DWORD flags, const D3DGAMMARAMP *ramp)
{
    DEVICE_9(SetGammaRamp, device, 0, flags, ramp);
}

static void WINAPI device_8_GetGammaRamp(struct device *device, D3DGAMMARAMP *ramp)
{
    DEVICE_9(GetGammaRamp, device, 0, ramp);
}

void presenting_add_methods_8(IDirect3DDevice8Vtbl *methods)
{
    ADD_METHOD_8(CreateAdditionalSwapChain);
    ADD_METHOD_8(Reset);
    ADD_METHOD_8(Present);
    ADD_METHOD_8(GetBackBuffer);
    ADD_METHOD_8(GetFrontBuffer);
    ADD_METHOD_8(GetDisplayMode);
    ADD_METHOD_8(GetRasterStatus);
    ADD_ACCESSORS_8(GammaRamp);
}
