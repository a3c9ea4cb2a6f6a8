/* A state block is a list of runs of values, each with the kind and index of the state where it starts. */
#include "d3d9/device.h"
#include "util/copy.h"
#include "util/reserve.h"

struct entry {
    enum state_kind kind;
    uint32_t index, count;
    uint32_t position; /* in `values` */
};

struct state_block {
    struct com_object com;
    bool is_predefined; /* Capture then leaves the offsets of its streams, as on Windows */
    ARRAY(struct entry) entries;
    ARRAY(uint32_t) values;
};

/* Such values lie side by side in the state, and are only bytes. */
static bool comes_in_runs(enum state_kind kind)
{
    return !state_is_object(kind) && kind < STATE_LIGHT;
}

static void *add_entry(struct state_block *block, enum state_kind kind, uint32_t index)
{
    struct entry *last = block->entries.count ? &block->entries.items[block->entries.count - 1] : nullptr;
    if (last && last->kind == kind && last->index + last->count == index && comes_in_runs(kind)) {
        last->count++;
    } else {
        block->values.count = align_up(block->values.count, sizeof(void *) / sizeof(uint32_t));
        ARRAY_PUSH(block->entries, (struct entry){ kind, index, 1, block->values.count });
    }
    uint32_t length = state_size(kind) / sizeof(uint32_t);
    ARRAY_RESERVE(block->values, length);
    void *value = memset(&block->values.items[block->values.count], 0, state_size(kind));
    block->values.count += length;
    return value;
}

static void *values_of(const struct state_block *block, const struct entry *entry)
{
    return &block->values.items[entry->position];
}

static void set_values(enum state_kind kind, void **value, const void *from, size_t count)
{
    if (state_is_object(kind) && *value != *(void *const *)from) {
        com_keep(*(void *const *)from);
        com_drop(*value);
    }
    copy_bytes(value, from, count * state_size(kind));
}

HRESULT state_block_record(struct device *device, enum state_kind kind, uint32_t index, const void *value)
{
    if (state_is_object(kind) && !state_accepts(device, *(void *const *)value))
        return D3DERR_INVALIDCALL;
    const struct state_block *block = device->recording;
    if (!memory_is_available(2 * (block->entries.count * sizeof(struct entry) + 4 * block->values.count)))
        return E_OUTOFMEMORY;
    set_values(kind, add_entry(device->recording, kind, index), value, 1);
    return D3D_OK;
}

static void capture_entry(struct state_block *block, const struct entry *entry, bool keeps_offsets)
{
    struct device *device = (struct device *)block->com.parent;
    void **value = values_of(block, entry);
    const void *current = state_find(&device->state, entry->kind, entry->index);
    struct vertex_stream stream;
    if (entry->kind == STATE_STREAM && keeps_offsets) {
        stream = device->state.streams[entry->index];
        stream.offset = ((struct vertex_stream *)value)->offset;
        current = &stream;
    }
    static const struct light absent = LIGHT_DEFAULTS;
    if (!current)
        current = entry->kind == STATE_LIGHT ? (const void *)&absent.light : &absent.enabled;
    set_values(entry->kind, value, current, entry->count);
}

HRESULT WINAPI state_block_Capture(IDirect3DStateBlock9 *iface)
{
    struct state_block *block = (struct state_block *)iface;
    LOCKED(device, block->com.parent);
    if (device->recording)
        return INVALID("a state block is being recorded");
    FOR_EACH_ITEM (entry, block->entries)
        capture_entry(block, entry, block->is_predefined);
    return D3D_OK;
}

/* A run can be thousands of words long, and the compiler does not widen same_words for a size that it cannot see. */
static bool is_same_run(const void *a, const void *b, size_t size)
{
    typedef uint64_t wide [[gnu::vector_size(16), gnu::aligned(1)]];
    wide difference = {};
    for (size_t i = 0; i < size / sizeof(wide); i++)
        difference |= ((const wide *)a)[i] ^ ((const wide *)b)[i];
    size_t done = size - size % sizeof(wide);
    return !(difference[0] | difference[1]) && same_words((const char *)a + done, (const char *)b + done, size - done);
}

