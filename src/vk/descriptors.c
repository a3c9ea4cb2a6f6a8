#include "vk/descriptors.h"

#include "vk/device.h"
#include "vk/mirror.h"
#include "vk/pass.h"
#include "vk/stand_in.h"

/* Sets name things by ids that are never reused, so a stale one is merely never found. To bound their memory the
 * whole cache is dropped when it is full or likely to be mostly stale, which costs one frame of misses. */
enum { FEW_SETS = 4096, MOST_SETS = IS_32_BIT ? 32768 : 131072, SETS_IN_POOL = 1024, LARGEST_UNIFORM = 65536 };

/* A set that names where a discarded buffer lies just now. It would never be found again, so it is written anew once
 * the GPU is done with it. */
struct passing_set {
    struct list link;
    VkDescriptorSet handle;
    uint64_t serial;
};

struct descriptor_cache {
    struct gpu_object object;
    struct map sets, texel_views;
    struct map passing_sets; /* from a layout's id to a list of them, oldest first */
    ARRAY(VkDescriptorPool) pools;
    uint64_t destroyed_objects; /* since it was made */

    /* The one being looked up. A stack frame of this size would be probed at every call. */
    uint64_t key[1 + 2 * MAX_BINDINGS];
};

static void cache_release(struct gpu_device *device, struct gpu_object *object)
{
    struct descriptor_cache *cache = (struct descriptor_cache *)object;
    FOR_EACH_ITEM (pool, cache->pools)
        device->vk.vkDestroyDescriptorPool(device->handle, *pool, nullptr);
    FOR_EACH_VALUE (VkBufferView, view, &cache->texel_views)
        device->vk.vkDestroyBufferView(device->handle, *view, nullptr);
    FOR_EACH_VALUE (struct list, sets, &cache->passing_sets) {
        for (struct list *node; (node = list_pop(sets));)
            free(CONTAINER_OF(node, struct passing_set, link));
    }
    map_clear(&cache->passing_sets);
    map_clear(&cache->sets);
    map_clear(&cache->texel_views);
    free(cache->pools.items);
    free(cache);
}

void descriptors_forget(struct executor *ex)
{
    executor_destroy_later(ex, ex->descriptors);
    ex->descriptors = device_new_object(ex->device, sizeof(*ex->descriptors), cache_release);
    ex->dirty |= DIRTY_SETS;
}

static VkResult add_pool(struct executor *ex)
{
    VkDescriptorPoolSize sizes[] = {
        { VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 4 * SETS_IN_POOL },
        { VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 2 * SETS_IN_POOL },
        { VK_DESCRIPTOR_TYPE_SAMPLER, 4 * SETS_IN_POOL },
        { VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE, 4 * SETS_IN_POOL },
        { VK_DESCRIPTOR_TYPE_STORAGE_BUFFER, SETS_IN_POOL / 2 },
        { VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER, SETS_IN_POOL / 4 },
        { VK_DESCRIPTOR_TYPE_STORAGE_IMAGE, SETS_IN_POOL / 8 },
        { VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER, SETS_IN_POOL / 8 },
    };
    VkDescriptorPoolCreateInfo info = {
        VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, SETS_IN_POOL, COUNT_OF(sizes), sizes
    };
    VkDescriptorPool pool;
    TRY(ex->vk->vkCreateDescriptorPool(ex->device->handle, &info, nullptr, &pool));
    ARRAY_PUSH(ex->descriptors->pools, pool);
    return VK_SUCCESS;
}

static VkResult allocate_set(struct executor *ex, const struct set_layout *layout, VkDescriptorSet *set)
{
    struct descriptor_cache *cache = ex->descriptors;
    VkDescriptorSetAllocateInfo info = { VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, VK_NULL_HANDLE, 1,
                                         &layout->handle };
    if (cache->pools.count) {
        info.descriptorPool = cache->pools.items[cache->pools.count - 1];
        if (ex->vk->vkAllocateDescriptorSets(ex->device->handle, &info, set) >= 0)
            return VK_SUCCESS;
    }
    TRY(add_pool(ex));
    info.descriptorPool = cache->pools.items[cache->pools.count - 1];
    return ex->vk->vkAllocateDescriptorSets(ex->device->handle, &info, set);
}

