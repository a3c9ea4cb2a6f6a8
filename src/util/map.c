#include "util/map.h"

#define XXH_INLINE_ALL
#include <xxhash.h>

/* An entry is one allocation: the key, this header, then the value. */
struct entry {
    uint32_t key_size;
    uint32_t hash;
    alignas(8) char value[];
};

struct map_slot {
    struct entry *entry;
    uint32_t hash;
};

uint32_t hash_bytes(const void *bytes, size_t size)
{
    /* XXH3 leans on 64-bit multiplies. */
    return IS_32_BIT ? XXH32(bytes, size, 0) : (uint32_t)XXH3_64bits(bytes, size);
}

uint64_t hash_stably(const void *bytes, size_t size)
{
    return XXH64(bytes, size, 0);
}

static char *entry_key(const struct entry *entry)
{
    return (char *)entry - align_up(entry->key_size, 8);
}

void *map_find(const struct map *map, const void *key, size_t key_size)
{
    if (!map->count)
        return nullptr;
    uint32_t hash = hash_bytes(key, key_size);
    uint32_t mask = map->capacity - 1;
    for (uint32_t i = hash & mask; map->slots[i].entry; i = (i + 1) & mask) {
        struct entry *entry = map->slots[i].entry;
        if (map->slots[i].hash == hash && entry->key_size == key_size && same_words(entry_key(entry), key, key_size))
            return entry->value;
    }
    return nullptr;
}

static void place(struct map *map, struct map_slot slot)
{
    uint32_t mask = map->capacity - 1;
    uint32_t i = slot.hash & mask;
    while (map->slots[i].entry)
        i = (i + 1) & mask;
    map->slots[i] = slot;
}

static bool is_full(const struct map *map)
{
    return 2 * map->count >= map->capacity;
}

static void grow(struct map *map)
{
    struct map old = *map;
    map->capacity = MAX(16, 2 * old.capacity);
    map->slots = allocate(map->capacity * sizeof(*map->slots));
    for (uint32_t i = 0; i < old.capacity; i++) {
        if (old.slots[i].entry)
            place(map, old.slots[i]);
    }
    free(old.slots);
}

size_t map_growth_bytes(const struct map *map)
{
    return is_full(map) ? 2 * sizeof(*map->slots) * map->capacity : 0;
}

void *map_add(struct map *map, const void *key, size_t key_size, size_t value_size)
{
    if (is_full(map))
        grow(map);
    size_t key_room = align_up(key_size, 8);
    char *memory = allocate(key_room + sizeof(struct entry) + value_size);
    memcpy(memory, key, key_size);
    struct entry *entry = (struct entry *)(memory + key_room);
    entry->key_size = key_size;
    entry->hash = hash_bytes(key, key_size);
    place(map, (struct map_slot){ entry, entry->hash });
    map->count++;
    return entry->value;
}

const void *map_intern(struct map *map, const void *key, size_t key_size)
{
    void *value = map_find(map, key, key_size);
    return map_key(value ? value : map_add(map, key, key_size, 0));
}

const void *map_key(const void *value)
{
    return entry_key(CONTAINER_OF(value, struct entry, value));
}

void map_remove(struct map *map, void *value)
{
    struct entry *entry = CONTAINER_OF(value, struct entry, value);
    uint32_t mask = map->capacity - 1;
    uint32_t i = entry->hash & mask;
    while (map->slots[i].entry != entry)
        i = (i + 1) & mask;
    map->slots[i].entry = nullptr;
    map->count--;
    free(entry_key(entry));

    /* Entries behind the hole may have been placed past it, where a search would now stop short. */
    for (i = (i + 1) & mask; map->slots[i].entry; i = (i + 1) & mask) {
        struct map_slot slot = map->slots[i];
        map->slots[i].entry = nullptr;
        place(map, slot);
    }
}

void map_clear(struct map *map)
{
    for (uint32_t i = 0; i < map->capacity; i++) {
        if (map->slots[i].entry)
            free(entry_key(map->slots[i].entry));
    }
    free(map->slots);
    *map = (struct map){};
}

void *map_next(const struct map *map, uint32_t *position)
{
    while (*position < map->capacity) {
        struct entry *entry = map->slots[(*position)++].entry;
        if (entry)
            return entry->value;
    }
    return nullptr;
}
