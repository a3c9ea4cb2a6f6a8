#include "vk/transfer.h"

#include "vk/blit.h"
#include "vk/device.h"
#include "vk/mesh.h"
#include "vk/pass.h"

VkBufferImageCopy packed_copy(const struct gpu_image *image, const struct gpu_region *region, VkDeviceSize offset)
{
    VkImageAspectFlags aspect = first_aspect(region->aspects ? region->aspects : image->format.aspects);
    return (VkBufferImageCopy){ .bufferOffset = offset,
                                .imageSubresource = { aspect, region->level, region->layer, 1 },
                                .imageOffset = region->offset,
                                .imageExtent = region->extent };
}

void record_buffer_copy(struct recorder *recorder, struct gpu_slice to, struct gpu_slice from)
{
    recorder->device->vk.vkCmdCopyBuffer(recorder->commands, from.block->buffer, to.block->buffer, 1,
                                         &(VkBufferCopy){ from.offset, to.offset, from.size });
}

void record_image_zeros(struct recorder *recorder, const struct gpu_image *image, VkImageSubresourceRange range)
{
    const struct VolkDeviceTable *vk = &recorder->device->vk;
    VkClearValue zero = {};
    if (range.aspectMask == VK_IMAGE_ASPECT_COLOR_BIT)
        vk->vkCmdClearColorImage(recorder->commands, image->handle, access_copy_write.layout, &zero.color, 1, &range);
    else
        vk->vkCmdClearDepthStencilImage(recorder->commands, image->handle, access_copy_write.layout, &zero.depthStencil,
                                        1, &range);
}

/* An upload to something that this submission has not used can run ahead of it, and leave the pass alone. */
static bool is_used(const struct executor *ex, const struct gpu_hazard *hazard)
{
    return hazard->used >= ex->first_epoch;
}

void run_write_buffer(struct executor *ex, const struct cmd_write_buffer *cmd)
{
    if (ex->skips_transfers)
        return;
    struct gpu_buffer *buffer = cmd->buffer;
    if (buffer->kind == GPU_BUFFER_DEVICE && cmd->data.size == buffer->slice.size && ex->pass.is_open &&
        !ex->pass.has_buffers && is_used(ex, &buffer->hazard))
        executor_rename(ex, buffer);
    mesh_note_write(buffer, cmd->offset, cmd->data.size, slice_data(cmd->data));
    struct upload upload = { .source = cmd->data, .slice = part_of(buffer, cmd->offset, cmd->data.size) };
    if (!is_used(ex, &buffer->hazard)) {
        uploader_add(ex->device, upload, nullptr);
        /* Uploads have no order among themselves but that of their targets, so none may read this. */
        if (buffer->kind == GPU_BUFFER_HOST)
            buffer->hazard.written = ex->first_epoch;
        return;
    }
    pass_settle(ex);
    executor_stamp(ex, &buffer->hazard);
    recorder_use(&ex->recorder, &buffer->hazard, &access_copy_write);
    recorder_commit(&ex->recorder);
    record_buffer_copy(&ex->recorder, upload.slice, cmd->data);
}

void transfer_pixels(struct recorder *recorder, bool to_image, struct gpu_image *image, const VkBufferImageCopy *copy,
                     const struct gpu_block *block, struct gpu_hazard *hazard)
{
    const struct VolkDeviceTable *vk = &recorder->device->vk;
    const VkImageSubresourceLayers *where = &copy->imageSubresource;
    VkImageSubresourceRange range = { image->format.aspects, where->mipLevel, 1, where->baseArrayLayer, 1 };
    recorder_use_image(recorder, image, range, to_image ? &access_copy_write : &access_copy_read);
    if (hazard)
        recorder_use(recorder, hazard, to_image ? &access_copy_read : &access_copy_write);
    /* To the validation layer an indexed draw reads all of its block (mesh.h). The image needs a barrier anyway. */
    recorder->has_hazard |= !to_image;
    recorder_commit(recorder);
    if (to_image)
        vk->vkCmdCopyBufferToImage(recorder->commands, block->buffer, image->handle, access_copy_write.layout, 1, copy);
    else
        vk->vkCmdCopyImageToBuffer(recorder->commands, image->handle, access_copy_read.layout, block->buffer, 1, copy);
}

