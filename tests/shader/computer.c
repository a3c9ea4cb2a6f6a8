#define VOLK_IMPLEMENTATION
#include "computer.h"

#define REQUIRE_SUCCESS(call) REQUIRE((call) == VK_SUCCESS)
#define INFO(type, name, ...) (&(Vk##type){ .sType = VK_STRUCTURE_TYPE_##name, __VA_ARGS__ })

enum { MOST_BINDINGS = 8 };

static void create_memory(struct computer *t, VkPhysicalDevice physical)
{
    const VkMemoryPropertyFlags wanted = VK_MEMORY_PROPERTY_HOST_VISIBLE_BIT | VK_MEMORY_PROPERTY_HOST_COHERENT_BIT;
    const VkBufferUsageFlags usage = VK_BUFFER_USAGE_STORAGE_BUFFER_BIT | VK_BUFFER_USAGE_UNIFORM_BUFFER_BIT;
    REQUIRE_SUCCESS(vkCreateBuffer(
        t->device, INFO(BufferCreateInfo, BUFFER_CREATE_INFO, .size = sizeof(*t->mapped), .usage = usage), nullptr,
        &t->buffer));
    VkMemoryRequirements needs;
    vkGetBufferMemoryRequirements(t->device, t->buffer, &needs);
    VkPhysicalDeviceMemoryProperties memory;
    vkGetPhysicalDeviceMemoryProperties(physical, &memory);
    uint32_t type = 0;
    while (!(needs.memoryTypeBits >> type & 1) || (memory.memoryTypes[type].propertyFlags & wanted) != wanted)
        type++;
    const VkMemoryAllocateInfo *info =
        INFO(MemoryAllocateInfo, MEMORY_ALLOCATE_INFO, .allocationSize = needs.size, .memoryTypeIndex = type);
    REQUIRE_SUCCESS(vkAllocateMemory(t->device, info, nullptr, &t->memory));
    REQUIRE_SUCCESS(vkBindBufferMemory(t->device, t->buffer, t->memory, 0));
    REQUIRE_SUCCESS(vkMapMemory(t->device, t->memory, 0, VK_WHOLE_SIZE, 0, (void **)&t->mapped));
    memset(t->mapped, 0, sizeof(*t->mapped));
}

void computer_open(struct computer *t)
{
    REQUIRE_SUCCESS(volkInitialize());
    const VkApplicationInfo *application = INFO(ApplicationInfo, APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3);
    REQUIRE_SUCCESS(vkCreateInstance(INFO(InstanceCreateInfo, INSTANCE_CREATE_INFO, .pApplicationInfo = application),
                                     nullptr, &t->instance));
    volkLoadInstance(t->instance);
    VkPhysicalDevice physical;
    uint32_t count = 1;
    REQUIRE(vkEnumeratePhysicalDevices(t->instance, &count, &physical) >= 0 && count);

    const char *extension = VK_KHR_PUSH_DESCRIPTOR_EXTENSION_NAME;
    const VkDeviceCreateInfo *info =
        INFO(DeviceCreateInfo, DEVICE_CREATE_INFO, .queueCreateInfoCount = 1,
             .pQueueCreateInfos = INFO(DeviceQueueCreateInfo, DEVICE_QUEUE_CREATE_INFO, .queueCount = 1,
                                       .pQueuePriorities = &(float){ 1 }),
             .enabledExtensionCount = 1, .ppEnabledExtensionNames = &extension,
             .pEnabledFeatures = &(VkPhysicalDeviceFeatures){ .robustBufferAccess = true, .shaderFloat64 = true });
    REQUIRE_SUCCESS(vkCreateDevice(physical, info, nullptr, &t->device));
    REQUIRE_SUCCESS(
        vkCreateCommandPool(t->device, INFO(CommandPoolCreateInfo, COMMAND_POOL_CREATE_INFO), nullptr, &t->pool));
    create_memory(t, physical);
}

void computer_close(struct computer *t)
{
    vkDestroyCommandPool(t->device, t->pool, nullptr);
    vkDestroyBuffer(t->device, t->buffer, nullptr);
    vkFreeMemory(t->device, t->memory, nullptr);
    vkDestroyDevice(t->device, nullptr);
    vkDestroyInstance(t->instance, nullptr);
}

static VkDescriptorType descriptor_type(const struct binding *binding)
{
    return binding->type == BINDING_UNIFORM ? VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER : VK_DESCRIPTOR_TYPE_STORAGE_BUFFER;
}

static size_t memory_offset(const struct binding *binding)
{
    if (binding->type != BINDING_UNIFORM)
        return binding->type == BINDING_COUNTER ? offsetof(struct computer_memory, counter) : 0;
    if (binding->slot == UNIFORM_KEY)
        return offsetof(struct computer_memory, key);
    return offsetof(struct computer_memory, uniforms);
}

