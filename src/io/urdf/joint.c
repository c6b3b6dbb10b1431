// <joint>: its motion, limits, motor and mimic.
#include <stdlib.h>

#include "src/io/urdf/robot.h"

// Exporters write "inf", or numbers from this up, for a limit that is not there.
#define NO_LIMIT 1e15

static bool has_coordinate(const urdf_joint *joint)
{
    return joint->type == URDF_REVOLUTE || joint->type == URDF_CONTINUOUS ||
           joint->type == URDF_PRISMATIC;
}

static double read_bound(attributes *from, const char *name)
{
    const char *written = xml_value(from->element, name);
    double value = written ? strtod_l(written, NULL, from->c_locale) : 0;
    if (!isinf(value)) read_number(from, name, &value);
    return clamp(value, -NO_LIMIT, NO_LIMIT);
}

static pb_status read_limits(urdf_robot *robot, urdf_joint *joint)
{
    attributes from = attributes_in(robot, child_or_empty(robot, joint->element, "limit"));
    joint->effort = read_bound(&from, "effort");
    if (joint->type == URDF_CONTINUOUS) return from.status;
    const double lower = read_bound(&from, "lower"), upper = read_bound(&from, "upper");
    TRY(from.status);
    joint->is_limited = lower < upper && (lower > -NO_LIMIT || upper < NO_LIMIT);
    joint->range[0] = lower;
    joint->range[1] = upper;
    if (lower < upper || (lower == 0 && upper == 0)) return PB_OK;
    return element_warning(robot->report, from.element,
                           "lower is not below upper, so the joint has no limits");
}

static pb_status read_axis(urdf_robot *robot, urdf_joint *joint)
{
    attributes from = attributes_in(robot, child_or_empty(robot, joint->element, "axis"));
    double axis[3] = {1, 0, 0};
    read_numbers(&from, "xyz", 3, 3, axis);
    if (!isnormal(vec3_norm(vec3_load(axis)))) attributes_fail(&from, "xyz has no direction");
    joint->axis = vec3_normalize(vec3_load(axis));
    return from.status;
}

static pb_status read_mimic(urdf_robot *robot, urdf_joint *joint)
{
    joint->mimic = first_tagged(joint->element, "mimic");
    if (!joint->mimic) return PB_OK;
    attributes from = attributes_in(robot, joint->mimic);
    joint->multiplier = 1;
    (void)read_required(&from, "joint");
    read_number(&from, "multiplier", &joint->multiplier);
    read_number(&from, "offset", &joint->offset);
    return from.status;
}

pb_status read_urdf_joint(urdf_robot *robot, const xml_element *element, urdf_joint *joint)
{
    joint->element = element;
    attributes from = attributes_in(robot, element);
    (void)read_required(&from, "type");
    joint->type = read_keyword(&from, "type", URDF_JOINT_WORDS, URDF_FIXED);
    TRY(from.status);
    TRY(mention_misspellings(robot, element, "origin parent child axis limit dynamics mimic"));
    TRY(read_origin(robot, element, &joint->origin));
    if (joint->type == URDF_FIXED) return PB_OK;
    from = attributes_in(robot, child_or_empty(robot, element, "dynamics"));
    read_amount(&from, "damping", &joint->damping);
    read_amount(&from, "friction", &joint->friction);
    TRY(from.status);
    if (has_coordinate(joint) || joint->type == URDF_PLANAR) TRY(read_axis(robot, joint));
    if (!has_coordinate(joint)) return PB_OK;
    TRY(read_limits(robot, joint));
    return read_mimic(robot, joint);
}

static pb_status find_leader(urdf_robot *robot, urdf_joint *joint)
{
    const char *name = xml_value(joint->mimic, "joint");
    const name_entry *found = names_find(&robot->names.joints, name);
    if (!found) {
        suggestion nearest = {.given = name};
        suggest_from_table(&nearest, &robot->names.joints);
        return element_warning(robot->report, joint->mimic,
                               "it is passed over, because there is no joint \"%s\"%s", name,
                               nearest.advice);
    }
    joint->leader = &robot->links[found->index];
    if (has_coordinate(&joint->leader->joint) || joint->leader->joint.type == URDF_FIXED)
        return PB_OK;
    return element_error(robot->report, joint->mimic, "joint \"%s\" has more than one coordinate",
                         name);
}

// A joint starts at zero, or at the nearer limit if zero is outside its range. One that mimics
// another starts where that puts it.
static pb_status find_start(urdf_robot *robot, urdf_joint *joint)
{
    const urdf_joint *at = joint;
    double multiplier = 1, offset = 0;
    for (int depth = 0; at->leader; at = &at->leader->joint, depth++) {
        if (depth == robot->link_count)
            return element_error(robot->report, at->mimic, "the joint ends up mimicking itself");
        offset += multiplier * at->offset;
        multiplier *= at->multiplier;
    }
    joint->start =
        offset + multiplier * (at->is_limited ? clamp(0, at->range[0], at->range[1]) : 0);
    return PB_OK;
}

