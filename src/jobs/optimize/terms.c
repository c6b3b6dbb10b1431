#include "src/jobs/optimize/terms.h"

#include "src/math/quat.h"

typedef struct {
    const problem *p;
    const cost *c;
    const double *table, *target;
    size_t row;
    term_visitor visit;
    void *context;
} cost_row;

// w r^2, or with Huber's d, 2 w d^2 (sqrt(1 + r^2 / d^2) - 1), for the part r of the error that is
// outside the band. The curvature is slope / r: that of the parabola which touches from above.
static double finish(const cost_row *at, size_t entry, double error, term *part)
{
    const cost *c = at->c;
    const double weight = c->weights[entry] * c->row_weights[at->row];
    const double excess = error - clamp(error, c->lower[entry], c->upper[entry]);
    if (weight == 0 || (excess == 0 && c->lower[entry] < c->upper[entry])) return 0;
    const double root = c->huber > 0 ? hypot(1, excess / c->huber) : 1;
    part->value = 2 * weight * excess * excess / (1 + root);
    part->curvature = 2 * weight / root;
    part->slope = part->curvature * excess;
    if (at->visit) at->visit(at->context, part);
    return part->value;
}

static void depend_on(term *part, size_t cell, double partial)
{
    part->cells[part->count] = cell;
    part->partials[part->count++] = partial;
}

// A backward difference has binomial coefficients of alternating sign.
static double plain_term(const cost_row *at, size_t entry)
{
    const cost *c = at->c;
    const size_t width = at->p->width;
    double rate = 1, error = 0;
    for (size_t k = 0; k < c->derivative; k++) rate /= at->p->timestep;
    term part;
    part.count = 0;
    for (size_t k = 0; k <= c->derivative; k++) {
        depend_on(&part, (at->row - k) * width + c->columns[entry], rate);
        rate *= -(double)(c->derivative - k) / (double)(k + 1);
    }
    if (c->references) depend_on(&part, at->row * width + c->references[entry], -1);
    for (size_t k = 0; k < part.count; k++) error += part.partials[k] * at->table[part.cells[k]];
    return finish(at, entry, error - at->target[entry], &part);
}

static quat quat_at(const double *values)
{
    return (quat){values[0], values[1], values[2], values[3]};
}

// The derivative of r . axis in q, for r = log q. A change of q turns its own axes by
// t = 2 vec(q* dq) / |q|^2, and dr = t + r x t / 2 + c r x (r x t), c = (1 - a cot a) / (2 a)^2,
// at the half angle a.
static quat log_slope(quat q, vec3 r, vec3 axis)
{
    const double square = vec3_dot(r, r), half = sqrt(square) / 2;
    const double c =
        square < QUAT_SERIES_BELOW ? 1. / 12 + square / 720 : (1 - half / tan(half)) / square;
    const vec3 across = vec3_cross(r, axis);
    const vec3 by_turn = axis - 0.5 * across + c * vec3_cross(r, across);
    return quat_multiply(q, quat_make(0, by_turn)) * (2 / wide_sum(q * q));
}

// The error is the rotation vector log(target* reference* q). Its three entries have the weights
// and bands of the quaternion's last three.
static double turn_terms(const cost_row *at, size_t entry)
{
    const cost *c = at->c;
    const size_t own = at->row * at->p->width + c->columns[entry];
    const size_t other = c->references ? at->row * at->p->width + c->references[entry] : 0;
    const quat q = quat_at(at->table + own), target = quat_at(at->target + entry);
    const quat aim = c->references ? quat_multiply(quat_at(at->table + other), target) : target;
    const quat miss = quat_multiply(quat_conjugate(aim), q);
    const vec3 r = quat_log(miss);
    double sum = 0;
    for (size_t axis = 0; axis < 3; axis++) {
        term part = {0};
        if (at->visit) {
            const quat miss_bar = log_slope(miss, r, vec3_make(axis == 0, axis == 1, axis == 2));
            const quat q_bar = quat_multiply(aim, miss_bar);
            const quat aim_bar = quat_multiply(q, quat_conjugate(miss_bar));
            const quat other_bar = quat_multiply(aim_bar, quat_conjugate(target));
            for (size_t k = 0; k < 4; k++) depend_on(&part, own + k, q_bar[k]);
            for (size_t k = 0; c->references && k < 4; k++)
                depend_on(&part, other + k, other_bar[k]);
        }
        sum += finish(at, entry + 1 + axis, r[axis], &part);
    }
    return sum;
}

double cost_at_row(const problem *p, const cost *c, const double *table, size_t row,
                   term_visitor visit, void *context)
{
    if (c->row_weights[row] == 0) return 0;
    const cost_row at = {p, c, table, c->targets + row * c->target_stride, row, visit, context};
    double sum = 0;
    for (size_t i = 0; i < c->entries.count; i += c->starts_turn[i] ? 4 : 1)
        sum += c->starts_turn[i] ? turn_terms(&at, i) : plain_term(&at, i);
    return sum;
}

static void add_slopes(void *table_bar, const term *part)
{
    for (size_t k = 0; k < part->count; k++)
        ((double *)table_bar)[part->cells[k]] += part->slope * part->partials[k];
}

double cost_over(const problem *p, const cost *c, const double *table, row_span rows,
                 double *table_bar)
{
    double sum = 0;
    for (size_t row = rows.first; row <= rows.last; row++)
        sum += cost_at_row(p, c, table, row, table_bar ? add_slopes : NULL, table_bar);
    return sum;
}
