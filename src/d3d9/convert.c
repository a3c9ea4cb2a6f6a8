/* Reads and writes texels on the CPU: for layouts that Vulkan lacks, for copies between formats, and for fills. */
#include <math.h>

#include "d3d9/format.h"

enum { MAX_BLOCK_WORDS = 4, BLOCK_EDGE = 4 };

static inline float read_integer_field(uint32_t word, struct format_field field)
{
    uint32_t bits = abs(field.bits);
    uint32_t top_aligned = word << (32 - bits - field.shift % 32);
    if (field.bits > 0)
        return (float)(top_aligned >> (32 - bits)) / (float)((1u << bits) - 1);
    float value = (float)((int32_t)top_aligned >> (32 - bits)) / (float)((1u << (bits - 1)) - 1);
    return MAX(value, -1.0f);
}

static float read_float_field(uint32_t word, struct format_field field)
{
    if (field.bits == 32)
        return float_from_bits(word);
    _Float16 half;
    memcpy(&half, (const char *)&word + field.shift % 32 / 8, sizeof(half));
    return half;
}

static inline void read_fields(const struct format *format, const uint8_t *texel, float rgba[4])
{
    uint32_t words[MAX_BLOCK_WORDS] = {};
    for (uint32_t i = 0; i < format->bytes; i++)
        words[i / 4] |= (uint32_t)texel[i] << (i % 4 * 8);
    for (int i = 0; i < 4; i++) {
        struct format_field field = format->fields[i];
        if (!field.bits)
            rgba[i] = format->swizzle[i] != '0';
        else if (format->flags & FORMAT_FLOAT)
            rgba[i] = read_float_field(words[field.shift / 32], field);
        else
            rgba[i] = read_integer_field(words[field.shift / 32], field);
    }
    if (format->d3d == D3DFMT_CxV8U8)
        rgba[2] = sqrtf(MAX(1 - rgba[0] * rgba[0] - rgba[1] * rgba[1], 0));
}

static uint32_t pack_field(const struct format *format, struct format_field field, float value)
{
    if ((format->flags & FORMAT_FLOAT) && field.bits == 32)
        return float_bits(value);
    if (format->flags & FORMAT_FLOAT) {
        uint16_t bits;
        memcpy(&bits, &(_Float16){ (_Float16)value }, sizeof(bits));
        return bits;
    }
    uint32_t mask = (1u << abs(field.bits)) - 1;
    float scaled = field.bits < 0 ? CLAMP(value, -1, 1) * (float)(mask >> 1) : CLAMP(value, 0, 1) * (float)mask;
    return (int32_t)(scaled + (scaled < 0 ? -0.5f : 0.5f)) & mask;
}

static void write_fields(const struct format *format, void *texel, const float rgba[4])
{
    uint32_t words[MAX_BLOCK_WORDS] = {};
    for (int i = 0; i < 4; i++) {
        struct format_field field = format->fields[i];
        /* Luminance is three fields in one place, and takes red. */
        bool repeats_red = i && format->fields[0].bits && field.shift == format->fields[0].shift;
        if (field.bits && !repeats_red)
            words[field.shift / 32] |= pack_field(format, field, rgba[i]) << field.shift % 32;
    }
    memcpy(texel, words, format->bytes);
}

/* BT.601 with studio range, in 8.8 fixed point. */
static void convert_yuv(uint8_t *rgba, int y, int u, int v)
{
    int luma = 298 * (y - 16) + 128;
    int channels[] = { luma + 409 * (v - 128), luma - 100 * (u - 128) - 208 * (v - 128), luma + 516 * (u - 128) };
    for (int i = 0; i < 3; i++)
        rgba[i] = CLAMP(channels[i] >> 8, 0, 255);
    rgba[3] = 255;
}

struct chroma {
    uint8_t *u, *v;
};

static inline struct chroma find_planar_chroma(const struct level_pixels *level, size_t x, size_t y)
{
    size_t pitch = level->pixels.row_pitch;
    uint8_t *planes = (uint8_t *)level->pixels.data + level->height * pitch;
    if (level->format->d3d == FOURCC_NV12) {
        uint8_t *pair = planes + y / 2 * pitch + x / 2 * 2;
        return (struct chroma){ pair, pair + 1 };
    }
    uint8_t *v = planes + y / 2 * (pitch / 2) + x / 2;
    return (struct chroma){ v + (level->height + 1) / 2 * (pitch / 2), v };
}

