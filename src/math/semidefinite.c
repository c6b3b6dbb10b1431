#include "src/math/semidefinite.h"

#include <math.h>
#include <stdbool.h>
#include <string.h>

enum { SIDE = 9, MOST_SWEEPS = 30 };

// Of the matrix's size: an entry off the diagonal that is smaller counts as zero.
static const double NEGLIGIBLE = 1e-13;

static void turn_rows(double *restrict first, double *restrict second, double cosine, double sine)
{
    for (int k = 0; k < SIDE; k++) {
        const double held = first[k];
        first[k] = cosine * held - sine * second[k];
        second[k] = sine * held + cosine * second[k];
    }
}

// Zeroes the entry (p, q).
static void rotate(double a[SIDE][SIDE], double vectors[SIDE][SIDE], int p, int q)
{
    const double ratio = (a[q][q] - a[p][p]) / (2 * a[p][q]);
    const double tangent = copysign(1, ratio) / (fabs(ratio) + sqrt(ratio * ratio + 1));
    const double cosine = 1 / sqrt(tangent * tangent + 1), sine = tangent * cosine;
    const double first = a[p][p] - tangent * a[p][q], second = a[q][q] + tangent * a[p][q];
    turn_rows(a[p], a[q], cosine, sine);
    turn_rows(vectors[p], vectors[q], cosine, sine);
    a[p][p] = first, a[q][q] = second, a[p][q] = a[q][p] = 0;
    for (int k = 0; k < SIDE; k++) a[k][p] = a[p][k], a[k][q] = a[q][k];
}

static bool sweep(double a[SIDE][SIDE], double vectors[SIDE][SIDE], double least)
{
    bool has_turned = false;
    for (int p = 0; p < SIDE; p++)
        for (int q = p + 1; q < SIDE; q++)
            if (fabs(a[p][q]) > least) rotate(a, vectors, p, q), has_turned = true;
    return has_turned;
}

void make_semidefinite(double matrix[9][9])
{
    double a[SIDE][SIDE], vectors[SIDE][SIDE] = {{0}}, size = 0;
    memcpy(a, matrix, sizeof a);
    for (int i = 0; i < SIDE; i++) {
        vectors[i][i] = 1;
        for (int j = 0; j < SIDE; j++) size += fabs(a[i][j]);
    }
    for (int k = 0; k < MOST_SWEEPS; k++)
        if (!sweep(a, vectors, NEGLIGIBLE * size)) break;
    for (int k = 0; k < SIDE; k++)
        for (int i = 0; a[k][k] < 0 && i < SIDE; i++)
            for (int j = 0; j < SIDE; j++)
                matrix[i][j] -= a[k][k] * (vectors[k][i] * vectors[k][j]);
}
