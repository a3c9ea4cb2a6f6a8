/* Buffer locks, and the choice between direct mapping and the system copy. */
#include "d3d9/device.h"

enum {
    MAX_UNBUDGETED_BYTES = KIB,
    BLOCKED_RENAMES = 256, /* amortizes the memcpy of the whole buffer that leaving direct mapping costs */
    GRANTED_RENAMES = 16,
    MIN_FILL_DIVISOR = 4, /* a rename is worth its memory if draws read a quarter of it */
};

void buffer_unpin_copy(struct buffer *buffer)
{
    if (!buffer->pinned_data || buffer->lock_count || buffer->verification.is_pending)
        return;
    buffer->pinned_data = nullptr;
    backing_unmap(&buffer->copy);
}

static void set_direct(struct buffer *buffer, bool is_direct)
{
    buffer->is_direct = is_direct;
    buffer->resource.device->dirty_streams = ~0u;
    buffer_reset_tracking(buffer);
}

static bool use_system_copy(struct buffer *buffer, bool preserves_contents)
{
    if (!buffer->is_direct)
        return true;
    if (!buffer->copy.data && !backing_init(&buffer->copy, buffer->size, BACKING_FIXED))
        return false;
    if (preserves_contents)
        memcpy(buffer->copy.data, buffer->gpu->data, buffer->size);
    set_direct(buffer, false);
    return true;
}

static bool rename_buffer(struct buffer *buffer)
{
    struct stream *stream = buffer->resource.device->stream;
    /* Eviction from an arena page would invalidate a kept pointer, so a rarely discarded buffer avoids those pages. */
    bool is_rare = !buffer->rename_serial || stream->serial - buffer->rename_serial > ARENA_EVICTION_AGE;
    if (!(is_rare && arena_move_out(stream, buffer->gpu, buffer->padded_size)) &&
        !stream_discard(stream, buffer->gpu, buffer->padded_size))
        return false;
    memset(buffer->gpu->data + buffer->size, 0, buffer->padded_size - buffer->size);
    buffer->rename_serial = stream->serial;
    if (!buffer->is_direct)
        set_direct(buffer, true);
    return true;
}

/* A rename costs the buffer's whole size in memory, and games discard megabytes to draw one sprite. */
static bool should_rename(struct buffer *buffer)
{
    if (buffer->drawn_bytes >= buffer->size / MIN_FILL_DIVISOR)
        buffer->granted_renames = GRANTED_RENAMES;
    buffer->drawn_bytes = 0;
    if (buffer->blocked_renames) {
        buffer->blocked_renames--;
        return false;
    }
    if (buffer->size <= MAX_UNBUDGETED_BYTES ||
        stream_has_discard_budget(buffer->resource.device->stream, buffer->size))
        return true;
    if (!buffer->granted_renames)
        return false;
    buffer->granted_renames--;
    return true;
}

/* Gives a buffer that allows direct mapping memory that the GPU does not read. False if there is none. */
[[gnu::noinline]] static bool prepare_overwrite(struct buffer *buffer, DWORD flags)
{
    struct device *device = buffer->resource.device;
    if (buffer->is_direct && !stream_may_read_buffer(device->stream, buffer->gpu))
        return true;
    if (!(flags & D3DLOCK_DISCARD) || buffer->lock_count || device->status != DEVICE_READY) {
        buffer->blocked_renames = BLOCKED_RENAMES;
        return use_system_copy(buffer, true);
    }
    /* Games fill a buffer through several discards with no draw between them. */
    if (!buffer->is_direct && !buffer->drawn_bytes)
        return true;
    return (should_rename(buffer) && rename_buffer(buffer)) || use_system_copy(buffer, false);
}

HRESULT WINAPI buffer_Lock(struct buffer *buffer, UINT offset, UINT size, void **data, DWORD flags)
{
    LOCKED(device, buffer->resource.device);
    if (!data)
        return INVALID("ppbData is NULL");
    *data = nullptr;
    if (!(flags & (D3DLOCK_NOOVERWRITE | D3DLOCK_READONLY)) && buffer->allows_direct &&
        !prepare_overwrite(buffer, flags))
        return REJECT(E_OUTOFMEMORY, "failed to allocate a system copy of %u bytes", buffer->size);

    if (buffer->is_direct) {
        buffer->gpu->pins = ++buffer->lock_count;
        *data = buffer->gpu->data + offset;
        return D3D_OK;
    }
    if (buffer->resource.com.is_destroyed)
        return INVALID("the buffer is already destroyed");
    char *memory = buffer_pin_copy(buffer);
    if (!memory)
        return REJECT(E_OUTOFMEMORY, "failed to map a system copy of %u bytes", buffer->size);
    buffer_track_lock(buffer, offset, size, flags & D3DLOCK_READONLY);
    buffer->lock_count++;
    *data = memory + offset;
    return D3D_OK;
}

HRESULT WINAPI buffer_Unlock(struct buffer *buffer)
{
    LOCKED(device, buffer->resource.device);
    if (!buffer->lock_count)
        return D3D_OK;
    buffer->lock_count--;
    /* A level may fill many buffers long before it draws them. One that is in use stays pinned until its upload. */
    if (buffer->is_direct)
        buffer->gpu->pins = buffer->lock_count;
    else if (!buffer->tracking.upload_serial && !buffer->is_volatile)
        buffer_unpin_copy(buffer);
    return D3D_OK;
}
