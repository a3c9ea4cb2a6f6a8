/* Each draws once with a shader, beside a partner that feeds all of its inputs or uses all of its outputs, so that the
 * driver compiles the whole of it. They give false if the layer refuses the shader. */
#pragma once

#include "../bench.h"
#include "util/log.h"

bool draw_with_tokens(struct bytecode code, bool is_vertex);
bool draw_with_container(struct bytecode code, char stage);

/* Binds a geometry, hull or domain shader, with the topology and the other tessellation stage that it needs. */
bool bind_middle_stage(struct bytecode code, char stage);

enum { REGISTERS = 32 };

struct element {
    uint32_t name, index, system_value, type, reg, masks;
};

struct signature {
    const char *chunk; /* names are offsets from here */
    struct element elements[4 * REGISTERS];
    uint32_t count;
};

/* Both take the first letters of a tag, and give nothing if the container has no such chunk. A signature holds only
 * stream 0. */
const uint32_t *find_chunk(struct bytecode code, const char *tag);
struct signature find_signature(struct bytecode code, const char *tag);

struct text {
    char characters[4096];
};

[[gnu::format(LOG_FORMAT, 2, 3)]] void append(struct text *text, const char *format, ...);
