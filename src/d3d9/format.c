#include "d3d9/format.h"

#define FORMAT(name, vulkan_name, block_bytes, width, height, channels, format_flags, ...) \
    { .d3d = (name),                                                                       \
      .vulkan = VK_FORMAT_##vulkan_name,                                                   \
      .bytes = (block_bytes),                                                              \
      .block_width = (width),                                                              \
      .block_height = (height),                                                            \
      .swizzle = channels,                                                                 \
      .flags = (format_flags),                                                             \
      __VA_ARGS__ }
#define SRGB(name, vulkan, srgb_name, bytes, swizzle, flags, ...) \
    FORMAT(D3DFMT_##name, vulkan, bytes, 1, 1, swizzle, flags, .srgb = VK_FORMAT_##srgb_name, .fields = { __VA_ARGS__ })
#define COLOR(name, vulkan, bytes, swizzle, flags, ...) \
    SRGB(name, vulkan, UNDEFINED, bytes, swizzle, flags, __VA_ARGS__)
#define DEPTH(name, vulkan, bytes, swizzle, flags, ...) \
    FORMAT(name, vulkan, bytes, 1, 1, swizzle, FORMAT_DEPTH | (flags), __VA_ARGS__)
#define BLOCKS(name, vulkan, srgb_name, bytes, swizzle, flags) \
    FORMAT(name, vulkan##_UNORM_BLOCK, bytes, 4, 4, swizzle, flags, .srgb = VK_FORMAT_##srgb_name)
#define FIELDS(name, vulkan, bytes, flags, ...) \
    FORMAT(name, vulkan, bytes, 1, 1, "rgba", FORMAT_CONVERTED | (flags), .fields = { __VA_ARGS__ })
#define VIDEO(name, bytes, width, flags) \
    FORMAT(name, R8G8B8A8_UNORM, bytes, width, 1, "rgb1", FORMAT_CONVERTED | FORMAT_YUV | (flags))

/* Fields of `bits` each, from the lowest bit up. */
/* clang-format off */
#define R(bits) { 0, bits }
#define RG(bits) R(bits), { ABS(bits), bits }
#define RGB_FIELDS(bits) RG(bits), { 2 * ABS(bits), bits }
#define RGBA(bits) RGB_FIELDS(bits), { 3 * ABS(bits), bits }
#define BGR(bits) { 2 * (bits), bits }, { bits, bits }, { 0, bits }
#define LUMINANCE(bits) R(bits), R(bits), R(bits)
/* clang-format on */
#define ABS(bits) MAX(bits, -(bits))

enum {
    GDI_TARGET = FORMAT_TARGET | FORMAT_DC,
    FLOAT_TARGET = FORMAT_TARGET | FORMAT_FLOAT,
    SHADOW_STENCIL = FORMAT_SHADOW | FORMAT_STENCIL,
};

static const struct format formats[] = {
    SRGB(A8R8G8B8, B8G8R8A8_UNORM, B8G8R8A8_SRGB, 4, "rgba", GDI_TARGET, BGR(8), { 24, 8 }),
    SRGB(X8R8G8B8, B8G8R8A8_UNORM, B8G8R8A8_SRGB, 4, "rgb1", GDI_TARGET, BGR(8)),
    SRGB(A8B8G8R8, R8G8B8A8_UNORM, R8G8B8A8_SRGB, 4, "rgba", FORMAT_TARGET, RGBA(8)),
    SRGB(X8B8G8R8, R8G8B8A8_UNORM, R8G8B8A8_SRGB, 4, "rgb1", FORMAT_TARGET, RGB_FIELDS(8)),
    COLOR(R5G6B5, R5G6B5_UNORM_PACK16, 2, "rgb1", GDI_TARGET | FORMAT_SHADER_SRGB, { 11, 5 }, { 5, 6 }, { 0, 5 }),
    COLOR(A1R5G5B5, A1R5G5B5_UNORM_PACK16, 2, "rgba", GDI_TARGET | FORMAT_SHADER_SRGB, BGR(5), { 15, 1 }),
    COLOR(X1R5G5B5, A1R5G5B5_UNORM_PACK16, 2, "rgb1", GDI_TARGET | FORMAT_SHADER_SRGB, BGR(5)),
    COLOR(A4R4G4B4, A4R4G4B4_UNORM_PACK16, 2, "rgba", FORMAT_TARGET | FORMAT_SHADER_SRGB, BGR(4), { 12, 4 }),
    COLOR(X4R4G4B4, A4R4G4B4_UNORM_PACK16, 2, "rgb1", FORMAT_TARGET | FORMAT_SHADER_SRGB, BGR(4)),
    COLOR(A2R10G10B10, A2R10G10B10_UNORM_PACK32, 4, "rgba", FORMAT_TARGET, BGR(10), { 30, 2 }),
    COLOR(A2B10G10R10, A2B10G10R10_UNORM_PACK32, 4, "rgba", FORMAT_TARGET, RGB_FIELDS(10), { 30, 2 }),
    COLOR(G16R16, R16G16_UNORM, 4, "rg11", FORMAT_TARGET, RG(16)),
    COLOR(A16B16G16R16, R16G16B16A16_UNORM, 8, "rgba", FORMAT_TARGET, RGBA(16)),
    COLOR(R16F, R16_SFLOAT, 2, "r111", FLOAT_TARGET | FORMAT_GATHERS, R(16)),
    COLOR(G16R16F, R16G16_SFLOAT, 4, "rg11", FLOAT_TARGET, RG(16)),
    COLOR(A16B16G16R16F, R16G16B16A16_SFLOAT, 8, "rgba", FLOAT_TARGET, RGBA(16)),
    COLOR(R32F, R32_SFLOAT, 4, "r111", FLOAT_TARGET | FORMAT_GATHERS, R(32)),
    COLOR(G32R32F, R32G32_SFLOAT, 8, "rg11", FLOAT_TARGET, RG(32)),
    COLOR(A32B32G32R32F, R32G32B32A32_SFLOAT, 16, "rgba", FLOAT_TARGET, RGBA(32)),
    COLOR(A8, R8_UNORM, 1, "000r", FORMAT_GATHERS, [3] = { 0, 8 }),
    SRGB(L8, R8_UNORM, R8_SRGB, 1, "rrr1", FORMAT_TARGET | FORMAT_GATHERS, LUMINANCE(8)),
    COLOR(L16, R16_UNORM, 2, "rrr1", FORMAT_GATHERS, LUMINANCE(16)),
    COLOR(A8L8, R8G8_UNORM, 2, "rrrg", FORMAT_SHADER_SRGB, LUMINANCE(8), { 8, 8 }),
    COLOR(V8U8, R8G8_SNORM, 2, "rg11", FORMAT_BUMP, RG(-8)),
    COLOR(V16U16, R16G16_SNORM, 4, "rg11", FORMAT_BUMP, RG(-16)),
    COLOR(Q8W8V8U8, R8G8B8A8_SNORM, 4, "rgba", FORMAT_BUMP, RGBA(-8)),
    COLOR(Q16W16V16U16, R16G16B16A16_SNORM, 8, "rgba", FORMAT_BUMP, RGBA(-16)),
    FORMAT(FOURCC_NULL, UNDEFINED, 4, 1, 1, "rgba", FORMAT_TARGET),

    BLOCKS(D3DFMT_DXT1, BC1_RGBA, BC1_RGBA_SRGB_BLOCK, 8, "rgba", 0),
    BLOCKS(D3DFMT_DXT2, BC2, BC2_SRGB_BLOCK, 16, "rgba", 0),
    BLOCKS(D3DFMT_DXT3, BC2, BC2_SRGB_BLOCK, 16, "rgba", 0),
    BLOCKS(D3DFMT_DXT4, BC3, BC3_SRGB_BLOCK, 16, "rgba", 0),
    BLOCKS(D3DFMT_DXT5, BC3, BC3_SRGB_BLOCK, 16, "rgba", 0),
    BLOCKS(FOURCC_ATI1, BC4, UNDEFINED, 8, "rrrr", FORMAT_OPAQUE_BLOCKS),
    BLOCKS(FOURCC_ATI2, BC5, UNDEFINED, 16, "gr11", FORMAT_OPAQUE_BLOCKS),

    /* Every 24-bit format is one Vulkan format, so that depth can be copied between them. */
    DEPTH(D3DFMT_D24S8, D24_UNORM_S8_UINT, 4, "rrrr", SHADOW_STENCIL),
    DEPTH(D3DFMT_D24X8, D24_UNORM_S8_UINT, 4, "rrrr", FORMAT_SHADOW),
    DEPTH(D3DFMT_D24FS8, D24_UNORM_S8_UINT, 4, "rrrr", SHADOW_STENCIL),
    DEPTH(D3DFMT_D24X4S4, D24_UNORM_S8_UINT, 4, "rrrr", SHADOW_STENCIL, .unused_stencil_bits = 0xf0),
    DEPTH(D3DFMT_D15S1, D24_UNORM_S8_UINT, 2, "rrrr", SHADOW_STENCIL, .unused_stencil_bits = 0xfe),
    DEPTH(D3DFMT_D32, D24_UNORM_S8_UINT, 4, "rrrr", FORMAT_SHADOW),
    DEPTH(D3DFMT_D32_LOCKABLE, D32_SFLOAT, 4, "rrrr", FORMAT_SHADOW | FORMAT_LOCKABLE),
    DEPTH(D3DFMT_S8_LOCKABLE, D24_UNORM_S8_UINT, 1, "rrrr", FORMAT_STENCIL | FORMAT_LOCKABLE),
    DEPTH(D3DFMT_D16, D16_UNORM, 2, "rrrr", FORMAT_SHADOW),
    DEPTH(D3DFMT_D16_LOCKABLE, D16_UNORM, 2, "rrrr", FORMAT_SHADOW | FORMAT_LOCKABLE),
    DEPTH(D3DFMT_D32F_LOCKABLE, D32_SFLOAT, 4, "rrrr", FORMAT_SHADOW | FORMAT_LOCKABLE),
    DEPTH(FOURCC_INTZ, D24_UNORM_S8_UINT, 4, "rrrr", FORMAT_GATHERS | FORMAT_STENCIL),
    DEPTH(FOURCC_DF24, D24_UNORM_S8_UINT, 4, "r001", FORMAT_GATHERS),
    DEPTH(FOURCC_DF16, D16_UNORM, 2, "r001", FORMAT_GATHERS),

    FIELDS(D3DFMT_R8G8B8, R8G8B8A8_UNORM, 3, FORMAT_DC, { 16, 8 }, { 8, 8 }, { 0, 8 }),
    FIELDS(D3DFMT_R3G3B2, R8G8B8A8_UNORM, 1, 0, { 5, 3 }, { 2, 3 }, { 0, 2 }),
    FIELDS(D3DFMT_A8R3G3B2, R8G8B8A8_UNORM, 2, 0, { 5, 3 }, { 2, 3 }, { 0, 2 }, { 8, 8 }),
    FIELDS(D3DFMT_A4L4, R8G8B8A8_UNORM, 1, 0, { 0, 4 }, { 0, 4 }, { 0, 4 }, { 4, 4 }),
    FIELDS(D3DFMT_P8, R8G8B8A8_UNORM, 1, FORMAT_PALETTE, { 0, 8 }),
    FIELDS(D3DFMT_A8P8, R8G8B8A8_UNORM, 2, FORMAT_PALETTE, { 0, 8 }, { 0 }, { 0 }, { 8, 8 }),
    FIELDS(D3DFMT_L6V5U5, R16G16B16A16_SNORM, 2, FORMAT_BUMP, { 0, -5 }, { 5, -5 }, { 10, 6 }),
    FIELDS(D3DFMT_X8L8V8U8, R16G16B16A16_SNORM, 4, FORMAT_BUMP, { 0, -8 }, { 8, -8 }, { 16, 8 }),
    FIELDS(D3DFMT_A2W10V10U10, R16G16B16A16_SNORM, 4, FORMAT_BUMP, { 0, -10 }, { 10, -10 }, { 20, -10 }, { 30, 2 }),
    FIELDS(D3D8FMT_W11V11U10, R16G16B16A16_SNORM, 4, FORMAT_BUMP, { 0, -10 }, { 10, -11 }, { 21, -11 }),
    FIELDS(D3DFMT_CxV8U8, R16G16B16A16_SNORM, 2, FORMAT_BUMP, RG(-8)),
    VIDEO(D3DFMT_R8G8_B8G8, 4, 2, 0),
    VIDEO(D3DFMT_G8R8_G8B8, 4, 2, 0),
    VIDEO(D3DFMT_UYVY, 4, 2, 0),
    VIDEO(D3DFMT_YUY2, 4, 2, 0),
    VIDEO(FOURCC_NV12, 1, 1, FORMAT_PLANAR),
    VIDEO(FOURCC_YV12, 1, 1, FORMAT_PLANAR),
};

const struct format *format_find(D3DFORMAT d3d)
{
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        if (formats[i].d3d == d3d)
            return &formats[i];
    }
    return nullptr;
}

VkFormat format_on_adapter(const struct format *format, const struct gpu_adapter *adapter)
{
    /* AMD's GPUs have no 24-bit depth. */
    if (format->vulkan == VK_FORMAT_D24_UNORM_S8_UINT && !gpu_format_samples(adapter, format->vulkan))
        return VK_FORMAT_D32_SFLOAT_S8_UINT;
    return format->vulkan;
}

static VkComponentSwizzle component(char letter)
{
    static const char letters[] = "01rgba";
    return VK_COMPONENT_SWIZZLE_ZERO + (strchr(letters, letter) - letters);
}

VkComponentMapping format_swizzle(const struct format *format)
{
    const char *letters = format->swizzle;
    return (VkComponentMapping){ component(letters[0]), component(letters[1]), component(letters[2]),
                                 component(letters[3]) };
}

static bool has_features(const struct gpu_adapter *adapter, VkFormat format, VkFormatFeatureFlags features)
{
    return format && (gpu_format_features(adapter, format).optimalTilingFeatures & features) == features;
}

bool format_can(const struct format *format, const struct gpu_adapter *adapter, VkFormatFeatureFlags features)
{
    return has_features(adapter, format_on_adapter(format, adapter), features);
}

static bool suits_type(const struct format *format, D3DRESOURCETYPE type, DWORD usage)
{
    bool is_attachment = usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_DEPTHSTENCIL);
    switch (type) {
    case D3DRTYPE_SURFACE:
        return is_attachment || !((usage & D3DUSAGE_QUERY_SRGBWRITE) || (format->flags & FORMAT_OPAQUE_BLOCKS));
    case D3DRTYPE_TEXTURE:
        return !(format->flags & FORMAT_PLANAR) && format->d3d != D3DFMT_S8_LOCKABLE;
    case D3DRTYPE_CUBETEXTURE:
        return !(format->flags & (FORMAT_PLANAR | FORMAT_DEPTH));
    case D3DRTYPE_VOLUME:
    case D3DRTYPE_VOLUMETEXTURE:
        return !is_attachment && !(format->flags & (FORMAT_YUV | FORMAT_DEPTH));
    default:
        return false;
    }
}

