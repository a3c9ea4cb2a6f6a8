/* Which pixels lines cover, and point fill mode. */
#include "objects.h"

enum { HALF_GREEN = 0x008000 };

struct line_vertex {
    float x, y, z, rhw;
    D3DCOLOR color;
};

/* Additive blending shows a pixel that is drawn twice. */
static void draw_lines(struct d3d9_fixture *t, D3DPRIMITIVETYPE primitive, UINT count,
                       const struct line_vertex *vertices)
{
    render_state(t, D3DRS_ALPHABLENDENABLE, TRUE);
    render_state(t, D3DRS_DESTBLEND, D3DBLEND_ONE);
    DEVICE(t, SetFVF, D3DFVF_XYZRHW | D3DFVF_DIFFUSE);
    DEVICE(t, BeginScene);
    DEVICE(t, DrawPrimitiveUP, primitive, count, vertices, sizeof(*vertices));
    DEVICE(t, EndScene);
}

TEST(lastpixel_decides_whether_a_line_covers_its_end)
{
    static const struct {
        struct line_vertex end;
        RECT without_last_pixel, with_last_pixel;
    } cases[] = {
        { { 40, 20, 0, 1, HALF_GREEN }, { 30, 20, 40, 21 }, { 30, 20, 41, 21 } },
        { { 10, 20, 0, 0.1f, HALF_GREEN }, { 11, 20, 31, 21 }, { 10, 20, 31, 21 } },
        { { 30, 50, 0, 8, HALF_GREEN }, { 30, 20, 31, 50 }, { 30, 20, 31, 51 } },
        { { 30, 19, 0, 1, HALF_GREEN }, { 30, 20, 31, 21 }, { 30, 19, 31, 21 } },
        { { 30, 20, 0, 1, HALF_GREEN }, {}, { 30, 20, 31, 21 } },
    };
    DEVICE(t, SetViewport, &(D3DVIEWPORT9){ 0, 0, 48, TARGET_SIZE, 0, 1 });
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        for (DWORD last_pixel = FALSE; last_pixel <= TRUE; last_pixel++) {
            test_context("case %d, D3DRS_LASTPIXEL %lu", (int)i, last_pixel);
            clear(t, BLACK);
            render_state(t, D3DRS_LASTPIXEL, last_pixel);
            draw_lines(t, D3DPT_LINELIST, 1, (struct line_vertex[]){ { 30, 20, 0, 1, HALF_GREEN }, cases[i].end });
            EXPECT_ONLY(t, last_pixel ? cases[i].with_last_pixel : cases[i].without_last_pixel, HALF_GREEN, BLACK);
        }
    }
}

TEST(lastpixel_applies_to_every_line_of_a_list_and_only_the_last_of_a_strip)
{
    struct line_vertex vertices[4];
    for (int i = 0; i < 4; i++)
        vertices[i] = (struct line_vertex){ 10.0f * (i + 1), 5, 0, 1, HALF_GREEN };
    for (UINT count = 3; count >= 1; count--) {
        clear(t, BLACK);
        draw_lines(t, D3DPT_LINESTRIP, count, vertices);
        EXPECT_ONLY(t, AREA(10, 5, 11 + 10 * count, 6), HALF_GREEN, BLACK);
    }
    draw_lines(t, D3DPT_LINESTRIP, 3, vertices);
    clear(t, BLACK);
    vertices[2].x = 21;
    draw_lines(t, D3DPT_LINELIST, 2, vertices);
    EXPECT_ONLY(t, AREA(10, 5, 41, 6), HALF_GREEN, BLACK);
}

TEST(lastpixel_does_not_shift_the_attributes_of_a_line)
{
    draw_lines(t, D3DPT_LINELIST, 1, (struct line_vertex[]){ { 10, 5, 0, 1, 0x200000 }, { 14, 5, 0, 1, 0xa00000 } });
    for (int i = 0; i <= 4; i++)
        EXPECT_RGB(t, PIXEL(10 + i, 5), 0x200000 * (i + 1));
}

TEST(point_fill_culls_triangles_by_their_winding)
{
    render_state(t, D3DRS_FILLMODE, D3DFILL_POINT);
    for (DWORD mode = D3DCULL_CCW; mode >= D3DCULL_NONE; mode--) {
        test_context("D3DRS_CULLMODE %lu", mode);
        clear(t, BLACK);
        render_state(t, D3DRS_CULLMODE, mode);
        draw_band(t, -0.75f, -0.25f, 0, GREEN);
        draw_band(t, 0.75f, 0.25f, 0, GREEN);
        for (int x = 8; x < TARGET_SIZE; x += 16)
            EXPECT_RGB(t, PIXEL(x, 0), mode == (x < 32 ? D3DCULL_CW : D3DCULL_CCW) ? BLACK : GREEN);
        EXPECT_RGB(t, AREA(0, 2, TARGET_SIZE, 60), BLACK);
    }
    render_state(t, D3DRS_CULLMODE, D3DCULL_CCW);
    draw_band(t, -1, 1, 0, RED);
    render_state(t, D3DRS_FILLMODE, D3DFILL_SOLID);
    draw_band(t, -1, 1, 0, GREEN);
    EXPECT_RGB(t, WHOLE, GREEN);
}
