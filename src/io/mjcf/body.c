// <worldbody>, <body> and <frame>: the tree, walked without recursion so that chains may be long.
#include "src/io/mjcf/reader.h"
#include "src/io/urdf/urdf.h"

#define UNSUPPORTED_TAGS "composite flexcomp plugin"
#define MOVING_TAGS "joint freejoint inertial"
#define MEMBER_TAGS \
    "body frame replicate attach geom site camera light " MOVING_TAGS " " UNSUPPORTED_TAGS

// [kg] A lighter geom does not count towards its body.
#define LEAST_GEOM_MASS 1e-14

// An element in a body, in a linked list.
typedef struct member member;
struct member {
    const xml_element *element;
    surroundings around;
    member *next;
};

// Reads the pose of a body or frame, and the class that its children inherit.
static pose read_container(const mjcf_reader *reader, attributes *from, int *class_index)
{
    placement place = {.pose = POSE_IDENTITY};
    read_pose(reader, from, &place);
    const name_table *classes = &reader->source->class_names;
    if (xml_is(from->element, "frame"))
        *class_index = read_reference(from, "class", classes, "class", *class_index);
    *class_index = read_reference(from, "childclass", classes, "class", *class_index);
    pass_over(from, "name");
    return place.pose;
}

// Puts the children of an element into a list, at `link`.
static pb_status insert_children(mjcf_reader *reader, const xml_element *parent,
                                 surroundings around, member **link)
{
    XML_EACH_CHILD (element, parent) {
        if (word_index(PHYSICS_TAGS, element->tag, false) >= 0)
            return element_error(reader->report, element,
                                 "<%s> belongs in the root, beside <worldbody>", element->tag);
        if (!xml_is(element, VISUAL_TAG)) TRY(element_expect(reader->report, element, MEMBER_TAGS));
        if (around.body == 0 && word_index(MOVING_TAGS, element->tag, false) >= 0)
            return element_error(reader->report, element, "it belongs in a body, not in the world");
        if (word_index(UNSUPPORTED_TAGS, element->tag, false) >= 0) {
            TRY(element_unsupported(reader->report, element, "this element"));
            reader->lacks_bodies |= !xml_is(element, "plugin");
        }
        member *added = ARENA_ARRAY(reader->scratch, member, 1);
        if (!added) return error_no_memory(reader->report->error);
        *added = (member){element, around, *link};
        *link = added;
        link = &added->next;
    }
    return PB_OK;
}

// Copy i is turned by i times the Euler angles, and lies one offset along the axes of copy i - 1.
static pb_status open_replicate(mjcf_reader *reader, member *self)
{
    attributes from = attributes_of(reader, self->element);
    double offset[3] = {0}, angles[3] = {0};
    read_numbers(&from, "offset", 3, 3, offset);
    read_numbers(&from, "euler", 3, 3, angles);
    surroundings inside = self->around;
    inside.class_index = read_reference(&from, "childclass", &reader->source->class_names, "class",
                                        inside.class_index);
    TRY(from.status);
    const member *end = self->next;
    TRY(insert_children(reader, self->element, inside, &self->next));
    pose place = POSE_IDENTITY;
    int index = 0;
    for (member *copy = self->next; copy && copy != end; copy = copy->next) {
        copy->around.frame = pose_compose(inside.frame, place);
        place = (pose){pose_apply(place, vec3_load(offset)),
                       quat_from_euler(&reader->compiler, ++index * vec3_load(angles))};
    }
    return PB_OK;
}

static pb_status open_frame(mjcf_reader *reader, member *self)
{
    attributes from = attributes_of(reader, self->element);
    surroundings inside = self->around;
    if (xml_is(self->element, "frame"))
        inside.frame =
            pose_compose(inside.frame, read_container(reader, &from, &inside.class_index));
    TRY(attributes_end(&from));
    return insert_children(reader, self->element, inside, &self->next);
}

// Follows each <worldbody>, <frame> or <replicate> in the list by its children.
static pb_status open_containers(mjcf_reader *reader, member *members)
{
    for (member *at = members; at; at = at->next) {
        if (word_index("worldbody frame replicate", at->element->tag, false) < 0) continue;
        TRY(enter_source(reader, at->element));
        TRY((xml_is(at->element, "replicate") ? open_replicate : open_frame)(reader, at));
    }
    return PB_OK;
}

