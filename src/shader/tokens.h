/* The decoder of shader models 1 to 3, whose bytecode is a bare stream of tokens. */
#pragma once

#include "shader/legacy_state.h"
#include "shader/program.h"

enum token_opcode {
    SIO_NOP,
    SIO_MOV,
    SIO_ADD,
    SIO_SUB,
    SIO_MAD,
    SIO_MUL,
    SIO_RCP,
    SIO_RSQ,
    SIO_DP3,
    SIO_DP4,
    SIO_MIN,
    SIO_MAX,
    SIO_SLT,
    SIO_SGE,
    SIO_EXP,
    SIO_LOG,
    SIO_LIT,
    SIO_DST,
    SIO_LRP,
    SIO_FRC,
    SIO_M4X4,
    SIO_M4X3,
    SIO_M3X4,
    SIO_M3X3,
    SIO_M3X2,
    SIO_CALL,
    SIO_CALLNZ,
    SIO_LOOP,
    SIO_RET,
    SIO_ENDLOOP,
    SIO_LABEL,
    SIO_DCL,
    SIO_POW,
    SIO_CRS,
    SIO_SGN,
    SIO_ABS,
    SIO_NRM,
    SIO_SINCOS,
    SIO_REP,
    SIO_ENDREP,
    SIO_IF,
    SIO_IFC,
    SIO_ELSE,
    SIO_ENDIF,
    SIO_BREAK,
    SIO_BREAKC,
    SIO_MOVA,
    SIO_DEFB,
    SIO_DEFI,
    SIO_TEXCOORD = 64,
    SIO_TEXKILL,
    SIO_TEX,
    SIO_TEXBEM,
    SIO_TEXBEML,
    SIO_TEXREG2AR,
    SIO_TEXREG2GB,
    SIO_TEXM3X2PAD,
    SIO_TEXM3X2TEX,
    SIO_TEXM3X3PAD,
    SIO_TEXM3X3TEX,
    SIO_TEXM3X3SPEC = 76,
    SIO_TEXM3X3VSPEC,
    SIO_EXPP,
    SIO_LOGP,
    SIO_CND,
    SIO_DEF,
    SIO_TEXREG2RGB,
    SIO_TEXDP3TEX,
    SIO_TEXM3X2DEPTH,
    SIO_TEXDP3,
    SIO_TEXM3X3,
    SIO_TEXDEPTH,
    SIO_CMP,
    SIO_BEM,
    SIO_DP2ADD,
    SIO_DSX,
    SIO_DSY,
    SIO_TEXLDD,
    SIO_SETP,
    SIO_TEXLDL,
    SIO_BREAKP,
    SIO_COUNT,
    SIO_PHASE = 0xfffd,
    SIO_COMMENT,
    SIO_END,
};

/* Where the registers that shader model 4 lacks are kept. */
enum {
    TEMP_COUNT = 32,
    TEMP_TEXTURE = TEMP_COUNT, /* t0 to t7 of ps_1_1 to ps_1_3 */
    TEMP_ADDRESS = TEMP_TEXTURE + LEGACY_STAGES,
    TEMP_LOOP,
    TEMP_PREDICATE,
    TEMP_SCRATCH,
    TEMP_MATRIX_ROWS, /* what the texm instructions have worked out so far */
    TEMP_COUNTERS,    /* one for each loop */

    INPUT_TEXTURE = 2, /* before ps_3_0, after the two colours */
    INPUT_POSITION = 16,
    INPUT_FACE,
};

struct token_decoder {
    struct program *program;
    struct shader_error *error;
    const uint8_t *bytes;
    size_t at, end; /* `end` is that of the instruction, where it has a length */
    bool is_pixel;
    unsigned version; /* 0x14 for 1.4 */

    /* The instruction in hand. */
    uint32_t start, token, destination_token;
    struct operand destination, sources[4];
    struct instruction result; /* what its modifiers and predicate ask of the step that writes the destination */

    ARRAY(struct operand) integers, booleans; /* by register; immediates, once defined */
    uint16_t open_loops[MAX_NESTING];         /* their counters */
    unsigned loop_depth, loop_count, matrix_row;
};

#define TOKEN_REFUSE(d, ...) shader_refuse((d)->error, (d)->start, __VA_ARGS__)
#define OPERANDS(...)                    \
    (const struct operand[MAX_OPERANDS]) \
    {                                    \
        __VA_ARGS__                      \
    }

static inline struct operand whole_register(enum file file, uint32_t number)
{
    return (
        struct operand){ .file = file, .mask = ALL_COMPONENTS, .swizzle = { 0, 1, 2, 3 }, .index[0].offset = number };
}

static inline struct operand temp(uint32_t number)
{
    return whole_register(FILE_TEMP, number);
}

static inline struct operand number_operand(uint32_t bits)
{
    return (struct operand){ .file = FILE_IMMEDIATE, .immediate = { bits } };
}

/* One component, whether it is read or written. */
static inline struct operand component(struct operand operand, unsigned which)
{
    memset(operand.swizzle, operand.swizzle[which], sizeof(operand.swizzle));
    operand.mask = 1 << which;
    return operand;
}

static inline struct operand with_mask(struct operand operand, unsigned mask)
{
    operand.mask = mask;
    return operand;
}

/* token_operands.c */
uint32_t token_next(struct token_decoder *d);
void token_read_destination(struct token_decoder *d);
struct operand token_read_source(struct token_decoder *d);
void token_declare(struct token_decoder *d);
void token_define(struct token_decoder *d, enum token_opcode opcode);
struct operand token_coordinates(struct token_decoder *d, uint32_t stage);
struct operand token_sampler(struct token_decoder *d, uint32_t number);
uint32_t token_note_float(struct token_decoder *d, uint32_t number);
void token_place_constants(struct program *program);

/* token_code.c. A step is part of an instruction; the last step writes its destination. */
struct instruction *token_step(struct token_decoder *d, enum opcode opcode, const struct operand *operands);
void token_last_step(struct token_decoder *d, enum opcode opcode, const struct operand *operands);

/* token_textures.c */
void token_lower_texture(struct token_decoder *d, enum token_opcode opcode);
