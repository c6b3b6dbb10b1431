// Finding things by name, and the nearest name when there is none. A "word list" is a string of
// words with single spaces between them.
#ifndef IO_NAMES_H
#define IO_NAMES_H

#include "src/io/xml.h"

typedef struct {
    const char *name;
    const xml_element *element; // where it was defined
    int index;
} name_entry;

// A hash table. A zeroed one is empty.
typedef struct {
    name_entry *slots;
    size_t capacity, count;
} name_table;

// NULL if the name is not there.
const name_entry *names_find(const name_table *table, const char *name);

// Adds a name that is not there yet. False when there is no memory.
bool names_add(name_table *table, arena *memory, name_entry entry);

// The word's place in a word list, or -1. Case is that of ASCII in every locale.
int word_index(const char *words, const char *word, bool ignore_case);

// Looks for what a mistyped name was meant to be. Start with `{.given = name}`.
typedef struct {
    const char *given;
    int distance;
    char advice[96]; // empty, or ` (did you mean "..."?)`
} suggestion;

void suggest_name(suggestion *best, const char *name);
void suggest_from_words(suggestion *best, const char *words);
void suggest_from_table(suggestion *best, const name_table *table);

#endif
