/* Making and ending contexts. */
#include "d3d11/context.h"

#include "d3d11/sharing.h"
#include "d3d11/signals.h"

ID3D11DeviceContext4Vtbl context_methods;
static ID3D11DeviceContext4Vtbl muted_methods, context_vtbl, muted_vtbl;

bool context_hold_new(struct context *context, void *child)
{
    if (!context_owns(context, child))
        return false;
    com_hold_new(&context->holder, child);
    return true;
}

static void hold(void *holder, void *object)
{
    com_hold(holder, object);
}

void context_hold_bound(void *context)
{
    struct context *own = context;
    pipeline_state_visit(&own->state, hold, &own->holder);
}

void context_sweep(struct context *context)
{
    if (!context->is_deferred)
        com_holder_sweep(&context->holder, context_hold_bound, context);
}

void context_wait_idle(struct context *context)
{
    stream_wait(context->stream, context->stream->serial);
}

static D3D11_DEVICE_CONTEXT_TYPE WINAPI context_GetType(ID3D11DeviceContext4 *iface)
{
    return ((struct context *)iface)->is_deferred ? D3D11_DEVICE_CONTEXT_DEFERRED : D3D11_DEVICE_CONTEXT_IMMEDIATE;
}

/* No flags are defined, so no context was made with any. */
static UINT WINAPI context_GetContextFlags(ID3D11DeviceContext4 *iface)
{
    return 0;
}

static void WINAPI context_Flush1(ID3D11DeviceContext4 *iface, D3D11_CONTEXT_TYPE type, HANDLE event)
{
    ENTER_CONTEXT(iface);
    if (context->is_deferred)
        return;
    context_sweep(context);
    sharing_publish(child_device(context));
    if (event)
        signals_submit_for_event(child_device(context)->signals, event);
    else
        stream_submit(context->stream);
}

static void WINAPI context_Flush(ID3D11DeviceContext4 *iface)
{
    context_Flush1(iface, D3D11_CONTEXT_TYPE_ALL, nullptr);
}

void context_fill_vtable(void)
{
    ID3D11DeviceContext4Vtbl *vtbl = &context_methods;
    *vtbl = (ID3D11DeviceContext4Vtbl){ CHILD_METHODS };
    CONTEXT_METHOD(GetType);
    CONTEXT_METHOD(GetContextFlags);
    CONTEXT_METHOD(Flush);
    CONTEXT_METHOD(Flush1);
    annotation_add_context_methods(vtbl);
    clear_add_context_methods(vtbl);
    copy_add_context_methods(vtbl);
    draw_add_context_methods(vtbl);
    fence_add_context_methods(vtbl);
    inputs_add_context_methods(vtbl);
    list_add_context_methods(vtbl);
    map_add_context_methods(vtbl);
    merger_add_context_methods(vtbl);
    outputs_add_context_methods(vtbl);
    query_add_context_methods(vtbl);
    rasterizer_add_context_methods(vtbl);
    stages_add_context_methods(vtbl);
    state_add_context_methods(vtbl);
    unsupported_add_context_methods(vtbl);
    windows_add_context_methods(vtbl);
    context_vtbl = *vtbl;
    muted_methods = *vtbl;
    context_mute_vtable(&muted_methods, &muted_vtbl);
    com_create_entry_points(&context_vtbl, sizeof(context_vtbl));
    com_create_entry_points(&muted_vtbl, sizeof(muted_vtbl));
}

void context_set_api(struct context *context, enum context_api api)
{
    bool is_muted = api == CONTEXT_API_D3D10;
    context->d3d10_methods = api == CONTEXT_API_D3D11 ? &muted_methods : &context_methods;
    struct com_interface *iface = &context->child.com.iface;
    void *usual = context->unmuted_vtbl ? context->unmuted_vtbl : iface->vtbl;
    context->unmuted_vtbl = is_muted ? usual : nullptr;
    iface->vtbl = is_muted ? &muted_vtbl : usual;
}

static void *context_find_interface(struct com_object *object, REFIID iid)
{
    struct context *context = (struct context *)object;
    if (IsEqualIID(iid, &IID_ID3D11Multithread) && !context->is_deferred)
        return context_multithread(context, object);
    return IsEqualIID(iid, &IID_ID3DUserDefinedAnnotation) ? context_annotation(context) : nullptr;
}

static void context_finish(struct com_object *object)
{
    struct context *context = (struct context *)object;
    context_end_open_queries(context);
    if (context->is_deferred && context->stream)
        stream_destroy_deferred(context->stream);
    else if (context->stream)
        RECORD(context->stream, reset_state);
    com_holder_sweep(&context->holder, nullptr, nullptr);
    com_drop(context->active_state);
    free((void *)context->open_queries.items);
    free((void *)context->ended_queries.items);
    free(context->clamp_events.items);
    DeleteCriticalSection(&context->lock);
}

static const struct com_class context_class = {
    .vtbl = &context_vtbl,
    .iids = CHILD_IIDS(&IID_ID3D11DeviceContext, &IID_ID3D11DeviceContext1, &IID_ID3D11DeviceContext2,
                       &IID_ID3D11DeviceContext3, &IID_ID3D11DeviceContext4),
    .size = sizeof(struct context),
    .find_interface = context_find_interface,
    .finish = context_finish,
};

static void context_init(struct context *context, struct stream *stream)
{
    InitializeCriticalSection(&context->lock);
    context->level = child_device(context)->level;
    context->stream = stream;
    context->d3d10_methods = &context_methods;
    context->holder.owner = context->is_deferred ? nullptr : context->child.com.parent;
    if (stream)
        context_clear_state(context);
}

struct context *context_create_immediate(struct device *device)
{
    struct context *context = com_new_hidden(&context_class, &device->com);
    if (context)
        context_init(context, gpu_device_stream(device->gpu));
    return context;
}

static HRESULT WINAPI device_CreateDeferredContext(ID3D11Device5 *iface, UINT flags, ID3D11DeviceContext **out)
{
    struct device *device = device_from(iface);
    GIVE(out, nullptr);
    if (device->flags & D3D11_CREATE_DEVICE_SINGLETHREADED)
        return REJECT_PROBE(DXGI_ERROR_INVALID_CALL, "the device is single-threaded");
    if (flags)
        return REJECT(E_INVALIDARG, "unknown flags %#x", flags);
    struct context *context = com_new(&context_class, &device->com);
    if (!context)
        return E_OUTOFMEMORY;
    context->is_deferred = true;
    context_init(context, stream_create_deferred(device->gpu));
    return child_hand_over(context, context->stream ? S_OK : E_OUTOFMEMORY, (void *)out);
}

static void WINAPI device_GetImmediateContext(ID3D11Device5 *iface, ID3D11DeviceContext **context)
{
    *context = com_share(device_from(iface)->immediate);
}

void context_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateDeferredContext);
    vtbl->CreateDeferredContext1 = (void *)device_CreateDeferredContext;
    vtbl->CreateDeferredContext2 = (void *)device_CreateDeferredContext;
    vtbl->CreateDeferredContext3 = (void *)device_CreateDeferredContext;
    DEVICE_METHOD(GetImmediateContext);
    vtbl->GetImmediateContext1 = (void *)device_GetImmediateContext;
    vtbl->GetImmediateContext2 = (void *)device_GetImmediateContext;
    vtbl->GetImmediateContext3 = (void *)device_GetImmediateContext;
}
