#include "src/coupling/attachments/ties.h"

#include "src/coupling/attachments/bonds.h"

// A tie's mass over its vertex's, at most. More would drown its force in round-off. Sweeps are far
// softer than the second, which is for what holds them fast.
static const double HEAVIEST_TIE = 1e6, HEAVIEST_SWEPT_TIE = 1e4;

tie_terms tie_terms_of(const bond_setting *s, const bond_source *source, const bound_vertex *vertex)
{
    tie_terms t = {s->frame->links[source->carrier], tree_of_carrier(s, source->carrier),
                   .share = 1};
    const bool is_swept_fast = t.link < 0 && source->kind == MATTER_PBD;
    t.floor = 1 / ((is_swept_fast ? HEAVIEST_SWEPT_TIE : HEAVIEST_TIE) * vertex->mass);
    if (t.link < 0) return t;
    t.share = source->weight / s->frame->claims[t.tree];
    t.mobility = mobility_at(&s->frame->mobility, t.link, vertex->arm);
    return t;
}

// Of a positive definite matrix, along the axes that are 1. Each of those is swept in turn, which
// keeps the precision that cofactors would lose.
static mat3 inverse_along(mat3 a, vec3 axes)
{
    vec3 rows[3] = {axes[0] * axes * a.x, axes[1] * axes * a.y, axes[2] * axes * a.z};
    for (int k = 0; k < 3; k++) {
        if (axes[k] == 0) continue;
        const double inverse = 1 / rows[k][k];
        rows[k][k] = 1;
        rows[k] *= inverse;
        for (int i = 0; i < 3; i++) {
            if (i == k) continue;
            const double factor = rows[i][k];
            rows[i][k] = 0;
            rows[i] -= factor * rows[k];
        }
    }
    return (mat3){rows[0], rows[1], rows[2]};
}

// The two blocks of W_i, each doubled, are together at least W_i.
static void set_touch(const tie_terms *t, const point_bond *bond, double rate, vertex_tie *tie)
{
    const vec3 n = tie->normal = bond->normal;
    const double trace = mobility_trace(t->mobility), own = vec3_dot(n, mat3_apply(t->mobility, n));
    tie->is_contact = true;
    tie->friction = bond->friction;
    tie->along = rate / ((2 * own + TOUCH_GIVE * trace) / t->share + t->floor);
    tie->across = rate / ((2 * (trace - own) + TOUCH_GIVE * trace) / t->share + t->floor);
    tie->stiffness = tie_matrix(n, tie->along, tie->across);
}

static void set_stiffness(const bond_setting *s, int k, vertex_tie *tie)
{
    const bond_source *source = &s->frame->sources[k];
    const bound_vertex vertex = bound_vertex_of(s, source);
    const tie_terms t = tie_terms_of(s, source, &vertex);
    const double rate = 1 / (s->substep * s->substep);
    if (!source->attachment) {
        set_touch(&t, &s->frame->bonds[k], rate, tie);
    } else if (source->kind == MATTER_PBD) {
        const double give = mobility_norm(t.mobility) / t.share + t.floor;
        tie->stiffness = mat3_scale(rate / give, MAT3_IDENTITY);
    } else {
        const double least = ATTACHED_GIVE * mobility_trace(t.mobility) / t.share + t.floor;
        const mat3 give = mat3_scale_add(1 / t.share, t.mobility, mat3_scale(least, MAT3_IDENTITY));
        tie->stiffness = mat3_scale(rate, inverse_along(give, attached_axes(source)));
    }
}

static bool list_links(const bond_setting *s, const solver_context *context,
                       attachments_frame *frame)
{
    arena *memory = context->frame;
    const coupler_model *coupler = s->scene->model;
    const rigid_model *rigid = s->scene->rigid->model;
    int *bodies = ARENA_ARRAY(memory, int, coupler->carrier_count), count = 0;
    frame->links = ARENA_ARRAY(memory, int, coupler->carrier_count);
    frame->claims = ARENA_ARRAY(memory, double, rigid->tree_count);
    if (memory->failed) return false;
    for (int c = 0; c < coupler->carrier_count; c++) frame->links[c] = -1;
    for (int t = 0; t < rigid->tree_count; t++) frame->claims[t] = LEAST_CLAIM;
    for (const bond_source *own = frame->sources; own < frame->sources + frame->count; own++) {
        if (!takes_ties(own->kind, own->body) || !carrier_yields(coupler, own->carrier)) continue;
        frame->claims[tree_of_carrier(s, own->carrier)] += own->weight;
        if (frame->links[own->carrier] >= 0) continue;
        frame->links[own->carrier] = count;
        bodies[count++] = own->carrier - coupler->tool_count;
    }
    if (!link_blocks_make(rigid, NULL, bodies, count, memory, context->scratch,
                          &frame->mobility.blocks))
        return false;
    for (int l = 0; l < count; l++) frame->links[coupler->tool_count + bodies[l]] = l;
    frame->mobility.jacobian =
        (link_jacobian){rigid, &s->coupled->instant.placed, bodies, .count = count};
    return true;
}

