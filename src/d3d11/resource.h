/* Buffers and textures, and views of them. */
#pragma once

#include "d3d11/format.h"
#include "win/dc.h"

enum {
    BIND_OUTPUTS =
        D3D11_BIND_RENDER_TARGET | D3D11_BIND_DEPTH_STENCIL | D3D11_BIND_UNORDERED_ACCESS | D3D11_BIND_STREAM_OUTPUT,
};

/* Every kind of resource has this description. A buffer is a row of bytes with no format. */
struct resource_desc {
    D3D11_RESOURCE_DIMENSION dimension;
    D3D11_USAGE usage;
    UINT bind_flags, cpu_access, misc_flags;
    VkExtent3D extent;
    UINT levels, layers;
    DXGI_SAMPLE_DESC samples;
    DXGI_FORMAT format;
    UINT stride;
    DXGI_USAGE swap_chain_usage; /* 0 unless it is a back buffer */
};

/* A subresource as an IDXGISurface. */
struct surface {
    struct com_interface iface;
    struct resource *resource;
    UINT subresource;
    struct memory_dc dc;
    struct resource *dc_pixels;
};

struct resource {
    struct child child;
    /* A buffer's bytes, a staging texture's texels, or what a dynamic or default texture is mapped through. */
    struct gpu_buffer *buffer;
    struct resource_desc desc;
    const struct format *format;
    struct gpu_image *image;
    struct gpu_buffer *filled_size; /* of a stream-output buffer */

    struct com_interface dxgi_resource;
    struct surface surface;
    UINT eviction_priority;
    float min_lod;
    UINT map_count;    /* of a default texture */
    struct list views; /* of a back buffer, under the device's states_lock */
    struct share_member *shared;
};

static inline bool resource_is_buffer(const struct resource *resource)
{
    return resource->desc.dimension == D3D11_RESOURCE_DIMENSION_BUFFER;
}

/* Null unless `iface` is a buffer with `bind_flag`. */
static inline struct resource *buffer_bindable(const void *iface, UINT bind_flag)
{
    const struct resource *buffer = iface;
    if (buffer && !(buffer->desc.bind_flags & bind_flag))
        return REJECT(nullptr, "a buffer lacks the bind flag %#x", bind_flag);
    return (struct resource *)buffer;
}

/* Why no resource can be made like this, by the rules that buffers and textures share; or null. */
const char *resource_fault(const struct device *device, const struct resource_desc *desc,
                           const D3D11_SUBRESOURCE_DATA *data);
struct resource *resource_new(const struct com_class *class, struct device *device, const struct resource_desc *desc);
void *resource_find_interface(struct com_object *object, REFIID iid);
void resource_finish(struct com_object *object);
void *dxgi_resource_find_interface(struct resource *resource, REFIID iid);

void *surface_find_interface(struct resource *resource, REFIID iid);
void surface_finish(struct surface *surface);
HRESULT WINAPI resource_CreateSubresourceSurface(IDXGIResource1 *iface, UINT index, IDXGISurface2 **out);

/* Whether the application holds a back buffer, or a view of it. A view that is merely bound does not count. */
bool back_buffer_is_held(struct resource *buffer);

void WINAPI resource_GetType(void *iface, D3D11_RESOURCE_DIMENSION *dimension);
void WINAPI resource_SetEvictionPriority(void *iface, UINT priority);
UINT WINAPI resource_GetEvictionPriority(void *iface);

#define RESOURCE_METHODS                                                                                             \
    CHILD_METHODS, .GetType = (void *)resource_GetType, .SetEvictionPriority = (void *)resource_SetEvictionPriority, \
        .GetEvictionPriority = (void *)resource_GetEvictionPriority

HRESULT texture_create(struct device *device, struct resource_desc desc, const D3D11_SUBRESOURCE_DATA *data, void *out);

/* For our own use: it does not count as an application's reference to the device. End it with com_drop. */
HRESULT texture_create_hidden(struct device *device, struct resource_desc desc, struct resource **out);

struct resource_desc surface_desc(const DXGI_SURFACE_DESC *surface, DXGI_USAGE usage);

/* Finds all of a subresource, or the part of `box` that is inside it. False if the subresource does not exist, or the
 * box starts outside it or in the middle of a compressed block. */
bool resource_region(const struct resource *resource, UINT subresource, const D3D11_BOX *box,
                     struct gpu_region *region);

static inline bool box_is_empty(const D3D11_BOX *box)
{
    return box && (box->left >= box->right || box->top >= box->bottom || box->front >= box->back);
}

/* Texels in memory. The whole plane is Direct3D's layout. Vulkan copies depth and stencil apart, and pairs of texels
 * as RGBA, so a staging texture in such a format keeps those planes too. */
