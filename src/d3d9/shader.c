#include "d3d9/device.h"
#include "vk/lacks.h"

HRESULT shader_give_tokens(const void *tokens, uint32_t size, void *out, UINT *room)
{
    if (!room || (out && *room < size))
        return INVALID("the size is NULL or too small");
    *room = size;
    if (out && size)
        memcpy(out, tokens, size);
    return D3D_OK;
}

static HRESULT WINAPI shader_GetFunction(struct shader *shader, void *code, UINT *size)
{
    return shader_give_tokens(shader->code, shader->size, code, size);
}

static void shader_finish(struct com_object *object)
{
    struct shader *shader = (struct shader *)object;
    gpu_user_leave(&shader->user, (struct device *)object->parent);
    free(shader->code);
}

static void set_program(struct shader *shader, struct device *device, struct program *program)
{
    shader->program = gpu_program_add(device->gpu, program, shader->code, nullptr);
    shader->info = gpu_program_info(shader->program)->legacy;
    shader->capture_program = nullptr;
    shader->variant = nullptr;
}

static void shader_move(struct gpu_user *user, struct device *device, struct gpu_device *old)
{
    struct shader *shader = CONTAINER_OF(user, struct shader, user);
    struct shader_error error;
    set_program(shader, device, program_decode_legacy(shader->code, shader->size, &error));
}

static IDirect3DVertexShader9Vtbl vertex_methods = { CHILD_METHODS, .GetFunction = (void *)shader_GetFunction };
COM_ENTRY_POINTS(vertex_methods)
static IDirect3DPixelShader9Vtbl pixel_methods = { CHILD_METHODS, .GetFunction = (void *)shader_GetFunction };
COM_ENTRY_POINTS(pixel_methods)

static const struct com_class shader_classes[] = {
    [STAGE_VERTEX] = { .vtbl = &vertex_methods, .iids = (const IID *const[]){ &IID_IDirect3DVertexShader9, nullptr },
                       .size = sizeof(struct shader), .finish = shader_finish, },
    [STAGE_PIXEL] = { .vtbl = &pixel_methods, .iids = (const IID *const[]){ &IID_IDirect3DPixelShader9, nullptr },
                      .size = sizeof(struct shader), .finish = shader_finish, },
};

static HRESULT shader_create(struct device *device, enum stage stage, const DWORD *code, struct shader **out)
{
    if (!code || !out)
        return INVALID("an argument is NULL");
    if (stage == STAGE_PIXEL) /* a failed CreateVertexShader leaves its output unchanged */
        *out = nullptr;
    struct shader_error error;
    struct program *program = program_decode_legacy(code, SIZE_MAX, &error);
    if (!program && error.is_out_of_memory)
        return E_OUTOFMEMORY;
    if (!program)
        return INVALID("bad bytecode at byte %u: %s", error.offset, error.cause);
    const struct program_info *info = program_info(program);
    bool needs_software = info->legacy->float_registers > VERTEX_FLOATS || info->legacy->switch_registers > SWITCHES;
    if (info->stage != stage || (needs_software && !device_allows_software(device))) {
        program_free(program);
        return INVALID("the shader is for the other stage, or has more constants than hardware processing");
    }
    const char *lack = gpu_lacks_for_shader(device->adapter, info);
    if (lack) {
        program_free(program);
        return INVALID("the shader needs %s", lack);
    }
    struct shader *shader = com_new(&shader_classes[stage], &device->com);
    if (!shader || !(shader->code = duplicate(code, info->size))) {
        if (shader)
            com_release(shader);
        program_free(program);
        return E_OUTOFMEMORY;
    }
    shader->version = info->major << 8 | info->minor;
    shader->needs_software = needs_software;
    shader->size = info->size;
    KEEPING_GPU(device);
    set_program(shader, device, program);
    shader->user.move = shader_move;
    gpu_user_join(&shader->user, device);
    *out = shader;
    return D3D_OK;
}

static HRESULT WINAPI device_CreateVertexShader(IDirect3DDevice9Ex *iface, const DWORD *code,
                                                IDirect3DVertexShader9 **out)
{
    return shader_create((struct device *)iface, STAGE_VERTEX, code, (struct shader **)out);
}

static HRESULT WINAPI device_CreatePixelShader(IDirect3DDevice9Ex *iface, const DWORD *code,
                                               IDirect3DPixelShader9 **out)
{
    return shader_create((struct device *)iface, STAGE_PIXEL, code, (struct shader **)out);
}

void shader_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(CreateVertexShader);
    ADD_METHOD(CreatePixelShader);
}
