#include "src/jobs/identify/spectrum.h"
#include "src/jobs/identify/unknowns.h"
#include "src/math/cholesky.h"

#define LEAST_PART 1e-3 // of a direction's largest entry
enum { MOST_LISTED = 12 };

static const char *join(const fit *problem, const bool *marks, const double *amounts)
{
    arena *memory = &problem->job->memory;
    size_t left = 0;
    for (size_t i = 0; i < problem->unknown_count; i++) left += marks[i];
    const char *list = "";
    for (size_t i = 0, listed = 0; list && i < problem->unknown_count; i++) {
        if (!marks[i]) continue;
        if (listed == MOST_LISTED && left > 1) {
            list = arena_format(memory, "%s and %zu more", list, left);
            break;
        }
        list = arena_format(memory, "%s%s%s", list,
                            listed == 0 ? ""
                            : left == 1 ? " and "
                                        : ", ",
                            problem->unknowns[i].name);
        if (list && amounts) list = arena_format(memory, "%s by %+.3g", list, amounts[i]);
        listed++;
        left--;
    }
    return list ? list : "";
}

const char *list_unknowns(const fit *problem, const bool *marks)
{
    return join(problem, marks, NULL);
}

// With no known force, motion fixes no unit of mass: all that is measured in kilograms or newtons
// may be multiplied by one factor. Writes that direction, and returns whether the data leave it
// free.
static bool find_mass_scaling(const fit *problem, const spectrum *s, const bool *is_idle,
                              double *row)
{
    for (size_t i = 0; i < s->count; i++) {
        const unknown *u = &problem->unknowns[i];
        const char *unit = u->entries.items->info->unit;
        const bool has_mass =
            strncmp(unit, "kg", 2) == 0 || unit[0] == 'N' || strncmp(unit, "Pa", 2) == 0;
        row[i] = has_mass && !is_idle[i]
                     ? s->scales[i] * problem->values[i] / unknown_slope(u, problem->values[i])
                     : 0;
    }
    const double square = dense_dot(row, row, s->count);
    double within = 0;
    for (size_t k = 0; k < s->null_count; k++)
        within += pow(dense_dot(row, s->vectors + k * s->count, s->count), 2);
    return within > (1 - 1e-6) * square;
}

static size_t largest_entry(const double *entries, size_t count)
{
    size_t largest = 0;
    for (size_t i = 1; i < count; i++)
        if (fabs(entries[i]) > fabs(entries[largest])) largest = i;
    return largest;
}

// Gauss-Jordan elimination with complete pivoting, of the first `rank` of `height` rows. The first
// `kept` rows stay as they are.
static void eliminate(double *rows, size_t height, size_t width, size_t rank, size_t kept)
{
    for (size_t k = 0; k < rank; k++) {
        double *row = rows + k * width;
        double *best = row;
        size_t pivot = largest_entry(row, width);
        for (size_t other = k + 1; k >= kept && other < height; other++) {
            const size_t at = largest_entry(rows + other * width, width);
            if (fabs(rows[other * width + at]) <= fabs(best[pivot])) continue;
            best = rows + other * width;
            pivot = at;
        }
        const double size = best[pivot];
        for (size_t i = 0; i < width; i++) {
            const double chosen = best[i];
            best[i] = row[i];
            row[i] = chosen / size;
        }
        for (size_t other = kept; other < height; other++)
            if (other != k)
                dense_accumulate(rows + other * width, -rows[other * width + pivot], row, width);
    }
}

static const pb_combination *describe(const fit *problem, const spectrum *s, double *row,
                                      bool is_scaling)
{
    arena *memory = &problem->job->memory;
    pb_combination *made = ARENA_ARRAY(memory, pb_combination, 1);
    bool *marks = ARENA_ZEROED(memory, bool, s->count);
    if (memory->failed) return NULL;
    const size_t leader = largest_entry(row, s->count);
    const double least = is_scaling ? 0 : LEAST_PART * fabs(row[leader]);
    size_t count = 0;
    for (size_t i = 0; i < s->count; i++) {
        count += marks[i] = fabs(row[i]) > least;
        row[i] = marks[i] ? row[i] / s->scales[i] *
                                unknown_slope(&problem->unknowns[i], problem->values[i])
                          : 0;
    }
    const double factor =
        (problem->values[leader] != 0 ? problem->values[leader] : 1) / row[leader];
    is_scaling = count > 1;
    for (size_t i = 0; i < s->count; i++) {
        row[i] *= factor;
        if (marks[i])
            is_scaling &= fabs(row[i] - problem->values[i]) <= 1e-3 * fabs(problem->values[i]);
    }
    const char *text =
        is_scaling ? arena_format(memory,
                                  "Only ratios are known: multiplying %s by one factor changes "
                                  "nothing that was measured.",
                                  join(problem, marks, NULL))
        : count > 1
            ? arena_format(memory, "The data cannot fix a change in these proportions: %s.",
                           join(problem, marks, row))
            : arena_format(
                  memory,
                  "The data cannot fix %s: other start states make up for any change of it.",
                  join(problem, marks, NULL));
    *made = (pb_combination){row, is_scaling, text};
    return made;
}

pb_status combinations_find(const fit *problem, const spectrum *of_data, const bool *is_idle,
                            pb_identify_result *result)
{
    setting *job = problem->job;
    const size_t width = of_data->count, rank = of_data->null_count;
    double *rows = new_numbers(job, (rank + 1) * width);
    const pb_combination **found = ARENA_ARRAY(&job->memory, const pb_combination *, rank);
    TRY(check_memory(job));
    const size_t kept = find_mass_scaling(problem, of_data, is_idle, rows);
    numbers_copy(rows + kept * width, of_data->vectors, rank * width);
    eliminate(rows, rank + kept, width, rank, kept);
    for (size_t k = 0; k < rank; k++)
        found[k] = describe(problem, of_data, rows + k * width, k < kept);
    result->combinations = found;
    result->combination_count = rank;
    return check_memory(job);
}
