#include "adjoint/geometry/contact/collide.h"

#include "adjoint/geometry/contact/touch.h"

void collide_adjoint(const collider *first, const collider *second, const touch *found,
                     touch found_bar, collider_bar *first_bar, collider_bar *second_bar)
{
    if (touch_has_closed_form(first->type, second->type))
        touch_find_adjoint(first->type, &first->shape, second->type, &second->shape, found,
                           found_bar, &first_bar->shape, &second_bar->shape);
    else if (first->type == SHAPE_HEIGHT_FIELD)
        touch_terrain_adjoint(first, second, found, found_bar, first_bar, second_bar);
    else
        feature_touch_adjoint((const collider *[]){first, second}, found, found_bar,
                              (collider_bar *[]){first_bar, second_bar});
}
