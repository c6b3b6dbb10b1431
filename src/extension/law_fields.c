#include "src/extension/law_fields.h"

law_fields law_declare(declaration *d, const law_description *given, const char *const *entity,
                       int item_count)
{
    if (!given) return (law_fields){0};
    law_fields fields = {given->material, .item_count = item_count};
    for (int p = 0; p < given->property_count; p++) {
        const law_property *own = &given->properties[p];
        const size_t width = (size_t)own->info.width;
        const size_t offset =
            declare_property(d, &own->info, entity, own->values, own->is_each ? item_count : 0);
        fields.varies |= own->is_each;
        for (size_t k = 0; k < width; k++) {
            fields.offsets[fields.width] = offset + k;
            fields.strides[fields.width++] = own->is_each ? width : 0;
        }
    }
    return fields;
}
