/* Pipeline state as Vulkan spells it. Libraries and whole pipelines are put together from the same four parts. */
#include "vk/device.h"
#include "vk/pipeline.h"
#include "vk/pipeline_record.h"

#define STATE(name) VK_STRUCTURE_TYPE_PIPELINE_##name##_STATE_CREATE_INFO

struct recipe {
    struct gpu_device *device;
    const struct pipeline_key *key;
    bool may_discard, has_dynamic_multisampling;
    VkGraphicsPipelineCreateInfo info;
    VkPipelineShaderStageCreateInfo stages[GRAPHICS_STAGE_COUNT];
    VkVertexInputAttributeDescription attributes[MAX_VERTEX_INPUTS];
    VkVertexInputBindingDescription bindings[GPU_VERTEX_BUFFERS];
    VkVertexInputBindingDivisorDescriptionEXT divisors[GPU_VERTEX_BUFFERS];
    VkPipelineVertexInputDivisorStateCreateInfoEXT divisor;
    VkPipelineVertexInputStateCreateInfo input;
    VkPipelineInputAssemblyStateCreateInfo assembly;
    VkPipelineTessellationStateCreateInfo tessellation;
    VkPipelineViewportStateCreateInfo viewport;
    VkPipelineRasterizationDepthClipStateCreateInfoEXT depth_clip;
    VkPipelineRasterizationStateStreamCreateInfoEXT raster_stream;
    VkPipelineRasterizationLineStateCreateInfoEXT lines;
    VkPipelineRasterizationStateCreateInfo raster;
    VkPipelineDepthStencilStateCreateInfo depth_stencil;
    VkPipelineMultisampleStateCreateInfo multisample;
    VkPipelineColorBlendAttachmentState targets[MAX_TARGETS];
    VkPipelineColorBlendStateCreateInfo blend;
    VkPipelineRenderingCreateInfo rendering;
};

static const VkDynamicState dynamic_states[] = {
    VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY,  VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE,
    VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, VK_DYNAMIC_STATE_SCISSOR_WITH_COUNT,
    VK_DYNAMIC_STATE_CULL_MODE,           VK_DYNAMIC_STATE_FRONT_FACE,
    VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE,   VK_DYNAMIC_STATE_DEPTH_BIAS,
    VK_DYNAMIC_STATE_DEPTH_TEST_ENABLE,   VK_DYNAMIC_STATE_DEPTH_WRITE_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_COMPARE_OP,    VK_DYNAMIC_STATE_DEPTH_BOUNDS_TEST_ENABLE,
    VK_DYNAMIC_STATE_DEPTH_BOUNDS,        VK_DYNAMIC_STATE_STENCIL_TEST_ENABLE,
    VK_DYNAMIC_STATE_STENCIL_OP,          VK_DYNAMIC_STATE_STENCIL_COMPARE_MASK,
    VK_DYNAMIC_STATE_STENCIL_WRITE_MASK,  VK_DYNAMIC_STATE_STENCIL_REFERENCE,
    VK_DYNAMIC_STATE_BLEND_CONSTANTS,
};

enum { MOST_DYNAMIC_STATES = COUNT_OF(dynamic_states) + 8 };

static VkPipelineShaderStageCreateInfo stage_info(const struct gpu_shader *shader)
{
    return (VkPipelineShaderStageCreateInfo){ .sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
                                              .stage = vulkan_stage(shader->program->stage),
                                              .module = shader->module,
                                              .pName = "main" };
}

static void add_shader(struct recipe *recipe, const struct gpu_shader *shader)
{
    if (shader && shader->module)
        recipe->stages[recipe->info.stageCount++] = stage_info(shader);
    recipe->info.pStages = recipe->stages;
}

static const struct gpu_vertex_element *find_element(const struct gpu_vertex_layout *layout, uint32_t semantic)
{
    for (uint32_t i = 0; layout && i < layout->count; i++) {
        if (layout->elements[i].semantic == semantic)
            return &layout->elements[i];
    }
    return nullptr;
}

