// Giving a part of the element tree new names, together with the elements that refer to it.
#ifndef IO_MJCF_RENAMING_H
#define IO_MJCF_RENAMING_H

#include "src/io/names.h"

// The sections whose elements refer to the tree. A tendon or actuator has a name of its own that
// those of later sections may use.
#define REFERRING_TAGS "contact tendon equality actuator sensor"
enum { REFERRING_TAG_COUNT = 5 };
const char *referring_tag(int index);

#define NAME_KINDS "body joint geom site camera tendon actuator"
enum { NAME_KIND_COUNT = 7 };

// A name for each kind of entity is apart from those of the others. A zeroed set is empty.
typedef struct {
    name_table kinds[NAME_KIND_COUNT];
} name_set;

// The kind of entity that an attribute names, or -1.
int referred_kind(const xml_element *element, const char *attribute);

// These run out of memory silently: check the arena's `failed` afterwards.

// Adds the names that an element of a body defines, with those of all that is inside it.
void name_set_add_tree(name_set *set, arena *memory, const xml_element *element);

// Adds the name of an element of a referring section.
void name_set_add_member(name_set *set, arena *memory, const char *section_tag,
                         const xml_element *element);

// How many references in and under an element of a referring section are to names in `set` that
// are not in `except`, which may be NULL.
int count_references(const xml_element *element, const name_set *set, const name_set *except);

typedef struct {
    arena *memory;
    const char *prefix, *suffix;
    const name_set *references; // those that are renamed
    bool renames_assets;        // every reference to a mesh, height field or material too
} renaming;

// Renames, in place, what is defined in and under an element, and the chosen references.
void rename_tree(const renaming *rule, xml_element *element);

#endif
