/* What a device can do with each format: the least of Microsoft's table for its level, and what the GPU has. */
#include "d3d11/format.h"

static VkSampleCountFlags sample_counts(const struct device *device, const struct format *format)
{
    bool is_drawn =
        format->uses & (USE_TARGET | USE_DEPTH) || format->kind == KIND_TYPELESS || format_has_stencil(format);
    if (!is_drawn || format->block > 1 || device->level < format->level)
        return 0;
    return gpu_format_samples(device->adapter, format_for_image(device, format, 0));
}

bool format_has_samples(const struct device *device, const struct format *format, UINT count)
{
    return count == 1 || (__builtin_popcount(count) == 1 && sample_counts(device, format) & count);
}

/* Below level 10, vertices hold only the types that Direct3D 9 has. */
static D3D_FEATURE_LEVEL least_vertex_level(const struct format *format)
{
    switch (format->dxgi) {
    case DXGI_FORMAT_R32_FLOAT:
    case DXGI_FORMAT_R32G32_FLOAT:
    case DXGI_FORMAT_R32G32B32_FLOAT:
    case DXGI_FORMAT_R32G32B32A32_FLOAT:
    case DXGI_FORMAT_R16G16_SNORM:
    case DXGI_FORMAT_R16G16_SINT:
    case DXGI_FORMAT_R16G16B16A16_SNORM:
    case DXGI_FORMAT_R16G16B16A16_SINT:
    case DXGI_FORMAT_R8G8B8A8_UNORM:
    case DXGI_FORMAT_R8G8B8A8_UINT:
        return D3D_FEATURE_LEVEL_9_1;
    case DXGI_FORMAT_R16G16_FLOAT:
    case DXGI_FORMAT_R16G16B16A16_FLOAT:
        return D3D_FEATURE_LEVEL_9_3;
    default:
        return D3D_FEATURE_LEVEL_10_0;
    }
}

static UINT buffer_support(const struct device *device, const struct format *format, VkFormatFeatureFlags features)
{
    UINT support = 0;
    if (format->uses & USE_BUFFER && features & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT &&
        device->level >= least_vertex_level(format))
        support |= D3D11_FORMAT_SUPPORT_IA_VERTEX_BUFFER;
    if (format->dxgi == DXGI_FORMAT_R16_UINT ||
        (format->dxgi == DXGI_FORMAT_R32_UINT && device->level >= D3D_FEATURE_LEVEL_9_2))
        support |= D3D11_FORMAT_SUPPORT_IA_INDEX_BUFFER;
    if (device->level < D3D_FEATURE_LEVEL_10_0 || !(format->uses & USE_BUFFER))
        return support;
    if (features & VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT)
        support |= D3D11_FORMAT_SUPPORT_BUFFER | D3D11_FORMAT_SUPPORT_SHADER_LOAD;
    if (format->bytes == 4 * format->channels)
        support |= D3D11_FORMAT_SUPPORT_SO_BUFFER;
    return support;
}

static UINT sampling_support(const struct device *device, const struct format *format, VkFormatFeatureFlags features)
{
    UINT support = D3D11_FORMAT_SUPPORT_SHADER_LOAD;
    if (format_is_integer(format))
        return support;
    if (features & VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT || format_has_stencil(format))
        support |= D3D11_FORMAT_SUPPORT_SHADER_SAMPLE;
    bool is_red_only = (format->channels == 1 && format->dxgi != DXGI_FORMAT_A8_UNORM) || format_has_stencil(format);
    if (device->level >= (is_red_only ? D3D_FEATURE_LEVEL_10_1 : D3D_FEATURE_LEVEL_11_0))
        support |= D3D11_FORMAT_SUPPORT_SHADER_GATHER;
    bool can_hold_depth =
        format_has_stencil(format) || format->dxgi == DXGI_FORMAT_R32_FLOAT || format->dxgi == DXGI_FORMAT_R16_UNORM;
    if (can_hold_depth && device->level >= D3D_FEATURE_LEVEL_10_0) {
        support |= D3D11_FORMAT_SUPPORT_SHADER_SAMPLE_COMPARISON;
        support |= device->level >= D3D_FEATURE_LEVEL_11_0 ? D3D11_FORMAT_SUPPORT_SHADER_GATHER_COMPARISON : 0;
    }
    return support;
}

