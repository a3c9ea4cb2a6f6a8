/* The minimal GPU has only the specification's required format support, and what Decant's floor adds: the BC formats,
 * and sampling from the stencil format. */
#include "faults/layer.h"

enum {
    READ = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT | VK_FORMAT_FEATURE_BLIT_SRC_BIT | VK_FORMAT_FEATURE_TRANSFER_SRC_BIT |
           VK_FORMAT_FEATURE_TRANSFER_DST_BIT,
    FILTER = READ | VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT,
    DRAW = VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT | VK_FORMAT_FEATURE_BLIT_DST_BIT,
    BLEND = DRAW | VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT,
    DEPTH = VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT,
    VERTEX = VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT,
    TEXELS = VK_FORMAT_FEATURE_UNIFORM_TEXEL_BUFFER_BIT,
    FETCH = VERTEX | TEXELS,
    STORE = VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT | VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_BIT,
    ATOMIC = STORE | VK_FORMAT_FEATURE_STORAGE_IMAGE_ATOMIC_BIT | VK_FORMAT_FEATURE_STORAGE_TEXEL_BUFFER_ATOMIC_BIT,
};

#define ONE(format, features) { VK_FORMAT_##format, VK_FORMAT_##format, features }
#define RUN(first, last, features) { VK_FORMAT_##first, VK_FORMAT_##last, features }

static const struct {
    VkFormat first, last;
    VkFormatFeatureFlags features;
} required[] = {
    ONE(B4G4R4A4_UNORM_PACK16, FILTER),
    ONE(R5G6B5_UNORM_PACK16, FILTER | BLEND),
    ONE(A1R5G5B5_UNORM_PACK16, FILTER | BLEND),
    ONE(R8_UNORM, FILTER | BLEND | FETCH),
    ONE(R8_SNORM, FILTER | FETCH),
    RUN(R8_UINT, R8_SINT, READ | DRAW | FETCH),
    ONE(R8G8_UNORM, FILTER | BLEND | FETCH),
    ONE(R8G8_SNORM, FILTER | FETCH),
    RUN(R8G8_UINT, R8G8_SINT, READ | DRAW | FETCH),
    ONE(R8G8B8A8_UNORM, FILTER | BLEND | FETCH | STORE),
    ONE(R8G8B8A8_SNORM, FILTER | FETCH | STORE),
    RUN(R8G8B8A8_UINT, R8G8B8A8_SINT, READ | DRAW | FETCH | STORE),
    ONE(R8G8B8A8_SRGB, FILTER | BLEND),
    ONE(B8G8R8A8_UNORM, FILTER | BLEND | FETCH),
    ONE(B8G8R8A8_SRGB, FILTER | BLEND),
    ONE(A8B8G8R8_UNORM_PACK32, FILTER | BLEND | FETCH),
    ONE(A8B8G8R8_SNORM_PACK32, FILTER | FETCH),
    RUN(A8B8G8R8_UINT_PACK32, A8B8G8R8_SINT_PACK32, READ | DRAW | FETCH),
    ONE(A8B8G8R8_SRGB_PACK32, FILTER | BLEND),
    ONE(A2B10G10R10_UNORM_PACK32, FILTER | BLEND | FETCH),
    ONE(A2B10G10R10_UINT_PACK32, READ | DRAW | TEXELS),
    RUN(R16_UNORM, R16_SNORM, VERTEX),
    RUN(R16_UINT, R16_SINT, READ | DRAW | FETCH),
    ONE(R16_SFLOAT, FILTER | BLEND | FETCH),
    RUN(R16G16_UNORM, R16G16_SNORM, VERTEX),
    RUN(R16G16_UINT, R16G16_SINT, READ | DRAW | FETCH),
    ONE(R16G16_SFLOAT, FILTER | BLEND | FETCH),
    RUN(R16G16B16A16_UNORM, R16G16B16A16_SNORM, VERTEX),
    RUN(R16G16B16A16_UINT, R16G16B16A16_SINT, READ | DRAW | FETCH | STORE),
    ONE(R16G16B16A16_SFLOAT, FILTER | BLEND | FETCH | STORE),
    RUN(R32_UINT, R32_SINT, READ | DRAW | FETCH | ATOMIC),
    ONE(R32_SFLOAT, READ | DRAW | FETCH | STORE),
    RUN(R32G32_UINT, R32G32_SFLOAT, READ | DRAW | FETCH | STORE),
    RUN(R32G32B32_UINT, R32G32B32_SFLOAT, VERTEX),
    RUN(R32G32B32A32_UINT, R32G32B32A32_SFLOAT, READ | DRAW | FETCH | STORE),
    ONE(B10G11R11_UFLOAT_PACK32, FILTER | TEXELS),
    ONE(E5B9G9R9_UFLOAT_PACK32, FILTER),
    ONE(D16_UNORM, READ | DEPTH),
    ONE(D32_SFLOAT, READ | DEPTH),
    ONE(D32_SFLOAT_S8_UINT, READ | DEPTH),
    RUN(BC1_RGB_UNORM_BLOCK, BC7_SRGB_BLOCK, FILTER),
};

