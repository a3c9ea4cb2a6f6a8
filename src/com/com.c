#include "com/com.h"

#include "com/holder.h"
#include "com/private_data.h"
#include "com/quarantine.h"
#include "util/reserve.h"
#include "util/thread.h"

static void init(struct com_object *object, const struct com_class *class, struct com_object *parent)
{
    object->iface = (struct com_interface){ class->vtbl, object };
    object->class = class;
    object->parent = parent;
    object->counted = object;
}

static struct com_object *create_object(const struct com_class *class, struct com_object *parent, size_t extra_bytes)
{
    quarantine_trim();
    struct com_object *object = memory_is_available(0) ? calloc(1, class->size + extra_bytes) : nullptr;
    if (object) {
        init(object, class, parent);
        object->own_refs = 1;
    }
    return object;
}

void *com_new_hidden(const struct com_class *class, struct com_object *parent)
{
    return create_object(class, parent, 0);
}

/* Games free the DLL without releasing everything, while our threads and window hooks still run its code. */
static void keep_dll_loaded(void)
{
    static const WCHAR inside;
    HMODULE module;
    GetModuleHandleExW(GET_MODULE_HANDLE_EX_FLAG_FROM_ADDRESS | GET_MODULE_HANDLE_EX_FLAG_PIN, &inside, &module);
}

void *com_new_with_parts(const struct com_class *class, struct com_object *parent, size_t extra_bytes)
{
    if (!parent)
        keep_dll_loaded();
    struct com_object *object = create_object(class, parent, extra_bytes);
    if (object) {
        object->app_refs = 1;
        com_share(com_keep(parent));
    }
    return object;
}

void *com_new(const struct com_class *class, struct com_object *parent)
{
    return com_new_with_parts(class, parent, 0);
}

void com_init_part(struct com_object *part, const struct com_class *class, struct com_object *container)
{
    init(part, class, container->parent);
    part->counted = container->counted;
}

void com_finish_part(struct com_object *part)
{
    private_data_clear(part);
    if (part->class && part->class->finish)
        part->class->finish(part);
}

static IUnknown *find_interface(struct com_object *object, REFIID iid)
{
    bool is_main = IsEqualIID(iid, &IID_IUnknown);
    for (const IID *const *known = object->class->iids; known && *known && !is_main; known++)
        is_main = IsEqualIID(iid, *known);
    if (is_main)
        return (IUnknown *)&object->iface;
    return object->class->find_interface ? object->class->find_interface(object, iid) : nullptr;
}

HRESULT WINAPI com_query(void *iface, REFIID iid, void **out)
{
    if (!out)
        return E_POINTER;
    struct com_object *object = com_owner(iface);
    *out = com_is_destroyed(object) ? nullptr : com_share(find_interface(object, iid));
    return *out ? S_OK : E_NOINTERFACE;
}

ULONG WINAPI com_add_ref(void *iface)
{
    struct com_object *object = ((struct com_interface *)iface)->object->counted;
    if (object->is_destroyed)
        return 0;
    ULONG count = atomic_fetch_add(&object->app_refs, 1) + 1;
    if (count == 1) {
        com_keep(object);
        com_share(com_keep(object->parent));
    }
    return count;
}

ULONG WINAPI com_release(void *iface)
{
    struct com_object *object = ((struct com_interface *)iface)->object->counted;
    /* Games release once too often what we still hold, and Windows lets the count stay at zero. */
    unsigned count = atomic_load(&object->app_refs);
    while (count && !atomic_compare_exchange_weak(&object->app_refs, &count, count - 1))
        continue;
    if (count == 1) {
        struct com_object *parent = object->parent;
        com_holder_note_release(object);
        if (object->class->abandon && object->own_refs > 1 && !process_is_exiting())
            object->class->abandon(object);
        com_drop(object);
        if (parent)
            com_release(parent);
        com_drop(parent);
    }
    return count ? count - 1 : 0;
}

void *com_share(void *iface)
{
    if (iface)
        com_add_ref(iface);
    return iface;
}

bool com_try_share(void *object)
{
    atomic_uint *refs = &((struct com_object *)object)->counted->app_refs;
    unsigned count = atomic_load(refs);
    while (count && !atomic_compare_exchange_weak(refs, &count, count + 1))
        continue;
    return count;
}

void *com_keep(void *object)
{
    if (object)
        atomic_fetch_add_explicit(&((struct com_object *)object)->counted->own_refs, 1, memory_order_relaxed);
    return object;
}

void com_drop(void *object)
{
    if (!object)
        return;
    struct com_object *counted = ((struct com_object *)object)->counted;
    /* At process exit our threads are dead, perhaps holding locks, and the system frees everything anyway. */
    if (atomic_fetch_sub(&counted->own_refs, 1) != 1 || process_is_exiting())
        return;
    /* A reference taken and dropped by `finish` must not end the object again. */
    counted->own_refs = 1;
    com_finish_part(counted);
    counted->is_destroyed = true;
    quarantine_add(counted);
}
