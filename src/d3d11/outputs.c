/* Everything that the pipeline writes: targets, unordered views and stream output. */
#include "d3d11/context.h"

static bool view_overlaps(const struct view *view, const struct span *span)
{
    return view && spans_overlap(&view->span, span);
}

static bool any_overlaps(struct view *const *views, UINT count, const struct span *span)
{
    for (UINT i = 0; i < count; i++) {
        if (view_overlaps(views[i], span))
            return true;
    }
    return false;
}

bool context_is_writing(const struct context *context, const struct span *span)
{
    const struct pipeline_state *state = &context->state;
    bool is_writing = any_overlaps(state->colors, MAX_TARGETS, span) || view_overlaps(state->depth, span);
    for (int set = 0; set < STORAGE_SET_COUNT; set++)
        is_writing |= any_overlaps(state->storage[set], state->storage_ends[set], span);
    for (int slot = 0; slot < STREAM_OUTPUT_SLOTS; slot++)
        is_writing |= state->stream_outputs[slot] == span->resource;
    return is_writing;
}

static void record_targets(struct context *context)
{
    struct view *const *colors = context->state.colors;
    RECORD(context->stream, set_targets, .depth = gpu_view_of(context->state.depth),
           .colors = { gpu_view_of(colors[0]), gpu_view_of(colors[1]), gpu_view_of(colors[2]), gpu_view_of(colors[3]),
                       gpu_view_of(colors[4]), gpu_view_of(colors[5]), gpu_view_of(colors[6]),
                       gpu_view_of(colors[7]) });
}

static void bind_storage(struct context *context, enum storage_set set, UINT slot, struct view *view)
{
    struct pipeline_state *state = &context->state;
    state->storage[set][slot] = view;
    context_track_view_type(context, &state->storage_types[set][slot], view);
    state->storage_ends[set] = MAX(state->storage_ends[set], slot + 1);
    while (state->storage_ends[set] && !state->storage[set][state->storage_ends[set] - 1])
        state->storage_ends[set]--;
    RECORD(context->stream, set_storage, .compute = set == STORAGE_COMPUTE, .slot = slot, .view = gpu_view_of(view));
}

static void bind_stream_output(struct context *context, UINT slot, struct resource *buffer)
{
    context->state.stream_outputs[slot] = buffer;
    RECORD(context->stream, set_stream_output, .slot = slot, .buffer = gpu_buffer_of(buffer),
           .counter = buffer ? buffer->filled_size : nullptr);
}

void context_unbind_targets(struct context *context, const struct span *span)
{
    for (UINT slot = 0; slot < MAX_TARGETS; slot++) {
        if (view_overlaps(context->state.colors[slot], span)) {
            context->state.colors[slot] = nullptr;
            record_targets(context);
        }
    }
}

/* Unbinds all that reads or writes `span`, and holds `object`, which is about to write it. */
static void claim(struct context *context, void *object, const struct span *span)
{
    struct pipeline_state *state = &context->state;
    UINT bind_flags = span->resource->desc.bind_flags;
    com_hold(&context->holder, object);
    if (bind_flags & D3D11_BIND_SHADER_RESOURCE)
        context_unbind_textures(context, span);
    if (bind_flags & (D3D11_BIND_VERTEX_BUFFER | D3D11_BIND_INDEX_BUFFER))
        context_unbind_geometry(context, span->resource);
    for (int set = 0; set < STORAGE_SET_COUNT; set++) {
        for (UINT slot = 0; slot < state->storage_ends[set]; slot++) {
            if (view_overlaps(state->storage[set][slot], span))
                bind_storage(context, set, slot, nullptr);
        }
    }
    for (UINT slot = 0; slot < STREAM_OUTPUT_SLOTS; slot++) {
        if (state->stream_outputs[slot] == span->resource)
            bind_stream_output(context, slot, nullptr);
    }
    context_unbind_targets(context, span);
}

