#include "modern_shaders.h"

#include "shader/assembler.h"

const char modern_hlsl[] =
    "cbuffer view : register(b0) { float4x4 camera; float4 clock; };"
    "cbuffer scene : register(b1) {"
    "    float4x4 view_to_world; float4x4 sun_camera; float4 lens; float4 to_sun;"
    "    float4 light_places[12]; float4 light_colors[12];"
    "};"
    "cbuffer blur : register(b2) { float4 blur_step; };"

    /* Geometry. The assembler names every register REG, so the stages around it do too. */
    "struct surface { float4 position : SV_Position; float4 normal : REG1; float4 color : REG2; };"
    "surface instance_vertex(float3 position : POSITION, float3 normal : NORMAL,"
    "                        float4 place : PLACE, float4 color : COLOR) {"
    "    float2 turn = float2(cos(clock.x * 0.3 + place.x), sin(clock.x * 0.3 + place.x));"
    "    float3x3 spin = float3x3(turn.x, 0, -turn.y, 0, 1, 0, turn.y, 0, turn.x);"
    "    surface result;"
    "    result.position = mul(float4(mul(position, spin) * place.w + place.xyz, 1), camera);"
    "    result.normal = float4(mul(normal, spin), 0);"
    "    result.color = color;"
    "    return result;"
    "}"
    "float4 patch_vertex(uint id : SV_VertexID) : REG0 {"
    "    return float4((id / 4 % 8 + id % 2) * 5.0 - 20, 0, (id / 32 + id / 2 % 2) * 5.0 - 20, 1);"
    "}"
    "void surface_pixel(surface input, out float4 albedo : SV_Target0, out float4 normal : SV_Target1,"
    "                   out float4 glow : SV_Target2) {"
    "    albedo = float4(input.color.rgb, 1);"
    "    normal = float4(normalize(input.normal.xyz), 0);"
    "    glow = input.color * input.color.a;"
    "}"

    /* Lighting, of each sample. */
    "Texture2DMS<float4> albedos : register(t0);"
    "Texture2DMS<float4> normals : register(t1);"
    "Texture2DMS<float> depths : register(t2);"
    "Texture2D<float> shadows : register(t3);"
    "SamplerComparisonState nearer : register(s1);"
    "RWTexture2D<float4> lit_out : register(u0);"
    "float3 respond(float3 albedo, float3 normal, float3 to_eye, float3 to_light) {"
    "    float shine = pow(saturate(dot(normal, normalize(to_light + to_eye))), 60);"
    "    return (albedo + shine * 1.2) * saturate(dot(normal, to_light));"
    "}"
    "float3 shade(int2 pixel, int index) {"
    "    float3 albedo = albedos.Load(pixel, index).rgb;"
    "    float3 normal = normals.Load(pixel, index).xyz;"
    "    float away = lens.w / (depths.Load(pixel, index) - lens.z);"
    "    float3 ray = float3(((pixel + 0.5) / float2(640, -360) + float2(-1, 1)) / lens.xy, 1);"
    "    float3 at = mul(float4(ray * away, 1), view_to_world).xyz;"
    "    float3 to_eye = normalize(view_to_world[3].xyz - at);"
    "    float4 from_sun = mul(float4(at + normal * 0.06, 1), sun_camera);"
    "    float3 place = from_sun.xyz / from_sun.w;"
    "    float sunlit = shadows.SampleCmpLevelZero(nearer, place.xy * float2(0.5, -0.5) + 0.5, place.z - 0.0003);"
    "    float3 color = albedo * float3(0.05, 0.07, 0.14) * (1.2 + normal.y);"
    "    color += sunlit * float3(1.5, 0.95, 0.6) * respond(albedo, normal, to_eye, to_sun.xyz);"
    "    for (int i = 0; i < 12; i++) {"
    "        float3 offset = light_places[i].xyz - at;"
    "        float fade = 1.3 / (0.25 + dot(offset, offset));"
    "        color += light_colors[i].rgb * fade * respond(albedo, normal, to_eye, normalize(offset));"
    "    }"
    "    float3 sky = lerp(float3(0.5, 0.22, 0.16), float3(0.02, 0.04, 0.14), sqrt(saturate(-to_eye.y * 5 + 0.6)));"
    "    return lerp(color, sky, smoothstep(10, 22, away));"
    "}"
    "[numthreads(8, 8, 1)] void light(uint3 id : SV_DispatchThreadID) {"
    "    int2 pixel = id.xy;"
    "    lit_out[id.xy] = float4(shade(pixel, 0) + shade(pixel, 1) + shade(pixel, 2) + shade(pixel, 3), 4) / 4;"
    "}"

    /* Post-processing. */
    "Texture2D first : register(t0);"
    "Texture2D lit : register(t1);"
    "Texture2D glows : register(t2);"
    "Texture2D sheet : register(t3);"
    "SamplerState smooth : register(s0);"
    "struct screen { float4 position : SV_Position; float2 uv : TEXCOORD; };"
    "screen screen_vertex(uint id : SV_VertexID) {"
    "    screen result;"
    "    result.uv = float2(id == 1 ? 2 : 0, id == 2 ? 2 : 0);"
    "    result.position = float4(result.uv * float2(2, -2) + float2(-1, 1), 0, 1);"
    "    return result;"
    "}"
    "float4 bright_pixel(screen input) : SV_Target {"
    "    return max(lit.Sample(smooth, input.uv) - 1, 0) + glows.Sample(smooth, input.uv);"
    "}"
    "float4 blur_pixel(screen input) : SV_Target {"
    "    float4 sum = 0;"
    "    for (int i = -4; i <= 4; i++)"
    "        sum += first.Sample(smooth, input.uv + blur_step.xy * i) * (5 - abs(i));"
    "    return sum / 25;"
    "}"
    "float4 tone_pixel(screen input) : SV_Target {"
    "    float3 color = (lit.Sample(smooth, input.uv) + glows.Sample(smooth, input.uv)).rgb;"
    "    color += first.Sample(smooth, input.uv).rgb * 0.6;"
    "    color *= 1.3 - dot(input.uv - 0.5, input.uv - 0.5) * 1.4;"
    "    float4 label = sheet.Load(int3(input.position.xy, 0));"
    "    return float4(lerp(pow(1 - exp(-color), 0.6), label.rgb, label.a), 1);"
    "}";

