#include "d3d11/resource.h"

static void WINAPI texture1d_GetDesc(ID3D11Texture1D *iface, D3D11_TEXTURE1D_DESC *out)
{
    const struct resource_desc *desc = &((struct resource *)iface)->desc;
    *out = (D3D11_TEXTURE1D_DESC){ desc->extent.width, desc->levels,     desc->layers,     desc->format,
                                   desc->usage,        desc->bind_flags, desc->cpu_access, desc->misc_flags };
}

static void WINAPI texture2d_GetDesc(ID3D11Texture2D1 *iface, D3D11_TEXTURE2D_DESC *out)
{
    const struct resource_desc *desc = &((struct resource *)iface)->desc;
    *out = (D3D11_TEXTURE2D_DESC){ desc->extent.width, desc->extent.height, desc->levels, desc->layers,
                                   desc->format,       desc->samples,       desc->usage,  desc->bind_flags,
                                   desc->cpu_access,   desc->misc_flags };
}

static void WINAPI texture2d_GetDesc1(ID3D11Texture2D1 *iface, D3D11_TEXTURE2D_DESC1 *out)
{
    texture2d_GetDesc(iface, (D3D11_TEXTURE2D_DESC *)out);
    out->TextureLayout = D3D11_TEXTURE_LAYOUT_UNDEFINED;
}

static void WINAPI texture3d_GetDesc(ID3D11Texture3D1 *iface, D3D11_TEXTURE3D_DESC *out)
{
    const struct resource_desc *desc = &((struct resource *)iface)->desc;
    *out = (D3D11_TEXTURE3D_DESC){ desc->extent.width, desc->extent.height, desc->extent.depth,
                                   desc->levels,       desc->format,        desc->usage,
                                   desc->bind_flags,   desc->cpu_access,    desc->misc_flags };
}

static void WINAPI texture3d_GetDesc1(ID3D11Texture3D1 *iface, D3D11_TEXTURE3D_DESC1 *out)
{
    texture3d_GetDesc(iface, (D3D11_TEXTURE3D_DESC *)out);
    out->TextureLayout = D3D11_TEXTURE_LAYOUT_UNDEFINED;
}

#define TEXTURE_CLASS(methods, ...)                         \
    { .vtbl = methods,                                      \
      .iids = CHILD_IIDS(__VA_ARGS__, &IID_ID3D11Resource), \
      .size = sizeof(struct resource),                      \
      .find_interface = resource_find_interface,            \
      .finish = resource_finish }

static ID3D11Texture1DVtbl texture1d_vtbl = { RESOURCE_METHODS, .GetDesc = texture1d_GetDesc };
COM_ENTRY_POINTS(texture1d_vtbl)
static ID3D11Texture2D1Vtbl texture2d_vtbl = { RESOURCE_METHODS, .GetDesc = texture2d_GetDesc,
                                               .GetDesc1 = texture2d_GetDesc1 };
COM_ENTRY_POINTS(texture2d_vtbl)
static ID3D11Texture3D1Vtbl texture3d_vtbl = { RESOURCE_METHODS, .GetDesc = texture3d_GetDesc,
                                               .GetDesc1 = texture3d_GetDesc1 };
COM_ENTRY_POINTS(texture3d_vtbl)

static const struct com_class texture_classes[] = {
    [VK_IMAGE_TYPE_1D] = TEXTURE_CLASS(&texture1d_vtbl, &IID_ID3D11Texture1D),
    [VK_IMAGE_TYPE_2D] = TEXTURE_CLASS(&texture2d_vtbl, &IID_ID3D11Texture2D, &IID_ID3D11Texture2D1),
    [VK_IMAGE_TYPE_3D] = TEXTURE_CLASS(&texture3d_vtbl, &IID_ID3D11Texture3D, &IID_ID3D11Texture3D1),
};

static VkImageType image_type(const struct resource_desc *desc)
{
    return (VkImageType)(desc->dimension - D3D11_RESOURCE_DIMENSION_TEXTURE1D);
}

static uint32_t longest_edge(const struct resource_desc *desc)
{
    return MAX(desc->extent.width, MAX(desc->extent.height, desc->extent.depth));
}

static bool fits_level(D3D_FEATURE_LEVEL level, const struct resource_desc *desc)
{
    /* Wine's Direct2D creates bitmaps of level 11's size on a device of any level. */
    uint32_t edge = D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION;
    uint32_t layers = desc->misc_flags & D3D11_RESOURCE_MISC_TEXTURECUBE ? 6 : 1;
    if (level >= D3D_FEATURE_LEVEL_10_0)
        layers = level >= D3D_FEATURE_LEVEL_11_0 ? 2048 : 512;
    if (image_type(desc) == VK_IMAGE_TYPE_3D)
        edge = level >= D3D_FEATURE_LEVEL_10_0 ? 2048 : 256;
    return longest_edge(desc) <= edge && desc->layers <= layers && desc->levels <= bit_width(longest_edge(desc));
}

