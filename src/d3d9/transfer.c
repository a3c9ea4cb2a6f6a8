/* Keeps a surface's memory and its image in step. */
#include "d3d9/device.h"

/* What a copy of the surface moves; 0 for the default. */
static VkImageAspectFlags get_copied_aspects(const struct surface *surface)
{
    return surface->storage->desc.format == D3DFMT_S8_LOCKABLE ? VK_IMAGE_ASPECT_STENCIL_BIT : 0;
}

struct gpu_region surface_region(const struct surface *surface, const D3DBOX *box)
{
    return (struct gpu_region){ .level = surface->level,
                                .layer = surface->layer,
                                .aspects = get_copied_aspects(surface),
                                .offset = { (int)box->Left, (int)box->Top, (int)box->Front },
                                .extent = { box->Right - box->Left, box->Bottom - box->Top, box->Back - box->Front } };
}

bool surface_contains(const struct surface *surface, const D3DBOX *box)
{
    return box->Left < box->Right && box->Top < box->Bottom && box->Front < box->Back &&
           box->Right <= surface->extent.width && box->Bottom <= surface->extent.height &&
           box->Back <= surface->extent.depth;
}

static D3DBOX whole_blocks(const struct surface *surface, D3DBOX box)
{
    const struct format *format = surface->storage->format;
    box.Left -= box.Left % format->block_width;
    box.Top -= box.Top % format->block_height;
    box.Right = MIN(align_up(box.Right, format->block_width), surface->extent.width);
    box.Bottom = MIN(align_up(box.Bottom, format->block_height), surface->extent.height);
    return box;
}

bool surface_aligns(const struct surface *surface, const D3DBOX *box)
{
    D3DBOX widened = whole_blocks(surface, *box);
    return same_words(&widened, box, sizeof(widened));
}

static struct gpu_pixels pixels_at(const struct format *format, struct gpu_pixels pixels, size_t x, size_t y, size_t z)
{
    pixels.data = (char *)pixels.data + z * pixels.slice_pitch + y / format->block_height * pixels.row_pitch +
                  x / format->block_width * format->bytes;
    return pixels;
}

static void copy_blocks(const struct format *format, struct gpu_pixels to, struct gpu_pixels from, VkExtent3D extent)
{
    uint32_t rows = divide_up(extent.height, format->block_height);
    gpu_copy_pixels(to, from, divide_up(extent.width, format->block_width) * format->bytes, rows, extent.depth);
}

/* D3DFMT_D32_LOCKABLE holds normalized integers, and its image holds floats. `pixels` are tightly packed. */
static void convert_depth(const struct format *format, struct gpu_pixels pixels, uint32_t height, bool to_float)
{
    size_t count = format->d3d == D3DFMT_D32_LOCKABLE ? (size_t)height * pixels.row_pitch / sizeof(uint32_t) : 0;
    for (uint32_t *texel = pixels.data; count; count--, texel++) {
        *texel = to_float ? float_bits((float)((double)*texel / UINT32_MAX))
                          : (uint32_t)((double)CLAMP(float_from_bits(*texel), 0, 1) * UINT32_MAX);
    }
}

static void complete_readback(struct surface *surface, struct gpu_pixels memory, bool discard)
{
    const struct format *format = surface->storage->format;
    struct device *device = surface->storage->owner->device;
    if (!discard) {
        stream_wait(device->stream, surface->readback->busy_until);
        struct gpu_pixels read = gpu_packed_pixels(format->vulkan, get_copied_aspects(surface), surface->extent);
        read.data = surface->readback->data;
        convert_depth(format, read, surface->extent.height, false);
        copy_blocks(format, memory, read, surface->extent);
    }
    gpu_destroy(device->gpu, surface->readback);
    surface->readback = nullptr;
}

HRESULT surface_read_back(struct surface *target, struct surface *source)
{
    struct device *device = target->storage->owner->device;
    struct gpu_image *image = source->storage->image;
    surface_flush_locks(source);
    struct gpu_pixels packed = gpu_packed_pixels(image->desc.format, get_copied_aspects(source), source->extent);
    if (!target->readback) {
        uint32_t size = packed.slice_pitch * source->extent.depth;
        HRESULT result =
            hresult_from_vk(gpu_buffer_create(device->gpu, GPU_BUFFER_HOST, size, nullptr, &target->readback));
        if (FAILED(result))
            return result;
    }
    D3DBOX box = surface_box(source);
    struct gpu_region region = surface_region(source, &box);
    struct gpu_footprint footprint = { target->readback, 0, packed.row_pitch, packed.slice_pitch };
    stream_copy_from_image(device->stream, &footprint, image, &region);
    return D3D_OK;
}

