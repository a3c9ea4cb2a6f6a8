/* Clears of storage views. They are copies, which work on bits, and so need no shader for each format and no view. */
#include "vk/device.h"
#include "vk/pass.h"
#include "vk/transfer.h"

/* The word that the texel repeats as, if there is one. */
static bool repeats_as_word(const uint32_t *texel, uint32_t bytes, uint32_t *word)
{
    *word = texel[0];
    if (bytes == 1)
        *word = (*word & 0xff) * 0x01010101;
    else if (bytes == 2)
        *word = (*word & 0xffff) * 0x00010001;
    return bytes <= 4 || same_words(texel, texel + 1, bytes - 4);
}

static void fill_words(struct executor *ex, struct gpu_slice slice, struct gpu_hazard *hazard, uint32_t word)
{
    recorder_use(&ex->recorder, hazard, &access_copy_write);
    recorder_commit(&ex->recorder);
    ex->vk->vkCmdFillBuffer(ex->commands, slice.block->buffer, slice.offset, align_up(slice.size, 4), word);
}

void run_clear_storage(struct executor *ex, const struct cmd_clear_storage *cmd)
{
    if (ex->skips_transfers)
        return;
    struct gpu_view_desc part = cmd->view->desc;
    const struct gpu_view_desc *desc = &part;
    uint32_t texel_bytes = desc->format ? gpu_format_info(desc->format).bytes : 4;
    bool is_whole = !cmd->area.extent.width;
    if (desc->buffer) {
        part.offset += desc->window * sizeof(uint32_t);
        part.size -= desc->window * sizeof(uint32_t);
    }
    if (!is_whole) {
        part.offset += cmd->area.offset.x * texel_bytes;
        part.size = cmd->area.extent.width * texel_bytes;
    }
    uint32_t word;
    bool is_word = repeats_as_word(cmd->texel, texel_bytes, &word);
    pass_settle(ex);
    if (desc->buffer && is_word && (desc->offset | desc->size) % 4 == 0) {
        fill_words(ex, part_of(desc->buffer, desc->offset, desc->size), &desc->buffer->hazard, word);
        return;
    }
    if (desc->image) {
        executor_stamp(ex, &desc->image->hazard);
        if (is_whole && !desc->window && is_word && !word) {
            recorder_use_image(&ex->recorder, desc->image, view_range(cmd->view), &access_copy_write);
            recorder_commit(&ex->recorder);
            record_image_zeros(&ex->recorder, desc->image, view_range(cmd->view));
            return;
        }
    }

    struct gpu_region region = { .level = desc->first_level, .extent = { desc->size / texel_bytes, 1, 1 } };
    if (desc->image)
        region.extent = gpu_level_extent(desc->image->desc.extent, region.level);
    if (desc->image && !is_whole) {
        region.offset = (VkOffset3D){ cmd->area.offset.x, cmd->area.offset.y, 0 };
        region.extent = (VkExtent3D){ cmd->area.extent.width, cmd->area.extent.height, region.extent.depth };
    }
    if (desc->image && desc->window) {
        region.offset.z = (int32_t)(desc->window & UINT16_MAX);
        region.extent.depth = desc->window >> 16;
    }
    uint32_t size = texel_bytes * region.extent.width * region.extent.height * region.extent.depth;
    struct gpu_hazard hazard = {};
    struct gpu_slice pattern = pixel_scratch(ex, is_word ? GPU_BUFFER_DEVICE : GPU_BUFFER_HOST, size + 4);
    if (!pattern.block)
        return;
    pattern.size = size;
    if (is_word)
        fill_words(ex, pattern, &hazard, word);
    for (uint32_t i = 0; !is_word && i < size / 4; i++)
        ((uint32_t *)slice_data(pattern))[i] = cmd->texel[i % (texel_bytes / 4)];

    if (desc->buffer) {
        transfer_bytes(ex, part_of(desc->buffer, desc->offset, size), &desc->buffer->hazard, pattern, &hazard);
        return;
    }
    VkImageSubresourceRange range = view_range(cmd->view);
    for (region.layer = range.baseArrayLayer; region.layer < range.baseArrayLayer + range.layerCount; region.layer++) {
        VkBufferImageCopy copy = packed_copy(desc->image, &region, pattern.offset);
        transfer_pixels(&ex->recorder, true, desc->image, &copy, pattern.block, &hazard);
    }
}
