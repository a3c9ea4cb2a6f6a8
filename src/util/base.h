/* Small tools that every room uses. */
#pragma once

#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define CONTAINER_OF(pointer, type, member) ((type *)((char *)(pointer) - offsetof(type, member)))
#define MIN(a, b) ((a) < (b) ? (a) : (b))
#define MAX(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) MIN(MAX(value, low), high)
#define ALWAYS_INLINE [[gnu::always_inline]] static inline

constexpr uint32_t KIB = 1024;
constexpr uint32_t MIB = 1024 * KIB;
constexpr int CACHE_LINE = 64;
constexpr bool IS_32_BIT = sizeof(void *) == 4;

#define FOR_EACH_BIT(index, mask)                                                                            \
    for (uint32_t index##_left = (mask), index; index##_left && (index = __builtin_ctz(index##_left), true); \
         index##_left &= index##_left - 1)

/* `alignment` is a power of two. */
static inline uint64_t align_up(uint64_t value, uint64_t alignment)
{
    return (value + alignment - 1) & ~(alignment - 1);
}

static inline uint32_t divide_up(uint32_t value, uint32_t divisor)
{
    return value / divisor + (value % divisor != 0);
}

/* The position of the highest set bit, counted from one; 0 for 0. */
static inline uint32_t bit_width(uint32_t value)
{
    return value ? 32 - __builtin_clz(value) : 0;
}

static inline void set_bits(uint32_t *mask, uint32_t bits, bool on)
{
    *mask = on ? *mask | bits : *mask & ~bits;
}

static inline float float_from_bits(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof(value));
    return value;
}

static inline uint32_t float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof(bits));
    return bits;
}

/* For the draw path: Wine's memcmp is a call that compares a byte at a time. `size` is a multiple of four. */
static inline bool same_words(const void *a, const void *b, size_t size)
{
    const uint32_t *left = a;
    const uint32_t *right = b;
    uint32_t difference = 0;
    for (size_t i = 0; i < size / 4; i++)
        difference |= left[i] ^ right[i];
    return !difference;
}

/* Zeroed memory for our own bookkeeping, backed by a reserve (reserve.h). Memory whose size the application chooses
 * comes from calloc and is checked, or is asked for there first. */
[[gnu::returns_nonnull]] void *allocate(size_t size);
[[gnu::returns_nonnull]] void *reallocate(void *memory, size_t size);

/* A copy of what the application gave; null if there is no memory. */
void *duplicate(const void *data, size_t size);

/* A growing array; all zeros is an empty one. */
#define ARRAY(type)             \
    struct {                    \
        type *items;            \
        size_t count, capacity; \
    }

#define ARRAY_RESERVE(array, extra)                                                               \
    do {                                                                                          \
        if ((array).count + (extra) > (array).capacity) {                                         \
            (array).capacity = 2 * ((array).count + (extra));                                     \
            (array).items = reallocate((array).items, (array).capacity * sizeof(*(array).items)); \
        }                                                                                         \
    } while (0)

#define ARRAY_PUSH(array, ...)                        \
    do {                                              \
        ARRAY_RESERVE(array, 1);                      \
        (array).items[(array).count] = (__VA_ARGS__); \
        (array).count++;                              \
    } while (0)

#define FOR_EACH_ITEM(item, array) \
    for (typeof(*(array).items) *item = (array).items; item && item < (array).items + (array).count; item++)

/* A ring of nodes that live inside their owners. A node that points at itself is an empty list, or in none. */
struct list {
    struct list *next, *previous;
};

static inline void list_init(struct list *list)
{
    list->next = list;
    list->previous = list;
}

static inline bool list_is_empty(const struct list *list)
{
    return list->next == list;
}

static inline void list_append(struct list *list, struct list *node)
{
    node->next = list;
    node->previous = list->previous;
    list->previous->next = node;
    list->previous = node;
}

static inline void list_remove(struct list *node)
{
    node->previous->next = node->next;
    node->next->previous = node->previous;
    list_init(node);
}

/* Removes and returns the first node, or null. */
static inline struct list *list_pop(struct list *list)
{
    struct list *node = list->next;
    if (node == list)
        return nullptr;
    list->next = node->next;
    list->next->previous = list;
    list_init(node);
    return node;
}
