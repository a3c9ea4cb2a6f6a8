#include "harness/footprint.h"

#include <psapi.h>
#include <stdio.h>
#include <tlhelp32.h>

/* Bounded caches fill and empty, timing decides how much is in flight, and allocators keep what they once had. */
constexpr int64_t MEMORY_MARGIN = 32 * (int64_t)MIB;

/* A long run sees the table of unused samplers fill and empty, which on Wine's heap is a swing of 3 MiB. */
#define HEAP_MARGIN (test_length(2, 4) * (int64_t)MIB)

struct footprint {
    int64_t heap;          /* bytes in use on the Windows heaps, where Decant's own objects lie */
    int64_t memory;        /* private bytes, the driver's included */
    int64_t address_space; /* bytes reserved or committed */
    int64_t handles;
    int64_t threads;
};

static int64_t heap_in_use(void)
{
    HANDLE heaps[64];
    DWORD count = GetProcessHeaps(COUNT_OF(heaps), heaps);
    REQUIRE(count <= COUNT_OF(heaps));
    int64_t bytes = 0;
    for (DWORD i = 0; i < count; i++) {
        HeapLock(heaps[i]);
        for (PROCESS_HEAP_ENTRY entry = {}; HeapWalk(heaps[i], &entry);)
            bytes += entry.wFlags & PROCESS_HEAP_ENTRY_BUSY ? entry.cbData : 0;
        HeapUnlock(heaps[i]);
    }
    return bytes;
}

static int64_t address_space_in_use(void)
{
    int64_t bytes = 0;
    MEMORY_BASIC_INFORMATION region;
    for (const char *at = nullptr; VirtualQuery(at, &region, sizeof(region)); at += region.RegionSize)
        bytes += region.State == MEM_FREE ? 0 : (int64_t)region.RegionSize;
    return bytes;
}

/* Wine's GetProcessHandleCount always gives 0. Handles are multiples of four, and the lowest free one is used next. */
static int64_t count_handles(void)
{
    int64_t count = 0;
    for (ULONG handle = 4, gap = 0; gap < 64; handle += 4) {
        DWORD flags;
        bool is_open = GetHandleInformation(ULongToHandle(handle), &flags);
        count += is_open;
        gap = is_open ? 0 : gap + 1;
    }
    return count;
}

static int64_t count_threads(void)
{
    HANDLE snapshot = CreateToolhelp32Snapshot(TH32CS_SNAPTHREAD, 0);
    THREADENTRY32 thread = { .dwSize = sizeof(thread) };
    int64_t count = 0;
    for (bool found = Thread32First(snapshot, &thread); found; found = Thread32Next(snapshot, &thread))
        count += thread.th32OwnerProcessID == GetCurrentProcessId();
    CloseHandle(snapshot);
    return count;
}

static struct footprint measure_footprint(void)
{
    PROCESS_MEMORY_COUNTERS counters;
    REQUIRE(GetProcessMemoryInfo(GetCurrentProcess(), &counters, sizeof(counters)));
    struct footprint now = { .heap = heap_in_use(), .memory = (int64_t)counters.PagefileUsage };
    now.address_space = address_space_in_use();
    now.handles = count_handles();
    now.threads = count_threads();
    REQUIRE(now.heap && now.memory && now.address_space && now.handles && now.threads);
    return now;
}

static void print_footprint(uint32_t steps, struct footprint now)
{
    printf("after %u: heap %.2f MiB, memory %.1f MiB, address space %.1f MiB, %d handles, %d threads\n", steps,
           (double)now.heap / MIB, (double)now.memory / MIB, (double)now.address_space / MIB, (int)now.handles,
           (int)now.threads);
}

void expect_flat(uint32_t count, void (*step)(uint32_t index))
{
    uint32_t warm = count / 4;
    for (uint32_t i = 0; i < warm; i++)
        step(i);
    struct footprint before = measure_footprint();
    print_footprint(warm, before);
    for (uint32_t i = warm; i < count; i++) {
        if (i == 2 * warm || i == 3 * warm)
            print_footprint(i, measure_footprint());
        step(i);
    }
    struct footprint after = measure_footprint();
    print_footprint(count, after);
    EXPECT(after.heap <= before.heap + HEAP_MARGIN);
    EXPECT(after.memory <= before.memory + MEMORY_MARGIN);
    EXPECT(after.address_space <= before.address_space + MEMORY_MARGIN);
    EXPECT(after.handles <= before.handles);
    EXPECT(after.threads <= before.threads);
}

void expect_clean_exit(const char *test, void (*play)(void))
{
    if (getenv("TEST_EXIT_MID_GAME")) {
        play();
        ExitProcess(EXIT_FAILURE);
    }
    char program[MAX_PATH];
    char command[MAX_PATH];
    snprintf(command, sizeof(command), "test %s", test);
    GetModuleFileNameA(nullptr, program, sizeof(program));
    SetEnvironmentVariableA("TEST_EXIT_MID_GAME", "1");
    for (uint32_t i = 0; i < test_length(1, 20); i++) {
        /* Without standard output, where its marks would pass for another test's. */
        STARTUPINFOA startup = { sizeof(startup), .dwFlags = STARTF_USESTDHANDLES };
        PROCESS_INFORMATION child;
        DWORD status;
        REQUIRE(CreateProcessA(program, command, nullptr, nullptr, FALSE, 0, nullptr, nullptr, &startup, &child));
        WaitForSingleObject(child.hProcess, INFINITE);
        GetExitCodeProcess(child.hProcess, &status);
        EXPECT_EQ(status, CLEAN_EXIT);
        CloseHandle(child.hProcess);
        CloseHandle(child.hThread);
    }
    SetEnvironmentVariableA("TEST_EXIT_MID_GAME", nullptr);
}
