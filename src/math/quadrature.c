#include "src/math/quadrature.h"

#include "src/math/vec3.h"

static quadrature_rule rule_new(int count, arena *memory)
{
    return (quadrature_rule){ARENA_ZEROED(memory, quadrature_point, count), count};
}

static double domain_measure(quadrature_domain domain)
{
    static const double simplex[] = {1, 1, 1 / 2.0, 1 / 6.0};
    return domain.is_simplex ? simplex[domain.dimension] : 1;
}

// The product of a rule for each axis.
static quadrature_rule product(const quadrature_rule lines[3], int dimension, arena *memory)
{
    if (dimension > 3) return (quadrature_rule){0};
    int count = 1;
    for (int axis = 0; axis < dimension; axis++) {
        if (!lines[axis].points) return (quadrature_rule){0};
        count *= lines[axis].count;
    }
    const quadrature_rule rule = rule_new(count, memory);
    for (int p = 0; rule.points && p < count; p++) {
        rule.points[p].weight = 1;
        for (int axis = 0, rest = p; axis < dimension; rest /= lines[axis++].count) {
            const quadrature_point *own = &lines[axis].points[rest % lines[axis].count];
            rule.points[p].at[axis] = own->at[0];
            rule.points[p].weight *= own->weight;
        }
    }
    return rule;
}

// Jacobi's polynomial P_n^(a, 0) at x in (-1, 1), and its slope. With a = 0 it is Legendre's.
static double jacobi(int n, double a, double x, double *slope)
{
    double before = 1, value = (a + (a + 2) * x) / 2;
    for (int k = 2; k <= n; k++) {
        const double c = 2 * k + a;
        const double next =
            ((c - 1) * (c * (c - 2) * x + a * a) * value - 2 * (k + a - 1) * (k - 1) * c * before) /
            (2 * k * (k + a) * (c - 2));
        before = value;
        value = next;
    }
    const double c = 2 * n + a;
    *slope = n * ((a - c * x) * value + 2 * (n + a) * before) / (c * (1 - x * x));
    return value;
}

// For the integral of f(t) (1 - t)^power over [0, 1]. Newton's method finds each root of the
// polynomial from its asymptotic place.
static quadrature_rule gauss_line(int count, int power, arena *memory)
{
    const quadrature_rule rule = rule_new(count, memory);
    for (int k = 0; rule.points && k < count; k++) {
        double x = cos(PI * (count - k - 0.25 + power / 2.0) / (count + (power + 1) / 2.0));
        double slope, step;
        do {
            step = jacobi(count, power, x, &slope);
            x -= step /= slope;
        } while (fabs(step) > 1e-14);
        jacobi(count, power, x, &slope);
        rule.points[k] = (quadrature_point){{(1 + x) / 2}, 1 / ((1 - x * x) * slope * slope)};
    }
    return rule;
}

// A simplex is a cube in which each axis spans what the earlier ones leave of 1.
static quadrature_rule gauss(int count, quadrature_domain domain, arena *memory)
{
    quadrature_rule lines[3] = {0};
    for (int axis = 0; axis < domain.dimension; axis++)
        lines[axis] =
            gauss_line(count, domain.is_simplex ? domain.dimension - 1 - axis : 0, memory);
    const quadrature_rule rule = product(lines, domain.dimension, memory);
    for (int p = 0; domain.is_simplex && rule.points && p < rule.count; p++) {
        double *at = rule.points[p].at;
        at[1] *= 1 - at[0];
        at[2] *= 1 - at[0] - at[1];
    }
    return rule;
}

// The polynomial of degree n that is 1 at the lattice point `steps` / n, and 0 at the others.
static double lattice_polynomial(int n, const int steps[3], const double at[3])
{
    const int all_steps[4] = {steps[0], steps[1], steps[2], n - steps[0] - steps[1] - steps[2]};
    const double barycentric[4] = {at[0], at[1], at[2], 1 - at[0] - at[1] - at[2]};
    double value = 1;
    for (int corner = 0; corner < 4; corner++)
        for (int k = 0; k < all_steps[corner]; k++)
            value *= (n * barycentric[corner] - k) / (k + 1);
    return value;
}

// On a simplex with n intervals along each edge. A weight is the integral of its point's
// polynomial, which on a line gives (1, 1) / 2, (1, 4, 1) / 6, (7, 32, 12, 32, 7) / 90 and
// (41, 216, 27, 272, 27, 216, 41) / 840.
static quadrature_rule newton_cotes_simplex(int n, int dimension, arena *memory)
{
    const quadrature_rule exact = gauss(n / 2 + 1, (quadrature_domain){dimension, true}, memory);
    int in_cube = 1, in_simplex = 1;
    for (int k = 1; k <= dimension; k++) {
        in_cube *= n + 1;
        in_simplex = in_simplex * (n + k) / k;
    }
    const quadrature_rule rule = rule_new(in_simplex, memory);
    if (!exact.points || !rule.points) return (quadrature_rule){0};
    quadrature_point *point = rule.points;
    for (int i = 0; i < in_cube; i++) {
        const int steps[3] = {i % (n + 1), i / (n + 1) % (n + 1), i / (n + 1) / (n + 1)};
        if (steps[0] + steps[1] + steps[2] > n) continue;
        for (int axis = 0; axis < 3; axis++) point->at[axis] = (double)steps[axis] / n;
        for (const quadrature_point *p = exact.points; p < exact.points + exact.count; p++)
            point->weight += p->weight * lattice_polynomial(n, steps, p->at);
        point++;
    }
    return rule;
}

