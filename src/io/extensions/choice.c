#include "src/io/extensions/choice.h"

#include <stdio.h>

#define HINT ". Others come from extensions: give --extension FILE, or `extensions` to load"

// Sets `added` to a place among the added words, or to -1.
static int read_choice(attributes *from, const char *name, const char *words,
                       const char *added_words, int otherwise, int *added)
{
    *added = -1;
    const char *value = xml_value(from->element, name);
    const char *all = arena_format(from->report->memory, "%s%s", words, added_words);
    pb_error *error = from->report->error;
    if (!all && from->status == PB_OK) from->status = error_no_memory(error);
    if (from->status != PB_OK) return otherwise;
    const int index = read_keyword(from, name, all, otherwise);
    if (from->status != PB_OK && error) {
        const size_t used = strlen(error->message);
        (void)snprintf(error->message + used, sizeof error->message - used, HINT);
    }
    if (from->status != PB_OK || !value || word_index(words, value, false) >= 0) return index;
    *added = word_index(added_words + 1, value, false);
    return otherwise;
}

int read_force_type(attributes *from, const catalogue *known, const char *words, int otherwise,
                    const pb_force **force)
{
    int added;
    const int index = read_choice(from, "type", words, known->force_words, otherwise, &added);
    *force = added < 0 ? NULL : &known->forces[added];
    return index;
}

static law_description *describe_law(const pb_material *material, arena *memory)
{
    law_description law = {material, .property_count = (int)material->parameter_count};
    const char *remedy = arena_format(memory, "see the extension that has \"%s\"", material->name);
    for (int p = 0; p < law.property_count; p++) {
        const pb_parameter *own = &material->parameters[p];
        property_info *info = &law.properties[p].info;
        *info = (property_info){own->name,  own->unit, own->length,     own->lower,
                                own->upper, ~0U,       .remedy = remedy};
        memcpy(info->usual, own->initial, sizeof info->usual);
    }
    return remedy ? arena_copy(memory, &law, sizeof law) : NULL;
}

int read_body_material(attributes *from, const catalogue *known, const char *words, int otherwise,
                       law_description **law)
{
    int added;
    const int index =
        read_choice(from, "material", words, known->material_words, otherwise, &added);
    *law = added < 0 ? NULL : describe_law(&known->materials[added], from->report->memory);
    if (added >= 0 && !*law) from->status = error_no_memory(from->report->error);
    return index;
}
