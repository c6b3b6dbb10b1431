// The liquids' particles, their neighbours and their constraints, at the predicted positions.
#include "src/base/parallel.h"
#include "src/base/sort.h"
#include "src/geometry/neighbours.h"
#include "src/pbd/liquid/liquid.h"

enum { USUAL_LIQUID_NEIGHBOURS = 48 };

typedef struct {
    const pbd_points *points;
    const solver_context *context;
    liquid_frame *frame;
    int *numbers; // the points that the search was given
    int *planes;  // for each point, 1 more than its place among those that have planes, or 0
    cell_list cells;
    neighbour_lists lists;
} liquid_surveying;

static void list_particles(const void *context, int first, int end)
{
    const liquid_surveying *s = context;
    const liquid_frame *frame = s->frame;
    const double h = s->context->substep, d = frame->spacing;
    for (int i = first; i < end; i++) {
        const int point = s->numbers[s->cells.order[i]];
        const pbd_span *body = pbd_span_of(s->points, point);
        liquid_particle *own = &frame->particles[i];
        *own = (liquid_particle){.point = point, .body = (int)(body - s->points->bodies)};
        own->compliance =
            pbd_span_value(body, &s->context->values, PBD_DENSITY_COMPLIANCE) / (d * d * d * h * h);
        if (s->planes && s->planes[point]) {
            own->plane = frame->solids->firsts[s->planes[point] - 1];
            own->plane_count = frame->solids->firsts[s->planes[point]] - own->plane;
        }
        frame->weights[i] = s->points->weights[point];
        frame->viscosities[i] = pbd_span_value(body, &s->context->values, PBD_VISCOSITY);
        const neighbour_group group = s->lists.groups[i / LANES];
        int count = group.length;
        while (count > 0 && group.slots[LANES * (count - 1) + i % LANES] == frame->count) count--;
        frame->firsts[i] = count;
    }
}

// Returns sum w_j |g_ij|^2.
static double survey_neighbours(const liquid_surveying *s, int i, liquid_particle *own)
{
    const liquid_frame *frame = s->frame;
    const int first = frame->firsts[i], end = frame->firsts[i + 1];
    const int *slots = s->lists.groups[i / LANES].slots + i % LANES;
    for (int k = first; k < end; k++) frame->others[k] = slots[LANES * (k - first)];
    const double scale = 1 / (4 * PI * frame->spacing * frame->spacing);
    double sum = 1;
    vec3 gradient = VEC3_ZERO, squares = VEC3_ZERO;
    for (int k = first; k < end; k += LANES) {
        const spline_lanes spline = liquid_spline(frame, i, k);
        for (int lane = 0; lane < LANES && k + lane < end; lane++) {
            const int j = frame->others[k + lane];
            const double slope = frame->slopes[k + lane] = scale * spline.slope[lane];
            const vec3 g = slope * (frame->positions[i] - frame->positions[j]);
            sum += spline.value[lane];
            gradient += g;
            squares = wide_multiply_add(frame->weights[j] * g, g, squares);
        }
    }
    own->compression = sum / PI - 1;
    own->gradient = gradient;
    return wide_sum(squares);
}

static void survey_solids(const liquid_surveying *s, int i, liquid_particle *own)
{
    const liquid_frame *frame = s->frame;
    contact_plane *planes = frame->solids->planes + own->plane;
    for (int k = 0; k < own->plane_count; k++)
        planes[k].seen =
            frame->positions[i] - s->points->starts[own->point] - planes[k].terms.carried;
    const double sum = liquid_mirror_sum(frame, own);
    for (int k = 0; k < own->plane_count; k++) {
        const mirror_plane mirror = liquid_mirror(frame, &planes[k]);
        const double common = LATTICE_ROW_RATIO * (sum - mirror.share);
        planes[k].terms.steepness = mirror.slope * (1 - common) / frame->spacing;
        own->compression += mirror.share * (1 - common / 2);
        own->gradient -= planes[k].terms.steepness * planes[k].terms.normal;
    }
}

