/* Tells the application of the GPU's progress, and of the device's loss, without making it wait.
 * A thread does the waiting. It starts at the first request, which most programs never make. */
#pragma once

#include "d3d11/device.h"

struct signals *signals_create(struct gpu_device *gpu);

/* Stopping gives every signal that is still due. Both take null. */
void signals_stop(struct signals *signals);
void signals_free(struct signals *signals);

/* Submits the immediate context's work, and calls `give` on another thread once the GPU has finished it.
 * Signals are given in the order that they were asked for. */
void signals_submit(struct signals *signals, void (*give)(void *subject, UINT64 value), void *subject, UINT64 value);
void signals_submit_for_event(struct signals *signals, HANDLE event);
