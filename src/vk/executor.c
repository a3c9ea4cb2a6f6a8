/* The worker's loop, the records that only store state, and submission. */
#include "vk/descriptors.h"
#include "vk/device.h"
#include "vk/mirror.h"
#include "vk/pass.h"
#include "vk/pipeline.h"
#include "vk/presenter.h"
#include "vk/query.h"

void run_set_shader(struct executor *ex, const struct cmd_set_shader *cmd)
{
    ex->state.draw.shaders[cmd->stage] = cmd->shader;
    ex->dirty |= DIRTY_PIPELINE;
}

void run_set_uniform(struct executor *ex, const struct cmd_set_uniform *cmd)
{
    ex->state.stages[cmd->stage].uniforms[cmd->slot] = (struct buffer_binding){ cmd->buffer, cmd->offset, cmd->size };
    if (cmd->buffer)
        cmd->buffer->dirties |= DIRTY_UNIFORMS(cmd->stage);
    ex->dirty |= DIRTY_UNIFORMS(cmd->stage);
}

void run_set_texture(struct executor *ex, const struct cmd_set_texture *cmd)
{
    ex->state.stages[cmd->stage].textures[cmd->slot] = cmd->view;
    ex->dirty |= DIRTY_SET(cmd->stage);
}

void run_set_sampler(struct executor *ex, const struct cmd_set_sampler *cmd)
{
    ex->state.stages[cmd->stage].samplers[cmd->slot] = cmd->sampler;
    ex->dirty |= DIRTY_SET(cmd->stage);
}

void run_set_storage(struct executor *ex, const struct cmd_set_storage *cmd)
{
    ex->state.storage[cmd->compute != 0][cmd->slot] = cmd->view;
    ex->dirty |= DIRTY_SETS;
}

void run_set_vertex_layout(struct executor *ex, const struct cmd_set_vertex_layout *cmd)
{
    ex->state.draw.vertex_layout = cmd->layout;
    ex->dirty |= DIRTY_VERTEX_INPUT;
}

void run_set_vertex_buffer(struct executor *ex, const struct cmd_set_vertex_buffer *cmd)
{
    ex->state.vertex_buffers[cmd->slot] = (struct buffer_binding){ cmd->buffer, cmd->offset, 0 };
    ex->applied.vertex_slots &= ~(1u << cmd->slot);
    ex->dirty |= DIRTY_VERTEX_BUFFERS;
    if (ex->state.strides[cmd->slot] != cmd->stride) {
        ex->state.strides[cmd->slot] = cmd->stride;
        ex->dirty |= DIRTY_VERTEX_INPUT;
    }
}

void run_set_index_buffer(struct executor *ex, const struct cmd_set_index_buffer *cmd)
{
    ex->state.index_buffer = (struct buffer_binding){ cmd->buffer, cmd->offset, 0 };
    ex->state.index_shift = cmd->index_bytes == 4 ? 2 : 1;
    ex->dirty |= DIRTY_INDEX_BUFFER;
}

void run_set_topology(struct executor *ex, const struct cmd_set_topology *cmd)
{
    ex->state.draw.topology = *cmd;
    ex->dirty |= DIRTY_TOPOLOGY | DIRTY_PIPELINE;
}

void run_set_stream_output(struct executor *ex, const struct cmd_set_stream_output *cmd)
{
    ex->state.stream_outputs[cmd->slot] = *cmd;
}

void run_set_blend(struct executor *ex, const struct cmd_set_blend *cmd)
{
    ex->state.draw.blend = cmd->blend;
    ex->state.draw.sample_mask = cmd->sample_mask;
    ex->dirty |= DIRTY_PIPELINE;
}

void run_set_blend_color(struct executor *ex, const struct cmd_set_blend_color *cmd)
{
    memcpy(ex->state.blend_color, cmd->color, sizeof(cmd->color));
    ex->dirty |= DIRTY_BLEND_COLOR;
}

