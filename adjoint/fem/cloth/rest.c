#include "src/fem/cloth/rest.h"

#include "adjoint/fem/cloth/cloth.h"
#include "adjoint/fem/moduli.h"
#include "adjoint/math/vec3.h"

// Adds to the corners' cotangents, and returns the fibre's.
static vec3 rest_triangle_adjoint(const rest_triangle *t, vec3 fibre, double slopes_bar[2][2],
                                  double area_bar, vec3 corners_bar[TRIANGLE])
{
    // P inverts the edges' coordinates D, so D_bar = -P^T P_bar P^T.
    vec3 edges_bar[2] = {0}, threads_bar[2] = {0};
    for (int axis = 0; axis < 2; axis++)
        for (int edge = 0; edge < 2; edge++) {
            double coordinate_bar = 0;
            for (int i = 0; i < 2; i++)
                for (int j = 0; j < 2; j++)
                    coordinate_bar -= t->slopes[i][axis] * slopes_bar[i][j] * t->slopes[edge][j];
            edges_bar[edge] += coordinate_bar * t->threads[axis];
            threads_bar[axis] += coordinate_bar * t->edges[edge];
        }
    vec3 normal_bar = VEC3_ZERO;
    vec3_cross_adjoint(t->normal, t->threads[0], threads_bar[1], &normal_bar, &threads_bar[0]);
    const vec3 laid_bar = normalize_adjoint(t->laid_fibre, threads_bar[0]);
    normal_bar -= vec3_dot(fibre, t->normal) * laid_bar + vec3_dot(laid_bar, t->normal) * fibre;
    const vec3 cross_bar = normalize_adjoint(t->cross, normal_bar) + area_bar / 2 * t->normal;
    vec3_cross_adjoint(t->edges[0], t->edges[1], cross_bar, &edges_bar[0], &edges_bar[1]);
    corners_bar[0] -= edges_bar[0] + edges_bar[1];
    for (int k = 0; k < 2; k++) corners_bar[k + 1] += edges_bar[k];
    return vec3_reject(laid_bar, t->normal);
}

// Takes the cotangent of the last Gram matrix, which is symmetric, back to the first.
static void elimination_adjoint(const rest_hinges *h, double gram_bar[3][3])
{
    for (int k = 2; k >= 0; k--) {
        const double *column = h->grams[k][k], inverse = h->inverses[k];
        double column_bar[3], pivot_bar = 0;
        for (int i = 0; i < 3; i++) {
            column_bar[i] = -inverse * vec3_dot(vec3_load(gram_bar[i]), vec3_load(column));
            pivot_bar -= inverse * column[i] * column_bar[i];
        }
        for (int i = 0; i < 3; i++) {
            gram_bar[i][k] += column_bar[i];
            gram_bar[k][i] += column_bar[i];
        }
        gram_bar[k][k] += pivot_bar;
    }
}

// Adds to the vertices' cotangents, and returns the area's.
static double rest_hinges_adjoint(const rest_hinges *h, const double weights_bar[3],
                                  double gram_bar[3][3], vec3 vertices_bar[PATCH])
{
    elimination_adjoint(h, gram_bar);
    double area_bar = 0;
    for (int i = 0; i < 3; i++) {
        vec3 direction_bar = VEC3_ZERO, reach_bar = VEC3_ZERO;
        for (int j = 0; j < 3; j++)
            direction_bar += 4 * gram_bar[i][j] * h->cosines[i][j] / h->lengths[j] * h->edges[j];
        const double log_weight_bar = weights_bar[i] * h->weights[i];
        const double areas_bar = -log_weight_bar / h->areas[i];
        vec3 edge_bar = normalize_adjoint(h->edges[i], direction_bar) +
                        log_weight_bar / (h->lengths[i] * h->lengths[i]) * h->edges[i];
        const vec3 wing_normal = vec3_normalize(vec3_cross(h->edges[i], h->reaches[i]));
        vec3_cross_adjoint(h->edges[i], h->reaches[i], areas_bar / 2 * wing_normal, &edge_bar,
                           &reach_bar);
        area_bar += areas_bar;
        vertices_bar[TRIANGLE + i] += reach_bar;
        vertices_bar[LAST(i)] += edge_bar;
        vertices_bar[NEXT(i)] -= edge_bar + reach_bar;
    }
    return area_bar;
}

// Adds to the cotangents of the vertices and of the stiffness, and returns the area's.
static double prepare_bending_adjoint(const cloth_pass *pass, int slot, double area,
                                      double stiffness, double *stiffness_bar,
                                      vec3 vertices_bar[PATCH])
{
    const cloth_instance *cloth = pass->cloth;
    const tensor *form_bar = &pass->bendings[slot / LANES].stiffness;
    const rest_hinges h =
        rest_hinges_of(cloth->rest, cloth->layout->order.corners + PATCH * (size_t)slot, area);
    double product_bar = 0, weights_bar[3] = {0}, gram_bar[3][3];
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            const double entry_bar = 0.5 * (form_bar->at[i][j] + form_bar->at[j][i])[slot % LANES];
            product_bar += entry_bar * h.weights[i] * h.weights[j] * h.grams[3][i][j];
            weights_bar[i] += 2 * entry_bar * stiffness * area * h.weights[j] * h.grams[3][i][j];
            gram_bar[i][j] = entry_bar * stiffness * area * h.weights[i] * h.weights[j];
        }
    *stiffness_bar += product_bar * area;
    return product_bar * stiffness + rest_hinges_adjoint(&h, weights_bar, gram_bar, vertices_bar);
}

