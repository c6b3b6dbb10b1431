#include "src/geometry/meshing/planar/front.h"

// An edge is filed under its middle, at a level whose cells are from 1.5 to 3 times its length or
// size, whichever is more. Since short edges go first, a search meets no level much finer than
// itself.
#define CELL_OVER_EDGE 1.5

static int clamp_index(int index, int count)
{
    return index < 0 ? 0 : index < count ? index : count - 1;
}

static double cells_per_unit(int level)
{
    return (double)(1ULL << level) / 8;
}

static int64_t cell_along(double coordinate, double scale)
{
    return (int64_t)floor(coordinate * scale);
}

static uint64_t cell_key(int level, int64_t x, int64_t y)
{
    return (uint64_t)x * 0x9e3779b97f4a7c15 + (uint64_t)y * 0xc2b2ae3d27d4eb4f +
           (uint64_t)level * 0x165667b19e3779f9;
}

bool front_start(mesh_front *front, int boundary_edges, double spacing, arena *memory)
{
    *front = (mesh_front){.first_free = -1, .spacing = spacing, .memory = memory};
    size_t size = 1024;
    while (size < 4 * (size_t)boundary_edges) size *= 2;
    front->shift = 64 - __builtin_ctzll(size);
    front->slots = ARENA_ARRAY(memory, int, size);
    if (front->slots) memset(front->slots, 0xff, sizeof *front->slots * size);
    memset(front->heads, 0xff, sizeof front->heads);
    return front->slots;
}

// A queue has lengths within a factor of the root of 2, and one is centred on the spacing. So edges
// of about one length go in their order of coming, and the triangles are laid in whole rows.
static void enqueue(mesh_front *front, int index, double length)
{
    const double ratio = front->spacing / length;
    const int queue = clamp_index(4 + ilogb(M_SQRT2 * ratio * ratio), FRONT_QUEUES);
    front->edges[index].next_in_queue = -1;
    if (front->heads[queue] < 0)
        front->heads[queue] = index;
    else
        front->edges[front->tails[queue]].next_in_queue = index;
    front->tails[queue] = index;
    if (queue > front->shortest) front->shortest = queue;
}

bool front_add(mesh_front *front, front_edge edge, double size)
{
    int index = front->first_free;
    if (index >= 0) {
        front->first_free = front->edges[index].next_in_queue;
    } else {
        front->edges = arena_extend(front->memory, front->edges, front->edge_count, sizeof edge);
        if (!front->edges) return false;
        index = front->edge_count++;
    }
    const double length = segment2_length(edge.line);
    edge.level = clamp_index(2 - ilogb(CELL_OVER_EDGE * larger(length, size)), FRONT_LEVELS);
    const double scale = cells_per_unit(edge.level);
    const vec2 middle = segment2_at(edge.line, 0.5);
    edge.cell = cell_key(edge.level, cell_along(middle.x, scale), cell_along(middle.y, scale));
    int *slot = &front->slots[edge.cell >> front->shift];
    edge.next_in_cell = *slot;
    *slot = index;
    front->edges[index] = edge;
    front->level_counts[edge.level]++;
    front->levels |= 1ULL << edge.level;
    enqueue(front, index, length);
    return true;
}

// The edge stays in its queue, and its place is free once it has come to the head.
void front_remove(mesh_front *front, int edge)
{
    front_edge *removed = &front->edges[edge];
    int *link = &front->slots[removed->cell >> front->shift];
    while (*link != edge) link = &front->edges[*link].next_in_cell;
    *link = removed->next_in_cell;
    if (--front->level_counts[removed->level] == 0) front->levels &= ~(1ULL << removed->level);
    removed->level = -1;
}

bool front_take(mesh_front *front, front_edge *taken)
{
    while (front->levels) {
        while (front->heads[front->shortest] < 0) front->shortest--;
        const int index = front->heads[front->shortest];
        *taken = front->edges[index];
        front->heads[front->shortest] = taken->next_in_queue;
        front->edges[index].next_in_queue = front->first_free;
        front->first_free = index;
        if (taken->level < 0) continue;
        front_remove(front, index);
        return true;
    }
    return false;
}

static void list_if_near(mesh_front *front, int edge, box2 box)
{
    front->near[front->near_count] = edge;
    front->near_count += box2_meets(segment2_box(front->edges[edge].line, 0), box);
}

static void gather_level(mesh_front *front, int level, box2 box)
{
    // No point of an edge is further from its middle than a third of a cell.
    const double scale = cells_per_unit(level), reach = 0.51 / CELL_OVER_EDGE / scale;
    const int64_t left = cell_along(box.low.x - reach, scale);
    const int64_t right = cell_along(box.high.x + reach, scale);
    const int64_t bottom = cell_along(box.low.y - reach, scale);
    const int64_t top = cell_along(box.high.y + reach, scale);
    if ((double)(right - left + 1) * (double)(top - bottom + 1) > front->edge_count) {
        for (int edge = 0; edge < front->edge_count; edge++)
            if (front->edges[edge].level == level) list_if_near(front, edge, box);
        return;
    }
    for (int64_t y = bottom; y <= top; y++)
        for (int64_t x = left; x <= right; x++) {
            const uint64_t cell = cell_key(level, x, y);
            for (int edge = front->slots[cell >> front->shift]; edge >= 0;
                 edge = front->edges[edge].next_in_cell)
                if (front->edges[edge].cell == cell && front->edges[edge].level == level)
                    list_if_near(front, edge, box);
        }
}

bool front_gather(mesh_front *front, box2 box)
{
    if (front->near_room <= front->edge_count) {
        front->near_room = 2 * front->edge_count;
        front->near = ARENA_ARRAY(front->memory, int, front->near_room);
        if (!front->near) return false;
    }
    front->near_count = 0;
    for (uint64_t levels = front->levels; levels; levels &= levels - 1)
        gather_level(front, __builtin_ctzll(levels), box);
    return true;
}
