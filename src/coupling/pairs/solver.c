// After the solvers have found their velocities, and before any meets a tool or a link, points are
// kept from entering the meshes and the particles of other solvers.
#include "src/coupling/pairs/solver.h"

#include "src/coupling/pairs/aim.h"
#include "src/coupling/pairs/nodes.h"
#include "src/coupling/pairs/search.h"
#include "src/coupling/pairs/sites.h"

static pb_status join(const void *description, const coupler_model *coupler, load_report *report,
                      solver_model *declared)
{
    (void)description;
    return pairs_model_create(coupler, report, declared);
}

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    return arena_copy(memory, data, sizeof(pairs_model));
}

static pb_status before_coupling(const void *instance, const solver_context *context, void **frame)
{
    const pairs_model *model = instance;
    memset(context->values.of[PB_STATE], 0, sizeof(double) * model->state_length);
    *frame = ARENA_ZEROED(context->frame, pairs_frame, 1);
    return *frame ? PB_OK : error_no_memory(context->error);
}

#define KEEP_LIST(list, count) ((list) = arena_copy(memory, list, sizeof *(list) * (size_t)(count)))

// Moves the lists that have grown in scratch memory.
static bool keep_frame(pairs_frame *frame, arena *memory)
{
    pair_problem *p = &frame->problem;
    KEEP_LIST(p->contacts.terms, p->contacts.starts[p->contacts.count]);
    KEEP_LIST(p->contacts.starts, p->contacts.count + 1);
    KEEP_LIST(p->laws, p->contacts.count);
    KEEP_LIST(p->mobilities, p->node_count);
    KEEP_LIST(frame->contacts, p->contacts.count);
    KEEP_LIST(frame->sites, p->sites.count);
    KEEP_LIST(frame->nodes, p->node_count);
    KEEP_LIST(frame->velocities, p->node_count);
    return !memory->failed;
}

// A pin bears what its vertex gets.
static void load_pins(const meeting *met, const pairs_frame *frame, const vec3 *impulses)
{
    for (int s = 0; s < frame->problem.sites.count; s++) {
        const pair_site *site = &frame->sites[s];
        const solver_context *context = met->of[site->body->matter].context;
        for (int axis = 0; site->body->holds && axis < 3; axis++) {
            double *reaction = site_reaction(site, axis, context->values.of[PB_STATE]);
            if (reaction) *reaction -= impulses[site_node(frame, s)][axis] / context->substep;
        }
    }
}

static bool solve_contacts(const meeting *met, pairs_frame *frame)
{
    const solver_context *context = met->own.context;
    const pair_problem *problem = &frame->problem;
    if (!sites_bind(met, context->frame, frame)) return false;
    sites_read_velocities(met, frame);
    contacts_aim(frame, &met->scene->own, context->start, context->substep,
                 context->values.of[PB_STATE]);
    vec3 *velocities = frame->velocities;
    sweep_work work;
    if ((context->is_recorded && !keep_frame(frame, context->frame)) ||
        !sweep_work_new(problem, context->scratch, &work))
        return false;
    pair_sweep(problem, &work, velocities);
    load_pins(met, frame, work.impulses);
    for (int i = 1; i < problem->node_count; i++) {
        const pair_node node = frame->nodes[i];
        ((vec3 *)met->coupled->sets[node.set].points->results)[node.point] = velocities[i];
    }
    return true;
}

static pb_status follow(const meeting *met)
{
    const solver_context *context = met->own.context;
    pairs_frame *frame = met->own.frame;
    const arena_mark mark = arena_position(context->scratch);
    if (!pair_contacts_find(met, frame) ||
        (frame->problem.contacts.count && !solve_contacts(met, frame)))
        return error_no_memory(context->error);
    arena_rewind(context->scratch, mark);
    return PB_OK;
}

const solver_type pairs_solver = {.join = join,
                                  .instance_new = instance_new,
                                  .before_coupling = before_coupling,
                                  .follow = follow};
