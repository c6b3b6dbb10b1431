#include "src/fem/bars/bars.h"

static pb_status create(const fem_body_description *body, load_report *report,
                        sparse_pattern *pattern, const void **result)
{
    const cell_mesh *mesh = &body->vertices.mesh;
    arena *memory = report->memory;
    bar_layout *layout = ARENA_ARRAY(memory, bar_layout, 1);
    const char *name = arena_format(memory, "%s", body->vertices.origin.name);
    if (!layout || !name) return error_no_memory(report->error);
    *layout = (bar_layout){name, mesh->vertex_count, .plane = body->vertices.plane};
    const clique_list bars = {mesh->cells, 2, mesh->cell_count};
    if (!cell_order_fill(&layout->order, bars, mesh->vertices, mesh->vertex_count, memory))
        return error_no_memory(report->error);
    *result = layout;
    if (body->integrator == FEM_EXPLICIT) return PB_OK;

    *pattern = (sparse_pattern){.node_count = mesh->vertex_count, .width = 3, .is_symmetric = true};
    int *entries = ARENA_ARRAY(memory, int, 3 * layout->order.count);
    if (!entries || !sparse_pattern_fill(pattern, &bars, 1, memory))
        return error_no_memory(report->error);
    layout->entries = entries;
    const int *ends = layout->order.corners;
    for (int i = 0; i < layout->order.count; i++, ends += 2, entries += 3) {
        const int higher = ends[1] > ends[0];
        for (int k = 0; k < 2; k++) entries[k] = sparse_diagonal_entry(pattern, ends[k]);
        entries[2] = sparse_entry(pattern, ends[!higher], ends[higher]);
    }
    return PB_OK;
}

static void *instance_new(const void *context, arena *memory)
{
    const bar_layout *layout = context;
    bar_instance *bars = ARENA_ARRAY(memory, bar_instance, 1);
    bar_constants *constants = ARENA_ARRAY(memory, bar_constants, layout->order.count);
    if (!bars || !constants) return NULL;
    *bars = (bar_instance){layout, constants};
    return bars;
}

static pb_status prepare(void *instance, const element_parameters *parameters, double *masses,
                         pb_error *error)
{
    const bar_instance *bars = instance;
    const bar_layout *layout = bars->layout;
    for (int i = 0; i < layout->order.count; i++) {
        const int *ends = layout->order.corners + 2 * i;
        const int element = layout->order.cliques[i];
        const vec3 first = vec3_load(parameters->rest + 3 * ends[0]);
        const vec3 span = bar_axes(layout) * (vec3_load(parameters->rest + 3 * ends[1]) - first);
        const double length = vec3_norm(span);
        if (!(length > TINY * (1 + vec3_norm(first))))
            return error_set(error, PB_ERROR_SCENE,
                             "element %d of '%s' has no length at rest: its vertices %d and %d are "
                             "in one place",
                             element, layout->name, ends[0], ends[1]);
        const double area = *element_property(parameters, FEM_AREA, element);
        const double stiffness = *element_property(parameters, FEM_YOUNG, element) * area / length;
        const double beta = *element_property(parameters, FEM_DAMPING_BETA, element);
        bars->constants[i] = (bar_constants){span, length, stiffness, beta * stiffness, area};
        const double mass = *element_property(parameters, FEM_DENSITY, element) * area * length;
        for (int k = 0; k < 2; k++) masses[ends[k]] += mass / 2;
    }
    return PB_OK;
}

// However a bar turns or stretches, it adds no more than 2 k to the stiffness at either end.
static double stable_substep(const void *instance, const double *masses, arena *scratch)
{
    const bar_instance *bars = instance;
    const bar_layout *layout = bars->layout;
    vertex_stiffness *sums = ARENA_ZEROED(scratch, vertex_stiffness, layout->vertex_count);
    if (!sums) return 0;
    for (int end = 0; end < 2 * layout->order.count; end++) {
        sums[layout->order.corners[end]].elastic += 2 * bars->constants[end / 2].stiffness;
        sums[layout->order.corners[end]].viscous += 2 * bars->constants[end / 2].viscosity;
    }
    return 0.9 * longest_stable_substep(sums, masses, layout->vertex_count);
}

typedef struct {
    const bar_instance *bars;
    const element_state *state;
    vec3 *gradient;
    double *matrix;
    bool is_clamped;
} bar_job;

