#include "src/jobs/identify/uncertainty.h"

#include "src/jobs/identify/spectrum.h"
#include "src/jobs/identify/unknowns.h"
#include "src/math/dense.h"

enum { MOST_RATIOS = 8, MOST_COMBINATION_NOTES = 10 };

bool spectrum_fixes(const spectrum *s, const double *gradient)
{
    double square = 0, unfixed = 0;
    for (size_t i = 0; i < s->count; i++) square += pow(gradient[i] / s->scales[i], 2);
    for (size_t k = 0; k < s->null_count; k++) {
        double along = 0;
        for (size_t i = 0; i < s->count; i++)
            along += s->vectors[k * s->count + i] * gradient[i] / s->scales[i];
        unfixed += along * along;
    }
    return unfixed <= 1e-6 * square;
}

// Of the data's matrix plus `prior_share` times the priors'. An unknown with no effect and no prior
// stands apart, with a unit diagonal. The scales are in part those before the starts were
// eliminated, since what is left of a diagonal after that may be round-off.
static pb_status decompose(const fit *problem, const normal_equations *equations,
                           const bool *is_idle, double prior_share, spectrum *s)
{
    setting *job = problem->job;
    const size_t count = problem->unknown_count;
    *s = (spectrum){count, 0, new_numbers(job, count), new_numbers(job, count * count),
                    new_numbers(job, count)};
    double *matrix = s->vectors, *work = new_numbers(job, DENSE_EIGEN_WORK * count);
    if (!matrix || !work || !s->scales || !s->eigenvalues) return error_no_memory(job->error);
    for (size_t k = 0; k < count * count; k++)
        if (!is_idle[k / count] && !is_idle[k % count]) matrix[k] = equations->matrix[k];
    hold_turn_lengths(problem, matrix);
    for (size_t i = 0; i < count; i++) {
        const unknown *u = &problem->unknowns[i];
        double *diagonal = &matrix[i * (count + 1)];
        *diagonal += prior_share * pow(u->prior_weight * unknown_slope(u, problem->values[i]), 2);
        if (is_idle[i] && !(*diagonal > 0)) *diagonal = 1;
        s->scales[i] =
            sqrt(larger(*diagonal, 0) + (is_idle[i] ? 0 : 1e-2 * equations->direct_diagonal[i]));
    }
    for (size_t k = 0; k < count * count; k++)
        matrix[k] /= s->scales[k / count] * s->scales[k % count];
    if (!dense_eigenvectors(matrix, (int)count, s->eigenvalues, work))
        return error_set(job->error, PB_ERROR_GRADIENT, "the fit's matrix has no eigenvalues");
    while (s->null_count < count && s->eigenvalues[s->null_count] < NULL_EIGENVALUE)
        s->null_count++;
    return PB_OK;
}

// The pseudo-inverse, in the unknowns' own units.
static void invert(const fit *problem, const spectrum *s, double variance, double *covariance,
                   double *row)
{
    const size_t count = s->count;
    for (size_t k = s->null_count; k < count; k++) {
        for (size_t i = 0; i < count; i++)
            row[i] = s->vectors[k * count + i] / s->scales[i] *
                     unknown_slope(&problem->unknowns[i], problem->values[i]) *
                     sqrt(variance / s->eigenvalues[k]);
        for (size_t i = 0; i < count; i++)
            dense_accumulate(covariance + i * count, row[i], row, count);
    }
}

