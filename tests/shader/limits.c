/* The limits of docs/shaders.md. A shader at one is translated, and one past it is refused with the cause. */
#include <stdio.h>

#include "compiling.h"
#include "token_samples.h"

/* The words of an assembled container up to its code, which the assembler puts first. */
enum { TOTAL_SIZE = 6, CHUNK_COUNT, FIRST_CHUNK, CODE_SIZE = 13, VERSION, CODE_WORDS, CODE };

static ARRAY(uint32_t) built;

static void begin(const char *profile)
{
    const struct assembled *empty = assemble(profile);
    built.count = 0;
    for (size_t i = 0; i < CODE; i++)
        ARRAY_PUSH(built, empty->words[i]);
    built.items[CHUNK_COUNT] = 1;
    built.items[FIRST_CHUNK] = 4 * (CODE_SIZE - 1);
}

/* `format` may name the count of the repeat, and that count plus one. */
static void repeat(unsigned times, const char *format)
{
    const struct assembled *code = nullptr;
    for (unsigned nth = 0; nth < times; nth++) {
        if (!code || strchr(format, '%')) {
            char text[200] = "ps_5_0; ";
            snprintf(text + strlen(text), sizeof(text) - strlen(text), format, nth, nth + 1);
            code = assemble(text);
        }
        for (size_t i = CODE; i < VERSION + code->words[CODE_WORDS]; i++)
            ARRAY_PUSH(built, code->words[i]);
    }
}

/* `cause` is null for a shader that must be accepted. */
static void expect_outcome(struct program *program, const struct shader_error *error, const char *cause)
{
    EXPECT_THAT(cause ? !program && strstr(error->cause, cause) : !!program, "got \"%s\"", error->cause);
    program_free(program);
}

static void finish(const char *cause)
{
    built.items[TOTAL_SIZE] = 4 * built.count;
    built.items[CODE_WORDS] = built.count - VERSION;
    built.items[CODE_SIZE] = 4 * built.items[CODE_WORDS];
    struct shader_error error;
    expect_outcome(program_decode_dxbc(built.items, 4 * built.count, &error), &error, cause);
}

static void finish_tokens(const char *cause)
{
    ARRAY_PUSH(built, SIO_END);
    struct shader_error error;
    expect_outcome(program_decode_legacy(built.items, SIZE_MAX, &error), &error, cause);
}

static void repeat_tokens(unsigned times, const uint32_t *words, size_t count)
{
    for (size_t i = 0; i < times * count; i++)
        ARRAY_PUSH(built, words[i % count]);
}

#define TOKENS(...) (const uint32_t[]){ __VA_ARGS__ }, sizeof((const uint32_t[]){ __VA_ARGS__ }) / 4

TEST(instructions_are_counted)
{
    begin("ps_5_0");
    repeat(1 << 18, "nop");
    finish(nullptr);
    repeat(1, "nop");
    finish("more than 262144 instructions");
}

TEST(code_of_either_kind_ends_within_16_mib)
{
    begin("ps_5_0");
    repeat(2 * MIB, "dcl_temps 1");
    finish("16 MiB");

    built.count = 0;
    repeat_tokens(1, TOKENS(VERTEX(2, 0)));
    repeat_tokens(4 * MIB, TOKENS(SIO_COMMENT));
    finish_tokens("16 MiB");
}

TEST(blocks_nest_64_deep)
{
    for (unsigned depth = 64; depth <= 65; depth++) {
        begin("ps_5_0");
        repeat(depth, "loop");
        repeat(depth, "break; endloop");
        finish(depth == 64 ? nullptr : "more than 64 deep");
    }
}

TEST(calls_nest_32_deep)
{
    for (unsigned depth = 32; depth <= 33; depth++) {
        begin("ps_5_0");
        repeat(depth, "call label%1$u; ret; label label%1$u");
        finish(depth == 32 ? nullptr : "more than 32 deep");
    }
}

TEST(calls_that_double_at_each_level_are_refused)
{
    for (unsigned depth = 10; depth <= 30; depth += 20) {
        begin("ps_5_0");
        repeat(depth, "call label%1$u; call label%1$u; ret; label label%1$u");
        finish(depth == 10 ? nullptr : "a copy of a subroutine");
    }
}

TEST(indexable_registers_share_one_limit)
{
    begin("ps_5_0");
    repeat(4, "dcl_indexable_temp %u, 1024, 4");
    finish(nullptr);
    repeat(1, "dcl_indexable_temp 4, 1, 4");
    finish("all indexable registers");
}

TEST(clip_and_cull_distances_share_one_limit)
{
    begin("vs_5_0");
    repeat(1, "dcl_output_siv o1, 2; dcl_output_siv o2, 3");
    finish(nullptr);
    repeat(1, "dcl_output_siv o3.x, 3");
    finish("clip and cull distances");
}

TEST(a_switch_has_16000_cases)
{
    for (unsigned cases = 16000; cases <= 16001; cases++) {
        begin("ps_5_0");
        repeat(1, "switch r0.x");
        repeat(cases, "case l(%u)");
        repeat(1, "break; endswitch");
        finish(cases == 16000 ? nullptr : "more than 16000");
    }
}

TEST(a_hull_shader_has_256_phases)
{
    begin("hs_5_0");
    repeat(1, "dcl_domain(3); dcl_partitioning(3); dcl_tessellator_output(3)");
    repeat(256, "hs_fork");
    finish(nullptr);
    repeat(1, "hs_join");
    finish("256 phases");
}

TEST(ports_and_implementations_are_counted)
{
    begin("ps_5_0");
    for (int value = 0; value < 5; value++) {
        for (int mode = 1; mode < 8; mode++) {
            char format[60];
            snprintf(format, sizeof(format), "dcl_input_ps_siv(%d) v%%u, %d", mode, value);
            repeat(32, format);
        }
    }
    finish("inputs and outputs");

    begin("ps_5_0");
    repeat(4097, "dcl_interface 0, 1, 0x10001, 0");
    finish("implementations");
}

/* Each of these few instructions has a branch for every pair of a texture and a sampler. */
TEST(a_small_shader_cannot_grow_without_bound)
{
    begin("ps_5_0");
    repeat(1, "dcl_interface 0, 1, 0x10001, 0");
    repeat(128, "dcl_resource(3) t%u, 0x5555");
    repeat(16, "dcl_sampler s%u");
    repeat(1000, "sample r0, r0, t[r1.x + 0], s[r1.y + 0]");
    finish("1048576 values");
}

/* Each needs a variable, and an entry point can list only 65,535. */
TEST(samples_of_shader_model_2_stop_before_spirv_overflows)
{
    built.count = 0;
    repeat_tokens(1, TOKENS(PIXEL(2, 0), DECLARE_CUBE(0)));
    repeat_tokens(66000, TOKENS(OP(TEX, 3), TO(TEMP, 0), FROM(TEMP, 0), FROM(SAMPLER, 0)));
    finish_tokens("32768 variables");
}
