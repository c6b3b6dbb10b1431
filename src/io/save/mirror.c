// A saved scene needs its original on the disk. Where that never was, or has changed, it gets
// copies.
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "src/io/path.h"
#include "src/io/save/save.h"
#include "src/io/staged_file.h"
#include "src/io/urdf/robot.h"

enum { MOST_FOLDERS = 10000 };

typedef struct {
    arena *memory;
    const model_sources *sources;
    source_record *files; // by absolute, tidy paths
    size_t count;
    const char **packages; // the folders in which a URDF's packages were found
    size_t package_count;
    const char *main; // the original's path
    size_t shared;    // the length of the folder that holds all these, with its slash
} layout;

static const char *place_of(const layout *plan, const char *path)
{
    const char *reached = sources_on_disk(plan->sources, plan->memory, path);
    if (reached && *reached != '/') reached = arena_format(plan->memory, "/%s", reached);
    return path_tidy(plan->memory, reached);
}

static bool has_file(const layout *plan, const char *place)
{
    for (size_t i = 0; i < plan->count; i++)
        if (strcmp(plan->files[i].name, place) == 0) return true;
    return false;
}

// From "FILE\npackage://NAME/..." and the path that it led to; NULL for any other search.
static const char *package_folder(const layout *plan, const source_record *search)
{
    const char *name =
        package_of(strrchr(search->name, '\n') ? strrchr(search->name, '\n') + 1 : "");
    if (!name || *search->value.bytes != '/') return NULL;
    const char *within = name + strcspn(name, ")/");
    const size_t length = strlen(within + strspn(within, ")/")) + 1;
    if (search->value.length <= length) return NULL;
    const char *folder = arena_format(plan->memory, "%.*s", (int)(search->value.length - length),
                                      search->value.bytes);
    return folder ? place_of(plan, folder) : NULL;
}

static void add_package(layout *plan, const char *folder)
{
    for (size_t i = 0; folder && i < plan->package_count; i++)
        if (strcmp(plan->packages[i], folder) == 0) return;
    if (folder) plan->packages[plan->package_count++] = folder;
}

// A text takes the name of the saved scene, in the folder that anchored it.
static void add_text(layout *plan, const char *text, const char *name)
{
    for (; name; name = arena_format(plan->memory, "_%s", name)) {
        plan->main = path_beside(plan->memory, plan->main, name);
        if (!plan->main) return;
        if (has_file(plan, plan->main)) continue;
        plan->files[plan->count++] =
            (source_record){SOURCE_CONTENTS, plan->main, {(char *)text, strlen(text)}};
        return;
    }
}

static void share_with(layout *plan, const char *place)
{
    size_t same = 0;
    while (same < plan->shared && place[same] == plan->main[same]) same++;
    while (plan->main[same - 1] != '/') same--;
    plan->shared = same;
}

static bool lay_out(layout *plan, original_scene original, const char *beside)
{
    const model_sources *sources = plan->sources;
    plan->files = ARENA_ARRAY(plan->memory, source_record, sources->count + 1);
    plan->packages = ARENA_ARRAY(plan->memory, const char *, sources->count);
    plan->main = place_of(plan, original.path);
    for (size_t i = 0; i < sources->count && !plan->memory->failed; i++) {
        source_record record = sources->records[i];
        if (record.kind == SOURCE_SEARCH) add_package(plan, package_folder(plan, &record));
        if (record.kind != SOURCE_CONTENTS && record.kind != SOURCE_SPARE) continue;
        if (original.replaced && strcmp(record.name, original.replaced) == 0) continue;
        record.name = place_of(plan, record.name);
        if (record.name && !has_file(plan, record.name)) plan->files[plan->count++] = record;
    }
    if (original.options.text && !plan->memory->failed)
        add_text(plan, original.options.text, path_file_name(beside));
    if (plan->memory->failed) return false;
    plan->shared = strlen(plan->main);
    for (size_t i = 0; i < plan->count; i++) share_with(plan, plan->files[i].name);
    for (size_t i = 0; i < plan->package_count; i++) share_with(plan, plan->packages[i]);
    return true;
}

static char *copy_of(const layout *plan, const char *folder, const char *place)
{
    return arena_format(plan->memory, "%s/%s", folder, place + plan->shared);
}

// Whether the folder has other bytes where a copy belongs. An earlier scene may need them.
static bool is_taken(const layout *plan, const char *folder)
{
    arena scratch = {0};
    bool differs = false;
    for (size_t i = 0; i < plan->count && !differs; i++) {
        const char *path = copy_of(plan, folder, plan->files[i].name);
        file_text found;
        const int failure = path ? text_read_regular_file(&scratch, path, &found) : ENOENT;
        differs = failure ? failure != ENOENT : !texts_are_equal(found, plan->files[i].value);
        arena_clear(&scratch);
    }
    arena_free(&scratch);
    return differs;
}

static pb_status note_made(arena *memory, file_mirror *mirror, const char *path, pb_error *error)
{
    const char **made =
        arena_extend(memory, (void *)mirror->made, mirror->made_count, sizeof *made);
    const char *kept = arena_format(memory, "%s", path);
    if (!made || !kept) return error_no_memory(error);
    made[mirror->made_count++] = kept;
    mirror->made = made;
    return PB_OK;
}

static pb_status write_copy(const layout *plan, const char *folder, source_record file,
                            file_mirror *mirror, pb_error *error)
{
    char *path = copy_of(plan, folder, file.name);
    if (!path) return error_no_memory(error);
    if (path_exists(path)) return PB_OK;
    for (char *slash = path + strlen(folder); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        if (mkdir(path, 0777) == 0)
            TRY(note_made(plan->memory, mirror, path, error));
        else if (errno != EEXIST)
            return write_failure(path, error);
        *slash = '/';
    }
    TRY(note_made(plan->memory, mirror, path, error));
    staged_file copy;
    TRY(staged_file_open(&copy, path, error));
    (void)fwrite(file.value.bytes, 1, file.value.length, copy.stream);
    return staged_file_commit(&copy, error);
}

pb_status mirror_write(arena *memory, const pb_model *model, original_scene original,
                       const char *beside, file_mirror *mirror, pb_error *error)
{
    layout plan = {.memory = memory, .sources = sources_gather(memory, model)};
    const char *stem = path_stem(memory, beside);
    if (!plan.sources || !stem || !lay_out(&plan, original, beside)) return error_no_memory(error);
    const char *first = path_beside(memory, beside, arena_format(memory, "%s_files", stem));
    const char *folder = first;
    for (int number = 2; folder && is_taken(&plan, folder); number++) {
        if (number > MOST_FOLDERS)
            return error_set(error, PB_ERROR_FILE, "%s: cannot write: other files are there",
                             first);
        folder = arena_format(memory, "%s%d", first, number);
    }
    if (!folder) return error_no_memory(error);
    for (size_t i = 0; i < plan.count; i++)
        TRY(write_copy(&plan, folder, plan.files[i], mirror, error));

    const char *list = "";
    for (size_t i = 0; i < plan.package_count && list; i++) {
        const char *package = copy_of(&plan, folder, plan.packages[i]);
        list = package ? arena_format(memory, "%s:%s", list, package) : NULL;
    }
    mirror->original = original;
    mirror->original.path = copy_of(&plan, folder, plan.main);
    mirror->original.options.package_path = list;
    return memory->failed ? error_no_memory(error) : PB_OK;
}

void mirror_remove(const file_mirror *mirror)
{
    for (size_t i = mirror->made_count; i-- > 0;) (void)remove(mirror->made[i]);
}