static void add_vertex_binding(struct recipe *recipe, uint32_t slot)
{
    const struct vertex_input *input = recipe->key->input;
    bool instanced = input->layout->instanced >> slot & 1;
    uint32_t divisor = instanced ? input->layout->divisors[slot] : 1;
    VkVertexInputBindingDescription binding = { slot, input->strides[slot], instanced };
    if (divisor != 1 && recipe->device->adapter->has[GPU_ATTRIBUTE_DIVISOR]) {
        recipe->divisors[recipe->divisor.vertexBindingDivisorCount++] =
            (VkVertexInputBindingDivisorDescriptionEXT){ slot, MIN(divisor, recipe->device->adapter->largest_divisor) };
        recipe->input.pNext = &recipe->divisor;
    } else if (!divisor) {
        binding.stride = 0; /* the same, unless the draw has a first instance */
    } else if (divisor > 1) {
        WARN_ONCE("instance data steps at every instance: the driver lacks VK_EXT_vertex_attribute_divisor");
    }
    recipe->bindings[recipe->input.vertexBindingDescriptionCount++] = binding;
}

static void find_stepping_slot(const struct recipe *recipe, struct pipeline *pipeline)
{
    const struct vertex_input *input = recipe->key->input;
    uint32_t stepping = 0;
    uint32_t bytes = 0;
    for (uint32_t i = 0; i < recipe->input.vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *attribute = &recipe->attributes[i];
        if (input->strides[attribute->binding] && !(input->layout->instanced >> attribute->binding & 1)) {
            stepping |= 1u << attribute->binding;
            bytes = MAX(bytes, attribute->offset + gpu_format_info(attribute->format).bytes);
        }
    }
    pipeline->stepping_slot = stepping & (stepping - 1) ? 0 : stepping;
    pipeline->vertex_bytes = bytes;
}

/* A shader may read an element as another kind of number, where the driver has a format for that. */
static bool can_fetch(const struct gpu_adapter *adapter, VkFormat format, enum number_kind number)
{
    VkFormat fetched = gpu_format_as(format, number);
    return gpu_format_info(fetched).number == number &&
           (fetched == format ||
            gpu_format_features(adapter, fetched).bufferFeatures & VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT);
}

static void add_vertex_input(struct recipe *recipe, struct pipeline *pipeline)
{
    const struct spirv *spirv = &pipeline->shaders[STAGE_VERTEX]->spirv;
    const struct gpu_vertex_layout *layout = recipe->key->input->layout;
    recipe->divisor.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT;
    recipe->divisor.pVertexBindingDivisors = recipe->divisors;
    recipe->input.sType = STATE(VERTEX_INPUT);
    recipe->input.pVertexAttributeDescriptions = recipe->attributes;
    recipe->input.pVertexBindingDescriptions = recipe->bindings;

    uint32_t missing = 0;
    FOR_EACH_BIT (location, spirv->inputs) {
        const struct gpu_vertex_element *element = find_element(layout, spirv->input_semantics[location]);
        if (element && !vertex_element_is_in_reach(recipe->device->adapter, recipe->key->input, element)) {
            WARN_ONCE("a vertex element reads zeros: its format, offset or stride is beyond the driver");
            element = nullptr;
        }
        if (element && !can_fetch(recipe->device->adapter, element->format, spirv->input_numbers[location]))
            element = REJECT(nullptr, "a vertex element reads zeros: its format does not suit the shader's input");
        if (!element) {
            missing |= 1u << location;
            continue;
        }
        pipeline->vertex_slots |= 1u << element->slot;
        recipe->attributes[recipe->input.vertexAttributeDescriptionCount++] = (VkVertexInputAttributeDescription){
            location, element->slot, gpu_format_as(element->format, spirv->input_numbers[location]), element->offset
        };
    }
    FOR_EACH_BIT (slot, pipeline->vertex_slots)
        add_vertex_binding(recipe, slot);
    find_stepping_slot(recipe, pipeline);

    /* Missing inputs read zeros from a null buffer. There are as many slots as inputs, so one is free. */
    uint32_t spare = missing ? __builtin_ctz(~pipeline->vertex_slots) : 0;
    FOR_EACH_BIT (location, missing) {
        VkFormat format = gpu_format_as(VK_FORMAT_R32G32B32A32_SFLOAT, spirv->input_numbers[location]);
        recipe->attributes[recipe->input.vertexAttributeDescriptionCount++] =
            (VkVertexInputAttributeDescription){ location, spare, format, 0 };
    }
    if (missing) {
        recipe->bindings[recipe->input.vertexBindingDescriptionCount++].binding = spare;
        pipeline->null_vertex_slot = 1u << spare;
    }
    recipe->assembly.sType = STATE(INPUT_ASSEMBLY);
    recipe->assembly.topology = recipe->key->topology;
    recipe->info.pVertexInputState = &recipe->input;
    recipe->info.pInputAssemblyState = &recipe->assembly;
}

