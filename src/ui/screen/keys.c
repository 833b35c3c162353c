/* The keys of the full screen. The arrows stay with the prompt and its history: the view has them
 * with Shift, or alone while the user browses it, which is a keymap of its own. */
#include "keys.h"

#include <limits.h>
#include <readline/readline.h>

#include "terminal.h"

static struct {
    struct session *session;
    struct layout *layout;
    void (*draw)(void);
    Keymap browsing, typing;
    const char *command;
} state;

bool keys_are_browsing(void)
{
    return rl_get_keymap() == state.browsing;
}

static void toggle_browsing(void)
{
    if (keys_are_browsing()) {
        rl_set_keymap(state.typing);
    } else if (state.layout->view_rows > 0) {
        state.typing = rl_get_keymap();
        rl_set_keymap(state.browsing);
    }
}

static void scroll_pages(int pages)
{
    const int scroll = state.layout->scroll + pages * state.layout->page_rows;
    state.layout->scroll = scroll > 0 ? scroll : 0;
    state.layout->seeks_answer = false;
}

/* Only drawing knows the rows of a view, so each motion is drawn before the next key is read. */
static void move_in_view(enum motion motion)
{
    if (state.layout->view_rows == 0)
        return;
    shell_viewport(state.session)->motion = motion;
    state.draw();
}

/* A view that has given way comes back before the next is chosen. */
static void next_view(void)
{
    shell_next_view(state.session, state.layout->view_rows == 0);
}

/* Readline's commands all take a count and a key. */
#define KEY_COMMAND(name, action)                                                                  \
    static int name(int count, int key)                                                            \
    {                                                                                              \
        (void)count, (void)key;                                                                    \
        action;                                                                                    \
        return 0;                                                                                  \
    }

KEY_COMMAND(key_help, state.command = "help")
KEY_COMMAND(key_next_view, next_view())
KEY_COMMAND(key_zoom, state.layout->zoomed = !state.layout->zoomed)
KEY_COMMAND(key_browse, toggle_browsing())
KEY_COMMAND(key_continue, state.command = "continue")
KEY_COMMAND(key_back, state.command = "back")
KEY_COMMAND(key_step, state.command = "step")
KEY_COMMAND(key_page_up, scroll_pages(1))
KEY_COMMAND(key_page_down, scroll_pages(-1))
KEY_COMMAND(key_redraw, terminal_invalidate())
KEY_COMMAND(key_up, move_in_view(MOTION_UP))
KEY_COMMAND(key_down, move_in_view(MOTION_DOWN))
KEY_COMMAND(key_left, move_in_view(MOTION_LEFT))
KEY_COMMAND(key_right, move_in_view(MOTION_RIGHT))
KEY_COMMAND(key_toggle, move_in_view(MOTION_TOGGLE))
KEY_COMMAND(key_view_page_up, move_in_view(MOTION_PAGE_UP))
KEY_COMMAND(key_view_page_down, move_in_view(MOTION_PAGE_DOWN))
KEY_COMMAND(key_top, move_in_view(MOTION_TOP))
KEY_COMMAND(key_bottom, move_in_view(MOTION_BOTTOM))
KEY_COMMAND(key_type, (toggle_browsing(), rl_execute_next(key)))

/* Terminfo gives what a key sends in keypad mode, which is off, so the usual form is bound too. */
struct key {
    const char *name; /* for ~/.inputrc */
    rl_command_func_t *function;
    const char *capability, *usual;
    bool insists; /* a system's inputrc often gives the paging keys to the history */
};

