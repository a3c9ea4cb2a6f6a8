/* What draws read from vertex and index buffers after any sequence of locks, including those outside the contract. */
#include "objects.h"

enum {
    STRIDE = sizeof(struct colored_vertex),
    DYNAMIC = D3DUSAGE_DYNAMIC | D3DUSAGE_WRITEONLY,
    QUAD_VERTICES = 6,
    LARGE_VERTICES = 30000, /* a draw of this many is too large to copy just in case */
};

static const struct buffer_kind {
    DWORD usage;
    D3DPOOL pool;
} buffer_kinds[] = { { 0, D3DPOOL_DEFAULT },       { D3DUSAGE_WRITEONLY, D3DPOOL_DEFAULT },
                     { DYNAMIC, D3DPOOL_DEFAULT }, { DYNAMIC | D3DUSAGE_SOFTWAREPROCESSING, D3DPOOL_DEFAULT },
                     { 0, D3DPOOL_SYSTEMMEM },     { DYNAMIC, D3DPOOL_SYSTEMMEM },
                     { 0, D3DPOOL_MANAGED } };

#define FOR_EACH_KIND(kind)                                                      \
    for (const struct buffer_kind *kind = buffer_kinds;                          \
         kind < buffer_kinds + COUNT_OF(buffer_kinds) &&                         \
         (test_context("usage %#lx in pool %d", kind->usage, kind->pool), true); \
         kind++)

/* Writes a triangle list that covers the pixel columns from `left` up to `right`. */
static void write_columns(struct colored_vertex *vertices, int left, int right, D3DCOLOR color)
{
    static const int corners[QUAD_VERTICES] = { 0, 1, 2, 2, 1, 3 };
    struct band strip = band((float)left / 32 - 1, (float)right / 32 - 1, 0, color);
    for (int i = 0; i < QUAD_VERTICES; i++)
        vertices[i] = strip.vertices[corners[i]];
}

/* Returns the start of the buffer, whatever the offset. */
static void *lock_buffer(void *buffer, UINT offset, UINT size, DWORD flags)
{
    char *data;
    REQUIRE_OK(IDirect3DVertexBuffer9_Lock((IDirect3DVertexBuffer9 *)buffer, offset, size, (void **)&data, flags));
    return data - offset;
}

static void unlock_buffer(void *buffer)
{
    REQUIRE_OK(IDirect3DVertexBuffer9_Unlock((IDirect3DVertexBuffer9 *)buffer));
}

static IDirect3DVertexBuffer9 *bind_new_vertices(struct d3d9_fixture *t, UINT count, const struct buffer_kind *kind)
{
    IDirect3DVertexBuffer9 *buffer = new_vertex_buffer(t, count * STRIDE, kind->usage, kind->pool);
    DEVICE(t, SetFVF, COLORED);
    DEVICE(t, SetStreamSource, 0, buffer, 0, STRIDE);
    clear(t, BLACK);
    return buffer;
}

static IDirect3DIndexBuffer9 *bind_new_indices(struct d3d9_fixture *t, UINT size, D3DFORMAT format,
                                               const struct buffer_kind *kind)
{
    IDirect3DIndexBuffer9 *buffer;
    DEVICE(t, CreateIndexBuffer, size, kind->usage, format, kind->pool, &buffer, nullptr);
    DEVICE(t, SetIndices, KEEP(buffer));
    return buffer;
}

static void draw_vertices(struct d3d9_fixture *t, UINT first, UINT count)
{
    DEVICE(t, DrawPrimitive, D3DPT_TRIANGLELIST, first, count / 3);
}

static void expect_column_numbers(struct d3d9_fixture *t)
{
    const struct picture *image = read_picture(t);
    for (int x = 0; x < TARGET_SIZE; x++)
        EXPECT_EQ(image->pixels[9][x], 4 * x + 1);
}

