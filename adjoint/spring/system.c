#include "adjoint/spring/system.h"

static void derive_springs_adjoint(const network *net, const double *masses,
                                   const adjoint_context *context, const spring *springs_bar)
{
    const double *parameters = context->values.of[PB_PARAMETER];
    double *parameters_bar = context->bar.of[PB_PARAMETER];
    for (int slot = 0; slot < net->order.count; slot++) {
        const int i = net->order.cliques[slot];
        const spring bar = springs_bar[slot];
        const spring_line rest = spring_line_of(spring_span(net, parameters + net->body->rest, i));
        const size_t rest_length = property_place(net, SPRING_REST_LENGTH, i);
        const double product_bar = bar.rest_length / net->lengths[i];
        parameters_bar[property_place(net, SPRING_STIFFNESS, i)] += bar.stiffness;
        parameters_bar[property_place(net, SPRING_DAMPING, i)] += bar.damping;
        parameters_bar[rest_length] += rest.length * product_bar;
        spring_span_adjoint(net, i, parameters[rest_length] * product_bar * rest.direction,
                            parameters_bar + net->body->rest);
        for (int end = 0; end < 2; end++) {
            const int vertex = spring_ends(net, i)[end];
            parameters_bar[property_place(net, SPRING_MASS, vertex)] -=
                bar.give * give_factor(net, context->substep) * vertex_degree(net, vertex) /
                (masses[vertex] * masses[vertex]);
        }
    }
}

void spring_system_prepare_adjoint(const spring_pass *pass, const adjoint_context *context)
{
    const spring_model *model = pass->system->model;
    for (int b = 0; b < model->set.body_count; b++) {
        const network *net = &model->networks[b];
        const double *masses_bar = pass->vertices.masses + net->body->first;
        derive_springs_adjoint(net, pass->system->vertices.masses + net->body->first, context,
                               pass->rooms[b].springs);
        for (int i = 0; i < net->body->count; i++)
            context->bar.of[PB_PARAMETER][property_place(net, SPRING_MASS, i)] += masses_bar[i];
    }
}
