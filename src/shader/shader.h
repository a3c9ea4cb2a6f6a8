/* The shader compiler: Direct3D bytecode or fixed-function state in, SPIR-V out. Pure functions, safe on any thread.
 *
 * A program is decoded once. Each variant of it is then emitted from two things: a key, which holds the Direct3D 9
 * state that changes the code (legacy.h), and a link, which holds what the rest of the pipeline asks of it.
 */
#pragma once

#include "util/base.h"

/* Also the descriptor set that a graphics stage uses. Compute uses set 0. */
enum stage { STAGE_VERTEX, STAGE_PIXEL, STAGE_GEOMETRY, STAGE_HULL, STAGE_DOMAIN, STAGE_COMPUTE, STAGE_COUNT };

enum {
    GRAPHICS_STAGE_COUNT = STAGE_COMPUTE,
    MAX_UNIFORMS = 16,
    MAX_SAMPLERS = 16,
    MAX_TEXTURES = 128,
    MAX_STORAGE = 64,
    MAX_VERTEX_INPUTS = 32,
    MAX_VIEWPORTS = 16,
    MAX_TARGETS = 8,
    MAX_LOCATIONS = 32,

    /* Direct3D uses uniform slots 0 to 13. */
    UNIFORM_KEY = 14,       /* the key, for a generic variant */
    UNIFORM_VIEWPORTS = 15, /* a viewport_fit for each viewport, for a shader that picks one */
};

enum binding_type {
    BINDING_UNIFORM,        /* uniform buffer; counted in uniform slots */
    BINDING_SAMPLER,        /* sampler slots */
    BINDING_IMAGE,          /* sampled image; texture slots */
    BINDING_TEXELS,         /* uniform texel buffer; texture slots */
    BINDING_BUFFER,         /* read-only storage buffer, raw or structured; texture slots */
    BINDING_STORAGE_IMAGE,  /* storage slots */
    BINDING_STORAGE_TEXELS, /* storage slots */
    BINDING_STORAGE_BUFFER, /* storage slots */
    BINDING_COUNTER,        /* storage buffer of one uint, the hidden counter of a storage slot */
};

enum shape {
    SHAPE_1D,
    SHAPE_1D_ARRAY,
    SHAPE_2D,
    SHAPE_2D_ARRAY,
    SHAPE_2D_MS,
    SHAPE_2D_MS_ARRAY,
    SHAPE_3D,
    SHAPE_CUBE,
    SHAPE_CUBE_ARRAY,
    SHAPE_BUFFER
};

/* The shape of one layer or face. */
static inline enum shape shape_get_base(enum shape shape)
{
    if (shape == SHAPE_CUBE || shape == SHAPE_CUBE_ARRAY)
        return SHAPE_2D;
    return shape < SHAPE_3D ? shape & ~1u : shape;
}

enum number_kind { NUMBER_FLOAT, NUMBER_UINT, NUMBER_SINT };

/* Added to an emitted binding's number, for uses that not every format allows. */
enum {
    NUMBER_ATOMIC = 4,    /* needs texels of one 32-bit integer */
    NUMBER_COMPARED = 8,  /* sampled with a comparison */
    NUMBER_IF_DEPTH = 16, /* a generic shader's second binding of a slot, which is empty unless that holds depth */
};

/* One descriptor. Its position in spirv.bindings is its Vulkan binding number. */
struct binding {
    uint8_t type; /* enum binding_type */
    uint8_t slot;
    uint8_t shape;  /* of an image; of a sampler, 1 if it is for the images that have integers */
    uint8_t number; /* enum number_kind, of an image or texel buffer */
};

static inline bool binding_has_integers(struct binding image)
{
    return image.number & (NUMBER_UINT | NUMBER_SINT);
}

/* The last stage before the rasterizer ends with: position.xy = position.xy * scale + offset * position.w.
 * That lets the core swap a Direct3D viewport for one that Vulkan accepts. */
