// Which geom a ray meets, and on which patch, is constant between its jumps.
#include "adjoint/sensors/scan/solver.h"

#include "adjoint/geometry/ray.h"
#include "adjoint/rigid/attachment.h"
#include "adjoint/rigid/ghost.h"
#include "adjoint/sensors/posed.h"
#include "src/sensors/scan/view.h"

typedef struct {
    const scanner_view *view;
    const double *distances_bar, *points_bar;
    posed_tree_bar *trees_bar;
    collider_bar *targets_bar;
    vec3 position_bar, turn_bar; // of the eye
} scan_pass;

static bool has_cotangent(const scan_pass *pass, int bundle)
{
    const int end = bundle_end(pass->view->scanner->description, bundle);
    for (size_t i = (size_t)bundle * BUNDLE_RAYS; i < (size_t)end; i++)
        if (pass->distances_bar[i] != 0 || wide_any(vec3_load(pass->points_bar + 3 * i) != 0))
            return true;
    return false;
}

static void bundle_adjoint(scan_pass *pass, int bundle)
{
    const scanner_view *view = pass->view;
    sighted_ray seen[BUNDLE_RAYS];
    const int count = view_cast_bundle(view, bundle, seen);
    for (int k = 0; k < count; k++) {
        const size_t i = (size_t)bundle * BUNDLE_RAYS + (size_t)k;
        const sighted_ray *own = &seen[k];
        const vec3 point_bar = vec3_load(pass->points_bar + 3 * i);
        ray ray_bar = {point_bar, own->hit.distance * point_bar};
        const ray_hit hit_bar = {.distance = pass->distances_bar[i] +
                                             vec3_dot(point_bar, own->ray.direction)};
        if (own->target >= 0 && hit_bar.distance != 0) {
            collider_bar *target_bar = &pass->targets_bar[own->target];
            ray_cast_adjoint(&view->targets[own->target].collider, own->ray, &own->hit, &hit_bar,
                             &ray_bar, &target_bar->shape, target_bar->field);
        }
        pass->position_bar += ray_bar.origin;
        pass->turn_bar += vec3_cross(own->ray.origin - view->eye.position, ray_bar.origin) +
                          vec3_cross(own->ray.direction, ray_bar.direction);
    }
}

static bool begin_pass(scan_pass *pass, const posed_tree_bar *rigid_bar,
                       const adjoint_context *context)
{
    const scanner_view *view = pass->view;
    const scanner_description *written = view->scanner->description;
    pass->trees_bar = ARENA_ARRAY(context->scratch, posed_tree_bar, 1 + written->ghost_count);
    pass->targets_bar = ARENA_ARRAY(context->scratch, collider_bar, view->target_count);
    if (!pass->trees_bar || !pass->targets_bar) return false;
    pass->trees_bar[0] = *rigid_bar;
    for (int k = 0; k < written->ghost_count; k++) {
        const ghost_pass *ghosts = context->also_observed->adjoint;
        pass->trees_bar[k + 1] =
            (posed_tree_bar){kinematics_bar_new(view->trees[k + 1].system->model, context->scratch),
                             &ghosts->bars[written->ghosts[k]]};
    }
    for (int t = 0; t < view->target_count; t++) {
        const ray_target *target = &view->targets[t];
        pass->targets_bar[t] =
            geom_collider_bar(view->trees[target->tree].system->model, target->geom,
                              pass->trees_bar[target->tree].system);
    }
    return !context->scratch->failed;
}

static void view_adjoint(const scan_pass *pass, const observed_adjoint *ghosts)
{
    const scanner_view *view = pass->view;
    const scanner_description *written = view->scanner->description;
    for (int t = 0; t < view->target_count; t++) {
        const ray_target *target = &view->targets[t];
        posed_collider_adjoint(&view->trees[target->tree], target->geom, &target->collider,
                               &pass->targets_bar[t].shape, &pass->trees_bar[target->tree]);
    }
    for (int k = 0; k < written->ghost_count; k++) {
        const posed_tree *tree = &view->trees[k + 1];
        const ghost *own =
            &((const ghost_pass *)ghosts->adjoint)->ghosts.set->items[written->ghosts[k]];
        kinematics_adjoint(
            tree->system, tree->qpos, NULL, &tree->placed, &pass->trees_bar[k + 1].placed,
            ghosts->bar.of[PB_INPUT] + own->offsets[PB_INPUT], NULL, pass->trees_bar[k + 1].system);
    }
    const rigid_system *system = view->trees->system;
    attachment_adjoint(
        system->model, &view->trees->placed,
        site_attachment(system->model, &system->parameters, written->site.index),
        pass->position_bar, pass->turn_bar, &pass->trees_bar->placed,
        site_attachment(system->model, &pass->trees_bar->system->parameters, written->site.index));
}

static pb_status outputs(void *adjoint, const adjoint_context *context, const bool *seeded)
{
    const scanner_set *set = adjoint;
    const observed_adjoint *ghosts = context->also_observed;
    posed_tree rigid;
    posed_tree_bar rigid_bar;
    TRY(pose_rigid_again(context, &rigid, &rigid_bar));
    for (const scanner *own = set->items; own < set->items + set->count; own++) {
        if (!seeded[own->field] && !seeded[own->field + 1]) continue;
        scanner_view view;
        TRY(view_compute(own, &rigid, ghosts ? &ghosts->forward : NULL, context->scratch, &view,
                         context->error));
        const double *values_bar = context->bar.of[PB_OUTPUT];
        scan_pass pass = {&view, values_bar + own->distances,
                          .points_bar = values_bar + own->points};
        if (!begin_pass(&pass, &rigid_bar, context)) return error_no_memory(context->error);
        for (int b = 0; b < own->bundle_count; b++)
            if (has_cotangent(&pass, b)) bundle_adjoint(&pass, b);
        view_adjoint(&pass, ghosts);
    }
    pose_rigid_adjoint(context->observed, &rigid, &rigid_bar);
    return PB_OK;
}

const solver_adjoint scanners_adjoint = {.outputs = outputs};
