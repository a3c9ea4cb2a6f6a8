/* The one form that both decoders lower to and the emitter reads. It is shader model 4 with some additions. */
#pragma once

#include "shader/legacy.h"
#include "shader/opcodes.h"
#include "util/log.h"

enum {
    MAX_OPERANDS = 6,
    MAX_TEMPS = 4096,
    MAX_PORT_REGISTERS = MAX_LOCATIONS,
    MAX_STREAMS = 4,
    MAX_DISTANCES = 8, /* clip and cull together, in one stream */
    MAX_NESTING = 64,
    MAX_LABELS = 2048,
    MAX_CODE_BYTES = 16 * MIB,
    MAX_INSTRUCTIONS = 1 << 18,
    /* Of SPIR-V. A quarter and a half of what SPIR-V allows, which leaves room for what a variant adds. */
    MAX_VALUES = 1 << 20,
    MAX_VARIABLES = 1 << 15,
    ALL_COMPONENTS = 15,
};

/* Register files, numbered as in shader model 4. */
enum file {
    FILE_TEMP,
    FILE_INPUT,
    FILE_OUTPUT,
    FILE_INDEXABLE,
    FILE_IMMEDIATE,
    FILE_IMMEDIATE_64,
    FILE_SAMPLER,
    FILE_TEXTURE,
    FILE_UNIFORM,
    FILE_TABLE,
    FILE_LABEL,
    FILE_PRIMITIVE_ID,
    FILE_DEPTH,
    FILE_NULL,
    FILE_RASTERIZER,
    FILE_COVERAGE_OUT,
    FILE_STREAM,
    FILE_FUNCTION_BODY,
    FILE_INTERFACE = 19,
    FILE_CONTROL_POINT_ID = 22,
    FILE_FORK_INSTANCE,
    FILE_JOIN_INSTANCE,
    FILE_INPUT_CONTROL_POINT,
    FILE_OUTPUT_CONTROL_POINT,
    FILE_PATCH_CONSTANT,
    FILE_DOMAIN_POINT,
    FILE_THIS,
    FILE_STORAGE,
    FILE_SHARED,
    FILE_THREAD_ID,
    FILE_GROUP_ID,
    FILE_THREAD_IN_GROUP,
    FILE_COVERAGE_IN,
    FILE_THREAD_INDEX,
    FILE_GEOMETRY_INSTANCE,
    FILE_DEPTH_GREATER,
    FILE_DEPTH_LESS,
    FILE_STENCIL_REFERENCE = 41,
};

/* Applied in this order. Only NEGATE and ABS exist in shader model 4. */
enum modifier {
    MODIFIER_CLAMP = 1 << 2, /* to -1..1 */
    MODIFIER_OVER_Z = 1 << 3,
    MODIFIER_OVER_W = 1 << 4,
    MODIFIER_COMPLEMENT = 1 << 5,
    MODIFIER_BIAS = 1 << 6,
    MODIFIER_DOUBLE = 1 << 7,
    MODIFIER_ABS = 1 << 1,
    MODIFIER_NEGATE = 1 << 0,
};

struct operand {
    uint8_t file, mask, modifiers;
    uint8_t swizzle[4];
    union {
        struct index {
            uint32_t offset;
            uint32_t relative; /* one more than the position in program.operands of what is added; 0 for nothing */
        } index[2];
        uint32_t immediate[4];
    };
};

struct instruction {
    uint16_t opcode;
    bool saturate, precise;
    bool if_zero; /* of a condition or predicate */
    int8_t shift; /* the result is scaled by two to this power */
    int8_t texel_offset[3];
    uint32_t controls; /* what else the opcode needs */
    uint32_t offset;   /* in the bytecode */
    uint32_t first_operand;
    uint32_t predicate; /* like index.relative */
};

