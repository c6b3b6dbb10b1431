#include "src/math/sparse/fill.h"

#include <limits.h>

// The most entries of complete factors, over those of the matrix. A substitution then costs what
// five iterations with incomplete ones do.
enum { MOST_FILL = 20 };

// Row i of L has the nodes on the paths of the elimination tree that lead from the matrix's entries
// up to i (Liu 1986). The pattern is symmetric, so U has the mirror of each. For each, this writes
// the column i at ends[row of U], unless `columns` is NULL, and counts that up. False once there
// are more than `most`.
static bool visit_upper(const unknown_matrix *matrix, long most, int *parents, int *visits,
                        int *ends, int *columns)
{
    for (int i = 0; i < matrix->count && most >= 0; i++) {
        parents[i] = -1;
        visits[i] = i;
        for (int k = matrix->starts[i]; matrix->columns[k] < i; k++)
            for (int row = matrix->columns[k]; visits[row] != i; row = parents[row], most--) {
                visits[row] = i;
                if (parents[row] < 0) parents[row] = i;
                if (columns) columns[ends[row]] = i;
                ends[row]++;
            }
    }
    return most >= 0;
}

// Lays L and the diagonal before each row of U.
static bool mirror_upper(factor_pattern *factors, const int *upper_starts, const int *upper,
                         arena *memory)
{
    const int count = factors->matrix.count;
    int *starts = ARENA_ZEROED(memory, int, count + 2), *ends = starts + 1;
    int *columns = ARENA_ARRAY(memory, int, 2 * upper_starts[count] + count);
    if (!starts || !columns) return false;
    for (int k = 0; k < upper_starts[count]; k++) starts[upper[k] + 2]++;
    for (int row = 0; row < count; row++)
        starts[row + 2] += starts[row + 1] + 1 + upper_starts[row + 1] - upper_starts[row];
    for (int row = 0; row < count; row++) {
        columns[ends[row]++] = row;
        for (int k = upper_starts[row]; k < upper_starts[row + 1]; k++) {
            columns[ends[row]++] = upper[k];
            columns[ends[upper[k]]++] = row;
        }
    }
    factors->starts = starts;
    factors->columns = columns;
    return true;
}

bool factor_pattern_fill(factor_pattern *factors, const sparse_graph *graph, arena *memory,
                         arena *scratch)
{
    unknown_matrix trial;
    const int *order = dissected_order(graph, scratch);
    if (!order || !unknown_matrix_fill(&trial, graph, order, scratch, scratch)) return false;
    const int count = trial.count;
    int *parents = ARENA_ARRAY(scratch, int, count), *visits = ARENA_ARRAY(scratch, int, count);
    int *starts = ARENA_ZEROED(scratch, int, count + 2);
    if (scratch->failed) return false;
    const long most = (long)smaller((double)MOST_FILL * trial.starts[count], INT_MAX / 4.0) / 2;
    const bool is_complete = visit_upper(&trial, most, parents, visits, starts + 2, NULL);
    if (!unknown_matrix_fill(&factors->matrix, graph, is_complete ? order : graph->order, memory,
                             scratch))
        return false;
    factors->starts = factors->matrix.starts;
    factors->columns = factors->matrix.columns;
    if (!is_complete) return true;
    for (int row = 0; row < count; row++) starts[row + 2] += starts[row + 1];
    int *upper = ARENA_ARRAY(scratch, int, starts[count + 1]);
    return upper && visit_upper(&trial, most, parents, visits, starts + 1, upper) &&
           mirror_upper(factors, starts, upper, memory);
}
