/* Allocation, and the reserve behind it. */
#include <stdatomic.h>
#include <stdio.h>

#include "util/log.h"
#include "util/reserve.h"
#include "util/thread.h"

/* Wine's heap grows by 4 MiB at least. The pieces are never touched, so they cost only address space. */
enum { PIECE_BYTES = 4 * MIB + 64 * KIB, PIECE_COUNT = 2 };

static struct mutex lock;
static void *pieces[PIECE_COUNT];
static atomic_uint piece_count;

static unsigned refill_reserve(void)
{
    if (piece_count == PIECE_COUNT)
        return PIECE_COUNT;
    mutex_lock(&lock);
    while (piece_count < PIECE_COUNT && (pieces[piece_count] = malloc(PIECE_BYTES)))
        piece_count++;
    mutex_unlock(&lock);
    return piece_count;
}

/* Games load and unload a DLL many times. */
[[gnu::destructor]] static void free_reserve(void)
{
    while (piece_count && !process_is_exiting())
        free(pieces[--piece_count]);
}

bool memory_would_last(size_t bytes)
{
    if (bytes <= PIECE_BYTES / 2)
        return true;
    void *volatile trial = malloc(bytes);
    bool has_room = trial != nullptr;
    free(trial);
    return has_room;
}

bool memory_is_available(size_t bytes)
{
    return (refill_reserve() == PIECE_COUNT && memory_would_last(bytes)) ||
           REJECT(false, "the process is out of memory");
}

bool memory_is_exhausted(void)
{
    return !piece_count && !refill_reserve();
}

static void *reallocate_from_reserve(void *memory, size_t size)
{
    void *moved;
    mutex_lock(&lock);
    /* The first try is for a piece that another thread has just freed. */
    while (!(moved = realloc(memory, size)) && piece_count)
        free(pieces[--piece_count]);
    mutex_unlock(&lock);
    if (!moved) {
        fputs("decant: error: the process has no memory left, and the reserve is used up\n", stderr);
        abort();
    }
    return moved;
}

void *allocate(size_t size)
{
    void *memory = calloc(1, MAX(size, 1));
    return memory ? memory : memset(reallocate_from_reserve(nullptr, MAX(size, 1)), 0, size);
}

void *reallocate(void *memory, size_t size)
{
    void *moved = realloc(memory, MAX(size, 1));
    return moved ? moved : reallocate_from_reserve(memory, MAX(size, 1));
}

void *duplicate(const void *data, size_t size)
{
    void *copy = malloc(MAX(size, 1));
    return copy ? memcpy(copy, data, size) : nullptr;
}
