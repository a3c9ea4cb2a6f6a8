/* What Direct3D 9 games do between their draws. */
#include "game9.h"

enum { TARGETS = 16, TARGET_EDGE = 128, STATE_BLOCKS = 64 };

static IDirect3DTexture9 **sources, **streamed;
static IDirect3DTexture9 *target_textures[TARGETS];
static IDirect3DSurface9 *targets[TARGETS], *target_depth;
static IDirect3DStateBlock9 *blocks[STATE_BLOCKS], *saved_state;
static IDirect3DQuery9 **queries;

static void draw_objects(struct frame frame)
{
    for (int i = 0; i < frame.count; i++)
        game9_draw_object(&frame.draws[i].constants);
}

static void write_texture(IDirect3DTexture9 *texture, const RECT *area, DWORD flags, int contents)
{
    D3DLOCKED_RECT locked;
    CHECK(IDirect3DTexture9_LockRect(texture, 0, &locked, area, flags));
    copy_texels(locked.pBits, locked.Pitch, contents, area ? area->right - area->left : TEXTURE_EDGE);
    CHECK(IDirect3DTexture9_UnlockRect(texture, 0));
}

static IDirect3DTexture9 **make_textures(DWORD usage, D3DPOOL pool)
{
    IDirect3DTexture9 **textures = allocate(workload.set.textures * sizeof(*textures));
    for (int i = 0; i < workload.set.textures; i++)
        CHECK(IDirect3DDevice9_CreateTexture(device9, TEXTURE_EDGE, TEXTURE_EDGE, 1, usage, D3DFMT_A8R8G8B8, pool,
                                             &textures[i], nullptr));
    return textures;
}

/* As for a glyph cache or a light map. */
static void lock_managed(struct frame group)
{
    IDirect3DTexture9 *texture = game9.textures[texture_of(group.draws)];
    int corner = group.draws->mesh % (TEXTURE_EDGE / 2);
    write_texture(texture, &(RECT){ corner, corner, corner + 16, corner + 16 }, 0, group.draws->mesh);
    game9_bind_texture(0, texture);
    draw_objects(group);
}

static void prepare_streaming(void)
{
    game9_load_shaders();
    sources = make_textures(0, D3DPOOL_SYSTEMMEM);
    streamed = make_textures(0, D3DPOOL_DEFAULT);
}

static void stream_texture(struct frame group)
{
    int index = texture_of(group.draws);
    write_texture(sources[index], nullptr, 0, group.draws->mesh);
    CHECK(IDirect3DDevice9_UpdateTexture(device9, (IDirect3DBaseTexture9 *)sources[index],
                                         (IDirect3DBaseTexture9 *)streamed[index]));
    game9_bind_texture(0, streamed[index]);
    draw_objects(group);
}

static void prepare_dynamic_textures(void)
{
    game9_load_shaders();
    streamed = make_textures(D3DUSAGE_DYNAMIC, D3DPOOL_DEFAULT);
}

static void discard_texture(struct frame group)
{
    IDirect3DTexture9 *texture = streamed[texture_of(group.draws)];
    write_texture(texture, nullptr, D3DLOCK_DISCARD, group.draws->mesh);
    game9_bind_texture(0, texture);
    draw_objects(group);
}

/* What it reads picks the next texture, so that the picture shows it. */
static void read_back(struct frame group)
{
    draw_objects(group);
    bool covered = game9_read_pixel(group.draws->x, group.draws->y) & 0xffffff;
    game9_bind_texture(0, game9.textures[covered]);
}

static void prepare_queries(void)
{
    game9_load_shaders();
    queries = allocate(workload.draw_count * sizeof(*queries));
}

/* Reads the query that it issued for the same draws a frame ago. */
static void query_occlusion(struct frame group)
{
    IDirect3DQuery9 **query = &queries[group.draws - workload.draws];
    DWORD samples = 0;
    HRESULT result = S_OK;
    while (*query && (result = IDirect3DQuery9_GetData(*query, &samples, 4, D3DGETDATA_FLUSH)) == S_FALSE)
        Sleep(1);
    CHECK(result);
    if (!*query)
        CHECK(IDirect3DDevice9_CreateQuery(device9, D3DQUERYTYPE_OCCLUSION, query));
    game9_bind_texture(0, game9.textures[samples > 0]);
    CHECK(IDirect3DQuery9_Issue(*query, D3DISSUE_BEGIN));
    draw_objects(group);
    CHECK(IDirect3DQuery9_Issue(*query, D3DISSUE_END));
}

