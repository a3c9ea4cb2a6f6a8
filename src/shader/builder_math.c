/* Vectors and arithmetic. */
#include "shader/builder.h"

static bool is_real(enum kind kind)
{
    return kind == KIND_FLOAT || kind == KIND_DOUBLE;
}

static struct val known_like(struct val value, enum kind kind, uint32_t bits)
{
    return (struct val){ .bits = bits, .kind = kind, .count = value.count };
}

struct val sb_widen(struct sb *b, struct val value, unsigned count)
{
    return value.count == count ? value : sb_swizzle(b, value, (const uint8_t[4]){}, count);
}

struct val sb_join(struct sb *b, const struct val *parts, size_t count)
{
    uint32_t bits[4] = {};
    unsigned total = 0;
    bool known = true;
    for (size_t i = 0; i < count; i++) {
        known &= !parts[i].id;
        for (unsigned j = 0; j < parts[i].count; j++)
            bits[total++] = parts[i].bits;
    }
    if (known)
        return sb_constant_vector(b, parts[0].kind, bits, total);
    return count == 1 ? parts[0] : sb_apply(b, SpvOpCompositeConstruct, parts[0].kind, total, parts, count);
}

struct val sb_swizzle(struct sb *b, struct val value, const uint8_t *components, unsigned count)
{
    bool unchanged = count == value.count;
    uint32_t words[6] = { value.id, value.id };
    for (unsigned i = 0; i < count; i++) {
        words[2 + i] = components[i];
        unchanged &= components[i] == i;
    }
    if (!value.id || unchanged || (value.count == 1 && count == 1)) {
        value.count = count;
        return value;
    }
    if (value.count == 1)
        return sb_apply(b, SpvOpCompositeConstruct, value.kind, count, (struct val[]){ value, value, value, value },
                        count);
    if (count == 1)
        return sb_raw(b, SpvOpCompositeExtract, value.kind, 1, words + 1, 2);
    return sb_raw(b, SpvOpVectorShuffle, value.kind, count, words, 2 + count);
}

struct val sb_slice(struct sb *b, struct val value, unsigned first, unsigned count)
{
    return sb_masked(b, value, ((1u << count) - 1) << first);
}

struct val sb_masked(struct sb *b, struct val value, unsigned mask)
{
    uint8_t components[4] = {};
    unsigned count = 0;
    FOR_EACH_BIT (component, mask)
        components[count++] = component;
    return sb_swizzle(b, value, components, count);
}

struct val sb_merge(struct sb *b, struct val into, unsigned mask, struct val packed)
{
    unsigned count = __builtin_popcount(mask);
    packed = sb_widen(b, packed, count);
    if (count == into.count)
        return packed;
    uint32_t words[6] = { sb_id(b, into) };
    words[1] = sb_id(b, packed);
    if (count == 1)
        return sb_raw(b, SpvOpCompositeInsert, into.kind, into.count, WORDS(words[1], words[0], __builtin_ctz(mask)));
    unsigned next = into.count;
    for (unsigned i = 0; i < into.count; i++)
        words[2 + i] = mask >> i & 1 ? next++ : i;
    return sb_raw(b, SpvOpVectorShuffle, into.kind, into.count, words, 2 + into.count);
}

struct val sb_pad(struct sb *b, struct val value)
{
    struct val zeros = { .kind = value.kind, .count = 4 - value.count };
    return zeros.count ? sb_join(b, VALS(value, zeros)) : value;
}

struct val sb_component_at(struct sb *b, struct val value, struct val index)
{
    if (!index.id)
        return sb_slice(b, value, index.bits, 1);
    return sb_apply(b, SpvOpVectorExtractDynamic, value.kind, 1, VALS(value, index));
}

struct val sb_bitcast(struct sb *b, struct val value, enum kind kind)
{
    if (value.kind == kind)
        return value;
    if (kind == KIND_DOUBLE || value.kind == KIND_DOUBLE) {
        unsigned count = kind == KIND_DOUBLE ? value.count / 2 : value.count * 2;
        return sb_apply(b, SpvOpBitcast, kind, count, VALS(value));
    }
    return value.id ? sb_apply(b, SpvOpBitcast, kind, value.count, VALS(value)) : known_like(value, kind, value.bits);
}

struct val sb_convert(struct sb *b, struct val value, enum kind kind)
{
    if (value.kind == kind || (!is_real(value.kind) && !is_real(kind)))
        return sb_bitcast(b, value, kind);
    SpvOp op = SpvOpFConvert;
    if (!is_real(kind))
        op = kind == KIND_UINT ? SpvOpConvertFToU : SpvOpConvertFToS;
    else if (!is_real(value.kind))
        op = value.kind == KIND_UINT ? SpvOpConvertUToF : SpvOpConvertSToF;
    return sb_apply(b, op, kind, value.count, VALS(value));
}

/* Floats are left to the driver, whose rounding a generic variant would get. */
static bool fold(SpvOp op, uint32_t left, uint32_t right, uint32_t *result)
{
    switch (op) {
    case SpvOpIAdd:
        *result = left + right;
        return true;
    case SpvOpISub:
        *result = left - right;
        return true;
    case SpvOpIMul:
        *result = left * right;
        return true;
    case SpvOpBitwiseAnd:
        *result = left & right;
        return true;
    case SpvOpBitwiseOr:
        *result = left | right;
        return true;
    case SpvOpShiftLeftLogical:
        *result = left << (right & 31);
        return true;
    case SpvOpShiftRightLogical:
        *result = left >> (right & 31);
        return true;
    case SpvOpIEqual:
    case SpvOpINotEqual:
        *result = (left == right) == (op == SpvOpIEqual);
        return true;
    case SpvOpULessThan:
    case SpvOpUGreaterThanEqual:
        *result = (left < right) == (op == SpvOpULessThan);
        return true;
    default:
        return false;
    }
}

