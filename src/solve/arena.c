/* An arena: a game and its goal, with the forms, caches and knowledge that its checkers share. */
#include "entente/base/guard.h"
#include "entente/game/and_or.h"
#include "entente/game/circuit.h"
#include "entente/game/model_game.h"
#include "entente/solve/arena_state.h"
#include "entente/solve/chance.h"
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

struct arena *arena_renew(const struct arena *arena)
{
    struct arena *fresh = arena_around(arena->whole, game_keep(arena->game));
    fresh->goal = goal_copy(&arena->goal);
    arena_inform(fresh, arena->information);
    return fresh;
}

struct game *arena_whole(const struct arena *arena)
{
    return arena->whole;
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

struct chance_cache *arena_chance(struct arena *arena)
{
    if (!arena->chance)
        arena->chance = chance_cache_new(arena->whole);
    return arena->chance;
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
    chance_cache_shed(arena->chance);
    DISCARD(circuit_release, arena->circuit);
    DISCARD(and_or_release, arena->and_or);
    if (arena->whole->model)
        model_shed(arena->whole->model);
    if (arena->turns)
        arena_shed(arena->turns);
    for (int i = 0; i < arena->readings.count; i++)
        arena_shed(arena->readings.items[i]);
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
    chance_cache_release(arena->chance);
    arena_release(arena->turns);
    for (int i = 0; i < arena->readings.count; i++)
        arena_release(arena->readings.items[i]);
    free(arena->readings.items);
    goal_clear(&arena->goal);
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
    return arena->whole->model && !prices;
}

/* Why an arena that `arena_of_moves` has returned is not plain. */
static const char *obstacle_of(const struct arena *arena)
{
    if (arena->game->turn_based)
        return "a play can also win by going on for ever";
    return arena->obstacle ? arena->obstacle : "the search for the states was stopped";
}

bool arena_require_plain(const struct arena *arena, const char *subject, struct error *error)
{
    if (arena_is_plain(arena))
        return true;
    if (!arena_require_perfect(arena, subject, error))
        return false;
    return error_set(error, "%s a turn-based game and a goal that is met in finite time, but %s",
                     subject, obstacle_of(arena));
}

bool arena_allows_prices(const struct arena *arena, const int64_t *prices, struct error *error)
{
    const struct game *game = arena->game;
    if (!prices)
        return true;
    if (!arena_require_plain(arena, "action costs need", error))
        return error_set(error, "%s; `cost actions *=0` removes them", error->message);
    if (!game->concurrent_actions)
        return true;
    SET_EACH(label, game->concurrent_actions)
        if (prices[label] > 0)
            return error_set(error,
                             "%s can be taken during the move of another agent, so it can have no "
                             "cost; give it 0 with `cost actions`",
                             names_at(game->actions, label));
    return true;
}

bool arena_allows_plays(const struct arena *arena, const int64_t *prices, struct error *error)
{
    if (!arena_allows_prices(arena, prices, error))
        return false;
    if (!arena_require_perfect(arena, "this needs", error))
        return false;
    if (!arena->game->turn_based)
        return error_set(error,
                         "this needs a turn-based game and a goal without F inside G or G inside "
                         "F, but %s",
                         obstacle_of(arena));
    return true;
}

bool arena_supports(const struct arena *arena, enum engine engine, struct error *error)
{
    if (engine == ENGINE_MINMAX)
        return arena_require_plain(arena, "engine=minmax needs", error);
    if (engine == ENGINE_SYMBOLIC && !arena->game->model && !arena->game->ops->symbolic)
        return error_set(error, "this game has no symbolic form; use engine=explicit");
    return true;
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
