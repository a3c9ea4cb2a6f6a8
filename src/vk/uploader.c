#include "vk/uploader.h"

#include "vk/device.h"
#include "vk/transfer.h"

/* A group shares its barriers, so that its copies run side by side. Finding one takes the square of its length. */
enum { LONGEST_GROUP = 32 };

enum { SMALL_BYTES = 16 * KIB, SHARED_BYTES = 256 * KIB };

static bool overlap(const struct upload *a, const struct upload *b)
{
    if (a->image || b->image)
        return a->image == b->image && ranges_overlap(a->range, b->range);
    return a->slice.block == b->slice.block && a->slice.offset < b->slice.offset + b->slice.size &&
           b->slice.offset < a->slice.offset + a->slice.size;
}

/* Adds the upload after `group` to it, if that is safe. */
static bool join_group(struct recorder *recorder, const struct upload *group, size_t length)
{
    const struct upload *upload = &group[length];
    bool is_prepared = false;
    for (size_t i = 0; i < length; i++) {
        if (!overlap(&group[i], upload))
            continue;
        if (!group[i].is_undefined || !same_words(&group[i].range, &upload->range, sizeof(upload->range)))
            return false;
        is_prepared = true;
    }
    recorder_note_copy(recorder);
    if (upload->image && !is_prepared)
        recorder_borrow_image(recorder, upload->image, upload->range, &upload->resting, upload->is_new);
    return true;
}

static void record_upload(struct recorder *recorder, const struct upload *upload, const VkBufferImageCopy *copies)
{
    const struct VolkDeviceTable *vk = &recorder->device->vk;
    struct gpu_slice to = upload->slice;
    struct gpu_slice from = upload->source;
    if (upload->image && from.block)
        vk->vkCmdCopyBufferToImage(recorder->commands, from.block->buffer, upload->image->handle,
                                   access_copy_write.layout, upload->copy_count, copies);
    else if (upload->image && !upload->is_undefined)
        record_image_zeros(recorder, upload->image, upload->range);
    else if (from.block)
        record_buffer_copy(recorder, to, from);
    else if (to.block)
        vk->vkCmdFillBuffer(recorder->commands, to.block->buffer, to.offset, align_up(MAX(to.size, 1), 4), 0);
}

static VkResult record_list(struct gpu_device *device, const struct upload_list *list)
{
    struct recorder *recorder = &device->uploader.recorder;
    TRY(recorder_begin(recorder, device, device->uploader.timeline.open->commands));
    size_t first_copy = 0;
    for (size_t first = 0, length = 0; first < list->uploads.count; first += length) {
        const struct upload *group = &list->uploads.items[first];
        if (first)
            recorder_settle(recorder);
        for (length = 0; length < MIN(LONGEST_GROUP, list->uploads.count - first); length++) {
            if (!join_group(recorder, group, length))
                break;
        }
        recorder_commit(recorder);
        for (size_t i = 0; i < length; i++) {
            record_upload(recorder, &group[i], group[i].copy_count ? &list->copies.items[first_copy] : nullptr);
            first_copy += group[i].copy_count;
        }
    }
    return recorder_end(recorder);
}

/* Nobody can be told of a failure by now, so it loses the device. */
static void submit_list(struct gpu_device *device, struct upload_list *list)
{
    struct timeline *timeline = &device->uploader.timeline;
    bool has_batch = device_check(device, timeline_begin(device, timeline), "starting an upload");
    if (!device->lost)
        device_check(device, record_list(device, list), "recording an upload");
    FOR_EACH_ITEM (upload, list->uploads) {
        if (upload->staging && has_batch)
            batch_destroy_later(timeline->open, upload->staging);
        else
            memory_free(device, upload->staging);
    }
    if (has_batch)
        timeline_submit(device, timeline, VK_NULL_HANDLE);
    list->uploads.count = 0;
    list->copies.count = 0;
    list->staged_bytes = 0;
    list->room.size = 0;
}

