#include "src/coupling/sap/contact/source.h"

#include "src/coupling/sap/contact/foot.h"
#include "src/geometry/contact/convex.h"
#include "src/rigid/collision.h"
#include "src/rigid/material.h"

bool view_find_areas(contact_view *view, arena *memory)
{
    const sap_surfaces *s = view->surfaces;
    if (!(view->areas = ARENA_ZEROED(memory, vec3, s->point_count))) return false;
    for (const soft_face *face = s->faces; face < s->faces + s->face_count; face++) {
        const triangle t = face_triangle(face, view->positions);
        const vec3 third = triangle_area(&t) * (1. / 6);
        for (int k = 0; k < 3; k++) view->areas[face->vertices[k]] += third;
    }
    return true;
}

static collider wall_collider(const domain_description *domain, int wall)
{
    const vec3 axis = vec3_unit(wall / 2), normal = wall_inward(wall) * axis;
    const vec3 tangent = vec3_unit((wall / 2 + 1) % 3);
    return (collider){{wall_place(domain, wall) * axis,
                       {tangent, vec3_cross(normal, tangent), normal},
                       VEC3_ZERO},
                      .type = SHAPE_PLANE};
}

rigid_party rigid_party_of(const contact_view *view, party who)
{
    const coupler_model *model = view->scene->model;
    const rigid_surface *surfaces = view->surfaces->rigid;
    switch (who.kind) {
    case PARTY_WALL:
        return (rigid_party){wall_collider(model->partners.domain, who.index), NULL, -1};
    case PARTY_OBSTACLE: {
        const obstacle *own = &view->coupled->obstacles[who.index];
        return (rigid_party){own->collider, &surfaces[model->obstacles[who.index].surface],
                             own->carrier};
    }
    case PARTY_GEOM:
        return (rigid_party){
            geom_collider(view->scene->rigid, &view->coupled->instant.placed, who.index),
            &surfaces[model->tool_count + who.index],
            model->tool_count + model->partners.rigid->scene->geoms[who.index].body};
    default: return (rigid_party){.carrier = -1};
    }
}

double source_friction(const contact_view *view, const contact_source *source)
{
    const coupled_scene *scene = view->scene;
    const party who = leading_party(source);
    switch (who.kind) {
    case PARTY_SOFT: return scene->own.friction[pair_place(scene->model, MATTER_FEM, MATTER_FEM)];
    case PARTY_WALL:
        return scene->model->partners.domain->walls[who.index] == WALL_FRICTION
                   ? scene->own.wall_friction[who.index]
                   : 0;
    case PARTY_OBSTACLE: return view->coupled->obstacles[who.index].friction;
    default:
        return contact_dimension(scene->rigid->model->scene, source_geoms(source)) > 1
                   ? contact_material(scene->rigid, source_geoms(source)).friction[0]
                   : 0;
    }
}

static sap_side vertex_side(int vertex)
{
    return (sap_side){-1, 1, {vertex}, {1}};
}

sap_contact vertex_contact(const contact_view *view, const contact_source *source,
                           const rigid_party *rigid, const surface_distance *found)
{
    const party soft = source->parties[1];
    return (sap_contact){view->positions[soft.part], found->normal,
                         found->distance - vertex_margin(view, soft.index, rigid),
                         soft_stiffness(view, soft.index) *
                             bearing_area(view->areas[soft.part], found->normal),
                         .sides = {{.carrier = rigid->carrier}, vertex_side(soft.part)}};
}

sap_contact center_contact(const contact_view *view, const rigid_party *plane,
                           const rigid_party *rigid)
{
    const shape *ground = &plane->collider.shape;
    const vec3 center = place_point(&rigid->collider, rigid->surface->center);
    return (sap_contact){center, ground->axes.z,
                         vec3_dot(ground->axes.z, center - ground->position),
                         view->parameters[rigid->surface->modulus] * rigid->surface->radius,
                         .sides = {{.carrier = plane->carrier}, {.carrier = rigid->carrier}}};
}

