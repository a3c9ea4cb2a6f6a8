/* ProcessVertices. The vertex stage that draws use runs on the GPU, its outputs are captured, and the CPU packs them.
 */
#include "d3d9/device.h"
#include "d3d9/vertex_element.h"

/* Each captured value takes another output location. Of the usual 32, five go to position, size and clipping. */
enum { MAX_CAPTURED_LOCATIONS = LEGACY_FOG_LOCATION + 1, MAX_OUTPUT_LOCATIONS = 27 };
enum { SPECULAR_LOCATION = LEGACY_COLOR_LOCATION + 1 };

struct captured_vertex {
    float position[4];
    float point_size;
    float locations[MAX_CAPTURED_LOCATIONS][4]; /* in the order of get_captured_locations' bits */
};

/* Returns a mask of locations. `shader` is null for fixed function. */
static uint32_t get_captured_locations(const struct shader *shader)
{
    if (!shader)
        return (1u << LEGACY_OTHER_LOCATION) - 1;
    uint32_t locations = shader->info->output_locations;
    int output_count = LEGACY_OTHER_LOCATION + __builtin_popcount(locations >> LEGACY_OTHER_LOCATION);
    while (__builtin_popcount(locations) > MIN(MAX_CAPTURED_LOCATIONS, MAX_OUTPUT_LOCATIONS - output_count)) {
        WARN_ONCE("the vertex shader has too many outputs to capture location %d", 31 - __builtin_clz(locations));
        locations ^= 1u << (31 - __builtin_clz(locations));
    }
    return locations;
}

static void add_capture_entry(struct stream_output *output, uint8_t source, uint8_t component_count, size_t offset)
{
    output->entries[output->count++] =
        (struct stream_output_entry){ .output = source, .component_count = component_count, .offset = offset };
}

/* `shader` is null for fixed function. */
static struct gpu_program *create_capture_program(struct device *device, const struct shader *shader)
{
    struct stream_output output = { .strides = { sizeof(struct captured_vertex) }, .rasterized_stream = -1 };
    FOR_EACH_BIT (location, get_captured_locations(shader)) {
        size_t offset = offsetof(struct captured_vertex, locations) + output.count * sizeof(float[4]);
        add_capture_entry(&output, location, 4, offset);
    }
    add_capture_entry(&output, LEGACY_CAPTURE_POSITION, 4, offsetof(struct captured_vertex, position));
    add_capture_entry(&output, LEGACY_CAPTURE_POINT_SIZE, 1, offsetof(struct captured_vertex, point_size));
    struct shader_error error;
    struct program *program =
        shader ? program_decode_legacy(shader->code, shader->size, &error) : program_fixed_function(STAGE_VERTEX);
    return gpu_program_add(device->gpu, program, shader ? shader->code : nullptr, &output);
}

/* Each call exchanges the vertex stage's program with its capturing counterpart. */
static void toggle_capture(struct device *device, struct shader *shader)
{
    struct gpu_program **capture_program = shader ? &shader->capture_program : &device->fixed_capture_program;
    if (!*capture_program)
        *capture_program = create_capture_program(device, shader);
    swap_pointers(shader ? &shader->program : &device->fixed_programs[STAGE_VERTEX], capture_program);
    if (shader)
        shader->variant = nullptr;
    device->derived.captures = !device->derived.captures;
    device->dirty |= DIRTY_VERTEX_KEY | DIRTY_VERTEX_FLOATS;
}

/* The vertex stage that a call runs. */
struct vertex_stage {
    struct shader *shader;       /* null for fixed function */
    struct fixed_vertex_key key; /* for fixed function */
};

/* Fills in `stage->key`. Windows always processes these vertices in software, so that mode's limits apply. */
static HRESULT capture_vertices(struct device *device, struct vertex_stage *stage, UINT first, UINT count,
                                struct gpu_buffer *buffer)
{
    struct gpu_buffer *counter;
    HRESULT result =
        hresult_from_vk(gpu_buffer_create(device->gpu, GPU_BUFFER_DEVICE, sizeof(uint32_t), nullptr, &counter));
    if (FAILED(result))
        return result;
    bool was_software = device->software_processing;
    device->software_processing = true;
    toggle_capture(device, stage->shader);
    RECORD(device->stream, set_stream_output, .buffer = buffer, .counter = counter);
    result = device_DrawPrimitive((IDirect3DDevice9Ex *)device, D3DPT_POINTLIST, first, count);
    RECORD(device->stream, set_stream_output, .buffer = nullptr);
    stage->key.common.points = true;
    fixed_build_vertex_key(device, &stage->key);
    toggle_capture(device, stage->shader);
    device->software_processing = was_software;
    gpu_destroy(device->gpu, counter);
    stream_wait(device->stream, device->stream->serial);
    return result;
}

static unsigned get_semantic(const D3DVERTEXELEMENT9 *element)
{
    return LEGACY_SEMANTIC(element->Usage, element->UsageIndex);
}

