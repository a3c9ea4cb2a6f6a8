#include "core/gpu_fixture.h"
#include "vk/device.h"

TEST(each_draw_sees_the_texture_as_it_was_at_that_point)
{
    struct gpu_image *image = make_filled_image(t, RED);
    use_texture(t, make_view(t, image, GPU_VIEW_SAMPLED));
    set_color(t, t->stream, 0xff000000);
    draw_columns(t->stream, 0, 4);
    uint32_t *texels = stream_write_image(t->stream, image, &(struct gpu_region){ .extent = image->desc.extent }).data;
    for (int i = 0; i < SIZE * SIZE; i++)
        texels[i] = GREEN;
    draw_columns(t->stream, 4, 8);
    clear(t, make_view(t, image, GPU_VIEW_TARGET), BLUE);
    draw_columns(t->stream, 8, SIZE);

    const uint32_t *row = read_target(t);
    EXPECT_EQ(row[2], RED);
    EXPECT_EQ(row[6], GREEN);
    EXPECT_EQ(row[12], BLUE);
}

TEST(each_draw_sees_a_device_buffer_as_it_was_at_that_point)
{
    struct gpu_buffer *uniform = make_buffer(t, GPU_BUFFER_DEVICE, sizeof(struct legacy_pixel_state), nullptr);
    RECORD(t->stream, set_uniform, .stage = STAGE_PIXEL, .slot = LEGACY_UNIFORM_STATE, .buffer = uniform);
    for (int x = 0; x < SIZE; x++) {
        struct legacy_pixel_state state = { .texture_factor = { (float)x / 255 } };
        /* A whole write renames the buffer, and a partial one waits for the draws before it. */
        uint32_t size = x % 3 ? sizeof(state) : offsetof(struct legacy_pixel_state, stages);
        memcpy(stream_write_buffer(t->stream, uniform, 0, size), &state, size);
        draw_columns(t->stream, x, x + 1);
    }
    const uint32_t *row = read_target(t);
    for (int x = 0; x < SIZE; x++)
        EXPECT_EQ(row[x], x);
}

TEST(a_draw_that_samples_its_target_sees_the_draw_before)
{
    clear(t, t->target, 0x10);
    use_texture(t, make_view(t, t->target->desc.image, GPU_VIEW_SAMPLED));
    set_color(t, t->stream, 0x01);
    for (int i = 0; i < 5; i++)
        draw_columns(t->stream, 0, SIZE);
    EXPECT_EQ(read_target(t)[SIZE + 3], 0x15);
}

TEST(indices_come_from_their_own_buffer_and_stop_at_its_end)
{
    const uint16_t columns_2_to_4[] = { 4, 5, 8, 9 };
    const uint16_t neighbour[] = { 30, 31, 32, 33 };
    make_buffer(t, GPU_BUFFER_DEVICE, sizeof(neighbour), neighbour);
    RECORD(t->stream, set_index_buffer, .index_bytes = 2,
           .buffer = make_buffer(t, GPU_BUFFER_DEVICE, sizeof(columns_2_to_4), columns_2_to_4));
    make_buffer(t, GPU_BUFFER_DEVICE, sizeof(neighbour), neighbour);
    set_color(t, t->stream, RED);
    stream_draw(t->stream, true, (struct draw_range){ 0, 1000, 0 }, 1, 0);
    stream_draw(t->stream, true, (struct draw_range){ 0, 4, 12 }, 1, 0);
    stream_draw(t->stream, true, (struct draw_range){ 128, 4, 0 }, 1, 0);
    const uint32_t *row = read_target(t);
    for (int x = 0; x < SIZE; x++)
        EXPECT_EQ(row[x], x == 2 || x == 3 || x == 8 || x == 9 ? RED : 0);
}

TEST(a_viewport_far_beyond_the_device_still_places_each_column)
{
    /* Columns are 4,000 pixels wide, and the edge between the eighth and the ninth lands on pixel 5. */
    struct gpu_viewport huge = { { -31995, -32000, 64000, 64000 }, { -31995, -32000, 32005, 32000 }, 0, 1 };
    *stream_set_viewports(t->stream, 1) = stream_place(t->stream, huge);
    set_color(t, t->stream, GREEN);
    draw_columns(t->stream, 8, 9);
    const uint32_t *row = read_target(t);
    for (int x = 0; x < SIZE; x++)
        EXPECT_EQ(row[x], x >= 5 ? GREEN : 0);
}

TEST(a_waiting_clear_happens_before_the_first_draw_that_samples_it)
{
    struct gpu_image *image = make_filled_image(t, RED);
    clear(t, make_view(t, image, GPU_VIEW_TARGET), GREEN);
    set_color(t, t->stream, BLUE);
    draw_columns(t->stream, 0, 1);
    use_texture(t, make_view(t, image, GPU_VIEW_SAMPLED));
    set_color(t, t->stream, 0xff000000);
    draw_columns(t->stream, 1, 2);
    const uint32_t *row = read_target(t);
    EXPECT_EQ(row[0], BLUE);
    EXPECT_EQ(row[1], GREEN);
}