static void set_targets(struct context *context, struct view *const colors[MAX_TARGETS], struct view *depth)
{
    struct pipeline_state *state = &context->state;
    if (state->depth == depth && same_words((const void *)state->colors, (const void *)colors, sizeof(state->colors)))
        return;
    memset((void *)state->colors, 0, sizeof(state->colors));
    for (UINT i = 0; i < MAX_TARGETS; i++) {
        if (colors[i])
            claim(context, colors[i], &colors[i]->span);
        state->colors[i] = colors[i];
    }
    if (depth)
        claim(context, depth, &depth->span);
    UINT flags_before = state->depth ? state->depth->depth_flags : 0;
    state->depth = depth;
    if (flags_before != (depth ? depth->depth_flags : 0))
        context_record_depth_stencil(context);
    stream_submit_if_idle(context->stream);
    record_targets(context);
}

static void write_word(struct context *context, struct gpu_buffer *buffer, UINT value)
{
    UINT *word = stream_write_buffer(context->stream, buffer, 0, sizeof(value));
    GIVE(word, value);
}

static void set_storage(struct context *context, enum storage_set set, UINT slot, struct view *view, UINT initial_count)
{
    if (context->state.storage[set][slot] != view) {
        if (view)
            claim(context, view, &view->span);
        if (view && view->has_window)
            context_expect_windows(context, set == STORAGE_COMPUTE ? STAGE_COMPUTE : STAGE_PIXEL);
        bind_storage(context, set, slot, view);
    }
    if (view && view->counter && initial_count != UINT32_MAX)
        write_word(context, view->counter, initial_count);
}

static bool are_distinct(struct view *const *views, UINT count, struct view *const *others, UINT other_count)
{
    for (UINT i = 0; i < count; i++) {
        if (views[i] && (any_overlaps(views, i, &views[i]->span) || any_overlaps(others, other_count, &views[i]->span)))
            return REJECT(false, "two outputs share a subresource");
    }
    return true;
}

static bool owns_all(const struct context *context, struct view *const *views, UINT count)
{
    for (UINT i = 0; i < count; i++) {
        if (!context_owns(context, views[i]))
            return false;
    }
    return true;
}

/* Windows requires one size of all render target views. The depth view may be larger. */
static bool have_compatible_sizes(struct view *const colors[MAX_TARGETS], const struct view *depth)
{
    VkExtent3D size = {};
    for (UINT i = 0; i < MAX_TARGETS; i++) {
        if (!colors[i])
            continue;
        VkExtent3D own = view_get_extent(colors[i]);
        if (size.width && (own.width != size.width || own.height != size.height))
            return REJECT(false, "render target view %u is %ux%u, and an earlier one is %ux%u", i, own.width,
                          own.height, size.width, size.height);
        size = own;
    }
    VkExtent3D depth_size = depth ? view_get_extent(depth) : size;
    return (depth_size.width >= size.width && depth_size.height >= size.height) ||
           REJECT(false, "pDepthStencilView is %ux%u, smaller than the render target views at %ux%u", depth_size.width,
                  depth_size.height, size.width, size.height);
}

static bool targets_agree(const struct context *context, struct view *const colors[MAX_TARGETS],
                          const struct view *depth)
{
    for (UINT i = child_device(context)->adapter->properties.limits.maxColorAttachments; i < MAX_TARGETS; i++) {
        if (colors[i])
            return REJECT(false, "the GPU has no target %u", i);
    }
    UINT sample_counts = depth ? depth->span.resource->desc.samples.Count : 0;
    for (UINT i = 0; i < MAX_TARGETS; i++)
        sample_counts |= colors[i] ? colors[i]->span.resource->desc.samples.Count : 0;
    if (sample_counts & (sample_counts - 1))
        return REJECT(false, "the targets differ in sample count");
    return have_compatible_sizes(colors, depth) && are_distinct(colors, MAX_TARGETS, nullptr, 0);
}

