/* What Direct3D 11 games do between their draws. */
#include "game11.h"

enum { TARGETS = 16, TARGET_EDGE = 128 };

static struct image {
    ID3D11Resource *texture;
    ID3D11ShaderResourceView *source;
    ID3D11RenderTargetView *target;
    ID3D11UnorderedAccessView *storage;
} *images;
static ID3D11DepthStencilView *target_depth;
static ID3D11Query **queries;
static struct {
    ID3D11BlendState *blend;
    ID3D11DepthStencilState *depth;
    ID3D11RasterizerState *raster;
    ID3D11SamplerState *sampler;
} states[2];

static void bind_texture(ID3D11ShaderResourceView *view)
{
    ID3D11DeviceContext_PSSetShaderResources(context11, 0, 1, &view);
}

static void make_images(int count, UINT edge, D3D11_USAGE usage, UINT bind_flags)
{
    DXGI_FORMAT format = bind_flags ? DXGI_FORMAT_R8G8B8A8_UNORM : DXGI_FORMAT_B8G8R8A8_UNORM;
    images = allocate(count * sizeof(*images));
    for (struct image *image = images; image < images + count; image++) {
        image->texture = game11_image(edge, format, usage, bind_flags | D3D11_BIND_SHADER_RESOURCE);
        CHECK(ID3D11Device_CreateShaderResourceView(device11, image->texture, nullptr, &image->source));
        if (bind_flags & D3D11_BIND_RENDER_TARGET)
            CHECK(ID3D11Device_CreateRenderTargetView(device11, image->texture, nullptr, &image->target));
        if (bind_flags & D3D11_BIND_UNORDERED_ACCESS)
            CHECK(ID3D11Device_CreateUnorderedAccessView(device11, image->texture, nullptr, &image->storage));
    }
}

static void prepare_streaming(void)
{
    make_images(workload.set.textures, TEXTURE_EDGE, D3D11_USAGE_DEFAULT, 0);
}

static void stream_texture(struct frame group)
{
    const struct image *image = &images[texture_of(group.draws)];
    ID3D11DeviceContext_UpdateSubresource(context11, image->texture, 0, nullptr, texture_texels(group.draws->mesh),
                                          TEXTURE_PITCH, 0);
    bind_texture(image->source);
    game11_draw_objects(group);
}

static void prepare_dynamic_textures(void)
{
    make_images(workload.set.textures, TEXTURE_EDGE, D3D11_USAGE_DYNAMIC, 0);
}

static void discard_texture(struct frame group)
{
    const struct image *image = &images[texture_of(group.draws)];
    D3D11_MAPPED_SUBRESOURCE mapped;
    CHECK(ID3D11DeviceContext_Map(context11, image->texture, 0, D3D11_MAP_WRITE_DISCARD, 0, &mapped));
    copy_texels(mapped.pData, mapped.RowPitch, group.draws->mesh, TEXTURE_EDGE);
    ID3D11DeviceContext_Unmap(context11, image->texture, 0);
    bind_texture(image->source);
    game11_draw_objects(group);
}

/* What it reads picks the next material, so that the picture shows it. */
static void read_back(struct frame group)
{
    game11_draw_objects(group);
    bool covered = game11_read_pixel(group.draws->x, group.draws->y) & 0xffffff;
    game11_bind_material(context11, covered);
}

static void prepare_queries(void)
{
    queries = allocate(workload.draw_count * sizeof(*queries));
}

/* Reads the query that it issued for the same draws a frame ago. */
static void query_occlusion(struct frame group)
{
    ID3D11Query **query = &queries[group.draws - workload.draws];
    UINT64 samples = 0;
    HRESULT result = S_OK;
    while (*query && (result = ID3D11DeviceContext_GetData(context11, (void *)*query, &samples, 8, 0)) == S_FALSE)
        Sleep(1);
    CHECK(result);
    if (!*query)
        CHECK(ID3D11Device_CreateQuery(device11, &(D3D11_QUERY_DESC){ .Query = D3D11_QUERY_OCCLUSION }, query));
    game11_bind_material(context11, samples > 0);
    ID3D11DeviceContext_Begin(context11, (ID3D11Asynchronous *)*query);
    game11_draw_objects(group);
    ID3D11DeviceContext_End(context11, (ID3D11Asynchronous *)*query);
}

