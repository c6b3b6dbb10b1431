// Step Jacobians. The step runs once, on a copy of the state, and its adjoint then goes back over
// the same frames once for each row. Where it can, the rigid solver gives most of A and B at once.
#include "pullback/jacobian.h"

#include "adjoint/engine/observers.h"
#include "adjoint/rigid/jacobian.h"
#include "adjoint/rigid/solver.h"
#include "adjoint/rigid/tangent.h"
#include "adjoint/rigid/weight_rows.h"

// What a simulation keeps from one call to the next.
struct linearizer {
    sim_adjoint adjoint;
    double *next; // the whole state after the step
    weight_rows weights;
};

typedef struct {
    pb_sim *sim;
    const solver_slot *slot; // the rigid solver's
    const rigid_model *rigid;
    const pb_jacobian *matrices;
    size_t count;
    pb_error *error;
} request;

static size_t side_length(const request *r, pb_field side)
{
    return side == PB_TANGENT ? (size_t)tangent_length(r->rigid)
                              : r->sim->model->fields[side].info.length;
}

static const char *side_name(const request *r, pb_field side)
{
    return side == PB_TANGENT ? "the state" : r->sim->model->fields[side].info.name;
}

static bool side_is(const request *r, pb_field side, pb_role role)
{
    return side != PB_TANGENT && r->sim->model->fields[side].info.role == role;
}

static rigid_state rigid_part(const request *r, const double *whole_state)
{
    return rigid_state_view(r->rigid, whole_state + r->slot->offsets[PB_STATE]);
}

static pb_status check_matrix(const request *r, const pb_jacobian *m)
{
    if ((m->of != PB_TANGENT && !model_field(r->sim->model, m->of, r->error)) ||
        (m->wrt != PB_TANGENT && !model_field(r->sim->model, m->wrt, r->error)))
        return PB_ERROR_ARGUMENT;
    if (m->of != PB_TANGENT && !side_is(r, m->of, PB_OUTPUT))
        return error_set(r->error, PB_ERROR_ARGUMENT,
                         "a Jacobian's rows are the whole state or an output, and %s is neither",
                         side_name(r, m->of));
    if (side_is(r, m->wrt, PB_STATE) || side_is(r, m->wrt, PB_OUTPUT))
        return error_set(r->error, PB_ERROR_ARGUMENT,
                         "a Jacobian's columns are the whole state, an input or a parameter, and "
                         "%s is none of those",
                         side_name(r, m->wrt));
    const size_t height = side_length(r, m->of), width = side_length(r, m->wrt);
    const size_t given = m->data ? m->length : 0;
    if (given == height * width) return PB_OK;
    return error_set(r->error, PB_ERROR_ARGUMENT,
                     "the Jacobian of %s by %s has %zu x %zu entries, not %zu", side_name(r, m->of),
                     side_name(r, m->wrt), height, width, given);
}

static pb_status check_state_is_rigid(const request *r)
{
    const pb_model *model = r->sim->model;
    for (int f = r->slot->model.field_count; f < model->field_count; f++)
        if (side_is(r, f, PB_STATE))
            return error_set(r->error, PB_ERROR_ARGUMENT,
                             "step Jacobians are for scenes whose whole state is qpos, qvel and "
                             "act, and this one also has %s: take gradients with a tape",
                             side_name(r, f));
    return PB_OK;
}

static pb_status check_finite(const request *r, const pb_jacobian *m)
{
    const size_t height = side_length(r, m->of), width = side_length(r, m->wrt);
    const size_t bad = first_not_finite(m->data, height * width);
    if (width == 0 || bad == height * width) return PB_OK;
    return error_set(r->error, PB_ERROR_GRADIENT,
                     "the Jacobian of %s by %s overflows in row %zu, column %zu",
                     side_name(r, m->of), side_name(r, m->wrt), bad / width, bad % width);
}

static pb_status make_linearizer(pb_sim *sim, pb_error *error)
{
    if (sim->linearizer) return PB_OK;
    const arena_mark mark = arena_position(&sim->memory);
    linearizer *made = ARENA_ARRAY(&sim->memory, linearizer, 1);
    if (made) made->next = ARENA_ARRAY(&sim->memory, double, sim->model->lengths[PB_STATE]);
    if (made)
        made->weights = weight_rows_new(sim->model->slots[SOLVER_rigid].model.data, &sim->memory);
    if (made && sim_adjoint_init(&made->adjoint, sim, &sim->memory)) {
        sim->linearizer = made;
        return PB_OK;
    }
    arena_rewind(&sim->memory, mark);
    return error_no_memory(error);
}

static request with_matrices(const request *r, const pb_jacobian *matrices, size_t count)
{
    return (request){r->sim, r->slot, r->rigid, matrices, count, r->error};
}

// Keeps the matrices whose rows are `of` and that have entries; returns how many there are.
static size_t select_matrices(const request *r, pb_field of, pb_jacobian *selected)
{
    size_t count = 0;
    for (size_t i = 0; i < r->count; i++)
        if (r->matrices[i].of == of && r->matrices[i].data && r->matrices[i].length)
            selected[count++] = r->matrices[i];
    return count;
}

