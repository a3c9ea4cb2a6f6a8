/* Maps, updates, copies and clears. */
#include "tools.h"

static const D3D11_BUFFER_DESC dynamic_constants = { 16, D3D11_USAGE_DYNAMIC, D3D11_BIND_CONSTANT_BUFFER,
                                                     .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE };

TEST(each_draw_sees_the_constants_of_the_discard_before_it)
{
    ID3D11Buffer *buffer = make_buffer(t, dynamic_constants, nullptr);
    ID3D11DeviceContext_PSSetConstantBuffers(t->context, 0, 1, &buffer);
    shade_with(t, "float4 tint;", "tint");
    for (int half = 0; half < 2; half++) {
        D3D11_MAPPED_SUBRESOURCE mapped;
        REQUIRE_OK(ID3D11DeviceContext_Map(t->context, RESOURCE(buffer), 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped));
        color_to_floats(half ? BLUE : GREEN, mapped.pData);
        ID3D11DeviceContext_Unmap(t->context, RESOURCE(buffer), 0);
        draw_quad(t, half ? RIGHT_HALF : LEFT_HALF, RED);
    }
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLUE);
}

TEST(a_partial_update_of_constants_keeps_the_rest_and_spares_earlier_draws)
{
    ID3D11DeviceContext1 *context = AS(ID3D11DeviceContext1, t->context);
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_CONSTANT_BUFFER, nullptr, 32);
    ID3D11DeviceContext_PSSetConstantBuffers(t->context, 0, 1, &buffer);
    shade_with(t, "float4 first; float4 second;", "first + second");
    ID3D11DeviceContext_UpdateSubresource(t->context, RESOURCE(buffer), 0, nullptr, (float[8]){ 1 }, 0, 0);
    draw_quad(t, LEFT_HALF, BLACK);
    ID3D11DeviceContext1_UpdateSubresource1(context, RESOURCE(buffer), 0, &((D3D11_BOX){ 16, 0, 0, 32, 1, 1 }),
                                            ((float[4]){ 0, 1 }), 0, 0, 0);
    draw_quad(t, RIGHT_HALF, BLACK);
    EXPECT_ONLY(t, LEFT_HALF, RED, YELLOW);
}

TEST(constants_can_be_bound_from_an_offset)
{
    float constants[32][4] = { [0] = { 1, 0, 0, 1 }, [16] = { 0, 0, 1, 1 } };
    ID3D11DeviceContext1 *context = AS(ID3D11DeviceContext1, t->context);
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_CONSTANT_BUFFER, constants, sizeof(constants));
    shade_with(t, "float4 tint;", "tint");
    ID3D11DeviceContext1_PSSetConstantBuffers1(context, 0, 1, &buffer, &(UINT){ 16 }, &(UINT){ 64 });
    draw_quad(t, WHOLE, RED);
    ID3D11DeviceContext1_PSSetConstantBuffers1(context, 0, 1, &buffer, &(UINT){ 32 }, &(UINT){ 16 });
    draw_quad(t, RIGHT_HALF, RED);
    EXPECT_ONLY(t, LEFT_HALF, BLUE, BLACK);
}

TEST(a_dynamic_texture_shows_what_was_mapped_before_each_draw)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_B8G8R8A8_UNORM, D3D11_BIND_SHADER_RESOURCE);
    desc.Usage = D3D11_USAGE_DYNAMIC;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_WRITE;
    ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
    ID3D11ShaderResourceView *view = shader_view(t, texture, nullptr);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
    shade_with(t, "Texture2D image;", "image.Load(int3(3, 5, 0))");
    for (int half = 0; half < 2; half++) {
        D3D11_MAPPED_SUBRESOURCE mapped;
        REQUIRE_OK(ID3D11DeviceContext_Map(t->context, RESOURCE(texture), 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped));
        ((uint32_t *)mapped.pData)[5 * mapped.RowPitch / 4 + 3] = half ? BLUE : YELLOW;
        ID3D11DeviceContext_Unmap(t->context, RESOURCE(texture), 0);
        draw_quad(t, half ? RIGHT_HALF : LEFT_HALF, RED);
    }
    EXPECT_ONLY(t, LEFT_HALF, YELLOW, BLUE);
}

