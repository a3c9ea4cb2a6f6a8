/* Factories, adapters and outputs. Each enumeration makes a new object, whose parent is the one it came from. */
#pragma once

#include "dxgi/object.h"
#include "util/thread.h"
#include "vk/adapter.h"
#include "win/monitor.h"

struct window_association {
    HWND window;
    UINT flags;
};

struct factory {
    struct com_object com;
    struct com_interface services;
    struct gpu_instance *instance;
    UINT flags;
    bool is_version_1_0; /* it has no IDXGIFactory1 */
    struct mutex lock;
    ARRAY(struct window_association) associations;
};

/* The DXGI_MWA flags that the application has given for a window. */
UINT factory_window_flags(struct factory *factory, HWND window);

/* After the GPUs comes one more adapter, which stands for Windows' software renderer. */
static inline UINT factory_adapter_count(const struct factory *factory)
{
    return factory->instance->adapter_count + !!factory->instance->adapter_count;
}

/* These return null if there is no memory. */
void *adapter_create(struct factory *factory, UINT index);
void *output_create(struct com_object *adapter, HMONITOR monitor);

/* These also take an application's wrapper, and use the public vtable only for that. */
HRESULT adapter_get_output(IDXGIAdapter *iface, UINT index, IDXGIOutput **output);
HMONITOR output_get_monitor(IDXGIOutput *iface);

LUID adapter_luid(const struct factory *factory, UINT index);

/* Null for an adapter that is not a GPU. */
static inline const struct gpu_adapter *factory_gpu(const struct factory *factory, UINT index)
{
    return index < factory->instance->adapter_count ? &factory->instance->adapters[index] : nullptr;
}

/* The monitor's mode nearest to `wanted`, whose zero fields mean the desktop's. False if it has none. */
bool output_closest_mode(HMONITOR monitor, const DXGI_MODE_DESC *wanted, struct display_mode *closest);

/* adapter_memory.c. */
struct memory_budget {
    UINT64 budget;          /* it changes as other processes allocate */
    UINT64 max_reservation; /* it never changes */
};

SIZE_T adapter_get_dedicated_memory(const struct gpu_adapter *gpu);
SIZE_T adapter_get_shared_memory(const struct gpu_adapter *gpu);
struct memory_budget adapter_get_memory_budget(const struct gpu_adapter *gpu, DXGI_MEMORY_SEGMENT_GROUP group);

/* services.c. The bytes are those of all Direct3D 10 and 11 devices on the GPU. */
void *factory_find_services(struct com_object *object, REFIID iid);
UINT64 memory_in_use(const struct gpu_adapter *gpu, DXGI_MEMORY_SEGMENT_GROUP group);

/* occlusion.c. A listener is an event, or with a message a window. Cookie 0 removes all of the factory's. */
HRESULT occlusion_listen(struct factory *factory, HANDLE listener, const UINT *message, DWORD *cookie);
void occlusion_stop_listening(struct factory *factory, DWORD cookie);

/* Cookies for events that are registered. */
DWORD next_cookie(void);
