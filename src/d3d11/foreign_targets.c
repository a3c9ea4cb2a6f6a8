/* Windows binds another device's render target and depth views, and returns them from OMGetRenderTargets. This device
 * cannot draw to them, so the pipeline state has null in their slots and keeps them in an object of their own. */
#include "d3d11/context.h"

static void foreign_targets_finish(struct com_object *object)
{
    struct foreign_targets *targets = (struct foreign_targets *)object;
    for (size_t i = 0; i < COUNT_OF(targets->views); i++) {
        struct device *device = targets->views[i] ? child_device(targets->views[i]) : nullptr;
        com_drop(targets->views[i]);
        com_drop(device);
    }
}

static const struct com_class foreign_targets_class = { .size = sizeof(struct foreign_targets),
                                                        .finish = foreign_targets_finish };

struct foreign_targets *context_extract_foreign_targets(struct context *context, struct view *colors[MAX_TARGETS],
                                                        struct view **depth)
{
    struct foreign_targets *targets = nullptr;
    for (UINT i = 0; i <= MAX_TARGETS; i++) {
        struct view **slot = i < MAX_TARGETS ? &colors[i] : depth;
        if (!*slot || context_owns(context, *slot))
            continue;
        if (!targets)
            targets = com_new_hidden(&foreign_targets_class, context->child.com.parent);
        if (targets) {
            targets->views[i] = com_keep(*slot);
            com_keep(child_device(*slot));
        }
        *slot = nullptr;
    }
    com_hold(&context->holder, targets);
    com_drop(targets);
    return targets;
}
