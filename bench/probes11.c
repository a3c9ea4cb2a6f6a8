/* What happens once in a Direct3D 11 game: starting, meeting something new, and pausing. */
#include "game11.h"

static void draw_one(void)
{
    game11_draw_object(context11, &workload.draws->constants, game11.models);
}

static struct figure first_frame(void)
{
    HWND window = workload_window();
    game11_compile_shaders();
    import_function("d3d11.dll", "D3D11CreateDevice");
    double start = seconds_now();
    game11_open_device(window);
    game11_load((struct working_set){ .meshes = 1, .textures = 1, .materials = 1, .shader_pairs = 1 });
    direct3d11.begin_frame();
    draw_one();
    direct3d11.finish();
    return milliseconds_since(start);
}

static struct figure first_draws(void)
{
    direct3d11.open(0);
    settle(&direct3d11, draw_one);
    double start = seconds_now();
    direct3d11.begin_frame();
    for (int i = 1; i < workload.set.shader_pairs; i++) {
        game11_bind_shaders(context11, i);
        draw_one();
    }
    direct3d11.finish();
    struct figure figure = milliseconds_since(start);
    direct3d11.end_frame(nullptr);
    wait_until_idle();
    return figure;
}

static struct figure idle(void)
{
    direct3d11.open(0);
    settle(&direct3d11, draw_one);
    return measure_idle_cpu();
}

const struct scene probes11[] = {
    { "d3d11-first-frame", .probe = first_frame },
    { "d3d11-first-draws", .probe = first_draws },
    { "d3d11-idle", .probe = idle },
    { 0 },
};
