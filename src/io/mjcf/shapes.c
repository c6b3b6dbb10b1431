#include "src/io/mjcf/shapes.h"

#include "src/base/field.h"
#include "src/base/memory.h"
#include "src/io/asset/points.h"

static bool is_on_grid(const xml_element *element)
{
    return is_gridded(element) || (element->parent && is_gridded(element->parent));
}

const char *spacing_setters(const xml_element *element)
{
    return is_on_grid(element) ? "the <domain>'s cell and the spacing" : "the spacing";
}

void read_sampling(attributes *from, sampling *how)
{
    read_number(from, "spacing", &how->spacing);
    if (how->spacing < LEAST_LENGTH || how->spacing > MOST_LENGTH)
        attributes_fail(from, "spacing is %g: give the distance between particles, such as 0.01",
                        how->spacing);
    how->method = read_keyword(from, "sampling", SAMPLING_WORDS, (int)how->method);
    read_integer(from, "seed", &how->seed);
}

static pb_status read_solid(mjcf_reader *reader, attributes *from, region_part *part)
{
    if (xml_value(from->element, "size") || xml_value(from->element, "fromto"))
        attributes_fail(from, "a mesh takes neither size nor fromto: give scale and pos");
    triangle_mesh surface;
    TRY(mesh_surface(reader, from, &surface));
    solid_mesh *solid = ARENA_ARRAY(reader->scratch, solid_mesh, 1);
    const solid_mesh_status status =
        solid ? solid_mesh_build(surface.points, surface.point_count, surface.triangles,
                                 surface.triangle_count, reader->scratch, solid)
              : SOLID_MESH_NO_MEMORY;
    if (status == SOLID_MESH_NO_MEMORY) return error_no_memory(reader->report->error);
    const char *asset = xml_value(from->element, "mesh");
    const char *name = asset ? asset : xml_value(from->element, "file");
    if (status != SOLID_MESH_OK)
        return element_error(reader->report, from->element,
                             "the mesh \"%.200s\" encloses nothing, since it is flat or mostly "
                             "open: close its holes, or give a sheet a thickness",
                             name);
    part->form.solid = solid;
    part->form.shape.size = vec3_make(1, 1, 1);
    part->vertices = surface.points;
    part->vertex_count = surface.point_count;
    part->volume = solid->volume;
    if (solid->gap_count == 0) return PB_OK;
    return element_warning(reader->report, from->element,
                           "the mesh \"%.200s\" has %d open edges, and is filled as if its holes "
                           "were closed",
                           name, solid->gap_count);
}

static void read_primitive(attributes *from, placement *place, region_part *part)
{
    double size[3] = {0};
    if (xml_value(from->element, "mesh") || xml_value(from->element, "file"))
        attributes_fail(from, "a %s has no mesh: leave type out", shape_name(part->form.type));
    read_numbers(from, "size", 1, 3, size);
    read_fromto(from, place);
    settle_size(from, part->form.type, place, size);
    part->form.shape.size = vec3_load(size);
    part->volume = shape_measure(part->form.type, part->form.shape.size, false);
}

void read_shape(mjcf_reader *reader, attributes *from, pose frame, region_part *part)
{
    const bool has_mesh = xml_value(from->element, "mesh") || xml_value(from->element, "file");
    const int type = read_keyword(from, "type", "sphere capsule ellipsoid cylinder box mesh",
                                  has_mesh ? SHAPE_MESH - SHAPE_SPHERE : 0);
    *part = (region_part){.form.type = SHAPE_SPHERE + type};
    placement place = {.pose = POSE_IDENTITY};
    read_pose(reader, from, &place);
    if (part->form.type == SHAPE_MESH)
        from->status = read_solid(reader, from, part);
    else
        read_primitive(from, &place, part);
    if (from->status != PB_OK) return;
    frame = pose_compose(frame, place.pose);
    part->form.shape.position = frame.position;
    part->form.shape.axes = quat_to_mat3(frame.orientation);
    region_part_bound(part);
    if (!(vec3_norm(frame.position) + vec3_norm(part->upper - part->lower) < MOST_LENGTH))
        attributes_fail(from, "it is too large, or too far away: lengths are in metres");
}

void read_combined_shape(mjcf_reader *reader, attributes *from, pose frame, region_part *part)
{
    read_shape(reader, from, frame, part);
    part->combine = read_keyword(from, "combine", "add subtract intersect paint", COMBINE_ADD);
}

pb_status check_room(mjcf_reader *reader, const xml_element *element, const region_part *part,
                     double spacing)
{
    if (part->combine != COMBINE_ADD) return PB_OK;
    const vec3 extent = part->upper - part->lower;
    const double width = smaller(extent[0], smaller(extent[1], extent[2]));
    if (width < spacing / 2 || part->volume < pow(spacing, 3) / 2)
        return element_error(reader->report, element,
                             "it is too small for one particle, being %.3g m across at a spacing "
                             "of %.3g m: make it larger, or %s smaller",
                             width, spacing, spacing_setters(element));
    // Beyond this a double cannot tell the cells of the lattice apart.
    if (vec3_norm(part->form.shape.position) + vec3_norm(extent) < 1e12 * spacing) return PB_OK;
    return element_error(reader->report, element,
                         "it is too large or too far away for a spacing of %.3g m: widen that",
                         spacing);
}

