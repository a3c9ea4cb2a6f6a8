#include "shader/token_layout.h"

#include "shader/program.h"

enum token_kind {
    TOKEN_NOTHING,
    TOKEN_STREAM,
    TOKEN_DATA,
    TOKEN_TESSELLATOR,
    TOKEN_CONSTANTS,
    TOKEN_EXTENSION,
    TOKEN_END = 7,
};

const uint16_t token_layout_semantics[TOKEN_LAYOUT_REGISTERS] = {
    LEGACY_SEMANTIC(USAGE_POSITION, 0), LEGACY_SEMANTIC(USAGE_BLEND_WEIGHT, 0), LEGACY_SEMANTIC(USAGE_BLEND_INDICES, 0),
    LEGACY_SEMANTIC(USAGE_NORMAL, 0),   LEGACY_SEMANTIC(USAGE_POINT_SIZE, 0),   LEGACY_SEMANTIC(USAGE_COLOR, 0),
    LEGACY_SEMANTIC(USAGE_COLOR, 1),    LEGACY_SEMANTIC(USAGE_TEXCOORD, 0),     LEGACY_SEMANTIC(USAGE_TEXCOORD, 1),
    LEGACY_SEMANTIC(USAGE_TEXCOORD, 2), LEGACY_SEMANTIC(USAGE_TEXCOORD, 3),     LEGACY_SEMANTIC(USAGE_TEXCOORD, 4),
    LEGACY_SEMANTIC(USAGE_TEXCOORD, 5), LEGACY_SEMANTIC(USAGE_TEXCOORD, 6),     LEGACY_SEMANTIC(USAGE_TEXCOORD, 7),
    LEGACY_SEMANTIC(USAGE_POSITION, 1), LEGACY_SEMANTIC(USAGE_NORMAL, 1),
};

struct reader {
    const uint8_t *bytes;
    size_t size;
    struct token_layout *layout; /* its size is how far we have read */
    struct shader_error *error;
    bool has_stream;
    uint32_t stream, offset;
};

#define REFUSE(reader, ...) shader_refuse((reader)->error, (reader)->layout->size, __VA_ARGS__)

static uint32_t next(struct reader *reader)
{
    if (reader->size - reader->layout->size < 4)
        return REFUSE(reader, "there is no end token, or none among the first %d", TOKEN_LAYOUT_MOST_TOKENS);
    reader->layout->size += 4;
    return word_at_byte(reader->bytes, reader->layout->size - 4);
}

static void read_data(struct reader *reader, uint32_t token)
{
    static const uint8_t type_bytes[] = { 4, 8, 12, 16, 4, 4, 4, 8 };
    uint32_t reg = BITS(token, 0, 5);
    uint32_t type = BITS(token, 16, 4);
    bool skips = BITS(token, 28, 1);
    if (!reader->has_stream) {
        REFUSE(reader, "data comes before its stream");
    } else if (skips) {
        reader->offset += 4 * BITS(token, 16, 4);
    } else if (reg >= TOKEN_LAYOUT_REGISTERS || type >= COUNT_OF(type_bytes)) {
        REFUSE(reader, "there is no register %u, or no type %u", reg, type);
    } else if (reader->offset > TOKEN_LAYOUT_MOST_OFFSET) {
        REFUSE(reader, "a register lies more than %d bytes into its vertex", TOKEN_LAYOUT_MOST_OFFSET);
    } else {
        reader->layout->registers |= 1u << reg;
        reader->layout->loads[reg] = (struct token_load){ reader->stream, type, reader->offset };
        reader->offset += type_bytes[type];
    }
}

static void read_constants(struct reader *reader, uint32_t token)
{
    for (uint32_t i = 0; i < BITS(token, 25, 4); i++) {
        struct legacy_definition constant = { .reg = BITS(token, 0, 7) + i };
        for (int component = 0; component < 4; component++) {
            uint32_t bits = next(reader);
            memcpy(&constant.value[component], &bits, sizeof(bits));
        }
        ARRAY_PUSH(reader->layout->constants, constant);
    }
}

/* False at the end. */
static bool read_token(struct reader *reader)
{
    uint32_t token = next(reader);
    switch (BITS(token, 29, 3)) {
    case TOKEN_NOTHING:
    case TOKEN_TESSELLATOR: /* only patches are tessellated */
        break;
    case TOKEN_STREAM:
        reader->has_stream = !BITS(token, 28, 1); /* or else it is the tessellator's */
        reader->stream = BITS(token, 0, 4);
        reader->offset = 0;
        break;
    case TOKEN_DATA:
        read_data(reader, token);
        break;
    case TOKEN_CONSTANTS:
        read_constants(reader, token);
        break;
    case TOKEN_EXTENSION:
        for (uint32_t i = 0; i < BITS(token, 24, 5); i++)
            next(reader);
        break;
    case TOKEN_END:
        return false;
    default:
        REFUSE(reader, "0x%08x is no kind of token", token);
    }
    return !shader_is_refused(reader->error);
}

bool token_layout_decode(const void *tokens, size_t size, struct token_layout *layout, struct shader_error *error)
{
    *layout = (struct token_layout){};
    *error = (struct shader_error){};
    struct reader reader = { .bytes = tokens,
                             .size = tokens ? MIN(size, sizeof(uint32_t) * TOKEN_LAYOUT_MOST_TOKENS) : 0,
                             .layout = layout,
                             .error = error };
    while (read_token(&reader))
        continue;
    if (!shader_is_refused(error))
        return true;
    free(layout->constants.items);
    *layout = (struct token_layout){};
    return false;
}
