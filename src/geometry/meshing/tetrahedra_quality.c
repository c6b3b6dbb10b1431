#include "src/geometry/meshing/tetrahedra.h"
#include "src/geometry/meshing/tetrahedron.h"

tetrahedra_quality tetrahedra_measure(const cell_mesh *mesh)
{
    double least_cosine = 1, greatest_cosine = -1, least_height = INFINITY, volume = 0;
    for (size_t cell = 0; cell < (size_t)mesh->cell_count; cell++) {
        vec3 corners[4];
        for (int k = 0; k < 4; k++)
            corners[k] = vec3_load(mesh->vertices + 3 * (size_t)mesh->cells[4 * cell + k]);
        tetrahedron t = tetrahedron_make(corners[0], corners[1], corners[2], corners[3]);
        volume += t.volume / 6;
        for (int k = 0; k < 4; k++) {
            const double area = vec3_norm(t.areas[k]);
            least_height = smaller(least_height, area > 0 ? t.volume / area : 0);
            if (area > 0) t.areas[k] /= area;
            for (int other = 0; other < k; other++) {
                const double cosine = clamp(-vec3_dot(t.areas[k], t.areas[other]), -1, 1);
                least_cosine = smaller(least_cosine, cosine);
                greatest_cosine = larger(greatest_cosine, cosine);
            }
        }
    }
    return (tetrahedra_quality){acos(greatest_cosine) * (180 / PI), acos(least_cosine) * (180 / PI),
                                least_height, volume};
}