static const char *misc_fault(const struct device *device, const struct resource_desc *desc,
                              const struct format *format)
{
    const UINT mip_flags = D3D11_BIND_RENDER_TARGET | D3D11_BIND_SHADER_RESOURCE;
    bool is_2d = image_type(desc) == VK_IMAGE_TYPE_2D;
    if (desc->misc_flags & (D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS | D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS |
                            D3D11_RESOURCE_MISC_BUFFER_STRUCTURED))
        return "it has flags that only a buffer can have";
    if (desc->misc_flags & D3D11_RESOURCE_MISC_GENERATE_MIPS && (desc->bind_flags & mip_flags) != mip_flags)
        return "generating mips needs a render target that is also a shader resource";
    if (desc->misc_flags & D3D11_RESOURCE_MISC_TEXTURECUBE &&
        (!is_2d || desc->extent.width != desc->extent.height || desc->samples.Count > 1 || desc->layers < 6 ||
         (desc->layers > 6 && device->level < D3D_FEATURE_LEVEL_10_1)))
        return "a cube has six square faces, and arrays of cubes need feature level 10_1";
    if (desc->misc_flags & D3D11_RESOURCE_MISC_GDI_COMPATIBLE &&
        (!is_2d || format->family != DXGI_FORMAT_B8G8R8A8_TYPELESS || desc->usage == D3D11_USAGE_STAGING ||
         desc->samples.Count > 1))
        return "GDI can only draw on a plain B8G8R8A8 texture";
    return nullptr;
}

static bool is_format_supported(const struct device *device, const struct resource_desc *desc)
{
    const struct format *format = format_find(desc->format);
    if (!format || !(format_support(device, format) & D3D11_FORMAT_SUPPORT_TEXTURE1D << image_type(desc)))
        return false;
    /* A back buffer is used through any format of its family. sRGB may have the flags of its linear twin. */
    const struct format *viewed =
        desc->swap_chain_usage || format->kind == KIND_SRGB ? format_find(format->family) : format;
    return !(desc->bind_flags & ~format_bind_flags(device, viewed)) &&
           format_has_samples(device, format, desc->samples.Count) &&
           (!desc->samples.Quality || desc->samples.Quality >= (UINT)D3D11_CENTER_MULTISAMPLE_PATTERN);
}

static const char *texture_fault(const struct device *device, const struct resource_desc *desc,
                                 const D3D11_SUBRESOURCE_DATA *data)
{
    const struct format *format = format_find(desc->format);
    if (!fits_level(device->level, desc))
        return "it has too many texels, levels or layers";
    if (desc->bind_flags & D3D11_BIND_DEPTH_STENCIL &&
        (desc->bind_flags & (D3D11_BIND_RENDER_TARGET | D3D11_BIND_UNORDERED_ACCESS) ||
         image_type(desc) == VK_IMAGE_TYPE_3D))
        return "a depth buffer cannot be 3D, or another kind of output";
    if (desc->extent.width % format_block_width(format) || desc->extent.height % format->block)
        return "its size cuts a compressed block or a pair of texels";
    if (desc->usage == D3D11_USAGE_DYNAMIC && format_has_stencil(format))
        return "a dynamic texture cannot have stencil";
    if (desc->samples.Count > 1 && (data || desc->levels > 1 || desc->usage != D3D11_USAGE_DEFAULT ||
                                    desc->bind_flags & D3D11_BIND_UNORDERED_ACCESS))
        return "a multisampled texture has default usage, one level, no initial data and no unordered access";
    const char *fault = resource_fault(device, desc, data);
    return fault ? fault : misc_fault(device, desc, format);
}

static struct gpu_pixels given_pixels(const D3D11_SUBRESOURCE_DATA *data)
{
    return (struct gpu_pixels){ (void *)data->pSysMem, data->SysMemPitch, data->SysMemSlicePitch };
}

static VkResult create_memory(struct resource *texture, const D3D11_SUBRESOURCE_DATA *data)
{
    VkResult result = gpu_buffer_create(child_device(texture)->gpu, GPU_BUFFER_HOST, texture_memory_size(texture),
                                        nullptr, &texture->buffer);
    struct gpu_region region;
    for (UINT i = 0; result >= 0 && data && resource_region(texture, i, nullptr, &region); i++) {
        texture_split_pixels(texture, PLANE_WHOLE, texture_pixels(texture, &region, PLANE_WHOLE),
                             given_pixels(&data[i]), region.extent);
        texture_split_planes(texture, &region);
    }
    return result;
}

