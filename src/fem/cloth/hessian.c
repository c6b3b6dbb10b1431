// The second derivatives of the potential, and the substep that they allow.
#include "src/fem/cloth/cloth.h"
#include "src/math/tensor_products.h"

// Only the blocks k <= l are used.
typedef struct {
    tensor at[PATCH][PATCH];
} patch_hessian;

// The stress with its negative principal values set to zero.
INLINED symmetric_pair tension_alone(symmetric_pair s)
{
    const lanes mean = (real)0.5 * (s.first + s.second), half = (real)0.5 * (s.first - s.second);
    const lanes radius = lanes_root(half * half + s.mixed * s.mixed);
    const lanes high = lanes_at_least(mean + radius, LANES_ZERO);
    const lanes low = lanes_at_least(mean - radius, LANES_ZERO);
    const lanes scale = (real)0.5 * (high - low) * lanes_inverse_or_zero(radius);
    const lanes middle = (real)0.5 * (high + low);
    return (symmetric_pair){middle + scale * half, scale * s.mixed, middle - scale * half};
}

// The slopes of the three corners' weights along the warp and the weft.
INLINED void corner_slopes(const membrane_constants *own, lanes slopes[TRIANGLE][2])
{
    for (int axis = 0; axis < 2; axis++) {
        slopes[0][axis] = -own->slopes[0][axis] - own->slopes[1][axis];
        slopes[1][axis] = own->slopes[0][axis];
        slopes[2][axis] = own->slopes[1][axis];
    }
}

// Sets the corners' blocks. The moduli are positive, so only the stress needs clamping.
static void membrane_hessian(const membrane_constants *own, const cloth_batch *batch,
                             bool is_clamped, patch_hessian *hessian)
{
    const lanes one = lanes_splat(1);
    const symmetric_pair s =
        is_clamped ? tension_alone(batch->membrane.stress) : batch->membrane.stress;
    const symmetric_pair moduli =
        pair_add(membrane_moduli(own, &batch->membrane),
                 linear_stress(own, batch->drag, (symmetric_pair){one, one, one}));
    lanes c[TRIANGLE][2];
    corner_slopes(own, c);
    triple f[2], shears[TRIANGLE];
    for (int axis = 0; axis < 2; axis++)
        f[axis] = triple_scale_add(c[1][axis], batch->now.at[1],
                                   triple_scale(c[2][axis], batch->now.at[2]));
    for (int k = 0; k < TRIANGLE; k++)
        shears[k] = triple_scale_add(c[k][0], f[1], triple_scale(c[k][1], f[0]));
    for (int k = 0; k < TRIANGLE; k++)
        for (int l = k; l < TRIANGLE; l++) {
            const lanes warps = c[k][0] * c[l][0], wefts = c[k][1] * c[l][1];
            const lanes tension = s.first * warps + s.second * wefts +
                                  s.mixed * (c[k][0] * c[l][1] + c[k][1] * c[l][0]);
            tensor block = {0};
            for (int i = 0; i < 3; i++) block.at[i][i] = tension;
            tensor_add_outer(&block, triple_scale(2 * moduli.first * warps, f[0]), f[0]);
            tensor_add_outer(&block, triple_scale(2 * moduli.second * wefts, f[1]), f[1]);
            tensor_add_outer(&block, triple_scale(moduli.mixed, shears[k]), shears[l]);
            hessian->at[k][l] = block;
        }
}

// Adds scale J^T K J, where J holds the angles' gradients.
static void add_angle_products(const bending_constants *own, const bending_pose *pose, lanes scale,
                               patch_hessian *hessian)
{
    patch slopes[3] = {0};
    for (int i = 0; i < 3; i++) hinge_pull(&pose->hinges[i], i, lanes_splat(1), &slopes[i]);
    for (int l = 0; l < PATCH; l++) {
        triple moments[3] = {0};
        for (int i = 0; i < 3; i++)
            for (int j = 0; j < 3; j++)
                moments[i] =
                    triple_scale_add(scale * own->stiffness.at[i][j], slopes[j].at[l], moments[i]);
        for (int k = 0; k <= l; k++) {
            tensor block = l < TRIANGLE ? hessian->at[k][l] : (tensor){0};
            for (int i = 0; i < 3; i++)
                if (k < TRIANGLE || k == TRIANGLE + i)
                    tensor_add_outer(&block, slopes[i].at[k], moments[i]);
            hessian->at[k][l] = block;
        }
    }
}

