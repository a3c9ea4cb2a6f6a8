/* A device context, immediate or deferred. It keeps a copy of all that is bound, drops redundant binds, and records
 * the rest in its stream at once. Only what several calls add up to waits for the next draw.
 *
 * Bound objects are kept alive by `holder`. A deferred context keeps there all that its list refers to.
 */
#pragma once

#include "com/holder.h"
#include "d3d11/resource.h"
#include "d3d11/shader.h"
#include "d3d11/states.h"

enum {
    UNIFORM_SLOTS = D3D11_COMMONSHADER_CONSTANT_BUFFER_API_SLOT_COUNT,
    STREAM_OUTPUT_SLOTS = D3D11_SO_BUFFER_SLOT_COUNT,
    WHOLE_UNIFORM = D3D11_REQ_CONSTANT_BUFFER_ELEMENT_COUNT,
};

enum storage_set { STORAGE_GRAPHICS, STORAGE_COMPUTE, STORAGE_SET_COUNT };

struct uniform_binding {
    struct resource *buffer;
    UINT first, count; /* in constants; both 0 without a buffer */
};

struct vertex_binding {
    struct resource *buffer;
    UINT stride, offset;
};

struct stage_state {
    struct shader *shader;
    struct class_binding *classes;
    uint32_t clashing_textures[MAX_TEXTURES / 32];         /* the slots whose view may_clash */
    alignas(uint64_t) uint8_t texture_types[MAX_TEXTURES]; /* of the last view in each slot; see view_mismatch.h */
    struct uniform_binding uniforms[UNIFORM_SLOTS];
    struct sampler *samplers[MAX_SAMPLERS];
    struct view *textures[MAX_TEXTURES];
};

/* Bound views of another device: the render targets, then depth. */
struct foreign_targets {
    struct com_object com;
    struct view *views[MAX_TARGETS + 1];
};

struct pipeline_state {
    struct input_layout *input_layout;
    D3D11_PRIMITIVE_TOPOLOGY topology;
    struct resource *index_buffer;
    DXGI_FORMAT index_format;
    UINT index_offset;
    struct vertex_binding vertex_buffers[GPU_VERTEX_BUFFERS];

    struct stage_state stages[STAGE_COUNT];
    struct resource *stream_outputs[STREAM_OUTPUT_SLOTS];

    struct raster_state *raster;
    UINT viewport_count, scissor_count;
    D3D11_VIEWPORT viewports[MAX_VIEWPORTS];
    D3D11_RECT scissors[MAX_VIEWPORTS];

    struct view *colors[MAX_TARGETS], *depth;
    struct foreign_targets *foreign_targets;
    struct view *storage[STORAGE_SET_COUNT][MAX_STORAGE];
    alignas(uint64_t) uint8_t storage_types[STORAGE_SET_COUNT][MAX_STORAGE];
    UINT storage_ends[STORAGE_SET_COUNT]; /* no slot from here up is bound */
    struct blend_state *blend;
    float blend_factor[4];
    UINT sample_mask;
    struct depth_stencil_state *depth_stencil;
    UINT stencil_reference;

    struct query *predicate;
    BOOL predicate_value;
};

/* What the next draw has to see to first. */
enum { PENDING_SHADERS = 1, PENDING_VIEWPORTS = 2, PENDING_WINDOWS = 4, PENDING_ALL = 7 };

typedef ARRAY(struct query *) query_array;

/* A level clamp belongs to the resource, so a command list sets and reads it when it is executed. */
struct clamp_event {
    struct resource *resource; /* to set to `min_lod`; or null, to store the clamp of `view` in `window` */
    float min_lod;
    const struct view *view;
    uint32_t *window; /* in the list's memory */
};

typedef ARRAY(struct clamp_event) clamp_event_array;

struct context {
    struct child child;
    struct stream *stream;
    uint32_t pending;
    bool is_deferred;
    bool is_protected;        /* the application asked for a lock */
    bool compute_has_windows; /* as PENDING_WINDOWS, for dispatches */
    uint32_t lock_depth;
    D3D_FEATURE_LEVEL level;
    struct gpu_shader *recorded_shaders[GRAPHICS_STAGE_COUNT];
    struct pipeline_state state;
    struct com_holder holder;

