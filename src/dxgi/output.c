/* A monitor. */
#include "dxgi/factory.h"
#include "dxgi/swap_chain.h"

struct output {
    struct com_object com;
    HMONITOR monitor;
};

static HMONITOR monitor_of(IDXGIOutput6 *iface)
{
    return ((struct output *)iface)->monitor;
}

static HRESULT WINAPI output_GetDesc1(IDXGIOutput6 *iface, DXGI_OUTPUT_DESC1 *desc)
{
    if (!desc)
        return REJECT(E_INVALIDARG, "there is nowhere to put the description");
    MONITORINFOEXW info = {};
    bool is_attached = monitor_describe(monitor_of(iface), &info);
    /* What is presented is sRGB, so these are that standard's primaries and white. */
    *desc = (DXGI_OUTPUT_DESC1){
        .DesktopCoordinates = info.rcMonitor,
        .AttachedToDesktop = is_attached,
        .Rotation = DXGI_MODE_ROTATION_IDENTITY + monitor_rotation(monitor_of(iface)),
        .Monitor = monitor_of(iface),
        .BitsPerColor = 8,
        .ColorSpace = DXGI_COLOR_SPACE_RGB_FULL_G22_NONE_P709,
        .RedPrimary = { 0.64f, 0.33f },
        .GreenPrimary = { 0.30f, 0.60f },
        .BluePrimary = { 0.15f, 0.06f },
        .WhitePoint = { 0.3127f, 0.3290f },
        .MinLuminance = 0.5f,
        .MaxLuminance = 270,
        .MaxFullFrameLuminance = 270,
    };
    memcpy(desc->DeviceName, info.szDevice, sizeof(desc->DeviceName));
    return S_OK;
}

static HRESULT WINAPI output_GetDesc(IDXGIOutput6 *iface, DXGI_OUTPUT_DESC *desc)
{
    DXGI_OUTPUT_DESC1 full;
    HRESULT result = output_GetDesc1(iface, desc ? &full : nullptr);
    if (desc)
        memcpy(desc, &full, sizeof(*desc));
    return result;
}

/* The presenter converts each of these to what the window takes. */
static bool is_display_format(DXGI_FORMAT format)
{
    return format == DXGI_FORMAT_R8G8B8A8_UNORM || format == DXGI_FORMAT_R8G8B8A8_UNORM_SRGB ||
           format == DXGI_FORMAT_B8G8R8A8_UNORM || format == DXGI_FORMAT_B8G8R8A8_UNORM_SRGB ||
           format == DXGI_FORMAT_R10G10B10A2_UNORM || format == DXGI_FORMAT_R16G16B16A16_FLOAT;
}

/* A DXGI_MODE_DESC is the start of this. */
static DXGI_MODE_DESC1 describe_mode(struct display_mode mode, DXGI_FORMAT format)
{
    return (DXGI_MODE_DESC1){ mode.width,
                              mode.height,
                              { mode.refresh_rate, 1 },
                              format,
                              DXGI_MODE_SCANLINE_ORDER_PROGRESSIVE,
                              DXGI_MODE_SCALING_UNSPECIFIED,
                              FALSE };
}

static HRESULT list_modes(IDXGIOutput6 *iface, DXGI_FORMAT format, UINT *count, void *out, size_t item_size)
{
    if (!count)
        return REJECT(DXGI_ERROR_INVALID_CALL, "there is nowhere to put the count");
    display_modes modes = is_display_format(format) ? monitor_modes(monitor_of(iface), 32) : (display_modes){};
    bool fits = !out || *count >= modes.count;
    if (fits)
        *count = modes.count;
    for (UINT i = 0; out && i < *count; i++) {
        DXGI_MODE_DESC1 desc = describe_mode(modes.items[i], format);
        memcpy((char *)out + i * item_size, &desc, item_size);
    }
    free(modes.items);
    return fits ? S_OK : DXGI_ERROR_MORE_DATA;
}

static HRESULT WINAPI output_GetDisplayModeList(IDXGIOutput6 *iface, DXGI_FORMAT format, UINT flags, UINT *count,
                                                DXGI_MODE_DESC *modes)
{
    return list_modes(iface, format, count, modes, sizeof(*modes));
}

static HRESULT WINAPI output_GetDisplayModeList1(IDXGIOutput6 *iface, DXGI_FORMAT format, UINT flags, UINT *count,
                                                 DXGI_MODE_DESC1 *modes)
{
    return list_modes(iface, format, count, modes, sizeof(*modes));
}

static uint64_t difference(uint64_t a, uint64_t b)
{
    return a > b ? a - b : b - a;
}

