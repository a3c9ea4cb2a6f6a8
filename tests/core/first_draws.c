/* What a game has created while loading is not compiled again at its first draw. */
#include "core/gpu_fixture.h"
#include "shader/assembler.h"
#include "vk/device.h"

#define CORNERS "dcl_immediate_constants -1.0, 1.0, 0, 1.0,  3.0, 1.0, 0, 1.0,  -1.0, -3.0, 0, 1.0\n"

/* Each stage hands on a triangle that covers the target. */
static const char vertex_shader[] = "vs_5_0;" CORNERS "dcl_input_sgv v0.x, 6; dcl_output_siv o0, 1; dcl_output o1\n"
                                    "mov o0, icb[v0.x + 0]; mov o1, l(1.0, 0, 0, 1.0); ret";
static const char hull_shader[] =
    "hs_5_0; hs_decls; dcl_input_control_points(3); dcl_output_control_points(3); dcl_domain(2); dcl_partitioning(1)\n"
    "dcl_tessellator_output(3); hs_control_points; dcl_input v[3][0]; dcl_input v[3][1]; dcl_output o0\n"
    "mov o0, v[vOutputControlPointID.x + 0][0]; ret\n"
    "hs_fork; dcl_fork_instances 4; dcl_output_siv o0.x, 17; dcl_output_siv o1.x, 18; dcl_output_siv o2.x, 19\n"
    "dcl_output_siv o3.x, 20; mov o[vForkInstanceID.x + 0].x, l(1.0); ret";
static const char domain_shader[] =
    "ds_5_0; dcl_input_control_points(3); dcl_domain(2); dcl_input vicp[3][0]; dcl_output_siv o0, 1; dcl_output o1\n"
    "mul r0, vicp[0][0], vDomain.x; mad r0, vicp[1][0], vDomain.y, r0; mad o0, vicp[2][0], vDomain.z, r0\n"
    "mov o1, l(0, 1.0, 0, 1.0); ret";
static const char geometry_shader[] =
    "gs_5_0; dcl_input_siv v[3][0], 1; dcl_input v[3][1]; dcl_input_primitive(3); dcl_output_topology(5)\n"
    "dcl_output_siv o0, 1; dcl_output o1; dcl_output_siv o2.x, 4; dcl_max_vertices 3; mov r0.x, l(0)\n"
    "loop; mov o0, v[r0.x + 0][0]; mov o1, l(0, 0, 1.0, 1.0); mov o2.x, l(7); emit\n"
    "iadd r0.x, r0.x, l(1); ieq r0.y, r0.x, l(3); breakc_nz r0.y; endloop; ret";
static const char pixel_shader[] = "ps_5_0; dcl_input_ps(2) v1; dcl_output o0; mov o0, v1; ret";

static void load_with_output(struct gpu *t, const char *assembly, const struct stream_output *output)
{
    const struct assembled *code = assemble(assembly);
    struct program *decoded = program_decode_dxbc(code->words, code->size, &(struct shader_error){});
    REQUIRE(decoded);
    struct gpu_program *program = gpu_program_add(t->device, decoded, code->words, output);
    RECORD(t->stream, set_shader, .stage = gpu_program_info(program)->stage,
           .shader = gpu_program_variant(program, nullptr));
}

/* Creates a shader, and binds it. */
static void load(struct gpu *t, const char *assembly)
{
    load_with_output(t, assembly, nullptr);
}

/* Gives the number of stages that the draw had to compile. */
static int draw_first(struct gpu *t, VkPrimitiveTopology topology, uint32_t expected_color)
{
    start_counting_compiles(t);
    clear(t, t->target, 0);
    RECORD(t->stream, set_topology, .topology = topology, .control_points = 3);
    stream_draw(t->stream, false, (struct draw_range){ 0, 3, 0 }, 1, 0);
    EXPECT_EQ(read_target(t)[SIZE * SIZE / 2 + SIZE / 2], expected_color);
    return stop_counting_compiles(t).stages;
}

TEST(a_geometry_shader_that_picks_a_layer_is_compiled_with_the_vertex_shader_that_suits_it)
{
    load(t, "vs_5_0; dcl_output_siv o0, 1; mov o0, l(0); ret");
    load(t, vertex_shader);
    load(t, geometry_shader);
    load(t, pixel_shader);
    EXPECT_EQ(draw_first(t, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, BLUE), 0);
}

static void load_tessellation(struct gpu *t, const char *first, const char *second, const char *third)
{
    load(t, pixel_shader);
    load(t, first);
    load(t, second);
    load(t, third);
    EXPECT_EQ(draw_first(t, VK_PRIMITIVE_TOPOLOGY_PATCH_LIST, GREEN), 0);
}

TEST(tessellation_is_compiled_when_its_domain_shader_comes_last)
{
    load_tessellation(t, vertex_shader, hull_shader, domain_shader);
}

TEST(tessellation_is_compiled_when_its_hull_shader_comes_last)
{
    load_tessellation(t, domain_shader, vertex_shader, hull_shader);
}

TEST(tessellation_is_compiled_when_its_vertex_shader_comes_last)
{
    load_tessellation(t, hull_shader, domain_shader, vertex_shader);
}

TEST(stages_that_were_not_foreseen_compile_once_and_without_the_pixel_shader)
{
    load(t, "vs_5_0;" CORNERS "dcl_input_sgv v0.x, 6; dcl_output_siv o0, 1; dcl_output o1; dcl_output o2\n"
            "mov o0, icb[v0.x + 0]; mov o1, l(0); mov o2, l(0); ret");
    load(t, geometry_shader);
    load(t, pixel_shader);
    EXPECT_EQ(draw_first(t, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, BLUE), 2);
    struct gpu_blend no_alpha = { .targets[0].write_mask = 7 };
    RECORD(t->stream, set_blend, .sample_mask = ~0u, .blend = gpu_intern_blend(t->device, &no_alpha));
    EXPECT_EQ(draw_first(t, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, BLUE & 0xffffff), 0);
}

TEST(lines_and_wireframe_need_no_compile)
{
    load(t, vertex_shader);
    load(t, pixel_shader);
    RECORD(t->stream, set_raster, .state = { .wireframe = true, .line_mode = GPU_LINES_ALIASED });
    EXPECT_EQ(draw_first(t, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, 0), 0);
    RECORD(t->stream, set_raster, .state = { .line_mode = GPU_LINES_SMOOTH });
    EXPECT_EQ(draw_first(t, VK_PRIMITIVE_TOPOLOGY_LINE_LIST, 0), 0);
    EXPECT_EQ(draw_first(t, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, RED), 0);
}

TEST(a_shader_that_runs_for_each_sample_and_counts_them_needs_no_compile)
{
    load(t, vertex_shader);
    load(t, "ps_5_0; dcl_input_ps_sgv(1) v2.x, 10; dcl_output o0; sample_info o0, rasterizer.xyyx; ret");
    EXPECT_EQ(draw_first(t, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, RED), 0);
}

TEST(a_vertex_shader_with_stream_output_needs_no_compile)
{
    load_with_output(t, vertex_shader,
                     &(struct stream_output){ .count = 1, .strides = { 16 }, .entries[0].component_count = 4 });
    load(t, pixel_shader);
    EXPECT_EQ(draw_first(t, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST, RED), 0);
}
