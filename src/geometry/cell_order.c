// Cuts at medians make the chunks, and a greedy colouring says which of two neighbours goes first.
// Each chunk is then laid down right after the neighbours that it must wait for, so that one thread
// finds their vertices in its cache.
#include "src/geometry/cell_order.h"

#include "src/base/parallel.h"
#include "src/geometry/median.h"

enum { LEAST_CHUNK = 256, LARGE_CHUNK = 2048, WANTED_CHUNKS = 128, MOST_CHUNKS = 1024, LEAF = 32 };

// Its chunks are numbered as the cuts left them.
typedef struct {
    clique_list cliques;
    int chunk_size, chunk_count;
    tree_point *centres;
    int *colours, *places; // of each chunk; negative until it has one
    int *marks;            // of each vertex
    bool *waits;           // by chunk, and then by the chunk that it waits for
    int placed;
} draft;

static int divide_up(int count, int size)
{
    return (count + size - 1) / size;
}

static int choose_chunk_size(int count)
{
    const double size = larger(clamp(divide_up(count, WANTED_CHUNKS), LEAST_CHUNK, LARGE_CHUNK),
                               divide_up(count, MOST_CHUNKS));
    return LEAF * divide_up((int)size, LEAF);
}

static void cut(tree_point *points, int first, int end, int chunk_size)
{
    if (end - first <= LEAF) return;
    double low[3] = {INFINITY, INFINITY, INFINITY}, high[3] = {-INFINITY, -INFINITY, -INFINITY};
    for (int k = first; k < end; k++)
        for (int axis = 0; axis < 3; axis++) {
            low[axis] = smaller(low[axis], points[k].at[axis]);
            high[axis] = larger(high[axis], points[k].at[axis]);
        }
    const int unit = end - first > chunk_size ? chunk_size : LEAF;
    const int middle = first + unit * (divide_up(end - first, unit) / 2);
    median_part(points, first, middle, end, vec3_load(high) - vec3_load(low));
    cut(points, first, middle, chunk_size);
    cut(points, middle, end, chunk_size);
}

static const int *corners_of(const draft *d, int clique)
{
    return d->cliques.nodes + (size_t)d->cliques.size * (size_t)clique;
}

static int chunk_length(const draft *d, int chunk)
{
    return chunk + 1 < d->chunk_count ? d->chunk_size : d->cliques.count - chunk * d->chunk_size;
}

// A vertex's mark is the last chunk that took it.
static bool meets_colour(const draft *d, int chunk, int colour)
{
    for (int k = 0; k < chunk_length(d, chunk); k++)
        for (int corner = 0; corner < d->cliques.size; corner++) {
            const int vertex = corners_of(d, d->centres[chunk * d->chunk_size + k].index)[corner];
            if (d->marks[vertex] >= 0 && d->colours[d->marks[vertex]] == colour) return true;
        }
    return false;
}

static void take_colour(draft *d, int chunk, int colour)
{
    d->colours[chunk] = colour;
    for (int k = 0; k < chunk_length(d, chunk); k++)
        for (int corner = 0; corner < d->cliques.size; corner++) {
            const int vertex = corners_of(d, d->centres[chunk * d->chunk_size + k].index)[corner];
            if (d->marks[vertex] >= 0) d->waits[chunk * d->chunk_count + d->marks[vertex]] = true;
            d->marks[vertex] = chunk;
        }
}

// The last chunk, which may be short, has the last colour to itself, and so stays last. Gives the
// count of colours.
static int colour_chunks(draft *d)
{
    const int last = d->chunk_count - 1;
    int colour = 0;
    for (int left = last; left > 0; colour++)
        for (int chunk = 0; chunk < last; chunk++) {
            if (d->colours[chunk] >= 0 || meets_colour(d, chunk, colour)) continue;
            take_colour(d, chunk, colour);
            left--;
        }
    take_colour(d, last, colour);
    return colour + 1;
}

static void place(draft *d, int chunk)
{
    if (d->places[chunk] >= 0) return;
    for (int other = 0; other < d->chunk_count; other++)
        if (other != chunk && d->waits[chunk * d->chunk_count + other]) place(d, other);
    d->places[chunk] = d->placed++;
}

static int *unset_numbers(arena *memory, int count)
{
    int *numbers = ARENA_ARRAY(memory, int, count);
    for (int k = 0; numbers && k < count; k++) numbers[k] = -1;
    return numbers;
}

static bool draft_cut(draft *d, const double *vertices, int vertex_count, arena *scratch)
{
    d->centres = ARENA_ARRAY(scratch, tree_point, d->cliques.count);
    d->colours = unset_numbers(scratch, d->chunk_count);
    d->places = unset_numbers(scratch, d->chunk_count);
    d->marks = unset_numbers(scratch, vertex_count);
    d->waits = ARENA_ZEROED(scratch, bool, d->chunk_count * d->chunk_count);
    if (!d->centres || !d->colours || !d->places || !d->marks || !d->waits) return false;
    for (int clique = 0; clique < d->cliques.count; clique++) {
        vec3 sum = VEC3_ZERO;
        for (int corner = 0; corner < d->cliques.size; corner++)
            sum += vec3_load(vertices + 3 * (size_t)corners_of(d, clique)[corner]);
        d->centres[clique] = (tree_point){{sum[0], sum[1], sum[2]}, clique};
    }
    cut(d->centres, 0, d->cliques.count, d->chunk_size);
    return true;
}

