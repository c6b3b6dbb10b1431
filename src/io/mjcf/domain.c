// <domain>: the box that holds the particles, its walls, and the grid of the material points.
#include <stdio.h>

#include "src/io/mjcf/shapes.h"

#define SPACES " \t\r\n"

bool read_wall_words(attributes *from, const char *words, int walls[WALL_COUNT])
{
    const char *text = read_text(from, "walls");
    if (!text) return false;
    int count = 0;
    for (text += strspn(text, SPACES); *text; text += strspn(text, SPACES), count++) {
        char word[40];
        const size_t length = strcspn(text, SPACES);
        (void)snprintf(word, sizeof word, "%.*s", (int)smaller((double)length, sizeof word), text);
        text += length;
        const int type = word_index(words, word, false);
        if (type >= 0) {
            if (count < WALL_COUNT) walls[count] = type;
            continue;
        }
        suggestion nearest = {.given = word};
        suggest_from_words(&nearest, words);
        attributes_fail(from, "walls has \"%s\", but each must be one of: %s%s", word, words,
                        nearest.advice);
    }
    if (count != 1 && count != WALL_COUNT)
        attributes_fail(from, "walls takes one word, or six for -x +x -y +y -z +z, not %d", count);
    for (int i = 1; i < WALL_COUNT && count == 1; i++) walls[i] = walls[0];
    return true;
}

// `friction` has what an earlier element gave.
static void read_walls_and_friction(attributes *from, domain_description *domain, double *friction)
{
    int walls[WALL_COUNT] = {0};
    const bool has_walls = read_wall_words(from, WALL_WORDS, walls);
    for (int i = 0; i < WALL_COUNT && has_walls; i++) domain->walls[i] = (wall_type)walls[i];
    const int count = read_amounts(from, "friction", 1, WALL_COUNT, friction);
    if (count > 1 && count < WALL_COUNT)
        attributes_fail(from, "friction takes one number, or six for -x +x -y +y -z +z, not %d",
                        count);
    bool is_used = false;
    for (int i = 0; i < WALL_COUNT; i++) is_used |= domain->walls[i] == WALL_FRICTION;
    if (count && has_walls && !is_used)
        attributes_fail(from, "no wall has friction: name one \"friction\" in walls, or leave "
                              "friction out");
    for (int i = 0; i < WALL_COUNT; i++) {
        if (count == 1) friction[i] = friction[0];
        if (count && !is_used) domain->walls[i] = WALL_FRICTION;
        domain->friction[i] = domain->walls[i] == WALL_FRICTION ? friction[i] : 0;
    }
}

static void check_box(attributes *from, const domain_description *domain)
{
    for (int i = 0; i < 3; i++)
        if (!(domain->upper[i] > domain->lower[i]))
            attributes_fail(from, "the box is empty along %c: put upper above lower", 'x' + i);
}

static void count_cells(attributes *from, const domain_description *domain,
                        mpm_grid_description *grid)
{
    for (int i = 0; i < 3 && from->status == PB_OK; i++) {
        // A box of whole cells gains none from rounding.
        const double cells =
            fmax(1, ceil((domain->upper[i] - domain->lower[i]) / grid->cell - 1e-6));
        if (cells > MOST_GRID_CELLS)
            attributes_fail(from,
                            "it has more than %d cells along %c: make the box smaller, or the cell "
                            "larger",
                            MOST_GRID_CELLS, 'x' + i);
        else
            grid->cells[i] = (int)cells;
    }
}

// The walls lie on the grid's nodes, for all particles alike.
static void fit_to_grid(domain_description *domain, mpm_grid_description *grid)
{
    domain->is_bounded = true;
    for (int i = 0; i < 3; i++) {
        grid->lower[i] = domain->lower[i];
        domain->upper[i] = domain->lower[i] + grid->cell * grid->cells[i];
    }
}

// As with <option>, a later element changes what it names and keeps the rest.
pb_status read_domain(mjcf_reader *reader)
{
    domain_description *domain = &reader->scene->domain;
    mpm_grid_description *grid = &reader->scene->mpm.grid;
    *domain =
        (domain_description){xml_origin(reader->root), .lower = {-1, -1, 0}, .upper = {1, 1, 1}};
    *grid = (mpm_grid_description){.cell = 1. / 64, .cells = {128, 128, 64}};
    domain->origin.name = "domain";
    double friction[WALL_COUNT] = {0.5, 0.5, 0.5, 0.5, 0.5, 0.5};
    bool has_grid = false;
    XML_EACH_CHILD (element, reader->root) has_grid |= is_gridded(element);
    EACH_SECTION (element, reader, "domain") {
        attributes from = attributes_of(reader, element);
        domain->is_bounded = true;
        domain->origin.file = element->file;
        domain->origin.line = element->line;
        read_number(&from, "cell", &grid->cell);
        read_numbers(&from, "lower", 3, 3, domain->lower);
        read_numbers(&from, "upper", 3, 3, domain->upper);
        read_walls_and_friction(&from, domain, friction);
        TRY(attributes_end_leaf(&from));
        if (grid->cell <= 0) attributes_fail(&from, "cell must be a positive length, such as 0.01");
        check_box(&from, domain);
        if (has_grid) count_cells(&from, domain, grid);
        TRY(from.status);
    }
    if (has_grid) fit_to_grid(domain, grid);
    return PB_OK;
}
