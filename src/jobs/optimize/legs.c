#include "src/jobs/optimize/legs.h"

#include "src/jobs/optimize/product.h"
#include "src/jobs/optimize/terms.h"
#include "src/math/cholesky.h"
#include "src/math/quat.h"

enum { HELD_TERMS = 32 };

static const channel *channel_named(const problem *p, const char *name)
{
    const pb_field field = pb_model_field(p->model, name, NULL);
    return field < 0 ? NULL : p->channel_of[field];
}

static size_t length_of(const channel *c)
{
    return c ? c->info->length : 0;
}

static void lay_out_rows(leg_layout *legs)
{
    const problem *p = legs->p;
    size_t reach = 0, leg = 0; // the rows that a derivative looks back
    for (size_t i = 0; i < p->cost_count; i++)
        if (p->costs[i].derivative > reach) reach = p->costs[i].derivative;
    for (size_t row = 0; row <= p->steps; row++) {
        const blend *mix = &legs->curve->blends[row];
        const size_t latest = mix->first + mix->count - 1;
        const size_t kept = latest - legs->curve->blends[row > reach ? row - reach : 0].first;
        if (kept > legs->kept) legs->kept = kept;
        while (leg <= latest) legs->first_rows[leg++] = row;
    }
    while (leg <= legs->count) legs->first_rows[leg++] = p->steps + 1;
}

void legs_lay_out(leg_layout *legs, arena *memory, const problem *p)
{
    const spline *curve = &p->variables[0].curve;
    const size_t inputs = p->size / curve->knots;
    *legs = (leg_layout){.p = p,
                         .curve = curve,
                         .count = curve->knots,
                         .first_rows = ARENA_ARRAY(memory, size_t, curve->knots + 1),
                         .qpos = channel_named(p, "qpos"),
                         .qvel = channel_named(p, "qvel"),
                         .act = channel_named(p, "act"),
                         .knot_firsts = ARENA_ARRAY(memory, size_t, inputs),
                         .knot_strides = ARENA_ARRAY(memory, size_t, inputs),
                         .input_columns = ARENA_ARRAY(memory, size_t, inputs),
                         .input_of = ARENA_ARRAY(memory, long, p->width),
                         .channel_at = ARENA_ARRAY(memory, const channel *, p->width)};
    if (memory->failed) return;
    EACH_CHANNEL (c, p)
        for (size_t column = c->column; column < c->column + c->info->length; column++) {
            legs->input_of[column] = -1;
            legs->channel_at[column] = c;
        }
    for (const variable *v = p->variables; v < p->variables + p->variable_count; v++)
        for (size_t i = 0; i < v->entries.count; i++, legs->inputs++) {
            legs->knot_firsts[legs->inputs] = v->first + i;
            legs->knot_strides[legs->inputs] = v->entries.count;
            legs->input_columns[legs->inputs] = v->columns[i];
            legs->input_of[v->columns[i]] = (long)legs->inputs;
        }
    lay_out_rows(legs);
    legs->tangent = 2 * length_of(legs->qvel) + length_of(legs->act);
    legs->inherited = legs->tangent + legs->kept * inputs;
    legs->whole = legs->inherited + inputs;
}

// The next state's Jacobians are kept as those of one more channel, after the others.
struct leg_room {
    const leg_layout *legs;
    pb_jacobian *matrices;
    double **by_state, **by_input; // by channel; and by that and then the input's channel
    double *reach, *next_reach;    // tangent x whole: of the state at the present row
    double *in_state;              // tangent: the part of one error that comes through the state
    double *errors, *weighted;     // HELD_TERMS x whole: errors' gradients, and times curvatures
    size_t held;

    const double *table;
    const leg_model *made;
    size_t leg, row;
};

static size_t rows_of(const leg_layout *legs, size_t of)
{
    if (of == legs->p->channel_count) return legs->tangent;
    const pb_field_info *info = legs->p->channels[of].info;
    return info->role == PB_OUTPUT ? info->length : 0;
}

leg_room *leg_room_new(arena *memory, const leg_layout *legs)
{
    const problem *p = legs->p;
    const size_t count = p->channel_count;
    const leg_room room = {.legs = legs,
                           .matrices = ARENA_ARRAY(memory, pb_jacobian, (count + 1) * (count + 1)),
                           .by_state = ARENA_ARRAY(memory, double *, count + 1),
                           .by_input = ARENA_ZEROED(memory, double *, (count + 1) * count),
                           .reach = ARENA_ARRAY(memory, double, legs->tangent * legs->whole),
                           .next_reach = ARENA_ARRAY(memory, double, legs->tangent * legs->whole),
                           .in_state = ARENA_ARRAY(memory, double, legs->tangent),
                           .errors = ARENA_ARRAY(memory, double, HELD_TERMS * legs->whole),
                           .weighted = ARENA_ARRAY(memory, double, HELD_TERMS * legs->whole)};
    if (!room.by_state || !room.by_input) return NULL;
    for (size_t of = 0; of <= count; of++) {
        room.by_state[of] = ARENA_ARRAY(memory, double, rows_of(legs, of) * legs->tangent);
        for (size_t by = 0; by < count; by++)
            if (p->channels[by].is_varied)
                room.by_input[of * count + by] =
                    ARENA_ARRAY(memory, double, rows_of(legs, of) * p->channels[by].info->length);
    }
    return arena_copy(memory, &room, sizeof room);
}

