#include "src/geometry/contact/prism.h"

// The faces are the top, the bottom, and the sides from each node to the next.
static const int FIRST_CORNERS[] = {0, 3, 6, 10, 14, 18};
static const int CORNERS[] = {0, 1, 2, 3, 5, 4, 0, 3, 4, 1, 1, 4, 5, 2, 2, 5, 3, 0};
static const int FIRST_LINKS[] = {0, 3, 6, 9, 12, 15, 18};
static const hull_link LINKS[] = {{1, 0}, {3, 2}, {2, 4}, {2, 0}, {0, 2}, {4, 3},
                                  {0, 0}, {1, 3}, {5, 4}, {5, 1}, {4, 2}, {0, 4},
                                  {3, 1}, {1, 2}, {5, 3}, {4, 1}, {2, 3}, {3, 4}};

void prism_fill(prism *p, const collider *terrain, int triangle)
{
    const height_field *field = terrain->field;
    vec3 *v = p->vertices;
    height_field_triangle(field, triangle, p->nodes);
    for (int i = 0; i < 3; i++) {
        v[i] = height_field_vertex(field, p->nodes[i]);
        v[i + 3] = vec3_make(v[i][0], v[i][1], -field->size[3]);
    }
    vec3 high = v[triangle % 2 ? 1 : 2]; // across the cell from the first node
    high[2] = larger(v[0][2], larger(v[1][2], v[2][2]));
    p->hull = (hull){.vertex_count = 6,
                     .face_count = 5,
                     .vertices = v,
                     .normals = p->normals,
                     .first_corners = FIRST_CORNERS,
                     .corners = CORNERS,
                     .first_links = FIRST_LINKS,
                     .links = LINKS,
                     .center = (high + v[3]) / 2,
                     .extent = (high - v[3]) / 2};
    for (int i = 0; i < 6; i++) v[i] -= p->hull.center;
    for (int f = 0; f < 5; f++) {
        const int *c = CORNERS + FIRST_CORNERS[f];
        p->normals[f] = vec3_normalize(vec3_cross(v[c[1]] - v[c[0]], v[c[2]] - v[c[0]]));
    }
    const shape *frame = &terrain->shape;
    const vec3 position = frame->position + mat3_apply(frame->axes, p->hull.center);
    p->collider = (collider){{position, frame->axes, {1, 1, 1, 0}}, SHAPE_MESH, .hull = &p->hull};
}
