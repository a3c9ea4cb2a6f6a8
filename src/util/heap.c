#include "util/heap.h"

/* A size as a tiny float: its exponent, then the three bits after the leading one. */
static uint32_t bin_of(uint32_t size)
{
    if (size < 8)
        return size;
    uint32_t shift = bit_width(size) - 4;
    return 8 * shift + (size >> shift);
}

void heap_init(struct heap *heap)
{
    memset(heap->filled_bins, 0, sizeof(heap->filled_bins));
    list_init(&heap->spare);
    for (uint32_t i = 0; i < HEAP_BINS; i++)
        list_init(&heap->bins[i]);
}

static void add_to_bin(struct heap *heap, struct heap_range *range)
{
    uint32_t bin = bin_of(range->size);
    range->is_free = true;
    list_append(&heap->bins[bin], &range->bin);
    heap->filled_bins[bin / 32] |= 1u << bin % 32;
}

static void remove_from_bin(struct heap *heap, struct heap_range *range)
{
    uint32_t bin = bin_of(range->size);
    range->is_free = false;
    list_remove(&range->bin);
    if (list_is_empty(&heap->bins[bin]))
        heap->filled_bins[bin / 32] &= ~(1u << bin % 32);
}

static struct heap_range *new_range(struct heap *heap)
{
    struct list *node = list_pop(&heap->spare);
    if (!node)
        return allocate(sizeof(struct heap_range));
    struct heap_range *range = CONTAINER_OF(node, struct heap_range, bin);
    *range = (struct heap_range){};
    return range;
}

/* Cuts `range` down to `size`, and returns the rest. */
static struct heap_range *split(struct heap *heap, struct heap_range *range, uint32_t size)
{
    struct heap_range *rest = new_range(heap);
    rest->region = range->region;
    rest->offset = range->offset + size;
    rest->size = range->size - size;
    rest->before = range;
    rest->after = range->after;
    if (rest->after)
        rest->after->before = rest;
    range->after = rest;
    range->size = size;
    return rest;
}

static void absorb_next(struct heap *heap, struct heap_range *range)
{
    struct heap_range *next = range->after;
    range->size += next->size;
    range->after = next->after;
    if (range->after)
        range->after->before = range;
    list_append(&heap->spare, &next->bin);
}

struct heap_range *heap_take_new(struct heap *heap, void *region, uint32_t region_size, uint32_t size)
{
    struct heap_range *range = new_range(heap);
    range->region = region;
    range->size = region_size;
    if (region_size > size)
        add_to_bin(heap, split(heap, range, size));
    return range;
}

/* A range from the first bin in which every range is at least `size` long. */
static struct heap_range *find_free(const struct heap *heap, uint32_t size)
{
    uint32_t first = bin_of(size - 1) + 1;
    for (uint32_t word = first / 32; word < HEAP_BINS / 32; word++) {
        uint32_t filled = heap->filled_bins[word] & (word == first / 32 ? ~0u << first % 32 : ~0u);
        if (filled)
            return CONTAINER_OF(heap->bins[32 * word + __builtin_ctz(filled)].next, struct heap_range, bin);
    }
    return nullptr;
}

struct heap_range *heap_take(struct heap *heap, uint32_t size, uint32_t alignment)
{
    if (!size || size > UINT32_MAX - alignment)
        return nullptr;
    struct heap_range *range = find_free(heap, size);
    if (range && align_up(range->offset, alignment) - range->offset > range->size - size)
        range = find_free(heap, size + alignment - 1);
    if (!range)
        return nullptr;

    remove_from_bin(heap, range);
    uint32_t padding = align_up(range->offset, alignment) - range->offset;
    if (padding) {
        range = split(heap, range, padding);
        add_to_bin(heap, range->before);
    }
    if (range->size > size)
        add_to_bin(heap, split(heap, range, size));
    return range;
}

void *heap_give_back(struct heap *heap, struct heap_range *range)
{
    if (range->after && range->after->is_free) {
        remove_from_bin(heap, range->after);
        absorb_next(heap, range);
    }
    if (range->before && range->before->is_free) {
        range = range->before;
        remove_from_bin(heap, range);
        absorb_next(heap, range);
    }
    if (range->before || range->after) {
        add_to_bin(heap, range);
        return nullptr;
    }
    void *region = range->region;
    free(range);
    /* So that a heap with no regions holds nothing. */
    for (struct list *node; (node = list_pop(&heap->spare));)
        free(CONTAINER_OF(node, struct heap_range, bin));
    return region;
}
