/* What the Direct3D 8 and 9 fixtures share. It comes after the header of either version. */
#pragma once

#include "harness/picture.h"

/* A call on the device: the first gives its result, the second must succeed, and the third must be refused. */
#define CALL(t, method, ...) (t)->device->lpVtbl->method((t)->device __VA_OPT__(, ) __VA_ARGS__)
#define DEVICE(t, method, ...) REQUIRE_OK(CALL(t, method __VA_OPT__(, ) __VA_ARGS__))
#define REFUSED(t, method, ...) EXPECT_HR(CALL(t, method __VA_OPT__(, ) __VA_ARGS__), D3DERR_INVALIDCALL)

/* Without FPU_PRESERVE, a 32-bit test would work out its expected values in single precision. */
enum { FIXTURE_BEHAVIOR = D3DCREATE_HARDWARE_VERTEXPROCESSING | D3DCREATE_FPU_PRESERVE };

static inline D3DPRESENT_PARAMETERS fixture_presentation(HWND window)
{
    return (D3DPRESENT_PARAMETERS){ .BackBufferWidth = TARGET_SIZE,
                                    .BackBufferHeight = TARGET_SIZE,
                                    .BackBufferFormat = D3DFMT_A8R8G8B8,
                                    .SwapEffect = D3DSWAPEFFECT_DISCARD,
                                    .hDeviceWindow = window,
                                    .Windowed = TRUE,
                                    .EnableAutoDepthStencil = TRUE,
                                    .AutoDepthStencilFormat = D3DFMT_D24S8 };
}

/* For tests of faults, where a call may also run out of memory or meet a lost device. */
static inline bool succeeds(HRESULT result)
{
    EXPECT_THAT(result == D3D_OK || result == E_OUTOFMEMORY || result == D3DERR_OUTOFVIDEOMEMORY ||
                    result == D3DERR_DEVICELOST,
                "the result is %#lx", result);
    return result == D3D_OK;
}

#define QUAD_FVF (D3DFVF_XYZRHW | D3DFVF_DIFFUSE | D3DFVF_TEX1)

struct quad {
    struct quad_vertex {
        float x, y, z, rhw;
        D3DCOLOR color;
        float u, v;
    } strip[4];
};

/* Covers exactly the area's pixels at z = 0.5, with texture coordinates from 0 to 1. */
static inline struct quad make_quad(RECT area, D3DCOLOR color)
{
    float left = area.left - 0.5f;
    float top = area.top - 0.5f;
    float right = area.right - 0.5f;
    float bottom = area.bottom - 0.5f;
    return (struct quad){ { { left, top, 0.5f, 1, color, 0, 0 },
                            { right, top, 0.5f, 1, color, 1, 0 },
                            { left, bottom, 0.5f, 1, color, 0, 1 },
                            { right, bottom, 0.5f, 1, color, 1, 1 } } };
}
