/* The plain prompt: Readline on a scrolling terminal. */
#include "entente/screen.h"

#include <poll.h>
#include <readline/readline.h>
#include <string.h>
#include <unistd.h>

#include "editor.h"
#include "entente/scanner.h"
#include "entente/watchdog.h"

/* Readline's callback takes no context. */
static struct {
    bool arrived;
    char *text; /* NULL at the end of input */
} input;

static void on_line(char *text)
{
    input.arrived = true;
    input.text = text;
    rl_callback_handler_remove();
}

/* Waits for a line, or for Ctrl-C, which it reports as false. */
static bool read_line(const char *prompt)
{
    input.arrived = false;
    rl_callback_handler_install(prompt, on_line);
    while (!input.arrived) {
        struct pollfd keyboard = {.fd = STDIN_FILENO, .events = POLLIN};
        if (poll(&keyboard, 1, -1) > 0) {
            rl_callback_read_char();
        } else if (watchdog_take_interrupt()) {
            editor_cancel_line();
            puts("^C");
            return false;
        }
    }
    return true;
}

static void write_plain(void *context, enum channel channel, const char *text)
{
    standard_console.write(context, channel, text);
}

static bool wait_for_enter(void *context)
{
    (void)context;
    fputs("-- Enter goes on --", stderr);
    int key = 0;
    while (key != '\n' && key != EOF)
        key = getchar();
    clearerr(stdin);
    return key == '\n';
}

const struct console prompt_console = {write_plain, wait_for_enter, NULL};

/* A paste arrives as one text with several lines, which run until one fails. */
static void execute_lines(struct session *session, const char *text)
{
    struct line_reader lines = {.rest = *text ? text : "\n"};
    enum outcome outcome = OUTCOME_SUCCESS;
    const bool pasted = strpbrk(text, "\r\n") != NULL;
    for (bool going = true; going && line_reader_next(&lines);) {
        editor_remember(lines.place.text);
        if (*lines.place.text || !pasted)
            going =
                shell_goes_on(session, &outcome, shell_execute(session, lines.place.text, true));
    }
    line_reader_free(&lines);
}

void prompt_run(struct session *session)
{
    editor_begin(session);
    rl_outstream = isatty(STDOUT_FILENO) ? stdout : stderr;
    while (!session_has_quit(session)) {
        if (!read_line("> "))
            continue;
        if (!input.text)
            break;
        execute_lines(session, input.text);
        free(input.text);
    }
    editor_end();
}
