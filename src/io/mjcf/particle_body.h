// A body of loose particles while it is read, whichever solver moves it.
//
// A solver's reader opens each of its bodies, checks the size of all, and only then fills each.
#ifndef IO_MJCF_PARTICLE_BODY_H
#define IO_MJCF_PARTICLE_BODY_H

#include "src/geometry/point_tree.h"
#include "src/io/mjcf/emitter.h"
#include "src/io/mjcf/shapes.h"
#include "src/io/mjcf/standing.h"
#include "src/io/mjcf/traits.h"

enum { MOST_PARTICLE_PROPERTIES = 28, NO_PROPERTY = -1 };

// What a solver's particles have.
typedef struct {
    material_table table;
    unsigned positive;      // a bit for each property that cannot start at its lower bound
    unsigned of_whole_body; // and for each that is never one for each particle
    unsigned as_written;    // and for each that is in radians whatever the <compiler> says
    int density, volume;    // their numbers; `volume` may be NO_PROPERTY
    unsigned liquids;       // a bit for each material whose volume matters
    unsigned muscles;       // and for each with groups
    const char *child_tags; // a word list, beyond those of the sources
    double particle_bytes;  // what one takes in the description, the model and one simulation
    // The particles meet on the grid, and share out their shapes' volume. Otherwise they meet each
    // other, and each has the cube of the spacing.
    bool has_grid;
} particle_rules;

typedef struct {
    trait properties[MOST_PARTICLE_PROPERTIES], velocity;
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

typedef struct particle_scene particle_scene;

typedef struct {
    // ---- From the solver's reader
    mjcf_reader *reader;
    const xml_element *element;
    const particle_rules *rules;
    int material;
    law_description *law; // or NULL
    sampling how;         // the default, until the body is open
    double radius;   // [m] of the room that a particle needs; half the spacing, unless it is set
    bool is_ghostly; // it meets no other body

    // ---- The result
    particle_body_description body;
    property_values properties[MOST_PARTICLE_PROPERTIES];
    muscle_groups groups;
    const int *members; // a muscle's group for each particle

    pose frame;
    double jitter; // from 0 to 1
    traits own;
    vec3 spin;             // [rad/s]
    unsigned per_particle; // a bit for each property
    particle_source *sources;
    region_part *parts; // one for each source; those of no shape do nothing
    int source_count;
    bool has_solid;            // a shape adds material
    double volume;             // [m^3] of the shapes
    double expected;           // about how many particles there will be
    particle_draft *particles; // those of shapes, then of <points>, then of emitters
    int emitted_count;

    // ---- Without a grid
    choice trim;
    const particle_scene *around;
    cloud resting;   // the particles that are there from the start, before any jitter
    point_tree tree; // of those, once it is needed
} body_draft;

// A solver's bodies, and what else takes up room.
struct particle_scene {
    body_draft *bodies;
    int count;
    standing_solids solids;
};

static inline region body_region(const body_draft *draft)
{
    return (region){draft->parts, draft->source_count};
}

// ---- particle_body.c

// Reads the name, the attributes that all such bodies have, and the children that are sources. It
// ends the attributes, so the solver's own come before. `index` counts the bodies with this tag.
pb_status open_particle_body(body_draft *draft, attributes *from, int index);

pb_status check_particle_count(const body_draft *drafts, int count);

// Makes the result.
pb_status fill_particle_body(body_draft *draft);

// ---- particle_traits.c

// Reads properties, `vel` and `group`. An element that lists `count` particles may give a value for
// each; for any other the count is 1.
void read_traits(body_draft *draft, attributes *from, int count, traits *own);
void read_per_particle(body_draft *draft, attributes *from);

// A <group>.
pb_status read_group(body_draft *draft, const xml_element *element);

// ---- particle_values.c

// Gives the body's particles their properties, velocities and groups.
pb_status settle_values(body_draft *draft);

// ---- particle_list.c

// Makes the particles, with their positions and times.
pb_status make_particles(body_draft *draft);

// ---- particle_room.c

// For bodies with no grid: checks their count, and fills each in the room that is left.
pb_status fill_particle_bodies(mjcf_reader *reader, body_draft *drafts, int count);

// Leaves out the points that lack room.
pb_status trim_filling(const body_draft *draft, point_cloud *filling);

// ---- particle_checks.c

// Fails if a coordinate [m] lies beyond a wall, but for the rounding in a `spacing` [m].
pb_status check_wall(const mjcf_reader *reader, const xml_element *element, int wall,
                     double reached, double spacing);

// Before and after the particles are made.
pb_status check_shapes_in_domain(const body_draft *draft);
pb_status check_particles_in_domain(const body_draft *draft);

// `count` particles fill the shapes.
pb_status mention_lost_volume(const body_draft *draft, int count);
pb_status mention_overlap(const body_draft *later, const body_draft *earlier);

#endif