    query_array open_queries, ended_queries; /* of the list being recorded */
    clamp_event_array clamp_events;          /* likewise */
    struct context_state *active_state;      /* null until the first swap */
    CRITICAL_SECTION lock;
    const ID3D11DeviceContext4Vtbl *d3d10_methods; /* what ID3D10Device forwards its commands to */
    void *unmuted_vtbl;                            /* null unless muted; an overlay may have put in its own */
    struct com_interface annotation, multithread, device_multithread;
};

static inline struct context *context_enter(void *iface)
{
    struct context *context = iface;
    if (__builtin_expect(context->is_protected, false)) {
        EnterCriticalSection(&context->lock);
        context->lock_depth++;
    }
    return context;
}

static inline void context_leave(struct context *const *entered)
{
    struct context *context = *entered;
    if (__builtin_expect(context->lock_depth, 0)) {
        context->lock_depth--;
        LeaveCriticalSection(&context->lock);
    }
}

/* Declares `context`, and holds its lock to the end of the block if the application asked for one. */
#define ENTER_CONTEXT(iface) struct context *const context [[gnu::cleanup(context_leave)]] = context_enter(iface)

/* False, with a log line, for an object of another device. Null passes. */
static inline bool context_owns(const struct context *context, const void *child)
{
    return !child || child_device(child) == child_device(context) || REJECT(false, "an object is of another device");
}

bool context_hold_new(struct context *context, void *child);

/* Keeps what is about to be bound alive, or refuses it as context_owns does. What is held already needs no check. */
static inline bool context_hold(struct context *context, void *child)
{
    struct com_object *object = child;
    return !object || atomic_load_explicit(&object->holder, memory_order_relaxed) == &context->holder ||
           context_hold_new(context, child);
}

/* For an object that a record refers to although it is not bound. */
static inline void context_use(struct context *context, void *object)
{
    if (context->is_deferred)
        com_hold(&context->holder, object);
}

static inline bool slots_fit(UINT first, UINT count, UINT total)
{
    return (first <= total && count <= total - first) ||
           REJECT(false, "slots %u and up, %u of them, are out of range", first, count);
}

struct context *context_create_immediate(struct device *device);
void context_fill_vtable(void);

/* The API that a context state was created for. Windows turns off the other one's commands while it is active. */
enum context_api { CONTEXT_API_ANY, CONTEXT_API_D3D10, CONTEXT_API_D3D11 };

void context_mute_vtable(ID3D11DeviceContext4Vtbl *vtbl, ID3D11DeviceContext4Vtbl *public_vtbl);
void context_set_api(struct context *context, enum context_api api);

/* ID3D11Multithread, as the context or its device gives it out. */
void *context_multithread(struct context *context, struct com_object *owner);
void *context_annotation(struct context *context);

/* Lets go of the objects that are no longer bound. Does nothing on a deferred context. */
void context_sweep(struct context *context);
void context_hold_bound(void *context);

/* Returns when the GPU has done all that the immediate context has recorded. */
void context_wait_idle(struct context *context);

void pipeline_state_init(struct pipeline_state *state);

/* Calls `visit` for each object in the state. */
void pipeline_state_visit(const struct pipeline_state *state, void (*visit)(void *argument, void *object),
                          void *argument);

/* Makes the stream's state match the context's, whatever it was. */
void context_record_state(struct context *context);
void context_clear_state(struct context *context);
void context_record_stages(struct context *context);
void context_record_inputs(struct context *context);
bool context_record_patches(struct context *context); /* false if the bound shaders cannot take them */
void context_record_outputs(struct context *context);
void context_record_merger(struct context *context);
void context_record_depth_stencil(struct context *context);
void context_record_raster(struct context *context);
void context_record_viewports(struct context *context);

/* A resource cannot be read and written at once. An output wins over inputs, and over earlier outputs. */
bool context_is_writing(const struct context *context, const struct span *span);
void context_unbind_textures(struct context *context, const struct span *span);
void context_unbind_targets(struct context *context, const struct span *span);
void context_unbind_geometry(struct context *context, const struct resource *buffer);

