/* Chunks, submissions and presents. */
#include "util/options.h"
#include "util/reserve.h"
#include "vk/device.h"
#include "vk/list.h"
#include "vk/presenter.h"
#include "vk/viewport.h"

enum {
    CHUNKS_WORTH_SUBMITTING = 2,
    MOST_CHUNKS_IN_SUBMISSION = 4, /* RADV makes and frees a command buffer's memory beyond 1 MiB at each use */
    MOST_UNPACED_CHUNKS = 256,     /* for a program that never presents */
    MOST_DESTROYED = 256,
    UNSEEN_NANOSECONDS = 1000000,
};

static void open_chunk(struct stream *stream, struct chunk *chunk)
{
    stream->chunk = chunk;
    stream->cursor = chunk->records;
    stream->end = chunk->records + sizeof(chunk->records);
    stream->last_draw = nullptr;
}

void stream_init(struct stream *stream, struct gpu_device *device)
{
    const VkPhysicalDeviceLimits *limits = &device->adapter->properties.limits;
    uint32_t alignment = MAX(limits->minTexelBufferOffsetAlignment, limits->minStorageBufferOffsetAlignment);
    arena_init(&stream->uniforms, MAX(MAX(alignment, limits->minUniformBufferOffsetAlignment), 16));
    arena_init(&stream->uploads, 16);
    stream->device = device;
    stream->serial = 1;
    stream->viewport_reach = viewport_reach(device->adapter);
    open_chunk(stream, allocate(sizeof(struct chunk)));
}

void stream_finish(struct stream *stream)
{
    struct list pages;
    list_init(&pages);
    arena_surrender(&stream->uniforms, &pages);
    arena_surrender(&stream->uploads, &pages);
    arena_free_pages(stream->device, &pages);
    free(stream->chunk);
}

void stream_next_chunk(struct stream *stream)
{
    struct chunk *full = stream->chunk;
    full->used = stream->cursor - full->records;
    if (memory_is_exhausted())
        gpu_device_give_up(stream->device, "recording with no memory left");
    /* A lost device skips a list's records, so they need not pile up. */
    if (stream->list && stream->device->lost) {
        open_chunk(stream, full);
        return;
    }
    if (stream->list) {
        list_append(&stream->list->chunks, &full->link);
        open_chunk(stream, reallocate(nullptr, sizeof(struct chunk)));
        return;
    }
    open_chunk(stream, worker_exchange(&stream->device->worker, full));
    stream->unpaced_chunks++;
    if (++stream->chunks_in_submission >= MOST_CHUNKS_IN_SUBMISSION)
        stream->wants_submit = true;
}

void stream_count_bytes(struct stream *stream, uint32_t bytes)
{
    stream->unpaced_bytes += bytes;
    if (!stream->list && stream->unpaced_bytes > STAGING_BATCH_BYTES)
        stream->wants_submit = true;
}

static void restart_pacing(struct stream *stream)
{
    stream->unpaced_chunks = 0;
    stream->unpaced_bytes = 0;
}

void stream_submit(struct stream *stream)
{
    struct gpu_device *device = stream->device;
    bool is_heavy = stream->unpaced_bytes > STAGING_BATCH_BYTES || stream->unpaced_chunks >= MOST_UNPACED_CHUNKS;
    device->destroyed_count = 0;
    struct gpu_object *destroyed = atomic_exchange(&device->destroyed, nullptr);
    for (struct gpu_object *object = destroyed; object; object = object->next_destroyed) {
        if (object->release == buffer_release && ((struct gpu_buffer *)object)->page)
            arena_vacate(stream, (struct gpu_buffer *)object);
    }
    RECORD(stream, submit, .destroyed = destroyed);
    stream_next_chunk(stream);

    uint64_t serial = stream->serial++;
    stream->wants_submit = false;
    stream->chunks_in_submission = 0;
    /* Presents pace the rest. This keeps at most twice those limits of work and memory in flight. */
    if (is_heavy) {
        restart_pacing(stream);
        stream_wait(stream, stream->heavy_serial);
        stream->heavy_serial = serial;
    }
}

