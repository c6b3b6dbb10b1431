// The state of reading one scene, and what the reader's files offer each other.
#ifndef IO_MJCF_READER_H
#define IO_MJCF_READER_H

#include "pullback/model.h"
#include "src/engine/description.h"
#include "src/io/attributes.h"
#include "src/io/extensions/choice.h"
#include "src/io/inertia.h"
#include "src/io/mjcf/assets.h"
#include "src/io/mjcf/classes.h"
#include "src/io/mjcf/late_mesh.h"

typedef struct {
    double angle_unit; // [rad]
    char euler_sequence[4];
    bool autolimits, balance_inertia, align_free, discard_visual, fuse_static;
    choice inertia_from_geoms;
    int inertia_groups[2];
    double least_mass, least_inertia, total_mass;
    const char *mesh_folder; // or NULL
    bool strip_path, fits_bounds, merges_options;
} compiler_settings;

// A run of joints or actuators.
typedef struct {
    int first, count;
} span;

// The scene's file, or one attachment of a model: what gives its elements their meaning.
typedef struct mjcf_source mjcf_source;
struct mjcf_source {
    const xml_element *root;
    mjcf_source *host; // or NULL
    compiler_settings compiler;
    default_class *classes; // "main" is the first
    int class_count;
    name_table class_names;
    span joints, actuators; // those that its keyframes set, which start at its first copy
    bool lacks_joints, lacks_actuators; // some were not attached
};

// <flag override>: values for every contact.
typedef struct {
    const xml_element *enabled_by; // or NULL
    double margin, friction[5];
    softness_description softness;
} contact_override;

// What is kept of a body or geom while reading, beside its description.
typedef struct {
    const xml_element *element;
    bool moves;      // it or an ancestor has a joint
    bool lacks_mesh; // the mass of a mesh was left out
    bool excludes_overlaps;
} body_notes;

typedef struct {
    const char *unknown_shape; // what stands behind a placeholder, or NULL for a real shape
    bool is_visual;            // it has no contype or conaffinity, and is in no pair
    bool awaits_mesh;          // it is a placeholder until something needs its shape
    mesh_use mesh;
    const char *material; // or NULL
} geom_notes;

// The index of a name whose entity is not in the description.
enum { LEFT_OUT = -1 };

typedef struct {
    arena *scratch;
    load_report *report;
    locale_t c_locale;
    const char *package_path; // for URDF files; or NULL
    catalogue extensions;
    xml_element *root;
    mjcf_source *own, *source; // of the root, and of the element in hand
    scene_description *scene;
    rigid_description *rigid;
    bool is_ghost;              // the scene is a ghost's, of which only the bodies are read
    bool is_scanned;            // and rays meet that ghost
    compiler_settings compiler; // those of `source`
    contact_override override;
    uint32_t disabled_groups;          // of actuators, a bit for each
    bool lacks_bodies, lacks_actuator; // a lenient load left some out
    body_notes *bodies;
    geom_notes *geoms;
    mesh_asset *meshes;
    look_draft *materials;
    int mesh_count, material_count;
    struct {
        name_table bodies, joints, geoms, sites, pairs, excludes, tendons, actuators, keys;
        name_table equalities, meshes, height_fields, sensors, materials, late_meshes;
        name_table prefixes; // of fields
    } names;
} mjcf_reader;

// What an element inherits from the bodies and frames around it.
typedef struct {
    int body, class_index;
    pose frame;
} surroundings;

// ---- reader.c

// Loops over the root's children with one tag.
#define EACH_SECTION(section, reader, name)  \
    XML_EACH_CHILD (section, (reader)->root) \
        if (xml_is(section, name))

// Adds an item to a list of the description, or returns from the calling function.
#define APPEND(reader, list, count, item) \
    APPEND_IN(reader, (reader)->report->memory, list, count, item)
#define APPEND_IN(reader, memory, list, count, item)                               \
    do {                                                                           \
        void *grown = arena_extend(memory, list, (size_t)(count), sizeof *(list)); \
        if (!grown) return error_no_memory((reader)->report->error);               \
        (list) = grown;                                                            \
        (list)[(count)++] = (item);                                                \
    } while (0)

static inline attributes attributes_of(const mjcf_reader *reader, const xml_element *element)
{
    return (attributes){.report = reader->report, .c_locale = reader->c_locale, .element = element};
}

// Makes the settings and classes of the element's source the current ones.
pb_status enter_source(mjcf_reader *reader, const xml_element *element);

// Adds the next joint or actuator to a source's run, unless something else has come between.
void span_extend(span *run, int index);

// Reads the file that an element names. As an include, it is looked for beside the main file, and
// then beside the one that names it. `floating` frees the base of a URDF.
pb_status read_named_file(mjcf_reader *reader, const xml_element *element, const char *file,
                          bool floating, xml_element **root);

// Enters the element's name, which must be new among its kind, and gives the entity its origin.
pb_status define_entity(mjcf_reader *reader, name_table *table, const char *kind, int index,
                        const xml_element *element, origin *where);

