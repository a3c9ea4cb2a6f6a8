/* A change of state only stores the value and notes what it outdates. This is the inside of the setters. */
#pragma once

#include "d3d9/device.h"
#include "util/reserve.h"

#define KIND(member) { offsetof(struct state, member), sizeof(((struct state *)0)->member) }

static const struct {
    uint32_t offset, size;
} kinds[] = {
    [STATE_STREAM] = KIND(streams[0]),
    [STATE_INDICES] = { offsetof(struct state, indices), sizeof(void *) },
    [STATE_DECLARATION] = { offsetof(struct state, declaration), sizeof(void *) },
    [STATE_SHADER] = { offsetof(struct state, shaders), sizeof(void *) },
    [STATE_TEXTURE] = { offsetof(struct state, textures), sizeof(void *) },
    [STATE_BASE_VERTEX] = KIND(base_vertex),
    [STATE_FREQUENCY] = KIND(frequencies[0]),
    [STATE_RENDER] = KIND(render[0]),
    [STATE_STAGE] = KIND(stages[0][0]),
    [STATE_SAMPLER] = KIND(samplers[0][0]),
    [STATE_VIEWPORT] = KIND(viewport),
    [STATE_SCISSOR] = KIND(scissor),
    [STATE_MATERIAL] = KIND(material),
    [STATE_CLIP_PLANE] = KIND(clip_planes[0]),
    [STATE_PALETTE] = KIND(palette),
    [STATE_TRANSFORM] = KIND(transforms[0]),
    [STATE_PIXEL_FLOAT] = KIND(pixel_floats[0]),
    [STATE_PIXEL_INTEGER] = KIND(pixel_integers[0]),
    [STATE_PIXEL_BOOLEAN] = KIND(pixel_booleans[0]),
    [STATE_VERTEX_FLOAT] = KIND(vertex_floats[0]),
    [STATE_VERTEX_INTEGER] = KIND(vertex_integers[0]),
    [STATE_VERTEX_BOOLEAN] = KIND(vertex_booleans[0]),
    [STATE_LIGHT] = { offsetof(struct light, light), sizeof(D3DLIGHT9) },
    [STATE_LIGHT_ENABLE] = { offsetof(struct light, enabled), sizeof(BOOL) },
};

/* Each setter gets its own copy, in which the kind is known and the rest folds away. */
#define SPECIALISED ALWAYS_INLINE

SPECIALISED void *find(struct state *state, enum state_kind kind, uint32_t index)
{
    if (kind < STATE_LIGHT)
        return (char *)state + kinds[kind].offset + (size_t)index * kinds[kind].size;
    char *light = map_find(&state->lights, &index, sizeof(index));
    return light ? light + kinds[kind].offset : nullptr;
}

static inline void *add_light(struct state *state, enum state_kind kind, uint32_t index)
{
    struct light *light = map_add(&state->lights, &index, sizeof(index), sizeof(*light));
    *light = (struct light)LIGHT_DEFAULTS;
    return (char *)light + kinds[kind].offset;
}

static inline void note_light_switch(struct state *state, struct light *light)
{
    if (light->enabled) {
        ARRAY_PUSH(state->enabled_lights, light);
        return;
    }
    size_t kept = 0;
    FOR_EACH_ITEM (other, state->enabled_lights) {
        if (*other != light)
            state->enabled_lights.items[kept++] = *other;
    }
    state->enabled_lights.count = kept;
}

static inline bool is_wrap_state(uint32_t state)
{
    return (state >= D3DRS_WRAP0 && state <= D3DRS_WRAP7) || (state >= D3DRS_WRAP8 && state <= D3DRS_WRAP15);
}

enum { RESOLVE_DEPTH_CODE = 0x7fa05000 };

/* AMD's drivers take commands through the point size. */
static inline void note_point_size(struct device *device, DWORD value)
{
    if (value == FOURCC_A2M0 || value == FOURCC_A2M1) {
        device->amd_alpha_to_coverage = value == FOURCC_A2M1;
        device->dirty |= DIRTY_BLEND;
    } else if (value != RESOLVE_DEPTH_CODE && value != FOURCC_INST) {
        device->point_size = float_from_bits(value);
    }
}

