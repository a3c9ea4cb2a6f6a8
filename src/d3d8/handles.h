/* Direct3D 8 names shaders and state blocks by number. Unlike interfaces, they do not keep the device alive.
 *
 * A handle is odd, which tells a vertex shader's from an FVF code. Above that bit lie the number of a slot, and then
 * how often the slot has been used, so that a deleted handle does not come to mean another object.
 */
#pragma once

#include "d3d9/device.h"

enum handle_kind { HANDLE_VERTEX_SHADER, HANDLE_PIXEL_SHADER, HANDLE_STATE_BLOCK, HANDLE_KINDS };

enum { HANDLE_SLOTS = 1 << 19 };

struct handle_slot {
    DWORD handle;
    void *object; /* null while the slot is free */
};

struct handles {
    struct com_object com;
    struct handle_table {
        ARRAY(struct handle_slot) slots;
        ARRAY(uint32_t) free;
    } tables[HANDLE_KINDS];
};

struct handles *handles_create(void);

/* The rest need the device locked. */

/* Takes over one of our own references, even when it fails. */
HRESULT handle_add(struct device *device, enum handle_kind kind, void *object, DWORD *handle);
HRESULT handle_remove(struct device *device, enum handle_kind kind, DWORD handle);

static inline uint32_t handle_slot_number(DWORD handle)
{
    return (handle / 2 - 1) % HANDLE_SLOTS;
}

/* Null if the handle was deleted, or never given out. */
static inline void *handle_find(const struct device *device, enum handle_kind kind, DWORD handle)
{
    const struct handle_table *table = &device->handles->tables[kind];
    uint32_t slot = handle_slot_number(handle);
    return slot < table->slots.count && table->slots.items[slot].handle == handle ? table->slots.items[slot].object
                                                                                  : nullptr;
}

/* Exchanges the application's reference to a new object for one of our own. Passes null through. */
static inline void *hide(void *object)
{
    if (com_keep(object))
        com_release(object);
    return object;
}
