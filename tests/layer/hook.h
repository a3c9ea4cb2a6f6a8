/* A Vulkan layer is a set of hooks. */
#pragma once

#include <vulkan/vk_layer.h>

struct hook {
    const char *name;
    PFN_vkVoidFunction own, *next;
    struct hook *older;
};

void hook_add(struct hook *hook);

/* Begins the definition of a function that replaces the driver's, which it can call as next_NAME. */
#define HOOK(type, name, ...)                                                                                  \
    static PFN_##name next_##name;                                                                             \
    static type own_##name(__VA_ARGS__);                                                                       \
    [[gnu::constructor]] static void add_##name(void)                                                          \
    {                                                                                                          \
        static struct hook hook = { #name, (PFN_vkVoidFunction)own_##name, (PFN_vkVoidFunction *)&next_##name, \
                                    nullptr };                                                                 \
        hook_add(&hook);                                                                                       \
    }                                                                                                          \
    static type own_##name(__VA_ARGS__)
