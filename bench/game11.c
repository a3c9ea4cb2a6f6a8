#include "game11.h"

static const char source[] =
    "cbuffer object : register(b0) { float4x4 world; float4x4 world_view_projection; };"
    "cbuffer material : register(b1) { float4 tint; };"
    "Texture2D base : register(t0);"
    "Texture2D detail : register(t1);"
    "Texture2D glow : register(t2);"
    "SamplerState smooth : register(s0);"
    "RWTexture2D<float4> painted : register(u0);"
    "struct varyings { float4 position : SV_Position; float3 normal : NORMAL; float2 uv : TEXCOORD; };"
    "varyings vertex(float4 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD) {"
    "    varyings result;"
    "    result.position = mul(position, world_view_projection);"
    "    result.normal = mul(float4(normal, 0), world).xyz;"
    "    result.uv = uv * " TUNABLE ";"
    "    return result;"
    "}"
    "varyings instanced(float4 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD,"
    "                   float4 offset : OFFSET) {"
    "    return vertex(position + offset, normal, uv);"
    "}"
    "float4 pixel(varyings input) : SV_Target {"
    "    float light = saturate(dot(normalize(input.normal), float3(-0.4, 0.5, -0.7)));"
    "    float4 color = tint * base.Sample(smooth, input.uv) * detail.Sample(smooth, input.uv * 2);"
    "    return color * light + glow.Sample(smooth, input.uv) * " TUNABLE ";"
    "}"
    "[numthreads(8, 8, 1)] void paint(uint3 id : SV_DispatchThreadID) {"
    "    painted[id.xy] = tint * base.Load(int3(id.xy, 0));"
    "}";

struct game11 game11;
ID3D11Device *device11;
ID3D11DeviceContext *context11;

struct bytecode game11_compile(const char *entry, const char *profile)
{
    return compile_hlsl(source, entry, profile, nullptr);
}

void game11_compile_shaders(void)
{
    game11.vertex_code = game11_compile("vertex", "vs_5_0");
    game11.pixel_code = game11_compile("pixel", "ps_5_0");
}

void game11_open_device(HWND window)
{
    game11.app = app11_open(window, 1);
    device11 = game11.app.device;
    context11 = game11.app.context;
}

ID3D11SamplerState *game11_sampler(D3D11_TEXTURE_ADDRESS_MODE address)
{
    D3D11_SAMPLER_DESC desc = { D3D11_FILTER_MIN_MAG_MIP_LINEAR, address, address, address,
                                .MaxLOD = D3D11_FLOAT32_MAX };
    ID3D11SamplerState *sampler;
    CHECK(ID3D11Device_CreateSamplerState(device11, &desc, &sampler));
    return sampler;
}

ID3D11Resource *game11_image(UINT edge, DXGI_FORMAT format, D3D11_USAGE usage, UINT bind_flags)
{
    static const UINT access[] = { [D3D11_USAGE_DYNAMIC] = D3D11_CPU_ACCESS_WRITE,
                                   [D3D11_USAGE_STAGING] = D3D11_CPU_ACCESS_READ };
    D3D11_TEXTURE2D_DESC desc = { edge, edge, 1, 1, format, { 1, 0 }, usage, bind_flags, access[usage], 0 };
    ID3D11Texture2D *texture;
    CHECK(ID3D11Device_CreateTexture2D(device11, &desc, nullptr, &texture));
    return (ID3D11Resource *)texture;
}

static void load_materials(struct working_set set)
{
    ID3D11ShaderResourceView **textures = allocate(set.textures * sizeof(*textures));
    for (int i = 0; i < set.textures; i++)
        textures[i] = app11_texture(&game11.app, TEXTURE_EDGE, texture_texels(i));
    game11.materials = allocate(set.materials * sizeof(*game11.materials));
    for (int i = 0; i < set.materials; i++) {
        const struct material *material = &workload.materials[i];
        game11.materials[i].constants =
            app11_buffer(&game11.app, D3D11_BIND_CONSTANT_BUFFER, material->color, sizeof(material->color));
        for (int slot = 0; slot < 3; slot++)
            game11.materials[i].textures[slot] = textures[material->textures[slot] % set.textures];
    }
    free(textures);
}

