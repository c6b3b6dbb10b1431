// Finds the element that holds a point, or is nearest to it.
#include "src/heat/model.h"

enum { NEWTON_STEPS = 20 };

static void keep_inside(quadrature_domain domain, double *at)
{
    double sum = 0;
    for (int i = 0; i < 3; i++) sum += at[i] = clamp(at[i], 0, 1);
    for (int i = 0; domain.is_simplex && sum > 1 && i < 3; i++) at[i] /= sum;
}

// Leaves the sample at the point or, if that is outside, at a place near it on the element.
static void approach(element_type kind, const vec3 *rest, vec3 point, sample *s)
{
    double at[3];
    memcpy(at, element_centre(kind), sizeof at);
    sample_at(kind, rest, at, s);
    for (int step = 0; step < (is_affine(kind) ? 1 : NEWTON_STEPS); step++) {
        const vec3 miss = point - sample_blend(s, rest);
        for (int i = 0; i < 3; i++) at[i] += vec3_dot(s->duals[i], miss);
        keep_inside(element_domain(kind), at);
        sample_move(kind, rest, at, s);
    }
}

double heat_locate(const heat_mesh *mesh, vec3 point, heat_probe *probe, double *size)
{
    const element_list *list = &mesh->elements;
    double least = INFINITY;
    *size = 0;
    for (int e = 0; e < list->count; e++) {
        vec3 rest[MOST_ELEMENT_NODES] = {0};
        gather_rest(list, e, mesh->linear.vertices, rest);
        double reach = 0;
        for (int a = 1; a < cell_corners(list->kind.type); a++)
            reach = larger(reach, vec3_norm(rest[a] - rest[0]));
        if (vec3_norm(point - rest[0]) - reach >= least) continue;
        sample s;
        approach(list->kind, rest, point, &s);
        const double gap = vec3_norm(point - sample_blend(&s, rest));
        if (!(gap < least)) continue;
        least = gap;
        *size = reach;
        probe->element = e;
        memcpy(probe->values, s.values, sizeof *s.values * (size_t)s.count);
    }
    return least;
}
