/* Both bytecode decoders, and Direct3D 8's declarations. The device checks a container's checksum and the decoder does
 * not, so damage here stands for a container that was signed afterwards. */
#include "fuzz.h"
#include "shader/assembler.h"
#include "shader/classes.h"
#include "shader/dxbc_samples.h"
#include "shader/token_layout.h"
#include "shader/token_samples.h"
#include "variants.h"

static bool check_decoded(struct program *program, const struct shader_error *error, size_t size)
{
    if (!program) {
        EXPECT_THAT(error->cause[0] && error->offset <= size, "refused at byte %u: %s", error->offset, error->cause);
        return false;
    }
    EXPECT(program_info(program)->size <= size);
    expect_valid_variants(program);
    program_free(program);
    return true;
}

static void resolve_classes(const uint8_t *data)
{
    struct classes *classes = dxbc_classes(data);
    for (uint32_t slot = 0; slot < MIN(classes_slot_count(classes), 4); slot++) {
        struct class_choice choice = { .name = "", .names_type = slot % 2, .element = slot };
        classes_resolve(classes, slot, &choice, &(struct class_instance){}, &(struct class_ids){});
    }
    free(classes);
}

static bool run_dxbc(const uint8_t *data, size_t size)
{
    struct shader_error error;
    struct signature signature;
    if (dxbc_input_signature(data, size, &signature, &error)) {
        for (uint32_t i = 0; i < signature.count; i++)
            EXPECT(strlen(signature.elements[i].name) < size);
    }
    free(signature.elements);
    if (!check_decoded(program_decode_dxbc(data, size, &error), &error, size))
        return false;
    resolve_classes(data);
    return true;
}

static void visit_dxbc_seeds(seed_visitor *visit)
{
    for (const char *const *text = dxbc_samples; *text; text++) {
        const struct assembled *code = assemble(*text);
        visit(code->words, code->size);
    }
}

static uint32_t dxbc_words(uint32_t word)
{
    return BITS(word, 0, 11) < 235 && BITS(word, 24, 7) < 32 ? BITS(word, 24, 7) : 0;
}

const struct fuzz_target fuzz_dxbc = {
    .name = "dxbc", .run = run_dxbc, .visit_seeds = visit_dxbc_seeds, .instruction_words = dxbc_words
};

static bool run_tokens(const uint8_t *data, size_t size)
{
    struct shader_error error;
    return check_decoded(program_decode_legacy(data, size, &error), &error, size);
}

static void visit_token_seeds(seed_visitor *visit)
{
    for (const struct code *const *code = token_samples; *code; code++)
        visit((*code)->words, (*code)->size);
}

static uint32_t token_words(uint32_t word)
{
    return word >> 29 == 0 && BITS(word, 0, 16) < SIO_COUNT ? 1 + BITS(word, 24, 4) : 0;
}

const struct fuzz_target fuzz_tokens = {
    .name = "tokens", .run = run_tokens, .visit_seeds = visit_token_seeds, .instruction_words = token_words
};

static bool run_declaration(const uint8_t *data, size_t size)
{
    struct token_layout layout;
    struct shader_error error;
    if (!token_layout_decode(data, size, &layout, &error))
        return check_decoded(nullptr, &error, size);
    EXPECT(layout.size <= size && layout.registers < 1u << TOKEN_LAYOUT_REGISTERS);
    FOR_EACH_BIT (reg, layout.registers) {
        const struct token_load *load = &layout.loads[reg];
        EXPECT(load->stream < 16 && load->type < 8 && load->offset <= TOKEN_LAYOUT_MOST_OFFSET && !(load->offset % 4));
    }
    FOR_EACH_ITEM (constant, layout.constants)
        EXPECT(constant->reg < 256);
    free(layout.constants.items);
    return true;
}

static void visit_declaration_seeds(seed_visitor *visit)
{
    /* Two streams with a gap, one constant, and the end. */
    static const uint32_t tokens[] = { 0x20000000, 0x40020000, 0x50030000, 0x40040005, 0x20000003, 0x40010007,
                                       0x82000005, 1,          2,          3,          4,          UINT32_MAX };
    visit(tokens, sizeof(tokens));
}

const struct fuzz_target fuzz_declaration = { .name = "declaration",
                                              .run = run_declaration,
                                              .visit_seeds = visit_declaration_seeds };
