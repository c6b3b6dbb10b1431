#include "src/jobs/identify/clouds.h"

#include <errno.h>
#include <glob.h>
#include <stdlib.h>

#include "src/geometry/cell_mesh.h"
#include "src/io/asset/points.h"

// How many earlier series are of the same field.
static size_t trial_of(const pb_identify_options *options, size_t index)
{
    const char *field = options->clouds[index].field;
    size_t earlier = 0;
    for (size_t i = 0; field && i < index; i++)
        earlier += options->clouds[i].field && strcmp(options->clouds[i].field, field) == 0;
    return earlier;
}

size_t fitted_trial_count(const pb_identify_options *options)
{
    size_t count = options->data_count;
    for (size_t i = 0; !options->data_count && i < options->cloud_count; i++)
        if (trial_of(options, i) >= count) count++;
    return count;
}

static pb_status find_particles(setting *job, const char *name, field_entry *first)
{
    TRY(check_handle(name, "field of a series of clouds", job->error));
    const pb_field field = pb_model_field(job->model, name, NULL);
    const pb_field_info *info = pb_model_field_info(job->model, field);
    const char *dot = strrchr(name, '.');
    *first = (field_entry){field, info, 0};
    if (info && info->role == PB_STATE && info->rank == 2 && dot && strcmp(dot, ".pos") == 0)
        return PB_OK;
    return error_set(
        job->error, PB_ERROR_ARGUMENT,
        "clouds '%.200s': name the positions of a body's particles or vertices, as in dough.pos",
        name);
}

// Leaves out the holes that a depth camera marks with NaN or infinity.
static pb_status copy_cloud(setting *job, pb_points given, pb_points *kept)
{
    if (given.count) TRY(check_handle(given.points, "list of a cloud's points", job->error));
    double *points = ARENA_ARRAY(&job->memory, double, 3 * given.count);
    TRY(check_memory(job));
    *kept = (pb_points){points, 0};
    for (size_t i = 0; i < given.count; i++) {
        const double *point = given.points + 3 * i;
        if (first_not_finite(point, 3) == 3) numbers_copy(points + 3 * kept->count++, point, 3);
    }
    return PB_OK;
}

static pb_status read_clouds(setting *job, const pb_cloud *given, size_t count, cloud_track *track)
{
    pb_points *clouds = ARENA_ARRAY(&job->memory, pb_points, count);
    TRY(check_memory(job));
    track->clouds = clouds;
    track->count = count;
    for (size_t row = 0; row < count; row++) {
        if (!given[row].path) {
            TRY(copy_cloud(job, given[row].points, &clouds[row]));
            continue;
        }
        point_list list;
        TRY(points_read_file(&job->memory, given[row].path, &list, job->error));
        clouds[row] = (pb_points){list.points, (size_t)list.count};
    }
    return PB_OK;
}

// So that frame_9 comes before frame_10.
static int by_number(const void *a, const void *b)
{
    return strverscmp(((const pb_cloud *)a)->path, ((const pb_cloud *)b)->path);
}

static pb_status read_pattern(setting *job, const char *pattern, cloud_track *track)
{
    glob_t found = {0};
    errno = 0;
    const int failure = glob(pattern, GLOB_NOSORT, NULL, &found); // NOLINT(concurrency-mt-unsafe)
    pb_cloud *files = ARENA_ZEROED(&job->memory, pb_cloud, found.gl_pathc);
    pb_status status = PB_OK;
    if (!files || failure == GLOB_NOSPACE || (failure && errno == ENOMEM)) {
        status = error_no_memory(job->error);
    } else if (failure) {
        status = error_set(job->error, PB_ERROR_FILE, "%s: no file has such a name", pattern);
    } else {
        for (size_t i = 0; i < found.gl_pathc; i++) files[i].path = found.gl_pathv[i];
        qsort(files, found.gl_pathc, sizeof *files, by_number);
        status = read_clouds(job, files, found.gl_pathc, track);
    }
    globfree(&found);
    return status;
}