static pb_status take_jacobians(leg_room *room, worker *hand, const course *run, bool *is_exact)
{
    const leg_layout *legs = room->legs;
    const problem *p = legs->p;
    const size_t channels = p->channel_count, length = pb_model_state_length(p->model);
    size_t count = 0;
    for (size_t of = 0; of <= channels; of++) {
        const size_t rows = rows_of(legs, of);
        if (!rows || (of < channels ? !p->channels[of].is_read[room->row] : room->row == p->steps))
            continue;
        const pb_field field = of < channels ? p->channels[of].field : PB_TANGENT;
        room->matrices[count++] =
            (pb_jacobian){field, PB_TANGENT, room->by_state[of], rows * legs->tangent};
        for (size_t by = 0; by < channels; by++)
            if (p->channels[by].is_varied)
                room->matrices[count++] =
                    (pb_jacobian){field, p->channels[by].field, room->by_input[of * channels + by],
                                  rows * p->channels[by].info->length};
    }
    TRY(pb_sim_restore(hand->sim, run->states + room->row * length, length, &hand->error));
    TRY(trial_set_inputs(p, hand, run->table + room->row * p->width));
    bool has_converged = true;
    TRY(pb_step_jacobians(hand->sim, room->matrices, count, &has_converged, &hand->error));
    *is_exact &= has_converged;
    return PB_OK;
}

static void add_input(const leg_room *room, size_t row, size_t input, double weight, double *in_y)
{
    const leg_layout *legs = room->legs;
    const blend *mix = &legs->curve->blends[row];
    in_y += legs->tangent + (mix->first + legs->kept - room->leg) * legs->inputs + input;
    for (size_t k = 0; k < mix->count; k++) in_y[k * legs->inputs] += weight * mix->weights[k];
}

// Adds a row of the Jacobians in the varied inputs.
static void add_inputs(const leg_room *room, size_t of, size_t entry, double weight, double *in_y)
{
    const leg_layout *legs = room->legs;
    for (size_t input = 0; input < legs->inputs; input++) {
        const size_t column = legs->input_columns[input];
        const channel *c = legs->channel_at[column];
        const double *matrix =
            room->by_input[of * legs->p->channel_count + (size_t)(c - legs->p->channels)];
        add_input(room, room->row, input,
                  weight * matrix[entry * c->info->length + column - c->column], in_y);
    }
}

// A quaternion q moves by q (0, r / 2) for its three entries r of the tangent.
static void add_position(const leg_room *room, size_t entry, double weight)
{
    const channel *c = room->legs->qpos;
    size_t turns = 0;
    while (turns < c->info->quaternion_count && c->info->quaternions[turns] + 4 <= entry) turns++;
    if (turns == c->info->quaternion_count || entry < c->info->quaternions[turns]) {
        room->in_state[entry - turns] += weight;
        return;
    }
    const size_t first = c->info->quaternions[turns];
    const double *q = room->table + room->row * room->legs->p->width + c->column + first;
    for (int axis = 0; axis < 3; axis++) {
        const quat move =
            quat_multiply((quat){q[0], q[1], q[2], q[3]}, quat_make(0, vec3_unit(axis)));
        room->in_state[first - turns + (size_t)axis] += weight * move[entry - first] / 2;
    }
}

static void add_cell(const leg_room *room, size_t cell, double weight, double *in_y)
{
    const leg_layout *legs = room->legs;
    const size_t column = cell % legs->p->width;
    const channel *c = legs->channel_at[column];
    const size_t entry = column - c->column, of = (size_t)(c - legs->p->channels);
    if (legs->input_of[column] >= 0) {
        add_input(room, cell / legs->p->width, (size_t)legs->input_of[column], weight, in_y);
    } else if (c == legs->qpos) {
        add_position(room, entry, weight);
    } else if (c->info->role == PB_STATE) {
        room->in_state[length_of(legs->qvel) * (c == legs->qvel ? 1 : 2) + entry] += weight;
    } else if (c->info->role == PB_OUTPUT) {
        dense_accumulate(room->in_state, weight, room->by_state[of] + entry * legs->tangent,
                         legs->tangent);
        add_inputs(room, of, entry, weight, in_y);
    }
}

static void add_through_state(const leg_room *room, double *in_y)
{
    const size_t tangent = room->legs->tangent, whole = room->legs->whole;
    product_add(in_y, (left_factor){room->in_state, 0, 1}, room->reach,
                (product_shape){1, tangent, whole, 0, whole, false});
    memset(room->in_state, 0, sizeof(double) * tangent);
}

