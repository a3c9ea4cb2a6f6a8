#include "objects.h"

enum { STRIDE = sizeof(struct colored_vertex), DYNAMIC = D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY };

static void draw_from(struct d3d9_fixture *t, IDirect3DVertexBuffer9 *buffer, UINT first)
{
    DEVICE(t, SetFVF, COLORED);
    DEVICE(t, SetStreamSource, 0, buffer, 0, STRIDE);
    DEVICE(t, DrawPrimitive, D3DPT_TRIANGLESTRIP, first, 2);
}

static void write_band(IDirect3DVertexBuffer9 *buffer, UINT first, struct band strip, DWORD flags)
{
    write_buffer(buffer, first * STRIDE, &strip, sizeof(strip), flags);
}

TEST(a_write_to_a_busy_buffer_leaves_earlier_draws_and_other_vertices_alone)
{
    static const struct {
        DWORD usage;
        D3DPOOL pool;
    } kinds[] = { { 0, D3DPOOL_DEFAULT },
                  { DYNAMIC, D3DPOOL_DEFAULT },
                  { 0, D3DPOOL_MANAGED },
                  { 0, D3DPOOL_SYSTEMMEM },
                  { DYNAMIC, D3DPOOL_SYSTEMMEM } };
    for (UINT i = 0; i < 2 * COUNT_OF(kinds); i++) {
        UINT size = i % 2 ? MIB : KIB;
        test_context("kind %u of %u bytes", i / 2, size);
        IDirect3DVertexBuffer9 *buffer = new_vertex_buffer(t, size, kinds[i / 2].usage, kinds[i / 2].pool);
        clear(t, BLACK);
        write_band(buffer, 4, band(0.5f, 1, 0, BLUE), 0);
        write_band(buffer, 0, band(-1, 0, 0, RED), 0);
        draw_from(t, buffer, 0);
        write_band(buffer, 0, band(0, 0.5f, 0, GREEN), 0);
        draw_from(t, buffer, 0);
        draw_from(t, buffer, 4);
        EXPECT_RGB(t, LEFT_HALF, RED);
        EXPECT_RGB(t, AREA(32, 0, 48, 64), GREEN);
        EXPECT_RGB(t, AREA(48, 0, 64, 64), BLUE);
    }
}

static void expect_random_locks_to_draw_in_order(struct d3d9_fixture *t, IDirect3DVertexBuffer9 *buffer)
{
    UINT next = 0;
    for (int x = 0; x < TARGET_SIZE; x++) {
        float left = (float)x / 32 - 1;
        DWORD flags = (DWORD[]){ 0, D3DLOCK_DISCARD, D3DLOCK_NOOVERWRITE }[test_random_below(3)];
        UINT first = flags == D3DLOCK_NOOVERWRITE ? next : 0;
        next = flags == D3DLOCK_DISCARD ? 4 : MAX(next, first + 4);
        write_band(buffer, first, band(left, left + 1.0f / 32, 0, 4 * x), flags);
        draw_from(t, buffer, first);
    }
    const struct picture *picture = read_picture(t);
    for (int x = 0; x < TARGET_SIZE; x++)
        EXPECT_EQ(picture->pixels[9][x], 4 * x);
}

TEST(any_mix_of_discards_appends_and_plain_locks_draws_every_piece)
{
    for (int i = 0; i < 8; i++) {
        test_context("case %d", i);
        clear(t, WHITE);
        D3DPOOL pool = i & 1 ? D3DPOOL_SYSTEMMEM : D3DPOOL_DEFAULT;
        expect_random_locks_to_draw_in_order(t, new_vertex_buffer(t, i & 2 ? MIB : 8 * KIB, i & 4 ? DYNAMIC : 0, pool));
    }
}

