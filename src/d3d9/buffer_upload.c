/* Tracks where a buffer's GPU copy is stale, and decides when to upload it. */
#include "d3d9/device.h"
#include "util/map.h"

/* Costs are in bytes of memcpy. */
enum {
    DRAW_CHECK_COST = 256,
    COPY_COMMAND_COST = 2 * KIB,
    RENDER_PASS_COST = 32 * KIB, /* an upload may end the render pass */
    MAX_SMALL_READ = 2 * KIB,    /* a snapshot of this size is cheap enough to take just in case */
    OVERRUN_MARGIN = 256,        /* added to a trusted range */
    ALWAYS_VERIFIED_LOCKS = 4,   /* after these, locks are verified at doubling intervals */
    MIN_UNLOCKED_MULTIPLE = 4,   /* a range is trusted only if the buffer is this many times larger */
};

static uint32_t get_length(struct byte_range range)
{
    return range.end - range.start;
}

static struct byte_range get_union(struct byte_range a, struct byte_range b)
{
    if (!a.end || !b.end)
        return a.end ? a : b;
    return (struct byte_range){ MIN(a.start, b.start), MAX(a.end, b.end) };
}

static struct byte_range get_full_range(const struct buffer *buffer)
{
    return (struct byte_range){ 0, buffer->padded_size };
}

/* Clips to the buffer, and widens to whole words. */
static struct byte_range clip_range(const struct buffer *buffer, int64_t start, int64_t end)
{
    start = MAX(start, 0);
    end = MIN(end, buffer->padded_size);
    return start < end ? (struct byte_range){ start & ~3, align_up(end, 4) } : (struct byte_range){};
}

static void update_needs_check(struct buffer *buffer)
{
    const struct buffer_tracking *tracking = &buffer->tracking;
    bool needs_check =
        !buffer->is_direct && (tracking->stale.end || tracking->has_unverified_bytes || buffer->is_volatile);
    if (needs_check && !buffer->needs_check)
        buffer->resource.device->dirty_streams = ~0u;
    buffer->needs_check = needs_check;
}

static void mark_stale(struct buffer *buffer, struct byte_range range)
{
    struct buffer_tracking *tracking = &buffer->tracking;
    if (!range.end)
        return;
    struct byte_range bounds = get_union(tracking->stale, range);
    uint32_t separate_cost = tracking->upload_cost + get_length(range) + COPY_COMMAND_COST;
    uint32_t merged_cost = get_length(bounds) + COPY_COMMAND_COST;
    if (merged_cost <= separate_cost) {
        tracking->stale_ranges.count = 0;
    } else {
        if (!tracking->stale_ranges.count)
            ARRAY_PUSH(tracking->stale_ranges, tracking->stale);
        ARRAY_PUSH(tracking->stale_ranges, range);
    }
    tracking->stale = bounds;
    tracking->upload_cost = MIN(merged_cost, separate_cost);
}

static void clear_stale(struct buffer_tracking *tracking)
{
    tracking->stale = (struct byte_range){};
    tracking->stale_ranges.count = 0;
    tracking->upload_cost = 0;
    tracking->deferral_cost = 0;
}

void buffer_reset_tracking(struct buffer *buffer)
{
    clear_stale(&buffer->tracking);
    buffer->tracking.upload_serial = 0;
    buffer->verification.is_pending = false;
    if (!buffer->is_direct)
        mark_stale(buffer, get_full_range(buffer));
    /* No draw can have cleared the dirty bit of a new buffer, and other threads create buffers without a lock. */
    buffer->needs_check = !buffer->is_direct;
}

static uint32_t compute_checksum(const struct buffer *buffer, struct byte_range excluded)
{
    return hash_bytes(buffer->pinned_data, excluded.start) * 31 +
           hash_bytes(buffer->pinned_data + excluded.end, buffer->padded_size - excluded.end);
}

static void begin_verification(struct buffer *buffer, struct byte_range range)
{
    struct lock_verification *verification = &buffer->verification;
    uint32_t count = ++verification->lock_count;
    if (count > ALWAYS_VERIFIED_LOCKS && (count & (count - 1)))
        return;
    verification->is_pending = true;
    verification->excluded = range;
    verification->checksum = compute_checksum(buffer, range);
}

/* Runs at the next draw or lock and not at Unlock, since games go on writing after that. */
static void finish_verification(struct buffer *buffer)
{
    struct lock_verification *verification = &buffer->verification;
    if (!verification->is_pending)
        return;
    verification->is_pending = false;
    if (compute_checksum(buffer, verification->excluded) == verification->checksum)
        return;
    buffer->range_policy = LOCK_RANGE_VIOLATED;
    buffer->tracking.locked = get_full_range(buffer);
    mark_stale(buffer, get_full_range(buffer));
}

void buffer_track_lock(struct buffer *buffer, uint32_t offset, uint32_t size, bool is_read_only)
{
    struct buffer_tracking *tracking = &buffer->tracking;
    finish_verification(buffer);
    size = is_read_only ? 0 : size ? size : buffer->padded_size - MIN(offset, buffer->padded_size);
    struct byte_range range = get_full_range(buffer);
    if (buffer->resource.pool == D3DPOOL_MANAGED) {
        range = clip_range(buffer, offset, (int64_t)offset + size);
    } else if (buffer->range_policy == LOCK_RANGE_SAMPLED && size < buffer->size / MIN_UNLOCKED_MULTIPLE) {
        int64_t margin = size ? OVERRUN_MARGIN : 0;
        range = clip_range(buffer, offset - margin, offset + margin + size);
        tracking->has_unverified_bytes = true;
        begin_verification(buffer, range);
    }
    mark_stale(buffer, range);
    tracking->locked = buffer->lock_count ? get_union(tracking->locked, range) : range;
    tracking->last_lock_size = size;
    /* An upload would not have spared the snapshots of bytes that change again. */
    tracking->deferral_cost -= MIN(tracking->deferral_cost, get_length(range) + COPY_COMMAND_COST);
    update_needs_check(buffer);
}

