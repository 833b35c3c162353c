/* Follows the commands, and puts together the scene that the views draw. */
#include "pane.h"

#include "chance_object.h"
#include "circuit_object.h"
#include "entente/base/guard.h"
#include "entente/game/grid.h"
#include "entente/game/model_game.h"
#include "entente/tree/payoff_grid.h"
#include "game_object.h"
#include "hiring.h"
#include "play_object.h"
#include "scene_drawing.h"
#include "trees.h"

void pane_clear_exhibits(struct pane *pane)
{
    struct exhibits *exhibits = &pane->exhibits;
    drawing_clear(&exhibits->drawing);
    free(exhibits->caption);
    payoff_grid_free(exhibits->payoffs);
    json_decref(exhibits->start);
    free(exhibits->trouble);
    *exhibits = (struct exhibits){0};
}

static void drop_result(struct pane *pane)
{
    DISCARD(json_decref, pane->result);
    DISCARD(setup_release, pane->setup);
    pane->line_count = 0;
}

void pane_forget(struct pane *pane)
{
    drop_result(pane);
    pane_clear_exhibits(pane);
    viewport_clear(&pane->viewport);
}

void pane_free(struct pane *pane)
{
    pane_forget(pane);
    free(pane);
}

/* As a run is stepped, what the user has folded stays so, but the view follows the run again. */
void pane_turn(struct pane *pane, bool is_new)
{
    if (is_new)
        pane_forget(pane);
    drop_result(pane);
    pane->viewport.is_moved = false;
    pane->viewport.left = 0;
    pane->is_asked = true;
}

void pane_begin_command(struct pane *pane, bool may_change)
{
    if (may_change)
        pane_clear_exhibits(pane);
    pane->is_asked = false;
}

void pane_choose(struct pane *pane, const struct view *view)
{
    pane_clear_exhibits(pane);
    viewport_clear(&pane->viewport);
    pane->view = view;
    pane->is_asked = true;
}

const struct view *pane_view(const struct pane *pane, const struct scene *scene)
{
    return pane->view && pane->view->suits(scene) ? pane->view : view_for(scene);
}

static const struct object *subject_of(const struct object *object)
{
    if (object && object->kind == &run_kind)
        return ((const struct run_object *)object)->subject;
    if (object && object->kind == &play_kind)
        return ((const struct play_object *)object)->subject;
    return object;
}

static bool has_view(const json_t *result)
{
    const struct view *view = view_for(&(struct scene){.result = result});
    return view && view->is_of_result;
}

void pane_follow(struct session *session, json_t *result, bool shows_subject)
{
    struct pane *pane = session->pane;
    struct object *subject = session->work.current[ROLE_SUBJECT];
    struct setup *setup = object_hiring(subject).setup;
    const struct object *focused = subject_of(session->work.focus);
    const bool is_done =
        !result_has(result, "status") || text_equal(result_get_text(result, "status"), "done");
    /* A run that was paused may be about another subject than the current one. */
    const bool is_of_subject =
        subject && (!pane->is_asked || (focused && text_equal(focused->name, subject->name)));
    if (is_done && shows_subject && is_of_subject) {
        const struct view *chosen = pane->view;
        session_focus(session, subject);
        pane->view = chosen;
    } else if (is_done && has_view(result)) {
        pane_turn(pane, true);
        pane->view = NULL;
    } else {
        if (pane->setup && pane->setup != setup)
            drop_result(pane);
        return;
    }
    pane->result = json_incref(result);
    pane->setup = setup ? setup_keep(setup) : NULL;
}

static struct model *model_of(const struct object *subject)
{
    return subject->kind == &game_kind ? ((const struct game_object *)subject)->base->model : NULL;
}