TEST(vertices_written_outside_the_locked_range_reach_each_draw_except_in_the_managed_pool)
{
    FOR_EACH_KIND(kind)
    {
        for (UINT count = QUAD_VERTICES; count <= LARGE_VERTICES; count += LARGE_VERTICES - QUAD_VERTICES) {
            IDirect3DVertexBuffer9 *buffer = bind_new_vertices(t, count, kind);
            for (int i = 0; i < 8; i++) {
                struct colored_vertex *vertices = lock_buffer(buffer, 0, i ? 4 : 0, i == 5 ? D3DLOCK_READONLY : 0);
                write_columns(vertices + count - QUAD_VERTICES, 0, TARGET_SIZE, 16 * i + 16);
                unlock_buffer(buffer);
                draw_vertices(t, 0, count);
                EXPECT_RGB(t, WHOLE, kind->pool == D3DPOOL_MANAGED ? 16 : 16 * i + 16);
            }
        }
    }
}

TEST(indices_written_outside_the_locked_range_reach_the_next_draw)
{
    FOR_EACH_KIND(kind)
    {
        if (kind->pool == D3DPOOL_MANAGED)
            continue;
        IDirect3DVertexBuffer9 *buffer = bind_new_vertices(t, TARGET_SIZE * QUAD_VERTICES, kind);
        IDirect3DIndexBuffer9 *indices = bind_new_indices(t, MIB, D3DFMT_INDEX16, kind);
        struct colored_vertex *vertices = lock_buffer(buffer, 0, 0, 0);
        for (int x = 0; x < TARGET_SIZE; x++)
            write_columns(vertices + x * QUAD_VERTICES, x, x + 1, 4 * x + 1);
        unlock_buffer(buffer);
        for (int x = 0; x < TARGET_SIZE; x++) {
            WORD *values = lock_buffer(indices, 0, 2, 0);
            for (int i = 0; i < QUAD_VERTICES; i++)
                values[400000 + i] = x * QUAD_VERTICES + i;
            unlock_buffer(indices);
            DEVICE(t, DrawIndexedPrimitive, D3DPT_TRIANGLELIST, 0, 0, 1, 400000, 2);
        }
        expect_column_numbers(t);
    }
}

TEST(a_small_draw_sees_a_write_outside_the_range_after_many_locks_that_kept_to_theirs)
{
    IDirect3DVertexBuffer9 *buffer = bind_new_vertices(t, LARGE_VERTICES, &buffer_kinds[0]);
    for (int i = 0; i < 21; i++) {
        struct colored_vertex *vertices = lock_buffer(buffer, 0, QUAD_VERTICES * STRIDE, 0);
        write_columns(vertices + (i < 20 ? 0 : 9000), 0, i < 20 ? TARGET_SIZE : 32, i < 20 ? RED : GREEN);
        unlock_buffer(buffer);
        draw_vertices(t, i < 20 ? 0 : 9000, i < 20 ? LARGE_VERTICES : QUAD_VERTICES);
    }
    EXPECT_ONLY(t, LEFT_HALF, GREEN, RED);
}

TEST(a_write_after_unlock_reaches_the_first_draw_and_stays)
{
    FOR_EACH_KIND(kind)
    {
        IDirect3DVertexBuffer9 *buffer = bind_new_vertices(t, QUAD_VERTICES, kind);
        for (D3DCOLOR color = 64; color < 256; color += 64) {
            struct colored_vertex *vertices = lock_buffer(buffer, 0, 0, 0);
            unlock_buffer(buffer);
            write_columns(vertices, 0, 1, color);
            for (int i = 0; i < 200; i++) {
                if (i == 1)
                    EXPECT_RGB(t, AREA(0, 0, 1, 64), color);
                draw_vertices(t, 0, QUAD_VERTICES);
            }
            EXPECT_RGB(t, AREA(0, 0, 1, 64), color);
        }
    }
}

TEST(the_pointer_of_a_discard_still_names_its_buffer_many_frames_later)
{
    static const struct colored_vertex filler[3000];
    IDirect3DVertexBuffer9 *buffer = bind_new_vertices(t, QUAD_VERTICES, &buffer_kinds[2]);
    draw_vertices(t, 0, QUAD_VERTICES);
    struct colored_vertex *vertices = lock_buffer(buffer, 0, 0, D3DLOCK_DISCARD);
    unlock_buffer(buffer);
    for (int frame = 0; frame < 40; frame++) {
        DEVICE(t, DrawPrimitiveUP, D3DPT_TRIANGLELIST, COUNT_OF(filler) / 3, filler, STRIDE);
        read_picture(t);
    }
    write_columns(vertices, 0, TARGET_SIZE, GREEN);
    DEVICE(t, SetStreamSource, 0, buffer, 0, STRIDE);
    draw_vertices(t, 0, QUAD_VERTICES);
    EXPECT_RGB(t, WHOLE, GREEN);
}