SPECIALISED void note_texture(struct device *device, uint32_t slot, const struct texture *texture)
{
    uint32_t traits = texture ? texture->storage.traits : 0;
    device->dirty_textures |= 1u << slot;
    if (traits == device->texture_traits[slot])
        return;
    device->texture_traits[slot] = traits;
    device->dirty_samplers |= 1u << slot;
    device->dirty |= slot < PIXEL_SAMPLERS ? DIRTY_PIXEL_KEY | DIRTY_STAGES : DIRTY_VERTEX_KEY;
}

SPECIALISED void note_sampler_state(struct device *device, uint32_t slot, uint32_t type, DWORD value)
{
    if (type == D3DSAMP_SRGBTEXTURE) {
        device->dirty_textures |= 1u << slot;
        if (device->texture_traits[slot] & TRAIT_SHADER_SRGB)
            device->dirty |= DIRTY_VERTEX_KEY | DIRTY_PIXEL_KEY;
        return;
    }
    device->dirty_samplers |= 1u << slot;
    if (type == D3DSAMP_MIPMAPLODBIAS && (value == FOURCC_GET4 || value == FOURCC_GET1)) {
        set_bits(&device->gathering_samplers, 1u << slot, value == FOURCC_GET4);
        device->dirty |= DIRTY_KEYS;
    }
}

SPECIALISED uint32_t transform_dirties(struct device *device, uint32_t index)
{
    if (index >= FIRST_WORLD) {
        device->world_matrices_set = MAX(device->world_matrices_set, index - FIRST_WORLD + 1);
        return DIRTY_TRANSFORMS;
    }
    if (index == D3DTS_VIEW)
        return DIRTY_TRANSFORMS | DIRTY_SCENE | DIRTY_VERTEX_STATE;
    return index == D3DTS_PROJECTION ? DIRTY_SCENE | DIRTY_PIXEL_KEY : DIRTY_MATERIAL;
}

/* Returns DIRTY bits. */
SPECIALISED uint32_t note_change(struct device *device, enum state_kind kind, uint32_t index, void *value)
{
    switch (kind) {
    case STATE_STREAM:
        device->dirty_streams |= 1u << index;
        return 0;
    case STATE_INDICES:
        device->dirty_streams |= DIRTY_INDEX_STREAM;
        return 0;
    case STATE_BASE_VERTEX:
        return 0;
    case STATE_DECLARATION:
    case STATE_FREQUENCY:
        return DIRTY_LAYOUT;
    case STATE_SHADER:
        return index == STAGE_VERTEX ? DIRTY_VERTEX_KEY : DIRTY_PIXEL_KEY;
    case STATE_TEXTURE:
        note_texture(device, index, *(struct texture **)value);
        return 0;
    case STATE_RENDER:
        if (index == D3DRS_POINTSIZE)
            note_point_size(device, *(DWORD *)value);
        if (is_wrap_state(index))
            set_bits(&device->wrapped_sets, 1u << (index - (index < D3DRS_WRAP8 ? D3DRS_WRAP0 : D3DRS_WRAP8 - 8)),
                     *(DWORD *)value);
        if (index == D3DRS_FILLMODE || (index == D3DRS_CULLMODE && device->derived.points))
            device->sent.primitive = 0;
        return render_state_rules[index].dirties;
    case STATE_STAGE:
        return stage_state_rules[index % STAGE_STATES].dirties;
    case STATE_SAMPLER:
        note_sampler_state(device, index / SAMPLER_STATES, index % SAMPLER_STATES, *(DWORD *)value);
        return 0;
    case STATE_VIEWPORT:
        return DIRTY_VIEWPORT | DIRTY_VERTEX_STATE | (device->derived.pretransformed ? DIRTY_SCENE : 0);
    case STATE_SCISSOR:
        return DIRTY_VIEWPORT;
    case STATE_MATERIAL:
        return DIRTY_MATERIAL;
    case STATE_CLIP_PLANE:
        return DIRTY_VERTEX_STATE;
    case STATE_PALETTE:
        device->palette_version++;
        device->dirty_textures = ~0u;
        return 0;
    case STATE_TRANSFORM:
        return transform_dirties(device, index);
    case STATE_PIXEL_FLOAT:
        return DIRTY_PIXEL_FLOATS;
    case STATE_PIXEL_INTEGER:
    case STATE_PIXEL_BOOLEAN:
        return DIRTY_PIXEL_SWITCHES;
    case STATE_VERTEX_FLOAT:
        device->vertex_floats_set = MAX(device->vertex_floats_set, index + 1);
        return DIRTY_VERTEX_FLOATS;
    case STATE_VERTEX_INTEGER:
    case STATE_VERTEX_BOOLEAN:
        return DIRTY_VERTEX_SWITCHES;
    case STATE_LIGHT_ENABLE:
        note_light_switch(&device->state, CONTAINER_OF(value, struct light, enabled));
        return DIRTY_SCENE | DIRTY_VERTEX_KEY;
    case STATE_LIGHT:
        return ((struct light *)value)->enabled ? DIRTY_SCENE | DIRTY_VERTEX_KEY : 0;
    }
    return 0;
}

