#include "src/jobs/report/cast.h"

#include <stdlib.h>

#include "src/io/text_stream.h"
#include "src/jobs/report/surface.h"

enum {
    TRIANGLE_BUDGET = 200000, // of a model
    MOST_HEIGHTS = 384        // along each side of a height field
};

// The most triangles that each surface may keep, so that small ones stay whole.
static size_t triangle_limit(const scenery *all)
{
    for (size_t limit = TRIANGLE_BUDGET;; limit = limit * 7 / 8) {
        size_t total = 0;
        for (size_t i = 0; i < all->surface_count; i++) {
            const size_t count = (size_t)all->surfaces[i].triangle_count;
            total += count < limit ? count : limit;
        }
        if (total <= TRIANGLE_BUDGET) return limit;
    }
}

pb_status stage_model(page *p, const pb_model *model, const staged_model **staged)
{
    for (*staged = p->models; *staged; *staged = (*staged)->next)
        if ((*staged)->scenery.model == model) return PB_OK;
    staged_model *added = ARENA_ARRAY(&p->memory, staged_model, 1);
    if (!added) return error_no_memory(&p->failure);
    *added = (staged_model){.first_surface = p->surface_count, .next = p->models};
    TRY(scenery_open(&added->scenery, model, &p->memory, &p->failure));
    const size_t limit = triangle_limit(&added->scenery);
    for (size_t i = 0; i < added->scenery.surface_count; i++, p->surface_count++)
        if (!surface_write(&added->scenery.surfaces[i], limit, p->records))
            return error_no_memory(&p->failure);
    added->meshes = shown_meshes_make(&added->scenery, &p->memory);
    if (!added->meshes) return error_no_memory(&p->failure);
    for (size_t i = 0; i < added->scenery.mesh_count; i++) {
        added->meshes[i].number = p->mesh_count++;
        shown_mesh_write(&added->meshes[i], p->records);
    }
    *staged = p->models = added;
    return PB_OK;
}

static void record_wide(FILE *stream, const char *key, wide value, size_t count)
{
    double numbers[WIDE_LANES];
    wide_store(numbers, value);
    record_numbers(stream, key, numbers, count);
}

static void write_heights(const height_field_description *field, FILE *stream)
{
    const int rows = field->row_count < MOST_HEIGHTS ? field->row_count : MOST_HEIGHTS;
    const int columns = field->column_count < MOST_HEIGHTS ? field->column_count : MOST_HEIGHTS;
    record_number(stream, "columns", columns);
    record_number(stream, "depth", field->size[3]);
    packer list = pack_open(stream, "elevations", PACK_F32);
    for (long row = 0; row < rows; row++)
        for (long column = 0; column < columns; column++)
            pack_add(
                &list,
                field->elevations[row * (field->row_count - 1) / (rows - 1) * field->column_count +
                                  column * (field->column_count - 1) / (columns - 1)]);
    pack_close(&list);
}

static void write_prop(const prop *shown, size_t first_surface, FILE *stream)
{
    record_open(stream, "prop");
    record_number(stream, "frame", shown->frame);
    record_text(stream, "shape", shape_name(shown->type));
    record_wide(stream, "size", shown->size, 3);
    record_wide(stream, "position", shown->place.position, 3);
    record_wide(stream, "orientation", shown->place.orientation, 4);
    if (shown->look.has_color) record_numbers(stream, "color", shown->look.color, 4);
    record_flag(stream, "isHidden", shown->look.is_hidden);
    record_flag(stream, "collides", shown->collides);
    record_flag(stream, "isMarker", shown->is_marker);
    if (shown->type == SHAPE_HEIGHT_FIELD) write_heights(&shown->heights, stream);
    if (shown->type == SHAPE_MESH) {
        record_number(stream, "surface", (double)first_surface + shown->surface);
        record_flag(stream, "keepsColors", shown->keeps_surface_colors);
    }
    if (shown->end_frame >= 0) {
        record_number(stream, "endFrame", shown->end_frame);
        record_wide(stream, "end", shown->end, 3);
    }
    record_close(stream);
}

static void write_domain(const scenery_domain *box, FILE *stream)
{
    record_open(stream, "domain");
    record_wide(stream, "low", box->lower, 3);
    record_wide(stream, "high", box->upper, 3);
    packer list = pack_open(stream, "closed", PACK_BYTES);
    for (int wall = 0; wall < WALL_COUNT; wall++) pack_add(&list, box->is_closed[wall]);
    pack_close(&list);
    record_close(stream);
}

static bool write_cast(const staged_model *staged, const prop *props, page_text *cast)
{
    const scenery *all = &staged->scenery;
    FILE *stream = text_stream_open(&cast->bytes, &cast->length);
    if (!stream) return false;
    record_open(stream, "cast");
    record_texts(stream, "warnings", all->warnings, all->warning_count);
    record_close(stream);
    for (size_t i = 0; i < all->frame_count; i++) {
        record_open(stream, "frame");
        record_text(stream, "name", all->frames[i].name);
        record_number(stream, "root", all->frames[i].root);
        record_flag(stream, "isGhost", all->frames[i].is_ghost);
        record_close(stream);
    }
    for (size_t i = 0; i < all->prop_count; i++)
        write_prop(&props[i], staged->first_surface, stream);
    if (all->domain.exists) write_domain(&all->domain, stream);
    const bool is_whole = !ferror(stream);
    return fclose(stream) == 0 && is_whole && cast->bytes;
}

// Takes the text over.
static pb_status keep_cast(page *p, page_text cast, size_t *index)
{
    for (*index = 0; *index < p->cast_count; ++*index)
        if (strcmp(p->casts[*index].bytes, cast.bytes) == 0) {
            free(cast.bytes);
            return PB_OK;
        }
    page_text *casts = arena_extend(&p->memory, p->casts, p->cast_count, sizeof cast);
    if (!casts) {
        free(cast.bytes);
        return error_no_memory(&p->failure);
    }
    p->casts = casts;
    p->casts[p->cast_count++] = cast;
    return PB_OK;
}

pb_status stage_cast(page *p, const staged_model *staged, pb_sim *sim, size_t *index)
{
    arena memory = {0};
    prop *props;
    page_text cast = {0};
    pb_status status = scenery_props(&staged->scenery, sim, &memory, &props, &p->failure);
    if (status == PB_OK && !write_cast(staged, props, &cast)) status = error_no_memory(&p->failure);
    arena_free(&memory);
    if (status == PB_OK) return keep_cast(p, cast, index);
    free(cast.bytes);
    return status;
}
