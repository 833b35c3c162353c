/* The machine algorithm for Nash equilibria (Section 4.2 of the machines paper), with regret
 * matching+ and linear averaging. Its point is memory: it keeps one number for each machine, the
 * regret, and no payoff matrix. Payoffs are read off the tree, machines are played afresh, and
 * averages are kept by sequence.
 *
 * A machine's value is that of a best response, less what each of its moves loses against the best
 * move there. Losses only add up, so a play ends as soon as it has lost too much to matter. */
#include "regret_matching.h"

#include <assert.h>
#include <math.h>

#include "entente/tree/profile.h"
#include "sparse.h"

enum { VECTORS_PER_PLAYER = 4 };

struct player {
    const struct treeplex *treeplex;
    const struct strategy_class *machines; /* or NULL */
    struct sparse plan, plan_sum;
    struct sparse values; /* counterfactual values, and then losses; zero between iterations */
    struct sparse value_sum;
    int best_machine; /* the last that was found, which is the one to beat next time */
};

/* A node that a walk of the tree has yet to expand. */
struct visit {
    int node;
    int sequences[2];
    double chance, payoff;
};

/* A move of a machine, and the state that made it. */
struct move {
    int sequence, state;
};

struct regret_matching {
    const struct tree *tree;
    struct payoff_scale scale;
    struct player players[2];
    int learner;
    double *regrets; /* by the learner's machine */
    int *responses;  /* by the other's set: the position of its action, if it has no class */
    long iterations;
    double weight_sum;
    LIST(struct visit) visits;
    struct move *moves; /* the queue of a play, with room for a move at every set */
};

static void clear(struct sparse *sparse)
{
    SPARSE_SETS(set, sparse)
        TREEPLEX_SEQUENCES(sequence, sparse->treeplex, set)
            sparse->values[sequence] = 0;
    sparse_reset(sparse);
}

/* A saved machine that has no legal move, which takes a forged file, plays the first. */
static inline struct move move_at(const struct player *player, const struct moore *machine,
                                  int state, int set)
{
    int next = state;
    const int sequence =
        abstraction_move(&player->machines->abstraction, player->treeplex, machine, set, &next);
    return sequence < 0 ? (struct move){player->treeplex->first[set], state}
                        : (struct move){sequence, next};
}

static void add_to_plan(struct regret_matching *self, struct player *player, int member,
                        double probability)
{
    assert(player->machines && member < player->machines->count);
    const struct moore *machine = &player->machines->machines[member];
    struct move *moves = self->moves;
    moves[0] = (struct move){0};
    for (int i = 0, count = 1; i < count; i++) {
        sparse_add(&player->plan, moves[i].sequence, probability);
        TREEPLEX_BELOW(set, player->treeplex, moves[i].sequence)
            moves[count++] = move_at(player, machine, moves[i].state, set);
    }
}

/* What a machine loses against a best response; or, once that is `enough`, at least so much. */
static double loss_of(struct regret_matching *self, const struct player *player, int member,
                      double enough)
{
    const struct moore *machine = &player->machines->machines[member];
    struct move *moves = self->moves;
    double loss = 0;
    moves[0] = (struct move){0};
    for (int i = 0, count = 1; i < count && loss < enough; i++) {
        TREEPLEX_BELOW(set, player->treeplex, moves[i].sequence) {
            /* Nothing is lost in or below a set that the other never lets the play reach. */
            if (!sparse_has(&player->values, set))
                continue;
            moves[count] = move_at(player, machine, moves[i].state, set);
            loss += player->values.values[moves[count++].sequence];
        }
    }
    return loss;
}

