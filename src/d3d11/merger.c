/* Blending, depth and stencil. */
#include "d3d11/context.h"

static void record_blend(struct context *context)
{
    const struct pipeline_state *state = &context->state;
    RECORD(context->stream, set_blend, .sample_mask = state->sample_mask,
           .blend = state->blend ? state->blend->gpu : nullptr);
}

static void record_blend_color(struct context *context)
{
    const float *factor = context->state.blend_factor;
    RECORD(context->stream, set_blend_color, .color = { factor[0], factor[1], factor[2], factor[3] });
}

static void WINAPI context_OMSetBlendState(ID3D11DeviceContext4 *iface, ID3D11BlendState *blend, const float factor[4],
                                           UINT sample_mask)
{
    static const float ones[] = { 1, 1, 1, 1 };
    ENTER_CONTEXT(iface);
    struct pipeline_state *state = &context->state;
    if (state->blend != (struct blend_state *)blend || state->sample_mask != sample_mask) {
        if (!context_hold(context, blend))
            return;
        state->blend = (struct blend_state *)blend;
        state->sample_mask = sample_mask;
        record_blend(context);
    }
    if (!factor)
        factor = ones;
    if (!same_words(state->blend_factor, factor, sizeof(ones))) {
        memcpy(state->blend_factor, factor, sizeof(ones));
        record_blend_color(context);
    }
}

void context_record_depth_stencil(struct context *context)
{
    const struct pipeline_state *state = &context->state;
    struct gpu_depth_stencil gpu = { .depth_test = true, .depth_write = true, .depth_compare = VK_COMPARE_OP_LESS };
    if (state->depth_stencil)
        gpu = state->depth_stencil->gpu;
    if (gpu.stencil_test)
        gpu.reference = state->stencil_reference;
    UINT flags = state->depth ? state->depth->depth_flags : 0;
    if (flags & D3D11_DSV_READ_ONLY_DEPTH)
        gpu.depth_write = false;
    if (flags & D3D11_DSV_READ_ONLY_STENCIL)
        gpu.write_mask = 0;
    RECORD(context->stream, set_depth_stencil, .state = gpu);
}

static void WINAPI context_OMSetDepthStencilState(ID3D11DeviceContext4 *iface, ID3D11DepthStencilState *given,
                                                  UINT reference)
{
    ENTER_CONTEXT(iface);
    struct pipeline_state *state = &context->state;
    reference &= UINT8_MAX;
    if (state->depth_stencil == (struct depth_stencil_state *)given && state->stencil_reference == reference)
        return;
    if (!context_hold(context, given))
        return;
    state->depth_stencil = (struct depth_stencil_state *)given;
    state->stencil_reference = reference;
    context_record_depth_stencil(context);
}

void context_record_merger(struct context *context)
{
    record_blend(context);
    record_blend_color(context);
    context_record_depth_stencil(context);
}

static void WINAPI context_OMGetBlendState(ID3D11DeviceContext4 *iface, ID3D11BlendState **blend, float factor[4],
                                           UINT *sample_mask)
{
    ENTER_CONTEXT(iface);
    GIVE(blend, com_share(context->state.blend));
    GIVE(sample_mask, context->state.sample_mask);
    if (factor)
        memcpy(factor, context->state.blend_factor, sizeof(context->state.blend_factor));
}

static void WINAPI context_OMGetDepthStencilState(ID3D11DeviceContext4 *iface, ID3D11DepthStencilState **state,
                                                  UINT *reference)
{
    ENTER_CONTEXT(iface);
    GIVE(state, com_share(context->state.depth_stencil));
    GIVE(reference, context->state.stencil_reference);
}

void merger_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(OMSetBlendState);
    CONTEXT_METHOD(OMSetDepthStencilState);
    CONTEXT_METHOD(OMGetBlendState);
    CONTEXT_METHOD(OMGetDepthStencilState);
}
