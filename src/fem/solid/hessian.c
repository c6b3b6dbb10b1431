// Between the axes U and V of F = U diag(sigma) V^T, an isotropic energy's second derivative falls
// apart: a 3x3 matrix for the three stretches, and for each pair of axes a twist and a shear that
// are eigenvectors. None of it divides by a difference of stretches, and clamping is plain there.
#include "src/fem/solid/hessian.h"

#include "src/fem/solid/law.h"
#include "src/fem/solid/material.h"
#include "src/math/lanes_rows.h"

typedef struct {
    tensor scaling; // d2/dF_ii dF_jj
    tensor sliding; // d2/dF_ij^2, off the diagonal
    triple crossed; // d2/dF_ij dF_ji, by the third axis
} principal_stiffness;

typedef struct {
    solid_source source;
    bool is_clamped;
    double *matrix;
} assembly;

typedef struct {
    svd axes[SOLID_BATCH];
    principal_stiffness stiffness[SOLID_BATCH];
    tensor tension[SOLID_BATCH]; // the damping's stress S, which adds (g_a . S g_b) I
} batch_tangent;

INLINED void set_pair(principal_stiffness *s, int third, lanes shear, lanes twist, bool is_clamped)
{
    if (is_clamped)
        shear = lanes_at_least(shear, LANES_ZERO), twist = lanes_at_least(twist, LANES_ZERO);
    const int i = NEXT(third), j = LAST(third);
    s->sliding.at[i][j] = s->sliding.at[j][i] = (real)0.5 * (shear + twist);
    s->crossed.at[third] = (real)0.5 * (shear - twist);
}

// A linear solid is a corotated one at rest.
static void corotated_stiffness(triple sigma, lanes mu, lanes lambda, bool is_clamped,
                                principal_stiffness *s)
{
    const lanes turning = lambda * (triple_sum(sigma) - 3) - 2 * mu;
    for (int i = 0; i < 3; i++) {
        for (int j = 0; j < 3; j++) s->scaling.at[i][j] = i == j ? lambda + 2 * mu : lambda;
        const lanes sum = sigma.at[NEXT(i)] + sigma.at[LAST(i)];
        const lanes twist = 2 * (mu + lanes_where(sum > LEAST_STRETCH_SUM, turning / sum));
        set_pair(s, i, 2 * mu, twist, is_clamped);
    }
}

static void neohookean_stiffness(triple sigma, lanes mu, lanes lambda, bool is_clamped,
                                 principal_stiffness *s)
{
    const lanes pressure = (lambda + mu) * (triple_product(sigma) - 1) - mu;
    triple areas;
    for (int i = 0; i < 3; i++) areas.at[i] = sigma.at[NEXT(i)] * sigma.at[LAST(i)];
    for (int i = 0; i < 3; i++) {
        const int n = NEXT(i), l = LAST(i);
        const lanes bending = pressure * sigma.at[i];
        s->scaling.at[i][i] = mu + (lambda + mu) * areas.at[i] * areas.at[i];
        s->scaling.at[n][l] = s->scaling.at[l][n] =
            bending + (lambda + mu) * areas.at[n] * areas.at[l];
        set_pair(s, i, mu - bending, mu + bending, is_clamped);
    }
}

// Takes the negative eigenvalues out of a symmetric matrix: (A + |A|) / 2. Lanes that are positive
// definite, or zero, stay as they are.
static void clamp_symmetric(tensor *a)
{
    const lanes size = lanes_root(tensor_dot(a, a));
    const tensor unit = tensor_scale(lanes_inverse_or_zero(size), a);
    const tensor minors = tensor_cofactors(&unit);
    const lane_mask is_kept = ((unit.at[0][0] > 0) & (minors.at[2][2] > 0) &
                               (triple_dot(unit.rows[0], minors.rows[0]) > 16 * REAL_EPSILON)) |
                              (size == 0);
    if (!lanes_any(~is_kept)) return;
    svd parts;
    svd_compute(&unit, &parts, 1);
    parts.u = parts.v;
    for (int i = 0; i < 3; i++) parts.sigma.at[i] = size * lanes_absolute(parts.sigma.at[i]);
    tensor absolute;
    svd_compose_left(&parts, parts.sigma, &absolute);
    for (int i = 0; i < 9; i++)
        a->entries[i] =
            lanes_select(is_kept, a->entries[i], (real)0.5 * (a->entries[i] + absolute.entries[i]));
}

// Adds enough of I to leave no eigenvalue negative. It is cheaper than clamping, and coarser.
INLINED tensor lift_symmetric(const tensor *a)
{
    const lanes mean = tensor_trace(a) * (real)(1. / 3);
    const tensor deviator = tensor_shift(a, -mean);
    const lanes reach = lanes_root(tensor_dot(&deviator, &deviator) * (real)(2. / 3));
    return tensor_shift(a, lanes_at_least(reach - mean, LANES_ZERO));
}

