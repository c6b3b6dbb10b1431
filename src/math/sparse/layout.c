#include "src/math/sparse/layout.h"

// With fewer entries than this a slice is done before a thread has started.
enum { LEAST_SLICE_BLOCKS = 6000, LEAST_SLICE_NUMBERS = 20000 };

// Gives each node its slice, plus the count of slices if it is in the border. False if the slices
// are too thin to keep their borders apart.
static bool try_slices(const sparse_graph *graph, int slice_count, int *groups)
{
    for (int i = 0; i < graph->free_count; i++)
        groups[graph->order[i]] = (int)((long)i * slice_count / graph->free_count);
    for (int i = 0; i < graph->free_count; i++) {
        const int node = graph->order[i], slice = groups[node];
        bool touches_next = false;
        for (int k = graph->starts[node]; k < graph->starts[node + 1]; k++) {
            const int other = groups[graph->neighbours[k].node] % slice_count;
            if (other > slice + 1) return false;
            if (other < slice) groups[node] = slice_count + slice;
            touches_next |= other > slice;
        }
        // Borders come early in their slices, so they are known by now.
        for (int k = graph->starts[node]; touches_next && k < graph->starts[node + 1]; k++)
            if (groups[graph->neighbours[k].node] == slice_count + slice) return false;
        if (touches_next && groups[node] != slice) return false;
    }
    return true;
}

static int choose_slices(const sparse_graph *graph, int *groups)
{
    const int entries = graph->starts[graph->pattern->node_count] / 2;
    const int least = graph->pattern->width == 1 ? LEAST_SLICE_NUMBERS : LEAST_SLICE_BLOCKS;
    int count = MOST_SLICES;
    while (count > 1 && entries / count < least) count /= 2;
    while (!try_slices(graph, count, groups)) count /= 2;
    return count;
}

// Goes through the columns in order, as sparse.c does, so that each row's come out rising.
static void visit_entries(const sparse_graph *graph, const int *nodes, const int *rows, int *ends,
                          int *columns, int *sources)
{
    for (int column = 0; column < graph->free_count; column++) {
        const int node = nodes[column];
        for (int k = graph->starts[node]; k < graph->starts[node + 1]; k++) {
            const sparse_neighbour other = graph->neighbours[k];
            if (rows[other.node] < column) continue;
            const int at = ends[rows[other.node]]++;
            if (!columns) continue;
            columns[at] = column;
            sources[at] = other.node < node ? other.entry : ~other.entry;
        }
    }
}

bool sparse_layout_fill(sparse_layout *layout, const sparse_graph *graph, arena *memory,
                        arena *scratch)
{
    const sparse_pattern *pattern = graph->pattern;
    const int count = graph->free_count, entries = graph->starts[pattern->node_count] / 2;
    int *groups = ARENA_ARRAY(scratch, int, pattern->node_count);
    int *rows = ARENA_ARRAY(scratch, int, pattern->node_count);
    int *nodes = ARENA_ARRAY(memory, int, count), *starts = ARENA_ZEROED(memory, int, count + 2);
    int *columns = ARENA_ARRAY(memory, int, entries), *sources = ARENA_ARRAY(memory, int, entries);
    uint8_t *free = ARENA_ARRAY(memory, uint8_t, count);
    if (memory->failed || scratch->failed) return false;
    *layout = (sparse_layout){pattern,
                              pattern->width,
                              pattern->width == 1 ? 1 : WIDE_LANES,
                              count,
                              choose_slices(graph, groups),
                              .nodes = nodes,
                              .free = free,
                              .starts = starts,
                              .columns = columns,
                              .sources = sources};

    int ends[2 * MOST_SLICES + 1] = {0};
    for (int i = 0; i < count; i++) ends[groups[graph->order[i]] + 1]++;
    for (int group = 0; group < 2 * MOST_SLICES; group++) ends[group + 1] += ends[group];
    memcpy(layout->group_starts, ends, sizeof ends);
    for (int i = 0; i < count; i++) {
        const int node = graph->order[i], row = rows[node] = ends[groups[node]]++;
        nodes[row] = node;
        free[row] = (uint8_t)free_components(pattern, graph->held, node);
    }
    visit_entries(graph, nodes, rows, starts + 2, NULL, NULL);
    for (int row = 0; row < count; row++) starts[row + 2] += starts[row + 1];
    visit_entries(graph, nodes, rows, starts + 1, columns, sources);
    return true;
}
