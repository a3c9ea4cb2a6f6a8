/* Queries, predication, fences and events. */
#include "tools.h"

static ID3D11Asynchronous *measure_quad(struct d3d11_fixture *t, D3D11_QUERY kind, RECT area)
{
    ID3D11Asynchronous *query;
    REQUIRE_OK(ID3D11Device_CreateQuery(t->device, &((D3D11_QUERY_DESC){ kind, 0 }), (ID3D11Query **)&query));
    ID3D11DeviceContext_Begin(t->context, KEEP(query));
    draw_quad(t, area, BLACK);
    EXPECT_HR(ID3D11DeviceContext_GetData(t->context, query, nullptr, 0, 0), DXGI_ERROR_INVALID_CALL);
    ID3D11DeviceContext_End(t->context, query);
    return query;
}

TEST(an_occlusion_query_counts_pixels_even_when_polled_without_flushing)
{
    ID3D11Asynchronous *query = measure_quad(t, D3D11_QUERY_OCCLUSION, AREA(3, 4, 13, 11));
    UINT64 pixels = 0;
    while (ID3D11DeviceContext_GetData(t->context, query, &pixels, sizeof(pixels), D3D11_ASYNC_GETDATA_DONOTFLUSH) ==
           S_FALSE)
        Sleep(1);
    EXPECT_EQ(pixels, 70);
}

TEST(work_is_skipped_while_the_predicate_has_the_given_value)
{
    ID3D11Predicate *unseen = (ID3D11Predicate *)measure_quad(t, D3D11_QUERY_OCCLUSION_PREDICATE, NOWHERE);
    ID3D11DeviceContext_SetPredication(t->context, unseen, TRUE);
    draw_quad(t, LEFT_HALF, GREEN);
    ID3D11DeviceContext_SetPredication(t->context, unseen, FALSE);
    draw_quad(t, WHOLE, RED);
    clear(t, RED);
    ID3D11DeviceContext_SetPredication(t->context, nullptr, FALSE);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
}

TEST(a_fence_sets_an_event_when_its_value_is_reached)
{
    ID3D11Device5 *device = AS(ID3D11Device5, t->device);
    ID3D11DeviceContext4 *context = AS(ID3D11DeviceContext4, t->context);
    ID3D11Fence *fence;
    REQUIRE_OK(ID3D11Device5_CreateFence(device, 1, D3D11_FENCE_FLAG_NONE, &IID_ID3D11Fence, (void **)&fence));
    KEEP(fence);
    HANDLE event = CreateEventW(nullptr, FALSE, FALSE, nullptr);
    REQUIRE_OK(ID3D11Fence_SetEventOnCompletion(fence, 5, event));
    REQUIRE_OK(ID3D11DeviceContext4_Signal(context, fence, 4));
    EXPECT_EQ(WaitForSingleObject(event, 0), WAIT_TIMEOUT);
    REQUIRE_OK(ID3D11DeviceContext4_Signal(context, fence, 6));
    ID3D11DeviceContext_Flush(t->context);
    EXPECT_EQ(WaitForSingleObject(event, 10000), WAIT_OBJECT_0);
    EXPECT_EQ(ID3D11Fence_GetCompletedValue(fence), 6);
    CloseHandle(event);
}

static ID3D11Predicate *see_quad(struct d3d11_fixture *t, RECT area)
{
    return (ID3D11Predicate *)measure_quad(t, D3D11_QUERY_OCCLUSION_PREDICATE, area);
}

TEST(draws_follow_predicates_that_the_gpu_has_not_reached)
{
    for (int i = 0; i < 4; i++) {
        ID3D11Predicate *predicate = see_quad(t, i & 1 ? PIXEL(63, 63) : NOWHERE);
        ID3D11DeviceContext_SetPredication(t->context, predicate, i & 2);
        draw_quad(t, PIXEL(i, 0), GREEN);
        ID3D11DeviceContext_Flush(t->context);
        draw_quad(t, PIXEL(i, 1), GREEN);
        ID3D11DeviceContext_SetPredication(t->context, nullptr, FALSE);
    }
    EXPECT_ONLY(t, AREA(1, 0, 3, 2), GREEN, BLACK);
}

TEST(a_predicate_counts_samples_from_every_pass_that_it_spans)
{
    ID3D11Asynchronous *predicate = (ID3D11Asynchronous *)see_quad(t, NOWHERE);
    ID3D11DeviceContext_Begin(t->context, predicate);
    draw_quad(t, NOWHERE, BLACK);
    ID3D11DeviceContext_Flush(t->context);
    draw_quad(t, WHOLE, BLUE);
    ID3D11DeviceContext_End(t->context, predicate);
    for (BOOL value = FALSE; value <= TRUE; value++) {
        ID3D11DeviceContext_SetPredication(t->context, (ID3D11Predicate *)predicate, value);
        draw_quad(t, value ? WHOLE : TOP_HALF, GREEN);
    }
    ID3D11DeviceContext_SetPredication(t->context, nullptr, FALSE);
    EXPECT_ONLY(t, TOP_HALF, GREEN, BLUE);
}

