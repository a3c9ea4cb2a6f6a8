/* The worker's side of the stream: the state that records have set, and what Vulkan has been told of it.
 * Records only store state and mark it dirty. A draw then brings Vulkan up to date. */
#pragma once

#include "util/map.h"
#include "vk/commands.h"
#include "vk/recorder.h"

struct chunk;

#define DIRTY_SET(stage) (1u << (stage))                      /* its textures, samplers or shader */
#define DIRTY_UNIFORMS(stage) (1u << (STAGE_COUNT + (stage))) /* perhaps only their offsets */

enum {
    DIRTY_SETS = (1 << STAGE_COUNT) - 1,
    DIRTY_DESCRIPTORS = (1 << 2 * STAGE_COUNT) - 1,
    DIRTY_TARGETS = 1 << 12,
    DIRTY_VERTEX_INPUT = 1 << 13,
    DIRTY_PIPELINE = 1 << 14,
    DIRTY_VERTEX_BUFFERS = 1 << 15,
    DIRTY_VERTEX_SLICES = 1 << 16, /* some vertex buffer has moved */
    DIRTY_INDEX_BUFFER = 1 << 17,
    DIRTY_VIEWPORTS = 1 << 18,
    DIRTY_TOPOLOGY = 1 << 19,
    DIRTY_RASTER = 1 << 20,
    DIRTY_DEPTH_STENCIL = 1 << 21,
    DIRTY_BLEND_COLOR = 1 << 22,
    DIRTY_QUERIES = 1 << 23,
    DIRTY_ALL = (1 << 24) - 1,

    STREAM_OUTPUT_BUFFERS = 4,
    MAX_DYNAMIC_UNIFORMS = 6, /* in one stage */
};

enum { TOUCHES_COLOR = 1, TOUCHES_DEPTH = 2, TOUCHES_WAITING_CLEAR = 4 };

struct targets {
    struct gpu_view *colors[MAX_TARGETS];
    struct gpu_view *depth;
};

struct buffer_binding {
    struct gpu_buffer *buffer;
    uint32_t offset, size;
};

struct stage_bindings {
    struct buffer_binding uniforms[MAX_UNIFORMS];
    struct gpu_sampler *samplers[MAX_SAMPLERS];
    struct gpu_view *textures[MAX_TEXTURES];
};

/* What a blit has to replace and put back. */
struct draw_state {
    struct gpu_shader *shaders[STAGE_COUNT];
    const struct gpu_vertex_layout *vertex_layout;
    const struct gpu_blend *blend;
    uint32_t sample_mask;
    struct cmd_set_topology topology;
    struct gpu_raster raster;
    struct gpu_depth_stencil depth_stencil;
    struct targets targets;
    uint32_t viewport_count;
    struct placed_viewport viewports[MAX_VIEWPORTS];
};

struct state {
    struct draw_state draw;
    float blend_color[4];
    struct buffer_binding index_buffer;
    uint32_t index_shift;
    struct buffer_binding vertex_buffers[GPU_VERTEX_BUFFERS];
    uint16_t strides[GPU_VERTEX_BUFFERS];
    struct cmd_set_stream_output stream_outputs[STREAM_OUTPUT_BUFFERS];
    struct stage_bindings stages[STAGE_COUNT];
    struct gpu_view *storage[2][MAX_STORAGE];
};

struct bound_set {
    VkDescriptorSet handle;
    uint64_t ranges[MAX_DYNAMIC_UNIFORMS]; /* the block and size that the set holds for each dynamic uniform */
    uint32_t offsets[MAX_DYNAMIC_UNIFORMS];
    uint32_t sampled_targets; /* TOUCHES_* */
};

/* A vertex slot that is bound to its buffer's whole block (see mesh.h). */
struct shared_vertices {
    uint32_t slot; /* its bit, or 0 */
    uint32_t block, offset;
    uint32_t first_vertex, vertex_count; /* where the buffer lies in the binding */
};

struct placement {
    union {
        VkViewport viewport;
        struct {
            quad box;
            uint64_t depths; /* stored in one piece, as the driver will load them */
        };
    };
    union {
        VkRect2D scissor;
        whole_quad scissor_box;
    };
    union {
        struct viewport_fit fit;
        quad fit_numbers;
    };
};

/* What the open command buffer has been told. All zeros means nothing yet. */
struct applied {
    const struct pipeline *pipeline;
    struct bound_set sets[GRAPHICS_STAGE_COUNT];
    uint32_t vertex_slots; /* those bound to just the buffer that the state names */
    uint32_t null_vertex_slots;
    struct shared_vertices shared;
    uint64_t index_binding;
    uint32_t first_index, index_count; /* where the index buffer lies in the bound block */
    uint32_t index_bound;              /* all its indices are below this */
    bool has_raster, has_depth_stencil, has_topology, has_viewport, has_fit;
    bool has_even_bias;
    struct gpu_raster raster;
    struct gpu_depth_stencil depth_stencil;
    struct cmd_set_topology topology;
    struct placement placement;
};

struct pass {
    bool is_open;
    struct targets targets;
    VkExtent2D area;
    uint32_t layers;
    const struct target_formats *formats;
    uint32_t written; /* TOUCHES_* */
    bool has_buffers; /* among its targets */
};

struct executor {
    uint32_t dirty;
    VkCommandBuffer commands;
    const struct VolkDeviceTable *vk;
    struct gpu_device *device;
    const struct vertex_input *vertex_input;
    uint32_t written_targets; /* TOUCHES_*, by a draw with this state */
    bool draws_conflict;      /* one may read what the last wrote, so each needs a pass to itself */
    bool has_stale_copy;      /* a set names a stand-in that has to be filled first */
    uint32_t draws, passes;   /* since the last present */
    struct applied applied;
    struct pass pass;
    struct state state;

    struct recorder recorder;
    uint64_t first_epoch;                  /* of this submission */
    ARRAY(struct cmd_clear_target) clears; /* waiting for a pass to fold into */
    ARRAY(struct mirror *) mirrors;        /* that this submission binds */
    struct map interned, pipelines, linked_pipelines;
    struct descriptor_cache *descriptors;
    struct gpu_sampler *linear_sampler, *nearest_sampler;
    struct gpu_buffer *viewport_fits;
    struct gpu_shader *no_pixel_shader;
    const struct viewport_fit *blit_source; /* during a blit: its vertex shader takes this in place of a fit */
    struct queries *queries;
    bool skips_transfers; /* by a predicate */
    struct presenter *presenters, *presenting;
};

#define X(name) void run_##name(struct executor *ex, const struct cmd_##name *cmd);
COMMANDS(X)
#undef X

VkResult executor_init(struct executor *ex, struct gpu_device *device);
void executor_finish(struct executor *ex);
void executor_run(struct executor *ex, const struct chunk *chunk);

/* Runs what the open submission holds so far, and waits for the GPU. The submission then goes on. */
void executor_drain(struct executor *ex);

/* Takes an object that the open submission may be using, or null. */
void executor_destroy_later(struct executor *ex, void *object);

/* Memory for this submission only. Null `block`, and a lost device, if there is none. */
struct gpu_slice executor_scratch(struct executor *ex, enum gpu_buffer_kind kind, uint32_t size);

/* Moves a buffer whose memory only the worker manages to fresh memory. */
bool executor_rename(struct executor *ex, struct gpu_buffer *buffer);

static inline void executor_stamp(struct executor *ex, struct gpu_hazard *hazard)
{
    hazard->used = ex->recorder.epoch;
}