// Tells the adjoint which gradients will be read. Returns whether a parameter's is among them.
static bool want_columns(const request *r)
{
    const pb_model *model = r->sim->model;
    sim_adjoint *adjoint = &r->sim->linearizer->adjoint;
    for (int f = 0; f < model->field_count; f++) adjoint->wanted[f] = side_is(r, f, PB_STATE);
    bool has_parameters = false;
    for (size_t i = 0; i < r->count; i++) {
        if (r->matrices[i].wrt != PB_TANGENT) adjoint->wanted[r->matrices[i].wrt] = true;
        has_parameters |= side_is(r, r->matrices[i].wrt, PB_PARAMETER);
    }
    sim_adjoint_restart(adjoint);
    return has_parameters;
}

// Goes back from one entry of the new tangent state through the step, or from one of an output.
static pb_status pull_row_back(const request *r, const substep_frame *last, const void *evaluation,
                               int row)
{
    sim_adjoint *adjoint = &r->sim->linearizer->adjoint;
    const pb_field of = r->matrices->of;
    if (of != PB_TANGENT) {
        field_data(&r->sim->model->fields[of], &adjoint->bar)[row] = 1;
        return sim_output_adjoint(adjoint, of, evaluation, r->error);
    }
    const rigid_state state_bar = rigid_part(r, adjoint->bar.of[PB_STATE]);
    tangent_seed(r->rigid, rigid_part(r, r->sim->linearizer->next).qpos, row, &state_bar);
    for (const substep_frame *frame = last; frame; frame = frame->previous)
        TRY(sim_substep_adjoint(adjoint, r->sim->values, frame, r->error));
    return PB_OK;
}

static pb_status reach_parameters(const request *r)
{
    pb_sim *sim = r->sim;
    sim_adjoint *adjoint = &sim->linearizer->adjoint;
    rigid_pass *pass = adjoint->adjoints[SOLVER_rigid];
    if (!weight_rows_apply(&sim->linearizer->weights, pass->system,
                           adjoint->wanted + r->slot->first_field, &sim->memory, &sim->scratch,
                           &pass->bar))
        return error_no_memory(r->error);
    return sim_prepare_adjoint(adjoint, r->error);
}

static void write_row(const request *r, const pb_jacobian *m, int row)
{
    const sim_adjoint *adjoint = &r->sim->linearizer->adjoint;
    const size_t width = side_length(r, m->wrt);
    double *entries = m->data + row * width;
    field_values gradients = adjoint->bar;
    gradients.of[PB_PARAMETER] = adjoint->parameter_gradients;
    const rigid_state state_bar = rigid_part(r, gradients.of[PB_STATE]);
    if (m->wrt == PB_TANGENT)
        tangent_adjoint(r->rigid, rigid_part(r, r->sim->values.of[PB_STATE]).qpos, &state_bar,
                        entries);
    else
        numbers_copy(entries, field_data(&r->sim->model->fields[m->wrt], &gradients), width);
}

// Fills the rows from `first` up to `end`, in matrices that all have the same rows.
static pb_status fill_rows(const request *r, const substep_frame *last, int first, int end,
                           bool *is_exact)
{
    if (r->count == 0 || first == end) return PB_OK;
    sim_adjoint *adjoint = &r->sim->linearizer->adjoint;
    const bool has_parameters = want_columns(r);
    if (has_parameters)
        weight_rows_check(&r->sim->linearizer->weights, r->sim->instances[SOLVER_rigid]);
    const void *evaluation = NULL;
    if (r->matrices->of != PB_TANGENT)
        TRY(sim_output_evaluate(adjoint, r->matrices->of, &evaluation, r->error));
    for (int row = first; row < end; row++) {
        TRY(pull_row_back(r, last, evaluation, row));
        if (has_parameters) TRY(reach_parameters(r));
        for (size_t i = 0; i < r->count; i++) write_row(r, &r->matrices[i], row);
        *is_exact &= adjoint->unconverged == 0;

        // Sums for parameters that nobody reads need no zeroing.
        if (has_parameters) sim_adjoint_restart(adjoint);
        for (int role = PB_STATE; role <= PB_INPUT; role++)
            memset(adjoint->bar.of[role], 0, sizeof(double) * r->sim->model->lengths[role]);
    }
    return PB_OK;
}

static pb_status step_aside(pb_sim *sim, const substep_frame **last, pb_error *error)
{
    field_values values = sim->values;
    values.of[PB_STATE] = sim->linearizer->next;
    numbers_copy(values.of[PB_STATE], sim->values.of[PB_STATE], sim->model->lengths[PB_STATE]);
    *last = NULL;
    int done = 0;
    do {
        substep_frame *frame;
        TRY(sim_substep(sim, &values, &sim->frame, SUBSTEP_IS_RECORDED, &frame, error));
        frame->previous = *last;
        *last = frame;
    } while (++done < sim->model->scene.substeps);
    return PB_OK;
}

static bool is_a_or_b(const request *r, const pb_jacobian *m)
{
    return m->wrt == PB_TANGENT || m->wrt == r->slot->first_field + FIELD_ctrl;
}

