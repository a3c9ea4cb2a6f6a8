/* The device's table of state objects. It holds a reference to each, and forgets unused ones when it fills up. */
#include "d3d11/states.h"

enum { MOST_STATES = D3D11_REQ_SAMPLER_OBJECT_COUNT_PER_DEVICE, STATES_BEFORE_PRUNING = 2048 };

/* Only the table can hand out an object that nothing else refers to, and the table is locked. */
static void prune(struct map *table)
{
    ARRAY(struct com_object **) unused = {};
    FOR_EACH_VALUE (struct com_object *, entry, table) {
        if (atomic_load(&(*entry)->own_refs) == 1)
            ARRAY_PUSH(unused, entry);
    }
    FOR_EACH_ITEM (entry, unused) {
        com_drop(**entry);
        map_remove(table, (void *)*entry);
    }
    free((void *)unused.items);
}

static HRESULT find_or_add(const struct state_type *type, struct device *device, const void *desc, void **out)
{
    struct map *table = &device->states[type->kind];
    void **entry = (void **)map_find(table, desc, type->desc_size);
    if (entry) {
        *out = com_share(*entry);
        return S_OK;
    }
    if (table->count >= STATES_BEFORE_PRUNING)
        prune(table);
    if (table->count >= MOST_STATES)
        return REJECT(D3D11_ERROR_TOO_MANY_UNIQUE_STATE_OBJECTS, "a device has at most 4096 states of one kind");

    char *state = com_new(&type->class, &device->com);
    if (!state)
        return E_OUTOFMEMORY;
    *out = state;
    memcpy(state + type->desc_offset, desc, type->desc_size);
    HRESULT result = type->init(state);
    if (SUCCEEDED(result))
        *(void **)map_add(table, desc, type->desc_size, sizeof(void *)) = com_keep(state);
    return result;
}

HRESULT state_create(const struct state_type *type, void *device, const void *desc, void *out)
{
    void *state = nullptr;
    mutex_lock(&device_from(device)->states_lock);
    HRESULT result = find_or_add(type, device, desc, &state);
    mutex_unlock(&device_from(device)->states_lock);
    return child_hand_over(state, result, out);
}

void states_clear(struct device *device)
{
    for (int kind = 0; kind < STATE_KIND_COUNT; kind++) {
        FOR_EACH_VALUE (struct com_object *, entry, &device->states[kind])
            com_drop(*entry);
        map_clear(&device->states[kind]);
    }
}

void states_add_methods(ID3D11Device5Vtbl *vtbl)
{
    blend_state_add_methods(vtbl);
    depth_stencil_state_add_methods(vtbl);
    raster_state_add_methods(vtbl);
    sampler_add_methods(vtbl);
}
