/* Shader model 4 and 5 declarations. */
#include <spirv/unified1/spirv.h>

#include "shader/dxbc.h"

enum declaration {
    DCL_TEXTURE = 88,
    DCL_UNIFORM,
    DCL_SAMPLER,
    DCL_INDEX_RANGE,
    DCL_OUTPUT_TOPOLOGY,
    DCL_INPUT_PRIMITIVE,
    DCL_MAX_VERTICES,
    DCL_INPUT,
    DCL_INPUT_GENERATED,
    DCL_INPUT_INTERPRETED,
    DCL_PIXEL_INPUT,
    DCL_PIXEL_INPUT_GENERATED,
    DCL_PIXEL_INPUT_INTERPRETED,
    DCL_OUTPUT,
    DCL_OUTPUT_GENERATED,
    DCL_OUTPUT_INTERPRETED,
    DCL_TEMPS,
    DCL_INDEXABLE,
    DCL_GLOBAL_FLAGS,
    DCL_HULL = 113,
    DCL_STREAM = 143,
    DCL_FUNCTION_BODY,
    DCL_FUNCTION_TABLE,
    DCL_INTERFACE,
    DCL_INPUT_CONTROL_POINTS,
    DCL_OUTPUT_CONTROL_POINTS,
    DCL_DOMAIN,
    DCL_PARTITIONING,
    DCL_TESSELLATOR_OUTPUT,
    DCL_MAX_TESS_FACTOR,
    DCL_FORK_INSTANCES,
    DCL_JOIN_INSTANCES,
    DCL_THREAD_GROUP,
    DCL_STORAGE_TYPED,
    DCL_STORAGE_RAW,
    DCL_STORAGE_STRUCTURED,
    DCL_SHARED_RAW,
    DCL_SHARED_STRUCTURED,
    DCL_TEXTURE_RAW,
    DCL_TEXTURE_STRUCTURED,
    DCL_GEOMETRY_INSTANCES = 206,
};

enum { MAX_CONTROL_POINTS = 32, MAX_SHARED_BYTES = 32 * KIB, MAX_GROUP_THREADS = 1024, MAX_INSTANCES = 32 };
enum { MAX_PORTS = 1024, MAX_IMPLEMENTATIONS = 4096 };

/* Gives `least` after a refusal. */
static uint32_t within(struct dxbc_decoder *d, uint32_t value, uint32_t least, uint32_t most, const char *what)
{
    if (value >= least && value <= most)
        return value;
    DXBC_REFUSE(d, "%s is %u, outside %u to %u", what, value, least, most);
    return least;
}

static uint32_t read_slot(struct dxbc_decoder *d, uint32_t count)
{
    return within(d, dxbc_operand(d).index[0].offset, 0, count - 1, "a slot");
}

static uint32_t read_stride(struct dxbc_decoder *d)
{
    uint32_t stride = within(d, dxbc_next(d), 4, MAX_SHARED_BYTES, "a structure's size");
    if (stride % 4)
        DXBC_REFUSE(d, "a structure's size is not a multiple of four");
    return stride;
}

static void read_texel_type(struct dxbc_decoder *d, struct binding *binding, uint32_t token, bool is_storage)
{
    enum { RETURNS_SINT = 3, RETURNS_UINT };
    static const uint8_t shapes[] = {
        SHAPE_BUFFER, SHAPE_1D,       SHAPE_2D,       SHAPE_2D_MS,       SHAPE_3D,
        SHAPE_CUBE,   SHAPE_1D_ARRAY, SHAPE_2D_ARRAY, SHAPE_2D_MS_ARRAY, SHAPE_CUBE_ARRAY
    };
    const uint32_t only_sampled = 1 << SHAPE_2D_MS | 1 << SHAPE_2D_MS_ARRAY | 1 << SHAPE_CUBE | 1 << SHAPE_CUBE_ARRAY;
    binding->shape = shapes[within(d, BITS(token, 11, 5), 1, COUNT_OF(shapes), "a resource's dimension") - 1];
    if (is_storage && only_sampled >> binding->shape & 1)
        DXBC_REFUSE(d, "an unordered access view cannot be a cube or multisampled");
    if (binding->shape == SHAPE_BUFFER)
        binding->type = is_storage ? BINDING_STORAGE_TEXELS : BINDING_TEXELS;
    else
        binding->type = is_storage ? BINDING_STORAGE_IMAGE : BINDING_IMAGE;
    unsigned returns = BITS(dxbc_next(d), 0, 4);
    binding->number = returns == RETURNS_SINT ? NUMBER_SINT : returns == RETURNS_UINT ? NUMBER_UINT : NUMBER_FLOAT;
}

