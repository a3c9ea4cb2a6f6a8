/* The pipeline cache, and the choice of what to draw with until the optimised pipeline is ready. */
#include "vk/pipeline.h"

#include "util/options.h"
#include "vk/device.h"
#include "vk/pre_raster.h"

struct entry {
    const struct pipeline *settled; /* once no better one will come */
    struct whole_pipeline *best;    /* `own`, or one that the log has started */
    uint64_t first_serial;          /* of the submission that met it; 0 once `best` has been asked for */
    struct whole_pipeline own;
    struct pipeline quick; /* a linked one, with this entry's key buffers */
};

/* Entries that differ only in the keys that generic shaders read share one. */
struct linked {
    struct pipeline pipeline;
    VkPipeline own_library;
};

static const enum stage pipeline_order[] = { STAGE_VERTEX, STAGE_HULL, STAGE_DOMAIN, STAGE_GEOMETRY, STAGE_PIXEL };

/* Vulkan leaves a target undefined if the output's type is not its own. It gets the register's bits. */
static uint32_t find_retyped_targets(const struct pipeline_key *key, const struct spirv *spirv)
{
    uint32_t retyped = 0;
    FOR_EACH_BIT (slot, spirv->outputs & ((1u << MAX_TARGETS) - 1)) {
        VkFormat format = key->formats->colors[blend_is_dual_source(key->blend) ? 0 : slot];
        if (format && gpu_format_info(format).number != spirv->output_numbers[slot])
            retyped |= (gpu_format_info(format).number + 1u) << 2 * slot;
    }
    return retyped;
}

/* A point size makes every vertex larger, whatever is drawn. A vertex library must serve points too. */
static bool makes_no_points(const struct pipeline_key *key, enum stage last, bool is_whole)
{
    if (last == STAGE_DOMAIN)
        return gpu_program_info(key->shaders[STAGE_HULL]->program)->primitive_vertices > 1;
    return last == STAGE_VERTEX && is_whole && key->topology != VK_PRIMITIVE_TOPOLOGY_POINT_LIST &&
           !key->shaders[last]->program->stream_output;
}

static void link_to_inputs(const struct spirv *before, const struct spirv *spirv, struct shader_link *link)
{
    link->missing_inputs = spirv->inputs & ~before->outputs;
    FOR_EACH_BIT (location, spirv->inputs)
        link->input_cuts[location] = before->output_cuts[location];
}

void pipeline_fit_shaders(const struct pipeline_key *key, bool is_whole, struct pipeline *pipeline)
{
    enum stage last = last_before_rasterizer(pipeline->shaders);
    const struct spirv *before = nullptr;
    for (size_t i = 0; i < COUNT_OF(pipeline_order); i++) {
        enum stage stage = pipeline_order[i];
        struct gpu_shader *shader = pipeline->shaders[stage];
        if (!shader)
            continue;
        struct shader_link link = {
            .feeds_another_stage = stage != last && stage != STAGE_PIXEL,
            .makes_no_points = stage == last && makes_no_points(key, last, is_whole),
        };
        if (before)
            link_to_inputs(before, &shader_emitted(shader)->spirv, &link);
        if (stage == STAGE_PIXEL) {
            link.dual_source = blend_is_dual_source(key->blend);
            link.alpha_in_red = key->formats->alpha_in_red;
            link.retyped_targets = find_retyped_targets(key, &shader->spirv);
        }
        shader = pipeline->shaders[stage] = shader_emitted(shader_with_link(shader, link));
        before = &shader->spirv;
        set_bits(&pipeline->sets, 1u << stage, shader->spirv.bindings.count != 0);
        pipeline->writes_memory |= shader->writes_memory;
        pipeline->reads_target_counts |= shader->spirv.reads_target_counts;
    }
    pipeline->picks_viewport = pipeline->shaders[last]->spirv.picks_viewport;
    pipeline->stream_output = pipeline->shaders[last]->program->stream_output;
    pipeline->writes_memory |= pipeline->stream_output != nullptr;
}

/* The key's shaders, or the generic ones in the stages where the pipeline has a key buffer. */
static void choose_shaders(const struct pipeline_key *key, const struct pipeline *pipeline,
                           struct gpu_shader *chosen[GRAPHICS_STAGE_COUNT])
{
    for (int stage = 0; stage < GRAPHICS_STAGE_COUNT; stage++)
        chosen[stage] = pipeline->keys[stage] ? &key->shaders[stage]->program->plain : key->shaders[stage];
}

