#include "harness/d3d9_fixture.h"

static void set_viewport(struct d3d9_fixture *t, D3DVIEWPORT9 viewport)
{
    REQUIRE_OK(IDirect3DDevice9_SetViewport(t->device, &viewport));
}

static void expect_viewport(struct d3d9_fixture *t, D3DVIEWPORT9 expected)
{
    D3DVIEWPORT9 actual;
    REQUIRE_OK(IDirect3DDevice9_GetViewport(t->device, &actual));
    EXPECT(!memcmp(&actual, &expected, sizeof(actual)));
}

static const D3DVIEWPORT9 whole = { 0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1 };

/* The edges are in clip space. */
static void draw_between(struct d3d9_fixture *t, float left, float top, float right, float bottom, float z)
{
    const struct {
        float x, y, z;
        D3DCOLOR color;
    } vertices[] = {
        { left, top, z, GREEN }, { right, top, z, GREEN }, { left, bottom, z, GREEN }, { right, bottom, z, GREEN }
    };
    draw_strip(t, D3DFVF_XYZ | D3DFVF_DIFFUSE, vertices, sizeof(*vertices));
}

/* Finds the depth of an area by drawing just behind it, which must fail, and just in front. */
static void expect_depth(struct d3d9_fixture *t, RECT area, float depth)
{
    set_viewport(t, whole);
    clear(t, BLACK);
    render_state(t, D3DRS_ZWRITEENABLE, FALSE);
    draw_between(t, -1, 1, 1, -1, depth + 0.001f);
    EXPECT_RGB(t, area, BLACK);
    draw_between(t, -1, 1, 1, -1, depth - 0.001f);
    EXPECT_RGB(t, area, GREEN);
}

TEST(the_viewport_reads_back_and_a_new_target_resets_it)
{
    const D3DVIEWPORT9 viewport = { 3, 5, 20, 300, 0.25f, 0.5f };
    expect_viewport(t, whole);
    set_viewport(t, viewport);
    expect_viewport(t, viewport);

    IDirect3DSurface9 *target;
    REQUIRE_OK(IDirect3DDevice9_CreateRenderTarget(t->device, 32, 16, D3DFMT_A8R8G8B8, 0, 0, FALSE, &target, nullptr));
    REQUIRE_OK(IDirect3DDevice9_SetRenderTarget(t->device, 0, KEEP(target)));
    expect_viewport(t, (D3DVIEWPORT9){ 0, 0, 32, 16, 0, 1 });
}

TEST(clip_space_maps_onto_the_viewport_with_y_up)
{
    set_viewport(t, (D3DVIEWPORT9){ 8, 16, 40, 20, 0, 1 });
    draw_between(t, -1, 1, 0, 0, 0.5f);
    EXPECT_ONLY(t, AREA(8, 16, 28, 26), GREEN, BLACK);
}

TEST(pixel_centres_are_on_integers)
{
    /* From 9.9 to 20.1 on each axis, then from 10.1 to 19.9. */
    draw_between(t, 9.9f / 32 - 1, 1 - 9.9f / 32, 20.1f / 32 - 1, 1 - 20.1f / 32, 0.5f);
    EXPECT_ONLY(t, AREA(10, 10, 21, 21), GREEN, BLACK);
    clear(t, BLACK);
    draw_between(t, 10.1f / 32 - 1, 1 - 10.1f / 32, 19.9f / 32 - 1, 1 - 19.9f / 32, 0.5f);
    EXPECT_ONLY(t, AREA(11, 11, 20, 20), GREEN, BLACK);
}

TEST(an_oversized_viewport_keeps_its_scale)
{
    static const DWORD sizes[] = { 128, 8192, 40000 };
    for (size_t i = 0; i < COUNT_OF(sizes); i++) {
        test_context("size %lu", sizes[i]);
        float pixel = 2.0f / sizes[i];
        set_viewport(t, (D3DVIEWPORT9){ 4, 8, sizes[i], sizes[i], 0, 1 });
        clear(t, BLACK);
        draw_between(t, 9.5f * pixel - 1, 1 - 9.5f * pixel, 29.5f * pixel - 1, -1, 0.5f);
        EXPECT_ONLY(t, AREA(14, 18, 34, TARGET_SIZE), GREEN, BLACK);
    }
}

TEST(pretransformed_vertices_are_cut_by_the_viewport_but_not_moved)
{
    set_viewport(t, (D3DVIEWPORT9){ 16, 8, 32, 32, 0, 1 });
    draw_quad(t, AREA(0, 20, 40, 64), GREEN);
    EXPECT_ONLY(t, AREA(16, 20, 40, 40), GREEN, BLACK);
}

