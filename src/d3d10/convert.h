/* Between the two versions. Most of their structs and enums are laid out alike, and are passed on as they are. */
#pragma once

#include "d3d10/interfaces.h"
#include "d3d11/context.h"

#include <d3d10_1.h>

/* Both pass null through, and keep the count of references as it is. */
void *to_10(void *child);

static inline void *to_11(const void *iface)
{
    return com_owner(iface);
}

/* Turns what a Direct3D 11 method has returned into Direct3D 10 interfaces, in place. `array` may be null. */
static inline void all_to_10(void *array, UINT count)
{
    for (UINT i = 0; array && i < count; i++)
        ((void **)array)[i] = to_10(((void **)array)[i]);
}

/* The immediate context, from a Direct3D 10 device or child. */
static inline ID3D11DeviceContext4 *context_of(const void *iface)
{
    struct com_object *object = com_owner(iface);
    return device_context(device_from(object->parent ? object->parent : object));
}

enum { BIND_FLAGS_10 = 2 * D3D10_BIND_DEPTH_STENCIL - 1 };

/* Each drops the flags that the other version lacks. */
UINT misc_flags_to_10(UINT flags);
UINT misc_flags_to_11(UINT flags);

extern ID3D10BufferVtbl buffer_vtbl_10;
extern ID3D10Texture1DVtbl texture_1d_vtbl_10;
extern ID3D10Texture2DVtbl texture_2d_vtbl_10;
extern ID3D10Texture3DVtbl texture_3d_vtbl_10;

void WINAPI child_GetDevice_10(void *iface, ID3D10Device **device);

#define CHILD_METHODS_10 OBJECT_METHODS, .GetDevice = (void *)child_GetDevice_10
#define METHOD_10(name) (vtbl->name = (void *)device_10_##name)

void creation_add_methods_10(ID3D10Device1Vtbl *vtbl);
void pipeline_add_methods_10(ID3D10Device1Vtbl *vtbl);
