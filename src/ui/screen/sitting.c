/* The conversation: read a line, run it, and keep the sitting saved. */
#include "entente/ui/screen.h"

#include <string.h>
#include <unistd.h>

#include "editor.h"
#include "entente/base/scanner.h"
#include "entente/base/watchdog.h"
#include "front.h"
#include "signals.h"

static const double IDLE_SECONDS = 1;

static const char GREETING[] =
    "Entente " ENTENTE_VERSION ": who must cooperate to win, and what does it cost?\n"
    "\n"
    "  tour        see the main job done, step by step\n"
    "  examples    list the bundled games\n"
    "  load FILE   read a game of your own\n"
    "  help        list the commands; Tab completes them\n"
    "  quit        leave\n"
    "\n";

enum reading { READ_LINE, READ_CANCELLED, READ_END };

static const struct front_end *front;

static enum outcome execute(struct session *session, const char *line)
{
    front->update(ACTIVITY_WORKING);
    return shell_execute(session, line, true);
}

/* Waits for one key or signal. The screen is not drawn while more keys are waiting. */
static enum wake await_key(struct session *session)
{
    enum wake wake = signals_wait(0);
    for (bool idle = false; wake == WAKE_TIME; idle = true) {
        if (front->has_panes && !idle)
            shell_ready_view(session);
        front->update(ACTIVITY_READING);
        if (idle)
            shell_autosave(session);
        wake = signals_wait(idle ? -1 : IDLE_SECONDS);
    }
    return wake;
}

static enum reading read_line(struct session *session, const char *prompt, char **line)
{
    editor_prompt(prompt);
    while (!editor_take_line(line)) {
        if (signals_ending() || watchdog_take_interrupt()) {
            editor_cancel_line();
            front->write(CHANNEL_RESULT, signals_ending() ? "" : "\n");
            return signals_ending() ? READ_END : READ_CANCELLED;
        }
        if (await_key(session) == WAKE_KEY)
            editor_read_key();
        const char *command = front->take_command();
        if (command)
            execute(session, command);
    }
    return *line ? READ_LINE : READ_END;
}

/* A paste arrives as one text with several lines, which run until one fails. */
static void execute_lines(struct session *session, const char *text)
{
    struct line_reader lines = {.rest = *text ? text : "\n"};
    enum outcome outcome = OUTCOME_SUCCESS;
    const bool pasted = strpbrk(text, "\r\n") != NULL;
    for (bool going = true; going && line_reader_next(&lines);) {
        editor_remember(lines.place.text);
        if (*lines.place.text || !pasted)
            going = shell_goes_on(session, &outcome, execute(session, lines.place.text));
    }
    line_reader_free(&lines);
}

/* During a pause, commands and keys work as ever, and an empty line goes on. */
static bool pause_script(struct session *session)
{
    for (;;) {
        char *line = NULL;
        if (session_has_quit(session) ||
            read_line(session, "(Enter goes on, Ctrl-C stops) ", &line) != READ_LINE)
            return false;
        const bool goes_on = !line[strspn(line, " \t")];
        if (!goes_on)
            execute_lines(session, line);
        free(line);
        front->update(ACTIVITY_WORKING);
        if (goes_on)
            return true;
    }
}

/* Shows a frame for so long. A key ends the animation, and is not taken as typed. */
static bool linger(double seconds)
{
    const double end = watchdog_clock() + seconds;
    enum wake wake = WAKE_SIGNAL;
    while (wake == WAKE_SIGNAL && !watchdog_poll()) {
        front->update(ACTIVITY_ANIMATING);
        const double left = end - watchdog_clock();
        wake = signals_wait(left > 0 ? left : 0);
    }
    char keys[64];
    if (wake == WAKE_KEY && read(STDIN_FILENO, keys, sizeof(keys)) < 0)
        return false;
    return wake == WAKE_TIME;
}

static void tick(void *context)
{
    (void)context;
    front->update(ACTIVITY_WORKING);
}

void sitting_open(struct session *session, bool full_screen, bool greet)
{
    signals_watch();
    editor_begin(session);
    front = &screen_front;
    if (!full_screen || !front->open(session)) {
        front = &plain_front;
        front->open(session);
    }
    session_attach(session, &(struct console){.write = front->write,
                                              .pause = pause_script,
                                              .linger = linger,
                                              .has_panes = front->has_panes});
    watchdog_on_tick(tick, NULL);
    if (greet)
        shell_say(session, CHANNEL_RESULT, GREETING);
    shell_begin_sitting(session);
}

void sitting_converse(struct session *session)
{
    enum reading reading = READ_LINE;
    while (reading != READ_END && !session_has_quit(session) && !signals_ending()) {
        char *line = NULL;
        reading = read_line(session, "> ", &line);
        if (reading == READ_LINE)
            execute_lines(session, line);
        free(line);
    }
}

int sitting_close(struct session *session)
{
    watchdog_on_tick(NULL, NULL);
    /* The end of input may be the first sign of a hang-up. */
    signals_wait(0);
    front->close();
    editor_end();
    session_attach(session, &standard_console);
    shell_end_sitting(session, !signals_ending());
    return signals_ending();
}