// Names the ratios within a scaling that the data do fix: to the first member that has any.
static void note_ratios(const fit *problem, const spectrum *s, const pb_combination *scaling,
                        const double *covariance, double *gradient)
{
    setting *job = problem->job;
    const size_t count = s->count;
    const double *values = problem->values;
    const char *list = NULL;
    for (size_t below = 0; below < count && !list; below++)
        for (size_t above = below + 1, listed = 0;
             scaling->direction[below] != 0 && above < count && listed < MOST_RATIOS; above++) {
            if (scaling->direction[above] == 0) continue;
            const double ratio = values[above] / values[below], by_above = 1 / values[below],
                         by_below = -ratio / values[below];
            memset(gradient, 0, sizeof *gradient * count);
            gradient[above] = by_above * unknown_slope(&problem->unknowns[above], values[above]);
            gradient[below] = by_below * unknown_slope(&problem->unknowns[below], values[below]);
            if (!spectrum_fixes(s, gradient)) continue;
            const double variance = by_above * by_above * covariance[above * (count + 1)] +
                                    by_below * by_below * covariance[below * (count + 1)] +
                                    2 * by_above * by_below * covariance[above * count + below];
            list = arena_format(&job->memory, "%s%s%s / %s = %.5g +- %.2g", list ? list : "",
                                listed++ ? "; " : "", problem->unknowns[above].name,
                                problem->unknowns[below].name, ratio, sqrt(larger(variance, 0)));
        }
    if (list) SAY(job, notes, "Known all the same: %s.", list);
}

static void note_combinations(const fit *problem, const spectrum *with_priors,
                              const pb_identify_result *result, double *scratch)
{
    setting *job = problem->job;
    for (size_t k = 0; k < result->combination_count && k < MOST_COMBINATION_NOTES; k++) {
        sentences_add(&job->memory, &job->notes, result->combinations[k]->text);
        if (result->combinations[k]->scaling)
            note_ratios(problem, with_priors, result->combinations[k], result->covariance, scratch);
    }
    if (result->combination_count > MOST_COMBINATION_NOTES)
        SAY(job, notes, "The data cannot fix %zu more combinations either.",
            result->combination_count - MOST_COMBINATION_NOTES);
    if (with_priors->null_count < result->combination_count)
        SAY(job, notes, "The priors settle %zu of those %zu, and the errors rest on them.",
            result->combination_count - with_priors->null_count, result->combination_count);
}

pb_status uncertainty_find(const fit *problem, const normal_equations *equations, scatter residuals,
                           const bool *is_idle, pb_estimate *estimates, pb_identify_result *result)
{
    setting *job = problem->job;
    const size_t count = problem->unknown_count;
    const double variance = larger(residuals.variance * residuals.correlation, 1e-30);
    bool has_priors = false;
    for (size_t i = 0; i < count; i++) has_priors |= problem->unknowns[i].prior_weight > 0;
    spectrum of_data, with_priors;
    TRY(decompose(problem, equations, is_idle, 0, &of_data));
    TRY(combinations_find(problem, &of_data, is_idle, result));
    with_priors = of_data;
    if (has_priors) TRY(decompose(problem, equations, is_idle, variance, &with_priors));

    double *covariance = new_numbers(job, count * count),
           *correlations = new_numbers(job, count * count), *scratch = new_numbers(job, count);
    TRY(check_memory(job));
    invert(problem, &with_priors, variance, covariance, scratch);
    for (size_t i = 0; i < count; i++) {
        const double prior = problem->unknowns[i].prior_weight;
        memset(scratch, 0, sizeof *scratch * count);
        scratch[i] = 1;
        if (is_idle[i] && prior == 0) covariance[i * (count + 1)] = 0;
        const bool is_fixed = (!is_idle[i] || prior > 0) && spectrum_fixes(&with_priors, scratch);
        estimates[i].error = is_fixed ? sqrt(covariance[i * (count + 1)]) : INFINITY;
    }
    for (size_t k = 0; k < count * count; k++) {
        const double product = estimates[k / count].error * estimates[k % count].error;
        correlations[k] =
            isfinite(product) && product > 0 ? clamp(covariance[k] / product, -1, 1) : NAN;
    }
    result->covariance = covariance;
    result->correlations = correlations;
    note_combinations(problem, &with_priors, result, scratch);
    return check_memory(job);
}
