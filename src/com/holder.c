#include "com/holder.h"

void com_holder_note_release(struct com_object *object)
{
    struct com_holder *holder = object->holder;
    if (!holder || atomic_exchange(&object->is_listed, true))
        return;
    /* The list has a reference of its own, since a sweep may be taking the mark off right now. */
    com_keep(object);
    object->next_released = holder->released;
    while (!atomic_compare_exchange_weak(&holder->released, &object->next_released, object))
        continue;
    holder->count++;
}

static void mark(struct com_holder *holder, struct com_object *object)
{
    com_keep(object);
    /* In this order either we see a release on another thread, or it sees the mark. */
    object->holder = holder;
    if (!object->app_refs)
        com_holder_note_release(object);
}

void com_hold_new(struct com_holder *holder, struct com_object *object)
{
    if (com_is_destroyed(object))
        return;
    if (holder->owner && object->counted->parent == holder->owner) {
        if (!object->counted->holder)
            mark(holder, object->counted);
        return;
    }
    uint32_t hash = (uint32_t)((uintptr_t)object >> 4) * 2654435769u;
    struct com_object **seen = holder->seen[hash >> 21];
    if (seen[0] == object || seen[1] == object)
        return;
    /* The object that loses its place may be held a second time later, which is harmless. */
    seen[1] = seen[0];
    seen[0] = com_keep(object);
    ARRAY_PUSH(holder->held, object);
    if (holder->owner)
        holder->count++;
}

void com_holder_sweep(struct com_holder *holder, void (*hold_bound)(void *context), void *context)
{
    typeof(holder->held) old = holder->held;
    memset(&holder->held, 0, sizeof(holder->held));
    if (old.count)
        memset((void *)holder->seen, 0, sizeof(holder->seen));
    holder->count = 0;
    for (struct com_object *object = atomic_exchange(&holder->released, nullptr), *next; object; object = next) {
        next = object->next_released;
        ARRAY_PUSH(old, object);
        if (atomic_exchange(&object->holder, nullptr))
            ARRAY_PUSH(old, object);
        object->is_listed = false;
    }
    if (hold_bound)
        hold_bound(context);
    FOR_EACH_ITEM (object, old)
        com_drop(*object);
    free((void *)old.items);
}
