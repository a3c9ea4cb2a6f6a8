#include "harness/long_runs.h"
#include "objects.h"

struct assets {
    IDirect3DTexture9 *texture, *target;
    IDirect3DVertexBuffer9 *vertices;
    IDirect3DIndexBuffer9 *indices;
    IDirect3DVertexDeclaration9 *declaration;
    IDirect3DPixelShader9 *shader;
    IDirect3DQuery9 *query;
    IDirect3DStateBlock9 *block;
};

struct game {
    struct d3d9_fixture t;
    struct bytecode pixel_code;
};

void assets_free(struct assets *assets)
{
    if (!assets)
        return;
    void *objects[] = { assets->texture,     assets->target, assets->vertices, assets->indices,
                        assets->declaration, assets->shader, assets->query,    assets->block };
    for (size_t i = 0; i < COUNT_OF(objects); i++)
        RELEASE(objects[i]);
    free(assets);
}

struct assets *assets_load(struct game *game, uint32_t random)
{
    static const D3DVERTEXELEMENT9 elements[] = { { 0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
                                                  D3DDECL_END() };
    struct d3d9_fixture *t = &game->t;
    UINT width = 1 + random % LARGEST_EDGE;
    UINT height = 1 + random / LARGEST_EDGE % LARGEST_EDGE;
    bool is_dynamic = random >> 16 & 1;
    DWORD usage = is_dynamic ? D3DUSAGE_DYNAMIC : 0;
    D3DPOOL pool = is_dynamic ? D3DPOOL_DEFAULT : D3DPOOL_MANAGED;
    struct assets *assets = allocate(sizeof(*assets));
    DEVICE(t, CreateTexture, width, height, 0, usage, D3DFMT_A8R8G8B8, pool, &assets->texture, nullptr);
    DEVICE(t, CreateTexture, height, width, 1, D3DUSAGE_RENDERTARGET, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT, &assets->target,
           nullptr);
    DEVICE(t, CreateVertexBuffer, sizeof(struct band) + width * height, usage, 0, pool, &assets->vertices, nullptr);
    DEVICE(t, CreateIndexBuffer, 8 * width, usage, D3DFMT_INDEX16, pool, &assets->indices, nullptr);
    DEVICE(t, CreateVertexDeclaration, elements, &assets->declaration);
    DEVICE(t, CreatePixelShader, game->pixel_code.data, &assets->shader);
    DEVICE(t, CreateQuery, D3DQUERYTYPE_OCCLUSION, &assets->query);
    DEVICE(t, CreateStateBlock, D3DSBT_ALL, &assets->block);

    IDirect3DSurface9 *level;
    REQUIRE_OK(IDirect3DTexture9_GetSurfaceLevel(assets->texture, 0, &level));
    fill_surface(level, &PIXEL(0, 0), random, 0);
    IDirect3DSurface9_Release(level);
    void *indices;
    REQUIRE_OK(IDirect3DIndexBuffer9_Lock(assets->indices, 0, 0, &indices, 0));
    memcpy(indices, (WORD[]){ 0, 1, 2, 3 }, sizeof(WORD[4]));
    REQUIRE_OK(IDirect3DIndexBuffer9_Unlock(assets->indices));
    return assets;
}

static void draw_assets(struct d3d9_fixture *t, const struct assets *assets)
{
    struct band strip = band(-1, test_random_between(-1, 1), 0.5f, GREEN);
    write_buffer(assets->vertices, 0, &strip, sizeof(strip), D3DLOCK_DISCARD);
    DEVICE(t, SetStreamSource, 0, assets->vertices, 0, sizeof(struct colored_vertex));
    DEVICE(t, SetIndices, assets->indices);
    DEVICE(t, SetVertexDeclaration, assets->declaration);
    DEVICE(t, SetPixelShader, assets->shader);
    set_texture(t, 0, assets->texture);
    sampler_state(t, 0, D3DSAMP_ADDRESSU, D3DTADDRESS_BORDER);
    sampler_state(t, 0, D3DSAMP_BORDERCOLOR, test_random_below(64));
    REQUIRE_OK(IDirect3DQuery9_Issue(assets->query, D3DISSUE_BEGIN));
    DEVICE(t, DrawIndexedPrimitive, D3DPT_TRIANGLESTRIP, 0, 0, 4, 0, 2);
    REQUIRE_OK(IDirect3DQuery9_Issue(assets->query, D3DISSUE_END));
}

void game_draw_frame(struct game *game, const struct assets *fresh, const struct assets *old)
{
    struct d3d9_fixture *t = &game->t;
    IDirect3DSurface9 *targets[2];
    REQUIRE_OK(IDirect3DTexture9_GetSurfaceLevel(fresh->target, 0, &targets[0]));
    DEVICE(t, GetRenderTarget, 0, &targets[1]);
    DEVICE(t, SetDepthStencilSurface, nullptr);
    DEVICE(t, BeginScene);
    for (size_t i = 0; i < COUNT_OF(targets); i++) {
        DEVICE(t, SetRenderTarget, 0, targets[i]);
        IDirect3DSurface9_Release(targets[i]);
        clear(t, BLACK);
        draw_assets(t, i ? fresh : old);
    }
    DEVICE(t, EndScene);
    draw_quad(t, LEFT_HALF, GREEN);
    REQUIRE_OK(IDirect3DStateBlock9_Apply(fresh->block));
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
}

void game_resize(struct game *game, int width, int height, bool has_extra_buffer)
{
    D3DPRESENT_PARAMETERS present = game->t.present;
    present.BackBufferWidth = width;
    present.BackBufferHeight = height;
    present.BackBufferCount = 1 + has_extra_buffer;
    SetWindowPos(game->t.window, nullptr, 0, 0, width, height, SWP_NOZORDER);
    DEVICE(&game->t, Reset, &present);
}

struct game *game_start(bool is_threaded)
{
    struct game *game = allocate(sizeof(*game));
    d3d9_fixture_open(&game->t);
    if (is_threaded)
        recreate_device(&game->t, FIXTURE_BEHAVIOR | D3DCREATE_MULTITHREADED);
    game->pixel_code = assemble_shader("ps_1_1\n tex t0\n mov r0, t0");
    return game;
}

void game_end(struct game *game)
{
    d3d9_fixture_close(&game->t);
    free(game);
}
