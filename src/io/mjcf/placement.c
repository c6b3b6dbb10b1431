// Positions, the five ways to give an orientation, and `fromto`.
#include "src/io/mjcf/reader.h"

// Directions shorter than this, and sines below it, count as zero.
#define SHORTEST 1e-7

wide unit_or_fail(attributes *from, const char *what, wide direction)
{
    const double length =
        hypot(hypot(direction[0], direction[1]), hypot(direction[2], direction[3]));
    if (length >= SHORTEST && isfinite(length)) return direction / length;
    attributes_fail(from, "%s is %s", what, isfinite(length) ? "zero" : "too long");
    return (wide){1, 0, 0, 0};
}

// The shortest turn from z to a unit vector; about x if it is -z.
quat quat_from_z_axis(vec3 z)
{
    const vec3 normal = vec3_cross(vec3_unit(2), z);
    const double sine = vec3_norm(normal);
    if (sine < SHORTEST) return z[2] > 0 ? QUAT_IDENTITY : (quat){0, 1, 0, 0};
    return quat_from_axis_angle(normal / sine, atan2(sine, z[2]));
}

// A lower-case letter turns about the axis as it is by then, an upper-case one about the parent's.
quat quat_from_euler(const compiler_settings *settings, vec3 angles)
{
    quat whole = QUAT_IDENTITY;
    for (int i = 0; i < 3; i++) {
        const char letter = settings->euler_sequence[i];
        const bool is_moving = letter >= 'x';
        const quat turn = quat_from_axis_angle(vec3_unit(letter - (is_moving ? 'x' : 'X')),
                                               settings->angle_unit * angles[i]);
        whole = is_moving ? quat_multiply(whole, turn) : quat_multiply(turn, whole);
    }
    return whole;
}

static quat quat_from_xy_axes(attributes *from, const double *axes)
{
    const vec3 x = unit_or_fail(from, "the x axis of xyaxes", vec3_load(axes));
    const vec3 y = unit_or_fail(from, "the part of xyaxes' y axis across its x axis",
                                vec3_reject(vec3_load(axes + 3), x));
    return quat_from_mat3((mat3){x, y, vec3_cross(x, y)});
}

// Returns how many of the four forms are there.
static int read_indirect_orientation(const compiler_settings *settings, attributes *from,
                                     quat *orientation)
{
    double given[6];
    int count = 0;
    if (read_numbers(from, "axisangle", 4, 4, given)) {
        const vec3 axis = unit_or_fail(from, "the axis of axisangle", vec3_load(given));
        *orientation = quat_from_axis_angle(axis, settings->angle_unit * given[3]);
        count++;
    }
    if (read_numbers(from, "euler", 3, 3, given)) {
        *orientation = quat_from_euler(settings, vec3_load(given));
        count++;
    }
    if (read_numbers(from, "xyaxes", 6, 6, given)) {
        *orientation = quat_from_xy_axes(from, given);
        count++;
    }
    if (read_numbers(from, "zaxis", 3, 3, given)) {
        *orientation = quat_from_z_axis(unit_or_fail(from, "zaxis", vec3_load(given)));
        count++;
    }
    return count;
}

bool read_pose(const mjcf_reader *reader, attributes *from, placement *place)
{
    double given[4];
    if (read_numbers(from, "pos", 3, 3, given)) place->pose.position = vec3_load(given);
    int count = read_indirect_orientation(&reader->compiler, from, &place->pose.orientation);
    if (count) place->is_indirect = true;
    if (read_numbers(from, "quat", 4, 4, given)) {
        const quat direct = unit_or_fail(from, "quat", wide_load(given));
        if (!place->is_indirect) place->pose.orientation = direct;
        count++;
    }
    if (count > 1)
        attributes_fail(from, "only one of quat, axisangle, euler, xyaxes and zaxis may be given");
    return count > 0;
}

vec3 read_scaling(attributes *from)
{
    double scale[3] = {1};
    const int count = read_numbers(from, "scale", 1, 3, scale);
    if (count == 2) attributes_fail(from, "scale takes 1 or 3 numbers, not 2");
    if (count < 3) scale[1] = scale[2] = scale[0];
    if (scale[0] == 0 || scale[1] == 0 || scale[2] == 0) attributes_fail(from, "scale has a zero");
    return vec3_load(scale);
}

void read_fromto(attributes *from, placement *place)
{
    if (read_numbers(from, "fromto", 6, 6, place->fromto)) place->has_fromto = true;
}

double settle_fromto(attributes *from, placement *place)
{
    const vec3 start = vec3_load(place->fromto), end = vec3_load(place->fromto + 3);
    const vec3 old = place->pose.position;
    if (vec3_dot(old, old) > 0) attributes_fail(from, "only one of pos and fromto may be given");
    const vec3 direction = unit_or_fail(from, "the length of fromto", start - end);
    place->pose = (pose){(start + end) / 2, quat_from_z_axis(direction)};
    return vec3_norm(start - end) / 2;
}
