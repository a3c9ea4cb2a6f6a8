/* The device. Its methods are spread over files by subject, and each file adds its own to the vtable. */
#pragma once

#include "com/entry_points.h"
#include "com/holder.h"
#include "d3d9/state.h"
#include "util/thread.h"
#include "vk/stream.h"
#include "win/fullscreen.h"

/* An adapter is a monitor, as on Windows. The first GPU draws for all of them. */
struct direct3d {
    struct com_object com;
    struct gpu_instance *instance;
    const struct gpu_adapter *gpu;
    uint32_t adapter_count;
    bool is_extended, is_version_8;
    struct mode_list {
        struct mutex lock;
        UINT adapter;
        uint32_t bits;
        display_modes modes;
    } modes;
};

struct swap_chain {
    struct com_object com;
    struct device *device;
    D3DPRESENT_PARAMETERS parameters;
    struct surface *back_buffers[D3DPRESENT_BACK_BUFFERS_MAX_EX];
    struct surface *front_buffer;
    struct surface *canvas; /* the screen's contents, while fullscreen presents cover only part of it */
    UINT present_count;
    uint64_t present_nanoseconds; /* of the last present */
    struct hud *hud;              /* made at the first present */
};

struct gamma {
    D3DGAMMARAMP ramp;
    struct surface *table; /* null for the identity */
};

struct cursor {
    HCURSOR handle;
    bool is_visible;
};

/* Holds the snapshots of one stream; see snapshot.h. */
struct ring {
    struct gpu_buffer *buffer;
    uint32_t stride;
    uint32_t next, capacity; /* in strides */
};

/* What the stream has been told. It names only objects that the holder keeps alive. */
struct sent {
    D3DPRIMITIVETYPE primitive;
    const struct gpu_vertex_layout *layout;
    struct sent_stream {
        struct gpu_buffer *buffer;
        UINT offset, stride;
    } streams[STREAMS + 1]; /* the last is the indices */
    struct gpu_view *views[SAMPLERS];
    struct gpu_sampler *samplers[SAMPLERS];
    struct gpu_shader *shaders[2], *geometry_shader;
    struct gpu_view *targets[TARGETS + 1]; /* the last is depth */
    struct gpu_viewport viewport;
    const struct gpu_blend *blend;
    uint32_t sample_mask;
    struct gpu_raster raster;
    struct gpu_depth_stencil depth_stencil;
};

/* What follows from the state, as of the last draw. */
struct derived {
    struct shader *shaders[2]; /* null for fixed function */
    uint32_t streams;          /* those the declaration reads */
    uint32_t direct_streams;   /* those bound to directly mapped buffers */
    uint32_t samplers;         /* those the shaders read */
    uint32_t instances;
    uint32_t first_extended_line; /* see struct legacy_vertex_state */
    uint32_t wanted_blocks;       /* DIRTY bits of the uniform blocks that the shaders read */
    bool pretransformed, has_packed_triples, points, has_depth, has_stencil;
    bool captures;       /* ProcessVertices wants every output */
    bool is_refused;     /* the next draw fails */
    bool targets_differ; /* in size or samples, so that what is attached depends on what is written */
    uint8_t color_outputs, clip_plane_count;
    uint8_t fixed_samplers, fixed_stages_with_values;
    struct block_extents { /* how much of the uniform blocks the keys make the shaders read */
        uint16_t matrices;
        uint8_t normals, texture_matrices, lights, pixel_stages;
    } extents;
    struct fixed_pixel_key fixed_pixel_key;
};

enum device_status { DEVICE_READY, DEVICE_NOT_RESET, DEVICE_LOST };

struct device {
    struct com_object com;
    struct stream *stream;
    bool is_multithreaded, is_extended, is_version_8, in_scene, software_processing;
    struct state_block *recording;
    uint32_t dirty, dirty_streams, dirty_textures, dirty_samplers;
    uint32_t texture_traits[SAMPLERS];
    uint32_t gathering_samplers;
    uint32_t wrapped_sets;      /* mask of the D3DRS_WRAP states that are not 0 */
    uint32_t vertex_floats_set; /* one past the highest register ever set */
    uint32_t world_matrices_set;
    float point_size; /* the render state also carries switches */
    bool amd_alpha_to_coverage;
    struct derived derived;
    struct sent sent;
    struct gpu_buffer *uniforms[2][LEGACY_UNIFORM_STATE + 1];
    struct ring rings[STREAMS + 1]; /* the last is for indices */
    struct gpu_program *fixed_programs[2], *fixed_capture_program, *geometry_program;
    struct surface *targets[TARGETS], *depth_stencil;
    struct map sampler_cache, blend_cache, layout_cache, fvf_declarations;
    struct declaration *last_fvf_declaration;
    struct handles *handles; /* Direct3D 8's, as an object that the device holds */

