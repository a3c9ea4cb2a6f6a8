#include "vk/query.h"

#include "vk/device.h"
#include "vk/list.h"
#include "vk/pass.h"

enum { SLOTS_IN_POOL = 128 };

struct slot {
    struct list unused;
    VkQueryPool pool;
    uint32_t index, users;
    uint64_t serial; /* of the last submission that writes or copies it */
    bool is_drained; /* its result is there, even if that submission is still open */
};

struct pool {
    VkQueryPool handle;
    struct slot slots[SLOTS_IN_POOL];
};

struct queries {
    struct query_kind {
        struct list open;   /* gpu_query */
        struct list unused; /* slot, oldest first */
        struct slot *counting;
    } kinds[GPU_QUERY_TYPE_COUNT];
    ARRAY(struct pool *) pools;

    /* The predicate, which starts and pauses with the counting. */
    enum { WORK_IS_DONE, WORK_IS_SKIPPED, GPU_DECIDES } verdict;
    VkConditionalRenderingBeginInfoEXT condition;
    struct gpu_buffer *sample_count; /* that the GPU decides by */
    bool is_conditional;
};

struct gpu_query {
    struct gpu_object object;
    enum gpu_query_type type;

    /* The application's side. */
    bool is_open;
    uint64_t serial; /* of its last end; 0 if it has had none */

    /* The worker's. The application reads `slots` once the GPU has passed the end, when the worker leaves them be. */
    struct list open;
    bool has_ended;
    ARRAY(struct slot *) slots;
};

struct queries *queries_create(void)
{
    struct queries *queries = allocate(sizeof(*queries));
    for (int type = 0; type < GPU_QUERY_TYPE_COUNT; type++) {
        list_init(&queries->kinds[type].open);
        list_init(&queries->kinds[type].unused);
    }
    return queries;
}

void queries_free(struct gpu_device *device, struct queries *queries)
{
    FOR_EACH_ITEM (pool, queries->pools) {
        device->vk.vkDestroyQueryPool(device->handle, (*pool)->handle, nullptr);
        free(*pool);
    }
    if (queries->sample_count)
        buffer_release(device, &queries->sample_count->object);
    free(queries->pools.items);
    free(queries);
}

static void drop_slots(struct queries *queries, struct gpu_query *query)
{
    FOR_EACH_ITEM (slot, query->slots) {
        if (!--(*slot)->users)
            list_append(&queries->kinds[query->type].unused, &(*slot)->unused);
    }
    query->slots.count = 0;
}

static void query_release(struct gpu_device *device, struct gpu_object *object)
{
    struct gpu_query *query = (struct gpu_query *)object;
    list_remove(&query->open);
    drop_slots(device->executor.queries, query);
    free(query->slots.items);
    free(query);
}

struct gpu_query *gpu_query_create(struct gpu_device *device, enum gpu_query_type type)
{
    struct gpu_query *query = device_new_object(device, sizeof(*query), query_release);
    query->type = type;
    list_init(&query->open);
    return query;
}

/* A query that the device cannot run has no slots, and so counts nothing. */
static bool is_supported(const struct gpu_adapter *adapter, enum gpu_query_type type)
{
    if (type == GPU_QUERY_STATISTICS)
        return adapter->features.pipelineStatisticsQuery;
    if (type == GPU_QUERY_TIMESTAMP)
        return adapter->properties.limits.timestampComputeAndGraphics;
    return type < GPU_QUERY_STREAM_OUTPUT || adapter->has[GPU_TRANSFORM_FEEDBACK];
}

static bool add_pool(struct executor *ex, enum gpu_query_type type)
{
    static const VkQueryType types[] = { VK_QUERY_TYPE_OCCLUSION, VK_QUERY_TYPE_TIMESTAMP,
                                         VK_QUERY_TYPE_PIPELINE_STATISTICS,
                                         VK_QUERY_TYPE_TRANSFORM_FEEDBACK_STREAM_EXT };
    VkQueryPoolCreateInfo info = { .sType = VK_STRUCTURE_TYPE_QUERY_POOL_CREATE_INFO,
                                   .queryType = types[MIN(type, GPU_QUERY_STREAM_OUTPUT)],
                                   .queryCount = SLOTS_IN_POOL,
                                   .pipelineStatistics = (1 << GPU_QUERY_VALUES) - 1 };
    VkQueryPool handle;
    if (!device_check(ex->device, ex->vk->vkCreateQueryPool(ex->device->handle, &info, nullptr, &handle),
                      "making queries"))
        return false;
    struct pool *pool = allocate(sizeof(*pool));
    pool->handle = handle;
    ARRAY_PUSH(ex->queries->pools, pool);
    for (uint32_t i = 0; i < SLOTS_IN_POOL; i++) {
        pool->slots[i] = (struct slot){ .pool = handle, .index = i };
        list_append(ex->queries->kinds[type].unused.next, &pool->slots[i].unused);
    }
    return true;
}

