// Lengths are in spacings. Two balls that overlap push each other by the overlap, and a wall pushes
// a ball as its mirror image would. Balls move one after the other, down the sum of their forces.
#include "src/geometry/relax.h"

#include <stdint.h>

#define DIAMETER 1.25 // the balls' volume is about that of the space, so all are pressed
#define LISTED 1.6    // the distance within which balls are listed as neighbours
#define STEP 0.35     // a ball that touches 11 others has a stiffness of 11 / 3
#define MOVING_DEPTH 2.2
#define LEAST_LEASH 0.15

enum { MOST_NEIGHBOURS = 28, SWEEPS = 7, TILE_ROUNDS = 5, SURFACE_ROUNDS = 3, WALLS = 3 };

typedef struct {
    vec3 normals[WALLS]; // of the planes that it has met, the last first; or zero
    vec3 offsets;        // a point x is behind a plane by offset - normal . x
    vec3 checked;        // where it last looked for the surface, and was inside
    double leash;        // how far from there it may go before it looks again
    int ball, neighbour_count, neighbours[MOST_NEIGHBOURS];
} mover;

typedef struct {
    vec3 *balls;
    mover *movers;
    int ball_count, mover_count;
    double period;       // or 0
    const region *whole; // or NULL
    double spacing;      // [m]
    // A grid that wraps around. Cell c has the balls from sorted[starts[c]] to the next cell's.
    double cell;
    int sides[3], *starts;
    vec3 *sorted; // with each ball's index in its last lane
} relaxation;

static vec3 separation(const relaxation *job, vec3 a, vec3 b)
{
    const vec3 apart = a - b;
    if (job->period == 0) return apart;
    const vec3 near = wide_select(apart > job->period / 2, apart - job->period, apart);
    return wide_select(near < -job->period / 2, near + job->period, near);
}

// ---- Neighbours

static int wrap(int64_t cell, int side)
{
    const int rest = (int)(cell % side);
    return rest < 0 ? rest + side : rest;
}

static void locate(const relaxation *job, vec3 ball, int *cell)
{
    for (int i = 0; i < 3; i++) cell[i] = wrap((int64_t)floor(ball[i] / job->cell), job->sides[i]);
}

static size_t cell_index(const relaxation *job, int x, int y, int z)
{
    return ((size_t)z * (size_t)job->sides[1] + (size_t)y) * (size_t)job->sides[0] + (size_t)x;
}

static int turn(int cell, int side)
{
    return cell < 0 ? side - 1 : cell == side ? 0 : cell;
}

static int list_cells(const relaxation *job, size_t first, size_t last, mover *own, int count)
{
    const vec3 ball = job->balls[own->ball];
    for (int s = job->starts[first]; s < job->starts[last + 1] && count < MOST_NEIGHBOURS; s++) {
        const vec3 apart = separation(job, ball, job->sorted[s] * vec3_make(1, 1, 1));
        const int other = own->neighbours[count] = (int)job->sorted[s][3];
        count += (vec3_dot(apart, apart) < LISTED * LISTED) & (other != own->ball);
    }
    return count;
}

static void list_neighbours(const relaxation *job, mover *own)
{
    int cell[3], count = 0;
    locate(job, job->balls[own->ball], cell);
    const int x = cell[0], side = job->sides[0];
    for (int k = 0; k < 9; k++) {
        const size_t row = cell_index(job, 0, turn(cell[1] + k % 3 - 1, job->sides[1]),
                                      turn(cell[2] + k / 3 - 1, job->sides[2]));
        count = list_cells(job, row + (size_t)(x - (x > 0)), row + (size_t)(x + (x < side - 1)),
                           own, count);
        const size_t across = row + (size_t)(side - 1 - x);
        if (x == 0 || x == side - 1) count = list_cells(job, across, across, own, count);
    }
    while (count % WIDE_LANES) own->neighbours[count++] = own->ball; // which does not push itself
    own->neighbour_count = count;
}