static void WINAPI context_OMSetRenderTargetsAndUnorderedAccessViews(ID3D11DeviceContext4 *iface, UINT color_count,
                                                                     ID3D11RenderTargetView *const *color_views,
                                                                     ID3D11DepthStencilView *depth_view,
                                                                     UINT first_storage, UINT storage_count,
                                                                     ID3D11UnorderedAccessView *const *storage_views,
                                                                     const UINT *initial_counts)
{
    ENTER_CONTEXT(iface);
    struct pipeline_state *state = &context->state;
    bool keeps_targets = color_count == D3D11_KEEP_RENDER_TARGETS_AND_DEPTH_STENCIL;
    bool keeps_storage = storage_count == D3D11_KEEP_UNORDERED_ACCESS_VIEWS;
    struct view *const *storage = (struct view *const *)storage_views;
    if (keeps_storage || !storage)
        storage_count = 0;
    if ((!keeps_targets && !slots_fit(0, color_count, MAX_TARGETS)) ||
        (storage_count && !slots_fit(first_storage, storage_count, MAX_STORAGE)))
        return;

    /* Targets and unordered views share one row of slots. */
    struct view *colors[MAX_TARGETS] = {};
    struct view *depth = keeps_targets ? state->depth : (struct view *)depth_view;
    for (UINT i = 0; i < MAX_TARGETS; i++) {
        if (keeps_targets && (!storage_count || i < first_storage))
            colors[i] = state->colors[i];
        else if (!keeps_targets && color_views && i < color_count)
            colors[i] = (struct view *)color_views[i];
    }
    struct foreign_targets *foreign_targets =
        keeps_targets ? state->foreign_targets : context_extract_foreign_targets(context, colors, &depth);
    if (!owns_all(context, storage, storage_count))
        return;
    if (!targets_agree(context, colors, depth) ||
        !are_distinct(storage, storage_count, colors, keeps_targets ? 0 : MAX_TARGETS))
        return;

    state->foreign_targets = foreign_targets;
    set_targets(context, colors, depth);
    for (UINT slot = 0; slot < state->storage_ends[STORAGE_GRAPHICS]; slot++) {
        bool is_kept = keeps_storage ? slot >= MAX_TARGETS || !colors[slot] : slot - first_storage < storage_count;
        if (!is_kept)
            set_storage(context, STORAGE_GRAPHICS, slot, nullptr, 0);
    }
    for (UINT i = 0; i < storage_count; i++)
        set_storage(context, STORAGE_GRAPHICS, first_storage + i, storage[i],
                    initial_counts ? initial_counts[i] : UINT32_MAX);
}

static void WINAPI context_OMSetRenderTargets(ID3D11DeviceContext4 *iface, UINT count,
                                              ID3D11RenderTargetView *const *colors, ID3D11DepthStencilView *depth)
{
    context_OMSetRenderTargetsAndUnorderedAccessViews(iface, count, colors, depth, 0, 0, nullptr, nullptr);
}

static void WINAPI context_CSSetUnorderedAccessViews(ID3D11DeviceContext4 *iface, UINT first, UINT count,
                                                     ID3D11UnorderedAccessView *const *given,
                                                     const UINT *initial_counts)
{
    ENTER_CONTEXT(iface);
    struct view *const *views = (struct view *const *)given;
    if (!slots_fit(first, count, MAX_STORAGE) ||
        (views && (!owns_all(context, views, count) || !are_distinct(views, count, nullptr, 0))))
        return;
    for (UINT i = 0; i < count; i++)
        set_storage(context, STORAGE_COMPUTE, first + i, views ? views[i] : nullptr,
                    initial_counts ? initial_counts[i] : UINT32_MAX);
}

