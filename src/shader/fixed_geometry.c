/* The render states that need all the vertices of a primitive: D3DRS_WRAP, D3DRS_LASTPIXEL, and culling in point fill
 * mode. Everything else passes through as the vertex stage left it, viewport fit included. */
#include "shader/legacy_state.h"

/* Moves each corner by whole turns to within half a turn of the first. As on Windows, none moves down. */
static void take_short_way(struct sb *b, struct val *corners, unsigned count, unsigned components)
{
    struct val turns[3] = { sb_widen(b, sb_float(0), 4) };
    struct val least = turns[0];
    for (unsigned i = 1; i < count; i++) {
        turns[i] = sb_math(b, RoundEven, sb_sub(b, corners[0], corners[i]));
        least = sb_min(b, least, turns[i]);
    }
    for (unsigned i = 0; i < count; i++) {
        struct val moved = sb_add(b, corners[i], sb_sub(b, turns[i], least));
        corners[i] = sb_merge(b, corners[i], components, sb_masked(b, moved, components));
    }
}

/* An array of arrays, which no place can describe. */
static uint32_t declare_clip_distances(struct sb *b, unsigned corners, unsigned planes)
{
    uint32_t plane_count = sb_id(b, sb_uint(planes));
    uint32_t corner_count = sb_id(b, sb_uint(corners));
    uint32_t of_corner = sb_declare_type(b, SpvOpTypeArray, WORDS(sb_type(b, KIND_FLOAT, 1), plane_count));
    uint32_t of_all = sb_declare_type(b, SpvOpTypeArray, WORDS(of_corner, corner_count));
    uint32_t variable = sb_global(b, SpvStorageClassInput, of_all, 0);
    sb_capability(b, SpvCapabilityClipDistance);
    sb_decorate(b, WORDS(variable, SpvDecorationBuiltIn, SpvBuiltInClipDistance));
    return variable;
}

static struct val load_clip_distance(struct sb *b, uint32_t variable, unsigned corner, unsigned plane)
{
    uint32_t pointer = sb_declare_type(b, SpvOpTypePointer, WORDS(SpvStorageClassInput, sb_type(b, KIND_FLOAT, 1)));
    uint32_t corner_id = sb_id(b, sb_uint(corner));
    uint32_t element = sb_typed(b, SpvOpAccessChain, pointer, WORDS(variable, corner_id, sb_id(b, sb_uint(plane))));
    return sb_raw(b, SpvOpLoad, KIND_FLOAT, 1, WORDS(element));
}

/* Each array holds one value for each vertex. */
struct primitive {
    unsigned vertex_count, plane_count;
    uint32_t locations; /* mask */
    struct val positions[3], point_sizes[3];
    struct val clip_distances[LEGACY_CLIP_PLANES][3];
    struct val values[LEGACY_LOCATIONS][3];
};

static struct val load_vertex_builtin(struct sb *b, SpvBuiltIn builtin, unsigned size, unsigned vertex_count,
                                      unsigned vertex)
{
    struct place array = sb_builtin(b, SpvStorageClassInput, builtin, KIND_FLOAT, size, vertex_count);
    return sb_load(b, sb_at(b, array, sb_uint(vertex)));
}

static void load_primitive(struct sb *b, struct primitive *primitive, bool has_point_sizes)
{
    unsigned count = primitive->vertex_count;
    uint32_t clip_distances = primitive->plane_count ? declare_clip_distances(b, count, primitive->plane_count) : 0;
    for (unsigned vertex = 0; vertex < count; vertex++) {
        primitive->positions[vertex] = load_vertex_builtin(b, SpvBuiltInPosition, 4, count, vertex);
        if (has_point_sizes)
            primitive->point_sizes[vertex] = load_vertex_builtin(b, SpvBuiltInPointSize, 1, count, vertex);
        for (unsigned plane = 0; plane < primitive->plane_count; plane++)
            primitive->clip_distances[plane][vertex] = load_clip_distance(b, clip_distances, vertex, plane);
        FOR_EACH_BIT (location, primitive->locations) {
            struct sb_port port = { .location = location, .length = count };
            primitive->values[location][vertex] = sb_input(b, port, sb_uint(vertex));
        }
    }
}

static void emit_vertex(struct sb *b, const struct primitive *primitive, unsigned vertex)
{
    struct place position = sb_builtin(b, SpvStorageClassOutput, SpvBuiltInPosition, KIND_FLOAT, 4, 0);
    sb_decorate(b, WORDS(position.id, SpvDecorationInvariant));
    sb_store(b, position, primitive->positions[vertex]);
    if (primitive->point_sizes[vertex].count)
        sb_output_point_size(b, primitive->point_sizes[vertex]);
    for (unsigned plane = 0; plane < primitive->plane_count; plane++) {
        struct place distances =
            sb_builtin(b, SpvStorageClassOutput, SpvBuiltInClipDistance, KIND_FLOAT, 1, primitive->plane_count);
        sb_store(b, sb_at(b, distances, sb_uint(plane)), primitive->clip_distances[plane][vertex]);
    }
    FOR_EACH_BIT (location, primitive->locations)
        sb_output(b, location, primitive->values[location][vertex]);
    sb_write(b, SECTION_CODE, SpvOpEmitVertex, nullptr, 0);
}

