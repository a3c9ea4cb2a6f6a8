#include "core/gpu_fixture.h"
#include "util/thread.h"

static bool is_all(const void *bytes, size_t size, uint8_t value)
{
    for (size_t i = 0; i < size; i++) {
        if (((const uint8_t *)bytes)[i] != value)
            return false;
    }
    return true;
}

TEST(fresh_resources_are_zero_even_in_memory_that_was_used_before)
{
    static char ones[1 << 16];
    memset(ones, 0xff, sizeof(ones));
    const VkFormat formats[] = { VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_BC1_RGBA_UNORM_BLOCK, VK_FORMAT_D32_SFLOAT };
    for (size_t i = 0; i < COUNT_OF(formats); i++) {
        struct gpu_buffer *old_buffer;
        struct gpu_image *old_image;
        struct gpu_image_desc desc = t->target->desc.image->desc;
        desc.extent = (VkExtent3D){ 128, 128, 1 };
        REQUIRE(!gpu_buffer_create(t->device, GPU_BUFFER_DEVICE, sizeof(ones), ones, &old_buffer));
        REQUIRE(!gpu_image_create(t->device, &desc, &(struct gpu_pixels){ ones, 512, 0 }, &old_image));
        gpu_destroy(t->device, old_buffer);
        gpu_destroy(t->device, old_image);
        for (int k = 0; k < 3; k++)
            stream_wait(t->stream, t->stream->serial);

        EXPECT(is_all(read_buffer(t, make_buffer(t, GPU_BUFFER_DEVICE, 1001, nullptr)), 1001, 0));
        struct gpu_image *image = make_image(t, (struct gpu_image_desc){ .format = formats[i], .levels = 3 }, nullptr);
        EXPECT(
            is_all(read_level(t, image, 2), gpu_packed_pixels(formats[i], 0, (VkExtent3D){ 4, 4, 1 }).slice_pitch, 0));
    }
}

TEST(random_writes_and_overlapping_copies_of_buffers_happen_in_order)
{
    enum { BYTES = 300, BUFFERS = 3 };
    uint8_t model[BUFFERS][BYTES] = {};
    struct gpu_buffer *buffers[BUFFERS];
    for (int i = 0; i < BUFFERS; i++)
        buffers[i] = make_buffer(t, GPU_BUFFER_DEVICE, BYTES, nullptr);
    for (int step = 1; step < 250; step++) {
        uint32_t size = 1 + test_random_below(BYTES);
        uint32_t target = test_random_below(BUFFERS);
        uint32_t source = test_random_below(BUFFERS);
        uint32_t to = test_random_below(BYTES - size + 1);
        uint32_t from = test_random_below(BYTES - size + 1);
        if (test_random_below(2)) {
            memset(stream_write_buffer(t->stream, buffers[target], to, size), step, size);
            memset(model[target] + to, step, size);
        } else {
            stream_copy_buffer(t->stream, buffers[target], to, buffers[source], from, size);
            memmove(model[target] + to, model[source] + from, size);
        }
        if (!test_random_below(10))
            EXPECT(!memcmp(read_buffer(t, buffers[source]), model[source], BYTES));
    }
}