static void WINAPI context_SOSetTargets(ID3D11DeviceContext4 *iface, UINT count, ID3D11Buffer *const *buffers,
                                        const UINT *offsets)
{
    ENTER_CONTEXT(iface);
    if (!slots_fit(0, count, STREAM_OUTPUT_SLOTS))
        return;
    for (UINT slot = 0; slot < STREAM_OUTPUT_SLOTS; slot++) {
        struct resource *buffer =
            buffer_bindable(buffers && slot < count ? buffers[slot] : nullptr, D3D11_BIND_STREAM_OUTPUT);
        if (!context_owns(context, buffer))
            continue;
        UINT offset = buffer && offsets ? offsets[slot] : 0;
        struct span span = span_of_first(buffer);
        if (buffer)
            claim(context, buffer, &span);
        if (buffer && offset != UINT32_MAX)
            write_word(context, buffer->filled_size, MIN(offset, buffer->desc.extent.width) & ~3u);
        if (buffer || context->state.stream_outputs[slot])
            bind_stream_output(context, slot, buffer);
    }
}

void context_record_outputs(struct context *context)
{
    struct pipeline_state *state = &context->state;
    record_targets(context);
    for (int set = 0; set < STORAGE_SET_COUNT; set++) {
        for (UINT slot = 0; slot < state->storage_ends[set]; slot++)
            bind_storage(context, set, slot, state->storage[set][slot]);
    }
    for (UINT slot = 0; slot < STREAM_OUTPUT_SLOTS; slot++) {
        if (state->stream_outputs[slot])
            bind_stream_output(context, slot, state->stream_outputs[slot]);
    }
}

static void WINAPI context_OMGetRenderTargets(ID3D11DeviceContext4 *iface, UINT count, ID3D11RenderTargetView **colors,
                                              ID3D11DepthStencilView **depth)
{
    ENTER_CONTEXT(iface);
    const struct pipeline_state *state = &context->state;
    struct view *views[MAX_TARGETS + 1];
    for (UINT i = 0; i <= MAX_TARGETS; i++) {
        struct view *own = i < MAX_TARGETS ? state->colors[i] : state->depth;
        views[i] = own || !state->foreign_targets ? own : state->foreign_targets->views[i];
    }
    context_get_slots(context, (void *)views, MAX_TARGETS, 0, count, (void *)colors);
    GIVE(depth, com_share(views[MAX_TARGETS]));
}

static void WINAPI context_OMGetRenderTargetsAndUnorderedAccessViews(ID3D11DeviceContext4 *iface, UINT color_count,
                                                                     ID3D11RenderTargetView **colors,
                                                                     ID3D11DepthStencilView **depth, UINT first,
                                                                     UINT count, ID3D11UnorderedAccessView **views)
{
    ENTER_CONTEXT(iface);
    context_OMGetRenderTargets(iface, color_count, colors, depth);
    context_get_slots(context, (void *)context->state.storage[STORAGE_GRAPHICS], MAX_STORAGE, first, count,
                      (void *)views);
}

static void WINAPI context_CSGetUnorderedAccessViews(ID3D11DeviceContext4 *iface, UINT first, UINT count,
                                                     ID3D11UnorderedAccessView **views)
{
    context_get_slots(iface, (void *)((struct context *)iface)->state.storage[STORAGE_COMPUTE], MAX_STORAGE, first,
                      count, (void *)views);
}

static void WINAPI context_SOGetTargets(ID3D11DeviceContext4 *iface, UINT count, ID3D11Buffer **buffers)
{
    context_get_slots(iface, (void *)((struct context *)iface)->state.stream_outputs, STREAM_OUTPUT_SLOTS, 0, count,
                      (void *)buffers);
}

void outputs_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(OMSetRenderTargetsAndUnorderedAccessViews);
    CONTEXT_METHOD(OMSetRenderTargets);
    CONTEXT_METHOD(CSSetUnorderedAccessViews);
    CONTEXT_METHOD(SOSetTargets);
    CONTEXT_METHOD(OMGetRenderTargets);
    CONTEXT_METHOD(OMGetRenderTargetsAndUnorderedAccessViews);
    CONTEXT_METHOD(CSGetUnorderedAccessViews);
    CONTEXT_METHOD(SOGetTargets);
}
