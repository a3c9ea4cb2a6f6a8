/* Deferred contexts, context states and threads. */
#include "tools.h"

enum { THREADS = 4 };

static ID3D11DeviceContext *make_deferred(struct d3d11_fixture *t)
{
    ID3D11DeviceContext *deferred;
    REQUIRE_OK(ID3D11Device_CreateDeferredContext(t->device, 0, &deferred));
    return KEEP(deferred);
}

static ID3D11CommandList *finish(ID3D11DeviceContext *deferred)
{
    ID3D11CommandList *list;
    REQUIRE_OK(ID3D11DeviceContext_FinishCommandList(deferred, FALSE, &list));
    return KEEP(list);
}

/* The list draws over the left half of the target, through a viewport of its own. */
static ID3D11CommandList *record_quad(struct d3d11_fixture *t, uint32_t color)
{
    ID3D11DeviceContext *immediate = t->context;
    t->context = make_deferred(t);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &t->target_view, nullptr);
    ID3D11DeviceContext_RSSetViewports(t->context, 1,
                                       &((D3D11_VIEWPORT){ 0, 0, TARGET_SIZE / 2.f, TARGET_SIZE, 0, 1 }));
    draw_quad(t, WHOLE, color);
    ID3D11CommandList *list = finish(t->context);
    t->context = immediate;
    return list;
}

TEST(a_list_draws_each_time_it_runs_and_not_before)
{
    ID3D11CommandList *list = record_quad(t, GREEN);
    EXPECT_RGB(t, WHOLE, BLACK);
    for (int run = 0; run < 2; run++) {
        clear(t, BLUE);
        ID3D11DeviceContext_ExecuteCommandList(t->context, list, FALSE);
        EXPECT_ONLY(t, LEFT_HALF, GREEN, BLUE);
    }
}

TEST(running_a_list_restores_the_state_or_clears_it)
{
    ID3D11CommandList *list = record_quad(t, GREEN);
    draw_quad(t, RIGHT_HALF, YELLOW);
    clear(t, BLACK);
    ID3D11DeviceContext_ExecuteCommandList(t->context, list, TRUE);
    ID3D11DeviceContext_Draw(t->context, 4, 0);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, YELLOW);

    ID3D11DeviceContext_ExecuteCommandList(t->context, list, FALSE);
    draw_quad(t, WHOLE, RED);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, YELLOW);
}

TEST(a_list_does_not_run_while_one_of_its_queries_is_open)
{
    ID3D11Asynchronous *query;
    REQUIRE_OK(
        ID3D11Device_CreateQuery(t->device, &((D3D11_QUERY_DESC){ D3D11_QUERY_OCCLUSION, 0 }), (ID3D11Query **)&query));
    KEEP(query);
    ID3D11DeviceContext *immediate = begin_list(t);
    ID3D11DeviceContext_Begin(t->context, query);
    draw_quad(t, WHOLE, GREEN);
    ID3D11DeviceContext_End(t->context, query);
    ID3D11CommandList *list = end_list(t, immediate);

    ID3D11DeviceContext_Begin(t->context, query);
    ID3D11DeviceContext_ExecuteCommandList(t->context, list, FALSE);
    /* The state is cleared all the same, so this draws nowhere. */
    draw_quad(t, WHOLE, RED);
    ID3D11DeviceContext_End(t->context, query);
    EXPECT_RGB(t, WHOLE, BLACK);

    ID3D11DeviceContext_ExecuteCommandList(t->context, list, FALSE);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(a_list_can_run_inside_another)
{
    ID3D11DeviceContext *outer = make_deferred(t);
    ID3D11DeviceContext_ClearRenderTargetView(outer, t->target_view, ((float[]){ 0, 0, 1, 1 }));
    ID3D11DeviceContext_ExecuteCommandList(outer, record_quad(t, GREEN), FALSE);
    ID3D11DeviceContext_ExecuteCommandList(t->context, finish(outer), FALSE);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLUE);
}

struct writer {
    ID3D11DeviceContext *context;
    ID3D11Buffer *buffer;
    UINT index;
};

static DWORD WINAPI count_up(void *argument)
{
    const struct writer *writer = argument;
    D3D11_BOX word = { 4 * writer->index, 0, 0, 4 * writer->index + 4, 1, 1 };
    for (UINT value = 0; value <= 300 + writer->index; value++)
        ID3D11DeviceContext_UpdateSubresource(writer->context, RESOURCE(writer->buffer), 0, &word, &value, 0, 0);
    return 0;
}