static bool fill_slots(const draft *d, cell_order *order, arena *memory)
{
    const size_t size = (size_t)d->cliques.size;
    int *cliques = ARENA_ARRAY(memory, int, order->slot_count);
    int *corners = ARENA_ARRAY(memory, int, size *(size_t)order->slot_count);
    if (!cliques || !corners) return false;
    for (int k = 0; k < order->slot_count; k++) {
        const int slot = d->places[k / d->chunk_size] * d->chunk_size + k % d->chunk_size;
        cliques[slot] = d->centres[k < order->count ? k : order->count - 1].index;
        memcpy(corners + size * (size_t)slot, corners_of(d, cliques[slot]), size * sizeof(int));
    }
    order->cliques = cliques, order->corners = corners;
    return true;
}

static bool fill_colours(const draft *d, cell_order *order, arena *memory)
{
    int *chunks = ARENA_ARRAY(memory, int, order->chunk_count);
    int *starts = ARENA_ZEROED(memory, int, order->colour_count + 1);
    if (!chunks || !starts) return false;
    for (int colour = 0, count = 0; colour < order->colour_count; starts[++colour] = count)
        for (int chunk = 0; chunk < d->chunk_count; chunk++)
            if (d->colours[chunk] == colour) chunks[count++] = d->places[chunk];
    order->by_colour = chunks, order->colour_starts = starts;
    return true;
}

bool cell_order_fill(cell_order *order, clique_list cliques, const double *vertices,
                     int vertex_count, arena *memory)
{
    draft d = {cliques, .chunk_size = choose_chunk_size(cliques.count)};
    d.chunk_count = divide_up(cliques.count, d.chunk_size);
    *order = (cell_order){.count = cliques.count,
                          .slot_count =
                              CELL_ORDER_PADDING * divide_up(cliques.count, CELL_ORDER_PADDING),
                          .chunk_size = d.chunk_size,
                          .chunk_count = d.chunk_count};
    if (!cliques.count) return true;
    arena scratch = {0};
    bool is_done = draft_cut(&d, vertices, vertex_count, &scratch);
    if (is_done) {
        order->colour_count = colour_chunks(&d);
        for (int chunk = 0; chunk < d.chunk_count; chunk++) place(&d, chunk);
        is_done = fill_slots(&d, order, memory) && fill_colours(&d, order, memory);
    }
    arena_free(&scratch);
    return is_done;
}

typedef struct {
    const cell_order *order;
    cell_work *work;
    const void *context;
    const int *chunks; // NULL for all, in turn
    double *sums;
} chunk_loop;

static void run_chunks(const void *context, int first, int end)
{
    const chunk_loop *loop = context;
    const cell_order *order = loop->order;
    for (int k = first; k < end; k++) {
        const int chunk = loop->chunks ? loop->chunks[k] : k, start = chunk * order->chunk_size;
        const int stop =
            chunk + 1 < order->chunk_count ? start + order->chunk_size : order->slot_count;
        loop->sums[chunk] = loop->work(loop->context, chunk, start, stop);
    }
}

static double run(const cell_order *order, int threads, bool is_coloured, cell_work *work,
                  const void *context)
{
    double sums[MOST_CHUNKS], sum = 0;
    memset(sums, 0, sizeof *sums * (size_t)order->chunk_count);
    chunk_loop loop = {order, work, context, NULL, sums};
    if (is_coloured)
        for (int colour = 0; colour < order->colour_count; colour++) {
            const int *starts = order->colour_starts + colour;
            loop.chunks = order->by_colour + starts[0];
            parallel_for(threads, starts[1] - starts[0], run_chunks, &loop);
        }
    else
        parallel_for(threads, order->chunk_count, run_chunks, &loop);
    for (int chunk = 0; chunk < order->chunk_count; chunk++) sum += sums[chunk];
    return sum;
}

// Threads wait for each other after every colour, which a few chunks do not repay.
static bool repays_threads(const cell_order *order, int threads)
{
    return threads > 1 && order->chunk_count >= 3 * order->colour_count;
}

double cell_order_scatter(const cell_order *order, int threads, cell_work *work,
                          const void *context)
{
    const bool is_shared = repays_threads(order, threads);
    return run(order, is_shared ? threads : 1, is_shared, work, context);
}

double cell_order_visit(const cell_order *order, int threads, cell_work *work, const void *context)
{
    return run(order, repays_threads(order, threads) ? threads : 1, false, work, context);
}
