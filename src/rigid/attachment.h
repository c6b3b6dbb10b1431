// A frame that is fixed in a body: a site, or the anchor of an equality.
#ifndef RIGID_ATTACHMENT_H
#define RIGID_ATTACHMENT_H

#include "src/rigid/kinematics.h"

// Its numbers lie among the parameters, or among their cotangents.
typedef struct {
    int body;
    double *pos;
    double *quat; // NULL for the body's own axes
} attachment;

static inline attachment site_attachment(const rigid_model *model, const rigid_parameters *p,
                                         int site)
{
    return (attachment){model->scene->sites[site].body, p->site_pos + 3 * site,
                        p->site_quat + 4 * site};
}

static inline vec3 attachment_position(const kinematics *placed, attachment at)
{
    return pose_apply(&placed->poses[at.body], vec3_load(at.pos));
}

static inline mat3 attachment_rotation(const kinematics *placed, attachment at)
{
    const mat3 rotation = placed->poses[at.body].rotation;
    if (!at.quat) return rotation;
    return mat3_multiply(rotation, quat_to_mat3(quat_normalize(wide_load(at.quat))));
}

#endif
