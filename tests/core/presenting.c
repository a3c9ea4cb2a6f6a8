/* The native build presents to a surface that shows nothing, so these check the calls, through the validation layer,
 * and what presenting leaves behind. The Windows tests look at real windows. */
#include "core/gpu_fixture.h"

TEST(presenting_survives_resizes_and_vsync_changes_and_keeps_the_back_buffer)
{
    struct gpu_view *source = make_view(t, t->target->desc.image, GPU_VIEW_SAMPLED);
    struct gpu_view *gamma = make_view(t, make_filled_image(t, RED), GPU_VIEW_SAMPLED);
    char windows[2];
    for (uint32_t frame = 0; frame < 40; frame++) {
        set_color(t, t->stream, frame);
        draw_columns(t->stream, 0, SIZE);
        struct gpu_present present = {
            .window = &windows[frame / 3 % 2],
            .window_size = { frame / 8 * SIZE, SIZE }, /* from minimised, through exact, to stretched */
            .source = source,
            .source_area.extent = { SIZE, SIZE },
            .target_area = { { frame % 5 ? 0 : -4, 0 }, { frame / 8 * SIZE, SIZE } },
            .gamma = frame % 7 ? nullptr : gamma,
            .interval = frame / 5 % 3,
        };
        stream_present(t->stream, &present, 2);
        EXPECT_EQ(read_target(t)[0], frame);
    }
    stream_release_window(t->stream, &windows[0]);
}

TEST(a_present_waits_for_the_frame_that_exceeds_the_latency)
{
    struct gpu_present present = { .window = t,
                                   .window_size = { SIZE, SIZE },
                                   .source = make_view(t, t->target->desc.image, GPU_VIEW_SAMPLED),
                                   .source_area.extent = { SIZE, SIZE },
                                   .target_area.extent = { SIZE, SIZE } };
    uint64_t previous = 0;
    for (int frame = 0; frame < 20; frame++) {
        draw_columns(t->stream, 0, SIZE);
        uint64_t serial = t->stream->serial;
        stream_present(t->stream, &present, 1);
        EXPECT(stream_is_done(t->stream, previous));
        previous = serial;
    }
}
