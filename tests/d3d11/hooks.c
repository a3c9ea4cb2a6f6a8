/* Overlays hook a method by overwriting its entry point, and expect only the application's calls of it. */
#include "tools.h"

struct entry_points {
    void *items[1024];
    size_t count;
};

static void add_entry_points(struct entry_points *all, void *iface, size_t vtbl_size)
{
    memcpy((void *)(all->items + all->count), *(void **)iface, vtbl_size);
    all->count += vtbl_size / sizeof(void *);
}

#define ADD_ENTRY_POINTS(all, type, object) add_entry_points(all, AS(type, object), sizeof(type##Vtbl))

static void collect_entry_points(struct d3d11_fixture *t, IDXGISwapChain4 *chain, struct entry_points *all)
{
    IDXGIOutput *output;
    REQUIRE_OK(IDXGISwapChain4_GetContainingOutput(chain, &output));
    ADD_ENTRY_POINTS(all, IDXGIOutput6, KEEP(output));
    ADD_ENTRY_POINTS(all, IDXGISwapChain4, chain);
    ADD_ENTRY_POINTS(all, IDXGIFactory7, device_factory(t));
    ADD_ENTRY_POINTS(all, ID3D11Device5, t->device);
    ADD_ENTRY_POINTS(all, IDXGIDevice4, t->device);
    ADD_ENTRY_POINTS(all, ID3D11DeviceContext4, t->context);
    ADD_ENTRY_POINTS(all, ID3D11Texture2D1, t->target);
    ADD_ENTRY_POINTS(all, ID3D11RenderTargetView1, t->target_view);
}

TEST(no_two_slots_share_an_entry_point)
{
    struct entry_points all = {};
    collect_entry_points(t, make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1)), &all);
    for (size_t i = 0; i < all.count; i++) {
        for (size_t j = 0; j < i; j++)
            EXPECT_THAT(all.items[i] != all.items[j], "slots %u and %u are equal", (unsigned)i, (unsigned)j);
    }
}

static uint8_t exchange_first_byte(void *entry_point, uint8_t byte)
{
    DWORD protection;
    REQUIRE(VirtualProtect(entry_point, 1, PAGE_EXECUTE_READWRITE, &protection));
    uint8_t previous = __atomic_exchange_n((uint8_t *)entry_point, byte, __ATOMIC_SEQ_CST);
    VirtualProtect(entry_point, 1, protection, &protection);
    return previous;
}

/* Every other entry point is a breakpoint during the calls, so one that is reached crashes the test. */
TEST(a_method_reaches_no_other_entry_point)
{
    enum { INT3 = 0xcc };
    IDXGISwapChain4 *chain = make_swap_chain(t, swap_chain_desc(DXGI_SWAP_EFFECT_DISCARD, 1));
    IDXGIDevice4 *dxgi_device = AS(IDXGIDevice4, t->device);
    struct entry_points all = {
        .items = { (void *)GetProcAddress(GetModuleHandleW(L"d3d11.dll"), "D3D11CreateDeviceAndSwapChain"),
                   (void *)GetProcAddress(GetModuleHandleW(L"dxgi.dll"), "CreateDXGIFactory2") },
        .count = 2
    };
    collect_entry_points(t, chain, &all);
    const ID3D11DeviceContextVtbl *context = t->context->lpVtbl;
    void *const called[] = { chain->lpVtbl->Present,         chain->lpVtbl->GetBuffer,
                             context->OMSetRenderTargets,    context->Flush,
                             context->CopySubresourceRegion, t->device->lpVtbl->CreateBlendState,
                             dxgi_device->lpVtbl->Trim };
    uint8_t saved[COUNT_OF(all.items)];
    for (size_t i = 0; i < all.count; i++)
        saved[i] = exchange_first_byte(all.items[i], INT3);
    for (size_t i = 0; i < all.count * COUNT_OF(called); i++) {
        if (all.items[i % all.count] == called[i / all.count])
            exchange_first_byte(all.items[i % all.count], saved[i % all.count]);
    }

    ID3D11Resource *buffer;
    IDXGIFactory *factory;
    REQUIRE_OK(IDXGISwapChain4_GetBuffer(chain, 0, &IID_ID3D11Resource, (void **)&buffer));
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 0, nullptr, nullptr);
    ID3D11DeviceContext_CopySubresourceRegion(t->context, KEEP(buffer), 0, 0, 0, 0, RESOURCE(t->target), 0, nullptr);
    ID3D11DeviceContext_Flush(t->context);
    IDXGIDevice4_Trim(dxgi_device);
    EXPECT_HR(ID3D11Device_CreateBlendState(t->device, &(D3D11_BLEND_DESC){}, nullptr), S_FALSE);
    EXPECT_HR(IDXGISwapChain4_Present(chain, 0, 0), S_OK);
    REQUIRE_OK(CreateDXGIFactory(&IID_IDXGIFactory, (void **)&factory));
    for (size_t i = 2; i < all.count; i++)
        exchange_first_byte(all.items[i], saved[i]);
    KEEP(factory);
    /* This one reaches DXGI through its public interface, as on Windows. */
    EXPECT_HR(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION, nullptr,
                                nullptr, nullptr),
              S_FALSE);
    for (size_t i = 0; i < 2; i++)
        exchange_first_byte(all.items[i], saved[i]);
}
