/* Draws and dispatches: bringing Vulkan up to date with the dirty state, then the call itself. */
#include "vk/descriptors.h"
#include "vk/device.h"
#include "vk/dynamic_state.h"
#include "vk/mesh.h"
#include "vk/pipeline.h"
#include "vk/query.h"
#include "vk/viewport.h"

static const struct access access_arguments = { VK_PIPELINE_STAGE_2_DRAW_INDIRECT_BIT,
                                                VK_ACCESS_2_INDIRECT_COMMAND_READ_BIT, VK_IMAGE_LAYOUT_UNDEFINED };

static void switch_pipeline(struct executor *ex, const struct pipeline *pipeline)
{
    const struct pipeline *old = ex->applied.pipeline;
    ex->applied.pipeline = pipeline;
    ex->vk->vkCmdBindPipeline(ex->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, pipeline->handle);
    if (pipeline->stream_output)
        ex->vk->vkCmdSetRasterizerDiscardEnable(ex->commands, pipeline->stream_output->rasterized_stream < 0);
    if (pipeline->layout->independent)
        dynamic_state_apply_lines(ex, old && old->layout->independent ? &old->lines : nullptr);
    if (pipeline->dynamic_multisample.samples)
        dynamic_state_apply_multisample(ex, &pipeline->dynamic_multisample);
    if (pipeline->reads_target_counts) {
        struct target_counts counts = { .layers = ex->pass.formats->layers, .samples = ex->pass.formats->samples };
        ex->vk->vkCmdPushConstants(ex->commands, pipeline->layout->handle, VK_SHADER_STAGE_ALL_GRAPHICS,
                                   offsetof(struct push_constants, targets), sizeof(counts), &counts);
    }
    FOR_EACH_BIT (stage, pipeline->sets) {
        if (!old || old->layout != pipeline->layout)
            ex->applied.sets[stage].handle = VK_NULL_HANDLE;
        else if (old->shaders[stage] == pipeline->shaders[stage] && old->keys[stage] == pipeline->keys[stage])
            continue;
        ex->dirty |= DIRTY_SET(stage);
    }
    /* On lavapipe a stage that joins the pipeline misses the constants that were pushed before. */
    if (!old || old->layout->independent != pipeline->layout->independent ||
        old->shaders[STAGE_GEOMETRY] != pipeline->shaders[STAGE_GEOMETRY] ||
        old->shaders[STAGE_DOMAIN] != pipeline->shaders[STAGE_DOMAIN]) {
        ex->applied.has_fit = false;
        ex->dirty |= DIRTY_VIEWPORTS;
    }
    if (pipeline->picks_viewport || (old && old->picks_viewport))
        ex->dirty |= DIRTY_VIEWPORTS;
    ex->dirty |= DIRTY_VERTEX_BUFFERS;
}

static bool bind_pipeline(struct executor *ex)
{
    const struct pipeline *pipeline = pipeline_get(ex);
    if (!pipeline)
        return false;
    if (pipeline != ex->applied.pipeline)
        switch_pipeline(ex, pipeline);
    for (int stage = STAGE_VERTEX; stage <= STAGE_PIXEL; stage++) {
        if (pipeline->keys[stage]) /* Otherwise the slot may hold a shader's class instances. */
            ex->state.stages[stage].uniforms[UNIFORM_KEY].buffer = pipeline->keys[stage];
    }
    return true;
}

/* Returns the stages whose sets have to be bound. */
static inline uint32_t update_sets(struct executor *ex)
{
    const struct pipeline *pipeline = ex->applied.pipeline;
    uint32_t changed = 0;
    FOR_EACH_BIT (stage, (ex->dirty | ex->dirty >> STAGE_COUNT) & pipeline->sets) {
        if (descriptors_update(ex, pipeline->shaders[stage], pipeline->layout->sets[stage],
                               !(ex->dirty & DIRTY_SET(stage)), &ex->applied.sets[stage]))
            changed |= 1u << stage;
    }
    return changed;
}

/* One call for each run of neighbouring sets. */
static inline void bind_sets(struct executor *ex, uint32_t stages)
{
    const struct layout *layout = ex->applied.pipeline->layout;
    while (stages) {
        VkDescriptorSet handles[GRAPHICS_STAGE_COUNT];
        uint32_t offsets[GRAPHICS_STAGE_COUNT * MAX_DYNAMIC_UNIFORMS];
        uint32_t first = __builtin_ctz(stages);
        uint32_t count = 0;
        uint32_t offset_count = 0;
        for (uint32_t stage = first; stages >> stage & 1; stage++) {
            const struct bound_set *set = &ex->applied.sets[stage];
            handles[count++] = set->handle;
            memcpy(offsets + offset_count, set->offsets, sizeof(set->offsets));
            offset_count += layout->sets[stage]->dynamic_count;
            stages &= ~(1u << stage);
        }
        ex->vk->vkCmdBindDescriptorSets(ex->commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout->handle, first, count,
                                        handles, offset_count, offsets);
    }
}

