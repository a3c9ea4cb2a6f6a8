/* Gives each TEST a fresh Direct3D 10.1 device as `t`, made by the system's d3d10_1.dll, with a black B8G8R8A8_UNORM
 * target of TARGET_SIZE bound. The test fails if it leaves a reference to the device behind. */
#pragma once

#include "harness/picture.h"

#include <d3d10_1.h>

struct d3d10_fixture {
    ID3D10Device1 *device;
    ID3D10Texture2D *target;
    ID3D10RenderTargetView *target_view;
    struct picture picture;
};

#undef TEST
#define TEST(claim) FIXTURE_TEST(d3d10_fixture, claim)

void d3d10_fixture_open(struct d3d10_fixture *t);
void d3d10_fixture_close(struct d3d10_fixture *t);

const struct picture *read_picture(struct d3d10_fixture *t);

/* The fixture releases it. */
ID3D10Texture2D *create_texture(struct d3d10_fixture *t, D3D10_USAGE usage, UINT bind_flags, UINT cpu_access);
