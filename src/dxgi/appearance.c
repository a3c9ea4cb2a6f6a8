/* How a swap chain's picture is shown: its place in the window, what lies around it, and its colour space. */
#include "dxgi/swap_chain.h"
#include "util/options.h"
#include "win/scaling.h"

void swap_chain_fit_frame(const struct swap_chain *chain, struct frame *frame)
{
    RECT *area = &frame->target_area;
    SIZE *source = &frame->source_size;
    GetClientRect(chain->window, area);
    SIZE window = { area->right, area->bottom };
    frame->window_size = window;
    enum scaling scaling = option_choice(OPTION_SCALING);
    if (scaling == SCALING_GAME && chain->desc.Scaling == DXGI_SCALING_ASPECT_RATIO_STRETCH)
        scaling = SCALING_FIT;
    if (scaling == SCALING_GAME && chain->desc.Scaling == DXGI_SCALING_NONE) {
        *source = (SIZE){ MIN(source->cx, window.cx), MIN(source->cy, window.cy) };
        *area = (RECT){ 0, 0, source->cx, source->cy };
        frame->background = chain->target ? frame->background : chain->background;
    } else {
        *area = scaling_place(scaling, *source, window);
    }
}

static HRESULT WINAPI chain_SetSourceSize(IDXGISwapChain4 *iface, UINT width, UINT height)
{
    struct swap_chain *chain = swap_chain_from(iface);
    if (!width || !height || width > chain->desc.Width || height > chain->desc.Height)
        return REJECT(E_INVALIDARG, "the size is not inside the buffers");
    chain->source_size = (SIZE){ (LONG)width, (LONG)height };
    return S_OK;
}

static HRESULT WINAPI chain_GetSourceSize(IDXGISwapChain4 *iface, UINT *width, UINT *height)
{
    GIVE(width, swap_chain_from(iface)->source_size.cx);
    GIVE(height, swap_chain_from(iface)->source_size.cy);
    return S_OK;
}

static bool is_fraction(float value)
{
    return value >= 0 && value <= 1;
}

static HRESULT WINAPI chain_SetBackgroundColor(IDXGISwapChain4 *iface, const DXGI_RGBA *color)
{
    if (!color || !is_fraction(color->r) || !is_fraction(color->g) || !is_fraction(color->b) || !is_fraction(color->a))
        return REJECT(E_INVALIDARG, "it needs a colour, with each channel between 0 and 1");
    swap_chain_from(iface)->background = *color;
    return S_OK;
}

static HRESULT WINAPI chain_GetBackgroundColor(IDXGISwapChain4 *iface, DXGI_RGBA *color)
{
    GIVE(color, swap_chain_from(iface)->background);
    return color ? S_OK : E_INVALIDARG;
}

static HRESULT WINAPI chain_SetRotation(IDXGISwapChain4 *iface, DXGI_MODE_ROTATION rotation)
{
    struct swap_chain *chain = swap_chain_from(iface);
    DXGI_MODE_ROTATION last = chain->window ? DXGI_MODE_ROTATION_IDENTITY : DXGI_MODE_ROTATION_ROTATE270;
    if (!rotation || (UINT)rotation > (UINT)last)
        return REJECT(DXGI_ERROR_INVALID_CALL, "the rotation is unknown, or the swap chain is a window's");
    chain->rotation = rotation;
    return S_OK;
}

static HRESULT WINAPI chain_GetRotation(IDXGISwapChain4 *iface, DXGI_MODE_ROTATION *rotation)
{
    GIVE(rotation, swap_chain_from(iface)->rotation);
    return rotation ? S_OK : E_INVALIDARG;
}

#define NO_TRANSFORM "only a swap chain for composition has a transform"

static HRESULT WINAPI chain_SetMatrixTransform(IDXGISwapChain4 *iface, const DXGI_MATRIX_3X2_F *matrix)
{
    struct swap_chain *chain = swap_chain_from(iface);
    if (chain->window)
        return REJECT(DXGI_ERROR_INVALID_CALL, NO_TRANSFORM);
    if (!matrix || matrix->_12 != 0 || matrix->_21 != 0)
        return REJECT(E_INVALIDARG, "it needs a matrix that only scales and moves");
    chain->transform = *matrix;
    return S_OK;
}

static HRESULT WINAPI chain_GetMatrixTransform(IDXGISwapChain4 *iface, DXGI_MATRIX_3X2_F *matrix)
{
    const struct swap_chain *chain = swap_chain_from(iface);
    if (chain->window)
        return REJECT(DXGI_ERROR_INVALID_CALL, NO_TRANSFORM);
    GIVE(matrix, chain->transform);
    return matrix ? S_OK : E_INVALIDARG;
}

/* Half floats hold linear light, and every other format sRGB. */
static bool shows_color_space(const struct swap_chain *chain, DXGI_COLOR_SPACE_TYPE space)
{
    bool is_linear = chain->desc.Format == DXGI_FORMAT_R16G16B16A16_FLOAT;
    return space == (is_linear ? DXGI_COLOR_SPACE_RGB_FULL_G10_NONE_P709 : DXGI_COLOR_SPACE_RGB_FULL_G22_NONE_P709);
}

static HRESULT WINAPI chain_CheckColorSpaceSupport(IDXGISwapChain4 *iface, DXGI_COLOR_SPACE_TYPE space, UINT *support)
{
    GIVE(support,
         shows_color_space(swap_chain_from(iface), space) ? DXGI_SWAP_CHAIN_COLOR_SPACE_SUPPORT_FLAG_PRESENT : 0);
    return support ? S_OK : E_INVALIDARG;
}

static HRESULT WINAPI chain_SetColorSpace1(IDXGISwapChain4 *iface, DXGI_COLOR_SPACE_TYPE space)
{
    return shows_color_space(swap_chain_from(iface), space)
               ? S_OK
               : REJECT_PROBE(E_INVALIDARG, "colour space %u is not supported", space);
}

/* Windows too accepts it, and ignores it on a monitor that is not HDR. */
static HRESULT WINAPI chain_SetHDRMetaData(IDXGISwapChain4 *iface, DXGI_HDR_METADATA_TYPE type, UINT size, void *data)
{
    return size && !data ? E_INVALIDARG : S_OK;
}

void appearance_add_methods(IDXGISwapChain4Vtbl *vtbl)
{
    vtbl->SetSourceSize = chain_SetSourceSize;
    vtbl->GetSourceSize = chain_GetSourceSize;
    vtbl->SetBackgroundColor = chain_SetBackgroundColor;
    vtbl->GetBackgroundColor = chain_GetBackgroundColor;
    vtbl->SetRotation = chain_SetRotation;
    vtbl->GetRotation = chain_GetRotation;
    vtbl->SetMatrixTransform = chain_SetMatrixTransform;
    vtbl->GetMatrixTransform = chain_GetMatrixTransform;
    vtbl->CheckColorSpaceSupport = chain_CheckColorSpaceSupport;
    vtbl->SetColorSpace1 = chain_SetColorSpace1;
    vtbl->SetHDRMetaData = chain_SetHDRMetaData;
}