static VkFormatFeatureFlags allowed_features(VkFormat format)
{
    for (size_t i = 0; i < COUNT_OF(required); i++) {
        if (format >= required[i].first && format <= required[i].last)
            return required[i].features;
    }
    return 0;
}

static void lower_features(VkFormat format, VkFormatProperties *properties)
{
    properties->linearTilingFeatures = 0;
    properties->optimalTilingFeatures &= allowed_features(format);
    properties->bufferFeatures &= allowed_features(format);
}

HOOK(void, vkGetPhysicalDeviceFormatProperties, VkPhysicalDevice gpu, VkFormat format, VkFormatProperties *properties)
{
    next_vkGetPhysicalDeviceFormatProperties(gpu, format, properties);
    if (is_minimal())
        lower_features(format, properties);
}

HOOK(void, vkGetPhysicalDeviceFormatProperties2, VkPhysicalDevice gpu, VkFormat format, VkFormatProperties2 *properties)
{
    next_vkGetPhysicalDeviceFormatProperties2(gpu, format, properties);
    if (!is_minimal())
        return;
    lower_features(format, &properties->formatProperties);
    /* The bits from 31 up follow from the others: depth comparison, and storage without a format. */
    VkFormatFeatureFlags2 allowed = allowed_features(format) ? allowed_features(format) | ~0ull << 31 : 0;
    for (VkFormatProperties3 *more = properties->pNext; more; more = more->pNext) {
        if (more->sType != VK_STRUCTURE_TYPE_FORMAT_PROPERTIES_3)
            continue;
        more->linearTilingFeatures = 0;
        more->optimalTilingFeatures &= allowed;
        more->bufferFeatures &= allowed;
    }
}

static VkResult lower_image(VkFormat format, VkImageType type, VkImageUsageFlags usage, VkImageCreateFlags flags,
                            VkImageFormatProperties *most)
{
    VkFormatFeatureFlags needed = VK_FORMAT_FEATURE_TRANSFER_DST_BIT;
    if (!(flags & VK_IMAGE_CREATE_EXTENDED_USAGE_BIT)) {
        needed |= usage & VK_IMAGE_USAGE_STORAGE_BIT ? VK_FORMAT_FEATURE_STORAGE_IMAGE_BIT : 0;
        needed |= usage & VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT ? DRAW : 0;
    }
    uint32_t edge = type == VK_IMAGE_TYPE_3D ? 256 : 4096;
    most->maxExtent = (VkExtent3D){ MIN(most->maxExtent.width, edge), MIN(most->maxExtent.height, edge),
                                    MIN(most->maxExtent.depth, edge) };
    most->maxMipLevels = MIN(most->maxMipLevels, bit_width(edge));
    most->maxArrayLayers = MIN(most->maxArrayLayers, 256);
    most->sampleCounts &=
        VK_SAMPLE_COUNT_1_BIT | (allowed_features(format) & (DRAW | DEPTH) ? VK_SAMPLE_COUNT_4_BIT : 0);
    return (allowed_features(format) & needed) == needed ? VK_SUCCESS : VK_ERROR_FORMAT_NOT_SUPPORTED;
}

HOOK(VkResult, vkGetPhysicalDeviceImageFormatProperties, VkPhysicalDevice gpu, VkFormat format, VkImageType type,
     VkImageTiling tiling, VkImageUsageFlags usage, VkImageCreateFlags flags, VkImageFormatProperties *most)
{
    VkResult result = next_vkGetPhysicalDeviceImageFormatProperties(gpu, format, type, tiling, usage, flags, most);
    return result >= 0 && is_minimal() ? lower_image(format, type, usage, flags, most) : result;
}

HOOK(VkResult, vkGetPhysicalDeviceImageFormatProperties2, VkPhysicalDevice gpu,
     const VkPhysicalDeviceImageFormatInfo2 *info, VkImageFormatProperties2 *most)
{
    VkResult result = next_vkGetPhysicalDeviceImageFormatProperties2(gpu, info, most);
    if (result < 0 || !is_minimal())
        return result;
    return lower_image(info->format, info->type, info->usage, info->flags, &most->imageFormatProperties);
}
