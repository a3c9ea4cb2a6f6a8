#include "harness/d3d11_fixture.h"

#define SLOTS D3D11_VIEWPORT_AND_SCISSORRECT_OBJECT_COUNT_PER_PIPELINE
#define VIEWPORT(x, y, width, height) ((D3D11_VIEWPORT){ x, y, width, height, 0, 1 })

static const D3D11_VIEWPORT small = { 8, 16, 40, 20, 0, 1 };
static const RECT small_area = { 8, 16, 48, 36 };

static void set_viewport(struct d3d11_fixture *t, D3D11_VIEWPORT viewport)
{
    ID3D11DeviceContext_RSSetViewports(t->context, 1, &viewport);
}

static void expect_viewports(struct d3d11_fixture *t, UINT count, const D3D11_VIEWPORT *expected)
{
    UINT bound = 99;
    ID3D11DeviceContext_RSGetViewports(t->context, &bound, nullptr);
    EXPECT_EQ(bound, count);

    D3D11_VIEWPORT actual[SLOTS];
    memset(actual, 0x55, sizeof(actual));
    ID3D11DeviceContext_RSGetViewports(t->context, &(UINT){ SLOTS }, actual);
    for (UINT i = 0; i < SLOTS; i++) {
        D3D11_VIEWPORT wanted = i < count ? expected[i] : (D3D11_VIEWPORT){};
        EXPECT_THAT(!memcmp(&actual[i], &wanted, sizeof(wanted)), "slot %u reads back wrong", i);
    }
}

static void set_rasterizer(struct d3d11_fixture *t, bool scissor, bool depth_clip)
{
    D3D11_RASTERIZER_DESC desc = { .FillMode = D3D11_FILL_SOLID,
                                   .CullMode = D3D11_CULL_BACK,
                                   .ScissorEnable = scissor,
                                   .DepthClipEnable = depth_clip };
    ID3D11RasterizerState *state;
    REQUIRE_OK(ID3D11Device_CreateRasterizerState(t->device, &desc, &state));
    ID3D11DeviceContext_RSSetState(t->context, KEEP(state));
}

static void expect_fills(struct d3d11_fixture *t, RECT area)
{
    clear(t, BLACK);
    draw_quad(t, WHOLE, GREEN);
    EXPECT_ONLY(t, area, GREEN, BLACK);
}

/* Draws a green quad whose edges the viewport must put at `inset` past those of the area. */
static void draw_onto(struct d3d11_fixture *t, D3D11_VIEWPORT viewport, RECT area, float inset, float z)
{
    struct quad_vertex vertices[4];
    for (int i = 0; i < 4; i++) {
        double x = ((i & 1 ? area.right : area.left) + inset - viewport.TopLeftX) / viewport.Width;
        double y = ((i & 2 ? area.bottom : area.top) + inset - viewport.TopLeftY) / viewport.Height;
        vertices[i] = (struct quad_vertex){ { 2 * x - 1, 1 - 2 * y, z, 1 }, { 0, 1, 0, 1 } };
    }
    draw_strip(t, vertices);
}

TEST(clip_space_maps_onto_the_viewport_with_y_up)
{
    set_viewport(t, small);
    draw_quad(t, AREA(0, 0, 32, 16), GREEN);
    EXPECT_ONLY(t, AREA(8, 16, 28, 21), GREEN, BLACK);
}

TEST(each_draw_keeps_the_viewport_it_was_made_with)
{
    set_viewport(t, VIEWPORT(0, 0, 32, 64));
    draw_quad(t, WHOLE, GREEN);
    set_viewport(t, VIEWPORT(32, 0, 32, 64));
    draw_quad(t, WHOLE, RED);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, RED);
}

TEST(a_negative_origin_moves_the_picture_off_the_target)
{
    set_viewport(t, VIEWPORT(-16, -8, 64, 64));
    draw_quad(t, LEFT_HALF, GREEN);
    EXPECT_ONLY(t, AREA(0, 0, 16, 56), GREEN, BLACK);
}

/* Red and green show the origin that the transform used, less 4. Blue is 0.6 at a pixel centre. */
static void draw_origin(struct d3d11_fixture *t)
{
    static const struct quad_vertex vertices[] = { { { -1, 1, 0, 1 }, { 0, 0 } },
                                                   { { 1, 1, 0, 1 }, { 32, 0 } },
                                                   { { -1, -1, 0, 1 }, { 0, 32 } },
                                                   { { 1, -1, 0, 1 }, { 32, 32 } } };
    t->quad_pixel_shader =
        create_pixel_shader(t, "float4 main(float4 position : SV_Position, float4 color : COLOR) : SV_Target {"
                               "    float2 within = frac(position.xy);"
                               "    return float4((position.xy - color.xy - 4) * 256 / 255, dot(within, 0.6), 1);"
                               "}");
    draw_strip(t, vertices);
}

