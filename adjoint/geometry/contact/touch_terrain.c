#include "adjoint/geometry/contact/collide.h"
#include "src/geometry/contact/prism.h"

// The prism's centre cancels between its position and its vertices, so it counts as constant.
void touch_terrain_adjoint(const collider *terrain, const collider *other, const touch *found,
                           touch found_bar, collider_bar *terrain_bar, collider_bar *other_bar)
{
    prism p;
    prism_fill(&p, terrain, found->feature);
    vec3 vertices_bar[6] = {0};
    collider_bar prism_bar = {.vertices = vertices_bar};
    feature_touch_adjoint((const collider *[]){&p.collider, other}, found, found_bar,
                          (collider_bar *[]){&prism_bar, other_bar});

    shape *frame_bar = &terrain_bar->shape;
    frame_bar->position += prism_bar.shape.position;
    frame_bar->axes = mat3_add(mat3_add(frame_bar->axes, prism_bar.shape.axes),
                               mat3_outer(prism_bar.shape.position, p.hull.center));
    for (int i = 0; i < 3; i++) {
        const vec3 below_bar = vertices_bar[i + 3];
        terrain_bar->field.size[3] -= below_bar[2];
        height_field_vertex_adjoint(terrain->field, p.nodes[i],
                                    vertices_bar[i] + vec3_make(below_bar[0], below_bar[1], 0),
                                    terrain_bar->field);
    }
}
