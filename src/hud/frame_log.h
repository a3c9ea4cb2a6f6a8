/* A CSV file with a row for each frame, in MangoHud's layout. docs/settings.md describes it. */
#pragma once

#include <stdio.h>

#include "hud/machine.h"

struct frame_log {
    FILE *file; /* null before it is open, and after a failure, which has been logged */
};

void frame_log_open(struct frame_log *log, const char *folder, const struct machine *machine, const char *gpu,
                    const char *driver);

/* Times are in nanoseconds, and memory in bytes. */
void frame_log_add(struct frame_log *log, uint64_t frame_time, uint64_t elapsed, uint64_t video_memory,
                   const struct machine_load *load);
void frame_log_close(struct frame_log *log);
