/* The cheapest attack on a game of turns in which some actions are forbidden. A search finds the
 * coalition, and its cheapest strategy is then followed through the graph.
 *
 * That strategy costs no more under another fix as long as the members keep their chosen moves,
 * and each opponent on the way keeps some move and regains none. To forbid an opponent's move can
 * so help the attack, which is why it has a condition as well as a core.
 *
 * In a *network*, whoever is not hired can refuse to move on, and nobody is paid for two positions.
 * An attack is then a shortest path on which each move also costs its mover's wage. That is far
 * quicker than a search that prices plays, so it serves where agents are fixed as well. */
#include <assert.h>

#include "attacker.h"
#include "entente/base/guard.h"
#include "entente/solve/solution.h"

struct graph_attacker {
    struct attacker attacker;
    struct arena *arena;
    struct terms *terms;
    uint64_t seed;

    /* These come with the graph. */
    struct adjacency uses; /* the moves of the graph that take each action */
    struct set *refusals;  /* a loop at each position; NULL unless the game is a network */
    int64_t *lengths;      /* in a network, of each action */

    const struct set *fix;
    int64_t level;
    struct set *closed; /* the moves that it forbids */
    enum { BEGIN, FIND, SOLVE } phase;
    struct attacker *search;
    struct attack found; /* by that search */
    struct solution solution;
    int_list actions;
};

static void list_actions(struct graph_attacker *self, int position, int move)
{
    const struct graph *graph = self->arena->graph;
    game_actions(graph->game, graph_state(graph, position), graph->labels.items[move],
                 &self->actions);
}

static void index_actions(struct graph_attacker *self)
{
    const struct graph *graph = self->arena->graph;
    const int *first = graph->first_move.items;
    int_list actions = {0};
    int_list moves = {0};
    for (int position = 0; position < graph->states.count; position++) {
        for (int move = first[position]; move < first[position + 1]; move++) {
            list_actions(self, position, move);
            for (int i = 0; i < self->actions.count; i++) {
                LIST_PUSH(actions, self->actions.items[i]);
                LIST_PUSH(moves, move);
            }
        }
    }
    self->uses = adjacency_group(self->fix->size, actions.items, moves.items, moves.count);
    free(actions.items);
    free(moves.items);
}

/* Notes a position's refusal and the lengths of its moves. Returns whether it suits a network. */
static bool add_to_network(struct graph_attacker *self, int position, struct set *paid)
{
    const struct graph *graph = self->arena->graph;
    const struct terms *terms = self->terms;
    const int mover = graph->movers.items[position];
    const bool is_there = set_has(terms->demanded, mover);
    const int64_t wage = is_there ? 0 : terms->wages[mover] * terms->grain;
    bool can_refuse = false;
    for (int move = graph->first_move.items[position]; move < graph->first_move.items[position + 1];
         move++) {
        const int label = graph->labels.items[move];
        self->lengths[label] = wage + (terms->prices ? terms->prices[label] : 0);
        if (graph->targets.items[move] == position && !can_refuse) {
            can_refuse = true;
            set_add(self->refusals, move);
        }
    }
    const bool is_paid_twice = wage > 0 && set_has(paid, mover);
    set_add(paid, mover);
    return is_there || (can_refuse && !is_paid_twice);
}

static void recognise_network(struct graph_attacker *self)
{
    const struct graph *graph = self->arena->graph;
    const struct terms *terms = self->terms;
    self->refusals = set_new(graph->labels.count);
    self->lengths = memory_new(names_count(graph->game->actions), sizeof(int64_t));
    struct set *paid = set_new(terms->agent_count);
    bool fits = terms->pieces.count == 0 && !terms->ties_agents && !terms->allows_none &&
                (graph->game->picks_start || graph->game->start_count == 1);
    for (int position = 0; fits && position < graph->states.count; position++)
        fits = graph_degree(graph, position) == 0 || add_to_network(self, position, paid);
    free(paid);
    if (!fits)
        DISCARD(free, self->refusals);
}

static void begin(struct attacker *attacker, const struct set *fix, int64_t level)
{
    struct graph_attacker *self = (struct graph_attacker *)attacker;
    self->fix = fix;
    self->level = level;
    self->phase = BEGIN;
}

