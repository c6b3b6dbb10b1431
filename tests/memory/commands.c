#include "tests/memory/commands.h"

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "tests/memory/requests.h"
#include "tests/support/testing.h"

// The linker gives the command's main() this name.
int __real_main(int count, char **words); // NOLINT(clang-diagnostic-reserved-identifier)

enum { MOST_WORDS = 32, LONGEST_WORD = 1024, MOST_PRINTED = 1 << 16 };

static char texts[MOST_WORDS][LONGEST_WORD];
static int word_count;
static file_list whole_files; // of a run with nothing refused

void choose_command(const char *line)
{
    word_count = 1;
    strcpy(texts[0], "pullback");
    for (const char *at = line; *at; at += strspn(at, " ")) {
        const bool is_file = *at == '@';
        const int length = (int)strcspn(at += is_file, " ");
        require(word_count < MOST_WORDS, "too many words");
        (void)snprintf(texts[word_count++], LONGEST_WORD, "%s%.*s", is_file ? TINY_FILES : "",
                       length, at);
        for (char *gap = texts[word_count - 1]; !is_file && (gap = strchr(gap, '+'));) *gap = ' ';
        at += length;
    }
}

typedef struct {
    int descriptor, earlier;
} capture;

static capture capture_begin(FILE *stream)
{
    (void)fflush(stream);
    const capture made = {memfd_create("printed", MFD_CLOEXEC), dup(fileno(stream))};
    require(made.descriptor >= 0 && dup2(made.descriptor, fileno(stream)) >= 0, "no capture");
    return made;
}

static void capture_end(FILE *stream, capture made, char text[MOST_PRINTED])
{
    (void)fflush(stream);
    const ssize_t length = pread(made.descriptor, text, MOST_PRINTED - 1, 0);
    text[length > 0 ? length : 0] = '\0';
    (void)dup2(made.earlier, fileno(stream));
    close(made.earlier);
    close(made.descriptor);
}

static int run_command(char *output, char *messages)
{
    char *words[MOST_WORDS + 1] = {0};
    for (int i = 0; i < word_count; i++) words[i] = texts[i];
    const capture out = capture_begin(stdout), err = capture_begin(stderr);
    const int status = __real_main(word_count, words);
    capture_end(stderr, err, messages);
    capture_end(stdout, out, output);
    const int caught[] = {SIGINT, SIGTERM, SIGHUP, SIGPIPE, SIGXFSZ};
    for (size_t i = 0; i < COUNT(caught); i++) (void)signal(caught[i], SIG_DFL);
    return status;
}

static bool ends_with(const char *line, const char *end)
{
    return strlen(line) >= strlen(end) && strcmp(line + strlen(line) - strlen(end), end) == 0;
}

// All lines but those that tell how long something took.
static void digest_printed(attempt *a, char *text)
{
    char *rest;
    for (const char *line = strtok_r(text, "\n", &rest); line; line = strtok_r(NULL, "\n", &rest))
        if (!strstr(line, "seconds\"") && !strstr(line, " ms") && !ends_with(line, " s"))
            digest_bytes(a, line, strlen(line));
}

static bool are_whole(const file_list *left)
{
    for (int i = 0; i < left->count; i++) {
        int k = 0;
        while (k < whole_files.count && whole_files.digests[k] != left->digests[i]) k++;
        if (k == whole_files.count) return false;
    }
    return true;
}

void run_chosen_command(attempt *a)
{
    static char output[MOST_PRINTED], messages[MOST_PRINTED];
    for (;;) {
        const int status = run_command(output, messages);
        requests_end(); // one has been refused, or none will be
        const file_list left = remove_files(a);
        if (!a->may_fail) whole_files = left;
        const bool is_clean = status == 1 && strstr(messages, "memory") && are_whole(&left);
        a->error.status = is_clean ? PB_ERROR_MEMORY : PB_ERROR_FILE;
        (void)snprintf(a->error.message, sizeof a->error.message, "status %d, %d files: %.900s",
                       status, left.count, messages);
        if (has_failed(a, status != 0)) continue;
        digest_bytes(a, left.digests, sizeof *left.digests * (size_t)left.count);
        digest_printed(a, output);
        digest_printed(a, messages);
        return;
    }
}