/* The determinant of the vertices' (x, y, w) is positive for a counter-clockwise triangle, whatever the signs of w. */
static struct val is_culled(struct sb *b, const struct primitive *triangle, enum fixed_cull cull)
{
    struct val rows[3];
    for (unsigned i = 0; i < COUNT_OF(rows); i++)
        rows[i] = sb_swizzle(b, triangle->positions[i], (const uint8_t[]){ 0, 1, 3 }, 3);
    struct val determinant = sb_dot(b, rows[0], sb_math(b, Cross, rows[1], rows[2]));
    return cull == FIXED_CULL_CLOCKWISE ? sb_less(b, determinant, sb_float(0)) : sb_less(b, sb_float(0), determinant);
}

static void extrapolate_end(struct sb *b, struct val ends[2], struct val factor)
{
    ends[1] = sb_fma(b, sb_sub(b, ends[1], ends[0]), factor, ends[1]);
}

/* Vulkan's diamond-exit rule omits the last pixel, so the line is extended by one pixel along its major axis. The
 * extension is linear in clip space, which keeps the depth and attributes of every other pixel. */
static void extend_line(struct sb *b, struct primitive *line)
{
    /* Just under a pixel: lavapipe draws one too many if rounding moves the end past a pixel centre. */
    const float extension = 63.0f / 64;
    struct val width = VERTEX_STATE(b, viewport_width);
    struct val size = sb_join(b, VALS(width, VERTEX_STATE(b, viewport_height)));
    struct val step_size = sb_div(b, sb_mul(b, sb_xy(b, sb_load_viewport_fit(b)), sb_float(2 * extension)), size);
    struct val start_w = sb_w(b, line->positions[0]);
    struct val end_w = sb_w(b, line->positions[1]);
    struct val scaled_start = sb_mul(b, sb_xy(b, line->positions[0]), end_w);
    struct val scaled_delta = sb_sub(b, sb_mul(b, sb_xy(b, line->positions[1]), start_w), scaled_start);
    struct val extents = sb_abs(b, sb_div(b, scaled_delta, step_size));
    struct val x_extent = sb_x(b, extents);
    struct val length = sb_max(b, x_extent, sb_y(b, extents)); /* in steps, times start_w * end_w */

    struct val first_id = sb_convert(b, VERTEX_STATE(b, first_extended_line), KIND_UINT);
    struct val is_extended = sb_at_least(b, sb_builtin_input(b, SpvBuiltInPrimitiveId, KIND_UINT, 1), first_id);
    struct val divisor = sb_sub(b, length, sb_mul(b, end_w, sb_sub(b, end_w, start_w)));
    struct val is_possible = sb_less(b, sb_float(0), sb_min(b, sb_min(b, length, divisor), end_w));
    struct val factor = sb_div(b, sb_mul(b, end_w, end_w), divisor);
    factor = sb_select(b, sb_and(b, is_extended, is_possible), factor, sb_float(0));
    extrapolate_end(b, line->positions, factor);
    for (unsigned plane = 0; plane < line->plane_count; plane++)
        extrapolate_end(b, line->clip_distances[plane], factor);
    FOR_EACH_BIT (location, line->locations)
        extrapolate_end(b, line->values[location], factor);

    /* A line of no length has no direction, and still has a last pixel. */
    struct val is_point = sb_and(b, is_extended, sb_is(b, length, 0));
    struct val step = sb_select(b, is_point, sb_mul(b, sb_x(b, step_size), end_w), sb_float(0));
    line->positions[1] = sb_merge(b, line->positions[1], 1, sb_add(b, sb_x(b, line->positions[1]), step));
}

void fixed_geometry_emit(struct sb *b)
{
    const struct fixed_geometry_key *key = b->options->key;
    bool emits_points = !key->is_line && key->point_fill_cull;
    struct primitive primitive = {
        .vertex_count = key->is_line ? 2 : 3,
        .plane_count = MIN(key->clip_plane_count, LEGACY_CLIP_PLANES),
        .locations = ((1u << MIN(key->location_count, LEGACY_LOCATIONS)) - 1) & ~b->options->link.missing_inputs,
    };
    SpvExecutionMode strip = key->is_line ? SpvExecutionModeOutputLineStrip : SpvExecutionModeOutputTriangleStrip;
    sb_capability(b, SpvCapabilityGeometry);
    sb_mode(b, WORDS(key->is_line ? SpvExecutionModeInputLines : SpvExecutionModeTriangles));
    sb_mode(b, WORDS(emits_points ? SpvExecutionModeOutputPoints : strip));
    sb_mode(b, WORDS(SpvExecutionModeOutputVertices, primitive.vertex_count));
    sb_mode(b, WORDS(SpvExecutionModeInvocations, 1));

    load_primitive(b, &primitive, emits_points);
    FOR_EACH_BIT (location, primitive.locations) {
        if (key->components[location] & 15)
            take_short_way(b, primitive.values[location], primitive.vertex_count, key->components[location] & 15);
    }
    if (key->is_line && key->last_pixel)
        extend_line(b, &primitive);
    SB_IF (b, emits_points ? sb_not(b, is_culled(b, &primitive, key->point_fill_cull)) : sb_bool(true)) {
        for (unsigned vertex = 0; vertex < primitive.vertex_count; vertex++)
            emit_vertex(b, &primitive, vertex);
    }
}
