#include "adjoint/geometry/cloud_density.h"

#include "src/base/parallel.h"

typedef struct {
    const cloud_density *density;
    cloud points;
    const double *factors; // a node's cotangent is their dot product with (a, b)
    double *points_bar;
} gathering;

static void gather_point(const gathering *g, int point)
{
    density_stencil stencil;
    density_stencil_find(g->density, cloud_point(g->points, point), &stencil);
    const double *factors = g->factors;
    const vec3 *w = stencil.weights, *slopes = stencil.slopes;
    double *const *node = stencil.nodes;
    vec3 sum = VEC3_ZERO;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++, node++)
                sum += (factors[0] * (*node)[0] + factors[1] * (*node)[1]) *
                       vec3_make(slopes[i][0] * w[j][1] * w[k][2], w[i][0] * slopes[j][1] * w[k][2],
                                 w[i][0] * w[j][1] * slopes[k][2]);
    vec3_add_to(g->points_bar + 3 * (size_t)point, sum);
}

static void gather_points(const void *context, int first, int end)
{
    for (int point = first; point < end; point++) gather_point(context, point);
}

// With D the value, dD/da = (a - b) / (D |b|^2) and dD/db = (b - a - D^2 b) / (D |b|^2).
void cloud_density_adjoint(const cloud_density *density, double value_bar, int side, int threads,
                           double *points_bar)
{
    const int count = density->clouds[side].count;
    const double value = density->value;
    if (value == 0 || count == 0) return;
    const double scale = value_bar / (value * density->target_square * count * density->cell);
    const double factors[2][2] = {{scale, -scale}, {-scale, scale * (1 - value * value)}};
    parallel_for(cloud_threads(density->clouds[side], threads), count, gather_points,
                 &(gathering){density, density->clouds[side], factors[side], points_bar});
}