static pb_status read_point_file(mjcf_reader *reader, const xml_element *element, const char *name,
                                 point_cloud *cloud)
{
    asset_file file = {.memory = reader->scratch,
                       .report = reader->report,
                       .element = element,
                       .path = locate_asset(reader, element, name)};
    if (!file.path) return error_no_memory(reader->report->error);
    point_list list;
    TRY(points_read(&file, &list));
    *cloud = (point_cloud){.points = list.points, .count = list.count};
    if (list.hole_count == 0) return PB_OK;
    return element_warning(reader->report, element,
                           "%d of the points in \"%s\" lack a finite number, and are left out",
                           list.hole_count, file.path);
}

void read_listed_points(mjcf_reader *reader, attributes *from, pose frame, point_cloud *cloud)
{
    *cloud = (point_cloud){0};
    const int numbers = read_many_numbers(from, reader->scratch, "pos", &cloud->points);
    const char *file = read_text(from, "file");
    const vec3 scale = read_scaling(from);
    if ((numbers == 0) == (!file || !*file))
        attributes_fail(from, "give it either pos, with three numbers for each point, or a file");
    if (numbers % 3)
        attributes_fail(from, "pos takes three numbers for each point, but has %d", numbers);
    cloud->count = numbers / 3;
    if (from->status == PB_OK && numbers == 0)
        from->status = read_point_file(reader, from->element, file, cloud);
    for (size_t p = 0; p < (size_t)cloud->count && from->status == PB_OK; p++) {
        const vec3 point = pose_apply(frame, scale * vec3_load(cloud->points + 3 * p));
        if (!(vec3_norm(point) < MOST_LENGTH))
            attributes_fail(from, "point %zu is too far away: lengths are in metres", p);
        vec3_store(cloud->points + 3 * p, point);
    }
}

pb_status check_particle_memory(mjcf_reader *reader, const xml_element *element, double own,
                                double total, double bytes, double spacing)
{
    const memory_room room = memory_available();
    const double most = smaller(room.bytes / bytes, MOST_PARTICLES);
    if (total <= most) return PB_OK;
    const double wider = 1.1 * spacing * cbrt(total / larger(most, 1));
    if (total > MOST_PARTICLES)
        return element_error(reader->report, element,
                             "it has about %.3g particles, and a solver may have %d in all: widen "
                             "the spacing to %.2g m, or make it smaller",
                             own, MOST_PARTICLES, wider);
    return element_error(reader->report, element,
                         "it has about %.3g particles, and the scene needs %.3g GB of memory, but "
                         "%s %.3g GB: widen the spacing to %.2g m%s, or make it smaller",
                         own, 1e-9 * total * bytes, room.limit, 1e-9 * room.bytes, wider,
                         is_on_grid(element) ? " (and the <domain>'s cell with it)" : "");
}

pb_status fill_shapes(mjcf_reader *reader, const xml_element *parent, region whole, sampling how,
                      point_cloud *cloud)
{
    if (cloud->volume > 0 && !sample_region(whole, how, reader->scratch, cloud))
        return error_no_memory(reader->report->error);
    if (cloud->count > 0) return PB_OK;
    return element_error(reader->report, parent,
                         "its shapes leave no room for a particle: each cuts only those before "
                         "it, so add one first and cut less, or make the spacing smaller");
}

typedef struct {
    region_part *parts;
    point_cloud *lists;
    int part_count, list_count;
} ingredients;

static pb_status read_ingredient(mjcf_reader *reader, const xml_element *element, double spacing,
                                 ingredients *all)
{
    attributes from = attributes_of(reader, element);
    if (xml_is(element, "points")) {
        point_cloud list;
        read_listed_points(reader, &from, POSE_IDENTITY, &list);
        TRY(attributes_end_leaf(&from));
        list.volume = list.count * pow(spacing, 3);
        APPEND_IN(reader, reader->scratch, all->lists, all->list_count, list);
    } else if (xml_is(element, "shape")) {
        region_part part;
        read_combined_shape(reader, &from, POSE_IDENTITY, &part);
        TRY(attributes_end_leaf(&from));
        TRY(check_room(reader, element, &part, spacing));
        APPEND_IN(reader, reader->scratch, all->parts, all->part_count, part);
    }
    return PB_OK;
}

static void append_cloud(point_cloud more, point_cloud *to)
{
    numbers_copy(to->points + 3 * (size_t)to->count, more.points, 3 * (size_t)more.count);
    to->count += more.count;
    to->volume += more.volume;
}

pb_status read_shape_points(mjcf_reader *reader, const xml_element *parent, sampling how,
                            point_cloud *cloud)
{
    enum { POINT_BYTES = 400 };
    ingredients all = {0};
    XML_EACH_CHILD (child, parent) TRY(read_ingredient(reader, child, how.spacing, &all));
    if (all.part_count + all.list_count == 0)
        return element_error(reader->report, parent, "it is empty: give it a <shape> or <points>");
    const region whole = {all.parts, all.part_count};
    point_cloud filled = {.volume = region_volume(whole)};
    size_t listed = 0;
    for (int i = 0; i < all.list_count; i++) listed += (size_t)all.lists[i].count;
    const double expected = filled.volume / pow(how.spacing, 3) + (double)listed;
    TRY(check_particle_memory(reader, parent, expected, expected, POINT_BYTES, how.spacing));
    if (all.part_count) TRY(fill_shapes(reader, parent, whole, how, &filled));
    *cloud = (point_cloud){
        .points = ARENA_ARRAY(reader->report->memory, double, 3 * (listed + (size_t)filled.count))};
    if (!cloud->points) return error_no_memory(reader->report->error);
    append_cloud(filled, cloud);
    for (int i = 0; i < all.list_count; i++) append_cloud(all.lists[i], cloud);
    return PB_OK;
}