/* Credits a leaf to the player's last move, or leaves an inner node to be expanded. */
static inline void arrive(struct regret_matching *self, int player, struct visit visit)
{
    const struct tree_node *node = &self->tree->nodes.items[visit.node];
    if (node->outcome >= 0)
        visit.payoff += self->tree->payoffs.items[2 * node->outcome + 1].value;
    if (node->set >= 0) {
        LIST_PUSH(self->visits, visit);
        return;
    }
    const double reach =
        visit.chance * self->players[1 - player].plan.values[visit.sequences[1 - player]];
    sparse_add(&self->players[player].values, visit.sequences[player],
               (player == 1 ? reach : -reach) * payoff_scale_in(&self->scale, visit.payoff));
}

/* Sets a player's counterfactual values, from the part of the tree that the other's plan reaches.
 */
static void compute_values(struct regret_matching *self, int player)
{
    const struct tree *tree = self->tree;
    const double *plan = self->players[1 - player].plan.values;
    arrive(self, player, (struct visit){.chance = 1});
    while (self->visits.count > 0) {
        const struct visit parent = self->visits.items[--self->visits.count];
        const struct tree_set *set = &tree->sets.items[tree->nodes.items[parent.node].set];
        const int first =
            set->player == TREE_CHANCE ? 0 : self->players[set->player].treeplex->first[set->index];
        struct visit child = parent;
        child.node++;
        for (int i = 0; i < set->action_count; i++) {
            if (set->player == TREE_CHANCE)
                child.chance =
                    parent.chance * tree->actions.items[set->first_action + i].chance.value;
            else
                child.sequences[set->player] = first + i;
            if (child.chance > 0 && plan[child.sequences[1 - player]] > 0)
                arrive(self, player, child);
            child.node = tree->nodes.items[child.node].end;
        }
    }
}

/* Backward induction, which leaves each action with what it loses against the best of its set.
 * Returns the value of a best response. */
static double turn_into_losses(struct sparse *values)
{
    const struct treeplex *treeplex = values->treeplex;
    SPARSE_SETS(set, values) {
        double best = -INFINITY;
        TREEPLEX_SEQUENCES(sequence, treeplex, set)
            best = values->values[sequence] > best ? values->values[sequence] : best;
        TREEPLEX_SEQUENCES(sequence, treeplex, set)
            values->values[sequence] = best - values->values[sequence];
        sparse_add(values, treeplex->parent[set], best);
    }
    return values->values[0];
}

/* Sets the player's best machine, which is the first among equals, and returns its loss. */
static double find_best_machine(struct regret_matching *self, struct player *player)
{
    double least = nextafter(loss_of(self, player, player->best_machine, INFINITY), INFINITY);
    for (int member = 0; member < player->machines->count; member++) {
        const double loss = loss_of(self, player, member, least);
        if (loss < least) {
            least = loss;
            player->best_machine = member;
        }
    }
    return least;
}

static void respond(struct regret_matching *self, struct player *player)
{
    clear(&player->plan);
    if (player->machines) {
        find_best_machine(self, player);
        add_to_plan(self, player, player->best_machine, 1);
        return;
    }
    /* A set out of reach keeps its last response, or a machine that strays there would look far
     * better than it is. */
    const struct treeplex *treeplex = player->treeplex;
    SPARSE_SETS(set, &player->values) {
        int best = 0;
        while (player->values.values[treeplex->first[set] + best] > 0)
            best++;
        assert(best < treeplex_action_count(treeplex, set));
        self->responses[set] = best;
    }
    struct move *moves = self->moves;
    moves[0] = (struct move){0};
    for (int i = 0, count = 1; i < count; i++) {
        sparse_add(&player->plan, moves[i].sequence, 1);
        TREEPLEX_BELOW(set, treeplex, moves[i].sequence)
            moves[count++] = (struct move){.sequence = treeplex->first[set] + self->responses[set]};
    }
}

