// A contact's rows: the normal alone, or the edges of its friction pyramid.
//
// In the contact's axes the relative motion has six components: along the normal and the two
// tangents, then about them. Edge 2j, and 2j + 1, is component 0 plus, and minus, friction[j]
// times component j + 1. Four edges make a block.
#ifndef RIGID_CONTACT_ROWS_H
#define RIGID_CONTACT_ROWS_H

#include "src/rigid/block.h"
#include "src/rigid/collision.h"
#include "src/rigid/material.h"
#include "src/rigid/softness.h"

static inline int contact_block_count(int dimension)
{
    return dimension == 6 ? 3 : dimension == 4 ? 2 : 1;
}

// One in the lanes of a block that hold a row.
static inline wide edge_lanes(int dimension, int block)
{
    const int count = dimension == 1 ? 1 : 2 * (dimension - 1) - WIDE_LANES * block;
    return (wide){1, count > 1, count > 2, count > 3};
}

// The signs with which friction direction j enters its block, which is block j / 2.
static inline wide edge_signs(int j)
{
    return j % 2 ? (wide){0, 0, 1, -1} : (wide){1, -1, 0, 0};
}

// For the pyramid, R is 2 mu^2 (1 + mu^2) / impratio times the normal's.
typedef struct {
    softness given;
    double body_weights;
    double scale; // of the law's weight
} contact_softness;

static inline contact_softness contact_softness_of(const rigid_system *system, const contact *c,
                                                   material *m, int dimension)
{
    const geom_description *geoms = system->model->scene->geoms;
    const double weights = system->weights.bodies[geoms[c->geoms.first].body] +
                           system->weights.bodies[geoms[c->geoms.second].body];
    const double square = dimension == 1 ? 0 : m->friction[0] * m->friction[0];
    return (contact_softness){
        {m->solref, m->solimp, c->point.distance - m->margin, weights * (1 + square)},
        weights,
        dimension == 1 ? 1 : system->model->options.impratio / (2 * square)};
}

// Writes contact_block_count() blocks. Returns false if there is no memory.
bool contact_blocks(const rigid_system *system, const kinematics *placed, const double *qvel,
                    const contact *c, arena *memory, row_block *blocks);

#endif
