/* What ProcessVertices writes to each element of its output. */
#include "objects.h"

enum { VERTEX_COUNT = 3, FILL_BYTE = 0x55, FILL_WORD = 0x55555555 };

struct input_vertex {
    float position[3], normal[3];
    D3DCOLOR diffuse;
    float coordinate[2];
};

static void bind_input_vertices(struct d3d9_fixture *t)
{
    struct input_vertex vertices[VERTEX_COUNT];
    for (int i = 0; i < VERTEX_COUNT; i++)
        vertices[i] = (struct input_vertex){ { 0.5f, 0, 0.25f }, { (float)i, 0, -1 }, GREEN, { 0.25f, (float)i } };
    IDirect3DVertexBuffer9 *buffer = new_vertex_buffer(t, sizeof(vertices), 0, D3DPOOL_SYSTEMMEM);
    write_buffer(buffer, 0, vertices, sizeof(vertices), 0);
    DEVICE(t, SetStreamSource, 0, buffer, 0, sizeof(*vertices));
    DEVICE(t, SetFVF, D3DFVF_XYZ | D3DFVF_NORMAL | D3DFVF_DIFFUSE | D3DFVF_TEX1);
}

/* Processes vertices 1 and 2 into a buffer of FILL_BYTE that has space for only one, and returns that one. */
static void process_vertex(struct d3d9_fixture *t, const D3DVERTEXELEMENT9 *elements, DWORD flags, void *output,
                           UINT size)
{
    IDirect3DVertexDeclaration9 *declaration;
    DEVICE(t, CreateVertexDeclaration, elements, &declaration);
    IDirect3DVertexBuffer9 *buffer = new_vertex_buffer(t, size, 0, D3DPOOL_SYSTEMMEM);
    write_buffer(buffer, 0, memset(output, FILL_BYTE, size), size, 0);
    DEVICE(t, ProcessVertices, 1, 0, 2, buffer, KEEP(declaration), flags);
    void *data;
    REQUIRE_OK(IDirect3DVertexBuffer9_Lock(buffer, 0, 0, &data, D3DLOCK_READONLY));
    memcpy(output, data, size);
    REQUIRE_OK(IDirect3DVertexBuffer9_Unlock(buffer));
}

static void expect_floats(const char *name, const float *actual, const float *expected, size_t count)
{
    for (size_t i = 0; i < count; i++)
        EXPECT_THAT(actual[i] == expected[i], "%s[%d] is %g, expected %g", name, (int)i, actual[i], expected[i]);
}

#define EXPECT_FLOATS(array, ...) expect_floats(#array, array, (const float[]){ __VA_ARGS__ }, COUNT_OF(array))
#define FILL_FLOAT float_from_bits(FILL_WORD)

struct output_vertex {
    float position[4], normal[3];
    D3DCOLOR diffuse, specular;
    float coordinate[3];
};

static const D3DVERTEXELEMENT9 output_elements[] = {
    { 0, 0, D3DDECLTYPE_FLOAT4, 0, D3DDECLUSAGE_POSITIONT, 0 },
    { 0, 16, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_NORMAL, 0 },
    { 0, 28, D3DDECLTYPE_D3DCOLOR, 0, D3DDECLUSAGE_COLOR, 0 },
    { 0, 32, D3DDECLTYPE_D3DCOLOR, 0, D3DDECLUSAGE_COLOR, 1 },
    { 0, 36, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_TEXCOORD, 0 },
    D3DDECL_END(),
};

TEST(unaffected_elements_are_copied_and_extra_coordinate_components_are_kept)
{
    struct output_vertex vertex;
    bind_input_vertices(t);
    process_vertex(t, output_elements, 0, &vertex, sizeof(vertex));
    EXPECT_FLOATS(vertex.position, 48, 32, 0.25f, 1);
    EXPECT_FLOATS(vertex.normal, 1, 0, -1);
    EXPECT_EQ(vertex.diffuse, GREEN);
    EXPECT_FLOATS(vertex.coordinate, 0.25f, 1, FILL_FLOAT);

    use_vertex_shader(t, "vs_1_1\ndcl_position v0\nmov oPos, v0\nmov oT0, v0");
    process_vertex(t, output_elements, 0, &vertex, sizeof(vertex));
    EXPECT_FLOATS(vertex.normal, 1, 0, -1);
    EXPECT_EQ(vertex.diffuse, GREEN);
    EXPECT_FLOATS(vertex.coordinate, 0.5f, 0, 0.25f);
}

