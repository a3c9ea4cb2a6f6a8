/* Shader model 4 and 5 instructions and operands. */
#include "shader/dxbc.h"

enum { CUSTOM_DATA = 53, FIRST_TILED_OPCODE = 219, LAST_TILED_OPCODE = 234 };

uint32_t dxbc_next(struct dxbc_decoder *d)
{
    if (d->end - d->at < 4)
        return DXBC_REFUSE(d, "an instruction is cut short");
    d->at += 4;
    return word_at_byte(d->bytes, d->at - 4);
}

static bool is_extended(uint32_t token)
{
    return token >> 31;
}

static void read_components(struct operand *operand, uint32_t token)
{
    enum { NO_COMPONENTS, ONE_COMPONENT, FOUR_COMPONENTS };
    enum { BY_MASK, BY_SWIZZLE, BY_CHOICE };
    if (BITS(token, 0, 2) != FOUR_COMPONENTS) {
        operand->mask = operand->file != FILE_NULL;
        return;
    }
    unsigned mode = BITS(token, 2, 2);
    for (unsigned i = 0; i < 4; i++) {
        operand->swizzle[i] = mode == BY_MASK ? i : BITS(token, mode == BY_SWIZZLE ? 4 + 2 * i : 4, 2);
        operand->mask |= mode == BY_MASK ? BITS(token, 4, 4) : 1u << operand->swizzle[i];
    }
}

static void read_immediate(struct dxbc_decoder *d, struct operand *operand, uint32_t token)
{
    bool is_vector = BITS(token, 0, 2) == 2;
    unsigned count = is_vector ? 4 : operand->file == FILE_IMMEDIATE_64 ? 2 : 1;
    for (unsigned i = 0; i < 4; i++) {
        operand->immediate[i] = i < count ? dxbc_next(d) : operand->immediate[i - count];
        operand->swizzle[i] = i;
    }
    operand->file = FILE_IMMEDIATE;
}

static struct operand read_operand(struct dxbc_decoder *d, unsigned depth);

static struct index read_index(struct dxbc_decoder *d, unsigned form, unsigned depth)
{
    enum { NUMBER, WIDE_NUMBER, REGISTER, NUMBER_PLUS_REGISTER, MOST_DEPTH = 3 };
    struct index index = {};
    if (form == WIDE_NUMBER || form > NUMBER_PLUS_REGISTER || depth > MOST_DEPTH) {
        DXBC_REFUSE(d, "an index is too wide or too deeply nested");
        return index;
    }
    if (form != REGISTER)
        index.offset = dxbc_next(d);
    if (form != NUMBER) {
        struct operand added = read_operand(d, depth + 1);
        ARRAY_PUSH(d->program->operands, added);
        index.relative = d->program->operands.count;
    }
    return index;
}

static struct operand read_operand(struct dxbc_decoder *d, unsigned depth)
{
    enum { EXTENSION_MODIFIER = 1 };
    uint32_t token = dxbc_next(d);
    struct operand operand = { .file = BITS(token, 12, 8) };
    for (uint32_t extension = token; is_extended(extension);) {
        extension = dxbc_next(d);
        if (BITS(extension, 0, 6) == EXTENSION_MODIFIER)
            operand.modifiers = BITS(extension, 6, 2);
    }
    read_components(&operand, token);
    if (operand.file == FILE_IMMEDIATE || operand.file == FILE_IMMEDIATE_64) {
        read_immediate(d, &operand, token);
        return operand;
    }
    if (operand.file == FILE_INPUT_CONTROL_POINT)
        operand.file = FILE_INPUT;
    unsigned dimensions = BITS(token, 20, 2);
    if (dimensions > COUNT_OF(operand.index)) {
        DXBC_REFUSE(d, "an operand has three indices");
        return operand;
    }
    for (unsigned i = 0; i < dimensions; i++)
        operand.index[i] = read_index(d, BITS(token, 22 + 3 * i, 3), depth);
    return operand;
}

struct operand dxbc_operand(struct dxbc_decoder *d)
{
    return read_operand(d, 0);
}

static void read_extensions(struct dxbc_decoder *d, struct instruction *instruction, uint32_t token)
{
    enum { EXTENSION_TEXEL_OFFSET = 1 };
    while (is_extended(token)) {
        token = dxbc_next(d);
        for (unsigned i = 0; i < 3 && BITS(token, 0, 6) == EXTENSION_TEXEL_OFFSET; i++)
            instruction->texel_offset[i] = (int8_t)((int)(BITS(token, 9 + 4 * i, 4) ^ 8) - 8);
    }
}