// Z: six columns for each link.
static void sum_masses(const bond_setting *s, spatial *masses)
{
    const attachments_frame *frame = s->frame;
    for (int k = 0; k < frame->count; k++) {
        const int link = frame->links[frame->sources[k].carrier];
        if (link < 0) continue;
        const vec3 arm = bound_vertex_of(s, &frame->sources[k]).arm;
        const mat3 mass = mat3_scale(s->substep * s->substep, frame->ties[k].stiffness);
        const mat3 turning = mat3_multiply(mass, mat3_cross(-arm));
        const vec3 forces[LOAD_LENGTH] = {mass.x, mass.y, mass.z, turning.x, turning.y, turning.z};
        for (int j = 0; j < LOAD_LENGTH; j++)
            spatial_accumulate(&masses[LOAD_LENGTH * link + j], 1,
                               spatial_force_at(arm, forces[j], VEC3_ZERO));
    }
}

static pb_status find_leads(const bond_setting *s, const solver_context *context,
                            attachments_frame *frame)
{
    const link_mobility *mobility = &frame->mobility;
    const link_blocks *blocks = &mobility->blocks;
    const size_t size = LOAD_LENGTH * (size_t)mobility->jacobian.count;
    spatial *masses = ARENA_ZEROED(context->scratch, spatial, size);
    frame->lead_matrix = link_matrix_new(*blocks, context->frame);
    frame->leads = arena_copy(context->frame, mobility->changes, sizeof(double) * size);
    if (!masses || context->frame->failed) return error_no_memory(context->error);
    sum_masses(s, masses);
    for (size_t j = 0; j < size; j++) {
        const column_span span = column_span_of(blocks, j);
        double load[LOAD_LENGTH], *column = frame->lead_matrix.entries + span.place;
        load_store(load, spatial_scale(1 - LEAD_FLOOR, masses[j]));
        for (size_t k = 0; k < LOAD_LENGTH; k++) {
            const double *moved =
                mobility->columns + column_span_of(blocks, j - j % LOAD_LENGTH + k).place;
            for (size_t i = 0; i < span.count; i++) column[i] += load[k] * moved[i];
        }
    }
    link_matrix_add_diagonal(&frame->lead_matrix, LEAD_FLOOR);
    if (!link_matrix_factor(&frame->lead_matrix))
        return error_set(
            context->error, PB_ERROR_DIVERGED,
            "the simulation diverged where body '%s' meets a mesh: check its state "
            "and its mass",
            s->scene->rigid->model->scene->bodies[mobility->jacobian.bodies[0]].origin.name);
    link_matrix_solve(&frame->lead_matrix, frame->leads);
    return PB_OK;
}

pb_status ties_make(const bond_setting *s, const solver_context *context, attachments_frame *frame)
{
    frame->ties = ARENA_ZEROED(context->frame, vertex_tie, frame->count);
    if (!frame->ties || !list_links(s, context, frame)) return error_no_memory(context->error);
    const bool has_links = frame->mobility.jacobian.count > 0;
    if (has_links) TRY(mobility_find(s->scene, &s->coupled->instant, context, &frame->mobility));
    for (int k = 0; k < frame->count; k++)
        if (takes_ties(frame->sources[k].kind, frame->sources[k].body))
            set_stiffness(s, k, &frame->ties[k]);
    if (has_links) TRY(find_leads(s, context, frame));
    for (int k = 0; k < frame->count; k++) {
        const bond_source *source = &frame->sources[k];
        const vec3 velocity =
            spatial_velocity_at(leading_motion(s, source->carrier), bound_vertex_of(s, source).arm);
        frame->ties[k].target = s->substep * (velocity + frame->bonds[k].offset + source->slack);
        frame->ties[k].point = source->point;
    }
    return PB_OK;
}
