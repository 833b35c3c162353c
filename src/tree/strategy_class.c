/* Classes of reduced pure strategies. No member is stored as a strategy: it is played out from its
 * machine, drawn again from its seed, or unranked from its number. */
#include "entente/tree/strategy_class.h"

#include <assert.h>
#include <math.h>

#include "entente/tree/machine_player.h"
#include "entente/tree/profile.h"

static const struct treeplex *treeplex_of(const struct strategy_class *self)
{
    return &self->tree->players.items[self->player].treeplex;
}

struct strategy_class *strategy_class_of_few(const struct tree *tree, int player, int most)
{
    struct strategy_class *self = memory_new(1, sizeof(*self));
    *self = (struct strategy_class){.tree = tree, .player = player, .kind = STRATEGY_CLASS_ALL};
    self->log_counts = treeplex_log_counts(treeplex_of(self));
    if (self->log_counts[0] > log(most + 0.5)) {
        strategy_class_free(self);
        return NULL;
    }
    self->count = (int)lround(exp(self->log_counts[0]));
    return self;
}

struct strategy_class *strategy_class_of_all(const struct tree *tree, int player,
                                             struct error *error)
{
    struct strategy_class *self = strategy_class_of_few(tree, player, STRATEGY_CLASS_MAX_MEMBERS);
    if (self)
        return self;
    double *log_counts = treeplex_log_counts(&tree->players.items[player].treeplex);
    error_set(error,
              "%s has about 10^%.0f strategies, and at most %d are listed; `machines` makes a "
              "class of fewer",
              names_at(&tree->agents, player), log_counts[0] / M_LN10, STRATEGY_CLASS_MAX_MEMBERS);
    free(log_counts);
    return NULL;
}

static bool restore_machines(struct strategy_class *self, const json_t *saved)
{
    self->machines = memory_new(self->count, sizeof(struct moore));
    if (!abstraction_restore(&self->abstraction, treeplex_of(self), saved))
        return false;
    for (int i = 0; i < self->count; i++)
        if (!moore_restore(&self->machines[i], json_array_get(json_object_get(saved, "members"), i),
                           self->abstraction.action_count, self->abstraction.observation_count))
            return false;
    return true;
}

struct strategy_class *strategy_class_restore(const struct tree *tree, const json_t *saved)
{
    const long player = result_get_index(saved, "player");
    const json_t *members = json_object_get(saved, "members");
    if (player < 0 || player >= tree->players.count || tree->forgetful_set >= 0)
        return NULL;
    struct strategy_class *self = memory_new(1, sizeof(*self));
    *self = (struct strategy_class){
        .tree = tree,
        .player = (int)player,
        .count = (int)json_array_size(members),
        .kind = result_get_flag(saved, "random") ? STRATEGY_CLASS_RANDOM : STRATEGY_CLASS_MACHINES};
    if (self->kind == STRATEGY_CLASS_RANDOM) {
        self->log_counts = treeplex_log_counts(treeplex_of(self));
        self->seeds = memory_new(self->count, sizeof(uint64_t));
        for (int i = 0; i < self->count; i++)
            self->seeds[i] = (uint64_t)result_index(json_array_get(members, i));
    } else if (!restore_machines(self, saved)) {
        strategy_class_free(self);
        return NULL;
    }
    return self;
}

void strategy_class_free(struct strategy_class *self)
{
    if (!self)
        return;
    for (int i = 0; self->machines && i < self->count; i++)
        moore_free(&self->machines[i]);
    abstraction_free(&self->abstraction);
    free(self->machines);
    free(self->seeds);
    free(self->log_counts);
    free(self);
}

/* An action is as likely as its share of the strategies. It is chosen by weighted reservoir
 * sampling, with the running total as a logarithm. */
void strategy_class_draw(const struct treeplex *treeplex, const double *log_counts, uint64_t seed,
                         int_list *pure)
{
    struct random random = {random_mix(seed)};
    pure->count = 0;
    LIST_PUSH(*pure, 0);
    for (int i = 0; i < pure->count; i++) {
        TREEPLEX_BELOW(set, treeplex, pure->items[i]) {
            int chosen = treeplex->first[set];
            double total = log_counts[chosen];
            for (int other = chosen + 1; other < treeplex->first[set + 1]; other++) {
                total =
                    fmax(total, log_counts[other]) + log1p(exp(-fabs(total - log_counts[other])));
                chosen = random_chance(&random, exp(log_counts[other] - total)) ? other : chosen;
            }
            LIST_PUSH(*pure, chosen);
        }
    }
}

static int ways_from(const struct strategy_class *self, int sequence)
{
    return (int)lround(exp(self->log_counts[sequence]));
}

/* A number is split among the sets below a sequence as digits, and among a set's actions as
 * ranges. */
static void unrank(const struct strategy_class *self, int member, int_list *pure)
{
    const struct treeplex *treeplex = treeplex_of(self);
    int_list numbers = {0};
    pure->count = 0;
    LIST_PUSH(*pure, 0);
    LIST_PUSH(numbers, member);
    for (int i = 0; i < pure->count; i++) {
        TREEPLEX_BELOW(set, treeplex, pure->items[i]) {
            int chosen = treeplex->first[set];
            int ways = ways_from(self, chosen);
            for (int other = chosen + 1; other < treeplex->first[set + 1]; other++)
                ways += ways_from(self, other);
            int digit = numbers.items[i] % ways;
            numbers.items[i] /= ways;
            while (digit >= ways_from(self, chosen))
                digit -= ways_from(self, chosen++);
            LIST_PUSH(*pure, chosen);
            LIST_PUSH(numbers, digit);
        }
    }
    free(numbers.items);
}

/* A saved machine that is not legal, which takes a forged file, gives way to any strategy. */
void strategy_class_member(const struct strategy_class *self, int member, int_list *pure)
{
    const struct treeplex *treeplex = treeplex_of(self);
    assert(member >= 0 && member < self->count);
    if (self->kind == STRATEGY_CLASS_ALL)
        unrank(self, member, pure);
    else if (self->kind == STRATEGY_CLASS_RANDOM)
        strategy_class_draw(treeplex, self->log_counts, self->seeds[member], pure);
    else if (!abstraction_play(&self->abstraction, treeplex, &self->machines[member], pure))
        treeplex_follow(treeplex, treeplex->first, pure);
}

double strategy_class_best_payoff(const struct strategy_class *self, const double *profile)
{
    double *values = profile_counterfactual_values(self->tree, profile, self->player);
    double best = -INFINITY;
    int_list pure = {0};
    for (int member = 0; member < self->count; member++) {
        strategy_class_member(self, member, &pure);
        best = fmax(best, treeplex_sum(&pure, values));
    }
    free(pure.items);
    free(values);
    return best;
}

char *strategy_class_machine(const struct strategy_class *self, int member)
{
    char *text = NULL;
    if (self->kind == STRATEGY_CLASS_MACHINES) {
        struct observations observations = observations_new(self->tree, self->player);
        struct moore_labels labels = abstraction_labels(&self->abstraction, &observations);
        text = moore_text(&self->machines[member], &labels);
        moore_labels_free(&labels);
        observations_free(&observations);
    } else {
        int_list pure = {0};
        strategy_class_member(self, member, &pure);
        text = strategy_machine(self->tree, self->player, &pure, true);
        free(pure.items);
    }
    return text;
}