/* No block if the range is empty. */
static inline struct gpu_slice buffer_range(const struct gpu_buffer *buffer, uint32_t offset, uint32_t size)
{
    if (!buffer || offset >= buffer->slice.size)
        return (struct gpu_slice){};
    return (struct gpu_slice){ buffer->slice.block, buffer->slice.offset + offset,
                               MIN(size, buffer->slice.size - offset) };
}

static inline struct gpu_slice uniform_range(struct executor *ex, const struct buffer_binding *uniform)
{
    uint32_t size = uniform->size ? MIN(uniform->size, LARGEST_UNIFORM) : LARGEST_UNIFORM;
    struct gpu_slice range = buffer_range(uniform->buffer, uniform->offset, size);
    return range.block && range.block->mirror ? mirror_slice(ex, range) : range;
}

/* All of a range but its offset. */
static inline uint64_t range_identity(struct gpu_slice range)
{
    return range.block ? (uint64_t)range.block->id << 32 | range.size : 0;
}

[[gnu::noinline]] static struct gpu_view *stand_in(struct executor *ex, struct gpu_view *view, uint8_t number)
{
    struct gpu_view *other = view_as_number(ex->device, view, number);
    if (other && number & NUMBER_COMPARED) {
        executor_stamp(ex, &view->desc.image->hazard);
        ex->has_stale_copy |= view_copy_is_stale(view);
    }
    return other;
}

static inline struct gpu_view *with_number(struct executor *ex, struct gpu_view *view, uint8_t number)
{
    return view->number == (number & ~view->allowed_uses) ? view : stand_in(ex, view, number);
}

/* The view in the binding's slot, if it is of the kind that the shader declared or has a stand-in that is. */
static inline struct gpu_view *bound_view(struct executor *ex, enum stage stage, struct binding binding)
{
    struct gpu_view *view = binding.type >= BINDING_STORAGE_IMAGE
                                ? ex->state.storage[stage == STAGE_COMPUTE][binding.slot]
                                : ex->state.stages[stage].textures[binding.slot];
    if (!view)
        return nullptr;
    switch (binding.type) {
    case BINDING_IMAGE:
    case BINDING_STORAGE_IMAGE:
        view = with_number(ex, view, binding.number);
        return !view || view->desc.shape == binding.shape ? view : view_as_shape(ex->device, view, binding.shape);
    case BINDING_TEXELS:
    case BINDING_STORAGE_TEXELS:
        if (view->desc.buffer && !view->desc.format)
            view = view_as_typed_buffer(ex->device, view, binding.number);
        return view && view->desc.buffer ? with_number(ex, view, binding.number) : nullptr;
    case BINDING_COUNTER:
        return view->desc.counter ? view : nullptr;
    default:
        return view->desc.buffer ? view : nullptr;
    }
}

static struct gpu_buffer *view_buffer(const struct gpu_view *view, enum binding_type type)
{
    return type == BINDING_COUNTER ? view->desc.counter : view->desc.buffer;
}

static struct gpu_slice view_slice(const struct gpu_view *view, enum binding_type type)
{
    if (!view)
        return (struct gpu_slice){};
    if (type == BINDING_COUNTER)
        return buffer_range(view->desc.counter, 0, sizeof(uint32_t));
    return buffer_range(view->desc.buffer, view->desc.offset, view->desc.size);
}

static inline struct gpu_sampler *bound_sampler(const struct executor *ex, enum stage stage, uint32_t slot)
{
    struct gpu_sampler *sampler = ex->state.stages[stage].samplers[slot];
    return sampler ? sampler : ex->linear_sampler;
}

