/* Solves a game for one coalition, by one engine or by a race of the two, and ranks its starts. */
#include "entente/solve/solution.h"

/* The solution itself is the leader: the first to finish, or else to win the start. */
struct solution_race {
    struct race race;
    enum lane leader;
    struct solution trailer;
};

void solution_begin(struct solution *solution, struct arena *arena, const struct set *coalition,
                    const int64_t *prices, enum engine engine)
{
    solution_begin_alone(solution, arena, coalition, prices, engine);
    if (!arena_races(arena, engine))
        return;
    struct solution_race *racing = solution->racing = memory_new(1, sizeof(*racing));
    racing->race = arena_race();
    solution_begin_alone(&racing->trailer, arena, coalition, prices, ENGINE_SYMBOLIC);
}

void solution_begin_alone(struct solution *solution, struct arena *arena,
                          const struct set *coalition, const int64_t *prices, enum engine engine)
{
    solution_end(solution);
    *solution = (struct solution){.arena = arena_keep(arena),
                                  .coalition = set_copy(coalition),
                                  .prices = prices,
                                  .engine = engine};
}

static void end_race(struct solution *solution)
{
    if (solution->racing)
        solution_end(&solution->racing->trailer);
    free(solution->racing);
    solution->racing = NULL;
}

void solution_end(struct solution *solution)
{
    end_race(solution);
    if (solution->ops)
        solution->ops->free(solution);
    fixpoint_free(solution->lasting);
    arena_release(solution->arena);
    free(solution->coalition);
    *solution = (struct solution){0};
}

static bool has_lasting_region(struct solution *solution)
{
    if (!solution->lasting)
        solution->lasting =
            fixpoint_new(solution->arena, solution->engine, solution->coalition, true);
    return fixpoint_step(solution->lasting, INT64_MAX) == FIXPOINT_DONE;
}

/* First the engine is made ready, then a lasting goal's region is found, and then it is ranked. */
static void advance(struct solution *solution)
{
    if (solution->reached > MOST_COST) {
        watchdog_refuse("the cost of a play has too many digits");
    } else if (solution->ops) {
        solution->complete = solution->complete || !solution->ops->advance(solution);
    } else if (!solution->has_engine) {
        const enum engine engine = arena_prepare(solution->arena, solution->engine);
        solution->has_engine = engine != ENGINE_AUTO;
        solution->engine = solution->has_engine ? engine : solution->engine;
    } else if (!solution->arena->game->lasting || has_lasting_region(solution)) {
        (solution->engine == ENGINE_EXPLICIT ? solution_use_graph
                                             : solution_use_diagrams)(solution);
    }
}

static bool wins_start(const struct solution *solution)
{
    return solution->ops && solution_start_rank(solution).won;
}

static void take_turn(struct solution *solution)
{
    struct solution_race *racing = solution->racing;
    const enum lane lane = arena_begin_turn(solution->arena, &racing->race);
    advance(lane == racing->leader ? solution : &racing->trailer);
    arena_end_turn(solution->arena, &racing->race);
    if (lane != racing->leader &&
        (racing->trailer.complete || (wins_start(&racing->trailer) && !wins_start(solution)))) {
        const struct solution leader = racing->trailer;
        racing->trailer = *solution;
        racing->trailer.racing = NULL;
        racing->leader = lane;
        *solution = leader;
        solution->racing = racing;
    }
    if (solution->complete)
        end_race(solution);
}

bool solution_step(struct solution *solution)
{
    (solution->racing ? take_turn : advance)(solution);
    return solution->complete;
}

struct rank solution_rank(const struct solution *solution, const uint64_t *state)
{
    struct rank rank = solution->ops ? solution->ops->rank(solution, state) : (struct rank){0};
    if (!rank.won && solution->complete && solution->lasting)
        rank.distance = fixpoint_loss_time(solution->lasting, state);
    return rank;
}

struct rank solution_rank_of_start(const struct solution *solution, int index)
{
    const struct game *game = solution->arena->game;
    uint64_t *state = memory_new(game->state_words, sizeof(*state));
    game->ops->start(game, index, state);
    const struct rank rank = solution_rank(solution, state);
    free(state);
    return rank;
}

int solution_start(const struct solution *solution)
{
    const struct game *game = solution->arena->game;
    int chosen = 0;
    struct rank so_far = solution_rank_of_start(solution, 0);
    for (int i = 1; i < game->start_count; i++) {
        const struct rank rank = solution_rank_of_start(solution, i);
        if (game->picks_start ? rank_better(rank, so_far) : rank_better(so_far, rank)) {
            chosen = i;
            so_far = rank;
        }
    }
    return chosen;
}

struct rank solution_start_rank(const struct solution *solution)
{
    return solution_rank_of_start(solution, solution_start(solution));
}

struct rank solution_move_rank(const struct solution *solution, const struct moves *moves,
                               int index)
{
    struct rank rank = solution_rank(
        solution, moves->successors.items + (size_t)index * solution->arena->game->state_words);
    if (rank.won) {
        rank.cost += solution->prices ? solution->prices[moves->labels.items[index]] : 0;
        rank.distance++;
    }
    return rank;
}

bool rank_better(struct rank a, struct rank b)
{
    if (!a.won || !b.won)
        return a.won;
    return a.cost != b.cost ? a.cost < b.cost : a.distance < b.distance;
}