TEST(level_11_keeps_the_fraction_to_a_256th_and_sv_position_stays_at_centres)
{
    static const int steps[] = { 1, 2, 64, 127, 128, 200, 255 };
    for (size_t i = 0; i < COUNT_OF(steps); i++) {
        test_context("%d/256", steps[i]);
        set_viewport(t, VIEWPORT(4 + steps[i] / 256.0f, 5 - steps[i] / 256.0f, 32, 32));
        draw_origin(t);
        EXPECT_RGB_NEAR(t, AREA(5, 5, 36, 36), steps[i] << 16 | (256 - steps[i]) << 8 | 153, 0);
    }
}

TEST(level_11_covers_up_to_the_floor_of_origin_plus_size)
{
    set_viewport(t, VIEWPORT(-1 / 128.0f, -1 / 128.0f, 64, 64));
    expect_fills(t, AREA(0, 0, 63, 63));
    set_viewport(t, VIEWPORT(8.25f, 4.25f, 10.5f, 20.75f));
    expect_fills(t, AREA(8, 4, 18, 25));
}

TEST(below_level_11_the_fraction_is_cut_off)
{
    static const D3D_FEATURE_LEVEL levels[] = { D3D_FEATURE_LEVEL_10_1, D3D_FEATURE_LEVEL_10_0, D3D_FEATURE_LEVEL_9_3,
                                                D3D_FEATURE_LEVEL_9_1 };
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        test_context("level %#x", levels[i]);
        use_feature_level(t, levels[i]);
        set_viewport(t, VIEWPORT(8.75f, 16.75f, 40, 20));
        expect_fills(t, small_area);
        if (levels[i] < D3D_FEATURE_LEVEL_10_0)
            continue;
        set_viewport(t, VIEWPORT(-0.4f, -0.4f, 64, 64));
        expect_fills(t, WHOLE);
        set_viewport(t, VIEWPORT(4.75f, 4.25f, 32, 32));
        draw_origin(t);
        EXPECT_RGB(t, AREA(4, 4, 36, 36), 153);
    }
}

static void expect_dropped(struct d3d11_fixture *t, D3D11_VIEWPORT bad)
{
    set_viewport(t, small);
    set_viewport(t, bad);
    expect_viewports(t, 1, &small);
    expect_fills(t, small_area);
}

TEST(a_call_with_a_bad_viewport_is_dropped)
{
    static const D3D11_VIEWPORT cases[] = {
        { 32, 0, -16, 64, 0, 1 },       { 0, 32, 64, -16, 0, 1 },     { 0, 0, 64, 64, -0.1f, 1 },
        { 0, 0, 64, 64, 0, 1.1f },      { 0, 0, 64, 64, 0.6f, 0.4f }, { 0, 0, INFINITY, 64, 0, 1 },
        { -INFINITY, 0, 64, 64, 0, 1 },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("case %d", (int)i);
        expect_dropped(t, cases[i]);
    }
    for (int field = 0; field < 6; field++) {
        test_context("NaN in field %d", field);
        float values[] = { 0, 0, 64, 64, 0, 1 };
        values[field] = NAN;
        expect_dropped(t, (D3D11_VIEWPORT){ values[0], values[1], values[2], values[3], values[4], values[5] });
    }
}

TEST(each_level_has_its_bounds)
{
    static const struct {
        D3D_FEATURE_LEVEL level;
        float low, high;
    } cases[] = { { D3D_FEATURE_LEVEL_11_0, -32768, 32767 },
                  { D3D_FEATURE_LEVEL_10_1, -16384, 16383 },
                  { D3D_FEATURE_LEVEL_10_0, -16384, 16383 } };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("level %#x", cases[i].level);
        use_feature_level(t, cases[i].level);
        float low = cases[i].low;
        float high = cases[i].high;
        expect_dropped(t, VIEWPORT(low - 1, 0, 100 - low, 64));
        expect_dropped(t, VIEWPORT(0, low - 1, 64, 100 - low));
        expect_dropped(t, VIEWPORT(1, 0, high, 64));
        expect_dropped(t, VIEWPORT(0, 1, 64, high));

        D3D11_VIEWPORT largest = VIEWPORT(low, low, high - low, high - low);
        set_viewport(t, largest);
        expect_viewports(t, 1, &largest);
        expect_fills(t, WHOLE);
    }
}

TEST(level_9_drops_a_negative_origin)
{
    for (D3D_FEATURE_LEVEL level = D3D_FEATURE_LEVEL_9_1; level <= D3D_FEATURE_LEVEL_9_3; level += 0x100) {
        test_context("level %#x", level);
        use_feature_level(t, level);
        expect_dropped(t, VIEWPORT(-1, 0, 64, 64));
        expect_dropped(t, VIEWPORT(0, -1, 64, 64));
    }
}

