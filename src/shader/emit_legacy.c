/* The instructions, inputs and outputs that only shader models 1 to 3 have. */
#include "shader/emitter.h"

struct val emit_choose_by_sign(struct emitter *e, int detail)
{
    return sb_select(e->b, sb_at_least(e->b, e->sources[1], sb_float(0)), e->sources[2], e->sources[3]);
}

struct val emit_choose_by_half(struct emitter *e, int detail)
{
    return sb_select(e->b, sb_less(e->b, sb_float(0.5f), e->sources[1]), e->sources[2], e->sources[3]);
}

struct val emit_power(struct emitter *e, int detail)
{
    return legacy_power(e->b, e->sources[1], e->sources[2]);
}

struct val emit_blend(struct emitter *e, int detail)
{
    return legacy_multiply(e->b, e->sources[1], sb_sub(e->b, e->sources[2], e->sources[3]), e->sources[3]);
}

struct val emit_normalize(struct emitter *e, int detail)
{
    return legacy_normalize(e->b, e->sources[1]);
}

static struct val rotated_product(struct sb *b, struct val left, struct val right)
{
    left = sb_swizzle(b, left, (const uint8_t[]){ 1, 2, 0, 3 }, 4);
    return legacy_multiply(b, left, sb_swizzle(b, right, (const uint8_t[]){ 2, 0, 1, 3 }, 4), NO_VALUE);
}

struct val emit_cross(struct emitter *e, int detail)
{
    struct val forward = rotated_product(e->b, e->sources[1], e->sources[2]);
    return sb_sub(e->b, forward, rotated_product(e->b, e->sources[2], e->sources[1]));
}

struct val emit_lighting(struct emitter *e, int detail)
{
    const float largest_power = 127.9961f;
    struct sb *b = e->b;
    struct val facing = sb_x(b, e->sources[1]);
    struct val alignment = sb_y(b, e->sources[1]);
    struct val power = sb_clamp(b, sb_w(b, e->sources[1]), sb_float(-largest_power), sb_float(largest_power));
    struct val shines = sb_less(b, sb_float(0), sb_min(b, facing, alignment));
    struct val specular = sb_select(b, shines, legacy_power(b, alignment, power), sb_float(0));
    return sb_join(b, VALS(sb_float(1), sb_max(b, facing, sb_float(0)), specular, sb_float(1)));
}

struct val emit_distance_vector(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    struct val distance = sb_y(b, legacy_multiply(b, e->sources[1], e->sources[2], NO_VALUE));
    struct val squared = sb_z(b, e->sources[1]);
    return sb_join(b, VALS(sb_float(1), distance, squared, sb_w(b, e->sources[2])));
}

/* expp, in vs_1_1. */
struct val emit_exponent_parts(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    struct val whole = sb_math(b, Exp2, sb_math(b, Floor, e->sources[1]));
    struct val fraction = sb_math(b, Fract, e->sources[1]);
    return sb_join(b, VALS(whole, fraction, sb_math(b, Exp2, e->sources[1]), sb_float(1)));
}

/* 2 N (N.E) / (N.N) - E */
struct val emit_reflect(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    struct val normal = legacy_normalize(b, sb_xyz(b, e->sources[1]));
    return sb_pad(b, sb_negate(b, sb_math(b, Reflect, sb_xyz(b, e->sources[2]), normal)));
}

struct val emit_kill(struct emitter *e, int detail)
{
    require_stage(e, STAGE_PIXEL);
    sb_discard_if(e->b, sb_any(e->b, sb_less(e->b, e->sources[0], sb_float(0))));
    return NO_VALUE;
}

static struct val stage_of(struct emitter *e, unsigned position)
{
    return sb_uint(e->operands[position].index[0].offset);
}

struct val emit_project(struct emitter *e, int detail)
{
    return legacy_project(e->b, stage_of(e, 2), e->sources[1]);
}

struct val emit_bump(struct emitter *e, int detail)
{
    return legacy_bump(e->b, stage_of(e, 3), e->sources[1], e->sources[2]);
}

struct val emit_luminance(struct emitter *e, int detail)
{
    return sb_mul(e->b, e->sources[1], legacy_luminance(e->b, stage_of(e, 3), e->sources[2]));
}

struct val emit_legacy_sample(struct emitter *e, int flags)
{
    struct sb *b = e->b;
    if (e->operands[2].file != FILE_SAMPLER)
        return sb_uint(REFUSE(e, "a texture instruction names no sampler"));
    struct sb_sampling sampling = { .sampler = e->operands[2].index[0].offset,
                                    .coordinates = e->sources[1],
                                    .dx = e->sources[3],
                                    .dy = e->sources[4] };
    if (flags & SAMPLE_PROJECTS)
        sampling.coordinates = legacy_divide(b, e->sources[1], sb_w(b, e->sources[1]));
    if (flags & SAMPLE_BIAS)
        sampling.bias = sb_w(b, e->sources[1]);
    if (flags & SAMPLE_LEVEL)
        sampling.level = sb_w(b, e->sources[1]);
    struct val texel = legacy_sample(b, sampling, e->program->legacy.sampler_kinds[sampling.sampler]);
    return resource_swizzle(e, &e->operands[2], texel);
}

