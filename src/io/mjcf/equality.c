// <equality>.
#include "src/io/mjcf/reader.h"

#define EQUALITY_TAGS "connect weld joint tendon" // in the order of equality_type

// Places in eq_data.
enum { ANCHOR = 0, RELATIVE_POSE = 3, RELATIVE_QUAT = 6, TORQUE_SCALE = 10, POLYNOMIAL_LENGTH = 5 };

void read_equality_draft(attributes *from, equality_description *draft)
{
    read_boolean(from, "active", &draft->active);
    read_softness(from, "solref", "solimp", &draft->softness);
}

static void read_sites(const mjcf_reader *reader, attributes *from, equality_description *equality)
{
    static const char *const of_bodies[] = {"body1", "body2", "anchor", "relpose"};
    for (size_t i = 0; i < sizeof of_bodies / sizeof *of_bodies; i++)
        if (xml_value(from->element, of_bodies[i]))
            attributes_fail(from, "%s does not go with sites", of_bodies[i]);
    equality->objects[0] = read_reference(from, "site1", &reader->names.sites, "site", 0);
    equality->objects[1] = read_reference(from, "site2", &reader->names.sites, "site", 0);
    if (equality->type == EQUALITY_CONNECT) memset(equality->data, 0, sizeof equality->data);
    require(from, "site1 site2");
}

static void read_two_bodies(const mjcf_reader *reader, attributes *from,
                            equality_description *equality)
{
    double *data = equality->data;
    equality->objects[0] = read_reference(from, "body1", &reader->names.bodies, "body", 0);
    equality->objects[1] = read_reference(from, "body2", &reader->names.bodies, "body", 0);
    vec3_store(data + ANCHOR, vec3_make(0, 0, 0));
    read_numbers(from, "anchor", 3, 3, data + ANCHOR);
    if (equality->type == EQUALITY_WELD) read_numbers(from, "relpose", 7, 7, data + RELATIVE_POSE);
    if (any_nonzero(data + RELATIVE_QUAT, 4))
        wide_store(data + RELATIVE_QUAT,
                   unit_or_fail(from, "relpose's quaternion", wide_load(data + RELATIVE_QUAT)));
    pass_over(from, "site1 site2"); // so that they are suggested
    require(from, equality->type == EQUALITY_WELD ? "body1" : "body1 anchor");
}

static void read_coordinates(const mjcf_reader *reader, attributes *from,
                             equality_description *equality)
{
    const bool is_joint = equality->type == EQUALITY_JOINT;
    const name_table *table = is_joint ? &reader->names.joints : &reader->names.tendons;
    const char *kind = from->element->tag, *first = is_joint ? "joint1" : "tendon1";
    equality->objects[0] = read_reference(from, first, table, kind, 0);
    equality->objects[1] = read_reference(from, is_joint ? "joint2" : "tendon2", table, kind, -1);
    read_numbers(from, "polycoef", 1, POLYNOMIAL_LENGTH, equality->data);
    require(from, first);
    for (int side = 0; side < 2 && is_joint && from->status == PB_OK; side++) {
        if (equality->objects[side] < 0) continue;
        const joint_description *joint = &reader->rigid->joints[equality->objects[side]];
        if (joint_dof_count(joint->type) > 1)
            attributes_fail(from, "joint \"%s\" is not a hinge or slide", joint->origin.name);
    }
}

// Returns the kind of the two things that are joined.
static const char *read_objects(const mjcf_reader *reader, attributes *from,
                                equality_description *equality)
{
    equality->data[1] = equality->data[TORQUE_SCALE] = 1; // MuJoCo's start for every type
    if (equality->type > EQUALITY_WELD) {
        read_coordinates(reader, from, equality);
        return from->element->tag;
    }
    if (equality->type == EQUALITY_WELD)
        read_number(from, "torquescale", equality->data + TORQUE_SCALE);
    equality->is_between_sites =
        xml_value(from->element, "site1") || xml_value(from->element, "site2");
    (equality->is_between_sites ? read_sites : read_two_bodies)(reader, from, equality);
    return equality->is_between_sites ? "site" : "body";
}

static pb_status leave_out(mjcf_reader *reader, const xml_element *element, bool is_active,
                           const char *what)
{
    const rigid_flags flags = reader->rigid->options.flags;
    if (!is_active || !flags.equality || !flags.constraint) return PB_OK;
    return element_unsupported(reader->report, element, "an equality on %s", what);
}

static pb_status read_equality(mjcf_reader *reader, const xml_element *element)
{
    rigid_description *rigid = reader->rigid;
    attributes from = attributes_of(reader, element);
    equality_description equality = read_class(reader, &from, 0)->equality;
    read_equality_draft(&from, &equality);
    TRY(from.status);
    const int type = word_index(EQUALITY_TAGS, element->tag, false);
    if (type < 0) return leave_out(reader, element, equality.active, "a deformable body");
    equality.type = type;
    const char *kind = read_objects(reader, &from, &equality);
    TRY(attributes_end_leaf(&from));
    if (equality.objects[0] == LEFT_OUT ||
        (equality.objects[1] == LEFT_OUT && xml_value(element, "tendon2")))
        return leave_out(reader, element, equality.active, "a tendon that wraps around a geom");
    if (equality.objects[0] == equality.objects[1])
        return element_error(reader->report, element, "it joins a %s to itself", kind);
    TRY(settle_softness(reader, element, "solref", &equality.softness));
    TRY(define_entity(reader, &reader->names.equalities, "equality", rigid->equality_count, element,
                      &equality.origin));
    APPEND(reader, rigid->equalities, rigid->equality_count, equality);
    return PB_OK;
}

pb_status read_equalities(mjcf_reader *reader)
{
    return read_sections(reader, "equality", EQUALITY_TAGS " flex flexvert flexstrain",
                         read_equality);
}
