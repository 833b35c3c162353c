/* Finds out whether a model takes turns, and gives one that does a second arena, for the solvers
 * of turn-based games. The two arenas share their knowledge.
 *
 * Rules that name whose turn it is are taken at their word. Any other model is listed as if it took
 * turns, up to the first position that shows otherwise. Only the positions before the goal is
 * settled count, since no solver looks beyond those. */
#include "entente/formats/edge_list.h"
#include "entente/game/model_game.h"
#include "entente/solve/arena_state.h"
#include "entente/solve/logic.h"

enum { MOST_STARTS = 100000, MOST_IN_A_PROOF = 200000 };

static const char UNLISTED_STARTS[] = "the game has no start, or too many to list";

/* `F p` is lowered to `true U p`. */
static bool is_eventually_atom(const struct formula *formula)
{
    const struct term *terms = formula->terms.items;
    return formula->terms.count == 3 && terms[2].connective == TERM_UNTIL && terms[0].value > 0;
}

/* A new arena for a view of a model and its goal; or else NULL, and why. */
static struct arena *view_with_goal(const struct arena *arena, bool turn_based,
                                    const char **obstacle)
{
    struct model *model = arena->whole->model;
    struct error ignored = {0};
    struct sentence *sentence = arena_goal(arena, &ignored);
    int_list conditions = {0};
    struct formula *formula = sentence ? goal_lower(sentence, &conditions) : NULL;
    struct arena *viewed = NULL;
    if (!sentence) {
        *obstacle =
            arena->goal.is_chance ? "the goal is a probability" : "this game has no goal yet";
    } else if (!formula || !formula_is_obligation(formula)) {
        *obstacle = "only the model checker can solve this goal";
    } else if (!model_list_starts(model, MOST_STARTS)) {
        *obstacle = UNLISTED_STARTS;
    } else {
        /* The view's own goal is to reach its first condition, which needs no automaton. */
        const bool is_own = is_eventually_atom(formula);
        if (is_own)
            conditions.items[0] = conditions.items[formula->terms.items[1].name];
        struct game *view = model_view(model, &conditions, turn_based);
        viewed = arena_with_goal(view, is_own ? NULL : formula, &ignored);
        *obstacle = viewed ? NULL : "the automaton of the goal is too large";
        game_release(view);
    }
    free(conditions.items);
    formula_free(formula);
    sentence_free(sentence);
    error_clear(&ignored);
    return viewed;
}

/* Sets `turns` or `obstacle`; or neither, if the watchdog cut in. */
static void assume_turns(struct arena *arena)
{
    const char *obstacle = "the game has fairness";
    struct arena *turns =
        arena->whole->model->fairness.count == 0 ? view_with_goal(arena, true, &obstacle) : NULL;
    if (!turns) {
        arena->obstacle = watchdog_poll() ? NULL : obstacle;
        return;
    }
    turns->is_of_model = true;
    knowledge_release(turns->knowledge);
    turns->knowledge = knowledge_keep(arena->knowledge);
    arena->turns = turns;
    arena->takes_turns = arena->whole->model->takes_turns;
}

/* The listing is not wasted, since it is the graph that the solvers need. */
static void test_turns(struct arena *arena)
{
    struct arena *turns = arena->turns;
    if (!turns->graph)
        turns->graph = graph_new(turns->game);
    while (!graph_explore(turns->graph) && !model_view_obstacle(turns->whole) && !watchdog_poll())
        continue;
    arena->obstacle = model_view_obstacle(turns->whole);
    arena->takes_turns = turns->graph->complete && !arena->obstacle;
    if (arena->obstacle) {
        arena->turns = NULL;
        arena_release(turns);
    }
}

struct arena *arena_of_moves(struct arena *arena)
{
    if (arena->game->model && !arena->turns && !arena->obstacle)
        assume_turns(arena);
    if (arena->turns && !arena->takes_turns)
        test_turns(arena);
    return arena->takes_turns ? arena->turns : arena;
}

/* This does not go by what `arena_of_moves` has found, so that a command works in the same way
 * whatever came before it. */
struct arena *arena_for_engine(struct arena *arena, enum engine engine)
{
    const bool names_turns = arena->game->model && arena->game->model->takes_turns;
    return engine == ENGINE_MINMAX || (names_turns && engine != ENGINE_SYMBOLIC)
               ? arena_of_moves(arena)
               : arena;
}

bool arena_races_model(struct arena *arena, enum engine engine)
{
    if (engine != ENGINE_AUTO || arena_for_engine(arena, engine) == arena)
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
    if (!arena_require_plain(turns, "this proof needs", error))
        return NULL;
    return edge_list_of(turns->game, MOST_IN_A_PROOF, error);
}

struct game *arena_with_joint_moves(const struct arena *arena, const char **obstacle)
{
    if (!arena->whole->model)
        return game_keep(arena->game);
    struct arena *viewed = view_with_goal(arena, false, obstacle);
    struct game *game = viewed ? game_keep(viewed->game) : NULL;
    arena_release(viewed);
    return game;
}

struct game *arena_drawing(const struct arena *arena, struct error *error)
{
    struct model *model = arena->whole->model;
    /* Without a goal of the user's, a drawing shows even the facts that do not matter. */
    if (!model)
        return game_keep(arena->goal.text ? arena->game : arena->whole);
    if (!model_list_starts(model, MOST_STARTS)) {
        error_set(error, "%s", UNLISTED_STARTS);
        return NULL;
    }
    const char *obstacle = NULL;
    struct game *game = arena_with_joint_moves(arena, &obstacle);
    int no_goal = EXPRESSION_FALSE;
    return game ? game : model_view(model, &(int_list){.items = &no_goal, .count = 1}, false);
}
