/* Keeps a shader inside the windows of its views (struct view_windows). */
#include "shader/emitter.h"

static const struct window_key *get_key(const struct emitter *e)
{
    return e->program->info.legacy ? nullptr : e->b->options->key;
}

/* Null unless the variant reads view_windows. */
static const struct window_key *window_key(const struct emitter *e)
{
    return get_key(e) && !get_key(e)->has_only_overrides ? get_key(e) : nullptr;
}

const struct resource *window_override_resource(struct emitter *e, const struct resource *resource)
{
    struct binding declared = resource->binding;
    bool is_typed = declared.type == BINDING_IMAGE || declared.type == BINDING_TEXELS ||
                    declared.type == BINDING_STORAGE_IMAGE || declared.type == BINDING_STORAGE_TEXELS;
    for (size_t i = 0; get_key(e) && is_typed && !resource->has_atomics && i < MAX_BINDING_OVERRIDES; i++) {
        struct binding binding = get_key(e)->overrides[i];
        if (binding.type != declared.type || binding.slot != declared.slot || binding.number > NUMBER_SINT)
            continue;
        if (declared.type != BINDING_IMAGE || declared.shape > SHAPE_3D || binding.shape > SHAPE_3D)
            binding.shape = declared.shape;
        e->overridden[i] = *resource;
        e->overridden[i].binding = binding;
        if (shape_facts[binding.shape].axes > shape_facts[declared.shape].axes)
            e->overridden[i].declared_axes = shape_facts[declared.shape].axes;
        return &e->overridden[i];
    }
    return resource;
}

static struct val load_window(struct emitter *e, struct binding binding, enum kind kind)
{
    uint32_t word = binding.slot + (binding.type >= BINDING_STORAGE_IMAGE ? MAX_TEXTURES : 0);
    struct val row = sb_uniform(e->b, UNIFORM_KEY, sb_uint(window_key(e)->first_row + word / 4));
    return sb_bitcast(e->b, sb_slice(e->b, row, word % 4, 1), kind);
}

struct val window_word_index(struct emitter *e, const struct resource *buffer, struct val index)
{
    return window_key(e) ? sb_add(e->b, index, load_window(e, buffer->binding, KIND_UINT)) : index;
}

struct val window_word_count(struct emitter *e, const struct resource *buffer, struct val count)
{
    if (!window_key(e))
        return count;
    return sb_sub(e->b, count, sb_min(e->b, count, load_window(e, buffer->binding, KIND_UINT)));
}

static bool has_slices(const struct emitter *e, const struct resource *image)
{
    return window_key(e) && image->binding.type == BINDING_STORAGE_IMAGE && image->binding.shape == SHAPE_3D;
}

struct val window_address(struct emitter *e, const struct resource *image, struct val address)
{
    struct sb *b = e->b;
    if (!has_slices(e, image))
        return address;
    struct val window = load_window(e, image->binding, KIND_UINT);
    struct val first = sb_and(b, window, sb_uint(WINDOW_ALPHA_IN_RED - 1));
    struct val last = sb_sub(b, sb_shift_right(b, window, sb_uint(16)), sb_uint(1));
    struct val slice = sb_bitcast(b, sb_z(b, address), KIND_UINT);
    struct val is_inside = sb_at_least(b, last, slice);
    slice = sb_select(b, is_inside, sb_add(b, slice, first), sb_uint(UINT16_MAX));
    return sb_merge(b, address, 4, sb_bitcast(b, slice, address.kind));
}

struct val window_size(struct emitter *e, const struct resource *image, struct val size)
{
    struct sb *b = e->b;
    if (!has_slices(e, image))
        return size;
    struct val count = sb_shift_right(b, load_window(e, image->binding, KIND_UINT), sb_uint(16));
    struct val is_whole = sb_is(b, count, 0);
    return sb_merge(b, size, 4, sb_select(b, is_whole, sb_z(b, size), count));
}

struct val window_texel(struct emitter *e, const struct resource *image, struct val texel, bool is_loaded)
{
    struct sb *b = e->b;
    if (!window_key(e) || image->binding.type != BINDING_STORAGE_IMAGE || texel.kind != KIND_FLOAT)
        return texel;
    struct val has_alpha_in_red = sb_has(b, load_window(e, image->binding, KIND_UINT), WINDOW_ALPHA_IN_RED);
    /* A loaded texel of one channel has zero in green. */
    struct val moved = sb_swizzle(b, texel, (const uint8_t[]){ is_loaded ? 1 : 3, 1, 1, 0 }, 4);
    return sb_select(b, has_alpha_in_red, moved, texel);
}

