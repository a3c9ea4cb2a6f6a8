/* What a deferred stream recorded. */
#pragma once

#include "util/map.h"
#include "vk/gpu.h"

struct stream;

struct command_list {
    struct gpu_object object;
    struct list chunks, pages;
    struct gpu_object *allocations;

    /* What running it changes on the application's side of a buffer or query. */
    struct map discards; /* from a buffer to its last gpu_slice */
    ARRAY(struct gpu_buffer *) copied;
    ARRAY(struct query_event {
        struct gpu_query *query;
        bool opens;
    })
    query_events;
};

/* For another copied buffer or query event, of which a game may record any number. */
bool list_has_room(struct stream *deferred);

void list_note_discard(struct command_list *list, struct gpu_buffer *buffer, struct gpu_slice slice);

/* These pass the news to the list if the stream is deferred. */
void stream_note_copy(struct stream *stream, struct gpu_buffer *buffer);
void stream_note_query(struct stream *stream, struct query_event event);
