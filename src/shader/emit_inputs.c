/* Input registers and system values.
 *
 * Between stages a register's number is its location. That goes for system values too: only those that no shader
 * wrote come from Vulkan's built-ins.
 */
#include "shader/emitter.h"

enum kind signature_kind(const struct signature *signature, unsigned reg)
{
    for (uint32_t i = 0; i < signature->count; i++) {
        if (signature->elements[i].reg == reg)
            return signature->elements[i].number;
    }
    return KIND_FLOAT;
}

/* Vulkan's count starts at the draw's base, and Direct3D's at zero. */
static struct val count_from_base(struct sb *b, SpvBuiltIn count, SpvBuiltIn base)
{
    sb_capability(b, SpvCapabilityDrawParameters);
    struct val value = sb_builtin_input(b, count, KIND_UINT, 1);
    return sb_sub(b, value, sb_builtin_input(b, base, KIND_UINT, 1));
}

static struct val vertex_port_input(struct emitter *e, const struct port *port)
{
    if (port->system_value == SYSTEM_VERTEX_ID)
        return count_from_base(e->b, SpvBuiltInVertexIndex, SpvBuiltInBaseVertex);
    if (port->system_value == SYSTEM_INSTANCE_ID)
        return count_from_base(e->b, SpvBuiltInInstanceIndex, SpvBuiltInBaseInstance);
    return sb_vertex_input(e->b, port->reg, signature_kind(&e->program->info.inputs, port->reg));
}

static struct sb_port interpolated_port(const struct port *port)
{
    enum interpolation mode = port->interpolation;
    return (struct sb_port){
        .location = port->reg,
        .flat = mode == INTERPOLATE_CONSTANT,
        .no_perspective =
            mode == INTERPOLATE_SCREEN || mode == INTERPOLATE_SCREEN_CENTROID || mode == INTERPOLATE_SCREEN_SAMPLE,
        .centroid = mode == INTERPOLATE_CENTROID || mode == INTERPOLATE_SCREEN_CENTROID,
        .per_sample = mode == INTERPOLATE_SAMPLE || mode == INTERPOLATE_SCREEN_SAMPLE,
    };
}

static struct val pixel_port_input(struct emitter *e, const struct port *port)
{
    struct sb *b = e->b;
    switch (port->system_value) {
    case SYSTEM_POSITION: {
        struct val position = sb_builtin_input(b, SpvBuiltInFragCoord, KIND_FLOAT, 4);
        return sb_merge(b, position, 8, sb_div(b, sb_float(1), sb_w(b, position)));
    }
    case SYSTEM_FRONT_FACE:
        return sb_select(b, sb_builtin_input(b, SpvBuiltInFrontFacing, KIND_BOOL, 1), sb_uint(UINT32_MAX), sb_uint(0));
    case SYSTEM_SAMPLE_INDEX:
        sb_capability(b, SpvCapabilitySampleRateShading);
        return sb_builtin_input(b, SpvBuiltInSampleId, KIND_UINT, 1);
    case SYSTEM_PRIMITIVE_ID:
        return load_system_file(e, FILE_PRIMITIVE_ID);
    default:
        return sb_input(b, interpolated_port(port), NO_VALUE);
    }
}

static struct val port_input(struct emitter *e, const struct port *port, struct val vertex)
{
    const struct program *program = e->program;
    if (program->info.legacy)
        return legacy_port_input(e, port);
    if (e->b->stage == STAGE_VERTEX)
        return vertex_port_input(e, port);
    if (e->b->stage == STAGE_PIXEL)
        return pixel_port_input(e, port);

    struct sb_port source = { .location = port->reg, .per_patch = port->file == FILE_PATCH_CONSTANT };
    source.is_output = port->file == FILE_OUTPUT_CONTROL_POINT;
    if (!source.per_patch) {
        source.length = source.is_output ? program->output_control_points : program->input_vertices;
        vertex = clamp_vertex(e, vertex, source.length);
    }
    return sb_input(e->b, source, vertex);
}

/* A register may be shared by several ports, and an index may name any register. */
struct val load_input(struct emitter *e, const struct operand *operand)
{
    struct sb *b = e->b;
    bool per_vertex = e->program->input_vertices && operand->file != FILE_PATCH_CONSTANT;
    struct val vertex = per_vertex ? load_index(e, operand->index[0]) : NO_VALUE;
    struct val reg = load_index(e, operand->index[per_vertex]);
    struct val value = NO_VALUE;
    FOR_EACH_ITEM (port, e->program->ports) {
        if (port->file != operand->file)
            continue;
        struct val is_named = sb_is(b, reg, port->reg);
        if (!sb_may_be(is_named))
            continue;
        struct val supplied = sb_widen(b, sb_bitcast(b, port_input(e, port, vertex), KIND_FLOAT), 4);
        if (value.count)
            supplied =
                sb_select(b, is_named, sb_merge(b, value, port->mask, sb_masked(b, supplied, port->mask)), value);
        value = supplied;
    }
    return value.count ? value : sb_float(0);
}

struct val clamp_vertex(struct emitter *e, struct val vertex, uint32_t count)
{
    struct sb *b = e->b;
    struct val clamped = sb_min(b, vertex, sb_uint(count - 1));
    if (b->stage != STAGE_HULL || e->program->output_control_points > count)
        return clamped;
    /* A driver that sees an invocation read its own point keeps that in registers. It folds this choice away. */
    return sb_select(b, sb_equal(b, vertex, load_system_file(e, FILE_CONTROL_POINT_ID)), vertex, clamped);
}

