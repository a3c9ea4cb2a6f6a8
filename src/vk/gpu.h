/* A device and the things made on it. Everything here may be called from any thread.
 *
 * Lifetime: nothing is counted. gpu_destroy frees an object once the GPU has finished all that was recorded before
 * the call. The caller must record no further use of it, and that includes a draw that reads a slot it is still in.
 *
 * The core trusts its callers: the front ends check ranges, formats and usages by Direct3D's rules.
 */
#pragma once

#include <stdatomic.h>

#include "shader/shader.h"
#include "vk/adapter.h"
#include "vk/format.h"

struct gpu_device;

VkResult gpu_device_create(const struct gpu_adapter *adapter, struct gpu_device **created);

/* Waits for the GPU. Every object must have been passed to gpu_destroy. */
void gpu_device_destroy(struct gpu_device *device);

bool gpu_device_is_lost(const struct gpu_device *device);

/* For work that memory has run out for, when the game cannot be told. Windows too removes the device then. */
void gpu_device_give_up(struct gpu_device *device, const char *doing);

/* `tell` is called once, on whichever thread finds the device lost. Set it before using the device. */
void gpu_device_watch_loss(struct gpu_device *device, void (*tell)(void *argument), void *argument);

/* Waits until the GPU has finished a submission that the stream has made, or will make. */
void gpu_wait(struct gpu_device *device, uint64_t serial);

/* Bytes that resources occupy now. */
uint64_t gpu_memory_in_use(const struct gpu_device *device, bool video_memory);

struct gpu_activity {
    uint32_t draws, passes; /* of the last frame that the worker has presented */
    uint32_t compiles;      /* pipelines and their libraries, since the device was made */
};

struct gpu_activity gpu_device_activity(const struct gpu_device *device);

/* Waits until the frames presented so far have their swap chains. Do it before resizing a window: Vulkan forbids a
 * change of size while a swap chain is being made. */
void gpu_await_presents(struct gpu_device *device);

/* The first member of each object. */
struct gpu_object {
    void (*release)(struct gpu_device *device, struct gpu_object *object);
    struct gpu_object *next_destroyed;
    uint64_t id; /* never reused */
};

/* Takes a buffer, image, view, sampler or query, or null. */
void gpu_destroy(struct gpu_device *device, void *destroyed);

/* The epochs in which the GPU last touched a resource (see recorder.h). Once the stream is idle, a change in
 * `written` also tells its owner that a submission wrote the resource. */
struct gpu_hazard {
    uint64_t used, written;
};

/* Buffers. Each is a slice of one of a few large VkBuffers, and moves to another slice when it is discarded. */

struct gpu_slice {
    struct gpu_block *block;
    uint32_t offset, size;
};

enum gpu_buffer_kind {
    GPU_BUFFER_DEVICE, /* video memory, written through the stream */
    GPU_BUFFER_HOST,   /* cached host memory, always mapped: dynamic buffers, staging and readback */
};

struct gpu_buffer {
    struct gpu_object object;
    enum gpu_buffer_kind kind;

    /* The application's side, which belongs to the device's own stream. */
    uint32_t size;
    uint32_t pins;                     /* while above zero, `data` changes only by a discard */
    char *data;                        /* of a host buffer; read it afresh at each map */
    uint64_t busy_until;               /* serial of the last copy, or of the last stream_mark_busy */
    struct gpu_allocation *allocation; /* null while it lives in an arena page */
    struct arena_page *page;
    struct list tenancy;

    /* The worker's side, a cache line away. */
    char gap[CACHE_LINE];
    struct gpu_slice slice;
    uint32_t dirties; /* the executor state that has to be refreshed when `slice` changes */
    struct gpu_hazard hazard;
    uint64_t discarded_in;    /* the first epoch of the last submission that discarded it */
    uint32_t index_bounds[2]; /* one past its largest index, read as 16 and as 32 bits; 0 if unknown */
    bool bounds_indices;
    char gap_after[CACHE_LINE / 2];
};

