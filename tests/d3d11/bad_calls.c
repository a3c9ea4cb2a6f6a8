/* Seeded sequences of calls, valid and not. The runner catches crashes, hangs and validation messages. Pointers are
 * always null or sound, and draws are short: Windows does not survive the others either. */
#include "random_objects.h"

/* One row of a table of calls, with its chance in each round. */
#define MAYBE(percent, object, method, ...) \
    (chance(percent) ? (void)(object)->lpVtbl->method(object __VA_OPT__(, ) __VA_ARGS__) : (void)0)

#define SOME(kind) ((void *)(void *[]){ pick(kind), pick(kind), pick(kind) })
#define NUMBERS(value) ((UINT[]){ value, value, value, value })
#define REALS(limit) ((float[]){ real(limit), real(limit), real(limit), real(limit) })
#define SLOTS mostly(ONE_OF(0, 0, 0, 1)), below(4)
#define SUBRESOURCE mostly(ONE_OF(0, 0, 0, 0, 1, 2, 7))
#define CORNER mostly(ONE_OF(0, 0, 0, 1, 4))
#define EDGE mostly(ONE_OF(1, 1, 4, 4, 8, 16))
#define BOX (chance(40) ? nullptr : &(D3D11_BOX){ CORNER, mostly(0), mostly(0), EDGE, EDGE, mostly(1) })
#define RECTANGLE { (LONG)below(9), (LONG)below(9), (LONG)below(70), (LONG)below(70) }
#define VIEWPORT { real(8), real(8), real(64), real(64), real(1), real(1) }
#define FEW test_random_below(8)

