#include "src/spring/system.h"

network_room *network_rooms_new(const spring_model *model, arena *memory)
{
    network_room *rooms = ARENA_ZEROED(memory, network_room, model->set.body_count);
    for (int b = 0; rooms && b < model->set.body_count; b++) {
        const network *net = &model->networks[b];
        rooms[b].springs = ARENA_ZEROED(memory, spring, net->order.count);
        if (is_implicit(net)) rooms[b].solver = sparse_solver_new(net->plan, memory);
    }
    return rooms;
}

// A rest length grows in proportion to the distance between the ends' rest positions, and is the
// field's value while those are where the scene has put them. So both fields act.
static pb_status derive_springs(const network *net, const double *masses,
                                const solver_context *context, spring *springs)
{
    const double *parameters = context->values.of[PB_PARAMETER];
    for (int slot = 0; slot < net->order.count; slot++) {
        const int i = net->order.cliques[slot], a = spring_ends(net, i)[0],
                  b = spring_ends(net, i)[1];
        const double distance = vec3_norm(spring_span(net, parameters + net->body->rest, i));
        if (!(distance > 0))
            return error_set(context->error, PB_ERROR_ARGUMENT,
                             "%s.rest has the vertices %d and %d in one place, though spring %d "
                             "joins them",
                             vertex_body_name(net->body), a, b, i);
        springs[slot] = (spring){
            parameters[property_place(net, SPRING_STIFFNESS, i)],
            parameters[property_place(net, SPRING_DAMPING, i)],
            parameters[property_place(net, SPRING_REST_LENGTH, i)] * (distance / net->lengths[i]),
            give_factor(net, context->substep) *
                (vertex_degree(net, a) / masses[a] + vertex_degree(net, b) / masses[b])};
    }
    return PB_OK;
}

pb_status spring_system_prepare(const spring_system *system, const solver_context *context)
{
    const spring_model *model = system->model;
    for (int b = 0; b < model->set.body_count; b++) {
        const network *net = &model->networks[b];
        double *masses = system->vertices.masses + net->body->first;
        for (int i = 0; i < net->body->count; i++)
            masses[i] = context->values.of[PB_PARAMETER][property_place(net, SPRING_MASS, i)];
        TRY(derive_springs(net, masses, context, system->rooms[b].springs));
    }
    return vertex_system_prepare(&system->vertices, context);
}
