// Particles against another solver's particles.
#include "src/coupling/pairs/finder.h"

static bool touch_cloud(pair_finder *f, int seeker)
{
    const pair_search *search = f->search;
    const member_point *own = &f->seekers[seeker];
    cloud_view cloud = {search->distance, cloud_width(search->target), .offsets = f->vectors};
    for (int k = f->firsts[seeker]; k >= 0; k = f->candidates.nexts[k]) {
        const member_point *particle = &f->particles[f->candidates.items[k]];
        const vec3 offset = own->position - particle->position;
        if (!(vec3_dot(offset, offset) < f->reach * f->reach)) continue;
        f->foot[cloud.count] = *particle;
        f->vectors[cloud.count++] = offset;
    }
    const pair_touch found = cloud_touch(&cloud, f->numbers);
    return !(found.distance < search->distance + search->band) ||
           contact_enter(&f->builder, search, own, found,
                         (contact_foot){f->foot, f->numbers, cloud.count});
}

bool seek_cloud(pair_finder *f)
{
    for (int j = 0; j < f->particle_count; j++) {
        const extent box = {f->particles[j].position, f->particles[j].position};
        if (!extents_meet(box, f->bins.reached)) continue;
        const int hits = point_bins_near(&f->bins, &box, f->hits);
        if (!has_candidate_room(f, hits)) return false;
        const candidate_list list = f->candidates;
        for (int k = 0; k < hits; k++) {
            list.items[list.count + k] = j;
            list.nexts[list.count + k] = f->firsts[f->hits[k]];
            f->firsts[f->hits[k]] = list.count + k;
        }
        f->candidates.count += hits;
    }
    for (int p = 0; p < f->seeker_count; p++)
        if (f->firsts[p] >= 0 && !touch_cloud(f, p)) return false;
    return true;
}
