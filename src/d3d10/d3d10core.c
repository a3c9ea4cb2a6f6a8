/* d3d10core.dll, through which Wine's d3d10.dll and d3d10_1.dll make their devices. */
#include <initguid.h>

#include <d3d11_4.h>

#include <d3d10_1.h>

/* A Direct3D 11 device shows its Direct3D 10 side once it has a context state for that. */
static HRESULT reveal(ID3D11Device *made, D3D_FEATURE_LEVEL level, ID3D10Device **device)
{
    ID3D11Device1 *newer;
    HRESULT result = ID3D11Device_QueryInterface(made, &IID_ID3D11Device1, (void **)&newer);
    if (FAILED(result))
        return result;
    ID3DDeviceContextState *state;
    result = ID3D11Device1_CreateDeviceContextState(newer, 0, &level, 1, D3D11_SDK_VERSION, &IID_ID3D10Device1, nullptr,
                                                    &state);
    ID3D11Device1_Release(newer);
    if (FAILED(result))
        return result;
    ID3DDeviceContextState_Release(state);
    return ID3D11Device_QueryInterface(made, &IID_ID3D10Device, (void **)device);
}

HRESULT WINAPI D3D10CoreCreateDevice(IDXGIFactory *factory, IDXGIAdapter *adapter, UINT flags, D3D_FEATURE_LEVEL level,
                                     ID3D10Device **device)
{
    if (!device)
        return E_INVALIDARG;
    *device = nullptr;
    ID3D11Device *made;
    HRESULT result = D3D11CreateDevice(adapter, adapter ? D3D_DRIVER_TYPE_UNKNOWN : D3D_DRIVER_TYPE_HARDWARE, nullptr,
                                       flags, &level, 1, D3D11_SDK_VERSION, &made, nullptr, nullptr);
    if (FAILED(result))
        return result;

    /* Unlike Direct3D 11, Direct3D 10 locks unless it is told not to. */
    ID3D10Multithread *lock;
    if (SUCCEEDED(ID3D11Device_QueryInterface(made, &IID_ID3D10Multithread, (void **)&lock))) {
        ID3D10Multithread_SetMultithreadProtected(lock, !(flags & D3D10_CREATE_DEVICE_SINGLETHREADED));
        ID3D10Multithread_Release(lock);
    }
    result = reveal(made, level, device);
    ID3D11Device_Release(made);
    return result;
}

/* There are no layers, such as the debug layer, to register. */
HRESULT WINAPI D3D10CoreRegisterLayers(void)
{
    return S_OK;
}