#define STAGE(percent, PREFIX, kind)                                                                    \
    MAYBE(percent, c, PREFIX##SetShader, pick(kind), nullptr, 0);                                       \
    MAYBE(percent, c, PREFIX##SetShaderResources, SLOTS, SOME(SHADER_VIEW));                            \
    MAYBE(percent, c, PREFIX##SetSamplers, SLOTS, SOME(SAMPLER));                                       \
    MAYBE(percent, c, PREFIX##SetConstantBuffers, SLOTS, SOME(BUFFER));                                 \
    MAYBE(percent, c, PREFIX##SetConstantBuffers1, SLOTS, SOME(BUFFER), NUMBERS(mostly(ONE_OF(0, 16))), \
          NUMBERS(mostly(ONE_OF(0, 16, 4096))))

static void bind(ID3D11DeviceContext1 *c)
{
    STAGE(25, VS, VERTEX_SHADER);
    STAGE(25, PS, PIXEL_SHADER);
    STAGE(25, CS, COMPUTE_SHADER);
    STAGE(8, GS, GEOMETRY_SHADER);
    STAGE(1, HS, HULL_SHADER);
    STAGE(1, DS, DOMAIN_SHADER);
    MAYBE(15, c, GSSetShader, nullptr, nullptr, 0);
    MAYBE(20, c, IASetPrimitiveTopology, mostly(ONE_OF(1, 2, 3, 4, 4, 5, 5, 6, 10, 13, 33, 35, 64, 65)));
    if (chance(20)) {
        bool tessellates = chance(25);
        MAYBE(100, c, HSSetShader, tessellates ? pick(HULL_SHADER) : nullptr, nullptr, 0);
        MAYBE(100, c, DSSetShader, tessellates ? pick(DOMAIN_SHADER) : nullptr, nullptr, 0);
        MAYBE(100, c, IASetPrimitiveTopology, tessellates ? ONE_OF(33, 34, 35) : ONE_OF(1, 2, 4));
    }
    MAYBE(20, c, IASetInputLayout, pick(LAYOUT));
    MAYBE(30, c, IASetVertexBuffers, SLOTS, SOME(BUFFER), NUMBERS(below(33)), NUMBERS(CORNER));
    MAYBE(30, c, IASetIndexBuffer, pick(BUFFER), mostly(ONE_OF(DXGI_FORMAT_R16_UINT, DXGI_FORMAT_R32_UINT)), CORNER);
    MAYBE(20, c, SOSetTargets, below(4), SOME(BUFFER), NUMBERS(CORNER));
    MAYBE(20, c, RSSetState, pick(RASTERIZER));
    MAYBE(30, c, RSSetViewports, below(3), (D3D11_VIEWPORT[]){ VIEWPORT, VIEWPORT });
    MAYBE(20, c, RSSetScissorRects, below(3), (D3D11_RECT[]){ RECTANGLE, RECTANGLE });
    MAYBE(15, c, OMSetBlendState, pick(BLEND), chance(80) ? REALS(1) : nullptr, mostly(-1u));
    MAYBE(15, c, OMSetDepthStencilState, pick(DEPTH_STENCIL), below(300));
    MAYBE(30, c, OMSetRenderTargets, below(4), SOME(COLOR_VIEW), chance(50) ? pick(DEPTH_VIEW) : nullptr);
    MAYBE(15, c, OMSetRenderTargetsAndUnorderedAccessViews, below(2), SOME(COLOR_VIEW), nullptr, below(2), below(3),
          SOME(STORAGE_VIEW), NUMBERS(below(4)));
    MAYBE(30, c, CSSetUnorderedAccessViews, SLOTS, SOME(STORAGE_VIEW), NUMBERS(below(4)));
    MAYBE(5, c, SetPredication, chance(30) ? pick(PREDICATE) : nullptr, below(2));
    MAYBE(1, c, ClearState);
}

static void work(ID3D11DeviceContext1 *c)
{
    MAYBE(30, c, Begin, pick(ONE_OF(QUERY, PREDICATE)));
    MAYBE(30, c, Draw, FEW, below(8));
    MAYBE(30, c, DrawIndexed, FEW, below(8), (INT)below(8));
    MAYBE(10, c, DrawInstanced, FEW, FEW, below(8), below(8));
    MAYBE(10, c, DrawIndexedInstanced, FEW, FEW, below(8), (INT)below(8), below(8));
    MAYBE(10, c, DrawAuto);
    MAYBE(10, c, DrawInstancedIndirect, pick(ONE_OF(ARGUMENTS, ARGUMENTS, BUFFER)), CORNER);
    MAYBE(10, c, DrawIndexedInstancedIndirect, pick(ARGUMENTS), CORNER);
    MAYBE(30, c, Dispatch, below(3), below(3), mostly(1));
    MAYBE(10, c, DispatchIndirect, pick(ARGUMENTS), CORNER);
    MAYBE(30, c, End, pick(ONE_OF(QUERY, PREDICATE)));
    MAYBE(10, c, GetData, pick(QUERY), chance(80) ? (UINT64[16]){} : nullptr, ONE_OF(0, 4, 8, 16, 88), below(2));
    MAYBE(20, c, ClearRenderTargetView, pick(COLOR_VIEW), REALS(1));
    MAYBE(20, c, ClearDepthStencilView, pick(DEPTH_VIEW), below(4), real(1), below(256));
    MAYBE(10, c, ClearUnorderedAccessViewUint, pick(STORAGE_VIEW), NUMBERS(below(300)));
    MAYBE(10, c, ClearUnorderedAccessViewFloat, pick(STORAGE_VIEW), REALS(1));
    MAYBE(20, c, ClearView, pick(SHADER_VIEW + test_random_below(4)), REALS(1), (D3D11_RECT[]){ RECTANGLE, RECTANGLE },
          test_random_below(3));
    MAYBE(5, c, DiscardView, pick(COLOR_VIEW));
    MAYBE(20, c, GenerateMips, pick(SHADER_VIEW));
    MAYBE(20, c, CopyStructureCount, pick(BUFFER), CORNER, pick(STORAGE_VIEW));
    MAYBE(10, c, UpdateSubresource, pick(ARGUMENTS), 0, nullptr, random_data + FEW, 0, 0);
    MAYBE(50, c, UpdateSubresource, pick_resource(), SUBRESOURCE, BOX, random_data, ONE_OF(0, 3, DATA_PITCH), FEW);
    for (int i = 0; i < 4; i++) {
        MAYBE(50, c, CopyResource, pick_resource(), pick_resource());
        MAYBE(50, c, CopySubresourceRegion, pick_resource(), SUBRESOURCE, CORNER, CORNER, mostly(0), pick_resource(),
              SUBRESOURCE, BOX);
        MAYBE(50, c, ResolveSubresource, pick(TEXTURE), SUBRESOURCE, pick(TEXTURE), SUBRESOURCE, any_format());
    }
    MAYBE(8, c, ExecuteCommandList, pick(LIST), below(2));
    MAYBE(3, c, Flush);
}

/* Some mappings are left open, and some that were never opened are closed. */
static void map(ID3D11DeviceContext1 *c)
{
    ID3D11Resource *resource = pick_resource();
    UINT subresource = SUBRESOURCE;
    D3D11_MAPPED_SUBRESOURCE mapped;
    UINT flags = mostly(ONE_OF(0, 0, D3D11_MAP_FLAG_DO_NOT_WAIT));
    if (SUCCEEDED(ID3D11DeviceContext1_Map(c, resource, subresource, below(6), flags, &mapped)))
        memcpy(mapped.pData, random_data, 1);
    MAYBE(90, c, Unmap, resource, subresource);
}

static void play(ID3D11DeviceContext1 *c)
{
    bind(c);
    work(c);
    map(c);
    ID3D11CommandList *list = nullptr;
    MAYBE(10, c, FinishCommandList, below(2), &list);
    adopt(LIST, list);
}

static void expect_to_draw(struct d3d11_fixture *t)
{
    EXPECT_HR(ID3D11Device_GetDeviceRemovedReason(t->device), S_OK);
    ID3D11DeviceContext_ClearState(t->context);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &t->target_view, nullptr);
    ID3D11DeviceContext_RSSetViewports(t->context, 1, &((D3D11_VIEWPORT){ 0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1 }));
    clear(t, BLACK);
    draw_quad(t, LEFT_HALF, GREEN);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
}

static void play_rounds(struct d3d11_fixture *t)
{
    ID3D11DeviceContext *deferred;
    REQUIRE_OK(ID3D11Device_CreateDeferredContext(t->device, 0, &deferred));
    ID3D11DeviceContext1 *contexts[] = { AS(ID3D11DeviceContext1, t->context),
                                         AS(ID3D11DeviceContext1, KEEP(deferred)) };
    ID3D11Device *other;
    REQUIRE_OK(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION, &other,
                                 nullptr, nullptr));
    KEEP(other);
    begin_objects();
    for (uint32_t round = 0; round < 400; round++) {
        if (round < 30 || chance(25))
            create_objects(chance(4) ? other : t->device);
        play(contexts[chance(25)]);
    }
    end_objects();
    expect_to_draw(t);
}

/* Lavapipe compiles code for each pair of texture and sampler that a device meets, so a long run takes many devices. */
TEST(the_device_still_draws_after_random_calls)
{
    for (uint32_t device = 0; device < test_length(1, 20); device++) {
        test_context("device %u", device);
        play_rounds(t);
        use_feature_level(t, t->level);
    }
}

static UINT any_chain_format(void)
{
    return chance(20) ? any_format()
                      : ONE_OF(DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_B8G8R8A8_UNORM, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
                               DXGI_FORMAT_R10G10B10A2_UNORM, DXGI_FORMAT_R16G16B16A16_FLOAT);
}

static void play_with_chain(struct d3d11_fixture *t, IDXGISwapChain4 *chain, HWND window, UINT flags)
{
    DXGI_PRESENT_PARAMETERS parts = { test_random_below(3), (RECT[]){ RECTANGLE, RECTANGLE },
                                      chance(30) ? &(RECT)RECTANGLE : nullptr,
                                      chance(30) ? &(POINT){ 1, -1 } : nullptr };
    DXGI_MODE_DESC mode = { below(90), below(90), { below(61), below(2) }, any_chain_format(), below(3), below(3) };
    ID3D11Resource *buffer = nullptr;
    ID3D11RenderTargetView *view = nullptr;
    MAYBE(50, chain, GetBuffer, below(3), &IID_ID3D11Resource, (void **)&buffer);
    MAYBE(90, t->device, CreateRenderTargetView, buffer, nullptr, &view);
    MAYBE(50, t->context, OMSetRenderTargets, 1, &view, nullptr);
    MAYBE(50, t->context, ClearRenderTargetView, view, REALS(1));
    MAYBE(30, chain, ResizeBuffers, below(4), below(90), below(90), any_chain_format(), mostly(flags));
    MAYBE(40, chain, Present, mostly(0), chance(70) ? 0 : 1 << test_random_below(11));
    MAYBE(20, chain, Present1, mostly(0), 0, &parts);
    MAYBE(15, chain, SetSourceSize, below(90), below(90));
    MAYBE(10, chain, SetMaximumFrameLatency, below(18));
    MAYBE(10, chain, SetColorSpace1, below(14));
    MAYBE(10, chain, SetBackgroundColor, &(DXGI_RGBA){ real(1), real(1), real(1), real(1) });
    MAYBE(10, chain, SetRotation, below(5));
    MAYBE(5, chain, ResizeTarget, &mode);
    MAYBE(5, chain, SetFullscreenState, FALSE, nullptr);
    MAYBE(10, chain, GetFrameStatistics, &(DXGI_FRAME_STATISTICS){});
    if (chance(10))
        SetWindowPos(window, nullptr, 0, 0, (int)ONE_OF(0, 1, 80), (int)ONE_OF(0, 1, 80), SWP_NOZORDER);
    if (chance(1))
        DestroyWindow(window);
    if (view)
        ID3D11RenderTargetView_Release(view);
    if (buffer)
        ID3D11Resource_Release(buffer);
}

TEST(the_device_still_draws_after_random_swap_chain_calls)
{
    IDXGIFactory7 *factory = device_factory(t);
    for (uint32_t made = 0; made < test_length(10, 200);) {
        HWND window = create_window(TARGET_SIZE, TARGET_SIZE);
        UINT flags = chance(50) ? 0 : 1 << test_random_below(13);
        DXGI_SWAP_CHAIN_DESC1 desc = { below(90),
                                       below(90),
                                       any_chain_format(),
                                       mostly(0),
                                       { mostly(ONE_OF(1, 1, 4)), mostly(0) },
                                       mostly(ONE_OF(0, 0x20, 0x30, 0x420)),
                                       below(4),
                                       mostly(ONE_OF(0, 0, 1, 2)),
                                       below(5),
                                       mostly(0),
                                       flags };
        IDXGISwapChain4 *chain = nullptr;
        if (chance(50))
            MAYBE(100, factory, CreateSwapChainForHwnd, (IUnknown *)t->device, window, &desc, nullptr, nullptr,
                  (void *)&chain);
        else
            MAYBE(100, factory, CreateSwapChainForComposition, (IUnknown *)t->device, &desc, nullptr, (void *)&chain);
        for (int round = 0; chain && round < 25; round++)
            play_with_chain(t, chain, window, flags);
        if (chain) {
            made++;
            IDXGISwapChain4_Release(chain);
        }
        DestroyWindow(window);
    }
    expect_to_draw(t);
}

TEST(an_output_of_another_type_gives_the_target_its_bits)
{
    ID3D11Texture2D *texture = create_texture(t, DXGI_FORMAT_R32_UINT, D3D11_BIND_RENDER_TARGET);
    ID3D11RenderTargetView *view = color_view(t, texture, nullptr);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &view, nullptr);
    draw_quad(t, WHOLE, RED);
    EXPECT_EQ(read_texture_word(t, texture, 0, 0, 0), float_bits(1));
}

TEST(atomics_leave_a_view_of_wider_texels_alone)
{
    static const uint32_t words[] = { 7, 7 };
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_UNORDERED_ACCESS, words, sizeof(words));
    USE_SHADER(t, Compute, CS,
               "cs_5_0; dcl_uav_typed(1) u0, 0x4444; dcl_thread_group 1, 1, 1; atomic_iadd u0, l(0), l(1); ret");
    for (int i = 0; i < 2; i++) {
        D3D11_UNORDERED_ACCESS_VIEW_DESC desc = { i ? DXGI_FORMAT_R32_UINT : DXGI_FORMAT_R32G32_UINT,
                                                  D3D11_UAV_DIMENSION_BUFFER, .Buffer.NumElements = 1 };
        ID3D11UnorderedAccessView *view = storage_view(t, buffer, &desc);
        ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 0, 1, &view, nullptr);
        ID3D11DeviceContext_Dispatch(t->context, 1, 1, 1);
        EXPECT_EQ(read_word(t, buffer, 0), 7 + i);
    }
}

