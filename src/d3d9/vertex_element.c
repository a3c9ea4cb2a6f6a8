#include "d3d9/vertex_element.h"

#include <math.h>

enum encoding { ENCODING_FLOAT, ENCODING_UNSIGNED, ENCODING_SIGNED };

static const struct element_format {
    uint8_t encoding, component_count, component_bits;
    bool is_normalized;
} formats[] = {
    [D3DDECLTYPE_FLOAT1] = { ENCODING_FLOAT, 1, 32, false },
    [D3DDECLTYPE_FLOAT2] = { ENCODING_FLOAT, 2, 32, false },
    [D3DDECLTYPE_FLOAT3] = { ENCODING_FLOAT, 3, 32, false },
    [D3DDECLTYPE_FLOAT4] = { ENCODING_FLOAT, 4, 32, false },
    [D3DDECLTYPE_D3DCOLOR] = { ENCODING_UNSIGNED, 4, 8, true },
    [D3DDECLTYPE_UBYTE4] = { ENCODING_UNSIGNED, 4, 8, false },
    [D3DDECLTYPE_SHORT2] = { ENCODING_SIGNED, 2, 16, false },
    [D3DDECLTYPE_SHORT4] = { ENCODING_SIGNED, 4, 16, false },
    [D3DDECLTYPE_UBYTE4N] = { ENCODING_UNSIGNED, 4, 8, true },
    [D3DDECLTYPE_SHORT2N] = { ENCODING_SIGNED, 2, 16, true },
    [D3DDECLTYPE_SHORT4N] = { ENCODING_SIGNED, 4, 16, true },
    [D3DDECLTYPE_USHORT2N] = { ENCODING_UNSIGNED, 2, 16, true },
    [D3DDECLTYPE_USHORT4N] = { ENCODING_UNSIGNED, 4, 16, true },
    [D3DDECLTYPE_UDEC3] = { ENCODING_UNSIGNED, 3, 10, false },
    [D3DDECLTYPE_DEC3N] = { ENCODING_SIGNED, 3, 10, true },
    [D3DDECLTYPE_FLOAT16_2] = { ENCODING_FLOAT, 2, 16, false },
    [D3DDECLTYPE_FLOAT16_4] = { ENCODING_FLOAT, 4, 16, false },
};

/* D3DCOLOR stores blue first. */
static uint32_t get_bit_offset(BYTE type, uint32_t component)
{
    return formats[type].component_bits * (type == D3DDECLTYPE_D3DCOLOR && component < 3 ? 2 - component : component);
}

static uint32_t get_component_mask(const struct element_format *format)
{
    return ~0u >> (32 - format->component_bits);
}

static float get_max_integer(const struct element_format *format)
{
    return (float)(get_component_mask(format) >> (format->encoding == ENCODING_SIGNED));
}

/* Every type is a whole number of 32-bit words, and no component straddles two. */
static uint32_t load_word(const void *element, uint32_t bit_offset)
{
    uint32_t word;
    memcpy(&word, (const char *)element + bit_offset / 32 * sizeof(word), sizeof(word));
    return word;
}

union half {
    uint16_t bits;
    _Float16 value;
};

static float decode_component(const struct element_format *format, uint32_t bits)
{
    if (format->encoding == ENCODING_FLOAT)
        return format->component_bits == 32 ? float_from_bits(bits) : (float)(union half){ .bits = bits }.value;
    uint32_t shift = 32 - format->component_bits;
    float value = format->encoding == ENCODING_SIGNED ? (float)((int32_t)(bits << shift) >> shift) : (float)bits;
    return format->is_normalized ? MAX(value / get_max_integer(format), -1) : value;
}

static uint32_t encode_component(const struct element_format *format, float value)
{
    if (format->encoding == ENCODING_FLOAT)
        return format->component_bits == 32 ? float_bits(value) : (union half){ .value = (_Float16)value }.bits;
    float max = get_max_integer(format);
    float min = format->encoding == ENCODING_SIGNED ? -max - (float)!format->is_normalized : 0;
    float scaled = isnan(value) ? 0 : format->is_normalized ? value * max : value;
    return (uint32_t)(int32_t)floorf(CLAMP(scaled, min, max) + 0.5f) & get_component_mask(format);
}

void vertex_element_load(BYTE type, const void *element, float value[4])
{
    const struct element_format *format = &formats[type];
    memcpy(value, (const float[]){ 0, 0, 0, 1 }, sizeof(float[4]));
    for (uint32_t i = 0; i < format->component_count; i++) {
        uint32_t bit_offset = get_bit_offset(type, i);
        uint32_t word = load_word(element, bit_offset);
        value[i] = decode_component(format, word >> bit_offset % 32 & get_component_mask(format));
    }
}

void vertex_element_store(BYTE type, void *element, const float value[4], uint32_t component_count)
{
    const struct element_format *format = &formats[type];
    for (uint32_t i = 0; i < MIN(component_count, format->component_count); i++) {
        uint32_t bit_offset = get_bit_offset(type, i);
        uint32_t word = load_word(element, bit_offset) & ~(get_component_mask(format) << bit_offset % 32);
        word |= encode_component(format, value[i]) << bit_offset % 32;
        memcpy((char *)element + bit_offset / 32 * sizeof(word), &word, sizeof(word));
    }
}
