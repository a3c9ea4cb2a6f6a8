#include "tools.h"

/* A second device, and each device's side of one shared texture. */
struct pair {
    struct d3d11_fixture other;
    ID3D11Texture2D *ours, *theirs;
    IDXGIResource1 *resource;
};

static void make_pair_of(struct d3d11_fixture *t, struct pair *pair, D3D11_TEXTURE2D_DESC desc)
{
    REQUIRE_OK(D3D11CreateDevice(nullptr, D3D_DRIVER_TYPE_HARDWARE, nullptr, 0, nullptr, 0, D3D11_SDK_VERSION,
                                 &pair->other.device, nullptr, &pair->other.context));
    keep_object(pair->other.device);
    keep_object(pair->other.context);
    REQUIRE_OK(ID3D11Device_CreateTexture2D(t->device, &desc, nullptr, &pair->ours));
    keep_object(pair->ours);
    REQUIRE_OK(ID3D11Texture2D_QueryInterface(pair->ours, &IID_IDXGIResource1, (void **)&pair->resource));
    keep_object(pair->resource);
}

static void make_pair(struct d3d11_fixture *t, struct pair *pair, UINT flags)
{
    D3D11_TEXTURE2D_DESC desc;
    ID3D11Texture2D_GetDesc(t->target, &desc);
    desc.MiscFlags = flags;
    make_pair_of(t, pair, desc);
}

static void open_plainly(struct pair *pair)
{
    HANDLE handle;
    REQUIRE_OK(IDXGIResource1_GetSharedHandle(pair->resource, &handle));
    REQUIRE_OK(
        ID3D11Device_OpenSharedResource(pair->other.device, handle, &IID_ID3D11Texture2D, (void **)&pair->theirs));
    keep_object(pair->theirs);
}

static void paint(struct d3d11_fixture *side, ID3D11Texture2D *texture, uint8_t red)
{
    ID3D11RenderTargetView *view;
    const float color[4] = { (float)red / 255 };
    REQUIRE_OK(ID3D11Device_CreateRenderTargetView(side->device, (ID3D11Resource *)texture, nullptr, &view));
    ID3D11DeviceContext_ClearRenderTargetView(side->context, KEEP(view), color);
}

static uint32_t last_texel(struct d3d11_fixture *side, ID3D11Texture2D *texture)
{
    read_texels(side, texture, side->picture.pixels);
    return side->picture.pixels[TARGET_SIZE - 1][TARGET_SIZE - 1];
}

TEST(each_device_sees_what_the_other_has_flushed)
{
    struct pair pair = {};
    make_pair(t, &pair, D3D11_RESOURCE_MISC_SHARED);
    paint(t, pair.ours, 10);
    open_plainly(&pair);
    EXPECT_EQ(last_texel(&pair.other, pair.theirs), 10);

    paint(&pair.other, pair.theirs, 20);
    ID3D11DeviceContext_Flush(t->context); /* it has written nothing, and must not undo the other's work */
    ID3D11DeviceContext_Flush(pair.other.context);
    ID3D11DeviceContext_Flush(t->context);
    EXPECT_EQ(last_texel(t, pair.ours), 20);
    EXPECT_EQ(last_texel(&pair.other, pair.theirs), 20);
}

TEST(depth_is_shared_too)
{
    struct pair pair = {};
    D3D11_TEXTURE2D_DESC desc = texture_desc(DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL);
    desc.MiscFlags = D3D11_RESOURCE_MISC_SHARED;
    make_pair_of(t, &pair, desc);
    ID3D11DeviceContext_ClearDepthStencilView(t->context, depth_view(t, pair.ours, nullptr), D3D11_CLEAR_DEPTH, 0.25f,
                                              0);
    open_plainly(&pair);
    EXPECT_EQ(last_texel(&pair.other, pair.theirs), float_bits(0.25f));

    ID3D11DepthStencilView *theirs = depth_view(&pair.other, pair.theirs, nullptr);
    ID3D11DeviceContext_ClearDepthStencilView(pair.other.context, theirs, D3D11_CLEAR_DEPTH, 0.75f, 0);
    ID3D11DeviceContext_Flush(pair.other.context);
    EXPECT_EQ(last_texel(t, pair.ours), float_bits(0.75f));
}

TEST(a_comparison_sees_what_the_other_device_has_flushed)
{
    struct pair pair = {};
    D3D11_TEXTURE2D_DESC desc =
        texture_desc(DXGI_FORMAT_R32_FLOAT, D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_RENDER_TARGET);
    desc.MiscFlags = D3D11_RESOURCE_MISC_SHARED;
    make_pair_of(t, &pair, desc);
    open_plainly(&pair);
    D3D11_SAMPLER_DESC less = { D3D11_FILTER_COMPARISON_MIN_MAG_MIP_POINT, D3D11_TEXTURE_ADDRESS_WRAP,
                                D3D11_TEXTURE_ADDRESS_WRAP, D3D11_TEXTURE_ADDRESS_WRAP,
                                .ComparisonFunc = D3D11_COMPARISON_LESS };
    ID3D11SamplerState *sampler;
    REQUIRE_OK(ID3D11Device_CreateSamplerState(t->device, &less, &sampler));
    KEEP(sampler);
    ID3D11DeviceContext_PSSetSamplers(t->context, 0, 1, &sampler);
    ID3D11ShaderResourceView *view = shader_view(t, pair.ours, nullptr);
    ID3D11DeviceContext_PSSetShaderResources(t->context, 0, 1, &view);
    shade_with(t, "Texture2D map; SamplerComparisonState less;", "map.SampleCmpLevelZero(less, float2(0, 0), 0.5)");
    for (int i = 0; i < 3; i++) {
        paint(&pair.other, pair.theirs, i % 2 ? 255 : 0);
        ID3D11DeviceContext_Flush(pair.other.context);
        draw_quad(t, WHOLE, RED);
        EXPECT_RGB(t, WHOLE, i % 2 ? WHITE : BLACK);
    }
}

