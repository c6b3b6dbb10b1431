#include "src/geometry/region.h"

void region_part_bound(region_part *part)
{
    const vec3 size = part->form.shape.size;
    switch (part->form.type) {
    case SHAPE_SPHERE: part->upper = vec3_make(size[0], size[0], size[0]); break;
    case SHAPE_CAPSULE: part->upper = vec3_make(size[0], size[0], size[0] + size[1]); break;
    case SHAPE_CYLINDER: part->upper = vec3_make(size[0], size[0], size[1]); break;
    default: part->upper = size;
    }
    part->lower = -part->upper;
    if (part->form.type == SHAPE_MESH) {
        part->lower = part->form.solid->lower;
        part->upper = part->form.solid->upper;
    }
    part->lower -= part->margin * vec3_make(1, 1, 1);
    part->upper += part->margin * vec3_make(1, 1, 1);
}

static bool part_distance(const region_part *part, vec3 point, double reach,
                          surface_distance *found)
{
    const bool is_reached = distance_find(&part->form, point, reach + part->margin, found);
    found->distance -= part->margin;
    return is_reached;
}

// The point is in the part's frame.
static bool holds_own(const region_part *part, vec3 point)
{
    if (wide_any((point < part->lower) | (point > part->upper))) return false;
    const shape *placed = &part->form.shape;
    if (part->margin > 0)
        return part_distance(part, placed->position + mat3_apply(placed->axes, point), 0,
                             &(surface_distance){0});
    const vec3 size = placed->size;
    switch (part->form.type) {
    case SHAPE_BOX: return true;
    case SHAPE_MESH: return solid_mesh_contains(part->form.solid, point);
    case SHAPE_ELLIPSOID: return vec3_norm(point / (size + (wide){0, 0, 0, 1})) <= 1;
    case SHAPE_CAPSULE: point[2] -= clamp(point[2], -size[1], size[1]); break;
    case SHAPE_CYLINDER: point[2] = 0; break;
    default: break;
    }
    return vec3_dot(point, point) <= size[0] * size[0];
}

bool region_part_holds(const region_part *part, vec3 point)
{
    return holds_own(
        part, mat3_apply_transposed(part->form.shape.axes, point - part->form.shape.position));
}

static double reach_of_mesh(const region_part *part, vec3 along)
{
    double most = -INFINITY;
    for (size_t i = 0; i < (size_t)part->vertex_count; i++)
        most = larger(most, vec3_dot(along, vec3_load(part->vertices + 3 * i)));
    return most;
}

static double reach_own(const region_part *part, vec3 along)
{
    const vec3 size = part->form.shape.size;
    switch (part->form.type) {
    case SHAPE_SPHERE: return size[0] * vec3_norm(along);
    case SHAPE_CAPSULE: return size[0] * vec3_norm(along) + size[1] * fabs(along[2]);
    case SHAPE_CYLINDER: return size[0] * hypot(along[0], along[1]) + size[1] * fabs(along[2]);
    case SHAPE_ELLIPSOID: return vec3_norm(size * along);
    case SHAPE_MESH: return reach_of_mesh(part, along);
    default: return vec3_dot(size, wide_absolute(along));
    }
}

double region_part_reach(const region_part *part, vec3 direction)
{
    return vec3_dot(part->form.shape.position, direction) + part->margin * vec3_norm(direction) +
           reach_own(part, mat3_apply_transposed(part->form.shape.axes, direction));
}

// The last part from `first` on that adds the point or takes it away, or NO_PART.
static int last_word(region whole, int first, vec3 point)
{
    for (int i = whole.count - 1; i >= first; i--) {
        const region_part *part = &whole.parts[i];
        if (part->combine != COMBINE_NOTHING &&
            region_part_holds(part, point) != (part->combine == COMBINE_INTERSECT))
            return i;
    }
    return NO_PART;
}

int region_owner(region whole, vec3 point)
{
    const int last = last_word(whole, 0, point);
    return last != NO_PART && whole.parts[last].combine == COMBINE_ADD ? last : NO_PART;
}

double region_clearance(region whole, vec3 point)
{
    double least = INFINITY;
    for (const region_part *part = whole.parts; part < whole.parts + whole.count; part++) {
        surface_distance found;
        if (part->combine != COMBINE_NOTHING && part_distance(part, point, least, &found))
            least = smaller(least, fabs(found.distance));
    }
    return least;
}

bool region_may_own(region whole, int part, vec3 centre, double radius)
{
    for (int i = part; i < whole.count; i++) {
        const collider *form = &whole.parts[i].form;
        const combination combine = whole.parts[i].combine;
        if (combine == COMBINE_NOTHING || (form->solid && form->solid->gap_count)) continue;
        surface_distance found;
        const bool is_reached = part_distance(&whole.parts[i], centre, radius, &found);
        const bool must_reach = i == part || combine == COMBINE_INTERSECT;
        if (must_reach ? !is_reached : is_reached && found.distance < -radius) return false;
    }
    return true;
}

