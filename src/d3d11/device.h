/* The device, and what all its children share.
 *
 * The device's and the context's vtables are long, so each file fills in the slots of its own subject.
 */
#pragma once

#include "dxgi/services.h"
#include "util/map.h"
#include "util/thread.h"
#include "vk/stream.h"

#include <d3d11_4.h>

enum state_kind { STATE_SAMPLER, STATE_BLEND, STATE_RASTER, STATE_DEPTH_STENCIL, STATE_KIND_COUNT };

struct device {
    struct com_object com;
    struct com_interface dxgi, back_buffer_source, d3d10;
    IDXGIAdapter *dxgi_adapter;
    struct gpu_instance *instance;
    const struct gpu_adapter *adapter;
    struct gpu_device *gpu;
    struct context *immediate;
    D3D_FEATURE_LEVEL level;
    UINT flags, exception_mode;
    UINT frame_latency;
    INT thread_priority;
    atomic_uint shared_count; /* textures that it shares with other devices */
    bool has_d3d10;           /* Windows hides ID3D10Device until a context state has been made */

    struct memory_user memory_user;
    struct signals *signals;
    struct info_queue *info_queue;                  /* created on first use, under states_lock */
    struct gpu_buffer *window_buffers[STAGE_COUNT]; /* made on first use, under the lock below */

    struct mutex states_lock;
    struct map states[STATE_KIND_COUNT];
};

enum { DEFAULT_FRAME_LATENCY = 3 };

static inline struct device *device_from(const void *iface)
{
    return com_owner(iface);
}

HRESULT device_create(IDXGIAdapter *adapter, UINT flags, const D3D_FEATURE_LEVEL *levels, UINT level_count,
                      struct device **out);

/* The first of `levels` that the GPU reaches, or 0. */
D3D_FEATURE_LEVEL caps_choose_level(const struct gpu_adapter *adapter, const D3D_FEATURE_LEVEL *levels, UINT count);

static inline HRESULT device_status(const struct device *device)
{
    return gpu_device_is_lost(device->gpu) ? DXGI_ERROR_DEVICE_REMOVED : S_OK;
}

/* Finds the device's DXGI side. */
void *dxgi_device_find_interface(struct device *device, REFIID iid);
struct gpu_instance *dxgi_device_acquire_instance(const struct device *device);
void dxgi_device_list_memory(struct device *device);
void *back_buffers_find_source(struct device *device, REFIID iid);

#define DEVICE_METHOD(name) (vtbl->name = device_##name)

void buffer_add_methods(ID3D11Device5Vtbl *vtbl);
void caps_add_methods(ID3D11Device5Vtbl *vtbl);
void class_linkage_add_methods(ID3D11Device5Vtbl *vtbl);
void context_add_methods(ID3D11Device5Vtbl *vtbl);
void context_state_add_methods(ID3D11Device5Vtbl *vtbl);
void fence_add_methods(ID3D11Device5Vtbl *vtbl);
void input_layout_add_methods(ID3D11Device5Vtbl *vtbl);
void map_add_methods(ID3D11Device5Vtbl *vtbl);
void query_add_methods(ID3D11Device5Vtbl *vtbl);
void shader_add_methods(ID3D11Device5Vtbl *vtbl);
void sharing_add_methods(ID3D11Device5Vtbl *vtbl);
void signals_add_methods(ID3D11Device5Vtbl *vtbl);
void states_add_methods(ID3D11Device5Vtbl *vtbl);
void texture_add_methods(ID3D11Device5Vtbl *vtbl);
void unsupported_add_methods(ID3D11Device5Vtbl *vtbl);
void view_add_methods(ID3D11Device5Vtbl *vtbl);

/* A copy of the vtable that no overlay patches, for our own calls. */
extern ID3D11Device5Vtbl device_methods;

/* The first member of every child. The application's pointer to a child is the pointer to this. */
struct child {
    struct com_object com;
    struct com_interface d3d10;
};

static inline struct device *child_device(const void *child)
{
    return (struct device *)((const struct com_object *)child)->parent;
}

void WINAPI child_GetDevice(void *iface, ID3D11Device **device);

#define CHILD_METHODS OBJECT_METHODS, .GetDevice = (void *)child_GetDevice
#define CHILD_IIDS(...) IIDS(__VA_ARGS__, &IID_ID3D11DeviceChild)

/* Ends a Create method. `child` may be null if there was no memory for it, and `out` if the application only wanted
 * its arguments checked. A removed device hands over nothing. */
HRESULT child_hand_over(void *child, HRESULT result, void *out);

static inline HRESULT hresult_from_vk(VkResult result)
{
    if (result >= 0)
        return S_OK;
    if (result == VK_ERROR_FORMAT_NOT_SUPPORTED)
        return E_INVALIDARG;
    return result == VK_ERROR_DEVICE_LOST ? DXGI_ERROR_DEVICE_REMOVED : E_OUTOFMEMORY;
}
