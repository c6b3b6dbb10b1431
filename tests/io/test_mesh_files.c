// Files of cells: each format, what is repaired or refused, and what is written.
#include <stdio.h>
#include <unistd.h>
#include <zlib.h>

#include "src/geometry/meshing/lattice.h"
#include "src/io/meshes/meshes.h"
#include "tests/io/reading.h"

// Two tetrahedra on five vertices. The second is "hard", and the vertices 0 to 2 are a "wall".
static const double VERTICES[] = {0, 0, 0, 1.5, 0, 0, 0, 1, 0, 0, 0, 1, 1, 1, 1};
static const int CELLS[] = {0, 1, 2, 3, 1, 2, 3, 4};
#define POINTS "0 0 0\n1.5 0 0\n0 1 0\n0 0 1\n1 1 1\n"

#define NAMES "$PhysicalNames\n2\n2 1 \"wall\"\n3 1 \"hard\"\n$EndPhysicalNames\n"
#define OLD_GMSH(elements)                                                            \
    "$MeshFormat\n2.2 0 8\n$EndMeshFormat\n" NAMES "$Nodes\n5\n10 0 0 0\n7 1.5 0 0\n" \
    "300 0 1 0\n4 0 0 1\n5 1 1 1\n$EndNodes\n$Elements\n" elements "$EndElements\n"
#define LEGACY(rest) \
    "# vtk DataFile Version 4.2\n\nASCII\nDATASET UNSTRUCTURED_GRID\nPOINTS 5 float\n" POINTS rest
#define VTU(attributes, points, rest)                                                              \
    "<?xml version='1.0'?>\n<VTKFile type='UnstructuredGrid' " attributes "><UnstructuredGrid>\n"  \
    "<Piece NumberOfPoints='5' NumberOfCells='2'><Points>\n" points "</Points><Cells>"             \
    "<DataArray type='Int64' Name='connectivity' format='ascii'>0 1 2 3 1 2 3 4</DataArray>"       \
    "<DataArray type='Int32' Name='offsets' format='binary'>" offsets_of_##rest                    \
        "</DataArray>"                                                                             \
        "<DataArray type='UInt8' Name='types' format='ascii'>10 10</DataArray></Cells>"            \
        "<PointData><DataArray type='UInt8' Name='wall' format='ascii'>1 1 1 0 0</DataArray>"      \
        "</PointData><CellData><DataArray type='UInt8' Name='hard' format='ascii'>0 1</DataArray>" \
        "</CellData></Piece></UnstructuredGrid>"
// The numbers 4 and 8 after their length, in one piece or two; and deflated, after four lengths.
#define offsets_of_joined "CAAAAAQAAAAIAAAA"
#define offsets_of_parted "\n CAAAAA==BAAAAAgAAAA=\n"
#define offsets_of_packed "AQAAAAgAAAAAAAAADgAAAA==eJxjYWBg4ABiAABIAA0="
#define TEXT_POINTS "<DataArray type='Float32' format='ascii'>" POINTS "</DataArray>"

typedef struct {
    const char *path;
    char bytes[2048];
    size_t length;
    bool is_big_endian;
} sample;

static void put(sample *file, const char *text)
{
    memcpy(file->bytes + file->length, text, strlen(text));
    file->length += strlen(text);
}

// Each letter of `kinds` is a number: an int, a size of 8 bytes, or a double.
static void put_numbers(sample *file, const char *kinds, const double *numbers)
{
    for (; *kinds; kinds++, numbers++) {
        uint64_t bits = (uint64_t)*numbers;
        if (*kinds == 'd') memcpy(&bits, numbers, sizeof bits);
        for (int i = 0, size = *kinds == 'i' ? 4 : 8; i < size; i++)
            file->bytes[file->length++] =
                (char)(bits >> 8 * (file->is_big_endian ? size - 1 - i : i));
    }
}
#define PUT(file, kinds, ...) put_numbers(file, kinds, (double[]){__VA_ARGS__})
#define ALL_POINTS "ddddddddddddddd"

