#include "d3d10/interfaces.h"
#include "d3d11/states.h"

static void WINAPI depth_stencil_GetDesc(ID3D11DepthStencilState *iface, D3D11_DEPTH_STENCIL_DESC *desc)
{
    *desc = ((struct depth_stencil_state *)iface)->desc;
}

/* Operations and comparisons are in Vulkan's order, counted from one. */
static struct gpu_stencil_face convert_face(D3D11_DEPTH_STENCILOP_DESC face)
{
    return (struct gpu_stencil_face){ face.StencilFailOp - 1, face.StencilPassOp - 1, face.StencilDepthFailOp - 1,
                                      face.StencilFunc - 1 };
}

static HRESULT depth_stencil_init(void *object)
{
    struct depth_stencil_state *state = object;
    const D3D11_DEPTH_STENCIL_DESC *desc = &state->desc;
    if (desc->DepthEnable) {
        state->gpu.depth_test = true;
        state->gpu.depth_write = desc->DepthWriteMask;
        state->gpu.depth_compare = desc->DepthFunc - 1;
    }
    if (desc->StencilEnable) {
        state->gpu.stencil_test = true;
        state->gpu.read_mask = desc->StencilReadMask;
        state->gpu.write_mask = desc->StencilWriteMask;
        state->gpu.front = convert_face(desc->FrontFace);
        state->gpu.back = convert_face(desc->BackFace);
    }
    return S_OK;
}

static ID3D11DepthStencilStateVtbl depth_stencil_vtbl = { CHILD_METHODS, .GetDesc = depth_stencil_GetDesc };
COM_ENTRY_POINTS(depth_stencil_vtbl)

static const struct state_type depth_stencil_type = {
    .kind = STATE_DEPTH_STENCIL,
    .class = { .vtbl = &depth_stencil_vtbl,
               .iids = CHILD_IIDS(&IID_ID3D11DepthStencilState),
               .size = sizeof(struct depth_stencil_state),
               .find_interface = d3d10_find_child },
    .desc_offset = offsetof(struct depth_stencil_state, desc),
    .desc_size = sizeof(D3D11_DEPTH_STENCIL_DESC),
    .init = depth_stencil_init,
};

static bool is_operation(D3D11_STENCIL_OP op)
{
    return IN_RANGE(op, D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_DECR);
}

static bool is_face(D3D11_DEPTH_STENCILOP_DESC face)
{
    return is_operation(face.StencilFailOp) && is_operation(face.StencilDepthFailOp) &&
           is_operation(face.StencilPassOp) && is_comparison(face.StencilFunc);
}

static HRESULT WINAPI device_CreateDepthStencilState(ID3D11Device5 *iface, const D3D11_DEPTH_STENCIL_DESC *given,
                                                     ID3D11DepthStencilState **out)
{
    const D3D11_DEPTH_STENCILOP_DESC idle = { D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_KEEP, D3D11_STENCIL_OP_KEEP,
                                              D3D11_COMPARISON_ALWAYS };
    if (!given)
        return REJECT_STATE(out, "there is no description");
    D3D11_DEPTH_STENCIL_DESC desc;
    memset(&desc, 0, sizeof(desc));
    desc.DepthEnable = !!given->DepthEnable;
    desc.DepthWriteMask = desc.DepthEnable ? given->DepthWriteMask : D3D11_DEPTH_WRITE_MASK_ALL;
    desc.DepthFunc = desc.DepthEnable ? given->DepthFunc : D3D11_COMPARISON_LESS;
    desc.StencilEnable = !!given->StencilEnable;
    desc.StencilReadMask = desc.StencilEnable ? given->StencilReadMask : D3D11_DEFAULT_STENCIL_READ_MASK;
    desc.StencilWriteMask = desc.StencilEnable ? given->StencilWriteMask : D3D11_DEFAULT_STENCIL_WRITE_MASK;
    desc.FrontFace = desc.StencilEnable ? given->FrontFace : idle;
    desc.BackFace = desc.StencilEnable ? given->BackFace : idle;
    if ((UINT)desc.DepthWriteMask > D3D11_DEPTH_WRITE_MASK_ALL || !is_comparison(desc.DepthFunc) ||
        !is_face(desc.FrontFace) || !is_face(desc.BackFace))
        return REJECT_STATE(out, "a mask, comparison or operation is unknown");
    return state_create(&depth_stencil_type, iface, &desc, (void *)out);
}

void depth_stencil_state_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateDepthStencilState);
}
