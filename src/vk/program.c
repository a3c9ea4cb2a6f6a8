#include "vk/program.h"

#include <spirv/unified1/spirv.h>

#include "util/options.h"
#include "util/reserve.h"
#include "vk/device.h"
#include "vk/dump.h"
#include "vk/layout.h"
#include "vk/pipeline.h"
#include "vk/pre_raster.h"

static void emit(struct job *job)
{
    struct gpu_shader *shader = CONTAINER_OF(job, struct gpu_shader, emit);
    const struct gpu_program *program = shader->program;
    struct gpu_device *device = program->device;
    struct spirv *spirv = &shader->spirv;
    struct emit_options options = { shader->key, shader->link, program->stream_output,
                                    device->adapter->float_controls };
    if (program->program && !memory_would_last(program_working_bytes(program_info(program->program)->size)))
        gpu_device_give_up(device, "translating a shader");
    else if (program->program)
        program_emit(program->program, &options, spirv);
    dump_spirv(shader);
    FOR_EACH_ITEM (binding, spirv->bindings) {
        if (binding->type == BINDING_UNIFORM)
            shader->uniform_slots[shader->uniform_count++] = binding->slot;
        shader->writes_memory |= binding->type >= BINDING_STORAGE_IMAGE;
    }
    VkShaderModuleCreateInfo info = { VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0,
                                      spirv->words.count * sizeof(uint32_t), spirv->words.items };
    if (info.codeSize)
        device_check(device, CREATE(device, vkCreateShaderModule, &info, &shader->module), "making a shader module");
    free(spirv->words.items);
    memset(&spirv->words, 0, sizeof(spirv->words));
}

static void compile(struct job *job)
{
    struct gpu_shader *shader = shader_emitted(CONTAINER_OF(job, struct gpu_shader, compile));
    shader->compiled = pipeline_compile_shader(shader);
}

static void shader_init(struct gpu_shader *shader, struct gpu_program *program, const void *key)
{
    shader->program = program;
    shader->key = key;
    shader->emit.run = emit;
    shader->compile.run = compile;
}

static void shader_finish(struct gpu_device *device, struct gpu_shader *shader)
{
    device->vk.vkDestroyPipeline(device->handle, shader->compiled, nullptr);
    device->vk.vkDestroyShaderModule(device->handle, shader->module, nullptr);
    gpu_destroy(device, shader->key_buffer);
    spirv_free(&shader->spirv);
}

static void family_finish(struct gpu_device *device, struct gpu_shader *shader)
{
    FOR_EACH_VALUE (struct gpu_shader, twin, &shader->linked)
        shader_finish(device, twin);
    map_clear(&shader->linked);
    shader_finish(device, shader);
}

struct gpu_shader *shader_emitted(struct gpu_shader *shader)
{
    jobs_finish(&shader->program->device->compiler, &shader->emit);
    return shader;
}

struct gpu_shader *shader_with_link(struct gpu_shader *shader, struct shader_link link)
{
    if (!shader->program->program || same_words(&link, &shader->link, sizeof(link)))
        return shader;
    struct gpu_device *device = shader->program->device;
    mutex_lock(&device->lock);
    struct gpu_shader *twin = map_find(&shader->linked, &link, sizeof(link));
    if (!twin) {
        twin = map_add(&shader->linked, &link, sizeof(link), sizeof(*twin));
        shader_init(twin, shader->program, shader->key);
        twin->link = link;
    }
    mutex_unlock(&device->lock);
    return twin;
}

struct gpu_shader *shader_generic(const struct gpu_shader *shader)
{
    struct gpu_program *program = shader->program;
    return shader->key && program->key_size && program_key_suits_generic(program->program, shader->key)
               ? &program->plain
               : nullptr;
}

static bool compiles_ahead(const struct gpu_program *program)
{
    const struct gpu_adapter *adapter = program->device->adapter;
    if (program->stage == STAGE_COMPUTE)
        return true;
    if (!adapter->has[GPU_PIPELINE_LIBRARY] || program->stage > STAGE_PIXEL)
        return false;
    /* A software rasterizer does its real compiling at the draw, where the large generic shader is the longer wait. */
    return !program->key_size || (option_choice(OPTION_SHADER_FORM) == SHADER_FORM_AUTO &&
                                  !program->device->is_software && !program->stream_output);
}

/* Call with the device's lock. A new program has no device yet. */
static struct gpu_program *find_or_add(struct gpu_device *device, const void *identity, size_t size)
{
    struct gpu_program *program = map_find(&device->programs, identity, size);
    return program ? program : map_add(&device->programs, identity, size, sizeof(*program));
}

