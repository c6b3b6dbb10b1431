#include "src/io/inertia.h"

#include <lapacke.h>

#include "src/base/threads.h"

// Entries and differences of a tensor below this share of its trace are round-off.
#define NEGLIGIBLE 1e-14

// [m] An ellipsoid's shell is the layer between it and one whose radii are longer by this.
#define SHELL_THICKNESS 1e-6

enum { GUIDING_TURNS = 12 };

// Thomsen's approximation, within 1.1 % of the true area.
static double ellipsoid_area(vec3 size)
{
    const double power = 1.6075;
    double sum = 0;
    for (int i = 0; i < 3; i++) sum += pow(size[i] * size[(i + 1) % 3], power);
    return 4 * PI * pow(sum / 3, 1 / power);
}

// The product of the other two sizes, for each axis.
static vec3 cross_sections(vec3 size)
{
    return vec3_make(size[1] * size[2], size[0] * size[2], size[0] * size[1]);
}

double shape_measure(shape_type type, vec3 size, bool is_shell)
{
    const double r = size[0], h = size[1], block = size[0] * size[1] * size[2];
    const double ball = is_shell ? 4 * PI * r * r : 4 * PI * r * r * r / 3;
    const double tube = is_shell ? 4 * PI * r * h : 2 * PI * r * r * h;
    switch (type) {
    case SHAPE_SPHERE: return ball;
    case SHAPE_CAPSULE: return ball + tube;
    case SHAPE_CYLINDER: return is_shell ? tube + 2 * PI * r * r : tube;
    case SHAPE_ELLIPSOID: return is_shell ? ellipsoid_area(size) : 4 * PI * block / 3;
    case SHAPE_BOX: return 8 * (is_shell ? wide_sum(cross_sections(size)) : block);
    default: return 0;
    }
}

// The "spread" of a shape is the mean of (x^2, y^2, z^2) over its mass.

// Of a capsule or cylinder: the tube, and the ends, which are hemispheres, discs or nothing.
static vec3 rod_spread(shape_type type, double r, double h, bool is_shell)
{
    const double across = r * r / (is_shell ? 2 : 4);
    const vec3 tube = vec3_make(across, across, h * h / 3);
    if (type == SHAPE_CYLINDER && !is_shell) return tube;
    vec3 ends = vec3_make(r * r / 4, r * r / 4, h * h);
    double ends_over_tube = r / (2 * h);
    if (type == SHAPE_CAPSULE) {
        const double ball = r * r / (is_shell ? 3 : 5), centroid = is_shell ? r / 2 : 3 * r / 8;
        ends = vec3_make(ball, ball, ball + h * h + 2 * h * centroid);
        ends_over_tube = is_shell ? r / h : 2 * r / (3 * h);
    }
    return (tube + ends_over_tube * ends) / (1 + ends_over_tube);
}

// (V' s' - V s) / (V' - V) for volumes V and spreads s = size^2 / 5, without the cancellation.
static vec3 ellipsoid_shell_spread(vec3 size)
{
    const double t = SHELL_THICKNESS;
    const vec3 outer = size + vec3_make(t, t, t);
    const double growth = wide_sum(cross_sections(size)) + t * (wide_sum(size) + t);
    return (outer * outer + size[0] * size[1] * size[2] / growth * (outer + size)) / 5;
}

static vec3 spread(shape_type type, vec3 size, bool is_shell)
{
    const vec3 faces = cross_sections(size);
    switch (type) {
    case SHAPE_SPHERE: return size[0] * size[0] / (is_shell ? 3 : 5) * vec3_make(1, 1, 1);
    case SHAPE_CAPSULE:
    case SHAPE_CYLINDER: return rod_spread(type, size[0], size[1], is_shell);
    case SHAPE_ELLIPSOID: return is_shell ? ellipsoid_shell_spread(size) : size * size / 5;
    case SHAPE_BOX:
        return is_shell ? size * size * (1 + 2 * faces / wide_sum(faces)) / 3 : size * size / 3;
    default: return VEC3_ZERO;
    }
}

vec3 shape_moments(shape_type type, vec3 size, bool is_shell)
{
    const vec3 s = spread(type, size, is_shell);
    return vec3_make(s[1] + s[2], s[0] + s[2], s[0] + s[1]);
}

