/* Direct3D 9's texture-coordinate modes, one to a tile, all on the fixed-function pipeline. */
#include "gallery_textures.h"
#include "show.h"

enum { COLUMNS = 4, ROWS = 2 };
enum model { SPHERE, TORUS, KNOT, FLOOR, MODEL_COUNT };

static struct app9 app;
static IDirect3DDevice9 *device;
static struct mesh meshes[MODEL_COUNT];
static D3DMATRIX view;
static struct gallery_textures textures;
static IDirect3DTexture9 *labels;

static void set_stage(DWORD stage, void *texture, DWORD operation, DWORD source)
{
    CHECK(IDirect3DDevice9_SetTexture(device, stage, texture));
    CHECK(IDirect3DDevice9_SetTextureStageState(device, stage, D3DTSS_COLOROP, operation));
    CHECK(IDirect3DDevice9_SetTextureStageState(device, stage, D3DTSS_TEXCOORDINDEX, source));
    CHECK(IDirect3DDevice9_SetTextureStageState(device, stage, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_DISABLE));
    CHECK(IDirect3DDevice9_SetTextureStageState(device, stage + 1, D3DTSS_COLOROP, D3DTOP_DISABLE));
}

static void set_matrix(DWORD flags, D3DMATRIX matrix)
{
    CHECK(IDirect3DDevice9_SetTextureStageState(device, 0, D3DTSS_TEXTURETRANSFORMFLAGS, flags));
    CHECK(IDirect3DDevice9_SetTransform(device, D3DTS_TEXTURE0, &matrix));
}

static void set_addressing(DWORD mode)
{
    CHECK(IDirect3DDevice9_SetSamplerState(device, 0, D3DSAMP_ADDRESSU, mode));
    CHECK(IDirect3DDevice9_SetSamplerState(device, 0, D3DSAMP_ADDRESSV, mode));
}

static void draw_placed(enum model model, D3DMATRIX world)
{
    const struct mesh *mesh = &meshes[model];
    CHECK(IDirect3DDevice9_SetTransform(device, D3DTS_WORLD, &world));
    CHECK(IDirect3DDevice9_DrawIndexedPrimitiveUP(device, D3DPT_TRIANGLELIST, 0, mesh->vertex_count,
                                                  mesh->index_count / 3, mesh->indices, D3DFMT_INDEX16, mesh->vertices,
                                                  sizeof(*mesh->vertices)));
}

static void draw_turning(enum model model, float time)
{
    draw_placed(model,
                matrix_multiply(matrix_rotate(1, time * 0.3f), matrix_rotate(0, model == TORUS ? -0.9f : -0.3f)));
}

static void tile_vertex(float time)
{
    set_stage(0, textures.tiles, D3DTOP_MODULATE, 0);
    draw_turning(TORUS, time);
}

static void tile_matrix(float time)
{
    set_stage(0, textures.stripes, D3DTOP_MODULATE, 0);
    set_matrix(D3DTTFF_COUNT2, (D3DMATRIX){ ._11 = 16, ._21 = 2, ._31 = time });
    draw_turning(KNOT, time);
}

static void tile_projected(float time)
{
    const D3DMATRIX lens = { ._11 = 1.25f, ._22 = 1.25f, ._31 = 0.5f, ._32 = 0.5f, ._33 = 1 };
    D3DMATRIX projector =
        matrix_multiply(matrix_look(VECTOR(-1.2f, 1, 1.2f), VECTOR(0, 0, 4)), matrix_rotate(2, time * 0.3f));
    set_stage(0, textures.slide, D3DTOP_MODULATE, D3DTSS_TCI_CAMERASPACEPOSITION);
    set_matrix(D3DTTFF_COUNT3 | D3DTTFF_PROJECTED, matrix_multiply(projector, lens));
    set_addressing(D3DTADDRESS_CLAMP);
    draw_placed(SPHERE, matrix_place(0.5f, 0, 0, -0.3f));
    draw_placed(FLOOR, matrix_multiply(matrix_rotate(0, -1.1f), matrix_place(3, 0, 0, 0.2f)));
    set_addressing(D3DTADDRESS_WRAP);
}

