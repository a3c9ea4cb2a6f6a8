/* The small game that long_runs.c plays. A suite that has those tests writes it in its own Direct3D. */
#pragma once

#include "harness/desktop.h"

enum { LARGEST_EDGE = 256 };

struct game;
struct assets; /* what it loads for one thing in its world */

/* With a device and a window of its own. */
struct game *game_start(bool is_threaded);
void game_end(struct game *game);

/* Any thread of a threaded game may call these. `random` chooses the sizes and kinds. The second takes null. */
struct assets *assets_load(struct game *game, uint32_t random);
void assets_free(struct assets *assets);

/* Draws both, and presents. */
void game_draw_frame(struct game *game, const struct assets *fresh, const struct assets *old);

/* Resizes the window and its buffers, while no assets are loaded. */
void game_resize(struct game *game, int width, int height, bool has_extra_buffer);
