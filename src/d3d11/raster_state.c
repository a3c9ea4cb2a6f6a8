#include "d3d10/interfaces.h"
#include "d3d11/states.h"

/* Each version of the description begins with the one before. */
static void WINAPI raster_GetDesc(ID3D11RasterizerState2 *iface, D3D11_RASTERIZER_DESC *desc)
{
    memcpy(desc, &((struct raster_state *)iface)->desc, sizeof(*desc));
}

static void WINAPI raster_GetDesc1(ID3D11RasterizerState2 *iface, D3D11_RASTERIZER_DESC1 *desc)
{
    memcpy(desc, &((struct raster_state *)iface)->desc, sizeof(*desc));
}

static void WINAPI raster_GetDesc2(ID3D11RasterizerState2 *iface, D3D11_RASTERIZER_DESC2 *desc)
{
    *desc = ((struct raster_state *)iface)->desc;
}

static HRESULT raster_init(void *state)
{
    struct raster_state *raster = state;
    const D3D11_RASTERIZER_DESC2 *desc = &raster->desc;
    /* The most samples that the GPU has, up to the count asked for. */
    VkSampleCountFlags counts = child_device(raster)->adapter->properties.limits.framebufferNoAttachmentsSampleCounts;
    counts &= 2 * desc->ForcedSampleCount - 1;
    raster->gpu = (struct gpu_raster){
        .cull = desc->CullMode - D3D11_CULL_NONE,
        .front_counter_clockwise = !!desc->FrontCounterClockwise,
        .wireframe = desc->FillMode == D3D11_FILL_WIREFRAME,
        .no_depth_clip = !desc->DepthClipEnable,
        .line_mode = desc->MultisampleEnable       ? GPU_LINES_QUADRILATERAL
                     : desc->AntialiasedLineEnable ? GPU_LINES_SMOOTH
                                                   : GPU_LINES_ALIASED,
        .bare_samples = desc->ForcedSampleCount > 1 ? 1u << (bit_width(counts | 1) - 1) : 0,
        .depth_bias = (float)desc->DepthBias,
        .slope_bias = desc->SlopeScaledDepthBias,
        .bias_clamp = desc->DepthBiasClamp,
    };
    return S_OK;
}

static ID3D11RasterizerState2Vtbl raster_vtbl = { CHILD_METHODS, .GetDesc = raster_GetDesc, .GetDesc1 = raster_GetDesc1,
                                                  .GetDesc2 = raster_GetDesc2 };
COM_ENTRY_POINTS(raster_vtbl)

static const struct state_type raster_type = {
    .kind = STATE_RASTER,
    .class = { .vtbl = &raster_vtbl,
               .iids = CHILD_IIDS(&IID_ID3D11RasterizerState, &IID_ID3D11RasterizerState1, &IID_ID3D11RasterizerState2),
               .size = sizeof(struct raster_state),
               .find_interface = d3d10_find_child },
    .desc_offset = offsetof(struct raster_state, desc),
    .desc_size = sizeof(D3D11_RASTERIZER_DESC2),
    .init = raster_init,
};

static HRESULT raster_create(ID3D11Device5 *device, const void *given, size_t size, void *out)
{
    if (!given)
        return REJECT_STATE(out, "there is no description");
    D3D11_RASTERIZER_DESC2 desc = {};
    memcpy(&desc, given, size);
    if (!IN_RANGE(desc.FillMode, D3D11_FILL_WIREFRAME, D3D11_FILL_SOLID) ||
        !IN_RANGE(desc.CullMode, D3D11_CULL_NONE, D3D11_CULL_BACK))
        return REJECT_STATE(out, "the fill or cull mode is unknown");
    if (desc.ForcedSampleCount > 16 || __builtin_popcount(desc.ForcedSampleCount) > 1)
        return REJECT_STATE(out, "a forced sample count is 1, 2, 4, 8 or 16");
    if (desc.ConservativeRaster)
        return REJECT_STATE(out, "conservative rasterization is not supported");
    return state_create(&raster_type, device, &desc, out);
}

static HRESULT WINAPI device_CreateRasterizerState(ID3D11Device5 *iface, const D3D11_RASTERIZER_DESC *desc,
                                                   ID3D11RasterizerState **out)
{
    return raster_create(iface, desc, sizeof(*desc), (void *)out);
}

static HRESULT WINAPI device_CreateRasterizerState1(ID3D11Device5 *iface, const D3D11_RASTERIZER_DESC1 *desc,
                                                    ID3D11RasterizerState1 **out)
{
    return raster_create(iface, desc, sizeof(*desc), (void *)out);
}

static HRESULT WINAPI device_CreateRasterizerState2(ID3D11Device5 *iface, const D3D11_RASTERIZER_DESC2 *desc,
                                                    ID3D11RasterizerState2 **out)
{
    return raster_create(iface, desc, sizeof(*desc), (void *)out);
}

void raster_state_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateRasterizerState);
    DEVICE_METHOD(CreateRasterizerState1);
    DEVICE_METHOD(CreateRasterizerState2);
}
