/* The attractor of a listed game as a circuit: a position's gate holds if the position is won, and
 * both are least fixed points. A move is *dead* if it cannot lead to the goal, or only goes round
 * to where it came from. Dead moves get no wire, which leaves a network as plain ANDs and ORs. */
#include "entente/game/game_circuit.h"

#include <assert.h>

#include "entente/base/guard.h"
#include "entente/game/projection.h"

/* Of positions and moves together. A move takes up to one gate, and a position up to four. Agents
 * have other methods, which need far less memory. */
enum { MOST_FOR_MOVES = 4000000, MOST_FOR_AGENTS = 1000000 };

struct builder {
    const struct graph *graph;
    struct circuit *circuit;
    struct set *hopeful;
    int first_gate; /* that of position 0 */
};

static void free_builder(void *context)
{
    struct builder *self = context;
    circuit_release(self->circuit);
    free(self->hopeful);
    free(self);
}

static void connect(const struct builder *self, int gate, int node)
{
    circuit_connect(self->circuit, gate, literal_of(node), 1);
}

static int add_gate(const struct builder *self, int user)
{
    const int gate = circuit_add_gate(self->circuit, NULL, 0);
    connect(self, user, gate);
    return gate;
}

static void close_gate(const struct builder *self, int gate, bool needs_all)
{
    struct circuit_node *node = &self->circuit->nodes.items[gate];
    node->threshold = needs_all ? node->total : 1;
}

static bool is_dead(const struct builder *self, int position, int move)
{
    const int target = self->graph->targets.items[move];
    return target == position || !set_has(self->hopeful, target);
}

static void connect_successors(const struct builder *self, int gate, int position, bool needs_all)
{
    const struct graph *graph = self->graph;
    const int *first = graph->first_move.items;
    for (int move = first[position]; move < first[position + 1]; move++)
        if (!is_dead(self, position, move))
            connect(self, gate, self->first_gate + graph->targets.items[move]);
    close_gate(self, gate, needs_all);
}

/* A position is won if all its moves win, or if its mover is hired and one does. */
static void add_turn(const struct builder *self, int position)
{
    const struct graph *graph = self->graph;
    const int *first = graph->first_move.items;
    bool can_refuse = false;
    bool has_choice = false;
    for (int move = first[position]; move < first[position + 1]; move++) {
        can_refuse |= is_dead(self, position, move);
        has_choice |= graph->targets.items[move] != graph->targets.items[first[position]];
    }
    int gate = self->first_gate + position;
    if (!has_choice) {
        connect_successors(self, gate, position, false);
        return;
    }
    if (!can_refuse) {
        connect_successors(self, add_gate(self, gate), position, true);
        close_gate(self, gate, false);
        gate = add_gate(self, gate);
    }
    connect(self, gate, graph->movers.items[position]);
    connect_successors(self, add_gate(self, gate), position, false);
    close_gate(self, gate, true);
}

/* A case is met if all its moves win. One with a dead move never is, and gets no wire. */
static void connect_case(const struct builder *self, int gate, int position, const int *moves,
                         int count)
{
    for (int i = 0; i < count; i++)
        if (is_dead(self, position, moves[i]))
            return;
    const int all = count == 1 ? gate : add_gate(self, gate);
    for (int i = 0; i < count; i++)
        connect(self, all, self->first_gate + self->graph->targets.items[moves[i]]);
    close_gate(self, all, true);
}

/* Some move must win. An opponent escapes only if it can in every case of some group. A move that
 * changes nothing visible is dead here too: of the real positions that look alike, the one nearest
 * to the goal does not lead to another. */
static void add_projected_turn(const struct builder *self, int position)
{
    const int gate = self->first_gate + position;
    connect_successors(self, add_gate(self, gate), position, false);
    struct cases cases = {0};
    projection_list_cases(self->graph, position, &cases);
    const int *first_move = cases.first_move.items;
    for (int group = 0; group + 1 < cases.first_case.count; group++) {
        const int tamed = add_gate(self, gate);
        for (int i = cases.first_case.items[group]; i < cases.first_case.items[group + 1]; i++)
            connect_case(self, tamed, position, cases.moves.items + first_move[i],
                         first_move[i + 1] - first_move[i]);
        connect(self, tamed, self->graph->movers.items[position]);
        close_gate(self, tamed, false);
    }
    close_gate(self, gate, true);
    cases_free(&cases);
}

/* A move wins if its actions are allowed and all its outcomes are won. */
static void add_moves(const struct builder *self, int position)
{
    const struct graph *graph = self->graph;
    const int *labels = graph->labels.items;
    const int end = graph->first_move.items[position + 1];
    int_list actions = {0};
    for (int move = graph->first_move.items[position], next = move; move < end; move = next) {
        bool is_hopeful = true;
        for (; next < end && labels[next] == labels[move]; next++)
            is_hopeful &= !is_dead(self, position, next);
        if (!is_hopeful)
            continue;
        const int gate = add_gate(self, self->first_gate + position);
        game_actions(graph->game, graph_state(graph, position), labels[move], &actions);
        for (int i = 0; i < actions.count; i++)
            connect(self, gate, actions.items[i]);
        for (int outcome = move; outcome < next; outcome++)
            connect(self, gate, self->first_gate + graph->targets.items[outcome]);
        close_gate(self, gate, true);
    }
    close_gate(self, self->first_gate + position, false);
    free(actions.items);
}

static struct circuit *build(const struct graph *graph, const struct names *leaves, int most,
                             void (*add_position)(const struct builder *self, int position))
{
    assert(graph->complete && !graph->game->lasting);
    if (graph->states.count + graph->targets.count > most)
        return NULL;
    struct builder *self = memory_new(1, sizeof(*self));
    *self = (struct builder){.graph = graph, .first_gate = names_count(leaves)};
    guard_hold(free_builder, self);
    self->circuit = circuit_new();
    self->hopeful = graph_hopeful_positions(graph);
    for (int leaf = 0; leaf < names_count(leaves); leaf++)
        circuit_add_agent(self->circuit, names_at(leaves, leaf), 0);
    for (int position = 0; position < graph->states.count; position++)
        circuit_add_gate(self->circuit, NULL, 0);

    /* A gate without inputs holds as it is, which suits a goal. As an OR it never does. */
    for (int position = 0; position < graph->states.count; position++)
        if (!set_has(self->hopeful, position))
            close_gate(self, self->first_gate + position, false);
        else if (graph_degree(graph, position) > 0)
            add_position(self, position);

    const int goal = circuit_add_gate(self->circuit, NULL, 0);
    for (int i = 0; i < graph->starts.count; i++)
        connect(self, goal, self->first_gate + graph->starts.items[i]);
    close_gate(self, goal, !graph->game->picks_start);
    circuit_finish_derived(self->circuit, literal_of(goal));
    guard_let_go(self);
    struct circuit *circuit = circuit_keep(self->circuit);
    free_builder(self);
    return circuit;
}

struct circuit *circuit_of_agents(const struct graph *graph)
{
    assert(graph->game->turn_based);
    return build(graph, graph->game->agents, MOST_FOR_AGENTS, add_turn);
}

struct circuit *circuit_of_projection(const struct graph *graph)
{
    return build(graph, graph->game->agents, MOST_FOR_AGENTS, add_projected_turn);
}

struct circuit *circuit_of_moves(const struct graph *graph)
{
    return build(graph, graph->game->actions, MOST_FOR_MOVES, add_moves);
}
