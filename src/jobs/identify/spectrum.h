// The eigenvectors of a Gauss-Newton matrix, scaled to about a unit diagonal.
#ifndef JOBS_IDENTIFY_SPECTRUM_H
#define JOBS_IDENTIFY_SPECTRUM_H

#include "src/jobs/identify/fit.h"

// An eigenvalue below this is round-off, and its direction is one that nothing fixes.
#define NULL_EIGENVALUE 1e-11

typedef struct {
    size_t count, null_count; // the first `null_count` vectors are those directions
    double *scales;           // a coordinate times its scale is a vector's entry
    double *vectors, *eigenvalues;
} spectrum;

// Whether a function with this gradient in the coordinates is the same along all those directions.
bool spectrum_fixes(const spectrum *s, const double *gradient);

// combinations.c: the directions in words, each in as few unknowns as elimination gives.
pb_status combinations_find(const fit *problem, const spectrum *of_data, const bool *is_idle,
                            pb_identify_result *result);

// "a, b and c", or "a, b and 7 more", of the unknowns that are marked. "" if there is no memory.
const char *list_unknowns(const fit *problem, const bool *marks);

#endif
