/* Calls outside Microsoft's contract that games make, and state that Windows masks or validates. */
#include "tools.h"

static ID3D11Texture2D *create_target(struct d3d11_fixture *t, UINT size, UINT sample_count, DXGI_FORMAT format,
                                      uint32_t color)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(format, D3D11_BIND_RENDER_TARGET);
    desc.Width = desc.Height = size;
    desc.SampleDesc.Count = sample_count;
    ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
    float channels[4];
    color_to_floats(color, channels);
    ID3D11DeviceContext_ClearRenderTargetView(t->context, color_view(t, texture, nullptr), channels);
    return texture;
}

TEST(copy_resource_copies_the_overlap_of_different_sizes)
{
    ID3D11DeviceContext_CopyResource(t->context, RESOURCE(t->target),
                                     RESOURCE(create_target(t, 100, 1, DXGI_FORMAT_R8G8B8A8_UNORM, BLUE)));
    ID3D11DeviceContext_CopyResource(t->context, RESOURCE(t->target),
                                     RESOURCE(create_target(t, 10, 1, DXGI_FORMAT_R8G8B8A8_UNORM, GREEN)));
    EXPECT_ONLY(t, AREA(0, 0, 10, 10), GREEN, BLUE);
}

TEST(buffer_updates_and_copies_are_clipped_to_the_buffer)
{
    static const uint32_t words[] = { 1, 2, 3, 4 };
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_VERTEX_BUFFER, nullptr, 16);
    ID3D11DeviceContext_UpdateSubresource(t->context, RESOURCE(buffer), 0, &((D3D11_BOX){ 8, 0, 0, 24, 5, 5 }), words,
                                          0, 0);
    EXPECT_EQ(read_word(t, buffer, 3), 2);
    ID3D11Buffer *source = create_buffer(t, D3D11_BIND_VERTEX_BUFFER, words, sizeof(words));
    ID3D11DeviceContext_CopySubresourceRegion(t->context, RESOURCE(buffer), 0, 12, 0, 0, RESOURCE(source), 0,
                                              &((D3D11_BOX){ 8, 0, 0, 99, 1, 1 }));
    EXPECT_EQ(read_word(t, buffer, 2), 1);
    EXPECT_EQ(read_word(t, buffer, 3), 3);
}

TEST(a_texture_update_is_clipped_and_extended_to_whole_blocks)
{
    static const uint32_t blocks[2][4] = { { 1, 2, 3, 4 }, { 5, 6, 7, 8 } };
    ID3D11Texture2D *texture = create_texture(t, DXGI_FORMAT_BC1_UNORM, 0);
    D3D11_BOX box = { TARGET_SIZE - 4, 0, 0, TARGET_SIZE + 4, 6, 1 };
    ID3D11DeviceContext_UpdateSubresource(t->context, RESOURCE(texture), 0, &box, blocks, sizeof(*blocks), 0);
    EXPECT_EQ(read_texture_word(t, texture, 0, TARGET_SIZE / 2 - 1, 1), 6);
    EXPECT_EQ(read_texture_word(t, texture, 0, 0, 1), 0);
}

TEST(a_resolve_accepts_any_sample_count_size_and_format_argument)
{
    static const DXGI_FORMAT formats[] = { DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R8G8B8A8_TYPELESS,
                                           DXGI_FORMAT_UNKNOWN };
    for (UINT i = 0; i < 2 * COUNT_OF(formats); i++) {
        test_context("case %u", i);
        clear(t, BLUE);
        ID3D11Texture2D *source = create_target(t, 10, i % 2 ? 4 : 1, DXGI_FORMAT_R8G8B8A8_UNORM, GREEN);
        ID3D11DeviceContext_ResolveSubresource(t->context, RESOURCE(t->target), 0, RESOURCE(source), 0, formats[i / 2]);
        EXPECT_ONLY(t, AREA(0, 0, 10, 10), GREEN, BLUE);
    }
}

