// <smoke>: a box of air on a grid.
#include "src/io/mjcf/smoke.h"

#include "src/base/exchange.h"
#include "src/base/memory.h"
#include "src/io/mjcf/shapes.h"

// The faces of all boxes must have numbers that are ints.
#define MOST_SMOKE_CELLS 5e8
#define MOST_CELL_ASPECT 1e3

// [bytes] that a cell takes in the model and one simulation: its air, and each dye or node's force.
enum { SMOKE_CELL_BYTES = 350, SMOKE_VALUE_BYTES = 48 };

bool read_smoke_property(attributes *from, smoke_property property, double *value)
{
    const property_info *info = &smoke_properties[property];
    memcpy(value, info->usual, sizeof *value * (size_t)info->width);
    const bool is_given = read_numbers(from, info->name, info->width, info->width, value);
    if (*value < info->lower)
        attributes_fail(from, "%s is %g: %s", info->name, *value, info->remedy);
    return is_given;
}

// One number for all axes, or one for each.
static bool read_counts(attributes *from, const char *name, int counts[3])
{
    const int given = read_integers(from, name, 1, 3, counts);
    if (given == 1) counts[1] = counts[2] = counts[0];
    if (given == 2)
        attributes_fail(
            from,
            "%s takes one number, or three for x, y and z: in two dimensions the flat axis has 1",
            name);
    if (given && (counts[0] < 1 || counts[1] < 1 || counts[2] < 1))
        attributes_fail(from, "%s must be 1 or more along each axis", name);
    return given;
}

static void read_cells(attributes *from, smoke_box_description *box)
{
    double cell = 0;
    const bool has_size = read_number(from, "cell", &cell);
    if (has_size == read_counts(from, "cells", box->cells))
        attributes_fail(from, "give either cells, such as \"32 32 32\" or in two dimensions \"64 1 "
                              "64\", or the size of a cell");
    if (has_size && cell <= 0)
        attributes_fail(from, "cell must be a positive length, such as 0.02");
    for (int axis = 0; axis < 3 && from->status == PB_OK; axis++) {
        const double extent = box->upper[axis] - box->lower[axis];
        if (!(extent > 0))
            attributes_fail(
                from, "the box is empty along %c: put upper above lower, along a flat axis too",
                'x' + axis);
        // A box of whole cells gains none from rounding.
        if (has_size)
            box->cells[axis] = (int)clamp(ceil(extent / cell - 1e-6), 1, MOST_SMOKE_CELLS);
        const double size = smoke_cell_size(box, axis), reach = fabs(box->lower[axis]) + extent;
        if (!(size > LEAST_LENGTH && reach < smaller(MOST_LENGTH, 1e12 * size)))
            attributes_fail(from,
                            "along %c its cells are %.3g m long and %.3g m from the origin: "
                            "lengths are in metres",
                            'x' + axis, size, reach);
    }
}

static void check_cells(attributes *from, const smoke_box_description *box)
{
    double shortest = INFINITY, longest = 0;
    int flat = 0;
    for (int axis = 0; axis < 3; axis++) {
        flat += box->cells[axis] == 1;
        if (box->cells[axis] == 1) continue;
        shortest = smaller(shortest, smoke_cell_size(box, axis));
        longest = larger(longest, smoke_cell_size(box, axis));
    }
    if (flat > 1)
        attributes_fail(
            from,
            "it has %d by %d by %d cells, but only one axis may be flat: use more, or smaller ones",
            box->cells[0], box->cells[1], box->cells[2]);
    if (longest > MOST_CELL_ASPECT * shortest)
        attributes_fail(from, "its cells are %.3g m by %.3g m: make them nearer to cubes", longest,
                        shortest);
}

