#include "adjoint/engine/schedule.h"

#include "adjoint/coupling/attachments/solver.h"
#include "adjoint/coupling/hybrid/solver.h"
#include "adjoint/coupling/ipc/solver.h"
#include "adjoint/coupling/pairs/solver.h"
#include "adjoint/coupling/sap/solver.h"
#include "adjoint/coupling/solver.h"
#include "adjoint/engine/coupling.h"
#include "adjoint/engine/observers.h"
#include "adjoint/fem/solver.h"
#include "adjoint/forces/forces.h"
#include "adjoint/heat/solver.h"
#include "adjoint/mpm/solver.h"
#include "adjoint/pbd/solver.h"
#include "adjoint/rigid/ghost.h"
#include "adjoint/rigid/solver.h"
#include "adjoint/sensors/pad/solver.h"
#include "adjoint/sensors/scan/solver.h"
#include "adjoint/sensors/signal/solver.h"
#include "adjoint/sensors/solver.h"
#include "adjoint/sensors/thermal/solver.h"
#include "adjoint/smoke/solver.h"
#include "adjoint/sph/solver.h"
#include "adjoint/spring/solver.h"
#include "adjoint/targets/solver.h"

#define ADJOINT_ENTRY(name) &name##_adjoint,
static const solver_adjoint *const adjoint_types[SOLVER_COUNT] = {SOLVERS(ADJOINT_ENTRY)};

const solver_adjoint *adjoint_type(const sim_adjoint *adjoint, int slot)
{
    return adjoint_types[adjoint->sim->model->slots[slot].number];
}

adjoint_context sim_adjoint_context(sim_adjoint *adjoint, int slot, const field_values *values,
                                    const field_values *bar, pb_error *error)
{
    const solver_slot *own = &adjoint->sim->model->slots[slot];
    return (adjoint_context){.values = slot_values(own, values),
                             .bar = slot_values(own, bar),
                             .scratch = &adjoint->sim->scratch,
                             .unconverged = &adjoint->unconverged,
                             .error = error,
                             .threads = adjoint->sim->threads,
                             .time = values->of[PB_STATE][STATE_TIME],
                             .substep = model_substep(adjoint->sim->model),
                             .tolerance = adjoint->sim->model->scene.rigid.options.tolerance};
}

bool sim_adjoint_init(sim_adjoint *adjoint, pb_sim *sim, arena *memory)
{
    const pb_model *model = sim->model;
    *adjoint = (sim_adjoint){
        .sim = sim,
        .bar = field_values_new(model->lengths, memory),
        .wanted = ARENA_ZEROED(memory, bool, model->field_count),
        .seeded = ARENA_ZEROED(memory, bool, model->field_count),
        .parameter_gradients = ARENA_ARRAY(memory, double, model->lengths[PB_PARAMETER]),
    };
    for (int s = 0; s < model->slot_count && !memory->failed; s++) {
        const solver_adjoint *type = adjoint_type(adjoint, s);
        double *parameters_bar = slot_values(&model->slots[s], &adjoint->bar).of[PB_PARAMETER];
        adjoint->adjoints[s] = type->create
                                   ? type->create(sim->instances[s], parameters_bar, memory)
                                   : sim->instances[s];
    }
    return !memory->failed;
}

void sim_adjoint_forget_seeds(sim_adjoint *adjoint)
{
    const pb_model *model = adjoint->sim->model;
    memset(adjoint->bar.of[PB_OUTPUT], 0, sizeof(double) * model->lengths[PB_OUTPUT]);
    memset(adjoint->seeded, 0, sizeof(bool) * (size_t)model->field_count);
    adjoint->is_seeded = adjoint->has_parameter_gradients = false;
}