struct gpu_program *gpu_program_add(struct gpu_device *device, struct program *decoded, const void *code,
                                    const struct stream_output *stream_output)
{
    const struct program_info *info = program_info(decoded);
    size_t code_size = code ? info->size : 0;
    size_t output_at = sizeof(uint32_t) + align_up(code_size, 4);
    size_t size = output_at + (stream_output ? sizeof(*stream_output) : 0);
    char *identity = allocate(size);
    identity[0] = (char)info->stage;
    if (code)
        memcpy(identity + sizeof(uint32_t), code, code_size);
    if (stream_output)
        memcpy(identity + output_at, stream_output, sizeof(*stream_output));

    mutex_lock(&device->lock);
    struct gpu_program *program = find_or_add(device, identity, size);
    bool is_new = !program->device;
    if (is_new) {
        program->device = device;
        program->stage = info->stage;
        program->program = decoded;
        program->stream_output = stream_output ? (void *)((const char *)map_key(program) + output_at) : nullptr;
        program->key_size = program_key_size(decoded);
        program->hash = hash_stably(identity, size);
        shader_init(&program->plain, program, nullptr);
        pipeline_log_meet(device, program);
    }
    mutex_unlock(&device->lock);
    free(identity);
    dump_bytecode(program, code);

    if (!is_new)
        program_free(decoded);
    else if (compiles_ahead(program)) /* Generic fixed function is large, and too late for the first frame anyway. */
        jobs_add(&device->compiler, &program->plain.compile, code ? JOB_SOON : JOB_HELD);
    pre_raster_foresee(program);
    return program;
}

static bool declares_capability(const uint32_t *code, SpvCapability capability)
{
    enum { HEADER_WORDS = 5 };
    for (const uint32_t *word = code + HEADER_WORDS; (word[0] & SpvOpCodeMask) == SpvOpCapability; word += 2) {
        if (word[1] == capability)
            return true;
    }
    return false;
}

struct gpu_shader *shader_built_in(struct gpu_device *device, enum stage stage, const uint32_t *code, size_t size,
                                   const struct binding *bindings, uint32_t binding_count)
{
    uintptr_t identity[] = { UINTPTR_MAX, stage, (uintptr_t)code };
    mutex_lock(&device->lock);
    struct gpu_program *program = find_or_add(device, identity, sizeof(identity));
    if (!program->device) {
        program->device = device;
        program->stage = stage;
        shader_init(&program->plain, program, nullptr);
        struct spirv *spirv = &program->plain.spirv;
        for (size_t i = 0; i < size / sizeof(*code); i++)
            ARRAY_PUSH(spirv->words, code[i]);
        for (uint32_t i = 0; i < binding_count; i++)
            ARRAY_PUSH(spirv->bindings, bindings[i]);
        spirv->outputs = code != nullptr;
        spirv->runs_per_sample = code && declares_capability(code, SpvCapabilitySampleRateShading);
        program->hash = code ? hash_stably(code, size) : 1;
        pipeline_log_meet(device, program);
    }
    mutex_unlock(&device->lock);
    return &program->plain;
}

const struct program_info *gpu_program_info(const struct gpu_program *program)
{
    return program_info(program->program);
}

static inline struct gpu_shader *find_variant(struct gpu_program *program, const void *key, size_t size)
{
    struct gpu_shader *shader = map_find(&program->variants, key, size);
    if (!shader) {
        shader = map_add(&program->variants, key, size, sizeof(*shader));
        shader_init(shader, program, map_key(shader));
    }
    return shader;
}

struct gpu_shader *gpu_program_variant(struct gpu_program *program, const void *key)
{
    return program->key_size ? find_variant(program, key, program->key_size) : &program->plain;
}

struct gpu_shader *gpu_shader_with_windows(struct gpu_shader *shader, struct window_key key)
{
    struct gpu_program *program = shader->program;
    mutex_lock(&program->device->lock);
    struct gpu_shader *variant = find_variant(program, &key, sizeof(key));
    mutex_unlock(&program->device->lock);
    return variant;
}

void programs_finish(struct gpu_device *device)
{
    FOR_EACH_VALUE (struct gpu_program, program, &device->programs) {
        FOR_EACH_VALUE (struct gpu_shader, variant, &program->variants)
            family_finish(device, variant);
        map_clear(&program->variants);
        family_finish(device, &program->plain);
        if (program->program)
            program_free(program->program);
    }
    map_clear(&device->programs);
    layouts_finish(device);
}
