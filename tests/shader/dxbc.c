/* Decoding shader models 4 and 5. */
#include <spirv/unified1/spirv.h>
#include <stdio.h>

#include "compiling.h"
#include "dxbc_samples.h"

static void emit_assembly(const char *text, const struct emit_options *options, struct spirv *spirv)
{
    struct program *program = decode_assembly(text);
    emit_checked(program, options, spirv);
    program_free(program);
}

TEST(a_pixel_shader_reports_what_it_binds_and_reads)
{
    struct spirv spirv;
    emit_assembly(pixel_shader, nullptr, &spirv);
    EXPECT_EQ(spirv.bindings.count, 5);
    EXPECT(has_binding(&spirv, BINDING_UNIFORM, 1) && has_binding(&spirv, BINDING_SAMPLER, 2));
    EXPECT(has_binding(&spirv, BINDING_IMAGE, 5) && has_binding(&spirv, BINDING_STORAGE_IMAGE, 1));
    EXPECT_EQ(spirv.inputs, 1 << 1);
    EXPECT_EQ(spirv.outputs, 3);
    EXPECT(spirv.reads_target_counts && !spirv.runs_per_sample);
    spirv_free(&spirv);
}

TEST(an_input_that_no_stage_writes_is_not_declared)
{
    struct spirv spirv;
    emit_assembly(pixel_shader, &(struct emit_options){ .link = { .missing_inputs = 2, .dual_source = true } }, &spirv);
    EXPECT_EQ(spirv.inputs, 0);
    spirv_free(&spirv);
}

/* Direct3D counts 8 components for each vertex, which allows 128. */
static void emit_geometry(int vertices, struct spirv *spirv)
{
    char text[512];
    snprintf(text, sizeof(text),
             "gs_5_0; dcl_input_primitive(1); dcl_output_topology(5); dcl_output_siv o0, 1; dcl_output o1.x\n"
             "dcl_output o2.xy; dcl_output o3.x; dcl_max_vertices %d; emit; ret",
             vertices);
    emit_assembly(text, nullptr, spirv);
}

TEST(a_geometry_shader_near_the_limit_writes_only_the_components_that_it_declares)
{
    struct spirv spirv;
    emit_geometry(128, &spirv);
    EXPECT(!memcmp(spirv.output_cuts, (const uint8_t[]){ 0, 3, 2, 3 }, 4));
    spirv_free(&spirv);
    emit_geometry(60, &spirv);
    EXPECT(!memcmp(spirv.output_cuts, (const uint8_t[4]){}, 4));
    spirv_free(&spirv);
}

TEST(a_stage_that_makes_no_points_writes_no_point_size)
{
    size_t variables[2];
    for (uint8_t omits = 0; omits < 2; omits++) {
        struct spirv spirv;
        emit_assembly(domain_shader, &(struct emit_options){ .link.makes_no_points = omits }, &spirv);
        variables[omits] = count_instructions(&spirv, SpvOpVariable);
        spirv_free(&spirv);
    }
    EXPECT_EQ(variables[1], variables[0] - 1);
}

TEST(position_has_a_location_only_when_another_stage_follows)
{
    for (uint8_t feeds = 0; feeds < 2; feeds++) {
        struct spirv spirv;
        emit_assembly(domain_shader, &(struct emit_options){ .link.feeds_another_stage = feeds }, &spirv);
        EXPECT_EQ(spirv.outputs, feeds);
        spirv_free(&spirv);
    }
}

TEST(a_second_stream_is_emitted_only_for_stream_output)
{
    struct stream_output captured = { .count = 2, .strides = { 16, 8 } };
    captured.entries[0] = (struct stream_output_entry){ .component_count = 4 };
    captured.entries[1] = (struct stream_output_entry){ .stream = 1, .buffer = 1, .first = 1, .component_count = 2 };
    struct spirv spirv;
    emit_assembly(geometry_shader, nullptr, &spirv);
    EXPECT_EQ(count_instructions(&spirv, SpvOpEmitVertex), 1);
    EXPECT(spirv.picks_viewport && has_binding(&spirv, BINDING_UNIFORM, UNIFORM_VIEWPORTS));
    spirv_free(&spirv);
    for (captured.rasterized_stream = -1; captured.rasterized_stream < 2; captured.rasterized_stream++) {
        emit_assembly(geometry_shader, &(struct emit_options){ .stream_output = &captured }, &spirv);
        EXPECT_EQ(count_instructions(&spirv, SpvOpEmitStreamVertex), 2);
        spirv_free(&spirv);
    }
}

TEST(a_hull_shader_reports_what_its_tessellator_makes)
{
    struct program *program = decode_assembly(hull_shader);
    EXPECT_EQ(program_info(program)->primitive_vertices, 3);
    program_free(program);
}

