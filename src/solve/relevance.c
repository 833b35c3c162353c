/* What can bear on a goal: the moves that some play takes, and the agents who have a choice on the
 * way. A graph says so exactly. STRIPS rules may have too many positions for that, so there it is
 * relaxed reachability, in which a bit keeps every value that it has had. */
#include "entente/game/and_or.h"
#include "entente/game/bit_game.h"
#include "entente/game/game_circuit.h"
#include "entente/solve/arena_state.h"

/* A bit's values are two members of a set, and the agents who get a turn follow all those. */
static int relaxed_fact(struct literal literal)
{
    return 2 * literal.bit + literal.value;
}

static void reach(struct set *reached, int_list *queue, int fact)
{
    if (!set_has(reached, fact))
        LIST_PUSH(*queue, fact);
    set_add(reached, fact);
}

static void add_relaxed_moves(const struct bit_game *bits, struct set *moves)
{
    const int turns = 2 * bits->bit_count;
    int *lacking = memory_new(bits->rules.count, sizeof(int));
    int_list needs = {0};
    int_list users = {0};
    for (int number = 0; number < bits->rules.count; number++) {
        const struct bit_rule *rule = &bits->rules.items[number];
        lacking[number] = rule->guard.count + 1;
        for (int i = 0; i <= rule->guard.count; i++) {
            LIST_PUSH(needs, i < rule->guard.count ? relaxed_fact(rule->guard.items[i])
                                                   : turns + rule->owner);
            LIST_PUSH(users, number);
        }
    }
    struct adjacency rules =
        adjacency_group(turns + bits->agent_count, needs.items, users.items, needs.count);
    struct set *reached = set_new(turns + bits->agent_count);
    int_list queue = {0};
    reach(reached, &queue, turns + bits->first_mover);
    for (int bit = 0; bit < bits->bit_count; bit++)
        reach(reached, &queue, relaxed_fact((struct literal){bit, set_has(bits->start, bit)}));
    for (int next = 0; next < queue.count; next++) {
        for (int i = rules.first[queue.items[next]]; i < rules.first[queue.items[next] + 1]; i++) {
            const struct bit_rule *rule = &bits->rules.items[rules.items[i]];
            if (--lacking[rules.items[i]] > 0)
                continue;
            set_add(moves, rule->label);
            reach(reached, &queue, turns + rule->next);
            for (int j = 0; j < rule->effect.count; j++)
                reach(reached, &queue, relaxed_fact(rule->effect.items[j]));
        }
    }
    adjacency_free(&rules);
    void *const blocks[] = {lacking, needs.items, users.items, reached, queue.items};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

bool arena_find_possible_moves(struct arena *arena, struct set *moves)
{
    if (arena->whole->bits) {
        add_relaxed_moves(arena->whole->bits, moves);
        return true;
    }
    if (arena_prepare(arena, ENGINE_EXPLICIT) != ENGINE_EXPLICIT)
        return false;
    for (int move = 0; move < arena->graph->labels.count; move++)
        set_add(moves, arena->graph->labels.items[move]);
    return true;
}

static void add_choosers_by_rules(const struct game *game, struct set *choosers)
{
    struct set *moves = set_new(names_count(game->actions));
    struct set *movers = set_new(choosers->size);
    add_relaxed_moves(game->bits, moves);
    SET_EACH(label, moves) {
        const int owner = game->ops->owner(game, label);
        set_add(set_has(movers, owner) ? choosers : movers, owner);
    }
    free(movers);
    free(moves);
}

static void add_choosers_in_graph(const struct graph *graph, struct set *choosers)
{
    struct set *hopeful =
        graph->game->lasting ? set_new_full(graph->states.count) : graph_hopeful_positions(graph);
    SET_EACH(position, hopeful)
        if (graph_degree(graph, position) > 1)
            set_add(choosers, graph->movers.items[position]);
    free(hopeful);
}

bool arena_find_idle(struct arena *arena, struct set *idle)
{
    /* A model's diagrams may answer long before its states are listed. */
    if (arena->is_of_model)
        return true;
    if (!arena->whole->bits && arena_prepare(arena, ENGINE_EXPLICIT) != ENGINE_EXPLICIT)
        return false;
    struct set *choosers = set_new(idle->size);
    if (arena->whole->bits)
        add_choosers_by_rules(arena->whole, choosers);
    else
        add_choosers_in_graph(arena->graph, choosers);
    for (int agent = 0; agent < idle->size; agent++)
        if (!set_has(choosers, agent))
            set_add(idle, agent);
    free(choosers);
    return true;
}

static bool is_listed(struct arena *arena, bool may_list)
{
    if (!arena_is_plain(arena) || arena->is_of_model || (arena->game->ops->symbolic && !may_list))
        return false;
    while (arena_prepare(arena, ENGINE_EXPLICIT) != ENGINE_EXPLICIT)
        if (watchdog_poll())
            return false;
    return true;
}

struct circuit *arena_circuit(struct arena *arena)
{
    if (!arena->circuit && is_listed(arena, false))
        arena->circuit = circuit_of_agents(arena->graph);
    return arena->circuit;
}

struct and_or *arena_and_or(struct arena *arena, bool may_list)
{
    if (!is_listed(arena, may_list))
        return NULL;
    if (!arena->and_or)
        arena->and_or = and_or_of_graph(arena->graph);
    return arena->and_or;
}
