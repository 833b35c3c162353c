/* The product of a deterministic game with its players' goals, and the moves that tempt each. */
#include "product.h"

#include <string.h>

#include "entente/game/stepper.h"

enum { MOST_MOVES = 20000000, NODES_PER_STEP = 200 };

static void player_free(struct player *player)
{
    parity_solver_free(player->punishment);
    objective_free(player->defeat);
    move_order_free(&player->others_first);
    free(player);
}

void product_free(struct product *self)
{
    for (int i = 0; i < self->players.count; i++)
        player_free(self->players.items[i]);
    stepper_free(self->stepper);
    states_clear(&self->nodes);
    free(self->players.items);
    free(self->priorities.items);
    free(self->first.items);
    free(self->targets.items);
    free(self->tempted.items);
}

bool product_add_player(struct product *self, int agent, struct objective *defeat, region ends)
{
    if (!defeat && !watchdog_poll())
        watchdog_refuse(OBJECTIVE_TOO_LARGE);
    if (!defeat)
        return false;
    struct player *player = memory_new(1, sizeof(*player));
    struct set *others = set_new_full(self->space->model->agents.count);
    set_remove(others, agent);
    *player = (struct player){.agent = agent,
                              .others_first = move_order_of(self->space->model, others),
                              .defeat = defeat};
    player->punishment = parity_solver_new(
        defeat, (struct parity_player){.order = &player->others_first, .ends = ends}, true);
    free(others);
    if (!watchdog_poll()) {
        LIST_PUSH(self->players, player);
        return true;
    }
    player_free(player);
    return false;
}

/* Moves each automaton on past the state, in `node`. An end has the priority of its verdict for
 * ever. */
static void read_state(struct product *self, uint64_t *node)
{
    uint64_t *memories = node + self->space->model->game.state_words;
    for (int i = 0; i < self->players.count; i++) {
        const int memory = (int)memories[i];
        const struct edge *edge =
            memory < 0 ? NULL : objective_follow(self->players.items[i]->defeat, memory, node);
        memories[i] = (uint64_t)(edge ? edge->target : memory);
        LIST_PUSH(self->priorities,
                  edge && edge->target >= 0 ? edge->priority : (int)memories[i] == TARGET_LOST);
    }
}

static bool escapes(const struct product *self, int player, int target)
{
    const uint64_t *node = states_at(&self->nodes, target);
    const int memory = (int)node[self->space->model->game.state_words + player];
    return memory < 0 ? memory == TARGET_LOST
                      : !region_has(self->space,
                                    self->players.items[player]->punishment->won[memory], node);
}

/* The moves that differ in one player's action are a stride apart. */
static void mark_temptations(const struct product *self, int first, int count)
{
    for (int i = 0; i < self->players.count; i++) {
        const int agent = self->players.items[i]->agent;
        const int options = self->stepper->options[agent].count;
        const int stride = stepper_stride(self->stepper, agent);
        for (int move = 0; move < count; move++) {
            const int lowest = first + move - move / stride % options * stride;
            if (self->tempted.items[lowest] >> i & 1 ||
                !escapes(self, i, self->targets.items[first + move]))
                continue;
            for (int option = 0; option < options; option++)
                self->tempted.items[lowest + option * stride] |= 1 << i;
        }
    }
}

static const char *expand(struct product *self, uint64_t *node, int *actions)
{
    const struct model *model = self->space->model;
    const int first = self->targets.count;
    stepper_enter(self->stepper, node);
    const double count = stepper_move_count(self->stepper);
    if (count + first > MOST_MOVES)
        return "pure-nash lists at most 20,000,000 moves of the game and its goals";
    read_state(self, node);
    for (int move = 0; move < count; move++) {
        stepper_move(self->stepper, move, actions);
        const int outcomes = stepper_follow(self->stepper, actions);
        if (outcomes != 1)
            return outcomes ? "pure-nash needs a deterministic game, and here a joint action has "
                              "several outcomes"
                            : "pure-nash needs a game in which every joint action has an outcome";
        memcpy(node, stepper_successor(self->stepper, 0), model->game.state_words * sizeof(*node));
        LIST_PUSH(self->targets, states_intern(&self->nodes, node));
        LIST_PUSH(self->tempted, 0);
    }
    if (count > 0) {
        mark_temptations(self, first, (int)count);
    } else {
        LIST_PUSH(self->targets, states_intern(&self->nodes, node));
        LIST_PUSH(self->tempted, 0);
    }
    LIST_PUSH(self->first, self->targets.count);
    return NULL;
}

const char *product_explore(struct product *self)
{
    struct model *model = self->space->model;
    const int words = model->game.state_words + self->players.count;
    uint64_t *node = memory_new(words, sizeof(*node));
    int *actions = memory_new(model->agents.count, sizeof(int));
    const char *failure = NULL;
    if (!self->stepper) {
        self->stepper = stepper_new(model);
        self->nodes.words = words;
        self->space->ops->pick(self->space, self->space->starts, node);
        states_intern(&self->nodes, node);
        LIST_PUSH(self->first, 0);
    }
    for (int i = 0; i < NODES_PER_STEP && !failure &&
                    !(self->is_complete = self->first.count > self->nodes.count);
         i++)
        failure = expand(
            self,
            memcpy(node, states_at(&self->nodes, self->first.count - 1), words * sizeof(*node)),
            actions);
    free(actions);
    free(node);
    return failure;
}
