/* Pricing by enumeration and best response. An entry of the matrix is a sum of terms, each of which
 * counts if every player plays a certain sequence. With the others fixed, that is linear in one
 * player's plan. So the player with most strategies best-responds, and the rest are enumerated. */
#include "pricing.h"

#include <assert.h>
#include <math.h>
#include <string.h>

/* Decimal logarithm of the profiles times the leaves that a round may take. */
static const double LONGEST_ROUND = 9.5;

/* It counts if the others play as at a leaf, and `player` plays `sequence`. */
struct pricing_term {
    int leaf, player, sequence;
    double value;
};

typedef LIST(struct pricing_term) pricing_term_list;

struct pricing_player {
    const struct treeplex *treeplex;
    const struct strategy_class *strategies;
    struct strategy_class *everything; /* if it has no class */
    int member;
    double *plan;
    int_list *leaves; /* by sequence: those where it is the last */
};

struct pricing {
    const struct tree *tree;
    const struct efce_options *options;
    const struct payoff_scale *scales;
    int players, largest; /* who best-responds */
    struct pricing_player *by_player;
    int_list *pures;
    int_list sequences;      /* by leaf and player */
    LIST(double) payoffs;    /* likewise, times the chance */
    pricing_term_list terms; /* row by row */
    int_list row_ends;
    pricing_term_list weighted; /* the terms of this round, times their rows' weights */
    double *values;
    int *choices;
    double profiles, left; /* in a round */
};

static double log_size(const struct tree *tree, const struct efce_options *options, int player)
{
    if (options->classes[player])
        return log(options->classes[player]->count);
    double *logs = treeplex_log_counts(&tree->players.items[player].treeplex);
    const double size = logs[0];
    free(logs);
    return size;
}

static int largest_player(const struct tree *tree, const struct efce_options *options)
{
    int largest = 0;
    for (int player = 1; player < tree->players.count; player++)
        if (log_size(tree, options, player) > log_size(tree, options, largest))
            largest = player;
    return largest;
}

bool pricing_is_tractable(const struct tree *tree, const struct efce_options *options,
                          struct error *error)
{
    const int largest = largest_player(tree, options);
    double size = 0;
    for (int player = 0; player < tree->players.count; player++)
        size += player == largest ? 0 : log_size(tree, options, player) / M_LN10;
    const double most =
        fmin(log10(STRATEGY_CLASS_MAX_MEMBERS), LONGEST_ROUND - log10(tree->leaf_count));
    if (size > most)
        return error_set(
            error,
            "the players other than %s have about 10^%.1f profiles, and the limit in a tree "
            "of this size is 10^%.1f; `machines` makes classes of fewer, for classes=",
            names_at(&tree->agents, largest), size, most);
    return true;
}

/* Files a leaf, and adds its term to the objective. */
static void note_leaf(void *context, const struct tree_place *place)
{
    struct pricing *self = context;
    if (self->tree->nodes.items[place->node].set >= 0 || place->chance <= 0)
        return;
    const int leaf = self->sequences.count / self->players;
    double objective = 0;
    for (int player = 0; player < self->players; player++) {
        const struct payoff_scale *scale = &self->scales[player];
        const int sequence = tree_sequence(self->tree, place->last_actions[player]);
        const double payoff = place->chance * payoff_scale_in(scale, place->payoffs[player]);
        LIST_PUSH(self->by_player[player].leaves[sequence], leaf);
        LIST_PUSH(self->sequences, sequence);
        LIST_PUSH(self->payoffs, payoff);
        objective += self->options->weights[player] * scale->unit * payoff;
    }
    LIST_PUSH(self->terms,
              (struct pricing_term){leaf, 0, self->sequences.items[(size_t)leaf * self->players],
                                    objective});
}

struct pricing *pricing_new(const struct tree *tree, const struct efce_options *options,
                            const struct payoff_scale *scales)
{
    const int players = tree->players.count;
    struct pricing *self = memory_new(1, sizeof(*self));
    *self = (struct pricing){.tree = tree,
                             .options = options,
                             .scales = scales,
                             .players = players,
                             .largest = largest_player(tree, options),
                             .by_player = memory_new(players, sizeof(struct pricing_player)),
                             .pures = memory_new(players, sizeof(int_list)),
                             .profiles = 1};
    for (int player = 0; player < players; player++) {
        const struct treeplex *treeplex = &tree->players.items[player].treeplex;
        struct pricing_player *own = &self->by_player[player];
        *own = (struct pricing_player){.treeplex = treeplex,
                                       .strategies = options->classes[player],
                                       .plan = treeplex_vector(treeplex),
                                       .leaves =
                                           memory_new(treeplex->sequence_count, sizeof(int_list))};
        if (player == self->largest)
            continue;
        if (!own->strategies)
            own->strategies = own->everything =
                strategy_class_of_few(tree, player, STRATEGY_CLASS_MAX_MEMBERS);
        assert(own->strategies);
        self->profiles *= own->strategies->count;
    }
    self->values = treeplex_vector(self->by_player[self->largest].treeplex);
    self->choices = memory_new(self->by_player[self->largest].treeplex->set_count, sizeof(int));
    tree_visit(tree, note_leaf, self);
    /* The objective is scaled to the size of the rows. */
    double unit = 0;
    for (int player = 0; player < players; player++)
        unit = fmax(unit, fabs(options->weights[player]) * scales[player].unit);
    for (int i = 0; unit > 0 && i < self->terms.count; i++)
        self->terms.items[i].value /= unit;
    LIST_PUSH(self->row_ends, 0);
    LIST_PUSH(self->row_ends, self->terms.count);
    return self;
}

