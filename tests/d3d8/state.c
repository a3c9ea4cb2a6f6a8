#include "harness/d3d8_fixture.h"
#include "harness/player.h"

static const WORD strip_indices[] = { 0, 1, 2, 3 };

static DWORD render_state(struct d3d8_fixture *t, D3DRENDERSTATETYPE state)
{
    DWORD value;
    DEVICE(t, GetRenderState, state, &value);
    return value;
}

static void draw_indexed_strip(struct d3d8_fixture *t)
{
    DEVICE(t, BeginScene);
    DEVICE(t, DrawIndexedPrimitive, D3DPT_TRIANGLESTRIP, 0, 4, 0, 2);
    DEVICE(t, EndScene);
}

TEST(the_base_vertex_goes_with_the_indices_and_into_state_blocks)
{
    const struct quad quads[] = { make_quad(LEFT_HALF, RED), make_quad(RIGHT_HALF, GREEN) };
    IDirect3DIndexBuffer8 *indices = create_indices(t, strip_indices, sizeof(strip_indices));
    DWORD block;
    DEVICE(t, SetVertexShader, QUAD_FVF);
    DEVICE(t, SetStreamSource, 0, create_vertices(t, quads, sizeof(quads)), sizeof(struct quad_vertex));
    DEVICE(t, SetIndices, indices, 4);
    draw_indexed_strip(t);
    EXPECT_ONLY(t, RIGHT_HALF, GREEN, BLACK);

    DEVICE(t, CreateStateBlock, D3DSBT_ALL, &block);
    DEVICE(t, SetIndices, indices, 0);
    draw_indexed_strip(t);
    EXPECT_ONLY(t, RIGHT_HALF, GREEN, RED);
    clear(t, BLACK);
    DEVICE(t, ApplyStateBlock, block);
    draw_indexed_strip(t);
    EXPECT_ONLY(t, RIGHT_HALF, GREEN, BLACK);
}

TEST(indices_in_memory_ignore_the_base_vertex_and_unbind_it)
{
    struct quad quad = make_quad(LEFT_HALF, GREEN);
    IDirect3DIndexBuffer8 *indices = create_indices(t, strip_indices, sizeof(strip_indices));
    UINT base;
    DEVICE(t, SetVertexShader, QUAD_FVF);
    DEVICE(t, SetIndices, indices, 100);
    DEVICE(t, BeginScene);
    DEVICE(t, DrawIndexedPrimitiveUP, D3DPT_TRIANGLESTRIP, 0, 4, 2, strip_indices, D3DFMT_INDEX16, quad.strip,
           sizeof(*quad.strip));
    DEVICE(t, EndScene);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
    DEVICE(t, GetIndices, &indices, &base);
    EXPECT(!indices && !base);
}

/* Each pixel is a draw of its own, which repeats all its state as games do. */
TEST(a_flood_of_tiny_draws_of_every_kind_misses_none)
{
    static struct quad quads[TARGET_SIZE * TARGET_SIZE];
    for (int i = 0; i < (int)COUNT_OF(quads); i++)
        quads[i] = make_quad(PIXEL(i % TARGET_SIZE, i / TARGET_SIZE), GREEN);
    IDirect3DVertexBuffer8 *vertices = create_vertices(t, quads, sizeof(quads));
    IDirect3DIndexBuffer8 *indices = create_indices(t, strip_indices, sizeof(strip_indices));
    UINT stride = sizeof(struct quad_vertex);
    for (int pass = 0; pass < 5; pass++) {
        clear(t, RED);
        DEVICE(t, BeginScene);
        for (UINT i = 0; i < COUNT_OF(quads); i++) {
            int kind = pass < 4 ? pass : (int)test_random_below(4);
            DEVICE(t, SetVertexShader, QUAD_FVF);
            DEVICE(t, SetStreamSource, 0, vertices, stride);
            DEVICE(t, SetIndices, indices, 4 * i);
            if (kind == 0)
                DEVICE(t, DrawPrimitive, D3DPT_TRIANGLESTRIP, 4 * i, 2);
            else if (kind == 1)
                DEVICE(t, DrawIndexedPrimitive, D3DPT_TRIANGLESTRIP, 0, 4, 0, 2);
            else if (kind == 2)
                DEVICE(t, DrawPrimitiveUP, D3DPT_TRIANGLESTRIP, 2, &quads[i], stride);
            else
                DEVICE(t, DrawIndexedPrimitiveUP, D3DPT_TRIANGLESTRIP, 0, 4, 2, strip_indices, D3DFMT_INDEX16,
                       &quads[i], stride);
        }
        DEVICE(t, EndScene);
        test_context("pass %d", pass);
        EXPECT_RGB(t, WHOLE, GREEN);
    }
}

