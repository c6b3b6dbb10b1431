// pb_replay: a page that is one replay.
#include <stdlib.h>
#include <string.h>

#include "src/io/staged_file.h"
#include "src/jobs/report/motion.h"
#include "src/jobs/report/page.h"

struct pb_replay {
    char *html;
};

// Each motion starts with its own size, which is also the distance to the next.
static pb_status read_motions(const pb_model *model, const pb_replay_options *options,
                              pb_motion *motions, pb_error *error)
{
    const char *next = (const char *)options->motions;
    for (size_t i = 0; i < options->motion_count; i++) {
        pb_status status = options_read(&motions[i], sizeof *motions, next, error);
        if (status == PB_OK) status = motion_check(model, &motions[i], error);
        if (status != PB_OK && options->motion_count > 1) error_prefix(error, "motion %zu: ", i);
        TRY(status);
        next += options->motions->size;
    }
    return PB_OK;
}

static pb_status make_html(const pb_model *model, const pb_replay_options *given, arena *memory,
                           char **html, pb_error *error)
{
    pb_replay_options options;
    TRY(check_handle(model, "model", error));
    TRY(options_read(&options, sizeof options, given, error));
    if (!options.motions || !options.motion_count)
        return error_set(error, PB_ERROR_ARGUMENT, "a replay needs a motion");
    pb_motion *motions = ARENA_ARRAY(memory, pb_motion, options.motion_count);
    if (!motions) return error_no_memory(error);
    TRY(read_motions(model, &options, motions, error));
    page *p = page_new(NULL, options.title ? options.title : pb_model_name(model), NULL);
    page_add_replay(p, model, motions, options.motion_count);
    const char *written = page_html(p, error);
    *html = written ? strdup(written) : NULL;
    page_free(p);
    return written && !*html ? error_no_memory(error) : PB_OK;
}

pb_replay *pb_replay_new(const pb_model *model, const pb_replay_options *options, pb_error *error)
{
    pb_replay *replay = calloc(1, sizeof *replay);
    if (!replay) {
        (void)error_no_memory(error);
        return NULL;
    }
    arena memory = {0};
    (void)make_html(model, options, &memory, &replay->html, error);
    arena_free(&memory);
    if (replay->html) return replay;
    free(replay);
    return NULL;
}

void pb_replay_free(pb_replay *replay)
{
    if (replay) free(replay->html);
    free(replay);
}

const char *pb_replay_html(const pb_replay *replay)
{
    return replay->html;
}

pb_status pb_replay_save(const pb_replay *replay, const char *path, pb_error *error)
{
    TRY(check_handle(replay, "replay", error));
    TRY(check_handle(path, "path", error));
    staged_file file;
    TRY(staged_file_open(&file, path, error));
    (void)fputs(replay->html, file.stream);
    return staged_file_commit(&file, error);
}
