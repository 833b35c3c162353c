#include "terminal.h"

#include <curses.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <term.h>
#include <unistd.h>

#include "entente/memory.h"
#include "signals.h"

static const char PASTE_ON[] = "\033[?2004h", PASTE_OFF[] = "\033[?2004l";

/* The background is left alone, and these colours can be read on a light one as on a dark one. */
static const struct {
    short colour;
    attr_t attributes;
} looks[] = {
    [STYLE_PLAIN] = {-1, A_NORMAL},          [STYLE_FAINT] = {-1, A_DIM},
    [STYLE_STRONG] = {-1, A_BOLD},           [STYLE_WINNING] = {COLOR_GREEN, A_NORMAL},
    [STYLE_LOSING] = {COLOR_RED, A_NORMAL},  [STYLE_BEST] = {COLOR_MAGENTA, A_BOLD},
    [STYLE_ACCENT] = {COLOR_CYAN, A_NORMAL}, [STYLE_MARKED] = {-1, A_REVERSE},
};

static SCREEN *screen;
static bool coloured;

static const char *capability(const char *name)
{
    const char *text = tigetstr(name);
    return text ? text : "";
}

static void send(const char *text)
{
    fputs(text, stdout);
    fflush(stdout);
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
    char *farewell = text_format("%s%s%s", PASTE_OFF, capability("sgr0"), capability("rmcup"));
    signals_watch_screen(farewell);
    free(farewell);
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
    send(PASTE_ON);
    return true;
}

void terminal_close(void)
{
    if (!screen)
        return;
    signals_release_screen();
    send(PASTE_OFF);
    endwin();
    delscreen(screen);
    screen = NULL;
}

static void suspend(void)
{
    signals_release_screen();
    send(PASTE_OFF);
    endwin();
    raise(SIGTSTP);
    watch_signals();
    refresh();
    send(PASTE_ON);
}

struct canvas terminal_canvas(void)
{
    const bool suspended = signals_take(SIGTSTP);
    if (suspended)
        suspend();
    struct winsize size;
    if ((signals_take(SIGWINCH) || suspended) && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0) {
        resizeterm(size.ws_row, size.ws_col);
        terminal_distrust();
    }
    if (signals_take(SIGINT))
        terminal_distrust();
    return canvas_new(COLS, LINES);
}

void terminal_distrust(void)
{
    clearok(curscr, true);
}

static bool in_locale(wchar_t character)
{
    char bytes[MB_LEN_MAX];
    return character < 0x80 || wcrtomb(bytes, character, &(mbstate_t){0}) != (size_t)-1;
}

static wchar_t stand_in(wchar_t character)
{
    return in_locale(character)     ? character
           : character == L'\u2500' ? '-'
           : character == L'\u2502' ? '|'
                                    : '?';
}

void terminal_show(const struct canvas *canvas, int cursor_x, int cursor_y)
{
    erase();
    for (int i = 0; i < canvas->width * canvas->height; i++) {
        const struct cell *cell = &canvas->cells[i];
        const wchar_t text[] = {stand_in(cell->character),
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
    char *text = row < 0 ? text_copy("")
                         : text_format("%s%s Pausing... %s", tiparm(capability("cup"), row, 0),
                                       capability("rev"), capability("sgr0"));
    signals_acknowledge_with(text);
    free(text);
}

const char *terminal_key(const char *name)
{
    return tigetstr(name);
}