/* A copy into a texture that nothing has used yet may run ahead of the frame, but not past a write to its source. */
TEST(a_copy_from_a_staging_texture_keeps_its_place_among_writes_to_it)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, 0);
    ID3D11Texture2D *copies[] = { make_texture(t, desc, nullptr), make_texture(t, desc, nullptr),
                                  make_texture(t, desc, nullptr) };
    desc.Usage = D3D11_USAGE_STAGING;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_WRITE;
    ID3D11Resource *staging = RESOURCE(make_texture(t, desc, nullptr));
    const D3D11_BOX corner = { 0, 0, 0, 1, 1, 1 };
    ID3D11DeviceContext_UpdateSubresource(t->context, staging, 0, &corner, &(uint32_t){ 1 }, 4, 0);
    ID3D11DeviceContext_Flush(t->context);

    ID3D11DeviceContext_CopyResource(t->context, RESOURCE(copies[0]), staging);
    ID3D11DeviceContext_UpdateSubresource(t->context, staging, 0, &corner, &(uint32_t){ 2 }, 4, 0);
    ID3D11DeviceContext_Flush(t->context);

    ID3D11DeviceContext_UpdateSubresource(t->context, staging, 0, &corner, &(uint32_t){ 3 }, 4, 0);
    ID3D11DeviceContext_CopyResource(t->context, RESOURCE(copies[1]), staging);
    ID3D11DeviceContext_Flush(t->context);

    clear(t, WHITE);
    ID3D11DeviceContext_CopyResource(t->context, staging, RESOURCE(t->target));
    ID3D11DeviceContext_CopyResource(t->context, RESOURCE(copies[2]), staging);
    EXPECT_EQ(read_texture_word(t, copies[0], 0, 0, 0), 1);
    EXPECT_EQ(read_texture_word(t, copies[1], 0, 0, 0), 3);
    EXPECT_EQ(read_texture_word(t, copies[2], 0, 0, 0), UINT32_MAX);
}

TEST(a_map_that_the_usage_forbids_is_refused)
{
    ID3D11Buffer *dynamic = make_buffer(t, dynamic_constants, nullptr);
    D3D11_MAPPED_SUBRESOURCE mapped = { .pData = t };
    EXPECT_HR(ID3D11DeviceContext_Map(t->context, RESOURCE(dynamic), 0, D3D11_MAP_READ, 0, &mapped), E_INVALIDARG);
    EXPECT(!mapped.pData);
    EXPECT_HR(ID3D11DeviceContext_Map(t->context, RESOURCE(t->target), 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped),
              E_INVALIDARG);
}

TEST(a_copy_is_clipped_to_the_destination_and_one_that_starts_outside_changes_nothing)
{
    ID3D11Texture2D *saved = create_texture(t, DXGI_FORMAT_R8G8B8A8_TYPELESS, 0);
    clear(t, GREEN);
    ID3D11DeviceContext_CopyResource(t->context, RESOURCE(saved), RESOURCE(t->target));
    clear(t, BLUE);
    D3D11_BOX box = { 1, 2, 0, 11, 7, 1 };
    ID3D11DeviceContext_CopySubresourceRegion(t->context, RESOURCE(t->target), 0, 60, 30, 0, RESOURCE(saved), 0, &box);
    ID3D11DeviceContext_CopySubresourceRegion(t->context, RESOURCE(t->target), 0, 64, 0, 0, RESOURCE(saved), 0, &box);
    ID3D11DeviceContext_CopySubresourceRegion(t->context, RESOURCE(t->target), 0, UINT32_MAX - 3, 0, 0, RESOURCE(saved),
                                              0, &box);
    ID3D11DeviceContext_CopySubresourceRegion(t->context, RESOURCE(t->target), 1, 0, 0, 0, RESOURCE(saved), 0, &box);
    EXPECT_ONLY(t, AREA(60, 30, 64, 35), GREEN, BLUE);
}

