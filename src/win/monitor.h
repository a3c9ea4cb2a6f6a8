/* Monitors and their display modes. */
#pragma once

#include <windows.h>

#include "util/base.h"

struct display_mode {
    uint32_t width, height;
    uint32_t refresh_rate; /* in Hz; never 0 in a mode that we report */
    uint32_t bits;         /* of a pixel */
};

typedef ARRAY(struct display_mode) display_modes;

uint32_t monitor_count(void);

/* The primary monitor is the first. Null past the last. */
HMONITOR monitor_at(uint32_t index);

/* Its name and its place on the desktop. False if the monitor has gone. */
bool monitor_describe(HMONITOR monitor, MONITORINFOEXW *info);

bool monitor_current_mode(HMONITOR monitor, struct display_mode *mode);

/* Nothing tells us of the real beam, so these follow the clock at the mode's rate. The first gives how far a refresh
 * has got, from 0 up to 1. The second is false if the monitor has gone. */
double monitor_refresh_phase(uint32_t refresh_rate);
bool monitor_wait_for_blank(HMONITOR monitor);

struct monitor_refresh {
    uint32_t count;
    LARGE_INTEGER start_ticks; /* of QueryPerformanceCounter */
};

/* The refresh that is in progress at `nanoseconds` of clock_nanoseconds. */
struct monitor_refresh monitor_get_refresh(uint32_t refresh_rate, uint64_t nanoseconds);

/* Quarter turns: DMDO_DEFAULT to DMDO_270. */
uint32_t monitor_rotation(HMONITOR monitor);

/* The modes of `bits` a pixel, each once, by rising width, height and refresh rate. Free `items` afterwards. */
display_modes monitor_modes(HMONITOR monitor, uint32_t bits);

/* Lasts until monitor_restore_modes or the end of the process. A refresh rate or depth of 0 means any. */
bool monitor_set_mode(HMONITOR monitor, const struct display_mode *mode);

/* Gives every monitor the mode that the user chose for the desktop. */
void monitor_restore_modes(void);
