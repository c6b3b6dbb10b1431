#include "src/sensors/scan/view.h"

#include "src/rigid/ghost.h"

static pb_status pose_ghost(const observed_solver *ghosts, int index, arena *memory,
                            posed_tree *tree, pb_error *error)
{
    const ghost_instance *all = ghosts->instance;
    *tree = (posed_tree){.system = all->systems[index]};
    TRY(ghost_positions(&all->set->items[index], &ghosts->values, &tree->qpos, error));
    return kinematics_compute(tree->system, tree->qpos, NULL, memory, &tree->placed)
               ? PB_OK
               : error_no_memory(error);
}

static void add_targets(scanner_view *view, int t, int own_body)
{
    const posed_tree *tree = &view->trees[t];
    const rigid_description *scene = tree->system->model->scene;
    for (int g = 0; g < scene->geom_count; g++) {
        if (scene->geoms[g].body == own_body || scene->geoms[g].is_unseen) continue;
        const vec3 center = geom_shape(tree->system, &tree->placed, g).position;
        view->targets[view->target_count++] =
            (ray_target){geom_collider(tree->system, &tree->placed, g),
                         center,
                         mat3_apply_transposed(view->eye.rotation, center - view->eye.position),
                         (1 + 1e-6) * geom_radius(tree->system, g),
                         t,
                         g};
    }
}

pb_status view_compute(const scanner *own, const posed_tree *rigid, const observed_solver *ghosts,
                       arena *memory, scanner_view *view, pb_error *error)
{
    const scanner_description *written = own->description;
    const attachment site =
        site_attachment(rigid->system->model, &rigid->system->parameters, written->site.index);
    *view = (scanner_view){
        own,
        {attachment_position(&rigid->placed, site), attachment_rotation(&rigid->placed, site)},
        .trees = ARENA_ARRAY(memory, posed_tree, 1 + written->ghost_count)};
    if (!view->trees) return error_no_memory(error);
    view->trees[0] = *rigid;
    size_t most = (size_t)rigid->system->model->scene->geom_count;
    for (int k = 0; k < written->ghost_count; k++) {
        TRY(pose_ghost(ghosts, written->ghosts[k], memory, &view->trees[k + 1], error));
        most += (size_t)view->trees[k + 1].system->model->scene->geom_count;
    }
    if (!(view->targets = ARENA_ARRAY(memory, ray_target, most))) return error_no_memory(error);
    // A site of the world would otherwise not see the ground.
    add_targets(view, 0, site.body > 0 ? site.body : -1);
    for (int k = 0; k < written->ghost_count; k++) add_targets(view, k + 1, -1);
    return PB_OK;
}

// The cone's nearest point to the ball is on its side, or else its apex.
static bool may_meet_bundle(const ray_bundle *bundle, const ray_target *target)
{
    const vec3 offset = target->offset - bundle->apex;
    const double along = vec3_dot(offset, bundle->axis), reach = target->radius + bundle->radius;
    const double across = vec3_norm(offset - along * bundle->axis);
    const double beyond = across * bundle->cosine - along * bundle->sine;
    const bool is_behind = beyond > 0 && along * bundle->cosine + across * bundle->sine < 0;
    return (is_behind ? vec3_norm(offset) : beyond) <= reach;
}

int view_cast_bundle(const scanner_view *view, int bundle, sighted_ray seen[BUNDLE_RAYS])
{
    const scanner_description *written = view->scanner->description;
    const int first = BUNDLE_RAYS * bundle, count = bundle_end(written, bundle) - first;
    const double near = written->range[0], far = written->range[1];
    for (int k = 0; k < count; k++) {
        const ray own = scanner_ray(written, first + k);
        seen[k] = (sighted_ray){{pose_apply(&view->eye, own.origin + near * own.direction),
                                 mat3_apply(view->eye.rotation, own.direction)},
                                {.distance = far - near},
                                -1,
                                far};
    }
    for (int t = 0; t < view->target_count; t++) {
        const ray_target *target = &view->targets[t];
        if (!may_meet_bundle(&view->scanner->bundles[bundle], target)) continue;
        for (sighted_ray *own = seen; own < seen + count; own++) {
            if (!ray_meets_ball(own->ray, own->hit.distance, target->center, target->radius) ||
                !ray_cast(&target->collider, own->ray, &own->hit))
                continue;
            own->target = t;
            own->distance = near + own->hit.distance;
        }
    }
    return count;
}