struct viewport_fit {
    float scale[2], offset[2];
};

/* The push constants of every graphics stage. */
struct push_constants {
    struct viewport_fit fit;
    struct target_counts { /* pushed only for a shader that reads them */
        uint32_t layers, samples, unused[2];
    } targets;
};

/* Class linkage: a shader with interfaces reads one of these for each interface slot, from UNIFORM_KEY. */
struct class_instance {
    uint16_t uniform_slot, function_table;
    uint32_t first_row, first_texture, first_sampler;
};

/* What of a view no Vulkan descriptor can say, as one word for each slot. Zero means the whole descriptor.
 * - A raw or structured buffer: how many words come before the view, since descriptors start at aligned offsets.
 * - A typed buffer: WINDOW_OPAQUE if its format has an unused byte where the Vulkan format has alpha.
 * - A sampled image: the most detailed level that may be read, as a float.
 * - A storage image: WINDOW_ALPHA_IN_RED, and of a volume the first slice, and from bit 16 up the number of slices. */
struct view_windows {
    uint32_t textures[MAX_TEXTURES], storage[MAX_STORAGE];
};

enum { WINDOW_ALPHA_IN_RED = 1 << 15, WINDOW_OPAQUE = 1 << 30 };

enum { MAX_BINDING_OVERRIDES = 16 };

/* The key of a shader model 4 variant that reads view_windows from UNIFORM_KEY. */
struct window_key {
    uint32_t first_row; /* past the class instances */
    uint32_t clamps_levels;
    uint32_t has_only_overrides; /* it reads no view_windows */
    /* Declarations to replace, because the view in the slot has another shape or number kind. Unused entries are 0. */
    struct binding overrides[MAX_BINDING_OVERRIDES];
};

struct stream_output {
    uint32_t count;
    uint32_t strides[4];
    int32_t rasterized_stream; /* -1 for none */
    struct stream_output_entry {
        uint8_t stream, buffer;
        uint8_t output;                 /* register */
        uint8_t first, component_count; /* components of that register */
        uint8_t unused;
        uint16_t offset; /* bytes */
    } entries[128];
};

/* All zeros is the common case, which is compiled ahead of the first draw. */
struct shader_link {
    uint32_t missing_inputs;           /* locations that the stage before does not write: they read as zero */
    uint8_t feeds_another_stage;       /* not last before the rasterizer: no viewport fit and no point size */
    uint8_t dual_source;               /* pixel outputs 0 and 1 are the two sources of target 0 */
    uint8_t alpha_in_red;              /* mask of the targets that have only alpha, and keep it in their red channel */
    uint8_t makes_no_points;           /* known of what it hands to the rasterizer: no point size */
    uint32_t retyped_targets;          /* two bits each: 0, or 1 + the target's number_kind if the output has another */
    uint8_t input_cuts[MAX_LOCATIONS]; /* the spirv.output_cuts of the stage before */
};

/* An emitted variant. */
struct spirv {
    ARRAY(uint32_t) words;
    ARRAY(struct binding) bindings;
    uint32_t inputs, outputs; /* masks of locations. Between stages each holds four floats, whatever its real type. */
    uint8_t output_cuts[MAX_LOCATIONS]; /* how many of the four a large geometry shader leaves out, from the end */
    /* For each input location of a vertex shader: which vertex element feeds it (a LEGACY_SEMANTIC, or the
     * register in shader model 4 and up), and as what enum number_kind. */
    uint16_t input_semantics[MAX_VERTEX_INPUTS];
    uint8_t input_numbers[MAX_VERTEX_INPUTS];
    uint8_t output_numbers[MAX_TARGETS];                     /* of a pixel shader */
    uint32_t sampled_slots[MAX_SAMPLERS][MAX_TEXTURES / 32]; /* masks of the textures that each sampler reads */
    bool reads_target_counts;
    bool runs_per_sample;
    bool picks_viewport;
};

