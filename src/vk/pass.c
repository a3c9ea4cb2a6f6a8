#include "vk/pass.h"

#include "vk/descriptors.h"
#include "vk/device.h"
#include "vk/query.h"
#include "vk/transfer.h"
#include "vk/viewport.h"

enum { DEPTH_SLOT = MAX_TARGETS, TARGET_SLOTS };

static struct gpu_view *target_at(const struct targets *targets, uint32_t slot)
{
    return slot == DEPTH_SLOT ? targets->depth : targets->colors[slot];
}

static struct access attachment_access(const struct gpu_view *view)
{
    struct access access = { VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT,
                             VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT,
                             VK_IMAGE_LAYOUT_ATTACHMENT_OPTIMAL };
    if (is_depth_view(view)) {
        access.stages = VK_PIPELINE_STAGE_2_EARLY_FRAGMENT_TESTS_BIT | VK_PIPELINE_STAGE_2_LATE_FRAGMENT_TESTS_BIT;
        access.mask = VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_READ_BIT | VK_ACCESS_2_DEPTH_STENCIL_ATTACHMENT_WRITE_BIT;
    }
    if (image_has_feedback_layout(view->desc.image)) {
        access.stages |= VK_PIPELINE_STAGE_2_PRE_RASTERIZATION_SHADERS_BIT | VK_PIPELINE_STAGE_2_FRAGMENT_SHADER_BIT;
        access.mask |= VK_ACCESS_2_SHADER_READ_BIT;
        access.layout = view->desc.image->resting_layout;
    }
    return access;
}

/* A pass without targets has no layers. */
static struct pass plan(const struct executor *ex, const struct targets *targets)
{
    struct pass pass = { .targets = *targets };
    for (uint32_t slot = 0; slot < TARGET_SLOTS; slot++) {
        const struct gpu_view *view = target_at(targets, slot);
        if (!view)
            continue;
        VkExtent2D size = view_size(view);
        pass.has_buffers |= view->desc.buffer != nullptr;
        pass.area.width = pass.layers ? MIN(pass.area.width, size.width) : size.width;
        pass.area.height = pass.layers ? MIN(pass.area.height, size.height) : size.height;
        pass.layers = pass.layers ? MIN(pass.layers, view->desc.layer_count) : view->desc.layer_count;
    }
    if (!pass.layers)
        pass.area = viewports_extent(ex);
    return pass;
}

static uint32_t bare_samples(const struct executor *ex)
{
    return MAX(ex->state.draw.raster.bare_samples, 1);
}

static const struct target_formats *describe(struct executor *ex, const struct pass *pass)
{
    const struct targets *targets = &pass->targets;
    struct target_formats formats = { .samples = bare_samples(ex), .layers = pass->layers > 1 ? pass->layers : 0 };
    for (uint32_t slot = 0; slot < TARGET_SLOTS; slot++) {
        const struct gpu_view *view = target_at(targets, slot);
        if (!view)
            continue;
        formats.samples = view->desc.image->desc.samples;
        if (view->desc.image->resting_layout == VK_IMAGE_LAYOUT_ATTACHMENT_FEEDBACK_LOOP_OPTIMAL_EXT)
            formats.feedback_loops |= slot == DEPTH_SLOT ? TOUCHES_DEPTH : TOUCHES_COLOR;
        if (slot == DEPTH_SLOT) {
            formats.depth = view->desc.format;
            formats.stencil = view->desc.aspects & VK_IMAGE_ASPECT_STENCIL_BIT ? formats.depth : VK_FORMAT_UNDEFINED;
        } else {
            formats.colors[slot] = view->desc.format;
            formats.color_count = slot + 1;
            set_bits(&formats.without_alpha, 1u << slot, view->desc.swizzle.a == VK_COMPONENT_SWIZZLE_ONE);
            set_bits(&formats.alpha_in_red, 1u << slot, view->desc.swizzle.a == VK_COMPONENT_SWIZZLE_R);
        }
    }
    return map_intern(&ex->interned, &formats, sizeof(formats));
}

