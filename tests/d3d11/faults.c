/* A game's view of a driver that runs out of memory or loses the device. */
#include "harness/faults.h"

#include "harness/player.h"
#include "tools.h"

struct game {
    struct d3d11_fixture t;
    IDXGISwapChain *chain;
    HWND window;
};

static bool succeeds(HRESULT result)
{
    EXPECT_THAT(result == S_OK || result == E_OUTOFMEMORY || result == DXGI_ERROR_DEVICE_REMOVED, "the result is %#lx",
                result);
    return result == S_OK;
}

/* Has the fixture release what `call` puts in `object`. */
#define MAKES(call, object) (succeeds(call) && KEEP(object))

static bool open_device(struct game *game)
{
    struct d3d11_fixture *t = &game->t;
    DXGI_SWAP_CHAIN_DESC desc = {
        .BufferDesc = { .Width = TARGET_SIZE, .Height = TARGET_SIZE, .Format = DXGI_FORMAT_R8G8B8A8_UNORM },
        .SampleDesc.Count = 1,
        .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
        .BufferCount = 1,
        .OutputWindow = game->window,
        .Windowed = TRUE
    };
    if (!succeeds(D3D11CreateDeviceAndSwapChain(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0,
                                                D3D11_SDK_VERSION, &desc, &game->chain, &t->device, &t->level,
                                                &t->context)))
        return false;
    KEEP(t->context);
    KEEP(game->chain);
    return MAKES(IDXGISwapChain_GetBuffer(game->chain, 0, &IID_ID3D11Texture2D, (void **)&t->target), t->target) &&
           MAKES(ID3D11Device_CreateRenderTargetView(t->device, (void *)t->target, nullptr, &t->target_view),
                 t->target_view);
}

/* Green comes from a texture, blue from a typed buffer, and red from a constant. */
static bool bind_inputs(struct d3d11_fixture *t)
{
    const uint32_t texels[] = { GREEN, 0x00ff0000 };
    D3D11_TEXTURE2D_DESC image = {
        1, 1, 1, 1, DXGI_FORMAT_R8G8B8A8_UNORM, { 1, 0 }, .BindFlags = D3D11_BIND_SHADER_RESOURCE
    };
    D3D11_BUFFER_DESC typed = { .ByteWidth = 4, .BindFlags = D3D11_BIND_SHADER_RESOURCE };
    D3D11_BUFFER_DESC dynamic = { 16, D3D11_USAGE_DYNAMIC, D3D11_BIND_CONSTANT_BUFFER,
                                  .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE };
    D3D11_SHADER_RESOURCE_VIEW_DESC one_texel = { image.Format, D3D11_SRV_DIMENSION_BUFFER, .Buffer.NumElements = 1 };
    ID3D11Texture2D *texture;
    ID3D11Buffer *buffer;
    ID3D11Buffer *constants;
    ID3D11ShaderResourceView *views[2];
    D3D11_MAPPED_SUBRESOURCE mapped;
    if (!MAKES(ID3D11Device_CreateTexture2D(t->device, &image, &((D3D11_SUBRESOURCE_DATA){ texels, 4, 0 }), &texture),
               texture) ||
        !MAKES(ID3D11Device_CreateBuffer(t->device, &typed, nullptr, &buffer), buffer) ||
        !MAKES(ID3D11Device_CreateBuffer(t->device, &dynamic, nullptr, &constants), constants) ||
        !MAKES(ID3D11Device_CreateShaderResourceView(t->device, (void *)texture, nullptr, &views[0]), views[0]) ||
        !MAKES(ID3D11Device_CreateShaderResourceView(t->device, (void *)buffer, &one_texel, &views[1]), views[1]) ||
        !succeeds(ID3D11DeviceContext_Map(t->context, (void *)constants, 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped)))
        return false;
    color_to_floats(RED, mapped.pData);
    ID3D11DeviceContext_Unmap(t->context, (void *)constants, 0);
    ID3D11DeviceContext_UpdateSubresource(t->context, (void *)buffer, 0, nullptr, &texels[1], 0, 0);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 2, views);
    ID3D11DeviceContext_PSSetConstantBuffers(t->context, 0, 1, &constants);
    return true;
}

