/* Texture instructions. In shader model 1 the destination's number is also the stage whose texture, coordinates and
 * bump settings they use. */
#include "shader/tokens.h"

static uint32_t destination_stage(const struct token_decoder *d)
{
    return BITS(d->destination_token, 0, 11);
}

static struct operand stage_settings(struct token_decoder *d)
{
    if (destination_stage(d) >= LEGACY_STAGES)
        TOKEN_REFUSE(d, "there is no texture stage %u", destination_stage(d));
    return whole_register(FILE_SAMPLER, destination_stage(d));
}

static void sample_at(struct token_decoder *d, struct operand coordinates)
{
    token_last_step(d, OP_TEXLD, OPERANDS(d->destination, coordinates, token_sampler(d, destination_stage(d))));
}

static struct operand projected_coordinates(struct token_decoder *d)
{
    struct operand coordinates = token_coordinates(d, destination_stage(d));
    token_step(d, OP_PROJECT, OPERANDS(temp(TEMP_SCRATCH), coordinates, stage_settings(d)));
    return temp(TEMP_SCRATCH);
}

static void lower_sample(struct token_decoder *d)
{
    enum { PROJECT = 1, BIAS = 2 };
    if (d->version < 0x20) {
        sample_at(d, d->version < 0x14 ? projected_coordinates(d) : d->sources[0]);
        return;
    }
    unsigned controls = BITS(d->token, 16, 2);
    enum opcode opcode = controls == PROJECT ? OP_TEXLDP : controls == BIAS ? OP_TEXLDB : OP_TEXLD;
    token_last_step(d, opcode, OPERANDS(d->destination, d->sources[0], d->sources[1]));
}

static void write_with_opaque_alpha(struct token_decoder *d, struct operand color)
{
    token_last_step(d, OP_MOV, OPERANDS(d->destination, color));
    token_step(d, OP_MOV, OPERANDS(component(d->destination, 3), number_operand(float_bits(1))));
}

static void lower_coordinates(struct token_decoder *d)
{
    if (d->version >= 0x14) {
        token_last_step(d, OP_MOV, OPERANDS(d->destination, d->sources[0]));
        return;
    }
    d->result.saturate = true;
    write_with_opaque_alpha(d, token_coordinates(d, destination_stage(d)));
}

/* Shader model 1 tests x, y and z. Later ones test what the mask names. */
static void lower_kill(struct token_decoder *d)
{
    struct operand tested = d->version < 0x14 ? token_coordinates(d, destination_stage(d)) : d->destination;
    struct operand scratch = temp(TEMP_SCRATCH);
    token_step(d, OP_MOV, OPERANDS(scratch, number_operand(0)));
    token_last_step(d, OP_MOV, OPERANDS(with_mask(scratch, d->version < 0x20 ? 7 : d->destination.mask), tested));
    token_step(d, OP_TEXKILL, OPERANDS(scratch));
}

/* x / y, or 1 where y is 0. */
static void write_depth(struct token_decoder *d, struct operand pair)
{
    struct operand is_zero = component(temp(TEMP_SCRATCH), 0);
    struct operand quotient = component(temp(TEMP_SCRATCH), 1);
    struct operand depth = component(whole_register(FILE_DEPTH, 0), 0);
    token_step(d, OP_EQ, OPERANDS(is_zero, component(pair, 1), number_operand(0)));
    token_step(d, OP_DIV, OPERANDS(quotient, component(pair, 0), component(pair, 1)));
    token_step(d, OP_MOVC, OPERANDS(depth, is_zero, number_operand(float_bits(1)), quotient));
}

/* Hardware of the time limited the divisor to 1. */
static void lower_depth(struct token_decoder *d)
{
    struct operand pair = temp(TEMP_MATRIX_ROWS);
    token_step(d, OP_MOV, OPERANDS(pair, d->destination));
    token_step(d, OP_MIN, OPERANDS(component(pair, 1), pair, number_operand(float_bits(1))));
    write_depth(d, pair);
}

