/* A layer's place in the loader's chain. */
#include <string.h>

#include "layer/hook.h"

static struct hook *hooks;
static PFN_vkGetInstanceProcAddr next_instance_function;
static PFN_vkGetDeviceProcAddr next_device_function;

void hook_add(struct hook *hook)
{
    hook->older = hooks;
    hooks = hook;
}

static PFN_vkVoidFunction intercept(const char *name, PFN_vkVoidFunction next)
{
    for (struct hook *hook = hooks; hook && next; hook = hook->older) {
        if (!strcmp(hook->name, name)) {
            if (!*hook->next)
                *hook->next = next;
            return hook->own;
        }
    }
    return next;
}

static void *find_link(const void *chain, VkStructureType type)
{
    const VkLayerDeviceCreateInfo *link = chain; /* the instance's begins the same way */
    while (link->sType != type || link->function != VK_LAYER_LINK_INFO)
        link = link->pNext;
    return (void *)link;
}

static VkResult create_instance(const VkInstanceCreateInfo *info, const VkAllocationCallbacks *allocator,
                                VkInstance *instance)
{
    VkLayerInstanceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_INSTANCE_CREATE_INFO);
    next_instance_function = link->u.pLayerInfo->pfnNextGetInstanceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return ((PFN_vkCreateInstance)next_instance_function(nullptr, "vkCreateInstance"))(info, allocator, instance);
}

static VkResult create_device(VkPhysicalDevice gpu, const VkDeviceCreateInfo *info,
                              const VkAllocationCallbacks *allocator, VkDevice *device)
{
    VkLayerDeviceCreateInfo *link = find_link(info->pNext, VK_STRUCTURE_TYPE_LOADER_DEVICE_CREATE_INFO);
    PFN_vkCreateDevice create = (void *)link->u.pLayerInfo->pfnNextGetInstanceProcAddr(nullptr, "vkCreateDevice");
    next_device_function = link->u.pLayerInfo->pfnNextGetDeviceProcAddr;
    link->u.pLayerInfo = link->u.pLayerInfo->pNext;
    return create(gpu, info, allocator, device);
}

PFN_vkVoidFunction layer_device_function(VkDevice device, const char *name)
{
    if (!strcmp(name, "vkGetDeviceProcAddr"))
        return (PFN_vkVoidFunction)layer_device_function;
    return intercept(name, next_device_function(device, name));
}

PFN_vkVoidFunction layer_instance_function(VkInstance instance, const char *name)
{
    if (!strcmp(name, "vkCreateInstance"))
        return intercept(name, (PFN_vkVoidFunction)create_instance);
    if (!strcmp(name, "vkCreateDevice"))
        return intercept(name, (PFN_vkVoidFunction)create_device);
    PFN_vkVoidFunction next = next_instance_function ? next_instance_function(instance, name) : nullptr;
    return strstr(name, "vkGetPhysicalDevice") ? intercept(name, next) : next;
}