/* Returns the offset of a location in struct captured_vertex, or -1 if it is not captured. */
static ptrdiff_t find_captured_location(const struct vertex_stage *stage, unsigned location)
{
    uint32_t locations = get_captured_locations(stage->shader);
    if (location == LEGACY_NO_LOCATION || !(locations >> location & 1))
        return -1;
    return offsetof(struct captured_vertex, locations) +
           __builtin_popcount(locations & ((1u << location) - 1)) * sizeof(float[4]);
}

static unsigned find_output_location(const struct shader *shader, unsigned semantic)
{
    for (uint32_t reg = 0; shader && reg < LEGACY_OUTPUTS; reg++) {
        if (shader->info->other_locations[reg] && shader->info->output_semantics[reg] == semantic)
            return shader->info->other_locations[reg];
    }
    return legacy_location(semantic);
}

/* False if fixed function only passes the vertex's own value to `location`. */
static bool is_computed_by_fixed_function(const struct fixed_vertex_key *key, unsigned location)
{
    if (location < LEGACY_COLOR_LOCATION)
        return key->coordinates[location].generation || fixed_get_matrix_outputs(&key->coordinates[location]);
    return location == LEGACY_COLOR_LOCATION ? key->lighting : location == SPECULAR_LOCATION ? key->specular : key->fog;
}

static uint32_t get_coordinate_size(const struct fixed_coordinates *coordinates)
{
    uint32_t matrix_outputs = fixed_get_matrix_outputs(coordinates);
    return matrix_outputs ? matrix_outputs : coordinates->generation ? 3 : coordinates->components;
}

/* The array that one element of the output is read from. */
struct element_source {
    const char *data;
    size_t stride, count; /* `count` is 0 if the element is not written */
    BYTE type, component_count;
    struct buffer *locked_buffer;
};

/* For an element that the vertex stage has no output for. */
static struct element_source lock_input_element(const struct device *device, unsigned semantic, UINT first)
{
    const struct declaration *declaration = device->state.declaration;
    for (uint32_t i = 0; i < declaration->count; i++) {
        const D3DVERTEXELEMENT9 *element = &declaration->elements[i];
        const struct vertex_stream *stream = &device->state.streams[element->Stream];
        uint64_t start = stream->offset + (uint64_t)first * stream->stride + element->Offset;
        uint64_t end = start + declaration_type_size(element->Type);
        void *data;
        if (get_semantic(element) != semantic || !stream->buffer || end > stream->buffer->size ||
            FAILED(buffer_Lock(stream->buffer, 0, 0, &data, D3DLOCK_READONLY)))
            continue;
        size_t count = stream->stride ? (stream->buffer->size - end) / stream->stride + 1 : SIZE_MAX;
        return (struct element_source){ (char *)data + start, stream->stride, count, element->Type, 4, stream->buffer };
    }
    return (struct element_source){};
}

/* Returns the element's offset in struct captured_vertex, or -1 if it is not to be taken from there. */
static ptrdiff_t find_captured_element(const struct vertex_stage *stage, unsigned semantic, bool copies_data)
{
    const struct shader *shader = stage->shader;
    if (semantic == LEGACY_SEMANTIC(USAGE_POSITION, 0) || semantic == LEGACY_SEMANTIC(USAGE_POSITION_T, 0))
        return offsetof(struct captured_vertex, position);
    if (semantic == LEGACY_SEMANTIC(USAGE_POINT_SIZE, 0)) {
        bool is_written = shader ? shader->info->writes_point_size : copies_data || stage->key.point_scale;
        return is_written ? (ptrdiff_t)offsetof(struct captured_vertex, point_size) : -1;
    }
    unsigned location = find_output_location(shader, semantic);
    ptrdiff_t offset = find_captured_location(stage, location);
    return offset < 0 || shader || copies_data || is_computed_by_fixed_function(&stage->key, location) ? offset : -1;
}

static void transform_to_screen(const D3DVIEWPORT9 *viewport, float position[4])
{
    float scale = 1 / position[3];
    position[0] = (float)viewport->X + (1 + position[0] * scale) * (float)viewport->Width / 2;
    position[1] = (float)viewport->Y + (1 - position[1] * scale) * (float)viewport->Height / 2;
    position[2] = viewport->MinZ + position[2] * scale * (viewport->MaxZ - viewport->MinZ);
    position[3] = scale;
}

struct process_request {
    struct vertex_stage stage;
    const char *captured; /* `count` of struct captured_vertex */
    char *output;
    UINT first, count, output_stride;
    bool copies_data;
};

