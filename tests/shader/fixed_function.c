#include <spirv/unified1/spirv.h>

#include "compiling.h"

enum { RANDOM_KEYS = 60 };

static void randomize(uint8_t *bytes, size_t count, uint32_t limit)
{
    for (size_t i = 0; i < count; i++)
        bytes[i] = test_random_below(limit);
}

#define RANDOMIZE(field, limit) randomize((uint8_t *)&(field), sizeof(field), limit)

static struct fixed_vertex_key random_vertex_key(void)
{
    static const uint8_t blends[] = { 0, 1, 2, 3, 255 };
    struct fixed_vertex_key key;
    RANDOMIZE(key, 2);
    RANDOMIZE(key.common.clip_plane_count, LEGACY_CLIP_PLANES + 1);
    RANDOMIZE(key.has, 64);
    key.blend = blends[test_random_below(COUNT_OF(blends))];
    RANDOMIZE(key.diffuse_source, 3);
    RANDOMIZE(key.specular_source, 3);
    RANDOMIZE(key.fog, LEGACY_FOG_SUPPLIED + 1);
    RANDOMIZE(key.light_count, LEGACY_LIGHTS + 1);
    RANDOMIZE(key.light_types, 4);
    RANDOMIZE(key.coordinates, 5);
    for (size_t i = 0; i < LEGACY_STAGES; i++)
        key.coordinates[i].transform |= test_random() & FIXED_PROJECTED;
    return key;
}

static struct fixed_pixel_key random_pixel_key(void)
{
    struct fixed_pixel_key key;
    RANDOMIZE(key, 2);
    RANDOMIZE(key.common.alpha_test, 9);
    RANDOMIZE(key.common.fog, LEGACY_FOG_SUPPLIED + 1);
    RANDOMIZE(key.common.samplers, 64);
    RANDOMIZE(key.stage_count, LEGACY_STAGES + 1);
    RANDOMIZE(key.stages, 64);
    for (size_t i = 0; i < LEGACY_STAGES; i++) {
        RANDOMIZE(key.stages[i].color_op, 27);
        RANDOMIZE(key.stages[i].alpha_op, 27);
        RANDOMIZE(key.stages[i].result, 6);
    }
    return key;
}

static void emit_fixed(enum stage stage, const void *key, struct spirv *spirv)
{
    struct program *program = program_fixed_function(stage);
    emit_checked(program, &(struct emit_options){ .key = key }, spirv);
    program_free(program);
}

TEST(any_key_gives_valid_code_with_no_loop_and_no_key_buffer)
{
    for (int i = 0; i < 2 * RANDOM_KEYS; i++) {
        test_context("key %d", i);
        struct fixed_vertex_key vertex = random_vertex_key();
        struct fixed_pixel_key pixel = random_pixel_key();
        struct spirv spirv;
        emit_fixed(i % 2 ? STAGE_PIXEL : STAGE_VERTEX, i % 2 ? (const void *)&pixel : &vertex, &spirv);
        EXPECT_EQ(count_instructions(&spirv, SpvOpLoopMerge), 0);
        EXPECT(!has_binding(&spirv, BINDING_UNIFORM, UNIFORM_KEY));
        spirv_free(&spirv);
    }
}

TEST(generic_variants_are_valid_and_loop_over_the_key)
{
    for (enum stage stage = STAGE_VERTEX; stage <= STAGE_PIXEL; stage++) {
        struct spirv spirv;
        emit_fixed(stage, nullptr, &spirv);
        EXPECT(has_binding(&spirv, BINDING_UNIFORM, UNIFORM_KEY));
        EXPECT(count_instructions(&spirv, SpvOpLoopMerge) > 0);
        spirv_free(&spirv);
    }
}

TEST(a_light_list_is_a_loop_in_the_specialised_variant)
{
    struct spirv spirv;
    emit_fixed(STAGE_VERTEX, &(struct fixed_vertex_key){ .lighting = true, .light_count = FIXED_LIGHT_LIST }, &spirv);
    EXPECT_EQ(count_instructions(&spirv, SpvOpLoopMerge), 1);
    EXPECT(!has_binding(&spirv, BINDING_UNIFORM, UNIFORM_KEY));
    spirv_free(&spirv);
}

