// Which contacts there are, and which of them make the hull, is constant between its jumps.
#include "adjoint/sensors/thermal/patch.h"

typedef struct {
    const thermal_patch *patch;
    touch *points; // the contacts' cotangents
    double *depths;
    vec3 *overlaps;
    vec3 middle, middle_overlap, normal;
    double depth_sum, hull_area, area, excess;
} patch_pass;

static void resistance_adjoint(patch_pass *bar, double resistance_bar, const posed_tree *tree,
                               const posed_tree_bar *tree_bar, const adjoint_context *context)
{
    const thermal_patch *patch = bar->patch;
    for (int side = 0; side < 2 && resistance_bar != 0; side++) {
        const thermal_part *part = patch->parts[side];
        const size_t at = part->properties[THERMAL_CONDUCTIVITY];
        const double conductivity = context->values.of[PB_PARAMETER][at];
        const double length = patch->lengths[side], length_bar = resistance_bar / conductivity;
        context->bar.of[PB_PARAMETER][at] -= length_bar * length / conductivity;
        if (part->is_unbounded) {
            bar->area += length_bar * length / (2 * patch->area);
            continue;
        }
        const vec3 reach_bar = length_bar / length * cell_reach(part, tree, patch->normal);
        const vec3 normal_bar =
            mat3_apply(tree->placed.poses[part->body].rotation, part->half_cell * reach_bar);
        bar->normal += normal_bar;
        tree_bar->placed.poses[part->body].angular += vec3_cross(normal_bar, patch->normal);
    }
}

static void triangle_adjoint(patch_pass *bar, int a, int b, double area_bar)
{
    const thermal_patch *patch = bar->patch;
    const vec3 doubled = fan_triangle(patch, a, b);
    if (!(vec3_norm(doubled) > 0)) return;
    vec3 a_bar = VEC3_ZERO, b_bar = VEC3_ZERO;
    vec3_cross_adjoint(patch->contacts[a].point.position - patch->middle,
                       patch->contacts[b].point.position - patch->middle,
                       area_bar / 2 * vec3_normalize(doubled), &a_bar, &b_bar);
    bar->points[a].position += a_bar;
    bar->points[b].position += b_bar;
    bar->middle -= a_bar + b_bar;
}

static void sites_adjoint(patch_pass *bar, const patch_site *sites_bar)
{
    const thermal_patch *patch = bar->patch;
    const int each = patch->divisions * patch->divisions;
    for (int s = 0; s < patch->site_count; s++) {
        const patch_site *site = &patch->sites[s];
        bar->points[site->a].position += site->shares[0] * sites_bar[s].position;
        bar->points[site->b].position += site->shares[1] * sites_bar[s].position;
        bar->overlaps[site->a] += site->shares[0] * sites_bar[s].overlap;
        bar->overlaps[site->b] += site->shares[1] * sites_bar[s].overlap;
        const double rest = 1 - site->shares[0] - site->shares[1];
        bar->middle += rest * sites_bar[s].position;
        bar->middle_overlap += rest * sites_bar[s].overlap;
        if (site->a != site->b) continue;
        bar->excess += patch->depths[site->a] * sites_bar[s].area;
        bar->depths[site->a] += patch->excess * sites_bar[s].area;
    }
    bar->hull_area = bar->area;
    if (patch->excess >= 0) {
        bar->excess += patch->depth_sum * bar->area;
        bar->hull_area -= bar->excess / patch->depth_sum;
        bar->depth_sum = patch->excess * bar->area +
                         bar->excess * patch->hull_area / (patch->depth_sum * patch->depth_sum);
    }
    for (int k = 0; k < patch->hull_count; k++) {
        double area_bar = bar->hull_area;
        for (int s = k * each; s < (k + 1) * each; s++)
            area_bar += sites_bar[s].area * 2 *
                        (patch->sites[s].shares[0] + patch->sites[s].shares[1]) / each;
        triangle_adjoint(bar, patch->hull[k], patch->hull[(k + 1) % patch->hull_count], area_bar);
    }
    for (int k = 0; k < patch->hull_count; k++) {
        bar->points[patch->hull[k]].position += bar->middle / patch->hull_count;
        bar->overlaps[patch->hull[k]] += bar->middle_overlap / patch->hull_count;
    }
}

static void radius_adjoint(const thermal_patch *patch, const rigid_system *system,
                           double radius_bar, const rigid_parameters *p_bar)
{
    const geom_pair geoms = patch->contacts->geoms;
    for (int side = 0; side < 2; side++) {
        const vec3 weights = radius_weights(system->model->scene, geoms, side);
        const int at = 3 * (side ? geoms.second : geoms.first);
        const double own = vec3_dot(weights, vec3_load(system->parameters.geom_size + at));
        if (own > TINY)
            vec3_add_to(p_bar->geom_size + at,
                        radius_bar * (patch->radius / own) * (patch->radius / own) * weights);
    }
}

static void contacts_adjoint(const patch_pass *bar, const posed_tree *tree,
                             const posed_tree_bar *tree_bar)
{
    const thermal_patch *patch = bar->patch;
    const geom_pair geoms = patch->contacts->geoms;
    const vec3 sum_bar = normalize_adjoint(patch->normal_sum, bar->normal);
    double margin_bar = 0;
    for (int k = 0; k < patch->count; k++) {
        if (patch->depths[k] == 0) continue;
        const touch *point = &patch->contacts[k].point;
        const double depth_bar = bar->depths[k] + bar->depth_sum + vec3_dot(sum_bar, point->normal);
        bar->points[k].normal = patch->depths[k] * sum_bar - point->distance / 2 * bar->overlaps[k];
        bar->points[k].distance = -depth_bar - vec3_dot(bar->overlaps[k], point->normal) / 2;
        margin_bar += depth_bar;
        geom_touch_adjoint(tree->system, &tree->placed, geoms, point, bar->points[k], VEC3_ZERO,
                           &tree_bar->placed, tree_bar->system);
    }
    const rigid_parameters *p_bar = &tree_bar->system->parameters;
    if (geoms.pair >= 0) {
        p_bar->pair_margin[geoms.pair] += margin_bar;
        return;
    }
    p_bar->geom_margin[geoms.first] += margin_bar;
    p_bar->geom_margin[geoms.second] += margin_bar;
}

bool patch_adjoint(const thermal_model *model, const thermal_patch *patch, thermal_patch_bar bar,
                   const posed_tree *tree, const posed_tree_bar *tree_bar,
                   const adjoint_context *context)
{
    patch_pass pass = {patch, ARENA_ZEROED(context->scratch, touch, patch->count),
                       ARENA_ZEROED(context->scratch, double, patch->count),
                       .overlaps = ARENA_ZEROED(context->scratch, vec3, patch->count)};
    if (!pass.points || !pass.depths || !pass.overlaps) return false;
    resistance_adjoint(&pass, bar.resistance, tree, tree_bar, context);
    sites_adjoint(&pass, bar.sites);
    const double weight = context->values.of[PB_PARAMETER][model->depth_weight];
    context->bar.of[PB_PARAMETER][model->depth_weight] += 2 * PI * patch->radius * pass.excess;
    radius_adjoint(patch, tree->system, 2 * PI * weight * pass.excess,
                   &tree_bar->system->parameters);
    contacts_adjoint(&pass, tree, tree_bar);
    return true;
}
