// Points sorted by the cubic cell that they lie in: the search for neighbours within one set of
// particles. Its time and memory are linear in the points, however far apart they are, and
// its orders depend on the positions alone.
#ifndef GEOMETRY_CELL_LIST_H
#define GEOMETRY_CELL_LIST_H

#include <stdint.h>

#include "src/base/arena.h"
#include "src/math/lanes.h"
#include "src/math/vec3.h"

// [m] each coordinate of the slots past the last point: no kernel reaches so far, and its square
// is finite in single precision.
#define ABSENT_POSITION 1e17

// A slot is a point's place in the sorted order: by cell (z, then y, then x), and in a cell by the
// caller's number.
typedef struct {
    int count;
    double radius;                     // [m] the edge of a cell
    int *order;                        // for each slot, the caller's number
    vec3 *positions;                   // by slot; there are `slot_room` of them
    int cell_count;                    // those that hold points
    int *starts;                       // each cell's first slot, and then `count`
    uint64_t *keys;                    // of the cells, rising
    uint64_t row_stride, layer_stride; // what a key gains from one cell to the next in y, and in z
} cell_list;

// The slots of whole vectors of lanes, with at least one past the last point. An array that is read
// through neighbours needs so many rows, and finite numbers in all.
static inline int slot_room(int count)
{
    return (count / LANES + 1) * LANES;
}

// Point p starts at positions[stride * p], and there may be none. One that is not finite has no
// neighbours. The list is in `memory`, which may be `scratch`. False if there is no memory.
bool cell_list_make(const double *positions, size_t stride, int count, double radius, int threads,
                    arena *memory, arena *scratch, cell_list *list);

typedef struct {
    int first, end;
} slot_run;

// The 27 cells about one are nine rows of three, and a row's points are one run of slots.
typedef struct {
    slot_run runs[9]; // rising; none is empty
    int run_count, slot_count;
    int cell, first_cells[9]; // where the last search ended; set `cell` to -1 before the first
} cell_rows;

// It is quickest for cells in rising order.
void cell_rows_find(const cell_list *list, int cell, cell_rows *rows);

enum { MOST_CANDIDATES = 8192, CANDIDATE_LANES = 8 };

// The points that may be within the radius of some point of one cell, its own too, in rising
// slots. Absent ones follow, up to a multiple of CANDIDATE_LANES. Keep one on each thread's stack.
typedef struct {
    vec3 origin; // [m] the cell's first point, from which `offsets` count
    _Alignas(32) float offsets[3][MOST_CANDIDATES + 2 * CANDIDATE_LANES];
    _Alignas(32) int slots[MOST_CANDIDATES + 2 * CANDIDATE_LANES];
    int count;
    bool is_wide; // the cell lies a million cells out, and its points may be any distance apart
    int cell;     // set it to -1 before the first search
    cell_rows rows;
} cell_candidates;

// What a search takes for the radius, since it works in single precision.
#define CANDIDATE_SLACK 1.0001

// It is quickest for cells in rising order. False if there are more than MOST_CANDIDATES.
bool cell_candidates_find(const cell_list *list, int cell, cell_candidates *found);

#endif
