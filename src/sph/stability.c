#include "src/sph/stability.h"

// The share of a spacing that sound and liquid together may cross in a substep.
#define SPH_COURANT_NUMBER 0.4

// The most of a substep times each of these rates.
#define CAPILLARY_NUMBER 0.25
#define VISCOUS_NUMBER 0.125

// A column's front runs at up to 1.4 times the speed of a fall from its top.
#define SPLASH_FACTOR 1.5

#define LEAST_SPEED 0.1 // [m/s]

// The greatest eigenvalues on a cubic lattice: of sound in (c / d)^2, which is twice as great at a
// wall as in the bulk, and of viscosity in nu / d^2.
#define SOUND_EIGENVALUE 2
#define VISCOUS_EIGENVALUE 6.05

// [1/s] with d half the kernel's radius.
typedef struct {
    double sound;     // c / d
    double viscous;   // nu / d^2
    double capillary; // sqrt(2 pi tension / (rho d^3))
} liquid_rates;

static double property_of(const sph_body *body, const field_values *values, sph_property property,
                          int particle)
{
    return values->of[PB_PARAMETER][sph_property_place(body, property, (size_t)particle)];
}

static liquid_rates rates_of(const sph_model *model, const sph_body *body,
                             const field_values *values, int particle)
{
    const double d = model->spacing, density = property_of(body, values, SPH_DENSITY, particle);
    const double stiffness =
        is_divergence_free(model) ? 0 : property_of(body, values, SPH_STIFFNESS, particle);
    return (liquid_rates){
        sqrt(TAIT_POWER * stiffness / density) / d,
        property_of(body, values, SPH_VISCOSITY, particle) / (density * d * d),
        sqrt(2 * PI * property_of(body, values, SPH_TENSION, 0) / (density * d * d * d))};
}

// [J/kg] the least of -g . x where the liquid can go. On an axis with no wall below, the ground is
// taken to be at the origin, or at the lowest particle.
static double least_potential(const sph_model *model, const double *state)
{
    const sph_description *given = model->description;
    double potential = 0;
    for (int axis = 0; axis < 3; axis++) {
        const double pull = given->gravity[axis];
        const int wall = 2 * axis + (pull > 0);
        if (pull == 0) continue;
        if (domain_has_wall(&given->domain, wall)) {
            potential -= pull * wall_place(&given->domain, wall);
            continue;
        }
        double least = 0;
        for (const sph_body *body = model->bodies; body < model->bodies + model->body_count; body++)
            for (size_t p = 0; p < (size_t)body->description->particles.count; p++)
                least = smaller(least, -pull * state[body->particles.position + 3 * p + axis]);
        potential += least;
    }
    return potential;
}

static double plausible_speed(const sph_model *model, const sph_body *body, const double *state)
{
    if (body->description->speed > 0) return body->description->speed;
    const vec3 gravity = vec3_load(model->description->gravity);
    const double least = least_potential(model, state);
    double square = 0;
    for (size_t p = 0; p < (size_t)body->description->particles.count; p++) {
        const vec3 position = vec3_load(state + body->particles.position + 3 * p);
        const vec3 velocity = vec3_load(state + body->particles.velocity + 3 * p);
        const double fall = larger(-vec3_dot(gravity, position) - least, 0);
        square = larger(square, vec3_dot(velocity, velocity) + 2 * fall);
    }
    return larger(SPLASH_FACTOR * sqrt(square), LEAST_SPEED);
}

double sph_stable_substep(const sph_model *model, const sph_body *body, const field_values *values)
{
    const double flow = plausible_speed(model, body, values->of[PB_STATE]) / model->spacing;
    double rate = 0;
    for (int p = 0, count = sph_property_rows(body); p < count; p++) {
        const liquid_rates rates = rates_of(model, body, values, p);
        rate = larger(rate, larger((rates.sound + flow) / SPH_COURANT_NUMBER,
                                   rates.capillary / CAPILLARY_NUMBER) +
                                rates.viscous / VISCOUS_NUMBER);
    }
    return 1 / rate;
}

static pb_status check_positive(const sph_model *model, const sph_body *body, int particle,
                                const solver_context *context)
{
    static const sph_property needed[] = {SPH_VOLUME, SPH_DENSITY, SPH_STIFFNESS};
    for (size_t i = 0; i < sizeof needed / sizeof *needed; i++) {
        const property_info *info = &sph_properties[needed[i]];
        if (!sph_method_has(model->description->method, needed[i]) ||
            property_of(body, &context->values, needed[i], particle) > 0)
            continue;
        if (body->strides[needed[i]])
            return error_set(context->error, PB_ERROR_ARGUMENT, "%s.%s[%d] is zero: %s",
                             sph_body_name(body), info->name, particle, info->remedy);
        return error_set(context->error, PB_ERROR_ARGUMENT, "%s.%s is zero: %s",
                         sph_body_name(body), info->name, info->remedy);
    }
    return PB_OK;
}

// A mode of the frequency omega, damped at the rate c, grows once (h omega)^2 + 2 h c exceeds 4.
// Returns what is too large, or NULL.
static const char *sure_instability(const sph_model *model, const sph_body *body, int particle,
                                    const solver_context *context)
{
    const liquid_rates rates = rates_of(model, body, &context->values, particle);
    const double h = context->substep, crossing = h * rates.sound;
    if (VISCOUS_EIGENVALUE * h * rates.viscous > 2) return "viscosity";
    if (h * rates.capillary > 10 * CAPILLARY_NUMBER) return "surface_tension";
    if (is_divergence_free(model)) return NULL;
    const double damping = property_of(body, &context->values, SPH_DAMPING, particle);
    return SOUND_EIGENVALUE * crossing * (crossing + 2 * damping) > 4 ? "stiffness" : NULL;
}

pb_status sph_check_parameters(const sph_model *model, const solver_context *context)
{
    for (const sph_body *body = model->bodies; body < model->bodies + model->body_count; body++)
        for (int p = 0, count = sph_property_rows(body); p < count; p++) {
            TRY(check_positive(model, body, p, context));
            const char *cause = sure_instability(model, body, p, context);
            if (!cause) continue;
            const double stable = sph_stable_substep(model, body, &context->values);
            return error_set(context->error, PB_ERROR_DIVERGED,
                             "a substep of %.3g s is unstable for '%s', whose CFL limit is %.3g s: "
                             "use %.3g times as many substeps, or a lower %s. substeps=\"auto\" "
                             "goes by the scene's own values",
                             context->substep, sph_body_name(body), stable,
                             ceil(10 * context->substep / stable) / 10, cause);
        }
    return PB_OK;
}
