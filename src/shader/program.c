/* A program's life, from a decoder's last step to its variants. */
#include <stdarg.h>
#include <stdio.h>

#include "shader/emitter.h"
#include "shader/float_controls.h"

bool shader_refuse(struct shader_error *error, uint32_t offset, const char *format, ...)
{
    if (shader_is_refused(error))
        return false;
    error->offset = offset;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(error->cause, sizeof(error->cause), format, arguments);
    va_end(arguments);
    return false;
}

void program_add_instruction(struct program *program, struct instruction instruction, struct shader_error *error)
{
    if (program->instructions.count == MAX_INSTRUCTIONS)
        shader_refuse(error, instruction.offset, "there are more than %d instructions", MAX_INSTRUCTIONS);
    ARRAY_PUSH(program->instructions, instruction);
}

void program_add_port(struct program *program, struct port port)
{
    FOR_EACH_ITEM (known, program->ports) {
        struct port widened = port;
        widened.mask = known->mask;
        if (!memcmp(known, &widened, sizeof(port))) {
            known->mask |= port.mask;
            return;
        }
    }
    ARRAY_PUSH(program->ports, port);
}

static const struct {
    void (*emit)(struct sb *b);
    size_t key_size;
} fixed_stages[] = {
    [STAGE_VERTEX] = { fixed_vertex_emit, sizeof(struct fixed_vertex_key) },
    [STAGE_PIXEL] = { fixed_pixel_emit, sizeof(struct fixed_pixel_key) },
    [STAGE_GEOMETRY] = { fixed_geometry_emit, sizeof(struct fixed_geometry_key) },
};

static void emit(const struct program *program, const struct emit_options *options, struct spirv *spirv,
                 struct shader_error *error, bool is_trial)
{
    struct sb b;
    sb_begin(&b, program->info.stage, options, spirv);
    bool is_d3d9 = program->is_fixed_function || program->info.legacy;
    if (is_d3d9)
        float_controls_declare_d3d9(&b);
    if (program->is_fixed_function) {
        sb_begin_function(&b, SB_MAIN);
        fixed_stages[b.stage].emit(&b);
        sb_end_function(&b);
    } else {
        emit_program(&b, program, error, is_trial);
    }
    if (!is_d3d9)
        float_controls_declare_dxbc(&b);
    sb_finish(&b);
}

void program_emit(const struct program *program, const struct emit_options *options, struct spirv *spirv)
{
    emit(program, options, spirv, &(struct shader_error){}, false);
}

size_t program_working_bytes(size_t code_bytes)
{
    enum { USUAL_GROWTH = 64, AT_THE_LIMITS = 128 * MIB };
    return MIN(code_bytes, AT_THE_LIMITS / USUAL_GROWTH) * USUAL_GROWTH;
}

static void note_needs(struct program *program, const struct spirv *spirv)
{
    enum { HEADER_WORDS = 5 };
    const uint32_t declares_capability = 2 << SpvWordCountShift | SpvOpCapability;
    struct shader_needs *needs = &program->info.needs;
    for (const uint32_t *word = spirv->words.items + HEADER_WORDS; word[0] == declares_capability; word += 2)
        ARRAY_PUSH(needs->capabilities, word[1]);
    FOR_EACH_ITEM (binding, spirv->bindings)
        ARRAY_PUSH(needs->bindings, *binding);
    FOR_EACH_ITEM (shared, program->shared)
        needs->shared_bytes += 4 * shared->words;
    needs->inputs = spirv->inputs;
    needs->outputs = spirv->outputs;
    needs->emitted_vertices = program->max_vertices;
    memcpy(needs->group_size, program->group_size, sizeof(needs->group_size));
}

/* Gives the number of words. */
static size_t try_variant(struct program *program, const void *key, struct shader_error *error)
{
    if (shader_is_refused(error))
        return 0;
    struct spirv spirv;
    emit(program, &(struct emit_options){ .key = key }, &spirv, error, true);
    if (!key)
        note_needs(program, &spirv);
    size_t count = spirv.words.count;
    spirv_free(&spirv);
    return count;
}

/* The emitter knows what each operand must be. A trial run saves the decoders from knowing it too. */
struct program *program_checked(struct program *program, struct shader_error *error)
{
    /* Clamping levels makes a sample some ten times larger, which matters only to a shader that is huge already. */
    if (try_variant(program, nullptr, error) > MAX_VALUES / 2 && !program->info.legacy)
        try_variant(program, &(struct window_key){ .clamps_levels = true }, error);
    if (!shader_is_refused(error))
        return program;
    program_free(program);
    return nullptr;
}

struct program *program_fixed_function(enum stage stage)
{
    struct program *program = allocate(sizeof(*program));
    program->info.stage = stage;
    program->is_fixed_function = true;
    return program;
}

void program_free(struct program *program)
{
    if (!program)
        return;
    free(program->info.inputs.elements);
    free(program->info.outputs.elements);
    free(program->info.needs.capabilities.items);
    free(program->info.needs.bindings.items);
    free(program->legacy.constant_runs.items);
    free(program->legacy.definitions.items);
    free(program->instructions.items);
    free(program->operands.items);
    free(program->ports.items);
    free(program->table.items);
    free(program->indexable_lengths.items);
    free(program->textures.items);
    free(program->storage.items);
    free(program->shared.items);
    free(program->methods.items);
    free(program->function_tables.items);
    free(program->implementations.items);
    free(program);
}

const struct program_info *program_info(const struct program *program)
{
    return &program->info;
}

size_t program_key_size(const struct program *program)
{
    bool is_vertex = program->info.stage == STAGE_VERTEX;
    if (program->is_fixed_function)
        return fixed_stages[program->info.stage].key_size;
    if (program->info.legacy)
        return is_vertex ? sizeof(struct legacy_vertex_key) : sizeof(struct legacy_pixel_key);
    return 0;
}

const char *tessellation_fault(const struct program_info *hull, const struct program_info *domain,
                               const struct program_info *geometry)
{
    if (hull->domain != domain->domain)
        return "the hull and domain shaders have different domains";
    if (geometry && geometry->primitive_vertices != hull->primitive_vertices)
        return "the geometry shader takes another kind of primitive than the tessellator makes";
    return nullptr;
}
