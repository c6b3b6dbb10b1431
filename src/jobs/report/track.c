#include "src/jobs/report/track.h"

#include <stdlib.h>
#include <string.h>

#include "src/jobs/report/record.h"
#include "src/math/vec3.h"

enum {
    MOST_MOMENTS = 8192,
    FEWEST_MOMENTS = 32,
    SLOW_MOTION_MOMENTS = 512, // a short motion keeps up to this many, however close they are
    MOST_BULK_MOMENTS = 1024,
    SLOW_MOTION_BULK_MOMENTS = 160
};

#define CLOSEST_MOMENTS 0.005      // [s]
#define CLOSEST_BULK_MOMENTS 0.012 // [s]

static pb_status track_open_numbers(track *motion, size_t length, size_t even_limit,
                                    pb_error *error)
{
    *motion = (track){.length = length,
                      .limit = even_limit,
                      .stride = 1,
                      .times = malloc(even_limit * sizeof(double)),
                      .poses = malloc(even_limit * length * sizeof(float))};
    return motion->times && motion->poses ? PB_OK : error_no_memory(error);
}

pb_status track_open(track *motion, size_t frame_count, pb_error *error)
{
    size_t limit = MOST_MOMENTS;
    while (limit > FEWEST_MOMENTS && limit * frame_count > POSE_BUDGET) limit /= 2;
    TRY(track_open_numbers(motion, frame_count * POSE_LENGTH, limit, error));
    motion->frame_count = frame_count;
    return PB_OK;
}

pb_status track_open_bulk(track *motion, size_t length, double wished, size_t row_count,
                          pb_error *error)
{
    const size_t limit = (size_t)clamp(wished, FEWEST_BULK_MOMENTS, MOST_BULK_MOMENTS) / 2 * 2;
    TRY(track_open_numbers(motion, length, limit, error));
    if (row_count > limit) motion->stride = (row_count - 2) / (limit - 1) + 1;
    return PB_OK;
}

void track_free(track *motion)
{
    free(motion->times);
    free(motion->poses);
    *motion = (track){0};
}

static void halve(track *motion, bool keeps_last)
{
    size_t kept = 0;
    for (size_t moment = 0; moment < motion->count; moment++) {
        if (moment % 2 && !(keeps_last && moment + 1 == motion->count)) continue;
        motion->times[kept] = motion->times[moment];
        memmove(track_moment(motion, kept++), track_moment(motion, moment),
                motion->length * sizeof(float));
    }
    motion->count = kept;
    motion->stride *= 2;
}

bool track_wants(track *motion, bool is_last)
{
    return motion->given++ % motion->stride == 0 || is_last;
}

float *track_append(track *motion, double time)
{
    if (motion->count && motion->times[motion->count - 1] == time) motion->count--;
    if (motion->count == motion->limit) halve(motion, false);
    motion->times[motion->count] = time;
    return track_moment(motion, motion->count++);
}

static bool is_too_dense(const track *motion)
{
    return motion->count > SLOW_MOTION_MOMENTS &&
           motion->times[motion->count - 1] - motion->times[0] <
               CLOSEST_MOMENTS * (double)motion->count;
}

void track_thin(track *motion, size_t limit)
{
    while ((motion->count > limit && motion->count > FEWEST_MOMENTS) || is_too_dense(motion))
        halve(motion, true);
    const size_t bytes = motion->count * motion->length * sizeof(float);
    if (bytes == 0) return;
    float *poses = realloc(motion->poses, bytes);
    if (poses) motion->poses = poses;
    double *times = realloc(motion->times, motion->count * sizeof *times);
    if (times) motion->times = times;
}

void track_thin_bulk(track *motion)
{
    while (motion->count > SLOW_MOTION_BULK_MOMENTS &&
           motion->times[motion->count - 1] - motion->times[0] <
               CLOSEST_BULK_MOMENTS * (double)motion->count)
        track_thin(motion, motion->count - 1);
}

// The moments that are stored of a frame: one if it never moves.
static size_t stored_count(const track *motion, size_t frame)
{
    const size_t at = frame * POSE_LENGTH;
    for (size_t moment = 1; moment < motion->count; moment++)
        for (size_t i = at; i < at + POSE_LENGTH; i++)
            if (track_moment(motion, moment)[i] != motion->poses[i]) return motion->count;
    return 1;
}

// Some numbers of each pose, by frame and then by moment.
static void pack_poses(const track *motion, packer list, int first, int end, double scale)
{
    for (size_t frame = 0; frame < motion->frame_count; frame++)
        for (size_t moment = 0, count = stored_count(motion, frame); moment < count; moment++)
            for (int i = first; i < end; i++)
                pack_add(&list, scale * track_moment(motion, moment)[frame * POSE_LENGTH + i]);
    pack_close(&list);
}

void track_write_times(const track *motion, FILE *stream)
{
    packer list = pack_open(stream, "times", PACK_F64);
    for (size_t moment = 0; moment < motion->count; moment++)
        pack_add(&list, motion->times[moment]);
    pack_close(&list);
}

void track_write(const track *motion, FILE *stream)
{
    record_open(stream, "track");
    track_write_times(motion, stream);
    packer list = pack_open(stream, "counts", PACK_U32);
    for (size_t frame = 0; frame < motion->frame_count; frame++)
        pack_add(&list, (double)stored_count(motion, frame));
    pack_close(&list);
    pack_poses(motion, pack_open(stream, "positions", PACK_F32), 0, 3, 1);
    pack_poses(motion, pack_open(stream, "orientations", PACK_I16), 3, POSE_LENGTH, INT16_MAX);
    record_close(stream);
}
