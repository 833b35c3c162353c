/* The prompt's line editor: Readline, with its history and the shell's completion. */
#include "editor.h"

#include <readline/history.h>
#include <readline/readline.h>
#include <string.h>

#include "entente/base/file.h"
#include "keyboard.h"

enum { HISTORY_LINES = 2000 };

static struct {
    const struct session *session;
    char *history_path;
    text_list words;
    int next_word;
    int start;      /* of what the words replace */
    char breaks[2]; /* for Readline */
    bool has_line;
    char *line;
} editor;

static char *next_word(const char *text, int state)
{
    (void)text;
    editor.next_word = state == 0 ? 0 : editor.next_word;
    return editor.next_word < editor.words.count ? text_copy(editor.words.items[editor.next_word++])
                                                 : NULL;
}

/* Asks the shell for the words that could end the line at the cursor, and where they begin. */
static void gather_words(void)
{
    char *line = text_slice(rl_line_buffer, rl_point);
    text_list_clear(&editor.words);
    editor.words = shell_complete(editor.session, line, &editor.start);
    free(line);
}

/* Puts an opening quote before the word being typed. */
static void open_quotation(void)
{
    char *typed = rl_copy_text(editor.start, rl_point);
    struct text_builder builder;
    text_write_quoted(text_begin(&builder), typed);
    char *quoted = text_end(&builder);
    quoted[strlen(quoted) - 1] = 0;
    rl_delete_text(editor.start, rl_point);
    rl_point = editor.start;
    rl_insert_text(quoted);
    free(quoted);
    free(typed);
}

/* Readline replaces what follows an open quote, or else the last break character. So the only break
 * is the character before the shell's word, and a word that holds it too is put in quotes. */
static char *choose_breaks(void)
{
    gather_words();
    editor.breaks[0] = editor.start > 0 ? rl_line_buffer[editor.start - 1] : 0;
    const char *typed = rl_line_buffer + editor.start;
    if (editor.words.count > 0 && *typed != '"' &&
        memchr(typed, editor.breaks[0], rl_point - editor.start)) {
        open_quotation();
        gather_words();
    }
    return editor.breaks;
}

/* No blank follows a folder, an option's `=`, or a name within open braces. */
static char **complete(const char *text, int from, int to)
{
    rl_attempted_completion_over = true;
    rl_completion_suppress_quote = true;
    const bool after_quote = from == editor.start + 1 && rl_line_buffer[editor.start] == '"';
    if (from != editor.start && !after_quote)
        return NULL;
    char *line = text_slice(rl_line_buffer, to);
    const char *only = editor.words.count == 1 ? editor.words.items[0] : " ";
    const char *brace = strrchr(line, '{');
    rl_completion_suppress_append =
        strchr("/=", only[strlen(only) - 1]) || (brace && !strchr(brace, '}'));
    free(line);
    return rl_completion_matches(text, next_word);
}

void editor_begin(const struct session *session)
{
    editor.session = session;
    const char *chosen = getenv("ENTENTE_HISTORY");
    editor.history_path = chosen ? text_copy(chosen) : shell_state_path("history");
    rl_readline_name = "entente";
    rl_catch_signals = false;
    rl_getc_function = keyboard_read;
    rl_persistent_signal_handlers = true;
    rl_completer_quote_characters = "\"";
    rl_completion_word_break_hook = choose_breaks;
    rl_attempted_completion_function = complete;
    stifle_history(HISTORY_LINES);
    if (editor.history_path) {
        history_truncate_file(editor.history_path, HISTORY_LINES);
        read_history(editor.history_path);
    }
}

void editor_end(void)
{
    text_list_clear(&editor.words);
    free(editor.history_path);
    editor.history_path = NULL;
}

static void on_line(char *line)
{
    editor.has_line = true;
    editor.line = line;
    rl_callback_handler_remove();
}

void editor_prompt(const char *prompt)
{
    /* The last line may have been left while the keys went to the view. */
    rl_set_keymap_from_edit_mode();
    rl_callback_handler_install(prompt, on_line);
}

void editor_read_key(void)
{
    rl_callback_read_char();
    keyboard_settle();
}

bool editor_take_line(char **line)
{
    const bool has_line = editor.has_line;
    *line = has_line ? editor.line : NULL;
    editor.has_line = false;
    return has_line;
}

void editor_remember(const char *line)
{
    const HIST_ENTRY *last = history_get(history_base + history_length - 1);
    if (!line[strspn(line, " \t")] || (last && text_equal(last->line, line)))
        return;
    add_history(line);
    if (editor.history_path && append_history(1, editor.history_path) != 0) {
        file_make_folders(editor.history_path);
        write_history(editor.history_path);
    }
}

void editor_cancel_line(void)
{
    rl_callback_sigcleanup();
    rl_free_line_state();
    rl_callback_handler_remove();
}
