// <inertial>, and what is done about masses that cannot be simulated.
#include "src/io/urdf/robot.h"

// A second moment that is negative by less than this share of the trace is round-off.
#define ROUND_OFF 1e-14

// A repaired body is at least this share as thick as it is long.
#define LEAST_THICKNESS 0.03

// [m] The radius of gyration of a mass that was given none.
#define POINT_RADIUS 1e-3

// [kg] and [m] for a link with no mass: one that only joins two joints, and one that ends a chain.
#define JOINING_MASS 1e-6
#define ENDING_MASS 1e-3
#define STAND_IN_RADIUS 0.03

// The second moments of a body's mass along its principal axes are trace / 2 - moments, and an
// inertia is possible if none is negative. The repair raises those that are, and keeps the axes.
static pb_status repair_inertia(urdf_robot *robot, urdf_link *link, const xml_element *element)
{
    const vec3 given = link->mass.moments;
    const double trace = wide_sum(given), size = larger(given[0], -given[2]);
    vec3 second = trace / 2 * vec3_make(1, 1, 1) - given;
    if (second[0] >= -ROUND_OFF * size && given[2] >= -ROUND_OFF * size) {
        link->mass.moments[2] = larger(given[2], 0);
        return PB_OK;
    }
    if (robot->compiler.balances_inertia && given[2] >= 0) return PB_OK;
    for (int i = 0; i < 3; i++)
        second[i] = larger(second[i], LEAST_THICKNESS * LEAST_THICKNESS * size);
    const vec3 moments = link->mass.moments = wide_sum(second) * vec3_make(1, 1, 1) - second;
    const locale_t users = uselocale(robot->c_locale);
    const pb_status status = element_warning(
        robot->report, element,
        "the inertia is impossible, because %s; the principal moments %.3g %.3g %.3g are repaired "
        "to %.3g %.3g %.3g",
        given[2] < 0 ? "a moment is negative" : "one moment exceeds the sum of the other two",
        given[0], given[1], given[2], moments[0], moments[1], moments[2]);
    (void)uselocale(users);
    return status;
}

static pb_status read_mass(urdf_robot *robot, urdf_link *link)
{
    const xml_element *inertial = child_or_empty(robot, link->element, "inertial");
    TRY(mention_misspellings(robot, inertial, "origin mass inertia"));
    pose frame;
    TRY(read_origin(robot, inertial, &frame));
    attributes from = attributes_in(robot, child_or_empty(robot, inertial, "mass"));
    if (first_tagged(inertial, "mass")) (void)read_required(&from, "value");
    read_amount(&from, "value", &link->mass.mass);
    TRY(from.status);

    static const char *const names[] = {"ixx", "iyy", "izz", "ixy", "ixz", "iyz"};
    double entries[6] = {0};
    from = attributes_in(robot, child_or_empty(robot, inertial, "inertia"));
    for (int i = 0; i < 6; i++) read_number(&from, names[i], &entries[i]);
    principal_axes(symmetric_tensor(entries), &link->mass.moments, &link->mass.frame.orientation);
    if (!isfinite(wide_sum(link->mass.moments))) attributes_fail(&from, "it overflows");
    TRY(from.status);
    link->mass.frame = pose_compose(frame, link->mass.frame);
    link->weighs_shapes = robot->compiler.weighs_all_shapes;
    if (link->mass.mass > 0 || link->joint.type != URDF_FIXED || link->mass.moments[0] <= 0)
        return repair_inertia(robot, link, from.element);
    link->mass.moments = VEC3_ZERO;
    return element_warning(robot->report, from.element, "it is left out, because there is no mass");
}

// What a link and those fixed to it have, and whether any mass moves with it at all.
typedef struct {
    bool has_inertia, has_shapes, carries_mass;
    urdf_link *heaviest;
} assembly;

static assembly assembly_of(const urdf_robot *robot, urdf_link *link)
{
    const double mass = larger(link->mass.mass, robot->compiler.least_mass);
    const double moment = larger(link->mass.moments[2], robot->compiler.least_inertia);
    const bool has_shapes = first_tagged(link->element, "collision");
    return (assembly){(mass >= TINY && moment >= TINY) || (has_shapes && link->weighs_shapes),
                      has_shapes, mass >= TINY, link};
}

static void raise_moments(mass_part *part, double radius)
{
    const double least = larger(part->mass * radius * radius, TINY);
    for (int i = 0; i < 3; i++) part->moments[i] = larger(part->moments[i], least);
}

static pb_status supply_mass(urdf_robot *robot, urdf_link *link, assembly whole)
{
    if (whole.heaviest->mass.mass >= TINY) {
        raise_moments(&whole.heaviest->mass, POINT_RADIUS);
        return element_warning(robot->report, whole.heaviest->element,
                               "it moves, but has no inertia about some axis: it is given a radius "
                               "of gyration of 1 mm");
    }
    if (whole.has_shapes) {
        link->weighs_shapes = true;
        return element_warning(robot->report, link->element,
                               "it moves, but has no mass: its collision shapes are given the "
                               "density of water");
    }
    link->mass.mass = whole.carries_mass ? JOINING_MASS : ENDING_MASS;
    raise_moments(&link->mass, STAND_IN_RADIUS);
    return element_warning(robot->report, link->element,
                           "it moves, but has no mass: it is given %s",
                           whole.carries_mass ? "1 mg" : "1 g");
}

// As URDF has it, a link with no <inertial> has no mass. That only fails if it has a moving joint
// and nothing fixed to it has mass either.
pb_status settle_masses(urdf_robot *robot)
{
    assembly *wholes = ARENA_ARRAY(robot->memory, assembly, robot->link_count);
    if (!wholes) return error_no_memory(robot->report->error);
    for (int i = 0; i < robot->link_count; i++) {
        TRY(read_mass(robot, &robot->links[i]));
        wholes[i] = assembly_of(robot, &robot->links[i]);
    }
    for (int i = robot->link_count - 1; i > 0; i--) {
        const urdf_link *link = robot->order[i];
        const assembly own = wholes[link - robot->links];
        assembly *parent = &wholes[link->parent - robot->links];
        parent->carries_mass |= own.carries_mass || own.has_shapes;
        if (link->joint.type != URDF_FIXED) continue;
        parent->has_inertia |= own.has_inertia;
        parent->has_shapes |= own.has_shapes;
        if (own.heaviest->mass.mass > parent->heaviest->mass.mass) parent->heaviest = own.heaviest;
    }
    for (int i = 0; i < robot->link_count; i++) {
        urdf_link *link = robot->order[i];
        const assembly whole = wholes[link - robot->links];
        if (link->joint.type == URDF_FIXED)
            link->weighs_shapes |= link->parent && link->parent->weighs_shapes;
        else if (!whole.has_inertia)
            TRY(supply_mass(robot, link, whole));
        robot->weighs_shapes |= link->weighs_shapes;
    }
    return PB_OK;
}

void write_mass(urdf_robot *robot, urdf_link *link)
{
    if (link->weighs_shapes && first_tagged(link->element, "collision")) return;
    const branch inertial = write_element(robot, &link->body, "inertial", link->element);
    write_pose(robot, inertial, link->mass.frame);
    write_numbers(robot, inertial, "mass", 1, wide_splat(link->mass.mass));
    write_numbers(robot, inertial, "diaginertia", 3, link->mass.moments);
}