static uint32_t sampled_targets(const struct executor *ex)
{
    uint32_t sampled = 0;
    FOR_EACH_BIT (stage, ex->applied.pipeline->sets)
        sampled |= ex->applied.sets[stage].sampled_targets;
    return sampled;
}

static uint32_t written_targets(const struct gpu_depth_stencil *state)
{
    uint32_t stencil_ops = state->front.fail | state->front.pass | state->front.depth_fail | state->back.fail |
                           state->back.pass | state->back.depth_fail;
    bool writes_stencil = state->stencil_test && state->write_mask && stencil_ops != VK_STENCIL_OP_KEEP;
    return TOUCHES_COLOR | ((state->depth_test && state->depth_write) || writes_stencil ? TOUCHES_DEPTH : 0);
}

/* A draw that writes memory gets a pass to itself, so that barriers can stand on both sides of it. */
static void name_written_memory(struct executor *ex, const struct pipeline *pipeline)
{
    const struct access capture = { VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT, VK_ACCESS_2_MEMORY_WRITE_BIT,
                                    VK_IMAGE_LAYOUT_UNDEFINED };
    pass_settle(ex);
    FOR_EACH_BIT (stage, pipeline->sets)
        descriptors_use(ex, pipeline->shaders[stage], VK_PIPELINE_STAGE_2_ALL_GRAPHICS_BIT);
    for (size_t i = 0; pipeline->stream_output && i < STREAM_OUTPUT_BUFFERS; i++) {
        const struct cmd_set_stream_output *output = &ex->state.stream_outputs[i];
        if (output->buffer) {
            recorder_use(&ex->recorder, &output->buffer->hazard, &capture);
            recorder_use(&ex->recorder, &output->counter->hazard, &capture);
        }
    }
}

/* Everything that most draws leave as it is. */
static bool prepare_pipeline(struct executor *ex)
{
    if (ex->dirty & DIRTY_TARGETS) {
        pass_begin(ex, &ex->state.draw.targets);
        ex->dirty |= DIRTY_PIPELINE | DIRTY_VIEWPORTS | DIRTY_SETS | DIRTY_DEPTH_STENCIL | DIRTY_RASTER;
    }
    if ((ex->dirty & (DIRTY_PIPELINE | DIRTY_VERTEX_INPUT)) && !bind_pipeline(ex))
        return false;
    if (ex->applied.pipeline->writes_memory) {
        name_written_memory(ex, ex->applied.pipeline);
        pass_begin(ex, &ex->state.draw.targets);
    }
    if (ex->dirty & DIRTY_DYNAMIC_STATE)
        dynamic_state_apply(ex);
    if (ex->dirty & DIRTY_QUERIES && !queries_resume(ex, false))
        return false;
    ex->written_targets = written_targets(&ex->state.draw.depth_stencil);
    return true;
}

/* Whether that ended the pass. It acts once for a draw, since a copy of one of the targets is stale again at once. */
[[gnu::noinline]] static bool refresh_copies(struct executor *ex, bool *is_done)
{
    const struct pipeline *pipeline = ex->applied.pipeline;
    FOR_EACH_BIT (stage, *is_done ? 0 : pipeline->sets)
        descriptors_refresh_copies(ex, pipeline->shaders[stage]);
    *is_done = true;
    ex->has_stale_copy = false;
    return !ex->pass.is_open;
}

[[gnu::noinline]] static bool prepare_all(struct executor *ex)
{
    const uint32_t rare = DIRTY_TARGETS | DIRTY_PIPELINE | DIRTY_VERTEX_INPUT | DIRTY_DYNAMIC_STATE | DIRTY_QUERIES;
    uint32_t changed_sets = 0;
    uint32_t sampled;
    bool has_refreshed = false;
    do {
        if ((ex->dirty & rare) && !prepare_pipeline(ex))
            return false;
        if (ex->dirty & DIRTY_VIEWPORTS)
            viewports_apply(ex);
        changed_sets |= update_sets(ex);
        sampled = sampled_targets(ex);
    } while ((ex->has_stale_copy && refresh_copies(ex, &has_refreshed)) ||
             (sampled && !pass_allows_sampling(ex, sampled)));
    if (atomic_load_explicit(&ex->device->lost, memory_order_relaxed))
        return false;

    bind_sets(ex, changed_sets & ex->applied.pipeline->sets);
    ex->pass.written |= ex->written_targets;
    ex->dirty &= DIRTY_MESH;
    ex->draws_conflict = (sampled & ex->written_targets) || ex->applied.pipeline->writes_memory;
    return true;
}

