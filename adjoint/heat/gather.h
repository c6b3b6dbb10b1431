#ifndef ADJOINT_HEAT_GATHER_H
#define ADJOINT_HEAT_GATHER_H

#include "adjoint/heat/element.h"
#include "src/heat/gather.h"

static inline void gather_rest_adjoint(const element_list *list, int index, const vec3 *own_bar,
                                       double *rest_bar)
{
    for (int a = 0; a < element_nodes(list->kind); a++)
        vec3_add_to(rest_bar + 3 * (size_t)nodes_of(list, index)[a], own_bar[a]);
}

// It uses up `e_bar`.
static inline void element_gather_adjoint(const heat_body *body, const element_list *list,
                                          int index, const heat_element *e, heat_element *e_bar,
                                          double *parameters_bar)
{
    const int owner = owner_of(list, index), *nodes = nodes_of(list, index);
    const heat_property section = section_property(body);
    if (is_upwinded(body, e)) element_delay_adjoint(e, e_bar->delay, e_bar);
    if (has_property(body, section))
        parameters_bar[property_offset(body, section, owner, 0)] += e_bar->section;
    parameters_bar[property_offset(body, HEAT_CAPACITY, owner, 0)] += e_bar->capacity;
    parameters_bar[property_offset(body, HEAT_CONDUCTIVITY, owner, 0)] += e_bar->conductivity;
    for (int a = 0; e->is_advected && a < element_nodes(e->kind); a++)
        vec3_add_to(parameters_bar + property_offset(body, HEAT_VELOCITY, owner, nodes[a]),
                    e_bar->velocity[a]);
    gather_rest_adjoint(list, index, e_bar->rest, parameters_bar + body->rest);
}

#endif