static void compile_whole(struct job *job)
{
    struct whole_pipeline *whole = CONTAINER_OF(job, struct whole_pipeline, compile);
    struct gpu_device *device = whole->key->shaders[STAGE_VERTEX]->program->device;
    choose_shaders(whole->key, &whole->pipeline, whole->pipeline.shaders);
    pipeline_fit_shaders(whole->key, true, &whole->pipeline);
    whole->pipeline.layout = layout_get(device, whole->pipeline.shaders, false);
    pipeline_compile(device, whole->key, &whole->pipeline);
    if (whole->pipeline.handle)
        pipeline_log_add(device, whole->key);
}

void whole_pipeline_init(struct whole_pipeline *whole, const struct pipeline_key *key)
{
    whole->key = key;
    whole->compile.run = compile_whole;
}

/* Null if the generic variant cannot stand in. */
static struct gpu_buffer *key_buffer(struct gpu_device *device, struct gpu_shader *shader)
{
    if (shader && !shader->key_buffer && shader_generic(shader)) {
        /* Shaders read whole vectors. */
        size_t size = shader->program->key_size;
        if (gpu_buffer_create(device, GPU_BUFFER_HOST, align_up(size, 16), nullptr, &shader->key_buffer) >= 0)
            memcpy(shader->key_buffer->data, shader->key, size);
    }
    return shader ? shader->key_buffer : nullptr;
}

static bool suits_libraries(const struct gpu_adapter *adapter, const struct pipeline_key *key)
{
    bool has_usual_raster = !key->wireframe && !key->line_mode && !key->no_depth_clip;
    return adapter->has[GPU_PIPELINE_LIBRARY] && (has_usual_raster || adapter->has[GPU_DYNAMIC_RASTER]);
}

/* A game's own shader is hardly larger in its generic form, so one that is on its way is worth the wait. */
static bool generic_is_sooner(const struct gpu_shader *shader)
{
    const struct gpu_program *program = shader->program;
    if (!shader->key || job_is_done(&shader->compile))
        return false;
    return job_is_done(&program->plain.compile) ||
           (program->plain.compile.state != JOB_IDLE && gpu_program_info(program)->legacy);
}

static void link_libraries(struct gpu_device *device, const struct pipeline_key *key, struct linked *linked)
{
    struct pipeline *pipeline = &linked->pipeline;
    bool vertex_is_alone = last_before_rasterizer(key->shaders) == STAGE_VERTEX;
    struct pre_raster *stages = vertex_is_alone ? nullptr : pre_raster_find(key->shaders, key->control_points);
    memcpy(pipeline->shaders, key->shaders, sizeof(key->shaders));
    pipeline_fit_shaders(key, false, pipeline);
    struct gpu_shader *vertex = pipeline->shaders[STAGE_VERTEX];
    struct gpu_shader *pixel = pipeline->shaders[STAGE_PIXEL];
    jobs_add(&device->compiler, &pixel->compile, JOB_SOON);
    jobs_finish(&device->compiler, stages ? &stages->compile : &vertex->compile);
    jobs_finish(&device->compiler, &pixel->compile);
    pipeline->layout = layout_get(device, pipeline->shaders, true);
    linked->own_library = pipeline_link(device, key, stages ? stages->library : vertex->compiled, pipeline);
}

static struct pipeline link_quickly(struct executor *ex, const struct pipeline_key *key, const struct entry *entry)
{
    struct pipeline wanted = {};
    for (int stage = STAGE_VERTEX; stage <= STAGE_PIXEL; stage++) {
        struct gpu_shader *shader = key->shaders[stage];
        bool has_own_library = stage == STAGE_PIXEL || last_before_rasterizer(key->shaders) == STAGE_VERTEX;
        bool stands_in = has_own_library && generic_is_sooner(shader);
        wanted.keys[stage] = stands_in ? key_buffer(ex->device, shader) : entry->own.pipeline.keys[stage];
    }
    struct pipeline_key shared = *key;
    choose_shaders(key, &wanted, shared.shaders);
    struct linked *linked = map_find(&ex->linked_pipelines, &shared, sizeof(shared));
    if (!linked) {
        linked = map_add(&ex->linked_pipelines, &shared, sizeof(shared), sizeof(*linked));
        link_libraries(ex->device, &shared, linked);
    }
    struct pipeline quick = linked->pipeline;
    memcpy(quick.keys, wanted.keys, sizeof(quick.keys));
    return quick;
}