pb_status settle_starts(urdf_robot *robot)
{
    for (int i = 0; i < robot->link_count; i++)
        if (robot->links[i].joint.mimic) TRY(find_leader(robot, &robot->links[i].joint));
    for (int i = 0; i < robot->link_count; i++) TRY(find_start(robot, &robot->links[i].joint));
    return PB_OK;
}

pose start_pose(const urdf_joint *joint)
{
    if (joint->start == 0) return joint->origin;
    pose motion = POSE_IDENTITY;
    if (joint->type == URDF_PRISMATIC)
        motion.position = joint->start * joint->axis;
    else
        motion.orientation = quat_from_axis_angle(joint->axis, joint->start);
    return pose_compose(joint->origin, motion);
}

static branch write_freedom(urdf_robot *robot, urdf_link *link, const char *type,
                            const char *suffix, vec3 axis)
{
    const urdf_joint *joint = &link->joint;
    const branch written =
        write_element(robot, &link->body, "joint", joint->element ? joint->element : link->element);
    write_text(robot, written, "name", arena_format(robot->memory, "%s%s", joint->name, suffix));
    write_text(robot, written, "type", type);
    write_numbers(robot, written, "axis", 3, axis);
    write_numbers(robot, written, "damping", 1, wide_splat(joint->damping));
    write_numbers(robot, written, "frictionloss", 1, wide_splat(joint->friction));
    return written;
}

// The slides are along x and y of the frame whose z is turned to the axis the shortest way.
static void write_planar(urdf_robot *robot, urdf_link *link)
{
    const vec3 axis = link->joint.axis;
    const quat halfway = quat_make(1 + axis[2], vec3_cross(vec3_unit(2), axis));
    const mat3 axes =
        quat_to_mat3(quat_norm(halfway) > TINY ? quat_normalize(halfway) : (quat){0, 1, 0, 0});
    write_freedom(robot, link, "slide", "_TX", axes.x);
    write_freedom(robot, link, "slide", "_TY", axes.y);
    write_freedom(robot, link, "hinge", "_RZ", axis);
}

static void write_motor(urdf_robot *robot, const urdf_joint *joint, branch written)
{
    const branch motor = write_element(robot, &robot->actuators, "motor", joint->element);
    write_text(robot, motor, "name", joint->name);
    write_text(robot, motor, "joint", joint->name);
    if (joint->effort == NO_LIMIT) return;
    const wide range = {-joint->effort, joint->effort};
    write_numbers(robot, motor, "ctrlrange", 2, range);
    write_numbers(robot, written, "actuatorfrcrange", 2, range);
}

// An equality relates departures from the start, where the offset is already met. It stands for
// gears or links, so it is much stiffer than MJCF's default.
static void write_mimic(urdf_robot *robot, const urdf_joint *joint)
{
    const branch equality = write_element(robot, &robot->equalities, "joint", joint->mimic);
    write_text(robot, equality, "name", joint->name);
    write_text(robot, equality, "joint1", joint->name);
    if (has_coordinate(&joint->leader->joint))
        write_text(robot, equality, "joint2", joint->leader->joint.name);
    write_numbers(robot, equality, "polycoef", 2, (wide){0, joint->multiplier});
    write_text(robot, equality, "solref", "0.005 1");
    write_text(robot, equality, "solimp", "0.99 0.999 0.001");
}

void write_joint(urdf_robot *robot, urdf_link *link, bool is_in_world)
{
    const urdf_joint *joint = &link->joint;
    if (joint->type == URDF_PLANAR) {
        write_planar(robot, link);
    } else if (joint->type == URDF_FLOATING && is_in_world) {
        write_freedom(robot, link, "free", "", vec3_unit(2));
    } else if (joint->type == URDF_FLOATING || joint->type == URDF_SPHERICAL) {
        static const char *const slides[] = {"_TX", "_TY", "_TZ"};
        for (int i = 0; i < 3 && joint->type == URDF_FLOATING; i++)
            write_freedom(robot, link, "slide", slides[i], vec3_unit(i));
        write_freedom(robot, link, "ball", "", vec3_unit(2));
    } else if (has_coordinate(joint)) {
        const char *type = joint->type == URDF_PRISMATIC ? "slide" : "hinge";
        const branch written = write_freedom(robot, link, type, "", joint->axis);
        write_numbers(robot, written, "ref", 1, wide_splat(joint->start));
        if (joint->is_limited)
            write_numbers(robot, written, "range", 2, (wide){joint->range[0], joint->range[1]});
        if (joint->effort > 0) write_motor(robot, joint, written);
        if (joint->leader) write_mimic(robot, joint);
    }
}
