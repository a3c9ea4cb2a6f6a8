#include "d3d10/interfaces.h"
#include "d3d11/format.h"
#include "d3d11/shader.h"
#include "util/reserve.h"
#include "vk/lacks.h"

static ID3D11InputLayoutVtbl input_layout_vtbl = { CHILD_METHODS };
COM_ENTRY_POINTS(input_layout_vtbl)

static const struct com_class input_layout_class = {
    .vtbl = &input_layout_vtbl,
    .iids = CHILD_IIDS(&IID_ID3D11InputLayout),
    .size = sizeof(struct input_layout),
    .find_interface = d3d10_find_child,
};

static const D3D11_INPUT_ELEMENT_DESC *find_element(const D3D11_INPUT_ELEMENT_DESC *elements, UINT count,
                                                    const char *name, UINT index)
{
    for (UINT i = 0; i < count; i++) {
        if (elements[i].SemanticIndex == index && !_stricmp(elements[i].SemanticName, name))
            return &elements[i];
    }
    return nullptr;
}

/* Checks the elements by themselves, and works out their offsets. */
static const char *place_elements(const struct device *device, const D3D11_INPUT_ELEMENT_DESC *elements, UINT count,
                                  UINT *offsets)
{
    UINT ends[GPU_VERTEX_BUFFERS] = {};
    const D3D11_INPUT_ELEMENT_DESC *firsts[GPU_VERTEX_BUFFERS] = {};
    for (UINT i = 0; i < count; i++) {
        const D3D11_INPUT_ELEMENT_DESC *element = &elements[i];
        const struct format *format = format_find(element->Format);
        UINT slot = element->InputSlot;
        if (!format || !(format_support(device, format) & D3D11_FORMAT_SUPPORT_IA_VERTEX_BUFFER))
            return "an element's format is not a vertex format";
        if (!element->SemanticName || find_element(elements, i, element->SemanticName, element->SemanticIndex))
            return "an element's semantic is missing or repeated";
        if (slot >= GPU_VERTEX_BUFFERS || (UINT)element->InputSlotClass > D3D11_INPUT_PER_INSTANCE_DATA)
            return "an element's slot or class is out of range";
        if (firsts[slot] && firsts[slot]->InputSlotClass != element->InputSlotClass)
            return "one slot mixes vertex and instance data";
        firsts[slot] = element;

        UINT alignment = MIN(format->bytes, 4);
        bool appends = element->AlignedByteOffset == D3D11_APPEND_ALIGNED_ELEMENT;
        offsets[i] = appends ? align_up(ends[slot], alignment) : element->AlignedByteOffset;
        if (offsets[i] % alignment ||
            offsets[i] > (UINT)D3D11_REQ_MULTI_ELEMENT_STRUCTURE_SIZE_IN_BYTES - format->bytes)
            return "an element's offset is misaligned or too large";
        ends[slot] = offsets[i] + format->bytes;
    }
    return nullptr;
}

/* The pipeline makes these itself. */
static bool is_generated(const struct signature_element *input)
{
    return !_stricmp(input->name, "SV_VertexID") || !_stricmp(input->name, "SV_InstanceID") ||
           !_stricmp(input->name, "SV_PrimitiveID");
}

/* Where the GPU can fetch three bytes, B8G8R8X8 reads its fourth channel as 1. */
static VkFormat fetched_format(const struct device *device, DXGI_FORMAT format)
{
    if (format == DXGI_FORMAT_B8G8R8X8_UNORM &&
        gpu_format_features(device->adapter, VK_FORMAT_B8G8R8_UNORM).bufferFeatures &
            VK_FORMAT_FEATURE_VERTEX_BUFFER_BIT)
        return VK_FORMAT_B8G8R8_UNORM;
    return format_find(format)->vk;
}

static const char *match_inputs(const struct device *device, const D3D11_INPUT_ELEMENT_DESC *elements, UINT count,
                                const UINT *offsets, const struct signature *inputs, struct gpu_vertex_layout *layout)
{
    for (const struct signature_element *input = inputs->elements; input < inputs->elements + inputs->count; input++) {
        if (is_generated(input))
            continue;
        const D3D11_INPUT_ELEMENT_DESC *element = find_element(elements, count, input->name, input->index);
        if (!element || layout->count == MAX_VERTEX_INPUTS)
            return "an input of the shader has no element";
        layout->elements[layout->count++] =
            (struct gpu_vertex_element){ input->reg, element->InputSlot, fetched_format(device, element->Format),
                                         offsets[element - elements] };
        if (element->InputSlotClass == D3D11_INPUT_PER_INSTANCE_DATA) {
            layout->instanced |= 1u << element->InputSlot;
            layout->divisors[element->InputSlot] = element->InstanceDataStepRate;
        }
    }
    return nullptr;
}

static HRESULT WINAPI device_CreateInputLayout(ID3D11Device5 *iface, const D3D11_INPUT_ELEMENT_DESC *elements,
                                               UINT count, const void *code, SIZE_T size, ID3D11InputLayout **out)
{
    struct device *device = device_from(iface);
    GIVE(out, nullptr);
    if (!elements || !code || count > MAX_VERTEX_INPUTS)
        return REJECT(E_INVALIDARG, "it needs bytecode, and at most 32 elements");
    if (!memory_is_available(MIN(size, program_working_bytes(size))))
        return E_OUTOFMEMORY;
    struct signature inputs;
    struct shader_error error;
    if (!dxbc_input_signature(code, size, &inputs, &error))
        return REJECT(E_INVALIDARG, "%s, at byte %u", error.cause, error.offset);
    UINT offsets[MAX_VERTEX_INPUTS];
    struct gpu_vertex_layout gpu = {};
    const char *fault = place_elements(device, elements, count, offsets);
    if (!fault)
        fault = match_inputs(device, elements, count, offsets, &inputs, &gpu);
    free(inputs.elements);
    if (fault)
        return REJECT(E_INVALIDARG, "%s", fault);
    const char *lack = gpu_lacks_for_vertices(device->adapter, &gpu);
    if (lack)
        return REJECT(E_INVALIDARG, "the layout needs %s", lack);

    struct input_layout *layout = com_new(&input_layout_class, &device->com);
    if (layout)
        layout->gpu = gpu_intern_vertex_layout(device->gpu, &gpu);
    return child_hand_over(layout, S_OK, (void *)out);
}

void input_layout_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateInputLayout);
}
