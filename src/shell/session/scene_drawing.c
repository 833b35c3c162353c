/* Turns a scene into marks, and has its subject drawn with them. */
#include "scene_drawing.h"

#include "chance_object.h"
#include "drawings.h"
#include "entente/coalition/bargain.h"
#include "entente/solve/drawn_attractor.h"
#include "findings.h"
#include "game_object.h"
#include "hiring.h"

enum { WHOLE_NODES = 20000, WHOLE_STATES = 3000, PART_NODES = 1500, PART_FAN = 30 };

struct marking {
    struct marks marks;
    char *caption;
    int layers;            /* to which a check has come, or -1 */
    const json_t *verdict; /* that a solver gave on the marked set, or NULL */
    bool is_answer;        /* the marked set is a winner that a search has ended with */
};

static void add_names(struct names *names, const json_t *list)
{
    for (size_t i = 0; i < json_array_size(list); i++)
        if (json_is_string(json_array_get(list, i)))
            names_intern(names, json_string_value(json_array_get(list, i)));
}

static char *caption_of(const char *before, const json_t *value, const char *after)
{
    char *text = result_format_value(value);
    char *caption = text_format("%s%s%s", before, text, after);
    free(text);
    return caption;
}

static char *caption_of_event(const json_t *event)
{
    return text_format("Event %.0f: %s", result_get_number(event, "number"),
                       result_get_text(event, "text"));
}

static json_t *truth(const json_t *flag)
{
    return json_is_boolean(flag) ? json_boolean(json_is_true(flag)) : NULL;
}

/* The latest event that tried a set or improved on one. Once a search is over, or while it only
 * raises its bound, that is the best that it has. */
static long event_to_mark(const struct run *run)
{
    long tried = 0;
    if (first_answer(run))
        return first_answer(run);
    const bool wants_best =
        run_at_end(run) ||
        (run->position > run->forgotten && text_equal(run_event_kind(run, run->position), "bound"));
    for (long number = run->position; number > run->forgotten; number--) {
        const char *kind = run_event_kind(run, number);
        if (text_equal(kind, "improvement") || text_equal(kind, "answer"))
            return number;
        if (!tried && (text_equal(kind, "check") || text_equal(kind, "attack")))
            tried = number;
        if (tried && !wants_best)
            break;
    }
    return tried;
}

static void mark_search(struct marking *self, const struct scene_request *request)
{
    const struct run *run = request->scene->run;
    const bool is_budget = result_has(run->scene, "budget");
    const bool of_block = is_budget || result_get_flag(run->scene, "blocking");
    const bool of_moves = text_equal(result_get_text(request->options, "what"), "moves") ||
                          text_equal(result_get_text(request->options, "for"), "moves");
    const long number = event_to_mark(run);
    json_t *marked = run_event(run, number);
    json_t *latest = run_event(run, run->position);
    struct marks *marks = &self->marks;
    add_names(!of_block  ? &marks->answer
              : of_moves ? &marks->moves
                         : &marks->block,
              json_object_get(marked, "coalition"));
    if (!run_at_end(run))
        add_names(&marks->core, json_object_get(latest, "core"));
    marks->question = of_block ? ASKS_OF_BLOCK : ASKS_OF_ANSWER;
    if (number > 0 && !result_has(marked, "coalition"))
        marks->question = ASKS_NOTHING;
    if (number > 0 && !is_budget)
        self->verdict = json_boolean(
            (!result_has(marked, "winning") || result_get_flag(marked, "winning")) != of_block);
    self->is_answer = run_at_end(run) && !of_block && json_is_true(self->verdict);
    if (result_has(latest, "text") && (!run_at_end(run) || is_budget))
        self->caption = caption_of_event(latest);
    json_decref(latest);
    json_decref(marked);
}

