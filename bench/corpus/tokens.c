/* Draws with a shader of model 1, 2 or 3. */
#include <stdio.h>

#include "../game9.h"
#include "corpus.h"

HRESULT WINAPI D3DAssemble(const void *text, SIZE_T size, const char *name, const D3D_SHADER_MACRO *defines,
                           void *include, UINT flags, ID3DBlob **code, ID3DBlob **messages);

static const char *const usages[] = { "position", "blendweight", "blendindices", "normal",     "psize",
                                      "texcoord", "tangent",     "binormal",     "tessfactor", "positiont",
                                      "color",    "fog",         "depth",        "sample" };

struct interface9 {
    D3DVERTEXELEMENT9 attributes[17];
    int attribute_count;
    struct varying {
        int usage, index;
    } varyings[32];
    int varying_count;
};

static void bind_sampler(int sampler, DWORD type)
{
    static IDirect3DTexture9 *flat;
    static IDirect3DCubeTexture9 *cube;
    static IDirect3DVolumeTexture9 *volume;
    if (!flat) {
        CHECK(IDirect3DDevice9_CreateTexture(device9, 4, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &flat, nullptr));
        CHECK(IDirect3DDevice9_CreateCubeTexture(device9, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &cube, nullptr));
        CHECK(IDirect3DDevice9_CreateVolumeTexture(device9, 4, 4, 4, 1, 0, D3DFMT_A8R8G8B8, D3DPOOL_MANAGED, &volume,
                                                   nullptr));
    }
    void *texture = type == D3DSTT_CUBE ? (void *)cube : type == D3DSTT_VOLUME ? (void *)volume : (void *)flat;
    IDirect3DDevice9_SetTexture(device9, sampler, texture);
}

static void read_declaration(struct interface9 *found, DWORD detail, DWORD target, bool is_vertex)
{
    DWORD file = (target >> 28 & 7) | (target >> 8 & 0x18);
    int usage = detail & 15;
    int index = detail >> 16 & 15;
    if (file == D3DSPR_SAMPLER) {
        bind_sampler((target & 15) + (is_vertex ? D3DVERTEXTEXTURESAMPLER0 : 0), detail & D3DSP_TEXTURETYPE_MASK);
    } else if (is_vertex && file == D3DSPR_INPUT && found->attribute_count < 16) {
        found->attributes[found->attribute_count] =
            (D3DVERTEXELEMENT9){ 0, 16 * found->attribute_count, D3DDECLTYPE_FLOAT4, 0, usage, index };
        found->attribute_count++;
    } else if (file == (is_vertex ? D3DSPR_OUTPUT : D3DSPR_INPUT) && found->varying_count < 10 &&
               usage < (int)COUNT_OF(usages) && usage != D3DDECLUSAGE_PSIZE &&
               (usage != D3DDECLUSAGE_POSITION || index)) {
        found->varyings[found->varying_count++] = (struct varying){ usage, index };
    }
}

static struct interface9 read_interface(struct bytecode code, bool is_vertex)
{
    struct interface9 found = {};
    const DWORD *words = code.data;
    for (size_t i = 1; i + 2 < code.size / 4; i++) {
        DWORD opcode = words[i] & (D3DSI_OPCODE_MASK | 1u << 31); /* an operand has the top bit set */
        if (opcode == D3DSIO_COMMENT)
            i += words[i] >> 16;
        else if (opcode == D3DSIO_DEF || opcode == D3DSIO_DEFI)
            i += 5;
        else if (opcode == D3DSIO_DCL)
            read_declaration(&found, words[i + 1], words[i + 2], is_vertex);
    }
    return found;
}

static const DWORD *assemble_partner(const struct interface9 *found, bool is_vertex, bool model_3)
{
    struct text text = {};
    int count = model_3 ? found->varying_count : 10;
    append(&text, "%cs_%d_0\n", is_vertex ? 'v' : 'p', model_3 ? 3 : 2);
    if (is_vertex)
        append(&text, "dcl_position v0\n%s", model_3 ? "dcl_position o10\n" : "");
    char names[10][8];
    for (int i = 0; i < count; i++) {
        const char *old_file = is_vertex ? (i < 8 ? "oT" : "oD") : (i < 8 ? "t" : "v");
        snprintf(names[i], sizeof(*names), "%s%c",
                 !model_3    ? old_file
                 : is_vertex ? "o"
                             : "v",
                 '0' + (model_3 ? i : i % 8));
        if (model_3)
            append(&text, "dcl_%s%d %s\n", usages[found->varyings[i].usage], found->varyings[i].index, names[i]);
        else if (!is_vertex)
            append(&text, "dcl %s\n", names[i]);
    }
    append(&text, "mov r0, c20\n");
    for (int i = 0; i < count; i++)
        append(&text, is_vertex ? "mul %s, v0, c%d\n" : "mad r0, %s, c%d, r0\n", names[i], i);
    append(&text, "mov %s\n", !is_vertex ? "oC0, r0" : model_3 ? "o10, v0" : "oPos, v0");
    ID3DBlob *code;
    CHECK(IMPORT("d3dcompiler_47.dll", D3DAssemble)(text.characters, strlen(text.characters), nullptr, nullptr, nullptr,
                                                    0, &code, nullptr));
    return ID3D10Blob_GetBufferPointer(code);
}

bool draw_with_tokens(struct bytecode code, bool is_vertex)
{
    static const float vertices[3][16][4];
    /* Model 1 declares no samplers. */
    for (int sampler = 0; sampler < 6; sampler++)
        bind_sampler(sampler, D3DSTT_2D);
    struct interface9 found = read_interface(code, is_vertex);
    bool model_3 = D3DSHADER_VERSION_MAJOR(*(const DWORD *)code.data) == 3;
    const DWORD *partner = assemble_partner(&found, !is_vertex, model_3);
    if (!found.attribute_count)
        found.attributes[found.attribute_count++] = (D3DVERTEXELEMENT9){ .Type = D3DDECLTYPE_FLOAT4 };
    found.attributes[found.attribute_count] = (D3DVERTEXELEMENT9)D3DDECL_END();

    IDirect3DVertexDeclaration9 *declaration;
    IDirect3DVertexShader9 *vertex;
    IDirect3DPixelShader9 *pixel;
    if (FAILED(IDirect3DDevice9_CreateVertexDeclaration(device9, found.attributes, &declaration)) ||
        FAILED(IDirect3DDevice9_CreateVertexShader(device9, is_vertex ? code.data : partner, &vertex)) ||
        FAILED(IDirect3DDevice9_CreatePixelShader(device9, is_vertex ? partner : code.data, &pixel)))
        return false;
    IDirect3DDevice9_SetVertexDeclaration(device9, declaration);
    IDirect3DDevice9_SetVertexShader(device9, vertex);
    IDirect3DDevice9_SetPixelShader(device9, pixel);
    return SUCCEEDED(IDirect3DDevice9_DrawPrimitiveUP(device9, D3DPT_TRIANGLELIST, 1, vertices, sizeof(*vertices)));
}
