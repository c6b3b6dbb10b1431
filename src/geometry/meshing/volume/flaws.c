#include "src/geometry/meshing/volume/flaws.h"

#include "src/geometry/meshing/tetrahedron.h"
#include "src/math/wide_vec3.h"

#define LEAST_MEAN_SQUARE 0.85
#define LONG_EDGE_SQUARE 2.0
#define SLIGHT_SQUARE 0.1
#define LOST_MISFIT 4.0

static inline void place_corners(const working_mesh *w, const working_cell *cell, int apex,
                                 vec3 point, vec3 at[4])
{
    for (int k = 0; k < 4; k++)
        at[k] = cell->corners[k] == apex   ? point
                : cell->corners[k] == VOID ? VEC3_ZERO
                                           : w->points[cell->corners[k]];
}

typedef struct {
    tetrahedron form;
    double area_squares, mean_square;
    double distortion; // infinite if it is flat or turned over
} measures;

static inline measures measure(const vec3 at[4])
{
    measures m = {.form = tetrahedron_make(at[0], at[1], at[2], at[3])};
    const vec3 *a = m.form.areas;
    const vec3 e[] = {at[1] - at[0], at[2] - at[0], at[3] - at[0],
                      at[2] - at[1], at[3] - at[1], at[3] - at[2]};
    const wide first = wide_sums(e[0] * e[0], e[1] * e[1], e[2] * e[2], e[3] * e[3]);
    const wide rest = wide_sums(e[4] * e[4], e[5] * e[5], VEC3_ZERO, VEC3_ZERO);
    const wide longer = wide_larger(first, rest);
    const double longest = larger(larger(longer[0], longer[1]), larger(longer[2], longer[3]));
    m.area_squares = wide_sum(a[0] * a[0] + a[1] * a[1] + a[2] * a[2] + a[3] * a[3]);
    m.mean_square = wide_sum(first + rest) * (1.0 / 6);
    m.distortion = m.form.volume > 0 ? m.area_squares * larger(m.mean_square, LEAST_MEAN_SQUARE) *
                                           larger(longest * (1 / LONG_EDGE_SQUARE), 1) /
                                           (6 * m.form.volume * m.form.volume)
                                     : INFINITY;
    return m;
}

static double misfit(const working_mesh *w, const vec3 at[4], surface_foot *foot)
{
    const vec3 area = vec3_cross(at[1] - at[0], at[2] - at[0]),
               centre = (at[0] + at[1] + at[2]) / 3;
    const double size = vec3_norm(area);
    if (!surface_project(w->surface, centre, area / size, foot)) {
        *foot = (surface_foot){centre, area / size};
        return LOST_MISFIT;
    }
    const vec3 tilt = area / size - foot->normal, away = 2 * (centre - foot->point);
    const double square = vec3_dot(tilt, tilt) + vec3_dot(away, away);
    return size / 2 * square * square / (square + SLIGHT_SQUARE);
}

static double cube(double x)
{
    return x * x * x;
}

static double cost_of(const working_mesh *w, const working_cell *cell)
{
    return is_cap(cell) ? w->misfit_weight * cell->flaw : cube(cell->flaw);
}

void flaws_measure(working_mesh *w)
{
    for (int c = 0; c < w->cell_count; c++) {
        working_cell *cell = &w->cells[c];
        vec3 at[4];
        place_corners(w, cell, NO_CELL, VEC3_ZERO, at);
        cell->flaw = is_cap(cell) ? misfit(w, at, &w->feet[c]) : measure(at).distortion;
    }
}

// Caps cost far more to weigh, so they come last.
bool flaws_weigh(const working_mesh *w, double least_gain, working_edit *edit)
{
    edit->gain = 0;
    for (int i = 0; i < edit->old.count; i++)
        edit->gain += cost_of(w, &w->cells[edit->old.cells[i]]);
    for (int are_caps = 0; are_caps < 2; are_caps++)
        for (int i = 0; i < edit->count; i++) {
            working_cell *cell = &edit->cells[i];
            if (is_cap(cell) != are_caps) continue;
            vec3 at[4];
            place_corners(w, cell, edit->apex, edit->point, at);
            cell->flaw = are_caps ? misfit(w, at, &edit->feet[i]) : measure(at).distortion;
            edit->gain -= cost_of(w, cell);
            if (!(edit->gain > least_gain)) return false;
        }
    return true;
}

