/* Private data by the rules that DXGI, Direct3D 10 and Direct3D 11 share. Both DLLs link this. */
#pragma once

#include "com/com.h"
#include "com/entry_points.h"

#include <dxgi1_6.h>

HRESULT WINAPI object_GetPrivateData(void *iface, REFGUID guid, UINT *size, void *data);
HRESULT WINAPI object_SetPrivateData(void *iface, REFGUID guid, UINT size, const void *data);
HRESULT WINAPI object_SetPrivateDataInterface(void *iface, REFGUID guid, const IUnknown *unknown);

/* Queries the com_object's parent. */
HRESULT WINAPI object_GetParent(void *iface, REFIID iid, void **parent);

#define OBJECT_METHODS                                                                                                 \
    UNKNOWN_METHODS, .GetPrivateData = (void *)object_GetPrivateData, .SetPrivateData = (void *)object_SetPrivateData, \
        .SetPrivateDataInterface = (void *)object_SetPrivateDataInterface

#define DXGI_METHODS OBJECT_METHODS, .GetParent = (void *)object_GetParent

/* A list of interface ids, as a com_class holds it. */
#define IIDS(...)            \
    (const IID *const[])     \
    {                        \
        __VA_ARGS__, nullptr \
    }

bool iid_is_among(REFIID iid, const IID *const *iids);

/* Stores a result that the caller may have declined by passing null. */
#define GIVE(pointer, value)      \
    do {                          \
        if (pointer)              \
            *(pointer) = (value); \
    } while (0)

/* As REJECT, for a failure by which applications routinely find out what is supported. It is not a warning. */
#define REJECT_PROBE(result, format, ...)                                 \
    ({                                                                    \
        static atomic_bool is_logged;                                     \
        if (!atomic_exchange(&is_logged, true))                           \
            log_info("%s: " format, __func__ __VA_OPT__(, ) __VA_ARGS__); \
        (result);                                                         \
    })

/* Exchanges our reference to `object` for one to the interface asked for. */
HRESULT object_convert(void *object, REFIID iid, void **out);

/* A handle of our own to the same object, since the application may close its handle at any time. Null on failure. */
HANDLE copy_handle(HANDLE handle);

/* For a class's find_interface: readies one of an object's further interfaces, and returns it. */
static inline void *com_attach(struct com_interface *iface, void *vtbl, void *object)
{
    *iface = (struct com_interface){ vtbl, object };
    return iface;
}