TEST(dynamic_indices_and_vertices_of_the_system_pool_are_read_where_the_draw_says)
{
    IDirect3DVertexBuffer9 *vertices = new_vertex_buffer(t, MIB, DYNAMIC, D3DPOOL_SYSTEMMEM);
    IDirect3DIndexBuffer9 *indices;
    WORD *numbers;
    DEVICE(t, CreateIndexBuffer, KIB, DYNAMIC, D3DFMT_INDEX16, D3DPOOL_SYSTEMMEM, &indices, nullptr);
    REQUIRE_OK(IDirect3DIndexBuffer9_Lock(indices, 0, 0, (void **)&numbers, D3DLOCK_DISCARD));
    memcpy(numbers + 300, (WORD[]){ 100, 101, 102, 103 }, sizeof(WORD[4]));
    IDirect3DIndexBuffer9_Unlock(indices);
    write_band(vertices, 9100, band(-1, 0, 0, RED), D3DLOCK_DISCARD);
    write_band(vertices, 50, band(0, 1, 0, GREEN), D3DLOCK_DISCARD);
    DEVICE(t, SetFVF, COLORED);
    DEVICE(t, SetStreamSource, 0, vertices, 0, STRIDE);
    DEVICE(t, SetIndices, KEEP(indices));
    DEVICE(t, DrawIndexedPrimitive, D3DPT_TRIANGLESTRIP, 9000, 100, 4, 300, 2);
    DEVICE(t, DrawIndexedPrimitive, D3DPT_TRIANGLESTRIP, -50, 100, 4, 300, 2);
    EXPECT_ONLY(t, LEFT_HALF, RED, GREEN);
}

TEST(discard_keeps_the_memory_while_the_gpu_is_idle_and_outside_the_default_pool)
{
    for (D3DPOOL pool = D3DPOOL_DEFAULT; pool <= D3DPOOL_SYSTEMMEM; pool++) {
        test_context("pool %d", pool);
        IDirect3DVertexBuffer9 *buffer = new_vertex_buffer(t, KIB, pool == D3DPOOL_MANAGED ? 0 : DYNAMIC, pool);
        write_band(buffer, 0, band(-1, 1, 0, GREEN), D3DLOCK_DISCARD);
        if (pool != D3DPOOL_DEFAULT)
            draw_from(t, buffer, 0);
        struct colored_vertex *vertices;
        REQUIRE_OK(IDirect3DVertexBuffer9_Lock(buffer, 0, 0, (void **)&vertices, D3DLOCK_DISCARD));
        EXPECT_EQ(vertices[3].color, GREEN);
        IDirect3DVertexBuffer9_Unlock(buffer);
    }
}

TEST(a_fresh_buffer_is_zero_and_forgives_a_small_overrun)
{
    for (DWORD usage = 0; usage <= D3DUSAGE_DYNAMIC; usage += D3DUSAGE_DYNAMIC) {
        IDirect3DVertexBuffer9 *buffers[] = { new_vertex_buffer(t, 256, usage, D3DPOOL_DEFAULT),
                                              new_vertex_buffer(t, 256, usage, D3DPOOL_DEFAULT) };
        for (size_t i = 0; i < COUNT_OF(buffers); i++) {
            char *data;
            REQUIRE_OK(IDirect3DVertexBuffer9_Lock(buffers[i], 0, 0, (void **)&data, 0));
            EXPECT(!memcmp(data, (char[256]){}, 256));
            memset(data, 0xff, 256 + 64);
            IDirect3DVertexBuffer9_Unlock(buffers[i]);
        }
    }
}

TEST(a_draw_sees_what_was_written_through_a_lock_that_is_still_open)
{
    IDirect3DVertexBuffer9 *buffer = new_vertex_buffer(t, sizeof(struct band), 0, D3DPOOL_MANAGED);
    struct band *strip;
    REQUIRE_OK(IDirect3DVertexBuffer9_Lock(buffer, 0, 0, (void **)&strip, 0));
    *strip = band(-1, 0, 0, RED);
    draw_from(t, buffer, 0);
    *strip = band(0, 1, 0, GREEN);
    draw_from(t, buffer, 0);
    IDirect3DVertexBuffer9_Unlock(buffer);
    EXPECT_ONLY(t, LEFT_HALF, RED, GREEN);
}

