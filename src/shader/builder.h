/* Writes SPIR-V from C that reads like the formula.
 *
 * A value knows its type, so the builder picks opcodes and widens scalars. A value may also be known while we compile.
 * Integer and logical operations on known values fold, and SB_IF and SB_FOR on them vanish or unroll, so one piece of
 * code gives both a specialised shader and a generic one.
 *
 * C leaves the order of arguments open. Nest one emitting call per argument list and name the others, so that every
 * compiler yields the same SPIR-V.
 */
#pragma once

#include <spirv/unified1/GLSL.std.450.h>
#include <spirv/unified1/spirv.h>

#include "shader/shader.h"
#include "util/map.h"

/* The first three match enum number_kind. */
enum kind { KIND_FLOAT, KIND_UINT, KIND_SINT, KIND_BOOL, KIND_DOUBLE, KIND_COUNT };

/* A scalar or vector. With no id it is known: `bits` in every component. All zeros means "no value". */
struct val {
    uint32_t id, bits;
    uint8_t kind, count;
};

/* A pointer to a scalar or vector, or to an array of `length` of them. */
struct place {
    uint32_t id, length;
    uint8_t storage, kind, count;
};

typedef ARRAY(uint32_t) word_array;

enum section {
    SECTION_CAPABILITIES,
    SECTION_EXTENSIONS,
    SECTION_MODES,
    SECTION_DECORATIONS,
    SECTION_GLOBALS,
    SECTION_CODE,
    SECTION_COUNT
};

struct bound_variable {
    struct binding binding;
    uint32_t id;
};

struct sb {
    enum stage stage;
    const struct emit_options *options;
    struct spirv *spirv;
    bool exact;     /* forbids the driver to rearrange the arithmetic emitted meanwhile */
    uint8_t stream; /* of the outputs declared meanwhile */
    bool has_fast_math_default;

    word_array sections[SECTION_COUNT];
    word_array variables;
    ARRAY(struct bound_variable) bound;
    struct map ids; /* of everything that is declared once */
    uint32_t value_types[KIND_COUNT][5];
    uint32_t last_id;
    bool in_block;
};

enum { SB_MAIN = 1, SB_GLSL = 2 }; /* ids */

#define WORDS(...) (const uint32_t[]){ __VA_ARGS__ }, sizeof((const uint32_t[]){ __VA_ARGS__ }) / sizeof(uint32_t)
#define VALS(...) (const struct val[]){ __VA_ARGS__ }, sizeof((const struct val[]){ __VA_ARGS__ }) / sizeof(struct val)

/* The module: builder.c */

void sb_begin(struct sb *b, enum stage stage, const struct emit_options *options, struct spirv *spirv);
void sb_finish(struct sb *b);
uint32_t sb_new_id(struct sb *b);
void sb_write(struct sb *b, enum section section, SpvOp op, const uint32_t *words, size_t count);

/* Where to keep the id of a thing that is declared once. It is 0 at first. */
uint32_t *sb_remembered(struct sb *b, SpvOp op, const uint32_t *words, size_t count);

/* These may be repeated. */
void sb_capability(struct sb *b, SpvCapability capability);
void sb_extension(struct sb *b, const char *name);
void sb_mode(struct sb *b, const uint32_t *words, size_t count);
void sb_decorate(struct sb *b, const uint32_t *words, size_t count);

uint32_t sb_declare_type(struct sb *b, SpvOp op, const uint32_t *words, size_t count);
uint32_t sb_type(struct sb *b, enum kind kind, unsigned count);
uint32_t sb_id(struct sb *b, struct val value);

/* An instruction with a result: of any type, from raw words, and from values. */
uint32_t sb_typed(struct sb *b, SpvOp op, uint32_t type, const uint32_t *words, size_t count);
struct val sb_raw(struct sb *b, SpvOp op, enum kind kind, unsigned count, const uint32_t *words, size_t word_count);
struct val sb_apply(struct sb *b, SpvOp op, enum kind kind, unsigned count, const struct val *values, size_t number);

struct val sb_constant_vector(struct sb *b, enum kind kind, const uint32_t *bits, unsigned count);
uint32_t sb_global(struct sb *b, SpvStorageClass storage, uint32_t type, uint32_t initial_id);
struct place sb_place(struct sb *b, SpvStorageClass storage, enum kind kind, unsigned count, uint32_t length);
struct place sb_zeroed(struct sb *b, enum kind kind, unsigned count, uint32_t length);
struct place sb_table(struct sb *b, const uint32_t *rows, uint32_t length); /* four uints to a row */
struct place sb_variable(struct sb *b, struct val first_value);
struct place sb_at(struct sb *b, struct place place, struct val index); /* an element, or a component */
struct val sb_load(struct sb *b, struct place place);
void sb_store(struct sb *b, struct place place, struct val value);
void sb_store_masked(struct sb *b, struct place place, unsigned mask, struct val packed);

