/* The DXBC container and its signatures. */
#include "shader/dxbc.h"

enum { TOTAL_SIZE_AT = 24, CHUNK_COUNT_AT = 28, HEADER_SIZE = 32, CHUNK_HEADER_SIZE = 8 };

static bool check_container(const uint8_t *bytes, size_t size, struct shader_error *error)
{
    if (!bytes || size < HEADER_SIZE || memcmp(bytes, "DXBC", 4) != 0)
        return shader_refuse(error, 0, "this is not a DXBC container");
    uint32_t total = word_at_byte(bytes, TOTAL_SIZE_AT);
    if (total > size || total < HEADER_SIZE)
        return shader_refuse(error, TOTAL_SIZE_AT, "the container claims %u bytes and has %u", total, (uint32_t)size);
    uint32_t count = word_at_byte(bytes, CHUNK_COUNT_AT);
    if (count > (total - HEADER_SIZE) / 4)
        return shader_refuse(error, CHUNK_COUNT_AT, "the list of chunks runs past the container");
    for (uint32_t at = HEADER_SIZE; at < HEADER_SIZE + 4 * count; at += 4) {
        uint32_t offset = word_at_byte(bytes, at);
        if (offset > total - CHUNK_HEADER_SIZE || word_at_byte(bytes, offset + 4) > total - CHUNK_HEADER_SIZE - offset)
            return shader_refuse(error, at, "a chunk runs past the container");
    }
    return true;
}

struct chunk dxbc_find_chunk(const uint8_t *bytes, const char *tag)
{
    for (uint32_t i = 0; i < word_at_byte(bytes, CHUNK_COUNT_AT); i++) {
        uint32_t offset = word_at_byte(bytes, HEADER_SIZE + 4 * i);
        if (!memcmp(bytes + offset, tag, 4))
            return (struct chunk){ offset + CHUNK_HEADER_SIZE, word_at_byte(bytes, offset + 4) };
    }
    return (struct chunk){};
}

static const struct signature_layout {
    char tag[5];
    bool is_output, has_stream;
    uint8_t element_size;
} layouts[] = {
    { "ISGN", false, false, 24 }, { "ISG1", false, true, 32 }, { "OSGN", true, false, 24 },
    { "OSG5", true, true, 28 },   { "OSG1", true, true, 32 },
};

/* The names point into a copy of the chunk, which follows the elements. */
static bool read_elements(const uint8_t *bytes, struct chunk chunk, const struct signature_layout *layout,
                          struct signature *signature, struct shader_error *error)
{
    enum { COMPONENT_UINT = 1, COMPONENT_SINT, MOST_ELEMENTS = 1024 };
    uint32_t count = chunk.size >= 8 ? word_at_byte(bytes, chunk.offset) : UINT32_MAX;
    uint32_t first = chunk.size >= 8 ? word_at_byte(bytes, chunk.offset + 4) : 0;
    if (count > MOST_ELEMENTS || first > chunk.size || count > (chunk.size - first) / layout->element_size)
        return shader_refuse(error, chunk.offset, "a signature runs past its chunk");

    struct signature_element *elements = allocate(count * sizeof(*elements) + chunk.size + 1);
    uint8_t *copy = memcpy(elements + count, bytes + chunk.offset, chunk.size);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t at = first + i * layout->element_size;
        if (layout->has_stream) {
            elements[i].stream = word_at_byte(copy, at);
            at += 4;
        }
        uint32_t name = word_at_byte(copy, at);
        if (name >= chunk.size) {
            free(elements);
            return shader_refuse(error, chunk.offset + at, "a semantic's name lies outside its signature");
        }
        uint32_t type = word_at_byte(copy, at + 12);
        elements[i].name = (const char *)copy + name;
        elements[i].index = word_at_byte(copy, at + 4);
        elements[i].system_value = word_at_byte(copy, at + 8);
        elements[i].number = type == COMPONENT_UINT ? NUMBER_UINT : type == COMPONENT_SINT ? NUMBER_SINT : NUMBER_FLOAT;
        elements[i].reg = MIN(word_at_byte(copy, at + 16), UINT8_MAX);
        elements[i].mask = copy[at + 20] & ALL_COMPONENTS;
    }
    *signature = (struct signature){ elements, count };
    return true;
}

/* False if there is none, too. */
static bool read_signature(const uint8_t *bytes, bool is_output, struct signature *signature,
                           struct shader_error *error)
{
    for (size_t i = 0; i < COUNT_OF(layouts); i++) {
        struct chunk chunk = dxbc_find_chunk(bytes, layouts[i].tag);
        if (chunk.offset && layouts[i].is_output == is_output)
            return read_elements(bytes, chunk, &layouts[i], signature, error);
    }
    return false;
}

bool dxbc_input_signature(const void *code, size_t size, struct signature *signature, struct shader_error *error)
{
    *error = (struct shader_error){};
    *signature = (struct signature){};
    if (check_container(code, size, error) && read_signature(code, false, signature, error))
        return true;
    return shader_refuse(error, 0, "the container has no input signature");
}

struct program *program_decode_dxbc(const void *code, size_t size, struct shader_error *error)
{
    *error = (struct shader_error){};
    if (!check_container(code, size, error))
        return nullptr;
    struct program *program = allocate(sizeof(*program));
    program->info.size = word_at_byte(code, TOTAL_SIZE_AT);
    program->info.has_level_9_code = dxbc_find_chunk(code, "Aon9").offset;
    read_signature(code, false, &program->info.inputs, error);
    read_signature(code, true, &program->info.outputs, error);

    struct chunk chunk = dxbc_find_chunk(code, "SHEX");
    if (!chunk.offset)
        chunk = dxbc_find_chunk(code, "SHDR");
    if (chunk.offset)
        dxbc_decode_code(&(struct dxbc_decoder){ .program = program, .error = error, .bytes = code }, chunk.offset,
                         chunk.size);
    else
        shader_refuse(error, 0, "the container has no shader model 4 or 5 code");
    return program_checked(program, error);
}