void transfer_buffer_target(struct executor *ex, const struct gpu_view *view, bool to_image)
{
    const struct gpu_view_desc *desc = &view->desc;
    struct gpu_slice bytes = part_of(desc->buffer, desc->offset, desc->size);
    VkBufferImageCopy copy =
        packed_copy(desc->image, &(struct gpu_region){ .extent = desc->image->desc.extent }, bytes.offset);
    transfer_pixels(&ex->recorder, to_image, desc->image, &copy, bytes.block, &desc->buffer->hazard);
    /* The copy that precedes the pass ends the epoch in which the pass's other writes were named. */
    ex->recorder.writes |= VK_ACCESS_2_MEMORY_WRITE_BIT;
    ex->recorder.has_hazard = true;
}

/* For pixels that only the host has written. False if the submission has used the image already. */
static bool upload_ahead(struct executor *ex, struct gpu_image *image, const struct gpu_region *region,
                         VkBufferImageCopy copy, struct gpu_slice source)
{
    if (is_used(ex, &image->hazard))
        return false;
    struct upload upload = { .source = source, .image = image, .range = region_range(image, region), .copy_count = 1 };
    copy.bufferOffset = 0;
    uploader_add(ex->device, upload, &copy);
    return true;
}

void run_write_image(struct executor *ex, const struct cmd_write_image *cmd)
{
    struct gpu_image *image = cmd->image;
    VkBufferImageCopy copy = packed_copy(image, &cmd->region, cmd->data.offset);
    if (ex->skips_transfers || upload_ahead(ex, image, &cmd->region, copy, cmd->data))
        return;
    pass_settle(ex);
    executor_stamp(ex, &image->hazard);
    transfer_pixels(&ex->recorder, true, image, &copy, cmd->data.block, nullptr);
}

void transfer_bytes(struct executor *ex, struct gpu_slice to, struct gpu_hazard *to_hazard, struct gpu_slice from,
                    struct gpu_hazard *from_hazard)
{
    recorder_use(&ex->recorder, from_hazard, &access_copy_read);
    recorder_use(&ex->recorder, to_hazard, &access_copy_write);
    recorder_commit(&ex->recorder);
    record_buffer_copy(&ex->recorder, to, from);
}

void run_copy_buffer(struct executor *ex, const struct cmd_copy_buffer *cmd)
{
    if (ex->skips_transfers)
        return;
    struct gpu_slice from = part_of(cmd->source, cmd->source_offset, cmd->size);
    struct gpu_slice to = part_of(cmd->target, cmd->target_offset, cmd->size);
    pass_settle(ex);
    mesh_note_write(cmd->target, cmd->target_offset, cmd->size, nullptr);
    if (cmd->source != cmd->target) {
        transfer_bytes(ex, to, &cmd->target->hazard, from, &cmd->source->hazard);
        return;
    }
    struct gpu_hazard hazard = {};
    struct gpu_slice between = executor_scratch(ex, GPU_BUFFER_DEVICE, cmd->size);
    if (between.block) {
        transfer_bytes(ex, between, &hazard, from, &cmd->source->hazard);
        transfer_bytes(ex, to, &cmd->target->hazard, between, &hazard);
    }
}

struct gpu_slice pixel_scratch(struct executor *ex, enum gpu_buffer_kind kind, uint32_t size)
{
    struct gpu_slice slice = executor_scratch(ex, kind, size + COPY_ALIGNMENT);
    return (struct gpu_slice){ slice.block, copy_offset(slice.offset), size };
}

