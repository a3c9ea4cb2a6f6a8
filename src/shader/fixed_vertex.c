/* The fixed-function vertex pipeline. */
#include "shader/legacy_state.h"

#define VERTEX_KEY(b, member) KEY(b, fixed_vertex_key, member)
#define VERTEX_ON(b, member) KEY_ON(b, fixed_vertex_key, member)
#define COORDINATES_KEY(b, member, stage) \
    KEY_AT(b, fixed_vertex_key, coordinates[0].member, stage, sizeof(struct fixed_coordinates))
#define SCENE(b, member) FIELD(b, LEGACY_UNIFORM_SCENE, legacy_scene, member)
#define MATERIAL(b, member) FIELD(b, LEGACY_UNIFORM_MATERIAL, legacy_material, member)
#define LIGHT(b, member, light) \
    FIELD_AT(b, LEGACY_UNIFORM_SCENE, legacy_scene, lights[0].member, light, sizeof(struct legacy_light))

enum { MOST_WEIGHTS = 3, BLEND_TWEENING = 255 };
enum { LIGHT_POINT = 1, LIGHT_SPOT, LIGHT_DIRECTIONAL };
enum { SOURCE_MATERIAL, SOURCE_DIFFUSE, SOURCE_SPECULAR };
enum { GENERATE_NONE, GENERATE_NORMAL, GENERATE_POSITION, GENERATE_REFLECTION, GENERATE_SPHERE_MAP };

struct vertex {
    struct val position, normal; /* in camera space */
    struct val clip_position;
    struct val diffuse, specular;
};

struct light_sums {
    struct place ambient, diffuse, specular;
};

static struct val input(struct sb *b, enum usage usage, unsigned index)
{
    return sb_vertex_input(b, LEGACY_SEMANTIC(usage, index), KIND_FLOAT);
}

static struct val input_with_w(struct sb *b, enum fixed_input which)
{
    const struct legacy_vertex_key *key = b->options->key;
    struct val value = sb_vertex_input(b, fixed_input_semantics[which], KIND_FLOAT);
    return key && (key->packed_triples >> which & 1) ? sb_merge(b, value, 8, sb_float(1)) : value;
}

static struct val supplies(struct sb *b, uint32_t element)
{
    return sb_has(b, VERTEX_KEY(b, has), element);
}

/* One fixed order of operations, so that every variant gives the same bits. */
static struct val times_matrix(struct sb *b, struct val vector, unsigned slot, size_t offset, struct val index,
                               size_t stride)
{
    struct val sum = {};
    for (size_t i = 0; i < vector.count; i++) {
        struct val row = uniform_field(b, slot, offset + 16 * i, 16, index, stride);
        struct val factor = sb_slice(b, vector, i, 1);
        sum = i ? sb_fma(b, row, factor, sum) : sb_mul(b, row, factor);
    }
    return sum;
}

static struct val times_transform(struct sb *b, struct val vector, size_t matrix, struct val index)
{
    return times_matrix(b, vector, LEGACY_UNIFORM_TRANSFORMS, matrix, index, sizeof(struct legacy_transform));
}

static struct val tweened_input(struct sb *b, enum usage usage)
{
    struct place value = sb_variable(b, sb_xyz(b, input(b, usage, 0)));
    SB_IF (b, sb_is(b, VERTEX_KEY(b, blend), BLEND_TWEENING)) {
        struct val from = sb_load(b, value);
        struct val step = sb_sub(b, sb_xyz(b, input(b, usage, 1)), from);
        sb_store(b, value, sb_fma(b, step, SCENE(b, tween_factor), from));
    }
    return sb_load(b, value);
}

static struct val matrix_index(struct sb *b, struct val nth)
{
    struct val is_indexed = VERTEX_ON(b, indexed_blend);
    SB_CHOOSE(b, nth, sb_and(b, is_indexed, supplies(b, LEGACY_HAS_BLEND_INDICES)),
              sb_convert(b, sb_component_at(b, input(b, USAGE_BLEND_INDICES, 0), nth), KIND_UINT));
    return nth;
}

