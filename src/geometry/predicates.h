// Exact signs (-1, 0 or 1) of the determinants that meshing in a plane rests on, for coordinates
// whose products neither overflow nor underflow. The method is Shewchuk's: the rounded value
// decides if it is beyond its error bound, and otherwise sums of doubles that do not overlap give
// the exact one.
#ifndef GEOMETRY_PREDICATES_H
#define GEOMETRY_PREDICATES_H

// That of (b - a) x (c - a): 1 if a, b, c turn counter-clockwise.
int orient2d(const double *a, const double *b, const double *c);

// 1 if d is inside the circle through a, b, c, which turn counter-clockwise.
int incircle(const double *a, const double *b, const double *c, const double *d);

#endif
