/* Shaders by handle. A vertex shader is a declaration, with or without code; an FVF code also stands for one. */
#include "d3d8/handles.h"
#include "d3d8/layer.h"
#include "d3d9/state_change.h"
#include "shader/token_layout.h"

struct vertex_shader {
    struct com_object com;
    struct declaration *declaration;
    struct shader *shader; /* null for fixed function */
    struct token_layout layout;
    void *tokens;
};

static void vertex_shader_finish(struct com_object *object)
{
    struct vertex_shader *vertex = (struct vertex_shader *)object;
    com_drop(vertex->declaration);
    com_drop(vertex->shader);
    free(vertex->layout.constants.items);
    free(vertex->tokens);
}

static HRESULT create_shader(struct device *device, enum stage stage, const DWORD *code, struct shader **out)
{
    if (!shader_version_is_in_8(stage, code))
        return INVALID("the code is NULL, for the other stage, or of a model that Direct3D 8 does not have");
    HRESULT result = stage == STAGE_VERTEX ? DEVICE_9(CreateVertexShader, device, code, (void *)out)
                                           : DEVICE_9(CreatePixelShader, device, code, (void *)out);
    hide(*out);
    return result;
}

static HRESULT create_declaration(struct device *device, const struct token_layout *layout, struct declaration **out)
{
    D3DVERTEXELEMENT9 elements[TOKEN_LAYOUT_REGISTERS + 1];
    uint32_t count = 0;
    FOR_EACH_BIT (reg, layout->registers) {
        elements[count++] = (D3DVERTEXELEMENT9){ .Stream = layout->loads[reg].stream,
                                                 .Offset = layout->loads[reg].offset,
                                                 .Type = layout->loads[reg].type,
                                                 .Usage = token_layout_semantics[reg] / 16,
                                                 .UsageIndex = token_layout_semantics[reg] % 16 };
    }
    elements[count] = (D3DVERTEXELEMENT9)D3DDECL_END();
    HRESULT result = DEVICE_9(CreateVertexDeclaration, device, elements, (void *)out);
    hide(*out);
    return result;
}

static HRESULT vertex_shader_init(struct vertex_shader *vertex, struct device *device, const DWORD *tokens,
                                  const DWORD *code)
{
    struct token_layout *layout = &vertex->layout;
    struct shader_error error;
    if (!token_layout_decode(tokens, SIZE_MAX, layout, &error))
        return INVALID("bad declaration before byte %u: %s", error.offset, error.cause);
    if (!code && (layout->registers >> TOKEN_LAYOUT_NORMAL & 1) &&
        layout->loads[TOKEN_LAYOUT_NORMAL].type != D3DDECLTYPE_FLOAT3)
        return INVALID("a normal for fixed function must be three floats");
    vertex->tokens = duplicate(tokens, layout->size);
    if (!vertex->tokens)
        return E_OUTOFMEMORY;
    HRESULT result = create_declaration(device, layout, &vertex->declaration);
    if (SUCCEEDED(result) && code)
        result = create_shader(device, STAGE_VERTEX, code, &vertex->shader);
    if (vertex->shader && !shader_inputs_are_loaded(vertex->shader->info, layout->registers))
        return INVALID("the shader reads a register that the declaration does not load");
    return result;
}

static HRESULT WINAPI device_8_CreateVertexShader(struct device *iface, const DWORD *tokens, const DWORD *code,
                                                  DWORD *handle, DWORD usage)
{
    static const struct com_class class = { .size = sizeof(struct vertex_shader), .finish = vertex_shader_finish };
    LOCKED(device, iface);
    if (!handle)
        return INVALID("the output is NULL");
    *handle = 0;
    struct vertex_shader *vertex = com_new_hidden(&class, nullptr);
    HRESULT result = vertex ? vertex_shader_init(vertex, device, tokens, code) : E_OUTOFMEMORY;
    if (FAILED(result)) {
        com_drop(vertex);
        return result;
    }
    result = handle_add(device, HANDLE_VERTEX_SHADER, vertex, handle);
    if (SUCCEEDED(result))
        vertex->declaration->fvf = *handle;
    return result;
}

static inline bool is_fvf(DWORD code)
{
    enum { RESERVED = 0x6000 | D3DFVF_RESERVED0 };
    return !(code & RESERVED) && (code & D3DFVF_TEXCOUNT_MASK) <= D3DFVF_TEX8;
}

/* The declaration's constants go to the registers, where they stay until something else is put there. */
static void load_constants(struct device *device, const struct token_layout *layout)
{
    FOR_EACH_ITEM (constant, layout->constants)
        DEVICE_9(SetVertexShaderConstantF, device, constant->reg, constant->value, 1);
}

