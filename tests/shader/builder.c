#include "shader/builder.h"
#include "compiling.h"

struct module {
    struct sb b;
    struct emit_options options;
    struct spirv spirv;
};

static void module_open(struct module *t)
{
    sb_begin(&t->b, STAGE_PIXEL, &t->options, &t->spirv);
    sb_begin_function(&t->b, SB_MAIN);
}

static void finish(struct module *t)
{
    sb_end_function(&t->b);
    sb_finish(&t->b);
    expect_valid(&t->spirv);
}

static void module_close(struct module *t)
{
    spirv_free(&t->spirv);
}

static struct val unknown_count(struct sb *b)
{
    return sb_bitcast(b, sb_x(b, sb_uniform(b, 0, sb_uint(0))), KIND_UINT);
}

FIXTURE_TEST(module, known_integers_fold_without_code)
{
    struct sb *b = &t->b;
    size_t before = b->sections[SECTION_CODE].count;
    struct val sum = sb_add(b, sb_mul(b, sb_uint(6), sb_uint(7)), sb_uint(8));
    struct val chosen = sb_select(b, sb_less(b, sum, sb_uint(51)), sb_shift_right(b, sum, sb_uint(1)), sb_uint(0));
    EXPECT_EQ(chosen.id, 0);
    EXPECT_EQ(chosen.bits, 25);
    EXPECT_EQ(b->sections[SECTION_CODE].count, before);
    finish(t);
}

FIXTURE_TEST(module, one_known_side_can_settle_a_logical_operation)
{
    struct sb *b = &t->b;
    struct val unknown = sb_is(b, unknown_count(b), 1);
    EXPECT(!sb_may_be(sb_and(b, unknown, sb_bool(false))));
    EXPECT_EQ(sb_and(b, sb_bool(true), unknown).id, unknown.id);
    EXPECT_EQ(sb_or(b, unknown, sb_bool(true)).id, 0);
    EXPECT_EQ(sb_or(b, unknown, sb_bool(false)).id, unknown.id);
    finish(t);
}

FIXTURE_TEST(module, known_flow_vanishes_or_unrolls)
{
    struct sb *b = &t->b;
    SB_FOR (b, i, sb_uint(4)) {
        SB_IF (b, sb_has(b, i, 1))
            sb_output(b, i.bits, sb_uniform(b, i.bits, i));
    }
    finish(t);
    EXPECT_EQ(count_instructions(&t->spirv, SpvOpLabel), 1);
    EXPECT_EQ(t->spirv.outputs, 1 << 1 | 1 << 3);
    EXPECT_EQ(t->spirv.bindings.count, 2);
}

FIXTURE_TEST(module, unknown_flow_is_emitted_once)
{
    struct sb *b = &t->b;
    SB_FOR (b, i, unknown_count(b)) {
        SB_IF (b, sb_has(b, i, 1))
            sb_output(b, 0, sb_math(b, Sqrt, sb_uniform(b, 0, i)));
    }
    finish(t);
    EXPECT_EQ(count_instructions(&t->spirv, SpvOpLoopMerge), 1);
    EXPECT_EQ(count_instructions(&t->spirv, SpvOpExtInst), 1);
}

FIXTURE_TEST(module, bindings_are_numbered_by_type_and_slot_whatever_the_order_of_use)
{
    struct sb *b = &t->b;
    struct sb_sampling sampling = { .image = { BINDING_IMAGE, 5, SHAPE_2D, NUMBER_FLOAT }, .sampler = 2 };
    sampling.coordinates = sb_uniform(b, UNIFORM_KEY, sb_uint(0));
    struct val texel = sb_sample(b, &sampling);
    sb_output(b, 0, sb_add(b, texel, sb_uniform(b, 3, sb_uint(0))));
    finish(t);

    static const struct binding expected[] = {
        { .type = BINDING_UNIFORM, .slot = 3 },
        { .type = BINDING_UNIFORM, .slot = UNIFORM_KEY },
        { .type = BINDING_SAMPLER, .slot = 2 },
        { .type = BINDING_IMAGE, .slot = 5, .shape = SHAPE_2D },
    };
    REQUIRE(t->spirv.bindings.count == COUNT_OF(expected));
    EXPECT(same_words(t->spirv.bindings.items, expected, sizeof(expected)));
}
