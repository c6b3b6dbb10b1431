#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>

#include "src/base/threads.h"
#include "src/io/asset/mesh.h"
#include "src/io/path.h"
#include "src/io/sources.h"

enum { MSH_HEADER = 16, POINT_LIMIT = 1 << 26 };

// ---- Files as assimp sees them: the checked contents, and for glTF the buffers beside them.

typedef struct {
    const asset_file *file;
    const char *name; // given to assimp, which chooses its reader by the extension
    bool has_buffers;
} file_system;

typedef struct {
    struct aiFile calls;
    file_text contents;
    size_t offset;
} open_file;

static size_t on_read(struct aiFile *calls, char *to, size_t size, size_t count)
{
    open_file *file = (open_file *)calls;
    const size_t left = size ? (file->contents.length - file->offset) / size : 0;
    if (count > left) count = left;
    memcpy(to, file->contents.bytes + file->offset, size * count);
    file->offset += size * count;
    return count;
}

static size_t on_tell(struct aiFile *calls)
{
    return ((open_file *)calls)->offset;
}

static size_t on_size(struct aiFile *calls)
{
    return ((open_file *)calls)->contents.length;
}

static enum aiReturn on_seek(struct aiFile *calls, size_t offset, enum aiOrigin from)
{
    offset += from == aiOrigin_SET ? 0 : from == aiOrigin_CUR ? on_tell(calls) : on_size(calls);
    if (offset > on_size(calls)) return aiReturn_FAILURE;
    ((open_file *)calls)->offset = offset;
    return aiReturn_SUCCESS;
}

static struct aiFile *on_open(struct aiFileIO *calls, const char *name, const char *mode)
{
    (void)mode;
    const file_system *system = (const file_system *)calls->UserData;
    arena *memory = system->file->memory;
    open_file file = {.calls = {.ReadProc = on_read,
                                .TellProc = on_tell,
                                .FileSizeProc = on_size,
                                .SeekProc = on_seek},
                      .contents = system->file->contents};
    if (strcmp(name, system->name) != 0) {
        const char *path = path_beside(memory, system->file->path, name);
        if (!system->has_buffers || !path ||
            source_read(system->file->report, memory, path, &file.contents))
            return NULL;
    }
    return arena_copy(memory, &file, sizeof file);
}

static void on_close(struct aiFileIO *calls, struct aiFile *file)
{
    (void)calls, (void)file;
}

// Assimp's triangulation takes this on trust.
static bool has_sound_faces(const struct aiScene *scene)
{
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        const struct aiMesh *part = scene->mMeshes[m];
        for (unsigned i = 0; i < part->mNumFaces; i++) {
            const struct aiFace face = part->mFaces[i];
            if (!face.mNumIndices) return false;
            for (unsigned k = 0; k < face.mNumIndices; k++)
                if (!part->mVertices || face.mIndices[k] >= part->mNumVertices) return false;
        }
    }
    return true;
}

// The caller releases the scene, also after a failure.
static pb_status import(const asset_file *file, mesh_format format, bool wants_triangles,
                        const struct aiScene **scene)
{
    static const char *const names[] = {"mesh.stl",  "mesh.obj", "mesh.dae",
                                        "mesh.gltf", "mesh.glb", "mesh.ply"};
    file_system system = {file, names[format], format == MESH_GLTF || format == MESH_GLB};
    struct aiFileIO calls = {on_open, on_close, (char *)&system};
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_IGNORE_UP_DIRECTION, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    pb_status status = PB_OK;
    threads_lock(); // assimp keeps its last message in a global
    errno = 0;
    *scene = aiImportFileExWithProperties(system.name, 0, &calls, settings);
    if (*scene && !has_sound_faces(*scene))
        status = asset_error(file, "%s", "is damaged: a face lacks its vertices");
    else if (*scene && wants_triangles)
        *scene = aiApplyPostProcessing(*scene, aiProcess_Triangulate);
    const bool lacks_memory = file->memory->failed || (!*scene && errno == ENOMEM);
    if (!*scene) status = asset_error(file, "is not a readable mesh: %s", aiGetErrorString());
    threads_unlock();
    aiReleasePropertyStore(settings);
    return lacks_memory ? error_no_memory(file->report->error) : status;
}

// ---- From assimp's tree of nodes to one list of triangles.

typedef struct {
    mat3 linear;
    vec3 offset;
} affine_map;

