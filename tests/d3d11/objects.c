/* Interfaces, reference counts and state objects. */
#include "tools.h"

static void expect_full(const char *name, void *const *slots, size_t size)
{
    for (size_t i = 0; i < size / sizeof(*slots); i++)
        EXPECT_THAT(slots[i], "slot %u of %s is empty", (unsigned)i, name);
}

#define EXPECT_FULL(type, object) expect_full(#type, (void *const *)AS(type, object)->lpVtbl, sizeof(type##Vtbl))

static const D3D11_SAMPLER_DESC wrapping = { D3D11_FILTER_MIN_MAG_MIP_LINEAR, D3D11_TEXTURE_ADDRESS_WRAP,
                                             D3D11_TEXTURE_ADDRESS_WRAP, D3D11_TEXTURE_ADDRESS_WRAP, .MaxLOD = 4 };

TEST(no_slot_of_a_device_or_its_children_is_empty)
{
    EXPECT_FULL(ID3D11Device5, t->device);
    EXPECT_FULL(IDXGIDevice4, t->device);
    EXPECT_FULL(ID3D11DeviceContext4, t->context);
    EXPECT_FULL(ID3D11Multithread, t->context);
    EXPECT_FULL(ID3DUserDefinedAnnotation, t->context);
    EXPECT_FULL(ID3D11Texture2D1, t->target);
    EXPECT_FULL(IDXGIResource1, t->target);
    EXPECT_FULL(IDXGISurface2, t->target);
    EXPECT_FULL(ID3D11RenderTargetView1, t->target_view);
    EXPECT_FULL(ID3D11Buffer, create_buffer(t, 0, nullptr, 4));
    ID3D11Texture2D *texture =
        create_texture(t, DXGI_FORMAT_R32_FLOAT, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS);
    EXPECT_FULL(ID3D11ShaderResourceView1, shader_view(t, texture, nullptr));
    EXPECT_FULL(ID3D11UnorderedAccessView1, storage_view(t, texture, nullptr));
    EXPECT_FULL(ID3D11DepthStencilView,
                depth_view(t, create_texture(t, DXGI_FORMAT_D16_UNORM, D3D11_BIND_DEPTH_STENCIL), nullptr));
    draw_quad(t, WHOLE, RED);
    EXPECT_FULL(ID3D11InputLayout, t->quad_layout);
    EXPECT_FULL(ID3D11VertexShader, t->quad_vertex_shader);

#define EXPECT_MADE_FULL(type, method, ...)                                                         \
    do {                                                                                            \
        void *made;                                                                                 \
        REQUIRE_OK(t->device->lpVtbl->method(t->device __VA_OPT__(, ) __VA_ARGS__, (void *)&made)); \
        EXPECT_FULL(type, KEEP(made));                                                              \
    } while (0)
    D3D11_TEXTURE1D_DESC row = { 4, 1, 1, .Format = DXGI_FORMAT_R8_UNORM };
    D3D11_TEXTURE3D_DESC volume = { 4, 4, 4, 1, .Format = DXGI_FORMAT_R8_UNORM };
    D3D11_RASTERIZER_DESC raster = { .FillMode = D3D11_FILL_SOLID, .CullMode = D3D11_CULL_NONE };
    EXPECT_MADE_FULL(ID3D11Texture1D, CreateTexture1D, &row, nullptr);
    EXPECT_MADE_FULL(ID3D11Texture3D1, CreateTexture3D, &volume, nullptr);
    EXPECT_MADE_FULL(ID3D11RasterizerState2, CreateRasterizerState, &raster);
    EXPECT_MADE_FULL(ID3D11BlendState1, CreateBlendState, &(D3D11_BLEND_DESC){});
    EXPECT_MADE_FULL(ID3D11DepthStencilState, CreateDepthStencilState, &(D3D11_DEPTH_STENCIL_DESC){});
    EXPECT_MADE_FULL(ID3D11SamplerState, CreateSamplerState, &wrapping);
    EXPECT_MADE_FULL(ID3D11Query1, CreateQuery, &(D3D11_QUERY_DESC){});
    EXPECT_MADE_FULL(ID3D11ClassLinkage, CreateClassLinkage);
}

TEST(no_slot_of_a_dxgi_object_is_empty)
{
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1));
    IDXGIFactory7 *factory = device_factory(t);
    IDXGIOutput *output;
    IDXGIAdapter *adapter;
    REQUIRE_OK(IDXGISwapChain4_GetContainingOutput(chain, &output));
    REQUIRE_OK(IDXGIFactory7_EnumAdapters(factory, 0, &adapter));
    EXPECT_FULL(IDXGISwapChain4, chain);
    EXPECT_FULL(IDXGIFactory7, factory);
    EXPECT_FULL(IDXGIOutput6, KEEP(output));
    EXPECT_FULL(IDXGIAdapter4, KEEP(adapter));
}