// A seam may be nearer than a true face of the same part, so the search steps back from it.
static bool find_face(region whole, const region_part *part, vec3 point, double reach,
                      surface_distance *found)
{
    const bool may_have_seams = whole.count > 1 || part->form.solid;
    vec3 probe = point;
    for (int seams = 0; seams < 3; seams++) {
        if (!part_distance(part, probe, reach, found) || found->distance < -reach) return false;
        if (found->distance > 0) *found = (surface_distance){-found->distance, -found->normal, 0};
        found->distance += vec3_dot(found->normal, point - probe);
        if (found->distance > 0) return false;
        const vec3 beyond = point + (0.05 * reach - found->distance) * found->normal;
        if (!may_have_seams || region_owner(whole, beyond) == NO_PART) return true;
        probe -= 0.5 * reach * found->normal;
    }
    return false;
}

bool region_find_surface(region whole, vec3 point, double reach, surface_distance *found)
{
    found->distance = -INFINITY;
    for (const region_part *part = whole.parts; part < whole.parts + whole.count; part++) {
        surface_distance face;
        if (part->combine != COMBINE_NOTHING && find_face(whole, part, point, reach, &face) &&
            face.distance > found->distance)
            *found = face;
    }
    return found->distance >= -reach;
}

static bool are_apart(const region_part *a, const region_part *b)
{
    const mat3 first = a->form.shape.axes, second = b->form.shape.axes;
    const vec3 directions[] = {
        first.x,  first.y,  first.z, b->form.shape.position - a->form.shape.position,
        second.x, second.y, second.z};
    for (size_t i = 0; i < sizeof directions / sizeof *directions; i++)
        for (int sign = -1; sign <= 1; sign += 2) {
            const vec3 along = (double)sign * directions[i];
            if (region_part_reach(a, along) < -region_part_reach(b, -along)) return true;
        }
    return false;
}

static bool keeps_all(region whole, int index)
{
    for (int i = index + 1; i < whole.count; i++) {
        const region_part *later = &whole.parts[i];
        if (later->combine == COMBINE_NOTHING) continue;
        if (later->combine == COMBINE_INTERSECT || !are_apart(&whole.parts[index], later))
            return false;
    }
    return true;
}

// Narrows a box along a part's axes to what the later parts that intersect leave of it.
static void narrow_bounds(region whole, int index, vec3 *lower, vec3 *upper)
{
    const shape *placed = &whole.parts[index].form.shape;
    for (const region_part *later = whole.parts + index; later < whole.parts + whole.count; later++)
        for (int i = 0; i < 3 && later->combine == COMBINE_INTERSECT; i++) {
            const vec3 axis = mat3_apply(placed->axes, vec3_unit(i));
            const double offset = vec3_dot(placed->position, axis);
            (*lower)[i] = larger((*lower)[i], -region_part_reach(later, -axis) - offset);
            (*upper)[i] = smaller((*upper)[i], region_part_reach(later, axis) - offset);
        }
}

static bool knows_volume(const region_part *part)
{
    return !part->form.solid && part->margin == 0;
}

// [m^3] that a part owns, counted at the points n (1/g, 1/g^2, 1/g^3) mod 1 of its bounds, where
// g^4 = g + 1. They cover a box more evenly than random points do.
static double owned_volume(region whole, int index)
{
    enum { ENOUGH_OWNED = 1 << 15, MOST_POINTS = 1 << 19 };
    const region_part *part = &whole.parts[index];
    vec3 lower = part->lower, upper = part->upper;
    narrow_bounds(whole, index, &lower, &upper);
    if (wide_any(lower > upper)) return 0;
    const double g = 1.2207440846057596;
    const vec3 stride = vec3_make(1 / g, 1 / (g * g), 1 / (g * g * g)), extent = upper - lower;
    vec3 at = vec3_make(0.5, 0.5, 0.5);
    int n = 0, inside = 0, owned = 0;
    for (; n < MOST_POINTS && owned < ENOUGH_OWNED; n++) {
        at += stride;
        at = wide_select(at >= 1, at - 1, at);
        const vec3 own = lower + at * extent;
        if (!holds_own(part, own)) continue;
        inside++;
        const vec3 point = part->form.shape.position + mat3_apply(part->form.shape.axes, own);
        owned += last_word(whole, index + 1, point) == NO_PART;
    }
    if (owned == 0) return 0;
    const double counted = extent[0] * extent[1] * extent[2] * inside / n;
    // The part's own figure is the better one, unless it is off by more than the count can be.
    const bool is_whole = !wide_any((lower != part->lower) | (upper != part->upper));
    const bool agrees = knows_volume(part) || fabs(part->volume / counted - 1) < 2 / sqrt(inside);
    return (is_whole && agrees ? part->volume : counted) * ((double)owned / inside);
}

double region_volume(region whole)
{
    double volume = 0;
    for (int i = 0; i < whole.count; i++) {
        const region_part *part = &whole.parts[i];
        if (part->combine != COMBINE_ADD) continue;
        volume += knows_volume(part) && keeps_all(whole, i) ? part->volume : owned_volume(whole, i);
    }
    return volume;
}