TEST(a_row_and_a_slice_are_copied_into_a_2d_texture)
{
    static const uint32_t texels[] = { 11, 12, 13, 14 };
    D3D11_SUBRESOURCE_DATA data = { texels, 4, 8 };
    D3D11_TEXTURE1D_DESC row_desc = { 4, 1, 1, .Format = DXGI_FORMAT_R32_UINT };
    D3D11_TEXTURE3D_DESC volume_desc = { 1, 2, 2, 1, .Format = DXGI_FORMAT_R32_UINT };
    ID3D11Texture1D *row;
    ID3D11Texture3D *volume;
    REQUIRE_OK(ID3D11Device_CreateTexture1D(t->device, &row_desc, &data, &row));
    REQUIRE_OK(ID3D11Device_CreateTexture3D(t->device, &volume_desc, &data, &volume));
    ID3D11Texture2D *flat = create_texture(t, DXGI_FORMAT_R32_UINT, 0);
    D3D11_BOX far_slice = { 0, 0, 1, 1, 2, 2 };
    ID3D11DeviceContext_CopySubresourceRegion(t->context, RESOURCE(flat), 0, 5, 6, 0, RESOURCE(KEEP(row)), 0, nullptr);
    ID3D11DeviceContext_CopySubresourceRegion(t->context, RESOURCE(flat), 0, 20, 30, 0, RESOURCE(KEEP(volume)), 0,
                                              &far_slice);
    EXPECT_EQ(read_texture_word(t, flat, 0, 6, 6), 12);
    EXPECT_EQ(read_texture_word(t, flat, 0, 20, 31), 14);
}

TEST(a_texel_is_copied_into_a_compressed_block_of_its_size)
{
    ID3D11Texture2D *plain = create_texture(t, DXGI_FORMAT_R32G32_UINT, 0);
    ID3D11Texture2D *compressed = create_texture(t, DXGI_FORMAT_BC1_UNORM, 0);
    D3D11_BOX texel = { 9, 9, 0, 10, 10, 1 };
    ID3D11DeviceContext_UpdateSubresource(t->context, RESOURCE(plain), 0, &texel, ((uint32_t[]){ 41, 42 }), 8, 0);
    ID3D11DeviceContext_CopySubresourceRegion(t->context, RESOURCE(compressed), 0, 8, 12, 0, RESOURCE(plain), 0,
                                              &texel);
    EXPECT_EQ(read_texture_word(t, compressed, 0, 4, 3), 41);
    EXPECT_EQ(read_texture_word(t, compressed, 0, 5, 3), 42);
}

TEST(depth_and_stencil_are_read_back_interleaved)
{
    ID3D11Texture2D *narrow = create_texture(t, DXGI_FORMAT_D24_UNORM_S8_UINT, D3D11_BIND_DEPTH_STENCIL);
    ID3D11Texture2D *wide = create_texture(t, DXGI_FORMAT_D32_FLOAT_S8X24_UINT, D3D11_BIND_DEPTH_STENCIL);
    const UINT both = D3D11_CLEAR_DEPTH | D3D11_CLEAR_STENCIL;
    ID3D11DeviceContext_ClearDepthStencilView(t->context, depth_view(t, narrow, nullptr), both, 1, 0x5a);
    ID3D11DeviceContext_ClearDepthStencilView(t->context, depth_view(t, wide, nullptr), both, 0.375f, 0x21);
    EXPECT_EQ(read_texture_word(t, narrow, 0, 7, 9), 0x5affffff);
    EXPECT_EQ(read_texture_word(t, wide, 0, 14, 9), float_bits(0.375f));
    EXPECT_EQ(read_texture_word(t, wide, 0, 15, 9) & 0xff, 0x21);
}

TEST(initial_data_fills_both_depth_and_stencil)
{
    static uint32_t texels[TARGET_SIZE][TARGET_SIZE];
    texels[9][7] = 0xa5123456;
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_D24_UNORM_S8_UINT, D3D11_BIND_DEPTH_STENCIL);
    ID3D11Texture2D *texture = make_texture(t, desc, &(D3D11_SUBRESOURCE_DATA){ texels, sizeof(texels[0]), 0 });
    EXPECT_EQ(read_texture_word(t, texture, 0, 7, 9), 0xa5123456);
    EXPECT_EQ(read_texture_word(t, texture, 0, 8, 9), 0);
}