enum plane { PLANE_WHOLE, PLANE_DEPTH, PLANE_STENCIL, PLANE_RGBA, PLANE_COUNT };

/* A mask of the planes that the GPU copies. */
static inline uint32_t format_planes(const struct format *format)
{
    if (format_has_stencil(format))
        return 1u << PLANE_DEPTH | 1u << PLANE_STENCIL;
    return 1u << (format_has_pairs(format) ? PLANE_RGBA : PLANE_WHOLE);
}

static inline bool format_is_converted(const struct format *format)
{
    return format_planes(format) != 1u << PLANE_WHOLE;
}

static inline VkImageAspectFlags plane_aspect(enum plane plane)
{
    return plane == PLANE_STENCIL ? VK_IMAGE_ASPECT_STENCIL_BIT : plane == PLANE_DEPTH ? VK_IMAGE_ASPECT_DEPTH_BIT : 0;
}

uint32_t plane_texel_bytes(const struct format *format, enum plane plane);

/* The size of `buffer` in a texture that has one. */
uint64_t texture_memory_size(const struct resource *texture);

/* Where `region` begins in the texture's buffer, and in the buffer's memory as it is now. */
struct gpu_footprint texture_footprint(const struct resource *texture, const struct gpu_region *region,
                                       enum plane plane);
struct gpu_pixels texture_pixels(const struct resource *texture, const struct gpu_region *region, enum plane plane);

/* Copies the application's texels into one plane. */
void texture_split_pixels(const struct resource *texture, enum plane plane, struct gpu_pixels to,
                          struct gpu_pixels from, VkExtent3D extent);

/* These bring the whole plane up to date with the others, and those with it. Most textures have no others. */
void texture_join_planes(const struct resource *texture, const struct gpu_region *region);
void texture_split_planes(const struct resource *texture, const struct gpu_region *region);

/* Views. */

enum view_kind { VIEW_SHADER, VIEW_COLOR, VIEW_DEPTH, VIEW_STORAGE };

/* The start of each kind's description, apart from a depth view's, which has its flags before the words. */
struct view_desc {
    DXGI_FORMAT format;
    UINT dimension; /* numbered as D3D11_SRV_DIMENSION, whatever the kind */
    UINT words[5];
};

/* The part of a resource that a binding reads or writes. */
struct span {
    struct resource *resource;
    uint16_t first_level, level_count, first_layer, layer_count;
    VkImageAspectFlags aspects;
};

struct view {
    struct child child;
    struct gpu_view *gpu;
    bool may_clash;  /* its resource can be an output, or it has a window: binding it takes a closer look */
    bool has_window; /* now or perhaps later; see struct view_windows */
    uint8_t type;    /* see view_mismatch.h */
    enum view_kind kind;
    struct span span; /* of a depth view, only the aspects that it writes */
    struct view_desc desc;
    UINT depth_flags;
    const struct format *format;
    struct gpu_buffer *counter;
    struct list link; /* among the views of a back buffer */
};

/* Its image keeps that in red, and a storage descriptor has no swizzle. */
static inline bool view_stores_alpha(const struct view *view)
{
    return view->kind == VIEW_STORAGE && view->desc.format == DXGI_FORMAT_A8_UNORM;
}

/* A texel buffer has no swizzle either. */
static inline bool view_needs_opaque_alpha(const struct view *view)
{
    return view->kind == VIEW_SHADER && view->desc.format == DXGI_FORMAT_B8G8R8X8_UNORM &&
           resource_is_buffer(view->span.resource);
}

/* The size of the first level in texels. The view must have a format. */
static inline VkExtent3D view_get_extent(const struct view *view)
{
    return resource_is_buffer(view->span.resource)
               ? (VkExtent3D){ view->desc.words[1], 1, 1 }
               : gpu_level_extent(view->span.resource->desc.extent, view->span.first_level);
}

/* The first subresource, which is all of a buffer. */
static inline struct span span_of_first(struct resource *resource)
{
    return (struct span){ resource, 0, 1, 0, 1, VK_IMAGE_ASPECT_COLOR_BIT };
}

static inline bool spans_overlap(const struct span *a, const struct span *b)
{
    return a->resource == b->resource && a->aspects & b->aspects && a->first_level < b->first_level + b->level_count &&
           b->first_level < a->first_level + a->level_count && a->first_layer < b->first_layer + b->layer_count &&
           b->first_layer < a->first_layer + a->layer_count;
}

/* Fills in a view's description (from `given`, or else the default), format and span, and what the core needs to
 * make it. Returns why it cannot be made, or null. */
const char *view_describe(struct view *view, const struct view_desc *given, struct gpu_view_desc *gpu);
