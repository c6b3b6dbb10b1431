#include "src/math/dissection.h"

typedef struct {
    int *first, *neighbours; // node n's are from first[n] to first[n + 1]
    bool *is_ordered;
    int *levels; // in the last search; -1 outside it
    int *queue, reached;
    int *order, ordered;
} dissection;

// Breadth first, through the nodes that have no place yet. Returns the last node reached.
static int search_from(dissection *d, int start)
{
    for (int k = 0; k < d->reached; k++) d->levels[d->queue[k]] = -1;
    d->levels[start] = 0;
    d->queue[0] = start;
    d->reached = 1;
    for (int k = 0; k < d->reached; k++) {
        const int node = d->queue[k];
        for (int e = d->first[node]; e < d->first[node + 1]; e++) {
            const int next = d->neighbours[e];
            if (d->is_ordered[next] || d->levels[next] >= 0) continue;
            d->levels[next] = d->levels[node] + 1;
            d->queue[d->reached++] = next;
        }
    }
    return d->queue[d->reached - 1];
}

static bool leads_on(const dissection *d, int node)
{
    for (int e = d->first[node]; e < d->first[node + 1]; e++)
        if (d->levels[d->neighbours[e]] > d->levels[node]) return true;
    return false;
}

// Orders a separator of the start's component: the middle level from one of its far ends, less the
// nodes that touch nothing beyond. Where all are that end's neighbours, it is the end itself.
static void separate(dissection *d, int start)
{
    const int last_level = d->levels[search_from(d, search_from(d, start))];
    int level = d->levels[d->queue[d->reached / 2]];
    if (level == last_level && level > 0) level--;
    for (int k = 0; k < d->reached; k++) {
        const int node = d->queue[k];
        if (d->levels[node] != level || (last_level > 0 && !leads_on(d, node))) continue;
        d->is_ordered[node] = true;
        d->order[d->ordered++] = node;
    }
}

bool dissection_order(int node_count, const graph_edge *edges, int edge_count, arena *scratch,
                      int *order)
{
    dissection d = {.first = ARENA_ZEROED(scratch, int, node_count + 2),
                    .neighbours = ARENA_ARRAY(scratch, int, 2 * edge_count),
                    .is_ordered = ARENA_ZEROED(scratch, bool, node_count),
                    .levels = ARENA_ARRAY(scratch, int, node_count),
                    .queue = ARENA_ARRAY(scratch, int, node_count),
                    .order = order};
    if (!d.first || !d.neighbours || !d.is_ordered || !d.levels || !d.queue) return false;
    for (int e = 0; e < edge_count; e++)
        for (int side = 0; side < 2; side++) d.first[edges[e].ends[side] + 2]++;
    for (int n = 0; n < node_count; n++) {
        d.first[n + 2] += d.first[n + 1];
        d.levels[n] = -1;
    }
    for (int e = 0; e < edge_count; e++)
        for (int side = 0; side < 2; side++)
            d.neighbours[d.first[edges[e].ends[side] + 1]++] = edges[e].ends[!side];
    for (int n = 0; n < node_count; n++)
        while (!d.is_ordered[n]) separate(&d, n);
    return true;
}
