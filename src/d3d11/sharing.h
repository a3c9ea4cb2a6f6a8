/* Textures shared between the devices of one process.
 *
 * Wine cannot share Vulkan memory, so each device has an image of its own. Where Direct3D makes a device's writes
 * visible to the others (a flush, a present, or the release of a keyed mutex), a texture that was written is read back
 * and put into their images.
 */
#pragma once

#include "d3d11/context.h"

HRESULT WINAPI sharing_GetSharedHandle(IDXGIResource1 *iface, HANDLE *handle);
HRESULT WINAPI sharing_CreateSharedHandle(IDXGIResource1 *iface, const SECURITY_ATTRIBUTES *attributes, DWORD access,
                                          const WCHAR *name, HANDLE *handle);
void *sharing_find_interface(struct resource *resource, REFIID iid);

/* Call with the immediate context entered. Waits for the GPU if the device shares anything. */
void sharing_publish(struct device *device);

void sharing_leave(struct resource *resource);

/* For a type whose first member is its `link`. */
#define FOR_EACH_NODE(type, item, head) \
    for (type *item = (type *)(head)->next; &item->link != (head); item = (type *)item->link.next)