bool output_closest_mode(HMONITOR monitor, const DXGI_MODE_DESC *wanted, struct display_mode *closest)
{
    struct display_mode goal;
    if (!monitor_current_mode(monitor, &goal))
        return false;
    if (wanted->Width && wanted->Height) {
        goal.width = wanted->Width;
        goal.height = wanted->Height;
    }
    uint64_t millihertz = goal.refresh_rate * 1000ull;
    if (wanted->RefreshRate.Numerator && wanted->RefreshRate.Denominator)
        millihertz = wanted->RefreshRate.Numerator * 1000ull / wanted->RefreshRate.Denominator;

    /* The size counts before the rate. */
    display_modes modes = monitor_modes(monitor, 32);
    uint64_t least = UINT64_MAX;
    FOR_EACH_ITEM (mode, modes) {
        uint64_t distance = (difference(mode->width, goal.width) + difference(mode->height, goal.height)) << 24;
        distance += MIN(difference(mode->refresh_rate * 1000ull, millihertz), (1u << 24) - 1);
        if (distance < least) {
            least = distance;
            *closest = *mode;
        }
    }
    free(modes.items);
    return least != UINT64_MAX;
}

static HRESULT find_mode(IDXGIOutput6 *iface, const DXGI_MODE_DESC *wanted, void *out, size_t size, IUnknown *device)
{
    if (!wanted || !out || (!wanted->Format && !device) || !wanted->Width != !wanted->Height)
        return REJECT(DXGI_ERROR_INVALID_CALL, "it needs a format or a device, and both sides of a size or neither");
    DXGI_FORMAT format = wanted->Format ? wanted->Format : DXGI_FORMAT_R8G8B8A8_UNORM;
    struct display_mode mode;
    if (!is_display_format(format) || !output_closest_mode(monitor_of(iface), wanted, &mode))
        return DXGI_ERROR_NOT_FOUND;
    DXGI_MODE_DESC1 desc = describe_mode(mode, format);
    memcpy(out, &desc, size);
    return S_OK;
}

static HRESULT WINAPI output_FindClosestMatchingMode(IDXGIOutput6 *iface, const DXGI_MODE_DESC *wanted,
                                                     DXGI_MODE_DESC *closest, IUnknown *device)
{
    return find_mode(iface, wanted, closest, sizeof(*closest), device);
}

static HRESULT WINAPI output_FindClosestMatchingMode1(IDXGIOutput6 *iface, const DXGI_MODE_DESC1 *wanted,
                                                      DXGI_MODE_DESC1 *closest, IUnknown *device)
{
    return find_mode(iface, (const DXGI_MODE_DESC *)wanted, closest, sizeof(*closest), device);
}

static HRESULT WINAPI output_WaitForVBlank(IDXGIOutput6 *iface)
{
    return monitor_wait_for_blank(monitor_of(iface)) ? S_OK : DXGI_ERROR_NOT_CURRENTLY_AVAILABLE;
}

/* Since Windows 10 the compositor keeps every monitor, and the claim is granted with no effect. */
static HRESULT WINAPI output_TakeOwnership(IDXGIOutput6 *iface, IUnknown *device, BOOL exclusive)
{
    return device ? S_OK : REJECT(DXGI_ERROR_INVALID_CALL, "there is no device");
}

static void WINAPI output_ReleaseOwnership(IDXGIOutput6 *iface)
{
    fullscreen_disown(monitor_of(iface));
}

/* The two gamma getters fill their outputs even where Windows fails, for games that ignore the result. */
static HRESULT WINAPI output_GetGammaControlCapabilities(IDXGIOutput6 *iface, DXGI_GAMMA_CONTROL_CAPABILITIES *caps)
{
    if (!caps)
        return REJECT(E_INVALIDARG, "there is nowhere to put the answer");
    *caps = (DXGI_GAMMA_CONTROL_CAPABILITIES){ .MaxConvertedValue = 1, .NumGammaControlPoints = GAMMA_POINTS };
    for (int i = 0; i < GAMMA_POINTS; i++)
        caps->ControlPointPositions[i] = (float)i / (GAMMA_POINTS - 1);
    return fullscreen_is_active(monitor_of(iface)) ? S_OK : DXGI_ERROR_INVALID_CALL;
}

static HRESULT WINAPI output_SetGammaControl(IDXGIOutput6 *iface, const DXGI_GAMMA_CONTROL *gamma)
{
    if (!gamma || !fullscreen_set_gamma(monitor_of(iface), gamma->GammaCurve))
        return REJECT_PROBE(DXGI_ERROR_INVALID_CALL, "it needs a curve, and a fullscreen swap chain on this output");
    return S_OK;
}

static HRESULT WINAPI output_GetGammaControl(IDXGIOutput6 *iface, DXGI_GAMMA_CONTROL *gamma)
{
    if (!gamma)
        return REJECT(E_INVALIDARG, "there is nowhere to put the curve");
    *gamma = (DXGI_GAMMA_CONTROL){ .Scale = { 1, 1, 1 } };
    return fullscreen_get_gamma(monitor_of(iface), gamma->GammaCurve) ? S_OK : DXGI_ERROR_INVALID_CALL;
}

