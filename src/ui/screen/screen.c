/* The full screen. Readline reads the keys and edits the line, but writes nothing: its state is
 * drawn with the rest. */
#include <readline/readline.h>

#include "entente/base/watchdog.h"
#include "layout.h"
#include "terminal.h"

static const double FRAME_SECONDS = 0.05;

static struct {
    struct session *session;
    struct layout layout;
    double work_began, last_frame;
    const char *command; /* that a key has asked for */
} screen;

/* Readline's commands all take a count and a key. */
#define KEY_COMMAND(name, action)                                                                  \
    static int name(int count, int key)                                                            \
    {                                                                                              \
        (void)count, (void)key;                                                                    \
        action;                                                                                    \
        return 0;                                                                                  \
    }

static void scroll_pages(int pages)
{
    const int scroll = screen.layout.scroll + pages * screen.layout.page_rows;
    screen.layout.scroll = scroll > 0 ? scroll : 0;
}

KEY_COMMAND(key_help, screen.command = "help")
KEY_COMMAND(key_next_view, shell_next_view(screen.session))
KEY_COMMAND(key_zoom, screen.layout.zoomed = !screen.layout.zoomed)
KEY_COMMAND(key_continue, screen.command = "continue")
KEY_COMMAND(key_back, screen.command = "back")
KEY_COMMAND(key_step, screen.command = "step")
KEY_COMMAND(key_page_up, scroll_pages(1))
KEY_COMMAND(key_page_down, scroll_pages(-1))
KEY_COMMAND(key_redraw, terminal_invalidate())

/* Terminfo gives what a key sends in keypad mode, which is off, so the usual form is bound too. */
static const struct {
    const char *name; /* for ~/.inputrc */
    rl_command_func_t *function;
    const char *capability, *usual;
    bool insists; /* a system's inputrc often gives the paging keys to the history */
} keys[] = {
    {.name = "entente-help", .function = key_help, .capability = "kf1", .usual = "\033OP"},
    {.name = "entente-next-view",
     .function = key_next_view,
     .capability = "kf2",
     .usual = "\033OQ"},
    {.name = "entente-zoom", .function = key_zoom, .capability = "kf3", .usual = "\033OR"},
    {.name = "entente-continue",
     .function = key_continue,
     .capability = "kf5",
     .usual = "\033[15~"},
    {.name = "entente-back", .function = key_back, .capability = "kf6", .usual = "\033[17~"},
    {.name = "entente-step", .function = key_step, .capability = "kf7", .usual = "\033[18~"},
    {.name = "entente-page-up",
     .function = key_page_up,
     .capability = "kpp",
     .usual = "\033[5~",
     .insists = true},
    {.name = "entente-page-down",
     .function = key_page_down,
     .capability = "knp",
     .usual = "\033[6~",
     .insists = true},
    {.function = rl_beg_of_line, .capability = "khome", .usual = "\033[H"},
    {.function = rl_end_of_line, .capability = "kend", .usual = "\033[F"},
    {.function = rl_delete, .capability = "kdch1", .usual = "\033[3~"},
};

static void bind_keys(Keymap map)
{
    for (int i = 0; i < COUNT_OF(keys); i++) {
        const char *const forms[] = {terminal_key(keys[i].capability), keys[i].usual};
        for (int j = 0; j < COUNT_OF(forms); j++)
            if (forms[j] && keys[i].insists)
                rl_bind_keyseq_in_map(forms[j], keys[i].function, map);
            else if (forms[j])
                rl_bind_keyseq_if_unbound_in_map(forms[j], keys[i].function, map);
    }
    if (map['L' & 0x1f].function == rl_clear_screen)
        rl_bind_key_in_map('L' & 0x1f, key_redraw, map);
    rl_bind_keyseq_in_map("\033[", rl_skip_csi_sequence, map);
}

static void list_completions(char **matches, int count, int widest)
{
    (void)widest;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    for (int i = 1; i <= count; i++)
        fprintf(out, "%s%s", matches[i], i < count ? "  " : "\n");
    char *text = text_end(&builder);
    shell_say(screen.session, CHANNEL_RESULT, text);
    free(text);
}

static void draw_later(void)
{
}

static bool open_screen(struct session *session)
{
    if (!terminal_open())
        return false;
    screen.session = session;
    screen.layout.session = session;
    rl_catch_sigwinch = rl_change_environment = false;
    rl_prep_term_function = NULL;
    rl_deprep_term_function = NULL;
    rl_outstream = memory_checked(fopen("/dev/null", "w"));
    rl_redisplay_function = draw_later;
    rl_completion_display_matches_hook = list_completions;
    for (int i = 0; i < COUNT_OF(keys) && keys[i].name; i++)
        rl_add_defun(keys[i].name, keys[i].function, -1);
    rl_initialize();
    bind_keys(emacs_standard_keymap);
    bind_keys(vi_insertion_keymap);
    return true;
}

static void draw(void)
{
    struct layout *layout = &screen.layout;
    const bool reading = layout->activity == ACTIVITY_READING;
    layout->prompt = reading && rl_display_prompt ? rl_display_prompt : "";
    layout->line = reading ? rl_line_buffer : "";
    layout->point = reading ? rl_point : 0;
    struct canvas canvas = terminal_canvas();
    layout_draw(&canvas, layout);
    terminal_show(&canvas, layout->cursor_x, layout->cursor_y);
    terminal_acknowledge_at(reading ? -1 : layout->status_row);
    canvas_free(&canvas);
    screen.last_frame = watchdog_clock();
}

/* A quick command is over before its work is drawn, so that stepping does not flicker. */
static void update(enum activity activity)
{
    const double now = watchdog_clock();
    const bool was_reading = screen.layout.activity == ACTIVITY_READING;
    if (was_reading && activity != ACTIVITY_READING) {
        screen.work_began = screen.last_frame = now;
        terminal_acknowledge_at(screen.layout.status_row);
    }
    if (!was_reading || activity != ACTIVITY_READING)
        screen.layout.seconds = now - screen.work_began;
    screen.layout.activity = activity;
    if (activity != ACTIVITY_WORKING || now - screen.last_frame > FRAME_SECONDS)
        draw();
}

/* The text is in the transcript already. */
static void on_output(enum channel channel, const char *text)
{
    (void)channel, (void)text;
    screen.layout.scroll = 0;
    if (screen.layout.activity == ACTIVITY_WORKING)
        update(ACTIVITY_WORKING);
}

static const char *take_command(void)
{
    const char *command = screen.command;
    screen.command = NULL;
    return command;
}

const struct front_end screen_front = {.open = open_screen,
                                       .close = terminal_close,
                                       .write = on_output,
                                       .update = update,
                                       .take_command = take_command,
                                       .has_panes = true};