/* Values: builder_math.c */

static inline struct val sb_known(enum kind kind, uint32_t bits)
{
    return (struct val){ .bits = bits, .kind = kind, .count = 1 };
}

#define sb_float(value) sb_known(KIND_FLOAT, float_bits(value))
#define sb_uint(value) sb_known(KIND_UINT, value)
#define sb_sint(value) sb_known(KIND_SINT, value)
#define sb_bool(value) sb_known(KIND_BOOL, !!(value))

/* False only if the condition is known to be false. */
static inline bool sb_may_be(struct val condition)
{
    return condition.id || condition.bits;
}

struct val sb_widen(struct sb *b, struct val value, unsigned count);
struct val sb_join(struct sb *b, const struct val *parts, size_t count);
struct val sb_swizzle(struct sb *b, struct val value, const uint8_t *components, unsigned count);
struct val sb_slice(struct sb *b, struct val value, unsigned first, unsigned count);
struct val sb_masked(struct sb *b, struct val value, unsigned mask); /* the chosen components, packed */
struct val sb_merge(struct sb *b, struct val into, unsigned mask, struct val packed);
struct val sb_pad(struct sb *b, struct val value); /* with zeros, to four components */
struct val sb_component_at(struct sb *b, struct val value, struct val index);
struct val sb_bitcast(struct sb *b, struct val value, enum kind kind);
struct val sb_convert(struct sb *b, struct val value, enum kind kind);

#define sb_x(b, value) sb_slice(b, value, 0, 1)
#define sb_y(b, value) sb_slice(b, value, 1, 1)
#define sb_z(b, value) sb_slice(b, value, 2, 1)
#define sb_w(b, value) sb_slice(b, value, 3, 1)
#define sb_xy(b, value) sb_slice(b, value, 0, 2)
#define sb_xyz(b, value) sb_slice(b, value, 0, 3)

/* name, its opcodes for float, uint, sint and bool, and whether it gives a bool */
#define SB_OPERATORS(X)                                                      \
    X(add, FAdd, IAdd, IAdd, Nop, false)                                     \
    X(sub, FSub, ISub, ISub, Nop, false)                                     \
    X(mul, FMul, IMul, IMul, Nop, false)                                     \
    X(div, FDiv, UDiv, SDiv, Nop, false)                                     \
    X(and, Nop, BitwiseAnd, BitwiseAnd, LogicalAnd, false)                   \
    X(or, Nop, BitwiseOr, BitwiseOr, LogicalOr, false)                       \
    X(shift_left, Nop, ShiftLeftLogical, ShiftLeftLogical, Nop, false)       \
    X(shift_right, Nop, ShiftRightLogical, ShiftRightArithmetic, Nop, false) \
    X(equal, FOrdEqual, IEqual, IEqual, LogicalEqual, true)                  \
    X(differ, FUnordNotEqual, INotEqual, INotEqual, LogicalNotEqual, true)   \
    X(less, FOrdLessThan, ULessThan, SLessThan, Nop, true)                   \
    X(at_least, FOrdGreaterThanEqual, UGreaterThanEqual, SGreaterThanEqual, Nop, true)

#define X(name, ...) struct val sb_##name(struct sb *b, struct val left, struct val right);
SB_OPERATORS(X)
#undef X

/* A GLSL.std.450 function whose result is like its arguments. */
struct val sb_function(struct sb *b, enum GLSLstd450 function, const struct val *values, size_t count);
struct val sb_extended(struct sb *b, enum GLSLstd450 function, enum kind kind, unsigned count, const struct val *values,
                       size_t number);
struct val sb_unary(struct sb *b, SpvOp op, struct val value);
struct val sb_not(struct sb *b, struct val value);
struct val sb_negate(struct sb *b, struct val value);
struct val sb_abs(struct sb *b, struct val value);
struct val sb_min(struct sb *b, struct val left, struct val right); /* a NaN loses */
struct val sb_max(struct sb *b, struct val left, struct val right);
struct val sb_clamp(struct sb *b, struct val value, struct val low, struct val high);
struct val sb_saturate(struct sb *b, struct val value);
struct val sb_select(struct sb *b, struct val condition, struct val if_true, struct val if_false);
struct val sb_any(struct sb *b, struct val conditions);
struct val sb_dot(struct sb *b, struct val left, struct val right);
struct val sb_is(struct sb *b, struct val value, uint32_t bits);
struct val sb_has(struct sb *b, struct val value, uint32_t any_of_bits);

#define sb_fma(b, x, y, addend) sb_function(b, GLSLstd450Fma, VALS(x, y, addend))
#define sb_mix(b, from, to, share) sb_function(b, GLSLstd450FMix, VALS(from, to, share))
#define sb_math(b, name, ...) sb_function(b, GLSLstd450##name, VALS(__VA_ARGS__))

