#include "src/geometry/meshing/volume/surface.h"

// Normals that differ by an angle with a greater sine than this, 28 degrees, have a crease between.
#define CREASE_SINE 0.47

#define REACH 1.5
#define TOLERANCE (SURFACE_GROWTH / 8)

bool surface_holds(const solid_surface *s, vec3 point)
{
    return region_owner(s->whole, s->spacing * point) != NO_PART;
}

double surface_crossing(const solid_surface *s, vec3 inside, vec3 outside)
{
    double low = 0, high = 1;
    for (int halving = 0; halving < 18; halving++) {
        const double middle = (low + high) / 2;
        *(surface_holds(s, inside + middle * (outside - inside)) ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

// A union takes the lesser distance, and an intersection the greater. The result has the right sign
// and the right zeros. It is infinite, with no normal, where no part is within reach.
static surface_distance combined_distance(const solid_surface *s, vec3 point, double reach)
{
    surface_distance all = {INFINITY, VEC3_ZERO, -1};
    for (int i = 0; i < s->whole.count; i++) {
        const region_part *part = &s->whole.parts[i];
        surface_distance own;
        if (!distance_find(&part->form, s->spacing * point, s->spacing * reach, &own))
            own = (surface_distance){INFINITY, VEC3_ZERO, -1};
        const double growth = (i + 1) * s->growth;
        own.distance /= s->spacing;
        own.distance -= part->combine == COMBINE_INTERSECT ? -growth : growth;
        if (part->combine == COMBINE_SUBTRACT)
            own = (surface_distance){-own.distance, -own.normal, -1};
        if ((own.distance < all.distance) == (part->combine == COMBINE_ADD)) all = own;
    }
    return all;
}

// Newton's method. At a seam it goes to and fro, and so fails.
static bool descend(const solid_surface *s, vec3 point, double reach, surface_foot *foot)
{
    const bool is_exact = s->whole.count == 1 && !s->whole.parts->form.solid;
    for (int step = 0; step < 8; step++) {
        const surface_distance found = combined_distance(s, point, reach);
        if (!(fabs(found.distance) <= reach)) return false;
        point -= found.distance * found.normal;
        *foot = (surface_foot){point, found.normal};
        if (is_exact || fabs(found.distance) < TOLERANCE) return true;
    }
    return false;
}

bool surface_has(const solid_surface *s, vec3 point, surface_foot *foot)
{
    return descend(s, point, 4 * (s->whole.count + 1) * SURFACE_GROWTH, foot);
}

// Over a gap in a mesh there is no normal, so the way's direction stands for it.
bool surface_cast(const solid_surface *s, vec3 point, vec3 outward, surface_foot *foot)
{
    enum { STEPS = 6 };
    const bool is_inside = surface_holds(s, point);
    const vec3 step = (is_inside ? REACH : -REACH) / STEPS * outward;
    for (int taken = 0; taken < STEPS; taken++, point += step) {
        if (surface_holds(s, point + step) == is_inside) continue;
        const vec3 inside = is_inside ? point : point + step, way = REACH / STEPS * outward;
        const vec3 crossing = inside + surface_crossing(s, inside, inside + way) * way;
        if (!descend(s, crossing, 0.01, foot)) *foot = (surface_foot){crossing, outward};
        return true;
    }
    return false;
}

bool surface_project(const solid_surface *s, vec3 point, vec3 outward, surface_foot *foot)
{
    return descend(s, point, REACH, foot) || surface_cast(s, point, outward, foot);
}

// Picks the one, two or three tangent planes that differ most, and gives their count.
static int pick_planes(const surface_foot *feet, int count, surface_foot picked[3])
{
    double best = CREASE_SINE * CREASE_SINE;
    vec3 along = VEC3_ZERO;
    int found = 1;
    for (int i = 0; i < count; i++)
        for (int j = 0; j < i; j++) {
            const vec3 both = vec3_cross(feet[i].normal, feet[j].normal);
            if (vec3_dot(both, both) <= best) continue;
            best = vec3_dot(both, both);
            along = vec3_normalize(both);
            picked[0] = feet[i], picked[1] = feet[j], found = 2;
        }
    best = CREASE_SINE;
    for (int i = 0; i < count; i++) {
        if (fabs(vec3_dot(feet[i].normal, along)) <= best) continue;
        best = fabs(vec3_dot(feet[i].normal, along));
        picked[2] = feet[i], found = 3;
    }
    return found;
}

// The nearest point that two or three planes share.
static vec3 meet_planes(const surface_foot planes[3], int count, vec3 point)
{
    const vec3 along = vec3_cross(planes[0].normal, planes[1].normal);
    const surface_foot three[] = {planes[0], planes[1],
                                  count == 3 ? planes[2] : (surface_foot){point, along}};
    vec3 shift = VEC3_ZERO;
    for (int i = 0; i < 3; i++)
        shift += vec3_dot(three[i].point - point, three[i].normal) *
                 vec3_cross(three[(i + 1) % 3].normal, three[(i + 2) % 3].normal);
    return point + shift / vec3_dot(along, three[2].normal);
}

static bool project_meeting(const solid_surface *s, const surface_foot planes[3], int count,
                            vec3 point, vec3 outward, surface_foot *foot)
{
    const vec3 met = count > 1 ? meet_planes(planes, count, point) : point;
    return vec3_norm(met - point) <= REACH && surface_project(s, met, outward, foot);
}

// The planes' points close in on where the planes meet. On a smooth surface their normals then come
// to agree. If that takes more than one pass, the edge is rounded so finely that it counts as
// sharp.
bool surface_settle(const solid_surface *s, vec3 point, vec3 outward, const surface_foot *around,
                    int count, surface_site *site)
{
    surface_foot planes[3], closer[3], kept[3], foot;
    count = pick_planes(around, count, planes);
    for (int pass = 0; count > 1 && pass < 2; pass++) {
        while (count > 1 && !project_meeting(s, planes, count, point, outward, &foot)) count--;
        int found = 0;
        for (int i = 0; count > 1 && i < count; i++)
            found += surface_project(s, foot.point + 0.25 * (planes[i].point - foot.point),
                                     planes[i].normal, &closer[found]);
        found = pick_planes(closer, found, kept);
        if (pass > 0 && found < count) break;
        count = found;
        for (int i = 0; count > 1 && i < count; i++) planes[i] = kept[i];
    }
    if (!project_meeting(s, planes, count, point, outward, &foot)) return false;
    *site = (surface_site){foot.point, count, {foot.normal}};
    for (int i = 0; count > 1 && i < count; i++) site->bars[i] = planes[i].normal;
    return true;
}
