#include "random_objects.h"

#include <stdio.h>

constexpr int POOL_SIZE = 6;

uint32_t random_data[64 * KIB];
static IUnknown *pools[KIND_COUNT][POOL_SIZE];
static uint32_t made[KIND_COUNT];

DXGI_FORMAT any_format(void)
{
    if (chance(40))
        return below(DXGI_FORMAT_B4G4R4A4_UNORM + 2);
    return ONE_OF(DXGI_FORMAT_R8G8B8A8_UNORM, DXGI_FORMAT_R8G8B8A8_TYPELESS, DXGI_FORMAT_R32_UINT,
                  DXGI_FORMAT_R32_FLOAT, DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_R32G32_UINT, DXGI_FORMAT_BC1_UNORM);
}

void *pick(enum kind kind)
{
    return chance(8) ? nullptr : pools[kind][test_random_below(MIN(made[kind], POOL_SIZE))];
}

void *pick_resource(void)
{
    return pick(chance(65) ? TEXTURE : BUFFER);
}

void adopt(enum kind kind, void *object)
{
    if (!object)
        return;
    IUnknown **place = &pools[kind][made[kind]++ % POOL_SIZE];
    if (*place)
        IUnknown_Release(*place);
    *place = object;
}

/* A call that fails must give no object, and one that succeeds must give one. */
#define CREATE(kind, Type, ...)                                                              \
    do {                                                                                     \
        void *object = &object;                                                              \
        HRESULT result = device->lpVtbl->Create##Type(device, __VA_ARGS__, (void *)&object); \
        if (EXPECT_THAT(SUCCEEDED(result) == !!object, "Create" #Type " gave %#lx", result)) \
            adopt(kind, object);                                                             \
    } while (0)

struct purpose {
    UINT usage, bind, cpu, misc;
};

enum {
    READ = D3D11_BIND_SHADER_RESOURCE,
    STORE = D3D11_BIND_UNORDERED_ACCESS,
    TARGET = D3D11_BIND_RENDER_TARGET,
    MESH = D3D11_BIND_VERTEX_BUFFER | D3D11_BIND_INDEX_BUFFER,
    MAPPED = D3D11_CPU_ACCESS_READ | D3D11_CPU_ACCESS_WRITE,
};

static const struct purpose buffer_purposes[] = {
    { D3D11_USAGE_DEFAULT, MESH | READ | D3D11_BIND_STREAM_OUTPUT, 0, 0 },
    { D3D11_USAGE_DEFAULT, MESH | READ | STORE, 0, D3D11_RESOURCE_MISC_BUFFER_ALLOW_RAW_VIEWS },
    { D3D11_USAGE_DEFAULT, READ | STORE, 0, D3D11_RESOURCE_MISC_BUFFER_STRUCTURED },
    { D3D11_USAGE_DEFAULT, READ | STORE, MAPPED, 0 },
    { D3D11_USAGE_DEFAULT, READ | TARGET, 0, 0 },
    { D3D11_USAGE_DEFAULT, D3D11_BIND_CONSTANT_BUFFER, 0, 0 },
    { D3D11_USAGE_DYNAMIC, D3D11_BIND_CONSTANT_BUFFER, D3D11_CPU_ACCESS_WRITE, 0 },
    { D3D11_USAGE_DYNAMIC, MESH | READ, D3D11_CPU_ACCESS_WRITE, 0 },
    { D3D11_USAGE_IMMUTABLE, MESH, 0, 0 },
    { D3D11_USAGE_STAGING, 0, MAPPED, 0 },
};

static const struct purpose texture_purposes[] = {
    { D3D11_USAGE_DEFAULT, READ | TARGET, 0, 0 },
    { D3D11_USAGE_DEFAULT, READ | TARGET | STORE, 0, D3D11_RESOURCE_MISC_GENERATE_MIPS },
    { D3D11_USAGE_DEFAULT, READ | TARGET, 0, D3D11_RESOURCE_MISC_TEXTURECUBE | D3D11_RESOURCE_MISC_GENERATE_MIPS },
    { D3D11_USAGE_DEFAULT, READ | STORE, 0, 0 },
    { D3D11_USAGE_DEFAULT, READ | D3D11_BIND_DEPTH_STENCIL, 0, 0 },
    { D3D11_USAGE_DEFAULT, D3D11_BIND_DEPTH_STENCIL, 0, 0 },
    { D3D11_USAGE_DEFAULT, READ, 0, 0 },
    { D3D11_USAGE_DYNAMIC, READ, D3D11_CPU_ACCESS_WRITE, 0 },
    { D3D11_USAGE_IMMUTABLE, READ, 0, 0 },
    { D3D11_USAGE_STAGING, 0, MAPPED, 0 },
};

static struct purpose any_purpose(const struct purpose *table, UINT count)
{
    struct purpose purpose = table[test_random_below(count)];
    purpose.usage = chance(5) ? below(4) : purpose.usage;
    purpose.bind ^= chance(10) ? 1 << test_random_below(10) : 0;
    purpose.cpu ^= chance(5) ? D3D11_CPU_ACCESS_WRITE << test_random_below(3) : 0;
    /* Not the flag for arguments, nor those for sharing. */
    purpose.misc ^= chance(10) ? ONE_OF(0x1, 0x4, 0x20, 0x40, 0x80, 0x200, 0x20000, 0x40000) : 0;
    return purpose;
}

static void create_buffers(ID3D11Device *device)
{
    struct purpose p = any_purpose(buffer_purposes, COUNT_OF(buffer_purposes));
    UINT size = ONE_OF(0, 1, 6, 16, 256, 256, 256, 256, 256, 4096, 70000, -16u);
    /* The validation layer ignores the size that vertices are bound with, and would blame a buffer's neighbour. */
    if (p.bind & D3D11_BIND_VERTEX_BUFFER && size && size < 32 * KIB)
        size += 32 * KIB;
    D3D11_BUFFER_DESC desc = { size, p.usage, p.bind, p.cpu, p.misc, mostly(ONE_OF(4, 16)) };
    D3D11_SUBRESOURCE_DATA data = { .pSysMem = random_data };
    CREATE(BUFFER, Buffer, &desc, size < sizeof(random_data) && chance(70) ? &data : nullptr);
    desc = (D3D11_BUFFER_DESC){ 4 * test_random_below(20), .MiscFlags = D3D11_RESOURCE_MISC_DRAWINDIRECT_ARGS };
    CREATE(ARGUMENTS, Buffer, &desc, &data);
}

static void create_any_texture(ID3D11Device *device)
{
    D3D11_SUBRESOURCE_DATA parts[128];
    for (size_t i = 0; i < COUNT_OF(parts); i++)
        parts[i] = (D3D11_SUBRESOURCE_DATA){ random_data, DATA_PITCH, DATA_PITCH };
    const D3D11_SUBRESOURCE_DATA *data = chance(40) ? parts : nullptr;
    struct purpose p = any_purpose(texture_purposes, COUNT_OF(texture_purposes));
    DXGI_FORMAT format = any_format();
    if (p.bind & D3D11_BIND_DEPTH_STENCIL || chance(10))
        format = ONE_OF(DXGI_FORMAT_R24G8_TYPELESS, DXGI_FORMAT_R32_TYPELESS, DXGI_FORMAT_D24_UNORM_S8_UINT,
                        DXGI_FORMAT_D32_FLOAT, DXGI_FORMAT_D16_UNORM, DXGI_FORMAT_D32_FLOAT_S8X24_UINT);
    UINT width = mostly(ONE_OF(1, 7, 12, 16, 16, 16, 64));
    UINT height = chance(70) ? width : below(33);
    UINT levels = mostly(ONE_OF(1, 1, 0, 3));
    UINT layers = mostly(ONE_OF(1, 1, 1, 2, 6, 12));
    DXGI_SAMPLE_DESC samples = { mostly(ONE_OF(1, 1, 4)), mostly(0) };
    D3D11_TEXTURE1D_DESC line = { width, levels, layers, format, p.usage, p.bind, p.cpu, p.misc };
    D3D11_TEXTURE2D_DESC plane = { width, height, levels, layers, format, samples, p.usage, p.bind, p.cpu, p.misc };
    D3D11_TEXTURE3D_DESC volume = { width, height, layers, levels, format, p.usage, p.bind, p.cpu, p.misc };
    if (chance(70))
        CREATE(TEXTURE, Texture2D, &plane, data);
    else if (chance(60))
        CREATE(TEXTURE, Texture3D, &volume, data);
    else
        CREATE(TEXTURE, Texture1D, &line, data);
}

/* Each kind's description is a format, a dimension, and then firsts and counts. Depth views have flags between. */
static void create_views(ID3D11Device *device)
{
    void *resource = pick_resource();
    UINT format = chance(50) ? DXGI_FORMAT_UNKNOWN : any_format();
    UINT words[] = { format, below(12), below(2), below(4), below(3), below(3) };
    if (chance(20)) {
        words[0] = ONE_OF(DXGI_FORMAT_R24_UNORM_X8_TYPELESS, DXGI_FORMAT_X24_TYPELESS_G8_UINT, DXGI_FORMAT_R32_FLOAT,
                          DXGI_FORMAT_D24_UNORM_S8_UINT, DXGI_FORMAT_D32_FLOAT);
        words[1] = ONE_OF(3, 4);
    } else if (chance(30)) {
        words[1] = ONE_OF(D3D11_SRV_DIMENSION_BUFFER, D3D11_SRV_DIMENSION_BUFFEREX);
        words[4] = ONE_OF(0, 1, 2, 4);
    }
    const void *desc = chance(15) ? nullptr : words;
    CREATE(SHADER_VIEW, ShaderResourceView, resource, desc);
    CREATE(COLOR_VIEW, RenderTargetView, resource, desc);
    CREATE(DEPTH_VIEW, DepthStencilView, resource, desc);
    CREATE(STORAGE_VIEW, UnorderedAccessView, resource, desc);
}

#define POSITION_AND_COLOR "dcl_output_siv o0, 1; dcl_output o1;"
#define READS "dcl_constant_buffer cb0[#]; dcl_sampler s0; dcl_resource(?) t0, $;"

/* Each # becomes a number from 1 to 3, each ? a resource's dimension, and each $ a type of texel. */
static const char *const shaders[] = {
    "vs_5_0; dcl_input v0; dcl_input v1;" POSITION_AND_COLOR "utof o0, v0; mov o1, v1; ret",
    "vs_5_0;" READS "dcl_input_sgv v0.x, 6;" POSITION_AND_COLOR "ld o1, v0.x, t0; utof o0, cb0[v0.x + 0]; ret",
    "vs_5_0; dcl_input v#; dcl_output o#; ret",
    "hs_5_0; hs_decls; dcl_input_control_points(#); dcl_output_control_points(#); dcl_domain(1); dcl_partitioning(#)\n"
    "dcl_tessellator_output(2); hs_fork; dcl_output_siv o0.x, 22; dcl_output_siv o1.x, 21; mov o0.x, l(2.0)\n"
    "mov o1.x, l(#.0); ret",
    "hs_5_0; hs_decls; dcl_input_control_points(3); dcl_output_control_points(3); dcl_domain(2); dcl_partitioning(#)\n"
    "dcl_tessellator_output(3); hs_fork; dcl_output_siv o0.x, 17; mov o0.x, l(#.0); ret",
    "ds_5_0; dcl_input_control_points(#); dcl_domain(#); dcl_input vicp[1][0]; dcl_input vpc#;" POSITION_AND_COLOR
    "add o0, vDomain.xyxx, vicp[0][0]; ret",
    "gs_5_0; dcl_input v[1][#]; dcl_input_primitive(#); dcl_stream m0; dcl_output_topology(5);" POSITION_AND_COLOR
    "dcl_output_siv o2.x, 4; dcl_max_vertices 3; mov o2.x, l(#); emit_stream m0; emit_stream m0; emit_stream m0; ret",
    "ps_5_0; dcl_input_ps(#) v#; dcl_output o0; dcl_output o#; mov o0, l(1.0); ret",
    "ps_5_0; dcl_sampler s0; dcl_resource(?) t0, $; dcl_output o0; sample o0, l(#.0), t0, s0; ret",
    "ps_5_0; dcl_sampler s0; dcl_resource(?) t0, 0x5555; dcl_output o0; sample_c o0, l(#.0), t0, s0, l(0.5); ret",
    "cs_5_0; dcl_sampler s0; dcl_resource(?) t0, 0x5555; dcl_uav_typed(?) u0, $; dcl_thread_group 1, 1, 1\n"
    "sample_c_lz r0, l(#.0), t0, s0, l(0.5); imm_atomic_exch r0.x, u0, l(#), r0.x; ret",
    "ps_5_0;" READS "dcl_uav_typed(?) u1, $; dcl_output o0; ld o0, cb0[0], t0; store_uav_typed u1, cb0[0], l(1); ret",
    "cs_5_0;" READS
    "dcl_uav_typed(?) u0, $; dcl_thread_group #, 1, 1; ld r0, cb0[0], t0; store_uav_typed u0, r0, r0; ret",
    "cs_5_0; dcl_uav_typed(?) u0, 0x4444; dcl_thread_group 1, 1, 1; atomic_iadd u0, l(#), l(1); ret",
    "cs_5_0; dcl_resource_structured t0, 4; dcl_uav_structured u0, 16; dcl_thread_group 1, #, 1\n"
    "imm_atomic_alloc r0.x, u0; ld_structured r1.x, r0.x, l(0), t0.x; store_structured u0.x, r0.x, l(0), r1.x; ret",
};

static const struct assembled *any_shader(void)
{
    char text[1024];
    char *end = text;
    for (const char *at = shaders[test_random_below(COUNT_OF(shaders))]; *at; at++) {
        if (*at == '#')
            end += sprintf(end, "%u", ONE_OF(1, 2, 3));
        else if (*at == '?')
            end += sprintf(end, "%u", chance(50) ? ONE_OF(1, 3) : 1 + test_random_below(10));
        else if (*at == '$')
            end += sprintf(end, "%u", ONE_OF(0x5555, 0x5555, 0x4444, 0x3333));
        else
            *end++ = *at;
    }
    *end = '\0';
    return assemble(text);
}

/* The same code is offered as every stage. */
static void create_shaders(ID3D11Device *device)
{
    static const char *const names[] = { "REG", "REG", "REG", "SV_Position", "" };
    const struct assembled *code = any_shader();
    size_t size = chance(5) ? test_random_below(code->size) : code->size;
    CREATE(VERTEX_SHADER, VertexShader, code->words, size, nullptr);
    CREATE(HULL_SHADER, HullShader, code->words, size, nullptr);
    CREATE(DOMAIN_SHADER, DomainShader, code->words, size, nullptr);
    CREATE(GEOMETRY_SHADER, GeometryShader, code->words, size, nullptr);
    CREATE(PIXEL_SHADER, PixelShader, code->words, size, nullptr);
    CREATE(COMPUTE_SHADER, ComputeShader, code->words, size, nullptr);
    D3D11_INPUT_ELEMENT_DESC elements[4];
    D3D11_SO_DECLARATION_ENTRY entries[4];
    for (UINT i = 0; i < 4; i++) {
        const char *name = chance(90) ? "REG" : names[test_random_below(COUNT_OF(names))];
        UINT format = chance(85) ? ONE_OF(DXGI_FORMAT_R32G32_FLOAT, DXGI_FORMAT_R8G8B8A8_UINT) : any_format();
        UINT per_instance = mostly(chance(20));
        elements[i] = (D3D11_INPUT_ELEMENT_DESC){
            name, i, format, mostly(i), mostly(ONE_OF(0, 4, 2040, -1u)), per_instance, per_instance ? below(3) : 0
        };
        entries[i] = (D3D11_SO_DECLARATION_ENTRY){ mostly(0), name, i, below(2), below(4), below(2) };
    }
    UINT strides[] = { mostly(32), 4 * below(16) };
    CREATE(LAYOUT, InputLayout, elements, chance(80) ? 4 : below(4), code->words, size);
    CREATE(GEOMETRY_SHADER, GeometryShaderWithStreamOutput, code->words, size, entries, below(3), strides, below(3),
           mostly(ONE_OF(0, D3D11_SO_NO_RASTERIZED_STREAM)), nullptr);
}

static void create_states(ID3D11Device *device)
{
    D3D11_SAMPLER_DESC sampler = { mostly(ONE_OF(0, 0x15, 0x55, 0x95, 0xd5, 0x100, 0x115, 0x1d5)),
                                   1 + below(5),
                                   1 + below(5),
                                   1 + below(5),
                                   real(4),
                                   below(18),
                                   1 + below(8),
                                   { real(1), real(1), real(1), real(1) },
                                   real(4),
                                   real(8) };
    D3D11_BLEND_DESC blend = { .AlphaToCoverageEnable = below(2), .IndependentBlendEnable = below(2) };
    for (size_t i = 0; i < 2; i++)
        blend.RenderTarget[i] =
            (D3D11_RENDER_TARGET_BLEND_DESC){ below(2),         below(20),    below(20),    1 + below(5),
                                              ONE_OF(1, 2, 18), 1 + below(2), 1 + below(5), below(16) };
    D3D11_DEPTH_STENCILOP_DESC face = { 1 + below(8), 1 + below(8), 1 + below(8), 1 + below(8) };
    D3D11_DEPTH_STENCIL_DESC depth = { below(2), below(2), 1 + below(8), below(2), below(256), below(256), face, face };
    D3D11_RASTERIZER_DESC rasterizer = { 2 + below(2), 1 + below(3), below(2), (INT)below(9), real(1),
                                         real(1),      below(2),     below(2), below(2),      below(2) };
    D3D11_QUERY_DESC query = { below(17), mostly(0) };
    CREATE(SAMPLER, SamplerState, &sampler);
    CREATE(BLEND, BlendState, &blend);
    CREATE(DEPTH_STENCIL, DepthStencilState, &depth);
    CREATE(RASTERIZER, RasterizerState, &rasterizer);
    CREATE(QUERY, Query, &query);
    CREATE(PREDICATE, Predicate, &query);
}

void create_objects(ID3D11Device *device)
{
    create_buffers(device);
    for (int i = 0; i < 3; i++)
        create_any_texture(device);
    for (int i = 0; i < 20; i++)
        create_views(device);
    create_shaders(device);
    create_states(device);
}

void begin_objects(void)
{
    for (size_t i = 0; i < COUNT_OF(random_data); i++)
        random_data[i] = test_random_below(4);
}

void end_objects(void)
{
    for (enum kind kind = 0; kind < KIND_COUNT; kind++) {
        EXPECT_THAT(made[kind], "no object of kind %d was ever made", kind);
        for (size_t i = 0; i < MIN(made[kind], POOL_SIZE); i++)
            IUnknown_Release(pools[kind][i]);
    }
    memset((void *)pools, 0, sizeof(pools));
    memset(made, 0, sizeof(made));
}
