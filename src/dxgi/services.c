#include "dxgi/services.h"

#include "dxgi/factory.h"

static struct mutex lock;
static struct list users = { &users, &users };

static void WINAPI remove_user(struct memory_user *user)
{
    mutex_lock(&lock);
    list_remove(&user->link);
    mutex_unlock(&lock);
}

static void WINAPI services_AddMemoryUser(void *iface, struct memory_user *user)
{
    user->remove = remove_user;
    mutex_lock(&lock);
    list_append(&users, &user->link);
    mutex_unlock(&lock);
}

static const struct gpu_lender *WINAPI services_GetLender(void *iface)
{
    static const struct gpu_lender lender = { gpu_instance_acquire_for_dxgi, gpu_instance_release,
                                              sizeof(struct gpu_adapter) };
    return &lender;
}

void *factory_find_services(struct com_object *object, REFIID iid)
{
    static struct factory_services_methods methods = { UNKNOWN_METHODS, .AddMemoryUser = services_AddMemoryUser,
                                                       .GetLender = services_GetLender };
    struct factory *factory = (struct factory *)object;
    return IsEqualIID(iid, &IID_factory_services) ? com_attach(&factory->services, &methods, factory) : nullptr;
}

UINT64 memory_in_use(const struct gpu_adapter *gpu, DXGI_MEMORY_SEGMENT_GROUP group)
{
    UINT64 bytes = 0;
    mutex_lock(&lock);
    for (struct list *link = users.next; link != &users; link = link->next) {
        struct memory_user *user = CONTAINER_OF(link, struct memory_user, link);
        if (same_words(&user->adapter, gpu->luid, sizeof(LUID)))
            bytes += user->bytes_in_use(user, group);
    }
    mutex_unlock(&lock);
    return bytes;
}
