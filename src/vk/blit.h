#pragma once

#include "vk/executor.h"

/* A blit whose colours pass through `gamma`, a view as in gpu_present, unless that is null. */
void blit(struct executor *ex, struct cmd_blit what, struct gpu_view *gamma);

/* A blit that blends by the source's alpha. */
void blit_over(struct executor *ex, struct cmd_blit what);

/* Draws the first level and layer of one description over those of another. */
void blit_subresource(struct executor *ex, struct gpu_view_desc from, struct gpu_view_desc to, bool linear);
