#include <unistd.h>

#include "core/gpu_fixture.h"
#include "vk/device.h"

/* Direct3D 9's numbers. */
enum { OP_SELECT_FIRST = 2, OP_ADD = 7, FROM_TEXTURE = 2, FROM_FACTOR = 3, TO_CURRENT = 1 };

/* Lavapipe never frees its record of the last sized vertex buffer in a command buffer. A Vulkan object that we leak
 * is still caught, by the validation layer. */
const char *__lsan_default_suppressions(void) /* NOLINT: the sanitizer chose the name */
{
    return "leak:libvulkan_lvp.so\n";
}

static void need(struct gpu *t, bool was_made)
{
    if (!was_made && t->on_failure)
        longjmp(*t->on_failure, 1);
    REQUIRE(was_made);
}

void *own(struct gpu *t, void *object)
{
    ARRAY_PUSH(t->owned, object);
    return object;
}

struct gpu_buffer *make_buffer(struct gpu *t, enum gpu_buffer_kind kind, uint32_t size, const void *data)
{
    struct gpu_buffer *buffer = nullptr;
    need(t, gpu_buffer_create(t->device, kind, size, data, &buffer) == VK_SUCCESS);
    return own(t, buffer);
}

struct gpu_image *make_image(struct gpu *t, struct gpu_image_desc desc, const struct gpu_pixels *initial)
{
    desc.type = VK_IMAGE_TYPE_2D;
    desc.format = desc.format ? desc.format : VK_FORMAT_R8G8B8A8_UNORM;
    desc.extent = desc.extent.width ? desc.extent : (VkExtent3D){ SIZE, SIZE, 1 };
    desc.levels = MAX(desc.levels, 1);
    desc.layers = 1;
    struct gpu_format format = gpu_format_info(desc.format);
    desc.usage = VK_IMAGE_USAGE_SAMPLED_BIT;
    if (format.aspects != VK_IMAGE_ASPECT_COLOR_BIT)
        desc.usage |= VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    else if (format.block == 1)
        desc.usage |= VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    struct gpu_image *image = nullptr;
    need(t, gpu_image_create(t->device, &desc, initial, &image) == VK_SUCCESS);
    return own(t, image);
}

struct gpu_view *make_view(struct gpu *t, struct gpu_image *image, enum gpu_view_use use)
{
    struct gpu_view_desc desc = { .use = use,
                                  .shape = SHAPE_2D,
                                  .format = image->desc.format,
                                  .image = image,
                                  .level_count = use == GPU_VIEW_SAMPLED ? image->desc.levels : 1,
                                  .layer_count = 1 };
    struct gpu_view *view = nullptr;
    need(t, gpu_view_create(t->device, &desc, &view) == VK_SUCCESS);
    return own(t, view);
}

struct gpu_image *make_filled_image(struct gpu *t, uint32_t color)
{
    uint32_t texels[SIZE * SIZE];
    for (size_t i = 0; i < COUNT_OF(texels); i++)
        texels[i] = color;
    return make_image(t, (struct gpu_image_desc){}, &(struct gpu_pixels){ texels, 4 * SIZE, 0 });
}

static void unpack(uint32_t color, float channels[4])
{
    for (int i = 0; i < 4; i++)
        channels[i] = (float)(color >> 8 * i & 0xff) / 255;
}

void clear(struct gpu *t, struct gpu_view *target, uint32_t color)
{
    VkClearValue value;
    unpack(color, value.color.float32);
    RECORD(t->stream, clear_target, .view = target, .value = value);
}

void set_color(struct gpu *t, struct stream *stream, uint32_t color)
{
    struct legacy_pixel_state *state = stream_discard(stream, t->color, sizeof(*state));
    need(t, state);
    memset(state, 0, sizeof(*state));
    unpack(color, state->texture_factor);
}

static struct gpu_shader *pixel_shader(struct gpu *t, bool textured)
{
    struct fixed_pixel_key key = { .stage_count = 1 };
    key.common.samplers[0] = textured ? LEGACY_TEXTURE_2D : LEGACY_TEXTURE_NONE;
    key.stages[0] = (struct fixed_stage){ .color_op = textured ? OP_ADD : OP_SELECT_FIRST,
                                          .color_arguments = { 0, FROM_FACTOR, textured ? FROM_TEXTURE : 0 },
                                          .alpha_op = OP_SELECT_FIRST,
                                          .alpha_arguments = { 0, FROM_FACTOR, 0 },
                                          .result = TO_CURRENT };
    return gpu_program_variant(t->pixel_program, &key);
}

void use_texture(struct gpu *t, struct gpu_view *view)
{
    RECORD(t->stream, set_texture, .stage = STAGE_PIXEL, .view = view);
    RECORD(t->stream, set_shader, .stage = STAGE_PIXEL, .shader = pixel_shader(t, view != nullptr));
}

void draw_columns(struct stream *stream, int left, int right)
{
    stream_draw(stream, false, (struct draw_range){ 2 * left, 2 * (right - left + 1), 0 }, 1, 0);
}

