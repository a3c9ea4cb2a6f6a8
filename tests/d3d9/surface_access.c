/* Locks, updates and fills of surfaces: the rules that Windows enforces, and the ones that it does not. */
#include "objects.h"

static void draw_texture(struct d3d9_fixture *t, void *texture)
{
    set_texture(t, 0, texture);
    draw_quad(t, WHOLE, WHITE);
}

static void *lock_level(IDirect3DTexture9 *texture, const RECT *rect)
{
    D3DLOCKED_RECT locked;
    REQUIRE_OK(IDirect3DTexture9_LockRect(texture, 0, &locked, rect, 0));
    return locked.pBits;
}

/* Vulkan does not require every format. */
static bool has_format(struct d3d9_fixture *t, D3DRESOURCETYPE type, D3DFORMAT format)
{
    return SUCCEEDED(IDirect3D9_CheckDeviceFormat(t->direct3d, 0, D3DDEVTYPE_HAL, D3DFMT_X8R8G8B8, 0, type, format));
}

/* Updates a 4x4 texture from one whose memory repeats `block`, and returns the former. */
static IDirect3DTexture9 *update_from_block(struct d3d9_fixture *t, D3DFORMAT to, D3DFORMAT from, const void *block,
                                            size_t block_bytes, size_t block_count)
{
    IDirect3DTexture9 *source = new_texture(t, 4, 1, 0, from, D3DPOOL_SYSTEMMEM);
    IDirect3DTexture9 *target = new_texture(t, 4, 1, 0, to, D3DPOOL_DEFAULT);
    char *memory = lock_level(source, nullptr);
    for (size_t i = 0; i < block_count; i++)
        memcpy(memory + i * block_bytes, block, block_bytes);
    REQUIRE_OK(IDirect3DTexture9_UnlockRect(source, 0));
    DEVICE(t, UpdateTexture, (IDirect3DBaseTexture9 *)source, (IDirect3DBaseTexture9 *)target);
    return target;
}

