#include "objects.h"

static void stretch_to_screen(struct d3d9_fixture *t, IDirect3DSurface9 *source)
{
    DEVICE(t, StretchRect, source, nullptr, back_buffer(t, 0), nullptr, D3DTEXF_POINT);
}

TEST(stretch_rect_scales_and_converts)
{
    IDirect3DSurface9 *source = new_plain_surface(t, 4, D3DFMT_R5G6B5, D3DPOOL_DEFAULT);
    DEVICE(t, ColorFill, source, nullptr, BLUE);
    DEVICE(t, ColorFill, source, &AREA(0, 0, 2, 4), GREEN);
    stretch_to_screen(t, source);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLUE);
}

TEST(stretch_rect_can_enlarge_within_one_surface)
{
    draw_quad(t, AREA(0, 0, 4, 4), GREEN);
    DEVICE(t, StretchRect, back_buffer(t, 0), &AREA(0, 0, 4, 4), back_buffer(t, 0), &TOP_HALF, D3DTEXF_LINEAR);
    EXPECT_ONLY(t, TOP_HALF, GREEN, BLACK);
}

TEST(stretch_rect_refuses_what_windows_refuses)
{
    IDirect3DSurface9 *screen = back_buffer(t, 0);
    IDirect3DSurface9 *plain = new_plain_surface(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    IDirect3DSurface9 *system = new_plain_surface(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    REFUSED(t, StretchRect, system, nullptr, screen, nullptr, D3DTEXF_NONE);
    REFUSED(t, StretchRect, screen, nullptr, plain, nullptr, D3DTEXF_NONE);
    REFUSED(t, StretchRect, plain, &AREA(8, 0, 4, 4), screen, nullptr, D3DTEXF_NONE);
    REFUSED(t, StretchRect, plain, nullptr, screen, &AREA(0, 0, 65, 4), D3DTEXF_NONE);
    REFUSED(t, StretchRect, plain, nullptr, screen, nullptr, D3DTEXF_ANISOTROPIC);
}

TEST(color_fill_writes_formats_that_cannot_be_drawn_to)
{
    static const D3DFORMAT formats[] = { D3DFMT_DXT1, D3DFMT_DXT3, D3DFMT_DXT5, D3DFMT_YUY2, D3DFMT_R8G8B8 };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        test_context("format %#x", formats[i]);
        IDirect3DSurface9 *surface = new_plain_surface(t, 8, formats[i], D3DPOOL_DEFAULT);
        DEVICE(t, ColorFill, surface, nullptr, BLUE);
        DEVICE(t, ColorFill, surface, &AREA(0, 0, 8, 4), YELLOW);
        stretch_to_screen(t, surface);
        EXPECT_RGBA(t, TOP_HALF, YELLOW);
        EXPECT_RGBA(t, BOTTOM_HALF, BLUE);
    }
}

TEST(planar_video_keeps_its_chroma_after_the_luma)
{
    for (int is_interleaved = 0; is_interleaved < 2; is_interleaved++) {
        IDirect3DSurface9 *surface =
            new_plain_surface(t, 8, is_interleaved ? FOURCC("NV12") : FOURCC("YV12"), D3DPOOL_DEFAULT);
        D3DLOCKED_RECT locked;
        REQUIRE_OK(IDirect3DSurface9_LockRect(surface, &locked, nullptr, 0));
        size_t luma_bytes = 8 * (size_t)locked.Pitch;
        uint8_t *chroma = (uint8_t *)memset(locked.pBits, 0x51, luma_bytes) + luma_bytes;
        for (size_t i = 0; i < luma_bytes / 2; i++)
            chroma[i] = (is_interleaved ? i % 2 : i < luma_bytes / 4) ? 0xf0 : 0x5a;
        REQUIRE_OK(IDirect3DSurface9_UnlockRect(surface));
        clear(t, BLACK);
        stretch_to_screen(t, surface);
        EXPECT_RGB(t, WHOLE, RED);
    }
}

TEST(update_surface_places_a_rectangle)
{
    IDirect3DSurface9 *source = new_plain_surface(t, 16, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    fill_surface(source, &AREA(2, 3, 12, 8), GREEN, 0);
    DEVICE(t, UpdateSurface, source, &AREA(2, 3, 12, 8), back_buffer(t, 0), &(POINT){ 40, 20 });
    REFUSED(t, UpdateSurface, source, nullptr, back_buffer(t, 0), &(POINT){ 50, 0 });
    EXPECT_ONLY(t, AREA(40, 20, 50, 25), GREEN, BLACK);
}

TEST(a_readback_holds_the_picture_of_the_moment_it_was_asked_for)
{
    IDirect3DSurface9 *copy = new_plain_surface(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    clear(t, GREEN);
    DEVICE(t, GetRenderTargetData, back_buffer(t, 0), copy);
    clear(t, RED);
    EXPECT_EQ(read_texel(copy, 63, 63), GREEN);
}

TEST(gdi_draws_over_what_the_gpu_drew)
{
    IDirect3DSurface9 *target = new_target(t, TARGET_SIZE, D3DFMT_X8R8G8B8, D3DMULTISAMPLE_NONE);
    HDC dc;
    DEVICE(t, ColorFill, target, nullptr, BLUE);
    REQUIRE_OK(IDirect3DSurface9_GetDC(target, &dc));
    FillRect(dc, &LEFT_HALF, GetStockObject(WHITE_BRUSH));
    REQUIRE_OK(IDirect3DSurface9_ReleaseDC(target, dc));
    stretch_to_screen(t, target);
    EXPECT_ONLY(t, LEFT_HALF, WHITE, BLUE);
}

static IDirect3DSurface9 *draw_to_four_samples(struct d3d9_fixture *t)
{
    IDirect3DSurface9 *target = new_target(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DMULTISAMPLE_4_SAMPLES);
    DEVICE(t, SetRenderTarget, 0, target);
    return target;
}

static void resolve_to_screen(struct d3d9_fixture *t, IDirect3DSurface9 *source)
{
    DEVICE(t, SetRenderTarget, 0, back_buffer(t, 0));
    stretch_to_screen(t, source);
}

TEST(a_resolve_averages_the_samples_that_the_mask_let_through)
{
    IDirect3DSurface9 *target = draw_to_four_samples(t);
    render_state(t, D3DRS_MULTISAMPLEMASK, 1);
    draw_band(t, -2, 2, 0, WHITE);
    resolve_to_screen(t, target);
    EXPECT_RGB(t, AREA(1, 1, 63, 63), 0x404040);
}

TEST(both_vendors_switches_turn_alpha_into_coverage)
{
    for (int is_amd = 0; is_amd < 2; is_amd++) {
        IDirect3DSurface9 *target = draw_to_four_samples(t);
        render_state(t, D3DRS_ALPHATESTENABLE, !is_amd);
        render_state(t, D3DRS_ADAPTIVETESS_Y, is_amd ? 0 : FOURCC("ATOC"));
        render_state(t, D3DRS_POINTSIZE, is_amd ? FOURCC("A2M1") : FOURCC("A2M0"));
        draw_quad(t, LEFT_HALF, with_alpha(WHITE, 0));
        draw_quad(t, RIGHT_HALF, WHITE);
        resolve_to_screen(t, target);
        EXPECT_RGB(t, AREA(1, 1, 31, 63), BLACK);
        EXPECT_RGB(t, AREA(33, 1, 63, 63), WHITE);
    }
}

TEST(a_multisampled_target_copies_within_itself)
{
    IDirect3DSurface9 *target = draw_to_four_samples(t);
    DEVICE(t, ColorFill, target, &LEFT_HALF, GREEN);
    DEVICE(t, StretchRect, target, &LEFT_HALF, target, &RIGHT_HALF, D3DTEXF_NONE);
    resolve_to_screen(t, target);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(copies_refuse_the_surfaces_of_another_device)
{
    struct d3d9_fixture other = *t;
    REQUIRE_OK(IDirect3D9_CreateDevice(t->direct3d, 0, D3DDEVTYPE_HAL, t->window,
                                       D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE, &other.present,
                                       &other.device));
    KEEP(other.device);
    IDirect3DSurface9 *own_target = back_buffer(t, 0);
    IDirect3DSurface9 *own_memory = new_plain_surface(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    IDirect3DSurface9 *target = back_buffer(&other, 0);
    IDirect3DSurface9 *memory = new_plain_surface(&other, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    REFUSED(t, StretchRect, target, nullptr, own_target, nullptr, D3DTEXF_NONE);
    REFUSED(t, StretchRect, own_target, nullptr, target, nullptr, D3DTEXF_NONE);
    REFUSED(t, ColorFill, target, nullptr, RED);
    REFUSED(t, UpdateSurface, own_memory, nullptr, target, nullptr);
    REFUSED(t, GetRenderTargetData, target, own_memory);
    REFUSED(t, GetRenderTargetData, own_target, memory);
    REFUSED(t, GetFrontBufferData, 0, memory);
}
