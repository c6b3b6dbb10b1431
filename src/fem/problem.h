// An implicit or static substep of one body, as the least of a potential over the steps u:
//   Phi(u) = u . D u / 2 - b . u + Psi(x + u, x) + ties + contact.
// src/vertices/balance.h has D, b and the ties, src/fem/elements.h Psi, and src/fem/contact.h the
// rest.
#ifndef FEM_PROBLEM_H
#define FEM_PROBLEM_H

#include "src/fem/contact.h"
#include "src/fem/iterate.h"
#include "src/fem/system.h"
#include "src/vertices/balance.h"

typedef struct {
    const body_system *system;
    vertex_balance balance;
    const obstacle_set *obstacles;
    penalty_law law;
    element_state elements; // at `moved`
    vec3 *moved;            // x + u, for the last steps that were placed
} step_problem;

// False if there is no memory. `elements` has no positions yet.
bool problem_make(const body_system *system, vertex_balance balance, const obstacle_set *obstacles,
                  element_state elements, step_problem *problem);

void problem_place(const step_problem *problem, const vec3 *steps);

// Goes through the touches at some steps. Start one with the problem, the steps and zeros.
typedef struct {
    const step_problem *problem;
    const vec3 *steps;
    int next;
    int obstacle, vertex;
    const obstacle *target;
    vertex_touch touch;
} touch_walk;

bool walk_to_next_touch(touch_walk *walk);

// Fills all but the steps. `momenta` are -b, from balance_begin.
void problem_evaluate(const step_problem *problem, const vec3 *momenta, iterate *at);

// Writes d2Phi/du2 without ties and contact: exactly, or with the elements' parts made positive
// semidefinite.
void problem_assemble(const step_problem *problem, const vec3 *steps, bool is_clamped,
                      double *matrix);

static inline void add_vertex_block(const step_problem *problem, int vertex, mat3 block,
                                    double *matrix)
{
    const int entry = sparse_diagonal_entry(&problem->system->body->pattern, vertex);
    sparse_add_rows(matrix, entry, block.x, block.y, block.z);
}

// Adds the forces of contact to the carriers' loads.
void problem_load_carriers(const step_problem *problem, const vec3 *steps);

#endif
