/* Vertex declarations, and the FVF codes that stand for some of them. */
#include "d3d9/device.h"
#include "vk/lacks.h"

static const struct {
    uint8_t format, bytes, components;
} types[] = {
    [D3DDECLTYPE_FLOAT1] = { VK_FORMAT_R32_SFLOAT, 4, 1 },
    [D3DDECLTYPE_FLOAT2] = { VK_FORMAT_R32G32_SFLOAT, 8, 2 },
    [D3DDECLTYPE_FLOAT3] = { VK_FORMAT_R32G32B32_SFLOAT, 12, 3 },
    [D3DDECLTYPE_FLOAT4] = { VK_FORMAT_R32G32B32A32_SFLOAT, 16, 4 },
    [D3DDECLTYPE_D3DCOLOR] = { VK_FORMAT_B8G8R8A8_UNORM, 4, 4 },
    [D3DDECLTYPE_UBYTE4] = { VK_FORMAT_R8G8B8A8_USCALED, 4, 4 },
    [D3DDECLTYPE_SHORT2] = { VK_FORMAT_R16G16_SSCALED, 4, 2 },
    [D3DDECLTYPE_SHORT4] = { VK_FORMAT_R16G16B16A16_SSCALED, 8, 4 },
    [D3DDECLTYPE_UBYTE4N] = { VK_FORMAT_R8G8B8A8_UNORM, 4, 4 },
    [D3DDECLTYPE_SHORT2N] = { VK_FORMAT_R16G16_SNORM, 4, 2 },
    [D3DDECLTYPE_SHORT4N] = { VK_FORMAT_R16G16B16A16_SNORM, 8, 4 },
    [D3DDECLTYPE_USHORT2N] = { VK_FORMAT_R16G16_UNORM, 4, 2 },
    [D3DDECLTYPE_USHORT4N] = { VK_FORMAT_R16G16B16A16_UNORM, 8, 4 },
    [D3DDECLTYPE_UDEC3] = { VK_FORMAT_A2B10G10R10_USCALED_PACK32, 4, 3 },
    [D3DDECLTYPE_DEC3N] = { VK_FORMAT_A2B10G10R10_SNORM_PACK32, 4, 3 },
    [D3DDECLTYPE_FLOAT16_2] = { VK_FORMAT_R16G16_SFLOAT, 4, 2 },
    [D3DDECLTYPE_FLOAT16_4] = { VK_FORMAT_R16G16B16A16_SFLOAT, 8, 4 },
};

enum { END_STREAM = 0xff, MAX_USAGE_INDEX = 15 };

uint32_t declaration_type_size(BYTE type)
{
    return types[type].bytes;
}

bool declaration_type_is_supported(const struct gpu_adapter *adapter, BYTE type)
{
    return gpu_fetches_vertices(adapter, types[type].format);
}

static bool is_packed_triple(const D3DVERTEXELEMENT9 *element)
{
    return element->Type == D3DDECLTYPE_UDEC3 || element->Type == D3DDECLTYPE_DEC3N;
}

uint16_t declaration_packed_triples(const struct declaration *declaration, const struct shader *shader)
{
    const uint16_t *semantics = shader ? shader->info->input_semantics : fixed_input_semantics;
    uint32_t count = shader ? shader->info->input_count : FIXED_INPUTS;
    uint16_t inputs = 0;
    for (uint32_t i = 0; i < declaration->count; i++) {
        const D3DVERTEXELEMENT9 *element = &declaration->elements[i];
        for (uint32_t reg = 0; is_packed_triple(element) && reg < count; reg++)
            inputs |= (semantics[reg] == LEGACY_SEMANTIC(element->Usage, element->UsageIndex)) << reg;
    }
    return inputs;
}

static void append(struct declaration *declaration, BYTE type, BYTE usage, BYTE index)
{
    D3DVERTEXELEMENT9 *element = &declaration->elements[declaration->count];
    WORD offset = declaration->count ? element[-1].Offset + types[element[-1].Type].bytes : 0;
    *element = (D3DVERTEXELEMENT9){ 0, offset, type, D3DDECLMETHOD_DEFAULT, usage, index };
    declaration->count++;
}

