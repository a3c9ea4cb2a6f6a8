#include "shader/legacy_state.h"

static struct val offset_at(struct sb *b, size_t offset, struct val index, size_t stride)
{
    return sb_add(b, sb_mul(b, index, sb_uint(stride)), sb_uint(offset));
}

struct val key_byte(struct sb *b, size_t offset, struct val index, size_t stride)
{
    struct val at = offset_at(b, offset, index, stride);
    const uint8_t *key = b->options->key;
    if (key)
        return sb_uint(key[at.bits]);
    struct val row = sb_bitcast(b, sb_uniform(b, UNIFORM_KEY, sb_shift_right(b, at, sb_uint(4))), KIND_UINT);
    struct val word = sb_component_at(b, row, sb_and(b, sb_shift_right(b, at, sb_uint(2)), sb_uint(3)));
    struct val shift = sb_mul(b, sb_and(b, at, sb_uint(3)), sb_uint(8));
    return sb_and(b, sb_shift_right(b, word, shift), sb_uint(255));
}

struct val key_loop_count(struct sb *b, uint32_t count)
{
    return b->options->key ? sb_uint(count) : sb_unary(b, SpvOpCopyObject, sb_uint(count));
}

struct val uniform_field(struct sb *b, unsigned slot, size_t offset, size_t size, struct val index, size_t stride)
{
    struct val row = sb_uniform(b, slot, offset_at(b, offset / 16, index, stride / 16));
    return sb_slice(b, row, offset / 4 % 4, size / 4);
}

/* Drivers fold exactly this pattern to the one instruction that their hardware has for it. */
struct val legacy_multiply(struct sb *b, struct val left, struct val right, struct val addend)
{
    struct val kept_right = sb_select(b, sb_is(b, left, 0), sb_float(0), right);
    struct val kept_left = sb_select(b, sb_is(b, right, 0), sb_float(0), left);
    return addend.count ? sb_fma(b, kept_left, kept_right, addend) : sb_mul(b, kept_left, kept_right);
}

struct val legacy_power(struct sb *b, struct val base, struct val exponent)
{
    struct val logarithm = sb_math(b, Log2, sb_abs(b, base));
    return sb_math(b, Exp2, legacy_multiply(b, logarithm, exponent, (struct val){}));
}

struct val legacy_normalize(struct sb *b, struct val vector)
{
    struct val xyz = sb_xyz(b, vector);
    return legacy_multiply(b, vector, sb_math(b, InverseSqrt, sb_dot(b, xyz, xyz)), (struct val){});
}

struct val legacy_divide(struct sb *b, struct val vector, struct val divisor)
{
    return legacy_multiply(b, vector, sb_div(b, sb_float(1), divisor), (struct val){});
}

struct val legacy_fog_factor(struct sb *b, struct val mode, struct val distance, struct val end_scale_density)
{
    struct val thickness = sb_mul(b, sb_z(b, end_scale_density), distance);
    SB_CHOOSE(b, thickness, sb_is(b, mode, LEGACY_FOG_EXP2), sb_mul(b, thickness, thickness));
    struct val exponential = sb_math(b, Exp, sb_negate(b, thickness));
    struct val to_end = sb_sub(b, sb_x(b, end_scale_density), distance);
    struct val linear = sb_mul(b, to_end, sb_y(b, end_scale_density));
    return sb_saturate(b, sb_select(b, sb_is(b, mode, LEGACY_FOG_LINEAR), linear, exponential));
}

void legacy_output_clip_distances(struct sb *b, struct val position)
{
    struct val count = KEY(b, legacy_vertex_key, clip_plane_count);
    unsigned length = count.id ? LEGACY_CLIP_PLANES : count.bits;
    for (unsigned i = 0; i < length; i++) {
        sb_capability(b, SpvCapabilityClipDistance);
        struct val plane = FIELD_AT(b, LEGACY_UNIFORM_STATE, legacy_vertex_state, clip_planes[0], sb_uint(i), 16);
        struct val distance = sb_float(1);
        SB_CHOOSE(b, distance, sb_less(b, sb_uint(i), count), sb_dot(b, position, plane));
        struct place distances = sb_builtin(b, SpvStorageClassOutput, SpvBuiltInClipDistance, KIND_FLOAT, 1, length);
        sb_store(b, sb_at(b, distances, sb_uint(i)), distance);
    }
}

void legacy_output_point_size(struct sb *b, struct place size)
{
    if (b->options->link.makes_no_points)
        return;
    sb_output_point_size(b, sb_float(1));
    SB_IF (b, KEY_ON(b, legacy_vertex_key, points)) {
        struct val least = VERTEX_STATE(b, point_size_min);
        struct val most = VERTEX_STATE(b, point_size_max);
        struct val clamped = sb_clamp(b, sb_load(b, size), least, most);
        sb_output_point_size(b, clamped);

        /* Vulkan would round a point of no size up to a pixel. */
        struct val far_outside = sb_constant_vector(b, KIND_FLOAT, WORDS(float_bits(1e6f), 0, 0, float_bits(1)));
        SB_IF (b, sb_at_least(b, sb_float(0), clamped))
            sb_store(b, sb_builtin(b, SpvStorageClassOutput, SpvBuiltInPosition, KIND_FLOAT, 4, 0), far_outside);
    }
}

