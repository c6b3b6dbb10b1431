// The explicit integrator is stable while h^2 K + 2 h D stays below 4 M. An element's stiffness is
// at most a diagonal matrix, and with the sums of those each vertex bounds h on its own. A lone
// sliver then costs little, since its vertices have their other elements' masses.
#include "src/fem/solid/stability.h"

#include "src/fem/damping.h"
#include "src/fem/solid/law.h"

// How many times stiffer than at rest a deformed solid may become.
static const double STIFFENING[] = {
    [ELASTIC_LINEAR] = 1.05, [ELASTIC_COROTATED] = 1.2, [ELASTIC_NEOHOOKEAN] = 1.5};

typedef struct {
    solid_source source;
    vertex_stiffness *bounds;
} bounding;

// For any weights w, and G the sum of g g^T / w over the corners' g = grad phi, a displacement u
// has (tr e)^2 <= tr G sum w |u|^2, and |e|^2 <= the same with G's largest eigenvalue. Here w =
// |g|.
static lanes bound_stiffness(const solid_batch *batch, int k, lanes *weights)
{
    tensor spread = TENSOR_ZERO;
    triple first = {{LANES_ZERO}};
    for (int corner = batch->layout->corner_count - 1; corner >= 0; corner--) {
        const triple slope = corner ? batch->slopes[k].rows[corner - 1] : first;
        weights[corner] = lanes_root(triple_dot(slope, slope));
        tensor_add_outer(&spread, triple_scale(1 / weights[corner], slope), slope);
        first = triple_scale_add(lanes_splat(-1), slope, first);
    }
    // No eigenvalue is more than sqrt(d - 1) standard deviations from their mean.
    const real dimensions = (real)(batch->layout->corner_count - 1);
    const lanes trace = tensor_trace(&spread), mean = trace / dimensions;
    const lanes variance = tensor_dot(&spread, &spread) / dimensions - mean * mean;
    const lanes largest =
        mean + lanes_root((dimensions - 1) * lanes_at_least(variance, LANES_ZERO));
    lanes modulus = 2 * solid_batch_weighted(batch, k, SOLID_MU);
    // A fibre's tension resists its bowing: here at an activation of 1/2, and half its length.
    if (batch->layout->groups && batch->layout->model != ELASTIC_LINEAR)
        modulus += solid_batch_weighted(batch, k, SOLID_YOUNG);
    return modulus * largest +
           lanes_at_least(solid_batch_weighted(batch, k, SOLID_LAMBDA), LANES_ZERO) * trace;
}

static double bound_chunk(const void *context, int chunk, int first, int end)
{
    (void)chunk;
    const bounding *job = context;
    const solid_layout *layout = job->source.instance->layout;
    const int size = layout->corner_count;
    solid_batch batch;
    for (int slot = first; slot < end; slot += SOLID_BATCH_SLOTS) {
        solid_batch_read(&batch, job->source, slot, end);
        for (int k = 0; k < batch.count; k++) {
            lanes weights[MOST_CELL_CORNERS] = {0};
            lanes stiffness = (real)STIFFENING[layout->model] * bound_stiffness(&batch, k, weights);
            if (batch.instance->law.fields) stiffness *= solid_law_stiffening(&batch, k);
            const lanes beta = solid_batch_constant(&batch, k, SOLID_BETA);
            const int *corner = layout->order.corners + (size_t)size * (size_t)(slot + LANES * k);
            for (int lane = 0; lane < LANES; lane++)
                for (int a = 0; a < size; a++) {
                    vertex_stiffness *bound = &job->bounds[*corner++];
                    bound->elastic += stiffness[lane] * weights[a][lane];
                    bound->viscous += stiffness[lane] * weights[a][lane] * beta[lane];
                }
        }
    }
    return 0;
}

double solid_stable_substep(const void *made, const double *masses, arena *scratch)
{
    const solid_instance *instance = made;
    const solid_layout *layout = instance->layout;
    const int count = layout->body->vertices.mesh.vertex_count;
    const element_state at_rest = {.positions = instance->rest};
    const bounding job = {{instance, &at_rest}, ARENA_ZEROED(scratch, vertex_stiffness, count)};
    if (!job.bounds) return INFINITY;
    cell_order_scatter(&layout->order, 1, bound_chunk, &job);
    return longest_stable_substep(job.bounds, masses, count);
}