static double distortion_cost(const working_mesh *w, const working_edit *edit, vec3 point)
{
    double sum = 0;
    for (int i = 0; i < edit->count; i++) {
        if (is_cap(&edit->cells[i])) continue;
        vec3 at[4];
        place_corners(w, &edit->cells[i], edit->apex, point, at);
        sum += cube(measure(at).distortion);
    }
    return sum;
}

// The gradient of log(distortion) by corner k, but for the factor of long edges.
static vec3 relative_slope(const vec3 at[4], int k, const measures *m)
{
    vec3 of_areas = VEC3_ZERO, of_edges = VEC3_ZERO;
    for (int j = 1; j < 4; j++) {
        const vec3 from = at[(k + j) % 4], edge = at[(k + j % 3 + 1) % 4] - from,
                   arm = at[k] - from;
        of_areas += vec3_dot(edge, edge) * arm - vec3_dot(edge, arm) * edge;
        of_edges += arm;
    }
    const double edge_share = m->mean_square > LEAST_MEAN_SQUARE ? 1 / (3 * m->mean_square) : 0;
    return 2 / m->area_squares * of_areas + edge_share * of_edges -
           2 / m->form.volume * m->form.areas[k];
}

// With the slope g, the cost c of a tetrahedron has the gradient 3 c g and about the Hessian
// c (9 g g^T + 4 I / mean squared edge + 6 n n^T / height^2).
static vec3 newton_step(const working_mesh *w, const surface_site *site, const working_edit *edit)
{
    vec3 slope = VEC3_ZERO;
    mat3 h = {0};
    for (int i = 0; i < edit->count; i++) {
        if (is_cap(&edit->cells[i])) continue;
        vec3 at[4];
        place_corners(w, &edit->cells[i], edit->apex, edit->point, at);
        const measures m = measure(at);
        const int k = corner_number(&edit->cells[i], edit->apex) & 3;
        const vec3 own = relative_slope(at, k, &m), rise = m.form.areas[k] / m.form.volume;
        const double cost = cube(m.distortion);
        slope += 3 * cost * own;
        h = mat3_scale_add(9 * cost, mat3_outer(own, own), h);
        h = mat3_scale_add(6 * cost, mat3_outer(rise, rise), h);
        h = mat3_scale_add(4 * cost / m.mean_square, MAT3_IDENTITY, h);
    }
    const double stiff = 1e4 * (h.x[0] + h.y[1] + h.z[2]);
    for (int i = 0; i < site->bar_count; i++)
        h = mat3_scale_add(stiff, mat3_outer(site->bars[i], site->bars[i]), h);
    const mat3 cofactors = {vec3_cross(h.y, h.z), vec3_cross(h.z, h.x), vec3_cross(h.x, h.y)};
    return mat3_apply(cofactors, slope) / -vec3_dot(h.x, cofactors.x);
}

bool flaws_relax(const working_mesh *w, const surface_site *site, working_edit *edit)
{
    const double before = distortion_cost(w, edit, edit->point), little = 0.02 * before;
    if (!isfinite(before)) return false;
    double cost = before;
    for (int iteration = 0; iteration < 4; iteration++) {
        vec3 step = 1.5 * newton_step(w, site, edit);
        double tried = distortion_cost(w, edit, edit->point + step);
        if (!(tried < cost)) tried = distortion_cost(w, edit, edit->point + (step *= 0.3));
        if (!(tried < cost)) break;
        edit->point += step;
        const double gain = cost - tried;
        cost = tried;
        if (gain < little) break;
    }
    return before - cost > little;
}
