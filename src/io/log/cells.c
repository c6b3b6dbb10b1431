#include "src/io/log/cells.h"

#include <stdio.h>

#include "src/io/names.h"

static bool ends_line(char c)
{
    return c == '\n' || c == '\r' || c == '\0';
}

static bool is_spaced(char separator)
{
    return separator == SPACES || separator == WIDE_SPACES;
}

static bool is_padding(char c, char separator)
{
    return c == ' ' || (c == '\t' && separator != '\t');
}

static const char *skip_padding(const char *text, char separator)
{
    while (is_padding(*text, separator)) text++;
    return text;
}

static void pass_line_end(cursor *at, const char *end)
{
    at->next = end + (*end != '\0') + (end[0] == '\r' && end[1] == '\n');
    at->line++;
}

// The quote that closes a cell. NULL if there is none, which makes the opening one plain text.
static const char *closing_quote(const char *opening, char separator)
{
    const char *quote = strchr(opening + 1, '"');
    while (quote && quote[1] == '"') quote = strchr(quote + 2, '"');
    if (!quote) return NULL;
    const char *after = skip_padding(quote + 1, separator);
    const bool is_parted = is_spaced(separator) ? after > quote + 1 : *after == separator;
    return is_parted || ends_line(*after) ? quote : NULL;
}

// A name keeps the unit that follows it in brackets: "time (s)" is one cell.
static const char *spaced_end(const char *start, char separator)
{
    const bool is_name = !is_digit(*start) && !strchr("([-+.", *start);
    const char *end = start;
    for (bool is_open = false; !ends_line(*end) && *end != '\t'; end++) {
        if (*end == '(' || *end == '[') is_open = true;
        if (*end == ')' || *end == ']') is_open = false;
        if (*end != ' ' || is_open || (is_name && (end[1] == '(' || end[1] == '['))) continue;
        if (separator == SPACES || end[1] == ' ') break;
    }
    return end;
}

static cell trimmed(const char *start, const char *end, bool is_quoted)
{
    while (start < end && is_padding(*start, 0)) start++;
    while (end > start && is_padding(end[-1], 0)) end--;
    return (cell){start, (size_t)(end - start), is_quoted};
}

bool cell_next(cursor *at, cell *read)
{
    const char separator = at->separator;
    const char *start = skip_padding(at->next, separator);
    const char *end = *start == '"' ? closing_quote(start, separator) : NULL;
    if (end) {
        for (const char *c = start; c < end; c++)
            at->line += *c == '\n' || (*c == '\r' && c[1] != '\n');
        *read = trimmed(start + 1, end++, true);
    } else {
        end = is_spaced(separator) ? spaced_end(start, separator) : start;
        if (!is_spaced(separator))
            while (*end != separator && ((unsigned char)*end > '\r' || !ends_line(*end))) end++;
        *read = trimmed(start, end, false);
    }
    end = skip_padding(end, separator);
    if (ends_line(*end)) {
        pass_line_end(at, end);
        return false;
    }
    at->next = end + !is_spaced(separator);
    return true;
}

bool line_is_comment(const char *line)
{
    line += strspn(line, " ");
    if (*line != '#') return *line == '%' || (line[0] == '/' && line[1] == '/');
    const size_t length = 1 + strspn(line + 1, "ABCDEFGHIJKLMNOPQRSTUVWXYZ/0");
    const bool is_error = length > 3 && (line[length] == '!' || line[length] == '?');
    return !is_error && !cell_is_one_of((cell){line, length, false}, "#N/A #NA #NV #N/D #N/B");
}

bool line_is_blank(cursor at)
{
    const char *c = at.next;
    while (!ends_line(*c) && (*c == at.separator || is_padding(*c, 0) || *c == '"')) c++;
    return ends_line(*c) || *c == '\x1a'; // which ends a file of DOS
}

void line_skip(cursor *at)
{
    pass_line_end(at, at->next + strcspn(at->next, "\r\n"));
}

char *cell_text(arena *memory, cell c)
{
    char *text = arena_take(memory, c.length + 1), *to = text;
    if (!text) return NULL;
    for (size_t i = c.length && *c.start == '\''; i < c.length; i++) {
        *to++ = c.start[i];
        i += c.is_quoted && c.start[i] == '"';
    }
    *to = '\0';
    return text;
}

excerpt cell_excerpt(cell c)
{
    excerpt part;
    size_t length = c.length < sizeof part.text - 4 ? c.length : sizeof part.text - 4;
    while (length && length < c.length && (c.start[length] & 0xc0) == 0x80) length--;
    (void)snprintf(part.text, sizeof part.text, "%.*s%s", (int)length, c.start,
                   length < c.length ? "..." : "");
    for (char *letter = part.text; *letter; letter++)
        if ((unsigned char)*letter < ' ') *letter = ' ';
    return part;
}

bool cell_is_one_of(cell c, const char *words)
{
    char word[24];
    if (c.length == 0 || c.length >= sizeof word) return false;
    memcpy(word, c.start, c.length);
    word[c.length] = '\0';
    return word_index(words, word, true) >= 0;
}
