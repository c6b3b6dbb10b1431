// Sums and differences of vectors of lanes.
#ifndef MATH_TRIPLE_SUMS_H
#define MATH_TRIPLE_SUMS_H

#include "src/math/tensor.h"

INLINED triple triple_add(triple a, triple b)
{
    return (triple){{a.at[0] + b.at[0], a.at[1] + b.at[1], a.at[2] + b.at[2]}};
}

INLINED triple triple_subtract(triple a, triple b)
{
    return (triple){{a.at[0] - b.at[0], a.at[1] - b.at[1], a.at[2] - b.at[2]}};
}

INLINED triple triple_negate(triple a)
{
    return (triple){{-a.at[0], -a.at[1], -a.at[2]}};
}

#endif