TEST(a_command_list_resolves_into_a_staging_texture)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, 0);
    desc.Usage = D3D11_USAGE_STAGING;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    ID3D11Texture2D *staging = make_texture(t, desc, nullptr);
    ID3D11Texture2D *source = create_target(t, TARGET_SIZE, 4, desc.Format, GREEN);
    ID3D11DeviceContext *immediate = begin_list(t);
    ID3D11DeviceContext_ResolveSubresource(t->context, RESOURCE(staging), 0, RESOURCE(source), 0, desc.Format);
    ID3D11DeviceContext_ExecuteCommandList(immediate, end_list(t, immediate), TRUE);
    EXPECT_EQ(read_texture_word(t, staging, 0, 5, 5), GREEN);
}

TEST(a_depth_resolve_takes_one_sample)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL);
    desc.SampleDesc.Count = 4;
    ID3D11Texture2D *depth = make_texture(t, desc, nullptr);
    ID3D11Texture2D *color = create_texture(t, DXGI_FORMAT_R32_FLOAT, D3D11_BIND_SHADER_RESOURCE);
    ID3D11DeviceContext_ClearDepthStencilView(t->context, depth_view(t, depth, nullptr), D3D11_CLEAR_DEPTH, 0.25f, 0);
    ID3D11DeviceContext_ResolveSubresource(t->context, RESOURCE(color), 0, RESOURCE(depth), 0, DXGI_FORMAT_R32_FLOAT);
    EXPECT_EQ(read_texture_word(t, color, 0, 5, 5), float_bits(0.25f));
}

TEST(multisampled_depth_is_copied_to_colour_and_back_sample_by_sample)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R32_TYPELESS, D3D11_BIND_SHADER_RESOURCE);
    desc.SampleDesc.Count = 4;
    ID3D11Texture2D *color = make_texture(t, desc, nullptr);
    desc.BindFlags |= D3D11_BIND_DEPTH_STENCIL;
    ID3D11Texture2D *source = make_texture(t, desc, nullptr);
    ID3D11Texture2D *copy = make_texture(t, desc, nullptr);
    ID3D11DepthStencilView *depth =
        depth_view(t, source,
                   &(D3D11_DEPTH_STENCIL_VIEW_DESC){ .Format = DXGI_FORMAT_D32_FLOAT,
                                                     .ViewDimension = D3D11_DSV_DIMENSION_TEXTURE2DMS });
    ID3D11DeviceContext_ClearDepthStencilView(t->context, depth, D3D11_CLEAR_DEPTH, 1, 0);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 0, nullptr, depth);
    ID3D11DeviceContext_OMSetBlendState(t->context, nullptr, nullptr, 1 << 2);
    draw_quad(t, WHOLE, RED);
    ID3D11DeviceContext_CopyResource(t->context, RESOURCE(color), RESOURCE(source));
    ID3D11DeviceContext_CopyResource(t->context, RESOURCE(copy), RESOURCE(color));

    ID3D11ShaderResourceView *view =
        shader_view(t, copy,
                    &(D3D11_SHADER_RESOURCE_VIEW_DESC){ .Format = DXGI_FORMAT_R32_FLOAT,
                                                        .ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2DMS });
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &t->target_view, nullptr);
    ID3D11DeviceContext_OMSetBlendState(t->context, nullptr, nullptr, UINT32_MAX);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
    shade_with(t, "Texture2DMS<float, 4> depth;", "float4(depth.Load(int2(9, 9), 0), depth.Load(int2(9, 9), 2), 0, 1)");
    draw_quad(t, WHOLE, RED);
    EXPECT_RGB(t, WHOLE, 0xff8000);
}

