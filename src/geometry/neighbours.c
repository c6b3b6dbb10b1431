// Threads take chunks of groups. Each chunk is first tried in the usual room; one that does not
// fit is measured, and is done again in room of its own.
#include "src/geometry/neighbours.h"

#include "src/base/parallel.h"
#include "src/base/sort.h"
#include "src/math/octet.h"

enum { CHUNK_SLOTS = 256, CHUNK_GROUPS = CHUNK_SLOTS / LANES, SQUARE = 4, LEAST_THREADED = 2048 };

// So few about a cell are quicker tried one by one, as those of a cloth are.
enum { FEW_SLOTS = 32 };

typedef int32_t square_side __attribute__((vector_size(SQUARE * sizeof(int32_t))));

// Lengths count rows of LANES slots. A group is written in squares, so a few rows more are there.
typedef struct {
    int *slots;
    int room, length;
    int crowded; // a slot, or -1
    bool is_done;
} list_chunk;

typedef struct {
    const cell_list *list;
    neighbour_group *groups;
    list_chunk *chunks;
} listing;

// One thread's own.
typedef struct {
    cell_candidates candidates;
    int lists[LANES][MOST_NEIGHBOURS + 2 * OCTET], counts[LANES];
} group_draft;

// Both stop once they have more than MOST_NEIGHBOURS.
static int select_near(const cell_list *list, const cell_candidates *from, int slot, int *near)
{
    const vec3 own = list->positions[slot] - from->origin;
    const float x = (float)own[0], y = (float)own[1], z = (float)own[2];
    const float reach = (float)(CANDIDATE_SLACK * list->radius), square = reach * reach;
    const int octets = (from->count + OCTET - 1) / OCTET;
    unsigned kept[MOST_CANDIDATES / OCTET];
    for (int k = 0; k < octets; k++) {
        const octet dx = ((const octet *)from->offsets[0])[k] - x;
        const octet dy = ((const octet *)from->offsets[1])[k] - y;
        const octet dz = ((const octet *)from->offsets[2])[k] - z;
        const octet squares = octet_multiply_add(dz, dz, octet_multiply_add(dy, dy, dx * dx));
        kept[k] = octet_bits((squares <= square) & ~(((const octet_ints *)from->slots)[k] == slot));
    }
    int count = 0;
    for (int k = 0; k < octets && count <= MOST_NEIGHBOURS; k++) {
        octet_pack(near + count, ((const octet_ints *)from->slots)[k], kept[k]);
        count += __builtin_popcount(kept[k]);
    }
    return count;
}

static int select_exactly(const cell_list *list, const cell_rows *rows, int slot, int *near)
{
    const vec3 *positions = list->positions, own = positions[slot];
    const double reach = CANDIDATE_SLACK * list->radius, square = reach * reach;
    int count = 0;
    for (int k = 0; k < rows->run_count; k++)
        for (int other = rows->runs[k].first, end = rows->runs[k].end;
             other < end && count <= MOST_NEIGHBOURS; other++) {
            const vec3 between = positions[other] - own;
            near[count] = other;
            count += (vec3_dot(between, between) <= square) & (other != slot);
        }
    return count;
}

// Returns their count, which is over the limit for a point in a throng.
static int list_point(const cell_list *list, int cell, int slot, cell_candidates *from, int *near)
{
    if (from->rows.cell != cell) cell_rows_find(list, cell, &from->rows);
    if (from->rows.slot_count <= FEW_SLOTS) return select_exactly(list, &from->rows, slot, near);
    if (from->cell != cell) (void)cell_candidates_find(list, cell, from);
    if (from->count > MOST_CANDIDATES) return MOST_NEIGHBOURS + 1;
    return from->is_wide ? select_exactly(list, &from->rows, slot, near)
                         : select_near(list, from, slot, near);
}

// Returns a slot that has too many neighbours, or -1.
static int draft_group(const cell_list *list, int group, int *cell, group_draft *draft)
{
    for (int lane = 0; lane < LANES; lane++) {
        const int slot = LANES * group + lane;
        draft->counts[lane] = 0;
        if (slot >= list->count) continue;
        *cell += slot == list->starts[*cell + 1];
        draft->counts[lane] = list_point(list, *cell, slot, &draft->candidates, draft->lists[lane]);
        if (draft->counts[lane] > MOST_NEIGHBOURS) return slot;
    }
    return -1;
}

