/* Buffers and textures, which in Direct3D 10 map themselves. */
#include "d3d10/convert.h"

static const struct {
    UINT in_10, in_11;
} misc_flags[] = {
    { D3D10_RESOURCE_MISC_GENERATE_MIPS, D3D11_RESOURCE_MISC_GENERATE_MIPS },
    { D3D10_RESOURCE_MISC_SHARED, D3D11_RESOURCE_MISC_SHARED },
    { D3D10_RESOURCE_MISC_TEXTURECUBE, D3D11_RESOURCE_MISC_TEXTURECUBE },
    { D3D10_RESOURCE_MISC_SHARED_KEYEDMUTEX, D3D11_RESOURCE_MISC_SHARED_KEYEDMUTEX },
    { D3D10_RESOURCE_MISC_GDI_COMPATIBLE, D3D11_RESOURCE_MISC_GDI_COMPATIBLE },
};

UINT misc_flags_to_10(UINT flags)
{
    UINT converted = 0;
    for (size_t i = 0; i < COUNT_OF(misc_flags); i++)
        converted |= flags & misc_flags[i].in_11 ? misc_flags[i].in_10 : 0;
    return converted;
}

UINT misc_flags_to_11(UINT flags)
{
    UINT converted = 0;
    for (size_t i = 0; i < COUNT_OF(misc_flags); i++)
        converted |= flags & misc_flags[i].in_10 ? misc_flags[i].in_11 : 0;
    return converted;
}

static HRESULT map(void *iface, UINT subresource, D3D10_MAP type, UINT flags, D3D11_MAPPED_SUBRESOURCE *mapped)
{
    *mapped = (D3D11_MAPPED_SUBRESOURCE){};
    return context_methods.Map(context_of(iface), to_11(iface), subresource, (D3D11_MAP)type, flags, mapped);
}

static HRESULT WINAPI texture_1d_Map(void *iface, UINT subresource, D3D10_MAP type, UINT flags, void **data)
{
    D3D11_MAPPED_SUBRESOURCE mapped;
    HRESULT result = map(iface, subresource, type, flags, &mapped);
    GIVE(data, mapped.pData);
    return result;
}

static HRESULT WINAPI buffer_Map(ID3D10Buffer *iface, D3D10_MAP type, UINT flags, void **data)
{
    return texture_1d_Map(iface, 0, type, flags, data);
}

static HRESULT WINAPI texture_2d_Map(ID3D10Texture2D *iface, UINT subresource, D3D10_MAP type, UINT flags,
                                     D3D10_MAPPED_TEXTURE2D *out)
{
    D3D11_MAPPED_SUBRESOURCE mapped;
    HRESULT result = map(iface, subresource, type, flags, &mapped);
    GIVE(out, ((D3D10_MAPPED_TEXTURE2D){ mapped.pData, mapped.RowPitch }));
    return result;
}

static HRESULT WINAPI texture_3d_Map(ID3D10Texture3D *iface, UINT subresource, D3D10_MAP type, UINT flags,
                                     D3D10_MAPPED_TEXTURE3D *out)
{
    D3D11_MAPPED_SUBRESOURCE mapped;
    HRESULT result = map(iface, subresource, type, flags, &mapped);
    GIVE(out, ((D3D10_MAPPED_TEXTURE3D){ mapped.pData, mapped.RowPitch, mapped.DepthPitch }));
    return result;
}

static void WINAPI texture_Unmap(void *iface, UINT subresource)
{
    context_methods.Unmap(context_of(iface), to_11(iface), subresource);
}

static void WINAPI buffer_Unmap(ID3D10Buffer *iface)
{
    texture_Unmap(iface, 0);
}

static const struct resource_desc *desc_of(const void *iface)
{
    return &((const struct resource *)to_11(iface))->desc;
}

/* The four members that end every description. */
#define USAGE_AND_FLAGS(desc) \
    (D3D10_USAGE)(desc)->usage, (desc)->bind_flags, (desc)->cpu_access, misc_flags_to_10((desc)->misc_flags)

static void WINAPI buffer_GetDesc(ID3D10Buffer *iface, D3D10_BUFFER_DESC *out)
{
    const struct resource_desc *desc = desc_of(iface);
    *out = (D3D10_BUFFER_DESC){ desc->extent.width, USAGE_AND_FLAGS(desc) };
}

static void WINAPI texture_1d_GetDesc(ID3D10Texture1D *iface, D3D10_TEXTURE1D_DESC *out)
{
    const struct resource_desc *desc = desc_of(iface);
    *out =
        (D3D10_TEXTURE1D_DESC){ desc->extent.width, desc->levels, desc->layers, desc->format, USAGE_AND_FLAGS(desc) };
}

static void WINAPI texture_2d_GetDesc(ID3D10Texture2D *iface, D3D10_TEXTURE2D_DESC *out)
{
    const struct resource_desc *desc = desc_of(iface);
    *out = (D3D10_TEXTURE2D_DESC){ desc->extent.width, desc->extent.height, desc->levels,         desc->layers,
                                   desc->format,       desc->samples,       USAGE_AND_FLAGS(desc) };
}

static void WINAPI texture_3d_GetDesc(ID3D10Texture3D *iface, D3D10_TEXTURE3D_DESC *out)
{
    const struct resource_desc *desc = desc_of(iface);
    *out = (D3D10_TEXTURE3D_DESC){ desc->extent.width, desc->extent.height, desc->extent.depth,
                                   desc->levels,       desc->format,        USAGE_AND_FLAGS(desc) };
}

#define RESOURCE_VTBL(prefix, unmap)                               \
    { CHILD_METHODS_10,                                            \
      .GetType = (void *)resource_GetType,                         \
      .SetEvictionPriority = (void *)resource_SetEvictionPriority, \
      .GetEvictionPriority = (void *)resource_GetEvictionPriority, \
      .Map = (void *)prefix##_Map,                                 \
      .Unmap = (void *)unmap,                                      \
      .GetDesc = prefix##_GetDesc }

ID3D10BufferVtbl buffer_vtbl_10 = RESOURCE_VTBL(buffer, buffer_Unmap);
COM_ENTRY_POINTS(buffer_vtbl_10)
ID3D10Texture1DVtbl texture_1d_vtbl_10 = RESOURCE_VTBL(texture_1d, texture_Unmap);
COM_ENTRY_POINTS(texture_1d_vtbl_10)
ID3D10Texture2DVtbl texture_2d_vtbl_10 = RESOURCE_VTBL(texture_2d, texture_Unmap);
COM_ENTRY_POINTS(texture_2d_vtbl_10)
ID3D10Texture3DVtbl texture_3d_vtbl_10 = RESOURCE_VTBL(texture_3d, texture_Unmap);
COM_ENTRY_POINTS(texture_3d_vtbl_10)