/* The bound sampler, or its stand-in if the shader uses it on a view that lacks its filter. */
static const struct gpu_sampler *fitting_sampler(struct executor *ex, const struct gpu_shader *shader,
                                                 struct binding sampler_binding)
{
    enum stage stage = shader->program->stage;
    uint32_t slot = sampler_binding.slot;
    struct gpu_sampler *sampler = bound_sampler(ex, stage, slot);
    const struct gpu_view *swizzled_view = nullptr;
    FOR_EACH_ITEM (binding, shader->spirv.bindings) {
        bool is_sampled = binding->type == BINDING_IMAGE && binding_has_integers(*binding) == sampler_binding.shape &&
                          shader->spirv.sampled_slots[slot][binding->slot / 32] >> binding->slot % 32 & 1;
        const struct gpu_view *view = is_sampled ? bound_view(ex, stage, *binding) : nullptr;
        uint32_t unsupported = view ? view->lacks_filters & sampler->needs_filters : 0;
        if (unsupported & ~GPU_FILTER_BORDER_COLOR)
            sampler = sampler_without_filters(ex, sampler);
        if (unsupported & GPU_FILTER_BORDER_COLOR)
            swizzled_view = view;
    }
    return swizzled_view ? sampler_with_border_swizzle(ex, sampler, swizzled_view->desc.swizzle) : sampler;
}

static VkDescriptorBufferInfo buffer_descriptor(struct gpu_slice range)
{
    if (!range.block)
        return (VkDescriptorBufferInfo){ .range = VK_WHOLE_SIZE };
    return (VkDescriptorBufferInfo){ range.block->buffer, range.offset, range.size };
}

static VkBufferView texel_view(struct executor *ex, const struct gpu_view *view, struct gpu_slice range)
{
    uint32_t texel_bytes = view ? gpu_format_info(view->desc.format).bytes : 1;
    uint32_t texels = MIN(range.size / texel_bytes, ex->device->adapter->properties.limits.maxTexelBufferElements);
    if (!view || !texels)
        return VK_NULL_HANDLE;
    uint32_t key[] = { range.block->id, range.offset, texels, view->desc.format };
    VkBufferView *handle = map_find(&ex->descriptors->texel_views, key, sizeof(key));
    if (!handle) {
        handle = map_add(&ex->descriptors->texel_views, key, sizeof(key), sizeof(VkBufferView));
        VkBufferViewCreateInfo info = { .sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                        .buffer = range.block->buffer,
                                        .format = view->desc.format,
                                        .offset = range.offset,
                                        .range = (VkDeviceSize)texels * texel_bytes };
        device_check(ex->device, CREATE(ex->device, vkCreateBufferView, &info, handle), "making a buffer view");
    }
    return *handle;
}

static union descriptor describe(struct executor *ex, const struct gpu_shader *shader, struct binding binding,
                                 bool is_dynamic)
{
    enum stage stage = shader->program->stage;
    const VkPhysicalDeviceLimits *limits = &ex->device->adapter->properties.limits;
    if (binding.type == BINDING_UNIFORM) {
        struct gpu_slice range = uniform_range(ex, &ex->state.stages[stage].uniforms[binding.slot]);
        range.offset = is_dynamic ? 0 : range.offset;
        range.size = MIN(range.size, limits->maxUniformBufferRange);
        return (union descriptor){ .buffer = buffer_descriptor(range) };
    }
    if (binding.type == BINDING_SAMPLER)
        return (union descriptor){ .image.sampler = fitting_sampler(ex, shader, binding)->handle };

    const struct gpu_view *view = bound_view(ex, stage, binding);
    switch (binding.type) {
    case BINDING_IMAGE:
    case BINDING_STORAGE_IMAGE:
        if (!view)
            return (union descriptor){ .image.imageLayout = VK_IMAGE_LAYOUT_GENERAL };
        return (union descriptor){ .image = { VK_NULL_HANDLE, view->handle, view->desc.image->resting_layout } };
    case BINDING_TEXELS:
    case BINDING_STORAGE_TEXELS:
        return (union descriptor){ .texels = texel_view(ex, view, view_slice(view, binding.type)) };
    default: {
        struct gpu_slice range = view_slice(view, binding.type);
        range.size = MIN(range.size, limits->maxStorageBufferRange);
        /* Only a typed view can start there, and the shader declared a raw or structured one. */
        if (range.offset % limits->minStorageBufferOffsetAlignment)
            range.block = nullptr;
        return (union descriptor){ .buffer = buffer_descriptor(range) };
    }
    }
}

