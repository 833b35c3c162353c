/* The commands of a sitting, recorded to be replayed.
 *
 * An entry of the journal is a list of pieces of one line. Those at odd positions are absolute
 * paths, which are made relative to wherever the script is written. It is kept as JSON text, which
 * takes a fifth of the memory of its tree. */
#include "journal.h"

#include <ctype.h>
#include <string.h>

#include "entente/base/file.h"
#include "source.h"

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

static void note_input(struct session *session, const char *path)
{
    if (!path)
        return;
    char *target = file_target(path);
    names_intern(&session->inputs, target);
    free(target);
}

/* The command that an entry carries out in the end, or NULL. */
static const struct command *command_of(const json_t *pieces)
{
    char *line = result_to_bytes(json_array_get(pieces, 0));
    char *rest = NULL;
    const struct command *found = NULL;
    for (char *word = line ? strtok_r(line, " \t", &rest) : NULL; word && !found;
         word = strtok_r(NULL, " \t", &rest))
        if (!text_equal(word, "start") && !text_equal(word, "replay"))
            found = command_named(word);
    free(line);
    return found;
}

static void note_inputs_of(struct session *session, const json_t *pieces)
{
    const struct command *command = json_array_size(pieces) > 1 ? command_of(pieces) : NULL;
    if (!command || command->takes_no_input)
        return;
    for (size_t i = 1; i < json_array_size(pieces); i += 2) {
        char *path = result_to_bytes(json_array_get(pieces, i));
        note_input(session, path);
        free(path);
    }
}

void journal_note_inputs(struct session *session)
{
    struct workspace *work = &session->work;
    for (; work->journal_noted < work->journal.count; work->journal_noted++) {
        json_t *pieces = entry_at(&work->journal, work->journal_noted);
        note_inputs_of(session, pieces);
        json_decref(pieces);
    }
    /* No line names the file of an example, or the second of a pair. */
    const struct object *subject = work->current[ROLE_SUBJECT];
    if (subject) {
        note_input(session, subject->kind->source(subject)->path);
        note_input(session, subject->kind->source(subject)->companion_path);
    }
}

/* A new entry, or NULL if the call needs none. A stop that came from outside becomes a count of
 * events, which a replay can repeat on a machine of any speed. */
static json_t *entry_of(const struct call *call)
{
    if (!call->cut_short)
        return split_line(call, "");
    const bool has_named_result = call->name && !call->command->makes_object;
    if (!call->command->begin && call->steps == 0 && !has_named_result)
        return NULL;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "replay %s%ld ", call->outcome == OUTCOME_LIMIT ? "limit=yes " : "", call->steps);
    if (!call->command->begin)
        fprintf(out, "continue%s", call->place.text + call->end);
    char *text = text_end(&builder);
    json_t *entry =
        call->command->begin ? split_line(call, text) : json_pack("[o]", result_bytes(text));
    free(text);
    return entry;
}

/* The first entry says which seed was in force. */
void journal_record(const struct call *call)
{
    struct session *session = call->session;
    text_list *journal = &session->work.journal;
    const double seed = result_get_number(session->settings, "seed");
    if (journal->count == 0)
        add_entry(journal, json_pack("[o]", json_sprintf("set seed %.0f", seed)));
    if (journal->count == MOST_JOURNAL_LINES)
        add_entry(journal, json_pack("[s]", "# The later commands were too many to record."));
    journal_note_inputs(session);
    json_t *entry = entry_of(call);
    note_inputs_of(session, entry);
    if (entry && journal->count < MOST_JOURNAL_LINES)
        add_entry(journal, json_incref(entry));
    session->work.journal_noted = journal->count;
    json_decref(entry);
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

bool journal_is_whole(const text_list *journal, struct error *error)
{
    if (journal->count > MOST_JOURNAL_LINES)
        return error_set(error, "a script can repeat at most 100,000 commands, and there have been "
                                "more; `save` keeps their results");
    return true;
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
            /* A script takes a single `$` for a parameter. */
            for (const char *at = text; *at; at++)
                fprintf(out, *at == '$' ? "$%c" : "%c", *at);
            free(text);
            free(relative);
            free(piece);
        }
        fputc('\n', out);
        json_decref(pieces);
    }
    free(origin);
}

static bool is_command(const struct command *command, const char *name)
{
    return command && text_equal(command->name, name);
}

static bool only_writes(const struct command *command)
{
    return is_command(command, "echo") ||
           (command && command->takes_no_input && command->transparent);
}

static bool is_in_word(char letter)
{
    return isalnum((unsigned char)letter) || letter == '_';
}

/* Whether a piece of a line may refer to an object, other than by giving it its name. */
static bool mentions(const char *piece, const char *name)
{
    for (const char *at = strstr(piece, name); at && *at; at = strstr(at + 1, name))
        if ((at == piece || !is_in_word(at[-1])) && !is_in_word(at[strlen(name)]) &&
            !(at - piece >= 4 && text_starts_with(at - 4, " as ")))
            return true;
    return false;
}

static bool may_use_objects(const struct workspace *work, const json_t *pieces)
{
    const struct command *command = command_of(pieces);
    if (only_writes(command))
        return false;
    bool may = is_command(command, "use") || is_command(command, "drop") ||
               is_command(command, "copy") || is_command(command, "examples");
    for (size_t i = 0; !may && i < json_array_size(pieces); i += 2) {
        char *piece = result_to_bytes(json_array_get(pieces, i));
        for (int j = 0; piece && j < work->objects.count; j++)
            may |= mentions(piece, work->objects.items[j]->name);
        free(piece);
    }
    return may;
}

/* The entry that made the current subject, if it is plain that nothing since depends on an earlier
 * one; else 0. */
static int beginning_of_work(const struct workspace *work)
{
    const struct object *subject = work->current[ROLE_SUBJECT];
    const char *own_path = subject->kind->source(subject)->path;
    for (int i = work->journal.count - 1; i > 0; i--) {
        json_t *pieces = entry_at(&work->journal, i);
        const bool loads = is_command(command_of(pieces), "load");
        const bool generates = is_command(command_of(pieces), "generate");
        char *path = loads ? result_to_bytes(json_array_get(pieces, 1)) : NULL;
        const bool is_own = own_path ? text_equal_or_null(path, own_path) : generates;
        const bool is_last = loads || generates || may_use_objects(work, pieces);
        free(path);
        json_decref(pieces);
        if (is_last)
            return is_own ? i : 0;
    }
    return 0;
}

void journal_write_work(FILE *out, const struct workspace *work, const char *path)
{
    const int beginning = beginning_of_work(work);
    text_list kept = {0};
    for (int i = 0; i < work->journal.count; i++) {
        json_t *pieces = entry_at(&work->journal, i);
        const struct command *command = command_of(pieces);
        if (i >= beginning ? !only_writes(command) : is_command(command, "set"))
            LIST_PUSH(kept, work->journal.items[i]);
        json_decref(pieces);
    }
    journal_write(out, &kept, path);
    free(kept.items);
}
