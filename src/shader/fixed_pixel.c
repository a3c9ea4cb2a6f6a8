/* The fixed-function texture stages. */
#include "shader/legacy_state.h"

#define STAGE_KEY(b, member, stage) KEY_AT(b, fixed_pixel_key, stages[0].member, stage, sizeof(struct fixed_stage))

/* D3DTEXTUREOP */
enum texture_op {
    TOP_DISABLE = 1,
    TOP_SELECT_ARG1,
    TOP_SELECT_ARG2,
    TOP_MODULATE,
    TOP_MODULATE_2X,
    TOP_MODULATE_4X,
    TOP_ADD,
    TOP_ADD_SIGNED,
    TOP_ADD_SIGNED_2X,
    TOP_SUBTRACT,
    TOP_ADD_SMOOTH,
    TOP_BLEND_DIFFUSE_ALPHA,
    TOP_BLEND_TEXTURE_ALPHA,
    TOP_BLEND_FACTOR_ALPHA,
    TOP_BLEND_TEXTURE_ALPHA_PM,
    TOP_BLEND_CURRENT_ALPHA,
    TOP_PREMODULATE,
    TOP_MODULATE_ALPHA_ADD_COLOR,
    TOP_MODULATE_COLOR_ADD_ALPHA,
    TOP_MODULATE_INV_ALPHA_ADD_COLOR,
    TOP_MODULATE_INV_COLOR_ADD_ALPHA,
    TOP_BUMP,
    TOP_BUMP_LUMINANCE,
    TOP_DOT_PRODUCT_3,
    TOP_MULTIPLY_ADD,
    TOP_LERP,
};

/* D3DTA_* */
enum {
    ARGUMENT_DIFFUSE,
    ARGUMENT_CURRENT,
    ARGUMENT_TEXTURE,
    ARGUMENT_FACTOR,
    ARGUMENT_SPECULAR,
    ARGUMENT_TEMP,
    ARGUMENT_CONSTANT,
    ARGUMENT_SOURCE = 15,
    ARGUMENT_COMPLEMENT = 16,
    ARGUMENT_ALPHA = 32,
};

enum { BUMP_OPS = 1 << TOP_BUMP | 1 << TOP_BUMP_LUMINANCE };

enum half { HALF_COLOR, HALF_ALPHA };

struct stages {
    struct val index;
    struct val diffuse;
    struct place current, temp, texture;
};

/* Byte 0 of a half is its operation, and the next three are its arguments. */
static struct val half_key(struct sb *b, struct val stage, enum half half, unsigned byte)
{
    size_t offset = half == HALF_COLOR ? offsetof(struct fixed_pixel_key, stages[0].color_op)
                                       : offsetof(struct fixed_pixel_key, stages[0].alpha_op);
    return key_byte(b, offset + byte, stage, sizeof(struct fixed_stage));
}

static struct val previous_stage(struct sb *b, struct val stage)
{
    return sb_select(b, sb_is(b, stage, 0), sb_uint(0), sb_sub(b, stage, sb_uint(1)));
}

static struct val previous_op(struct sb *b, struct val stage, enum half half)
{
    struct val op = half_key(b, previous_stage(b, stage), half, 0);
    return sb_select(b, sb_is(b, stage, 0), sb_uint(TOP_DISABLE), op);
}

static struct val is_among(struct sb *b, struct val op, uint32_t ops)
{
    return sb_has(b, sb_shift_left(b, sb_uint(1), op), ops);
}

static struct val uses_texture(struct sb *b, struct val stage)
{
    const uint32_t texture_ops = 1 << TOP_BLEND_TEXTURE_ALPHA | 1 << TOP_BLEND_TEXTURE_ALPHA_PM | BUMP_OPS;
    struct val used = sb_bool(false);
    for (enum half half = HALF_COLOR; half <= HALF_ALPHA; half++) {
        used = sb_or(b, used, is_among(b, half_key(b, stage, half, 0), texture_ops));
        used = sb_or(b, used, sb_is(b, previous_op(b, stage, half), TOP_PREMODULATE));
        for (unsigned byte = 1; byte <= 3; byte++) {
            struct val source = sb_and(b, half_key(b, stage, half, byte), sb_uint(ARGUMENT_SOURCE));
            used = sb_or(b, used, sb_is(b, source, ARGUMENT_TEXTURE));
        }
    }
    return used;
}

