/* Branches, loops and subroutines. */
#include "shader/emitter.h"

enum { MAX_CALL_DEPTH = 32, MAX_CASES = 16000, MAX_PHASES = 256, MAX_INLINED_VALUES = 4 * MAX_VALUES };

/* Known to be true for an instruction that tests nothing. */
static struct val condition(struct emitter *e)
{
    if (!e->sources[0].count)
        return sb_bool(true);
    return e->instruction->if_zero ? sb_is(e->b, e->sources[0], 0) : sb_has(e->b, e->sources[0], UINT32_MAX);
}

static void open_block(struct emitter *e, struct block block)
{
    block.opened_by = e->instruction->opcode;
    if (e->depth < MAX_NESTING)
        e->blocks[e->depth++] = block;
    else
        REFUSE(e, "flow control is nested more than %d deep", MAX_NESTING);
}

static struct block *innermost_block(struct emitter *e, enum opcode opened_by)
{
    if (e->depth && e->blocks[e->depth - 1].opened_by == opened_by)
        return &e->blocks[e->depth - 1];
    REFUSE(e, "flow control is not properly nested");
    return nullptr;
}

struct val emit_if(struct emitter *e, int detail)
{
    open_block(e, (struct block){ .branch = sb_if(e->b, condition(e)) });
    return NO_VALUE;
}

struct val emit_else(struct emitter *e, int detail)
{
    struct block *block = innermost_block(e, OP_IF);
    if (block && block->branch.otherwise)
        sb_else(e->b, &block->branch);
    else
        REFUSE(e, "an if has a second else");
    return NO_VALUE;
}

struct val emit_loop(struct emitter *e, int detail)
{
    open_block(e, (struct block){ .loop = sb_loop(e->b) });
    return NO_VALUE;
}

struct val emit_end_block(struct emitter *e, int opened_by)
{
    struct block *block = innermost_block(e, opened_by);
    if (!block)
        return NO_VALUE;
    if (opened_by == OP_IF)
        sb_end_if(e->b, &block->branch);
    else if (opened_by == OP_LOOP)
        sb_end_loop(e->b, &block->loop);
    else
        sb_label(e->b, block->loop.merge);
    e->depth--;
    return NO_VALUE;
}

static bool is_case(const struct instruction *instruction)
{
    return instruction->opcode == OP_CASE || instruction->opcode == OP_DEFAULT;
}

/* `words` holds OpSwitch's operands: the selector, the default, then pairs of a value and a label. */
static void add_case(struct emitter *e, word_array *words, const struct instruction *instruction, uint32_t label)
{
    if (instruction->opcode == OP_DEFAULT) {
        if (words->items[1])
            REFUSE(e, "a switch has a second default");
        words->items[1] = label;
        return;
    }
    const struct operand *value = &e->program->operands.items[instruction->first_operand];
    if (value->file != FILE_IMMEDIATE || words->count / 2 > MAX_CASES)
        REFUSE(e, "a switch has a case that is not a number, or more than %d", MAX_CASES);
    uint32_t *times = sb_remembered(e->b, SpvOpSwitch, WORDS(e->instruction->offset, value->immediate[0]));
    if (++*times > 1)
        REFUSE(e, "a switch has case %u twice", value->immediate[0]);
    ARRAY_PUSH(*words, value->immediate[0]);
    ARRAY_PUSH(*words, label);
}

/* SPIR-V lists the cases up front. Cases in a row share the label of the first. */
struct val emit_switch(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    const struct instruction *all = e->program->instructions.items;
    word_array words = {};
    ARRAY_PUSH(words, sb_id(b, e->sources[0]));
    ARRAY_PUSH(words, 0);
    uint32_t label = 0;
    int nested = 0;
    for (size_t i = e->instruction - all + 1; i < e->program->instructions.count && !shader_is_refused(e->error); i++) {
        if (all[i].opcode == OP_ENDSWITCH && nested-- == 0)
            break;
        if (!label && !is_case(&all[i]))
            REFUSE(e, "a switch has code before its first case");
        nested += all[i].opcode == OP_SWITCH;
        if (nested || !is_case(&all[i]))
            continue;
        if (!is_case(&all[i - 1]))
            label = e->case_labels[i] = sb_new_id(b);
        add_case(e, &words, &all[i], label);
    }

    struct block block = { .loop.merge = sb_new_id(b) };
    if (!words.items[1])
        words.items[1] = block.loop.merge;
    sb_write(b, SECTION_CODE, SpvOpSelectionMerge, WORDS(block.loop.merge, SpvSelectionControlMaskNone));
    sb_terminate(b, SpvOpSwitch, words.items, words.count);
    open_block(e, block);
    free(words.items);
    return NO_VALUE;
}

struct val emit_case(struct emitter *e, int detail)
{
    uint32_t label = e->case_labels[e->instruction - e->program->instructions.items];
    if (innermost_block(e, OP_SWITCH) && label)
        sb_label(e->b, label);
    return NO_VALUE;
}

static bool ends_straight_code(const struct instruction *instruction)
{
    switch (instruction->opcode) {
    case OP_ELSE:
    case OP_ENDIF:
    case OP_ENDLOOP:
    case OP_ENDSWITCH:
    case OP_LABEL:
    case OP_HS_CONTROL_POINTS:
    case OP_HS_FORK:
    case OP_HS_JOIN:
        return true;
    default:
        return is_case(instruction);
    }
}

/* Flow control that no branch leads to is not always valid SPIR-V. So a certain jump with code after it stays a
 * choice, which the driver folds. */
static struct val jump_condition(struct emitter *e)
{
    const struct instruction *next = e->instruction + 1;
    struct val jumps = condition(e);
    if (next < e->program->instructions.items + e->program->instructions.count && !ends_straight_code(next))
        jumps.id = sb_id(e->b, jumps);
    return jumps;
}

