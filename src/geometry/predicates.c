#include "src/geometry/predicates.h"

#include <math.h>

// A number is a sum of terms that rise in size and share no bit, so the last has the sum's sign,
// and there are fewer than the places that a double's bits can have.
enum { MOST_TERMS = 2100, MOST_ENTRY_TERMS = 16, AXES = 2, MOST_ROWS = 3 };

typedef struct {
    double terms[MOST_ENTRY_TERMS];
    int count;
} entry;

#define ROUNDING 0x1p-53

// a + b = sum + *rest, exactly.
static inline double split_sum(double a, double b, double *rest)
{
    const double sum = a + b, b_part = sum - a;
    *rest = (a - (sum - b_part)) + (b - b_part);
    return sum;
}

// These return the new count of terms.
static int add_term(double *terms, int count, double added)
{
    if (added == 0) return count;
    int kept = 0;
    for (int i = 0; i < count; i++) {
        double rest;
        added = split_sum(added, terms[i], &rest);
        if (rest != 0) terms[kept++] = rest;
    }
    if (added != 0) terms[kept++] = added;
    return kept;
}

static int add_product(double *terms, int count, double sign, const entry *factor,
                       const double *other, int other_count)
{
    for (int i = 0; i < factor->count; i++)
        for (int j = 0; j < other_count; j++) {
            const double a = sign * factor->terms[i], product = a * other[j];
            count = add_term(terms, count, fma(a, other[j], -product));
            count = add_term(terms, count, product);
        }
    return count;
}

// The determinant of the `size` rows whose bits are set, in the first `size` columns.
static int minor_terms(entry matrix[][MOST_ROWS], unsigned rows, int size, double *terms)
{
    if (size == 1) {
        const entry *only = &matrix[__builtin_ctz(rows)][0];
        for (int i = 0; i < only->count; i++) terms[i] = only->terms[i];
        return only->count;
    }
    int count = 0;
    double sign = size % 2 ? 1 : -1;
    for (int row = 0; row < MOST_ROWS; row++) {
        if (!(rows >> row & 1)) continue;
        const entry *factor = &matrix[row][size - 1];
        double rest[MOST_TERMS];
        const int rest_count =
            factor->count ? minor_terms(matrix, rows & ~(1U << row), size - 1, rest) : 0;
        count = add_product(terms, count, sign, factor, rest, rest_count);
        sign = -sign;
    }
    return count;
}

// Row i is points[i] - origin, and then its squared length if there are more rows than axes.
static int exact_sign(const double *const *points, int rows, const double *origin)
{
    entry matrix[MOST_ROWS][MOST_ROWS] = {0};
    for (int i = 0; i < rows; i++)
        for (int axis = 0; axis < AXES; axis++) {
            entry *offset = &matrix[i][axis], *square = &matrix[i][AXES];
            offset->count = add_term(offset->terms, 0, points[i][axis]);
            offset->count = add_term(offset->terms, offset->count, -origin[axis]);
            if (rows > AXES)
                square->count = add_product(square->terms, square->count, 1, offset, offset->terms,
                                            offset->count);
        }
    double terms[MOST_TERMS];
    const int count = minor_terms(matrix, (1U << rows) - 1, rows, terms);
    return count == 0 ? 0 : terms[count - 1] > 0 ? 1 : -1;
}

// A rounded value, and the same sum over the sizes of its products. If no product goes through more
// than n roundings, the value is within (n + 1) ROUNDING times that bulk.
typedef struct {
    double value, bulk;
} estimate;

static inline estimate cross(const double *a, const double *b)
{
    const double first = a[0] * b[1], second = a[1] * b[0];
    return (estimate){first - second, fabs(first) + fabs(second)};
}

static inline estimate weigh(double u, estimate a, double v, estimate b, double w, estimate c)
{
    return (estimate){u * a.value + v * b.value + w * c.value,
                      fabs(u) * a.bulk + fabs(v) * b.bulk + fabs(w) * c.bulk};
}

static inline estimate triple(const double *a, const double *b, const double *c)
{
    return weigh(a[2], cross(b, c), b[2], cross(c, a), c[2], cross(a, b));
}

static inline int is_sure(estimate rounded, int roundings)
{
    return fabs(rounded.value) >= (roundings + 1) * ROUNDING * rounded.bulk;
}

static inline int sign_of(estimate rounded)
{
    return (rounded.value > 0) - (rounded.value < 0);
}

// Sets `row` to point - origin, and returns its squared length.
static inline double offset_row(const double *point, const double *origin, double *row)
{
    double square = 0;
    for (int axis = 0; axis < AXES; axis++) {
        row[axis] = point[axis] - origin[axis];
        square += row[axis] * row[axis];
    }
    return square;
}

int orient2d(const double *a, const double *b, const double *c)
{
    const double u[2] = {b[0] - a[0], b[1] - a[1]}, v[2] = {c[0] - a[0], c[1] - a[1]};
    const estimate rounded = cross(u, v);
    return is_sure(rounded, 4) ? sign_of(rounded) : exact_sign((const double *[]){b, c}, 2, a);
}

int incircle(const double *a, const double *b, const double *c, const double *d)
{
    double u[3], v[3], w[3];
    u[2] = offset_row(a, d, u);
    v[2] = offset_row(b, d, v);
    w[2] = offset_row(c, d, w);
    const estimate rounded = triple(u, v, w);
    if (is_sure(rounded, 11)) return sign_of(rounded);
    return exact_sign((const double *[]){a, b, c}, 3, d);
}