TEST(a_raw_view_starts_at_any_word)
{
    D3D11_BUFFER_DESC desc = { 16, .BindFlags = D3D11_BIND_SHADER_RESOURCE,
                               .MiscFlags = D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS };
    ID3D11ShaderResourceView *view =
        shader_view(t, make_buffer(t, desc, (float[]){ 0, 1, 0, 0 }),
                    &(D3D11_SHADER_RESOURCE_VIEW_DESC){ DXGI_FORMAT_R32_TYPELESS, D3D11_SRV_DIMENSION_BUFFEREX,
                                                        .BufferEx = { 1, 2, D3D11_BUFFEREX_SRV_FLAG_RAW } });
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
    shade_with(t, "ByteAddressBuffer words;", "asfloat(words.Load(0))");
    draw_quad(t, WHOLE, RED);
    EXPECT_RGB(t, WHOLE, WHITE);
}

TEST(a_discard_protects_earlier_draws_from_a_no_overwrite_map)
{
    D3D11_BUFFER_DESC desc = { 16, D3D11_USAGE_DYNAMIC, D3D11_BIND_CONSTANT_BUFFER,
                               .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE };
    ID3D11Buffer *buffer = make_buffer(t, desc, nullptr);
    ID3D11DeviceContext1 *context = AS(ID3D11DeviceContext1, t->context);
    ID3D11DeviceContext_PSSetConstantBuffers(t->context, 0, 1, &buffer);
    shade_with(t, "float4 tint;", "tint");
    for (int half = 0; half < 2; half++) {
        D3D11_MAPPED_SUBRESOURCE mapped;
        ID3D11DeviceContext1_DiscardResource(context, RESOURCE(buffer));
        REQUIRE_OK(ID3D11DeviceContext_Map(t->context, RESOURCE(buffer), 0, D3D11_MAP_WRITE_NO_OVERWRITE, 0, &mapped));
        color_to_floats(half ? BLUE : GREEN, mapped.pData);
        ID3D11DeviceContext_Unmap(t->context, RESOURCE(buffer), 0);
        draw_quad(t, half ? RIGHT_HALF : LEFT_HALF, RED);
    }
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLUE);
}

TEST(a_dynamic_texture_of_odd_width_has_no_row_padding)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R8_UNORM, D3D11_BIND_SHADER_RESOURCE);
    desc.Width = 5;
    desc.Usage = D3D11_USAGE_DYNAMIC;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_WRITE;
    ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
    D3D11_MAPPED_SUBRESOURCE mapped;
    REQUIRE_OK(ID3D11DeviceContext_Map(t->context, RESOURCE(texture), 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped));
    EXPECT_EQ(mapped.RowPitch, 5);
    memcpy(mapped.pData, (uint8_t[10]){ [5] = 1, 2, 3, 4 }, 10);
    ID3D11DeviceContext_Unmap(t->context, RESOURCE(texture), 0);
    EXPECT_EQ(read_texture_word(t, texture, 0, 0, 1), 0x04030201);
}

TEST(a_mapped_default_texture_is_read_and_written_through_the_device)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R32_UINT, D3D11_BIND_SHADER_RESOURCE);
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE;
    ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
    ID3D11Device3 *device = AS(ID3D11Device3, t->device);
    D3D11_BOX first = { 1, 2, 0, 2, 3, 1 };
    D3D11_BOX second = { 3, 4, 0, 4, 5, 1 };
    uint32_t word = 0;
    ID3D11DeviceContext_UpdateSubresource(t->context, RESOURCE(texture), 0, &first, &(uint32_t){ 7 }, 4, 0);
    REQUIRE_OK(ID3D11DeviceContext_Map(t->context, RESOURCE(texture), 0, D3D11_MAP_READ_WRITE, 0, nullptr));
    ID3D11Device3_ReadFromSubresource(device, &word, 4, 0, RESOURCE(texture), 0, &first);
    ID3D11Device3_WriteToSubresource(device, RESOURCE(texture), 0, &second, &(uint32_t){ 9 }, 4, 0);
    ID3D11DeviceContext_Unmap(t->context, RESOURCE(texture), 0);
    EXPECT_EQ(word, 7);
    EXPECT_EQ(read_texture_word(t, texture, 0, 1, 2), 7);
    EXPECT_EQ(read_texture_word(t, texture, 0, 3, 4), 9);
}

