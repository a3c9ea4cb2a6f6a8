#include "vk/mirror.h"

#include "vk/device.h"

struct mirror *mirror_create(struct gpu_device *device, const struct gpu_allocation *page)
{
    bool is_discrete = device->adapter->properties.deviceType == VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    struct gpu_allocation *twin = is_discrete ? memory_for_buffer(device, GPU_BUFFER_DEVICE, page->size) : nullptr;
    if (!twin)
        return nullptr;
    struct mirror *mirror = allocate(sizeof(*mirror));
    mirror->view = (struct gpu_block){ .buffer = page->block->buffer,
                                       .data = page->block->data,
                                       .id = page->block->id,
                                       .size = page->block->size,
                                       .mirror = mirror };
    mirror->twin = twin;
    mirror->shift = twin->offset - page->offset;
    return mirror;
}

void mirror_free(struct gpu_device *device, struct mirror *mirror)
{
    if (mirror)
        memory_free(device, mirror->twin);
    free(mirror);
}

void mirror_enlist(struct executor *ex, struct mirror *mirror)
{
    mirror->start = UINT32_MAX;
    ARRAY_PUSH(ex->mirrors, mirror);
}

void mirrors_update(struct executor *ex)
{
    FOR_EACH_ITEM (item, ex->mirrors) {
        struct mirror *mirror = *item;
        struct gpu_slice twin = { mirror->twin->block, mirror->start + mirror->shift, mirror->end - mirror->start };
        uploader_add(ex->device,
                     (struct upload){ .source = { &mirror->view, mirror->start, twin.size }, .slice = twin }, nullptr);
        mirror->end = 0;
    }
    ex->mirrors.count = 0;
}
