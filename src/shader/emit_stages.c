/* Each stage's entry point, which runs the program's code and then writes its outputs. */
#include "shader/emitter.h"

struct val emit_primitive(struct emitter *e, int actions)
{
    struct sb *b = e->b;
    uint32_t stream = e->operands[0].index[0].offset;
    if (!require_stage(e, STAGE_GEOMETRY))
        return NO_VALUE;
    if (stream >= MAX_STREAMS || (e->operand_count && e->operands[0].file != FILE_STREAM)) {
        REFUSE(e, "no such stream");
        return NO_VALUE;
    }
    bool has_streams = b->options->stream_output && e->program->streams > 1;
    if (stream && !has_streams)
        return NO_VALUE;

    uint32_t stream_id = sb_id(b, sb_uint(stream));
    if (has_streams)
        sb_capability(b, SpvCapabilityGeometryStreams);
    if (actions & ADDS_VERTEX) {
        if (!e->vertex_writers[stream])
            e->vertex_writers[stream] = sb_new_id(b);
        sb_call(b, e->vertex_writers[stream]);
        sb_write(b, SECTION_CODE, has_streams ? SpvOpEmitStreamVertex : SpvOpEmitVertex, &stream_id, has_streams);
    }
    if (actions & ENDS_STRIP)
        sb_write(b, SECTION_CODE, has_streams ? SpvOpEndStreamPrimitive : SpvOpEndPrimitive, &stream_id, has_streams);
    return NO_VALUE;
}

static void declare_geometry_stage(struct emitter *e)
{
    struct sb *b = e->b;
    const struct program *program = e->program;
    sb_capability(b, SpvCapabilityGeometry);
    sb_mode(b, WORDS(program->input_mode));
    sb_mode(b, WORDS(program->output_mode));
    sb_mode(b, WORDS(SpvExecutionModeOutputVertices, MAX(program->max_vertices, 1)));
    sb_mode(b, WORDS(SpvExecutionModeInvocations, MAX(program->invocations, 1)));
    for (unsigned stream = 0; stream < MAX_STREAMS; stream++) {
        if (!e->vertex_writers[stream])
            continue;
        sb_begin_function(b, e->vertex_writers[stream]);
        write_vertex_outputs(e, stream);
        sb_end_function(b);
    }
}

static void write_control_point(struct emitter *e, struct val point, unsigned location, struct val value)
{
    struct sb_port port = { .location = location, .is_output = true, .length = e->program->output_control_points };
    sb_store(e->b, sb_at(e->b, sb_port(e->b, port), point), value);
}

/* With no phase for them, the control points pass through. */
static void run_control_point_phase(struct emitter *e, struct val point)
{
    struct sb *b = e->b;
    const struct program *program = e->program;
    FOR_EACH_ITEM (phase, e->phases) {
        if (phase->opcode != OP_HS_CONTROL_POINTS)
            continue;
        sb_call(b, phase->id);
        FOR_EACH_ITEM (port, program->ports) {
            if (port->file == FILE_OUTPUT)
                write_control_point(e, point, port->reg, port_value(e, port));
        }
        return;
    }
    struct val source = clamp_vertex(e, point, program->input_vertices);
    for (uint32_t i = 0; i < program->info.inputs.count; i++) {
        struct sb_port port = { .location = program->info.inputs.elements[i].reg, .length = program->input_vertices };
        if (port.location < MAX_PORT_REGISTERS)
            write_control_point(e, point, port.location, sb_input(b, port, source));
    }
}

static void write_tess_factor(struct emitter *e, const struct port *port, struct val value)
{
    enum { INNER = 4 };
    /* By system value: a quad's four edges and two insides, a triangle's three and one, a line's detail and density. */
    static const uint8_t levels[] = { 0, 1, 2, 3, INNER, INNER + 1, 0, 1, 2, INNER, 1, 0 };
    struct sb *b = e->b;
    unsigned level = levels[port->system_value - SYSTEM_FIRST_TESS_FACTOR];
    SpvBuiltIn builtin = level < INNER ? SpvBuiltInTessLevelOuter : SpvBuiltInTessLevelInner;
    struct place array = sb_builtin(b, SpvStorageClassOutput, builtin, KIND_FLOAT, 1, level < INNER ? 4 : 2);
    sb_decorate(b, WORDS(array.id, SpvDecorationPatch));

    /* Not a minimum: a NaN must stay, and cull the patch. */
    struct val most = sb_float(e->program->max_tess_factor);
    struct val factor = sb_slice(b, value, __builtin_ctz(port->mask), 1);
    factor = sb_select(b, sb_less(b, most, factor), most, factor);
    sb_store(b, sb_at(b, array, sb_uint(level % INNER)), factor);
}

