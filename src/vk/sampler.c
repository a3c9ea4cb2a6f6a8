#include <math.h>

#include "util/options.h"
#include "vk/device.h"

static void sampler_release(struct gpu_device *device, struct gpu_object *object)
{
    struct gpu_sampler *sampler = (struct gpu_sampler *)object;
    if (sampler->stand_in)
        sampler_release(device, &sampler->stand_in->object);
    if (sampler->next_swizzled)
        sampler_release(device, &sampler->next_swizzled->object);
    device->vk.vkDestroySampler(device->handle, sampler->handle, nullptr);
    device->samplers--;
    device->custom_borders -= sampler->has_custom_border;
    free(sampler);
}

/* The nearest of Vulkan's three fixed borders. Returns whether it is exact. */
static bool fixed_border(const float color[4], VkBorderColor *border)
{
    bool opaque = color[3] >= 0.5f;
    bool white = color[0] + color[1] + color[2] >= 1.5f;
    if (white)
        *border = VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE;
    else
        *border = opaque ? VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK : VK_BORDER_COLOR_FLOAT_TRANSPARENT_BLACK;
    float grey = white ? 1 : 0;
    return color[0] == grey && color[1] == grey && color[2] == grey && color[3] == (white || opaque ? 1.0f : 0.0f);
}

/* Vulkan swizzles a border like a texel, so each component of Direct3D's goes where the view reads it from. Where
 * several read the same one, as in a luminance format, red wins. */
static void unswizzle_border(const struct gpu_sampler_desc *desc, float color[4])
{
    memcpy(color, desc->border, sizeof(desc->border));
    for (int i = 3; i >= 0; i--) {
        VkComponentSwizzle source = desc->border_swizzle >> 4 * i & 15;
        if (source == VK_COMPONENT_SWIZZLE_IDENTITY)
            color[i] = desc->border[i];
        else if (source >= VK_COMPONENT_SWIZZLE_R)
            color[source - VK_COMPONENT_SWIZZLE_R] = desc->border[i];
    }
}

static bool take_one(atomic_uint *count, uint32_t most)
{
    if (atomic_fetch_add(count, 1) < most)
        return true;
    atomic_fetch_sub(count, 1);
    return false;
}

void gpu_sampler_apply_options(struct gpu_sampler_desc *desc)
{
    /* The rest are look-up tables, shadow maps and screen-sized pictures, which either setting would spoil. */
    bool is_mipmapped = desc->max_lod >= desc->min_lod + 1;
    if (!desc->min_filter || !is_mipmapped || desc->compare || desc->reduction)
        return;
    if (option_integer(OPTION_ANISOTROPY))
        desc->anisotropy = option_integer(OPTION_ANISOTROPY);
    desc->lod_bias += option_number(OPTION_LOD_BIAS);
}

/* The result of a comparison can always be filtered. */
static uint8_t needed_filters(const struct gpu_sampler_desc *desc)
{
    if (desc->compare || !(desc->mag_filter || desc->min_filter || desc->mip_filter || desc->anisotropy > 1))
        return 0;
    return desc->reduction ? GPU_FILTER_MIN_MAX : GPU_FILTER_LINEAR;
}

VkResult gpu_sampler_create(struct gpu_device *device, const struct gpu_sampler_desc *desc,
                            struct gpu_sampler **created)
{
    const struct gpu_adapter *adapter = device->adapter;
    const VkPhysicalDeviceLimits *limits = &adapter->properties.limits;
    if (!take_one(&device->samplers, limits->maxSamplerAllocationCount))
        return REJECT(VK_ERROR_OUT_OF_DEVICE_MEMORY, "the driver allows only %u samplers",
                      limits->maxSamplerAllocationCount);
    struct gpu_sampler *sampler = device_new_object(device, sizeof(*sampler), sampler_release);
    sampler->desc = *desc;
    sampler->needs_filters = needed_filters(desc);
    VkSamplerAddressMode address[3];
    bool has_border = false;
    for (int i = 0; i < 3; i++) {
        address[i] = desc->address[i];
        has_border |= address[i] == VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
        if (address[i] == VK_SAMPLER_ADDRESS_MODE_MIRROR_CLAMP_TO_EDGE && !adapter->features12.samplerMirrorClampToEdge)
            address[i] = VK_SAMPLER_ADDRESS_MODE_MIRRORED_REPEAT;
    }
    float min_lod = isnan(desc->min_lod) ? 0 : desc->min_lod;
    VkSamplerCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
        .magFilter = desc->mag_filter,
        .minFilter = desc->min_filter,
        .mipmapMode = desc->mip_filter,
        .addressModeU = address[0],
        .addressModeV = address[1],
        .addressModeW = address[2],
        .mipLodBias = CLAMP(desc->lod_bias, -limits->maxSamplerLodBias, limits->maxSamplerLodBias),
        .anisotropyEnable = desc->anisotropy > 1 && adapter->features.samplerAnisotropy,
        .maxAnisotropy = CLAMP((float)desc->anisotropy, 1, limits->maxSamplerAnisotropy),
        .compareEnable = desc->compare != 0,
        .compareOp = desc->compare ? desc->compare - 1 : 0,
        .minLod = min_lod,
        .maxLod = MAX(desc->max_lod, min_lod),
    };
    if (desc->cube_seams && adapter->has[GPU_NON_SEAMLESS_CUBES])
        info.flags = VK_SAMPLER_CREATE_NON_SEAMLESS_CUBE_MAP_BIT_EXT;

    VkSamplerCustomBorderColorCreateInfoEXT border = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT
    };
    unswizzle_border(desc, border.customBorderColor.float32);
    sampler->has_custom_border = has_border && !fixed_border(border.customBorderColor.float32, &info.borderColor) &&
                                 take_one(&device->custom_borders, adapter->most_custom_borders);
    if (sampler->has_custom_border) {
        info.borderColor = VK_BORDER_COLOR_FLOAT_CUSTOM_EXT;
        info.pNext = &border;
    }
    if (sampler->has_custom_border || info.borderColor == VK_BORDER_COLOR_FLOAT_OPAQUE_BLACK)
        sampler->needs_filters |= GPU_FILTER_BORDER_COLOR;
    uint32_t swizzle = desc->border_swizzle;
    VkSamplerBorderColorComponentMappingCreateInfoEXT mapping = {
        .sType = VK_STRUCTURE_TYPE_SAMPLER_BORDER_COLOR_COMPONENT_MAPPING_CREATE_INFO_EXT,
        .pNext = info.pNext,
        .components = { swizzle & 15, swizzle >> 4 & 15, swizzle >> 8 & 15, swizzle >> 12 },
    };
    if (swizzle)
        info.pNext = &mapping;
    VkSamplerReductionModeCreateInfo reduction = { VK_STRUCTURE_TYPE_SAMPLER_REDUCTION_MODE_CREATE_INFO, info.pNext,
                                                   desc->reduction };
    if (desc->reduction && adapter->features12.samplerFilterMinmax)
        info.pNext = &reduction;

    VkResult result = CREATE(device, vkCreateSampler, &info, &sampler->handle);
    if (result < 0)
        sampler_release(device, &sampler->object);
    else
        *created = sampler;
    return result;
}