TEST(a_depth_buffer_takes_a_copy_only_from_level_10_1)
{
    for (int is_10_1 = 0; is_10_1 < 2; is_10_1++) {
        use_feature_level(t, is_10_1 ? D3D_FEATURE_LEVEL_10_1 : D3D_FEATURE_LEVEL_10_0);
        ID3D11Texture2D *color = create_texture(t, DXGI_FORMAT_R32_FLOAT, D3D11_BIND_RENDER_TARGET);
        ID3D11Texture2D *depth = create_texture(t, DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL);
        ID3D11DeviceContext_ClearRenderTargetView(t->context, color_view(t, color, nullptr), (float[4]){ 0.75f });
        ID3D11DeviceContext_CopyResource(t->context, RESOURCE(depth), RESOURCE(color));
        EXPECT_EQ(read_texture_word(t, depth, 0, 2, 2), float_bits(is_10_1 ? 0.75f : 0));
    }
}

TEST(a_float_clear_of_storage_is_converted_to_the_format)
{
    static const struct {
        DXGI_FORMAT format;
        uint32_t texel;
    } cases[] = {
        { DXGI_FORMAT_R8G8B8A8_UNORM, 0x40ff00ff },
        { DXGI_FORMAT_R8G8B8A8_SNORM, 0x207f817f },
        { DXGI_FORMAT_R16G16_FLOAT, 0xc0003c00 },
        { DXGI_FORMAT_R11G11B10_FLOAT, (16u << 5 | 16) << 22 | 15 << 6 },
    };
    for (unsigned i = 0; i < COUNT_OF(cases); i++) {
        test_context("format %u", cases[i].format);
        ID3D11Texture2D *texture = create_texture(t, cases[i].format, D3D11_BIND_UNORDERED_ACCESS);
        ID3D11DeviceContext_ClearUnorderedAccessViewFloat(t->context, storage_view(t, texture, nullptr),
                                                          ((float[]){ 1, -2, 3, 0.25f }));
        EXPECT_EQ(read_texture_word(t, texture, 0, 33, 17), cases[i].texel);
    }
}

TEST(clear_view_keeps_to_its_rectangles)
{
    ID3D11DeviceContext1 *context = AS(ID3D11DeviceContext1, t->context);
    RECT rects[] = { { -5, 10, 20, 1000 }, { 40, 40, 30, 50 } };
    ID3D11DeviceContext1_ClearView(context, (ID3D11View *)t->target_view, ((float[]){ 0, 1, 0, 1 }), rects, 2);
    EXPECT_ONLY(t, AREA(0, 10, 20, TARGET_SIZE), GREEN, BLACK);
}

TEST(clear_view_keeps_to_its_rectangles_of_an_unordered_texture_or_buffer)
{
    ID3D11DeviceContext1 *context = AS(ID3D11DeviceContext1, t->context);
    const float color[4] = { 7 };
    const RECT rect = { 2, 0, 4, 3 };
    ID3D11Texture2D *texture = create_texture(t, DXGI_FORMAT_R32_UINT, D3D11_BIND_UNORDERED_ACCESS);
    D3D11_BUFFER_DESC desc = { .ByteWidth = 64, .BindFlags = D3D11_BIND_UNORDERED_ACCESS };
    ID3D11Buffer *buffer = make_buffer(t, desc, nullptr);
    D3D11_UNORDERED_ACCESS_VIEW_DESC elements = { DXGI_FORMAT_R32_UINT, D3D11_UAV_DIMENSION_BUFFER,
                                                  .Buffer = { 4, 8, 0 } };
    ID3D11DeviceContext1_ClearView(context, (ID3D11View *)storage_view(t, texture, nullptr), color, &rect, 1);
    ID3D11DeviceContext1_ClearView(context, (ID3D11View *)storage_view(t, buffer, &elements), color, &rect, 1);
    for (UINT x = 0; x < 6; x++) {
        uint32_t expected = x == 2 || x == 3 ? 7 : 0;
        EXPECT_EQ(read_texture_word(t, texture, 0, x, 2), expected);
        EXPECT_EQ(read_texture_word(t, texture, 0, x, 3), 0);
        EXPECT_EQ(read_word(t, buffer, 4 + x), expected);
    }
}