void stream_submit_if_idle(struct stream *stream)
{
    struct gpu_device *device = stream->device;
    if (stream->list)
        return;
    bool is_worth_it = stream->chunks_in_submission >= CHUNKS_WORTH_SUBMITTING;
    if (stream->wants_submit || device->destroyed_count > MOST_DESTROYED ||
        (is_worth_it && timeline_wait(device, &device->timeline, stream->serial - 1, 0)))
        stream_submit(stream);
}

bool stream_is_done(struct stream *stream, uint64_t serial)
{
    if (serial >= stream->serial)
        stream_submit(stream);
    return timeline_wait(stream->device, &stream->device->timeline, serial, 0);
}

void stream_wait(struct stream *stream, uint64_t serial)
{
    if (serial >= stream->serial)
        stream_submit(stream);
    if (serial > stream->device->timeline.submitted)
        worker_wait_submitted(stream->device, serial);
    timeline_wait(stream->device, &stream->device->timeline, serial, UINT64_MAX);
}

void stream_reclaim(struct stream *stream)
{
    /* The worker frees what a finished submission held as it begins the next. */
    stream_wait(stream, stream->serial);
    stream_submit(stream);
    worker_wait_idle(&stream->device->worker);
}

static struct presented_frame frame_before(const struct stream *stream, uint32_t count)
{
    return stream->frames[(stream->frame_count - count) % COUNT_OF(stream->frames)];
}

/* The frame that the next present has to wait for. */
static struct presented_frame overdue_frame(const struct stream *stream, uint32_t latency)
{
    if (option_integer(OPTION_FRAME_LATENCY))
        latency = option_integer(OPTION_FRAME_LATENCY);
    return frame_before(stream, CLAMP(latency, 1, COUNT_OF(stream->frames)));
}

bool stream_present_would_wait(struct stream *stream, uint32_t latency)
{
    return !stream_is_done(stream, overdue_frame(stream, latency).serial) && !stream->device->lost;
}

static void pace_frames(struct stream *stream, uint32_t latency)
{
    struct presented_frame overdue = overdue_frame(stream, latency);
    struct presented_frame now = { stream->serial - 1, clock_nanoseconds() };
    /* Waking the game costs the worker as much as dozens of draws. Where frames are too brief for uneven steps to
     * show, one wake-up does for several. */
    bool are_brief = now.nanoseconds - overdue.nanoseconds < UNSEEN_NANOSECONDS;
    if (are_brief && overdue.serial > stream->device->timeline.submitted)
        worker_wait_submitted(stream->device, frame_before(stream, 1).serial);
    stream->frames[stream->frame_count++ % COUNT_OF(stream->frames)] = now;
    stream_wait(stream, overdue.serial);
    restart_pacing(stream);
}

uint32_t stream_get_present_interval(uint32_t interval)
{
    if (option_choice(OPTION_VSYNC) == VSYNC_GAME)
        return interval;
    return option_choice(OPTION_VSYNC) == VSYNC_ON ? MAX(interval, 1) : 0;
}

void stream_present(struct stream *stream, const struct gpu_present *present, uint32_t latency)
{
    struct gpu_present shown = *present;
    shown.interval = stream_get_present_interval(shown.interval);
    /* With vsync the worker may wait long for an image, and the GPU should have the frame by then. */
    if (shown.interval)
        stream_submit(stream);
    for (uint32_t i = 0; i < MAX(shown.interval, 1); i++) {
        RECORD(stream, present, .is_repeat = i > 0, .present = shown);
        stream_submit(stream);
    }
    stream->device->present_serial = stream->serial - 1;
    pace_frames(stream, latency);
}

void stream_release_window(struct stream *stream, void *window)
{
    stream_wait(stream, stream->serial);
    worker_wait_idle(&stream->device->worker);
    presenter_release(&stream->device->executor, window);
}
