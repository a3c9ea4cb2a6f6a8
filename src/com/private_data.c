#include "com/private_data.h"

#include "util/thread.h"

struct private_data {
    struct private_data *next;
    GUID guid;
    IUnknown *unknown;
    UINT size;
    char bytes[];
};

/* Private data is too rare to earn each object a lock. A Release may come back here, so none runs under it. */
static struct mutex lock;

static struct private_data **find(struct com_object *object, REFGUID guid)
{
    struct private_data **link = &object->private_data;
    while (*link && !IsEqualGUID(&(*link)->guid, guid))
        link = &(*link)->next;
    return link;
}

static void entry_free(struct private_data *entry)
{
    if (entry && entry->unknown)
        IUnknown_Release(entry->unknown);
    free(entry);
}

/* Returns whether there was an entry before. */
static bool replace(struct com_object *object, REFGUID guid, struct private_data *entry)
{
    mutex_lock(&lock);
    struct private_data **link = find(object, guid);
    struct private_data *old = *link;
    struct private_data *rest = old ? old->next : nullptr;
    if (entry)
        entry->next = rest;
    *link = entry ? entry : rest;
    mutex_unlock(&lock);
    bool existed = old != nullptr;
    entry_free(old);
    return existed;
}

bool com_set_data(struct com_object *object, REFGUID guid, const void *data, UINT size, IUnknown *unknown)
{
    if (unknown) {
        data = (const void *)&unknown;
        size = sizeof(void *);
    }
    struct private_data *entry = size < INT32_MAX ? malloc(sizeof(*entry) + size) : nullptr;
    if (!entry)
        return false;
    *entry = (struct private_data){ .guid = *guid, .unknown = unknown, .size = size };
    if (size)
        memcpy(entry->bytes, data, size);
    if (unknown)
        IUnknown_AddRef(unknown);
    replace(object, guid, entry);
    return true;
}

bool com_remove_data(struct com_object *object, REFGUID guid)
{
    return replace(object, guid, nullptr);
}

enum com_data com_get_data(struct com_object *object, REFGUID guid, void *data, UINT *size)
{
    mutex_lock(&lock);
    struct private_data *entry = *find(object, guid);
    enum com_data result = entry ? COM_DATA_FOUND : COM_DATA_MISSING;
    if (entry && data && *size < entry->size) {
        result = COM_DATA_TOO_LARGE;
    } else if (entry && data) {
        memcpy(data, entry->bytes, entry->size);
        if (entry->unknown)
            IUnknown_AddRef(entry->unknown);
    }
    if (entry)
        *size = entry->size;
    mutex_unlock(&lock);
    return result;
}

void private_data_clear(struct com_object *object)
{
    while (object->private_data) {
        struct private_data *entry = object->private_data;
        object->private_data = entry->next;
        entry_free(entry);
    }
}