static void match_regrets(struct regret_matching *self, struct player *player)
{
    double expected_loss = 0;
    SPARSE_SETS(set, &player->values)
        TREEPLEX_SEQUENCES(sequence, player->treeplex, set)
            expected_loss += player->plan.values[sequence] * player->values.values[sequence];

    /* A cumulative regret never falls below zero: that is the plus. */
    double total = 0;
    for (int member = 0; member < player->machines->count; member++) {
        const double credit = self->regrets[member] + expected_loss;
        const double regret = credit - loss_of(self, player, member, credit);
        self->regrets[member] = regret > 0 ? regret : 0;
        total += self->regrets[member];
    }
    /* Play in proportion to the regrets, or as before if there are none. */
    if (total == 0)
        return;
    clear(&player->plan);
    for (int member = 0; member < player->machines->count; member++)
        if (self->regrets[member] > 0)
            add_to_plan(self, player, member, self->regrets[member] / total);
}

void regret_matching_iterate(struct regret_matching *self)
{
    const double weight = (double)++self->iterations;
    self->weight_sum += weight;
    /* The response comes first, so that the learner learns from it. */
    const int turns[] = {1 - self->learner, self->learner};
    for (int turn = 0; turn < 2; turn++) {
        struct player *player = &self->players[turns[turn]];
        struct player *other = &self->players[1 - turns[turn]];
        compute_values(self, turns[turn]);
        sparse_add_all(&other->plan_sum, &other->plan, weight);
        sparse_add_all(&player->value_sum, &player->values, weight);
        turn_into_losses(&player->values);
        if (turns[turn] == self->learner)
            match_regrets(self, player);
        else
            respond(self, player);
        clear(&player->values);
    }
}

long regret_matching_iterations(const struct regret_matching *self)
{
    return self->iterations;
}

double regret_matching_best(struct regret_matching *self, int player)
{
    assert(self->iterations > 0);
    struct player *own = &self->players[player];
    sparse_add_all(&own->values, &own->value_sum, 1 / self->weight_sum);
    const double best = turn_into_losses(&own->values);
    const double loss = own->machines ? find_best_machine(self, own) : 0;
    clear(&own->values);
    return best - loss;
}

void regret_matching_set_profile(const struct regret_matching *self, double *profile)
{
    for (int player = 0; player < 2; player++)
        profile_set_plan(self->tree, profile, player, self->players[player].plan_sum.values);
}

struct regret_matching *regret_matching_new(const struct tree *tree,
                                            const struct payoff_scale *scale,
                                            struct strategy_class *const classes[2], int learner)
{
    assert(tree->players.count == 2 && tree->forgetful_set < 0 && classes[learner]);
    const size_t numbers =
        (size_t)tree->actions.count * VECTORS_PER_PLAYER + classes[learner]->count;
    if (!watchdog_allows(numbers * sizeof(double)))
        return NULL;
    struct regret_matching *self = memory_new(1, sizeof(*self));
    *self = (struct regret_matching){
        .tree = tree,
        .scale = *scale,
        .learner = learner,
        .regrets = memory_new(classes[learner]->count, sizeof(double)),
        .responses = memory_new(tree->players.items[1 - learner].sets.count, sizeof(int)),
        .moves = memory_new(tree->sets.count + 1, sizeof(struct move))};
    for (int i = 0; i < 2; i++) {
        const struct treeplex *treeplex = &tree->players.items[i].treeplex;
        assert(!classes[i] || (classes[i]->kind == STRATEGY_CLASS_MACHINES && classes[i]->count));
        self->players[i] = (struct player){.treeplex = treeplex,
                                           .machines = classes[i],
                                           .plan = sparse_new(treeplex),
                                           .plan_sum = sparse_new(treeplex),
                                           .values = sparse_new(treeplex),
                                           .value_sum = sparse_new(treeplex)};
    }
    add_to_plan(self, &self->players[learner], 0, 1);
    return self;
}

void regret_matching_free(struct regret_matching *self)
{
    if (!self)
        return;
    for (int i = 0; i < 2; i++) {
        sparse_free(&self->players[i].plan);
        sparse_free(&self->players[i].plan_sum);
        sparse_free(&self->players[i].values);
        sparse_free(&self->players[i].value_sum);
    }
    free(self->regrets);
    free(self->responses);
    free(self->visits.items);
    free(self->moves);
    free(self);
}
