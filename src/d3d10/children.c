/* Views, states, shaders and queries, and the table that pairs each kind of child with its Direct3D 10 side. */
#include "d3d10/convert.h"
#include "d3d11/query.h"

void WINAPI child_GetDevice_10(void *iface, ID3D10Device **device)
{
    *device = com_share(d3d10_find_device(child_device(to_11(iface)), &IID_ID3D10Device));
}

static void WINAPI view_GetResource(void *iface, ID3D10Resource **resource)
{
    *resource = com_share(to_10(((struct view *)to_11(iface))->span.resource));
}

/* For a description that is the start of the `desc` member of the Direct3D 11 object. */
#define SAME_DESC(name, object_type, desc_type)                                \
    static void WINAPI name(void *iface, void *desc)                           \
    {                                                                          \
        memcpy(desc, &((object_type *)to_11(iface))->desc, sizeof(desc_type)); \
    }

SAME_DESC(texture_view_GetDesc, struct view, D3D10_SHADER_RESOURCE_VIEW_DESC)
SAME_DESC(color_view_GetDesc, struct view, D3D10_RENDER_TARGET_VIEW_DESC)
SAME_DESC(sampler_GetDesc, struct sampler, D3D10_SAMPLER_DESC)
SAME_DESC(raster_state_GetDesc, struct raster_state, D3D10_RASTERIZER_DESC)
SAME_DESC(depth_stencil_state_GetDesc, struct depth_stencil_state, D3D10_DEPTH_STENCIL_DESC)
SAME_DESC(query_GetDesc, struct query, D3D10_QUERY_DESC)

static void WINAPI depth_view_GetDesc(ID3D10DepthStencilView *iface, D3D10_DEPTH_STENCIL_VIEW_DESC *out)
{
    memcpy(out, &((struct view *)to_11(iface))->desc, sizeof(*out));
    out->ViewDimension--; /* a view_desc has the numbering of D3D11_SRV_DIMENSION */
}

static void WINAPI blend_state_GetDesc1(ID3D10BlendState1 *iface, D3D10_BLEND_DESC1 *out)
{
    blend_GetDesc(to_11(iface), (D3D11_BLEND_DESC *)out);
}

/* Direct3D 10.0 has one set of factors: that of whichever targets blend. */
static void WINAPI blend_state_GetDesc(ID3D10BlendState1 *iface, D3D10_BLEND_DESC *out)
{
    D3D10_BLEND_DESC1 desc;
    blend_state_GetDesc1(iface, &desc);
    const D3D10_RENDER_TARGET_BLEND_DESC1 *shared = &desc.RenderTarget[0];
    for (int i = MAX_TARGETS - 1; i >= 0; i--) {
        out->BlendEnable[i] = desc.RenderTarget[i].BlendEnable;
        out->RenderTargetWriteMask[i] = desc.RenderTarget[i].RenderTargetWriteMask;
        if (out->BlendEnable[i])
            shared = &desc.RenderTarget[i];
    }
    out->AlphaToCoverageEnable = desc.AlphaToCoverageEnable;
    out->SrcBlend = shared->SrcBlend;
    out->DestBlend = shared->DestBlend;
    out->BlendOp = shared->BlendOp;
    out->SrcBlendAlpha = shared->SrcBlendAlpha;
    out->DestBlendAlpha = shared->DestBlendAlpha;
    out->BlendOpAlpha = shared->BlendOpAlpha;
}

static void WINAPI query_Begin(ID3D10Query *iface)
{
    context_methods.Begin(context_of(iface), to_11(iface));
}

static void WINAPI query_End(ID3D10Query *iface)
{
    context_methods.End(context_of(iface), to_11(iface));
}

static bool is_statistics(ID3D10Query *iface)
{
    D3D10_QUERY_DESC desc;
    query_GetDesc(iface, &desc);
    return desc.Query == D3D10_QUERY_PIPELINE_STATISTICS;
}

static UINT WINAPI query_GetDataSize(ID3D10Query *iface)
{
    return is_statistics(iface) ? sizeof(D3D10_QUERY_DATA_PIPELINE_STATISTICS) : query_get_data_size(to_11(iface));
}

static HRESULT WINAPI query_GetData(ID3D10Query *iface, void *data, UINT size, UINT flags)
{
    if (!data || !size || !is_statistics(iface))
        return context_methods.GetData(context_of(iface), to_11(iface), data, size, flags);
    if (size != query_GetDataSize(iface))
        return REJECT(E_INVALIDARG, "%u bytes is not the size of the query's data", size);
    /* Direct3D 11 added its three stages at the end. */
    D3D11_QUERY_DATA_PIPELINE_STATISTICS all;
    HRESULT result = context_methods.GetData(context_of(iface), to_11(iface), &all, sizeof(all), flags);
    if (result == S_OK)
        memcpy(data, &all, size);
    return result;
}

