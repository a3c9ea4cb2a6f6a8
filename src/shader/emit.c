/* The emitter's loop: load an instruction's sources, run its function, store the result. */
#include "shader/emitter.h"

static const struct opcode_row {
    const char *operands;
    emit_function_type *emit;
    int detail;
} opcodes[OP_COUNT] = {
#define X(name, number, operands, function, detail) [OP_##name] = { operands, emit_##function, detail },
    OPCODES(X)
#undef X
};

const char *opcode_operands(unsigned opcode)
{
    return opcode < OP_COUNT ? opcodes[opcode].operands : nullptr;
}

bool require_stage(struct emitter *e, enum stage stage)
{
    return e->b->stage == stage || REFUSE(e, "this stage has no such instruction or register");
}

/* False once the program is refused, for this or any other cause. */
static bool has_room(struct emitter *e)
{
    if (e->is_trial && (e->b->last_id > MAX_VALUES || e->b->variables.count > MAX_VARIABLES))
        REFUSE(e, "the shader needs more than %d values or %d variables", MAX_VALUES, MAX_VARIABLES);
    return !shader_is_refused(e->error);
}

static unsigned first_components(unsigned count)
{
    return (1u << count) - 1;
}

/* A double takes two components, so doubles and other values line up from the left. */
static struct val load_source(struct emitter *e, const struct operand *operand, char letter, char destination)
{
    unsigned mask = e->operands[0].mask;
    unsigned count = __builtin_popcount(mask);
    if (destination == 'D' && letter != 'd')
        mask = first_components(count / 2);
    if (destination != 'D' && letter == 'd')
        mask = first_components(count * 2);

    switch (letter) {
    case 'f':
        return load_operand(e, operand, KIND_FLOAT, mask);
    case 'u':
        return load_operand(e, operand, KIND_UINT, mask);
    case 'i':
        return load_operand(e, operand, KIND_SINT, mask);
    case 'd':
        return load_operand(e, operand, KIND_DOUBLE, mask);
    case 'v':
    case 's':
        return load_operand(e, operand, KIND_FLOAT, letter == 'v' ? ALL_COMPONENTS : 1);
    case 'w':
    case 'n':
        return load_operand(e, operand, KIND_UINT, letter == 'w' ? ALL_COMPONENTS : 1);
    default:
        return NO_VALUE;
    }
}

static bool check_mask(struct emitter *e, const char *letters)
{
    unsigned mask = e->operands[0].mask;
    if (letters[0] == 'D' && mask != 3 && mask != 12 && mask != ALL_COMPONENTS)
        return REFUSE(e, "a double is written to half of its two components");
    if (letters[0] != 'D' && strchr(letters, 'd') && __builtin_popcount(mask) > 2)
        return REFUSE(e, "more than two results come from doubles");
    return true;
}

static void run(struct emitter *e, const struct opcode_row *row)
{
    char destination = row->operands[0];
    memset(e->sources, 0, sizeof(e->sources));
    for (unsigned i = 0; i < e->operand_count; i++)
        e->sources[i] = load_source(e, &e->operands[i], row->operands[i], destination);

    e->b->exact = e->instruction->precise;
    struct val result = row->emit(e, row->detail);
    e->b->exact = false;
    if (!result.count || shader_is_refused(e->error))
        return;
    if (result.kind == KIND_BOOL)
        result =
            sb_select(e->b, result, sb_known(KIND_FLOAT, destination == 'F' ? float_bits(1) : UINT32_MAX), sb_float(0));
    store_operand(e, &e->operands[0], result);
}

static bool slot_is_declared(const struct program *program, enum file file, unsigned slot)
{
    if (file == FILE_TEXTURE)
        return slot < program->textures.count && program->textures.items[slot].declared;
    return slot < MAX_UNIFORMS && (file == FILE_UNIFORM ? program->uniform_slots : program->sampler_slots) >> slot & 1;
}

/* Class instances choose their slots as the shader runs. Each declared slot then gets a branch. */
static void run_for_chosen_slots(struct emitter *e, const struct opcode_row *row, unsigned choices_left)
{
    for (unsigned i = 0; i < e->operand_count; i++) {
        struct operand *operand = &e->operands[i];
        bool is_slot = operand->file == FILE_TEXTURE || operand->file == FILE_SAMPLER || operand->file == FILE_UNIFORM;
        if (!is_slot || !operand->index[0].relative)
            continue;
        bool has_result = row->operands[0] == 'F' || row->operands[0] == 'U' || row->operands[0] == 'D';
        if (!choices_left || !has_result || !e->program->implementations.count) {
            REFUSE(e, "a slot is indexed by a register");
            return;
        }
        struct index index = operand->index[0];
        struct val chosen = load_index(e, index);
        for (unsigned slot = 0; slot < MAX_TEXTURES; slot++) {
            if (!slot_is_declared(e->program, operand->file, slot) || !has_room(e))
                continue;
            operand->index[0] = (struct index){ .offset = slot };
            SB_IF (e->b, sb_is(e->b, chosen, slot))
                run_for_chosen_slots(e, row, choices_left - 1);
        }
        operand->index[0] = index;
        return;
    }
    run(e, row);
}

static void emit_instruction(struct emitter *e, const struct instruction *instruction)
{
    enum { MOST_CHOSEN_SLOTS = 3 };
    const struct opcode_row *row = &opcodes[instruction->opcode];
    e->instruction = instruction;
    e->operand_count = strlen(row->operands);
    memset(e->operands, 0, sizeof(e->operands));
    for (unsigned i = 0; i < e->operand_count; i++)
        e->operands[i] = e->program->operands.items[instruction->first_operand + i];

    bool has_no_result = strpbrk(row->operands, "fuid") && !e->operands[0].mask;
    if (!has_no_result && check_mask(e, row->operands))
        run_for_chosen_slots(e, row, MOST_CHOSEN_SLOTS);
}

void emit_program(struct sb *b, const struct program *program, struct shader_error *error, bool is_trial)
{
    struct emitter e = { .b = b, .program = program, .error = error, .is_trial = is_trial };
    e.case_labels = allocate((program->instructions.count + 1) * sizeof(*e.case_labels));
    ARRAY_REACH(e.routines, 0);

    uint32_t body = sb_new_id(b);
    sb_begin_function(b, body);
    FOR_EACH_ITEM (instruction, program->instructions) {
        uint32_t first_id = b->last_id;
        emit_instruction(&e, instruction);
        e.routines.items[e.routine].values += b->last_id - first_id;
        if (!has_room(&e))
            break;
    }
    end_routine(&e);
    check_calls(&e);
    if (!shader_is_refused(error))
        emit_main(&e, body);

    free(e.case_labels);
    free(e.temps.items);
    free(e.indexables.items);
    free(e.shared.items);
    free(e.routines.items);
    free(e.calls.items);
    free(e.phases.items);
}
