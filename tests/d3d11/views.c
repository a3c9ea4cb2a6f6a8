/* Views that Vulkan has no direct form for. */
#include "tools.h"

enum { WORDS = 40 };

static ID3D11Buffer *make_structured(struct d3d11_fixture *t, UINT stride)
{
    uint32_t words[WORDS];
    for (uint32_t i = 0; i < WORDS; i++)
        words[i] = 100 + i;
    D3D11_BUFFER_DESC desc = { .ByteWidth = sizeof(words),
                               .BindFlags = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS,
                               .MiscFlags = D3D11_RESOURCE_MISC_BUFFER_STRUCTURED,
                               .StructureByteStride = stride };
    return make_buffer(t, desc, words);
}

static ID3D11ShaderResourceView *read_elements(struct d3d11_fixture *t, ID3D11Buffer *buffer, UINT first, UINT count)
{
    D3D11_SHADER_RESOURCE_VIEW_DESC desc = { .ViewDimension = D3D11_SRV_DIMENSION_BUFFER };
    desc.Buffer.FirstElement = first;
    desc.Buffer.NumElements = count;
    return shader_view(t, buffer, &desc);
}

static ID3D11UnorderedAccessView *write_elements(struct d3d11_fixture *t, ID3D11Buffer *buffer, UINT first, UINT count)
{
    D3D11_UNORDERED_ACCESS_VIEW_DESC desc = { .ViewDimension = D3D11_UAV_DIMENSION_BUFFER,
                                              .Buffer = { first, count, 0 } };
    return storage_view(t, buffer, &desc);
}

TEST(a_structured_view_starts_and_ends_at_any_element)
{
    ID3D11Buffer *source = make_structured(t, 4);
    USE_SHADER(t, Compute, CS,
               "cs_5_0; dcl_resource_structured t3, 4; dcl_uav_structured u1, 4; dcl_thread_group 1, 1, 1\n"
               "ld_structured r0.x, l(1), l(0), t3.x; store_structured u1.x, l(0), l(0), r0.x\n"
               "ld_structured r0.x, l(2), l(0), t3.x; store_structured u1.x, l(1), l(0), r0.x\n"
               "bufinfo r0.x, t3.x; store_structured u1.x, l(2), l(0), r0.x\n"
               "store_structured u1.x, l(3), l(0), r0.x; store_structured u1.x, l(-1), l(0), r0.x; ret");
    for (UINT first = 1; first < 9; first++) {
        test_context("first element %u", first);
        ID3D11Buffer *target = make_structured(t, 4);
        ID3D11ShaderResourceView *input = read_elements(t, source, 2 * first, 2);
        ID3D11UnorderedAccessView *output = write_elements(t, target, first, 3);
        ID3D11DeviceContext_CSSetShaderResources(t->context, 3, 1, &input);
        ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 1, 1, &output, nullptr);
        ID3D11DeviceContext_Dispatch(t->context, 1, 1, 1);
        const uint32_t expected[] = { 99 + first, 101 + 2 * first, 0, 2, 103 + first };
        for (UINT i = 0; i < COUNT_OF(expected); i++)
            EXPECT_EQ(read_word(t, target, first - 1 + i), expected[i]);

        ID3D11DeviceContext_ClearUnorderedAccessViewUint(t->context, output, ((UINT[]){ 7, 0, 0, 0 }));
        for (UINT i = 0; i < COUNT_OF(expected); i++)
            EXPECT_EQ(read_word(t, target, first - 1 + i), i % 4 ? 7 : expected[i]);
    }
}

TEST(draws_of_a_list_follow_each_change_of_a_structured_view)
{
    ID3D11Buffer *source = make_structured(t, 20);
    t->quad_pixel_shader = assemble_pixel_shader(
        t, "ps_5_0; dcl_resource_structured t0, 20; dcl_output o0; ld_structured r0.x, l(0), l(4), t0.x\n"
           "utof r0.x, r0.x; mul o0, r0.x, l(0.0039215686, 0, 0, 0); ret");
    ID3D11DeviceContext *immediate = begin_list(t);
    for (int i = 0; i < 6; i++) {
        ID3D11ShaderResourceView *input = read_elements(t, source, i, 1);
        ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &input);
        draw_quad(t, AREA(8 * i, 0, 8 * i + 8, 8), WHITE);
    }
    ID3D11CommandList *list = end_list(t, immediate);
    ID3D11DeviceContext_ExecuteCommandList(t->context, list, FALSE);
    for (int i = 0; i < 6; i++)
        EXPECT_RGB(t, AREA(8 * i, 0, 8 * i + 8, 8), color_from_floats((float)(101 + 5 * i) / 255, 0, 0, 1));
}

