#include "d3d11/texel.h"

static uint32_t texel_channel_bits(const struct format *format, uint32_t channel)
{
    if (format->family == DXGI_FORMAT_R10G10B10A2_TYPELESS)
        return channel == 3 ? 2 : 10;
    if (format->family == DXGI_FORMAT_R11G11B10_FLOAT)
        return channel == 2 ? 10 : 11;
    return 8u * format->bytes / format->channels;
}

/* A float with no sign, five bits of exponent and `mantissa_bits` more. Direct3D rounds these toward zero. */
static uint32_t small_float(float value, uint32_t mantissa_bits)
{
    const uint32_t infinity = 0x1fu << mantissa_bits;
    if (__builtin_isnan(value))
        return infinity | 1u << (mantissa_bits - 1);
    if (value >= 0x1p16f)
        return __builtin_isinf(value) ? infinity : infinity - 1;
    if (value < 0x1p-14f)
        return value > 0 ? (uint32_t)(value * 0x1p14f * (float)(1u << mantissa_bits)) : 0;
    return (float_bits(value) - ((127u - 15) << 23)) >> (23 - mantissa_bits);
}

static uint32_t to_integer(double value, double lowest, double highest)
{
    return __builtin_isnan(value) ? 0 : (uint32_t)(int64_t)CLAMP(value, lowest, highest);
}

uint32_t texel_encode_channel(const struct format *format, uint32_t channel, float value)
{
    uint32_t bits = texel_channel_bits(format, channel);
    double highest = UINT32_MAX >> (32 - bits);
    double highest_signed = (highest - 1) / 2;
    switch (format->kind) {
    case KIND_UINT:
        return to_integer(value, 0, highest);
    case KIND_SINT:
        return to_integer(value, -highest_signed - 1, highest_signed);
    case KIND_SNORM:
        return to_integer(value * highest_signed + (value < 0 ? -0.5 : 0.5), -highest_signed, highest_signed);
    case KIND_FLOAT:
        if (bits == 16)
            return (float_bits(value) >> 16 & 0x8000) | small_float(__builtin_fabsf(value), 10);
        return bits == 32 ? float_bits(value) : small_float(value, bits - 5);
    default:
        return to_integer(value * highest + 0.5, 0, highest);
    }
}

void texel_pack(const struct format *format, const uint32_t channels[4], uint32_t texel[4])
{
    if (format->dxgi == DXGI_FORMAT_A8_UNORM)
        channels += 3;
    bool is_blue_first = format->family == DXGI_FORMAT_B8G8R8A8_TYPELESS;
    memset(texel, 0, 4 * sizeof(*texel));
    for (uint32_t i = 0, position = 0; i < format->channels; i++) {
        uint32_t bits = texel_channel_bits(format, i);
        uint32_t value = channels[is_blue_first && i < 3 ? 2 - i : i];
        texel[position / 32] |= (value & UINT32_MAX >> (32 - bits)) << position % 32;
        position += bits;
    }
}
