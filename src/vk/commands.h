/* The records of a stream. Each is a struct cmd_NAME here and a run_NAME in the executor.
 *
 * State stays as set until it is set again, across submissions too. A stream starts with all of it zero or null,
 * apart from a full sample mask. Null unbinds: reads then give zero.
 */
#pragma once

#include "vk/gpu.h"
#include "vk/placement.h"

/* clang-format off */
#define COMMANDS(X) \
    X(set_shader) X(set_uniform) X(set_texture) X(set_sampler) X(set_storage) \
    X(set_vertex_layout) X(set_vertex_buffer) X(set_index_buffer) X(set_topology) X(set_stream_output) \
    X(set_blend) X(set_blend_color) X(set_raster) X(set_depth_stencil) X(set_viewports) X(set_targets) \
    X(reset_state) X(rename) \
    X(draw) X(draw_indirect) X(draw_captured) X(dispatch) \
    X(clear_target) X(clear_storage) X(blit) X(resolve) X(generate_mips) \
    X(write_buffer) X(write_image) X(copy_buffer) X(copy_image) X(copy_pixels) \
    X(begin_query) X(end_query) X(set_predicate) X(call_list) X(present) X(submit)
/* clang-format on */

enum cmd_type {
#define X(name) CMD_##name,
    COMMANDS(X)
#undef X
};

struct cmd {
    uint16_t type, size;
};

/* Front ends append the following with RECORD. */

struct cmd_set_shader {
    struct cmd head;
    uint32_t stage;
    struct gpu_shader *shader;
};

struct cmd_set_uniform {
    struct cmd head;
    uint16_t stage, slot;
    uint32_t offset; /* a multiple of 256 */
    uint32_t size;   /* 0 for all of it, however large the last discard made it */
    struct gpu_buffer *buffer;
};

/* Sampling a bound target works, at the price of a barrier after each draw that writes it. */
struct cmd_set_texture {
    struct cmd head;
    uint16_t stage, slot;
    struct gpu_view *view;
};

/* Null gives Direct3D 11's default: linear and clamped. */
struct cmd_set_sampler {
    struct cmd head;
    uint16_t stage, slot;
    struct gpu_sampler *sampler;
};

/* The graphics stages share one set of storage slots, and compute has its own. */
struct cmd_set_storage {
    struct cmd head;
    uint16_t compute, slot;
    struct gpu_view *view;
};

struct cmd_set_vertex_layout {
    struct cmd head;
    const struct gpu_vertex_layout *layout;
};

struct cmd_set_vertex_buffer {
    struct cmd head;
    uint16_t slot, stride;
    struct gpu_buffer *buffer;
    uint32_t offset;
};

struct cmd_set_index_buffer {
    struct cmd head;
    uint32_t index_bytes; /* 2 or 4 */
    struct gpu_buffer *buffer;
    uint32_t offset;
};

struct cmd_set_topology {
    struct cmd head;
    uint8_t topology; /* VkPrimitiveTopology */
    uint8_t control_points;
    uint8_t restart; /* an index of all ones cuts the strip */
};

struct cmd_set_stream_output {
    struct cmd head;
    uint32_t slot;
    struct gpu_buffer *buffer;
    struct gpu_buffer *counter; /* four bytes: where in `buffer` the next write goes */
};

struct cmd_set_blend {
    struct cmd head;
    uint32_t sample_mask;
    const struct gpu_blend *blend; /* null writes every channel, unblended */
};

struct cmd_set_blend_color {
    struct cmd head;
    float color[4];
};

struct cmd_set_raster {
    struct cmd head;
    struct gpu_raster state;
};

struct cmd_set_depth_stencil {
    struct cmd head;
    struct gpu_depth_stencil state;
};

/* Drawing covers the area that all the targets share; with none, whatever the viewports cover. */
struct cmd_set_targets {
    struct cmd head;
    struct gpu_view *colors[MAX_TARGETS];
    struct gpu_view *depth;
};

/* Later draws and dispatches are skipped if `skips_on` is whether any query saw a sample or an overflow. With no
 * queries, or one that has not ended, nothing is. Resetting the state leaves it as it is. */
struct cmd_set_predicate {
    struct cmd head;
    uint8_t count, skips_on;
    uint8_t covers_transfers; /* clears, uploads and copies too, for which the worker waits for the result */
    struct gpu_query *queries[4];
};

struct cmd_reset_state {
    struct cmd head;
};

struct cmd_draw_indirect {
    struct cmd head;
    uint32_t indexed, offset;
    struct gpu_buffer *arguments;
};

/* Draws what stream output has written to the buffer in vertex slot 0. */
struct cmd_draw_captured {
    struct cmd head;
    struct gpu_buffer *counter;
};

