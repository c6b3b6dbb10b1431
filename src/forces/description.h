// Force fields as plain data: what a reader makes of a file.
#ifndef FORCES_DESCRIPTION_H
#define FORCES_DESCRIPTION_H

#include <stdint.h>

#include "pullback/extension.h"
#include "src/base/exchange.h"
#include "src/base/report.h"

typedef enum {
    FORCE_CONSTANT,
    FORCE_WIND,
    FORCE_POINT,
    FORCE_DRAG,
    FORCE_VORTEX,
    FORCE_NOISE,
    FORCE_TURBULENCE,
    FORCE_EXTENSION,
    FORCE_TYPE_COUNT
} force_type;
#define FORCE_WORDS "constant wind point drag vortex noise turbulence"

// Some of a field's values, which users see as NAME.<name>.
typedef struct {
    const char *name, *unit;
    int at, length;    // among the field's values; one number or three
    double lower;      // of each number
    double initial[3]; // in a kind's list, the default
    bool is_required;  // there is no default
    bool is_direction; // it is scaled to unit length before use
    bool is_input;     // it is given for each step, and not a parameter
    bool has_upper;
    double upper;
} force_quantity;

typedef struct {
    origin origin;
    force_type type;
    const pb_force *extension;  // of that type alone
    force_quantity *quantities; // the values that none covers are zero
    int quantity_count;
    unsigned matters; // a bit for each that it acts on
    uint64_t seed;
} force_description;

typedef struct {
    force_description *items;
    int count;
} force_list;

#endif
