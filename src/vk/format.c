#include "vk/format.h"

enum { COLOR = VK_IMAGE_ASPECT_COLOR_BIT, DEPTH = VK_IMAGE_ASPECT_DEPTH_BIT, STENCIL = VK_IMAGE_ASPECT_STENCIL_BIT };

/* Vulkan numbers its formats in families that differ only in how the bits are read. In each, SINT follows UINT. */
#define FAMILY(first, last, uint, bytes, block, aspects)       \
    {                                                          \
        VK_FORMAT_##first, VK_FORMAT_##last, VK_FORMAT_##uint, \
        {                                                      \
            bytes, block, aspects, NUMBER_FLOAT                \
        }                                                      \
    }

static const struct family {
    VkFormat first, last, uint;
    struct gpu_format format;
} families[] = {
    FAMILY(R4G4_UNORM_PACK8, R4G4_UNORM_PACK8, UNDEFINED, 1, 1, COLOR),
    FAMILY(R4G4B4A4_UNORM_PACK16, A1R5G5B5_UNORM_PACK16, UNDEFINED, 2, 1, COLOR),
    FAMILY(A4R4G4B4_UNORM_PACK16, A4B4G4R4_UNORM_PACK16, UNDEFINED, 2, 1, COLOR),
    FAMILY(R8_UNORM, R8_SRGB, R8_UINT, 1, 1, COLOR),
    FAMILY(R8G8_UNORM, R8G8_SRGB, R8G8_UINT, 2, 1, COLOR),
    FAMILY(B8G8R8_UNORM, B8G8R8_SRGB, B8G8R8_UINT, 3, 1, COLOR),
    FAMILY(R8G8B8A8_UNORM, R8G8B8A8_SRGB, R8G8B8A8_UINT, 4, 1, COLOR),
    FAMILY(B8G8R8A8_UNORM, B8G8R8A8_SRGB, B8G8R8A8_UINT, 4, 1, COLOR),
    FAMILY(A8B8G8R8_UNORM_PACK32, A8B8G8R8_SRGB_PACK32, A8B8G8R8_UINT_PACK32, 4, 1, COLOR),
    FAMILY(A2R10G10B10_UNORM_PACK32, A2R10G10B10_SINT_PACK32, A2R10G10B10_UINT_PACK32, 4, 1, COLOR),
    FAMILY(A2B10G10R10_UNORM_PACK32, A2B10G10R10_SINT_PACK32, A2B10G10R10_UINT_PACK32, 4, 1, COLOR),
    FAMILY(R16_UNORM, R16_SFLOAT, R16_UINT, 2, 1, COLOR),
    FAMILY(R16G16_UNORM, R16G16_SFLOAT, R16G16_UINT, 4, 1, COLOR),
    FAMILY(R16G16B16A16_UNORM, R16G16B16A16_SFLOAT, R16G16B16A16_UINT, 8, 1, COLOR),
    FAMILY(R32_UINT, R32_SFLOAT, R32_UINT, 4, 1, COLOR),
    FAMILY(R32G32_UINT, R32G32_SFLOAT, R32G32_UINT, 8, 1, COLOR),
    FAMILY(R32G32B32_UINT, R32G32B32_SFLOAT, R32G32B32_UINT, 12, 1, COLOR),
    FAMILY(R32G32B32A32_UINT, R32G32B32A32_SFLOAT, R32G32B32A32_UINT, 16, 1, COLOR),
    FAMILY(B10G11R11_UFLOAT_PACK32, E5B9G9R9_UFLOAT_PACK32, UNDEFINED, 4, 1, COLOR),
    FAMILY(D16_UNORM, D16_UNORM, UNDEFINED, 2, 1, DEPTH),
    FAMILY(X8_D24_UNORM_PACK32, D32_SFLOAT, UNDEFINED, 4, 1, DEPTH),
    FAMILY(D16_UNORM_S8_UINT, D16_UNORM_S8_UINT, UNDEFINED, 2, 1, DEPTH | STENCIL),
    FAMILY(D24_UNORM_S8_UINT, D32_SFLOAT_S8_UINT, UNDEFINED, 4, 1, DEPTH | STENCIL),
    FAMILY(BC1_RGB_UNORM_BLOCK, BC1_RGBA_SRGB_BLOCK, UNDEFINED, 8, 4, COLOR),
    FAMILY(BC2_UNORM_BLOCK, BC3_SRGB_BLOCK, UNDEFINED, 16, 4, COLOR),
    FAMILY(BC4_UNORM_BLOCK, BC4_SNORM_BLOCK, UNDEFINED, 8, 4, COLOR),
    FAMILY(BC5_UNORM_BLOCK, BC7_SRGB_BLOCK, UNDEFINED, 16, 4, COLOR),
};

static const struct family *find_family(VkFormat format)
{
    static const struct family none = { .format.block = 1 };
    for (size_t i = 0; i < COUNT_OF(families); i++) {
        if (format >= families[i].first && format <= families[i].last)
            return &families[i];
    }
    return &none;
}

struct gpu_format gpu_format_info(VkFormat format)
{
    const struct family *family = find_family(format);
    struct gpu_format info = family->format;
    if (family->uint && format == family->uint)
        info.number = NUMBER_UINT;
    else if (family->uint && format == family->uint + 1)
        info.number = NUMBER_SINT;
    return info;
}

VkFormat gpu_format_as(VkFormat format, enum number_kind number)
{
    const struct family *family = find_family(format);
    if (!family->uint || gpu_format_info(format).number == number)
        return format;
    if (number != NUMBER_FLOAT)
        return family->uint + (number == NUMBER_SINT);
    /* Only the 32-bit families begin with UINT. Their floats keep the bits; the others have to scale. */
    return family->first == family->uint ? family->last : family->first;
}

struct gpu_pixels gpu_packed_pixels(VkFormat format, VkImageAspectFlags aspect, VkExtent3D extent)
{
    struct gpu_format info = gpu_format_info(format);
    uint32_t row_pitch = divide_up(extent.width, info.block) * (aspect == STENCIL ? 1 : info.bytes);
    return (struct gpu_pixels){ nullptr, row_pitch, row_pitch * divide_up(extent.height, info.block) };
}

void gpu_copy_pixels(struct gpu_pixels to, struct gpu_pixels from, uint32_t row_bytes, uint32_t rows, uint32_t slices)
{
    bool is_packed = to.row_pitch == row_bytes && from.row_pitch == row_bytes;
    size_t run_bytes = is_packed ? (size_t)row_bytes * rows : row_bytes;
    uint32_t runs = is_packed ? 1 : rows;
    for (size_t z = 0; z < slices; z++) {
        char *target = (char *)to.data + z * to.slice_pitch;
        const char *source = (const char *)from.data + z * from.slice_pitch;
        for (size_t y = 0; y < runs; y++)
            memcpy(target + y * to.row_pitch, source + y * from.row_pitch, run_bytes);
    }
}
