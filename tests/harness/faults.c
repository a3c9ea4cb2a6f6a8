#include "harness/faults.h"

#include <limits.h>
#include <stdio.h>
#ifdef _WIN32
#include <io.h>
#include <windows.h>
#else
#include <sys/mman.h>
#endif

struct fault_board *faults(void)
{
    static struct fault_board *board;
    if (board)
        return board;
    const char *path = getenv("FAULT_BOARD");
    FILE *file = path ? fopen(path, "r+b") : nullptr;
    REQUIRE(file);
#ifdef _WIN32
    HANDLE mapping = CreateFileMappingW((HANDLE)_get_osfhandle(fileno(file)), nullptr, PAGE_READWRITE, 0, 0, nullptr);
    board = MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, sizeof(*board));
    CloseHandle(mapping);
#else
    board = mmap(nullptr, sizeof(*board), PROT_READ | PROT_WRITE, MAP_SHARED, fileno(file), 0);
#endif
    fclose(file);
    REQUIRE(board);
    return board;
}

void faults_end(void)
{
    struct fault_board *board = faults();
    board->fail_until = 0;
    board->lose_from = 0;
    board->video_memory_is_full = false;
    board->most_mib = 0;
    board->surface_result = 0;
    board->surface_is_empty = false;
}

enum fault { ONE_FAILS, ALL_FAIL, DEVICE_LOST, FAULT_COUNT };

static void run_with_fault(void (*scene)(void), enum fault fault, uint32_t call)
{
    static const char *const names[] = { "a failure at", "failures from", "a loss at" };
    struct fault_board *board = faults();
    test_context("%s call %u", names[fault], call);
    printf("%s call %u\n", names[fault], call); /* for crashes and validation messages */
    fflush(stdout);
    board->calls = 0;
    board->fail_from = call;
    if (fault == DEVICE_LOST)
        board->lose_from = call;
    else
        board->fail_until = fault == ONE_FAILS ? call + 1 : UINT_MAX;
    scene();
    faults_end();
    EXPECT_EQ(board->live_devices, 0);
}

void faults_sweep(void (*scene)(void), uint32_t samples)
{
    struct fault_board *board = faults();
    board->calls = 0;
    board->faults = 0;
    scene();
    uint32_t calls = board->calls;
    REQUIRE(calls > samples);
    uint32_t step = getenv("TEST_LONG") ? 1 : calls / samples;
    for (enum fault fault = 0; fault < FAULT_COUNT; fault++) {
        for (uint32_t call = 1 + test_random_below(step); call <= calls; call += step)
            run_with_fault(scene, fault, call);
    }
    EXPECT(board->faults >= samples);
}