static void add_rasterizer(struct recipe *recipe, const struct stream_output *stream_output)
{
    const struct pipeline_key *key = recipe->key;
    recipe->raster = (VkPipelineRasterizationStateCreateInfo){
        .sType = STATE(RASTERIZATION),
        .depthClampEnable = key->no_depth_clip,
        .polygonMode = VK_POLYGON_MODE_FILL,
        .lineWidth = 1,
    };
    /* Direct3D always clamps depth to the viewport's range, clipped or not. Core Vulkan does one or the other. */
    if (recipe->device->adapter->has[GPU_DEPTH_CLIP]) {
        recipe->depth_clip.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT;
        recipe->depth_clip.depthClipEnable = !key->no_depth_clip;
        recipe->raster.depthClampEnable = VK_TRUE;
        recipe->raster.pNext = &recipe->depth_clip;
    }
    if (stream_output && stream_output->rasterized_stream > 0) {
        recipe->raster_stream = (VkPipelineRasterizationStateStreamCreateInfoEXT){
            VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT, recipe->raster.pNext, 0,
            stream_output->rasterized_stream
        };
        recipe->raster.pNext = &recipe->raster_stream;
    }
    /* A pipeline that discards statically would lose its other dynamic state and its target formats. */
    recipe->may_discard = stream_output != nullptr;
    recipe->viewport.sType = STATE(VIEWPORT);
    recipe->tessellation.sType = STATE(TESSELLATION);
    recipe->tessellation.patchControlPoints = key->control_points;
    recipe->info.pRasterizationState = &recipe->raster;
    recipe->info.pViewportState = &recipe->viewport;
    recipe->info.pTessellationState = key->control_points ? &recipe->tessellation : nullptr;
}

static void add_depth_stencil(struct recipe *recipe)
{
    recipe->depth_stencil.sType = STATE(DEPTH_STENCIL);
    recipe->info.pDepthStencilState = &recipe->depth_stencil;
}

static VkBlendFactor blend_factor(VkBlendFactor factor, bool without_alpha)
{
    if (without_alpha && factor == VK_BLEND_FACTOR_DST_ALPHA)
        return VK_BLEND_FACTOR_ONE;
    if (without_alpha &&
        (factor == VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA || factor == VK_BLEND_FACTOR_SRC_ALPHA_SATURATE))
        return VK_BLEND_FACTOR_ZERO;
    return factor;
}

static VkBlendFactor factor_in_red(VkBlendFactor alpha_factor)
{
    switch (alpha_factor) {
    case VK_BLEND_FACTOR_DST_ALPHA:
        return VK_BLEND_FACTOR_DST_COLOR;
    case VK_BLEND_FACTOR_ONE_MINUS_DST_ALPHA:
        return VK_BLEND_FACTOR_ONE_MINUS_DST_COLOR;
    case VK_BLEND_FACTOR_CONSTANT_COLOR:
        return VK_BLEND_FACTOR_CONSTANT_ALPHA;
    case VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_COLOR:
        return VK_BLEND_FACTOR_ONE_MINUS_CONSTANT_ALPHA;
    case VK_BLEND_FACTOR_SRC_ALPHA_SATURATE:
        return VK_BLEND_FACTOR_ONE;
    default:
        return alpha_factor;
    }
}

