/* A listed game of turns, with some of its moves closed, as an oracle. The graph stays as it is, so
 * that a new set of closed moves costs no new listing. */
#include "attacker.h"
#include "entente/solve/solution.h"

struct closed_oracle {
    struct oracle oracle;
    struct oracle_ops ops;
    struct arena *arena;
    const struct set *closed;
    const int64_t *prices;
    struct solution solution;
    bool wants_core;
    int64_t enough;
};

static void solve_for(struct closed_oracle *self, const struct set *coalition,
                      const int64_t *prices)
{
    solution_begin_alone(&self->solution, self->arena, coalition, prices, ENGINE_EXPLICIT);
    self->solution.closed = self->closed;
}

static void ask(struct oracle *oracle, const struct question *question)
{
    struct closed_oracle *self = (struct closed_oracle *)oracle;
    self->wants_core = question->insight != INSIGHT_NONE;
    solve_for(self, question->coalition, NULL);
}

/* The movers of the lost positions that have an open move to a won one. */
static struct set *barricade(const struct closed_oracle *self)
{
    const struct graph *graph = self->arena->graph;
    struct set *won = set_new(graph->states.count);
    struct set *owners = set_new(self->solution.coalition->size);
    for (int position = 0; position < graph->states.count; position++)
        if (solution_rank(&self->solution, graph_state(graph, position)).won)
            set_add(won, position);
    SET_EACH(position, won)
        for (int i = graph->sources.first[position]; i < graph->sources.first[position + 1]; i++)
            if (!set_has(won, graph->sources.items[i]) &&
                !set_has(self->closed, graph->arrivals[i]))
                set_add(owners, graph->movers.items[graph->sources.items[i]]);
    free(won);
    return owners;
}

static void work(struct oracle *oracle, struct answer *answer)
{
    struct closed_oracle *self = (struct closed_oracle *)oracle;
    const bool complete = solution_step(&self->solution);
    const bool wins = solution_start_rank(&self->solution).won;
    if (!wins && !complete)
        return;
    oracle->work += self->solution.work;
    *answer = (struct answer){
        .verdict = wins ? VERDICT_WINS : VERDICT_LOSES, .source = "explicit", .cores_shrunk = true};
    if (!wins && self->wants_core)
        LIST_PUSH(answer->cores, barricade(self));
}

static void ask_price(struct oracle *oracle, const struct set *coalition, int64_t enough)
{
    struct closed_oracle *self = (struct closed_oracle *)oracle;
    self->enough = enough;
    solve_for(self, coalition, self->prices);
}

static bool work_price(struct oracle *oracle, int64_t *price)
{
    struct closed_oracle *self = (struct closed_oracle *)oracle;
    const bool complete = solution_step(&self->solution);
    const struct rank rank = solution_start_rank(&self->solution);
    *price = rank.won && rank.cost < self->enough ? rank.cost : self->enough;
    if (!rank.won && !complete && self->solution.reached < self->enough)
        return false;
    oracle->work += self->solution.work;
    return true;
}

static void free_oracle(struct oracle *oracle)
{
    struct closed_oracle *self = (struct closed_oracle *)oracle;
    solution_end(&self->solution);
    arena_release(self->arena);
    free(self);
}

struct oracle *closed_oracle_new(struct arena *arena, const struct set *closed,
                                 const int64_t *prices)
{
    struct closed_oracle *self = memory_new(1, sizeof(*self));
    *self = (struct closed_oracle){
        .oracle = {.ops = &self->ops, .agents = arena->game->agents, .has_frontiers = true},
        .ops = {.ask = ask,
                .work = work,
                .ask_price = prices ? ask_price : NULL,
                .work_price = work_price,
                .free = free_oracle},
        .arena = arena_keep(arena),
        .closed = closed,
        .prices = prices};
    return &self->oracle;
}
