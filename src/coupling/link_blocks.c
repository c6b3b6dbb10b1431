#include "src/coupling/link_blocks.h"

#include "src/math/lu.h"

typedef struct {
    link_block block;
    int listed; // of its links, so far
} group;

static int group_of(const rigid_model *model, const int *groups, int body)
{
    const int tree = model->bodies[body].tree;
    return groups ? groups[tree] : tree;
}

bool link_blocks_make(const rigid_model *model, const int *groups, int *bodies, int count,
                      arena *memory, arena *scratch, link_blocks *blocks)
{
    *blocks = (link_blocks){ARENA_ARRAY(memory, link_block, count), .link_count = count};
    group *all = ARENA_ZEROED(scratch, group, model->tree_count);
    const int *given = arena_copy(scratch, bodies, sizeof *bodies * (size_t)count);
    if (!blocks->of || !all || !given) return false;
    for (int l = 0; l < count; l++) all[group_of(model, groups, given[l])].block.count++;
    for (int l = 0, next = 0; l < count; l++) {
        group *own = &all[group_of(model, groups, given[l])];
        if (own->listed == 0) {
            const int width = LOAD_LENGTH * own->block.count;
            own->block.first = next;
            own->block.start = blocks->length;
            next += own->block.count;
            blocks->length += (size_t)width * (size_t)own->block.count;
            if (width > blocks->width) blocks->width = width;
        }
        const int link = own->block.first + own->listed++;
        bodies[link] = given[l];
        blocks->of[link] = own->block;
    }
    return true;
}

void blocks_write_column(const link_blocks *blocks, int column, const double *vector,
                         double *entries)
{
    for (int l = 0; l < blocks->link_count; l++)
        if (block_has_column(blocks, l, column))
            memcpy(entries + LOAD_LENGTH * block_place(blocks, column, l), vector + LOAD_LENGTH * l,
                   LOAD_LENGTH * sizeof *vector);
}

void blocks_read_column(const link_blocks *blocks, int column, const double *entries,
                        double *vector)
{
    memset(vector, 0, LOAD_LENGTH * sizeof *vector * (size_t)blocks->link_count);
    for (int l = 0; l < blocks->link_count; l++)
        if (block_has_column(blocks, l, column))
            memcpy(vector + LOAD_LENGTH * l, entries + LOAD_LENGTH * block_place(blocks, column, l),
                   LOAD_LENGTH * sizeof *vector);
}

link_matrix link_matrix_new(link_blocks blocks, arena *memory)
{
    return (link_matrix){blocks, ARENA_ZEROED(memory, double, LOAD_LENGTH *blocks.length),
                         ARENA_ARRAY(memory, int, LOAD_LENGTH *blocks.link_count)};
}

void link_matrix_add_diagonal(const link_matrix *matrix, double value)
{
    for (size_t j = 0; j < LOAD_LENGTH * (size_t)matrix->blocks.link_count; j++) {
        const column_span column = column_span_of(&matrix->blocks, j);
        matrix->entries[column.place + j - column.row] += value;
    }
}

static lu_matrix square_of(const link_matrix *matrix, int link)
{
    const link_block block = matrix->blocks.of[link];
    return (lu_matrix){LOAD_LENGTH * block.count, matrix->entries + LOAD_LENGTH * block.start,
                       matrix->pivots + LOAD_LENGTH * block.first};
}

bool link_matrix_factor(const link_matrix *matrix)
{
    for (int l = 0; l < matrix->blocks.link_count; l += matrix->blocks.of[l].count) {
        const lu_matrix square = square_of(matrix, l);
        if (!lu_factor(&square)) return false;
    }
    return true;
}

static void solve_each(const link_matrix *factor, void (*solve)(const lu_matrix *, double *),
                       double *x)
{
    for (int l = 0; l < factor->blocks.link_count; l += factor->blocks.of[l].count) {
        const lu_matrix square = square_of(factor, l);
        solve(&square, x + LOAD_LENGTH * l);
    }
}

void link_matrix_solve(const link_matrix *factor, double *x)
{
    solve_each(factor, lu_solve, x);
}

void link_matrix_solve_transposed(const link_matrix *factor, double *x)
{
    solve_each(factor, lu_solve_transposed, x);
}