static void sample_stage(struct sb *b, const struct stages *stages)
{
    struct val stage = stages->index;
    struct val before = previous_stage(b, stage);
    struct val op_before = previous_op(b, stage, HALF_COLOR);
    struct val bump = sb_load(b, stages->texture);

    struct val coordinates = sb_widen(b, sb_float(0), 4);
    for (unsigned i = 0; i < LEGACY_STAGES; i++)
        SB_CHOOSE(b, coordinates, sb_is(b, stage, i), legacy_pixel_input(b, LEGACY_TEXCOORD_LOCATION + i, false));
    coordinates = legacy_project(b, stage, coordinates);
    SB_CHOOSE(b, coordinates, is_among(b, op_before, BUMP_OPS), legacy_bump(b, before, coordinates, bump));

    for (unsigned i = 0; i < LEGACY_STAGES; i++) {
        struct sb_sampling sampling = { .sampler = i, .coordinates = coordinates };
        SB_IF (b, sb_is(b, stage, i))
            sb_store(b, stages->texture, legacy_sample(b, sampling, LEGACY_TEXTURE_NONE));
    }
    SB_IF (b, sb_is(b, op_before, TOP_BUMP_LUMINANCE)) {
        struct val luminance = legacy_luminance(b, before, bump);
        sb_store(b, stages->texture, sb_mul(b, sb_load(b, stages->texture), luminance));
    }
}

static struct val specular_color(struct sb *b)
{
    return legacy_pixel_input(b, LEGACY_COLOR_LOCATION + 1, false);
}

static struct val current_color(struct sb *b, const struct stages *stages, enum half half)
{
    struct val color = sb_load(b, stages->current);
    SB_CHOOSE(b, color, sb_is(b, previous_op(b, stages->index, half), TOP_PREMODULATE),
              sb_mul(b, color, sb_load(b, stages->texture)));
    return color;
}

static struct val complement(struct sb *b, struct val value)
{
    return sb_sub(b, sb_float(1), value);
}

static struct val argument(struct sb *b, const struct stages *stages, enum half half, unsigned nth)
{
    struct val key = half_key(b, stages->index, half, 1 + nth);
    struct val source = sb_and(b, key, sb_uint(ARGUMENT_SOURCE));
    struct val value = stages->diffuse;
    SB_CHOOSE(b, value, sb_is(b, source, ARGUMENT_CURRENT), current_color(b, stages, half));
    SB_CHOOSE(b, value, sb_is(b, source, ARGUMENT_TEXTURE), sb_load(b, stages->texture));
    SB_CHOOSE(b, value, sb_is(b, source, ARGUMENT_FACTOR), PIXEL_STATE(b, texture_factor));
    SB_CHOOSE(b, value, sb_is(b, source, ARGUMENT_SPECULAR), specular_color(b));
    SB_CHOOSE(b, value, sb_is(b, source, ARGUMENT_TEMP), sb_load(b, stages->temp));
    SB_CHOOSE(b, value, sb_is(b, source, ARGUMENT_CONSTANT), STAGE_STATE(b, constant, stages->index));
    SB_CHOOSE(b, value, sb_has(b, key, ARGUMENT_COMPLEMENT), complement(b, value));
    SB_CHOOSE(b, value, sb_has(b, key, ARGUMENT_ALPHA), sb_w(b, value));
    return value;
}

static struct val signed_color(struct sb *b, struct val color)
{
    return sb_fma(b, sb_xyz(b, color), sb_float(2), sb_float(-1));
}

