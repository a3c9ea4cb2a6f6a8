/* Draws or dispatches with a shader of model 4 or 5. */
#include "../game11.h"
#include "corpus.h"

enum { TARGETS = 8, MOST_CONTROL_POINTS = 32 };

/* By component type. */
static const DXGI_FORMAT formats[] = { DXGI_FORMAT_UNKNOWN, DXGI_FORMAT_R16G16B16A16_UINT,
                                       DXGI_FORMAT_R16G16B16A16_SINT, DXGI_FORMAT_R16G16B16A16_FLOAT };

const uint32_t *find_chunk(struct bytecode code, const char *tag)
{
    const uint32_t *words = code.data;
    for (uint32_t i = 0; i < words[7]; i++) {
        const uint32_t *chunk = &words[words[8 + i] / 4];
        if (!memcmp(chunk, tag, strlen(tag)))
            return chunk + 2;
    }
    return nullptr;
}

struct signature find_signature(struct bytecode code, const char *tag)
{
    const uint32_t *chunk = find_chunk(code, tag);
    struct signature signature = { .chunk = (const char *)chunk };
    bool has_streams = chunk && !memcmp(chunk - 2, "OSG5", 4);
    for (uint32_t i = 0; chunk && i < MIN(chunk[0], COUNT_OF(signature.elements)); i++) {
        const uint32_t *words = chunk + 2 + i * (has_streams + sizeof(struct element) / 4);
        if (!has_streams || *words++ == 0)
            memcpy(&signature.elements[signature.count++], words, sizeof(struct element));
    }
    return signature;
}

/* It has a whole register for each of the shader's, so that both number them alike. */
static struct bytecode compile_partner(struct signature signature, bool is_vertex)
{
    uint32_t masks[REGISTERS] = {};
    uint32_t used = 0;
    for (uint32_t i = 0; i < signature.count; i++) {
        const struct element *element = &signature.elements[i];
        if (!element->system_value && element->reg < REGISTERS) {
            masks[element->reg] |= element->masks & 15;
            used |= 1u << element->reg;
        }
    }
    struct text text = {};
    struct text body = {};
    append(&text, "float4 scales[32]; void main(");
    for (uint32_t reg = 0; reg < bit_width(used); reg++) {
        char mask[5] = {};
        FOR_EACH_BIT (component, masks[reg])
            mask[strlen(mask)] = "xyzw"[component];
        append(&text, "%s float4 r%u : TEXCOORD%u, ", is_vertex ? "out" : "in", reg, reg);
        if (is_vertex)
            append(&body, "r%u = id * scales[%u];", reg, reg);
        else if (masks[reg])
            append(&body, "result.%s += r%u.%s * scales[%u].x;", mask, reg, mask, reg);
    }
    append(&text, "out float4 result : %s) {", is_vertex ? "SV_Position, uint id : SV_VertexID" : "SV_Target");
    append(&text, "result = %s scales[31]; %s }", is_vertex ? "id *" : "", body.characters);
    return compile_hlsl(text.characters, "main", is_vertex ? "vs_5_0" : "ps_5_0", nullptr);
}

static bool bind_attributes(struct bytecode code)
{
    struct signature signature = find_signature(code, "ISGN");
    D3D11_INPUT_ELEMENT_DESC descs[REGISTERS];
    UINT count = 0;
    for (uint32_t i = 0; i < MIN(signature.count, REGISTERS); i++) {
        const struct element *element = &signature.elements[i];
        if (!element->system_value)
            descs[count++] = (D3D11_INPUT_ELEMENT_DESC){ signature.chunk + element->name, element->index,
                                                         formats[element->type % 4], .AlignedByteOffset = i % 4 * 8 };
    }
    ID3D11InputLayout *layout = nullptr;
    if (count && FAILED(ID3D11Device_CreateInputLayout(device11, descs, count, code.data, code.size, &layout)))
        return false;
    ID3D11DeviceContext_IASetInputLayout(context11, layout);
    return true;
}

static void bind_targets(struct bytecode code)
{
    static ID3D11RenderTargetView *views[TARGETS][COUNT_OF(formats)];
    ID3D11RenderTargetView *chosen[TARGETS] = {};
    struct signature signature = find_signature(code, "OSGN");
    for (const struct element *element = signature.elements; element < signature.elements + signature.count;
         element++) {
        if (element->reg >= TARGETS)
            continue;
        ID3D11RenderTargetView **view = &views[element->reg][element->type % 4];
        if (!*view) {
            ID3D11Resource *image =
                game11_image(workload.width, formats[element->type % 4], D3D11_USAGE_DEFAULT, D3D11_BIND_RENDER_TARGET);
            CHECK(ID3D11Device_CreateRenderTargetView(device11, image, nullptr, view));
        }
        chosen[element->reg] = *view;
    }
    ID3D11DeviceContext_OMSetRenderTargets(context11, TARGETS, chosen, game11.app.depth);
}

static bool dispatch(struct bytecode code)
{
    ID3D11ComputeShader *shader;
    if (FAILED(ID3D11Device_CreateComputeShader(device11, code.data, code.size, nullptr, &shader)))
        return false;
    ID3D11DeviceContext_CSSetShader(context11, shader, nullptr, 0);
    ID3D11DeviceContext_Dispatch(context11, 1, 1, 1);
    return true;
}

bool draw_with_container(struct bytecode code, char stage)
{
    if (stage == 'c')
        return dispatch(code);
    struct bytecode vertex_code = stage == 'v' ? code : compile_partner(find_signature(code, "ISGN"), true);
    struct bytecode pixel_code = stage == 'p' ? code : compile_partner(find_signature(code, "OSG"), false);
    ID3D11VertexShader *vertex;
    ID3D11PixelShader *pixel;
    if (FAILED(ID3D11Device_CreateVertexShader(device11, vertex_code.data, vertex_code.size, nullptr, &vertex)) ||
        FAILED(ID3D11Device_CreatePixelShader(device11, pixel_code.data, pixel_code.size, nullptr, &pixel)) ||
        !bind_attributes(vertex_code) || (stage != 'v' && stage != 'p' && !bind_middle_stage(code, stage)))
        return false;
    bind_targets(pixel_code);
    ID3D11DeviceContext_VSSetShader(context11, vertex, nullptr, 0);
    ID3D11DeviceContext_PSSetShader(context11, pixel, nullptr, 0);
    ID3D11DeviceContext_Draw(context11, MOST_CONTROL_POINTS, 0);
    return true;
}