static void run_patch_phases(struct emitter *e)
{
    struct sb *b = e->b;
    FOR_EACH_ITEM (phase, e->phases) {
        if (phase->opcode == OP_HS_CONTROL_POINTS)
            continue;
        SB_FOR (b, instance, sb_uint(phase->instances)) {
            if (e->phase_instance.id)
                sb_store(b, e->phase_instance, instance);
            sb_call(b, phase->id);
        }
    }
    FOR_EACH_ITEM (port, e->program->ports) {
        if (port->file != FILE_PATCH_CONSTANT)
            continue;
        struct val value = port_value(e, port);
        sb_store(b, sb_port(b, (struct sb_port){ .location = port->reg, .is_output = true, .per_patch = true }), value);
        if (port->system_value >= SYSTEM_FIRST_TESS_FACTOR && port->system_value <= SYSTEM_LAST_TESS_FACTOR)
            write_tess_factor(e, port, value);
    }
}

static void run_hull_stage(struct emitter *e)
{
    struct sb *b = e->b;
    const struct program *program = e->program;
    sb_capability(b, SpvCapabilityTessellation);
    sb_mode(b, WORDS(SpvExecutionModeOutputVertices, program->output_control_points));
    sb_mode(b, WORDS(program->input_mode));
    sb_mode(b, WORDS(program->spacing_mode));
    sb_mode(b, WORDS(program->output_mode));

    struct val point = load_system_file(e, FILE_CONTROL_POINT_ID);
    run_control_point_phase(e, point);
    uint32_t patch = sb_id(b, sb_uint(SpvScopeWorkgroup));
    uint32_t invocation = sb_id(b, sb_uint(SpvScopeInvocation));
    sb_write(b, SECTION_CODE, SpvOpControlBarrier, WORDS(patch, invocation, sb_id(b, sb_uint(0))));
    SB_IF (b, sb_is(b, point, 0))
        run_patch_phases(e);
}

static void finish_pixel_stage(struct emitter *e)
{
    struct sb *b = e->b;
    if (e->program->early_depth)
        sb_mode(b, WORDS(SpvExecutionModeEarlyFragmentTests));
    /* Declaring such an input makes the shader run for each sample, whether or not it reads it. */
    FOR_EACH_ITEM (port, e->program->ports) {
        if (port->system_value == SYSTEM_SAMPLE_INDEX || port->interpolation >= INTERPOLATE_SAMPLE) {
            sb_capability(b, SpvCapabilitySampleRateShading);
            sb_builtin_input(b, SpvBuiltInSampleId, KIND_UINT, 1);
            b->spirv->runs_per_sample = true;
        }
    }
    write_pixel_outputs(e);
}

void emit_main(struct emitter *e, uint32_t body)
{
    struct sb *b = e->b;
    const struct program *program = e->program;
    if (b->stage == STAGE_GEOMETRY)
        declare_geometry_stage(e);

    sb_begin_function(b, SB_MAIN);
    sb_call(b, body);
    switch (b->stage) {
    case STAGE_VERTEX:
        if (program->info.legacy)
            write_legacy_vertex_outputs(e);
        else
            write_vertex_outputs(e, 0);
        break;
    case STAGE_PIXEL:
        finish_pixel_stage(e);
        break;
    case STAGE_HULL:
        run_hull_stage(e);
        break;
    case STAGE_DOMAIN:
        sb_capability(b, SpvCapabilityTessellation);
        sb_mode(b, WORDS(program->input_mode));
        write_vertex_outputs(e, 0);
        break;
    case STAGE_COMPUTE:
        sb_mode(b, WORDS(SpvExecutionModeLocalSize, program->group_size[0], program->group_size[1],
                         program->group_size[2]));
        break;
    default:
        break;
    }
    sb_end_function(b);
}