TEST(discards_inside_a_lock_that_is_never_closed_leave_earlier_draws_alone)
{
    FOR_EACH_KIND(kind)
    {
        IDirect3DVertexBuffer9 *buffer = bind_new_vertices(t, 3000, kind);
        lock_buffer(buffer, 0, 0, 0);
        for (int x = 0; x < TARGET_SIZE; x++) {
            write_columns(lock_buffer(buffer, 0, 0, D3DLOCK_DISCARD), x, x + 1, 4 * x + 1);
            unlock_buffer(buffer);
            draw_vertices(t, 0, QUAD_VERTICES);
        }
        expect_column_numbers(t);
    }
}

/* Draws each column through one lock, at a random position and with random flags. NOOVERWRITE keeps its promise. */
static void draw_random_locks(struct d3d9_fixture *t, IDirect3DVertexBuffer9 *buffer, UINT quad_count,
                              uint32_t flag_mask)
{
    static const DWORD lock_flags[] = { D3DLOCK_DISCARD, D3DLOCK_NOOVERWRITE, 0 };
    UINT unused_quad = 0;
    for (int x = 0; x < TARGET_SIZE; x++) {
        uint32_t choice = test_random_below(COUNT_OF(lock_flags));
        DWORD flags = x && (flag_mask >> choice & 1) ? lock_flags[choice] : D3DLOCK_DISCARD;
        if (flags == D3DLOCK_NOOVERWRITE && unused_quad == quad_count)
            flags = D3DLOCK_DISCARD;
        UINT quad = flags == D3DLOCK_NOOVERWRITE ? unused_quad : test_random_below(quad_count);
        unused_quad = flags == D3DLOCK_DISCARD ? quad + 1 : MAX(unused_quad, quad + 1);
        UINT first = quad * QUAD_VERTICES;
        bool locks_all = !test_random_below(3);
        struct colored_vertex *vertices =
            lock_buffer(buffer, locks_all ? 0 : first * STRIDE, locks_all ? 0 : QUAD_VERTICES * STRIDE, flags);
        write_columns(vertices + first, x, x + 1, 4 * x + 1);
        unlock_buffer(buffer);
        /* Enough draws, now and then, that the buffer counts as unchanging again. */
        for (uint32_t repeats = test_random_below(16) ? 1 : 200; repeats; repeats--) {
            if (test_random_below(2))
                draw_vertices(t, first, QUAD_VERTICES);
            else
                DEVICE(t, DrawIndexedPrimitive, D3DPT_TRIANGLELIST, (INT)first - 100, 0, 1 + test_random_below(9), 0,
                       2);
        }
    }
}

TEST(any_sequence_of_locks_draws_in_order_whatever_vertex_range_the_draws_declare)
{
    static const UINT quad_counts[] = { 1, 200, 40000 };
    IDirect3DIndexBuffer9 *indices = bind_new_indices(t, KIB, D3DFMT_INDEX32, &buffer_kinds[0]);
    write_buffer((void *)indices, 0, (DWORD[]){ 100, 101, 102, 103, 104, 105 }, sizeof(DWORD[6]), 0);
    FOR_EACH_KIND(kind)
    {
        for (size_t i = 0; i < 2 * COUNT_OF(quad_counts); i++) {
            UINT quad_count = quad_counts[i / 2];
            draw_random_locks(t, bind_new_vertices(t, quad_count * QUAD_VERTICES, kind), quad_count, i % 2 ? 7 : 3);
            expect_column_numbers(t);
        }
    }
}

TEST(scattered_small_locks_all_reach_a_large_draw)
{
    FOR_EACH_KIND(kind)
    {
        IDirect3DVertexBuffer9 *buffer = bind_new_vertices(t, LARGE_VERTICES, kind);
        for (int x = 0; x < TARGET_SIZE; x++) {
            UINT first = x * 37 % TARGET_SIZE * 77 * QUAD_VERTICES;
            struct colored_vertex *vertices = lock_buffer(buffer, first * STRIDE, QUAD_VERTICES * STRIDE, 0);
            write_columns(vertices + first, x, x + 1, 4 * x + 1);
            unlock_buffer(buffer);
            if (x % 8 == 7)
                draw_vertices(t, 0, LARGE_VERTICES);
        }
        expect_column_numbers(t);
    }
}

