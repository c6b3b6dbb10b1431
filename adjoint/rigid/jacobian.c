// The solve leaves F = force - M a + J^T f at zero, so (M + J^T D J) da = dF, with dF taken at a
// fixed acceleration. Forces that act on bodies give dF column by column, and those that act on
// joints give it row by row, through their adjoints. The second solve then has
// (M + h B) da' = M da + dM (a - a').
#include "adjoint/rigid/jacobian.h"

#include "adjoint/rigid/bias.h"
#include "adjoint/rigid/jacobian_bodies.h"
#include "adjoint/rigid/jacobian_contacts.h"
#include "adjoint/rigid/jacobian_joints.h"
#include "src/math/tree_columns.h"
#include "src/rigid/mass.h"
#include "src/rigid/tangent.h"

typedef struct {
    const rigid_system *system;
    const rigid_inputs *inputs;
    const dynamics *d;
    const rigid_system_bar *unread;
    arena *scratch;
    size_t stride; // of every matrix, in doubles: a whole number of wide values
    row_motions motions;
    spatial *changes[WIDE_LANES]; // of the force on each dof's own bodies, for four columns
} linearization;

// Whether B is the same at every state and control, but for actuators that reach their limits.
static bool has_constant_damping(const rigid_system *system)
{
    const rigid_model *model = system->model;
    if (model->options.integrator != INTEGRATOR_IMPLICITFAST) return true;
    for (int t = 0; t < model->tree_count; t++)
        if (tree_is_gyroscopic(model, t)) return false;
    for (int a = 0; a < model->scene->actuator_count; a++) {
        const actuator_description *actuator = &model->scene->actuators[a];
        if (actuator->transmission == TRANSMISSION_JOINT_IN_PARENT ||
            (actuator->affine_gain && system->parameters.actuator_gainprm[10 * a + 2] != 0))
            return false;
    }
    return true;
}

bool velocity_rows_cover(const rigid_system *system)
{
    const rigid_model *model = system->model;
    const rigid_description *scene = model->scene;
    bool covers =
        model->options.method == METHOD_NEWTON && !system->has_fluid && !system->has_gravcomp;
    for (int k = 0; k < model->active_equality_count; k++)
        covers &= scene->equalities[model->active_equalities[k]].type > EQUALITY_WELD;
    for (int t = 0; t < scene->tendon_count; t++) covers &= tendon_is_fixed(scene, t);
    for (int a = 0; a < scene->actuator_count; a++)
        covers &= scene->actuators[a].transmission < TRANSMISSION_SITE;
    return covers && has_constant_damping(system);
}

static double *matrix_new(const linearization *job)
{
    return ARENA_ZEROED(job->scratch, double, job->system->model->dof_count * job->stride);
}

// Adds J^T times the changes to four columns, and zeroes the changes. One sum up a tree is a chain
// of additions that wait for each other, so four take little longer.
static void gather_columns(const linearization *job, double *columns)
{
    const rigid_model *model = job->system->model;
    for (int i = model->dof_count - 1; i >= 0; i--) {
        const int parent = model->pattern.parent[i];
        const spatial axis = job->d->placed.axes[i];
        wide products[WIDE_LANES];
        for (int lane = 0; lane < WIDE_LANES; lane++) {
            spatial *changes = job->changes[lane];
            products[lane] = spatial_products(axis, changes[i]);
            changes[parent] = spatial_add(changes[parent], changes[i]);
            changes[i] = SPATIAL_ZERO;
        }
        double *entries = columns + i * job->stride;
        wide_store(entries, wide_load(entries) +
                                wide_sums(products[0], products[1], products[2], products[3]));
    }
}

// Adds the first `count` columns of the tangent state.
static void add_columns(const linearization *job, const body_forces *bodies,
                        const contact_forces *contacts, int count, double *matrix)
{
    const int n = job->system->model->dof_count;
    for (int c = 0; c < count; c++) {
        const int lane = c % WIDE_LANES;
        if (c < n) {
            body_forces_displace(bodies, c, job->changes[lane], matrix + c, job->stride);
            contact_forces_displace(contacts, c, job->changes[lane]);
        } else {
            body_forces_speed_up(bodies, c - n, job->changes[lane]);
            contact_forces_speed_up(contacts, c - n, job->changes[lane]);
        }
        if (lane == WIDE_LANES - 1 || c == count - 1) gather_columns(job, matrix + c - lane);
    }
}

