#include "src/coupling/link_problem.h"

#include "src/base/disjoint_sets.h"

// motions = W loads
static bool respond(const link_problem *s, const spatial *loads, double *motions)
{
    memset(s->rates, 0, sizeof *s->rates * (size_t)s->model->dof_count);
    link_loads_gather(&s->jacobian, loads, s->rates);
    if (!substep_respond(s->scene->rigid, s->rigid, s->context->scratch, s->rates)) return false;
    for (int i = 0; i < s->model->dof_count; i++) s->rates[i] *= s->model->substep;
    link_motions_spread(&s->jacobian, s->rates, motions);
    return true;
}

void link_problem_load(const link_problem *s)
{
    arena_rewind(s->context->frame, s->frame_mark);
    arena_rewind(s->context->scratch, s->scratch_mark);
    numbers_copy(s->force, s->free_force, (size_t)s->model->dof_count);
    link_loads_gather(&s->jacobian, s->loads, s->force);
}

static double sum_of_sizes(vec3 v)
{
    return wide_sum(wide_absolute(v));
}

// The residual against the loads that would stop every point in contact, for the worst link.
static double measure_error(const link_problem *s)
{
    double error = 0;
    for (int l = 0; l < s->count; l++) { // fmax passes over 0 / 0
        const spatial r = s->residual[l], size = s->sizes[l];
        error = fmax(error, fmax(sum_of_sizes(r.linear) / sum_of_sizes(size.linear),
                                 sum_of_sizes(r.angular) / sum_of_sizes(size.angular)));
    }
    return error;
}

pb_status link_problem_try(link_problem *s)
{
    link_problem_load(s);
    TRY(substep_solve_first(s->scene->rigid, s->context, s->rigid));
    const double *qvel = s->rigid->stages[0].state.qvel;
    const double *acceleration = first_acceleration(s->scene->rigid, s->rigid);
    for (int i = 0; i < s->model->dof_count; i++)
        s->rates[i] = qvel[i] + s->model->substep * acceleration[i];
    link_motions_spread(&s->jacobian, s->rates, s->numbers);
    for (int l = 0; l < s->count; l++) {
        link_carrier(s, l)->motion =
            spatial_add(s->carried[l], load_read_from(s->numbers + LOAD_LENGTH * l));
        link_carrier(s, l)->load = SPATIAL_ZERO;
        s->sizes[l] = spatial_absolute(s->loads[l]);
    }
    impulses_try(s->frame, s->runs, s->model->substep, s->sizes);
    for (int l = 0; l < s->count; l++)
        s->residual[l] = spatial_scale_add(-1, link_carrier(s, l)->load, s->loads[l]);
    s->error = measure_error(s);
    return PB_OK;
}

bool link_problem_linearize(const link_problem *s, bool is_exact, double drag, bool *is_regular)
{
    const link_matrix *matrix = &s->frame->links.matrix;
    const link_blocks *blocks = &matrix->blocks;
    memset(s->slopes, 0, sizeof *s->slopes * blocks->length);
    if (is_exact) impulses_add_slopes(s->frame, s->runs, s->model->substep, s->slopes);
    if (drag > 0) impulses_add_drag(s->frame, s->model->substep, drag, s->slopes);
    for (int j = 0; j < blocks->width; j++) {
        for (int l = 0; l < s->count; l++)
            s->column[l] = block_has_column(blocks, l, j) ? s->slopes[block_place(blocks, j, l)]
                                                          : SPATIAL_ZERO;
        if (!respond(s, s->column, s->numbers)) return false;
        blocks_write_column(blocks, j, s->numbers, matrix->entries);
    }
    link_matrix_add_diagonal(matrix, 1);
    *is_regular = link_matrix_factor(matrix);
    if (*is_regular) return true;
    memset(matrix->entries, 0, sizeof *matrix->entries * LOAD_LENGTH * blocks->length);
    link_matrix_add_diagonal(matrix, 1);
    (void)link_matrix_factor(matrix);
    return true;
}

bool link_problem_find_step(const link_problem *s)
{
    const link_matrix *matrix = &s->frame->links.matrix;
    if (!respond(s, s->residual, s->numbers)) return false;
    link_matrix_solve(matrix, s->numbers);
    for (int l = 0; l < s->count; l++) {
        s->start[l] = s->loads[l];
        s->step[l] = spatial_scale(-1, s->residual[l]);
        s->motion_step[l] = spatial_scale(-1, load_read_from(s->numbers + LOAD_LENGTH * l));
    }
    const spatial *entry = s->slopes;
    for (int j = 0; j < LOAD_LENGTH * s->count; j++) {
        const link_block block = matrix->blocks.of[j / LOAD_LENGTH];
        for (int l = block.first; l < block.first + block.count; l++)
            spatial_accumulate(&s->step[l], s->numbers[j], *entry++);
    }
    return true;
}

static int tree_of_contact(const coupled_scene *scene, const coupler_frame *frame, int k)
{
    const int c = contact_carrier(frame, &frame->yielding.items[k]);
    return scene->rigid->model->bodies[c - scene->model->tool_count].tree;
}

