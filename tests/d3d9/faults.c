/* A game's view of a driver that runs out of memory or loses the device. */
#include "harness/faults.h"

#include "harness/d3d9_fixture.h"

struct vertex {
    float x, y, z, u, v;
};

static const struct vertex quad[] = { { -1, 1, 0, 0, 0 }, { 1, 1, 0, 1, 0 }, { -1, -1, 0, 0, 1 }, { 1, -1, 0, 1, 1 } };
static const WORD corners[] = { 0, 1, 2, 3 };

/* All but `target` and `indices` outlive a lost device. */
struct game {
    struct d3d9_fixture t;
    IDirect3DTexture9 *texture;
    IDirect3DVertexBuffer9 *vertices;
    IDirect3DIndexBuffer9 *indices;
    IDirect3DSurface9 *target;
    IDirect3DPixelShader9 *shader;
    IDirect3DVertexDeclaration9 *declaration;
    IDirect3DQuery9 *query;
};

static void load_lasting(struct game *game)
{
    static const D3DVERTEXELEMENT9 elements[] = { { 0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
                                                  { 0, 12, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0 },
                                                  D3DDECL_END() };
    IDirect3DDevice9 *device = game->t.device;
    D3DLOCKED_RECT locked;
    void *data;
    if (!game->shader) {
        struct bytecode code = assemble_shader("ps_1_1\n def c0, 1, 0, 0, 0\n tex t0\n add r0, t0, c0\n");
        REQUIRE_OK(IDirect3DDevice9_CreatePixelShader(device, code.data, &game->shader));
        REQUIRE_OK(IDirect3DDevice9_CreateVertexDeclaration(device, elements, &game->declaration));
        REQUIRE_OK(IDirect3DDevice9_CreateQuery(device, D3DQUERYTYPE_OCCLUSION, &game->query));
    }
    if (!game->texture && succeeds(IDirect3DDevice9_CreateTexture(device, 1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED,
                                                                  &game->texture, nullptr))) {
        REQUIRE_OK(IDirect3DTexture9_LockRect(game->texture, 0, &locked, nullptr, 0));
        *(D3DCOLOR *)locked.pBits = GREEN;
        IDirect3DTexture9_UnlockRect(game->texture, 0);
    }
    if (!game->vertices && succeeds(IDirect3DDevice9_CreateVertexBuffer(device, sizeof(quad), 0, 0, D3DPOOL_MANAGED,
                                                                        &game->vertices, nullptr))) {
        REQUIRE_OK(IDirect3DVertexBuffer9_Lock(game->vertices, 0, 0, &data, 0));
        memcpy(data, quad, sizeof(quad));
        IDirect3DVertexBuffer9_Unlock(game->vertices);
    }
}

/* Makes whatever is missing. */
static bool load(struct game *game)
{
    IDirect3DDevice9 *device = game->t.device;
    load_lasting(game);
    if (!game->indices)
        succeeds(IDirect3DDevice9_CreateIndexBuffer(device, sizeof(corners), D3DUSAGE_DYNAMIC, D3DFMT_INDEX16,
                                                    D3DPOOL_DEFAULT, &game->indices, nullptr));
    if (!game->target)
        succeeds(IDirect3DDevice9_CreateRenderTarget(device, TARGET_SIZE, TARGET_SIZE, D3DFMT_A8R8G8B8, 0, 0, FALSE,
                                                     &game->target, nullptr));
    return game->texture && game->vertices && game->indices && game->target;
}

static bool draw(struct game *game)
{
    IDirect3DDevice9 *device = game->t.device;
    void *data;
    if (!succeeds(IDirect3DIndexBuffer9_Lock(game->indices, 0, 0, &data, D3DLOCK_DISCARD)))
        return false;
    memcpy(data, corners, sizeof(corners));
    IDirect3DIndexBuffer9_Unlock(game->indices);
    render_state(&game->t, D3DRS_LIGHTING, FALSE);
    set_texture(&game->t, 0, game->texture);
    IDirect3DDevice9_SetRenderTarget(device, 0, game->target);
    IDirect3DDevice9_SetPixelShader(device, game->shader);
    IDirect3DDevice9_SetVertexDeclaration(device, game->declaration);
    IDirect3DDevice9_SetStreamSource(device, 0, game->vertices, 0, sizeof(*quad));
    IDirect3DDevice9_SetIndices(device, game->indices);
    IDirect3DDevice9_BeginScene(device);
    IDirect3DQuery9_Issue(game->query, D3DISSUE_BEGIN);
    succeeds(IDirect3DDevice9_DrawIndexedPrimitive(device, D3DPT_TRIANGLESTRIP, 0, 0, 4, 0, 2));
    IDirect3DQuery9_Issue(game->query, D3DISSUE_END);
    IDirect3DDevice9_EndScene(device);
    if (!succeeds(IDirect3DDevice9_Present(device, nullptr, nullptr, nullptr, nullptr)))
        return false;
    DWORD count;
    HRESULT result;
    while ((result = IDirect3DQuery9_GetData(game->query, &count, sizeof(count), D3DGETDATA_FLUSH)) == S_FALSE)
        Sleep(1);
    return succeeds(result) && IDirect3DDevice9_TestCooperativeLevel(device) == D3D_OK &&
           EXPECT_EQ(count, TARGET_SIZE * TARGET_SIZE);
}

/* One turn of the loop that games run. True if it drew a frame. */
static bool turn(struct game *game)
{
    struct d3d9_fixture *t = &game->t;
    if (!t->device && !succeeds(IDirect3D9_CreateDevice(t->direct3d, 0, D3DDEVTYPE_HAL, t->window,
                                                        D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_MULTITHREADED,
                                                        &t->present, &t->device)))
        return false;
    HRESULT status = IDirect3DDevice9_TestCooperativeLevel(t->device);
    if (status == D3DERR_DEVICENOTRESET) {
        RELEASE(game->indices);
        RELEASE(game->target);
        status = IDirect3DDevice9_Reset(t->device, &t->present);
    }
    return succeeds(status) && load(game) && draw(game);
}

static void game_open(struct game *game)
{
    game->t.window = create_window(TARGET_SIZE, TARGET_SIZE);
    game->t.direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    game->t.present = (D3DPRESENT_PARAMETERS){ .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                               .Windowed = TRUE,
                                               .PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE };
}

static void game_close(struct game *game)
{
    RELEASE(game->texture);
    RELEASE(game->vertices);
    RELEASE(game->indices);
    RELEASE(game->target);
    RELEASE(game->shader);
    RELEASE(game->declaration);
    RELEASE(game->query);
    d3d9_fixture_close(&game->t);
}

/* Work in the background can report a fault a frame after it has ended. */
static void expect_recovery(struct game *game)
{
    faults_end();
    turn(game);
    REQUIRE(turn(game) || turn(game));
    EXPECT_RGB(&game->t, WHOLE, YELLOW);
}

static void scene(void)
{
    struct game game = {};
    game_open(&game);
    for (int i = 0; i < 3; i++)
        turn(&game);
    expect_recovery(&game);
    game_close(&game);
}

PLAIN_TEST(a_game_recovers_from_a_fault_at_any_call)
{
    faults_sweep(scene, 3);
}

FIXTURE_TEST(game, a_reset_that_runs_out_of_memory_can_be_tried_again)
{
    REQUIRE(turn(t));
    faults()->lose_from = 1;
    for (int i = 0; i < 5 && IDirect3DDevice9_Present(t->t.device, nullptr, nullptr, nullptr, nullptr) == D3D_OK; i++)
        continue;
    EXPECT_HR(IDirect3DDevice9_Present(t->t.device, nullptr, nullptr, nullptr, nullptr), D3DERR_DEVICELOST);
    EXPECT_HR(IDirect3DDevice9_TestCooperativeLevel(t->t.device), D3DERR_DEVICENOTRESET);
    for (uint32_t call = 1; call < 30; call += 4) {
        faults()->calls = 0;
        faults()->fail_from = call;
        faults()->fail_until = UINT32_MAX;
        EXPECT(!turn(t));
    }
    expect_recovery(t);
    EXPECT_EQ(faults()->live_devices, 1);
}

static atomic_bool is_loading;

static DWORD WINAPI keep_loading(void *device)
{
    while (is_loading) {
        IDirect3DTexture9 *texture = nullptr;
        IDirect3DVertexBuffer9 *buffer = nullptr;
        REQUIRE_OK(IDirect3DDevice9_CreateTexture((IDirect3DDevice9 *)device, 8, 8, 0, 0, D3DFMT_DXT1, D3DPOOL_MANAGED,
                                                  &texture, nullptr));
        REQUIRE_OK(IDirect3DDevice9_CreateVertexBuffer((IDirect3DDevice9 *)device, 64, 0, 0, D3DPOOL_MANAGED, &buffer,
                                                       nullptr));
        Sleep(1);
        RELEASE(texture);
        RELEASE(buffer);
    }
    return 0;
}

FIXTURE_TEST(game, another_thread_can_load_all_through_a_loss_and_a_reset)
{
    REQUIRE(turn(t));
    is_loading = true;
    HANDLE loader = CreateThread(nullptr, 0, keep_loading, t->t.device, 0, nullptr);
    for (int loss = 0; loss < 3; loss++) {
        faults()->lose_from = 1;
        EXPECT(!turn(t));
        for (int tries = 0; tries < 20 && !turn(t); tries++)
            Sleep(1);
        EXPECT_RGB(&t->t, WHOLE, YELLOW);
    }
    is_loading = false;
    WaitForSingleObject(loader, INFINITE);
    CloseHandle(loader);
}

TEST(the_instance_names_select_mesas_default_rounding_and_game_workarounds)
{
    EXPECT(!strcmp(faults()->application_name, "test-d3d9.exe"));
    EXPECT(!strcmp(faults()->engine_name, "Decant"));
}

TEST(releasing_a_texture_makes_room_for_the_next_at_once)
{
    IDirect3DTexture9 *textures[8];
    HRESULT result = D3D_OK;
    size_t count = 0;
    draw_quad(t, WHOLE, GREEN);
    EXPECT_RGB(t, WHOLE, GREEN);
    faults()->most_mib = 160;
    while (count < COUNT_OF(textures) && SUCCEEDED(result)) {
        result = IDirect3DDevice9_CreateTexture(t->device, 4096, 2048, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT,
                                                &textures[count], nullptr);
        count += SUCCEEDED(result);
    }
    EXPECT_HR(result, D3DERR_OUTOFVIDEOMEMORY);
    REQUIRE(count > 0);
    set_texture(t, 0, textures[0]);
    set_texture(t, 0, nullptr);
    IDirect3DTexture9_Release(textures[0]);
    REQUIRE_OK(IDirect3DDevice9_CreateTexture(t->device, 4096, 2048, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT,
                                              &textures[0], nullptr));
    for (size_t i = 0; i < count; i++)
        KEEP(textures[i]);
    faults_end();
    EXPECT_HR(IDirect3DDevice9_TestCooperativeLevel(t->device), D3D_OK);
}