sap_contact face_contact(const contact_view *view, const contact_source *source,
                         const rigid_party *rigid)
{
    const party first = source->parties[0], second = source->parties[1];
    const soft_surface *bodies = view->surfaces->bodies;
    const soft_face *face = &view->surfaces->faces[first.part];
    const triangle t = face_triangle(face, view->positions);
    const bool is_soft = second.kind == PARTY_SOFT;
    const face_foot foot = face_foot_at(
        &t, source->feature,
        is_soft ? view->positions[second.part]
                : place_point(&rigid->collider, rigid->surface->probes[second.part].place));
    sap_contact c = {triangle_mean(&t, foot.weights), foot.normal,
                     foot.distance - bodies[first.index].vertices->margin,
                     .sides[0] = {.carrier = -1, .count = 3}};
    memcpy(c.sides[0].vertices, face->vertices, sizeof face->vertices);
    vec3_store(c.sides[0].weights, foot.weights);
    const double own = soft_stiffness(view, first.index);
    if (is_soft) {
        // Each surface's vertices meet the other's faces, and so bear half of the load.
        const double other = soft_stiffness(view, second.index);
        c.gap -= bodies[second.index].vertices->margin;
        c.stiffness =
            bearing_area(view->areas[second.part], c.normal) / 2 * own * other / (own + other);
        c.sides[1] = vertex_side(second.part);
    } else {
        c.gap -= convex_radius(&rigid->collider);
        c.stiffness = view->surfaces->probe_spacing * view->surfaces->probe_spacing * own;
        c.sides[1].carrier = rigid->carrier;
    }
    return c;
}

bool party_cell(const contact_view *view, party who, const rigid_party *rigid, placed_cell *placed)
{
    pressure_cell cell;
    if (who.kind == PARTY_SOFT) {
        const soft_surface *body = &view->surfaces->bodies[who.index];
        const soft_piece *piece = &body->pieces[who.part];
        vec3 x[4];
        for (int k = 0; k < 4; k++) cell.corners[k] = x[k] = view->positions[piece->vertices[k]];
        for (int k = 0; k < 4 && !piece->is_whole; k++) {
            const wide w = mean_weights(piece->means[k]);
            cell.corners[k] = w[0] * x[0] + w[1] * x[1] + w[2] * x[2] + w[3] * x[3];
        }
        cell.pressures = view->parameters[body->firmness] * piece->shares;
    } else if (rigid->collider.type == SHAPE_PLANE) {
        *placed = hard_plane(rigid->collider.shape.position, rigid->collider.shape.axes.z);
        return true;
    } else {
        const rigid_surface *surface = rigid->surface;
        for (int k = 0; k < 3; k++)
            cell.corners[k] = place_point(&rigid->collider, surface->facets[who.part].corners[k]);
        cell.corners[3] = place_point(&rigid->collider, surface->center);
        cell.pressures = (wide){0, 0, 0, view->parameters[surface->modulus]};
    }
    return cell_place(&cell, placed);
}

sap_contact patch_contact(const contact_view *view, const contact_source *source,
                          const rigid_party *rigid, const polygon_contact *polygon)
{
    sap_contact c = {polygon->point, polygon->normal, polygon->gap,
                     .stiffness = polygon->stiffness};
    for (int i = 0; i < 2; i++) {
        const party who = source->parties[i];
        sap_side *side = &c.sides[i];
        side->carrier = rigid[i].carrier;
        if (who.kind != PARTY_SOFT) continue;
        const soft_piece *piece = &view->surfaces->bodies[who.index].pieces[who.part];
        wide weights = piece->is_whole ? polygon->weights[i] : (wide){0};
        for (int k = 0; k < 4 && !piece->is_whole; k++)
            weights += polygon->weights[i][k] * mean_weights(piece->means[k]);
        side->count = 4;
        memcpy(side->vertices, piece->vertices, sizeof piece->vertices);
        wide_store(side->weights, weights);
    }
    return c;
}
