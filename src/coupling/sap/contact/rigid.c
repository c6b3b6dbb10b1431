// What SAP keeps of a tool or a geom: a pressure field, or probes.
#include "src/coupling/sap/contact/facets.h"

// One contact stands for each polygon, so a flat side needs several to resist tilting. No edge is
// longer than the radius, nor than this times it over the resolution, all in shares of the size.
static const double LONGEST_EDGE = 4;

enum { PROBE_RESOLUTION = 8 };

// With no pose.
static collider loaded_collider(const coupler_model *coupler, int surface)
{
    if (surface < coupler->tool_count) {
        const tool_description *tool = &coupler->tools[surface];
        return (collider){
            .shape.size = vec3_load(tool->size), .type = tool->type, .solid = tool->solid};
    }
    const rigid_model *rigid = coupler->partners.rigid;
    const geom_description *geom = &rigid->scene->geoms[surface - coupler->tool_count];
    if (geom->type != SHAPE_MESH)
        return (collider){.shape.size = vec3_load(geom->size), .type = geom->type};
    return (collider){.shape.size = vec3_load(rigid->scene->meshes[geom->asset].scale),
                      .type = SHAPE_MESH,
                      .hull = &rigid->meshes[geom->asset].hull};
}

static shape_place center_of_volume(const faceted_shape *given)
{
    vec3 moment = VEC3_ZERO;
    double volume = 0;
    for (int f = 0; f < given->count; f++) {
        const shape_place *x = given->facets[f].corners;
        const double own = vec3_dot(x[0], vec3_cross(x[1], x[2]));
        moment += own / 4 * (x[0] + x[1] + x[2]);
        volume += own;
    }
    return volume > 0 ? moment / volume : VEC3_ZERO;
}

static bool make_field(const faceted_shape *given, int resolution, arena *memory, arena *scratch,
                       rigid_surface *surface)
{
    if (given->type == SHAPE_MESH) surface->center = center_of_volume(given);
    double radius = 0;
    for (int i = 0; i < 3 * given->count; i++)
        radius = larger(radius, vec3_norm(given->facets[i / 3].corners[i % 3] - surface->center));
    const faceted_shape fine =
        facets_refined(given, smaller(LONGEST_EDGE / resolution, 1) * radius, scratch);
    if (scratch->failed) return false;
    surface->facet_count = fine.count;
    surface->facets = arena_copy(memory, fine.facets, sizeof *fine.facets * fine.count);
    return surface->facets != NULL;
}

// All primitives of one type share their facets.
static bool give_field(sap_surfaces *surfaces, const collider *c, int resolution, arena *memory,
                       arena *scratch, rigid_surface *own)
{
    rigid_surface *shared = &surfaces->fields_by_type[c->type];
    if (c->hull || !shared->facets) {
        const faceted_shape given = facet_shape(c, resolution, scratch);
        if (!make_field(&given, resolution, memory, scratch, shared)) return false;
    }
    *own = *shared;
    const vec3 size = c->shape.size;
    own->radius = c->hull ? vec3_norm(size * c->hull->extent) : shape_radius(c->type, size);
    return true;
}

// A tool's mesh need not be convex, so it has no field and keeps to points.
bool rigid_surface_make(sap_surfaces *surfaces, int surface, int resolution, arena *memory,
                        arena *scratch)
{
    const collider c = loaded_collider(surfaces->coupler, surface);
    rigid_surface *own = &surfaces->rigid[surface];
    if (c.type <= SHAPE_HEIGHT_FIELD) return true;
    if (surfaces->is_hydroelastic && !c.solid)
        return give_field(surfaces, &c, resolution, memory, scratch, own);
    if (!surfaces->body_count || !surface_of(surfaces->coupler, surface)->is_coupled) return true;
    const faceted_shape given = facet_shape(&c, PROBE_RESOLUTION, scratch);
    return !scratch->failed &&
           rigid_probes_make(&given, surfaces->probe_spacing, memory, scratch, own);
}
