/* What d3d8.def exports, apart from the validators, and the interface ids. */
#include <windows.h>

#include <initguid.h>

#include "d3d8/layer.h"

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): MinGW chose the other name */
IDirect3D8 *WINAPI Direct3DCreate8(UINT sdk_version)
{
    return direct3d_create_8();
}

HRESULT WINAPI query_8(void *iface, REFIID iid, void **out)
{
#define TWINS(name) { &IID_IDirect3D##name##8, &IID_IDirect3D##name##9 }
    static const struct {
        const IID *in_8, *in_9;
    } twins[] = {
        { &IID_IUnknown, &IID_IUnknown },
        { &IID_IDirect3D8, &IID_IDirect3D9 },
        TWINS(Device),
        TWINS(SwapChain),
        TWINS(Resource),
        TWINS(VertexBuffer),
        TWINS(IndexBuffer),
        TWINS(BaseTexture),
        TWINS(Texture),
        TWINS(CubeTexture),
        TWINS(VolumeTexture),
        TWINS(Surface),
        TWINS(Volume),
    };
    static const IID none = {};
    const IID *twin = &none;
    for (size_t i = 0; i < COUNT_OF(twins); i++) {
        if (IsEqualIID(iid, twins[i].in_8))
            twin = twins[i].in_9;
    }
    /* A surface is not yet a resource. */
    if (twin == &IID_IDirect3DResource9 &&
        IsEqualIID(((struct com_object *)iface)->class->iids[0], &IID_IDirect3DSurface9))
        twin = &none;
    return com_query(iface, twin, out);
}

/* These are for the debug runtime and for Windows' own shims. */

void WINAPI DebugSetMute(void)
{
}

int WINAPI Direct3D8EnableMaximizedWindowedModeShim(UINT enable)
{
    return 0;
}
