#include "entente/tree/strategy_class.h"

#include <math.h>

#include "entente/tree/machine_player.h"
#include "entente/tree/profile.h"

static const struct treeplex *treeplex_of(const struct strategy_class *strategy_class)
{
    return &strategy_class->tree->players.items[strategy_class->player].treeplex;
}

struct strategy_class *strategy_class_of_all(const struct tree *tree, int player,
                                             struct error *error)
{
    struct strategy_class *strategy_class = memory_new(1, sizeof(*strategy_class));
    *strategy_class =
        (struct strategy_class){.tree = tree, .player = player, .kind = STRATEGY_CLASS_ALL};
    strategy_class->log_counts = treeplex_log_counts(treeplex_of(strategy_class));
    if (strategy_class->log_counts[0] > log(STRATEGY_CLASS_MAX_MEMBERS + 0.5)) {
        error_set(error,
                  "%s has about 10^%.0f strategies, and at most %d are listed; `machines` makes a "
                  "class of fewer",
                  names_at(&tree->agents, player), strategy_class->log_counts[0] / M_LN10,
                  STRATEGY_CLASS_MAX_MEMBERS);
        strategy_class_free(strategy_class);
        return NULL;
    }
    strategy_class->count = (int)lround(exp(strategy_class->log_counts[0]));
    return strategy_class;
}

static bool restore_machines(struct strategy_class *strategy_class, const json_t *saved)
{
    const struct vocabulary *vocabulary = &strategy_class->vocabulary;
    strategy_class->machines = memory_new(strategy_class->count, sizeof(struct moore));
    bool valid =
        vocabulary_restore(&strategy_class->vocabulary, treeplex_of(strategy_class), saved);
    for (int i = 0; valid && i < strategy_class->count; i++)
        valid = moore_restore(&strategy_class->machines[i],
                              json_array_get(json_object_get(saved, "members"), i),
                              vocabulary->action_count, vocabulary->observation_count);
    return valid;
}

struct strategy_class *strategy_class_restore(const struct tree *tree, const json_t *saved)
{
    const long player = result_get_index(saved, "player");
    const json_t *members = json_object_get(saved, "members");
    if (player < 0 || player >= tree->players.count || tree->forgetful_set >= 0)
        return NULL;
    struct strategy_class *strategy_class = memory_new(1, sizeof(*strategy_class));
    *strategy_class = (struct strategy_class){
        .tree = tree,
        .player = (int)player,
        .count = (int)json_array_size(members),
        .kind = result_get_flag(saved, "random") ? STRATEGY_CLASS_RANDOM : STRATEGY_CLASS_MACHINES};
    if (strategy_class->kind == STRATEGY_CLASS_RANDOM) {
        strategy_class->log_counts = treeplex_log_counts(treeplex_of(strategy_class));
        strategy_class->seeds = memory_new(strategy_class->count, sizeof(uint64_t));
        for (int i = 0; i < strategy_class->count; i++)
            strategy_class->seeds[i] = (uint64_t)result_index(json_array_get(members, i));
    } else if (!restore_machines(strategy_class, saved)) {
        strategy_class_free(strategy_class);
        return NULL;
    }
    return strategy_class;
}

void strategy_class_free(struct strategy_class *strategy_class)
{
    if (!strategy_class)
        return;
    for (int i = 0; strategy_class->machines && i < strategy_class->count; i++)
        moore_free(&strategy_class->machines[i]);
    vocabulary_free(&strategy_class->vocabulary);
    free(strategy_class->machines);
    free(strategy_class->seeds);
    free(strategy_class->log_counts);
    free(strategy_class);
}

/* An action is as likely as its share of the strategies. */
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

static int ways_from(const struct strategy_class *strategy_class, int sequence)
{
    return (int)lround(exp(strategy_class->log_counts[sequence]));
}

/* A number is split among the sets below a sequence as digits, and among a set's actions as ranges.
 */
static void decode(const struct strategy_class *strategy_class, int member, int_list *pure)
{
    const struct treeplex *treeplex = treeplex_of(strategy_class);
    int_list numbers = {0};
    pure->count = 0;
    LIST_PUSH(*pure, 0);
    LIST_PUSH(numbers, member);
    for (int i = 0; i < pure->count; i++) {
        TREEPLEX_BELOW(set, treeplex, pure->items[i]) {
            int chosen = treeplex->first[set];
            int ways = ways_from(strategy_class, chosen);
            for (int other = chosen + 1; other < treeplex->first[set + 1]; other++)
                ways += ways_from(strategy_class, other);
            int digit = numbers.items[i] % ways;
            numbers.items[i] /= ways;
            while (digit >= ways_from(strategy_class, chosen))
                digit -= ways_from(strategy_class, chosen++);
            LIST_PUSH(*pure, chosen);
            LIST_PUSH(numbers, digit);
        }
    }
    free(numbers.items);
}

/* A saved machine that is not legal, which takes a forged file, gives way to any strategy. */
void strategy_class_member(const struct strategy_class *strategy_class, int member, int_list *pure)
{
    const struct treeplex *treeplex = treeplex_of(strategy_class);
    if (strategy_class->kind == STRATEGY_CLASS_ALL)
        decode(strategy_class, member, pure);
    else if (strategy_class->kind == STRATEGY_CLASS_RANDOM)
        strategy_class_draw(treeplex, strategy_class->log_counts, strategy_class->seeds[member],
                            pure);
    else if (!vocabulary_play(&strategy_class->vocabulary, treeplex,
                              &strategy_class->machines[member], pure))
        treeplex_follow(treeplex, treeplex->first, pure);
}

double strategy_class_best_payoff(const struct strategy_class *strategy_class,
                                  const double *profile)
{
    double *harvest = profile_harvest(strategy_class->tree, profile, strategy_class->player);
    double best = -INFINITY;
    int_list pure = {0};
    for (int member = 0; member < strategy_class->count; member++) {
        strategy_class_member(strategy_class, member, &pure);
        best = fmax(best, treeplex_sum(&pure, harvest));
    }
    free(pure.items);
    free(harvest);
    return best;
}

char *strategy_class_machine(const struct strategy_class *strategy_class, int member)
{
    char *text = NULL;
    if (strategy_class->kind == STRATEGY_CLASS_MACHINES) {
        struct senses senses = senses_new(strategy_class->tree, strategy_class->player);
        struct legend legend = vocabulary_legend(&strategy_class->vocabulary, &senses);
        text = moore_text(&strategy_class->machines[member], &legend);
        legend_free(&legend);
        senses_free(&senses);
    } else {
        int_list pure = {0};
        strategy_class_member(strategy_class, member, &pure);
        text = strategy_machine(strategy_class->tree, strategy_class->player, &pure, true);
        free(pure.items);
    }
    return text;
}