static UINT display_support(const struct device *device, const struct format *format)
{
    if (!(format->uses & USE_DISPLAY))
        return 0;
    if (format->kind == KIND_FLOAT)
        return device->level >= D3D_FEATURE_LEVEL_10_0 ? D3D11_FORMAT_SUPPORT_DISPLAY : 0;
    return D3D11_FORMAT_SUPPORT_DISPLAY | D3D11_FORMAT_SUPPORT_BACK_BUFFER_CAST;
}

static D3D_FEATURE_LEVEL get_min_blend_level(const struct format *format)
{
    if (format->kind == KIND_SNORM)
        return D3D_FEATURE_LEVEL_10_1;
    if (format->dxgi == DXGI_FORMAT_R16G16B16A16_FLOAT)
        return D3D_FEATURE_LEVEL_9_3;
    return format->bytes > format->channels ? D3D_FEATURE_LEVEL_10_0 : D3D_FEATURE_LEVEL_9_1;
}

static UINT texture_support(const struct device *device, const struct format *format, VkFormatFeatureFlags features)
{
    /* A format that can only be shown has no shapes or levels. */
    if (format->uses == USE_DISPLAY)
        return D3D11_FORMAT_SUPPORT_TEXTURE2D | D3D11_FORMAT_SUPPORT_CPU_LOCKABLE |
               D3D11_FORMAT_SUPPORT_CAST_WITHIN_BIT_LAYOUT | display_support(device, format);
    UINT support = D3D11_FORMAT_SUPPORT_TEXTURE2D | D3D11_FORMAT_SUPPORT_TEXTURECUBE | D3D11_FORMAT_SUPPORT_MIP |
                   D3D11_FORMAT_SUPPORT_CPU_LOCKABLE;
    if (format->block == 1 && device->level >= D3D_FEATURE_LEVEL_10_0)
        support |= D3D11_FORMAT_SUPPORT_TEXTURE1D;
    if (!(format->uses & USE_DEPTH) && !format_has_stencil(format))
        support |= D3D11_FORMAT_SUPPORT_TEXTURE3D;
    if (format_sibling(format, KIND_TYPELESS))
        support |= D3D11_FORMAT_SUPPORT_CAST_WITHIN_BIT_LAYOUT;
    if (format->uses & USE_SAMPLE)
        support |= sampling_support(device, format, features);
    if (format->uses & USE_DEPTH && features & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT)
        support |= D3D11_FORMAT_SUPPORT_DEPTH_STENCIL;
    if (format->uses & USE_TARGET && features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT) {
        support |= D3D11_FORMAT_SUPPORT_RENDER_TARGET;
        support |= format_is_integer(format) ? 0 : D3D11_FORMAT_SUPPORT_MIP_AUTOGEN;
        if (features & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT && !format_is_integer(format) &&
            device->level >= get_min_blend_level(format))
            support |= D3D11_FORMAT_SUPPORT_BLENDABLE;
    }
    if (format->uses & USE_STORAGE && features & VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT &&
        device->level >= D3D_FEATURE_LEVEL_11_0)
        support |= D3D11_FORMAT_SUPPORT_TYPED_UNORDERED_ACCESS_VIEW;
    support |= display_support(device, format);

    if (sample_counts(device, format) > 1) {
        if (support & (D3D11_FORMAT_SUPPORT_RENDER_TARGET | D3D11_FORMAT_SUPPORT_DEPTH_STENCIL))
            support |= D3D11_FORMAT_SUPPORT_MULTISAMPLE_RENDERTARGET;
        if (support & D3D11_FORMAT_SUPPORT_RENDER_TARGET && !format_is_integer(format))
            support |= D3D11_FORMAT_SUPPORT_MULTISAMPLE_RESOLVE;
        if (support & D3D11_FORMAT_SUPPORT_SHADER_LOAD &&
            device->level >= (format_has_stencil(format) ? D3D_FEATURE_LEVEL_10_1 : D3D_FEATURE_LEVEL_10_0))
            support |= D3D11_FORMAT_SUPPORT_MULTISAMPLE_LOAD;
    }
    return support;
}