static sample text_sample(const char *path, const char *text)
{
    sample file = {.path = path};
    put(&file, text);
    return file;
}

static sample old_binary_gmsh(void)
{
    sample file = text_sample("old.msh", "$MeshFormat\n2.2 1 8\n");
    file.is_big_endian = true;
    PUT(&file, "i", 1);
    put(&file, "\n$EndMeshFormat\n" NAMES "$Nodes\n5\n");
    for (int v = 0; v < 5; v++) {
        PUT(&file, "i", 10 + v);
        put_numbers(&file, "ddd", VERTICES + 3 * v);
    }
    put(&file, "\n$EndNodes\n$Elements\n3\n");
    PUT(&file, "iiiiiiii", 2, 1, 1, 1, 1, 10, 11, 12);
    PUT(&file, "iiiiiiiiiiiiiii", 4, 2, 1, 2, 0, 10, 11, 12, 13, 3, 1, 11, 12, 13, 14);
    put(&file, "\n$EndElements\n");
    return file;
}

static sample binary_gmsh(void)
{
    sample file = text_sample("new.msh", "$MeshFormat\n4.1 1 8\n");
    PUT(&file, "i", 1);
    put(&file, "\n$EndMeshFormat\n" NAMES "$Entities\n");
    PUT(&file, "ssss", 0, 0, 1, 1);
    PUT(&file, "iddddddsis", 3, 0, 0, 0, 1, 1, 1, 1, 1, 0);
    PUT(&file, "iddddddsis", 2, 0, 0, 0, 1, 1, 1, 1, 1, 0);
    put(&file, "\n$EndEntities\n$Nodes\n");
    PUT(&file, "ssssiiissssss", 1, 5, 1, 5e9, 3, 1, 0, 5, 1, 2, 3, 4, 5e9);
    put_numbers(&file, ALL_POINTS, VERTICES);
    put(&file, "\n$EndNodes\n$Elements\n");
    PUT(&file, "ssssiiisssss", 3, 3, 1, 3, 2, 3, 2, 1, 1, 1, 2, 3);
    PUT(&file, "iiissssss", 3, 1, 4, 1, 2, 1, 2, 3, 4);
    PUT(&file, "iiissssss", 3, 2, 4, 1, 3, 2, 3, 4, 5e9);
    put(&file, "\n$EndElements\n");
    return file;
}

#define LEGACY_GROUPS                                                                             \
    "CELL_DATA 2\nFIELD f 1\nhard 1 2 unsigned_char\n0 1\nPOINT_DATA 5\nVECTORS u float\n" POINTS \
    "SCALARS wall unsigned_char\nLOOKUP_TABLE default\n1 1 1 0 0\n"

static sample binary_legacy(void)
{
    sample file = text_sample("new.vtk", "# vtk DataFile Version 5.1\ntitle\nBINARY\n"
                                         "DATASET UNSTRUCTURED_GRID\nPOINTS 5 double\n");
    file.is_big_endian = true;
    put_numbers(&file, ALL_POINTS, VERTICES);
    put(&file, "\nMETADATA\nINFORMATION 0\n\nCELLS 3 8\nOFFSETS vtktypeint64\n");
    PUT(&file, "sss", 0, 4, 8);
    put(&file, "\nCONNECTIVITY vtktypeint32\n");
    PUT(&file, "iiiiiiii", 0, 1, 2, 3, 1, 2, 3, 4);
    put(&file, "\nCELL_TYPES 2\n");
    PUT(&file, "ii", 10, 10);
    put(&file, "\nCELL_DATA 2\nFIELD f 1\nhard 1 2 unsigned_char\n");
    PUT(&file, "i", 1 << 16 | '\n' << 8 | '\n');
    put(&file, "POINT_DATA 5\nFIELD f 1\nwall 1 5 unsigned_char\n\1");
    PUT(&file, "i", 0x01010000);
    return file;
}

