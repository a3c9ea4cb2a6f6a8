/* Vertex and index buffers.
 *
 * A lock returns the buffer's system copy, whose address does not change, and never waits for the GPU. Each draw then
 * reads either the GPU copy or a snapshot of just the bytes that it needs (snapshot.h). Draws take snapshots until
 * those have cost as much as an upload would. So a buffer that keeps changing costs what its draws read, whatever was
 * locked, and one that has stopped changing is read from video memory.
 *
 * Direct mapping removes that one memcpy where the application's flags allow it: a dynamic buffer of the default pool
 * is written in the host memory that the GPU reads, and D3DLOCK_DISCARD renames it. It changes to a system copy
 * while it is locked in ways that would make renaming expensive.
 */
#pragma once

#include "d3d9/resource.h"

struct byte_range {
    uint32_t start, end; /* `end` is 0 if the range is empty */
};

/* How the system copy differs from the GPU copy. Costs are in bytes of memcpy. */
struct buffer_tracking {
    struct byte_range stale;               /* bounds what was locked since the last upload */
    ARRAY(struct byte_range) stale_ranges; /* the parts of `stale` to upload; empty for all of it */
    struct byte_range locked;              /* bounds the open locks */
    uint32_t upload_cost;                  /* of `stale` */
    uint64_t deferral_cost;                /* what draws have spent because there was no upload */
    uint32_t last_lock_size;
    uint64_t upload_serial;    /* the submission of the last upload; 0 before the first */
    bool has_unverified_bytes; /* the application may have written outside `stale` */
};

/* Whether a lock's range can be trusted. Outside the managed pool, Windows also shows writes outside that range. */
enum lock_range_policy {
    LOCK_RANGE_IGNORED,  /* every lock makes the whole buffer stale, which has been cheap so far */
    LOCK_RANGE_SAMPLED,  /* trusted for large draws, and a sample of the locks is verified by checksum */
    LOCK_RANGE_VIOLATED, /* ignored for good, because a verification failed */
};

struct lock_verification {
    uint32_t lock_count;
    bool is_pending;
    struct byte_range excluded;
    uint32_t checksum; /* of the bytes outside `excluded` */
};

struct buffer {
    struct resource resource;
    struct gpu_buffer *gpu;
    bool is_direct;
    bool needs_check; /* draws must call buffer_prepare_read */
    uint8_t index_bytes;
    bool allows_direct;
    uint32_t size, lock_count;
    uint32_t padded_size; /* of the GPU copy */
    DWORD fvf;

    bool is_volatile; /* Windows' draws read its memory, so writes through a kept pointer need no lock */
    enum lock_range_policy range_policy;
    char *pinned_data; /* the system copy, while this buffer holds a backing_map of it */
    struct buffer_tracking tracking;
    struct lock_verification verification;
    struct backing copy;

    /* For buffers that allow direct mapping. */
    uint32_t blocked_renames; /* discards that must still use the system copy */
    uint32_t granted_renames; /* discards that may exceed the stream's budget */
    uint64_t drawn_bytes;     /* from the system copy, since the last discard */
    uint64_t rename_serial;

    struct gpu_user user;
};

/* buffer.c */

HRESULT WINAPI vertex_buffer_GetDesc(IDirect3DVertexBuffer9 *iface, D3DVERTEXBUFFER_DESC *desc);
HRESULT WINAPI index_buffer_GetDesc(IDirect3DIndexBuffer9 *iface, D3DINDEXBUFFER_DESC *desc);

/* buffer_lock.c */

HRESULT WINAPI buffer_Lock(struct buffer *buffer, UINT offset, UINT size, void **data, DWORD flags);
HRESULT WINAPI buffer_Unlock(struct buffer *buffer);

/* Maps the system copy until buffer_unpin_copy, so that locks and draws need no mutex. Null if that fails. */
static inline char *buffer_pin_copy(struct buffer *buffer)
{
    if (!buffer->pinned_data)
        buffer->pinned_data = backing_map(&buffer->copy);
    return buffer->pinned_data;
}

/* Does nothing while the buffer is locked, or a verification is pending. */
void buffer_unpin_copy(struct buffer *buffer);

/* buffer_upload.c */

/* Call after the GPU copy or `is_direct` has changed. A system copy becomes stale as a whole. */
void buffer_reset_tracking(struct buffer *buffer);

/* Records a lock of the pinned system copy, before it is counted in `lock_count`. A `size` of 0 means to the end. */
void buffer_track_lock(struct buffer *buffer, uint32_t offset, uint32_t size, bool is_read_only);

/* Uploads what is stale. */
void buffer_upload(struct buffer *buffer);

/* Whether it pays to read `index_bytes` of indices to find the range for buffer_prepare_read. If not, call
 * buffer_upload instead. */
bool buffer_needs_read_range(struct buffer *buffer, uint64_t index_bytes);

/* For a draw that reads `size` bytes at `offset`, which may lie past the end. Returns true if the draw must take a
 * snapshot of them, and false if the GPU copy is ready for it. */
bool buffer_prepare_read(struct buffer *buffer, uint64_t offset, uint64_t size);