void record_draw_state(struct gpu *t, struct stream *stream)
{
    struct legacy_transform transform = {};
    struct legacy_scene scene = {};
    for (int i = 0; i < 4; i++)
        transform.world_view[i][i] = scene.projection[i][i] = 1;
    struct fixed_vertex_key key = { .coordinates[0].components = 2 };
    struct gpu_program *program = gpu_program_add(t->device, program_fixed_function(STAGE_VERTEX), nullptr, nullptr);
    struct gpu_vertex_layout layout = {
        .count = 2,
        .elements = { { LEGACY_SEMANTIC(USAGE_POSITION, 0), 0, VK_FORMAT_R32G32_SFLOAT, 0 },
                      { LEGACY_SEMANTIC(USAGE_TEXCOORD, 0), 0, VK_FORMAT_R32G32_SFLOAT, 8 } },
    };
    struct gpu_buffer *transform_buffer = make_buffer(t, GPU_BUFFER_DEVICE, sizeof(transform), &transform);
    struct gpu_buffer *scene_buffer = make_buffer(t, GPU_BUFFER_DEVICE, sizeof(scene), &scene);
    RECORD(stream, set_shader, .stage = STAGE_VERTEX, .shader = gpu_program_variant(program, &key));
    RECORD(stream, set_shader, .stage = STAGE_PIXEL, .shader = pixel_shader(t, false));
    RECORD(stream, set_uniform, .stage = STAGE_VERTEX, .slot = LEGACY_UNIFORM_TRANSFORMS, .buffer = transform_buffer);
    RECORD(stream, set_uniform, .stage = STAGE_VERTEX, .slot = LEGACY_UNIFORM_SCENE, .buffer = scene_buffer);
    RECORD(stream, set_uniform, .stage = STAGE_PIXEL, .slot = LEGACY_UNIFORM_STATE, .buffer = t->color);
    RECORD(stream, set_vertex_layout, .layout = gpu_intern_vertex_layout(t->device, &layout));
    RECORD(stream, set_vertex_buffer, .stride = 16, .buffer = t->vertices);
    RECORD(stream, set_topology, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP);
    RECORD(stream, set_targets, .colors = { t->target });
    struct gpu_viewport whole = { { 0, 0, SIZE, SIZE }, { 0, 0, SIZE, SIZE }, 0, 1 };
    *stream_set_viewports(stream, 1) = stream_place(stream, whole);
}

void wait_for_the_compiler(struct gpu *t)
{
    struct jobs *jobs = &t->device->compiler;
    for (bool is_busy = true; is_busy; usleep(1000)) {
        mutex_lock(&jobs->lock);
        is_busy = jobs->sleeping < jobs->thread_count;
        mutex_unlock(&jobs->lock);
    }
}

static PFN_vkCreateGraphicsPipelines real_create;
static atomic_int created_pipelines, compiled_stages;

static VkResult counting_create(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkGraphicsPipelineCreateInfo *infos, const VkAllocationCallbacks *allocator,
                                VkPipeline *pipelines)
{
    created_pipelines++;
    compiled_stages += (int)infos->stageCount;
    return real_create(device, cache, count, infos, allocator, pipelines);
}

void start_counting_compiles(struct gpu *t)
{
    wait_for_the_compiler(t);
    created_pipelines = 0;
    compiled_stages = 0;
    real_create = t->device->vk.vkCreateGraphicsPipelines;
    t->device->vk.vkCreateGraphicsPipelines = counting_create;
}

struct compiles stop_counting_compiles(struct gpu *t)
{
    t->device->vk.vkCreateGraphicsPipelines = real_create;
    return (struct compiles){ created_pipelines, compiled_stages };
}

const void *read_buffer(struct gpu *t, struct gpu_buffer *buffer)
{
    struct gpu_buffer *copy = make_buffer(t, GPU_BUFFER_HOST, buffer->size, nullptr);
    stream_copy_buffer(t->stream, copy, 0, buffer, 0, buffer->size);
    stream_wait(t->stream, copy->busy_until);
    return copy->data;
}

const uint32_t *read_level(struct gpu *t, struct gpu_image *image, uint32_t level)
{
    struct gpu_region region = { .level = level, .extent = gpu_level_extent(image->desc.extent, level) };
    struct gpu_pixels packed = gpu_packed_pixels(image->desc.format, 0, region.extent);
    struct gpu_buffer *copy = make_buffer(t, GPU_BUFFER_HOST, packed.slice_pitch, nullptr);
    stream_copy_from_image(t->stream, &(struct gpu_footprint){ copy, 0, packed.row_pitch, packed.slice_pitch }, image,
                           &region);
    stream_wait(t->stream, copy->busy_until);
    return (const uint32_t *)copy->data;
}

void gpu_open(struct gpu *t)
{
    t->instance = gpu_instance_acquire();
    REQUIRE(t->instance->adapter_count);
    need(t, gpu_device_create(&t->instance->adapters[0], &t->device) == VK_SUCCESS);
    t->stream = gpu_device_stream(t->device);
    t->target = make_view(t, make_image(t, (struct gpu_image_desc){}, nullptr), GPU_VIEW_TARGET);
    t->color = make_buffer(t, GPU_BUFFER_HOST, sizeof(struct legacy_pixel_state), nullptr);
    t->pixel_program = gpu_program_add(t->device, program_fixed_function(STAGE_PIXEL), nullptr, nullptr);

    /* One strip across the target, with a pair of vertices at each column's edge. */
    float strip[SIZE + 1][2][4];
    for (int x = 0; x <= SIZE; x++) {
        float u = (float)x / SIZE;
        memcpy(strip[x], (float[2][4]){ { 2 * u - 1, 1, u, 0 }, { 2 * u - 1, -1, u, 1 } }, sizeof(strip[x]));
    }
    t->vertices = make_buffer(t, GPU_BUFFER_DEVICE, sizeof(strip), strip);
    record_draw_state(t, t->stream);
}

void gpu_close(struct gpu *t)
{
    if (!t->on_failure) {
        stream_wait(t->stream, t->stream->serial);
        EXPECT(!gpu_device_is_lost(t->device));
    }
    FOR_EACH_ITEM (object, t->owned)
        gpu_destroy(t->device, *object);
    free((void *)t->owned.items);
    gpu_device_destroy(t->device);
    gpu_instance_release(t->instance);
}