// Its points are in two blocks.
static sample compressed_vtu(void)
{
    sample file =
        text_sample("packed.vtu", VTU("compressor='vtkZLibDataCompressor'",
                                      "<DataArray type='Float64' format='appended' offset='0'/>",
                                      packed) "<AppendedData encoding='raw'>\n_");
    sample plain = {0};
    put_numbers(&plain, ALL_POINTS, VERTICES);
    Bytef *blocks = (Bytef *)file.bytes + file.length + 20;
    uLongf first = 200, second = 200;
    assert_int_equal(compress(blocks, &first, (Bytef *)plain.bytes, 64), Z_OK);
    assert_int_equal(compress(blocks + first, &second, (Bytef *)plain.bytes + 64, 56), Z_OK);
    PUT(&file, "iiiii", 2, 64, 56, (double)first, (double)second);
    file.length += first + second;
    return file;
}

enum { SAMPLE_COUNT = 9 };

static sample sample_numbered(int number)
{
    switch (number) {
    case 0: return old_binary_gmsh();
    case 1: return binary_gmsh();
    case 2: return binary_legacy();
    case 3: return compressed_vtu();
    case 4:
        return text_sample("old.msh", OLD_GMSH("3\n1 2 2 1 1 10 7 300\n2 4 0 10 7 300 4\n"
                                               "3 4 2 1 1 7 300 4 5\n") "$Note\n$x\n$EndNote\n");
    case 5:
        return text_sample(
            "new.MSH", "\xef\xbb\xbf$MeshFormat\r\n4.1 0 8\r\n$EndMeshFormat\r\n" NAMES
                       "$Entities\n0 0 1 1\n3 0 0 0 1 1 0 1 -1 0\n2 0 0 0 1 1 1 1 1 1 3\n"
                       "$EndEntities\n$Nodes\n2 5 1 9\n2 3 1 1\n9\n0 0 0 0.5 0.5\n3 2 0 4\n1\n2\n"
                       "3\n4\n1.5 0 0\n0 1 0\n0 0 1\n1 1 1\n$EndNodes\n$Elements\n3 3 1 3\n"
                       "2 3 2 1\n1 9 1 2\n3 1 4 1\n2 9 1 2 3\n3 2 4 1\n3 1 2 3 4\n$EndElements");
    case 6:
        return text_sample("old.vtk", LEGACY("CELLS 2 10\n4 0 1 2 3\n4 1 2 3 4\nCELL_TYPES 2\n"
                                             "10 10\n" LEGACY_GROUPS));
    case 7: return text_sample("a.vtu", VTU("", TEXT_POINTS, joined) "</VTKFile>");
    default: return text_sample("a.vtu", VTU("", TEXT_POINTS, parted) "</VTKFile>");
    }
}

static pb_status try_path(reading *last, const char *path, quadrilateral_rule rule, cell_mesh *mesh)
{
    last->report = (load_report){.memory = &last->memory, .error = &last->error};
    return cell_mesh_read(&(asset_file){&last->memory, &last->report, .path = path}, rule, mesh);
}

static cell_mesh mesh_at(reading *last, const char *path, quadrilateral_rule rule)
{
    cell_mesh mesh;
    if (try_path(last, path, rule, &mesh) != PB_OK) fail_msg("%s", last->error.message);
    return mesh;
}

static cell_mesh mesh_of(reading *last, const char *path, const char *contents)
{
    write_file(path, contents);
    return mesh_at(last, path, CUT_QUADRILATERALS);
}

static void assert_ints(const int *got, int count, const int *wanted, size_t wanted_count)
{
    assert_int_equal(count, wanted_count);
    if (count) assert_memory_equal(got, wanted, sizeof(int) * wanted_count);
}
#define assert_list(got, count, ...) \
    assert_ints(got, count, (int[]){__VA_ARGS__}, COUNT(((int[]){__VA_ARGS__})))