/* Blocks that save and restore everything are common, and little has changed when they are applied. */
static void apply_run(struct device *device, const struct entry *entry, const char *values)
{
    size_t size = state_size(entry->kind);
    const char *current = state_find(&device->state, entry->kind, entry->index);
    if (is_same_run(current, values, entry->count * size))
        return;
    for (size_t i = 0; i < entry->count; i++) {
        if (!same_words(current + i * size, values + i * size, size))
            state_write(device, entry->kind, entry->index + i, values + i * size);
    }
}

HRESULT WINAPI state_block_Apply(IDirect3DStateBlock9 *iface)
{
    struct state_block *block = (struct state_block *)iface;
    LOCKED(device, block->com.parent);
    if (device->recording)
        return INVALID("a state block is being recorded");
    FOR_EACH_ITEM (entry, block->entries) {
        void **value = values_of(block, entry);
        /* A block that holds no declaration leaves the device's, unless that is part of the vertex shader. */
        bool is_kept = entry->kind == STATE_DECLARATION && !*value && !device->is_version_8;
        if (entry->count > 1)
            apply_run(device, entry, (const char *)value);
        else if (!is_kept)
            state_write(device, entry->kind, entry->index, value);
    }
    return D3D_OK;
}

static void state_block_finish(struct com_object *object)
{
    struct state_block *block = (struct state_block *)object;
    FOR_EACH_ITEM (entry, block->entries) {
        if (state_is_object(entry->kind))
            com_drop(*(void **)values_of(block, entry));
    }
    free(block->entries.items);
    free(block->values.items);
}

static IDirect3DStateBlock9Vtbl state_block_methods = { CHILD_METHODS, .Capture = state_block_Capture,
                                                        .Apply = state_block_Apply };
COM_ENTRY_POINTS(state_block_methods)

static const struct com_class state_block_class = {
    .vtbl = &state_block_methods,
    .iids = (const IID *const[]){ &IID_IDirect3DStateBlock9, nullptr },
    .size = sizeof(struct state_block),
    .finish = state_block_finish,
};

static void add_range(struct state_block *block, enum state_kind kind, uint32_t first, uint32_t count)
{
    for (uint32_t i = 0; i < count; i++)
        add_entry(block, kind, first + i);
}

static void add_ruled_states(struct state_block *block, uint32_t blocks)
{
    for (uint32_t i = 0; i < RENDER_STATES; i++) {
        if (render_state_rules[i].blocks & blocks)
            add_entry(block, STATE_RENDER, i);
    }
    for (uint32_t i = 0; i < LEGACY_STAGES * STAGE_STATES; i++) {
        if (stage_state_rules[i % STAGE_STATES].blocks & blocks)
            add_entry(block, STATE_STAGE, i);
    }
    for (uint32_t i = 0; i < SAMPLERS * SAMPLER_STATES; i++) {
        if (blocks & (i % SAMPLER_STATES == D3DSAMP_DMAPOFFSET ? IN_VERTEX_BLOCKS : IN_PIXEL_BLOCKS))
            add_entry(block, STATE_SAMPLER, i);
    }
}

static void add_pixel_states(struct state_block *block)
{
    add_entry(block, STATE_SHADER, STAGE_PIXEL);
    add_range(block, STATE_PIXEL_FLOAT, 0, PIXEL_FLOATS);
    add_range(block, STATE_PIXEL_INTEGER, 0, SWITCHES);
    add_range(block, STATE_PIXEL_BOOLEAN, 0, SWITCHES);
}

