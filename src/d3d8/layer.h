/* Direct3D 8 is another set of methods on the Direct3D 9 objects.
 *
 * Nothing in d3d8.dll shows a Direct3D 9 interface, so an object's one vtable is exchanged before the application first
 * sees it. Pointers then need no converting, and a method that both versions share is the same function in both.
 */
#pragma once

#include "d3d8/api.h"
#include "d3d9/device.h"

/* An object's Direct3D 9 methods, which its class still has. */
#define METHODS_9(interface, object) ((const interface##Vtbl *)((struct com_object *)(object))->class->vtbl)

/* Calls the device's Direct3D 9 method. */
#define DEVICE_9(method, device, ...) \
    METHODS_9(IDirect3DDevice9Ex, device)->method((void *)(device)__VA_OPT__(, ) __VA_ARGS__)

/* Passes null through. An overlay may have given the object a vtable of its own since, and that stays. */
static inline void *adopt(void *pointer, void *methods)
{
    struct com_object *object = pointer;
    if (object && object->iface.vtbl == object->class->vtbl)
        object->iface.vtbl = methods;
    return object;
}

HRESULT WINAPI query_8(void *iface, REFIID iid, void **out);

#define UNKNOWN_METHODS_8 \
    .QueryInterface = (void *)query_8, .AddRef = (void *)com_add_ref, .Release = (void *)com_release

#define ADD_METHOD_8(name) (methods->name = (void *)device_8_##name)
#define ADD_ACCESSORS_8(name) (ADD_METHOD_8(Set##name), ADD_METHOD_8(Get##name))

void copy_add_methods_8(IDirect3DDevice8Vtbl *methods);
void presenting_add_methods_8(IDirect3DDevice8Vtbl *methods);
void resources_add_methods_8(IDirect3DDevice8Vtbl *methods);
void shaders_add_methods_8(IDirect3DDevice8Vtbl *methods);
void state_add_methods_8(IDirect3DDevice8Vtbl *methods);

/* direct3d.c */

IDirect3D8 *direct3d_create_8(void);
void caps_to_8(D3DCAPS9 caps, D3DCAPS8 *out);
bool format_is_in_8(D3DFORMAT format);

/* device.c */

/* Makes a new Direct3D 9 device a Direct3D 8 one. False if there is no memory. */
bool device_adopt(struct device *device);

/* presenting.c */

/* Also corrects the count of back buffers, which is all that Direct3D 8 writes back. */
HRESULT present_parameters_to_9(struct present_parameters_8 *given, D3DPRESENT_PARAMETERS *out);

/* resources.c */

void surface_adopt(void *surface);

/* validator.c */

/* Whether the code starts with a version of this stage that Direct3D 8 has. */
bool shader_version_is_in_8(enum stage stage, const DWORD *code);

/* Whether a vertex shader reads only the input registers in the mask. */
bool shader_inputs_are_loaded(const struct legacy_info *info, uint32_t registers);
