#include "harness/exhaustion.h"

#include <windows.h>

#include "harness/test.h"

enum { GRANULE = 64 * KIB };

static void *regions[4096];
static size_t region_count;
static void **blocks; /* each holds the one before */

void exhaust_memory(void)
{
    Sleep(200); /* so that no compile is under way, whose reserve this would take as well */
    /* By address: whenever Wine searches for room in vain, it takes every gap of that size from the driver too. */
    MEMORY_BASIC_INFORMATION region;
    for (char *at = (char *)GRANULE; VirtualQuery(at, &region, sizeof(region)); at += region.RegionSize) {
        char *start = at + (-(uintptr_t)at & (GRANULE - 1));
        char *end = at + region.RegionSize;
        if (region.State == MEM_FREE && start < end &&
            (regions[region_count] = VirtualAlloc(start, end - start, MEM_RESERVE, PAGE_NOACCESS)))
            REQUIRE(++region_count < COUNT_OF(regions));
    }
    /* The heap keeps small blocks apart by size. */
    for (size_t size = 256 * KIB; size >= sizeof(void *); size -= MAX(size / 16, sizeof(void *))) {
        for (void **block; (block = (void **)malloc(size)); blocks = block)
            *block = (void *)blocks;
    }
}

void limit_address_space(unsigned free_mebibytes)
{
    enum { REGION_BYTES = 16 * MIB };
    while (IS_32_BIT && (regions[region_count] = VirtualAlloc(nullptr, REGION_BYTES, MEM_RESERVE, PAGE_NOACCESS)))
        region_count++;
    for (size_t freed = 0; region_count && freed < (size_t)free_mebibytes * MIB; freed += REGION_BYTES)
        VirtualFree(regions[--region_count], 0, MEM_RELEASE);
}

void return_memory(void)
{
    while (blocks) {
        void **block = blocks;
        blocks = (void **)*block;
        free((void *)block);
    }
    while (region_count)
        VirtualFree(regions[--region_count], 0, MEM_RELEASE);
}