static void add_vertex_states(struct state_block *block, const struct device *device)
{
    add_entry(block, STATE_SHADER, STAGE_VERTEX);
    add_entry(block, STATE_DECLARATION, 0);
    add_range(block, STATE_FREQUENCY, 0, STREAMS);
    bool allows_software = device_allows_software(device);
    add_range(block, STATE_VERTEX_FLOAT, 0, allows_software ? SOFTWARE_FLOATS : VERTEX_FLOATS);
    add_range(block, STATE_VERTEX_INTEGER, 0, allows_software ? SOFTWARE_SWITCHES : SWITCHES);
    add_range(block, STATE_VERTEX_BOOLEAN, 0, allows_software ? SOFTWARE_SWITCHES : SWITCHES);
    FOR_EACH_VALUE (struct light, light, &device->state.lights) {
        uint32_t index = *(const uint32_t *)map_key(light);
        add_entry(block, STATE_LIGHT, index);
        add_entry(block, STATE_LIGHT_ENABLE, index);
    }
}

static void add_other_states(struct state_block *block)
{
    add_range(block, STATE_STREAM, 0, STREAMS);
    add_entry(block, STATE_INDICES, 0);
    add_entry(block, STATE_BASE_VERTEX, 0);
    add_range(block, STATE_TEXTURE, 0, SAMPLERS);
    add_entry(block, STATE_PALETTE, 0);
    add_entry(block, STATE_VIEWPORT, 0);
    add_entry(block, STATE_SCISSOR, 0);
    add_entry(block, STATE_MATERIAL, 0);
    add_range(block, STATE_CLIP_PLANE, 0, LEGACY_CLIP_PLANES);
    add_range(block, STATE_TRANSFORM, D3DTS_VIEW, 2);
    add_range(block, STATE_TRANSFORM, D3DTS_TEXTURE0, LEGACY_STAGES);
    add_range(block, STATE_TRANSFORM, FIRST_WORLD, WORLD_MATRICES);
}

static HRESULT WINAPI device_CreateStateBlock(IDirect3DDevice9Ex *iface, D3DSTATEBLOCKTYPE type,
                                              IDirect3DStateBlock9 **out)
{
    LOCKED(device, iface);
    if (!out || device->recording || type < D3DSBT_ALL || type > D3DSBT_VERTEXSTATE)
        return INVALID("the output is NULL, a state block is being recorded, or there is no type %u", type);
    if (!memory_is_available(4 * sizeof(struct light) * device->state.lights.count))
        return E_OUTOFMEMORY;
    struct state_block *block = com_new(&state_block_class, &device->com);
    if (!block)
        return E_OUTOFMEMORY;
    block->is_predefined = true;
    add_ruled_states(block, type == D3DSBT_ALL ? ~0u : type == D3DSBT_PIXELSTATE ? IN_PIXEL_BLOCKS : IN_VERTEX_BLOCKS);
    if (type != D3DSBT_VERTEXSTATE)
        add_pixel_states(block);
    if (type != D3DSBT_PIXELSTATE)
        add_vertex_states(block, device);
    if (type == D3DSBT_ALL)
        add_other_states(block);
    FOR_EACH_ITEM (entry, block->entries)
        capture_entry(block, entry, false);
    *out = (IDirect3DStateBlock9 *)block;
    return D3D_OK;
}

static HRESULT WINAPI device_BeginStateBlock(IDirect3DDevice9Ex *iface)
{
    LOCKED(device, iface);
    if (device->recording) /* not logged: D3DX nests this call routinely */
        return D3DERR_INVALIDCALL;
    device->recording = com_new_hidden(&state_block_class, &device->com);
    return device->recording ? D3D_OK : E_OUTOFMEMORY;
}

static HRESULT WINAPI device_EndStateBlock(IDirect3DDevice9Ex *iface, IDirect3DStateBlock9 **out)
{
    LOCKED(device, iface);
    if (!out)
        return INVALID("ppSB is NULL");
    if (!device->recording) /* not logged: it is the counterpart of a nested BeginStateBlock */
        return D3DERR_INVALIDCALL;
    *out = com_share(device->recording);
    com_drop(device->recording);
    device->recording = nullptr;
    return D3D_OK;
}

void state_block_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(CreateStateBlock);
    ADD_METHOD(BeginStateBlock);
    ADD_METHOD(EndStateBlock);
}