/* New constants and viewports change nothing about the pass, and are all that most draws bring. */
static inline bool prepare_draw(struct executor *ex)
{
    const uint32_t uniforms = DIRTY_DESCRIPTORS & ~DIRTY_SETS;
    if (ex->dirty & ~(DIRTY_MESH | DIRTY_VIEWPORTS | uniforms))
        return prepare_all(ex);
    if (ex->dirty & DIRTY_VIEWPORTS)
        viewports_apply(ex);
    if (ex->dirty & uniforms) {
        uint32_t changed_sets = update_sets(ex);
        if (atomic_load_explicit(&ex->device->lost, memory_order_relaxed))
            return false;
        bind_sets(ex, changed_sets);
    }
    ex->dirty &= DIRTY_MESH;
    return true;
}

static bool bind_capture_buffers(struct executor *ex)
{
    /* Vulkan wants a buffer in every slot. A tiny one overflows as an absent one does. */
    struct gpu_slice absent = executor_scratch(ex, GPU_BUFFER_DEVICE, 1);
    if (!absent.block)
        return false;
    VkBuffer buffers[STREAM_OUTPUT_BUFFERS];
    VkDeviceSize offsets[STREAM_OUTPUT_BUFFERS];
    VkDeviceSize sizes[STREAM_OUTPUT_BUFFERS];
    for (uint32_t slot = 0; slot < STREAM_OUTPUT_BUFFERS; slot++) {
        const struct gpu_buffer *buffer = ex->state.stream_outputs[slot].buffer;
        struct gpu_slice slice = buffer ? buffer->slice : absent;
        buffers[slot] = slice.block->buffer;
        offsets[slot] = slice.offset;
        sizes[slot] = slice.size;
    }
    ex->vk->vkCmdBindTransformFeedbackBuffersEXT(ex->commands, 0, STREAM_OUTPUT_BUFFERS, buffers, offsets, sizes);
    return true;
}

static void set_capturing(struct executor *ex, bool on)
{
    VkBuffer counters[STREAM_OUTPUT_BUFFERS] = {};
    VkDeviceSize offsets[STREAM_OUTPUT_BUFFERS] = {};
    for (uint32_t slot = 0; slot < STREAM_OUTPUT_BUFFERS; slot++) {
        const struct cmd_set_stream_output *output = &ex->state.stream_outputs[slot];
        if (output->buffer) {
            counters[slot] = output->counter->slice.block->buffer;
            offsets[slot] = output->counter->slice.offset;
        }
    }
    if (on)
        ex->vk->vkCmdBeginTransformFeedbackEXT(ex->commands, 0, STREAM_OUTPUT_BUFFERS, counters, offsets);
    else
        ex->vk->vkCmdEndTransformFeedbackEXT(ex->commands, 0, STREAM_OUTPUT_BUFFERS, counters, offsets);
}

[[gnu::noinline]] static bool begin_capture(struct executor *ex)
{
    if (!bind_capture_buffers(ex))
        return false;
    set_capturing(ex, true);
    return true;
}

ALWAYS_INLINE bool begin_draw(struct executor *ex, bool indexed, const struct cmd_draw *cmd)
{
    if ((ex->dirty & ~DIRTY_MESH) && !prepare_draw(ex))
        return false;
    mesh_bind(ex, indexed, cmd);
    return !ex->draws_conflict || !ex->applied.pipeline->stream_output || begin_capture(ex);
}

static inline void end_draw(struct executor *ex)
{
    if (!ex->draws_conflict)
        return;
    if (ex->applied.pipeline->stream_output)
        set_capturing(ex, false);
    pass_end(ex);
}

static inline void draw_one(struct executor *ex, const struct cmd_draw *cmd, struct draw_range range)
{
    range = mesh_place(ex, cmd->indexed, range);
    if (!cmd->indexed)
        ex->vk->vkCmdDraw(ex->commands, range.count, cmd->instances, range.first, cmd->first_instance);
    else if (ex->applied.index_count)
        ex->vk->vkCmdDrawIndexed(ex->commands, range.count, cmd->instances, range.first, range.base_vertex,
                                 cmd->first_instance);
}