static void expect_slices(struct d3d11_fixture *t, ID3D11Texture3D *volume, const uint32_t expected[5])
{
    D3D11_TEXTURE3D_DESC desc = { 1, 1, 5, 1, DXGI_FORMAT_R32_UINT, D3D11_USAGE_STAGING, 0, D3D11_CPU_ACCESS_READ, 0 };
    ID3D11Resource *staging;
    D3D11_MAPPED_SUBRESOURCE mapped;
    REQUIRE_OK(ID3D11Device_CreateTexture3D(t->device, &desc, nullptr, (ID3D11Texture3D **)&staging));
    ID3D11DeviceContext_CopyResource(t->context, KEEP(staging), RESOURCE(volume));
    REQUIRE_OK(ID3D11DeviceContext_Map(t->context, staging, 0, D3D11_MAP_READ, 0, &mapped));
    for (size_t z = 0; z < desc.Depth; z++)
        EXPECT_EQ(((uint32_t *)mapped.pData)[z * mapped.DepthPitch / 4], expected[z]);
    ID3D11DeviceContext_Unmap(t->context, staging, 0);
}

TEST(an_unordered_view_of_a_volume_keeps_to_its_slices)
{
    D3D11_TEXTURE3D_DESC desc = { 1, 1, 5, 1, DXGI_FORMAT_R32_UINT, .BindFlags = D3D11_BIND_UNORDERED_ACCESS };
    D3D11_UNORDERED_ACCESS_VIEW_DESC slices = { desc.Format, D3D11_UAV_DIMENSION_TEXTURE3D, .Texture3D = { 0, 2, 2 } };
    ID3D11Texture3D *volume;
    REQUIRE_OK(ID3D11Device_CreateTexture3D(t->device, &desc, nullptr, &volume));
    ID3D11UnorderedAccessView *view = storage_view(t, KEEP(volume), &slices);
    ID3D11DeviceContext_ClearUnorderedAccessViewUint(t->context, view, ((UINT[]){ 10, 0, 0, 0 }));
    expect_slices(t, volume, (uint32_t[]){ 0, 0, 10, 10, 0 });

    /* Each slice gets its number, plus the depth that the shader sees. */
    USE_SHADER(t, Compute, CS,
               "cs_5_0; dcl_uav_typed(5) u0, 0x4444; dcl_input vThreadID; dcl_thread_group 1, 1, 4\n"
               "resinfo(2) r0, l(0), u0; iadd r0, r0.z, vThreadID.z; store_uav_typed u0, vThreadID, r0; ret");
    ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 0, 1, &view, nullptr);
    ID3D11DeviceContext_Dispatch(t->context, 1, 1, 1);
    expect_slices(t, volume, (uint32_t[]){ 0, 0, 2, 3, 0 });
}

TEST(a_buffer_can_be_cleared_and_drawn_to)
{
    const uint32_t first_words[8] = { 1, 2, 3, 4, 5, 6, 7, 8 };
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_RENDER_TARGET, first_words, sizeof(first_words));
    D3D11_RENDER_TARGET_VIEW_DESC desc = { .Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                           .ViewDimension = D3D11_RTV_DIMENSION_BUFFER };
    desc.Buffer.FirstElement = 3;
    desc.Buffer.NumElements = 4;
    ID3D11RenderTargetView *view = color_view(t, buffer, &desc);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &view, nullptr);
    draw_quad(t, AREA(1, 0, 3, 1), WHITE);
    for (UINT i = 0; i < 8; i++)
        EXPECT_EQ(read_word(t, buffer, i), i == 4 || i == 5 ? UINT32_MAX : i + 1);

    ID3D11DeviceContext_ClearRenderTargetView(t->context, view, ((float[]){ 1, 0, 0, 0 }));
    for (UINT i = 0; i < 8; i++)
        EXPECT_EQ(read_word(t, buffer, i), i >= 3 && i < 7 ? 0xff : i + 1);
}

