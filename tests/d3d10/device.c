#include "harness/d3d10_fixture.h"

#include <d3d11_1.h>

static const char cover_target[] = "float4 main(uint id : SV_VertexID) : SV_Position"
                                   "{ return float4(id == 1 ? 3.0 : -1.0, id == 2 ? -3.0 : 1.0, 0, 1); }";
static const char show_constant[] = "float4 color; float4 main() : SV_Target { return color; }";

static void fill_viewport(struct d3d10_fixture *t, D3D10_VIEWPORT viewport, uint32_t color)
{
    struct bytecode vertex_code = compile_hlsl(cover_target, "vs_4_0");
    struct bytecode pixel_code = compile_hlsl(show_constant, "ps_4_0");
    ID3D10VertexShader *vertex_shader;
    ID3D10PixelShader *pixel_shader;
    REQUIRE_OK(ID3D10Device1_CreateVertexShader(t->device, vertex_code.data, vertex_code.size, &vertex_shader));
    REQUIRE_OK(ID3D10Device1_CreatePixelShader(t->device, pixel_code.data, pixel_code.size, &pixel_shader));
    D3D10_BUFFER_DESC desc = { 16, D3D10_USAGE_DYNAMIC, D3D10_BIND_CONSTANT_BUFFER, D3D10_CPU_ACCESS_WRITE, 0 };
    ID3D10Buffer *constants;
    void *mapped;
    REQUIRE_OK(ID3D10Device1_CreateBuffer(t->device, &desc, nullptr, &constants));
    keep_object(constants);
    REQUIRE_OK(ID3D10Buffer_Map(constants, D3D10_MAP_WRITE_DISCARD, 0, &mapped));
    color_to_floats(color, mapped);
    ID3D10Buffer_Unmap(constants);

    ID3D10Device1_VSSetShader(t->device, KEEP(vertex_shader));
    ID3D10Device1_PSSetShader(t->device, KEEP(pixel_shader));
    ID3D10Device1_PSSetConstantBuffers(t->device, 0, 1, &constants);
    ID3D10Device1_IASetPrimitiveTopology(t->device, D3D10_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D10Device1_RSSetViewports(t->device, 1, &viewport);
    ID3D10Device1_Draw(t->device, 3, 0);
}

TEST(a_draw_fills_its_viewport_which_may_start_left_of_the_target)
{
    fill_viewport(t, (D3D10_VIEWPORT){ -8, 4, 24, 12, 0, 1 }, GREEN);
    EXPECT_ONLY(t, AREA(0, 4, 16, 16), GREEN, 0);

    D3D10_VIEWPORT viewports[2];
    UINT count = 2;
    memset(viewports, 0xff, sizeof(viewports));
    ID3D10Device1_RSGetViewports(t->device, &count, viewports);
    EXPECT(viewports[0].TopLeftX == -8 && viewports[0].Height == 12 && viewports[1].Width == 0);
    EXPECT_EQ(count, 1);
}

TEST(one_set_of_blend_factors_serves_whichever_targets_blend)
{
    D3D10_BLEND_DESC desc = { .BlendEnable[2] = TRUE,
                              .SrcBlend = D3D10_BLEND_SRC_ALPHA,
                              .DestBlend = D3D10_BLEND_ONE,
                              .BlendOp = D3D10_BLEND_OP_SUBTRACT,
                              .SrcBlendAlpha = D3D10_BLEND_ZERO,
                              .DestBlendAlpha = D3D10_BLEND_ONE,
                              .BlendOpAlpha = D3D10_BLEND_OP_ADD,
                              .RenderTargetWriteMask = { D3D10_COLOR_WRITE_ENABLE_RED, 0, 15 } };
    ID3D10BlendState *state;
    REQUIRE_OK(ID3D10Device1_CreateBlendState(t->device, &desc, &state));
    D3D10_BLEND_DESC stored;
    keep_object(state);
    ID3D10BlendState_GetDesc(state, &stored);
    EXPECT(!memcmp(&stored, &desc, sizeof(desc)));

    ID3D10Device1_OMSetBlendState(t->device, state, nullptr, ~0u);
    fill_viewport(t, (D3D10_VIEWPORT){ 0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1 }, WHITE);
    EXPECT_RGB(t, WHOLE, RED);
}

TEST(both_versions_see_one_object_and_one_pipeline)
{
    ID3D11Device *device;
    ID3D11DeviceContext *context;
    ID3D11RenderTargetView *bound;
    ID3D10RenderTargetView *same;
    REQUIRE_OK(ID3D10Device1_QueryInterface(t->device, &IID_ID3D11Device, (void **)&device));
    keep_object(device);
    ID3D11Device_GetImmediateContext(device, &context);
    keep_object(context);
    ID3D11DeviceContext_OMGetRenderTargets(context, 1, &bound, nullptr);
    keep_object(bound);
    REQUIRE_OK(ID3D11RenderTargetView_QueryInterface(bound, &IID_ID3D10RenderTargetView, (void **)&same));
    EXPECT(KEEP(same) == t->target_view);

    ID3D10Resource *resource;
    ID3D10RenderTargetView_GetResource(same, &resource);
    EXPECT(KEEP(resource) == (ID3D10Resource *)t->target);
}

TEST(resource_flags_keep_their_meaning_and_newer_ones_are_refused)
{
    D3D10_TEXTURE2D_DESC desc;
    ID3D10Texture2D_GetDesc(t->target, &desc);
    desc.MiscFlags = D3D10_RESOURCE_MISC_GDI_COMPATIBLE;
    ID3D10Texture2D *texture;
    ID3D11Texture2D *newer;
    REQUIRE_OK(ID3D10Device1_CreateTexture2D(t->device, &desc, nullptr, &texture));
    keep_object(texture);
    REQUIRE_OK(ID3D10Texture2D_QueryInterface(texture, &IID_ID3D11Texture2D, (void **)&newer));
    D3D11_TEXTURE2D_DESC newer_desc;
    keep_object(newer);
    ID3D11Texture2D_GetDesc(newer, &newer_desc);
    EXPECT_EQ(newer_desc.MiscFlags, D3D11_RESOURCE_MISC_GDI_COMPATIBLE);

    desc.MiscFlags = D3D11_RESOURCE_MISC_GDI_COMPATIBLE;
    EXPECT_HR(ID3D10Device1_CreateTexture2D(t->device, &desc, nullptr, &texture), E_INVALIDARG);
    desc.MiscFlags = 0;
    desc.BindFlags = D3D11_BIND_UNORDERED_ACCESS;
    EXPECT_HR(ID3D10Device1_CreateTexture2D(t->device, &desc, nullptr, &texture), E_INVALIDARG);
}

TEST(statistics_come_in_the_shorter_struct)
{
    ID3D10Query *query;
    D3D10_QUERY_DESC desc = { D3D10_QUERY_PIPELINE_STATISTICS, 0 };
    REQUIRE_OK(ID3D10Device1_CreateQuery(t->device, &desc, &query));
    D3D10_QUERY_DATA_PIPELINE_STATISTICS statistics;
    keep_object(query);
    EXPECT_EQ(ID3D10Query_GetDataSize(query), sizeof(statistics));
    ID3D10Query_Begin(query);
    fill_viewport(t, (D3D10_VIEWPORT){ 0, 0, 4, 4, 0, 1 }, GREEN);
    ID3D10Query_End(query);
    HRESULT result;
    while ((result = ID3D10Query_GetData(query, &statistics, sizeof(statistics), 0)) == S_FALSE)
        Sleep(1);
    REQUIRE_OK(result);
    EXPECT(statistics.IAVertices == 3 && statistics.IAPrimitives == 1);
}

TEST(the_device_locks_by_default)
{
    ID3D10Multithread *lock;
    REQUIRE_OK(ID3D10Device1_QueryInterface(t->device, &IID_ID3D10Multithread, (void **)&lock));
    keep_object(lock);
    EXPECT(ID3D10Multithread_GetMultithreadProtected(lock));
}

static void expect_full(void *const *vtbl, size_t size)
{
    for (size_t slot = 0; slot < size / sizeof(*vtbl); slot++)
        EXPECT_THAT(vtbl[slot], "slot %u of %u is empty", (unsigned)slot, (unsigned)(size / sizeof(*vtbl)));
}

TEST(no_vtable_slot_is_empty)
{
    expect_full((void *const *)t->device->lpVtbl, sizeof(ID3D10Device1Vtbl));
    expect_full((void *const *)t->target->lpVtbl, sizeof(ID3D10Texture2DVtbl));
    expect_full((void *const *)t->target_view->lpVtbl, sizeof(ID3D10RenderTargetViewVtbl));
}

TEST(an_alpha_only_target_takes_and_blends_alpha)
{
    D3D10_TEXTURE2D_DESC desc = { 1, 1, 1, 1, DXGI_FORMAT_A8_UNORM, { 1, 0 }, 0, D3D10_BIND_RENDER_TARGET, 0, 0 };
    ID3D10Texture2D *mask;
    ID3D10Texture2D *staging;
    ID3D10RenderTargetView *view;
    REQUIRE_OK(ID3D10Device1_CreateTexture2D(t->device, &desc, nullptr, &mask));
    REQUIRE_OK(ID3D10Device1_CreateRenderTargetView(t->device, (ID3D10Resource *)KEEP(mask), nullptr, &view));
    desc.Usage = D3D10_USAGE_STAGING;
    desc.BindFlags = 0;
    desc.CPUAccessFlags = D3D10_CPU_ACCESS_READ;
    REQUIRE_OK(ID3D10Device1_CreateTexture2D(t->device, &desc, nullptr, &staging));
    D3D10_BLEND_DESC multiply = { .BlendEnable[0] = TRUE,
                                  .SrcBlend = D3D10_BLEND_ONE,
                                  .DestBlend = D3D10_BLEND_ONE,
                                  .BlendOp = D3D10_BLEND_OP_ADD,
                                  .SrcBlendAlpha = D3D10_BLEND_DEST_ALPHA,
                                  .DestBlendAlpha = D3D10_BLEND_ZERO,
                                  .BlendOpAlpha = D3D10_BLEND_OP_ADD,
                                  .RenderTargetWriteMask[0] = D3D10_COLOR_WRITE_ENABLE_ALPHA };
    ID3D10BlendState *state;
    REQUIRE_OK(ID3D10Device1_CreateBlendState(t->device, &multiply, &state));

    keep_object(view);
    ID3D10Device1_OMSetRenderTargets(t->device, 1, &view, nullptr);
    fill_viewport(t, (D3D10_VIEWPORT){ 0, 0, 1, 1, 0, 1 }, with_alpha(WHITE, 200));
    ID3D10Device1_OMSetBlendState(t->device, KEEP(state), nullptr, ~0u);
    fill_viewport(t, (D3D10_VIEWPORT){ 0, 0, 1, 1, 0, 1 }, with_alpha(WHITE, 51));
    ID3D10Device1_CopyResource(t->device, (ID3D10Resource *)KEEP(staging), (ID3D10Resource *)mask);
    D3D10_MAPPED_TEXTURE2D mapped;
    REQUIRE_OK(ID3D10Texture2D_Map(staging, 0, D3D10_MAP_READ, 0, &mapped));
    EXPECT_EQ(*(uint8_t *)mapped.pData, 40);
    ID3D10Texture2D_Unmap(staging, 0);
}

TEST(commands_are_dropped_while_a_direct3d_11_context_state_is_active)
{
    ID3D11Device1 *device;
    ID3D11DeviceContext1 *context;
    ID3DDeviceContextState *state;
    ID3DDeviceContextState *previous;
    REQUIRE_OK(ID3D10Device1_QueryInterface(t->device, &IID_ID3D11Device1, (void **)&device));
    KEEP(device);
    ID3D11Device1_GetImmediateContext1(device, &context);
    KEEP(context);
    REQUIRE_OK(ID3D11Device1_CreateDeviceContextState(device, 0, &(D3D_FEATURE_LEVEL){ D3D_FEATURE_LEVEL_10_0 }, 1,
                                                      D3D11_SDK_VERSION, &IID_ID3D11Device1, nullptr, &state));
    ID3D11DeviceContext1_SwapDeviceContextState(context, KEEP(state), &previous);
    ID3D10Device1_ClearRenderTargetView(t->device, t->target_view, ((float[]){ 1, 0, 0, 1 }));
    ID3D11DeviceContext1_SwapDeviceContextState(context, KEEP(previous), nullptr);
    fill_viewport(t, (D3D10_VIEWPORT){ 0, 0, 8, 8, 0, 1 }, GREEN);
    EXPECT_ONLY(t, AREA(0, 0, 8, 8), GREEN, 0);
}

TEST(a_level_10_device_accepts_the_largest_bitmap_of_direct2d)
{
    D3D10_TEXTURE2D_DESC desc = {
        D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION, 1, 1, 1, DXGI_FORMAT_B8G8R8A8_UNORM, .SampleDesc.Count = 1
    };
    EXPECT_HR(ID3D10Device1_CreateTexture2D(t->device, &desc, nullptr, nullptr), S_FALSE);
}
