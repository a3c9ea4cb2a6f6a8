/* What Microsoft's tables require of each feature level, and some of what they forbid. */
#include "tools.h"

#define HAS(name) D3D11_FORMAT_SUPPORT_##name

enum {
    VERTEX = HAS(IA_VERTEX_BUFFER),
    FLAT = HAS(TEXTURE2D) | HAS(SHADER_LOAD) | HAS(CPU_LOCKABLE),
    SAMPLED = FLAT | HAS(SHADER_SAMPLE) | HAS(MIP),
    SHAPES = HAS(TEXTURE3D) | HAS(TEXTURECUBE),
    DRAWN = FLAT | SHAPES | HAS(MIP) | HAS(MIP_AUTOGEN) | HAS(RENDER_TARGET),
    BLENDED = DRAWN | SAMPLED | HAS(BLENDABLE),
    SHOWN = HAS(DISPLAY) | HAS(BACK_BUFFER_CAST),
    DEPTH = HAS(TEXTURE2D) | HAS(DEPTH_STENCIL),
    TYPED = VERTEX | HAS(BUFFER) | HAS(TEXTURE1D) | FLAT | SHAPES | HAS(MIP) | HAS(RENDER_TARGET),
    STORED = HAS(TYPED_UNORDERED_ACCESS_VIEW),
};

/* The flags are there from this level up. With `is_first`, no lower level has any of them. */
#define ROW(format, level, flags, is_first) { DXGI_FORMAT_##format, D3D_FEATURE_LEVEL_##level, flags, is_first }

