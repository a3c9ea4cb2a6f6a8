#include "d3d11/resource.h"

static void WINAPI buffer_GetDesc(ID3D11Buffer *iface, D3D11_BUFFER_DESC *out)
{
    const struct resource_desc *desc = &((struct resource *)iface)->desc;
    *out = (D3D11_BUFFER_DESC){ desc->extent.width, desc->usage,      desc->bind_flags,
                                desc->cpu_access,   desc->misc_flags, desc->stride };
}

static ID3D11BufferVtbl buffer_vtbl = { RESOURCE_METHODS, .GetDesc = buffer_GetDesc };
COM_ENTRY_POINTS(buffer_vtbl)

static const struct com_class buffer_class = {
    .vtbl = &buffer_vtbl,
    .iids = CHILD_IIDS(&IID_ID3D11Buffer, &IID_ID3D11Resource),
    .size = sizeof(struct resource),
    .find_interface = resource_find_interface,
    .finish = resource_finish,
};

static const char *buffer_fault(const struct device *device, const struct resource_desc *desc)
{
    const UINT viewed = D3D11_BIND_SHADER_RESOURCE | D3D11_BIND_UNORDERED_ACCESS;
    const UINT level_9 = D3D11_BIND_VERTEX_BUFFER | D3D11_BIND_INDEX_BUFFER | D3D11_BIND_CONSTANT_BUFFER;
    bool is_raw = desc->misc_flags & D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS;
    if (desc->bind_flags & D3D11_BIND_DEPTH_STENCIL ||
        desc->misc_flags & (D3D11_RESOURCE_MISC_GENERATE_MIPS | D3D11_RESOURCE_MISC_TEXTURECUBE |
                            D3D11_RESOURCE_MISC_GDI_COMPATIBLE | D3D11_RESOURCE_MISC_RESOURCE_CLAMP))
        return "it has flags that only a texture can have";
    if (device->level < D3D_FEATURE_LEVEL_10_0 && desc->bind_flags & ~level_9)
        return "its bind flags need feature level 10";
    if (desc->bind_flags & D3D11_BIND_CONSTANT_BUFFER &&
        (desc->bind_flags != D3D11_BIND_CONSTANT_BUFFER || desc->extent.width % 16))
        return "a constant buffer is a multiple of 16 bytes, with no other bind flag";
    if (is_raw && !(desc->bind_flags & viewed))
        return "raw views need shader or unordered access";
    if (!(desc->misc_flags & D3D11_RESOURCE_MISC_BUFFER_STRUCTURED))
        return nullptr;
    if (is_raw || desc->bind_flags & ~viewed || desc->misc_flags & D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS)
        return "a structured buffer can only have structured views";
    if (!desc->stride || desc->stride % 4 || desc->stride > 2048 || desc->extent.width % desc->stride)
        return "the stride must be a multiple of 4, at most 2048, and divide the size";
    return nullptr;
}

static VkResult create_gpu_buffer(struct gpu_device *gpu, const struct resource_desc *desc, const void *data,
                                  struct gpu_buffer **created)
{
    uint32_t size = desc->extent.width;
    /* Games replace default constant buffers whole and often, which is cheapest as a discard. */
    if (desc->cpu_access || (desc->usage == D3D11_USAGE_DEFAULT && desc->bind_flags == D3D11_BIND_CONSTANT_BUFFER))
        return gpu_buffer_create(gpu, GPU_BUFFER_HOST, size, data, created);
    if (desc->bind_flags == D3D11_BIND_VERTEX_BUFFER || desc->bind_flags == D3D11_BIND_INDEX_BUFFER)
        return gpu_mesh_buffer_create(gpu, desc->bind_flags == D3D11_BIND_INDEX_BUFFER, size, data, created);
    return gpu_buffer_create(gpu, GPU_BUFFER_DEVICE, size, data, created);
}

static HRESULT WINAPI device_CreateBuffer(ID3D11Device5 *iface, const D3D11_BUFFER_DESC *given,
                                          const D3D11_SUBRESOURCE_DATA *data, ID3D11Buffer **out)
{
    struct device *device = device_from(iface);
    GIVE(out, nullptr);
    if (!given)
        return REJECT(E_INVALIDARG, "there is no description");
    struct resource_desc desc = {
        .dimension = D3D11_RESOURCE_DIMENSION_BUFFER,
        .usage = given->Usage,
        .bind_flags = given->BindFlags,
        .cpu_access = given->CPUAccessFlags,
        .misc_flags = given->MiscFlags,
        .extent = { given->ByteWidth, 1, 1 },
        .levels = 1,
        .layers = 1,
        .samples = { 1, 0 },
        .stride = given->MiscFlags & D3D11_RESOURCE_MISC_BUFFER_STRUCTURED ? given->StructureByteStride : 0,
    };
    const char *fault = resource_fault(device, &desc, data);
    if (!fault)
        fault = buffer_fault(device, &desc);
    if (fault)
        return REJECT(E_INVALIDARG, "%s", fault);
    if (given->ByteWidth > INT32_MAX)
        return REJECT(E_OUTOFMEMORY, "a resource must be under 2 GiB");
    if (!out)
        return S_FALSE;

    struct resource *buffer = resource_new(&buffer_class, device, &desc);
    if (!buffer)
        return E_OUTOFMEMORY;
    VkResult result = create_gpu_buffer(device->gpu, &desc, data ? data->pSysMem : nullptr, &buffer->buffer);
    if (result >= 0 && desc.bind_flags & D3D11_BIND_STREAM_OUTPUT)
        result = gpu_buffer_create(device->gpu, GPU_BUFFER_DEVICE, sizeof(UINT), nullptr, &buffer->filled_size);
    return child_hand_over(buffer, hresult_from_vk(result), (void *)out);
}

void buffer_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateBuffer);
}