struct signature_element {
    const char *name;
    uint32_t index, stream, system_value;
    uint8_t reg, mask;
    uint8_t number; /* enum number_kind */
};

struct signature {
    struct signature_element *elements; /* one allocation, names included */
    uint32_t count;
};

struct program;

/* What a program asks of a GPU, in its generic or only variant. */
struct shader_needs {
    ARRAY(uint32_t) capabilities; /* SpvCapability */
    ARRAY(struct binding) bindings;
    uint32_t inputs, outputs; /* masks of locations */
    uint32_t emitted_vertices, group_size[3], shared_bytes;
};

struct program_info {
    enum stage stage;
    uint8_t major, minor;
    uint32_t size;                    /* bytes of bytecode */
    bool has_level_9_code;            /* the container also suits feature level 9 */
    uint8_t primitive_vertices;       /* that a geometry shader takes, or that a hull shader's tessellator makes */
    uint8_t control_points;           /* that a hull shader takes */
    uint32_t domain;                  /* of a hull or domain shader, for comparing the two */
    struct signature inputs, outputs; /* shader model 4 and up */
    const struct legacy_info *legacy; /* shader models 1 to 3 */
    struct shader_needs needs;
};

struct shader_error {
    uint32_t offset; /* bytes into the bytecode */
    char cause[123];
    bool is_out_of_memory;
};

/* About the most memory that decoding or emitting that much bytecode takes. Callers who know the size ask for it first
 * (reserve.h). With no size the decoder asks as it goes, and can fail for that cause. */
size_t program_working_bytes(size_t code_bytes);

/* Bytecode is untrusted: what these accept always emits valid SPIR-V. Direct3D 9 passes no size, so its
 * callers give SIZE_MAX and the end token decides. */
struct program *program_decode_legacy(const void *code, size_t size, struct shader_error *error);
struct program *program_decode_dxbc(const void *code, size_t size, struct shader_error *error);

/* The fixed-function vertex, geometry or pixel stage, whose code comes wholly from the key. */
struct program *program_fixed_function(enum stage stage);

void program_free(struct program *program);
const struct program_info *program_info(const struct program *program);

/* Why no Vulkan pipeline can hold these stages, or null. The geometry stage is optional. */
const char *tessellation_fault(const struct program_info *hull, const struct program_info *domain,
                               const struct program_info *geometry);

/* The input signature of any DXBC container that has one, with or without code. Free `elements` afterwards. */
bool dxbc_input_signature(const void *code, size_t size, struct signature *signature, struct shader_error *error);

/* The size of the program's key type in legacy.h; 0 for shader model 4 and up. */
size_t program_key_size(const struct program *program);

/* For a key that was stored: false if program_emit must not be given it. */
bool program_key_is_valid(const struct program *program, const void *key);

/* False if the key holds something that the generic variant cannot do, so that the draw must wait for its own. */
bool program_key_suits_generic(const struct program *program, const void *key);

/* The floating-point execution modes that the driver supports. */
enum float_control {
    FLOAT_PRESERVE_SPECIAL_VALUES_32 = 1, /* SignedZeroInfNanPreserve */
    FLOAT_PRESERVE_SPECIAL_VALUES_64 = 2,
    FLOAT_FLUSH_DENORMALS_32 = 4,
    FLOAT_PRESERVE_DENORMALS_64 = 8,
    FLOAT_FAST_MATH_MODE = 16, /* SPV_KHR_float_controls2 */
};

struct emit_options {
    const void *key; /* null gives the generic variant, which reads the key from UNIFORM_KEY when it runs */
    struct shader_link link;
    const struct stream_output *stream_output; /* or null */
    uint8_t float_controls;                    /* enum float_control */
};

/* The same arguments always give the same bytes: SPIR-V 1.6 for Vulkan 1.3, with the entry point "main". */
void program_emit(const struct program *program, const struct emit_options *options, struct spirv *spirv);
void spirv_free(struct spirv *spirv);
