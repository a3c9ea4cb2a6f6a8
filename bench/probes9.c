/* What happens once in a Direct3D 9 game: starting, meeting something new, loading a level, and pausing. */
#include "game9.h"

static void draw_triangle(void)
{
    CHECK(IDirect3DDevice9_DrawPrimitiveUP(device9, D3DPT_TRIANGLELIST, 1, screen_triangle, sizeof(*screen_triangle)));
}

static struct figure first_frame(void)
{
    HWND window = workload_window();
    import_function("d3d9.dll", "Direct3DCreate9");
    double start = seconds_now();
    game9_open_device(window, 0);
    game9_bind_texture(0, app9_texture(&game9.app, TEXTURE_EDGE, texture_texels(0)));
    direct3d9.begin_frame();
    draw_triangle();
    direct3d9.finish();
    return milliseconds_since(start);
}

static struct figure new_states(void)
{
    static const DWORD operations[] = { D3DTOP_MODULATE2X, D3DTOP_ADD,       D3DTOP_ADDSIGNED,
                                        D3DTOP_SUBTRACT,   D3DTOP_ADDSMOOTH, D3DTOP_BLENDTEXTUREALPHA,
                                        D3DTOP_MODULATE4X };
    static const DWORD sources[] = { D3DTSS_TCI_CAMERASPACEPOSITION, D3DTSS_TCI_CAMERASPACENORMAL,
                                     D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR };
    double times[COUNT_OF(operations)];
    direct3d9.open(0);
    game9_load_lights();
    settle(&direct3d9, draw_triangle);
    for (size_t frame = 0; frame < COUNT_OF(operations); frame++) {
        double start = seconds_now();
        direct3d9.begin_frame();
        for (size_t i = 0; i < COUNT_OF(sources); i++) {
            IDirect3DDevice9_SetTextureStageState(device9, 0, D3DTSS_COLOROP, operations[frame]);
            IDirect3DDevice9_SetTextureStageState(device9, 0, D3DTSS_COLORARG1, D3DTA_TEXTURE | i * D3DTA_COMPLEMENT);
            IDirect3DDevice9_SetTextureStageState(device9, 0, D3DTSS_TEXCOORDINDEX, sources[i]);
            draw_triangle();
        }
        direct3d9.finish();
        times[frame] = milliseconds_since(start).value;
        direct3d9.end_frame(nullptr);
        wait_until_idle();
    }
    return (struct figure){ "ms", percentile(times, COUNT_OF(times), 50) };
}

static struct figure first_draws(void)
{
    direct3d9.open(0);
    game9_load_shaders();
    settle(&direct3d9, draw_triangle);
    double start = seconds_now();
    direct3d9.begin_frame();
    for (int i = 1; i < workload.set.shader_pairs; i++) {
        game9_bind_shaders(i);
        draw_triangle();
    }
    direct3d9.finish();
    struct figure figure = milliseconds_since(start);
    direct3d9.end_frame(nullptr);
    wait_until_idle();
    return figure;
}

static struct figure idle(void)
{
    direct3d9.open(0);
    settle(&direct3d9, draw_triangle);
    return measure_idle_cpu();
}

/* Reserves all the address space but `free_limit` MiB, and returns how many MiB are left free. VirtualQuery cannot see
 * what the driver has mapped. */
static int limit_free_mebibytes(int free_limit)
{
    static void *blocks[4096];
    int count = 0;
    while (count < (int)COUNT_OF(blocks) && (blocks[count] = VirtualAlloc(nullptr, MIB, MEM_RESERVE, PAGE_NOACCESS)))
        count++;
    int free_count = MIN(count, free_limit);
    for (int i = 0; i < free_count; i++)
        VirtualFree(blocks[i], 0, MEM_RELEASE);
    return free_count;
}

/* 512 textures and 128 vertex buffers, each of 1 MiB, each drawn with, in a process that is short of address space. */
static struct figure address_space(void)
{
    enum { TEXTURES = 512, BUFFERS = 128, EDGE = 512, FREE_MEBIBYTES = 768 };
    static IDirect3DTexture9 *textures[TEXTURES];
    static IDirect3DVertexBuffer9 *buffers[BUFFERS];
    HWND window = workload_window();
    void *contents = memcpy(allocate(MIB), screen_triangle, sizeof(screen_triangle));
    int before = limit_free_mebibytes(FREE_MEBIBYTES);
    game9_open_device(window, 0);
    for (int i = 0; i < TEXTURES; i++)
        textures[i] = app9_texture(&game9.app, EDGE, contents);
    for (int i = 0; i < BUFFERS; i++)
        buffers[i] = app9_vertices(&game9.app, contents, MIB);
    for (int frame = 0; frame < 30; frame++) {
        direct3d9.begin_frame();
        for (int i = 0; i < TEXTURES; i++) {
            game9_bind_texture(0, textures[i]);
            IDirect3DDevice9_SetStreamSource(device9, 0, buffers[i % BUFFERS], 0, sizeof(*screen_triangle));
            CHECK(IDirect3DDevice9_DrawPrimitive(device9, D3DPT_TRIANGLELIST, 0, 1));
        }
        direct3d9.end_frame(nullptr);
    }
    direct3d9.finish();
    wait_until_idle();
    return (struct figure){ "address_mib", before - limit_free_mebibytes(INT_MAX) };
}

const struct scene probes9[] = {
    { "d3d9-first-frame", .probe = first_frame },
    { "d3d9-new-states", .probe = new_states },
    { "d3d9-first-draws", .probe = first_draws },
    { "d3d9-idle", .probe = idle },
    { "d3d9-address-space", .flags = SCENE_ONLY_32_BIT, .probe = address_space },
    { 0 },
};
