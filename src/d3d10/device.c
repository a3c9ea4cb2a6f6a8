/* The Direct3D 10 side of the device: what it is and what it can do. */
#include "d3d10/convert.h"

#define DEVICE(name, ...) device_methods.name(to_11(iface) __VA_OPT__(, ) __VA_ARGS__)

static HRESULT WINAPI device_10_GetDeviceRemovedReason(void *iface)
{
    return DEVICE(GetDeviceRemovedReason);
}

static HRESULT WINAPI device_10_SetExceptionMode(void *iface, UINT flags)
{
    return DEVICE(SetExceptionMode, flags);
}

static UINT WINAPI device_10_GetExceptionMode(void *iface)
{
    return DEVICE(GetExceptionMode);
}

static UINT WINAPI device_10_GetCreationFlags(void *iface)
{
    return DEVICE(GetCreationFlags);
}

static D3D10_FEATURE_LEVEL1 WINAPI device_10_GetFeatureLevel(void *iface)
{
    return (D3D10_FEATURE_LEVEL1)MIN(device_from(iface)->level, D3D_FEATURE_LEVEL_10_1);
}

static HRESULT WINAPI device_10_CheckFormatSupport(void *iface, DXGI_FORMAT format, UINT *support)
{
    HRESULT result = DEVICE(CheckFormatSupport, format, support);
    /* The bits from here up came with Direct3D 11. */
    GIVE(support, *support & (D3D11_FORMAT_SUPPORT_TYPED_UNORDERED_ACCESS_VIEW - 1));
    return result;
}

static HRESULT WINAPI device_10_CheckMultisampleQualityLevels(void *iface, DXGI_FORMAT format, UINT samples,
                                                              UINT *levels)
{
    return DEVICE(CheckMultisampleQualityLevels, format, samples, levels);
}

static void WINAPI device_10_CheckCounterInfo(void *iface, void *info)
{
    DEVICE(CheckCounterInfo, info);
}

static HRESULT WINAPI device_10_CheckCounter(void *iface, const void *desc, void *type, UINT *active, char *name,
                                             UINT *name_length, char *units, UINT *units_length, char *description,
                                             UINT *description_length)
{
    return DEVICE(CheckCounter, desc, type, active, name, name_length, units, units_length, description,
                  description_length);
}

static HRESULT WINAPI device_10_OpenSharedResource(void *iface, HANDLE handle, REFIID iid, void **resource)
{
    return DEVICE(OpenSharedResource, handle, iid, resource);
}

/* Microsoft documents these two as not implemented. */
static void WINAPI device_10_SetTextFilterSize(void *iface, UINT width, UINT height)
{
}

static void WINAPI device_10_GetTextFilterSize(void *iface, UINT *width, UINT *height)
{
    GIVE(width, 0);
    GIVE(height, 0);
}

static BOOL CALLBACK fill_vtable(INIT_ONCE *once, void *parameter, void **unused)
{
    ID3D10Device1Vtbl *vtbl = parameter;
    METHOD_10(GetDeviceRemovedReason);
    METHOD_10(SetExceptionMode);
    METHOD_10(GetExceptionMode);
    METHOD_10(GetCreationFlags);
    METHOD_10(GetFeatureLevel);
    METHOD_10(CheckFormatSupport);
    METHOD_10(CheckMultisampleQualityLevels);
    METHOD_10(CheckCounterInfo);
    METHOD_10(CheckCounter);
    METHOD_10(OpenSharedResource);
    METHOD_10(SetTextFilterSize);
    METHOD_10(GetTextFilterSize);
    creation_add_methods_10(vtbl);
    pipeline_add_methods_10(vtbl);
    com_create_entry_points(vtbl, sizeof(*vtbl));
    return TRUE;
}

void *d3d10_find_device(struct device *device, REFIID iid)
{
    static INIT_ONCE once;
    static ID3D10Device1Vtbl vtbl = { OBJECT_METHODS };
    if (!device->has_d3d10 || !iid_is_among(iid, IIDS(&IID_ID3D10Device, &IID_ID3D10Device1)))
        return nullptr;
    InitOnceExecuteOnce(&once, fill_vtable, &vtbl, nullptr);
    return com_attach(&device->d3d10, &vtbl, device);
}
