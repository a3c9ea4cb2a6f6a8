/* The ways in which Direct3D 8 games draw. */
#include <d3d8.h>

#include "bench.h"

static HWND window;
static IDirect3DDevice8 *device;
static IDirect3DTexture8 **textures;
static struct model {
    IDirect3DVertexBuffer8 *vertices;
    IDirect3DIndexBuffer8 *indices;
} *models;

static void load_texture(int index)
{
    D3DLOCKED_RECT locked;
    CHECK(IDirect3DDevice8_CreateTexture(device, TEXTURE_EDGE, TEXTURE_EDGE, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED,
                                         &textures[index]));
    CHECK(IDirect3DTexture8_LockRect(textures[index], 0, &locked, nullptr, 0));
    copy_texels(locked.pBits, locked.Pitch, index, TEXTURE_EDGE);
    CHECK(IDirect3DTexture8_UnlockRect(textures[index], 0));
}

static void load_model(struct model *model, const struct mesh *mesh)
{
    BYTE *locked;
    UINT size = mesh->vertex_count * sizeof(*mesh->vertices);
    CHECK(IDirect3DDevice8_CreateVertexBuffer(device, size, D3DUSAGE_WRITEONLY, MESH_FVF, D3DPOOL_MANAGED,
                                              &model->vertices));
    CHECK(IDirect3DVertexBuffer8_Lock(model->vertices, 0, 0, &locked, 0));
    memcpy(locked, mesh->vertices, size);
    CHECK(IDirect3DVertexBuffer8_Unlock(model->vertices));
    size = mesh->index_count * sizeof(*mesh->indices);
    CHECK(IDirect3DDevice8_CreateIndexBuffer(device, size, D3DUSAGE_WRITEONLY, D3DFMT_INDEX16, D3DPOOL_MANAGED,
                                             &model->indices));
    CHECK(IDirect3DIndexBuffer8_Lock(model->indices, 0, 0, &locked, 0));
    memcpy(locked, mesh->indices, size);
    CHECK(IDirect3DIndexBuffer8_Unlock(model->indices));
}

static void open_game(unsigned scene_flags)
{
    window = workload_window();
    IDirect3D8 *direct3d = IMPORT("d3d8.dll", Direct3DCreate8)(D3D_SDK_VERSION);
    check_result(direct3d ? S_OK : E_FAIL, "Direct3DCreate8");
    D3DPRESENT_PARAMETERS present = { .BackBufferWidth = workload.width,
                                      .BackBufferHeight = workload.height,
                                      .BackBufferFormat = D3DFMT_X8R8G8B8,
                                      .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                      .Windowed = TRUE,
                                      .EnableAutoDepthStencil = TRUE,
                                      .AutoDepthStencilFormat = D3DFMT_D24S8 };
    CHECK(IDirect3D8_CreateDevice(direct3d, D3DADAPTER_DEFAULT, D3DDEVTYPE_HAL, window,
                                  D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE, &present, &device));
    textures = allocate(workload.set.textures * sizeof(*textures));
    for (int i = 0; i < workload.set.textures; i++)
        load_texture(i);
    models = allocate(workload.set.meshes * sizeof(*models));
    for (int i = 0; i < workload.set.meshes; i++)
        load_model(&models[i], &workload.meshes[i]);
    CHECK(IDirect3DDevice8_SetTextureStageState(device, 0, D3DTSS_MINFILTER, D3DTEXF_LINEAR));
    CHECK(IDirect3DDevice8_SetTextureStageState(device, 0, D3DTSS_MAGFILTER, D3DTEXF_LINEAR));
}

static void begin_frame(void)
{
    window_is_open(window);
    CHECK(IDirect3DDevice8_Clear(device, 0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, 0, 1, 0));
    CHECK(IDirect3DDevice8_BeginScene(device));
}

static void read_back(const char *path)
{
    IDirect3DSurface8 *back_buffer;
    IDirect3DSurface8 *copy;
    D3DLOCKED_RECT locked;
    CHECK(IDirect3DDevice8_GetRenderTarget(device, &back_buffer));
    CHECK(IDirect3DDevice8_CreateImageSurface(device, workload.width, workload.height, D3DFMT_X8R8G8B8, &copy));
    CHECK(IDirect3DDevice8_CopyRects(device, back_buffer, nullptr, 0, copy, nullptr));
    CHECK(IDirect3DSurface8_LockRect(copy, &locked, nullptr, D3DLOCK_READONLY));
    if (path)
        save_png(path, locked.pBits, workload.width, workload.height, locked.Pitch);
    CHECK(IDirect3DSurface8_UnlockRect(copy));
    IDirect3DSurface8_Release(copy);
    IDirect3DSurface8_Release(back_buffer);
}

