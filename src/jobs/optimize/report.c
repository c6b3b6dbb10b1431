// The page of an optimisation: its losses, a replay before and after, its variables and its costs.
#include <math.h>

#include "src/jobs/ending.h"
#include "src/jobs/optimize/result.h"
#include "src/jobs/optimize/terms.h"
#include "src/jobs/report/page.h"
#include "src/jobs/states.h"

enum { MOST_SHOWN_CHANGES = 1000 };

static void add_figures(page *sheet, const search *s, const pb_optimize_result *result)
{
    static const char *const methods[] = {[PB_METHOD_LBFGS] = "L-BFGS", "Adam", "iLQR"};
    page_add_figure(
        sheet,
        (page_figure){"Loss", result->loss,
                      .detail = page_format(sheet, "from %.4g", result->initial_loss),
                      .tone = result->loss < result->initial_loss ? TONE_GOOD : TONE_WARNING});
    page_add_figure(
        sheet, (page_figure){"Iterations", .text = page_format(sheet, "%ld", result->iterations),
                             .detail = page_format(sheet, "%s, %s", methods[result->method],
                                                   ending_name(result->ending))});
    page_add_figure(sheet,
                    (page_figure){"Unknowns", .text = page_format(sheet, "%zu", s->p->size),
                                  .detail = page_format(sheet, "over %ld steps", result->steps)});
    page_add_figure(sheet,
                    (page_figure){"Time",
                                  .text = page_format(sheet, "%.*f", result->seconds < 1 ? 2 : 1,
                                                      result->seconds),
                                  .unit = "s"});
    if (result->ending == PB_ENDING_INTERRUPTED)
        page_add_note(sheet, TONE_WARNING, "The search was interrupted. This is its best result.");
    for (size_t i = 0; i < result->warning_count; i++)
        page_add_note(sheet, TONE_WARNING, result->warnings[i]);
}

static void add_history(page *sheet, const search *s)
{
    bool is_positive = true;
    for (long i = 0; i < s->iterations; i++) is_positive &= s->history[i] > 0;
    page_add_plot(
        sheet, (page_plot){"Least loss so far", .x.label = "iteration", .y.is_log = is_positive});
    for (size_t stage = 0; stage < s->stage_count; stage++) {
        const long first = stage ? s->stage_ends[stage - 1] : 0;
        const char *name = stage + 1 == s->stage_count
                               ? "the scene itself"
                               : page_format(sheet, "softened by %g m", s->widths[stage]);
        if (s->stage_ends[stage] > first)
            page_add_series(sheet,
                            (page_series){name, (size_t)(s->stage_ends[stage] - first),
                                          .y = s->history + first, .start = (double)first + 1});
    }
}

static void add_changes(page *sheet, const char *title, const char *what,
                        const pb_comparison *changes, size_t count)
{
    if (count) page_add_table(sheet, title, (const char *const[]){what, "before", "after", NULL});
    for (size_t i = 0; i < count && i < MOST_SHOWN_CHANGES; i++) {
        page_add_text_cell(sheet, changes[i].name, TONE_PLAIN);
        page_add_number_cell(sheet, changes[i].before, TONE_PLAIN);
        page_add_number_cell(sheet, changes[i].after, TONE_PLAIN);
    }
    if (count > MOST_SHOWN_CHANGES) page_add_note(sheet, TONE_PLAIN, "These are the first 1000.");
}

static void add_starts(page *sheet, const pb_optimize_result *result)
{
    if (result->start_count == 1) return;
    page_add_table(sheet, "Starts", (const char *const[]){"start", "loss", NULL});
    for (size_t i = 0; i < result->start_count; i++) {
        const double loss = result->start_losses[i];
        page_add_number_cell(sheet, (double)i, TONE_PLAIN);
        page_add_number_cell(sheet, loss, loss == result->loss ? TONE_GOOD : TONE_PLAIN);
    }
}

static void add_costs_in_time(page *sheet, const problem *p, const double *table, double *sums)
{
    if (p->cost_count == 0) return;
    page_add_plot(sheet, (page_plot){"Each cost, summed up to each time", .is_timed = true});
    for (const cost *c = p->costs; c < p->costs + p->cost_count; c++) {
        for (size_t row = 0; row <= p->steps; row++)
            sums[row] = (row ? sums[row - 1] : 0) + cost_at_row(p, c, table, row, NULL, NULL);
        page_add_series(sheet,
                        (page_series){c->name, p->steps + 1, .y = sums, .interval = p->timestep});
    }
}