enum system_value {
    SYSTEM_NONE,
    SYSTEM_POSITION,
    SYSTEM_CLIP_DISTANCE,
    SYSTEM_CULL_DISTANCE,
    SYSTEM_LAYER,
    SYSTEM_VIEWPORT,
    SYSTEM_VERTEX_ID,
    SYSTEM_PRIMITIVE_ID,
    SYSTEM_INSTANCE_ID,
    SYSTEM_FRONT_FACE,
    SYSTEM_SAMPLE_INDEX,
    SYSTEM_FIRST_TESS_FACTOR,
    SYSTEM_LAST_TESS_FACTOR = 22,
};

enum interpolation {
    INTERPOLATE_CONSTANT = 1,
    INTERPOLATE_LINEAR,
    INTERPOLATE_CENTROID,
    INTERPOLATE_SCREEN,
    INTERPOLATE_SCREEN_CENTROID,
    INTERPOLATE_SAMPLE,
    INTERPOLATE_SCREEN_SAMPLE,
};

/* Some components of an input or output register. A hull shader's patch outputs are in FILE_PATCH_CONSTANT. */
struct port {
    uint8_t file, reg, mask, stream;
    uint8_t system_value, interpolation;
    uint16_t semantic; /* shader models 1 to 3 */
};

struct resource {
    struct binding binding;
    bool declared, coherent, has_atomics;
    uint8_t declared_axes; /* of an image whose shape a variant overrides with more axes; else 0 */
    uint32_t stride;       /* bytes; 0 unless structured */
    uint32_t words;        /* of shared memory */
};

/* A run of program.methods: the function body for each call site. */
struct function_table {
    uint32_t first, count;
};

struct implementation {
    uint16_t interface, table;
};

struct program {
    struct program_info info;
    struct legacy_info legacy;
    bool is_fixed_function;

    ARRAY(struct instruction) instructions;
    ARRAY(struct operand) operands;
    ARRAY(struct port) ports;
    ARRAY(uint32_t) table;                            /* the immediate constant buffer */
    ARRAY(uint32_t) indexable_lengths;                /* by register */
    ARRAY(struct resource) textures, storage, shared; /* by slot */
    uint32_t uniform_slots, sampler_slots;            /* masks of those declared */

    /* Class linkage: what a call site of an interface runs, for each function table that it may be given. */
    ARRAY(uint32_t) methods;
    ARRAY(struct function_table) function_tables; /* by number */
    ARRAY(struct implementation) implementations;

    bool early_depth, orders_storage;
    uint32_t group_size[3];
    uint8_t input_vertices, output_control_points; /* of a primitive or patch */
    uint8_t streams;                               /* mask */
    uint32_t max_vertices, invocations;
    float max_tess_factor;
    uint32_t input_mode, output_mode, spacing_mode; /* SpvExecutionMode, of a geometry shader or the tessellator */
};

#define BITS(word, first, count) ((uint32_t)(word) >> (first) & ((1u << (count)) - 1))

static inline uint32_t word_at_byte(const uint8_t *bytes, size_t offset)
{
    uint32_t word;
    memcpy(&word, bytes + offset, sizeof(word));
    return word;
}

/* Grows an ARRAY with zeros until it has that item. */
#define ARRAY_REACH(array, position)                       \
    do {                                                   \
        while ((array).count <= (position))                \
            ARRAY_PUSH(array, (typeof(*(array).items)){}); \
    } while (0)

/* Keeps the first cause only, and returns false. */
[[gnu::format(LOG_FORMAT, 3, 4)]] bool shader_refuse(struct shader_error *error, uint32_t offset, const char *format,
                                                     ...);

static inline bool shader_is_refused(const struct shader_error *error)
{
    return error->cause[0];
}

/* Refuses the one that is too many. */
void program_add_instruction(struct program *program, struct instruction instruction, struct shader_error *error);

/* Joins a port to one that differs only in its mask. */
void program_add_port(struct program *program, struct port port);

/* Ends a decoder. Gives null, and frees the program, if it has been refused or the emitter refuses it. */
struct program *program_checked(struct program *program, struct shader_error *error);
