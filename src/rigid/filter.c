#include "src/rigid/filter.h"

#include "src/rigid/model.h"

// A listed pair costs about a nanosecond, and the sweep about as much for each geom as this many.
enum { LISTED_PAIRS_PER_GEOM = 32 };

// With more geoms than this, their pairs are not even counted.
enum { MOST_LISTED_GEOMS = 1024 };

static bool has_key(const sort_item *items, int count, double key)
{
    int low = 0, high = count;
    while (low < high) {
        const int middle = (low + high) / 2;
        if (items[middle].key < key)
            low = middle + 1;
        else
            high = middle;
    }
    return low < count && items[low].key == key;
}

geom_pair geom_pair_make(const rigid_description *scene, int a, int b, int pair)
{
    const shape_type a_type = scene->geoms[a].type, b_type = scene->geoms[b].type;
    const bool is_in_order = a_type == b_type ? a < b : a_type < b_type;
    return is_in_order ? (geom_pair){a, b, pair} : (geom_pair){b, a, pair};
}

// Some dof must move one side and not the other. So mocap bodies count as static.
static bool can_meet(const rigid_model *model, int a, int b)
{
    const geom_description *first = &model->scene->geoms[a], *second = &model->scene->geoms[b];
    return model->bodies[first->body].dof != model->bodies[second->body].dof &&
           shapes_can_meet(first->type, second->type);
}

bool contact_filter_allows(const rigid_model *model, int a, int b)
{
    const rigid_description *scene = model->scene;
    const geom_description *first = &scene->geoms[a], *second = &scene->geoms[b];
    if (!(first->contype & second->conaffinity) && !(second->contype & first->conaffinity))
        return false;
    if (!can_meet(model, a, b)) return false;
    const rigid_body *bodies = model->bodies;
    const int first_weld = bodies[first->body].weld, second_weld = bodies[second->body].weld;
    if (model->options.flags.filterparent && first_weld && second_weld &&
        (bodies[bodies[first_weld].parent].weld == second_weld ||
         bodies[bodies[second_weld].parent].weld == first_weld))
        return false;
    return !has_key(model->filter.excluded_bodies, scene->exclude_count,
                    pair_key(first->body, second->body, scene->body_count)) &&
           !has_key(model->filter.paired_geoms, scene->pair_count,
                    pair_key(a, b, scene->geom_count));
}

static bool sort_exceptions(contact_filter *filter, const rigid_description *scene, arena *memory)
{
    filter->excluded_bodies = ARENA_ARRAY(memory, sort_item, scene->exclude_count);
    filter->paired_geoms = ARENA_ARRAY(memory, sort_item, scene->pair_count);
    if (memory->failed) return false;
    for (int i = 0; i < scene->exclude_count; i++) {
        const int *bodies = scene->excludes[i].bodies;
        filter->excluded_bodies[i] =
            (sort_item){pair_key(bodies[0], bodies[1], scene->body_count), i};
    }
    for (int i = 0; i < scene->pair_count; i++) {
        const int *geoms = scene->pairs[i].geoms;
        filter->paired_geoms[i] = (sort_item){pair_key(geoms[0], geoms[1], scene->geom_count), i};
    }
    return sort_by_key(filter->excluded_bodies, scene->exclude_count, memory) &&
           sort_by_key(filter->paired_geoms, scene->pair_count, memory);
}

static bool list_pair(contact_filter *filter, geom_pair pair, arena *memory)
{
    filter->listed = arena_extend(memory, filter->listed, filter->listed_count, sizeof pair);
    if (filter->listed) filter->listed[filter->listed_count++] = pair;
    return filter->listed;
}

static bool list_fixed_pairs(contact_filter *filter, const rigid_model *model, arena *memory)
{
    const rigid_description *scene = model->scene;
    for (int i = 0; i < scene->pair_count; i++) {
        const int a = scene->pairs[i].geoms[0], b = scene->pairs[i].geoms[1];
        if (can_meet(model, a, b) && !list_pair(filter, geom_pair_make(scene, a, b, i), memory))
            return false;
    }
    for (int plane = 0; plane < scene->geom_count; plane++) {
        if (scene->geoms[plane].type != SHAPE_PLANE) continue;
        for (int k = 0; k < filter->swept_count; k++)
            if (contact_filter_allows(model, plane, filter->swept[k]) &&
                !list_pair(filter, (geom_pair){plane, filter->swept[k], -1}, memory))
                return false;
    }
    return true;
}

// Moves the swept geoms' pairs into the list, unless they are too many.
static bool list_swept_pairs(contact_filter *filter, const rigid_model *model, arena *memory)
{
    if (filter->swept_count > MOST_LISTED_GEOMS) return true;
    const int fixed_count = filter->listed_count;
    for (int i = 0; i < filter->swept_count; i++)
        for (int k = i + 1; k < filter->swept_count; k++) {
            const int a = filter->swept[i], b = filter->swept[k];
            if (!contact_filter_allows(model, a, b)) continue;
            if (!list_pair(filter, geom_pair_make(model->scene, a, b, -1), memory)) return false;
            if (filter->listed_count - fixed_count > LISTED_PAIRS_PER_GEOM * filter->swept_count) {
                filter->listed_count = fixed_count;
                return true;
            }
        }
    filter->swept_count = 0;
    return true;
}

bool contact_filter_build(contact_filter *filter, const rigid_model *model, arena *memory)
{
    const rigid_description *scene = model->scene;
    *filter = (contact_filter){.swept = ARENA_ARRAY(memory, int, scene->geom_count),
                               .colliding = ARENA_ARRAY(memory, int, scene->geom_count)};
    bool *is_colliding = ARENA_ZEROED(memory, bool, scene->geom_count);
    if (memory->failed || !sort_exceptions(filter, scene, memory)) return false;
    if (!model->options.flags.contact) return true;

    for (int g = 0; g < scene->geom_count; g++) {
        const geom_description *geom = &scene->geoms[g];
        if (geom->type != SHAPE_PLANE && (geom->contype || geom->conaffinity))
            filter->swept[filter->swept_count++] = g;
    }
    if (!list_fixed_pairs(filter, model, memory) || !list_swept_pairs(filter, model, memory))
        return false;

    for (int i = 0; i < filter->swept_count; i++) is_colliding[filter->swept[i]] = true;
    for (int i = 0; i < filter->listed_count; i++)
        is_colliding[filter->listed[i].first] = is_colliding[filter->listed[i].second] = true;
    for (int g = 0; g < scene->geom_count; g++)
        if (is_colliding[g]) filter->colliding[filter->colliding_count++] = g;
    return true;
}
