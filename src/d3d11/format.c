#include "d3d11/format.h"

enum {
    NONE = 0,
    SAMPLE = USE_SAMPLE,
    DEPTH = USE_DEPTH,
    TARGET = USE_SAMPLE | USE_TARGET,
    TEXELS = TARGET | USE_BUFFER,
    STORE = USE_STORAGE,
    ANY = TEXELS | STORE,
    SCREEN = USE_DISPLAY,
};

/* clang-format off */
/*    DXGI                      Vulkan                    family        bytes channels kind  uses      level */
#define FORMATS(X)                                                                                            \
    X(R32G32B32A32_TYPELESS,    R32G32B32A32_SFLOAT,      R32G32B32A32, 16, 4, TYPELESS, NONE,            10_0) \
    X(R32G32B32A32_FLOAT,       R32G32B32A32_SFLOAT,      R32G32B32A32, 16, 4, FLOAT,    ANY,             9_2)  \
    X(R32G32B32A32_UINT,        R32G32B32A32_UINT,        R32G32B32A32, 16, 4, UINT,     ANY,             10_0) \
    X(R32G32B32A32_SINT,        R32G32B32A32_SINT,        R32G32B32A32, 16, 4, SINT,     ANY,             10_0) \
    X(R32G32B32_TYPELESS,       R32G32B32_SFLOAT,         R32G32B32,    12, 3, TYPELESS, NONE,            10_0) \
    X(R32G32B32_FLOAT,          R32G32B32_SFLOAT,         R32G32B32,    12, 3, FLOAT,    TEXELS,          10_0) \
    X(R32G32B32_UINT,           R32G32B32_UINT,           R32G32B32,    12, 3, UINT,     TEXELS,          10_0) \
    X(R32G32B32_SINT,           R32G32B32_SINT,           R32G32B32,    12, 3, SINT,     TEXELS,          10_0) \
    X(R16G16B16A16_TYPELESS,    R16G16B16A16_SFLOAT,      R16G16B16A16, 8,  4, TYPELESS, NONE,            10_0) \
    X(R16G16B16A16_FLOAT,       R16G16B16A16_SFLOAT,      R16G16B16A16, 8,  4, FLOAT,    ANY | SCREEN,    9_2)  \
    X(R16G16B16A16_UNORM,       R16G16B16A16_UNORM,       R16G16B16A16, 8,  4, UNORM,    ANY,             9_2)  \
    X(R16G16B16A16_UINT,        R16G16B16A16_UINT,        R16G16B16A16, 8,  4, UINT,     ANY,             10_0) \
    X(R16G16B16A16_SNORM,       R16G16B16A16_SNORM,       R16G16B16A16, 8,  4, SNORM,    ANY,             10_0) \
    X(R16G16B16A16_SINT,        R16G16B16A16_SINT,        R16G16B16A16, 8,  4, SINT,     ANY,             10_0) \
    X(R32G32_TYPELESS,          R32G32_SFLOAT,            R32G32,       8,  2, TYPELESS, NONE,            10_0) \
    X(R32G32_FLOAT,             R32G32_SFLOAT,            R32G32,       8,  2, FLOAT,    ANY,             9_3)  \
    X(R32G32_UINT,              R32G32_UINT,              R32G32,       8,  2, UINT,     ANY,             10_0) \
    X(R32G32_SINT,              R32G32_SINT,              R32G32,       8,  2, SINT,     ANY,             10_0) \
    X(R32G8X24_TYPELESS,        D32_SFLOAT_S8_UINT,       R32G8X24,     8,  2, TYPELESS, NONE,            10_0) \
    X(D32_FLOAT_S8X24_UINT,     D32_SFLOAT_S8_UINT,       R32G8X24,     8,  2, FLOAT,    DEPTH,           10_0) \
    X(R32_FLOAT_X8X24_TYPELESS, D32_SFLOAT_S8_UINT,       R32G8X24,     8,  2, FLOAT,    SAMPLE,          10_0) \
    X(X32_TYPELESS_G8X24_UINT,  D32_SFLOAT_S8_UINT,       R32G8X24,     8,  2, UINT,     SAMPLE,          10_0) \
    X(R10G10B10A2_TYPELESS,     A2B10G10R10_UNORM_PACK32, R10G10B10A2,  4,  4, TYPELESS, NONE,            10_0) \
    X(R10G10B10A2_UNORM,        A2B10G10R10_UNORM_PACK32, R10G10B10A2,  4,  4, UNORM,    ANY | SCREEN,    10_0) \
    X(R10G10B10A2_UINT,         A2B10G10R10_UINT_PACK32,  R10G10B10A2,  4,  4, UINT,     ANY,             10_0) \
    X(R10G10B10_XR_BIAS_A2_UNORM, A2B10G10R10_UNORM_PACK32, R10G10B10A2,  4,  4, UNORM,    SCREEN,          10_0)\
    X(R11G11B10_FLOAT,          B10G11R11_UFLOAT_PACK32,  ALONE,        4,  3, FLOAT,    ANY,             10_0) \
    X(R8G8B8A8_TYPELESS,        R8G8B8A8_UNORM,           R8G8B8A8,     4,  4, TYPELESS, NONE,            9_1)  \
    X(R8G8B8A8_UNORM,           R8G8B8A8_UNORM,           R8G8B8A8,     4,  4, UNORM,    ANY | SCREEN,    9_1)  \
    X(R8G8B8A8_UNORM_SRGB,      R8G8B8A8_SRGB,            R8G8B8A8,     4,  4, SRGB,     TARGET | SCREEN, 9_1)  \
    X(R8G8B8A8_UINT,            R8G8B8A8_UINT,            R8G8B8A8,     4,  4, UINT,     ANY,             10_0) \
    X(R8G8B8A8_SNORM,           R8G8B8A8_SNORM,           R8G8B8A8,     4,  4, SNORM,    ANY,             9_1)  \
    X(R8G8B8A8_SINT,            R8G8B8A8_SINT,            R8G8B8A8,     4,  4, SINT,     ANY,             10_0) \
    X(R16G16_TYPELESS,          R16G16_SFLOAT,            R16G16,       4,  2, TYPELESS, NONE,            10_0) \
    X(R16G16_FLOAT,             R16G16_SFLOAT,            R16G16,       4,  2, FLOAT,    ANY,             9_2)  \
    X(R16G16_UNORM,             R16G16_UNORM,             R16G16,       4,  2, UNORM,    ANY,             9_2)  \
    X(R16G16_UINT,              R16G16_UINT,              R16G16,       4,  2, UINT,     ANY,             10_0) \
    X(R16G16_SNORM,             R16G16_SNORM,             R16G16,       4,  2, SNORM,    ANY,             9_1)  \
    X(R16G16_SINT,              R16G16_SINT,              R16G16,       4,  2, SINT,     ANY,             10_0) \
    X(R32_TYPELESS,             R32_SFLOAT,               R32,          4,  1, TYPELESS, NONE,            10_0) \
    X(R32_FLOAT,                R32_SFLOAT,               R32,          4,  1, FLOAT,    ANY,             9_2)  \
    X(R32_UINT,                 R32_UINT,                 R32,          4,  1, UINT,     ANY,             10_0) \
    X(R32_SINT,                 R32_SINT,                 R32,          4,  1, SINT,     ANY,             10_0) \
    X(D32_FLOAT,                D32_SFLOAT,               R32,          4,  1, FLOAT,    DEPTH,           10_0) \
    X(R24G8_TYPELESS,           D24_UNORM_S8_UINT,        R24G8,        4,  2, TYPELESS, NONE,            9_1)  \
    X(D24_UNORM_S8_UINT,        D24_UNORM_S8_UINT,        R24G8,        4,  2, UNORM,    DEPTH,           9_1)  \
    X(R24_UNORM_X8_TYPELESS,    D24_UNORM_S8_UINT,        R24G8,        4,  2, UNORM,    SAMPLE,          9_1)  \
    X(X24_TYPELESS_G8_UINT,     D24_UNORM_S8_UINT,        R24G8,        4,  2, UINT,     SAMPLE,          10_0) \
    X(R8G8_TYPELESS,            R8G8_UNORM,               R8G8,         2,  2, TYPELESS, NONE,            10_0) \
    X(R8G8_UNORM,               R8G8_UNORM,               R8G8,         2,  2, UNORM,    ANY,             9_1)  \
    X(R8G8_UINT,                R8G8_UINT,                R8G8,         2,  2, UINT,     ANY,             10_0) \
    X(R8G8_SNORM,               R8G8_SNORM,               R8G8,         2,  2, SNORM,    ANY,             9_1)  \
    X(R8G8_SINT,                R8G8_SINT,                R8G8,         2,  2, SINT,     ANY,             10_0) \
    X(R16_TYPELESS,             R16_SFLOAT,               R16,          2,  1, TYPELESS, NONE,            9_1)  \
    X(R16_FLOAT,                R16_SFLOAT,               R16,          2,  1, FLOAT,    ANY,             10_0) \
    X(R16_UNORM,                R16_UNORM,                R16,          2,  1, UNORM,    ANY,             9_1)  \
    X(R16_UINT,                 R16_UINT,                 R16,          2,  1, UINT,     ANY,             10_0) \
    X(R16_SNORM,                R16_SNORM,                R16,          2,  1, SNORM,    ANY,             10_0) \
    X(R16_SINT,                 R16_SINT,                 R16,          2,  1, SINT,     ANY,             10_0) \
    X(D16_UNORM,                D16_UNORM,                R16,          2,  1, UNORM,    DEPTH,           9_1)  \
    X(R8_TYPELESS,              R8_UNORM,                 R8,           1,  1, TYPELESS, NONE,            10_0) \
    X(R8_UNORM,                 R8_UNORM,                 R8,           1,  1, UNORM,    ANY,             9_1)  \
    X(R8_UINT,                  R8_UINT,                  R8,           1,  1, UINT,     ANY,             10_0) \
    X(R8_SNORM,                 R8_SNORM,                 R8,           1,  1, SNORM,    ANY,             10_0) \
    X(R8_SINT,                  R8_SINT,                  R8,           1,  1, SINT,     ANY,             10_0) \
    X(A8_UNORM,                 R8_UNORM,                 ALONE,        1,  1, UNORM,    TARGET | STORE,  9_1)  \
    X(R9G9B9E5_SHAREDEXP,       E5B9G9R9_UFLOAT_PACK32,   ALONE,        4,  3, FLOAT,    SAMPLE,          10_0) \
    X(R8G8_B8G8_UNORM,          R8G8B8A8_UNORM,           ALONE,        2,  3, UNORM,    SAMPLE,          10_0) \
    X(G8R8_G8B8_UNORM,          R8G8B8A8_UNORM,           ALONE,        2,  3, UNORM,    SAMPLE,          10_0) \
    X(B5G6R5_UNORM,             R5G6B5_UNORM_PACK16,      ALONE,        2,  3, UNORM,    TARGET,          9_1)  \
    X(B5G5R5A1_UNORM,           A1R5G5B5_UNORM_PACK16,    ALONE,        2,  4, UNORM,    TARGET,          9_1)  \
    X(B4G4R4A4_UNORM,           A4R4G4B4_UNORM_PACK16,    ALONE,        2,  4, UNORM,    TARGET,          9_1)  \
    X(B8G8R8A8_TYPELESS,        B8G8R8A8_UNORM,           B8G8R8A8,     4,  4, TYPELESS, NONE,            9_1)  \
    X(B8G8R8A8_UNORM,           B8G8R8A8_UNORM,           B8G8R8A8,     4,  4, UNORM,    ANY | SCREEN,    9_1)  \
    X(B8G8R8A8_UNORM_SRGB,      B8G8R8A8_SRGB,            B8G8R8A8,     4,  4, SRGB,     TARGET | SCREEN, 9_1)  \
    X(B8G8R8X8_TYPELESS,        B8G8R8A8_UNORM,           B8G8R8X8,     4,  4, TYPELESS, NONE,            9_1)  \
    X(B8G8R8X8_UNORM,           B8G8R8A8_UNORM,           B8G8R8X8,     4,  4, UNORM,    TEXELS,          9_1)  \
    X(B8G8R8X8_UNORM_SRGB,      B8G8R8A8_SRGB,            B8G8R8X8,     4,  4, SRGB,     TARGET,          9_1)  \
    X(BC1_TYPELESS,             BC1_RGBA_UNORM_BLOCK,     BC1,          8,  0, TYPELESS, NONE,            9_1)  \
    X(BC1_UNORM,                BC1_RGBA_UNORM_BLOCK,     BC1,          8,  0, UNORM,    SAMPLE,          9_1)  \
    X(BC1_UNORM_SRGB,           BC1_RGBA_SRGB_BLOCK,      BC1,          8,  0, SRGB,     SAMPLE,          9_1)  \
    X(BC2_TYPELESS,             BC2_UNORM_BLOCK,          BC2,          16, 0, TYPELESS, NONE,            9_1)  \
    X(BC2_UNORM,                BC2_UNORM_BLOCK,          BC2,          16, 0, UNORM,    SAMPLE,          9_1)  \
    X(BC2_UNORM_SRGB,           BC2_SRGB_BLOCK,           BC2,          16, 0, SRGB,     SAMPLE,          9_1)  \
    X(BC3_TYPELESS,             BC3_UNORM_BLOCK,          BC3,          16, 0, TYPELESS, NONE,            9_1)  \
    X(BC3_UNORM,                BC3_UNORM_BLOCK,          BC3,          16, 0, UNORM,    SAMPLE,          9_1)  \
    X(BC3_UNORM_SRGB,           BC3_SRGB_BLOCK,           BC3,          16, 0, SRGB,     SAMPLE,          9_1)  \
    X(BC4_TYPELESS,             BC4_UNORM_BLOCK,          BC4,          8,  0, TYPELESS, NONE,            10_0) \
    X(BC4_UNORM,                BC4_UNORM_BLOCK,          BC4,          8,  0, UNORM,    SAMPLE,          10_0) \
    X(BC4_SNORM,                BC4_SNORM_BLOCK,          BC4,          8,  0, SNORM,    SAMPLE,          10_0) \
    X(BC5_TYPELESS,             BC5_UNORM_BLOCK,          BC5,          16, 0, TYPELESS, NONE,            10_0) \
    X(BC5_UNORM,                BC5_UNORM_BLOCK,          BC5,          16, 0, UNORM,    SAMPLE,          10_0) \
    X(BC5_SNORM,                BC5_SNORM_BLOCK,          BC5,          16, 0, SNORM,    SAMPLE,          10_0) \
    X(BC6H_TYPELESS,            BC6H_UFLOAT_BLOCK,        BC6H,         16, 0, TYPELESS, NONE,            11_0) \
    X(BC6H_UF16,                BC6H_UFLOAT_BLOCK,        BC6H,         16, 0, FLOAT,    SAMPLE,          11_0) \
    X(BC6H_SF16,                BC6H_SFLOAT_BLOCK,        BC6H,         16, 0, FLOAT,    SAMPLE,          11_0) \
    X(BC7_TYPELESS,             BC7_UNORM_BLOCK,          BC7,          16, 0, TYPELESS, NONE,            11_0) \
    X(BC7_UNORM,                BC7_UNORM_BLOCK,          BC7,          16, 0, UNORM,    SAMPLE,          11_0) \
    X(BC7_UNORM_SRGB,           BC7_SRGB_BLOCK,           BC7,          16, 0, SRGB,     SAMPLE,          11_0)