static void prepare_state_blocks(void)
{
    game9_load_shaders();
    for (int i = 0; i < STATE_BLOCKS; i++) {
        CHECK(IDirect3DDevice9_BeginStateBlock(device9));
        game9_bind_shaders(i % 4);
        game9_bind_texture(0, game9.textures[i]);
        IDirect3DDevice9_SetSamplerState(device9, 0, D3DSAMP_ADDRESSU, i & 4 ? D3DTADDRESS_CLAMP : D3DTADDRESS_WRAP);
        IDirect3DDevice9_SetRenderState(device9, D3DRS_CULLMODE, i & 8 ? D3DCULL_NONE : D3DCULL_CCW);
        IDirect3DDevice9_SetRenderState(device9, D3DRS_ALPHABLENDENABLE, i % 3 == 0);
        IDirect3DDevice9_SetRenderState(device9, D3DRS_ZWRITEENABLE, i % 3 != 0);
        IDirect3DDevice9_SetRenderState(device9, D3DRS_DESTBLEND, D3DBLEND_ONE);
        CHECK(IDirect3DDevice9_EndStateBlock(device9, &blocks[i]));
    }
    CHECK(IDirect3DDevice9_CreateStateBlock(device9, D3DSBT_ALL, &saved_state));
}

/* Materials are recorded blocks, and the whole state is saved around them, as D3DX's effects and sprites do. */
static void apply_state_blocks(struct frame group)
{
    CHECK(IDirect3DStateBlock9_Capture(saved_state));
    for (int i = 0; i < group.count; i++) {
        if (i % 2 == 0)
            CHECK(IDirect3DStateBlock9_Apply(blocks[group.draws[i].material % STATE_BLOCKS]));
        game9_draw_object(&group.draws[i].constants);
    }
    CHECK(IDirect3DStateBlock9_Apply(saved_state));
}

static void prepare_targets(void)
{
    game9_load_shaders();
    for (int i = 0; i < TARGETS; i++) {
        CHECK(IDirect3DDevice9_CreateTexture(device9, TARGET_EDGE, TARGET_EDGE, 1, D3DUSAGE_RENDERTARGET,
                                             D3DFMT_A8R8G8B8, D3DPOOL_DEFAULT, &target_textures[i], nullptr));
        CHECK(IDirect3DTexture9_GetSurfaceLevel(target_textures[i], 0, &targets[i]));
    }
    CHECK(IDirect3DDevice9_CreateDepthStencilSurface(device9, TARGET_EDGE, TARGET_EDGE, D3DFMT_D24S8,
                                                     D3DMULTISAMPLE_NONE, 0, FALSE, &target_depth, nullptr));
}

static void begin_pass(IDirect3DSurface9 *target, IDirect3DSurface9 *depth, IDirect3DTexture9 *source)
{
    game9_bind_texture(0, source);
    CHECK(IDirect3DDevice9_SetRenderTarget(device9, 0, target));
    CHECK(IDirect3DDevice9_SetDepthStencilSurface(device9, depth));
}

/* As for a mirror: half of the draws go into a texture, which the other half sample. */
static void switch_targets(struct frame group)
{
    int index = group.draws->mesh % TARGETS;
    begin_pass(targets[index], target_depth, game9.textures[0]);
    CHECK(IDirect3DDevice9_Clear(device9, 0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL,
                                 texture_texels(index)[8], 1, 0));
    draw_objects(frame_part(group, 0, group.count / 2));
    begin_pass(game9.back_buffer, game9.depth, target_textures[index]);
    draw_objects(frame_part(group, group.count / 2, group.count));
}

