#include "src/geometry/meshing/planar/curve.h"

#include <stdint.h>

#include "src/base/sort.h"

// Each level halves the cells. A double holds all digits of the place.
enum { LEVELS = 26 };

// The curve goes through the quarters in the shape of an arch, and is mirrored about a diagonal in
// the two lower ones, so that each quarter's end meets the next one's start.
static double place_on_curve(uint32_t x, uint32_t y)
{
    uint64_t place = 0;
    for (int level = LEVELS - 1; level >= 0; level--) {
        const uint32_t right = x >> level & 1, upper = y >> level & 1, lower = upper ^ 1;
        place = 4 * place + (3 * right ^ upper);
        const uint32_t change = ((x ^ y) & -lower) ^ -(right & lower);
        x ^= change;
        y ^= change;
    }
    return (double)place;
}

int *curve_order(const vec2 *points, int count, arena *memory)
{
    int *order = ARENA_ARRAY(memory, int, count);
    if (!order || count == 0) return order;
    box2 bounds = box2_around(points[0], 0);
    for (int i = 1; i < count; i++) bounds = box2_join(bounds, box2_around(points[i], 0));
    const double extent = box2_extent(bounds),
                 scale = extent > 0 ? ((1 << LEVELS) - 1) / extent : 0;

    const arena_mark mark = arena_position(memory);
    sort_item *items = ARENA_ARRAY(memory, sort_item, count);
    if (!items) return NULL;
    for (int i = 0; i < count; i++) {
        const vec2 at = vec2_sub(points[i], bounds.low);
        items[i] =
            (sort_item){place_on_curve((uint32_t)(scale * at.x), (uint32_t)(scale * at.y)), i};
    }
    if (!sort_by_key(items, count, memory)) return NULL;
    for (int i = 0; i < count; i++) order[i] = items[i].index;
    arena_rewind(memory, mark);
    return order;
}
