/* What d3d9.def exports. */
#include <windows.h>

#include <initguid.h> /* makes this file the home of the interface ids */

#include "d3d9/device.h"

IDirect3D9 *WINAPI Direct3DCreate9(UINT sdk_version)
{
    return (IDirect3D9 *)direct3d_create(false);
}

static HRESULT create_extended(IDirect3D9Ex **out)
{
    if (!out)
        return INVALID("the output is NULL");
    *out = (IDirect3D9Ex *)direct3d_create(true);
    return *out ? D3D_OK : E_OUTOFMEMORY;
}

/* NOLINTNEXTLINE(readability-inconsistent-declaration-parameter-name): MinGW chose the other names */
HRESULT WINAPI Direct3DCreate9Ex(UINT sdk_version, IDirect3D9Ex **out)
{
    return create_extended(out);
}

/* Without Direct3D 12 beneath, Windows too gives an ordinary object. */

IDirect3D9 *WINAPI Direct3DCreate9On12(UINT sdk_version, void *overrides, UINT count)
{
    return (IDirect3D9 *)direct3d_create(false);
}

HRESULT WINAPI Direct3DCreate9On12Ex(UINT sdk_version, void *overrides, UINT count, IDirect3D9Ex **out)
{
    return create_extended(out);
}

/* The rest talk to a profiler or to the debug runtime. These are Windows' answers when neither is there. */

static atomic_int event_depth;

int WINAPI D3DPERF_BeginEvent(D3DCOLOR color, const WCHAR *name)
{
    return event_depth++;
}

int WINAPI D3DPERF_EndEvent(void)
{
    return --event_depth;
}

DWORD WINAPI D3DPERF_GetStatus(void)
{
    return 0;
}

BOOL WINAPI D3DPERF_QueryRepeatFrame(void)
{
    return FALSE;
}

void WINAPI D3DPERF_SetMarker(D3DCOLOR color, const WCHAR *name)
{
}

void WINAPI D3DPERF_SetOptions(DWORD options)
{
}

void WINAPI D3DPERF_SetRegion(D3DCOLOR color, const WCHAR *name)
{
}

int WINAPI DebugSetLevel(void)
{
    return 0;
}

void WINAPI DebugSetMute(void)
{
}

void WINAPI PSGPError(void *vertices, UINT error, UINT data)
{
}

void WINAPI PSGPSampleTexture(void *vertices, UINT sampler, float (*coordinates)[4], UINT count, float (*colors)[4])
{
}

int WINAPI Direct3D9EnableMaximizedWindowedModeShim(UINT enable)
{
    return 0;
}

void WINAPI Direct3D9ForceHybridEnumeration(UINT enable)
{
}