/* No value for an operation that leaves the colour alone. */
static struct val operate(struct sb *b, const struct stages *stages, enum texture_op op, const struct val *arguments)
{
    struct val first = arguments[1];
    struct val second = arguments[2];
    switch (op) {
    case TOP_SELECT_ARG1:
    case TOP_PREMODULATE:
        return first;
    case TOP_SELECT_ARG2:
        return second;
    case TOP_MODULATE:
        return sb_mul(b, first, second);
    case TOP_MODULATE_2X:
    case TOP_MODULATE_4X:
        return sb_mul(b, sb_mul(b, first, second), sb_float(op == TOP_MODULATE_2X ? 2 : 4));
    case TOP_ADD:
        return sb_add(b, first, second);
    case TOP_ADD_SIGNED:
        return sb_sub(b, sb_add(b, first, second), sb_float(0.5f));
    case TOP_ADD_SIGNED_2X:
        return sb_fma(b, sb_add(b, first, second), sb_float(2), sb_float(-1));
    case TOP_SUBTRACT:
        return sb_sub(b, first, second);
    case TOP_ADD_SMOOTH:
        return sb_fma(b, complement(b, first), second, first);
    case TOP_BLEND_DIFFUSE_ALPHA:
        return sb_mix(b, second, first, sb_w(b, stages->diffuse));
    case TOP_BLEND_TEXTURE_ALPHA:
        return sb_mix(b, second, first, sb_w(b, sb_load(b, stages->texture)));
    case TOP_BLEND_FACTOR_ALPHA:
        return sb_mix(b, second, first, sb_w(b, PIXEL_STATE(b, texture_factor)));
    case TOP_BLEND_TEXTURE_ALPHA_PM:
        return sb_fma(b, complement(b, sb_w(b, sb_load(b, stages->texture))), second, first);
    case TOP_BLEND_CURRENT_ALPHA:
        return sb_mix(b, second, first, sb_w(b, sb_load(b, stages->current)));
    case TOP_MODULATE_ALPHA_ADD_COLOR:
        return sb_fma(b, sb_w(b, first), second, first);
    case TOP_MODULATE_COLOR_ADD_ALPHA:
        return sb_fma(b, first, second, sb_w(b, first));
    case TOP_MODULATE_INV_ALPHA_ADD_COLOR:
        return sb_fma(b, complement(b, sb_w(b, first)), second, first);
    case TOP_MODULATE_INV_COLOR_ADD_ALPHA: {
        struct val alpha = sb_w(b, first);
        return sb_fma(b, complement(b, first), second, alpha);
    }
    case TOP_DOT_PRODUCT_3:
        first = signed_color(b, first);
        return sb_dot(b, first, signed_color(b, second));
    case TOP_MULTIPLY_ADD:
        return sb_fma(b, first, second, arguments[0]);
    case TOP_LERP:
        return sb_mix(b, second, first, arguments[0]);
    default:
        return (struct val){};
    }
}

static struct val combine(struct sb *b, const struct stages *stages, enum half half, struct val unchanged)
{
    struct val arguments[3];
    for (unsigned i = 0; i < COUNT_OF(arguments); i++)
        arguments[i] = argument(b, stages, half, i);
    struct val wanted = half_key(b, stages->index, half, 0);
    struct place result = sb_variable(b, unchanged);
    for (enum texture_op op = TOP_SELECT_ARG1; op <= TOP_LERP; op++) {
        SB_IF (b, sb_is(b, wanted, op)) {
            struct val value = operate(b, stages, op, arguments);
            if (value.count)
                sb_store(b, result, sb_saturate(b, value));
        }
    }
    return sb_load(b, result);
}

static void run_stage(struct sb *b, const struct stages *stages)
{
    SB_IF (b, uses_texture(b, stages->index))
        sample_stage(b, stages);

    struct val to_temp = sb_is(b, STAGE_KEY(b, result, stages->index), ARGUMENT_TEMP);
    struct val before = sb_load(b, stages->current);
    SB_CHOOSE(b, before, to_temp, sb_load(b, stages->temp));
    struct val color = combine(b, stages, HALF_COLOR, before);
    /* A dot product fills alpha too, and a bump stage leaves it alone. */
    struct val settles_alpha = is_among(b, STAGE_KEY(b, color_op, stages->index), 1 << TOP_DOT_PRODUCT_3 | BUMP_OPS);
    SB_CHOOSE(b, color, sb_not(b, settles_alpha),
              sb_merge(b, color, 8, sb_w(b, combine(b, stages, HALF_ALPHA, before))));
    SB_IF (b, to_temp)
        sb_store(b, stages->temp, color);
    SB_IF (b, sb_not(b, to_temp))
        sb_store(b, stages->current, color);
}

void fixed_pixel_emit(struct sb *b)
{
    struct stages stages = { .diffuse = legacy_pixel_input(b, LEGACY_COLOR_LOCATION, false) };
    stages.current = sb_variable(b, stages.diffuse);
    stages.temp = sb_zeroed(b, KIND_FLOAT, 4, 0);
    stages.texture = sb_zeroed(b, KIND_FLOAT, 4, 0);
    SB_FOR (b, stage, KEY(b, fixed_pixel_key, stage_count)) {
        stages.index = stage;
        run_stage(b, &stages);
    }

    struct val color = sb_load(b, stages.current);
    SB_CHOOSE(b, color, KEY_ON(b, fixed_pixel_key, specular),
              sb_saturate(b, sb_add(b, color, sb_pad(b, sb_xyz(b, specular_color(b))))));
    legacy_output_color(b, color, true);
}
