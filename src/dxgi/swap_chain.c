/* Making, describing and resizing a swap chain. */
#include "dxgi/swap_chain.h"

enum {
    SIZE_FOR_EMPTY_WINDOW = 8,
    /* These need a flip effect, and never change. */
    FLIP_FLAGS = DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT | DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING,
};

static const char *desc_fault(const DXGI_SWAP_CHAIN_DESC1 *desc)
{
    if (desc->Stereo)
        return "stereo is not supported";
    if (!desc->BufferCount || desc->BufferCount > DXGI_MAX_SWAP_CHAIN_BUFFERS)
        return "a swap chain has 1 to 16 buffers";
    if (!swap_effect_flips(desc->SwapEffect)) {
        if ((UINT)desc->SwapEffect > DXGI_SWAP_EFFECT_SEQUENTIAL)
            return "the swap effect is unknown";
        return desc->Flags & FLIP_FLAGS || desc->Scaling == DXGI_SCALING_NONE
                   ? "its flags or scaling need a flip effect"
                   : nullptr;
    }
    if (desc->BufferCount < 2 || desc->SampleDesc.Count != 1)
        return "flipping needs two or more buffers, of one sample";
    bool can_flip = desc->Format == DXGI_FORMAT_R8G8B8A8_UNORM || desc->Format == DXGI_FORMAT_B8G8R8A8_UNORM ||
                    desc->Format == DXGI_FORMAT_R10G10B10A2_UNORM || desc->Format == DXGI_FORMAT_R16G16B16A16_FLOAT;
    /* The device refuses a missing format, with its own error. */
    return can_flip || !desc->Format ? nullptr : "the format cannot be flipped";
}

static const char *host_fault(HWND window, const DXGI_SWAP_CHAIN_DESC1 *desc)
{
    if (desc->AlphaMode == DXGI_ALPHA_MODE_STRAIGHT || (UINT)desc->AlphaMode > DXGI_ALPHA_MODE_IGNORE)
        return "alpha is either ignored or premultiplied";
    if (window)
        return desc->AlphaMode == DXGI_ALPHA_MODE_PREMULTIPLIED ? "only composition can blend by alpha" : nullptr;
    return desc->Width && desc->Height && swap_effect_flips(desc->SwapEffect) && desc->Scaling == DXGI_SCALING_STRETCH
               ? nullptr
               : "composition needs a size, a flip effect and stretching";
}

/* A side of 0 means the window's. */
static HRESULT make_buffers(struct swap_chain *chain, DXGI_SWAP_CHAIN_DESC1 desc)
{
    const char *fault = desc_fault(&desc);
    if (!fault)
        fault = host_fault(chain->window, &desc);
    if (fault)
        return REJECT(DXGI_ERROR_INVALID_CALL, "%s", fault);
    RECT client = {};
    GetClientRect(chain->window, &client);
    if (!desc.Width)
        desc.Width = client.right > 0 ? client.right : SIZE_FOR_EMPTY_WINDOW;
    if (!desc.Height)
        desc.Height = client.bottom > 0 ? client.bottom : SIZE_FOR_EMPTY_WINDOW;
    HRESULT result = chain->buffers->methods->Resize(chain->buffers, &desc);
    if (SUCCEEDED(result)) {
        chain->desc = desc;
        chain->source_size = (SIZE){ (LONG)desc.Width, (LONG)desc.Height };
    }
    return result;
}

static HRESULT WINAPI chain_ResizeBuffers(IDXGISwapChain4 *iface, UINT count, UINT width, UINT height,
                                          DXGI_FORMAT format, UINT flags)
{
    struct swap_chain *chain = swap_chain_from(iface);
    DXGI_SWAP_CHAIN_DESC1 desc = chain->desc;
    if ((flags ^ desc.Flags) & FLIP_FLAGS)
        return REJECT(E_INVALIDARG, "the waitable and tearing flags cannot change");
    desc.BufferCount = count ? count : desc.BufferCount;
    desc.Format = format ? format : desc.Format;
    desc.Width = width;
    desc.Height = height;
    desc.Flags = flags;
    return make_buffers(chain, desc);
}

static HRESULT WINAPI chain_ResizeBuffers1(IDXGISwapChain4 *iface, UINT count, UINT width, UINT height,
                                           DXGI_FORMAT format, UINT flags, const UINT *node_masks,
                                           IUnknown *const *queues)
{
    return REJECT(DXGI_ERROR_INVALID_CALL, "this method is for Direct3D 12");
}