static void read_smoke_walls(attributes *from, smoke_box_description *box)
{
    int walls[WALL_COUNT] = {SMOKE_CLOSED};
    read_wall_words(from, SMOKE_WALL_WORDS, walls);
    bool has_opening = false, has_inlet = false;
    for (int wall = 0; wall < WALL_COUNT; wall++) {
        box->walls[wall] = box->cells[wall / 2] > 1 ? (smoke_wall)walls[wall] : SMOKE_CLOSED;
        has_opening |= box->walls[wall] == SMOKE_OPEN;
        has_inlet |= box->walls[wall] == SMOKE_INLET;
    }
    for (int wall = 0; wall < WALL_COUNT && !has_opening; wall++)
        if (box->walls[wall] == SMOKE_INLET && box->walls[wall ^ 1] != SMOKE_INLET)
            attributes_fail(from, "the air from the inlet at %c%c has no way out: make a wall open",
                            "-+"[wall % 2], 'x' + wall / 2);
    if (read_smoke_property(from, SMOKE_WIND, box->wind) && !has_opening && !has_inlet)
        attributes_fail(from, "all its walls are closed, so no wind comes in: give walls, such as "
                              "\"inlet open closed closed closed closed\"");
}

static void read_control(attributes *from, smoke_box_description *box)
{
    if (!read_counts(from, "control", box->control)) return;
    for (int axis = 0; axis < 3; axis++) {
        if (box->cells[axis] == 1) box->control[axis] = 1;
        if (box->control[axis] > (int64_t)box->cells[axis] + 1)
            attributes_fail(from, "control has %d nodes along %c, where the grid has only %d",
                            box->control[axis], 'x' + axis, box->cells[axis] + 1);
    }
}

// `total` counts the cells of all boxes so far, and `bytes` their memory.
static pb_status check_smoke_memory(mjcf_reader *reader, const xml_element *element,
                                    const smoke_box_description *box, double *total, double *bytes)
{
    const double cells = (double)box->cells[0] * box->cells[1] * box->cells[2];
    int children = 0;
    XML_EACH_CHILD (child, element) children += xml_is(child, "dye") || !xml_value(child, "dye");
    *total += cells;
    *bytes += cells * (SMOKE_CELL_BYTES + SMOKE_VALUE_BYTES * (double)children);
    const memory_room room = memory_available();
    if (*total > MOST_SMOKE_CELLS)
        return element_error(reader->report, element,
                             "it has %.3g cells, and a scene may have %.3g in all: use larger ones",
                             cells, MOST_SMOKE_CELLS);
    if (*bytes <= room.bytes) return PB_OK;
    return element_error(
        reader->report, element,
        "it has %.3g cells, and the smoke needs %.3g GB of memory, but %s %.3g GB: use larger ones",
        cells, 1e-9 * *bytes, room.limit, 1e-9 * room.bytes);
}

static pb_status read_box(mjcf_reader *reader, const xml_element *element,
                          smoke_box_description *box)
{
    *box = (smoke_box_description){.upper = {1, 1, 1}, .meets_obstacles = true};
    attributes from = attributes_of(reader, element);
    read_text(&from, "name");
    read_numbers(&from, "lower", 3, 3, box->lower);
    read_numbers(&from, "upper", 3, 3, box->upper);
    read_cells(&from, box);
    TRY(from.status);
    check_cells(&from, box);
    read_smoke_walls(&from, box);
    read_control(&from, box);
    read_smoke_property(&from, SMOKE_DENSITY, &box->density);
    read_numbers(&from, "vel", 3, 3, box->velocity);
    box->interpolation =
        read_keyword(&from, "interpolation", SMOKE_INTERPOLATION_WORDS, SMOKE_CUBIC);
    read_boolean(&from, "pressure", &box->keeps_pressure);
    read_boolean(&from, "collides", &box->meets_obstacles);
    require(&from, "name");
    TRY(attributes_end(&from));
    return define_prefix(reader, element, reader->scene->smoke.box_count, &box->origin);
}

pb_status read_smoke(mjcf_reader *reader)
{
    smoke_description *smoke = &reader->scene->smoke;
    double cells = 0, bytes = 0;
    EACH_SECTION (element, reader, "smoke") {
        smoke_box_description box;
        TRY(read_box(reader, element, &box));
        TRY(check_smoke_memory(reader, element, &box, &cells, &bytes));
        TRY(read_dyes_and_jets(reader, element, &box));
        APPEND(reader, smoke->boxes, smoke->box_count, box);
    }
    const force_list *forces = &reader->scene->forces;
    for (int f = 0; f < forces->count; f++)
        smoke->feels_fields |= forces->items[f].matters >> MATTER_SMOKE & 1;
    return PB_OK;
}
