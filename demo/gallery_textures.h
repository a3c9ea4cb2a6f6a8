/* The gallery's textures, all computed. */
#pragma once

#include "kit/app.h"

struct gallery_textures {
    void *tiles, *stripes, *slide, *gold, *ripples; /* 2D */
    void *marble;                                   /* volume */
    void *sky, *directions;                         /* cube */
};

struct gallery_textures gallery_paint(const struct app9 *app);
