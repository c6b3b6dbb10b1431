#include "src/fem/cloth/rest.h"

#include "src/fem/moduli.h"

// Of the least height of a triangle over its longest edge, and of the sine between its fibre and
// its normal.
static const double LEAST_RATIO = 1e-9;

rest_triangle rest_triangle_of(const vec3 *rest, const int *corners, vec3 fibre)
{
    rest_triangle t = {
        .edges = {rest[corners[1]] - rest[corners[0]], rest[corners[2]] - rest[corners[0]]}};
    t.cross = vec3_cross(t.edges[0], t.edges[1]);
    t.area = vec3_norm(t.cross) / 2;
    const double inverse = 0.5 / t.area;
    t.normal = inverse * t.cross;
    t.laid_fibre = vec3_reject(fibre, t.normal);
    t.threads[0] = vec3_normalize(t.laid_fibre);
    t.threads[1] = vec3_cross(t.normal, t.threads[0]);
    t.slopes[0][0] = inverse * vec3_dot(t.edges[1], t.threads[1]);
    t.slopes[0][1] = -inverse * vec3_dot(t.edges[1], t.threads[0]);
    t.slopes[1][0] = -inverse * vec3_dot(t.edges[0], t.threads[1]);
    t.slopes[1][1] = inverse * vec3_dot(t.edges[0], t.threads[0]);
    return t;
}

rest_hinges rest_hinges_of(const vec3 *rest, const int *corners, double area)
{
    rest_hinges h;
    for (int i = 0; i < 3; i++) {
        const vec3 start = rest[corners[NEXT(i)]];
        h.edges[i] = rest[corners[LAST(i)]] - start;
        h.reaches[i] = rest[corners[TRIANGLE + i]] - start;
        h.lengths[i] = vec3_norm(h.edges[i]);
        h.areas[i] = area + vec3_norm(vec3_cross(h.edges[i], h.reaches[i])) / 2;
        h.weights[i] = corners[TRIANGLE + i] == corners[i] ? 0 : h.lengths[i] / h.areas[i];
    }
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++) {
            h.cosines[i][j] = vec3_dot(h.edges[i], h.edges[j]) / (h.lengths[i] * h.lengths[j]);
            h.grams[0][i][j] = h.cosines[i][j] * h.cosines[i][j];
        }
    for (int k = 0; k < 3; k++) {
        double(*gram)[3] = h.grams[k];
        h.inverses[k] = h.weights[k] == 0 && gram[k][k] > TINY ? 1 / gram[k][k] : 0;
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                h.grams[k + 1][i][j] = gram[i][j] - h.inverses[k] * (gram[i][k] * gram[k][j]);
    }
    return h;
}

void *cloth_instance_new(const void *context, arena *memory)
{
    const cloth_layout *layout = context;
    const int batches = layout->order.slot_count / LANES;
    cloth_instance *cloth = ARENA_ARRAY(memory, cloth_instance, 1);
    if (!cloth) return NULL;
    *cloth = (cloth_instance){.layout = layout,
                              .rest = ARENA_ARRAY(memory, vec3, layout->vertex_count),
                              .volumes = ARENA_ARRAY(memory, double, layout->order.count),
                              .metrics = ARENA_ARRAY(memory, patch_metric, batches),
                              .membranes = ARENA_ZEROED(memory, membrane_constants, batches),
                              .bendings = layout->size == PATCH
                                              ? ARENA_ZEROED(memory, bending_constants, batches)
                                              : NULL};
    const bool has_room = cloth->rest && cloth->volumes && cloth->metrics && cloth->membranes &&
                          (cloth->bendings || layout->size == TRIANGLE);
    return has_room ? cloth : NULL;
}

static pb_status check_triangle(const cloth_layout *layout, int slot, const rest_triangle *t,
                                vec3 fibre, pb_error *error)
{
    const int *corners = layout->order.corners + (size_t)layout->size * (size_t)slot;
    const int element = layout->order.cliques[slot];
    const double longest = larger(larger(vec3_norm(t->edges[0]), vec3_norm(t->edges[1])),
                                  vec3_norm(t->edges[1] - t->edges[0]));
    if (!(2 * t->area > LEAST_RATIO * longest * longest))
        return error_set(error, PB_ERROR_SCENE,
                         "element %d of '%s' is flat at rest: its vertices %d, %d and %d are on "
                         "one line",
                         element, layout->name, corners[0], corners[1], corners[2]);
    if (!(vec3_norm(t->laid_fibre) > LEAST_RATIO * vec3_norm(fibre)))
        return error_set(error, PB_ERROR_SCENE,
                         "element %d of '%s' has no direction for its warp: give a fibre that is "
                         "neither zero nor its normal",
                         element, layout->name);
    return PB_OK;
}

