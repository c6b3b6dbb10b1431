#include "src/fem/solid/law.h"

#include "src/math/semidefinite.h"

void solid_law_respond(solid_batch *batch)
{
    for (int k = 0; k < batch->count; k++) {
        const law_group group = element_law_group(batch, k);
        tensor piola;
        law_stress(&group, &piola);
        batch->stress[k] = tensor_scale(batch->weight[k], &piola);
    }
}

// A planar element's F changes in no row or column of the normal.
static bool is_held(int plane, int entry)
{
    return entry / 3 == plane || entry % 3 == plane;
}

void solid_law_stiffness(const solid_batch *batch, int k, bool is_clamped, law_stiffness *result)
{
    const law_group group = element_law_group(batch, k);
    const int plane = batch->layout->plane;
    for (int lane = 0; lane < LANES; lane++) {
        double tangent[9][9];
        law_tangent(&group, lane, tangent);
        for (int i = 0; i < 9; i++)
            for (int j = 0; is_held(plane, i) && j < 9; j++) tangent[i][j] = tangent[j][i] = 0;
        if (is_clamped) make_semidefinite(tangent);
        for (int i = 0; i < 9; i++)
            for (int j = 0; j < 9; j++)
                result->at[i][j][lane] = (real)(batch->weight[k][lane] * tangent[i][j]);
    }
}

tensor solid_law_block(const law_stiffness *stiffness, triple a, triple b, tensor block)
{
    for (int row = 0; row < 9; row++)
        for (int column = 0; column < 9; column++)
            block.at[row / 3][column / 3] +=
                stiffness->at[row][column] * a.at[row % 3] * b.at[column % 3];
    return block;
}

lanes solid_law_stiffening(const solid_batch *batch, int k)
{
    const law_group group = element_law_group(batch, k);
    lanes factors = LANES_ZERO;
    for (int lane = 0; lane < LANES; lane++)
        factors[lane] =
            (real)law_stiffening(group.law, group.items[lane], group.lambda[lane], group.mu[lane]);
    return factors;
}