void run_copy_pixels(struct executor *ex, const struct cmd_copy_pixels *cmd)
{
    if (ex->skips_transfers)
        return;
    const struct gpu_footprint *footprint = &cmd->footprint;
    struct gpu_image *image = cmd->image;
    struct gpu_hazard *hazard = &footprint->buffer->hazard;
    VkExtent3D extent = cmd->region.extent;
    struct gpu_pixels packed = gpu_packed_pixels(image->desc.format, cmd->region.aspects, extent);
    if (!packed.slice_pitch || !extent.depth)
        return;
    uint32_t block_bytes = packed.row_pitch / divide_up(extent.width, image->format.block);
    uint32_t span = (extent.depth - 1) * footprint->slice_pitch +
                    (divide_up(extent.height, image->format.block) - 1) * footprint->row_pitch + packed.row_pitch;
    struct gpu_slice bytes = part_of(footprint->buffer, footprint->offset, span);
    VkBufferImageCopy copy = packed_copy(image, &cmd->region, bytes.offset);
    copy.bufferRowLength = footprint->row_pitch / block_bytes * image->format.block;
    copy.bufferImageHeight = extent.depth > 1 ? footprint->slice_pitch / footprint->row_pitch * image->format.block : 0;

    bool is_aligned = bytes.offset % block_bytes == 0;
    bool is_from_host =
        cmd->to_image && footprint->buffer->kind == GPU_BUFFER_HOST && hazard->written < ex->first_epoch;
    if (is_aligned && is_from_host && upload_ahead(ex, image, &cmd->region, copy, bytes)) {
        executor_stamp(ex, hazard);
        return;
    }
    pass_settle(ex);
    executor_stamp(ex, &image->hazard);
    if (is_aligned) {
        transfer_pixels(&ex->recorder, cmd->to_image, image, &copy, bytes.block, hazard);
        return;
    }
    /* A slice need not start at a multiple of a twelve-byte texel. */
    struct gpu_hazard moved_hazard = {};
    struct gpu_slice moved = pixel_scratch(ex, GPU_BUFFER_DEVICE, span);
    if (!moved.block)
        return;
    copy.bufferOffset = moved.offset;
    transfer_bytes(ex, moved, &moved_hazard, bytes, hazard);
    transfer_pixels(&ex->recorder, cmd->to_image, image, &copy, moved.block, &moved_hazard);
    if (!cmd->to_image)
        transfer_bytes(ex, bytes, hazard, moved, &moved_hazard);
}

void transfer_between(struct executor *ex, struct gpu_image *source, VkImageSubresourceRange from,
                      struct gpu_image *target, VkImageSubresourceRange to)
{
    pass_settle(ex);
    recorder_use_image(&ex->recorder, source, from, &access_copy_read);
    recorder_use_image(&ex->recorder, target, to, &access_copy_write);
    recorder_commit(&ex->recorder);
    executor_stamp(ex, &source->hazard);
    executor_stamp(ex, &target->hazard);
}

/* The texels of the target that the blocks of the source turn into. */
static VkExtent3D target_extent(const struct cmd_copy_image *cmd)
{
    uint32_t from = cmd->source->format.block;
    uint32_t to = cmd->target->format.block;
    VkExtent3D level = gpu_level_extent(cmd->target->desc.extent, cmd->to.level);
    return (VkExtent3D){ MIN(divide_up(cmd->from.extent.width, from) * to, level.width - cmd->to.offset.x),
                         MIN(divide_up(cmd->from.extent.height, from) * to, level.height - cmd->to.offset.y),
                         cmd->from.extent.depth };
}

static void copy_through_buffer(struct executor *ex, const struct cmd_copy_image *cmd, VkImageAspectFlags from_aspect,
                                VkImageAspectFlags to_aspect)
{
    struct gpu_region from = cmd->from;
    struct gpu_region to = cmd->to;
    from.aspects = from_aspect;
    to.aspects = to_aspect;
    to.extent = target_extent(cmd);
    uint32_t size = gpu_packed_pixels(cmd->source->desc.format, from_aspect, from.extent).slice_pitch;
    if (size != gpu_packed_pixels(cmd->target->desc.format, to_aspect, to.extent).slice_pitch) {
        WARN_ONCE("cannot copy between formats %d and %d", cmd->source->desc.format, cmd->target->desc.format);
        return;
    }
    struct gpu_hazard hazard = {};
    struct gpu_slice between = pixel_scratch(ex, GPU_BUFFER_DEVICE, size * from.extent.depth);
    if (!between.block)
        return;
    pass_settle(ex);
    executor_stamp(ex, &cmd->source->hazard);
    executor_stamp(ex, &cmd->target->hazard);
    VkBufferImageCopy copy = packed_copy(cmd->source, &from, between.offset);
    transfer_pixels(&ex->recorder, false, cmd->source, &copy, between.block, &hazard);
    copy = packed_copy(cmd->target, &to, between.offset);
    transfer_pixels(&ex->recorder, true, cmd->target, &copy, between.block, &hazard);
}