void pricing_free(struct pricing *self)
{
    if (!self)
        return;
    for (int player = 0; player < self->players; player++) {
        const struct pricing_player *own = &self->by_player[player];
        for (int sequence = 0; sequence < own->treeplex->sequence_count; sequence++)
            free(own->leaves[sequence].items);
        free(own->leaves);
        free(own->plan);
        strategy_class_free(own->everything);
        free(self->pures[player].items);
    }
    free(self->by_player);
    free(self->pures);
    free(self->sequences.items);
    free(self->payoffs.items);
    free(self->terms.items);
    free(self->weighted.items);
    free(self->row_ends.items);
    free(self->values);
    free(self->choices);
    free(self);
}

/* The player's payoffs at the leaves of these sequences. Without a trigger each is gained when its
 * sequence is played; with one, it is given up whenever the trigger is. */
static void add_terms(struct pricing *self, int player, const int_list *sequences, int trigger)
{
    for (int i = 0; i < sequences->count; i++) {
        const int_list *leaves = &self->by_player[player].leaves[sequences->items[i]];
        for (int j = 0; j < leaves->count; j++) {
            const double payoff =
                self->payoffs.items[(size_t)leaves->items[j] * self->players + player];
            if (payoff != 0)
                LIST_PUSH(self->terms,
                          (struct pricing_term){leaves->items[j], player,
                                                trigger ? trigger : sequences->items[i],
                                                trigger ? -payoff : payoff});
        }
    }
}

void pricing_add_row(struct pricing *self, const struct deviation *deviation)
{
    int_list obedient = {0};
    sequences_below(self->by_player[deviation->player].treeplex, deviation->trigger,
                    deviation->trigger + 1, &obedient);
    add_terms(self, deviation->player, &obedient, 0);
    add_terms(self, deviation->player, &deviation->sequences, deviation->trigger);
    LIST_PUSH(self->row_ends, self->terms.count);
    free(obedient.items);
}

void pricing_select(struct pricing *self, const int_list *pures)
{
    for (int player = 0; player < self->players; player++)
        treeplex_plan(self->by_player[player].treeplex, &pures[player],
                      self->by_player[player].plan);
}

static int sequence_in(const struct pricing *self, const struct pricing_term *term, int player)
{
    return player == term->player
               ? term->sequence
               : self->sequences.items[(size_t)term->leaf * self->players + player];
}

static bool counts(const struct pricing *self, const struct pricing_term *term, int ignored)
{
    for (int player = 0; player < self->players; player++)
        if (player != ignored && self->by_player[player].plan[sequence_in(self, term, player)] == 0)
            return false;
    return true;
}

/* What is left of terms that cancel is taken for zero. */
double pricing_entry(const struct pricing *self, int row)
{
    double sum = 0;
    double size = 0;
    for (int i = self->row_ends.items[row]; i < self->row_ends.items[row + 1]; i++) {
        if (counts(self, &self->terms.items[i], -1)) {
            sum += self->terms.items[i].value;
            size += fabs(self->terms.items[i].value);
        }
    }
    return fabs(sum) > 1e-14 * size ? sum : 0;
}

void pricing_begin_round(struct pricing *self, const double *weights)
{
    self->weighted.count = 0;
    for (int row = 0; row + 1 < self->row_ends.count; row++) {
        for (int i = self->row_ends.items[row];
             weights[row] != 0 && i < self->row_ends.items[row + 1]; i++) {
            LIST_PUSH(self->weighted, self->terms.items[i]);
            self->weighted.items[self->weighted.count - 1].value *= weights[row];
        }
    }
    self->left = self->profiles;
}

/* Counts on through the enumerated players' members, like an odometer. */
static void next_profile(struct pricing *self)
{
    bool carry = true;
    for (int player = 0; player < self->players; player++) {
        struct pricing_player *own = &self->by_player[player];
        if (player == self->largest)
            continue;
        own->member = (own->member + carry) % own->strategies->count;
        carry &= own->member == 0;
        strategy_class_member(own->strategies, own->member, &self->pures[player]);
        treeplex_plan(own->treeplex, &self->pures[player], own->plan);
    }
}

static double best_response(struct pricing *self, long *work)
{
    const struct pricing_player *own = &self->by_player[self->largest];
    int_list *pure = &self->pures[self->largest];
    if (!own->strategies) {
        const double sum = treeplex_best(own->treeplex, self->values, self->choices);
        treeplex_follow(own->treeplex, self->choices, pure);
        return sum;
    }
    int best = 0;
    double most = -INFINITY;
    for (int member = 0; member < own->strategies->count; member++) {
        strategy_class_member(own->strategies, member, pure);
        const double sum = treeplex_sum(pure, self->values);
        best = sum > most ? member : best;
        most = fmax(most, sum);
        *work -= pure->count;
    }
    strategy_class_member(own->strategies, best, pure);
    return most;
}

const int_list *pricing_next(struct pricing *self, double *sum, long *work)
{
    if (self->left == 0)
        return NULL;
    self->left--;
    next_profile(self);
    const int sequences = self->by_player[self->largest].treeplex->sequence_count;
    memset(self->values, 0, sequences * sizeof(double));
    for (int i = 0; i < self->weighted.count; i++) {
        const struct pricing_term *term = &self->weighted.items[i];
        if (counts(self, term, self->largest))
            self->values[sequence_in(self, term, self->largest)] += term->value;
    }
    *work -= self->weighted.count + sequences;
    *sum = best_response(self, work);
    return self->pures;
}
