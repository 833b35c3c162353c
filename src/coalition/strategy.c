/* A coalition's cheapest winning strategy, as the text of a machine. It lists the positions that
 * the strategy can lead to, and learns guards that give its choices there. The machine's memory is
 * how much of the goal is behind it. */
#include "entente/option.h"
#include "entente/play.h"
#include "guards.h"
#include "solution.h"

enum { MOST_POSITIONS = 500000, POSITIONS_PER_STEP = 500 };

/* A position of the strategy. The machine is in state `before` until it reads it. */
struct stop_point {
    int before, after;
    int choice; /* -1 unless a member has several moves */
    int_list facts, labels;
};

struct strategy {
    struct run run;
    struct solution solution;
    struct prices prices;
    struct rank start;
    struct states states;
    LIST(struct stop_point) points;
    int explored;
    struct moves moves;

    int_list memories; /* the goal's states that occur, in the machine's order */
    int writing;       /* twice the machine's state, plus one once its transitions are written */
    int_list next_states;
    LIST(struct lesson) lessons;
    struct guesser *guesser;
    struct text_builder text;
    int rule_count;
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
        states_intern(&self->states, state) == self->points.count)
        LIST_PUSH(self->points, (struct stop_point){.before = before, .choice = -1});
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
    struct stop_point *point = &self->points.items[self->explored++];
    const int after = point->after =
        machine_state(self, game->ops->progress ? game->ops->progress(game, state) : 0);
    game_moves(game, state, &self->moves);
    const bool chooses = self->moves.labels.count > 1 &&
                         set_has(self->solution.coalition, game->ops->mover(game, state));
    const int best = chooses ? best_move(self) : -1;
    if (chooses || game->ops->progress)
        game_facts(game, state, &point->facts);
    for (int i = 0; chooses && i < self->moves.labels.count; i++)
        LIST_PUSH(point->labels, self->moves.labels.items[i]);
    point->choice = chooses ? self->moves.labels.items[best] : -1;
    for (int i = 0; i < self->moves.labels.count; i++)
        if (!chooses || i == best)
            reach(self, self->moves.successors.items + (size_t)i * game->state_words, after);
}

static void begin_exploring(struct strategy *self)
{
    const struct game *game = self->solution.arena->game;
    uint64_t *state = memory_new(game->state_words, sizeof(*state));
    for (int i = 0; i < game->start_count; i++) {
        game->ops->start(game, i, state);
        reach(self, state, machine_state(self, 0));
    }
    free(state);
    FILE *out = text_begin(&self->text);
    fputs("agents", out);
    SET_EACH(agent, self->solution.coalition) {
        fputc(' ', out);
        machine_write_name(out, names_at(game->agents, agent));
    }
    fputc('\n', out);
}

static void begin_learning(struct strategy *self)
{
    const struct game *game = self->solution.arena->game;
    const int state = self->writing / 2;
    const bool outputs = self->writing % 2;
    while (self->next_states.count < self->memories.count)
        LIST_PUSH(self->next_states, self->next_states.count);
    self->lessons.count = 0;
    for (int i = 0; i < self->points.count; i++) {
        const struct stop_point *point = &self->points.items[i];
        if (outputs && point->after == state && point->choice >= 0)
            LIST_PUSH(self->lessons, (struct lesson){&point->facts, &point->labels, point->choice});
        else if (!outputs && point->before == state)
            LIST_PUSH(self->lessons, (struct lesson){&point->facts, &self->next_states,
                                                     point->after == state ? -1 : point->after});
    }
    self->guesser = guesser_new(self->lessons.items, self->lessons.count,
                                outputs ? names_count(game->actions) : self->memories.count,
                                names_count(game->facts));
    if (!outputs)
        fprintf(self->text.stream, "state s%d\n", state);
}

static void write_rule(struct strategy *self, const struct guarded_rule *rule)
{
    const struct game *game = self->solution.arena->whole;
    FILE *out = self->text.stream;
    if (self->writing % 2) {
        fputs("  ", out);
        machine_write_name(out, names_at(game->agents, game->ops->owner(game, rule->answer)));
        fputs(" does ", out);
        machine_write_name(out, names_at(game->actions, rule->answer));
        self->rule_count++;
    } else {
        fprintf(out, "  goto s%d", rule->answer);
    }
    for (int i = 0; i < rule->guard.count; i++) {
        fprintf(out, "%s%s", i ? " and " : " if ", rule->guard.items[i].value ? "" : "not ");
        formula_write_name(out, names_at(game->facts, rule->guard.items[i].bit));
    }
    fputc('\n', out);
}

static bool write_more(struct strategy *self)
{
    if (!self->guesser)
        begin_learning(self);
    const struct guarded_rule *rule = guesser_next(self->guesser);
    if (rule) {
        write_rule(self, rule);
        return false;
    }
    guesser_free(self->guesser);
    self->guesser = NULL;
    if (++self->writing < 2 * self->memories.count)
        return false;
    fflush(self->text.stream);
    self->run.product = result_text(self->text.text);
    return true;
}

static bool step(struct run *run)
{
    struct strategy *self = (struct strategy *)run;
    if (!self->text.stream) {
        const bool complete = solution_step(&self->solution);
        self->start = solution_start_rank(&self->solution);
        if (self->start.won && (complete || !self->solution.arena->game->lasting))
            begin_exploring(self);
        return complete && !self->start.won;
    }
    if (self->explored == self->points.count)
        return write_more(self);
    if (self->points.count > MOST_POSITIONS)
        watchdog_refuse("the strategy can lead to more than 500,000 positions");
    for (int i = 0; i < POSITIONS_PER_STEP && self->explored < self->points.count; i++)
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
    result_put_number(result, "rules", self->rule_count);
    result_put_number(result, "play_cost",
                      self->prices.units ? (double)self->start.cost / self->prices.scale : 0);
}

static void free_strategy(struct run *run)
{
    struct strategy *self = (struct strategy *)run;
    for (int i = 0; i < self->points.count; i++) {
        free(self->points.items[i].facts.items);
        free(self->points.items[i].labels.items);
    }
    solution_end(&self->solution);
    states_clear(&self->states);
    moves_free(&self->moves);
    guesser_free(self->guesser);
    void *const blocks[] = {self->text.stream ? text_end(&self->text) : NULL,
                            self->prices.units,
                            self->points.items,
                            self->memories.items,
                            self->next_states.items,
                            self->lessons.items,
                            self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct run *strategy_start(struct arena *arena, const struct set *coalition,
                           const struct prices *prices, const char *engine, struct error *error)
{
    static const char *const no_events[] = {NULL};
    static const struct run_type type = {no_events, step, report, NULL, free_strategy};
    const enum engine chosen = option_choice_index(checker_engine_name, engine);
    if (!arena_allows_plays(arena, prices->units, error) || !arena_supports(arena, chosen, error))
        return NULL;
    struct strategy *self = memory_new(1, sizeof(*self));
    *self = (struct strategy){.run.type = &type,
                              .prices = prices_copy(prices, arena->game),
                              .states.words = arena->game->state_words};
    solution_begin(&self->solution, arena, coalition, self->prices.units, chosen);
    return &self->run;
}
