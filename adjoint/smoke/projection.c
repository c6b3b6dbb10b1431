#include "adjoint/smoke/projection.h"

#include "adjoint/geometry/distance.h"
#include "adjoint/math/spatial.h"

vec3 smoke_set_walls_adjoint(const smoke_grid *grid, smoke_faces velocity_bar)
{
    vec3 wind_bar = VEC3_ZERO;
    for (int a = grid->first; a < 3; a++)
        for (int side = 0; side < 2; side++) {
            const wall_faces wall = wall_faces_of(grid, a, side);
            for (size_t run = 0; run < wall.runs && grid->walls[a][side] == SMOKE_INLET; run++)
                for (size_t k = 0; k < wall.length; k++)
                    wind_bar[a] += velocity_bar.of[a][wall.first + run * wall.stride + k];
        }
    smoke_set_walls(grid, VEC3_ZERO, velocity_bar);
    return wind_bar;
}

// One obstacle across one axis, with its cotangents.
typedef struct {
    const smoke_grid *grid;
    const smoke_cut_run *run;
    const collider *target;
    const carrier *owner;
    obstacle_bar *own_bar;
    carrier *owner_bar;
    vec3 along; // the axis, in the world
    spatial load_bar;
} run_back;

static run_back run_back_of(const smoke_grid *grid, const smoke_cuts *cuts, int number,
                            const obstacle_set_bar *bar)
{
    const smoke_cut_run *run = &cuts->runs[number];
    const obstacle *own = &cuts->obstacles->items[run->obstacle];
    return (run_back){grid,
                      run,
                      &own->collider,
                      smoke_cut_carrier(cuts, run),
                      &bar->items[run->obstacle],
                      &bar->carriers[own->carrier],
                      vec3_unit(grid->to_world[run->axis]),
                      own->yields ? SPATIAL_ZERO : bar->carriers[own->carrier].load};
}

// The cotangent of a cut's part times its drop and the mass rate.
static double push_bar_of(const run_back *back, const smoke_cut *cut, vec3 arm)
{
    return -smoke_cut_volume(back->grid, back->run->axis, cut) *
           vec3_dot(spatial_velocity_at(back->load_bar, arm), back->along);
}

typedef struct {
    const double *passing, *velocity_bar;
    double *drops_bar;
    size_t count; // in a row
} drop_job;

static void drop_rows_adjoint(const void *context, int first, int end)
{
    const drop_job job = *(const drop_job *)context;
    for (size_t i = (size_t)first * job.count; i < (size_t)end * job.count; i++)
        job.drops_bar[i] = -(job.passing ? job.passing[i] : 1) * job.velocity_bar[i];
}

// Writes w times the drops' cotangents, whose G^T S is the cotangent of x.
static void find_drops_bar(const smoke_work *work, const smoke_cuts *cuts, double mass_rate,
                           smoke_faces passing, smoke_faces velocity_bar,
                           const obstacle_set_bar *bar, smoke_faces drops_bar)
{
    const smoke_grid *grid = work->grid;
    for (int a = grid->first; a < 3; a++)
        smoke_for_rows(work, &grid->faces[a], drop_rows_adjoint,
                       &(drop_job){passing.of[a], velocity_bar.of[a], drops_bar.of[a],
                                   (size_t)grid->faces[a].counts[2]});
    for (int r = 0; r < cuts->run_count; r++) {
        const run_back back = run_back_of(grid, cuts, r, bar);
        const int a = back.run->axis;
        for (const smoke_cut *cut = back.run->items; cut < back.run->items + back.run->count; cut++)
            drops_bar.of[a][smoke_cut_face(grid, a, cut)] +=
                mass_rate * (1 - cut->open) * (cut->passing - SMOKE_LEAK) *
                push_bar_of(&back, cut, smoke_cut_point(grid, a, cut->at) - back.owner->center);
    }
    for (int a = grid->first; a < 3; a++)
        for (int side = 0; side < 2; side++) {
            const wall_faces wall = wall_faces_of(grid, a, side);
            for (size_t run = 0; run < wall.runs; run++)
                for (size_t k = 0; k < wall.length; k++)
                    drops_bar.of[a][wall.first + run * wall.stride + k] *=
                        smoke_wall_conductance(grid->walls[a][side]);
        }
}

