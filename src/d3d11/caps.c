/* What a device says that it can do. */
#include "d3d11/format.h"
#include "vk/examine.h"

D3D_FEATURE_LEVEL caps_choose_level(const struct gpu_adapter *adapter, const D3D_FEATURE_LEVEL *levels, UINT count)
{
    for (UINT i = 0; i < count; i++) {
        if (levels[i] >= D3D_FEATURE_LEVEL_9_1 && (UINT)levels[i] <= gpu_feature_level(adapter))
            return levels[i];
    }
    return 0;
}

static HRESULT WINAPI device_CheckFormatSupport(ID3D11Device5 *iface, DXGI_FORMAT dxgi, UINT *support)
{
    if (!support)
        return REJECT(E_INVALIDARG, "there is nowhere to put the answer");
    const struct format *format = format_find(dxgi);
    *support = format ? format_support(device_from(iface), format) : 0;
    if (dxgi == DXGI_FORMAT_UNKNOWN && device_from(iface)->level >= D3D_FEATURE_LEVEL_10_0)
        *support = D3D11_FORMAT_SUPPORT_BUFFER | D3D11_FORMAT_SUPPORT_CPU_LOCKABLE;
    return *support ? S_OK : E_FAIL;
}

static HRESULT WINAPI device_CheckMultisampleQualityLevels1(ID3D11Device5 *iface, DXGI_FORMAT dxgi, UINT count,
                                                            UINT flags, UINT *levels)
{
    if (!levels)
        return REJECT(E_INVALIDARG, "there is nowhere to put the answer");
    const struct format *format = format_find(dxgi);
    *levels = 0;
    if (!format && (UINT)dxgi > LAST_FORMAT)
        return REJECT_PROBE(E_INVALIDARG, "format %u is unknown", dxgi);
    if (!count || count > D3D11_MAX_MULTISAMPLE_SAMPLE_COUNT)
        return E_FAIL;
    /* The one flag asks about tiled resources. */
    *levels = !flags && (count == 1 || (format && format_has_samples(device_from(iface), format, count)));
    return S_OK;
}

static HRESULT WINAPI device_CheckMultisampleQualityLevels(ID3D11Device5 *iface, DXGI_FORMAT format, UINT count,
                                                           UINT *levels)
{
    return device_CheckMultisampleQualityLevels1(iface, format, count, 0, levels);
}

static HRESULT answer(void *data, UINT size, const void *value, size_t value_size)
{
    if (!data || size != value_size)
        return REJECT_PROBE(E_INVALIDARG, "the size is not that of the feature's data");
    memcpy(data, value, size);
    return S_OK;
}

#define ANSWER(name, ...)      \
    case D3D11_FEATURE_##name: \
        return answer(data, size, &(D3D11_FEATURE_DATA_##name){ __VA_ARGS__ }, sizeof(D3D11_FEATURE_DATA_##name))

static HRESULT WINAPI device_CheckFeatureSupport(ID3D11Device5 *iface, D3D11_FEATURE feature, void *data, UINT size)
{
    const struct device *device = device_from(iface);
    const struct gpu_adapter *adapter = device->adapter;
    bool is_level_10 = device->level >= D3D_FEATURE_LEVEL_10_0;
    bool is_level_11 = device->level >= D3D_FEATURE_LEVEL_11_0;
    bool has_doubles = is_level_11 && adapter->features.shaderFloat64;
    D3D11_FEATURE_DATA_FORMAT_SUPPORT *format = size == sizeof(*format) ? data : nullptr;
    switch (feature) {
        ANSWER(THREADING, TRUE, TRUE);
        ANSWER(DOUBLES, has_doubles);
        ANSWER(D3D10_X_HARDWARE_OPTIONS, is_level_10);
        ANSWER(D3D11_OPTIONS, .OutputMergerLogicOp = is_level_10 && adapter->features.logicOp,
               .UAVOnlyRenderingForcedSampleCount = is_level_11, .ClearView = TRUE, .CopyWithOverlap = TRUE,
               .ConstantBufferPartialUpdate = TRUE, .ConstantBufferOffsetting = TRUE,
               .MapNoOverwriteOnDynamicConstantBuffer = TRUE, .MapNoOverwriteOnDynamicBufferSRV = is_level_10,
               .SAD4ShaderInstructions = is_level_11, .ExtendedDoublesShaderInstructions = has_doubles);
        ANSWER(ARCHITECTURE_INFO, FALSE);
        ANSWER(D3D9_OPTIONS, TRUE);
        ANSWER(SHADER_MIN_PRECISION_SUPPORT, 0);
        ANSWER(D3D9_SHADOW_SUPPORT, TRUE);
        ANSWER(D3D11_OPTIONS1, .MinMaxFiltering = is_level_11 && adapter->features12.samplerFilterMinmax,
               .ClearViewAlsoSupportsDepthOnlyFormats = TRUE, .MapOnDefaultBuffers = is_level_11);
        ANSWER(D3D9_SIMPLE_INSTANCING_SUPPORT, TRUE);
        ANSWER(MARKER_SUPPORT, FALSE);
        ANSWER(D3D9_OPTIONS1, TRUE, TRUE, TRUE, TRUE);
        ANSWER(D3D11_OPTIONS2, .PSSpecifiedStencilRefSupported = is_level_11 && adapter->has[GPU_STENCIL_EXPORT],
               .TypedUAVLoadAdditionalFormats = is_level_11 && adapter->features.shaderStorageImageReadWithoutFormat,
               .UnifiedMemoryArchitecture = adapter->properties.deviceType != VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU);
        ANSWER(D3D11_OPTIONS3,
               is_level_11 && adapter->features12.shaderOutputViewportIndex && adapter->features12.shaderOutputLayer);
        ANSWER(GPU_VIRTUAL_ADDRESS_SUPPORT, 31, IS_32_BIT ? 31 : 40);
        ANSWER(D3D11_OPTIONS4, FALSE);
        ANSWER(SHADER_CACHE, D3D11_SHADER_CACHE_SUPPORT_AUTOMATIC_INPROC_CACHE);
        ANSWER(D3D11_OPTIONS5, D3D11_SHARED_RESOURCE_TIER_0);
    case D3D11_FEATURE_FORMAT_SUPPORT:
        if (!format)
            break;
        return device_CheckFormatSupport(iface, format->InFormat, &format->OutFormatSupport);
    case D3D11_FEATURE_FORMAT_SUPPORT2:
        if (!format)
            break;
        format->OutFormatSupport = format_further_support(device, format->InFormat);
        return format_find(format->InFormat) || !format->InFormat ? S_OK : E_FAIL;
    default:
        break;
    }
    return REJECT_PROBE(E_INVALIDARG, "feature %u is unknown, or its data has the wrong size", feature);
}

void caps_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CheckFormatSupport);
    DEVICE_METHOD(CheckMultisampleQualityLevels1);
    DEVICE_METHOD(CheckMultisampleQualityLevels);
    DEVICE_METHOD(CheckFeatureSupport);
}