/* What must be known of a view before its first use. */
static void note_storage_use(struct program *program, const struct instruction *instruction)
{
    if (instruction->opcode == OP_SYNC && instruction->controls & (SYNC_GROUP_STORAGE | SYNC_ALL_STORAGE))
        program->orders_storage = true;
    if (instruction->opcode < OP_ATOMIC_AND || instruction->opcode > OP_IMM_ATOMIC_UMIN)
        return;
    bool has_result = instruction->opcode >= OP_IMM_ATOMIC_ALLOC;
    const struct operand *view = &program->operands.items[instruction->first_operand + has_result];
    if (view->file != FILE_STORAGE || view->index[0].offset >= program->storage.count)
        return;
    struct resource *resource = &program->storage.items[view->index[0].offset];
    /* Vulkan exchanges only integers, so the shader sees the bits of these floats. */
    if (instruction->opcode == OP_IMM_ATOMIC_EXCH && resource->binding.number == NUMBER_FLOAT)
        resource->binding.number = NUMBER_UINT;
    resource->has_atomics = resource->binding.number != NUMBER_FLOAT;
}

static void read_instruction(struct dxbc_decoder *d, uint32_t token)
{
    struct program *program = d->program;
    unsigned opcode = BITS(token, 0, 11);
    const char *letters = opcode <= UINT8_MAX ? opcode_operands(opcode) : nullptr;
    if (!letters) {
        bool is_tiled = opcode >= FIRST_TILED_OPCODE && opcode <= LAST_TILED_OPCODE;
        DXBC_REFUSE(d, "opcode %u %s", opcode,
                    is_tiled ? "needs tiled resources, which are not supported" : "is unknown");
        return;
    }
    bool is_phase = opcode >= OP_HS_CONTROL_POINTS && opcode <= OP_HS_JOIN;
    struct instruction instruction = {
        .opcode = opcode,
        .saturate = BITS(token, 13, 1),
        .if_zero = !BITS(token, 18, 1),
        .precise = BITS(token, 19, 4),
        .controls = is_phase ? 0 : BITS(token, 11, 4),
        .offset = d->start,
    };
    read_extensions(d, &instruction, token);
    if (opcode == OP_FCALL)
        instruction.controls = dxbc_next(d);

    struct operand operands[MAX_OPERANDS] = {};
    for (size_t i = 0; letters[i]; i++)
        operands[i] = dxbc_operand(d);
    instruction.first_operand = program->operands.count;
    for (size_t i = 0; letters[i]; i++)
        ARRAY_PUSH(program->operands, operands[i]);
    program_add_instruction(program, instruction, d->error);
    if (is_phase)
        d->phase = program->instructions.count;
}

static void read_custom_data(struct dxbc_decoder *d, uint32_t token)
{
    enum { IMMEDIATE_CONSTANTS = 3, MOST_ROWS = 4096 };
    if (token >> 11 != IMMEDIATE_CONSTANTS)
        return;
    uint32_t rows = (d->end - d->at) / 16;
    if (rows > MOST_ROWS || d->program->table.count) {
        DXBC_REFUSE(d, "the immediate constant buffer is too long, or not the first");
        return;
    }
    for (uint32_t i = 0; i < 4 * (rows + 1); i++)
        ARRAY_PUSH(d->program->table, i < 4 * rows ? dxbc_next(d) : 0);
}

static void read_version(struct dxbc_decoder *d)
{
    static const enum stage stages[] = { STAGE_PIXEL, STAGE_VERTEX, STAGE_GEOMETRY,
                                         STAGE_HULL,  STAGE_DOMAIN, STAGE_COMPUTE };
    struct program_info *info = &d->program->info;
    uint32_t token = dxbc_next(d);
    info->major = BITS(token, 4, 4);
    info->minor = BITS(token, 0, 4);
    bool is_known = (info->major == 4 && info->minor <= 1) || (info->major == 5 && info->minor == 0);
    if (is_known && token >> 16 < COUNT_OF(stages))
        info->stage = stages[token >> 16];
    else
        DXBC_REFUSE(d, "shader model %u.%u of stage %u is not supported", info->major, info->minor, token >> 16);
}

void dxbc_decode_code(struct dxbc_decoder *d, uint32_t offset, uint32_t size)
{
    d->start = offset;
    d->at = offset;
    d->end = offset + size;
    read_version(d);
    uint32_t words = dxbc_next(d);
    if (words < 2 || words > size / 4)
        DXBC_REFUSE(d, "the code runs past its chunk");
    if (words > MAX_CODE_BYTES / 4)
        DXBC_REFUSE(d, "the code is longer than %d MiB", MAX_CODE_BYTES / MIB);

    uint32_t code_end = offset + 4 * words;
    while (d->at < code_end && !shader_is_refused(d->error)) {
        d->start = d->at;
        d->end = code_end;
        uint32_t token = dxbc_next(d);
        bool is_custom = BITS(token, 0, 11) == CUSTOM_DATA;
        uint32_t length = is_custom ? dxbc_next(d) : BITS(token, 24, 7);
        if (length < 1u + is_custom || length > (code_end - d->start) / 4) {
            DXBC_REFUSE(d, "an instruction's length is wrong");
            return;
        }
        d->end = d->start + 4 * length;
        if (is_custom)
            read_custom_data(d, token);
        else if (!dxbc_declare(d, token))
            read_instruction(d, token);
        d->at = d->end;
    }
    dxbc_check_declarations(d);
    FOR_EACH_ITEM (instruction, d->program->instructions)
        note_storage_use(d->program, instruction);
}
