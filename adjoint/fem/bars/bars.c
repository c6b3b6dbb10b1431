#include "src/fem/bars/bars.h"

#include "adjoint/fem/elements.h"

typedef struct {
    const bar_instance *bars;
    bar_constants *constants_bar;
} bar_pass;

static void *create(const void *instance, arena *memory)
{
    const bar_instance *bars = instance;
    bar_pass *pass = ARENA_ARRAY(memory, bar_pass, 1);
    bar_constants *constants_bar = ARENA_ZEROED(memory, bar_constants, bars->layout->order.count);
    if (!pass || !constants_bar) return NULL;
    *pass = (bar_pass){bars, constants_bar};
    return pass;
}

static void restart(void *context, const element_wants *wants)
{
    const bar_pass *pass = context;
    (void)wants;
    memset(pass->constants_bar, 0, sizeof(bar_constants) * (size_t)pass->bars->layout->order.count);
}

static void span_adjoint(const int ends[2], vec3 span_bar, vec3 *positions_bar)
{
    if (!positions_bar) return;
    positions_bar[ends[0]] -= span_bar;
    positions_bar[ends[1]] += span_bar;
}

// The span's share of the direction's cotangent.
static vec3 direction_adjoint(const bar_pose *pose, vec3 direction_bar)
{
    return pose->inverse_length * vec3_reject(direction_bar, pose->direction);
}

// Of the tension's elastic part. Returns the span's share.
static vec3 tension_adjoint(const bar_constants *own, const bar_response *bar, double tension_bar,
                            bar_constants *own_bar)
{
    own_bar->stiffness += bar->stretch * tension_bar;
    own_bar->length -= own->stiffness * tension_bar;
    return own->stiffness * tension_bar * bar->now.direction;
}

typedef struct {
    const bar_pass *pass;
    const element_state *state;
    const vec3 *gradient_bar;
    const element_state_bar *state_bar;
} bar_reversal;

static double reverse_chunk(const void *context, int chunk, int first, int end)
{
    const bar_reversal *job = context;
    const bar_pass *pass = job->pass;
    const element_state *state = job->state;
    const bar_layout *layout = pass->bars->layout;
    const vec3 axes = bar_axes(layout);
    const double rate = damping_rate(state);
    (void)chunk;
    end = bar_chunk_end(layout, end);
    for (int i = first; i < end; i++) {
        const int *ends = layout->order.corners + 2 * i;
        const bar_constants *own = &pass->bars->constants[i];
        const bar_response bar =
            bar_respond(own, ends, axes, state->positions, state->previous, rate);
        const vec3 pull_bar = axes * (job->gradient_bar[ends[1]] - job->gradient_bar[ends[0]]);
        const double tension_bar = vec3_dot(pull_bar, bar.now.direction);
        const double change_bar = bar.drag * tension_bar;
        pass->constants_bar[i].viscosity += rate * bar.change * tension_bar;
        const vec3 span_bar = direction_adjoint(&bar.now, bar.tension * pull_bar) +
                              tension_adjoint(own, &bar, tension_bar, &pass->constants_bar[i]) +
                              change_bar * bar.now.direction;
        span_adjoint(ends, span_bar, job->state_bar->positions);
        span_adjoint(ends, -change_bar * bar.before.direction, job->state_bar->previous);
    }
    return 0;
}

static void gradient_adjoint(void *context, const element_state *state, const vec3 *gradient_bar,
                             const element_state_bar *state_bar)
{
    const bar_reversal job = {context, state, gradient_bar, state_bar};
    cell_order_scatter(&job.pass->bars->layout->order, state->threads, reverse_chunk, &job);
}

static void potential_adjoint(void *context, const element_state *state, double potential_bar,
                              const element_state_bar *state_bar)
{
    const bar_pass *pass = context;
    const bar_layout *layout = pass->bars->layout;
    for (int i = 0; i < layout->order.count; i++) {
        const int *ends = layout->order.corners + 2 * i;
        const bar_response bar = bar_respond(&pass->bars->constants[i], ends, bar_axes(layout),
                                             state->positions, NULL, 0);
        const double stretch_bar = potential_bar * bar.tension;
        pass->constants_bar[i].stiffness += potential_bar * bar.stretch * bar.stretch / 2;
        pass->constants_bar[i].length -= stretch_bar;
        span_adjoint(ends, stretch_bar * bar.now.direction, state_bar->positions);
    }
}