bool format_supports(const struct format *format, const struct gpu_adapter *adapter, D3DRESOURCETYPE type, DWORD usage)
{
    if (!format || !suits_type(format, type, usage))
        return false;
    if (format->d3d == FOURCC_NULL)
        return (usage & D3DUSAGE_RENDERTARGET) && !(usage & D3DUSAGE_DEPTHSTENCIL);

    uint32_t flags = 0;
    VkFormatFeatureFlags features = VK_FORMAT_FEATURE_SAMPLED_IMAGE_BIT;
    if (usage & (D3DUSAGE_RENDERTARGET | D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING | D3DUSAGE_QUERY_SRGBWRITE)) {
        bool is_depth = (usage & D3DUSAGE_DEPTHSTENCIL) && !(usage & D3DUSAGE_RENDERTARGET);
        flags |= is_depth ? 0 : FORMAT_TARGET;
        features |= is_depth ? 0 : VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BIT;
        if (!is_depth && usage & D3DUSAGE_QUERY_POSTPIXELSHADER_BLENDING)
            features |= VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT;
    }
    if (usage & D3DUSAGE_DEPTHSTENCIL) {
        flags |= FORMAT_DEPTH;
        features |= VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT;
    }
    if (usage & D3DUSAGE_QUERY_LEGACYBUMPMAP)
        flags |= FORMAT_BUMP;
    if ((usage & D3DUSAGE_QUERY_FILTER) && !(format->flags & FORMAT_DEPTH))
        features |= VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT;
    DWORD needs_twin = D3DUSAGE_QUERY_SRGBWRITE | (format->flags & FORMAT_SHADER_SRGB ? 0 : D3DUSAGE_QUERY_SRGBREAD);
    if ((usage & needs_twin) &&
        !has_features(adapter, format->srgb, features | VK_FORMAT_FEATURE_SAMPLED_IMAGE_FILTER_LINEAR_BIT))
        return false;
    return !(usage & D3DUSAGE_DMAP) && (format->flags & flags) == flags && format_can(format, adapter, features);
}

