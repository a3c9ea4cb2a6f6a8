/* The input assembler. */
#include "d3d11/context.h"

static void record_layout(struct context *context)
{
    const struct input_layout *layout = context->state.input_layout;
    RECORD(context->stream, set_vertex_layout, .layout = layout ? layout->gpu : nullptr);
}

static void WINAPI context_IASetInputLayout(ID3D11DeviceContext4 *iface, ID3D11InputLayout *layout)
{
    ENTER_CONTEXT(iface);
    if (context->state.input_layout == (struct input_layout *)layout || !context_hold(context, layout))
        return;
    context->state.input_layout = (struct input_layout *)layout;
    record_layout(context);
}

static void record_topology(struct context *context)
{
    static const struct cmd_set_topology topologies[] = {
#define ROW(name, vulkan, is_strip) \
    [D3D_PRIMITIVE_TOPOLOGY_##name] = { .topology = VK_PRIMITIVE_TOPOLOGY_##vulkan, .restart = (is_strip) }
        ROW(POINTLIST, POINT_LIST, false),
        ROW(LINELIST, LINE_LIST, false),
        ROW(LINESTRIP, LINE_STRIP, true),
        ROW(TRIANGLELIST, TRIANGLE_LIST, false),
        ROW(TRIANGLESTRIP, TRIANGLE_STRIP, true),
        ROW(LINELIST_ADJ, LINE_LIST_WITH_ADJACENCY, false),
        ROW(LINESTRIP_ADJ, LINE_STRIP_WITH_ADJACENCY, true),
        ROW(TRIANGLELIST_ADJ, TRIANGLE_LIST_WITH_ADJACENCY, false),
        ROW(TRIANGLESTRIP_ADJ, TRIANGLE_STRIP_WITH_ADJACENCY, true),
#undef ROW
    };
    UINT topology = context->state.topology;
    if (topology_has_patches(topology))
        RECORD(context->stream, set_topology, .topology = VK_PRIMITIVE_TOPOLOGY_PATCH_LIST,
               .control_points = topology - D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST + 1);
    else
        RECORD(context->stream, set_topology, .topology = topologies[topology].topology,
               .restart = topologies[topology].restart);
}

/* Vulkan gives patches only to a hull shader. A geometry shader gets the primitive that has as many vertices. */
bool context_record_patches(struct context *context)
{
    static const uint8_t lists[] = {
        [1] = VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
        [2] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
        [3] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
        [4] = VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY,
        [6] = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY,
    };
    UINT points = context->state.topology - D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST + 1;
    if (context->state.stages[STAGE_HULL].shader)
        record_topology(context);
    else if (points < COUNT_OF(lists) && points != 5)
        RECORD(context->stream, set_topology, .topology = lists[points]);
    else
        return false;
    return true;
}

static void WINAPI context_IASetPrimitiveTopology(ID3D11DeviceContext4 *iface, D3D11_PRIMITIVE_TOPOLOGY topology)
{
    ENTER_CONTEXT(iface);
    if (context->state.topology == topology)
        return;
    if ((UINT)topology > D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP && !topology_has_patches(topology) &&
        !IN_RANGE(topology, D3D_PRIMITIVE_TOPOLOGY_LINELIST_ADJ, D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP_ADJ)) {
        WARN_ONCE("topology %u is unknown", topology);
        return;
    }
    if (topology > D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP && !child_device(context)->adapter->features.geometryShader) {
        WARN_ONCE("the GPU has no topologies with adjacency or patches");
        return;
    }
    context->state.topology = topology;
    context->pending |= PENDING_SHADERS;
    record_topology(context);
}

static inline struct resource *readable_buffer(const struct context *context, const ID3D11Buffer *iface, UINT bind_flag)
{
    struct resource *buffer = buffer_bindable(iface, bind_flag);
    if (!buffer || !(buffer->desc.bind_flags & BIND_OUTPUTS))
        return buffer;
    struct span span = span_of_first(buffer);
    return context_is_writing(context, &span) ? nullptr : buffer;
}

/* An offset past the end reads zeros, as an empty slot does. */
static inline struct gpu_buffer *buffer_from(const struct resource *buffer, UINT offset)
{
    return buffer && offset < buffer->desc.extent.width ? buffer->buffer : nullptr;
}

static inline void bind_vertex_buffer(struct context *context, UINT slot, struct vertex_binding binding)
{
    context->state.vertex_buffers[slot] = binding;
    struct gpu_buffer *buffer = buffer_from(binding.buffer, binding.offset);
    RECORD(context->stream, set_vertex_buffer, .slot = slot,
           .stride = MIN(binding.stride, D3D11_REQ_MULTI_ELEMENT_STRUCTURE_SIZE_IN_BYTES), .buffer = buffer,
           .offset = buffer ? binding.offset : 0);
}

static void WINAPI context_IASetVertexBuffers(ID3D11DeviceContext4 *iface, UINT first, UINT count,
                                              ID3D11Buffer *const *buffers, const UINT *strides, const UINT *offsets)
{
    ENTER_CONTEXT(iface);
    static const UINT zeros[GPU_VERTEX_BUFFERS];
    static ID3D11Buffer *const no_buffers[GPU_VERTEX_BUFFERS];
    if (!slots_fit(first, count, GPU_VERTEX_BUFFERS))
        return;
    buffers = buffers ? buffers : no_buffers;
    strides = strides ? strides : zeros;
    offsets = offsets ? offsets : zeros;
    for (UINT i = 0; i < count; i++) {
        const struct vertex_binding *bound = &context->state.vertex_buffers[first + i];
        if ((void *)bound->buffer == buffers[i] && bound->stride == strides[i] && bound->offset == offsets[i])
            continue;
        struct resource *buffer = readable_buffer(context, buffers[i], D3D11_BIND_VERTEX_BUFFER);
        if (context_hold(context, buffer))
            bind_vertex_buffer(context, first + i, (struct vertex_binding){ buffer, strides[i], offsets[i] });
    }
}

static inline void record_index_buffer(struct context *context)
{
    const struct pipeline_state *state = &context->state;
    uint32_t index_bytes = state->index_format == DXGI_FORMAT_R32_UINT ? 4 : 2;
    struct gpu_buffer *buffer = buffer_from(state->index_buffer, state->index_offset);
    RECORD(context->stream, set_index_buffer, .index_bytes = index_bytes, .buffer = buffer,
           .offset = buffer ? state->index_offset & -index_bytes : 0);
}

static void WINAPI context_IASetIndexBuffer(ID3D11DeviceContext4 *iface, ID3D11Buffer *buffer, DXGI_FORMAT format,
                                            UINT offset)
{
    ENTER_CONTEXT(iface);
    struct pipeline_state *state = &context->state;
    if ((void *)state->index_buffer == buffer && state->index_format == format && state->index_offset == offset)
        return;
    if (buffer && format != DXGI_FORMAT_R16_UINT && format != DXGI_FORMAT_R32_UINT) {
        WARN_ONCE("format %u is not an index format", format);
        return;
    }
    struct resource *readable = readable_buffer(context, buffer, D3D11_BIND_INDEX_BUFFER);
    if (!context_hold(context, readable))
        return;
    state->index_buffer = readable;
    state->index_format = format;
    state->index_offset = offset;
    record_index_buffer(context);
}

void context_unbind_geometry(struct context *context, const struct resource *buffer)
{
    for (UINT slot = 0; slot < GPU_VERTEX_BUFFERS; slot++) {
        if (context->state.vertex_buffers[slot].buffer == buffer)
            bind_vertex_buffer(context, slot, (struct vertex_binding){});
    }
    if (context->state.index_buffer == buffer) {
        context->state.index_buffer = nullptr;
        record_index_buffer(context);
    }
}

void context_record_inputs(struct context *context)
{
    record_layout(context);
    record_topology(context);
    record_index_buffer(context);
    for (UINT slot = 0; slot < GPU_VERTEX_BUFFERS; slot++) {
        if (context->state.vertex_buffers[slot].buffer)
            bind_vertex_buffer(context, slot, context->state.vertex_buffers[slot]);
    }
}

static void WINAPI context_IAGetInputLayout(ID3D11DeviceContext4 *iface, ID3D11InputLayout **layout)
{
    ENTER_CONTEXT(iface);
    GIVE(layout, com_share(context->state.input_layout));
}

static void WINAPI context_IAGetPrimitiveTopology(ID3D11DeviceContext4 *iface, D3D11_PRIMITIVE_TOPOLOGY *topology)
{
    ENTER_CONTEXT(iface);
    GIVE(topology, context->state.topology);
}

static void WINAPI context_IAGetVertexBuffers(ID3D11DeviceContext4 *iface, UINT first, UINT count,
                                              ID3D11Buffer **buffers, UINT *strides, UINT *offsets)
{
    ENTER_CONTEXT(iface);
    for (UINT i = 0; i < count; i++) {
        struct vertex_binding binding = {};
        if ((uint64_t)first + i < GPU_VERTEX_BUFFERS)
            binding = context->state.vertex_buffers[first + i];
        if (buffers)
            buffers[i] = com_share(binding.buffer);
        if (strides)
            strides[i] = binding.stride;
        if (offsets)
            offsets[i] = binding.offset;
    }
}

static void WINAPI context_IAGetIndexBuffer(ID3D11DeviceContext4 *iface, ID3D11Buffer **buffer, DXGI_FORMAT *format,
                                            UINT *offset)
{
    ENTER_CONTEXT(iface);
    GIVE(buffer, com_share(context->state.index_buffer));
    GIVE(format, context->state.index_format);
    GIVE(offset, context->state.index_offset);
}

void inputs_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(IASetInputLayout);
    CONTEXT_METHOD(IASetPrimitiveTopology);
    CONTEXT_METHOD(IASetVertexBuffers);
    CONTEXT_METHOD(IASetIndexBuffer);
    CONTEXT_METHOD(IAGetInputLayout);
    CONTEXT_METHOD(IAGetPrimitiveTopology);
    CONTEXT_METHOD(IAGetVertexBuffers);
    CONTEXT_METHOD(IAGetIndexBuffer);
}
