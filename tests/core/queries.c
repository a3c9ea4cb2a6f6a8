#include "core/gpu_fixture.h"

static uint64_t finish_query(struct gpu *t, struct gpu_query *query)
{
    uint64_t values[GPU_QUERY_VALUES] = {};
    EXPECT(stream_query_result(t->stream, query, true, values));
    gpu_destroy(t->device, query);
    return values[0];
}

TEST(occlusion_queries_nest_and_span_passes_and_submissions)
{
    struct gpu_query *outer = gpu_query_create(t->device, GPU_QUERY_OCCLUSION);
    struct gpu_query *inner = gpu_query_create(t->device, GPU_QUERY_OCCLUSION);
    draw_columns(t->stream, 0, 8);
    stream_begin_query(t->stream, outer);
    draw_columns(t->stream, 0, 1);
    stream_begin_query(t->stream, inner);
    draw_columns(t->stream, 0, 2);
    read_target(t);
    EXPECT(!stream_query_result(t->stream, inner, true, (uint64_t[GPU_QUERY_VALUES]){}));
    draw_columns(t->stream, 0, 3);
    stream_end_query(t->stream, inner);
    draw_columns(t->stream, 0, 4);
    stream_end_query(t->stream, outer);
    draw_columns(t->stream, 0, 8);
    EXPECT_EQ(finish_query(t, inner), (2 + 3) * SIZE);
    EXPECT_EQ(finish_query(t, outer), (1 + 2 + 3 + 4) * SIZE);
}

TEST(a_query_that_is_issued_again_forgets_its_earlier_count)
{
    struct gpu_query *query = gpu_query_create(t->device, GPU_QUERY_OCCLUSION);
    for (int i = 0; i < 300; i++) {
        stream_begin_query(t->stream, query);
        draw_columns(t->stream, 0, 1 + i % 5);
        stream_end_query(t->stream, query);
        if (i % 100 == 50)
            stream_wait(t->stream, t->stream->serial);
    }
    EXPECT_EQ(finish_query(t, query), 5 * SIZE);
}

TEST(timestamps_rise)
{
    struct gpu_query *before = gpu_query_create(t->device, GPU_QUERY_TIMESTAMP);
    struct gpu_query *after = gpu_query_create(t->device, GPU_QUERY_TIMESTAMP);
    stream_end_query(t->stream, before);
    draw_columns(t->stream, 0, SIZE);
    read_target(t);
    stream_end_query(t->stream, after);
    uint64_t start = finish_query(t, before);
    EXPECT(start && finish_query(t, after) > start);
}
