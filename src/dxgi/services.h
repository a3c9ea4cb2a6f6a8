/* What a device in d3d11.dll gets from dxgi.dll: its Vulkan instance, and a place to report the memory that it uses.
 * It is COM for the reason in back_buffers.h. Change the id whenever anything here changes. */
#pragma once

#include "dxgi/object.h"

DEFINE_GUID(IID_factory_services, 0x8c2f61d7, 0x0b4a, 0x4e93, 0x9d, 0x35, 0xc4, 0x1a, 0x7e, 0x60, 0xf2, 0x59);

/* Part of a device. */
struct memory_user {
    struct list link;
    LUID adapter;
    UINT64(WINAPI *bytes_in_use)(struct memory_user *user, DXGI_MEMORY_SEGMENT_GROUP group);
    void(WINAPI *remove)(struct memory_user *user); /* set by AddMemoryUser */
};

/* What a factory answers IID_factory_services with. All factories share one list and one instance. */
struct factory_services {
    const struct factory_services_methods {
        HRESULT(WINAPI *QueryInterface)(void *iface, REFIID iid, void **out);
        ULONG(WINAPI *AddRef)(void *iface);
        ULONG(WINAPI *Release)(void *iface);
        void(WINAPI *AddMemoryUser)(void *iface, struct memory_user *user);
        const struct gpu_lender *(WINAPI *GetLender)(void *iface);
    } *methods;
};