void legacy_capture_outputs(struct sb *b, struct val position)
{
    const struct stream_output *captured = b->options->stream_output;
    for (uint32_t i = 0; captured && i < captured->count; i++) {
        unsigned output = captured->entries[i].output;
        struct val value = output == LEGACY_CAPTURE_POSITION ? position : sb_float(0);
        if (output == LEGACY_CAPTURE_POINT_SIZE)
            value = sb_load(b, sb_builtin(b, SpvStorageClassOutput, SpvBuiltInPointSize, KIND_FLOAT, 1, 0));
        if (output < 32 && b->spirv->outputs >> output & 1)
            value = sb_load(b, sb_port(b, (struct sb_port){ .location = output, .is_output = true }));
        sb_capture(b, i, b->spirv->outputs, value);
    }
}

static struct val sprite_coordinates(struct sb *b)
{
    return sb_join(b, VALS(sb_builtin_input(b, SpvBuiltInPointCoord, KIND_FLOAT, 2), sb_float(0), sb_float(1)));
}

struct val legacy_pixel_input(struct sb *b, unsigned location, bool centroid)
{
    const struct legacy_pixel_key *key = b->options->key;
    bool is_color = location == LEGACY_COLOR_LOCATION || location == LEGACY_COLOR_LOCATION + 1;
    struct sb_port port = { .location = location, .flat = is_color && key && key->flat_colors };
    port.centroid = centroid || is_color; /* Direct3D 9 implies _centroid for colours */
    struct val value = sb_input(b, port, (struct val){});
    if (location < LEGACY_TEXCOORD_LOCATION + LEGACY_STAGES)
        SB_CHOOSE(b, value, KEY_ON(b, legacy_pixel_key, point_sprites), sprite_coordinates(b));
    return value;
}

static struct val sampler_key(struct sb *b, struct val sampler)
{
    if (b->stage == STAGE_VERTEX)
        return KEY_AT(b, legacy_vertex_key, samplers, sampler, 1);
    return KEY_AT(b, legacy_pixel_key, samplers, sampler, 1);
}

struct val legacy_project(struct sb *b, struct val sampler, struct val coordinates)
{
    struct val is_projected = sb_has(b, sampler_key(b, sampler), LEGACY_SAMPLER_PROJECTED);
    SB_CHOOSE(b, coordinates, is_projected, legacy_divide(b, coordinates, sb_w(b, coordinates)));
    return coordinates;
}

struct val legacy_bump(struct sb *b, struct val stage, struct val coordinates, struct val bump)
{
    struct val matrix = STAGE_STATE(b, bump_matrix, stage);
    struct val shifted = sb_xy(b, coordinates);
    for (unsigned row = 0; row < 2; row++) {
        struct val amount = sb_slice(b, bump, row, 1);
        shifted = sb_fma(b, sb_slice(b, matrix, 2 * row, 2), amount, shifted);
    }
    return sb_merge(b, coordinates, 3, shifted);
}

struct val legacy_luminance(struct sb *b, struct val stage, struct val bump)
{
    struct val scale = STAGE_STATE(b, luminance_scale, stage);
    struct val offset = STAGE_STATE(b, luminance_offset, stage);
    return sb_saturate(b, sb_fma(b, sb_z(b, bump), scale, offset));
}

/* The block of four starts at the texel that point sampling would pick, and comes in an order of its own. */
static struct val fetch_four(struct sb *b, struct sb_sampling sampling)
{
    const float almost_half_a_texel = 0.498f;
    sb_capability(b, SpvCapabilityImageQuery);
    uint32_t image = sb_image(b, sampling.image, SpvImageFormatUnknown);
    struct val size = sb_raw(b, SpvOpImageQuerySizeLod, KIND_UINT, 2, WORDS(image, sb_id(b, sb_uint(0))));
    struct val shift = sb_div(b, sb_float(almost_half_a_texel), sb_convert(b, size, KIND_FLOAT));
    struct sb_sampling gather = { .image = sampling.image, .sampler = sampling.sampler, .gather = true };
    gather.coordinates = sb_add(b, sb_xy(b, sampling.coordinates), shift);
    return sb_swizzle(b, sb_sample(b, &gather), (const uint8_t[]){ 2, 0, 1, 3 }, 4);
}

static struct val from_srgb(struct sb *b, struct val encoded)
{
    struct val dark = sb_mul(b, encoded, sb_float(1 / 12.92f));
    struct val base = sb_fma(b, encoded, sb_float(1 / 1.055f), sb_float(0.055f / 1.055f));
    struct val bright = sb_math(b, Pow, base, sb_float(2.4f));
    return sb_select(b, sb_less(b, sb_float(0.04045f), encoded), bright, dark);
}