TEST(a_raw_store_to_a_typed_view_at_an_odd_place_is_dropped)
{
    static const uint32_t words[] = { 7, 7 };
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_UNORDERED_ACCESS, words, sizeof(words));
    D3D11_UNORDERED_ACCESS_VIEW_DESC desc = { DXGI_FORMAT_R8_UINT, D3D11_UAV_DIMENSION_BUFFER, .Buffer = { 1, 4, 0 } };
    ID3D11UnorderedAccessView *view = storage_view(t, buffer, &desc);
    USE_SHADER(t, Compute, CS, "cs_5_0; dcl_uav_raw u0; dcl_thread_group 1, 1, 1; store_raw u0.x, l(0), l(-1); ret");
    ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 0, 1, &view, nullptr);
    ID3D11DeviceContext_Dispatch(t->context, 1, 1, 1);
    EXPECT_EQ(read_word(t, buffer, 0), 7);
}

TEST(a_later_target_that_blends_with_a_second_source_is_left_alone)
{
    ID3D11Texture2D *second = create_texture(t, DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_RENDER_TARGET);
    ID3D11RenderTargetView *views[] = { t->target_view, color_view(t, second, nullptr) };
    D3D11_BLEND_DESC desc = { .IndependentBlendEnable = TRUE, .RenderTarget[0].RenderTargetWriteMask = 15 };
    desc.RenderTarget[1] = (D3D11_RENDER_TARGET_BLEND_DESC){ TRUE,
                                                             D3D11_BLEND_SRC1_ALPHA,
                                                             D3D11_BLEND_ONE,
                                                             D3D11_BLEND_OP_ADD,
                                                             D3D11_BLEND_ONE,
                                                             D3D11_BLEND_ONE,
                                                             D3D11_BLEND_OP_ADD,
                                                             15 };
    ID3D11BlendState *blend;
    REQUIRE_OK(ID3D11Device_CreateBlendState(t->device, &desc, &blend));
    KEEP(blend);
    ID3D11DeviceContext_OMSetBlendState(t->context, blend, nullptr, -1u);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 2, views, nullptr);
    t->quad_pixel_shader =
        assemble_pixel_shader(t, "ps_5_0; dcl_output o0; dcl_output o1; mov o0, l(1.0); mov o1, l(1.0); ret");
    draw_quad(t, WHOLE, RED);
    EXPECT_RGB(t, WHOLE, WHITE);
    EXPECT_EQ(read_texture_word(t, second, 0, 0, 0), 0);
}

