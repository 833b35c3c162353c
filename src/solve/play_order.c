/* Orders a coalition by a winning strategy: in a graph by its attractor, in an attack graph by
 * forward chaining, both in linear time, and in a planning task by a plan. None touches the
 * knowledge or the caches of a search. */
#include "entente/solve/play_order.h"

#include <assert.h>

#include "entente/base/watchdog.h"
#include "entente/game/circuit.h"
#include "entente/game/edge_game.h"
#include "entente/solve/task_solver.h"

enum { NOT_WON = -1, AT_GOAL = -2, BY_ALL = -3 };

/* For each node, how it is won: by one edge of a member, by all of an opponent, or as a goal. The
 * nodes that are won are added to `won`, nearest to the goal first. */
static int *attract(const struct edge_game *game, const struct set *coalition, int_list *won)
{
    const int count = game->owners.count;
    struct adjacency arrivals =
        adjacency_group(count, game->targets.items, NULL, game->targets.count);
    int *ways = memory_new(count, sizeof(int));
    int *lacking = memory_new(count, sizeof(int));
    for (int node = 0; node < count; node++) {
        lacking[node] = game->edges_of.first[node + 1] - game->edges_of.first[node];
        ways[node] = set_has(game->goals, node) ? AT_GOAL : NOT_WON;
        if (ways[node] == AT_GOAL)
            LIST_PUSH(*won, node);
    }
    for (int next = 0; next < won->count; next++) {
        const int target = won->items[next];
        for (int i = arrivals.first[target]; i < arrivals.first[target + 1]; i++) {
            const int node = game->sources.items[arrivals.items[i]];
            const bool is_ours = set_has(coalition, game->owners.items[node]);
            if (ways[node] != NOT_WON || (!is_ours && --lacking[node] > 0))
                continue;
            ways[node] = is_ours ? arrivals.items[i] : BY_ALL;
            LIST_PUSH(*won, node);
        }
    }
    adjacency_free(&arrivals);
    free(lacking);
    return ways;
}

static void add_member(int_list *order, struct set *waiting, int agent)
{
    if (!set_has(waiting, agent))
        return;
    set_remove(waiting, agent);
    LIST_PUSH(*order, agent);
}

/* A node is won later than all that the strategy leads to from it, so the reverse of that order is
 * the order of every play. */
int_list edge_game_play_order(const struct edge_game *game, const struct set *coalition, long *work,
                              long most)
{
    int_list order = {0};
    if (*work > most)
        return order;
    *work += game->owners.count + game->targets.count;
    int_list won = {0};
    int *ways = attract(game, coalition, &won);
    struct set *reached = set_new(game->owners.count);
    struct set *waiting = set_copy(coalition);
    bool wins = !game->game.picks_start;
    for (int i = 0; i < game->starts.count && !(game->game.picks_start && wins); i++) {
        const bool is_won = ways[game->starts.items[i]] != NOT_WON;
        wins = game->game.picks_start ? is_won : wins && is_won;
        if (is_won)
            set_add(reached, game->starts.items[i]);
    }
    for (int i = won.count - 1; wins && i >= 0; i--) {
        const int node = won.items[i];
        if (!set_has(reached, node) || ways[node] == AT_GOAL)
            continue;
        add_member(&order, waiting, game->owners.items[node]);
        for (int j = game->edges_of.first[node]; j < game->edges_of.first[node + 1]; j++)
            if (ways[node] == BY_ALL || ways[node] == game->edges_of.items[j])
                set_add(reached, game->targets.items[game->edges_of.items[j]]);
    }
    free(waiting);
    free(reached);
    free(ways);
    free(won.items);
    return order;
}

int_list edge_game_route_order(const struct edge_game *game, const struct set *edges)
{
    struct set *waiting = set_copy(edges);
    int_list nodes = game->starts;
    LIST_DETACH(nodes);
    struct set *passed = set_new(game->owners.count);
    int_list order = {0};
    for (int next = 0; next < nodes.count; next++) {
        const int node = nodes.items[next];
        if (set_has(passed, node))
            continue;
        set_add(passed, node);
        for (int i = game->edges_of.first[node]; i < game->edges_of.first[node + 1]; i++) {
            const int edge = game->edges_of.items[i];
            if (set_has(waiting, edge))
                LIST_PUSH(nodes, game->targets.items[edge]);
            add_member(&order, waiting, edge);
        }
    }
    order.count = set_is_empty(waiting) ? order.count : 0;
    free(passed);
    free(nodes.items);
    free(waiting);
    return order;
}