[[gnu::noinline]] static void draw_many(struct executor *ex, const struct cmd_draw *cmd)
{
    struct draw_range placed[LONGEST_DRAW_RUN];
    for (uint32_t i = 0; i < cmd->range_count; i++)
        placed[i] = mesh_place(ex, cmd->indexed, cmd->ranges[i]);
    if (!cmd->indexed)
        ex->vk->vkCmdDrawMultiEXT(ex->commands, cmd->range_count, (const VkMultiDrawInfoEXT *)placed, cmd->instances,
                                  cmd->first_instance, sizeof(*placed));
    else if (ex->applied.index_count)
        ex->vk->vkCmdDrawMultiIndexedEXT(ex->commands, cmd->range_count, (const VkMultiDrawIndexedInfoEXT *)placed,
                                         cmd->instances, cmd->first_instance, sizeof(*placed), nullptr);
}

void run_draw(struct executor *ex, const struct cmd_draw *cmd)
{
    ex->draws += cmd->range_count;
    for (uint32_t i = 0; i < cmd->range_count && begin_draw(ex, cmd->indexed, cmd); i++) {
        if (cmd->range_count > 1 && !i && !ex->draws_conflict && ex->device->adapter->has[GPU_MULTI_DRAW]) {
            draw_many(ex, cmd);
            return;
        }
        draw_one(ex, cmd, cmd->ranges[i]);
        end_draw(ex);
    }
}

void run_draw_indirect(struct executor *ex, const struct cmd_draw_indirect *cmd)
{
    ex->draws++;
    if (!begin_draw(ex, cmd->indexed, nullptr))
        return;
    executor_stamp(ex, &cmd->arguments->hazard);
    struct gpu_slice arguments = cmd->arguments->slice;
    if (!cmd->indexed) {
        ex->vk->vkCmdDrawIndirect(ex->commands, arguments.block->buffer, arguments.offset + cmd->offset, 1, 0);
    } else if (ex->applied.index_count) {
        mesh_bind_indices_exactly(ex);
        ex->vk->vkCmdDrawIndexedIndirect(ex->commands, arguments.block->buffer, arguments.offset + cmd->offset, 1, 0);
    }
    end_draw(ex);
}

void run_draw_captured(struct executor *ex, const struct cmd_draw_captured *cmd)
{
    ex->draws++;
    if (!ex->state.strides[0] || !begin_draw(ex, false, nullptr))
        return;
    executor_stamp(ex, &cmd->counter->hazard);
    ex->vk->vkCmdDrawIndirectByteCountEXT(ex->commands, 1, 0, cmd->counter->slice.block->buffer,
                                          cmd->counter->slice.offset, ex->state.vertex_buffers[0].offset,
                                          ex->state.strides[0]);
    end_draw(ex);
}

void run_dispatch(struct executor *ex, const struct cmd_dispatch *cmd)
{
    struct gpu_shader *shader = ex->state.draw.shaders[STAGE_COMPUTE];
    if (!shader)
        return;
    jobs_finish(&ex->device->compiler, &shader->compile);
    const struct layout *layout = shader->layout;
    if (!shader->compiled)
        return;

    pass_settle(ex);
    descriptors_refresh_copies(ex, shader);
    descriptors_use(ex, shader, VK_PIPELINE_STAGE_2_COMPUTE_SHADER_BIT);
    if (cmd->arguments)
        recorder_use(&ex->recorder, &cmd->arguments->hazard, &access_arguments);
    recorder_rest_images(&ex->recorder);
    recorder_commit(&ex->recorder);

    ex->vk->vkCmdBindPipeline(ex->commands, VK_PIPELINE_BIND_POINT_COMPUTE, shader->compiled);
    if (shader->spirv.bindings.count) {
        struct bound_set set = {};
        descriptors_update(ex, shader, layout->sets[0], false, &set);
        if (!set.handle)
            return;
        ex->vk->vkCmdBindDescriptorSets(ex->commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout->handle, 0, 1, &set.handle,
                                        layout->sets[0]->dynamic_count, set.offsets);
    }
    if (!queries_resume(ex, true))
        return;
    if (cmd->arguments)
        ex->vk->vkCmdDispatchIndirect(ex->commands, cmd->arguments->slice.block->buffer,
                                      cmd->arguments->slice.offset + cmd->offset);
    else
        ex->vk->vkCmdDispatch(ex->commands, cmd->groups[0], cmd->groups[1], cmd->groups[2]);
    queries_pause(ex);
}
