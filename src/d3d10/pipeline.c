/* The methods of the Direct3D 10 device that Direct3D 11 moved to its context. */
#include "d3d10/convert.h"

#define CONTEXT_METHODS (((struct context *)context_of(iface))->d3d10_methods)
#define CONTEXT(name, ...) CONTEXT_METHODS->name(context_of(iface) __VA_OPT__(, ) __VA_ARGS__)

/* Room for the longest list of objects that a call takes. */
struct objects {
    void *items[MAX_TEXTURES];
};

/* A count that is too large is passed on as it is, and refused there before anything is read. */
static void *all_to_11(struct objects *room, void *const *array, UINT count)
{
    for (UINT i = 0; array && i < MIN(count, COUNT_OF(room->items)); i++)
        room->items[i] = to_11(array[i]);
    return array ? (void *)room->items : nullptr;
}

#define SLOT_ACCESSORS(stage, what)                                                                            \
    static void WINAPI device_10_##stage##Set##what(void *iface, UINT first, UINT count, void *const *objects) \
    {                                                                                                          \
        struct objects room;                                                                                   \
        CONTEXT(stage##Set##what, first, count, all_to_11(&room, objects, count));                             \
    }                                                                                                          \
    static void WINAPI device_10_##stage##Get##what(void *iface, UINT first, UINT count, void *objects)        \
    {                                                                                                          \
        CONTEXT(stage##Get##what, first, count, objects);                                                      \
        all_to_10(objects, count);                                                                             \
    }

#define STAGE_ACCESSORS(stage)                                                 \
    SLOT_ACCESSORS(stage, ConstantBuffers)                                     \
    SLOT_ACCESSORS(stage, ShaderResources)                                     \
    SLOT_ACCESSORS(stage, Samplers)                                            \
    static void WINAPI device_10_##stage##SetShader(void *iface, void *shader) \
    {                                                                          \
        CONTEXT(stage##SetShader, to_11(shader), nullptr, 0);                  \
    }                                                                          \
    static void WINAPI device_10_##stage##GetShader(void *iface, void *shader) \
    {                                                                          \
        CONTEXT(stage##GetShader, shader, nullptr, nullptr);                   \
        all_to_10(shader, 1);                                                  \
    }

STAGE_ACCESSORS(VS)
STAGE_ACCESSORS(GS)
STAGE_ACCESSORS(PS)

/* `name` takes these parameters after the device, and its twin takes these arguments. */
#define UNWRAP(...) __VA_OPT__(, ) __VA_ARGS__
#define FORWARD(name, parameters, arguments)                           \
    static void WINAPI device_10_##name(void *iface UNWRAP parameters) \
    {                                                                  \
        CONTEXT_METHODS->name(context_of(iface) UNWRAP arguments);     \
    }

/* The same for a getter whose first result is one object. */
#define FORWARD_GETTER(name, parameters, arguments)                                  \
    static void WINAPI device_10_##name(void *iface, void *object UNWRAP parameters) \
    {                                                                                \
        CONTEXT_METHODS->name(context_of(iface), object UNWRAP arguments);           \
        all_to_10(object, 1);                                                        \
    }

/* clang-format off */
FORWARD(Draw, (UINT count, UINT first), (count, first))
FORWARD(DrawIndexed, (UINT count, UINT first, INT base), (count, first, base))
FORWARD(DrawInstanced, (UINT count, UINT instances, UINT first, UINT first_instance),
        (count, instances, first, first_instance))
FORWARD(DrawIndexedInstanced, (UINT count, UINT instances, UINT first, INT base, UINT first_instance),
        (count, instances, first, base, first_instance))
FORWARD(DrawAuto, (), ())
FORWARD(ClearState, (), ())
FORWARD(Flush, (), ())

FORWARD(IASetInputLayout, (void *layout), (to_11(layout)))
FORWARD(IASetIndexBuffer, (void *buffer, DXGI_FORMAT format, UINT offset), (to_11(buffer), format, offset))
FORWARD(IASetPrimitiveTopology, (D3D_PRIMITIVE_TOPOLOGY topology), (topology))
FORWARD(IAGetPrimitiveTopology, (D3D_PRIMITIVE_TOPOLOGY *topology), (topology))
FORWARD(RSSetState, (void *state), (to_11(state)))
FORWARD(RSSetScissorRects, (UINT count, const RECT *rectangles), (count, rectangles))
FORWARD(RSGetScissorRects, (UINT *count, RECT *rectangles), (count, rectangles))
FORWARD(OMSetBlendState, (void *state, const float *factor, UINT mask), (to_11(state), factor, mask))
FORWARD(OMSetDepthStencilState, (void *state, UINT reference), (to_11(state), reference))
FORWARD(SetPredication, (void *predicate, BOOL value), (to_11(predicate), value))

FORWARD_GETTER(IAGetInputLayout, (), ())
FORWARD_GETTER(IAGetIndexBuffer, (DXGI_FORMAT *format, UINT *offset), (format, offset))
FORWARD_GETTER(RSGetState, (), ())
FORWARD_GETTER(OMGetBlendState, (float *factor, UINT *mask), (factor, mask))
FORWARD_GETTER(OMGetDepthStencilState, (UINT *reference), (reference))
FORWARD_GETTER(GetPredication, (BOOL *value), (value))

FORWARD(ClearRenderTargetView, (void *view, const float *color), (to_11(view), color))
FORWARD(ClearDepthStencilView, (void *view, UINT flags, float depth, UINT8 stencil),
        (to_11(view), flags, depth, stencil))
FORWARD(GenerateMips, (void *view), (to_11(view)))
FORWARD(CopyResource, (void *target, void *source), (to_11(target), to_11(source)))
FORWARD(CopySubresourceRegion,
        (void *target, UINT to, UINT x, UINT y, UINT z, void *source, UINT from, const D3D11_BOX *box),
        (to_11(target), to, x, y, z, to_11(source), from, box))
FORWARD(UpdateSubresource,
        (void *target, UINT to, const D3D11_BOX *box, const void *data, UINT row_pitch, UINT slice_pitch),
        (to_11(target), to, box, data, row_pitch, slice_pitch))
FORWARD(ResolveSubresource, (void *target, UINT to, void *source, UINT from, DXGI_FORMAT format),
        (to_11(target), to, to_11(source), from, format))
/* clang-format on */

static void WINAPI device_10_IASetVertexBuffers(void *iface, UINT first, UINT count, void *const *buffers,
                                                const UINT *strides, const UINT *offsets)
{
    struct objects room;
    CONTEXT(IASetVertexBuffers, first, count, all_to_11(&room, buffers, count), strides, offsets);
}

static void WINAPI device_10_IAGetVertexBuffers(void *iface, UINT first, UINT count, void *buffers, UINT *strides,
                                                UINT *offsets)
{
    CONTEXT(IAGetVertexBuffers, first, count, buffers, strides, offsets);
    all_to_10(buffers, count);
}

static void WINAPI device_10_OMSetRenderTargets(void *iface, UINT count, void *const *colors, void *depth)
{
    struct objects room;
    CONTEXT(OMSetRenderTargets, count, all_to_11(&room, colors, count), to_11(depth));
}

static void WINAPI device_10_OMGetRenderTargets(void *iface, UINT count, void *colors, void *depth)
{
    CONTEXT(OMGetRenderTargets, count, colors, depth);
    all_to_10(colors, count);
    all_to_10(depth, 1);
}

static void WINAPI device_10_SOSetTargets(void *iface, UINT count, void *const *buffers, const UINT *offsets)
{
    struct objects room;
    CONTEXT(SOSetTargets, count, all_to_11(&room, buffers, count), offsets);
}

/* A bound buffer reports the offset that would go on appending to it. */
static void WINAPI device_10_SOGetTargets(void *iface, UINT count, void *buffers, UINT *offsets)
{
    ENTER_CONTEXT(context_of(iface));
    if (buffers)
        CONTEXT(SOGetTargets, count, buffers);
    all_to_10(buffers, count);
    for (UINT i = 0; offsets && i < count; i++)
        offsets[i] = i < STREAM_OUTPUT_SLOTS && context->state.stream_outputs[i] ? UINT_MAX : 0;
}

static void WINAPI device_10_RSSetViewports(void *iface, UINT count, const D3D10_VIEWPORT *given)
{
    D3D11_VIEWPORT viewports[MAX_VIEWPORTS];
    for (UINT i = 0; given && i < MIN(count, MAX_VIEWPORTS); i++) {
        viewports[i] = (D3D11_VIEWPORT){ (float)given[i].TopLeftX, (float)given[i].TopLeftY, (float)given[i].Width,
                                         (float)given[i].Height,   given[i].MinDepth,        given[i].MaxDepth };
    }
    CONTEXT(RSSetViewports, count, given ? viewports : nullptr);
}

static void WINAPI device_10_RSGetViewports(void *iface, UINT *count, D3D10_VIEWPORT *out)
{
    D3D11_VIEWPORT viewports[MAX_VIEWPORTS];
    UINT bound = MAX_VIEWPORTS;
    CONTEXT(RSGetViewports, &bound, viewports);
    for (UINT i = 0; count && out && i < *count; i++) {
        D3D11_VIEWPORT from = i < bound ? viewports[i] : (D3D11_VIEWPORT){};
        out[i] = (D3D10_VIEWPORT){ (INT)from.TopLeftX, (INT)from.TopLeftY, (UINT)from.Width,
                                   (UINT)from.Height,  from.MinDepth,      from.MaxDepth };
    }
    GIVE(count, out ? MIN(*count, bound) : bound);
}

#define ACCESSORS_10(prefix, name) (METHOD_10(prefix##Set##name), METHOD_10(prefix##Get##name))
#define STAGE_METHODS_10(stage)                                                                                 \
    (ACCESSORS_10(stage, ConstantBuffers), ACCESSORS_10(stage, ShaderResources), ACCESSORS_10(stage, Samplers), \
     ACCESSORS_10(stage, Shader))

void pipeline_add_methods_10(ID3D10Device1Vtbl *vtbl)
{
    STAGE_METHODS_10(VS);
    STAGE_METHODS_10(GS);
    STAGE_METHODS_10(PS);
    ACCESSORS_10(IA, InputLayout);
    ACCESSORS_10(IA, VertexBuffers);
    ACCESSORS_10(IA, IndexBuffer);
    ACCESSORS_10(IA, PrimitiveTopology);
    ACCESSORS_10(SO, Targets);
    ACCESSORS_10(RS, State);
    ACCESSORS_10(RS, Viewports);
    ACCESSORS_10(RS, ScissorRects);
    ACCESSORS_10(OM, RenderTargets);
    ACCESSORS_10(OM, BlendState);
    ACCESSORS_10(OM, DepthStencilState);
    ACCESSORS_10(, Predication);
    METHOD_10(Draw);
    METHOD_10(DrawIndexed);
    METHOD_10(DrawInstanced);
    METHOD_10(DrawIndexedInstanced);
    METHOD_10(DrawAuto);
    METHOD_10(ClearState);
    METHOD_10(Flush);
    METHOD_10(ClearRenderTargetView);
    METHOD_10(ClearDepthStencilView);
    METHOD_10(GenerateMips);
    METHOD_10(CopyResource);
    METHOD_10(CopySubresourceRegion);
    METHOD_10(UpdateSubresource);
    METHOD_10(ResolveSubresource);
}
