// Points against a mesh. Each meets its nearest facet, and in a crease up to two more.
#include "src/coupling/pairs/finder.h"
#include "src/coupling/pairs/patch.h"

enum { MOST_FACES = 3 };

// A further facet counts if its foot is this far before the planes of the nearer ones, as a share
// of the distance of touching. That is so in a crease of over 37 degrees.
static const double LEAST_PROMINENCE = 0.2;

// Feet whose distances agree to this share are one.
static const double SAME_FOOT = 1e-7;

// [m] within which a further facet is looked for.
static double crease_reach(const pair_search *search)
{
    return search->distance + OPEN_MARGIN * search->band;
}

static bool list_patch(pair_finder *f, int number, extent box)
{
    const pair_body *body = f->search->target;
    const int count = point_bins_near(&f->bins, &box, f->hits), first = PATCH_FACETS * number;
    if (count == 0) return true;
    if (!has_candidate_room(f, PATCH_FACETS * count)) return false;
    const patch_query query = {mesh_positions(f->builder.met, body),
                               body->facets + first,
                               first,
                               body->facet_count - first,
                               box,
                               (float)crease_reach(f->search)};
    patch_candidates(&query, f->seekers, f->hits, count, f->bounds, &f->candidates);
    return true;
}

static bool list_patches(pair_finder *f)
{
    const pair_body *body = f->search->target;
    const vec3 *x = mesh_positions(f->builder.met, body);
    const int *own = body->patch_vertices;
    for (int p = 0; p < patch_count(body); p++) {
        extent box = EXTENT_EMPTY;
        for (const int *end = body->patch_vertices + body->patch_starts[p + 1]; own < end; own += 3)
            box = extent_join(box, triangle_extent(&(triangle){{x[own[0]], x[own[1]], x[own[2]]}}));
        if (extents_meet(box, f->bins.reached) && !list_patch(f, p, box)) return false;
    }
    return true;
}

// Those that the nearest facets have not outdone since.
static void link_candidates(const pair_finder *f)
{
    const candidate_list list = f->candidates;
    const float crease = (float)crease_reach(f->search);
    for (int k = 0; k < list.count; k++) {
        const int seeker = list.seekers[k], next = list.nexts[k] = f->firsts[seeker];
        const bool is_kept =
            (list.distances[k] <= f->bounds[seeker]) | (list.distances[k] <= crease);
        f->firsts[seeker] = next + is_kept * (k - next);
    }
}

// One seeker's search for its next facet.
typedef struct {
    const pair_finder *finder;
    const vec3 *positions; // the mesh's
    vec3 point;
    pair_touch earlier[MOST_FACES];
    int count;

    facet_foot foot;
    int facet;     // or -1
    double facing; // the sum of n . normal over a solid's facets that have the foot
} facet_choice;

// Whether one of the offsets from the point lies before the plane of each earlier foot.
static bool is_prominent(const facet_choice *choice, const vec3 *offsets, int count)
{
    for (const pair_touch *plane = choice->earlier; plane < choice->earlier + choice->count;
         plane++) {
        double most = -INFINITY;
        for (int k = 0; k < count; k++) most = larger(most, vec3_dot(offsets[k], plane->normal));
        if (plane->distance + most <= LEAST_PROMINENCE * choice->finder->search->distance)
            return false;
    }
    return true;
}

// The cosine between the foot's normal and the triangle's.
static double facing_of(const triangle *t, const facet_foot *foot)
{
    const vec3 area = triangle_area(t);
    const double along = vec3_dot(area, foot->touch.normal);
    return foot->count == 3 ? copysign(1, along) : along / vec3_norm(area);
}