static const struct row {
    DXGI_FORMAT format;
    D3D_FEATURE_LEVEL level;
    UINT flags;
    bool is_first;
} rows[] = {
    ROW(R32G32B32A32_FLOAT, 9_1, VERTEX, true),
    ROW(R32G32B32A32_FLOAT, 9_2, FLAT | HAS(RENDER_TARGET), true),
    ROW(R32G32B32A32_FLOAT, 9_3, DRAWN, false),
    ROW(R32G32B32_FLOAT, 9_1, VERTEX, true),
    ROW(R32G32B32_FLOAT, 10_0, HAS(SO_BUFFER) | HAS(BUFFER), true),
    ROW(R32G32_FLOAT, 9_3, FLAT | SHAPES | HAS(RENDER_TARGET), true),
    ROW(R32_FLOAT, 9_2, DRAWN, true),
    ROW(R32_FLOAT, 10_0, HAS(BLENDABLE) | HAS(SHADER_SAMPLE_COMPARISON), true),
    ROW(R16G16B16A16_FLOAT, 9_3, HAS(BLENDABLE), true),
    ROW(R16G16_UNORM, 10_0, HAS(BLENDABLE), true),
    ROW(A8_UNORM, 9_1, HAS(BLENDABLE), true),
    ROW(R32_FLOAT, 10_1, HAS(SHADER_GATHER), true),
    ROW(R32_FLOAT, 11_0, STORED | HAS(SHADER_GATHER_COMPARISON), true),
    ROW(R16G16B16A16_FLOAT, 9_2, DRAWN, true),
    ROW(R16G16B16A16_FLOAT, 9_3, VERTEX, true),
    ROW(R16G16B16A16_FLOAT, 10_0, HAS(DISPLAY), true),
    ROW(R16G16B16A16_UNORM, 9_2, DRAWN | SAMPLED, true),
    ROW(R16G16B16A16_SINT, 9_1, VERTEX, true),
    ROW(R16G16_FLOAT, 9_2, DRAWN, true),
    ROW(R16G16_SNORM, 9_1, VERTEX | SAMPLED, true),
    ROW(R16G16_UINT, 10_0, TYPED, true),
    ROW(R16_UINT, 9_1, HAS(IA_INDEX_BUFFER), true),
    ROW(R32_UINT, 9_2, HAS(IA_INDEX_BUFFER), true),
    ROW(R8G8B8A8_UNORM, 9_1, VERTEX | BLENDED | SHOWN, true),
    ROW(R8G8B8A8_UNORM, 10_0, HAS(MULTISAMPLE_LOAD) | HAS(TEXTURE1D), true),
    ROW(R8G8B8A8_UNORM_SRGB, 9_1, BLENDED | SHOWN, true),
    ROW(R8G8B8A8_SNORM, 9_1, SAMPLED | HAS(TEXTURECUBE), true),
    ROW(R8G8B8A8_UINT, 9_1, VERTEX, true),
    ROW(R8G8B8A8_SINT, 10_0, TYPED, true),
    ROW(B8G8R8A8_UNORM, 9_1, BLENDED | SHOWN, true),
    ROW(B8G8R8X8_UNORM_SRGB, 9_1, BLENDED, true),
    ROW(R10G10B10A2_UNORM, 10_0, TYPED | BLENDED | SHOWN, true),
    ROW(R11G11B10_FLOAT, 11_0, STORED, true),
    ROW(R8G8_SNORM, 9_1, SAMPLED, true),
    ROW(R8_UNORM, 9_1, SAMPLED | SHAPES, true),
    ROW(D16_UNORM, 9_1, DEPTH, true),
    ROW(D24_UNORM_S8_UINT, 9_1, DEPTH, true),
    ROW(D32_FLOAT, 10_0, DEPTH, true),
    ROW(BC1_UNORM, 9_1, SAMPLED | HAS(TEXTURECUBE), true),
    ROW(BC5_SNORM, 10_0, SAMPLED | SHAPES, true),
    ROW(BC7_UNORM, 11_0, SAMPLED | SHAPES, true),
    ROW(B5G6R5_UNORM, 11_0, BLENDED, false),
    ROW(R10G10B10_XR_BIAS_A2_UNORM, 10_0, HAS(TEXTURE2D) | HAS(CPU_LOCKABLE) | SHOWN, true),
    ROW(R8_SNORM, 10_1, HAS(SHADER_GATHER), true),
    ROW(R24_UNORM_X8_TYPELESS, 10_1, HAS(SHADER_GATHER) | HAS(MULTISAMPLE_LOAD), true),
    ROW(R8G8_UNORM, 11_0, HAS(SHADER_GATHER), true),
    ROW(A8_UNORM, 11_0, HAS(SHADER_GATHER), true),
    ROW(A8_UNORM, 11_0, STORED, true),
    ROW(R8G8_B8G8_UNORM, 10_0, SAMPLED | SHAPES | HAS(TEXTURE1D), true),
    ROW(G8R8_G8B8_UNORM, 10_0, SAMPLED | SHAPES | HAS(TEXTURE1D), true),
    ROW(R16_SNORM, 10_0, HAS(MIP_AUTOGEN) | HAS(MULTISAMPLE_RESOLVE), true),
    ROW(BC4_UNORM, 11_0, HAS(SHADER_GATHER), true),
};

TEST(each_feature_level_has_the_formats_of_its_table)
{
    static const D3D_FEATURE_LEVEL levels[] = { D3D_FEATURE_LEVEL_9_1,  D3D_FEATURE_LEVEL_9_2,  D3D_FEATURE_LEVEL_9_3,
                                                D3D_FEATURE_LEVEL_10_0, D3D_FEATURE_LEVEL_10_1, D3D_FEATURE_LEVEL_11_0,
                                                D3D_FEATURE_LEVEL_11_1 };
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        use_feature_level(t, levels[i]);
        for (const struct row *row = rows; row < rows + COUNT_OF(rows); row++) {
            UINT support = 0;
            test_context("format %u at level %#x", row->format, levels[i]);
            ID3D11Device_CheckFormatSupport(t->device, row->format, &support);
            if (levels[i] >= row->level || row->is_first)
                EXPECT_EQ(support & row->flags, levels[i] >= row->level ? row->flags : 0);
        }
    }
}