static mesh_group group_of(const cell_mesh *mesh, const char *name)
{
    for (int g = 0; g < mesh->group_count; g++)
        if (strcmp(mesh->groups[g].name, name) == 0) return mesh->groups[g];
    fail_msg("there is no group %s", name);
    return (mesh_group){0};
}

static void assert_two_tetrahedra(const cell_mesh *mesh, const char *wall, const char *hard)
{
    assert_int_equal(mesh->type, CELL_TETRAHEDRON);
    assert_int_equal(mesh->vertex_count, 5);
    assert_memory_equal(mesh->vertices, VERTICES, sizeof VERTICES);
    assert_ints(mesh->cells, 4 * mesh->cell_count, CELLS, COUNT(CELLS));
    const mesh_group side = group_of(mesh, wall), inside = group_of(mesh, hard);
    assert_list(side.vertices, side.vertex_count, 0, 1, 2);
    assert_int_equal(side.cell_count, 0);
    assert_list(inside.vertices, inside.vertex_count, 1, 2, 3, 4);
    assert_list(inside.cells, inside.cell_count, 1);
}

static void every_layout_gives_the_same_mesh_in_any_locale(void **state)
{
    reading *last = *state;
    use_decimal_comma(last);
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        const sample file = sample_numbered(i);
        write_bytes(file.path, file.bytes, file.length);
        const cell_mesh mesh = mesh_at(last, file.path, CUT_QUADRILATERALS);
        assert_two_tetrahedra(&mesh, "wall", "hard");
        assert_int_equal(last->report.warning_count, 0);
    }
}

// A file that is cut short either fails or has lost nothing but groups. Damage never crashes.
static void cut_and_damaged_files_do_no_harm(void **state)
{
    reading *last = *state;
    for (int i = 0; i < SAMPLE_COUNT; i++) {
        sample file = sample_numbered(i);
        for (size_t at = (size_t)i % 3; at < file.length; at += 3) {
            cell_mesh mesh;
            arena_clear(&last->memory);
            (void)unlink(file.path);
            write_bytes(file.path, file.bytes, at);
            if (try_path(last, file.path, CUT_QUADRILATERALS, &mesh) == PB_OK)
                assert_ints(mesh.cells, 4 * mesh.cell_count, CELLS, COUNT(CELLS));
            else
                assert_holds(last->error.message, file.path);
            const char own = file.bytes[at];
            file.bytes[at] = at % 2 ? '9' : '\x7f';
            (void)unlink(file.path);
            write_bytes(file.path, file.bytes, file.length);
            file.bytes[at] = own;
            if (try_path(last, file.path, CUT_QUADRILATERALS, &mesh) != PB_OK) continue;
            for (int k = 0; k < cell_corners(mesh.type) * mesh.cell_count; k++)
                assert_in_range(mesh.cells[k], 0, mesh.vertex_count - 1);
        }
    }
}

static void tetgen_counts_from_either_number(void **state)
{
    reading *last = *state;
    write_file("a.node", "# nodes\n5 3 1 1\n0 0 0 0 .5 4\n1 1.5D0 0 0 .5 4\n\n2 0 1 0 .5 4 # so\n"
                         "3 0 0 1 .5 0\n4 1 1 1 .5 0\n");
    cell_mesh mesh = mesh_of(last, "a.ele", "2 4 1\n0 0 1 2 3 1\n1 1 2 3 4 2.0\n");
    assert_two_tetrahedra(&mesh, "marker.4", "region.2");
    write_file("a.ele", "2 4 1\n1 1 2 3 4 1\n2 2 3 4 5 -2\n");
    write_file("a.face", "1 1\n1 3 2 1 7\n");
    mesh = mesh_of(last, "a.node", "5 3 0 0\n1 0 0 0\n2 1.5 0 0\n3 0 1 0\n4 0 0 1\n5 1 1 1");
    assert_two_tetrahedra(&mesh, "marker.7", "region.-2");

    write_file("b.node", "6 2 0 0\n1 0 0\n2 1 0\n3 2 0\n4 0 2\n5 0 1\n6 1 1\n");
    mesh = mesh_of(last, "b.ele", "1 6 0\n1 1 3 4 6 5 2\n");
    assert_warned_once(last, "b.ele:2: cells of higher order, from element 1 on, are taken by "
                             "their corners: 3 other vertices are left out, and later ones move");
    assert_list(mesh.cells, 3 * mesh.cell_count, 0, 1, 2);
    assert_values(mesh.vertices, 0, 0, 0, 2, 0, 0, 0, 2, 0);
}