    CRITICAL_SECTION lock;
    const struct gpu_adapter *adapter;
    struct gpu_device *gpu;
    SRWLOCK gpu_lock; /* see recovery.h */
    D3DDEVICE_CREATION_PARAMETERS creation;
    DWORD creating_thread;

    struct mutex lists_lock; /* any thread may drop the last reference to a resource */
    struct list default_pool, managed_pool, gpu_users;
    uint64_t video_bytes;
    atomic_uint kib_since_sweep;

    struct swap_chain *swap_chain;
    uint32_t additional_swap_chains;
    struct list present_windows;
    struct surface *automatic_depth;
    struct fullscreen fullscreen;
    struct display_mode fullscreen_mode;
    bool has_undone_resize; /* of the fullscreen window, since the last reset */
    _Atomic(enum device_status) status;
    struct gamma gamma;
    struct cursor cursor;
    UINT frame_latency;
    INT gpu_priority;
    D3DCLIPSTATUS9 clip_status;
    struct map palettes; /* from an index to 256 entries */
    uint32_t palette_version;

    struct com_holder holder;
    struct state state;
};

static inline struct device *device_lock(void *pointer)
{
    struct device *device = pointer;
    if (__builtin_expect(device->is_multithreaded, false))
        EnterCriticalSection(&device->lock);
    return device;
}

static inline void device_unlock(struct device *const *device)
{
    if (__builtin_expect((*device)->is_multithreaded, false))
        LeaveCriticalSection(&(*device)->lock);
}

/* Declares `name` as the device. With D3DCREATE_MULTITHREADED it is locked until the scope ends. */
#define LOCKED(name, pointer) struct device *const name [[gnu::cleanup(device_unlock)]] = device_lock(pointer)

/* Games create resources on other threads without asking for a lock, and those must stay off the stream. */
static inline bool device_may_record(const struct device *device)
{
    return device->is_multithreaded || GetCurrentThreadId() == device->creating_thread;
}

#define ADD_METHOD(name) (methods->name = device_##name)
#define ADD_ACCESSORS(name) (ADD_METHOD(Set##name), ADD_METHOD(Get##name))

void buffer_add_methods(IDirect3DDevice9ExVtbl *methods);
void constant_add_methods(IDirect3DDevice9ExVtbl *methods);
void copy_add_methods(IDirect3DDevice9ExVtbl *methods);
void cursor_add_methods(IDirect3DDevice9ExVtbl *methods);
void declaration_add_methods(IDirect3DDevice9ExVtbl *methods);
void display_add_methods(IDirect3DDevice9ExVtbl *methods);
void draw_add_methods(IDirect3DDevice9ExVtbl *methods);
void process_add_methods(IDirect3DDevice9ExVtbl *methods);
void query_add_methods(IDirect3DDevice9ExVtbl *methods);
void reset_add_methods(IDirect3DDevice9ExVtbl *methods);
void shader_add_methods(IDirect3DDevice9ExVtbl *methods);
void state_add_methods(IDirect3DDevice9ExVtbl *methods);
void state_block_add_methods(IDirect3DDevice9ExVtbl *methods);
void surface_add_methods(IDirect3DDevice9ExVtbl *methods);
void swap_chain_add_methods(IDirect3DDevice9ExVtbl *methods);
void target_add_methods(IDirect3DDevice9ExVtbl *methods);
void texture_add_methods(IDirect3DDevice9ExVtbl *methods);

/* Software processing has more registers, except in Direct3D 8. */
static inline bool device_allows_software(const struct device *device)
{
    return !device->is_version_8 &&
           (device->creation.BehaviorFlags & (D3DCREATE_SOFTWARE_VERTEXPROCESSING | D3DCREATE_MIXED_VERTEXPROCESSING));
}

static inline void swap_pointers(void *a, void *b)
{
    void *first = *(void **)a;
    *(void **)a = *(void **)b;
    *(void **)b = first;
}

static inline float render_float(const struct device *device, D3DRENDERSTATETYPE state)
{
    return float_from_bits(device->state.render[state]);
}

/* direct3d.c and caps.c */

struct direct3d *direct3d_create(bool is_extended);

/* Returns how many modes have `bits` a pixel, or either depth for 0. Gives the one at `index` if it is among them. */
UINT direct3d_find_mode(struct direct3d *direct3d, UINT adapter, uint32_t bits, UINT index, D3DDISPLAYMODE *mode);
HRESULT adapter_mode(UINT adapter, D3DDISPLAYMODE *mode);
HRESULT adapter_extended_mode(UINT adapter, D3DDISPLAYMODEEX *mode, D3DDISPLAYROTATION *rotation);
D3DFORMAT back_buffer_display_format(D3DFORMAT format); /* unknown unless a back buffer can have it */
void caps_fill(const struct gpu_adapter *gpu, UINT adapter, D3DDEVTYPE type, D3DCAPS9 *caps);
float caps_max_point_size(const struct gpu_adapter *gpu);
void caps_identify(const struct gpu_adapter *gpu, UINT adapter, D3DADAPTER_IDENTIFIER9 *identifier);

