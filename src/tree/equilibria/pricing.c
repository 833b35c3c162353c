/* An entry is a sum of terms, each of which counts if every player plays a certain sequence. With
 * the others fixed, that is linear in the plan of the player with most strategies, who is not
 * enumerated. */
#include "pricing.h"

#include <math.h>
#include <string.h>

/* Decimal logarithm of the profiles times the leaves that a round may take. */
static const double LONGEST_ROUND = 9.5;

/* It counts if the others play as at a leaf, and `player` plays `sequence`. */
struct summand {
    int leaf, player, sequence;
    double value;
};

typedef LIST(struct summand) summand_list;

struct seat {
    const struct treeplex *treeplex;
    const struct strategy_class *strategy_class;
    struct strategy_class *everything; /* if it has no class */
    int member;
    double *plan;
    int_list *leaves; /* by sequence: those where it is the last */
};

struct pricing {
    const struct tree *tree;
    const struct efce_options *options;
    const struct payoff_scale *payoff_scales;
    int players, largest;
    struct seat *seats;
    int_list *pures;
    int_list sequences;   /* by leaf and player */
    LIST(double) payoffs; /* likewise, times the chance */
    summand_list terms, weighted;
    int_list row_ends;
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
        largest =
            log_size(tree, options, player) > log_size(tree, options, largest) ? player : largest;
    return largest;
}

bool pricing_is_hopeless(const struct tree *tree, const struct efce_options *options,
                         struct error *error)
{
    const int largest = largest_player(tree, options);
    double size = 0;
    for (int player = 0; player < tree->players.count; player++)
        size += player == largest ? 0 : log_size(tree, options, player) / M_LN10;
    const double most =
        fmin(log10(STRATEGY_CLASS_MAX_MEMBERS), LONGEST_ROUND - log10(tree->leaf_count));
    if (size > most)
        error_set(error,
                  "the players other than %s have about 10^%.1f profiles, and the limit in a tree "
                  "of this size is 10^%.1f; `machines` makes classes of fewer, for classes=",
                  names_at(&tree->agents, largest), size, most);
    return size > most;
}

static void note_leaf(void *context, const struct tree_place *place)
{
    struct pricing *self = context;
    if (self->tree->nodes.items[place->node].set >= 0 || place->chance <= 0)
        return;
    const int leaf = self->sequences.count / self->players;
    double worth = 0;
    for (int player = 0; player < self->players; player++) {
        const struct payoff_scale *payoff_scale = &self->payoff_scales[player];
        const int sequence = tree_sequence(self->tree, place->last_actions[player]);
        const double payoff = place->chance * payoff_scale_in(payoff_scale, place->payoffs[player]);
        LIST_PUSH(self->seats[player].leaves[sequence], leaf);
        LIST_PUSH(self->sequences, sequence);
        LIST_PUSH(self->payoffs, payoff);
        worth += self->options->weights[player] * payoff_scale->scale * payoff;
    }
    LIST_PUSH(
        self->terms,
        (struct summand){leaf, 0, self->sequences.items[(size_t)leaf * self->players], worth});
}

static void take_seat(struct pricing *self, int player)
{
    const struct treeplex *treeplex = &self->tree->players.items[player].treeplex;
    struct seat *seat = &self->seats[player];
    *seat = (struct seat){.treeplex = treeplex,
                          .strategy_class = self->options->classes[player],
                          .plan = treeplex_vector(treeplex),
                          .leaves = memory_new(treeplex->sequence_count, sizeof(int_list))};
    if (player == self->largest)
        return;
    struct error unused = {0};
    if (!seat->strategy_class)
        seat->strategy_class = seat->everything =
            strategy_class_of_all(self->tree, player, &unused);
    self->profiles *= seat->strategy_class->count;
}