static void openness_adjoint(const run_back *back, vec3 point, double open_bar)
{
    const double band = smoke_band(back->grid);
    surface_distance found;
    if (!distance_find(back->target, point, band, &found)) return;
    const double x = found.distance / band, depth = larger(1 - x * x, 0);
    (void)distance_find_adjoint(back->target, point, &found,
                                15. / 16 * depth * depth / band * open_bar, VEC3_ZERO,
                                &back->own_bar->shape, back->own_bar->field);
    back->own_bar->is_touched = true;
}

// Takes the cotangents of a face's velocity and passing back past one obstacle, and through its
// load. Returns the mass rate's.
static double cut_adjoint(const run_back *back, const smoke_cut *cut, double mass_rate,
                          double *u_bar, double *passing_bar)
{
    const vec3 point = smoke_cut_point(back->grid, back->run->axis, cut->at),
               arm = point - back->owner->center;
    const double solid = vec3_dot(spatial_velocity_at(back->owner->start_motion, arm), back->along);
    const double reach = cut->passing - SMOKE_LEAK, shut = 1 - cut->open;
    const double push_bar = push_bar_of(back, cut, arm),
                 part_bar = mass_rate * cut->drop * push_bar;
    const vec3 force = -mass_rate * smoke_cut_volume(back->grid, back->run->axis, cut) * shut *
                       reach * cut->drop * back->along;
    const vec3 solid_bar = shut * *u_bar * back->along;
    carrier *owner_bar = back->owner_bar;
    owner_bar->center -= spatial_velocity_at_adjoint(back->owner->start_motion, arm, solid_bar,
                                                     &owner_bar->start_motion) +
                         vec3_cross(force, back->load_bar.angular);
    if (cut->open > 0)
        openness_adjoint(back, point,
                         (cut->velocity - solid) * *u_bar + reach * (*passing_bar - part_bar));
    *u_bar *= cut->open;
    *passing_bar = cut->open * *passing_bar + shut * part_bar;
    return shut * reach * cut->drop * push_bar;
}

// `passing_bar` is room for the faces that are cut.
static void cuts_adjoint(const smoke_grid *grid, const smoke_cuts *cuts, double mass_rate,
                         smoke_faces velocity_bar, smoke_faces passing_bar, smoke_loads_bar *bar)
{
    for (const smoke_cut_run *run = cuts->runs; run < cuts->runs + cuts->run_count; run++)
        for (const smoke_cut *cut = run->items; cut < run->items + run->count; cut++) {
            const size_t face = smoke_cut_face(grid, run->axis, cut);
            passing_bar.of[run->axis][face] = -cut->drop * velocity_bar.of[run->axis][face];
        }
    for (int r = cuts->run_count - 1; r >= 0; r--) {
        const run_back back = run_back_of(grid, cuts, r, bar->obstacles);
        const int a = back.run->axis;
        for (const smoke_cut *cut = back.run->items; cut < back.run->items + back.run->count;
             cut++) {
            const size_t face = smoke_cut_face(grid, a, cut);
            bar->mass_rate += cut_adjoint(&back, cut, mass_rate, &velocity_bar.of[a][face],
                                          &passing_bar.of[a][face]);
        }
    }
}

smoke_outcome smoke_project_adjoint(const smoke_work *work, const smoke_cuts *cuts,
                                    double mass_rate, smoke_solve *solve, smoke_loads_bar *bar)
{
    const smoke_grid *grid = work->grid;
    smoke_blockage blocked;
    smoke_solve back = {&blocked.equations, smoke_faces_new(grid, work->scratch), solve->source,
                        solve->tolerance,
                        .solution = ARENA_ARRAY(work->scratch, double, lattice_size(&grid->cells))};
    if (work->scratch->failed ||
        !smoke_blockage_make(work, solve->equations, cuts, false, &blocked))
        return SMOKE_NO_MEMORY;
    find_drops_bar(work, cuts, mass_rate, blocked.passing, solve->flow, bar->obstacles, back.flow);
    const smoke_outcome outcome = smoke_solve_pressure(work, &back);
    if (outcome != SMOKE_SOLVED && outcome != SMOKE_STALLED) return outcome;
    smoke_add_rises(
        work, &(smoke_rises){solve->equations->slopes, 1, 1, back.solution, .faces = solve->flow});
    cuts_adjoint(grid, cuts, mass_rate, solve->flow, back.flow, bar);
    return outcome;
}
