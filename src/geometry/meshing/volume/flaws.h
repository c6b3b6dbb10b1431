// What the improvement of a mesh lowers: the sum of the cubed distortions of its tetrahedra and the
// weighted misfits of its caps.
//
// The distortion is sum_k |grad phi_k|^2 max(mean squared edge, 0.85) / 6, over the linear basis
// functions, with lengths in spacings. It is 1 for a regular tetrahedron, and grows as one gets
// flat, small or too long. The sum is that of the inverse squared heights, so it bounds both the
// dihedral angles and the highest frequency.
//
// The misfit is a triangle's area times e^2 / (e + 0.1). Here e = |n - n_s|^2 + (2 d)^2, and n_s is
// the normal of the surface over its centre, at the distance d. It is large where a triangle cuts
// across a crease, and slight where the surface is only curved.
#ifndef GEOMETRY_MESHING_VOLUME_FLAWS_H
#define GEOMETRY_MESHING_VOLUME_FLAWS_H

#include "src/geometry/meshing/volume/working_mesh.h"

// Sets the flaws and the feet of all cells.
void flaws_measure(working_mesh *w);

// Sets those of an edit's cells, and its gain. False if that is not above `least_gain`.
bool flaws_weigh(const working_mesh *w, double least_gain, working_edit *edit);

// Moves an edit's apex to where its tetrahedra are less distorted, at right angles to the site's
// bars. False if there is little to gain.
bool flaws_relax(const working_mesh *w, const surface_site *site, working_edit *edit);

#endif
