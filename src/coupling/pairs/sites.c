#include "src/coupling/pairs/sites.h"

#include "src/coupling/pairs/aim.h"
#include "src/mpm/frame.h"

// Makes room for the item after `count`. arena_extend has nothing to do between powers of two.
#define HAS_ROOM(memory, list, count) \
    (((count) & ((count)-1)) || ((list) = arena_extend(memory, list, count, sizeof *(list))))

static vec3 start_velocity(const meeting *met, const pair_body *body, int point, int number)
{
    if (body->matter != MATTER_MPM)
        return ((const vec3 *)points_of(met, body->matter)->velocities)[point];
    const partner *mpm = &met->of[MATTER_MPM];
    const mpm_body *own = &((const mpm_system *)mpm->instance)->model->bodies[body->number];
    return vec3_load(mpm->context->values.of[PB_STATE] + own->loose.velocity + 3 * (size_t)number);
}

// -1 if there is no memory.
static int site_number(contact_builder *builder, const pair_body *body, const member_point *point)
{
    const meeting *met = builder->met;
    arena *scratch = met->own.context->scratch;
    int **numbers = &builder->site_numbers[body->matter];
    if (!*numbers)
        *numbers =
            ARENA_ZEROED(scratch, int,
                         body->matter == MATTER_MPM
                             ? ((const mpm_frame *)met->of[MATTER_MPM].frame)->bins.slot_count
                             : points_of(met, body->matter)->count);
    if (!*numbers) return -1;
    int *number = &(*numbers)[point->point], *count = &builder->frame->problem.sites.count;
    if (*number) return *number - 1;
    if (!HAS_ROOM(scratch, builder->frame->sites, *count)) return -1;
    pair_site *site = &builder->frame->sites[*count];
    site->position = point->position;
    site->body = body;
    site->point = point->point, site->number = point->number, site->block = point->block;
    site->deepest = -1;
    *number = ++*count;
    return *number - 1;
}

static bool contact_add(contact_builder *builder, const pair_body *body, const member_point *point,
                        double weight)
{
    term_rows *rows = &builder->frame->problem.contacts;
    const int site = site_number(builder, body, point);
    if (site < 0 || !HAS_ROOM(builder->met->own.context->scratch, rows->terms, builder->term_count))
        return false;
    rows->terms[builder->term_count++] = (pair_term){-weight, site};
    rows->starts[rows->count] = builder->term_count;
    return true;
}

static bool contact_begin(contact_builder *builder, const pair_search *search,
                          const member_point *seeker, pair_touch found)
{
    arena *scratch = builder->met->own.context->scratch;
    pairs_frame *frame = builder->frame;
    term_rows *rows = &frame->problem.contacts;
    const int c = rows->count++;
    if (!HAS_ROOM(scratch, frame->contacts, c) || !HAS_ROOM(scratch, frame->problem.laws, c) ||
        !HAS_ROOM(scratch, rows->starts, c ? c + 1 : 0))
        return false;
    rows->starts[c] = builder->term_count;
    frame->contacts[c] = (pair_contact){search, found.distance};
    frame->problem.laws[c] = (pair_law){.normal = found.normal};
    if (!contact_add(builder, search->seeker, seeker, -1)) return false;
    int *deepest = &frame->sites[rows->terms[rows->starts[c]].index].deepest;
    if (*deepest < 0 || contact_gap(&frame->contacts[c]) < contact_gap(&frame->contacts[*deepest]))
        *deepest = c;
    return true;
}

// Before contact. A material point's is taken for that of the start.
static vec3 likely_velocity(const meeting *met, const pair_body *body, const member_point *point)
{
    return body->matter == MATTER_MPM
               ? start_velocity(met, body, point->point, point->number)
               : ((const vec3 *)points_of(met, body->matter)->results)[point->point];
}

static bool stays_open(const meeting *met, const pair_search *search, const member_point *seeker,
                       pair_touch found, contact_foot foot)
{
    const double spare = found.distance - search->distance - OPEN_MARGIN * search->band;
    if (spare <= 0) return false;
    vec3 u = likely_velocity(met, search->seeker, seeker);
    for (int k = 0; k < foot.count; k++)
        u -= foot.weights[k] * likely_velocity(met, search->target, &foot.points[k]);
    return spare + 2 * met->own.context->substep * vec3_dot(u, found.normal) > 0;
}

bool contact_enter(contact_builder *builder, const pair_search *search, const member_point *seeker,
                   pair_touch found, contact_foot foot)
{
    if (stays_open(builder->met, search, seeker, found, foot)) {
        double *slacks = builder->met->own.context->values.of[PB_STATE] + search->seeker->slack;
        slacks[seeker->number] = SLACK_MARK;
        return true;
    }
    if (!contact_begin(builder, search, seeker, found)) return false;
    for (int k = 0; k < foot.count; k++)
        if (!contact_add(builder, search->target, &foot.points[k], foot.weights[k])) return false;
    return true;
}

void sites_read_velocities(const meeting *met, const pairs_frame *frame)
{
    for (pair_site *site = frame->sites; site < frame->sites + frame->problem.sites.count; site++)
        site->velocity = start_velocity(met, site->body, site->point, site->number);
}
