/* Direct3D 9's pixel formats, and what each becomes in Vulkan. */
#pragma once

#include "com/com.h"
#include "vk/gpu.h"

#include <d3d9.h>

#define INVALID(...) REJECT(D3DERR_INVALIDCALL, __VA_ARGS__)

/* Formats and switches that drivers added to Direct3D. */
enum {
    FOURCC_ATI1 = MAKEFOURCC('A', 'T', 'I', '1'),
    FOURCC_ATI2 = MAKEFOURCC('A', 'T', 'I', '2'),
    FOURCC_DF16 = MAKEFOURCC('D', 'F', '1', '6'),
    FOURCC_DF24 = MAKEFOURCC('D', 'F', '2', '4'),
    FOURCC_INTZ = MAKEFOURCC('I', 'N', 'T', 'Z'),
    FOURCC_NULL = MAKEFOURCC('N', 'U', 'L', 'L'),
    FOURCC_NV12 = MAKEFOURCC('N', 'V', '1', '2'),
    FOURCC_YV12 = MAKEFOURCC('Y', 'V', '1', '2'),
    FOURCC_ATOC = MAKEFOURCC('A', 'T', 'O', 'C'), /* alpha to coverage, as NVIDIA asks for it */
    FOURCC_A2M0 = MAKEFOURCC('A', '2', 'M', '0'), /* and off and on, as AMD does */
    FOURCC_A2M1 = MAKEFOURCC('A', '2', 'M', '1'),
    FOURCC_GET1 = MAKEFOURCC('G', 'E', 'T', '1'), /* gathering off and on */
    FOURCC_GET4 = MAKEFOURCC('G', 'E', 'T', '4'),
    FOURCC_INST = MAKEFOURCC('I', 'N', 'S', 'T'), /* instancing */
    FOURCC_NVDB = MAKEFOURCC('N', 'V', 'D', 'B'), /* depth bounds */
    FOURCC_RESZ = MAKEFOURCC('R', 'E', 'S', 'Z'), /* depth resolve */
};

enum { D3D8FMT_W11V11U10 = 65 }; /* Direct3D 9's headers no longer name it */

enum {
    FORMAT_TARGET = 1 << 0,
    FORMAT_DEPTH = 1 << 1,
    FORMAT_STENCIL = 1 << 2,
    FORMAT_SHADOW = 1 << 3,    /* sampling compares */
    FORMAT_LOCKABLE = 1 << 4,  /* of a depth format */
    FORMAT_GATHERS = 1 << 5,   /* has one channel, so GET4 applies */
    FORMAT_BUMP = 1 << 6,      /* signed */
    FORMAT_DC = 1 << 7,        /* GDI can draw on it */
    FORMAT_CONVERTED = 1 << 8, /* Vulkan has no such layout: the CPU's copy is the original */
    FORMAT_PALETTE = 1 << 9,
    FORMAT_YUV = 1 << 10, /* or RGB in which pairs of texels share channels */
    FORMAT_PLANAR = 1 << 11,
    FORMAT_OPAQUE_BLOCKS = 1 << 12, /* the runtime does not know it is compressed, and counts a byte a texel */
    FORMAT_FLOAT = 1 << 13,
    FORMAT_SHADER_SRGB = 1 << 14, /* Vulkan has no sRGB twin of it, so the shader decodes */
};

struct format {
    DWORD d3d; /* a D3DFORMAT or a FOURCC */
    VkFormat vulkan, srgb;
    uint8_t bytes, block_width, block_height;
    char swizzle[5]; /* what a shader reads as red, green, blue and alpha: one of "rgba01" each */
    uint16_t flags;
    struct format_field { /* where red, green, blue and alpha lie in a texel, unless it is part of a block */
        uint8_t shift;
        int8_t bits; /* negative for a signed number; 0 reads as one */
    } fields[4];
    uint8_t unused_stencil_bits; /* mask of those that only the Vulkan format has */
};

/* Null if unknown. */
const struct format *format_find(D3DFORMAT d3d);

VkFormat format_on_adapter(const struct format *format, const struct gpu_adapter *adapter);
VkComponentMapping format_swizzle(const struct format *format);
bool format_can(const struct format *format, const struct gpu_adapter *adapter, VkFormatFeatureFlags features);

/* Whether the adapter has such resources. `usage` may hold D3DUSAGE_QUERY flags. */
bool format_supports(const struct format *format, const struct gpu_adapter *adapter, D3DRESOURCETYPE type, DWORD usage);

/* Whether StretchRect and Present can turn one into the other. */
bool format_converts(D3DFORMAT from, D3DFORMAT to);

/* The number of quality levels; 0 if the format cannot be multisampled so. */
uint32_t format_sample_qualities(const struct format *format, const struct gpu_adapter *adapter,
                                 D3DMULTISAMPLE_TYPE type);
uint32_t format_sample_count(const struct format *format, const struct gpu_adapter *adapter, D3DMULTISAMPLE_TYPE type,
                             DWORD quality);

static inline void color_to_floats(D3DCOLOR color, float rgba[4])
{
    rgba[0] = (float)(color >> 16 & 255) / 255;
    rgba[1] = (float)(color >> 8 & 255) / 255;
    rgba[2] = (float)(color & 255) / 255;
    rgba[3] = (float)(color >> 24) / 255;
}

/* convert.c */

/* One level in the application's layout. */
struct level_pixels {
    const struct format *format;
    struct gpu_pixels pixels;
    uint32_t height;
    const PALETTEENTRY *palette;
};

/* Converts `box` of a level of a converted format into its Vulkan format. */
void format_convert(struct gpu_pixels to, const struct level_pixels *level, const D3DBOX *box);

/* Whether format_transcode can read `from` and write `to`. */
bool format_can_transcode(const struct format *from, const struct format *to);

/* Converts `box` of a level into the application's layout of another colour format. */
void format_transcode(const struct format *format, struct gpu_pixels to, const struct level_pixels *level,
                      const D3DBOX *box);

/* Fills `box`, which must not split a block, with one colour. For formats that the GPU cannot clear. */
void format_fill(const struct level_pixels *level, const D3DBOX *box, D3DCOLOR color);
