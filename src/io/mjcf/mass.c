// <inertial>, and the compiler's repairs and checks of mass.
#include "src/io/mjcf/reader.h"

// Moments from an eigenvalue solve may break the triangle inequality by this share.
#define ROUND_OFF 1e-13

pb_status read_inertial(mjcf_reader *reader, const xml_element *element, mass_part *part)
{
    attributes from = attributes_of(reader, element);
    placement place = {.pose = POSE_IDENTITY};
    double diagonal[3] = {0}, full[6];
    const bool is_oriented = read_pose(reader, &from, &place);
    read_amount(&from, "mass", &part->mass);
    read_amounts(&from, "diaginertia", 3, 3, diagonal);
    const bool is_full = read_numbers(&from, "fullinertia", 6, 6, full);
    require(&from, "pos mass");
    TRY(attributes_end_leaf(&from));
    part->moments = vec3_load(diagonal);
    if (is_full) {
        if (is_oriented || any_nonzero(diagonal, 3))
            return element_error(reader->report, element,
                                 "fullinertia goes with neither diaginertia nor an orientation");
        principal_axes(symmetric_tensor(full), &part->moments, &place.pose.orientation);
        if (!(part->moments[2] > 0))
            return element_error(reader->report, element, "fullinertia is not positive definite");
    }
    part->frame = place.pose; // as in MuJoCo, a <frame> around it has no effect
    return PB_OK;
}

pb_status settle_body_mass(mjcf_reader *reader, int index, mass_part part)
{
    const compiler_settings *settings = &reader->compiler;
    const xml_element *element = reader->bodies[index].element;
    if (!isfinite(part.mass + wide_sum(part.moments + part.frame.position)))
        return element_error(reader->report, element, "its mass or inertia overflows");
    body_description *body = &reader->rigid->bodies[index];
    pose_store(part.frame, body->ipos, body->iquat);
    body->mass = larger(part.mass, settings->least_mass);
    double sum = 0, largest = 0;
    for (int i = 0; i < 3; i++) {
        body->inertia[i] = larger(part.moments[i], settings->least_inertia);
        sum += body->inertia[i];
        largest = larger(largest, body->inertia[i]);
    }
    if (2 * largest <= sum * (1 + ROUND_OFF)) return PB_OK;
    if (!settings->balance_inertia)
        return element_error(reader->report, element,
                             "its inertia is impossible: one moment exceeds the sum of the other "
                             "two (<compiler balanceinertia=\"true\"/> evens them out)");
    for (int i = 0; i < 3; i++) body->inertia[i] = sum / 3;
    return element_warning(reader->report, element,
                           "its inertia is impossible, and balanceinertia evens it out");
}

static bool has_inertia(const body_description *body)
{
    return body->mass >= TINY && body->inertia[0] >= TINY && body->inertia[1] >= TINY &&
           body->inertia[2] >= TINY;
}

// A body with joints needs mass and inertia, of its own or in a descendant that is welded to it.
pb_status check_moving_bodies(mjcf_reader *reader)
{
    const rigid_description *rigid = reader->rigid;
    struct {
        bool has_joint, has_inertia, lacks_mesh;
    } *facts = arena_take_zeroed(reader->scratch, (size_t)rigid->body_count * sizeof *facts);
    if (!facts) return error_no_memory(reader->report->error);
    for (int i = 0; i < rigid->joint_count; i++) facts[rigid->joints[i].body].has_joint = true;
    for (int i = rigid->body_count - 1; i > 0; i--) {
        facts[i].has_inertia |= has_inertia(&rigid->bodies[i]);
        facts[i].lacks_mesh |= reader->bodies[i].lacks_mesh;
        if (facts[i].has_joint) continue;
        facts[rigid->bodies[i].parent].has_inertia |= facts[i].has_inertia;
        facts[rigid->bodies[i].parent].lacks_mesh |= facts[i].lacks_mesh;
    }
    for (int i = 1; i < rigid->body_count; i++)
        if (facts[i].has_joint && !facts[i].has_inertia)
            return element_error(reader->report, reader->bodies[i].element,
                                 "it moves, but has no %s%s: give it a geom or an <inertial>",
                                 rigid->bodies[i].mass < TINY ? "mass" : "inertia about some axis",
                                 facts[i].lacks_mesh ? " without its meshes" : "");
    return PB_OK;
}

void scale_to_total_mass(mjcf_reader *reader)
{
    const rigid_description *rigid = reader->rigid;
    const double wanted = reader->compiler.total_mass;
    double total = 0;
    for (int i = 1; i < rigid->body_count; i++) total += rigid->bodies[i].mass;
    if (wanted <= 0 || total < TINY) return;
    for (int i = 1; i < rigid->body_count; i++) {
        body_description *body = &rigid->bodies[i];
        body->mass *= wanted / total;
        vec3_store(body->inertia, wanted / total * vec3_load(body->inertia));
    }
}