static void read_video(const struct level_pixels *level, const uint8_t *row, size_t x, size_t y, uint8_t rgba[4])
{
    const uint8_t *pair = row + x / 2 * 4;
    switch (level->format->d3d) {
    case D3DFMT_YUY2:
        convert_yuv(rgba, row[2 * x], pair[1], pair[3]);
        break;
    case D3DFMT_UYVY:
        convert_yuv(rgba, row[2 * x + 1], pair[0], pair[2]);
        break;
    case D3DFMT_R8G8_B8G8:
        memcpy(rgba, (uint8_t[]){ pair[1], row[2 * x], pair[3], UINT8_MAX }, 4);
        break;
    case D3DFMT_G8R8_G8B8:
        memcpy(rgba, (uint8_t[]){ pair[0], row[2 * x + 1], pair[2], UINT8_MAX }, 4);
        break;
    default:
        struct chroma chroma = find_planar_chroma(level, x, y);
        convert_yuv(rgba, row[x], *chroma.u, *chroma.v);
    }
}

/* For formats with FORMAT_YUV or FORMAT_PALETTE. */
static inline void read_bytes(const struct level_pixels *level, const uint8_t *row, size_t x, size_t y, uint8_t rgba[4])
{
    const struct format *format = level->format;
    if (format->flags & FORMAT_YUV) {
        read_video(level, row, x, y, rgba);
        return;
    }
    const uint8_t *texel = row + x * format->bytes;
    memcpy(rgba, &level->palette[texel[0]], 4);
    if (format->fields[3].bits)
        rgba[3] = texel[1];
}

static void read_dxt_color(const uint8_t *block, uint32_t texel, bool allows_transparency, float rgba[4])
{
    static const float weights[2][4] = { { 0, 1, 1.0f / 3, 2.0f / 3 }, { 0, 1, 0.5f, 0 } };
    const struct format *endpoint_format = format_find(D3DFMT_R5G6B5);
    float endpoints[2][4];
    read_fields(endpoint_format, block, endpoints[0]);
    read_fields(endpoint_format, block + 2, endpoints[1]);
    bool has_three_colors = allows_transparency && (block[0] | block[1] << 8) <= (block[2] | block[3] << 8);
    uint32_t index = block[4 + texel / 4] >> (texel % 4 * 2) & 3;
    float weight = weights[has_three_colors][index];
    for (int i = 0; i < 4; i++)
        rgba[i] = has_three_colors && index == 3 ? 0 : endpoints[0][i] + (endpoints[1][i] - endpoints[0][i]) * weight;
}

static float read_dxt_interpolated(const uint8_t *block, uint32_t texel)
{
    uint64_t bits;
    memcpy(&bits, block, sizeof(bits));
    uint32_t index = bits >> (16 + 3 * texel) & 7;
    uint32_t steps = block[0] > block[1] ? 7 : 5;
    if (index > steps)
        return index == 7;
    float weight = index < 2 ? (float)index : (float)(index - 1) / (float)steps;
    return ((float)block[0] + (float)(block[1] - block[0]) * weight) / UINT8_MAX;
}

/* `texel` counts row by row through the block. */
static void read_dxt(const struct format *format, const uint8_t *block, uint32_t texel, float rgba[4])
{
    bool has_alpha_block = format->vulkan != VK_FORMAT_BC1_RGBA_UNORM_BLOCK;
    read_dxt_color(has_alpha_block ? block + 8 : block, texel, !has_alpha_block, rgba);
    if (format->vulkan == VK_FORMAT_BC2_UNORM_BLOCK)
        rgba[3] = (float)(block[texel / 2] >> (texel % 2 * 4) & 15) / 15;
    else if (has_alpha_block)
        rgba[3] = read_dxt_interpolated(block, texel);
}

static inline uint8_t *get_row(const struct format *format, struct gpu_pixels pixels, size_t y, size_t z)
{
    return (uint8_t *)pixels.data + z * pixels.slice_pitch + y / format->block_height * pixels.row_pitch;
}

static void read_texel(const struct level_pixels *level, const uint8_t *row, size_t x, size_t y, float rgba[4])
{
    const struct format *format = level->format;
    if (format->flags & (FORMAT_YUV | FORMAT_PALETTE)) {
        uint8_t bytes[4];
        read_bytes(level, row, x, y, bytes);
        color_to_floats(D3DCOLOR_RGBA(bytes[0], bytes[1], bytes[2], (D3DCOLOR)bytes[3]), rgba);
    } else if (format->block_height == BLOCK_EDGE) {
        read_dxt(format, row + x / BLOCK_EDGE * format->bytes, y % BLOCK_EDGE * BLOCK_EDGE + x % BLOCK_EDGE, rgba);
    } else {
        read_fields(format, row + x * format->bytes, rgba);
    }
}

static inline void convert_fields(const struct format *format, const uint8_t *texel, void *out)
{
    float rgba[4];
    read_fields(format, texel, rgba);
    for (int i = 0; i < 4; i++) {
        if (format->flags & FORMAT_BUMP)
            ((int16_t *)out)[i] = (int16_t)(rgba[i] * INT16_MAX);
        else
            ((uint8_t *)out)[i] = (uint8_t)(rgba[i] * UINT8_MAX + 0.5f);
    }
}

