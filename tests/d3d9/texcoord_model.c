/* Random vertices, matrices and stage state against a model of the rules. */
#include "d3d9/probe.h"

constexpr int ROUNDS = 100;
constexpr int ROUNDS_PER_FORMAT = 4; /* lavapipe compiles the generic shader again for each vertex format */

struct vertex {
    struct vector position, normal, sets[8];
};

struct stage {
    DWORD set, generation, count;
    bool projected;
    D3DMATRIX matrix;
};

struct scene {
    int set_count, sizes[8];
    bool normalise, has_local_viewer, is_pretransformed;
    D3DMATRIX world, view;
    struct vertex vertices[4];
    struct stage stages[8];
};

static struct vector transform(struct vector v, const D3DMATRIX *matrix)
{
    float out[4];
    for (int i = 0; i < 4; i++)
        out[i] = v.x * matrix->m[0][i] + v.y * matrix->m[1][i] + v.z * matrix->m[2][i] + v.w * matrix->m[3][i];
    return VECTOR(out[0], out[1], out[2], out[3]);
}

static D3DMATRIX multiply(D3DMATRIX a, const D3DMATRIX *b)
{
    for (int row = 0; row < 4; row++) {
        struct vector product = transform(VECTOR(a.m[row][0], a.m[row][1], a.m[row][2], a.m[row][3]), b);
        memcpy(a.m[row], &product, sizeof(product));
    }
    return a;
}

/* Gauss-Jordan in place. It needs no pivoting, as the matrices here have dominant diagonals. */
static D3DMATRIX invert(D3DMATRIX a)
{
    for (int i = 0; i < 4; i++) {
        float pivot = a.m[i][i];
        a.m[i][i] = 1;
        for (int column = 0; column < 4; column++)
            a.m[i][column] /= pivot;
        for (int row = 0; row < 4; row++) {
            if (row == i)
                continue;
            float factor = a.m[row][i];
            a.m[row][i] = 0;
            for (int column = 0; column < 4; column++)
                a.m[row][column] -= factor * a.m[i][column];
        }
    }
    return a;
}

static D3DMATRIX transpose(D3DMATRIX a)
{
    D3DMATRIX result;
    for (int i = 0; i < 16; i++)
        result.m[i / 4][i % 4] = a.m[i % 4][i / 4];
    return result;
}

