// Where two geoms touch, heat crosses an area A through the resistance R = l1 / k1 + l2 / k2 of
// each unit of it. A is that of the hull of the contact points, and at least 2 pi r w sum(depth),
// which is the caps that they press in.
#ifndef SENSORS_THERMAL_PATCH_H
#define SENSORS_THERMAL_PATCH_H

#include "src/sensors/posed.h"
#include "src/sensors/thermal/model.h"

// A disc of area A on a half space has the resistance 1 / (4 k a), so l is this times sqrt(A).
#define HALF_SPACE_SHARE 0.44311346272637900682 // sqrt(pi) / 4

// A piece of the area, at middle + shares[0] (a - middle) + shares[1] (b - middle) for the contact
// points a and b. It lies in their triangle, or if they are the same it is that point's cap.
typedef struct {
    vec3 position;
    vec3 overlap; // [m] from there to the first geom's surface, and from the second's to there
    int a, b;
    double shares[2];
    double area; // [m^2]
} patch_site;

typedef struct {
    const contact *contacts; // of one pair of geoms
    int count;
    const thermal_part *parts[2];
    double *depths; // [m] within the margin, or 0
    double depth_sum;
    int *hull, hull_count; // contacts, in their order round it; none if there are under three
    int divisions;         // of a triangle, each way; even
    vec3 middle, middle_overlap, normal_sum, normal;
    double radius;          // [m] of curvature
    double hull_area, area; // [m^2]
    double excess;          // [m] the caps' area beyond the hull's, over the sum of depths
    double lengths[2];      // [m]
    double resistance;      // [m^2 K/W]
    patch_site *sites;
    int site_count;
} thermal_patch;

typedef struct {
    thermal_patch *items;
    int count;
} patch_list;

pb_status patches_find(const thermal_model *model, const double *parameters, const posed_tree *tree,
                       arena *scratch, patch_list *patches, pb_error *error);

static inline vec3 contact_overlap(const contact *c)
{
    return -c->point.distance / 2 * c->point.normal;
}

// Heat enters each part at its own surface, however far the two overlap.
static inline vec3 site_on_side(const patch_site *site, int side)
{
    return side ? site->position - site->overlap : site->position + site->overlap;
}

// A geom's radius is this times its size. Round geoms have their own; a box or mesh has half its
// mean side, which counts only if the other geom is not round either.
vec3 radius_weights(const rigid_description *scene, geom_pair geoms, int side);

// [m] half the cell's thickness along the normal is the length of this.
static inline vec3 cell_reach(const thermal_part *part, const posed_tree *tree, vec3 normal)
{
    return part->half_cell * mat3_apply_transposed(tree->placed.poses[part->body].rotation, normal);
}

// Twice the area, along the normal, of the triangle from the middle to two contact points.
static inline vec3 fan_triangle(const thermal_patch *patch, int a, int b)
{
    return vec3_cross(patch->contacts[a].point.position - patch->middle,
                      patch->contacts[b].point.position - patch->middle);
}

#endif