pb_status clouds_read(setting *job, recording *logs, size_t count)
{
    for (size_t i = 0; i < job->options.cloud_count; i++) {
        const pb_cloud_series given = job->options.clouds[i];
        const size_t index = trial_of(&job->options, i);
        cloud_track track = {.name = given.pattern
                                         ? arena_format(&job->memory, "%s", given.pattern)
                                         : arena_format(&job->memory, "clouds[%zu]", index)};
        TRY(find_particles(job, given.field, &track.first));
        if (index >= count)
            return error_set(job->error, PB_ERROR_ARGUMENT,
                             "clouds '%s': there are more series than the %zu logs", given.field,
                             count);
        recording *log = &logs[index];
        log->tracks = arena_extend(&job->memory, log->tracks, log->track_count, sizeof track);
        TRY(check_memory(job));
        if (!given.pattern && given.cloud_count)
            TRY(check_handle(given.clouds, "list of clouds", job->error));
        TRY(given.pattern ? read_pattern(job, given.pattern, &track)
                          : read_clouds(job, given.clouds, given.cloud_count, &track));
        log->tracks[log->track_count++] = track;
    }
    return PB_OK;
}

channel *clouds_channel(const setting *job, pb_field field)
{
    for (size_t k = job->channel_count; k-- > 0 && job->channels[k].is_cloud;)
        if (job->channels[k].entry.field == field) return &job->channels[k];
    return NULL;
}

// Another field of the particles' body. Its `field` is -1 if there is none.
static field_entry sibling(setting *job, const channel *c, const char *suffix)
{
    const char *name = c->entry.info->name;
    name = arena_format(&job->memory, "%.*s.%s", (int)(strrchr(name, '.') - name), name, suffix);
    const pb_field field = name ? pb_model_field(job->model, name, NULL) : -1;
    return (field_entry){field, pb_model_field_info(job->model, field), 0};
}

// The mesh whose vertices a channel has, or NULL.
static const pb_mesh *mesh_of(const setting *job, const channel *c)
{
    const char *name = c->entry.info->name;
    const size_t length = (size_t)(strrchr(name, '.') - name);
    const pb_mesh *mesh;
    for (int i = 0; (mesh = pb_model_mesh(job->model, i)); i++)
        if (mesh->cell_width > 1 && strncmp(mesh->name, name, length) == 0 && !mesh->name[length])
            break;
    return mesh;
}

// The spacing is a mesh's mean edge, the edge of a cube with a particle's mean volume, or else the
// particles' diameter.
static pb_status describe_body(setting *job, channel *c)
{
    const field_entry released = sibling(job, c, "released"), volume = sibling(job, c, "volume");
    c->released = released.info ? (long)pack_place(&job->memory, &job->observed, released) : -1;
    const pb_mesh *mesh = mesh_of(job, c);
    const field_entry size = mesh          ? sibling(job, c, "rest")
                             : volume.info ? volume
                                           : sibling(job, c, "radius");
    const size_t length = size.info ? size.info->length : 0;
    double *numbers = new_numbers(job, length), sum = 0;
    TRY(check_memory(job));
    if (length) TRY(pb_get(job->workers->sim, size.field, numbers, length, job->error));
    for (size_t i = 0; i < length; i++) sum += numbers[i];
    c->spacing = volume.info ? cbrt(sum / (double)length) : 2 * sum;
    if (mesh && length) {
        const cell_type type =
            mesh->cell_width == 4 ? CELL_TETRAHEDRON : (cell_type)(mesh->cell_width - 1);
        c->spacing =
            cell_mesh_mean_edge(&(cell_mesh){type, (int)mesh->vertex_count, (int)mesh->cell_count,
                                             numbers, .cells = (int *)mesh->cells});
    }
    if (c->spacing > 0) return PB_OK;
    return error_set(
        job->error, PB_ERROR_ARGUMENT,
        "clouds '%s': its points have no spacing, since their volume, radius or edges are zero",
        c->entry.info->name);
}

static const cloud_track *track_of(const recording *log, pb_field field)
{
    for (size_t i = 0; i < log->track_count; i++)
        if (log->tracks[i].first.field == field) return &log->tracks[i];
    return NULL;
}

