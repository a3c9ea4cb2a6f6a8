/* Immutable state objects. A device has one for each description. */
#pragma once

#include "d3d11/device.h"

struct sampler {
    struct child child;
    struct gpu_sampler *gpu;
    D3D11_SAMPLER_DESC desc;
};

struct blend_state {
    struct child child;
    const struct gpu_blend *gpu;
    D3D11_BLEND_DESC1 desc;
};

struct raster_state {
    struct child child;
    struct gpu_raster gpu;
    D3D11_RASTERIZER_DESC2 desc;
};

struct depth_stencil_state {
    struct child child;
    struct gpu_depth_stencil gpu;
    D3D11_DEPTH_STENCIL_DESC desc;
};

struct state_type {
    enum state_kind kind;
    struct com_class class;
    size_t desc_offset, desc_size;
    /* Builds the Vulkan side of an object whose description is in place. */
    HRESULT (*init)(void *state);
};

/* Finds or makes the object for `desc`, in which whatever has no effect has its default and padding is zero. */
HRESULT state_create(const struct state_type *type, void *device, const void *desc, void *out);

void states_clear(struct device *device);

void WINAPI blend_GetDesc(ID3D11BlendState1 *iface, D3D11_BLEND_DESC *out);

void blend_state_add_methods(ID3D11Device5Vtbl *vtbl);
void depth_stencil_state_add_methods(ID3D11Device5Vtbl *vtbl);
void raster_state_add_methods(ID3D11Device5Vtbl *vtbl);
void sampler_add_methods(ID3D11Device5Vtbl *vtbl);

#define IN_RANGE(value, first, last) ((UINT)(value) - (UINT)(first) <= (UINT)(last) - (UINT)(first))

static inline bool is_comparison(D3D11_COMPARISON_FUNC function)
{
    return IN_RANGE(function, D3D11_COMPARISON_NEVER, D3D11_COMPARISON_ALWAYS);
}

#define REJECT_STATE(out, reason) child_hand_over(nullptr, REJECT(E_INVALIDARG, reason), (void *)(out))
