/* Many different shaders from one compile, for a compile of HLSL takes longer than anything that is measured. */
#include "bench.h"
#include "d3d11/checksum.h"

struct bytecode shader_variant(struct bytecode original, float value)
{
    uint32_t *words = memcpy(allocate(original.size), original.data, original.size);
    uint32_t tunable = float_bits(strtof(TUNABLE, nullptr));
    bool found = false;
    for (size_t i = 0; i < original.size / 4; i++) {
        if (words[i] == tunable) {
            words[i] = float_bits(value);
            found = true;
        }
    }
    check_result(found ? S_OK : E_FAIL, "Finding the shader's tunable constant");
    if (!memcmp(words, "DXBC", 4))
        dxbc_checksum(words, &words[DXBC_CHECKSUM_AT / 4]);
    return (struct bytecode){ words, original.size };
}

float unused_value(void)
{
    static uint32_t count;
    return float_from_bits(float_bits(1) + ++count);
}