struct val window_buffer_texel(struct emitter *e, struct binding buffer, struct val texel)
{
    struct sb *b = e->b;
    if (!window_key(e) || texel.kind != KIND_FLOAT)
        return texel;
    struct val is_opaque = sb_has(b, load_window(e, buffer, KIND_UINT), WINDOW_OPAQUE);
    return sb_merge(b, texel, 8, sb_select(b, is_opaque, sb_float(1), sb_w(b, texel)));
}

static bool clamps_levels(const struct emitter *e)
{
    return window_key(e) && window_key(e)->clamps_levels;
}

struct val window_clamp_level(struct emitter *e, struct binding image, struct val level)
{
    return clamps_levels(e) ? sb_max(e->b, level, load_window(e, image, KIND_FLOAT)) : level;
}

/* A level that is clamped away reads as one that does not exist. */
struct val window_fetched(struct emitter *e, struct binding image, struct val level, struct val texel)
{
    struct sb *b = e->b;
    if (!clamps_levels(e))
        return texel;
    struct val first = sb_convert(b, load_window(e, image, KIND_FLOAT), KIND_UINT);
    return sb_select(b, sb_less(b, level, first), sb_known(texel.kind, 0), texel);
}

static struct val level_of_gradients(struct sb *b, const struct sb_sampling *sampling)
{
    const struct shape_facts *shape = &shape_facts[sampling->image.shape];
    bool is_cube = shape->dimension == SpvDimCube;
    uint32_t image = sb_image(b, sampling->image, SpvImageFormatUnknown);
    struct val size = sb_raw(b, SpvOpImageQuerySizeLod, KIND_UINT, (is_cube ? 2 : shape->axes) + shape->layered,
                             WORDS(image, sb_id(b, sb_uint(0))));
    size = sb_convert(b, sb_slice(b, size, 0, is_cube ? 1 : shape->axes), KIND_FLOAT);
    if (is_cube) {
        struct val distance = sb_extended(b, GLSLstd450Length, KIND_FLOAT, 1, VALS(sb_xyz(b, sampling->coordinates)));
        size = sb_div(b, size, sb_mul(b, distance, sb_float(2)));
    }
    struct val across = sb_mul(b, sb_slice(b, sampling->dx, 0, shape->axes), size);
    struct val down = sb_mul(b, sb_slice(b, sampling->dy, 0, shape->axes), size);
    across = sb_extended(b, GLSLstd450Length, KIND_FLOAT, 1, VALS(across));
    down = sb_extended(b, GLSLstd450Length, KIND_FLOAT, 1, VALS(down));
    return sb_math(b, Log2, sb_max(b, across, down));
}

static struct val wanted_level(struct sb *b, const struct sb_sampling *sampling)
{
    if (sampling->level.count)
        return sampling->level;
    sb_capability(b, SpvCapabilityImageQuery);
    if (sampling->dx.count)
        return level_of_gradients(b, sampling);
    if (b->stage != STAGE_PIXEL)
        return sb_float(0);
    uint32_t coordinates = sb_id(b, sb_slice(b, sampling->coordinates, 0, shape_facts[sampling->image.shape].axes));
    uint32_t image = sb_sampled_image(b, sampling->image, sampling->sampler);
    struct val level = sb_y(b, sb_raw(b, SpvOpImageQueryLod, KIND_FLOAT, 2, WORDS(image, coordinates)));
    return sampling->bias.count ? sb_add(b, level, sampling->bias) : level;
}

/* Vulkan's own clamp is an optional feature, so this samples both ways and chooses. */
struct val window_sample(struct emitter *e, const struct sb_sampling *sampling)
{
    struct sb *b = e->b;
    struct val texel = sb_sample(b, sampling);
    if (sampling->gather || !clamps_levels(e))
        return window_fetched(e, sampling->image, sb_uint(0), texel);
    struct sb_sampling clamped = *sampling;
    clamped.level = load_window(e, sampling->image, KIND_FLOAT);
    clamped.dx = NO_VALUE;
    struct val has_clamp = sb_less(b, sb_float(0), clamped.level);
    struct val is_allowed = sb_at_least(b, wanted_level(b, sampling), clamped.level);
    struct val is_clamped = sb_and(b, has_clamp, sb_not(b, is_allowed));
    return sb_select(b, is_clamped, sb_sample(b, &clamped), texel);
}
