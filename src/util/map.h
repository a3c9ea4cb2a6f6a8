/* A hash map from plain bytes to a block of memory that the map owns and never moves. All zeros is an empty map.
 * Keys are a multiple of four bytes long, and their padding must be zeroed. */
#pragma once

#include "util/base.h"

struct map {
    struct map_slot *slots;
    uint32_t count, capacity;
};

uint32_t hash_bytes(const void *bytes, size_t size);

/* For what is stored: the same in every build. */
uint64_t hash_stably(const void *bytes, size_t size);

void *map_find(const struct map *map, const void *key, size_t key_size);

/* Adds a key that is not in the map, and returns its zeroed value. */
void *map_add(struct map *map, const void *key, size_t key_size, size_t value_size);

/* The map's own copy of `key`, added if new. Equal keys give the same pointer. */
const void *map_intern(struct map *map, const void *key, size_t key_size);

/* The map's copy of the key that a value was added under. */
const void *map_key(const void *value);

/* What the next addition will allocate, apart from the entry. */
size_t map_growth_bytes(const struct map *map);

void map_remove(struct map *map, void *value);
void map_clear(struct map *map);

/* The first value at or after `*position`, which then moves past it. Null at the end. */
void *map_next(const struct map *map, uint32_t *position);

#define FOR_EACH_VALUE(type, value, map)                                                  \
    for (uint32_t value##_position = 0, value##_once = 1; value##_once; value##_once = 0) \
        for (type * value; (value = map_next(map, &value##_position));)
