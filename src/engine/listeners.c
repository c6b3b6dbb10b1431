#include "src/engine/listeners.h"

#include <stdlib.h>

#include "src/engine/watch.h"

struct pb_listener {
    pb_sim *sim; // NULL once that is freed
    pb_listener *next;
    pb_listener_options options;
    arena memory;
    watch_list watched;
    unsigned pending;
    bool is_freed; // during a callback, so it stays in the list until those are over
};

static void release(pb_listener *listener)
{
    arena_free(&listener->memory);
    free(listener);
}

static pb_status check_options(const pb_listener_options *o, pb_error *error)
{
    const unsigned all = PB_CHANGE_GEOMETRY | PB_CHANGE_VELOCITY | PB_CHANGE_PARAMETERS;
    if (o->changes & ~all)
        return error_set(error, PB_ERROR_ARGUMENT, "changes has a bit that is no pb_change");
    if (!o->changes && (o->on_change || o->link_count || !o->before_step))
        return error_set(error, PB_ERROR_ARGUMENT, "the listener has no changes to hear of");
    return o->link_count ? check_handle(o->links, "list of links", error) : PB_OK;
}

pb_listener *pb_listener_new(pb_sim *sim, const pb_listener_options *options, pb_error *error)
{
    pb_listener_options chosen;
    if (check_handle(sim, "simulation", error) != PB_OK ||
        options_read(&chosen, sizeof chosen, options, error) != PB_OK ||
        check_options(&chosen, error) != PB_OK)
        return NULL;
    pb_listener *listener = calloc(1, sizeof *listener);
    if (!listener) {
        (void)error_no_memory(error);
        return NULL;
    }
    *listener = (pb_listener){sim, .options = chosen};
    if (watch_list_make(sim->model, &chosen, &listener->memory, &listener->watched, error) !=
        PB_OK) {
        release(listener);
        return NULL;
    }
    pb_listener **link = &sim->listeners;
    while (*link) link = &(*link)->next;
    return *link = listener;
}

static void end_callbacks(pb_sim *sim)
{
    sim->calling = CALLING_NONE;
    for (pb_listener **link = &sim->listeners; *link;) {
        pb_listener *listener = *link;
        if (!listener->is_freed) {
            link = &listener->next;
            continue;
        }
        *link = listener->next;
        release(listener);
    }
}

void pb_listener_free(pb_listener *listener)
{
    if (!listener) return;
    listener->is_freed = true;
    if (!listener->sim)
        release(listener);
    else if (listener->sim->calling == CALLING_NONE)
        end_callbacks(listener->sim);
}

void listeners_abandon(pb_sim *sim)
{
    for (pb_listener *listener = sim->listeners; listener; listener = listener->next)
        listener->sim = NULL;
}

unsigned pb_listener_changes(const pb_listener *listener)
{
    return listener->pending;
}

void pb_listener_clear(pb_listener *listener)
{
    listener->pending = 0;
}

void listeners_compare(pb_sim *sim, pb_role role, size_t first, size_t length, const double *other)
{
    for (pb_listener *listener = sim->listeners; listener; listener = listener->next)
        for (size_t i = 0; i < listener->watched.count; i++) {
            const watched_run *run = &listener->watched.runs[i];
            if (run->role == role && run->first >= first && run->first < first + length &&
                run->changes & ~listener->pending &&
                memcmp(sim->values.of[role] + run->first, other + (run->first - first),
                       sizeof *other * run->length) != 0)
                listener->pending |= run->changes;
        }
}

void listeners_note(pb_sim *sim, unsigned changes)
{
    for (pb_listener *listener = sim->listeners; listener; listener = listener->next)
        listener->pending |= changes & listener->options.changes;
}

void listeners_notify(pb_sim *sim)
{
    if (!sim->listeners || sim->calling != CALLING_NONE) return;
    sim->calling = CALLING_READERS;
    for (pb_listener *listener = sim->listeners; listener; listener = listener->next) {
        const unsigned changes = listener->pending;
        if (!changes || !listener->options.on_change || listener->is_freed) continue;
        listener->pending = 0;
        listener->options.on_change(listener->options.context, sim, changes);
    }
    end_callbacks(sim);
}

pb_status listeners_before_step(pb_sim *sim, pb_error *error)
{
    if (sim->calling != CALLING_NONE)
        return error_set(error, PB_ERROR_ORDER, "a simulation cannot step within its own callback");
    pb_status status = PB_OK;
    pb_error cause; // so that a callback always has one
    for (int only_reads = 0; only_reads < 2; only_reads++) {
        sim->calling = only_reads ? CALLING_READERS : CALLING_SETTERS;
        for (pb_listener *own = sim->listeners; own && status == PB_OK; own = own->next) {
            if (!own->options.before_step || own->options.only_reads != only_reads || own->is_freed)
                continue;
            cause.message[0] = '\0';
            status = own->options.before_step(own->options.context, sim, &cause);
        }
    }
    end_callbacks(sim);
    if (status == PB_OK) return PB_OK;
    return error_set(error, status, "step %ld: %.900s", sim->step_count,
                     cause.message[0] ? cause.message : "a callback stopped it");
}