INLINED void write_square(const group_draft *draft, int lane, int k, int *slots)
{
    square_side sides[SQUARE];
    for (int i = 0; i < SQUARE; i++) memcpy(&sides[i], draft->lists[lane + i] + k, sizeof *sides);
    const square_side a = __builtin_shufflevector(sides[0], sides[1], 0, 4, 1, 5);
    const square_side b = __builtin_shufflevector(sides[2], sides[3], 0, 4, 1, 5);
    const square_side c = __builtin_shufflevector(sides[0], sides[1], 2, 6, 3, 7);
    const square_side d = __builtin_shufflevector(sides[2], sides[3], 2, 6, 3, 7);
    const square_side rows[SQUARE] = {
        __builtin_shufflevector(a, b, 0, 1, 4, 5), __builtin_shufflevector(a, b, 2, 3, 6, 7),
        __builtin_shufflevector(c, d, 0, 1, 4, 5), __builtin_shufflevector(c, d, 2, 3, 6, 7)};
    for (int i = 0; i < SQUARE; i++) memcpy(slots + LANES * (k + i) + lane, &rows[i], sizeof *rows);
}

static void write_group(group_draft *draft, int length, int absent, int *slots)
{
    const octet_ints padding = absent - (octet_ints){0};
    for (int lane = 0; lane < LANES; lane++) {
        int k = draft->counts[lane];
        do memcpy(draft->lists[lane] + k, &padding, sizeof padding);
        while ((k += OCTET) < length);
    }
    for (int k = 0; k < length; k += SQUARE)
        for (int lane = 0; lane < LANES; lane += SQUARE) write_square(draft, lane, k, slots);
}

static void list_one_chunk(const listing *job, int number, group_draft *draft)
{
    const cell_list *list = job->list;
    list_chunk *chunk = &job->chunks[number];
    int cell = run_of_place(list->starts, list->cell_count, CHUNK_SLOTS * number), used = 0;
    for (int group = CHUNK_GROUPS * number;
         group < CHUNK_GROUPS * (number + 1) && LANES * group < list->count; group++) {
        const int crowded = draft_group(list, group, &cell, draft);
        if (crowded >= 0) {
            chunk->crowded = crowded;
            return;
        }
        int length = 0;
        for (int lane = 0; lane < LANES; lane++)
            if (draft->counts[lane] > length) length = draft->counts[lane];
        if (used + length <= chunk->room) {
            job->groups[group] = (neighbour_group){chunk->slots + LANES * used, length};
            write_group(draft, length, list->count, chunk->slots + LANES * used);
        }
        used += length;
    }
    chunk->length = used;
    chunk->is_done = used <= chunk->room;
}

static void list_chunks(const void *context, int first, int end)
{
    const listing *job = context;
    group_draft draft;
    draft.candidates.cell = -1;
    draft.candidates.rows = (cell_rows){.cell = -1};
    for (int number = first; number < end; number++)
        if (!job->chunks[number].is_done) list_one_chunk(job, number, &draft);
}

static bool make_room(list_chunk *chunk, int room, arena *memory)
{
    *chunk = (list_chunk){ARENA_ARRAY(memory, int, LANES *(room + SQUARE)), room, .crowded = -1};
    return chunk->slots != NULL;
}

bool neighbours_find(const cell_list *list, int usual, int threads, arena *memory,
                     neighbour_lists *lists)
{
    const int group_count = (list->count + LANES - 1) / LANES;
    const int chunk_count = (group_count + CHUNK_GROUPS - 1) / CHUNK_GROUPS;
    const listing job = {list, ARENA_ARRAY(memory, neighbour_group, group_count),
                         ARENA_ARRAY(memory, list_chunk, chunk_count)};
    *lists = (neighbour_lists){.crowded = -1};
    if (!job.groups || !job.chunks) return false;
    for (int c = 0; c < chunk_count; c++) {
        const int left = group_count - CHUNK_GROUPS * c;
        if (!make_room(&job.chunks[c], usual * (left < CHUNK_GROUPS ? left : CHUNK_GROUPS), memory))
            return false;
    }
    if (list->count < LEAST_THREADED) threads = 1;
    parallel_for(threads, chunk_count, list_chunks, &job);

    for (int c = 0; c < chunk_count && lists->crowded < 0; c++)
        if (job.chunks[c].crowded >= 0) lists->crowded = list->order[job.chunks[c].crowded];
    if (lists->crowded >= 0) return true;
    bool is_done = true;
    for (list_chunk *chunk = job.chunks; chunk < job.chunks + chunk_count; chunk++) {
        is_done &= chunk->is_done;
        if (!chunk->is_done && !make_room(chunk, chunk->length, memory)) return false;
    }
    if (!is_done) parallel_for(threads, chunk_count, list_chunks, &job);
    lists->groups = job.groups;
    lists->group_count = group_count;
    return true;
}