static void declare_resource(struct dxbc_decoder *d, enum declaration kind, uint32_t token)
{
    bool is_storage = kind >= DCL_STORAGE_TYPED && kind <= DCL_STORAGE_STRUCTURED;
    struct resource resource = { .declared = true, .coherent = is_storage && BITS(token, 16, 1) };
    resource.binding.slot = read_slot(d, is_storage ? MAX_STORAGE : MAX_TEXTURES);
    resource.binding.type = is_storage ? BINDING_STORAGE_BUFFER : BINDING_BUFFER;
    resource.binding.shape = SHAPE_BUFFER;
    if (kind == DCL_TEXTURE || kind == DCL_STORAGE_TYPED)
        read_texel_type(d, &resource.binding, token, is_storage);
    if (kind == DCL_TEXTURE_STRUCTURED || kind == DCL_STORAGE_STRUCTURED)
        resource.stride = read_stride(d);

    typeof(d->program->textures) *all = is_storage ? &d->program->storage : &d->program->textures;
    ARRAY_REACH(*all, resource.binding.slot);
    if (!all->items[resource.binding.slot].declared) /* Each phase of a hull shader may repeat it. */
        all->items[resource.binding.slot] = resource;
}

static void declare_shared(struct dxbc_decoder *d, enum declaration kind)
{
    uint32_t slot = read_slot(d, MAX_SHARED_BYTES / 4);
    struct resource resource = { .declared = true, .stride = kind == DCL_SHARED_STRUCTURED ? read_stride(d) : 0 };
    uint32_t bytes = within(d, dxbc_next(d), 1, MAX_SHARED_BYTES, "shared memory's size") * MAX(resource.stride, 1);
    resource.words = divide_up(bytes, 4);
    ARRAY_REACH(d->program->shared, slot);
    d->shared_words += resource.words - d->program->shared.items[slot].words;
    d->program->shared.items[slot] = resource;
    uint32_t most = d->program->info.stage == STAGE_COMPUTE ? MAX_SHARED_BYTES : 0;
    within(d, 4 * d->shared_words, 0, most, "shared memory's size");
}

/* Registers such as the depth or a thread's id need no declaration of ours. */
static void declare_port(struct dxbc_decoder *d, enum declaration kind, uint32_t token)
{
    struct program *program = d->program;
    enum stage stage = program->info.stage;
    struct operand operand = dxbc_operand(d);
    struct port port = { .file = operand.file, .mask = operand.mask };
    bool is_control_point = port.file == FILE_OUTPUT_CONTROL_POINT;
    if (port.file != FILE_INPUT && port.file != FILE_OUTPUT && port.file != FILE_PATCH_CONSTANT && !is_control_point)
        return;
    bool is_tessellation = stage == STAGE_HULL || stage == STAGE_DOMAIN;
    if (stage == STAGE_COMPUTE || (is_control_point && stage != STAGE_HULL) ||
        (port.file == FILE_PATCH_CONSTANT && !is_tessellation))
        DXBC_REFUSE(d, "this stage has no registers of type %u", port.file);

    bool per_vertex = is_control_point || (port.file == FILE_INPUT && (is_tessellation || stage == STAGE_GEOMETRY));
    port.reg = within(d, operand.index[per_vertex].offset, 0, MAX_PORT_REGISTERS - 1, "a register");
    if (kind != DCL_INPUT && kind != DCL_PIXEL_INPUT && kind != DCL_OUTPUT)
        port.system_value = within(d, BITS(dxbc_next(d), 0, 16), 0, SYSTEM_LAST_TESS_FACTOR, "a system value");
    if (kind >= DCL_PIXEL_INPUT && kind <= DCL_PIXEL_INPUT_INTERPRETED)
        port.interpolation = within(d, BITS(token, 11, 4), 0, INTERPOLATE_SCREEN_SAMPLE, "an interpolation mode");
    if (port.file == FILE_OUTPUT) {
        port.stream = d->stream;
        if (d->phase && program->instructions.items[d->phase - 1].opcode != OP_HS_CONTROL_POINTS)
            port.file = FILE_PATCH_CONSTANT;
    }
    if (port.mask)
        program_add_port(program, port);
    within(d, program->ports.count, 0, MAX_PORTS, "the number of inputs and outputs");
}

