/* A GDI device context that draws straight into our own pixel memory. */
#pragma once

#include <windows.h>

#include "util/base.h"

/* The kernel's numbers for the layouts that GDI knows. Channels are named from the top bit down. */
enum dc_format {
    DC_R8G8B8 = 20,
    DC_A8R8G8B8 = 21,
    DC_X8R8G8B8 = 22,
    DC_R5G6B5 = 23,
    DC_X1R5G5B5 = 24,
    DC_A1R5G5B5 = 25,
};

/* All zeros is none. */
struct memory_dc {
    HDC dc;
    HANDLE bitmap;
};

/* `pixels` must outlive it. */
bool memory_dc_create(struct memory_dc *dc, void *pixels, enum dc_format format, uint32_t width, uint32_t height,
                      uint32_t pitch);
void memory_dc_destroy(struct memory_dc *dc);
