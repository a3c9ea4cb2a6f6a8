#include "d3d10/interfaces.h"
#include "d3d11/states.h"

enum { FOR_COLOR = 1, FOR_ALPHA = 2, FOR_BOTH = 3 };

static const struct {
    uint8_t vk, allowed;
} factors[] = {
    [D3D11_BLEND_ZERO] = { VK_BLEND_FACTOR_ZERO, FOR_BOTH },
    [D3D11_BLEND_ONE] = { VK_BLEND_FACTOR_ONE, FOR_BOTH },
    [D3D11_BLEND_SRC_COLOR] = { VK_BLEND_FACTOR_SRC_COLOR, FOR_COLOR },
    [D3D11_BLEND_INV_SRC_COLOR] = { VK_BLEND_FACTOR_ONE_MINUS_SRC_COLOR, FOR_COLOR },
    [D3D11_BLEND_SRC_ALPHA] = { VK_BLEND_FACTOR_SRC_ALPHA, FOR_BOTH },
    [D3D11_BLEND_INV_SRC_ALPHA] = { VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA, FOR_BOTH },
    [D3D11_BLEND_DEST_ALPHA] = { VK_BLEND_FACTOR_DST_ALPHA, FOR_BOTH },
    [D3D11_BLEND_INV_DEST_ALPHA] = { VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA, FOR_BOTH },
    [D3D11_BLEND_DEST_COLOR] = { VK_BLEND_FACTOR_DST_COLOR, FOR_COLOR },
    [D3D11_BLEND_INV_DEST_COLOR] = { VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR, FOR_COLOR },
    [D3D11_BLEND_SRC_ALPHA_SAT] = { VK_BLEND_FACTOR_SRC_ALPHA_SATURATE, FOR_BOTH },
    [D3D11_BLEND_BLEND_FACTOR] = { VK_BLEND_FACTOR_CONSTANT_COLOR, FOR_BOTH },
    [D3D11_BLEND_INV_BLEND_FACTOR] = { VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR, FOR_BOTH },
    [D3D11_BLEND_SRC1_COLOR] = { VK_BLEND_FACTOR_SRC1_COLOR, FOR_COLOR },
    [D3D11_BLEND_INV_SRC1_COLOR] = { VK_BLEND_FACTOR_ONE_MINUS_SRC1_COLOR, FOR_COLOR },
    [D3D11_BLEND_SRC1_ALPHA] = { VK_BLEND_FACTOR_SRC1_ALPHA, FOR_BOTH },
    [D3D11_BLEND_INV_SRC1_ALPHA] = { VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA, FOR_BOTH },
};

static const uint8_t logic_ops[] = {
    [D3D11_LOGIC_OP_CLEAR] = VK_LOGIC_OP_CLEAR,
    [D3D11_LOGIC_OP_SET] = VK_LOGIC_OP_SET,
    [D3D11_LOGIC_OP_COPY] = VK_LOGIC_OP_COPY,
    [D3D11_LOGIC_OP_COPY_INVERTED] = VK_LOGIC_OP_COPY_INVERTED,
    [D3D11_LOGIC_OP_NOOP] = VK_LOGIC_OP_NO_OP,
    [D3D11_LOGIC_OP_INVERT] = VK_LOGIC_OP_INVERT,
    [D3D11_LOGIC_OP_AND] = VK_LOGIC_OP_AND,
    [D3D11_LOGIC_OP_NAND] = VK_LOGIC_OP_NAND,
    [D3D11_LOGIC_OP_OR] = VK_LOGIC_OP_OR,
    [D3D11_LOGIC_OP_NOR] = VK_LOGIC_OP_NOR,
    [D3D11_LOGIC_OP_XOR] = VK_LOGIC_OP_XOR,
    [D3D11_LOGIC_OP_EQUIV] = VK_LOGIC_OP_EQUIVALENT,
    [D3D11_LOGIC_OP_AND_REVERSE] = VK_LOGIC_OP_AND_REVERSE,
    [D3D11_LOGIC_OP_AND_INVERTED] = VK_LOGIC_OP_AND_INVERTED,
    [D3D11_LOGIC_OP_OR_REVERSE] = VK_LOGIC_OP_OR_REVERSE,
    [D3D11_LOGIC_OP_OR_INVERTED] = VK_LOGIC_OP_OR_INVERTED,
};

