/* What a profile pays each player, and what each would gain by a best response to it. */
#include <math.h>

#include "entente/tree/profile.h"

/* Differences in the last digits of two sums are rounding error. */
double profile_gain(double best, double payoff)
{
    return best - payoff <= 1e-12 * fmax(fabs(best), fabs(payoff)) ? 0 : best - payoff;
}

void profile_evaluate(const struct tree *tree, const double *profile, json_t *result)
{
    static const char *const fields[] = {"payoffs", "best_payoffs", "gains", "responses"};
    double payoffs[TREE_MAX_PLAYERS];
    double gap = 0;
    profile_payoffs(tree, profile, payoffs);
    for (int i = 0; i < COUNT_OF(fields); i++)
        result_put(result, fields[i], json_object());
    for (int player = 0; player < tree->players.count; player++) {
        double *reply = memory_copy(profile, tree->actions.count, sizeof(double));
        const double gain =
            profile_gain(profile_respond(tree, reply, player, (struct tie_break){.friend = -1}),
                         payoffs[player]);
        json_t *values[] = {result_number(payoffs[player]), result_number(payoffs[player] + gain),
                            result_number(gain),
                            isnan(gain) ? json_null() : profile_describe(tree, reply, player)};
        for (int i = 0; i < COUNT_OF(fields); i++)
            result_put(json_object_get(result, fields[i]), names_at(&tree->agents, player),
                       values[i]);
        gap += gain;
        free(reply);
    }
    result_put_number(result, "gap", gap);
    result_put(result, "strategy", profile_describe_all(tree, profile));
}
