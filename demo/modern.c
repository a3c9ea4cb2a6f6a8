/* A frame as a Direct3D 11 game draws one: a shadow map, a multisampled G-buffer of instanced and tessellated geometry,
 * lighting in a compute shader, a resolve, then bloom and tone mapping. */
#include "modern_shaders.h"
#include "show.h"

enum { SAMPLES = 4, SHADOW_EDGE = 2048, BLOOM_WIDTH = WIDTH / 4, BLOOM_HEIGHT = HEIGHT / 4, PATCHES = 64, RING = 28 };

struct image {
    ID3D11Resource *texture;
    ID3D11ShaderResourceView *source;
    ID3D11RenderTargetView *target;
    ID3D11DepthStencilView *depth;
    ID3D11UnorderedAccessView *storage;
};

struct instance {
    D3DVECTOR place;
    float scale;
    D3DVECTOR color;
    float glow;
};

struct view_constants {
    D3DMATRIX camera;
    float clock[4];
};

struct scene_constants {
    D3DMATRIX view_to_world, sun_camera;
    float lens[4], to_sun[4];
    float light_places[LIGHT_COUNT][4], light_colors[LIGHT_COUNT][4];
};

struct instances {
    struct instance lights[LIGHT_COUNT], ring[RING], centre;
};

static struct app11 app;
static ID3D11DeviceContext *context;
static struct image shadows, albedo, normals, glow, depth, resolved_glow, lit, bloom[2];
static struct model11 sphere, knot;
static ID3D11Buffer *view_buffer, *scene_buffer, *blur_buffer, *instance_buffer;
static ID3D11ShaderResourceView *labels;
static ID3D11InputLayout *instance_layout;
static ID3D11VertexShader *instance_vertex, *patch_vertex, *screen_vertex;
static ID3D11HullShader *hull;
static ID3D11DomainShader *domain;
static ID3D11PixelShader *surface_pixel, *bright_pixel, *blur_pixel, *tone_pixel;
static ID3D11ComputeShader *lighting;

static struct image make_image(UINT width, UINT height, UINT samples, DXGI_FORMAT format, UINT use)
{
    D3D11_TEXTURE2D_DESC desc = { .Width = width,
                                  .Height = height,
                                  .MipLevels = 1,
                                  .ArraySize = 1,
                                  .Format = use == D3D11_BIND_DEPTH_STENCIL ? DXGI_FORMAT_R32_TYPELESS : format,
                                  .SampleDesc.Count = samples,
                                  .BindFlags = use | D3D11_BIND_SHADER_RESOURCE };
    D3D11_SHADER_RESOURCE_VIEW_DESC source = {
        format, samples > 1 ? D3D11_SRV_DIMENSION_TEXTURE2DMS : D3D11_SRV_DIMENSION_TEXTURE2D, .Texture2D.MipLevels = 1
    };
    D3D11_DEPTH_STENCIL_VIEW_DESC as_depth = { DXGI_FORMAT_D32_FLOAT,
                                               .ViewDimension = samples > 1 ? D3D11_DSV_DIMENSION_TEXTURE2DMS
                                                                            : D3D11_DSV_DIMENSION_TEXTURE2D };
    struct image image = {};
    CHECK(ID3D11Device_CreateTexture2D(app.device, &desc, nullptr, (ID3D11Texture2D **)&image.texture));
    CHECK(ID3D11Device_CreateShaderResourceView(app.device, image.texture, &source, &image.source));
    if (use == D3D11_BIND_RENDER_TARGET)
        CHECK(ID3D11Device_CreateRenderTargetView(app.device, image.texture, nullptr, &image.target));
    else if (use == D3D11_BIND_DEPTH_STENCIL)
        CHECK(ID3D11Device_CreateDepthStencilView(app.device, image.texture, &as_depth, &image.depth));
    else
        CHECK(ID3D11Device_CreateUnorderedAccessView(app.device, image.texture, nullptr, &image.storage));
    return image;
}

static void make_images(void)
{
    const DXGI_FORMAT wide = DXGI_FORMAT_R16G16B16A16_FLOAT;
    shadows = make_image(SHADOW_EDGE, SHADOW_EDGE, 1, DXGI_FORMAT_R32_FLOAT, D3D11_BIND_DEPTH_STENCIL);
    depth = make_image(WIDTH, HEIGHT, SAMPLES, DXGI_FORMAT_R32_FLOAT, D3D11_BIND_DEPTH_STENCIL);
    albedo = make_image(WIDTH, HEIGHT, SAMPLES, DXGI_FORMAT_R8G8B8A8_UNORM_SRGB, D3D11_BIND_RENDER_TARGET);
    normals = make_image(WIDTH, HEIGHT, SAMPLES, wide, D3D11_BIND_RENDER_TARGET);
    glow = make_image(WIDTH, HEIGHT, SAMPLES, wide, D3D11_BIND_RENDER_TARGET);
    resolved_glow = make_image(WIDTH, HEIGHT, 1, wide, D3D11_BIND_RENDER_TARGET);
    lit = make_image(WIDTH, HEIGHT, 1, wide, D3D11_BIND_UNORDERED_ACCESS);
    for (int i = 0; i < 2; i++)
        bloom[i] = make_image(BLOOM_WIDTH, BLOOM_HEIGHT, 1, DXGI_FORMAT_R11G11B10_FLOAT, D3D11_BIND_RENDER_TARGET);
}

