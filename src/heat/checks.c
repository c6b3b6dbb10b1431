// What makes a body unusable, when it loads and whenever its parameters change.
#include "src/heat/model.h"
#include "src/heat/properties.h"

// An element is flat below this measure, in units of its own size.
#define FLAT 1e-12

// The cosine of the least angle between two elements that are not folded onto each other.
#define FOLDED 0.9999

static pb_status check_values(const heat_body *body, const double *parameters, pb_error *error)
{
    for (heat_property k = 0; k < HEAT_VELOCITY; k++)
        for (int e = 0; has_property(body, k) && e < body->elements->count; e++)
            if (!(parameters[property_offset(body, k, e, 0)] > 0))
                return error_set(error, PB_ERROR_ARGUMENT, "element %d of '%s' has no %s: %s", e,
                                 heat_name(body), heat_properties[k].name,
                                 heat_properties[k].remedy);
    return PB_OK;
}

// As long as the measure, and reversed where an element is inside out.
static vec3 orientation(element_type kind, const vec3 *rest, const double *at)
{
    sample s;
    sample_at(kind, rest, at, &s);
    return s.dimension == 1   ? s.tangents[0]
           : s.dimension == 2 ? vec3_cross(s.tangents[0], s.tangents[1])
                              : vec3_make(s.measure, 0, 0);
}

// NULL for a sound element.
static const char *fault_of(element_type kind, const vec3 *rest)
{
    double size = 0;
    for (int a = 1; a < element_nodes(kind); a++) size = larger(size, vec3_norm(rest[a] - rest[0]));
    double least = FLAT;
    for (int i = 0; i < element_dimension(kind); i++) least *= size;
    const vec3 middle = orientation(kind, rest, element_centre(kind));
    const double measure = vec3_norm(middle);
    if (!(measure > least)) return "is flat: move its nodes apart";
    if (kind.type == CELL_TETRAHEDRON && middle[0] < 0)
        return "is inverted: swap two of its corners, or move them back";
    for (int a = 0; !is_affine(kind) && a < element_nodes(kind); a++)
        if (vec3_dot(orientation(kind, rest, node_coordinates(kind, a)), middle) < -least * measure)
            return kind.order == 1
                       ? "is inverted at a corner: it must be convex, with its corners in turn"
                       : "is inverted at a node: it must be convex, with its middles near the "
                         "middle";
    return NULL;
}

// The unit vector from an element's facet `k` into it, and the entry that stands for that facet.
static vec3 inward(const heat_body *body, const double *rest, int element, int k, int *entry)
{
    const int corners = cell_corners(body->elements->kind.type);
    const int *own = nodes_of(body->elements, element);
    const int a = own[k], b = corners == 2 ? a : own[(k + 1) % corners];
    *entry = sparse_entry(&body->pattern, a < b ? a : b, a < b ? b : a);
    const vec3 start = vec3_load(rest + 3 * (size_t)a);
    vec3 sum = VEC3_ZERO;
    for (int c = 0; c < corners; c++) sum += vec3_load(rest + 3 * (size_t)own[c]) - start;
    if (a != b) sum = vec3_reject(sum, vec3_normalize(vec3_load(rest + 3 * (size_t)b) - start));
    return vec3_normalize(sum);
}

// A rod or a plate in space has no inside to turn out. Its inverted elements lie on a neighbour.
static pb_status check_folds(const heat_body *body, const double *rest, arena *scratch,
                             pb_error *error)
{
    if (body->elements->kind.type == CELL_TETRAHEDRON) return PB_OK;
    const int corners = cell_corners(body->elements->kind.type);
    int *last_facets = ARENA_ZEROED(scratch, int, sparse_length(&body->pattern)); // from 1
    if (!last_facets) return error_no_memory(error);
    for (int facet = 0, entry; facet < corners * body->elements->count; facet++) {
        const vec3 own = inward(body, rest, facet / corners, facet % corners, &entry);
        const int other = last_facets[entry] - 1;
        last_facets[entry] = facet + 1;
        if (other >= 0 &&
            vec3_dot(own, inward(body, rest, other / corners, other % corners, &entry)) > FOLDED)
            return error_set(error, PB_ERROR_ARGUMENT,
                             "elements %d and %d of '%s' lie on each other: one is inverted, or "
                             "is there twice",
                             other / corners, facet / corners, heat_name(body));
    }
    return PB_OK;
}

// Without capacity, a piece that nothing ties to a temperature could be at any level.
static pb_status check_levels(const heat_body *body, const double *parameters, arena *scratch,
                              pb_error *error)
{
    const int *pieces = cell_mesh_pieces(&body->description->mesh.linear, scratch);
    bool *is_tied = ARENA_ZEROED(scratch, bool, body->node_count);
    if (!pieces || !is_tied) return error_no_memory(error);
    for (const heat_term *term = body->terms; term < body->terms + body->description->term_count;
         term++) {
        const heat_term_description *own = term->description;
        const bool ties = own->kind == HEAT_FIXED ||
                          (own->kind == HEAT_CONVECTION && parameters[term->coefficient] > 0);
        for (int i = 0; ties && i < own->node_count; i++) is_tied[pieces[own->nodes[i]]] = true;
    }
    for (int e = 0; e < body->elements->count; e++)
        if (!is_tied[pieces[*nodes_of(body->elements, e)]])
            return error_set(error, PB_ERROR_ARGUMENT,
                             "'%s' is steady, but nothing fixes the level of the temperature in "
                             "element %d and those joined to it: give them a <fixed>, or a "
                             "<convection> with a coefficient above 0",
                             heat_name(body), e);
    return PB_OK;
}

pb_status heat_check_body(const heat_body *body, const double *parameters, arena *scratch,
                          pb_error *error)
{
    TRY(check_values(body, parameters, error));
    for (int e = 0; e < body->elements->count; e++) {
        vec3 rest[MOST_ELEMENT_NODES] = {0};
        gather_rest(body->elements, e, parameters + body->rest, rest);
        const char *fault = fault_of(body->elements->kind, rest);
        if (fault)
            return error_set(error, PB_ERROR_ARGUMENT, "element %d of '%s' %s", e, heat_name(body),
                             fault);
    }
    TRY(check_folds(body, parameters + body->rest, scratch, error));
    return body->is_steady ? check_levels(body, parameters, scratch, error) : PB_OK;
}
