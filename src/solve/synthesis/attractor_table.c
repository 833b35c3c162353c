/* The cheapest winning strategy of a turn-based game. A member takes a move of the least rank,
 * which is the usual attractor strategy with costs for distances (solution.h), and a breadth-first
 * search lists the positions that this can lead to. The game is the product with the goal's
 * automaton, so the strategy's memory is the state of that. */
#include <assert.h>

#include "entente/base/interner.h"
#include "entente/base/option.h"
#include "entente/solve/solution.h"
#include "strategy_table.h"

enum { POSITIONS_PER_STEP = 500 };

/* The lists are the writer's. */
struct row {
    int before, after;      /* the machine's states */
    const int_list *facts;  /* that hold */
    const int_list *labels; /* among which a member chooses, or NULL */
    int label;
};

struct attractor_table {
    struct strategy_table table;
    struct solution solution;
    struct prices prices;
    bool is_for_rules; /* so it lists the openings, and forgets what it can */
    struct rank start;
    int64_t untold; /* the level of the next layer to tell of */

    struct states positions;
    int_list befores; /* for each position, the machine's state until it reads it */
    int explored;
    int_list memories; /* the automaton's states that occur, in the machine's order */
    LIST(struct row) rows;

    struct moves moves; /* scratch, as is the next */
    int_list facts;
};

static const struct game *game_of(const struct attractor_table *self)
{
    return self->solution.arena->game;
}

static int machine_state(struct attractor_table *self, int memory)
{
    for (int i = 0; i < self->memories.count; i++)
        if (self->memories.items[i] == memory)
            return i;
    LIST_PUSH(self->memories, memory);
    return self->memories.count - 1;
}

static void reach(struct attractor_table *self, const uint64_t *state, int before)
{
    if (game_of(self)->ops->is_goal(game_of(self), state))
        return;
    if (states_intern(&self->positions, state) == self->befores.count)
        LIST_PUSH(self->befores, before);
}

static const char *action_of(const void *context, int label, int *agent)
{
    const struct game *game = context;
    *agent = game->ops->owner(game, label);
    return game->ops->verb ? game->ops->verb(game, label) : names_at(game->actions, label);
}

/* Keeps those first moves that also keep the win from this start. Where the goal is met already,
 * any move will do. */
static void narrow_opening(struct attractor_table *self, int start)
{
    const struct game *whole = self->solution.arena->whole;
    const bool is_met = solution_rank_of_start(&self->solution, start).distance == 0;
    const struct game *game = is_met ? whole : game_of(self);
    uint64_t *state = memory_new(game->state_words, sizeof(*state));
    game->ops->start(game, start, state);
    const bool is_ours = set_has(self->solution.coalition, game->ops->mover(game, state));
    game_moves(game, state, &self->moves);
    free(state);
    json_t *moves = json_object();
    for (int i = 0; is_ours && i < self->moves.labels.count; i++) {
        int agent = 0;
        const char *move = action_of(whole, self->moves.labels.items[i], &agent);
        if ((!self->table.opening || json_object_get(self->table.opening, move)) &&
            (is_met || solution_move_rank(&self->solution, &self->moves, i).won))
            result_put_flag(moves, move, true);
    }
    json_decref(self->table.opening);
    self->table.opening = moves;
}

/* The solver may stop as soon as the start is won, since what the strategy leads to has a lower
 * rank and is settled by then. That is not enough for a goal that is to last, to serve for each
 * start that is won, or to know every opening. */
static bool solve(struct strategy_table *table)
{
    struct attractor_table *self = (struct attractor_table *)table;
    const bool is_complete = solution_step(&self->solution);
    solution_tell_layers(&self->solution, self->prices.scale, table->run, &self->untold);
    self->start = solution_start_rank(&self->solution);
    table->wins = self->start.won;
    const bool needs_all =
        game_of(self)->lasting || game_of(self)->picks_start || self->is_for_rules;
    return is_complete || (table->wins && !needs_all);
}

/* A machine has no way to pick a start, so a comment says which is best. */
static void note_best_start(struct attractor_table *self, struct machine_writer *writer,
                            uint64_t *scratch)
{
    const struct game *game = game_of(self);
    game->ops->start(game, solution_start(&self->solution), scratch);
    game_facts(game, scratch, &self->facts);
    FILE *out = machine_writer_preamble(writer);
    fputs("# The best start is", out);
    for (int i = 0; i < self->facts.count; i++) {
        fputc(' ', out);
        text_write_name(out, names_at(game->facts, self->facts.items[i]));
    }
    fputs(".\n", out);
}

static void add_starts(struct attractor_table *self, struct machine_writer *writer)
{
    const struct game *game = game_of(self);
    uint64_t *state = memory_new(game->state_words, sizeof(*state));
    const int first = machine_state(self, 0);
    for (int i = 0; i < game->start_count; i++) {
        game->ops->start(game, i, state);
        if (!solution_rank(&self->solution, state).won)
            continue;
        reach(self, state, first);
        if (self->is_for_rules)
            narrow_opening(self, i);
    }
    if (game->picks_start)
        note_best_start(self, writer, state);
    free(state);
}

static int best_move(const struct attractor_table *self)
{
    int best = 0;
    for (int i = 1; i < self->moves.labels.count; i++)
        if (rank_better(solution_move_rank(&self->solution, &self->moves, i),
                        solution_move_rank(&self->solution, &self->moves, best)))
            best = i;
    return best;
}

