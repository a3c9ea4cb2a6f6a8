#include "vk/list.h"

#include "util/reserve.h"
#include "vk/device.h"

static void list_release(struct gpu_device *device, struct gpu_object *object)
{
    struct command_list *list = (struct command_list *)object;
    chunks_free(&list->chunks);
    arena_free_pages(device, &list->pages);
    objects_release(device, list->allocations);
    map_clear(&list->discards);
    free(list->copied.items);
    free(list->query_events.items);
    free(list);
}

static struct command_list *list_create(struct gpu_device *device)
{
    struct command_list *list = device_new_object(device, sizeof(*list), list_release);
    list_init(&list->chunks);
    list_init(&list->pages);
    return list;
}

struct stream *stream_create_deferred(struct gpu_device *device)
{
    struct stream *deferred = allocate(sizeof(*deferred));
    stream_init(deferred, device);
    deferred->list = list_create(device);
    return deferred;
}

void stream_destroy_deferred(struct stream *deferred)
{
    if (!deferred)
        return;
    list_release(deferred->device, &deferred->list->object);
    stream_finish(deferred);
    free(deferred);
}

struct command_list *stream_finish_list(struct stream *deferred)
{
    struct command_list *list = deferred->list;
    stream_next_chunk(deferred);
    arena_surrender(&deferred->uniforms, &list->pages);
    arena_surrender(&deferred->uploads, &list->pages);
    deferred->list = list_create(deferred->device);
    return list;
}

bool list_has_room(struct stream *deferred)
{
    const struct command_list *list = deferred->list;
    size_t notes = MAX(list->copied.count, list->query_events.count);
    bool doubles = notes == list->copied.capacity || notes == list->query_events.capacity;
    if (doubles && !memory_would_last(4 * notes * sizeof(struct query_event)))
        gpu_device_give_up(deferred->device, "recording a command list");
    return !deferred->device->lost;
}

void list_note_discard(struct command_list *list, struct gpu_buffer *buffer, struct gpu_slice slice)
{
    struct gpu_slice *last = map_find(&list->discards, &buffer, sizeof(void *));
    if (!last)
        last = map_add(&list->discards, &buffer, sizeof(void *), sizeof(*last));
    *last = slice;
}

void *stream_discarded_data(struct stream *stream, struct gpu_buffer *buffer)
{
    const struct gpu_slice *last = map_find(&stream->list->discards, &buffer, sizeof(void *));
    return last ? slice_data(*last) : nullptr;
}

void stream_run_list(struct stream *stream, const struct command_list *list)
{
    RECORD(stream, call_list, .list = list);
    /* The list's memory goes away with the list, so each buffer that it discarded gets a copy of its last contents. */
    FOR_EACH_VALUE (struct gpu_slice, last, &list->discards) {
        void *data = stream_discard(stream, *(struct gpu_buffer *const *)map_key(last), last->size);
        if (data)
            memcpy(data, slice_data(*last), last->size);
        else
            device_check(stream->device, VK_ERROR_OUT_OF_DEVICE_MEMORY, "running a command list");
    }
    FOR_EACH_ITEM (buffer, list->copied)
        stream_note_copy(stream, *buffer);
    FOR_EACH_ITEM (event, list->query_events)
        stream_note_query(stream, *event);

    /* A list is a lot of work in few bytes, so the worker should not wait for the chunk to fill. */
    if (!stream->list)
        stream_next_chunk(stream);
}

void run_call_list(struct executor *ex, const struct cmd_call_list *cmd)
{
    const struct list *chunks = &cmd->list->chunks;
    for (const struct list *node = chunks->next; node != chunks; node = node->next)
        executor_run(ex, CONTAINER_OF(node, struct chunk, link));
}
