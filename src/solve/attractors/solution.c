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
    free(solution->layers.items);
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

void solution_note_layer(struct solution *solution, struct solution_layer layer)
{
    enum { ALL_NOTED = 64, LEAST_GROWTH = 8 }; /* after that many, the level grows by this part */
    const int count = solution->layers.count;
    const int64_t last = count > 0 ? solution->layers.items[count - 1].level : -1;
    if (layer.level > last + (count < ALL_NOTED ? 0 : last / LEAST_GROWTH))
        LIST_PUSH(solution->layers, layer);
}

static void tell_layer(const struct solution *solution, struct solution_layer layer, double scale,
                       struct run *run)
{
    json_t *fields = json_object();
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    result_put(fields, "positions",
               layer.positions < 0 ? json_null() : json_integer(layer.positions));
    if (layer.positions < 0)
        fputs("a diagram holds the positions that are ", out);
    else
        fprintf(out, "%d position%s ", layer.positions, layer.positions == 1 ? " is" : "s are");
    const char *goal = solution->lasting ? "where the goal can be kept" : "in the goal";
    if (solution->prices) {
        result_put_number(fields, "cost", (double)layer.level / scale);
        fprintf(out, "won at a cost of at most %.15g", (double)layer.level / scale);
    } else if (layer.level == 0) {
        fputs(goal, out);
    } else {
        fprintf(out, "%swithin %ld move%s%s", solution->lasting ? "" : "won ", (long)layer.level,
                text_plural((long)layer.level), solution->lasting ? " of those" : "");
    }
    if (!solution->prices)
        result_put_number(fields, "layer", (double)layer.level);
    result_put_built(fields, "text", &builder);
    run_tell(run, "layer", fields);
}

/* The other engine may take the lead, so what has been told goes by level and not by place. */
void solution_tell_layers(const struct solution *solution, double scale, struct run *run,
                          int64_t *next)
{
    int first = solution->layers.count;
    while (first > 0 && solution->layers.items[first - 1].level >= *next)
        first--;
    for (int i = first; i < solution->layers.count; i++) {
        tell_layer(solution, solution->layers.items[i], scale, run);
        *next = solution->layers.items[i].level + 1;
    }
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
