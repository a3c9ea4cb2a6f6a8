/* The working set, loaded for the bare renderer. */
#include "floor.h"
#include "floor_fragment.h"
#include "floor_vertex.h"

static void load_meshes(void)
{
    uint32_t vertex_count = 0;
    uint32_t index_count = 0;
    renderer.meshes = allocate(workload.set.meshes * sizeof(*renderer.meshes));
    for (int i = 0; i < workload.set.meshes; i++) {
        const struct mesh *mesh = &workload.meshes[i];
        renderer.meshes[i] = (VkDrawIndexedIndirectCommand){ mesh->index_count, 1, index_count, vertex_count, 0 };
        vertex_count += mesh->vertex_count;
        index_count += mesh->index_count;
    }
    renderer.vertices = floor_buffer(vertex_count * sizeof(struct mesh_vertex));
    renderer.indices = floor_buffer(index_count * sizeof(uint16_t));
    for (int i = 0; i < workload.set.meshes; i++) {
        const struct mesh *mesh = &workload.meshes[i];
        memcpy((struct mesh_vertex *)renderer.vertices.bytes + renderer.meshes[i].vertexOffset, mesh->vertices,
               mesh->vertex_count * sizeof(*mesh->vertices));
        memcpy((uint16_t *)renderer.indices.bytes + renderer.meshes[i].firstIndex, mesh->indices,
               mesh->index_count * sizeof(*mesh->indices));
    }
}

static VkDescriptorImageInfo *load_textures(void)
{
    VkSamplerCreateInfo info = { VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO, .magFilter = VK_FILTER_LINEAR,
                                 .minFilter = VK_FILTER_LINEAR };
    VkSampler sampler;
    VK_CHECK(vkCreateSampler(renderer.device, &info, nullptr, &sampler));
    VkDescriptorImageInfo *textures = allocate(workload.set.textures * sizeof(*textures));
    struct floor_buffer staging = floor_buffer(workload.set.textures * TEXELS * 4);
    for (int i = 0; i < workload.set.textures; i++) {
        VkImage image;
        VkImageView view = floor_image(TEXTURE_EDGE, TEXTURE_EDGE, FLOOR_FORMAT, &image);
        VkBufferImageCopy region = { i * TEXELS * 4, .imageSubresource = { VK_IMAGE_ASPECT_COLOR_BIT, 0, 0, 1 },
                                     .imageExtent = { TEXTURE_EDGE, TEXTURE_EDGE, 1 } };
        copy_texels(staging.bytes + region.bufferOffset, TEXTURE_PITCH, i, TEXTURE_EDGE);
        vkCmdCopyBufferToImage(renderer.commands, staging.handle, image, VK_IMAGE_LAYOUT_GENERAL, 1, &region);
        textures[i] = (VkDescriptorImageInfo){ sampler, view, VK_IMAGE_LAYOUT_GENERAL };
    }
    return textures;
}

static VkDescriptorSet make_set(VkDescriptorPool pool, VkDescriptorSetLayout layout, VkDescriptorType type,
                                VkDescriptorBufferInfo buffer, const VkDescriptorImageInfo *textures)
{
    VkDescriptorSetAllocateInfo info = { VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, pool, 1, &layout };
    VkDescriptorSet set;
    VK_CHECK(vkAllocateDescriptorSets(renderer.device, &info, &set));
    const VkWriteDescriptorSet writes[] = {
        { VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 0, 0, 1, type, .pBufferInfo = &buffer },
        { VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, 1, 0, 3, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER,
          .pImageInfo = textures },
    };
    vkUpdateDescriptorSets(renderer.device, textures ? 2 : 1, writes, 0, nullptr);
    return set;
}

static void load_materials(void)
{
    const VkDescriptorSetLayoutBinding bindings[] = {
        { 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER_DYNAMIC, 1, VK_SHADER_STAGE_VERTEX_BIT, nullptr },
        { 0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT, nullptr },
        { 1, VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER, 3, VK_SHADER_STAGE_FRAGMENT_BIT, nullptr },
    };
    VkDescriptorSetLayout layouts[2];
    for (int i = 0; i < 2; i++) {
        VkDescriptorSetLayoutCreateInfo info = { VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                                 .bindingCount = 1 + i, .pBindings = &bindings[i] };
        VK_CHECK(vkCreateDescriptorSetLayout(renderer.device, &info, nullptr, &layouts[i]));
    }
    VkPipelineLayoutCreateInfo layout_info = { VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, .setLayoutCount = 2,
                                               .pSetLayouts = layouts };
    VK_CHECK(vkCreatePipelineLayout(renderer.device, &layout_info, nullptr, &renderer.layout));

    uint32_t count = workload.set.materials;
    const VkDescriptorPoolSize sizes[] = { { bindings[0].descriptorType, 1 },
                                           { bindings[1].descriptorType, count },
                                           { bindings[2].descriptorType, 3 * count } };
    VkDescriptorPoolCreateInfo pool_info = { VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, .maxSets = count + 1,
                                             .poolSizeCount = COUNT_OF(sizes), .pPoolSizes = sizes };
    VkDescriptorPool pool;
    VK_CHECK(vkCreateDescriptorPool(renderer.device, &pool_info, nullptr, &pool));
    VkDescriptorBufferInfo objects = { renderer.stream.handle, 0, sizeof(struct object_constants) };
    renderer.object_set = make_set(pool, layouts[0], bindings[0].descriptorType, objects, nullptr);

    VkDescriptorImageInfo *textures = load_textures();
    uint32_t stride = align_up(sizeof(workload.materials->color), renderer.uniform_alignment);
    struct floor_buffer tints = floor_buffer(count * stride);
    renderer.material_sets = allocate(count * sizeof(*renderer.material_sets));
    for (uint32_t i = 0; i < count; i++) {
        const struct material *material = &workload.materials[i];
        const VkDescriptorImageInfo chosen[] = { textures[material->textures[0]], textures[material->textures[1]],
                                                 textures[material->textures[2]] };
        VkDescriptorBufferInfo tint = { tints.handle, i * stride, sizeof(material->color) };
        memcpy(tints.bytes + tint.offset, material->color, tint.range);
        renderer.material_sets[i] = make_set(pool, layouts[1], bindings[1].descriptorType, tint, chosen);
    }
    free(textures);
}