static const void *assemble_stage(const char *text, size_t *size)
{
    const struct assembled *code = assemble(text);
    *size = code->size;
    return code->words;
}

/* Passes a quad on, and cuts it 24 times each way. */
const void *modern_hull_shader(size_t *size)
{
    return assemble_stage("hs_5_0; hs_decls; dcl_input_control_points(4); dcl_output_control_points(4)\n"
                          "dcl_domain(3); dcl_partitioning(1); dcl_tessellator_output(4)\n"
                          "hs_control_points; dcl_input vOutputControlPointID.x; dcl_input v[4][0]; dcl_output o0\n"
                          "dcl_temps 1; mov r0.x, vOutputControlPointID.x; mov o0, v[r0.x + 0][0]; ret\n"
                          "hs_fork; dcl_output_siv o0.x, 11; dcl_output_siv o1.x, 12; dcl_output_siv o2.x, 13\n"
                          "dcl_output_siv o3.x, 14; dcl_output_siv o4.x, 15; dcl_output_siv o5.x, 16\n"
                          "mov o0.x, l(24.0); mov o1.x, l(24.0); mov o2.x, l(24.0); mov o3.x, l(24.0)\n"
                          "mov o4.x, l(24.0); mov o5.x, l(24.0); ret",
                          size);
}

/* Dunes: y = 0.25 sin(1.3 x + 0.4 z) sin(1.7 z), with the normal from its slopes. The factors are declared
 * because the two stages' signatures must match. */
const void *modern_domain_shader(size_t *size)
{
    return assemble_stage("ds_5_0; dcl_input_control_points(4); dcl_domain(3); dcl_constant_buffer cb0[4]\n"
                          "dcl_input vDomain.xy; dcl_input vicp[4][0]\n"
                          "dcl_input_siv vpc0.x, 11; dcl_input_siv vpc1.x, 12; dcl_input_siv vpc2.x, 13\n"
                          "dcl_input_siv vpc3.x, 14; dcl_input_siv vpc4.x, 15; dcl_input_siv vpc5.x, 16\n"
                          "dcl_output_siv o0, 1; dcl_output o1; dcl_output o2; dcl_temps 4\n"
                          "add r0, vicp[3][0], -vicp[0][0]; mad r0, r0, vDomain.xxyy, vicp[0][0]\n"
                          "dp2 r1.x, r0.xzxz, l(1.3, 0.4, 0.0, 0.0); mul r1.y, r0.z, l(1.7)\n"
                          "sincos r2.xy, r3.xy, r1.xyxy\n"
                          "mul r0.y, r2.x, r2.y; mul r0.y, r0.y, l(0.25)\n"
                          "mul r1.x, r3.x, r2.y; mul r1.y, r2.x, r3.y\n"
                          "mul o1.x, r1.x, l(-0.325); dp2 o1.z, r1.xyxy, l(-0.1, -0.425, 0.0, 0.0)\n"
                          "mov o1.yw, l(0.0, 1.0, 0.0, 0.0); mov o2, l(0.3, 0.22, 0.19, 0.0)\n"
                          "mad r1, r0.x, cb0[0], cb0[3]; mad r1, r0.y, cb0[1], r1; mad o0, r0.z, cb0[2], r1; ret",
                          size);
}
