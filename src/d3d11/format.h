/* What each DXGI format is in Vulkan, and what a device can do with it. */
#pragma once

#include "d3d11/device.h"

enum format_kind { KIND_TYPELESS, KIND_UNORM, KIND_SRGB, KIND_SNORM, KIND_FLOAT, KIND_UINT, KIND_SINT };

/* What Direct3D allows at most. The GPU may allow less. */
enum format_use {
    USE_SAMPLE = 1,
    USE_TARGET = 2,
    USE_DEPTH = 4,
    USE_STORAGE = 8,
    USE_BUFFER = 16, /* vertices, and typed views of buffers */
    USE_DISPLAY = 32,
};

struct format {
    DXGI_FORMAT dxgi;
    DXGI_FORMAT family; /* formats of one family can be copied to each other, and view its typeless member */
    VkFormat vk;        /* of an image that is not a depth buffer */
    uint8_t bytes;      /* of a block, as the application lays it out */
    uint8_t block;      /* texels along a block's edge */
    uint8_t channels;
    uint8_t kind; /* enum format_kind */
    uint8_t uses; /* enum format_use */
    D3D_FEATURE_LEVEL level;
};

constexpr DXGI_FORMAT LAST_FORMAT = DXGI_FORMAT_B4G4R4A4_UNORM;

/* Null for DXGI_FORMAT_UNKNOWN and for what we lack. */
const struct format *format_find(DXGI_FORMAT dxgi);

static inline bool format_has_stencil(const struct format *format)
{
    return format->family == DXGI_FORMAT_R24G8_TYPELESS || format->family == DXGI_FORMAT_R32G8X24_TYPELESS;
}

/* Two texels side by side share their red and blue. Vulkan samples these only as video, so an image holds RGBA. */
static inline bool format_has_pairs(const struct format *format)
{
    return format->dxgi == DXGI_FORMAT_R8G8_B8G8_UNORM || format->dxgi == DXGI_FORMAT_G8R8_G8B8_UNORM;
}

/* What the width of a texture, and the sides of a box, are multiples of. */
static inline uint32_t format_block_width(const struct format *format)
{
    return format_has_pairs(format) ? 2 : format->block;
}

static inline bool format_is_integer(const struct format *format)
{
    return format->kind == KIND_UINT || format->kind == KIND_SINT;
}

/* The format of an image with these bind flags. */
VkFormat format_for_image(const struct device *device, const struct format *format, UINT bind_flags);

/* The member of the same family that is of `kind`, or null. */
const struct format *format_sibling(const struct format *format, enum format_kind kind);

/* How a shader sees the Vulkan format's channels. */
VkComponentMapping format_swizzle(const struct format *format);

/* D3D11_FORMAT_SUPPORT flags. */
UINT format_support(const struct device *device, const struct format *format);

/* D3D11_FORMAT_SUPPORT2 flags. */
UINT format_further_support(const struct device *device, DXGI_FORMAT dxgi);

/* The D3D11_BIND flags that a texture can have. A typeless one can have those of any of its views. */
UINT format_bind_flags(const struct device *device, const struct format *format);

bool format_has_samples(const struct device *device, const struct format *format, UINT count);
