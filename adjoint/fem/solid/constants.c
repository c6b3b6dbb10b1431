#include "adjoint/fem/solid/constants.h"

#include "adjoint/extension/law_fields.h"
#include "adjoint/fem/moduli.h"
#include "src/fem/solid/constants.h"

static int vector_count(const solid_layout *layout, int which)
{
    return layout->varies[which] ? layout->order.slot_count / LANES : layout->order.chunk_count;
}

void *solid_pass_new(const void *instance, arena *memory)
{
    solid_pass *pass = ARENA_ZEROED(memory, solid_pass, 1);
    if (!pass) return NULL;
    pass->instance = instance;
    const solid_layout *layout = pass->instance->layout;
    for (int which = 0; which < SOLID_CONSTANT_COUNT; which++) {
        pass->constants[which] = ARENA_ARRAY(memory, exact_lanes, vector_count(layout, which));
        if (!pass->constants[which]) return NULL;
    }
    if (layout->groups) {
        pass->activations = ARENA_ARRAY(memory, lanes, layout->order.slot_count / LANES);
        if (!pass->activations) return NULL;
    }
    if (layout->body->law &&
        !(pass->law_rows = law_rows_new(layout->body->law, layout->order.count, memory)))
        return NULL;
    pass->rest = ARENA_ARRAY(memory, vec3, layout->body->vertices.mesh.vertex_count);
    return pass->rest ? pass : NULL;
}

void solid_pass_restart(void *made, const element_wants *wants)
{
    solid_pass *pass = made;
    const solid_layout *layout = pass->instance->layout;
    pass->wants = *wants;
    bool wants_moduli = false, *is_wanted = pass->is_wanted;
    for (int property = FEM_YOUNG; property <= FEM_SHEAR; property++)
        wants_moduli |= wants->of[property];
    is_wanted[SOLID_MU] = is_wanted[SOLID_LAMBDA] = wants_moduli;
    is_wanted[SOLID_YOUNG] = wants_moduli && layout->groups;
    is_wanted[SOLID_THICKNESS] = wants->of[FEM_THICKNESS] && solid_is_planar(layout);
    is_wanted[SOLID_BETA] = wants->of[FEM_DAMPING_BETA];
    for (int axis = 0; axis < 3; axis++)
        is_wanted[SOLID_FIBRE + axis] = wants->of[FEM_FIBRE] && layout->groups;
    for (int which = 0; which < SOLID_CONSTANT_COUNT; which++)
        if (is_wanted[which])
            memset(pass->constants[which], 0, sizeof(exact_lanes) * vector_count(layout, which));
    law_rows_clear(layout->body->law, layout->order.count, pass->law_rows);
    if (wants->rest) memset(pass->rest, 0, sizeof(vec3) * layout->body->vertices.mesh.vertex_count);
}

// A constant that all elements share gives its whole cotangent to the first slot.
static double constant_bar(const solid_pass *pass, int which, int slot)
{
    const solid_layout *layout = pass->instance->layout;
    if (!pass->is_wanted[which]) return 0;
    const exact_lanes *vectors = pass->constants[which];
    if (layout->varies[which])
        return vectors[slot / LANES].parts[slot % LANES / WIDE_LANES][slot % WIDE_LANES];
    double sum = 0;
    for (int chunk = 0; slot == 0 && chunk < layout->order.chunk_count; chunk++)
        for (int part = 0; part < LANE_PARTS; part++) sum += wide_sum(vectors[chunk].parts[part]);
    return sum;
}

static void derive_moduli_adjoint(const solid_pass *pass, const element_parameters *parameters,
                                  int slot, const element_parameters *bar)
{
    const solid_layout *layout = pass->instance->layout;
    const int element = layout->order.cliques[slot];
    moduli own_bar = {constant_bar(pass, SOLID_LAMBDA, slot), constant_bar(pass, SOLID_MU, slot),
                      constant_bar(pass, SOLID_YOUNG, slot)};
    if (layout->is_plane_stress) {
        const moduli own = moduli_of(parameters, element);
        const double share = own.lambda / (own.lambda + 2 * own.mu);
        own_bar.mu += own_bar.lambda * 2 * share * share;
        own_bar.lambda *= (1 - share) * (1 - share);
    }
    moduli_adjoint(parameters, element, own_bar, bar);
}

