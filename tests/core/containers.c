#include "harness/test.h"
#include "util/heap.h"
#include "util/jobs.h"
#include "util/map.h"

TEST(a_map_agrees_with_an_array_through_random_changes)
{
    enum { KEYS = 500 };
    struct map map = {};
    uint32_t model[KEYS] = {};
    for (uint32_t step = 1; step < 20000; step++) {
        uint32_t key = test_random_below(KEYS);
        uint32_t *value = map_find(&map, &key, sizeof(key));
        REQUIRE((value ? *value : 0) == model[key]);
        if (value) {
            EXPECT_EQ(*(const uint32_t *)map_key(value), key);
            map_remove(&map, value);
            model[key] = 0;
        } else {
            *(uint32_t *)map_add(&map, &key, sizeof(key), sizeof(*value)) = model[key] = step;
        }
    }
    uint32_t visited = 0;
    FOR_EACH_VALUE (uint32_t, value, &map)
        visited += *value == model[*(const uint32_t *)map_key(value)];
    EXPECT_EQ(visited, map.count);
    map_clear(&map);
}

TEST(a_heap_gives_aligned_ranges_that_never_overlap_and_merges_them_again)
{
    enum { REGION = 1 << 16, RANGES = 100 };
    static char region[REGION];
    struct heap heap;
    heap_init(&heap);
    struct heap_range *first = heap_take_new(&heap, region, REGION, 1);
    struct heap_range *ranges[RANGES] = {};
    for (int step = 0; step < 20000; step++) {
        struct heap_range **range = &ranges[test_random_below(RANGES)];
        if (*range) {
            memset(region + (*range)->offset, 0, (*range)->size);
            EXPECT(!heap_give_back(&heap, *range));
            *range = nullptr;
            continue;
        }
        uint32_t size = 1 + test_random_below(300);
        uint32_t alignment = 1 << test_random_below(7);
        *range = heap_take(&heap, size, alignment);
        REQUIRE(*range && (*range)->size == size && (*range)->offset % alignment == 0);
        REQUIRE((*range)->offset + size <= REGION && !memchr(region + (*range)->offset, 1, size));
        memset(region + (*range)->offset, 1, size);
    }
    for (int i = 0; i < RANGES; i++) {
        if (ranges[i])
            heap_give_back(&heap, ranges[i]);
    }
    EXPECT(!heap_take(&heap, REGION, 1));
    EXPECT(heap_give_back(&heap, first) == region);
}

struct counting_job {
    struct job job;
    atomic_int runs;
};

static void count_run(struct job *job)
{
    ((struct counting_job *)job)->runs++;
}

TEST(a_job_runs_once_whoever_gets_to_it_first)
{
    static struct counting_job counted[1000];
    struct jobs jobs = {};
    jobs_init(&jobs);
    for (size_t i = 0; i < COUNT_OF(counted); i++) {
        counted[i].job.run = count_run;
        for (size_t times = 0; times < i % 3; times++)
            jobs_add(&jobs, &counted[i].job, i % JOB_PRIORITY_COUNT);
    }
    for (size_t i = COUNT_OF(counted); i--;) {
        jobs_finish(&jobs, &counted[i].job);
        EXPECT_EQ(counted[i].runs, 1);
    }
    jobs_stop(&jobs);
}
