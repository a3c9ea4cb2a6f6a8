/* The D3DTSS_TCI_* modes. */
#include "d3d9/probe.h"

/* Puts the camera-space point under the middle pixel, on a quad so small in camera space that all of it is at nearly
 * that point. The world matrix and the view each do half of the moving. */
static void draw_at(struct d3d9_fixture *t, struct vector point, struct vector normal)
{
    const float size = 1.0f / 1024;
    D3DMATRIX half_way = IDENTITY;
    half_way._41 = point.x / 2;
    half_way._42 = point.y / 2;
    half_way._43 = point.z / 2;
    set_transform(t, D3DTS_WORLD, &half_way);
    set_transform(t, D3DTS_VIEW, &half_way);
    set_transform(
        t, D3DTS_PROJECTION,
        &(D3DMATRIX){
            ._11 = 1 / size, ._22 = 1 / size, ._41 = -point.x / size, ._42 = -point.y / size, ._43 = 0.5f, ._44 = 1 });
    struct {
        D3DVECTOR position, normal;
        float u, v;
    } vertices[4];
    for (int i = 0; i < 4; i++) {
        vertices[i].position = (D3DVECTOR){ corners[i].x * size, corners[i].y * size, 0 };
        vertices[i].normal = (D3DVECTOR){ normal.x, normal.y, normal.z };
        vertices[i].u = vertices[i].v = 0.9f;
    }
    draw_strip(t, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_TEX1, vertices, sizeof(*vertices));
}

static const struct vector point = { 0.2f, 0.3f, 0.6f, 1 }; /* at a distance of 0.7 */
static const struct vector facing = { 0, 0, -1, 0 };
static const D3DMATRIX halve = { ._11 = 0.5f, ._22 = 0.5f, ._33 = 0.5f, ._44 = 0.5f };

TEST(position_is_in_camera_space)
{
    show_ramp(t, 0, create_ramp(t, RAMP_VOLUME));
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEPOSITION);
    draw_at(t, point, facing);
    EXPECT_UVW(t, MIDDLE, 0.2f, 0.3f, 0.6f);
}

TEST(the_normal_goes_through_the_inverse_transpose_and_is_normalised_on_request)
{
    float vertices[4][6];
    for (int i = 0; i < 4; i++)
        memcpy(vertices[i], (float[]){ corners[i].x, corners[i].y, 0.5f, 0.6f, 0.4f, 0.6f }, sizeof(*vertices));
    /* The view swaps x and y. */
    set_transform(t, D3DTS_WORLD, &(D3DMATRIX){ ._11 = 2, ._22 = 2, ._33 = 1, ._44 = 1 });
    set_transform(t, D3DTS_VIEW, &(D3DMATRIX){ ._12 = 1, ._21 = 1, ._33 = 1, ._44 = 1 });
    show_ramp(t, 0, create_ramp(t, RAMP_VOLUME));
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACENORMAL);
    draw_strip(t, D3DFVF_XYZ | D3DFVF_NORMAL, vertices, sizeof(*vertices));
    EXPECT_UVW(t, WHOLE, 0.2f, 0.3f, 0.6f);

    render_state(t, D3DRS_NORMALIZENORMALS, TRUE);
    draw_strip(t, D3DFVF_XYZ | D3DFVF_NORMAL, vertices, sizeof(*vertices));
    EXPECT_UVW(t, WHOLE, 2 / 7.0f, 3 / 7.0f, 6 / 7.0f);
}

TEST(the_reflection_vector_is_the_eye_ray_mirrored_in_the_surface)
{
    show_ramp(t, 0, create_ramp(t, RAMP_CUBE));
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR);
    draw_at(t, point, facing);
    EXPECT_UVW(t, MIDDLE, 0.5f + 1 / 7.0f, 0.5f + 1.5f / 7, 0.5f - 3 / 7.0f);
}

