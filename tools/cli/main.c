#include <stdlib.h>

#include "src/io/names.h"
#include "src/io/staged_file.h"
#include "tools/cli/command.h"
#include "tools/cli/console.h"
#include "tools/cli/ranks.h"

enum { EXIT_JOB_FAILED = 1, EXIT_BAD_INPUT = 2 };

static const command *const commands[] = {&info_command,     &run_command,      &gradcheck_command,
                                          &optimize_command, &identify_command, &mesh_command};
enum { COMMAND_COUNT = sizeof commands / sizeof(const command *) };

static const char *operand_of(const command *chosen)
{
    return chosen->operand ? chosen->operand : "SCENE";
}

static void print_overview(FILE *stream)
{
    (void)fputs("usage: pullback COMMAND FILE [FLAGS]\n\n"
                "Differentiable physics. A SCENE is an MJCF, URDF or pullback file.\n\n",
                stream);
    for (int i = 0; i < COMMAND_COUNT; i++)
        (void)fprintf(stream, "  %-9s %-6s  %s\n", commands[i]->name, operand_of(commands[i]),
                      commands[i]->summary);
    (void)fputs("\nExamples:\n"
                "  pullback info robot.urdf --floating\n"
                "  pullback run scene.xml --duration 5 --output motion.csv\n"
                "  pullback gradcheck scene.xml --steps 100\n"
                "  pullback optimize task.xml --report motion.html\n"
                "  pullback identify scene.xml --data trial*.csv --fit 'body_mass[trunk]'\n"
                "  pullback mesh part.stl --spacing 0.005 --output part.msh\n\n"
                "All but info and mesh take --report FILE.html, for a replay and plots.\n"
                "Ctrl-C ends optimize and identify with the best result so far, and under mpirun\n"
                "they share their work among the ranks.\n\n"
                "`pullback COMMAND --help` lists a command's flags; `pullback --version` prints\n"
                "the version. Exit status: 0 on success, 1 if the job failed, 2 for bad usage or\n"
                "input.\n",
                stream);
}

static pb_status refuse_command(const char *word, pb_error *error)
{
    suggestion nearest = {.given = word};
    for (int i = 0; i < COMMAND_COUNT; i++) suggest_name(&nearest, commands[i]->name);
    return error_set(error, PB_ERROR_ARGUMENT, "unknown command '%.200s'%s", word,
                     *nearest.advice ? nearest.advice : " (see `pullback --help`)");
}

static void print_help(const command *chosen)
{
    printf("usage: pullback %s %s [FLAGS]\n\n%s\n\n", chosen->name, operand_of(chosen),
           chosen->description);
    arguments_print_flags(stdout, chosen->flags);
}

// Returns the exit status after a last write to standard output.
static int finish(pb_status status, pb_error *error, bool job_started)
{
    if (status == PB_OK && !console_ends_by_signal() && (fflush(stdout) != 0 || ferror(stdout)))
        status = write_failure(STANDARD_OUTPUT, error);
    const bool is_jobs = status == PB_ERROR_MEMORY || (job_started && status != PB_ERROR_ARGUMENT);
    outcome end = {status == PB_OK ? EXIT_SUCCESS
                   : is_jobs       ? EXIT_JOB_FAILED
                                   : EXIT_BAD_INPUT,
                   *error};
    ranks_conclude(&end);
    if (end.exit_status && !console_ends_by_signal()) {
        (void)fflush(stdout);
        const bool reader_left =
            status == PB_ERROR_FILE && ferror(stdout) && console_output_is_closed();
        if (!reader_left) console_message("error", end.error.message);
    }
    ranks_close();
    console_obey_signal();
    return end.exit_status;
}

static pb_status parse(const command *chosen, int count, char **words, scene *loaded,
                       pb_error *error)
{
    const pb_status status = arguments_parse(&loaded->flags, chosen->flags, operand_of(chosen),
                                             count - 2, words + 2, &loaded->memory, error);
    if (status == PB_OK) return PB_OK;
    const pb_error cause = *error;
    return error_set(error, status, "%.900s (see `pullback %s --help`)", cause.message,
                     chosen->name);
}

static pb_status carry_out(const command *chosen, int count, char **words, scene *loaded,
                           bool *job_started, pb_error *error)
{
    TRY(parse(chosen, count, words, loaded, error));
    if (argument_text(&loaded->flags, "--help")) {
        print_help(chosen);
        return PB_OK;
    }
    if (!chosen->opens_scene) TRY(scene_open(loaded, chosen->default_option, error));
    *job_started = true;
    if (!chosen->catches_signals) console_catch_signals(loaded->team != NULL);
    const pb_status status = chosen->run(loaded, error);
    console_end_progress();
    // A name that could not be made printable has been left out.
    return status == PB_OK && loaded->memory.failed ? error_no_memory(error) : status;
}

static int dispatch(const command *chosen, launch place, int count, char **words)
{
    pb_error error = {0};
    scene loaded = {0};
    bool job_started = false;
    pb_status status = PB_OK;
    if (place.count > 1 && (chosen == &optimize_command || chosen == &identify_command))
        status = ranks_open(words, &loaded.team, &error);
    else if (place.count > 1)
        console_message("warning", "only optimize and identify share their work, so rank 0 runs "
                                   "this alone (with " MPI_SWITCH "=0 each rank runs its own)");
    // A launcher ends all ranks once one fails, perhaps before rank 0 has said why.
    if (place.rank > 0 && !loaded.team) return EXIT_SUCCESS;
    if (status == PB_OK) status = carry_out(chosen, count, words, &loaded, &job_started, &error);
    scene_close(&loaded);
    return finish(status, &error, job_started);
}

int main(int count, char **words)
{
    const launch place = launch_find();
    if (place.rank > 0) console_silence();
    for (int i = 0; i < COMMAND_COUNT && count > 1; i++)
        if (strcmp(words[1], commands[i]->name) == 0)
            return dispatch(commands[i], place, count, words);
    if (place.rank > 0) return EXIT_SUCCESS;
    if (count < 2) {
        print_overview(stderr);
        return EXIT_BAD_INPUT;
    }

    pb_error error = {0};
    pb_status status = PB_OK;
    if (strcmp(words[1], "--help") == 0 || strcmp(words[1], "-h") == 0)
        print_overview(stdout);
    else if (strcmp(words[1], "--version") == 0)
        printf("pullback %s\n", pb_version());
    else
        status = refuse_command(words[1], &error);
    return finish(status, &error, true);
}