static void WINAPI blend_GetDesc1(ID3D11BlendState1 *iface, D3D11_BLEND_DESC1 *desc)
{
    *desc = ((struct blend_state *)iface)->desc;
}

void WINAPI blend_GetDesc(ID3D11BlendState1 *iface, D3D11_BLEND_DESC *out)
{
    const D3D11_BLEND_DESC1 *desc = &((struct blend_state *)iface)->desc;
    out->AlphaToCoverageEnable = desc->AlphaToCoverageEnable;
    out->IndependentBlendEnable = desc->IndependentBlendEnable;
    for (int i = 0; i < MAX_TARGETS; i++) {
        const D3D11_RENDER_TARGET_BLEND_DESC1 *from = &desc->RenderTarget[i];
        out->RenderTarget[i] = (D3D11_RENDER_TARGET_BLEND_DESC){ from->BlendEnable,   from->SrcBlend,
                                                                 from->DestBlend,     from->BlendOp,
                                                                 from->SrcBlendAlpha, from->DestBlendAlpha,
                                                                 from->BlendOpAlpha,  from->RenderTargetWriteMask };
    }
}

static HRESULT blend_init(void *state)
{
    struct blend_state *blend = state;
    const D3D11_RENDER_TARGET_BLEND_DESC1 *targets = blend->desc.RenderTarget;
    struct gpu_blend gpu = { .alpha_to_coverage = blend->desc.AlphaToCoverageEnable,
                             .logic_op = targets->LogicOpEnable ? logic_ops[targets->LogicOp] + 1 : 0 };
    for (int i = 0; i < MAX_TARGETS; i++) {
        const D3D11_RENDER_TARGET_BLEND_DESC1 *from = &targets[i];
        /* Operations are in Vulkan's order, counted from one. */
        if (from->BlendEnable)
            gpu.targets[i] = (struct gpu_target_blend){ true,
                                                        0,
                                                        factors[from->SrcBlend].vk,
                                                        factors[from->DestBlend].vk,
                                                        from->BlendOp - 1,
                                                        factors[from->SrcBlendAlpha].vk,
                                                        factors[from->DestBlendAlpha].vk,
                                                        from->BlendOpAlpha - 1 };
        gpu.targets[i].write_mask = from->RenderTargetWriteMask;
    }
    blend->gpu = gpu_intern_blend(child_device(blend)->gpu, &gpu);
    return S_OK;
}

static ID3D11BlendState1Vtbl blend_vtbl = { CHILD_METHODS, .GetDesc = blend_GetDesc, .GetDesc1 = blend_GetDesc1 };
COM_ENTRY_POINTS(blend_vtbl)

static const struct state_type blend_type = {
    .kind = STATE_BLEND,
    .class = { .vtbl = &blend_vtbl,
               .iids = CHILD_IIDS(&IID_ID3D11BlendState, &IID_ID3D11BlendState1),
               .size = sizeof(struct blend_state),
               .find_interface = d3d10_find_child },
    .desc_offset = offsetof(struct blend_state, desc),
    .desc_size = sizeof(D3D11_BLEND_DESC1),
    .init = blend_init,
};

static bool is_equation(D3D11_BLEND source, D3D11_BLEND destination, D3D11_BLEND_OP op, UINT channels)
{
    return (UINT)source < COUNT_OF(factors) && (UINT)destination < COUNT_OF(factors) &&
           factors[source].allowed & factors[destination].allowed & channels &&
           IN_RANGE(op, D3D11_BLEND_OP_ADD, D3D11_BLEND_OP_MAX);
}

