#include <stdlib.h>

#include "src/io/staged_file.h"
#include "tools/cli/command.h"
#include "tools/cli/console.h"

enum { EXIT_JOB_FAILED = 1, EXIT_BAD_INPUT = 2 };

static const command *const commands[] = {&info_command, &run_command, &gradcheck_command,
                                          &optimize_command, &identify_command};
enum { COMMAND_COUNT = sizeof commands / sizeof(const command *) };

static void print_overview(FILE *stream)
{
    (void)fputs("usage: pullback COMMAND SCENE [FLAGS]\n\n"
                "Differentiable physics for a scene file (MJCF).\n\n",
                stream);
    for (int i = 0; i < COMMAND_COUNT; i++)
        (void)fprintf(stream, "  %-10s %s\n", commands[i]->name, commands[i]->summary);
    (void)fputs("\n`pullback COMMAND --help` lists a command's flags; `pullback --version` prints "
                "the version.\nExit status: 0 on success, 1 if the job failed, 2 for bad usage or "
                "input.\n",
                stream);
}

static void print_help(const command *chosen)
{
    printf("usage: pullback %s %s [FLAGS]\n\n%s\n\n", chosen->name,
           chosen->operand ? chosen->operand : "SCENE", chosen->description);
    arguments_print_flags(stdout, chosen->flags);
}

// Returns the exit status after a last write to standard output.
static int finish(pb_status status, pb_error *error, bool job_started)
{
    console_obey_signal();
    if (status == PB_OK && (fflush(stdout) != 0 || ferror(stdout)))
        status = write_failure(STANDARD_OUTPUT, error);
    console_obey_signal();
    if (status == PB_OK) return EXIT_SUCCESS;

    (void)fflush(stdout);
    const bool reader_left =
        status == PB_ERROR_FILE && ferror(stdout) && console_output_is_closed();
    if (!reader_left) console_message("error", error->message);
    if (status == PB_ERROR_MEMORY) return EXIT_JOB_FAILED;
    return job_started && status != PB_ERROR_ARGUMENT ? EXIT_JOB_FAILED : EXIT_BAD_INPUT;
}

static int dispatch(const command *chosen, int count, char **words)
{
    pb_error error = {0};
    scene loaded = {0};
    bool job_started = true;
    pb_status status =
        arguments_parse(&loaded.flags, chosen->flags, count, words, &loaded.memory, &error);
    if (status != PB_OK) {
        const pb_error cause = error;
        error_write(&error, status, "%.900s (see `pullback %s --help`)", cause.message,
                    chosen->name);
    } else if (argument_text(&loaded.flags, "--help")) {
        print_help(chosen);
    } else {
        if (!chosen->opens_scene) status = scene_open(&loaded, chosen->default_option, &error);
        job_started = status == PB_OK;
        console_catch_signals();
        if (job_started) status = chosen->run(&loaded, &error);
        console_end_progress();
    }
    scene_close(&loaded);
    return finish(status, &error, job_started);
}

int main(int count, char **words)
{
    if (count < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }
    for (int i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(words[1], commands[i]->name) == 0)
            return dispatch(commands[i], count - 2, words + 2);

    pb_error error = {0};
    pb_status status = PB_OK;
    if (strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0)
        print_overview(stdout);
    else if (strcmp(words[1], "--version") == 0)
        printf("pullback %s\n", pb_version());
    else
        status = error_set(&error, PB_ERROR_ARGUMENT,
                           "unknown command '%s' (see `pullback --help`)", words[1]);
    return finish(status, &error, true);
}