static void submit_locked(struct gpu_device *device)
{
    struct uploader *uploader = &device->uploader;
    struct upload_list empty = uploader->taken;
    mutex_lock(&uploader->lock);
    uploader->taken = uploader->queued;
    uploader->queued = empty;
    mutex_unlock(&uploader->lock);
    if (uploader->taken.uploads.count)
        submit_list(device, &uploader->taken);
    else
        timeline_recycle(device, &uploader->timeline, 0);
}

void uploader_submit(struct gpu_device *device)
{
    mutex_lock(&device->uploader.submit_lock);
    submit_locked(device);
    mutex_unlock(&device->uploader.submit_lock);
}

/* Takes the lock held, and releases it. */
static void enqueue(struct gpu_device *device, struct upload upload, const VkBufferImageCopy *copies)
{
    struct uploader *uploader = &device->uploader;
    struct upload_list *list = &uploader->queued;
    if (upload.image) {
        upload.resting = resting_access(upload.image);
        upload.image->hazard.written = device_new_id(device);
    }
    ARRAY_PUSH(list->uploads, upload);
    for (uint32_t i = 0; i < upload.copy_count; i++) {
        ARRAY_PUSH(list->copies, copies[i]);
        list->copies.items[list->copies.count - 1].bufferOffset += upload.source.offset;
    }
    list->staged_bytes += upload.staging ? upload.staging->size : 0;
    bool is_heavy = upload.staging && list->staged_bytes > STAGING_BATCH_BYTES;
    mutex_unlock(&uploader->lock);

    /* A loading screen may never present. This keeps two batches of staging memory in flight at most. */
    if (is_heavy) {
        mutex_lock(&uploader->submit_lock);
        timeline_wait(device, &uploader->timeline, uploader->timeline.submitted, UINT64_MAX);
        submit_locked(device);
        mutex_unlock(&uploader->submit_lock);
    }
}

void uploader_add(struct gpu_device *device, struct upload upload, const VkBufferImageCopy *copies)
{
    mutex_lock(&device->uploader.lock);
    enqueue(device, upload, copies);
}

/* Cuts the source from the front of `room`, which gets `fresh_bytes` of new memory if it is too short. */
static bool take_source(struct gpu_device *device, struct upload *upload, struct gpu_slice *room, uint64_t size,
                        uint64_t fresh_bytes)
{
    if (room->size < size + COPY_ALIGNMENT) {
        upload->staging = memory_for_buffer(device, GPU_BUFFER_HOST, fresh_bytes);
        if (!upload->staging)
            return false;
        *room = allocation_slice(upload->staging, fresh_bytes);
    }
    upload->source = (struct gpu_slice){ room->block, copy_offset(room->offset), size };
    room->offset += size + COPY_ALIGNMENT;
    room->size -= size + COPY_ALIGNMENT;
    return true;
}

bool uploader_stage(struct gpu_device *device, struct upload upload, const VkBufferImageCopy *copies, uint64_t size,
                    void (*fill)(const void *context, char *data), const void *context)
{
    struct uploader *uploader = &device->uploader;
    if (size > SMALL_BYTES) {
        if (!take_source(device, &upload, &(struct gpu_slice){}, size, size + COPY_ALIGNMENT))
            return false;
        fill(context, slice_data(upload.source));
        uploader_add(device, upload, copies);
        return true;
    }
    /* Shared memory goes with the list, so this one is filled before the list can be taken. */
    mutex_lock(&uploader->lock);
    if (!take_source(device, &upload, &uploader->queued.room, size, SHARED_BYTES)) {
        mutex_unlock(&uploader->lock);
        return false;
    }
    fill(context, slice_data(upload.source));
    enqueue(device, upload, copies);
    return true;
}

void uploader_finish(struct gpu_device *device)
{
    struct uploader *uploader = &device->uploader;
    FOR_EACH_ITEM (upload, uploader->queued.uploads)
        memory_free(device, upload->staging);
    timeline_finish(device, &uploader->timeline);
    recorder_free(&uploader->recorder);
    free(uploader->queued.uploads.items);
    free(uploader->queued.copies.items);
    free(uploader->taken.uploads.items);
    free(uploader->taken.copies.items);
}