static void end_frame(const char *path)
{
    CHECK(IDirect3DDevice8_EndScene(device));
    if (path)
        read_back(path);
    CHECK(IDirect3DDevice8_Present(device, nullptr, nullptr, nullptr, nullptr));
}

static void finish(void)
{
    read_back(nullptr);
}

const struct api direct3d8 = { open_game, begin_frame, end_frame, finish };

static void bind_texture_of(const struct draw *draw)
{
    IDirect3DDevice8_SetTexture(device, 0, (IDirect3DBaseTexture8 *)textures[texture_of(draw)]);
}

static void prepare_fixed_function(void)
{
    const D3DLIGHT8 sun = { D3DLIGHT_DIRECTIONAL, { 0.8f, 0.8f, 0.7f, 1 }, .Direction = { 0.4f, -0.5f, 0.7f } };
    CHECK(IDirect3DDevice8_SetLight(device, 0, &sun));
    CHECK(IDirect3DDevice8_LightEnable(device, 0, TRUE));
    CHECK(IDirect3DDevice8_SetTransform(device, D3DTS_VIEW, &workload.view));
    CHECK(IDirect3DDevice8_SetTransform(device, D3DTS_PROJECTION, &workload.projection));
    CHECK(IDirect3DDevice8_SetRenderState(device, D3DRS_NORMALIZENORMALS, TRUE));
    CHECK(IDirect3DDevice8_SetVertexShader(device, MESH_FVF));
}

static void draw_fixed_function(struct frame frame)
{
    static const DWORD operations[] = { D3DTOP_MODULATE, D3DTOP_MODULATE2X, D3DTOP_ADDSIGNED };
    for (int i = 0; i < frame.count; i++) {
        const struct draw *draw = &frame.draws[i];
        const struct mesh *mesh = &workload.meshes[draw->mesh];
        if (i % 24 == 0)
            IDirect3DDevice8_SetTextureStageState(device, 0, D3DTSS_COLOROP, operations[draw->shaders % 3]);
        if (i % 3 == 0) {
            const float *color = workload.materials[draw->material].color;
            const D3DMATERIAL8 material = { .Diffuse = { color[0], color[1], color[2], color[3] } };
            IDirect3DDevice8_SetMaterial(device, &material);
            bind_texture_of(draw);
        }
        IDirect3DDevice8_SetTransform(device, D3DTS_WORLD, &draw->constants.world);
        IDirect3DDevice8_SetStreamSource(device, 0, models[draw->mesh].vertices, sizeof(*mesh->vertices));
        IDirect3DDevice8_SetIndices(device, models[draw->mesh].indices, 0);
        CHECK(IDirect3DDevice8_DrawIndexedPrimitive(device, D3DPT_TRIANGLELIST, 0, mesh->vertex_count, 0,
                                                    mesh->index_count / 3));
    }
}

static void prepare_sprites(void)
{
    CHECK(IDirect3DDevice8_SetVertexShader(device, SPRITE_FVF));
    CHECK(IDirect3DDevice8_SetRenderState(device, D3DRS_LIGHTING, FALSE));
    CHECK(IDirect3DDevice8_SetRenderState(device, D3DRS_ZENABLE, D3DZB_FALSE));
}

static void draw_user_pointer(struct frame frame)
{
    for (int i = 0; i < frame.count; i++) {
        if (i % 5 == 0)
            bind_texture_of(&frame.draws[i]);
        CHECK(IDirect3DDevice8_DrawPrimitiveUP(device, D3DPT_TRIANGLESTRIP, 2, frame.sprites[i],
                                               sizeof(struct sprite_vertex)));
    }
}

const struct scene draws8[] = {
    { "d3d8-fixed-function", prepare_fixed_function, draw_fixed_function, .floor = "vulkan-materials" },
    { "d3d8-user-pointer", prepare_sprites, draw_user_pointer, .floor = "vulkan-sprites" },
    { 0 },
};