static void prepare_states(void)
{
    for (int i = 0; i < 2; i++) {
        D3D11_BLEND_DESC blend = { .RenderTarget[0] = { i, D3D11_BLEND_ONE, D3D11_BLEND_ONE, D3D11_BLEND_OP_ADD,
                                                        D3D11_BLEND_ONE, D3D11_BLEND_ONE, D3D11_BLEND_OP_ADD,
                                                        D3D11_COLOR_WRITE_ENABLE_ALL } };
        D3D11_DEPTH_STENCIL_DESC depth = { TRUE, i ? D3D11_DEPTH_WRITE_MASK_ZERO : D3D11_DEPTH_WRITE_MASK_ALL,
                                           .DepthFunc = D3D11_COMPARISON_LESS };
        D3D11_RASTERIZER_DESC raster = { D3D11_FILL_SOLID, i ? D3D11_CULL_NONE : D3D11_CULL_BACK,
                                         .DepthClipEnable = TRUE };
        CHECK(ID3D11Device_CreateBlendState(device11, &blend, &states[i].blend));
        CHECK(ID3D11Device_CreateDepthStencilState(device11, &depth, &states[i].depth));
        CHECK(ID3D11Device_CreateRasterizerState(device11, &raster, &states[i].raster));
        states[i].sampler = game11_sampler(i ? D3D11_TEXTURE_ADDRESS_CLAMP : D3D11_TEXTURE_ADDRESS_WRAP);
    }
}

static void change_states(struct frame group)
{
    int material = group.draws->material;
    ID3D11DeviceContext_OMSetBlendState(context11, states[material % 3 == 0].blend, nullptr, ~0u);
    ID3D11DeviceContext_OMSetDepthStencilState(context11, states[material % 3 == 0].depth, 0);
    ID3D11DeviceContext_RSSetState(context11, states[material / 8 % 2].raster);
    ID3D11DeviceContext_PSSetSamplers(context11, 0, 1, &states[material / 4 % 2].sampler);
    game11_draw_objects(group);
}

static void prepare_targets(void)
{
    make_images(TARGETS, TARGET_EDGE, D3D11_USAGE_DEFAULT, D3D11_BIND_RENDER_TARGET);
    ID3D11Resource *depth =
        game11_image(TARGET_EDGE, DXGI_FORMAT_D24_UNORM_S8_UINT, D3D11_USAGE_DEFAULT, D3D11_BIND_DEPTH_STENCIL);
    CHECK(ID3D11Device_CreateDepthStencilView(device11, depth, nullptr, &target_depth));
}

static void begin_pass(ID3D11RenderTargetView *target, ID3D11DepthStencilView *depth, ID3D11ShaderResourceView *source)
{
    bool last = target == game11.app.target;
    D3D11_VIEWPORT viewport = { 0, 0, last ? workload.width : TARGET_EDGE, last ? workload.height : TARGET_EDGE, 0, 1 };
    bind_texture(nullptr);
    ID3D11DeviceContext_OMSetRenderTargets(context11, 1, &target, depth);
    ID3D11DeviceContext_RSSetViewports(context11, 1, &viewport);
    bind_texture(source);
}

/* As for a mirror: half of the draws go into a texture, which the other half sample. */
static void switch_targets(struct frame group)
{
    int index = group.draws->mesh % TARGETS;
    begin_pass(images[index].target, target_depth, game11.materials->textures[0]);
    ID3D11DeviceContext_ClearRenderTargetView(context11, images[index].target, workload.materials[index].color);
    ID3D11DeviceContext_ClearDepthStencilView(context11, target_depth, D3D11_CLEAR_DEPTH | D3D11_CLEAR_STENCIL, 1, 0);
    game11_draw_objects(frame_part(group, 0, group.count / 2));
    begin_pass(game11.app.target, game11.app.depth, images[index].source);
    game11_draw_objects(frame_part(group, group.count / 2, group.count));
}

/* Two passes that each cover their target with the one before. */
static void post_process(struct frame group)
{
    ID3D11ShaderResourceView *source = game11.materials[group.draws->material].textures[0];
    app11_bind_model(context11, &game11.screen);
    for (int pass = 0; pass < 2; pass++) {
        begin_pass(images[pass].target, nullptr, source);
        game11_draw_object(context11, &screen_constants, &game11.screen);
        source = images[pass].source;
    }
    begin_pass(game11.app.target, game11.app.depth, source);
    app11_bind_model(context11, game11.models);
    game11_draw_objects(frame_part(group, 2, group.count));
}

