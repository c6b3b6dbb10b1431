// About each of some particles, the ball that holds its nearest neighbours gives a density. With
// the weight w = 1 - (r/R)^3 and a spacing d in D dimensions,
//   sum w = (R/d)^D pi^(D/2) / Gamma(D/2 + 1) * 3 / (D + 3),
//   sum w (r/R)^2 / sum w = D (D + 3) / ((D + 2) (D + 5)).
// The second gives D, and then the first gives d. Balls that a boundary cuts are left out.
#include "src/geometry/surface/spacing.h"

#include <stdlib.h>

#include "src/base/parallel.h"
#include "src/base/sort.h"
#include "src/math/vec3.h"

enum { MOST_SAMPLES = 96, BALL_POINTS = 64, SMALL_BALL_POINTS = 24 };

#define BULK_FROM 2.7 // dimensions; noise takes the bulk no lower

typedef struct {
    double imbalance; // of the weighted mean from the centre, over R
    double radius;    // [m] R
    double weight, moment;
    double nearest; // [m] of the neighbours that do not coincide with it; 0 if all do
} sample_ball;

typedef struct {
    const double *positions;
    size_t stride;
    int count, ball_points;
    sample_ball *balls;
} sampling;

typedef struct {
    double square;
    int index;
} ball_point;

// The nearest first. Gives their number.
static int find_nearest(const sampling *job, vec3 centre, ball_point nearest[BALL_POINTS])
{
    int found = 0;
    for (int p = 0; p < job->count; p++) {
        const vec3 offset = vec3_load(job->positions + job->stride * (size_t)p) - centre;
        const double square = vec3_dot(offset, offset);
        if (found == job->ball_points && square >= nearest[found - 1].square) continue;
        int place = found < job->ball_points ? found++ : found - 1;
        for (; place && nearest[place - 1].square > square; place--)
            nearest[place] = nearest[place - 1];
        nearest[place] = (ball_point){square, p};
    }
    return found;
}

static sample_ball measure_ball(const sampling *job, vec3 centre)
{
    ball_point nearest[BALL_POINTS] = {0};
    const int found = find_nearest(job, centre, nearest);
    sample_ball ball = {.radius = sqrt(nearest[found ? found - 1 : 0].square)};
    if (!(ball.radius > 0 && isfinite(ball.radius))) return (sample_ball){.imbalance = 1};
    vec3 mean = VEC3_ZERO;
    for (int k = found - 1; k >= 0; k--) {
        const double distance = sqrt(nearest[k].square), share = distance / ball.radius;
        const double weight = 1 - share * share * share;
        if (distance > 0) ball.nearest = distance;
        ball.weight += weight;
        ball.moment += weight * share * share;
        mean += weight * (vec3_load(job->positions + job->stride * nearest[k].index) - centre);
    }
    ball.imbalance = vec3_norm(mean) / (ball.weight * ball.radius);
    return ball;
}

// Steps of the golden ratio fall in with no lattice's rows.
static void measure_balls(const void *context, int first, int end)
{
    const sampling *job = context;
    for (int k = first; k < end; k++) {
        const double share = fmod((k + 0.5) * 0.6180339887498949, 1);
        const size_t p = job->count <= MOST_SAMPLES ? (size_t)k : (size_t)(share * job->count);
        job->balls[k] = measure_ball(job, vec3_load(job->positions + job->stride * p));
    }
}

static double median_of(double *numbers, int count)
{
    qsort(numbers, (size_t)count, sizeof *numbers, compare_doubles);
    return numbers[count / 2];
}

static double dimension_of(double moment)
{
    const double a = 1 - moment, b = 3 - 7 * moment;
    const double dimension = (sqrt(b * b + 40 * moment * a) - b) / (2 * a);
    return dimension > BULK_FROM ? 3 : larger(dimension, 1);
}

typedef struct {
    double spacing, nearest; // [m] from the density, and the median distance to a neighbour
    double dimension;
} spacing_reading;

static spacing_reading read_spacing(sampling job, int threads)
{
    sample_ball balls[MOST_SAMPLES];
    double numbers[MOST_SAMPLES];
    const int samples = job.count < MOST_SAMPLES ? job.count : MOST_SAMPLES;
    const int kept = (samples + 1) / 2;
    job.balls = balls;
    parallel_for(threads, samples, measure_balls, &job);
    for (int k = 0; k < samples; k++) numbers[k] = balls[k].nearest;
    const double nearest = median_of(numbers, samples);
    qsort(balls, (size_t)samples, sizeof *balls, compare_doubles); // by their first member
    for (int k = 0; k < kept; k++) numbers[k] = balls[k].moment / larger(balls[k].weight, 1);
    const double dimension = dimension_of(median_of(numbers, kept));
    const double unit_sum =
        pow(PI, dimension / 2) / tgamma(dimension / 2 + 1) * 3 / (dimension + 3);
    for (int k = 0; k < kept; k++)
        numbers[k] = balls[k].radius * pow(unit_sum / larger(balls[k].weight, 1), 1 / dimension);
    return (spacing_reading){median_of(numbers, kept), nearest, dimension};
}

double particle_spacing_estimate(const double *positions, size_t stride, int count, int threads)
{
    if (count < 2) return 0;
    sampling job = {positions, stride, count, .ball_points = BALL_POINTS};
    const spacing_reading large = read_spacing(job, threads);
    // So few particles have no ball that is whole.
    if (count < 2 * BALL_POINTS || large.nearest == 0) return large.nearest;
    if (large.dimension == 3) return large.spacing;
    // A body a few particles thick has no one dimension, and reads too dense, but less so in
    // smaller balls.
    job.ball_points = SMALL_BALL_POINTS;
    return larger(larger(large.spacing, read_spacing(job, threads).spacing), large.nearest);
}
