/* The `view` command: it chooses what the pane shows, or prints that as text. */
#include "../render/render.h"
#include "../session/pane.h"
#include "commands.h"

/* Some seconds, after which only a part of a game is drawn. */
static const long EFFORT_FOR_A_TEXT = 3000000000;

static const char SIDE_PANE[] = "session";

static const char *view_name(int index)
{
    return index == 0 ? SIDE_PANE : view_at(index - 1) ? view_at(index - 1)->name : NULL;
}

static bool suits(const struct session *session, const struct view *view,
                  const struct object *object)
{
    const struct owned_scene owned = pane_scene(session, object);
    const bool is_suited = view->suits(&owned.scene);
    json_decref(owned.facts);
    return is_suited;
}

/* Turns to what a view can show: what is followed already, or else the current subject, or the
 * newest object. */
static bool turn_to_suited(struct session *session, const struct view *view)
{
    const struct workspace *work = &session->work;
    if (suits(session, view, work->focus))
        return true;
    struct object *object = work->current[ROLE_SUBJECT];
    for (int i = work->objects.count - 1; !object || !suits(session, view, object); i--) {
        if (i < 0)
            return false;
        object = work->objects.items[i];
    }
    session_focus(session, object);
    return true;
}

/* The pane's view, or else the first that suits the focus. Of a run, that is one of its own. */
static const struct view *present_view(struct session *session)
{
    const struct owned_scene focused = pane_scene(session, session->work.focus);
    const struct view *view = pane_view(session->pane, &focused.scene);
    for (int i = 0; !view && view_at(i); i++)
        view = view_at(i)->suits(&focused.scene) && !(focused.scene.run && view_at(i)->needs)
                   ? view_at(i)
                   : NULL;
    json_decref(focused.facts);
    return view;
}

/* The view that the call names, which becomes the pane's; or else the present one. */
static const struct view *choose(struct call *call)
{
    struct session *session = call->session;
    const char *name = call_argument(call, 0);
    const int index = name ? option_choice_index(view_name, name) : -1;
    if (name && index < 0) {
        struct near_miss miss = {.word = name};
        for (int i = 0; view_name(i); i++)
            near_miss_consider(&miss, view_name(i));
        error_set(call->error, "unknown view '%s'%s", name,
                  miss.best ? "" : "; `help view` lists them");
        error_suggest(call->error, &miss);
        call_blame(call, 0);
        return NULL;
    }
    if (name && turn_to_suited(session, view_at(index - 1))) {
        pane_choose(session->pane, view_at(index - 1));
        return session->pane->view;
    }
    const struct view *view = name ? NULL : present_view(session);
    if (name && session->work.focus)
        error_set(call->error, "the %s view does not suit '%s'; it shows %s", name,
                  session->work.focus->name, view_at(index - 1)->summary);
    else if (!view)
        error_set(call->error, "there is nothing to view; `start seek` or `play` begins something");
    return view;
}

/* A text is drawn afresh, wherever the pane is scrolled to, but with the user's folds. */
static bool draw(struct call *call, const struct view *view, struct area area)
{
    struct session *session = call->session;
    pane_make_exhibits(session, view, EFFORT_FOR_A_TEXT);
    if (view->needs && session->pane->exhibits.trouble)
        return error_set(call->error, "%s", session->pane->exhibits.trouble);
    struct owned_scene focused = pane_scene(session, session->work.focus);
    struct viewport viewport = {.folded = session->pane->viewport.folded,
                                .unfolded = session->pane->viewport.unfolded};
    focused.scene.viewport = &viewport;
    view_draw(view, area, &focused.scene);
    json_decref(focused.facts);
    return true;
}

static bool view(struct call *call)
{
    const char *name = call_argument(call, 0);
    const bool is_side_pane = name && option_choice_index(view_name, name) == 0;
    const struct view *chosen = is_side_pane ? NULL : choose(call);
    if (!is_side_pane && !chosen)
        return false;
    /* On the full screen, the pane shows it. */
    if (call->session->console.has_panes && name && !is_side_pane)
        return true;
    struct canvas canvas = canvas_new((int)result_get_number(call->options, "width"),
                                      (int)result_get_number(call->options, "height"));
    if (is_side_pane)
        shell_draw_objects(call->session, canvas_area(&canvas));
    const bool is_drawn = is_side_pane || draw(call, chosen, canvas_area(&canvas));
    struct text_builder builder;
    canvas_write(text_begin(&builder), &canvas);
    result_put_built(call->result, "text", &builder);
    canvas_free(&canvas);
    return is_drawn;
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
     .summary = "draw a game, an answer, a play, or a run as it was at its position",
     .details = "On the full screen, naming a view switches the pane to it, and `view` alone "
                "copies the pane into the transcript. `session` is the side pane. A larger height= "
                "unfolds more of a tree or a graph.",
     .example = "view lattice",
     .transparent = true,
     .execute = view,
     .render = render_text},
    {0},
};
