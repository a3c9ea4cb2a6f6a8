/* A Direct3D 8 game's view of a driver that runs out of memory or loses the device. */
#include "harness/faults.h"

#include "harness/d3d8_fixture.h"

static const float corners[] = { -1, 1, 0, 1, 1, 0, -1, -1, 0, 1, -1, 0 };

/* All but `target` outlive a lost device. */
struct game {
    struct d3d8_fixture t;
    IDirect3DTexture8 *texture;
    IDirect3DVertexBuffer8 *vertices;
    IDirect3DSurface8 *target;
    DWORD vertex_shader, pixel_shader, block;
};

/* The picture is yellow only if the red of the declaration's constant meets the texture's green. */
static void load_handles(struct game *game)
{
    enum { ONE = 0x3f800000 };
    const DWORD declaration[] = { D3DVSD_STREAM(0), D3DVSD_REG(0, D3DVSDT_FLOAT3), D3DVSD_CONST(0, 1), ONE, 0, 0, 0,
                                  D3DVSD_END() };
    struct d3d8_fixture *t = &game->t;
    struct bytecode vertex_code = assemble_shader("vs_1_1\n mov oPos, v0\n mov oT0, v0\n mov oD0, c0");
    DEVICE(t, CreateVertexShader, declaration, vertex_code.data, &game->vertex_shader, 0);
    DEVICE(t, CreatePixelShader, assemble_shader("ps_1_1\n tex t0\n add r0, t0, v0").data, &game->pixel_shader);
    DEVICE(t, BeginStateBlock);
    DEVICE(t, SetPixelShader, game->pixel_shader);
    DEVICE(t, EndStateBlock, &game->block);
}

/* Makes whatever is missing. */
static bool load(struct game *game)
{
    struct d3d8_fixture *t = &game->t;
    D3DLOCKED_RECT locked;
    BYTE *data;
    if (!game->block)
        load_handles(game);
    if (!game->texture &&
        succeeds(CALL(t, CreateTexture, 1, 1, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &game->texture))) {
        REQUIRE_OK(IDirect3DTexture8_LockRect(game->texture, 0, &locked, nullptr, 0));
        *(D3DCOLOR *)locked.pBits = GREEN;
        IDirect3DTexture8_UnlockRect(game->texture, 0);
    }
    if (!game->vertices &&
        succeeds(CALL(t, CreateVertexBuffer, sizeof(corners), D3DUSAGE_DYNAMIC, 0, D3DPOOL_MANAGED, &game->vertices))) {
        REQUIRE_OK(IDirect3DVertexBuffer8_Lock(game->vertices, 0, 0, &data, 0));
        memcpy(data, corners, sizeof(corners));
        IDirect3DVertexBuffer8_Unlock(game->vertices);
    }
    if (!game->target)
        succeeds(CALL(t, CreateRenderTarget, TARGET_SIZE, TARGET_SIZE, D3DFMT_A8R8G8B8, 0, FALSE, &game->target));
    return game->texture && game->vertices && game->target;
}

static bool draw(struct game *game)
{
    struct d3d8_fixture *t = &game->t;
    DEVICE(t, SetRenderTarget, game->target, nullptr);
    DEVICE(t, SetTexture, 0, (IDirect3DBaseTexture8 *)game->texture);
    DEVICE(t, SetStreamSource, 0, game->vertices, sizeof(float[3]));
    DEVICE(t, SetVertexShader, game->vertex_shader);
    DEVICE(t, ApplyStateBlock, game->block);
    DEVICE(t, BeginScene);
    succeeds(CALL(t, DrawPrimitive, D3DPT_TRIANGLESTRIP, 0, 2));
    DEVICE(t, EndScene);
    return succeeds(CALL(t, Present, nullptr, nullptr, nullptr, nullptr));
}

/* One turn of the loop that games run. True if it presented a frame. */
static bool turn(struct game *game)
{
    struct d3d8_fixture *t = &game->t;
    if (!t->device && !succeeds(IDirect3D8_CreateDevice(t->direct3d, 0, D3DDEVTYPE_HAL, t->window, FIXTURE_BEHAVIOR,
                                                        &t->present, &t->device)))
        return false;
    HRESULT status = CALL(t, TestCooperativeLevel);
    if (status == D3DERR_DEVICENOTRESET) {
        RELEASE(game->target);
        status = CALL(t, Reset, &t->present);
    }
    return succeeds(status) && load(game) && draw(game);
}

static void game_open(struct game *game)
{
    game->t.window = create_window(TARGET_SIZE, TARGET_SIZE);
    game->t.direct3d = create_direct3d();
    game->t.present = fixture_presentation(game->t.window);
}

static void game_close(struct game *game)
{
    RELEASE(game->texture);
    RELEASE(game->vertices);
    RELEASE(game->target);
    d3d8_fixture_close(&game->t);
}

/* A fault shows when the queued frames have been worked off. */
static void expect_recovery(struct game *game)
{
    faults_end();
    for (int i = 0; i < 6; i++)
        turn(game);
    REQUIRE(turn(game));
    EXPECT_RGB(&game->t, WHOLE, YELLOW);
}

static void scene(void)
{
    struct game game = {};
    game_open(&game);
    for (int i = 0; i < 5; i++)
        turn(&game);
    expect_recovery(&game);
    game_close(&game);
}

PLAIN_TEST(a_game_recovers_from_a_fault_at_any_call)
{
    faults_sweep(scene, 2);
}

FIXTURE_TEST(game, a_lost_device_is_reset_once_its_default_pool_is_released)
{
    REQUIRE(turn(t));
    faults()->lose_from = 1;
    for (int i = 0; i < 5 && draw(t); i++)
        continue;
    EXPECT_HR(CALL(&t->t, Present, nullptr, nullptr, nullptr, nullptr), D3DERR_DEVICELOST);
    EXPECT_HR(CALL(&t->t, TestCooperativeLevel), D3DERR_DEVICENOTRESET);
    EXPECT_HR(CALL(&t->t, Reset, &t->t.present), D3DERR_DEVICELOST);
    expect_recovery(t);
    EXPECT_EQ(faults()->live_devices, 1);
}

TEST(releasing_a_target_makes_room_for_the_next_at_once)
{
    IDirect3DSurface8 *targets[8];
    HRESULT result = D3D_OK;
    size_t count = 0;
    EXPECT_RGB(t, WHOLE, BLACK);
    faults()->most_mib = 160;
    while (count < COUNT_OF(targets) && SUCCEEDED(result)) {
        result = CALL(t, CreateRenderTarget, 4096, 2048, D3DFMT_A8R8G8B8, 0, FALSE, &targets[count]);
        count += SUCCEEDED(result);
    }
    EXPECT_HR(result, D3DERR_OUTOFVIDEOMEMORY);
    REQUIRE(count > 0);
    IDirect3DSurface8_Release(targets[0]);
    DEVICE(t, CreateRenderTarget, 4096, 2048, D3DFMT_A8R8G8B8, 0, FALSE, &targets[0]);
    for (size_t i = 0; i < count; i++)
        KEEP(targets[i]);
    faults_end();
    DEVICE(t, TestCooperativeLevel);
}
