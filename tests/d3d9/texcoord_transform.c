/* The stage matrix, the count and projection. */
#include "d3d9/probe.h"

static const struct vector supplied = { 0.2f, 0.4f, 0.5f, 0.8f };
static const D3DMATRIX halve = { ._11 = 0.5f, ._22 = 0.5f, ._33 = 0.5f, ._44 = 0.5f };

TEST(disable_ignores_the_matrix)
{
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    set_transform(t, D3DTS_TEXTURE0, &halve);
    draw_coordinate(t, 2, supplied);
    EXPECT_UV(t, WHOLE, 0.2f, 0.4f);
}

TEST(a_one_follows_the_last_supplied_component_and_then_zeros)
{
    show_in_shader(t, 0);
    stage_transform(t, 0, D3DTTFF_COUNT4, &halve);
    draw_coordinate(t, 1, supplied);
    EXPECT_XYZW(t, 0.1f, 0.5f, 0, 0);
    draw_coordinate(t, 2, supplied);
    EXPECT_XYZW(t, 0.1f, 0.2f, 0.5f, 0);
    draw_coordinate(t, 3, supplied);
    EXPECT_XYZW(t, 0.1f, 0.2f, 0.25f, 0.5f);
    draw_coordinate(t, 4, supplied);
    EXPECT_XYZW(t, 0.1f, 0.2f, 0.25f, 0.4f);
}

TEST(a_2d_translation_is_in_row_three_and_a_3d_one_in_row_four)
{
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    stage_transform(t, 0, D3DTTFF_COUNT2, &(D3DMATRIX){ ._11 = 1, ._22 = 1, ._31 = 0.6f, ._42 = 0.3f });
    draw_coordinate(t, 2, supplied);
    EXPECT_UV(t, WHOLE, 0.8f, 0.4f);
    draw_coordinate(t, 3, supplied);
    EXPECT_UV(t, WHOLE, 0.5f, 0.7f);
}

TEST(a_new_matrix_acts_on_the_next_draw_only)
{
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    stage_transform(t, 0, D3DTTFF_COUNT2, &halve);
    draw_coordinate(t, 2, supplied);
    render_state(t, D3DRS_SCISSORTESTENABLE, TRUE);
    REQUIRE_OK(IDirect3DDevice9_SetScissorRect(t->device, &RIGHT_HALF));
    set_transform(t, D3DTS_TEXTURE0, &(D3DMATRIX){ ._12 = 1, ._21 = 2 });
    draw_coordinate(t, 2, supplied);
    EXPECT_UV(t, LEFT_HALF, 0.1f, 0.2f);
    EXPECT_UV(t, RIGHT_HALF, 0.8f, 0.2f);
}

TEST(components_past_the_count_are_zero)
{
    show_in_shader(t, 0);
    for (DWORD count = 2; count <= 4; count++) {
        test_context("COUNT%lu", count);
        stage_transform(t, 0, count, &halve);
        draw_coordinate(t, 4, supplied);
        EXPECT_XYZW(t, 0.1f, 0.2f, count > 2 ? 0.25f : 0, count > 3 ? 0.4f : 0);
    }
}

TEST(count2_reads_the_front_of_a_volume)
{
    show_ramp(t, 0, create_ramp(t, RAMP_VOLUME));
    stage_transform(t, 0, D3DTTFF_COUNT2, &halve);
    draw_coordinate(t, 3, supplied);
    EXPECT_UVW(t, WHOLE, 0.1f, 0.2f, 0);
}

TEST(count1_either_transforms_one_component_or_acts_as_disable)
{
    show_in_shader(t, 0);
    stage_transform(t, 0, D3DTTFF_COUNT1, &halve);
    draw_coordinate(t, 2, supplied);
    bool second_survives = read_picture(t)->pixels[0][0] & 0xff00;
    EXPECT_XYZW(t, second_survives ? 0.2f : 0.1f, second_survives ? 0.4f : 0, 0, 0);
}

TEST(a_count_above_four_is_stored_and_skips_the_matrix)
{
    DWORD stored = 0;
    show_in_shader(t, 0);
    stage_transform(t, 0, 5, &halve);
    REQUIRE_OK(IDirect3DDevice9_GetTextureStageState(t->device, 0, D3DTSS_TEXTURETRANSFORMFLAGS, &stored));
    EXPECT_EQ(stored, 5);
    draw_coordinate(t, 3, supplied);
    EXPECT_XYZW(t, 0.2f, 0.4f, 0.5f, 0);
}

