#include "src/geometry/cloud_density.h"

// Keys wrap around after 2^21 blocks along an axis.
enum { KEY_BITS = 21, FIRST_CAPACITY = 64 };
#define FARTHEST_CELL 1e15

static bool grow_table(cloud_density *density, arena *memory)
{
    const cloud_density old = *density;
    density->capacity = old.capacity ? 2 * old.capacity : FIRST_CAPACITY;
    density->keys = key_table_new((size_t)density->capacity, memory);
    density->blocks = ARENA_ARRAY(memory, density_block *, density->capacity);
    if (!density->keys.slots || !density->blocks) return false;
    for (int i = 0; i < old.keys.count; i++)
        density->blocks[key_table_enter(&density->keys, old.keys.keys[i])] = old.blocks[i];
    return true;
}

// With `memory` a missing block is added. NULL if there is no room for it.
static density_block *find_block(cloud_density *density, uint64_t key, arena *memory)
{
    const int number = *key_table_slot(&density->keys, key);
    if (number >= 0) return density->blocks[number];
    if (!memory || (density->keys.count == density->capacity && !grow_table(density, memory)))
        return NULL;
    return density->blocks[key_table_enter(&density->keys, key)] =
               ARENA_ZEROED(memory, density_block, 1);
}

// Gives the first node along each axis.
static void weigh_nodes(vec3 place, density_stencil *stencil, uint64_t first[3])
{
    vec3 f = VEC3_ZERO;
    for (int axis = 0; axis < 3; axis++) {
        const double at = clamp(place[axis], -FARTHEST_CELL, FARTHEST_CELL), base = floor(at - 0.5);
        first[axis] = (uint64_t)(int64_t)base;
        f[axis] = at - base;
    }
    stencil->weights[0] = 0.5 * (1.5 - f) * (1.5 - f);
    stencil->weights[1] = 0.75 - (f - 1) * (f - 1);
    stencil->weights[2] = 0.5 * (f - 0.5) * (f - 0.5);
    stencil->slopes[0] = f - 1.5;
    stencil->slopes[1] = 2 * (1 - f);
    stencil->slopes[2] = f - 0.5;
}

static bool find_nodes(cloud_density *density, vec3 point, density_stencil *stencil, arena *memory)
{
    uint64_t first[3], keys[3][3];
    size_t corners[3][3], places[3][3];
    weigh_nodes(point / density->cell, stencil, first);
    for (int axis = 0; axis < 3; axis++)
        for (int k = 0; k < 3; k++) {
            const uint64_t node = first[axis] + (uint64_t)k;
            keys[axis][k] = node / DENSITY_SIDE % (1U << KEY_BITS) << KEY_BITS * axis;
            corners[axis][k] = (size_t)(keys[axis][k] != keys[axis][0]) << axis;
            places[axis][k] = node % DENSITY_SIDE;
        }
    density_block *blocks[8] = {0};
    double **node = stencil->nodes;
    for (int i = 0; i < 3; i++)
        for (int j = 0; j < 3; j++)
            for (int k = 0; k < 3; k++) {
                density_block **block = &blocks[corners[0][i] + corners[1][j] + corners[2][k]];
                const uint64_t key = keys[0][i] | keys[1][j] | keys[2][k];
                if (!*block) *block = find_block(density, key, memory);
                if (!*block) return false;
                const size_t row = places[0][i] * DENSITY_SIDE + places[1][j];
                *node++ = (*block)->nodes[row * DENSITY_SIDE + places[2][k]];
            }
    return true;
}

void density_stencil_find(const cloud_density *density, vec3 point, density_stencil *stencil)
{
    (void)find_nodes((cloud_density *)density, point, stencil, NULL);
}

static bool spread_cloud(cloud_density *density, int side, arena *memory)
{
    const cloud points = density->clouds[side];
    for (int point = 0; point < points.count; point++) {
        density_stencil stencil;
        if (!find_nodes(density, cloud_point(points, point), &stencil, memory)) return false;
        double *const *node = stencil.nodes;
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++) {
                const double share = stencil.weights[i][0] * stencil.weights[j][1] / points.count;
                for (int k = 0; k < 3; k++) (*node++)[side] += share * stencil.weights[k][2];
            }
    }
    return true;
}

bool cloud_density_measure(cloud body, cloud target, double cell, arena *memory,
                           cloud_density *density)
{
    *density = (cloud_density){.clouds = {body, target}, .cell = cell};
    if (!grow_table(density, memory) || !spread_cloud(density, DENSITY_BODY, memory) ||
        !spread_cloud(density, DENSITY_TARGET, memory))
        return false;
    double square = 0;
    for (int i = 0; i < density->keys.count; i++) {
        const density_block *block = density->blocks[i];
        for (size_t k = 0; k < sizeof block->nodes / sizeof *block->nodes; k++) {
            const double a = block->nodes[k][DENSITY_BODY], b = block->nodes[k][DENSITY_TARGET];
            square += (a - b) * (a - b);
            density->target_square += b * b;
        }
    }
    density->value = sqrt(square / density->target_square);
    return true;
}
