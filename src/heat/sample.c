#include "src/heat/sample.h"

// For each node, which function of each coordinate it has: that of 0, of 1 or of the middle.
static const int SEGMENT_FACTORS[MOST_ELEMENT_NODES][2] = {{0, 0}, {1, 0}, {2, 0}};
static const int SQUARE_FACTORS[MOST_ELEMENT_NODES][2] = {{0, 0}, {1, 0}, {1, 1}, {0, 1}, {2, 0},
                                                          {1, 2}, {2, 1}, {0, 2}, {2, 2}};

const double *element_centre(element_type kind)
{
    static const double centres[][3] = {
        {0}, {0.5}, {1 / 3.0, 1 / 3.0}, {0.5, 0.5}, {0.25, 0.25, 0.25}};
    return centres[kind.type];
}

const double *node_coordinates(element_type kind, int node)
{
    static const double square[9][3] = {{0, 0},   {1, 0},   {1, 1},   {0, 1},    {0.5, 0},
                                        {1, 0.5}, {0.5, 1}, {0, 0.5}, {0.5, 0.5}};
    return square[kind.type == CELL_SEGMENT && node == 2 ? 4 : node];
}

// The value, slope and curvature of each of Lagrange's polynomials on [0, 1].
static void line_basis(int order, double t, vec3 functions[3])
{
    functions[0] =
        order == 1 ? vec3_make(1 - t, -1, 0) : vec3_make((1 - t) * (1 - 2 * t), 4 * t - 3, 4);
    functions[1] = order == 1 ? vec3_make(t, 1, 0) : vec3_make(t * (2 * t - 1), 4 * t - 1, 4);
    functions[2] = vec3_make(4 * t * (1 - t), 4 - 8 * t, -8);
}

static void product_basis(element_type kind, const double at[3], sample *s)
{
    vec3 first[3], second[3] = {{1, 0, 0, 0}};
    line_basis(kind.order, at[0], first);
    if (s->dimension == 2) line_basis(kind.order, at[1], second);
    for (int a = 0; a < s->count; a++) {
        const int *factors = s->dimension == 2 ? SQUARE_FACTORS[a] : SEGMENT_FACTORS[a];
        const vec3 f = first[factors[0]], g = second[factors[1]];
        s->values[a] = f[0] * g[0];
        s->slopes[a] = vec3_make(f[1] * g[0], f[0] * g[1], 0);
        s->curvatures[a] = vec3_make(f[2] * g[0], f[0] * g[2], f[1] * g[1]);
    }
}

static void simplex_values(const double at[3], sample *s)
{
    s->values[0] = 1 - at[0] - at[1] - at[2];
    for (int i = 0; i < s->dimension; i++) s->values[i + 1] = at[i];
}

static void simplex_basis(const double at[3], sample *s)
{
    simplex_values(at, s);
    s->slopes[0] = VEC3_ZERO;
    for (int i = 0; i < s->dimension; i++) s->slopes[0] -= s->slopes[i + 1] = vec3_unit(i);
}

static void find_duals(sample *s)
{
    const vec3 *t = s->tangents;
    s->duals[0] = s->duals[1] = s->duals[2] = VEC3_ZERO;
    s->measure = 1;
    if (s->dimension == 1) {
        s->measure = vec3_norm(t[0]);
        s->duals[0] = t[0] * (1 / vec3_dot(t[0], t[0]));
    } else if (s->dimension > 1) {
        // A surface's unit normal stands for its third tangent.
        const vec3 normal = vec3_cross(t[0], t[1]);
        const vec3 third = s->dimension == 3 ? t[2] : vec3_normalize(normal);
        s->measure = vec3_dot(normal, third);
        const double inverse = 1 / s->measure;
        s->duals[0] = inverse * vec3_cross(t[1], third);
        s->duals[1] = inverse * vec3_cross(third, t[0]);
        if (s->dimension == 3) s->duals[2] = inverse * normal;
    }
}

void sample_at(element_type kind, const vec3 *rest, const double at[3], sample *s)
{
    s->count = element_nodes(kind);
    s->dimension = element_dimension(kind);
    if (is_affine(kind))
        simplex_basis(at, s);
    else
        product_basis(kind, at, s);
    for (int i = 0; i < 3; i++) {
        s->tangents[i] = VEC3_ZERO;
        for (int a = 1; a < s->count; a++) s->tangents[i] += s->slopes[a][i] * (rest[a] - rest[0]);
    }
    find_duals(s);
    for (int a = 0; a < s->count; a++)
        s->gradients[a] = s->slopes[a][0] * s->duals[0] + s->slopes[a][1] * s->duals[1] +
                          s->slopes[a][2] * s->duals[2];
}

void sample_move(element_type kind, const vec3 *rest, const double at[3], sample *s)
{
    if (is_affine(kind))
        simplex_values(at, s);
    else
        sample_at(kind, rest, at, s);
}

void sample_laplacians(const sample *s, const vec3 *rest, double *laplacians)
{
    const vec3 metric = sample_metric(s);
    vec3 bend = VEC3_ZERO;
    for (int a = 0; a < s->count; a++) {
        laplacians[a] = vec3_dot(metric, s->curvatures[a]);
        bend += laplacians[a] * (rest[a] - rest[0]);
    }
    for (int a = 0; a < s->count; a++) laplacians[a] -= vec3_dot(bend, s->gradients[a]);
}
