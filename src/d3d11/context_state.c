/* The bound state as a whole: clearing it, recording it again, and swapping it for a saved one. */
#include "d3d11/context.h"

#include <d3d10_1.h>

void pipeline_state_init(struct pipeline_state *state)
{
    memset(state, 0, sizeof(*state));
    for (size_t i = 0; i < COUNT_OF(state->blend_factor); i++)
        state->blend_factor[i] = 1;
    state->sample_mask = D3D11_DEFAULT_SAMPLE_MASK;
}

void pipeline_state_visit(const struct pipeline_state *state, void (*visit)(void *argument, void *object),
                          void *argument)
{
#define VISIT_ALL(array, member)                   \
    for (size_t i = 0; i < COUNT_OF(array); i++) { \
        if ((array)[i] member)                     \
            visit(argument, (array)[i] member);    \
    }
    void *const singles[] = { state->input_layout, state->index_buffer,  state->raster,    state->depth,
                              state->blend,        state->depth_stencil, state->predicate, state->foreign_targets };
    VISIT_ALL(singles, )
    VISIT_ALL(state->vertex_buffers, .buffer)
    VISIT_ALL(state->stream_outputs, )
    VISIT_ALL(state->colors, )
    VISIT_ALL(state->storage[STORAGE_GRAPHICS], )
    VISIT_ALL(state->storage[STORAGE_COMPUTE], )
    VISIT_ALL(state->stages, .shader)
    VISIT_ALL(state->stages, .classes)
    for (const struct stage_state *stage = state->stages; stage < state->stages + STAGE_COUNT; stage++) {
        VISIT_ALL(stage->uniforms, .buffer)
        VISIT_ALL(stage->samplers, )
        VISIT_ALL(stage->textures, )
    }
#undef VISIT_ALL
}

/* Leaves the stream with nothing bound, and with the context's fixed-function state. */
static void record_reset(struct context *context)
{
    RECORD(context->stream, reset_state);
    memset((void *)context->recorded_shaders, 0, sizeof(context->recorded_shaders));
    context->pending = PENDING_ALL;
    context->compute_has_windows = true;
    context_record_predicate(context, false);
    context_record_raster(context);
    context_record_merger(context);
}

void context_record_state(struct context *context)
{
    record_reset(context);
    context_record_inputs(context);
    context_record_stages(context);
    context_record_outputs(context);
}

void context_clear_state(struct context *context)
{
    pipeline_state_init(&context->state);
    record_reset(context);
}

static void WINAPI context_ClearState(ID3D11DeviceContext4 *iface)
{
    ENTER_CONTEXT(iface);
    context_clear_state(context);
}

struct context_state {
    struct child child;
    D3D_FEATURE_LEVEL level;
    enum context_api api;
    struct pipeline_state saved; /* holds references; empty while the state is the active one */
};

static void keep(void *unused, void *object)
{
    com_keep(object);
}

static void drop(void *unused, void *object)
{
    com_drop(object);
}

static void context_state_finish(struct com_object *object)
{
    pipeline_state_visit(&((struct context_state *)object)->saved, drop, nullptr);
}

static ID3DDeviceContextStateVtbl context_state_vtbl = { CHILD_METHODS };
COM_ENTRY_POINTS(context_state_vtbl)

static const struct com_class context_state_class = {
    .vtbl = &context_state_vtbl,
    .iids = CHILD_IIDS(&IID_ID3DDeviceContextState),
    .size = sizeof(struct context_state),
    .finish = context_state_finish,
};

static void WINAPI context_SwapDeviceContextState(ID3D11DeviceContext4 *iface, ID3DDeviceContextState *given,
                                                  ID3DDeviceContextState **previous)
{
    ENTER_CONTEXT(iface);
    struct context_state *next = (struct context_state *)given;
    GIVE(previous, nullptr);
    if (!next || context->is_deferred || !context_owns(context, next))
        return;
    struct context_state *old = context->active_state;
    if (!old)
        old = com_new_hidden(&context_state_class, context->child.com.parent);
    if (!old)
        return;
    GIVE(previous, com_share(old));
    if (next == old)
        return;

    old->level = context->level;
    old->saved = context->state;
    pipeline_state_visit(&old->saved, keep, nullptr);
    context->level = next->level;
    context_set_api(context, next->api);
    context->state = next->saved;
    context_hold_bound(context);
    context_record_state(context);
    pipeline_state_visit(&next->saved, drop, nullptr);
    pipeline_state_init(&next->saved);
    context->active_state = com_keep(next);
    com_drop(old);
}

static HRESULT WINAPI device_CreateDeviceContextState(ID3D11Device5 *iface, UINT flags, const D3D_FEATURE_LEVEL *levels,
                                                      UINT level_count, UINT sdk_version, REFIID emulated,
                                                      D3D_FEATURE_LEVEL *chosen, ID3DDeviceContextState **out)
{
    struct device *device = device_from(iface);
    GIVE(chosen, 0);
    GIVE(out, nullptr);
    D3D_FEATURE_LEVEL level = levels ? caps_choose_level(device->adapter, levels, level_count) : 0;
    if (!level)
        return REJECT_PROBE(E_INVALIDARG, "the GPU has none of the feature levels asked for");
    if (flags & ~D3D11_1_CREATE_DEVICE_CONTEXT_STATE_SINGLETHREADED || !emulated)
        return REJECT(E_INVALIDARG, "a flag is unknown, or no interface is named");
    GIVE(chosen, level);
    if (!out)
        return S_FALSE;

    struct context_state *state = com_new(&context_state_class, &device->com);
    if (state) {
        state->level = level;
        state->api =
            iid_is_among(emulated, IIDS(&IID_ID3D10Device, &IID_ID3D10Device1)) ? CONTEXT_API_D3D10 : CONTEXT_API_D3D11;
        pipeline_state_init(&state->saved);
        device->level = MAX(device->level, level);
        device->has_d3d10 = true;
    }
    return child_hand_over(state, S_OK, (void *)out);
}

void context_state_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateDeviceContextState);
}

void state_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(ClearState);
    CONTEXT_METHOD(SwapDeviceContextState);
}
