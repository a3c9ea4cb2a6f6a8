/* What a deferred context has recorded. Every list begins by resetting the stream's state. */
#include "d3d11/context.h"

struct recording {
    struct child child;
    struct command_list *list;
    ARRAY(struct com_object *) held;
    query_array ended_queries;
    clamp_event_array clamp_events;
    bool has_run;
};

static UINT WINAPI recording_GetContextFlags(ID3D11CommandList *iface)
{
    return 0;
}

static void recording_finish(struct com_object *object)
{
    struct recording *recording = (struct recording *)object;
    gpu_destroy(child_device(recording)->gpu, recording->list);
    FOR_EACH_ITEM (held, recording->held)
        com_drop(*held);
    free((void *)recording->held.items);
    free((void *)recording->ended_queries.items);
    free(recording->clamp_events.items);
}

static ID3D11CommandListVtbl recording_vtbl = { CHILD_METHODS, .GetContextFlags = recording_GetContextFlags };
COM_ENTRY_POINTS(recording_vtbl)

static const struct com_class recording_class = {
    .vtbl = &recording_vtbl,
    .iids = CHILD_IIDS(&IID_ID3D11CommandList),
    .size = sizeof(struct recording),
    .finish = recording_finish,
};

static void restore_or_clear(struct context *context, BOOL restore)
{
    if (restore)
        context_record_state(context);
    else
        context_clear_state(context);
}

static HRESULT WINAPI context_FinishCommandList(ID3D11DeviceContext4 *iface, BOOL restore, ID3D11CommandList **out)
{
    struct context *context = (struct context *)iface;
    GIVE(out, nullptr);
    if (!context->is_deferred)
        return REJECT(DXGI_ERROR_INVALID_CALL, "the context is not deferred");
    struct recording *recording = com_new(&recording_class, context->child.com.parent);
    if (!recording)
        return E_OUTOFMEMORY;
    context_end_open_queries(context);
    recording->list = stream_finish_list(context->stream);
    recording->ended_queries = context->ended_queries;
    context->ended_queries = (query_array){};
    recording->clamp_events = context->clamp_events;
    context->clamp_events = (clamp_event_array){};
    memcpy(&recording->held, &context->holder.held, sizeof(recording->held));
    memset(&context->holder, 0, sizeof(context->holder));

    restore_or_clear(context, restore);
    if (restore)
        context_hold_bound(context);
    /* Without `out`, the commands are dropped. */
    HRESULT result = recording->list ? S_OK : E_OUTOFMEMORY;
    return child_hand_over(recording, out ? result : E_UNEXPECTED, (void *)out);
}

static bool uses_open_query(const struct recording *recording, const struct context *context)
{
    FOR_EACH_ITEM (open, context->open_queries) {
        FOR_EACH_ITEM (ended, recording->ended_queries) {
            if (*ended == *open)
                return true;
        }
    }
    return false;
}

static void WINAPI context_ExecuteCommandList(ID3D11DeviceContext4 *iface, ID3D11CommandList *list, BOOL restore)
{
    ENTER_CONTEXT(iface);
    struct recording *recording = (struct recording *)list;
    if (!recording || !context_owns(context, recording))
        return;
    if (uses_open_query(recording, context)) {
        WARN_ONCE("the list uses a query that this context has begun");
        restore_or_clear(context, restore);
        return;
    }
    context_use(context, recording);
    context_replay_clamp_events(context, &recording->clamp_events, recording->has_run);
    if (!context->is_deferred)
        recording->has_run = true;
    stream_run_list(context->stream, recording->list);
    context_issue_queries(context, &recording->ended_queries);
    restore_or_clear(context, restore);
    stream_submit_if_idle(context->stream);
}

void list_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(FinishCommandList);
    CONTEXT_METHOD(ExecuteCommandList);
}