static void declare_indexable(struct dxbc_decoder *d)
{
    uint32_t reg = within(d, dxbc_next(d), 0, MAX_TEMPS - 1, "an indexable register");
    uint32_t length = within(d, dxbc_next(d), 1, MAX_TEMPS, "an indexable register's length");
    ARRAY_REACH(d->program->indexable_lengths, reg);
    uint32_t *longest = &d->program->indexable_lengths.items[reg]; /* Each phase of a hull shader has its own. */
    d->indexable_registers += MAX(*longest, length) - *longest;
    *longest = MAX(*longest, length);
    within(d, d->indexable_registers, 0, MAX_TEMPS, "the length of all indexable registers");
}

static void declare_function_table(struct dxbc_decoder *d)
{
    uint32_t table = within(d, dxbc_next(d), 0, UINT16_MAX, "a function table");
    uint32_t count = dxbc_next(d);
    ARRAY_REACH(d->program->function_tables, table);
    d->program->function_tables.items[table] = (struct function_table){ d->program->methods.count, count };
    for (uint32_t site = 0; site < count && !shader_is_refused(d->error); site++)
        ARRAY_PUSH(d->program->methods, dxbc_next(d));
}

static void declare_interface(struct dxbc_decoder *d)
{
    uint32_t interface = within(d, dxbc_next(d), 0, UINT8_MAX, "an interface");
    dxbc_next(d); /* the number of call sites */
    uint32_t count = BITS(dxbc_next(d), 0, 16);
    for (uint32_t i = 0; i < count && !shader_is_refused(d->error); i++)
        ARRAY_PUSH(d->program->implementations, (struct implementation){ interface, dxbc_next(d) });
    within(d, d->program->implementations.count, 0, MAX_IMPLEMENTATIONS, "the number of interface implementations");
}

/* Values that a declaration may have, and what they mean to Vulkan. */
static const struct mode_row {
    enum declaration declaration;
    uint8_t value, vertices;
    SpvExecutionMode mode;
} modes[] = {
    { DCL_INPUT_PRIMITIVE, 1, 1, SpvExecutionModeInputPoints },
    { DCL_INPUT_PRIMITIVE, 2, 2, SpvExecutionModeInputLines },
    { DCL_INPUT_PRIMITIVE, 3, 3, SpvExecutionModeTriangles },
    { DCL_INPUT_PRIMITIVE, 6, 4, SpvExecutionModeInputLinesAdjacency },
    { DCL_INPUT_PRIMITIVE, 7, 6, SpvExecutionModeInputTrianglesAdjacency },
    /* Patches of 1, 2, 3, 4 and 6 points, which are drawn as lists of the primitive that has as many. */
    { DCL_INPUT_PRIMITIVE, 8, 1, SpvExecutionModeInputPoints },
    { DCL_INPUT_PRIMITIVE, 9, 2, SpvExecutionModeInputLines },
    { DCL_INPUT_PRIMITIVE, 10, 3, SpvExecutionModeTriangles },
    { DCL_INPUT_PRIMITIVE, 11, 4, SpvExecutionModeInputLinesAdjacency },
    { DCL_INPUT_PRIMITIVE, 13, 6, SpvExecutionModeInputTrianglesAdjacency },
    { DCL_OUTPUT_TOPOLOGY, 1, 0, SpvExecutionModeOutputPoints },
    { DCL_OUTPUT_TOPOLOGY, 3, 0, SpvExecutionModeOutputLineStrip },
    { DCL_OUTPUT_TOPOLOGY, 5, 0, SpvExecutionModeOutputTriangleStrip },
    { DCL_DOMAIN, 1, 0, SpvExecutionModeIsolines },
    { DCL_DOMAIN, 2, 0, SpvExecutionModeTriangles },
    { DCL_DOMAIN, 3, 0, SpvExecutionModeQuads },
    { DCL_PARTITIONING, 1, 0, SpvExecutionModeSpacingEqual },
    { DCL_PARTITIONING, 2, 0, SpvExecutionModeSpacingEqual }, /* the compiler has rounded to a power of two */
    { DCL_PARTITIONING, 3, 0, SpvExecutionModeSpacingFractionalOdd },
    { DCL_PARTITIONING, 4, 0, SpvExecutionModeSpacingFractionalEven },
    { DCL_TESSELLATOR_OUTPUT, 1, 0, SpvExecutionModePointMode },
    { DCL_TESSELLATOR_OUTPUT, 2, 0, SpvExecutionModeVertexOrderCw }, /* lines have no order, but must name one */
    { DCL_TESSELLATOR_OUTPUT, 3, 0, SpvExecutionModeVertexOrderCw },
    { DCL_TESSELLATOR_OUTPUT, 4, 0, SpvExecutionModeVertexOrderCcw },
};