static bool draw(struct d3d11_fixture *t)
{
    struct bytecode vertex_code = compile_hlsl(
        "float4 main(uint i : SV_VertexID) : SV_Position { return float4(i == 2 ? 3 : -1, i == 1 ? 3 : -1, 0, 1); }",
        "vs_4_0");
    struct bytecode pixel_code = compile_hlsl("Texture2D a; Buffer<float4> b; float4 c;"
                                              "float4 main() : SV_Target { return a.Load(0) + b.Load(0) + c; }",
                                              "ps_4_0");
    ID3D11VertexShader *vertex;
    ID3D11PixelShader *pixel;
    if (!MAKES(ID3D11Device_CreateVertexShader(t->device, vertex_code.data, vertex_code.size, nullptr, &vertex),
               vertex) ||
        !MAKES(ID3D11Device_CreatePixelShader(t->device, pixel_code.data, pixel_code.size, nullptr, &pixel), pixel))
        return false;
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &t->target_view, nullptr);
    ID3D11DeviceContext_RSSetViewports(t->context, 1, &((D3D11_VIEWPORT){ 0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1 }));
    ID3D11DeviceContext_IASetPrimitiveTopology(t->context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D11DeviceContext_VSSetShader(t->context, vertex, nullptr, 0);
    ID3D11DeviceContext_PSSetShader(t->context, pixel, nullptr, 0);
    ID3D11DeviceContext_Draw(t->context, 3, 0);
    return true;
}

/* True if it drew the right picture. A wrong one must come with an error. */
static bool play(struct game *game)
{
    struct d3d11_fixture *t = &game->t;
    if (!open_device(game) || !bind_inputs(t))
        return false;
    D3D11_TEXTURE2D_DESC desc = { TARGET_SIZE,
                                  TARGET_SIZE,
                                  1,
                                  1,
                                  DXGI_FORMAT_R8G8B8A8_UNORM,
                                  { 1, 0 },
                                  D3D11_USAGE_STAGING,
                                  .CPUAccessFlags = D3D11_CPU_ACCESS_READ };
    ID3D11Resource *copy;
    D3D11_MAPPED_SUBRESOURCE mapped;
    if (!MAKES(ID3D11Device_CreateTexture2D(t->device, &desc, nullptr, (ID3D11Texture2D **)&copy), copy) || !draw(t))
        return false;
    ID3D11DeviceContext_CopyResource(t->context, copy, (void *)t->target);
    if (!succeeds(IDXGISwapChain_Present(game->chain, 0, 0)) ||
        !succeeds(ID3D11DeviceContext_Map(t->context, copy, 0, D3D11_MAP_READ, 0, &mapped)))
        return false;
    uint32_t pixel = *(uint32_t *)mapped.pData;
    ID3D11DeviceContext_Unmap(t->context, copy, 0);
    return EXPECT_EQ(pixel, WHITE);
}

static void scene(void)
{
    struct game game = { .window = create_window(TARGET_SIZE, TARGET_SIZE) };
    uint32_t faults_before = faults()->faults;
    EXPECT(play(&game) || faults()->faults > faults_before);
    if (game.t.device)
        d3d11_fixture_close(&game.t);
    DestroyWindow(game.window);
}

PLAIN_TEST(a_fault_at_any_call_gives_an_error_or_the_right_picture)
{
    faults_sweep(scene, 3);
}

PLAIN_TEST(a_removed_device_says_so_and_a_new_one_can_use_its_window)
{
    HWND window = create_window(TARGET_SIZE, TARGET_SIZE);
    struct game game = { .window = window };
    REQUIRE(play(&game));
    ID3D11DeviceContext *deferred;
    REQUIRE_OK(ID3D11Device_CreateDeferredContext(game.t.device, 0, &deferred));
    KEEP(deferred);
    faults()->lose_from = 1;
    for (int i = 0; i < 5; i++)
        IDXGISwapChain_Present(game.chain, 0, 0);
    EXPECT_HR(IDXGISwapChain_Present(game.chain, 0, 0), DXGI_ERROR_DEVICE_REMOVED);
    EXPECT_HR(IDXGISwapChain_Present(game.chain, 0, DXGI_PRESENT_TEST), DXGI_ERROR_DEVICE_REMOVED);
    EXPECT_HR(ID3D11Device_GetDeviceRemovedReason(game.t.device), DXGI_ERROR_DEVICE_REMOVED);
    void *made;
    EXPECT_HR(ID3D11DeviceContext_FinishCommandList(deferred, FALSE, (void *)&made), DXGI_ERROR_DEVICE_REMOVED);
    EXPECT_HR(ID3D11Device_CreateDeferredContext(game.t.device, 0, (void *)&made), DXGI_ERROR_DEVICE_REMOVED);
    EXPECT_HR(ID3D11Device_CreateBuffer(game.t.device, &(D3D11_BUFFER_DESC){ .ByteWidth = 4 }, nullptr, (void *)&made),
              DXGI_ERROR_DEVICE_REMOVED);
    EXPECT_HR(ID3D11Device_CreateQuery(game.t.device, &(D3D11_QUERY_DESC){}, (void *)&made), DXGI_ERROR_DEVICE_REMOVED);
    EXPECT(!made);
    d3d11_fixture_close(&game.t);

    game = (struct game){ .window = window };
    EXPECT(play(&game));
    d3d11_fixture_close(&game.t);
    DestroyWindow(window);
}