/* What `bargain` hires are offers, so the moves that they forbid are marked. */
static void mark_bargain(struct marking *self, const struct scene_request *request)
{
    const struct run *run = request->scene->run;
    const struct game_object *game = (const struct game_object *)request->subject;
    json_t *marked = run_event(run, event_to_mark(run));
    json_t *latest = run_event(run, run->position);
    json_t *taken = json_pack("{sO?}", "coalition", json_object_get(marked, "coalition"));
    bargain_report(&game->setup->offers, game->game->actions, taken);
    add_names(&self->marks.answer, request->memo);
    add_names(&self->marks.moves, json_object_get(taken, "forbidden"));
    if (result_has(latest, "text") && !run_at_end(run))
        self->caption = caption_of_event(latest);
    json_decref(taken);
    json_decref(latest);
    json_decref(marked);
}

static void mark_check(struct marking *self, const struct run *run)
{
    json_t *event = run_event(run, run->position);
    add_names(&self->marks.answer, json_object_get(run->scene, "coalition"));
    add_names(&self->marks.core,
              json_object_get(event, result_has(event, "core") ? "core" : "barricade"));
    const bool is_growing = !result_has(event, "core") && !result_has(event, "winning");
    const bool has_layers =
        !result_has(run->scene, "counts") && !result_get_flag(run->scene, "rounds");
    self->marks.question =
        !is_growing || (has_layers && result_has(event, "layer")) ? ASKS_OF_ANSWER : ASKS_NOTHING;
    self->layers = is_growing ? (int)result_get_number(event, "layer") : -1;
    self->verdict = truth(json_object_get(event, "winning"));
    if (result_has(event, "text"))
        self->caption = caption_of_event(event);
    else
        self->caption = caption_of("The check of ", json_object_get(run->scene, "coalition"),
                                   " has not begun.");
    json_decref(event);
}

/* A play in progress, or what `why` says. */
static void mark_play(struct marking *self, const json_t *play, bool is_in_progress)
{
    const json_t *moves = json_object_get(play, "moves");
    const json_t *winning = json_object_get(play, "winning");
    add_names(&self->marks.answer, json_object_get(play, "coalition"));
    /* What stops a loser is better seen on the way to the barricade than where its play ends. */
    for (size_t i = 0; (is_in_progress || json_is_true(winning)) && i < json_array_size(moves); i++)
        LIST_PUSH(self->marks.route, play_move_text(json_array_get(moves, i)));
    self->marks.question = ASKS_OF_ANSWER;
    self->marks.is_play = is_in_progress;
    if (is_in_progress)
        add_names(&self->marks.here, json_object_get(play, "facts"));
    self->verdict = is_in_progress ? NULL : truth(winning);
    char *members = result_format_value(json_object_get(play, "coalition"));
    self->caption = text_format("%s coalition %s: %s", is_in_progress ? "From here the" : "The",
                                !json_is_boolean(winning) ? "may win or lose"
                                : json_is_true(winning)   ? "wins"
                                                          : "loses",
                                members);
    free(members);
}

/* What `why` says of agents or moves that are taken away. */
static void mark_block(struct marking *self, const json_t *result, const struct object *subject)
{
    const json_t *taken = json_object_get(result, "coalition");
    const json_t *first = json_array_get(taken, 0);
    const bool of_agents = json_is_string(first) &&
                           names_find(object_hiring(subject).agents, json_string_value(first)) >= 0;
    add_names(of_agents ? &self->marks.block : &self->marks.moves, taken);
    self->marks.question = ASKS_OF_BLOCK;
    self->verdict = json_boolean(!result_get_flag(result, "winning"));
    self->caption = caption_of(result_get_flag(result, "winning") ? "Nobody wins without "
                                                                  : "Some still win without ",
                               taken, "");
}

static void mark_findings(struct marking *self, const struct object *subject)
{
    const json_t *winner = findings_get(subject, TOPIC_WINNER);
    if (!result_has(winner, "coalition")) {
        json_t *described = json_object();
        subject->kind->describe(subject, described);
        self->caption = text_format("%s: %s", subject->name, result_get_text(described, "summary"));
        json_decref(described);
        return;
    }
    add_names(&self->marks.answer, json_object_get(winner, "coalition"));
    self->marks.question = ASKS_OF_ANSWER;
    self->verdict = json_true();
    self->is_answer = true;
    self->caption = caption_of(finding_is_proven(winner) ? "The cheapest winner is "
                                                         : "The best known winner is ",
                               json_object_get(winner, "coalition"), "");
}