static struct gpu_target_blend blend_in_red(struct gpu_target_blend blend)
{
    blend.write_mask = blend.write_mask & VK_COLOR_COMPONENT_A_BIT ? VK_COLOR_COMPONENT_R_BIT : 0;
    blend.source = factor_in_red(blend.source_alpha);
    blend.destination = factor_in_red(blend.destination_alpha);
    blend.op = blend.alpha_op;
    return blend;
}

static VkPipelineColorBlendAttachmentState target_state(const struct recipe *recipe, uint32_t slot)
{
    const struct pipeline_key *key = recipe->key;
    if (!key->blend)
        return (VkPipelineColorBlendAttachmentState){ .colorWriteMask = 0xf };
    struct gpu_target_blend blend = key->blend->targets[slot];
    if (slot && reads_second_source(&blend))
        return REJECT((VkPipelineColorBlendAttachmentState){}, "only target 0 can blend with a second source");
    if (key->formats->alpha_in_red >> slot & 1)
        blend = blend_in_red(blend);
    VkFormatProperties features = gpu_format_features(recipe->device->adapter, key->formats->colors[slot]);
    if (!blend.enable || !(features.optimalTilingFeatures & VK_FORMAT_FEATURE_COLOR_ATTACHMENT_BLEND_BIT))
        return (VkPipelineColorBlendAttachmentState){ .colorWriteMask = blend.write_mask };
    bool without_alpha = key->formats->without_alpha >> slot & 1;
    return (VkPipelineColorBlendAttachmentState){
        .blendEnable = VK_TRUE,
        .srcColorBlendFactor = blend_factor(blend.source, without_alpha),
        .dstColorBlendFactor = blend_factor(blend.destination, without_alpha),
        .colorBlendOp = blend.op,
        .srcAlphaBlendFactor = blend.source_alpha,
        .dstAlphaBlendFactor = blend.destination_alpha,
        .alphaBlendOp = blend.alpha_op,
        .colorWriteMask = blend.write_mask,
    };
}

static void add_output(struct recipe *recipe, const struct gpu_shader *pixel)
{
    const struct pipeline_key *key = recipe->key;
    const struct target_formats *formats = key->formats;
    /* A target that the shader leaves out keeps its contents. In Vulkan it would get undefined ones. */
    uint32_t written = pixel->spirv.outputs & (blend_is_dual_source(key->blend) ? 1 : ~0u);
    for (uint32_t slot = 0; slot < MAX_TARGETS; slot++) {
        if (formats->colors[slot] && written >> slot & 1)
            recipe->targets[slot] = target_state(recipe, slot);
    }
    uint32_t logic_op = key->blend && recipe->device->adapter->features.logicOp ? key->blend->logic_op : 0;
    recipe->blend = (VkPipelineColorBlendStateCreateInfo){
        .sType = STATE(COLOR_BLEND),
        .logicOpEnable = logic_op != 0,
        .logicOp = logic_op ? logic_op - 1 : 0,
        .attachmentCount = formats->color_count,
        .pAttachments = recipe->targets,
    };
    recipe->multisample = (VkPipelineMultisampleStateCreateInfo){
        .sType = STATE(MULTISAMPLE),
        .rasterizationSamples = formats->samples,
        .pSampleMask = &key->sample_mask,
        .alphaToCoverageEnable = key->blend && key->blend->alpha_to_coverage && (written & 1),
    };
    recipe->rendering.colorAttachmentCount = formats->color_count;
    recipe->rendering.pColorAttachmentFormats = formats->colors;
    recipe->rendering.depthAttachmentFormat = formats->depth;
    recipe->rendering.stencilAttachmentFormat = formats->stencil;
    recipe->info.pColorBlendState = &recipe->blend;
    recipe->info.pMultisampleState = &recipe->multisample;
    if (formats->feedback_loops & TOUCHES_COLOR)
        recipe->info.flags |= VK_PIPELINE_CREATE_COLOR_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT;
    if (formats->feedback_loops & TOUCHES_DEPTH)
        recipe->info.flags |= VK_PIPELINE_CREATE_DEPTH_STENCIL_ATTACHMENT_FEEDBACK_LOOP_BIT_EXT;
}

