/* Loading on other threads while one draws. The races pass runs this under ThreadSanitizer. */
#include "core/gpu_fixture.h"
#include "util/thread.h"

enum { LOADERS = 4, ROUNDS = 24 };

/* The driver is not built for the sanitizer, which therefore cannot see its locks. */
const char *__tsan_default_suppressions(void) /* NOLINT: the sanitizer chose the name */
{
    return "race:libvulkan_lvp.so\nrace:libLLVM\ndeadlock:libvulkan_lvp.so\nmutex:libvulkan_lvp.so\n";
}

struct loader {
    struct thread thread;
    struct gpu own; /* shares the device, and has its own list of objects */
    uint32_t index;
    struct gpu_view *textures[ROUNDS];
    struct gpu_program *programs[ROUNDS];
    atomic_uint rounds_done;
};

static uint32_t color_of(uint32_t loader, uint32_t round)
{
    return loader << 8 | round;
}

/* Loaders make the same shaders as each other in some rounds, and different ones in the rest. */
static uint32_t shader_number(uint32_t loader, uint32_t round)
{
    return round % 2 ? round : ROUNDS * loader + round;
}

static struct gpu_program *add_shader(struct gpu_device *device, uint32_t number)
{
    /* ps_2_0; def c0, number, 0, 0, 0; mov oC0, c0 */
    const uint32_t code[] = { 0xffff0200, 0x05000051, 0xa00f0000, float_bits((float)number / 255), 0, 0, 0, 0x02000001,
                              0x800f0800, 0xa0e40000, 0x0000ffff };
    struct shader_error error;
    struct program *program = program_decode_legacy(code, sizeof(code), &error);
    REQUIRE(program);
    return gpu_program_add(device, program, code, nullptr);
}

static void churn(struct gpu_device *device, uint32_t round)
{
    static const char zeros[MIB];
    struct gpu_buffer *buffers[2];
    struct gpu_sampler *sampler;
    REQUIRE(gpu_mesh_buffer_create(device, round % 2, round % 3 ? sizeof(zeros) : 96, zeros, &buffers[0]) >= 0);
    REQUIRE(gpu_buffer_create(device, GPU_BUFFER_HOST, 256, zeros, &buffers[1]) >= 0);
    REQUIRE(gpu_sampler_create(device, &(struct gpu_sampler_desc){ .max_lod = (float)round }, &sampler) >= 0);
    gpu_intern_blend(device, &(struct gpu_blend){ .targets[0].write_mask = round % 16 });

    struct stream *deferred = stream_create_deferred(device);
    REQUIRE(stream_discard(deferred, buffers[1], 256));
    gpu_destroy(device, stream_finish_list(deferred));
    stream_destroy_deferred(deferred);
    gpu_destroy(device, gpu_query_create(device, GPU_QUERY_OCCLUSION));
    gpu_destroy(device, sampler);
    gpu_destroy(device, buffers[0]);
    gpu_destroy(device, buffers[1]);
}

static void load(void *argument)
{
    struct loader *loader = argument;
    struct gpu *t = &loader->own;
    for (uint32_t round = 0; round < ROUNDS; round++) {
        churn(t->device, round);
        loader->programs[round] = add_shader(t->device, shader_number(loader->index, round));
        loader->textures[round] = make_view(t, make_filled_image(t, color_of(loader->index, round)), GPU_VIEW_SAMPLED);
        loader->rounds_done++;
    }
}

static void draw_newest(struct gpu *t, struct loader *loader)
{
    uint32_t done = loader->rounds_done;
    if (!done)
        return;
    use_texture(t, loader->textures[done - 1]);
    set_color(t, t->stream, 0);
    draw_columns(t->stream, 0, 1);
    RECORD(t->stream, set_shader, .stage = STAGE_PIXEL,
           .shader = gpu_program_variant(loader->programs[done - 1], &(struct legacy_pixel_key){}));
    draw_columns(t->stream, 1, 2);
    const uint32_t *pixels = read_target(t);
    EXPECT_EQ(pixels[0], color_of(loader->index, done - 1));
    EXPECT_EQ(pixels[1], shader_number(loader->index, done - 1));
}

TEST(four_threads_create_resources_and_shaders_while_one_draws_with_them)
{
    static struct loader loaders[LOADERS];
    struct gpu_present present = { .window = t,
                                   .window_size = { SIZE, SIZE },
                                   .source = make_view(t, t->target->desc.image, GPU_VIEW_SAMPLED),
                                   .source_area.extent = { SIZE, SIZE },
                                   .target_area.extent = { SIZE, SIZE } };
    /* The first draw compiles, and the loaders would be done before it. */
    use_texture(t, make_view(t, make_filled_image(t, RED), GPU_VIEW_SAMPLED));
    draw_columns(t->stream, 0, 1);
    read_target(t);
    for (uint32_t i = 0; i < LOADERS; i++) {
        loaders[i] = (struct loader){ .own.device = t->device, .index = i };
        REQUIRE(thread_start(&loaders[i].thread, THREAD_NORMAL, load, &loaders[i]));
    }
    for (uint32_t finished = 0; finished < LOADERS;) {
        finished = 0;
        for (uint32_t i = 0; i < LOADERS; i++) {
            finished += loaders[i].rounds_done == ROUNDS;
            draw_newest(t, &loaders[i]);
            stream_present(t->stream, &present, 2);
        }
    }
    for (uint32_t i = 0; i < LOADERS; i++) {
        thread_join(&loaders[i].thread);
        FOR_EACH_ITEM (object, loaders[i].own.owned)
            own(t, *object);
        free((void *)loaders[i].own.owned.items);
    }
}
