#include "contest.h"

#include <math.h>

#include "entente/tree/profile.h"

void contest_tell(struct contest *contest, const char *kind, int member, double value)
{
    struct contest_news *news = run_emit(&contest->run, kind, sizeof(*news));
    if (news)
        *news = (struct contest_news){member, value, contest->best,
                                      fmax(contest->upper, contest->best)};
}

bool contest_is_open(const struct contest *contest, double value)
{
    return value > contest->best + payoff_scale_noise(&contest->form->sides[LEADER].payoff_scale);
}

void contest_limit(struct contest *contest, double upper)
{
    contest->upper = fmin(contest->upper, fmax(upper, contest->best));
}

void contest_target(const struct contest *contest, const struct strategy_class *strategy_class,
                    int member, int_list *target)
{
    if (contest->options.within_class) {
        target->count = 0;
        LIST_PUSH(*target, 0);
        LIST_PUSH(*target, member + 1);
    } else {
        strategy_class_member(strategy_class, member, target);
    }
}

/* Replaces the follower's part with a best response that favours the leader. */
static double respond(const struct contest *contest, double *profile)
{
    const struct side *follower = &contest->form->sides[FOLLOWER];
    return profile_respond(
        contest->tree, profile, follower->player,
        (struct tie_break){contest->options.leader, payoff_scale_noise(&follower->payoff_scale) *
                                                        follower->payoff_scale.scale});
}

/* Takes over the profile. */
static void judge(struct contest *contest, double *profile, int member)
{
    const struct side *leader = &contest->form->sides[LEADER];
    const struct side *follower = &contest->form->sides[FOLLOWER];
    double payoffs[2];
    profile_payoffs(contest->tree, profile, payoffs);
    if (!contest_is_open(contest,
                         payoff_scale_in(&leader->payoff_scale, payoffs[leader->player]))) {
        free(profile);
        return;
    }
    double *reply = memory_copy(profile, contest->tree->actions.count, sizeof(double));
    const double most = respond(contest, reply);
    const double allowed = follower->strategy_class
                               ? strategy_class_best_payoff(follower->strategy_class, profile)
                               : most;
    double realized[2];
    profile_payoffs(contest->tree, reply, realized);
    free(reply);
    if (!payoff_scale_accepts(&follower->payoff_scale, allowed, payoffs[follower->player])) {
        contest->failure = NUMERICAL_FAILURE;
        free(profile);
        return;
    }
    free(contest->profile);
    contest->profile = profile;
    contest->member = member;
    contest->best = payoff_scale_in(&leader->payoff_scale, payoffs[leader->player]);
    contest->payoffs[0] = payoffs[0];
    contest->payoffs[1] = payoffs[1];
    contest->exploitability =
        payoff_scale_accepts(&follower->payoff_scale, most, payoffs[follower->player])
            ? 0
            : fmax(0, payoffs[leader->player] - realized[leader->player]);
    contest_tell(contest, "improvement", member, contest->best);
}

void contest_offer(struct contest *contest, const double *plan, const int_list *target, int member)
{
    const struct treeplex *treeplex = contest->form->sides[FOLLOWER].treeplex;
    double *profile = profile_new(contest->tree);
    double *response = treeplex_vector(treeplex);
    treeplex_plan(treeplex, target, response);
    sequence_form_set_profile(contest->form, LEADER, plan, profile);
    sequence_form_set_profile(contest->form, FOLLOWER, response, profile);
    free(response);
    judge(contest, profile, member);
}

void contest_offer_plan(struct contest *contest, const double *plan)
{
    double *profile = profile_new(contest->tree);
    sequence_form_set_profile(contest->form, LEADER, plan, profile);
    respond(contest, profile);
    judge(contest, profile, -1);
}
