// Props that span two frames: tendons, and links that have no shape.
#include "src/io/scenery/builder.h"

// Of a link with no shape, as a share of the longest such link.
#define BONE_RADIUS 0.035
#define SHORTEST_BONE 0.05 // [m]
#define CABLE_RADIUS 0.003 // [m]

static pb_status add_rod(builder *job, int body, const double *start, int end_body,
                         const double *end, double radius)
{
    prop rod = plain_prop(job, body, SHAPE_CAPSULE, (pose){vec3_load(start), QUAT_IDENTITY},
                          vec3_make(radius, 0, 0));
    rod.end_frame = job->first_frame + end_body;
    rod.end = vec3_load(end);
    ADD(job, job->made->props, job->made->prop_count, rod);
    return PB_OK;
}

pb_status add_cables(builder *job)
{
    const rigid_description *tree = job->tree;
    for (int t = 0; t < tree->tendon_count; t++)
        for (int k = 1; k < tree->tendons[t].term_count; k++) {
            const tendon_term *to = &tree->terms[tree->tendons[t].first_term + k], *from = to - 1;
            if (from->type != TERM_SITE || to->type != TERM_SITE) continue;
            const site_description *a = &tree->sites[from->object], *b = &tree->sites[to->object];
            TRY(add_rod(job, a->body, a->pos, b->body, b->pos, CABLE_RADIUS));
        }
    return PB_OK;
}

pb_status add_bones(builder *job, size_t first_prop)
{
    const rigid_description *tree = job->tree;
    const scenery_frame *frames = job->made->frames + job->first_frame;
    bool *is_drawn = ARENA_ZEROED(job->memory, bool, job->made->frame_count);
    if (!is_drawn) return error_no_memory(job->error);
    for (size_t i = first_prop; i < job->made->prop_count; i++) {
        const prop *shown = &job->made->props[i];
        const int root = job->made->frames[shown->frame].root;
        if (root != NONE && !shown->look.is_hidden) is_drawn[root] = true;
    }
    double longest = SHORTEST_BONE;
    for (int b = 1; b < tree->body_count; b++) {
        const body_description *body = &tree->bodies[b];
        if (frames[b].root == NONE || is_drawn[frames[b].root]) continue;
        longest = larger(longest, vec3_norm(vec3_load(body->ipos)));
        if (frames[body->parent].root != NONE)
            longest = larger(longest, vec3_norm(vec3_load(body->pos)));
    }
    const double radius = BONE_RADIUS * longest, zero[3] = {0};
    for (int b = 1; b < tree->body_count; b++) {
        const body_description *body = &tree->bodies[b];
        if (frames[b].root == NONE || is_drawn[frames[b].root]) continue;
        if (frames[body->parent].root != NONE)
            TRY(add_rod(job, body->parent, zero, b, zero, radius));
        if (body->mass == 0) continue;
        TRY(add_rod(job, b, zero, b, body->ipos, radius));
        TRY(add_rod(job, b, body->ipos, b, body->ipos, 2.5 * radius));
    }
    return PB_OK;
}