// The spread is that of a cloud's points about their centre. A density is relative already.
static void measure_clouds(const setting *job, const recording *logs, size_t count, channel *c)
{
    double squares = 0, points = 0, clouds = 0;
    for (const recording *log = logs; log < logs + count; log++) {
        const cloud_track *track = track_of(log, c->entry.field);
        for (size_t row = 0; track && row < track->count; row++) {
            const pb_points own = track->clouds[row];
            vec3 sum = VEC3_ZERO;
            for (size_t i = 0; i < own.count; i++) {
                const vec3 offset = vec3_load(own.points + 3 * i) - vec3_load(own.points);
                sum += offset;
                squares += vec3_dot(offset, offset);
            }
            if (own.count) squares -= vec3_dot(sum, sum) / (double)own.count;
            points += (double)own.count;
            clouds += own.count > 0;
        }
    }
    c->point_count = points / clouds;
    c->spread = job->options.distance == PB_DISTANCE_DENSITY
                    ? 1
                    : larger(sqrt(larger(squares, 0) / points), c->spacing);
    if (clouds == 0) c->spread = NAN;
}

pb_status clouds_add_channels(setting *job, const recording *logs, size_t fitted_count)
{
    for (const recording *log = logs; log < logs + fitted_count; log++)
        for (const cloud_track *t = log->tracks; t < log->tracks + log->track_count; t++) {
            if (clouds_channel(job, t->first.field)) continue;
            channel added = {.name = t->first.info->name, .entry = t->first, .is_cloud = true};
            TRY(describe_body(job, &added));
            measure_clouds(job, logs, fitted_count, &added);
            job->channels =
                arena_extend(&job->memory, job->channels, job->channel_count, sizeof added);
            TRY(check_memory(job));
            job->channels[job->channel_count++] = added;
        }
    return PB_OK;
}

pb_status clouds_fill(setting *job, const recording *log, const channel *c, trial *filled,
                      bool *has_any)
{
    const cloud_track *track = track_of(log, c->entry.field);
    if (track && track->count != filled->row_count)
        return error_set(job->error, PB_ERROR_ARGUMENT,
                         "%s: there are %zu clouds for the %zu rows of %s, and each row needs one",
                         track->name, track->count, filled->row_count, filled->name);
    if (!filled->clouds)
        filled->clouds = ARENA_ZEROED(&job->memory, pb_points, filled->row_count * job->row_width);
    TRY(check_memory(job));
    for (size_t row = 0; row < filled->row_count; row++) {
        const size_t at = row * job->row_width + c->column;
        if (track) filled->clouds[at] = track->clouds[row];
        filled->measured[at] = filled->clouds[at].count ? 0 : NAN;
        *has_any |= filled->clouds[at].count > 0;
    }
    return PB_OK;
}

// Between two steps each particle goes in a straight line.
static pb_status compare(const setting *job, worker *w, const channel *c, double lag,
                         pb_points cloud, double *distance, double *slopes)
{
    const size_t length = c->entry.info->length;
    const double *now = w->observed + c->place, *earlier = lag > 0 ? w->earlier + c->place : now;
    const arena_mark mark = arena_position(&w->memory);
    double *between = ARENA_ARRAY(&w->memory, double, length);
    if (!between) return error_no_memory(&w->error);
    for (size_t i = 0; i < length; i++) between[i] = now[i] + lag * (earlier[i] - now[i]);
    const pb_points out = {between,
                           c->released < 0 ? length / 3 : (size_t)w->observed[c->released]};
    const pb_distance_options options = {.size = sizeof options,
                                         .kind = job->options.distance,
                                         .spacing = c->spacing,
                                         .outlier =
                                             job->options.loss == PB_LOSS_SQUARED ? 0 : c->spacing,
                                         .threads = job->scene_threads,
                                         .particles_gradient = slopes};
    *distance = options.kind == PB_DISTANCE_DENSITY; // as a target's, while no particle is out
    if (out.count) TRY(pb_distance(out, cloud, &options, distance, &w->error));
    arena_rewind(&w->memory, mark);
    return PB_OK;
}

pb_status clouds_sample(const setting *job, worker *w, const trial *t, size_t row, double *cells)
{
    for (size_t k = job->channel_count; k-- > 0 && job->channels[k].is_cloud;) {
        const channel *c = &job->channels[k];
        const size_t at = row * job->row_width + c->column;
        cells[c->column] = NAN;
        if (t->clouds[at].count == 0) continue;
        if (w->tape) w->slopes[at] = ARENA_ZEROED(&w->memory, double, c->entry.info->length);
        if (w->memory.failed) return error_no_memory(&w->error);
        TRY(compare(job, w, c, t->row_lags[row], t->clouds[at], cells + c->column, w->slopes[at]));
    }
    return PB_OK;
}
