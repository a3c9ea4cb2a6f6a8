/* Viewports, scissors and the rasterizer's state. */
#include "d3d11/context.h"
#include "util/copy.h"

static bool uses_scissors(const struct raster_state *raster)
{
    return raster && raster->desc.ScissorEnable;
}

void context_record_raster(struct context *context)
{
    const struct raster_state *raster = context->state.raster;
    RECORD(context->stream, set_raster,
           .state = raster ? raster->gpu
                           : (struct gpu_raster){ .cull = VK_CULL_MODE_BACK_BIT, .line_mode = GPU_LINES_ALIASED });
}

static void WINAPI context_RSSetState(ID3D11DeviceContext4 *iface, ID3D11RasterizerState *given)
{
    ENTER_CONTEXT(iface);
    struct raster_state *raster = (struct raster_state *)given;
    if (context->state.raster == raster || !context_hold(context, raster))
        return;
    if (uses_scissors(raster) != uses_scissors(context->state.raster))
        context->pending |= PENDING_VIEWPORTS;
    context->state.raster = raster;
    context_record_raster(context);
}

static inline quad *kept_box(D3D11_VIEWPORT *viewport)
{
    return (quad *)&viewport->TopLeftX;
}

/* The game has just written it member by member, and a wider load would stall. */
ALWAYS_INLINE quad given_box(const volatile D3D11_VIEWPORT *viewport)
{
    return (quad){ viewport->TopLeftX, viewport->TopLeftY, viewport->Width, viewport->Height };
}

ALWAYS_INLINE bool box_is_within(quad box, float lowest, float highest)
{
    return quad_all((box >= (quad){ lowest, lowest, 0, 0 }) & (quad_edges(box) <= highest));
}

/* Every comparison is written so that a NaN fails it. */
ALWAYS_INLINE bool viewport_is_valid(const D3D11_VIEWPORT *viewport, D3D_FEATURE_LEVEL level)
{
    quad box = given_box(viewport);
    /* Level 9 keeps the origin in an unsigned integer. Level 10 has half the range, in whole pixels. */
    return box_is_within(box, level < D3D_FEATURE_LEVEL_10_0 ? 0 : D3D11_VIEWPORT_BOUNDS_MIN,
                         D3D11_VIEWPORT_BOUNDS_MAX) &&
           (level >= D3D_FEATURE_LEVEL_11_0 ||
            box_is_within(quad_drop_fractions(box), D3D10_VIEWPORT_BOUNDS_MIN, D3D10_VIEWPORT_BOUNDS_MAX)) &&
           viewport->MinDepth >= 0 && viewport->MinDepth <= viewport->MaxDepth && viewport->MaxDepth <= 1;
}

static void WINAPI context_RSSetViewports(ID3D11DeviceContext4 *iface, UINT count, const D3D11_VIEWPORT *viewports)
{
    ENTER_CONTEXT(iface);
    struct pipeline_state *state = &context->state;
    bool is_valid = count <= MAX_VIEWPORTS && (viewports || !count);
    for (UINT i = 0; is_valid && i < count; i++)
        is_valid = viewport_is_valid(&viewports[i], context->level);
    if (!is_valid) {
        WARN_ONCE("a viewport's size, bounds or depth range is invalid, or there are more than 16");
        return;
    }
    bool is_same = count == state->viewport_count;
    for (UINT i = 0; i < count; i++) {
        D3D11_VIEWPORT *kept = &state->viewports[i];
        quad box = given_box(&viewports[i]);
        is_same &= quad_all(*kept_box(kept) == box);
        is_same &= !replace_words(&kept->MinDepth, &viewports[i].MinDepth, 2 * sizeof(float));
        *kept_box(kept) = box;
    }
    state->viewport_count = count;
    if (!is_same)
        context->pending |= PENDING_VIEWPORTS;
}

static void WINAPI context_RSSetScissorRects(ID3D11DeviceContext4 *iface, UINT count, const D3D11_RECT *rects)
{
    ENTER_CONTEXT(iface);
    struct pipeline_state *state = &context->state;
    if (!slots_fit(0, count, MAX_VIEWPORTS) || (count && !rects))
        return;
    bool is_same = count == state->scissor_count;
    for (UINT i = 0; i < count; i++)
        is_same &= !replace_words(&state->scissors[i], &rects[i], sizeof(*rects));
    state->scissor_count = count;
    if (!is_same && uses_scissors(state->raster))
        context->pending |= PENDING_VIEWPORTS;
}

void context_record_viewports(struct context *context)
{
    struct pipeline_state *state = &context->state;
    struct placed_viewport *slots = stream_set_viewports(context->stream, state->viewport_count);
    for (UINT i = 0; i < state->viewport_count; i++) {
        D3D11_VIEWPORT *given = &state->viewports[i];
        quad box = *kept_box(given);
        if (context->level < D3D_FEATURE_LEVEL_11_0)
            box = quad_drop_fractions(box);
        /* Both corners round down, whichever pixel centres the viewport holds. */
        whole_quad pixels = quad_round_down(quad_edges(box));
        if (uses_scissors(state->raster)) {
            D3D11_RECT scissor = i < state->scissor_count ? state->scissors[i] : (D3D11_RECT){};
            pixels = (whole_quad){ MAX(pixels[0], scissor.left), MAX(pixels[1], scissor.top),
                                   MIN(pixels[2], scissor.right), MIN(pixels[3], scissor.bottom) };
        }
        slots[i] =
            stream_place(context->stream, (struct gpu_viewport){ box, pixels, given->MinDepth, given->MaxDepth });
    }
}

static void WINAPI context_RSGetState(ID3D11DeviceContext4 *iface, ID3D11RasterizerState **raster)
{
    ENTER_CONTEXT(iface);
    GIVE(raster, com_share(context->state.raster));
}

/* Without `out` it counts what is bound. With it, the places beyond that are zeroed. */
static void get_array(UINT *count, void *out, const void *bound, UINT bound_count, size_t item_size)
{
    if (count && out) {
        bound_count = MIN(bound_count, *count);
        memset(out, 0, *count * item_size);
        memcpy(out, bound, bound_count * item_size);
    }
    GIVE(count, bound_count);
}

static void WINAPI context_RSGetViewports(ID3D11DeviceContext4 *iface, UINT *count, D3D11_VIEWPORT *viewports)
{
    ENTER_CONTEXT(iface);
    get_array(count, viewports, context->state.viewports, context->state.viewport_count, sizeof(*viewports));
}

static void WINAPI context_RSGetScissorRects(ID3D11DeviceContext4 *iface, UINT *count, D3D11_RECT *rects)
{
    ENTER_CONTEXT(iface);
    get_array(count, rects, context->state.scissors, context->state.scissor_count, sizeof(*rects));
}

void rasterizer_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(RSSetState);
    CONTEXT_METHOD(RSSetViewports);
    CONTEXT_METHOD(RSSetScissorRects);
    CONTEXT_METHOD(RSGetState);
    CONTEXT_METHOD(RSGetViewports);
    CONTEXT_METHOD(RSGetScissorRects);
}