/* Null if there is none to be had. */
static struct slot *take_slot(struct executor *ex, enum gpu_query_type type)
{
    struct timeline *timeline = &ex->device->timeline;
    struct list *unused = &ex->queries->kinds[type].unused;
    bool has_idle =
        !list_is_empty(unused) && CONTAINER_OF(unused->next, struct slot, unused)->serial <= timeline->completed;
    if (!is_supported(ex->device->adapter, type) || (!has_idle && !add_pool(ex, type)))
        return nullptr;
    struct slot *slot = CONTAINER_OF(list_pop(unused), struct slot, unused);
    slot->serial = timeline->open->number;
    slot->is_drained = false;
    ex->vk->vkResetQueryPool(ex->device->handle, slot->pool, slot->index, 1);
    return slot;
}

static void add_slot(struct gpu_query *query, struct slot *slot)
{
    slot->users++;
    ARRAY_PUSH(query->slots, slot);
}

bool queries_resume(struct executor *ex, bool for_dispatch)
{
    struct queries *queries = ex->queries;
    if (ex->blit_source || queries->verdict == WORK_IS_SKIPPED)
        return ex->blit_source;
    if (queries->verdict == GPU_DECIDES && !queries->is_conditional) {
        executor_stamp(ex, &queries->sample_count->hazard);
        ex->vk->vkCmdBeginConditionalRenderingEXT(ex->commands, &queries->condition);
        queries->is_conditional = true;
    }
    for (enum gpu_query_type type = 0; type < GPU_QUERY_TYPE_COUNT; type++) {
        struct query_kind *kind = &ex->queries->kinds[type];
        if (kind->counting || list_is_empty(&kind->open) || (for_dispatch && type != GPU_QUERY_STATISTICS))
            continue;
        struct slot *slot = kind->counting = take_slot(ex, type);
        if (!slot)
            continue;
        for (struct list *node = kind->open.next; node != &kind->open; node = node->next)
            add_slot(CONTAINER_OF(node, struct gpu_query, open), slot);
        bool precise = type == GPU_QUERY_OCCLUSION && ex->device->adapter->features.occlusionQueryPrecise;
        if (type >= GPU_QUERY_STREAM_OUTPUT)
            ex->vk->vkCmdBeginQueryIndexedEXT(ex->commands, slot->pool, slot->index, 0, type - GPU_QUERY_STREAM_OUTPUT);
        else
            ex->vk->vkCmdBeginQuery(ex->commands, slot->pool, slot->index, precise ? VK_QUERY_CONTROL_PRECISE_BIT : 0);
    }
    return true;
}

static void pause_type(struct executor *ex, enum gpu_query_type type)
{
    struct slot *slot = ex->queries->kinds[type].counting;
    if (slot && type >= GPU_QUERY_STREAM_OUTPUT)
        ex->vk->vkCmdEndQueryIndexedEXT(ex->commands, slot->pool, slot->index, type - GPU_QUERY_STREAM_OUTPUT);
    else if (slot)
        ex->vk->vkCmdEndQuery(ex->commands, slot->pool, slot->index);
    ex->queries->kinds[type].counting = nullptr;
    ex->dirty |= DIRTY_QUERIES;
}

static void pause_condition(struct executor *ex)
{
    if (ex->queries->is_conditional)
        ex->vk->vkCmdEndConditionalRenderingEXT(ex->commands);
    ex->queries->is_conditional = false;
    ex->dirty |= DIRTY_QUERIES;
}

void queries_pause(struct executor *ex)
{
    pause_condition(ex);
    for (enum gpu_query_type type = 0; type < GPU_QUERY_TYPE_COUNT; type++)
        pause_type(ex, type);
}

void run_begin_query(struct executor *ex, const struct cmd_begin_query *cmd)
{
    struct gpu_query *query = cmd->query;
    pause_type(ex, query->type);
    drop_slots(ex->queries, query);
    list_remove(&query->open);
    query->has_ended = false;
    if (query->type != GPU_QUERY_TIMESTAMP)
        list_append(&ex->queries->kinds[query->type].open, &query->open);
}

void run_end_query(struct executor *ex, const struct cmd_end_query *cmd)
{
    struct gpu_query *query = cmd->query;
    pause_type(ex, query->type);
    /* An end with no beginning counts nothing. */
    if (list_is_empty(&query->open))
        drop_slots(ex->queries, query);
    list_remove(&query->open);
    query->has_ended = true;
    struct slot *slot = query->type == GPU_QUERY_TIMESTAMP ? take_slot(ex, query->type) : nullptr;
    if (slot) {
        add_slot(query, slot);
        ex->vk->vkCmdWriteTimestamp2(ex->commands, VK_PIPELINE_STAGE_2_ALL_COMMANDS_BIT, slot->pool, slot->index);
    }
}

