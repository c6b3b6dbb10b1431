// Adding to and subtracting positions.
#include "src/rigid/tangent.h"

#include <math.h>

#include "pullback/jacobian.h"
#include "src/engine/model.h"
#include "src/rigid/advance.h"
#include "src/rigid/health.h"

// Within this, no sum, difference or square of entries overflows.
static pb_status check_size(const declared_field *f, const double *values, pb_error *error)
{
    const double largest = 1e100;
    for (size_t i = 0; i < f->info.length; i++)
        if (!(fabs(values[i]) <= largest))
            return error_set(error, PB_ERROR_ARGUMENT, "%s is %g, which is not within %g",
                             field_entry_name(f, i).text, values[i], largest);
    return PB_OK;
}

static pb_status check_positions(const rigid_model *rigid, const double *qpos, size_t length,
                                 pb_error *error)
{
    TRY(field_check_length(&rigid->fields[FIELD_qpos], qpos, length, error));
    TRY(check_size(&rigid->fields[FIELD_qpos], qpos, error));
    return check_rotations(rigid, qpos, NULL, error);
}

static declared_field displacement_field(const rigid_model *rigid)
{
    declared_field f = rigid->fields[FIELD_qvel];
    f.info.name = "displacement";
    return f;
}

pb_status pb_qpos_add(const pb_model *model, double *qpos, size_t qpos_length,
                      const double *displacement, size_t displacement_length, pb_error *error)
{
    const rigid_model *rigid = model->slots[SOLVER_rigid].model.data;
    const declared_field f = displacement_field(rigid);
    TRY(check_positions(rigid, qpos, qpos_length, error));
    TRY(field_check_length(&f, displacement, displacement_length, error));
    TRY(check_size(&f, displacement, error));
    positions_advance(rigid, qpos, displacement, 1, qpos);
    return PB_OK;
}

pb_status pb_qpos_subtract(const pb_model *model, const double *to, const double *from,
                           size_t qpos_length, double *displacement, size_t displacement_length,
                           pb_error *error)
{
    const rigid_model *rigid = model->slots[SOLVER_rigid].model.data;
    const declared_field f = displacement_field(rigid);
    TRY(check_positions(rigid, to, qpos_length, error));
    TRY(check_positions(rigid, from, qpos_length, error));
    TRY(field_check_length(&f, displacement, displacement_length, error));
    positions_subtract(rigid, to, from, displacement);
    return PB_OK;
}
