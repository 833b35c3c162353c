/* The play of an equilibrium, and the punishments that keep the losers on it. The play is a lasso
 * whose cycle meets one parity condition for each player. As in the emptiness test of a Streett
 * automaton, it is found by pruning strongly connected components until none has a wrong top. */
#include <string.h>

#include "../logic/model_checker.h"
#include "entente/base/components.h"
#include "entente/game/stepper.h"
#include "product.h"

enum { MOST_PUNISHMENTS = 1000 };

struct lasso_search {
    struct product *product;
    unsigned winners;
    int *safe, *cyclic; /* by move: its target if no loser is tempted; and if it may be on the
                           cycle; else -1 */
    int *arrivals;      /* by node, in the last search: the move that led there, or -1 */
    int_list order;     /* the nodes that the last search found */
    int_list moves;
};

static int priority_of(const struct lasso_search *self, int node, int player)
{
    return self->product->priorities.items[(size_t)node * self->product->players.count + player];
}

static int source_of(const struct product *product, int move)
{
    int low = 0;
    for (int high = product->graph->states.count; high - low > 1;) {
        const int middle = (low + high) / 2;
        if (product->graph->first_move.items[middle] <= move)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* Breadth first. The first node is found again only by a cycle. */
static void search(struct lasso_search *self, const int *targets, int from)
{
    const int_list *first = &self->product->graph->first_move;
    memset(self->arrivals, -1, self->product->graph->states.count * sizeof(int));
    self->order.count = 0;
    LIST_PUSH(self->order, from);
    for (int i = 0; i < self->order.count; i++) {
        for (int move = first->items[self->order.items[i]];
             move < first->items[self->order.items[i] + 1]; move++) {
            if (targets[move] >= 0 && self->arrivals[targets[move]] < 0) {
                self->arrivals[targets[move]] = move;
                LIST_PUSH(self->order, targets[move]);
            }
        }
    }
}

/* Adds the last search's path to a node, which is a cycle if that is where it began. */
static void add_path(struct lasso_search *self, int to)
{
    const int begin = self->moves.count;
    do {
        LIST_PUSH(self->moves, self->arrivals[to]);
        to = source_of(self->product, self->arrivals[to]);
    } while (to != self->order.items[0]);
    for (int i = begin, j = self->moves.count - 1; i < j; i++, j--) {
        const int move = self->moves.items[i];
        self->moves.items[i] = self->moves.items[j];
        self->moves.items[j] = move;
    }
}

/* Keeps only the moves within components, less those from a node whose priority is the highest
 * there and wrong for some player. Says whether any such went. */
static bool trim(const struct lasso_search *self)
{
    const struct product *product = self->product;
    const int count = product->graph->states.count;
    int *components = components_find(count, product->graph->first_move.items, self->cyclic);
    int *highest = memory_new(count, sizeof(int));
    bool trimmed = false;
    for (int player = 0; player < product->players.count && !trimmed; player++) {
        memset(highest, 0, count * sizeof(int));
        for (int node = 0; node < count; node++)
            highest[components[node]] = priority_of(self, node, player) > highest[components[node]]
                                            ? priority_of(self, node, player)
                                            : highest[components[node]];
        for (int node = 0; node < count; node++) {
            const int top = highest[components[node]];
            const bool is_wrong = priority_of(self, node, player) == top &&
                                  (top & 1) != (int)(self->winners >> player & 1);
            for (int move = product->graph->first_move.items[node];
                 move < product->graph->first_move.items[node + 1]; move++) {
                const bool is_inside =
                    self->cyclic[move] >= 0 && components[self->cyclic[move]] == components[node];
                trimmed |= is_inside && is_wrong;
                self->cyclic[move] = is_inside && !is_wrong ? self->cyclic[move] : -1;
            }
        }
    }
    free(highest);
    free(components);
    return trimmed;
}

static bool is_on_cycle(const struct lasso_search *self, int node)
{
    for (int move = self->product->graph->first_move.items[node];
         move < self->product->graph->first_move.items[node + 1]; move++)
        if (self->cyclic[move] >= 0)
            return true;
    return false;
}

/* A cycle that passes each player's highest priority in the component. */
static void add_cycle(struct lasso_search *self, int entry)
{
    int at = entry;
    for (int player = 0; player < self->product->players.count; player++) {
        int best = at;
        search(self, self->cyclic, at);
        for (int i = 0; i < self->order.count; i++)
            best = priority_of(self, self->order.items[i], player) > priority_of(self, best, player)
                       ? self->order.items[i]
                       : best;
        if (best != at)
            add_path(self, best);
        at = best;
    }
    search(self, self->cyclic, at);
    add_path(self, entry);
}

static json_t *describe_move(const struct product *product, int move, int *actions)
{
    const struct model *model = product->space->model;
    const int source = source_of(product, move);
    const uint64_t *target = graph_state(product->graph, product->graph->targets.items[move]);
    stepper_enter(product->stepper, graph_state(product->graph, source));
    if (stepper_move_count(product->stepper) > 0)
        stepper_move(product->stepper, move - product->graph->first_move.items[source], actions);
    else
        memset(actions, -1, model->agents.count * sizeof(int));
    stepper_visit(product->stepper, target);
    return json_pack("{sososo}", "actions", describe_actions(model, actions), "changes",
                     model_describe_state(model, target, graph_state(product->graph, source)),
                     "facts", describe_facts(product->stepper));
}

/* The nodes at which a player is being punished. */
struct deviations {
    int player;
    int_list nodes;
    struct map seen;
};

/* Adds where the player can get to by any action in place of its own in a move, bar `spared`. */
static void add_replies(const struct product *product, struct deviations *deviations, int move,
                        int spared)
{
    const int source = source_of(product, move);
    const int agent = product->players.items[deviations->player]->agent;
    stepper_enter(product->stepper, graph_state(product->graph, source));
    if (stepper_move_count(product->stepper) == 0)
        return;
    const int stride = stepper_stride(product->stepper, agent);
    const int options = product->stepper->options[agent].count;
    const int lowest =
        move - (move - product->graph->first_move.items[source]) / stride % options * stride;
    for (int reply = lowest; reply < lowest + options * stride; reply += stride)
        if (reply != spared &&
            map_intern(&deviations->seen, (uint64_t)product->graph->targets.items[reply],
                       deviations->nodes.count) == deviations->nodes.count)
            LIST_PUSH(deviations->nodes, product->graph->targets.items[reply]);
}

/* A move by which the others get nearer to the player's defeat, whatever it does; -1 once that is
 * sure. */
static int punishing_move(const struct product *product, int player, int node, int *actions)
{
    const struct player *self = product->players.items[player];
    struct space *space = product->space;
    const uint64_t *state = graph_state(product->graph, node);
    const int memory = (int)state[space->model->game.state_words + player];
    const struct edge *edge = memory < 0 ? NULL : objective_follow(self->defeat, memory, state);
    if (!edge || edge->target < 0)
        return -1;
    const struct threat escape =
        parity_solver_threat(self->punishment, parity_solver_aim(self->punishment, edge, state));
    stepper_enter(product->stepper, state);
    for (int move = 0; move < stepper_move_count(product->stepper); move++) {
        stepper_move(product->stepper, move, actions);
        actions[self->agent] = -1;
        if (!region_spoils_at(space, &self->others_first, (struct moment){state, actions}, escape))
            return product->graph->first_move.items[node] + move;
    }
    return -1;
}

static void add_punishments(const struct lasso_search *self, int player, json_t *rows, int *actions)
{
    const struct product *product = self->product;
    const struct model *model = product->space->model;
    struct deviations deviations = {.player = player};
    for (int i = 0; i < self->moves.count; i++)
        add_replies(product, &deviations, self->moves.items[i], self->moves.items[i]);
    for (int i = 0; i < deviations.nodes.count && json_array_size(rows) < MOST_PUNISHMENTS; i++) {
        const uint64_t *state = graph_state(product->graph, deviations.nodes.items[i]);
        const int move = punishing_move(product, player, deviations.nodes.items[i], actions);
        if (move < 0)
            continue;
        json_array_append_new(
            rows, json_pack("{sososiso}", "deviator",
                            result_text(names_at(&model->agent_names,
                                                 product->players.items[player]->agent)),
                            "state", model_describe_state(model, state, NULL), "memory",
                            (int)state[model->game.state_words + player], "actions",
                            describe_actions(model, actions)));
        add_replies(product, &deviations, move, -1);
    }
    free(deviations.nodes.items);
    map_free(&deviations.seen);
}

static json_t *describe_profile(const struct lasso_search *self, int loop)
{
    const struct product *product = self->product;
    int *actions = memory_new(product->space->model->agents.count, sizeof(int));
    json_t *moves = json_array();
    json_t *punishments = json_array();
    for (int i = 0; i < self->moves.count; i++) {
        json_array_append_new(moves, describe_move(product, self->moves.items[i], actions));
        result_put_number(json_array_get(moves, i), "number", i + 1);
    }
    for (int player = 0; player < product->players.count; player++)
        if (!(self->winners >> player & 1))
            add_punishments(self, player, punishments, actions);
    free(actions);
    stepper_visit(product->stepper, graph_state(product->graph, 0));
    return json_pack(
        "{sosososiso}", "start_facts", describe_facts(product->stepper), "start",
        model_describe_state(product->space->model, graph_state(product->graph, 0), NULL), "moves",
        moves, "repeats", loop + 1, "punishments", punishments);
}

json_t *product_find_lasso(struct product *product, unsigned winners)
{
    struct lasso_search self = {.product = product,
                                .winners = winners,
                                .safe = memory_copy(product->graph->targets.items,
                                                    product->graph->targets.count, sizeof(int)),
                                .arrivals = memory_new(product->graph->states.count, sizeof(int))};
    for (int move = 0; move < product->graph->targets.count; move++)
        self.safe[move] = product->tempted.items[move] & ~winners ? -1 : self.safe[move];
    self.cyclic = memory_copy(self.safe, product->graph->targets.count, sizeof(int));
    while (trim(&self))
        continue;
    search(&self, self.safe, 0);
    /* The stem leads to the nearest node that is on such a cycle. */
    int entry = -1;
    for (int i = self.order.count - 1; i >= 0; i--)
        entry = is_on_cycle(&self, self.order.items[i]) ? self.order.items[i] : entry;
    if (entry > 0)
        add_path(&self, entry);
    const int loop = self.moves.count;
    if (entry >= 0)
        add_cycle(&self, entry);
    json_t *profile = entry >= 0 ? describe_profile(&self, loop) : NULL;
    free(self.safe);
    free(self.cyclic);
    free(self.arrivals);
    free(self.order.items);
    free(self.moves.items);
    return profile;
}
