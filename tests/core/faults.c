/* The core under a driver that runs out of memory, and loses the device or the surface. */
#include "harness/faults.h"

#include "core/gpu_fixture.h"

static void present(struct gpu *t, struct gpu_view *source, int frames)
{
    struct gpu_present frame = { .window = t,
                                 .window_size = { 2 * SIZE, SIZE },
                                 .source = source,
                                 .source_area.extent = { SIZE, SIZE },
                                 .target_area.extent = { 2 * SIZE, SIZE } };
    for (int i = 0; i < frames; i++)
        stream_present(t->stream, &frame, 1);
    stream_reclaim(t->stream);
}

static void play(struct gpu *t)
{
    gpu_open(t);
    struct gpu_query *query = own(t, gpu_query_create(t->device, GPU_QUERY_OCCLUSION));
    struct gpu_image *texture = make_filled_image(t, GREEN);
    struct gpu_image *smooth = make_image(t, (struct gpu_image_desc){ .samples = 4 }, nullptr);
    struct gpu_image *mipped = make_image(t, (struct gpu_image_desc){ .levels = 3 }, nullptr);
    RECORD(t->stream, resolve, .format = smooth->desc.format, .source = smooth, .target = mipped);
    struct gpu_view *levels = make_view(t, mipped, GPU_VIEW_SAMPLED);
    RECORD(t->stream, generate_mips, .linear = true, .view = levels);
    uint32_t *first = stream_write_image(t->stream, texture, &(struct gpu_region){ .extent = { 1, 1, 1 } }).data;
    if (first)
        *first = BLUE;
    use_texture(t, make_view(t, texture, GPU_VIEW_SAMPLED));
    set_color(t, t->stream, RED);
    stream_begin_query(t->stream, query);
    draw_columns(t->stream, 0, SIZE);
    stream_end_query(t->stream, query);
    present(t, make_view(t, t->target->desc.image, GPU_VIEW_SAMPLED), 2);

    uint64_t counts[GPU_QUERY_VALUES];
    EXPECT(stream_query_result(t->stream, query, true, counts));
    const uint32_t *pixels = read_target(t);
    bool is_right = pixels[0] == (RED | BLUE) && pixels[SIZE * SIZE - 1] == (RED | GREEN) && counts[0] == SIZE * SIZE;
    EXPECT(is_right || gpu_device_is_lost(t->device));
}

static void scene(void)
{
    static struct gpu t;
    jmp_buf out_of_memory;
    t = (struct gpu){ .on_failure = &out_of_memory };
    if (!setjmp(out_of_memory))
        play(&t);
    gpu_close(&t);
}

PLAIN_TEST(a_fault_at_any_call_gives_an_error_a_lost_device_or_the_right_picture)
{
    faults_sweep(scene, 6);
}

TEST(without_video_memory_everything_goes_to_system_memory)
{
    uint64_t video_bytes = gpu_memory_in_use(t->device, true);
    faults()->video_memory_is_full = true;
    use_texture(t, make_view(t, make_filled_image(t, GREEN), GPU_VIEW_SAMPLED));
    make_buffer(t, GPU_BUFFER_DEVICE, 40 * MIB, nullptr);
    EXPECT_EQ(gpu_memory_in_use(t->device, true), video_bytes);
    set_color(t, t->stream, RED);
    draw_columns(t->stream, 0, SIZE);
    EXPECT_EQ(read_target(t)[0], RED | GREEN);
    faults_end();
}

TEST(an_upload_waits_for_memory_that_is_about_to_be_freed)
{
    struct gpu_buffer *target = make_buffer(t, GPU_BUFFER_DEVICE, 20 * MIB, nullptr);
    struct gpu_buffer *old;
    faults()->most_mib = 90;
    REQUIRE(gpu_buffer_create(t->device, GPU_BUFFER_HOST, 40 * MIB, nullptr, &old) == VK_SUCCESS);
    gpu_destroy(t->device, old);
    EXPECT(stream_write_buffer(t->stream, target, 0, target->size));
    faults_end();
}

TEST(presenting_resumes_after_any_trouble_with_the_surface)
{
    static const VkResult troubles[] = { VK_ERROR_SURFACE_LOST_KHR, VK_ERROR_OUT_OF_DATE_KHR, VK_TIMEOUT,
                                         VK_ERROR_OUT_OF_HOST_MEMORY };
    struct gpu_view *source = make_view(t, t->target->desc.image, GPU_VIEW_SAMPLED);
    for (size_t i = 0; i < 2 * COUNT_OF(troubles); i++) {
        test_context("case %zu", i);
        faults()->frames_shown = 0;
        faults()->surface_result = troubles[i / 2];
        faults()->surface_is_empty = i % 2;
        present(t, source, 2);
        EXPECT_EQ(faults()->frames_shown, 0);
        faults_end();
        present(t, source, 2);
        EXPECT_EQ(faults()->frames_shown, 2);
    }
}

TEST(a_surface_that_stays_suboptimal_gets_one_new_swap_chain)
{
    struct gpu_view *source = make_view(t, t->target->desc.image, GPU_VIEW_SAMPLED);
    present(t, source, 1);
    faults()->swap_chains_made = 0;
    faults()->frames_shown = 0;
    faults()->surface_result = VK_SUBOPTIMAL_KHR;
    present(t, source, 6);
    faults_end();
    EXPECT_EQ(faults()->swap_chains_made, 1);
    EXPECT_EQ(faults()->frames_shown, 6);
}

TEST(there_can_be_more_images_than_allocations)
{
    for (uint32_t i = 0; i < t->instance->adapters[0].properties.limits.maxMemoryAllocationCount + 10; i++)
        make_image(t, (struct gpu_image_desc){ .extent = { 1, 1, 1 }, .undefined = true }, nullptr);
}

TEST(samplers_and_buffers_past_the_drivers_limits_are_refused)
{
    const uint8_t border = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_BORDER;
    struct gpu_sampler_desc desc = { .address = { border, border, border }, .border = { 0.3f, 0.6f, 0, 1 } };
    struct gpu_sampler *sampler;
    uint32_t count = 0;
    while (count < 5000 && gpu_sampler_create(t->device, &desc, &sampler) == VK_SUCCESS) {
        own(t, sampler);
        count++;
    }
    EXPECT(count > 3990 && count <= 4000);
    struct gpu_buffer *buffer;
    EXPECT(gpu_buffer_create(t->device, GPU_BUFFER_DEVICE, 1025 * MIB, nullptr, &buffer) < 0);
}
