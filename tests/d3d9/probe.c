#include "d3d9/probe.h"

#include <stdio.h>

constexpr int EDGE = 64;

const struct vector corners[4] = { { -1, 1, 0.5f, 1 }, { 1, 1, 0.5f, 1 }, { -1, -1, 0.5f, 1 }, { 1, -1, 0.5f, 1 } };

static float centre(int texel)
{
    return (texel + 0.5f) / EDGE;
}

static void fill_slice(void *bits, int pitch, float blue)
{
    for (int y = 0; y < EDGE; y++) {
        for (int x = 0; x < EDGE; x++)
            ((uint32_t *)((char *)bits + y * pitch))[x] = color_from_floats(centre(x), centre(y), blue, 1);
    }
}

static IDirect3DVolumeTexture9 *create_volume_ramp(struct d3d9_fixture *t)
{
    IDirect3DVolumeTexture9 *volume;
    D3DLOCKED_BOX box;
    REQUIRE_OK(IDirect3DDevice9_CreateVolumeTexture(t->device, EDGE, EDGE, EDGE, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED,
                                                    &volume, nullptr));
    REQUIRE_OK(IDirect3DVolumeTexture9_LockBox(volume, 0, &box, nullptr, 0));
    for (int z = 0; z < EDGE; z++)
        fill_slice((char *)box.pBits + z * box.SlicePitch, box.RowPitch, centre(z));
    REQUIRE_OK(IDirect3DVolumeTexture9_UnlockBox(volume, 0));
    return KEEP(volume);
}

static uint32_t cube_texel(int face, int x, int y)
{
    float right = 2 * centre(x) - 1;
    float up = 1 - 2 * centre(y);
    const float directions[6][3] = { { 1, up, -right }, { -1, up, right }, { right, 1, -up },
                                     { right, -1, up }, { right, up, 1 },  { -right, up, -1 } };
    const float *direction = directions[face];
    float scale = 0.5f / sqrtf(1 + right * right + up * up);
    return color_from_floats(direction[0] * scale + 0.5f, direction[1] * scale + 0.5f, direction[2] * scale + 0.5f, 1);
}

static IDirect3DCubeTexture9 *create_cube_ramp(struct d3d9_fixture *t)
{
    IDirect3DCubeTexture9 *cube;
    REQUIRE_OK(
        IDirect3DDevice9_CreateCubeTexture(t->device, EDGE, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &cube, nullptr));
    for (int face = 0; face < 6; face++) {
        D3DLOCKED_RECT locked;
        REQUIRE_OK(IDirect3DCubeTexture9_LockRect(cube, face, 0, &locked, nullptr, 0));
        for (int y = 0; y < EDGE; y++) {
            for (int x = 0; x < EDGE; x++)
                ((uint32_t *)((char *)locked.pBits + y * locked.Pitch))[x] = cube_texel(face, x, y);
        }
        REQUIRE_OK(IDirect3DCubeTexture9_UnlockRect(cube, face, 0));
    }
    return KEEP(cube);
}

IDirect3DBaseTexture9 *create_ramp(struct d3d9_fixture *t, enum ramp kind)
{
    if (kind == RAMP_VOLUME)
        return (IDirect3DBaseTexture9 *)create_volume_ramp(t);
    if (kind == RAMP_CUBE)
        return (IDirect3DBaseTexture9 *)create_cube_ramp(t);
    uint32_t texels[EDGE][EDGE];
    fill_slice(texels, sizeof(*texels), 0);
    return (IDirect3DBaseTexture9 *)create_texture(t, EDGE, EDGE, D3DFMT_A8R8G8B8, texels);
}

void show_ramp(struct d3d9_fixture *t, DWORD stage, IDirect3DBaseTexture9 *ramp)
{
    set_texture(t, stage, ramp);
    sampler_state(t, stage, D3DSAMP_MINFILTER, D3DTEXF_LINEAR);
    sampler_state(t, stage, D3DSAMP_MAGFILTER, D3DTEXF_LINEAR);
    for (int axis = 0; axis < 3; axis++)
        sampler_state(t, stage, D3DSAMP_ADDRESSU + axis, D3DTADDRESS_CLAMP);
    for (DWORD i = 0; i < 8; i++) {
        stage_state(t, i, D3DTSS_COLOROP, i <= stage ? D3DTOP_SELECTARG1 : D3DTOP_DISABLE);
        stage_state(t, i, D3DTSS_COLORARG1, i == stage ? D3DTA_TEXTURE : D3DTA_CURRENT);
    }
}

void show_in_shader(struct d3d9_fixture *t, DWORD stage)
{
    char source[100];
    snprintf(source, sizeof(source), "ps_2_0\n dcl t%lu\n mov oC0, t%lu\n", stage, stage);
    use_pixel_shader(t, source);
}

void stage_transform(struct d3d9_fixture *t, DWORD stage, DWORD flags, const D3DMATRIX *matrix)
{
    stage_state(t, stage, D3DTSS_TEXTURETRANSFORMFLAGS, flags);
    set_transform(t, D3DTS_TEXTURE0 + stage, matrix);
}

DWORD set_size(DWORD set, int components)
{
    static const DWORD formats[] = { D3DFVF_TEXTUREFORMAT1, D3DFVF_TEXTUREFORMAT2, D3DFVF_TEXTUREFORMAT3,
                                     D3DFVF_TEXTUREFORMAT4 };
    return formats[components - 1] << (2 * set + 16);
}

/* The vertex holds all four numbers whatever the FVF says, so that reading too many shows. */
void draw_coordinate(struct d3d9_fixture *t, int components, struct vector coordinate)
{
    float vertices[4][7];
    for (int i = 0; i < 4; i++) {
        memcpy(&vertices[i][0], &corners[i], 3 * sizeof(float));
        memcpy(&vertices[i][3], &coordinate, sizeof(coordinate));
    }
    draw_strip(t, D3DFVF_XYZ | D3DFVF_TEX1 | set_size(0, components), vertices, sizeof(*vertices));
}
