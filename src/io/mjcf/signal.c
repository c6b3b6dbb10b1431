// <signal>: a sensor, or entries of any fields, with a gain, a bias, noise and a delay.
#include "src/io/mjcf/instruments.h"

#define INSTRUMENT_FIELD(tag, field) #field,

// In the words of src/io/entries.h; NULL if there is no memory, or with a failure.
static const char *sensor_entries(const mjcf_reader *reader, attributes *from)
{
    static const char *const readings[] = {INSTRUMENTS(INSTRUMENT_FIELD)};
    const int index = read_reference(from, "sensor", &reader->names.sensors, "sensor", LEFT_OUT);
    if (index == LEFT_OUT) return NULL;
    const name_entry *named =
        names_find(&reader->names.sensors, xml_value(from->element, "sensor"));
    if (index == HAS_OWN_FIELDS)
        return arena_format(reader->report->memory, "%s.%s", named->name,
                            readings[word_index(INSTRUMENT_TAGS, named->element->tag, false)]);
    const sensor_description *sensors = reader->scene->sensors.items;
    if (sensors[index].type == SENSOR_BLANK)
        attributes_fail(from, "\"%s\" is not computed", named->name);
    int first = 0;
    for (int i = 0; i < index; i++) first += sensors[i].length;
    return arena_format(reader->report->memory, "sensordata[%d:%d]", first,
                        first + sensors[index].length);
}

static void read_delay(const mjcf_reader *reader, attributes *from, signal_description *signal)
{
    const bool has_delay = read_amount(from, "delay", &signal->delay);
    if (has_delay) signal->most_delay = 2 * signal->delay;
    if (read_amount(from, "max_delay", &signal->most_delay) && signal->most_delay < signal->delay)
        attributes_fail(from, "max_delay is less than the delay");
    if (signal->most_delay > MOST_DELAYED_STEPS * reader->scene->timestep)
        attributes_fail(from, "max_delay, by default twice the delay, may be at most %d steps",
                        MOST_DELAYED_STEPS);
}

static pb_status read_signal(mjcf_reader *reader, const xml_element *element)
{
    signal_list *list = &reader->scene->signals;
    attributes from = attributes_of(reader, element);
    signal_description signal = {0};
    pass_over(&from, "name");
    const char *entries = read_text(&from, "entries");
    if (!entries == !xml_value(element, "sensor"))
        attributes_fail(&from, "it needs either a sensor or entries");
    signal.entries = entries ? arena_format(reader->report->memory, "%s", entries)
                             : sensor_entries(reader, &from);
    for (int k = 0; k < SIGNAL_TERM_COUNT; k++)
        signal.term_counts[k] =
            read_many_numbers(&from, reader->report->memory, signal_term_name(k), &signal.terms[k]);
    for (int i = 0; i < signal.term_counts[SIGNAL_NOISE]; i++)
        if (signal.terms[SIGNAL_NOISE][i] < 0) attributes_fail(&from, "noise is negative");
    read_delay(reader, &from, &signal);
    if (read_integer(&from, "seed", &signal.seed) && signal.seed < 0)
        attributes_fail(&from, "seed is negative");
    require(&from, "name");
    TRY(attributes_end_leaf(&from));
    if (!signal.entries) return error_no_memory(reader->report->error);
    TRY(define_prefix(reader, element, list->count, &signal.origin));
    APPEND(reader, list->items, list->count, signal);
    return PB_OK;
}

pb_status read_signals(mjcf_reader *reader)
{
    EACH_SECTION (element, reader, "signal") TRY(read_signal(reader, element));
    return PB_OK;
}
