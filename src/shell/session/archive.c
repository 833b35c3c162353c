/* Session files. One is two lines of JSON: a header with a version and a checksum, and the content.
 * It is restored into a scratch session, which changes places with the user's only when it is
 * whole. */
#include "archive.h"

#include <errno.h>
#include <inttypes.h>
#include <sys/stat.h>

#include "change_log.h"
#include "entente/base/file.h"
#include "entente/base/guard.h"
#include "entente/base/json_text.h"
#include "entente/base/pulse.h"
#include "findings.h"
#include "journal.h"
#include "outdated.h"
#include "pane.h"
#include "sittings.h"
#include "source.h"
#include "upgrade.h"

enum { VERSION = 2, LONGEST_HEADER = 1024, LARGE_FILE = 4 << 20 };

static const char FORMAT[] = "entente session";
static const char *const CURRENT_FIELDS[ROLE_KEPT] = {"subject", "run", "play"};

struct archive {
    json_t *saved_things;
    LIST(const void *) things; /* while saving */

    /* While restoring. */
    struct shared *shared;
    const char *name;       /* of the session's object in hand */
    struct names *outdated; /* NULL unless the file is of version 1 */
};

json_t *archive_share(struct archive *archive, const void *thing,
                      json_t *(*save)(const void *thing))
{
    for (int i = 0; i < archive->things.count; i++)
        if (archive->things.items[i] == thing)
            return json_integer(i);
    LIST_PUSH(archive->things, thing);
    json_array_append_new(archive->saved_things, save(thing));
    return json_integer(archive->things.count - 1);
}

struct shared *archive_find(struct archive *archive, const json_t *number, const char *role)
{
    const json_t *saved = json_array_get(archive->saved_things, result_index(number));
    struct shared *shared = saved ? &archive->shared[result_index(number)] : NULL;
    if (!shared || (shared->role && !text_equal(shared->role, role)))
        return NULL;
    shared->saved = saved;
    shared->role = role;
    return shared;
}

bool archive_discards(struct archive *archive, const struct object *subject, const char *command)
{
    if (!archive->outdated ||
        !(command ? outdated_answer(subject, command) : outdated_knowledge(subject)))
        return false;
    names_intern(archive->outdated, archive->name);
    return true;
}

static json_t *save_source(const void *source)
{
    return source_save(source);
}

json_t *archive_share_source(struct archive *archive, const struct source *source)
{
    return archive_share(archive, source, save_source);
}

struct object *archive_restore_subject(struct archive *archive, const json_t *number,
                                       const struct kind *kind, struct error *error)
{
    struct shared *source = archive_find(archive, number, kind->name);
    if (!source)
        return NULL;
    if (source->owner)
        return kind->snapshot(source->owner);
    struct object *object = source_restore(source->saved, error);
    if (object && object->kind == kind)
        return source->owner = object;
    object_free(object);
    return NULL;
}

json_t *archive_save_object(struct archive *archive, const struct object *object)
{
    return json_pack("{sssbsssoso*}", "name", object->name, "replaceable", object->replaceable,
                     "kind", object->kind->name, "value", object->kind->save(object, archive),
                     "findings", findings_save(object));
}

/* Older sessions have a kind of play for each kind of subject. */
static const char *kind_name_of(const json_t *saved)
{
    const char *name = result_get_text(saved, "kind");
    const bool is_play =
        text_equal(name, "match") || text_equal(name, "walk") || text_equal(name, "outing");
    return is_play ? play_kind.name : name;
}

struct object *archive_restore_object(struct archive *archive, const json_t *saved,
                                      struct error *error)
{
    struct object *object = NULL;
    for (int i = 0; kind_at(i); i++)
        if (text_equal(kind_at(i)->name, kind_name_of(saved)))
            object = kind_at(i)->restore(json_object_get(saved, "value"), archive, error);
    if (object) {
        DISCARD(free, object->name);
        object->name = text_copy(result_get_text(saved, "name"));
        object->replaceable = result_get_flag(saved, "replaceable");
        findings_restore(object, json_object_get(saved, "findings"));
    }
    return object;
}