/* Allocates `*set` if it is null. Its large stack frame is kept out of the look-up. */
[[gnu::noinline]] static VkDescriptorSet write_set(struct executor *ex, const struct gpu_shader *shader,
                                                   const struct set_layout *layout, VkDescriptorSet *set)
{
    if (!*set && !device_check(ex->device, allocate_set(ex, layout, set), "making a descriptor set"))
        return VK_NULL_HANDLE;
    union descriptor descriptors[MAX_BINDINGS];
    uint32_t uniforms = 0;
    for (size_t i = 0; i < shader->spirv.bindings.count; i++) {
        struct binding binding = shader->spirv.bindings.items[i];
        bool is_dynamic = binding.type == BINDING_UNIFORM && uniforms++ < layout->dynamic_count;
        descriptors[i] = describe(ex, shader, binding, is_dynamic);
    }
    ex->vk->vkUpdateDescriptorSetWithTemplate(ex->device->handle, *set, layout->update, descriptors);
    return *set;
}

static VkDescriptorSet *take_passing_set(struct executor *ex, const struct set_layout *layout)
{
    const struct timeline *timeline = &ex->device->timeline;
    struct list *sets = map_find(&ex->descriptors->passing_sets, &layout->id, sizeof(layout->id));
    if (!sets) {
        sets = map_add(&ex->descriptors->passing_sets, &layout->id, sizeof(layout->id), sizeof(*sets));
        list_init(sets);
    }
    bool has_idle =
        !list_is_empty(sets) && CONTAINER_OF(sets->next, struct passing_set, link)->serial <= timeline->completed;
    struct passing_set *set =
        has_idle ? CONTAINER_OF(list_pop(sets), struct passing_set, link) : allocate(sizeof(*set));
    set->serial = timeline->open->number;
    list_append(sets, &set->link);
    return &set->handle;
}

/* Appends what identifies a view to the key, and stamps its resource. */
static inline uint64_t *identify_view(struct executor *ex, enum stage stage, struct binding binding, uint64_t *key,
                                      struct bound_set *set, bool *is_passing, uint32_t *lacks_filters)
{
    const struct gpu_view *view = bound_view(ex, stage, binding);
    *key++ = view ? view->object.id : 0;
    if (view && view->desc.image) {
        executor_stamp(ex, &view->desc.image->hazard);
        *lacks_filters |= view->lacks_filters;
        if (view->desc.image->attached | view->desc.image->awaits_clear)
            set->sampled_targets |= pass_overlap(ex, view);
    } else if (view) {
        struct gpu_buffer *buffer = view_buffer(view, binding.type);
        executor_stamp(ex, &buffer->hazard);
        buffer->dirties |= DIRTY_SET(stage);
        *is_passing |= buffer->discarded_in == ex->first_epoch;
        *key++ = (uint64_t)buffer->slice.block->id << 32 | buffer->slice.offset;
    }
    return key;
}

static VkDescriptorSet find_set(struct executor *ex, const struct gpu_shader *shader, const struct set_layout *layout,
                                struct bound_set *set)
{
    enum stage stage = shader->program->stage;
    uint64_t *key = ex->descriptors->key;
    uint64_t *end = key;
    bool is_passing = false;
    *end++ = layout->id;
    for (uint32_t i = 0; i < layout->dynamic_count; i++)
        *end++ = set->ranges[i];
    for (uint32_t i = layout->dynamic_count; i < shader->uniform_count; i++) {
        const struct buffer_binding *uniform = &ex->state.stages[stage].uniforms[shader->uniform_slots[i]];
        struct gpu_slice range = uniform_range(ex, uniform);
        *end++ = range_identity(range);
        *end++ = range.offset;
        if (range.block) {
            executor_stamp(ex, &uniform->buffer->hazard);
            is_passing |= uniform->buffer->discarded_in == ex->first_epoch;
        }
    }
    set->sampled_targets = 0;
    uint32_t needs_filters = 0;
    uint32_t lacks_filters = 0;
    FOR_EACH_ITEM (binding, shader->spirv.bindings) {
        if (binding->type == BINDING_SAMPLER) {
            const struct gpu_sampler *sampler = bound_sampler(ex, stage, binding->slot);
            needs_filters |= sampler->needs_filters;
            *end++ = sampler->object.id;
        } else if (binding->type != BINDING_UNIFORM) {
            end = identify_view(ex, stage, *binding, end, set, &is_passing, &lacks_filters);
        }
    }
    /* Which samplers have stand-ins then depends on the shader, and not just on its layout. */
    if (needs_filters & lacks_filters)
        *end++ = (uintptr_t)shader;
    if (is_passing)
        return write_set(ex, shader, layout, take_passing_set(ex, layout));

