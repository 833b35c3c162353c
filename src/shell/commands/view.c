/* What the panes show, and the same as text. */
#include "../render/render.h"
#include "../session/run_object.h"
#include "commands.h"

/* The scene of what the view follows. It owns its facts. */
struct owned_scene {
    json_t *facts;
    struct scene scene;
};

static struct owned_scene focused_scene(const struct session *session)
{
    const struct object *focus = session->work.focus;
    const struct run *run = NULL;
    json_t *facts = focus ? focus->kind->scene(focus, &run) : NULL;
    return (struct owned_scene){.facts = facts, .scene = {.facts = facts, .run = run}};
}

static const struct view *chosen_view(const struct session *session, const struct scene *scene)
{
    if (session->view && session->view->suits(scene))
        return session->view;
    for (int i = 0; view_at(i); i++)
        if (view_at(i)->suits(scene))
            return view_at(i);
    return NULL;
}

void shell_draw_view(const struct session *session, struct area area)
{
    const struct owned_scene focused = focused_scene(session);
    const struct view *view = chosen_view(session, &focused.scene);
    if (view)
        view->draw(area, &focused.scene);
    json_decref(focused.facts);
}

void shell_next_view(struct session *session)
{
    const struct owned_scene focused = focused_scene(session);
    const struct view *shown = chosen_view(session, &focused.scene);
    bool passed = false;
    session->view = NULL;
    for (int i = 0; view_at(i) && !session->view; i++) {
        if (passed && view_at(i)->suits(&focused.scene))
            session->view = view_at(i);
        passed |= view_at(i) == shown;
    }
    json_decref(focused.facts);
}

void shell_draw_objects(const struct session *session, struct area area)
{
    json_t *list = json_array();
    for (int kind = 0; kind_at(kind); kind++) {
        for (int i = 0; i < session->work.objects.count; i++) {
            const struct object *object = session->work.objects.items[i];
            if (object->kind != kind_at(kind))
                continue;
            json_t *notes = json_array();
            object->kind->add_notes(object, notes);
            json_array_append_new(
                list, json_pack("{sssssbso}", "name", object->name, "group", object->kind->group,
                                "current", session_is_current(session, object), "notes", notes));
        }
    }
    view_draw_objects(area, list);
    json_decref(list);
}

/* Costs are exact, and the values of equilibria are rounded. */
static void write_bounds(FILE *out, const json_t *event, bool is_value)
{
    const double lower = result_get_number(event, "lower_bound");
    const double upper = result_get_number(event, "upper_bound");
    const int digits = is_value ? 6 : 15;
    const char *measure = is_value ? "value" : "cost";
    if (result_has(event, "lower_bound"))
        fprintf(out, ", %s %s%.*g", measure, result_has(event, "upper_bound") ? "" : ">= ", digits,
                lower);
    if (result_has(event, "upper_bound") && !result_has(event, "lower_bound"))
        fprintf(out, ", %s <= %.*g", measure, digits, upper);
    else if (result_has(event, "upper_bound") && upper > lower)
        fprintf(out, " to %.*g", digits, upper);
}

/* Where the view is in the run, and the bounds as they were there. */
static void put_progress(json_t *overview, const struct session *session,
                         const struct run_object *self)
{
    const struct run *run = self->run;
    json_t *event = run_event(run, run->position);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "event %ld", run->position);
    if (run->position < run_event_count(run))
        fprintf(out, " of %ld", run_event_count(run));
    write_bounds(out, event, result_has(run->scene, "measure"));
    char *progress = text_end(&builder);
    const bool outdated = run_object_is_outdated(self, session);
    if (outdated || !text_equal(self->subject->name, result_get_text(overview, "current")))
        result_put(overview, "subject",
                   json_sprintf("%s (%s%s)", self->object.name, self->subject->name,
                                outdated ? " as it was" : ""));
    else
        result_put_text(overview, "progress", progress);
    result_put_text(overview, "status", run_object_status(self));
    free(progress);
    json_decref(event);
}