typedef struct {
    const cloth_pass *pass;
    const element_parameters *parameters, *bar;
    const double *masses_bar;
} preparation;

// Returns the cotangent of the triangle's area.
static double material_adjoint(const preparation *job, int slot, double area, double mass_bar)
{
    const cloth_instance *cloth = job->pass->cloth;
    const int element = cloth->layout->order.cliques[slot], lane = slot % LANES;
    const membrane_constants *own_bar = &job->pass->membranes[slot / LANES].constants;
    const double volume = cloth->volumes[slot];
    const double stretch_bar = own_bar->stretch[lane], shear_bar = own_bar->shear[lane];
    const moduli material = moduli_of(job->parameters, element);
    moduli_adjoint(job->parameters, element,
                   (moduli){.mu = volume * shear_bar, .young = volume * stretch_bar}, job->bar);
    const double volume_bar = job->pass->volumes[slot] + stretch_bar * material.young +
                              shear_bar * material.mu +
                              mass_bar * *element_property(job->parameters, FEM_DENSITY, element);
    *element_property(job->bar, FEM_DENSITY, element) += mass_bar * volume;
    *element_property(job->bar, FEM_THICKNESS, element) += volume_bar * area;
    *element_property(job->bar, FEM_STRAIN_LIMITING, element) += own_bar->limiting[lane];
    *element_property(job->bar, FEM_DAMPING_BETA, element) += own_bar->beta[lane];
    return volume_bar * *element_property(job->parameters, FEM_THICKNESS, element);
}

static void prepare_slot_adjoint(const preparation *job, int slot, const patch *measured_bar)
{
    const cloth_instance *cloth = job->pass->cloth;
    const cloth_layout *layout = cloth->layout;
    const int *corners = layout->order.corners + (size_t)layout->size * (size_t)slot;
    const int element = layout->order.cliques[slot], lane = slot % LANES;
    const vec3 fibre = vec3_load(element_property(job->parameters, FEM_FIBRE, element));
    const rest_triangle t = rest_triangle_of(cloth->rest, corners, fibre);

    vec3 vertices_bar[PATCH] = {0};
    for (int k = 1; k < PATCH; k++) {
        vertices_bar[k] = triple_lane(&measured_bar->at[k], lane);
        vertices_bar[0] -= vertices_bar[k];
    }
    double mass_bar = 0;
    for (int k = 0; k < TRIANGLE; k++) mass_bar += job->masses_bar[corners[k]] / 3;
    double area_bar = material_adjoint(job, slot, t.area, mass_bar);
    if (cloth->bendings)
        area_bar += prepare_bending_adjoint(
            job->pass, slot, t.area,
            *element_property(job->parameters, FEM_BENDING_STIFFNESS, element),
            element_property(job->bar, FEM_BENDING_STIFFNESS, element), vertices_bar);

    const membrane_constants *own_bar = &job->pass->membranes[slot / LANES].constants;
    double slopes_bar[2][2];
    for (int k = 0; k < 4; k++) slopes_bar[k / 2][k % 2] = own_bar->slopes[k / 2][k % 2][lane];
    vec3_add_to(element_property(job->bar, FEM_FIBRE, element),
                rest_triangle_adjoint(&t, fibre, slopes_bar, area_bar, vertices_bar));
    for (int k = 0; k < layout->size; k++)
        vec3_add_to(job->bar->rest + 3 * (size_t)corners[k], vertices_bar[k]);
}

// Of the rest metric and the rest angles.
static patch measure_batch_adjoint(const cloth_pass *pass, int slot)
{
    const cloth_instance *cloth = pass->cloth;
    cloth_batch batch;
    patch x_bar = {0};
    cloth_respond_once(cloth, &(element_state){.positions = cloth->rest}, slot, &batch);
    membrane_pull(pass->membranes[slot / LANES].metric, &batch.now, &x_bar);
    if (cloth->bendings)
        bending_pull(&batch.pose, pass->bendings[slot / LANES].rest_angles, &x_bar);
    return x_bar;
}

void cloth_prepare_adjoint(const void *context, const element_parameters *parameters,
                           const double *masses_bar, const element_parameters *parameters_bar)
{
    const cloth_pass *pass = context;
    const cloth_layout *layout = pass->cloth->layout;
    const preparation job = {pass, parameters, parameters_bar, masses_bar};
    for (int start = 0; start < layout->order.count; start += LANES) {
        const patch measured_bar = measure_batch_adjoint(pass, start);
        for (int slot = start; slot < start + cloth_lanes(layout, start); slot++)
            prepare_slot_adjoint(&job, slot, &measured_bar);
    }
    for (int i = 0; i < layout->vertex_count; i++)
        vec3_add_to(parameters_bar->rest + 3 * (size_t)i, pass->rest[i]);
}
