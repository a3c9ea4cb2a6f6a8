#include "compiling.h"

#include <spirv-tools/libspirv.h>

bool expect_valid(const struct spirv *spirv)
{
    static spv_context context;
    if (!context)
        context = spvContextCreate(SPV_ENV_VULKAN_1_3);
    spv_diagnostic diagnostic = nullptr;
    spv_result_t result = spvValidateBinary(context, spirv->words.items, spirv->words.count, &diagnostic);
    bool valid = EXPECT_THAT(result == SPV_SUCCESS, "invalid SPIR-V: %s", diagnostic ? diagnostic->error : "");
    spvDiagnosticDestroy(diagnostic);
    return valid;
}

void emit_checked(const struct program *program, const struct emit_options *options, struct spirv *spirv)
{
    static const struct emit_options plain;
    struct spirv again;
    program_emit(program, options ? options : &plain, spirv);
    program_emit(program, options ? options : &plain, &again);
    expect_valid(spirv);
    EXPECT(again.words.count == spirv->words.count &&
           same_words(again.words.items, spirv->words.items, 4 * again.words.count));
    spirv_free(&again);
}

void expect_emits(const struct program *program, const struct emit_options *options)
{
    struct spirv spirv;
    emit_checked(program, options, &spirv);
    spirv_free(&spirv);
}

struct program *decode_assembly(const char *text)
{
    const struct assembled *code = assemble(text);
    struct shader_error error;
    struct program *program = program_decode_dxbc(code->words, code->size, &error);
    if (!EXPECT_THAT(program, "refused at offset %u: %s", error.offset, error.cause))
        test_abandon();
    return program;
}

size_t count_instructions(const struct spirv *spirv, uint32_t op)
{
    enum { HEADER_WORDS = 5 };
    size_t count = 0;
    for (size_t i = HEADER_WORDS; i < spirv->words.count; i += spirv->words.items[i] >> 16)
        count += (spirv->words.items[i] & UINT16_MAX) == op;
    return count;
}

bool has_binding(const struct spirv *spirv, enum binding_type type, unsigned slot)
{
    for (size_t i = 0; i < spirv->bindings.count; i++) {
        if (spirv->bindings.items[i].type == type && spirv->bindings.items[i].slot == slot)
            return true;
    }
    return false;
}