TEST(no_way_of_sampling_reaches_a_level_that_is_clamped_away)
{
    static const uint32_t texels[3][16] = { { [0 ... 15] = 0xff }, { [0 ... 15] = 0xff00 }, { 0xff0000 } };
    const D3D11_SUBRESOURCE_DATA data[] = { { texels[0], 16, 0 }, { texels[1], 8, 0 }, { texels[2], 4, 0 } };
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_SHADER_RESOURCE);
    desc.Width = desc.Height = 4;
    desc.MipLevels = 3;
    desc.MiscFlags = D3D11_RESOURCE_MISC_RESOURCE_CLAMP;
    ID3D11Texture2D *texture = make_texture(t, desc, data);
    ID3D11ShaderResourceView *view = shader_view(t, texture, nullptr);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
    static const struct {
        const char *expression;
        uint32_t plain, clamped;
    } cases[] = {
        { "image.Sample(linear_filter, position.xy / 64)", RED, GREEN },
        { "image.Sample(linear_filter, position.xy * 4)", BLUE, BLUE },
        { "image.SampleLevel(linear_filter, position.xy, 0)", RED, GREEN },
        { "image.SampleLevel(linear_filter, position.xy, 2)", BLUE, BLUE },
        { "image.SampleGrad(linear_filter, position.xy, float2(0.01, 0), float2(0, 0.01))", RED, GREEN },
        { "image.SampleGrad(linear_filter, position.xy, float2(2, 0), float2(0, 2))", BLUE, BLUE },
        { "image.Load(int3(0, 0, 0))", RED, BLACK },
        { "image.Load(int3(0, 0, 1))", GREEN, GREEN },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("%s", cases[i].expression);
        shade_with(t, "Texture2D image; SamplerState linear_filter;", cases[i].expression);
        ID3D11DeviceContext_SetResourceMinLOD(t->context, RESOURCE(texture), 0);
        draw_quad(t, LEFT_HALF, WHITE);
        ID3D11DeviceContext_SetResourceMinLOD(t->context, RESOURCE(texture), 1);
        draw_quad(t, RIGHT_HALF, WHITE);
        EXPECT_ONLY(t, LEFT_HALF, cases[i].plain, cases[i].clamped);
    }
}

TEST(a_command_list_reads_and_sets_the_level_clamp_when_it_is_executed)
{
    static const uint32_t texels[2][4] = { { RED, RED, RED, RED }, { GREEN } };
    const D3D11_SUBRESOURCE_DATA data[] = { { texels[0], 8, 0 }, { texels[1], 4, 0 } };
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_B8G8R8A8_UNORM, D3D11_BIND_SHADER_RESOURCE);
    desc.Width = desc.Height = desc.MipLevels = 2;
    desc.MiscFlags = D3D11_RESOURCE_MISC_RESOURCE_CLAMP;
    ID3D11Resource *texture = RESOURCE(make_texture(t, desc, data));
    ID3D11ShaderResourceView *view = shader_view(t, texture, nullptr);
    shade_with(t, "Texture2D image; SamplerState s;", "image.SampleLevel(s, 0.5, 0)");
    ID3D11DeviceContext *immediate = begin_list(t);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
    draw_quad(t, LEFT_HALF, WHITE);
    ID3D11DeviceContext_SetResourceMinLOD(t->context, texture, 0);
    draw_quad(t, RIGHT_HALF, WHITE);
    ID3D11CommandList *list = end_list(t, immediate);

    ID3D11DeviceContext_SetResourceMinLOD(t->context, texture, 1);
    ID3D11DeviceContext_ExecuteCommandList(t->context, list, TRUE);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, RED);
    ID3D11DeviceContext_ExecuteCommandList(t->context, list, TRUE);
    EXPECT_RGB(t, WHOLE, RED);
}