/* FNV-1a of a line. It is taken of the bytes, since libraries differ in how they write numbers. */
json_t *archive_checksum(const char *line)
{
    uint64_t hash = UINT64_C(0xcbf29ce484222325);
    for (; *line && *line != '\r' && *line != '\n'; line++)
        hash = (hash ^ (unsigned char)*line) * UINT64_C(0x100000001b3);
    return json_sprintf("%016" PRIx64, hash);
}

static json_t *name_of(const struct object *object)
{
    return result_text(object ? object->name : NULL);
}

json_t *session_content(const struct session *session)
{
    const struct workspace *work = &session->work;
    struct archive archive = {.saved_things = json_array()};
    json_t *objects = json_array();
    for (int i = 0; i < work->objects.count; i++)
        json_array_append_new(objects, archive_save_object(&archive, work->objects.items[i]));
    free(archive.things.items);
    json_t *current = json_pack("{so}", "focus", name_of(work->focus));
    for (int role = 0; role < ROLE_KEPT; role++)
        result_put(current, CURRENT_FIELDS[role], name_of(work->current[role]));
    return json_pack("{sOsososisosO*so}", "settings", session->settings, "objects", objects,
                     "current", current, "runs_made", work->runs_made, "journal",
                     journal_save(&work->journal), "last_result", work->last_result, "shared",
                     archive.saved_things);
}

static void release_content(void *content)
{
    json_decref(content);
}

bool session_save(const struct session *session, const char *path, struct error *error)
{
    struct file_draft draft;
    if (!file_draft_open(&draft, path, error))
        return false;
    json_t *content = session_content(session);
    guard_hold(release_content, content);
    char *line = json_text_write(content, JSON_COMPACT);
    guard_let_go(content);
    json_t *header = json_pack("{sssiso}", "format", FORMAT, "version", VERSION, "checksum",
                               archive_checksum(line));
    json_dumpf(header, draft.stream, JSON_COMPACT);
    fprintf(draft.stream, "\n%s\n", line);
    json_decref(header);
    free(line);
    json_decref(content);
    return file_draft_commit(&draft, error);
}

static bool restore_objects(struct session *fresh, const json_t *content, struct names *outdated,
                            struct error *error)
{
    struct archive archive = {.saved_things = json_object_get(content, "shared"),
                              .outdated = outdated};
    archive.shared = memory_new(json_array_size(archive.saved_things), sizeof(struct shared));
    const json_t *objects = json_object_get(content, "objects");
    bool valid = json_is_array(objects);
    for (size_t i = 0; valid && i < json_array_size(objects); i++) {
        const json_t *saved = json_array_get(objects, i);
        archive.name = result_get_text(saved, "name");
        struct object *object = session_find(fresh, archive.name)
                                    ? NULL
                                    : archive_restore_object(&archive, saved, error);
        if (object)
            session_add(fresh, object, object->name, NULL);
        valid = object != NULL;
    }
    free(archive.shared);
    return valid;
}

static void restore_selections(struct session *fresh, const json_t *current)
{
    for (int role = 0; role < ROLE_KEPT; role++) {
        struct object *object = session_find(fresh, result_get_text(current, CURRENT_FIELDS[role]));
        if (object)
            session_select(fresh, object);
    }
    struct object *focus = session_find(fresh, result_get_text(current, "focus"));
    if (focus)
        session_focus(fresh, focus);
}

/* How results are printed and what a failure does belong to this use of the program. */
static void restore_settings(struct session *session, const json_t *saved)
{
    struct error ignored = {0};
    for (const struct option_spec *setting = session_settings; setting->name; setting++) {
        if (setting->type == OPTION_FLAG || json_object_get(session->fixed_settings, setting->name))
            continue;
        char *value = result_format_value(json_object_get(saved, setting->name));
        option_parse(setting, value, session->settings, &ignored);
        free(value);
    }
    error_clear(&ignored);
}

