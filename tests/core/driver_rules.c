/* What the core passes to Vulkan for the sake of drivers other than lavapipe. */
#include "core/gpu_fixture.h"
#include "vk/device.h"

constexpr uint32_t SRGB_HALF_RED = 0xff0000bcu;

static PFN_vkCmdBeginRendering next_begin_rendering;
static ARRAY(VkRenderingAttachmentInfo) color_attachments;

static void record_attachments(VkCommandBuffer commands, const VkRenderingInfo *info)
{
    if (info->colorAttachmentCount)
        ARRAY_PUSH(color_attachments, info->pColorAttachments[0]);
    next_begin_rendering(commands, info);
}

static void start_recording_attachments(struct gpu *t)
{
    stream_wait(t->stream, t->stream->serial);
    color_attachments.count = 0;
    next_begin_rendering = t->device->vk.vkCmdBeginRendering;
    t->device->vk.vkCmdBeginRendering = record_attachments;
}

static struct gpu_image *create_mutable_image(struct gpu *t, uint32_t samples)
{
    return make_image(t, (struct gpu_image_desc){ .samples = samples, .any_view_format = true }, nullptr);
}

static struct gpu_view *create_srgb_attachment(struct gpu *t, struct gpu_image *image)
{
    struct gpu_view_desc desc = make_view(t, image, GPU_VIEW_TARGET)->desc;
    desc.format = VK_FORMAT_R8G8B8A8_SRGB;
    struct gpu_view *view;
    REQUIRE(gpu_view_create(t->device, &desc, &view) == VK_SUCCESS);
    return own(t, view);
}

static void expect_srgb_half_red(struct gpu *t, struct gpu_image *image)
{
    uint32_t color = read_level(t, image, 0)[SIZE + 1];
    EXPECT_THAT(color - (SRGB_HALF_RED - 1) <= 2, "the color is %#x", color);
}

TEST(a_shader_resolves_where_the_driver_ignores_the_view_format)
{
    t->instance->adapters[0].resolve_ignores_view_format = true;
    struct gpu_image *source = create_mutable_image(t, 4);
    struct gpu_image *destination = create_mutable_image(t, 1);
    struct gpu_view *attachment = create_srgb_attachment(t, source);
    start_recording_attachments(t);
    clear(t, attachment, 0xff000000);
    RECORD(t->stream, set_targets, .colors = { attachment });
    RECORD(t->stream, set_blend, .sample_mask = 5);
    set_color(t, t->stream, RED);
    draw_columns(t->stream, 0, SIZE);
    RECORD(t->stream, resolve, .format = VK_FORMAT_R8G8B8A8_SRGB, .source = source, .target = destination);
    expect_srgb_half_red(t, destination);
    EXPECT_EQ(color_attachments.count, 2);
    FOR_EACH_ITEM (info, color_attachments)
        EXPECT_EQ(info->resolveMode, VK_RESOLVE_MODE_NONE);
}

TEST(a_clear_is_no_load_operation_where_the_driver_ignores_the_view_format)
{
    t->instance->adapters[0].load_clear_ignores_view_format = true;
    struct gpu_image *image = create_mutable_image(t, 1);
    start_recording_attachments(t);
    clear(t, create_srgb_attachment(t, image), 0xff000080);
    expect_srgb_half_red(t, image);
    clear(t, make_view(t, image, GPU_VIEW_TARGET), GREEN);
    EXPECT_EQ(read_level(t, image, 0)[0], GREEN);
    REQUIRE(color_attachments.count == 2);
    EXPECT_EQ(color_attachments.items[0].loadOp, VK_ATTACHMENT_LOAD_OP_DONT_CARE);
    EXPECT_EQ(color_attachments.items[1].loadOp, VK_ATTACHMENT_LOAD_OP_CLEAR);
}

TEST(a_sampled_attachment_has_the_feedback_loop_layout)
{
    REQUIRE(t->device->adapter->has[GPU_FEEDBACK_LOOP_LAYOUT]);
    struct gpu_image *image = make_image(t, (struct gpu_image_desc){ .allows_feedback_loop = true }, nullptr);
    struct gpu_view *attachment = make_view(t, image, GPU_VIEW_TARGET);
    start_recording_attachments(t);
    clear(t, attachment, RED);
    RECORD(t->stream, set_targets, .colors = { attachment });
    use_texture(t, make_view(t, image, GPU_VIEW_SAMPLED));
    set_color(t, t->stream, GREEN);
    draw_columns(t->stream, 0, SIZE);
    EXPECT_EQ(read_level(t, image, 0)[SIZE + 1], RED | GREEN);
    EXPECT_EQ(color_attachments.items[color_attachments.count - 1].imageLayout,
              VK_IMAGE_LAYOUT_ATTACHMENT_FEEDBACK_LOOP_OPTIMAL_EXT);
}
