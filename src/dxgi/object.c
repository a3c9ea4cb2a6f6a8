#include "dxgi/object.h"

HRESULT WINAPI object_GetPrivateData(void *iface, REFGUID guid, UINT *size, void *data)
{
    if (!size)
        return REJECT(E_INVALIDARG, "there is nowhere to put the size");
    enum com_data found = com_get_data(com_owner(iface), guid, data, size);
    if (found == COM_DATA_MISSING) {
        *size = 0;
        return DXGI_ERROR_NOT_FOUND;
    }
    return found == COM_DATA_TOO_LARGE ? DXGI_ERROR_MORE_DATA : S_OK;
}

HRESULT WINAPI object_SetPrivateData(void *iface, REFGUID guid, UINT size, const void *data)
{
    if (!data)
        return com_remove_data(com_owner(iface), guid) ? S_OK : S_FALSE;
    return com_set_data(com_owner(iface), guid, data, size, nullptr) ? S_OK : E_OUTOFMEMORY;
}

HRESULT WINAPI object_SetPrivateDataInterface(void *iface, REFGUID guid, const IUnknown *unknown)
{
    /* A null interface is stored like any other. */
    bool stored = com_set_data(com_owner(iface), guid, (const void *)&unknown, sizeof(void *), (IUnknown *)unknown);
    return stored ? S_OK : E_OUTOFMEMORY;
}

HRESULT WINAPI object_GetParent(void *iface, REFIID iid, void **parent)
{
    struct com_object *object = com_owner(iface);
    if (object->parent)
        return com_query(object->parent, iid, parent);
    GIVE(parent, nullptr);
    return E_NOINTERFACE;
}

bool iid_is_among(REFIID iid, const IID *const *iids)
{
    while (*iids && !IsEqualIID(iid, *iids))
        iids++;
    return *iids != nullptr;
}

HRESULT object_convert(void *object, REFIID iid, void **out)
{
    GIVE(out, nullptr);
    if (!object)
        return E_OUTOFMEMORY;
    HRESULT result = com_query(object, iid, out);
    com_release(object);
    return result;
}

HANDLE copy_handle(HANDLE handle)
{
    HANDLE copy = nullptr;
    DuplicateHandle(GetCurrentProcess(), handle, GetCurrentProcess(), &copy, 0, FALSE, DUPLICATE_SAME_ACCESS);
    return copy;
}
