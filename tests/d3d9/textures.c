#include "objects.h"

static void show(struct d3d9_fixture *t, void *texture)
{
    set_texture(t, 0, texture);
    draw_quad(t, WHOLE, WHITE);
}

/* A texture of 4x4 whose memory repeats `bytes`. */
static IDirect3DTexture9 *repeating(struct d3d9_fixture *t, D3DFORMAT format, const void *bytes, size_t count)
{
    IDirect3DTexture9 *texture = new_texture(t, 4, 1, 0, format, D3DPOOL_MANAGED);
    D3DLOCKED_RECT locked;
    REQUIRE_OK(IDirect3DTexture9_LockRect(texture, 0, &locked, nullptr, 0));
    size_t size = format == D3DFMT_DXT1 || format == D3DFMT_DXT5 ? count : 4 * (size_t)locked.Pitch;
    for (size_t i = 0; i < size; i++)
        ((char *)locked.pBits)[i] = ((const char *)bytes)[i % count];
    REQUIRE_OK(IDirect3DTexture9_UnlockRect(texture, 0));
    return texture;
}

TEST(each_format_samples_as_its_channels_say)
{
    const struct {
        D3DFORMAT format;
        UINT bytes;
        uint64_t bits[2];
        D3DCOLOR color;
    } cases[] = {
        { D3DFMT_X8R8G8B8, 4, { 0x11224466 }, 0xff224466 },
        { D3DFMT_A8B8G8R8, 4, { 0x11224466 }, 0x11664422 },
        { D3DFMT_R8G8B8, 3, { 0x224466 }, 0xff224466 },
        { D3DFMT_R5G6B5, 2, { 0xf81f }, 0xffff00ff },
        { D3DFMT_A1R5G5B5, 2, { 0x03ff }, 0x0000ffff },
        { D3DFMT_A4R4G4B4, 2, { 0x1234 }, 0x11223344 },
        { D3DFMT_A8R3G3B2, 2, { 0x40e1 }, 0x40ff0055 },
        { D3DFMT_A2R10G10B10, 4, { 0x7ff00000 }, 0x55ff0000 },
        { D3DFMT_G16R16, 4, { 0x40408080 }, 0xff8040ff },
        { D3DFMT_R16F, 2, { 0x3400 }, 0xff40ffff },
        { D3DFMT_A8, 1, { 0x33 }, 0x33000000 },
        { D3DFMT_L8, 1, { 0x33 }, 0xff333333 },
        { D3DFMT_A8L8, 2, { 0x7733 }, 0x77333333 },
        { D3DFMT_A4L4, 1, { 0x73 }, 0x77333333 },
        { D3DFMT_V8U8, 2, { 0x817f }, 0xffff00ff },
        { D3DFMT_L6V5U5, 2, { 21 << 10 | 0x1f << 5 | 15 }, 0xffff0055 },
        { D3DFMT_X8L8V8U8, 4, { 0x00c07f80 }, 0xff00ffc0 },
        { D3DFMT_A2W10V10U10, 4, { 0x800001ff }, 0xaaff0000 },
        { 65 /* W11V11U10 */, 4, { 256u << 21 | 0x7ff << 10 | 511 }, 0xffff0040 },
        { D3DFMT_CxV8U8, 2, { 0x004c }, 0xff9900cc },
        { D3DFMT_R8G8_B8G8, 4, { 0x66442244 }, 0xff224466 },
        { D3DFMT_G8R8_G8B8, 4, { 0x44664422 }, 0xff224466 },
        { D3DFMT_YUY2, 4, { 0xf0515a51 }, RED },
        { D3DFMT_UYVY, 4, { 0x51f0515a }, RED },
        { D3DFMT_DXT1, 8, { 0x07e0 }, GREEN },
        { D3DFMT_DXT5, 16, { 0x66, 0x001f }, 0x660000ff },
        { FOURCC("ATI1"), 8, { 0x66 }, 0x66666666 },
        { FOURCC("ATI2"), 16, { 0x22, 0x66 }, 0xff6622ff },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("format %#x", cases[i].format);
        show(t, repeating(t, cases[i].format, cases[i].bits, cases[i].bytes));
        EXPECT_RGBA(t, WHOLE, cases[i].color);
    }
}

TEST(a_paletted_texture_follows_the_current_palette)
{
    PALETTEENTRY palette[256] = { [7] = { 255, 0, 0, 255 } };
    DEVICE(t, SetPaletteEntries, 0, palette);
    palette[7] = (PALETTEENTRY){ 0, 255, 0, 255 };
    DEVICE(t, SetPaletteEntries, 3, palette);
    DEVICE(t, SetCurrentTexturePalette, 0);
    show(t, repeating(t, D3DFMT_P8, "\7", 1));
    DEVICE(t, SetCurrentTexturePalette, 3);
    draw_quad(t, LEFT_HALF, WHITE);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, RED);
}

