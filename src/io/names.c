#include "src/io/names.h"

#include <stdint.h>
#include <stdio.h>

enum { FIRST_CAPACITY = 32, LONGEST_SUGGESTION = 64 };

// FNV-1a
static size_t hash(const char *name)
{
    uint64_t sum = 0xcbf29ce484222325U;
    for (; *name; name++) sum = (sum ^ (unsigned char)*name) * 0x100000001b3U;
    return (size_t)(sum ^ sum >> 32);
}

// The slot that holds the name, or the free one where it belongs.
static name_entry *slot_of(const name_table *table, const char *name)
{
    for (size_t at = hash(name);; at++) {
        name_entry *slot = &table->slots[at & (table->capacity - 1)];
        if (!slot->name || strcmp(slot->name, name) == 0) return slot;
    }
}

const name_entry *names_find(const name_table *table, const char *name)
{
    const name_entry *slot = table->count ? slot_of(table, name) : NULL;
    return slot && slot->name ? slot : NULL;
}

bool names_add(name_table *table, arena *memory, name_entry entry)
{
    if (2 * table->count >= table->capacity) {
        const size_t capacity = table->capacity ? 2 * table->capacity : FIRST_CAPACITY;
        const name_table grown = {ARENA_ZEROED(memory, name_entry, capacity), capacity,
                                  table->count};
        if (!grown.slots) return false;
        for (size_t i = 0; i < table->capacity; i++)
            if (table->slots[i].name) *slot_of(&grown, table->slots[i].name) = table->slots[i];
        *table = grown;
    }
    *slot_of(table, entry.name) = entry;
    table->count++;
    return true;
}

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static const char *next_word(const char *words)
{
    const char *space = strchr(words, ' ');
    return space ? space + 1 : "";
}

int word_index(const char *words, const char *word, bool ignore_case)
{
    for (int index = 0; *words; index++, words = next_word(words)) {
        const size_t length = strcspn(words, " ");
        size_t same = 0;
        while (same < length &&
               (words[same] == word[same] ||
                (ignore_case && lower_case(words[same]) == lower_case(word[same]))))
            same++;
        if (same == length && !word[same]) return index;
    }
    return -1;
}

static int least(int a, int b)
{
    return a < b ? a : b;
}

// The fewest insertions, deletions, replacements and swaps of neighbours, whatever the case.
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int rows[3][LONGEST_SUGGESTION + 1] = {0};
    for (int i = 0; i <= a_length; i++) {
        int *row = rows[i % 3];
        const int *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (int j = 0; j <= b_length; j++) {
            row[j] = i + j;
            if (i == 0 || j == 0) continue;
            const int replaced = above[j - 1] + (lower_case(a[i - 1]) != lower_case(b[j - 1]));
            row[j] = least(replaced, least(above[j], row[j - 1]) + 1);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                row[j] = least(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

static void offer(suggestion *best, const char *name, size_t length)
{
    const size_t given_length = strlen(best->given);
    if (length > LONGEST_SUGGESTION || given_length > LONGEST_SUGGESTION) return;
    const int distance = edit_distance(best->given, (int)given_length, name, (int)length);
    if (distance > ((int)given_length + 1) / 3 || (best->advice[0] && distance >= best->distance))
        return;
    best->distance = distance;
    (void)snprintf(best->advice, sizeof best->advice, " (did you mean \"%.*s\"?)", (int)length,
                   name);
}

void suggest_name(suggestion *best, const char *name)
{
    offer(best, name, strlen(name));
}

void suggest_from_words(suggestion *best, const char *words)
{
    for (; *words; words = next_word(words)) offer(best, words, strcspn(words, " "));
}

void suggest_from_table(suggestion *best, const name_table *table)
{
    for (size_t i = 0; i < table->capacity; i++)
        if (table->slots[i].name) suggest_name(best, table->slots[i].name);
}
