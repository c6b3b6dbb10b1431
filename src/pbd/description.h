// Position-based bodies as plain data: what a reader makes of a file.
#ifndef PBD_DESCRIPTION_H
#define PBD_DESCRIPTION_H

#include "src/base/property.h"
#include "src/particles/description.h"
#include "src/vertices/description.h"

typedef enum {
    PBD_CLOTH,   // triangles
    PBD_ELASTIC, // tetrahedra
    PBD_ROPE,    // segments
    PBD_LIQUID,
    PBD_PARTICLES,
    PBD_MATERIAL_COUNT
} pbd_material;
#define PBD_MATERIAL_WORDS "cloth elastic rope liquid particles"

typedef enum {
    // A mesh may have these for each element, and loose particles the first for each particle.
    PBD_DENSITY,
    PBD_THICKNESS,
    PBD_AREA,
    PBD_STRETCH_COMPLIANCE,
    PBD_BENDING_COMPLIANCE,
    PBD_VOLUME_COMPLIANCE,

    // A body has one value of each of these.
    PBD_DRAG,
    PBD_RADIUS, // by default half the spacing, or what closes a mesh's holes
    PBD_FRICTION,
    PBD_STICTION, // static friction over kinetic
    PBD_VISCOSITY,
    PBD_DENSITY_COMPLIANCE,
    PBD_PROPERTY_COUNT
} pbd_property;

// Their `materials` have a bit for each pbd_material that has the property.
extern const property_info pbd_properties[PBD_PROPERTY_COUNT];

enum { MOST_PBD_SWEEPS = 10000 };

typedef struct {
    pbd_material material;

    // A mesh has `vertices`, with no plane, and loose particles have `particles`. Those with pins
    // or loads have both, with a mesh of points, and no release times.
    vertex_body_description vertices;
    particle_body_description particles;

    // A body has all that its material has, but a cloth that bends freely no bending compliance.
    // On a mesh, "per particle" means for each element.
    property_values properties[PBD_PROPERTY_COUNT];

    int sweeps;         // at least 1: over a mesh's edges and volumes; usually 4
    int bending_sweeps; // at least 1: over a cloth's hinges; usually 1

    bool collides;       // with other bodies of this solver
    bool self_collision; // its own points collide; never in a liquid
    double margin;       // [m] a mesh's distance from walls and obstacles; particles keep a radius
    double borne_mass;   // [kg] of the heaviest rigid body that may rest on it or hang from it
} pbd_body_description;

typedef struct {
    pbd_body_description *bodies;
    int body_count;
    int density_sweeps;   // at least 1: over all liquids; usually 4
    int collision_sweeps; // at least 1: over the collisions and contacts of all bodies; usually 4
} pbd_description;

static inline bool pbd_is_loose(const pbd_body_description *body)
{
    return body->material == PBD_LIQUID || body->material == PBD_PARTICLES;
}

static inline bool pbd_has_vertices(const pbd_body_description *body)
{
    return body->vertices.mesh.vertex_count > 0;
}

static inline const origin *pbd_origin(const pbd_body_description *body)
{
    return pbd_is_loose(body) ? &body->particles.origin : &body->vertices.origin;
}

#endif
