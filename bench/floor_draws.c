/* The draw scenes in bare Vulkan. */
#include "floor.h"

static void bind_shaders(int index)
{
    vkCmdBindPipeline(renderer.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer.pipelines[index]);
}

static void bind_material(int index)
{
    vkCmdBindDescriptorSets(renderer.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer.layout, 1, 1,
                            &renderer.material_sets[index], 0, nullptr);
}

/* One call binds the material too, if there is one. */
static inline void bind_constants(const struct object_constants *constants, VkDescriptorSet material)
{
    const VkDescriptorSet sets[] = { renderer.object_set, material };
    memcpy(renderer.stream.bytes + renderer.streamed, constants, sizeof(*constants));
    vkCmdBindDescriptorSets(renderer.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, renderer.layout, 0, material ? 2 : 1,
                            sets, 1, &renderer.streamed);
    renderer.streamed += align_up(sizeof(*constants), renderer.uniform_alignment);
}

static void bind_all(VkBuffer vertices)
{
    bind_shaders(0);
    bind_material(0);
    vkCmdBindVertexBuffers(renderer.commands, 0, 1, &vertices, &(VkDeviceSize){});
    vkCmdBindIndexBuffer(renderer.commands, renderer.indices.handle, 0, VK_INDEX_TYPE_UINT16);
}

static inline void draw_mesh(int index)
{
    const VkDrawIndexedIndirectCommand *mesh = &renderer.meshes[index];
    vkCmdDrawIndexed(renderer.commands, mesh->indexCount, 1, mesh->firstIndex, mesh->vertexOffset, 0);
}

static void draw_constants(struct frame frame)
{
    bind_all(renderer.vertices.handle);
    for (int i = 0; i < frame.count; i++) {
        bind_constants(&frame.draws[i].constants, VK_NULL_HANDLE);
        draw_mesh(0);
    }
}

static void draw_materials(struct frame frame)
{
    bind_all(renderer.vertices.handle);
    for (int i = 0; i < frame.count; i++) {
        const struct draw *draw = &frame.draws[i];
        if (i % 20 == 0)
            bind_shaders(draw->shaders);
        bind_constants(&draw->constants, i % 2 ? VK_NULL_HANDLE : renderer.material_sets[draw->material]);
        draw_mesh(draw->mesh);
    }
}

static void draw_viewports(struct frame frame)
{
    const struct object_constants constants = viewport_constants();
    bind_all(renderer.vertices.handle);
    bind_constants(&constants, VK_NULL_HANDLE);
    for (int i = 0; i < frame.count; i++) {
        /* Direct3D draws no pixel outside the viewport, and Vulkan promises that only of the scissor. */
        VkViewport viewport = { frame.draws[i].x, frame.draws[i].y, VIEWPORT_WIDTH, VIEWPORT_HEIGHT, 0, 1 };
        VkRect2D scissor = { { viewport.x, viewport.y }, { 16, 15 } };
        vkCmdSetViewport(renderer.commands, 0, 1, &viewport);
        vkCmdSetScissor(renderer.commands, 0, 1, &scissor);
        draw_mesh(0);
    }
}

static VkBuffer sprite_indices;

static void prepare_sprites(void)
{
    static const uint16_t corners[] = { 0, 1, 2, 2, 1, 3 };
    struct floor_buffer buffer = floor_buffer(sizeof(corners));
    memcpy(buffer.bytes, corners, sizeof(corners));
    sprite_indices = buffer.handle;
}

static void draw_sprites(struct frame frame)
{
    const struct object_constants constants = {
        screen_constants.world,
        { ._11 = 2.0f / workload.width, ._22 = -2.0f / workload.height, ._41 = -1, ._42 = 1, ._44 = 1 },
    };
    bind_all(renderer.stream.handle);
    vkCmdBindIndexBuffer(renderer.commands, sprite_indices, 0, VK_INDEX_TYPE_UINT16);
    bind_constants(&constants, VK_NULL_HANDLE);
    uint32_t first = renderer.streamed / sizeof(struct mesh_vertex);
    for (int i = 0; i < frame.count; i++, first += 4) {
        if (i % 5 == 0)
            bind_material(frame.draws[i].material);
        for (int corner = 0; corner < 4; corner++) {
            const struct sprite_vertex *from = &frame.sprites[i][corner];
            ((struct mesh_vertex *)renderer.stream.bytes)[first + corner] =
                (struct mesh_vertex){ { from->x, from->y, 0 }, { 0, 0, -1 }, from->u, from->v };
        }
        vkCmdDrawIndexed(renderer.commands, 6, 1, 0, first, 0);
    }
}

const struct scene floors[] = {
    { "vulkan-constants", .draw = draw_constants },
    { "vulkan-materials", .draw = draw_materials, SCENE_LARGE_TOO },
    { "vulkan-viewports", .draw = draw_viewports },
    { "vulkan-sprites", prepare_sprites, .draw = draw_sprites },
    { 0 },
};
