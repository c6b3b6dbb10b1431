// A cost at one row is a sum of terms, each a function of one error.
#ifndef JOBS_OPTIMIZE_TERMS_H
#define JOBS_OPTIMIZE_TERMS_H

#include "src/jobs/optimize/problem.h"

typedef struct {
    double value;
    double slope, curvature; // in the error; the curvature is never negative
    size_t count;            // of the cells that the error depends on
    size_t cells[8];         // in the table
    double partials[8];      // of the error in those
} term;

typedef void (*term_visitor)(void *context, const term *part);

// The cost's value at a row of a table. `visit`, if not NULL, gets each term that has a curvature.
double cost_at_row(const problem *p, const cost *c, const double *table, size_t row,
                   term_visitor visit, void *context);

// Adds its derivative to `table_bar`, if that is not NULL.
double cost_over(const problem *p, const cost *c, const double *table, row_span rows,
                 double *table_bar);

static inline double cost_total(const problem *p, const cost *c, const double *table,
                                double *table_bar)
{
    return cost_over(p, c, table, (row_span){0, p->steps}, table_bar);
}

#endif