struct pricing *pricing_new(const struct tree *tree, const struct efce_options *options,
                            const struct payoff_scale *payoff_scales)
{
    const int players = tree->players.count;
    struct pricing *self = memory_new(1, sizeof(*self));
    *self = (struct pricing){.tree = tree,
                             .options = options,
                             .payoff_scales = payoff_scales,
                             .players = players,
                             .largest = largest_player(tree, options),
                             .seats = memory_new(players, sizeof(struct seat)),
                             .pures = memory_new(players, sizeof(int_list)),
                             .profiles = 1};
    for (int player = 0; player < players; player++)
        take_seat(self, player);
    self->values = treeplex_vector(self->seats[self->largest].treeplex);
    self->choices = memory_new(self->seats[self->largest].treeplex->set_count, sizeof(int));
    tree_visit(tree, note_leaf, self);
    double unit = 0;
    for (int player = 0; player < players; player++)
        unit = fmax(unit, fabs(options->weights[player]) * payoff_scales[player].scale);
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
        const struct seat *seat = &self->seats[player];
        for (int sequence = 0; sequence < seat->treeplex->sequence_count; sequence++)
            free(seat->leaves[sequence].items);
        free(seat->leaves);
        free(seat->plan);
        strategy_class_free(seat->everything);
        free(self->pures[player].items);
    }
    free(self->seats);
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

/* Without a trigger, each term asks for its own sequence. */
static void add_terms(struct pricing *self, int player, const int_list *sequences, int trigger)
{
    for (int i = 0; i < sequences->count; i++) {
        const int_list *leaves = &self->seats[player].leaves[sequences->items[i]];
        for (int j = 0; j < leaves->count; j++) {
            const double payoff =
                self->payoffs.items[(size_t)leaves->items[j] * self->players + player];
            if (payoff != 0)
                LIST_PUSH(self->terms, (struct summand){leaves->items[j], player,
                                                        trigger ? trigger : sequences->items[i],
                                                        trigger ? -payoff : payoff});
        }
    }
}

void pricing_add_row(struct pricing *self, const struct temptation *temptation)
{
    int_list obedient = {0};
    list_below(self->seats[temptation->player].treeplex, temptation->trigger,
               temptation->trigger + 1, &obedient);
    add_terms(self, temptation->player, &obedient, 0);
    add_terms(self, temptation->player, &temptation->sequences, temptation->trigger);
    LIST_PUSH(self->row_ends, self->terms.count);
    free(obedient.items);
}

void pricing_select(struct pricing *self, const int_list *pures)
{
    for (int player = 0; player < self->players; player++)
        treeplex_plan(self->seats[player].treeplex, &pures[player], self->seats[player].plan);
}

static int sequence_in(const struct pricing *self, const struct summand *term, int player)
{
    return player == term->player
               ? term->sequence
               : self->sequences.items[(size_t)term->leaf * self->players + player];
}

static bool counts(const struct pricing *self, const struct summand *term, int ignored)
{
    for (int player = 0; player < self->players; player++)
        if (player != ignored && self->seats[player].plan[sequence_in(self, term, player)] == 0)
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

void pricing_open(struct pricing *self, const double *weights)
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

static void turn_odometer(struct pricing *self)
{
    bool carry = true;
    for (int player = 0; player < self->players; player++) {
        struct seat *seat = &self->seats[player];
        if (player == self->largest)
            continue;
        seat->member = (seat->member + carry) % seat->strategy_class->count;
        carry &= seat->member == 0;
        strategy_class_member(seat->strategy_class, seat->member, &self->pures[player]);
        treeplex_plan(seat->treeplex, &self->pures[player], seat->plan);
    }
}

static double respond(struct pricing *self, long *work)
{
    const struct seat *seat = &self->seats[self->largest];
    int_list *pure = &self->pures[self->largest];
    if (!seat->strategy_class) {
        const double sum = treeplex_best(seat->treeplex, self->values, self->choices);
        treeplex_follow(seat->treeplex, self->choices, pure);
        return sum;
    }
    int best = 0;
    double most = -INFINITY;
    for (int member = 0; member < seat->strategy_class->count; member++) {
        strategy_class_member(seat->strategy_class, member, pure);
        best = treeplex_sum(pure, self->values) > most ? member : best;
        most = fmax(most, treeplex_sum(pure, self->values));
        *work -= pure->count;
    }
    strategy_class_member(seat->strategy_class, best, pure);
    return most;
}

const int_list *pricing_next(struct pricing *self, double *sum, long *work)
{
    if (self->left == 0)
        return NULL;
    self->left--;
    turn_odometer(self);
    const int sequences = self->seats[self->largest].treeplex->sequence_count;
    memset(self->values, 0, sequences * sizeof(double));
    for (int i = 0; i < self->weighted.count; i++) {
        const struct summand *term = &self->weighted.items[i];
        if (counts(self, term, self->largest))
            self->values[sequence_in(self, term, self->largest)] += term->value;
    }
    *work -= self->weighted.count + sequences;
    *sum = respond(self, work);
    return self->pures;
}