static VkRenderingAttachmentInfo attach(const struct gpu_view *view, const struct cmd_clear_target *clear,
                                        VkImageAspectFlags aspect, const struct gpu_view *resolved)
{
    VkRenderingAttachmentInfo info = { .sType = VK_STRUCTURE_TYPE_RENDERING_ATTACHMENT_INFO };
    if (!view || !(view->desc.aspects & aspect))
        return info;
    info.imageView = view->handle;
    info.imageLayout = attachment_access(view).layout;
    if (clear->aspects & aspect) {
        info.loadOp = VK_ATTACHMENT_LOAD_OP_CLEAR;
        info.clearValue = clear->value;
    }
    if (resolved) {
        bool averages = aspect == VK_IMAGE_ASPECT_COLOR_BIT && view->number == NUMBER_FLOAT;
        info.resolveMode = averages ? VK_RESOLVE_MODE_AVERAGE_BIT : VK_RESOLVE_MODE_SAMPLE_ZERO_BIT;
        info.resolveImageView = resolved->handle;
        info.resolveImageLayout = attachment_access(resolved).layout;
    }
    return info;
}

static void use_target(struct executor *ex, const struct gpu_view *view, bool is_resolve)
{
    struct access access = attachment_access(view);
    /* Vulkan counts even a depth resolve as a colour write. */
    if (is_resolve) {
        access.stages |= VK_PIPELINE_STAGE_2_COLOR_ATTACHMENT_OUTPUT_BIT;
        access.mask |= VK_ACCESS_2_COLOR_ATTACHMENT_READ_BIT | VK_ACCESS_2_COLOR_ATTACHMENT_WRITE_BIT;
    }
    recorder_use_image(&ex->recorder, view->desc.image, view_range(view), &access);
}

static void copy_buffer_targets(struct executor *ex, const struct pass *pass, bool to_images)
{
    for (uint32_t slot = 0; pass->has_buffers && slot < MAX_TARGETS; slot++) {
        const struct gpu_view *view = pass->targets.colors[slot];
        if (view && view->desc.buffer)
            transfer_buffer_target(ex, view, to_images);
    }
}

static void clear_attachment(struct executor *ex, uint32_t slot, const struct cmd_clear_target *clear)
{
    ex->vk->vkCmdClearAttachments(ex->commands, 1, &(VkClearAttachment){ clear->aspects, slot, clear->value }, 1,
                                  &(VkClearRect){ clear->area, 0, ex->pass.layers });
}

static void open_pass(struct executor *ex, struct pass pass, const struct cmd_clear_target clears[TARGET_SLOTS],
                      const struct gpu_view *resolved)
{
    copy_buffer_targets(ex, &pass, true);
    for (uint32_t slot = 0; slot < TARGET_SLOTS; slot++) {
        if (target_at(&pass.targets, slot))
            use_target(ex, target_at(&pass.targets, slot), resolved != nullptr);
    }
    if (resolved)
        use_target(ex, resolved, true);
    /* With all images at rest and all writes finished, the draws of this pass need no barrier. */
    recorder_rest_images(&ex->recorder);
    ex->recorder.has_hazard |= ex->recorder.writes != 0;
    recorder_commit(&ex->recorder);
    ex->recorder.stages |= VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT;

    for (uint32_t slot = 0; slot < TARGET_SLOTS; slot++) {
        const struct gpu_view *view = target_at(&pass.targets, slot);
        if (!view)
            continue;
        view->desc.image->attached = true;
        executor_stamp(ex, &view->desc.image->hazard);
        if (clears[slot].aspects)
            pass.written |= slot == DEPTH_SLOT ? TOUCHES_DEPTH : TOUCHES_COLOR;
    }
    pass.formats = describe(ex, &pass);
    pass.is_open = true;
    ex->pass = pass;

    VkRenderingAttachmentInfo colors[MAX_TARGETS];
    uint32_t explicit_clear_slots = 0;
    for (uint32_t i = 0; i < pass.formats->color_count; i++) {
        colors[i] = attach(pass.targets.colors[i], &clears[i], VK_IMAGE_ASPECT_COLOR_BIT, resolved);
        if (clears[i].aspects && ex->device->adapter->load_clear_ignores_view_format &&
            view_changes_format(&pass.targets.colors[i]->desc)) {
            colors[i].loadOp = VK_ATTACHMENT_LOAD_OP_DONT_CARE;
            explicit_clear_slots |= 1u << i;
        }
    }
    const struct cmd_clear_target *depth_clear = &clears[DEPTH_SLOT];
    VkRenderingAttachmentInfo depth = attach(pass.targets.depth, depth_clear, VK_IMAGE_ASPECT_DEPTH_BIT, resolved);
    VkRenderingAttachmentInfo stencil = attach(pass.targets.depth, depth_clear, VK_IMAGE_ASPECT_STENCIL_BIT, resolved);
    VkRenderingInfo info = {
        .sType = VK_STRUCTURE_TYPE_RENDERING_INFO,
        .renderArea.extent = pass.area,
        .layerCount = MAX(pass.layers, 1),
        .colorAttachmentCount = pass.formats->color_count,
        .pColorAttachments = colors,
        .pDepthAttachment = depth.imageView ? &depth : nullptr,
        .pStencilAttachment = stencil.imageView ? &stencil : nullptr,
    };
    ex->passes++;
    ex->vk->vkCmdBeginRendering(ex->commands, &info);
    FOR_EACH_BIT (slot, explicit_clear_slots)
        clear_attachment(ex, slot, &clears[slot]);
}

