// Which contacts count, and their order, are constant between their jumps.
#include "adjoint/sensors/contacts.h"

#include "adjoint/sensors/parts.h"
#include "src/sensors/contacts.h"

void touch_sensor_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                          const double *values_bar, const sensed_scene_bar *scene_bar)
{
    const collider zone = site_zone(scene, sensor->object);
    const int body = object_body(scene->system->model, sensor->object);
    for (int k = 0; k < scene->contacts.count; k++)
        if (touch_counts(scene, &zone, body, k))
            scene_bar->contact_loads[k].linear[0] += *values_bar;
}

static void net_contact_adjoint(const sensed_scene *scene, match_list matches, spatial load_bar,
                                vec3 position_bar, const sensed_scene_bar *scene_bar)
{
    const net_contact net = net_contact_of(scene, matches);
    for (int i = 0; i < matches.count; i++)
        position_bar +=
            shifted_contact_adjoint(scene, matches.items[i].contact, net.position,
                                    spatial_scale(matches.items[i].sign, load_bar), scene_bar);
    for (int i = 0; i < matches.count && net.weight > TINY; i++) {
        const int k = matches.items[i].contact;
        const vec3 force = scene->contact_loads[k].linear;
        const double weight = vec3_norm(force);
        if (weight == 0) continue;
        const vec3 offset = scene->contacts.items[k].point.position - net.position;
        scene_bar->contacts[k].point.position += weight / net.weight * position_bar;
        scene_bar->contact_loads[k].linear +=
            vec3_dot(position_bar, offset) / (net.weight * weight) * force;
    }
}

static void slot_adjoint(contact_match match, const vec3 all_bar[CONTACT_PART_COUNT],
                         const sensed_scene_bar *scene_bar)
{
    contact *c_bar = &scene_bar->contacts[match.contact];
    spatial *load_bar = &scene_bar->contact_loads[match.contact];
    load_bar->linear += load_signs(match) * all_bar[CONTACT_FORCE];
    load_bar->angular += load_signs(match) * all_bar[CONTACT_TORQUE];
    c_bar->point.distance += all_bar[CONTACT_DISTANCE][0];
    c_bar->point.position += all_bar[CONTACT_POSITION];
    c_bar->axes.x += match.sign * all_bar[CONTACT_NORMAL];
    c_bar->axes.y += match.sign * all_bar[CONTACT_TANGENT];
}

void contact_sensor_adjoint(const sensed_scene *scene, const sensor_description *sensor,
                            const double *values_bar, const sensed_scene_bar *scene_bar)
{
    const match_list matches = contact_matches(scene, sensor);
    for (int slot = 0; slot < sensor->slot_count && slot < matches.count; slot++) {
        vec3 all_bar[CONTACT_PART_COUNT] = {0};
        values_bar = parts_pack_adjoint(all_bar, sensor->parts, CONTACT_VECTOR_PARTS, values_bar);
        if (sensor->reduction == REDUCE_NET) {
            const spatial load_bar = {all_bar[CONTACT_TORQUE], all_bar[CONTACT_FORCE]};
            net_contact_adjoint(scene, matches, load_bar, all_bar[CONTACT_POSITION], scene_bar);
            return;
        }
        slot_adjoint(matches.items[slot], all_bar, scene_bar);
    }
}
