/* A coalition's cheapest winning strategy, as the text of a machine. It lists the positions that
 * the strategy can lead to, and learns guards that give its choices there. The machine's memory is
 * how much of the goal is behind it. */
#include "entente/base/option.h"
#include "entente/solve/play.h"
#include "entente/solve/solution.h"
#include "machine_writer.h"

enum { MOST_POSITIONS = 500000, POSITIONS_PER_STEP = 500 };

struct strategy {
    struct run run;
    struct solution solution;
    struct prices prices;
    struct rank start;
    struct states states;
    int_list befores; /* for each position, the machine's state until it reads it */
    int explored;
    struct moves moves;
    int_list facts;
    int_list memories; /* the goal's states that occur, in the machine's order */
    struct machine_writer *writer;
};

static int machine_state(struct strategy *self, int memory)
{
    for (int i = 0; i < self->memories.count; i++)
        if (self->memories.items[i] == memory)
            return i;
    LIST_PUSH(self->memories, memory);
    return self->memories.count - 1;
}

static void reach(struct strategy *self, const uint64_t *state, int before)
{
    const struct game *game = self->solution.arena->game;
    if (!game->ops->is_goal(game, state) &&
        states_intern(&self->states, state) == self->befores.count)
        LIST_PUSH(self->befores, before);
}

static int best_move(const struct strategy *self)
{
    int best = 0;
    for (int i = 1; i < self->moves.labels.count; i++)
        if (rank_better(solution_move_rank(&self->solution, &self->moves, i),
                        solution_move_rank(&self->solution, &self->moves, best)))
            best = i;
    return best;
}

static void explore_next(struct strategy *self)
{
    const struct game *game = self->solution.arena->game;
    const uint64_t *state = states_at(&self->states, self->explored);
    const int before = self->befores.items[self->explored++];
    const int after =
        machine_state(self, game->ops->progress ? game->ops->progress(game, state) : 0);
    game_moves(game, state, &self->moves);
    const bool chooses = self->moves.labels.count > 1 &&
                         set_has(self->solution.coalition, game->ops->mover(game, state));
    const int best = chooses ? best_move(self) : -1;
    if (chooses || game->ops->progress) {
        game_facts(game, state, &self->facts);
        const int_list *facts = machine_writer_keep(self->writer, &self->facts);
        machine_writer_add_transition(self->writer, before, facts, after);
        if (chooses)
            machine_writer_add_output(self->writer, after, facts,
                                      machine_writer_keep(self->writer, &self->moves.labels),
                                      self->moves.labels.items[best]);
    }
    for (int i = 0; i < self->moves.labels.count; i++)
        if (!chooses || i == best)
            reach(self, self->moves.successors.items + (size_t)i * game->state_words, after);
}

static const char *action_of(const void *context, int label, int *agent)
{
    const struct game *game = context;
    *agent = game->ops->owner(game, label);
    return game->ops->verb ? game->ops->verb(game, label) : names_at(game->actions, label);
}

static void begin_exploring(struct strategy *self)
{
    const struct game *game = self->solution.arena->game;
    uint64_t *state = memory_new(game->state_words, sizeof(*state));
    for (int i = 0; i < game->start_count; i++) {
        game->ops->start(game, i, state);
        if (solution_rank(&self->solution, state).won)
            reach(self, state, machine_state(self, 0));
    }
    free(state);
    const struct game *whole = self->solution.arena->whole;
    self->writer = machine_writer_new((struct naming){.agents = whole->agents,
                                                      .facts = whole->facts,
                                                      .label_count = names_count(whole->actions),
                                                      .action = action_of,
                                                      .context = whole},
                                      self->solution.coalition);
}

/* A machine has no way to pick a start, so a comment says which is best. */
static void write_start(FILE *out, struct strategy *self)
{
    const struct game *game = self->solution.arena->game;
    uint64_t *state = memory_new(game->state_words, sizeof(*state));
    game->ops->start(game, solution_start(&self->solution), state);
    game_facts(game, state, &self->facts);
    fputs("# The best start is", out);
    for (int i = 0; i < self->facts.count; i++) {
        fputc(' ', out);
        text_write_name(out, names_at(game->facts, self->facts.items[i]));
    }
    fputs(".\n", out);
    free(state);
}

static bool write_more(struct strategy *self)
{
    if (!machine_writer_step(self->writer))
        return false;
    const char *rules = machine_writer_text(self->writer);
    if (!rules || !self->solution.arena->game->picks_start) {
        self->run.product = result_text(rules);
        return true;
    }
    struct text_builder builder;
    write_start(text_begin(&builder), self);
    fputs(rules, builder.stream);
    char *text = text_end(&builder);
    self->run.product = result_text(text);
    free(text);
    return true;
}

static bool step(struct run *run)
{
    struct strategy *self = (struct strategy *)run;
    if (!self->writer) {
        const bool complete = solution_step(&self->solution);
        self->start = solution_start_rank(&self->solution);
        /* With a choice of starts, the machine serves for each that is won. */
        const struct game *game = self->solution.arena->game;
        if (self->start.won && (complete || !(game->lasting || game->picks_start)))
            begin_exploring(self);
        return complete && !self->start.won;
    }
    if (self->explored == self->befores.count)
        return write_more(self);
    if (self->befores.count > MOST_POSITIONS)
        watchdog_refuse("the strategy can lead to more than 500,000 positions");
    for (int i = 0; i < POSITIONS_PER_STEP && self->explored < self->befores.count; i++)
        explore_next(self);
    return false;
}

static void report(const struct run *run, json_t *result)
{
    const struct strategy *self = (const struct strategy *)run;
    result_put(result, "coalition",
               result_members(self->solution.arena->game->agents, self->solution.coalition));
    result_put(result, "winning", run->finished ? json_boolean(self->start.won) : json_null());
    if (!run->finished || !self->start.won)
        return;
    result_put_number(result, "states", self->memories.count);
    result_put_number(result, "rules", machine_writer_rule_count(self->writer));
    result_put_number(result, "play_cost",
                      self->prices.units ? (double)self->start.cost / self->prices.scale : 0);
}

static void free_strategy(struct run *run)
{
    struct strategy *self = (struct strategy *)run;
    solution_end(&self->solution);
    states_clear(&self->states);
    moves_free(&self->moves);
    machine_writer_free(self->writer);
    void *const blocks[] = {self->prices.units, self->befores.items, self->facts.items,
                            self->memories.items, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct run *strategy_start(struct arena *arena, const struct set *coalition,
                           const struct prices *prices, const char *engine, struct error *error)
{
    static const char *const no_events[] = {NULL};
    static const struct run_type type = {
        .event_kinds = no_events, .step = step, .report = report, .free = free_strategy};
    const enum engine chosen = option_choice_index(checker_engine_name, engine);
    arena = arena_of_moves(arena);
    if (!arena_allows_plays(arena, prices->units, error) || !arena_supports(arena, chosen, error))
        return NULL;
    struct strategy *self = memory_new(1, sizeof(*self));
    *self = (struct strategy){.run.type = &type,
                              .prices = prices_copy(prices, arena->game),
                              .states.words = arena->game->state_words};
    solution_begin(&self->solution, arena, coalition, self->prices.units, chosen);
    return &self->run;
}
