#include "src/coupling/links.h"

#include "src/coupling/impulses.h"

// The residual is measured against the loads that would stop every point in contact. True loads
// are about this share of those, so the tolerance is multiplied by it.
static const double USUAL_LOAD = 1e-3;
static const double LEAST_ERROR = 1e-15;

// Below this, an error that no longer falls is round-off, which a light link magnifies.
static const double STALLED_BELOW = 1e-9;

// A line search ends where the slope is down to this share.
static const double SLOPE_SHARE = 0.3;
enum { MOST_LINE_TRIALS = 30 };

// The arrays of spatial vectors have one for each link, unless they say otherwise.
typedef struct {
    const coupled_scene *scene;
    const solver_context *context;
    const rigid_model *model;
    coupler_frame *frame;
    rigid_frame *rigid;
    int count;
    const double *free_force; // on the joints, without the points
    double *force, *rates, *numbers;
    spatial *spread;  // by dof
    spatial *slopes;  // A, by columns
    spatial *carried; // the motions that mocap bodies give
    spatial *loads, *residual, *sizes;
    spatial *start, *step, *motion_step; // w, dw and dV
    double error;
    arena_mark frame_mark, scratch_mark; // what comes after them belongs to one trial
} search;

static carrier *link_carrier(const search *s, int l)
{
    return &s->frame->carriers[s->scene->model->tool_count + s->frame->links.bodies[l]];
}

void links_gather(const rigid_model *model, const coupler_frame *frame, const spatial *loads,
                  spatial *spread, double *joint_forces)
{
    const kinematics *placed = &frame->instant.placed;
    memset(spread, 0, sizeof *spread * (size_t)model->dof_count);
    for (int l = 0; l < frame->links.count; l++) {
        const int b = frame->links.bodies[l];
        spatial *sum = &spread[model->bodies[b].dof];
        *sum = spatial_add(
            *sum, spatial_force_at(placed->inertias[b].center, loads[l].linear, loads[l].angular));
    }
    force_gather(model, model->whole, placed->axes, spread, joint_forces);
    spread[-1] = SPATIAL_ZERO;
}

// J rates, for link after link.
static void spread_rates(const search *s, double *motions)
{
    const kinematics *placed = &s->frame->instant.placed;
    motion_spread(s->model, s->model->whole, placed->axes, s->rates, s->spread);
    for (int l = 0; l < s->count; l++)
        load_store(motions + LOAD_LENGTH * l,
                   link_motion(s->model, placed, s->spread, s->frame->links.bodies[l]));
}

// motions = W loads
static bool respond(const search *s, const spatial *loads, double *motions)
{
    memset(s->rates, 0, sizeof *s->rates * (size_t)s->model->dof_count);
    links_gather(s->model, s->frame, loads, s->spread, s->rates);
    if (!substep_respond(s->scene->rigid, s->rigid, s->context->scratch, s->rates)) return false;
    for (int i = 0; i < s->model->dof_count; i++) s->rates[i] *= s->model->substep;
    spread_rates(s, motions);
    return true;
}

static void begin_trial(const search *s)
{
    arena_rewind(s->context->frame, s->frame_mark);
    arena_rewind(s->context->scratch, s->scratch_mark);
    numbers_copy(s->force, s->free_force, (size_t)s->model->dof_count);
    links_gather(s->model, s->frame, s->loads, s->spread, s->force);
}

static double sum_of_sizes(vec3 v)
{
    return wide_sum(wide_absolute(v));
}

static double measure_error(const search *s)
{
    for (int l = 0; l < s->count; l++) s->sizes[l] = spatial_absolute(s->loads[l]);
    for (int k = 0; k < s->frame->yielding.count; k++) {
        const point_contact *c = &s->frame->yielding.items[k];
        const contact_view view = contact_view_of(s->frame, c, s->model->substep);
        const vec3 size =
            view.law.weight * view.rate * (wide_absolute(c->before) + wide_absolute(view.surface));
        spatial *sum = &s->sizes[s->frame->links.of_carriers[view.carrier]];
        *sum = spatial_add(*sum, (spatial){sum_of_sizes(view.arm) * size, size});
    }
    double error = 0;
    for (int l = 0; l < s->count; l++) { // fmax passes over 0 / 0
        const spatial r = s->residual[l], size = s->sizes[l];
        error = fmax(error, fmax(sum_of_sizes(r.linear) / sum_of_sizes(size.linear),
                                 sum_of_sizes(r.angular) / sum_of_sizes(size.angular)));
    }
    return error;
}