static struct gpu_image_desc image_desc(const struct resource *texture)
{
    const struct resource_desc *desc = &texture->desc;
    const struct format *format = texture->format;
    struct gpu_image_desc image = {
        .type = image_type(desc),
        .format = format_for_image(child_device(texture), format, desc->bind_flags),
        .extent = desc->extent,
        .levels = desc->levels,
        .layers = desc->layers,
        .samples = desc->samples.Count,
        .usage = VK_IMAGE_USAGE_SAMPLED_BIT,
        .cube = desc->misc_flags & D3D11_RESOURCE_MISC_TEXTURECUBE,
        .has_even_bias = format->family == DXGI_FORMAT_R24G8_TYPELESS,
    };
    bool is_depth = gpu_format_info(image.format).aspects & VK_IMAGE_ASPECT_DEPTH_BIT;
    if (desc->bind_flags & (D3D11_BIND_RENDER_TARGET | D3D11_BIND_DEPTH_STENCIL) || image.samples > 1)
        image.usage |= is_depth ? VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT : VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    if (desc->bind_flags & D3D11_BIND_UNORDERED_ACCESS && (format->kind != KIND_SRGB || desc->swap_chain_usage))
        image.usage |= VK_IMAGE_USAGE_STORAGE_BIT;

    if (desc->swap_chain_usage && format->dxgi != DXGI_FORMAT_R16G16B16A16_FLOAT) {
        const struct format *srgb = format_sibling(format, KIND_SRGB);
        image.format = format_find(format->family)->vk;
        image.other_format = srgb ? srgb->vk : VK_FORMAT_UNDEFINED;
    } else {
        image.any_view_format = format->kind == KIND_TYPELESS && !is_depth;
    }
    /* Atomic exchange sees these floats as integers. */
    if (format->dxgi == DXGI_FORMAT_R32_FLOAT && image.usage & VK_IMAGE_USAGE_STORAGE_BIT)
        image.other_format = VK_FORMAT_R32_UINT;
    return image;
}

static VkResult create_image(struct resource *texture, const D3D11_SUBRESOURCE_DATA *data)
{
    struct gpu_image_desc desc = image_desc(texture);
    uint32_t subresources = desc.levels * desc.layers;
    uint32_t planes = format_planes(texture->format);
    bool splits = format_is_converted(texture->format);
    uint32_t count = data ? __builtin_popcount(planes) * subresources : 0;
    struct gpu_pixels *initial = data ? calloc(count, sizeof(*initial)) : nullptr;
    if (data && !initial)
        return VK_ERROR_OUT_OF_HOST_MEMORY;

    VkResult result = VK_SUCCESS;
    for (uint32_t i = 0; i < count; i++) {
        struct gpu_pixels given = initial[i] = given_pixels(&data[i % subresources]);
        if (!splits)
            continue;
        enum plane plane = __builtin_ctz(planes) + i / subresources;
        VkExtent3D extent = gpu_level_extent(desc.extent, i % desc.levels);
        initial[i] = gpu_packed_pixels(desc.format, plane_aspect(plane), extent);
        initial[i].data = calloc(extent.depth, initial[i].slice_pitch);
        if (initial[i].data)
            texture_split_pixels(texture, plane, initial[i], given, extent);
        else
            result = VK_ERROR_OUT_OF_HOST_MEMORY;
    }
    if (result >= 0)
        result = gpu_image_create(child_device(texture)->gpu, &desc, initial, &texture->image);
    for (uint32_t i = 0; splits && i < count; i++)
        free(initial[i].data);
    free(initial);
    return result;
}

HRESULT texture_create(struct device *device, struct resource_desc desc, const D3D11_SUBRESOURCE_DATA *data, void *out)
{
    GIVE((void **)out, nullptr);
    if (!desc.levels)
        desc.levels = desc.samples.Count > 1 ? 1 : bit_width(longest_edge(&desc));
    if (!is_format_supported(device, &desc))
        return REJECT_PROBE(
            E_INVALIDARG, "Format %u is not supported in %u dimensions with BindFlags %#x, %u samples and quality %u",
            desc.format, image_type(&desc) + 1, desc.bind_flags, desc.samples.Count, desc.samples.Quality);
    const char *fault = texture_fault(device, &desc, data);
    if (fault)
        return REJECT(E_INVALIDARG, "%s (format %u)", fault, desc.format);
    if (texture_memory_size(&(struct resource){ .desc = desc, .format = format_find(desc.format) }) > INT32_MAX)
        return REJECT(E_OUTOFMEMORY, "a resource must be under 2 GiB");
    if (!out)
        return S_FALSE;

    struct resource *texture = resource_new(&texture_classes[image_type(&desc)], device, &desc);
    if (!texture)
        return E_OUTOFMEMORY;
    VkResult result = VK_SUCCESS;
    if (desc.usage == D3D11_USAGE_STAGING || desc.usage == D3D11_USAGE_DYNAMIC)
        result = create_memory(texture, data);
    if (result >= 0 && desc.usage != D3D11_USAGE_STAGING)
        result = create_image(texture, data);
    return child_hand_over(texture, hresult_from_vk(result), out);
}