// Of a b^T. Adds to a_bar, and returns b_bar.
static vec3 outer_adjoint(const double *tensors_bar, int element, vec3 a, vec3 b, vec3 *a_bar)
{
    if (!tensors_bar) return VEC3_ZERO;
    const double *rows = tensors_bar + 9 * (size_t)element;
    const mat3 transposed = {vec3_load(rows), vec3_load(rows + 3), vec3_load(rows + 6)};
    *a_bar += mat3_apply_transposed(transposed, b);
    return mat3_apply(transposed, a);
}

static void stresses_adjoint(void *context, const element_state *state,
                             const element_stresses *results_bar,
                             const element_state_bar *state_bar)
{
    const bar_pass *pass = context;
    const bar_layout *layout = pass->bars->layout;
    const vec3 axes = bar_axes(layout);
    for (int i = 0; i < layout->order.count; i++) {
        const int *ends = layout->order.corners + 2 * i;
        const int element = layout->order.cliques[i];
        const bar_constants *own = &pass->bars->constants[i];
        bar_constants *own_bar = &pass->constants_bar[i];
        const bar_response bar = bar_respond(own, ends, axes, state->positions, NULL, 0);
        const double stress = bar.tension / own->area;
        const vec3 traction = stress * bar.now.direction;
        const vec3 stretched = bar.now.span / own->length, axis = own->span / own->length;

        vec3 traction_bar = VEC3_ZERO;
        double *const *of = results_bar->of;
        const vec3 direction_bar =
            outer_adjoint(of[STRESS_CAUCHY], element, traction, bar.now.direction, &traction_bar);
        const vec3 stretched_bar =
            outer_adjoint(of[STRESS_KIRCHHOFF], element, traction, stretched, &traction_bar);
        const vec3 axis_bar =
            outer_adjoint(of[STRESS_PIOLA], element, traction, axis, &traction_bar);
        double stress_bar = vec3_dot(traction_bar, bar.now.direction);
        if (of[STRESS_VON_MISES])
            stress_bar += of[STRESS_VON_MISES][element] * ((stress > 0) - (stress < 0));
        const double tension_bar =
            stress_bar / own->area + (results_bar->tensions ? results_bar->tensions[element] : 0);

        own_bar->area -= stress_bar * stress / own->area;
        own_bar->span += axis_bar / own->length;
        own_bar->length -=
            (vec3_dot(stretched_bar, stretched) + vec3_dot(axis_bar, axis)) / own->length;
        const vec3 span_bar = direction_adjoint(&bar.now, direction_bar + stress * traction_bar) +
                              stretched_bar / own->length +
                              tension_adjoint(own, &bar, tension_bar, own_bar);
        span_adjoint(ends, axes * span_bar, state_bar->positions);
    }
}

static void prepare_adjoint(const void *context, const element_parameters *parameters,
                            const double *masses_bar, const element_parameters *parameters_bar)
{
    const bar_pass *pass = context;
    const bar_layout *layout = pass->bars->layout;
    for (int i = 0; i < layout->order.count; i++) {
        const int *ends = layout->order.corners + 2 * i;
        const int element = layout->order.cliques[i];
        const bar_constants *own = &pass->bars->constants[i], *own_bar = &pass->constants_bar[i];
        const double young = *element_property(parameters, FEM_YOUNG, element);
        const double density = *element_property(parameters, FEM_DENSITY, element);
        const double beta = *element_property(parameters, FEM_DAMPING_BETA, element);

        const double mass_bar = (masses_bar[ends[0]] + masses_bar[ends[1]]) / 2;
        const double stiffness_bar = own_bar->stiffness + beta * own_bar->viscosity;
        *element_property(parameters_bar, FEM_DENSITY, element) +=
            mass_bar * own->area * own->length;
        *element_property(parameters_bar, FEM_DAMPING_BETA, element) +=
            own_bar->viscosity * own->stiffness;
        *element_property(parameters_bar, FEM_YOUNG, element) +=
            stiffness_bar * own->area / own->length;
        *element_property(parameters_bar, FEM_AREA, element) +=
            own_bar->area + stiffness_bar * young / own->length + mass_bar * density * own->length;
        const double length_bar = own_bar->length + mass_bar * density * own->area -
                                  stiffness_bar * own->stiffness / own->length;
        const vec3 span_bar =
            bar_axes(layout) * own_bar->span + length_bar / own->length * own->span;
        vec3_add_to(parameters_bar->rest + 3 * ends[0], -span_bar);
        vec3_add_to(parameters_bar->rest + 3 * ends[1], span_bar);
    }
}

const element_adjoint bar_adjoint = {
    create, restart, gradient_adjoint, potential_adjoint, stresses_adjoint, prepare_adjoint};
