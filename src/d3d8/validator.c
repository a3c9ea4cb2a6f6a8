/* The two undocumented validators, which D3DX's assembler calls. */
#include "d3d8/layer.h"
#include "shader/token_layout.h"

#include <stdio.h>

enum { LONGEST_MESSAGE = 160 };

bool shader_version_is_in_8(enum stage stage, const DWORD *code)
{
    if (!code)
        return false;
    return stage == STAGE_VERTEX ? code[0] >= D3DVS_VERSION(1, 0) && code[0] <= D3DVS_VERSION(1, 1)
                                 : code[0] >= D3DPS_VERSION(1, 0) && code[0] <= D3DPS_VERSION(1, 4);
}

bool shader_inputs_are_loaded(const struct legacy_info *info, uint32_t registers)
{
    for (uint32_t reg = 0; reg < info->input_count; reg++) {
        if (info->input_semantics[reg] != UINT16_MAX && !(registers >> reg & 1))
            return false;
    }
    return true;
}

/* Each of these gives null, or what is wrong. */

static const char *check_inputs(const struct legacy_info *info, const DWORD *declaration, struct shader_error *error)
{
    struct token_layout layout;
    if (!token_layout_decode(declaration, SIZE_MAX, &layout, error))
        return error->cause;
    free(layout.constants.items);
    return shader_inputs_are_loaded(info, layout.registers) ? nullptr : "the declaration does not load every input";
}

static const char *check_shader(enum stage stage, const DWORD *code, const DWORD *declaration, const D3DCAPS8 *caps,
                                struct shader_error *error)
{
    if (!shader_version_is_in_8(stage, code))
        return "the code does not start with a version that Direct3D 8 has";
    if (caps && LOWORD(code[0]) > LOWORD(stage == STAGE_VERTEX ? caps->VertexShaderVersion : caps->PixelShaderVersion))
        return "the device does not have this version";
    struct program *program = program_decode_legacy(code, SIZE_MAX, error);
    if (!program)
        return error->cause;
    const struct legacy_info *info = program_info(program)->legacy;
    const char *fault = declaration ? check_inputs(info, declaration, error) : nullptr;
    if (caps && stage == STAGE_VERTEX && info->float_registers > caps->MaxVertexShaderConst)
        fault = "the shader reads a constant that the device does not have";
    program_free(program);
    return fault;
}

/* The caller frees the message, which is empty unless it was asked for. */
static HRESULT report(const char *fault, BOOL wants_message, char **message)
{
    if (message)
        *message = HeapAlloc(GetProcessHeap(), HEAP_ZERO_MEMORY, LONGEST_MESSAGE);
    if (message && *message && fault && wants_message)
        snprintf(*message, LONGEST_MESSAGE, "Validation error: %s.\n", fault);
    return fault ? E_FAIL : S_OK;
}

HRESULT WINAPI ValidateVertexShader(const DWORD *code, const DWORD *declaration, const D3DCAPS8 *caps,
                                    BOOL wants_message, char **message)
{
    struct shader_error error;
    return report(check_shader(STAGE_VERTEX, code, declaration, caps, &error), wants_message, message);
}

HRESULT WINAPI ValidatePixelShader(const DWORD *code, const D3DCAPS8 *caps, BOOL wants_message, char **message)
{
    struct shader_error error;
    return code ? report(check_shader(STAGE_PIXEL, code, nullptr, caps, &error), wants_message, message) : E_FAIL;
}