static void append_blending(struct declaration *declaration, DWORD fvf, uint32_t betas)
{
    enum { MOST_WEIGHTS = 4 };
    bool has_indices = (fvf & (D3DFVF_LASTBETA_UBYTE4 | D3DFVF_LASTBETA_D3DCOLOR)) || betas > MOST_WEIGHTS;
    BYTE index_type = fvf & D3DFVF_LASTBETA_UBYTE4     ? D3DDECLTYPE_UBYTE4
                      : fvf & D3DFVF_LASTBETA_D3DCOLOR ? D3DDECLTYPE_D3DCOLOR
                                                       : D3DDECLTYPE_FLOAT1;
    if (betas == 2 && index_type == D3DDECLTYPE_D3DCOLOR) { /* Windows swaps the two here */
        append(declaration, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_BLENDWEIGHT, 0);
        index_type = D3DDECLTYPE_UBYTE4;
    } else if (betas > has_indices) {
        append(declaration, D3DDECLTYPE_FLOAT1 + betas - has_indices - 1, D3DDECLUSAGE_BLENDWEIGHT, 0);
    }
    if (has_indices)
        append(declaration, index_type, D3DDECLUSAGE_BLENDINDICES, 0);
}

static void append_fvf(struct declaration *declaration, DWORD fvf)
{
    static const BYTE coordinate_types[] = { D3DDECLTYPE_FLOAT2, D3DDECLTYPE_FLOAT3, D3DDECLTYPE_FLOAT4,
                                             D3DDECLTYPE_FLOAT1 };
    DWORD position = fvf & D3DFVF_POSITION_MASK;
    if (position == D3DFVF_XYZRHW)
        append(declaration, D3DDECLTYPE_FLOAT4, D3DDECLUSAGE_POSITIONT, 0);
    else if (position)
        append(declaration, position == D3DFVF_XYZW ? D3DDECLTYPE_FLOAT4 : D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_POSITION,
               0);
    if (position >= D3DFVF_XYZB1 && position <= D3DFVF_XYZB5)
        append_blending(declaration, fvf, (position - D3DFVF_XYZRHW) / 2);
    if (fvf & D3DFVF_NORMAL)
        append(declaration, D3DDECLTYPE_FLOAT3, D3DDECLUSAGE_NORMAL, 0);
    if (fvf & D3DFVF_PSIZE)
        append(declaration, D3DDECLTYPE_FLOAT1, D3DDECLUSAGE_PSIZE, 0);
    if (fvf & D3DFVF_DIFFUSE)
        append(declaration, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 0);
    if (fvf & D3DFVF_SPECULAR)
        append(declaration, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR, 1);
    for (uint32_t set = 0; set < MIN((fvf & D3DFVF_TEXCOUNT_MASK) >> D3DFVF_TEXCOUNT_SHIFT, LEGACY_STAGES); set++)
        append(declaration, coordinate_types[fvf >> (16 + 2 * set) & 3], D3DDECLUSAGE_TEXCOORD, set);
}

static void note_element(struct declaration *declaration, const D3DVERTEXELEMENT9 *element)
{
    static const uint8_t has[] = { [D3DDECLUSAGE_NORMAL] = LEGACY_HAS_NORMAL,
                                   [D3DDECLUSAGE_COLOR] = LEGACY_HAS_DIFFUSE,
                                   [D3DDECLUSAGE_PSIZE] = LEGACY_HAS_POINT_SIZE,
                                   [D3DDECLUSAGE_FOG] = LEGACY_HAS_FOG,
                                   [D3DDECLUSAGE_BLENDINDICES] = LEGACY_HAS_BLEND_INDICES,
                                   [D3DDECLUSAGE_SAMPLE] = 0 };
    uint32_t *vertex_bytes = &declaration->vertex_bytes[element->Stream];
    *vertex_bytes = MAX(*vertex_bytes, (uint32_t)element->Offset + types[element->Type].bytes);
    declaration->streams |= 1u << element->Stream;
    declaration->has_packed_triples |= is_packed_triple(element);
    if (!element->UsageIndex) {
        declaration->has |= has[element->Usage];
        declaration->pretransformed |= element->Usage == D3DDECLUSAGE_POSITIONT;
    }
    if (element->Usage == D3DDECLUSAGE_COLOR && element->UsageIndex == 1)
        declaration->has |= LEGACY_HAS_SPECULAR;
    if (element->Usage == D3DDECLUSAGE_TEXCOORD && element->UsageIndex < LEGACY_STAGES)
        declaration->coordinate_sizes[element->UsageIndex] = types[element->Type].components;
}

