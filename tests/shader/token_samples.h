/* Shader models 1 to 3, written as tokens. */
#pragma once

#include "shader/tokens.h"

enum { TEMP, INPUT, FLOAT, TEXTURE, RASTER, COLOR_OUT, OUTPUT, INTEGER, TARGET, SAMPLER = 10, BOOLEAN = 14, LOOP };

#define VERTEX(major, minor) (0xfffe0000u | (major) << 8 | (minor))
#define PIXEL(major, minor) (0xffff0000u | (major) << 8 | (minor))
#define OP(name, length) (SIO_##name | (length) << 24)
#define REGISTER(type, number) (1u << 31 | ((type) & 7) << 28 | ((type) >> 3) << 11 | (number))
#define TO(type, number) (REGISTER(type, number) | 15 << 16)
#define FROM(type, number) (REGISTER(type, number) | 0xe4 << 16)
#define RELATIVE (1 << 13)
#define DECLARE(usage, index, reg) OP(DCL, 2), 1u << 31 | (index) << 16 | (usage), reg
#define DECLARE_CUBE(number) OP(DCL, 2), 1u << 31 | 3 << 27, TO(SAMPLER, number)
#define CODE(...)                                     \
    {                                                 \
        sizeof((uint32_t[]){ __VA_ARGS__, SIO_END }), \
        {                                             \
            __VA_ARGS__, SIO_END                      \
        }                                             \
    }

struct code {
    size_t size;
    uint32_t words[64];
};

extern const struct code vertex_3, pixel_2, pixel_1;
extern const struct code *const token_samples[]; /* ends with null */