#define VIEW_METHODS_10 CHILD_METHODS_10, .GetResource = (void *)view_GetResource

static ID3D10DeviceChildVtbl plain_vtbl = { CHILD_METHODS_10 };
COM_ENTRY_POINTS(plain_vtbl)
static ID3D10ShaderResourceView1Vtbl texture_view_vtbl = { VIEW_METHODS_10, .GetDesc = (void *)texture_view_GetDesc,
                                                           .GetDesc1 = (void *)texture_view_GetDesc };
COM_ENTRY_POINTS(texture_view_vtbl)
static ID3D10RenderTargetViewVtbl color_view_vtbl = { VIEW_METHODS_10, .GetDesc = (void *)color_view_GetDesc };
COM_ENTRY_POINTS(color_view_vtbl)
static ID3D10DepthStencilViewVtbl depth_view_vtbl = { VIEW_METHODS_10, .GetDesc = depth_view_GetDesc };
COM_ENTRY_POINTS(depth_view_vtbl)
static ID3D10SamplerStateVtbl sampler_vtbl = { CHILD_METHODS_10, .GetDesc = (void *)sampler_GetDesc };
COM_ENTRY_POINTS(sampler_vtbl)
static ID3D10RasterizerStateVtbl raster_state_vtbl = { CHILD_METHODS_10, .GetDesc = (void *)raster_state_GetDesc };
COM_ENTRY_POINTS(raster_state_vtbl)
static ID3D10DepthStencilStateVtbl depth_stencil_state_vtbl = { CHILD_METHODS_10,
                                                                .GetDesc = (void *)depth_stencil_state_GetDesc };
COM_ENTRY_POINTS(depth_stencil_state_vtbl)
static ID3D10BlendState1Vtbl blend_state_vtbl = { CHILD_METHODS_10, .GetDesc = blend_state_GetDesc,
                                                  .GetDesc1 = blend_state_GetDesc1 };
COM_ENTRY_POINTS(blend_state_vtbl)
static ID3D10QueryVtbl query_vtbl = { CHILD_METHODS_10,
                                      .Begin = query_Begin,
                                      .End = query_End,
                                      .GetData = query_GetData,
                                      .GetDataSize = query_GetDataSize,
                                      .GetDesc = (void *)query_GetDesc };
COM_ENTRY_POINTS(query_vtbl)

#define KIND(name, vtbl, ...) \
    { &IID_ID3D11##name, &vtbl, IIDS(&IID_ID3D10##name, &IID_ID3D10DeviceChild __VA_OPT__(, ) __VA_ARGS__) }

/* The first that an object implements is its kind. */
static const struct kind {
    const IID *in_11;
    void *vtbl;
    const IID *const *in_10;
} kinds[] = {
    KIND(Buffer, buffer_vtbl_10, &IID_ID3D10Resource),
    KIND(Texture1D, texture_1d_vtbl_10, &IID_ID3D10Resource),
    KIND(Texture2D, texture_2d_vtbl_10, &IID_ID3D10Resource),
    KIND(Texture3D, texture_3d_vtbl_10, &IID_ID3D10Resource),
    KIND(ShaderResourceView, texture_view_vtbl, &IID_ID3D10View, &IID_ID3D10ShaderResourceView1),
    KIND(RenderTargetView, color_view_vtbl, &IID_ID3D10View),
    KIND(DepthStencilView, depth_view_vtbl, &IID_ID3D10View),
    KIND(SamplerState, sampler_vtbl),
    KIND(RasterizerState, raster_state_vtbl),
    KIND(DepthStencilState, depth_stencil_state_vtbl),
    KIND(BlendState, blend_state_vtbl, &IID_ID3D10BlendState1),
    KIND(InputLayout, plain_vtbl),
    KIND(VertexShader, plain_vtbl),
    KIND(GeometryShader, plain_vtbl),
    KIND(PixelShader, plain_vtbl),
    KIND(Query, query_vtbl, &IID_ID3D10Asynchronous),
};

static const struct kind *kind_of(const struct com_object *object)
{
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        if (iid_is_among(kinds[i].in_11, object->class->iids))
            return &kinds[i];
    }
    return nullptr;
}

void *to_10(void *child)
{
    struct com_interface *iface = child ? &((struct child *)child)->d3d10 : nullptr;
    return !iface || iface->vtbl ? iface : com_attach(iface, kind_of(child)->vtbl, child);
}

void *d3d10_find_child(struct com_object *object, REFIID iid)
{
    const struct kind *kind = kind_of(object);
    /* Only some queries are predicates, and their class knows which. */
    if (kind && IsEqualIID(iid, &IID_ID3D10Predicate))
        return object->class->find_interface(object, &IID_ID3D11Predicate) ? to_10(object) : nullptr;
    return kind && iid_is_among(iid, kind->in_10) ? to_10(object) : nullptr;
}
