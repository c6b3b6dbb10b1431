#include "src/jobs/identify/scatter.h"

#include "src/jobs/identify/cost.h"

enum { LEVELS = 40, FEWEST_BLOCKS = 16 };

// For each length 2^k, the sums of a series over blocks of that length.
typedef struct {
    double squared_sums[LEVELS], squares[LEVELS], counts[LEVELS];
    double weights, curvatures, outliers;
} tally;

static void add_blocks(tally *sum, double *values, double *squares, size_t count)
{
    for (int level = 0; count > 0 && level < LEVELS; level++, count /= 2) {
        for (size_t i = 0; i < count; i++) {
            sum->squared_sums[level] += values[i] * values[i];
            sum->squares[level] += squares[i];
        }
        sum->counts[level] += (double)count;
        for (size_t i = 0; i < count / 2; i++) {
            values[i] = values[2 * i] + values[2 * i + 1];
            squares[i] = squares[2 * i] + squares[2 * i + 1];
        }
    }
}

static void add_coordinate(const setting *job, const trial *t, const channel *c, size_t coordinate,
                           double *values, tally *sum)
{
    double *squares = values + t->row_count;
    size_t count = 0;
    vec3 residual;
    for (size_t row = 0; row < t->row_count; row++) {
        if (!residual_at(job, t, t->now.simulated, row, c, &residual)) continue;
        const double square = scaled_square(c, residual);
        const robust_terms terms = robust_at(job->options.loss, square);
        values[count] = terms.weight * residual[coordinate] / c->noise;
        squares[count] = values[count] * values[count];
        count++;
        sum->weights += terms.weight;
        sum->curvatures +=
            terms.weight + (terms.curvature - terms.weight) / (double)channel_height(c);
        sum->outliers += square > 25;
    }
    add_blocks(sum, values, squares, count);
}

// The variance of a sum of n residuals over n times that of one grows with n to their integrated
// correlation time. Each ratio is lowered by twice its own standard error before the largest is
// taken.
static double correlation_time(const tally *sum)
{
    double longest = 1;
    for (int level = 1;
         level < LEVELS && sum->counts[level] >= FEWEST_BLOCKS && sum->squares[level] > 0; level++)
        longest = larger(longest, sum->squared_sums[level] / sum->squares[level] *
                                      (1 - 2 * sqrt(2 / sum->counts[level])));
    return longest;
}

// For an M-estimate with psi = weight r the covariance is E[psi^2] / E[psi']^2 (J^T J)^-1, and the
// Gauss-Newton matrix is E[weight] J^T J.
pb_status scatter_measure(const fit *problem, scatter *found)
{
    setting *job = problem->job;
    tally sum = {0};
    double fitted = (double)problem->unknown_count;
    for (const trial *t = problem->trials; t < problem->trials + problem->trial_count; t++) {
        const arena_mark mark = arena_position(&job->memory);
        double *values = new_numbers(job, 2 * t->row_count);
        TRY(check_memory(job));
        for (const channel *c = job->channels; c < job->channels + job->channel_count; c++)
            for (size_t k = 0; k < channel_height(c); k++)
                add_coordinate(job, t, c, k, values, &sum);
        arena_rewind(&job->memory, mark);
        fitted += (double)((t->segment_count - t->segments->is_fixed) * job->space.size);
    }
    const double count = sum.counts[0],
                 freedom = larger(count - fitted, count / 4); // some starts are unseen
    const double curvature = larger(sum.curvatures, 0.1 * sum.weights);
    *found = (scatter){sum.squares[0] / freedom * sum.weights * count / (curvature * curvature),
                       correlation_time(&sum), sum.outliers / count};
    if (count <= (double)problem->unknown_count) found->variance = NAN;
    return PB_OK;
}