struct gpu_pixels surface_map(struct surface *surface, bool discard)
{
    struct storage *storage = surface->storage;
    struct gpu_pixels pixels = { nullptr, surface->row_pitch, surface->slice_pitch };
    if (!storage->memory.data && !storage->memory.range &&
        !backing_init(&storage->memory, storage->memory_bytes, BACKING_FIXED))
        return pixels;
    /* Draws do not note what they write. */
    bool is_drawn_to = storage->desc.usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL);
    if ((surface->gpu_is_newer || is_drawn_to) && storage->image && !discard && !surface->dirty.Right &&
        FAILED(surface_read_back(surface, surface)))
        return pixels;
    char *data = backing_map(&storage->memory);
    if (!data)
        return pixels;

    pixels.data = data + surface->offset;
    if (storage->format->flags & FORMAT_OPAQUE_BLOCKS) {
        pixels.row_pitch = divide_up(surface->extent.width, 4) * storage->format->bytes;
        pixels.slice_pitch = divide_up(surface->extent.height, 4) * pixels.row_pitch;
    }
    if (surface->readback)
        complete_readback(surface, pixels, discard);
    surface->gpu_is_newer = false;
    return pixels;
}

void surface_unmap(struct surface *surface)
{
    backing_unmap(&surface->storage->memory);
}

void storage_mark_stale(struct storage *storage)
{
    storage->is_stale = true;
    storage->owner->device->dirty_textures = ~0u;
}

static void extend_dirty_box(struct surface *surface, D3DBOX box)
{
    const D3DBOX *old = &surface->dirty;
    if (old->Right) {
        box = (D3DBOX){ MIN(box.Left, old->Left),     MIN(box.Top, old->Top),     MAX(box.Right, old->Right),
                        MAX(box.Bottom, old->Bottom), MIN(box.Front, old->Front), MAX(box.Back, old->Back) };
    }
    surface->dirty = whole_blocks(surface, box);
}

void surface_mark_dirty(struct surface *surface, const D3DBOX *box)
{
    struct storage *storage = surface->storage;
    D3DBOX area = box && surface_contains(surface, box) ? *box : surface_box(surface);
    extend_dirty_box(surface, area);
    bool spreads = !surface->level && storage->desc.pool != D3DPOOL_DEFAULT;
    for (uint32_t level = 1; spreads && level < storage->desc.levels; level++) {
        VkExtent3D extent = surface[level].extent;
        area = (D3DBOX){ MIN(area.Left / 2, extent.width - 1),    MIN(area.Top / 2, extent.height - 1),
                         MIN((area.Right + 1) / 2, extent.width), MIN((area.Bottom + 1) / 2, extent.height),
                         MIN(area.Front / 2, extent.depth - 1),   MIN((area.Back + 1) / 2, extent.depth) };
        extend_dirty_box(&surface[level], area);
    }
    if (storage->image)
        storage_mark_stale(storage);
}

static void note_new_pixels(struct storage *storage)
{
    if (storage->image && storage->image->desc.levels > storage->desc.levels) {
        storage->has_stale_mips = true;
        storage_mark_stale(storage);
    }
}

void surface_note_gpu_write(struct surface *surface)
{
    surface->gpu_is_newer = !(surface->storage->format->flags & FORMAT_CONVERTED);
    note_new_pixels(surface->storage);
}

struct level_pixels surface_describe_pixels(const struct surface *surface, struct gpu_pixels pixels)
{
    static const PALETTEENTRY no_palette[256];
    const struct format *format = surface->storage->format;
    struct device *device = surface->storage->owner->device;
    const PALETTEENTRY *palette =
        format->flags & FORMAT_PALETTE ? map_find(&device->palettes, &device->state.palette, sizeof(UINT)) : nullptr;
    return (struct level_pixels){ format, pixels, surface->extent.height, palette ? palette : no_palette };
}

