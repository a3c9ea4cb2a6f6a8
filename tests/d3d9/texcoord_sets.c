/* Which numbers of a vertex reach which stage. */
#include "d3d9/probe.h"

static const struct vector supplied = { 0.2f, 0.4f, 0.6f, 0.8f };

/* Set n has n % 4 + 1 components, and starts with (n + 1) / 10. */
static void draw_eight_sets(struct d3d9_fixture *t)
{
    float vertices[4][3 + 2 * (1 + 2 + 3 + 4)];
    DWORD fvf = D3DFVF_XYZ | D3DFVF_TEX8;
    for (int i = 0; i < 4; i++) {
        memcpy(vertices[i], &corners[i], 3 * sizeof(float));
        float *next = &vertices[i][3];
        for (int set = 0; set < 8; set++) {
            fvf |= set_size(set, set % 4 + 1);
            for (int component = 0; component <= set % 4; component++)
                *next++ = component ? supplied.y * component / 2 : (set + 1) / 10.0f;
        }
    }
    draw_strip(t, fvf, vertices, sizeof(*vertices));
}

static void expect_set(struct d3d9_fixture *t, int set)
{
    EXPECT_UVW(t, WHOLE, (set + 1) / 10.0f, set % 4 >= 1 ? 0.2f : 0, set % 4 >= 2 ? 0.4f : 0);
}

TEST(each_of_eight_stages_takes_its_own_set_by_default)
{
    IDirect3DBaseTexture9 *ramp = create_ramp(t, RAMP_VOLUME);
    for (int stage = 0; stage < 8; stage++) {
        test_context("stage %d", stage);
        show_ramp(t, stage, ramp);
        draw_eight_sets(t);
        expect_set(t, stage);
    }
}

TEST(texcoordindex_picks_any_set)
{
    show_ramp(t, 2, create_ramp(t, RAMP_VOLUME));
    for (int set = 0; set < 8; set++) {
        test_context("set %d", set);
        stage_state(t, 2, D3DTSS_TEXCOORDINDEX, set);
        draw_eight_sets(t);
        expect_set(t, set);
    }
}

TEST(eight_stages_share_one_set_and_each_applies_its_own_matrix)
{
    IDirect3DBaseTexture9 *ramp = create_ramp(t, RAMP_2D);
    for (int stage = 0; stage < 8; stage++) {
        show_ramp(t, stage, ramp);
        stage_state(t, stage, D3DTSS_TEXCOORDINDEX, 0);
        stage_transform(t, stage, D3DTTFF_COUNT2, &(D3DMATRIX){ ._11 = 0.1f * (stage + 1), ._22 = 0.125f });
    }
    for (int stage = 0; stage < 8; stage++) {
        stage_state(t, stage, D3DTSS_COLOROP, stage ? D3DTOP_ADD : D3DTOP_SELECTARG1);
        stage_state(t, stage, D3DTSS_COLORARG1, D3DTA_TEXTURE);
    }
    draw_coordinate(t, 2, supplied);
    /* 0.2 * (0.1 + ... + 0.8), with the rounding of eight samples. */
    EXPECT_RGB_NEAR(t, WHOLE, color_from_floats(0.72f, 0.4f, 0, 1), 8);
}

TEST(coordinates_are_interpolated_across_the_triangle)
{
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    draw_quad(t, WHOLE, WHITE);
    EXPECT_UV(t, PIXEL(8, 40), 8.5f / 64, 40.5f / 64);
    EXPECT_UV(t, PIXEL(55, 3), 55.5f / 64, 3.5f / 64);
}

TEST(with_no_transform_missing_components_are_zero_and_so_is_w)
{
    show_in_shader(t, 0);
    for (int count = 1; count <= 4; count++) {
        test_context("%d components", count);
        draw_coordinate(t, count, supplied);
        EXPECT_XYZW(t, 0.2f, count > 1 ? 0.4f : 0, count > 2 ? 0.6f : 0, count > 3 ? 0.8f : 0);
    }
}

TEST(an_absent_set_is_all_zero_with_no_padding_one)
{
    D3DMATRIX halves;
    for (int i = 0; i < 16; i++)
        halves.m[i / 4][i % 4] = 0.5f;
    show_ramp(t, 0, create_ramp(t, RAMP_VOLUME));
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, 1);
    for (DWORD flags = D3DTTFF_DISABLE; flags <= D3DTTFF_COUNT3; flags += D3DTTFF_COUNT3) {
        test_context("flags %lu", flags);
        clear(t, WHITE);
        stage_transform(t, 0, flags, &halves);
        draw_coordinate(t, 4, supplied);
        EXPECT_UVW(t, WHOLE, 0, 0, 0);
    }
}

