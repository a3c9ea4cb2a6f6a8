/* Samplers and formats that Direct3D lets meet, and Vulkan does not. */
#include "tools.h"

static void use_sampler(struct d3d11_fixture *t, D3D11_FILTER filter)
{
    D3D11_SAMPLER_DESC desc = { .Filter = filter,
                                .AddressU = D3D11_TEXTURE_ADDRESS_WRAP,
                                .AddressV = D3D11_TEXTURE_ADDRESS_WRAP,
                                .AddressW = D3D11_TEXTURE_ADDRESS_WRAP,
                                .MaxAnisotropy = 4,
                                .ComparisonFunc = D3D11_COMPARISON_LESS,
                                .MaxLOD = D3D11_FLOAT32_MAX };
    ID3D11SamplerState *sampler;
    REQUIRE_OK(ID3D11Device_CreateSamplerState(t->device, &desc, &sampler));
    KEEP(sampler);
    ID3D11DeviceContext_PSSetSamplers(t->context, 0, 1, &sampler);
    ID3D11DeviceContext_CSSetSamplers(t->context, 0, 1, &sampler);
}

static ID3D11Texture2D *use_row(struct d3d11_fixture *t, DXGI_FORMAT format, UINT width, const void *texels)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(format, D3D11_BIND_SHADER_RESOURCE);
    desc.Width = width;
    desc.Height = 1;
    ID3D11Texture2D *texture = make_texture(t, desc, &(D3D11_SUBRESOURCE_DATA){ .pSysMem = texels });
    ID3D11ShaderResourceView *view = shader_view(t, texture, nullptr);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
    ID3D11DeviceContext_CSSetShaderResources(t->context, 0, 1, &view);
    return texture;
}

#define SHADOW_MAP "Texture2D map; SamplerComparisonState less;"

TEST(a_colour_texture_is_compared_by_its_red_and_then_filtered)
{
    const struct {
        DXGI_FORMAT format;
        const void *texels;
    } rows[] = {
        { DXGI_FORMAT_R32_FLOAT, (float[]){ 0.25f, 0.75f } },
        { DXGI_FORMAT_R16_UNORM, (uint16_t[]){ 0x4000, 0xc000 } },
        { DXGI_FORMAT_R8G8B8A8_UNORM, (uint32_t[]){ 0xffffff40, 0x000000c0 } },
    };
    use_sampler(t, D3D11_FILTER_COMPARISON_MIN_MAG_MIP_LINEAR);
    shade_with(t, SHADOW_MAP, "map.SampleCmpLevelZero(less, float2(0.25 + floor(position.x) / 64, 0.5), 0.5)");
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        test_context("format %u", rows[i].format);
        use_row(t, rows[i].format, 2, rows[i].texels);
        draw_quad(t, WHOLE, RED);
        EXPECT_RGB(t, PIXEL(0, 0), BLACK);
        EXPECT_RGB(t, PIXEL(8, 0), 0x404040);
        EXPECT_RGB(t, PIXEL(32, 0), WHITE);
    }
}

TEST(a_comparison_sees_each_change_of_a_colour_shadow_map)
{
    D3D11_TEXTURE2D_DESC desc =
        texture_desc(DXGI_FORMAT_R32_FLOAT, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET);
    desc.MipLevels = 2;
    desc.ArraySize = 2;
    ID3D11Texture2D *map = make_texture(t, desc, nullptr);
    ID3D11ShaderResourceView *view = shader_view(t, map, nullptr);
    ID3D11RenderTargetView *last =
        color_view(t, map,
                   &(D3D11_RENDER_TARGET_VIEW_DESC){ desc.Format, D3D11_RTV_DIMENSION_TEXTURE2DARRAY,
                                                     .Texture2DArray = { 1, 1, 1 } });
    use_sampler(t, D3D11_FILTER_COMPARISON_MIN_MAG_MIP_POINT);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
    shade_with(t, "Texture2DArray map; SamplerComparisonState less;",
               "map.SampleCmp(less, float3(position.xy / 16, 1), 50)");
    for (int i = 0; i < 4; i++) {
        ID3D11DeviceContext_ClearRenderTargetView(t->context, last, ((float[4]){ i % 2 ? 100 : 10 }));
        draw_quad(t, AREA(16 * i, 0, 16 * i + 16, TARGET_SIZE), RED);
    }
    for (int i = 0; i < 4; i++)
        EXPECT_RGB(t, AREA(16 * i, 0, 16 * i + 16, TARGET_SIZE), i % 2 ? WHITE : BLACK);

    /* This update could run ahead of the draw, which reads only the copy. */
    draw_quad(t, LEFT_HALF, RED);
    static const float zeros[TARGET_SIZE / 2];
    ID3D11DeviceContext_UpdateSubresource(t->context, RESOURCE(map), 3, nullptr, zeros, 0, 0);
    draw_quad(t, RIGHT_HALF, RED);
    EXPECT_ONLY(t, LEFT_HALF, WHITE, BLACK);
}