/* Vulkan's formats of three times ten bits take w from the top two. */
static struct val vertex_input(struct sb *b, const struct port *port)
{
    const struct legacy_vertex_key *key = b->options->key;
    struct val value = sb_vertex_input(b, port->semantic, KIND_FLOAT);
    return key && (key->packed_triples >> port->reg & 1) ? sb_merge(b, value, 8, sb_float(1)) : value;
}

struct val legacy_port_input(struct emitter *e, const struct port *port)
{
    struct sb *b = e->b;
    if (b->stage == STAGE_VERTEX)
        return vertex_input(b, port);
    if (port->system_value == SYSTEM_FRONT_FACE)
        return sb_select(b, sb_builtin_input(b, SpvBuiltInFrontFacing, KIND_BOOL, 1), sb_float(1), sb_float(-1));
    if (port->system_value == SYSTEM_POSITION) { /* Direct3D 9 puts pixel centres on integers. */
        struct val centre = sb_xy(b, sb_builtin_input(b, SpvBuiltInFragCoord, KIND_FLOAT, 4));
        return sb_pad(b, sb_sub(b, centre, sb_float(0.5f)));
    }
    const struct legacy_pixel_key *key = b->options->key;
    unsigned location = legacy_location(port->semantic);
    if (location == LEGACY_NO_LOCATION)
        location = (key ? key->input_locations : e->program->legacy.other_locations)[port->reg];
    if (location >= MAX_PORT_REGISTERS)
        return sb_float(0);
    return legacy_pixel_input(b, location, port->interpolation == INTERPOLATE_CENTROID);
}

static struct val unwritten_output(struct sb *b, unsigned location)
{
    if (location < LEGACY_COLOR_LOCATION)
        return sb_constant_vector(b, KIND_FLOAT, WORDS(0, 0, 0, float_bits(1)));
    return sb_widen(b, sb_float(location == LEGACY_COLOR_LOCATION ? 1 : 0), 4);
}

void write_legacy_vertex_outputs(struct emitter *e)
{
    struct sb *b = e->b;
    /* Direct3D 8 accepts a shader that writes only part of oPos. */
    struct val position = sb_constant_vector(b, KIND_FLOAT, WORDS(0, 0, 0, float_bits(1)));
    struct val size = NO_VALUE;
    struct val values[LEGACY_OTHER_LOCATION] = {};
    for (unsigned location = 0; location < LEGACY_FOG_LOCATION; location++)
        values[location] = unwritten_output(b, location);

    FOR_EACH_ITEM (port, e->program->ports) {
        if (port->file != FILE_OUTPUT)
            continue;
        struct val value = port_value(e, port);
        unsigned location = legacy_location(port->semantic);
        if (port->semantic == LEGACY_SEMANTIC(USAGE_POSITION, 0))
            position = sb_merge(b, position, port->mask, sb_masked(b, value, port->mask));
        else if (port->semantic == LEGACY_SEMANTIC(USAGE_POINT_SIZE, 0))
            size = sb_slice(b, value, __builtin_ctz(port->mask), 1);
        else if (location == LEGACY_FOG_LOCATION)
            values[location] = sb_slice(b, value, __builtin_ctz(port->mask), 1);
        else if (location == LEGACY_NO_LOCATION)
            sb_output(b, e->program->legacy.other_locations[port->reg], value);
        else
            values[location] = sb_merge(b, values[location], port->mask, sb_masked(b, value, port->mask));
    }
    if (!values[LEGACY_FOG_LOCATION].count)
        values[LEGACY_FOG_LOCATION] = sb_w(b, values[LEGACY_COLOR_LOCATION + 1]);
    for (unsigned location = 0; location < COUNT_OF(values); location++) {
        bool is_clamped = location >= LEGACY_COLOR_LOCATION && e->program->info.major < 3;
        sb_output(b, location, is_clamped ? sb_saturate(b, values[location]) : values[location]);
    }

    sb_output_position(b, position, NO_VALUE);
    legacy_output_clip_distances(b, position);
    struct place point_size = sb_variable(b, size.count ? size : sb_float(1));
    SB_IF (b, size.count ? sb_bool(false) : KEY_ON(b, legacy_vertex_key, points))
        sb_store(b, point_size, VERTEX_STATE(b, point_size));
    legacy_output_point_size(b, point_size);
    legacy_capture_outputs(b, position);
}