// Adds a leaf's part of the moment times the angle's second derivative. With g the slope, p the
// height and e the edge, vertices k and l have -(r_kl g^T + g r_lk^T), where
//   r_kl = c_k c_l p / |p|^2 + (c_k s_l e + s_k s_l p / 2) / |e|^2,
// and c and s are their weights in the apex's motion from its foot, and in the edge's.
static void add_leaf_curvature(const hinge *h, const hinge_leaf *leaf, const int vertices[3],
                               lanes moment, patch_hessian *hessian)
{
    const lanes c[3] = {leaf->along - 1, -leaf->along, lanes_splat(1)};
    const real s[3] = {-1, 1, 0};
    const triple height = leaf_height(h, leaf), g = triple_scale(-moment, leaf->slope);
    for (int k = 0; k < 3; k++)
        for (int l = k; l < 3; l++) {
            const int row = vertices[k] < vertices[l] ? k : l, column = k + l - row;
            const triple shared = triple_scale(
                c[k] * c[l] * leaf->steepness + s[k] * s[l] / 2 * h->inverse_square, height);
            tensor *block = &hessian->at[vertices[row]][vertices[column]];
            tensor_add_outer(
                block, triple_scale_add(c[row] * s[column] * h->inverse_square, h->edge, shared),
                g);
            tensor_add_outer(
                block, g,
                triple_scale_add(c[column] * s[row] * h->inverse_square, h->edge, shared));
        }
}

static void add_angle_curvatures(const cloth_batch *batch, patch_hessian *hessian)
{
    for (int i = 0; i < 3; i++) {
        const hinge *h = &batch->pose.hinges[i];
        const lanes moment = batch->bending.moments.at[i];
        add_leaf_curvature(h, &h->own, (int[]){NEXT(i), LAST(i), i}, moment, hessian);
        add_leaf_curvature(h, &h->wing, (int[]){NEXT(i), LAST(i), TRIANGLE + i}, moment, hessian);
    }
}

// Two wings may be one vertex, whose diagonal block then gets both theirs and its transpose.
static void add_to_matrix(const cloth_layout *layout, int slot, const patch_hessian *hessian,
                          double *matrix)
{
    const int size = layout->size;
    const int *corners = layout->order.corners + (size_t)size * (size_t)slot;
    const int *entry = layout->entries + (size_t)(size * (size + 1) / 2) * (size_t)slot;
    for (int lane = 0; lane < cloth_lanes(layout, slot); lane++, corners += size)
        for (int k = 0; k < size; k++)
            for (int l = k; l < size; l++) {
                const tensor *block = &hessian->at[k][l];
                double *sum = matrix + 9 * (size_t)*entry++;
                if (corners[k] <= corners[l])
                    for (int i = 0; i < 9; i++) sum[i] += block->entries[i][lane];
                if (corners[k] >= corners[l] && k != l)
                    for (int i = 0; i < 9; i++) sum[i] += block->at[i % 3][i / 3][lane];
            }
}

typedef struct {
    const cloth_instance *cloth;
    element_state state;
    bool is_clamped;
    double *matrix;
} assembly;

