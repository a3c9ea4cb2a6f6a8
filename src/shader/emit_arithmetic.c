/* Instructions that only compute. */
#include "shader/emitter.h"

struct val emit_nothing(struct emitter *e, int detail)
{
    return NO_VALUE;
}

struct val emit_move(struct emitter *e, int detail)
{
    return e->sources[1];
}

struct val emit_choose(struct emitter *e, int detail)
{
    return sb_select(e->b, sb_has(e->b, e->sources[1], UINT32_MAX), e->sources[2], e->sources[3]);
}

/* Writing the first destination may change a register that indexes the second, so the second goes first. */
static struct val two_results(struct emitter *e, struct val first, struct val second)
{
    store_operand(e, &e->operands[1], second);
    return first;
}

struct val emit_swap(struct emitter *e, int detail)
{
    struct val swaps = sb_has(e->b, e->sources[2], UINT32_MAX);
    struct val first = sb_select(e->b, swaps, e->sources[4], e->sources[3]);
    return two_results(e, first, sb_select(e->b, swaps, e->sources[3], e->sources[4]));
}

struct val emit_unary(struct emitter *e, int op)
{
    return sb_unary(e->b, op, e->sources[1]);
}

struct val emit_binary(struct emitter *e, int op)
{
    return sb_apply(e->b, op, e->sources[1].kind, e->sources[1].count, e->sources + 1, 2);
}

struct val emit_compare(struct emitter *e, int op)
{
    return sb_apply(e->b, op, KIND_BOOL, e->sources[1].count, e->sources + 1, 2);
}

struct val emit_function(struct emitter *e, int function)
{
    return sb_function(e->b, function, e->sources + 1, e->operand_count - 1);
}

static struct val multiply(struct emitter *e, struct val left, struct val right, struct val addend)
{
    if (e->program->info.legacy)
        return legacy_multiply(e->b, left, right, addend);
    return addend.count ? sb_fma(e->b, left, right, addend) : sb_mul(e->b, left, right);
}

struct val emit_multiply(struct emitter *e, int detail)
{
    return multiply(e, e->sources[1], e->sources[2], e->sources[3]);
}

/* A chain of its own rather than OpDot, so that two shaders with the same code get the same position. */
struct val emit_dot(struct emitter *e, int count)
{
    struct val sum = e->sources[3];
    for (int i = 0; i < count; i++) {
        struct val left = sb_slice(e->b, e->sources[1], i, 1);
        sum = multiply(e, left, sb_slice(e->b, e->sources[2], i, 1), sum);
    }
    return sum;
}

struct val emit_reciprocal(struct emitter *e, int detail)
{
    return sb_div(e->b, sb_known(e->sources[1].kind, float_bits(1)), e->sources[1]);
}

struct val emit_sine_cosine(struct emitter *e, int detail)
{
    struct val sine = sb_math(e->b, Sin, e->sources[2]);
    return two_results(e, sine, sb_math(e->b, Cos, e->sources[2]));
}

struct val emit_derivative(struct emitter *e, int op)
{
    require_stage(e, STAGE_PIXEL);
    if (op != SpvOpDPdx && op != SpvOpDPdy)
        sb_capability(e->b, SpvCapabilityDerivativeControl);
    return sb_unary(e->b, op, e->sources[1]);
}

struct val emit_convert(struct emitter *e, int kind)
{
    return sb_convert(e->b, e->sources[1], kind);
}

/* Direct3D clamps, and turns NaN to 0. SPIR-V leaves both open. */
struct val emit_to_integer(struct emitter *e, int kind)
{
    struct sb *b = e->b;
    struct val real = e->sources[1];
    bool is_signed = kind == KIND_SINT;
    struct val least = sb_known(real.kind, float_bits(is_signed ? -0x1p31f : 0));
    struct val too_much = sb_known(real.kind, float_bits(is_signed ? 0x1p31f : 0x1p32f));
    struct val integer = sb_convert(b, sb_max(b, real, least), kind);
    integer = sb_select(b, sb_at_least(b, real, too_much), sb_known(kind, is_signed ? INT32_MAX : UINT32_MAX), integer);
    if (!is_signed)
        return integer;
    return sb_select(b, sb_apply(b, SpvOpIsNan, KIND_BOOL, real.count, VALS(real)), sb_sint(0), integer);
}

/* Direct3D rounds toward zero, so a finite value stays finite. */
struct val emit_to_half(struct emitter *e, int detail)
{
    const uint32_t bits_a_half_keeps = 0xffffe000;
    const uint32_t exponent_bits = 0x7f800000;
    const float largest_half = 65504;
    struct sb *b = e->b;
    struct val bits = sb_bitcast(b, e->sources[1], KIND_UINT);
    struct val cut = sb_bitcast(b, sb_and(b, bits, sb_uint(bits_a_half_keeps)), KIND_FLOAT);
    cut = sb_clamp(b, cut, sb_float(-largest_half), sb_float(largest_half));
    struct val value =
        sb_select(b, sb_is(b, sb_and(b, bits, sb_uint(exponent_bits)), exponent_bits), e->sources[1], cut);

    struct val halves[4];
    for (unsigned i = 0; i < value.count; i++) {
        struct val pair = sb_join(b, VALS(sb_slice(b, value, i, 1), sb_float(0)));
        halves[i] = sb_extended(b, GLSLstd450PackHalf2x16, KIND_UINT, 1, VALS(pair));
    }
    return sb_join(b, halves, value.count);
}