/* `shader` is null for fixed function. */
static bool may_read_element(const struct shader *shader, const D3DVERTEXELEMENT9 *element)
{
    if (!shader)
        return element->UsageIndex < (element->Usage == D3DDECLUSAGE_TEXCOORD ? LEGACY_STAGES : 2);
    for (uint32_t input = 0; input < shader->info->input_count; input++) {
        if (shader->info->input_semantics[input] == LEGACY_SEMANTIC(element->Usage, element->UsageIndex))
            return true;
    }
    return false;
}

static const struct gpu_vertex_layout *build_layout(const struct declaration *declaration, bool fixed_function,
                                                    const struct shader *shader)
{
    struct gpu_vertex_layout layout = {};
    for (uint32_t i = 0; i < declaration->count && layout.count < MAX_VERTEX_INPUTS; i++) {
        const D3DVERTEXELEMENT9 *element = &declaration->elements[i];
        if (declaration->count > MAX_VERTEX_INPUTS && !may_read_element(shader, element))
            continue;
        uint8_t format = types[element->Type].format;
        if (fixed_function && element->Usage == D3DDECLUSAGE_BLENDINDICES && types[element->Type].bytes == 4)
            format = element->Type == D3DDECLTYPE_D3DCOLOR ? VK_FORMAT_B8G8R8A8_USCALED : VK_FORMAT_R8G8B8A8_USCALED;
        layout.elements[layout.count++] =
            (struct gpu_vertex_element){ LEGACY_SEMANTIC(element->Usage, element->UsageIndex), element->Stream, format,
                                         declaration->layout_offsets[i] };
    }
    return gpu_intern_vertex_layout(((struct device *)declaration->com.parent)->gpu, &layout);
}

const struct gpu_vertex_layout *declaration_get_layout(const struct declaration *declaration,
                                                       const struct shader *shader)
{
    return shader && declaration->count > MAX_VERTEX_INPUTS ? build_layout(declaration, false, shader)
                                                            : declaration->layouts[!shader];
}

static void assign_layout_offsets(struct declaration *declaration)
{
    uint16_t repacked_bytes[STREAMS] = {};
    for (uint32_t i = 0; i < declaration->count; i++) {
        const D3DVERTEXELEMENT9 *element = &declaration->elements[i];
        declaration->layout_offsets[i] = element->Offset;
        if (declaration->vertex_bytes[element->Stream] > MAX_BINDING_STRIDE) {
            declaration->repacked_streams |= 1u << element->Stream;
            declaration->layout_offsets[i] = repacked_bytes[element->Stream];
            repacked_bytes[element->Stream] += types[element->Type].bytes;
        }
    }
}

static void declaration_move(struct gpu_user *user, struct device *device, struct gpu_device *old)
{
    struct declaration *declaration = CONTAINER_OF(user, struct declaration, user);
    for (size_t i = 0; i < COUNT_OF(declaration->layouts); i++)
        declaration->layouts[i] = build_layout(declaration, i, nullptr);
}

static void declaration_finish(struct com_object *object)
{
    gpu_user_leave(&((struct declaration *)object)->user, (struct device *)object->parent);
}

static void complete(struct declaration *declaration)
{
    struct device *device = (struct device *)declaration->com.parent;
    KEEPING_GPU(device);
    declaration->elements[declaration->count] = (D3DVERTEXELEMENT9)D3DDECL_END();
    for (uint32_t i = 0; i < declaration->count; i++)
        note_element(declaration, &declaration->elements[i]);
    assign_layout_offsets(declaration);
    declaration->user.move = declaration_move;
    declaration_move(&declaration->user, device, nullptr);
    gpu_user_join(&declaration->user, device);
}

