#include "src/coupling/pairs/search.h"

#include "src/coupling/pairs/finder.h"
#include "src/math/octet.h"

// One of the candidates' arrays, with their room.
static void *moved_numbers(const pair_finder *f, const void *numbers)
{
    _Static_assert(sizeof(int) == sizeof(float), "the arrays are alike");
    int *moved = ARENA_ARRAY(f->scratch, int, f->candidates.room);
    if (moved && numbers) memcpy(moved, numbers, sizeof *moved * (size_t)f->candidates.count);
    return moved;
}

bool candidates_make_room(pair_finder *f, int more)
{
    candidate_list *list = &f->candidates;
    if (list->count > INT32_MAX / 4 - more) return false;
    list->room = 2 * (list->count + more) + 4096;
    list->items = moved_numbers(f, list->items);
    list->seekers = moved_numbers(f, list->seekers);
    list->distances = moved_numbers(f, list->distances);
    list->nexts = moved_numbers(f, list->nexts);
    return !f->scratch->failed;
}

static bool run_search(pair_finder *f, const pair_search *search, extent seeker, extent target)
{
    const bool is_mesh = has_facets(search->target);
    f->search = search;
    f->reach = search->distance + (is_mesh ? search->band : cloud_width(search->target));
    extent box = extent_grown(target, f->reach);
    if (!extents_meet(box, seeker)) return true;
    if (!is_mesh) {
        f->particle_count = member_points_in(f->builder.met, search->target,
                                             extent_grown(seeker, f->reach), f->particles);
        if (f->particle_count == 0) return true;
        box = extent_grown(extent_of_points(f->particles, f->particle_count), f->reach);
    }
    f->seeker_count = member_points_in(f->builder.met, search->seeker, box, f->seekers);
    if (f->seeker_count == 0) return true;
    if (!point_bins_make(f->seekers, f->seeker_count, f->reach, search->seeker->spacing, f->scratch,
                         &f->bins))
        return false;
    memset(f->firsts, 0xff, sizeof *f->firsts * (size_t)f->seeker_count);
    f->candidates.count = 0;
    return is_mesh ? seek_facets(f) : seek_cloud(f);
}

bool pair_contacts_find(const meeting *met, pairs_frame *frame)
{
    const pairs_model *model = met->own.instance;
    arena *scratch = met->own.context->scratch;
    const int room = model->most_points + OCTET;
    pair_finder f = {{.met = met, .frame = frame},
                     .scratch = scratch,
                     .seekers = ARENA_ARRAY(scratch, member_point, room),
                     .hits = ARENA_ARRAY(scratch, int, room),
                     .firsts = ARENA_ARRAY(scratch, int, room),
                     .particles = ARENA_ARRAY(scratch, member_point, room),
                     .foot = ARENA_ARRAY(scratch, member_point, room),
                     .vectors = ARENA_ARRAY(scratch, vec3, room),
                     .bounds = ARENA_ARRAY(scratch, float, room),
                     .numbers = ARENA_ARRAY(scratch, double, room)};
    extent *boxes = ARENA_ARRAY(scratch, extent, model->body_count);
    if (scratch->failed) return false;
    for (int b = 0; b < model->body_count; b++) boxes[b] = member_extent(met, &model->bodies[b]);
    for (const pair_search *s = model->searches; s < model->searches + model->search_count; s++)
        if (!run_search(&f, s, boxes[s->seeker - model->bodies], boxes[s->target - model->bodies]))
            return false;
    return true;
}
