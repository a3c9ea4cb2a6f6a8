/* Draws and dispatches. */
#include "d3d11/context.h"

static const struct program_info *stage_info(const struct pipeline_state *state, enum stage stage)
{
    const struct shader *shader = state->stages[stage].shader;
    return shader ? shader->info : nullptr;
}

static UINT primitive_vertices(UINT topology)
{
    static const uint8_t counts[] = {
        [D3D_PRIMITIVE_TOPOLOGY_POINTLIST] = 1,         [D3D_PRIMITIVE_TOPOLOGY_LINELIST] = 2,
        [D3D_PRIMITIVE_TOPOLOGY_LINESTRIP] = 2,         [D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST] = 3,
        [D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP] = 3,     [D3D_PRIMITIVE_TOPOLOGY_LINELIST_ADJ] = 4,
        [D3D_PRIMITIVE_TOPOLOGY_LINESTRIP_ADJ] = 4,     [D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST_ADJ] = 6,
        [D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP_ADJ] = 6,
    };
    return topology_has_patches(topology) ? topology - D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST + 1
                                          : counts[topology];
}

/* Vulkan has no pipeline for stages that disagree about their primitives. */
static const char *linkage_fault(const struct pipeline_state *state)
{
    const struct program_info *hull = stage_info(state, STAGE_HULL);
    const struct program_info *geometry = stage_info(state, STAGE_GEOMETRY);
    if (hull)
        return tessellation_fault(hull, stage_info(state, STAGE_DOMAIN), geometry);
    if (geometry && geometry->primitive_vertices != primitive_vertices(state->topology))
        return "the geometry shader takes another kind of primitive";
    return nullptr;
}

static const char *pipeline_fault(const struct pipeline_state *state)
{
    bool has_hull = state->stages[STAGE_HULL].shader;
    bool has_domain = state->stages[STAGE_DOMAIN].shader;
    if (!state->stages[STAGE_VERTEX].shader)
        return "no vertex shader is bound";
    if (state->topology == D3D_PRIMITIVE_TOPOLOGY_UNDEFINED)
        return "no topology is set";
    bool geometry_takes_patches = !has_hull && state->stages[STAGE_GEOMETRY].shader;
    if (has_hull != has_domain || (has_hull != topology_has_patches(state->topology) && !geometry_takes_patches))
        return "tessellation takes a hull shader, a domain shader and patches, all three";
    return has_hull || state->stages[STAGE_GEOMETRY].shader ? linkage_fault(state) : nullptr;
}

static bool record_shaders(struct context *context)
{
    const struct stage_state *stages = context->state.stages;
    const char *fault = pipeline_fault(&context->state);
    if (fault)
        return REJECT(false, "nothing is drawn: %s", fault);
    if (topology_has_patches(context->state.topology) && !context_record_patches(context))
        return REJECT(false, "nothing is drawn: a geometry shader takes patches of 1, 2, 3, 4 or 6 points only");
    struct shader *geometry = stages[STAGE_GEOMETRY].shader;
    enum stage streamed = STAGE_COUNT;
    if (geometry && !geometry->gpu)
        streamed = stages[STAGE_DOMAIN].shader ? STAGE_DOMAIN : STAGE_VERTEX;

    bool has_windows = false;
    for (enum stage stage = 0; stage < (enum stage)GRAPHICS_STAGE_COUNT; stage++) {
        const struct shader *shader = stages[stage].shader;
        struct gpu_shader *gpu = shader ? shader->gpu : nullptr;
        if (stage == streamed)
            gpu = shader_join_stream_output(geometry, shader);
        if (context->pending & PENDING_WINDOWS || context_has_view_conflicts(context, stage))
            has_windows |= context_fit_windows(context, stage, &gpu);
        if (context->recorded_shaders[stage] != gpu)
            RECORD(context->stream, set_shader, .stage = stage, .shader = gpu);
        context->recorded_shaders[stage] = gpu;
    }
    set_bits(&context->pending, PENDING_WINDOWS, has_windows);
    return true;
}

[[gnu::noinline]] static bool settle_pending(struct context *context)
{
    if (context->pending & (PENDING_SHADERS | PENDING_WINDOWS) && !record_shaders(context))
        return false;
    if (context->pending & PENDING_VIEWPORTS)
        context_record_viewports(context);
    if (com_holder_is_full(&context->holder))
        context_sweep(context);
    context->pending &= PENDING_WINDOWS;
    return true;
}

static inline bool prepare_draw(struct context *context)
{
    return (!context->pending && !com_holder_is_full(&context->holder)) || settle_pending(context);
}

ALWAYS_INLINE void draw(void *iface, bool indexed, struct draw_range range, UINT instances, UINT first_instance)
{
    ENTER_CONTEXT(iface);
    if (range.count && instances && prepare_draw(context))
        stream_draw(context->stream, indexed, range, instances, first_instance);
}

static void WINAPI context_Draw(ID3D11DeviceContext4 *iface, UINT count, UINT first)
{
    draw(iface, false, (struct draw_range){ first, count, 0 }, 1, 0);
}

static void WINAPI context_DrawIndexed(ID3D11DeviceContext4 *iface, UINT count, UINT first, INT base_vertex)
{
    draw(iface, true, (struct draw_range){ first, count, base_vertex }, 1, 0);
}

