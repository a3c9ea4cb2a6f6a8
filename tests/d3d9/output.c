#include "objects.h"

static void clear_depth(struct d3d9_fixture *t, float depth)
{
    DEVICE(t, Clear, 0, nullptr, D3DCLEAR_ZBUFFER, 0, depth, 0);
}

TEST(alpha_test_greater_discards_alpha_equal_to_the_reference)
{
    render_state(t, D3DRS_ALPHATESTENABLE, TRUE);
    render_state(t, D3DRS_ALPHAFUNC, D3DCMP_GREATER);
    render_state(t, D3DRS_ALPHAREF, 100);
    draw_quad(t, LEFT_HALF, with_alpha(RED, 100));
    draw_quad(t, RIGHT_HALF, with_alpha(RED, 101));
    EXPECT_ONLY(t, RIGHT_HALF, RED, BLACK);
}

TEST(blending_follows_its_factors_and_operation)
{
    static const struct {
        DWORD source, destination, op;
        D3DCOLOR color;
    } cases[] = {
        { D3DBLEND_SRCALPHA, D3DBLEND_INVSRCALPHA, D3DBLENDOP_ADD, 0x606030 },
        { D3DBLEND_BOTHINVSRCALPHA, D3DBLEND_ZERO, D3DBLENDOP_ADD, 0xa02010 },
        { D3DBLEND_ONE, D3DBLEND_ONE, D3DBLENDOP_REVSUBTRACT, 0x008040 },
        { D3DBLEND_ZERO, D3DBLEND_ZERO, D3DBLENDOP_MAX, 0xc08040 },
        { D3DBLEND_ZERO, D3DBLEND_BLENDFACTOR, D3DBLENDOP_ADD, 0x008000 },
    };
    render_state(t, D3DRS_ALPHABLENDENABLE, TRUE);
    render_state(t, D3DRS_BLENDFACTOR, GREEN);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        clear(t, 0xff408040);
        render_state(t, D3DRS_SRCBLEND, cases[i].source);
        render_state(t, D3DRS_DESTBLEND, cases[i].destination);
        render_state(t, D3DRS_BLENDOP, cases[i].op);
        draw_quad(t, WHOLE, 0x40c00000);
        EXPECT_RGB(t, WHOLE, cases[i].color);
    }
}

TEST(culling_names_the_winding_that_is_dropped)
{
    for (DWORD mode = D3DCULL_CW; mode <= D3DCULL_CCW; mode++) {
        clear(t, BLACK);
        render_state(t, D3DRS_CULLMODE, mode);
        draw_band(t, -1, 0, 0, GREEN);
        draw_band(t, 1, 0, 0, GREEN);
        EXPECT_ONLY(t, mode == D3DCULL_CCW ? LEFT_HALF : RIGHT_HALF, GREEN, BLACK);
    }
}

TEST(wireframe_and_point_fill_leave_the_inside_empty)
{
    for (DWORD mode = D3DFILL_POINT; mode <= D3DFILL_WIREFRAME; mode++) {
        render_state(t, D3DRS_FILLMODE, mode);
        draw_band(t, -0.5f, 0.5f, 0, RED);
        EXPECT_RGB(t, PIXEL(16, 50), mode == D3DFILL_POINT ? BLACK : RED);
        EXPECT_RGB(t, PIXEL(16, 0), RED);
        EXPECT_RGB(t, AREA(20, 40, 26, 56), BLACK);
    }
}

TEST(two_sided_stencil_counts_each_winding_its_own_way)
{
    render_state(t, D3DRS_STENCILENABLE, TRUE);
    render_state(t, D3DRS_TWOSIDEDSTENCILMODE, TRUE);
    render_state(t, D3DRS_STENCILPASS, D3DSTENCILOP_INCR);
    render_state(t, D3DRS_CCW_STENCILPASS, D3DSTENCILOP_DECR);
    draw_band(t, -1, 1, 0, RED);
    draw_band(t, 1, 0, 0, RED);
    render_state(t, D3DRS_TWOSIDEDSTENCILMODE, FALSE);
    render_state(t, D3DRS_STENCILFUNC, D3DCMP_EQUAL);
    render_state(t, D3DRS_STENCILREF, 1);
    draw_quad(t, WHOLE, GREEN);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, RED);
}

TEST(depth_bias_is_in_units_of_the_whole_range)
{
    clear_depth(t, 0.5f);
    render_state(t, D3DRS_ZENABLE, D3DZB_TRUE);
    render_state(t, D3DRS_DEPTHBIAS, float_bits(0.125f));
    draw_band(t, -1, 0, 0.36f, GREEN);
    draw_band(t, 0, 1, 0.39f, GREEN);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
}