#define SQUARE "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n"

static void obj_keeps_its_vertices_across_seams(void **state)
{
    reading *last = *state;
    cell_mesh mesh = mesh_of(last, "a.obj",
                             "o my sheet\n" SQUARE "vt 0 0\nvt 1 1\nvn 0 0 1\ng a b\nf 3/1/1 4/1/1 "
                             "\\\n1/1/1\ng b caf\xe9\nf -4/2 -3//1 -2 -2\ng hem\nl 1 4\n");
    assert_int_equal(last->report.warning_count, 0);
    assert_list(mesh.cells, 3 * mesh.cell_count, 2, 3, 0, 0, 1, 2);
    assert_int_equal(group_of(&mesh, "my sheet").cell_count, 2);
    assert_int_equal(group_of(&mesh, "b").cell_count, 2);
    const mesh_group second = group_of(&mesh, "caf\xc3\xa9"), hem = group_of(&mesh, "hem");
    assert_list(second.cells, second.cell_count, 1);
    assert_list(hem.vertices, hem.vertex_count, 0, 3);

    mesh = mesh_of(last, "a.obj", SQUARE "l 1 2 3\nl 3 4\n");
    assert_int_equal(mesh.type, CELL_SEGMENT);
    assert_list(mesh.cells, 2 * mesh.cell_count, 0, 1, 1, 2, 2, 3);
    write_file("a.obj", SQUARE "f 1 2 3 4\n");
    assert_int_equal(mesh_at(last, "a.obj", KEEP_QUADRILATERALS).type, CELL_QUADRILATERAL);
}

// A fan from any corner of this U would leave it. Its base has a corner in a straight line.
static void a_concave_polygon_is_tiled(void **state)
{
    const cell_mesh mesh =
        mesh_of(*state, "a.obj",
                "v 0 0 0\nv 1.5 0 0\nv 3 0 0\nv 3 0 3\nv 2 0 3\nv 2 0 1\nv 1 0 1\n"
                "v 1 0 3\nv 0 0 3\nf 1 2 3 4 5 6 7 8 9\n");
    assert_int_equal(mesh.cell_count, 7);
    double area = 0;
    for (int c = 0; c < mesh.cell_count; c++) {
        assert_true(cell_measure(&mesh, c) > 0.1);
        area += cell_measure(&mesh, c);
    }
    assert_values(&area, 7);
}

static void repairs_are_reported(void **state)
{
    reading *last = *state;
    cell_mesh mesh = mesh_of(last, "a.obj", SQUARE "f 1 3 4\n");
    assert_warned_once(last, "1 vertices that no cell uses are left out, from vertex 2 on, and");
    assert_list(mesh.cells, 3 * mesh.cell_count, 0, 1, 2);
    mesh = mesh_of(last, "a.obj", SQUARE "f 1 2 3\nf 1 3 4\ng back\nf 3 2 1\n");
    assert_warned_once(last, "a.obj:8: 1 cells repeat earlier ones and are left out");
    assert_list(mesh.groups[0].cells, mesh.groups[0].cell_count, 0);
    write_file("a.msh", OLD_GMSH("2\n8 2 0 10 7 5\n9 3 0 10 7 300 4\n"));
    assert_int_equal(mesh_at(last, "a.msh", KEEP_QUADRILATERALS).cell_count, 3);
    assert_warned_once(last, "a.msh:20: 1 cells with four or more corners are cut into triangles");
    mesh = mesh_of(last, "a.msh",
                   OLD_GMSH("3\n1 4 1 2 10 7 300 4\n2 4 1 1 7 300 4 5\n3 4 1 2 7 300 4 5\n"));
    assert_int_equal(last->report.warning_count, 0); // that is one element in two groups
    assert_int_equal(group_of(&mesh, "volume.2").cell_count, 2);
}

