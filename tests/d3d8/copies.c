#include "harness/d3d8_fixture.h"

enum kind { IMAGE, SYSTEM_LEVEL, MANAGED_LEVEL, DEFAULT_LEVEL, TARGET, MULTISAMPLED_TARGET, KINDS };

static IDirect3DSurface8 *create_level(struct d3d8_fixture *t, D3DFORMAT format, D3DPOOL pool, UINT level)
{
    IDirect3DTexture8 *texture;
    IDirect3DSurface8 *surface;
    DEVICE(t, CreateTexture, TARGET_SIZE, TARGET_SIZE, 0, 0, format, pool, &texture);
    REQUIRE_OK(IDirect3DTexture8_GetSurfaceLevel(texture, level, &surface));
    DEVICE(t, SetTexture, 0, (void *)texture);
    IDirect3DTexture8_Release(texture);
    return KEEP(surface);
}

static IDirect3DSurface8 *create_surface(struct d3d8_fixture *t, enum kind kind)
{
    static const D3DPOOL pools[] = { [SYSTEM_LEVEL] = D3DPOOL_SYSTEMMEM,
                                     [MANAGED_LEVEL] = D3DPOOL_MANAGED,
                                     [DEFAULT_LEVEL] = D3DPOOL_DEFAULT };
    IDirect3DSurface8 *surface;
    if (kind == IMAGE)
        DEVICE(t, CreateImageSurface, TARGET_SIZE, TARGET_SIZE, D3DFMT_A8R8G8B8, &surface);
    else if (kind >= TARGET)
        DEVICE(t, CreateRenderTarget, TARGET_SIZE, TARGET_SIZE, D3DFMT_A8R8G8B8,
               kind == TARGET ? D3DMULTISAMPLE_NONE : D3DMULTISAMPLE_4_SAMPLES, FALSE, &surface);
    else
        return create_level(t, D3DFMT_A8R8G8B8, pools[kind], 0);
    return KEEP(surface);
}

static IDirect3DSurface8 *copy_of_back_buffer(struct d3d8_fixture *t, enum kind kind)
{
    IDirect3DSurface8 *surface = create_surface(t, kind);
    DEVICE(t, CopyRects, back_buffer(t), nullptr, 0, surface, nullptr);
    return surface;
}

TEST(rectangles_copy_between_any_two_kinds_of_surface)
{
    const RECT rects[] = { AREA(8, 8, 16, 24), AREA(16, 8, 24, 24) };
    const POINT points[] = { { 48, 30 }, { 40, 30 } };
    for (int pair = 0; pair < KINDS * KINDS; pair++) {
        test_context("from kind %d to kind %d", pair / KINDS, pair % KINDS);
        DEVICE(t, SetTexture, 0, nullptr);
        clear(t, RED);
        draw_quad(t, AREA(8, 8, 24, 24), GREEN);
        IDirect3DSurface8 *source = copy_of_back_buffer(t, pair / KINDS);
        clear(t, BLUE);
        IDirect3DSurface8 *target = copy_of_back_buffer(t, pair % KINDS);
        DEVICE(t, CopyRects, source, rects, 2, target, points);
        picture_expect_only(read_surface(t, target), AREA(40, 30, 56, 46), GREEN, BLUE, __FILE__, __LINE__);
        release_kept_objects();
    }
}

TEST(a_rectangle_without_a_point_keeps_its_place)
{
    clear(t, GREEN);
    IDirect3DSurface8 *source = copy_of_back_buffer(t, IMAGE);
    clear(t, BLACK);
    DEVICE(t, CopyRects, source, &BOTTOM_HALF, 1, back_buffer(t), nullptr);
    EXPECT_ONLY(t, BOTTOM_HALF, GREEN, BLACK);
}

TEST(a_copy_into_a_managed_texture_reaches_the_next_draw)
{
    IDirect3DSurface8 *level = create_surface(t, MANAGED_LEVEL);
    draw_quad(t, WHOLE, WHITE);
    clear(t, GREEN);
    DEVICE(t, CopyRects, back_buffer(t), &LEFT_HALF, 1, level, nullptr);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, LEFT_HALF, GREEN);
    EXPECT_RGB(t, RIGHT_HALF, BLACK);
}