static void use_declaration(struct d3d9_fixture *t, const D3DVERTEXELEMENT9 *elements)
{
    IDirect3DVertexDeclaration9 *declaration;
    REQUIRE_OK(IDirect3DDevice9_CreateVertexDeclaration(t->device, elements, &declaration));
    REQUIRE_OK(IDirect3DDevice9_SetVertexDeclaration(t->device, KEEP(declaration)));
}

TEST(a_declaration_supplies_sets_by_usage_index_and_the_type_gives_the_size)
{
    static const struct {
        BYTE type;
        union {
            float floats[4];
            uint16_t shorts[4];
        };
        float expected[3];
    } cases[] = {
        { D3DDECLTYPE_FLOAT1, { .floats = { 0.2f, 0.4f, 0.6f, 0.8f } }, { 0.2f, 0.5f, 0 } },
        { D3DDECLTYPE_FLOAT2, { .floats = { 0.2f, 0.4f, 0.6f, 0.8f } }, { 0.2f, 0.2f, 0.5f } },
        { D3DDECLTYPE_FLOAT3, { .floats = { 0.2f, 0.4f, 0.6f, 0.8f } }, { 0.7f, 0.2f, 0.3f } },
        { D3DDECLTYPE_FLOAT4, { .floats = { 0.2f, 0.4f, 0.6f, 0.8f } }, { 0.6f, 0.2f, 0.3f } },
        { D3DDECLTYPE_FLOAT16_2, { .shorts = { 0x3400, 0x3800, 0x3400, 0x3400 } }, { 0.25f, 0.25f, 0.5f } },
        { D3DDECLTYPE_USHORT2N, { .shorts = { 0x4000, 0x8000, 0x4000, 0x4000 } }, { 0.25f, 0.25f, 0.5f } },
    };
    show_ramp(t, 0, create_ramp(t, RAMP_VOLUME));
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, 5);
    stage_transform(t, 0, D3DTTFF_COUNT3, &(D3DMATRIX){ ._11 = 1, ._22 = 0.5f, ._33 = 0.5f, ._41 = 0.5f });
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("type %d", cases[i].type);
        const D3DVERTEXELEMENT9 elements[] = { { 0, 0, cases[i].type, 0, D3DDECLUSAGE_TEXCOORD, 5 },
                                               { 0, 16, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
                                               D3DDECL_END() };
        struct vector vertices[4][2];
        for (int corner = 0; corner < 4; corner++) {
            memcpy(&vertices[corner][0], cases[i].floats, sizeof(struct vector));
            vertices[corner][1] = corners[corner];
        }
        use_declaration(t, elements);
        draw_strip(t, 0, vertices, sizeof(*vertices));
        EXPECT_UVW(t, WHOLE, cases[i].expected[0], cases[i].expected[1], cases[i].expected[2]);
    }
}

static void bind_stream(struct d3d9_fixture *t, UINT stream, const struct vector vertices[4])
{
    UINT size = 4 * sizeof(*vertices);
    IDirect3DVertexBuffer9 *buffer;
    void *data;
    REQUIRE_OK(IDirect3DDevice9_CreateVertexBuffer(t->device, size, 0, 0, D3DPOOL_MANAGED, &buffer, nullptr));
    REQUIRE_OK(IDirect3DVertexBuffer9_Lock(buffer, 0, 0, &data, 0));
    memcpy(data, vertices, size);
    REQUIRE_OK(IDirect3DVertexBuffer9_Unlock(buffer));
    REQUIRE_OK(IDirect3DDevice9_SetStreamSource(t->device, stream, KEEP(buffer), 0, sizeof(*vertices)));
}