static HRESULT WINAPI chain_GetBuffer(IDXGISwapChain4 *iface, UINT index, REFIID iid, void **out)
{
    const struct swap_chain *chain = swap_chain_from(iface);
    DXGI_SWAP_EFFECT effect = chain->desc.SwapEffect;
    bool discards = effect == DXGI_SWAP_EFFECT_DISCARD || effect == DXGI_SWAP_EFFECT_FLIP_DISCARD;
    GIVE(out, nullptr);
    if (!out || index >= (discards ? 1 : chain->desc.BufferCount))
        return REJECT_PROBE(DXGI_ERROR_INVALID_CALL, "buffer %u cannot be reached", index);
    return chain->buffers->methods->GetBuffer(chain->buffers, index, iid, out);
}

/* Before Direct3D 12 the buffers move, and the index stays. */
static UINT WINAPI chain_GetCurrentBackBufferIndex(IDXGISwapChain4 *iface)
{
    return 0;
}

static HRESULT WINAPI chain_GetDevice(IDXGISwapChain4 *iface, REFIID iid, void **device)
{
    const struct swap_chain *chain = swap_chain_from(iface);
    return chain->buffers->methods->GetDevice(chain->buffers, iid, device);
}

static HRESULT WINAPI chain_GetDesc1(IDXGISwapChain4 *iface, DXGI_SWAP_CHAIN_DESC1 *desc)
{
    GIVE(desc, swap_chain_from(iface)->desc);
    return desc ? S_OK : E_INVALIDARG;
}

static HRESULT WINAPI chain_GetFullscreenDesc(IDXGISwapChain4 *iface, DXGI_SWAP_CHAIN_FULLSCREEN_DESC *desc)
{
    if (!swap_chain_has_window(swap_chain_from(iface)))
        return DXGI_ERROR_INVALID_CALL;
    if (!desc)
        return E_INVALIDARG;
    *desc = swap_chain_from(iface)->fullscreen_desc;
    desc->Windowed = !swap_chain_from(iface)->target;
    return S_OK;
}

static HRESULT WINAPI chain_GetDesc(IDXGISwapChain4 *iface, DXGI_SWAP_CHAIN_DESC *out)
{
    const struct swap_chain *chain = swap_chain_from(iface);
    const DXGI_SWAP_CHAIN_DESC1 *desc = &chain->desc;
    const DXGI_SWAP_CHAIN_FULLSCREEN_DESC *screen = &chain->fullscreen_desc;
    if (!out)
        return E_INVALIDARG;
    *out = (DXGI_SWAP_CHAIN_DESC){ { desc->Width, desc->Height, screen->RefreshRate, desc->Format,
                                     screen->ScanlineOrdering, screen->Scaling },
                                   desc->SampleDesc,
                                   desc->BufferUsage,
                                   desc->BufferCount,
                                   chain->window,
                                   !chain->target,
                                   desc->SwapEffect,
                                   desc->Flags };
    return S_OK;
}

static HRESULT WINAPI chain_GetHwnd(IDXGISwapChain4 *iface, HWND *window)
{
    GIVE(window, swap_chain_from(iface)->window);
    return window && swap_chain_has_window(swap_chain_from(iface)) ? S_OK : DXGI_ERROR_INVALID_CALL;
}

static HRESULT WINAPI chain_GetCoreWindow(IDXGISwapChain4 *iface, REFIID iid, void **window)
{
    GIVE(window, nullptr);
    return DXGI_ERROR_INVALID_CALL;
}

static BOOL WINAPI chain_IsTemporaryMonoSupported(IDXGISwapChain4 *iface)
{
    return FALSE;
}

static HRESULT WINAPI chain_GetRestrictToOutput(IDXGISwapChain4 *iface, IDXGIOutput **output)
{
    if (!output)
        return E_INVALIDARG;
    *output = swap_chain_from(iface)->only_output;
    if (*output)
        IDXGIOutput_AddRef(*output);
    return S_OK;
}

static void release_unknown(void *iface)
{
    if (iface)
        IUnknown_Release((IUnknown *)iface);
}

static void chain_finish(struct com_object *object)
{
    struct swap_chain *chain = (struct swap_chain *)object;
    swap_chain_unwatch(chain);
    if (chain->buffers)
        swap_chain_set_fullscreen(chain, false, nullptr);
    release_unknown(chain->buffers);
    release_unknown(chain->only_output);
    for (size_t i = 0; i < COUNT_OF(chain->adapters); i++)
        release_unknown(chain->adapters[i]);
    if (chain->latency_semaphore)
        CloseHandle(chain->latency_semaphore);
}

static IDXGISwapChain4Vtbl chain_vtbl = {
    DXGI_METHODS,
    .ResizeBuffers = chain_ResizeBuffers,
    .ResizeBuffers1 = chain_ResizeBuffers1,
    .GetBuffer = chain_GetBuffer,
    .GetCurrentBackBufferIndex = chain_GetCurrentBackBufferIndex,
    .GetDevice = chain_GetDevice,
    .GetDesc1 = chain_GetDesc1,
    .GetFullscreenDesc = chain_GetFullscreenDesc,
    .GetDesc = chain_GetDesc,
    .GetHwnd = chain_GetHwnd,
    .GetCoreWindow = chain_GetCoreWindow,
    .IsTemporaryMonoSupported = chain_IsTemporaryMonoSupported,
    .GetRestrictToOutput = chain_GetRestrictToOutput,
};

