/* The Create methods of the Direct3D 10 device. */
#include "d3d10/convert.h"

static HRESULT hand_over(HRESULT result, void *out)
{
    all_to_10(out, SUCCEEDED(result));
    return result;
}

/* Calls the Direct3D 11 method with these arguments and `out`. */
#define CREATE(name, ...) hand_over(device_methods.name(to_11(iface), __VA_ARGS__, out), out)
#define REFUSE(reason) child_hand_over(nullptr, REJECT(E_INVALIDARG, reason), out)

/* Converts in place. False if either holds a flag that came with Direct3D 11. */
static bool convert_flags(UINT bind_flags, UINT *misc_flags)
{
    UINT given = *misc_flags;
    *misc_flags = misc_flags_to_11(given);
    return !(bind_flags & ~BIND_FLAGS_10) && misc_flags_to_10(*misc_flags) == given;
}

/* Each Direct3D 10 description is the start of its Direct3D 11 twin. */
#define CREATE_RESOURCE(name, type)                                                                             \
    static HRESULT WINAPI device_10_##name(void *iface, const D3D10_##type *given, const void *data, void *out) \
    {                                                                                                           \
        D3D11_##type desc = {};                                                                                 \
        if (given)                                                                                              \
            memcpy(&desc, given, sizeof(*given));                                                               \
        if (!given || !convert_flags(desc.BindFlags, &desc.MiscFlags))                                          \
            return REFUSE("the description is missing or has unknown flags");                                   \
        return CREATE(name, &desc, data);                                                                       \
    }

CREATE_RESOURCE(CreateBuffer, BUFFER_DESC)
CREATE_RESOURCE(CreateTexture1D, TEXTURE1D_DESC)
CREATE_RESOURCE(CreateTexture2D, TEXTURE2D_DESC)
CREATE_RESOURCE(CreateTexture3D, TEXTURE3D_DESC)

static HRESULT WINAPI device_10_CreateShaderResourceView(void *iface, void *resource, const void *desc, void *out)
{
    return CREATE(CreateShaderResourceView, to_11(resource), desc);
}

static HRESULT WINAPI device_10_CreateRenderTargetView(void *iface, void *resource, const void *desc, void *out)
{
    return CREATE(CreateRenderTargetView, to_11(resource), desc);
}

static HRESULT WINAPI device_10_CreateDepthStencilView(void *iface, void *resource,
                                                       const D3D10_DEPTH_STENCIL_VIEW_DESC *given, void *out)
{
    D3D11_DEPTH_STENCIL_VIEW_DESC desc = {};
    if (given) {
        desc.Format = given->Format;
        desc.ViewDimension = (D3D11_DSV_DIMENSION)given->ViewDimension;
        memcpy(&desc.Texture2DArray, &given->Texture2DArray, sizeof(desc.Texture2DArray));
    }
    return CREATE(CreateDepthStencilView, to_11(resource), given ? &desc : nullptr);
}

static HRESULT WINAPI device_10_CreateInputLayout(void *iface, const void *elements, UINT count, const void *code,
                                                  SIZE_T size, void *out)
{
    return CREATE(CreateInputLayout, elements, count, code, size);
}

#define CREATE_SHADER(name)                                                                       \
    static HRESULT WINAPI device_10_##name(void *iface, const void *code, SIZE_T size, void *out) \
    {                                                                                             \
        return CREATE(name, code, size, nullptr);                                                 \
    }

CREATE_SHADER(CreateVertexShader)
CREATE_SHADER(CreateGeometryShader)
CREATE_SHADER(CreatePixelShader)