void pass_end(struct executor *ex)
{
    if (!ex->pass.is_open)
        return;
    queries_pause(ex);
    ex->vk->vkCmdEndRendering(ex->commands);
    for (uint32_t slot = 0; slot < TARGET_SLOTS; slot++) {
        if (target_at(&ex->pass.targets, slot))
            target_at(&ex->pass.targets, slot)->desc.image->attached = false;
    }
    ex->pass.is_open = false;
    copy_buffer_targets(ex, &ex->pass, false);
    /* The next pass may be in another epoch, so everything bound has to be stamped again. */
    ex->dirty |= DIRTY_TARGETS | DIRTY_PIPELINE | DIRTY_VIEWPORTS | DIRTY_SETS | DIRTY_VERTEX_SLICES |
                 DIRTY_INDEX_BUFFER | DIRTY_QUERIES;
}

static void clear_alone(struct executor *ex, const struct cmd_clear_target *clear)
{
    struct targets targets = sole_target(clear->view);
    struct cmd_clear_target clears[TARGET_SLOTS] = {};
    clears[targets.depth ? DEPTH_SLOT : 0] = *clear;
    open_pass(ex, plan(ex, &targets), clears, nullptr);
    pass_end(ex);
}

/* TARGET_SLOTS if the pass does not draw to the view. */
static uint32_t find_slot(const struct pass *pass, const struct gpu_view *view)
{
    uint32_t slot = 0;
    while (slot < TARGET_SLOTS && target_at(&pass->targets, slot) != view)
        slot++;
    return slot;
}

static bool reaches(const struct pass *pass, const struct gpu_view *view, VkRect2D area)
{
    return find_slot(pass, view) < TARGET_SLOTS && pass->layers == view->desc.layer_count &&
           area.offset.x + area.extent.width <= pass->area.width &&
           area.offset.y + area.extent.height <= pass->area.height;
}

static bool draws_to(const struct pass *pass, const struct gpu_image *image)
{
    for (uint32_t slot = 0; slot < TARGET_SLOTS; slot++) {
        if (target_at(&pass->targets, slot) && target_at(&pass->targets, slot)->desc.image == image)
            return true;
    }
    return false;
}

void pass_begin(struct executor *ex, const struct targets *targets)
{
    struct pass pass = plan(ex, targets);
    if (ex->pass.is_open && same_words(targets, &ex->pass.targets, sizeof(*targets)) &&
        same_words(&pass.area, &ex->pass.area, sizeof(pass.area)) &&
        (pass.layers || ex->pass.formats->samples == bare_samples(ex)))
        return;
    pass_end(ex);
    struct cmd_clear_target folded[TARGET_SLOTS] = {};
    size_t kept = 0;
    FOR_EACH_ITEM (clear, ex->clears) {
        struct gpu_image *image = clear->view->desc.image;
        image->awaits_clear = !draws_to(&pass, image);
        if (image->awaits_clear)
            ex->clears.items[kept++] = *clear;
        else if (reaches(&pass, clear->view, clear->area))
            folded[find_slot(&pass, clear->view)] = *clear;
        else
            clear_alone(ex, clear);
    }
    ex->clears.count = kept;
    open_pass(ex, pass, folded, nullptr);
}

void pass_settle(struct executor *ex)
{
    pass_end(ex);
    FOR_EACH_ITEM (clear, ex->clears) {
        clear->view->desc.image->awaits_clear = false;
        clear_alone(ex, clear);
    }
    ex->clears.count = 0;
}

