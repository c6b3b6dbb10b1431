// The cotangents of a law's own parameters, over a backward pass. Each item has a row of its own,
// so threads share no sum.
#ifndef ADJOINT_EXTENSION_LAW_FIELDS_H
#define ADJOINT_EXTENSION_LAW_FIELDS_H

#include "src/extension/law_fields.h"

// Check the arena afterwards. A body with no law has no rows.
double *law_rows_new(const law_description *law, int item_count, arena *memory);
void law_rows_clear(const law_description *law, int item_count, double *rows);

// Adds the rows to the cotangents of the solver's parameters.
void law_rows_return(const law_fields *fields, const double *rows, double *parameters_bar);

#endif
