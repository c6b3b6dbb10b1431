// Where a law's own parameters lie among a solver's. An *item* is a particle or an element.
#ifndef EXTENSION_LAW_FIELDS_H
#define EXTENSION_LAW_FIELDS_H

#include "src/base/declare.h"
#include "src/extension/description.h"

typedef struct {
    const pb_material *material; // NULL for a body with no law
    int item_count;
    int width;   // of one item's numbers
    bool varies; // from one item to the next
    size_t offsets[MOST_OWN_NUMBERS], strides[MOST_OWN_NUMBERS];
} law_fields;

// `given` may be NULL.
law_fields law_declare(declaration *d, const law_description *given, const char *const *entity,
                       int item_count);

static inline size_t law_offset(const law_fields *fields, int number, int item)
{
    return fields->offsets[number] + fields->strides[number] * (size_t)item;
}

#endif
