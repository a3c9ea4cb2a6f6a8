/* Direct3D's matrices: four rows, which a vector multiplies from the left. */
#pragma once

#include "d3d9/format.h"

/* The application's floats are aligned to four bytes only. */
typedef float vector [[gnu::vector_size(16), gnu::aligned(4)]];

struct matrix {
    vector rows[4];
};

static inline struct matrix matrix_load(const D3DMATRIX *matrix)
{
    return *(const struct matrix *)matrix;
}

static inline void matrix_store(float to[4][4], struct matrix matrix)
{
    *(struct matrix *)to = matrix;
}

static inline vector matrix_apply(vector v, const struct matrix *m)
{
    return v[0] * m->rows[0] + v[1] * m->rows[1] + v[2] * m->rows[2] + v[3] * m->rows[3];
}

static inline struct matrix matrix_multiply(struct matrix a, struct matrix b)
{
    return (struct matrix){ { matrix_apply(a.rows[0], &b), matrix_apply(a.rows[1], &b), matrix_apply(a.rows[2], &b),
                              matrix_apply(a.rows[3], &b) } };
}

/* These two read x, y and z. */

static inline float vector_dot(vector a, vector b)
{
    vector products = a * b;
    return products[0] + products[1] + products[2];
}

static inline vector vector_cross(vector a, vector b)
{
    vector turned = a * (vector){ b[1], b[2], b[0], b[3] } - (vector){ a[1], a[2], a[0], a[3] } * b;
    return (vector){ turned[1], turned[2], turned[0], 0 };
}

/* The inverse transpose, which carries planes and normals. A matrix with no inverse stands for itself. */
static inline struct matrix matrix_for_planes(const struct matrix *m)
{
    vector a = m->rows[0];
    vector b = m->rows[1];
    vector c = m->rows[2];
    vector d = m->rows[3];
    vector s = vector_cross(a, b);
    vector t = vector_cross(c, d);
    vector u = a * b[3] - b * a[3];
    vector v = c * d[3] - d * c[3];
    float determinant = vector_dot(s, v) + vector_dot(t, u);
    if (determinant == 0)
        return *m;
    struct matrix result = { { vector_cross(b, v) + t * b[3], vector_cross(v, a) - t * a[3],
                               vector_cross(d, u) + s * d[3], vector_cross(u, c) - s * c[3] } };
    vector last = { -vector_dot(b, t), vector_dot(a, t), -vector_dot(d, s), vector_dot(c, s) };
    for (int i = 0; i < 4; i++) {
        result.rows[i][3] = last[i];
        result.rows[i] *= 1 / determinant;
    }
    return result;
}

static inline bool matrix_is_affine(const struct matrix *m)
{
    return m->rows[0][3] == 0 && m->rows[1][3] == 0 && m->rows[2][3] == 0 && m->rows[3][3] == 1;
}
