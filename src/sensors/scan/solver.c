#include "src/sensors/scan/solver.h"

#include "src/base/declare.h"
#include "src/base/parallel.h"
#include "src/rigid/ghost.h"
#include "src/rigid/solver.h"
#include "src/sensors/scan/view.h"

enum { FEWEST_SHARED_BUNDLES = 64 };

static ray_bundle bundle_of(const scanner_description *written, int number)
{
    const int first = BUNDLE_RAYS * number, end = bundle_end(written, number);
    const ray middle = scanner_ray(written, (first + end) / 2);
    ray_bundle made = {middle.origin, vec3_normalize(middle.direction), .cosine = 1};
    for (int i = first; i < end; i++) {
        const ray own = scanner_ray(written, i);
        made.radius = larger(made.radius, vec3_norm(own.origin - made.apex));
        made.cosine = smaller(made.cosine, vec3_dot(vec3_normalize(own.direction), made.axis));
    }
    made.cosine = larger(made.cosine - 1e-12, -1);
    made.sine = sqrt(1 - made.cosine * made.cosine);
    return made;
}

static void declare_scanner(declaration *d, scanner *own)
{
    const scanner_description *written = own->description;
    const size_t rows = written->shape[0], columns = written->shape[1];
    d->prefix = written->origin.name;
    own->field = next_field(d);
    own->distances = declare_field(d, (field_plan){written->is_camera ? "depth" : "distance", "m",
                                                   PB_OUTPUT, .shape = {rows, columns}});
    own->points =
        declare_field(d, (field_plan){"points", "m", PB_OUTPUT,
                                      .shape = {rows, columns ? columns : 3, columns ? 3 : 0}});
}

static pb_status attach(const void *description, const void *observed, double timestep,
                        load_report *report, solver_model *model)
{
    (void)observed;
    (void)timestep;
    const scanner_list *list = description;
    if (list->count == 0) return PB_OK;
    scanner_set *set = ARENA_ARRAY(report->memory, scanner_set, 1);
    scanner *items = ARENA_ARRAY(report->memory, scanner, list->count);
    if (report->memory->failed) return error_no_memory(report->error);
    *set = (scanner_set){items, list->count};
    *model = (solver_model){.data = set};
    declaration d = {report->memory, .model = model};
    for (int s = 0; s < list->count; s++) {
        const scanner_description *written = &list->items[s];
        const int count = (written->ray_count + BUNDLE_RAYS - 1) / BUNDLE_RAYS;
        items[s] = (scanner){written, ARENA_ARRAY(report->memory, ray_bundle, count),
                             .bundle_count = count};
        for (int b = 0; items[s].bundles && b < count; b++)
            items[s].bundles[b] = bundle_of(written, b);
        declare_scanner(&d, &items[s]);
    }
    return declaration_end(&d) ? PB_OK : error_no_memory(report->error);
}

static void *instance_new(const void *data, double *parameters, arena *memory)
{
    (void)parameters;
    return arena_copy(memory, data, sizeof(scanner_set));
}

typedef struct {
    const scanner_view *view;
    double *distances, *points;
} scan;

static void cast_bundles(const void *context, int first, int end)
{
    const scan *job = context;
    for (int b = first; b < end; b++) {
        sighted_ray seen[BUNDLE_RAYS];
        const int count = view_cast_bundle(job->view, b, seen);
        for (int k = 0; k < count; k++) {
            const size_t i = (size_t)b * BUNDLE_RAYS + (size_t)k;
            job->distances[i] = seen[k].distance;
            vec3_store(job->points + 3 * i,
                       seen[k].ray.origin + seen[k].hit.distance * seen[k].ray.direction);
        }
    }
}

static pb_status outputs(const void *instance, const solver_context *context, const bool *wanted)
{
    const scanner_set *set = instance;
    posed_tree rigid;
    TRY(pose_rigid(context->observed, context->scratch, &rigid, context->error));
    for (const scanner *own = set->items; own < set->items + set->count; own++) {
        if (!wanted[own->field] && !wanted[own->field + 1]) continue;
        scanner_view view;
        TRY(view_compute(own, &rigid, context->also_observed, context->scratch, &view,
                         context->error));
        double *values = context->values.of[PB_OUTPUT];
        parallel_for(own->bundle_count < FEWEST_SHARED_BUNDLES ? 1 : context->threads,
                     own->bundle_count, cast_bundles,
                     &(scan){&view, values + own->distances, values + own->points});
    }
    return PB_OK;
}

const solver_type scanners_solver = {.attach = attach,
                                     .instance_new = instance_new,
                                     .outputs = outputs,
                                     .observes = &rigid_solver,
                                     .also_observes = &ghosts_solver};