/* These go member by member. A wider load of what the setter has just made would stall, and so would the draw's load of
 * a pointer that replace_words had stored in halves. */
static inline bool same_stream(const struct vertex_stream *a, const struct vertex_stream *b)
{
    return a->buffer == b->buffer && a->offset == b->offset && a->stride == b->stride;
}

static inline void copy_stream(struct vertex_stream *to, const struct vertex_stream *from)
{
    to->buffer = from->buffer;
    to->offset = from->offset;
    to->stride = from->stride;
}

/* Whatever is in the state is held, so no other object can have its address. One that is held already is this device's,
 * so only the first bind looks. */
static inline bool hold(struct device *device, struct com_object *object)
{
    return com_is_held(&device->holder, object) || state_hold_new(device, object);
}

SPECIALISED HRESULT store(struct device *device, enum state_kind kind, uint32_t index, const void *value)
{
    void *slot = find(&device->state, kind, index);
    if (kind >= STATE_LIGHT && !slot)
        slot = add_light(&device->state, kind, index);
    if (kind == STATE_STREAM ? same_stream(slot, value) : same_words(slot, value, kinds[kind].size))
        return D3D_OK;
    if (state_is_object(kind) && !hold(device, *(void *const *)value))
        return D3DERR_INVALIDCALL;
    if (kind == STATE_STREAM)
        copy_stream(slot, value);
    else
        memcpy(slot, value, kinds[kind].size);
    uint32_t dirties = note_change(device, kind, index, slot);
    device->dirty |= dirties;
    return D3D_OK;
}

/* With the device locked. */
SPECIALISED HRESULT store_or_record(struct device *device, enum state_kind kind, uint32_t index, const void *value)
{
    if (__builtin_expect(device->recording != nullptr, false))
        return state_block_record(device, kind, index, value);
    /* Any index makes a light. */
    if (kind >= STATE_LIGHT && !find(&device->state, kind, index) &&
        !memory_is_available(map_growth_bytes(&device->state.lights)))
        return E_OUTOFMEMORY;
    return store(device, kind, index, value);
}

SPECIALISED HRESULT set(void *iface, enum state_kind kind, uint32_t index, const void *value)
{
    LOCKED(device, iface);
    return value ? store_or_record(device, kind, index, value) : INVALID("the value is NULL");
}

/* Unbinding a stream leaves its offset and stride. */
SPECIALISED HRESULT set_stream(void *iface, UINT index, void *buffer, UINT offset, UINT stride)
{
    if (index >= STREAMS)
        return INVALID("there is no stream %u", index);
    const struct vertex_stream *old = &((struct device *)iface)->state.streams[index];
    struct vertex_stream stream = { buffer, buffer ? offset : old->offset, buffer ? stride : old->stride };
    return set(iface, STATE_STREAM, index, &stream);
}

SPECIALISED struct declaration *find_fvf_declaration(struct device *device, DWORD fvf)
{
    if (!device->last_fvf_declaration || device->last_fvf_declaration->fvf != fvf)
        device->last_fvf_declaration = declaration_from_fvf(device, fvf);
    return device->last_fvf_declaration;
}
