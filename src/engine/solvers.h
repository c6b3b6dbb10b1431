// Every solver, in the order in which a substep runs them. X(name) stands for `name_solver`, its
// adjoint `name_adjoint`, and the member `name` of scene_description. The coupler's parts follow
// the solvers that they join, then comes the coupler, and last those with no substep.
#ifndef ENGINE_SOLVERS_H
#define ENGINE_SOLVERS_H

#define MATTER_SOLVERS(X) X(rigid) X(mpm) X(fem) X(heat) X(spring) X(sph) X(pbd) X(smoke)
#define COUPLER_PARTS(X) X(hybrid) X(pairs) X(attachments) X(sap) X(ipc)
#define OBSERVERS(X) X(sensors) X(ghosts) X(targets) X(thermal) X(pads) X(scanners) X(signals)
#define SOLVERS(X) MATTER_SOLVERS(X) COUPLER_PARTS(X) X(coupling) X(forces) OBSERVERS(X)

#define SOLVER_NUMBER(name) SOLVER_##name,
enum { SOLVERS(SOLVER_NUMBER) SOLVER_COUNT, FIRST_PART = SOLVER_hybrid };

#endif
