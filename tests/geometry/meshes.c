#include "tests/geometry/meshes.h"

#include "tests/support/testing.h"

void add_triangle(triangle_soup *soup, vec3 a, vec3 b, vec3 c)
{
    soup->triangles = arena_extend(&soup->memory, soup->triangles, soup->count, sizeof(triangle));
    require(soup->triangles, "no memory");
    soup->triangles[soup->count++] = (triangle){{a, b, c}};
}

static void add_quadrangle(triangle_soup *soup, vec3 a, vec3 b, vec3 c, vec3 d)
{
    add_triangle(soup, a, b, c);
    add_triangle(soup, a, c, d);
}

void add_box(triangle_soup *soup, vec3 center, vec3 half, double gap)
{
    for (int axis = 0; axis < 3; axis++)
        for (int sign = -1; sign <= 1; sign += 2) {
            const vec3 middle = center + (double)sign * half * vec3_unit(axis);
            const vec3 u = (double)sign * (half - gap) * vec3_unit((axis + 1) % 3);
            const vec3 v = (half - gap) * vec3_unit((axis + 2) % 3);
            add_quadrangle(soup, middle - u - v, middle + u - v, middle + u + v, middle - u + v);
        }
}

static vec3 torus_point(int around, int across, int sides)
{
    const double a = PI * (around % (2 * sides)) / sides, b = 2 * PI * (across % sides) / sides;
    return vec3_make((1 + 0.4 * cos(b)) * cos(a), (1 + 0.4 * cos(b)) * sin(a), 0.4 * sin(b));
}

void add_torus(triangle_soup *soup, int sides)
{
    for (int i = 0; i < 2 * sides; i++)
        for (int j = 0; j < sides; j++)
            add_quadrangle(soup, torus_point(i, j, sides), torus_point(i + 1, j, sides),
                           torus_point(i + 1, j + 1, sides), torus_point(i, j + 1, sides));
}

void turn_over(triangle *t)
{
    *t = (triangle){{t->corners[0], t->corners[2], t->corners[1]}};
}

solid_mesh_status soup_build(triangle_soup *soup, solid_mesh *mesh)
{
    double *points = ARENA_ARRAY(&soup->memory, double, 9 * soup->count);
    int *indices = ARENA_ARRAY(&soup->memory, int, 3 * soup->count);
    require(points && indices, "no memory");
    for (int i = 0; i < 3 * soup->count; i++) {
        vec3_store(points + 3 * i, soup->triangles[i / 3].corners[i % 3]);
        indices[i] = i;
    }
    return solid_mesh_build(points, 3 * soup->count, indices, soup->count, &soup->memory, mesh);
}
