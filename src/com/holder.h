/* Keeps bound objects alive without an atomic operation for each bind: a holder takes a reference the first time it
 * meets an object, and lets go only when swept.
 *
 * The holder that a device owns goes further. It marks the device's objects as its own, and keeps each across sweeps
 * until the application releases it, so a frame that releases nothing counts nothing.
 */
#pragma once

#include "com/com.h"

/* All zeros is an empty one. One thread at a time may use it. */
struct com_holder {
    struct com_object *owner;              /* the device, for one holder of each; else null */
    _Atomic(struct com_object *) released; /* marked objects that the application has let go of */
    atomic_uint count;                     /* of those and of `held` */
    ARRAY(struct com_object *) held;       /* the unmarked ones */
    struct com_object *seen[2048][2];      /* some of `held`: two ways, the newer first */
};

void com_hold_new(struct com_holder *holder, struct com_object *object);

/* True for null, and for an object with this holder's mark. */
static inline bool com_is_held(const struct com_holder *holder, const struct com_object *object)
{
    return !object || atomic_load_explicit(&object->holder, memory_order_relaxed) == holder;
}

static inline void com_hold(struct com_holder *holder, void *object)
{
    if (!com_is_held(holder, object))
        com_hold_new(holder, object);
}

/* Lets go of all that the application has released, but for what `hold_bound` (which may be null) passes to com_hold
 * again. Sweep at each present and flush, and whenever com_holder_is_full. */
void com_holder_sweep(struct com_holder *holder, void (*hold_bound)(void *context), void *context);

static inline bool com_holder_is_full(const struct com_holder *holder)
{
    return atomic_load_explicit(&holder->count, memory_order_relaxed) > 16384;
}

/* For com_release, on any thread. */
void com_holder_note_release(struct com_object *object);
