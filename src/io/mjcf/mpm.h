// A body of material points while it is read, and what the files that read it offer each other.
#ifndef IO_MJCF_MPM_H
#define IO_MJCF_MPM_H

#include "src/io/mjcf/emitter.h"
#include "src/io/mjcf/shapes.h"
#include "src/io/mjcf/traits.h"
#include "src/mpm/properties.h"

typedef struct {
    trait properties[PROPERTY_COUNT], velocity;
    int group;
} traits;

typedef enum { SOURCE_SHAPE, SOURCE_POINTS, SOURCE_EMITTER } particle_source_kind;
#define PARTICLE_SOURCE_TAGS "shape points emitter"

// A child that makes particles, cuts them or paints them.
typedef struct {
    const xml_element *element;
    particle_source_kind kind;
    traits own;
    point_cloud listed; // of <points>
    emitter nozzle;     // of an <emitter>
} particle_source;

typedef struct {
    double position[3];
    double volume;     // [m^3]
    double release;    // [s]
    int source, index; // the index counts the particles of a <points>
} particle_draft;

typedef struct {
    mjcf_reader *reader;
    const xml_element *element;
    mpm_body_description body;
    pose frame;
    sampling how;
    traits own;
    vec3 spin;             // [rad/s]
    unsigned per_particle; // a bit for each property
    muscle_groups groups;
    particle_source *sources;
    region_part *parts; // one for each source; those of no shape do nothing
    int source_count;
    bool has_solid;            // a shape adds material
    double volume;             // [m^3] of the shapes
    double expected;           // about how many particles there will be
    particle_draft *particles; // those of shapes, then of <points>, then of emitters
    int emitted_count;
} body_draft;

static inline region body_region(const body_draft *draft)
{
    return (region){draft->parts, draft->source_count};
}

// ---- mpm_traits.c

// Reads properties, `vel` and `group`. An element that lists `count` particles may give a value for
// each; for any other the count is 1.
void read_traits(body_draft *draft, attributes *from, int count, traits *own);
void read_per_particle(body_draft *draft, attributes *from);

// A <group>.
pb_status read_group(body_draft *draft, const xml_element *element);

// ---- mpm_values.c

// Gives the body's particles their properties, velocities and groups.
pb_status settle_values(body_draft *draft);

// ---- mpm_particles.c

// Makes the particles, with their positions and times.
pb_status make_particles(body_draft *draft);
pb_status read_pins(body_draft *draft);

// ---- mpm_checks.c

// Before and after the particles are made.
pb_status check_shapes_in_domain(const body_draft *draft);
pb_status check_particles_in_domain(const body_draft *draft);

pb_status mention_coarse_spacing(const body_draft *draft);
pb_status mention_overlap(const body_draft *later, const body_draft *earlier);

#endif
