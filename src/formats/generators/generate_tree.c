/* Random trees with perfect recall. After each move, every other player gets one of a few signals,
 * and a set is all that its player has done and been told. */
#include <math.h>

#include "tree_builder.h"

enum { MOST_PLAYERS = 6, MOST_ACTIONS = 8, MOST_DEPTH = 24 };

static const struct option_spec options[] = {
    {.name = "players",
     .type = OPTION_INTEGER,
     .fallback = "2",
     .help = "number of players",
     .least = 1,
     .most = MOST_PLAYERS},
    {.name = "depth",
     .type = OPTION_INTEGER,
     .fallback = "4",
     .help = "moves in the longest play",
     .least = 1,
     .most = MOST_DEPTH},
    {.name = "actions",
     .type = OPTION_INTEGER,
     .fallback = "2",
     .help = "actions at each node",
     .least = 1,
     .most = MOST_ACTIONS},
    {.name = "signals",
     .type = OPTION_INTEGER,
     .fallback = "2",
     .help = "what a move can look like to others; 1 hides it",
     .least = 1,
     .most = 10},
    {.name = "chance",
     .type = OPTION_NUMBER,
     .fallback = "0.1",
     .help = "share of the nodes that are chance's",
     .most = 1},
    {.name = "stop",
     .type = OPTION_NUMBER,
     .fallback = "0.1",
     .help = "probability that a move ends the play early",
     .most = 1},
    {.name = "payoffs",
     .type = OPTION_INTEGER,
     .fallback = "10",
     .help = "payoffs are whole numbers within this of zero",
     .most = 1e9},
    {.name = "zero_sum",
     .type = OPTION_FLAG,
     .fallback = "no",
     .help = "the last player gets minus the others' total"},
    GENERATOR_SEED_OPTION,
    {0},
};

struct random_tree {
    struct tree_builder builder;
    struct random *random;
    const char *actions[MOST_ACTIONS + 1];
    int players, depth, action_count, signals, payoffs;
    double chance, stop;
    bool zero_sum;
};

/* Each player's whole history, which ends in zeros, and its last signal. */
struct histories {
    int8_t history[MOST_PLAYERS][MOST_DEPTH];
    int signal[MOST_PLAYERS];
};

static void add_leaf(struct random_tree *self)
{
    double payoffs[MOST_PLAYERS] = {0};
    double sum = 0;
    for (int player = 0; player < self->players; player++) {
        payoffs[player] = self->zero_sum && player + 1 == self->players
                              ? -sum
                              : random_between(self->random, -self->payoffs, self->payoffs);
        sum += payoffs[player];
    }
    tree_builder_leaf(&self->builder, payoffs);
}

static void add_mover(struct random_tree *self, int player, const struct histories *histories)
{
    if (player == TREE_CHANCE) {
        int weights[MOST_ACTIONS] = {0};
        for (int i = 0; i < self->action_count; i++)
            weights[i] = random_between(self->random, 1, 4);
        tree_builder_chance(&self->builder, self->actions, weights);
        return;
    }
    const char signal[] = {'o', (char)('0' + histories->signal[player]), '\0'};
    const int set = tree_builder_set(&self->builder, player, histories->history[player], MOST_DEPTH,
                                     "", signal, self->actions);
    tree_add_node(self->builder.tree, set, -1, 0);
}

static void add_subtree(struct random_tree *self, int depth, const struct histories *histories)
{
    if (depth == self->depth || (depth > 0 && random_chance(self->random, self->stop))) {
        add_leaf(self);
        return;
    }
    const int mover =
        random_chance(self->random, self->chance) ? TREE_CHANCE : depth % self->players;
    add_mover(self, mover, histories);
    for (int action = 0; action < self->action_count; action++) {
        struct histories next = *histories;
        for (int player = 0; player < self->players; player++) {
            if (player != mover)
                next.signal[player] = random_below(self->random, self->signals);
            const int news = player == mover ? -1 - action : next.signal[player] + 1;
            next.history[player][depth] = (int8_t)news;
        }
        add_subtree(self, depth + 1, &next);
    }
}

static struct tree *build(const json_t *values, struct random *random, struct error *error)
{
    static const char *const actions[] = {"a", "b", "c", "d", "e", "f", "g", "h"};
    const char *players[] = {"P1", "P2", "P3", "P4", "P5", "P6", NULL};
    struct random_tree self = {.random = random,
                               .players = (int)result_get_number(values, "players"),
                               .depth = (int)result_get_number(values, "depth"),
                               .action_count = (int)result_get_number(values, "actions"),
                               .signals = (int)result_get_number(values, "signals"),
                               .payoffs = (int)result_get_number(values, "payoffs"),
                               .chance = result_get_number(values, "chance"),
                               .stop = result_get_number(values, "stop"),
                               .zero_sum = result_get_flag(values, "zero_sum")};
    players[self.players] = NULL;
    for (int i = 0; i < self.action_count; i++)
        self.actions[i] = actions[i];
    self.builder = tree_builder_new("A random tree", players);
    const bool fits =
        tree_may_have(self.builder.tree, 2 * pow(self.action_count, self.depth), error);
    if (fits)
        add_subtree(&self, 0, &(struct histories){0});
    return tree_builder_end(&self.builder, fits);
}

const struct generator generator_tree = {.name = "tree",
                                         .summary = "a random tree with perfect recall",
                                         .options = options,
                                         .build = build};
