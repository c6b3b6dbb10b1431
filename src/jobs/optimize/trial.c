#include "src/jobs/optimize/trial.h"

#include <omp.h>
#include <time.h>

#include "src/base/memory.h"
#include "src/jobs/optimize/search.h"
#include "src/jobs/states.h"

bool course_make(course *run, arena *memory, const search *s)
{
    const problem *p = s->p;
    const bool is_ilqr = s->settings.method == PB_METHOD_ILQR;
    *run = (course){.table = arena_copy(memory, p->base, sizeof(double) * problem_cells(p))};
    if (!is_ilqr || s->settings.loss)
        run->table_bar = ARENA_ARRAY(memory, double, problem_cells(p));
    if (is_ilqr)
        run->states = ARENA_ARRAY(memory, double, (p->steps + 1) * pb_model_state_length(p->model));
    return !memory->failed;
}

static pb_status attach_tape(crew *group, const search *s, worker *hand, pb_error *error)
{
    const problem *p = s->p;
    pb_field *wanted = ARENA_ARRAY(&group->memory, pb_field, pb_model_field_count(p->model));
    if (!wanted) return error_no_memory(error);
    pb_tape_options options = {.size = sizeof options,
                               .memory = memory_for_tapes() / group->count,
                               .steps = (long)p->steps,
                               .wrt = wanted};
    for (pb_field field = 0; field < pb_model_field_count(p->model); field++)
        if ((p->channel_of[field] && p->channel_of[field]->is_varied) ||
            (s->settings.truncate && pb_model_field_info(p->model, field)->role == PB_STATE))
            wanted[options.wrt_count++] = field;
    hand->tape = pb_tape_new(hand->sim, &options, error);
    return hand->tape ? PB_OK : error->status;
}

// Threads go across trials where there are several, and otherwise into the scene.
pb_status crew_open(crew *group, const search *s, const pb_model *model, pb_error *error)
{
    const pb_optimize_options *settings = &s->settings;
    const bool is_ilqr = settings->method == PB_METHOD_ILQR;
    const size_t threads = (size_t)settings->threads;
    const size_t trials = s->starts * (settings->samples > 1 ? (size_t)settings->samples + 1 : 1);
    const size_t count = is_ilqr || trials > threads ? threads : trials;
    *group = (crew){0};
    group->workers = ARENA_ZEROED(&group->memory, worker, count);
    if (!group->workers) return error_no_memory(error);
    group->count = count;
    const pb_sim_options options = {sizeof options, .threads = count > 1 ? 1 : settings->threads};
    for (size_t i = 0; i < count; i++) {
        worker *hand = &group->workers[i];
        hand->index = i;
        hand->scratch =
            ARENA_ARRAY(&group->memory, double, s->p->width + pb_model_state_length(model));
        if (!course_make(&hand->run, &group->memory, s)) return error_no_memory(error);
        hand->sim = pb_sim_new(model, &options, error);
        if (!hand->sim) return error->status;
        if (!is_ilqr) TRY(attach_tape(group, s, hand, error));
    }
    return PB_OK;
}

void crew_close(crew *group)
{
    for (size_t i = 0; i < group->count; i++) {
        pb_tape_free(group->workers[i].tape);
        pb_sim_free(group->workers[i].sim);
    }
    arena_free(&group->memory);
    *group = (crew){0};
}

// Only the calling thread may ask the watcher, so it keeps asking until the others are done.
static void wait_for_others(search *s, const atomic_size_t *left)
{
    const struct timespec nap = {.tv_nsec = 100000};
    const double spin_until = omp_get_wtime() + 1e-3;
    while (*left && !search_should_stop(s, 0))
        if (omp_get_wtime() > spin_until) (void)nanosleep(&nap, NULL);
}

void crew_for_each(search *s, worker *workers, size_t worker_count, size_t count, crew_task task,
                   void *context)
{
    if (worker_count == 1 || count <= 1) {
        for (size_t item = 0; item < count; item++) task(context, workers, item);
        return;
    }
    atomic_size_t left = count;
#pragma omp parallel num_threads(worker_count)
    {
#pragma omp for schedule(dynamic) nowait
        for (size_t item = 0; item < count; item++) {
            task(context, workers + omp_get_thread_num(), item);
            left--;
        }
        if (omp_get_thread_num() == 0 && s->settings.progress) wait_for_others(s, &left);
    }
}

static pb_status set_role(const problem *p, worker *hand, pb_role role, const double *row)
{
    EACH_CHANNEL (c, p)
        if (c->is_given && c->info->role == role)
            TRY(pb_set(hand->sim, c->field, row + c->column, c->info->length, &hand->error));
    return PB_OK;
}

pb_status trial_set_inputs(const problem *p, worker *hand, const double *row)
{
    return set_role(p, hand, PB_INPUT, row);
}

pb_status trial_begin(const problem *p, worker *hand)
{
    if (hand->tape) pb_tape_clear(hand->tape);
    TRY(pb_sim_reset(hand->sim, p->keyframe, &hand->error));
    TRY(set_role(p, hand, PB_PARAMETER, hand->run.table));
    return set_role(p, hand, PB_STATE, hand->run.table);
}

