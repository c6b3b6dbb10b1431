// Coulomb's friction as a function of a substep's slip y, smoothed so that it has a potential (Li
// and others, 2020). Over its limit the force is f(y) = 2 y / e - y^2 / e^2 below the stiction e,
// and 1 above it. Implicit elements and IPC both rub by it.
#ifndef FEM_STICTION_H
#define FEM_STICTION_H

typedef struct {
    double drag;   // f(y) / y [1/m]
    double easing; // y times its derivative, which tends to zero with y
} slip_drag;

static inline slip_drag slip_drag_at(double slip, double stiction)
{
    if (slip >= stiction) return (slip_drag){1 / slip, -1 / slip};
    const double easing = -slip / (stiction * stiction);
    return (slip_drag){2 / stiction + easing, easing};
}

// [m] the integral of f.
static inline double slip_potential(double slip, double stiction)
{
    const double share = slip / stiction;
    return share < 1 ? slip * share * (1 - share / 3) : slip - stiction / 3;
}

#endif