// The elements at the top of a <pullback> scene whose names begin the names of their fields.
#define PREFIX_TAGS                                                                             \
    "attachment cloth fem force ghost heat hybrid mpm pbd signal smoke sph spring target tool " \
    "truss"

// Those, and the other elements that belong to no rigid body.
#define PHYSICS_TAGS "coupling domain ipc sap thermal " PREFIX_TAGS

// As define_entity, for an element whose name is a prefix. They share one set of names.
pb_status define_prefix(mjcf_reader *reader, const xml_element *element, int index, origin *where);

// Names an entity that has no name of its own after a new index.
pb_status renumber_entity(mjcf_reader *reader, const name_table *table, const char *kind, int index,
                          origin *where);

// The index of the entity that an attribute names, or `otherwise`.
int read_reference(attributes *from, const char *name, const name_table *table, const char *kind,
                   int otherwise);

// The class that an entity names, or else the inherited one. Also accepts its `name`.
const default_class *read_class(const mjcf_reader *reader, attributes *from, int inherited);

// Reads each child of each section with one tag, whose tags must be in a word list.
typedef pb_status element_reader(mjcf_reader *reader, const xml_element *element);
pb_status read_sections(mjcf_reader *reader, const char *section_tag, const char *tags,
                        element_reader *read);

bool any_nonzero(const double *values, int count);

// ---- compiler.c, options.c, defaults.c

pb_status read_compiler(mjcf_reader *reader);
pb_status read_options(mjcf_reader *reader, const pb_load_options *options);
pb_status read_defaults(mjcf_reader *reader);

// ---- assets.c, mesh.c

// The path of a file that an asset names. NULL if there is no memory.
const char *locate_asset(const mjcf_reader *reader, const xml_element *element, const char *name);

void read_mesh_draft(attributes *from, mesh_draft *draft);
pb_status read_assets(mjcf_reader *reader);
pb_status mention_missing_meshes(mjcf_reader *reader);

// Whether a plugin or a built-in rule would make the mesh.
bool is_generated_mesh(const mjcf_reader *reader, int index);

// Opens the mesh, gives the geom its type and size, and moves it to the mesh's centre and axes.
pb_status shape_from_mesh(mjcf_reader *reader, mesh_use use, bool collides, geom_description *geom);

// The scaled triangles that an element gives by `mesh` or `file`, and `scale`, in the reader's
// scratch memory. They keep the file's origin and axes. Vertices with no faces give their hull.
pb_status mesh_surface(mjcf_reader *reader, attributes *from, triangle_mesh *surface);

// The same in two parts: the asset or what stands for the file, and its unscaled triangles.
mesh_asset choose_mesh(mjcf_reader *reader, attributes *from);
pb_status read_mesh_triangles(mjcf_reader *reader, mesh_asset *mesh);

// ---- looks.c

// Reads rgba, group and material. It does not mark them as taken.
void read_look_draft(const mjcf_reader *reader, const xml_element *element, look_draft *draft);
pb_status read_material(mjcf_reader *reader, const xml_element *element);

// In the description's memory; NULL if there is none.
look *settle_look(mjcf_reader *reader, const look_draft *draft);

// The mesh is the file at `path` or, if that is NULL, the element's vertices.
pb_status give_look_mesh(mjcf_reader *reader, const xml_element *element, const char *path,
                         const double *scale, look *to);

// What a URDF's <visual> has become.
pb_status read_visual(mjcf_reader *reader, const xml_element *element, surroundings around);

// ---- constraint.c

void read_softness(attributes *from, const char *solref, const char *solimp,
                   softness_description *softness);
void read_limit(attributes *from, const char *limited, const char *range, limit_draft *limit);
void read_condim(attributes *from, int *condim);

void read_coordinate(attributes *from, coordinate_draft *coordinate);

// Replaces a solref of mixed signs.
pb_status settle_softness(mjcf_reader *reader, const xml_element *element, const char *solref,
                          softness_description *softness);

// Decides whether a range holds, and checks it if so.
pb_status settle_limit(mjcf_reader *reader, const xml_element *element, const char *range,
                       limit_draft limit, bool *is_limited);
pb_status settle_coordinate(mjcf_reader *reader, const xml_element *element,
                            coordinate_draft *coordinate);

// ---- placement.c

// Reads `pos` and the orientation in any form. Returns whether an orientation was given.
bool read_pose(const mjcf_reader *reader, attributes *from, placement *place);
quat quat_from_euler(const compiler_settings *settings, vec3 angles);
quat quat_from_z_axis(vec3 z);
void read_fromto(attributes *from, placement *place);

// From one number or three, none of them zero; or ones.
vec3 read_scaling(attributes *from);

// Puts the pose midway along `fromto`, with z towards its start. Returns the half length.
double settle_fromto(attributes *from, placement *place);

// A vector or quaternion scaled to unit length.
wide unit_or_fail(attributes *from, const char *what, wide direction);

// ---- body.c, joint.c, geom.c, mass.c

pb_status read_bodies(mjcf_reader *reader);

void read_joint_draft(attributes *from, joint_draft *draft);
pb_status read_joint(mjcf_reader *reader, const xml_element *element, surroundings around,
                     choice *align);

