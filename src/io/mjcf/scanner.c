// The sensors <lidar> and <depth>: their patterns of rays.
#include "src/io/mjcf/instruments.h"
#include "src/io/mjcf/traits.h"

#define USUAL_REACH 100.0 // [m]
#define USUAL_FOVY 45.0   // [degrees]

enum { MOST_RAYS = 1 << 24 };

// Rays go by rows, as an image's pixels do.
static bool make_room(const mjcf_reader *reader, attributes *from, const char *name,
                      scanner_description *scanner)
{
    int counts[2] = {0};
    scanner->ray_count = read_counts(from, name, 2, MOST_RAYS, counts);
    if (!scanner->ray_count)
        attributes_fail(from, "it needs %s: the counts of columns and rows", name);
    if (from->status != PB_OK) return false;
    scanner->shape[0] = (size_t)counts[1];
    scanner->shape[1] = (size_t)counts[0];
    scanner->directions =
        ARENA_ARRAY(reader->report->memory, double, 3 * (size_t)scanner->ray_count);
    if (!scanner->directions) from->status = error_no_memory(reader->report->error);
    return scanner->directions;
}

// From -1 to 1: the middles of equal shares, rightwards and upwards.
static vec3 pixel_place(const scanner_description *scanner, size_t i)
{
    const size_t row = i / scanner->shape[1], column = i % scanner->shape[1];
    return vec3_make((2.0 * (double)column + 1) / (double)scanner->shape[1] - 1,
                     1 - (2.0 * (double)row + 1) / (double)scanner->shape[0], 0);
}

static void read_camera(const mjcf_reader *reader, attributes *from, scanner_description *scanner)
{
    double fovy = USUAL_FOVY;
    if (read_number(from, "fovy", &fovy) && !(fovy > 0 && fovy < 180))
        attributes_fail(from, "fovy must be above 0 and below 180 degrees");
    scanner->is_camera = true;
    if (!make_room(reader, from, "resolution", scanner)) return;
    const double height = tan(fovy * PI / 360);
    const vec3 half =
        vec3_make(height * (double)scanner->shape[1] / (double)scanner->shape[0], height, 0);
    for (size_t i = 0; i < (size_t)scanner->ray_count; i++)
        vec3_store(scanner->directions + 3 * i, half * pixel_place(scanner, i) - vec3_unit(2));
}

static void read_parallel(const mjcf_reader *reader, attributes *from, scanner_description *scanner)
{
    double size[3] = {0};
    read_amounts(from, "size", 2, 2, size);
    if (!make_room(reader, from, "rays", scanner)) return;
    scanner->origins = ARENA_ARRAY(reader->report->memory, double, 3 * (size_t)scanner->ray_count);
    if (!scanner->origins) from->status = error_no_memory(reader->report->error);
    for (size_t i = 0; scanner->origins && i < (size_t)scanner->ray_count; i++) {
        vec3_store(scanner->origins + 3 * i, vec3_load(size) * pixel_place(scanner, i));
        vec3_store(scanner->directions + 3 * i, -vec3_unit(2));
    }
}

// Both ends have a ray, but a whole turn has none twice. One ray alone is in the middle.
static double angle_at(const double ends[2], size_t i, size_t count)
{
    const double width = ends[1] - ends[0];
    if (count == 1) return ends[0] + width / 2;
    const bool is_whole = fabs(width) > 2 * PI - 1e-4;
    return ends[0] + width * (double)i / (double)(is_whole ? count : count - 1);
}

static void read_span(const mjcf_reader *reader, attributes *from, const char *name, double ends[2])
{
    if (!read_numbers(from, name, 2, 2, ends)) return;
    for (int k = 0; k < 2; k++) ends[k] *= reader->compiler.angle_unit;
    if (fabs(ends[1] - ends[0]) > 2 * PI + 1e-4)
        attributes_fail(from, "%s spans more than a turn", name);
}

static void read_spherical(const mjcf_reader *reader, attributes *from,
                           scanner_description *scanner)
{
    double azimuth[2] = {-PI, PI}, elevation[2] = {0};
    read_span(reader, from, "azimuth", azimuth);
    read_span(reader, from, "elevation", elevation);
    if (!make_room(reader, from, "rays", scanner)) return;
    if (scanner->shape[0] > 1 && elevation[0] == elevation[1])
        attributes_fail(from, "several rows of rays need an elevation, from the first to the last");
    for (size_t i = 0; i < (size_t)scanner->ray_count; i++) {
        const double round = angle_at(azimuth, i % scanner->shape[1], scanner->shape[1]);
        const double up = angle_at(elevation, i / scanner->shape[1], scanner->shape[0]);
        vec3_store(scanner->directions + 3 * i,
                   vec3_make(cos(up) * cos(round), cos(up) * sin(round), sin(up)));
    }
}

static void read_listed(const mjcf_reader *reader, attributes *from, scanner_description *scanner)
{
    scanner->ray_count = read_triples(reader, from, "directions", &scanner->directions);
    scanner->shape[0] = (size_t)scanner->ray_count;
    if (!scanner->ray_count) attributes_fail(from, "directions is empty");
    for (size_t i = 0; i < (size_t)scanner->ray_count; i++)
        vec3_store(
            scanner->directions + 3 * i,
            unit_or_fail(from, "one of the directions", vec3_load(scanner->directions + 3 * i)));
}

pb_status read_scanner(mjcf_reader *reader, attributes *from, origin where)
{
    scanner_description scanner = {where, read_named_object(reader, from, OBJECT_SITE),
                                   .range = {0, USUAL_REACH}};
    if (read_amounts(from, "range", 2, 2, scanner.range) &&
        !(scanner.range[0] < scanner.range[1] && scanner.range[1] <= 1e9))
        attributes_fail(from, "range takes a near and a greater far distance, up to 1e9 m");
    const char *ghosts = read_text(from, "ghosts");
    if (!(scanner.ghost_names = arena_format(reader->report->memory, "%s", ghosts ? ghosts : "")))
        return error_no_memory(reader->report->error);
    if (xml_is(from->element, "depth"))
        read_camera(reader, from, &scanner);
    else if (xml_value(from->element, "directions"))
        read_listed(reader, from, &scanner);
    else if (xml_value(from->element, "size"))
        read_parallel(reader, from, &scanner);
    else
        read_spherical(reader, from, &scanner);
    require(from, "site");
    TRY(attributes_end_leaf(from));
    APPEND(reader, reader->scene->scanners.items, reader->scene->scanners.count, scanner);
    return PB_OK;
}

bool is_ghost_scanned(const mjcf_reader *reader, const char *name)
{
    listed_word word;
    for (int i = 0; i < reader->scene->scanners.count; i++)
        for (const char *rest = reader->scene->scanners.items[i].ghost_names;
             take_word(&rest, &word);)
            if (strcmp(word.text, name) == 0) return true;
    return false;
}

pb_status find_scanned_ghosts(mjcf_reader *reader)
{
    for (int i = 0; i < reader->scene->scanners.count; i++) {
        scanner_description *scanner = &reader->scene->scanners.items[i];
        listed_word word;
        for (const char *rest = scanner->ghost_names; take_word(&rest, &word);) {
            const name_entry *found = names_find(&reader->names.prefixes, word.text);
            if (!found || !xml_is(found->element, "ghost"))
                return report_error(reader->report, scanner->origin,
                                    "sensor \"%s\": unknown ghost \"%s\"", scanner->origin.name,
                                    word.text);
            APPEND(reader, scanner->ghosts, scanner->ghost_count, found->index);
        }
    }
    return PB_OK;
}
