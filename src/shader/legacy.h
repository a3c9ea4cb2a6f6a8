/* What Direct3D 9 hands to its shaders: keys, which choose code, and uniform blocks, which hold values.
 *
 * A key is bytes that hold Direct3D's own enum values. Whatever cannot affect the picture is left zero, so that
 * equal pictures share a variant. A block may be uploaded only as far as the key makes the shader read it.
 */
#pragma once

#include "shader/shader.h"

/* D3DDECLUSAGE */
enum usage {
    USAGE_POSITION,
    USAGE_BLEND_WEIGHT,
    USAGE_BLEND_INDICES,
    USAGE_NORMAL,
    USAGE_POINT_SIZE,
    USAGE_TEXCOORD,
    USAGE_TANGENT,
    USAGE_BINORMAL,
    USAGE_POSITION_T = 9,
    USAGE_COLOR,
    USAGE_FOG,
};

#define LEGACY_SEMANTIC(usage, index) ((usage) * 16 + (index))

enum {
    LEGACY_STAGES = 8,
    LEGACY_LIGHTS = 8,
    LEGACY_CLIP_PLANES = 8,
    LEGACY_HARDWARE_SWITCHES = 16,   /* integer or boolean registers */
    LEGACY_SOFTWARE_SWITCHES = 2048, /* the same, in a vertex shader under software processing */
    LEGACY_PIXEL_INPUTS = 10,
    LEGACY_OUTPUTS = 12,
    LEGACY_TEXCOORD_LOCATION = 0, /* eight of them */
    LEGACY_COLOR_LOCATION = 8,    /* two */
    LEGACY_FOG_LOCATION = 10,     /* every vertex shader writes all locations up to this one */
    LEGACY_OTHER_LOCATION = 11,   /* the first for any other semantic of shader model 3 */
    LEGACY_LOCATIONS = LEGACY_OTHER_LOCATION + LEGACY_OUTPUTS,
    LEGACY_NO_LOCATION = 255,

    /* A stream_output_entry of a vertex program names a location, or one of these. */
    LEGACY_CAPTURE_POINT_SIZE = 254,
    LEGACY_CAPTURE_POSITION = 255, /* before the viewport fit */
};

/* Uniform slots. Sampler n uses texture slot n and sampler slot n of its stage. */
enum {
    LEGACY_UNIFORM_CONSTANTS = 0,  /* shaders: float registers, packed as legacy_info.constant_runs says */
    LEGACY_UNIFORM_SWITCHES = 1,   /* shaders: struct legacy_switches */
    LEGACY_UNIFORM_TRANSFORMS = 0, /* fixed-function vertex: an array of struct legacy_transform */
    LEGACY_UNIFORM_MATERIAL = 1,   /* fixed-function vertex: struct legacy_material */
    LEGACY_UNIFORM_SCENE = 2,      /* fixed-function vertex: struct legacy_scene */
    LEGACY_UNIFORM_STATE = 3,      /* struct legacy_pixel_state for that stage, else legacy_vertex_state */
};

/* The location that every shader model agrees on, or LEGACY_NO_LOCATION. */
static inline unsigned legacy_location(unsigned semantic)
{
    unsigned index = semantic % 16;
    if (semantic / 16 == USAGE_TEXCOORD && index < LEGACY_STAGES)
        return LEGACY_TEXCOORD_LOCATION + index;
    if (semantic / 16 == USAGE_COLOR && index < 2)
        return LEGACY_COLOR_LOCATION + index;
    return semantic == LEGACY_SEMANTIC(USAGE_FOG, 0) ? LEGACY_FOG_LOCATION : LEGACY_NO_LOCATION;
}

struct legacy_run {
    uint16_t first, count;
};

struct legacy_definition {
    uint32_t reg;
    float value[4];
};

struct legacy_info {
    uint16_t samplers;                     /* mask */
    uint8_t sampler_kinds[16];             /* enum legacy_texture as declared; LEGACY_TEXTURE_NONE in shader model 1 */
    uint8_t color_outputs;                 /* mask */
    uint16_t integer_count, boolean_count; /* one past the highest i# and b# that is read and not defined */
    uint16_t switch_registers;             /* one past the highest of either kind that is read or defined */
    uint16_t input_count;                  /* of the semantics below */
    uint16_t input_semantics[16];          /* by register; 0xffff where there is none */
    uint16_t output_semantics[LEGACY_OUTPUTS]; /* likewise, for vs_3_0 */
    /* By register, for a semantic with no fixed location: where vs_3_0 puts it, or where ps_3_0 expects it. Else 0. */
    uint8_t other_locations[LEGACY_OUTPUTS];
    uint32_t output_locations; /* mask of those that a vertex shader's code writes */
    bool writes_point_size;

