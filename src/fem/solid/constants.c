#include "src/fem/solid/constants.h"

#include "src/fem/moduli.h"

// Of a determinant to that of a cube or a square on the longest edge. Below it is round-off.
static const double FLATNESS = SINGLE_PRECISION ? 2e-6 : 1e-12;

rest_shape rest_shape_of(const solid_layout *layout, const double *rest, int element)
{
    rest_shape shape = {.corners = layout->body->vertices.mesh.cells +
                                   layout->corner_count * (size_t)element};
    const vec3 first = vec3_load(rest + 3 * (size_t)shape.corners[0]);
    for (int k = 0; k + 1 < layout->corner_count; k++)
        shape.edges[k] =
            solid_flatten(layout, vec3_load(rest + 3 * (size_t)shape.corners[k + 1]) - first);
    if (solid_is_planar(layout))
        shape.edges[2] = vec3_cross(vec3_unit(plane_axis(layout->plane, 0)),
                                    vec3_unit(plane_axis(layout->plane, 1)));
    shape.determinant = vec3_dot(vec3_cross(shape.edges[0], shape.edges[1]), shape.edges[2]);
    return shape;
}

static pb_status check_shape(const solid_layout *layout, const rest_shape *shape, int element,
                             pb_error *error)
{
    double square = 0;
    for (int k = 0; k + 1 < layout->corner_count; k++)
        square = larger(square, vec3_dot(shape->edges[k], shape->edges[k]));
    const double least = FLATNESS * square * (solid_is_planar(layout) ? 1 : sqrt(square));
    if (layout->winding * shape->determinant > least) return PB_OK;
    const char *name = layout->body->vertices.origin.name;
    const bool is_inverted = layout->winding * shape->determinant < -least;
    const int *at = shape->corners;
    if (solid_is_planar(layout))
        return error_set(error, PB_ERROR_ARGUMENT,
                         "element %d of '%s' is %s at rest: its vertices %d, %d and %d %s", element,
                         name, is_inverted ? "inverted" : "flat", at[0], at[1], at[2],
                         is_inverted ? "turn against the mesh's winding" : "lie on one line");
    return error_set(error, PB_ERROR_ARGUMENT,
                     "element %d of '%s' is %s at rest: its vertices %d, %d, %d and %d %s", element,
                     name, is_inverted ? "inverted" : "flat", at[0], at[1], at[2], at[3],
                     is_inverted ? "enclose a negative volume" : "lie in one plane");
}

// A fibre that was turned onto the plane's normal keeps only round-off in the plane.
static bool has_fibre(const solid_layout *layout, const element_parameters *parameters, int element)
{
    const double length = vec3_norm(solid_fibre(layout, parameters, element));
    return length > TINY &&
           length > 1e-12 * vec3_norm(vec3_load(element_property(parameters, FEM_FIBRE, element)));
}

static pb_status check_fibre(const solid_layout *layout, const element_parameters *parameters,
                             int element, pb_error *error)
{
    if (!layout->groups || layout->body->groups[element] < 0 ||
        has_fibre(layout, parameters, element))
        return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT,
                     "element %d of '%s' is a muscle whose fibre has no direction: %s", element,
                     layout->body->vertices.origin.name, fem_properties[FEM_FIBRE].remedy);
}

static void derive(const solid_layout *layout, const element_parameters *parameters, int element,
                   double constants[SOLID_CONSTANT_COUNT])
{
    const moduli own = moduli_of(parameters, element);
    constants[SOLID_MU] = own.mu;
    constants[SOLID_LAMBDA] =
        layout->is_plane_stress ? 2 * own.lambda * own.mu / (own.lambda + 2 * own.mu) : own.lambda;
    constants[SOLID_YOUNG] = own.young;
    constants[SOLID_THICKNESS] = solid_thickness(layout, parameters, element);
    constants[SOLID_BETA] = *element_property(parameters, FEM_DAMPING_BETA, element);
    const vec3 fibre = solid_fibre(layout, parameters, element);
    vec3_store(constants + SOLID_FIBRE,
               vec3_norm(fibre) > TINY ? vec3_normalize(fibre) : VEC3_ZERO);
}

static void fill_constants(solid_instance *instance, const element_parameters *parameters)
{
    const solid_layout *layout = instance->layout;
    int count = LANES;
    for (int which = 0; which < SOLID_CONSTANT_COUNT; which++)
        if (layout->varies[which]) count = layout->order.slot_count;
    instance->is_damped = false;
    for (int slot = 0; slot < count; slot++) {
        double constants[SOLID_CONSTANT_COUNT];
        derive(layout, parameters, layout->order.cliques[slot], constants);
        for (int which = 0; which < SOLID_CONSTANT_COUNT; which++)
            if (layout->varies[which] || slot < LANES)
                instance->constants[which][slot / LANES][slot % LANES] = (real)constants[which];
        instance->is_damped |= constants[SOLID_BETA] != 0;
    }
}

static double energy_scale(const solid_layout *layout, const element_parameters *parameters)
{
    double sum = 0;
    for (int element = 0; element < layout->order.count; element++) {
        const moduli own = moduli_of(parameters, element);
        sum += (fabs(own.lambda) + 2 * own.mu) * solid_thickness(layout, parameters, element) *
               fabs(rest_shape_of(layout, parameters->rest, element).determinant);
    }
    return solid_extent_factor(layout) * sum;
}

pb_status solid_prepare(void *made, const element_parameters *parameters, double *masses,
                        pb_error *error)
{
    solid_instance *instance = made;
    const solid_layout *layout = instance->layout;
    for (int element = 0; element < layout->order.count; element++) {
        const rest_shape shape = rest_shape_of(layout, parameters->rest, element);
        TRY(check_shape(layout, &shape, element, error));
        TRY(check_fibre(layout, parameters, element, error));
        const double mass = *element_property(parameters, FEM_DENSITY, element) *
                            solid_thickness(layout, parameters, element) *
                            solid_extent_factor(layout) * fabs(shape.determinant);
        for (int k = 0; k < layout->corner_count; k++)
            masses[shape.corners[k]] += mass / layout->corner_count;
    }
    for (int vertex = 0; vertex < layout->body->vertices.mesh.vertex_count; vertex++)
        instance->rest[vertex] = vec3_load(parameters->rest + 3 * (size_t)vertex);
    fill_constants(instance, parameters);
    instance->law = (law_values){parameters->law, parameters->all};
    instance->energy_scale = parameters->law ? energy_scale(layout, parameters) : 0;
    return PB_OK;
}