// Finds the residual at `loads`, and leaves the points as the motions there make them.
static pb_status try_loads(search *s)
{
    begin_trial(s);
    TRY(substep_solve_first(s->scene->rigid, s->context, s->rigid));
    const double *qvel = s->rigid->stages[0].state.qvel;
    const double *acceleration = first_acceleration(s->scene->rigid, s->rigid);
    for (int i = 0; i < s->model->dof_count; i++)
        s->rates[i] = qvel[i] + s->model->substep * acceleration[i];
    spread_rates(s, s->numbers);
    for (int l = 0; l < s->count; l++) {
        link_carrier(s, l)->motion =
            spatial_add(s->carried[l], load_read_from(s->numbers + LOAD_LENGTH * l));
        link_carrier(s, l)->load = SPATIAL_ZERO;
    }
    impulses_apply(s->frame, s->frame->yielding, s->model->substep);
    for (int l = 0; l < s->count; l++)
        s->residual[l] = spatial_scale_add(-1, link_carrier(s, l)->load, s->loads[l]);
    s->error = measure_error(s);
    return PB_OK;
}

// Factors 1 + W A. If that is singular, 1 takes its place, and the search counts as unconverged.
static bool linearize(const search *s, bool *is_regular)
{
    const lu_matrix *matrix = &s->frame->links.matrix;
    const size_t size = (size_t)matrix->size, count = (size_t)s->count;
    memset(s->slopes, 0, sizeof *s->slopes * size * count);
    impulses_add_slopes(s->frame, s->model->substep, s->slopes);
    for (size_t j = 0; j < size; j++) {
        if (!respond(s, s->slopes + j * count, matrix->entries + j * size)) return false;
        matrix->entries[j * size + j] += 1;
    }
    *is_regular = lu_factor(matrix);
    if (*is_regular) return true;
    memset(matrix->entries, 0, sizeof *matrix->entries * size * size);
    for (size_t j = 0; j < size; j++) {
        matrix->entries[j * size + j] = 1;
        matrix->pivots[j] = (int)j;
    }
    return true;
}

static bool find_step(const search *s)
{
    const lu_matrix *matrix = &s->frame->links.matrix;
    if (!respond(s, s->residual, s->numbers)) return false;
    lu_solve(matrix, s->numbers);
    for (int l = 0; l < s->count; l++) {
        s->start[l] = s->loads[l];
        s->step[l] = spatial_scale(-1, s->residual[l]);
        s->motion_step[l] = spatial_scale(-1, load_read_from(s->numbers + LOAD_LENGTH * l));
    }
    const spatial *entry = s->slopes;
    for (int j = 0; j < matrix->size; j++)
        for (int l = 0; l < s->count; l++) spatial_accumulate(&s->step[l], s->numbers[j], *entry++);
    return true;
}

// dV . r. Without friction the solution is the minimum of an energy, and this is its slope along
// the step, which rises.
static double slope_along(const search *s)
{
    double slope = 0;
    for (int l = 0; l < s->count; l++) slope += spatial_dot(s->motion_step[l], s->residual[l]);
    return slope;
}

static pb_status try_length(search *s, double length)
{
    for (int l = 0; l < s->count; l++)
        s->loads[l] = spatial_scale_add(length, s->step[l], s->start[l]);
    impulses_undo(s->frame, s->frame->yielding);
    return try_loads(s);
}

// Takes the whole step unless it goes far beyond the minimum. Then it looks for that by false
// position, and halves the slope at an end that stays (the Illinois rule).
static pb_status search_line(search *s)
{
    const double error = s->error, allowed = -SLOPE_SHARE * slope_along(s);
    double lengths[2] = {0, 1}, slopes[2] = {slope_along(s), 0};
    TRY(try_length(s, 1));
    slopes[1] = slope_along(s);
    if (error < STALLED_BELOW || !(allowed > 0 && slopes[1] > allowed)) return PB_OK;
    for (int trial = 0, last = 1; trial < MOST_LINE_TRIALS; trial++) {
        const double length =
            (lengths[0] * slopes[1] - lengths[1] * slopes[0]) / (slopes[1] - slopes[0]);
        TRY(try_length(s, length));
        const double slope = slope_along(s);
        if (!(fabs(slope) > allowed)) break;
        const int end = slope > 0;
        if (end == last) slopes[!end] /= 2;
        lengths[end] = length;
        slopes[end] = slope;
        last = end;
    }
    return PB_OK;
}