static HRESULT WINAPI refuse_surface(IDXGIOutput6 *iface, IDXGISurface *surface)
{
    return REJECT(DXGI_ERROR_INVALID_CALL, "a monitor's own surface cannot be reached");
}

static HRESULT WINAPI output_GetFrameStatistics(IDXGIOutput6 *iface, DXGI_FRAME_STATISTICS *statistics)
{
    if (!statistics)
        return REJECT(DXGI_ERROR_INVALID_CALL, "pStats is NULL");
    return fullscreen_get_statistics(monitor_of(iface), statistics);
}

static HRESULT WINAPI output_DuplicateOutput(IDXGIOutput6 *iface, IUnknown *device, IDXGIOutputDuplication **out)
{
    GIVE(out, nullptr);
    return REJECT(DXGI_ERROR_UNSUPPORTED, "desktop duplication is not supported");
}

static HRESULT WINAPI output_DuplicateOutput1(IDXGIOutput6 *iface, IUnknown *device, UINT flags, UINT format_count,
                                              const DXGI_FORMAT *formats, IDXGIOutputDuplication **out)
{
    return output_DuplicateOutput(iface, device, out);
}

static BOOL WINAPI output_SupportsOverlays(IDXGIOutput6 *iface)
{
    return FALSE;
}

static HRESULT WINAPI output_CheckHardwareCompositionSupport(IDXGIOutput6 *iface, UINT *flags)
{
    GIVE(flags, 0);
    return flags ? S_OK : DXGI_ERROR_INVALID_CALL;
}

static HRESULT WINAPI output_CheckOverlaySupport(IDXGIOutput6 *iface, DXGI_FORMAT format, IUnknown *device, UINT *flags)
{
    return output_CheckHardwareCompositionSupport(iface, flags);
}

static HRESULT WINAPI output_CheckOverlayColorSpaceSupport(IDXGIOutput6 *iface, DXGI_FORMAT format,
                                                           DXGI_COLOR_SPACE_TYPE space, IUnknown *device, UINT *flags)
{
    return output_CheckHardwareCompositionSupport(iface, flags);
}

static IDXGIOutput6Vtbl output_vtbl = {
    DXGI_METHODS,
    .GetDesc1 = output_GetDesc1,
    .GetDesc = output_GetDesc,
    .GetDisplayModeList = output_GetDisplayModeList,
    .GetDisplayModeList1 = output_GetDisplayModeList1,
    .FindClosestMatchingMode = output_FindClosestMatchingMode,
    .FindClosestMatchingMode1 = output_FindClosestMatchingMode1,
    .WaitForVBlank = output_WaitForVBlank,
    .TakeOwnership = output_TakeOwnership,
    .ReleaseOwnership = output_ReleaseOwnership,
    .GetGammaControlCapabilities = output_GetGammaControlCapabilities,
    .SetGammaControl = output_SetGammaControl,
    .GetGammaControl = output_GetGammaControl,
    .GetFrameStatistics = output_GetFrameStatistics,
    .DuplicateOutput = output_DuplicateOutput,
    .DuplicateOutput1 = output_DuplicateOutput1,
    .SupportsOverlays = output_SupportsOverlays,
    .CheckHardwareCompositionSupport = output_CheckHardwareCompositionSupport,
    .CheckOverlaySupport = output_CheckOverlaySupport,
    .CheckOverlayColorSpaceSupport = output_CheckOverlayColorSpaceSupport,
    .SetDisplaySurface = refuse_surface,
    .GetDisplaySurfaceData = refuse_surface,
    .GetDisplaySurfaceData1 = (void *)refuse_surface,
};
COM_ENTRY_POINTS(output_vtbl)

static const struct com_class output_class = {
    .vtbl = &output_vtbl,
    .iids = IIDS(&IID_IDXGIObject, &IID_IDXGIOutput, &IID_IDXGIOutput1, &IID_IDXGIOutput2, &IID_IDXGIOutput3,
                 &IID_IDXGIOutput4, &IID_IDXGIOutput5, &IID_IDXGIOutput6),
    .size = sizeof(struct output),
};

void *output_create(struct com_object *adapter, HMONITOR monitor)
{
    struct output *output = com_new(&output_class, adapter);
    if (output)
        output->monitor = monitor;
    return output;
}

HMONITOR output_get_monitor(IDXGIOutput *iface)
{
    if ((void *)iface->lpVtbl == &output_vtbl)
        return monitor_of((IDXGIOutput6 *)iface);
    DXGI_OUTPUT_DESC desc;
    return SUCCEEDED(IDXGIOutput_GetDesc(iface, &desc)) ? desc.Monitor : nullptr;
}
