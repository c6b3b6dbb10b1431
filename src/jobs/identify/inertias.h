// Keeps fitted inertias physically possible: each principal moment at most the sum of the others.
#ifndef JOBS_IDENTIFY_INERTIAS_H
#define JOBS_IDENTIFY_INERTIAS_H

#include "src/jobs/identify/fit.h"

// Finds the bodies with fitted moments, and makes their start values possible.
pb_status triangles_find(fit *problem);

// The room that one of the moments has, (a + b - c) / (a + b + c), and its derivatives in the
// three moments' coordinates with the denominator held.
double triangle_slack(const fit *problem, const triangle *t, int side, const double *values,
                      double slopes[3]);

// Moves values to possible ones nearby. Returns whether all are possible then.
bool triangles_restore(const fit *problem, double *values);

#endif