/* device.c */

HRESULT device_create(struct direct3d *direct3d, const D3DDEVICE_CREATION_PARAMETERS *creation,
                      D3DPRESENT_PARAMETERS *parameters, const D3DDISPLAYMODEEX *mode, struct device **out);

/* Lets go of objects that are no longer bound, and makes the next draw send all its state. */
void device_sweep(struct device *device);

/* reset.c, swap_chain.c, present.c, display.c and focus.c */

HRESULT device_reset(struct device *device, D3DPRESENT_PARAMETERS *parameters, const D3DDISPLAYMODEEX *mode);
void device_leave_fullscreen(struct device *device);
bool device_mode_has_changed(const struct device *device); /* from the one that fullscreen set */

/* Also fills in what the application left to us. */
HRESULT swap_chain_check(const struct device *device, D3DPRESENT_PARAMETERS *parameters);
struct swap_chain *swap_chain_create(struct device *device);
HRESULT swap_chain_configure(struct swap_chain *chain, const D3DPRESENT_PARAMETERS *parameters);
HRESULT swap_chain_present(struct swap_chain *chain, const RECT *from, const RECT *to, HWND window,
                           const RGNDATA *dirty_region, DWORD flags);
HRESULT swap_chain_get_back_buffer(struct swap_chain *chain, UINT index, IDirect3DSurface9 **out);
HRESULT swap_chain_read_front_buffer(struct swap_chain *chain, struct surface *target);

/* Replaces `*target`, which may be null, unless it has `size`. Leaves null and returns false if there is no memory. */
bool present_resize_target(struct device *device, struct surface **target, VkExtent2D size);

HRESULT adapter_raster_status(UINT adapter, D3DRASTER_STATUS *status);
void gamma_init(struct gamma *gamma);

void focus_watch(struct device *device, HWND window);
void focus_unwatch(struct device *device);

/* Calls fullscreen_update if it is needed: at once, or when the focus window's thread next reads its messages. */
void focus_update_window(struct device *device);
void focus_post_window_update(HWND focus_window);

/* While on, the focus window's own procedure does not hear what we do to it. Returns the old setting. */
bool focus_mute(struct device *device, bool on);

/* forced_samples.c */

/* Sets the samples of a back buffer, or of the depth buffer that is made with it. */
void forced_samples_choose(const struct device *device, const D3DPRESENT_PARAMETERS *parameters,
                           struct storage_desc *desc);

/* Returns a hidden surface of the same size and format, or null if it cannot have `samples`. */
struct surface *surface_get_auxiliary(struct surface *surface, uint32_t samples);

/* Each gives what to use in place of its first argument, which is that surface itself unless MSAA is forced. */
struct surface *forced_samples_depth(struct surface *depth, const struct surface *color);
struct surface *forced_samples_resolve(struct surface *surface);

static inline struct surface *device_depth_in_use(const struct device *device)
{
    struct surface *depth = device->depth_stencil;
    const struct surface *color = device->targets[0];
    bool differs = depth && color && color->storage->image && color->storage->samples != depth->storage->samples;
    return differs ? forced_samples_depth(depth, color) : depth;
}

/* What a draw calls, each for its part of `dirty`. They add to it what their changes entail. */

void programs_update(struct device *device);
void geometry_update(struct device *device);
void output_update(struct device *device);
bool output_covers_by_alpha_test(const struct device *device);
enum gpu_line_mode output_get_line_mode(const struct device *device);
void uniforms_update(struct device *device);
void textures_update(struct device *device);
void samplers_drop(struct device *device);

/* draw.c */

static inline bool primitive_is_line(D3DPRIMITIVETYPE primitive)
{
    return primitive == D3DPT_LINELIST || primitive == D3DPT_LINESTRIP;
}

VkPrimitiveTopology draw_get_topology(D3DPRIMITIVETYPE primitive);
HRESULT WINAPI device_DrawPrimitive(IDirect3DDevice9Ex *iface, D3DPRIMITIVETYPE primitive, UINT first, UINT count);
HRESULT WINAPI device_DrawIndexedPrimitive(IDirect3DDevice9Ex *iface, D3DPRIMITIVETYPE primitive, INT base_vertex,
                                           UINT lowest_index, UINT vertices, UINT first, UINT count);

/* fixed_function.c */

void fixed_build_stages(struct device *device);
uint32_t fixed_get_light_count(const struct device *device);
enum legacy_fog fixed_get_table_fog(const struct device *device);
void fixed_build_vertex_key(const struct device *device, struct fixed_vertex_key *key);

/* target.c */

void device_bind_target(struct device *device, uint32_t index, struct surface *surface);
void device_resolve_depth(struct device *device);

/* The viewport, cut to the scissor. */
RECT device_drawable_rect(const struct device *device);