TEST(clear_is_cut_to_its_rectangles_the_viewport_and_the_scissor)
{
    DEVICE(t, SetViewport, &(D3DVIEWPORT9){ 10, 0, 54, 64, 0, 1 });
    DEVICE(t, SetScissorRect, &AREA(0, 20, 64, 64));
    render_state(t, D3DRS_SCISSORTESTENABLE, TRUE);
    DEVICE(t, Clear, 1, &(D3DRECT){ -5, -5, 30, 40 }, D3DCLEAR_TARGET, GREEN, 0, 0);
    EXPECT_ONLY(t, AREA(10, 20, 30, 40), GREEN, BLACK);
}

TEST(each_target_has_its_own_output_and_write_mask)
{
    IDirect3DSurface9 *second = new_target(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE);
    DEVICE(t, SetRenderTarget, 1, second);
    render_state(t, D3DRS_COLORWRITEENABLE1, D3DCOLORWRITEENABLE_BLUE);
    use_pixel_shader(t, "ps_2_0\ndef c0, 0, 1, 0, 1\nmov r0, c0\nmov oC0, r0\nmov oC1, r0.y");
    draw_quad(t, WHOLE, WHITE);
    use_pixel_shader(t, nullptr);
    draw_quad(t, LEFT_HALF, RED);
    EXPECT_ONLY(t, LEFT_HALF, RED, GREEN);
    EXPECT_EQ(read_texel(second, 5, 5), 0x000000ff);
}

TEST(a_tiny_masked_or_null_target_does_not_shrink_a_depth_pass)
{
    render_state(t, D3DRS_ZENABLE, D3DZB_TRUE);
    for (int is_null = 0; is_null < 2; is_null++) {
        clear_depth(t, 1);
        DEVICE(t, SetRenderTarget, 0,
               new_target(t, 1, is_null ? FOURCC("NULL") : D3DFMT_A8R8G8B8, D3DMULTISAMPLE_NONE));
        DEVICE(t, SetViewport, &(D3DVIEWPORT9){ 0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1 });
        render_state(t, D3DRS_COLORWRITEENABLE, 0);
        draw_band(t, -1, 0, 0.25f, RED);
        DEVICE(t, SetRenderTarget, 0, back_buffer(t, 0));
        render_state(t, D3DRS_COLORWRITEENABLE, 15);
        draw_quad(t, WHOLE, GREEN);
        EXPECT_ONLY(t, RIGHT_HALF, GREEN, BLACK);
    }
}

/* 0.25 on the left and 0.75 on the right. */
static void draw_two_depths(struct d3d9_fixture *t)
{
    render_state(t, D3DRS_ZENABLE, D3DZB_TRUE);
    clear_depth(t, 1);
    draw_band(t, -1, 0, 0.25f, BLACK);
    draw_band(t, 0, 1, 0.75f, BLACK);
    render_state(t, D3DRS_ZWRITEENABLE, FALSE);
    render_state(t, D3DRS_ZFUNC, D3DCMP_ALWAYS);
}

static IDirect3DTexture9 *new_depth_texture(struct d3d9_fixture *t, D3DFORMAT format)
{
    return new_texture(t, TARGET_SIZE, 1, D3DUSAGE_DEPTHSTENCIL, format, D3DPOOL_DEFAULT);
}

static void show_red_at_half_depth(struct d3d9_fixture *t, IDirect3DTexture9 *texture)
{
    set_texture(t, 0, texture);
    use_pixel_shader(
        t,
        "ps_2_0\ndef c0, 0.5, 0, 0, 0\ndcl t0\ndcl_2d s0\nmov r0, t0\nmov r0.z, c0.x\ntexld r0, r0, s0\nmov oC0, r0.x");
    draw_quad(t, WHOLE, WHITE);
}

TEST(a_plain_depth_format_samples_as_a_shadow_map)
{
    IDirect3DTexture9 *texture = new_depth_texture(t, D3DFMT_D24X8);
    DEVICE(t, SetDepthStencilSurface, level_of(texture, 0));
    draw_two_depths(t);
    DEVICE(t, SetDepthStencilSurface, nullptr);
    show_red_at_half_depth(t, texture);
    EXPECT_ONLY(t, RIGHT_HALF, WHITE, BLACK);
}

TEST(fourcc_depth_formats_sample_as_depth_even_while_bound)
{
    const D3DFORMAT formats[] = { FOURCC("INTZ"), FOURCC("DF24"), FOURCC("DF16") };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        IDirect3DTexture9 *texture = new_depth_texture(t, formats[i]);
        DEVICE(t, SetDepthStencilSurface, level_of(texture, 0));
        render_state(t, D3DRS_ZWRITEENABLE, TRUE);
        draw_two_depths(t);
        show_red_at_half_depth(t, texture);
        EXPECT_ONLY(t, LEFT_HALF, 0x404040, 0xbfbfbf);
    }
}

