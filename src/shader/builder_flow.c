/* Functions and structured control flow. */
#include "shader/builder.h"

/* For the instructions that stand between blocks. */
static void write_outside_block(struct sb *b, SpvOp op, const uint32_t *words, size_t count)
{
    b->in_block = true;
    sb_write(b, SECTION_CODE, op, words, count);
    b->in_block = op == SpvOpLabel;
}

void sb_terminate(struct sb *b, SpvOp op, const uint32_t *words, size_t count)
{
    if (b->in_block)
        sb_write(b, SECTION_CODE, op, words, count);
    b->in_block = false;
}

void sb_jump(struct sb *b, uint32_t label)
{
    sb_terminate(b, SpvOpBranch, WORDS(label));
}

void sb_label(struct sb *b, uint32_t label)
{
    sb_jump(b, label);
    write_outside_block(b, SpvOpLabel, WORDS(label));
}

void sb_begin_function(struct sb *b, uint32_t id)
{
    uint32_t result = sb_declare_type(b, SpvOpTypeVoid, nullptr, 0);
    uint32_t type = sb_declare_type(b, SpvOpTypeFunction, WORDS(result));
    write_outside_block(b, SpvOpFunction, WORDS(result, id, SpvFunctionControlMaskNone, type));
    sb_label(b, sb_new_id(b));
}

void sb_end_function(struct sb *b)
{
    sb_terminate(b, SpvOpReturn, nullptr, 0);
    write_outside_block(b, SpvOpFunctionEnd, nullptr, 0);
}

void sb_call(struct sb *b, uint32_t id)
{
    sb_typed(b, SpvOpFunctionCall, sb_declare_type(b, SpvOpTypeVoid, nullptr, 0), WORDS(id));
}

/* A discarded pixel goes on running, so that its neighbours' derivatives stay right. */
void sb_discard_if(struct sb *b, struct val condition)
{
    SB_IF (b, condition) {
        sb_capability(b, SpvCapabilityDemoteToHelperInvocation);
        sb_write(b, SECTION_CODE, SpvOpDemoteToHelperInvocation, nullptr, 0);
    }
}

struct sb_branch sb_if(struct sb *b, struct val condition)
{
    uint32_t then = sb_new_id(b);
    struct sb_branch branch = { .otherwise = sb_new_id(b), .running = true };
    branch.merge = sb_new_id(b);
    sb_write(b, SECTION_CODE, SpvOpSelectionMerge, WORDS(branch.merge, SpvSelectionControlMaskNone));
    sb_terminate(b, SpvOpBranchConditional, WORDS(sb_id(b, condition), then, branch.otherwise));
    sb_label(b, then);
    return branch;
}

void sb_else(struct sb *b, struct sb_branch *branch)
{
    sb_jump(b, branch->merge);
    sb_label(b, branch->otherwise);
    branch->otherwise = 0;
}

void sb_end_if(struct sb *b, struct sb_branch *branch)
{
    if (branch->otherwise)
        sb_else(b, branch);
    if (branch->merge)
        sb_label(b, branch->merge);
    branch->running = false;
}

struct sb_branch sb_folded_if(struct sb *b, struct val condition)
{
    return condition.id ? sb_if(b, condition) : (struct sb_branch){ .running = condition.bits };
}

struct sb_loop sb_loop(struct sb *b)
{
    struct sb_loop loop = { .header = sb_new_id(b) };
    loop.next = sb_new_id(b);
    loop.merge = sb_new_id(b);
    sb_label(b, loop.header);
    sb_write(b, SECTION_CODE, SpvOpLoopMerge, WORDS(loop.merge, loop.next, SpvLoopControlMaskNone));
    sb_label(b, sb_new_id(b));
    return loop;
}

void sb_end_loop(struct sb *b, const struct sb_loop *loop)
{
    sb_label(b, loop->next);
    sb_jump(b, loop->header);
    sb_label(b, loop->merge);
}

bool sb_range_step(struct sb *b, struct sb_range *range, struct val *index)
{
    bool is_first = !range->started;
    range->started = true;
    if (!range->count.id) {
        range->index = sb_uint(is_first ? 0 : range->index.bits + 1);
        *index = range->index;
        return index->bits < range->count.bits;
    }
    if (!is_first) {
        sb_store(b, range->counter, sb_add(b, range->index, sb_uint(1)));
        sb_end_loop(b, &range->loop);
        return false;
    }
    range->counter = sb_variable(b, sb_uint(0));
    range->loop = sb_loop(b);
    range->index = sb_load(b, range->counter);
    SB_IF (b, sb_at_least(b, range->index, range->count))
        sb_jump(b, range->loop.merge);
    *index = range->index;
    return true;
}
