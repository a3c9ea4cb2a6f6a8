/* Render passes. One begins only when a draw needs it, and takes over the waiting clears of its targets.
 * Those of other images go on waiting, since games often clear at the start of a frame what they draw to last. */
#pragma once

#include "vk/executor.h"

/* The part of a pass that pipelines depend on. Interned. */
struct target_formats {
    VkFormat colors[MAX_TARGETS];
    VkFormat depth, stencil;
    uint32_t color_count, samples;
    uint32_t layers;         /* 0 for one */
    uint32_t without_alpha;  /* mask of the targets whose alpha means 1 */
    uint32_t alpha_in_red;   /* and of those whose one channel means alpha */
    uint32_t feedback_loops; /* TOUCHES_*: the kinds of attachment that are in the feedback-loop layout */
};

/* Keeps the open pass if it has these targets. */
void pass_begin(struct executor *ex, const struct targets *targets);
void pass_end(struct executor *ex);

/* Ends the pass and carries out waiting clears, as any other kind of command needs. */
void pass_settle(struct executor *ex);

/* Which of the open pass's targets (TOUCHES_*) share memory with a sampled view, and whether a clear of it waits. */
uint32_t pass_overlap(const struct executor *ex, const struct gpu_view *view);

/* Whether draws may sample those targets now. If not, the pass has been ended and the next one will allow it. */
bool pass_allows_sampling(struct executor *ex, uint32_t sampled);

/* Averages one multisampled target view into another of its format. Depth and stencil take sample 0. */
void pass_resolve(struct executor *ex, struct gpu_view *source, struct gpu_view *target);

static inline VkExtent2D view_size(const struct gpu_view *view)
{
    VkExtent3D extent = gpu_level_extent(view->desc.image->desc.extent, view->desc.first_level);
    return (VkExtent2D){ extent.width, extent.height };
}

static inline bool is_depth_view(const struct gpu_view *view)
{
    return view->desc.image->format.aspects != VK_IMAGE_ASPECT_COLOR_BIT;
}

static inline bool view_changes_format(const struct gpu_view_desc *desc)
{
    return desc->format != desc->image->desc.format;
}

static inline struct targets sole_target(struct gpu_view *view)
{
    return is_depth_view(view) ? (struct targets){ .depth = view } : (struct targets){ .colors[0] = view };
}