static struct entry *entry_add(struct executor *ex, const struct pipeline_key *key)
{
    struct gpu_device *device = ex->device;
    struct entry *entry = map_add(&ex->pipelines, key, sizeof(*key), sizeof(*entry));
    entry->best = pipeline_log_find(device, key);
    if (!entry->best) {
        entry->best = &entry->own;
        whole_pipeline_init(entry->best, map_key(entry));
    }
    if (option_choice(OPTION_SHADER_FORM) == SHADER_FORM_GENERIC) {
        for (int stage = 0; stage < GRAPHICS_STAGE_COUNT; stage++)
            entry->own.pipeline.keys[stage] = key_buffer(device, key->shaders[stage]);
    }
    if (!job_is_done(&entry->best->compile) && suits_libraries(device->adapter, key))
        entry->quick = link_quickly(ex, key, entry);
    if (entry->quick.handle)
        entry->first_serial = device->timeline.open->number;
    else
        jobs_finish(&device->compiler, &entry->best->compile);
    return entry;
}

static VkPrimitiveTopology topology_class(VkPrimitiveTopology topology)
{
    switch (topology) {
    case VK_PRIMITIVE_TOPOLOGY_LINE_STRIP:
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY:
    case VK_PRIMITIVE_TOPOLOGY_LINE_STRIP_WITH_ADJACENCY:
        return VK_PRIMITIVE_TOPOLOGY_LINE_LIST;
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP:
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_FAN:
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY:
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP_WITH_ADJACENCY:
        return VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
    default:
        return topology;
    }
}

static const struct vertex_input *intern_vertex_input(struct executor *ex)
{
    struct vertex_input input = { .layout = ex->state.draw.vertex_layout };
    for (uint32_t i = 0; input.layout && i < input.layout->count; i++)
        input.strides[input.layout->elements[i].slot] = ex->state.strides[input.layout->elements[i].slot];
    return map_intern(&ex->interned, &input, sizeof(input));
}

const struct pipeline *pipeline_get(struct executor *ex)
{
    const struct draw_state *state = &ex->state.draw;
    const struct gpu_adapter *adapter = ex->device->adapter;
    bool has_patches = state->topology.topology == VK_PRIMITIVE_TOPOLOGY_PATCH_LIST;
    if (!state->shaders[STAGE_VERTEX] || has_patches != !!state->shaders[STAGE_HULL] ||
        has_patches != !!state->shaders[STAGE_DOMAIN])
        return REJECT(nullptr, "the bound shaders do not make a pipeline for this topology");

    if (ex->dirty & DIRTY_VERTEX_INPUT)
        ex->vertex_input = intern_vertex_input(ex);
    struct pipeline_key key = {
        .input = ex->vertex_input,
        .blend = state->blend,
        .formats = ex->pass.formats,
        .sample_mask = state->sample_mask & (~0u >> (32 - ex->pass.formats->samples)),
        .topology = topology_class(state->topology.topology),
        .control_points = has_patches ? state->topology.control_points : 0,
        .wireframe = state->raster.wireframe && adapter->features.fillModeNonSolid,
        .no_depth_clip = state->raster.no_depth_clip && !adapter->has[GPU_DYNAMIC_RASTER],
    };
    /* Only a generated geometry shader, which has a key, is known to emit lines for lines. */
    const struct gpu_shader *geometry = state->shaders[STAGE_GEOMETRY];
    if (key.wireframe ||
        (key.topology == VK_PRIMITIVE_TOPOLOGY_LINE_LIST && (!geometry || geometry->program->key_size)))
        key.line_mode = state->raster.line_mode;
    memcpy(key.shaders, state->shaders, sizeof(key.shaders));
    if (!key.shaders[STAGE_PIXEL])
        key.shaders[STAGE_PIXEL] = ex->no_pixel_shader;

    struct entry *entry = map_find(&ex->pipelines, &key, sizeof(key));
    if (!entry)
        entry = entry_add(ex, &key);
    if (!entry->settled && job_is_done(&entry->best->compile) && entry->best->pipeline.handle)
        entry->settled = &entry->best->pipeline;
    if (entry->settled)
        return entry->settled;
    /* What is drawn with once, as in loading, is not worth optimising. */
    if (entry->first_serial && entry->first_serial != ex->device->timeline.open->number) {
        entry->first_serial = 0;
        jobs_add(&ex->device->compiler, &entry->best->compile, JOB_HELD);
    }
    return entry->quick.handle ? &entry->quick : nullptr;
}

void pipelines_finish(struct executor *ex)
{
    FOR_EACH_VALUE (struct entry, entry, &ex->pipelines)
        ex->vk->vkDestroyPipeline(ex->device->handle, entry->own.pipeline.handle, nullptr);
    FOR_EACH_VALUE (struct linked, linked, &ex->linked_pipelines) {
        ex->vk->vkDestroyPipeline(ex->device->handle, linked->pipeline.handle, nullptr);
        ex->vk->vkDestroyPipeline(ex->device->handle, linked->own_library, nullptr);
    }
    map_clear(&ex->linked_pipelines);
    map_clear(&ex->pipelines);
}
