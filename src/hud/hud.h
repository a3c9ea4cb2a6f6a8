/* What the player gets at each present: the overlay, screenshots, the frame limiter and the frame log. A swap chain
 * has one. */
#pragma once

#include "vk/stream.h"

struct hud;

/* `api` must last. */
struct hud *hud_create(struct gpu_device *device, const struct gpu_adapter *adapter, const char *api);

/* Takes null. */
void hud_destroy(struct hud *hud);

/* Moves to a device that replaces a lost one, which is still there. Takes null. */
void hud_change_device(struct hud *hud, struct gpu_device *device);

/* In place of stream_present. */
void hud_present(struct hud *hud, const struct gpu_present *frame, uint32_t latency);

/* The last thing in a present, whether or not it showed anything. The limiter waits here, so the game samples its
 * input afterwards, and the caller should hold no lock that the game's other threads need. */
void hud_end_frame(struct hud *hud);
