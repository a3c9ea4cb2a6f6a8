/* The application's access to a resource's memory: Map, and UpdateSubresource. */
#include "d3d11/context.h"
#include "util/copy.h"

static HRESULT map_dynamic(struct context *context, struct resource *resource, D3D11_MAP type, void **data)
{
    struct gpu_buffer *buffer = resource->buffer;
    if (type == D3D11_MAP_WRITE_DISCARD) {
        *data = stream_discard(context->stream, buffer,
                               resource->image ? texture_memory_size(resource) : resource->desc.extent.width);
        if (!*data)
            return E_OUTOFMEMORY;
    } else if (type == D3D11_MAP_WRITE_NO_OVERWRITE && !resource->image) {
        *data = context->is_deferred ? stream_discarded_data(context->stream, buffer) : buffer->data;
        if (!*data)
            return REJECT(D3D11_ERROR_DEFERRED_CONTEXT_MAP_WITHOUT_INITIAL_DISCARD,
                          "a list must discard a buffer first");
    } else {
        return REJECT(E_INVALIDARG, "a dynamic resource is mapped to discard, or if a buffer, to not overwrite");
    }
    if (context->is_deferred)
        com_hold(&context->holder, resource);
    else
        buffer->pins = 1;
    return S_OK;
}

/* Waits until the GPU has finished with a resource that is mapped where it lies. */
static HRESULT map_in_place(struct context *context, struct resource *resource, D3D11_MAP type, UINT flags)
{
    static const UINT needs[] = {
        [D3D11_MAP_READ] = D3D11_CPU_ACCESS_READ,
        [D3D11_MAP_WRITE] = D3D11_CPU_ACCESS_WRITE,
        [D3D11_MAP_READ_WRITE] = D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE,
    };
    if (context->is_deferred || !IN_RANGE(type, D3D11_MAP_READ, D3D11_MAP_READ_WRITE) ||
        needs[type] & ~resource->desc.cpu_access || !resource->buffer)
        return REJECT(E_INVALIDARG, "this resource cannot be mapped with type %u on this context", type);
    /* Only copies are tracked, so one that shaders can reach waits for everything. */
    uint64_t serial = resource->desc.bind_flags ? context->stream->serial : resource->buffer->busy_until;
    if (!stream_is_done(context->stream, serial)) {
        if (flags & D3D11_MAP_FLAG_DO_NOT_WAIT && !resource->desc.bind_flags)
            return DXGI_ERROR_WAS_STILL_DRAWING;
        /* Programs that only compute never present, and this is the end of their frame. */
        context_sweep(context);
        stream_wait(context->stream, serial);
    }
    /* Windows fails only the maps that read, so a game can go on writing until it next presents. */
    return type == D3D11_MAP_WRITE ? S_OK : device_status(child_device(context));
}

/* A default texture has no pointer to return. It is read back to a buffer, which WriteToSubresource and
 * ReadFromSubresource access and Unmap uploads. */
static HRESULT map_default_texture(struct context *context, struct resource *texture, const struct gpu_region *region,
                                   D3D11_MAP type, const D3D11_MAPPED_SUBRESOURCE *mapped)
{
    if (mapped || context->is_deferred || !texture->desc.cpu_access || texture->desc.samples.Count > 1 ||
        format_is_converted(texture->format))
        return REJECT(E_INVALIDARG, "a default texture needs CPUAccessFlags, one sample, a colour format, the "
                                    "immediate context and a NULL pMappedResource");
    if (!texture->buffer && gpu_buffer_create(child_device(context)->gpu, GPU_BUFFER_HOST, texture_memory_size(texture),
                                              nullptr, &texture->buffer) < 0)
        return E_OUTOFMEMORY;
    struct gpu_footprint footprint = texture_footprint(texture, region, PLANE_WHOLE);
    stream_copy_from_image(context->stream, &footprint, texture->image, region);
    HRESULT result = map_in_place(context, texture, type, 0);
    texture->map_count += SUCCEEDED(result);
    return result;
}

static HRESULT map_texture(struct context *context, struct resource *texture, UINT subresource, D3D11_MAP type,
                           UINT flags, D3D11_MAPPED_SUBRESOURCE *mapped)
{
    struct gpu_region region;
    if (!resource_region(texture, subresource, nullptr, &region))
        return REJECT(E_INVALIDARG, "subresource %u does not exist", subresource);
    if (texture->desc.usage == D3D11_USAGE_DEFAULT)
        return map_default_texture(context, texture, &region, type, mapped);
    void *data = nullptr;
    bool is_dynamic = texture->desc.usage == D3D11_USAGE_DYNAMIC;
    HRESULT result =
        is_dynamic ? map_dynamic(context, texture, type, &data) : map_in_place(context, texture, type, flags);
    if (FAILED(result))
        return result;
    texture_join_planes(texture, &region);
    struct gpu_footprint place = texture_footprint(texture, &region, PLANE_WHOLE);
    GIVE(mapped, ((D3D11_MAPPED_SUBRESOURCE){ is_dynamic ? data : texture->buffer->data + place.offset, place.row_pitch,
                                              place.slice_pitch }));
    return S_OK;
}

