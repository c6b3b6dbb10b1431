#include "src/mpm/stability.h"

#include "src/extension/law.h"
#include "src/mpm/properties.h"

// Sound and matter together may cross this share of a cell in a substep.
#define COURANT_NUMBER 0.4

// [1/s] at which viscosity stops the shear of a lone particle.
static double viscous_rate(const double *constants, double density, double cell)
{
    return 8 * constants[CONSTANT_VISCOSITY] / (density * cell * cell);
}

// [1/s] the inverse of the stable substep. Snow counts as fully hardened, and muscle as at an
// activation of 1.
static double safe_rate(const mpm_body *body, const double *parameters, int row, double cell,
                        double speed)
{
    const mpm_material material = body->material;
    const property_row properties = body_properties(body, parameters, row);
    const double density = properties.of[PROPERTY_DENSITY];
    double constants[CONSTANT_COUNT];
    constants_derive(material, &properties, cell, constants);
    double modulus = constants[CONSTANT_LAMBDA] + 2 * constants[CONSTANT_MU];
    if (material == MATERIAL_SNOW)
        modulus *= fmin(MOST_HARDENING, exp(constants[CONSTANT_HARDENING]));
    if (material == MATERIAL_MUSCLE) modulus += 2 * properties.of[PROPERTY_YOUNG];
    if (body->law.material)
        modulus *= law_stiffening((law_values){&body->law, parameters}, row,
                                  constants[CONSTANT_LAMBDA], constants[CONSTANT_MU]);
    return (sqrt(modulus / density) + speed) / (COURANT_NUMBER * cell) +
           viscous_rate(constants, density, cell);
}

static double fastest_particle(const mpm_body *body, const double *state, int count, int *which)
{
    double most = 0;
    for (int p = 0; p < count && !isnan(most); p++) {
        const vec3 velocity = vec3_load(state + body->loose.velocity + 3 * (size_t)p);
        const double square = vec3_dot(velocity, velocity);
        if (!(square <= most)) most = square, *which = p;
    }
    return sqrt(most);
}

static double body_safe_rate(const mpm_body *body, const field_values *values, double cell)
{
    int unused;
    const double speed =
        fastest_particle(body, values->of[PB_STATE], body->description->particles.count, &unused);
    double rate = 0;
    for (int row = 0; row < body->row_count; row++)
        rate = fmax(rate, safe_rate(body, values->of[PB_PARAMETER], row, cell, speed));
    return rate;
}

double mpm_body_substep(const void *data, const field_values *values, int body)
{
    const mpm_model *model = data;
    return 1 / body_safe_rate(&model->bodies[body], values, model->grid.cell);
}

double mpm_stable_substep(const mpm_model *model, const field_values *values)
{
    double rate = 0;
    for (int b = 0; b < model->body_count; b++)
        rate = fmax(rate, body_safe_rate(&model->bodies[b], values, model->grid.cell));
    return 1 / rate;
}

// A lone particle is an oscillator in C and F. It swells at omega^2 = 4 (3 lambda + 2 mu) / (rho
// dx^2), and shears at 8 mu / (rho dx^2), damped by viscosity. Either grows without end once
// (h omega)^2 + 2 h damping exceeds 4.
static bool is_surely_unstable(const double *constants, double density, double cell, double h)
{
    const double scale = 4 * h * h / (density * cell * cell), shear = 2 * constants[CONSTANT_MU];
    return scale * (3 * constants[CONSTANT_LAMBDA] + shear) > 4 ||
           scale * shear + 2 * h * viscous_rate(constants, density, cell) > 4;
}