/* `data` is `size` bytes, or null for zeros. A host buffer has some slack after it, for games that overrun. */
VkResult gpu_buffer_create(struct gpu_device *device, enum gpu_buffer_kind kind, uint32_t size, const void *data,
                           struct gpu_buffer **created);

/* A device buffer that is only ever bound as vertices, or only as indices. Drawing from these is cheaper. */
VkResult gpu_mesh_buffer_create(struct gpu_device *device, bool holds_indices, uint32_t size, const void *data,
                                struct gpu_buffer **created);

/* The same with `padding` more bytes, for a caller that will write all of it before any use. */
VkResult gpu_mesh_buffer_create_unfilled(struct gpu_device *device, bool holds_indices, uint32_t size, uint32_t padding,
                                         struct gpu_buffer **created);

/* Images. */

struct gpu_image_desc {
    VkImageType type;
    VkFormat format;
    VkExtent3D extent;
    uint32_t levels, layers, samples;
    VkImageUsageFlags usage; /* sampled, storage, colour or depth attachment; copies always work */
    bool cube;
    bool has_even_bias;        /* even if its depth is a float, a step of bias is the same at every depth */
    bool any_view_format;      /* views may reinterpret it freely, which can cost compression */
    VkFormat other_format;     /* or as just this one more, typically its sRGB twin */
    bool allows_feedback_loop; /* draws may sample it while it is a colour attachment, as they may any depth image */
    bool undefined;            /* the caller will fill every texel before use, so skip the zeroing */
};

struct gpu_image {
    struct gpu_object object;
    struct gpu_image_desc desc;
    struct gpu_format format;
    VkImage handle;
    struct gpu_allocation *allocation;
    bool takes_no_copies; /* as a swap chain's may not */

    /* The worker's. */
    VkImageLayout resting_layout;
    bool attached, awaits_clear;
    struct gpu_hazard hazard;
};

/* `initial` is null for zeros, or has an entry for each subresource, at layer * levels + level. With
 * stencil, those hold the depth, and as many again follow with the stencil.
 * Fails with VK_ERROR_FORMAT_NOT_SUPPORTED where the driver cannot make such an image. */
VkResult gpu_image_create(struct gpu_device *device, const struct gpu_image_desc *desc,
                          const struct gpu_pixels *initial, struct gpu_image **created);

/* Replaces every texel, ahead of all that the stream has not yet submitted. */
VkResult gpu_image_replace(struct gpu_device *device, struct gpu_image *image, const struct gpu_pixels *contents);

/* Part of one subresource, in texels. It may end inside a compressed block only at the level's edge. */
struct gpu_region {
    uint32_t level, layer;
    VkImageAspectFlags aspects; /* 0 for all; a copy to or from memory takes one, and 0 means the first */
    VkOffset3D offset;
    VkExtent3D extent;
};

/* Views. */

enum gpu_view_use { GPU_VIEW_SAMPLED, GPU_VIEW_TARGET, GPU_VIEW_STORAGE };

struct gpu_view_desc {
    enum gpu_view_use use;
    enum shape shape; /* a target is 1D or 2D, plain or array; the layers of a 3D image's target are its slices */
    VkFormat format;  /* undefined for a raw or structured view of a buffer */

    struct gpu_image *image;
    VkImageAspectFlags aspects; /* 0 means all for a target, else the first */
    uint32_t first_level, level_count, first_layer, layer_count;
    /* On a target it only says what alpha means: with ONE, blending reads it as 1; with R, it is drawn to red. */
    VkComponentMapping swizzle;

    struct gpu_buffer *buffer; /* with SHAPE_BUFFER, in place of the image */
    uint32_t offset, size;
    struct gpu_buffer *counter; /* four bytes, or null */
    uint32_t window;            /* of a storage view: its word of view_windows, which clears keep to as well */
};

/* What Vulkan allows a sampler to do only with some formats. */
enum gpu_filter {
    GPU_FILTER_LINEAR = 1,
    GPU_FILTER_MIN_MAX = 2,
    GPU_FILTER_BORDER_COLOR = 4, /* other than transparent black and opaque white, which no swizzle changes */
};