TEST(projected_alone_or_with_a_count_above_four_divides_by_the_last_supplied_component)
{
    static const DWORD flags[] = { D3DTTFF_PROJECTED, D3DTTFF_PROJECTED | 7, 0xffffffff };
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        test_context("flags %#lx", flags[i]);
        stage_transform(t, 0, flags[i], &(D3DMATRIX){ ._12 = 1, ._21 = 1, ._33 = 1, ._44 = 1 });
        draw_coordinate(t, 3, supplied);
        EXPECT_UV(t, WHOLE, 0.4f, 0.8f);
        draw_coordinate(t, 4, supplied);
        EXPECT_UV(t, WHOLE, 0.25f, 0.5f);
    }
}

TEST(projected_divides_by_the_last_counted_output)
{
    const D3DMATRIX matrix = { ._11 = 1, ._22 = 1, ._33 = 1.25f, ._44 = 2.5f };
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    stage_transform(t, 0, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, &matrix);
    draw_coordinate(t, 4, supplied);
    EXPECT_UV(t, WHOLE, 0.32f, 0.64f);

    show_ramp(t, 0, create_ramp(t, RAMP_VOLUME));
    stage_transform(t, 0, D3DTTFF_COUNT4 | D3DTTFF_PROJECTED, &matrix);
    draw_coordinate(t, 4, supplied);
    EXPECT_UVW(t, WHOLE, 0.1f, 0.2f, 0.3125f);
}

TEST(a_pixel_shader_sees_the_divisor_in_w_and_the_rest_undivided)
{
    use_pixel_shader(t, "ps_2_0\n dcl t0\n mov r0, t0\n mov r0.z, r0.w\n mov oC0, r0\n");
    for (DWORD count = 3; count <= 4; count++) {
        test_context("COUNT%lu", count);
        stage_transform(t, 0, count | D3DTTFF_PROJECTED, &halve);
        draw_coordinate(t, 4, supplied);
        EXPECT_RGB(t, WHOLE, color_from_floats(0.1f, 0.2f, count == 3 ? 0.25f : 0.4f, 1));
    }
}

TEST(the_division_is_per_pixel)
{
    const float vertices[4][6] = {
        { -1, 1, 0, 0, 1, 1 }, { 1, 1, 0, 4, 1, 4 }, { -1, -1, 0, 0, 1, 1 }, { 1, -1, 0, 4, 1, 4 }
    };
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    stage_transform(t, 0, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, &IDENTITY);
    draw_strip(t, D3DFVF_XYZ | D3DFVF_TEX1 | set_size(0, 3), vertices, sizeof(*vertices));
    /* (2, 1) / 2.5; dividing at the vertices would give (0.5, 0.625). */
    EXPECT_UV(t, MIDDLE, 0.8f, 0.4f);
}

static void draw_pretransformed_coordinate(struct d3d9_fixture *t, int component_count)
{
    struct vector vertices[4][2];
    for (int i = 0; i < 4; i++) {
        vertices[i][0] = VECTOR(i % 2 * TARGET_SIZE, i < 2 ? 0 : TARGET_SIZE, 0.5f, 1);
        vertices[i][1] = supplied;
    }
    draw_strip(t, D3DFVF_XYZRHW | D3DFVF_TEX1 | set_size(0, component_count), vertices, sizeof(*vertices));
}

TEST(pretransformed_vertices_ignore_the_matrix_and_the_count_and_default_w_to_one)
{
    show_in_shader(t, 0);
    for (DWORD flags = D3DTTFF_DISABLE; flags <= D3DTTFF_COUNT4; flags++) {
        stage_transform(t, 0, flags, &halve);
        for (int count = 1; count <= 4; count++) {
            test_context("flags %lu, %d components", flags, count);
            draw_pretransformed_coordinate(t, count);
            EXPECT_XYZW(t, 0.2f, count > 1 ? 0.4f : 0, count > 2 ? 0.5f : 0, count > 3 ? 0.8f : 1);
        }
    }
}

TEST(pretransformed_vertices_are_projected_by_w)
{
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    stage_transform(t, 0, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, &halve);
    draw_pretransformed_coordinate(t, 4);
    EXPECT_UV(t, WHOLE, 0.25f, 0.5f);
    draw_pretransformed_coordinate(t, 2);
    EXPECT_UV(t, WHOLE, 0.2f, 0.4f);
}