/* The code that would give these same elements, if they start with a position; else 0. */
static DWORD find_fvf(const struct declaration *declaration)
{
    static const DWORD size_codes[] = { 0, 3, 0, 1, 2 };
    DWORD fvf = declaration->pretransformed ? D3DFVF_XYZRHW : D3DFVF_XYZ;
    fvf |= declaration->has & LEGACY_HAS_NORMAL ? D3DFVF_NORMAL : 0;
    fvf |= declaration->has & LEGACY_HAS_POINT_SIZE ? D3DFVF_PSIZE : 0;
    fvf |= declaration->has & LEGACY_HAS_DIFFUSE ? D3DFVF_DIFFUSE : 0;
    fvf |= declaration->has & LEGACY_HAS_SPECULAR ? D3DFVF_SPECULAR : 0;
    for (uint32_t set = 0; set < LEGACY_STAGES && declaration->coordinate_sizes[set]; set++)
        fvf += D3DFVF_TEX1 + (size_codes[declaration->coordinate_sizes[set]] << (16 + 2 * set));
    struct declaration twin = {};
    append_fvf(&twin, fvf);
    bool is_same = twin.count == declaration->count &&
                   !memcmp(twin.elements, declaration->elements, twin.count * sizeof(*twin.elements));
    return is_same ? fvf : 0;
}

static HRESULT WINAPI declaration_GetDeclaration(IDirect3DVertexDeclaration9 *iface, D3DVERTEXELEMENT9 *elements,
                                                 UINT *count)
{
    const struct declaration *declaration = (struct declaration *)iface;
    if (!count)
        return INVALID("the count is NULL");
    *count = declaration->count + 1;
    if (elements)
        memcpy(elements, declaration->elements, *count * sizeof(*elements));
    return D3D_OK;
}

static IDirect3DVertexDeclaration9Vtbl declaration_methods = { CHILD_METHODS,
                                                               .GetDeclaration = declaration_GetDeclaration };
COM_ENTRY_POINTS(declaration_methods)

static const struct com_class declaration_class = {
    .vtbl = &declaration_methods,
    .iids = (const IID *const[]){ &IID_IDirect3DVertexDeclaration9, nullptr },
    .size = sizeof(struct declaration),
    .finish = declaration_finish,
};

struct declaration *declaration_from_fvf(struct device *device, DWORD fvf)
{
    struct declaration **known = map_find(&device->fvf_declarations, &fvf, sizeof(fvf));
    if (known)
        return *known;
    struct declaration *declaration = com_new_hidden(&declaration_class, &device->com);
    if (!declaration)
        return nullptr;
    declaration->fvf = fvf;
    append_fvf(declaration, fvf);
    complete(declaration);
    known = map_add(&device->fvf_declarations, &fvf, sizeof(fvf), sizeof(void *));
    *known = declaration;
    return declaration;
}

static HRESULT WINAPI device_CreateVertexDeclaration(IDirect3DDevice9Ex *iface, const D3DVERTEXELEMENT9 *elements,
                                                     IDirect3DVertexDeclaration9 **out)
{
    if (!elements || !out)
        return INVALID("an argument is NULL");
    *out = nullptr;
    uint32_t count = 0;
    for (; elements[count].Stream != END_STREAM; count++) {
        const D3DVERTEXELEMENT9 *element = &elements[count];
        if (count == MAXD3DDECLLENGTH)
            return REJECT(E_FAIL, "pVertexElements has more than %d elements", MAXD3DDECLLENGTH);
        if (element->Type >= COUNT_OF(types) || element->Offset % 4 || element->Stream >= STREAMS ||
            element->Usage > D3DDECLUSAGE_SAMPLE || element->UsageIndex > MAX_USAGE_INDEX)
            return REJECT(E_FAIL, "element %u has a bad type, offset, stream or usage", count);
        if (!declaration_type_is_supported(((struct device *)iface)->adapter, element->Type))
            return REJECT(E_FAIL, "the GPU has no vertex format for type %u", element->Type);
    }
    struct declaration *declaration = com_new(&declaration_class, (struct com_object *)iface);
    if (!declaration)
        return E_OUTOFMEMORY;
    declaration->count = count;
    memcpy(declaration->elements, elements, count * sizeof(*elements));
    complete(declaration);
    declaration->fvf = find_fvf(declaration);
    *out = (IDirect3DVertexDeclaration9 *)declaration;
    return D3D_OK;
}

void declaration_add_methods(IDirect3DDevice9ExVtbl *methods)
{
    ADD_METHOD(CreateVertexDeclaration);
}