static PFN_vkCmdSetDepthBias set_plain_bias;
static uint32_t even_biases;

static void count_even_bias(VkCommandBuffer commands, const VkDepthBiasInfoEXT *info)
{
    const VkDepthBiasRepresentationInfoEXT *steps = info->pNext;
    even_biases +=
        info->depthBiasConstantFactor == 5 &&
        steps->depthBiasRepresentation == VK_DEPTH_BIAS_REPRESENTATION_LEAST_REPRESENTABLE_VALUE_FORCE_UNORM_EXT;
    set_plain_bias(commands, info->depthBiasConstantFactor, info->depthBiasClamp, info->depthBiasSlopeFactor);
}

/* Lavapipe lacks the extension, so this sees only what is asked of the driver. */
TEST(float_depth_that_stands_for_fixed_point_asks_for_even_steps_of_bias)
{
    t->instance->adapters[0].has[GPU_DEPTH_BIAS_CONTROL] = true;
    set_plain_bias = t->device->vk.vkCmdSetDepthBias;
    t->device->vk.vkCmdSetDepthBias2EXT = count_even_bias;
    RECORD(t->stream, set_raster, .state.depth_bias = 5);
    for (int i = 0; i < 4; i++) {
        struct gpu_image_desc desc = { .format = VK_FORMAT_D32_SFLOAT, .has_even_bias = i % 2 };
        struct gpu_view *depth = make_view(t, make_image(t, desc, nullptr), GPU_VIEW_TARGET);
        RECORD(t->stream, set_targets, .colors = { t->target }, .depth = depth);
        draw_columns(t->stream, 0, 1);
    }
    read_target(t);
    EXPECT_EQ(even_biases, 2);
}

TEST(a_blit_applies_the_swizzle_and_leaves_the_draw_state_alone)
{
    struct gpu_view *swizzled = nullptr;
    struct gpu_view_desc desc = make_view(t, make_filled_image(t, RED), GPU_VIEW_SAMPLED)->desc;
    desc.swizzle = (VkComponentMapping){ .r = VK_COMPONENT_SWIZZLE_ZERO, .b = VK_COMPONENT_SWIZZLE_R };
    REQUIRE(!gpu_view_create(t->device, &desc, &swizzled));
    use_texture(t, make_view(t, make_filled_image(t, GREEN), GPU_VIEW_SAMPLED));
    set_color(t, t->stream, 0xff000000);
    draw_columns(t->stream, 0, 2);
    RECORD(t->stream, blit, .source = swizzled, .target = t->target, .source_area.extent = { SIZE, SIZE },
           .target_area = { { 2, 0 }, { 4, SIZE } });
    draw_columns(t->stream, 6, 8);
    gpu_destroy(t->device, swizzled);
    const uint32_t *row = read_target(t);
    for (int x = 0; x < 8; x++)
        EXPECT_EQ(row[x], x < 2 || x >= 6 ? GREEN : BLUE);
}

TEST(a_resolve_averages_the_samples_and_a_blit_may_scale_them_too)
{
    struct gpu_image *samples = make_image(t, (struct gpu_image_desc){ .samples = 4 }, nullptr);
    RECORD(t->stream, set_targets, .colors = { make_view(t, samples, GPU_VIEW_TARGET) });
    RECORD(t->stream, set_blend, .sample_mask = 1);
    set_color(t, t->stream, 0x80808080);
    draw_columns(t->stream, 0, SIZE);
    RECORD(t->stream, resolve, .format = samples->desc.format, .source = samples, .target = t->target->desc.image);
    EXPECT_EQ(read_target(t)[0], 0x20202020);

    clear(t, t->target, 0);
    RECORD(t->stream, blit, .source = make_view(t, samples, GPU_VIEW_SAMPLED), .target = t->target,
           .source_area.extent = { SIZE, SIZE }, .target_area.extent = { 2, 2 });
    EXPECT_EQ(read_target(t)[1], 0x20202020);
    EXPECT_EQ(read_target(t)[2], 0);
}

TEST(a_plain_texture_reads_the_first_layer_of_an_array_view)
{
    struct gpu_view *array = nullptr;
    struct gpu_view_desc desc = make_view(t, make_filled_image(t, GREEN), GPU_VIEW_SAMPLED)->desc;
    desc.shape = SHAPE_2D_ARRAY;
    REQUIRE(!gpu_view_create(t->device, &desc, &array));
    use_texture(t, array);
    set_color(t, t->stream, 0xff000000);
    draw_columns(t->stream, 0, SIZE);
    gpu_destroy(t->device, array);
    EXPECT_EQ(read_target(t)[0], GREEN);
}
