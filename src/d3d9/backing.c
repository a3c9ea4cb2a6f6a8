#include "d3d9/backing.h"

#include <windows.h>

#include "util/options.h"
#include "util/thread.h"

enum {
    MIN_SLACK = 1 * KIB,
    MAX_SLACK = 16 * KIB, /* a row of the widest usual texture */
    SLACK_DIVISOR = 16,
    ALIGNMENT = 16,
    VIEW_GRANULARITY = 64 * KIB,
    SMALLEST_PAGEABLE = 16 * KIB,
    MAX_SMALL_TEXTURE = 128 * KIB,
    SECTION_BYTES = 64 * MIB,
    LARGEST = 2047 * MIB,
    MIN_FREE_BYTES = 1024 * MIB, /* with less free address space, the process is under pressure */
    MAX_HEADROOM = 48 * MIB,     /* how much may be mapped between two probes that find no pressure */
    PROBE_BLOCK_BYTES = 16 * MIB,
    PROBE_INTERVAL_MS = 2000,
};

/* How much of each kind stays mapped even under pressure: more of what a game may be locking in every frame. */
enum { RECENT_FRAMES = 8, RETAINED_RECENT_BYTES = 16 * MIB, RETAINED_BYTES = 2 * MIB };

static struct {
    struct mutex lock;
    struct heap sections;
    struct list idle[BACKING_FIXED]; /* mapped and not pinned, oldest first */
    size_t idle_bytes[BACKING_FIXED];
    int64_t headroom;     /* the estimated free address space, less MIN_FREE_BYTES */
    bool has_pressure;    /* as of the last probe */
    ULONGLONG probe_time; /* from GetTickCount64 */
    uint32_t frame;       /* counts the calls of backing_check_pressure */
} pool;

static bool take_range(struct backing *backing)
{
    mutex_lock(&pool.lock);
    if (!pool.idle[0].next) {
        heap_init(&pool.sections);
        for (size_t kind = 0; kind < COUNT_OF(pool.idle); kind++)
            list_init(&pool.idle[kind]);
    }
    backing->range = heap_take(&pool.sections, backing->size, ALIGNMENT);
    if (!backing->range) {
        uint32_t size = MAX(backing->size, SECTION_BYTES);
        HANDLE section = CreateFileMappingW(INVALID_HANDLE_VALUE, nullptr, PAGE_READWRITE, 0, size, nullptr);
        if (section)
            backing->range = heap_take_new(&pool.sections, section, size, backing->size);
    }
    mutex_unlock(&pool.lock);
    return backing->range;
}

bool backing_init(struct backing *backing, uint64_t size, enum backing_kind kind)
{
    if (size > LARGEST)
        return false;
    backing->size = align_up(size + CLAMP(size / SLACK_DIVISOR, MIN_SLACK, MAX_SLACK), ALIGNMENT);
    backing->kind = kind == BACKING_TEXTURE && size <= MAX_SMALL_TEXTURE ? BACKING_SMALL_TEXTURE : kind;
    if (IS_32_BIT && kind != BACKING_FIXED && size >= SMALLEST_PAGEABLE && !option_is_on(OPTION_KEEP_MAPPED))
        return take_range(backing);
    backing->allocation = calloc(1, backing->size + ALIGNMENT);
    if (backing->allocation)
        backing->data = (char *)backing->allocation + -(uintptr_t)backing->allocation % ALIGNMENT;
    return backing->data;
}

static size_t view_bytes(const struct backing *backing)
{
    return align_up(backing->range->offset % VIEW_GRANULARITY + backing->size, VIEW_GRANULARITY);
}

static void leave_idle_list(struct backing *backing)
{
    list_remove(&backing->recent);
    pool.idle_bytes[backing->kind] -= view_bytes(backing);
}

static void close_view(struct backing *backing)
{
    UnmapViewOfFile(backing->allocation);
    backing->data = nullptr;
    pool.headroom = MIN(pool.headroom + (int64_t)view_bytes(backing), MAX_HEADROOM);
}

static void close_oldest_view(size_t kind)
{
    struct backing *oldest = CONTAINER_OF(pool.idle[kind].next, struct backing, recent);
    leave_idle_list(oldest);
    close_view(oldest);
}

static void close_idle_views(void)
{
    for (size_t kind = 0; kind < COUNT_OF(pool.idle); kind++) {
        while (pool.idle_bytes[kind])
            close_oldest_view(kind);
    }
}