void read_geom_draft(const mjcf_reader *reader, attributes *from, geom_draft *draft);
void read_site_draft(const mjcf_reader *reader, attributes *from, site_draft *draft);

// Checks the size of a primitive, and completes it and the pose from `fromto`.
void settle_size(attributes *from, shape_type type, placement *place, double *size);

// Gives the geom's share of its body's mass if `part` is not NULL.
pb_status read_geom(mjcf_reader *reader, const xml_element *element, surroundings around,
                    mass_part *part);

// Gives a geom that has been read its real shape, if it is the placeholder of a mesh.
pb_status require_geom_shape(mjcf_reader *reader, int index);

pb_status read_site(mjcf_reader *reader, const xml_element *element, surroundings around);

// Carries what is given in `frame` into the frame around that.
void move_geom(geom_description *geom, pose frame);
void move_site(site_description *site, pose frame);

pb_status read_inertial(mjcf_reader *reader, const xml_element *element, mass_part *part);
pb_status settle_body_mass(mjcf_reader *reader, int index, mass_part part);
pb_status check_moving_bodies(mjcf_reader *reader);
void scale_to_total_mass(mjcf_reader *reader);

// ---- contact.c, overlap.c, tendon.c, equality.c, actuator.c, keyframe.c

void read_pair_draft(attributes *from, pair_draft *draft);
pb_status read_contacts(mjcf_reader *reader);
pb_status exclude_overlaps(mjcf_reader *reader);
pb_status sort_pairs(mjcf_reader *reader);

void read_tendon_draft(attributes *from, tendon_draft *draft);
pb_status read_tendons(mjcf_reader *reader);

void read_equality_draft(attributes *from, equality_description *draft);
pb_status read_equalities(mjcf_reader *reader);

#define ACTUATOR_TAGS "general motor position velocity intvelocity damper cylinder"
#define UNSUPPORTED_ACTUATOR_TAGS "muscle adhesion dcmotor pid orientation plugin"
void read_actuator_draft(attributes *from, actuator_draft *draft);
pb_status read_actuators(mjcf_reader *reader);

pb_status read_keyframes(mjcf_reader *reader);

// ---- mjcf.c, ghost.c

// Checks the root and reads its compiler settings.
pb_status open_source(mjcf_reader *reader, mjcf_source *host);

pb_status read_mjcf_scene(mjcf_reader *reader, const pb_load_options *options);
pb_status read_ghosts(mjcf_reader *reader);
pb_status read_ghost_bodies(mjcf_reader *reader);

// ---- domain.c, mpm.c

// Reads `walls`: one of the words for all, or one for each. Returns whether any is given.
bool read_wall_words(attributes *from, const char *words, int walls[WALL_COUNT]);

pb_status read_domain(mjcf_reader *reader);
pb_status read_mpm(mjcf_reader *reader);

// ---- sph.c, pbd.c

// After read_tools().
pb_status read_sph(mjcf_reader *reader);
pb_status read_pbd(mjcf_reader *reader);

// ---- fem.c

pb_status read_fem(mjcf_reader *reader);

// ---- spring.c

pb_status read_springs(mjcf_reader *reader);

// ---- heat.c

pb_status read_heat(mjcf_reader *reader);

// ---- target.c

pb_status read_targets(mjcf_reader *reader);

// ---- force.c

pb_status read_forces(mjcf_reader *reader);

// ---- smoke.c

// After the force fields.
pb_status read_smoke(mjcf_reader *reader);

// ---- coupling.c, tool.c

#define USUAL_SURFACE_FRICTION 0.5

void read_surface_attributes(attributes *from, surface_description *surface);

// Before simplify().
pb_status read_couplings(mjcf_reader *reader);
pb_status read_tools(mjcf_reader *reader);

// ---- hybrid.c

// After read_mpm(), and before read_couplings().
pb_status read_hybrid(mjcf_reader *reader);

// ---- attachments.c

// After every body of vertices or particles, and before simplify().
pb_status read_attachments(mjcf_reader *reader);

// ---- sap.c, ipc.c

// After simplify().
pb_status read_sap(mjcf_reader *reader);
pb_status read_ipc(mjcf_reader *reader);

// ---- setting.c

pb_status read_settings(mjcf_reader *reader);

// Refuses <set> and the like in a file whose entities get other names or places in the scene.
pb_status refuse_settings(const mjcf_reader *reader, const char *kind);

// ---- sensor.c, sensor_geoms.c

// Before and after simplify().
pb_status read_sensors(mjcf_reader *reader);
void renumber_sensors(mjcf_reader *reader);

// NULL for other kinds, and past the last.
const char *object_name(const rigid_description *rigid, object_type type, int index);

// Opens the meshes whose frame or shape a sensor reads, and keeps the geoms that it names from
// discardvisual. Writes a reason to `lack` if a shape cannot be had.
pb_status require_sensed_geoms(mjcf_reader *reader, const sensor_description *sensor,
                               const char **lack);
pb_status hide_geoms_from_rays(mjcf_reader *reader);

// ---- simplify.c

// Renumbers bodies, geoms and sites, after which their notes and names no longer give indices.
pb_status simplify(mjcf_reader *reader);

#endif