static void explore_next(struct attractor_table *self, struct machine_writer *writer)
{
    const struct game *game = game_of(self);
    const uint64_t *state = states_at(&self->positions, self->explored);
    struct row row = {
        .before = self->befores.items[self->explored],
        .after = machine_state(self, game->ops->progress ? game->ops->progress(game, state) : 0)};
    game_moves(game, state, &self->moves);
    if (watchdog_poll())
        return; /* the moves may be incomplete */
    const bool chooses = self->moves.labels.count > 1 &&
                         set_has(self->solution.coalition, game->ops->mover(game, state));
    const int best = chooses ? best_move(self) : -1;
    if (chooses) {
        row.labels = machine_writer_keep(writer, &self->moves.labels);
        row.label = self->moves.labels.items[best];
    }
    if (chooses || game->ops->progress) {
        game_facts(game, state, &self->facts);
        row.facts = machine_writer_keep(writer, &self->facts);
        LIST_PUSH(self->rows, row);
    }
    self->explored++;
    for (int i = 0; i < self->moves.labels.count; i++)
        if (!chooses || i == best)
            reach(self, self->moves.successors.items + (size_t)i * game->state_words, row.after);
}

/* Whether two rows that look alike to a member make different choices. If none do, the same choices
 * without memory give the same plays, at the same costs. */
static bool uses_memory(const struct attractor_table *self)
{
    struct interner situations = {0};
    int_list labels = {0};
    int_list key = {0};
    bool differs = false;
    for (int i = 0; i < self->rows.count && !differs; i++) {
        const struct row *row = &self->rows.items[i];
        if (!row->labels)
            continue;
        key.count = 0;
        LIST_PUSH(key, row->labels->items[0]); /* it tells the movers apart */
        for (int j = 0; j < row->facts->count; j++)
            LIST_PUSH(key, row->facts->items[j]);
        const int situation = interner_add(&situations, key.items, key.count * sizeof(int));
        assert(situation >= 0 && situation <= labels.count);
        if (situation == labels.count)
            LIST_PUSH(labels, row->label);
        differs = labels.items[situation] != row->label;
    }
    interner_free(&situations);
    free(labels.items);
    free(key.items);
    return differs;
}

static bool list(struct strategy_table *table, struct machine_writer *writer)
{
    struct attractor_table *self = (struct attractor_table *)table;
    assert(table->wins);
    if (self->memories.count == 0)
        add_starts(self, writer);
    for (int i = 0; i < POSITIONS_PER_STEP && self->explored < self->befores.count; i++)
        explore_next(self, writer);
    table->listed = self->explored;
    if (self->befores.count > STRATEGY_MOST_POSITIONS) {
        table->obstacle = "the strategy can lead to more than 500,000 positions";
        return true;
    }
    if (self->explored < self->befores.count)
        return false;

    /* Whether a dearer strategy could do without memory is not asked. */
    const bool is_memoryless =
        self->memories.count == 1 || (self->is_for_rules && !uses_memory(self));
    table->memoryless = is_memoryless ? SURELY : UNSURE;
    table->position_count = self->explored;
    for (int i = 0; i < self->rows.count; i++) {
        const struct row *row = &self->rows.items[i];
        if (!is_memoryless)
            machine_writer_add_transition(writer, row->before, row->facts, row->after);
        if (row->labels)
            machine_writer_add_output(writer, is_memoryless ? 0 : row->after, row->facts,
                                      row->labels, row->label);
    }
    return true;
}

static void report(const struct strategy_table *table, json_t *result)
{
    const struct attractor_table *self = (const struct attractor_table *)table;
    if (self->memories.count > 0)
        result_put_number(result, "play_cost",
                          self->prices.units ? (double)self->start.cost / self->prices.scale : 0);
}

static void free_table(struct strategy_table *table)
{
    struct attractor_table *self = (struct attractor_table *)table;
    solution_end(&self->solution);
    states_clear(&self->positions);
    moves_free(&self->moves);
    json_decref(table->opening);
    free(self->prices.units);
    free(self->befores.items);
    free(self->memories.items);
    free(self->rows.items);
    free(self->facts.items);
    free(self);
}

struct strategy_table *attractor_table_new(struct arena *arena, const struct set *coalition,
                                           const struct synthesis_options *options,
                                           struct error *error)
{
    static const struct strategy_table_ops ops = {
        .method = "by an attractor, which ranks the positions backwards from the goal",
        .solve = solve,
        .list = list,
        .report = report,
        .free = free_table};
    const enum engine engine = option_choice_index(checker_engine_name, options->engine);
    arena = arena_of_moves(arena);
    if (!arena_allows_plays(arena, options->prices.units, error) ||
        !arena_supports(arena, engine, error))
        return NULL;
    struct attractor_table *self = memory_new(1, sizeof(*self));
    *self = (struct attractor_table){
        .table = {.ops = &ops,
                  .why_unsure = "the cheapest strategy that was found uses its memory",
                  .naming = {.agents = arena->whole->agents,
                             .facts = arena->whole->facts,
                             .label_count = names_count(arena->whole->actions),
                             .action = action_of,
                             .context = arena->whole}},
        .prices = prices_copy(&options->prices, arena->game),
        .is_for_rules = options->spec_name != NULL,
        .positions.words = arena->game->state_words};
    solution_begin(&self->solution, arena, coalition, self->prices.units, engine);
    return &self->table;
}
