/* IUnknown and private data, written once for every class.
 *
 * An object has two counts, so that the application never sees the references we hold. While the application has
 * any, they count as one of our own, and as one reference of each kind to the parent (usually the device). So a parent
 * that the application releases too often still outlives its children.
 *
 * Games call Release on objects that are already destroyed, and Windows' heap usually lets that through. The memory of
 * a destroyed object therefore stays in a quarantine for a while, with both counts unchanging.
 */
#pragma once

#include <stdatomic.h>
#include <windows.h>

#include <unknwn.h>

#include "util/base.h"
#include "util/log.h"

struct com_object;

/* What an interface pointer points at. A class embeds one more for each further vtable it has. */
struct com_interface {
    void *vtbl;
    struct com_object *object;
};

struct com_class {
    void *vtbl;             /* writable: overlays patch it */
    const IID *const *iids; /* answered with the main interface, as IUnknown is; ends with null */
    size_t size;
    /* Optional: finds any other com_interface, without taking a reference. */
    void *(*find_interface)(struct com_object *object, REFIID iid);
    /* Optional: frees what the object holds. It must accept a half-built one. */
    void (*finish)(struct com_object *object);
    /* Optional: called when the application's count reaches zero while private references remain. */
    void (*abandon)(struct com_object *object);
};

/* The first member of every class, so that the main interface pointer is the object's. */
struct com_object {
    struct com_interface iface;
    const struct com_class *class;
    atomic_uint app_refs, own_refs;
    struct com_object *parent;
    struct com_object *counted;          /* whose counts it uses: its own, or its container's */
    _Atomic(struct com_holder *) holder; /* this and the next two are for holder.h */
    struct com_object *next_released;
    atomic_bool is_listed;
    bool is_destroyed;
    struct private_data *private_data;
};

/* Zeroed, with one application reference. Null if there is no memory. */
void *com_new(const struct com_class *class, struct com_object *parent);

/* The same with `extra_bytes` after the class's own, for parts whose number varies. */
void *com_new_with_parts(const struct com_class *class, struct com_object *parent, size_t extra_bytes);

/* Like com_new with one reference of our own instead, for what the application has not asked for yet. */
void *com_new_hidden(const struct com_class *class, struct com_object *parent);

/* For an object that lives inside another and shares its counts, as a texture's surfaces do. `part` is zeroed memory
 * that the container owns, and the container's `finish` calls com_finish_part. */
void com_init_part(struct com_object *part, const struct com_class *class, struct com_object *container);
void com_finish_part(struct com_object *part);

/* These take any of an object's interface pointers. */
HRESULT WINAPI com_query(void *iface, REFIID iid, void **out);
ULONG WINAPI com_add_ref(void *iface);
ULONG WINAPI com_release(void *iface);

#define UNKNOWN_METHODS \
    .QueryInterface = (void *)com_query, .AddRef = (void *)com_add_ref, .Release = (void *)com_release

static inline void *com_owner(const void *iface)
{
    return iface ? ((const struct com_interface *)iface)->object : nullptr;
}

/* True for an object in the quarantine, or a part of one. Only its own members may be read. */
static inline bool com_is_destroyed(const struct com_object *object)
{
    return object->counted->is_destroyed;
}

/* Adds an application reference to an interface that is about to be returned. Passes null through. */
void *com_share(void *iface);

/* Takes an application's reference, unless the last one is being released. */
bool com_try_share(void *object);

/* Our own references. They take an object, or null. */
void *com_keep(void *object);
void com_drop(void *object);

/* Stores `size` bytes, or a reference to `unknown` if that is not null. False if there is no memory. */
bool com_set_data(struct com_object *object, REFGUID guid, const void *data, UINT size, IUnknown *unknown);
bool com_remove_data(struct com_object *object, REFGUID guid);

enum com_data { COM_DATA_FOUND, COM_DATA_MISSING, COM_DATA_TOO_LARGE };

/* Sets `*size` unless the entry is missing, and fills `data` unless that is null or too small. A stored interface comes
 * with a new reference. */
enum com_data com_get_data(struct com_object *object, REFGUID guid, void *data, UINT *size);