TEST(donotcopydata_writes_only_what_the_vertex_stage_computes)
{
    struct output_vertex vertex;
    bind_input_vertices(t);
    process_vertex(t, output_elements, D3DPV_DONOTCOPYDATA, &vertex, sizeof(vertex));
    EXPECT_FLOATS(vertex.position, 48, 32, 0.25f, 1);
    EXPECT_FLOATS(vertex.normal, FILL_FLOAT, FILL_FLOAT, FILL_FLOAT);
    EXPECT_EQ(vertex.diffuse, FILL_WORD);
    EXPECT_EQ(vertex.specular, FILL_WORD);
    EXPECT_FLOATS(vertex.coordinate, FILL_FLOAT, FILL_FLOAT, FILL_FLOAT);

    /* Ten lights, since this call always has the limits of software processing. */
    for (DWORD index = 0; index < 10; index++) {
        DEVICE(t, SetLight, index, &(D3DLIGHT9){ D3DLIGHT_DIRECTIONAL, { 0, 0.06f, 0, 0 }, .Direction = { 0, 0, 1 } });
        DEVICE(t, LightEnable, index, TRUE);
    }
    render_state(t, D3DRS_LIGHTING, TRUE);
    render_state(t, D3DRS_FOGENABLE, TRUE);
    render_state(t, D3DRS_FOGVERTEXMODE, D3DFOG_LINEAR);
    stage_state(t, 0, D3DTSS_TEXTURETRANSFORMFLAGS, D3DTTFF_COUNT2);
    set_transform(t, D3DTS_TEXTURE0, &(D3DMATRIX){ ._11 = 2, ._22 = 3 });
    process_vertex(t, output_elements, D3DPV_DONOTCOPYDATA, &vertex, sizeof(vertex));
    EXPECT_FLOATS(vertex.normal, FILL_FLOAT, FILL_FLOAT, FILL_FLOAT);
    EXPECT_EQ(vertex.diffuse, 0xff009900);
    EXPECT_EQ(vertex.specular, 0xbf555555);
    EXPECT_FLOATS(vertex.coordinate, 0.5f, 3, FILL_FLOAT);
}

TEST(a_shader_writes_any_semantic_in_any_type_and_an_untransformed_position)
{
    static const D3DVERTEXELEMENT9 elements[] = {
        { 0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
        { 0, 12, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_NORMAL, 0 },
        { 0, 24, D3DDECLTYPE_SHORT2N, 0, D3DDECLUSAGE_TANGENT, 0 },
        { 0, 28, D3DDECLTYPE_FLOAT16_2, 0, D3DDECLUSAGE_TEXCOORD, 9 },
        { 0, 32, D3DDECLTYPE_UBYTE4N, 0, D3DDECLUSAGE_COLOR, 0 },
        D3DDECL_END(),
    };
    struct {
        float position[3], normal[3];
        uint32_t tangent, coordinate, color;
    } vertex;
    bind_input_vertices(t);
    use_vertex_shader(t, "vs_3_0\ndef c0, -2, 0.5, 0, 0\ndcl_position v0\ndcl_normal v1\ndcl_position o0\n"
                         "dcl_texcoord9 o1\ndcl_normal o2\ndcl_tangent o3\n"
                         "add o0, v0, v0\nmov o1, c0\nmov o2, -v1\nmov o3, c0");
    process_vertex(t, elements, 0, &vertex, sizeof(vertex));
    EXPECT_FLOATS(vertex.position, 1, 0, 0.5f);
    EXPECT_FLOATS(vertex.normal, -1, 0, 1);
    EXPECT_EQ(vertex.tangent, 0x40008001);
    EXPECT_EQ(vertex.coordinate, 0x3800c000);
    EXPECT_EQ(vertex.color, GREEN);
}