/* Control flow: builder_flow.c */

struct sb_branch {
    uint32_t otherwise, merge;
    bool running;
};

struct sb_loop {
    uint32_t header, next, merge;
};

struct sb_range {
    struct sb_loop loop;
    struct place counter;
    struct val index, count;
    bool started;
};

void sb_label(struct sb *b, uint32_t label); /* falls into it */
void sb_jump(struct sb *b, uint32_t label);
void sb_terminate(struct sb *b, SpvOp op, const uint32_t *words, size_t count);
void sb_begin_function(struct sb *b, uint32_t id);
void sb_end_function(struct sb *b);
void sb_call(struct sb *b, uint32_t id);
void sb_discard_if(struct sb *b, struct val condition);

/* These emit a branch even on a known condition. */
struct sb_branch sb_if(struct sb *b, struct val condition);
void sb_else(struct sb *b, struct sb_branch *branch);
void sb_end_if(struct sb *b, struct sb_branch *branch);
struct sb_loop sb_loop(struct sb *b);
void sb_end_loop(struct sb *b, const struct sb_loop *loop);

struct sb_branch sb_folded_if(struct sb *b, struct val condition);
bool sb_range_step(struct sb *b, struct sb_range *range, struct val *index);

#define SB_PASTE_(left, right) left##right
#define SB_PASTE(left, right) SB_PASTE_(left, right)
#define SB_IF_(b, condition, branch) \
    for (struct sb_branch branch = sb_folded_if(b, condition); branch.running; sb_end_if(b, &branch))

/* `target` becomes `value` where the condition holds. Nothing is emitted for a value that is known to be unwanted. */
#define SB_CHOOSE(b, target, condition, value)                 \
    do {                                                       \
        struct val is_chosen = (condition);                    \
        if (sb_may_be(is_chosen))                              \
            (target) = sb_select(b, is_chosen, value, target); \
    } while (0)

/* Do not leave these by C's break or return. */
#define SB_IF(b, condition) SB_IF_(b, condition, SB_PASTE(branch_, __COUNTER__))
#define SB_FOR(b, name, limit)                                                        \
    for (struct sb_range name##_range = { .count = (limit) }; !name##_range.started;) \
        for (struct val name; sb_range_step(b, &name##_range, &name);)

/* What the pipeline sees, each declared on first use: builder_interface.c */

struct sb_port {
    uint8_t location, kind;
    uint8_t length; /* of a per-vertex array */
    uint8_t cut;    /* components that an output does without */
    bool is_output, per_patch, flat, no_perspective, centroid, per_sample;
};

struct sb_sampling {
    struct binding image;
    uint8_t sampler;
    bool gather, offset_varies;
    uint8_t gathered_component;
    struct val coordinates;
    struct val reference, level, bias, dx, dy, offset; /* each optional */
};

struct place sb_port(struct sb *b, struct sb_port port);
struct val sb_input(struct sb *b, struct sb_port port, struct val vertex);
struct val sb_vertex_input(struct sb *b, unsigned semantic, enum kind kind);
void sb_output(struct sb *b, unsigned location, struct val value);
struct place sb_builtin(struct sb *b, SpvStorageClass storage, SpvBuiltIn builtin, enum kind kind, unsigned count,
                        uint32_t length);
struct val sb_builtin_input(struct sb *b, SpvBuiltIn builtin, enum kind kind, unsigned count);

struct val sb_target_count(struct sb *b, size_t offset); /* of a member of struct target_counts */

struct val sb_load_viewport_fit(struct sb *b); /* the pushed struct viewport_fit, as four floats */

/* `viewport` is optional. */
void sb_output_position(struct sb *b, struct val position, struct val viewport);
void sb_output_point_size(struct sb *b, struct val size);
void sb_capture(struct sb *b, unsigned nth_entry, uint32_t taken_locations, struct val output); /* stream output */

struct val sb_uniform(struct sb *b, unsigned slot, struct val row);
uint32_t sb_buffer_variable(struct sb *b, struct binding binding);
struct place sb_buffer_word(struct sb *b, struct binding binding, struct val index);
struct val sb_buffer_length(struct sb *b, struct binding binding); /* in words */
uint32_t sb_image_variable(struct sb *b, struct binding binding, SpvImageFormat format);
uint32_t sb_image(struct sb *b, struct binding binding, SpvImageFormat format);
uint32_t sb_sampled_image(struct sb *b, struct binding image, unsigned sampler);
struct val sb_sample(struct sb *b, const struct sb_sampling *sampling);

struct shape_facts {
    uint8_t dimension; /* SpvDim */
    uint8_t axes;      /* coordinates, not counting the layer */
    bool layered, multisampled;
};

extern const struct shape_facts shape_facts[SHAPE_BUFFER + 1];