static void declare(struct d3d9_fixture *t, BYTE second_type, BYTE second_usage)
{
    const D3DVERTEXELEMENT9 elements[] = { { 0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
                                           { 1, 0, second_type, 0, second_usage, 0 },
                                           D3DDECL_END() };
    IDirect3DVertexDeclaration9 *declaration;
    DEVICE(t, CreateVertexDeclaration, elements, &declaration);
    DEVICE(t, SetVertexDeclaration, KEEP(declaration));
}

static void feed_second_stream(struct d3d9_fixture *t, const void *data, UINT size, UINT stride)
{
    IDirect3DVertexBuffer9 *buffer = new_vertex_buffer(t, size, 0, D3DPOOL_MANAGED);
    write_buffer(buffer, 0, data, size, 0);
    DEVICE(t, SetStreamSource, 1, buffer, 0, stride);
}

TEST(every_declaration_type_gives_its_numbers)
{
    /* Each is (1, 0, 1) as far as it goes, and what it lacks reads as 0. */
    static const struct {
        BYTE type;
        uint32_t words[4];
        D3DCOLOR color;
    } cases[] = {
        { D3DDECLTYPE_FLOAT1, { 0x3f800000, 0x3f800000 }, RED },
        { D3DDECLTYPE_FLOAT4, { 0x3f800000, 0, 0x3f800000 }, RED | BLUE },
        { D3DDECLTYPE_D3DCOLOR, { 0x00ff0000 }, RED },
        { D3DDECLTYPE_UBYTE4, { 0x00010001 }, RED | BLUE },
        { D3DDECLTYPE_UBYTE4N, { 0x004000ff }, RED | 0x40 },
        { D3DDECLTYPE_SHORT2, { 0xffff0001 }, RED },
        { D3DDECLTYPE_SHORT4, { 1, 1 }, RED | BLUE },
        { D3DDECLTYPE_SHORT2N, { 0x80007fff }, RED },
        { D3DDECLTYPE_SHORT4N, { 0x7fff, 0x2000 }, RED | 0x40 },
        { D3DDECLTYPE_USHORT2N, { 0xffff }, RED },
        { D3DDECLTYPE_USHORT4N, { 0xffff, 0x4000 }, RED | 0x40 },
        { D3DDECLTYPE_UDEC3, { 1 | 1 << 20 }, RED | BLUE },
        { D3DDECLTYPE_DEC3N, { 511 | 128 << 20 }, RED | 0x40 },
        { D3DDECLTYPE_FLOAT16_2, { 0x3c00 }, RED },
        { D3DDECLTYPE_FLOAT16_4, { 0x3c00, 0x3400 }, RED | 0x40 },
    };
    use_vertex_shader(t, "vs_2_0\ndcl_position v0\ndcl_texcoord v1\nmov oPos, v0\nmov oD0, v1");
    struct band strip = band(-1, 1, 0, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        test_context("type %d", cases[i].type);
        declare(t, cases[i].type, D3DDECLUSAGE_TEXCOORD);
        feed_second_stream(t, cases[i].words, sizeof(cases[i].words), 0);
        draw_strip(t, 0, &strip, STRIDE);
        EXPECT_RGB(t, WHOLE, cases[i].color);
    }
}

TEST(three_times_ten_bits_have_a_w_of_one_whatever_the_spare_bits)
{
    static const BYTE types[] = { D3DDECLTYPE_UDEC3, D3DDECLTYPE_UBYTE4N, D3DDECLTYPE_DEC3N };
    use_vertex_shader(t, "vs_2_0\ndcl_position v0\ndcl_texcoord v9\nmov oPos, v0\nmov oD0, v9.w");
    feed_second_stream(t, &(uint32_t){}, sizeof(uint32_t), 0);
    struct band strip = band(-1, 1, 0, 0);
    for (size_t i = 0; i < COUNT_OF(types); i++) {
        test_context("type %d", types[i]);
        declare(t, types[i], D3DDECLUSAGE_TEXCOORD);
        draw_strip(t, 0, &strip, STRIDE);
        EXPECT_RGB(t, WHOLE, types[i] == D3DDECLTYPE_UBYTE4N ? BLACK : WHITE);
    }
}

TEST(a_colour_of_three_times_ten_bits_is_opaque_under_fixed_function)
{
    feed_second_stream(t, &(uint32_t){ 511 << 10 }, sizeof(uint32_t), 0);
    declare(t, D3DDECLTYPE_DEC3N, D3DDECLUSAGE_COLOR);
    struct band strip = band(-1, 1, 0, 0);
    draw_strip(t, 0, &strip, STRIDE);
    EXPECT_RGBA(t, WHOLE, GREEN);
}

TEST(a_draw_from_memory_reads_other_streams_from_their_start)
{
    struct band strip = band(-1, 1, 0, 0);
    draw_band(t, -1, 1, 0, RED);
    declare(t, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR);
    feed_second_stream(t, (D3DCOLOR[]){ GREEN, GREEN, GREEN, GREEN }, sizeof(D3DCOLOR[4]), sizeof(D3DCOLOR));
    draw_strip(t, 0, &strip, STRIDE);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(vertices_past_the_end_of_a_buffer_read_as_zero)
{
    struct band strip = band(-1, 1, 0, 0);
    clear(t, BLUE);
    declare(t, D3DDECLTYPE_D3DCOLOR, D3DDECLUSAGE_COLOR);
    feed_second_stream(t, &(D3DCOLOR){ BLACK }, sizeof(D3DCOLOR), 256);
    draw_strip(t, 0, &strip, STRIDE);
    EXPECT_RGB(t, WHOLE, BLACK);
}

TEST(instances_take_one_element_each_of_the_instance_stream)
{
    static const float shifts[] = { 0, 0.5f, 1.5f };
    static const WORD indices[] = { 0, 1, 2, 3 };
    struct band strip = band(-1, -0.5f, 0, 0);
    use_vertex_shader(t, "vs_2_0\ndef c0, 0, 1, 0, 1\ndcl_position v0\ndcl_texcoord v1\nmov r0, v0\nadd r0.x, r0, "
                         "v1\nmov oPos, r0\nmov oD0, c0");
    declare(t, D3DDECLTYPE_FLOAT1, D3DDECLUSAGE_TEXCOORD);
    feed_second_stream(t, shifts, sizeof(shifts), sizeof(float));
    DEVICE(t, SetStreamSourceFreq, 0, D3DSTREAMSOURCE_INDEXEDDATA | 2);
    DEVICE(t, SetStreamSourceFreq, 1, D3DSTREAMSOURCE_INSTANCEDATA | 1);
    DEVICE(t, DrawIndexedPrimitiveUP, D3DPT_TRIANGLESTRIP, 0, 4, 2, indices, D3DFMT_INDEX16, &strip, STRIDE);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
}

TEST(a_fan_from_memory_may_start_at_any_index)
{
    static const DWORD indices[] = { 4, 5, 7, 6 };
    struct band strips[] = { band(-1, 0, 0, RED), band(0, 1, 0, GREEN) };
    DEVICE(t, SetFVF, COLORED);
    DEVICE(t, DrawIndexedPrimitiveUP, D3DPT_TRIANGLEFAN, 4, 4, 2, indices, D3DFMT_INDEX32, strips, STRIDE);
    EXPECT_ONLY(t, RIGHT_HALF, GREEN, BLACK);
}

TEST(draws_from_memory_of_any_size_and_stride_keep_their_own_vertices)
{
    static char vertices[3000 * 64];
    DEVICE(t, SetFVF, COLORED);
    for (int x = 0; x < TARGET_SIZE; x++) {
        size_t stride = STRIDE + 4 * test_random_below(12);
        size_t count = 4 + test_random_below(x % 4 ? 200 : 2900);
        float left = (float)x / 32 - 1;
        struct band strip = band(left, left + 1.0f / 32, 0, 4 * x);
        for (size_t i = 0; i < count; i++)
            memcpy(vertices + i * stride, &strip.vertices[i + 4 < count ? 0 : i + 4 - count], STRIDE);
        DEVICE(t, DrawPrimitiveUP, D3DPT_TRIANGLESTRIP, count - 2, vertices, stride);
    }
    const struct picture *picture = read_picture(t);
    for (int x = 0; x < TARGET_SIZE; x++)
        EXPECT_EQ(picture->pixels[9][x], 4 * x);
}

TEST(processed_vertices_are_in_screen_space_and_draw_the_same_picture)
{
    struct processed {
        float x, y, z, rhw;
        D3DCOLOR color;
    } *vertices;
    IDirect3DVertexBuffer9 *source = new_vertex_buffer(t, sizeof(struct band), 0, D3DPOOL_SYSTEMMEM);
    IDirect3DVertexBuffer9 *target;
    DEVICE(t, CreateVertexBuffer, 5 * sizeof(*vertices), 0, D3DFVF_XYZRHW | D3DFVF_DIFFUSE, D3DPOOL_SYSTEMMEM, &target,
           nullptr);
    KEEP(target);
    write_band(source, 0, band(0, 1, 0.25f, GREEN), 0);
    for (int with_shader = 0; with_shader < 2; with_shader++) {
        use_vertex_shader(t, with_shader ? "vs_1_1\ndcl_position v0\ndcl_color v1\nmov oPos, v0\nmov oD0, v1.yxzw"
                                         : nullptr);
        D3DCOLOR color = with_shader ? RED : GREEN;
        DEVICE(t, SetFVF, COLORED);
        DEVICE(t, SetStreamSource, 0, source, 0, STRIDE);
        DEVICE(t, ProcessVertices, 0, 1, 4, target, nullptr, 0);
        REQUIRE_OK(IDirect3DVertexBuffer9_Lock(target, 0, 0, (void **)&vertices, D3DLOCK_READONLY));
        EXPECT(!memcmp(&vertices[1], &(struct processed){ 32, 64, 0.25f, 1, color }, sizeof(*vertices)));
        draw_strip(t, D3DFVF_XYZRHW | D3DFVF_DIFFUSE, &vertices[1], sizeof(*vertices));
        IDirect3DVertexBuffer9_Unlock(target);
        EXPECT_ONLY(t, RIGHT_HALF, color, BLACK);
    }
}

TEST(elements_are_read_at_any_offset_and_stride)
{
    static const struct {
        WORD offset;
        UINT stride;
    } cases[] = { { 0, 70000 }, { 60000, 4 }, { 2044, 4 }, { 2048, 0 }, { 4000, 4004 } };
    struct band strips[] = { band(-1, 1, 0, 0), band(-1, 1, 0, 0) };
    IDirect3DVertexBuffer9 *positions = new_vertex_buffer(t, sizeof(strips), 0, D3DPOOL_MANAGED);
    write_buffer(positions, 0, strips, sizeof(strips), 0);
    for (size_t i = 0; i < 2 * COUNT_OF(cases); i++) {
        UINT offset = cases[i / 2].offset;
        UINT stride = cases[i / 2].stride;
        test_context("offset %u, stride %u", offset, stride);
        const D3DVERTEXELEMENT9 elements[] = { { 0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
                                               { 1, offset, D3DDECLTYPE_D3DCOLOR, 0, D3DDECLUSAGE_COLOR, 0 },
                                               D3DDECL_END() };
        IDirect3DVertexBuffer9 *colors = new_vertex_buffer(t, MIB, i % 2 ? DYNAMIC : 0, D3DPOOL_DEFAULT);
        for (UINT vertex = 4; vertex < 8; vertex++)
            write_buffer(colors, offset + vertex * stride, &(D3DCOLOR){ GREEN }, sizeof(D3DCOLOR), 0);
        IDirect3DVertexDeclaration9 *declaration;
        DEVICE(t, CreateVertexDeclaration, elements, &declaration);
        DEVICE(t, SetVertexDeclaration, KEEP(declaration));
        DEVICE(t, SetStreamSource, 0, positions, 0, STRIDE);
        DEVICE(t, SetStreamSource, 1, colors, 0, stride);
        clear(t, RED);
        DEVICE(t, DrawPrimitive, D3DPT_TRIANGLESTRIP, 4, 2);
        EXPECT_RGB(t, WHOLE, GREEN);
    }
}

TEST(vertices_in_memory_may_have_a_stride_past_the_limit_of_vulkan)
{
    static struct colored_vertex vertices[4][200];
    struct band strip = band(-1, 0, 0, GREEN);
    for (size_t i = 0; i < COUNT_OF(vertices); i++)
        vertices[i][0] = strip.vertices[i];
    draw_strip(t, COLORED, vertices, sizeof(*vertices));
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
}

TEST(any_of_64_elements_can_be_read)
{
    static const BYTE usages[] = { D3DDECLUSAGE_TANGENT, D3DDECLUSAGE_BINORMAL, D3DDECLUSAGE_NORMAL,
                                   D3DDECLUSAGE_COLOR };
    D3DVERTEXELEMENT9 elements[MAXD3DDECLLENGTH + 1] = { { 0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
                                                         [MAXD3DDECLLENGTH] = D3DDECL_END() };
    D3DCOLOR colors[MAXD3DDECLLENGTH];
    for (BYTE i = 1; i < MAXD3DDECLLENGTH; i++) {
        elements[i] = (D3DVERTEXELEMENT9){ 1, 4 * i, D3DDECLTYPE_D3DCOLOR, 0, usages[i / 16], i % 16 };
        colors[i] = 4 * i;
    }
    IDirect3DVertexDeclaration9 *declaration;
    DEVICE(t, CreateVertexDeclaration, elements, &declaration);
    DEVICE(t, SetVertexDeclaration, KEEP(declaration));
    feed_second_stream(t, colors, sizeof(colors), 0);
    struct band strip = band(-1, 1, 0, 0);
    draw_strip(t, 0, &strip, STRIDE);
    EXPECT_RGB(t, WHOLE, colors[48]);
    use_vertex_shader(t, "vs_2_0\ndcl_position v0\ndcl_color15 v1\nmov oPos, v0\nmov oD0, v1");
    draw_strip(t, 0, &strip, STRIDE);
    EXPECT_RGB(t, WHOLE, colors[63]);
    use_vertex_shader(t, "vs_2_0\ndcl_position v0\ndcl_binormal9 v1\nmov oPos, v0\nmov oD0, v1");
    draw_strip(t, 0, &strip, STRIDE);
    EXPECT_RGB(t, WHOLE, colors[25]);
}

TEST(a_readback_may_follow_an_indexed_draw_from_host_memory)
{
    struct band strip = band(-2, 2, 0.5f, GREEN);
    IDirect3DVertexBuffer9 *vertices = new_vertex_buffer(t, sizeof(strip), DYNAMIC, D3DPOOL_DEFAULT);
    IDirect3DIndexBuffer9 *indices;
    DEVICE(t, CreateIndexBuffer, sizeof(WORD[4]), 0, D3DFMT_INDEX16, D3DPOOL_MANAGED, &indices, nullptr);
    write_buffer(vertices, 0, &strip, sizeof(strip), 0);
    write_buffer((IDirect3DVertexBuffer9 *)KEEP(indices), 0, (WORD[]){ 0, 1, 2, 3 }, sizeof(WORD[4]), 0);
    DEVICE(t, SetFVF, COLORED);
    DEVICE(t, SetStreamSource, 0, vertices, 0, sizeof(struct colored_vertex));
    DEVICE(t, SetIndices, indices);
    IDirect3DSurface9 *copy = new_plain_surface(t, TARGET_SIZE, D3DFMT_A8R8G8B8, D3DPOOL_SYSTEMMEM);
    DEVICE(t, DrawIndexedPrimitive, D3DPT_TRIANGLESTRIP, 0, 0, 4, 0, 2);
    DEVICE(t, GetRenderTargetData, back_buffer(t, 0), copy);
    EXPECT_EQ(read_texel(copy, 32, 32), GREEN);
}