// The part W(sym(F^T dF)), which is never negative.
static void add_damping(triple sigma, lanes mu, lanes lambda, principal_stiffness *s)
{
    for (int i = 0; i < 3; i++) {
        const lanes own = mu * sigma.at[i] * sigma.at[i];
        for (int j = 0; j < 3; j++) s->scaling.at[i][j] += lambda * sigma.at[i] * sigma.at[j];
        s->scaling.at[i][i] += 2 * own;
        s->sliding.at[i][NEXT(i)] += own, s->sliding.at[i][LAST(i)] += own;
        s->crossed.at[i] += mu * sigma.at[NEXT(i)] * sigma.at[LAST(i)];
    }
}

static void find_tangent(const solid_batch *batch, bool is_clamped, batch_tangent *tangent)
{
    const elastic_model model = batch->layout->model;
    const lanes one = lanes_splat(1);
    const tensor identity = tensor_shift(&TENSOR_ZERO, one);
    if (model != ELASTIC_LINEAR) solid_decompose(batch, tangent->axes);
    for (int k = 0; k < batch->count; k++) {
        if (model == ELASTIC_LINEAR)
            tangent->axes[k] = (svd){identity, identity, {{one, one, one}}};
        const triple sigma = tangent->axes[k].sigma;
        const lanes mu = solid_batch_weighted(batch, k, SOLID_MU);
        const lanes lambda = solid_batch_weighted(batch, k, SOLID_LAMBDA);
        principal_stiffness *s = &tangent->stiffness[k];
        if (batch->instance->law.fields) {
            *s = (principal_stiffness){0}; // it need not be isotropic, and has blocks of its own
        } else if (model == ELASTIC_NEOHOOKEAN) {
            neohookean_stiffness(sigma, mu, lambda, is_clamped, s);
            // In a plane the first stretch is the normal's, which is held.
            for (int j = 1; solid_is_planar(batch->layout) && j < 3; j++)
                s->scaling.at[0][j] = s->scaling.at[j][0] = LANES_ZERO;
            if (is_clamped) clamp_symmetric(&s->scaling);
        } else
            corotated_stiffness(sigma, mu, lambda, is_clamped, s);
        tensor_set(&tangent->tension[k], TENSOR_ZERO);
        if (!solid_batch_is_damped(batch)) continue;
        add_damping(sigma, beta_rate(batch, k) * mu, beta_rate(batch, k) * lambda, s);
        if (model == ELASTIC_LINEAR) continue;
        const tensor strain = strain_change(batch, k);
        const tensor stress = damping_stress(batch, k, &strain);
        tensor_set(&tangent->tension[k], is_clamped ? lift_symmetric(&stress) : stress);
    }
}

// The block of two corners, whose grad phi are `a` and `b` in the axes V.
INLINED tensor principal_block(const principal_stiffness *s, const tensor *u, triple a, triple b)
{
    tensor block;
    for (int i = 0; i < 3; i++) {
        const int n = NEXT(i), l = LAST(i);
        const triple own = {{s->scaling.at[i][i], s->sliding.at[i][n], s->sliding.at[i][l]}};
        block.at[i][i] =
            triple_dot(own, (triple){{a.at[i] * b.at[i], a.at[n] * b.at[n], a.at[l] * b.at[l]}});
        const lanes forth = a.at[n] * b.at[l], back = a.at[l] * b.at[n];
        block.at[n][l] = lanes_multiply_add(s->scaling.at[n][l], forth, s->crossed.at[i] * back);
        block.at[l][n] = lanes_multiply_add(s->scaling.at[n][l], back, s->crossed.at[i] * forth);
    }
    const tensor half = tensor_times(&block, u);
    return tensor_transposed_times(u, &half);
}

// Lane by lane, since two of them may have the same entry.
INLINED void add_block(const tensor *block, const int *entries, int stride, double *matrix)
{
    for (int part = 0; part < LANE_PARTS; part++) {
        wide rows[9];
        for (int i = 0; i < 9; i++) rows[i] = lanes_widen(block->entries[i]).parts[part];
        wide_transpose(rows), wide_transpose(rows + WIDE_LANES);
        for (int lane = 0; lane < WIDE_LANES; lane++) {
            double *to = matrix + 9 * (size_t)entries[stride * (WIDE_LANES * part + lane)];
            wide_store(to, wide_load(to) + rows[lane]);
            wide_store(to + WIDE_LANES, wide_load(to + WIDE_LANES) + rows[WIDE_LANES + lane]);
            to[8] += rows[8][lane];
        }
    }
}