// W joins the trees that a constraint row ties, and A those that touch one point. Gives each tree's
// leader, or NULL if there is no memory.
static const int *group_trees(const coupled_scene *scene, const constraint_problem *problem,
                              const coupler_frame *frame, arena *scratch)
{
    const rigid_model *model = problem->model;
    int *leaders =
        arena_copy(scratch, model->counting, sizeof *leaders * (size_t)model->tree_count);
    if (!leaders || frame->links.count == 1 || model->tree_count == 1) return leaders;
    for (const row_block *rows = problem->blocks; rows < problem->blocks + problem->block_count;
         rows++)
        for (int k = 1; rows->may_branch && k < rows->count; k++)
            sets_join(leaders, model->dofs[rows->dofs[0]].tree, model->dofs[rows->dofs[k]].tree);
    for (int k = 1; k < frame->yielding.count; k++)
        if (is_same_point(&frame->yielding.items[k - 1], &frame->yielding.items[k]))
            sets_join(leaders, tree_of_contact(scene, frame, k - 1),
                      tree_of_contact(scene, frame, k));
    for (int t = 0; t < model->tree_count; t++) leaders[t] = set_leader(leaders, t);
    return leaders;
}

static bool list_links(const coupled_scene *scene, const constraint_problem *problem,
                       contact_runs runs, const solver_context *context, coupler_frame *frame)
{
    const coupler_model *model = scene->model;
    arena *memory = context->frame;
    link_set *links = &frame->links;
    links->bodies = ARENA_ARRAY(memory, int, model->carrier_count);
    links->of_carriers = ARENA_ARRAY(memory, int, model->carrier_count);
    if (memory->failed) return false;
    for (int c = 0; c < model->carrier_count; c++) links->of_carriers[c] = -1;
    for (const contact_run *run = runs.items; run < runs.items + runs.count; run++)
        for (int k = 0; k < (run->quartets ? 1 : run->contacts.count); k++) {
            const int c = contact_carrier(frame, &run->contacts.items[k]);
            if (links->of_carriers[c] >= 0) continue;
            links->of_carriers[c] = links->count;
            links->bodies[links->count++] = c - model->tool_count;
        }
    const int *groups = group_trees(scene, problem, frame, context->scratch);
    link_blocks blocks;
    if (!groups || !link_blocks_make(problem->model, groups, links->bodies, links->count, memory,
                                     context->scratch, &blocks))
        return false;
    for (int l = 0; l < links->count; l++)
        links->of_carriers[model->tool_count + links->bodies[l]] = l;
    links->matrix = link_matrix_new(blocks, memory);
    return !memory->failed;
}

static bool allocate(link_problem *s, arena *scratch)
{
    const size_t count = (size_t)s->count;
    s->force = ARENA_ARRAY(scratch, double, s->model->dof_count);
    s->rates = ARENA_ARRAY(scratch, double, s->model->dof_count);
    s->numbers = ARENA_ARRAY(scratch, double, LOAD_LENGTH *count);
    s->jacobian = (link_jacobian){s->model, &s->frame->instant.placed, s->frame->links.bodies,
                                  s->count, dof_spatials_new(s->model, scratch)};
    s->slopes = ARENA_ARRAY(scratch, spatial, s->frame->links.matrix.blocks.length);
    spatial **lists[] = {&s->carried, &s->loads, &s->residual,    &s->sizes,
                         &s->start,   &s->step,  &s->motion_step, &s->column};
    for (size_t i = 0; i < sizeof lists / sizeof *lists; i++)
        *lists[i] = ARENA_ARRAY(scratch, spatial, count);
    return !scratch->failed;
}

bool link_problem_init(link_problem *s, const coupled_scene *scene, const solver_context *context,
                       coupler_frame *frame, rigid_frame *rigid)
{
    contact_runs runs;
    if (!impulses_gather(frame, frame->yielding, coupled_substep(scene), context->scratch, &runs))
        return false;
    constraint_problem *problem = &rigid->stages[0].problem;
    if (!list_links(scene, problem, runs, context, frame)) return false;
    *s = (link_problem){.scene = scene,
                        .context = context,
                        .model = scene->rigid->model,
                        .frame = frame,
                        .rigid = rigid,
                        .count = frame->links.count,
                        .runs = runs,
                        .free_force = problem->force};
    if (!allocate(s, context->scratch)) return false;
    problem->force = s->force;
    s->frame_mark = arena_position(context->frame);
    s->scratch_mark = arena_position(context->scratch);
    const double *last_loads = scene->own.loads + LOAD_LENGTH * scene->model->tool_count;
    for (int l = 0; l < s->count; l++) {
        s->carried[l] = link_carrier(s, l)->motion;
        s->loads[l] =
            spatial_scale_add(-1, link_carrier(s, l)->load,
                              load_read_from(last_loads + LOAD_LENGTH * frame->links.bodies[l]));
    }
    return true;
}