/* The GPU must have passed the query's end, so that the results are there without a wait. */
static void sum_slots(struct gpu_device *device, const struct gpu_query *query, uint64_t values[GPU_QUERY_VALUES])
{
    memset(values, 0, GPU_QUERY_VALUES * sizeof(*values));
    for (size_t i = 0; i < query->slots.count && !device->lost; i++) {
        const struct slot *slot = query->slots.items[i];
        uint64_t part[GPU_QUERY_VALUES] = {};
        VkResult result = device->vk.vkGetQueryPoolResults(device->handle, slot->pool, slot->index, 1, sizeof(part),
                                                           part, sizeof(part), VK_QUERY_RESULT_64_BIT);
        device_check(device, result, "reading a query");
        for (int k = 0; k < GPU_QUERY_VALUES; k++)
            values[k] += part[k];
    }
}

static bool has_result(struct executor *ex, const struct gpu_query *query, uint64_t nanoseconds)
{
    const struct slot *last = query->slots.count ? query->slots.items[query->slots.count - 1] : nullptr;
    return !last || last->is_drained || timeline_wait(ex->device, &ex->device->timeline, last->serial, nanoseconds);
}

static bool wait_for_truth(struct executor *ex, const struct gpu_query *query)
{
    if (!has_result(ex, query, UINT64_MAX)) {
        executor_drain(ex);
        FOR_EACH_ITEM (pool, ex->queries->pools) {
            for (uint32_t i = 0; i < SLOTS_IN_POOL; i++)
                (*pool)->slots[i].is_drained = true;
        }
    }
    uint64_t values[GPU_QUERY_VALUES];
    sum_slots(ex->device, query, values);
    return gpu_query_is_true(query->type, values);
}

/* The GPU can test one word, which is enough for an occlusion query that one Vulkan query has counted. */
static bool let_gpu_decide(struct executor *ex, const struct cmd_set_predicate *cmd)
{
    struct queries *queries = ex->queries;
    const struct gpu_query *query = cmd->queries[0];
    if (cmd->covers_transfers || !ex->device->adapter->has[GPU_CONDITIONAL_RENDERING] ||
        query->type != GPU_QUERY_OCCLUSION || query->slots.count != 1 || has_result(ex, query, 0))
        return false;
    if (!queries->sample_count &&
        gpu_buffer_create(ex->device, GPU_BUFFER_DEVICE, sizeof(uint32_t), nullptr, &queries->sample_count) < 0)
        return false;

    struct slot *slot = query->slots.items[0];
    struct gpu_slice word = queries->sample_count->slice;
    slot->serial = ex->device->timeline.open->number;
    pass_end(ex);
    ex->recorder.stages |= VK_PIPELINE_STAGE_2_CONDITIONAL_RENDERING_BIT_EXT;
    recorder_use(&ex->recorder, &queries->sample_count->hazard, &access_copy_write);
    recorder_commit(&ex->recorder);
    ex->vk->vkCmdCopyQueryPoolResults(ex->commands, slot->pool, slot->index, 1, word.block->buffer, word.offset,
                                      sizeof(uint32_t), VK_QUERY_RESULT_WAIT_BIT);
    ex->recorder.has_hazard = true;
    recorder_commit(&ex->recorder);
    queries->condition =
        (VkConditionalRenderingBeginInfoEXT){ .sType = VK_STRUCTURE_TYPE_CONDITIONAL_RENDERING_BEGIN_INFO_EXT,
                                              .buffer = word.block->buffer,
                                              .offset = word.offset,
                                              .flags = cmd->skips_on ? VK_CONDITIONAL_RENDERING_INVERTED_BIT_EXT : 0 };
    return true;
}

void run_set_predicate(struct executor *ex, const struct cmd_set_predicate *cmd)
{
    pause_condition(ex);
    ex->queries->verdict = WORK_IS_DONE;
    ex->skips_transfers = false;
    if (!cmd->count || !cmd->queries[0]->has_ended)
        return;
    if (let_gpu_decide(ex, cmd)) {
        ex->queries->verdict = GPU_DECIDES;
        return;
    }
    bool is_true = false;
    for (uint32_t i = 0; i < cmd->count; i++)
        is_true |= wait_for_truth(ex, cmd->queries[i]);
    if (is_true == cmd->skips_on) {
        ex->queries->verdict = WORK_IS_SKIPPED;
        ex->skips_transfers = cmd->covers_transfers;
    }
}

void stream_note_query(struct stream *stream, struct query_event event)
{
    if (stream->list) {
        if (list_has_room(stream))
            ARRAY_PUSH(stream->list->query_events, event);
        return;
    }
    event.query->is_open = event.opens;
    event.query->serial = stream->serial;
}

void stream_begin_query(struct stream *stream, struct gpu_query *query)
{
    RECORD(stream, begin_query, .query = query);
    stream_note_query(stream, (struct query_event){ query, true });
}

void stream_end_query(struct stream *stream, struct gpu_query *query)
{
    RECORD(stream, end_query, .query = query);
    stream_note_query(stream, (struct query_event){ query, false });
}

bool stream_query_result(struct stream *stream, struct gpu_query *query, bool wait, uint64_t values[GPU_QUERY_VALUES])
{
    if (query->is_open)
        return false;
    if (wait)
        stream_wait(stream, query->serial);
    if (!stream_is_done(stream, query->serial))
        return false;
    sum_slots(stream->device, query, values);
    return true;
}
