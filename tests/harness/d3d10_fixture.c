#include "harness/d3d10_fixture.h"

ID3D10Texture2D *create_texture(struct d3d10_fixture *t, D3D10_USAGE usage, UINT bind_flags, UINT cpu_access)
{
    D3D10_TEXTURE2D_DESC desc = { TARGET_SIZE, TARGET_SIZE, 1,          1,          DXGI_FORMAT_B8G8R8A8_UNORM,
                                  { 1, 0 },    usage,       bind_flags, cpu_access, 0 };
    ID3D10Texture2D *texture;
    REQUIRE_OK(ID3D10Device1_CreateTexture2D(t->device, &desc, nullptr, &texture));
    return KEEP(texture);
}

void d3d10_fixture_open(struct d3d10_fixture *t)
{
    /* MinGW has no import library for it. */
    typeof(D3D10CreateDevice1) *create = (void *)GetProcAddress(LoadLibraryA("d3d10_1.dll"), "D3D10CreateDevice1");
    REQUIRE(create);
    REQUIRE_OK(create(nullptr, D3D10_DRIVER_TYPE_HARDWARE, nullptr, D3D10_CREATE_DEVICE_BGRA_SUPPORT,
                      D3D10_FEATURE_LEVEL_10_1, D3D10_1_SDK_VERSION, &t->device));
    t->target = create_texture(t, D3D10_USAGE_DEFAULT, D3D10_BIND_RENDER_TARGET | D3D10_BIND_SHADER_RESOURCE, 0);
    REQUIRE_OK(ID3D10Device1_CreateRenderTargetView(t->device, (ID3D10Resource *)t->target, nullptr, &t->target_view));
    keep_object(t->target_view);
    ID3D10Device1_OMSetRenderTargets(t->device, 1, &t->target_view, nullptr);
}

void d3d10_fixture_close(struct d3d10_fixture *t)
{
    release_kept_objects();
    EXPECT_EQ(ID3D10Device1_Release(t->device), 0);
}

const struct picture *read_picture(struct d3d10_fixture *t)
{
    ID3D10Texture2D *staging = create_texture(t, D3D10_USAGE_STAGING, 0, D3D10_CPU_ACCESS_READ);
    ID3D10Device1_CopyResource(t->device, (ID3D10Resource *)staging, (ID3D10Resource *)t->target);
    D3D10_MAPPED_TEXTURE2D mapped;
    REQUIRE_OK(ID3D10Texture2D_Map(staging, 0, D3D10_MAP_READ, 0, &mapped));
    picture_copy(&t->picture, mapped.pData, mapped.RowPitch);
    ID3D10Texture2D_Unmap(staging, 0);
    return &t->picture;
}