static int *start_of_cell(const relaxation *job, int ball)
{
    int cell[3];
    locate(job, job->balls[ball], cell);
    return &job->starts[cell_index(job, cell[0], cell[1], cell[2])];
}

static void find_neighbours(const relaxation *job)
{
    const size_t cells = cell_index(job, 0, 0, job->sides[2]);
    memset(job->starts, 0, sizeof *job->starts * (cells + 1));
    for (int b = 0; b < job->ball_count; b++) ++*start_of_cell(job, b);
    for (size_t c = 0; c < cells; c++) job->starts[c + 1] += job->starts[c];
    for (int b = 0; b < job->ball_count; b++)
        job->sorted[--*start_of_cell(job, b)] = job->balls[b] + (wide){0, 0, 0, b};
    for (int m = 0; m < job->mover_count; m++) list_neighbours(job, &job->movers[m]);
}

// As large as the balls' bounds, but folded until it has no more than a few cells for each ball.
static void size_grid(relaxation *job)
{
    vec3 lower = job->balls[0], upper = lower;
    for (int b = 1; b < job->ball_count; b++) {
        lower = wide_select(job->balls[b] < lower, job->balls[b], lower);
        upper = wide_select(job->balls[b] > upper, job->balls[b], upper);
    }
    vec3 sides = VEC3_ZERO;
    for (int i = 0; i < 3; i++) sides[i] = floor((upper[i] - lower[i]) / LISTED) + 3;
    while (sides[0] * sides[1] * sides[2] > 4. * job->ball_count + 1000) {
        const int axis = sides[0] >= larger(sides[1], sides[2]) ? 0 : sides[1] >= sides[2] ? 1 : 2;
        sides[axis] = ceil(sides[axis] / 2);
    }
    job->cell = LISTED;
    for (int i = 0; i < 3; i++) job->sides[i] = (int)sides[i];
}

// ---- Moving

// A plane takes the place of one that faces the same way, or else of the oldest.
static void remember_wall(mover *own, vec3 normal, double offset)
{
    int old = 0;
    while (old < WALLS - 1 && vec3_dot(own->normals[old], normal) < 0.7) old++;
    for (; old > 0; old--) {
        own->normals[old] = own->normals[old - 1];
        own->offsets[old] = own->offsets[old - 1];
    }
    own->normals[0] = normal;
    own->offsets[0] = offset;
}

// Takes back a move that has left the region.
static void look_around(const relaxation *job, mover *own)
{
    vec3 *ball = &job->balls[own->ball];
    if (region_owner(*job->whole, job->spacing * *ball) == NO_PART) *ball = own->checked;
    own->checked = *ball;
    surface_distance found;
    double depth = DIAMETER;
    if (region_find_surface(*job->whole, job->spacing * *ball, job->spacing * DIAMETER, &found)) {
        depth = -found.distance / job->spacing;
        remember_wall(own, found.normal, vec3_dot(found.normal, *ball) + depth);
    }
    own->leash = larger(LEAST_LEASH, depth - DIAMETER / 2);
}

static void move(const relaxation *job, mover *own)
{
    vec3 ball = job->balls[own->ball], force = VEC3_ZERO;
    for (int k = 0; k < own->neighbour_count; k += WIDE_LANES) {
        vec3 to[WIDE_LANES];
        for (int i = 0; i < WIDE_LANES; i++)
            to[i] = separation(job, ball, job->balls[own->neighbours[k + i]]);
        wide length = wide_sums(to[0] * to[0], to[1] * to[1], to[2] * to[2], to[3] * to[3]) + TINY;
        for (int i = 0; i < WIDE_LANES; i++) length[i] = sqrt(length[i]);
        const wide push = wide_select(length < DIAMETER, DIAMETER / length - 1, wide_splat(0));
        force += (push[0] * to[0] + push[1] * to[1]) + (push[2] * to[2] + push[3] * to[3]);
    }
    for (int k = 0; k < WALLS; k++) {
        const double depth = own->offsets[k] - vec3_dot(own->normals[k], ball);
        force -= larger(DIAMETER - 2 * depth, 0) * own->normals[k];
    }
    job->balls[own->ball] = ball += STEP * force;
    const vec3 gone = ball - own->checked;
    if (job->whole && vec3_dot(gone, gone) > own->leash * own->leash) look_around(job, own);
}

