#include "d3d10/interfaces.h"
#include "d3d11/states.h"

/* The bits of a D3D11_FILTER. */
enum { MIP_LINEAR = 0x1, MAG_LINEAR = 0x4, MIN_LINEAR = 0x10, ANISOTROPIC = 0x40, REDUCTION_SHIFT = 7 };
enum { REDUCE_AVERAGE, REDUCE_COMPARE, REDUCE_MINIMUM, REDUCE_MAXIMUM };

static void WINAPI sampler_GetDesc(ID3D11SamplerState *iface, D3D11_SAMPLER_DESC *desc)
{
    *desc = ((struct sampler *)iface)->desc;
}

static void sampler_finish(struct com_object *object)
{
    gpu_destroy(child_device(object)->gpu, ((struct sampler *)object)->gpu);
}

static HRESULT sampler_init(void *state)
{
    struct sampler *sampler = state;
    const D3D11_SAMPLER_DESC *desc = &sampler->desc;
    UINT reduction = desc->Filter >> REDUCTION_SHIFT;
    /* Address modes are in Vulkan's order, counted from one. So are comparisons, which the core also counts so. */
    struct gpu_sampler_desc gpu = {
        .mag_filter = !!(desc->Filter & MAG_LINEAR),
        .min_filter = !!(desc->Filter & MIN_LINEAR),
        .mip_filter = !!(desc->Filter & MIP_LINEAR),
        .anisotropy = desc->MaxAnisotropy,
        .address = { desc->AddressU - 1, desc->AddressV - 1, desc->AddressW - 1 },
        .compare = reduction == REDUCE_COMPARE ? desc->ComparisonFunc : 0,
        .reduction = reduction >= REDUCE_MINIMUM ? reduction - 1 : 0,
        .cube_seams = child_device(sampler)->level < D3D_FEATURE_LEVEL_10_0,
        .lod_bias = desc->MipLODBias,
        .min_lod = MIN(desc->MinLOD, desc->MaxLOD),
        .max_lod = desc->MaxLOD,
    };
    memcpy(gpu.border, desc->BorderColor, sizeof(gpu.border));
    gpu_sampler_apply_options(&gpu);
    return hresult_from_vk(gpu_sampler_create(child_device(sampler)->gpu, &gpu, &sampler->gpu));
}

static ID3D11SamplerStateVtbl sampler_vtbl = { CHILD_METHODS, .GetDesc = sampler_GetDesc };
COM_ENTRY_POINTS(sampler_vtbl)

static const struct state_type sampler_type = {
    .kind = STATE_SAMPLER,
    .class = { .vtbl = &sampler_vtbl,
               .iids = CHILD_IIDS(&IID_ID3D11SamplerState),
               .size = sizeof(struct sampler),
               .find_interface = d3d10_find_child,
               .finish = sampler_finish },
    .desc_offset = offsetof(struct sampler, desc),
    .desc_size = sizeof(D3D11_SAMPLER_DESC),
    .init = sampler_init,
};

static HRESULT WINAPI device_CreateSamplerState(ID3D11Device5 *iface, const D3D11_SAMPLER_DESC *given,
                                                ID3D11SamplerState **out)
{
    if (!given)
        return REJECT_STATE(out, "there is no description");
    D3D11_SAMPLER_DESC desc = *given;
    UINT reduction = (UINT)desc.Filter >> REDUCTION_SHIFT;
    UINT last_reduction = device_from(iface)->adapter->features12.samplerFilterMinmax ? REDUCE_MAXIMUM : REDUCE_COMPARE;
    UINT filters = desc.Filter & ((1 << REDUCTION_SHIFT) - 1);
    if (reduction > last_reduction ||
        (filters != D3D11_FILTER_ANISOTROPIC && filters & ~D3D11_FILTER_MIN_MAG_MIP_LINEAR))
        return REJECT_STATE(out, "the filter is unknown or unsupported");

    const D3D11_TEXTURE_ADDRESS_MODE modes[] = { desc.AddressU, desc.AddressV, desc.AddressW };
    bool has_border = false;
    for (size_t i = 0; i < COUNT_OF(modes); i++) {
        if (!IN_RANGE(modes[i], D3D11_TEXTURE_ADDRESS_WRAP, D3D11_TEXTURE_ADDRESS_MIRROR_ONCE))
            return REJECT_STATE(out, "an address mode is unknown");
        has_border |= modes[i] == D3D11_TEXTURE_ADDRESS_BORDER;
    }
    if (!has_border)
        memset(desc.BorderColor, 0, sizeof(desc.BorderColor));
    if (!(filters & ANISOTROPIC))
        desc.MaxAnisotropy = 0;
    if (reduction != REDUCE_COMPARE)
        desc.ComparisonFunc = D3D11_COMPARISON_NEVER;
    if (desc.MaxAnisotropy > D3D11_MAX_MAXANISOTROPY || !is_comparison(desc.ComparisonFunc) ||
        __builtin_isunordered(desc.MinLOD, desc.MaxLOD) || __builtin_isnan(desc.MipLODBias))
        return REJECT_STATE(out, "the anisotropy, comparison or level of detail is out of range");
    return state_create(&sampler_type, iface, &desc, (void *)out);
}

void sampler_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateSamplerState);
}