TEST(a_default_buffer_allows_cpu_access_only_as_a_shader_resource_at_level_11)
{
    D3D11_BUFFER_DESC desc = { 16, D3D11_USAGE_DEFAULT, D3D11_BIND_VERTEX_BUFFER,
                               .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE };
    EXPECT_HR(ID3D11Device_CreateBuffer(t->device, &desc, nullptr, nullptr), E_INVALIDARG);
    desc.BindFlags = D3D11_BIND_SHADER_RESOURCE;
    EXPECT_HR(ID3D11Device_CreateBuffer(t->device, &desc, nullptr, nullptr), S_FALSE);
    use_feature_level(t, D3D_FEATURE_LEVEL_10_1);
    EXPECT_HR(ID3D11Device_CreateBuffer(t->device, &desc, nullptr, nullptr), E_INVALIDARG);
}

TEST(targets_of_incompatible_sizes_are_not_bound)
{
    ID3D11RenderTargetView *views[] = {
        color_view(t, create_target(t, 2 * TARGET_SIZE, 1, DXGI_FORMAT_R8G8B8A8_UNORM, RED), nullptr),
        color_view(t, create_target(t, TARGET_SIZE, 1, DXGI_FORMAT_R8G8B8A8_UNORM, RED), nullptr)
    };
    ID3D11DepthStencilView *depth =
        depth_view(t, create_texture(t, DXGI_FORMAT_D16_UNORM, D3D11_BIND_DEPTH_STENCIL), nullptr);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, views, depth);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 2, views, nullptr);
    draw_quad(t, WHOLE, GREEN);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(getters_return_the_masked_stencil_reference_and_the_default_constant_count)
{
    UINT value;
    ID3D11DeviceContext_OMSetDepthStencilState(t->context, nullptr, 0x1ff);
    ID3D11DeviceContext_OMGetDepthStencilState(t->context, nullptr, &value);
    EXPECT_EQ(value, 0xff);
    ID3D11DeviceContext1 *context = AS(ID3D11DeviceContext1, t->context);
    ID3D11DeviceContext1_VSGetConstantBuffers1(context, 3, 1, nullptr, nullptr, &value);
    EXPECT_EQ(value, D3D11_REQ_CONSTANT_BUFFER_ELEMENT_COUNT);
}

TEST(finishing_a_command_list_without_an_output_drops_its_commands)
{
    ID3D11DeviceContext *immediate = begin_list(t);
    clear(t, RED);
    EXPECT_HR(ID3D11DeviceContext_FinishCommandList(t->context, FALSE, nullptr), E_UNEXPECTED);
    ID3D11DeviceContext_ExecuteCommandList(immediate, end_list(t, immediate), TRUE);
    EXPECT_RGB(t, WHOLE, BLACK);
}

TEST(capability_probes_log_no_warning)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_RENDER_TARGET);
    desc.SampleDesc.Count = 3;
    UINT output;
    test_capture_log();
    EXPECT(FAILED(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0,
                                    &(D3D_FEATURE_LEVEL){ D3D_FEATURE_LEVEL_12_1 }, 1, D3D11_SDK_VERSION, nullptr,
                                    nullptr, nullptr)));
    EXPECT(FAILED(ID3D11Device_CheckFeatureSupport(t->device, 99, &output, sizeof(output))));
    EXPECT(FAILED(ID3D11Device_CheckMultisampleQualityLevels(t->device, 190, 4, &output)));
    EXPECT(FAILED(ID3D11Device_CreateTexture2D(t->device, &desc, nullptr, nullptr)));
    const char *log = test_captured_log();
    EXPECT_THAT(!strstr(log, "warning"), "the log has %s", log);
}
