/* Vulkan limits strides and element offsets more than Direct3D does. Each draw from a stream that is past those limits
 * gathers the elements of its vertices on the CPU. */
#include "d3d9/snapshot.h"

bool repack_vertices(struct device *device, uint32_t slot, const char *data, uint64_t size, uint32_t stride,
                     uint32_t count, uint32_t *position)
{
    const struct declaration *declaration = device->state.declaration;
    uint32_t packed_stride = sizeof(float);
    for (uint32_t i = 0; i < declaration->count; i++) {
        const D3DVERTEXELEMENT9 *element = &declaration->elements[i];
        if (element->Stream == slot)
            packed_stride = MAX(packed_stride, declaration->layout_offsets[i] + declaration_type_size(element->Type));
    }
    if (!ring_append(device, slot, data, 0, packed_stride, count, position))
        return false;
    char *packed = device->rings[slot].buffer->data + (size_t)*position * packed_stride;
    for (uint32_t i = 0; i < declaration->count; i++) {
        const D3DVERTEXELEMENT9 *element = &declaration->elements[i];
        uint32_t element_bytes = declaration_type_size(element->Type);
        uint64_t offset = element->Offset;
        for (size_t vertex = 0; element->Stream == slot && vertex < count && offset < size; vertex++, offset += stride)
            memcpy(packed + vertex * packed_stride + declaration->layout_offsets[i], data + offset,
                   MIN(element_bytes, size - offset));
    }
    return true;
}