    /* The float registers that the shader reads, in the order they are packed. With relative addressing there are no
     * runs: the block is the register file from c0 up, with `definitions` written over it, and reads past it give 0. */
    bool relative_addressing;
    uint32_t float_registers; /* one past the highest that is named or defined */
    uint32_t constant_count;  /* registers in the runs; with relative addressing, one past the last named outright */
    ARRAY(struct legacy_run) constant_runs;
    ARRAY(struct legacy_definition) definitions;
};

enum legacy_texture { LEGACY_TEXTURE_NONE, LEGACY_TEXTURE_2D, LEGACY_TEXTURE_CUBE, LEGACY_TEXTURE_VOLUME };

/* A sampler's byte in a key: an enum legacy_texture for what is bound, and these. */
enum {
    LEGACY_SAMPLER_KIND = 3,
    LEGACY_SAMPLER_SHADOW = 4,     /* a depth texture: compare with z. Generic only from shader model 2 */
    LEGACY_SAMPLER_FETCH4 = 8,     /* gather the red channel. This cannot be generic */
    LEGACY_SAMPLER_PROJECTED = 16, /* divide by w; fixed function and ps_1_1 to ps_1_3 only */
    LEGACY_SAMPLER_SRGB = 32,      /* decode after filtering, for a format with no sRGB twin. Not generic either */
};

/* Whether the generic variant has code for a kind and its flags. Each costs a descriptor, and a sampler that is not
 * declared needs three already. */
static inline bool legacy_generic_samples(unsigned form, enum legacy_texture declared)
{
    return declared ? (form & ~LEGACY_SAMPLER_SHADOW) == declared : form <= LEGACY_TEXTURE_VOLUME;
}

/* Fog is linear, exp or exp2 as in D3DFOGMODE; or the factor comes from the specular alpha or the shader's oFog. */
enum legacy_fog { LEGACY_FOG_NONE, LEGACY_FOG_EXP, LEGACY_FOG_EXP2, LEGACY_FOG_LINEAR, LEGACY_FOG_SUPPLIED };

/* The key of a vertex shader. */
struct legacy_vertex_key {
    uint8_t clip_plane_count; /* enabled planes, packed at the start of legacy_vertex_state.clip_planes */
    uint8_t points;           /* the draw makes points; otherwise the point size is 1 and needs no state */
    uint16_t packed_triples;  /* mask of the UDEC3 and DEC3N inputs, whose w is 1. These cannot be generic */
    uint8_t samplers[4];
};

/* The key of a pixel shader. */
struct legacy_pixel_key {
    uint8_t alpha_test;  /* D3DCMPFUNC; 0 for none */
    uint8_t fog;         /* enum legacy_fog: SUPPLIED uses the vertex's factor, the others are table fog */
    uint8_t fog_from_w;  /* table fog measures eye distance, not depth */
    uint8_t flat_colors; /* this one cannot be generic: the generic variant is smooth */
    uint8_t point_sprites;
    uint8_t unused;
    /* For ps_3_0 inputs whose semantic has no fixed location: where the vertex stage put it, or LEGACY_NO_LOCATION.
     * The generic variant reads only where legacy_info.other_locations expects. */
    uint8_t input_locations[LEGACY_PIXEL_INPUTS];
    uint8_t samplers[16];
};

enum {
    LEGACY_HAS_NORMAL = 1,
    LEGACY_HAS_DIFFUSE = 2,
    LEGACY_HAS_SPECULAR = 4,
    LEGACY_HAS_POINT_SIZE = 8,
    LEGACY_HAS_FOG = 16,
    LEGACY_HAS_BLEND_INDICES = 32
};

/* The inputs whose w fixed function reads. These are their bits in legacy_vertex_key.packed_triples. */
enum fixed_input { FIXED_DIFFUSE, FIXED_SPECULAR, FIXED_POSITION_T, FIXED_INPUTS };

static const uint16_t fixed_input_semantics[FIXED_INPUTS] = { LEGACY_SEMANTIC(USAGE_COLOR, 0),
                                                              LEGACY_SEMANTIC(USAGE_COLOR, 1),
                                                              LEGACY_SEMANTIC(USAGE_POSITION_T, 0) };

