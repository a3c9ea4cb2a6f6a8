/* Rectangles as vectors of four numbers, for the arithmetic that a draw with a new viewport needs. Comparing two
 * gives -1 in each place where it holds, and 0 elsewhere. */
#pragma once

#include "util/base.h"

typedef float quad [[gnu::vector_size(16), gnu::aligned(4)]];
typedef int32_t whole_quad [[gnu::vector_size(16), gnu::aligned(4)]];

ALWAYS_INLINE bool quad_all(whole_quad holds)
{
    holds &= __builtin_shufflevector(holds, holds, 2, 3, 0, 1);
    holds &= __builtin_shufflevector(holds, holds, 1, 0, 3, 2);
    return holds[0];
}

/* The first two numbers of one quad, then the first two of another. */
#define QUAD_FIRST_HALVES(first, second) __builtin_shufflevector(first, second, 0, 1, 4, 5)

/* From x, y, width and height to left, top, right and bottom. */
ALWAYS_INLINE quad quad_edges(quad box)
{
    return box + QUAD_FIRST_HALVES((quad){}, box);
}

ALWAYS_INLINE quad quad_from_whole(whole_quad values)
{
    return __builtin_convertvector(values, quad);
}

/* To between zero and `most`. */
ALWAYS_INLINE whole_quad quad_clamp(whole_quad values, whole_quad most)
{
    whole_quad is_over = values > most;
    return (values & ~is_over & (values > 0)) | (most & is_over);
}

/* These two take values that an int32_t holds. */

ALWAYS_INLINE quad quad_drop_fractions(quad values)
{
    return quad_from_whole(__builtin_convertvector(values, whole_quad));
}

ALWAYS_INLINE whole_quad quad_round_down(quad values)
{
    whole_quad whole = __builtin_convertvector(values, whole_quad);
    return whole + (quad_from_whole(whole) > values);
}