static void add_held_terms(leg_room *room)
{
    const size_t whole = room->legs->whole;
    product_add(room->made->hessian, (left_factor){room->weighted, 1, whole}, room->errors,
                (product_shape){whole, room->held, whole, whole, whole, true});
    room->held = 0;
}

static void add_term(void *context, const term *part)
{
    leg_room *room = context;
    const size_t whole = room->legs->whole;
    double *error = memset(room->errors + room->held * whole, 0, sizeof(double) * whole);
    for (size_t k = 0; k < part->count; k++)
        add_cell(room, part->cells[k], part->partials[k], error);
    add_through_state(room, error);
    dense_accumulate(room->made->gradient, part->slope, error, whole);
    for (size_t i = 0; i < whole; i++)
        room->weighted[room->held * whole + i] = part->curvature * error[i];
    if (++room->held == HELD_TERMS) add_held_terms(room);
}

// The caller's loss has a slope, and no known curvature.
static void add_callers_slope(const leg_room *room, const double *table_bar)
{
    const size_t width = room->legs->p->width;
    for (size_t cell = room->row * width; cell < (room->row + 1) * width; cell++)
        if (table_bar[cell] != 0) add_cell(room, cell, table_bar[cell], room->made->gradient);
    add_through_state(room, room->made->gradient);
}

static void advance_reach(leg_room *room, bool is_first)
{
    const leg_layout *legs = room->legs;
    const size_t tangent = legs->tangent, whole = legs->whole, next = legs->p->channel_count;
    double *reach = memset(room->next_reach, 0, sizeof(double) * tangent * whole);
    if (!is_first)
        product_add(reach, (left_factor){room->by_state[next], tangent, 1}, room->reach,
                    (product_shape){tangent, tangent, whole, whole, whole, false});
    for (size_t i = 0; i < tangent; i++) {
        if (is_first)
            memcpy(reach + i * whole, room->by_state[next] + i * tangent, sizeof(double) * tangent);
        add_inputs(room, next, i, 1, reach + i * whole);
    }
    room->next_reach = room->reach;
    room->reach = reach;
}

pb_status leg_linearize(search *s, const leg_layout *legs, worker *hand, const leg_room *empty_room,
                        const course *run, size_t leg, const leg_model *made, bool *is_exact)
{
    const problem *p = legs->p;
    const size_t tangent = legs->tangent, whole = legs->whole, first = legs->first_rows[leg];
    leg_room room = *empty_room;
    room.table = run->table;
    room.made = made;
    room.leg = leg;
    memset(made->gradient, 0, sizeof(double) * whole);
    memset(made->hessian, 0, sizeof(double) * whole * whole);
    memset(room.in_state, 0, sizeof(double) * tangent);
    memset(room.reach, 0, sizeof(double) * tangent * whole);
    for (size_t i = 0; i < tangent; i++) room.reach[i * whole + i] = 1;
    for (room.row = first; room.row < legs->first_rows[leg + 1]; room.row++) {
        if (search_should_stop(s, room.row)) return PB_ERROR_INTERRUPTED;
        TRY(take_jacobians(&room, hand, run, is_exact));
        for (size_t i = 0; i < p->cost_count; i++)
            (void)cost_at_row(p, &p->costs[i], run->table, room.row, add_term, &room);
        if (run->table_bar) add_callers_slope(&room, run->table_bar);
        if (room.row < p->steps) advance_reach(&room, room.row == first);
    }
    add_held_terms(&room);
    memcpy(made->motion, room.reach, sizeof(double) * tangent * whole);
    return PB_OK;
}

pb_status leg_deviation(const leg_layout *legs, size_t leg, const double *table,
                        const double *point, const double *from_table, const double *from_point,
                        double *z, pb_error *error)
{
    const problem *p = legs->p;
    const size_t first = legs->first_rows[leg] * p->width;
    const double *row = table + first, *from_row = from_table + first;
    if (legs->qpos)
        TRY(pb_qpos_subtract(p->model, row + legs->qpos->column, from_row + legs->qpos->column,
                             length_of(legs->qpos), z, length_of(legs->qvel), error));
    z += length_of(legs->qvel);
    const channel *const rest[] = {legs->qvel, legs->act};
    for (size_t k = 0; k < 2; k++)
        for (size_t i = 0; i < length_of(rest[k]); i++)
            *z++ = row[rest[k]->column + i] - from_row[rest[k]->column + i];
    for (size_t back = legs->kept; back > 0; back--)
        for (size_t input = 0; input < legs->inputs; input++) {
            const size_t at = knot_index(legs, leg >= back ? leg - back : 0, input);
            *z++ = leg >= back ? point[at] - from_point[at] : 0;
        }
    return PB_OK;
}