static void survey_particles(const void *context, int first, int end)
{
    const liquid_surveying *s = context;
    const liquid_frame *frame = s->frame;
    const double fall = s->context->substep / LIQUID_EXCESS_TIME;
    for (int i = first; i < end; i++) {
        liquid_particle *own = &frame->particles[i];
        double squares = survey_neighbours(s, i, own);
        if (own->plane_count) survey_solids(s, i, own);
        squares += frame->weights[i] * vec3_dot(own->gradient, own->gradient) +
                   LIQUID_LEAST_GRADIENT /
                       (s->points->masses[own->point] * frame->spacing * frame->spacing);
        own->resistance = squares / LIQUID_RELAXATION + own->compliance;
        const size_t at = liquid_memory_of(s->points, own);
        const double old = liquid_is_new(s->points, own) ? own->compression : s->context->start[at];
        const double excess = larger(old - fall * (old + LIQUID_EXCESS_FALL), 0);
        s->context->values.of[PB_STATE][at] = excess;
        own->compression -= excess;
        own->has_excess = excess > 0;
    }
}

static pb_status find_neighbours(liquid_surveying *s, int threads)
{
    const pbd_points *points = s->points;
    liquid_frame *frame = s->frame;
    arena *scratch = s->context->scratch;
    vec3 *positions = ARENA_ARRAY(scratch, vec3, frame->count);
    s->numbers = ARENA_ARRAY(scratch, int, frame->count);
    if (scratch->failed) return error_no_memory(s->context->error);
    for (int b = 0, k = 0; b < points->scene->body_count; b++) {
        const pbd_span *body = &points->bodies[b];
        for (int i = 0; body->description->material == PBD_LIQUID && i < body->count; i++, k++)
            s->numbers[k] = body->first + i, positions[k] = points->positions[body->first + i];
    }
    if (!cell_list_make((const double *)positions, 4, frame->count, 2 * frame->spacing, threads,
                        s->context->frame, scratch, &s->cells) ||
        !neighbours_find(&s->cells, USUAL_LIQUID_NEIGHBOURS, threads, scratch, &s->lists))
        return error_no_memory(s->context->error);
    frame->positions = s->cells.positions;
    if (s->lists.crowded < 0) return PB_OK;
    const int point = s->numbers[s->lists.crowded];
    const pbd_span *body = pbd_span_of(points, point);
    return error_set(s->context->error, PB_ERROR_DIVERGED,
                     "particle %d of '%s' has over %d others within two spacings: spread them out, "
                     "or use more substeps",
                     point - body->first, pbd_origin(body->description)->name, MOST_NEIGHBOURS);
}

pb_status liquid_survey(const pbd_points *points, const solver_context *context,
                        liquid_frame *frame)
{
    liquid_surveying s = {points, context, .frame = frame};
    const int threads = liquid_threads(frame, context->threads);
    TRY(find_neighbours(&s, threads));
    frame->particles = ARENA_ARRAY(context->frame, liquid_particle, frame->count);
    frame->weights = ARENA_ARRAY(context->frame, double, frame->count);
    frame->viscosities = ARENA_ARRAY(context->frame, double, frame->count);
    frame->firsts = ARENA_ARRAY(context->frame, int, frame->count + 1);
    if (frame->solids) s.planes = ARENA_ZEROED(context->scratch, int, points->count);
    if (context->frame->failed || context->scratch->failed) return error_no_memory(context->error);
    for (int k = 0; frame->solids && k < frame->solids->point_count; k++)
        s.planes[frame->solids->planes[frame->solids->firsts[k]].point] = k + 1;
    parallel_for(threads, frame->count, list_particles, &s);
    if (!counts_to_starts(frame->firsts, frame->count)) return error_no_memory(context->error);
    frame->others = ARENA_ARRAY(context->frame, int, frame->firsts[frame->count]);
    frame->slopes = ARENA_ARRAY(context->frame, double, frame->firsts[frame->count]);
    if (context->frame->failed) return error_no_memory(context->error);
    parallel_for(threads, frame->count, survey_particles, &s);
    return PB_OK;
}