static void write_image(struct surface *surface, const struct gpu_region *region, struct gpu_pixels level,
                        const D3DBOX *box)
{
    struct storage *storage = surface->storage;
    struct device *device = storage->owner->device;
    const struct format *format = storage->format;
    surface_prepare_write(surface, same_words(&region->extent, &surface->extent, sizeof(surface->extent)));
    struct gpu_pixels staging = stream_write_image(device->stream, storage->image, region);
    if (!staging.data)
        return;
    if (format->flags & FORMAT_CONVERTED) {
        struct level_pixels source = surface_describe_pixels(surface, level);
        format_convert(staging, &source, box);
    } else {
        copy_blocks(format, staging, pixels_at(format, level, box->Left, box->Top, box->Front), region->extent);
        convert_depth(format, staging, region->extent.height, true);
    }
    note_new_pixels(storage);
}

static void upload_dirty_box(struct surface *surface)
{
    struct gpu_pixels memory = surface_map(surface, true);
    if (!memory.data)
        return;
    struct gpu_region region = surface_region(surface, &surface->dirty);
    write_image(surface, &region, memory, &surface->dirty);
    surface_unmap(surface);
    if (!surface->is_locked)
        surface->dirty = (D3DBOX){};
}

void storage_refresh(struct storage *storage)
{
    struct device *device = storage->owner->device;
    if (!storage->image || !storage->is_stale)
        return;
    bool has_palette = storage->format->flags & FORMAT_PALETTE;
    for (uint32_t i = 0; i < storage_surface_count(storage); i++) {
        struct surface *surface = &storage->surfaces[i];
        if (has_palette && storage->palette_version != device->palette_version)
            surface->dirty = surface_box(surface);
        if (surface->dirty.Right)
            upload_dirty_box(surface);
    }
    struct gpu_view *view = storage->has_stale_mips ? storage_view(storage, false) : nullptr;
    bool linear = storage->mip_filter != D3DTEXF_POINT && storage_filters(storage);
    if (view)
        RECORD(device->stream, generate_mips, .linear = linear, .view = view);
    storage->has_stale_mips = false;
    storage->palette_version = device->palette_version;
    /* Any change of palette can outdate it. */
    storage->is_stale = has_palette;
}

void surface_flush_locks(struct surface *surface)
{
    if (surface->dirty.Right && surface->resource.pool == D3DPOOL_DEFAULT)
        storage_refresh(surface->storage);
}

static void copy_to_memory(struct surface *target, const D3DBOX *to, struct gpu_pixels from)
{
    const struct format *format = target->storage->format;
    struct gpu_pixels memory = surface_map(target, false);
    if (!memory.data)
        return;
    VkExtent3D extent = surface_region(target, to).extent;
    if ((format->flags & FORMAT_PLANAR) && extent.height == target->extent.height)
        extent.height = memory.slice_pitch / memory.row_pitch;
    copy_blocks(format, pixels_at(format, memory, to->Left, to->Top, to->Front), from, extent);
    surface_unmap(target);
    surface_mark_dirty(target, to);
}

void surface_upload(struct surface *target, VkOffset3D at, struct surface *source, const D3DBOX *box)
{
    VkExtent3D extent = surface_region(source, box).extent;
    D3DBOX to = { at.x, at.y, at.x + extent.width, at.y + extent.height, at.z, at.z + extent.depth };
    to = whole_blocks(target, to);
    to.Back = MIN(to.Back, target->extent.depth);
    struct gpu_pixels memory = {};
    bool in_video_memory = target->resource.pool == D3DPOOL_DEFAULT;
    if (surface_contains(target, &to) && (target->storage->image || !in_video_memory))
        memory = surface_map(source, false);
    if (!memory.data)
        return;
    if (!in_video_memory || (target->storage->format->flags & FORMAT_CONVERTED)) {
        copy_to_memory(target, &to, pixels_at(source->storage->format, memory, box->Left, box->Top, box->Front));
        if (in_video_memory)
            storage_refresh(target->storage);
    } else {
        struct gpu_region region = surface_region(target, &to);
        surface_flush_locks(target);
        write_image(target, &region, memory, box);
        target->gpu_is_newer = true;
    }
    surface_unmap(source);
}