TEST(an_array_reads_back_and_a_shorter_one_disables_the_other_slots)
{
    D3D11_VIEWPORT viewports[SLOTS] = { small };
    for (int i = 1; i < SLOTS; i++)
        viewports[i] = (D3D11_VIEWPORT){ i + 0.5f, -i, 2 * i, 3 * i, i / 32.0f, 1 };
    ID3D11DeviceContext_RSSetViewports(t->context, SLOTS, viewports);
    expect_viewports(t, SLOTS, viewports);
    expect_fills(t, small_area);

    D3D11_VIEWPORT first[2] = {};
    ID3D11DeviceContext_RSGetViewports(t->context, &(UINT){ 1 }, first);
    EXPECT(first[0].Width == small.Width && first[1].Width == 0);

    ID3D11DeviceContext_RSSetViewports(t->context, 2, viewports);
    expect_viewports(t, 2, viewports);
    ID3D11DeviceContext_RSSetViewports(t->context, 0, nullptr);
    expect_viewports(t, 0, viewports);
    expect_fills(t, NOWHERE);
}

TEST(too_many_viewports_or_one_bad_one_drop_the_whole_array)
{
    D3D11_VIEWPORT viewports[SLOTS + 1];
    for (int i = 0; i <= SLOTS; i++)
        viewports[i] = VIEWPORT(0, 0, 64, 64);
    set_viewport(t, small);
    ID3D11DeviceContext_RSSetViewports(t->context, SLOTS + 1, viewports);
    viewports[2].Height = -1;
    ID3D11DeviceContext_RSSetViewports(t->context, 3, viewports);
    expect_viewports(t, 1, &small);
    expect_fills(t, small_area);
}

TEST(a_zero_size_is_valid_and_draws_nothing_in_that_slot)
{
    const D3D11_VIEWPORT viewports[] = { VIEWPORT(8, 8, 0, 32), VIEWPORT(8, 8, 32, 0), small, VIEWPORT(0, 0, 0, 0) };
    for (int first = 0; first < 3; first++) {
        test_context("from %d", first);
        ID3D11DeviceContext_RSSetViewports(t->context, 2, &viewports[first]);
        expect_viewports(t, 2, &viewports[first]);
        expect_fills(t, first == 2 ? small_area : NOWHERE);
    }
}

TEST(a_viewport_beyond_the_limits_of_vulkan_draws_the_right_picture)
{
    const D3D11_VIEWPORT cases[] = { VIEWPORT(0, 0, 32767, 32767), VIEWPORT(-32768, -32768, 65535, 65535),
                                     VIEWPORT(-30000, 4, 30060, 56), VIEWPORT(2.25f, -20000, 60, 25000),
                                     VIEWPORT(0, 0, 64, 64) };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("case %d", (int)i);
        clear(t, BLACK);
        set_viewport(t, cases[i]);
        draw_onto(t, cases[i], small_area, 0.25f, 0.5f);
        EXPECT_ONLY(t, small_area, GREEN, BLACK);
    }
    set_viewport(t, VIEWPORT(-32768, 100, 30000, 32000));
    expect_fills(t, NOWHERE);
}

TEST(the_scissor_intersects_the_viewport_only_when_it_is_on)
{
    set_viewport(t, small);
    ID3D11DeviceContext_RSSetScissorRects(t->context, 1, &AREA(-10, 20, 30, 500));
    expect_fills(t, small_area);
    set_rasterizer(t, true, true);
    expect_fills(t, AREA(8, 20, 30, 36));
    set_rasterizer(t, false, true);
    expect_fills(t, small_area);
}

TEST(a_missing_or_inverted_scissor_draws_nothing)
{
    set_rasterizer(t, true, true);
    expect_fills(t, NOWHERE);
    ID3D11DeviceContext_RSSetScissorRects(t->context, 1, &AREA(40, 8, 8, 40));
    expect_fills(t, NOWHERE);
    ID3D11DeviceContext_RSSetScissorRects(t->context, 1, &AREA(8, 40, 40, 8));
    expect_fills(t, NOWHERE);
    ID3D11DeviceContext_RSSetScissorRects(t->context, 1, &AREA(INT_MIN, INT_MIN, INT_MAX, INT_MAX));
    expect_fills(t, WHOLE);
    ID3D11DeviceContext_RSSetScissorRects(t->context, 0, nullptr);
    expect_fills(t, NOWHERE);
}