TEST(a_changing_stream_stays_aligned_with_an_unchanging_one)
{
    static const D3DVERTEXELEMENT9 elements[] = { { 0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
                                                  { 1, 0, D3DDECLTYPE_D3DCOLOR, 0, D3DDECLUSAGE_COLOR, 0 },
                                                  D3DDECL_END() };
    enum { VERTEX_COUNT = TARGET_SIZE * QUAD_VERTICES };
    struct colored_vertex positions[VERTEX_COUNT];
    WORD indices[VERTEX_COUNT];
    for (int i = 0; i < VERTEX_COUNT; i++)
        indices[i] = i;
    for (int x = 0; x < TARGET_SIZE; x++)
        write_columns(positions + x * QUAD_VERTICES, x, x + 1, 0);
    IDirect3DVertexDeclaration9 *declaration;
    DEVICE(t, CreateVertexDeclaration, elements, &declaration);
    KEEP(declaration);
    FOR_EACH_KIND(kind)
    {
        IDirect3DVertexBuffer9 *unchanging = bind_new_vertices(t, VERTEX_COUNT, &buffer_kinds[0]);
        IDirect3DVertexBuffer9 *colors = new_vertex_buffer(t, sizeof(D3DCOLOR[VERTEX_COUNT]), kind->usage, kind->pool);
        IDirect3DIndexBuffer9 *index_buffer = bind_new_indices(t, sizeof(indices), D3DFMT_INDEX16, kind);
        write_buffer(unchanging, 0, positions, sizeof(positions), 0);
        write_buffer((void *)index_buffer, 0, indices, sizeof(indices), 0);
        DEVICE(t, SetVertexDeclaration, declaration);
        DEVICE(t, SetStreamSource, 1, colors, 0, sizeof(D3DCOLOR));
        for (int x = 0; x < TARGET_SIZE; x++) {
            D3DCOLOR *values = lock_buffer(colors, 0, 0, 0);
            UINT first = x * QUAD_VERTICES;
            for (UINT i = 0; i < VERTEX_COUNT; i++)
                values[i] = i - first < QUAD_VERTICES ? 4u * x + 1 : RED;
            unlock_buffer(colors);
            if (x % 3 == 0)
                draw_vertices(t, first, QUAD_VERTICES);
            else if (x % 3 == 1)
                DEVICE(t, DrawIndexedPrimitive, D3DPT_TRIANGLELIST, 0, first, QUAD_VERTICES, first, 2);
            else
                DEVICE(t, DrawIndexedPrimitiveUP, D3DPT_TRIANGLELIST, first, QUAD_VERTICES, 2, indices + first,
                       D3DFMT_INDEX16, positions, STRIDE);
            DEVICE(t, SetStreamSource, 0, unchanging, 0, STRIDE);
            DEVICE(t, SetIndices, index_buffer);
        }
        expect_column_numbers(t);
    }
}

TEST(an_element_that_straddles_the_end_of_the_vertices_reads_zeros_only_past_it)
{
    static const D3DVERTEXELEMENT9 elements[] = { { 0, 0, D3DDECLTYPE_FLOAT3, 0, D3DDECLUSAGE_POSITION, 0 },
                                                  { 0, 12, D3DDECLTYPE_FLOAT2, 0, D3DDECLUSAGE_TEXCOORD, 0 },
                                                  D3DDECL_END() };
    static const float point[] = { 0, 0, 0, 1 };
    static const float clipped_point[] = { 9, 9, 9, 9 };
    IDirect3DVertexDeclaration9 *declaration;
    DEVICE(t, CreateVertexDeclaration, elements, &declaration);
    DEVICE(t, SetVertexDeclaration, KEEP(declaration));
    use_vertex_shader(t, "vs_2_0\ndcl_position v0\ndcl_texcoord v1\nmov oPos, v0\nmov oD0, v1.yxyx");
    DEVICE(t, DrawPrimitiveUP, D3DPT_POINTLIST, 1, point, sizeof(point));
    DEVICE(t, DrawPrimitiveUP, D3DPT_POINTLIST, 1, clipped_point, sizeof(point));
    EXPECT_RGB(t, PIXEL(32, 32), GREEN);
    FOR_EACH_KIND(kind)
    {
        IDirect3DVertexBuffer9 *buffer = bind_new_vertices(t, 1, kind);
        DEVICE(t, SetVertexDeclaration, declaration);
        for (int i = 0; i < 2; i++) {
            write_buffer(buffer, 0, point, sizeof(point), D3DLOCK_DISCARD);
            clear(t, BLACK);
            DEVICE(t, DrawPrimitive, D3DPT_POINTLIST, 0, 1);
        }
        EXPECT_RGB(t, PIXEL(32, 32), GREEN);
    }
}

TEST(an_indexed_draw_that_declares_no_vertices_draws_nothing)
{
    static const WORD indices[] = { 0, 1, 2, 3, 4, 5 };
    struct colored_vertex vertices[QUAD_VERTICES];
    write_columns(vertices, 0, TARGET_SIZE, RED);
    write_buffer(bind_new_vertices(t, QUAD_VERTICES, &buffer_kinds[0]), 0, vertices, sizeof(vertices), 0);
    write_buffer((void *)bind_new_indices(t, sizeof(indices), D3DFMT_INDEX16, &buffer_kinds[0]), 0, indices,
                 sizeof(indices), 0);
    DEVICE(t, DrawIndexedPrimitive, D3DPT_TRIANGLELIST, 0, 0, 0, 0, 2);
    DEVICE(t, DrawPrimitiveUP, D3DPT_POINTLIST, 0, vertices, STRIDE);
    DEVICE(t, DrawIndexedPrimitiveUP, D3DPT_TRIANGLELIST, 0, 0, 2, indices, D3DFMT_INDEX16, vertices, STRIDE);
    EXPECT_RGB(t, WHOLE, BLACK);
}

TEST(a_draw_from_memory_reads_the_vertices_that_its_indices_name_if_they_are_readable)
{
    enum { PAGE_BYTES = 4 * KIB, INDEX_COUNT = 8 * QUAD_VERTICES };
    static const struct {
        UINT first, count;
    } declared_ranges[] = { { 0, 1 }, { 4, 2 }, { 0, 60000 } };
    char *pages = VirtualAlloc(nullptr, 2 * PAGE_BYTES, MEM_RESERVE, PAGE_NOACCESS);
    REQUIRE(VirtualAlloc(pages, PAGE_BYTES, MEM_COMMIT, PAGE_READWRITE));
    struct colored_vertex *vertices = (struct colored_vertex *)(pages + PAGE_BYTES) - QUAD_VERTICES;
    WORD indices[INDEX_COUNT];
    for (int i = 0; i < INDEX_COUNT; i++)
        indices[i] = i % QUAD_VERTICES;
    DEVICE(t, SetFVF, COLORED);
    for (size_t i = 0; i < COUNT_OF(declared_ranges); i++) {
        test_context("range %zu", i);
        write_columns(vertices, 0, TARGET_SIZE, 64 * i + 64);
        DEVICE(t, DrawIndexedPrimitiveUP, D3DPT_TRIANGLELIST, declared_ranges[i].first, declared_ranges[i].count,
               INDEX_COUNT / 3, indices, D3DFMT_INDEX16, vertices, STRIDE);
        EXPECT_RGB(t, WHOLE, 64 * i + 64);
    }
    write_columns(vertices, 0, TARGET_SIZE, GREEN);
    indices[6] = indices[7] = indices[8] = 9000;
    DEVICE(t, DrawIndexedPrimitiveUP, D3DPT_TRIANGLELIST, 0, QUAD_VERTICES, 3, indices, D3DFMT_INDEX16, vertices,
           STRIDE);
    EXPECT_RGB(t, WHOLE, GREEN);
    VirtualFree(pages, 0, MEM_RELEASE);
}

TEST(a_primitive_count_far_past_the_buffer_draws_what_the_buffer_holds)
{
    struct colored_vertex vertices[QUAD_VERTICES];
    write_columns(vertices, 0, 32, GREEN);
    write_buffer(bind_new_vertices(t, QUAD_VERTICES, &buffer_kinds[0]), 0, vertices, sizeof(vertices), 0);
    DEVICE(t, DrawPrimitive, D3DPT_TRIANGLELIST, 0, UINT_MAX - 3);
    EXPECT_ONLY(t, LEFT_HALF, GREEN, BLACK);
}