UINT format_support(const struct device *device, const struct format *format)
{
    VkFormatProperties features = gpu_format_features(device->adapter, format_for_image(device, format, 0));
    UINT support = buffer_support(device, format, features.bufferFeatures);
    if (device->level >= format->level && features.optimalTilingFeatures & VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT)
        support |= texture_support(device, format, features.optimalTilingFeatures);
    return support;
}

UINT format_bind_flags(const struct device *device, const struct format *format)
{
    UINT support = 0;
    UINT flags = 0;
    for (DXGI_FORMAT dxgi = 0; dxgi <= LAST_FORMAT; dxgi++) {
        const struct format *member = format_find(dxgi);
        if (member && (member == format || (format->kind == KIND_TYPELESS && member->family == format->family))) {
            support |= format_support(device, member);
            flags |= member->uses & USE_SAMPLE ? D3D11_BIND_SHADER_RESOURCE : 0;
        }
    }
    flags |= support & D3D11_FORMAT_SUPPORT_RENDER_TARGET ? D3D11_BIND_RENDER_TARGET : 0;
    flags |= support & D3D11_FORMAT_SUPPORT_DEPTH_STENCIL ? D3D11_BIND_DEPTH_STENCIL : 0;
    flags |= support & D3D11_FORMAT_SUPPORT_TYPED_UNORDERED_ACCESS_VIEW ? D3D11_BIND_UNORDERED_ACCESS : 0;
    return flags;
}

/* Whether Windows promises that it can be shared. */
static bool is_shareable(const struct format *format)
{
    switch (format->family) {
    case DXGI_FORMAT_R32G32B32A32_TYPELESS:
    case DXGI_FORMAT_R16G16B16A16_TYPELESS:
    case DXGI_FORMAT_R10G10B10A2_TYPELESS:
    case DXGI_FORMAT_R8G8B8A8_TYPELESS:
    case DXGI_FORMAT_B8G8R8A8_TYPELESS:
    case DXGI_FORMAT_B8G8R8X8_TYPELESS:
    case DXGI_FORMAT_BC1_TYPELESS:
    case DXGI_FORMAT_BC2_TYPELESS:
    case DXGI_FORMAT_BC3_TYPELESS:
        return true;
    default:
        return format->channels == 1 || format->dxgi == DXGI_FORMAT_R8G8_UNORM;
    }
}

UINT format_further_support(const struct device *device, DXGI_FORMAT dxgi)
{
    const struct format *format = format_find(dxgi);
    UINT support = format ? format_support(device, format) : 0;
    UINT further = 0;
    if (support & D3D11_FORMAT_SUPPORT_RENDER_TARGET && format->kind == KIND_UINT && device->adapter->features.logicOp)
        further |= D3D11_FORMAT_SUPPORT2_OUTPUT_MERGER_LOGIC_OP;
    if (support & D3D11_FORMAT_SUPPORT_TEXTURE2D && is_shareable(format))
        further |= D3D11_FORMAT_SUPPORT2_SHAREABLE;
    if (!(support & D3D11_FORMAT_SUPPORT_TYPED_UNORDERED_ACCESS_VIEW))
        return further;
    further |= D3D11_FORMAT_SUPPORT2_UAV_TYPED_STORE;
    bool is_word = format->family == DXGI_FORMAT_R32_TYPELESS;
    if (is_word || device->adapter->features.shaderStorageImageReadWithoutFormat)
        further |= D3D11_FORMAT_SUPPORT2_UAV_TYPED_LOAD;
    if (is_word)
        further |= D3D11_FORMAT_SUPPORT2_UAV_ATOMIC_EXCHANGE;
    if (is_word && format_is_integer(format))
        further |= D3D11_FORMAT_SUPPORT2_UAV_ATOMIC_ADD | D3D11_FORMAT_SUPPORT2_UAV_ATOMIC_BITWISE_OPS |
                   D3D11_FORMAT_SUPPORT2_UAV_ATOMIC_COMPARE_STORE_OR_COMPARE_EXCHANGE |
                   D3D11_FORMAT_SUPPORT2_UAV_ATOMIC_SIGNED_MIN_OR_MAX |
                   D3D11_FORMAT_SUPPORT2_UAV_ATOMIC_UNSIGNED_MIN_OR_MAX;
    return further;
}
