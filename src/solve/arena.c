/* An arena: a game and its goal, with the forms, caches and knowledge that its checkers share. */
#include "entente/base/guard.h"
#include "entente/solve/arena_state.h"
#include "entente/solve/logic.h"

/* Diagrams take about this much effort to set up and use, and this much more for each question. */
enum { HEAD_START = 4000000, HEAD_START_PER_QUESTION = 50000 };

const char *checker_engine_name(int index)
{
    static const char *const names[] = {[ENGINE_AUTO] = "auto",
                                        [ENGINE_SYMBOLIC] = "symbolic",
                                        [ENGINE_EXPLICIT] = "explicit",
                                        [ENGINE_MINMAX] = "minmax",
                                        NULL};
    return names[index];
}

struct arena *arena_around(struct game *whole, struct game *solved)
{
    struct arena *arena = memory_new(1, sizeof(*arena));
    arena->references = 1;
    arena->whole = game_keep(whole);
    arena->game = solved;
    arena->knowledge = knowledge_new(game_agent_count(solved));
    arena->spaces = whole->model ? space_cache_new(whole->model) : NULL;
    return arena;
}

struct arena *arena_with_goal(struct game *game, const struct formula *goal, struct error *error)
{
    struct game *solved = game_with_goal(game, goal, error);
    if (!solved)
        return NULL;
    struct arena *arena = arena_around(game, solved);
    arena->goal = goal ? text_copy(goal->text) : NULL;
    return arena;
}

struct arena *arena_new(struct game *game)
{
    return game->model ? arena_around(game, game_keep(game)) : arena_with_goal(game, NULL, NULL);
}

struct arena *arena_renew(const struct arena *arena)
{
    struct arena *fresh = arena_around(arena->whole, game_keep(arena->game));
    fresh->goal = arena->goal ? text_copy(arena->goal) : NULL;
    return fresh;
}

struct sentence *arena_goal(const struct arena *arena, struct error *error)
{
    return model_read_goal(arena->whole->model, arena->goal, error);
}

struct arena *arena_with_sentence(const struct arena *arena, const char *goal, struct error *error)
{
    struct arena *fresh = arena_around(arena->whole, game_keep(arena->game));
    space_cache_release(fresh->spaces);
    fresh->spaces = space_cache_keep(arena->spaces);
    fresh->goal = goal ? text_copy(goal) : NULL;
    struct sentence *trial = goal ? arena_goal(fresh, error) : NULL;
    sentence_free(trial);
    if (trial || !goal)
        return fresh;
    arena_release(fresh);
    return NULL;
}

struct space_cache *arena_spaces(struct arena *arena, struct error *error)
{
    struct model *model = arena->spaces ? NULL : model_of_game(arena->whole, error);
    if (model) {
        arena->spaces = space_cache_new(model);
        game_release(&model->game);
    }
    return arena->spaces;
}

struct game *arena_game(const struct arena *arena)
{
    return arena->game;
}

struct arena *arena_keep(struct arena *arena)
{
    arena->references++;
    return arena;
}

void arena_shed(struct arena *arena)
{
    /* Runs keep the space cache that they have. */
    DISCARD(space_cache_release, arena->spaces);
    arena->spaces = arena->whole->model ? space_cache_new(arena->whole->model) : NULL;
    cache_clear(&arena->cache);
    if (arena->turns)
        arena_shed(arena->turns);
    /* Runs point into a complete graph, but look an incomplete one up again at each step. */
    if (arena->graph && (!arena->graph->complete || arena->references <= 1)) {
        graph_free(arena->graph);
        arena->graph = NULL;
    }
}

void arena_release(struct arena *arena)
{
    if (!arena || --arena->references > 0)
        return;
    arena_shed(arena);
    space_cache_release(arena->spaces);
    arena_release(arena->turns);
    free(arena->goal);
    symbolic_free(arena->form);
    knowledge_release(arena->knowledge);
    game_release(arena->game);
    game_release(arena->whole);
    free(arena);
}

