#include "vk/pre_raster.h"

#include "vk/device.h"
#include "vk/pipeline.h"

/* The latest program of each stage that writes a signature, and that reads it. */
struct joint {
    struct gpu_program *writers[GRAPHICS_STAGE_COUNT], *readers[GRAPHICS_STAGE_COUNT];
};

static void compile(struct job *job)
{
    struct pre_raster *stages = CONTAINER_OF(job, struct pre_raster, compile);
    const struct pipeline_key *key = map_key(stages);
    struct pipeline fitted = {};
    memcpy(fitted.shaders, key->shaders, sizeof(key->shaders));
    pipeline_fit_shaders(key, false, &fitted);
    stages->library = pipeline_compile_pre_raster(fitted.shaders, key->control_points);
}

struct pre_raster *pre_raster_find(struct gpu_shader *const shaders[GRAPHICS_STAGE_COUNT], uint8_t control_points)
{
    struct gpu_device *device = shaders[STAGE_VERTEX]->program->device;
    struct pipeline_key key = { .control_points = control_points };
    memcpy(key.shaders, shaders, sizeof(key.shaders));
    key.shaders[STAGE_PIXEL] = nullptr;
    mutex_lock(&device->lock);
    struct pre_raster *stages = map_find(&device->pre_rasters, &key, sizeof(key));
    if (!stages) {
        stages = map_add(&device->pre_rasters, &key, sizeof(key), sizeof(*stages));
        stages->compile.run = compile;
    }
    mutex_unlock(&device->lock);
    return stages;
}

/* Neighbouring stages are written against one struct, so their signatures are the same, apart from the inputs that have
 * no register. Two that merely hash alike cost a needless compile. */
static struct joint *find_joint(struct gpu_device *device, const struct signature *signature)
{
    uint32_t hash = 0;
    for (uint32_t i = 0; i < signature->count; i++) {
        const struct signature_element *element = &signature->elements[i];
        uint32_t name = (uint32_t)hash_stably(element->name, strlen(element->name));
        uint32_t facts[] = { hash, name, element->index, element->reg, element->mask };
        if (element->reg != UINT8_MAX)
            hash = hash_bytes(facts, sizeof(facts));
    }
    struct joint *joint = map_find(&device->joints, &hash, sizeof(hash));
    return joint ? joint : map_add(&device->joints, &hash, sizeof(hash), sizeof(*joint));
}

static struct joint *joint_before(const struct gpu_program *program)
{
    return find_joint(program->device, &gpu_program_info(program)->inputs);
}

static struct joint *joint_after(const struct gpu_program *program)
{
    return find_joint(program->device, &gpu_program_info(program)->outputs);
}

static struct gpu_program *likely_source(const struct gpu_program *program)
{
    if (program->stage == STAGE_VERTEX)
        return nullptr;
    struct gpu_program *const *writers = joint_before(program)->writers;
    if (program->stage == STAGE_DOMAIN)
        return writers[STAGE_HULL];
    return program->stage == STAGE_GEOMETRY && !writers[STAGE_VERTEX] ? writers[STAGE_DOMAIN] : writers[STAGE_VERTEX];
}

/* A domain shader is seldom followed by anything, and a shader with stream output never. */
static struct gpu_program *likely_reader(const struct gpu_program *program)
{
    if (program->stage == STAGE_GEOMETRY || program->stage == STAGE_DOMAIN || program->stream_output)
        return nullptr;
    struct gpu_program *const *readers = joint_after(program)->readers;
    if (program->stage == STAGE_HULL)
        return readers[STAGE_DOMAIN];
    return readers[STAGE_HULL] ? readers[STAGE_HULL] : readers[STAGE_GEOMETRY];
}

static const struct program_info *stage_info(const struct gpu_shader *shader)
{
    return shader ? gpu_program_info(shader->program) : nullptr;
}

void pre_raster_foresee(struct gpu_program *program)
{
    struct gpu_device *device = program->device;
    enum stage stage = program->stage;
    if (!device->adapter->has[GPU_PIPELINE_LIBRARY] || program->key_size || stage == STAGE_PIXEL ||
        stage == STAGE_COMPUTE)
        return;
    struct gpu_shader *shaders[GRAPHICS_STAGE_COUNT] = {};
    mutex_lock(&device->lock);
    if (stage != STAGE_VERTEX)
        joint_before(program)->readers[stage] = program;
    if (stage != STAGE_GEOMETRY && !program->stream_output)
        joint_after(program)->writers[stage] = program;
    for (struct gpu_program *next = program; next; next = likely_source(next))
        shaders[next->stage] = &next->plain;
    for (struct gpu_program *next = program; next; next = likely_reader(next))
        shaders[next->stage] = &next->plain;
    mutex_unlock(&device->lock);

    const struct program_info *hull = stage_info(shaders[STAGE_HULL]);
    const struct program_info *domain = stage_info(shaders[STAGE_DOMAIN]);
    const struct program_info *geometry = stage_info(shaders[STAGE_GEOMETRY]);
    bool is_complete = shaders[STAGE_VERTEX] && !hull == !domain && (hull || geometry);
    if (is_complete && (!hull || !tessellation_fault(hull, domain, geometry)))
        jobs_add(&device->compiler, &pre_raster_find(shaders, hull ? hull->control_points : 0)->compile, JOB_PERHAPS);
}

void pre_rasters_finish(struct gpu_device *device)
{
    FOR_EACH_VALUE (struct pre_raster, stages, &device->pre_rasters)
        device->vk.vkDestroyPipeline(device->handle, stages->library, nullptr);
    map_clear(&device->pre_rasters);
    map_clear(&device->joints);
}
