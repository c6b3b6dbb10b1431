#include "src/sensors/thermal/patch.h"

#include "src/rigid/material.h"

enum { MOST_DIVISIONS = 64 };

static bool is_round(shape_type type)
{
    return type >= SHAPE_SPHERE && type <= SHAPE_CYLINDER;
}

vec3 radius_weights(const rigid_description *scene, geom_pair geoms, int side)
{
    const shape_type own = scene->geoms[side ? geoms.second : geoms.first].type;
    const shape_type other = scene->geoms[side ? geoms.first : geoms.second].type;
    if (own <= SHAPE_HEIGHT_FIELD || (!is_round(own) && is_round(other))) return VEC3_ZERO;
    return is_round(own) && own != SHAPE_ELLIPSOID ? vec3_unit(0) : vec3_make(1, 1, 1) / 3;
}

// Curvatures add.
static double pair_radius(const rigid_system *system, geom_pair geoms)
{
    double curvature = 0;
    for (int side = 0; side < 2; side++) {
        const vec3 weights = radius_weights(system->model->scene, geoms, side);
        const double *size = system->parameters.geom_size + 3 * (side ? geoms.second : geoms.first);
        if (weights[0] > 0) curvature += 1 / larger(vec3_dot(weights, vec3_load(size)), TINY);
    }
    return 1 / curvature;
}

static bool turns_left(const thermal_patch *patch, int a, int b, int c)
{
    const vec3 start = patch->contacts[a].point.position;
    const vec3 first = patch->contacts[b].point.position - start;
    const vec3 second = patch->contacts[c].point.position - start;
    return vec3_dot(vec3_cross(first, second), patch->normal) >
           1e-9 * vec3_norm(first) * vec3_norm(second);
}

// Andrew's monotone chain, across the normal. Its axis is askew, so that boxes do not tie on it.
static bool find_hull(thermal_patch *patch, arena *scratch)
{
    const mat3 axes = touch_axes(patch->normal, vec3_make(0.53, 0.69, 0.49));
    sort_item *order = ARENA_ARRAY(scratch, sort_item, patch->count);
    int *chain = patch->hull = ARENA_ARRAY(scratch, int, 2 * patch->count), count = 0, size = 0;
    if (!order || !chain) return false;
    for (int k = 0; k < patch->count; k++)
        if (patch->depths[k] > 0)
            order[count++] = (sort_item){vec3_dot(axes.y, patch->contacts[k].point.position), k};
    if (count < 3) return true;
    if (!sort_by_key(order, count, scratch)) return false;
    for (int k = 0, least = 2; k < 2 * count - 1; k++) {
        if (k == count) least = size + 1;
        const int next = order[k < count ? k : 2 * count - 2 - k].index;
        while (size >= least && !turns_left(patch, chain[size - 2], chain[size - 1], next)) size--;
        chain[size++] = next;
    }
    patch->hull_count = size > 3 ? size - 1 : 0;
    return true;
}

static void add_site(thermal_patch *patch, int a, int b, double first, double second, double area)
{
    const contact *ends[2] = {&patch->contacts[a], &patch->contacts[b]};
    const double rest = 1 - first - second;
    patch->sites[patch->site_count++] = (patch_site){
        rest * patch->middle + first * ends[0]->point.position + second * ends[1]->point.position,
        rest * patch->middle_overlap + first * contact_overlap(ends[0]) +
            second * contact_overlap(ends[1]),
        a,
        b,
        {first, second},
        area};
}

// Gauss's two points in each of n / 2 equal parts of [0, 1].
static double gauss_place(int i, int n)
{
    return ((i & ~1) + 1 + (i & 1 ? 1 : -1) / sqrt(3)) / n;
}

// n x n sites, outwards and across. Their places are irrational, so on a face that is covered none
// lies on the kink that the weights have at a cell's centre.
static void add_triangle(thermal_patch *patch, int a, int b)
{
    const int n = patch->divisions;
    const double area = vec3_norm(fan_triangle(patch, a, b)) / 2;
    patch->hull_area += area;
    for (int i = 0; i < n; i++)
        for (int j = 0; j < n; j++) {
            const double out = gauss_place(i, n), across = gauss_place(j, n);
            add_site(patch, a, b, out * across, out * (1 - across), area * 2 * out / (n * n));
        }
}