TEST(stage_states_set_the_sampler)
{
    const DWORD texels[] = { RED, GREEN };
    struct quad quad = make_quad(WHOLE, WHITE);
    for (int i = 0; i < 4; i++)
        quad.strip[i] = (struct quad_vertex){ quad.strip[i].x, quad.strip[i].y, 0, 1, WHITE, 1.25f, 0.5f };
    DEVICE(t, SetTexture, 0, (void *)create_texture_row(t, 2, D3DFMT_A8R8G8B8, texels, sizeof(texels)));
    DEVICE(t, SetVertexShader, QUAD_FVF);
    DEVICE(t, SetTextureStageState, 0, D3DTSS_BORDERCOLOR, WHITE);
    const DWORD cases[][2] = { { D3DTADDRESS_WRAP, RED }, { D3DTADDRESS_CLAMP, GREEN }, { D3DTADDRESS_BORDER, WHITE } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        DEVICE(t, SetTextureStageState, 0, D3DTSS_ADDRESSU, cases[i][0]);
        draw_strip(t, quad.strip, sizeof(*quad.strip));
        EXPECT_RGB(t, WHOLE, cases[i][1]);
    }
    DEVICE(t, SetTextureStageState, 0, D3DTSS_ADDRESSU, D3DTADDRESS_WRAP);
    DEVICE(t, SetTextureStageState, 0, D3DTSS_MAGFILTER, D3DTEXF_LINEAR);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB_NEAR(t, PIXEL(TARGET_SIZE / 2, 0), 0x7c8400, 3);
}

TEST(every_stage_state_keeps_its_own_value)
{
    enum { TYPES = D3DTSS_RESULTARG + 1 };
    DWORD value;
    for (DWORD i = 0; i < 10 * TYPES; i++)
        DEVICE(t, SetTextureStageState, i / TYPES, i % TYPES, i);
    for (DWORD i = 0; i < 8 * TYPES; i++) {
        DEVICE(t, GetTextureStageState, i / TYPES, i % TYPES, &value);
        EXPECT_EQ(value, i);
    }
}

TEST(a_higher_z_bias_wins_on_one_plane_but_not_against_what_is_nearer)
{
    const D3DFORMAT formats[] = { D3DFMT_D24S8, D3DFMT_D16 };
    DEVICE(t, SetRenderState, D3DRS_ZENABLE, D3DZB_TRUE);
    DEVICE(t, SetRenderState, D3DRS_ZFUNC, D3DCMP_LESS);
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        IDirect3DSurface8 *depth;
        DEVICE(t, CreateDepthStencilSurface, TARGET_SIZE, TARGET_SIZE, formats[i], D3DMULTISAMPLE_NONE, &depth);
        DEVICE(t, SetRenderTarget, nullptr, KEEP(depth));
        DEVICE(t, Clear, 0, nullptr, D3DCLEAR_ZBUFFER, 0, 1, 0);
        DEVICE(t, Clear, 1, (const D3DRECT *)&RIGHT_HALF, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, BLACK, 0.499f, 0);
        for (DWORD bias = 0; bias <= 16; bias++) {
            DEVICE(t, SetRenderState, D3DRS_ZBIAS, bias);
            draw_quad(t, WHOLE, BLUE + (bias << 19));
            draw_quad(t, WHOLE, RED);
            test_context("format %u, bias %lu", formats[i], bias);
            EXPECT_ONLY(t, LEFT_HALF, BLUE + (bias << 19), BLACK);
        }
    }
}

TEST(its_own_render_states_have_their_defaults_and_are_captured)
{
    DWORD block;
    EXPECT_EQ(render_state(t, D3DRS_POINTSIZE_MIN), 0);
    EXPECT_EQ(render_state(t, D3DRS_PATCHSEGMENTS), float_bits(1));
    EXPECT_EQ(render_state(t, D3DRS_SOFTWAREVERTEXPROCESSING), FALSE);
    DEVICE(t, SetRenderState, D3DRS_ZBIAS, 3);
    DEVICE(t, CreateStateBlock, D3DSBT_PIXELSTATE, &block);
    DEVICE(t, SetRenderState, D3DRS_ZBIAS, 5);
    DEVICE(t, ApplyStateBlock, block);
    EXPECT_EQ(render_state(t, D3DRS_ZBIAS), 3);

    DEVICE(t, SetRenderState, D3DRS_ZBIAS, 7);
    DEVICE(t, CaptureStateBlock, block);
    DEVICE(t, SetRenderState, D3DRS_ZBIAS, 9);
    DEVICE(t, ApplyStateBlock, 0);
    EXPECT_EQ(render_state(t, D3DRS_ZBIAS), 9);
    DEVICE(t, ApplyStateBlock, block);
    EXPECT_EQ(render_state(t, D3DRS_ZBIAS), 7);
    DEVICE(t, DeleteStateBlock, block);
    REFUSED(t, ApplyStateBlock, block);
}

