/* The journal of a sitting: a redo log after a checkpoint. The file begins as `save` writes it, and
 * each later line is an entry: a checksum, a blank, and an object with the `commands` that have
 * finished and the `change` that they made to the saved content.
 *
 * An entry holds a command's effects, and the command is never run again. So recovery reads no
 * other file, writes none and repeats no search. Every prefix of whole lines is a session. */
#include "change_log.h"

#include <assert.h>
#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "archive.h"
#include "entente/base/delta.h"
#include "entente/base/file.h"
#include "entente/base/guard.h"

/* The file is written afresh once it has doubled, which keeps the cost for each byte constant, or
 * once it has so many entries that reading them would be slow. */
enum { LEAST_ROOM = 1 << 20, MOST_ENTRIES = 1000 };

void change_log_close(struct change_log *self)
{
    if (self->stream)
        fclose(self->stream);
    json_decref(self->content);
    *self = (struct change_log){0};
}

/* Nothing may follow an entry that is torn. */
static bool give_up(struct change_log *self, const char *path, struct error *error)
{
    error_set(error, "cannot write %s: %s", path, strerror(errno));
    change_log_close(self);
    return false;
}

/* The lists that may be long. Whoever saves one makes a new list when it has changed. */
static bool is_constant(const char *key, const json_t *field)
{
    static const char *const keys[] = {"events",  "winners", "cores",
                                       "winning", "text",    "companion"};
    for (int i = 0; json_is_array(field) && i < COUNT_OF(keys); i++)
        if (text_equal(key, keys[i]))
            return true;
    return false;
}

/* A copy to compare with later, since a session changes some lists and objects in place. What is
 * constant is shared, which spares both its memory and its comparison. */
static json_t *remember(json_t *value)
{
    if (!json_is_array(value) && !json_is_object(value))
        return json_incref(value);
    json_t *copy = json_is_array(value) ? json_array() : json_object();
    for (size_t i = 0; i < json_array_size(value); i++)
        json_array_append_new(copy, remember(json_array_get(value, i)));
    const char *key = NULL;
    json_t *field = NULL;
    json_object_foreach(value, key, field)
        result_put(copy, key, is_constant(key, field) ? json_incref(field) : remember(field));
    return copy;
}

/* Brings the log's own content up to date, and returns the delta. */
static json_t *catch_up(struct change_log *self, const struct session *session)
{
    /* The commands only grow, and would take longer to compare with each one. */
    struct session without_commands = *session;
    without_commands.work.journal.count = 0;
    json_t *now = session_content(&without_commands);
    json_t *change = delta_between(self->content, now);
    DISCARD(json_decref, self->content);
    self->content = remember(now);
    json_decref(now);
    return change;
}

static bool checkpoint(struct change_log *self, const struct session *session, const char *path,
                       struct error *error)
{
    change_log_close(self);
    if (!session_save(session, path, error))
        return false;
    self->stream = fopen(path, "ae");
    if (!self->stream)
        return give_up(self, path, error);
    self->bytes_left = ftell(self->stream) + LEAST_ROOM;
    self->commands = session->work.journal.count;
    json_decref(catch_up(self, session));
    self->is_in_step = true;
    return true;
}

static json_t *take_new_commands(struct change_log *self, const text_list *journal)
{
    assert(self->commands <= journal->count);
    json_t *commands = json_array();
    for (; self->commands < journal->count; self->commands++)
        json_array_append_new(commands, json_loads(journal->items[self->commands],
                                                   JSON_DECODE_ANY | JSON_ALLOW_NUL, NULL));
    return commands;
}

static bool append(struct change_log *self, const json_t *entry)
{
    char *line = memory_checked(json_dumps(entry, JSON_COMPACT));
    json_t *sum = archive_checksum(line);
    const bool written = fprintf(self->stream, "%s %s\n", json_string_value(sum), line) > 0 &&
                         fflush(self->stream) == 0;
    self->bytes_left -= (long)strlen(line);
    self->entries++;
    json_decref(sum);
    free(line);
    return written;
}

bool change_log_update(struct change_log *self, const struct session *session, const char *path,
                       bool only_commands, struct error *error)
{
    if (!self->is_in_step || self->bytes_left < 0 || self->entries >= MOST_ENTRIES ||
        !file_is_open_as(path, fileno(self->stream)))
        return checkpoint(self, session, path, error);
    self->is_in_step = false;
    json_t *commands = take_new_commands(self, &session->work.journal);
    json_t *change = only_commands ? json_null() : catch_up(self, session);
    const bool is_news = json_array_size(commands) > 0 || !json_is_null(change);
    json_t *entry = json_pack("{soso}", "commands", commands, "change", change);
    self->is_in_step = !is_news || append(self, entry);
    if (!self->is_in_step)
        give_up(self, path, error);
    json_decref(entry);
    return self->is_in_step;
}

bool change_log_sync(struct change_log *self, const char *path, struct error *error)
{
    if (!self->stream || fdatasync(fileno(self->stream)) == 0)
        return true;
    return give_up(self, path, error);
}

/* The entry on a line, or NULL if it is damaged. */
static json_t *read_entry(const char *line)
{
    const char *blank = strchr(line, ' ');
    if (!blank)
        return NULL;
    json_t *sum = archive_checksum(blank + 1);
    const bool is_sound = text_starts_with(line, json_string_value(sum));
    json_decref(sum);
    return is_sound ? json_loads(blank + 1, 0, NULL) : NULL;
}

static bool apply_entry(json_t **content, json_t *commands, const char *line)
{
    json_t *entry = read_entry(line);
    json_t *after = delta_apply(*content, json_object_get(entry, "change"));
    if (after) {
        json_array_extend(commands, json_object_get(entry, "commands"));
        json_decref(*content);
        *content = after;
    }
    json_decref(entry);
    return after != NULL;
}

/* A last line without its end is no loss: its command had not reported yet. */
int change_log_replay(json_t **content, FILE *stream)
{
    json_t *commands = json_incref(json_object_get(*content, "journal"));
    char *line = NULL;
    size_t size = 0;
    int lost = 0;
    for (ssize_t length; (length = getline(&line, &size, stream)) > 0;) {
        if (strspn(line, " \t\r\n") == (size_t)length)
            continue;
        if (lost > 0 || !apply_entry(content, commands, line))
            lost += line[length - 1] == '\n';
    }
    free(line);
    json_object_set_new(*content, "journal", commands);
    return lost;
}

json_t *change_log_peek(const char *path)
{
    FILE *stream = fopen(path, "re");
    if (!stream)
        return NULL;
    json_decref(json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL)); /* the header */
    json_t *content = json_loadf(stream, JSON_DISABLE_EOF_CHECK, NULL);
    if (content)
        change_log_replay(&content, stream);
    fclose(stream);
    return content;
}