TEST(a_subresource_surface_draws_with_gdi_on_its_own_subresource)
{
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_B8G8R8A8_UNORM, D3D11_BIND_RENDER_TARGET);
    desc.MipLevels = desc.ArraySize = 2;
    desc.MiscFlags = D3D11_RESOURCE_MISC_GDI_COMPATIBLE;
    ID3D11Texture2D *texture = make_texture(t, desc, nullptr);
    IDXGIResource1 *resource = AS(IDXGIResource1, texture);
    IDXGISurface2 *surface;
    DXGI_SURFACE_DESC size;
    HDC dc;
    EXPECT_HR(IDXGIResource1_CreateSubresourceSurface(resource, 4, &surface), E_INVALIDARG);
    REQUIRE_OK(IDXGIResource1_CreateSubresourceSurface(resource, 3, &surface));
    KEEP(surface);
    REQUIRE_OK(IDXGISurface2_GetDesc(surface, &size));
    EXPECT_EQ(size.Width, TARGET_SIZE / 2);
    REQUIRE_OK(IDXGISurface2_GetDC(surface, FALSE, &dc));
    SetPixel(dc, 2, 3, RGB(1, 2, 3));
    REQUIRE_OK(IDXGISurface2_ReleaseDC(surface, nullptr));
    for (UINT i = 0; i < 4; i++)
        EXPECT_EQ(read_texture_word(t, texture, i, 2, 3) & 0xffffff, i == 3 ? 0x010203 : 0);
}

TEST(an_unordered_view_of_a8_holds_alpha)
{
    ID3D11Texture2D *texture = create_texture(t, DXGI_FORMAT_A8_UNORM, D3D11_BIND_UNORDERED_ACCESS);
    ID3D11UnorderedAccessView *view = storage_view(t, texture, nullptr);
    ID3D11DeviceContext_ClearUnorderedAccessViewUint(t->context, view, ((UINT[]){ 1, 2, 3, 4 }));
    EXPECT_EQ(read_texture_word(t, texture, 0, 0, 0), 0x04040404);
    ID3D11DeviceContext_ClearUnorderedAccessViewFloat(t->context, view, ((float[]){ 1, 1, 1, 0.2f }));
    USE_SHADER(t, Compute, CS,
               "cs_5_0; dcl_uav_typed(3) u0, 0x1111; dcl_thread_group 1, 1, 1; ld_uav_typed r0, l(0), u0\n"
               "add r0.w, r0.w, r0.w; add r0.w, r0.w, r0.x; store_uav_typed u0, l(1, 0, 0, 0), r0; ret");
    ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 0, 1, &view, nullptr);
    ID3D11DeviceContext_Dispatch(t->context, 1, 1, 1);
    EXPECT_EQ(read_texture_word(t, texture, 0, 0, 0), 0x33336633);
}

TEST(floats_are_exchanged_atomically_in_a_texture_and_in_a_typed_buffer)
{
    ID3D11Texture2D *texture = create_texture(t, DXGI_FORMAT_R32_FLOAT, D3D11_BIND_UNORDERED_ACCESS);
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_UNORDERED_ACCESS, &(float){ 1.5f }, sizeof(float));
    D3D11_UNORDERED_ACCESS_VIEW_DESC typed = { DXGI_FORMAT_R32_FLOAT, D3D11_UAV_DIMENSION_BUFFER,
                                               .Buffer.NumElements = 1 };
    ID3D11UnorderedAccessView *views[] = { storage_view(t, texture, nullptr), storage_view(t, buffer, &typed) };
    USE_SHADER(t, Compute, CS,
               "cs_5_0; dcl_uav_typed(3) u0, 0x5555; dcl_uav_typed(1) u1, 0x5555; dcl_thread_group 1, 1, 1\n"
               "imm_atomic_exch r0.x, u1, l(0), l(2.5); imm_atomic_exch r0.x, u0, l(0), r0.x; ret");
    ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 0, 2, views, nullptr);
    ID3D11DeviceContext_Dispatch(t->context, 1, 1, 1);
    EXPECT_EQ(read_texture_word(t, texture, 0, 0, 0), float_bits(1.5f));
    EXPECT_EQ(read_word(t, buffer, 0), float_bits(2.5f));
}