TEST(the_software_processing_state_applies_more_than_eight_lights)
{
    const float vertices[4][6] = {
        { -1, -1, 0, 0, 0, -1 }, { -1, 1, 0, 0, 0, -1 }, { 1, -1, 0, 0, 0, -1 }, { 1, 1, 0, 0, 0, -1 }
    };
    EXPECT_EQ(CALL(t, Release), 0);
    REQUIRE_OK(IDirect3D8_CreateDevice(t->direct3d, 0, D3DDEVTYPE_HAL, t->window,
                                       D3DCREATE_MIXED_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE, &t->present,
                                       &t->device));
    DEVICE(t, SetRenderState, D3DRS_ZENABLE, D3DZB_FALSE);
    DEVICE(t, SetVertexShader, D3DFVF_XYZ | D3DFVF_NORMAL);
    DEVICE(t, SetMaterial, &(D3DMATERIAL8){ .Diffuse = { 1, 1, 1, 1 } });
    for (DWORD index = 0; index < 12; index++) {
        DEVICE(t, SetLight, index, &(D3DLIGHT8){ D3DLIGHT_DIRECTIONAL, { 0.05f, 0, 0, 0 }, .Direction = { 0, 0, 1 } });
        DEVICE(t, LightEnable, index, TRUE);
    }
    for (DWORD is_software = FALSE; is_software <= TRUE; is_software++) {
        DEVICE(t, SetRenderState, D3DRS_SOFTWAREVERTEXPROCESSING, is_software);
        draw_strip(t, vertices, sizeof(*vertices));
        EXPECT_RGB(t, WHOLE, is_software ? 0x990000 : 0x660000);
    }
}

TEST(a_palette_colours_a_texture_at_each_draw)
{
    const BYTE texels[] = { 7 };
    PALETTEENTRY palette[256] = { [7] = { 255, 0, 0, 255 } };
    DEVICE(t, SetPaletteEntries, 1, palette);
    palette[7] = (PALETTEENTRY){ 0, 255, 0, 255 };
    DEVICE(t, SetPaletteEntries, 2, palette);
    DEVICE(t, SetTexture, 0, (void *)create_texture_row(t, 1, D3DFMT_P8, texels, sizeof(texels)));
    DEVICE(t, SetCurrentTexturePalette, 1);
    draw_quad(t, LEFT_HALF, WHITE);
    DEVICE(t, SetCurrentTexturePalette, 2);
    draw_quad(t, RIGHT_HALF, WHITE);
    EXPECT_ONLY(t, LEFT_HALF, RED, GREEN);
}

TEST(a_viewport_outside_the_target_is_refused)
{
    DEVICE(t, SetViewport, &(D3DVIEWPORT8){ 32, 0, 32, TARGET_SIZE, 0, 1 });
    REFUSED(t, SetViewport, &(D3DVIEWPORT8){ 1, 0, TARGET_SIZE, 8, 0, 1 });
    REFUSED(t, SetViewport, &(D3DVIEWPORT8){ 0, 0, 8, TARGET_SIZE + 1, 0, 1 });
    REFUSED(t, SetViewport, &(D3DVIEWPORT8){ ~0u, 0, 8, 8, 0, 1 });
    clear(t, GREEN);
    EXPECT_ONLY(t, RIGHT_HALF, GREEN, BLACK);
}

TEST(target_and_depth_are_set_together_or_not_at_all)
{
    IDirect3DSurface8 *large;
    IDirect3DSurface8 *depth;
    IDirect3DSurface8 *current;
    DEVICE(t, CreateRenderTarget, 128, 128, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE, FALSE, &large);
    DEVICE(t, GetDepthStencilSurface, &depth);
    REFUSED(t, SetRenderTarget, KEEP(large), KEEP(depth));
    REFUSED(t, SetRenderTarget, depth, nullptr);
    REFUSED(t, SetRenderTarget, large, large);
    DEVICE(t, GetRenderTarget, &current);
    EXPECT(KEEP(current) == back_buffer(t));
    DEVICE(t, GetDepthStencilSurface, &current);
    EXPECT(KEEP(current) == depth);

    DEVICE(t, SetViewport, &(D3DVIEWPORT8){ 0, 0, 32, TARGET_SIZE, 0, 1 });
    DEVICE(t, SetRenderTarget, nullptr, nullptr);
    EXPECT_HR(CALL(t, GetDepthStencilSurface, &current), D3DERR_NOTFOUND);
    clear(t, GREEN);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
    DEVICE(t, SetRenderTarget, large, nullptr);
    clear(t, BLUE);
    EXPECT_RGB(t, WHOLE, BLUE);
}

TEST(samples_must_match_unless_the_player_forced_them)
{
    IDirect3DSurface8 *target;
    IDirect3DSurface8 *depth;
    DEVICE(t, CreateRenderTarget, TARGET_SIZE, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_4_SAMPLES, FALSE, &target);
    DEVICE(t, GetDepthStencilSurface, &depth);
    REFUSED(t, SetRenderTarget, KEEP(target), KEEP(depth));

    RESTART_WITH(d3d8_fixture, t, "MSAA=4");
    DEVICE(t, CreateRenderTarget, TARGET_SIZE, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE, FALSE, &target);
    DEVICE(t, GetDepthStencilSurface, &depth);
    DEVICE(t, SetRenderTarget, KEEP(target), KEEP(depth));
    DEVICE(t, SetRenderState, D3DRS_ZENABLE, D3DZB_TRUE);
    DEVICE(t, Clear, 0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, BLACK, 1, 0);
    DEVICE(t, Clear, 1, (const D3DRECT *)&RIGHT_HALF, D3DCLEAR_ZBUFFER, 0, 0, 0);
    draw_quad(t, WHOLE, GREEN);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
}
