/* Gives a game its goal, and so chooses the solver. An obligation on the facts of a turn-based game
 * is solved by attractors, on the product with its weak automaton. Any other goal is a sentence on
 * a model, which is made from the game if that is none. */
#include "entente/solve/arena_state.h"
#include "entente/solve/chance.h"
#include "entente/solve/logic.h"

const struct goal *arena_stated_goal(const struct arena *arena)
{
    return &arena->goal;
}

struct sentence *arena_goal(const struct arena *arena, struct error *error)
{
    if (!arena->goal.is_chance)
        return model_read_goal(arena->whole->model, arena->goal.text, error);
    error_set(error, "this needs a goal that is won for sure, and not with a probability");
    return NULL;
}

struct arena *arena_with_goal(struct game *game, const struct formula *goal, struct error *error)
{
    struct game *solved = game_with_goal(game, goal, error);
    if (!solved)
        return NULL;
    struct arena *arena = arena_around(game, solved);
    arena->goal = goal_of_formula(goal);
    arena->goal.is_lasting = solved->lasting;
    return arena;
}

static bool read_chance(struct model *model, struct goal_source source, struct goal *goal,
                        struct error *error)
{
    struct chance_query query;
    const bool is_valid = chance_query_read(&query, &model->game, source, QUERY_GOAL, error);
    if (is_valid)
        *goal = (struct goal){.text = text_copy(query.text),
                              .is_temporal = true,
                              .is_lasting = query.is_safety != query.minimizes,
                              .is_chance = true};
    chance_query_clear(&query);
    return is_valid;
}

static bool read_on_model(struct model *model, struct goal_source source, struct goal *goal,
                          struct error *error)
{
    const bool is_own = !source.place.text;
    if (!is_own && formula_is_of_chance(source))
        return read_chance(model, source, goal, error);
    /* A model need not have a goal of its own. The commands that need one will say so. */
    struct error ignored = {0};
    struct sentence *sentence =
        is_own ? model_read_goal(model, NULL, &ignored)
               : sentence_read_goal(model, &source.place, source.offset, source.end, error);
    error_clear(&ignored);
    if (!sentence && !is_own)
        return false;
    *goal = goal_of_sentence(sentence, is_own);
    sentence_free(sentence);
    return true;
}

/* `spaces` are the model's, or NULL. */
static struct arena *pursue_on_model(struct model *model, struct space_cache *spaces,
                                     struct goal_source source, struct error *error)
{
    struct goal goal;
    if (!read_on_model(model, source, &goal, error))
        return NULL;
    struct arena *arena = arena_around(&model->game, game_keep(&model->game));
    arena->goal = goal;
    if (spaces) {
        space_cache_release(arena->spaces);
        arena->spaces = space_cache_keep(spaces);
    }
    return arena;
}

struct arena *arena_new(struct game *game)
{
    return game->model ? pursue_on_model(game->model, NULL, goal_source_of(NULL), NULL)
                       : arena_with_goal(game, NULL, NULL);
}

/* Takes over the fork. To read the goal adds the last actions that it speaks of. */
static struct arena *pursue_on_fork(struct model *fork, struct goal_source source,
                                    struct error *error)
{
    struct goal goal = {0};
    struct arena *arena = NULL;
    if (read_on_model(fork, source, &goal, error) && model_finish(fork, error))
        arena = pursue_on_model(fork, NULL, source, error);
    goal_clear(&goal);
    game_release(&fork->game);
    if (!arena || space_cache_inspect(arena->spaces, error))
        return arena;
    arena_release(arena);
    return NULL;
}

static struct arena *pursue_on_translation(struct game *game, struct goal_source source,
                                           struct arena *earlier, struct error *error)
{
    if (earlier->whole == game) {
        struct space_cache *spaces = arena_spaces(earlier, error);
        return spaces ? pursue_on_model(space_cache_model(spaces), spaces, source, error) : NULL;
    }
    struct model *model = model_of_game(game, error);
    if (!model)
        return NULL;
    struct arena *arena = pursue_on_model(model, NULL, source, error);
    game_release(&model->game);
    return arena;
}

static struct arena *pursue_on_facts(struct game *game, struct goal_source source,
                                     struct arena *earlier, struct error *error)
{
    if (!source.place.text)
        return arena_new(game);
    if (formula_is_of_chance(source)) {
        error_set(error, "this game has no chance, so its goals have no probability");
        return NULL;
    }
    struct error as_formula = {0};
    struct formula *formula = goal_read_formula(game, source, &as_formula);
    struct arena *arena = formula && formula_is_obligation(formula)
                              ? arena_with_goal(game, formula, error)
                              : pursue_on_translation(game, source, earlier, error);
    /* Of two failed readings, the one that got further has the better idea of what was meant. */
    if (!arena && !formula && as_formula.column >= error->column)
        error_assign(error, &as_formula);
    error_clear(&as_formula);
    formula_free(formula);
    return arena;
}

struct arena *arena_pursuing(struct game *game, struct model *fork, struct goal_source goal,
                             struct arena *earlier, struct error *error)
{
    if (fork)
        return pursue_on_fork(fork, goal, error);
    if (!game->model)
        return pursue_on_facts(game, goal, earlier, error);
    struct arena *arena =
        pursue_on_model(game->model, earlier->whole == game ? earlier->spaces : NULL, goal, error);
    if (arena && earlier->whole == game && earlier->chance)
        arena->chance = chance_cache_keep(earlier->chance);
    if (arena || !game->model->lexicon)
        return arena;
    /* The goal may speak of a last action, which only a fork can begin to keep. */
    error_clear(error);
    return pursue_on_fork(model_fork(game->model), goal, error);
}
