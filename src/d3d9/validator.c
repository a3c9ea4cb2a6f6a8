/* The undocumented validator that D3DX's assembler and a few games feed one instruction at a time. */
#include "d3d9/format.h"
#include "shader/legacy.h"
#include "util/reserve.h"

enum { MOST_TOKENS = MIB }; /* shader model 3 has at most 32,768 instructions */

typedef HRESULT(WINAPI *validator_callback)(const char *file, int line, DWORD_PTR unknown, DWORD_PTR id,
                                            const char *message, void *context);

/* Windows' numbers for its messages. */
enum {
    MESSAGE_OUT_OF_ORDER = 0xeb,
    MESSAGE_BAD_VERSION_LENGTH = 0xef,
    MESSAGE_BAD_VERSION = 0xf0,
    MESSAGE_BAD_DECLARED_REGISTER = 0x12c,
    MESSAGE_BAD_SOURCE_REGISTER = 0x167,
};

struct validator {
    struct com_object com;
    enum { VALIDATOR_IDLE, VALIDATOR_READING, VALIDATOR_FAILED } phase;
    validator_callback callback;
    void *context;
    bool has_errors;
    ARRAY(DWORD) tokens;
};

static void report(struct validator *validator, const char *file, int line, DWORD_PTR id, const char *message)
{
    validator->has_errors = true;
    if (validator->callback)
        validator->callback(file, line, 0, id, message, validator->context);
}

static HRESULT WINAPI validator_Begin(struct validator *validator, validator_callback callback, void *context,
                                      DWORD_PTR unknown)
{
    validator->callback = callback;
    validator->context = context;
    if (validator->phase != VALIDATOR_IDLE) {
        report(validator, nullptr, 0, MESSAGE_OUT_OF_ORDER, "Begin was called before the last shader had ended.");
        return E_FAIL;
    }
    validator->phase = VALIDATOR_READING;
    validator->has_errors = false;
    validator->tokens.count = 0;
    return S_OK;
}

/* Games probe for ps_3_0's limit of ten inputs, and expect to hear of it at the instruction. */
static void check_inputs(struct validator *validator, const char *file, int line, const DWORD *tokens, UINT count)
{
    DWORD opcode = tokens[0] & D3DSI_OPCODE_MASK;
    if (opcode == D3DSIO_DEF || opcode == D3DSIO_DEFI || opcode == D3DSIO_DEFB || opcode == D3DSIO_COMMENT)
        return;
    for (UINT i = 2; i < count; i++) {
        DWORD type = (tokens[i] & D3DSP_REGTYPE_MASK) >> D3DSP_REGTYPE_SHIFT |
                     (tokens[i] & D3DSP_REGTYPE_MASK2) >> D3DSP_REGTYPE_SHIFT2;
        if (type == D3DSPR_INPUT && (tokens[i] & D3DSP_REGNUM_MASK) >= LEGACY_PIXEL_INPUTS)
            report(validator, file, line,
                   opcode == D3DSIO_DCL ? MESSAGE_BAD_DECLARED_REGISTER : MESSAGE_BAD_SOURCE_REGISTER,
                   "ps_3_0 has only ten input registers.");
    }
}

static HRESULT WINAPI validator_Instruction(struct validator *validator, const char *file, int line,
                                            const DWORD *tokens, UINT count)
{
    if (validator->phase != VALIDATOR_READING || !tokens || !count)
        return E_FAIL;
    if (!validator->tokens.count) {
        if (count != 1)
            report(validator, nullptr, -1, MESSAGE_BAD_VERSION_LENGTH, "The version is a single token.");
        if (tokens[0] < D3DVS_VERSION(0, 0))
            report(validator, nullptr, 0, MESSAGE_BAD_VERSION, "The shader does not start with a version.");
        if (validator->has_errors) {
            validator->phase = VALIDATOR_FAILED;
            return E_FAIL;
        }
    } else if (validator->tokens.items[0] == D3DPS_VERSION(3, 0)) {
        check_inputs(validator, file, line, tokens, count);
    }
    if (count > MOST_TOKENS - validator->tokens.count ||
        !memory_is_available(program_working_bytes((validator->tokens.count + count) * sizeof(DWORD))))
        return E_OUTOFMEMORY;
    for (UINT i = 0; i < count; i++)
        ARRAY_PUSH(validator->tokens, tokens[i]);
    return S_OK;
}

static HRESULT WINAPI validator_End(struct validator *validator)
{
    if (validator->phase != VALIDATOR_READING)
        return E_FAIL;
    validator->phase = VALIDATOR_IDLE;
    if (validator->has_errors)
        return E_FAIL;
    struct shader_error error;
    struct program *program =
        program_decode_legacy(validator->tokens.items, validator->tokens.count * sizeof(DWORD), &error);
    if (program)
        program_free(program);
    else
        report(validator, nullptr, -1, 0, error.cause);
    return program ? S_OK : E_FAIL;
}

static void validator_finish(struct com_object *object)
{
    free(((struct validator *)object)->tokens.items);
}

static void *validator_methods[] = { com_query,       com_add_ref,           com_release,
                                     validator_Begin, validator_Instruction, validator_End };

static const struct com_class validator_class = { .vtbl = validator_methods,
                                                  .size = sizeof(struct validator),
                                                  .finish = validator_finish };

void *WINAPI Direct3DShaderValidatorCreate9(void)
{
    return com_new(&validator_class, nullptr);
}