static float dot(struct vector a, struct vector b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static struct vector add_scaled(struct vector a, struct vector b, float scale)
{
    return VECTOR(a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale, a.w + b.w * scale);
}

static struct vector unit(struct vector v)
{
    return add_scaled(VECTOR(0), v, 1 / sqrtf(dot(v, v)));
}

static struct vector generate(const struct scene *scene, const struct vertex *vertex, DWORD mode)
{
    D3DMATRIX world_view = multiply(scene->world, &scene->view);
    D3DMATRIX for_normals = transpose(invert(world_view));
    struct vector position = transform(vertex->position, &world_view);
    struct vector normal = transform(vertex->normal, &for_normals);
    if (scene->normalise)
        normal = unit(normal);
    struct vector ray = scene->has_local_viewer ? unit(position) : VECTOR(0, 0, 1, 0);
    struct vector reflection = add_scaled(ray, normal, -2 * dot(ray, normal));
    struct vector half_way = unit(add_scaled(reflection, VECTOR(0, 0, 1, 0), -1));
    switch (mode) {
    case D3DTSS_TCI_CAMERASPACEPOSITION:
        return position;
    case D3DTSS_TCI_CAMERASPACENORMAL:
        return normal;
    case D3DTSS_TCI_CAMERASPACEREFLECTIONVECTOR:
        return reflection;
    default:
        return VECTOR(half_way.x / 2 + 0.5f, half_way.y / 2 + 0.5f, 0, 1);
    }
}

static int input_size(const struct scene *scene, const struct stage *stage)
{
    return stage->generation ? 3 : (int)stage->set < scene->set_count ? scene->sizes[stage->set] : 0;
}

static bool has_matrix(const struct stage *stage)
{
    return stage->count >= 1 && stage->count <= 4;
}

/* What a vertex sends to the rasterizer, with the divisor in w if the stage is projected. */
static struct vector model(const struct scene *scene, const struct stage *stage, const struct vertex *vertex)
{
    struct vector input = stage->generation ? generate(scene, vertex, stage->generation) : vertex->sets[stage->set];
    int count = input_size(scene, stage);
    float values[5] = {};
    memcpy(values, &input, count * sizeof(float));
    if (scene->is_pretransformed)
        return VECTOR(values[0], values[1], values[2], count == 4 ? values[3] : 1);
    if (has_matrix(stage)) {
        values[count] = count ? 1 : 0;
        struct vector output = transform(VECTOR(values[0], values[1], values[2], values[3]), &stage->matrix);
        count = stage->count;
        memset(values, 0, sizeof(values));
        memcpy(values, &output, count * sizeof(float));
    }
    return VECTOR(values[0], values[1], values[2], values[stage->projected ? count - 1 : 3]);
}

static D3DMATRIX random_placement(void)
{
    D3DMATRIX matrix = IDENTITY;
    for (int column = 0; column < 3; column++) {
        for (int row = 0; row < 3; row++)
            matrix.m[row][column] = row == column ? test_random_between(0.6f, 0.9f) : test_random_between(-0.1f, 0.1f);
        matrix.m[3][column] = test_random_between(0.15f, 0.3f);
    }
    return matrix;
}

static struct vector random_vector(float low, float high)
{
    float values[4];
    for (int i = 0; i < 4; i++)
        values[i] = test_random_between(low, high);
    return VECTOR(values[0], values[1], values[2], values[3]);
}

/* The ranges keep most results within 0..1, where a colour can show them, and divisors away from zero. Cases on
 * which Windows drivers disagree are left out. */
static struct stage random_stage(const struct scene *scene)
{
    static const DWORD counts[] = { 0, 2, 3, 3, 4, 4, 6 };
    struct stage stage = { .set = test_random_below(8) };
    if (!scene->is_pretransformed && test_random_below(2))
        stage.generation = (1 + test_random_below(scene->normalise ? 4 : 2)) << 16;
    stage.count = counts[test_random_below(COUNT_OF(counts))];
    int size = input_size(scene, &stage);
    bool has_positive_z = !stage.generation || stage.generation == D3DTSS_TCI_CAMERASPACEPOSITION;
    bool divisible = has_matrix(&stage) ? size && stage.count >= 3 : has_positive_z && size >= 3;
    stage.projected = divisible && test_random_below(2);
    for (int i = 0; i < 16; i++)
        stage.matrix.m[i / 4][i % 4] = test_random_between(-0.05f, 0.25f);
    for (int column = 0; column < 4; column++)
        stage.matrix.m[MIN(size, 3)][column] += stage.projected && column + 1u == stage.count ? 1 : 0.25f;
    return stage;
}

static void randomise_vertex_format(struct scene *scene)
{
    scene->is_pretransformed = !test_random_below(5);
    scene->set_count = 8 - test_random_below(3);
    for (int set = 0; set < 8; set++)
        scene->sizes[set] = 1 + test_random_below(4);
}

static void randomise(struct scene *scene)
{
    scene->normalise = test_random_below(4);
    scene->has_local_viewer = test_random_below(4);
    scene->world = random_placement();
    scene->view = random_placement();
    for (int i = 0; i < 4; i++) {
        struct vertex *vertex = &scene->vertices[i];
        vertex->position = corners[i];
        vertex->normal = random_vector(0.05f, 0.6f);
        vertex->normal.w = 0;
        for (int set = 0; set < 8; set++)
            vertex->sets[set] = add_scaled(random_vector(0.1f, 0.6f), VECTOR(0, 0, 1, 1), 0.35f);
    }
    for (int i = 0; i < 8; i++)
        scene->stages[i] = random_stage(scene);
}

static void draw_scene(struct d3d9_fixture *t, const struct scene *scene)
{
    D3DMATRIX back_to_the_corners = invert(multiply(scene->world, &scene->view));
    set_transform(t, D3DTS_WORLD, &scene->world);
    set_transform(t, D3DTS_VIEW, &scene->view);
    set_transform(t, D3DTS_PROJECTION, &back_to_the_corners);
    render_state(t, D3DRS_NORMALIZENORMALS, scene->normalise);
    render_state(t, D3DRS_LOCALVIEWER, scene->has_local_viewer);
    for (int i = 0; i < 8; i++) {
        const struct stage *stage = &scene->stages[i];
        stage_state(t, i, D3DTSS_TEXCOORDINDEX, stage->set | stage->generation);
        stage_transform(t, i, stage->count | (stage->projected ? D3DTTFF_PROJECTED : 0), &stage->matrix);
    }

    DWORD fvf = scene->is_pretransformed ? D3DFVF_XYZRHW : D3DFVF_XYZ | D3DFVF_NORMAL;
    fvf |= scene->set_count << D3DFVF_TEXCOUNT_SHIFT;
    float packed[4][6 + 8 * 4] = {};
    for (int i = 0; i < 4; i++) {
        memcpy(&packed[i][0], &scene->vertices[i].position, 3 * sizeof(float));
        memcpy(&packed[i][3], &scene->vertices[i].normal, 3 * sizeof(float));
        if (scene->is_pretransformed)
            memcpy(packed[i], (float[]){ i % 2 * TARGET_SIZE, i < 2 ? 0 : TARGET_SIZE, 0.5f, 1 }, sizeof(float[4]));
        float *next = &packed[i][scene->is_pretransformed ? 4 : 6];
        for (int set = 0; set < scene->set_count; set++) {
            fvf |= set_size(set, scene->sizes[set]);
            memcpy(next, &scene->vertices[i].sets[set], scene->sizes[set] * sizeof(float));
            next += scene->sizes[set];
        }
    }
    draw_strip(t, fvf, packed, sizeof(*packed));
}

static struct vector interpolate(const struct scene *scene, const struct stage *stage, int x, int y)
{
    float right = (float)x / TARGET_SIZE;
    float down = (float)y / TARGET_SIZE;
    float beyond = right + down - 1; /* positive in the second triangle */
    const float first[] = { -beyond, right, down, 0 };
    const float second[] = { 0, 1 - down, 1 - right, beyond };
    struct vector sum = {};
    for (int i = 0; i < 4; i++)
        sum = add_scaled(sum, model(scene, stage, &scene->vertices[i]), beyond > 0 ? second[i] : first[i]);
    return sum;
}

TEST(random_stage_state_matches_the_model)
{
    IDirect3DBaseTexture9 *flat = create_ramp(t, RAMP_2D);
    IDirect3DBaseTexture9 *volume = create_ramp(t, RAMP_VOLUME);
    struct scene scene;
    for (int round = 0; round < ROUNDS; round++) {
        if (round % ROUNDS_PER_FORMAT == 0)
            randomise_vertex_format(&scene);
        randomise(&scene);
        DWORD shown = test_random_below(8);
        const struct stage *stage = &scene.stages[shown];
        int size = input_size(&scene, stage);
        bool third_is_divisor =
            stage->projected && !scene.is_pretransformed && (has_matrix(stage) ? (int)stage->count : size) == 3;
        test_context("round %d, stage %lu, set %lu of size %d, generation %#lx, count %lu, projected %d", round, shown,
                     stage->set, size, stage->generation, stage->count, stage->projected);

        show_ramp(t, shown, third_is_divisor ? flat : volume);
        clear(t, WHITE);
        draw_scene(t, &scene);

        const struct picture *picture = read_picture(t);
        for (int i = 0; i < 16; i++) {
            int x = 8 + 16 * (i % 4);
            int y = 6 + 16 * (i / 4);
            struct vector v = interpolate(&scene, stage, x, y);
            if (stage->projected)
                v = add_scaled(VECTOR(0), v, 1 / v.w);
            uint32_t color = color_from_floats(v.x, v.y, third_is_divisor ? 0 : v.z, 1);
            if (!picture_expect(picture, PIXEL(x, y), color, 0x00ffffff, RAMP_TOLERANCE, __FILE__, __LINE__))
                break;
        }
    }
}