void sim_adjoint_restart(sim_adjoint *adjoint)
{
    const pb_model *model = adjoint->sim->model;
    for (int role = PB_STATE; role <= PB_PARAMETER; role++)
        memset(adjoint->bar.of[role], 0, sizeof(double) * model->lengths[role]);
    sim_adjoint_forget_seeds(adjoint);
    adjoint->unconverged = 0;
    for (int s = 0; s < model->slot_count; s++)
        if (adjoint_type(adjoint, s)->restart)
            adjoint_type(adjoint, s)
                ->restart(adjoint->adjoints[s], adjoint->wanted + model->slots[s].first_field);

    // The coupler's loads reach the bodies as applied forces.
    if (model->coupler >= 0)
        ((rigid_pass *)adjoint->adjoints[SOLVER_rigid])->bar.wanted.applied = true;
}

pb_status sim_substep_adjoint(sim_adjoint *adjoint, field_values values, const substep_frame *frame,
                              pb_error *error)
{
    const int count = adjoint->sim->model->stepping_count;
    values.of[PB_STATE] = (double *)frame->start;
    adjoint->has_parameter_gradients = false;
    arena_clear(&adjoint->sim->scratch);
    const bool is_coupled = adjoint->sim->model->coupler >= 0;
    const coupler_frame *coupled = is_coupled ? frame->solvers[adjoint->sim->model->coupler] : NULL;
    environs_bar around_bar = {0};
    adjoint_context contexts[SOLVER_COUNT];
    for (int s = count - 1; s >= 0; s--) {
        contexts[s] = sim_adjoint_context(adjoint, s, &values, &adjoint->bar, error);
        contexts[s].around = coupled ? &coupled->around : NULL;
        contexts[s].around_bar = &around_bar;
        if (adjoint_type(adjoint, s)->after_coupling)
            TRY(adjoint_type(adjoint, s)
                    ->after_coupling(adjoint->adjoints[s], &contexts[s], frame->solvers[s]));
    }
    if (is_coupled) {
        const point_set_bar *sets_bar[SOLVER_COUNT];
        for (int s = 0, set = 0; s < count; s++)
            if (adjoint_type(adjoint, s)->points)
                sets_bar[set++] = adjoint_type(adjoint, s)->points(adjoint->adjoints[s]);
        TRY(sim_couple_adjoint(adjoint, &values, contexts, frame, sets_bar));
    }
    for (int s = count - 1; s >= (is_coupled ? SOLVER_rigid + 1 : 0); s--)
        if (adjoint_type(adjoint, s)->before_coupling)
            TRY(adjoint_type(adjoint, s)
                    ->before_coupling(adjoint->adjoints[s], &contexts[s], frame->solvers[s]));
    return frame->has_sensed ? sim_sense_adjoint(adjoint, &values, frame, error) : PB_OK;
}

pb_status sim_prepare_adjoint(sim_adjoint *adjoint, pb_error *error)
{
    if (adjoint->has_parameter_gradients) return PB_OK;
    pb_sim *sim = adjoint->sim;
    field_values bar = adjoint->bar;
    bar.of[PB_PARAMETER] = adjoint->parameter_gradients;
    numbers_copy(bar.of[PB_PARAMETER], adjoint->bar.of[PB_PARAMETER],
                 sim->model->lengths[PB_PARAMETER]);
    for (int s = sim->model->slot_count - 1; s >= 0; s--) {
        if (!adjoint_type(adjoint, s)->prepare) continue;
        arena_clear(&sim->scratch);
        const adjoint_context context = sim_adjoint_context(adjoint, s, &sim->values, &bar, error);
        TRY(adjoint_type(adjoint, s)->prepare(adjoint->adjoints[s], &context));
    }
    adjoint->has_parameter_gradients = true;
    return PB_OK;
}

pb_status sim_adjoint_check(sim_adjoint *adjoint, double limit, pb_error *error)
{
    for (int s = 0; s < adjoint->sim->model->slot_count; s++) {
        if (!adjoint_type(adjoint, s)->check) continue;
        const adjoint_context context =
            sim_adjoint_context(adjoint, s, &adjoint->sim->values, &adjoint->bar, error);
        TRY(adjoint_type(adjoint, s)->check(adjoint->adjoints[s], &context, limit));
    }
    return PB_OK;
}
