/* A 32-bit game at the end of its address space. */
#include "harness/exhaustion.h"

#include "harness/d3d9_fixture.h"
#include "harness/player.h"

static bool is_refusal(HRESULT result)
{
    return result == E_OUTOFMEMORY || result == D3DERR_OUTOFVIDEOMEMORY;
}

#define EXPECT_REFUSED(call) EXPECT(is_refusal(call))

static void expect_drawing_to_work(struct d3d9_fixture *t)
{
    if (IDirect3DDevice9_TestCooperativeLevel(t->device) != D3D_OK)
        REQUIRE_OK(IDirect3DDevice9_Reset(t->device, &t->present));
    render_state(t, D3DRS_ZENABLE, D3DZB_FALSE);
    render_state(t, D3DRS_ALPHATESTENABLE, FALSE);
    clear(t, BLACK);
    set_texture(t, 0, create_texture(t, 1, 1, D3DFMT_A8R8G8B8, &(uint32_t){ GREEN }));
    draw_quad(t, LEFT_HALF, WHITE);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
}

/* Presents are queued, so this makes enough of them that the first have reached the driver. */
static void expect_presents_to_return(struct d3d9_fixture *t)
{
    for (int i = 0; i < 8; i++) {
        HRESULT result = IDirect3DDevice9_Present(t->device, nullptr, nullptr, nullptr, nullptr);
        EXPECT(result == D3D_OK || result == D3DERR_DEVICELOST);
    }
}

TEST(with_no_memory_left_the_game_draws_on_and_can_create_again_once_it_frees_some)
{
    struct bytecode code = assemble_shader("ps_2_0\n mov oC0, c0\n");
    const D3DLIGHT9 light = { .Type = D3DLIGHT_DIRECTIONAL };
    IDirect3DDevice9 *device = t->device;
    void *made;
    expect_drawing_to_work(t);
    set_texture(t, 0, nullptr);
    exhaust_memory();

    /* New shader variants, pipelines and chunks of records, none of which can be refused. */
    render_state(t, D3DRS_ALPHATESTENABLE, TRUE);
    for (DWORD i = 0; i < 2000; i++) {
        render_state(t, D3DRS_ALPHAFUNC, i % 2 ? D3DCMP_GREATER : D3DCMP_NOTEQUAL);
        draw_quad(t, PIXEL(0, 0), RED);
    }
    EXPECT_REFUSED(IDirect3DDevice9_CreateTexture(device, 64, 64, 0, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED,
                                                  (IDirect3DTexture9 **)&made, nullptr));
    EXPECT_REFUSED(IDirect3DDevice9_CreateVertexBuffer(device, 64, 0, 0, D3DPOOL_DEFAULT,
                                                       (IDirect3DVertexBuffer9 **)&made, nullptr));
    EXPECT_REFUSED(IDirect3DDevice9_CreatePixelShader(device, code.data, (IDirect3DPixelShader9 **)&made));
    EXPECT_REFUSED(IDirect3DDevice9_CreateStateBlock(device, D3DSBT_ALL, (IDirect3DStateBlock9 **)&made));
    EXPECT_REFUSED(IDirect3DDevice9_CreateQuery(device, D3DQUERYTYPE_OCCLUSION, (IDirect3DQuery9 **)&made));
    EXPECT_REFUSED(IDirect3DDevice9_SetLight(device, 1000, &light));
    EXPECT_REFUSED(IDirect3D9_CreateDevice(t->direct3d, 0, D3DDEVTYPE_HAL, t->window,
                                           D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE, &t->present,
                                           (IDirect3DDevice9 **)&made));
    expect_presents_to_return(t);

    return_memory();
    expect_drawing_to_work(t);
}

TEST(a_window_that_grows_with_no_memory_left_is_drawn_again_once_there_is_some)
{
    expect_presents_to_return(t);
    REQUIRE(SetWindowPos(t->window, nullptr, 0, 0, 1000, 800, SWP_NOMOVE | SWP_NOZORDER));
    exhaust_memory();
    expect_presents_to_return(t);
    return_memory();
    expect_drawing_to_work(t);
    DEVICE(t, Present, nullptr, nullptr, nullptr, nullptr);
    expect_on_screen(t->window, (POINT){ 400, 700 }, GREEN);
}

TEST(lights_and_recorded_states_without_end_are_refused_in_time)
{
    enum { FAR_TOO_MANY = 10000000 };
    const D3DLIGHT9 light = { .Type = D3DLIGHT_DIRECTIONAL };
    IDirect3DStateBlock9 *block;
    HRESULT result = D3D_OK;
    REQUIRE_OK(IDirect3DDevice9_BeginStateBlock(t->device));
    exhaust_memory();
    for (DWORD i = 0; i < FAR_TOO_MANY && result == D3D_OK; i++)
        result = IDirect3DDevice9_SetLight(t->device, i, &light);
    return_memory();
    EXPECT_REFUSED(result);
    REQUIRE_OK(IDirect3DDevice9_EndStateBlock(t->device, &block));
    IDirect3DStateBlock9_Release(block);

    result = D3D_OK;
    exhaust_memory();
    for (DWORD i = 0; i < FAR_TOO_MANY && result == D3D_OK; i++)
        result = IDirect3DDevice9_SetLight(t->device, i, &light);
    return_memory();
    EXPECT_REFUSED(result);
    expect_drawing_to_work(t);
}

TEST(a_shader_too_large_for_the_memory_left_is_refused)
{
    enum { MOVES = 100000 };
    struct bytecode one = assemble_shader("vs_1_1\n dcl_position v0\n mov oPos, v0\n");
    size_t head = one.size / sizeof(DWORD) - 4;
    DWORD *code = allocate((head + 3 * MOVES + 1) * sizeof(DWORD));
    memcpy(code, one.data, head * sizeof(DWORD));
    for (size_t i = 0; i < MOVES; i++)
        memcpy(code + head + 3 * i, (const DWORD *)one.data + head, 4 * sizeof(DWORD));
    IDirect3DVertexShader9 *shader;
    exhaust_memory();
    EXPECT_HR(IDirect3DDevice9_CreateVertexShader(t->device, code, &shader), E_OUTOFMEMORY);
    return_memory();
    free(code);
    expect_drawing_to_work(t);
}
