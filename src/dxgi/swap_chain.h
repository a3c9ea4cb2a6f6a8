/* A swap chain: DXGI's rules, the window and the monitor. The textures are the device's (back_buffers.h). */
#pragma once

#include "dxgi/back_buffers.h"
#include "dxgi/factory.h"
#include "win/fullscreen.h"

struct swap_chain {
    struct com_object com;
    struct back_buffers_interface *buffers;
    /* Where outputs come from: the device's adapter, and failing that the one with the monitors. */
    IDXGIAdapter *adapters[2];
    IDXGIOutput *only_output;
    HWND window; /* null for composition */
    DXGI_SWAP_CHAIN_DESC1 desc;
    DXGI_SWAP_CHAIN_FULLSCREEN_DESC fullscreen_desc;
    SIZE source_size;
    DXGI_RGBA background;
    DXGI_MODE_ROTATION rotation; /* this and the next are for a compositor to apply */
    DXGI_MATRIX_3X2_F transform;

    UINT present_count;
    uint64_t present_nanoseconds; /* of the last present */
    UINT latency;
    HANDLE latency_semaphore;

    struct fullscreen fullscreen;
    IDXGIOutput *target;     /* while fullscreen */
    atomic_bool is_changing; /* the window's handlers must not start a second change inside the first */
    bool is_disowned;        /* the next present leaves fullscreen */
    HWND first_rival;        /* was in front already when it went fullscreen, and so does not end that */
    atomic_bool is_minimized;
    bool has_gamma, gamma_changed;
    DXGI_RGB gamma[GAMMA_POINTS];

    struct list link; /* among all swap chains */
    DWORD window_thread;
    HHOOK hook;
};

/* `window`, `fullscreen` and `only_output` may be null. */
HRESULT swap_chain_create(struct factory *factory, IUnknown *device, HWND window, const DXGI_SWAP_CHAIN_DESC1 *desc,
                          const DXGI_SWAP_CHAIN_FULLSCREEN_DESC *fullscreen, IDXGIOutput *only_output,
                          IDXGISwapChain1 **out);

static inline struct swap_chain *swap_chain_from(IDXGISwapChain4 *iface)
{
    return (struct swap_chain *)iface;
}

static inline bool swap_chain_has_window(const struct swap_chain *chain)
{
    return chain->window || REJECT_PROBE(false, "a swap chain for composition has no window or monitor");
}

/* Each of these files fills in the slots of its own subject. */
void appearance_add_methods(IDXGISwapChain4Vtbl *vtbl);
void fullscreen_add_methods(IDXGISwapChain4Vtbl *vtbl);
void present_add_methods(IDXGISwapChain4Vtbl *vtbl);

/* Fills in which part of the buffer goes where in the window, and what lies around it. */
void swap_chain_fit_frame(const struct swap_chain *chain, struct frame *frame);

HRESULT swap_chain_get_statistics(const struct swap_chain *chain, DXGI_FRAME_STATISTICS *statistics);

/* `target` may be null, for the output that the window is on. */
HRESULT swap_chain_set_fullscreen(struct swap_chain *chain, bool is_fullscreen, IDXGIOutput *target);

/* occlusion.c. A fullscreen swap chain is covered once another window takes the foreground on top of it. */
HWND swap_chain_find_rival(const struct swap_chain *chain);
bool swap_chain_is_covered(const struct swap_chain *chain);

/* Tells the factory's listeners of a change. A flipping swap chain never counts as minimized. */
bool swap_chain_check_minimized(struct swap_chain *chain);

/* For a present. Unless that is only a test, a swap chain that has lost its monitor leaves fullscreen. */
bool swap_chain_is_occluded(struct swap_chain *chain, bool is_test);

/* Makes the swap chain answer Alt-Enter and its monitor's methods, and stops that. */
void swap_chain_watch(struct swap_chain *chain);
void swap_chain_unwatch(struct swap_chain *chain);

/* These act on the swap chain that is fullscreen on `monitor`. Without one, the gamma is the identity and stays so. */
bool fullscreen_set_gamma(HMONITOR monitor, const DXGI_RGB curve[GAMMA_POINTS]);
bool fullscreen_get_gamma(HMONITOR monitor, DXGI_RGB curve[GAMMA_POINTS]); /* false if none has been set */
bool fullscreen_is_active(HMONITOR monitor);
HRESULT fullscreen_get_statistics(HMONITOR monitor, DXGI_FRAME_STATISTICS *statistics);
void fullscreen_disown(HMONITOR monitor);
