/* Gives every vtable slot an entry point of its own.
 *
 * Overlays hook a method by overwriting its first instructions. They expect the hook to run only when the application
 * calls that slot of that class: not for another slot with the same implementation, and not for an internal call. So
 * a public vtable holds thunks that jump to the implementations, and internal code calls the implementations.
 */
#pragma once

#include <stddef.h>

/* Replaces each slot of `vtbl`, which is `size` bytes long, with a new thunk. Call it once for each vtable. */
void com_create_entry_points(void *vtbl, size_t size);

/* The same when the DLL is loaded, for a vtable that its initializer fills. */
#define COM_ENTRY_POINTS(vtbl)                                        \
    [[gnu::constructor]] static void create_entry_points_##vtbl(void) \
    {                                                                 \
        com_create_entry_points(&(vtbl), sizeof(vtbl));               \
    }
