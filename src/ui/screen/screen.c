/* The full screen. Readline reads the keys and edits the line, but writes nothing: its state is
 * drawn with the rest. */
#include <readline/readline.h>

#include "entente/base/watchdog.h"
#include "keys.h"
#include "terminal.h"

static const double FRAME_SECONDS = 0.05;

static struct {
    struct session *session;
    struct layout layout;
    double work_began, last_frame;
    bool follows_command; /* the last thing said was a command that the user gave */
} screen;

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

static void draw(void)
{
    struct layout *layout = &screen.layout;
    const bool reading = layout->activity == ACTIVITY_READING;
    layout->prompt = reading && rl_display_prompt ? rl_display_prompt : "";
    layout->line = reading ? rl_line_buffer : "";
    layout->point = reading ? rl_point : 0;
    layout->is_browsing = keys_are_browsing();
    struct canvas canvas = terminal_canvas();
    layout_draw(&canvas, layout);
    terminal_show(&canvas, layout->cursor_x, layout->cursor_y);
    terminal_acknowledge_at(reading ? -1 : layout->status_row);
    canvas_free(&canvas);
    screen.last_frame = watchdog_clock();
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
    keys_bind(session, &screen.layout, draw);
    return true;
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

/* The text is in the transcript already. What a script or an animation says comes in pieces, and is
 * followed to its end. */
static void on_output(enum channel channel, const char *text)
{
    const struct transcript_line *lines = NULL;
    struct layout *layout = &screen.layout;
    (void)text;
    if (channel == CHANNEL_GIVEN)
        layout->answer_line = shell_transcript(screen.session, &lines) - 1;
    layout->has_answer = layout->seeks_answer = screen.follows_command && channel == CHANNEL_RESULT;
    screen.follows_command = channel == CHANNEL_GIVEN;
    layout->scroll = 0;
    if (layout->activity == ACTIVITY_WORKING)
        update(ACTIVITY_WORKING);
}

const struct front_end screen_front = {.open = open_screen,
                                       .close = terminal_close,
                                       .write = on_output,
                                       .update = update,
                                       .take_command = keys_take_command,
                                       .has_panes = true};
