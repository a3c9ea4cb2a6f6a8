/* Stream output against the limits of transform feedback. */
#include "vk/device.h"
#include "vk/extensions.h"

static VkPhysicalDeviceTransformFeedbackPropertiesEXT read_limits(const struct gpu_adapter *adapter)
{
    VkPhysicalDeviceTransformFeedbackPropertiesEXT most = {
        .sType = VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_PROPERTIES_EXT
    };
    extensions_read_properties(adapter, &most);
    return most;
}

bool gpu_can_draw_captured(const struct gpu_adapter *adapter, uint32_t offset, uint32_t stride)
{
    enum { EVERY_DRIVERS_STRIDE = 512 };
    return adapter->has[GPU_TRANSFORM_FEEDBACK] && (offset | stride) % 4 == 0 &&
           (stride <= EVERY_DRIVERS_STRIDE || stride <= read_limits(adapter).maxTransformFeedbackBufferDataStride);
}

void gpu_fit_stream_output(const struct gpu_adapter *adapter, struct stream_output *output)
{
    VkPhysicalDeviceTransformFeedbackPropertiesEXT most = read_limits(adapter);

    /* Vulkan counts a stream's data as each of its buffers up to the last byte written, gaps included. */
    uint32_t buffer_ends[STREAM_OUTPUT_BUFFERS] = {};
    uint32_t stream_bytes[STREAM_OUTPUT_BUFFERS] = {};
    uint32_t kept = 0;
    for (uint32_t i = 0; i < output->count; i++) {
        struct stream_output_entry entry = output->entries[i];
        uint32_t end = entry.offset + 4u * entry.component_count;
        uint32_t total = stream_bytes[entry.stream] + end - buffer_ends[entry.buffer];
        output->entries[i] = (struct stream_output_entry){};
        if (entry.stream >= most.maxTransformFeedbackStreams || entry.buffer >= most.maxTransformFeedbackBuffers ||
            output->strides[entry.buffer] > most.maxTransformFeedbackBufferDataStride ||
            end > most.maxTransformFeedbackBufferDataSize || total > most.maxTransformFeedbackStreamDataSize) {
            WARN_ONCE("an output is not captured: its stream, buffer, stride or offset is past the driver's limit");
            continue;
        }
        buffer_ends[entry.buffer] = end;
        stream_bytes[entry.stream] = total;
        output->entries[kept++] = entry;
    }
    output->count = kept;
    if (output->rasterized_stream > 0 && !most.transformFeedbackRasterizationStreamSelect) {
        WARN_ONCE("nothing is rasterized: the driver can rasterize only stream 0");
        output->rasterized_stream = -1;
    }
}