static void add_subject(struct owned_scene *self, const struct object *object)
{
    const struct object *subject = subject_of(object);
    struct scene *scene = &self->scene;
    if (subject->kind == &tree_kind) {
        scene->tree = ((const struct tree_object *)subject)->tree;
        scene->strategies = ((const struct tree_object *)subject)->strategy;
        scene->offers |= subject == object ? EXHIBIT_PAYOFFS : 0;
    }
    if (subject->kind == &game_kind || object_circuit(subject) || object_prism_game(subject)) {
        scene->offers |= EXHIBIT_DRAWING;
        result_put_flag(self->facts, "is_graph",
                        object_circuit(subject) ||
                            (subject->kind == &game_kind &&
                             edge_game_of(((const struct game_object *)subject)->base)));
    }
    const bool has_state =
        subject == object || scene_shows(scene, "evidence") || result_has(self->facts, "values");
    json_t *grid = has_state && model_of(subject) ? model_grid(model_of(subject)) : NULL;
    if (grid)
        result_put(self->facts, "grid", grid);
    scene->offers |= grid && subject == object ? EXHIBIT_START : 0;
}

struct owned_scene pane_scene(const struct session *session, const struct object *object)
{
    struct pane *pane = session->pane;
    struct owned_scene self = {.scene.viewport = &pane->viewport};
    self.facts = object && object->kind->scene ? object->kind->scene(object, &self.scene.run)
                                               : json_object();
    self.scene.facts = self.facts;
    if (object)
        add_subject(&self, object);
    if (object != session->work.focus)
        return self;
    self.scene.result = pane->result;
    /* A list of equilibria sets no strategies, so its first is shown. */
    if (json_array_size(json_object_get(pane->result, "equilibria")) > 0)
        self.scene.strategies = json_object_get(
            json_array_get(json_object_get(pane->result, "equilibria"), 0), "strategy");
    self.scene.drawing = &pane->exhibits.drawing;
    self.scene.caption = pane->exhibits.caption;
    self.scene.payoffs = pane->exhibits.payoffs;
    self.scene.start = pane->exhibits.start;
    self.scene.trouble = pane->exhibits.trouble;
    return self;
}

/* New values of the first start, or NULL. */
static json_t *describe_start(struct model *model, struct error *error)
{
    enum { MOST_STARTS = 10000 };
    if (!model_list_starts(model, MOST_STARTS)) {
        error_set(error, "the game has too many starts to draw one; `play` picks one");
        return NULL;
    }
    uint64_t *state = memory_new(model->game.state_words, sizeof(*state));
    model->game.ops->start(&model->game, 0, state);
    json_t *values = model_describe_state(model, state, NULL);
    free(state);
    return values;
}

void pane_make_exhibits(struct session *session, const struct view *view, long effort)
{
    const struct object *focus = session->work.focus;
    if (!view->needs || session->pane->exhibits.made == view->needs)
        return;
    pane_clear_exhibits(session->pane);
    const struct owned_scene owned = pane_scene(session, focus);
    const unsigned wanted = view->needs & owned.scene.offers;
    struct exhibits made = {.made = view->needs};
    struct error error = {0};
    if (wanted & EXHIBIT_DRAWING) {
        const struct run_object *run =
            focus->kind == &run_kind ? (const struct run_object *)focus : NULL;
        const struct scene_request request = {.subject = subject_of(focus),
                                              .scene = &owned.scene,
                                              .effort = effort,
                                              .options = run ? run->options : NULL,
                                              .memo = run ? run->memo : NULL};
        scene_draw(&made.drawing, &made.caption, &request, &error);
    }
    if (wanted & EXHIBIT_PAYOFFS)
        made.payoffs = payoff_grid_new(owned.scene.tree, owned.scene.strategies, &error);
    if (wanted & EXHIBIT_START) {
        watchdog_ration(effort);
        made.start = describe_start(model_of(focus), &error);
        watchdog_end_ration();
    }
    made.trouble = error.message ? text_copy(error.message) : NULL;
    session->pane->exhibits = made;
    error_clear(&error);
    json_decref(owned.facts);
}