TEST(a_set_may_come_from_a_second_stream)
{
    static const D3DVERTEXELEMENT9 elements[] = { { 0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
                                                  { 1, 8, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0 },
                                                  D3DDECL_END() };
    use_declaration(t, elements);
    bind_stream(t, 0, corners);
    bind_stream(t, 1, (struct vector[]){ supplied, supplied, supplied, supplied });
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    REQUIRE_OK(IDirect3DDevice9_BeginScene(t->device));
    REQUIRE_OK(IDirect3DDevice9_DrawPrimitive(t->device, D3DPT_TRIANGLESTRIP, 0, 2));
    REQUIRE_OK(IDirect3DDevice9_EndScene(t->device));
    EXPECT_UV(t, WHOLE, 0.6f, 0.8f);
}

TEST(a_2d_texture_uses_two_components_and_a_volume_three)
{
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    draw_coordinate(t, 4, supplied);
    EXPECT_UV(t, WHOLE, 0.2f, 0.4f);

    show_ramp(t, 0, create_ramp(t, RAMP_VOLUME));
    draw_coordinate(t, 4, supplied);
    EXPECT_UVW(t, WHOLE, 0.2f, 0.4f, 0.6f);
}

TEST(a_cube_takes_three_components_as_a_direction_on_every_face)
{
    static const struct vector directions[] = { { 6, 3, 2, 9 },  { -6, 2, -3, 9 }, { 2, 6, -3, 9 },
                                                { 3, -6, 2, 9 }, { -3, 2, 6, 9 },  { 2, -3, -6, 9 } };
    show_ramp(t, 0, create_ramp(t, RAMP_CUBE));
    for (int face = 0; face < 6; face++) {
        test_context("face %d", face);
        struct vector d = directions[face]; /* of length 7 */
        draw_coordinate(t, 4, d);
        EXPECT_UVW(t, WHOLE, 0.5f + d.x / 14, 0.5f + d.y / 14, 0.5f + d.z / 14);
    }
}

TEST(a_stage_with_no_texture_ends_the_stages_only_if_it_reads_one)
{
    render_state(t, D3DRS_TEXTUREFACTOR, BLUE);
    stage_state(t, 0, D3DTSS_COLOROP, D3DTOP_SELECTARG2);
    stage_state(t, 0, D3DTSS_COLORARG2, D3DTA_DIFFUSE);
    stage_state(t, 2, D3DTSS_COLOROP, D3DTOP_ADD);
    stage_state(t, 2, D3DTSS_COLORARG1, D3DTA_TFACTOR);

    /* The first argument of stage 1 is TEXTURE by default. */
    stage_state(t, 1, D3DTSS_COLOROP, D3DTOP_SELECTARG2);
    draw_quad(t, LEFT_HALF, RED);
    stage_state(t, 1, D3DTSS_COLOROP, D3DTOP_MODULATE);
    draw_quad(t, RIGHT_HALF, RED);

    EXPECT_RGB(t, LEFT_HALF, RED | BLUE);
    EXPECT_RGB(t, RIGHT_HALF, RED);
}

TEST(the_sprite_coordinate_replaces_that_of_every_stage)
{
    const float point[] = { 0, 0, 0.5f, 0.9f, 0.9f };
    IDirect3DBaseTexture9 *ramp = create_ramp(t, RAMP_2D);
    render_state(t, D3DRS_POINTSIZE, float_bits(32));
    REQUIRE_OK(IDirect3DDevice9_SetFVF(t->device, D3DFVF_XYZ | D3DFVF_TEX1));
    for (int stage = 0; stage < 8; stage += 7) {
        show_ramp(t, stage, ramp);
        stage_state(t, stage, D3DTSS_TEXCOORDINDEX, 0);
        stage_transform(t, stage, D3DTTFF_COUNT2, &(D3DMATRIX){ ._11 = 0.5f, ._22 = 1 });
        for (int sprite = 0; sprite < 2; sprite++) {
            test_context("stage %d, sprite %d", stage, sprite);
            render_state(t, D3DRS_POINTSPRITEENABLE, sprite);
            REQUIRE_OK(IDirect3DDevice9_BeginScene(t->device));
            REQUIRE_OK(IDirect3DDevice9_DrawPrimitiveUP(t->device, D3DPT_POINTLIST, 1, point, sizeof(point)));
            REQUIRE_OK(IDirect3DDevice9_EndScene(t->device));
            /* The point spans 16 to 48. */
            EXPECT_UV(t, PIXEL(24, 40), sprite ? 0.25f : 0.45f, sprite ? 0.75f : 0.9f);
            EXPECT_UV(t, PIXEL(44, 20), sprite ? 0.875f : 0.45f, sprite ? 0.125f : 0.9f);
        }
    }
}
