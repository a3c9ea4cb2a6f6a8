/* Runs compute shaders on the first Vulkan device. */
#pragma once

#include <volk.h>

#include "compiling.h"

enum { COMPUTER_WORDS = 64 };

struct computer {
    VkInstance instance;
    VkDevice device;
    VkDeviceMemory memory;
    VkBuffer buffer;
    VkCommandPool pool;
    /* What a shader's bindings see. They keep their contents from one run to the next. */
    struct computer_memory {
        uint32_t storage[COMPUTER_WORDS], counter[COMPUTER_WORDS], uniforms[COMPUTER_WORDS], key[COMPUTER_WORDS];
    } *mapped;
};

void computer_open(struct computer *t);
void computer_close(struct computer *t);

/* One group. */
void compute(struct computer *t, const char *assembly);
