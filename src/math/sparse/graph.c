#include "src/math/sparse/graph.h"

#include "src/math/dissection.h"

// Lists each edge at both ends, at ends[node], unless `neighbours` is NULL, and counts that up.
static void visit_edges(const sparse_graph *graph, int *ends, sparse_neighbour *neighbours)
{
    const sparse_pattern *pattern = graph->pattern;
    for (int row = 0; row < pattern->node_count; row++) {
        if (!free_components(pattern, graph->held, row)) continue;
        for (int entry = pattern->starts[row]; entry < pattern->starts[row + 1]; entry++) {
            const int column = pattern->columns[entry];
            if (column <= row || !free_components(pattern, graph->held, column)) continue;
            if (neighbours) {
                neighbours[ends[row]] = (sparse_neighbour){column, entry};
                neighbours[ends[column]] = (sparse_neighbour){row, entry};
            }
            ends[row]++;
            ends[column]++;
        }
    }
}

// Lists the piece that holds `root`, marks its nodes with `visit`, and returns their count.
static int search_from(const sparse_graph *graph, int root, uint8_t visit, uint8_t *visits,
                       int *queue)
{
    int count = 0;
    queue[count++] = root;
    visits[root] = visit;
    for (int head = 0; head < count; head++)
        for (int k = graph->starts[queue[head]]; k < graph->starts[queue[head] + 1]; k++) {
            const int next = graph->neighbours[k].node;
            if (visits[next] == visit) continue;
            visits[next] = visit;
            queue[count++] = next;
        }
    return count;
}

bool sparse_graph_fill(sparse_graph *graph, const sparse_pattern *pattern, const uint8_t *held,
                       arena *scratch)
{
    const int count = pattern->node_count;
    *graph = (sparse_graph){
        pattern,
        held,
        .starts = ARENA_ZEROED(scratch, int, (size_t)count + 2),
        .neighbours = ARENA_ARRAY(scratch, sparse_neighbour, 2 * (pattern->starts[count] - count)),
        .order = ARENA_ARRAY(scratch, int, count),
    };
    uint8_t *visits = ARENA_ZEROED(scratch, uint8_t, count);
    if (scratch->failed) return false;
    visit_edges(graph, graph->starts + 2, NULL);
    for (int node = 0; node < count; node++) graph->starts[node + 2] += graph->starts[node + 1];
    visit_edges(graph, graph->starts + 1, graph->neighbours);

    // Each search starts where the last one ended, which finds an end of the piece.
    for (int node = 0; node < count; node++) {
        if (visits[node] || !free_components(pattern, held, node)) continue;
        int *queue = graph->order + graph->free_count, size = 0;
        for (uint8_t visit = 1; visit <= 3; visit++)
            size = search_from(graph, size ? queue[size - 1] : node, visit, visits, queue);
        graph->free_count += size;
    }
    return true;
}

int *dissected_order(const sparse_graph *graph, arena *scratch)
{
    const int count = graph->pattern->node_count;
    graph_edge *edges = ARENA_ARRAY(scratch, graph_edge, graph->starts[count] / 2);
    int *order = ARENA_ARRAY(scratch, int, count), *reversed = ARENA_ARRAY(scratch, int, count);
    if (scratch->failed) return NULL;
    int edge_count = 0;
    for (int node = 0; node < count; node++)
        for (int k = graph->starts[node]; k < graph->starts[node + 1]; k++)
            if (graph->neighbours[k].node > node)
                edges[edge_count++] = (graph_edge){{node, graph->neighbours[k].node}};
    if (!dissection_order(count, edges, edge_count, scratch, order)) return NULL;
    for (int k = 0; k < count; k++) reversed[k] = order[count - 1 - k];
    return reversed;
}