TEST(clear_stays_inside_the_viewport)
{
    set_viewport(t, (D3DVIEWPORT9){ 16, 8, 100, 32, 0, 1 });
    clear(t, GREEN);
    EXPECT_ONLY(t, AREA(16, 8, TARGET_SIZE, 40), GREEN, BLACK);
}

TEST(an_empty_viewport_draws_nothing)
{
    set_viewport(t, (D3DVIEWPORT9){ 8, 8, 0, 32, 0, 1 });
    draw_between(t, -1, 1, 1, -1, 0.5f);
    set_viewport(t, (D3DVIEWPORT9){ 8, 8, 32, 0, 0, 1 });
    draw_quad(t, WHOLE, GREEN);
    EXPECT_RGB(t, WHOLE, BLACK);
}

TEST(depth_maps_onto_the_range)
{
    render_state(t, D3DRS_ZENABLE, D3DZB_TRUE);
    set_viewport(t, (D3DVIEWPORT9){ 0, 0, TARGET_SIZE, TARGET_SIZE, 0.5f, 0.9f });
    draw_between(t, -1, 1, 1, -1, 0.25f);
    expect_depth(t, WHOLE, 0.6f);
}

TEST(pretransformed_depth_is_not_rescaled)
{
    render_state(t, D3DRS_ZENABLE, D3DZB_TRUE);
    set_viewport(t, (D3DVIEWPORT9){ 0, 0, TARGET_SIZE, TARGET_SIZE, 0.4f, 0.9f });
    draw_quad(t, WHOLE, RED);
    expect_depth(t, WHOLE, 0.5f);
}

static RECT random_rectangle(void)
{
    LONG left = test_random_below(40);
    LONG top = test_random_below(40);
    LONG right = left + 1 + test_random_below(100);
    LONG bottom = top + 1 + test_random_below(100);
    return AREA(left, top, right, bottom);
}

TEST(random_viewports_and_scissors_match_the_model)
{
    for (int round = 0; round < 200; round++) {
        RECT viewport = random_rectangle();
        RECT scissor = random_rectangle();
        RECT quad = random_rectangle();
        bool scissored = test_random_below(2);
        float width = viewport.right - viewport.left;
        float height = viewport.bottom - viewport.top;
        test_context("round %d", round);

        render_state(t, D3DRS_SCISSORTESTENABLE, FALSE);
        set_viewport(t, whole);
        clear(t, BLACK);
        set_viewport(t, (D3DVIEWPORT9){ viewport.left, viewport.top, width, height, 0, 1 });
        REQUIRE_OK(IDirect3DDevice9_SetScissorRect(t->device, &scissor));
        render_state(t, D3DRS_SCISSORTESTENABLE, scissored);
        /* Each edge lies somewhere between two pixel centres. */
        float before = test_random_between(0.1f, 0.9f);
        draw_between(t, 2 * (quad.left - before - viewport.left) / width - 1,
                     1 - 2 * (quad.top - before - viewport.top) / height,
                     2 * (quad.right - before - viewport.left) / width - 1,
                     1 - 2 * (quad.bottom - before - viewport.top) / height, 0.5f);

        IntersectRect(&quad, &quad, &viewport);
        if (scissored)
            IntersectRect(&quad, &quad, &scissor);
        EXPECT_ONLY(t, quad, GREEN, BLACK);
    }
}

TEST(an_empty_depth_range_is_exact_from_one_half_up_and_is_otherwise_widened)
{
    static const struct {
        float min_z, max_z, expected_depth;
    } cases[] = { { 0.75f, 0.75f, 0.75f }, { 0.5f, 0.5f, 0.5f }, { 0.25f, 0.25f, 0.251f }, { 0.75f, 0, 0.751f } };
    render_state(t, D3DRS_ZENABLE, D3DZB_TRUE);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        set_viewport(t, (D3DVIEWPORT9){ 0, 0, TARGET_SIZE, TARGET_SIZE, cases[i].min_z, cases[i].max_z });
        for (int sign = -1; sign <= 1; sign += 2) {
            test_context("case %d, sign %d", (int)i, sign);
            DEVICE(t, Clear, 0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, BLACK,
                   cases[i].expected_depth + sign * 0.0002f, 0);
            draw_between(t, -1, 1, 1, -1, 1);
            EXPECT_RGB(t, WHOLE, sign > 0 ? GREEN : BLACK);
        }
    }
}
