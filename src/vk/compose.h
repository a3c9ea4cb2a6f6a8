/* What a present shows: the back buffer, scaled and through the gamma ramp, and the overlay on top. */
#pragma once

#include "vk/executor.h"

/* `target` is a swap chain's image that has just been acquired. */
void compose_window(struct executor *ex, struct gpu_view *target, const struct gpu_present *present);

/* Into all of the present's snapshot. */
void compose_snapshot(struct executor *ex, const struct gpu_present *present);