TEST(compressed_levels_copy_by_whole_blocks_however_small)
{
    const DWORD green_block[] = { 0x07e007e0, 0 };
    IDirect3DSurface8 *source = create_level(t, D3DFMT_DXT1, D3DPOOL_SYSTEMMEM, 5);
    IDirect3DSurface8 *target = create_level(t, D3DFMT_DXT1, D3DPOOL_MANAGED, 5);
    D3DLOCKED_RECT locked;
    REQUIRE_OK(IDirect3DSurface8_LockRect(source, &locked, nullptr, 0));
    memcpy(locked.pBits, green_block, sizeof(green_block));
    REQUIRE_OK(IDirect3DSurface8_UnlockRect(source));
    REFUSED(t, CopyRects, source, &PIXEL(1, 1), 1, target, nullptr);
    DEVICE(t, CopyRects, source, nullptr, 0, target, nullptr);
    DEVICE(t, SetTextureStageState, 0, D3DTSS_MIPFILTER, D3DTEXF_POINT);
    DEVICE(t, SetTextureStageState, 0, D3DTSS_MAXMIPLEVEL, 5);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(rectangles_are_clipped_to_both_surfaces)
{
    const RECT rects[] = { AREA(-8, 0, 24, 100), AREA(0, 0, 64, 64), AREA(70, 0, 80, 64) };
    const POINT points[] = { { 24, 0 }, { 56, -1 }, { 0, 0 } };
    for (enum kind kind = IMAGE; kind < KINDS; kind++) {
        test_context("kind %d", kind);
        clear(t, GREEN);
        IDirect3DSurface8 *source = copy_of_back_buffer(t, kind);
        clear(t, BLACK);
        DEVICE(t, CopyRects, source, rects, COUNT_OF(rects), back_buffer(t), points);
        EXPECT_RGB(t, LEFT_HALF, BLACK);
        EXPECT_RGB(t, AREA(32, 0, 64, 63), GREEN);
        EXPECT_RGB(t, AREA(56, 63, 64, 64), BLACK);
    }
}

TEST(a_small_compressed_level_copies_into_a_larger_one_in_the_default_pool)
{
    const DWORD green_block[] = { 0x07e007e0, 0 };
    IDirect3DSurface8 *memory = create_level(t, D3DFMT_DXT1, D3DPOOL_SYSTEMMEM, 5);
    IDirect3DSurface8 *source = create_level(t, D3DFMT_DXT1, D3DPOOL_DEFAULT, 5);
    IDirect3DSurface8 *target = create_level(t, D3DFMT_DXT1, D3DPOOL_DEFAULT, 0);
    D3DLOCKED_RECT locked;
    REQUIRE_OK(IDirect3DSurface8_LockRect(memory, &locked, nullptr, 0));
    memcpy(locked.pBits, green_block, sizeof(green_block));
    REQUIRE_OK(IDirect3DSurface8_UnlockRect(memory));
    DEVICE(t, CopyRects, memory, nullptr, 0, source, nullptr);
    DEVICE(t, CopyRects, source, nullptr, 0, target, &(POINT){ 8, 8 });
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, AREA(8, 8, 10, 10), GREEN);
}

TEST(a_refused_copy_copies_nothing)
{
    IDirect3DSurface8 *other;
    D3DLOCKED_RECT locked;
    clear(t, RED);
    IDirect3DSurface8 *source = copy_of_back_buffer(t, IMAGE);
    IDirect3DSurface8 *target = back_buffer(t);
    clear(t, GREEN);
    REFUSED(t, CopyRects, nullptr, nullptr, 0, target, nullptr);
    DEVICE(t, CreateImageSurface, TARGET_SIZE, TARGET_SIZE, D3DFMT_R5G6B5, &other);
    REFUSED(t, CopyRects, KEEP(other), nullptr, 0, target, nullptr);
    DEVICE(t, GetDepthStencilSurface, &other);
    REFUSED(t, CopyRects, KEEP(other), nullptr, 0, target, nullptr);
    REQUIRE_OK(IDirect3DSurface8_LockRect(source, &locked, nullptr, 0));
    REFUSED(t, CopyRects, source, nullptr, 0, target, nullptr);
    REQUIRE_OK(IDirect3DSurface8_UnlockRect(source));
    EXPECT_RGB(t, WHOLE, GREEN);
}
