// <replicate> and <attach> are expanded in the element tree, before any entity is read.
#ifndef IO_MJCF_EXPANSION_H
#define IO_MJCF_EXPANSION_H

#include "src/io/mjcf/reader.h"
#include "src/io/mjcf/referrers.h"

// What a scene has made so far, with all that it attaches. Both can grow exponentially.
typedef struct {
    size_t elements, attachments;
} expansion_totals;

// One file's expansion. New sections wait in a list of their own, so that its root stays short.
typedef struct {
    expansion_totals *totals;
    xml_element *added, **end;
    referrer_index referrers;
    xml_element **unindexed; // the rest of `added`; NULL until the first <replicate>
} scene_expansion;

// Expands from the inside out, in the order of the file.
pb_status expand_scene(mjcf_reader *reader, expansion_totals *totals);

// Gives a <replicate> one <frame> for each copy, and copies the elements that refer to it.
pb_status expand_replicate(mjcf_reader *reader, xml_element *element, scene_expansion *whole);

// Turns an <attach> into a <frame> that holds the model's part, and takes over its sections.
pb_status expand_attach(mjcf_reader *reader, xml_element *element, scene_expansion *whole);

// What a copy of an element counts as, if any of its values may gain an affix, which may be NULL.
size_t element_weight(const xml_element *element, const char *affix);

// Counts elements that `cause` is about to add, and fails if they are too many.
pb_status admit_elements(mjcf_reader *reader, const xml_element *cause, size_t count,
                         expansion_totals *totals);

// Gives the scene a list of sections.
void add_sections(scene_expansion *whole, xml_element *first);

// Makes a list of elements the last children of `parent`.
void adopt(xml_element *parent, xml_element *first);

#endif