TEST(the_input_signature_is_read_on_its_own)
{
    const struct assembled *code = assemble("vs_4_0; dcl_input v1.xy; dcl_input_sgv v3.x, 6");
    struct signature signature;
    struct shader_error error;
    REQUIRE(dxbc_input_signature(code->words, code->size, &signature, &error) && signature.count == 2);
    EXPECT(!strcmp(signature.elements[0].name, "REG"));
    EXPECT_EQ(signature.elements[0].mask, 3);
    EXPECT_EQ(signature.elements[1].reg, 3);
    EXPECT_EQ(signature.elements[1].system_value, 6);
    free(signature.elements);
}

TEST(bad_code_is_refused_with_its_cause)
{
    static const char *const cases[][2] = {
        { "ps_5_1; ret", "shader model 5.1" },
        { "ps_5_0; if_nz r0.x", "left open" },
        { "ps_5_0; loop; endif", "nested" },
        { "ps_5_0; break", "outside any loop" },
        { "ps_5_0; switch r0.x; case l(1); case l(1); endswitch", "case 1 twice" },
        { "ps_5_0; call label1", "not defined" },
        { "ps_5_0; call label1; ret; label label1; call label1", "recursive" },
        { "ps_5_0; ld r0, r0, t0", "not declared" },
        { "ps_5_0; mov r0, cb14[0]", "constant buffer" },
        { "ps_5_0; mov r4096, l(0)", "temporary" },
        { "ps_5_0; add r0, r1", "cut short" },
        { "ps_5_0; dadd r0.xz, r0, r0", "double" },
        { "vs_5_0; discard_nz r0.x", "this stage" },
        { "cs_5_0; dcl_thread_group 1024, 2, 1", "threads" },
        { "cs_5_0; dcl_thread_group 1, 1, 1; dcl_tgsm_structured g0, 1024, 33", "shared memory" },
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const struct assembled *code = assemble(cases[i][0]);
        struct shader_error error;
        struct program *program = program_decode_dxbc(code->words, code->size, &error);
        EXPECT_THAT(!program && strstr(error.cause, cases[i][1]), "%s: got \"%s\"", cases[i][0], error.cause);
        program_free(program);
    }
}

TEST(flow_control_after_a_certain_jump_is_valid)
{
    struct program *program =
        decode_assembly("ps_5_0; dcl_temps 1; ret; loop; breakc_nz r0.x; switch r0.y; default; case l(1)\n"
                        "continuec_nz r0.z; continue; discard_nz r0.w; break; endswitch\n"
                        "if_nz r0.x; mov r0, l(1); else; ret; endif; endloop; ret");
    expect_emits(program, &(struct emit_options){});
    program_free(program);
}

TEST(a_refusal_gives_the_offset_of_the_instruction)
{
    enum { CODE_AT = 64 }; /* after the header, four chunk offsets, the chunk's header, the version and length */
    const struct assembled *code = assemble("ps_5_0; nop; nop; else");
    struct shader_error error;
    EXPECT(!program_decode_dxbc(code->words, code->size, &error));
    EXPECT_EQ(error.offset, CODE_AT + 8);
}

/* From a block of exactly that size, so that the sanitizer sees any read past it. */
static struct program *decode_copy(const struct assembled *code, size_t size, struct shader_error *error)
{
    void *copy = memcpy(allocate(size), code->words, size);
    struct program *program = program_decode_dxbc(copy, size, error);
    free(copy);
    return program;
}

TEST(a_truncated_container_is_refused)
{
    enum { TOTAL_SIZE = 6 };
    struct assembled *code = assemble(hull_shader);
    for (size_t size = 1; size < code->size; size++) {
        struct shader_error error;
        code->words[TOTAL_SIZE] = size;
        EXPECT_THAT(!decode_copy(code, size, &error) && error.cause[0], "accepted %zu bytes", size);
    }
}

TEST(the_variant_for_windows_is_valid_for_every_shape_that_can_be_sampled)
{
    static const int dimensions[] = { 2, 3, 5, 6, 7, 8, 10 };
    for (size_t i = 0; i < 2 * COUNT_OF(dimensions); i++) {
        char text[512];
        snprintf(text, sizeof(text),
                 "%cs_5_0; dcl_sampler s0; dcl_resource(%d) t1, 0x5555; dcl_resource(3) t2, 0x5555; dcl_output o0\n"
                 "dcl_uav_typed(5) u1, 0x4444; sample_d r0, r0, t1, s0, r1, r2; sample_l r0, r0, t1, s0, r1.x\n"
                 "%s gather4 r0, r0, t2, s0.x; imm_atomic_iadd r0.x, u1, r0, l(1); mov o0, r0; ret",
                 i % 2 ? 'p' : 'v', dimensions[i / 2],
                 i % 2 ? "sample_b r0, r0, t1, s0, r1.x; sample_c r0, r0, t2, s0, r1.x;" : "");
        test_context("%s", text);
        struct program *program = decode_assembly(text);
        expect_emits(program,
                     &(struct emit_options){ .key = &(struct window_key){ .first_row = 3, .clamps_levels = true } });
        program_free(program);
    }
}
