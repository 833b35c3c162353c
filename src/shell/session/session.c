/* The session: its settings, and its objects with their names and which of them are current. */
#include "session.h"

#include <assert.h>
#include <malloc.h>
#include <string.h>

#include "chance_object.h"
#include "entente/base/guard.h"
#include "findings.h"
#include "pane.h"

const struct option_spec session_settings[] = {
    {.name = "seed", .type = OPTION_INTEGER, .fallback = "1", .help = "default seed", .most = 1e15},
    {.name = "jobs",
     .type = OPTION_INTEGER,
     .fallback = "0",
     .help = "worker processes for sweeps and long searches; 0 for all cores",
     .most = 4096},
    {.name = "timeout",
     .type = OPTION_NUMBER,
     .fallback = "0",
     .help = "seconds for each command; 0 for no limit",
     .most = 1e9},
    {.name = "max-memory",
     .type = OPTION_NUMBER,
     .fallback = "0",
     .help = "megabytes for the process and the workers of its search; 0 for half of what there is",
     .most = 1e9},
    {.name = "keep-going",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "go on with a script after a failed command"},
    {.name = "json",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "print each result as one line of JSON"},
    {.name = "trace",
     .type = OPTION_NUMBER,
     .fallback = "16",
     .help = "megabytes of events that a run keeps; 0 for none unless stepped",
     .most = 1e5},
    {0},
};

static void write_standard(enum channel channel, const char *text)
{
    if (channel > CHANNEL_ERROR)
        return;
    FILE *stream = channel == CHANNEL_ERROR ? stderr : stdout;
    fputs(text, stream);
    fflush(stream);
}

const struct console standard_console = {.write = write_standard};

struct session *session_new(void)
{
    guard_adopt_libraries();
    struct session *session = memory_new(1, sizeof(*session));
    session->settings = options_new(session_settings);
    session->fixed_settings = json_object();
    session->parameters = json_object();
    session->recorded = json_object();
    session->console = standard_console;
    session->pane = memory_new(1, sizeof(*session->pane));
    return session;
}

void session_free(struct session *session)
{
    while (session->work.objects.count > 0)
        session_drop(session, session->work.objects.items[session->work.objects.count - 1]);
    free(session->work.objects.items);
    pane_free(session->pane);
    json_decref(session->work.last_result);
    text_list_clear(&session->work.journal);
    json_decref(session->settings);
    json_decref(session->fixed_settings);
    json_decref(session->parameters);
    json_decref(session->recorded);
    json_decref(session->swept);
    free(session->first_trouble);
    names_free(&session->inputs);
    text_list_clear(&session->scripts);
    for (int i = 0; i < session->transcript.count; i++)
        free(session->transcript.items[i].text);
    free(session->transcript.items);
    free(session);
}

void session_attach(struct session *session, const struct console *console)
{
    session->console = *console;
}

bool session_set(struct session *session, const char *setting, const char *value,
                 struct error *error)
{
    const struct option_spec *option = options_find(session_settings, setting, error);
    return option && option_parse(option, value, session->fixed_settings, error) &&
           option_parse(option, value, session->settings, error);
}

bool session_has_quit(const struct session *session)
{
    return session->quit;
}

const char *kind_noun(const struct kind *kind)
{
    return kind->nature ? game_kind.name : kind->name;
}

static bool is_like(const struct object *object, const struct kind *kind)
{
    return text_equal(kind_noun(object->kind), kind_noun(kind));
}

struct object *session_find(const struct session *session, const char *name)
{
    for (int i = 0; i < session->work.objects.count; i++)
        if (text_equal(session->work.objects.items[i]->name, name))
            return session->work.objects.items[i];
    return NULL;
}

struct object *session_require(const struct session *session, const char *name, struct error *error)
{
    struct object *object = session_find(session, name);
    if (object)
        return object;
    struct near_miss miss = {.word = name};
    for (int i = 0; i < session->work.objects.count; i++)
        near_miss_consider(&miss, session->work.objects.items[i]->name);
    error_set(error, "nothing in the session is called '%s'%s", name,
              miss.best ? "" : "; `list` shows the names");
    error_suggest(error, &miss);
    return NULL;
}

struct object *session_require_kind(const struct session *session, const char *name,
                                    const struct kind *kind, struct error *error)
{
    struct object *object = session_require(session, name, error);
    if (!object || object->kind == kind)
        return object;
    error_set(error, "'%s' is a %s, not a %s", name, kind_noun(object->kind), kind_noun(kind));
    return NULL;
}

/* The way out is the newest object of the right kind, or else a way to make one. */
static void refuse_kind(const struct session *session, const struct object *current,
                        const struct kind *kind, struct error *error)
{
    if (kind == &game_kind && current->kind == &chance_kind) {
        error_set(error,
                  "this does not apply to a PRISM model such as '%s'; try `value`, `holds`, `seek` "
                  "or `strategy`",
                  current->name);
        return;
    }
    if (kind == &game_kind && current->kind->nature) {
        error_set(error,
                  "this needs a game with moves of its agents, and '%s' is %s; try `seek`, `why`, "
                  "`winners` or `power`",
                  current->name, current->kind->nature);
        return;
    }
    const struct object *newest = NULL;
    for (int i = 0; i < session->work.objects.count; i++)
        if (session->work.objects.items[i]->kind == kind)
            newest = session->work.objects.items[i];
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    if (newest) {
        fputs("try `use ", out);
        text_write_name(out, newest->name);
        fputs("` first", out);
    } else {
        fprintf(out, "`load` or `generate` one%s",
                kind == &tree_kind && current->kind == &game_kind ? ", or `unroll` this" : "");
    }
    char *advice = text_end(&builder);
    error_set(error, "this needs a %s, and '%s' is a %s; %s", kind->name, current->name,
              kind_noun(current->kind), advice);
    free(advice);
}

