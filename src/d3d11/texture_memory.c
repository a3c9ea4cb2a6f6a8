/* How a texture's texels lie in host memory: layer by layer, then level by level, then plane by plane. */
#include "d3d11/resource.h"

enum { MAP_ALIGNMENT = 16 };

uint32_t plane_texel_bytes(const struct format *format, enum plane plane)
{
    if (plane == PLANE_WHOLE)
        return format->bytes;
    if (!(format_planes(format) >> plane & 1))
        return 0;
    return plane == PLANE_STENCIL ? 1 : 4;
}

/* Games fill a dynamic texture with one memcpy, whatever pitch Map returns. */
static uint32_t row_pitch(const struct resource *texture, VkExtent3D size, enum plane plane)
{
    bool is_packed = texture->desc.usage == D3D11_USAGE_DYNAMIC && !format_is_converted(texture->format);
    return align_up((uint64_t)divide_up(size.width, texture->format->block) * plane_texel_bytes(texture->format, plane),
                    is_packed ? 1 : 4);
}

/* Padded, so that the next plane starts where Map promises, and at a whole number of texels as Vulkan's copies need. */
static uint64_t plane_bytes(const struct resource *texture, uint32_t level, enum plane plane)
{
    if (plane != PLANE_WHOLE && texture->desc.usage != D3D11_USAGE_STAGING)
        return 0;
    VkExtent3D size = gpu_level_extent(texture->desc.extent, level);
    uint64_t bytes =
        (uint64_t)row_pitch(texture, size, plane) * divide_up(size.height, texture->format->block) * size.depth;
    return texture->format->bytes == 12 ? 3 * align_up(bytes / 3, MAP_ALIGNMENT) : align_up(bytes, MAP_ALIGNMENT);
}

/* The bytes of one layer that come before a plane of a level. */
static uint64_t bytes_before(const struct resource *texture, uint32_t level, enum plane plane)
{
    uint64_t bytes = 0;
    for (uint32_t i = 0; i < level * PLANE_COUNT + plane; i++)
        bytes += plane_bytes(texture, i / PLANE_COUNT, i % PLANE_COUNT);
    return bytes;
}

uint64_t texture_memory_size(const struct resource *texture)
{
    return bytes_before(texture, texture->desc.levels, PLANE_WHOLE) * texture->desc.layers;
}

struct gpu_footprint texture_footprint(const struct resource *texture, const struct gpu_region *region,
                                       enum plane plane)
{
    uint32_t block = texture->format->block;
    VkExtent3D size = gpu_level_extent(texture->desc.extent, region->level);
    struct gpu_footprint place = { .buffer = texture->buffer, .row_pitch = row_pitch(texture, size, plane) };
    place.slice_pitch = place.row_pitch * divide_up(size.height, block);
    place.offset = region->layer * bytes_before(texture, texture->desc.levels, PLANE_WHOLE) +
                   bytes_before(texture, region->level, plane);
    place.offset += region->offset.z * place.slice_pitch + region->offset.y / block * place.row_pitch +
                    region->offset.x / block * plane_texel_bytes(texture->format, plane);
    return place;
}

struct gpu_pixels texture_pixels(const struct resource *texture, const struct gpu_region *region, enum plane plane)
{
    struct gpu_footprint place = texture_footprint(texture, region, plane);
    return (struct gpu_pixels){ texture->buffer->data + place.offset, place.row_pitch, place.slice_pitch };
}