static void write_element(const struct device *device, const struct process_request *request,
                          const D3DVERTEXELEMENT9 *element)
{
    const struct vertex_stage *stage = &request->stage;
    unsigned semantic = get_semantic(element);
    ptrdiff_t offset = find_captured_element(stage, semantic, request->copies_data);
    struct element_source source = {};
    if (offset >= 0) {
        BYTE type = element->Usage == D3DDECLUSAGE_PSIZE ? D3DDECLTYPE_FLOAT1 : D3DDECLTYPE_FLOAT4;
        source = (struct element_source){ request->captured + offset, sizeof(struct captured_vertex), request->count,
                                          type, .component_count = 4 };
        if (!stage->shader && legacy_location(semantic) < LEGACY_COLOR_LOCATION)
            source.component_count = get_coordinate_size(&stage->key.coordinates[element->UsageIndex]);
    } else if (request->copies_data) {
        source = lock_input_element(device, semantic, request->first);
    }
    /* A shader's position stays as it is unless the output is declared as transformed, so that it can skin a mesh. */
    bool is_screen_position = semantic == LEGACY_SEMANTIC(USAGE_POSITION_T, 0) ||
                              (semantic == LEGACY_SEMANTIC(USAGE_POSITION, 0) && !stage->shader);
    for (size_t i = 0; i < MIN(source.count, request->count); i++) {
        float value[4];
        vertex_element_load(source.type, source.data + i * source.stride, value);
        if (is_screen_position)
            transform_to_screen(&device->state.viewport, value);
        vertex_element_store(element->Type, request->output + i * request->output_stride + element->Offset, value,
                             source.component_count);
    }
    if (source.locked_buffer)
        buffer_Unlock(source.locked_buffer);
}

/* A transformed vertex has its fog factor in the specular alpha. */
static void write_fog_factors(const struct process_request *request, const D3DVERTEXELEMENT9 *specular)
{
    ptrdiff_t offset = find_captured_location(&request->stage, LEGACY_FOG_LOCATION);
    for (size_t i = 0; offset >= 0 && i < request->count; i++) {
        char *element = request->output + i * request->output_stride + specular->Offset;
        float color[4];
        vertex_element_load(specular->Type, element, color);
        memcpy(&color[3], request->captured + i * sizeof(struct captured_vertex) + offset, sizeof(float));
        vertex_element_store(specular->Type, element, color, 4);
    }
}

static void write_vertices(const struct device *device, const struct process_request *request,
                           const struct declaration *layout)
{
    bool has_fog = request->stage.shader ? device->state.render[D3DRS_FOGENABLE] : request->stage.key.fog;
    for (const D3DVERTEXELEMENT9 *element = layout->elements; element < layout->elements + layout->count; element++) {
        write_element(device, request, element);
        if (has_fog && legacy_location(get_semantic(element)) == SPECULAR_LOCATION)
            write_fog_factors(request, element);
    }
}

/* 0 if vertices cannot be written in this layout. */
static uint32_t get_output_stride(const struct declaration *layout)
{
    uint32_t stride = 0;
    for (uint32_t i = 0; layout && i < layout->count; i++) {
        if (layout->elements[i].Stream)
            return 0;
        stride = MAX(stride, layout->elements[i].Offset + declaration_type_size(layout->elements[i].Type));
    }
    return stride;
}

/* `flags` may also hold lock flags. They are only hints, since the lock never waits. */
static HRESULT WINAPI device_ProcessVertices(IDirect3DDevice9Ex *iface, UINT first, UINT first_written, UINT count,
                                             IDirect3DVertexBuffer9 *target_iface,
                                             IDirect3DVertexDeclaration9 *layout_iface, DWORD flags)
{
    LOCKED(device, iface);
    struct buffer *target = (struct buffer *)target_iface;
    if (!target || !device->state.declaration)
        return INVALID("pDestBuffer is NULL, or no vertex declaration is set");
    if (!device->adapter->has[GPU_TRANSFORM_FEEDBACK])
        return REJECT(D3DERR_NOTAVAILABLE, "the driver lacks VK_EXT_transform_feedback");
    const struct declaration *layout =
        layout_iface ? (struct declaration *)layout_iface : declaration_from_fvf(device, target->fvf);
    uint32_t stride = get_output_stride(layout);
    if (!stride)
        return INVALID("the output declaration is empty or uses a stream other than 0");
    uint32_t capacity = target->size / stride;
    count = MIN(count, capacity - MIN(first_written, capacity));
    if (!count)
        return D3D_OK;
    if (count > INT_MAX / sizeof(struct captured_vertex))
        return REJECT(E_OUTOFMEMORY, "VertexCount %u is too large to capture", count);

    struct gpu_buffer *captured;
    HRESULT result = hresult_from_vk(
        gpu_buffer_create(device->gpu, GPU_BUFFER_HOST, count * sizeof(struct captured_vertex), nullptr, &captured));
    if (FAILED(result))
        return result;
    struct process_request request = {
        .stage.shader = device->state.declaration->pretransformed ? nullptr : device->state.shaders[STAGE_VERTEX],
        .captured = captured->data,
        .first = first,
        .count = count,
        .output_stride = stride,
        .copies_data = !(flags & D3DPV_DONOTCOPYDATA),
    };
    void *output = nullptr;
    result = capture_vertices(device, &request.stage, first, count, captured);
    if (SUCCEEDED(result))
        result = buffer_Lock(target, first_written * stride, count * stride, &output, 0);
    if (SUCCEEDED(result)) {
        request.output = output;
        write_vertices(device, &request, layout);
        buffer_Unlock(target);
    }
    gpu_destroy(device->gpu, captured);
    return result;
}

void process_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(ProcessVertices);
}
