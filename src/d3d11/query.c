#include "d3d11/query.h"

#include "d3d10/interfaces.h"
#include "d3d11/context.h"
#include "util/reserve.h"

enum { NO_GPU_QUERY = GPU_QUERY_TYPE_COUNT };

#define STREAM_ROWS(number)                                                                                     \
    [D3D11_QUERY_SO_STATISTICS_STREAM##                                                                         \
        number] = { sizeof(D3D11_QUERY_DATA_SO_STATISTICS), GPU_QUERY_STREAM_OUTPUT + (number), false, false }, \
      [D3D11_QUERY_SO_OVERFLOW_PREDICATE_STREAM##                                                               \
          number] = { sizeof(BOOL), GPU_QUERY_STREAM_OUTPUT + (number), true, false }

static const struct query_type {
    uint8_t size;
    uint8_t gpu; /* enum gpu_query_type */
    bool is_predicate, has_only_end;
} types[] = {
    [D3D11_QUERY_EVENT] = { sizeof(BOOL), NO_GPU_QUERY, false, true },
    [D3D11_QUERY_OCCLUSION] = { sizeof(UINT64), GPU_QUERY_OCCLUSION, false, false },
    [D3D11_QUERY_TIMESTAMP] = { sizeof(UINT64), GPU_QUERY_TIMESTAMP, false, true },
    [D3D11_QUERY_TIMESTAMP_DISJOINT] = { sizeof(D3D11_QUERY_DATA_TIMESTAMP_DISJOINT), NO_GPU_QUERY, false, false },
    [D3D11_QUERY_PIPELINE_STATISTICS] = { sizeof(D3D11_QUERY_DATA_PIPELINE_STATISTICS), GPU_QUERY_STATISTICS, false,
                                          false },
    [D3D11_QUERY_OCCLUSION_PREDICATE] = { sizeof(BOOL), GPU_QUERY_OCCLUSION, true, false },
    [D3D11_QUERY_SO_STATISTICS] = { sizeof(D3D11_QUERY_DATA_SO_STATISTICS), GPU_QUERY_STREAM_OUTPUT, false, false },
    [D3D11_QUERY_SO_OVERFLOW_PREDICATE] = { sizeof(BOOL), GPU_QUERY_STREAM_OUTPUT, true, false },
    STREAM_ROWS(0),
    STREAM_ROWS(1),
    STREAM_ROWS(2),
    STREAM_ROWS(3),
};

static const struct query_type *type_of(const struct query *query)
{
    return &types[query->desc.Query];
}

UINT query_get_data_size(const struct query *query)
{
    return type_of(query)->size;
}

static UINT WINAPI query_GetDataSize(ID3D11Query1 *iface)
{
    return query_get_data_size((struct query *)iface);
}

static void WINAPI query_GetDesc(ID3D11Query1 *iface, D3D11_QUERY_DESC *desc)
{
    memcpy(desc, &((struct query *)iface)->desc, sizeof(*desc));
}

static void WINAPI query_GetDesc1(ID3D11Query1 *iface, D3D11_QUERY_DESC1 *desc)
{
    *desc = ((struct query *)iface)->desc;
}

static void *query_find_interface(struct com_object *object, REFIID iid)
{
    return IsEqualIID(iid, &IID_ID3D11Predicate) && type_of((struct query *)object)->is_predicate
               ? object
               : d3d10_find_child(object, iid);
}

static void query_finish(struct com_object *object)
{
    struct query *query = (struct query *)object;
    for (uint32_t i = 0; i < query->gpu_count; i++)
        gpu_destroy(child_device(query)->gpu, query->gpus[i]);
}

static ID3D11Query1Vtbl query_vtbl = {
    CHILD_METHODS,
    .GetDataSize = query_GetDataSize,
    .GetDesc = query_GetDesc,
    .GetDesc1 = query_GetDesc1,
};
COM_ENTRY_POINTS(query_vtbl)

static const struct com_class query_class = {
    .vtbl = &query_vtbl,
    .iids = CHILD_IIDS(&IID_ID3D11Query1, &IID_ID3D11Query, &IID_ID3D11Asynchronous),
    .size = sizeof(struct query),
    .find_interface = query_find_interface,
    .finish = query_finish,
};