static int count_members(const member *members, const char *tag)
{
    int count = 0;
    for (; members; members = members->next) count += xml_is(members->element, tag);
    return count;
}

static pb_status read_joints(mjcf_reader *reader, const member *members, choice *align)
{
    for (const member *at = members; at; at = at->next) {
        if (!xml_is(at->element, "joint") && !xml_is(at->element, "freejoint")) continue;
        TRY(enter_source(reader, at->element));
        TRY(read_joint(reader, at->element, at->around, align));
        reader->bodies[at->around.body].moves = true;
    }
    return PB_OK;
}

// Replaces `whole` by the geoms' mass, if it is not NULL and they have any.
static pb_status read_geoms_and_sites(mjcf_reader *reader, const member *members, mass_part *whole)
{
    mass_part *parts = ARENA_ZEROED(reader->scratch, mass_part, count_members(members, "geom"));
    if (!parts) return error_no_memory(reader->report->error);
    int count = 0;
    for (const member *at = members; at; at = at->next) {
        TRY(enter_source(reader, at->element));
        if (xml_is(at->element, "site")) TRY(read_site(reader, at->element, at->around));
        if (xml_is(at->element, VISUAL_TAG)) TRY(read_visual(reader, at->element, at->around));
        if (!xml_is(at->element, "geom")) continue;
        TRY(read_geom(reader, at->element, at->around, whole ? &parts[count] : NULL));
        count += parts[count].mass > LEAST_GEOM_MASS;
    }
    if (whole && count > 0) *whole = mass_combine(parts, count);
    return PB_OK;
}

static pb_status read_mass_and_geoms(mjcf_reader *reader, int index, pose written,
                                     const member *members)
{
    // As in MuJoCo, a body with no mass has the pose written on it for the pose of its inertia.
    mass_part whole = {.frame = written};
    bool has_inertial = false;
    for (const member *at = members; at; at = at->next) {
        if (!xml_is(at->element, "inertial")) continue;
        if (has_inertial)
            return element_error(reader->report, at->element, "a body has one <inertial> at most");
        TRY(enter_source(reader, at->element));
        TRY(read_inertial(reader, at->element, &whole));
        has_inertial = true;
    }
    const xml_element *element = reader->bodies[index].element;
    TRY(enter_source(reader, element));
    const choice from_geoms = reader->compiler.inertia_from_geoms;
    const bool weighs_geoms = from_geoms == CHOICE_AUTO ? !has_inertial : from_geoms == CHOICE_TRUE;
    TRY(read_geoms_and_sites(reader, members, weighs_geoms ? &whole : NULL));
    TRY(enter_source(reader, element));
    return settle_body_mass(reader, index, whole);
}

// Moves the frame of the last body to that of its inertia, and leaves its contents where they are.
static void align_with_inertia(rigid_description *rigid)
{
    const int index = rigid->body_count - 1;
    body_description *body = &rigid->bodies[index];
    const pose inertia = pose_load(body->ipos, body->iquat), back = pose_inverse(inertia);
    pose_store(pose_compose(pose_load(body->pos, body->quat), inertia), body->pos, body->quat);
    pose_store(POSE_IDENTITY, body->ipos, body->iquat);
    for (int i = rigid->geom_count - 1; i >= 0 && rigid->geoms[i].body == index; i--)
        move_geom(&rigid->geoms[i], back);
    for (int i = rigid->visual_count - 1; i >= 0 && rigid->visuals[i].body == index; i--)
        move_geom(&rigid->visuals[i], back);
    for (int i = rigid->site_count - 1; i >= 0 && rigid->sites[i].body == index; i--)
        move_site(&rigid->sites[i], back);
}

static pb_status read_contents(mjcf_reader *reader, int index, pose written, const member *members)
{
    rigid_description *rigid = reader->rigid;
    const int first_joint = rigid->joint_count;
    choice align = CHOICE_AUTO;
    TRY(read_joints(reader, members, &align));
    TRY(read_mass_and_geoms(reader, index, written, members));
    const bool is_free =
        rigid->joint_count > first_joint && rigid->joints[first_joint].type == JOINT_FREE;
    const bool aligns = align == CHOICE_AUTO ? reader->compiler.align_free : align == CHOICE_TRUE;
    if (is_free && aligns && count_members(members, "body") == 0) align_with_inertia(rigid);
    return PB_OK;
}

