// Exact signs (-1, 0 or 1) of the determinants that meshing rests on, for coordinates whose
// products neither overflow nor underflow. The method is Shewchuk's: the rounded value decides if
// it is beyond its error bound, and otherwise sums of doubles that do not overlap give the exact
// one.
#ifndef GEOMETRY_PREDICATES_H
#define GEOMETRY_PREDICATES_H

// That of (b - a) x (c - a): 1 if a, b, c turn counter-clockwise.
int orient2d(const double *a, const double *b, const double *c);

// 1 if d is inside the circle through a, b, c, which turn counter-clockwise.
int incircle(const double *a, const double *b, const double *c, const double *d);

// That of (b - a) x (c - a) . (d - a).
int orient3d(const double *a, const double *b, const double *c, const double *d);

// 1 if e is inside the sphere through a, b, c, d, whose orient3d is 1.
int insphere(const double *a, const double *b, const double *c, const double *d, const double *e);

#endif
