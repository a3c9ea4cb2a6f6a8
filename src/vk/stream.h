/* The command stream: the game's thread appends plain records to a chunk, and a worker turns full chunks into Vulkan
 * calls. One thread at a time may use a stream. The stream does not filter redundant state: its callers do.
 *
 * Work is numbered by submission. stream.serial is the number of the one being recorded, and anything may end it.
 *
 * A deferred stream records into a list instead, which the device's stream can then run any number of times.
 */
#pragma once

#include "vk/arena.h"
#include "vk/commands.h"

enum {
    CMD_ALIGNMENT = sizeof(void *),
    LONGEST_DRAW_RUN = 256, /* within any maxMultiDrawCount, and the worker holds it in one page of stack */
};

struct stream {
    char *cursor, *end;
    struct cmd_draw *last_draw; /* the next draw may join it, if nothing was recorded in between */
    struct arena uniforms;      /* holds discarded buffers */
    uint64_t serial;
    bool wants_submit;
    float viewport_reach;
    struct gpu_device *device;
    struct command_list *list; /* being recorded, if deferred */

    struct arena uploads;
    struct chunk *chunk;
    uint32_t chunks_in_submission;
    uint32_t unpaced_chunks; /* this and the next: since a present or heavy submission last waited for the GPU */
    uint64_t unpaced_bytes;
    uint64_t heavy_serial; /* the last submission that was made because it grew too large */
    struct presented_frame {
        uint64_t serial, nanoseconds;
    } frames[16];
    uint64_t frame_count;
    uint64_t polled_serial; /* `serial` when stream_may_read_buffer last queried the driver */
};

struct stream *gpu_device_stream(struct gpu_device *device);

void stream_next_chunk(struct stream *stream);

static inline void *stream_append(struct stream *stream, size_t size)
{
    if ((size_t)(stream->end - stream->cursor) < size)
        stream_next_chunk(stream);
    void *record = stream->cursor;
    stream->cursor += size;
    prefetch_to_write(stream->cursor);
    return record;
}

#define CMD_SIZE(bytes) (((bytes) + CMD_ALIGNMENT - 1) / CMD_ALIGNMENT * CMD_ALIGNMENT)