struct val legacy_sample(struct sb *b, struct sb_sampling sampling, enum legacy_texture declared)
{
    static const uint8_t shapes[] = { [LEGACY_TEXTURE_2D] = SHAPE_2D,
                                      [LEGACY_TEXTURE_CUBE] = SHAPE_CUBE,
                                      [LEGACY_TEXTURE_VOLUME] = SHAPE_3D };
    static const uint8_t forms[] = { LEGACY_TEXTURE_2D, LEGACY_TEXTURE_2D | LEGACY_SAMPLER_SHADOW, LEGACY_TEXTURE_CUBE,
                                     LEGACY_TEXTURE_VOLUME };
    struct val key = sampler_key(b, sb_uint(sampling.sampler));
    struct val bound = sb_and(b, key, sb_uint(LEGACY_SAMPLER_KIND | LEGACY_SAMPLER_SHADOW));
    /* A 2D and a volume texture can replace each other, but a mismatch that involves a cube reads zeros. */
    unsigned bound_kind = key.id ? LEGACY_TEXTURE_NONE : key.bits & LEGACY_SAMPLER_KIND;
    if (declared && bound_kind && (declared == LEGACY_TEXTURE_CUBE) != (bound_kind == LEGACY_TEXTURE_CUBE))
        return sb_widen(b, sb_float(0), 4);
    struct place texel = sb_variable(b, sb_constant_vector(b, KIND_FLOAT, WORDS(0, 0, 0, float_bits(1))));

    for (size_t i = 0; i < COUNT_OF(forms); i++) {
        unsigned kind = forms[i] & LEGACY_SAMPLER_KIND;
        if (key.id && !legacy_generic_samples(forms[i], declared))
            continue;
        SB_IF (b, sb_is(b, bound, forms[i])) {
            struct sb_sampling one = sampling;
            one.image = (struct binding){ .type = BINDING_IMAGE, .slot = sampling.sampler, .shape = shapes[kind] };
            if (forms[i] & LEGACY_SAMPLER_SHADOW) {
                one.reference = sb_z(b, sampling.coordinates);
                one.image.number = key.id ? NUMBER_IF_DEPTH : 0;
            }
            bool gathers = !key.id && key.bits & LEGACY_SAMPLER_FETCH4 && forms[i] == LEGACY_TEXTURE_2D;
            sb_store(b, texel, gathers ? fetch_four(b, one) : sb_sample(b, &one));
        }
    }
    struct val color = sb_load(b, texel);
    return !key.id && key.bits & LEGACY_SAMPLER_SRGB ? sb_merge(b, color, 7, from_srgb(b, sb_xyz(b, color))) : color;
}

static void test_alpha(struct sb *b, struct val color)
{
    enum { LESS = 1, EQUAL = 2, GREATER = 4 }; /* one less than a D3DCMPFUNC is the set of outcomes that pass */
    struct val function = KEY(b, legacy_pixel_key, alpha_test);
    SB_IF (b, sb_has(b, function, UINT32_MAX)) {
        struct val alpha = sb_math(b, RoundEven, sb_mul(b, sb_saturate(b, sb_w(b, color)), sb_float(255)));
        struct val reference = PIXEL_STATE(b, alpha_reference);
        struct val outcome = sb_select(b, sb_less(b, alpha, reference), sb_uint(LESS), sb_uint(GREATER));
        outcome = sb_select(b, sb_equal(b, alpha, reference), sb_uint(EQUAL), outcome);
        sb_discard_if(b, sb_is(b, sb_and(b, sb_sub(b, function, sb_uint(1)), outcome), 0));
    }
}

static struct val table_fog(struct sb *b, struct val mode)
{
    struct val position = sb_builtin_input(b, SpvBuiltInFragCoord, KIND_FLOAT, 4);
    struct val distance = sb_z(b, position);
    SB_CHOOSE(b, distance, KEY_ON(b, legacy_pixel_key, fog_from_w), sb_div(b, sb_float(1), sb_w(b, position)));
    struct val settings =
        sb_uniform(b, LEGACY_UNIFORM_STATE, sb_uint(offsetof(struct legacy_pixel_state, fog_end) / 16));
    return legacy_fog_factor(b, mode, distance, settings);
}

void legacy_output_color(struct sb *b, struct val color, bool takes_fog)
{
    test_alpha(b, color);
    sb_output(b, 0, color);

    struct val mode = takes_fog ? KEY(b, legacy_pixel_key, fog) : sb_uint(LEGACY_FOG_NONE);
    SB_IF (b, sb_has(b, mode, UINT32_MAX)) {
        struct val is_supplied = sb_is(b, mode, LEGACY_FOG_SUPPLIED);
        struct val factor = sb_float(1);
        SB_CHOOSE(b, factor, is_supplied, sb_x(b, legacy_pixel_input(b, LEGACY_FOG_LOCATION, false)));
        SB_CHOOSE(b, factor, sb_not(b, is_supplied), table_fog(b, mode));
        struct val fog_color = PIXEL_STATE(b, fog_color);
        sb_output(b, 0, sb_merge(b, color, 7, sb_mix(b, fog_color, sb_xyz(b, color), factor)));
    }
}
