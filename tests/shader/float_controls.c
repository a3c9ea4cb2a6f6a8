/* The execution modes that keep a driver from assuming that values are finite. */
#include <spirv/unified1/spirv.h>

#include "compiling.h"
#include "shader/legacy.h"

static const struct emit_options all_controls = { .float_controls = UINT8_MAX };

static size_t count_modes(const struct spirv *spirv, SpvExecutionMode mode)
{
    enum { HEADER_WORDS = 5 };
    size_t count = 0;
    const uint32_t *words = spirv->words.items;
    for (size_t i = HEADER_WORDS; i < spirv->words.count; i += words[i] >> SpvWordCountShift) {
        SpvOp op = words[i] & SpvOpCodeMask;
        count += (op == SpvOpExecutionMode || op == SpvOpExecutionModeId) && words[i + 2] == mode;
    }
    return count;
}

TEST(shader_model_5_declares_the_supported_modes_for_the_widths_that_it_uses)
{
    const char *singles = "ps_5_0; dcl_input_ps(2) v1; dcl_output o0; mul o0, v1, v1; ret";
    const char *doubles = "ps_5_0; dcl_input_ps(2) v1; dcl_output o0; ftod r0, v1.xyxy; dtof o0.xy, r0; ret";
    const struct {
        const char *assembly;
        const struct emit_options *options;
        size_t special_value_modes, flush_modes, preserve_modes;
    } cases[] = { { singles, nullptr, 0, 0, 0 },
                  { singles, &all_controls, 1, 1, 0 },
                  { doubles, &all_controls, 2, 1, 1 } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        struct program *program = decode_assembly(cases[i].assembly);
        struct spirv spirv;
        emit_checked(program, cases[i].options, &spirv);
        EXPECT_EQ(count_modes(&spirv, SpvExecutionModeSignedZeroInfNanPreserve), cases[i].special_value_modes);
        EXPECT_EQ(count_modes(&spirv, SpvExecutionModeDenormFlushToZero), cases[i].flush_modes);
        EXPECT_EQ(count_modes(&spirv, SpvExecutionModeDenormPreserve), cases[i].preserve_modes);
        spirv_free(&spirv);
        program_free(program);
    }
}

TEST(direct3d_9_declares_a_fast_math_default_instead)
{
    struct program *program = program_fixed_function(STAGE_VERTEX);
    struct spirv spirv;
    emit_checked(program, &all_controls, &spirv);
    EXPECT_EQ(count_modes(&spirv, SpvExecutionModeFPFastMathDefault), 1);
    EXPECT_EQ(count_modes(&spirv, SpvExecutionModeSignedZeroInfNanPreserve), 0);
    spirv_free(&spirv);
    program_free(program);
}