TEST(objects_of_another_device_are_dropped_or_refused)
{
    struct d3d11_fixture other = {};
    d3d11_fixture_open(&other);
    KEEP(other.device);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &other.target_view, nullptr);
    ID3D11RenderTargetView *bound;
    ID3D11DeviceContext_OMGetRenderTargets(t->context, 1, &bound, nullptr);
    REQUIRE(bound == other.target_view);
    KEEP(bound);
    draw_quad(t, WHOLE, RED);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &t->target_view, nullptr);
    ID3D11DeviceContext_ClearRenderTargetView(t->context, other.target_view, ((float[]){ 1, 1, 1, 1 }));
    draw_quad(t, LEFT_HALF, GREEN);
    ID3D11DeviceContext_PSSetShader(t->context, create_pixel_shader(&other, "float4 main() : SV_Target { return 1; }"),
                                    nullptr, 0);
    ID3D11DeviceContext_Draw(t->context, 4, 0);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
    EXPECT_RGB(&other, WHOLE, BLACK);

    D3D11_BUFFER_DESC desc = { 16, D3D11_USAGE_STAGING, .CPUAccessFlags = D3D11_CPU_ACCESS_READ };
    ID3D11Resource *buffer = RESOURCE(make_buffer(&other, desc, nullptr));
    D3D11_MAPPED_SUBRESOURCE mapped;
    EXPECT_HR(ID3D11DeviceContext_Map(t->context, buffer, 0, D3D11_MAP_READ, 0, &mapped), E_INVALIDARG);
    EXPECT_HR(ID3D11Device_CreateRenderTargetView(t->device, RESOURCE(other.target), nullptr, nullptr), E_INVALIDARG);
}
