#include <stdio.h>
#include <windows.h>

/* Older MinGW libraries lack the newer interface ids. */
#include <initguid.h>

#include "tools.h"

void *query_interface(void *object, const IID *iid)
{
    void *found;
    REQUIRE_OK(IUnknown_QueryInterface((IUnknown *)object, iid, &found));
    return KEEP(found);
}

D3D11_TEXTURE2D_DESC texture_desc(DXGI_FORMAT format, UINT bind_flags)
{
    return (D3D11_TEXTURE2D_DESC){ TARGET_SIZE, TARGET_SIZE, 1, 1, format, { 1, 0 }, .BindFlags = bind_flags };
}

ID3D11Texture2D *make_texture(struct d3d11_fixture *t, D3D11_TEXTURE2D_DESC desc, const D3D11_SUBRESOURCE_DATA *data)
{
    ID3D11Texture2D *texture;
    REQUIRE_OK(ID3D11Device_CreateTexture2D(t->device, &desc, data, &texture));
    return KEEP(texture);
}

ID3D11Buffer *make_buffer(struct d3d11_fixture *t, D3D11_BUFFER_DESC desc, const void *data)
{
    ID3D11Buffer *buffer;
    REQUIRE_OK(ID3D11Device_CreateBuffer(t->device, &desc,
                                         data ? &(D3D11_SUBRESOURCE_DATA){ .pSysMem = data } : nullptr, &buffer));
    return KEEP(buffer);
}

#define DEFINE_VIEW_MAKER(name, type, desc_type)                                       \
    ID3D11##type *name(struct d3d11_fixture *t, void *resource, const desc_type *desc) \
    {                                                                                  \
        ID3D11##type *view;                                                            \
        REQUIRE_OK(ID3D11Device_Create##type(t->device, resource, desc, &view));       \
        return KEEP(view);                                                             \
    }

DEFINE_VIEW_MAKER(shader_view, ShaderResourceView, D3D11_SHADER_RESOURCE_VIEW_DESC)
DEFINE_VIEW_MAKER(color_view, RenderTargetView, D3D11_RENDER_TARGET_VIEW_DESC)
DEFINE_VIEW_MAKER(depth_view, DepthStencilView, D3D11_DEPTH_STENCIL_VIEW_DESC)
DEFINE_VIEW_MAKER(storage_view, UnorderedAccessView, D3D11_UNORDERED_ACCESS_VIEW_DESC)

static uint32_t read_through(struct d3d11_fixture *t, void *staging, void *source, UINT subresource, UINT x, UINT y)
{
    D3D11_MAPPED_SUBRESOURCE mapped;
    ID3D11DeviceContext_CopyResource(t->context, staging, source);
    REQUIRE_OK(ID3D11DeviceContext_Map(t->context, staging, subresource, D3D11_MAP_READ, 0, &mapped));
    uint32_t word = ((uint32_t *)((char *)mapped.pData + (size_t)y * mapped.RowPitch))[x];
    ID3D11DeviceContext_Unmap(t->context, staging, subresource);
    return word;
}

uint32_t read_word(struct d3d11_fixture *t, ID3D11Buffer *buffer, UINT index)
{
    D3D11_BUFFER_DESC desc;
    ID3D11Buffer_GetDesc(buffer, &desc);
    desc = (D3D11_BUFFER_DESC){ desc.ByteWidth, D3D11_USAGE_STAGING, .CPUAccessFlags = D3D11_CPU_ACCESS_READ };
    return read_through(t, make_buffer(t, desc, nullptr), buffer, 0, index, 0);
}

uint32_t read_texture_word(struct d3d11_fixture *t, ID3D11Texture2D *texture, UINT subresource, UINT x, UINT y)
{
    D3D11_TEXTURE2D_DESC desc;
    ID3D11Texture2D_GetDesc(texture, &desc);
    desc.Usage = D3D11_USAGE_STAGING;
    desc.BindFlags = 0;
    desc.MiscFlags = 0;
    desc.CPUAccessFlags = D3D11_CPU_ACCESS_READ;
    return read_through(t, make_texture(t, desc, nullptr), texture, subresource, x, y);
}

void shade_with(struct d3d11_fixture *t, const char *declarations, const char *expression)
{
    char source[1024];
    snprintf(source, sizeof(source), "%s float4 main(float4 position : SV_Position) : SV_Target { return %s; }",
             declarations, expression);
    t->quad_pixel_shader = create_pixel_shader(t, source);
}

void use_compute_shader(struct d3d11_fixture *t, const char *source)
{
    struct bytecode code = compile_hlsl(source, "cs_5_0");
    ID3D11ComputeShader *shader;
    REQUIRE_OK(ID3D11Device_CreateComputeShader(t->device, code.data, code.size, nullptr, &shader));
    ID3D11DeviceContext_CSSetShader(t->context, KEEP(shader), nullptr, 0);
}

ID3D11PixelShader *assemble_pixel_shader(struct d3d11_fixture *t, const char *assembly)
{
    const struct assembled *code = assemble(assembly);
    ID3D11PixelShader *shader;
    REQUIRE_OK(ID3D11Device_CreatePixelShader(t->device, code->words, code->size, nullptr, &shader));
    return KEEP(shader);
}

ID3D11DeviceContext *begin_list(struct d3d11_fixture *t)
{
    ID3D11DeviceContext *immediate = t->context;
    REQUIRE_OK(ID3D11Device_CreateDeferredContext(t->device, 0, &t->context));
    KEEP(t->context);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &t->target_view, nullptr);
    ID3D11DeviceContext_RSSetViewports(t->context, 1, &((D3D11_VIEWPORT){ 0, 0, TARGET_SIZE, TARGET_SIZE, 0, 1 }));
    return immediate;
}

ID3D11CommandList *end_list(struct d3d11_fixture *t, ID3D11DeviceContext *immediate)
{
    ID3D11CommandList *list;
    REQUIRE_OK(ID3D11DeviceContext_FinishCommandList(t->context, FALSE, &list));
    t->context = immediate;
    return KEEP(list);
}

DXGI_SWAP_CHAIN_DESC1 swap_chain_desc(DXGI_SWAP_EFFECT effect, UINT buffer_count)
{
    return (DXGI_SWAP_CHAIN_DESC1){ .Format = DXGI_FORMAT_R8G8B8A8_UNORM,
                                    .SampleDesc.Count = 1,
                                    .BufferUsage = DXGI_USAGE_RENDER_TARGET_OUTPUT,
                                    .BufferCount = buffer_count,
                                    .SwapEffect = effect };
}

IDXGIFactory7 *device_factory(struct d3d11_fixture *t)
{
    IDXGIAdapter *adapter;
    IDXGIFactory7 *factory;
    IDXGIDevice *device = AS(IDXGIDevice, t->device);
    REQUIRE_OK(IDXGIDevice_GetAdapter(device, &adapter));
    KEEP(adapter);
    REQUIRE_OK(IDXGIAdapter_GetParent(adapter, &IID_IDXGIFactory7, (void **)&factory));
    return KEEP(factory);
}

IDXGISwapChain4 *make_swap_chain(struct d3d11_fixture *t, DXGI_SWAP_CHAIN_DESC1 desc)
{
    IDXGIFactory7 *factory = device_factory(t);
    IDXGISwapChain1 *chain;
    REQUIRE_OK(IDXGIFactory7_CreateSwapChainForHwnd(
        factory, (IUnknown *)t->device, create_window(TARGET_SIZE, TARGET_SIZE), &desc, nullptr, nullptr, &chain));
    return AS(IDXGISwapChain4, KEEP(chain));
}
