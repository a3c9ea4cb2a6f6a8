#include "hud/machine.h"

#include <cpuid.h>
#include <stdio.h>
#include <windows.h>

#include <psapi.h>

static void describe_system(struct machine *machine)
{
    HMODULE ntdll = GetModuleHandleW(L"ntdll.dll");
    const char *(*wine_version)(void) = (void *)GetProcAddress(ntdll, "wine_get_version");
    void (*host_version)(const char **, const char **) = (void *)GetProcAddress(ntdll, "wine_get_host_version");
    const char *system = "Windows";
    const char *release = "";
    if (host_version)
        host_version(&system, &release);
    if (wine_version)
        snprintf(machine->os, sizeof(machine->os), "Wine %s on %s", wine_version(), system);
    else
        snprintf(machine->os, sizeof(machine->os), "%s", system);
    snprintf(machine->kernel, sizeof(machine->kernel), "%s", release);
}

static MEMORYSTATUSEX memory_status(void)
{
    MEMORYSTATUSEX status = { .dwLength = sizeof(status) };
    GlobalMemoryStatusEx(&status);
    return status;
}

void machine_describe(struct machine *machine)
{
    const unsigned first_brand_leaf = 0x80000002;
    unsigned brand[3][4] = {};
    *machine = (struct machine){ .memory = memory_status().ullTotalPhys };
    for (unsigned i = 0; i < COUNT_OF(brand); i++)
        __get_cpuid(first_brand_leaf + i, &brand[i][0], &brand[i][1], &brand[i][2], &brand[i][3]);
    memcpy(machine->cpu, brand, sizeof(brand));
    describe_system(machine);
}

static uint64_t ticks_of(FILETIME time)
{
    return (uint64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

void machine_read_load(struct machine_load *load)
{
    FILETIME idle = {};
    FILETIME kernel = {}; /* includes the idle time */
    FILETIME user = {};
    GetSystemTimes(&idle, &kernel, &user);
    uint64_t total = ticks_of(kernel) + ticks_of(user);
    if (load->total_time && total > load->total_time) {
        double idle_share = (double)(ticks_of(idle) - load->idle_time) / (double)(total - load->total_time);
        load->cpu_percent = 100 * (1 - MIN(idle_share, 1));
    }
    load->idle_time = ticks_of(idle);
    load->total_time = total;

    MEMORYSTATUSEX memory = memory_status();
    PROCESS_MEMORY_COUNTERS process = {};
    K32GetProcessMemoryInfo(GetCurrentProcess(), &process, sizeof(process));
    load->memory_used = memory.ullTotalPhys - memory.ullAvailPhys;
    load->process_memory = process.WorkingSetSize;
}