struct knowledge *arena_knowledge(const struct arena *arena)
{
    return arena->knowledge;
}

bool arena_is_plain(const struct arena *arena)
{
    return arena->game->turn_based && !arena->game->lasting;
}

bool arena_needs_logic(struct arena *arena, const int64_t *prices)
{
    return arena->whole->model && (!prices || arena_of_moves(arena) == arena);
}

bool arena_allows_prices(const struct arena *arena, const int64_t *prices, struct error *error)
{
    return !prices || arena_is_plain(arena) ||
           error_set(error, "action costs need a turn-based game, without fairness, and a goal "
                            "that is met in finite time; "
                            "`cost actions *=0` removes them");
}

bool arena_allows_plays(const struct arena *arena, const int64_t *prices, struct error *error)
{
    if (!arena->game->turn_based)
        return error_set(error, "this needs a turn-based game");
    return arena_allows_prices(arena, prices, error);
}

bool arena_supports(const struct arena *arena, enum engine engine, struct error *error)
{
    if (engine == ENGINE_MINMAX && !arena_is_plain(arena))
        return error_set(
            error, "engine=minmax needs a turn-based game and a goal that is met in finite time");
    return engine != ENGINE_SYMBOLIC || arena->game->model || arena->game->ops->symbolic ||
           error_set(error, "this game has no symbolic form; use engine=explicit");
}

enum engine arena_prepare(struct arena *arena, enum engine wanted)
{
    if (wanted != ENGINE_SYMBOLIC) {
        if (!arena->graph)
            arena->graph = graph_new(arena->game);
        if (arena->graph->complete)
            return ENGINE_EXPLICIT;
        const bool has_rival =
            arena_races(arena, wanted) || (wanted == ENGINE_AUTO && arena->is_of_model);
        (has_rival ? graph_explore_warily : graph_explore)(arena->graph);
        return ENGINE_AUTO;
    }
    if (!arena->form)
        arena->form = arena->game->ops->symbolic(arena->game);
    return arena->form ? ENGINE_SYMBOLIC : ENGINE_AUTO;
}

struct attractor *arena_attractor(struct arena *arena, enum engine wanted, long *work)
{
    if (wanted == ENGINE_MINMAX)
        return minmax_attractor_new(arena->game, work);
    const enum engine engine = arena_prepare(arena, wanted);
    if (engine != ENGINE_AUTO && arena->game->lasting)
        return lasting_attractor_new(arena, engine, work);
    if (engine == ENGINE_EXPLICIT)
        return explicit_attractor_new(arena->graph, work);
    if (engine == ENGINE_SYMBOLIC)
        return symbolic_attractor_new(arena->form, game_agent_count(arena->game), work);
    return NULL;
}

bool arena_races(const struct arena *arena, enum engine engine)
{
    return engine == ENGINE_AUTO && arena->game->ops->symbolic;
}

enum engine lane_engine(enum lane lane)
{
    return lane == LANE_SYMBOLIC ? ENGINE_SYMBOLIC : ENGINE_AUTO;
}

struct race arena_race(void)
{
    struct race race = {0};
    race_give_head_start(&race, HEAD_START);
    return race;
}

void arena_note_question(struct race *race)
{
    race_give_head_start(race, HEAD_START_PER_QUESTION);
}

enum lane arena_begin_turn(struct arena *arena, struct race *race)
{
    race->is_listing = !arena->graph || !arena->graph->complete;
    race_foresee(race, LANE_EXPLICIT, arena->graph ? graph_effort_left(arena->graph) : 0);
    return race_begin_turn(race);
}

void arena_end_turn(struct arena *arena, struct race *race)
{
    race_end_turn(race);
    if (race->runners[LANE_EXPLICIT].is_out && arena->graph && !arena->graph->complete) {
        graph_free(arena->graph);
        arena->graph = NULL;
    }
}