static void tile_position(float time)
{
    set_stage(0, textures.marble, D3DTOP_MODULATE, D3DTSS_TCI_CAMERASPACEPOSITION);
    set_matrix(D3DTTFF_COUNT3, matrix_place(0.42f, 0.5f, 0.5f, 0.5f - 0.42f * view._43));
    draw_turning(TORUS, time);
}

static void tile_normal(float time)
{
    set_stage(0, textures.directions, D3DTOP_SELECTARG1, D3DTSS_TCI_CAMERASPACENORMAL);
    draw_turning(KNOT, time);
}

static void tile_reflection(float time)
{
    set_stage(0, textures.sky, D3DTOP_SELECTARG1, D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR);
    set_matrix(D3DTTFF_COUNT3, matrix_rotate(1, time * 0.2f));
    draw_turning(SPHERE, time);
}

static void tile_sphere_map(float time)
{
    set_stage(0, textures.gold, D3DTOP_SELECTARG1, D3DTSS_TCI_SPHEREMAP);
    draw_turning(KNOT, time);
}

static void tile_bump(float time)
{
    set_stage(0, textures.ripples, D3DTOP_BUMPENVMAP, 0);
    CHECK(IDirect3DDevice9_SetTextureStageState(device, 0, D3DTSS_BUMPENVMAT00, float_bits(0.012f)));
    CHECK(IDirect3DDevice9_SetTextureStageState(device, 0, D3DTSS_BUMPENVMAT11, float_bits(0.02f)));
    set_matrix(D3DTTFF_COUNT2, (D3DMATRIX){ ._12 = 2, ._21 = 1, ._31 = time * 0.05f });
    set_stage(1, textures.tiles, D3DTOP_MODULATE, 0);
    draw_turning(SPHERE, time);
}

static const struct {
    void (*draw)(float time);
    const char *title, *detail;
} tiles[COLUMNS * ROWS] = {
    { tile_vertex, "From the vertex", "D3DTSS_TCI_PASSTHRU, D3DTTFF_DISABLE" },
    { tile_matrix, "Stage matrix", "D3DTS_TEXTURE0, D3DTTFF_COUNT2" },
    { tile_projected, "Projected", "D3DTTFF_COUNT3 | D3DTTFF_PROJECTED" },
    { tile_position, "Position into a volume", "D3DTSS_TCI_CAMERASPACEPOSITION" },
    { tile_normal, "Normal into a cube", "D3DTSS_TCI_CAMERASPACENORMAL" },
    { tile_reflection, "Reflection into a cube", "D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR" },
    { tile_sphere_map, "Sphere map", "D3DTSS_TCI_SPHEREMAP" },
    { tile_bump, "Bumped by a stage", "D3DTOP_BUMPENVMAP, one set for two stages" },
};

static RECT tile_area(int index)
{
    int left = index % COLUMNS * WIDTH / COLUMNS;
    int top = index / COLUMNS * HEIGHT / ROWS;
    return (RECT){ left, top, left + WIDTH / COLUMNS, top + HEIGHT / ROWS };
}

static void draw_sheet(void)
{
    const float edge = WIDTH - 0.5f;
    const float vertices[4][6] = { { -0.5f, -0.5f, 0, 1, 0, 0 },
                                   { edge, -0.5f, 0, 1, 1, 0 },
                                   { -0.5f, edge, 0, 1, 0, 1 },
                                   { edge, edge, 0, 1, 1, 1 } };
    const D3DVIEWPORT9 viewport = { 0, 0, WIDTH, HEIGHT, 0, 1 };
    CHECK(IDirect3DDevice9_SetViewport(device, &viewport));
    set_stage(0, labels, D3DTOP_SELECTARG1, 0);
    CHECK(IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHABLENDENABLE, TRUE));
    CHECK(IDirect3DDevice9_SetFVF(device, D3DFVF_XYZRHW | D3DFVF_TEX1));
    CHECK(IDirect3DDevice9_DrawPrimitiveUP(device, D3DPT_TRIANGLESTRIP, 2, vertices, sizeof(*vertices)));
    CHECK(IDirect3DDevice9_SetRenderState(device, D3DRS_ALPHABLENDENABLE, FALSE));
}