static double assemble_chunk(const void *context, int chunk, int first, int end)
{
    const assembly *job = context;
    const cloth_instance *cloth = job->cloth;
    (void)chunk;
    for (int slot = first; slot < end; slot += LANES) {
        cloth_batch batch;
        patch_hessian hessian;
        cloth_respond_once(cloth, &job->state, slot, &batch);
        membrane_hessian(&cloth->membranes[slot / LANES], &batch, job->is_clamped, &hessian);
        if (cloth->bendings) {
            add_angle_products(&cloth->bendings[slot / LANES], &batch.pose, 1 + batch.drag,
                               &hessian);
            if (!job->is_clamped) add_angle_curvatures(&batch, &hessian);
        }
        add_to_matrix(cloth->layout, slot, &hessian, job->matrix);
    }
    return 0;
}

void cloth_add_hessian(const void *instance, const element_state *state, bool is_clamped,
                       double *matrix)
{
    const cloth_instance *cloth = instance;
    const assembly job = {cloth, cloth_state(cloth, state), is_clamped, matrix};
    cell_order_scatter(&cloth->layout->order, state->threads, assemble_chunk, &job);
}

// The substep is stable until every thread is stretched by this much, and until the triangles are
// so squeezed that their hinges are this many times stiffer.
static const real STABLE_STRAIN = (real)0.15, HINGE_STIFFENING = 2;

// In any direction a membrane is no stiffer than its greatest modulus makes the Laplacian.
static void bound_membrane(const membrane_constants *own, lanes *elastic, lanes *viscous)
{
    const real square = (1 + STABLE_STRAIN) * (1 + STABLE_STRAIN);
    const lanes stiffened = own->stretch * (1 + 3 * STABLE_STRAIN * own->limiting);
    const lanes tension =
        own->stretch * thread_respond(lanes_splat(square - 1), own->limiting).stress;
    const lanes shear = 2 * square * own->shear;
    lanes c[TRIANGLE][2];
    corner_slopes(own, c);
    for (int k = 0; k < TRIANGLE; k++) {
        lanes row = LANES_ZERO;
        for (int l = 0; l < TRIANGLE; l++)
            row += lanes_absolute(c[k][0] * c[l][0] + c[k][1] * c[l][1]);
        elastic[k] += row * lanes_at_least(stiffened, shear + tension);
        viscous[k] += row * own->beta * lanes_at_least(square * own->stretch, shear);
    }
}

static void bound_bending(const cloth_instance *cloth, int slot, lanes *elastic, lanes *viscous)
{
    cloth_batch batch;
    patch_hessian hessian = {0};
    cloth_respond_once(cloth, &(element_state){.positions = cloth->rest}, slot, &batch);
    add_angle_products(&cloth->bendings[slot / LANES], &batch.pose, lanes_splat(HINGE_STIFFENING),
                       &hessian);
    for (int k = 0; k < PATCH; k++)
        for (int l = 0; l < PATCH; l++) {
            const tensor *block = k < l ? &hessian.at[k][l] : &hessian.at[l][k];
            const lanes norm = lanes_root(tensor_dot(block, block));
            elastic[k] += norm;
            viscous[k] += norm * cloth->membranes[slot / LANES].beta;
        }
}

double cloth_stable_substep(const void *instance, const double *masses, arena *scratch)
{
    const cloth_instance *cloth = instance;
    const cloth_layout *layout = cloth->layout;
    vertex_stiffness *sums = ARENA_ZEROED(scratch, vertex_stiffness, layout->vertex_count);
    if (!sums) return 0;
    const int *corner = layout->order.corners;
    for (int slot = 0; slot < layout->order.count; slot += LANES) {
        lanes elastic[PATCH] = {0}, viscous[PATCH] = {0};
        bound_membrane(&cloth->membranes[slot / LANES], elastic, viscous);
        if (cloth->bendings) bound_bending(cloth, slot, elastic, viscous);
        for (int lane = 0; lane < cloth_lanes(layout, slot); lane++)
            for (int k = 0; k < layout->size; k++, corner++) {
                sums[*corner].elastic += elastic[k][lane];
                sums[*corner].viscous += viscous[k][lane];
            }
    }
    return longest_stable_substep(sums, masses, layout->vertex_count);
}
