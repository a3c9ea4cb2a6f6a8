#include "vk/layout.h"

#include "vk/device.h"
#include "vk/lacks.h"

VkDescriptorType descriptor_type(enum binding_type type)
{
    static const VkDescriptorType types[] = {
        [BINDING_UNIFORM] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER,
        [BINDING_SAMPLER] = VK_DESCRIPTOR_TYPE_SAMPLER,
        [BINDING_IMAGE] = VK_DESCRIPTOR_TYPE_SAMPLED_IMAGE,
        [BINDING_TEXELS] = VK_DESCRIPTOR_TYPE_UNIFORM_TEXEL_BUFFER,
        [BINDING_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        [BINDING_STORAGE_IMAGE] = VK_DESCRIPTOR_TYPE_STORAGE_IMAGE,
        [BINDING_STORAGE_TEXELS] = VK_DESCRIPTOR_TYPE_STORAGE_TEXEL_BUFFER,
        [BINDING_STORAGE_BUFFER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
        [BINDING_COUNTER] = VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
    };
    return types[type];
}

static VkResult set_layout_fill(struct gpu_device *device, struct set_layout *layout, VkShaderStageFlags stage,
                                const uint32_t *types, uint32_t count)
{
    VkDescriptorSetLayoutBinding *bindings = allocate(count * sizeof(*bindings));
    VkDescriptorUpdateTemplateEntry *entries = allocate(count * sizeof(*entries));
    for (uint32_t i = 0; i < count; i++) {
        bindings[i] = (VkDescriptorSetLayoutBinding){ i, types[i], 1, stage, nullptr };
        entries[i] = (VkDescriptorUpdateTemplateEntry){ i, 0, 1, types[i], i * sizeof(union descriptor), 0 };
    }
    VkDescriptorSetLayoutCreateInfo info = { VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, count,
                                             bindings };
    VkResult result = CREATE(device, vkCreateDescriptorSetLayout, &info, &layout->handle);
    VkDescriptorUpdateTemplateCreateInfo update = {
        .sType = VK_STRUCTURE_TYPE_DESCRIPTOR_UPDATE_TEMPLATE_CREATE_INFO,
        .descriptorUpdateEntryCount = count,
        .pDescriptorUpdateEntries = entries,
        .descriptorSetLayout = layout->handle,
    };
    if (result >= 0 && count)
        result = CREATE(device, vkCreateDescriptorUpdateTemplate, &update, &layout->update);
    free(bindings);
    free(entries);
    return result;
}

/* `shader` is null for an empty set. */
static const struct set_layout *set_layout_get(struct gpu_device *device, const struct gpu_shader *shader,
                                               uint32_t dynamic_count)
{
    uint32_t count = shader ? shader->spirv.bindings.count : 0;
    uint32_t key[1 + MAX_BINDINGS];
    uint32_t *types = key + 1;
    key[0] = count ? vulkan_stage(shader->program->stage) : 0;
    for (uint32_t i = 0, dynamic = 0; i < count; i++) {
        types[i] = descriptor_type(shader->spirv.bindings.items[i].type);
        if (types[i] == VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER && dynamic++ < dynamic_count)
            types[i] = VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC;
    }
    size_t key_size = (1 + count) * sizeof(*key);
    struct set_layout *layout = map_find(&device->set_layouts, key, key_size);
    if (!layout) {
        layout = map_add(&device->set_layouts, key, key_size, sizeof(*layout));
        layout->id = device_new_id(device);
        layout->dynamic_count = dynamic_count;
        const char *lack =
            count ? gpu_lacks_for_bindings(device->adapter, shader->spirv.bindings.items, count) : nullptr;
        layout->is_too_large = lack != nullptr;
        /* A generic variant only stands in, and its draws then wait for their own. */
        if (lack && (shader->key || !shader->program->key_size))
            log_error("a shader's work is left out: with Decant's own constants it needs %s", lack);
        if (!lack)
            device_check(device, set_layout_fill(device, layout, key[0], types, count), "making a set layout");
    }
    return layout;
}

static void layout_fill(struct gpu_device *device, struct layout *layout, uint32_t set_count)
{
    VkDescriptorSetLayout sets[GRAPHICS_STAGE_COUNT] = {};
    for (uint32_t i = 0; i < set_count; i++) {
        if (layout->sets[i] && layout->sets[i]->is_too_large)
            return;
        sets[i] = layout->sets[i] ? layout->sets[i]->handle : VK_NULL_HANDLE;
    }
    VkPipelineLayoutCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
        .flags = layout->independent ? VK_PIPELINE_LAYOUT_CREATE_INDEPENDENT_SETS_BIT_EXT : 0,
        .setLayoutCount = set_count,
        .pSetLayouts = sets,
        .pushConstantRangeCount = 1,
        .pPushConstantRanges = &(VkPushConstantRange){ VK_SHADER_STAGE_ALL_GRAPHICS, 0, sizeof(struct push_constants) },
    };
    if (!device->lost)
        device_check(device, CREATE(device, vkCreatePipelineLayout, &info, &layout->handle),
                     "making a pipeline layout");
}

const struct layout *layout_get(struct gpu_device *device, struct gpu_shader *const shaders[GRAPHICS_STAGE_COUNT],
                                bool independent)
{
    uint32_t fewest_sets = independent ? STAGE_PIXEL + 1 : 0;
    uint32_t set_count = GRAPHICS_STAGE_COUNT;
    while (set_count > fewest_sets && !shaders[set_count - 1])
        set_count--;
    uint32_t dynamic_left = device->adapter->properties.limits.maxDescriptorSetUniformBuffersDynamic;
    /* Lavapipe copies a set into newly mapped memory each time it is bound with offsets. */
    if (device->is_software)
        dynamic_left = 0;
    uint32_t dynamic_each = MIN(dynamic_left / 2, MAX_DYNAMIC_UNIFORMS);

    struct layout key;
    memset(&key, 0, sizeof(key));
    key.independent = independent;
    mutex_lock(&device->lock);
    for (uint32_t set = 0; set < set_count; set++) {
        uint32_t dynamic_count = shaders[set] ? MIN(MIN(shaders[set]->uniform_count, dynamic_each), dynamic_left) : 0;
        /* Drivers number dynamic offsets across sets when they compile, and the pixel library cannot know how many
         * set 0 will have. Later sets do without, until the optimised pipeline arrives. */
        if (independent && set)
            dynamic_count = 0;
        dynamic_left -= dynamic_count;
        /* A library leaves out only the set that the other library brings. */
        if (shaders[set] || set >= fewest_sets)
            key.sets[set] = set_layout_get(device, shaders[set], dynamic_count);
    }
    struct layout *layout = map_find(&device->pipeline_layouts, &key, sizeof(key));
    if (!layout) {
        layout = map_add(&device->pipeline_layouts, &key, sizeof(key), sizeof(*layout));
        *layout = key;
        layout_fill(device, layout, set_count);
    }
    mutex_unlock(&device->lock);
    return layout;
}

void layouts_finish(struct gpu_device *device)
{
    FOR_EACH_VALUE (struct layout, layout, &device->pipeline_layouts)
        device->vk.vkDestroyPipelineLayout(device->handle, layout->handle, nullptr);
    FOR_EACH_VALUE (struct set_layout, layout, &device->set_layouts) {
        device->vk.vkDestroyDescriptorUpdateTemplate(device->handle, layout->update, nullptr);
        device->vk.vkDestroyDescriptorSetLayout(device->handle, layout->handle, nullptr);
    }
    map_clear(&device->pipeline_layouts);
    map_clear(&device->set_layouts);
}
