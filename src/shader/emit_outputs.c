/* What a stage hands on. Code writes its output registers freely; they are copied out when a vertex or pixel ends. */
#include "shader/emitter.h"

static void store_builtin(struct sb *b, SpvBuiltIn builtin, enum kind kind, struct val value)
{
    sb_store(b, sb_builtin(b, SpvStorageClassOutput, builtin, kind, 1, 0), value);
}

static void store_stencil_reference(struct sb *b, struct val value)
{
    sb_extension(b, "SPV_EXT_shader_stencil_export");
    sb_capability(b, SpvCapabilityStencilExportEXT);
    sb_mode(b, WORDS(SpvExecutionModeStencilRefReplacingEXT));
    store_builtin(b, SpvBuiltInFragStencilRefEXT, KIND_SINT, value);
}

static void store_depth(struct emitter *e, enum file file, struct val depth)
{
    struct sb *b = e->b;
    uint32_t *first_file = sb_remembered(b, SpvOpExecutionMode, WORDS(SpvExecutionModeDepthReplacing));
    if (*first_file && *first_file != file)
        REFUSE(e, "depth is written in two ways");
    *first_file = file;
    sb_mode(b, WORDS(SpvExecutionModeDepthReplacing));

    /* A promise that is broken counts as the nearest value that keeps it. */
    if (file != FILE_DEPTH) {
        bool is_greater = file == FILE_DEPTH_GREATER;
        sb_mode(b, WORDS(is_greater ? SpvExecutionModeDepthGreater : SpvExecutionModeDepthLess));
        struct val rasterized = sb_z(b, sb_builtin_input(b, SpvBuiltInFragCoord, KIND_FLOAT, 4));
        depth = is_greater ? sb_max(b, depth, rasterized) : sb_min(b, depth, rasterized);
    }
    store_builtin(b, SpvBuiltInFragDepth, KIND_FLOAT, sb_saturate(b, depth));
}

void store_system_file(struct emitter *e, enum file file, struct val value)
{
    struct sb *b = e->b;
    switch (b->stage == STAGE_PIXEL ? file : FILE_NULL) {
    case FILE_DEPTH:
    case FILE_DEPTH_GREATER:
    case FILE_DEPTH_LESS:
        store_depth(e, file, value);
        break;
    case FILE_COVERAGE_OUT: {
        struct place masks = sb_builtin(b, SpvStorageClassOutput, SpvBuiltInSampleMask, KIND_UINT, 1, 1);
        sb_store(b, sb_at(b, masks, sb_uint(0)), value);
        break;
    }
    case FILE_STENCIL_REFERENCE:
        store_stencil_reference(b, value);
        break;
    default:
        REFUSE(e, "this stage cannot write register type %u", file);
    }
}

struct val port_value(struct emitter *e, const struct port *port)
{
    return sb_load(e->b, output_register(e, sb_uint(port->reg)));
}

void write_pixel_outputs(struct emitter *e)
{
    struct sb *b = e->b;
    const struct program_info *info = &e->program->info;
    unsigned targets = b->options->link.dual_source ? 2 : MAX_TARGETS;
    FOR_EACH_ITEM (port, e->program->ports) {
        if (port->file != FILE_OUTPUT || port->reg >= targets)
            continue;
        struct val color = port_value(e, port);
        if (b->options->link.alpha_in_red >> port->reg & 1)
            color = sb_widen(b, sb_w(b, color), 4);
        unsigned retyped = b->options->link.retyped_targets >> 2 * port->reg & 3;
        enum kind kind = retyped ? retyped - 1 : signature_kind(&info->outputs, port->reg);
        b->spirv->output_numbers[port->reg] = kind;
        if (info->legacy && port->reg == 0)
            legacy_output_color(b, color, info->major < 3);
        else
            sb_output(b, port->reg, sb_bitcast(b, color, kind));
    }
}

static bool is_output_of(const struct port *port, unsigned stream)
{
    return port->file == FILE_OUTPUT && port->stream == stream;
}

/* No value if the shader does not write it. */
static struct val system_output(struct emitter *e, unsigned stream, enum system_value wanted)
{
    FOR_EACH_ITEM (port, e->program->ports) {
        if (!is_output_of(port, stream) || port->system_value != wanted)
            continue;
        struct val value = port_value(e, port);
        if (wanted == SYSTEM_POSITION)
            return value;
        return sb_bitcast(e->b, sb_slice(e->b, value, __builtin_ctz(port->mask), 1), KIND_UINT);
    }
    return NO_VALUE;
}

static void write_distances(struct emitter *e, unsigned stream, enum system_value which)
{
    struct sb *b = e->b;
    struct val distances[MAX_DISTANCES];
    unsigned count = 0;
    FOR_EACH_ITEM (port, e->program->ports) {
        if (!is_output_of(port, stream) || port->system_value != which)
            continue;
        FOR_EACH_BIT (component, port->mask)
            distances[count++] = sb_slice(b, port_value(e, port), component, 1);
    }
    bool clips = which == SYSTEM_CLIP_DISTANCE;
    for (unsigned i = 0; i < count; i++) {
        sb_capability(b, clips ? SpvCapabilityClipDistance : SpvCapabilityCullDistance);
        SpvBuiltIn builtin = clips ? SpvBuiltInClipDistance : SpvBuiltInCullDistance;
        struct place array = sb_builtin(b, SpvStorageClassOutput, builtin, KIND_FLOAT, 1, count);
        sb_store(b, sb_at(b, array, sb_uint(i)), distances[i]);
    }
}