static bool is_stage(struct dxbc_decoder *d, uint32_t stages)
{
    return stages >> d->program->info.stage & 1 || DXBC_REFUSE(d, "a declaration belongs to another stage");
}

static uint32_t read_mode(struct dxbc_decoder *d, uint32_t token, uint32_t stages)
{
    for (size_t i = 0; i < COUNT_OF(modes) && is_stage(d, stages); i++) {
        if (modes[i].declaration != BITS(token, 0, 11) || modes[i].value != BITS(token, 11, 6))
            continue;
        if (modes[i].vertices)
            d->program->input_vertices = modes[i].vertices;
        return modes[i].mode;
    }
    return DXBC_REFUSE(d, "primitive type or tessellator setting %u is not supported", BITS(token, 11, 6));
}

static bool declare_stage_setting(struct dxbc_decoder *d, enum declaration kind, uint32_t token)
{
    enum { GEOMETRY = 1 << STAGE_GEOMETRY, HULL = 1 << STAGE_HULL, TESSELLATION = HULL | 1 << STAGE_DOMAIN };
    struct program *program = d->program;
    switch (kind) {
    case DCL_INPUT_PRIMITIVE:
    case DCL_DOMAIN:
        program->input_mode = read_mode(d, token, kind == DCL_DOMAIN ? TESSELLATION : GEOMETRY);
        return true;
    case DCL_OUTPUT_TOPOLOGY:
    case DCL_TESSELLATOR_OUTPUT:
        program->output_mode = read_mode(d, token, kind == DCL_OUTPUT_TOPOLOGY ? GEOMETRY : HULL);
        return true;
    case DCL_PARTITIONING:
        program->spacing_mode = read_mode(d, token, HULL);
        return true;
    case DCL_MAX_VERTICES:
        program->max_vertices = within(d, dxbc_next(d), 0, 1024, "the vertex count");
        return true;
    case DCL_GEOMETRY_INSTANCES:
        program->invocations = within(d, dxbc_next(d), 1, MAX_INSTANCES, "the instance count");
        return true;
    case DCL_STREAM:
        is_stage(d, GEOMETRY);
        d->stream = read_slot(d, MAX_STREAMS);
        program->streams |= 1 << d->stream;
        return true;
    case DCL_INPUT_CONTROL_POINTS:
    case DCL_OUTPUT_CONTROL_POINTS: {
        is_stage(d, TESSELLATION);
        uint32_t count = within(d, BITS(token, 11, 6), 0, MAX_CONTROL_POINTS, "the control point count");
        *(kind == DCL_INPUT_CONTROL_POINTS ? &program->input_vertices : &program->output_control_points) = count;
        return true;
    }
    case DCL_MAX_TESS_FACTOR:
        program->max_tess_factor = float_from_bits(dxbc_next(d));
        return true;
    case DCL_FORK_INSTANCES:
    case DCL_JOIN_INSTANCES:
        if (d->phase)
            program->instructions.items[d->phase - 1].controls = within(d, dxbc_next(d), 1, 128, "the instance count");
        return true;
    case DCL_THREAD_GROUP:
        for (unsigned i = 0; i < 3; i++)
            program->group_size[i] = within(d, dxbc_next(d), 1, i < 2 ? MAX_GROUP_THREADS : 64, "a group's size");
        return true;
    default:
        return false;
    }
}