static struct val operate(struct sb *b, const SpvOp *ops, bool is_test, struct val left, struct val right)
{
    unsigned count = MAX(left.count, right.count);
    left = sb_widen(b, left, count);
    right = sb_widen(b, right, count);
    SpvOp op = ops[left.kind];
    enum kind kind = is_test ? KIND_BOOL : left.kind;

    if ((op == SpvOpLogicalAnd || op == SpvOpLogicalOr) && (!left.id || !right.id)) {
        struct val known = left.id ? right : left;
        struct val other = left.id ? left : right;
        return known.bits == (op == SpvOpLogicalOr) ? known : other;
    }
    uint32_t bits;
    if (!left.id && !right.id && fold(op, left.bits, right.bits, &bits))
        return known_like(left, kind, bits);
    if (op == SpvOpIAdd && !right.id && !right.bits)
        return left;
    return sb_apply(b, op, kind, count, VALS(left, right));
}

#define X(name, real, uint, sint, logical, is_test)                                                                  \
    struct val sb_##name(struct sb *b, struct val left, struct val right)                                            \
    {                                                                                                                \
        static const SpvOp ops[KIND_COUNT] = { SpvOp##real, SpvOp##uint, SpvOp##sint, SpvOp##logical, SpvOp##real }; \
        return operate(b, ops, is_test, left, right);                                                                \
    }
SB_OPERATORS(X)
#undef X

struct val sb_extended(struct sb *b, enum GLSLstd450 function, enum kind kind, unsigned count, const struct val *values,
                       size_t number)
{
    uint32_t words[5] = { SB_GLSL, function };
    for (size_t i = 0; i < number; i++)
        words[2 + i] = sb_id(b, values[i]);
    return sb_raw(b, SpvOpExtInst, kind, count, words, 2 + number);
}

struct val sb_function(struct sb *b, enum GLSLstd450 function, const struct val *values, size_t count)
{
    unsigned width = 1;
    for (size_t i = 0; i < count; i++)
        width = MAX(width, values[i].count);
    struct val widened[3];
    for (size_t i = 0; i < count; i++)
        widened[i] = sb_widen(b, values[i], width);
    return sb_extended(b, function, values[0].kind, width, widened, count);
}

struct val sb_unary(struct sb *b, SpvOp op, struct val value)
{
    return sb_apply(b, op, value.kind, value.count, VALS(value));
}

struct val sb_not(struct sb *b, struct val value)
{
    if (value.kind != KIND_BOOL)
        return sb_unary(b, SpvOpNot, value);
    return value.id ? sb_unary(b, SpvOpLogicalNot, value) : known_like(value, KIND_BOOL, !value.bits);
}

struct val sb_negate(struct sb *b, struct val value)
{
    return sb_unary(b, is_real(value.kind) ? SpvOpFNegate : SpvOpSNegate, value);
}

struct val sb_abs(struct sb *b, struct val value)
{
    return sb_function(b, is_real(value.kind) ? GLSLstd450FAbs : GLSLstd450SAbs, VALS(value));
}

struct val sb_min(struct sb *b, struct val left, struct val right)
{
    if (left.kind == KIND_UINT && !left.id && !right.id && left.count == right.count)
        return left.bits < right.bits ? left : right;
    enum GLSLstd450 integer = left.kind == KIND_UINT ? GLSLstd450UMin : GLSLstd450SMin;
    return sb_function(b, is_real(left.kind) ? GLSLstd450NMin : integer, VALS(left, right));
}

struct val sb_max(struct sb *b, struct val left, struct val right)
{
    enum GLSLstd450 integer = left.kind == KIND_UINT ? GLSLstd450UMax : GLSLstd450SMax;
    return sb_function(b, is_real(left.kind) ? GLSLstd450NMax : integer, VALS(left, right));
}

struct val sb_clamp(struct sb *b, struct val value, struct val low, struct val high)
{
    return sb_min(b, sb_max(b, value, low), high);
}

struct val sb_saturate(struct sb *b, struct val value)
{
    return sb_math(b, NClamp, value, sb_known(value.kind, 0), sb_known(value.kind, float_bits(1)));
}

struct val sb_select(struct sb *b, struct val condition, struct val if_true, struct val if_false)
{
    unsigned count = MAX(if_true.count, if_false.count);
    count = MAX(count, condition.count);
    if (!condition.id)
        return sb_widen(b, condition.bits ? if_true : if_false, count);
    if_true = sb_widen(b, if_true, count);
    if_false = sb_widen(b, if_false, count);
    return sb_apply(b, SpvOpSelect, if_true.kind, count, VALS(condition, if_true, if_false));
}

struct val sb_any(struct sb *b, struct val conditions)
{
    return conditions.count == 1 ? conditions : sb_apply(b, SpvOpAny, KIND_BOOL, 1, VALS(conditions));
}

struct val sb_dot(struct sb *b, struct val left, struct val right)
{
    return sb_apply(b, SpvOpDot, left.kind, 1, VALS(left, right));
}

struct val sb_is(struct sb *b, struct val value, uint32_t bits)
{
    return sb_equal(b, value, sb_known(value.kind, bits));
}

struct val sb_has(struct sb *b, struct val value, uint32_t any_of_bits)
{
    if (any_of_bits != UINT32_MAX)
        value = sb_and(b, value, sb_known(value.kind, any_of_bits));
    return sb_differ(b, value, sb_known(value.kind, 0));
}