json_t *shell_overview(const struct session *session)
{
    const struct workspace *work = &session->work;
    const struct owned_scene focused = focused_scene(session);
    const struct view *shown = chosen_view(session, &focused.scene);
    json_t *overview = json_pack("{s[]}", "views");
    for (int i = 0; view_at(i); i++)
        if (view_at(i)->suits(&focused.scene))
            json_array_append_new(json_object_get(overview, "views"),
                                  json_string(view_at(i)->name));
    result_put_text(overview, "view", shown ? shown->name : NULL);
    result_put_text(overview, "subject", work->focus ? work->focus->name : NULL);
    result_put_text(overview, "current",
                    work->current[ROLE_SUBJECT] ? work->current[ROLE_SUBJECT]->name : NULL);
    if (work->focus && work->focus->kind == &run_kind)
        put_progress(overview, session, (const struct run_object *)work->focus);
    if (session->progress)
        result_put_text(overview, "progress", session->progress);
    json_decref(focused.facts);
    return overview;
}

static const char SIDE_PANE[] = "session";

static const char *view_name(int index)
{
    return index == 0 ? SIDE_PANE : view_at(index - 1) ? view_at(index - 1)->name : NULL;
}

static bool suits(const struct view *view, const struct object *object)
{
    const struct run *run = NULL;
    json_t *facts = object && object->kind->scene ? object->kind->scene(object, &run) : NULL;
    const bool suited = facts && view->suits(&(struct scene){.facts = facts, .run = run});
    json_decref(facts);
    return suited;
}

/* Turns to what a view can show: what is followed already, or else the current tree, or the newest.
 */
static bool turn_to_suited(struct workspace *work, const struct view *view)
{
    struct object *object = suits(view, work->focus) ? work->focus : work->current[ROLE_SUBJECT];
    for (int i = work->objects.count - 1; !suits(view, object); i--) {
        if (i < 0)
            return false;
        object = work->objects.items[i];
    }
    work->focus = object;
    return true;
}

/* Chooses the view that the call names, or checks that there is one to show. */
static bool choose(struct call *call, const struct scene *scene)
{
    const char *name = call_argument(call, 0);
    const int index = name ? option_choice_index(view_name, name) : -1;
    if (name && index < 0) {
        struct near_miss miss = {.word = name};
        for (int i = 0; view_name(i); i++)
            near_miss_consider(&miss, view_name(i));
        error_set(call->error, "unknown view '%s'%s", name,
                  miss.best ? "" : "; `help view` lists them");
        error_suggest(call->error, &miss);
        return call_blame(call, 0);
    }
    if (name && turn_to_suited(&call->session->work, view_at(index - 1))) {
        call->session->view = view_at(index - 1);
        return true;
    }
    if (!chosen_view(call->session, scene))
        return error_set(call->error,
                         "there is nothing to view; `start seek` or `play` begins something");
    if (name)
        return error_set(call->error, "the %s view does not suit '%s'; it shows %s", name,
                         call->session->work.focus->name, view_at(index - 1)->summary);
    return true;
}

static bool view(struct call *call)
{
    const bool side_pane =
        call_argument(call, 0) && option_choice_index(view_name, call_argument(call, 0)) == 0;
    const struct owned_scene focused = focused_scene(call->session);
    const bool chosen = side_pane || choose(call, &focused.scene);
    json_decref(focused.facts);
    if (!chosen)
        return false;
    /* On the full screen, the pane shows it. */
    if (call->session->console.has_panes && call_argument(call, 0) && !side_pane)
        return true;
    struct canvas canvas = canvas_new((int)result_get_number(call->options, "width"),
                                      (int)result_get_number(call->options, "height"));
    if (side_pane)
        shell_draw_objects(call->session, canvas_area(&canvas));
    else
        shell_draw_view(call->session, canvas_area(&canvas));
    struct text_builder builder;
    canvas_write(text_begin(&builder), &canvas);
    result_put_built(call->result, "text", &builder);
    canvas_free(&canvas);
    return true;
}

static const struct option_spec view_options[] = {
    {.name = "width",
     .type = OPTION_INTEGER,
     .fallback = "78",
     .help = "columns of the text",
     .least = 10,
     .most = 1000},
    {.name = "height",
     .type = OPTION_INTEGER,
     .fallback = "20",
     .help = "rows of the text, at most",
     .least = 2,
     .most = 1000},
    {0},
};

const struct command view_commands[] = {
    {.name = "view",
     .parameters = {{.name = "VIEW", .type = PARAMETER_VIEW, .optional = true, .words = view_name}},
     .options = view_options,
     .summary = "draw a run as it was at its position, or a play, a tree or a machine",
     .details = "On the full screen, naming a view switches the pane to it, and `view` alone "
                "copies the pane into the transcript. `session` is the side pane.",
     .example = "view lattice",
     .transparent = true,
     .execute = view,
     .render = render_text},
    {0},
};
