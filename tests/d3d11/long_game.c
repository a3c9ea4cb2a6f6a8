#include "harness/long_runs.h"
#include "tools.h"

struct assets {
    ID3D11Texture2D *texture;
    ID3D11ShaderResourceView *view;
    ID3D11RenderTargetView *target;
    ID3D11Buffer *constants;
    ID3D11SamplerState *sampler;
    ID3D11PixelShader *shader;
    ID3D11Query *query;
    ID3D11CommandList *list;
};

struct game {
    struct d3d11_fixture t;
    IDXGISwapChain4 *chain;
    HWND window;
    struct bytecode pixel_code;
};

void assets_free(struct assets *assets)
{
    if (!assets)
        return;
    void *objects[] = { assets->texture, assets->view,   assets->target, assets->constants,
                        assets->sampler, assets->shader, assets->query,  assets->list };
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        RELEASE(objects[i]);
    free(assets);
}

struct assets *assets_load(struct game *game, uint32_t random)
{
    static const uint32_t contents[LARGEST_EDGE * LARGEST_EDGE];
    ID3D11Device *device = game->t.device;
    D3D11_SUBRESOURCE_DATA data = { contents, LARGEST_EDGE * sizeof(*contents), 0 };
    D3D11_TEXTURE2D_DESC texture =
        texture_desc(DXGI_FORMAT_R8G8B8A8_UNORM, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET);
    texture.Width = 1 + random % LARGEST_EDGE;
    texture.Height = 1 + random / LARGEST_EDGE % LARGEST_EDGE;
    D3D11_BUFFER_DESC buffer = { 16 * texture.Width, D3D11_USAGE_DYNAMIC, D3D11_BIND_CONSTANT_BUFFER,
                                 .CPUAccessFlags = D3D11_CPU_ACCESS_WRITE };
    D3D11_SAMPLER_DESC sampler = { .AddressU = D3D11_TEXTURE_ADDRESS_WRAP,
                                   .AddressV = D3D11_TEXTURE_ADDRESS_WRAP,
                                   .AddressW = D3D11_TEXTURE_ADDRESS_WRAP,
                                   .MaxLOD = (float)(random % 100000) / 7000 };
    D3D11_QUERY_DESC query = { .Query = D3D11_QUERY_OCCLUSION };
    struct assets *assets = allocate(sizeof(*assets));
    REQUIRE_OK(ID3D11Device_CreateTexture2D(device, &texture, &data, &assets->texture));
    REQUIRE_OK(ID3D11Device_CreateShaderResourceView(device, RESOURCE(assets->texture), nullptr, &assets->view));
    REQUIRE_OK(ID3D11Device_CreateRenderTargetView(device, RESOURCE(assets->texture), nullptr, &assets->target));
    REQUIRE_OK(ID3D11Device_CreateBuffer(device, &buffer, &data, &assets->constants));
    REQUIRE_OK(ID3D11Device_CreateSamplerState(device, &sampler, &assets->sampler));
    REQUIRE_OK(
        ID3D11Device_CreatePixelShader(device, game->pixel_code.data, game->pixel_code.size, nullptr, &assets->shader));
    REQUIRE_OK(ID3D11Device_CreateQuery(device, &query, &assets->query));

    ID3D11DeviceContext *deferred;
    REQUIRE_OK(ID3D11Device_CreateDeferredContext(device, 0, &deferred));
    ID3D11DeviceContext_ClearRenderTargetView(deferred, assets->target, (float[4]){ 1 });
    ID3D11DeviceContext_UpdateSubresource(deferred, RESOURCE(assets->texture), 0, &((D3D11_BOX){ 0, 0, 0, 1, 1, 1 }),
                                          contents, 0, 0);
    REQUIRE_OK(ID3D11DeviceContext_FinishCommandList(deferred, FALSE, &assets->list));
    ID3D11DeviceContext_Release(deferred);
    return assets;
}

static void draw_assets(ID3D11DeviceContext *context, const struct assets *assets)
{
    D3D11_MAPPED_SUBRESOURCE mapped;
    REQUIRE_OK(ID3D11DeviceContext_Map(context, RESOURCE(assets->constants), 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped));
    memset(mapped.pData, 0, mapped.RowPitch);
    ID3D11DeviceContext_Unmap(context, RESOURCE(assets->constants), 0);
    ID3D11DeviceContext_ExecuteCommandList(context, assets->list, TRUE);
    ID3D11DeviceContext_PSSetShader(context, assets->shader, nullptr, 0);
    ID3D11DeviceContext_PSSetShaderResources(context, 0, 1, &assets->view);
    ID3D11DeviceContext_PSSetSamplers(context, 0, 1, &assets->sampler);
    ID3D11DeviceContext_PSSetConstantBuffers(context, 0, 1, &assets->constants);
    ID3D11DeviceContext_Begin(context, (ID3D11Asynchronous *)assets->query);
    ID3D11DeviceContext_Draw(context, 4, 0);
    ID3D11DeviceContext_End(context, (ID3D11Asynchronous *)assets->query);
}

void game_draw_frame(struct game *game, const struct assets *fresh, const struct assets *old)
{
    ID3D11DeviceContext *context = game->t.context;
    ID3D11Resource *back_buffer;
    ID3D11RenderTargetView *target;
    REQUIRE_OK(IDXGISwapChain4_GetBuffer(game->chain, 0, &IID_ID3D11Resource, (void **)&back_buffer));
    REQUIRE_OK(ID3D11Device_CreateRenderTargetView(game->t.device, back_buffer, nullptr, &target));
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &target, nullptr);
    draw_assets(context, old);
    draw_assets(context, fresh);
    ID3D11DeviceContext_OMSetRenderTargets(context, 0, nullptr, nullptr);
    ID3D11RenderTargetView_Release(target);
    ID3D11Resource_Release(back_buffer);
    REQUIRE(SUCCEEDED(IDXGISwapChain4_Present(game->chain, 0, 0)));
}

void game_resize(struct game *game, int width, int height, bool has_extra_buffer)
{
    SetWindowPos(game->window, nullptr, 0, 0, width, height, SWP_NOZORDER);
    REQUIRE_OK(IDXGISwapChain4_ResizeBuffers(game->chain, 2 + has_extra_buffer, 0, 0, DXGI_FORMAT_UNKNOWN, 0));
}

struct game *game_start(bool is_threaded)
{
    static const char source[] = "Texture2D picture; SamplerState filter; float4 tint;"
                                 "float4 main() : SV_Target { return tint * picture.Sample(filter, tint.xy); }";
    struct game *game = allocate(sizeof(*game));
    d3d11_fixture_open(&game->t);
    game->pixel_code = compile_hlsl(source, "ps_4_0");
    game->chain = make_swap_chain(&game->t, swap_chain_desc(DXGI_SWAP_EFFECT_FLIP_DISCARD, 2));
    REQUIRE_OK(IDXGISwapChain4_GetHwnd(game->chain, &game->window));
    draw_quad(&game->t, WHOLE, GREEN);
    return game;
}

void game_end(struct game *game)
{
    EXPECT_HR(ID3D11Device_GetDeviceRemovedReason(game->t.device), S_OK);
    d3d11_fixture_close(&game->t);
    DestroyWindow(game->window);
    free(game);
}