TEST(update_texture_converts_between_colour_formats)
{
    static const struct {
        D3DFORMAT from, to;
        UINT block_bytes, block_count;
        uint64_t block[2];
        D3DCOLOR expected;
    } cases[] = {
        { D3DFMT_A8R8G8B8, D3DFMT_R5G6B5, 4, 16, { 0x11ff00ff }, 0xffff00ff },
        { D3DFMT_X8R8G8B8, D3DFMT_A8R8G8B8, 4, 16, { 0x11224466 }, 0xff224466 },
        { D3DFMT_A8R8G8B8, D3DFMT_A8B8G8R8, 4, 16, { 0x11224466 }, 0x11224466 },
        { D3DFMT_A8R8G8B8, D3DFMT_A4R4G4B4, 4, 16, { 0x11224466 }, 0x11224466 },
        { D3DFMT_A8R8G8B8, D3DFMT_A16B16G16R16F, 4, 16, { 0x11224466 }, 0x11224466 },
        { D3DFMT_A8R8G8B8, D3DFMT_R32F, 4, 16, { 0x11224466 }, 0xff22ffff },
        { D3DFMT_A8R8G8B8, D3DFMT_R8G8B8, 4, 16, { 0x11224466 }, 0xff224466 },
        { D3DFMT_A8R8G8B8, D3DFMT_A8, 4, 16, { 0x11224466 }, 0x11000000 },
        { D3DFMT_A8L8, D3DFMT_A8R8G8B8, 2, 16, { 0x7733 }, 0x77333333 },
        { D3DFMT_A8, D3DFMT_A8R8G8B8, 1, 16, { 0x33 }, 0x33000000 },
        { D3DFMT_G16R16F, D3DFMT_A8R8G8B8, 4, 16, { 0x3c003400 }, 0xff40ffff },
        { D3DFMT_V16U16, D3DFMT_V8U8, 4, 16, { 0x80002000 }, 0xff4000ff },
        { D3DFMT_YUY2, D3DFMT_X8R8G8B8, 4, 8, { 0xf0515a51 }, RED },
        { D3DFMT_DXT1, D3DFMT_A8R8G8B8, 8, 1, { 0xaaaaaaaa001ff800 }, 0xffaa0055 },
        { D3DFMT_DXT1, D3DFMT_A8R8G8B8, 8, 1, { 0xfffffffff800001f }, 0 },
        { D3DFMT_DXT3, D3DFMT_A8R8G8B8, 16, 1, { 0x6666666666666666, 0x07e0 }, 0x6600ff00 },
        { D3DFMT_DXT5, D3DFMT_A8R8G8B8, 16, 1, { 0x49249249249200e0, 0x07e0 }, 0xc000ff00 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("case %zu", i);
        if (!has_format(t, D3DRTYPE_TEXTURE, cases[i].from) || !has_format(t, D3DRTYPE_TEXTURE, cases[i].to))
            continue;
        draw_texture(t, update_from_block(t, cases[i].to, cases[i].from, cases[i].block, cases[i].block_bytes,
                                          cases[i].block_count));
        EXPECT_RGBA(t, WHOLE, cases[i].expected);
    }
}

TEST(a_converting_update_copies_only_the_dirty_rectangle)
{
    IDirect3DTexture9 *source = new_texture(t, TARGET_SIZE, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    IDirect3DTexture9 *target = new_texture(t, TARGET_SIZE, 1, 0, D3DFMT_R5G6B5, D3DPOOL_DEFAULT);
    fill_surface(level_of(source, 0), nullptr, BLUE, 0);
    DEVICE(t, UpdateTexture, (IDirect3DBaseTexture9 *)source, (IDirect3DBaseTexture9 *)target);
    fill_surface(level_of(source, 0), nullptr, RED, D3DLOCK_NO_DIRTY_UPDATE);
    fill_surface(level_of(source, 0), &AREA(8, 16, 24, 40), GREEN, 0);
    DEVICE(t, UpdateTexture, (IDirect3DBaseTexture9 *)source, (IDirect3DBaseTexture9 *)target);
    draw_texture(t, target);
    EXPECT_ONLY(t, AREA(8, 16, 24, 40), GREEN, BLUE);
}

TEST(color_fill_writes_each_channel_that_the_format_has)
{
    const struct {
        D3DFORMAT format;
        D3DCOLOR expected;
    } cases[] = { { D3DFMT_A8, 0x40000000 },       { D3DFMT_L16, WHITE },
                  { D3DFMT_A8L8, 0x40ffffff },     { D3DFMT_V8U8, 0xffff00ff },
                  { D3DFMT_Q8W8V8U8, 0x40ff0000 }, { D3DFMT_R8G8_B8G8, RED },
                  { D3DFMT_G8R8_G8B8, RED },       { D3DFMT_UYVY, RED },
                  { FOURCC("NV12"), RED },         { FOURCC("YV12"), RED } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("format %#x", cases[i].format);
        if (cases[i].format == D3DFMT_L16 && !has_format(t, D3DRTYPE_SURFACE, D3DFMT_L16))
            continue;
        IDirect3DSurface9 *surface = new_plain_surface(t, 8, cases[i].format, D3DPOOL_DEFAULT);
        DEVICE(t, ColorFill, surface, nullptr, 0x40ff0000);
        DEVICE(t, StretchRect, surface, nullptr, back_buffer(t, 0), nullptr, D3DTEXF_POINT);
        EXPECT_RGBA(t, WHOLE, cases[i].expected);
    }
}

TEST(color_fill_is_clipped_to_the_surface)
{
    DEVICE(t, ColorFill, back_buffer(t, 0), &AREA(32, -5, 100, 100), GREEN);
    EXPECT_ONLY(t, RIGHT_HALF, GREEN, BLACK);
}

TEST(a_dynamic_texture_shows_writes_outside_the_locked_rectangle_and_after_the_unlock)
{
    IDirect3DTexture9 *texture = new_texture(t, 2, 1, D3DUSAGE_DYNAMIC, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    for (D3DCOLOR color = 0xff000080; color <= 0xff0000c0; color += 0x40) {
        D3DCOLOR *texels = lock_level(texture, &PIXEL(0, 0));
        REQUIRE_OK(IDirect3DTexture9_UnlockRect(texture, 0));
        texels[3] = color;
        draw_texture(t, texture);
        EXPECT_RGB(t, AREA(32, 32, 64, 64), color);
    }
}

TEST(locks_and_copies_of_a_default_pool_surface_take_effect_in_order)
{
    enum { SIZE = 2 * TARGET_SIZE };
    IDirect3DSurface9 *surface = new_plain_surface(t, SIZE, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    IDirect3DSurface9 *memory = new_plain_surface(t, SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    fill_surface(memory, nullptr, GREEN, 0);
    fill_surface(surface, nullptr, RED, 0);
    DEVICE(t, ColorFill, surface, &AREA(0, 0, 16, 64), GREEN);
    fill_surface(surface, &AREA(16, 0, 64, 64), BLUE, 0);
    DEVICE(t, UpdateSurface, memory, &AREA(0, 0, 8, 64), surface, &(POINT){ 16, 0 });
    fill_surface(surface, &AREA(24, 0, 32, 64), GREEN, 0);
    DEVICE(t, StretchRect, surface, &WHOLE, back_buffer(t, 0), nullptr, D3DTEXF_NONE);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLUE);
}

TEST(unlock_fails_on_a_texture_that_cannot_be_locked)
{
    IDirect3DTexture9 *unlockable = new_texture(t, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    IDirect3DTexture9 *managed = new_texture(t, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED);
    EXPECT_HR(IDirect3DTexture9_UnlockRect(unlockable, 0), D3DERR_INVALIDCALL);
    EXPECT_HR(IDirect3DTexture9_UnlockRect(managed, 0), D3D_OK);
}

TEST(ati_formats_are_lockable_in_the_default_pool_and_plain_only_in_the_scratch_pool)
{
    IDirect3DTexture9 *texture = new_texture(t, 4, 1, 0, FOURCC("ATI2"), D3DPOOL_DEFAULT);
    memcpy(lock_level(texture, nullptr), (uint64_t[]){ 0x22, 0x66 }, sizeof(uint64_t[2]));
    REQUIRE_OK(IDirect3DTexture9_UnlockRect(texture, 0));
    draw_texture(t, texture);
    EXPECT_RGB(t, WHOLE, 0x6622ff);
    IDirect3DSurface9 *surface;
    REFUSED(t, CreateOffscreenPlainSurface, 4, 4, FOURCC("ATI2"), D3DPOOL_SYSTEMMEM, &surface, nullptr);
    new_plain_surface(t, 4, FOURCC("ATI2"), D3DPOOL_SCRATCH);
}

TEST(update_surface_rejects_a_level_that_ends_inside_a_block_of_the_target)
{
    IDirect3DTexture9 *source = new_texture(t, 8, 0, 0, D3DFMT_DXT5, D3DPOOL_SYSTEMMEM);
    IDirect3DTexture9 *target = new_texture(t, 8, 0, 0, D3DFMT_DXT5, D3DPOOL_DEFAULT);
    REFUSED(t, UpdateSurface, level_of(source, 2), nullptr, level_of(target, 0), nullptr);
    DEVICE(t, UpdateSurface, level_of(source, 2), nullptr, level_of(target, 2), nullptr);
}

static IDirect3DSurface9 *bind_depth_buffer(struct d3d9_fixture *t, D3DFORMAT format)
{
    IDirect3DSurface9 *depth;
    DEVICE(t, CreateDepthStencilSurface, TARGET_SIZE, TARGET_SIZE, format, D3DMULTISAMPLE_NONE, 0, FALSE, &depth,
           nullptr);
    DEVICE(t, SetDepthStencilSurface, KEEP(depth));
    DEVICE(t, Clear, 0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, BLACK, 0.5f, 0);
    render_state(t, D3DRS_ZENABLE, D3DZB_TRUE);
    return depth;
}

TEST(the_older_depth_formats_test_depth_and_have_their_own_stencil_width)
{
    static const struct {
        D3DFORMAT format;
        DWORD max_stencil;
    } cases[] = { { D3DFMT_D32, 0 }, { D3DFMT_D15S1, 1 }, { D3DFMT_D24X4S4, 15 } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("format %d", cases[i].format);
        bind_depth_buffer(t, cases[i].format);
        if (cases[i].max_stencil)
            DEVICE(t, Clear, 0, nullptr, D3DCLEAR_STENCIL, 0, 0, 0xff);
        render_state(t, D3DRS_STENCILENABLE, TRUE);
        render_state(t, D3DRS_STENCILFUNC, D3DCMP_EQUAL);
        render_state(t, D3DRS_STENCILREF, cases[i].max_stencil);
        draw_band(t, -1, 0, 0.25f, GREEN);
        draw_band(t, -1, 1, 0.75f, RED);
        EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
    }
}

TEST(lockable_32_bit_depth_holds_normalized_integers)
{
    IDirect3DSurface9 *depth = bind_depth_buffer(t, D3DFMT_D32_LOCKABLE);
    EXPECT_EQ((read_texel(depth, 5, 5) + 0x100) >> 16, 0x8000);
    fill_surface(depth, &LEFT_HALF, 0xe0000000, 0);
    draw_band(t, -1, 1, 0.75f, GREEN);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
}

TEST(lockable_stencil_has_one_byte_a_pixel_and_no_depth)
{
    IDirect3DSurface9 *stencil;
    D3DLOCKED_RECT locked;
    DEVICE(t, CreateDepthStencilSurface, TARGET_SIZE, TARGET_SIZE, D3DFMT_S8_LOCKABLE, D3DMULTISAMPLE_NONE, 0, FALSE,
           &stencil, nullptr);
    DEVICE(t, SetDepthStencilSurface, KEEP(stencil));
    DEVICE(t, Clear, 0, nullptr, D3DCLEAR_STENCIL, 0, 0, 7);
    REQUIRE_OK(IDirect3DSurface9_LockRect(stencil, &locked, nullptr, 0));
    EXPECT_EQ(((BYTE *)locked.pBits)[TARGET_SIZE * locked.Pitch - 1], 7);
    memset(locked.pBits, 9, (size_t)locked.Pitch * TARGET_SIZE / 2);
    REQUIRE_OK(IDirect3DSurface9_UnlockRect(stencil));
    render_state(t, D3DRS_ZENABLE, D3DZB_TRUE);
    render_state(t, D3DRS_ZFUNC, D3DCMP_NEVER);
    render_state(t, D3DRS_STENCILENABLE, TRUE);
    render_state(t, D3DRS_STENCILFUNC, D3DCMP_EQUAL);
    render_state(t, D3DRS_STENCILREF, 9);
    draw_quad(t, WHOLE, GREEN);
    EXPECT_ONLY(t, TOP_HALF, GREEN, BLACK);
}