static void derive_fibre_adjoint(const solid_pass *pass, const element_parameters *parameters,
                                 int slot, const element_parameters *bar)
{
    const solid_layout *layout = pass->instance->layout;
    const int element = layout->order.cliques[slot];
    const vec3 fibre = solid_fibre(layout, parameters, element);
    if (vec3_norm(fibre) <= TINY) return;
    vec3 unit_bar = VEC3_ZERO;
    for (int axis = 0; axis < 3; axis++)
        unit_bar[axis] = constant_bar(pass, SOLID_FIBRE + axis, slot);
    const vec3 fibre_bar = vec3_reject(unit_bar, vec3_normalize(fibre)) / vec3_norm(fibre);
    vec3_add_to(element_property(bar, FEM_FIBRE, element), solid_flatten(layout, fibre_bar));
}

static bool holds_cotangent(const solid_pass *pass, int which, int slot)
{
    return pass->is_wanted[which] && (slot == 0 || pass->instance->layout->varies[which]);
}

static void derive_adjoint(const solid_pass *pass, const element_parameters *parameters, int slot,
                           const element_parameters *bar)
{
    const int element = pass->instance->layout->order.cliques[slot];
    if (holds_cotangent(pass, SOLID_MU, slot)) derive_moduli_adjoint(pass, parameters, slot, bar);
    if (holds_cotangent(pass, SOLID_FIBRE, slot)) derive_fibre_adjoint(pass, parameters, slot, bar);
    if (holds_cotangent(pass, SOLID_THICKNESS, slot))
        *element_property(bar, FEM_THICKNESS, element) += constant_bar(pass, SOLID_THICKNESS, slot);
    if (holds_cotangent(pass, SOLID_BETA, slot))
        *element_property(bar, FEM_DAMPING_BETA, element) += constant_bar(pass, SOLID_BETA, slot);
}

static void mass_adjoint(const solid_pass *pass, const element_parameters *parameters, int element,
                         const double *masses_bar, const element_parameters *bar)
{
    const solid_layout *layout = pass->instance->layout;
    const rest_shape shape = rest_shape_of(layout, parameters->rest, element);
    const double density = *element_property(parameters, FEM_DENSITY, element);
    const double thickness = solid_thickness(layout, parameters, element);
    const double factor = layout->winding * solid_extent_factor(layout);
    const double extent = factor * shape.determinant;

    double mass_bar = 0;
    for (int k = 0; k < layout->corner_count; k++) mass_bar += masses_bar[shape.corners[k]];
    mass_bar /= layout->corner_count;
    if (pass->wants.of[FEM_DENSITY])
        *element_property(bar, FEM_DENSITY, element) += thickness * extent * mass_bar;
    if (pass->is_wanted[SOLID_THICKNESS])
        *element_property(bar, FEM_THICKNESS, element) += density * extent * mass_bar;
    for (int k = 0; pass->wants.rest && k + 1 < layout->corner_count; k++) {
        const vec3 edge_bar = density * thickness * factor * mass_bar *
                              vec3_cross(shape.edges[(k + 1) % 3], shape.edges[(k + 2) % 3]);
        vec3_add_to(bar->rest + 3 * (size_t)shape.corners[k + 1], edge_bar);
        vec3_add_to(bar->rest + 3 * (size_t)shape.corners[0], -edge_bar);
    }
}

void solid_prepare_adjoint(const void *made, const element_parameters *parameters,
                           const double *masses_bar, const element_parameters *bar)
{
    const solid_pass *pass = made;
    const solid_layout *layout = pass->instance->layout;
    const element_wants *wants = &pass->wants;
    if (parameters->law) law_rows_return(parameters->law, pass->law_rows, bar->all);
    for (int slot = 0; slot < layout->order.count; slot++)
        derive_adjoint(pass, parameters, slot, bar);
    if (wants->rest || wants->of[FEM_DENSITY] || pass->is_wanted[SOLID_THICKNESS])
        for (int element = 0; element < layout->order.count; element++)
            mass_adjoint(pass, parameters, element, masses_bar, bar);
    for (int vertex = 0; wants->rest && vertex < layout->body->vertices.mesh.vertex_count; vertex++)
        vec3_add_to(bar->rest + 3 * (size_t)vertex, pass->rest[vertex]);
}
