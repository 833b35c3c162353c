#include "entente/tree/strategy_class.h"

#include <math.h>

#include "entente/tree/machine_player.h"
#include "entente/tree/profile.h"

static const struct plex *plex_of(const struct roster *roster)
{
    return &roster->tree->players.items[roster->player].plex;
}

struct roster *roster_of_all(const struct tree *tree, int player, struct error *error)
{
    struct roster *roster = memory_new(1, sizeof(*roster));
    *roster = (struct roster){tree, player, .kind = ROSTER_ALL};
    roster->log_counts = plex_log_counts(plex_of(roster));
    if (roster->log_counts[0] > log(ROSTER_MAX_MEMBERS + 0.5)) {
        error_set(error,
                  "%s has about 10^%.0f strategies, and at most %d are listed; `machines` makes a "
                  "class of fewer",
                  names_at(&tree->agents, player), roster->log_counts[0] / M_LN10,
                  ROSTER_MAX_MEMBERS);
        roster_free(roster);
        return NULL;
    }
    roster->count = (int)lround(exp(roster->log_counts[0]));
    return roster;
}

static bool restore_machines(struct roster *roster, const json_t *saved)
{
    const struct vocabulary *vocabulary = &roster->vocabulary;
    roster->machines = memory_new(roster->count, sizeof(struct moore));
    bool valid = vocabulary_restore(&roster->vocabulary, plex_of(roster), saved);
    for (int i = 0; valid && i < roster->count; i++)
        valid = moore_restore(&roster->machines[i],
                              json_array_get(json_object_get(saved, "members"), i),
                              vocabulary->action_count, vocabulary->observation_count);
    return valid;
}

struct roster *roster_restore(const struct tree *tree, const json_t *saved)
{
    const long player = result_get_index(saved, "player");
    const json_t *members = json_object_get(saved, "members");
    if (player < 0 || player >= tree->players.count || tree->forgetful_set >= 0)
        return NULL;
    struct roster *roster = memory_new(1, sizeof(*roster));
    *roster = (struct roster){tree, (int)player, (int)json_array_size(members),
                              result_get_flag(saved, "random") ? ROSTER_RANDOM : ROSTER_MACHINES};
    if (roster->kind == ROSTER_RANDOM) {
        roster->log_counts = plex_log_counts(plex_of(roster));
        roster->seeds = memory_new(roster->count, sizeof(uint64_t));
        for (int i = 0; i < roster->count; i++)
            roster->seeds[i] = (uint64_t)result_index(json_array_get(members, i));
    } else if (!restore_machines(roster, saved)) {
        roster_free(roster);
        return NULL;
    }
    return roster;
}

void roster_free(struct roster *roster)
{
    if (!roster)
        return;
    for (int i = 0; roster->machines && i < roster->count; i++)
        moore_free(&roster->machines[i]);
    vocabulary_free(&roster->vocabulary);
    free(roster->machines);
    free(roster->seeds);
    free(roster->log_counts);
    free(roster);
}

/* An action is as likely as its share of the strategies. */
void roster_draw(const struct plex *plex, const double *log_counts, uint64_t seed, int_list *pure)
{
    struct random random = {random_mix(seed)};
    pure->count = 0;
    LIST_PUSH(*pure, 0);
    for (int i = 0; i < pure->count; i++) {
        PLEX_BELOW(set, plex, pure->items[i]) {
            int chosen = plex->first[set];
            double total = log_counts[chosen];
            for (int other = chosen + 1; other < plex->first[set + 1]; other++) {
                total =
                    fmax(total, log_counts[other]) + log1p(exp(-fabs(total - log_counts[other])));
                chosen = random_chance(&random, exp(log_counts[other] - total)) ? other : chosen;
            }
            LIST_PUSH(*pure, chosen);
        }
    }
}

static int ways_from(const struct roster *roster, int sequence)
{
    return (int)lround(exp(roster->log_counts[sequence]));
}

/* A number is split among the sets below a sequence as digits, and among a set's actions as ranges.
 */
static void decode(const struct roster *roster, int member, int_list *pure)
{
    const struct plex *plex = plex_of(roster);
    int_list numbers = {0};
    pure->count = 0;
    LIST_PUSH(*pure, 0);
    LIST_PUSH(numbers, member);
    for (int i = 0; i < pure->count; i++) {
        PLEX_BELOW(set, plex, pure->items[i]) {
            int chosen = plex->first[set];
            int ways = ways_from(roster, chosen);
            for (int other = chosen + 1; other < plex->first[set + 1]; other++)
                ways += ways_from(roster, other);
            int digit = numbers.items[i] % ways;
            numbers.items[i] /= ways;
            while (digit >= ways_from(roster, chosen))
                digit -= ways_from(roster, chosen++);
            LIST_PUSH(*pure, chosen);
            LIST_PUSH(numbers, digit);
        }
    }
    free(numbers.items);
}

/* A saved machine that is not legal, which takes a forged file, gives way to any strategy. */
void roster_member(const struct roster *roster, int member, int_list *pure)
{
    const struct plex *plex = plex_of(roster);
    if (roster->kind == ROSTER_ALL)
        decode(roster, member, pure);
    else if (roster->kind == ROSTER_RANDOM)
        roster_draw(plex, roster->log_counts, roster->seeds[member], pure);
    else if (!vocabulary_play(&roster->vocabulary, plex, &roster->machines[member], pure))
        plex_follow(plex, plex->first, pure);
}

double roster_best_payoff(const struct roster *roster, const double *profile)
{
    double *harvest = profile_harvest(roster->tree, profile, roster->player);
    double best = -INFINITY;
    int_list pure = {0};
    for (int member = 0; member < roster->count; member++) {
        roster_member(roster, member, &pure);
        best = fmax(best, plex_sum(&pure, harvest));
    }
    free(pure.items);
    free(harvest);
    return best;
}

char *roster_machine(const struct roster *roster, int member)
{
    char *text = NULL;
    if (roster->kind == ROSTER_MACHINES) {
        struct senses senses = senses_new(roster->tree, roster->player);
        struct legend legend = vocabulary_legend(&roster->vocabulary, &senses);
        text = moore_text(&roster->machines[member], &legend);
        legend_free(&legend);
        senses_free(&senses);
    } else {
        int_list pure = {0};
        roster_member(roster, member, &pure);
        text = strategy_machine(roster->tree, roster->player, &pure, true);
        free(pure.items);
    }
    return text;
}