TEST(no_format_reports_what_every_level_forbids)
{
    enum { SAMPLES = HAS(MULTISAMPLE_RENDERTARGET) | HAS(MULTISAMPLE_RESOLVE) | HAS(MULTISAMPLE_LOAD) };
    static const UINT forbidden[][2] = {
        { DXGI_FORMAT_R16G16B16A16_FLOAT, HAS(BACK_BUFFER_CAST) },
        { DXGI_FORMAT_R10G10B10_XR_BIAS_A2_UNORM, HAS(TEXTURE1D) | SHAPES | HAS(MIP) | SAMPLES },
        { DXGI_FORMAT_R9G9B9E5_SHAREDEXP, HAS(RENDER_TARGET) | SAMPLES },
        { DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, VERTEX | HAS(BUFFER) | STORED },
        { DXGI_FORMAT_R32_TYPELESS, HAS(SHADER_LOAD) | HAS(RENDER_TARGET) | STORED | SAMPLES },
        { DXGI_FORMAT_D32_FLOAT, HAS(TEXTURE3D) | HAS(SHADER_LOAD) | HAS(MULTISAMPLE_RESOLVE) },
    };
    for (size_t i = 0; i < COUNT_OF(forbidden); i++) {
        UINT support;
        test_context("format %u", forbidden[i][0]);
        REQUIRE_OK(ID3D11Device_CheckFormatSupport(t->device, forbidden[i][0], &support));
        EXPECT_EQ(support & forbidden[i][1], 0);
    }
}

TEST(a_format_that_cannot_be_drawn_to_has_no_sample_counts)
{
    UINT levels;
    REQUIRE_OK(ID3D11Device_CheckMultisampleQualityLevels(t->device, DXGI_FORMAT_R10G10B10A2_UNORM, 4, &levels));
    EXPECT_EQ(levels, 1);
    REQUIRE_OK(
        ID3D11Device_CheckMultisampleQualityLevels(t->device, DXGI_FORMAT_R10G10B10_XR_BIAS_A2_UNORM, 4, &levels));
    EXPECT_EQ(levels, 0);
}

static bool has_further(struct d3d11_fixture *t, DXGI_FORMAT format, UINT flag)
{
    D3D11_FEATURE_DATA_FORMAT_SUPPORT2 data = { .InFormat = format };
    test_context("format %u", format);
    REQUIRE_OK(ID3D11Device_CheckFeatureSupport(t->device, D3D11_FEATURE_FORMAT_SUPPORT2, &data, sizeof(data)));
    return data.OutFormatSupport2 & flag;
}

TEST(only_the_formats_of_the_table_are_called_shareable)
{
    static const DXGI_FORMAT pairs[][2] = {
        { DXGI_FORMAT_R8G8_UNORM, DXGI_FORMAT_R8G8_SNORM },
        { DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32G32_FLOAT },
        { DXGI_FORMAT_D32_FLOAT, DXGI_FORMAT_D24_UNORM_S8_UINT },
        { DXGI_FORMAT_A8_UNORM, DXGI_FORMAT_B5G6R5_UNORM },
        { DXGI_FORMAT_R10G10B10A2_UINT, DXGI_FORMAT_R11G11B10_FLOAT },
        { DXGI_FORMAT_BC3_UNORM, DXGI_FORMAT_BC4_UNORM },
    };
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        EXPECT_EQ(has_further(t, pairs[i][0], D3D11_FORMAT_SUPPORT2_SHAREABLE), true);
        EXPECT_EQ(has_further(t, pairs[i][1], D3D11_FORMAT_SUPPORT2_SHAREABLE), false);
    }
}

TEST(exchange_is_the_only_atomic_operation_on_floats)
{
    EXPECT_EQ(has_further(t, DXGI_FORMAT_R32_FLOAT, D3D11_FORMAT_SUPPORT2_UAV_ATOMIC_EXCHANGE), true);
    EXPECT_EQ(has_further(t, DXGI_FORMAT_R32_FLOAT, D3D11_FORMAT_SUPPORT2_UAV_ATOMIC_ADD), false);
}