/* Under Wine, neither VirtualQuery nor GlobalMemoryStatusEx reports the free address space, so this reserves one block
 * after another, up to MAX_HEADROOM. It names each address: a search that fails makes Wine keep the gaps that it tried,
 * which the driver then lacks. */
static int64_t probe_headroom(void)
{
    SYSTEM_INFO system;
    GetSystemInfo(&system);
    int64_t headroom = -(int64_t)MIN_FREE_BYTES;
    for (uintptr_t index = (uintptr_t)system.lpMaximumApplicationAddress / PROBE_BLOCK_BYTES;
         index > 1 && headroom < MAX_HEADROOM; index--) {
        void *block =
            VirtualAlloc((void *)((index - 1) * PROBE_BLOCK_BYTES), PROBE_BLOCK_BYTES, MEM_RESERVE, PAGE_NOACCESS);
        if (block && VirtualFree(block, 0, MEM_RELEASE))
            headroom += PROBE_BLOCK_BYTES;
    }
    return headroom;
}

/* The newest view of a kind is never closed. */
static bool may_close_oldest_view(size_t kind)
{
    const struct list *idle = &pool.idle[kind];
    if (idle->next == idle->previous)
        return false;
    bool is_recent = pool.frame - CONTAINER_OF(idle->next, struct backing, recent)->unmap_frame < RECENT_FRAMES;
    return pool.idle_bytes[kind] > (is_recent ? RETAINED_RECENT_BYTES : RETAINED_BYTES);
}

/* Returns BACKING_FIXED if there is none. */
static size_t find_closable_kind(void)
{
    size_t kind = 0;
    while (kind < BACKING_FIXED && !may_close_oldest_view(kind))
        kind++;
    return kind;
}

static void relieve_pressure(void)
{
    if (find_closable_kind() == BACKING_FIXED)
        return;
    ULONGLONG now = GetTickCount64();
    if (now - pool.probe_time >= PROBE_INTERVAL_MS || (pool.headroom < 0 && !pool.has_pressure)) {
        pool.headroom = probe_headroom();
        pool.has_pressure = pool.headroom < 0;
        pool.probe_time = now;
    }
    for (size_t kind; pool.headroom < 0 && (kind = find_closable_kind()) != BACKING_FIXED;)
        close_oldest_view(kind);
}

void backing_check_pressure(void)
{
    if (!IS_32_BIT)
        return;
    mutex_lock(&pool.lock);
    pool.frame++;
    relieve_pressure();
    mutex_unlock(&pool.lock);
}

void backing_unmap_all(void)
{
    mutex_lock(&pool.lock);
    close_idle_views();
    mutex_unlock(&pool.lock);
}

static bool open_view(struct backing *backing)
{
    uint32_t lead = backing->range->offset % VIEW_GRANULARITY;
    backing->allocation =
        MapViewOfFile(backing->range->region, FILE_MAP_WRITE, 0, backing->range->offset - lead, lead + backing->size);
    if (!backing->allocation)
        return false;
    backing->data = (char *)backing->allocation + lead;
    pool.headroom -= (int64_t)view_bytes(backing);
    if (!backing->is_zeroed)
        memset(backing->data, 0, backing->size);
    backing->is_zeroed = true;
    return true;
}

char *backing_map_section(struct backing *backing)
{
    mutex_lock(&pool.lock);
    if (!backing->data) {
        /* Views close here and not at an unlock, because games go on using the pointer for a while. */
        relieve_pressure();
        if (!open_view(backing)) {
            close_idle_views();
            open_view(backing);
        }
    } else if (!backing->pins) {
        leave_idle_list(backing);
    }
    char *data = backing->data;
    backing->pins += data != nullptr;
    mutex_unlock(&pool.lock);
    return data;
}

void backing_unmap_section(struct backing *backing)
{
    mutex_lock(&pool.lock);
    if (!--backing->pins) {
        backing->unmap_frame = pool.frame;
        list_append(&pool.idle[backing->kind], &backing->recent);
        pool.idle_bytes[backing->kind] += view_bytes(backing);
    }
    mutex_unlock(&pool.lock);
}

void backing_finish(struct backing *backing)
{
    if (!backing->range) {
        free(backing->allocation);
        return;
    }
    mutex_lock(&pool.lock);
    if (backing->data && !backing->pins)
        leave_idle_list(backing);
    if (backing->data)
        close_view(backing);
    HANDLE empty = heap_give_back(&pool.sections, backing->range);
    mutex_unlock(&pool.lock);
    if (empty)
        CloseHandle(empty);
}
