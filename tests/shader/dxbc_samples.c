#include "dxbc_samples.h"

#include <stddef.h>

const char pixel_shader[] =
    "ps_5_0; dcl_constant_buffer cb1[4]; dcl_sampler s2; dcl_resource(3) t4, 0x5555; dcl_resource(4) t5, 0x4444\n"
    "dcl_uav_typed(3) u1, 0x4444; dcl_input_ps_siv(4) v0, 1; dcl_input_ps(2) v1.xy; dcl_input_ps_sgv(1) v2.x, 9\n"
    "dcl_output o0; dcl_output o1; dcl_indexable_temp 0, 4, 4; dcl_immediate_constants 1, 2, 3, 4\n"
    "sample r0, v1.xy, t4, s2; gather4_po_c r1, v1.xy, v2.xx, t4, s2.x, l(0.5); ld_ms r2, v0, t5, l(1)\n"
    "eval_snapped r3, v1, l(1, 2, 0, 0); resinfo(1) r4, l(0), t4; lod r4.xy, v1, t4, s2; sample_pos r4, t5, r2.x\n"
    "imm_atomic_iadd r2.x, u1, v0, l(1); mov x0[r2.x + 1], icb[r2.y + 0]\n"
    "loop; breakc_nz r2.x; switch r2.y; case l(1); case l(2); continue; default; discard_nz v2.x; break; endswitch\n"
    "if_z r2.z; call label0; else; ret; endif; endloop\n"
    "deriv_rtx_fine o1, r1; mad_sat o0, -|r0|, cb1[r2.x + 1], x0[2]; mov oDepth.x, r3.x; ret\n"
    "label label0; sample_info r0, rasterizer; ret";

const char geometry_shader[] =
    "gs_5_0; dcl_input_siv v[3][0], 1; dcl_input v[3][1].xy; dcl_input_primitive(3); dcl_gs_instances 2\n"
    "dcl_stream m0; dcl_output_topology(1); dcl_output_siv o0, 1; dcl_output_siv o1.x, 5; dcl_output_siv o2.xy, 2\n"
    "dcl_stream m1; dcl_output o0; dcl_max_vertices 4\n"
    "mov o0, v[vGSInstanceID.x + 0][0]; mov o1.x, vPrim.x; mov o2.xy, v[2][1].xy; emit_stream m0; emit_cut_stream m1";

const char hull_shader[] =
    "hs_5_0; hs_decls; dcl_input_control_points(3); dcl_output_control_points(4); dcl_domain(3); dcl_partitioning(3)\n"
    "dcl_tessellator_output(3)\n"
    "hs_control_points; dcl_input v[3][0]; dcl_output o0; mov o0, v[vOutputControlPointID.x + 0][0]; ret\n"
    "hs_fork; dcl_fork_instances 2; dcl_input vocp[4][0]; dcl_output_siv o0.x, 11; dcl_output_siv o1.x, 12\n"
    "mov r0.x, vForkInstanceID.x; mov o[r0.x + 0].x, vocp[r0.x + 0][0].w; ret\n"
    "hs_join; dcl_input vpc0.x; dcl_output_siv o2.x, 15; mov o2.x, vpc0.x; ret";

const char domain_shader[] =
    "ds_5_0; dcl_input_control_points(4); dcl_domain(3); dcl_input vicp[4][0]; dcl_input vpc2.x; dcl_output_siv o0, 1\n"
    "mad o0, vicp[1][0], vDomain.xyxy, vpc2.x";

const char compute_shader[] =
    "cs_5_0; dcl_thread_group 4, 2, 1; dcl_uav_structured u0, 8; dcl_uav_typed(1) u1, 0x5555; dcl_tgsm_raw g0, 64\n"
    "dcl_constant_buffer cb0[1]; dcl_constant_buffer cb2[1]; dcl_function_table 0, 1, 0; dcl_interface 0, 1, 0x10001, "
    "0\n"
    "store_raw g0.xy, vThreadID.x, vThreadGroupID; sync(7); ld_structured r0.xy, vThreadID.y, l(0), u0\n"
    "dadd r1.xy, r0.xyxy, d(1.0); dtof r1.x, r1.xyxy; store_uav_typed u1, r0, r1; bufinfo r0.x, u1; fcall 0, fp0[0]; "
    "ret\n"
    "label fb0; mov r0, this[0]; mov r0, cb[r0.x + 0][r0.y + 0]; imm_atomic_alloc r0.x, u0; ret";

const char *const dxbc_samples[] = {
    pixel_shader, geometry_shader, hull_shader, domain_shader, compute_shader, nullptr
};
