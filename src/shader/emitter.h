/* Turns a program into SPIR-V, one instruction at a time.
 *
 * Whatever is wrong with a program is refused where it is met. The code then carries on with any harmless value,
 * and the module is thrown away.
 */
#pragma once

#include "shader/legacy_state.h"
#include "shader/program.h"

struct block {
    enum opcode opened_by;
    struct sb_branch branch;
    struct sb_loop loop; /* a switch uses its merge */
};

struct routine {
    uint32_t id;
    bool defined;
    uint8_t depth;   /* of the longest chain of calls that leads here */
    uint32_t values; /* its own, and after check_calls those of its callees too */
};

struct call {
    uint32_t from, to;
};

struct phase {
    enum opcode opcode;
    uint32_t id, instances;
};

struct emitter {
    struct sb *b;
    const struct program *program;
    struct shader_error *error;
    bool is_trial; /* Only a trial is held to the limits on size: a variant of an accepted program must be whole. */

    /* The instruction in hand. Its sources are loaded as its letters in OPCODES say, each at its operand's position. */
    const struct instruction *instruction;
    struct operand operands[MAX_OPERANDS];
    struct val sources[MAX_OPERANDS];
    unsigned operand_count;

    ARRAY(struct place) temps, indexables, shared;
    struct place outputs, table, phase_instance, sample_positions;

    struct resource overridden[MAX_BINDING_OVERRIDES];

    struct block blocks[MAX_NESTING];
    unsigned depth;
    uint32_t *case_labels;          /* by instruction */
    ARRAY(struct routine) routines; /* 0 is the main program and the phases, then come labels and function bodies */
    ARRAY(struct call) calls;
    uint32_t routine;
    ARRAY(struct phase) phases;
    uint32_t vertex_writers[MAX_STREAMS]; /* functions, of a geometry shader */
};

#define NO_VALUE ((struct val){})
#define REFUSE(e, ...) shader_refuse((e)->error, (e)->instruction ? (e)->instruction->offset : 0, __VA_ARGS__)

/* What these return goes to the first operand: a scalar, one value for each component written, or all four. */
typedef struct val emit_function_type(struct emitter *e, int detail);
#define X(name, number, operands, function, detail) emit_function_type emit_##function;
OPCODES(X)
#undef X

/* emit.c */
void emit_program(struct sb *b, const struct program *program, struct shader_error *error, bool is_trial);
bool require_stage(struct emitter *e, enum stage stage);

/* emit_registers.c */
struct val load_index(struct emitter *e, struct index index);
struct val load_operand(struct emitter *e, const struct operand *operand, enum kind kind, unsigned mask);
void store_operand(struct emitter *e, const struct operand *operand, struct val value);
struct place output_register(struct emitter *e, struct val reg);

/* emit_flow.c */
void end_routine(struct emitter *e);
void check_calls(struct emitter *e);

/* emit_inputs.c */
struct val load_input(struct emitter *e, const struct operand *operand);
struct val clamp_vertex(struct emitter *e, struct val vertex, uint32_t count);
struct val load_system_file(struct emitter *e, enum file file);
enum kind signature_kind(const struct signature *signature, unsigned reg);

/* emit_outputs.c */
void store_system_file(struct emitter *e, enum file file, struct val value);
struct val port_value(struct emitter *e, const struct port *port); /* the whole register */
void write_vertex_outputs(struct emitter *e, unsigned stream);
void write_pixel_outputs(struct emitter *e);

/* emit_stages.c */
void emit_main(struct emitter *e, uint32_t body);

/* emit_images.c */
const struct resource *operand_resource(struct emitter *e, const struct operand *operand);
struct val resource_swizzle(struct emitter *e, const struct operand *operand, struct val value);
uint32_t load_image(struct emitter *e, const struct resource *resource);
SpvImageFormat storage_format(const struct resource *resource);
struct val texel_address(struct emitter *e, const struct resource *resource, struct val address);

/* emit_windows.c. In the usual variant these emit nothing, and give back what they are given. */
const struct resource *window_override_resource(struct emitter *e, const struct resource *resource);
struct val window_buffer_texel(struct emitter *e, struct binding buffer, struct val texel);
struct val window_clamp_level(struct emitter *e, struct binding image, struct val level);
struct val window_word_index(struct emitter *e, const struct resource *buffer, struct val index);
struct val window_word_count(struct emitter *e, const struct resource *buffer, struct val count);
struct val window_address(struct emitter *e, const struct resource *image, struct val address);
struct val window_size(struct emitter *e, const struct resource *image, struct val size);
struct val window_texel(struct emitter *e, const struct resource *image, struct val texel, bool is_loaded);
struct val window_fetched(struct emitter *e, struct binding image, struct val level, struct val texel);

/* sb_sample, from no level more detailed than the window allows. */
struct val window_sample(struct emitter *e, const struct sb_sampling *sampling);

/* emit_legacy.c */
struct val legacy_port_input(struct emitter *e, const struct port *port);
void write_legacy_vertex_outputs(struct emitter *e);