static bool restore_content(struct session *session, const json_t *content, struct names *outdated,
                            struct error *error)
{
    struct session *fresh = session_new();
    const bool valid = restore_objects(fresh, content, outdated, error);
    if (valid) {
        restore_selections(fresh, json_object_get(content, "current"));
        restore_settings(session, json_object_get(content, "settings"));
        journal_restore(&fresh->work.journal, json_object_get(content, "journal"));
        fresh->work.last_result = json_incref(json_object_get(content, "last_result"));
        fresh->work.runs_made = (int)(result_get_index(content, "runs_made") & 0xfffffff);
        if (outdated)
            outdated_set_results_aside(&fresh->work, outdated);
        const struct workspace old = session->work;
        session->work = fresh->work;
        pane_turn(session->pane, true);
        fresh->work = old;
    }
    session_free(fresh);
    return valid;
}

static bool check_header(const json_t *header, const char *path, struct error *error)
{
    if (!text_equal(result_get_text(header, "format"), FORMAT))
        return error_set(error, "%s is damaged, or is not a saved session", path);
    const long version = result_get_index(header, "version");
    if (version < 1 || version > VERSION)
        return error_set(error,
                         "%s has format version %ld, and this program reads up to %d; open it with "
                         "a newer Entente",
                         path, version, VERSION);
    return true;
}

static json_t *read_content(FILE *stream, const json_t *header, const char *path,
                            struct error *error)
{
    char *line = NULL;
    size_t size = 0;
    struct stat status;
    if (fstat(fileno(stream), &status) == 0 && status.st_size > LARGE_FILE &&
        !watchdog_allows(status.st_size)) {
        error_set(error, "%s was not opened: %s", path, watchdog_reason());
        return NULL;
    }
    errno = 0;
    json_t *sum = getline(&line, &size, stream) > 0 ? archive_checksum(line) : NULL;
    if (!sum && errno == ENOMEM)
        watchdog_run_out();
    json_error_t fault;
    json_t *content = json_equal(sum, json_object_get(header, "checksum"))
                          ? json_text_read(line, 0, &fault)
                          : NULL;
    if (!content && watchdog_noticed())
        error_set(error, "%s was not opened: %s", path, watchdog_reason());
    else if (!content)
        error_set(error, "%s is damaged: its checksum does not match", path);
    json_decref(sum);
    free(line);
    return content;
}

static bool open_content(struct session *session, const json_t *content, struct names *outdated,
                         const char *path, struct error *error)
{
    if (restore_content(session, content, outdated, error))
        return true;
    if (watchdog_poll())
        return error_set(error, "%s was not opened: %s", path, watchdog_reason());
    return error_set(error, "%s is damaged: %s", path,
                     error->message ? error->message : "an object cannot be restored");
}

static bool open_version_1(struct session *session, json_t *content, const char *path,
                           json_t *result, struct error *error)
{
    struct names outdated = {0};
    char *of_tables = upgrade_from_version_1(content);
    const bool opened = open_content(session, content, &outdated, path, error);
    char *of_answers = names_count(&outdated) > 0 ? outdated_describe(&outdated) : NULL;
    if (opened && of_answers)
        result_put(result, "outdated", result_names(&outdated));
    if (opened && (of_tables || of_answers))
        result_put(result, "warning",
                   json_sprintf("%s%s%s", of_tables ? of_tables : "",
                                of_tables && of_answers ? "; " : "", of_answers ? of_answers : ""));
    free(of_answers);
    free(of_tables);
    names_free(&outdated);
    return opened;
}

bool session_open(struct session *session, const char *path, json_t *result, struct error *error)
{
    FILE *stream = file_open(path, error);
    if (!stream)
        return false;
    char first[LONGEST_HEADER];
    json_t *header = fgets(first, sizeof(first), stream)
                         ? json_loads(file_skip_byte_order_mark(first), 0, NULL)
                         : NULL;
    json_t *content =
        check_header(header, path, error) ? read_content(stream, header, path, error) : NULL;
    const int lost = content ? change_log_replay(&content, stream) : 0;
    fclose(stream);
    if (lost > 0)
        result_put(result, "warning",
                   json_sprintf("the sitting's journal is damaged, and its last %d command%s could "
                                "not be restored",
                                lost, text_plural(lost)));
    bool opened = false;
    if (content && result_get_index(header, "version") == 1)
        opened = open_version_1(session, content, path, result, error);
    else if (content)
        opened = open_content(session, content, NULL, path, error);
    json_decref(content);
    json_decref(header);
    return opened;
}
