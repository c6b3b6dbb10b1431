// <force>: a force field. Its kind lists its attributes.
#include <stdio.h>

#include "src/forces/kind.h"
#include "src/io/mjcf/reader.h"
#include "src/math/random.h"

// The edge of a field's region, in radii, where the file gives none.
#define USUAL_EDGE 0.25

enum { MOST_SHARED_QUANTITIES = 4, LONGEST_WORD = 64 };

static bool is_given(const attributes *from, const char *name)
{
    return xml_value(from->element, name) != NULL;
}

// Copies the next word of an attribute's text and moves past it. False at the end.
static bool next_word(const char **text, char word[LONGEST_WORD])
{
    *text += strspn(*text, " \t\r\n");
    const size_t length = strcspn(*text, " \t\r\n");
    (void)snprintf(word, LONGEST_WORD, "%.*s", (int)(length < LONGEST_WORD ? length : LONGEST_WORD),
                   *text);
    *text += length;
    return length > 0;
}

static force_quantity *find_quantity(const force_description *force, const char *name)
{
    for (int q = 0; q < force->quantity_count; q++)
        if (strcmp(force->quantities[q].name, name) == 0) return &force->quantities[q];
    return NULL;
}

static void read_quantity(attributes *from, force_quantity quantity, force_description *force)
{
    const int count =
        read_numbers(from, quantity.name, quantity.length, quantity.length, quantity.initial);
    for (int i = 0; i < count && quantity.has_upper; i++)
        if (quantity.initial[i] < quantity.lower || quantity.initial[i] > quantity.upper)
            attributes_fail(from, "%s is %g, which is not within its bounds, %g and %g",
                            quantity.name, quantity.initial[i], quantity.lower, quantity.upper);
    if (count && quantity.initial[0] < quantity.lower)
        attributes_fail(from, "%s %s", quantity.name,
                        quantity.lower > 0 ? "must be at least 1e-9 m" : "is negative");
    if (quantity.is_direction) (void)unit_or_fail(from, quantity.name, vec3_load(quantity.initial));
    force->quantities[force->quantity_count++] = quantity;
}

// A field with no radius is everywhere, and has none of these.
static void read_region(attributes *from, force_description *force)
{
    const bool has_position = find_quantity(force, "pos");
    if (!is_given(from, "radius")) {
        pass_over(from, "radius");
        if (is_given(from, "edge") || (is_given(from, "pos") && !has_position))
            attributes_fail(from, "%s means nothing without a radius",
                            is_given(from, "edge") ? "edge" : "pos");
        return;
    }
    if (!has_position) read_quantity(from, (force_quantity)POSITION_QUANTITY, force);
    read_quantity(from, (force_quantity){"radius", "m", FORCE_RADIUS, 1, .lower = 0}, force);
    const double edge = USUAL_EDGE * force->quantities[force->quantity_count - 1].initial[0];
    if (!is_given(from, "edge") && edge < LEAST_LENGTH)
        attributes_fail(from, "with so small a radius it needs an edge");
    read_quantity(from,
                  (force_quantity){"edge", "m", FORCE_EDGE, 1, LEAST_LENGTH,
                                   .initial = {larger(edge, LEAST_LENGTH)}},
                  force);
}

static void read_inputs(attributes *from, force_description *force)
{
    const char *text = read_text(from, "inputs");
    for (char word[LONGEST_WORD]; text && next_word(&text, word);) {
        force_quantity *named = find_quantity(force, word);
        if (named) named->is_input = true;
        if (named) continue;
        suggestion nearest = {.given = word};
        for (int q = 0; q < force->quantity_count; q++)
            suggest_name(&nearest, force->quantities[q].name);
        attributes_fail(from, "inputs names \"%s\", which this field does not have%s", word,
                        nearest.advice);
    }
}

static unsigned read_matters(attributes *from)
{
    const char *text = read_text(from, "on");
    unsigned matters = 0;
    for (char word[LONGEST_WORD]; text && next_word(&text, word);) {
        const int index = word_index(MATTER_WORDS, word, false);
        if (index < 0)
            attributes_fail(from, "on names \"%s\", but takes kinds of matter: " MATTER_WORDS,
                            word);
        else
            matters |= 1U << index;
    }
    return matters ? matters : (1U << MATTER_COUNT) - 1;
}

// Without a seed, fields with different names have different noise.
static uint64_t read_seed(attributes *from, const char *name)
{
    int seed = 0;
    const bool is_seeded = read_integer(from, "seed", &seed);
    random_stream stream = random_branch((random_stream){0}, seed);
    for (const char *c = name; *c && !is_seeded; c++)
        stream = random_branch(stream, (unsigned char)*c);
    return random_bits(&stream);
}

// A field that would do nothing is a mistake.
static void check_causes(attributes *from, const force_kind *kind)
{
    bool has_cause = false;
    for (const force_quantity *q = kind->quantities; q < kind->quantities + kind->quantity_count;
         q++) {
        if (q->is_required) require(from, q->name);
        has_cause |= is_given(from, q->name) && word_index(kind->causes, q->name, false) >= 0;
    }
    require(from, "name");
    if (is_given(from, "speed") && !is_given(from, "rate"))
        attributes_fail(from, "speed needs a rate, in 1/s, at which matter takes it on");
    if (!has_cause && !strchr(kind->causes, ' ')) require(from, kind->causes);
    if (!has_cause) attributes_fail(from, "it does nothing without one of: %s", kind->causes);
}

static pb_status read_force(mjcf_reader *reader, const xml_element *element)
{
    force_list *list = &reader->scene->forces;
    attributes from = attributes_of(reader, element);
    const pb_force *extension;
    const int type =
        read_force_type(&from, &reader->extensions, FORCE_WORDS, FORCE_EXTENSION, &extension);
    if (type == FORCE_EXTENSION && !extension) {
        attributes_fail(&from, "type is missing; it must be one of: " FORCE_WORDS);
        return from.status;
    }
    const force_kind *kind = force_kind_of(type, extension, reader->scratch);
    if (!kind) return error_no_memory(reader->report->error);
    force_description force = {.type = type,
                               .extension = extension,
                               .quantities =
                                   ARENA_ARRAY(reader->report->memory, force_quantity,
                                               kind->quantity_count + MOST_SHARED_QUANTITIES)};
    if (!force.quantities) return error_no_memory(reader->report->error);
    const char *name = read_text(&from, "name");
    read_quantity(&from, (force_quantity){"gain", "1", FORCE_GAIN, 1, 0, {1}, .is_input = true},
                  &force);
    for (int q = 0; q < kind->quantity_count; q++)
        read_quantity(&from, kind->quantities[q], &force);
    read_region(&from, &force);
    read_inputs(&from, &force);
    force.matters = read_matters(&from);
    if (kind->draw) force.seed = read_seed(&from, name ? name : "");
    if (!extension) check_causes(&from, kind);
    require(&from, "name");
    TRY(attributes_end_leaf(&from));
    TRY(define_prefix(reader, element, list->count, &force.origin));
    APPEND(reader, list->items, list->count, force);
    return PB_OK;
}

pb_status read_forces(mjcf_reader *reader)
{
    EACH_SECTION (element, reader, "force") TRY(read_force(reader, element));
    return PB_OK;
}
