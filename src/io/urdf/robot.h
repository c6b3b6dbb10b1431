// The state of translating one robot, and what the translator's files offer each other.
#ifndef IO_URDF_ROBOT_H
#define IO_URDF_ROBOT_H

#include "src/io/attributes.h"
#include "src/io/inertia.h"
#include "src/io/urdf/urdf.h"

typedef enum {
    URDF_FIXED,
    URDF_REVOLUTE,
    URDF_CONTINUOUS,
    URDF_PRISMATIC,
    URDF_PLANAR,
    URDF_FLOATING,
    URDF_SPHERICAL
} urdf_joint_type;
#define URDF_JOINT_WORDS "fixed revolute continuous prismatic planar floating spherical"

typedef struct urdf_link urdf_link;

typedef struct {
    const xml_element *element; // NULL for the root link
    const char *name;
    urdf_joint_type type;
    pose origin;
    vec3 axis;
    bool is_limited;
    double range[2], effort, damping, friction;
    const xml_element *mimic; // or NULL
    const urdf_link *leader;  // the child of the joint that it mimics
    double multiplier, offset;
    double start; // [m or rad]
} urdf_joint;

// An element that is being written, and where its next child goes.
typedef struct {
    xml_element *element, **end;
} branch;

struct urdf_link {
    const xml_element *element;
    const char *name;
    urdf_joint joint; // to the parent
    urdf_link *parent, *first_child, *last_child, *next_sibling;
    bool moves;
    pose in_world;      // of a link that does not move
    mass_part mass;     // as repaired
    bool weighs_shapes; // its mass is that of its collision shapes
    bool is_drawn;      // visuals, its own or those of a link that it is fixed to, stand for it
    branch body;
};

typedef struct {
    arena *memory;
    load_report *report;
    locale_t c_locale;
    urdf_options options;
    const xml_element *root;
    urdf_link *links, **order; // as in the file; parents before their children
    int link_count;
    bool weighs_shapes; // some link does
    struct {            // from <mujoco><compiler>
        const char *mesh_folder;
        bool balances_inertia, weighs_all_shapes;
        double least_mass, least_inertia;
    } compiler;
    struct {
        name_table links, joints; // both give a link's index
        name_table geoms, meshes, mesh_uses, missing_files, materials;
    } names;
    branch assets, world, equalities, actuators;
} urdf_robot;

#define EACH_TAGGED(child, element, name) \
    XML_EACH_CHILD (child, element)       \
        if (xml_is(child, name))

// ---- robot.c: reading

// The first child with a tag. Where there is none it is an empty element in the parent's place,
// so that absent elements and absent attributes are alike.
const xml_element *child_or_empty(urdf_robot *robot, const xml_element *parent, const char *tag);
const xml_element *first_tagged(const xml_element *parent, const char *tag);

// Unknown attributes belong to other programs, so check `status` and do not end the element.
attributes attributes_in(const urdf_robot *robot, const xml_element *element);

// Fails if the attribute is absent or blank.
const char *read_required(attributes *from, const char *name);
pb_status read_origin(urdf_robot *robot, const xml_element *parent, pose *frame);

// Warns of each unknown child whose tag is nearly one of a word list.
pb_status mention_misspellings(urdf_robot *robot, const xml_element *parent, const char *tags);

// ---- robot.c: writing. A lack of memory shows in the arena's `failed`, and stops all writing.

branch write_element(urdf_robot *robot, branch *parent, const char *tag, const xml_element *source);
void write_text(urdf_robot *robot, branch to, const char *name, const char *value);
void write_numbers(urdf_robot *robot, branch to, const char *name, int count, wide values);
void write_pose(urdf_robot *robot, branch to, pose frame);

// Enters `wanted` in a table, with a number after it if it is taken.
const char *unique_name(urdf_robot *robot, name_table *table, const char *wanted);

// ---- tree.c, joint.c, mass.c, shape.c, visual.c, files.c

// Reads the links and joints, and checks that they form one tree.
pb_status read_tree(urdf_robot *robot);

pb_status read_urdf_joint(urdf_robot *robot, const xml_element *element, urdf_joint *joint);

// Finds the joints that are mimicked, and where each joint starts.
pb_status settle_starts(urdf_robot *robot);

// The child's frame in the parent's at the start.
pose start_pose(const urdf_joint *joint);

// Writes the joints of the link's body, their motor and their equality.
void write_joint(urdf_robot *robot, urdf_link *link, bool is_in_world);

pb_status settle_masses(urdf_robot *robot);
void write_mass(urdf_robot *robot, urdf_link *link);

#define GEOMETRY_TAGS "box sphere cylinder capsule mesh drake:capsule"

// Gives MJCF's size of a primitive, and how many numbers that has.
int read_size(attributes *from, double *size);
void read_scale(attributes *from, double *scale);
pb_status write_shapes(urdf_robot *robot, urdf_link *link);

void read_materials(urdf_robot *robot);
pb_status write_visuals(urdf_robot *robot, urdf_link *link, branch *body);

// The file that a mesh's filename means, as a path that is absolute or starts at the robot's
// folder. NULL if there is none.
const char *locate_mesh(const urdf_robot *robot, const char *filename);

// The package that a filename is in, up to the next slash or parenthesis; or NULL.
const char *package_of(const char *filename);

#endif