static void faults_are_named(void **state)
{
    static const char *const cases[][3] = {
        {"a.msh", OLD_GMSH("1\n6 4 0 10 7 300 99\n"), "line 19: has element 6 with node 99"},
        {"a.msh", OLD_GMSH("1\n6 5 0 1 2 3 4 5 6 7 8\n"), "line 19: has element 6 as a hexahedron"},
        {"a.msh", OLD_GMSH("1\n6 4 0 10 7 7 4\n"), "line 19: has element 6 with vertex 7 twice"},
        {"a.msh", OLD_GMSH("99999999999\n"), "promises 99999999999 items in $Elements"},
        {"a.msh", OLD_GMSH("1\n1 15 0 4\n2 15 0 5\n"), "has more in $Elements than it promises"},
        {"a.msh", OLD_GMSH("1\n1 15 0 4\n"), "has 5 vertices, but no cells"},
        {"a.msh", "$MeshFormat\n4 0 8\n", "has the version \"4\": save it as 4.1 or 2.2"},
        {"a.vtk", LEGACY("CELLS 1 5\n4 0 1 2 5\nCELL_TYPES 1\n10"), "element 0 with vertex 5, but"},
        {"a.vtk", LEGACY("CELLS 1 4\n3 0 1 2\nCELL_TYPES 1\n10"),
         "3 vertices, where its type has 4"},
        {"a.vtk", LEGACY("CELLS 1 6\n5 0 1 2 3 4\nCELL_TYPES 1\n14"), "element 0 as a pyramid"},
        {"a.vtk", LEGACY("CELLS 1 5\n4 0 1 2 3\n"), "it lacks CELL_TYPES"},
        {"a.vtu", VTU("compressor='vtkLZ4DataCompressor'", "", joined) "</VTKFile>", "with zlib"},
        {"a.vtu", VTU("", "", joined) "</VTKFile>", "lacks the points"},
        {"a.vtu", VTU("", TEXT_POINTS, joined), "has malformed XML"},
        {"a.obj", SQUARE "f 1 2 5\n", "line 5: has element 1 with vertex 5, but only 4 vertices"},
        {"a.obj", SQUARE "f 0 1 2\n", "they count from 1"},
        {"a.obj", SQUARE "f 1 2\n", "line 5: has element 1 with only 2 vertices"},
        {"a.obj", "v 0 0,5 0\n", "line 1: has \"0,5\" where a vertex should have a number: write"},
        {"a.obj", "\nv 0 nan 0\n", "line 2: has a coordinate that is not finite"},
        {"a.obj", "v 0 0\nv 1 1\n", "line 1: has too few numbers for a vertex"},
        {"b.node", "3 2 0 0\n1 0 0\n2 1 0\n", "is truncated"},
        {"b.node", "3 2 0 0\n1 0 0\n2 1 0\n3 0 1\n", "\"b.ele\" cannot be read"},
        {"b.ele", "1 3 0\n1 0 1 2\n",
         "line 2: has element 1 with node 0, but the nodes are 1 to 3"},
        {"a.stl", "solid", "is not a file of cells"}};
    reading *last = *state;
    for (size_t i = 0; i < COUNT(cases); i++) {
        cell_mesh mesh;
        write_file(cases[i][0], cases[i][1]);
        assert_int_not_equal(try_path(last, cases[i][0], CUT_QUADRILATERALS, &mesh), PB_OK);
        assert_holds(last->error.message, cases[i][2]);
    }
}