TEST(an_unlit_vertex_variant_asks_only_for_what_it_reads)
{
    enum { TEXCOORD = 5 };
    struct fixed_vertex_key key = { .has = LEGACY_HAS_NORMAL, .coordinates[0] = { .set = 3, .components = 2 } };
    struct spirv spirv;
    emit_fixed(STAGE_VERTEX, &key, &spirv);
    EXPECT_EQ(spirv.inputs, 3);
    EXPECT_EQ(spirv.input_semantics[0], LEGACY_SEMANTIC(0, 0));
    EXPECT_EQ(spirv.input_semantics[1], LEGACY_SEMANTIC(TEXCOORD, 3));
    EXPECT_EQ(spirv.outputs, (2 << LEGACY_FOG_LOCATION) - 1);
    EXPECT_EQ(spirv.bindings.count, 2);
    EXPECT(has_binding(&spirv, BINDING_UNIFORM, LEGACY_UNIFORM_TRANSFORMS));
    EXPECT(has_binding(&spirv, BINDING_UNIFORM, LEGACY_UNIFORM_SCENE));
    spirv_free(&spirv);
}

TEST(a_modulating_pixel_variant_asks_for_one_texture_and_no_uniforms)
{
    enum { MODULATE = 4, DIFFUSE = 0, TEXTURE = 2 };
    struct fixed_pixel_key key = { .common.samplers = { LEGACY_TEXTURE_CUBE, LEGACY_TEXTURE_2D }, .stage_count = 1 };
    key.stages[0] = (struct fixed_stage){ .color_op = MODULATE, .color_arguments = { 0, TEXTURE, DIFFUSE } };
    struct spirv spirv;
    emit_fixed(STAGE_PIXEL, &key, &spirv);
    EXPECT_EQ(spirv.inputs, 1 << LEGACY_TEXCOORD_LOCATION | 1 << LEGACY_COLOR_LOCATION);
    REQUIRE(spirv.bindings.count == 2);
    EXPECT_EQ(spirv.bindings.items[1].shape, SHAPE_CUBE);
    EXPECT_EQ(count_instructions(&spirv, SpvOpLabel), 1);
    spirv_free(&spirv);
}

TEST(flat_colors_and_shadow_maps_do_not_suit_the_generic_variant)
{
    struct program *program = program_fixed_function(STAGE_PIXEL);
    struct fixed_pixel_key key = { .common.samplers = { LEGACY_TEXTURE_VOLUME | LEGACY_SAMPLER_PROJECTED } };
    EXPECT(program_key_suits_generic(program, &key));
    key.common.samplers[3] = LEGACY_TEXTURE_2D | LEGACY_SAMPLER_SHADOW;
    EXPECT(!program_key_suits_generic(program, &key));
    EXPECT(!program_key_suits_generic(program, &(struct fixed_pixel_key){ .common.flat_colors = true }));
    program_free(program);
}

TEST(any_geometry_key_gives_a_valid_geometry_shader)
{
    for (int round = 0; round < 50; round++) {
        struct fixed_geometry_key key;
        for (size_t i = 0; i < sizeof(key); i++)
            ((uint8_t *)&key)[i] = test_random_below(2) ? test_random_below(32) : 0;
        struct spirv spirv;
        emit_fixed(STAGE_GEOMETRY, &key, &spirv);
        EXPECT_EQ(count_instructions(&spirv, SpvOpEmitVertex), key.is_line ? 2 : 3);
        EXPECT_EQ(spirv.outputs, spirv.inputs);
        spirv_free(&spirv);
    }
}

TEST(vertex_outputs_can_be_captured)
{
    static const struct stream_output captured = {
        .count = 3,
        .strides = { 28 },
        .entries = { { .output = LEGACY_CAPTURE_POSITION, .component_count = 4 },
                     { .output = LEGACY_CAPTURE_POINT_SIZE, .component_count = 1, .offset = 16 },
                     { .output = LEGACY_TEXCOORD_LOCATION, .component_count = 2, .offset = 20 } },
    };
    struct program *program = program_fixed_function(STAGE_VERTEX);
    struct spirv spirv;
    emit_checked(program, &(struct emit_options){ .stream_output = &captured }, &spirv);
    EXPECT_EQ(count_instructions(&spirv, SpvOpExecutionMode), 1);
    spirv_free(&spirv);
    program_free(program);
}
