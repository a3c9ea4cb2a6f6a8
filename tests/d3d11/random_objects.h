/* Seeded arguments and objects for bad_calls.c. Most are sound, so that the others meet a pipeline that is working. */
#pragma once

#include "harness/dice.h"
#include "tools.h"

enum kind {
    BUFFER,
    ARGUMENTS, /* Buffers that only ever hold small counts: a huge draw hangs a GPU on Windows too. */
    TEXTURE,
    SHADER_VIEW,
    COLOR_VIEW,
    DEPTH_VIEW,
    STORAGE_VIEW,
    VERTEX_SHADER,
    HULL_SHADER,
    DOMAIN_SHADER,
    GEOMETRY_SHADER,
    PIXEL_SHADER,
    COMPUTE_SHADER,
    LAYOUT,
    SAMPLER,
    BLEND,
    DEPTH_STENCIL,
    RASTERIZER,
    QUERY,
    PREDICATE,
    LIST,
    KIND_COUNT,
};

/* Words from 0 to 3, enough for any resource that is made here at a pitch of DATA_PITCH. */
constexpr int DATA_PITCH = 1024;
extern uint32_t random_data[64 * KIB];

DXGI_FORMAT any_format(void);

/* A live object, or sometimes null. */
void *pick(enum kind kind);
void *pick_resource(void);

/* Releases an older object of the kind, wherever it is still bound. */
void adopt(enum kind kind, void *object);

void begin_objects(void);
void create_objects(ID3D11Device *device);
void end_objects(void);
