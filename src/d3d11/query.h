/* Queries and predicates. */
#pragma once

#include "d3d11/device.h"

enum query_state { QUERY_FRESH, QUERY_OPEN, QUERY_ISSUED };

struct query {
    struct child child;
    D3D11_QUERY_DESC1 desc;
    struct gpu_query *gpus[D3D11_SO_STREAM_COUNT]; /* only the overflow of any stream needs more than one */
    uint32_t gpu_count;

    /* As the immediate context sees it. */
    enum query_state state;
    uint64_t serial;
};

UINT query_get_data_size(const struct query *query);