static bool is_supported(const struct device *device, D3D11_QUERY kind)
{
    if ((UINT)kind >= COUNT_OF(types))
        return false;
    if (kind >= D3D11_QUERY_PIPELINE_STATISTICS && device->level < D3D_FEATURE_LEVEL_10_0)
        return false;
    if (kind >= D3D11_QUERY_SO_STATISTICS && !device->adapter->has[GPU_TRANSFORM_FEEDBACK])
        return false;
    return kind != D3D11_QUERY_PIPELINE_STATISTICS || device->adapter->features.pipelineStatisticsQuery;
}

static HRESULT WINAPI device_CreateQuery1(ID3D11Device5 *iface, const D3D11_QUERY_DESC1 *desc, ID3D11Query1 **out)
{
    struct device *device = device_from(iface);
    GIVE(out, nullptr);
    if (!desc || !is_supported(device, desc->Query))
        return REJECT_PROBE(E_INVALIDARG, "the kind of query is missing, unknown or unsupported");
    struct query *query = com_new(&query_class, &device->com);
    if (!query)
        return E_OUTOFMEMORY;
    query->desc = *desc;
    query->gpu_count = type_of(query)->gpu != NO_GPU_QUERY;
    if (desc->Query == D3D11_QUERY_SO_OVERFLOW_PREDICATE && device->level >= D3D_FEATURE_LEVEL_11_0)
        query->gpu_count = D3D11_SO_STREAM_COUNT;
    for (uint32_t i = 0; i < query->gpu_count; i++)
        query->gpus[i] = gpu_query_create(device->gpu, type_of(query)->gpu + i);
    return child_hand_over(query, S_OK, (void *)out);
}

static HRESULT WINAPI device_CreateQuery(ID3D11Device5 *iface, const D3D11_QUERY_DESC *desc, ID3D11Query **out)
{
    return device_CreateQuery1(iface, desc ? &(D3D11_QUERY_DESC1){ desc->Query, desc->MiscFlags, 0 } : nullptr,
                               (ID3D11Query1 **)out);
}

static HRESULT WINAPI device_CreatePredicate(ID3D11Device5 *iface, const D3D11_QUERY_DESC *desc, ID3D11Predicate **out)
{
    if (desc && desc->Query != D3D11_QUERY_OCCLUSION_PREDICATE && desc->Query != D3D11_QUERY_SO_OVERFLOW_PREDICATE)
        return child_hand_over(nullptr, REJECT(E_INVALIDARG, "query %u is not a predicate", desc->Query), (void *)out);
    return device_CreateQuery(iface, desc, (ID3D11Query **)out);
}

void query_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateQuery1);
    DEVICE_METHOD(CreateQuery);
    DEVICE_METHOD(CreatePredicate);
}

static struct query **find_open(const struct context *context, const struct query *query)
{
    FOR_EACH_ITEM (open, context->open_queries) {
        if (*open == query)
            return open;
    }
    return nullptr;
}

static void begin(struct context *context, struct query *query)
{
    for (uint32_t i = 0; i < query->gpu_count; i++)
        stream_begin_query(context->stream, query->gpus[i]);
    /* An open query goes on being recorded into, so it must outlive the application's release. */
    if (!find_open(context, query))
        ARRAY_PUSH(context->open_queries, com_keep(query));
    if (!context->is_deferred)
        query->state = QUERY_OPEN;
}

static void issue(struct context *context, struct query *query)
{
    if (context->is_deferred) {
        if (memory_would_last(2 * sizeof(void *) * context->ended_queries.count))
            ARRAY_PUSH(context->ended_queries, query);
        else
            gpu_device_give_up(child_device(query)->gpu, "recording a command list");
    } else {
        query->state = QUERY_ISSUED;
        query->serial = context->stream->serial;
    }
}

static void end(struct context *context, struct query *query)
{
    if (!type_of(query)->has_only_end && !find_open(context, query))
        begin(context, query);
    context_use(context, query);
    for (uint32_t i = 0; i < query->gpu_count; i++)
        stream_end_query(context->stream, query->gpus[i]);
    issue(context, query);
    struct query **open = find_open(context, query);
    if (open) {
        *open = context->open_queries.items[--context->open_queries.count];
        com_drop(query);
    }
}

void context_end_open_queries(struct context *context)
{
    while (context->open_queries.count)
        end(context, context->open_queries.items[0]);
}

void context_issue_queries(struct context *context, const query_array *ended)
{
    FOR_EACH_ITEM (query, *ended)
        issue(context, *query);
}