static pb_motion motion_of(arena *memory, const problem *p, const char *name, const double *table)
{
    double *split = ARENA_ARRAY(memory, double, problem_cells(p));
    pb_values *values = ARENA_ARRAY(memory, pb_values, p->channel_count);
    pb_motion motion = {sizeof motion, name, p->steps + 1, .values = values};
    if (memory->failed) return motion;
    table_split(p, table, split);
    EACH_CHANNEL (c, p) {
        const size_t rows = c->info->role == PB_PARAMETER ? 1 : p->steps + 1;
        if (c->is_given)
            values[motion.value_count++] =
                (pb_values){c->field, split + (p->steps + 1) * c->column, rows * c->info->length};
    }
    return motion;
}

// The table lacks the particles, so a scene that has them runs again, for some of its rows.
static pb_status film_motion(search *s, const double *table, pb_motion *motion, pb_error *error)
{
    const problem *p = s->p;
    worker *hand = s->own.workers;
    if (!has_other_states(p->model)) return PB_OK;
    film shots;
    if (!film_begin(&shots, s->memory, p->model, p->steps + 1)) return error_no_memory(error);
    memmove(hand->run.table, table, sizeof *table * problem_cells(p));
    pb_status status = trial_begin(p, hand);
    for (size_t row = 0; status == PB_OK && row <= p->steps; row++) {
        status = trial_set_inputs(p, hand, hand->run.table + row * p->width);
        if (status == PB_OK) status = film_shoot(&shots, hand->sim, row, &hand->error);
        if (status == PB_OK) status = trial_advance(s, hand, row);
    }
    if (status != PB_OK) *error = hand->error;
    TRY(status);
    *motion = film_motion_of(&shots, motion->name, NULL, motion->values, motion->value_count);
    return s->memory->failed ? error_no_memory(error) : PB_OK;
}

static void add_fields(page *sheet, const problem *p, const pb_motion *motions, size_t count)
{
    EACH_CHANNEL (c, p) {
        if (!c->is_varied || c->info->role != PB_INPUT) continue;
        page_add_section(sheet, page_format(sheet, "Inputs: %s", c->info->name),
                         "The starting guess is grey.");
        page_add_field_plots(sheet, p->model, c->field, motions, count);
    }
    bool has_section = false;
    EACH_CHANNEL (c, p) {
        if (c->info->role != PB_STATE || !c->is_given) continue;
        if (!has_section) page_add_section(sheet, "Motion", "That of the starting guess is grey.");
        has_section = true;
        page_add_choice(sheet, c->info->name);
        page_add_field_plots(sheet, p->model, c->field, motions, count);
    }
}

pb_status optimize_report(search *s, const outcome *found, pb_error *error)
{
    const problem *p = s->p;
    const pb_optimize_result *result = &found->shown;
    pb_motion motions[2];
    size_t count = 0;
    if (found->table_before)
        motions[count++] = motion_of(s->memory, p, "before", found->table_before);
    motions[count++] = motion_of(s->memory, p, "after", found->table);
    double *sums = ARENA_ARRAY(s->memory, double, p->steps + 1);
    if (s->memory->failed) return error_no_memory(error);

    pb_motion filmed[2];
    memcpy(filmed, motions, sizeof *motions * count);
    const double *table = arena_copy(s->memory, found->table, sizeof *table * problem_cells(p));
    if (!table) return error_no_memory(error);
    if (count > 1) TRY(film_motion(s, found->table_before, &filmed[0], error));
    TRY(film_motion(s, table, &filmed[count - 1], error));

    page *sheet = page_new("optimize", result->name, pb_model_name(p->model));
    add_figures(sheet, s, result);
    page_add_replay(sheet, p->model, filmed, count);
    page_add_section(sheet, "Loss",
                     s->stage_count > 1
                         ? "The tables give losses in the scene itself, with no softening."
                         : NULL);
    add_history(sheet, s);
    add_costs_in_time(sheet, p, found->table, sums);
    add_changes(sheet, "Costs", "cost", result->costs, result->cost_count);
    add_changes(sheet, "Start and parameters", "entry", result->constants, result->constant_count);
    add_starts(sheet, result);
    add_fields(sheet, p, motions, count);
    const pb_status status = page_save(sheet, s->settings.report, error);
    page_free(sheet);
    return status;
}