/* The library of a shader that runs for each sample must have the same multisample state as the output library. */
static void add_dynamic_multisampling(struct recipe *recipe)
{
    recipe->multisample = (VkPipelineMultisampleStateCreateInfo){
        .sType = STATE(MULTISAMPLE),
        .rasterizationSamples = VK_SAMPLE_COUNT_1_BIT,
        .sampleShadingEnable = VK_TRUE,
        .minSampleShading = 1,
    };
    recipe->info.pMultisampleState = &recipe->multisample;
    recipe->has_dynamic_multisampling = true;
}

/* Call after add_output. */
static struct line_style choose_line_style(const struct recipe *recipe, const struct gpu_shader *pixel)
{
    const struct gpu_adapter *adapter = recipe->device->adapter;
    enum gpu_line_mode mode = recipe->key->line_mode;
    struct line_style style = {
        .polygons = recipe->key->wireframe ? VK_POLYGON_MODE_LINE : VK_POLYGON_MODE_FILL,
        .mode = VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT,
        .width = mode == GPU_LINES_QUADRILATERAL && adapter->features.wideLines ? 1.4f : 1,
    };
    /* Vulkan draws only plain rectangles where coverage comes from alpha or shading is by sample. */
    if (!adapter->has[GPU_LINE_RASTERIZATION] || recipe->multisample.alphaToCoverageEnable ||
        pixel->spirv.runs_per_sample)
        return style;
    if (mode == GPU_LINES_ALIASED)
        style.mode = VK_LINE_RASTERIZATION_MODE_BRESENHAM_EXT;
    if (mode == GPU_LINES_SMOOTH)
        style.mode = VK_LINE_RASTERIZATION_MODE_RECTANGULAR_SMOOTH_EXT;
    return style;
}

static void add_line_style(struct recipe *recipe, struct line_style style)
{
    recipe->raster.polygonMode = style.polygons;
    recipe->raster.lineWidth = style.width;
    if (style.mode == VK_LINE_RASTERIZATION_MODE_DEFAULT_EXT)
        return;
    recipe->lines.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT;
    recipe->lines.lineRasterizationMode = style.mode;
    recipe->lines.pNext = recipe->raster.pNext;
    recipe->raster.pNext = &recipe->lines;
}

/* Any other error is about this one pipeline, and the game can do without its draws. */
static void check_compile(struct gpu_device *device, VkResult result)
{
    if (result == VK_ERROR_OUT_OF_HOST_MEMORY || result == VK_ERROR_OUT_OF_DEVICE_MEMORY)
        device_check(device, result, "compiling a pipeline");
    else if (result < 0)
        log_error("the driver cannot compile a pipeline (error %d)", result);
}

static VkPipeline create(struct gpu_device *device, VkGraphicsPipelineCreateInfo *info)
{
    VkPipeline handle = VK_NULL_HANDLE;
    info->sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO;
    info->basePipelineIndex = -1;
    if (device->lost)
        return handle;
    device->compiles++;
    check_compile(device,
                  device->vk.vkCreateGraphicsPipelines(device->handle, VK_NULL_HANDLE, 1, info, nullptr, &handle));
    return handle;
}

