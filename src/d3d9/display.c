/* What a device does to the monitor besides drawing: gamma, and watching the beam. */
#include "d3d9/device.h"

enum { RAMP_LENGTH = 256 };

void gamma_init(struct gamma *gamma)
{
    for (int i = 0; i < RAMP_LENGTH; i++)
        gamma->ramp.red[i] = gamma->ramp.green[i] = gamma->ramp.blue[i] = i * 0x101;
}

/* A ramp that maps every colour to the same one, or rises by half the range in one step, comes from a fault in the
 * game: uninitialized or 8-bit entries, or an exponent of 0. A fade to black keeps its last step before the flat one.
 */
static bool is_degenerate_ramp(const D3DGAMMARAMP *ramp)
{
    enum { MIN_VISIBLE_DIFFERENCE = 0x100, MAX_STEP = 0x7fff };
    const WORD *channels[] = { ramp->red, ramp->green, ramp->blue };
    bool is_flat = true;
    for (size_t channel = 0; channel < COUNT_OF(channels); channel++) {
        const WORD *values = channels[channel];
        for (int i = 1; i < RAMP_LENGTH; i++) {
            if (values[i] - values[i - 1] > MAX_STEP)
                return true;
            is_flat &= abs(values[i] - values[0]) < MIN_VISIBLE_DIFFERENCE;
        }
    }
    return is_flat;
}

/* The presenter applies it, so the desktop never keeps a game's ramp. */
static void WINAPI device_SetGammaRamp(IDirect3DDevice9Ex *iface, UINT index, DWORD flags, const D3DGAMMARAMP *ramp)
{
    LOCKED(device, iface);
    struct gamma *gamma = &device->gamma;
    struct storage_desc desc = { .format = D3DFMT_A16B16G16R16, .extent = { RAMP_LENGTH, 1, 1 }, .lockable = true };
    D3DLOCKED_RECT locked;
    if (index || !ramp || !memcmp(ramp, &gamma->ramp, sizeof(*ramp)) || is_degenerate_ramp(ramp))
        return;
    if ((!gamma->table && FAILED(surface_create(device, &desc, &gamma->table))) ||
        FAILED(surface_LockRect(gamma->table, &locked, nullptr, 0)))
        return;
    gamma->ramp = *ramp;
    WORD(*texels)[4] = locked.pBits;
    for (int i = 0; i < RAMP_LENGTH; i++)
        memcpy(texels[i], (WORD[]){ ramp->red[i], ramp->green[i], ramp->blue[i], UINT16_MAX }, sizeof(texels[i]));
    surface_Unlock(gamma->table);
}

static void WINAPI device_GetGammaRamp(IDirect3DDevice9Ex *iface, UINT index, D3DGAMMARAMP *ramp)
{
    LOCKED(device, iface);
    if (!index && ramp)
        *ramp = device->gamma.ramp;
}

HRESULT adapter_raster_status(UINT adapter, D3DRASTER_STATUS *status)
{
    D3DDISPLAYMODE mode;
    if (!status || FAILED(adapter_mode(adapter, &mode)))
        return INVALID("the output is NULL, or the monitor has gone");
    UINT blank_lines = mode.Height / 20;
    UINT line = (UINT)(monitor_refresh_phase(mode.RefreshRate) * (mode.Height + blank_lines));
    *status = (D3DRASTER_STATUS){ line >= mode.Height, line < mode.Height ? line : 0 };
    return D3D_OK;
}

static HRESULT WINAPI device_WaitForVBlank(IDirect3DDevice9Ex *iface, UINT index)
{
    if (index || !monitor_wait_for_blank(monitor_at(((struct device *)iface)->creation.AdapterOrdinal)))
        return INVALID("there is no swap chain %u, or its monitor has gone", index);
    return D3D_OK;
}

/* Fullscreen is an ordinary window here, so dialog boxes always show. */
static HRESULT WINAPI device_SetDialogBoxMode(IDirect3DDevice9Ex *iface, BOOL enable)
{
    return ((struct device *)iface)->in_scene ? INVALID("a scene has begun") : D3D_OK;
}

void display_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_ACCESSORS(GammaRamp);
    ADD_METHOD(WaitForVBlank);
    ADD_METHOD(SetDialogBoxMode);
}