static void prepare_bending(const cloth_instance *cloth, int slot, double area, double stiffness)
{
    const int lane = slot % LANES;
    bending_constants *own = &cloth->bendings[slot / LANES];
    const rest_hinges h =
        rest_hinges_of(cloth->rest, cloth->layout->order.corners + PATCH * (size_t)slot, area);
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            own->stiffness.at[i][j][lane] =
                (real)(stiffness * area * (h.weights[i] * h.weights[j]) * h.grams[3][i][j]);
    own->least_square[lane] = (real)(4 * LEAST_AREA * LEAST_AREA * area * area);
}

static pb_status prepare_slot(cloth_instance *cloth, const element_parameters *parameters, int slot,
                              double *masses, pb_error *error)
{
    const cloth_layout *layout = cloth->layout;
    const int *corners = layout->order.corners + (size_t)layout->size * (size_t)slot;
    const int element = layout->order.cliques[slot], lane = slot % LANES;
    const vec3 fibre = vec3_load(element_property(parameters, FEM_FIBRE, element));
    const rest_triangle t = rest_triangle_of(cloth->rest, corners, fibre);
    TRY(check_triangle(layout, slot, &t, fibre, error));

    const double volume = t.area * *element_property(parameters, FEM_THICKNESS, element);
    const double beta = *element_property(parameters, FEM_DAMPING_BETA, element);
    const moduli material = moduli_of(parameters, element);
    membrane_constants *own = &cloth->membranes[slot / LANES];
    for (int k = 0; k < 4; k++) own->slopes[k / 2][k % 2][lane] = (real)t.slopes[k / 2][k % 2];
    own->stretch[lane] = (real)(volume * material.young);
    own->shear[lane] = (real)(volume * material.mu);
    own->limiting[lane] = (real)*element_property(parameters, FEM_STRAIN_LIMITING, element);
    own->beta[lane] = (real)beta;
    cloth->needs_previous |= beta != 0;
    cloth->volumes[slot] = volume;
    for (int k = 0; k < TRIANGLE; k++)
        masses[corners[k]] += *element_property(parameters, FEM_DENSITY, element) * volume / 3;
    if (cloth->bendings)
        prepare_bending(cloth, slot, t.area,
                        *element_property(parameters, FEM_BENDING_STIFFNESS, element));
    return PB_OK;
}

// The kernels measure the rest shape themselves, so that it has no force to the last bit. Scaling
// by powers of two keeps that so.
static void measure_batch(const cloth_instance *cloth, int slot)
{
    const int *corners = cloth->layout->order.corners + (size_t)cloth->layout->size * (size_t)slot;
    patch x;
    if (!cloth->bendings) {
        cloth->metrics[slot / LANES] = patch_read(cloth->rest, corners, TRIANGLE, &x);
        return;
    }
    cloth->metrics[slot / LANES] = patch_read(cloth->rest, corners, PATCH, &x);
    bending_constants *own = &cloth->bendings[slot / LANES];
    bending_pose pose;
    bending_pose_at(own, &x, &pose);
    for (int i = 0; i < 3; i++)
        for (int lane = 0; lane < LANES; lane++) {
            const double cosine = pose.hinges[i].cosine[lane], sine = pose.hinges[i].sine[lane];
            int exponent;
            frexp(fabs(cosine) + fabs(sine), &exponent);
            own->cosines.at[i][lane] = (real)ldexp(cosine, -exponent);
            own->sines.at[i][lane] = (real)ldexp(sine, -exponent);
        }
}

pb_status cloth_prepare(void *instance, const element_parameters *parameters, double *masses,
                        pb_error *error)
{
    cloth_instance *cloth = instance;
    const cloth_layout *layout = cloth->layout;
    for (int i = 0; i < layout->vertex_count; i++)
        cloth->rest[i] = vec3_load(parameters->rest + 3 * (size_t)i);
    cloth->needs_previous = cloth->layout->follows_hinges;
    for (int slot = 0; slot < layout->order.count; slot++)
        TRY(prepare_slot(cloth, parameters, slot, masses, error));
    for (int slot = 0; slot < layout->order.slot_count; slot += LANES) measure_batch(cloth, slot);
    return PB_OK;
}
