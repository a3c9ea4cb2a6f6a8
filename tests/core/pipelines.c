#include "core/gpu_fixture.h"
#include "vk/device.h"
#include "vk/pipeline.h"

#undef TEST
#define TEST(claim) PLAIN_TEST(claim)

static const struct pipeline *draw_and_read(struct gpu *t, uint32_t color, uint32_t *texel)
{
    set_color(t, t->stream, color);
    RECORD(t->stream, set_blend, .sample_mask = ~0u); /* makes the draw choose its pipeline again */
    draw_columns(t->stream, 0, SIZE);
    stream_next_chunk(t->stream);
    worker_wait_idle(&t->device->worker);
    const struct pipeline *pipeline = t->device->executor.applied.pipeline;
    *texel = read_target(t)[SIZE + 3];
    return pipeline;
}

TEST(the_generic_shader_stands_in_until_the_specialised_one_draws_the_same)
{
    setenv("DECANT_SHADER_FORM", "auto", 1);
    struct gpu t = {};
    gpu_open(&t);
    jobs_finish(&t.device->compiler, &t.pixel_program->plain.compile);
    use_texture(&t, make_view(&t, make_filled_image(&t, 0x00102030), GPU_VIEW_SAMPLED));

    uint32_t texel;
    const struct pipeline *pipeline = draw_and_read(&t, 0xff010203, &texel);
    EXPECT(pipeline->keys[STAGE_PIXEL] && pipeline->layout->independent);
    EXPECT_EQ(texel, 0xff112233);
    while (pipeline->layout->independent) {
        pipeline = draw_and_read(&t, 0xff040506, &texel);
        EXPECT_EQ(texel, 0xff142536);
    }
    EXPECT(!pipeline->keys[STAGE_PIXEL]);
    gpu_close(&t);
}

TEST(new_fixed_function_state_reuses_the_generic_pipeline_with_its_own_key)
{
    setenv("DECANT_SHADER_FORM", "auto", 1);
    struct gpu t = {};
    gpu_open(&t);
    jobs_finish(&t.device->compiler, &t.pixel_program->plain.compile);
    struct gpu_view *texture = make_view(&t, make_filled_image(&t, GREEN), GPU_VIEW_SAMPLED);
    set_color(&t, t.stream, RED);
    VkPipeline handles[2];
    for (int textured = 0; textured < 2; textured++) {
        use_texture(&t, textured ? texture : nullptr);
        draw_columns(t.stream, 8 * textured, 8 * textured + 8);
        stream_next_chunk(t.stream);
        worker_wait_idle(&t.device->worker);
        handles[textured] = t.device->executor.applied.pipeline->handle;
    }
    EXPECT(handles[0] == handles[1]);
    const uint32_t *row = read_target(&t);
    EXPECT_EQ(row[4], RED);
    EXPECT_EQ(row[12], RED | GREEN);
    gpu_close(&t);
}

static PFN_vkAllocateDescriptorSets real_allocate;
static int allocations;

static VkResult counting_allocate(VkDevice device, const VkDescriptorSetAllocateInfo *info, VkDescriptorSet *sets)
{
    allocations++;
    return real_allocate(device, info, sets);
}

TEST(constants_without_a_dynamic_offset_do_not_pile_up_descriptor_sets)
{
    setenv("DECANT_SOFTWARE_TUNING", "on", 1);
    struct gpu t = {};
    gpu_open(&t);
    real_allocate = t.device->vk.vkAllocateDescriptorSets;
    t.device->vk.vkAllocateDescriptorSets = counting_allocate;
    for (uint32_t frame = 0; frame < 20; frame++) {
        for (int x = 0; x < SIZE; x++) {
            set_color(&t, t.stream, frame << 8 | x);
            draw_columns(t.stream, x, x + 1);
        }
        const uint32_t *row = read_target(&t);
        for (uint32_t x = 0; x < SIZE; x++)
            EXPECT_EQ(row[x], frame << 8 | x);
    }
    EXPECT(allocations <= 3 * SIZE);
    gpu_close(&t);
}