static void write_from_threads(struct d3d11_fixture *t, bool defers)
{
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_VERTEX_BUFFER, nullptr, 4 * THREADS);
    struct writer writers[THREADS];
    HANDLE threads[THREADS];
    for (UINT i = 0; i < THREADS; i++) {
        writers[i] = (struct writer){ defers ? make_deferred(t) : t->context, buffer, i };
        threads[i] = CreateThread(nullptr, 0, count_up, &writers[i], 0, nullptr);
    }
    WaitForMultipleObjects(THREADS, threads, TRUE, INFINITE);
    for (UINT i = 0; i < THREADS; i++) {
        CloseHandle(threads[i]);
        if (defers)
            ID3D11DeviceContext_ExecuteCommandList(t->context, finish(writers[i].context), FALSE);
        EXPECT_EQ(read_word(t, buffer, i), 300 + i);
    }
}

TEST(threads_record_lists_at_the_same_time)
{
    write_from_threads(t, true);
}

TEST(threads_share_a_protected_context)
{
    ID3D11Multithread *multithread = AS(ID3D11Multithread, t->context);
    EXPECT(!ID3D11Multithread_SetMultithreadProtected(multithread, TRUE));
    write_from_threads(t, false);
}

TEST(a_context_state_keeps_its_bindings_while_another_is_in_use)
{
    ID3D11Device1 *device = AS(ID3D11Device1, t->device);
    ID3D11DeviceContext1 *context = AS(ID3D11DeviceContext1, t->context);
    ID3DDeviceContextState *fresh;
    ID3DDeviceContextState *first;
    REQUIRE_OK(ID3D11Device1_CreateDeviceContextState(device, 0, &t->level, 1, D3D11_SDK_VERSION, &IID_ID3D11Device1,
                                                      nullptr, &fresh));
    draw_quad(t, TOP_HALF, GREEN);
    clear(t, BLUE);
    ID3D11DeviceContext1_SwapDeviceContextState(context, KEEP(fresh), &first);
    draw_quad(t, WHOLE, RED);
    ID3D11DeviceContext_Flush(t->context);
    ID3D11DeviceContext1_SwapDeviceContextState(context, KEEP(first), nullptr);
    ID3D11DeviceContext_Draw(t->context, 4, 0);
    EXPECT_ONLY(t, TOP_HALF, GREEN, BLUE);
}

TEST(a_context_state_for_direct3d_10_turns_the_context_off)
{
    ID3D11Device1 *device = AS(ID3D11Device1, t->device);
    ID3D11DeviceContext1 *context = AS(ID3D11DeviceContext1, t->context);
    ID3DDeviceContextState *older;
    ID3DDeviceContextState *first;
    REQUIRE_OK(ID3D11Device1_CreateDeviceContextState(device, 0, &(D3D_FEATURE_LEVEL){ D3D_FEATURE_LEVEL_10_0 }, 1,
                                                      D3D11_SDK_VERSION, &IID_ID3D10Device, nullptr, &older));
    ID3D11DeviceContext1_SwapDeviceContextState(context, KEEP(older), &first);
    ID3D10Device *device_10 = AS(ID3D10Device, device);
    D3D11_PRIMITIVE_TOPOLOGY topology;
    ID3D10Device_IASetPrimitiveTopology(device_10, D3D10_PRIMITIVE_TOPOLOGY_LINELIST);
    draw_quad(t, WHOLE, RED);
    clear(t, RED);
    ID3D11DeviceContext_IAGetPrimitiveTopology(t->context, &topology);
    EXPECT_EQ(topology, D3D11_PRIMITIVE_TOPOLOGY_UNDEFINED);
    ID3D10Device_IAGetPrimitiveTopology(device_10, &topology);
    EXPECT_EQ(topology, D3D10_PRIMITIVE_TOPOLOGY_LINELIST);

    ID3D11DeviceContext1_SwapDeviceContextState(context, KEEP(first), nullptr);
    draw_quad(t, TOP_HALF, GREEN);
    EXPECT_ONLY(t, TOP_HALF, GREEN, BLACK);
}
