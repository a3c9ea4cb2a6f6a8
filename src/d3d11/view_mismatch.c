#include "d3d11/view_mismatch.h"

#include "d3d11/context.h"

enum { SHAPE_BITS = 0xf, FIRST_NUMBER_BIT = 0x10, NUMBER_BITS = 0x70 };

static uint8_t get_shape_bit(enum shape shape)
{
    return shape == SHAPE_BUFFER ? 0 : 1u << shape_get_base(shape) / 2;
}

uint8_t view_get_type(const struct gpu_view *view)
{
    return view->desc.format ? get_shape_bit(view->desc.shape) | FIRST_NUMBER_BIT << view->number : 0;
}

/* Comparisons, atomics, raw buffers, and the shapes of cubes and storage images have no override. */
static uint8_t get_conflicting_types(struct binding binding)
{
    bool is_typed = binding.type == BINDING_IMAGE || binding.type == BINDING_TEXELS ||
                    binding.type == BINDING_STORAGE_IMAGE || binding.type == BINDING_STORAGE_TEXELS;
    if (!is_typed || binding.number > NUMBER_SINT)
        return 0;
    bool overrides_shape = binding.type == BINDING_IMAGE && binding.shape <= SHAPE_3D;
    return (overrides_shape ? SHAPE_BITS & ~get_shape_bit(binding.shape) : 0) |
           (NUMBER_BITS & ~(FIRST_NUMBER_BIT << binding.number));
}

void view_conflicts_init(struct view_conflicts *conflicts, const struct program_info *info)
{
    FOR_EACH_ITEM (binding, info->needs.bindings) {
        uint8_t types = get_conflicting_types(*binding);
        if (!types)
            continue;
        bool is_storage = binding->type >= BINDING_STORAGE_IMAGE;
        (is_storage ? conflicts->types.storage : conflicts->types.textures)[binding->slot] = types;
        uint32_t *word_count = is_storage ? &conflicts->storage_word_count : &conflicts->texture_word_count;
        *word_count = MAX(*word_count, binding->slot / sizeof(uint64_t) + 1);
    }
}

static struct binding override_binding(struct binding binding, const struct gpu_view *view, uint8_t conflicts)
{
    binding.number = view->number;
    if (conflicts & SHAPE_BITS) {
        /* The array index is the coordinate after the last axis, so it carries over only between the 2D shapes. */
        enum shape base = shape_get_base(view->desc.shape);
        bool is_2d_array = binding.shape == SHAPE_2D_ARRAY || binding.shape == SHAPE_2D_MS_ARRAY;
        binding.shape = base + (is_2d_array && (base == SHAPE_2D || base == SHAPE_2D_MS));
    }
    return binding;
}

bool context_find_overrides(struct context *context, enum stage stage, struct window_key *key)
{
    struct pipeline_state *state = &context->state;
    enum storage_set set = stage == STAGE_COMPUTE ? STORAGE_COMPUTE : STORAGE_GRAPHICS;
    if (!context_has_view_conflicts(context, stage))
        return false;
    size_t count = 0;
    FOR_EACH_ITEM (binding, state->stages[stage].shader->info->needs.bindings) {
        uint8_t conflicts = get_conflicting_types(*binding);
        if (!conflicts)
            continue;
        bool is_storage = binding->type >= BINDING_STORAGE_IMAGE;
        const struct view *view = (is_storage ? state->storage[set] : state->stages[stage].textures)[binding->slot];
        uint8_t *type = &(is_storage ? state->storage_types[set] : state->stages[stage].texture_types)[binding->slot];
        /* Unbinding leaves the type of the last view behind. */
        *type = view ? view->type : 0;
        if (*type & conflicts && count < MAX_BINDING_OVERRIDES)
            key->overrides[count++] = override_binding(*binding, view->gpu, *type & conflicts);
    }
    return count;
}
