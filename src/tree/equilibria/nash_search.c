/* A portfolio of finders. Two players have Lemke's algorithm, and the others only once that has
 * given up or had a long start. More players have the logit path, with regret matching beside it.
 */
#include "nash_search.h"

#include <math.h>

#include "entente/base/guard.h"
#include "entente/tree/profile.h"
#include "payoff_scale.h"

enum { FEW_SEQUENCES = 200 };

/* In work. Regret matching often converges on a deep tree, and seldom on a large table. */
static const long LONG_START = 4000000000, TREE_START = 400000000, SHORT_START = 20000000;

struct tolerance tolerance_of(const struct tree *tree)
{
    struct tolerance tolerance = {0};
    for (int player = 0; player < tree->players.count; player++) {
        const struct payoff_scale scale = payoff_scale_of(tree, player);
        const double largest = fmax(fabs(payoff_scale_out(&scale, scale.least)),
                                    fabs(payoff_scale_out(&scale, scale.most)));
        tolerance.each[player] =
            payoff_scale_tolerance(&scale) * scale.unit / (4 * tree->players.count) +
            fmin(1e-14 * largest, 1e-4 * scale.unit);
    }
    return tolerance;
}

bool tolerance_admits(const struct tolerance *tolerance, const struct tree *tree,
                      const double *profile, double *gap)
{
    double payoffs[TREE_MAX_PLAYERS];
    bool suits_each = true;
    profile_payoffs(tree, profile, payoffs);
    *gap = 0;
    for (int player = 0; player < tree->players.count; player++) {
        const double gain =
            profile_gain(profile_best_payoff(tree, profile, player), payoffs[player]);
        suits_each &= gain <= tolerance->each[player];
        *gap += gain;
    }
    return suits_each || *gap <= tolerance->sum;
}

static void enter(struct nash_search *self, const struct finder_type *type, long handicap)
{
    self->entrants[self->entrant_count++] = (struct entrant){.type = type, .handicap = handicap};
}

static void choose_entrants(struct nash_search *self)
{
    const struct tree *tree = self->tree;
    int movers = 0;
    int sequences = 0;
    for (int player = 0; player < tree->players.count; player++) {
        const struct treeplex *treeplex = &tree->players.items[player].treeplex;
        movers += treeplex->sequence_count > 1 + treeplex->set_count;
        sequences += treeplex->sequence_count;
    }
    if (movers <= 1) {
        enter(self, &finder_induction, 0);
        return;
    }
    const bool is_pair = tree->players.count == 2;
    const bool is_program = is_pair && tree->constant_sum && sequences > FEW_SEQUENCES;
    if (is_program)
        enter(self, &finder_lp, 0);
    if (is_pair)
        enter(self, &finder_lemke, is_program ? LONG_START : 0);
    /* A point of the path takes the cube of the size, and a round of regret matching only the size.
     */
    enter(self, &finder_logit,
          (is_pair ? LONG_START : 0) + (sequences > FEW_SEQUENCES ? SHORT_START : 0));
    enter(self, &finder_cfr,
          !is_pair                           ? 0
          : tree->sets.count > FEW_SEQUENCES ? TREE_START
                                             : LONG_START);
}

struct nash_search *nash_search_new(const struct tree *tree, enum finding_method method,
                                    const struct tolerance *tolerance, uint64_t seed)
{
    static const struct finder_type *const types[] = {[FINDING_LEMKE] = &finder_lemke,
                                                      [FINDING_LOGIT] = &finder_logit,
                                                      [FINDING_CFR] = &finder_cfr};
    struct nash_search *self = memory_new(1, sizeof(*self));
    *self = (struct nash_search){.tree = tree, .tolerance = *tolerance, .seed = seed};
    if (method == FINDING_AUTO)
        choose_entrants(self);
    else
        enter(self, types[method], 0);
    return self;
}

/* The gap that a finder is to reach. One player's tolerance must not be below another's rounding.
 */
static double gap_to_ask(const struct nash_search *self)
{
    double least = INFINITY;
    double most = 0;
    for (int player = 0; player < self->tree->players.count; player++) {
        least = fmin(least, self->tolerance.each[player]);
        most = fmax(most, self->tolerance.each[player]);
    }
    return fmax(self->tolerance.sum, fmax(least, 1e-5 * most));
}

static long charge_of(const struct entrant *entrant)
{
    return entrant->handicap + (entrant->finder ? entrant->finder->work : 0);
}

enum finder_news nash_search_step(struct nash_search *self, struct run *run)
{
    struct entrant *due = NULL;
    for (struct entrant *other = self->entrants; other < self->entrants + self->entrant_count;
         other++)
        if (!other->is_out && (!due || charge_of(other) < charge_of(due)))
            due = other;
    if (!due)
        return FINDER_GAVE_UP;
    if (!due->finder)
        due->finder = due->type->new (self->tree, gap_to_ask(self), self->seed);
    struct finder *finder = self->latest = due->finder;
    const long before = finder->iterations;
    const enum finder_news news = due->type->step(finder, run);
    self->iterations += finder->iterations - before;
    double gap = 0;
    if (news == FINDER_HAS_CANDIDATE &&
        tolerance_admits(&self->tolerance, self->tree, finder->profile, &gap))
        return FINDER_HAS_CANDIDATE;
    if (news == FINDER_GAVE_UP) {
        due->is_out = true;
        self->latest = NULL;
        DISCARD(due->type->free, due->finder);
    }
    return FINDER_BUSY;
}

void nash_search_free(struct nash_search *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->entrant_count; i++)
        if (self->entrants[i].finder)
            self->entrants[i].type->free(self->entrants[i].finder);
    free(self);
}
