// From a body's parameters to one of its elements, or to a facet of its boundary.
#ifndef HEAT_GATHER_H
#define HEAT_GATHER_H

#include "src/heat/model.h"

static inline bool is_upwinded(const heat_body *body, const heat_element *e)
{
    return e->is_advected && body->description->is_stabilised;
}

static inline void element_gather(const heat_body *body, const double *parameters,
                                  const element_list *list, int index, heat_element *e)
{
    const int owner = owner_of(list, index), *nodes = nodes_of(list, index);
    const heat_property section = section_property(body);
    e->kind = list->kind;
    e->is_advected = body->is_advected && list->kind.type == body->elements->kind.type;
    gather_rest(list, index, parameters + body->rest, e->rest);
    for (int a = 0; e->is_advected && a < element_nodes(e->kind); a++)
        e->velocity[a] =
            vec3_load(parameters + property_offset(body, HEAT_VELOCITY, owner, nodes[a]));
    e->conductivity = parameters[property_offset(body, HEAT_CONDUCTIVITY, owner, 0)];
    e->capacity = parameters[property_offset(body, HEAT_CAPACITY, owner, 0)];
    e->section =
        has_property(body, section) ? parameters[property_offset(body, section, owner, 0)] : 1;
    e->delay = is_upwinded(body, e) ? element_delay(e) : 0;
}

#endif