static affine_map map_compose(affine_map outer, const struct aiMatrix4x4 *m)
{
    const mat3 inner = {vec3_make(m->a1, m->b1, m->c1), vec3_make(m->a2, m->b2, m->c2),
                        vec3_make(m->a3, m->b3, m->c3)};
    return (affine_map){mat3_multiply(outer.linear, inner),
                        outer.offset + mat3_apply(outer.linear, vec3_make(m->a4, m->b4, m->c4))};
}

// The turn that takes the axis that a DAE file calls up to z.
static mat3 upright_turn(const char *document)
{
    const char *up = strstr(document, "<up_axis>");
    up = up ? up + strcspn(up, "XYZ") : "Z";
    if (*up == 'Y') return (mat3){vec3_unit(0), vec3_unit(2), -vec3_unit(1)};
    if (*up == 'X') return (mat3){vec3_unit(2), -vec3_unit(0), -vec3_unit(1)};
    return MAT3_IDENTITY;
}

// DAE and glTF files hold their colours in linear light, and screens take them with a gamma of 2.2.
static uint32_t color_of(const struct aiScene *scene, const struct aiMesh *part)
{
    if (part->mMaterialIndex >= scene->mNumMaterials) return 0;
    const struct aiMaterial *material = scene->mMaterials[part->mMaterialIndex];
    struct aiString name = {0};
    struct aiColor4D diffuse;
    (void)aiGetMaterialString(material, AI_MATKEY_NAME, &name);
    if (strcmp(name.data, AI_DEFAULT_MATERIAL_NAME) == 0 ||
        aiGetMaterialColor(material, AI_MATKEY_COLOR_DIFFUSE, &diffuse) != aiReturn_SUCCESS)
        return 0;
    const double light[] = {diffuse.r, diffuse.g, diffuse.b};
    uint32_t color = 0;
    for (int i = 0; i < 3; i++)
        color = color << 8 | (uint32_t)lround(255 * pow(fmin(fmax(light[i], 0), 1), 1 / 2.2));
    const bool is_stand_in = name.length == 0 && color == 0xffffff; // for a glTF with no material
    return is_stand_in ? 0 : OPAQUE | color;
}

// Only counts while the mesh has no arrays. Every corner becomes a point of its own.
static void add_part(const struct aiMesh *part, affine_map map, uint32_t color, triangle_mesh *mesh)
{
    const bool is_mirrored = vec3_dot(vec3_cross(map.linear.x, map.linear.y), map.linear.z) < 0;
    for (unsigned i = 0; i < part->mNumFaces && mesh->point_count < POINT_LIMIT; i++) {
        const unsigned *corners = part->mFaces[i].mIndices;
        if (part->mFaces[i].mNumIndices != 3) continue;
        for (int k = 0; k < 3 && mesh->points; k++) {
            const struct aiVector3D v = part->mVertices[corners[is_mirrored ? 2 - k : k]];
            const int index = mesh->point_count + k;
            vec3_store(mesh->points + 3 * (size_t)index,
                       map.offset + mat3_apply(map.linear, vec3_make(v.x, v.y, v.z)));
            mesh->triangles[index] = index;
        }
        if (mesh->colors) mesh->colors[mesh->triangle_count] = color;
        mesh->point_count += 3;
        mesh->triangle_count++;
    }
}

static void add_node(const struct aiScene *scene, const struct aiNode *node, affine_map map,
                     triangle_mesh *mesh)
{
    if (!node) return;
    map = map_compose(map, &node->mTransformation);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= scene->mNumMeshes) continue;
        const struct aiMesh *part = scene->mMeshes[node->mMeshes[i]];
        add_part(part, map, mesh->colors ? color_of(scene, part) : 0, mesh);
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        add_node(scene, node->mChildren[i], map, mesh);
}

static pb_status make_mesh(const asset_file *file, size_t points, size_t triangles,
                           triangle_mesh *mesh)
{
    *mesh = (triangle_mesh){.points = ARENA_ARRAY(file->memory, double, 3 * points),
                            .triangles = ARENA_ARRAY(file->memory, int, 3 * triangles)};
    return mesh->points && mesh->triangles ? PB_OK : error_no_memory(file->report->error);
}