static VkPipelineShaderStageCreateInfo load_stage(VkShaderStageFlagBits bit, const uint32_t *code, size_t size,
                                                  const VkSpecializationInfo *constants)
{
    VkShaderModuleCreateInfo info = { VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = size, .pCode = code };
    VkPipelineShaderStageCreateInfo stage = { VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, .stage = bit,
                                              .pName = "main", .pSpecializationInfo = constants };
    VK_CHECK(vkCreateShaderModule(renderer.device, &info, nullptr, &stage.module));
    return stage;
}

static void load_pipelines(void)
{
    float values[2];
    const VkSpecializationMapEntry entries[] = { { 0, 0, sizeof(float) }, { 1, sizeof(float), sizeof(float) } };
    const VkSpecializationInfo constants = { COUNT_OF(entries), entries, sizeof(values), values };
    const VkPipelineShaderStageCreateInfo stages[] = {
        load_stage(VK_SHADER_STAGE_VERTEX_BIT, floor_vertex, sizeof(floor_vertex), &constants),
        load_stage(VK_SHADER_STAGE_FRAGMENT_BIT, floor_fragment, sizeof(floor_fragment), &constants),
    };
    const VkVertexInputBindingDescription binding = { 0, sizeof(struct mesh_vertex), VK_VERTEX_INPUT_RATE_VERTEX };
    const VkVertexInputAttributeDescription attributes[] = { { 0, 0, VK_FORMAT_R32G32B32_SFLOAT, 0 },
                                                             { 1, 0, VK_FORMAT_R32G32B32_SFLOAT, 12 },
                                                             { 2, 0, VK_FORMAT_R32G32_SFLOAT, 24 } };
    const VkPipelineVertexInputStateCreateInfo input = { VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                         nullptr,
                                                         0,
                                                         1,
                                                         &binding,
                                                         COUNT_OF(attributes),
                                                         attributes };
    const VkPipelineInputAssemblyStateCreateInfo assembly = {
        VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST
    };
    const VkPipelineViewportStateCreateInfo viewport = { VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                         .viewportCount = 1, .scissorCount = 1 };
    const VkPipelineRasterizationStateCreateInfo raster = { VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                                            .cullMode = VK_CULL_MODE_BACK_BIT,
                                                            .frontFace = VK_FRONT_FACE_CLOCKWISE, .lineWidth = 1 };
    const VkPipelineMultisampleStateCreateInfo samples = { VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
                                                           .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT };
    const VkPipelineDepthStencilStateCreateInfo depth = { VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                          .depthTestEnable = VK_TRUE, .depthWriteEnable = VK_TRUE,
                                                          .depthCompareOp = VK_COMPARE_OP_LESS };
    const VkPipelineColorBlendAttachmentState opaque = { .colorWriteMask = 15 };
    const VkPipelineColorBlendStateCreateInfo blend = { VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                        .attachmentCount = 1, .pAttachments = &opaque };
    const VkDynamicState changing[] = { VK_DYNAMIC_STATE_VIEWPORT, VK_DYNAMIC_STATE_SCISSOR };
    const VkPipelineDynamicStateCreateInfo dynamic = { VK_STRUCTURE_TYPE_PIPELINE_DYNAMIC_STATE_CREATE_INFO, nullptr, 0,
                                                       COUNT_OF(changing), changing };
    const VkPipelineRenderingCreateInfo formats = { VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                    .colorAttachmentCount = 1,
                                                    .pColorAttachmentFormats = &(VkFormat){ FLOOR_FORMAT },
                                                    .depthAttachmentFormat = FLOOR_DEPTH_FORMAT };
    const VkGraphicsPipelineCreateInfo info = { VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                                &formats,
                                                .stageCount = COUNT_OF(stages),
                                                .pStages = stages,
                                                .pVertexInputState = &input,
                                                .pInputAssemblyState = &assembly,
                                                .pViewportState = &viewport,
                                                .pRasterizationState = &raster,
                                                .pMultisampleState = &samples,
                                                .pDepthStencilState = &depth,
                                                .pColorBlendState = &blend,
                                                .pDynamicState = &dynamic,
                                                .layout = renderer.layout };
    renderer.pipelines = allocate(workload.set.shader_pairs * sizeof(*renderer.pipelines));
    for (int i = 0; i < workload.set.shader_pairs; i++) {
        values[0] = uv_scale(i);
        values[1] = glow_scale(i);
        VK_CHECK(vkCreateGraphicsPipelines(renderer.device, VK_NULL_HANDLE, 1, &info, nullptr, &renderer.pipelines[i]));
    }
}

void floor_load(void)
{
    load_meshes();
    load_materials();
    load_pipelines();
}
