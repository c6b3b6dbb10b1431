// A body's surface, from sums over the neighbours in the same body. Lengths are in spacings, W has
// the particle's volume in it, and x = x_i - x_j.
//
//   c_i = sum W,  g_i = sum grad W,  G_i = sum W g_j = |G| n,  each with the particle itself
//   k_i = 2 sum S_j n_j . t W'/r / sum S_j |t|^2 W'/r,  t the part of x across n_i
//   f_i = 2 S_i K(k_i) G_i + C sum (b_i^2 + b_j^2) grad W,  b = max(c0 - c, 0)
//
// G points inwards, and its length sums to 1/2 over the particles behind a unit of area. S is 1
// near the surface and 0 in the bulk. k is the least-squares fit of a sphere's curvature to the
// normals. The last term holds spray and threads together, which have no curvature to measure, and
// is zero on a smooth surface.
#ifndef SPH_TENSION_SURFACE_H
#define SPH_TENSION_SURFACE_H

#include "src/math/lanes_ramp.h"
#include "src/particles/kernel.h"
#include "src/sph/rows.h"
#include "src/sph/tension.h"

// S rises between these values of |G|. A lattice has 0.36 in its first layer, and 0.08 in the next.
#define SURFACE_LEAST_SLOPE 0.04
#define SURFACE_FULL_SLOPE 0.16

#define SURFACE_DEPTH 0.6       // of the particles that measure the curvature
#define SURFACE_LEAST_FIT 0.01  // keeps k finite where no neighbour is near the surface
#define COHESION_THRESHOLD 0.75 // c0; a flat surface has 0.85
#define COHESION_STRENGTH 100   // C, which gives a lone particle 2.7 units of area

// Rows of four numbers, by slot.
typedef struct {
    const tension_problem *problem;
    sph_row *places; // with the body, or -1
    wide *colors;    // g, b
    wide *normals;   // n, S
    wide *pulls;     // the last term of f, and |G|
    wide *fits;      // the two sums of k
    int body_count;
} tension_surface;

bool tension_surface_find(const tension_problem *problem, arena *scratch, tension_surface *surface);

// Takes each body's mean from its rows. False if there is no memory.
bool tension_remove_means(const tension_surface *surface, arena *scratch, vec3 *rows);

static inline vec3 surface_row_vector(wide row)
{
    return vec3_make(row[0], row[1], row[2]);
}

static inline wide surface_row(vec3 vector, double last)
{
    return (wide){vector[0], vector[1], vector[2], last};
}

// A particle's volume, in cubes of the problem's spacing.
static inline double surface_fill(const tension_problem *problem, int slot)
{
    if (!problem->spacings || slot >= problem->cells->count) return 1;
    const double ratio = problem->spacings[problem->liquids[slot]] / problem->spacing;
    return ratio * ratio * ratio;
}

// S is 3 x^2 - 2 x^3 of this.
static inline double surface_ramp(double slope)
{
    return clamp((slope - SURFACE_LEAST_SLOPE) / (SURFACE_FULL_SLOPE - SURFACE_LEAST_SLOPE), 0, 1);
}

static inline double surface_fitted_curvature(wide fit)
{
    return 2 * fit[0] / (fit[1] + SURFACE_LEAST_FIT);
}

// K(k) / k. To first order it moves a sphere's curvature out to the surface, and it keeps K finite.
static inline double surface_curvature_factor(double curvature)
{
    const double x = SURFACE_DEPTH * curvature;
    return 1 / sqrt(1 + x + x * x);
}

// f
static inline vec3 surface_pull(const tension_surface *surface, int slot)
{
    const wide normal = surface->normals[slot], pull = surface->pulls[slot];
    if (normal[3] == 0) return surface_row_vector(pull);
    const double k = surface_fitted_curvature(surface->fits[slot]);
    return surface_row_vector(pull +
                              2 * normal[3] * k * surface_curvature_factor(k) * pull[3] * normal);
}

// sum += factor a, but for the number.
INLINED void surface_accumulate(sph_lanes *sum, lanes factor, sph_lanes a)
{
    *sum = sph_plus(*sum, factor, a);
}

INLINED wide surface_lane(sph_lanes a, int lane)
{
    return (wide){a.x[lane], a.y[lane], a.z[lane], a.number[lane]};
}

INLINED sph_lanes surface_read(const wide *rows, lane_rows index)
{
    lanes columns[4];
    lanes_read((const double *)rows, 4, index, columns);
    return (sph_lanes){columns[0], columns[1], columns[2], columns[3]};
}

typedef struct {
    neighbour_group neighbours;
    lane_rows own;
    sph_lanes place;
    lanes scale; // W(0)
} surface_group;

INLINED surface_group surface_group_at(const tension_surface *surface, int g)
{
    surface_group group = {.neighbours = surface->problem->neighbours->groups[g]};
    for (int lane = 0; lane < LANES; lane++) {
        group.own.of[lane] = (size_t)LANES * g + lane;
        group.scale[lane] = (real)(surface_fill(surface->problem, LANES * g + lane) / PI);
    }
    group.place = sph_load(surface->places, g);
    return group;
}

// All is zero between two bodies.
typedef struct {
    lane_rows other;
    sph_lanes apart; // x
    lanes weight;    // W
    lanes slope;     // W'/r, so grad W = slope x
    lanes bend;      // slope'/r
} surface_pair;

INLINED surface_pair surface_pair_at(const tension_surface *surface, const surface_group *group,
                                     int k)
{
    surface_pair pair = {.other = lane_rows_at(group->neighbours.slots + LANES * k)};
    const sph_lanes place = sph_gather(surface->places, pair.other);
    const lane_mask is_alike = place.number == group->place.number;
    const sph_lanes offset = sph_offset(group->place, place);
    pair.apart =
        (sph_lanes){lanes_where(is_alike, 2 * offset.x), lanes_where(is_alike, 2 * offset.y),
                    lanes_where(is_alike, 2 * offset.z), LANES_ZERO};
    const spline_lanes spline = spline_at(sph_dot(pair.apart, pair.apart) / 4);
    const lanes scale = lanes_where(is_alike, group->scale);
    pair.weight = scale * spline.value;
    pair.slope = scale / 4 * spline.slope;
    pair.bend = scale / 16 * spline.curvature;
    return pair;
}

#endif
