#include "src/math/sparse/unknowns.h"

typedef struct {
    const sparse_graph *graph;
    const int *firsts; // the first unknown of each node
    int *ends;         // of each row
    int *columns, *sources;
} filling;

// Where the caller keeps the number in row i of one node and column j of another.
static int source_of(const sparse_pattern *pattern, int row_node, int i, int column_node, int j)
{
    const int width = pattern->width;
    if (pattern->is_symmetric && row_node > column_node)
        return (sparse_entry(pattern, column_node, row_node) * width + j) * width + i;
    return (sparse_entry(pattern, row_node, column_node) * width + i) * width + j;
}

// Adds a column, which is component j of `node`, to the rows of the node and of its neighbours.
// Without `columns` it only counts.
static void visit_column(const filling *job, int column, int node, int j)
{
    const sparse_graph *graph = job->graph;
    const sparse_pattern *pattern = graph->pattern;
    for (int k = graph->starts[node]; k <= graph->starts[node + 1]; k++) {
        const int other = k < graph->starts[node + 1] ? graph->neighbours[k].node : node;
        const unsigned free = free_components(pattern, graph->held, other);
        for (int i = 0, row = job->firsts[other]; i < pattern->width; i++) {
            if (!(free >> i & 1) || (pattern->is_symmetric && row > column)) continue;
            const int at = job->ends[row++]++;
            if (!job->columns) continue;
            job->columns[at] = column;
            job->sources[at] = source_of(pattern, other, i, node, j);
        }
    }
}

static void visit_columns(const filling *job, const int *places, int count)
{
    const int stride = job->graph->pattern->width == 1 ? 1 : WIDE_LANES;
    for (int column = 0; column < count; column++)
        visit_column(job, column, places[column] / stride, places[column] % stride);
}

bool unknown_matrix_fill(unknown_matrix *matrix, const sparse_graph *graph, const int *order,
                         arena *memory, arena *scratch)
{
    const sparse_pattern *pattern = graph->pattern;
    const int most = graph->free_count * pattern->width;
    int *firsts = ARENA_ARRAY(scratch, int, pattern->node_count);
    int *places = ARENA_ARRAY(memory, int, most), *starts = ARENA_ZEROED(memory, int, most + 2);
    if (!firsts || memory->failed) return false;
    int count = 0;
    for (int k = 0, listed = 0; listed < graph->free_count; k++) {
        listed += free_components(pattern, graph->held, order[k]) != 0;
        firsts[order[k]] = count;
        for (int i = 0; i < pattern->width; i++)
            if (free_components(pattern, graph->held, order[k]) >> i & 1)
                places[count++] = order[k] * (pattern->width == 1 ? 1 : WIDE_LANES) + i;
    }
    visit_columns(&(filling){graph, firsts, .ends = starts + 2}, places, count);
    for (int row = 0; row < count; row++) starts[row + 2] += starts[row + 1];
    const filling job = {graph, firsts, starts + 1, ARENA_ARRAY(memory, int, starts[count + 1]),
                         ARENA_ARRAY(memory, int, starts[count + 1])};
    if (memory->failed) return false;
    visit_columns(&job, places, count);
    *matrix = (unknown_matrix){count, places, starts, job.columns, job.sources};
    return true;
}