TEST(resz_resolves_multisampled_depth_into_the_first_texture)
{
    IDirect3DTexture9 *texture = new_depth_texture(t, FOURCC("INTZ"));
    IDirect3DSurface9 *depth;
    DEVICE(t, CreateDepthStencilSurface, TARGET_SIZE, TARGET_SIZE, D3DFMT_D24S8, D3DMULTISAMPLE_4_SAMPLES, 0, FALSE,
           &depth, nullptr);
    DEVICE(t, SetRenderTarget, 0, new_target(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_4_SAMPLES));
    DEVICE(t, SetDepthStencilSurface, KEEP(depth));
    draw_two_depths(t);
    set_texture(t, 0, texture);
    render_state(t, D3DRS_POINTSIZE, 0x7fa05000);
    DEVICE(t, SetRenderTarget, 0, back_buffer(t, 0));
    DEVICE(t, SetDepthStencilSurface, nullptr);
    show_red_at_half_depth(t, texture);
    EXPECT_RGB(t, AREA(2, 2, 30, 62), 0x404040);
    EXPECT_RGB(t, AREA(34, 2, 62, 62), 0xbfbfbf);
}

TEST(depth_bounds_work_wherever_they_are_offered)
{
    bool is_offered = SUCCEEDED(IDirect3D9_CheckDeviceFormat(t->direct3d, 0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, 0,
                                                             D3DRTYPE_SURFACE, FOURCC("NVDB")));
    draw_two_depths(t);
    render_state(t, D3DRS_ADAPTIVETESS_X, FOURCC("NVDB"));
    render_state(t, D3DRS_ADAPTIVETESS_Z, float_bits(0.6f));
    render_state(t, D3DRS_ADAPTIVETESS_W, float_bits(0.9f));
    draw_quad(t, WHOLE, GREEN);
    EXPECT_ONLY(t, is_offered ? RIGHT_HALF : WHOLE, GREEN, BLACK);
}

TEST(a_target_can_be_sampled_while_it_is_drawn_to)
{
    /* With two levels, the draws sample the target itself and not a copy. */
    IDirect3DTexture9 *texture =
        new_texture(t, TARGET_SIZE, 2, D3DUSAGE_RENDERTARGET, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    DEVICE(t, SetRenderTarget, 0, level_of(texture, 0));
    clear(t, 0xff102030);
    set_texture(t, 0, texture);
    stage_state(t, 0, D3DTSS_COLOROP, D3DTOP_MODULATE2X);
    draw_quad(t, WHOLE, WHITE);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, 0x4080c0);
}

TEST(a_draw_samples_a_small_target_as_it_was_before_the_draw)
{
    IDirect3DTexture9 *texture =
        new_texture(t, TARGET_SIZE, 1, D3DUSAGE_RENDERTARGET, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    struct quad flipped = make_quad(WHOLE, WHITE);
    for (int i = 0; i < 4; i++)
        flipped.strip[i].v = 1 - flipped.strip[i].v;
    set_texture(t, 0, texture);
    draw_quad(t, WHOLE, WHITE);
    DEVICE(t, SetRenderTarget, 0, level_of(texture, 0));
    clear(t, RED);
    DEVICE(t, Clear, 1, (D3DRECT *)&TOP_HALF, D3DCLEAR_TARGET, GREEN, 0, 0);
    for (int i = 0; i < 3; i++)
        draw_strip(t, QUAD_FVF, &flipped, sizeof(*flipped.strip));
    DEVICE(t, SetRenderTarget, 0, back_buffer(t, 0));
    draw_quad(t, WHOLE, WHITE);
    EXPECT_ONLY(t, TOP_HALF, RED, GREEN);
}

static int partly_covered_by_a_line(struct d3d9_fixture *t)
{
    static const float line[][4] = { { 2, 10, 0, 1 }, { 60, 30, 0, 1 } };
    clear(t, BLACK);
    DEVICE(t, SetFVF, D3DFVF_XYZRHW);
    DEVICE(t, BeginScene);
    DEVICE(t, DrawPrimitiveUP, D3DPT_LINELIST, 1, line, sizeof(*line));
    DEVICE(t, EndScene);
    const struct picture *picture = read_picture(t);
    int count = 0;
    for (int i = 0; i < TARGET_SIZE * TARGET_SIZE; i++) {
        uint8_t blue = picture->pixels[i / TARGET_SIZE][i % TARGET_SIZE];
        count += blue && blue != 255;
    }
    return count;
}

TEST(a_line_is_antialiased_when_asked_and_the_caps_say_so)
{
    D3DCAPS9 caps;
    DEVICE(t, GetDeviceCaps, &caps);
    render_state(t, D3DRS_ALPHABLENDENABLE, TRUE);
    render_state(t, D3DRS_SRCBLEND, D3DBLEND_SRCALPHA);
    render_state(t, D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA);
    EXPECT_EQ(partly_covered_by_a_line(t), 0);
    render_state(t, D3DRS_ANTIALIASEDLINEENABLE, TRUE);
    EXPECT_EQ(partly_covered_by_a_line(t) > 40, !!(caps.LineCaps & D3DLINECAPS_ANTIALIAS));
}