/* A target view of a buffer draws to an image of its own, which each pass fills from the buffer and copies back. */
struct gpu_view {
    struct gpu_object object;
    struct gpu_view_desc desc;
    VkImageView handle;
    uint8_t number;        /* enum number_kind */
    uint8_t allowed_uses;  /* NUMBER_ATOMIC, NUMBER_COMPARED and NUMBER_IF_DEPTH */
    uint8_t lacks_filters; /* enum gpu_filter */

    /* The worker's; see stand_in.h. */
    struct gpu_view *twin;     /* a list: the same texels in other shapes, or as a typed buffer */
    struct gpu_view *stand_in; /* the same texels in a format that allows a use which this one does not */
    uint64_t copied_write;     /* the image's hazard.written when a stand-in that is a copy was filled */
};

VkResult gpu_view_create(struct gpu_device *device, const struct gpu_view_desc *desc, struct gpu_view **created);

/* Samplers. Drivers allow as few as 4,000 at a time, and past that creation fails.
 * Any sampler may meet any view: where the format lacks its filter, it takes the nearest texel. */

struct gpu_sampler_desc {
    uint8_t mag_filter, min_filter, mip_filter; /* 0 nearest, 1 linear */
    uint8_t anisotropy;                         /* 0 or 1 for none; clamped to the device's */
    uint8_t address[3];                         /* VkSamplerAddressMode */
    uint8_t compare;                            /* VkCompareOp plus one; 0 for none */
    uint8_t reduction;                          /* VkSamplerReductionMode */
    uint8_t cube_seams;                         /* do not filter across cube faces, as in Direct3D 9 */
    uint16_t border_swizzle;                    /* 0 from front ends; see sampler_with_border_swizzle */
    float lod_bias, min_lod, max_lod;
    float border[4];
};

struct gpu_sampler {
    struct gpu_object object;
    VkSampler handle;
    uint8_t needs_filters; /* enum gpu_filter */
    bool has_custom_border;
    struct gpu_sampler_desc desc;
    struct gpu_sampler *stand_in;      /* the worker's: the same without those filters */
    struct gpu_sampler *next_swizzled; /* the worker's: a list of the same with other values of border_swizzle */
};

/* Four bits for each component, red in the lowest. The identity mapping gives 0. */
static inline uint16_t gpu_pack_swizzle(VkComponentMapping mapping)
{
    const VkComponentSwizzle components[] = { mapping.r, mapping.g, mapping.b, mapping.a };
    uint16_t packed = 0;
    for (uint32_t i = 0; i < 4; i++)
        packed |= components[i] == VK_COMPONENT_SWIZZLE_R + i ? 0 : components[i] << 4 * i;
    return packed;
}

/* Applies the player's ANISOTROPY and LOD_BIAS to one of the game's samplers. */
void gpu_sampler_apply_options(struct gpu_sampler_desc *desc);

VkResult gpu_sampler_create(struct gpu_device *device, const struct gpu_sampler_desc *desc,
                            struct gpu_sampler **created);

/* Queries. For an event, keep stream.serial and ask stream_is_done. */

enum gpu_query_type {
    GPU_QUERY_OCCLUSION,     /* one value */
    GPU_QUERY_TIMESTAMP,     /* one, in ticks of limits.timestampPeriod; it has an end and no beginning */
    GPU_QUERY_STATISTICS,    /* eleven, in the order that Vulkan and Direct3D 11 share */
    GPU_QUERY_STREAM_OUTPUT, /* two: primitives written and needed. Add the stream's number to the type. */
    GPU_QUERY_TYPE_COUNT = GPU_QUERY_STREAM_OUTPUT + 4,
};

enum { GPU_QUERY_VALUES = 11 };

struct gpu_query *gpu_query_create(struct gpu_device *device, enum gpu_query_type type);