static bool run_rounds(relaxation *job, int rounds, arena *scratch)
{
    job->starts = ARENA_ARRAY(scratch, int, cell_index(job, 0, 0, job->sides[2]) + 1);
    job->sorted = ARENA_ARRAY(scratch, vec3, job->ball_count);
    if (!job->starts || !job->sorted) return false;
    for (int sweep = 0; sweep < rounds * SWEEPS; sweep++) {
        if (sweep % SWEEPS == 0) find_neighbours(job);
        for (int m = 0; m < job->mover_count; m++) move(job, &job->movers[m]);
    }
    return true;
}

bool relax_tile(vec3 *points, int count, double side, arena *scratch)
{
    const arena_mark mark = arena_position(scratch);
    const int cells = (int)(side / LISTED);
    relaxation job = {.balls = points,
                      .movers = ARENA_ZEROED(scratch, mover, count),
                      .ball_count = count,
                      .mover_count = count,
                      .period = side,
                      .cell = side / cells,
                      .sides = {cells, cells, cells}};
    if (!job.movers) return false;
    for (int m = 0; m < count; m++) job.movers[m].ball = m;
    if (!run_rounds(&job, TILE_ROUNDS, scratch)) return false;
    arena_rewind(scratch, mark);
    return true;
}

// Keeps the points that move or can touch those, and notes where each came from: as its index if
// it moves, and otherwise as -1. A deep point vouches for those near it.
static void choose_balls(relaxation *job, const double *points, int count, int *origins)
{
    vec3 deep = VEC3_ZERO;
    double vouched = 0;
    for (int p = 0; p < count; p++) {
        const vec3 point = vec3_load(points + 3 * (size_t)p), ball = point / job->spacing;
        if (vec3_norm(ball - deep) < vouched) continue;
        const double depth = region_clearance(*job->whole, point) / job->spacing;
        if (depth > MOVING_DEPTH + LISTED) {
            deep = ball;
            vouched = depth - MOVING_DEPTH - DIAMETER;
            continue;
        }
        job->mover_count += depth < MOVING_DEPTH;
        origins[job->ball_count] = depth < MOVING_DEPTH ? p : -1;
        job->balls[job->ball_count++] = ball;
    }
}

bool relax_surface(region whole, double spacing, double *points, int count, arena *scratch)
{
    const arena_mark mark = arena_position(scratch);
    relaxation job = {
        .balls = ARENA_ARRAY(scratch, vec3, count), .whole = &whole, .spacing = spacing};
    int *origins = ARENA_ARRAY(scratch, int, count);
    if (!job.balls || !origins) return false;
    choose_balls(&job, points, count, origins);
    job.movers = ARENA_ARRAY(scratch, mover, job.mover_count);
    if (!job.movers) return false;
    for (int b = 0, m = 0; b < job.ball_count; b++) {
        if (origins[b] < 0) continue;
        job.movers[m] = (mover){.checked = job.balls[b], .ball = b};
        look_around(&job, &job.movers[m++]);
    }
    if (job.mover_count > 0) {
        size_grid(&job);
        if (!run_rounds(&job, SURFACE_ROUNDS, scratch)) return false;
    }
    for (const mover *own = job.movers; own < job.movers + job.mover_count; own++) {
        const vec3 point = spacing * job.balls[own->ball];
        if (region_owner(whole, point) != NO_PART)
            vec3_store(points + 3 * (size_t)origins[own->ball], point);
    }
    arena_rewind(scratch, mark);
    return true;
}
