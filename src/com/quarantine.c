#include "com/quarantine.h"

#include <malloc.h>

#include "util/thread.h"

enum { BUDGET_BYTES = MIB };

/* A queue, linked through `next_released`. */
static struct {
    struct mutex lock;
    struct com_object *oldest, *newest;
    atomic_size_t bytes;
} quarantine;

void quarantine_add(struct com_object *object)
{
    size_t size = _msize(object);
    object->next_released = nullptr;
    mutex_lock(&quarantine.lock);
    *(quarantine.oldest ? &quarantine.newest->next_released : &quarantine.oldest) = object;
    quarantine.newest = object;
    quarantine.bytes += size;
    mutex_unlock(&quarantine.lock);
}

void quarantine_trim(void)
{
    if (atomic_load_explicit(&quarantine.bytes, memory_order_relaxed) <= BUDGET_BYTES)
        return;
    mutex_lock(&quarantine.lock);
    while (quarantine.bytes > BUDGET_BYTES) {
        struct com_object *object = quarantine.oldest;
        quarantine.oldest = object->next_released;
        quarantine.bytes -= _msize(object);
        free(object);
    }
    mutex_unlock(&quarantine.lock);
}