TEST(random_clears_writes_copies_and_draws_on_images_happen_in_order)
{
    enum { IMAGES = 3 };
    uint32_t model[IMAGES][SIZE] = {}; /* every operation covers whole columns */
    struct gpu_image *images[IMAGES];
    struct gpu_view *targets[IMAGES];
    for (int i = 0; i < IMAGES; i++) {
        images[i] = make_image(t, (struct gpu_image_desc){}, nullptr);
        targets[i] = make_view(t, images[i], GPU_VIEW_TARGET);
    }
    for (int step = 0; step < 400; step++) {
        uint32_t color = test_random();
        uint32_t target = test_random_below(IMAGES);
        uint32_t source = test_random_below(IMAGES);
        uint32_t action = test_random_below(4);
        int width = action ? 1 + (int)test_random_below(SIZE) : SIZE;
        struct gpu_region to = { .offset.x = (int)test_random_below(SIZE - width + 1), .extent = { width, SIZE, 1 } };
        struct gpu_region from = { .offset.x = (int)test_random_below(SIZE - width + 1), .extent = to.extent };
        uint32_t columns[SIZE];
        for (int x = 0; x < width; x++)
            columns[x] = action == 2 ? model[source][from.offset.x + x] : color;
        memcpy(&model[target][to.offset.x], columns, width * sizeof(*columns));

        if (action == 0) {
            clear(t, targets[target], color);
        } else if (action == 1) {
            uint32_t *texels = stream_write_image(t->stream, images[target], &to).data;
            for (int i = 0; i < width * SIZE; i++)
                texels[i] = color;
        } else if (action == 2) {
            RECORD(t->stream, copy_image, .source = images[source], .target = images[target], .from = from, .to = to);
        } else {
            RECORD(t->stream, set_targets, .colors = { targets[target] });
            set_color(t, t->stream, color);
            draw_columns(t->stream, to.offset.x, to.offset.x + width);
        }
        test_context("step %d", step);
        if (!test_random_below(12))
            REQUIRE(!memcmp(read_level(t, images[source], 0) + SIZE, model[source], sizeof(model[source])));
    }
}

TEST(depth_copies_to_colour_bit_for_bit)
{
    struct gpu_image *depth = make_image(t, (struct gpu_image_desc){ .format = VK_FORMAT_D32_SFLOAT }, nullptr);
    struct gpu_image *color = make_image(t, (struct gpu_image_desc){ .format = VK_FORMAT_R32_SFLOAT }, nullptr);
    RECORD(t->stream, clear_target, .aspects = VK_IMAGE_ASPECT_DEPTH_BIT, .view = make_view(t, depth, GPU_VIEW_TARGET),
           .value.depthStencil.depth = 0.3f);
    RECORD(t->stream, copy_image, .source = depth, .target = color, .from.extent = depth->desc.extent);
    EXPECT_EQ(read_level(t, color, 0)[SIZE * SIZE - 1], float_bits(0.3f));
}

TEST(generated_mipmaps_average_the_level_above)
{
    struct gpu_image *image = make_image(t, (struct gpu_image_desc){ .levels = 5 }, nullptr);
    RECORD(t->stream, set_targets, .colors = { make_view(t, image, GPU_VIEW_TARGET) });
    set_color(t, t->stream, 0x80402010);
    draw_columns(t->stream, 0, SIZE / 2);
    RECORD(t->stream, generate_mips, .linear = true, .view = make_view(t, image, GPU_VIEW_SAMPLED));
    EXPECT_EQ(read_level(t, image, 3)[0], 0x80402010);
    EXPECT_EQ(read_level(t, image, 4)[0], 0x40201008);
}

TEST(an_image_beyond_the_device_is_refused)
{
    struct gpu_image *image = nullptr;
    struct gpu_image_desc desc = t->target->desc.image->desc;
    desc.extent.width = 1 << 20;
    EXPECT_EQ(gpu_image_create(t->device, &desc, nullptr, &image), VK_ERROR_FORMAT_NOT_SUPPORTED);
    EXPECT(!image);
}

static void load_level(void *device)
{
    static const char contents[MIB];
    for (int i = 0; i < 100; i++) {
        struct gpu_buffer *buffer = nullptr;
        gpu_buffer_create(device, GPU_BUFFER_DEVICE, sizeof(contents), contents, &buffer);
        gpu_destroy(device, buffer);
    }
}

TEST(another_thread_may_load_while_frames_are_drawn_and_its_memory_comes_back)
{
    uint64_t before = gpu_memory_in_use(t->device, false) + gpu_memory_in_use(t->device, true);
    struct thread loader;
    REQUIRE(thread_start(&loader, THREAD_NORMAL, load_level, t->device));
    for (uint32_t frame = 0; frame < 50; frame++) {
        set_color(t, t->stream, frame);
        draw_columns(t->stream, 0, SIZE);
        EXPECT_EQ(read_target(t)[0], frame);
    }
    thread_join(&loader);
    for (int i = 0; i < 3; i++)
        stream_wait(t->stream, t->stream->serial);
    EXPECT(gpu_memory_in_use(t->device, false) + gpu_memory_in_use(t->device, true) < before + 2ull * MIB);
}