TEST(a_compute_shader_compares_with_a_colour_texture)
{
    ID3D11Texture2D *result = create_texture(t, DXGI_FORMAT_R32_FLOAT, D3D11_BIND_UNORDERED_ACCESS);
    ID3D11UnorderedAccessView *view = storage_view(t, result, nullptr);
    ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 0, 1, &view, nullptr);
    use_sampler(t, D3D11_FILTER_COMPARISON_MIN_MAG_MIP_POINT);
    use_row(t, DXGI_FORMAT_R8_UNORM, 1, (uint8_t[]){ 200 });
    USE_SHADER(t, Compute, CS,
               "cs_5_0; dcl_sampler s0; dcl_resource(3) t0, 0x5555; dcl_uav_typed(3) u0, 0x5555\n"
               "dcl_thread_group 1, 1, 1; sample_c_lz r0, l(0.5), t0, s0, l(0.5); store_uav_typed u0, l(0), r0; ret");
    ID3D11DeviceContext_Dispatch(t->context, 1, 1, 1);
    EXPECT_EQ(read_texture_word(t, result, 0, 0, 0), float_bits(1));
}

TEST(a_filter_takes_the_nearest_integer_and_keeps_its_addressing)
{
    static const D3D11_FILTER filters[] = { D3D11_FILTER_MIN_MAG_MIP_LINEAR, D3D11_FILTER_ANISOTROPIC,
                                            D3D11_FILTER_MAXIMUM_MIN_MAG_MIP_LINEAR };
    use_row(t, DXGI_FORMAT_R32_UINT, 2, (uint32_t[]){ 64, 255 });
    t->quad_pixel_shader =
        assemble_pixel_shader(t, "ps_5_0; dcl_sampler s0; dcl_resource(3) t0, 0x4444; dcl_output o0\n"
                                 "sample r0, l(1.45), t0, s0; utof r0, r0.x; div o0, r0, l(255.0); ret");
    for (size_t i = 0; i < COUNT_OF(filters); i++) {
        use_sampler(t, filters[i]);
        clear(t, BLACK);
        draw_quad(t, WHOLE, RED);
        EXPECT_RGB(t, WHOLE, 0x404040);
    }
}

TEST(integers_that_are_only_loaded_do_not_change_a_sampler)
{
    use_row(t, DXGI_FORMAT_R8_UNORM, 2, (uint8_t[]){ 0, 255 });
    ID3D11ShaderResourceView *zeros =
        shader_view(t, create_texture(t, DXGI_FORMAT_R32_UINT, D3D11_BIND_SHADER_RESOURCE), nullptr);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 1, 1, &zeros);
    use_sampler(t, D3D11_FILTER_MIN_MAG_MIP_LINEAR);
    shade_with(t, "Texture2D a; Texture2D<uint> b; SamplerState s;", "a.Sample(s, 0.5).r + b.Load(0)");
    draw_quad(t, WHOLE, RED);
    EXPECT_RGB(t, WHOLE, 0x808080);
}

TEST(sampling_integers_leaves_the_filter_to_other_textures)
{
    use_row(t, DXGI_FORMAT_R8_UNORM, 2, (uint8_t[]){ 0, 255 });
    ID3D11ShaderResourceView *zeros =
        shader_view(t, create_texture(t, DXGI_FORMAT_R32_UINT, D3D11_BIND_SHADER_RESOURCE), nullptr);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 1, 1, &zeros);
    use_sampler(t, D3D11_FILTER_MIN_MAG_MIP_LINEAR);
    shade_with(t, "Texture2D a, b; SamplerState s;", "a.Sample(s, 0.5).r + b.Sample(s, 0.5).r");
    draw_quad(t, WHOLE, RED);
    EXPECT_RGB(t, WHOLE, 0x808080);
}

