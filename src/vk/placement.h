/* From a Direct3D viewport to Vulkan's. This is the part that needs no target, so the thread that records does it,
 * which has less to do for each draw than the worker. viewport.c does the rest. */
#pragma once

#include "util/quad.h"

/* In Direct3D's coordinates: y runs down, and pixel centres lie on halves. */
struct gpu_viewport {
    quad box; /* x, y, width and height: any finite values, with no negative size */
    /* Left, top, right and bottom of the pixels that may be drawn, already cut to the scissor. It may be empty,
     * inverted or off the target, and reach less than a pixel outside the viewport. */
    whole_quad pixels;
    /* From 0 to 1. They come last, since a quad that a copy has just stored in two pieces is slow to load. */
    float min_depth, max_depth;
};

struct placed_viewport {
    struct gpu_viewport viewport; /* with Vulkan's box, or with the game's if `scale` is 0 */
    float scale;                  /* of positions, which makes up for the difference */
};

/* A whole-pixel viewport covers its pixels as it is. Any other may owe a pixel whose centre lies outside it, so it is
 * doubled about its centre. That changes no bit of the result, and also keeps the large points that Direct3D 9 draws
 * across the edge. There is one answer for both axes, so that the scale seldom changes from draw to draw. */
ALWAYS_INLINE struct placed_viewport viewport_widen(struct gpu_viewport viewport)
{
    /* Adding this leaves no room for a fraction, and is defined for a number of any size. */
    const float rounder = 0x1.8p23f;
    quad box = viewport.box;
    if (quad_all(box + rounder - rounder == box))
        return (struct placed_viewport){ viewport, 1 };
    viewport.box += __builtin_shufflevector(box, box, 2, 3, 2, 3) * (quad){ -0.5f, -0.5f, 1, 1 };
    return (struct placed_viewport){ viewport, 0.5f };
}

/* For each edge of a box, whether it lies outside the pixels, and within the device's `reach` of the origin. */
ALWAYS_INLINE whole_quad viewport_edges_suit(quad box, whole_quad pixels, float reach)
{
    const quad outwards = { -1, -1, 1, 1 };
    quad edges = quad_edges(box) * outwards;
    return (edges >= quad_from_whole(pixels) * outwards) & (edges <= reach);
}

ALWAYS_INLINE struct placed_viewport viewport_place(struct gpu_viewport viewport, float reach)
{
    struct placed_viewport placed = viewport_widen(viewport);
    if (!quad_all(viewport_edges_suit(placed.viewport.box, viewport.pixels, reach)))
        return (struct placed_viewport){ viewport, 0 };
    return placed;
}