static struct marking mark_scene(const struct scene_request *request)
{
    const struct scene *scene = request->scene;
    const char *shows = result_get_text(scene->facts, "shows");
    struct marking self = {.layers = -1};
    /* Deciding every coalition ends on none in particular. */
    const bool is_of_nobody =
        scene->run && result_get_flag(scene->facts, "deciding") && run_at_end(scene->run);
    if (scene->run && result_get_flag(scene->facts, "hires_offers"))
        mark_bargain(&self, request);
    else if (scene->run && !is_of_nobody &&
             (text_equal(shows, "search") || text_equal(shows, "budget")))
        mark_search(&self, request);
    else if (scene->run && text_equal(shows, "check"))
        mark_check(&self, scene->run);
    else if (!scene->run && result_has(scene->facts, "coalition"))
        mark_play(&self, scene->facts, true);
    else if (result_get_flag(scene->result, "blocking") && result_has(scene->result, "winning"))
        mark_block(&self, scene->result, request->subject);
    else if (result_has(scene->result, "coalition") && result_has(scene->result, "winning"))
        mark_play(&self, scene->result, false);
    else
        mark_findings(&self, request->subject);
    return self;
}

static bool draw_within(struct drawing *drawing, const struct scene_request *request,
                        const struct marks *marks, int nodes, int fan, struct error *error)
{
    const struct drawing_options options = {
        .most_nodes = nodes, .fan = fan, .is_brief = true, .is_for_screen = true};
    drawing_clear(drawing);
    watchdog_ration(request->effort);
    const bool is_drawn = object_draw(drawing, request->subject, marks, options, error);
    watchdog_end_ration();
    return is_drawn;
}

/* Whether the drawing has all that decides who wins. One without a goal may be of a goal that it
 * cannot show, and requirements change what a block leaves. */
static bool can_be_solved(const struct drawing *drawing, const struct object *subject,
                          const struct marks *marks)
{
    if (drawing->is_partial || !drawing->is_reachability || !marks->question ||
        subject->kind != &game_kind || object_has_chance_goal(subject))
        return false;
    const struct game_object *game = (const struct game_object *)subject;
    bool has_goal = false;
    for (int i = 0; i < drawing->nodes.count; i++)
        has_goal |= drawing->nodes.items[i].is_goal;
    return has_goal && game->reading != READING_OBSERVED &&
           (marks->question != ASKS_OF_BLOCK || game->setup->requirements.count == 0);
}

static bool is_start_won(const struct drawing *drawing)
{
    for (int i = 0; i < drawing->nodes.count; i++) {
        const struct drawing_node *node = &drawing->nodes.items[i];
        if (node->is_start && !!(node->marks & MARK_WON) == drawing->picks_start)
            return drawing->picks_start;
    }
    return !drawing->picks_start;
}

bool scene_draw(struct drawing *drawing, char **caption, const struct scene_request *request,
                struct error *error)
{
    const struct object *subject = request->subject;
    struct marking marking = mark_scene(request);
    *caption = marking.caption;
    struct marks *marks = &marking.marks;
    const int most =
        result_get_flag(request->scene->facts, "is_graph") ? WHOLE_NODES : WHOLE_STATES;
    bool is_drawn = draw_within(drawing, request, marks, most, 0, error);
    bool is_final =
        !is_drawn || (!drawing->is_partial && (drawing->is_circuit || !marking.is_answer));
    if (is_drawn && can_be_solved(drawing, subject, marks)) {
        drawing_mark_attractor(drawing, marks, marking.layers);
        /* A run may have been asked under another reading, and then its own verdict stands. */
        is_final = !marking.verdict || is_start_won(drawing) == json_is_true(marking.verdict);
    }
    if (!is_final) {
        const bool is_partial = drawing->is_partial;
        watchdog_ration(request->effort);
        if (marking.is_answer)
            object_mark_route(marks, subject);
        watchdog_end_ration();
        is_drawn = draw_within(drawing, request, marks, is_partial ? PART_NODES : most,
                               is_partial ? PART_FAN : 0, error);
    }
    marks_clear(marks);
    return is_drawn;
}
