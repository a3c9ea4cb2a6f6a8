#include "gallery_textures.h"

#define STB_PERLIN_IMPLEMENTATION
#include <stb/stb_perlin.h>

enum { EDGE = 256, VOLUME_EDGE = 96 };

/* A painter gives the colour at a point of its texture; each coordinate runs from -1 to 1. */
typedef D3DVECTOR painter(D3DVECTOR at);

static D3DVECTOR paint_tiles(D3DVECTOR at)
{
    int cell = (int)((at.x + 1) * 8) + (int)((at.y + 1) * 4);
    return cell % 2 ? VECTOR(0.97f, 0.95f, 0.9f)
                    : VECTOR(0.75f - at.x * at.x * 0.6f, 0.4f + at.y * 0.25f, 0.3f + fabsf(at.x) * 0.6f);
}

static D3DVECTOR paint_stripes(D3DVECTOR at)
{
    return vector_mix(VECTOR(0.05f, 0.6f, 0.65f), VECTOR(1, 0.9f, 0.6f), 0.5f + 5 * sinf(at.x * TURN / 2));
}

static D3DVECTOR paint_slide(D3DVECTOR at)
{
    float radius = hypotf(at.x, at.y);
    float angle = atan2f(at.y, at.x);
    D3DVECTOR glass = { 0.7f + 0.4f * cosf(angle), 0.7f + 0.4f * cosf(angle + 2.1f), 0.7f + 0.4f * cosf(angle + 4.2f) };
    float lead = fminf(fabsf(sinf(angle * 6)) * radius * 2, fabsf(sinf(radius * 10.5f)));
    return vector_mix(VECTOR(0.16f, 0.17f, 0.22f), glass, radius < 0.9f ? lead * 6 - 0.7f : 0);
}

static D3DVECTOR paint_sky(D3DVECTOR at)
{
    at = vector_unit(at);
    float cloud = stb_perlin_fbm_noise3(at.x * 2, at.y * 6, at.z * 2, 2, 0.5f, 4);
    if (at.y < 0.08f * stb_perlin_noise3(at.x * 4, 0, at.z * 4, 0, 0, 0))
        return vector_mix(VECTOR(0.12f, 0.07f, 0.1f), VECTOR(0.6f, 0.36f, 0.25f), -at.y + cloud * 0.2f);
    D3DVECTOR sky = vector_mix(VECTOR(1, 0.75f, 0.5f), VECTOR(0.15f, 0.42f, 0.9f), sqrtf(fabsf(at.y)) * 1.3f);
    float sun = powf(fmaxf(vector_dot(at, vector_unit(VECTOR(-0.6f, 0.5f, -0.6f))), 0), 40);
    return vector_mix(sky, VECTOR(1, 1, 0.97f), fmaxf(cloud * 1.4f, 0) + sun * 1.5f);
}

static D3DVECTOR paint_directions(D3DVECTOR at)
{
    at = vector_unit(at);
    return VECTOR(0.5f + at.x / 2, 0.5f + at.y / 2, 0.5f - at.z / 2);
}

/* A golden ball under the sky. */
static D3DVECTOR paint_gold(D3DVECTOR at)
{
    float z = sqrtf(fmaxf(1 - at.x * at.x - at.y * at.y, 0));
    D3DVECTOR sky = paint_sky(VECTOR(2 * z * at.x, 2 * z * at.y, 1 - 2 * z * z));
    float light = vector_dot(sky, VECTOR(0.35f, 0.45f, 0.3f));
    return VECTOR(0.15f + light * 1.2f, 0.05f + light * 0.9f, light * light * 0.5f);
}

static D3DVECTOR paint_marble(D3DVECTOR at)
{
    float vein = fabsf(sinf(at.x * 5 + at.y * 3 + 5 * stb_perlin_fbm_noise3(at.x * 2, at.y * 2, at.z * 2, 2, 0.5f, 3)));
    return vector_mix(VECTOR(0.02f, 0.35f, 0.25f), VECTOR(0.93f, 1, 0.94f), vein * 1.1f);
}

