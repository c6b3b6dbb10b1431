#include "adjoint/coupling/attachments/ties.h"

#include "adjoint/coupling/attachments/mobility.h"

// Laid out as the frame's.
typedef struct {
    double *leads; // and then those of the changes of motion
    double *columns, *claims;
} links_bar;

static void target_adjoint(const bond_setting *s, int k, const attachments_bar *bar,
                           double *leads_bar)
{
    const bond_source *source = &s->frame->sources[k];
    const int link = s->frame->links[source->carrier];
    const vec3 velocity_bar = bar->slacks[k] = s->substep * bar->ties[k].target;
    spatial motion_bar = SPATIAL_ZERO;
    bar->bonds[k].offset += velocity_bar;
    bound_arm_adjoint(bar->met, source,
                      spatial_velocity_at_adjoint(leading_motion(s, source->carrier),
                                                  bound_vertex_of(s, source).arm, velocity_bar,
                                                  &motion_bar));
    spatial_accumulate(&bar->met->coupled_bar->carriers[source->carrier].start_motion, 1,
                       motion_bar);
    if (link >= 0) load_add_to(leads_bar + LOAD_LENGTH * link, motion_bar);
}

// With q the cotangent of dV, these are the derivatives of -(1 - d) q . W Z x.
static bool leads_adjoint(const bond_setting *s, const attachments_bar *bar, const links_bar *links)
{
    const attachments_frame *frame = s->frame;
    const link_blocks *blocks = &frame->mobility.blocks;
    const size_t size = LOAD_LENGTH * (size_t)blocks->link_count;
    double *loads_bar = ARENA_ZEROED(bar->met->own.context->scratch, double, size);
    double *loads = ARENA_ZEROED(bar->met->own.context->scratch, double, size); // Z x
    if (!loads_bar || !loads) return false;
    link_matrix_solve_transposed(&frame->lead_matrix, links->leads);
    for (size_t j = 0; j < size; j++) {
        const column_span span = column_span_of(blocks, j);
        for (size_t i = 0; i < span.count; i++)
            loads_bar[j] += (LEAD_FLOOR - 1) * links->leads[span.row + i] *
                            frame->mobility.columns[span.place + i];
    }
    for (int k = 0; k < frame->count; k++) {
        const bond_source *source = &frame->sources[k];
        const int link = frame->links[source->carrier];
        if (link < 0) continue;
        const spatial lead = load_read_from(frame->leads + LOAD_LENGTH * link);
        const spatial load_bar = load_read_from(loads_bar + LOAD_LENGTH * link);
        const double square = s->substep * s->substep;
        const vec3 arm = bound_vertex_of(s, source).arm, velocity = spatial_velocity_at(lead, arm);
        const vec3 force = square * mat3_apply(frame->ties[k].stiffness, velocity);
        const vec3 force_bar = square * spatial_velocity_at(load_bar, arm);
        const vec3 velocity_bar = mat3_apply_transposed(frame->ties[k].stiffness, force_bar);
        load_add_to(loads + LOAD_LENGTH * link, spatial_force_at(arm, force, VEC3_ZERO));
        bar->ties[k].stiffness = mat3_add(bar->ties[k].stiffness, mat3_outer(force_bar, velocity));
        bound_arm_adjoint(bar->met, source,
                          vec3_cross(force, load_bar.angular) +
                              vec3_cross(velocity_bar, lead.angular));
    }
    for (size_t j = 0; j < size; j++) {
        const column_span span = column_span_of(blocks, j);
        for (size_t i = 0; i < span.count; i++)
            links->columns[span.place + i] =
                (LEAD_FLOOR - 1) * links->leads[span.row + i] * loads[j];
    }
    return true;
}

// Each of these three gives the cotangents of W_i / s, as `mobility`, and of the floor.

static tie_terms touch_adjoint(const tie_terms *t, const vertex_tie *tie, const vertex_tie *tie_bar,
                               double square, point_bond *bond_bar)
{
    const vec3 n = tie->normal;
    const vec3 turned =
        mat3_apply(tie_bar->stiffness, n) + mat3_apply_transposed(tie_bar->stiffness, n);
    const double excess_bar = vec3_dot(turned, n) / 2;
    const double along_bar = -square * tie->along * tie->along * (tie_bar->along + excess_bar);
    const double across_bar = -square * tie->across * tie->across *
                              (tie_bar->across + mobility_trace(tie_bar->stiffness) - excess_bar);
    const double own_bar = 2 * (along_bar - across_bar);
    const double trace_bar = 2 * across_bar + TOUCH_GIVE * (along_bar + across_bar);
    bond_bar->friction += tie_bar->friction;
    bond_bar->normal += tie_bar->normal + (tie->along - tie->across) * turned +
                        2 * own_bar / t->share * mat3_apply(t->mobility, n);
    return (tie_terms){.mobility =
                           mat3_scale_add(trace_bar, MAT3_IDENTITY, mat3_outer(own_bar * n, n)),
                       .floor = along_bar + across_bar};
}

