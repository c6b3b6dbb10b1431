// The backward pass. With the cost to go v.z + z.V z / 2 after a leg, and its motion z' = F y, the
// cost to go from the leg is q = g + F^T v and Q = H + F^T V F in y. The knot is then eliminated.
#include <math.h>

#include "src/jobs/optimize/legs.h"
#include "src/jobs/optimize/product.h"
#include "src/math/box_quadratic.h"

struct riccati_room {
    double *value, *value_hessian; // v and V
    double *motion;                // F, inherited x whole
    double *half, *half_turned;    // F^T V, and its transpose
    double *gradient, *hessian;    // q, and the lower triangle of Q
    double *knot_hessian, *lower, *upper;
    box_quadratic box;
};

riccati_room *riccati_room_new(arena *memory, const leg_layout *legs)
{
    const size_t z = legs->inherited, y = legs->whole, u = legs->inputs;
    riccati_room room = {.value = ARENA_ARRAY(memory, double, z),
                         .value_hessian = ARENA_ARRAY(memory, double, (z * z)),
                         .motion = ARENA_ZEROED(memory, double, (z * y)),
                         .half = ARENA_ARRAY(memory, double, (z * y)),
                         .half_turned = ARENA_ARRAY(memory, double, (z * y)),
                         .gradient = ARENA_ARRAY(memory, double, y),
                         .hessian = ARENA_ARRAY(memory, double, (y * y)),
                         .knot_hessian = ARENA_ARRAY(memory, double, (u * u)),
                         .lower = ARENA_ARRAY(memory, double, u),
                         .upper = ARENA_ARRAY(memory, double, u),
                         .box = {.size = (int)u,
                                 .free = ARENA_ARRAY(memory, int, u),
                                 .factor = ARENA_ARRAY(memory, double, (u * u)),
                                 .work = ARENA_ARRAY(memory, double, 2 * u)}};
    if (memory->failed) return NULL;
    room.box.hessian = room.knot_hessian;
    room.box.gradient = room.gradient + z;
    room.box.lower = room.lower;
    room.box.upper = room.upper;
    for (size_t i = legs->tangent; i < z; i++) room.motion[i * y + i + u] = 1;
    return arena_copy(memory, &room, sizeof room);
}

static void add_cost_to_go(const leg_layout *legs, const leg_model *model, const riccati_room *room)
{
    const size_t z = legs->inherited, y = legs->whole;
    const left_factor turned = {room->motion, 1, y};
    memcpy(room->motion, model->motion, sizeof(double) * legs->tangent * y);
    memcpy(room->gradient, model->gradient, sizeof(double) * y);
    memcpy(room->hessian, model->hessian, sizeof(double) * y * y);
    memset(room->half, 0, sizeof(double) * y * z);
    product_add(room->gradient, (left_factor){room->value, 0, 1}, room->motion,
                (product_shape){1, z, y, 0, y, false});
    product_add(room->half, turned, room->value_hessian, (product_shape){y, z, z, z, z, false});
    for (size_t i = 0; i < z; i++)
        for (size_t j = 0; j < y; j++) room->half_turned[i * y + j] = room->half[j * z + i];
    product_add(room->hessian, turned, room->half_turned, (product_shape){y, z, y, y, y, true});
}

static bool choose_shift(const leg_layout *legs, size_t leg, const double *point, double damping,
                         riccati_room *room, double *shift)
{
    const problem *p = legs->p;
    const size_t z = legs->inherited, y = legs->whole, u = legs->inputs;
    for (size_t i = 0; i < u; i++) {
        const size_t at = knot_index(legs, leg, i);
        for (size_t j = 0; j <= i; j++)
            room->knot_hessian[i * u + j] = room->knot_hessian[j * u + i] =
                room->hessian[(z + i) * y + z + j];
        room->knot_hessian[i * u + i] += damping / (p->scales[at] * p->scales[at]);
        room->lower[i] = p->lower[at] - point[at];
        room->upper[i] = p->upper[at] - point[at];
        shift[i] = 0;
    }
    room->box.x = shift;
    return isfinite(dense_dot(room->knot_hessian, room->knot_hessian, u * u)) &&
           box_quadratic_solve(&room->box);
}

// K = -Q_uu^-1 Q_uz for the inputs that no bound holds, and zero for the others.
static void choose_gain(const leg_layout *legs, const riccati_room *room, double *gain)
{
    const size_t z = legs->inherited;
    const box_quadratic *box = &room->box;
    const double *across = room->hessian + z * legs->whole;
    memset(gain, 0, sizeof *gain * legs->inputs * z);
    for (size_t j = 0; j < z; j++) {
        for (int k = 0; k < box->free_count; k++)
            box->work[k] = -across[(size_t)box->free[k] * legs->whole + j];
        cholesky_solve(box->factor, box->free_count, box->work);
        for (int k = 0; k < box->free_count; k++) gain[(size_t)box->free[k] * z + j] = box->work[k];
    }
}

// v = q_z + Q_zu k and V = Q_zz + Q_zu K, since the slope in every free input is zero.
static void eliminate(const leg_layout *legs, const riccati_room *room, const double *shift,
                      const double *gain)
{
    const size_t z = legs->inherited, y = legs->whole, u = legs->inputs;
    const double *across = room->hessian + z * y;
    memcpy(room->value, room->gradient, sizeof(double) * z);
    product_add(room->value, (left_factor){shift, 0, 1}, across,
                (product_shape){1, u, z, 0, y, false});
    product_add(room->hessian, (left_factor){across, 1, y}, gain,
                (product_shape){z, u, z, y, z, true});
    for (size_t i = 0; i < z; i++)
        for (size_t j = 0; j <= i; j++)
            room->value_hessian[i * z + j] = room->value_hessian[j * z + i] =
                room->hessian[i * y + j];
}

double riccati_solve(const leg_layout *legs, leg_span window, const leg_model *models,
                     const double *point, double damping, riccati_room *room, const feedback *law)
{
    const size_t z = legs->inherited, u = legs->inputs;
    memset(room->value, 0, sizeof(double) * z);
    memset(room->value_hessian, 0, sizeof(double) * z * z);
    double fall = 0;
    for (size_t leg = window.end; leg-- > window.first;) {
        double *shift = law->shifts + leg * u, *gain = law->gains + leg * u * z;
        add_cost_to_go(legs, &models[leg], room);
        if (!choose_shift(legs, leg, point, damping, room, shift)) return NAN;
        for (size_t i = 0; i < u; i++)
            fall -= shift[i] *
                    (room->gradient[z + i] + dense_dot(room->knot_hessian + i * u, shift, u) / 2);
        choose_gain(legs, room, gain);
        eliminate(legs, room, shift, gain);
    }
    return isfinite(dense_dot(room->value, room->value, z)) ? fall : NAN;
}