TEST(the_sphere_map_folds_the_reflection_into_a_disc)
{
    show_ramp(t, 0, create_ramp(t, RAMP_VOLUME));
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_SPHEREMAP);
    draw_at(t, point, facing);
    /* R is (2, 3, -6) / 7, so R - (0, 0, 1) is (2, 3, -13) / 7. */
    EXPECT_UVW(t, MIDDLE, 0.5f + 1 / sqrtf(182), 0.5f + 1.5f / sqrtf(182), 0);
}

TEST(without_a_local_viewer_the_eye_ray_is_the_z_axis)
{
    const struct vector normal = { 0.6f, 0, -0.8f, 0 };
    render_state(t, D3DRS_LOCALVIEWER, FALSE);
    show_ramp(t, 0, create_ramp(t, RAMP_CUBE));
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR);
    draw_at(t, point, normal);
    EXPECT_UVW(t, MIDDLE, 0.5f + 0.96f / 2, 0.5f, 0.5f - 0.28f / 2);

    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_SPHEREMAP);
    draw_at(t, point, normal);
    EXPECT_UV(t, MIDDLE, 0.5f + normal.x / 2, 0.5f);
}

TEST(without_a_matrix_a_generated_coordinate_has_three_components)
{
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEPOSITION);
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    stage_transform(t, 0, D3DTTFF_PROJECTED, &halve);
    draw_at(t, point, facing);
    EXPECT_UV(t, MIDDLE, 1 / 3.0f, 0.5f);

    show_in_shader(t, 0);
    stage_transform(t, 0, D3DTTFF_DISABLE, &halve);
    draw_at(t, point, facing);
    EXPECT_RGBA(t, MIDDLE, color_from_floats(0.2f, 0.3f, 0.6f, 0));
}

TEST(the_matrix_takes_generated_coordinates_with_a_w_of_one)
{
    const struct vector sideways = { -1, 0, 0, 0 };
    const struct {
        DWORD mode;
        struct vector input;
    } cases[] = {
        { D3DTSS_TCI_CAMERASPACEPOSITION, point },
        { D3DTSS_TCI_CAMERASPACENORMAL, { -1, 0, 0, 1 } },
        { D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR, { -2 / 7.0f, 3 / 7.0f, 6 / 7.0f, 1 } },
        { D3DTSS_TCI_SPHEREMAP, { 0.5f - 1 / sqrtf(14), 0.5f + 1.5f / sqrtf(14), 0, 1 } },
    };
    D3DMATRIX matrix = halve;
    matrix._41 = 0.6f;
    matrix._43 = 0.2f;
    show_in_shader(t, 5);
    stage_transform(t, 5, D3DTTFF_COUNT4, &matrix);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("mode %#lx", cases[i].mode);
        struct vector input = cases[i].input;
        stage_state(t, 5, D3DTSS_TEXCOORDINDEX, cases[i].mode);
        draw_at(t, point, sideways);
        EXPECT_RGBA(t, MIDDLE, color_from_floats(input.x / 2 + 0.6f, input.y / 2, input.z / 2 + 0.2f, 0.5f));
    }
}

TEST(the_count_limits_generated_coordinates_too)
{
    show_in_shader(t, 0);
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEPOSITION);
    stage_transform(t, 0, D3DTTFF_COUNT2, &IDENTITY);
    draw_at(t, point, facing);
    EXPECT_RGBA(t, MIDDLE, color_from_floats(0.2f, 0.3f, 0, 0));
}

TEST(a_projected_position_acts_as_a_slide_projector)
{
    show_ramp(t, 0, create_ramp(t, RAMP_2D));
    stage_state(t, 0, D3DTSS_TEXCOORDINDEX, D3DTSS_TCI_CAMERASPACEPOSITION);
    stage_transform(t, 0, D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, &IDENTITY);
    draw_at(t, point, facing);
    EXPECT_UV(t, MIDDLE, 1 / 3.0f, 0.5f);
}