TEST(a_keyed_mutex_opens_to_its_key_and_hands_the_picture_over)
{
    struct pair pair = {};
    make_pair(t, &pair, D3D11_RESOURCE_MISC_SHARED_KEYEDMUTEX);
    open_plainly(&pair);
    IDXGIKeyedMutex *ours;
    IDXGIKeyedMutex *theirs;
    REQUIRE_OK(ID3D11Texture2D_QueryInterface(pair.ours, &IID_IDXGIKeyedMutex, (void **)&ours));
    REQUIRE_OK(ID3D11Texture2D_QueryInterface(pair.theirs, &IID_IDXGIKeyedMutex, (void **)&theirs));
    keep_object(ours);
    keep_object(theirs);

    EXPECT_HR(IDXGIKeyedMutex_AcquireSync(ours, 0, 0), S_OK);
    EXPECT_HR(IDXGIKeyedMutex_AcquireSync(ours, 0, 0), DXGI_ERROR_INVALID_CALL);
    EXPECT_HR(IDXGIKeyedMutex_AcquireSync(theirs, 0, 10), WAIT_TIMEOUT);
    EXPECT_HR(IDXGIKeyedMutex_ReleaseSync(theirs, 1), DXGI_ERROR_INVALID_CALL);
    paint(t, pair.ours, 30);
    EXPECT_HR(IDXGIKeyedMutex_ReleaseSync(ours, 7), S_OK);
    EXPECT_HR(IDXGIKeyedMutex_AcquireSync(theirs, 0, 0), WAIT_TIMEOUT);
    EXPECT_HR(IDXGIKeyedMutex_AcquireSync(theirs, 7, INFINITE), S_OK);
    EXPECT_EQ(last_texel(&pair.other, pair.theirs), 30);
}

TEST(an_nt_handle_opens_by_value_and_by_name_until_it_is_closed)
{
    struct pair pair = {};
    make_pair(t, &pair, D3D11_RESOURCE_MISC_SHARED | D3D11_RESOURCE_MISC_SHARED_NTHANDLE);
    paint(t, pair.ours, 40);
    HANDLE handle;
    EXPECT_HR(IDXGIResource1_GetSharedHandle(pair.resource, &handle), E_INVALIDARG);
    REQUIRE_OK(IDXGIResource1_CreateSharedHandle(pair.resource, nullptr, DXGI_SHARED_RESOURCE_READ, L"frame", &handle));
    ID3D11Device1 *other;
    REQUIRE_OK(ID3D11Device_QueryInterface(pair.other.device, &IID_ID3D11Device1, (void **)&other));
    keep_object(other);

    void **theirs = (void **)&pair.theirs;
    REQUIRE_OK(ID3D11Device1_OpenSharedResource1(other, handle, &IID_ID3D11Texture2D, theirs));
    EXPECT_EQ(last_texel(&pair.other, KEEP(pair.theirs)), 40);
    REQUIRE_OK(ID3D11Device1_OpenSharedResourceByName(other, L"frame", 0, &IID_ID3D11Texture2D, theirs));
    EXPECT_EQ(last_texel(&pair.other, KEEP(pair.theirs)), 40);
    CloseHandle(handle);
    EXPECT_HR(ID3D11Device1_OpenSharedResourceByName(other, L"frame", 0, &IID_ID3D11Texture2D, theirs), E_INVALIDARG);
    EXPECT_HR(ID3D11Device1_OpenSharedResource(other, other, &IID_ID3D11Texture2D, theirs), E_INVALIDARG);
}

TEST(a_shared_fence_hands_the_picture_over)
{
    struct pair pair = {};
    make_pair(t, &pair, D3D11_RESOURCE_MISC_SHARED);
    open_plainly(&pair);
    ID3D11Device5 *devices[] = { AS(ID3D11Device5, t->device), AS(ID3D11Device5, pair.other.device) };
    ID3D11DeviceContext4 *contexts[] = { AS(ID3D11DeviceContext4, t->context),
                                         AS(ID3D11DeviceContext4, pair.other.context) };
    ID3D11Fence *ours;
    ID3D11Fence *theirs;
    HANDLE handle;
    REQUIRE_OK(ID3D11Device5_CreateFence(devices[0], 0, D3D11_FENCE_FLAG_SHARED, &IID_ID3D11Fence, (void **)&ours));
    keep_object(ours);
    REQUIRE_OK(ID3D11Fence_CreateSharedHandle(ours, nullptr, GENERIC_ALL, nullptr, &handle));
    REQUIRE_OK(ID3D11Device5_OpenSharedFence(devices[1], handle, &IID_ID3D11Fence, (void **)&theirs));
    keep_object(theirs);
    CloseHandle(handle);

    paint(t, pair.ours, 50);
    REQUIRE_OK(ID3D11DeviceContext4_Signal(contexts[0], ours, 3));
    REQUIRE_OK(ID3D11DeviceContext4_Wait(contexts[1], theirs, 3));
    EXPECT_EQ(last_texel(&pair.other, pair.theirs), 50);
    REQUIRE_OK(ID3D11Fence_SetEventOnCompletion(theirs, 3, nullptr));
    EXPECT_EQ(ID3D11Fence_GetCompletedValue(theirs), 3);
}
