// What elements say of their particles: properties, velocities and muscle groups.
#include <stdio.h>

#include "src/io/mjcf/mpm.h"

#define SPACES " \t\r\n"
#define MOST_VALUE 1e30 // so that products of a few are finite

typedef struct {
    char text[sizeof MATERIAL_WORDS * 2];
} material_list;

// The names of the materials whose bits are set, as in "clamped or snow".
static material_list name_materials(unsigned materials)
{
    material_list list = {""};
    size_t used = 0;
    for (const char *word = MATERIAL_WORDS; materials; materials >>= 1) {
        const int length = (int)strcspn(word, " ");
        const char *joint = !used ? "" : materials == 1 ? " or " : ", ";
        if (materials & 1)
            used += (size_t)snprintf(list.text + used, sizeof list.text - used, "%s%.*s", joint,
                                     length, word);
        word += length + 1;
    }
    return list;
}

static void require_material(const body_draft *draft, attributes *from, const char *name,
                             unsigned materials)
{
    const unsigned own = 1U << draft->body.material;
    if (!(materials & own))
        attributes_fail(from, "material \"%s\" has no %s: leave it out, or choose %s",
                        name_materials(own).text, name, name_materials(materials).text);
}

static trait read_trait(const body_draft *draft, attributes *from, const char *name, int width,
                        int count)
{
    double *numbers;
    const int given = read_many_numbers(from, draft->reader->scratch, name, &numbers);
    if (given == 0) return (trait){0};
    if (given == width || given == (int64_t)width * count) return (trait){numbers, given > width};
    if (count > 1)
        attributes_fail(from,
                        "%s takes %d number%s for all points, or as many for each of the %d, "
                        "not %d",
                        name, width, width > 1 ? "s" : "", count, given);
    attributes_fail(from, "%s takes %d number%s, not %d", name, width, width > 1 ? "s" : "", given);
    return (trait){0};
}

// A field may be set to these bounds, but a body cannot start there.
static bool must_be_positive(mpm_property property)
{
    return property == PROPERTY_VOLUME || property == PROPERTY_DENSITY ||
           property == PROPERTY_YOUNG || property == PROPERTY_BULK;
}

// Brings a value into the field's unit and frame, and checks it.
static void settle_value(const body_draft *draft, attributes *from, mpm_property property,
                         double *value)
{
    const property_info *info = &mpm_properties[property];
    if (property == PROPERTY_FIBRE) {
        if (!any_nonzero(value, 3)) attributes_fail(from, "fibre is zero: %s", info->remedy);
        vec3_store(value, pose_turn(draft->frame, unit_or_fail(from, "fibre", vec3_load(value))));
        return;
    }
    const bool is_angle = property == PROPERTY_FRICTION_ANGLE;
    const double given = *value, unit = is_angle ? draft->reader->compiler.angle_unit : 1;
    *value *= unit;
    if (must_be_positive(property) && given <= 0)
        attributes_fail(from, "%s is %g: %s", info->name, given, info->remedy);
    else if (given > MOST_VALUE)
        attributes_fail(from, "%s is %g, which is absurd: values are in SI units", info->name,
                        given);
    else if (*value < info->lower)
        attributes_fail(from, "%s is %g, which is below %g: %s", info->name, given,
                        info->lower / unit, info->remedy);
    else if (*value > info->upper)
        attributes_fail(from, "%s is %g, which is above %.3g%s: %s", info->name, given,
                        info->upper / unit, is_angle && unit == 1 ? " radians" : "", info->remedy);
}

int add_group(body_draft *draft, attributes *from, const char *name, double activation)
{
    mpm_body_description *body = &draft->body;
    arena *memory = draft->reader->report->memory;
    const size_t index = (size_t)body->group_count;
    const char **names = arena_extend(memory, (void *)body->group_names, index, sizeof *names);
    double *activations = arena_extend(memory, (void *)body->activations, index, sizeof(double));
    const char *kept = arena_format(memory, "%s", name);
    if (!names || !activations || !kept ||
        !names_add(&draft->group_names, draft->reader->scratch,
                   (name_entry){kept, from->element, (int)index})) {
        from->status = error_no_memory(from->report->error);
        return GROUP_NONE;
    }
    names[index] = kept;
    activations[index] = activation;
    body->group_names = names;
    body->activations = activations;
    return body->group_count++;
}

// A name that no <group> has declared makes a new group.
static int read_group_name(body_draft *draft, attributes *from)
{
    const char *name = read_text(from, "group");
    if (!name) return GROUP_UNSAID;
    require_material(draft, from, "group", 1U << MATERIAL_MUSCLE);
    if (!*name || strcmp(name, "none") == 0 || from->status != PB_OK) return GROUP_NONE;
    const name_entry *found = names_find(&draft->group_names, name);
    return found ? found->index : add_group(draft, from, name, 0);
}

pb_status read_group(body_draft *draft, const xml_element *element)
{
    attributes from = attributes_of(draft->reader, element);
    const char *name = read_text(&from, "name");
    double activation = 0;
    read_number(&from, "activation", &activation);
    require(&from, "name");
    require_material(draft, &from, "groups", 1U << MATERIAL_MUSCLE);
    TRY(attributes_end_leaf(&from));
    const name_entry *earlier = names_find(&draft->group_names, name);
    if (earlier)
        attributes_fail(&from, "the group at %s:%d has the same name", earlier->element->file,
                        earlier->element->line);
    else if (strcmp(name, "none") == 0)
        attributes_fail(&from, "that name stands for no group: choose another");
    else
        add_group(draft, &from, name, activation);
    return from.status;
}

void read_traits(body_draft *draft, attributes *from, int count, traits *own)
{
    *own = (traits){.group = read_group_name(draft, from),
                    .velocity = read_trait(draft, from, "vel", 3, count)};
    for (mpm_property property = 0; property < PROPERTY_COUNT; property++) {
        const property_info *info = &mpm_properties[property];
        if (property == PROPERTY_VOLUME && !xml_is(from->element, "points")) continue;
        const trait given = read_trait(draft, from, info->name, info->width, count);
        if (!given.numbers) continue;
        require_material(draft, from, info->name, info->materials);
        for (size_t i = 0; i < (given.is_list ? (size_t)count : 1); i++)
            settle_value(draft, from, property, given.numbers + i * (size_t)info->width);
        own->properties[property] = given;
    }
}

void read_per_particle(body_draft *draft, attributes *from)
{
    const char *text = read_text(from, "per_particle");
    for (; text && *(text += strspn(text, SPACES)); text += strcspn(text, SPACES)) {
        char word[40];
        const int length = (int)smaller((double)strcspn(text, SPACES), sizeof word);
        (void)snprintf(word, sizeof word, "%.*s", length, text);
        suggestion nearest = {.given = word};
        mpm_property property = 0;
        for (; property < PROPERTY_COUNT && strcmp(mpm_properties[property].name, word) != 0;
             property++)
            suggest_name(&nearest, mpm_properties[property].name);
        if (property == PROPERTY_COUNT) {
            attributes_fail(from, "per_particle has \"%s\", which is no property%s", word,
                            nearest.advice);
            return;
        }
        require_material(draft, from, word, mpm_properties[property].materials);
        draft->per_particle |= 1U << property;
    }
}