static HRESULT WINAPI context_Map(ID3D11DeviceContext4 *iface, ID3D11Resource *given, UINT subresource, D3D11_MAP type,
                                  UINT flags, D3D11_MAPPED_SUBRESOURCE *mapped)
{
    ENTER_CONTEXT(iface);
    struct resource *resource = (struct resource *)given;
    if (mapped)
        mapped->pData = nullptr;
    if (!context_owns(context, resource))
        return E_INVALIDARG;
    if (resource && !resource_is_buffer(resource))
        return map_texture(context, resource, subresource, type, flags, mapped);
    if (!resource || subresource || !mapped)
        return REJECT(E_INVALIDARG, "it needs a buffer, subresource 0 and somewhere to put the mapping");

    HRESULT result;
    if (resource->desc.usage == D3D11_USAGE_DYNAMIC) {
        result = map_dynamic(context, resource, type, &mapped->pData);
    } else {
        result = map_in_place(context, resource, type, flags);
        mapped->pData = SUCCEEDED(result) ? resource->buffer->data : nullptr;
    }
    if (SUCCEEDED(result)) {
        mapped->RowPitch = resource->desc.extent.width;
        mapped->DepthPitch = resource->desc.extent.width;
    }
    return result;
}

static void update_buffer(struct context *context, struct resource *buffer, uint32_t offset, uint32_t size,
                          const void *data)
{
    bool discards = buffer->buffer->kind == GPU_BUFFER_HOST && size == buffer->desc.extent.width &&
                    !(buffer->desc.bind_flags & BIND_OUTPUTS) && !context->state.predicate;
    void *to = discards ? stream_discard(context->stream, buffer->buffer, size)
                        : stream_write_buffer(context->stream, buffer->buffer, offset, size);
    if (to)
        copy_bytes(to, data, size);
    else
        gpu_device_give_up(child_device(context)->gpu, "updating a buffer");
}

static void update_staging_plane(struct context *context, struct resource *texture, const struct gpu_region *region,
                                 enum plane plane, struct gpu_pixels from)
{
    struct gpu_footprint place = texture_footprint(texture, region, plane);
    uint32_t block = texture->format->block;
    uint32_t row_bytes = divide_up(region->extent.width, block) * plane_texel_bytes(texture->format, plane);
    for (uint32_t z = 0; z < region->extent.depth; z++) {
        for (uint32_t y = 0; y < divide_up(region->extent.height, block); y++) {
            struct gpu_pixels row = { .data = (char *)from.data + (size_t)z * from.slice_pitch +
                                              (size_t)y * from.row_pitch };
            struct gpu_pixels to = { .data = stream_write_buffer(
                                         context->stream, texture->buffer,
                                         place.offset + z * place.slice_pitch + y * place.row_pitch, row_bytes) };
            if (to.data)
                texture_split_pixels(texture, plane, to, row, (VkExtent3D){ region->extent.width, 1, 1 });
        }
    }
}

static void update_texture(struct context *context, struct resource *texture, struct gpu_region region,
                           struct gpu_pixels from)
{
    FOR_EACH_BIT (plane, format_planes(texture->format)) {
        if (!texture->image) {
            update_staging_plane(context, texture, &region, plane, from);
            continue;
        }
        region.aspects = plane_aspect(plane);
        struct gpu_pixels to = stream_write_image(context->stream, texture->image, &region);
        if (to.data)
            texture_split_pixels(texture, plane, to, from, region.extent);
    }
}

static void unmap_texture(struct context *context, struct resource *texture, UINT subresource)
{
    struct gpu_region region;
    if (!texture->buffer || !resource_region(texture, subresource, nullptr, &region))
        return;
    if (texture->desc.usage == D3D11_USAGE_DEFAULT) {
        if (!texture->map_count || context->is_deferred)
            return;
        texture->map_count--;
    }
    if (texture->image && format_is_converted(texture->format)) {
        struct gpu_pixels pixels = texture_pixels(texture, &region, PLANE_WHOLE);
        if (context->is_deferred)
            pixels.data = stream_discarded_data(context->stream, texture->buffer);
        if (pixels.data)
            update_texture(context, texture, region, pixels);
    } else if (texture->image) {
        struct gpu_footprint place = texture_footprint(texture, &region, PLANE_WHOLE);
        context_use(context, texture);
        stream_copy_to_image(context->stream, texture->image, &region, &place);
    } else if (texture->desc.cpu_access & D3D11_CPU_ACCESS_WRITE) {
        texture_split_planes(texture, &region);
    }
}