static tie_terms swept_adjoint(const tie_terms *t, const vertex_tie *tie, const vertex_tie *tie_bar,
                               double square)
{
    const double stiffness = tie->stiffness.x[0], norm = mobility_norm(t->mobility);
    const double give_bar = -square * stiffness * stiffness * mobility_trace(tie_bar->stiffness);
    return (tie_terms){.mobility = mat3_scale(norm > 0 ? give_bar / norm : 0, t->mobility),
                       .floor = give_bar};
}

static tie_terms inverse_adjoint(const vertex_tie *tie, const vertex_tie *tie_bar, double square)
{
    const mat3 half = mat3_scale(-square / 2, mat3_rotate(tie->stiffness, tie_bar->stiffness));
    const mat3 give_bar = mat3_add(half, mat3_transpose(half));
    const double least_bar = mobility_trace(give_bar);
    return (tie_terms){.mobility =
                           mat3_scale_add(ATTACHED_GIVE * least_bar, MAT3_IDENTITY, give_bar),
                       .floor = least_bar};
}

static void stiffness_adjoint(const bond_setting *s, int k, const attachments_bar *bar,
                              const links_bar *links)
{
    const bond_source *source = &s->frame->sources[k];
    const vertex_tie *tie = &s->frame->ties[k], *tie_bar = &bar->ties[k];
    const bound_vertex vertex = bound_vertex_of(s, source);
    const tie_terms t = tie_terms_of(s, source, &vertex);
    const double square = s->substep * s->substep;
    const tie_terms t_bar = !source->attachment
                                ? touch_adjoint(&t, tie, tie_bar, square, &bar->bonds[k])
                            : source->kind == MATTER_PBD ? swept_adjoint(&t, tie, tie_bar, square)
                                                         : inverse_adjoint(tie, tie_bar, square);
    points_bar_of(bar->met, source->kind)->masses[source->point] -=
        t_bar.floor * t.floor / vertex.mass;
    if (t.link < 0) return;
    const mat3 mobility_bar = mat3_scale(1 / t.share, t_bar.mobility);
    const double scale_bar =
        wide_sum(mobility_bar.x * t.mobility.x + mobility_bar.y * t.mobility.y +
                 mobility_bar.z * t.mobility.z); // of log(1 / s)
    bar->weights[k] = -scale_bar / source->weight;
    links->claims[t.tree] += scale_bar / s->frame->claims[t.tree];
    bound_arm_adjoint(
        bar->met, source,
        mobility_at_adjoint(&s->frame->mobility, t.link, vertex.arm, mobility_bar, links->columns));
}

bool ties_make_adjoint(const bond_setting *s, const attachments_bar *bar)
{
    const attachments_frame *frame = s->frame;
    const rigid_model *rigid = s->scene->rigid->model;
    arena *scratch = bar->met->own.context->scratch;
    const size_t size = LOAD_LENGTH * (size_t)frame->mobility.jacobian.count;
    const links_bar links = {
        ARENA_ZEROED(scratch, double, size),
        ARENA_ARRAY(scratch, double, LOAD_LENGTH * frame->mobility.blocks.length),
        ARENA_ZEROED(scratch, double, rigid->tree_count)};
    if (!links.leads || !links.columns || !links.claims) return false;
    for (int k = 0; k < frame->count; k++) target_adjoint(s, k, bar, links.leads);
    if (size && !leads_adjoint(s, bar, &links)) return false;
    for (int k = 0; k < frame->count; k++)
        if (takes_ties(frame->sources[k].kind, frame->sources[k].body))
            stiffness_adjoint(s, k, bar, &links);
    for (int k = 0; k < frame->count; k++)
        if (!frame->sources[k].attachment)
            bar->weights[k] += links.claims[tree_of_carrier(s, frame->sources[k].carrier)];
    return !size || mobility_find_adjoint(bar->met, &frame->mobility, links.leads, links.columns);
}
