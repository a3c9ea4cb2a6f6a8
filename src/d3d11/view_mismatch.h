/* Views whose shape or number kind is not what the shader declares. Windows' drivers read such a view as what it is,
 * and pass on the bits. Vulkan forbids the mismatch, so the draw uses a variant of the shader with other declarations.
 *
 * A view type has one bit for the base shape and one for the number kind. A shader has, for each slot, the bits that
 * contradict its declaration, so one AND checks eight slots.
 */
#pragma once

#include "vk/gpu.h"

struct view_types {
    alignas(uint64_t) uint8_t textures[MAX_TEXTURES];
    uint8_t storage[MAX_STORAGE];
};

/* What a shader cannot read without a variant. */
struct view_conflicts {
    uint32_t texture_word_count, storage_word_count; /* the 64-bit words of each array that can be nonzero */
    struct view_types types;
};

struct context;

uint8_t view_get_type(const struct gpu_view *view);
void view_conflicts_init(struct view_conflicts *conflicts, const struct program_info *info);

static inline uint64_t intersect_view_types(const uint8_t *left, const uint8_t *right, uint32_t word_count)
{
    uint64_t common = 0;
    for (uint32_t i = 0; i < word_count; i++)
        common |= ((const uint64_t *)left)[i] & ((const uint64_t *)right)[i];
    return common;
}

/* Fills `key->overrides` for the shader and views of `stage`. Returns whether there are any. */
bool context_find_overrides(struct context *context, enum stage stage, struct window_key *key);
