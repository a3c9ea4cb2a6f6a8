/* Decoding shader models 1 to 3. tests/d3d9 checks the values that they give. */
#include "compiling.h"
#include "token_samples.h"

static struct program *decode(const struct code *code, size_t size, struct shader_error *error)
{
    void *copy = memcpy(allocate(MIN(size, code->size)), code->words, MIN(size, code->size));
    struct program *program = program_decode_legacy(copy, size, error);
    free(copy);
    return program;
}

static struct program *decode_whole(const struct code *code)
{
    struct shader_error error;
    struct program *program = decode(code, SIZE_MAX, &error);
    REQUIRE(program);
    EXPECT_EQ(program_info(program)->size, code->size);
    return program;
}

TEST(only_the_constants_that_are_read_are_packed)
{
    struct program *program = decode_whole(&pixel_2);
    const struct legacy_info *info = program_info(program)->legacy;
    static const struct legacy_run runs[] = { { 4, 3 }, { 20, 2 } };
    REQUIRE(info->constant_runs.count == COUNT_OF(runs));
    EXPECT(same_words(info->constant_runs.items, runs, sizeof(runs)));
    EXPECT_EQ(info->constant_count, 5);
    EXPECT_EQ(info->float_registers, 31);
    EXPECT_EQ(info->samplers, 1 << 9);
    EXPECT_EQ(info->sampler_kinds[9], LEGACY_TEXTURE_CUBE);
    EXPECT_EQ(info->color_outputs, 1 << 2);
    program_free(program);
}

TEST(relative_addressing_keeps_the_register_file_whole)
{
    struct program *program = decode_whole(&vertex_3);
    const struct legacy_info *info = program_info(program)->legacy;
    EXPECT(info->relative_addressing && info->integer_count);
    EXPECT_EQ(info->constant_runs.count, 0);
    EXPECT_EQ(info->constant_count, 24);
    EXPECT_EQ(info->float_registers, 24);
    program_free(program);
}

TEST(a_semantic_with_no_fixed_location_meets_its_reader_whatever_the_registers)
{
    const struct code reader = CODE(PIXEL(3, 0), DECLARE(USAGE_TANGENT, 0, TO(INPUT, 0)),
                                    DECLARE(USAGE_NORMAL, 0, TO(INPUT, 1)), OP(MOV, 2), TO(TARGET, 0), FROM(INPUT, 1));
    struct program *vertex = decode_whole(&vertex_3);
    struct program *pixel = decode_whole(&reader);
    struct spirv written;
    struct spirv read;
    emit_checked(vertex, nullptr, &written);
    emit_checked(pixel, nullptr, &read);
    EXPECT_EQ(written.input_semantics[0], LEGACY_SEMANTIC(USAGE_NORMAL, 1));
    EXPECT_EQ(written.outputs >> LEGACY_OTHER_LOCATION, 1);
    EXPECT(read.inputs >> LEGACY_OTHER_LOCATION & 1);

    struct legacy_pixel_key key = { .input_locations = { LEGACY_OTHER_LOCATION + 1, LEGACY_OTHER_LOCATION } };
    EXPECT(program_key_suits_generic(pixel, &key));
    key.input_locations[0] = LEGACY_NO_LOCATION;
    EXPECT(!program_key_suits_generic(pixel, &key));
    spirv_free(&written);
    spirv_free(&read);
    program_free(vertex);
    program_free(pixel);
}

TEST(rare_semantics_take_the_locations_that_the_usual_ones_leave)
{
    const struct code writer =
        CODE(VERTEX(3, 0), DECLARE(USAGE_POSITION, 0, TO(OUTPUT, 0)), DECLARE(USAGE_COLOR, 9, TO(OUTPUT, 1)),
             DECLARE(USAGE_FOG, 3, TO(OUTPUT, 2)), DECLARE(USAGE_NORMAL, 0, TO(OUTPUT, 3)));
    struct program *program = decode_whole(&writer);
    struct spirv spirv;
    emit_checked(program, nullptr, &spirv);
    EXPECT_EQ(spirv.outputs >> LEGACY_OTHER_LOCATION, 7);
    EXPECT_EQ(program_info(program)->legacy->other_locations[3], LEGACY_OTHER_LOCATION);
    spirv_free(&spirv);
    program_free(program);
}

