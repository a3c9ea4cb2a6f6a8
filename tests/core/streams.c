#include "core/gpu_fixture.h"

static uint64_t memory_in_use(const struct gpu *t)
{
    return gpu_memory_in_use(t->device, false) + gpu_memory_in_use(t->device, true);
}

TEST(draws_across_many_chunks_each_keep_their_own_constants)
{
    enum { DRAWS = 300 * SIZE };
    for (int i = 0; i < DRAWS; i++) {
        set_color(t, t->stream, i);
        draw_columns(t->stream, i % SIZE, i % SIZE + 1);
    }
    const uint32_t *row = read_target(t);
    for (int x = 0; x < SIZE; x++)
        EXPECT_EQ(row[x], DRAWS - SIZE + x);
}

TEST(a_discarded_buffer_keeps_its_contents_while_the_arena_turns_and_holds_no_page)
{
    enum { FRAMES = 200, BYTES = 60000 };
    struct gpu_buffer *churn = make_buffer(t, GPU_BUFFER_HOST, BYTES, nullptr);
    struct gpu_buffer *kept[FRAMES];
    set_color(t, t->stream, GREEN);
    for (uint32_t frame = 0; frame < FRAMES; frame++) {
        kept[frame] = make_buffer(t, GPU_BUFFER_HOST, 4, nullptr);
        *(uint32_t *)stream_discard(t->stream, kept[frame], 4) = frame;
        for (int i = 0; i < 10; i++)
            memset(stream_discard(t->stream, churn, BYTES), 0xff, BYTES);
        stream_wait(t->stream, t->stream->serial);
    }
    EXPECT(memory_in_use(t) < 20ull * MIB); /* 120 MB went through */
    draw_columns(t->stream, 0, SIZE);
    EXPECT_EQ(read_target(t)[0], GREEN);
    for (uint32_t frame = 0; frame < FRAMES; frame += 7) {
        EXPECT_EQ(*(const uint32_t *)kept[frame]->data, frame);
        EXPECT_EQ(*(const uint32_t *)read_buffer(t, kept[frame]), frame);
    }
}

TEST(uploads_that_are_never_presented_take_bounded_memory)
{
    struct gpu_buffer *buffer = make_buffer(t, GPU_BUFFER_DEVICE, MIB, nullptr);
    uint64_t most = 0;
    for (int i = 0; i < 600; i++) {
        *(int *)stream_write_buffer(t->stream, buffer, 0, MIB) = i;
        most = MAX(most, memory_in_use(t));
    }
    EXPECT_THAT(most < 200ull * MIB, "%u MiB were in use", (unsigned)(most / MIB));
    EXPECT_EQ(*(const int *)read_buffer(t, buffer), 599);
}

TEST(asking_whether_work_is_done_gets_it_done)
{
    uint64_t serial = t->stream->serial;
    while (!stream_is_done(t->stream, serial))
        continue;
    EXPECT_EQ(t->stream->serial, serial + 1);
}

TEST(a_list_runs_any_number_of_times_and_its_discards_outlive_it)
{
    struct stream *deferred = stream_create_deferred(t->device);
    record_draw_state(t, deferred);
    set_color(t, deferred, RED);
    draw_columns(deferred, 0, 4);
    set_color(t, deferred, BLUE);
    EXPECT(stream_discarded_data(deferred, t->color));
    struct command_list *inner = stream_finish_list(deferred);
    EXPECT(!stream_discarded_data(deferred, t->color));
    stream_run_list(deferred, inner);
    struct command_list *outer = stream_finish_list(deferred);
    stream_destroy_deferred(deferred);

    for (int i = 0; i < 2; i++) {
        clear(t, t->target, 0);
        set_color(t, t->stream, GREEN);
        stream_run_list(t->stream, i ? outer : inner);
        EXPECT_EQ(read_target(t)[0], RED);
    }
    gpu_destroy(t->device, outer);
    gpu_destroy(t->device, inner);
    for (int i = 0; i < 3; i++)
        stream_wait(t->stream, t->stream->serial);
    draw_columns(t->stream, 0, 4);
    EXPECT_EQ(read_target(t)[0], BLUE);
}

TEST(a_discrete_gpu_reads_constants_from_a_copy_that_follows_later_writes)
{
    t->instance->adapters[0].properties.deviceType = VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    uint64_t before = memory_in_use(t);
    set_color(t, t->stream, RED);
    EXPECT(t->color->page->mirror && memory_in_use(t) == before + MIB); /* a page and its twin */

    for (int i = 0; i < 200 * SIZE; i++) {
        set_color(t, t->stream, i);
        draw_columns(t->stream, i % SIZE, i % SIZE + 1);
    }
    const uint32_t *row = read_target(t);
    for (int x = 0; x < SIZE; x++)
        EXPECT_EQ(row[x], 199 * SIZE + x);

    /* As after a map that promises not to overwrite what the GPU reads. */
    memcpy(((struct legacy_pixel_state *)t->color->data)->texture_factor, (float[4]){ 0, 1, 0, 1 }, sizeof(float[4]));
    draw_columns(t->stream, 0, SIZE);
    EXPECT_EQ(read_target(t)[0], GREEN);
}