TEST(srgb_is_decoded_when_read_and_encoded_when_written)
{
    sampler_state(t, 0, D3DSAMP_SRGBTEXTURE, TRUE);
    show(t, repeating(t, D3DFMT_X8R8G8B8, "\x88", 1));
    EXPECT_RGB(t, WHOLE, 0x3f3f3f);
    show(t, repeating(t, D3DFMT_X4R4G4B4, "\x88", 1));
    EXPECT_RGB(t, WHOLE, 0x3f3f3f);
    render_state(t, D3DRS_SRGBWRITEENABLE, TRUE);
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, 0x888888);
}

TEST(a_fresh_texture_is_zero_and_an_unbound_one_is_opaque_black)
{
    use_pixel_shader(t, "ps_2_0\ndcl t0\ndcl_2d s0\ntexld r0, t0, s0\nmov oC0, r0");
    for (D3DPOOL pool = D3DPOOL_DEFAULT; pool <= D3DPOOL_MANAGED; pool++) {
        clear(t, WHITE);
        show(t, new_texture(t, 8, 0, 0, D3DFMT_A8R8G8B8, pool));
        EXPECT_RGBA(t, WHOLE, 0);
    }
    show(t, nullptr);
    EXPECT_RGBA(t, WHOLE, BLACK);
}