static pb_status check_properties(const mpm_body *body, const property_row *properties, int row,
                                  pb_error *error)
{
    static const mpm_property needed[] = {PROPERTY_VOLUME, PROPERTY_DENSITY, PROPERTY_YOUNG,
                                          PROPERTY_BULK, PROPERTY_FIBRE};
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
        const mpm_property p = needed[i];
        const double size =
            p == PROPERTY_FIBRE ? vec3_norm(vec3_load(properties->of + p)) : properties->of[p];
        if (size > 0 || !material_has(body->material, p)) continue;
        const property_info *info = &mpm_properties[p];
        if (body->strides[p])
            return error_set(error, PB_ERROR_ARGUMENT, "%s.%s[%d] is zero: %s", body_name(body),
                             info->name, row, info->remedy);
        return error_set(error, PB_ERROR_ARGUMENT, "%s.%s is zero: %s", body_name(body), info->name,
                         info->remedy);
    }
    return PB_OK;
}

static pb_status refuse_substep(const mpm_body *body, double cell, const solver_context *context)
{
    const double stable = 1 / body_safe_rate(body, &context->values, cell);
    return error_set(
        context->error, PB_ERROR_DIVERGED,
        "a substep of %.3g s is unstable for '%s', which needs %.3g s: use %.3g times as many "
        "substeps, or a softer material. substeps=\"auto\" goes by the scene's own values",
        context->substep, body_name(body), stable, ceil(10 * context->substep / stable) / 10);
}

pb_status mpm_system_prepare(const mpm_system *system, const solver_context *context)
{
    const double cell = system->model->grid.cell;
    for (int b = 0; b < system->model->body_count; b++) {
        const mpm_body *body = &system->model->bodies[b];
        for (int row = 0; row < body->row_count; row++) {
            const property_row properties =
                body_properties(body, context->values.of[PB_PARAMETER], row);
            double *constants = system->constants[b] + CONSTANT_COUNT * (size_t)row;
            TRY(check_properties(body, &properties, row, context->error));
            constants_derive(body->material, &properties, cell, constants);
            if (is_surely_unstable(constants, properties.of[PROPERTY_DENSITY], cell,
                                   context->substep))
                return refuse_substep(body, cell, context);
        }
    }
    return PB_OK;
}

pb_status refuse_speed(const mpm_model *model, const solver_context *context)
{
    const mpm_body *culprit = model->bodies;
    int particle = 0;
    double speed = 0;
    for (const mpm_body *body = model->bodies;
         body < model->bodies + model->body_count && !isnan(speed); body++) {
        int which = 0;
        const double own =
            fastest_particle(body, context->values.of[PB_STATE],
                             particles_out(&body->description->particles, context->time), &which);
        if (!(own <= speed)) speed = own, culprit = body, particle = which;
    }
    if (!isfinite(speed))
        return error_set(context->error, PB_ERROR_DIVERGED,
                         "particle %d of '%s' has no finite velocity, so the substep is unstable: "
                         "use more substeps, or a softer material",
                         particle, body_name(culprit));
    return error_set(context->error, PB_ERROR_DIVERGED,
                     "particle %d of '%s' moves %.3g cells in one substep, at %.3g m/s, and one "
                     "cell is the most that is stable: "
                     "use more substeps",
                     particle, body_name(culprit), speed * context->substep / model->grid.cell,
                     speed);
}

pb_status refuse_position(const mpm_model *model, const mpm_body *body, int particle,
                          const solver_context *context)
{
    const vec3 at =
        vec3_load(context->values.of[PB_STATE] + body->loose.position + 3 * (size_t)particle);
    const vec3 lower = model->grid.lower,
               upper = lattice_position(&model->grid, model->grid.last_wall);
    return error_set(context->error, PB_ERROR_DIVERGED,
                     "particle %d of '%s' has left the grid: it is at (%.4g, %.4g, %.4g), and the "
                     "domain goes from (%g, %g, %g) to (%g, %g, %g). "
                     "Enlarge the <domain>, which costs nothing, or close its wall",
                     particle, body_name(body), at[0], at[1], at[2], lower[0], lower[1], lower[2],
                     upper[0], upper[1], upper[2]);
}

pb_status refuse_memory(const mpm_model *model, pb_error *error)
{
    return error_set(error, PB_ERROR_MEMORY,
                     "out of memory for the %d particles of '%s': give it a larger spacing, or the "
                     "tape a smaller budget",
                     model->largest->particles.count, model->largest->particles.origin.name);
}
