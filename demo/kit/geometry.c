#include "kit/geometry.h"

static D3DVECTOR add_scaled(D3DVECTOR a, D3DVECTOR b, float scale)
{
    return VECTOR(a.x + b.x * scale, a.y + b.y * scale, a.z + b.z * scale);
}

static D3DVECTOR cross(D3DVECTOR a, D3DVECTOR b)
{
    return VECTOR(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
}

D3DVECTOR vector_mix(D3DVECTOR from, D3DVECTOR to, float amount)
{
    return add_scaled(from, add_scaled(to, from, -1), CLAMP(amount, 0, 1));
}

D3DVECTOR vector_unit(D3DVECTOR v)
{
    return add_scaled(VECTOR(0, 0, 0), v, 1 / sqrtf(vector_dot(v, v)));
}

float vector_dot(D3DVECTOR a, D3DVECTOR b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

uint32_t color_pack(D3DVECTOR color)
{
    return D3DCOLOR_COLORVALUE(CLAMP(color.x, 0, 1), CLAMP(color.y, 0, 1), CLAMP(color.z, 0, 1), 1);
}

D3DMATRIX matrix_multiply(D3DMATRIX first, D3DMATRIX then)
{
    D3DMATRIX product = {};
    for (int row = 0; row < 4; row++) {
        for (int column = 0; column < 4; column++) {
            for (int i = 0; i < 4; i++)
                product.m[row][column] += first.m[row][i] * then.m[i][column];
        }
    }
    return product;
}

D3DMATRIX matrix_place(float scale, float x, float y, float z)
{
    return (D3DMATRIX){ ._11 = scale, ._22 = scale, ._33 = scale, ._41 = x, ._42 = y, ._43 = z, ._44 = 1 };
}

D3DMATRIX matrix_rotate(int axis, float angle)
{
    D3DMATRIX matrix = matrix_place(1, 0, 0, 0);
    int from = (axis + 1) % 3;
    int to = (axis + 2) % 3;
    matrix.m[from][from] = matrix.m[to][to] = cosf(angle);
    matrix.m[from][to] = sinf(angle);
    matrix.m[to][from] = -sinf(angle);
    return matrix;
}

D3DMATRIX matrix_look(D3DVECTOR eye, D3DVECTOR target)
{
    D3DVECTOR forward = vector_unit(add_scaled(target, eye, -1));
    D3DVECTOR right = vector_unit(cross(VECTOR(0, 1, 0), forward));
    const D3DVECTOR axes[] = { right, cross(forward, right), forward };
    D3DMATRIX matrix = { ._44 = 1 };
    for (int i = 0; i < 3; i++) {
        matrix.m[0][i] = axes[i].x;
        matrix.m[1][i] = axes[i].y;
        matrix.m[2][i] = axes[i].z;
        matrix.m[3][i] = -vector_dot(axes[i], eye);
    }
    return matrix;
}

D3DMATRIX matrix_perspective(float zoom, float aspect, float near_plane, float far_plane)
{
    float depth = far_plane / (far_plane - near_plane);
    return (D3DMATRIX){ ._11 = zoom / aspect, ._22 = zoom, ._33 = depth, ._34 = 1, ._43 = -near_plane * depth };
}

D3DVECTOR shape_floor(float u, float v)
{
    return VECTOR(2 * u - 1, 0, 1 - 2 * v);
}

D3DVECTOR shape_sphere(float u, float v)
{
    float latitude = (0.001f + 0.998f * v) * TURN / 2; /* a pole has no tangents to find a normal from */
    return VECTOR(sinf(latitude) * cosf(u * TURN), cosf(latitude), sinf(latitude) * sinf(u * TURN));
}

D3DVECTOR shape_torus(float u, float v)
{
    float radius = 0.72f + 0.33f * cosf(v * TURN);
    return VECTOR(radius * cosf(u * TURN), -0.33f * sinf(v * TURN), radius * sinf(u * TURN));
}

static D3DVECTOR trefoil(float along)
{
    float radius = 0.62f + 0.28f * cosf(3 * along * TURN);
    return VECTOR(radius * cosf(2 * along * TURN), radius * sinf(2 * along * TURN), 0.32f * sinf(3 * along * TURN));
}

D3DVECTOR shape_knot(float u, float v)
{
    D3DVECTOR along = vector_unit(add_scaled(trefoil(u + 0.005f), trefoil(u - 0.005f), -1));
    D3DVECTOR side = vector_unit(cross(along, VECTOR(0, 0, 1)));
    return add_scaled(add_scaled(trefoil(u), side, 0.2f * cosf(v * TURN)), cross(side, along), 0.2f * sinf(v * TURN));
}

struct mesh mesh_make(D3DVECTOR (*shape)(float u, float v), int columns, int rows)
{
    const float step = 0.0005f;
    struct mesh mesh = { .vertices = allocate(sizeof(struct mesh_vertex) * (columns + 1) * (rows + 1)),
                         .indices = allocate(sizeof(uint16_t) * 6 * columns * rows) };
    for (int row = 0; row <= rows; row++) {
        for (int column = 0; column <= columns; column++) {
            float u = (float)column / columns;
            float v = (float)row / rows;
            D3DVECTOR along_u = add_scaled(shape(u + step, v), shape(u - step, v), -1);
            D3DVECTOR along_v = add_scaled(shape(u, v + step), shape(u, v - step), -1);
            const int corners[] = { 0, 1, columns + 1, columns + 1, 1, columns + 2 };
            for (int i = 0; i < 6 && row < rows && column < columns; i++)
                mesh.indices[mesh.index_count++] = mesh.vertex_count + corners[i];
            mesh.vertices[mesh.vertex_count++] =
                (struct mesh_vertex){ shape(u, v), vector_unit(cross(along_u, along_v)), u, v };
        }
    }
    return mesh;
}