static void lower_bump(struct token_decoder *d, bool has_luminance)
{
    struct operand coordinates = projected_coordinates(d);
    token_step(d, OP_BEM, OPERANDS(coordinates, coordinates, d->sources[0], stage_settings(d)));
    sample_at(d, coordinates);
    if (has_luminance)
        token_step(d, OP_LUMINANCE, OPERANDS(d->destination, d->destination, d->sources[0], stage_settings(d)));
}

static void sample_at_components(struct token_decoder *d, unsigned u, unsigned v)
{
    struct operand coordinates = d->sources[0];
    coordinates.swizzle[0] = d->sources[0].swizzle[u];
    coordinates.swizzle[1] = d->sources[0].swizzle[v];
    sample_at(d, coordinates);
}

/* Returns the rows so far. */
static struct operand multiply_row(struct token_decoder *d, unsigned row)
{
    struct operand rows = temp(TEMP_MATRIX_ROWS);
    if (row == 0)
        token_step(d, OP_MOV, OPERANDS(rows, number_operand(0)));
    token_step(d, OP_DP3, OPERANDS(component(rows, row), token_coordinates(d, destination_stage(d)), d->sources[0]));
    d->matrix_row = row == 0;
    return rows;
}

static void sample_reflection(struct token_decoder *d, struct operand eye)
{
    struct operand normal = multiply_row(d, 2);
    token_step(d, OP_REFLECT, OPERANDS(normal, normal, eye));
    sample_at(d, normal);
}

/* It comes from w of the three stages' coordinates. */
static struct operand varying_eye(struct token_decoder *d)
{
    for (unsigned i = 0; i < 3; i++) {
        struct operand coordinates = token_coordinates(d, destination_stage(d) - 2 + i);
        token_step(d, OP_MOV, OPERANDS(component(temp(TEMP_SCRATCH), i), component(coordinates, 3)));
    }
    return temp(TEMP_SCRATCH);
}

static void lower_model_1(struct token_decoder *d, enum token_opcode opcode)
{
    switch (opcode) {
    case SIO_TEXCOORD:
        lower_coordinates(d);
        break;
    case SIO_TEXDEPTH:
        lower_depth(d);
        break;
    case SIO_BEM:
        token_last_step(d, OP_BEM, OPERANDS(d->destination, d->sources[0], d->sources[1], stage_settings(d)));
        break;
    case SIO_TEXBEM:
    case SIO_TEXBEML:
        lower_bump(d, opcode == SIO_TEXBEML);
        break;
    case SIO_TEXREG2AR:
        sample_at_components(d, 3, 0);
        break;
    case SIO_TEXREG2GB:
        sample_at_components(d, 1, 2);
        break;
    case SIO_TEXREG2RGB:
        sample_at(d, d->sources[0]);
        break;
    case SIO_TEXDP3:
        token_last_step(d, OP_DP3, OPERANDS(d->destination, token_coordinates(d, destination_stage(d)), d->sources[0]));
        break;
    case SIO_TEXDP3TEX:
        sample_at(d, multiply_row(d, 0));
        d->matrix_row = 0;
        break;
    case SIO_TEXM3X2PAD:
    case SIO_TEXM3X3PAD:
        multiply_row(d, d->matrix_row);
        break;
    case SIO_TEXM3X2TEX:
    case SIO_TEXM3X3TEX:
        sample_at(d, multiply_row(d, opcode == SIO_TEXM3X2TEX ? 1 : 2));
        break;
    case SIO_TEXM3X2DEPTH:
        write_depth(d, multiply_row(d, 1));
        break;
    case SIO_TEXM3X3:
        write_with_opaque_alpha(d, multiply_row(d, 2));
        break;
    default:
        sample_reflection(d, opcode == SIO_TEXM3X3SPEC ? d->sources[1] : varying_eye(d));
    }
}

void token_lower_texture(struct token_decoder *d, enum token_opcode opcode)
{
    if (opcode == SIO_TEX)
        lower_sample(d);
    else if (opcode == SIO_TEXKILL)
        lower_kill(d);
    else if (d->version < 0x20)
        lower_model_1(d, opcode);
    else
        TOKEN_REFUSE(d, "this shader model has no opcode %u", opcode);
}
