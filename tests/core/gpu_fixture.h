/* A device with a small target, and state that draws quads in one flat colour. Colours are 0xAABBGGRR. */
#pragma once

#include <setjmp.h>

#include "harness/test.h"
#include "shader/legacy.h"
#include "vk/stream.h"

enum { SIZE = 16 };

constexpr uint32_t RED = 0xff0000ffu;
constexpr uint32_t GREEN = 0xff00ff00u;
constexpr uint32_t BLUE = 0xffff0000u;

struct gpu {
    struct gpu_instance *instance;
    struct gpu_device *device;
    struct stream *stream;
    struct gpu_view *target;
    struct gpu_buffer *color; /* the uniform that quads take their colour from */
    struct gpu_buffer *vertices;
    struct gpu_program *pixel_program;
    ARRAY(void *) owned;
    /* Where a test that injects faults goes when something cannot be made. It must make nothing inside a RECORD. */
    jmp_buf *on_failure;
};

void gpu_open(struct gpu *t);
void gpu_close(struct gpu *t);

#undef TEST
#define TEST(claim) FIXTURE_TEST(gpu, claim)

/* What these make is destroyed with the fixture. An image is 2D, and can be sampled and drawn to if not compressed. */
void *own(struct gpu *t, void *object);
struct gpu_buffer *make_buffer(struct gpu *t, enum gpu_buffer_kind kind, uint32_t size, const void *data);
struct gpu_image *make_image(struct gpu *t, struct gpu_image_desc desc, const struct gpu_pixels *initial);
struct gpu_view *make_view(struct gpu *t, struct gpu_image *image, enum gpu_view_use use);
struct gpu_image *make_filled_image(struct gpu *t, uint32_t color);

void record_draw_state(struct gpu *t, struct stream *stream);

/* Quads then show the texture plus their colour; with null, the colour alone. */
void use_texture(struct gpu *t, struct gpu_view *view);

void set_color(struct gpu *t, struct stream *stream, uint32_t color);
void clear(struct gpu *t, struct gpu_view *target, uint32_t color);

/* Fills the columns from `left` up to `right`. */
void draw_columns(struct stream *stream, int left, int right);

/* Returns once nothing is being compiled, or waits to be, apart from what is held until a present. */
void wait_for_the_compiler(struct gpu *t);

struct compiles {
    int pipelines, stages; /* linking libraries makes a pipeline, and compiles no stage */
};

/* Waits for the compiler first. One device counts at a time. */
void start_counting_compiles(struct gpu *t);
struct compiles stop_counting_compiles(struct gpu *t);

/* These wait for the GPU. The memory lasts until the fixture closes. */
const void *read_buffer(struct gpu *t, struct gpu_buffer *buffer);
const uint32_t *read_level(struct gpu *t, struct gpu_image *image, uint32_t level);

static inline const uint32_t *read_target(struct gpu *t)
{
    return read_level(t, t->target->desc.image, 0);
}
