/* How a swap chain in dxgi.dll reaches a device in d3d11.dll. It is COM rather than an export, because the dxgi.dll
 * of the process may be a mod's proxy. Change the id whenever anything here changes. */
#pragma once

#include "dxgi/object.h"

DEFINE_GUID(IID_back_buffer_source, 0x5d1c7a40, 0x93be, 0x4f27, 0xa6, 0x0d, 0x71, 0xe8, 0x2c, 0x4b, 0x95, 0x16);

enum { GAMMA_POINTS = 256 };

static inline bool swap_effect_flips(DXGI_SWAP_EFFECT effect)
{
    return effect == DXGI_SWAP_EFFECT_FLIP_SEQUENTIAL || effect == DXGI_SWAP_EFFECT_FLIP_DISCARD;
}

struct frame {
    HWND window; /* null for composition */
    SIZE window_size;
    SIZE source_size; /* the part of the buffer to show, from its top left corner */
    RECT target_area;
    DXGI_RGBA background; /* around it */
    /* Null, or all that has changed since the last frame. It is inside the buffers. */
    const DXGI_PRESENT_PARAMETERS *changes;
    UINT interval;
    UINT latency;     /* 0 for the device's */
    BOOL keeps_order; /* the buffers do not move up */
    BOOL is_rejected; /* the application gets DXGI_ERROR_WAS_STILL_DRAWING, and may present the same frame again */
    BOOL gamma_changed;
    const DXGI_RGB *gamma; /* null, or GAMMA_POINTS evenly spaced values */
};

/* The textures of one swap chain. It holds a reference to the device. */
struct back_buffers_interface {
    const struct back_buffers_methods {
        HRESULT(WINAPI *QueryInterface)(void *iface, REFIID iid, void **out);
        ULONG(WINAPI *AddRef)(void *iface);
        ULONG(WINAPI *Release)(void *iface);
        HRESULT(WINAPI *GetDevice)(void *iface, REFIID iid, void **device);
        /* Changes nothing if it fails, as it does while the application holds a buffer. */
        HRESULT(WINAPI *Resize)(void *iface, const DXGI_SWAP_CHAIN_DESC1 *desc);
        HRESULT(WINAPI *GetBuffer)(void *iface, UINT index, REFIID iid, void **buffer);
        /* Why a present would fail now, or with `must_not_wait` would block. `latency` is as in a frame. */
        HRESULT(WINAPI *CheckPresent)(void *iface, BOOL must_not_wait, UINT latency);
        HRESULT(WINAPI *Present)(void *iface, const struct frame *frame);
        /* Before the window is resized; from any thread. */
        void(WINAPI *AwaitPresents)(void *iface);
    } *methods;
};

/* What a device answers IID_back_buffer_source with. */
struct back_buffer_source {
    const struct back_buffer_source_methods {
        HRESULT(WINAPI *QueryInterface)(void *iface, REFIID iid, void **out);
        ULONG(WINAPI *AddRef)(void *iface);
        ULONG(WINAPI *Release)(void *iface);
        HRESULT(WINAPI *CreateBackBuffers)(void *iface, struct back_buffers_interface **buffers);
    } *methods;
};