static HRESULT WINAPI device_8_SetVertexShader(struct device *iface, DWORD handle)
{
    LOCKED(device, iface);
    struct declaration *declaration = nullptr;
    struct shader *shader = nullptr;
    if (!is_fvf(handle)) {
        const struct vertex_shader *vertex = handle_find(device, HANDLE_VERTEX_SHADER, handle);
        if (!vertex)
            return INVALID("%#lx is neither a vertex shader nor an FVF code", handle);
        declaration = vertex->declaration;
        shader = vertex->shader;
        if (vertex->layout.constants.count)
            load_constants(device, &vertex->layout);
    } else if (handle) {
        declaration = find_fvf_declaration(device, handle);
        if (!declaration)
            return E_OUTOFMEMORY;
    }
    store_or_record(device, STATE_DECLARATION, 0, &declaration);
    return store_or_record(device, STATE_SHADER, STAGE_VERTEX, &shader);
}

static HRESULT WINAPI device_8_GetVertexShader(struct device *iface, DWORD *handle)
{
    return DEVICE_9(GetFVF, iface, handle);
}

static void unbind(struct device *device, enum state_kind kind, uint32_t index)
{
    const void *none = nullptr;
    state_write(device, kind, index, &none);
}

static HRESULT WINAPI device_8_DeleteVertexShader(struct device *iface, DWORD handle)
{
    LOCKED(device, iface);
    const struct vertex_shader *vertex = handle_find(device, HANDLE_VERTEX_SHADER, handle);
    if (vertex && vertex->declaration == device->state.declaration) {
        unbind(device, STATE_DECLARATION, 0);
        unbind(device, STATE_SHADER, STAGE_VERTEX);
    }
    return handle_remove(device, HANDLE_VERTEX_SHADER, handle);
}

static HRESULT WINAPI device_8_GetVertexShaderDeclaration(struct device *iface, DWORD handle, void *out, UINT *size)
{
    LOCKED(device, iface);
    const struct vertex_shader *vertex = handle_find(device, HANDLE_VERTEX_SHADER, handle);
    return vertex ? shader_give_tokens(vertex->tokens, vertex->layout.size, out, size)
                  : INVALID("there is no vertex shader %#lx", handle);
}

static HRESULT WINAPI device_8_GetVertexShaderFunction(struct device *iface, DWORD handle, void *out, UINT *size)
{
    LOCKED(device, iface);
    const struct vertex_shader *vertex = handle_find(device, HANDLE_VERTEX_SHADER, handle);
    if (!vertex)
        return INVALID("there is no vertex shader %#lx", handle);
    return vertex->shader ? shader_give_tokens(vertex->shader->code, vertex->shader->size, out, size)
                          : shader_give_tokens(nullptr, 0, out, size);
}

static HRESULT WINAPI device_8_CreatePixelShader(struct device *iface, const DWORD *code, DWORD *handle)
{
    LOCKED(device, iface);
    if (!handle)
        return INVALID("the output is NULL");
    *handle = 0;
    struct shader *shader = nullptr;
    HRESULT result = create_shader(device, STAGE_PIXEL, code, &shader);
    if (FAILED(result))
        return result;
    result = handle_add(device, HANDLE_PIXEL_SHADER, shader, handle);
    if (SUCCEEDED(result))
        shader->handle = *handle;
    return result;
}

static HRESULT WINAPI device_8_SetPixelShader(struct device *iface, DWORD handle)
{
    LOCKED(device, iface);
    const struct shader *shader = handle ? handle_find(device, HANDLE_PIXEL_SHADER, handle) : nullptr;
    if (handle && !shader)
        return INVALID("there is no pixel shader %#lx", handle);
    return store_or_record(device, STATE_SHADER, STAGE_PIXEL, &shader);
}

static HRESULT WINAPI device_8_GetPixelShader(struct device *iface, DWORD *handle)
{
    LOCKED(device, iface);
    if (!handle)
        return INVALID("the output is NULL");
    const struct shader *shader = device->state.shaders[STAGE_PIXEL];
    *handle = shader ? shader->handle : 0;
    return D3D_OK;
}

static HRESULT WINAPI device_8_DeletePixelShader(struct device *iface, DWORD handle)
{
    LOCKED(device, iface);
    if (handle_find(device, HANDLE_PIXEL_SHADER, handle) == device->state.shaders[STAGE_PIXEL])
        unbind(device, STATE_SHADER, STAGE_PIXEL);
    return handle_remove(device, HANDLE_PIXEL_SHADER, handle);
}

static HRESULT WINAPI device_8_GetPixelShaderFunction(struct device *iface, DWORD handle, void *out, UINT *size)
{
    LOCKED(device, iface);
    const struct shader *shader = handle_find(device, HANDLE_PIXEL_SHADER, handle);
    return shader ? shader_give_tokens(shader->code, shader->size, out, size)
                  : INVALID("there is no pixel shader %#lx", handle);
}

void shaders_add_methods_8(IDirect3DDevice8Vtbl *methods)
{
    ADD_METHOD_8(CreateVertexShader);
    ADD_ACCESSORS_8(VertexShader);
    ADD_METHOD_8(DeleteVertexShader);
    ADD_METHOD_8(GetVertexShaderDeclaration);
    ADD_METHOD_8(GetVertexShaderFunction);
    ADD_METHOD_8(CreatePixelShader);
    ADD_ACCESSORS_8(PixelShader);
    ADD_METHOD_8(DeletePixelShader);
    ADD_METHOD_8(GetPixelShaderFunction);
}
