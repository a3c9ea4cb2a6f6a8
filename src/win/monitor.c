#include "win/monitor.h"

#include "util/log.h"
#include "util/thread.h"

/* Virtual displays report 0 Hz, and 1 stands for the hardware's default. Games divide by the rate. */
enum { ASSUMED_REFRESH_RATE = 60, MAX_MONITORS = 32 };
enum { NANOSECONDS_A_SECOND = 1000000000 };

struct monitors {
    HMONITOR handles[MAX_MONITORS];
    uint32_t count;
};

static BOOL CALLBACK add_secondary(HMONITOR monitor, HDC dc, RECT *area, LPARAM context)
{
    struct monitors *monitors = (struct monitors *)context; /* NOLINT(performance-no-int-to-ptr) */
    if (monitor != monitors->handles[0])
        monitors->handles[monitors->count++] = monitor;
    return monitors->count < MAX_MONITORS;
}

static struct monitors list_monitors(void)
{
    struct monitors monitors = { { MonitorFromPoint((POINT){ 0, 0 }, MONITOR_DEFAULTTOPRIMARY) }, 1 };
    EnumDisplayMonitors(nullptr, nullptr, add_secondary, (LPARAM)&monitors);
    return monitors;
}

uint32_t monitor_count(void)
{
    return list_monitors().count;
}

HMONITOR monitor_at(uint32_t index)
{
    struct monitors monitors = list_monitors();
    return index < monitors.count ? monitors.handles[index] : nullptr;
}

bool monitor_describe(HMONITOR monitor, MONITORINFOEXW *info)
{
    *info = (MONITORINFOEXW){ .cbSize = sizeof(*info) };
    return GetMonitorInfoW(monitor, (MONITORINFO *)info);
}

static bool read_settings(const WCHAR *name, DWORD index, DEVMODEW *settings)
{
    *settings = (DEVMODEW){ .dmSize = sizeof(*settings) };
    return EnumDisplaySettingsW(name, index, settings);
}

static bool read_current_settings(HMONITOR monitor, DEVMODEW *settings)
{
    MONITORINFOEXW info;
    return monitor_describe(monitor, &info) && read_settings(info.szDevice, ENUM_CURRENT_SETTINGS, settings);
}

static struct display_mode mode_from_settings(const DEVMODEW *settings)
{
    uint32_t rate = settings->dmDisplayFrequency > 1 ? settings->dmDisplayFrequency : ASSUMED_REFRESH_RATE;
    return (struct display_mode){ settings->dmPelsWidth, settings->dmPelsHeight, rate, settings->dmBitsPerPel };
}

bool monitor_current_mode(HMONITOR monitor, struct display_mode *mode)
{
    DEVMODEW settings;
    if (!read_current_settings(monitor, &settings))
        return false;
    *mode = mode_from_settings(&settings);
    return true;
}

double monitor_refresh_phase(uint32_t refresh_rate)
{
    uint64_t period = NANOSECONDS_A_SECOND / refresh_rate;
    return (double)(clock_nanoseconds() % period) / (double)period;
}

struct monitor_refresh monitor_get_refresh(uint32_t refresh_rate, uint64_t nanoseconds)
{
    LARGE_INTEGER frequency;
    QueryPerformanceFrequency(&frequency);
    uint64_t period = NANOSECONDS_A_SECOND / refresh_rate;
    uint64_t start = nanoseconds - nanoseconds % period;
    uint64_t ticks = start / NANOSECONDS_A_SECOND * frequency.QuadPart +
                     start % NANOSECONDS_A_SECOND * frequency.QuadPart / NANOSECONDS_A_SECOND;
    return (struct monitor_refresh){ nanoseconds / period, { .QuadPart = (LONGLONG)ticks } };
}

bool monitor_wait_for_blank(HMONITOR monitor)
{
    struct display_mode mode;
    if (!monitor_current_mode(monitor, &mode))
        return false;
    Sleep((DWORD)((1 - monitor_refresh_phase(mode.refresh_rate)) * 1000 / mode.refresh_rate) + 1);
    return true;
}

