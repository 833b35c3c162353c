/* The incumbent of a Stackelberg search. A commitment takes its place only after a best response on
 * the tree itself has confirmed the follower's part. */
#include "stackelberg.h"

#include <math.h>
#include <string.h>

#include "entente/tree/profile.h"

void stackelberg_emit(struct stackelberg *solver, const char *kind, int member, double value)
{
    struct stackelberg_event *payload = run_emit(&solver->run, kind, sizeof(*payload));
    if (payload)
        *payload = (struct stackelberg_event){member, value, solver->best,
                                              fmax(solver->upper, solver->best)};
}

bool stackelberg_improves(const struct stackelberg *solver, double value)
{
    return value > solver->best + payoff_scale_noise(&solver->form->sides[LEADER].scale);
}

void stackelberg_bound(struct stackelberg *solver, double upper)
{
    solver->upper = fmin(solver->upper, fmax(upper, solver->best));
}

void stackelberg_target(const struct stackelberg *solver, const struct strategy_class *strategies,
                        int member, int_list *target)
{
    if (solver->options.within_class) {
        target->count = 0;
        LIST_PUSH(*target, 0);
        LIST_PUSH(*target, member + 1);
    } else {
        strategy_class_member(strategies, member, target);
    }
}

/* Replaces the follower's part with a best response that favours the leader. */
static double respond(const struct stackelberg *solver, double *profile)
{
    const struct side *follower = &solver->form->sides[FOLLOWER];
    return profile_respond(
        solver->tree, profile, follower->player,
        (struct tie_break){solver->options.leader,
                           payoff_scale_noise(&follower->scale) * follower->scale.unit});
}

/* Takes over the profile. */
static void consider(struct stackelberg *solver, double *profile, int member)
{
    const struct side *leader = &solver->form->sides[LEADER];
    const struct side *follower = &solver->form->sides[FOLLOWER];
    double payoffs[2];
    profile_payoffs(solver->tree, profile, payoffs);
    const double value = payoff_scale_in(&leader->scale, payoffs[leader->player]);
    if (!stackelberg_improves(solver, value)) {
        free(profile);
        return;
    }

    /* The follower's part must be a best response: within its class, if it is held to that. */
    double *reply = memory_copy(profile, solver->tree->actions.count, sizeof(double));
    const double most = respond(solver, reply);
    const double allowed =
        follower->strategies ? strategy_class_best_payoff(follower->strategies, profile) : most;
    double realized[2];
    profile_payoffs(solver->tree, reply, realized);
    free(reply);
    if (!payoff_scale_accepts(&follower->scale, allowed, payoffs[follower->player])) {
        solver->failure = NUMERICAL_FAILURE;
        free(profile);
        return;
    }

    free(solver->profile);
    solver->profile = profile;
    solver->member = member;
    solver->best = value;
    memcpy(solver->payoffs, payoffs, sizeof(payoffs));
    /* Definition 4.5: what the leader loses if the follower leaves its class. */
    solver->exploitability = 0;
    if (!payoff_scale_accepts(&follower->scale, most, payoffs[follower->player]))
        solver->exploitability = fmax(0, payoffs[leader->player] - realized[leader->player]);
    stackelberg_emit(solver, "improvement", member, value);
}

void stackelberg_offer(struct stackelberg *solver, const double *plan, const int_list *target,
                       int member)
{
    const struct treeplex *treeplex = solver->form->sides[FOLLOWER].treeplex;
    double *profile = profile_new(solver->tree);
    double *response = treeplex_vector(treeplex);
    treeplex_plan(treeplex, target, response);
    sequence_form_set_profile(solver->form, LEADER, plan, profile);
    sequence_form_set_profile(solver->form, FOLLOWER, response, profile);
    free(response);
    consider(solver, profile, member);
}

void stackelberg_offer_plan(struct stackelberg *solver, const double *plan)
{
    double *profile = profile_new(solver->tree);
    sequence_form_set_profile(solver->form, LEADER, plan, profile);
    respond(solver, profile);
    consider(solver, profile, -1);
}
