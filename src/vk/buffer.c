#include "vk/device.h"
#include "vk/mesh.h"
#include "vk/transfer.h"

/* Draws from a larger buffer are long, or share its binding anyway. */
enum { LARGEST_SMALL_MESH = 256 * KIB };

void buffer_release(struct gpu_device *device, struct gpu_object *object)
{
    struct gpu_buffer *buffer = (struct gpu_buffer *)object;
    memory_free(device, buffer->allocation);
    free(buffer);
}

struct contents {
    const void *data;
    size_t size;
};

static void copy_contents(const void *context, char *staging)
{
    const struct contents *contents = context;
    memcpy(staging, contents->data, contents->size);
}

static VkResult fill_on_gpu(struct gpu_device *device, struct gpu_buffer *buffer, const void *data)
{
    struct upload upload = { .slice = buffer->slice };
    if (!data)
        uploader_add(device, upload, nullptr);
    else if (!uploader_stage(device, upload, nullptr, buffer->size, copy_contents,
                             &(struct contents){ data, buffer->size }))
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    return VK_SUCCESS;
}

static VkResult fill(struct gpu_device *device, struct gpu_buffer *buffer, const void *data)
{
    if (buffer->kind != GPU_BUFFER_HOST)
        return fill_on_gpu(device, buffer, buffer->size ? data : nullptr);
    buffer->data = slice_data(buffer->slice);
    if (data)
        memcpy(buffer->data, data, buffer->size);
    else
        memset(buffer->data, 0, buffer->size);
    return VK_SUCCESS;
}

/* The buffer starts at a multiple of `step` in its block. Null if there is no memory for it. */
static struct gpu_buffer *create_unfilled(struct gpu_device *device, enum gpu_buffer_kind kind, uint32_t size,
                                          uint32_t step)
{
    uint32_t slack = kind == GPU_BUFFER_HOST ? HOST_SLACK : step - (step & -step);
    struct gpu_allocation *allocation = memory_for_buffer(device, kind, (uint64_t)size + slack);
    if (!allocation)
        return nullptr;
    struct gpu_buffer *buffer = device_new_object(device, sizeof(*buffer), buffer_release);
    buffer->kind = kind;
    buffer->size = size;
    buffer->allocation = allocation;
    buffer->slice = allocation_slice(allocation, size);
    buffer->slice.offset = divide_up(buffer->slice.offset, step) * step;
    list_init(&buffer->tenancy);
    return buffer;
}

static VkResult fill_or_release(struct gpu_device *device, struct gpu_buffer *buffer, const void *data,
                                struct gpu_buffer **created)
{
    VkResult result = fill(device, buffer, data);
    if (result < 0)
        buffer_release(device, &buffer->object);
    else
        *created = buffer;
    return result;
}

VkResult gpu_buffer_create(struct gpu_device *device, enum gpu_buffer_kind kind, uint32_t size, const void *data,
                           struct gpu_buffer **created)
{
    struct gpu_buffer *buffer = create_unfilled(device, kind, size, 1);
    return buffer ? fill_or_release(device, buffer, data, created) : VK_ERROR_OUT_OF_DEVICE_MEMORY;
}

/* Meshes share a binding if each starts a whole number of vertices into the block. The stride is not known yet, but
 * it divides the size, so this gives a multiple of all the usual strides that do. */
static uint32_t multiple_of_likely_strides(uint32_t size)
{
    enum { MOST_WASTE = 4 * KIB };
    static const uint8_t factors[] = { 2, 2, 2, 2, 3, 3, 5, 7, 11, 13 };
    uint32_t step = 4;
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        if (step * factors[i] <= MOST_WASTE && size % (step * factors[i]) == 0)
            step *= factors[i];
    }
    return step;
}

VkResult gpu_mesh_buffer_create_unfilled(struct gpu_device *device, bool holds_indices, uint32_t size, uint32_t padding,
                                         struct gpu_buffer **created)
{
    bool is_small = size && size <= LARGEST_SMALL_MESH;
    uint32_t step = is_small && !holds_indices ? multiple_of_likely_strides(size) : 1;
    struct gpu_buffer *buffer = create_unfilled(device, GPU_BUFFER_DEVICE, size + padding, step);
    if (!buffer)
        return VK_ERROR_OUT_OF_DEVICE_MEMORY;
    buffer->bounds_indices = is_small && holds_indices;
    buffer->index_bounds[0] = buffer->index_bounds[1] = buffer->bounds_indices;
    *created = buffer;
    return VK_SUCCESS;
}

VkResult gpu_mesh_buffer_create(struct gpu_device *device, bool holds_indices, uint32_t size, const void *data,
                                struct gpu_buffer **created)
{
    struct gpu_buffer *buffer;
    TRY(gpu_mesh_buffer_create_unfilled(device, holds_indices, size, 0, &buffer));
    if (data)
        mesh_note_write(buffer, 0, size, data);
    return fill_or_release(device, buffer, data, created);
}
