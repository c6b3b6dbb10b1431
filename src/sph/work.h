// The arrays that a substep of SPH computes on. They live in scratch, and the adjoint makes them
// again.
//
// Lengths count in the kernel's radius H. With K and f of spline.h, x the offset from neighbour j
// to particle i, and b = H grad B of the boundary:
//   size      s_i = 8 V_i / (pi H^3)
//   weight    w_ij = s_j f
//   fullness  rho_i / rho0_i = s_i + sum s_j K + B
//   rate      H d(fullness)/dt = sum w (v_i - v_j) . x + b . v_i + H dB/dt   [m/s]
//   push      P = (h / H) p / fullness^2, which changes v_i by
//             -(sum w (P_i + P_j) x + P_i b) / rho0_i.
// An absent slot has no size, so it adds nothing to any sum.
#ifndef SPH_WORK_H
#define SPH_WORK_H

#include "src/math/lanes_ramp.h"
#include "src/particles/kernel.h"
#include "src/sph/frame.h"

typedef struct {
    const sph_model *model;
    const sph_frame *frame;
    const double *parameters;
    int group_count; // with the absent slot's
    int threads;
    double substep; // [s]
    real crossing;  // [s/m] h / H

    sph_row *places;  // with the size
    sph_row *motions; // the velocity at the substep's start, with the viscosity
    lanes *lightness; // [m^3/kg] 1 / rho0
    sph_lanes *walls; // b, with H dB/dt
    lanes *slacks;    // H^2 times the boundary's; NULL unless DFSPH touches a link
    lanes *fullness;

    // From the survey.
    size_t *starts; // each group's first weight
    lanes *weights;
    lanes *rates;       // at the starting velocities
    lanes *compliances; // DFSPH: the rate that a particle loses by a unit push of its own

    // From the adjoint's survey alone.
    lanes *curvatures; // s_j f' / q, for offsets that count in steps
    sph_lanes *slopes; // sum w x, with sum s_j f^2 q^2 / rho0_j
    sph_lanes *shears; // sum w mu_ij (v_i - v_j), with sum s_j K

    sph_row *pushed; // the place, with the push
    sph_row *swept;  // the velocity after it
} sph_work;

// Fills what comes before the survey's. False if there is no memory.
bool sph_work_start(const sph_model *model, const sph_frame *frame, const double *parameters,
                    double substep, int threads, arena *scratch, sph_work *work);

static inline void for_sph_groups(const sph_work *work, parallel_work *loop, const void *context)
{
    parallel_for(work->threads, work->group_count, loop, context);
}

// The lists of a large liquid are in no cache, and the processor does not fetch them far enough
// ahead by itself.
INLINED void fetch_ahead(const void *stream)
{
    __builtin_prefetch((const char *)stream + 2048);
}

// The k-th neighbours of a group.
INLINED lane_rows sph_neighbour_rows(neighbour_group near, int k)
{
    fetch_ahead(near.slots + LANES * k);
    return lane_rows_at(near.slots + LANES * k);
}

INLINED lanes sph_streamed(const lanes *number)
{
    fetch_ahead(number);
    return *number;
}

static inline double sph_size_per_volume(const sph_model *model)
{
    return SPLINE_PEAK / (model->radius * model->radius * model->radius);
}

// An absent slot has that of the last particle.
static inline lanes sph_property_lanes(const sph_work *work, sph_property property, int group)
{
    if (!work->model->is_mixed)
        return lanes_splat(work->parameters[work->model->bodies->properties[property]]);
    const int last = work->frame->points.count - 1;
    lanes values = LANES_ZERO;
    for (int lane = 0, slot = LANES * group; lane < LANES; lane++, slot++) {
        const sph_particle own =
            sph_particle_in(work->model, work->frame, slot < last ? slot : last);
        values[lane] = (real)work->parameters[sph_place_of(own, property)];
    }
    return values;
}

#endif