/* The arguments must not themselves record. */
#define RECORD(stream, name, ...)                                                       \
    (*(struct cmd_##name *)stream_append(stream, CMD_SIZE(sizeof(struct cmd_##name))) = \
         (struct cmd_##name){ .head = { CMD_##name, CMD_SIZE(sizeof(struct cmd_##name)) }, __VA_ARGS__ })

/* Submissions. These are for the device's own stream. */

void stream_submit(struct stream *stream);

/* Submits if enough is recorded and the GPU has run dry. Call it where a render pass ends anyway; a deferred
 * stream ignores it. */
void stream_submit_if_idle(struct stream *stream);

/* Both submit `serial` if it is still being recorded, since games spin on such questions. */
bool stream_is_done(struct stream *stream, uint64_t serial);
void stream_wait(struct stream *stream, uint64_t serial);

/* For when memory has run out: waits until all that was destroyed so far is freed. */
void stream_reclaim(struct stream *stream);

/* The `interval` that the game requested, or the one that the VSYNC setting forces. */
uint32_t stream_get_present_interval(uint32_t interval);

/* Shows a frame, submits, and waits until no more than `latency` frames (1 to 16) are unfinished. */
void stream_present(struct stream *stream, const struct gpu_present *present, uint32_t latency);

/* Whether that would wait for the GPU now. */
bool stream_present_would_wait(struct stream *stream, uint32_t latency);

/* Waits for all work, then lets go of a window that was presented to. */
void stream_release_window(struct stream *stream, void *window);

/* Draws. Indices outside the index buffer are not drawn. */

ALWAYS_INLINE void stream_draw(struct stream *stream, bool indexed, struct draw_range range, uint32_t instances,
                               uint32_t first_instance)
{
    struct cmd_draw *run = stream->last_draw;
    if (run && (char *)run + run->head.size == stream->cursor && run->indexed == indexed &&
        run->instances == instances && run->first_instance == first_instance && run->range_count < LONGEST_DRAW_RUN &&
        (size_t)(stream->end - stream->cursor) >= CMD_SIZE(sizeof(range))) {
        run->ranges[run->range_count++] = range;
        run->head.size = CMD_SIZE(sizeof(*run) + run->range_count * sizeof(range));
        stream->cursor = (char *)run + run->head.size;
        prefetch_to_write(stream->cursor);
    } else {
        const size_t size = CMD_SIZE(sizeof(*run) + sizeof(range));
        run = stream->last_draw = stream_append(stream, size);
        *run = (struct cmd_draw){ { CMD_draw, size }, indexed, 1, instances, first_instance };
        run->ranges[0] = range;
    }
    if (stream->wants_submit)
        stream_submit(stream);
}

/* Returns the slots, to fill from stream_place before the next record. Those from `count` up draw nothing. */
static inline struct placed_viewport *stream_set_viewports(struct stream *stream, uint32_t count)
{
    size_t size = CMD_SIZE(sizeof(struct cmd_set_viewports) + count * sizeof(struct placed_viewport));
    struct cmd_set_viewports *cmd = stream_append(stream, size);
    cmd->head = (struct cmd){ CMD_set_viewports, size };
    cmd->count = count;
    return cmd->viewports;
}

ALWAYS_INLINE struct placed_viewport stream_place(const struct stream *stream, struct gpu_viewport viewport)
{
    return viewport_place(viewport, stream->viewport_reach);
}

/* Host buffers. */

void *stream_discard_slowly(struct stream *stream, struct gpu_buffer *buffer, uint32_t size);

/* Moves the buffer to `size` bytes of fresh memory, which earlier records do not see. Bindings follow it, and the
 * contents last until the next discard. Null, with the buffer unchanged, if there is no memory. */
static inline void *stream_discard(struct stream *stream, struct gpu_buffer *buffer, uint32_t size)
{
    struct arena *arena = &stream->uniforms;
    if (stream->list || buffer->page != arena->page || !arena_has_room(arena, size))
        return stream_discard_slowly(stream, buffer, size);
    struct gpu_slice slice = arena_bump(arena, size, &buffer->data);
    buffer->size = size;
    buffer->busy_until = 0;
    RECORD(stream, rename, .buffer = buffer, .slice = slice);
    return buffer->data;
}

/* What this deferred stream's last discard of the buffer returned, or null. */
void *stream_discarded_data(struct stream *stream, struct gpu_buffer *buffer);

/* Copies do this themselves. Do it for a draw where a later map must know whether the GPU still reads the buffer. */
static inline void stream_mark_busy(struct stream *stream, struct gpu_buffer *buffer)
{
    buffer->busy_until = stream->serial;
}

/* Whether the GPU may still read the buffer. It never submits, and queries the driver at most once per submission. */
bool stream_may_read_buffer(struct stream *stream, const struct gpu_buffer *buffer);

/* Whether a discard of `size` bytes keeps the frame well below the volume at which the stream waits for the GPU. */
bool stream_has_discard_budget(const struct stream *stream, uint32_t size);

/* Transfers. The first two return memory to fill before the next call on the stream, or null if there is none. */

void *stream_write_buffer(struct stream *stream, struct gpu_buffer *buffer, uint32_t offset, uint32_t size);
struct gpu_pixels stream_write_image(struct stream *stream, struct gpu_image *image, const struct gpu_region *region);

/* The ranges may overlap. */
void stream_copy_buffer(struct stream *stream, struct gpu_buffer *target, uint32_t target_offset,
                        struct gpu_buffer *source, uint32_t source_offset, uint32_t size);
void stream_copy_to_image(struct stream *stream, struct gpu_image *target, const struct gpu_region *region,
                          const struct gpu_footprint *source);
void stream_copy_from_image(struct stream *stream, const struct gpu_footprint *target, struct gpu_image *source,
                            const struct gpu_region *region);

/* Queries. Any number may be open at once. Beginning an open one starts it again. */

void stream_begin_query(struct stream *stream, struct gpu_query *query);
void stream_end_query(struct stream *stream, struct gpu_query *query);

/* False while the query is open or the GPU has not reached its end. With `wait`, only the first. */
bool stream_query_result(struct stream *stream, struct gpu_query *query, bool wait, uint64_t values[GPU_QUERY_VALUES]);

/* Deferred streams. The caller keeps alive whatever a list refers to, and resets state around it. */

struct stream *stream_create_deferred(struct gpu_device *device);
void stream_destroy_deferred(struct stream *deferred);

/* Returns what was recorded, to be passed to gpu_destroy, and starts again. */
struct command_list *stream_finish_list(struct stream *deferred);

/* `stream` may itself be deferred. */
void stream_run_list(struct stream *stream, const struct command_list *list);