/* The last matrix gets what the weights leave of 1. */
static struct val to_camera_space(struct sb *b, struct val vector, size_t matrix)
{
    struct val blend = VERTEX_KEY(b, blend);
    struct val weight_count = sb_select(b, sb_less(b, sb_uint(MOST_WEIGHTS), blend), sb_uint(0), blend);
    struct place sum = sb_variable(b, times_transform(b, vector, matrix, matrix_index(b, weight_count)));
    SB_IF (b, sb_has(b, weight_count, UINT32_MAX)) {
        struct val weights = input(b, USAGE_BLEND_WEIGHT, 0);
        struct val last = sb_load(b, sum);
        struct place rest = sb_variable(b, sb_float(1));
        sb_store(b, sum, sb_float(0));
        SB_FOR (b, nth, weight_count) {
            struct val weight = sb_component_at(b, weights, nth);
            struct val moved = times_transform(b, vector, matrix, matrix_index(b, nth));
            sb_store(b, sum, sb_fma(b, moved, weight, sb_load(b, sum)));
            sb_store(b, rest, sb_sub(b, sb_load(b, rest), weight));
        }
        struct val weight = sb_load(b, rest);
        sb_store(b, sum, sb_fma(b, last, weight, sb_load(b, sum)));
    }
    return sb_load(b, sum);
}

static void output_position(struct sb *b, struct vertex *vertex)
{
    b->exact = true;
    struct place camera = sb_place(b, SpvStorageClassPrivate, KIND_FLOAT, 4, 0);
    struct place w = sb_variable(b, sb_float(1));
    struct val is_pretransformed = VERTEX_ON(b, pretransformed);
    SB_IF (b, is_pretransformed) {
        struct val given = input_with_w(b, FIXED_POSITION_T);
        struct val reciprocal = sb_w(b, given);
        struct val is_zero = sb_is(b, reciprocal, 0);
        sb_store(b, w, sb_select(b, is_zero, sb_float(1), sb_div(b, sb_float(1), reciprocal)));
        sb_store(b, camera, sb_merge(b, given, 8, sb_float(1)));
    }
    SB_IF (b, sb_not(b, is_pretransformed)) {
        struct val model = sb_join(b, VALS(tweened_input(b, USAGE_POSITION), sb_float(1)));
        sb_store(b, camera, to_camera_space(b, model, offsetof(struct legacy_transform, world_view)));
    }
    struct val position = sb_load(b, camera);
    struct val clip =
        times_matrix(b, position, LEGACY_UNIFORM_SCENE, offsetof(struct legacy_scene, projection), sb_uint(0), 0);
    SB_CHOOSE(b, clip, is_pretransformed, sb_mul(b, clip, sb_load(b, w)));
    sb_output_position(b, clip, (struct val){});
    vertex->position = position;
    vertex->clip_position = clip;
}

static struct val needs_normal(struct sb *b)
{
    struct val needed = VERTEX_ON(b, lighting);
    for (unsigned stage = 0; stage < LEGACY_STAGES; stage++)
        needed = sb_or(b, needed, sb_has(b, COORDINATES_KEY(b, generation, sb_uint(stage)), UINT32_MAX));
    needed = sb_and(b, needed, sb_not(b, VERTEX_ON(b, pretransformed)));
    return sb_and(b, needed, supplies(b, LEGACY_HAS_NORMAL));
}

static struct val camera_normal(struct sb *b)
{
    struct place result = sb_variable(b, sb_widen(b, sb_float(0), 3));
    SB_IF (b, needs_normal(b)) {
        struct val model = tweened_input(b, USAGE_NORMAL);
        struct val normal = sb_xyz(b, to_camera_space(b, model, offsetof(struct legacy_transform, normal)));
        SB_CHOOSE(b, normal, VERTEX_ON(b, normalize), legacy_normalize(b, normal));
        sb_store(b, result, normal);
    }
    return sb_load(b, result);
}