/* Moves the views of other devices to a new object, which the context holds. Returns null if there are none. */
struct foreign_targets *context_extract_foreign_targets(struct context *context, struct view *colors[MAX_TARGETS],
                                                        struct view **depth);

/* Notes that a view with a window has been bound. */
static inline void context_expect_windows(struct context *context, enum stage stage)
{
    if (stage == STAGE_COMPUTE)
        context->compute_has_windows = true;
    else
        context->pending |= PENDING_WINDOWS;
}

/* Updates the type of a slot for the view that is being bound to it. */
static inline void context_track_view_type(struct context *context, uint8_t *type, const struct view *view)
{
    if (view && *type != view->type) {
        *type = view->type;
        context->pending |= PENDING_SHADERS;
    }
}

/* False if every view matches the declarations of the stage's shader. */
static inline bool context_has_view_conflicts(const struct context *context, enum stage stage)
{
    const struct stage_state *bound = &context->state.stages[stage];
    if (!bound->shader)
        return false;
    const struct view_conflicts *conflicts = &bound->shader->conflicts;
    const uint8_t *storage_types =
        context->state.storage_types[stage == STAGE_COMPUTE ? STORAGE_COMPUTE : STORAGE_GRAPHICS];
    return intersect_view_types(conflicts->types.textures, bound->texture_types, conflicts->texture_word_count) |
           intersect_view_types(conflicts->types.storage, storage_types, conflicts->storage_word_count);
}

/* Swaps `shader` for the variant that the stage's views need, if they need one, and records their windows.
 * False if no view that can have a window is bound there. */
bool context_fit_windows(struct context *context, enum stage stage, struct gpu_shader **shader);

/* Applies the clamp events of a command list that is being executed. `has_run` says that the GPU may still read it. */
void context_replay_clamp_events(struct context *context, const clamp_event_array *events, bool has_run);

/* Gives the application `count` of the `total` objects in the array `slots`, and null for those out of range. */
void context_get_slots(void *iface, const void *slots, UINT total, UINT first, UINT count, void *out);

/* Tells the stream of the context's predicate. */
void context_record_predicate(struct context *context, bool covers_transfers);

static inline struct context *predicate_transfers(struct context *context)
{
    if (context->state.predicate)
        context_record_predicate(context, true);
    return context;
}

static inline void release_transfers(struct context *const *context)
{
    if ((*context)->state.predicate)
        context_record_predicate(*context, false);
}

/* As ENTER_CONTEXT, for a clear, update or copy that a predicate can skip. Maps and our own copies never are. */
#define ENTER_PREDICATED(iface) \
    ENTER_CONTEXT(iface);       \
    struct context *const predicated [[gnu::cleanup(release_transfers), maybe_unused]] = predicate_transfers(context)

/* Ends what a deferred context left open, and notes that a list's queries have been issued. */
void context_end_open_queries(struct context *context);
void context_issue_queries(struct context *context, const query_array *ended);

#define CONTEXT_METHOD(name) (vtbl->name = context_##name)

void annotation_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void clear_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void copy_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void draw_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void fence_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void inputs_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void list_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void map_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void merger_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void outputs_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void query_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void rasterizer_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void stages_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void state_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void unsupported_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);
void windows_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl);

/* A copy of the vtable that no overlay patches, for our own calls. */
extern ID3D11DeviceContext4Vtbl context_methods;

static inline ID3D11DeviceContext4 *device_context(const struct device *device)
{
    return (ID3D11DeviceContext4 *)device->immediate;
}

static inline struct gpu_buffer *gpu_buffer_of(const struct resource *buffer)
{
    return buffer ? buffer->buffer : nullptr;
}

static inline struct gpu_view *gpu_view_of(const struct view *view)
{
    return view ? view->gpu : nullptr;
}

static inline bool topology_has_patches(UINT topology)
{
    return IN_RANGE(topology, D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST,
                    D3D_PRIMITIVE_TOPOLOGY_32_CONTROL_POINT_PATCHLIST);
}
