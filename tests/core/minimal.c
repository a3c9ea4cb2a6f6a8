/* On a GPU with the least that Vulkan allows: what no feature level of that GPU reaches. */
#include "core/gpu_fixture.h"
#include "vk/lacks.h"

static VkResult try_view(struct gpu *t, struct gpu_view_desc desc)
{
    struct gpu_view *view = nullptr;
    VkResult result = gpu_view_create(t->device, &desc, &view);
    gpu_destroy(t->device, view);
    return result;
}

TEST(a_buffer_view_past_a_limit_is_refused)
{
    struct gpu_view_desc desc = { .shape = SHAPE_BUFFER,
                                  .format = VK_FORMAT_R8_UINT,
                                  .buffer = make_buffer(t, GPU_BUFFER_DEVICE, MIB, nullptr),
                                  .offset = 256,
                                  .size = 65536 };
    EXPECT_EQ(try_view(t, desc), VK_SUCCESS);
    struct gpu_view_desc wrong[] = { desc, desc, desc };
    wrong[0].size++;
    wrong[1].offset++;
    wrong[2].use = GPU_VIEW_STORAGE;
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        EXPECT_THAT(try_view(t, wrong[i]) == VK_ERROR_FORMAT_NOT_SUPPORTED, "view %zu was made", i);
}

TEST(a_shader_past_a_limit_is_told_which)
{
    static const struct {
        struct program_info fitting, exceeding;
        const char *limit;
    } cases[] = {
#define CASE(at, member, most, limit) \
    { { .stage = (at), .needs.member = (most) }, { .stage = (at), .needs.member = (most) + 1 }, limit }
        CASE(STAGE_VERTEX, inputs, 0xffff, "maxVertexInputAttributes"),
        CASE(STAGE_HULL, outputs, 0xffff, "maxTessellationControlPerVertexOutputComponents"),
        CASE(STAGE_DOMAIN, inputs, 0xffff, "maxTessellationEvaluationInputComponents"),
        CASE(STAGE_GEOMETRY, emitted_vertices, 256, "maxGeometryOutputVertices"),
        CASE(STAGE_COMPUTE, shared_bytes, 16384, "maxComputeSharedMemorySize"),
        CASE(STAGE_COMPUTE, group_size[0], 128, "maxComputeWorkGroupSize"),
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("%s", cases[i].limit);
        EXPECT(!gpu_lacks_for_shader(t->instance->adapters, &cases[i].fitting));
        const char *lack = gpu_lacks_for_shader(t->instance->adapters, &cases[i].exceeding);
        EXPECT(lack && strstr(lack, cases[i].limit));
    }
}
