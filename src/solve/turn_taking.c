/* A model that takes turns has a second arena, for the checkers of turn-based games. The two share
 * their knowledge. */
#include "entente/formats/edge_list.h"
#include "entente/game/features.h"
#include "entente/solve/arena_state.h"
#include "entente/solve/logic.h"

enum { MOST_IN_A_PROOF = 200000 };

/* Adds a clause's terms, and its atoms to the conditions. Fails on all but Boolean logic and time.
 */
static bool translate(const struct sentence *goal, int number, struct formula *formula,
                      int_list *conditions)
{
    static const enum connective connectives[] = {
        [FORM_NOT] = TERM_NOT,        [FORM_AND] = TERM_AND,   [FORM_OR] = TERM_OR,
        [FORM_IFF] = TERM_IFF,        [FORM_NEXT] = TERM_NEXT, [FORM_UNTIL] = TERM_UNTIL,
        [FORM_RELEASE] = TERM_RELEASE};
    const struct clause *clause = sentence_at(goal, number);
    if (clause->form > FORM_RELEASE || clause->hazard != EXPRESSION_FALSE)
        return false;
    struct term term = {.connective = connectives[clause->form], .left = -1, .right = -1};
    if (clause->form == FORM_ATOM) {
        while (term.name < conditions->count && conditions->items[term.name] != clause->expression)
            term.name++;
        if (term.name == conditions->count)
            LIST_PUSH(*conditions, clause->expression);
        term.connective = clause->expression <= EXPRESSION_TRUE ? TERM_TRUTH : TERM_NAME;
        term.value = clause->expression == EXPRESSION_TRUE;
    }
    for (int i = 0; i < 2 && (i ? clause->right : clause->left) >= 0; i++) {
        if (!translate(goal, i ? clause->right : clause->left, formula, conditions))
            return false;
        *(i ? &term.right : &term.left) = formula_root(formula);
    }
    LIST_PUSH(formula->terms, term);
    return true;
}

static struct arena *make_turns(const struct arena *arena)
{
    struct error ignored = {0};
    struct sentence *goal = arena_goal(arena, &ignored);
    struct formula *formula =
        memory_copy(&(struct formula){.text = text_copy("")}, 1, sizeof(*formula));
    int_list conditions = {0};
    struct arena *turns = NULL;
    if (goal && translate(goal, sentence_at(goal, goal->root)->left, formula, &conditions)) {
        const struct term *terms = formula->terms.items;
        const bool is_plain =
            formula->terms.count == 3 && terms[2].connective == TERM_UNTIL && terms[0].value > 0;
        if (is_plain)
            conditions.items[0] = conditions.items[terms[1].name];
        struct game *game = game_of_turns(arena->game->model, &conditions);
        turns = game ? arena_with_goal(game, is_plain ? NULL : formula, &ignored) : NULL;
        game_release(game);
    }
    if (turns) {
        turns->is_of_model = true;
        knowledge_release(turns->knowledge);
        turns->knowledge = knowledge_keep(arena->knowledge);
    }
    free(conditions.items);
    formula_free(formula);
    sentence_free(goal);
    error_clear(&ignored);
    return turns;
}

struct arena *arena_of_moves(struct arena *arena)
{
    const struct model *model = arena->game->model;
    if (model && model->takes_turns && model->fairness.count == 0 && !arena->has_tried_turns)
        arena->turns = make_turns(arena);
    arena->has_tried_turns = true;
    return arena->turns ? arena->turns : arena;
}

struct arena *arena_for_engine(struct arena *arena, enum engine engine)
{
    return engine == ENGINE_SYMBOLIC ? arena : arena_of_moves(arena);
}

bool arena_races_model(struct arena *arena, enum engine engine)
{
    if (engine != ENGINE_AUTO || arena_of_moves(arena) == arena)
        return false;
    struct arena *turns = arena->turns;
    const double head_start = (double)arena_race().runners[LANE_SYMBOLIC].forecast;
    if (!turns->graph)
        turns->graph = graph_new(turns->game);
    struct graph *graph = turns->graph;
    while (!graph->complete && (double)graph->effort + graph_effort_left(graph) <= head_start &&
           !watchdog_poll())
        graph_explore_warily(graph);
    return !graph->complete || (double)graph->effort > head_start;
}

struct game *arena_table(struct arena *arena, struct error *error)
{
    const struct arena *turns = arena_of_moves(arena);
    if (arena_is_plain(turns))
        return edge_list_of(turns->game, MOST_IN_A_PROOF, error);
    error_set(error, "proofs are for a game of turns with no fairness, and a goal that "
                     "is met in finite time");
    return NULL;
}
