#include "d3d9/device.h"

enum {
    ATTACHMENT_USAGES = D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL,
    FACE_ALIGNMENT = 16,
    LARGEST_SCRATCH_EDGE = 1 << 20,
};

static HRESULT check_sharing(const struct device *device, const struct storage_desc *desc)
{
    if (!desc->shared)
        return D3D_OK;
    if (!device->is_extended)
        return REJECT(E_NOTIMPL, "only Direct3D 9Ex shares resources");
    if (desc->pool == D3DPOOL_DEFAULT)
        return REJECT(D3DERR_NOTAVAILABLE, "sharing a resource with another device is not supported");
    bool is_flat = desc->type == D3DRTYPE_SURFACE || desc->type == D3DRTYPE_TEXTURE;
    if (desc->pool != D3DPOOL_SYSTEMMEM || !is_flat || desc->levels != 1)
        return INVALID("the application's memory can hold only one 2D level of the system pool");
    return D3D_OK;
}

static HRESULT check_usage(const struct device *device, const struct storage_desc *desc)
{
    DWORD usage = desc->usage;
    if (usage & D3DUSAGE_WRITEONLY)
        return INVALID("only buffers can be write-only");
    if ((usage & D3DUSAGE_DYNAMIC) && ((usage & ATTACHMENT_USAGES) || desc->pool == D3DPOOL_SCRATCH))
        return INVALID("targets and scratch textures cannot be dynamic");
    if ((usage & D3DUSAGE_AUTOGENMIPMAP) &&
        (desc->levels > 1 || desc->pool == D3DPOOL_SYSTEMMEM || desc->type == D3DRTYPE_VOLUMETEXTURE))
        return INVALID("automatic mipmaps need 0 or 1 levels of a 2D or cube texture outside the system pool");
    if (desc->type == D3DRTYPE_SURFACE && desc->pool == D3DPOOL_MANAGED)
        return INVALID("a lone surface cannot be managed");
    return resource_check_pool(device, desc->pool, usage);
}

static HRESULT check_format(const struct device *device, const struct storage_desc *desc, const struct format *format)
{
    if (!format)
        return INVALID("format %#x is unknown", desc->format);
    /* Direct3D 8's image surfaces are in the system pool, but have the rules of the scratch pool. */
    bool is_image_surface = device->is_version_8 && desc->type == D3DRTYPE_SURFACE && desc->pool == D3DPOOL_SYSTEMMEM;
    if (desc->pool != D3DPOOL_SCRATCH && !is_image_surface &&
        !format_supports(format, device->adapter, desc->type, desc->usage & ATTACHMENT_USAGES))
        return INVALID("format %#x does not suit type %u with usage %#lx", desc->format, desc->type, desc->usage);
    bool is_lockable_depth = format->flags & FORMAT_LOCKABLE;
    if ((format->flags & FORMAT_DEPTH) && desc->pool != D3DPOOL_DEFAULT && !is_lockable_depth &&
        desc->type != D3DRTYPE_SURFACE)
        return INVALID("a texture of depth format %#x must be in the default pool", desc->format);
    if (desc->multisample > D3DMULTISAMPLE_16_SAMPLES ||
        (desc->multisample && desc->quality >= format_sample_qualities(format, device->adapter, desc->multisample)))
        return INVALID("format %#x has no multisample type %u of quality %lu", desc->format, desc->multisample,
                       desc->quality);
    if (desc->multisample && desc->lockable)
        return INVALID("a multisampled surface cannot be lockable");
    return D3D_OK;
}

static HRESULT check_extent(const struct device *device, const struct storage_desc *desc, const struct format *format)
{
    const VkPhysicalDeviceLimits *limits = &device->adapter->properties.limits;
    VkExtent3D extent = desc->extent;
    uint32_t largest = desc->type == D3DRTYPE_VOLUMETEXTURE ? limits->maxImageDimension3D : limits->maxImageDimension2D;
    if (desc->pool == D3DPOOL_SCRATCH || (desc->pool == D3DPOOL_SYSTEMMEM && desc->type == D3DRTYPE_SURFACE))
        largest = LARGEST_SCRATCH_EDGE;
    uint32_t edge = MAX(MAX(extent.width, extent.height), extent.depth);
    if (!extent.width || !extent.height || !extent.depth || edge > largest)
        return INVALID("a size of %ux%ux%u is out of range", extent.width, extent.height, extent.depth);
    if (format->block_height > 1 && !(format->flags & FORMAT_OPAQUE_BLOCKS) &&
        (extent.width % format->block_width || extent.height % format->block_height))
        return INVALID("%ux%u is not a whole number of blocks", extent.width, extent.height);
    return D3D_OK;
}

