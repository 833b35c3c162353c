/* The terminal under ncurses. Control strings that ncurses does not send itself go through `tputs`,
 * since terminfo writes delays into them. */
#include "terminal.h"

#include <curses.h>
#include <limits.h>
#include <signal.h>
#include <stdint.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <term.h>
#include <unistd.h>

#include "entente/base/memory.h"
#include "entente/base/text.h"
#include "signals.h"

/* The background is left alone, and these colours can be read on a light one as on a dark one. */
static const struct {
    short colour;
    attr_t attributes;
} looks[] = {
    [STYLE_PLAIN] = {.colour = -1, .attributes = A_NORMAL},
    [STYLE_FAINT] = {.colour = -1, .attributes = A_DIM},
    [STYLE_STRONG] = {.colour = -1, .attributes = A_BOLD},
    [STYLE_WINNING] = {.colour = COLOR_GREEN, .attributes = A_NORMAL},
    [STYLE_LOSING] = {.colour = COLOR_RED, .attributes = A_NORMAL},
    [STYLE_BEST] = {.colour = COLOR_MAGENTA, .attributes = A_BOLD},
    [STYLE_ACCENT] = {.colour = COLOR_CYAN, .attributes = A_NORMAL},
    [STYLE_MARKED] = {.colour = -1, .attributes = A_REVERSE},
};

static SCREEN *screen;
static bool coloured;

/* `tputs` passes its function nothing but a byte. */
static struct control *gathering;

/* An extension that the terminal's entry lacks is reported as -1. */
static const char *capability(const char *name)
{
    const char *text = tigetstr(name);
    return text && (intptr_t)text != -1 ? text : "";
}

/* Many entries do not tell of bracketed paste, and an ANSI terminal ignores a mode that it lacks.
 */
static const char *paste_mode(bool on)
{
    const char *stated = capability(on ? "BE" : "BD");
    if (*stated || !text_starts_with(capability("cup"), "\033["))
        return stated;
    return on ? "\033[?2004h" : "\033[?2004l";
}

static void send(const char *text)
{
    tputs(text, 1, putchar);
    fflush(stdout);
}

static int gather_byte(int byte)
{
    if (gathering->length < COUNT_OF(gathering->bytes))
        gathering->bytes[gathering->length++] = (char)byte;
    return byte;
}

static void gather(struct control *control, const char *text)
{
    gathering = control;
    tputs(text, 1, gather_byte);
    gathering = NULL;
}

static void set_colours(void)
{
    const char *no_colour = getenv("NO_COLOR");
    coloured = has_colors() && !(no_colour && *no_colour) && start_color() == OK &&
               use_default_colors() == OK;
    for (int style = 1; coloured && style < COUNT_OF(looks); style++)
        init_pair((short)style, looks[style].colour, -1);
}

static void watch_signals(void)
{
    struct control restore = {0};
    gather(&restore, paste_mode(false));
    gather(&restore, capability("sgr0"));
    gather(&restore, capability("rmcup"));
    signals_watch_screen(&restore);
}

bool terminal_open(void)
{
    int status = 0;
    if (setupterm(NULL, STDOUT_FILENO, &status) != OK)
        return false;
    const bool capable = *capability("cup");
    if (capable)
        watch_signals();
    del_curterm(cur_term);
    screen = capable ? newterm(NULL, stdout, stdin) : NULL;
    if (!screen) {
        signals_release_screen();
        return false;
    }
    atexit(terminal_close);
    cbreak();
    noecho();
    nonl();
    typeahead(-1);
    intrflush(stdscr, false);
    set_colours();
    send(paste_mode(true));
    return true;
}

void terminal_close(void)
{
    if (!screen)
        return;
    signals_release_screen();
    send(paste_mode(false));
    endwin();
    delscreen(screen);
    screen = NULL;
}

/* After a stop that gave no notice, the terminal is left and entered again all the same. */
static void leave_and_return(bool suspends)
{
    signals_release_screen();
    send(paste_mode(false));
    endwin();
    if (suspends)
        raise(SIGTSTP);
    signals_take(SIGCONT);
    watch_signals();
    refresh();
    send(paste_mode(true));
}

struct canvas terminal_canvas(void)
{
    const bool suspends = signals_take(SIGTSTP);
    const bool suspended = suspends || signals_take(SIGCONT);
    if (suspended)
        leave_and_return(suspends);
    struct winsize size;
    if ((signals_take(SIGWINCH) || suspended) && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) {
        resizeterm(size.ws_row, size.ws_col);
        terminal_invalidate();
    }
    if (signals_take(SIGINT))
        terminal_invalidate();
    return canvas_new(COLS, LINES);
}

void terminal_invalidate(void)
{
    clearok(curscr, true);
}

static bool in_locale(wchar_t character)
{
    char bytes[MB_LEN_MAX];
    return character < 0x80 || wcrtomb(bytes, character, &(mbstate_t){0}) != (size_t)-1;
}

void terminal_show(const struct canvas *canvas, int cursor_x, int cursor_y)
{
    erase();
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        const struct cell *cell = &canvas->cells[i];
        const wchar_t text[] = {in_locale(cell->character) ? cell->character : L'?',
                                in_locale(cell->accent) ? cell->accent : 0, 0};
        cchar_t look;
        setcchar(&look, text, looks[cell->style].attributes, (short)(coloured ? cell->style : 0),
                 NULL);
        if (cell->character)
            mvadd_wch(i / canvas->width, i % canvas->width, &look);
    }
    move(cursor_y, cursor_x);
    refresh();
}

void terminal_acknowledge_at(int row)
{
    struct control text = {0};
    if (row >= 0) {
        gather(&text, tiparm(capability("cup"), row, 0));
        gather(&text, capability("rev"));
        gather(&text, " Pausing... ");
        gather(&text, capability("sgr0"));
    }
    signals_acknowledge_with(&text);
}

const char *terminal_key(const char *name)
{
    return tigetstr(name);
}
