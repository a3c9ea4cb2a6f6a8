/* The Direct3D 11 device and the working set on it, as a game has them after loading. */
#pragma once

#include "bench.h"
#include "kit/app.h"

struct material11 {
    ID3D11ShaderResourceView *textures[3];
    ID3D11Buffer *constants;
};

extern struct game11 {
    struct app11 app;
    ID3D11InputLayout *layout;
    ID3D11SamplerState *sampler;
    ID3D11Buffer *object_constants;
    struct material11 *materials;
    struct model11 *models, screen;
    struct bytecode vertex_code, pixel_code;
    ID3D11VertexShader **vertex_shaders;
    ID3D11PixelShader **pixel_shaders;
} game11;

extern ID3D11Device *device11;
extern ID3D11DeviceContext *context11;

/* Opening the game is these three. Compiling needs no device. */
void game11_compile_shaders(void);
void game11_open_device(HWND window);
void game11_load(struct working_set set);

struct bytecode game11_compile(const char *entry, const char *profile);
ID3D11SamplerState *game11_sampler(D3D11_TEXTURE_ADDRESS_MODE address);
ID3D11Resource *game11_image(UINT edge, DXGI_FORMAT format, D3D11_USAGE usage, UINT bind_flags);

/* Enough to draw the first mesh. */
void game11_bind_all(ID3D11DeviceContext *context);

/* Copies a few pixels of the back buffer into system memory and reads one. */
uint32_t game11_read_pixel(int x, int y);

static inline void game11_bind_shaders(ID3D11DeviceContext *context, int index)
{
    ID3D11DeviceContext_VSSetShader(context, game11.vertex_shaders[index], nullptr, 0);
    ID3D11DeviceContext_PSSetShader(context, game11.pixel_shaders[index], nullptr, 0);
}

static inline void game11_bind_material(ID3D11DeviceContext *context, int index)
{
    ID3D11DeviceContext_PSSetShaderResources(context, 0, 3, game11.materials[index].textures);
    ID3D11DeviceContext_PSSetConstantBuffers(context, 1, 1, &game11.materials[index].constants);
}

/* The cheapest draw: new constants for the mesh that is bound. */
static inline void game11_draw_object(ID3D11DeviceContext *context, const struct object_constants *constants,
                                      const struct model11 *model)
{
    app11_rewrite(context, game11.object_constants, constants, sizeof(*constants));
    ID3D11DeviceContext_DrawIndexed(context, model->index_count, 0, 0);
}

static inline void game11_draw_objects(struct frame frame)
{
    for (int i = 0; i < frame.count; i++)
        game11_draw_object(context11, &frame.draws[i].constants, game11.models);
}
