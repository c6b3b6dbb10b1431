// <ipc>: the settings of the IPC coupler. Another coupler checks them, and does not use them.
#include "src/io/mjcf/reader.h"

enum { MOST_FRICTION_PASSES = 100 };

static void read_positive(attributes *from, const char *name, double *value)
{
    if (read_number(from, name, value) && !(*value > 0))
        attributes_fail(from, "%s must be positive", name);
}

static pb_status read_section(mjcf_reader *reader, const xml_element *element)
{
    attributes from = attributes_of(reader, element);
    ipc_description *ipc = &reader->scene->ipc;
    read_positive(&from, "distance", &ipc->contact.distance);
    read_positive(&from, "stiffness", &ipc->contact.stiffness);
    read_positive(&from, "stiction_speed", &ipc->contact.stiction_speed);
    read_integer(&from, "friction_passes", &ipc->friction_passes);
    if (ipc->friction_passes < 1 || ipc->friction_passes > MOST_FRICTION_PASSES)
        attributes_fail(&from, "friction_passes must be from 1 to %d", MOST_FRICTION_PASSES);
    return attributes_end_leaf(&from);
}

// As with <option>, a later element changes what it names and keeps the rest.
pb_status read_ipc(mjcf_reader *reader)
{
    scene_description *scene = reader->scene;
    scene->ipc = (ipc_description){.friction_passes = 1};
    EACH_SECTION (element, reader, "ipc") TRY(read_section(reader, element));
    if (scene->coupling.kind == COUPLER_IPC && scene->fem.body_count)
        reader->rigid->options.is_damped_within = true;
    return PB_OK;
}