bool format_converts(D3DFORMAT from, D3DFORMAT to)
{
    if (from == to)
        return true;
    const struct format *source = format_find(from);
    const struct format *target = format_find(to);
    return source && target && (source->flags & (FORMAT_TARGET | FORMAT_YUV)) && (target->flags & FORMAT_TARGET) &&
           source->swizzle[2] == 'b' && target->swizzle[2] == 'b';
}

static uint32_t sample_counts(const struct format *format, const struct gpu_adapter *adapter)
{
    if (format->d3d == FOURCC_NULL)
        return adapter->properties.limits.framebufferColorSampleCounts;
    if (!(format->flags & (FORMAT_TARGET | FORMAT_DEPTH)) || (format->flags & FORMAT_LOCKABLE))
        return 1;
    return gpu_format_samples(adapter, format_on_adapter(format, adapter));
}

uint32_t format_sample_qualities(const struct format *format, const struct gpu_adapter *adapter,
                                 D3DMULTISAMPLE_TYPE type)
{
    if (type == D3DMULTISAMPLE_NONE)
        return 1;
    uint32_t counts = sample_counts(format, adapter) & ~1u;
    if (type == D3DMULTISAMPLE_NONMASKABLE)
        return __builtin_popcount(counts);
    return !(type & (type - 1)) && (counts & type);
}

uint32_t format_sample_count(const struct format *format, const struct gpu_adapter *adapter, D3DMULTISAMPLE_TYPE type,
                             DWORD quality)
{
    if (type != D3DMULTISAMPLE_NONMASKABLE)
        return MAX(type, 1);
    FOR_EACH_BIT (bit, sample_counts(format, adapter) & ~1u) {
        if (!quality--)
            return 1u << bit;
    }
    return 1;
}
