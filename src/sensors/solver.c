#include "src/sensors/solver.h"

#include "src/rigid/solver.h"
#include "src/sensors/labels.h"
#include "src/sensors/sensors.h"

static pb_status create(const void *description, double substep, load_report *report,
                        solver_model *declared)
{
    (void)substep;
    static const char *const axes[] = {"x", "y", "z"};
    const sensors_description *sensors = description;
    declared_field fields[] = {
        {field_vector("magnetic", PB_PARAMETER, "T", 3, axes), 0},
        {field_vector("sensordata", PB_OUTPUT, "SI, as each sensor", sensors->length,
                      sensor_labels(sensors, report->memory)),
         0}};
    for (int i = 0, at = 0; i < sensors->count; at += sensors->items[i++].length)
        if (sensors->items[i].type == SENSOR_BALL_QUATERNION ||
            sensors->items[i].type == SENSOR_FRAME_QUATERNION)
            field_mark_quaternion(&fields[1], (size_t)at, report->memory);
    *declared = (solver_model){.data = sensors,
                               .fields = arena_copy(report->memory, fields, sizeof fields),
                               .field_count = sizeof fields / sizeof *fields,
                               .lengths = {[PB_PARAMETER] = 3, [PB_OUTPUT] = sensors->length}};
    declared->initial = field_values_new(declared->lengths, report->memory);
    if (report->memory->failed) return error_no_memory(report->error);
    numbers_copy(declared->initial.of[PB_PARAMETER], sensors->magnetic, 3);
    return PB_OK;
}

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    return arena_copy(memory, data, sizeof(sensors_description));
}

static pb_status outputs(const void *instance, const solver_context *context, const bool *wanted)
{
    (void)wanted;
    if (!sensors_are_on(context->observed)) return PB_OK;
    sensed_scene scene;
    TRY(sensed_scene_compute(sensors_stages(instance), context, &scene));
    return sensors_read(instance, &scene, context->values.of[PB_OUTPUT])
               ? PB_OK
               : error_no_memory(context->error);
}

const solver_type sensors_solver = {
    .create = create, .instance_new = instance_new, .outputs = outputs, .observes = &rigid_solver};