static void prepare_compute(void)
{
    struct bytecode code = game11_compile("paint", "cs_5_0");
    ID3D11ComputeShader *shader;
    CHECK(ID3D11Device_CreateComputeShader(device11, code.data, code.size, nullptr, &shader));
    ID3D11DeviceContext_CSSetShader(context11, shader, nullptr, 0);
    make_images(TARGETS, TEXTURE_EDGE, D3D11_USAGE_DEFAULT, D3D11_BIND_UNORDERED_ACCESS);
}

/* Four dispatches paint a texture each, and draws sample them. */
static void dispatch(struct frame group)
{
    ID3D11UnorderedAccessView *none = nullptr;
    int first = group.draws->mesh % (TARGETS - 4);
    bind_texture(nullptr);
    for (int i = 0; i < 4; i++) {
        const struct material11 *material = &game11.materials[group.draws[i % group.count].material];
        ID3D11DeviceContext_CSSetConstantBuffers(context11, 1, 1, &material->constants);
        ID3D11DeviceContext_CSSetShaderResources(context11, 0, 1, material->textures);
        ID3D11DeviceContext_CSSetUnorderedAccessViews(context11, 0, 1, &images[first + i].storage, nullptr);
        ID3D11DeviceContext_Dispatch(context11, TEXTURE_EDGE / 8, TEXTURE_EDGE / 8, 1);
    }
    ID3D11DeviceContext_CSSetUnorderedAccessViews(context11, 0, 1, &none, nullptr);
    for (int i = 0; i < 4; i++) {
        bind_texture(images[first + i].source);
        game11_draw_objects(frame_part(group, 4 + 4 * i, 8 + 4 * i));
    }
}

static void create_shaders(struct frame group)
{
    float value = unused_value();
    struct bytecode vertex_code = shader_variant(game11.vertex_code, value);
    struct bytecode pixel_code = shader_variant(game11.pixel_code, value / 8);
    ID3D11VertexShader *vertex = app11_vertex_shader(&game11.app, vertex_code);
    ID3D11PixelShader *pixel = app11_pixel_shader(&game11.app, pixel_code);
    ID3D11DeviceContext_VSSetShader(context11, vertex, nullptr, 0);
    ID3D11DeviceContext_PSSetShader(context11, pixel, nullptr, 0);
    game11_draw_objects(group);
    ID3D11VertexShader_Release(vertex);
    ID3D11PixelShader_Release(pixel);
    free((void *)vertex_code.data);
    free((void *)pixel_code.data);
}

static void create_resources(struct frame group)
{
    ID3D11ShaderResourceView *view = app11_texture(&game11.app, TEXTURE_EDGE, texture_texels(group.draws->material));
    struct model11 model = app11_model(&game11.app, workload.meshes[0]);
    bind_texture(view);
    app11_bind_model(context11, &model);
    game11_draw_objects(group);
    ID3D11ShaderResourceView_Release(view);
    ID3D11Buffer_Release(model.vertices);
    ID3D11Buffer_Release(model.indices);
}

static void present(struct frame group)
{
    direct3d11.end_frame(nullptr);
    direct3d11.begin_frame();
    game11_draw_objects(group);
}

static void load_textures(struct frame frame)
{
    for (int i = 0; i < frame.count; i += 100) {
        ID3D11ShaderResourceView *view = app11_texture(&game11.app, TEXTURE_EDGE, texture_texels(i));
        ID3D11ShaderResourceView_Release(view);
    }
}

static void draw_while_loading(struct frame frame)
{
    run_on_two_threads(game11_draw_objects, frame, load_textures, frame);
}

const struct scene features11[] = {
    { "d3d11-texture-streaming", prepare_streaming, stream_texture, .group = 10 },
    { "d3d11-dynamic-textures", prepare_dynamic_textures, discard_texture, .group = 10 },
    { "d3d11-readback", .draw = read_back, .group = 100 },
    { "d3d11-occlusion", prepare_queries, query_occlusion, SCENE_WAITS_FOR_GPU, .group = 10 },
    { "d3d11-state-objects", prepare_states, change_states, .group = 2 },
    { "d3d11-render-targets", prepare_targets, switch_targets, .group = 20 },
    { "d3d11-post-processing", prepare_targets, post_process, .group = 20 },
    { "d3d11-compute", prepare_compute, dispatch, .group = 20 },
    { "d3d11-shader-creation", .draw = create_shaders, .group = 1000 },
    { "d3d11-resource-creation", .draw = create_resources, .group = 20 },
    { "d3d11-present", .draw = present, .group = 100 },
    { "d3d11-multithreaded", .draw = draw_while_loading, SCENE_MULTITHREADED },
    { 0 },
};