void run_set_raster(struct executor *ex, const struct cmd_set_raster *cmd)
{
    struct gpu_raster *raster = &ex->state.draw.raster;
    if (raster->wireframe != cmd->state.wireframe || raster->no_depth_clip != cmd->state.no_depth_clip ||
        raster->line_mode != cmd->state.line_mode)
        ex->dirty |= DIRTY_PIPELINE;
    if (raster->bare_samples != cmd->state.bare_samples)
        ex->dirty |= DIRTY_TARGETS;
    *raster = cmd->state;
    ex->dirty |= DIRTY_RASTER;
}

void run_set_depth_stencil(struct executor *ex, const struct cmd_set_depth_stencil *cmd)
{
    ex->state.draw.depth_stencil = cmd->state;
    ex->dirty |= DIRTY_DEPTH_STENCIL;
}

void run_set_viewports(struct executor *ex, const struct cmd_set_viewports *cmd)
{
    ex->state.draw.viewport_count = cmd->count;
    for (uint32_t i = 0; i < cmd->count; i++)
        ex->state.draw.viewports[i] = cmd->viewports[i];
    /* A pass with no targets takes its size from the viewports. */
    ex->dirty |= ex->pass.layers ? DIRTY_VIEWPORTS : DIRTY_VIEWPORTS | DIRTY_TARGETS;
}

void run_set_targets(struct executor *ex, const struct cmd_set_targets *cmd)
{
    memcpy(ex->state.draw.targets.colors, cmd->colors, sizeof(cmd->colors));
    ex->state.draw.targets.depth = cmd->depth;
    ex->dirty |= DIRTY_TARGETS;
}

void run_reset_state(struct executor *ex, const struct cmd_reset_state *cmd)
{
    memset(&ex->state, 0, sizeof(ex->state));
    ex->state.draw.sample_mask = ~0u;
    ex->dirty = DIRTY_ALL;
}

void run_rename(struct executor *ex, const struct cmd_rename *cmd)
{
    cmd->buffer->slice = cmd->slice;
    cmd->buffer->discarded_in = ex->first_epoch;
    ex->dirty |= cmd->buffer->dirties;
}

static VkResult begin_submission(struct executor *ex, uint32_t destroyed_objects)
{
    struct gpu_device *device = ex->device;
    TRY(timeline_begin(device, &device->timeline));
    ex->commands = device->timeline.open->commands;
    ex->applied = (struct applied){};
    descriptors_trim(ex, destroyed_objects);
    ex->dirty = DIRTY_ALL;
    VkResult result = recorder_begin(&ex->recorder, device, ex->commands);
    ex->first_epoch = ex->recorder.epoch;
    return result;
}

void run_submit(struct executor *ex, const struct cmd_submit *cmd)
{
    struct gpu_device *device = ex->device;
    if (!device->lost) {
        mirrors_update(ex);
        pass_settle(ex);
        device_check(device, recorder_end(&ex->recorder), "recording commands");
    }
    uint32_t destroyed_objects = 0;
    for (struct gpu_object *object = cmd->destroyed, *next; object; object = next) {
        next = object->next_destroyed;
        executor_destroy_later(ex, object);
        destroyed_objects += object->id != 0; /* bare memory has no id, and no set names it */
    }
    uploader_submit(device);
    timeline_submit(device, &device->timeline, presenter_semaphore(ex));
    presenter_show(ex);
    /* Held until now, so that they took no processor from the frame that asked for them. */
    jobs_release(&device->compiler);
    /* There is always a batch to open: at worst, the one just submitted. */
    device_check(device, begin_submission(ex, destroyed_objects), "starting a command buffer");
}

