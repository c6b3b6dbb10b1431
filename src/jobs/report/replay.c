// Replays on a page: motions become films, which are tracks of poses with a cast.
#include <float.h>

#include "src/jobs/report/cast.h"
#include "src/jobs/report/motion.h"

struct page_film {
    page *page;
    const staged_model *staged;
    track track;
    double *poses, *field_values; // room for one moment
    size_t refused_count;         // of moments that have no pose
    const char *refusal;          // why the first has none
    page_film *earlier;
};

page_film *page_start_film(page *p, const pb_model *model)
{
    const staged_model *staged;
    if (!page_is_sound(p) || stage_model(p, model, &staged) != PB_OK) return NULL;
    const size_t count = staged->scenery.frame_count;
    page_film *film = ARENA_ARRAY(&p->memory, page_film, 1);
    double *room = ARENA_ARRAY(&p->memory, double, 2 * POSE_LENGTH * count);
    if (!film || !room) {
        page_lacks_memory(p);
        return NULL;
    }
    *film = (page_film){.page = p,
                        .staged = staged,
                        .poses = room,
                        .field_values = room + POSE_LENGTH * count,
                        .earlier = p->films};
    p->films = film;
    return track_open(&film->track, count, &p->failure) == PB_OK ? film : NULL;
}

void page_free_films(page *p)
{
    for (page_film *film = p->films; film; film = film->earlier) track_free(&film->track);
}

// One row of a motion, or a simulation as it is.
typedef struct {
    pb_sim *sim;
    const pb_motion *motion; // or NULL
    size_t row;
} moment;

// An output that the motion gives is taken as it is.
static pb_status read_output(moment now, pb_field field, double *values, size_t length,
                             pb_error *error)
{
    const pb_values *given = now.motion ? motion_values(now.motion, field) : NULL;
    if (!given) return pb_get(now.sim, field, values, length, error);
    memcpy(values, motion_row(given, length, now.row), length * sizeof *values);
    return PB_OK;
}

static pb_status read_poses(page_film *film, moment now, pb_error *error)
{
    const scenery *all = &film->staged->scenery;
    size_t frame = 0;
    for (const frame_run *run = all->runs; run < all->runs + all->run_count; run++) {
        double *positions = film->field_values, *orientations = positions + 3 * run->count;
        TRY(read_output(now, run->position, positions, 3 * run->count, error));
        TRY(read_output(now, run->orientation, orientations, 4 * run->count, error));
        for (size_t i = 0; i < run->count; i++, frame++) {
            const pose own = pose_load(positions + 3 * i, orientations + 4 * i);
            const double norm = sqrt(wide_sum(own.orientation * own.orientation));
            if (!(vec3_norm(own.position) < FLT_MAX && norm > 0 && norm < FLT_MAX))
                return error_set(error, PB_ERROR_ARGUMENT, "%s has no finite pose",
                                 all->frames[frame].name);
            double *stored = film->poses + POSE_LENGTH * frame;
            pose_store((pose){own.position, own.orientation / norm}, stored, stored + 3);
        }
    }
    return PB_OK;
}

// Parameters that are given once are set once, since much derives from them.
static pb_status set_row(const pb_model *model, moment now, bool is_first, pb_error *error)
{
    for (size_t i = 0; i < now.motion->value_count; i++) {
        const pb_values *given = &now.motion->values[i];
        const pb_field_info *info = pb_model_field_info(model, given->field);
        if (info->role == PB_OUTPUT || !given->length) continue;
        if (info->role == PB_PARAMETER && given->length == info->length && !is_first) continue;
        TRY(pb_set(now.sim, given->field, motion_row(given, info->length, now.row), info->length,
                   error));
    }
    return PB_OK;
}

static void take_moment(page_film *film, moment now, double time, bool is_last)
{
    if (!track_wants(&film->track, is_last)) return;
    pb_error why;
    pb_status status = PB_OK;
    if (now.motion) status = set_row(film->staged->scenery.model, now, !film->track.count, &why);
    if (status == PB_OK) status = read_poses(film, now, &why);
    if (status == PB_OK)
        track_add(&film->track, time, film->poses);
    else if (status == PB_ERROR_MEMORY)
        page_lacks_memory(film->page);
    else if (film->refused_count++ == 0)
        film->refusal = page_format(film->page, "at %.6g s, %s", time, why.message);
}

void page_film_moment(page_film *film, pb_sim *sim, double time, bool is_last)
{
    if (film) take_moment(film, (moment){.sim = sim}, time, is_last);
}

static void keep_to_budget(page *p)
{
    for (;;) {
        size_t poses = 0, longest = 0;
        for (size_t i = 0; i < p->track_count; i++) {
            track *kept = &p->tracks[i];
            track_thin(kept, p->moment_limit);
            poses += kept->count * kept->frame_count;
            if (kept->count > longest) longest = kept->count;
        }
        if (poses <= POSE_BUDGET || longest > p->moment_limit) return;
        p->moment_limit = longest - 1;
    }
}

// The page takes the film's track over.
static void add_motion(page_film *film, pb_sim *sim, const char *name)
{
    page *p = film->page;
    size_t cast = 0;
    if (!page_is_sound(p) || stage_cast(p, film->staged, sim, &cast) != PB_OK) return;
    track *tracks = arena_extend(&p->memory, p->tracks, p->track_count, sizeof *tracks);
    if (!tracks) {
        page_lacks_memory(p);
        return;
    }
    FILE *out = page_record(p, "motion", name, TONE_PLAIN);
    record_number(out, "cast", (double)cast);
    record_number(out, "track", (double)p->track_count);
    record_text(out, "refusal", film->refusal);
    record_close(out);
    p->tracks = tracks;
    p->tracks[p->track_count++] = film->track;
    film->track = (track){0};
    keep_to_budget(p);
}

static void begin_replay(page *p)
{
    FILE *out = page_record(p, "replay", NULL, TONE_PLAIN);
    if (out) record_close(out);
}

void page_add_film(page_film *film, pb_sim *sim)
{
    if (!film) return;
    begin_replay(film->page);
    add_motion(film, sim, NULL);
}

static void film_motion(page *p, const pb_model *model, const pb_motion *motion)
{
    const pb_sim_options options = {.size = sizeof options, .threads = 1};
    page_film *film = page_start_film(p, model);
    pb_sim *sim = film ? pb_sim_new(model, &options, &p->failure) : NULL;
    if (!sim) return;
    for (size_t row = 0; row < motion->row_count; row++)
        take_moment(film, (moment){sim, motion, row}, motion_time(model, motion, row),
                    row + 1 == motion->row_count);
    add_motion(film, sim, motion->name);
    pb_sim_free(sim);
}

void page_add_replay(page *p, const pb_model *model, const pb_motion *motions, size_t motion_count)
{
    begin_replay(p);
    for (size_t i = 0; i < motion_count && page_is_sound(p); i++)
        if (motion_check(model, &motions[i], &p->failure) == PB_OK)
            film_motion(p, model, &motions[i]);
}