static void WINAPI context_DrawInstanced(ID3D11DeviceContext4 *iface, UINT count, UINT instances, UINT first,
                                         UINT first_instance)
{
    draw(iface, false, (struct draw_range){ first, count, 0 }, instances, first_instance);
}

static void WINAPI context_DrawIndexedInstanced(ID3D11DeviceContext4 *iface, UINT count, UINT instances, UINT first,
                                                INT base_vertex, UINT first_instance)
{
    draw(iface, true, (struct draw_range){ first, count, base_vertex }, instances, first_instance);
}

static void WINAPI context_DrawAuto(ID3D11DeviceContext4 *iface)
{
    ENTER_CONTEXT(iface);
    const struct vertex_binding *source = &context->state.vertex_buffers[0];
    if (!source->buffer || !source->buffer->filled_size || !source->stride)
        WARN_ONCE("vertex slot 0 holds no stream-output buffer");
    else if (!gpu_can_draw_captured(child_device(context)->adapter, source->offset, source->stride))
        WARN_ONCE("the offset and stride must be multiples of 4, and within the driver's limit");
    else if (prepare_draw(context))
        RECORD(context->stream, draw_captured, .counter = source->buffer->filled_size);
}

static struct gpu_buffer *argument_buffer(struct context *context, ID3D11Buffer *iface, UINT offset, size_t size)
{
    struct resource *buffer = (struct resource *)iface;
    if (!context_owns(context, buffer))
        return nullptr;
    if (!buffer || offset % 4 || (uint64_t)offset + size > buffer->desc.extent.width)
        return REJECT(nullptr, "AlignedByteOffsetForArgs %u is misaligned, or outside pBufferForArgs", offset);
    context_use(context, buffer);
    return buffer->buffer;
}

static void draw_indirect(void *iface, bool indexed, ID3D11Buffer *buffer, UINT offset)
{
    ENTER_CONTEXT(iface);
    struct gpu_buffer *arguments = argument_buffer(
        context, buffer, offset, indexed ? sizeof(VkDrawIndexedIndirectCommand) : sizeof(VkDrawIndirectCommand));
    if (arguments && prepare_draw(context))
        RECORD(context->stream, draw_indirect, .indexed = indexed, .offset = offset, .arguments = arguments);
}

static void WINAPI context_DrawInstancedIndirect(ID3D11DeviceContext4 *iface, ID3D11Buffer *buffer, UINT offset)
{
    draw_indirect(iface, false, buffer, offset);
}

static void WINAPI context_DrawIndexedInstancedIndirect(ID3D11DeviceContext4 *iface, ID3D11Buffer *buffer, UINT offset)
{
    draw_indirect(iface, true, buffer, offset);
}

static bool prepare_dispatch(struct context *context)
{
    if (com_holder_is_full(&context->holder))
        context_sweep(context);
    stream_submit_if_idle(context->stream);
    const struct shader *shader = context->state.stages[STAGE_COMPUTE].shader;
    bool has_conflicts = context_has_view_conflicts(context, STAGE_COMPUTE);
    if (shader && (context->compute_has_windows || has_conflicts)) {
        struct gpu_shader *gpu = shader->gpu;
        context->compute_has_windows = context_fit_windows(context, STAGE_COMPUTE, &gpu) || has_conflicts;
        RECORD(context->stream, set_shader, .stage = STAGE_COMPUTE, .shader = gpu);
    }
    return shader;
}

/* Programs exceed Direct3D's 65,535 groups in a dimension where the GPU allows it. A count far past that is garbage,
 * and would hang the GPU. */
static bool is_dispatch_supported(const struct context *context, UINT x, UINT y, UINT z)
{
    enum { MAX_OVERSIZED_GROUPS = 1 << 24 };
    if ((x | y | z) <= D3D11_CS_DISPATCH_MAX_THREAD_GROUPS_PER_DIMENSION)
        return true;
    const uint32_t *limits = child_device(context)->adapter->properties.limits.maxComputeWorkGroupCount;
    return x <= limits[0] && y <= limits[1] && z <= limits[2] && (double)x * y * z <= MAX_OVERSIZED_GROUPS;
}

static void WINAPI context_Dispatch(ID3D11DeviceContext4 *iface, UINT x, UINT y, UINT z)
{
    ENTER_CONTEXT(iface);
    if (!is_dispatch_supported(context, x, y, z))
        WARN_ONCE("the thread group counts %u, %u, %u exceed 65535 and what the GPU can run", x, y, z);
    else if (x && y && z && prepare_dispatch(context))
        RECORD(context->stream, dispatch, .groups = { x, y, z });
}

static void WINAPI context_DispatchIndirect(ID3D11DeviceContext4 *iface, ID3D11Buffer *buffer, UINT offset)
{
    ENTER_CONTEXT(iface);
    struct gpu_buffer *arguments = argument_buffer(context, buffer, offset, sizeof(VkDispatchIndirectCommand));
    if (arguments && prepare_dispatch(context))
        RECORD(context->stream, dispatch, .offset = offset, .arguments = arguments);
}

void draw_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(Draw);
    CONTEXT_METHOD(DrawIndexed);
    CONTEXT_METHOD(DrawInstanced);
    CONTEXT_METHOD(DrawIndexedInstanced);
    CONTEXT_METHOD(DrawAuto);
    CONTEXT_METHOD(DrawInstancedIndirect);
    CONTEXT_METHOD(DrawIndexedInstancedIndirect);
    CONTEXT_METHOD(Dispatch);
    CONTEXT_METHOD(DispatchIndirect);
}