static void expect_pair(struct d3d11_fixture *t, UINT x, uint32_t left, uint32_t right)
{
    draw_quad(t, WHOLE, RED);
    EXPECT_RGBA(t, PIXEL(x, 0), left);
    EXPECT_RGBA(t, PIXEL(x + 1, 0), right);
}

TEST(a_pair_of_texels_shares_its_red_and_blue)
{
    static const uint32_t words[] = { 0x40302010, 0x80706050 };
    shade_with(t, "Texture2D image;", "image.Load(int3(position.x, 0, 0))");
    use_row(t, DXGI_FORMAT_G8R8_G8B8_UNORM, 4, words);
    expect_pair(t, 2, 0xff605080, 0xff607080);
    ID3D11Texture2D *texture = use_row(t, DXGI_FORMAT_R8G8_B8G8_UNORM, 4, words);
    expect_pair(t, 0, 0xff102030, 0xff104030);

    D3D11_BOX across_pairs = { 1, 0, 0, 3, 1, 1 };
    D3D11_BOX second_pair = { 2, 0, 0, 4, 1, 1 };
    ID3D11DeviceContext_UpdateSubresource(t->context, RESOURCE(texture), 0, &across_pairs, &words[1], 0, 0);
    ID3D11DeviceContext_UpdateSubresource(t->context, RESOURCE(texture), 0, &second_pair, &(uint32_t){ 0xddccbbaa }, 0,
                                          0);
    EXPECT_EQ(read_texture_word(t, texture, 0, 0, 0), words[0]);
    EXPECT_EQ(read_texture_word(t, texture, 0, 1, 0), 0xddccbbaa);

    D3D11_TEXTURE2D_DESC odd = texture_desc(DXGI_FORMAT_R8G8_B8G8_UNORM, D3D11_BIND_SHADER_RESOURCE);
    odd.Width = 3;
    EXPECT_HR(ID3D11Device_CreateTexture2D(t->device, &odd, nullptr, nullptr), E_INVALIDARG);
}

static void map_and_write(struct d3d11_fixture *t, void *texture, D3D11_MAP type, uint32_t word)
{
    D3D11_MAPPED_SUBRESOURCE mapped;
    REQUIRE_OK(ID3D11DeviceContext_Map(t->context, texture, 0, type, 0, &mapped));
    *(uint32_t *)mapped.pData = word;
    ID3D11DeviceContext_Unmap(t->context, texture, 0);
}

TEST(pairs_of_texels_can_be_written_through_every_kind_of_map)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R8G8_B8G8_UNORM, D3D11_BIND_SHADER_RESOURCE);
    desc.Usage = D3D11_USAGE_DYNAMIC;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_WRITE;
    ID3D11Texture2D *dynamic = make_texture(t, desc, nullptr);
    map_and_write(t, dynamic, D3D11_MAP_WRITE_DISCARD, 0x01020304);
    EXPECT_EQ(read_texture_word(t, dynamic, 0, 0, 0), 0x01020304);

    ID3D11DeviceContext *immediate = begin_list(t);
    map_and_write(t, dynamic, D3D11_MAP_WRITE_DISCARD, 0x05060708);
    ID3D11DeviceContext_ExecuteCommandList(immediate, end_list(t, immediate), TRUE);
    EXPECT_EQ(read_texture_word(t, dynamic, 0, 0, 0), 0x05060708);

    desc.Usage = D3D11_USAGE_STAGING;
    desc.BindFlags = 0;
    ID3D11Texture2D *staging = make_texture(t, desc, nullptr);
    map_and_write(t, staging, D3D11_MAP_WRITE, 0x090a0b0c);
    ID3D11DeviceContext_CopyResource(t->context, RESOURCE(dynamic), RESOURCE(staging));
    EXPECT_EQ(read_texture_word(t, dynamic, 0, 0, 0), 0x090a0b0c);
}