HRESULT texture_create_hidden(struct device *device, struct resource_desc desc, struct resource **out)
{
    HRESULT result = texture_create(device, desc, nullptr, (void *)out);
    if (SUCCEEDED(result))
        com_release(com_keep(*out));
    return result;
}

#define SHARED_FIELDS(desc, kind)                                                                          \
    .dimension = D3D11_RESOURCE_DIMENSION_##kind, .usage = (desc)->Usage, .bind_flags = (desc)->BindFlags, \
    .cpu_access = (desc)->CPUAccessFlags, .misc_flags = (desc)->MiscFlags, .levels = (desc)->MipLevels,    \
    .format = (desc)->Format

static HRESULT WINAPI device_CreateTexture1D(ID3D11Device5 *iface, const D3D11_TEXTURE1D_DESC *given,
                                             const D3D11_SUBRESOURCE_DATA *data, ID3D11Texture1D **out)
{
    if (!given)
        return child_hand_over(nullptr, REJECT(E_INVALIDARG, "there is no description"), (void *)out);
    struct resource_desc desc = { SHARED_FIELDS(given, TEXTURE1D), .extent = { given->Width, 1, 1 },
                                  .layers = given->ArraySize, .samples = { 1, 0 } };
    return texture_create(device_from(iface), desc, data, (void *)out);
}

static HRESULT WINAPI device_CreateTexture2D(ID3D11Device5 *iface, const D3D11_TEXTURE2D_DESC *given,
                                             const D3D11_SUBRESOURCE_DATA *data, ID3D11Texture2D **out)
{
    if (!given)
        return child_hand_over(nullptr, REJECT(E_INVALIDARG, "there is no description"), (void *)out);
    struct resource_desc desc = { SHARED_FIELDS(given, TEXTURE2D), .extent = { given->Width, given->Height, 1 },
                                  .layers = given->ArraySize, .samples = given->SampleDesc };
    return texture_create(device_from(iface), desc, data, (void *)out);
}

static HRESULT WINAPI device_CreateTexture3D(ID3D11Device5 *iface, const D3D11_TEXTURE3D_DESC *given,
                                             const D3D11_SUBRESOURCE_DATA *data, ID3D11Texture3D **out)
{
    if (!given)
        return child_hand_over(nullptr, REJECT(E_INVALIDARG, "there is no description"), (void *)out);
    struct resource_desc desc = { SHARED_FIELDS(given, TEXTURE3D),
                                  .extent = { given->Width, given->Height, given->Depth }, .layers = 1,
                                  .samples = { 1, 0 } };
    return texture_create(device_from(iface), desc, data, (void *)out);
}

static HRESULT WINAPI device_CreateTexture2D1(ID3D11Device5 *iface, const D3D11_TEXTURE2D_DESC1 *desc,
                                              const D3D11_SUBRESOURCE_DATA *data, ID3D11Texture2D1 **out)
{
    if (desc && desc->TextureLayout != D3D11_TEXTURE_LAYOUT_UNDEFINED)
        return child_hand_over(nullptr, REJECT(E_INVALIDARG, "fixed texture layouts are not supported"), (void *)out);
    return device_CreateTexture2D(iface, (const void *)desc, data, (ID3D11Texture2D **)out);
}

static HRESULT WINAPI device_CreateTexture3D1(ID3D11Device5 *iface, const D3D11_TEXTURE3D_DESC1 *desc,
                                              const D3D11_SUBRESOURCE_DATA *data, ID3D11Texture3D1 **out)
{
    if (desc && desc->TextureLayout != D3D11_TEXTURE_LAYOUT_UNDEFINED)
        return child_hand_over(nullptr, REJECT(E_INVALIDARG, "fixed texture layouts are not supported"), (void *)out);
    return device_CreateTexture3D(iface, (const void *)desc, data, (ID3D11Texture3D **)out);
}

void texture_add_methods(ID3D11Device5Vtbl *vtbl)
{
    DEVICE_METHOD(CreateTexture1D);
    DEVICE_METHOD(CreateTexture2D);
    DEVICE_METHOD(CreateTexture3D);
    DEVICE_METHOD(CreateTexture2D1);
    DEVICE_METHOD(CreateTexture3D1);
}
