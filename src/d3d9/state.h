/* What the application sets. Each piece has a kind and an index, which is all that a state block needs to know. */
#pragma once

#include "d3d9/buffer.h"
#include "shader/legacy.h"
#include "util/map.h"

enum {
    RENDER_STATES = 256,
    STAGE_STATES = D3DTSS_CONSTANT + 1,
    SAMPLER_STATES = D3DSAMP_DMAPOFFSET + 1,
    PIXEL_SAMPLERS = 16,
    FIRST_VERTEX_SAMPLER = PIXEL_SAMPLERS + 1, /* after the displacement map's */
    SAMPLERS = FIRST_VERTEX_SAMPLER + 4,
    FIRST_WORLD = 256, /* D3DTS_WORLD */
    WORLD_MATRICES = 256,
    TRANSFORMS = FIRST_WORLD + WORLD_MATRICES,
    STREAMS = 16,
    MAX_BINDING_STRIDE = 2048, /* what Vulkan guarantees, for a stride and for the end of an element */
    TARGETS = 4,
    VERTEX_FLOATS = 256,
    PIXEL_FLOATS = 224,
    SWITCHES = LEGACY_HARDWARE_SWITCHES,
    SOFTWARE_FLOATS = 8192,
    SOFTWARE_SWITCHES = LEGACY_SOFTWARE_SWITCHES,
    SOFTWARE_LIGHTS = 128, /* fits the 16 KiB that every driver allows a uniform buffer */
};

/* Render states that only Direct3D 8 has. */
enum {
    RENDER_LINE_PATTERN = 10,
    RENDER_Z_VISIBLE = 30,
    RENDER_EDGE_ANTIALIAS = 40,
    RENDER_Z_BIAS = 47,
    RENDER_SOFTWARE_PROCESSING = 153,
    RENDER_PATCH_SEGMENTS = 164,
};

struct declaration {
    struct com_object com;
    const struct gpu_vertex_layout *layouts[2]; /* for a shader, and for fixed function */
    uint16_t streams;                           /* mask */
    uint16_t repacked_streams;                  /* those with an element past MAX_BINDING_STRIDE; see repack.c */
    bool pretransformed, has_packed_triples;
    uint8_t has; /* LEGACY_HAS_* */
    uint8_t coordinate_sizes[LEGACY_STAGES];
    DWORD fvf;                      /* or the handle of the Direct3D 8 vertex shader that it belongs to */
    uint32_t vertex_bytes[STREAMS]; /* the end of each stream's last element */
    uint32_t count;
    D3DVERTEXELEMENT9 elements[MAXD3DDECLLENGTH + 1];
    uint16_t layout_offsets[MAXD3DDECLLENGTH]; /* of the elements as the GPU reads them */
    struct gpu_user user;
};

struct shader {
    struct com_object com;
    struct gpu_program *program, *capture_program;
    const struct legacy_info *info;
    uint16_t version; /* major * 256 + minor */
    bool needs_software, was_refused;
    uint32_t size;
    DWORD handle; /* of a Direct3D 8 pixel shader */
    void *code;
    /* The variant used last: most shaders only ever meet one key. */
    struct gpu_shader *variant;
    union {
        struct legacy_vertex_key vertex;
        struct legacy_pixel_key pixel;
    } key;
    struct gpu_user user;
};

struct vertex_stream {
    struct buffer *buffer;
    UINT offset, stride;
};

struct light {
    D3DLIGHT9 light;
    BOOL enabled;
};

#define LIGHT_DEFAULTS                                                                                \
    {                                                                                                 \
        .light = {.Type = D3DLIGHT_DIRECTIONAL, .Diffuse = { 1, 1, 1, 0 }, .Direction = { 0, 0, 1 } } \
    }

struct state {
    struct vertex_stream streams[STREAMS];
    struct buffer *indices;
    UINT base_vertex; /* Direct3D 8 sets it with the indices */
    struct declaration *declaration;
    struct shader *shaders[2]; /* by enum stage */
    struct texture *textures[SAMPLERS];
    UINT frequencies[STREAMS];
    DWORD render[RENDER_STATES];
    DWORD stages[LEGACY_STAGES][STAGE_STATES];
    DWORD samplers[SAMPLERS][SAMPLER_STATES];
    D3DVIEWPORT9 viewport;
    RECT scissor;
    D3DMATERIAL9 material;
    float clip_planes[LEGACY_CLIP_PLANES][4];
    UINT palette;
    struct map lights; /* from an index to struct light */
    ARRAY(struct light *) enabled_lights;
    D3DMATRIX transforms[TRANSFORMS];
    float pixel_floats[PIXEL_FLOATS][4];
    int pixel_integers[SWITCHES][4];
    BOOL pixel_booleans[SWITCHES];
    float vertex_floats[SOFTWARE_FLOATS][4];
    int vertex_integers[SOFTWARE_SWITCHES][4];
    BOOL vertex_booleans[SOFTWARE_SWITCHES];
};

enum state_kind {
    /* The values of these begin with a pointer to an object. */
    STATE_STREAM,
    STATE_INDICES,
    STATE_DECLARATION,
    STATE_SHADER,
    STATE_TEXTURE,