/* An agent is a fact, so it takes part in the first action that requires it. */
int_list task_play_order(struct task *task, const struct set *coalition, long *work, long most)
{
    int_list order = {0};
    if (*work > most)
        return order;
    struct task_solver *solver = task_solver_new(task);
    struct set *state = task_start(task, coalition);
    struct task_attempt *attempt = task_attempt_new(solver, state, task_literals(task, task->goal));
    enum verdict verdict = VERDICT_PENDING;
    while (verdict == VERDICT_PENDING && *work + solver->work <= most && !watchdog_poll())
        verdict = task_attempt_step(attempt);
    *work += solver->work;
    struct set *waiting = set_copy(coalition);
    for (int step = 0; verdict == VERDICT_WINS && step < attempt->policy.steps.count; step++) {
        const struct literals needs =
            task_precondition(task, attempt->policy.steps.items[step].action);
        for (int i = 0; i < needs.count; i++)
            if (literal_variable(needs.items[i]) < names_count(&task->agents))
                add_member(&order, waiting, literal_variable(needs.items[i]));
    }
    free(waiting);
    task_attempt_free(attempt);
    task_solver_free(solver);
    free(state);
    return order;
}

/* The nodes that come to hold, in that order. Returns how many wires there are. */
static int chain_forward(const struct circuit *circuit, const struct set *coalition, int_list *held)
{
    const int count = circuit->nodes.count;
    int64_t *lacking = memory_new(count, sizeof(int64_t));
    int_list sources = {0};
    int_list gates = {0};
    LIST(int64_t) weights = {0};
    for (int node = 0; node < count; node++) {
        const struct circuit_node *gate = &circuit->nodes.items[node];
        lacking[node] = gate->threshold;
        if (gate->is_agent ? set_has(coalition, node) : gate->threshold <= 0)
            LIST_PUSH(*held, node);
        for (int i = 0; i < gate->inputs.count; i++) {
            LIST_PUSH(sources, literal_variable(gate->inputs.items[i].literal));
            LIST_PUSH(gates, node);
            LIST_PUSH(weights, gate->inputs.items[i].weight);
        }
    }
    struct adjacency wires = adjacency_group(count, sources.items, NULL, sources.count);
    for (int next = 0; next < held->count; next++) {
        const int node = held->items[next];
        for (int i = wires.first[node]; i < wires.first[node + 1] && gates.items; i++) {
            const int gate = gates.items[wires.items[i]];
            if (lacking[gate] > 0 && (lacking[gate] -= weights.items[wires.items[i]]) <= 0)
                LIST_PUSH(*held, gate);
        }
    }
    adjacency_free(&wires);
    free(weights.items);
    free(gates.items);
    free(sources.items);
    free(lacking);
    return sources.count;
}

/* A member takes part in the first gate that holds by it and leads on to the goal. */
int_list circuit_play_order(const struct circuit *circuit, const struct set *coalition, long *work,
                            long most)
{
    assert(!circuit->has_negation);
    int_list order = {0};
    if (*work > most)
        return order;
    int_list held = {0};
    *work += circuit->nodes.count + chain_forward(circuit, coalition, &held);

    /* Going back in time, a gate can have used only the inputs that have not been passed yet. */
    struct set *needed = set_new(circuit->nodes.count);
    struct set *passed = set_new(circuit->nodes.count);
    set_add(needed, literal_variable(circuit->goal));
    for (int i = held.count - 1; i >= 0; i--) {
        const struct circuit_node *gate = &circuit->nodes.items[held.items[i]];
        set_add(passed, held.items[i]);
        for (int j = 0; set_has(needed, held.items[i]) && j < gate->inputs.count; j++)
            if (!set_has(passed, literal_variable(gate->inputs.items[j].literal)))
                set_add(needed, literal_variable(gate->inputs.items[j].literal));
    }
    struct set *waiting = set_copy(coalition);
    for (int i = 0; i < held.count; i++) {
        const struct circuit_node *gate = &circuit->nodes.items[held.items[i]];
        for (int j = 0; set_has(needed, held.items[i]) && j < gate->inputs.count; j++)
            if (circuit_at(circuit, gate->inputs.items[j].literal)->is_agent)
                add_member(&order, waiting, literal_variable(gate->inputs.items[j].literal));
    }
    free(waiting);
    free(passed);
    free(needed);
    free(held.items);
    return order;
}