/* Two passes that each cover their target with the one before. */
static void post_process(struct frame group)
{
    IDirect3DTexture9 *source = game9.textures[texture_of(group.draws)];
    for (int pass = 0; pass < 2; pass++) {
        begin_pass(targets[pass], nullptr, source);
        IDirect3DDevice9_SetVertexShaderConstantF(device9, 0, (const float *)&screen_constants, 8);
        CHECK(IDirect3DDevice9_DrawPrimitiveUP(device9, D3DPT_TRIANGLELIST, 1, screen_triangle,
                                               sizeof(*screen_triangle)));
        source = target_textures[pass];
    }
    begin_pass(game9.back_buffer, game9.depth, source);
    game9_bind_mesh(0);
    draw_objects(frame_part(group, 2, group.count));
}

static void create_shaders(struct frame group)
{
    IDirect3DVertexShader9 *vertex;
    IDirect3DPixelShader9 *pixel;
    float value = unused_value();
    struct bytecode vertex_code = shader_variant(game9.vertex_code, value);
    struct bytecode pixel_code = shader_variant(game9.pixel_code, value);
    CHECK(IDirect3DDevice9_CreateVertexShader(device9, vertex_code.data, &vertex));
    CHECK(IDirect3DDevice9_CreatePixelShader(device9, pixel_code.data, &pixel));
    IDirect3DDevice9_SetVertexShader(device9, vertex);
    IDirect3DDevice9_SetPixelShader(device9, pixel);
    draw_objects(group);
    IDirect3DVertexShader9_Release(vertex);
    IDirect3DPixelShader9_Release(pixel);
    free((void *)vertex_code.data);
    free((void *)pixel_code.data);
}

static void create_resources(struct frame group)
{
    const struct mesh *mesh = workload.meshes;
    IDirect3DTexture9 *texture = app9_texture(&game9.app, TEXTURE_EDGE, texture_texels(group.draws->material));
    IDirect3DVertexBuffer9 *vertices =
        app9_vertices(&game9.app, mesh->vertices, mesh->vertex_count * sizeof(*mesh->vertices));
    game9_bind_texture(0, texture);
    IDirect3DDevice9_SetStreamSource(device9, 0, vertices, 0, sizeof(*mesh->vertices));
    draw_objects(group);
    IDirect3DTexture9_Release(texture);
    IDirect3DVertexBuffer9_Release(vertices);
}

static void present(struct frame group)
{
    direct3d9.end_frame(nullptr);
    direct3d9.begin_frame();
    draw_objects(group);
}

static void load_textures(struct frame frame)
{
    for (int i = 0; i < frame.count; i += 100) {
        IDirect3DTexture9 *texture = app9_texture(&game9.app, TEXTURE_EDGE, texture_texels(i));
        IDirect3DTexture9_Release(texture);
    }
}

static void draw_while_loading(struct frame frame)
{
    run_on_two_threads(draw_objects, frame, load_textures, frame);
}

const struct scene features9[] = {
    { "d3d9-managed-locks", game9_load_shaders, lock_managed, .group = 10 },
    { "d3d9-texture-streaming", prepare_streaming, stream_texture, .group = 10 },
    { "d3d9-dynamic-textures", prepare_dynamic_textures, discard_texture, .group = 10 },
    { "d3d9-readback", game9_load_shaders, read_back, .group = 100 },
    { "d3d9-occlusion", prepare_queries, query_occlusion, SCENE_WAITS_FOR_GPU, .group = 10 },
    { "d3d9-state-blocks", prepare_state_blocks, apply_state_blocks, .group = 50 },
    { "d3d9-render-targets", prepare_targets, switch_targets, .group = 20 },
    { "d3d9-post-processing", prepare_targets, post_process, .group = 20 },
    { "d3d9-shader-creation", game9_load_shaders, create_shaders, .group = 1000 },
    { "d3d9-resource-creation", game9_load_shaders, create_resources, .group = 20 },
    { "d3d9-present", game9_load_shaders, present, .group = 100 },
    { "d3d9-multithreaded", game9_load_shaders, draw_while_loading, .flags = SCENE_MULTITHREADED },
    { 0 },
};