static void frame(float time, const char *path)
{
    D3DMATRIX projection = matrix_perspective(2.55f, (float)WIDTH / COLUMNS * ROWS / HEIGHT, 1, 20);
    projection._32 = 0.15f; /* centres the model above its label */
    CHECK(IDirect3DDevice9_BeginScene(device));
    CHECK(IDirect3DDevice9_SetFVF(device, MESH_FVF));
    for (int i = 0; i < COLUMNS * ROWS; i++) {
        RECT area = tile_area(i);
        D3DVIEWPORT9 viewport = { area.left, area.top, WIDTH / COLUMNS, HEIGHT / ROWS, 0, 1 };
        CHECK(IDirect3DDevice9_SetViewport(device, &viewport));
        CHECK(IDirect3DDevice9_Clear(device, 0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER, 0xff242936, 1, 0));
        CHECK(IDirect3DDevice9_SetTransform(device, D3DTS_VIEW, &view));
        CHECK(IDirect3DDevice9_SetTransform(device, D3DTS_PROJECTION, &projection));
        tiles[i].draw(time);
    }
    draw_sheet();
    CHECK(IDirect3DDevice9_EndScene(device));
    if (path)
        app9_save(&app, path);
    CHECK(IDirect3DDevice9_Present(device, nullptr, nullptr, nullptr, nullptr));
}

static void set_lasting_state(void)
{
    const D3DLIGHT9 light = { .Type = D3DLIGHT_DIRECTIONAL,
                              .Diffuse = { 0.85f, 0.83f, 0.78f, 1 },
                              .Direction = { 0.45f, -0.6f, 0.66f } };
    const D3DMATERIAL9 material = { .Diffuse = { 1, 1, 1, 1 }, .Emissive = { 0.25f, 0.26f, 0.32f, 1 } };
    CHECK(IDirect3DDevice9_SetLight(device, 0, &light));
    CHECK(IDirect3DDevice9_LightEnable(device, 0, TRUE));
    CHECK(IDirect3DDevice9_SetMaterial(device, &material));
    CHECK(IDirect3DDevice9_SetRenderState(device, D3DRS_NORMALIZENORMALS, TRUE));
    CHECK(IDirect3DDevice9_SetRenderState(device, D3DRS_SRCBLEND, D3DBLEND_SRCALPHA));
    CHECK(IDirect3DDevice9_SetRenderState(device, D3DRS_DESTBLEND, D3DBLEND_INVSRCALPHA));
    for (int sampler = 0; sampler < 2; sampler++) {
        CHECK(IDirect3DDevice9_SetSamplerState(device, sampler, D3DSAMP_MINFILTER, D3DTEXF_LINEAR));
        CHECK(IDirect3DDevice9_SetSamplerState(device, sampler, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR));
    }
}

int main(int count, char **arguments)
{
    app = app9_open(open_window("Direct3D 9 texture coordinates", WIDTH, HEIGHT), true, 0);
    device = app.device;
    view = matrix_place(1, 0, 0, 4);
    meshes[SPHERE] = mesh_make(shape_sphere, 96, 48);
    meshes[TORUS] = mesh_make(shape_torus, 96, 48);
    meshes[KNOT] = mesh_make(shape_knot, 240, 32);
    meshes[FLOOR] = mesh_make(shape_floor, 1, 1);
    for (int i = 0; i < COLUMNS * ROWS; i++)
        sheet_label(tile_area(i), tiles[i].title, tiles[i].detail);
    labels = app9_texture(&app, WIDTH, *sheet);
    textures = gallery_paint(&app);
    set_lasting_state();
    return show_run(count, arguments, app.window, frame);
}