void game11_load(struct working_set set)
{
    const struct app11 *app = &game11.app;
    game11.vertex_shaders = allocate(set.shader_pairs * sizeof(*game11.vertex_shaders));
    game11.pixel_shaders = allocate(set.shader_pairs * sizeof(*game11.pixel_shaders));
    for (int i = 0; i < set.shader_pairs; i++) {
        game11.vertex_shaders[i] = app11_vertex_shader(app, shader_variant(game11.vertex_code, uv_scale(i)));
        game11.pixel_shaders[i] = app11_pixel_shader(app, shader_variant(game11.pixel_code, glow_scale(i)));
    }
    load_materials(set);
    game11.models = allocate(set.meshes * sizeof(*game11.models));
    for (int i = 0; i < set.meshes; i++)
        game11.models[i] = app11_model(app, workload.meshes[i]);
    game11.screen = app11_model(app, (struct mesh){ (void *)screen_triangle, (uint16_t[]){ 0, 1, 2 }, 3, 3 });
    game11.layout = app11_mesh_layout(app, game11.vertex_code);
    game11.sampler = game11_sampler(D3D11_TEXTURE_ADDRESS_WRAP);
    game11.object_constants = app11_buffer(app, D3D11_BIND_CONSTANT_BUFFER, nullptr, sizeof(struct object_constants));
    game11_bind_all(context11);
}

void game11_bind_all(ID3D11DeviceContext *context)
{
    const D3D11_VIEWPORT viewport = { 0, 0, workload.width, workload.height, 0, 1 };
    ID3D11DeviceContext_OMSetRenderTargets(context, 1, &game11.app.target, game11.app.depth);
    ID3D11DeviceContext_RSSetViewports(context, 1, &viewport);
    ID3D11DeviceContext_IASetInputLayout(context, game11.layout);
    ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D11DeviceContext_VSSetConstantBuffers(context, 0, 1, &game11.object_constants);
    ID3D11DeviceContext_PSSetSamplers(context, 0, 1, &game11.sampler);
    game11_bind_shaders(context, 0);
    game11_bind_material(context, 0);
    app11_bind_model(context, game11.models);
}

uint32_t game11_read_pixel(int x, int y)
{
    enum { EDGE = 8 };
    static ID3D11Resource *copy;
    if (!copy)
        copy = game11_image(EDGE, DXGI_FORMAT_B8G8R8A8_UNORM, D3D11_USAGE_STAGING, 0);
    const D3D11_BOX area = { x, y, 0, x + EDGE, y + EDGE, 1 };
    D3D11_MAPPED_SUBRESOURCE mapped;
    ID3D11DeviceContext_CopySubresourceRegion(context11, copy, 0, 0, 0, 0, game11.app.back_buffer, 0, &area);
    CHECK(ID3D11DeviceContext_Map(context11, copy, 0, D3D11_MAP_READ, 0, &mapped));
    uint32_t pixel = *(const uint32_t *)mapped.pData;
    ID3D11DeviceContext_Unmap(context11, copy, 0);
    return pixel;
}

static void open_game(unsigned scene_flags)
{
    game11_compile_shaders();
    game11_open_device(workload_window());
    if (scene_flags & SCENE_MULTITHREADED) {
        ID3D10Multithread *multithread;
        CHECK(ID3D11DeviceContext_QueryInterface(context11, &IID_ID3D10Multithread, (void **)&multithread));
        ID3D10Multithread_SetMultithreadProtected(multithread, TRUE);
    }
    game11_load(workload.set);
}

static void begin_frame(void)
{
    static const float black[4];
    window_is_open(game11.app.window);
    ID3D11DeviceContext_ClearRenderTargetView(context11, game11.app.target, black);
    ID3D11DeviceContext_ClearDepthStencilView(context11, game11.app.depth, D3D11_CLEAR_DEPTH | D3D11_CLEAR_STENCIL, 1,
                                              0);
}

static void end_frame(const char *path)
{
    if (path)
        app11_save(&game11.app, path);
    CHECK(IDXGISwapChain_Present(game11.app.swap_chain, 0, 0));
}

static void finish(void)
{
    game11_read_pixel(0, 0);
}

const struct api direct3d11 = { open_game, begin_frame, end_frame, finish };