static pb_status fill_a_and_b(const request *r, const substep_frame *only, bool *is_exact)
{
    pb_sim *sim = r->sim;
    const rigid_pass *pass = sim->linearizer->adjoint.adjoints[SOLVER_rigid];
    const rigid_frame *frame = only->solvers[SOLVER_rigid];
    const rigid_inputs inputs =
        rigid_inputs_view(r->rigid, slot_values(r->slot, &sim->values).of[PB_INPUT]);
    const size_t dof_count = r->rigid->dof_count;
    velocity_rows rows;
    arena_clear(&sim->scratch);
    if (!velocity_rows_compute(pass->system, &inputs, frame, &pass->bar, &sim->scratch, &rows))
        return error_no_memory(r->error);
    *is_exact &= frame->stages[0].solution.unconverged == 0;
    for (const pb_jacobian *m = r->matrices; m < r->matrices + r->count; m++) {
        const size_t width = side_length(r, m->wrt);
        const double *entries =
            rows.entries + (m->wrt == PB_TANGENT ? 0 : tangent_length(r->rigid));
        for (size_t i = 0; i < dof_count; i++)
            numbers_copy(m->data + (dof_count + i) * width, entries + i * rows.stride, width);
    }
    return PB_OK;
}

// Fills all but the position rows. A and B have the same bits whatever else is asked for.
static pb_status fill_rate_rows(const request *r, const substep_frame *only, bool *is_exact)
{
    const bool is_covered = velocity_rows_cover(r->sim->instances[SOLVER_rigid]);
    pb_jacobian *sorted = ARENA_ARRAY(&r->sim->frame, pb_jacobian, r->count);
    if (!sorted) return error_no_memory(r->error);
    size_t front = 0, back = r->count;
    for (const pb_jacobian *m = r->matrices; m < r->matrices + r->count; m++)
        sorted[is_covered && is_a_or_b(r, m) ? front++ : --back] = *m;
    const request at_once = with_matrices(r, sorted, front);
    const request by_rows = with_matrices(r, sorted + back, r->count - back);
    if (front) TRY(fill_a_and_b(&at_once, only, is_exact));
    const int dof_count = r->rigid->dof_count;
    TRY(fill_rows(&by_rows, only, dof_count, 2 * dof_count, is_exact));
    return fill_rows(r, only, 2 * dof_count, tangent_length(r->rigid), is_exact);
}

static pb_status fill_state_rows(const request *r, bool *is_exact)
{
    const substep_frame *last;
    TRY(step_aside(r->sim, &last, r->error));
    if (r->sim->model->scene.substeps > 1 || r->rigid->options.integrator == INTEGRATOR_RK4 ||
        r->sim->model->coupler >= 0)
        return fill_rows(r, last, 0, tangent_length(r->rigid), is_exact);

    TRY(fill_rate_rows(r, last, is_exact));
    for (const pb_jacobian *m = r->matrices; m < r->matrices + r->count; m++)
        position_rows_fill(r->rigid, rigid_part(r, r->sim->linearizer->next).qvel,
                           m->wrt == PB_TANGENT, side_length(r, m->wrt), m->data);
    return PB_OK;
}

static bool is_first_with_its_rows(const request *r, size_t index)
{
    for (size_t i = 0; i < index; i++)
        if (r->matrices[i].of == r->matrices[index].of) return false;
    return true;
}

static pb_status fill_matrices(const request *r, bool *is_exact)
{
    arena_clear(&r->sim->frame);
    pb_jacobian *selected = ARENA_ARRAY(&r->sim->frame, pb_jacobian, r->count);
    if (!selected) return error_no_memory(r->error);
    for (size_t i = 0; i < r->count; i++) {
        if (!is_first_with_its_rows(r, i)) continue;
        const request part =
            with_matrices(r, selected, select_matrices(r, r->matrices[i].of, selected));
        if (part.count == 0) continue;
        TRY(selected->of == PB_TANGENT
                ? fill_state_rows(&part, is_exact)
                : fill_rows(&part, NULL, 0, (int)side_length(r, selected->of), is_exact));
    }
    for (size_t i = 0; i < r->count; i++) TRY(check_finite(r, &r->matrices[i]));
    return PB_OK;
}

pb_status pb_step_jacobians(pb_sim *sim, const pb_jacobian *matrices, size_t count, bool *is_exact,
                            pb_error *error)
{
    const solver_slot *slot = &sim->model->slots[SOLVER_rigid];
    const request r = {sim, slot, slot->model.data, matrices, count, error};
    TRY(check_state_is_rigid(&r));
    if (count) TRY(check_handle(matrices, "list of matrices", error));
    for (size_t i = 0; i < count; i++) TRY(check_matrix(&r, &matrices[i]));
    TRY(sim_prepare(sim, error));
    TRY(make_linearizer(sim, error));

    bool has_converged = true;
    const pb_status status = fill_matrices(&r, &has_converged);
    if (status != PB_OK) error_prefix(error, "step %ld: ", sim->step_count);
    if (status == PB_OK && is_exact) *is_exact = has_converged;
    return status;
}
