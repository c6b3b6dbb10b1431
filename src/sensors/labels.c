#include "src/sensors/labels.h"

// "stem.part" for each of the parts, with ".x" and so on for vectors. One part needs no name.
static const char **label_parts(const char *stem, const char *words, unsigned parts,
                                unsigned vector_parts, const char **labels, arena *memory)
{
    const bool is_alone = __builtin_popcount(parts) == 1;
    for (int part = 0; parts >> part; part++) {
        const int length = (int)strcspn(words, " ");
        if (parts >> part & 1) {
            const char *name =
                is_alone ? stem : arena_format(memory, "%s.%.*s", stem, length, words);
            if (!name) return NULL;
            if (vector_parts >> part & 1)
                for (int k = 0; k < 3; k++)
                    *labels++ = arena_format(memory, "%s.%c", name, 'x' + k);
            else
                *labels++ = name;
        }
        words += length + 1;
    }
    return labels;
}

static void label_contacts(const sensor_description *sensor, const char **labels, arena *memory)
{
    for (int slot = 0; labels && slot < sensor->slot_count; slot++) {
        const char *stem = sensor->origin.name;
        if (sensor->slot_count > 1) stem = arena_format(memory, "%s.%d", stem, slot);
        if (!stem) return;
        labels = label_parts(stem, CONTACT_PART_WORDS, sensor->parts, CONTACT_VECTOR_PARTS, labels,
                             memory);
    }
}

static void label_sensor(const sensor_description *sensor, const char **labels, arena *memory)
{
    const char *name = sensor->origin.name;
    const int length = sensor->length;
    if (sensor->type == SENSOR_CONTACT)
        label_contacts(sensor, labels, memory);
    else if (sensor->type == SENSOR_RANGEFINDER)
        label_parts(name, RANGE_PART_WORDS, sensor->parts, RANGE_VECTOR_PARTS, labels, memory);
    else if (sensor->type == SENSOR_FROMTO)
        label_parts(name, "from to", 3, 3, labels, memory);
    else if (length == 1)
        *labels = name;
    else
        for (int k = 0; k < length; k++)
            labels[k] = sensor->type == SENSOR_BLANK
                            ? arena_format(memory, "%s.%d", name, k)
                            : arena_format(memory, "%s.%c", name, "wxyz"[4 - length + k]);
}

const char *const *sensor_labels(const sensors_description *sensors, arena *memory)
{
    const char **labels = ARENA_ARRAY(memory, const char *, sensors->length);
    for (int i = 0, at = 0; labels && i < sensors->count; at += sensors->items[i++].length)
        label_sensor(&sensors->items[i], labels + at, memory);
    return labels;
}
