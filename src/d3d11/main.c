/* The exports of d3d11.dll. */
#include "d3d11/device.h"

static const D3D_FEATURE_LEVEL default_levels[] = {
    D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_10_1, D3D_FEATURE_LEVEL_10_0,
    D3D_FEATURE_LEVEL_9_3,  D3D_FEATURE_LEVEL_9_2,  D3D_FEATURE_LEVEL_9_1,
};

/* Every driver type gets the first GPU: it is the only renderer we have. */
static HRESULT find_adapter(IDXGIAdapter *given, D3D_DRIVER_TYPE type, HMODULE software, IDXGIAdapter **adapter)
{
    if (!given != (type != D3D_DRIVER_TYPE_UNKNOWN) || type > D3D_DRIVER_TYPE_WARP)
        return REJECT(E_INVALIDARG, "give either an adapter or a driver type");
    if (!software != (type != D3D_DRIVER_TYPE_SOFTWARE))
        return REJECT(E_INVALIDARG, "a rasterizer module goes with the software driver type, and only with that");
    if (given) {
        IDXGIAdapter_AddRef(given);
        *adapter = given;
        return S_OK;
    }
    IDXGIFactory1 *factory;
    if (FAILED(CreateDXGIFactory1(&IID_IDXGIFactory1, (void **)&factory)))
        return DXGI_ERROR_UNSUPPORTED;
    HRESULT result = IDXGIFactory1_EnumAdapters(factory, 0, adapter);
    IDXGIFactory1_Release(factory);
    /* dxgi.dll has already logged why there is no GPU. */
    return FAILED(result) ? DXGI_ERROR_UNSUPPORTED : S_OK;
}

static HRESULT create_swap_chain(struct device *device, DXGI_SWAP_CHAIN_DESC desc, IDXGISwapChain **swap_chain)
{
    IDXGIFactory *factory;
    HRESULT result = IDXGIAdapter_GetParent(device->dxgi_adapter, &IID_IDXGIFactory, (void **)&factory);
    if (FAILED(result))
        return result;
    result = IDXGIFactory_CreateSwapChain(factory, (IUnknown *)device, &desc, swap_chain);
    IDXGIFactory_Release(factory);
    return result;
}

static HRESULT create_device_and_swap_chain(IDXGIAdapter *given_adapter, D3D_DRIVER_TYPE type, HMODULE swrast,
                                            UINT flags, const D3D_FEATURE_LEVEL *feature_levels, UINT count_of_levels,
                                            const DXGI_SWAP_CHAIN_DESC *swapchain_desc, IDXGISwapChain **swapchain,
                                            ID3D11Device **out_device, D3D_FEATURE_LEVEL *level,
                                            ID3D11DeviceContext **context)
{
    GIVE(swapchain, nullptr);
    GIVE(out_device, nullptr);
    GIVE(level, 0);
    GIVE(context, nullptr);
    if (swapchain && !swapchain_desc)
        return REJECT(E_INVALIDARG, "the swap chain has no description");
    if (!feature_levels || !count_of_levels) {
        feature_levels = default_levels;
        count_of_levels = COUNT_OF(default_levels);
    }

    IDXGIAdapter *adapter;
    HRESULT result = find_adapter(given_adapter, type, swrast, &adapter);
    if (FAILED(result))
        return result;
    struct device *device;
    result = device_create(adapter, flags, feature_levels, count_of_levels, &device);
    IDXGIAdapter_Release(adapter);
    if (FAILED(result))
        return result;

    if (swapchain)
        result = create_swap_chain(device, *swapchain_desc, swapchain);
    if (SUCCEEDED(result)) {
        GIVE(out_device, com_share(device));
        GIVE(level, device->level);
        GIVE(context, com_share(device->immediate));
    }
    com_release(device);
    return swapchain || out_device || context ? result : S_FALSE;
}

HRESULT WINAPI D3D11CreateDeviceAndSwapChain(IDXGIAdapter *adapter, D3D_DRIVER_TYPE driver_type, HMODULE swrast,
                                             UINT flags, const D3D_FEATURE_LEVEL *feature_levels, UINT levels,
                                             UINT sdk_version, const DXGI_SWAP_CHAIN_DESC *swapchain_desc,
                                             IDXGISwapChain **swapchain, ID3D11Device **device,
                                             D3D_FEATURE_LEVEL *obtained_feature_level,
                                             ID3D11DeviceContext **immediate_context)
{
    return create_device_and_swap_chain(adapter, driver_type, swrast, flags, feature_levels, levels, swapchain_desc,
                                        swapchain, device, obtained_feature_level, immediate_context);
}

HRESULT WINAPI D3D11CreateDevice(IDXGIAdapter *adapter, D3D_DRIVER_TYPE type, HMODULE software, UINT flags,
                                 const D3D_FEATURE_LEVEL *levels, UINT level_count, UINT sdk_version,
                                 ID3D11Device **device, D3D_FEATURE_LEVEL *level, ID3D11DeviceContext **context)
{
    return create_device_and_swap_chain(adapter, type, software, flags, levels, level_count, nullptr, nullptr, device,
                                        level, context);
}

HRESULT WINAPI D3D11On12CreateDevice(IUnknown *d3d12, UINT flags, const D3D_FEATURE_LEVEL *levels, UINT level_count,
                                     IUnknown *const *queues, UINT queue_count, UINT node_mask, ID3D11Device **device,
                                     ID3D11DeviceContext **context, D3D_FEATURE_LEVEL *level)
{
    GIVE(device, nullptr);
    GIVE(context, nullptr);
    GIVE(level, 0);
    return REJECT(DXGI_ERROR_UNSUPPORTED, "Direct3D 12 devices are not supported");
}