    STATE_BASE_VERTEX,
    STATE_FREQUENCY,
    STATE_RENDER,
    STATE_STAGE,   /* stage * STAGE_STATES + type */
    STATE_SAMPLER, /* sampler * SAMPLER_STATES + type */
    STATE_VIEWPORT,
    STATE_SCISSOR,
    STATE_MATERIAL,
    STATE_CLIP_PLANE,
    STATE_PALETTE,
    STATE_TRANSFORM,
    STATE_PIXEL_FLOAT,
    STATE_PIXEL_INTEGER,
    STATE_PIXEL_BOOLEAN,
    STATE_VERTEX_FLOAT,
    STATE_VERTEX_INTEGER,
    STATE_VERTEX_BOOLEAN,
    STATE_LIGHT,
    STATE_LIGHT_ENABLE,
};

static inline bool state_is_object(enum state_kind kind)
{
    return kind <= STATE_TEXTURE;
}

/* What has to be sent again before a draw. Streams, textures and samplers have masks of their own. */
enum {
    DIRTY_TARGETS = 1 << 0,
    DIRTY_VIEWPORT = 1 << 1,
    DIRTY_BLEND = 1 << 2,
    DIRTY_BLEND_COLOR = 1 << 3,
    DIRTY_DEPTH_STENCIL = 1 << 4,
    DIRTY_RASTER = 1 << 5,
    DIRTY_OUTPUT = (1 << 6) - 1,

    DIRTY_LAYOUT = 1 << 6,
    DIRTY_VERTEX_KEY = 1 << 7,
    DIRTY_PIXEL_KEY = 1 << 8,
    DIRTY_STAGES = 1 << 9, /* the fixed-function part of the pixel key */
    DIRTY_GEOMETRY_KEY = 1 << 19,
    DIRTY_KEYS = DIRTY_VERTEX_KEY | DIRTY_PIXEL_KEY | DIRTY_STAGES | DIRTY_GEOMETRY_KEY,

    DIRTY_TRANSFORMS = 1 << 10,
    DIRTY_MATERIAL = 1 << 11,
    DIRTY_SCENE = 1 << 12,
    DIRTY_VERTEX_FLOATS = 1 << 13,
    DIRTY_VERTEX_SWITCHES = 1 << 14,
    DIRTY_VERTEX_STATE = 1 << 15,
    DIRTY_PIXEL_FLOATS = 1 << 16,
    DIRTY_PIXEL_SWITCHES = 1 << 17,
    DIRTY_PIXEL_STATE = 1 << 18,
    DIRTY_FIXED_BLOCKS = DIRTY_TRANSFORMS | DIRTY_MATERIAL | DIRTY_SCENE,
    DIRTY_ALL = (1 << 20) - 1,
};

enum { DIRTY_INDEX_STREAM = 1 << STREAMS }; /* in the mask of streams */

/* state.c */

size_t state_size(enum state_kind kind);

/* Where the value is kept; null for a light that does not exist. */
void *state_find(struct state *state, enum state_kind kind, uint32_t index);

/* Another device's object lives on another Vulkan device, and is refused with a log line. The first takes null. */
bool state_accepts(const struct device *device, const struct com_object *object);
bool state_hold_new(struct device *device, struct com_object *object);

/* Changes the device's state, even while a state block is being recorded. */
void state_write(struct device *device, enum state_kind kind, uint32_t index, const void *value);

/* What a getter does. An object comes with a reference for the application. */
HRESULT state_get(void *iface, enum state_kind kind, uint32_t index, void *out);
HRESULT state_get_nothing(void *out, size_t size); /* gives zeros */

/* state_tables.c */

enum { IN_PIXEL_BLOCKS = 1, IN_VERTEX_BLOCKS = 2 };

struct state_rule {
    DWORD initial;
    uint32_t dirties : 24;
    uint32_t blocks : 8; /* 0 if there is no such state */
};

extern const struct state_rule render_state_rules[RENDER_STATES];
extern const struct state_rule stage_state_rules[STAGE_STATES];

void state_reset(struct device *device);
void state_finish(struct state *state);

/* state_block.c */

HRESULT state_block_record(struct device *device, enum state_kind kind, uint32_t index, const void *value);

HRESULT WINAPI state_block_Capture(IDirect3DStateBlock9 *iface);
HRESULT WINAPI state_block_Apply(IDirect3DStateBlock9 *iface);

/* shader.c */

/* Sets `*room` to the size, and copies unless `out` is null. */
HRESULT shader_give_tokens(const void *tokens, uint32_t size, void *out, UINT *room);

/* declaration.c */

/* The device's own declaration for an FVF. Null if there is no memory. */
struct declaration *declaration_from_fvf(struct device *device, DWORD fvf);

/* A layout holds MAX_VERTEX_INPUTS elements, so that of a longer declaration depends on the vertex shader. */
const struct gpu_vertex_layout *declaration_get_layout(const struct declaration *declaration,
                                                       const struct shader *shader);
uint32_t declaration_type_size(BYTE type);
bool declaration_type_is_supported(const struct gpu_adapter *adapter, BYTE type);

/* A mask of the inputs that are UDEC3 or DEC3N: the vertex shader's, or fixed function's for null. */
uint16_t declaration_packed_triples(const struct declaration *declaration, const struct shader *shader);
