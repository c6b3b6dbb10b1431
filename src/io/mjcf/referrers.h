// The elements of the referring sections, by the names that they refer to. With it a <replicate>
// finds its own without a search through the scene.
#ifndef IO_MJCF_REFERRERS_H
#define IO_MJCF_REFERRERS_H

#include "src/io/mjcf/renaming.h"

typedef struct reference reference;

// A zeroed index is empty.
typedef struct {
    name_set names; // each with the number of its latest reference
    reference *references;
    int count;
} referrer_index;

// These run out of memory silently: check the arena's `failed` afterwards.

// Adds the elements of a section, if it is a referring one. Sections come in the file's order.
void referrers_add(referrer_index *index, arena *memory, xml_element *section);

// Moves the elements that refer to the names into `taken`, a section of their kind, in their order,
// and adds their own names. They leave husks behind.
void referrers_take(const referrer_index *index, arena *memory, name_set *names,
                    xml_element *taken);

// Removes a section's husks.
void referrers_sweep(xml_element *section);

#endif