void format_convert(struct gpu_pixels to, const struct level_pixels *level, const D3DBOX *box)
{
    const struct format *format = level->format;
    size_t texel_bytes = gpu_format_info(format->vulkan).bytes;
    for (size_t z = box->Front; z < box->Back; z++) {
        for (size_t y = box->Top; y < box->Bottom; y++) {
            const uint8_t *row = get_row(format, level->pixels, y, z);
            uint8_t *out = get_row(format, to, y - box->Top, z - box->Front);
            for (size_t x = box->Left; x < box->Right; x++, out += texel_bytes) {
                if (format->flags & (FORMAT_YUV | FORMAT_PALETTE))
                    read_bytes(level, row, x, y, out);
                else
                    convert_fields(format, row + x * format->bytes, out);
            }
        }
    }
}

bool format_can_transcode(const struct format *from, const struct format *to)
{
    return !(from->flags & (FORMAT_DEPTH | FORMAT_OPAQUE_BLOCKS)) && !(to->flags & FORMAT_PALETTE) &&
           (to->fields[0].bits || to->fields[3].bits);
}

void format_transcode(const struct format *format, struct gpu_pixels to, const struct level_pixels *level,
                      const D3DBOX *box)
{
    for (size_t z = box->Front; z < box->Back; z++) {
        for (size_t y = box->Top; y < box->Bottom; y++) {
            const uint8_t *row = get_row(level->format, level->pixels, y, z);
            uint8_t *out = get_row(format, to, y - box->Top, z - box->Front);
            for (size_t x = box->Left; x < box->Right; x++, out += format->bytes) {
                float rgba[4];
                read_texel(level, row, x, y, rgba);
                write_fields(format, out, rgba);
            }
        }
    }
}

struct yuv {
    uint8_t y, u, v;
};

static struct yuv convert_to_yuv(const float rgb[3])
{
    return (struct yuv){ (uint8_t)(16.5f + 65.481f * rgb[0] + 128.553f * rgb[1] + 24.966f * rgb[2]),
                         (uint8_t)(128.5f - 37.797f * rgb[0] - 74.203f * rgb[1] + 112.0f * rgb[2]),
                         (uint8_t)(128.5f + 112.0f * rgb[0] - 93.786f * rgb[1] - 18.214f * rgb[2]) };
}

/* Every texel picks the first of the block's two colours and alphas. */
static void pack_dxt(const struct format *format, D3DCOLOR color, uint8_t *block)
{
    uint16_t rgb = (color >> 8 & 0xf800) | (color >> 5 & 0x7e0) | (color >> 3 & 0x1f);
    memset(block, 0, format->bytes);
    if (format->vulkan == VK_FORMAT_BC2_UNORM_BLOCK)
        memset(block, (int)(color >> 28) * 0x11, 8);
    else
        block[0] = color >> 24;
    memcpy(block + format->bytes - 8, &rgb, sizeof(rgb));
}

/* A planar format's block is its luma. */
static void pack_block(const struct format *format, D3DCOLOR color, const float rgba[4], uint8_t *block)
{
    /* In the RGB formats, green takes the position of luma, and red and blue those of U and V. */
    bool is_rgb = format->d3d == D3DFMT_R8G8_B8G8 || format->d3d == D3DFMT_G8R8_G8B8;
    struct yuv yuv = is_rgb ? (struct yuv){ color >> 8, color >> 16, color } : convert_to_yuv(rgba);
    if (format->block_height == BLOCK_EDGE)
        pack_dxt(format, color, block);
    else if (!(format->flags & FORMAT_YUV))
        write_fields(format, block, rgba);
    else if (format->d3d == D3DFMT_UYVY || format->d3d == D3DFMT_G8R8_G8B8)
        memcpy(block, (uint8_t[]){ yuv.u, yuv.y, yuv.v, yuv.y }, 4);
    else
        memcpy(block, (uint8_t[]){ yuv.y, yuv.u, yuv.y, yuv.v }, 4);
}

void format_fill(const struct level_pixels *level, const D3DBOX *box, D3DCOLOR color)
{
    const struct format *format = level->format;
    float rgba[4];
    uint8_t block[MAX_BLOCK_WORDS * sizeof(uint32_t)];
    color_to_floats(color, rgba);
    pack_block(format, color, rgba, block);
    struct yuv yuv = convert_to_yuv(rgba);
    for (size_t y = box->Top; y < box->Bottom; y += format->block_height) {
        uint8_t *row = get_row(format, level->pixels, y, 0);
        for (size_t x = box->Left; x < box->Right; x += format->block_width) {
            memcpy(row + x / format->block_width * format->bytes, block, format->bytes);
            if (format->flags & FORMAT_PLANAR) {
                struct chroma chroma = find_planar_chroma(level, x, y);
                *chroma.u = yuv.u;
                *chroma.v = yuv.v;
            }
        }
    }
}