static void upload_range(struct buffer *buffer, struct byte_range range)
{
    void *staging = stream_write_buffer(buffer->resource.device->stream, buffer->gpu, range.start, get_length(range));
    if (staging)
        memcpy(staging, buffer->pinned_data + range.start, get_length(range));
}

void buffer_upload(struct buffer *buffer)
{
    struct buffer_tracking *tracking = &buffer->tracking;
    finish_verification(buffer);
    if (!tracking->stale.end)
        return;
    if (!buffer_pin_copy(buffer)) {
        gpu_device_give_up(buffer->resource.device->gpu, "mapping a buffer for its upload");
        return;
    }
    if (!tracking->stale_ranges.count) {
        upload_range(buffer, tracking->stale);
        tracking->has_unverified_bytes &= get_length(tracking->stale) < buffer->padded_size;
    }
    FOR_EACH_ITEM (range, tracking->stale_ranges)
        upload_range(buffer, *range);
    tracking->upload_serial = buffer->resource.device->stream->serial;
    clear_stale(tracking);
    /* Games draw from buffers that they are still writing. */
    if (buffer->lock_count)
        mark_stale(buffer, tracking->locked);
    update_needs_check(buffer);
    if (!buffer->needs_check)
        buffer_unpin_copy(buffer);
}

static bool needs_first_upload(const struct buffer *buffer)
{
    return !buffer->tracking.upload_serial && !buffer->is_volatile;
}

/* Accounts for a draw that the GPU copy cannot simply serve. True once an upload is the cheaper choice. */
static bool add_deferral_cost(struct buffer *buffer, uint64_t cost)
{
    struct buffer_tracking *tracking = &buffer->tracking;
    if (!tracking->stale.end && !tracking->has_unverified_bytes)
        return false;
    /* What is locked stays stale, so an upload then serves only one draw. */
    tracking->deferral_cost = (buffer->lock_count ? 0 : tracking->deferral_cost) + cost + DRAW_CHECK_COST;
    uint32_t upload_cost = tracking->stale.end ? tracking->upload_cost : buffer->padded_size;
    if (tracking->deferral_cost < upload_cost + RENDER_PASS_COST)
        return false;
    if (!tracking->stale.end)
        mark_stale(buffer, get_full_range(buffer));
    return true;
}

/* Call when draws have moved `size` bytes at once. Trusting the range of a lock could have spared most of those. */
static void track_transfer(struct buffer *buffer, uint64_t size)
{
    if (buffer->range_policy == LOCK_RANGE_IGNORED && size > MAX_SMALL_READ && buffer->size > MAX_SMALL_READ &&
        size / MIN_UNLOCKED_MULTIPLE > buffer->tracking.last_lock_size)
        buffer->range_policy = LOCK_RANGE_SAMPLED;
}

bool buffer_needs_read_range(struct buffer *buffer, uint64_t index_bytes)
{
    const struct buffer_tracking *tracking = &buffer->tracking;
    finish_verification(buffer);
    if (needs_first_upload(buffer))
        return false;
    if (!tracking->stale.end && index_bytes <= MAX_SMALL_READ)
        return true;
    if (!add_deferral_cost(buffer, tracking->stale.end ? index_bytes : 0) && tracking->stale.end)
        return true;
    buffer->drawn_bytes += index_bytes;
    track_transfer(buffer, tracking->upload_cost);
    return false;
}

/* Windows uploads only the locked range of a managed buffer, and a snapshot would also show writes outside it. That
 * is harmless enough to accept where the alternative is a second upload in one submission. */
static bool needs_exact_upload(const struct buffer *buffer, uint64_t offset, uint64_t size)
{
    const struct buffer_tracking *tracking = &buffer->tracking;
    return buffer->resource.pool == D3DPOOL_MANAGED &&
           tracking->upload_serial != buffer->resource.device->stream->serial &&
           (offset < tracking->stale.start || MIN(offset + size, buffer->size) > tracking->stale.end);
}

bool buffer_prepare_read(struct buffer *buffer, uint64_t offset, uint64_t size)
{
    struct buffer_tracking *tracking = &buffer->tracking;
    finish_verification(buffer);
    buffer->drawn_bytes += size;
    if (needs_first_upload(buffer)) {
        buffer_upload(buffer);
        return false;
    }
    bool is_stale = offset < tracking->stale.end && offset + size > tracking->stale.start;
    /* Replacing a whole buffer renames it and leaves the render pass open. */
    bool reads_most = is_stale && size >= MAX(RENDER_PASS_COST, buffer->padded_size / 2);
    if (add_deferral_cost(buffer, is_stale ? size : 0) || reads_most ||
        (is_stale && needs_exact_upload(buffer, offset, size))) {
        track_transfer(buffer, tracking->upload_cost);
        buffer_upload(buffer);
    } else if (is_stale) {
        track_transfer(buffer, size);
        return true;
    }
    return size <= MAX_SMALL_READ && (tracking->has_unverified_bytes || buffer->is_volatile);
}
