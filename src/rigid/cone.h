// The elliptic friction cone. Its friction rows are scaled so that the cone is circular, with slope
// mu, and all rows have one weight D. With N the first row's y and T the length of the others':
//   N >= mu T      apart: no force
//   mu N + T <= 0  stuck: force = -D y
//   otherwise      sliding: the cost is D (N - mu T)^2 / (2 (1 + mu^2))
// It takes one block, or two for six rows.
#ifndef RIGID_CONE_H
#define RIGID_CONE_H

#include <math.h>

#include "src/rigid/block.h"

enum { MOST_CONE_BLOCKS = 2 };

#define CONE_NORMAL ((wide){1, 0, 0, 0})
#define CONE_TANGENTS ((wide){0, 1, 1, 1})

// Writes MOST_CONE_BLOCKS responses. When it slides, the first lane's stiffness is D / (1 + mu^2),
// and the others' is that across the slip.
static inline void cone_respond(const row_block *cone, const wide *y, block_force *responses)
{
    const wide zero = wide_splat(0);
    const wide tangents[MOST_CONE_BLOCKS] = {y[0] * CONE_TANGENTS,
                                             cone->cone_length > 1 ? y[1] : zero};
    const double mu = cone->cone_slope, normal = y[0][0];
    const double speed = sqrt(wide_sum(tangents[0] * tangents[0] + tangents[1] * tangents[1]));
    if (normal >= mu * speed) {
        responses[0] = responses[1] = (block_force){zero, zero, zero};
    } else if (mu * normal + speed <= 0) {
        const wide later = cone->cone_length > 1 ? cone[1].weight : zero;
        responses[0] = (block_force){-cone->weight * y[0], cone->weight, zero};
        responses[1] = (block_force){-later * tangents[1], later, zero};
    } else {
        const double weight = cone->weight[0] / (1 + mu * mu), inverse = 1 / speed;
        const double push = weight * (mu * speed - normal), across = push * mu * inverse;
        for (int b = 0; b < MOST_CONE_BLOCKS; b++)
            responses[b] =
                (block_force){-across * tangents[b], wide_splat(across), inverse * tangents[b]};
        responses->force += push * CONE_NORMAL;
        responses->stiffness = wide_scale_add(weight, CONE_NORMAL, across * CONE_TANGENTS);
    }
}

// x = -(d force / dy) x, over `length` blocks. With no slip it is each row's stiffness alone, so
// this serves every kind of block.
static inline void cone_stiffen(const block_force *responses, int length, double mu, wide *x)
{
    wide along = responses->slip * x[0];
    if (length > 1) along = wide_multiply_add(responses[1].slip, x[1], along);
    const double slip = wide_sum(along), weight = responses->stiffness[0];
    const double turned = -responses->stiffness[1] * slip - mu * weight * (x[0][0] - mu * slip);
    for (int b = 0; b < length && b < MOST_CONE_BLOCKS; b++)
        x[b] = wide_scale_add(turned, responses[b].slip, responses[b].stiffness * x[b]);
    x[0] = wide_scale_add(-weight * mu * slip, CONE_NORMAL, x[0]);
}

// y += scale J^T D x for a group of blocks, with D = -d force / dy. Uses up `x`.
static inline void group_accumulate_stiffened(double *y, double scale, const row_block *first,
                                              const block_force *responses, wide *x)
{
    cone_stiffen(responses, block_group_length(first), first->cone_slope, x);
    for (int b = 0; b < block_group_length(first); b++)
        block_accumulate(y, first + b, scale * x[b]);
}

#endif