struct object *session_current(const struct session *session, const struct kind *kind,
                               struct error *error)
{
    struct object *object = session->work.current[ROLE_SUBJECT];
    if (!object)
        error_set(error, "nothing is loaded; use `load FILE` or `generate FAMILY` first");
    else if (kind && object->kind != kind)
        refuse_kind(session, object, kind, error);
    else
        return object;
    return NULL;
}

bool session_may_name(const struct session *session, const char *name, const struct kind *kind,
                      struct error *error)
{
    if (!name)
        return true;
    if (!*name || !text_is_utf8(name))
        return error_set(error, "a name must be UTF-8 text, and not empty");
    const struct object *other = session_find(session, name);
    if (other && !is_like(other, kind))
        return error_set(error, "'%s' is the name of a %s; drop it, or choose another", name,
                         kind_noun(other->kind));
    return true;
}

static bool is_taken(const struct session *session, const char *name, const struct kind *replaced)
{
    if (session->promised_name && text_equal(name, session->promised_name))
        return true;
    const struct object *namesake = session_find(session, name);
    return namesake && !(namesake->replaceable && replaced && is_like(namesake, replaced));
}

static char *unused_name(const struct session *session, const char *hint,
                         const struct kind *replaced)
{
    json_t *valid = result_text(hint);
    char *name = text_copy(json_string_value(valid));
    for (int number = 2; is_taken(session, name, replaced); number++) {
        free(name);
        name = text_format("%s-%d", json_string_value(valid), number);
    }
    json_decref(valid);
    return name;
}

static bool can_be_saved(const struct kind *kind)
{
    for (int i = 0; kind_at(i); i++)
        if (kind_at(i) == kind)
            return kind->save && kind->restore;
    return false;
}

void session_add(struct session *session, struct object *object, const char *name, const char *hint)
{
    assert(can_be_saved(object->kind));
    char *chosen = name ? text_copy(name) : unused_name(session, hint, NULL);
    free(object->name);
    object->name = chosen;
    struct object *replaced = session_find(session, object->name);
    if (replaced)
        session_drop(session, replaced);
    LIST_PUSH(session->work.objects, object);
    session_select(session, object);
}

void session_add_or_replace(struct session *session, struct object *object, const char *name,
                            const char *hint)
{
    char *chosen = name ? NULL : unused_name(session, hint, object->kind);
    object->replaceable = !name;
    session_add(session, object, name ? name : chosen, NULL);
    free(chosen);
}

void session_focus(struct session *session, struct object *object)
{
    if (!object->kind->scene && object->kind->role != ROLE_SUBJECT)
        return;
    pane_turn(session->pane, object != session->work.focus);
    /* The view that the user chose is kept from one run to the next. */
    if (object != session->work.focus && object->kind != &run_kind)
        session->pane->view = NULL;
    session->work.focus = object;
}

void session_select(struct session *session, struct object *object)
{
    if (object->kind->role == ROLE_KEPT)
        return;
    session->work.current[object->kind->role] = object;
    session_focus(session, object);
}

bool session_is_current(const struct session *session, const struct object *object)
{
    return object->kind->role != ROLE_KEPT && session->work.current[object->kind->role] == object;
}

void object_free(struct object *object)
{
    if (!object)
        return;
    free(object->name);
    findings_free(object->findings);
    object->kind->free(object);
}

/* The newest object of the same role takes an empty place. */
void session_drop(struct session *session, struct object *object)
{
    struct workspace *work = &session->work;
    struct object *heir = NULL;
    int kept = 0;
    for (int i = 0; i < work->objects.count; i++) {
        if (work->objects.items[i] == object)
            continue;
        work->objects.items[kept++] = work->objects.items[i];
        if (work->objects.items[i]->kind->role == object->kind->role)
            heir = work->objects.items[i];
    }
    assert(kept == work->objects.count - 1);
    work->objects.count = kept;
    if (session_is_current(session, object))
        work->current[object->kind->role] = heir;
    if (work->focus == object) {
        work->focus = work->current[ROLE_RUN] ? work->current[ROLE_RUN] : work->current[ROLE_PLAY];
        pane_forget(session->pane);
    }
    object_free(object);
}

void session_shed(struct session *session)
{
    for (int i = 0; i < session->work.objects.count; i++)
        if (session->work.objects.items[i]->kind->shed)
            session->work.objects.items[i]->kind->shed(session->work.objects.items[i]);
    malloc_trim(0);
}

void object_describe(const struct object *object, json_t *result)
{
    result_put_text(result, "name", object->name);
    result_put_text(result, "kind", kind_noun(object->kind));
    object->kind->describe(object, result);
}

json_t *session_describe(const struct session *session, const struct kind *kind)
{
    json_t *list = json_array();
    for (int i = 0; i < session->work.objects.count; i++) {
        const struct object *object = session->work.objects.items[i];
        if (kind && object->kind != kind)
            continue;
        json_t *entry = json_object();
        object_describe(object, entry);
        result_put_flag(entry, "current", session_is_current(session, object));
        json_array_append_new(list, entry);
    }
    return list;
}