/* What a predicate makes of the values: whether a sample passed, or a stream overflowed. */
static inline bool gpu_query_is_true(enum gpu_query_type type, const uint64_t values[GPU_QUERY_VALUES])
{
    return type == GPU_QUERY_OCCLUSION ? values[0] != 0 : values[1] > values[0];
}

/* Shaders. Programs and their variants are shared by content and last as long as the device, so a game that
 * reloads a level compiles nothing again. */

struct gpu_program;
struct gpu_shader;

/* Leaves out, with a log line, what is past the GPU's limits. Direct3D's are higher than those of some drivers. */
void gpu_fit_stream_output(const struct gpu_adapter *adapter, struct stream_output *output);
bool gpu_can_draw_captured(const struct gpu_adapter *adapter, uint32_t offset, uint32_t stride);

/* Takes over `decoded`. `code` and `stream_output` (or null) identify it; a fixed-function program has no code.
 * Compiling starts in the background: the generic variant, where the program takes a key. */
struct gpu_program *gpu_program_add(struct gpu_device *device, struct program *decoded, const void *code,
                                    const struct stream_output *stream_output);
const struct program_info *gpu_program_info(const struct gpu_program *program);

/* Costs a hash look-up and never compiles. `key` is the program's key type from legacy.h, or null if it has none.
 * For a program with a key, only the thread that records may call it. */
struct gpu_shader *gpu_program_variant(struct gpu_program *program, const void *key);

/* The variant of a shader model 4 shader that keeps to the windows of its views. It compiles at its first use. */
struct gpu_shader *gpu_shader_with_windows(struct gpu_shader *shader, struct window_key key);

/* Pipeline state, in Vulkan's enum values. Padding and whatever has no effect must be zero. */

struct gpu_blend {
    uint8_t alpha_to_coverage;
    uint8_t logic_op; /* VkLogicOp plus one; 0 for none */
    uint8_t unused[2];
    struct gpu_target_blend {
        uint8_t enable, write_mask;
        uint8_t source, destination, op;
        uint8_t source_alpha, destination_alpha, alpha_op;
    } targets[MAX_TARGETS];
};

enum { GPU_VERTEX_BUFFERS = 32 };

struct gpu_vertex_layout {
    uint32_t count;
    uint32_t instanced;                    /* mask of the slots that step per instance */
    uint32_t divisors[GPU_VERTEX_BUFFERS]; /* of those: instances per step; 0 never steps */
    struct gpu_vertex_element {
        uint16_t semantic; /* matched with spirv.input_semantics; an input with no match reads zero */
        uint8_t slot;
        uint8_t format; /* VkFormat */
        uint32_t offset;
    } elements[MAX_VERTEX_INPUTS];
};

/* These return the device's one copy of an equal state. They take a lock: keep the result. */
const struct gpu_blend *gpu_intern_blend(struct gpu_device *device, const struct gpu_blend *blend);
const struct gpu_vertex_layout *gpu_intern_vertex_layout(struct gpu_device *device,
                                                         const struct gpu_vertex_layout *layout);

enum gpu_line_mode { GPU_LINES_DEFAULT, GPU_LINES_ALIASED, GPU_LINES_SMOOTH, GPU_LINES_QUADRILATERAL };

struct gpu_raster {
    uint8_t cull; /* VkCullModeFlags */
    uint8_t front_counter_clockwise;
    uint8_t wireframe;
    uint8_t no_depth_clip;
    uint16_t line_mode;    /* enum gpu_line_mode */
    uint16_t bare_samples; /* the sample count while no target is bound; 0 means 1 */
    float depth_bias;      /* in the depth format's smallest steps */
    float slope_bias, bias_clamp;
};

struct gpu_depth_stencil {
    uint8_t depth_test, depth_write, depth_compare, stencil_test;
    uint8_t read_mask, write_mask, reference, bounds_test;
    struct gpu_stencil_face {
        uint8_t fail, pass, depth_fail, compare;
    } front, back;
    float min_bound, max_bound;
};
