// <domain>: the grid of the material points, and its walls.
#include <stdio.h>

#include "src/io/mjcf/reader.h"

#define SPACES " \t\r\n"

// One word for all walls, or one for each. Returns whether any is given.
static bool read_walls(attributes *from, wall_type *walls)
{
    const char *text = read_text(from, "walls");
    if (!text) return false;
    int count = 0;
    for (text += strspn(text, SPACES); *text; text += strspn(text, SPACES), count++) {
        char word[40];
        const size_t length = strcspn(text, SPACES);
        (void)snprintf(word, sizeof word, "%.*s", (int)smaller((double)length, sizeof word), text);
        text += length;
        const int type = word_index(WALL_WORDS, word, false);
        if (type >= 0) {
            if (count < WALL_COUNT) walls[count] = (wall_type)type;
            continue;
        }
        suggestion nearest = {.given = word};
        suggest_from_words(&nearest, WALL_WORDS);
        attributes_fail(from, "walls has \"%s\", but each must be one of: %s%s", word, WALL_WORDS,
                        nearest.advice);
    }
    if (count != 1 && count != WALL_COUNT)
        attributes_fail(from, "walls takes one word, or six for -x +x -y +y -z +z, not %d", count);
    for (int i = 1; i < WALL_COUNT && count == 1; i++) walls[i] = walls[0];
    return true;
}

// `friction` has what an earlier element gave.
static void read_walls_and_friction(attributes *from, mpm_grid_description *grid, double *friction)
{
    const bool has_walls = read_walls(from, grid->walls);
    const int count = read_amounts(from, "friction", 1, WALL_COUNT, friction);
    if (count > 1 && count < WALL_COUNT)
        attributes_fail(from, "friction takes one number, or six for -x +x -y +y -z +z, not %d",
                        count);
    bool is_used = false;
    for (int i = 0; i < WALL_COUNT; i++) is_used |= grid->walls[i] == WALL_FRICTION;
    if (count && has_walls && !is_used)
        attributes_fail(from, "no wall has friction: name one \"friction\" in walls, or leave "
                              "friction out");
    for (int i = 0; i < WALL_COUNT; i++) {
        if (count == 1) friction[i] = friction[0];
        if (count && !is_used) grid->walls[i] = WALL_FRICTION;
        grid->friction[i] = grid->walls[i] == WALL_FRICTION ? friction[i] : 0;
    }
}

static void count_cells(attributes *from, mpm_grid_description *grid, const double *upper)
{
    if (grid->cell <= 0) attributes_fail(from, "cell must be a positive length, such as 0.01");
    for (int i = 0; i < 3 && from->status == PB_OK; i++) {
        // A box of whole cells gains none from rounding.
        const double cells = ceil((upper[i] - grid->lower[i]) / grid->cell - 1e-6);
        if (cells < 1)
            attributes_fail(from, "the box is empty along %c: put upper above lower", 'x' + i);
        else if (cells > MOST_GRID_CELLS)
            attributes_fail(from,
                            "it has more than %d cells along %c: make the box smaller, or the cell "
                            "larger",
                            MOST_GRID_CELLS, 'x' + i);
        else
            grid->cells[i] = (int)cells;
    }
}

// As with <option>, a later element changes what it names and keeps the rest.
pb_status read_domain(mjcf_reader *reader)
{
    mpm_grid_description *grid = &reader->scene->mpm.grid;
    *grid = (mpm_grid_description){.origin = xml_origin(reader->root),
                                   .cell = 1. / 64,
                                   .lower = {-1, -1, 0},
                                   .cells = {128, 128, 64}};
    grid->origin.name = "domain";
    double upper[3] = {1, 1, 1}, friction[WALL_COUNT] = {0.5, 0.5, 0.5, 0.5, 0.5, 0.5};
    EACH_SECTION (element, reader, "domain") {
        attributes from = attributes_of(reader, element);
        grid->origin.file = element->file;
        grid->origin.line = element->line;
        read_number(&from, "cell", &grid->cell);
        read_numbers(&from, "lower", 3, 3, grid->lower);
        read_numbers(&from, "upper", 3, 3, upper);
        read_walls_and_friction(&from, grid, friction);
        TRY(attributes_end_leaf(&from));
        count_cells(&from, grid, upper);
        TRY(from.status);
    }
    return PB_OK;
}