void pass_resolve(struct executor *ex, struct gpu_view *source, struct gpu_view *target)
{
    pass_settle(ex);
    struct targets targets = sole_target(source);
    open_pass(ex, plan(ex, &targets), (struct cmd_clear_target[TARGET_SLOTS]){}, target);
    executor_stamp(ex, &target->desc.image->hazard);
    pass_end(ex);
}

static void clear_later(struct executor *ex, const struct cmd_clear_target *clear)
{
    pass_end(ex);
    executor_stamp(ex, &clear->view->desc.image->hazard);
    FOR_EACH_ITEM (waiting, ex->clears) {
        if (waiting->view == clear->view) {
            VkClearDepthStencilValue old = waiting->value.depthStencil;
            waiting->value = clear->value;
            if (clear->aspects == VK_IMAGE_ASPECT_DEPTH_BIT)
                waiting->value.depthStencil.stencil = old.stencil;
            if (clear->aspects == VK_IMAGE_ASPECT_STENCIL_BIT)
                waiting->value.depthStencil.depth = old.depth;
            waiting->aspects |= clear->aspects;
            return;
        }
        /* Waiting clears run in any order, so no two may touch the same texels. */
        if (waiting->view->desc.image == clear->view->desc.image || ex->clears.count > TARGET_SLOTS) {
            pass_settle(ex);
            break;
        }
    }
    ARRAY_PUSH(ex->clears, *clear);
}

void run_clear_target(struct executor *ex, const struct cmd_clear_target *cmd)
{
    if (ex->skips_transfers)
        return;
    struct cmd_clear_target clear = *cmd;
    VkRect2D whole = { .extent = view_size(clear.view) };
    if (!clear.area.extent.width || !clear.area.extent.height)
        clear.area = whole;
    clear.aspects = is_depth_view(clear.view) ? clear.aspects & clear.view->desc.aspects : VK_IMAGE_ASPECT_COLOR_BIT;
    if (!clear.aspects)
        return;
    if (is_depth_view(clear.view))
        clear.value.depthStencil.depth = CLAMP(clear.value.depthStencil.depth, 0, 1);

    if (!ex->pass.is_open || !reaches(&ex->pass, clear.view, clear.area)) {
        if (same_words(&clear.area, &whole, sizeof(whole)) && !clear.view->desc.buffer) {
            clear_later(ex, &clear);
            return;
        }
        struct targets targets = sole_target(clear.view);
        pass_begin(ex, &targets);
        ex->dirty |= DIRTY_TARGETS;
    }
    uint32_t slot = find_slot(&ex->pass, clear.view);
    clear_attachment(ex, slot, &clear);
    ex->pass.written |= slot == DEPTH_SLOT ? TOUCHES_DEPTH : TOUCHES_COLOR;
    ex->dirty |= DIRTY_SETS; /* one of them may sample what was cleared */
}

uint32_t pass_overlap(const struct executor *ex, const struct gpu_view *view)
{
    uint32_t touched = view->desc.image->awaits_clear ? TOUCHES_WAITING_CLEAR : 0;
    for (uint32_t slot = 0; slot < TARGET_SLOTS; slot++) {
        const struct gpu_view *target = target_at(&ex->pass.targets, slot);
        if (target && target->desc.image == view->desc.image && ranges_overlap(view_range(target), view_range(view)))
            touched |= slot == DEPTH_SLOT ? TOUCHES_DEPTH : TOUCHES_COLOR;
    }
    return touched;
}

bool pass_allows_sampling(struct executor *ex, uint32_t sampled)
{
    if (sampled & TOUCHES_WAITING_CLEAR)
        pass_settle(ex);
    if (sampled & ex->pass.written)
        pass_end(ex);
    for (uint32_t slot = 0; slot < TARGET_SLOTS; slot++) {
        const struct gpu_view *view = target_at(&ex->pass.targets, slot);
        if (!view || !(sampled & (slot == DEPTH_SLOT ? TOUCHES_DEPTH : TOUCHES_COLOR)) ||
            image_has_feedback_layout(view->desc.image))
            continue;
        pass_end(ex);
        recorder_allow_feedback_loop(&ex->recorder, view->desc.image);
        descriptors_forget(ex); /* cached sets name the old layout */
    }
    return ex->pass.is_open;
}
