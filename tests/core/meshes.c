#include "core/gpu_fixture.h"
#include "vk/device.h"

enum { QUAD = 4, LONGEST_STRIDE = 44 };

static PFN_vkCmdBindVertexBuffers2 real_bind;
static int binds;

static void counting_bind(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBuffer *buffers,
                          const VkDeviceSize *offsets, const VkDeviceSize *sizes, const VkDeviceSize *strides)
{
    binds++;
    real_bind(commands, first, count, buffers, offsets, sizes, strides);
}

static struct gpu_buffer *make_mesh_buffer(struct gpu *t, bool holds_indices, uint32_t size, const void *data)
{
    struct gpu_buffer *buffer = nullptr;
    REQUIRE(gpu_mesh_buffer_create(t->device, holds_indices, size, data, &buffer) == VK_SUCCESS);
    ARRAY_PUSH(t->owned, buffer);
    return buffer;
}

/* Each quad covers that column. */
static struct gpu_buffer *make_column(struct gpu *t, int column, uint32_t stride, uint32_t quads)
{
    char *data = allocate((size_t)quads * QUAD * stride);
    for (uint32_t i = 0; i < quads * QUAD; i++) {
        int edge = column + (int)(i / 2 % 2);
        memcpy(data + (size_t)i * stride, (float[]){ 2 * (float)edge / SIZE - 1, i % 2 ? -1 : 1 }, 2 * sizeof(float));
    }
    struct gpu_buffer *buffer = make_mesh_buffer(t, false, quads * QUAD * stride, data);
    free(data);
    return buffer;
}

static void draw_quad(struct gpu *t, bool indexed, uint32_t first, int32_t base_vertex)
{
    stream_draw(t->stream, indexed, (struct draw_range){ first, QUAD, base_vertex }, 1, 0);
}

static uint32_t drawn_columns(struct gpu *t)
{
    const uint32_t *texels = read_target(t);
    uint32_t columns = 0;
    for (int i = 0; i < SIZE * SIZE; i++)
        columns |= (uint32_t)(texels[i] != 0) << i % SIZE;
    clear(t, t->target, 0);
    return columns;
}

TEST(meshes_of_one_stride_share_a_binding)
{
    real_bind = t->device->vk.vkCmdBindVertexBuffers2;
    t->device->vk.vkCmdBindVertexBuffers2 = counting_bind;
    set_color(t, t->stream, RED);
    RECORD(t->stream, set_index_buffer, .index_bytes = 2,
           .buffer = make_mesh_buffer(t, true, 8, (uint16_t[]){ 0, 1, 2, 3 }));
    for (uint32_t stride = 16; stride <= LONGEST_STRIDE; stride += 4) {
        test_context("stride %u", stride);
        uint32_t wanted = 0;
        binds = 0;
        for (int i = 0; i < 6; i++) {
            int column = (int)test_random_below(SIZE);
            uint32_t quads = 1 + test_random_below(8);
            struct gpu_buffer *mesh = make_column(t, column, stride, quads);
            RECORD(t->stream, set_vertex_buffer, .stride = stride, .buffer = mesh);
            draw_quad(t, i % 2, i % 2 ? 0 : (quads - 1) * QUAD, i % 2 ? (int32_t)(quads - 1) * QUAD : 0);
            wanted |= 1u << column;
        }
        EXPECT_EQ(drawn_columns(t), wanted);
        EXPECT_EQ(binds, 1);
    }
}

/* A quad of zeros draws nothing, and one read from a neighbour draws that one's column. */
TEST(no_draw_reads_the_mesh_next_to_its_own)
{
    enum { STRIDE = 16, QUADS = 4, COUNT = QUADS * QUAD }; /* 256 bytes, which leaves no gap between buffers */
    make_column(t, 1, STRIDE, QUADS);
    struct gpu_buffer *mesh = make_column(t, 2, STRIDE, QUADS);
    make_column(t, 3, STRIDE, QUADS);
    RECORD(t->stream, set_vertex_buffer, .stride = STRIDE, .buffer = mesh);
    set_color(t, t->stream, RED);

    for (uint32_t width = 2; width <= 4; width += 2) {
        const void *inside = width == 2 ? (void *)(uint16_t[8]){ 0, 1, 2, 3 } : (uint32_t[]){ 0, 1, 2, 3 };
        const void *outside = width == 2 ? (void *)(uint16_t[8]){ 16, 17, 18, 19 } : (uint32_t[]){ 16, 17, 18, 19 };
        struct gpu_buffer *source = make_buffer(t, GPU_BUFFER_DEVICE, 16, outside);
        for (int way = 0; way < 7; way++) {
            test_context("indices of %u bytes, way %d", width, way);
            struct gpu_buffer *indices = make_mesh_buffer(t, true, 16, inside);
            RECORD(t->stream, set_index_buffer, .index_bytes = width, .buffer = indices);
            draw_quad(t, true, 0, 0);
            if (way == 0)
                RECORD(t->stream, set_index_buffer, .index_bytes = width,
                       .buffer = make_mesh_buffer(t, true, 16, outside));
            else if (way == 1)
                memcpy(stream_write_buffer(t->stream, indices, 0, 16), outside, 16);
            else if (way == 2)
                memcpy(stream_write_buffer(t->stream, indices, 0, 3 * width), outside, 3 * (size_t)width);
            else if (way == 3)
                stream_copy_buffer(t->stream, indices, 0, source, 0, 16);
            else
                RECORD(t->stream, set_blend_color, .color = {}); /* keeps the draws from joining */
            if (way == 2)
                stream_draw(t->stream, true, (struct draw_range){ 0, 3, 0 }, 1, 0);
            else if (way == 4)
                draw_quad(t, false, COUNT, 0);
            else
                draw_quad(t, true, 0, way == 5 ? COUNT : way == 6 ? -QUAD : 0);
            EXPECT_EQ(drawn_columns(t), 1 << 2);
        }
    }
}
