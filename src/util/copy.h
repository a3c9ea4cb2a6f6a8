#pragma once

#include "util/base.h"

/* For the draw path: Wine's memcpy is slow to start, and most copies there are a few constants or vertices. */
static inline void copy_bytes(void *to, const void *from, size_t size)
{
    enum { STEP = 16, LONG_ENOUGH = 1024 };
    if (size < STEP || size > LONG_ENOUGH) {
        memcpy(to, from, size);
        return;
    }
    for (size_t done = 0; done + STEP < size; done += STEP) {
        memcpy((char *)to + done, (const char *)from + done, STEP);
        __asm__(""); /* or the compiler turns the loop back into a call */
    }
    memcpy((char *)to + size - STEP, (const char *)from + size - STEP, STEP);
}

/* Copies a small struct and tells whether that changed anything. It goes word by word, because a wider load of what
 * was just written member by member stalls. */
ALWAYS_INLINE bool replace_words(void *to, const void *from, size_t size)
{
    uint32_t difference = 0;
#pragma GCC unroll 8
    for (size_t i = 0; i < size / 4; i++) {
        uint32_t word = ((const uint32_t *)from)[i];
        __asm__("" : "+r"(word));
        difference |= ((uint32_t *)to)[i] ^ word;
        ((uint32_t *)to)[i] = word;
    }
    return difference;
}
