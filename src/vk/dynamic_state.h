#pragma once

#include "vk/pipeline.h"

enum { DIRTY_DYNAMIC_STATE = DIRTY_TOPOLOGY | DIRTY_RASTER | DIRTY_DEPTH_STENCIL | DIRTY_BLEND_COLOR };

/* Makes only the calls that change something. */
void dynamic_state_apply(struct executor *ex);

/* For a linked pipeline that has just been bound. `was` is null unless the one before was linked too. */
void dynamic_state_apply_lines(struct executor *ex, const struct line_style *was);
void dynamic_state_apply_multisample(struct executor *ex, const struct multisample_state *state);