static void paint_slice(void *bits, int pitch, int edge, painter *paint, D3DMATRIX place)
{
    for (int y = 0; y < edge; y++) {
        for (int x = 0; x < edge; x++) {
            D3DMATRIX point =
                matrix_multiply(matrix_place(1, (2 * x + 1.0f) / edge - 1, (2 * y + 1.0f) / edge - 1, 0), place);
            ((uint32_t *)((char *)bits + y * pitch))[x] = color_pack(paint(VECTOR(point._41, point._42, point._43)));
        }
    }
}

static void *make_flat(const struct app9 *app, painter *paint)
{
    static uint32_t texels[EDGE * EDGE];
    paint_slice(texels, EDGE * sizeof(*texels), EDGE, paint, matrix_place(1, 0, 0, 0));
    return app9_texture(app, EDGE, texels);
}

static void *make_cube(const struct app9 *app, painter *paint)
{
    const D3DMATRIX front = { ._11 = 1, ._22 = -1, ._43 = 1, ._44 = 1 };
    const float quarter_turns[] = { 1, -1, -1, 1, 0, 2 };
    IDirect3DCubeTexture9 *cube;
    CHECK(
        IDirect3DDevice9_CreateCubeTexture(app->device, EDGE, 1, 0, D3DFMT_X8R8G8B8, D3DPOOL_MANAGED, &cube, nullptr));
    for (int face = 0; face < 6; face++) {
        D3DLOCKED_RECT locked;
        D3DMATRIX turn = matrix_rotate(face == 2 || face == 3 ? 0 : 1, quarter_turns[face] * TURN / 4);
        CHECK(IDirect3DCubeTexture9_LockRect(cube, face, 0, &locked, nullptr, 0));
        paint_slice(locked.pBits, locked.Pitch, EDGE, paint, matrix_multiply(front, turn));
        CHECK(IDirect3DCubeTexture9_UnlockRect(cube, face, 0));
    }
    return cube;
}

static void *make_volume(const struct app9 *app, painter *paint)
{
    IDirect3DVolumeTexture9 *volume;
    D3DLOCKED_BOX box;
    CHECK(IDirect3DDevice9_CreateVolumeTexture(app->device, VOLUME_EDGE, VOLUME_EDGE, VOLUME_EDGE, 1, 0,
                                               D3DFMT_X8R8G8B8, D3DPOOL_MANAGED, &volume, nullptr));
    CHECK(IDirect3DVolumeTexture9_LockBox(volume, 0, &box, nullptr, 0));
    for (int z = 0; z < VOLUME_EDGE; z++) {
        paint_slice((char *)box.pBits + z * box.SlicePitch, box.RowPitch, VOLUME_EDGE, paint,
                    matrix_place(1, 0, 0, (2 * z + 1.0f) / VOLUME_EDGE - 1));
    }
    CHECK(IDirect3DVolumeTexture9_UnlockBox(volume, 0));
    return volume;
}

static void *make_ripples(const struct app9 *app)
{
    IDirect3DTexture9 *texture;
    D3DLOCKED_RECT locked;
    CHECK(
        IDirect3DDevice9_CreateTexture(app->device, EDGE, EDGE, 1, 0, D3DFMT_V8U8, D3DPOOL_MANAGED, &texture, nullptr));
    CHECK(IDirect3DTexture9_LockRect(texture, 0, &locked, nullptr, 0));
    for (int y = 0; y < EDGE; y++) {
        int8_t *row = (int8_t *)locked.pBits + y * locked.Pitch;
        for (int x = 0; x < EDGE; x++) {
            row[2 * x] = 127 * sinf(x * 14 * TURN / EDGE);
            row[2 * x + 1] = 127 * sinf(y * 8 * TURN / EDGE);
        }
    }
    CHECK(IDirect3DTexture9_UnlockRect(texture, 0));
    return texture;
}

struct gallery_textures gallery_paint(const struct app9 *app)
{
    return (struct gallery_textures){
        .tiles = make_flat(app, paint_tiles),
        .stripes = make_flat(app, paint_stripes),
        .slide = make_flat(app, paint_slide),
        .gold = make_flat(app, paint_gold),
        .ripples = make_ripples(app),
        .marble = make_volume(app, paint_marble),
        .sky = make_cube(app, paint_sky),
        .directions = make_cube(app, paint_directions),
    };
}