static struct bytecode compile(const char *entry, const char *profile)
{
    return compile_hlsl(modern_hlsl, entry, profile, nullptr);
}

static void make_shaders(void)
{
    static const D3D11_INPUT_ELEMENT_DESC elements[] = {
        { "POSITION", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 0, D3D11_INPUT_PER_VERTEX_DATA, 0 },
        { "NORMAL", 0, DXGI_FORMAT_R32G32B32_FLOAT, 0, 12, D3D11_INPUT_PER_VERTEX_DATA, 0 },
        { "PLACE", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 1, 0, D3D11_INPUT_PER_INSTANCE_DATA, 1 },
        { "COLOR", 0, DXGI_FORMAT_R32G32B32A32_FLOAT, 1, 16, D3D11_INPUT_PER_INSTANCE_DATA, 1 },
    };
    struct bytecode code = compile("instance_vertex", "vs_5_0");
    CHECK(ID3D11Device_CreateInputLayout(app.device, elements, COUNT_OF(elements), code.data, code.size,
                                         &instance_layout));
    instance_vertex = app11_vertex_shader(&app, code);
    patch_vertex = app11_vertex_shader(&app, compile("patch_vertex", "vs_5_0"));
    screen_vertex = app11_vertex_shader(&app, compile("screen_vertex", "vs_5_0"));
    surface_pixel = app11_pixel_shader(&app, compile("surface_pixel", "ps_5_0"));
    bright_pixel = app11_pixel_shader(&app, compile("bright_pixel", "ps_5_0"));
    blur_pixel = app11_pixel_shader(&app, compile("blur_pixel", "ps_5_0"));
    tone_pixel = app11_pixel_shader(&app, compile("tone_pixel", "ps_5_0"));
    code = compile("light", "cs_5_0");
    CHECK(ID3D11Device_CreateComputeShader(app.device, code.data, code.size, nullptr, &lighting));
    size_t size;
    const void *words = modern_hull_shader(&size);
    CHECK(ID3D11Device_CreateHullShader(app.device, words, size, nullptr, &hull));
    words = modern_domain_shader(&size);
    CHECK(ID3D11Device_CreateDomainShader(app.device, words, size, nullptr, &domain));
}

static void bind_lasting_state(void)
{
    D3D11_SAMPLER_DESC desc = { D3D11_FILTER_MIN_MAG_MIP_LINEAR,
                                D3D11_TEXTURE_ADDRESS_CLAMP,
                                D3D11_TEXTURE_ADDRESS_CLAMP,
                                D3D11_TEXTURE_ADDRESS_CLAMP,
                                .ComparisonFunc = D3D11_COMPARISON_LESS_EQUAL,
                                .BorderColor = { 1, 1, 1, 1 } };
    ID3D11SamplerState *sampler;
    CHECK(ID3D11Device_CreateSamplerState(app.device, &desc, &sampler));
    ID3D11DeviceContext_PSSetSamplers(context, 0, 1, &sampler);
    desc.Filter = D3D11_FILTER_COMPARISON_MIN_MAG_MIP_LINEAR;
    desc.AddressU = desc.AddressV = D3D11_TEXTURE_ADDRESS_BORDER;
    CHECK(ID3D11Device_CreateSamplerState(app.device, &desc, &sampler));
    ID3D11DeviceContext_CSSetSamplers(context, 1, 1, &sampler);

    const UINT stride = sizeof(struct instance);
    const UINT offset = 0;
    ID3D11DeviceContext_IASetVertexBuffers(context, 1, 1, &instance_buffer, &stride, &offset);
    ID3D11DeviceContext_VSSetConstantBuffers(context, 0, 1, &view_buffer);
    ID3D11DeviceContext_DSSetConstantBuffers(context, 0, 1, &view_buffer);
    ID3D11DeviceContext_CSSetConstantBuffers(context, 1, 1, &scene_buffer);
    ID3D11DeviceContext_PSSetConstantBuffers(context, 2, 1, &blur_buffer);
}