    size_t key_size = (end - key) * sizeof(*key);
    VkDescriptorSet *cached = map_find(&ex->descriptors->sets, key, key_size);
    if (cached)
        return *cached;
    return write_set(ex, shader, layout, map_add(&ex->descriptors->sets, key, key_size, sizeof(VkDescriptorSet)));
}

bool descriptors_update(struct executor *ex, const struct gpu_shader *shader, const struct set_layout *layout,
                        bool uniforms_only, struct bound_set *set)
{
    const struct buffer_binding *uniforms = ex->state.stages[shader->program->stage].uniforms;
    bool same_set = uniforms_only && layout->dynamic_count == shader->uniform_count;
    bool moved = false;
    for (uint32_t i = 0; i < layout->dynamic_count; i++) {
        const struct buffer_binding *uniform = &uniforms[shader->uniform_slots[i]];
        struct gpu_slice range = uniform_range(ex, uniform);
        uint64_t identity = range_identity(range);
        same_set &= identity == set->ranges[i];
        moved |= range.offset != set->offsets[i];
        set->ranges[i] = identity;
        set->offsets[i] = range.offset;
        if (range.block)
            executor_stamp(ex, &uniform->buffer->hazard);
    }
    if (same_set)
        return moved;
    VkDescriptorSet before = set->handle;
    set->handle = find_set(ex, shader, layout, set);
    return moved || set->handle != before;
}

void descriptors_use(struct executor *ex, const struct gpu_shader *shader, VkPipelineStageFlags2 stages)
{
    enum stage stage = shader->program->stage;
    FOR_EACH_ITEM (binding, shader->spirv.bindings) {
        struct gpu_hazard *hazard = nullptr;
        if (binding->type == BINDING_UNIFORM) {
            struct gpu_buffer *buffer = ex->state.stages[stage].uniforms[binding->slot].buffer;
            hazard = buffer ? &buffer->hazard : nullptr;
        } else if (binding->type != BINDING_SAMPLER) {
            const struct gpu_view *view = bound_view(ex, stage, *binding);
            if (view)
                hazard = view->desc.image ? &view->desc.image->hazard : &view_buffer(view, binding->type)->hazard;
        }
        VkAccessFlags2 mask = binding->type >= BINDING_STORAGE_IMAGE ? VK_ACCESS_2_SHADER_WRITE_BIT : 0;
        if (hazard)
            recorder_use(&ex->recorder, hazard, &(struct access){ stages, mask, VK_IMAGE_LAYOUT_UNDEFINED });
    }
}

void descriptors_refresh_copies(struct executor *ex, const struct gpu_shader *shader)
{
    enum stage stage = shader->program->stage;
    FOR_EACH_ITEM (binding, shader->spirv.bindings) {
        if (!(binding->number & NUMBER_COMPARED) || !bound_view(ex, stage, *binding))
            continue;
        struct gpu_view *view = ex->state.stages[stage].textures[binding->slot];
        if (view_copy_is_stale(view))
            view_refresh_copy(ex, view);
    }
}

void descriptors_trim(struct executor *ex, uint32_t destroyed_objects)
{
    struct descriptor_cache *cache = ex->descriptors;
    uint32_t count = cache ? cache->sets.count + cache->texel_views.count : 0;
    if (cache)
        cache->destroyed_objects += destroyed_objects;
    if (!cache || count > MOST_SETS || (count > FEW_SETS && cache->destroyed_objects > count))
        descriptors_forget(ex);
}
