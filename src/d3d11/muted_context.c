/* While a context state made for Direct3D 10 is active, Windows turns most of the immediate context off: commands are
 * dropped, and getters answer as if nothing were bound. The context then has this vtable, so the usual one checks
 * nothing. ID3D10Device forwards to the same methods while a context state for Direct3D 11 is active. */
#include "d3d11/context.h"

/* A method pops its own arguments in 32 bits, so there is a function for each count. Every argument takes a word. */
#define WORDS_0 void *iface
#define WORDS_1 WORDS_0, void *a
#define WORDS_2 WORDS_1, void *b
#define WORDS_3 WORDS_2, void *c
#define WORDS_4 WORDS_3, void *d
#define WORDS_5 WORDS_4, void *e
#define WORDS_6 WORDS_5, void *f
#define WORDS_7 WORDS_6, void *g
#define WORDS_8 WORDS_7, void *h
#define WORDS_9 WORDS_8, void *i
#define PASSED_1 a
#define PASSED_2 a, b
#define PASSED_3 a, b, c
#define PASSED_5 a, b, c, d, e
#define PASSED_6 a, b, c, d, e, f

/* clang-format off */
#define ARGUMENT_COUNTS(X) X(0) X(1) X(2) X(3) X(4) X(5) X(6) X(7) X(8) X(9)

#define STAGE_METHODS(X, prefix) \
    X(prefix##Shader, 3) X(prefix##ConstantBuffers, 3) X(prefix##ConstantBuffers1, 5) \
    X(prefix##ShaderResources, 3) X(prefix##Samplers, 3)

/* `way` is Set or Get. */
#define BINDING_METHODS(X, way) \
    STAGE_METHODS(X, VS##way) STAGE_METHODS(X, HS##way) STAGE_METHODS(X, DS##way) \
    STAGE_METHODS(X, GS##way) STAGE_METHODS(X, PS##way) STAGE_METHODS(X, CS##way) \
    X(IA##way##InputLayout, 1) X(IA##way##PrimitiveTopology, 1) X(IA##way##VertexBuffers, 5) \
    X(IA##way##IndexBuffer, 3) X(RS##way##State, 1) X(RS##way##Viewports, 2) X(RS##way##ScissorRects, 2) \
    X(OM##way##RenderTargets, 3) X(OM##way##BlendState, 3) X(OM##way##DepthStencilState, 2) X(way##Predication, 2)

#define GETTERS(X) BINDING_METHODS(X, Get) \
    X(CSGetUnorderedAccessViews, 3) X(OMGetRenderTargetsAndUnorderedAccessViews, 6) X(SOGetTargets, 2)

#define DROPPED(X) BINDING_METHODS(X, Set) \
    X(CSSetUnorderedAccessViews, 4) X(OMSetRenderTargetsAndUnorderedAccessViews, 7) X(SOSetTargets, 3) \
    X(Draw, 2) X(DrawIndexed, 3) X(DrawInstanced, 4) X(DrawIndexedInstanced, 5) X(DrawAuto, 0) \
    X(DrawInstancedIndirect, 2) X(DrawIndexedInstancedIndirect, 2) X(Dispatch, 3) X(DispatchIndirect, 2) \
    X(ClearState, 0) X(ClearRenderTargetView, 2) X(ClearDepthStencilView, 4) X(ClearUnorderedAccessViewUint, 2) \
    X(ClearUnorderedAccessViewFloat, 2) X(ClearView, 4) X(CopyResource, 2) X(CopySubresourceRegion, 8) \
    X(CopySubresourceRegion1, 9) X(CopyStructureCount, 3) X(UpdateSubresource, 6) X(UpdateSubresource1, 7) \
    X(ResolveSubresource, 5) X(GenerateMips, 1) X(ExecuteCommandList, 2)
/* clang-format on */

static struct context blank;

#define DEFINE_DROP(count)                                          \
    static void WINAPI drop_##count(WORDS_##count)                  \
    {                                                               \
        WARN_ONCE("the active context state is for the other API"); \
    }

#define DEFINE_GETTER(name, count)                                        \
    static void WINAPI blank_##name(WORDS_##count)                        \
    {                                                                     \
        void(WINAPI * get)(WORDS_##count) = (void *)context_methods.name; \
        get(&blank, PASSED_##count);                                      \
    }

ARGUMENT_COUNTS(DEFINE_DROP)
GETTERS(DEFINE_GETTER)

void context_mute_vtable(ID3D11DeviceContext4Vtbl *vtbl, ID3D11DeviceContext4Vtbl *public_vtbl)
{
    pipeline_state_init(&blank.state);
#define USE_DROP(name, count) vtbl->name = (void *)drop_##count;
#define USE_GETTER(name, count) vtbl->name = (void *)blank_##name;
    DROPPED(USE_DROP)
    GETTERS(USE_GETTER)
    *public_vtbl = *vtbl;
    public_vtbl->PSGetSamplers = (void *)drop_3; /* Windows leaves this one's results as they are. */
}