struct fixed_vertex_key {
    struct legacy_vertex_key common;
    uint8_t pretransformed;
    uint8_t has;   /* LEGACY_HAS_*: what the vertex supplies */
    uint8_t blend; /* D3DVERTEXBLENDFLAGS */
    uint8_t indexed_blend;
    uint8_t lighting, normalize, local_viewer, specular;
    uint8_t diffuse_source, ambient_source, specular_source, emissive_source; /* D3DMATERIALCOLORSOURCE */
    uint8_t fog;                                                              /* enum legacy_fog, of vertex fog */
    uint8_t range_fog, point_scale;
    uint8_t light_count;                /* up to LEGACY_LIGHTS, or FIXED_LIGHT_LIST */
    uint8_t light_types[LEGACY_LIGHTS]; /* D3DLIGHTTYPE, packed like legacy_scene.lights */
    struct fixed_coordinates {
        uint8_t set;        /* low half of D3DTSS_TEXCOORDINDEX */
        uint8_t components; /* how many that set has in the vertex; 0 if absent or the stage is unused */
        uint8_t generation; /* high half of D3DTSS_TEXCOORDINDEX */
        uint8_t transform;  /* the count of D3DTTFF (0 to 4; 0 for any count above 4), and FIXED_PROJECTED */
    } coordinates[LEGACY_STAGES];
    /* Pretransformed vertices under ps_3_0: the semantic, plus one, to copy to LEGACY_OTHER_LOCATION + n.
     * These cannot be generic. */
    uint8_t passed_semantics[LEGACY_OUTPUTS];
};

enum { FIXED_PROJECTED = 0x80 };  /* the vertex stage moves the divisor to w */
enum { FIXED_LIGHT_LIST = 0xff }; /* the count and types of the lights are read from legacy_scene, not from the key */

/* 0 if the stage's matrix is not applied. COUNT1 acts as DISABLE, as on NVIDIA's drivers. */
static inline uint32_t fixed_get_matrix_outputs(const struct fixed_coordinates *coordinates)
{
    uint32_t count = coordinates->transform & ~FIXED_PROJECTED;
    return count >= 2 ? count : 0;
}

struct fixed_pixel_key {
    struct legacy_pixel_key common;
    uint8_t stage_count;
    uint8_t specular;
    uint8_t unused[2];
    struct fixed_stage {
        uint8_t color_op, color_arguments[3]; /* D3DTEXTUREOP; D3DTA_* for ARG0, ARG1, ARG2 */
        uint8_t alpha_op, alpha_arguments[3];
        uint8_t result; /* D3DTA_CURRENT or D3DTA_TEMP */
        uint8_t unused[3];
    } stages[LEGACY_STAGES];
};

enum fixed_cull { FIXED_CULL_CLOCKWISE = 2, FIXED_CULL_COUNTER_CLOCKWISE }; /* D3DCULL */

/* The key of the geometry stage, which only some render states need. It has no generic variant. */
struct fixed_geometry_key {
    uint8_t is_line; /* or else a triangle */
    uint8_t clip_plane_count, location_count;
    uint8_t components[LEGACY_LOCATIONS]; /* D3DWRAPCOORD_* */
    uint8_t point_fill_cull; /* enum fixed_cull: triangles that survive it become three points. 0 keeps triangles */
    uint8_t last_pixel;      /* lines also cover the pixel at their end */
};

/* In components, with the position. */
static inline uint32_t fixed_geometry_inputs(const struct fixed_geometry_key *key)
{
    return 4 * (1 + key->location_count) + key->clip_plane_count + (key->point_fill_cull != 0);
}

/* Matrices are stored as Direct3D's: four rows, and a vector multiplies from the left. */
struct legacy_transform {
    float world_view[4][4];
    float normal[3][4]; /* the inverse transpose of world_view's upper left */
};

struct legacy_material {
    float diffuse[4], ambient[4], specular[4], emissive[4];
    float power, unused[3];
    float texture_matrices[LEGACY_STAGES][4][4];
};

struct legacy_scene {
    float projection[4][4]; /* for pretransformed vertices: from pixels to normalised device coordinates */
    float ambient[4];
    float fog_end, fog_scale, fog_density; /* fog_scale is 1 / (end - start) */
    float tween_factor;
    float light_count, unused[3];
    struct legacy_light { /* in camera space */
        float diffuse[4], specular[4], ambient[4];
        float position[3], range;
        float direction[3], falloff; /* direction is normalised, and points the way the light travels */
        float attenuation[3], type;  /* D3DLIGHTTYPE */
        float cos_half_theta, cos_half_phi, unused2[2];
    } lights[];
};

struct legacy_vertex_state {
    float point_size, point_size_min, point_size_max, viewport_height;
    float point_scale[3], viewport_width;
    float first_extended_line, unused[3]; /* the lowest primitive id that fixed_geometry_key.last_pixel applies to */
    float clip_planes[LEGACY_CLIP_PLANES][4]; /* in camera space for fixed function, else in clip space */
};

struct legacy_pixel_state {
    float fog_color[3], alpha_reference; /* the reference is 0 to 255 */
    float fog_end, fog_scale, fog_density, unused;
    float texture_factor[4];
    struct legacy_stage_state {
        float constant[4];
        float bump_matrix[4]; /* 00, 01, 10, 11 */
        float luminance_scale, luminance_offset, unused[2];
    } stages[LEGACY_STAGES];
};

struct legacy_switches {
    uint32_t booleans[LEGACY_SOFTWARE_SWITCHES / 32]; /* one bit each */
    int32_t integers[][4];
};
