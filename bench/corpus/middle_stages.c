/* Geometry, hull and domain shaders. Wine's compiler has no tessellation stages, so those partners are assembled. */
#include "../game11.h"
#include "corpus.h"
#include "shader/assembler.h"

enum { DCL_INPUT_PRIMITIVE = 93, DCL_INPUT_CONTROL_POINTS = 147, DCL_OUTPUT_CONTROL_POINTS, DCL_DOMAIN };
enum { FIRST_FACTOR = 11, DOMAIN_LINES = 1, OUTPUT_LINES = 2, OUTPUT_TRIANGLES };

/* The number that a declaration's first token carries. */
static uint32_t declared(struct bytecode code, uint32_t opcode)
{
    enum { CUSTOM_DATA = 53 };
    const uint32_t *program = find_chunk(code, "SH");
    for (uint32_t at = 2, length; at < program[1]; at += MAX(length, 1)) {
        uint32_t found = program[at] & 0x7ff;
        if (found == opcode)
            return program[at] >> 11 & 63;
        length = found == CUSTOM_DATA ? program[at + 1] : program[at] >> 24 & 127;
    }
    return 0;
}

static uint32_t plain_registers(struct signature signature)
{
    uint32_t registers = 0;
    for (uint32_t i = 0; i < signature.count; i++) {
        if (signature.elements[i].system_value < FIRST_FACTOR && signature.elements[i].reg < REGISTERS)
            registers |= 1u << signature.elements[i].reg;
    }
    return registers;
}

static struct bytecode assemble_text(const struct text *text)
{
    const struct assembled *code = assemble(text->characters);
    return (struct bytecode){ code->words, code->size };
}

static struct bytecode domain_partner(struct bytecode hull)
{
    uint32_t points = declared(hull, DCL_OUTPUT_CONTROL_POINTS);
    struct text text = {};
    struct text body = {};
    append(&text, "ds_5_0; dcl_input_control_points(%u); dcl_domain(%u); dcl_input vDomain.xy; dcl_output_siv o0, 1\n",
           points, declared(hull, DCL_DOMAIN));
    FOR_EACH_BIT (reg, points ? plain_registers(find_signature(hull, "OSG")) : 0) {
        append(&text, "dcl_input vicp[%u][%u]\n", points, reg);
        append(&body, "add r0, r0, vicp[0][%u]\n", reg);
    }
    FOR_EACH_BIT (reg, plain_registers(find_signature(hull, "PCSG"))) {
        append(&text, "dcl_input vpc%u\n", reg);
        append(&body, "add r0, r0, vpc%u\n", reg);
    }
    append(&text, "dcl_temps 1; mov r0, vDomain.xyxy; %s mov o0, r0; ret", body.characters);
    return assemble_text(&text);
}

/* Gives the patch constants and tessellation factors that a domain shader's signature lists. */
static void append_patch_phase(struct text *text, struct signature constants)
{
    /* A signature has a kind and an index, where a declaration has a name for each factor. */
    static const uint8_t first_names[] = { 11, 15, 17, 20, 21, 22 };
    struct text body = {};
    append(text, "hs_fork; dcl_input vicp[1][0]\n");
    for (const struct element *element = constants.elements; element < constants.elements + constants.count;
         element++) {
        char mask[5] = {};
        FOR_EACH_BIT (component, element->masks & 15)
            mask[strlen(mask)] = "xyzw"[component];
        uint32_t kind = element->system_value - FIRST_FACTOR;
        if (kind < COUNT_OF(first_names))
            append(text, "dcl_output_siv o%u.%s, %u\n", element->reg, mask,
                   first_names[kind] + (kind < 3 ? element->index : 0));
        else
            append(text, "dcl_output o%u.%s\n", element->reg, mask);
        append(&body, "mul o%u.%s, vicp[0][0], l(%u.5)\n", element->reg, mask, element->reg);
    }
    append(text, "%s ret", body.characters);
}

static struct bytecode hull_partner(struct bytecode domain)
{
    uint32_t kind = declared(domain, DCL_DOMAIN);
    struct text text = {};
    struct text body = {};
    append(&text, "hs_5_0; hs_decls; dcl_input_control_points(1); dcl_output_control_points(%u); dcl_domain(%u)\n",
           declared(domain, DCL_INPUT_CONTROL_POINTS), kind);
    append(&text, "dcl_partitioning(1); dcl_tessellator_output(%u); hs_control_points; dcl_input v[1][0]\n",
           kind == DOMAIN_LINES ? OUTPUT_LINES : OUTPUT_TRIANGLES);
    FOR_EACH_BIT (reg, plain_registers(find_signature(domain, "ISGN"))) {
        append(&text, "dcl_output o%u\n", reg);
        append(&body, "mul o%u, v[0][0], l(%u.5)\n", reg, reg);
    }
    append(&text, "%s ret\n", body.characters);
    append_patch_phase(&text, find_signature(domain, "PCSG"));
    return assemble_text(&text);
}

static bool bind_tessellation(struct bytecode hull_code, struct bytecode domain_code)
{
    ID3D11HullShader *hull;
    ID3D11DomainShader *domain;
    if (FAILED(ID3D11Device_CreateHullShader(device11, hull_code.data, hull_code.size, nullptr, &hull)) ||
        FAILED(ID3D11Device_CreateDomainShader(device11, domain_code.data, domain_code.size, nullptr, &domain)))
        return false;
    ID3D11DeviceContext_HSSetShader(context11, hull, nullptr, 0);
    ID3D11DeviceContext_DSSetShader(context11, domain, nullptr, 0);
    ID3D11DeviceContext_IASetPrimitiveTopology(context11, D3D11_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST - 1 +
                                                              declared(hull_code, DCL_INPUT_CONTROL_POINTS));
    return true;
}

static bool bind_geometry(struct bytecode code)
{
    static const D3D11_PRIMITIVE_TOPOLOGY topologies[] = {
        [D3D11_PRIMITIVE_POINT] = D3D11_PRIMITIVE_TOPOLOGY_POINTLIST,
        [D3D11_PRIMITIVE_LINE] = D3D11_PRIMITIVE_TOPOLOGY_LINELIST,
        [D3D11_PRIMITIVE_TRIANGLE] = D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST,
        [D3D11_PRIMITIVE_LINE_ADJ] = D3D11_PRIMITIVE_TOPOLOGY_LINELIST_ADJ,
        [D3D11_PRIMITIVE_TRIANGLE_ADJ] = D3D11_PRIMITIVE_TOPOLOGY_TRIANGLELIST_ADJ,
    };
    ID3D11GeometryShader *shader;
    if (FAILED(ID3D11Device_CreateGeometryShader(device11, code.data, code.size, nullptr, &shader)))
        return false;
    ID3D11DeviceContext_GSSetShader(context11, shader, nullptr, 0);
    uint32_t primitive = declared(code, DCL_INPUT_PRIMITIVE);
    uint32_t patches = primitive - COUNT_OF(topologies) + D3D11_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST;
    ID3D11DeviceContext_IASetPrimitiveTopology(context11,
                                               primitive < COUNT_OF(topologies) ? topologies[primitive] : patches);
    return true;
}

bool bind_middle_stage(struct bytecode code, char stage)
{
    if (stage == 'g')
        return bind_geometry(code);
    return stage == 'h' ? bind_tessellation(code, domain_partner(code)) : bind_tessellation(hull_partner(code), code);
}
