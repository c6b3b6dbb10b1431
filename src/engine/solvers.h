// Every solver, in the order in which a substep runs them. X(name) stands for `name_solver`, its
// adjoint `name_adjoint`, and the member `name` of scene_description. Those with no state, and so
// no substep, come last.
#ifndef ENGINE_SOLVERS_H
#define ENGINE_SOLVERS_H

#define SOLVERS(X) X(rigid) X(mpm) X(forces) X(sensors) X(ghosts) X(targets)

#define SOLVER_NUMBER(name) SOLVER_##name,
enum { SOLVERS(SOLVER_NUMBER) SOLVER_COUNT };

#endif
