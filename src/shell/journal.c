/* The commands of a sitting, recorded to be replayed.
 *
 * An entry of the journal is a list of pieces of one line. Those at odd positions are absolute
 * paths, which are made relative to wherever the script is written. It is kept as JSON text, which
 * takes a fifth of the memory of its tree. */
#include <string.h>

#include "command.h"
#include "entente/file.h"

enum { MOST_JOURNAL_LINES = 100000 };

static void add_piece(json_t *pieces, const char *before, const char *text, int length)
{
    char *piece = text_format("%s%.*s", before, length, text);
    json_array_append_new(pieces, result_bytes(piece));
    free(piece);
}

/* The command is spelt in full, as a script needs it, and so is one under `start`. */
static json_t *split_line(const struct call *call, const char *prefix)
{
    const char *line = call->place.text;
    const char *started = call->command->parameters[0].type == PARAMETER_COMMAND
                              ? result_get_text(call->result, "started")
                              : "";
    int from = call->verb_end;
    if (*started) {
        from = call->arguments.items[0].offset;
        from += (int)strcspn(line + from, " \t#");
    }
    char *verb = text_format("%s%s%s%s", prefix, call->command->name, *started ? " " : "", started);
    const char *before = verb;
    json_t *pieces = json_array();
    for (size_t i = 0; i < json_array_size(call->paths); i++, before = "") {
        const json_t *path = json_array_get(call->paths, i);
        add_piece(pieces, before, line + from, (int)result_index(json_array_get(path, 0)) - from);
        json_array_append(pieces, json_array_get(path, 2));
        from = (int)result_index(json_array_get(path, 1));
    }
    add_piece(pieces, before, line + from, (int)strlen(line + from));
    free(verb);
    return pieces;
}

static void add_entry(text_list *journal, json_t *pieces)
{
    LIST_PUSH(*journal, memory_checked(json_dumps(pieces, JSON_COMPACT | JSON_ENCODE_ANY)));
    json_decref(pieces);
}

static json_t *entry_at(const text_list *journal, int index)
{
    return json_loads(journal->items[index], JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL);
}

/* The first entry says which seed was in force. A stop that came from outside becomes a count of
 * steps, which a replay can repeat. */
void journal_record(const struct call *call)
{
    text_list *journal = &call->session->work.journal;
    const double seed = result_get_number(call->session->settings, "seed");
    if (journal->count == 0)
        add_entry(journal, json_pack("[o]", json_sprintf("set seed %.0f", seed)));
    if (journal->count == MOST_JOURNAL_LINES)
        add_entry(journal, json_pack("[s]", "# The later commands were too many to record."));
    if (journal->count > MOST_JOURNAL_LINES)
        return;
    if (!call->cut_short || call->command->begin)
        add_entry(journal, split_line(call, call->cut_short ? "start " : ""));
    if (call->cut_short && call->steps > 0)
        add_entry(journal, json_pack("[o]", json_sprintf("step %ld", call->steps)));
}

json_t *journal_save(const text_list *journal)
{
    json_t *saved = json_array();
    for (int i = 0; i < journal->count; i++)
        json_array_append_new(saved, entry_at(journal, i));
    return saved;
}

void journal_restore(text_list *journal, const json_t *saved)
{
    for (size_t i = 0; i < json_array_size(saved); i++)
        add_entry(journal, json_incref(json_array_get(saved, i)));
}

void journal_write(FILE *out, const text_list *journal, const char *path)
{
    char *origin = file_absolute(path ? path : "script");
    for (int i = 0; i < journal->count; i++) {
        json_t *pieces = entry_at(journal, i);
        for (size_t j = 0; j < json_array_size(pieces); j++) {
            char *piece = result_to_bytes(json_array_get(pieces, j));
            char *relative = piece && j % 2 ? file_relative(origin, piece) : NULL;
            struct text_builder builder;
            if (relative)
                text_write_name(text_begin(&builder), relative);
            else
                fputs(piece ? piece : "", text_begin(&builder));
            char *text = text_end(&builder);
            for (const char *at = text; *at; at++)
                fputs(*at == '$' ? "$$" : (char[]){*at, 0}, out);
            free(text);
            free(relative);
            free(piece);
        }
        fputc('\n', out);
        json_decref(pieces);
    }
    free(origin);
}