/* clang-format on */

/* A format of the family ALONE is its own family, and one with no channels is compressed. */
#define DXGI_FORMAT_ALONE_TYPELESS DXGI_FORMAT_UNKNOWN
#define FAMILY(name, family) (DXGI_FORMAT_##family##_TYPELESS ? DXGI_FORMAT_##family##_TYPELESS : DXGI_FORMAT_##name)
#define ROW(name, vulkan, family, bytes, channels, kind, uses, level) \
    [DXGI_FORMAT_##name] = { DXGI_FORMAT_##name,                      \
                             FAMILY(name, family),                    \
                             VK_FORMAT_##vulkan,                      \
                             bytes,                                   \
                             (channels) ? 1 : 4,                      \
                             channels,                                \
                             KIND_##kind,                             \
                             uses,                                    \
                             D3D_FEATURE_LEVEL_##level },

static const struct format formats[LAST_FORMAT + 1] = { FORMATS(ROW) };

const struct format *format_find(DXGI_FORMAT dxgi)
{
    return (UINT)dxgi < COUNT_OF(formats) && formats[dxgi].bytes ? &formats[dxgi] : nullptr;
}

const struct format *format_sibling(const struct format *format, enum format_kind kind)
{
    for (const struct format *member = formats; member < formats + COUNT_OF(formats); member++) {
        if (member->family == format->family && member->kind == kind)
            return member;
    }
    return nullptr;
}

VkFormat format_for_image(const struct device *device, const struct format *format, UINT bind_flags)
{
    if (format->family == DXGI_FORMAT_R24G8_TYPELESS) {
        /* AMD's GPUs have no 24-bit depth. */
        VkFormatFeatureFlags features = gpu_format_features(device->adapter, format->vk).optimalTilingFeatures;
        return features & VK_FORMAT_FEATURE_DEPTH_STENCIL_ATTACHMENT_BIT ? format->vk : VK_FORMAT_D32_SFLOAT_S8_UINT;
    }
    if (bind_flags & D3D11_BIND_DEPTH_STENCIL && format->family == DXGI_FORMAT_R32_TYPELESS)
        return VK_FORMAT_D32_SFLOAT;
    if (bind_flags & D3D11_BIND_DEPTH_STENCIL && format->family == DXGI_FORMAT_R16_TYPELESS)
        return VK_FORMAT_D16_UNORM;
    return format->vk;
}

VkComponentMapping format_swizzle(const struct format *format)
{
    const VkComponentSwizzle zero = VK_COMPONENT_SWIZZLE_ZERO;
    if (format->dxgi == DXGI_FORMAT_A8_UNORM)
        return (VkComponentMapping){ zero, zero, zero, VK_COMPONENT_SWIZZLE_R };
    if (format->family == DXGI_FORMAT_B8G8R8X8_TYPELESS)
        return (VkComponentMapping){ .a = VK_COMPONENT_SWIZZLE_ONE };
    if (format_has_stencil(format) && format->kind == KIND_UINT)
        return (VkComponentMapping){ zero, VK_COMPONENT_SWIZZLE_R, zero, VK_COMPONENT_SWIZZLE_ONE };
    return (VkComponentMapping){};
}
