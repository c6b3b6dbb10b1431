#include "adjoint/extension/law_fields.h"

static size_t rows_length(const law_description *law, int item_count)
{
    size_t width = 0;
    for (int p = 0; p < law->property_count; p++) width += (size_t)law->properties[p].info.width;
    return width * (size_t)item_count;
}

double *law_rows_new(const law_description *law, int item_count, arena *memory)
{
    return law ? ARENA_ZEROED(memory, double, rows_length(law, item_count)) : NULL;
}

void law_rows_clear(const law_description *law, int item_count, double *rows)
{
    if (law) memset(rows, 0, sizeof *rows * rows_length(law, item_count));
}

void law_rows_return(const law_fields *fields, const double *rows, double *parameters_bar)
{
    for (int item = 0; item < fields->item_count; item++)
        for (int n = 0; n < fields->width; n++)
            parameters_bar[law_offset(fields, n, item)] += *rows++;
}