static double evaluate_chunk(const void *context, int chunk, int first, int end)
{
    const bar_job *job = context;
    const bar_layout *layout = job->bars->layout;
    const vec3 axes = bar_axes(layout);
    const double rate = damping_rate(job->state);
    double sum = 0;
    (void)chunk;
    end = bar_chunk_end(layout, end);
    for (int i = first; i < end; i++) {
        const int *ends = layout->order.corners + 2 * i;
        const bar_constants *own = &job->bars->constants[i];
        const bar_response bar =
            bar_respond(own, ends, axes, job->state->positions, job->state->previous, rate);
        sum += own->stiffness * bar.stretch * bar.stretch + bar.drag * bar.change * bar.change;
        if (!job->gradient) continue;
        job->gradient[ends[0]] -= bar.tension * bar.now.direction;
        job->gradient[ends[1]] += bar.tension * bar.now.direction;
    }
    return sum / 2;
}

static void evaluate(const void *instance, const element_state *state, vec3 *gradient,
                     double *potential)
{
    const bar_job job = {instance, state, .gradient = gradient};
    const double sum =
        cell_order_scatter(&job.bars->layout->order, state->threads, evaluate_chunk, &job);
    if (potential) *potential = sum;
}

// Each end has (k + beta k / h) n n^T + (T / l) (1 - n n^T), and the two share its negative.
static double assemble_chunk(const void *context, int chunk, int first, int end)
{
    const bar_job *job = context;
    const bar_layout *layout = job->bars->layout;
    const vec3 axes = bar_axes(layout);
    (void)chunk;
    for (int i = first; i < bar_chunk_end(layout, end); i++) {
        const bar_constants *own = &job->bars->constants[i];
        const bar_response bar =
            bar_respond(own, layout->order.corners + 2 * i, axes, job->state->positions,
                        job->state->previous, damping_rate(job->state));
        const double across =
            (job->is_clamped ? larger(bar.tension, 0) : bar.tension) * bar.now.inverse_length;
        const mat3 block = mat3_scale_add(own->stiffness + bar.drag - across,
                                          mat3_outer(bar.now.direction, bar.now.direction),
                                          mat3_diagonal(across * axes));
        const int *entries = layout->entries + 3 * i;
        sparse_add_rows(job->matrix, entries[0], block.x, block.y, block.z);
        sparse_add_rows(job->matrix, entries[1], block.x, block.y, block.z);
        sparse_add_rows(job->matrix, entries[2], -block.x, -block.y, -block.z);
    }
    return 0;
}

static void add_hessian(const void *instance, const element_state *state, bool is_clamped,
                        double *matrix)
{
    const bar_job job = {instance, state, .matrix = matrix, .is_clamped = is_clamped};
    cell_order_scatter(&job.bars->layout->order, state->threads, assemble_chunk, &job);
}

static bool is_linear(const void *layout)
{
    (void)layout;
    return false;
}

// a b^T
static void store_outer(double *tensors, int element, vec3 a, vec3 b)
{
    if (!tensors) return;
    for (int row = 0; row < 3; row++)
        vec3_store(tensors + 9 * (size_t)element + 3 * row, a[row] * b);
}

// The cross-section keeps its area, so the volume grows with the length.
static void stresses(const void *instance, const element_state *state,
                     const element_stresses *results)
{
    const bar_instance *bars = instance;
    const vec3 axes = bar_axes(bars->layout);
    for (int i = 0; i < bars->layout->order.count; i++) {
        const int element = bars->layout->order.cliques[i];
        const bar_constants *own = &bars->constants[i];
        const bar_response bar =
            bar_respond(own, bars->layout->order.corners + 2 * i, axes, state->positions, NULL, 0);
        const double stress = bar.tension / own->area;
        const vec3 traction = stress * bar.now.direction;
        store_outer(results->of[STRESS_CAUCHY], element, traction, bar.now.direction);
        store_outer(results->of[STRESS_KIRCHHOFF], element, traction, bar.now.span / own->length);
        store_outer(results->of[STRESS_PIOLA], element, traction, own->span / own->length);
        if (results->of[STRESS_VON_MISES]) results->of[STRESS_VON_MISES][element] = fabs(stress);
        if (results->tensions) results->tensions[element] = bar.tension;
    }
}

const element_kind bar_elements = {create,   instance_new, prepare,   stable_substep,
                                   evaluate, add_hessian,  is_linear, .stresses = stresses};
