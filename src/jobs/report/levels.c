#include "src/jobs/report/levels.h"

#include <stdlib.h>
#include <zlib.h>

#include "src/jobs/report/record.h"
#include "src/math/vec3.h"

#define OUTLIER_SHARE 0.01

void series_range(number_series series, double *low, double *high)
{
    for (size_t at = 0; at < series.moment_count; at++)
        for (size_t k = 0; k < series.count; k++) {
            *low = smaller(*low, series.first[at * series.stride + k]);
            *high = larger(*high, series.first[at * series.stride + k]);
        }
}

static int compare_floats(const void *a, const void *b)
{
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

double usual_largest(float *samples, size_t count)
{
    qsort(samples, count, sizeof *samples, compare_floats);
    return count ? samples[(size_t)((1 - OUTLIER_SHARE) * (double)count)] : 0;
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
static void encode_moment(encoder *job, const float *values, size_t count, level_scale own)
{
    uint16_t earlier_change = 0;
    for (size_t k = 0; k < count; k++) {
        const uint16_t level = (uint16_t)lrint(clamp((values[k] - own.low) / own.step, 0, own.top));
        const uint16_t change = level - job->levels[k], surprise = change - earlier_change;
        const uint16_t folded = surprise & 0x8000 ? ~(surprise << 1) : surprise << 1;
        job->bytes[k] = folded & 255;
        job->bytes[count + k] = folded >> 8;
        job->levels[k] = level;
        earlier_change = change;
    }
    deflate_bytes(job, 2 * count, Z_NO_FLUSH);
}

bool levels_write(FILE *stream, const char *name, number_series series, level_scale scale)
{
    record_open(stream, "channel");
    record_text(stream, "name", name);
    record_number(stream, "low", scale.low);
    record_number(stream, "step", scale.step);
    record_number(stream, "top", scale.top);
    encoder job = {.levels = calloc(series.count + 1, sizeof *job.levels),
                   .bytes = malloc(2 * series.count + 1)};
    const bool has_memory =
        job.levels && job.bytes &&
        deflateInit2(&job.zip, Z_BEST_SPEED, Z_DEFLATED, MAX_WBITS, MAX_MEM_LEVEL, Z_RLE) == Z_OK;
    if (has_memory) {
        job.list = pack_open(stream, "levels", PACK_BYTES);
        for (size_t at = 0; at < series.moment_count; at++)
            encode_moment(&job, series.first + at * series.stride, series.count, scale);
        deflate_bytes(&job, 0, Z_FINISH);
        pack_close(&job.list);
        (void)deflateEnd(&job.zip);
    }
    free(job.levels);
    free(job.bytes);
    return has_memory;
}
