/* Views that a Vulkan descriptor cannot express: a buffer at an odd offset, some slices of a volume, a clamped level,
 * stores to A8. While one is bound, its stage runs a variant of the shader that reads the rest from a small buffer. */
#include "d3d11/context.h"
#include "util/reserve.h"

static bool has_clamp(const struct view *view)
{
    return view->kind == VIEW_SHADER && view->span.resource->desc.misc_flags & D3D11_RESOURCE_MISC_RESOURCE_CLAMP;
}

static uint32_t get_clamp_window(const struct view *view)
{
    float min_level = view->span.resource->min_lod - (float)view->span.first_level;
    return min_level > 0 ? float_bits(min_level) : 0;
}

static uint32_t window_of(const struct context *context, const struct view *view, struct window_key *key)
{
    if (view_stores_alpha(view))
        return view->gpu->desc.window | WINDOW_ALPHA_IN_RED;
    if (view_needs_opaque_alpha(view))
        return WINDOW_OPAQUE;
    if (!has_clamp(view))
        return view->gpu->desc.window;
    uint32_t window = context->is_deferred ? 0 : get_clamp_window(view);
    key->clamps_levels |= window || context->is_deferred;
    return window;
}

static void add_clamp_event(struct context *context, struct clamp_event event)
{
    if (memory_would_last(2 * sizeof(event) * context->clamp_events.count))
        ARRAY_PUSH(context->clamp_events, event);
    else
        gpu_device_give_up(child_device(context)->gpu, "recording a command list");
}

static void add_clamp_reads(struct context *context, enum stage stage, struct view_windows *windows)
{
    const struct stage_state *bound = &context->state.stages[stage];
    for (UINT word = 0; word < COUNT_OF(bound->clashing_textures); word++) {
        FOR_EACH_BIT (bit, bound->clashing_textures[word]) {
            const struct view *view = bound->textures[word * 32 + bit];
            if (has_clamp(view))
                add_clamp_event(context,
                                (struct clamp_event){ .view = view, .window = &windows->textures[word * 32 + bit] });
        }
    }
}

void context_replay_clamp_events(struct context *context, const clamp_event_array *events, bool has_run)
{
    FOR_EACH_ITEM (event, *events) {
        if (context->is_deferred) {
            add_clamp_event(context, *event);
        } else if (event->resource) {
            event->resource->min_lod = event->min_lod;
        } else if (*event->window != get_clamp_window(event->view)) {
            if (has_run)
                context_wait_idle(context);
            has_run = false;
            *event->window = get_clamp_window(event->view);
        }
    }
}

/* Whether any view can have a window. */
static bool collect_windows(const struct context *context, enum stage stage, struct view_windows *windows,
                            struct window_key *key)
{
    const struct pipeline_state *state = &context->state;
    const struct stage_state *bound = &state->stages[stage];
    bool found = false;
    for (UINT word = 0; word < COUNT_OF(bound->clashing_textures); word++) {
        FOR_EACH_BIT (bit, bound->clashing_textures[word]) {
            const struct view *view = bound->textures[word * 32 + bit];
            windows->textures[word * 32 + bit] = window_of(context, view, key);
            found |= view->has_window;
        }
    }
    enum storage_set set = stage == STAGE_COMPUTE ? STORAGE_COMPUTE : STORAGE_GRAPHICS;
    for (UINT slot = 0; slot < state->storage_ends[set]; slot++) {
        const struct view *view = state->storage[set][slot];
        windows->storage[slot] = view ? window_of(context, view, key) : 0;
        found |= windows->storage[slot] != 0;
    }
    return found;
}

/* All contexts can discard the same buffer, since each list has its own contents for it. */
static struct gpu_buffer *window_buffer(struct device *device, enum stage stage)
{
    mutex_lock(&device->states_lock);
    if (!device->window_buffers[stage])
        gpu_buffer_create(device->gpu, GPU_BUFFER_HOST, sizeof(struct view_windows), nullptr,
                          &device->window_buffers[stage]);
    struct gpu_buffer *buffer = device->window_buffers[stage];
    mutex_unlock(&device->states_lock);
    return buffer;
}

bool context_fit_windows(struct context *context, enum stage stage, struct gpu_shader **shader)
{
    static const struct view_windows none;
    const struct class_binding *classes = context->state.stages[stage].classes;
    struct view_windows windows = {};
    struct window_key key = { .first_row = classes ? classes->count : 0 };
    bool found = collect_windows(context, stage, &windows, &key);
    if (!*shader)
        return found;
    bool has_overrides = context_find_overrides(context, stage, &key);
    if (!key.clamps_levels && same_words(&windows, &none, sizeof(none))) {
        key.has_only_overrides = true;
        *shader = has_overrides ? gpu_shader_with_windows(*shader, key) : *shader;
        return found;
    }

    uint32_t class_bytes = key.first_row * sizeof(struct class_instance);
    struct gpu_buffer *buffer = window_buffer(child_device(context), stage);
    char *data = buffer ? stream_discard(context->stream, buffer, class_bytes + sizeof(windows)) : nullptr;
    if (!data)
        return REJECT(found, "there is no memory for the windows of views");
    if (classes)
        memcpy(data, classes->rows, class_bytes);
    memcpy(data + class_bytes, &windows, sizeof(windows));
    if (context->is_deferred)
        add_clamp_reads(context, stage, (struct view_windows *)(data + class_bytes));
    RECORD(context->stream, set_uniform, .stage = stage, .slot = UNIFORM_KEY, .buffer = buffer);
    *shader = gpu_shader_with_windows(*shader, key);
    return true;
}

static void WINAPI context_SetResourceMinLOD(ID3D11DeviceContext4 *iface, ID3D11Resource *given, float min_lod)
{
    ENTER_CONTEXT(iface);
    struct resource *resource = (struct resource *)given;
    if (!context_owns(context, resource))
        return;
    if (!resource || !(resource->desc.misc_flags & D3D11_RESOURCE_MISC_RESOURCE_CLAMP) || !(min_lod >= 0)) {
        WARN_ONCE("pResource lacks D3D11_RESOURCE_MISC_RESOURCE_CLAMP, or MinLOD %g is not 0 or more", min_lod);
        return;
    }
    struct clamp_event event = { .resource = resource, .min_lod = MIN(min_lod, D3D11_REQ_MIP_LEVELS) };
    context_use(context, resource);
    context_replay_clamp_events(context, &(clamp_event_array){ .items = &event, .count = 1 }, false);
}

static float WINAPI context_GetResourceMinLOD(ID3D11DeviceContext4 *iface, ID3D11Resource *resource)
{
    return resource ? ((struct resource *)resource)->min_lod : 0;
}

void windows_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(SetResourceMinLOD);
    CONTEXT_METHOD(GetResourceMinLOD);
}
