#include "d3d11/shader.h"

#include "d3d10/interfaces.h"
#include "d3d11/checksum.h"
#include "util/reserve.h"
#include "vk/lacks.h"

static void shader_finish(struct com_object *object)
{
    struct shader *shader = (struct shader *)object;
    free(shader->code);
    free(shader->stream_output);
    free(shader->classes);
    FOR_EACH_VALUE (struct resource *, table, &shader->class_tables)
        com_drop(*table);
    map_clear(&shader->class_tables);
}

/* The six interfaces add no method to ID3D11DeviceChild. */
static ID3D11DeviceChildVtbl shader_vtbls[STAGE_COUNT] = {
    { CHILD_METHODS }, { CHILD_METHODS }, { CHILD_METHODS }, { CHILD_METHODS }, { CHILD_METHODS }, { CHILD_METHODS },
};
COM_ENTRY_POINTS(shader_vtbls)

#define SHADER_CLASS(stage, type)                   \
    [stage] = { .vtbl = &shader_vtbls[stage],       \
                .iids = CHILD_IIDS(&IID_##type),    \
                .size = sizeof(struct shader),      \
                .find_interface = d3d10_find_child, \
                .finish = shader_finish }

static const struct com_class shader_classes[] = {
    SHADER_CLASS(STAGE_VERTEX, ID3D11VertexShader),     SHADER_CLASS(STAGE_PIXEL, ID3D11PixelShader),
    SHADER_CLASS(STAGE_GEOMETRY, ID3D11GeometryShader), SHADER_CLASS(STAGE_HULL, ID3D11HullShader),
    SHADER_CLASS(STAGE_DOMAIN, ID3D11DomainShader),     SHADER_CLASS(STAGE_COMPUTE, ID3D11ComputeShader),
};

/* Wine's compiler answers a level-9 profile with plain shader model 4.0, but it signs its work. */
static bool is_from_wine(const char *code, size_t size)
{
    static const char creator[] = "vkd3d-shader";
    for (size_t i = 0; i + sizeof(creator) <= size; i++) {
        if (code[i] == creator[0] && !memcmp(code + i, creator, sizeof(creator) - 1))
            return true;
    }
    return false;
}

static D3D_FEATURE_LEVEL least_level(const struct program_info *info, const void *code)
{
    if (info->has_level_9_code)
        return D3D_FEATURE_LEVEL_9_1;
    if (info->major > 4)
        return D3D_FEATURE_LEVEL_11_0;
    if (info->minor)
        return D3D_FEATURE_LEVEL_10_1;
    return info->stage <= STAGE_PIXEL && is_from_wine(code, info->size) ? D3D_FEATURE_LEVEL_9_1
                                                                        : D3D_FEATURE_LEVEL_10_0;
}

static struct gpu_program *add_program(const struct shader *shader, struct program *program, const void *code)
{
    return gpu_program_add(child_device(shader)->gpu, program, code, shader->stream_output);
}

struct gpu_shader *shader_join_stream_output(struct shader *geometry, const struct shader *source)
{
    mutex_lock(&geometry->lock);
    if (geometry->joined_to != source->gpu) {
        struct shader_error error;
        struct program *program = program_decode_dxbc(source->code, source->code_size, &error);
        geometry->joined =
            program ? gpu_program_variant(add_program(geometry, program, source->code), nullptr) : nullptr;
        geometry->joined_to = source->gpu;
    }
    struct gpu_shader *joined = geometry->joined;
    mutex_unlock(&geometry->lock);
    return joined;
}

static bool can_precede_geometry(enum stage stage)
{
    return stage == STAGE_VERTEX || stage == STAGE_DOMAIN;
}

static const char *shader_check(struct shader *shader, const struct program_info *info, const void *code,
                                const struct stream_declaration *declaration)
{
    if (!dxbc_is_intact(code))
        return "the checksum of the bytecode is wrong";
    if (info->stage != shader->stage && !(declaration && can_precede_geometry(info->stage)))
        return "the bytecode is for another stage";
    if (child_device(shader)->level < least_level(info, code))
        return "the shader model is above the device's feature level";
    if (!declaration)
        return nullptr;
    if (info->stage != shader->stage && !declaration->entry_count)
        return "NumEntries is 0, and the bytecode is not a geometry shader";
    shader->stream_output = allocate(sizeof(*shader->stream_output));
    return stream_output_convert(child_device(shader), declaration, &info->outputs, shader->stream_output);
}

static HRESULT shader_init(struct shader *shader, const void *code, size_t size,
                           const struct stream_declaration *declaration)
{
    if (!code)
        return REJECT(E_INVALIDARG, "there is no bytecode");
    if (!memory_is_available(program_working_bytes(size)))
        return E_OUTOFMEMORY;
    struct shader_error error;
    struct program *program = program_decode_dxbc(code, size, &error);
    if (!program)
        return REJECT(E_INVALIDARG, "%s, at byte %u", error.cause, error.offset);
    const struct program_info *info = program_info(program);
    const char *fault = shader_check(shader, info, code, declaration);
    if (fault) {
        program_free(program);
        return REJECT(E_INVALIDARG, "%s", fault);
    }
    const char *lack = gpu_lacks_for_shader(child_device(shader)->adapter, info);
    if (lack) {
        program_free(program);
        return REJECT(E_INVALIDARG, "the shader needs %s", lack);
    }
    /* This one only adds stream output to the stage before it, which most likely has the code that is given. */
    if (info->stage != shader->stage) {
        add_program(shader, program, code);
        return S_OK;
    }
    if (can_precede_geometry(shader->stage)) {
        shader->code_size = info->size;
        shader->code = duplicate(code, info->size);
        if (!shader->code) {
            program_free(program);
            return E_OUTOFMEMORY;
        }
    }
    shader->classes = dxbc_classes(code);
    struct gpu_program *added = add_program(shader, program, code);
    shader->info = gpu_program_info(added);
    view_conflicts_init(&shader->conflicts, shader->info);
    shader->gpu = gpu_program_variant(added, nullptr);
    return S_OK;
}

static HRESULT shader_create(void *device, enum stage stage, const void *code, size_t size,
                             const struct stream_declaration *declaration, void *out)
{
    struct shader *shader = com_new(&shader_classes[stage], device);
    if (!shader)
        return child_hand_over(nullptr, E_OUTOFMEMORY, out);
    shader->stage = stage;
    return child_hand_over(shader, shader_init(shader, code, size, declaration), out);
}

#define CREATE_SHADER(name, stage)                                                                 \
    static HRESULT WINAPI device_Create##name(ID3D11Device5 *iface, const void *code, SIZE_T size, \
                                              ID3D11ClassLinkage *linkage, ID3D11##name **out)     \
    {                                                                                              \
        return shader_create(iface, stage, code, size, nullptr, (void *)out);                      \
    }

CREATE_SHADER(VertexShader, STAGE_VERTEX)
CREATE_SHADER(PixelShader, STAGE_PIXEL)
CREATE_SHADER(GeometryShader, STAGE_GEOMETRY)
CREATE_SHADER(HullShader, STAGE_HULL)
CREATE_SHADER(DomainShader, STAGE_DOMAIN)
CREATE_SHADER(ComputeShader, STAGE_COMPUTE)

static HRESULT WINAPI device_CreateGeometryShaderWithStreamOutput(ID3D11Device5 *iface, const void *code, SIZE_T size,
                                                                  const D3D11_SO_DECLARATION_ENTRY *entries,
                                                                  UINT entry_count, const UINT *strides,
                                                                  UINT stride_count, UINT rasterized_stream,
                                                                  ID3D11ClassLinkage *linkage,
                                                                  ID3D11GeometryShader **out)
{
    struct stream_declaration declaration = { entries, entry_count, strides, stride_count, rasterized_stream };
    return shader_create(iface, STAGE_GEOMETRY, code, size, &declaration, (void *)out);
}

void shader_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateVertexShader);
    DEVICE_METHOD(CreatePixelShader);
    DEVICE_METHOD(CreateGeometryShader);
    DEVICE_METHOD(CreateHullShader);
    DEVICE_METHOD(CreateDomainShader);
    DEVICE_METHOD(CreateComputeShader);
    DEVICE_METHOD(CreateGeometryShaderWithStreamOutput);
}