static quadrature_rule newton_cotes(int intervals, quadrature_domain domain, arena *memory)
{
    if (domain.is_simplex) return newton_cotes_simplex(intervals, domain.dimension, memory);
    const quadrature_rule line = newton_cotes_simplex(intervals, 1, memory);
    return product((quadrature_rule[]){line, line, line}, domain.dimension, memory);
}

// The points of which `repeats` barycentric coordinates are `value`, and the others are equal.
typedef struct {
    int repeats;
    double value, share; // of the measure, for each point
} orbit;

typedef struct {
    int dimension, degree;
    orbit orbits[3];
} symmetric_rule;

// Those of degree 2 have the values 1/6 and (5 - sqrt 5) / 20. The triangle's of degree 5 has
// (6 -+ sqrt 15) / 21, with the shares (155 -+ sqrt 15) / 1200.
static const symmetric_rule SYMMETRIC_RULES[] = {
    {2, 2, {{2, 1 / 6.0, 1 / 3.0}}},
    {2,
     5,
     {{3, 1 / 3.0, 9 / 40.0},
      {2, 0.10128650732345634, 0.12593918054482715},
      {2, 0.47014206410511509, 0.13239415278850618}}},
    {3, 2, {{3, 0.13819660112501052, 1 / 4.0}}},
    {3,
     5,
     {{3, 0.09273525031089123, 0.07349304311636195},
      {3, 0.31088591926330061, 0.11268792571801585},
      {2, 0.04550370412564965, 0.04254602077708147}}},
};

static quadrature_rule symmetric(const symmetric_rule *table, arena *memory)
{
    enum { MOST_POINTS = 14 };
    const int corners = table->dimension + 1;
    const double measure = domain_measure((quadrature_domain){table->dimension, true});
    quadrature_rule rule = {rule_new(MOST_POINTS, memory).points, 0};
    for (const orbit *o = table->orbits; rule.points && o < table->orbits + 3 && o->repeats; o++)
        for (unsigned set = 0; set < 1U << corners; set++) {
            if (__builtin_popcount(set) != o->repeats) continue;
            quadrature_point *point = &rule.points[rule.count++];
            for (int axis = 0; axis < table->dimension; axis++)
                point->at[axis] = set >> axis & 1
                                      ? o->value
                                      : (1 - o->repeats * o->value) / (corners - o->repeats);
            point->weight = measure * o->share;
        }
    return rule;
}

static quadrature_rule of_degree(int degree, quadrature_domain domain, arena *memory)
{
    const size_t count = sizeof SYMMETRIC_RULES / sizeof *SYMMETRIC_RULES;
    for (size_t i = 0; domain.is_simplex && degree > 1 && i < count; i++)
        if (SYMMETRIC_RULES[i].dimension == domain.dimension && SYMMETRIC_RULES[i].degree >= degree)
            return symmetric(&SYMMETRIC_RULES[i], memory);
    return gauss(degree / 2 + 1, domain, memory);
}

quadrature_point quadrature_draw(quadrature_domain domain, int count, random_stream *stream)
{
    quadrature_point point = {.weight = domain_measure(domain) / count};
    double left = 1;
    for (int axis = 0; axis < domain.dimension; axis++) {
        const double uniform = random_between(stream, 0, 1);
        // In a simplex of d dimensions, a coordinate exceeds t with the chance (1 - t)^d.
        point.at[axis] = domain.is_simplex
                             ? left * (1 - pow(uniform, 1.0 / (domain.dimension - axis)))
                             : uniform;
        left -= point.at[axis];
    }
    return point;
}

static quadrature_rule monte_carlo(quadrature_choice choice, quadrature_domain domain,
                                   arena *memory)
{
    random_stream stream = {choice.seed};
    const quadrature_rule rule = rule_new(choice.order, memory);
    for (int p = 0; rule.points && p < rule.count; p++)
        rule.points[p] = quadrature_draw(domain, rule.count, &stream);
    return rule;
}

quadrature_rule quadrature_make(quadrature_choice choice, quadrature_domain domain, arena *memory)
{
    switch (choice.family) {
    case QUADRATURE_SIMPLEX: return of_degree(choice.order, domain, memory);
    case QUADRATURE_GAUSS: return gauss(choice.order, domain, memory);
    case QUADRATURE_TRAPEZOID: return newton_cotes(1, domain, memory);
    case QUADRATURE_SIMPSON: return newton_cotes(2, domain, memory);
    case QUADRATURE_BOOLE: return newton_cotes(4, domain, memory);
    case QUADRATURE_SEVEN_POINT: return newton_cotes(6, domain, memory);
    default: return monte_carlo(choice, domain, memory);
    }
}