TEST(a_list_asks_its_predicate_each_time_it_runs)
{
    ID3D11Predicate *predicate = see_quad(t, NOWHERE);
    ID3D11Buffer *constants = create_buffer(t, D3D11_BIND_CONSTANT_BUFFER, (UINT[4]){ 1 }, 16);
    ID3D11DeviceContext *immediate = begin_list(t);
    ID3D11DeviceContext_SetPredication(t->context, predicate, FALSE);
    draw_quad(t, LEFT_HALF, GREEN);
    ID3D11DeviceContext_UpdateSubresource(t->context, RESOURCE(constants), 0, nullptr, (UINT[4]){ 2 }, 0, 0);
    ID3D11CommandList *list = end_list(t, immediate);

    ID3D11DeviceContext_ExecuteCommandList(t->context, list, TRUE);
    draw_quad(t, RIGHT_HALF, BLUE);
    EXPECT_ONLY(t, RIGHT_HALF, BLUE, BLACK);
    EXPECT_EQ(read_word(t, constants, 0), 1);

    ID3D11DeviceContext_Begin(t->context, (ID3D11Asynchronous *)predicate);
    draw_quad(t, WHOLE, BLUE);
    ID3D11DeviceContext_End(t->context, (ID3D11Asynchronous *)predicate);
    ID3D11DeviceContext_ExecuteCommandList(t->context, list, TRUE);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLUE);
    EXPECT_EQ(read_word(t, constants, 0), 2);
}

TEST(a_predicate_skips_dispatches)
{
    ID3D11Buffer *buffer = create_buffer(t, D3D11_BIND_UNORDERED_ACCESS, nullptr, 16);
    D3D11_UNORDERED_ACCESS_VIEW_DESC desc = { DXGI_FORMAT_R32_UINT, D3D11_UAV_DIMENSION_BUFFER, .Buffer = { 0, 4, 0 } };
    ID3D11UnorderedAccessView *view = storage_view(t, buffer, &desc);
    ID3D11DeviceContext_CSSetUnorderedAccessViews(t->context, 0, 1, &view, nullptr);
    USE_SHADER(t, Compute, CS,
               "cs_5_0; dcl_uav_typed(1) u0, 0x4444; dcl_thread_group 1, 1, 1; atomic_iadd u0, l(0), l(1); ret");
    ID3D11Predicate *seen = see_quad(t, WHOLE);
    ID3D11DeviceContext_SetPredication(t->context, seen, TRUE);
    ID3D11DeviceContext_Dispatch(t->context, 5, 1, 1);
    ID3D11DeviceContext_SetPredication(t->context, seen, FALSE);
    ID3D11DeviceContext_Dispatch(t->context, 3, 1, 1);
    ID3D11DeviceContext_SetPredication(t->context, nullptr, FALSE);
    EXPECT_EQ(read_word(t, buffer, 0), 3);
}

TEST(an_enqueued_event_is_set_once_the_work_before_it_is_done)
{
    IDXGIDevice2 *device = AS(IDXGIDevice2, t->device);
    HANDLE event = CreateEventW(nullptr, FALSE, FALSE, nullptr);
    ID3D11Asynchronous *query = measure_quad(t, D3D11_QUERY_OCCLUSION, WHOLE);
    REQUIRE_OK(IDXGIDevice2_EnqueueSetEvent(device, event));
    EXPECT_EQ(WaitForSingleObject(event, 60000), WAIT_OBJECT_0);
    EXPECT_HR(ID3D11DeviceContext_GetData(t->context, query, nullptr, 0, 0), S_OK);
    CloseHandle(event);
}

TEST(a_live_device_leaves_its_removal_event_unset)
{
    ID3D11Device4 *device = AS(ID3D11Device4, t->device);
    HANDLE event = CreateEventW(nullptr, FALSE, FALSE, nullptr);
    DWORD cookie;
    EXPECT_HR(ID3D11Device4_RegisterDeviceRemovedEvent(device, nullptr, &cookie), E_INVALIDARG);
    REQUIRE_OK(ID3D11Device4_RegisterDeviceRemovedEvent(device, event, &cookie));
    EXPECT_RGB(t, WHOLE, BLACK);
    EXPECT_EQ(WaitForSingleObject(event, 0), WAIT_TIMEOUT);
    ID3D11Device4_UnregisterDeviceRemoved(device, cookie);
    CloseHandle(event);
}

/* Lavapipe counts no clipped primitives for a rectangle on a lone 8-bit target, hence the depth buffer. */
TEST(statistics_count_each_stage)
{
    ID3D11DepthStencilView *view =
        depth_view(t, create_texture(t, DXGI_FORMAT_D32_FLOAT, D3D11_BIND_DEPTH_STENCIL), nullptr);
    ID3D11DeviceContext_OMSetRenderTargets(t->context, 1, &t->target_view, view);
    D3D11_QUERY_DATA_PIPELINE_STATISTICS counts;
    ID3D11Asynchronous *query = measure_quad(t, D3D11_QUERY_PIPELINE_STATISTICS, WHOLE);
    while (ID3D11DeviceContext_GetData(t->context, query, &counts, sizeof(counts), 0) == S_FALSE)
        Sleep(1);
    EXPECT_EQ(counts.IAVertices, 4);
    EXPECT_EQ(counts.CInvocations, 2);
    EXPECT_EQ(counts.CPrimitives, 2);
}