static void begin_pass(UINT width, UINT height, UINT count, ID3D11RenderTargetView **targets,
                       ID3D11DepthStencilView *view)
{
    const D3D11_VIEWPORT viewport = { 0, 0, width, height, 0, 1 };
    ID3D11DeviceContext_OMSetRenderTargets(context, count, targets, view);
    ID3D11DeviceContext_RSSetViewports(context, 1, &viewport);
    if (view)
        ID3D11DeviceContext_ClearDepthStencilView(context, view, D3D11_CLEAR_DEPTH, 1, 0);
}

/* The lights cast no shadows, so the shadow pass starts after them. */
static void draw_geometry(D3DMATRIX camera, float time, UINT first_sphere)
{
    struct view_constants constants = { camera, { time } };
    app11_rewrite(context, view_buffer, &constants, sizeof(constants));

    ID3D11DeviceContext_IASetInputLayout(context, nullptr);
    ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_4_CONTROL_POINT_PATCHLIST);
    ID3D11DeviceContext_VSSetShader(context, patch_vertex, nullptr, 0);
    ID3D11DeviceContext_HSSetShader(context, hull, nullptr, 0);
    ID3D11DeviceContext_DSSetShader(context, domain, nullptr, 0);
    ID3D11DeviceContext_Draw(context, 4 * PATCHES, 0);
    ID3D11DeviceContext_HSSetShader(context, nullptr, nullptr, 0);
    ID3D11DeviceContext_DSSetShader(context, nullptr, nullptr, 0);

    ID3D11DeviceContext_IASetInputLayout(context, instance_layout);
    ID3D11DeviceContext_IASetPrimitiveTopology(context, D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST);
    ID3D11DeviceContext_VSSetShader(context, instance_vertex, nullptr, 0);
    app11_bind_model(context, &sphere);
    ID3D11DeviceContext_DrawIndexedInstanced(context, sphere.index_count, LIGHT_COUNT + RING - first_sphere, 0, 0,
                                             first_sphere);
    app11_bind_model(context, &knot);
    ID3D11DeviceContext_DrawIndexedInstanced(context, knot.index_count, 1, 0, 0, LIGHT_COUNT + RING);
}

static void light_samples(void)
{
    ID3D11ShaderResourceView *sources[] = { albedo.source, normals.source, depth.source, shadows.source };
    ID3D11UnorderedAccessView *none = nullptr;
    ID3D11DeviceContext_OMSetRenderTargets(context, 0, nullptr, nullptr);
    ID3D11DeviceContext_CSSetShader(context, lighting, nullptr, 0);
    ID3D11DeviceContext_CSSetShaderResources(context, 0, COUNT_OF(sources), sources);
    ID3D11DeviceContext_CSSetUnorderedAccessViews(context, 0, 1, &lit.storage, nullptr);
    ID3D11DeviceContext_Dispatch(context, WIDTH / 8, HEIGHT / 8, 1);
    ID3D11DeviceContext_CSSetUnorderedAccessViews(context, 0, 1, &none, nullptr);
}

static void filter(ID3D11PixelShader *shader, ID3D11ShaderResourceView *first, ID3D11RenderTargetView *target)
{
    bool last = target == app.target;
    ID3D11ShaderResourceView *sources[] = { first, lit.source, resolved_glow.source, labels };
    begin_pass(last ? WIDTH : BLOOM_WIDTH, last ? HEIGHT : BLOOM_HEIGHT, 1, &target, nullptr);
    ID3D11DeviceContext_PSSetShaderResources(context, 0, COUNT_OF(sources), sources);
    ID3D11DeviceContext_PSSetShader(context, shader, nullptr, 0);
    ID3D11DeviceContext_Draw(context, 3, 0);
}

static void post_process(void)
{
    ID3D11DeviceContext_ResolveSubresource(context, resolved_glow.texture, 0, glow.texture, 0,
                                           DXGI_FORMAT_R16G16B16A16_FLOAT);
    ID3D11DeviceContext_IASetInputLayout(context, nullptr);
    ID3D11DeviceContext_VSSetShader(context, screen_vertex, nullptr, 0);
    filter(bright_pixel, nullptr, bloom[0].target);
    for (int pass = 0; pass < 4; pass++) {
        float reach = pass < 2 ? 1 : 2;
        const float step[4] = { pass % 2 ? 0 : reach / BLOOM_WIDTH, pass % 2 ? reach / BLOOM_HEIGHT : 0 };
        app11_rewrite(context, blur_buffer, step, sizeof(step));
        filter(blur_pixel, bloom[pass % 2].source, bloom[1 - pass % 2].target);
    }
    filter(tone_pixel, bloom[0].source, app.target);
}