// Whether the last body is of the one kind whose contacts depend on its being "simple".
static bool is_lone_slider(const rigid_description *rigid, const member *members)
{
    const int index = rigid->body_count - 1;
    bool slides = false;
    for (int i = rigid->joint_count - 1; i >= 0 && rigid->joints[i].body == index; i--) {
        slides = rigid->joints[i].type == JOINT_SLIDE;
        if (!slides) break;
    }
    return slides && rigid->bodies[index].parent == 0 && count_members(members, "body") == 0;
}

static pb_status add_body(mjcf_reader *reader, body_description body, const xml_element *element)
{
    int index = reader->rigid->body_count;
    const body_notes notes = {.element = element,
                              .moves = body.parent > 0 && reader->bodies[body.parent].moves};
    APPEND_IN(reader, reader->scratch, reader->bodies, index, notes);
    APPEND(reader, reader->rigid->bodies, reader->rigid->body_count, body);
    return PB_OK;
}

static pb_status read_body(mjcf_reader *reader, const member *self, member **members)
{
    const xml_element *element = self->element;
    TRY(enter_source(reader, element));
    attributes from = attributes_of(reader, element);
    const int index = reader->rigid->body_count;
    surroundings inside = {index, self->around.class_index, POSE_IDENTITY};
    const pose written = read_container(reader, &from, &inside.class_index);
    body_description body = {.parent = self->around.body};
    read_boolean(&from, "mocap", &body.is_mocap);
    read_number(&from, "gravcomp", &body.gravcomp);
    const bool may_be_simple = read_keyword(&from, "simple", "false auto", true);
    const bool excludes_overlaps = read_keyword(&from, "excludeoverlaps", "false true", false);
    pass_over(&from, "user sleep");
    TRY(attributes_end(&from));
    pose_store(pose_compose(self->around.frame, written), body.pos, body.quat);
    TRY(define_entity(reader, &reader->names.bodies, "body", index, element, &body.origin));
    TRY(add_body(reader, body, element));
    reader->bodies[index].excludes_overlaps = excludes_overlaps;
    TRY(insert_children(reader, element, inside, members));
    TRY(open_containers(reader, *members));
    TRY(read_contents(reader, index, written, *members));
    if (body.is_mocap && (body.parent != 0 || reader->bodies[index].moves))
        return element_error(reader->report, element,
                             "a mocap body is a child of the world, and has no joint");
    if (!may_be_simple && is_lone_slider(reader->rigid, *members))
        TRY(element_unsupported(reader->report, element, "simple=\"false\" on a sliding body"));
    return PB_OK;
}

static pb_status read_world(mjcf_reader *reader, member **members)
{
    const xml_element *root = reader->root;
    const body_description world = {
        .origin = {"world", root->file, root->line}, .parent = -1, .quat = {1}, .iquat = {1}};
    if (!names_add(&reader->names.bodies, reader->scratch, (name_entry){"world", root, 0}))
        return error_no_memory(reader->report->error);
    TRY(add_body(reader, world, root));
    member **link = members;
    EACH_SECTION (section, reader, "worldbody") {
        const member whole = {.element = section, .around.frame = POSE_IDENTITY};
        *link = arena_copy(reader->scratch, &whole, sizeof whole);
        if (!*link) return error_no_memory(reader->report->error);
        link = &(*link)->next;
    }
    TRY(open_containers(reader, *members));
    return read_geoms_and_sites(reader, *members, NULL);
}

// Each body's members follow it in one list, which so comes to hold the bodies depth first.
pb_status read_bodies(mjcf_reader *reader)
{
    member *list = NULL;
    TRY(read_world(reader, &list));
    for (member *at = list; at; at = at->next) {
        if (!xml_is(at->element, "body")) continue;
        member *members = NULL, **end = &members;
        TRY(read_body(reader, at, &members));
        while (*end) end = &(*end)->next;
        *end = at->next;
        at->next = members;
    }
    TRY(enter_source(reader, reader->root));
    return reader->is_ghost ? PB_OK : check_moving_bodies(reader);
}