static pb_status iterate(search *s)
{
    const rigid_options *options = &s->model->options;
    const double goal = larger(USUAL_LOAD * options->tolerance, LEAST_ERROR);
    bool is_regular = true;
    TRY(try_loads(s));
    bool has_converged = s->error <= goal;
    for (int k = 0; k < options->iterations && !has_converged && is_regular; k++) {
        if (!linearize(s, &is_regular) || !find_step(s)) return error_no_memory(s->context->error);
        const double error = s->error;
        if (is_regular) TRY(search_line(s));
        has_converged = s->error <= goal || (s->error < STALLED_BELOW && s->error > error / 2);
    }
    if (s->context->is_recorded && !linearize(s, &is_regular))
        return error_no_memory(s->context->error);
    s->frame->links.has_converged = has_converged && is_regular;
    return PB_OK;
}

static bool list_links(const coupler_model *model, arena *memory, coupler_frame *frame)
{
    link_set *links = &frame->links;
    links->bodies = ARENA_ARRAY(memory, int, model->carrier_count);
    links->of_carriers = ARENA_ARRAY(memory, int, model->carrier_count);
    if (memory->failed) return false;
    for (int c = 0; c < model->carrier_count; c++) links->of_carriers[c] = -1;
    for (int k = 0; k < frame->yielding.count; k++) {
        const int c = frame->obstacles[frame->yielding.items[k].obstacle].carrier;
        if (links->of_carriers[c] >= 0) continue;
        links->of_carriers[c] = links->count;
        links->bodies[links->count++] = c - model->tool_count;
    }
    const size_t size = LOAD_LENGTH * (size_t)links->count;
    links->matrix = (lu_matrix){(int)size, ARENA_ARRAY(memory, double, size *size),
                                ARENA_ARRAY(memory, int, size)};
    return !memory->failed;
}

static bool allocate(search *s, arena *scratch)
{
    const size_t count = (size_t)s->count;
    s->force = ARENA_ARRAY(scratch, double, s->model->dof_count);
    s->rates = ARENA_ARRAY(scratch, double, s->model->dof_count);
    s->numbers = ARENA_ARRAY(scratch, double, LOAD_LENGTH *count);
    s->spread = dof_spatials_new(s->model, scratch);
    s->slopes = ARENA_ARRAY(scratch, spatial, LOAD_LENGTH * count * count);
    spatial **lists[] = {&s->carried, &s->loads, &s->residual,   &s->sizes,
                         &s->start,   &s->step,  &s->motion_step};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        *lists[i] = ARENA_ARRAY(scratch, spatial, count);
    return !scratch->failed;
}

pb_status links_solve(const coupled_scene *scene, const solver_context *context,
                      coupler_frame *frame, rigid_frame *rigid)
{
    if (!list_links(scene->model, context->frame, frame)) return error_no_memory(context->error);
    constraint_problem *problem = &rigid->stages[0].problem;
    search s = {.scene = scene,
                .context = context,
                .model = scene->rigid->model,
                .frame = frame,
                .rigid = rigid,
                .count = frame->links.count,
                .free_force = problem->force};
    if (!allocate(&s, context->scratch)) return error_no_memory(context->error);
    problem->force = s.force;
    s.frame_mark = arena_position(context->frame);
    s.scratch_mark = arena_position(context->scratch);
    const double *last_loads = scene->own.loads + LOAD_LENGTH * scene->model->tool_count;
    for (int l = 0; l < s.count; l++) {
        s.carried[l] = link_carrier(&s, l)->motion;
        s.loads[l] = load_read_from(last_loads + LOAD_LENGTH * frame->links.bodies[l]);
    }
    TRY(iterate(&s));

    double *applied = rigid_inputs_view(s.model, frame->rigid_inputs).xfrc_applied;
    for (int l = 0; l < s.count; l++) {
        s.loads[l] = link_carrier(&s, l)->load;
        load_add_to(applied + LOAD_LENGTH * frame->links.bodies[l], s.loads[l]);
    }
    begin_trial(&s);
    return substep_solve(scene->rigid, context, rigid);
}