static void try_facet(facet_choice *choice, int facet)
{
    const pair_body *body = choice->finder->search->target;
    triangle t;
    for (int k = 0; k < 3; k++)
        t.corners[k] = choice->positions[body->facets[facet][k]] - choice->point;
    if (!is_prominent(choice, t.corners, 3)) return;
    const facet_foot foot = facet_touch(t.corners, body->corner_count, VEC3_ZERO);
    const double distance = foot.touch.distance, least = choice->foot.touch.distance;
    const vec3 offset = -distance * foot.touch.normal;
    if (!(distance <= (1 + SAME_FOOT) * least) || !is_prominent(choice, &offset, 1)) return;
    if (distance < (1 - SAME_FOOT) * least) choice->facing = 0;
    if (body->is_solid) choice->facing += facing_of(&t, &foot);
    if (distance < least) choice->foot = foot, choice->facet = facet;
}

// False if there is none.
static bool choose_facet(facet_choice *choice, int seeker)
{
    const pair_finder *f = choice->finder;
    const double reach = choice->count ? crease_reach(f->search) : f->bounds[seeker];
    choice->foot.touch.distance = choice->count ? reach : f->reach;
    choice->facet = -1;
    choice->facing = 0;
    for (int k = f->firsts[seeker]; k >= 0; k = f->candidates.nexts[k])
        if (f->candidates.distances[k] <= reach) try_facet(choice, f->candidates.items[k]);
    return choice->facet >= 0 && choice->foot.touch.distance > 1e-9 * f->reach;
}

// `outward` is zero, or the normal of a solid that the seeker belongs to. A facet that would pull
// that solid's vertex outward lies on the wrong side of it.
static bool touch_facets(pair_finder *f, int seeker, vec3 outward)
{
    const pair_body *body = f->search->target;
    const bool is_alone = f->candidates.nexts[f->firsts[seeker]] < 0;
    facet_choice choice;
    choice.finder = f;
    choice.positions = mesh_positions(f->builder.met, body);
    choice.point = f->seekers[seeker].position;
    for (choice.count = 0; choice.count < MOST_FACES && choose_facet(&choice, seeker);
         choice.count++) {
        const facet_foot *foot = &choice.foot;
        pair_touch found = choice.earlier[choice.count] = foot->touch;
        const bool is_inside = choice.facing < 0;
        if (is_inside) found = (pair_touch){-found.normal, -found.distance};
        if ((is_inside && choice.count > 0) || vec3_dot(found.normal, outward) > 0) break;
        for (int k = 0; k < foot->count; k++) {
            const int vertex = body->facets[choice.facet][foot->corners[k]];
            f->foot[k] = (member_point){choice.positions[vertex], body->vertices->first + vertex,
                                        .number = vertex};
        }
        if (!contact_enter(&f->builder, f->search, &f->seekers[seeker], found,
                           (contact_foot){f->foot, foot->weights, foot->count}))
            return false;
        if (is_inside || is_alone) break;
    }
    return true;
}

// For each vertex of a solid, the sum of its facets' areas.
static void sum_areas(const pair_body *body, const vec3 *positions, vec3 *sums)
{
    for (int k = 0; k < body->surface_count; k++) sums[body->surface[k]] = VEC3_ZERO;
    for (int facet = 0; facet < body->facet_count; facet++) {
        const int *own = body->facets[facet];
        const vec3 area =
            triangle_area(&(triangle){{positions[own[0]], positions[own[1]], positions[own[2]]}});
        for (int k = 0; k < 3; k++) sums[own[k]] += area;
    }
}

bool seek_facets(pair_finder *f)
{
    const pair_body *seeker = f->search->seeker;
    for (int p = 0; p < f->seeker_count; p++) f->bounds[p] = (float)f->reach;
    if (!list_patches(f)) return false;
    link_candidates(f);
    if (f->candidates.count && seeker->is_solid)
        sum_areas(seeker, mesh_positions(f->builder.met, seeker), f->vectors);
    for (int p = 0; p < f->seeker_count; p++)
        if (f->firsts[p] >= 0 &&
            !touch_facets(f, p, seeker->is_solid ? f->vectors[f->seekers[p].number] : VEC3_ZERO))
            return false;
    return true;
}