static void solve_for(struct graph_attacker *self, const struct set *coalition,
                      const int64_t *prices)
{
    solution_begin_alone(&self->solution, self->arena, coalition, prices, ENGINE_EXPLICIT);
    self->solution.closed = self->closed;
    self->phase = SOLVE;
}

static void begin_search(struct graph_attacker *self)
{
    struct knowledge *knowledge = knowledge_new(self->terms->agent_count);
    const struct seek_options options = {
        .method = "auto", .terms = self->terms, .seed = self->seed};
    struct error ignored = {0};
    struct run *run = seek_start(closed_oracle_new(self->arena, self->closed, self->terms->prices),
                                 knowledge, &options, &ignored);
    knowledge_release(knowledge);
    assert(run);
    self->search = agent_attacker_new(run);
    struct set *nobody = set_new(self->terms->agent_count);
    self->search->ops->begin(self->search, nobody, self->level);
    free(nobody);
    self->phase = FIND;
}

static void bar_agents(struct graph_attacker *self)
{
    struct set *allowed = set_complement(self->terms->barred);
    set_subtract(allowed, self->fix);
    set_unite(allowed, self->terms->demanded);
    solve_for(self, allowed, self->lengths);
    free(allowed);
}

static void close_moves(struct graph_attacker *self)
{
    if (arena_prepare(self->arena, ENGINE_EXPLICIT) != ENGINE_EXPLICIT)
        return;
    if (!self->closed) {
        index_actions(self);
        recognise_network(self);
        self->closed = set_new(self->arena->graph->labels.count);
    }
    set_clear(self->closed);
    SET_EACH(action, self->fix)
        for (int i = self->uses.first[action]; i < self->uses.first[action + 1]; i++)
            set_add(self->closed, self->uses.items[i]);
    attack_clear(&self->found);
    if (!self->refusals || set_meets(self->refusals, self->closed)) {
        begin_search(self);
        return;
    }
    struct set *allowed = set_complement(self->terms->barred);
    solve_for(self, allowed, self->lengths);
    free(allowed);
}

/* Whether an open move keeps to the cost of its position, and comes nearer to the goal. */
static bool is_best(const struct graph_attacker *self, int position, int move)
{
    const struct graph *graph = self->arena->graph;
    const struct solution *solution = &self->solution;
    const struct rank from = solution_rank(solution, graph_state(graph, position));
    const struct rank to = solution_rank(solution, graph_state(graph, graph->targets.items[move]));
    const int64_t price = solution->prices ? solution->prices[graph->labels.items[move]] : 0;
    return to.won && to.cost + price <= from.cost && to.distance < from.distance;
}

/* A closed move is to stay so, and the first open one of a position is to stay open. */
static void note_move(struct graph_attacker *self, int position, int move, bool is_first,
                      struct attack *attack)
{
    const bool is_closed = set_has(self->closed, move);
    list_actions(self, position, move);
    for (int i = 0; i < self->actions.count; i++) {
        const int action = self->actions.items[i];
        if (set_has(self->fix, action))
            set_add(attack->condition, action);
        else if (!is_closed && is_first)
            set_add(attack->core, action);
    }
    if (!is_closed)
        set_add(attack->moves, self->arena->graph->labels.items[move]);
}

/* Adds what the attack needs at a position, and lists where the play can go from there. */
static void follow(struct graph_attacker *self, int position, struct attack *attack, int_list *next)
{
    const struct graph *graph = self->arena->graph;
    const int *first = graph->first_move.items;
    bool has_move = false;
    for (int move = first[position]; move < first[position + 1]; move++) {
        const bool is_member = set_has(self->solution.coalition, graph->movers.items[position]);
        const bool is_closed = set_has(self->closed, move);
        if (is_member && (has_move || is_closed || !is_best(self, position, move)))
            continue;
        if (is_member)
            set_add(attack->agents, graph->movers.items[position]);
        if (attack->moves)
            note_move(self, position, move, !has_move, attack);
        if (is_closed)
            continue;
        has_move = true;
        LIST_PUSH(*next, graph->targets.items[move]);
    }
    assert(has_move || graph_degree(graph, position) == 0);
}

