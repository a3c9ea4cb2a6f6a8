/* What buffers and textures have in common. */
#include "d3d11/resource.h"

#include "d3d10/interfaces.h"
#include "d3d11/sharing.h"

/* Windows accepts CPU access on a default texture of any feature level, although few drivers can map one. */
static bool default_allows_cpu_access(const struct device *device, const struct resource_desc *desc)
{
    if (desc->dimension != D3D11_RESOURCE_DIMENSION_BUFFER)
        return !(desc->bind_flags & D3D11_BIND_DEPTH_STENCIL);
    return device->level >= D3D_FEATURE_LEVEL_11_0 &&
           !(desc->bind_flags & ~(D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS));
}

static const char *usage_fault(const struct device *device, const struct resource_desc *desc,
                               const D3D11_SUBRESOURCE_DATA *data)
{
    switch (desc->usage) {
    case D3D11_USAGE_DEFAULT:
        return desc->cpu_access && !default_allows_cpu_access(device, desc)
                   ? "D3D11_USAGE_DEFAULT allows no CPUAccessFlags with these BindFlags at this feature level"
                   : nullptr;
    case D3D11_USAGE_IMMUTABLE:
        return !data || desc->cpu_access || !desc->bind_flags || desc->bind_flags & BIND_OUTPUTS
                   ? "an immutable resource must be an input, with initial data and no CPU access"
                   : nullptr;
    case D3D11_USAGE_DYNAMIC:
        if (desc->cpu_access != D3D11_CPU_ACCESS_WRITE || !desc->bind_flags || desc->bind_flags & BIND_OUTPUTS)
            return "a dynamic resource must be an input, with write access alone";
        return desc->levels > 1 || desc->layers > 1 ? "a dynamic texture has one subresource" : nullptr;
    case D3D11_USAGE_STAGING:
        return !desc->cpu_access || desc->bind_flags ? "a staging resource needs CPU access and no bind flags"
                                                     : nullptr;
    default:
        return "unknown usage";
    }
}

const char *resource_fault(const struct device *device, const struct resource_desc *desc,
                           const D3D11_SUBRESOURCE_DATA *data)
{
    const UINT sharing = D3D11_RESOURCE_MISC_SHARED | D3D11_RESOURCE_MISC_SHARED_KEYEDMUTEX;
    if (!desc->extent.width || !desc->extent.height || !desc->extent.depth || !desc->layers)
        return "its size is zero";
    if (desc->cpu_access & ~(D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE))
        return "unknown CPU access flags";
    if (desc->bind_flags & (D3D11_BIND_DECODER | D3D11_BIND_VIDEO_ENCODER))
        return "video resources are not supported";
    if (desc->misc_flags & (D3D11_RESOURCE_MISC_TILED | D3D11_RESOURCE_MISC_TILE_POOL))
        return "tiled resources are not supported";
    if ((desc->misc_flags & sharing) == sharing)
        return "it asks for two kinds of sharing";
    if (desc->bind_flags & D3D11_BIND_UNORDERED_ACCESS && device->level < D3D_FEATURE_LEVEL_10_0)
        return "unordered access needs feature level 10";
    for (UINT i = 0; data && i < desc->levels * desc->layers; i++) {
        if (!data[i].pSysMem)
            return "its initial data is NULL";
    }
    return usage_fault(device, desc, data);
}

struct resource *resource_new(const struct com_class *class, struct device *device, const struct resource_desc *desc)
{
    struct resource *resource = com_new(class, &device->com);
    if (resource) {
        resource->desc = *desc;
        list_init(&resource->views);
        resource->format = format_find(desc->format);
        resource->eviction_priority = DXGI_RESOURCE_PRIORITY_NORMAL;
    }
    return resource;
}

void *resource_find_interface(struct com_object *object, REFIID iid)
{
    struct resource *resource = (struct resource *)object;
    bool suits_d3d10 =
        !(resource->desc.misc_flags & (D3D11_RESOURCE_MISC_BUFFER_STRUCTURED | D3D11_RESOURCE_MISC_RESOURCE_CLAMP));
    void *found = dxgi_resource_find_interface(resource, iid);
    return found || !suits_d3d10 ? found : d3d10_find_child(object, iid);
}

void resource_finish(struct com_object *object)
{
    struct resource *resource = (struct resource *)object;
    struct gpu_device *gpu = child_device(resource)->gpu;
    sharing_leave(resource);
    surface_finish(&resource->surface);
    gpu_destroy(gpu, resource->buffer);
    gpu_destroy(gpu, resource->image);
    gpu_destroy(gpu, resource->filled_size);
}

void WINAPI resource_GetType(void *iface, D3D11_RESOURCE_DIMENSION *dimension)
{
    const struct resource *resource = com_owner(iface);
    *dimension = resource->desc.dimension;
}

void WINAPI resource_SetEvictionPriority(void *iface, UINT priority)
{
    struct resource *resource = com_owner(iface);
    resource->eviction_priority = priority;
}

UINT WINAPI resource_GetEvictionPriority(void *iface)
{
    const struct resource *resource = com_owner(iface);
    return resource->eviction_priority;
}

/* Clips `from`..`to` to `size`, and extends it to the end of its last block. */
static bool clip_range(uint32_t from, uint32_t to, uint32_t size, uint32_t block, int32_t *offset, uint32_t *length)
{
    if (from >= to || from >= size || from % block)
        return false;
    *offset = (int32_t)from;
    *length = MIN(align_up(to, block), size) - from;
    return true;
}

bool resource_region(const struct resource *resource, UINT subresource, const D3D11_BOX *box, struct gpu_region *region)
{
    const struct resource_desc *desc = &resource->desc;
    if (subresource >= desc->levels * desc->layers)
        return false;
    *region = (struct gpu_region){ .level = subresource % desc->levels, .layer = subresource / desc->levels };
    VkExtent3D size = gpu_level_extent(desc->extent, region->level);
    region->extent = size;
    uint32_t block = resource->format ? resource->format->block : 1;
    uint32_t block_width = resource->format ? format_block_width(resource->format) : 1;
    return !box ||
           (clip_range(box->left, box->right, size.width, block_width, &region->offset.x, &region->extent.width) &&
            clip_range(box->top, box->bottom, size.height, block, &region->offset.y, &region->extent.height) &&
            clip_range(box->front, box->back, size.depth, 1, &region->offset.z, &region->extent.depth));
}