static void write_rasterizer_inputs(struct emitter *e, unsigned stream)
{
    struct sb *b = e->b;
    bool is_geometry = b->stage == STAGE_GEOMETRY;
    struct val viewport = system_output(e, stream, SYSTEM_VIEWPORT);
    if (viewport.count) {
        viewport = sb_select(b, sb_less(b, viewport, sb_uint(MAX_VIEWPORTS)), viewport, sb_uint(0));
        sb_capability(b, is_geometry ? SpvCapabilityMultiViewport : SpvCapabilityShaderViewportIndex);
        store_builtin(b, SpvBuiltInViewportIndex, KIND_UINT, viewport);
        b->spirv->picks_viewport = true;
    }
    struct val layer = system_output(e, stream, SYSTEM_LAYER);
    if (layer.count) {
        struct val layer_count = sb_target_count(b, offsetof(struct target_counts, layers));
        layer = sb_select(b, sb_less(b, layer, layer_count), layer, sb_uint(0));
        sb_capability(b, is_geometry ? SpvCapabilityGeometry : SpvCapabilityShaderLayer);
        store_builtin(b, SpvBuiltInLayer, KIND_UINT, layer);
    }
    struct val primitive = system_output(e, stream, SYSTEM_PRIMITIVE_ID);
    if (primitive.count && is_geometry)
        store_builtin(b, SpvBuiltInPrimitiveId, KIND_UINT, primitive);

    struct val position = system_output(e, stream, SYSTEM_POSITION);
    sb_output_position(b, position.count ? position : sb_widen(b, sb_float(0), 4), viewport);
    write_distances(e, stream, SYSTEM_CLIP_DISTANCE);
    write_distances(e, stream, SYSTEM_CULL_DISTANCE);
}

static unsigned rasterized_stream(const struct emitter *e)
{
    const struct stream_output *captured = e->b->options->stream_output;
    return captured && captured->rasterized_stream > 0 ? captured->rasterized_stream : 0;
}

static bool is_only_captured(const struct emitter *e)
{
    const struct stream_output *captured = e->b->options->stream_output;
    return captured && captured->rasterized_stream < 0;
}

static uint32_t passed_locations(const struct emitter *e)
{
    const struct emit_options *options = e->b->options;
    uint32_t locations = 0;
    FOR_EACH_ITEM (port, e->program->ports) {
        bool is_passed = port->system_value != SYSTEM_POSITION || options->link.feeds_another_stage;
        if (is_output_of(port, rasterized_stream(e)) && is_passed)
            locations |= 1u << port->reg;
    }
    return is_only_captured(e) ? 0 : locations;
}

/* Direct3D counts the components that a geometry shader declares, and GPUs allow just as many. With whole registers
 * a shader that Direct3D accepts can be past that. */
static bool whole_registers_are_too_many(const struct emitter *e)
{
    enum { MOST_COMPONENTS = 1024, POSITION_AND_SIZE = 5 };
    const struct stream_output *captured = e->b->options->stream_output;
    uint32_t components = 4 * __builtin_popcount(passed_locations(e)) + POSITION_AND_SIZE;
    FOR_EACH_ITEM (port, e->program->ports) {
        if (port->file == FILE_OUTPUT && port->system_value && port->system_value != SYSTEM_POSITION)
            components += __builtin_popcount(port->mask);
    }
    for (uint32_t i = 0; captured && i < captured->count; i++)
        components += captured->entries[i].component_count;
    return components * e->program->max_vertices > MOST_COMPONENTS;
}

static uint8_t undeclared_tail(const struct emitter *e, unsigned reg)
{
    uint32_t mask = 1;
    FOR_EACH_ITEM (port, e->program->ports)
        mask |= is_output_of(port, rasterized_stream(e)) && port->reg == reg ? port->mask : 0;
    return 4 - bit_width(mask);
}

static void pass_registers(struct emitter *e)
{
    struct sb *b = e->b;
    bool cuts = whole_registers_are_too_many(e);
    FOR_EACH_BIT (location, passed_locations(e)) {
        struct sb_port port = { .location = location, .is_output = true };
        port.cut = b->spirv->output_cuts[location] = cuts ? undeclared_tail(e, location) : 0;
        struct val value = sb_load(b, output_register(e, sb_uint(location)));
        sb_store(b, sb_port(b, port), sb_slice(b, value, 0, 4 - port.cut));
    }
}

void write_vertex_outputs(struct emitter *e, unsigned stream)
{
    struct sb *b = e->b;
    b->stream = stream;
    if (stream == rasterized_stream(e)) {
        pass_registers(e);
        bool is_last = !b->options->link.feeds_another_stage;
        if (is_last && !is_only_captured(e))
            write_rasterizer_inputs(e, stream);
        if (is_last && !b->options->link.makes_no_points &&
            (b->stage != STAGE_GEOMETRY || e->program->output_mode == SpvExecutionModeOutputPoints))
            sb_output_point_size(b, sb_float(1));
    }
    const struct stream_output *captured = b->options->stream_output;
    for (uint32_t i = 0; captured && i < captured->count; i++) {
        if (captured->entries[i].stream == stream)
            sb_capture(b, i, passed_locations(e), sb_load(b, output_register(e, sb_uint(captured->entries[i].output))));
    }
}