static void add_scaled(struct sb *b, struct place sum, struct val color, struct val scale)
{
    sb_store(b, sum, sb_fma(b, color, scale, sb_load(b, sum)));
}

static struct val spot_factor(struct sb *b, struct val light, struct val to_light)
{
    struct val cosine = sb_negate(b, sb_dot(b, to_light, LIGHT(b, direction, light)));
    struct val inner = LIGHT(b, cos_half_theta, light);
    struct val outer = LIGHT(b, cos_half_phi, light);
    struct val width = sb_sub(b, inner, outer);
    struct val share = sb_div(b, sb_sub(b, cosine, outer), width);
    struct val factor = legacy_power(b, share, LIGHT(b, falloff, light));
    factor = sb_select(b, sb_less(b, inner, cosine), sb_float(1), factor);
    return sb_select(b, sb_less(b, outer, cosine), factor, sb_float(0));
}

/* constant + linear d + quadratic d d */
static struct val attenuation(struct sb *b, struct val terms, struct val distance)
{
    return sb_dot(b, terms, sb_join(b, VALS(sb_float(1), distance, sb_mul(b, distance, distance))));
}

/* The unit vector from the viewer to the vertex. Without D3DRS_LOCALVIEWER the viewer is at infinity. */
static struct val get_view_direction(struct sb *b, const struct vertex *vertex)
{
    struct val direction = sb_join(b, VALS(sb_float(0), sb_float(0), sb_float(1)));
    SB_CHOOSE(b, direction, VERTEX_ON(b, local_viewer), legacy_normalize(b, sb_xyz(b, vertex->position)));
    return direction;
}

static struct val has_light_list(struct sb *b)
{
    return sb_is(b, VERTEX_KEY(b, light_count), FIXED_LIGHT_LIST);
}

static void add_light(struct sb *b, const struct vertex *vertex, const struct light_sums *sums, struct val light)
{
    struct val is_listed = has_light_list(b);
    struct val type = KEY_AT(b, fixed_vertex_key, light_types, sb_select(b, is_listed, sb_uint(0), light), 1);
    SB_CHOOSE(b, type, is_listed, sb_convert(b, LIGHT(b, type, light), KIND_UINT));
    struct val position = sb_xyz(b, vertex->position);
    struct place direction = sb_variable(b, sb_negate(b, LIGHT(b, direction, light)));
    struct place strength = sb_variable(b, sb_float(1));
    SB_IF (b, sb_not(b, sb_is(b, type, LIGHT_DIRECTIONAL))) {
        struct val offset = sb_sub(b, LIGHT(b, position, light), position);
        struct val distance = sb_math(b, Sqrt, sb_dot(b, offset, offset));
        struct val to_light = legacy_normalize(b, offset);
        /* A light with no attenuation at all saturates what it reaches, and must not turn black to NaN. */
        struct val divisor = sb_max(b, attenuation(b, LIGHT(b, attenuation, light), distance), sb_float(1e-20f));
        struct val factor = sb_div(b, sb_float(1), divisor);
        SB_CHOOSE(b, factor, sb_is(b, type, LIGHT_SPOT), sb_mul(b, factor, spot_factor(b, light, to_light)));
        sb_store(b, strength, sb_select(b, sb_less(b, LIGHT(b, range, light), distance), sb_float(0), factor));
        sb_store(b, direction, to_light);
    }
    struct val to_light = sb_load(b, direction);
    struct val factor = sb_load(b, strength);
    struct val facing = sb_dot(b, vertex->normal, to_light);
    struct val diffuse = sb_mul(b, sb_saturate(b, facing), factor);
    add_scaled(b, sums->ambient, LIGHT(b, ambient, light), factor);
    add_scaled(b, sums->diffuse, LIGHT(b, diffuse, light), diffuse);

    SB_IF (b, VERTEX_ON(b, specular)) {
        struct val from_viewer = get_view_direction(b, vertex);
        struct val alignment = sb_dot(b, vertex->normal, legacy_normalize(b, sb_sub(b, to_light, from_viewer)));
        struct val shine = sb_mul(b, legacy_power(b, alignment, MATERIAL(b, power)), factor);
        shine = sb_select(b, sb_less(b, sb_float(0), sb_min(b, facing, alignment)), shine, sb_float(0));
        add_scaled(b, sums->specular, LIGHT(b, specular, light), shine);
    }
}

