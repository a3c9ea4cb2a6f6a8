/* Converts rows of texels between Direct3D's layout and the planes that Vulkan copies. */
#include "d3d11/resource.h"

enum { DEPTH_24_MAX = 0xffffff };

static void *pixel_row(struct gpu_pixels pixels, uint32_t y, uint32_t z)
{
    return (char *)pixels.data + (size_t)y * pixels.row_pitch + (size_t)z * pixels.slice_pitch;
}

/* Whether 24-bit depth is kept as floats, because the GPU has nothing else. */
static bool widens_depth(const struct resource *texture)
{
    return format_for_image(child_device(texture), texture->format, 0) != texture->format->vk;
}

static void split_depth(const struct format *format, bool widens, uint32_t *depths, const uint32_t *whole,
                        uint32_t width)
{
    for (uint32_t x = 0; x < width; x++, whole += format->bytes / 4) {
        uint32_t depth = format->bytes == 4 ? *whole & DEPTH_24_MAX : *whole;
        depths[x] = widens ? float_bits((float)depth / DEPTH_24_MAX) : depth;
    }
}

static void split_stencil(const struct format *format, uint8_t *stencils, const uint32_t *whole, uint32_t width)
{
    for (uint32_t x = 0; x < width; x++, whole += format->bytes / 4)
        stencils[x] = format->bytes == 4 ? whole[0] >> 24 : whole[1];
}

static void join_depth_stencil(const struct format *format, bool widens, uint32_t *whole, const uint32_t *depths,
                               const uint8_t *stencils, uint32_t width)
{
    for (uint32_t x = 0; x < width; x++) {
        uint32_t depth = widens ? (uint32_t)((double)float_from_bits(depths[x]) * DEPTH_24_MAX + 0.5) : depths[x];
        if (format->bytes == 4) {
            *whole++ = (depth & DEPTH_24_MAX) | (uint32_t)stencils[x] << 24;
        } else {
            *whole++ = depth;
            *whole++ = stencils[x];
        }
    }
}

/* Where in its row a texel's red, green or blue lies. */
static size_t paired_byte(const struct format *format, size_t x, size_t channel)
{
    size_t byte = x / 2 * 4 + (channel == 1 ? 1 + x % 2 * 2 : channel);
    return format->dxgi == DXGI_FORMAT_G8R8_G8B8_UNORM ? byte ^ 1 : byte;
}

static void split_pairs(const struct format *format, uint8_t (*texels)[4], const uint8_t *whole, uint32_t width)
{
    for (uint32_t x = 0; x < width; x++) {
        for (uint32_t channel = 0; channel < 3; channel++)
            texels[x][channel] = whole[paired_byte(format, x, channel)];
        texels[x][3] = UINT8_MAX;
    }
}

static void join_pairs(const struct format *format, uint8_t *whole, uint8_t (*texels)[4], uint32_t width)
{
    for (uint32_t x = 0; x < width; x++) {
        for (uint32_t channel = 0; channel < 3; channel++)
            whole[paired_byte(format, x, channel)] = texels[x][channel];
    }
}

void texture_split_pixels(const struct resource *texture, enum plane plane, struct gpu_pixels to,
                          struct gpu_pixels from, VkExtent3D extent)
{
    const struct format *format = texture->format;
    if (plane == PLANE_WHOLE) {
        uint32_t row_bytes = align_up(extent.width, format_block_width(format)) / format->block * format->bytes;
        gpu_copy_pixels(to, from, row_bytes, divide_up(extent.height, format->block), extent.depth);
        return;
    }
    bool widens = widens_depth(texture);
    for (uint32_t i = 0; i < extent.height * extent.depth; i++) {
        void *row = pixel_row(to, i % extent.height, i / extent.height);
        const void *whole = pixel_row(from, i % extent.height, i / extent.height);
        if (plane == PLANE_DEPTH)
            split_depth(format, widens, row, whole, extent.width);
        else if (plane == PLANE_STENCIL)
            split_stencil(format, row, whole, extent.width);
        else
            split_pairs(format, row, whole, extent.width);
    }
}

static bool has_other_planes(const struct resource *texture)
{
    return texture->desc.usage == D3D11_USAGE_STAGING && format_is_converted(texture->format);
}

void texture_split_planes(const struct resource *texture, const struct gpu_region *region)
{
    if (!has_other_planes(texture))
        return;
    struct gpu_pixels whole = texture_pixels(texture, region, PLANE_WHOLE);
    FOR_EACH_BIT (plane, format_planes(texture->format))
        texture_split_pixels(texture, plane, texture_pixels(texture, region, plane), whole, region->extent);
}

void texture_join_planes(const struct resource *texture, const struct gpu_region *region)
{
    if (!has_other_planes(texture))
        return;
    const struct format *format = texture->format;
    VkExtent3D extent = region->extent;
    struct gpu_pixels planes[PLANE_COUNT];
    for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
        planes[plane] = texture_pixels(texture, region, plane);
    bool widens = widens_depth(texture);
    for (uint32_t i = 0; i < extent.height * extent.depth; i++) {
        void *rows[PLANE_COUNT];
        for (enum plane plane = 0; plane < PLANE_COUNT; plane++)
            rows[plane] = pixel_row(planes[plane], i % extent.height, i / extent.height);
        if (format_has_pairs(format))
            join_pairs(format, rows[PLANE_WHOLE], rows[PLANE_RGBA], extent.width);
        else
            join_depth_stencil(format, widens, rows[PLANE_WHOLE], rows[PLANE_DEPTH], rows[PLANE_STENCIL], extent.width);
    }
}