static body_forces body_forces_new(const linearization *job, const spatial *accelerations)
{
    const rigid_model *model = job->system->model;
    return (body_forces){.model = model,
                         .placed = &job->d->placed,
                         .accelerations = accelerations,
                         .inertial = ARENA_ARRAY(job->scratch, spatial, model->body_count),
                         .sums = dof_spatials_zeroed(model, job->scratch)};
}

static bool add_body_forces(const linearization *job, double *matrix)
{
    const rigid_model *model = job->system->model;
    const dynamics *d = job->d;
    spatial *accelerations = dof_spatials_new(model, job->scratch);
    body_forces bodies = body_forces_new(job, accelerations);
    bodies.velocities = job->motions.velocity.value;
    bodies.applied = job->inputs->xfrc_applied;
    contact_forces contacts;
    if (job->scratch->failed ||
        !contact_forces_linearize(job->system, d, &job->motions, job->unread, job->scratch,
                                  bodies.sums, &contacts))
        return false;
    for (int i = -1; i < model->dof_count; i++)
        accelerations[i] =
            spatial_add(job->motions.bias.value[i], job->motions.acceleration.value[i]);
    body_forces_sum(&bodies);
    add_columns(job, &bodies, &contacts, 2 * model->dof_count, matrix);
    return true;
}

// Returns da', or NULL if there is no memory. dM (a - a') is the change of the forces that the
// acceleration a' - a leaves unbalanced, at rest and without gravity.
static double *solve_implicit(const linearization *job, const implicit_solution *implicit,
                              const double *da)
{
    const rigid_model *model = job->system->model;
    const dynamics *d = job->d;
    double *matrix = matrix_new(job), *gained = ARENA_ARRAY(job->scratch, double, model->dof_count);
    const double *mass = mass_matrix(job->system, &d->placed, job->scratch, job->scratch);
    spatial *accelerations = dof_spatials_new(model, job->scratch);
    const body_forces bodies = body_forces_new(job, accelerations);
    if (job->scratch->failed) return NULL;
    for (int i = 0; i < model->dof_count; i++)
        gained[i] = implicit->acceleration[i] - d->solution.acceleration[i];
    motion_spread(model, model->whole, d->placed.axes, gained, accelerations);
    body_forces_sum(&bodies);
    add_columns(job, &bodies, &(contact_forces){0}, model->dof_count, matrix);
    tree_multiply_columns(&model->pattern, mass, job->stride, da, matrix);
    tree_solve_columns(&model->pattern, implicit->factor, job->stride, matrix);
    return matrix;
}

bool velocity_rows_compute(const rigid_system *system, const rigid_inputs *inputs,
                           const rigid_frame *frame, const rigid_system_bar *unread, arena *scratch,
                           velocity_rows *result)
{
    const rigid_model *model = system->model;
    const dynamics *d = &frame->stages[0];
    const int n = model->dof_count;
    linearization job = {
        .system = system,
        .inputs = inputs,
        .d = d,
        .unread = unread,
        .scratch = scratch,
        .stride = wide_padded(tangent_length(model) + model->scene->actuator_count),
        .motions = {
            .u = {NULL, dof_spatials_zeroed(model, scratch), dof_spatials_zeroed(model, scratch)},
            .acceleration = motion_new(model, &d->placed, d->solution.acceleration, scratch)}};
    for (int lane = 0; lane < WIDE_LANES; lane++)
        job.changes[lane] = dof_spatials_zeroed(model, scratch);
    double *matrix = matrix_new(&job);
    const bool is_filled = !scratch->failed &&
                           body_motions_new(system, &d->placed, d->state.qvel, scratch,
                                            &job.motions.velocity, &job.motions.bias) &&
                           joint_forces_linearize(system, inputs->ctrl, d, job.motions, unread,
                                                  scratch, job.stride, matrix) &&
                           add_body_forces(&job, matrix);
    if (!is_filled) return false;
    tree_solve_columns(d->solution.pattern, d->solution.factor, job.stride, matrix);
    if (system->is_implicit) matrix = solve_implicit(&job, &frame->implicit, matrix);
    if (!matrix) return false;

    for (size_t k = 0; k < n * job.stride; k++) matrix[k] *= model->substep;
    for (int i = 0; i < n; i++) matrix[i * job.stride + n + i] += 1;
    *result = (velocity_rows){matrix, job.stride};
    return true;
}