// Of the 24 right-handed frames along three orthogonal axes, takes the one that is turned least.
static quat least_turned_frame(const double *vectors, const double *values, vec3 *moments)
{
    static const int orders[6][3] = {{0, 1, 2}, {0, 2, 1}, {1, 0, 2},
                                     {1, 2, 0}, {2, 0, 1}, {2, 1, 0}};
    mat3 best = MAT3_IDENTITY;
    double best_trace = -INFINITY;
    for (int choice = 0; choice < 24; choice++) {
        const int *order = orders[choice / 4];
        const vec3 x = (choice & 1 ? -1. : 1.) * vec3_load(vectors + 3 * order[0]);
        const vec3 y = (choice & 2 ? -1. : 1.) * vec3_load(vectors + 3 * order[1]);
        const vec3 z = vec3_cross(x, y);
        if (x[0] + y[1] + z[2] <= best_trace) continue;
        best_trace = x[0] + y[1] + z[2];
        best = (mat3){x, y, z};
        *moments = vec3_make(values[order[0]], values[order[1]], values[order[2]]);
    }
    return quat_from_mat3(best);
}

// Exchanges neighbouring moments by quarter turns, which gives the frames that MuJoCo gives.
static void sort_moments(vec3 *moments, quat *orientation, double negligible)
{
    for (int pass = 0; pass < 3; pass++) {
        const int i = pass % 2;
        const double first = (*moments)[i], second = (*moments)[i + 1];
        if (first + negligible >= second) continue;
        (*moments)[i] = second;
        (*moments)[i + 1] = first;
        *orientation =
            quat_multiply(*orientation, quat_from_axis_angle(vec3_unit((i + 2) % 3), PI / 2));
    }
}

// A tensor has many principal frames: 24, or with equal moments a continuum. MuJoCo's is the one
// reached by small turns about the axes, each of which clears the largest product of inertia. A
// few such turns come near enough to tell which that is. Returns the tensor in the frame found.
static mat3 approach_frame(mat3 tensor, double negligible, quat *frame)
{
    *frame = QUAT_IDENTITY;
    for (int turn = 0; turn < GUIDING_TURNS; turn++) {
        const vec3 diagonal = vec3_make(tensor.x[0], tensor.y[1], tensor.z[2]);
        const vec3 products = vec3_make(tensor.y[2], tensor.x[2], tensor.x[1]);
        int axis = 0;
        for (int i = 1; i < 3; i++)
            if (fabs(products[i]) > fabs(products[axis])) axis = i;
        if (fabs(products[axis]) <= negligible) break;
        const int low = axis == 0 ? 1 : 0, high = axis == 2 ? 1 : 2;
        const double cotangent = (diagonal[high] - diagonal[low]) / (2 * products[axis]);
        const double angle = (cotangent == 0 ? PI / 2 : atan(1 / cotangent)) / 2;
        const quat step = quat_from_axis_angle(vec3_unit(axis), axis == 1 ? angle : -angle);
        tensor = mat3_rotate(quat_to_mat3(quat_conjugate(step)), tensor);
        *frame = quat_multiply(*frame, step);
    }
    return tensor;
}

void principal_axes_within(mat3 tensor, double slack, vec3 *moments, quat *orientation)
{
    enum { WORK = 16 };
    const double negligible =
        larger(slack, NEGLIGIBLE * fabs(tensor.x[0] + tensor.y[1] + tensor.z[2]));
    tensor = approach_frame(tensor, negligible, orientation);
    double entries[9], values[3], work[WORK];
    vec3_store(entries, tensor.x);
    vec3_store(entries + 3, tensor.y);
    vec3_store(entries + 6, tensor.z);
    *moments = vec3_make(NAN, NAN, NAN);
    for (int i = 0; i < 9; i++) {
        if (!isfinite(entries[i])) return;
        if (i % 4 && fabs(entries[i]) < negligible) entries[i] = 0;
    }
    const int threads = threads_begin_blas();
    const int failure =
        LAPACKE_dsyev_work(LAPACK_COL_MAJOR, 'V', 'U', 3, entries, 3, values, work, WORK);
    threads_end_blas(threads);
    if (failure) return;
    *orientation = quat_multiply(*orientation, least_turned_frame(entries, values, moments));
    sort_moments(moments, orientation, negligible);
}

void principal_axes(mat3 tensor, vec3 *moments, quat *orientation)
{
    principal_axes_within(tensor, 0, moments, orientation);
}

mass_part mass_combine(const mass_part *parts, int count)
{
    if (count == 1) return parts[0];
    mass_part whole = {0};
    for (int i = 0; i < count; i++) {
        whole.mass += parts[i].mass;
        whole.frame.position += parts[i].mass * parts[i].frame.position;
    }
    whole.frame.position /= whole.mass;
    mat3 tensor = {0};
    for (int i = 0; i < count; i++) {
        const mass_part part = parts[i];
        const mat3 own =
            mat3_rotate(quat_to_mat3(part.frame.orientation), mat3_diagonal(part.moments));
        const mat3 offset = mat3_point_inertia(part.frame.position - whole.frame.position);
        tensor = mat3_add(tensor, mat3_add(own, mat3_scale(part.mass, offset)));
    }
    principal_axes(tensor, &whole.moments, &whole.frame.orientation);
    return whole;
}