TEST(a_texture_of_another_kind_than_declared_does_not_suit_the_generic_variant)
{
    struct program *program = decode_whole(&pixel_2);
    EXPECT(program_key_suits_generic(program, &(struct legacy_pixel_key){ .samplers[9] = LEGACY_TEXTURE_CUBE }));
    EXPECT(!program_key_suits_generic(program, &(struct legacy_pixel_key){ .samplers[9] = LEGACY_TEXTURE_2D }));
    program_free(program);
}

TEST(a_declared_sampler_can_compare_in_the_generic_variant_but_not_gather)
{
    const struct code code = CODE(PIXEL(2, 0), DECLARE(0, 0, TO(TEXTURE, 0)), OP(DCL, 2), 1u << 31 | 2 << 27,
                                  TO(SAMPLER, 0), OP(TEX, 3), TO(TEMP, 0), FROM(TEXTURE, 0), FROM(SAMPLER, 0));
    struct program *program = decode_whole(&code);
    struct legacy_pixel_key key = { .samplers[0] = LEGACY_TEXTURE_2D | LEGACY_SAMPLER_SHADOW };
    EXPECT(program_key_suits_generic(program, &key));
    key.samplers[0] = LEGACY_TEXTURE_2D | LEGACY_SAMPLER_FETCH4;
    EXPECT(!program_key_suits_generic(program, &key));
    program_free(program);
}

TEST(bad_tokens_are_refused_with_their_cause)
{
    static const struct {
        struct code code;
        const char *cause;
    } cases[] = {
        { CODE(PIXEL(4, 0)), "version" },
        { CODE(VERTEX(1, 4)), "version" },
        { CODE(PIXEL(1, 1), SIO_MOV, TO(TEMP, 0), FROM(FLOAT, 8)), "register number 8" },
        { CODE(PIXEL(2, 0), OP(MOV, 2), TO(TEMP, 0), FROM(FLOAT, 32)), "register number 32" },
        { CODE(PIXEL(3, 0), OP(M3X2, 3), TO(TEMP, 0), FROM(TEMP, 1), FROM(FLOAT, 223)), "register number 224" },
        { CODE(PIXEL(3, 0), OP(REP, 1), FROM(INTEGER, 16), OP(ENDREP, 0)), "register number 16" },
        { CODE(PIXEL(2, 0), OP(IF, 1), FROM(BOOLEAN, 0), OP(ENDIF, 0)), "no opcode 40" },
        { CODE(VERTEX(2, 0), OP(TEXKILL, 1), TO(TEMP, 0)), "no opcode 65" },
        { CODE(VERTEX(2, 0), OP(MOV, 2), TO(TARGET, 0), FROM(TEMP, 0)), "type 8" },
        { CODE(VERTEX(2, 0), OP(MOV, 1), TO(TEMP, 0)), "cut short" },
        { CODE(VERTEX(2, 0), OP(ENDLOOP, 0)), "nested" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct shader_error error;
        struct program *program = decode(&cases[i].code, cases[i].code.size, &error);
        EXPECT_THAT(!program && strstr(error.cause, cases[i].cause), "case %zu: got \"%s\"", i, error.cause);
        program_free(program);
    }
}

TEST(truncated_tokens_are_refused)
{
    for (size_t i = 0; token_samples[i]; i++) {
        for (size_t size = 1; size < token_samples[i]->size; size++) {
            struct shader_error error;
            EXPECT_THAT(!decode(token_samples[i], size, &error) && error.offset <= size, "sample %zu, %zu bytes", i,
                        size);
        }
    }
}