TEST(a_bound_object_outlives_its_last_release)
{
    static const float green[] = { 0, 1, 0, 1 };
    D3D11_BUFFER_DESC desc = { sizeof(green), .BindFlags = D3D11_BIND_CONSTANT_BUFFER };
    ID3D11Buffer *buffer;
    REQUIRE_OK(ID3D11Device_CreateBuffer(t->device, &desc, &(D3D11_SUBRESOURCE_DATA){ .pSysMem = green }, &buffer));
    ID3D11DeviceContext_PSSetConstantBuffers(t->context, 0, 1, &buffer);
    EXPECT_EQ(ID3D11Buffer_Release(buffer), 0);
    ID3D11DeviceContext_Flush(t->context);

    shade_with(t, "float4 tint;", "tint");
    draw_quad(t, WHOLE, RED);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(descriptions_that_differ_only_in_unused_fields_give_one_state)
{
    D3D11_SAMPLER_DESC other = wrapping;
    other.BorderColor[2] = 1;
    other.MaxAnisotropy = 8;
    ID3D11SamplerState *samplers[3];
    REQUIRE_OK(ID3D11Device_CreateSamplerState(t->device, &wrapping, &samplers[0]));
    REQUIRE_OK(ID3D11Device_CreateSamplerState(t->device, &other, &samplers[1]));
    other.AddressV = D3D11_TEXTURE_ADDRESS_BORDER;
    REQUIRE_OK(ID3D11Device_CreateSamplerState(t->device, &other, &samplers[2]));
    EXPECT(KEEP(samplers[0]) == KEEP(samplers[1]));
    EXPECT(KEEP(samplers[2]) != samplers[0]);
}

TEST(released_states_do_not_count_against_the_limit)
{
    D3D11_RASTERIZER_DESC desc = { .FillMode = D3D11_FILL_SOLID, .CullMode = D3D11_CULL_NONE };
    for (; desc.DepthBias < 2 * D3D11_REQ_RASTERIZER_OBJECT_COUNT_PER_DEVICE; desc.DepthBias++) {
        ID3D11RasterizerState *state;
        REQUIRE_OK(ID3D11Device_CreateRasterizerState(t->device, &desc, &state));
        ID3D11RasterizerState_Release(state);
    }
}

TEST(a_texture_that_breaks_one_rule_is_refused)
{
    D3D11_TEXTURE2D_DESC good = texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_SHADER_RESOURCE);
    D3D11_TEXTURE2D_DESC bad[] = { good, good, good, good, good, good, good, good, good };
    bad[0].Width = 0;
    bad[1].Height = D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION + 1;
    bad[2].MipLevels = 8;
    bad[3].Format = DXGI_FORMAT_D32_FLOAT;
    bad[4].SampleDesc.Count = 3;
    bad[5].Usage = D3D11_USAGE_IMMUTABLE;
    bad[6].Usage = D3D11_USAGE_DYNAMIC;
    bad[7].MiscFlags = D3D11_RESOURCE_MISC_TEXTURECUBE;
    bad[8].MiscFlags = D3D11_RESOURCE_MISC_TILED;
    EXPECT_HR(ID3D11Device_CreateTexture2D(t->device, &good, nullptr, nullptr), S_FALSE);
    for (unsigned i = 0; i < COUNT_OF(bad); i++) {
        test_context("description %u", i);
        EXPECT_HR(ID3D11Device_CreateTexture2D(t->device, &bad[i], nullptr, nullptr), E_INVALIDARG);
    }
}

TEST(a_view_works_out_the_rest_of_its_range_and_refuses_more)
{
    D3D11_TEXTURE2D_DESC array = texture_desc(DXGI_FORMAT_R16_FLOAT, D3D11_BIND_SHADER_RESOURCE);
    array.MipLevels = 5;
    array.ArraySize = 7;
    ID3D11Texture2D *texture = make_texture(t, array, nullptr);
    D3D11_SHADER_RESOURCE_VIEW_DESC desc = { .ViewDimension = D3D11_SRV_DIMENSION_TEXTURE2DARRAY,
                                             .Texture2DArray = { 2, UINT32_MAX, 3, UINT32_MAX } };
    ID3D11ShaderResourceView *view = shader_view(t, texture, &desc);
    ID3D11ShaderResourceView_GetDesc(view, &desc);
    EXPECT_EQ(desc.Format, DXGI_FORMAT_R16_FLOAT);
    EXPECT_EQ(desc.Texture2DArray.MipLevels, 3);
    EXPECT_EQ(desc.Texture2DArray.ArraySize, 4);

    desc.Texture2DArray.ArraySize++;
    EXPECT_HR(ID3D11Device_CreateShaderResourceView(t->device, RESOURCE(texture), &desc, nullptr), E_INVALIDARG);
}