pb_status trial_advance(search *s, worker *hand, size_t row)
{
    const problem *p = s->p;
    double *cells = hand->run.table + row * p->width;
    if (search_should_stop(s, row)) return PB_ERROR_INTERRUPTED;
    if (row < p->steps) TRY(trial_set_inputs(p, hand, cells));
    EACH_CHANNEL (c, p)
        if (c->info->role == PB_OUTPUT && c->is_read[row])
            TRY(pb_get(hand->sim, c->field, cells + c->column, c->info->length, &hand->error));
    const size_t length = pb_model_state_length(p->model);
    if (hand->run.states)
        TRY(pb_sim_save(hand->sim, hand->run.states + row * length, length, &hand->error));
    if (row == p->steps) return PB_OK;
    TRY(pb_step(hand->sim, &hand->error));
    cells += p->width;
    EACH_CHANNEL (c, p)
        if (c->info->role == PB_STATE && (c->is_read[row + 1] || state_is_rigid(c->info)))
            TRY(pb_get(hand->sim, c->field, cells + c->column, c->info->length, &hand->error));
    return PB_OK;
}

pb_status trial_run(search *s, worker *hand, const double *point)
{
    const problem *p = s->p;
    variables_write(p, point, (row_span){0, p->steps}, hand->run.table);
    TRY(trial_begin(p, hand));
    for (size_t row = 0; row <= p->steps; row++) TRY(trial_advance(s, hand, row));
    return PB_OK;
}

static pb_status add_cotangents(const problem *p, worker *hand, const double *row_bar)
{
    EACH_CHANNEL (c, p) {
        bool is_zero = true;
        if (c->info->role == PB_STATE || c->info->role == PB_OUTPUT)
            for (size_t i = 0; is_zero && i < c->info->length; i++)
                is_zero = row_bar[c->column + i] == 0;
        if (!is_zero)
            TRY(pb_grad_add(hand->tape, c->field, row_bar + c->column, c->info->length,
                            &hand->error));
    }
    return PB_OK;
}

static pb_status forget_the_future(const problem *p, worker *hand)
{
    for (pb_field field = 0; field < pb_model_field_count(p->model); field++) {
        const pb_field_info *info = pb_model_field_info(p->model, field);
        if (info->role != PB_STATE || info->length == 0) continue;
        TRY(pb_grad_get(hand->tape, field, hand->scratch, info->length, &hand->error));
        for (size_t i = 0; i < info->length; i++) hand->scratch[i] = -hand->scratch[i];
        TRY(pb_grad_add(hand->tape, field, hand->scratch, info->length, &hand->error));
    }
    return PB_OK;
}

// Adds those of the inputs, or else all the others.
static pb_status add_gradients(const problem *p, worker *hand, bool are_inputs, double *row_bar)
{
    EACH_CHANNEL (c, p) {
        if (!c->is_varied || (c->info->role == PB_INPUT) != are_inputs) continue;
        TRY(pb_grad_get(hand->tape, c->field, hand->scratch, c->info->length, &hand->error));
        for (size_t i = 0; i < c->info->length; i++) row_bar[c->column + i] += hand->scratch[i];
    }
    return PB_OK;
}

pb_status trial_gradient(search *s, worker *hand, double *gradient)
{
    const problem *p = s->p;
    const size_t truncate = (size_t)s->settings.truncate;
    for (size_t row = p->steps;; row--) {
        double *row_bar = hand->run.table_bar + row * p->width;
        if (truncate && row > 0 && row % truncate == 0) TRY(forget_the_future(p, hand));
        TRY(add_cotangents(p, hand, row_bar));
        if (row < p->steps) TRY(add_gradients(p, hand, true, row_bar));
        if (row == 0) break;
        if (search_should_stop(s, row)) return PB_ERROR_INTERRUPTED;
        TRY(pb_step_back(hand->tape, &hand->error));
    }
    TRY(add_gradients(p, hand, false, hand->run.table_bar));
    variables_gradient(p, hand->run.table_bar, gradient);
    return PB_OK;
}

void table_split(const problem *p, const double *table, double *split)
{
    EACH_CHANNEL (c, p)
        for (size_t row = 0; row <= p->steps; row++)
            memcpy(split + (p->steps + 1) * c->column + row * c->info->length,
                   table + row * p->width + c->column, sizeof *table * c->info->length);
}

pb_status trial_callers_loss(search *s, const course *run, double *loss, pb_error *error)
{
    const problem *p = s->p;
    double value = 0;
    table_split(p, run->table, s->split);
    memset(s->split_bar, 0, sizeof(double) * problem_cells(p));
    if (!s->settings.loss(s->settings.context, &s->shown, &value))
        return error_set(error, PB_ERROR_INTERRUPTED, "the loss function failed");
    EACH_CHANNEL (c, p)
        for (size_t row = 0; row <= p->steps; row++)
            memcpy(run->table_bar + row * p->width + c->column,
                   s->split_bar + (p->steps + 1) * c->column + row * c->info->length,
                   sizeof(double) * c->info->length);
    *loss += value;
    return PB_OK;
}
