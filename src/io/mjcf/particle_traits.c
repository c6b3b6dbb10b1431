// What elements say of their particles: properties, velocities and muscle groups.
#include "src/io/mjcf/particle_body.h"

static trait_rules rules_of(const body_draft *draft, int property)
{
    const property_info *info = &draft->rules->table.properties[property];
    const bool is_angle =
        strcmp(info->unit, "rad") == 0 && !(draft->rules->as_written >> property & 1);
    return (trait_rules){.info = info,
                         .unit = is_angle ? draft->reader->compiler.angle_unit : 1,
                         .is_positive = draft->rules->positive >> property & 1,
                         .frame = info->width == 3 ? &draft->frame : NULL};
}

static void require_of(const body_draft *draft, attributes *from, const char *name,
                       unsigned materials)
{
    require_material(&draft->rules->table, draft->material, from, name, materials);
}

pb_status read_group(body_draft *draft, const xml_element *element)
{
    attributes from = attributes_of(draft->reader, element);
    require_of(draft, &from, "groups", draft->rules->muscles);
    return read_muscle_group(draft->reader, &from, &draft->groups);
}

void read_traits(body_draft *draft, attributes *from, int count, traits *own)
{
    mjcf_reader *reader = draft->reader;
    const particle_rules *rules = draft->rules;
    *own = (traits){.group = GROUP_UNSAID};
    if (rules->muscles && xml_value(from->element, "group"))
        require_of(draft, from, "group", rules->muscles);
    if (rules->muscles) own->group = read_muscle_group_name(reader, from, &draft->groups);
    own->velocity = read_trait(reader, from, "vel", 3, count, "points");
    for (int property = 0; property < rules->table.property_count; property++) {
        const property_info *info = &rules->table.properties[property];
        if (rules->has_grid && property == rules->volume && !xml_is(from->element, "points"))
            continue;
        const trait given = read_trait(reader, from, info->name, info->width, count, "points");
        if (!given.numbers) continue;
        require_of(draft, from, info->name, info->materials);
        if (rules->of_whole_body >> property & 1 && from->element != draft->element)
            attributes_fail(
                from, "a body has one %s: give it to the <%s>, or make this a body of its own",
                info->name, draft->element->tag);
        settle_trait(from, rules_of(draft, property), given.numbers, given.is_list ? count : 1);
        own->properties[property] = given;
    }
}

void read_per_particle(body_draft *draft, attributes *from)
{
    const material_table *table = &draft->rules->table;
    const char *text = read_text(from, "per_particle");
    for (listed_word listed; take_word(&text, &listed);) {
        const char *word = listed.text;
        suggestion nearest = {.given = word};
        int property = 0;
        for (; property < table->property_count &&
               strcmp(table->properties[property].name, word) != 0;
             property++)
            suggest_name(&nearest, table->properties[property].name);
        if (property == table->property_count) {
            attributes_fail(from, "per_particle has \"%s\", which is no property%s", word,
                            nearest.advice);
            return;
        }
        require_of(draft, from, word, table->properties[property].materials);
        if (draft->rules->of_whole_body >> property & 1)
            attributes_fail(from, "per_particle has \"%s\", of which a body has one: leave it out",
                            word);
        draft->per_particle |= 1U << property;
    }
}