static pb_status flatten(const asset_file *file, const struct aiScene *scene, mesh_format format,
                         triangle_mesh *mesh)
{
    const mat3 turn = format == MESH_DAE ? upright_turn(file->contents.bytes) : MAT3_IDENTITY;
    const affine_map map = {turn, VEC3_ZERO};
    triangle_mesh counts = {0};
    add_node(scene, scene->mRootNode, map, &counts);
    if (!counts.triangle_count)
        return asset_error(file, "%s", "has no triangles: it is empty or truncated");
    if (counts.point_count >= POINT_LIMIT)
        return asset_error(file, "has more than %d triangles", POINT_LIMIT / 3);
    TRY(make_mesh(file, (size_t)counts.point_count, (size_t)counts.triangle_count, mesh));
    if (format == MESH_DAE || format == MESH_GLTF || format == MESH_GLB) {
        mesh->colors = ARENA_ARRAY(file->memory, uint32_t, counts.triangle_count);
        if (!mesh->colors) return error_no_memory(file->report->error);
    }
    add_node(scene, scene->mRootNode, map, mesh);
    return PB_OK;
}

// MuJoCo's own format: the counts of points, normals, texture points and triangles, then those.
static pb_status read_msh(const asset_file *file, triangle_mesh *mesh)
{
    TRY(asset_check_length(file, MSH_HEADER));
    if (memcmp(file->contents.bytes, "$MeshFormat", strlen("$MeshFormat")) == 0)
        return asset_error(file, "%s",
                           "is a Gmsh file, which has cells already: give it to a <mesh> in a body "
                           "such as a <fem>");
    const uint64_t points = asset_integer(file, 0), normals = asset_integer(file, 4);
    const uint64_t texture_points = asset_integer(file, 8), triangles = asset_integer(file, 12);
    const uint64_t faces_at = MSH_HEADER + 12 * (points + normals) + 8 * texture_points;
    TRY(asset_check_length(file, faces_at + 12 * triangles));
    TRY(make_mesh(file, points, triangles, mesh));
    mesh->point_count = (int)points;
    mesh->triangle_count = (int)triangles;
    for (size_t i = 0; i < 3 * points; i++) mesh->points[i] = asset_float(file, MSH_HEADER + 4 * i);
    for (size_t i = 0; i < 3 * triangles; i++)
        mesh->triangles[i] = (int)asset_integer(file, faces_at + 4 * i);
    return PB_OK;
}

pb_status mesh_read(asset_file *file, mesh_format format, triangle_mesh *mesh)
{
    TRY(asset_read(file));
    TRY(mesh_check_contents(file, format));
    if (format == MESH_MSH) return read_msh(file, mesh);
    const struct aiScene *scene = NULL;
    pb_status status = import(file, format, true, &scene);
    if (status == PB_OK) status = flatten(file, scene, format, mesh);
    aiReleaseImport(scene);
    return status;
}

// Assimp gives each corner of an OBJ file's faces a vertex of its own, so the file's are lost.
static pb_status gather_vertices(const asset_file *file, const struct aiScene *scene,
                                 mesh_format format, triangle_mesh *mesh)
{
    size_t count = 0;
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        const struct aiMesh *part = scene->mMeshes[m];
        if (format == MESH_OBJ && part->mNumFaces && part->mFaces[0].mNumIndices > 1)
            return asset_error(file, "%s", "has faces: give it as a <shape>, or leave them out");
        if (part->mVertices) count += part->mNumVertices;
    }
    if (count > POINT_LIMIT) return asset_error(file, "has more than %d points", POINT_LIMIT);
    TRY(make_mesh(file, count, 0, mesh));
    for (unsigned m = 0; m < scene->mNumMeshes; m++) {
        const struct aiVector3D *v = scene->mMeshes[m]->mVertices;
        for (unsigned i = 0; v && i < scene->mMeshes[m]->mNumVertices; i++)
            vec3_store(mesh->points + 3 * (size_t)mesh->point_count++,
                       vec3_make(v[i].x, v[i].y, v[i].z));
    }
    return PB_OK;
}

pb_status mesh_read_vertices(asset_file *file, mesh_format format, triangle_mesh *mesh)
{
    TRY(asset_read(file));
    TRY(mesh_check_contents(file, format));
    const struct aiScene *scene = NULL;
    pb_status status = import(file, format, false, &scene);
    if (status == PB_OK) status = gather_vertices(file, scene, format, mesh);
    aiReleaseImport(scene);
    return status;
}