static void dispatch(struct computer *t, const struct spirv *spirv, VkPipelineLayout layout, VkPipeline pipeline)
{
    VkCommandBuffer commands;
    REQUIRE_SUCCESS(vkAllocateCommandBuffers(
        t->device,
        INFO(CommandBufferAllocateInfo, COMMAND_BUFFER_ALLOCATE_INFO, .commandPool = t->pool, .commandBufferCount = 1),
        &commands));
    REQUIRE_SUCCESS(vkBeginCommandBuffer(commands, INFO(CommandBufferBeginInfo, COMMAND_BUFFER_BEGIN_INFO)));
    vkCmdBindPipeline(commands, VK_PIPELINE_BIND_POINT_COMPUTE, pipeline);
    for (uint32_t i = 0; i < spirv->bindings.count; i++) {
        const struct binding *binding = &spirv->bindings.items[i];
        VkDescriptorBufferInfo range = { t->buffer, memory_offset(binding), sizeof(t->mapped->storage) };
        vkCmdPushDescriptorSetKHR(commands, VK_PIPELINE_BIND_POINT_COMPUTE, layout, 0, 1,
                                  INFO(WriteDescriptorSet, WRITE_DESCRIPTOR_SET, .dstBinding = i, .descriptorCount = 1,
                                       .descriptorType = descriptor_type(binding), .pBufferInfo = &range));
    }
    vkCmdDispatch(commands, 1, 1, 1);
    const VkMemoryBarrier *barrier = INFO(MemoryBarrier, MEMORY_BARRIER, .srcAccessMask = VK_ACCESS_SHADER_WRITE_BIT,
                                          .dstAccessMask = VK_ACCESS_HOST_READ_BIT);
    vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_COMPUTE_SHADER_BIT, VK_PIPELINE_STAGE_HOST_BIT, 0, 1, barrier, 0,
                         nullptr, 0, nullptr);
    REQUIRE_SUCCESS(vkEndCommandBuffer(commands));

    VkQueue queue;
    vkGetDeviceQueue(t->device, 0, 0, &queue);
    REQUIRE_SUCCESS(vkQueueSubmit(
        queue, 1, INFO(SubmitInfo, SUBMIT_INFO, .commandBufferCount = 1, .pCommandBuffers = &commands), nullptr));
    REQUIRE_SUCCESS(vkQueueWaitIdle(queue));
    vkFreeCommandBuffers(t->device, t->pool, 1, &commands);
}

static VkDescriptorSetLayout create_set_layout(struct computer *t, const struct spirv *spirv)
{
    VkDescriptorSetLayoutBinding bindings[MOST_BINDINGS];
    REQUIRE(spirv->bindings.count <= MOST_BINDINGS);
    for (uint32_t i = 0; i < spirv->bindings.count; i++)
        bindings[i] = (VkDescriptorSetLayoutBinding){ i, descriptor_type(&spirv->bindings.items[i]), 1,
                                                      VK_SHADER_STAGE_COMPUTE_BIT, nullptr };
    const VkDescriptorSetLayoutCreateInfo *info = INFO(DescriptorSetLayoutCreateInfo, DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                       .flags = VK_DESCRIPTOR_SET_LAYOUT_CREATE_PUSH_DESCRIPTOR_BIT_KHR,
                                                       .bindingCount = spirv->bindings.count, .pBindings = bindings);
    VkDescriptorSetLayout layout;
    REQUIRE_SUCCESS(vkCreateDescriptorSetLayout(t->device, info, nullptr, &layout));
    return layout;
}

void compute(struct computer *t, const char *assembly)
{
    struct program *program = decode_assembly(assembly);
    struct spirv spirv;
    emit_checked(program, nullptr, &spirv);

    VkDescriptorSetLayout set = create_set_layout(t, &spirv);
    VkComputePipelineCreateInfo info = *INFO(ComputePipelineCreateInfo, COMPUTE_PIPELINE_CREATE_INFO);
    info.stage = *INFO(PipelineShaderStageCreateInfo, PIPELINE_SHADER_STAGE_CREATE_INFO,
                       .stage = VK_SHADER_STAGE_COMPUTE_BIT, .pName = "main");
    REQUIRE_SUCCESS(vkCreatePipelineLayout(
        t->device,
        INFO(PipelineLayoutCreateInfo, PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 1, .pSetLayouts = &set), nullptr,
        &info.layout));
    REQUIRE_SUCCESS(vkCreateShaderModule(t->device,
                                         INFO(ShaderModuleCreateInfo, SHADER_MODULE_CREATE_INFO,
                                              .codeSize = 4 * spirv.words.count, .pCode = spirv.words.items),
                                         nullptr, &info.stage.module));
    VkPipeline pipeline;
    REQUIRE_SUCCESS(vkCreateComputePipelines(t->device, nullptr, 1, &info, nullptr, &pipeline));
    dispatch(t, &spirv, info.layout, pipeline);

    vkDestroyPipeline(t->device, pipeline, nullptr);
    vkDestroyShaderModule(t->device, info.stage.module, nullptr);
    vkDestroyPipelineLayout(t->device, info.layout, nullptr);
    vkDestroyDescriptorSetLayout(t->device, set, nullptr);
    spirv_free(&spirv);
    program_free(program);
}
