/* Runs `dot` as a process of its own, between two files in memory, while the watchdog allows. */
#include "graphviz.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <spawn.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "entente/base/watchdog.h"

/* In points, a drawing up to this width is not shrunk much. */
enum { PAGE_WIDTH = 720, PAUSE_MICROSECONDS = 2000 };

static bool await(pid_t process, struct error *error)
{
    int status = 0;
    pid_t ended = 0;
    while ((ended = waitpid(process, &status, WNOHANG)) == 0 && !watchdog_poll())
        usleep(PAUSE_MICROSECONDS);
    if (ended == 0) {
        kill(process, SIGKILL);
        while (waitpid(process, NULL, 0) < 0 && errno == EINTR)
            continue;
        return error_set(error, "%s", watchdog_reason());
    }
    if (ended < 0 || !WIFEXITED(status) || WEXITSTATUS(status) != 0)
        return error_set(error, "Graphviz could not lay it out");
    return true;
}

static bool run_dot(char *format, int input, int output, struct error *error)
{
    static char program[] = "dot";
    char *const arguments[] = {program, format, NULL};
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t process = 0;
    const int failure = posix_spawnp(&process, program, &actions, NULL, arguments, environ);
    posix_spawn_file_actions_destroy(&actions);
    if (failure == ENOENT)
        return error_set(error, "Graphviz is not installed");
    if (failure)
        return error_set(error, "Graphviz could not be started: %s", strerror(failure));
    return await(process, error);
}

/* A new text of the element, without the comments and tooltips that give the nodes' numbers. */
static char *read_element(FILE *stream)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    char *line = NULL;
    size_t size = 0;
    bool has_begun = false;
    while (getline(&line, &size, stream) > 0) {
        has_begun |= text_starts_with(line, "<svg");
        if (has_begun && !text_starts_with(line, "<!--") && !text_starts_with(line, "<title>"))
            fputs(line, out);
    }
    free(line);
    return text_end(&builder);
}

static FILE *open_in_memory(void)
{
    const int descriptor = memfd_create("drawing", MFD_CLOEXEC);
    return descriptor < 0 ? NULL : memory_checked(fdopen(descriptor, "w+"));
}

/* A new stream of what `dot` makes of a graph, or NULL. */
static FILE *convert(const char *graph, char *format, struct error *error)
{
    FILE *input = open_in_memory();
    FILE *output = open_in_memory();
    bool is_done = false;
    if (input && output) {
        fputs(graph, input);
        rewind(input);
        is_done = run_dot(format, fileno(input), fileno(output), error);
    } else {
        error_set(error, "Graphviz could not be started: %s", strerror(errno));
    }
    if (input)
        fclose(input);
    if (is_done) {
        rewind(output);
        return output;
    }
    if (output)
        fclose(output);
    return NULL;
}

json_t *graphviz_place(const char *graph, struct error *error)
{
    static char format[] = "-Tjson0";
    FILE *output = convert(graph, format, error);
    if (!output)
        return NULL;
    json_t *layout = json_loadf(output, 0, NULL);
    fclose(output);
    if (!layout)
        error_set(error, "Graphviz could not lay it out");
    return layout;
}

static char *lay_out(const struct drawing *drawing, enum drawing_layout layout, struct error *error)
{
    static char format[] = "-Tsvg";
    struct text_builder builder;
    drawing_write_dot(text_begin(&builder), drawing, layout, NULL);
    char *graph = text_end(&builder);
    FILE *output = convert(graph, format, error);
    free(graph);
    if (!output)
        return NULL;
    char *svg = read_element(output);
    fclose(output);
    if (strstr(svg, "</svg>") && text_is_utf8(svg))
        return svg;
    free(svg);
    error_set(error, "Graphviz could not lay it out");
    return NULL;
}

static double width_of(const char *svg)
{
    static const char attribute[] = "width=\"";
    const char *width = strstr(svg, attribute);
    return width ? strtod(width + strlen(attribute), NULL) : 0;
}

char *graphviz_lay_out(const struct drawing *drawing, struct error *error)
{
    char *down = lay_out(drawing, LAYOUT_PAGE_DOWN, error);
    if (!down || width_of(down) <= PAGE_WIDTH)
        return down;
    char *across = lay_out(drawing, LAYOUT_PAGE_ACROSS, error);
    error_clear(error);
    const bool is_narrower = across && width_of(across) < width_of(down);
    free(is_narrower ? down : across);
    return is_narrower ? across : down;
}