/* Either buffer 0 takes every entry, with the stride given, or each buffer takes one and the stride is unused. */
static HRESULT WINAPI device_10_CreateGeometryShaderWithStreamOutput(void *iface, const void *code, SIZE_T size,
                                                                     const D3D10_SO_DECLARATION_ENTRY *given,
                                                                     UINT count, UINT stride, void *out)
{
    D3D11_SO_DECLARATION_ENTRY entries[D3D10_SO_SINGLE_BUFFER_COMPONENT_LIMIT];
    if (count > COUNT_OF(entries) || !given != !count || (!count && stride))
        return REFUSE("the entries do not match their count or the stride");
    uint32_t slots = 0;
    bool repeats_a_slot = false;
    for (UINT i = 0; i < count; i++) {
        entries[i] = (D3D11_SO_DECLARATION_ENTRY){ 0,
                                                   given[i].SemanticName,
                                                   given[i].SemanticIndex,
                                                   given[i].StartComponent,
                                                   given[i].ComponentCount,
                                                   given[i].OutputSlot };
        uint32_t bit = 1u << MIN(given[i].OutputSlot, STREAM_OUTPUT_SLOTS);
        repeats_a_slot |= (slots & bit) != 0;
        slots |= bit;
    }
    bool is_single = slots == 1;
    if (!is_single && (repeats_a_slot || stride))
        return REFUSE("with several buffers, each takes one entry and there is no stride");
    return CREATE(CreateGeometryShaderWithStreamOutput, code, size, count ? entries : nullptr, count,
                  is_single ? &stride : nullptr, is_single, 0, nullptr);
}

#define CREATE_FROM_SAME_DESC(name, twin)                                            \
    static HRESULT WINAPI device_10_##name(void *iface, const void *desc, void *out) \
    {                                                                                \
        return CREATE(twin, desc);                                                   \
    }

CREATE_FROM_SAME_DESC(CreateBlendState1, CreateBlendState)
CREATE_FROM_SAME_DESC(CreateDepthStencilState, CreateDepthStencilState)
CREATE_FROM_SAME_DESC(CreateRasterizerState, CreateRasterizerState)
CREATE_FROM_SAME_DESC(CreateSamplerState, CreateSamplerState)
CREATE_FROM_SAME_DESC(CreateQuery, CreateQuery)
CREATE_FROM_SAME_DESC(CreatePredicate, CreatePredicate)
CREATE_FROM_SAME_DESC(CreateCounter, CreateCounter)

static HRESULT WINAPI device_10_CreateBlendState(void *iface, const D3D10_BLEND_DESC *given, void *out)
{
    if (!given)
        return REFUSE("the description is missing");
    D3D10_BLEND_DESC1 desc = { .AlphaToCoverageEnable = given->AlphaToCoverageEnable };
    for (int i = 0; i < MAX_TARGETS; i++) {
        desc.RenderTarget[i] = (D3D10_RENDER_TARGET_BLEND_DESC1){
            given->BlendEnable[i], given->SrcBlend,       given->DestBlend,    given->BlendOp,
            given->SrcBlendAlpha,  given->DestBlendAlpha, given->BlendOpAlpha, given->RenderTargetWriteMask[i],
        };
        desc.IndependentBlendEnable |= !given->BlendEnable[i] != !given->BlendEnable[0] ||
                                       given->RenderTargetWriteMask[i] != given->RenderTargetWriteMask[0];
    }
    return device_10_CreateBlendState1(iface, &desc, out);
}

void creation_add_methods_10(ID3D10Device1Vtbl *vtbl)
{
    METHOD_10(CreateBuffer);
    METHOD_10(CreateTexture1D);
    METHOD_10(CreateTexture2D);
    METHOD_10(CreateTexture3D);
    METHOD_10(CreateShaderResourceView);
    vtbl->CreateShaderResourceView1 = (void *)device_10_CreateShaderResourceView;
    METHOD_10(CreateRenderTargetView);
    METHOD_10(CreateDepthStencilView);
    METHOD_10(CreateInputLayout);
    METHOD_10(CreateVertexShader);
    METHOD_10(CreateGeometryShader);
    METHOD_10(CreateGeometryShaderWithStreamOutput);
    METHOD_10(CreatePixelShader);
    METHOD_10(CreateBlendState);
    METHOD_10(CreateBlendState1);
    METHOD_10(CreateDepthStencilState);
    METHOD_10(CreateRasterizerState);
    METHOD_10(CreateSamplerState);
    METHOD_10(CreateQuery);
    METHOD_10(CreatePredicate);
    METHOD_10(CreateCounter);
}