/* A colour that the vertex lacks falls back to the material's. */
static struct val material_color(struct sb *b, const struct vertex *vertex, struct val source, size_t offset)
{
    struct val color = sb_uniform(b, LEGACY_UNIFORM_MATERIAL, sb_uint(offset / 16));
    struct val has_diffuse = supplies(b, LEGACY_HAS_DIFFUSE);
    struct val has_specular = supplies(b, LEGACY_HAS_SPECULAR);
    SB_CHOOSE(b, color, sb_and(b, has_diffuse, sb_is(b, source, SOURCE_DIFFUSE)), vertex->diffuse);
    SB_CHOOSE(b, color, sb_and(b, has_specular, sb_is(b, source, SOURCE_SPECULAR)), vertex->specular);
    return color;
}

#define MATERIAL_COLOR(b, vertex, name) \
    material_color(b, vertex, VERTEX_KEY(b, name##_source), offsetof(struct legacy_material, name))

static void output_lit_colors(struct sb *b, const struct vertex *vertex)
{
    struct light_sums sums = { .ambient = sb_variable(b, SCENE(b, ambient)) };
    sums.diffuse = sb_variable(b, sb_widen(b, sb_float(0), 4));
    sums.specular = sb_variable(b, sb_widen(b, sb_float(0), 4));
    struct val light_count = VERTEX_KEY(b, light_count);
    SB_CHOOSE(b, light_count, has_light_list(b), sb_convert(b, SCENE(b, light_count), KIND_UINT));
    SB_FOR (b, light, light_count)
        add_light(b, vertex, &sums, light);

    struct val emissive = MATERIAL_COLOR(b, vertex, emissive);
    struct val ambient = MATERIAL_COLOR(b, vertex, ambient);
    struct val diffuse = MATERIAL_COLOR(b, vertex, diffuse);
    struct val color = sb_fma(b, ambient, sb_load(b, sums.ambient), emissive);
    color = sb_fma(b, diffuse, sb_load(b, sums.diffuse), color);
    sb_output(b, LEGACY_COLOR_LOCATION, sb_saturate(b, sb_merge(b, color, 8, sb_w(b, diffuse))));
    SB_IF (b, VERTEX_ON(b, specular)) {
        struct val specular = MATERIAL_COLOR(b, vertex, specular);
        sb_output(b, LEGACY_COLOR_LOCATION + 1, sb_saturate(b, sb_mul(b, specular, sb_load(b, sums.specular))));
    }
}

/* Camera space is left-handed, so the centre of the map is the reflection (0, 0, -1). */
static struct val sphere_map(struct sb *b, struct val reflection)
{
    struct val toward = sb_sub(b, reflection, sb_join(b, VALS(sb_float(0), sb_float(0), sb_float(1))));
    return sb_pad(b, sb_fma(b, sb_xy(b, legacy_normalize(b, toward)), sb_float(0.5f), sb_float(0.5f)));
}

static struct val generated_coordinates(struct sb *b, const struct vertex *vertex, struct val generation)
{
    struct val value = vertex->normal;
    SB_CHOOSE(b, value, sb_is(b, generation, GENERATE_POSITION), sb_xyz(b, vertex->position));
    SB_CHOOSE(b, value, sb_at_least(b, generation, sb_uint(GENERATE_REFLECTION)),
              sb_math(b, Reflect, get_view_direction(b, vertex), vertex->normal));
    SB_CHOOSE(b, value, sb_is(b, generation, GENERATE_SPHERE_MAP), sb_xyz(b, sphere_map(b, value)));
    return sb_pad(b, value);
}

static struct val component_numbers(struct sb *b)
{
    return sb_constant_vector(b, KIND_UINT, WORDS(0, 1, 2, 3));
}

static struct val keep_first(struct sb *b, struct val value, struct val count)
{
    return sb_select(b, sb_less(b, component_numbers(b), count), value, sb_float(0));
}

/* `value` has `supplied` components, one at least. */
static struct val transformed_coordinates(struct sb *b, struct val stage, struct val value, struct val supplied)
{
    struct val transform = COORDINATES_KEY(b, transform, stage);
    struct val count = sb_and(b, transform, sb_uint(~FIXED_PROJECTED));
    struct val has_count = sb_at_least(b, count, sb_uint(2)); /* COUNT1 acts as DISABLE, as on NVIDIA's drivers */
    count = sb_select(b, has_count, count, supplied);

    value = keep_first(b, value, supplied);
    struct val padded = sb_select(b, sb_equal(b, component_numbers(b), supplied), sb_float(1), value);
    SB_CHOOSE(b, value, has_count,
              times_matrix(b, padded, LEGACY_UNIFORM_MATERIAL, offsetof(struct legacy_material, texture_matrices),
                           stage, sizeof(float[4][4])));
    value = keep_first(b, value, count);
    SB_CHOOSE(b, value, sb_has(b, transform, FIXED_PROJECTED),
              sb_merge(b, value, 8, sb_component_at(b, value, sb_sub(b, count, sb_uint(1)))));
    return value;
}

/* Pretransformed vertices bypass the transform flags. Missing components are (0, 0, 0, 1). */
static struct val pad_pretransformed_coordinates(struct sb *b, struct val value, struct val component_count)
{
    struct val defaults = sb_constant_vector(b, KIND_FLOAT, WORDS(0, 0, 0, float_bits(1)));
    return sb_select(b, sb_less(b, component_numbers(b), component_count), value, defaults);
}

static void output_coordinates(struct sb *b, const struct vertex *vertex)
{
    struct place results = sb_zeroed(b, KIND_FLOAT, 4, LEGACY_STAGES);
    SB_FOR (b, stage, key_loop_count(b, LEGACY_STAGES)) {
        struct val generation = COORDINATES_KEY(b, generation, stage);
        struct val is_generated = sb_has(b, generation, UINT32_MAX);
        struct val supplied = sb_select(b, is_generated, sb_uint(3), COORDINATES_KEY(b, components, stage));
        SB_IF (b, sb_has(b, supplied, UINT32_MAX)) {
            struct val set = sb_select(b, is_generated, sb_uint(LEGACY_STAGES), COORDINATES_KEY(b, set, stage));
            struct val value = sb_widen(b, sb_float(0), 4);
            for (unsigned i = 0; i < LEGACY_STAGES; i++)
                SB_CHOOSE(b, value, sb_is(b, set, i), input(b, USAGE_TEXCOORD, i));
            SB_CHOOSE(b, value, is_generated, generated_coordinates(b, vertex, generation));
            struct val is_pretransformed = VERTEX_ON(b, pretransformed);
            SB_CHOOSE(b, value, is_pretransformed, pad_pretransformed_coordinates(b, value, supplied));
            SB_CHOOSE(b, value, sb_not(b, is_pretransformed), transformed_coordinates(b, stage, value, supplied));
            sb_store(b, sb_at(b, results, stage), value);
        }
    }
    for (unsigned stage = 0; stage < LEGACY_STAGES; stage++)
        sb_output(b, LEGACY_TEXCOORD_LOCATION + stage, sb_load(b, sb_at(b, results, sb_uint(stage))));
}

static struct val eye_distance(struct sb *b, const struct vertex *vertex)
{
    return sb_extended(b, GLSLstd450Length, KIND_FLOAT, 1, VALS(sb_xyz(b, vertex->position)));
}

static struct val vertex_fog(struct sb *b, const struct vertex *vertex, struct val mode)
{
    struct val distance = sb_abs(b, sb_z(b, vertex->position));
    SB_CHOOSE(b, distance, VERTEX_ON(b, range_fog), eye_distance(b, vertex));
    struct val settings = sb_uniform(b, LEGACY_UNIFORM_SCENE, sb_uint(offsetof(struct legacy_scene, fog_end) / 16));
    return legacy_fog_factor(b, mode, distance, settings);
}

static void output_fog(struct sb *b, const struct vertex *vertex)
{
    struct val mode = VERTEX_KEY(b, fog);
    struct val factor = sb_w(b, vertex->specular);
    SB_CHOOSE(b, factor, supplies(b, LEGACY_HAS_FOG), sb_x(b, input(b, USAGE_FOG, 0)));
    struct val is_formula = sb_less(b, sb_sub(b, mode, sb_uint(LEGACY_FOG_EXP)), sb_uint(LEGACY_FOG_LINEAR));
    SB_CHOOSE(b, factor, is_formula, vertex_fog(b, vertex, mode));
    sb_output(b, LEGACY_FOG_LOCATION, factor);
}

static void output_point_size(struct sb *b, const struct vertex *vertex)
{
    struct place result = sb_variable(b, sb_float(1));
    SB_IF (b, VERTEX_ON(b, common.points)) {
        struct val size = VERTEX_STATE(b, point_size);
        SB_CHOOSE(b, size, supplies(b, LEGACY_HAS_POINT_SIZE), sb_x(b, input(b, USAGE_POINT_SIZE, 0)));
        sb_store(b, result, size);
        SB_IF (b, VERTEX_ON(b, point_scale)) {
            struct val distance = eye_distance(b, vertex);
            struct val shrink = sb_math(b, InverseSqrt, attenuation(b, VERTEX_STATE(b, point_scale), distance));
            sb_store(b, result, sb_mul(b, sb_mul(b, size, VERTEX_STATE(b, viewport_height)), shrink));
        }
    }
    legacy_output_point_size(b, result);
}

static void pass_semantics(struct sb *b)
{
    const struct fixed_vertex_key *key = b->options->key;
    for (unsigned i = 0; key && i < LEGACY_OUTPUTS; i++) {
        if (key->passed_semantics[i])
            sb_output(b, LEGACY_OTHER_LOCATION + i, sb_vertex_input(b, key->passed_semantics[i] - 1, KIND_FLOAT));
    }
}

void fixed_vertex_emit(struct sb *b)
{
    struct vertex vertex = {};
    output_position(b, &vertex);
    vertex.normal = camera_normal(b);
    vertex.diffuse = sb_widen(b, sb_float(1), 4);
    vertex.specular = sb_widen(b, sb_float(0), 4);
    SB_CHOOSE(b, vertex.diffuse, supplies(b, LEGACY_HAS_DIFFUSE), input_with_w(b, FIXED_DIFFUSE));
    SB_CHOOSE(b, vertex.specular, supplies(b, LEGACY_HAS_SPECULAR), input_with_w(b, FIXED_SPECULAR));

    sb_output(b, LEGACY_COLOR_LOCATION, sb_saturate(b, vertex.diffuse));
    sb_output(b, LEGACY_COLOR_LOCATION + 1, sb_saturate(b, vertex.specular));
    SB_IF (b, VERTEX_ON(b, lighting))
        output_lit_colors(b, &vertex);
    output_coordinates(b, &vertex);
    output_fog(b, &vertex);
    output_point_size(b, &vertex);
    legacy_output_clip_distances(b, vertex.position);
    pass_semantics(b);
    legacy_capture_outputs(b, vertex.clip_position);
}