void executor_drain(struct executor *ex)
{
    struct gpu_device *device = ex->device;
    if (device->lost)
        return;
    mirrors_update(ex);
    pass_settle(ex);
    device_check(device, recorder_end(&ex->recorder), "recording commands");
    uploader_submit(device);
    ex->applied = (struct applied){};
    ex->dirty = DIRTY_ALL;
    if (!device->lost && device_check(device, timeline_drain(device, &device->timeline), "waiting for the GPU"))
        device_check(device, recorder_begin(&ex->recorder, device, ex->commands), "starting a command buffer");
}

void executor_run(struct executor *ex, const struct chunk *chunk)
{
    const char *end = chunk->records + chunk->used;
    for (const char *at = chunk->records; at < end; at += ((const struct cmd *)at)->size) {
        enum cmd_type type = ((const struct cmd *)at)->type;
        __builtin_prefetch(at + 8 * CACHE_LINE);
        /* A lost device still counts its submissions and frees what was destroyed, so that nobody waits for ever. */
        if (atomic_load_explicit(&ex->device->lost, memory_order_relaxed) && type != CMD_submit)
            continue;
        switch (type) {
#define X(name)                           \
    case CMD_##name:                      \
        run_##name(ex, (const void *)at); \
        break;
            COMMANDS(X)
#undef X
        }
    }
}

void executor_destroy_later(struct executor *ex, void *object)
{
    if (object)
        batch_destroy_later(ex->device->timeline.open, object);
}

struct gpu_slice executor_scratch(struct executor *ex, enum gpu_buffer_kind kind, uint32_t size)
{
    struct gpu_allocation *allocation = memory_for_buffer(ex->device, kind, size);
    if (!allocation) {
        device_check(ex->device, VK_ERROR_OUT_OF_DEVICE_MEMORY, "making a temporary buffer");
        return (struct gpu_slice){};
    }
    executor_destroy_later(ex, allocation);
    return allocation_slice(allocation, size);
}

bool executor_rename(struct executor *ex, struct gpu_buffer *buffer)
{
    struct gpu_allocation *fresh = memory_for_buffer(ex->device, buffer->kind, buffer->slice.size);
    if (!fresh)
        return false;
    executor_destroy_later(ex, buffer->allocation);
    buffer->allocation = fresh;
    buffer->slice = allocation_slice(fresh, buffer->slice.size);
    buffer->hazard = (struct gpu_hazard){};
    ex->dirty |= buffer->dirties;
    return true;
}

VkResult executor_init(struct executor *ex, struct gpu_device *device)
{
    ex->device = device;
    ex->vk = &device->vk;
    ex->queries = queries_create();
    ex->no_pixel_shader = shader_built_in(device, STAGE_PIXEL, nullptr, 0, nullptr, 0);
    run_reset_state(ex, nullptr);

    const uint8_t clamp = VK_SAMPLER_ADDRESS_MODE_CLAMP_TO_EDGE;
    struct gpu_sampler_desc sampler = { .address = { clamp, clamp, clamp }, .max_lod = VK_LOD_CLAMP_NONE };
    TRY(gpu_sampler_create(device, &sampler, &ex->nearest_sampler));
    sampler.mag_filter = sampler.min_filter = sampler.mip_filter = VK_FILTER_LINEAR;
    TRY(gpu_sampler_create(device, &sampler, &ex->linear_sampler));
    return begin_submission(ex, 0);
}

void executor_finish(struct executor *ex)
{
    struct gpu_device *device = ex->device;
    if (!device)
        return;
    presenters_finish(ex);
    pipelines_finish(ex);
    gpu_destroy(device, ex->descriptors);
    gpu_destroy(device, ex->viewport_fits);
    gpu_destroy(device, ex->linear_sampler);
    gpu_destroy(device, ex->nearest_sampler);
    objects_release(device, atomic_exchange(&device->destroyed, nullptr));
    queries_free(device, ex->queries);
    map_clear(&ex->interned);
    free(ex->clears.items);
    free((void *)ex->mirrors.items);
    recorder_free(&ex->recorder);
}