static bool can_issue(const struct context *context, const void *query)
{
    return query && context_owns(context, query) &&
           (query != context->state.predicate || REJECT(false, "the predicate is in use"));
}

static void WINAPI context_Begin(ID3D11DeviceContext4 *iface, ID3D11Asynchronous *query)
{
    ENTER_CONTEXT(iface);
    if (can_issue(context, query) && !type_of((struct query *)query)->has_only_end)
        begin(context, (struct query *)query);
}

static void WINAPI context_End(ID3D11DeviceContext4 *iface, ID3D11Asynchronous *query)
{
    ENTER_CONTEXT(iface);
    if (can_issue(context, query))
        end(context, (struct query *)query);
}

/* Gives the result as the application reads it. A predicate's is 0 or 1 in the first value. */
static bool read_result(struct context *context, const struct query *query, uint64_t values[GPU_QUERY_VALUES])
{
    if (!query->gpu_count) {
        const VkPhysicalDeviceLimits *limits = &child_device(query)->adapter->properties.limits;
        float period = limits->timestampPeriod;
        values[0] = query->desc.Query == D3D11_QUERY_EVENT ? TRUE : (uint64_t)(1e9 / period + 0.5);
        values[1] = !limits->timestampComputeAndGraphics; /* with no timestamps, every span is disjoint */
        return stream_is_done(context->stream, query->serial);
    }
    bool is_true = false;
    for (uint32_t i = 0; i < query->gpu_count; i++) {
        if (!stream_query_result(context->stream, query->gpus[i], false, values))
            return false;
        is_true |= gpu_query_is_true(type_of(query)->gpu, values);
    }
    if (type_of(query)->is_predicate)
        values[0] = is_true;
    return true;
}

static HRESULT WINAPI context_GetData(ID3D11DeviceContext4 *iface, ID3D11Asynchronous *given, void *data, UINT size,
                                      UINT flags)
{
    ENTER_CONTEXT(iface);
    const struct query *query = (struct query *)given;
    if (context->is_deferred)
        return REJECT(DXGI_ERROR_INVALID_CALL, "a deferred context has no results");
    if (!context_owns(context, query))
        return E_INVALIDARG;
    if (!query || (size && (!data || size != type_of(query)->size)))
        return REJECT(E_INVALIDARG, "the size is not the query's");
    if (query->state != QUERY_ISSUED)
        return REJECT_PROBE(DXGI_ERROR_INVALID_CALL, "the query has not ended");
    uint64_t values[GPU_QUERY_VALUES] = {};
    if (!read_result(context, query, values))
        return gpu_device_is_lost(child_device(context)->gpu) ? DXGI_ERROR_DEVICE_REMOVED : S_FALSE;
    if (size)
        memcpy(data, values, size);
    return S_OK;
}

/* A hint allows doing the work anyway, which costs less than asking. */
void context_record_predicate(struct context *context, bool covers_transfers)
{
    const struct query *query = context->state.predicate;
    if (!query || query->desc.MiscFlags & D3D11_QUERY_MISC_PREDICATEHINT)
        RECORD(context->stream, set_predicate, .count = 0);
    else
        RECORD(context->stream, set_predicate, .count = query->gpu_count, .skips_on = !!context->state.predicate_value,
               .covers_transfers = covers_transfers,
               .queries = { query->gpus[0], query->gpus[1], query->gpus[2], query->gpus[3] });
}

static void WINAPI context_SetPredication(ID3D11DeviceContext4 *iface, ID3D11Predicate *predicate, BOOL value)
{
    ENTER_CONTEXT(iface);
    if (predicate && !type_of((struct query *)predicate)->is_predicate) {
        WARN_ONCE("the query is not a predicate");
        return;
    }
    if (!context_hold(context, predicate))
        return;
    context->state.predicate = (struct query *)predicate;
    context->state.predicate_value = value;
    context_record_predicate(context, false);
}

static void WINAPI context_GetPredication(ID3D11DeviceContext4 *iface, ID3D11Predicate **predicate, BOOL *value)
{
    ENTER_CONTEXT(iface);
    GIVE(predicate, com_share(context->state.predicate));
    GIVE(value, context->state.predicate_value);
}

void query_add_context_methods(ID3D11DeviceContext4Vtbl *vtbl)
{
    CONTEXT_METHOD(Begin);
    CONTEXT_METHOD(End);
    CONTEXT_METHOD(GetData);
    CONTEXT_METHOD(SetPredication);
    CONTEXT_METHOD(GetPredication);
}