/* Vulkan copies samples only between equal kinds of image, so a shader moves them between depth and colour. */
static bool copy_samples_by_drawing(struct executor *ex, const struct cmd_copy_image *cmd)
{
    bool is_from_depth = cmd->source->format.aspects == VK_IMAGE_ASPECT_DEPTH_BIT;
    const struct gpu_image *depth = is_from_depth ? cmd->source : cmd->target;
    const struct gpu_image *color = is_from_depth ? cmd->target : cmd->source;
    VkFormat format = depth->desc.format == VK_FORMAT_D16_UNORM ? VK_FORMAT_R16_UNORM : VK_FORMAT_R32_SFLOAT;
    if (!ex->device->adapter->features.sampleRateShading || depth->format.aspects != VK_IMAGE_ASPECT_DEPTH_BIT ||
        (color->desc.format != format && !color->desc.any_view_format) || color->desc.samples != depth->desc.samples ||
        !same_words(&color->desc.extent, &depth->desc.extent, sizeof(VkExtent3D)))
        return false;
    blit_subresource(
        ex, (struct gpu_view_desc){ .image = cmd->source, .format = format, .first_layer = cmd->from.layer },
        (struct gpu_view_desc){ .image = cmd->target, .format = format, .first_layer = cmd->to.layer }, false);
    return true;
}

void run_copy_image(struct executor *ex, const struct cmd_copy_image *cmd)
{
    if (ex->skips_transfers)
        return;
    struct gpu_image *source = cmd->source;
    struct gpu_image *target = cmd->target;
    VkImageAspectFlags from_aspects = cmd->from.aspects ? cmd->from.aspects : source->format.aspects;
    VkImageAspectFlags to_aspects = cmd->to.aspects ? cmd->to.aspects : target->format.aspects;
    VkImageSubresourceRange from = region_range(source, &cmd->from);
    VkImageSubresourceRange to = region_range(target, &cmd->to);
    bool both_color = (from_aspects & to_aspects) == VK_IMAGE_ASPECT_COLOR_BIT;
    bool is_direct = (both_color || source->desc.format == target->desc.format) &&
                     source->desc.type == target->desc.type && source->format.block == target->format.block &&
                     !(source == target && ranges_overlap(from, to));
    if (!cmd->from.extent.width || !cmd->from.extent.height || !cmd->from.extent.depth)
        return;

    if (is_direct && source->desc.samples == target->desc.samples) {
        VkImageCopy copy = { { from_aspects, cmd->from.level, cmd->from.layer, 1 },
                             cmd->from.offset,
                             { from_aspects, cmd->to.level, cmd->to.layer, 1 },
                             cmd->to.offset,
                             cmd->from.extent };
        /* A partial block is valid only at the edge of both levels. */
        VkExtent3D landed = target_extent(cmd);
        if (same_words(&landed, &copy.extent, sizeof(landed))) {
            transfer_between(ex, source, from, target, to);
            ex->vk->vkCmdCopyImage(ex->commands, source->handle, access_copy_read.layout, target->handle,
                                   access_copy_write.layout, 1, &copy);
            return;
        }
    }
    if (source->desc.samples > 1 || target->desc.samples > 1) {
        if (!copy_samples_by_drawing(ex, cmd))
            WARN_ONCE("cannot copy between multisampled images of formats %d and %d", source->desc.format,
                      target->desc.format);
        return;
    }
    copy_through_buffer(ex, cmd, first_aspect(from_aspects), first_aspect(to_aspects));
    if (from_aspects == to_aspects && from_aspects != first_aspect(from_aspects))
        copy_through_buffer(ex, cmd, VK_IMAGE_ASPECT_STENCIL_BIT, VK_IMAGE_ASPECT_STENCIL_BIT);
}