// What one vector's blocks are made of.
typedef struct {
    triple slopes[MOST_CELL_CORNERS], turned[MOST_CELL_CORNERS]; // grad phi, and in the axes V
    lanes reaches[MOST_CELL_CORNERS];                            // m . grad phi
    tensor bowing; // a muscle's E a V (I - n n^T) / |F m|
    bool is_bowing;
} corner_terms;

static void find_terms(const solid_batch *batch, int k, const tensor *v, bool is_clamped,
                       corner_terms *terms)
{
    const int size = batch->layout->corner_count;
    const tensor *given = &batch->slopes[k];
    for (int i = 0; i < 3; i++) {
        for (int edge = 0; edge < 3; edge++) terms->slopes[edge + 1].at[i] = given->at[edge][i];
        const lanes sum = given->at[0][i] + given->at[1][i];
        terms->slopes[0].at[i] = size == 3 ? -sum : -sum - given->at[2][i];
    }
    for (int corner = 0; corner < MOST_CELL_CORNERS; corner++)
        for (int i = 0; i < 3; i++)
            terms->turned[corner].at[i] = triple_dot(v->rows[i], terms->slopes[corner]);
    terms->is_bowing = batch->layout->groups && batch->layout->model != ELASTIC_LINEAR;
    if (!terms->is_bowing) return;
    const muscle m = muscle_of(batch, k);
    const lanes pull =
        m.inverse_length * (is_clamped ? lanes_at_least(m.tension, LANES_ZERO) : m.tension);
    tensor_set(&terms->bowing, tensor_shift(&TENSOR_ZERO, pull));
    tensor_add_outer(&terms->bowing, triple_scale(-pull, m.direction), m.direction);
    for (int corner = 0; corner < size; corner++)
        terms->reaches[corner] = triple_dot(m.fibre, terms->slopes[corner]);
}

// The blocks on the diagonal follow from the others, since a shift of all corners meets no force.
static void add_vector(const assembly *job, const solid_batch *batch, const batch_tangent *tangent,
                       int k)
{
    const solid_layout *layout = batch->layout;
    const int size = layout->corner_count, pairs = solid_pair_count(layout);
    const int *entries = layout->entries + (size_t)pairs * (size_t)(batch->slot + LANES * k);
    corner_terms terms;
    find_terms(batch, k, &tangent->axes[k].v, job->is_clamped, &terms);
    const bool has_law = batch->instance->law.fields;
    law_stiffness law;
    if (has_law) solid_law_stiffness(batch, k, job->is_clamped, &law);
    tensor sums[MOST_CELL_CORNERS];
    for (int a = 0; a < size; a++) tensor_set(&sums[a], TENSOR_ZERO);
    for (int a = 0; a < size; entries += size - a, a++) {
        const triple pulled = tensor_apply(&tangent->tension[k], terms.slopes[a]);
        for (int b = a + 1; b < size; b++) {
            const tensor elastic = principal_block(&tangent->stiffness[k], &tangent->axes[k].u,
                                                   terms.turned[a], terms.turned[b]);
            tensor block = tensor_shift(&elastic, triple_dot(pulled, terms.slopes[b]));
            if (has_law)
                tensor_set(&block, solid_law_block(&law, terms.slopes[a], terms.slopes[b], block));
            if (terms.is_bowing)
                tensor_accumulate(&block, terms.reaches[a] * terms.reaches[b], &terms.bowing);
            for (int i = 0; i < 3; i++)
                if (i == layout->plane) block.at[i][i] = LANES_ZERO;
            add_block(&block, entries + b - a, pairs, job->matrix);
            tensor_accumulate(&sums[a], lanes_splat(-1), &block);
            tensor_accumulate(&sums[b], lanes_splat(-1), &block);
        }
        const tensor diagonal = tensor_symmetric_part(&sums[a]);
        add_block(&diagonal, entries, pairs, job->matrix);
    }
}

static double assemble_chunk(const void *context, int chunk, int first, int end)
{
    (void)chunk;
    const assembly *job = context;
    solid_batch batch;
    batch_tangent tangent;
    for (int slot = first; slot < end; slot += SOLID_BATCH_SLOTS) {
        solid_batch_read(&batch, job->source, slot, end);
        if (solid_batch_is_damped(&batch)) solid_batch_read_change(&batch);
        find_tangent(&batch, job->is_clamped, &tangent);
        for (int k = 0; k < batch.count; k++) add_vector(job, &batch, &tangent, k);
    }
    return 0;
}

void solid_add_hessian(const void *instance, const element_state *state, bool is_clamped,
                       double *matrix)
{
    const assembly job = {{instance, state}, is_clamped, matrix};
    cell_order_scatter(&job.source.instance->layout->order, state->threads, assemble_chunk, &job);
}
