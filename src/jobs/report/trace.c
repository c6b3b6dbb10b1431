#include "src/jobs/report/trace.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "src/jobs/report/record.h"

// Takes a later point into a pair of extremes. A gap stays only while there is nothing else.
static void widen(trace_point pair[2], trace_point point)
{
    if (isnan(point.y)) return;
    const int low = pair[1].y < pair[0].y;
    if (isnan(pair[0].y)) {
        pair[0] = pair[1] = point;
    } else if (point.y < pair[low].y || point.y > pair[!low].y) {
        pair[0] = point.y < pair[low].y ? pair[!low] : pair[low];
        pair[1] = point;
    }
}

// Each four points become two. Returns how many are left.
static size_t halve(trace_point *points, size_t count)
{
    size_t kept = 0;
    for (size_t start = 0; start < count; start += 4) {
        trace_point pair[2] = {points[start], points[start]};
        for (size_t i = start + 1; i < start + 4 && i < count; i++) widen(pair, points[i]);
        points[kept++] = pair[0];
        if (start + 1 < count) points[kept++] = pair[1];
    }
    return kept;
}

static bool append(trace *series, const trace_point *points, size_t count)
{
    if (series->count + count > series->capacity) {
        const size_t capacity = series->count + count + (series->count + 16) / 2;
        trace_point *grown = realloc(series->points, capacity * sizeof *grown);
        if (!grown) return false;
        series->points = grown;
        series->capacity = capacity;
    }
    memcpy(series->points + series->count, points, count * sizeof *points);
    series->count += count;
    return true;
}

bool trace_add(trace *series, trace_point point)
{
    if (!isfinite(point.x)) return true;
    if (!isfinite(point.y)) point.y = NAN;
    if (series->count == 0) series->first = point;
    series->last = point;
    if (series->count == series->limit) {
        series->count = halve(series->points, series->count);
        series->run_length = series->run_length ? 2 * series->run_length : 4;
    }
    if (!series->run_length) return append(series, &point, 1);
    if (series->pending++ == 0) series->pair[0] = series->pair[1] = point;
    widen(series->pair, point);
    if (series->pending < series->run_length) return true;
    series->pending = 0;
    return append(series, series->pair, 2);
}

bool trace_finish(trace *series)
{
    if (!series->run_length) return true;
    const trace_point ends[] = {series->last, series->last};
    if ((series->pending && !append(series, series->pair, 2)) || !append(series, ends, 2))
        return false;
    memmove(series->points + 1, series->points, (series->count - 1) * sizeof *series->points);
    series->points[0] = series->first;
    return true;
}

void trace_thin(trace *series, size_t limit)
{
    if (series->count <= limit + 4) return;
    while (series->count > limit + 4) {
        series->count = halve(series->points + 1, series->count - 2) + 2;
        series->points[series->count - 1] = series->last;
    }
    trace_point *shrunk = realloc(series->points, series->count * sizeof *shrunk);
    if (!shrunk) return;
    series->points = shrunk;
    series->capacity = series->count;
}

static double coordinate(trace_point point, bool is_y)
{
    return is_y ? point.y : point.x;
}

// Single precision will do if it holds each value, and resolves their range finely.
static pack_type choose_precision(const trace *series, bool is_y)
{
    double least = INFINITY, most = -INFINITY;
    for (size_t i = 0; i < series->count; i++) {
        const double value = coordinate(series->points[i], is_y);
        if (fabs(value) > FLT_MAX || (value != 0 && fabs(value) < FLT_MIN)) return PACK_F64;
        least = fmin(least, value);
        most = fmax(most, value);
    }
    const double rounding = FLT_EPSILON * fmax(fabs(least), fabs(most));
    return most > least && most - least < 1e5 * rounding ? PACK_F64 : PACK_F32;
}

void trace_write(const trace *series, FILE *stream)
{
    record_open(stream, "trace");
    for (int is_y = 0; is_y < 2; is_y++) {
        packer list = pack_open(stream, is_y ? "y" : "x", choose_precision(series, is_y));
        for (size_t i = 0; i < series->count; i++)
            pack_add(&list, coordinate(series->points[i], is_y));
        pack_close(&list);
    }
    record_close(stream);
}

void trace_free(trace *series)
{
    free(series->points);
    series->points = NULL;
}
