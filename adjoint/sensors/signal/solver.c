#include "adjoint/sensors/signal/solver.h"

#include "src/sensors/signal/model.h"

// At a whole number of steps, the delay's gradient is that of a longer delay.
static void read_signal_adjoint(const signal_set *set, const signal_model *own,
                                const adjoint_context *context)
{
    const field_values *whole = &context->observed->forward.values;
    const field_values *whole_bar = &context->observed->bar;
    double *state = context->values.of[PB_STATE], *state_bar = context->bar.of[PB_STATE];
    const double *p = context->values.of[PB_PARAMETER];
    double *p_bar = context->bar.of[PB_PARAMETER];
    const delay_span span = delay_span_of(set, own, &context->values);
    const random_stream draws = signal_draws(set, own, &context->values, context->time);
    double share_bar = 0;
    for (size_t i = 0; i < own->width; i++) {
        const double reading_bar = context->bar.of[PB_OUTPUT][own->reading + i];
        if (reading_bar == 0) continue;
        const double later = *past_entry(set, own, i, span.later, state, whole);
        const double earlier = *past_entry(set, own, i, span.earlier, state, whole);
        const double x = (1 - span.share) * later + span.share * earlier;
        const double x_bar = p[own->terms[SIGNAL_GAIN] + i] * reading_bar;
        p_bar[own->terms[SIGNAL_GAIN] + i] += x * reading_bar;
        p_bar[own->terms[SIGNAL_BIAS] + i] += reading_bar;
        p_bar[own->terms[SIGNAL_NOISE] + i] += signal_draw(draws, i) * reading_bar;
        *past_entry(set, own, i, span.later, state_bar, whole_bar) += (1 - span.share) * x_bar;
        *past_entry(set, own, i, span.earlier, state_bar, whole_bar) += span.share * x_bar;
        share_bar += (earlier - later) * x_bar;
    }
    if (own->depth) p_bar[own->delay] += share_bar / set->timestep;
}

static pb_status outputs(void *adjoint, const adjoint_context *context, const bool *seeded)
{
    const signal_set *set = adjoint;
    for (const signal_model *own = set->items; own < set->items + set->count; own++)
        if (seeded[own->field]) read_signal_adjoint(set, own, context);
    return PB_OK;
}

static void remember_adjoint(const signal_set *set, const signal_model *own,
                             const adjoint_context *context)
{
    double *history_bar = context->bar.of[PB_STATE] + own->history;
    const size_t length = own->width * (size_t)own->depth;
    const size_t fresh = context->values.of[PB_STATE][own->has_begun] != 0 ? own->width : length;
    for (size_t k = 0; k < fresh; k++)
        *source_entry(set, own, k % own->width, &context->observed->bar) += history_bar[k];
    memmove(history_bar, history_bar + fresh, sizeof *history_bar * (length - fresh));
    memset(history_bar + length - fresh, 0, sizeof *history_bar * fresh);
}

static pb_status sense(void *adjoint, const adjoint_context *context, const void *frame)
{
    (void)frame;
    const signal_set *set = adjoint;
    for (const signal_model *own = set->items; own < set->items + set->count; own++)
        if (own->depth) remember_adjoint(set, own, context);
    return PB_OK;
}

const solver_adjoint signals_adjoint = {.outputs = outputs, .sense = sense};