struct cmd_dispatch {
    struct cmd head;
    uint32_t groups[3];
    uint32_t offset;
    struct gpu_buffer *arguments; /* if not null, the groups come from here */
};

/* The view need not be bound. The value is in the channels of the Vulkan format, with no swizzle. */
struct cmd_clear_target {
    struct cmd head;
    VkImageAspectFlags aspects; /* of depth and stencil; ignored for colour */
    struct gpu_view *view;
    VkClearValue value;
    VkRect2D area; /* inside the view; an empty one means all of it */
};

/* Fills a storage view with one texel, given as the bytes of its format (one uint for a raw view). */
struct cmd_clear_storage {
    struct cmd head;
    struct gpu_view *view;
    uint32_t texel[4];
    VkRect2D area; /* in texels, inside the view, and on every layer or slice; an empty one means all of it */
};

/* Scales and converts the first level and layer of a sampled 2D view into a target view, which must not overlap it.
 * Either side may be multisampled. Depth goes to depth, and then both areas must be the same. */
struct cmd_blit {
    struct cmd head;
    uint32_t linear;
    struct gpu_view *source, *target;
    VkRect2D source_area, target_area;
};

/* Averages a whole multisampled subresource, read as `format`. Depth takes sample 0. */
struct cmd_resolve {
    struct cmd head;
    VkFormat format;
    struct gpu_image *source, *target;
    uint32_t source_layer, target_level, target_layer;
};

/* Fills the view's other levels from its first. */
struct cmd_generate_mips {
    struct cmd head;
    uint32_t linear;
    struct gpu_view *view;
};

/* A copy of bits between formats of one block size, depth and colour included. The regions may overlap. */
struct cmd_copy_image {
    struct cmd head;
    struct gpu_image *source, *target;
    struct gpu_region from, to; /* to.extent is ignored */
};

/* The rest are appended by the functions of stream.h. */

struct cmd_set_viewports {
    struct cmd head;
    uint32_t count;
    struct placed_viewport viewports[];
};

struct cmd_rename {
    struct cmd head;
    struct gpu_buffer *buffer;
    struct gpu_slice slice;
};

/* Laid out as VkMultiDrawIndexedInfoEXT. */
struct draw_range {
    uint32_t first, count;
    int32_t base_vertex;
};

/* A run of draws that share all state. */
struct cmd_draw {
    struct cmd head;
    uint16_t indexed, range_count;
    uint32_t instances, first_instance;
    struct draw_range ranges[];
};

struct cmd_write_buffer {
    struct cmd head;
    uint32_t offset;
    struct gpu_buffer *buffer;
    struct gpu_slice data;
};

struct cmd_write_image {
    struct cmd head;
    struct gpu_region region;
    struct gpu_image *image;
    struct gpu_slice data;
};

struct cmd_copy_buffer {
    struct cmd head;
    uint32_t source_offset, target_offset, size;
    struct gpu_buffer *source, *target;
};

/* Where an image region lies in a buffer. The offset and the pitches are multiples of the block's bytes (and of four,
 * for depth), and the slice pitch of the row pitch. */
struct gpu_footprint {
    struct gpu_buffer *buffer;
    uint32_t offset, row_pitch, slice_pitch;
};

struct cmd_copy_pixels {
    struct cmd head;
    uint32_t to_image;
    struct gpu_image *image;
    struct gpu_region region;
    struct gpu_footprint footprint;
};

struct cmd_begin_query {
    struct cmd head;
    struct gpu_query *query;
};

struct cmd_end_query {
    struct cmd head;
    struct gpu_query *query;
};

struct cmd_call_list {
    struct cmd head;
    const struct command_list *list;
};

struct gpu_present {
    void *window; /* an HWND */
    VkExtent2D window_size;
    struct gpu_view *source; /* sampled and 2D, with a format that is not sRGB */
    VkRect2D source_area;
    VkRect2D target_area;
    float background[3];       /* of the rest of the window */
    struct gpu_view *gamma;    /* null, or a sampled 2D view one texel high that maps each channel */
    uint32_t interval;         /* vertical blanks to wait for; 0 may tear */
    struct gpu_view *overlay;  /* null, or a sampled 2D view to blend over the top left corner */
    struct gpu_view *snapshot; /* null, or a target that gets the source area, scaled to fill it, and the overlay */
};

struct cmd_present {
    struct cmd head;
    uint32_t is_repeat; /* of the same frame, to fill an interval above one */
    struct gpu_present present;
};

struct cmd_submit {
    struct cmd head;
    struct gpu_object *destroyed;
};