static void assert_same_mesh(const cell_mesh *got, const cell_mesh *wanted)
{
    assert_int_equal(got->type, wanted->type);
    assert_int_equal(got->vertex_count, wanted->vertex_count);
    assert_memory_equal(got->vertices, wanted->vertices, 3 * sizeof(double) * got->vertex_count);
    const int width = cell_corners(got->type);
    assert_ints(got->cells, width * got->cell_count, wanted->cells, width * wanted->cell_count);
    assert_int_equal(got->group_count, wanted->group_count);
    for (const mesh_group *own = wanted->groups; own < wanted->groups + wanted->group_count;
         own++) {
        const mesh_group read = group_of(got, own->name);
        assert_ints(read.vertices, read.vertex_count, own->vertices, own->vertex_count);
        assert_ints(read.cells, read.cell_count, own->cells, own->cell_count);
    }
}

static void what_is_written_reads_back(void **state)
{
    static const char *const paths[] = {"a.msh", "a.vtu", "a.obj"};
    reading *last = *state;
    use_decimal_comma(last);
    for (cell_type type = CELL_SEGMENT; type <= CELL_TETRAHEDRON; type++) {
        const lattice box = {type,
                             {3, type > CELL_SEGMENT ? 2 : 0, type == CELL_TETRAHEDRON ? 2 : 0},
                             .upper = {1, 0.7, 0.1}};
        cell_mesh mesh;
        assert_int_equal(lattice_mesh(&box, &last->memory, &mesh, NULL), PB_OK);
        int all[64];
        for (int v = 0; v < mesh.vertex_count; v++) all[v] = v;
        mesh.groups[0] = (mesh_group){"<\xc3\xa9&>", all, mesh.vertex_count, all + 1, 2};
        mesh.groups[1] = (mesh_group){"shared", all, mesh.vertex_count, all, 2};
        for (size_t i = 0; i < COUNT(paths); i++) {
            assert_int_equal(cell_mesh_write(&mesh, paths[i], NULL), PB_OK);
            const cell_mesh read = mesh_at(last, paths[i], KEEP_QUADRILATERALS);
            assert_int_equal(last->report.warning_count, 0);
            if (type == CELL_TETRAHEDRON && i == 2)
                assert_int_equal(read.cell_count, 4 * (6 + 6 + 4));
            else
                assert_same_mesh(&read, &mesh);
        }
        assert_int_equal(cell_mesh_write(&mesh, "a.stl", NULL), PB_ERROR_ARGUMENT);
        assert_int_equal(cell_mesh_write(&mesh, "none/a.msh", NULL), PB_ERROR_FILE);
    }
}

static void many_groups_take_little_room(void **state)
{
    enum { EDGES = 300 };
    reading *last = *state;
    cell_mesh mesh;
    const lattice line = {CELL_SEGMENT, {10 * EDGES}, .upper = {1}};
    assert_int_equal(lattice_mesh(&line, &last->memory, &mesh, NULL), PB_OK);
    mesh_group groups[EDGES];
    for (int g = 0; g < EDGES; g++)
        groups[g] = (mesh_group){arena_format(&last->memory, "edge%d", g), mesh.cells + 20 * g,
                                 .vertex_count = 2};
    mesh.groups = groups;
    mesh.group_count = EDGES;
    assert_int_equal(cell_mesh_write(&mesh, "a.vtu", NULL), PB_OK);
    const cell_mesh read = mesh_at(last, "a.vtu", CUT_QUADRILATERALS);
    assert_same_mesh(&read, &mesh);
    file_text text;
    assert_int_equal(text_read_file(&last->memory, "a.vtu", &text), 0);
    assert_in_range(text.length, 1, 200000);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        READING_TEST(every_layout_gives_the_same_mesh_in_any_locale),
        READING_TEST(cut_and_damaged_files_do_no_harm),
        READING_TEST(tetgen_counts_from_either_number),
        READING_TEST(obj_keeps_its_vertices_across_seams),
        READING_TEST(a_concave_polygon_is_tiled),
        READING_TEST(repairs_are_reported),
        READING_TEST(faults_are_named),
        READING_TEST(what_is_written_reads_back),
        READING_TEST(many_groups_take_little_room),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
