#include "src/base/field.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

field_values field_values_new(const size_t lengths[ROLE_COUNT], arena *memory)
{
    field_values values;
    for (int role = 0; role < ROLE_COUNT; role++)
        values.of[role] = ARENA_ZEROED(memory, double, lengths[role]);
    return values;
}

pb_field_info field_vector(const char *name, pb_role role, const char *unit, size_t length,
                           const char *const *labels)
{
    return (pb_field_info){.name = name,
                           .role = role,
                           .rank = 1,
                           .shape = {length},
                           .length = length,
                           .unit = unit,
                           .lower = -INFINITY,
                           .upper = INFINITY,
                           .labels = labels};
}

void field_mark_quaternion(declared_field *f, size_t index, arena *memory)
{
    size_t *starts =
        arena_extend(memory, (size_t *)f->info.quaternions, f->info.quaternion_count, sizeof index);
    if (!starts) return;
    starts[f->info.quaternion_count++] = index;
    f->info.quaternions = starts;
}

const char *const *numbered_labels(int count, arena *memory)
{
    const size_t width = (size_t)snprintf(NULL, 0, "%d", count) + 1;
    const char **labels = ARENA_ARRAY(memory, const char *, count);
    char *text = arena_take(memory, width * (size_t)count);
    for (int i = 0; labels && text && i < count; i++) {
        char *digit = text + width * (i + 1) - 1;
        *digit = '\0';
        for (int rest = i; !*digit || rest; rest /= 10) *--digit = (char)('0' + rest % 10);
        labels[i] = digit;
    }
    return text ? labels : NULL;
}

entry_name field_entry_name(const declared_field *f, size_t index)
{
    entry_name name;
    const size_t width = f->info.length / f->info.shape[0];
    const char *label = f->info.labels[index / width];
    if (f->info.rank == 1)
        (void)snprintf(name.text, sizeof name.text, "%s[%s]", f->info.name, label);
    else
        (void)snprintf(name.text, sizeof name.text, "%s[%s][%zu]", f->info.name, label,
                       index % width);
    return name;
}

pb_status field_check_length(const declared_field *f, const double *values, size_t length,
                             pb_error *error)
{
    if (length != f->info.length)
        return error_set(error, PB_ERROR_ARGUMENT, "%s has %zu entries, not %zu", f->info.name,
                         f->info.length, length);
    if (!values && length > 0)
        return error_set(error, PB_ERROR_ARGUMENT, "the array for %s is NULL", f->info.name);
    return PB_OK;
}

pb_status field_check_settable(const declared_field *f, pb_error *error)
{
    if (f->info.role != PB_OUTPUT) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT,
                     "%s is an output: it follows from the state, and takes no value",
                     f->info.name);
}

size_t first_not_finite(const double *values, size_t count)
{
    long long any = 0; // a loop with no exit is vectorised
    for (size_t i = 0; i < count; i++) any |= !(fabs(values[i]) <= DBL_MAX);
    if (!any) return count;
    size_t first = 0;
    while (isfinite(values[first])) first++;
    return first;
}

pb_status field_check_finite(const declared_field *f, const double *values, pb_error *error)
{
    const size_t bad = first_not_finite(values, f->info.length);
    if (bad == f->info.length) return PB_OK;
    return error_set(error, PB_ERROR_ARGUMENT, "%s is %s, and must be finite",
                     field_entry_name(f, bad).text, isnan(values[bad]) ? "NaN" : "infinite");
}

pb_status field_check_bounds(const declared_field *f, const double *values, pb_error *error)
{
    TRY(field_check_finite(f, values, error));
    if (isinf(f->info.lower) && isinf(f->info.upper)) return PB_OK;
    for (size_t i = 0; i < f->info.length; i++)
        if (values[i] < f->info.lower || values[i] > f->info.upper)
            return error_set(error, PB_ERROR_ARGUMENT, "%s is %g, outside its bounds [%g, %g]",
                             field_entry_name(f, i).text, values[i], f->info.lower, f->info.upper);
    return PB_OK;
}