struct val load_system_file(struct emitter *e, enum file file)
{
    static const struct {
        enum file file;
        enum stage stage;
        SpvBuiltIn builtin;
        uint8_t kind, count, length;
    } builtins[] = {
        { FILE_PRIMITIVE_ID, STAGE_PIXEL, SpvBuiltInPrimitiveId, KIND_UINT, 1, 0 },
        { FILE_COVERAGE_IN, STAGE_PIXEL, SpvBuiltInSampleMask, KIND_UINT, 1, 1 },
        { FILE_PRIMITIVE_ID, STAGE_GEOMETRY, SpvBuiltInPrimitiveId, KIND_UINT, 1, 0 },
        { FILE_GEOMETRY_INSTANCE, STAGE_GEOMETRY, SpvBuiltInInvocationId, KIND_UINT, 1, 0 },
        { FILE_PRIMITIVE_ID, STAGE_HULL, SpvBuiltInPrimitiveId, KIND_UINT, 1, 0 },
        { FILE_CONTROL_POINT_ID, STAGE_HULL, SpvBuiltInInvocationId, KIND_UINT, 1, 0 },
        { FILE_PRIMITIVE_ID, STAGE_DOMAIN, SpvBuiltInPrimitiveId, KIND_UINT, 1, 0 },
        { FILE_DOMAIN_POINT, STAGE_DOMAIN, SpvBuiltInTessCoord, KIND_FLOAT, 3, 0 },
        { FILE_THREAD_ID, STAGE_COMPUTE, SpvBuiltInGlobalInvocationId, KIND_UINT, 3, 0 },
        { FILE_GROUP_ID, STAGE_COMPUTE, SpvBuiltInWorkgroupId, KIND_UINT, 3, 0 },
        { FILE_THREAD_IN_GROUP, STAGE_COMPUTE, SpvBuiltInLocalInvocationId, KIND_UINT, 3, 0 },
        { FILE_THREAD_INDEX, STAGE_COMPUTE, SpvBuiltInLocalInvocationIndex, KIND_UINT, 1, 0 },
    };
    struct sb *b = e->b;
    if ((file == FILE_FORK_INSTANCE || file == FILE_JOIN_INSTANCE) && b->stage == STAGE_HULL) {
        if (!e->phase_instance.id)
            e->phase_instance = sb_zeroed(b, KIND_UINT, 1, 0);
        return sb_load(b, e->phase_instance);
    }
    for (size_t i = 0; i < COUNT_OF(builtins); i++) {
        if (builtins[i].file != file || builtins[i].stage != b->stage)
            continue;
        if (file == FILE_PRIMITIVE_ID && b->stage == STAGE_PIXEL)
            sb_capability(b, SpvCapabilityGeometry);
        struct place place = sb_builtin(b, SpvStorageClassInput, builtins[i].builtin, builtins[i].kind,
                                        builtins[i].count, builtins[i].length);
        struct val value = sb_load(b, place.length ? sb_at(b, place, sb_uint(0)) : place);
        return value.count == 1 ? value : sb_pad(b, value);
    }
    return sb_uint(REFUSE(e, "this stage cannot read register type %u", file));
}

static struct val interpolate_port(struct emitter *e, enum GLSLstd450 function, const struct port *port)
{
    struct sb *b = e->b;
    sb_capability(b, SpvCapabilityInterpolationFunction);
    struct place input = sb_port(b, interpolated_port(port));
    struct val arguments[2] = { { .id = input.id }, e->sources[2] };
    if (function == GLSLstd450InterpolateAtOffset) {
        struct val low_bits = sb_bitcast(b, sb_xy(b, e->sources[2]), KIND_SINT);
        struct val sixteenths =
            sb_apply(b, SpvOpBitFieldSExtract, KIND_SINT, 2, VALS(low_bits, sb_uint(0), sb_uint(4)));
        arguments[1] = sb_mul(b, sb_convert(b, sixteenths, KIND_FLOAT), sb_float(1.0f / 16));
    }
    return sb_pad(b, sb_extended(b, function, KIND_FLOAT, input.count, arguments, e->operand_count - 1));
}

struct val emit_interpolate(struct emitter *e, int function)
{
    struct sb *b = e->b;
    const struct operand *input = &e->operands[1];
    if (!require_stage(e, STAGE_PIXEL))
        return NO_VALUE;
    if (input->file != FILE_INPUT)
        return sb_uint(REFUSE(e, "only an input can be interpolated"));
    struct val reg = load_index(e, input->index[0]);
    struct val value = load_input(e, input);
    FOR_EACH_ITEM (port, e->program->ports) {
        bool varies = port->system_value != SYSTEM_POSITION && port->interpolation > INTERPOLATE_CONSTANT;
        if (port->file == FILE_INPUT && varies && !(b->options->link.missing_inputs >> port->reg & 1))
            SB_CHOOSE(b, value, sb_is(b, reg, port->reg), interpolate_port(e, function, port));
    }
    value = resource_swizzle(e, input, value);
    if (input->modifiers & MODIFIER_ABS)
        value = sb_abs(b, value);
    return input->modifiers & MODIFIER_NEGATE ? sb_negate(b, value) : value;
}
