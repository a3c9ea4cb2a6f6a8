#include "game9.h"

static const char source[] =
    "float4x4 world : register(c0);"
    "float4x4 world_view_projection : register(c4);"
    "sampler base : register(s0);"
    "sampler detail : register(s1);"
    "struct varyings { float4 position : POSITION; float2 uv : TEXCOORD0; float3 normal : TEXCOORD1; };"
    "varyings vertex(float4 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {"
    "    varyings result;"
    "    result.position = mul(position, world_view_projection);"
    "    result.normal = mul(float4(normal, 0), world).xyz;"
    "    result.uv = uv * " TUNABLE ";"
    "    return result;"
    "}"
    "varyings instanced(float4 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0,"
    "                   float4 offset : TEXCOORD1) {"
    "    return vertex(position + offset, normal, uv);"
    "}"
    "float4 pixel(float2 uv : TEXCOORD0, float3 normal : TEXCOORD1) : COLOR {"
    "    float light = saturate(dot(normalize(normal), float3(-0.4, 0.5, -0.7)));"
    "    return tex2D(base, uv) * tex2D(detail, uv * 2) * (light + " TUNABLE ");"
    "}";

struct game9 game9;
IDirect3DDevice9 *device9;

struct bytecode game9_compile(const char *entry, const char *profile)
{
    return compile_hlsl(source, entry, profile, nullptr);
}

void game9_load_shaders(void)
{
    game9.vertex_code = game9_compile("vertex", "vs_3_0");
    game9.pixel_code = game9_compile("pixel", "ps_3_0");
    game9.vertex_shaders = allocate(workload.set.shader_pairs * sizeof(*game9.vertex_shaders));
    game9.pixel_shaders = allocate(workload.set.shader_pairs * sizeof(*game9.pixel_shaders));
    for (int i = 0; i < workload.set.shader_pairs; i++) {
        struct bytecode code = shader_variant(game9.vertex_code, uv_scale(i));
        CHECK(IDirect3DDevice9_CreateVertexShader(device9, code.data, &game9.vertex_shaders[i]));
        code = shader_variant(game9.pixel_code, glow_scale(i));
        CHECK(IDirect3DDevice9_CreatePixelShader(device9, code.data, &game9.pixel_shaders[i]));
    }
    game9_bind_shaders(0);
    game9_bind_texture(1, game9.textures[1]);
}

void game9_load_lights(void)
{
    const D3DLIGHT9 lights[] = {
        { .Type = D3DLIGHT_DIRECTIONAL, .Diffuse = { 0.8f, 0.8f, 0.7f, 1 }, .Direction = { 0.4f, -0.5f, 0.7f } },
        { .Type = D3DLIGHT_POINT,
          .Diffuse = { 0.2f, 0.3f, 0.6f, 1 },
          .Position.z = -20,
          .Range = 99,
          .Attenuation0 = 1 },
    };
    for (DWORD i = 0; i < COUNT_OF(lights); i++) {
        CHECK(IDirect3DDevice9_SetLight(device9, i, &lights[i]));
        CHECK(IDirect3DDevice9_LightEnable(device9, i, TRUE));
    }
    CHECK(IDirect3DDevice9_SetTransform(device9, D3DTS_VIEW, &workload.view));
    CHECK(IDirect3DDevice9_SetTransform(device9, D3DTS_PROJECTION, &workload.projection));
    CHECK(IDirect3DDevice9_SetRenderState(device9, D3DRS_NORMALIZENORMALS, TRUE));
}

D3DCOLOR game9_read_pixel(int x, int y)
{
    enum { EDGE = 8 };
    static IDirect3DSurface9 *corner;
    static IDirect3DSurface9 *copy;
    if (!corner) {
        CHECK(IDirect3DDevice9_CreateRenderTarget(device9, EDGE, EDGE, D3DFMT_X8R8G8B8, D3DMULTISAMPLE_NONE, 0, FALSE,
                                                  &corner, nullptr));
        CHECK(IDirect3DDevice9_CreateOffscreenPlainSurface(device9, EDGE, EDGE, D3DFMT_X8R8G8B8, D3DPOOL_SYSTEMMEM,
                                                           &copy, nullptr));
    }
    const RECT area = { x, y, x + EDGE, y + EDGE };
    D3DLOCKED_RECT locked;
    CHECK(IDirect3DDevice9_StretchRect(device9, game9.back_buffer, &area, corner, nullptr, D3DTEXF_NONE));
    CHECK(IDirect3DDevice9_GetRenderTargetData(device9, corner, copy));
    CHECK(IDirect3DSurface9_LockRect(copy, &locked, nullptr, D3DLOCK_READONLY));
    D3DCOLOR pixel = *(const D3DCOLOR *)locked.pBits;
    CHECK(IDirect3DSurface9_UnlockRect(copy));
    return pixel;
}

void game9_open_device(HWND window, unsigned scene_flags)
{
    game9.app = app9_open(window, false, scene_flags & SCENE_MULTITHREADED ? D3DCREATE_MULTITHREADED : 0);
    device9 = game9.app.device;
    CHECK(IDirect3DDevice9_GetRenderTarget(device9, 0, &game9.back_buffer));
    CHECK(IDirect3DDevice9_GetDepthStencilSurface(device9, &game9.depth));
    CHECK(IDirect3DDevice9_SetFVF(device9, MESH_FVF));
}

static void open_game(unsigned scene_flags)
{
    game9_open_device(workload_window(), scene_flags);
    game9.textures = allocate(workload.set.textures * sizeof(*game9.textures));
    for (int i = 0; i < workload.set.textures; i++)
        game9.textures[i] = app9_texture(&game9.app, TEXTURE_EDGE, texture_texels(i));
    game9.models = allocate(workload.set.meshes * sizeof(*game9.models));
    for (int i = 0; i < workload.set.meshes; i++) {
        const struct mesh *mesh = &workload.meshes[i];
        game9.models[i].vertices =
            app9_vertices(&game9.app, mesh->vertices, mesh->vertex_count * sizeof(*mesh->vertices));
        game9.models[i].indices = app9_indices(&game9.app, mesh->indices, mesh->index_count);
    }
    for (int sampler = 0; sampler < 2; sampler++) {
        CHECK(IDirect3DDevice9_SetSamplerState(device9, sampler, D3DSAMP_MINFILTER, D3DTEXF_LINEAR));
        CHECK(IDirect3DDevice9_SetSamplerState(device9, sampler, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR));
    }
    game9_bind_mesh(0);
    game9_bind_texture(0, game9.textures[0]);
}

static void begin_frame(void)
{
    window_is_open(game9.app.window);
    CHECK(IDirect3DDevice9_Clear(device9, 0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0, 1, 0));
    CHECK(IDirect3DDevice9_BeginScene(device9));
}

static void end_frame(const char *path)
{
    CHECK(IDirect3DDevice9_EndScene(device9));
    if (path)
        app9_save(&game9.app, path);
    CHECK(IDirect3DDevice9_Present(device9, nullptr, nullptr, nullptr, nullptr));
}

static void finish(void)
{
    game9_read_pixel(0, 0);
}

const struct api direct3d9 = { open_game, begin_frame, end_frame, finish };
