#include "shader/float_controls.h"

/* Drivers fold the pattern for "0 times anything is 0" into one instruction only if the sign of zero may change, which
 * rules out SignedZeroInfNanPreserve. */
void float_controls_declare_d3d9(struct sb *b)
{
    if (!(b->options->float_controls & FLOAT_FAST_MATH_MODE))
        return;
    const uint32_t allowed = SpvFPFastMathModeNSZMask | SpvFPFastMathModeAllowRecipMask |
                             SpvFPFastMathModeAllowContractMask | SpvFPFastMathModeAllowReassocMask |
                             SpvFPFastMathModeAllowTransformMask;
    sb_capability(b, SpvCapabilityFloatControls2);
    sb_extension(b, "SPV_KHR_float_controls2");
    uint32_t type = sb_type(b, KIND_FLOAT, 1);
    uint32_t mode = sb_id(b, sb_uint(allowed));
    sb_write(b, SECTION_MODES, SpvOpExecutionModeId, WORDS(SB_MAIN, SpvExecutionModeFPFastMathDefault, type, mode));
    b->has_fast_math_default = true;
}

void float_controls_declare_dxbc(struct sb *b)
{
    static const struct {
        enum float_control control;
        SpvCapability capability;
        SpvExecutionMode mode;
        uint32_t bit_width;
    } modes[] = {
        { FLOAT_PRESERVE_SPECIAL_VALUES_32, SpvCapabilitySignedZeroInfNanPreserve,
          SpvExecutionModeSignedZeroInfNanPreserve, 32 },
        { FLOAT_PRESERVE_SPECIAL_VALUES_64, SpvCapabilitySignedZeroInfNanPreserve,
          SpvExecutionModeSignedZeroInfNanPreserve, 64 },
        { FLOAT_FLUSH_DENORMALS_32, SpvCapabilityDenormFlushToZero, SpvExecutionModeDenormFlushToZero, 32 },
        { FLOAT_PRESERVE_DENORMALS_64, SpvCapabilityDenormPreserve, SpvExecutionModeDenormPreserve, 64 },
    };
    bool uses_doubles = *sb_remembered(b, SpvOpCapability, WORDS(SpvCapabilityFloat64));
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (b->options->float_controls & modes[i].control && (modes[i].bit_width == 32 || uses_doubles)) {
            sb_capability(b, modes[i].capability);
            sb_mode(b, WORDS(modes[i].mode, modes[i].bit_width));
        }
    }
}
