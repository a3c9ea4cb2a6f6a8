#include "vk/compose.h"

#include "util/options.h"
#include "vk/blit.h"
#include "vk/pass.h"

enum { OVERLAY_INSET = 6, ROWS_PER_OVERLAY_ZOOM = 540 };

/* Takes one axis of the target from the window's pixels to the image's, and cuts both sides to what is visible. */
static void fit_axis(int32_t *from, uint32_t *from_size, int32_t *to, uint32_t *to_size, uint32_t window,
                     uint32_t image)
{
    int64_t start = (int64_t)*to * image / window;
    int64_t end = ((int64_t)*to + *to_size) * image / window;
    int64_t first = CLAMP(start, 0, (int64_t)image);
    int64_t last = CLAMP(end, 0, (int64_t)image);
    *to = (int32_t)first;
    *to_size = last - first;
    if (last > first) {
        *from += (int32_t)((first - start) * *from_size / (end - start));
        *from_size = MAX((last - first) * *from_size / (end - start), 1);
    }
}

/* Takes the target area from the pixels of a window to those of the target, which differ during a resize. */
static void fit_to_target(struct cmd_blit *what, VkExtent2D window)
{
    VkRect2D *from = &what->source_area;
    VkRect2D *to = &what->target_area;
    VkExtent2D size = view_size(what->target);
    fit_axis(&from->offset.x, &from->extent.width, &to->offset.x, &to->extent.width, window.width, size.width);
    fit_axis(&from->offset.y, &from->extent.height, &to->offset.y, &to->extent.height, window.height, size.height);
}

static void draw_overlay(struct executor *ex, struct gpu_view *target, const struct gpu_present *present)
{
    if (!present->overlay)
        return;
    VkExtent2D size = view_size(present->overlay);
    uint32_t zoom = MAX(view_size(target).height / ROWS_PER_OVERLAY_ZOOM, 1);
    int32_t inset = OVERLAY_INSET * (int32_t)zoom;
    struct cmd_blit what = { .source = present->overlay,
                             .target = target,
                             .source_area.extent = size,
                             .target_area = { { inset, inset }, { size.width * zoom, size.height * zoom } } };
    fit_to_target(&what, view_size(target));
    if (what.target_area.extent.width && what.target_area.extent.height)
        blit_over(ex, what);
}

void compose_snapshot(struct executor *ex, const struct gpu_present *present)
{
    struct cmd_blit what = { .linear = option_choice(OPTION_SCALING_FILTER) == SCALING_LINEAR,
                             .source = present->source,
                             .target = present->snapshot,
                             .source_area = present->source_area,
                             .target_area.extent = view_size(present->snapshot) };
    blit(ex, what, present->gamma);
    draw_overlay(ex, present->snapshot, present);
}

void compose_window(struct executor *ex, struct gpu_view *target, const struct gpu_present *present)
{
    struct cmd_blit what = { .linear = option_choice(OPTION_SCALING_FILTER) == SCALING_LINEAR,
                             .source = present->source,
                             .target = target,
                             .source_area = present->source_area,
                             .target_area = present->target_area };
    const float *background = present->background;
    VkExtent2D size = view_size(target);
    fit_to_target(&what, present->window_size);

    pass_settle(ex);
    const struct gpu_image *image = target->desc.image;
    struct access resting = resting_access(image);
    recorder_borrow_image(&ex->recorder, image, image_range(image), &resting, true);
    recorder_commit(&ex->recorder);
    if (!same_words(&what.target_area.extent, &size, sizeof(size)))
        run_clear_target(
            ex, &(struct cmd_clear_target){
                    .view = target, .value.color.float32 = { background[0], background[1], background[2], 1 } });
    blit(ex, what, present->gamma);
    draw_overlay(ex, target, present);
}
