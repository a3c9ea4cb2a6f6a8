/* The thread that runs a stream's chunks. */
#pragma once

#include "util/thread.h"
#include "vk/gpu.h"

enum { CHUNK_BYTES = 60 * KIB }; /* about a thousand draws for each time the worker wakes */

struct chunk {
    struct list link;
    uint32_t used;
    alignas(8) char records[CHUNK_BYTES];
};

struct worker {
    struct mutex lock;
    struct condition work_added, progress;
    struct list full, spare;
    uint32_t pending;         /* chunks handed over and not finished */
    uint32_t wake_at_pending; /* what the stream is waiting for */
    uint64_t wake_at_serial;
    bool stopping;
    struct thread thread;
};

bool worker_start(struct gpu_device *device);

/* Runs what is pending first. */
void worker_stop(struct worker *worker);

/* Trades a full chunk for an empty one. Waits if the worker has fallen far behind. */
struct chunk *worker_exchange(struct worker *worker, struct chunk *full);

/* Waits until `serial`, whose last chunk has been handed over, has reached the queue. */
void worker_wait_submitted(struct gpu_device *device, uint64_t serial);
void worker_wait_idle(struct worker *worker);

void chunks_free(struct list *chunks);