TEST(update_texture_copies_only_the_dirty_region)
{
    IDirect3DTexture9 *source = new_texture(t, TARGET_SIZE, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    IDirect3DTexture9 *target = new_texture(t, TARGET_SIZE, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    fill_surface(level_of(source, 0), nullptr, RED, 0);
    DEVICE(t, UpdateTexture, (IDirect3DBaseTexture9 *)source, (IDirect3DBaseTexture9 *)target);
    fill_surface(level_of(source, 0), nullptr, GREEN, D3DLOCK_NO_DIRTY_UPDATE);
    REQUIRE_OK(IDirect3DTexture9_AddDirtyRect(source, &TOP_HALF));
    DEVICE(t, UpdateTexture, (IDirect3DBaseTexture9 *)source, (IDirect3DBaseTexture9 *)target);
    show(t, target);
    EXPECT_ONLY(t, TOP_HALF, GREEN, RED);
}

TEST(an_unmarked_write_to_a_managed_texture_shows_after_eviction)
{
    IDirect3DTexture9 *texture = create_texture(t, 1, 1, D3DFMT_A8R8G8B8, &(D3DCOLOR){ RED });
    show(t, texture);
    fill_surface(level_of(texture, 0), nullptr, GREEN, D3DLOCK_NO_DIRTY_UPDATE);
    show(t, texture);
    DEVICE(t, EvictManagedResources);
    draw_quad(t, LEFT_HALF, WHITE);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, RED);
}

TEST(a_write_between_a_draw_and_the_unlock_is_not_lost)
{
    IDirect3DTexture9 *texture = create_texture(t, 1, 1, D3DFMT_A8R8G8B8, &(D3DCOLOR){ RED });
    D3DLOCKED_RECT locked;
    REQUIRE_OK(IDirect3DTexture9_LockRect(texture, 0, &locked, nullptr, 0));
    show(t, texture);
    *(D3DCOLOR *)locked.pBits = GREEN;
    REQUIRE_OK(IDirect3DTexture9_UnlockRect(texture, 0));
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(a_dynamic_texture_keeps_what_a_partial_lock_leaves_out)
{
    IDirect3DTexture9 *texture = new_texture(t, TARGET_SIZE, 1, D3DUSAGE_DYNAMIC, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    IDirect3DSurface9 *source = new_plain_surface(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    fill_surface(source, nullptr, RED, 0);
    DEVICE(t, UpdateSurface, source, nullptr, level_of(texture, 0), nullptr);
    fill_surface(level_of(texture, 0), &AREA(8, 4, 20, 30), GREEN, 0);
    show(t, texture);
    EXPECT_ONLY(t, AREA(8, 4, 20, 30), GREEN, RED);
    EXPECT_EQ(read_texel(level_of(texture, 0), 0, 0), RED);
}

TEST(lod_and_max_mip_level_choose_the_coarser_of_the_two)
{
    static const D3DCOLOR colors[] = { RED, GREEN, BLUE };
    IDirect3DTexture9 *texture = new_texture(t, 16, 3, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED);
    for (UINT level = 0; level < 3; level++)
        fill_surface(level_of(texture, level), nullptr, colors[level], 0);
    sampler_state(t, 0, D3DSAMP_MIPFILTER, D3DTEXF_POINT);
    for (UINT i = 0; i < 9; i++) {
        IDirect3DTexture9_SetLOD(texture, i % 3);
        sampler_state(t, 0, D3DSAMP_MAXMIPLEVEL, i / 3);
        show(t, texture);
        EXPECT_RGB(t, WHOLE, colors[MAX(i % 3, i / 3)]);
    }
}

TEST(automatic_mipmaps_follow_what_is_drawn_to_the_top_level)
{
    IDirect3DTexture9 *texture = new_texture(t, TARGET_SIZE, 0, D3DUSAGE_AUTOGENMIPMAP | D3DUSAGE_RENDERTARGET,
                                             D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    DEVICE(t, SetRenderTarget, 0, level_of(texture, 0));
    draw_quad(t, LEFT_HALF, RED);
    draw_quad(t, RIGHT_HALF, BLUE);
    DEVICE(t, SetRenderTarget, 0, back_buffer(t, 0));
    sampler_state(t, 0, D3DSAMP_MIPFILTER, D3DTEXF_POINT);
    sampler_state(t, 0, D3DSAMP_MAXMIPLEVEL, 6);
    show(t, texture);
    EXPECT_RGB(t, WHOLE, 0x800080);
}

TEST(thousands_of_different_samplers_can_be_used)
{
    const float vertices[4][6] = {
        { 0, 0, 0, 1, 2, 2 }, { 0, 2, 0, 1, 2, 2 }, { 2, 0, 0, 1, 2, 2 }, { 2, 2, 0, 1, 2, 2 }
    };
    set_texture(t, 0, create_texture(t, 1, 1, D3DFMT_A8R8G8B8, &(D3DCOLOR){ RED }));
    sampler_state(t, 0, D3DSAMP_ADDRESSU, D3DTADDRESS_BORDER);
    for (DWORD i = 0; i <= 4200; i++) {
        sampler_state(t, 0, D3DSAMP_BORDERCOLOR, i < 4200 ? i : WHITE);
        draw_strip(t, D3DFVF_XYZRHW | D3DFVF_TEX1, vertices, sizeof(vertices[0]));
    }
    EXPECT_RGB(t, PIXEL(1, 1), WHITE);
}

static struct {
    void *blocks[4096];
    size_t count;
} reserved;

/* Reserves 1 MiB blocks until that fails, then releases `release_count` of them, or all if there are fewer. Returns how
 * many it could add. */
static size_t reserve_all_but(size_t release_count)
{
    size_t first = reserved.count;
    while (reserved.count < COUNT_OF(reserved.blocks) &&
           (reserved.blocks[reserved.count] = VirtualAlloc(nullptr, MIB, MEM_RESERVE, PAGE_NOACCESS)))
        reserved.count++;
    size_t added_count = reserved.count - first;
    for (; release_count && reserved.count; release_count--)
        VirtualFree(reserved.blocks[--reserved.count], 0, MEM_RELEASE);
    return added_count;
}

TEST(under_pressure_copies_of_managed_buffers_keep_their_contents_and_take_little_address_space)
{
    enum { COUNT = 128, FREE_MIB = 768 };
    IDirect3DVertexBuffer9 *buffers[COUNT];
    for (UINT i = 0; i < COUNT; i++)
        buffers[i] = new_vertex_buffer(t, MIB, 0, D3DPOOL_MANAGED);
    reserve_all_but(FREE_MIB);
    for (UINT i = 0; i < COUNT; i++)
        write_buffer(buffers[i], MIB / 2, &i, sizeof(i), 0);
    for (UINT i = 0; i < COUNT; i++) {
        UINT *words;
        REQUIRE_OK(IDirect3DVertexBuffer9_Lock(buffers[i], MIB / 2, 8, (void **)&words, D3DLOCK_READONLY));
        EXPECT(words[0] == i && !words[1]);
        IDirect3DVertexBuffer9_Unlock(buffers[i]);
    }
    size_t free_mib = reserve_all_but(SIZE_MAX);
    EXPECT(free_mib + COUNT / 2 > FREE_MIB);
    /* Some of them are mapped now, so they cannot all have been mapped from the start. */
    EXPECT(!IS_32_BIT || free_mib < FREE_MIB);
}

TEST(available_memory_falls_with_the_default_pool_and_fits_a_32_bit_int)
{
    UINT before = IDirect3DDevice9_GetAvailableTextureMem(t->device);
    new_texture(t, 1024, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT);
    EXPECT_EQ(before - IDirect3DDevice9_GetAvailableTextureMem(t->device), 4 * MIB);
    EXPECT(!IS_32_BIT || (int)before > 0);
}

TEST(the_get4_switch_gathers_the_four_texels_from_the_sampled_one_on)
{
    const float texels[] = { 0.2f, 0.4f, 0.6f, 0.8f };
    const RECT first_texel = AREA(4, 4, TARGET_SIZE / 2 - 4, TARGET_SIZE / 2 - 4);
    set_texture(t, 0, create_texture(t, 2, 2, D3DFMT_R32F, texels));
    use_pixel_shader(t, "ps_2_0\n dcl_2d s0\n dcl t0\n texld r0, t0, s0\n mov oC0, r0");
    sampler_state(t, 0, D3DSAMP_MIPMAPLODBIAS, FOURCC("GET4"));
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGBA(t, first_texel, color_from_floats(0.4f, 0.6f, 0.8f, 0.2f));

    sampler_state(t, 0, D3DSAMP_MIPMAPLODBIAS, FOURCC("GET1"));
    draw_quad(t, WHOLE, WHITE);
    EXPECT_RGBA(t, first_texel, color_from_floats(0.2f, 1, 1, 1));
}