TEST(generated_mips_average_the_level_above)
{
    D3D11_TEXTURE2D_DESC desc =
        texture_desc(DXGI_FORMAT_R32_FLOAT, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET);
    desc.MipLevels = 3;
    desc.MiscFlags = D3D11_RESOURCE_MISC_GENERATE_MIPS;
    ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
    ID3D11DeviceContext_UpdateSubresource(t->context, RESOURCE(texture), 0, &((D3D11_BOX){ 5, 6, 0, 6, 7, 1 }),
                                          &(float){ 32 }, 4, 0);
    ID3D11DeviceContext_GenerateMips(t->context, shader_view(t, texture, nullptr));
    EXPECT_NEAR(float_from_bits(read_texture_word(t, texture, 2, 1, 1)), 2, 0.01);
}

TEST(a_resolve_averages_the_samples)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_RENDER_TARGET);
    desc.SampleDesc.Count = 4;
    ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
    ID3D11RenderTargetView *view = color_view(t, texture, nullptr);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &view, nullptr);
    ID3D11DeviceContext_OMSetBlendState(t->context, nullptr, nullptr, 0x4);
    draw_quad(t, WHOLE, GREEN);
    ID3D11DeviceContext_ResolveSubresource(t->context, RESOURCE(t->target), 0, RESOURCE(texture), 0, desc.Format);
    EXPECT_RGB(t, WHOLE, 0x004000);
}

TEST(gdi_draws_on_a_compatible_surface_and_keeps_the_rest)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_B8G8R8A8_UNORM, D3D11_BIND_RENDER_TARGET);
    desc.MiscFlags = D3D11_RESOURCE_MISC_GDI_COMPATIBLE;
    ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
    ID3D11DeviceContext_ClearRenderTargetView(t->context, color_view(t, texture, nullptr), ((float[]){ 0, 0, 1, 1 }));
    IDXGISurface1 *surface = AS(IDXGISurface1, texture);
    HDC dc;
    REQUIRE_OK(IDXGISurface1_GetDC(surface, FALSE, &dc));
    SetPixel(dc, 3, 4, RGB(255, 0, 0));
    REQUIRE_OK(IDXGISurface1_ReleaseDC(surface, nullptr));
    EXPECT_EQ(with_alpha(read_texture_word(t, texture, 0, 3, 4), 255), RED);
    EXPECT_EQ(read_texture_word(t, texture, 0, 4, 3), BLUE);
}

TEST(every_subresource_is_mapped_at_a_multiple_of_16_bytes)
{
    static const DXGI_FORMAT formats[] = { DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R8_UNORM, DXGI_FORMAT_BC1_UNORM,
                                           DXGI_FORMAT_R32G32B32_FLOAT, DXGI_FORMAT_R24G8_TYPELESS };
    enum { LEVELS = 4, LAYERS = 3 };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        D3D11_TEXTURE2D_DESC desc = {
            12, 4, LEVELS, LAYERS, formats[i], { 1, 0 }, D3D11_USAGE_STAGING, .CPUAccessFlags = D3D11_CPU_ACCESS_READ
        };
        ID3D11Resource *texture = RESOURCE(make_texture(t, desc, nullptr));
        for (UINT subresource = 0; subresource < LEVELS * LAYERS; subresource++) {
            D3D11_MAPPED_SUBRESOURCE mapped;
            test_context("format %u, subresource %u", formats[i], subresource);
            REQUIRE_OK(ID3D11DeviceContext_Map(t->context, texture, subresource, D3D11_MAP_READ, 0, &mapped));
            EXPECT_EQ((uintptr_t)mapped.pData % 16, 0);
            ID3D11DeviceContext_Unmap(t->context, texture, subresource);
        }
    }
}

TEST(the_size_limit_counts_a_depth_buffers_texels_once)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_D24_UNORM_S8_UINT, D3D11_BIND_DEPTH_STENCIL);
    desc.Width = 8192;
    desc.Height = 8192;
    desc.ArraySize = 4;
    EXPECT_EQ(ID3D11Device_CreateTexture2D(t->device, &desc, nullptr, nullptr), S_FALSE);
    desc.ArraySize = 9;
    EXPECT_EQ(ID3D11Device_CreateTexture2D(t->device, &desc, nullptr, nullptr), E_OUTOFMEMORY);
}
