#include "src/spring/stability.h"

// From here on the family damps enough for stiff springs to turn through long substeps.
static const double SAFE_BETA = 0.55;

typedef struct {
    double square;     // [1/s^2] a bound on omega^2, by Gershgorin's theorem
    double decay;      // [1/s] the same bound for the dashpots
    double relaxation; // [s] the least c / k
} network_rates;

static network_rates find_rates(const network *net, const double *parameters)
{
    network_rates rates = {.relaxation = INFINITY};
    for (int i = 0; i < net->body->count; i++) {
        if (net->body->held[i] == 7) continue;
        double stiffness = 0, damping = 0;
        for (int k = net->link_starts[i]; k < net->link_starts[i + 1]; k++) {
            const double own = parameters[property_place(net, SPRING_STIFFNESS, net->links[k])];
            const double dashpot = parameters[property_place(net, SPRING_DAMPING, net->links[k])];
            stiffness += own;
            damping += dashpot;
            rates.relaxation = fmin(rates.relaxation, dashpot / own);
        }
        const double mass = parameters[property_place(net, SPRING_MASS, i)];
        rates.square = fmax(rates.square, 2 * stiffness / mass);
        rates.decay = fmax(rates.decay, 2 * damping / mass);
    }
    return rates;
}

double network_stable_substep(const network *net, const double *parameters)
{
    const double beta = net->description->beta;
    if (beta >= SAFE_BETA) return INFINITY;
    const network_rates rates = find_rates(net, parameters);
    const double omega = sqrt(rates.square);
    // The midpoint rule is stable for any linear network, but stiff springs that turn gain energy.
    if (beta >= 0.5) return 4 / omega;

    // Half of the h at which (h omega)^2 + 2 h decay = 4.
    const double symplectic = 2 / (rates.decay + hypot(rates.decay, 2 * omega));
    if (net->description->is_symplectic || omega == 0) return symplectic;
    // A mode grows unless (1 - 2 beta) h omega^2 is less than its damping. Where that is too weak,
    // no substep is stable, and the least one here keeps the growth slow.
    const double damped = rates.relaxation + parameters[net->body->damping] / rates.square;
    return fmin(symplectic, fmax(damped / 2, 0.02 / omega) / (1 - 2 * beta));
}

pb_status refuse_divergence(const network *net, int vertex, const solver_context *context)
{
    const double stable = network_stable_substep(net, context->values.of[PB_PARAMETER]);
    const char *name = vertex_body_name(net->body);
    if (stable < context->substep)
        return error_set(context->error, PB_ERROR_DIVERGED,
                         "vertex %d of '%s' has diverged: the substep is %.3g s, and these springs "
                         "need %.3g s. Use more substeps, or integrator=\"implicit\"",
                         vertex, name, context->substep, stable);
    const bool gains = !net->description->is_symplectic && net->description->beta < 0.5;
    return error_set(context->error, PB_ERROR_DIVERGED, "vertex %d of '%s' has diverged: %s",
                     vertex, name,
                     gains ? "this integrator gains energy at any substep. Use more damping, or "
                             "integrator=\"explicit\""
                           : "use more substeps, or check its loads and its pins' offsets");
}