static void place_instances(struct scene_constants *scene, float time)
{
    struct instances all = { .centre = { { 0, 1.9f, 0 }, 1.5f, { 0.75f, 0.72f, 0.7f }, 0 } };
    for (int i = 0; i < LIGHT_COUNT; i++) {
        float angle = i * TURN / LIGHT_COUNT;
        float radius = i % 2 ? 2.2f : 4.2f;
        float along = angle + time * (i % 2 ? 0.3f : -0.15f);
        all.lights[i] =
            (struct instance){ { radius * cosf(along), 0.85f + 0.2f * sinf(3 * along), radius * sinf(along) },
                               0.09f,
                               { 0.5f + cosf(angle) / 2, 0.5f + cosf(angle + 2.1f) / 2, 0.5f + cosf(angle + 4.2f) / 2 },
                               14 };
        memcpy(scene->light_places[i], &all.lights[i].place, sizeof(D3DVECTOR));
        memcpy(scene->light_colors[i], &all.lights[i].color, sizeof(D3DVECTOR));
    }
    for (int i = 0; i < RING; i++) {
        float radius = 2.9f + i * 0.16f;
        float size = 0.25f + i % 4 * 0.09f;
        all.ring[i] = (struct instance){ { radius * cosf(i * 2.4f), size + 0.05f, radius * sinf(i * 2.4f) },
                                         size,
                                         i % 3 ? VECTOR(0.08f, 0.2f, 0.3f) : VECTOR(0.7f, 0.16f, 0.08f),
                                         0 };
    }
    app11_rewrite(context, instance_buffer, &all, sizeof(all));
}

static void frame(float time, const char *path)
{
    const D3DVECTOR sun = { -20, 12, -4 };
    D3DVECTOR eye = { 9.5f * sinf(time * 0.05f), 3.6f, -9.5f * cosf(time * 0.05f) };
    D3DMATRIX view = matrix_look(eye, VECTOR(0, 0.9f, 0));
    D3DMATRIX lens = matrix_perspective(2.6f, (float)WIDTH / HEIGHT, 1, 60);
    struct scene_constants scene = {
        .view_to_world = matrix_place(1, eye.x, eye.y, eye.z),
        .sun_camera = matrix_multiply(matrix_look(sun, VECTOR(0, 0, 0)), matrix_perspective(2, 1, 8, 80)),
        .lens = { lens._11, lens._22, lens._33, lens._43 },
    };
    for (int i = 0; i < 9; i++)
        scene.view_to_world.m[i / 3][i % 3] = view.m[i % 3][i / 3];
    D3DVECTOR to_sun = vector_unit(sun);
    memcpy(scene.to_sun, &to_sun, sizeof(to_sun));
    place_instances(&scene, time);
    app11_rewrite(context, scene_buffer, &scene, sizeof(scene));

    begin_pass(SHADOW_EDGE, SHADOW_EDGE, 0, nullptr, shadows.depth);
    ID3D11DeviceContext_PSSetShader(context, nullptr, nullptr, 0);
    draw_geometry(scene.sun_camera, time, LIGHT_COUNT);

    static const float zeros[4];
    ID3D11RenderTargetView *targets[] = { albedo.target, normals.target, glow.target };
    begin_pass(WIDTH, HEIGHT, COUNT_OF(targets), targets, depth.depth);
    for (size_t i = 0; i < COUNT_OF(targets); i++)
        ID3D11DeviceContext_ClearRenderTargetView(context, targets[i], zeros);
    ID3D11DeviceContext_PSSetShader(context, surface_pixel, nullptr, 0);
    draw_geometry(matrix_multiply(view, lens), time, 0);

    light_samples();
    post_process();
    if (path)
        app11_save(&app, path);
    CHECK(IDXGISwapChain_Present(app.swap_chain, 1, 0));
}

int main(int count, char **arguments)
{
    app = app11_open(open_window("Direct3D 11 modern frame", WIDTH, HEIGHT), 1);
    context = app.context;
    make_images();
    make_shaders();
    sphere = app11_model(&app, mesh_make(shape_sphere, 40, 20));
    knot = app11_model(&app, mesh_make(shape_knot, 240, 32));
    view_buffer = app11_buffer(&app, D3D11_BIND_CONSTANT_BUFFER, nullptr, sizeof(struct view_constants));
    scene_buffer = app11_buffer(&app, D3D11_BIND_CONSTANT_BUFFER, nullptr, sizeof(struct scene_constants));
    blur_buffer = app11_buffer(&app, D3D11_BIND_CONSTANT_BUFFER, nullptr, 4 * sizeof(float));
    instance_buffer = app11_buffer(&app, D3D11_BIND_VERTEX_BUFFER, nullptr, sizeof(struct instances));
    sheet_label((RECT){ 0, 0, WIDTH, HEIGHT }, "A modern frame",
                "Shadow map, tessellation, instancing, 4x G-buffer, compute lighting, resolve, bloom, tone mapping");
    labels = app11_texture(&app, WIDTH, *sheet);
    bind_lasting_state();
    return show_run(count, arguments, app.window, frame);
}