static bool inputs_fit(const struct recipe *recipe)
{
    const VkPhysicalDeviceLimits *limits = &recipe->device->adapter->properties.limits;
    for (uint32_t i = 0; i < recipe->input.vertexAttributeDescriptionCount; i++) {
        const VkVertexInputAttributeDescription *attribute = &recipe->attributes[i];
        if (attribute->location >= limits->maxVertexInputAttributes ||
            attribute->binding >= limits->maxVertexInputBindings)
            return REJECT(false, "the driver has no vertex input %u or slot %u", attribute->location,
                          attribute->binding);
    }
    return true;
}

static uint32_t list_dynamic_states(const struct recipe *recipe, bool is_library,
                                    VkDynamicState states[MOST_DYNAMIC_STATES])
{
    const bool *has = recipe->device->adapter->has;
    uint32_t count = COUNT_OF(dynamic_states);
    memcpy(states, dynamic_states, sizeof(dynamic_states));
    if (recipe->may_discard)
        states[count++] = VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE;
    if (recipe->has_dynamic_multisampling) {
        states[count++] = VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT;
        states[count++] = VK_DYNAMIC_STATE_SAMPLE_MASK_EXT;
        states[count++] = VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT;
    }
    if (has[GPU_DYNAMIC_RASTER])
        states[count++] = VK_DYNAMIC_STATE_DEPTH_CLIP_ENABLE_EXT;
    if (has[GPU_DYNAMIC_RASTER] && is_library) {
        states[count++] = VK_DYNAMIC_STATE_POLYGON_MODE_EXT;
        states[count++] = VK_DYNAMIC_STATE_LINE_WIDTH;
        if (has[GPU_LINE_RASTERIZATION])
            states[count++] = VK_DYNAMIC_STATE_LINE_RASTERIZATION_MODE_EXT;
    }
    return count;
}

/* A library of `parts`, or with none a whole pipeline. */
static VkPipeline cook(struct recipe *recipe, VkGraphicsPipelineLibraryFlagsEXT parts)
{
    if ((recipe->info.stageCount && !recipe->info.layout) || !inputs_fit(recipe))
        return VK_NULL_HANDLE;
    VkDynamicState states[MOST_DYNAMIC_STATES];
    uint32_t state_count = list_dynamic_states(recipe, parts != 0, states);
    VkPipelineDynamicStateCreateInfo dynamic = { STATE(DYNAMIC), nullptr, 0, state_count, states };
    recipe->rendering.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO;
    VkGraphicsPipelineLibraryCreateInfoEXT library = { VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT,
                                                       &recipe->rendering, parts };
    VkGraphicsPipelineCreateInfo info = recipe->info;
    info.pNext = parts ? (void *)&library : &recipe->rendering;
    info.flags |= parts ? VK_PIPELINE_CREATE_LIBRARY_BIT_KHR : 0;
    info.pDynamicState = &dynamic;
    return create(recipe->device, &info);
}

static VkPipeline compile_compute(struct gpu_device *device, struct gpu_shader *shader)
{
    shader->layout = layout_get(device, (struct gpu_shader *[GRAPHICS_STAGE_COUNT]){ shader }, false);
    VkComputePipelineCreateInfo info = {
        .sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
        .stage = stage_info(shader),
        .layout = shader->layout->handle,
        .basePipelineIndex = -1,
    };
    VkPipeline handle = VK_NULL_HANDLE;
    device->compiles++;
    if (!device->lost && info.layout)
        check_compile(device,
                      device->vk.vkCreateComputePipelines(device->handle, VK_NULL_HANDLE, 1, &info, nullptr, &handle));
    return handle;
}

VkPipeline pipeline_compile_pre_raster(struct gpu_shader *const shaders[GRAPHICS_STAGE_COUNT], uint8_t control_points)
{
    struct gpu_device *device = shaders[STAGE_VERTEX]->program->device;
    struct recipe recipe = { .device = device, .key = &(struct pipeline_key){ .control_points = control_points } };
    recipe.info.layout = layout_get(device, shaders, true)->handle;
    for (int stage = 0; stage < GRAPHICS_STAGE_COUNT; stage++)
        add_shader(&recipe, shaders[stage]);
    add_rasterizer(&recipe, shaders[last_before_rasterizer(shaders)]->program->stream_output);
    return cook(&recipe, VK_GRAPHICS_PIPELINE_LIBRARY_PRE_RASTERIZATION_SHADERS_BIT_EXT);
}