bool dxbc_declare(struct dxbc_decoder *d, uint32_t token)
{
    enum { FLAG_EARLY_DEPTH = 13 };
    enum declaration kind = BITS(token, 0, 11);
    switch (kind) {
    case DCL_TEXTURE:
    case DCL_TEXTURE_RAW:
    case DCL_TEXTURE_STRUCTURED:
    case DCL_STORAGE_TYPED ... DCL_STORAGE_STRUCTURED:
        declare_resource(d, kind, token);
        return true;
    case DCL_SHARED_RAW:
    case DCL_SHARED_STRUCTURED:
        declare_shared(d, kind);
        return true;
    case DCL_UNIFORM:
        d->program->uniform_slots |= 1u << read_slot(d, UNIFORM_KEY);
        return true;
    case DCL_SAMPLER:
        d->program->sampler_slots |= 1u << read_slot(d, MAX_SAMPLERS);
        return true;
    case DCL_INPUT ... DCL_OUTPUT_INTERPRETED:
        declare_port(d, kind, token);
        return true;
    case DCL_INDEXABLE:
        declare_indexable(d);
        return true;
    case DCL_GLOBAL_FLAGS:
        d->program->early_depth = BITS(token, FLAG_EARLY_DEPTH, 1);
        return true;
    case DCL_FUNCTION_TABLE:
        declare_function_table(d);
        return true;
    case DCL_INTERFACE:
        declare_interface(d);
        return true;
    case DCL_INDEX_RANGE:
    case DCL_TEMPS:
    case DCL_HULL:
    case DCL_FUNCTION_BODY:
        return true;
    default:
        return declare_stage_setting(d, kind, token);
    }
}

static void check_distances(struct dxbc_decoder *d)
{
    uint32_t counts[MAX_STREAMS] = {};
    FOR_EACH_ITEM (port, d->program->ports) {
        bool is_distance = port->system_value == SYSTEM_CLIP_DISTANCE || port->system_value == SYSTEM_CULL_DISTANCE;
        if (port->file == FILE_OUTPUT && is_distance)
            counts[port->stream] += __builtin_popcount(port->mask);
        within(d, counts[port->stream], 0, MAX_DISTANCES, "the number of clip and cull distances");
    }
}

void dxbc_check_declarations(struct dxbc_decoder *d)
{
    struct program *program = d->program;
    enum stage stage = program->info.stage;
    check_distances(d);
    if (stage == STAGE_COMPUTE) {
        uint32_t threads = program->group_size[0] * program->group_size[1] * program->group_size[2];
        within(d, threads, 1, MAX_GROUP_THREADS, "the number of threads in a group");
    }
    if (stage != STAGE_GEOMETRY && stage != STAGE_HULL && stage != STAGE_DOMAIN)
        return;
    if (stage == STAGE_GEOMETRY && !program->output_mode) /* A shader with no outputs names none. */
        program->output_mode = SpvExecutionModeOutputPoints;
    if (!program->input_mode || (stage == STAGE_HULL && (!program->output_mode || !program->spacing_mode)))
        DXBC_REFUSE(d, "a primitive type or tessellator setting is not declared");
    /* A patch may have no control points in Direct3D, but not in Vulkan. */
    program->input_vertices = MAX(program->input_vertices, 1);
    program->output_control_points = MAX(program->output_control_points, 1);
    if (!(program->max_tess_factor >= 1))
        program->max_tess_factor = 64;
    program->info.domain = program->input_mode;
    program->info.control_points = stage == STAGE_HULL ? program->input_vertices : 0;
    if (stage == STAGE_GEOMETRY)
        program->info.primitive_vertices = program->input_vertices;
    else if (program->output_mode == SpvExecutionModePointMode)
        program->info.primitive_vertices = 1;
    else
        program->info.primitive_vertices = program->input_mode == SpvExecutionModeIsolines ? 2 : 3;
}
