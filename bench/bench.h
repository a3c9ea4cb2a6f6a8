/* A scene draws frames made from a seed, so that every layer gets the same calls. docs/performance.md lists them. */
#pragma once

#include "kit/geometry.h"
#include "kit/system.h"

enum { TEXTURE_EDGE = 32, TEXELS = TEXTURE_EDGE * TEXTURE_EDGE, TEXTURE_PITCH = 4 * TEXTURE_EDGE };

enum { PROBE_DRAWS = 100, INSTANCES = 4, RING_DRAWS = 2048 };

#define SPRITE_FVF (D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1)

struct sprite_vertex {
    float x, y, z, rhw;
    D3DCOLOR color;
    float u, v;
};

/* A scene takes from each draw what it changes at that point. */
struct draw {
    struct object_constants {
        D3DMATRIX world, world_view_projection;
    } constants;
    float x, y; /* in pixels */
    int mesh, material, shaders;
};

struct material {
    float color[4];
    int textures[3];
};

struct working_set {
    const char *name;
    int meshes, textures, materials, shader_pairs;
    int least_draws; /* a smaller frame takes the next part of them each time */
};

/* Where an instanced draw puts its copies, in the mesh's space. */
extern const float instance_offsets[INSTANCES][4];

/* Covers the target, and faces the light. */
extern const struct mesh_vertex screen_triangle[3];
extern const struct object_constants screen_constants;

extern struct workload {
    struct working_set set;
    int width, height;
    D3DMATRIX view, projection;
    struct mesh *meshes;
    struct material *materials;
    int draw_count;
    struct draw *draws;
    struct sprite_vertex (*sprites)[4]; /* a strip for each draw */
} workload;

/* workload.c */
void workload_make(struct working_set set, uint64_t seed, int draw_count, int width, int height);
HWND workload_window(void);
const uint32_t *texture_texels(int texture);
void copy_texels(void *destination, int pitch, int texture, int edge);

/* One frame's part of the workload. */
struct frame {
    const struct draw *draws;
    struct sprite_vertex (*sprites)[4];
    int count;
};

static inline struct frame frame_part(struct frame frame, int first, int end)
{
    return (struct frame){ frame.draws + first, frame.sprites + first, MIN(end, frame.count) - first };
}

static inline int texture_of(const struct draw *draw)
{
    return workload.materials[draw->material].textures[0];
}

/* The two numbers that make each pair of shaders different. */
static inline float uv_scale(int shaders)
{
    return 1.125f + shaders / 8.0f;
}

static inline float glow_scale(int shaders)
{
    return 0.125f + shaders / 128.0f;
}

/* The viewport scenes fill each viewport with the same mesh. */
constexpr float VIEWPORT_WIDTH = 15.5f;
constexpr float VIEWPORT_HEIGHT = 14.25f;

static inline struct object_constants viewport_constants(void)
{
    return (struct object_constants){ matrix_place(1, 0, 0, 0), matrix_place(0.45f, 0, 0, 0.5f) };
}

enum scene_flag {
    SCENE_LARGE_TOO = 1 << 0,     /* it binds enough for the large working set to matter */
    SCENE_WAITS_FOR_GPU = 1 << 1, /* it cannot run on a device that executes nothing; its target is tiny */
    SCENE_MULTITHREADED = 1 << 2, /* the device is asked to be safe for several threads */
    SCENE_ONLY_32_BIT = 1 << 3,
};

/* The name ends in its unit. */
struct figure {
    const char *name;
    double value;
};

/* Has either `draw`, and is timed at each size, or `probe`, which measures something else once. */
struct scene {
    const char *name;
    void (*prepare)(void);
    void (*draw)(struct frame frame);
    unsigned flags;
    int group;         /* if set, `draw` gets the frame this many draws at a time */
    const char *floor; /* the scene that does the same in bare Vulkan */
    struct figure (*probe)(void);
};

struct api {
    /* Makes the device and loads the working set. */
    void (*open)(unsigned scene_flags);
    void (*begin_frame)(void);
    /* Presents. If there is a path, saves the picture first. */
    void (*end_frame)(const char *path);
    /* Returns once everything drawn so far could be read. */
    void (*finish)(void);
};

/* Each list of scenes ends with one that has no name. */
extern const struct api direct3d8, direct3d9, direct3d11, vulkan;
extern const struct scene draws8[], draws9[], features9[], probes9[], draws11[], features11[], probes11[], floors[];

/* measure.c */
extern bool clocks_come_from_input;
void draw_scene(const struct api *api, const struct scene *scene, int size, const char *picture);
void measure_scene(const struct api *api, const struct scene *scene, int size, double seconds);
void wait_until_idle(void);
double percentile(double *values, size_t count, int percent); /* sorts them */
/* Draws a few frames, and waits until the layer has nothing left to do. */
void settle(const struct api *api, void (*draw)(void));
struct figure milliseconds_since(double start);
/* Milliseconds of CPU that the other threads use while this one sleeps for a second. */
struct figure measure_idle_cpu(void);

/* A line of JSON. */
void print_result(const char *scene, int size, const struct figure *figures, size_t count);

/* Tells ./dev bench that the figures are complete, so that it need not wait for a layer that hangs at exit. */
void report_finished(void);

/* variants.c. A copy of a shader in which the constant TUNABLE has another value, so that it is different code. The
 * caller may free it. */
#define TUNABLE "1234.5"
struct bytecode shader_variant(struct bytecode original, float value);
/* Between 1 and 2, and different each time. */
float unused_value(void);

/* threads.c. Runs `beside` on a second thread and `here` on this one, and waits for both. */
void run_on_two_threads(void (*here)(struct frame), struct frame mine, void (*beside)(struct frame),
                        struct frame theirs);

/* survey.c. Saving gives whether every scene ran. */
void survey_run(const char *scene, const char *working_set);
bool survey_save(const char *path, const char *layer);