static const struct key keys[] = {
    {.name = "entente-help", .function = key_help, .capability = "kf1", .usual = "\033OP"},
    {.name = "entente-next-view",
     .function = key_next_view,
     .capability = "kf2",
     .usual = "\033OQ"},
    {.name = "entente-zoom", .function = key_zoom, .capability = "kf3", .usual = "\033OR"},
    {.name = "entente-browse", .function = key_browse, .capability = "kf4", .usual = "\033OS"},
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
    {.name = "entente-view-up", .function = key_up, .capability = "kri", .usual = "\033[1;2A"},
    {.name = "entente-view-down", .function = key_down, .capability = "kind", .usual = "\033[1;2B"},
    {.name = "entente-view-right",
     .function = key_right,
     .capability = "kRIT",
     .usual = "\033[1;2C"},
    {.name = "entente-view-left", .function = key_left, .capability = "kLFT", .usual = "\033[1;2D"},
    {.function = rl_beg_of_line, .capability = "khome", .usual = "\033[H"},
    {.function = rl_end_of_line, .capability = "kend", .usual = "\033[F"},
    {.function = rl_delete, .capability = "kdch1", .usual = "\033[3~"},
};

static const struct key browsing_keys[] = {
    {.function = key_up, .capability = "kcuu1", .usual = "\033[A", .insists = true},
    {.function = key_down, .capability = "kcud1", .usual = "\033[B", .insists = true},
    {.function = key_right, .capability = "kcuf1", .usual = "\033[C", .insists = true},
    {.function = key_left, .capability = "kcub1", .usual = "\033[D", .insists = true},
    {.function = key_view_page_up, .capability = "kpp", .usual = "\033[5~", .insists = true},
    {.function = key_view_page_down, .capability = "knp", .usual = "\033[6~", .insists = true},
    {.function = key_top, .capability = "khome", .usual = "\033[H", .insists = true},
    {.function = key_bottom, .capability = "kend", .usual = "\033[F", .insists = true},
    {.function = key_toggle, .capability = "kent", .usual = "\r", .insists = true},
    {.function = key_toggle, .capability = "kent", .usual = " ", .insists = true},
};

static void bind_keys(Keymap map, const struct key *table, int count)
{
    for (const struct key *key = table; key < table + count; key++) {
        const char *const forms[] = {terminal_key(key->capability), key->usual};
        for (int i = 0; i < COUNT_OF(forms); i++)
            if (forms[i] && key->insists)
                rl_bind_keyseq_in_map(forms[i], key->function, map);
            else if (forms[i])
                rl_bind_keyseq_if_unbound_in_map(forms[i], key->function, map);
    }
}

/* A paste is taken as one, so that none of its lines runs before Enter. */
static int key_paste(int count, int key)
{
    toggle_browsing();
    return rl_named_function("bracketed-paste-begin")(count, key);
}

void keys_bind(struct session *session, struct layout *layout, void (*draw)(void))
{
    state.session = session;
    state.layout = layout;
    state.draw = draw;
    for (int i = 0; i < COUNT_OF(keys) && keys[i].name; i++)
        rl_add_defun(keys[i].name, keys[i].function, -1);
    rl_initialize();

    state.browsing = rl_make_bare_keymap();
    for (int byte = 0; byte <= UCHAR_MAX; byte++)
        if (byte != ESC)
            state.browsing[byte] = (KEYMAP_ENTRY){.type = ISFUNC, .function = key_type};
    const Keymap maps[] = {emacs_standard_keymap, vi_insertion_keymap, vi_movement_keymap,
                           state.browsing};
    for (int i = 0; i < COUNT_OF(maps); i++) {
        bind_keys(maps[i], keys, COUNT_OF(keys));
        if (maps[i]['L' & 0x1f].function == rl_clear_screen)
            rl_bind_key_in_map('L' & 0x1f, key_redraw, maps[i]);
        rl_bind_keyseq_in_map("\033[", rl_skip_csi_sequence, maps[i]);
    }
    bind_keys(state.browsing, browsing_keys, COUNT_OF(browsing_keys));
    rl_bind_keyseq_in_map("\033[200~", key_paste, state.browsing);
    rl_bind_key_in_map(KEYS_LEAVE_BROWSING, key_browse, state.browsing);
}

const char *keys_take_command(void)
{
    const char *command = state.command;
    state.command = NULL;
    return command;
}
