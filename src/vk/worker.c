#include "vk/worker.h"

#include "vk/device.h"

enum { MOST_PENDING = 64 };

static void worker_main(void *argument)
{
    struct gpu_device *device = argument;
    struct worker *worker = &device->worker;
    mutex_lock(&worker->lock);
    while (worker->pending || !worker->stopping) {
        struct list *node = list_pop(&worker->full);
        if (!node) {
            condition_wait(&worker->work_added, &worker->lock);
            continue;
        }
        mutex_unlock(&worker->lock);
        executor_run(&device->executor, CONTAINER_OF(node, struct chunk, link));
        mutex_lock(&worker->lock);
        /* At the front: the next chunk to be filled is then one that is still in the cache. */
        list_append(worker->spare.next, node);
        worker->pending--;
        if (worker->pending <= worker->wake_at_pending || device->timeline.submitted >= worker->wake_at_serial)
            condition_wake_all(&worker->progress);
    }
    mutex_unlock(&worker->lock);
}

bool worker_start(struct gpu_device *device)
{
    list_init(&device->worker.full);
    list_init(&device->worker.spare);
    return thread_start(&device->worker.thread, THREAD_NORMAL, worker_main, device);
}

void chunks_free(struct list *chunks)
{
    for (struct list *node; (node = list_pop(chunks));)
        free(CONTAINER_OF(node, struct chunk, link));
}

void worker_stop(struct worker *worker)
{
    if (!worker->thread.handle)
        return;
    mutex_lock(&worker->lock);
    worker->stopping = true;
    condition_wake_all(&worker->work_added);
    mutex_unlock(&worker->lock);
    thread_join(&worker->thread);
    chunks_free(&worker->spare);
}

/* Sleeps, holding the lock, until either goal is met. Naming them spares a wake-up for each chunk on the way. */
static void wait_for(struct worker *worker, uint32_t pending, uint64_t serial)
{
    worker->wake_at_pending = pending;
    worker->wake_at_serial = serial;
    condition_wait(&worker->progress, &worker->lock);
}

/* At exit the worker has been killed, and a game's DLL may still draw from its destructors. That work is dropped. */
struct chunk *worker_exchange(struct worker *worker, struct chunk *full)
{
    if (process_is_exiting())
        return full;
    mutex_lock(&worker->lock);
    while (worker->pending >= MOST_PENDING)
        wait_for(worker, MOST_PENDING / 2, UINT64_MAX);
    list_append(&worker->full, &full->link);
    worker->pending++;
    struct list *node = list_pop(&worker->spare);
    mutex_unlock(&worker->lock);
    condition_wake_all(&worker->work_added);
    return node ? CONTAINER_OF(node, struct chunk, link) : allocate(sizeof(struct chunk));
}

void worker_wait_submitted(struct gpu_device *device, uint64_t serial)
{
    struct worker *worker = &device->worker;
    mutex_lock(&worker->lock);
    while (device->timeline.submitted < serial && worker->pending && !process_is_exiting())
        wait_for(worker, 0, serial);
    mutex_unlock(&worker->lock);
}

void worker_wait_idle(struct worker *worker)
{
    mutex_lock(&worker->lock);
    while (worker->pending && !process_is_exiting())
        wait_for(worker, 0, UINT64_MAX);
    mutex_unlock(&worker->lock);
}
