// embed OUTPUT NAME FILE...: writes C that defines the string NAME as the files, one after another.
#include <stdio.h>

// The text lands in HTML that has no encoding to rely on, so it must be ASCII.
static int copy_bytes(const char *path, FILE *output)
{
    FILE *input = fopen(path, "rb");
    if (!input) {
        perror(path);
        return 1;
    }
    int byte;
    while ((byte = fgetc(input)) > 0 && byte < 0x80)
        (void)fprintf(output, "%d,%s", byte, byte == '\n' ? "\n" : "");
    const int failed = byte != EOF || ferror(input);
    if (failed) (void)fprintf(stderr, "%s: cannot be read as ASCII\n", path);
    (void)fclose(input);
    return failed;
}

int main(int count, char **words)
{
    FILE *output = count > 3 ? fopen(words[1], "w") : NULL;
    if (!output) return 1;
    int failed = 0;
    (void)fprintf(output, "const char %s[] = {\n", words[2]);
    for (int i = 3; i < count; i++) failed |= copy_bytes(words[i], output);
    (void)fputs("0};\n", output);
    failed |= ferror(output);
    return fclose(output) != 0 || failed;
}