/* What a quad at `z` leaves in a depth buffer that was 1. */
static float depth_after(struct d3d11_fixture *t, float near_depth, float far_depth, float z)
{
    ID3D11Texture2D *texture = create_texture(t, DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL);
    ID3D11DepthStencilView *view;
    REQUIRE_OK(ID3D11Device_CreateDepthStencilView(t->device, (ID3D11Resource *)texture, nullptr, &view));
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &t->target_view, KEEP(view));
    ID3D11DeviceContext_ClearDepthStencilView(t->context, view, D3D11_CLEAR_DEPTH, 1, 0);
    D3D11_VIEWPORT viewport = { 0, 0, TARGET_SIZE, TARGET_SIZE, near_depth, far_depth };
    set_viewport(t, viewport);
    draw_onto(t, viewport, WHOLE, 0, z);
    float depths[TARGET_SIZE][TARGET_SIZE];
    read_texels(t, texture, depths);
    return depths[10][20];
}

TEST(depth_maps_onto_the_range_which_may_be_one_value)
{
    EXPECT_NEAR(depth_after(t, 0.5f, 0.9f, 0.25f), 0.6, 1e-6);
    EXPECT_NEAR(depth_after(t, 0.3f, 0.3f, 0.75f), 0.3, 1e-6);
}

TEST(without_depth_clip_depth_clamps_to_the_range)
{
    EXPECT_NEAR(depth_after(t, 0.25f, 0.5f, 1.5f), 1, 0);
    EXPECT_NEAR(depth_after(t, 0.25f, 0.5f, -0.5f), 1, 0);
    set_rasterizer(t, false, false);
    EXPECT_NEAR(depth_after(t, 0.25f, 0.5f, 1.5f), 0.5, 1e-6);
    EXPECT_NEAR(depth_after(t, 0.25f, 0.5f, -0.5f), 0.25, 1e-6);
}

/* One axis of a viewport: now and then huge, empty or invalid. */
static void random_span(float *origin, float *size)
{
    bool huge = !test_random_below(6);
    *origin = huge ? -(float)test_random_below(36000) : (float)test_random_below(50) - 20;
    *origin += test_random_below(256) / 256.0f;
    *size = huge ? test_random_below(test_random_below(2) ? 60 : 30000) - *origin : test_random_below(100) - 3.0f;
    *size += test_random_below(256) / 256.0f;
}

static bool span_is_valid(float origin, float size, float bound)
{
    return size >= 0 && origin >= -bound && origin + size <= bound - 1;
}

static RECT random_rectangle(void)
{
    LONG left = (LONG)test_random_below(40) - 10;
    LONG top = (LONG)test_random_below(40) - 10;
    LONG right = 31 + test_random_below(50);
    LONG bottom = 31 + test_random_below(50);
    return AREA(left, top, right, bottom);
}

static void check_random_viewports(struct d3d11_fixture *t, float bound, bool fractions)
{
    D3D11_VIEWPORT current = VIEWPORT(0, 0, TARGET_SIZE, TARGET_SIZE);
    for (int round = 0; round < 200; round++) {
        D3D11_VIEWPORT next = VIEWPORT(0, 0, 0, 0);
        random_span(&next.TopLeftX, &next.Width);
        random_span(&next.TopLeftY, &next.Height);
        test_context("round %d, %g x %g at (%g, %g)", round, next.Width, next.Height, next.TopLeftX, next.TopLeftY);
        set_viewport(t, next);
        if (span_is_valid(next.TopLeftX, next.Width, bound) && span_is_valid(next.TopLeftY, next.Height, bound))
            current =
                fractions ? next : VIEWPORT((int)next.TopLeftX, (int)next.TopLeftY, (int)next.Width, (int)next.Height);

        RECT scissor = random_rectangle();
        bool scissored = test_random_below(2);
        set_rasterizer(t, scissored, true);
        ID3D11DeviceContext_RSSetScissorRects(t->context, 1, &scissor);
        RECT covered = { floorf(current.TopLeftX), floorf(current.TopLeftY), floorf(current.TopLeftX + current.Width),
                         floorf(current.TopLeftY + current.Height) };
        RECT quad = random_rectangle();
        clear(t, BLACK);
        if (IsRectEmpty(&covered))
            draw_quad(t, WHOLE, GREEN);
        else
            draw_onto(t, current, quad, test_random_between(-0.4f, 0.4f), 0.5f);

        IntersectRect(&covered, &covered, &quad);
        if (scissored)
            IntersectRect(&covered, &covered, &scissor);
        EXPECT_ONLY(t, covered, GREEN, BLACK);
    }
}

TEST(random_viewports_match_the_model_at_level_11)
{
    check_random_viewports(t, 32768, true);
}

TEST(random_viewports_match_the_model_at_level_10)
{
    use_feature_level(t, D3D_FEATURE_LEVEL_10_0);
    check_random_viewports(t, 16384, false);
}
