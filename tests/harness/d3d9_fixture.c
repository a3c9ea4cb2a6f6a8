#include "harness/d3d9_fixture.h"

IDirect3DDevice9 *create_device(struct d3d9_fixture *t, DWORD behavior)
{
    IDirect3DDevice9 *device;
    REQUIRE_OK(IDirect3D9_CreateDevice(t->direct3d, 0, D3DDEVTYPE_HAL, t->window, behavior, &t->present, &device));
    return device;
}

void d3d9_fixture_open(struct d3d9_fixture *t)
{
    t->window = create_window(TARGET_SIZE, TARGET_SIZE);
    t->direct3d = Direct3DCreate9(D3D_SDK_VERSION);
    REQUIRE(t->direct3d);
    t->present = fixture_presentation(t->window);
    t->present.PresentationInterval = D3DPRESENT_INTERVAL_IMMEDIATE;
    t->device = create_device(t, FIXTURE_BEHAVIOR);
    render_state(t, D3DRS_LIGHTING, FALSE);
    render_state(t, D3DRS_CULLMODE, D3DCULL_NONE);
    render_state(t, D3DRS_ZENABLE, D3DZB_FALSE);
    DEVICE(t, Clear, 0, nullptr, D3DCLEAR_TARGET | D3DCLEAR_ZBUFFER | D3DCLEAR_STENCIL, BLACK, 1, 0);
}

void d3d9_fixture_close(struct d3d9_fixture *t)
{
    release_kept_objects();
    EXPECT_EQ(IDirect3DDevice9_Release(t->device), 0);
    IDirect3D9_Release(t->direct3d);
    DestroyWindow(t->window);
}

const struct picture *read_picture(struct d3d9_fixture *t)
{
    IDirect3DSurface9 *target;
    IDirect3DSurface9 *copy;
    D3DSURFACE_DESC desc;
    D3DLOCKED_RECT locked;
    DEVICE(t, GetRenderTarget, 0, &target);
    REQUIRE_OK(IDirect3DSurface9_GetDesc(target, &desc));
    REQUIRE(desc.Width >= TARGET_SIZE && desc.Height >= TARGET_SIZE);
    DEVICE(t, CreateOffscreenPlainSurface, desc.Width, desc.Height, desc.Format, D3DPOOL_SYSTEMMEM, &copy, nullptr);
    DEVICE(t, GetRenderTargetData, target, copy);
    REQUIRE_OK(IDirect3DSurface9_LockRect(copy, &locked, nullptr, D3DLOCK_READONLY));
    picture_copy(&t->picture, locked.pBits, locked.Pitch);
    IDirect3DSurface9_UnlockRect(copy);
    IDirect3DSurface9_Release(copy);
    IDirect3DSurface9_Release(target);
    return &t->picture;
}

void clear(struct d3d9_fixture *t, D3DCOLOR color)
{
    DEVICE(t, Clear, 0, nullptr, D3DCLEAR_TARGET, color, 0, 0);
}

void render_state(struct d3d9_fixture *t, D3DRENDERSTATETYPE state, DWORD value)
{
    DEVICE(t, SetRenderState, state, value);
}

void stage_state(struct d3d9_fixture *t, DWORD stage, D3DTEXTURESTAGESTATETYPE state, DWORD value)
{
    DEVICE(t, SetTextureStageState, stage, state, value);
}

void sampler_state(struct d3d9_fixture *t, DWORD sampler, D3DSAMPLERSTATETYPE state, DWORD value)
{
    DEVICE(t, SetSamplerState, sampler, state, value);
}

void set_transform(struct d3d9_fixture *t, D3DTRANSFORMSTATETYPE which, const D3DMATRIX *matrix)
{
    DEVICE(t, SetTransform, which, matrix);
}

void set_texture(struct d3d9_fixture *t, DWORD sampler, void *texture)
{
    DEVICE(t, SetTexture, sampler, texture);
}

void use_vertex_shader(struct d3d9_fixture *t, const char *assembly)
{
    IDirect3DVertexShader9 *shader = nullptr;
    if (assembly) {
        struct bytecode code = assemble_shader(assembly);
        DEVICE(t, CreateVertexShader, code.data, &shader);
    }
    DEVICE(t, SetVertexShader, KEEP(shader));
}

void use_pixel_shader(struct d3d9_fixture *t, const char *assembly)
{
    IDirect3DPixelShader9 *shader = nullptr;
    if (assembly) {
        struct bytecode code = assemble_shader(assembly);
        DEVICE(t, CreatePixelShader, code.data, &shader);
    }
    DEVICE(t, SetPixelShader, KEEP(shader));
}

IDirect3DTexture9 *create_texture(struct d3d9_fixture *t, UINT width, UINT height, D3DFORMAT format, const void *texels)
{
    IDirect3DTexture9 *texture;
    D3DLOCKED_RECT locked;
    DEVICE(t, CreateTexture, width, height, 1, 0, format, D3DPOOL_MANAGED, &texture, nullptr);
    REQUIRE_OK(IDirect3DTexture9_LockRect(texture, 0, &locked, nullptr, 0));
    for (UINT y = 0; y < height; y++)
        memcpy((char *)locked.pBits + y * locked.Pitch, (const uint32_t *)texels + y * width, width * sizeof(uint32_t));
    REQUIRE_OK(IDirect3DTexture9_UnlockRect(texture, 0));
    return KEEP(texture);
}

void draw_strip(struct d3d9_fixture *t, DWORD fvf, const void *vertices, UINT stride)
{
    if (fvf)
        DEVICE(t, SetFVF, fvf);
    DEVICE(t, BeginScene);
    DEVICE(t, DrawPrimitiveUP, D3DPT_TRIANGLESTRIP, 2, vertices, stride);
    DEVICE(t, EndScene);
}

void draw_quad(struct d3d9_fixture *t, RECT area, D3DCOLOR color)
{
    struct quad quad = make_quad(area, color);
    draw_strip(t, QUAD_FVF, quad.strip, sizeof(*quad.strip));
}