static uint32_t full_level_count(VkExtent3D extent)
{
    return bit_width(extent.width | extent.height | extent.depth);
}

uint32_t storage_count_layers(const struct storage_desc *desc)
{
    return desc->type == D3DRTYPE_CUBETEXTURE ? 6 : 1;
}

uint32_t storage_count_levels(const struct storage_desc *desc)
{
    if (desc->usage & D3DUSAGE_AUTOGENMIPMAP)
        return 1;
    return desc->levels ? MIN(desc->levels, full_level_count(desc->extent)) : full_level_count(desc->extent);
}

HRESULT storage_plan(struct storage *storage, struct resource *owner, struct device *device,
                     const struct storage_desc *desc)
{
    owner->device = device;
    owner->type = desc->type;
    owner->pool = desc->pool;
    owner->usage = desc->usage;
    storage->owner = owner;

    const struct format *format = format_find(desc->format);
    HRESULT result = check_sharing(device, desc);
    if (SUCCEEDED(result))
        result = check_usage(device, desc);
    if (SUCCEEDED(result))
        result = check_format(device, desc, format);
    if (SUCCEEDED(result))
        result = check_extent(device, desc, format);
    if (FAILED(result))
        return result;

    storage->desc = *desc;
    storage->format = format;
    storage->layers = storage_count_layers(desc);
    storage->samples = format_sample_count(format, device->adapter, desc->multisample, desc->quality);
    storage->mip_filter = D3DTEXF_LINEAR;
    storage->desc.levels = storage_count_levels(desc);
    if (desc->pool != D3DPOOL_DEFAULT || (desc->usage & D3DUSAGE_DYNAMIC) ||
        (format->flags & (FORMAT_LOCKABLE | FORMAT_OPAQUE_BLOCKS)))
        storage->desc.lockable = true;
    return D3D_OK;
}

/* Games walk from one level to the next by pointer, so the levels lie as Windows lays them. */
static void lay_out(struct storage *storage)
{
    const struct format *format = storage->format;
    uint64_t offset = 0;
    for (uint32_t i = 0; i < storage_surface_count(storage); i++) {
        struct surface *surface = &storage->surfaces[i];
        surface->storage = storage;
        surface->level = i % storage->desc.levels;
        surface->layer = i / storage->desc.levels;
        surface->extent = gpu_level_extent(storage->desc.extent, surface->level);

        uint32_t row_bytes = divide_up(surface->extent.width, format->block_width) * format->bytes;
        uint64_t rows = divide_up(surface->extent.height, format->block_height);
        uint64_t true_bytes = row_bytes * rows * surface->extent.depth;
        if (format->flags & FORMAT_OPAQUE_BLOCKS) {
            row_bytes = surface->extent.width;
            rows = surface->extent.height;
        }
        if (format->flags & FORMAT_PLANAR)
            rows += (rows + 1) / 2;
        if (!surface->level)
            offset = align_up(offset, FACE_ALIGNMENT);
        surface->offset = offset;
        surface->row_pitch = storage->desc.shared && *storage->desc.shared ? row_bytes : align_up(row_bytes, 4);
        surface->slice_pitch = surface->row_pitch * rows;
        uint64_t bytes = surface->row_pitch * rows * surface->extent.depth;
        storage->memory_bytes = MAX(storage->memory_bytes, offset + MAX(bytes, true_bytes));
        offset += bytes;
        if (storage->desc.pool != D3DPOOL_DEFAULT)
            surface->dirty = surface_box(surface);
    }
}