VkPipeline pipeline_compile_shader(struct gpu_shader *shader)
{
    struct gpu_device *device = shader->program->device;
    enum stage stage = shader->program->stage;
    if (stage == STAGE_COMPUTE)
        return compile_compute(device, shader);
    struct gpu_shader *shaders[GRAPHICS_STAGE_COUNT] = {};
    shaders[stage] = shader;
    if (stage == STAGE_VERTEX)
        return pipeline_compile_pre_raster(shaders, 0);

    if (shader->spirv.runs_per_sample && !device->adapter->has_dynamic_multisampling)
        return VK_NULL_HANDLE; /* its draws use monolithic pipelines */
    struct recipe recipe = { .device = device };
    if (shader->spirv.runs_per_sample)
        add_dynamic_multisampling(&recipe);
    recipe.info.layout = layout_get(device, shaders, true)->handle;
    add_shader(&recipe, shader);
    add_depth_stencil(&recipe);
    return cook(&recipe, VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_SHADER_BIT_EXT);
}

void pipeline_compile(struct gpu_device *device, const struct pipeline_key *key, struct pipeline *pipeline)
{
    struct recipe recipe = { .device = device, .key = key };
    recipe.info.layout = pipeline->layout->handle;
    add_vertex_input(&recipe, pipeline);
    add_rasterizer(&recipe, pipeline->stream_output);
    add_depth_stencil(&recipe);
    add_output(&recipe, pipeline->shaders[STAGE_PIXEL]);
    pipeline->lines = choose_line_style(&recipe, pipeline->shaders[STAGE_PIXEL]);
    add_line_style(&recipe, pipeline->lines);
    for (int stage = 0; stage < GRAPHICS_STAGE_COUNT; stage++)
        add_shader(&recipe, pipeline->shaders[stage]);
    pipeline->handle = cook(&recipe, 0);
}

VkPipeline pipeline_link(struct gpu_device *device, const struct pipeline_key *key, VkPipeline pre_raster,
                         struct pipeline *pipeline)
{
    if (!pre_raster || !pipeline->shaders[STAGE_PIXEL]->compiled)
        return VK_NULL_HANDLE;
    struct recipe recipe = { .device = device, .key = key };
    add_vertex_input(&recipe, pipeline);
    add_output(&recipe, pipeline->shaders[STAGE_PIXEL]);
    pipeline->lines = choose_line_style(&recipe, pipeline->shaders[STAGE_PIXEL]);
    if (pipeline->shaders[STAGE_PIXEL]->spirv.runs_per_sample) {
        pipeline->dynamic_multisample = (struct multisample_state){ key->formats->samples, key->sample_mask,
                                                                    recipe.multisample.alphaToCoverageEnable };
        add_dynamic_multisampling(&recipe);
    }
    VkPipeline own_library = cook(&recipe, VK_GRAPHICS_PIPELINE_LIBRARY_VERTEX_INPUT_INTERFACE_BIT_EXT |
                                               VK_GRAPHICS_PIPELINE_LIBRARY_FRAGMENT_OUTPUT_INTERFACE_BIT_EXT);
    VkPipeline parts[] = { own_library, pre_raster, pipeline->shaders[STAGE_PIXEL]->compiled };
    VkPipelineLibraryCreateInfoKHR libraries = { VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR, nullptr,
                                                 COUNT_OF(parts), parts };
    VkGraphicsPipelineCreateInfo info = { .pNext = &libraries,
                                          .flags = recipe.info.flags,
                                          .layout = pipeline->layout->handle };
    if (own_library)
        pipeline->handle = create(device, &info);
    return own_library;
}
