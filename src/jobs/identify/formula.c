#include "src/jobs/identify/formula.h"

#include <ctype.h>
#include <locale.h>
#include <stdlib.h>

#include "src/math/vec3.h"

#define OPERATORS "+-*/(),"
enum { DEEPEST = 64 };

typedef struct {
    arena *memory;
    const log_table *table;
    const char *rest;
    bool *used;
    int depth;
    locale_t c_locale;
    pb_error *error;
} reader;

static pb_status read_sum(reader *from, double *values);

static char next_sign(reader *from)
{
    from->rest += strspn(from->rest, " \t");
    return *from->rest;
}

static pb_status refuse(const reader *from, const char *wanted)
{
    if (!*from->rest)
        return error_set(from->error, PB_ERROR_ARGUMENT, "%s is missing at the end", wanted);
    return error_set(from->error, PB_ERROR_ARGUMENT, "%s is missing before '%.100s'", wanted,
                     from->rest);
}

static bool starts_with_name(const char *rest, const char *name, size_t length)
{
    return length && strncmp(rest, name, length) == 0 &&
           strchr(OPERATORS, rest[length + strspn(rest + length, " \t")]);
}

// Names may hold spaces and operators, so the longest that fits is taken, with or without its unit.
static size_t match_column(const reader *from, const char **name)
{
    size_t longest = 0;
    for (size_t i = 0; i < from->table->column_count; i++) {
        const char *own = from->table->columns[i].name;
        const size_t whole = strlen(own), bare = log_bare_length(own);
        const size_t length = starts_with_name(from->rest, own, whole)  ? whole
                              : starts_with_name(from->rest, own, bare) ? bare
                                                                        : 0;
        if (length == 0 || length < longest || (length == longest && length != whole)) continue;
        longest = length;
        *name = own;
    }
    return longest;
}

static pb_status read_column(reader *from, const char *name, double *values)
{
    if (!name) return error_no_memory(from->error);
    const log_column *column = log_find(from->table, name, from->error);
    if (!column) return PB_ERROR_ARGUMENT;
    from->used[column - from->table->columns] = true;
    memcpy(values, column->values, sizeof *values * from->table->row_count);
    return PB_OK;
}

static pb_status read_quoted(reader *from, double *values)
{
    const char *start = from->rest + 1, *end = strchr(start, *from->rest);
    from->rest = end ? end + 1 : "";
    if (!end) return refuse(from, "a closing quote");
    return read_column(from, arena_format(from->memory, "%.*s", (int)(end - start), start), values);
}

static pb_status read_word(reader *from, double *values)
{
    const char *start = from->rest, *name = NULL;
    char *end = (char *)start;
    double number = PI;
    if (isdigit((unsigned char)*start) || *start == '.')
        number = strtod_l(start, &end, from->c_locale);
    size_t length = match_column(from, &name);
    if (length <= (size_t)(end - start)) length = 0;
    if (!length && starts_with_name(start, "pi", 2)) end += 2;
    if (!length && end > start) {
        for (size_t i = 0; i < from->table->row_count; i++) values[i] = number;
        from->rest = end;
        return PB_OK;
    }
    if (!length) {
        length = strcspn(start, OPERATORS " \t");
        if (!length) return refuse(from, "a number or a column");
        name = arena_format(from->memory, "%.*s", (int)length, start);
    }
    from->rest += length;
    return read_column(from, name, values);
}

static pb_status read_factor(reader *from, double *values)
{
    bool is_negative = false;
    for (; next_sign(from) == '-' || *from->rest == '+'; from->rest++)
        is_negative ^= *from->rest == '-';
    if (*from->rest == '(') {
        from->rest++;
        TRY(read_sum(from, values));
        if (next_sign(from) != ')') return refuse(from, "a ')'");
        from->rest++;
    } else {
        TRY(*from->rest == '\'' || *from->rest == '"' ? read_quoted(from, values)
                                                      : read_word(from, values));
    }
    for (size_t i = 0; is_negative && i < from->table->row_count; i++) values[i] = -values[i];
    return PB_OK;
}

static double apply(char sign, double a, double b)
{
    return sign == '+' ? a + b : sign == '-' ? a - b : sign == '*' ? a * b : a / b;
}

// Operands with either of two signs between them.
static pb_status read_chain(reader *from, const char *signs,
                            pb_status (*read_operand)(reader *, double *), double *values)
{
    TRY(read_operand(from, values));
    for (char sign = next_sign(from); sign && strchr(signs, sign); sign = next_sign(from)) {
        const arena_mark mark = arena_position(from->memory);
        double *operand = ARENA_ARRAY(from->memory, double, from->table->row_count);
        if (!operand) return error_no_memory(from->error);
        from->rest++;
        TRY(read_operand(from, operand));
        for (size_t i = 0; i < from->table->row_count; i++)
            values[i] = apply(sign, values[i], operand[i]);
        arena_rewind(from->memory, mark);
    }
    return PB_OK;
}

static pb_status read_product(reader *from, double *values)
{
    return read_chain(from, "*/", read_factor, values);
}

static pb_status read_sum(reader *from, double *values)
{
    if (++from->depth > DEEPEST)
        return error_set(from->error, PB_ERROR_ARGUMENT, "the brackets go too deep");
    TRY(read_chain(from, "+-", read_product, values));
    from->depth--;
    return PB_OK;
}

pb_status formula_evaluate(arena *memory, const log_table *table, const char **text, bool *used,
                           double **values, pb_error *error)
{
    *values = ARENA_ARRAY(memory, double, table->row_count);
    if (!*values) return error_no_memory(error);
    reader from = {memory, table, *text, used, 0, newlocale(LC_ALL_MASK, "C", (locale_t)0), error};
    if (!from.c_locale) return error_no_memory(error);
    const pb_status status = read_sum(&from, *values);
    freelocale(from.c_locale);
    TRY(status);
    if (next_sign(&from) && *from.rest != ',') return refuse(&from, "an operator");
    *text = from.rest;
    return PB_OK;
}
