/* Games release objects too often, and call them after the last Release. */
#include "objects.h"

static ULONG get_reference_count(void *object)
{
    IUnknown_AddRef((IUnknown *)object);
    return IUnknown_Release((IUnknown *)object);
}

enum { OBJECT_CLASSES = 12 };

/* Each has one reference. The level of the texture comes last, and has none of its own. */
static void create_one_of_each(struct d3d9_fixture *t, void *objects[OBJECT_CLASSES])
{
    static const D3DVERTEXELEMENT9 elements[] = { { 0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
                                                  D3DDECL_END() };
    const D3DFORMAT format = D3DFMT_A8R8G8B8;
    void **next = objects;
    DEVICE(t, CreateTexture, 8, 8, 0, 0, format, D3DPOOL_MANAGED, (void *)next++, nullptr);
    DEVICE(t, CreateCubeTexture, 8, 0, 0, format, D3DPOOL_DEFAULT, (void *)next++, nullptr);
    DEVICE(t, CreateVolumeTexture, 8, 8, 8, 0, 0, format, D3DPOOL_SYSTEMMEM, (void *)next++, nullptr);
    DEVICE(t, CreateRenderTarget, 8, 8, format, D3DMULTISAMPLE_NONE, 0, TRUE, (void *)next++, nullptr);
    DEVICE(t, CreateVertexBuffer, 64, D3DUSAGE_DYNAMIC, 0, D3DPOOL_DEFAULT, (void *)next++, nullptr);
    DEVICE(t, CreateIndexBuffer, 64, 0, D3DFMT_INDEX16, D3DPOOL_MANAGED, (void *)next++, nullptr);
    DEVICE(t, CreateVertexDeclaration, elements, (void *)next++);
    DEVICE(t, CreatePixelShader, assemble_shader("ps_2_0\nmov oC0, c0").data, (void *)next++);
    DEVICE(t, CreateStateBlock, D3DSBT_PIXELSTATE, (void *)next++);
    DEVICE(t, CreateQuery, D3DQUERYTYPE_OCCLUSION, (void *)next++);
    D3DPRESENT_PARAMETERS parameters = t->present;
    DEVICE(t, CreateAdditionalSwapChain, &parameters, (void *)next++);
    REQUIRE_OK(IDirect3DTexture9_GetSurfaceLevel((IDirect3DTexture9 *)objects[0], 1, (void *)next));
    IUnknown_Release((IUnknown *)*next);
}

static void release_all(void *objects[OBJECT_CLASSES])
{
    for (size_t i = 0; i < OBJECT_CLASSES; i++) {
        test_context("object %zu", i);
        EXPECT_EQ(IUnknown_Release((IUnknown *)objects[i]), 0);
    }
}

TEST(releasing_a_destroyed_object_changes_no_other_count)
{
    void *destroyed[OBJECT_CLASSES];
    void *alive[OBJECT_CLASSES];
    create_one_of_each(t, destroyed);
    release_all(destroyed);
    create_one_of_each(t, alive);
    ULONG device_count = get_reference_count(t->device);
    release_all(destroyed);
    for (size_t i = 0; i < OBJECT_CLASSES; i++) {
        EXPECT_EQ(get_reference_count(destroyed[i]), 0);
        EXPECT_EQ(get_reference_count(alive[i]), 1);
    }
    EXPECT_EQ(get_reference_count(t->device), device_count);
    release_all(alive);
}

TEST(a_destroyed_resource_cannot_be_locked_or_bound)
{
    void *objects[OBJECT_CLASSES];
    create_one_of_each(t, objects);
    release_all(objects);
    IDirect3DTexture9 *texture = objects[0];
    IDirect3DSurface9 *target = objects[3];
    IDirect3DVertexBuffer9 *buffer = objects[4];
    D3DLOCKED_RECT locked;
    EXPECT(FAILED(IDirect3DTexture9_LockRect(texture, 0, &locked, nullptr, 0)));
    EXPECT(FAILED(IDirect3DSurface9_LockRect(target, &locked, nullptr, 0)));
    EXPECT(FAILED(IDirect3DVertexBuffer9_Lock(buffer, 0, 0, &locked.pBits, D3DLOCK_DISCARD)));
    EXPECT(FAILED(IDirect3DDevice9_SetTexture(t->device, 0, (IDirect3DBaseTexture9 *)texture)));
    EXPECT(FAILED(IDirect3DDevice9_SetStreamSource(t->device, 0, buffer, 0, 16)));
    EXPECT(FAILED(IDirect3DDevice9_ColorFill(t->device, target, nullptr, RED)));
    IDirect3DTexture9_PreLoad(texture);
    draw_quad(t, WHOLE, GREEN);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(objects_can_be_released_after_their_device_and_its_direct3d_were_released_to_zero)
{
    struct d3d9_fixture other = { t->window, Direct3DCreate9(D3D_SDK_VERSION), .present = t->present };
    other.device = create_device(&other, D3DCREATE_HARDWARE_VERTEXPROCESSING);
    void *objects[OBJECT_CLASSES];
    create_one_of_each(&other, objects);
    while (IDirect3D9_Release(other.direct3d))
        continue;
    draw_quad(&other, WHOLE, GREEN);
    while (IDirect3DDevice9_Release(other.device))
        continue;
    release_all(objects);
    EXPECT_EQ(IDirect3DDevice9_Release(other.device), 0);
    EXPECT_EQ(IDirect3D9_Release(other.direct3d), 0);
}
