#include "src/vertices/ties.h"

tie_state tie_state_at(const vertex_tie *tie, vec3 step)
{
    tie_state at = {TIE_HOLDS, .way = tie->target - step};
    if (tie->is_contact) {
        const double mu = tie->friction;
        at.depth = vec3_dot(at.way, tie->normal);
        const vec3 tangent = at.way - at.depth * tie->normal;
        at.slip = vec3_norm(tangent);
        if (!(at.depth + mu * at.slip > 0)) return (tie_state){.mode = TIE_OPEN};
        if (tie->across * at.slip >= mu * tie->along * at.depth) {
            at.mode = TIE_SLIDES;
            if (at.slip > 0) at.direction = tangent / at.slip;
            at.slope = 1 / (1 / tie->along + mu * mu / tie->across);
            at.push = at.slope * (at.depth + mu * at.slip);
            at.force = at.push * (tie->normal + mu * at.direction);
            return at;
        }
    }
    at.force = mat3_apply(tie->stiffness, at.way);
    return at;
}

mat3 tie_hessian(const vertex_tie *tie, vec3 step)
{
    if (!tie->is_contact) return tie->stiffness;
    const tie_state at = tie_state_at(tie, step);
    if (at.mode != TIE_SLIDES) return at.mode == TIE_HOLDS ? tie->stiffness : (mat3){0};
    const vec3 edge = tie->normal + tie->friction * at.direction;
    const vec3 side = vec3_cross(tie->normal, at.direction);
    const double turning = at.slip > 0 ? tie->friction * at.push / at.slip : 0;
    return mat3_add(mat3_outer(at.slope * edge, edge), mat3_outer(turning * side, side));
}

mat3 tie_matrix(vec3 normal, double along, double across)
{
    return mat3_scale_add(across, MAT3_IDENTITY, mat3_outer((along - across) * normal, normal));
}

vec3 tie_correction(const vertex_tie *tie, vec3 step, vec3 change, mat3 block)
{
    const tie_state before = tie_state_at(tie, step), after = tie_state_at(tie, step + change);
    if (after.mode == before.mode && after.mode != TIE_SLIDES) return VEC3_ZERO;
    const mat3 hessian = tie_hessian(tie, step), others = mat3_scale_add(-1, hessian, block);
    const double along = vec3_dot(tie->normal, mat3_apply(others, tie->normal));
    const double across = (others.x[0] + others.y[1] + others.z[2] - along) / 2;
    if (!(along > 0 && across > 0)) return VEC3_ZERO;
    vertex_tie series = *tie;
    series.along = 1 / (1 / tie->along + 1 / along);
    series.across = 1 / (1 / tie->across + 1 / across);
    series.stiffness = tie_matrix(tie->normal, series.along, series.across);
    const mat3 give = tie_matrix(tie->normal, 1 / along, 1 / across);
    const vec3 expected = before.force - mat3_apply(hessian, change);
    const vec3 released = step + change - mat3_apply(give, expected);
    return mat3_apply(give, tie_state_at(&series, released).force - expected);
}
