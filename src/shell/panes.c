/* What the screen asks of the shell: the view, the side pane and the status line. */
#include <math.h>

#include "commands/commands.h"
#include "entente/base/guard.h"
#include "render/render.h"
#include "session/pane.h"
#include "session/run_object.h"

/* About a third of a second. */
static const long EFFORT_FOR_A_VIEW = 300000000;

/* While a command is at work its exhibits are not there, and a view that needs none takes over. */
static const struct view *shown_view(const struct session *session, struct scene *scene)
{
    const struct view *view = pane_view(session->pane, scene);
    if (!view || !(view->needs & scene->offers) || session->pane->exhibits.made == view->needs)
        return view;
    scene->offers = 0;
    view = pane_view(session->pane, scene);
    return view && view->needs ? NULL : view;
}

void shell_draw_view(const struct session *session, struct area area)
{
    struct owned_scene focused = pane_scene(session, session->work.focus);
    const struct view *view = shown_view(session, &focused.scene);
    if (view)
        view_draw(view, area, &focused.scene);
    json_decref(focused.facts);
}

static void make_exhibits(void *context)
{
    struct session *session = context;
    const struct owned_scene focused = pane_scene(session, session->work.focus);
    const struct view *view = pane_view(session->pane, &focused.scene);
    json_decref(focused.facts);
    if (view)
        pane_make_exhibits(session, view, EFFORT_FOR_A_VIEW);
}

void shell_ready_view(struct session *session)
{
    if (session->pane->exhibits.made)
        return;
    watchdog_arm(0, result_get_number(session->settings, "max-memory"));
    if (!guard_try(make_exhibits, session))
        session_shed(session);
}

void shell_renew_view(struct session *session)
{
    pane_clear_exhibits(session->pane);
    make_exhibits(session);
}

struct viewport *shell_viewport(const struct session *session)
{
    return &session->pane->viewport;
}

void shell_next_view(struct session *session, bool is_hidden)
{
    const struct owned_scene focused = pane_scene(session, session->work.focus);
    const struct view *shown = pane_view(session->pane, &focused.scene);
    const struct view *first = NULL;
    const struct view *next = NULL;
    bool has_passed = false;
    for (int i = 0; view_at(i) && !next; i++) {
        if (view_at(i)->suits(&focused.scene)) {
            first = first ? first : view_at(i);
            next = has_passed ? view_at(i) : NULL;
        }
        has_passed |= view_at(i) == shown;
    }
    pane_choose(session->pane, is_hidden && shown ? shown : next ? next : first);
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
    else if (result_has(event, "upper_bound") &&
             upper - lower > (is_value ? 1e-6 * fabs(upper) : 0))
        fprintf(out, " to %.*g", digits, upper);
}

/* Where the view is in the run, and the bounds as they were there. */
static void put_progress(json_t *overview, const struct session *session,
                         const struct run_object *self)
{
    const struct run *run = self->run;
    const long first = first_answer(run);
    json_t *event = run_event(run, first ? first : run->position);
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fprintf(out, "event %ld", run->position);
    if (run->position < run_event_count(run))
        fprintf(out, " of %ld%s", run_event_count(run), run->finished ? "" : "+");
    if (!result_get_flag(run->scene, "deciding"))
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

/* A view has all of a result's text, or of one with more to say the figure that it ends with; but
 * never a warning. */
static json_t *covered_lines(const struct pane *pane)
{
    const int end = pane->first_line + pane->line_count - result_has(pane->result, "warning");
    const bool has_more = result_has(pane->result, "figure") && !result_has(pane->result, "text");
    const int first = has_more ? end - render_figure_rows(pane->result) : pane->first_line;
    return first >= pane->first_line && first < end ? json_pack("[ii]", first, end) : json_null();
}

json_t *shell_overview(const struct session *session)
{
    const struct workspace *work = &session->work;
    struct owned_scene focused = pane_scene(session, work->focus);
    json_t *overview = json_pack("{s[]sbsb}", "views", "asked", session->pane->is_asked, "stepping",
                                 result_has(work->last_result, "position") &&
                                     result_has(work->last_result, "events"));
    for (int i = 0; view_at(i); i++)
        if (view_at(i)->suits(&focused.scene))
            json_array_append_new(json_object_get(overview, "views"),
                                  json_string(view_at(i)->name));
    const struct view *shown = shown_view(session, &focused.scene);
    result_put_text(overview, "view", shown ? shown->name : NULL);
    result_put_text(overview, "subject", work->focus ? work->focus->name : NULL);
    result_put_text(overview, "current",
                    work->current[ROLE_SUBJECT] ? work->current[ROLE_SUBJECT]->name : NULL);
    if (shown && shown->is_of_result && session->pane->result)
        result_put_text(overview, "subject", result_get_text(session->pane->result, "command"));
    else if (work->focus && work->focus->kind == &run_kind)
        put_progress(overview, session, (const struct run_object *)work->focus);
    if (shown && shown->is_of_result)
        result_put(overview, "covers", covered_lines(session->pane));
    if (session->progress)
        result_put_text(overview, "progress", session->progress);
    json_decref(focused.facts);
    return overview;
}
