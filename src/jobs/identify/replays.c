#include "src/jobs/identify/replays.h"

#include "src/jobs/identify/shooting.h"
#include "src/jobs/identify/unknowns.h"
#include "src/jobs/states.h"

typedef struct {
    film shots;
    worker *w;
} recorder;

static pb_status record_row(void *context, size_t row)
{
    const recorder *r = context;
    return film_shoot(&r->shots, r->w->sim, row, &r->w->error);
}

// A cloud takes the particles' place, with its points thinned or repeated to their count.
static void overlay_cloud(pb_points cloud, size_t count, double *particles)
{
    for (size_t i = 0; i < count; i++)
        numbers_copy(particles + 3 * i, cloud.points + 3 * (i * cloud.count / count), 3);
}

// Puts the measured entries of the state in place of the simulated ones. False if there are none.
static bool overlay_measured(const setting *job, const trial *t, const film *shots)
{
    bool has_any = false;
    for (const channel *c = job->channels; c < job->channels + job->channel_count; c++)
        for (size_t row = 0; row < t->row_count; row++) {
            const size_t at = row * job->row_width + c->column;
            double *values = film_row(shots, c->entry.field, row);
            if (!values || isnan(t->measured[at])) continue;
            has_any = true;
            if (c->is_cloud)
                overlay_cloud(t->clouds[at], c->entry.info->shape[0], values);
            else
                numbers_copy(values + c->entry.index, t->measured + at, channel_width(c));
        }
    return has_any;
}

// A trial by its segments or as a whole, with the fit's `parameters`. Rows after a failure are NaN.
static pb_motion record_motion(const fit *problem, trial *t, const char *name, bool is_whole,
                               const pb_identify_result *result)
{
    setting *job = problem->job;
    recorder r = {.w = job->workers};
    pb_values *values =
        arena_copy(&job->memory, result->values, sizeof *values * result->value_count);
    const double *parameters =
        arena_copy(&job->memory, problem->parameters, sizeof(double) * job->parameters.length);
    if (!film_begin(&r.shots, &job->memory, job->model, t->row_count)) return (pb_motion){0};
    const segment whole = whole_trial(t);
    for (size_t j = 0; j < (is_whole ? 1 : t->segment_count); j++) {
        arena_clear(&r.w->memory);
        const pb_status status = shoot(problem, r.w, is_whole ? &whole : &t->segments[j],
                                       &(attempt){t->now.starts, t->next.ends, t->next.simulated},
                                       &(follower){.sampled = record_row, .context = &r});
        job->memory.failed |= status == PB_ERROR_MEMORY;
    }
    if (!is_whole && !overlay_measured(job, t, &r.shots)) return (pb_motion){0};
    for (size_t i = 0; i < job->parameters.count; i++)
        values[i].data = parameters + job->parameters.items[i].offset;
    return film_motion_of(&r.shots, name, t->times, values, result->value_count);
}

void replays_add(page *p, const fit *problem, trial *t, const pb_identify_result *result)
{
    const setting *job = problem->job;
    pb_motion motions[3];
    for (size_t i = 0; i < problem->unknown_count; i++)
        problem->next_values[i] = problem->unknowns[i].start;
    unknowns_apply(problem, problem->next_values);
    motions[0] = record_motion(problem, t, "before", true, result);
    unknowns_apply(problem, problem->values);
    motions[1] = record_motion(problem, t, "measured", false, result);
    const size_t count = motions[1].row_count ? 3 : 2;
    motions[count - 1] = record_motion(problem, t, "fitted", true, result);
    if (!job->memory.failed) page_add_replay(p, job->model, motions, count);
}
