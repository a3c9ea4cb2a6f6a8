#include "d3d9/index_bounds.h"

#include <emmintrin.h>

static inline void include_index(struct index_bounds *bounds, uint32_t index)
{
    *bounds = (struct index_bounds){ MIN(bounds->min, index), MAX(bounds->max, index) };
}

static struct index_bounds find_bounds_16(const uint16_t *indices, uint32_t count)
{
    enum { LANES = sizeof(__m128i) / sizeof(*indices) };
    struct index_bounds bounds = { UINT32_MAX, 0 };
    uint32_t done = 0;
    if (count >= 4 * LANES) {
        /* SSE2 compares only signed words. */
        const __m128i sign = _mm_set1_epi16(INT16_MIN);
        __m128i min = _mm_set1_epi16(INT16_MAX);
        __m128i max = sign;
        for (; done + LANES <= count; done += LANES) {
            __m128i values = _mm_xor_si128(_mm_loadu_si128((const __m128i *)&indices[done]), sign);
            min = _mm_min_epi16(min, values);
            max = _mm_max_epi16(max, values);
        }
        uint16_t extremes[2 * LANES];
        _mm_storeu_si128((__m128i *)extremes, _mm_xor_si128(min, sign));
        _mm_storeu_si128((__m128i *)&extremes[LANES], _mm_xor_si128(max, sign));
        for (size_t i = 0; i < COUNT_OF(extremes); i++)
            include_index(&bounds, extremes[i]);
    }
    for (; done < count; done++)
        include_index(&bounds, indices[done]);
    return bounds;
}

static struct index_bounds find_bounds_32(const uint32_t *indices, uint32_t count)
{
    struct index_bounds bounds = { UINT32_MAX, 0 };
    for (uint32_t i = 0; i < count; i++)
        include_index(&bounds, indices[i]);
    return bounds;
}

struct index_bounds find_index_bounds(const void *indices, uint32_t index_bytes, uint32_t count)
{
    return index_bytes == sizeof(uint16_t) ? find_bounds_16(indices, count) : find_bounds_32(indices, count);
}
