#include "src/io/asset/mesh.h"

// A mesh thinner than this share of its length is flat.
#define FLATNESS 1e-6

// [m^5] MuJoCo leaves smaller products of inertia in a mesh's principal frame, so the same frame
// takes the same slack. For a mesh of a few millimetres it is capped at a share of the trace.
#define SLACK 1e-12
#define SLACK_SHARE 1e-2

// A triangle about an apex, with the measure of the piece that they span.
typedef struct {
    vec3 corners[3], sum;
    double measure;
} piece;

static vec3 point_of(const triangle_mesh *mesh, int index)
{
    return vec3_load(mesh->points + 3 * (size_t)index);
}

static piece piece_of(const triangle_mesh *mesh, int index, vec3 scale, vec3 apex,
                      mesh_filling filling)
{
    piece p = {0};
    for (int i = 0; i < 3; i++) {
        p.corners[i] = scale * point_of(mesh, mesh->triangles[3 * (size_t)index + i]) - apex;
        p.sum += p.corners[i];
    }
    const vec3 normal = vec3_cross(p.corners[1] - p.corners[0], p.corners[2] - p.corners[0]);
    const double volume = vec3_dot(normal, p.corners[0]) / 6;
    const bool is_mirrored = scale[0] * scale[1] * scale[2] < 0;
    p.measure = filling == MESH_SHELL      ? vec3_norm(normal) / 2
                : filling == MESH_UNSIGNED ? fabs(volume)
                : is_mirrored              ? -volume
                                           : volume;
    return p;
}

// NaN or infinite if there is no measure.
static vec3 centre_of(const triangle_mesh *mesh, vec3 scale, vec3 apex, mesh_filling filling)
{
    vec3 moment = VEC3_ZERO;
    double measure = 0;
    for (int i = 0; i < mesh->triangle_count; i++) {
        const piece p = piece_of(mesh, i, scale, apex, filling);
        moment += p.measure * p.sum;
        measure += p.measure;
    }
    return apex + (1 / ((filling == MESH_SHELL ? 3 : 4) * measure)) * moment;
}

// Over a simplex of n corners c_i and measure m, the integral of x x^T is
//   m (sum c_i c_i^T + s s^T) / (n (n + 1)),  s = sum c_i.
mass_part mesh_mass(const triangle_mesh *mesh, vec3 scale, mesh_filling filling)
{
    const vec3 middle = centre_of(mesh, scale, VEC3_ZERO, MESH_SHELL);
    mass_part part = {.frame.position = centre_of(mesh, scale, middle, filling)};
    mat3 tensor = {0};
    for (int i = 0; i < mesh->triangle_count; i++) {
        const piece p = piece_of(mesh, i, scale, part.frame.position, filling);
        mat3 own = mat3_point_inertia(p.sum);
        for (int k = 0; k < 3; k++) own = mat3_add(own, mat3_point_inertia(p.corners[k]));
        tensor = mat3_scale_add(p.measure / (filling == MESH_SHELL ? 12 : 20), own, tensor);
        part.mass += p.measure;
    }
    const double slack = smaller(SLACK, SLACK_SHARE * (tensor.x[0] + tensor.y[1] + tensor.z[2]));
    if (part.mass > 0) principal_axes_within(tensor, slack, &part.moments, &part.frame.orientation);
    return part;
}

void mesh_bounds(const triangle_mesh *mesh, vec3 scale, pose frame, vec3 *lower, vec3 *upper)
{
    const mat3 axes = quat_to_mat3(frame.orientation);
    *lower = vec3_make(INFINITY, INFINITY, INFINITY);
    *upper = vec3_make(-INFINITY, -INFINITY, -INFINITY);
    for (int i = 0; i < mesh->point_count; i++) {
        const vec3 point = mat3_apply_transposed(axes, scale * point_of(mesh, i) - frame.position);
        *lower = wide_select(point < *lower, point, *lower);
        *upper = wide_select(point > *upper, point, *upper);
    }
}

// Finds the longest offset from the first point, then the longest across it, then across both.
bool mesh_is_flat(const triangle_mesh *mesh)
{
    vec3 directions[3];
    double length = 0;
    for (int axis = 0; axis < 3; axis++) {
        vec3 longest = VEC3_ZERO;
        for (int i = 1; i < mesh->point_count; i++) {
            vec3 offset = point_of(mesh, i) - point_of(mesh, 0);
            for (int k = 0; k < axis; k++) offset = vec3_reject(offset, directions[k]);
            if (vec3_dot(offset, offset) > vec3_dot(longest, longest)) longest = offset;
        }
        if (axis == 0) length = vec3_norm(longest);
        if (vec3_norm(longest) <= FLATNESS * length) return true;
        directions[axis] = vec3_normalize(longest);
    }
    return false;
}
