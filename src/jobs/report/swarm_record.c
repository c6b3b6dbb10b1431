// A swarm on a page. Each number becomes a 16-bit level, and what is stored of it is how its change
// since the last moment differs from that of the particle before it. In a smooth motion that is
// near zero, and deflates to a bit or two.
#include <stdlib.h>
#include <zlib.h>

#include "src/jobs/report/record.h"
#include "src/jobs/report/swarm.h"

enum {
    LEVELS_ACROSS = 2048, // of positions across a body's path, at least
    LEVELS_IN_SPACING = 12,
    SHADE_LEVELS = 64,
    SHADE_SAMPLES = 8192
};

#define OUTLIER_SHARE 0.01 // of a shade's values, which its scale need not hold

// A value is low + step * its level.
typedef struct {
    double low, step;
} scale;

static const float *channel_at(const swarm *made, const swarm_part *part, int channel, size_t at)
{
    return track_moment(&made->moments, at) + part->channel_starts[channel];
}

static size_t out_count(const swarm *made, const swarm_part *part, size_t at)
{
    return (size_t)track_moment(&made->moments, at)[part->start];
}

static void scale_positions(const swarm *made, const swarm_part *part, scale *scales)
{
    double longest = 0;
    for (int axis = 0; axis < 3; axis++) {
        double low = INFINITY, high = -INFINITY;
        for (size_t at = 0; at < made->moments.count; at++) {
            const float *values = channel_at(made, part, axis, at);
            for (size_t k = 0; k < part->count; k++) {
                low = smaller(low, values[k]);
                high = larger(high, values[k]);
            }
        }
        scales[axis].low = low;
        longest = larger(longest, high - low);
    }
    const double fine = part->of->spacing / LEVELS_IN_SPACING;
    const double step = larger(smaller(longest / LEVELS_ACROSS, fine), longest / UINT16_MAX);
    for (int axis = 0; axis < 3; axis++) scales[axis].step = step > 0 ? step : 1;
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

// How far from `rest` a body's values go, but for outliers.
static double usual_reach(const swarm *made, const swarm_part *part, int channel, float rest)
{
    float reaches[SHADE_SAMPLES];
    size_t count = 0;
    for (size_t i = 0; i < SHADE_SAMPLES; i++) {
        const size_t at = i % made->moments.count, out = out_count(made, part, at);
        if (!out) continue;
        const float value = channel_at(made, part, channel, at)[i * 2654435761U % out];
        if (value != rest) reaches[count++] = fabsf(value - rest);
    }
    qsort(reaches, count, sizeof *reaches, compare_floats);
    return count ? reaches[(size_t)((1 - OUTLIER_SHARE) * (double)count)] : 0;
}

// One scale for all bodies: speeds from zero, and the others to both sides of their value at rest.
static scale scale_shade(const swarm *made, int channel)
{
    const float rest = channel == CHANNEL_VOLUME ? 1 : 0;
    double reach = 1e-4;
    for (const swarm_part *part = made->parts; part < made->parts + made->part_count; part++)
        if (part->channel_starts[channel])
            reach = larger(reach, usual_reach(made, part, channel, rest));
    if (channel == CHANNEL_SPEED) return (scale){0, reach / SHADE_LEVELS};
    return (scale){rest - reach, 2 * reach / SHADE_LEVELS};
}

typedef struct {
    z_stream zip;
    packer list;
    uint16_t *levels;     // of the last moment
    unsigned char *bytes; // of one moment: the low ones, and then the high ones
} encoder;

static void deflate_bytes(encoder *job, size_t count, int flush)
{
    unsigned char chunk[4096];
    job->zip.next_in = job->bytes;
    job->zip.avail_in = (uInt)count;
    do {
        job->zip.next_out = chunk;
        job->zip.avail_out = sizeof chunk;
        (void)deflate(&job->zip, flush); // it has all its memory, and so cannot fail
        for (const unsigned char *next = chunk; next < job->zip.next_out; next++)
            pack_add(&job->list, *next);
    } while (job->zip.avail_out == 0);
}

// Differences wrap around, and 0, -1, 1, -2, ... are stored as 0, 1, 2, 3, ...
static void encode_moment(encoder *job, const float *values, size_t count, scale own, double top)
{
    uint16_t earlier_change = 0;
    for (size_t k = 0; k < count; k++) {
        const uint16_t level = (uint16_t)lrint(clamp((values[k] - own.low) / own.step, 0, top));
        const uint16_t change = level - job->levels[k], surprise = change - earlier_change;
        const uint16_t folded = surprise & 0x8000 ? ~(surprise << 1) : surprise << 1;
        job->bytes[k] = folded & 255;
        job->bytes[count + k] = folded >> 8;
        job->levels[k] = level;
        earlier_change = change;
    }
    deflate_bytes(job, 2 * count, Z_NO_FLUSH);
}

static void write_channel(const swarm *made, const swarm_part *part, int channel, scale own,
                          encoder *job, FILE *stream)
{
    static const char *const names[CHANNEL_COUNT] = {"x", "y", "z", "speed", "J", "activation"};
    record_open(stream, "channel");
    record_text(stream, "name", names[channel]);
    record_number(stream, "low", own.low);
    record_number(stream, "step", own.step);
    const double top = channel < CHANNEL_SPEED ? UINT16_MAX : SHADE_LEVELS;
    record_number(stream, "top", top);
    job->list = pack_open(stream, "levels", PACK_BYTES);
    memset(job->levels, 0, part->count * sizeof *job->levels);
    (void)deflateReset(&job->zip);
    for (size_t at = 0; at < made->moments.count; at++)
        encode_moment(job, channel_at(made, part, channel, at), part->count, own, top);
    deflate_bytes(job, 0, Z_FINISH);
    pack_close(&job->list);
    record_close(stream);
}

static void write_part(const swarm *made, const swarm_part *part, FILE *stream)
{
    const cloud *of = part->of;
    record_open(stream, "cloud");
    record_text(stream, "name", of->name);
    record_flag(stream, "isTarget", !of->body);
    record_numbers(stream, "color", of->color, 4);
    record_number(stream, "count", (double)part->count);
    record_number(stream, "wholeCount", (double)of->count);
    record_number(stream, "spacing", of->spacing * cbrt((double)of->count / (double)part->count));
    packer list = pack_open(stream, "outCounts", PACK_U32);
    for (size_t at = 0; at < made->moments.count; at++)
        pack_add(&list, (double)out_count(made, part, at));
    pack_close(&list);
    record_close(stream);
}

static void write_records(const swarm *made, encoder *job, FILE *stream)
{
    record_open(stream, "swarm");
    track_write_times(&made->moments, stream);
    record_flag(stream, "isThinned", made->moments.stride > 1);
    record_close(stream);
    scale scales[CHANNEL_COUNT];
    for (int channel = CHANNEL_SPEED; channel < CHANNEL_COUNT; channel++)
        scales[channel] = scale_shade(made, channel);
    for (const swarm_part *part = made->parts; part < made->parts + made->part_count; part++) {
        write_part(made, part, stream);
        scale_positions(made, part, scales);
        for (int channel = 0; channel < CHANNEL_COUNT; channel++)
            if (part->channel_starts[channel])
                write_channel(made, part, channel, scales[channel], job, stream);
    }
}

bool swarm_write(const swarm *made, FILE *stream)
{
    encoder job = {.levels = malloc(made->particle_count * sizeof *job.levels),
                   .bytes = malloc(2 * made->particle_count)};
    const bool has_memory =
        job.levels && job.bytes &&
        deflateInit2(&job.zip, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) == Z_OK;
    if (has_memory) {
        write_records(made, &job, stream);
        (void)deflateEnd(&job.zip);
    }
    free(job.levels);
    free(job.bytes);
    return has_memory;
}