static void read_attack(struct graph_attacker *self, int64_t cost, struct attack *attack)
{
    const struct graph *graph = self->arena->graph;
    const struct terms *terms = self->terms;
    attack->total = self->found.agents ? self->found.total
                                       : cost + terms_wages(terms, terms->demanded) * terms->grain;
    attack->agents = set_copy(self->found.agents ? self->found.agents : terms->demanded);
    attack->moves = self->attacker.moves ? set_new(self->fix->size) : NULL;
    attack->condition = set_new(self->fix->size);
    attack->core = set_new(self->fix->size);
    int_list queue = {0};
    if (graph->game->picks_start)
        LIST_PUSH(queue, graph->starts.items[solution_start(&self->solution)]);
    for (int i = 0; !graph->game->picks_start && i < graph->starts.count; i++)
        LIST_PUSH(queue, graph->starts.items[i]);
    struct set *seen = set_new(graph->states.count);
    while (queue.count > 0) {
        const int position = queue.items[--queue.count];
        if (!set_has(seen, position))
            follow(self, position, attack, &queue);
        set_add(seen, position);
    }
    free(seen);
    free(queue.items);
    if (!attack->moves) {
        set_assign(attack->core, attack->agents);
        set_subtract(attack->core, terms->demanded);
    }
}

static bool step(struct attacker *attacker, struct attack *attack)
{
    struct graph_attacker *self = (struct graph_attacker *)attacker;
    if (self->phase == BEGIN) {
        (attacker->moves ? close_moves : bar_agents)(self);
        return false;
    }
    if (self->phase == FIND) {
        if (!self->search->ops->step(self->search, &self->found))
            return false;
        attacker->work += self->search->work;
        DISCARD(self->search->ops->free, self->search);
        if (self->found.agents)
            solve_for(self, self->found.agents, self->terms->prices);
        else
            attack->total = HITTING_INFINITY;
        return !self->found.agents;
    }
    const bool complete = solution_step(&self->solution);
    const struct rank rank = solution_start_rank(&self->solution);
    if (!rank.won && !complete)
        return false;
    attacker->work += self->solution.work;
    if (rank.won)
        read_attack(self, rank.cost, attack);
    else
        attack->total = HITTING_INFINITY;
    return true;
}

static void free_attacker(struct attacker *attacker)
{
    struct graph_attacker *self = (struct graph_attacker *)attacker;
    if (self->search)
        self->search->ops->free(self->search);
    attack_clear(&self->found);
    solution_end(&self->solution);
    adjacency_free(&self->uses);
    arena_release(self->arena);
    terms_release(self->terms);
    void *const blocks[] = {self->refusals, self->lengths, self->closed, self->actions.items, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

struct attacker *move_attacker_new(struct arena *arena, struct terms *terms, uint64_t seed,
                                   struct error *error)
{
    static const struct attacker_ops ops = {.begin = begin, .step = step, .free = free_attacker};
    struct arena *turns = arena_of_moves(arena);
    if (!arena_require_plain(turns, "budget= with what=moves needs", error) ||
        !arena_allows_prices(turns, terms->prices, error))
        return NULL;
    struct graph_attacker *self = memory_new(1, sizeof(*self));
    *self = (struct graph_attacker){.attacker = {.ops = &ops,
                                                 .agents = turns->whole->agents,
                                                 .moves = turns->whole->actions,
                                                 .terms = terms},
                                    .arena = arena_keep(turns),
                                    .terms = terms_keep(terms),
                                    .seed = seed};
    return &self->attacker;
}

/* A game that has a circuit is given as its graph, which is then listed. */
struct attacker *network_attacker_new(struct arena *arena, struct terms *terms)
{
    if (!terms->prices || !arena_circuit(arena))
        return NULL;
    struct error ignored = {0};
    struct attacker *attacker = move_attacker_new(arena, terms, 0, &ignored);
    assert(attacker);
    struct graph_attacker *self = (struct graph_attacker *)attacker;
    attacker->moves = NULL;
    self->closed = set_new(arena->graph->labels.count);
    recognise_network(self);
    if (!self->refusals)
        DISCARD(free_attacker, attacker);
    return attacker;
}
