/* The plain prompt, where Readline has the terminal to itself, and scripts at a terminal. */
#include "entente/ui/screen.h"

#include <readline/readline.h>
#include <signal.h>
#include <unistd.h>

#include "front.h"
#include "signals.h"

static bool open_prompt(struct session *session)
{
    (void)session;
    rl_outstream = isatty(STDOUT_FILENO) ? stdout : stderr;
    return true;
}

static void close_prompt(void)
{
    signals_defer_stop(false);
}

/* A typed command is on the terminal already. */
static void write_prompt(enum channel channel, const char *text)
{
    if (channel == CHANNEL_SCRIPTED)
        fputs(text, rl_outstream);
    standard_console.write(channel, text);
}

/* A shell that has had the terminal leaves it in its own modes, and perhaps at another size. */
static void take_terminal_back(void)
{
    rl_cleanup_after_signal();
    rl_reset_after_signal();
    rl_reset_screen_size();
    fputc('\r', rl_outstream);
    rl_forced_update_display();
}

/* Readline changes the terminal's modes only while it reads, so Ctrl-Z may stop work at once. */
static void update(enum activity activity)
{
    const bool reading = activity == ACTIVITY_READING;
    const bool suspends = signals_take(SIGTSTP);
    if (suspends) {
        rl_cleanup_after_signal();
        signals_defer_stop(false);
        raise(SIGTSTP);
    }
    signals_defer_stop(reading);
    if ((signals_take(SIGCONT) || suspends) && reading)
        take_terminal_back();
    rl_check_signals();
}

static const char *take_command(void)
{
    return NULL;
}

const struct front_end plain_front = {.open = open_prompt,
                                      .close = close_prompt,
                                      .write = write_prompt,
                                      .update = update,
                                      .take_command = take_command,
                                      .has_panes = false};

static void write_script(enum channel channel, const char *text)
{
    standard_console.write(channel, text);
}

static bool wait_for_enter(struct session *session)
{
    (void)session;
    fputs("-- Enter goes on --", stderr);
    int key = 0;
    while (key != '\n' && key != EOF)
        key = getchar();
    clearerr(stdin);
    return key == '\n';
}

const struct console script_console = {.write = write_script, .pause = wait_for_enter};