TEST(the_instance_names_select_mesas_direct3d_10_rounding_and_game_workarounds)
{
    EXPECT(!strcmp(faults()->application_name, "test-d3d11.exe"));
    EXPECT(strstr(faults()->engine_name, "DXVK"));
}

TEST(a_dispatch_may_exceed_65535_groups_unless_its_count_is_garbage)
{
    use_compute_shader(t, "RWTexture2D<uint> image; [numthreads(1, 1, 1)] void main(uint3 id : SV_GroupID)"
                          "{ image[uint2(id.x - 70000, 0)] = 100; }");
    ID3D11Texture2D *texture = create_texture(t, DXGI_FORMAT_R32_UINT, D3D11_BIND_UNORDERED_ACCESS);
    ID3D11UnorderedAccessView *view = storage_view(t, texture, nullptr);
    ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 0, 1, &view, nullptr);
    ID3D11DeviceContext_Dispatch(t->context, 70001, 1, 1);
    ID3D11DeviceContext_Dispatch(t->context, 1 << 25, 1, 1);
    EXPECT_EQ(read_texture_word(t, texture, 0, 0, 0), 100);
    EXPECT_EQ(read_texture_word(t, texture, 0, 1, 0), 0);
}

PLAIN_TEST(the_feature_level_falls_with_what_is_hidden_and_still_draws)
{
    static const struct {
        const char *setting;
        D3D_FEATURE_LEVEL level;
    } cases[] = {
#define WITHOUT(name, level) { "HIDE_EXTENSIONS=" #name, D3D_FEATURE_LEVEL_##level }
        WITHOUT(VK_EXT_multi_draw, 11_1),
        WITHOUT(logicOp, 11_0),
        WITHOUT(vertexPipelineStoresAndAtomics, 11_0),
        WITHOUT(drawIndirectFirstInstance, 10_1),
        WITHOUT(fragmentStoresAndAtomics, 10_1),
        WITHOUT(shaderImageGatherExtended, 10_1),
        WITHOUT(tessellationShader, 10_1),
        WITHOUT(imageCubeArray, 10_0),
        WITHOUT(sampleRateShading, 10_0),
        WITHOUT(VK_EXT_transform_feedback, 9_3),
        WITHOUT(dualSrcBlend, 9_3),
        WITHOUT(fullDrawIndexUint32, 9_3),
        WITHOUT(geometryShader, 9_3),
        WITHOUT(multiViewport, 9_3),
        WITHOUT(shaderCullDistance, 9_3),
        WITHOUT(shaderTessellationAndGeometryPointSize, 9_3),
    };
    static const D3D_FEATURE_LEVEL levels[] = { D3D_FEATURE_LEVEL_11_1, D3D_FEATURE_LEVEL_11_0, D3D_FEATURE_LEVEL_10_1,
                                                D3D_FEATURE_LEVEL_10_0, D3D_FEATURE_LEVEL_9_3 };
    static struct d3d11_fixture t;
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("%s", cases[i].setting);
        set_variables(cases[i].setting);
        t = (struct d3d11_fixture){};
        D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, levels, COUNT_OF(levels), D3D11_SDK_VERSION,
                          nullptr, &t.level, nullptr);
        EXPECT_EQ(t.level, cases[i].level);
        d3d11_fixture_open(&t);
        draw_quad(&t, LEFT_HALF, GREEN);
        EXPECT_ONLY(&t, LEFT_HALF, GREEN, BLACK);
        d3d11_fixture_close(&t);
        clear_variables();
    }
}
