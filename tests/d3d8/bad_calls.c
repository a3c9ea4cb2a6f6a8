/* Seeded sequences of the calls that Direct3D 9 lacks, valid and not. The runner catches crashes, hangs and validation
 * messages. */
#include "harness/d3d8_fixture.h"
#include "harness/dice.h"

#define MAYBE(percent, method, ...) (chance(percent) ? CALL(t, method __VA_OPT__(, ) __VA_ARGS__) : E_ABORT)
#define HANDLE_OR_NOT (chance(90) ? PICK(handles) : any_state())
#define CORNER (LONG) mostly(ONE_OF(0, 0, 1, 4))
#define REACH (LONG) mostly(ONE_OF(4, 8, 16))

/* All kinds lie together, and deleted ones stay. */
static DWORD handles[8];
static IDirect3DSurface8 *surfaces[6];

static DWORD any_token(void)
{
    return ONE_OF(D3DVSD_STREAM(below(2)), D3DVSD_REG(below(17), below(8)), D3DVSD_REG(below(17), below(8)),
                  D3DVSD_SKIP(below(16)), D3DVSD_CONST(below(100), 1), D3DVSD_NOP(), test_random());
}

static void use_handles(struct d3d8_fixture *t, const DWORD *vertex_code, const DWORD *pixel_code)
{
    DWORD tokens[128] = { D3DVSD_STREAM(0), D3DVSD_REG(0, D3DVSDT_FLOAT3) }; /* a token may skip 60 others */
    for (size_t i = 2, end = 2 + test_random_below(4); i < COUNT_OF(tokens); i++)
        tokens[i] = i < end ? any_token() : D3DVSD_END();
    MAYBE(10, CreateVertexShader, tokens, chance(50) ? vertex_code : nullptr, &PICK(handles), below(1));
    MAYBE(5, CreatePixelShader, chance(90) ? pixel_code : vertex_code, &PICK(handles));
    MAYBE(5, CreateStateBlock, below(4), &PICK(handles));
    MAYBE(5, BeginStateBlock);
    MAYBE(30, EndStateBlock, &PICK(handles));
    MAYBE(20, ApplyStateBlock, HANDLE_OR_NOT);
    MAYBE(20, CaptureStateBlock, HANDLE_OR_NOT);
    MAYBE(30, SetVertexShader, HANDLE_OR_NOT);
    MAYBE(20, SetPixelShader, HANDLE_OR_NOT);
    MAYBE(5, GetVertexShader, &PICK(handles));
    MAYBE(5, GetPixelShader, &PICK(handles));
    MAYBE(5, DeleteVertexShader, HANDLE_OR_NOT);
    MAYBE(5, DeletePixelShader, HANDLE_OR_NOT);
    MAYBE(5, DeleteStateBlock, HANDLE_OR_NOT);
    MAYBE(5, GetVertexShaderDeclaration, HANDLE_OR_NOT, tokens, &(DWORD){ test_random_below(sizeof(tokens)) });
    MAYBE(5, GetVertexShaderFunction, HANDLE_OR_NOT, tokens, &(DWORD){ test_random_below(sizeof(tokens)) });
    MAYBE(5, GetPixelShaderFunction, HANDLE_OR_NOT, tokens, &(DWORD){ test_random_below(sizeof(tokens)) });
}

static void replace_surface(IDirect3DSurface8 **place, IDirect3DSurface8 *surface)
{
    if (*place)
        IDirect3DSurface8_Release(*place);
    *place = surface;
}

static void use_surfaces(struct d3d8_fixture *t)
{
    D3DFORMAT format = ONE_OF(D3DFMT_A8R8G8B8, D3DFMT_A8R8G8B8, D3DFMT_A8R8G8B8, D3DFMT_DXT1, below(82));
    UINT edge = ONE_OF(0, 8, 16, 16, 16, -1u);
    RECT areas[] = { { CORNER, CORNER, REACH, REACH }, { CORNER, CORNER, REACH, REACH } };
    POINT places[] = { { CORNER, CORNER }, { CORNER, CORNER } };
    IDirect3DSurface8 *made;
    if (SUCCEEDED(MAYBE(10, CreateImageSurface, edge, edge, format, &made)) ||
        SUCCEEDED(MAYBE(10, CreateRenderTarget, edge, edge, format, ONE_OF(0, 4), chance(20), &made)) ||
        SUCCEEDED(MAYBE(3, CreateDepthStencilSurface, edge, edge, D3DFMT_D16, ONE_OF(0, 4), &made)))
        replace_surface(&PICK(surfaces), made);
    MAYBE(60, CopyRects, PICK(surfaces), chance(70) ? areas : nullptr, test_random_below(3), PICK(surfaces),
          chance(50) ? places : nullptr);
    MAYBE(10, SetRenderTarget, PICK(surfaces), chance(50) ? PICK(surfaces) : nullptr);
}

TEST(the_device_still_draws_after_random_calls)
{
    struct quad quad = make_quad(WHOLE, RED);
    IDirect3DVertexBuffer8 *vertices = create_vertices(t, &quad, sizeof(quad));
    IDirect3DIndexBuffer8 *indices = create_indices(t, (WORD[]){ 0, 1, 2, 3, 0xffff, 9 }, sizeof(WORD[6]));
    const DWORD *vertex_code = assemble_shader("vs_1_1\n mov a0.x, v0.x\n add oPos, v0, c[a0.x]").data;
    const DWORD *pixel_code = assemble_shader("ps_1_1\n tex t0\n add r0, t0, c0").data;
    struct d3d8_fixture *stranger = &(struct d3d8_fixture){};
    REQUIRE_OK(IDirect3D8_CreateDevice(t->direct3d, 0, D3DDEVTYPE_HAL, t->window, FIXTURE_BEHAVIOR, &t->present,
                                       &stranger->device));
    KEEP(stranger->device);
    IDirect3DVertexBuffer8 *all_vertices[] = { vertices, vertices, vertices, nullptr,
                                               create_vertices(stranger, &quad, sizeof(quad)) };
    IDirect3DIndexBuffer8 *all_indices[] = { indices, indices, indices, nullptr,
                                             create_indices(stranger, &(WORD){}, sizeof(WORD)) };
    for (uint32_t step = 1; step <= test_length(400, 15000); step++) {
        use_handles(t, vertex_code, pixel_code);
        use_surfaces(chance(10) ? stranger : t);
        MAYBE(50, SetRenderState, below(180), any_state());
        MAYBE(30, SetTextureStageState, below(2), below(30), any_state());
        MAYBE(10, SetStreamSource, below(2), PICK(all_vertices), below(40));
        MAYBE(10, SetIndices, PICK(all_indices), below(4));
        MAYBE(10, DrawIndexedPrimitive, below(7), below(2), below(5), below(4), below(4));
        MAYBE(10, DrawPrimitive, below(7), below(4), test_random_below(4));
        MAYBE(1, Present, nullptr, nullptr, nullptr, nullptr);
        if (step % 200)
            continue;
        for (size_t i = 0; i < COUNT_OF(surfaces); i++)
            replace_surface(&surfaces[i], nullptr);
        DEVICE(t, Reset, &t->present);
        DEVICE(t, Clear, 0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, BLACK, 1, 0);
        draw_quad(t, LEFT_HALF, GREEN);
        EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
    }
}
