// Each sensor of the example scene alone, against differences in every state, input and parameter.
#include "adjoint/engine/observers.h"
#include "pullback/sim.h"
#include "tests/support/allocator.h"
#include "tests/support/differences.h"

// The point is the fields of the state, the inputs and the parameters, one after another.
typedef struct {
    pb_model *model;
    pb_sim *sim;
    sim_adjoint *adjoint;
    pb_field sensordata;
    size_t count;
    double *x, *lower;
    const sensor_description *sensor; // the one that is weighed
    arena memory;
} rig;

#define EACH_GIVEN_FIELD(f, r)                                      \
    for (const declared_field *(f) = (r)->model->fields;            \
         (f) < (r)->model->fields + (r)->model->field_count; (f)++) \
        if ((f)->info.role != PB_OUTPUT)

static void set_point(const rig *r, const double *x)
{
    EACH_GIVEN_FIELD (f, r) {
        numbers_copy(field_data(f, &r->sim->values), x, f->info.length);
        x += f->info.length;
    }
    r->sim->parameters_were_set = true;
    r->sim->has_outputs = 0;
}

static void sensor_pair(const void *context, const double *x, double *x_bar, loss *l)
{
    const rig *r = context;
    const declared_field *output = &r->model->fields[r->sensordata];
    double values[256];
    require(output->info.length <= COUNT(values), "the scene has outgrown this test");
    set_point(r, x);
    assert_ok(pb_get(r->sim, r->sensordata, values, output->info.length, &error));
    sim_adjoint_restart(r->adjoint);
    weigh_all(l, values, field_data(output, &r->adjoint->bar), r->sensor->length);
    if (!l->needs_adjoint) return;

    assert_ok(sim_output_adjoint(r->adjoint, r->sensordata, NULL, &error));
    assert_ok(sim_prepare_adjoint(r->adjoint, &error));
    field_values gradients = r->adjoint->bar;
    gradients.of[PB_PARAMETER] = r->adjoint->parameter_gradients;
    EACH_GIVEN_FIELD (f, r)
        for (size_t k = 0; k < f->info.length; k++) *x_bar++ += field_data(f, &gradients)[k];
}

static entry_name name_entry(const void *context, size_t index)
{
    const rig *r = context;
    EACH_GIVEN_FIELD (f, r) {
        if (index < f->info.length) return field_entry_name(f, index);
        index -= f->info.length;
    }
    return (entry_name){"?"};
}

// The keyframe, shaken so that nothing ties and no quaternion has unit length.
static void choose_point(rig *r)
{
    EACH_GIVEN_FIELD (f, r) r->count += f->info.length;
    r->x = ARENA_ARRAY(&r->memory, double, r->count);
    r->lower = ARENA_ARRAY(&r->memory, double, r->count);
    require(r->x && r->lower, "out of memory");
    size_t i = 0;
    EACH_GIVEN_FIELD (f, r) {
        random_stream stream = random_start(1, PURPOSE_NOISE, f->info.name);
        for (size_t k = 0; k < f->info.length; k++, i++) {
            const double value = field_data(f, &r->sim->values)[k], noise = random_weight(&stream);
            r->x[i] = f->info.role == PB_INPUT ? value + 0.1 * noise : value * (1 + 1e-3 * noise);
            r->lower[i] = f->info.lower;
        }
    }
}

static rig rig_new(const char *cone)
{
    const pb_override overrides[] = {{"cone", cone}, {"tolerance", "0"}};
    const pb_load_options options = {
        .size = sizeof options, .overrides = overrides, .override_count = 2};
    pb_error failure;
    rig r = {.model = pb_model_load(SCENES "/sensors.xml", &options, &failure)};
    require(r.model, "%s", failure.message);
    r.sim = pb_sim_new(r.model, NULL, NULL);
    r.sensordata = pb_model_field(r.model, "sensordata", NULL);
    r.adjoint = ARENA_ARRAY(&r.memory, sim_adjoint, 1);
    require(r.sim && r.adjoint && sim_adjoint_init(r.adjoint, r.sim, &r.memory), "out of memory");
    memset(r.adjoint->wanted, true, (size_t)r.model->field_count);
    assert_ok(pb_sim_reset(r.sim, "moving", &error));
    choose_point(&r);
    return r;
}

static void rig_free(rig *r)
{
    pb_sim_free(r->sim);
    pb_model_free(r->model);
    arena_free(&r->memory);
}

// The model is made to have one sensor at a time, so that no other stage runs.
static void check_sensors(const char *cone, sensor_type first, sensor_type last)
{
    rig r = rig_new(cone);
    const sensors_description all = r.model->scene.sensors;
    sensors_description *read = r.sim->instances[slot_of_field(r.model, r.sensordata)];
    read->count = 1;
    for (read->items = all.items; read->items < all.items + all.count; read->items++) {
        r.sensor = read->items;
        const sensor_type type = r.sensor->type;
        if (type < first || type > last || type == SENSOR_CLOCK || type == SENSOR_INSIDE_SITE)
            continue;
        assert_adjoint(&(adjoint_check){r.sensor->origin.name, sensor_pair, &r, r.x, r.count,
                                        r.lower, .name_entry = name_entry});
    }
    rig_free(&r);
}

static void each_adjoint_equals_differences(void **state)
{
    (void)state;
    check_sensors("pyramidal", 0, SENSOR_BLANK);
}

static void loads_of_elliptic_cones_equal_differences(void **state)
{
    (void)state;
    check_sensors("elliptic", SENSOR_FORCE, SENSOR_CONTACT);
}

static void warm_readings_and_their_adjoints_do_not_allocate(void **state)
{
    (void)state;
    rig r = rig_new("elliptic");
    r.sensor = &(sensor_description){.length = r.model->scene.sensors.length};
    double *x_bar = ARENA_ZEROED(&r.memory, double, r.count);
    require(x_bar, "out of memory");
    sensor_pair(&r, r.x, x_bar, &(loss){.needs_adjoint = true});
    const long requests = allocator_requests();
    for (int k = 0; k < 100; k++) sensor_pair(&r, r.x, x_bar, &(loss){.needs_adjoint = true});
    assert_int_equal(allocator_requests(), requests);
    rig_free(&r);
}

SUITE(sensors, cmocka_unit_test(each_adjoint_equals_differences),
      cmocka_unit_test(loads_of_elliptic_cones_equal_differences),
      cmocka_unit_test(warm_readings_and_their_adjoints_do_not_allocate))