// Along a side of a part's face, two sites for each cell: the cells then share it within about 1%.
static int count_divisions(const thermal_patch *patch, const posed_tree *tree)
{
    int most = 1;
    for (int side = 0; side < 2; side++) {
        const thermal_part *part = patch->parts[side];
        const vec3 normal =
            mat3_apply_transposed(tree->placed.poses[part->body].rotation, patch->normal);
        for (int axis = 0; axis < 3; axis++)
            if (fabs(normal[axis]) < 0.9 && part->cells[axis] > most) most = part->cells[axis];
    }
    return 2 * most < MOST_DIVISIONS ? 2 * most : MOST_DIVISIONS;
}

static bool place_sites(thermal_patch *patch, double depth_weight, arena *scratch)
{
    const int n = patch->divisions;
    patch->sites = ARENA_ARRAY(scratch, patch_site, patch->count + n * n * patch->hull_count);
    if (!patch->sites) return false;
    for (int k = 0; k < patch->hull_count; k++) {
        patch->middle += patch->contacts[patch->hull[k]].point.position / patch->hull_count;
        patch->middle_overlap +=
            contact_overlap(&patch->contacts[patch->hull[k]]) / patch->hull_count;
    }
    for (int k = 0; k < patch->hull_count; k++)
        add_triangle(patch, patch->hull[k], patch->hull[(k + 1) % patch->hull_count]);
    patch->excess = 2 * PI * patch->radius * depth_weight - patch->hull_area / patch->depth_sum;
    patch->area = patch->hull_area + larger(patch->excess, 0) * patch->depth_sum;
    for (int k = 0; k < patch->count && patch->excess >= 0; k++)
        if (patch->depths[k] > 0) add_site(patch, k, k, 1, 0, patch->excess * patch->depths[k]);
    return true;
}

// Leaves a patch that nothing crosses without sites.
static bool measure_patch(const thermal_model *model, const double *parameters,
                          const posed_tree *tree, arena *scratch, thermal_patch *patch)
{
    const double margin = contact_margin(&tree->system->parameters, patch->contacts->geoms);
    if (!(patch->depths = ARENA_ARRAY(scratch, double, patch->count))) return false;
    for (int k = 0; k < patch->count; k++) {
        const touch *point = &patch->contacts[k].point;
        patch->depth_sum += patch->depths[k] = larger(margin - point->distance, 0);
        patch->normal_sum += patch->depths[k] * point->normal;
    }
    if (!(vec3_norm(patch->normal_sum) > TINY)) return true;
    patch->normal = vec3_normalize(patch->normal_sum);
    patch->radius = pair_radius(tree->system, patch->contacts->geoms);
    patch->divisions = count_divisions(patch, tree);
    if (!find_hull(patch, scratch) || !place_sites(patch, parameters[model->depth_weight], scratch))
        return false;
    for (int side = 0; side < 2; side++) {
        const thermal_part *part = patch->parts[side];
        patch->lengths[side] = part->is_unbounded
                                   ? HALF_SPACE_SHARE * sqrt(patch->area)
                                   : vec3_norm(cell_reach(part, tree, patch->normal));
        patch->resistance +=
            patch->lengths[side] / parameters[part->properties[THERMAL_CONDUCTIVITY]];
    }
    return true;
}

pb_status patches_find(const thermal_model *model, const double *parameters, const posed_tree *tree,
                       arena *scratch, patch_list *patches, pb_error *error)
{
    const geom_description *geoms = tree->system->model->scene->geoms;
    contact_list found;
    TRY(collision_find(tree->system, &tree->placed, scratch, scratch, &found, error));
    *patches = (patch_list){ARENA_ARRAY(scratch, thermal_patch, found.count), 0};
    if (!patches->items) return error_no_memory(error);
    for (int first = 0, end = 0; first < found.count; first = end) {
        const geom_pair pair = found.items[first].geoms;
        while (end < found.count && memcmp(&found.items[end].geoms, &pair, sizeof pair) == 0) end++;
        const thermal_part *a = &model->parts[model->part_of_body[geoms[pair.first].body]];
        const thermal_part *b = &model->parts[model->part_of_body[geoms[pair.second].body]];
        if (a == b || (a->is_held && b->is_held)) continue;
        thermal_patch *patch = &patches->items[patches->count];
        *patch = (thermal_patch){found.items + first, end - first, .parts = {a, b}};
        if (!measure_patch(model, parameters, tree, scratch, patch)) return error_no_memory(error);
        patches->count += patch->site_count > 0;
    }
    return PB_OK;
}