/* Field by field, so that the padding stays zero. */
static bool normalise_target(D3D11_RENDER_TARGET_BLEND_DESC1 *to, const D3D11_RENDER_TARGET_BLEND_DESC1 *from)
{
    bool blends = from->BlendEnable;
    to->BlendEnable = blends;
    to->SrcBlend = blends ? from->SrcBlend : D3D11_BLEND_ONE;
    to->DestBlend = blends ? from->DestBlend : D3D11_BLEND_ZERO;
    to->BlendOp = blends ? from->BlendOp : D3D11_BLEND_OP_ADD;
    to->SrcBlendAlpha = blends ? from->SrcBlendAlpha : D3D11_BLEND_ONE;
    to->DestBlendAlpha = blends ? from->DestBlendAlpha : D3D11_BLEND_ZERO;
    to->BlendOpAlpha = blends ? from->BlendOpAlpha : D3D11_BLEND_OP_ADD;
    to->LogicOpEnable = !!from->LogicOpEnable;
    to->LogicOp = from->LogicOpEnable ? from->LogicOp : D3D11_LOGIC_OP_NOOP;
    to->RenderTargetWriteMask = from->RenderTargetWriteMask;
    return is_equation(to->SrcBlend, to->DestBlend, to->BlendOp, FOR_COLOR) &&
           is_equation(to->SrcBlendAlpha, to->DestBlendAlpha, to->BlendOpAlpha, FOR_ALPHA) &&
           (UINT)to->LogicOp < COUNT_OF(logic_ops) && to->RenderTargetWriteMask <= D3D11_COLOR_WRITE_ENABLE_ALL;
}

static bool has_second_source(const D3D11_RENDER_TARGET_BLEND_DESC1 *target)
{
    D3D11_BLEND highest =
        MAX(MAX(target->SrcBlend, target->DestBlend), MAX(target->SrcBlendAlpha, target->DestBlendAlpha));
    return highest >= D3D11_BLEND_SRC1_COLOR;
}

static HRESULT WINAPI device_CreateBlendState1(ID3D11Device5 *iface, const D3D11_BLEND_DESC1 *given,
                                               ID3D11BlendState1 **out)
{
    if (!given)
        return REJECT_STATE(out, "there is no description");
    D3D11_BLEND_DESC1 desc;
    memset(&desc, 0, sizeof(desc));
    desc.AlphaToCoverageEnable = !!given->AlphaToCoverageEnable;
    desc.IndependentBlendEnable = !!given->IndependentBlendEnable;
    for (int i = 0; i < MAX_TARGETS; i++) {
        D3D11_RENDER_TARGET_BLEND_DESC1 *target = &desc.RenderTarget[i];
        if (!normalise_target(target, &given->RenderTarget[desc.IndependentBlendEnable ? i : 0]))
            return REJECT_STATE(out, "a factor, operation or mask is out of range");
        if (has_second_source(target) && !device_from(iface)->adapter->features.dualSrcBlend)
            return REJECT_STATE(out, "the GPU cannot blend with a second source");
        if (target->LogicOpEnable &&
            (target->BlendEnable || desc.IndependentBlendEnable || !device_from(iface)->adapter->features.logicOp))
            return REJECT_STATE(out, "a logic operation needs a GPU that has them, and no blending of any kind");
    }
    return state_create(&blend_type, iface, &desc, (void *)out);
}

static HRESULT WINAPI device_CreateBlendState(ID3D11Device5 *iface, const D3D11_BLEND_DESC *given,
                                              ID3D11BlendState **out)
{
    if (!given)
        return REJECT_STATE(out, "there is no description");
    D3D11_BLEND_DESC1 desc = { .AlphaToCoverageEnable = given->AlphaToCoverageEnable,
                               .IndependentBlendEnable = given->IndependentBlendEnable };
    for (int i = 0; i < MAX_TARGETS; i++) {
        const D3D11_RENDER_TARGET_BLEND_DESC *from = &given->RenderTarget[i];
        desc.RenderTarget[i] = (D3D11_RENDER_TARGET_BLEND_DESC1){ from->BlendEnable,    FALSE,
                                                                  from->SrcBlend,       from->DestBlend,
                                                                  from->BlendOp,        from->SrcBlendAlpha,
                                                                  from->DestBlendAlpha, from->BlendOpAlpha,
                                                                  D3D11_LOGIC_OP_NOOP,  from->RenderTargetWriteMask };
    }
    return device_CreateBlendState1(iface, &desc, (ID3D11BlendState1 **)out);
}

void blend_state_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateBlendState);
    DEVICE_METHOD(CreateBlendState1);
}