static const struct com_class chain_class = {
    .vtbl = &chain_vtbl,
    .iids = IIDS(&IID_IDXGIObject, &IID_IDXGIDeviceSubObject, &IID_IDXGISwapChain, &IID_IDXGISwapChain1,
                 &IID_IDXGISwapChain2, &IID_IDXGISwapChain3, &IID_IDXGISwapChain4),
    .size = sizeof(struct swap_chain),
    .finish = chain_finish,
};

static BOOL CALLBACK fill_vtable(INIT_ONCE *once, void *parameter, void **unused)
{
    appearance_add_methods(&chain_vtbl);
    fullscreen_add_methods(&chain_vtbl);
    present_add_methods(&chain_vtbl);
    com_create_entry_points(&chain_vtbl, sizeof(chain_vtbl));
    return TRUE;
}

static HRESULT connect_device(struct swap_chain *chain, IUnknown *device)
{
    struct back_buffer_source *source;
    if (FAILED(IUnknown_QueryInterface(device, &IID_back_buffer_source, (void **)&source)))
        return REJECT(DXGI_ERROR_UNSUPPORTED, "the device is not from this version of Decant's d3d11.dll");
    IDXGIDevice *dxgi = nullptr;
    HRESULT result = source->methods->CreateBackBuffers(source, &chain->buffers);
    if (SUCCEEDED(result))
        result = source->methods->QueryInterface(source, &IID_IDXGIDevice, (void **)&dxgi);
    if (SUCCEEDED(result))
        result = IDXGIDevice_GetAdapter(dxgi, &chain->adapters[0]);
    release_unknown(dxgi);
    release_unknown(source);
    chain->adapters[1] = adapter_create((struct factory *)chain->com.parent, 0);
    return chain->adapters[1] ? result : E_OUTOFMEMORY;
}

static HRESULT chain_init(struct swap_chain *chain, IUnknown *device, const DXGI_SWAP_CHAIN_DESC1 *desc)
{
    HRESULT result = connect_device(chain, device);
    if (SUCCEEDED(result))
        result = make_buffers(chain, *desc);
    if (FAILED(result))
        return result;
    if (desc->Flags & DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT) {
        chain->latency = 1;
        chain->latency_semaphore = CreateSemaphoreW(nullptr, 1, INT32_MAX, nullptr);
    }
    if (chain->window)
        swap_chain_watch(chain);
    /* No display mode matches an unknown scanline order or scaling, and Windows then creates a windowed swap chain. */
    if (chain->fullscreen_desc.Windowed ||
        (UINT)chain->fullscreen_desc.ScanlineOrdering > DXGI_MODE_SCANLINE_ORDER_LOWER_FIELD_FIRST ||
        (UINT)chain->fullscreen_desc.Scaling > DXGI_MODE_SCALING_STRETCHED)
        return S_OK;
    /* If the monitor cannot be had, the application gets a window and is told so. */
    if (FAILED(swap_chain_set_fullscreen(chain, true, nullptr)))
        return DXGI_STATUS_OCCLUDED;
    return desc->Width && desc->Height ? S_OK : make_buffers(chain, *desc);
}

HRESULT swap_chain_create(struct factory *factory, IUnknown *device, HWND window, const DXGI_SWAP_CHAIN_DESC1 *desc,
                          const DXGI_SWAP_CHAIN_FULLSCREEN_DESC *fullscreen, IDXGIOutput *only_output,
                          IDXGISwapChain1 **out)
{
    GIVE(out, nullptr);
    if (!device || !desc || !out)
        return REJECT(DXGI_ERROR_INVALID_CALL, "it needs a device, a description and somewhere to put the swap chain");
    static INIT_ONCE once;
    InitOnceExecuteOnce(&once, fill_vtable, nullptr, nullptr);
    struct swap_chain *chain = com_new(&chain_class, &factory->com);
    if (!chain)
        return E_OUTOFMEMORY;
    list_init(&chain->link);
    chain->window = window;
    chain->fullscreen_desc = fullscreen ? *fullscreen : (DXGI_SWAP_CHAIN_FULLSCREEN_DESC){ .Windowed = TRUE };
    chain->background.a = 1;
    chain->rotation = DXGI_MODE_ROTATION_IDENTITY;
    chain->transform = (DXGI_MATRIX_3X2_F){ ._11 = 1, ._22 = 1 };
    chain->only_output = only_output;
    if (only_output)
        IDXGIOutput_AddRef(only_output);
    HRESULT result = chain_init(chain, device, desc);
    if (FAILED(result))
        com_release(chain);
    else
        *out = (IDXGISwapChain1 *)chain;
    return result;
}