uint32_t monitor_rotation(HMONITOR monitor)
{
    DEVMODEW settings;
    bool known = read_current_settings(monitor, &settings) && (settings.dmFields & DM_DISPLAYORIENTATION);
    return known ? settings.dmDisplayOrientation : DMDO_DEFAULT;
}

static int compare_modes(const void *left, const void *right)
{
    const struct display_mode *a = left;
    const struct display_mode *b = right;
    if (a->width != b->width)
        return (int)(a->width - b->width);
    if (a->height != b->height)
        return (int)(a->height - b->height);
    return (int)(a->refresh_rate - b->refresh_rate);
}

display_modes monitor_modes(HMONITOR monitor, uint32_t bits)
{
    display_modes modes = {};
    MONITORINFOEXW info;
    DEVMODEW settings;
    if (!monitor_describe(monitor, &info))
        return modes;
    for (DWORD i = 0; read_settings(info.szDevice, i, &settings); i++) {
        if (settings.dmBitsPerPel == bits && !(settings.dmDisplayFlags & DM_INTERLACED))
            ARRAY_PUSH(modes, mode_from_settings(&settings));
    }
    if (!modes.count)
        return modes;

    qsort(modes.items, modes.count, sizeof(*modes.items), compare_modes);
    size_t kept = 1;
    for (size_t i = 1; i < modes.count; i++) {
        if (compare_modes(&modes.items[kept - 1], &modes.items[i]))
            modes.items[kept++] = modes.items[i];
    }
    modes.count = kept;
    return modes;
}

static bool mode_satisfies(struct display_mode actual, const struct display_mode *wanted)
{
    return actual.width == wanted->width && actual.height == wanted->height &&
           (!wanted->refresh_rate || actual.refresh_rate == wanted->refresh_rate) &&
           (!wanted->bits || actual.bits == wanted->bits);
}

static bool change_settings(const WCHAR *name, DEVMODEW *settings)
{
    return ChangeDisplaySettingsExW(name, settings, nullptr, CDS_FULLSCREEN, nullptr) == DISP_CHANGE_SUCCESSFUL;
}

bool monitor_set_mode(HMONITOR monitor, const struct display_mode *mode)
{
    MONITORINFOEXW info;
    struct display_mode current;
    if (!monitor_describe(monitor, &info) || !monitor_current_mode(monitor, &current))
        return false;
    if (mode_satisfies(current, mode))
        return true;

    DEVMODEW settings = {
        .dmSize = sizeof(settings),
        .dmFields = DM_PELSWIDTH | DM_PELSHEIGHT | DM_BITSPERPEL | (mode->refresh_rate ? DM_DISPLAYFREQUENCY : 0),
        .dmPelsWidth = mode->width,
        .dmPelsHeight = mode->height,
        .dmBitsPerPel = mode->bits ? mode->bits : current.bits,
        .dmDisplayFrequency = mode->refresh_rate,
    };
    if (change_settings(info.szDevice, &settings))
        return true;
    /* The rate may be the one we assumed. */
    settings.dmFields &= ~DM_DISPLAYFREQUENCY;
    if (mode->refresh_rate && change_settings(info.szDevice, &settings))
        return true;
    log_warn("the display has no mode of %ux%u", mode->width, mode->height);
    return false;
}

void monitor_restore_modes(void)
{
    struct monitors monitors = list_monitors();
    for (uint32_t i = 0; i < monitors.count; i++) {
        MONITORINFOEXW info;
        DEVMODEW desktop;
        struct display_mode current;
        if (monitor_describe(monitors.handles[i], &info) && monitor_current_mode(monitors.handles[i], &current) &&
            read_settings(info.szDevice, ENUM_REGISTRY_SETTINGS, &desktop) &&
            !mode_satisfies(mode_from_settings(&desktop), &current)) {
            ChangeDisplaySettingsExW(nullptr, nullptr, nullptr, 0, nullptr);
            return;
        }
    }
}
