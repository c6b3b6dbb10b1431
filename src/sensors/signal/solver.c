#include "src/sensors/signal/solver.h"

#include "src/base/declare.h"
#include "src/math/vec3.h"
#include "src/sensors/signal/model.h"

#define LARGEST_SEED 0x1p53

static size_t declare_like(declaration *d, const pb_field_info *like, field_plan plan)
{
    memcpy(plan.shape, like->shape, sizeof plan.shape);
    plan.labels = like->labels;
    return declare_field(d, plan);
}

static void declare_delay(declaration *d, signal_model *own, double timestep)
{
    const signal_description *written = own->description;
    own->delay = declare_field(d, (field_plan){"delay",
                                               "s",
                                               PB_PARAMETER,
                                               {1},
                                               &written->origin.name,
                                               0,
                                               larger(own->depth * timestep, written->most_delay),
                                               &written->delay});
    own->history = declare_field(d, (field_plan){"history", written->reading.unit, PB_STATE,
                                                 .shape = {own->depth, own->width}});
    own->has_begun = declare_hidden_state(d, 1);
}

static void declare_signal(declaration *d, signal_model *own, double timestep)
{
    const signal_description *written = own->description;
    const pb_field_info *like = &written->reading;
    const double *seed = arena_copy(d->memory, &(double){written->seed}, sizeof *seed);
    const field_plan terms[SIGNAL_TERM_COUNT] = {
        {"gain", "1", PB_PARAMETER, .start = written->terms[SIGNAL_GAIN]},
        {"bias", like->unit, PB_PARAMETER, .start = written->terms[SIGNAL_BIAS]},
        {"noise", like->unit, PB_PARAMETER, .upper = INFINITY,
         .start = written->terms[SIGNAL_NOISE]}};
    d->prefix = written->origin.name;
    own->field = next_field(d);
    own->reading = declare_like(d, like, (field_plan){"reading", like->unit, .role = PB_OUTPUT});
    for (int k = 0; k < SIGNAL_TERM_COUNT; k++) own->terms[k] = declare_like(d, like, terms[k]);
    own->seed = declare_field(
        d,
        (field_plan){"seed", "1", PB_PARAMETER, {1}, &written->origin.name, 0, LARGEST_SEED, seed});
    if (own->depth) declare_delay(d, own, timestep);
}

// The history is the last field so far.
static void note_uses(const declaration *d, const signal_model *own, output_use *uses)
{
    for (int i = 0; i < own->description->output_count; i++) {
        const pb_field source = own->description->outputs[i];
        uses[d->model->use_count++] = (output_use){own->field, source};
        if (own->depth) uses[d->model->use_count++] = (output_use){next_field(d) - 1, source};
    }
}

static pb_status attach(const void *description, const void *observed, double timestep,
                        load_report *report, solver_model *model)
{
    (void)observed;
    const signal_list *list = description;
    if (list->count == 0) return PB_OK;
    size_t output_count = 0;
    for (int s = 0; s < list->count; s++) output_count += (size_t)list->items[s].output_count;
    signal_set *set = ARENA_ARRAY(report->memory, signal_set, 1);
    signal_model *items = ARENA_ARRAY(report->memory, signal_model, list->count);
    output_use *uses = ARENA_ARRAY(report->memory, output_use, 2 * output_count);
    if (report->memory->failed) return error_no_memory(report->error);
    *set = (signal_set){items, list->count, .timestep = timestep};
    *model = (solver_model){set, .uses = uses};
    declaration d = {report->memory, .model = model};
    for (int s = 0; s < list->count; s++) {
        const signal_description *written = &list->items[s];
        items[s] = (signal_model){written, written->reading.length,
                                  .depth = (int)ceil(written->most_delay / timestep * (1 - 1e-12))};
        for (const char *c = written->origin.name; *c; c++)
            items[s].stream = random_branch(items[s].stream, (unsigned char)*c);
        declare_signal(&d, &items[s], timestep);
        note_uses(&d, &items[s], uses);
    }
    return declaration_end(&d) ? PB_OK : error_no_memory(report->error);
}

static pb_status find_fields(void *data, const declared_field *fields, int count,
                             load_report *report)
{
    (void)count;
    (void)report;
    ((signal_set *)data)->fields = fields;
    return PB_OK;
}

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    return arena_copy(memory, data, sizeof(signal_set));
}

random_stream signal_draws(const signal_set *set, const signal_model *own,
                           const field_values *values, double time)
{
    const random_stream seeded =
        random_branch(own->stream, llround(values->of[PB_PARAMETER][own->seed]));
    return random_branch(seeded, llround(clamp(time / set->timestep, -0x1p62, 0x1p62)));
}

// Box and Muller's transform.
double signal_draw(random_stream draws, size_t entry)
{
    random_stream own = random_branch(draws, (int64_t)entry);
    own.state = random_bits(&own);
    const double radius = sqrt(-2 * log(1 - random_between(&own, 0, 1)));
    return radius * cos(random_between(&own, 0, 2 * PI));
}

static void read_signal(const signal_set *set, const signal_model *own,
                        const solver_context *context)
{
    const field_values *whole = &context->observed->values;
    double *state = context->values.of[PB_STATE];
    const double *p = context->values.of[PB_PARAMETER];
    const delay_span span = delay_span_of(set, own, &context->values);
    const random_stream draws = signal_draws(set, own, &context->values, context->time);
    for (size_t i = 0; i < own->width; i++) {
        const double later = *past_entry(set, own, i, span.later, state, whole);
        const double earlier = *past_entry(set, own, i, span.earlier, state, whole);
        const double x = (1 - span.share) * later + span.share * earlier;
        const double noise = p[own->terms[SIGNAL_NOISE] + i];
        context->values.of[PB_OUTPUT][own->reading + i] =
            p[own->terms[SIGNAL_GAIN] + i] * x + p[own->terms[SIGNAL_BIAS] + i] +
            (noise > 0 ? noise * signal_draw(draws, i) : 0);
    }
}

static pb_status outputs(const void *instance, const solver_context *context, const bool *wanted)
{
    const signal_set *set = instance;
    for (const signal_model *own = set->items; own < set->items + set->count; own++)
        if (wanted[own->field]) read_signal(set, own, context);
    return PB_OK;
}

static pb_status remember(const signal_set *set, const signal_model *own,
                          const solver_context *context)
{
    double *history = context->values.of[PB_STATE] + own->history;
    for (size_t i = 0; i < own->width; i++)
        history[i] = *source_entry(set, own, i, &context->observed->values);
    if (first_not_finite(history, own->width) < own->width)
        return error_set(context->error, PB_ERROR_DIVERGED, "the source of '%s' overflows",
                         own->description->origin.name);
    const bool has_begun = context->start[own->has_begun] != 0;
    const double *earlier = has_begun ? context->start + own->history : history;
    for (size_t row = 1; row < (size_t)own->depth; row++)
        numbers_copy(history + row * own->width, earlier + (row - 1) * own->width, own->width);
    context->values.of[PB_STATE][own->has_begun] = 1;
    return PB_OK;
}

static pb_status sense(const void *instance, const solver_context *context, void **frame)
{
    (void)frame;
    const signal_set *set = instance;
    for (const signal_model *own = set->items; own < set->items + set->count; own++)
        if (own->depth) TRY(remember(set, own, context));
    return PB_OK;
}

const solver_type signals_solver = {.attach = attach,
                                    .find_fields = find_fields,
                                    .instance_new = instance_new,
                                    .outputs = outputs,
                                    .sense = sense};