static HRESULT create_image(struct storage *storage)
{
    const struct device *device = storage->owner->device;
    const struct format *format = storage->format;
    const struct storage_desc *desc = &storage->desc;
    bool can_be_target = format_supports(format, device->adapter, desc->type, D3DUSAGE_RENDERTARGET);
    bool has_srgb = format->srgb && format_supports(format, device->adapter, D3DRTYPE_TEXTURE, D3DUSAGE_QUERY_SRGBREAD);
    bool generates_mips = (desc->usage & D3DUSAGE_AUTOGENMIPMAP) && can_be_target;
    struct gpu_image_desc image = {
        .type = desc->type == D3DRTYPE_VOLUMETEXTURE ? VK_IMAGE_TYPE_3D : VK_IMAGE_TYPE_2D,
        .format = format_on_adapter(format, device->adapter),
        .extent = desc->extent,
        .levels = generates_mips ? full_level_count(desc->extent) : desc->levels,
        .layers = storage->layers,
        .samples = storage->samples,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
        .cube = desc->type == D3DRTYPE_CUBETEXTURE,
        .has_even_bias = true,
        .allows_feedback_loop = desc->type != D3DRTYPE_SURFACE,
        .other_format = has_srgb ? format->srgb : VK_FORMAT_UNDEFINED,
        .undefined = desc->pool == D3DPOOL_MANAGED,
    };
    if (format->flags & FORMAT_DEPTH)
        image.usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    else if ((desc->usage & D3DUSAGE_RENDERTARGET) || generates_mips ||
             (desc->type == D3DRTYPE_SURFACE && can_be_target))
        image.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    storage->srgb = has_srgb ? format->srgb : image.format;
    storage->writes_srgb =
        has_srgb && format_supports(format, device->adapter, D3DRTYPE_TEXTURE, D3DUSAGE_QUERY_SRGBWRITE);

    storage->traits = image.cube                       ? LEGACY_TEXTURE_CUBE
                      : image.type == VK_IMAGE_TYPE_3D ? LEGACY_TEXTURE_VOLUME
                                                       : LEGACY_TEXTURE_2D;
    if (format->flags & FORMAT_SHADOW && storage->traits == LEGACY_TEXTURE_2D)
        storage->traits |= LEGACY_SAMPLER_SHADOW;
    else if (!format_can(format, device->adapter, VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        storage->traits |= TRAIT_UNFILTERED;
    if (format->flags & FORMAT_SHADER_SRGB)
        storage->traits |= TRAIT_SHADER_SRGB;
    if ((format->flags & FORMAT_GATHERS) && desc->type == D3DRTYPE_TEXTURE)
        storage->traits |= TRAIT_GATHERS;
    return hresult_from_vk(gpu_image_create(device->gpu, &image, nullptr, &storage->image));
}

static void drop_gpu_objects(struct storage *storage, struct gpu_device *gpu)
{
    for (uint32_t i = 0; storage->surfaces && i < storage_surface_count(storage); i++) {
        struct surface *surface = &storage->surfaces[i];
        gpu_destroy(gpu, surface->readback);
        surface->readback = nullptr;
        for (int kind = 0; kind < SURFACE_VIEW_COUNT; kind++) {
            gpu_destroy(gpu, surface->views[kind]);
            surface->views[kind] = nullptr;
        }
    }
    for (size_t i = 0; i < COUNT_OF(storage->views); i++) {
        gpu_destroy(gpu, storage->views[i]);
        storage->views[i] = nullptr;
    }
    gpu_destroy(gpu, storage->image);
}

static VkResult storage_prepare(struct gpu_user *user, struct gpu_device *next)
{
    const struct gpu_image *image = CONTAINER_OF(user, struct storage, user)->image;
    return image ? gpu_image_create(next, &image->desc, nullptr, (struct gpu_image **)&user->fresh) : VK_SUCCESS;
}

static void storage_move(struct gpu_user *user, struct device *device, struct gpu_device *old)
{
    struct storage *storage = CONTAINER_OF(user, struct storage, user);
    drop_gpu_objects(storage, old);
    storage->image = user->fresh;
    bool has_memory = storage->memory.data || storage->memory.range;
    for (uint32_t i = 0; storage->image && has_memory && i < storage_surface_count(storage); i++)
        surface_mark_dirty(&storage->surfaces[i], nullptr);
}

static HRESULT join_gpu(struct storage *storage)
{
    KEEPING_GPU(storage->owner->device);
    const struct storage_desc *desc = &storage->desc;
    if ((desc->pool == D3DPOOL_DEFAULT || desc->pool == D3DPOOL_MANAGED) && storage->format->vulkan) {
        HRESULT result = create_image(storage);
        if (FAILED(result))
            return result;
        storage->is_stale = desc->pool == D3DPOOL_MANAGED;
    }
    storage->user = (struct gpu_user){ .prepare = storage_prepare, .move = storage_move };
    gpu_user_join(&storage->user, storage->owner->device);
    return D3D_OK;
}

HRESULT storage_create(struct storage *storage, struct surface *surfaces)
{
    const struct storage_desc *desc = &storage->desc;
    storage->surfaces = surfaces;
    lay_out(storage);
    if (desc->shared && *desc->shared)
        storage->memory.data = *desc->shared;
    else if (desc->pool != D3DPOOL_DEFAULT &&
             !backing_init(&storage->memory, storage->memory_bytes,
                           desc->pool == D3DPOOL_MANAGED ? BACKING_TEXTURE : BACKING_FIXED))
        return hresult_from_vk(VK_ERROR_OUT_OF_HOST_MEMORY);
    storage->desc.shared = nullptr;

    HRESULT result = join_gpu(storage);
    if (FAILED(result))
        return result;
    resource_enlist(storage->owner, storage->format->vulkan ? storage->memory_bytes * storage->samples : 0);
    return D3D_OK;
}

void storage_finish(struct storage *storage)
{
    struct device *device = storage->owner->device;
    KEEPING_GPU(device);
    gpu_user_leave(&storage->user, device);
    resource_finish(storage->owner);
    for (uint32_t i = 0; storage->surfaces && i < storage_surface_count(storage); i++) {
        struct surface *surface = &storage->surfaces[i];
        memory_dc_destroy(&surface->dc);
        com_drop(surface->auxiliary);
        surface->is_locked = false;
    }
    drop_gpu_objects(storage, device->gpu);
    backing_finish(&storage->memory);
    /* What the application still calls on the destroyed object then does nothing. */
    storage->image = nullptr;
    storage->desc.lockable = false;
}

static struct gpu_view *create_view(const struct storage *storage, struct gpu_view_desc desc, bool srgb)
{
    struct gpu_device *gpu = storage->owner->device->gpu;
    struct gpu_view *view = nullptr;
    desc.image = storage->image;
    desc.format = srgb ? storage->srgb : storage->image->desc.format;
    desc.swizzle = format_swizzle(storage->format);
    if (gpu_view_create(gpu, &desc, &view) < 0)
        gpu_device_give_up(gpu, "making a view");
    return view;
}

struct gpu_view *storage_view(struct storage *storage, bool srgb)
{
    static const enum shape shapes[] = { [LEGACY_TEXTURE_2D] = SHAPE_2D,
                                         [LEGACY_TEXTURE_CUBE] = SHAPE_CUBE,
                                         [LEGACY_TEXTURE_VOLUME] = SHAPE_3D };
    if (!storage->views[srgb] && storage->image) {
        struct gpu_view_desc desc = { .use = GPU_VIEW_SAMPLED,
                                      .shape = shapes[storage->traits & LEGACY_SAMPLER_KIND],
                                      .level_count = storage->image->desc.levels,
                                      .layer_count = storage->layers };
        storage->views[srgb] = create_view(storage, desc, srgb);
    }
    return storage->views[srgb];
}

struct gpu_view *surface_view(struct surface *surface, enum surface_view kind)
{
    const struct storage *storage = surface->storage;
    if (!storage->image)
        return nullptr;
    if (kind == VIEW_SOURCE)
        surface_flush_locks(surface);
    else
        surface_prepare_write(surface, false);
    if (kind == VIEW_SRGB_TARGET && !storage->writes_srgb)
        kind = VIEW_TARGET;
    if (!surface->views[kind]) {
        struct gpu_view_desc desc = { .use = kind == VIEW_SOURCE ? GPU_VIEW_SAMPLED : GPU_VIEW_TARGET,
                                      .shape = kind == VIEW_SOURCE && storage->samples > 1 ? SHAPE_2D_MS : SHAPE_2D,
                                      .first_level = surface->level,
                                      .level_count = 1,
                                      .first_layer = surface->layer,
                                      .layer_count = 1 };
        surface->views[kind] = create_view(storage, desc, kind == VIEW_SRGB_TARGET);
    }
    return surface->views[kind];
}
