// Force fields as plain data: what a reader makes of a file.
#ifndef FORCES_DESCRIPTION_H
#define FORCES_DESCRIPTION_H

#include <stdint.h>

#include "src/base/report.h"

// The kinds of matter that a field can be limited to.
typedef enum { MATTER_RIGID, MATTER_MPM, MATTER_COUNT } matter;
#define MATTER_WORDS "rigid mpm"

// One of a field's quantities. The list of them is in src/forces/kind.h.
typedef struct {
    double numbers[3];
    bool is_field; // users see it as NAME.<quantity>; otherwise it keeps these numbers
    bool is_input; // it is given for each step
} force_value;

typedef struct {
    origin origin;
    const struct force_kind *kind;
    const force_value *values; // those that all kinds share, then the kind's own
    unsigned matters;          // a bit for each that it acts on
    uint64_t seed;
} force_description;

typedef struct {
    force_description *items;
    int count;
} force_list;

#endif
