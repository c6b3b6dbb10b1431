// A body of material points while it is read, and what the files that read it offer each other.
#ifndef IO_MJCF_MPM_H
#define IO_MJCF_MPM_H

#include "src/io/mjcf/shapes.h"
#include "src/mpm/properties.h"

// Numbers that an element gives for its particles: one value for all, or one for each.
typedef struct {
    double *numbers; // NULL if it gives none
    bool is_list;
} trait;

enum { GROUP_UNSAID = -2, GROUP_NONE = -1 };

typedef struct {
    trait properties[PROPERTY_COUNT], velocity;
    int group;
} traits;

// A child that makes particles or paints them.
typedef struct {
    const xml_element *element;
    traits own;
    int part; // of the body's region, or NO_PART
} particle_source;

typedef struct {
    double position[3];
    double volume;     // [m^3]
    double release;    // [s]
    int source, index; // the index counts that source's particles
} particle_draft;

typedef struct {
    mjcf_reader *reader;
    const xml_element *element;
    mpm_body_description *body;
    pose frame;
    sampling how;
    traits own;
    vec3 spin;              // [rad/s]
    unsigned per_particle;  // a bit for each property
    name_table group_names;
    particle_source *sources;
    region_part *parts;
    particle_draft *particles;
    int source_count, part_count, particle_count;
} body_draft;

// ---- mpm_traits.c

// Reads properties, `vel` and `group`. An element that lists `count` particles may give a value for
// each; for any other the count is 1.
void read_traits(body_draft *draft, attributes *from, int count, traits *own);
void read_per_particle(body_draft *draft, attributes *from);

// A <group>.
pb_status read_group(body_draft *draft, const xml_element *element);

// Gives the body its properties, velocities and groups.
pb_status settle_traits(body_draft *draft);

#endif
