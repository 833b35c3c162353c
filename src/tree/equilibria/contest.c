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
    return value > contest->best + gauge_noise(&contest->duel->sides[LEADER].gauge);
}

void contest_limit(struct contest *contest, double upper)
{
    contest->upper = fmin(contest->upper, fmax(upper, contest->best));
}

void contest_target(const struct contest *contest, const struct roster *roster, int member,
                    int_list *target)
{
    if (contest->options.within_class) {
        target->count = 0;
        LIST_PUSH(*target, 0);
        LIST_PUSH(*target, member + 1);
    } else {
        roster_member(roster, member, target);
    }
}

/* Replaces the follower's part with a best response that favours the leader. */
static double respond(const struct contest *contest, double *profile)
{
    const struct side *follower = &contest->duel->sides[FOLLOWER];
    return profile_respond(
        contest->tree, profile, follower->player,
        (struct tie_break){contest->options.leader,
                           gauge_noise(&follower->gauge) * follower->gauge.scale});
}

/* Takes over the profile. */
static void judge(struct contest *contest, double *profile, int member)
{
    const struct side *leader = &contest->duel->sides[LEADER];
    const struct side *follower = &contest->duel->sides[FOLLOWER];
    double payoffs[2];
    profile_payoffs(contest->tree, profile, payoffs);
    if (!contest_is_open(contest, gauge_in(&leader->gauge, payoffs[leader->player]))) {
        free(profile);
        return;
    }
    double *reply = memory_copy(profile, contest->tree->actions.count, sizeof(double));
    const double most = respond(contest, reply);
    const double allowed = follower->roster ? roster_best_payoff(follower->roster, profile) : most;
    double realized[2];
    profile_payoffs(contest->tree, reply, realized);
    free(reply);
    if (!gauge_accepts(&follower->gauge, allowed, payoffs[follower->player])) {
        contest->failure = NUMERICAL_FAILURE;
        free(profile);
        return;
    }
    free(contest->profile);
    contest->profile = profile;
    contest->member = member;
    contest->best = gauge_in(&leader->gauge, payoffs[leader->player]);
    contest->payoffs[0] = payoffs[0];
    contest->payoffs[1] = payoffs[1];
    contest->exploitability = gauge_accepts(&follower->gauge, most, payoffs[follower->player])
                                  ? 0
                                  : fmax(0, payoffs[leader->player] - realized[leader->player]);
    contest_tell(contest, "improvement", member, contest->best);
}

void contest_offer(struct contest *contest, const double *plan, const int_list *target, int member)
{
    const struct plex *plex = contest->duel->sides[FOLLOWER].plex;
    double *profile = profile_new(contest->tree);
    double *response = plex_vector(plex);
    plex_plan(plex, target, response);
    duel_set_profile(contest->duel, LEADER, plan, profile);
    duel_set_profile(contest->duel, FOLLOWER, response, profile);
    free(response);
    judge(contest, profile, member);
}

void contest_offer_plan(struct contest *contest, const double *plan)
{
    double *profile = profile_new(contest->tree);
    duel_set_profile(contest->duel, LEADER, plan, profile);
    respond(contest, profile);
    judge(contest, profile, -1);
}
