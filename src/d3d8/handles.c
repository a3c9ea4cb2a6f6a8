#include "d3d8/handles.h"

#include "util/reserve.h"

static void handles_finish(struct com_object *object)
{
    for (int kind = 0; kind < HANDLE_KINDS; kind++) {
        struct handle_table *table = &((struct handles *)object)->tables[kind];
        FOR_EACH_ITEM (slot, table->slots)
            com_drop(slot->object);
        free(table->slots.items);
        free(table->free.items);
    }
}

struct handles *handles_create(void)
{
    static const struct com_class class = { .size = sizeof(struct handles), .finish = handles_finish };
    return com_new_hidden(&class, nullptr);
}

HRESULT handle_add(struct device *device, enum handle_kind kind, void *object, DWORD *handle)
{
    struct handle_table *table = &device->handles->tables[kind];
    uint32_t number = table->slots.count;
    if (table->free.count) {
        number = table->free.items[--table->free.count];
        table->slots.items[number].handle += 2 * HANDLE_SLOTS;
    } else if (!memory_is_available(2 * sizeof(struct handle_slot) * number)) {
        com_drop(object);
        return E_OUTOFMEMORY;
    } else if (number < HANDLE_SLOTS - 2) { /* games take all ones, like zero, for no handle */
        ARRAY_PUSH(table->slots, (struct handle_slot){ 2 * (number + 1) + 1, nullptr });
    } else {
        com_drop(object);
        return REJECT(E_OUTOFMEMORY, "there are %u handles of one kind already", number);
    }
    table->slots.items[number].object = object;
    *handle = table->slots.items[number].handle;
    return D3D_OK;
}

HRESULT handle_remove(struct device *device, enum handle_kind kind, DWORD handle)
{
    struct handle_table *table = &device->handles->tables[kind];
    void *object = handle_find(device, kind, handle);
    if (!object) /* not logged: cleanup code routinely deletes 0, an FVF code or a deleted handle */
        return D3DERR_INVALIDCALL;
    table->slots.items[handle_slot_number(handle)].object = nullptr;
    ARRAY_PUSH(table->free, handle_slot_number(handle));
    com_drop(object);
    return D3D_OK;
}