struct val emit_from_half(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    struct val floats[4];
    for (unsigned i = 0; i < e->sources[1].count; i++) {
        struct val pair = sb_slice(b, e->sources[1], i, 1);
        floats[i] = sb_x(b, sb_extended(b, GLSLstd450UnpackHalf2x16, KIND_FLOAT, 2, VALS(pair)));
    }
    return sb_join(b, floats, e->sources[1].count);
}

struct val emit_integer_mad(struct emitter *e, int detail)
{
    return sb_add(e->b, sb_mul(e->b, e->sources[1], e->sources[2]), e->sources[3]);
}

/* For the SPIR-V instructions that give a struct of a low and a high part. */
static void extended_arithmetic(struct emitter *e, SpvOp op, struct val parts[2])
{
    struct sb *b = e->b;
    uint32_t part = sb_type(b, KIND_UINT, 4);
    uint32_t type = sb_declare_type(b, SpvOpTypeStruct, WORDS(part, part));
    uint32_t left = sb_id(b, e->sources[2]);
    uint32_t both = sb_typed(b, op, type, WORDS(left, sb_id(b, e->sources[3])));
    for (unsigned i = 0; i < 2; i++)
        parts[i] = sb_raw(b, SpvOpCompositeExtract, KIND_UINT, 4, WORDS(both, i));
}

struct val emit_wide_multiply(struct emitter *e, int op)
{
    if (e->operands[0].file == FILE_NULL)
        return two_results(e, NO_VALUE, sb_mul(e->b, e->sources[2], e->sources[3]));
    struct val parts[2];
    extended_arithmetic(e, op, parts);
    return two_results(e, parts[1], parts[0]);
}

struct val emit_with_carry(struct emitter *e, int op)
{
    struct val parts[2];
    extended_arithmetic(e, op, parts);
    return two_results(e, parts[0], parts[1]);
}

/* Dividing by zero gives all ones, for the remainder too. */
struct val emit_integer_divide(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    struct val by_zero = sb_is(b, e->sources[3], 0);
    struct val divisor = sb_max(b, e->sources[3], sb_uint(1));
    struct val quotient = sb_select(b, by_zero, sb_uint(UINT32_MAX), sb_div(b, e->sources[2], divisor));
    struct val remainder = sb_apply(b, SpvOpUMod, KIND_UINT, 4, VALS(e->sources[2], divisor));
    return two_results(e, quotient, sb_select(b, by_zero, sb_uint(UINT32_MAX), remainder));
}

static struct val bit_number(struct sb *b, struct val value)
{
    return sb_and(b, value, sb_uint(31));
}

struct val emit_shift(struct emitter *e, int op)
{
    e->sources[2] = bit_number(e->b, e->sources[2]);
    return emit_binary(e, op);
}

/* Direct3D counts from the top. */
struct val emit_highest_bit(struct emitter *e, int function)
{
    struct sb *b = e->b;
    struct val from_bottom = sb_bitcast(b, emit_function(e, function), KIND_UINT);
    struct val none = sb_is(b, from_bottom, UINT32_MAX);
    return sb_select(b, none, from_bottom, sb_sub(b, sb_uint(31), from_bottom));
}

struct val emit_extract_bits(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    struct val offset = bit_number(b, e->sources[2]);
    struct val width = bit_number(b, e->sources[1]);
    width = sb_min(b, width, sb_sub(b, sb_uint(32), offset));

    struct val whole = e->sources[3];
    SpvOp op = whole.kind == KIND_SINT ? SpvOpBitFieldSExtract : SpvOpBitFieldUExtract;
    struct val fields[4];
    for (unsigned i = 0; i < whole.count; i++) {
        struct val base = sb_slice(b, whole, i, 1);
        struct val first = sb_slice(b, offset, i, 1);
        fields[i] = sb_apply(b, op, whole.kind, 1, VALS(base, first, sb_slice(b, width, i, 1)));
    }
    return sb_join(b, fields, whole.count);
}

struct val emit_insert_bits(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    struct val offset = bit_number(b, e->sources[2]);
    struct val ones = sb_sub(b, sb_shift_left(b, sb_uint(1), bit_number(b, e->sources[1])), sb_uint(1));
    struct val field = sb_shift_left(b, ones, offset);
    struct val inserted = sb_and(b, sb_shift_left(b, e->sources[3], offset), field);
    return sb_or(b, inserted, sb_and(b, e->sources[4], sb_not(b, field)));
}

/* The sum of the differences between bytes, skipping those where the reference is 0. It saturates. */
struct val emit_masked_distance(struct emitter *e, int detail)
{
    struct sb *b = e->b;
    struct val sum = sb_uint(0);
    for (unsigned shift = 0; shift < 32; shift += 8) {
        struct val reference = sb_and(b, sb_shift_right(b, e->sources[1], sb_uint(shift)), sb_uint(255));
        struct val source = sb_and(b, sb_shift_right(b, e->sources[2], sb_uint(shift)), sb_uint(255));
        struct val difference = sb_abs(b, sb_sub(b, reference, source));
        sum = sb_add(b, sum, sb_select(b, sb_is(b, reference, 0), sb_uint(0), difference));
    }
    return sb_add(b, e->sources[3], sb_min(b, sum, sb_not(b, e->sources[3])));
}