struct val emit_leave(struct emitter *e, int how)
{
    for (unsigned depth = e->depth; depth--;) {
        const struct block *block = &e->blocks[depth];
        if (block->opened_by == OP_LOOP || (block->opened_by == OP_SWITCH && how == OP_BREAK)) {
            SB_IF (e->b, jump_condition(e))
                sb_jump(e->b, how == OP_BREAK ? block->loop.merge : block->loop.next);
            return NO_VALUE;
        }
    }
    REFUSE(e, "a break or continue is outside any loop");
    return NO_VALUE;
}

struct val emit_return(struct emitter *e, int detail)
{
    SB_IF (e->b, jump_condition(e))
        sb_terminate(e->b, SpvOpReturn, nullptr, 0);
    return NO_VALUE;
}

struct val emit_discard(struct emitter *e, int detail)
{
    require_stage(e, STAGE_PIXEL);
    sb_discard_if(e->b, condition(e));
    return NO_VALUE;
}

static uint32_t find_routine(struct emitter *e, enum file file, uint32_t number)
{
    if ((file != FILE_LABEL && file != FILE_FUNCTION_BODY) || number >= MAX_LABELS)
        return REFUSE(e, "no such label");
    uint32_t routine = 1 + 2 * number + (file == FILE_FUNCTION_BODY);
    ARRAY_REACH(e->routines, routine);
    if (!e->routines.items[routine].id)
        e->routines.items[routine].id = sb_new_id(e->b);
    return routine;
}

static void call(struct emitter *e, enum file file, uint32_t number, struct val wanted)
{
    uint32_t routine = find_routine(e, file, number);
    ARRAY_PUSH(e->calls, (struct call){ e->routine, routine });
    SB_IF (e->b, wanted)
        sb_call(e->b, e->routines.items[routine].id);
}

struct val emit_call(struct emitter *e, int label_position)
{
    const struct operand *label = &e->operands[label_position];
    call(e, label->file, label->index[0].offset, condition(e));
    return NO_VALUE;
}

struct val emit_interface_call(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    uint32_t interface = e->operands[0].index[0].offset;
    if (e->operands[0].file != FILE_INTERFACE) {
        REFUSE(e, "no such interface");
        return NO_VALUE;
    }
    struct val slot = sb_add(b, load_index(e, e->operands[0].index[1]), sb_uint(interface));
    struct val instance = sb_bitcast(b, sb_x(b, sb_uniform(b, UNIFORM_KEY, slot)), KIND_UINT);
    struct val table = sb_shift_right(b, instance, sb_uint(16));
    const struct program *program = e->program;
    uint32_t site = e->instruction->controls;
    FOR_EACH_ITEM (implementation, program->implementations) {
        if (implementation->interface != interface || implementation->table >= program->function_tables.count)
            continue;
        struct function_table run = program->function_tables.items[implementation->table];
        if (site < run.count)
            call(e, FILE_FUNCTION_BODY, program->methods.items[run.first + site],
                 sb_is(b, table, implementation->table));
    }
    return NO_VALUE;
}

void end_routine(struct emitter *e)
{
    if (e->depth)
        REFUSE(e, "flow control is left open");
    sb_end_function(e->b);
}

struct val emit_label(struct emitter *e, int detail)
{
    end_routine(e);
    e->routine = find_routine(e, e->operands[0].file, e->operands[0].index[0].offset);
    struct routine *routine = &e->routines.items[e->routine];
    if (routine->defined)
        REFUSE(e, "a label is defined twice");
    routine->defined = true;
    sb_begin_function(e->b, routine->id);
    return NO_VALUE;
}

struct val emit_phase(struct emitter *e, int detail)
{
    require_stage(e, STAGE_HULL);
    end_routine(e);
    e->routine = 0;
    struct phase phase = { e->instruction->opcode, sb_new_id(e->b), MAX(e->instruction->controls, 1) };
    ARRAY_PUSH(e->phases, phase);
    if (e->phases.count > MAX_PHASES)
        REFUSE(e, "there are more than %d phases", MAX_PHASES);
    sb_begin_function(e->b, phase.id);
    return NO_VALUE;
}

/* Drivers put a copy of a subroutine at each call, so a few that each call the next twice would exhaust memory. */
static void check_inlined_size(struct emitter *e)
{
    for (int depth = MAX_CALL_DEPTH - 1; depth >= 0; depth--) {
        FOR_EACH_ITEM (edge, e->calls) {
            struct routine *from = &e->routines.items[edge->from];
            if (from->depth == depth)
                from->values = MIN(from->values + e->routines.items[edge->to].values, MAX_INLINED_VALUES + 1);
        }
    }
    if (e->routines.items[0].values > MAX_INLINED_VALUES)
        REFUSE(e, "with a copy of a subroutine at each call, the shader needs more than %d values", MAX_INLINED_VALUES);
}

void check_calls(struct emitter *e)
{
    for (bool deepened = true; deepened && !shader_is_refused(e->error);) {
        deepened = false;
        FOR_EACH_ITEM (edge, e->calls) {
            const struct routine *from = &e->routines.items[edge->from];
            struct routine *to = &e->routines.items[edge->to];
            if (!to->defined)
                REFUSE(e, "a call names a label that is not defined");
            if (from->depth >= MAX_CALL_DEPTH) {
                REFUSE(e, "calls are recursive, or nested more than %d deep", MAX_CALL_DEPTH);
            } else if (to->depth <= from->depth) {
                to->depth = from->depth + 1;
                deepened = true;
            }
        }
    }
    if (e->is_trial && !shader_is_refused(e->error))
        check_inlined_size(e);
}
