/* Writes that run ahead of the submission being recorded: the first contents of new resources, and uploads to those
 * that the submission has not used yet. They break no render pass. Any thread can add one, which only queues it. */
#pragma once

#include "util/thread.h"
#include "vk/queue.h"
#include "vk/recorder.h"

/* A write to part of an image, or else to a slice of a buffer. */
struct upload {
    struct gpu_slice source;        /* no block for zeros; an image's copies count from its start */
    struct gpu_allocation *staging; /* or null; freed once the GPU has read it */

    struct gpu_image *image;
    VkImageSubresourceRange range;
    uint32_t copy_count;
    bool is_new;
    bool is_undefined;     /* a new image that needs only its layout */
    struct access resting; /* filled in when queued: the submission may give the image another layout */

    struct gpu_slice slice;
};

struct upload_list {
    ARRAY(struct upload) uploads;
    ARRAY(VkBufferImageCopy) copies;
    uint64_t staged_bytes;
    struct gpu_slice room; /* what is left of the memory that small uploads share */
};

struct uploader {
    struct mutex lock;
    struct upload_list queued;

    struct mutex submit_lock; /* guards the rest, and is taken first */
    struct upload_list taken;
    struct timeline timeline;
    struct recorder recorder;
};

/* `copies` are an image's. */
void uploader_add(struct gpu_device *device, struct upload upload, const VkBufferImageCopy *copies);

/* The same with `size` bytes of new memory as the source, which `fill` writes. False if there is none. */
bool uploader_stage(struct gpu_device *device, struct upload upload, const VkBufferImageCopy *copies, uint64_t size,
                    void (*fill)(const void *context, char *data), const void *context);

void uploader_submit(struct gpu_device *device);
void uploader_finish(struct gpu_device *device);