static void WINAPI context_Unmap(ID3D11DeviceContext4 *iface, ID3D11Resource *given, UINT subresource)
{
    ENTER_CONTEXT(iface);
    struct resource *resource = (struct resource *)given;
    if (!resource || !context_owns(context, resource))
        return;
    if (!resource_is_buffer(resource))
        unmap_texture(context, resource, subresource);
    if (resource->buffer && !context->is_deferred)
        resource->buffer->pins = 0;
}

static void WINAPI context_UpdateSubresource(ID3D11DeviceContext4 *iface, ID3D11Resource *given, UINT subresource,
                                             const D3D11_BOX *box, const void *data, UINT row_pitch, UINT slice_pitch)
{
    ENTER_PREDICATED(iface);
    struct resource *resource = (struct resource *)given;
    if (!resource || !data || box_is_empty(box) || !context_owns(context, resource))
        return;
    const struct resource_desc *desc = &resource->desc;
    bool is_buffer = resource_is_buffer(resource);
    struct gpu_region region = { .extent = desc->extent };
    if ((box || subresource || !is_buffer) && !resource_region(resource, subresource, box, &region)) {
        WARN_ONCE("DstSubresource %u does not exist, or pDstBox starts outside it or inside a block", subresource);
        return;
    }
    if (desc->usage == D3D11_USAGE_IMMUTABLE || desc->samples.Count > 1 ||
        (is_buffer && desc->usage == D3D11_USAGE_STAGING)) {
        WARN_ONCE("immutable and multisampled resources and staging buffers cannot be updated");
        return;
    }
    context_use(context, resource);
    if (is_buffer)
        update_buffer(context, resource, region.offset.x, region.extent.width, data);
    else
        update_texture(context, resource, region, (struct gpu_pixels){ (void *)data, row_pitch, slice_pitch });
}

/* The flags only promise what the core finds out for itself. */
static void WINAPI context_UpdateSubresource1(ID3D11DeviceContext4 *iface, ID3D11Resource *resource, UINT subresource,
                                              const D3D11_BOX *box, const void *data, UINT row_pitch, UINT slice_pitch,
                                              UINT flags)
{
    context_UpdateSubresource(iface, resource, subresource, box, data, row_pitch, slice_pitch);
}

static void copy_mapped_pixels(const struct resource *texture, UINT subresource, const D3D11_BOX *box,
                               struct gpu_pixels app_pixels, bool is_write)
{
    struct gpu_region region;
    if (box_is_empty(box))
        return;
    if (!texture || !texture->map_count || !app_pixels.data || !resource_region(texture, subresource, box, &region)) {
        WARN_ONCE("subresource %u is not in a mapped default texture, the box is outside it, or the data is NULL",
                  subresource);
        return;
    }
    struct gpu_pixels pixels = texture_pixels(texture, &region, PLANE_WHOLE);
    texture_split_pixels(texture, PLANE_WHOLE, is_write ? pixels : app_pixels, is_write ? app_pixels : pixels,
                         region.extent);
}

static void WINAPI device_WriteToSubresource(ID3D11Device5 *iface, ID3D11Resource *resource, UINT subresource,
                                             const D3D11_BOX *box, const void *data, UINT row_pitch, UINT slice_pitch)
{
    copy_mapped_pixels((struct resource *)resource, subresource, box,
                       (struct gpu_pixels){ (void *)data, row_pitch, slice_pitch }, true);
}

static void WINAPI device_ReadFromSubresource(ID3D11Device5 *iface, void *data, UINT row_pitch, UINT slice_pitch,
                                              ID3D11Resource *resource, UINT subresource, const D3D11_BOX *box)
{
    copy_mapped_pixels((struct resource *)resource, subresource, box,
                       (struct gpu_pixels){ data, row_pitch, slice_pitch }, false);
}

void map_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(WriteToSubresource);
    DEVICE_METHOD(ReadFromSubresource);
}

void map_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(Map);
    CONTEXT_METHOD(Unmap);
    CONTEXT_METHOD(UpdateSubresource);
    CONTEXT_METHOD(UpdateSubresource1);
}
