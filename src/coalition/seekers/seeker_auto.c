/* An algorithm portfolio, as section 11.7 proposes. Core-guided search is the best on most games,
 * but drowns in cores where agents are interchangeable, as in a vote. There the winning family is a
 * small diagram, so if the search goes on for long, Algorithm 5 gets a trial, and later larger
 * ones.
 *
 * Before all that comes a direct method, if the problem has the shape for one. That settles it
 * unless there is more to the costs than wages, and then it takes turns with the others. On any
 * other large AND-OR graph the search with landmark cuts has a head start, and on any other large
 * circuit dual ascent comes first. */
#include "branching.h"
#include "dual_ascent.h"
#include "entente/base/guard.h"
#include "seeker.h"

static const struct {
    long after_steps, after_work, size;
} trials[] = {{40, 0, 20000}, {40, 30000000, 200000}, {2000, 30000000, 1000000}};

/* Work counts so many times for a member whose bound is behind, and more while that stands still.
 */
enum { LEAST_HANDICAP = 2, MOST_HANDICAP = 32, STALL_PER_HANDICAP = 1000000 };

/* A block of a large circuit has many members and many disjoint cores, which suits MaxSAT best. */
static long maxsat_head_start(struct oracle *oracle)
{
    enum { HEAD_START = 20000000 };
    const bool is_large = names_count(oracle->agents) >= DIRECT_LEAST_AGENTS;
    return oracle->is_dual && oracle->builds_family && is_large ? HEAD_START : 0;
}

/* These share the work, once the search has gone on for so long. */
static const struct {
    const struct seeker *seeker;
    long after_work;
    long (*head_start)(struct oracle *oracle); /* in place of that if positive; -1 keeps it out */
} members[] = {
    {.seeker = &seeker_hitting},
    {.seeker = &seeker_maxsat, .after_work = 3000000, .head_start = maxsat_head_start},
    {.seeker = &seeker_landmarks, .after_work = 3000000, .head_start = landmarks_head_start}};

enum { MEMBER_COUNT = COUNT_OF(members) };

struct member {
    void *state; /* NULL until its first turn */
    bool is_out;
    long work;
    int64_t bound; /* its own */
    long stall;    /* its work since that rose, but for checks: one slow check says little of it */
};

struct portfolio {
    struct branching *branching; /* if there is a direct method */
    bool is_its_turn;
    struct ascent *ascent; /* while that is under way */
    struct member members[MEMBER_COUNT];
    struct member *payer; /* for the work since `work_paid`, which includes its checks */
    long work_paid;
    long steps;
    int trials_made;
    long work_at_trial; /* the oracle's, when the last began */
    bool on_trial;
    dd winners;
};

static void *new_portfolio(struct seek *seek)
{
    struct portfolio *portfolio = memory_new(1, sizeof(*portfolio));
    bool has_leader = false;
    for (int i = 0; i < MEMBER_COUNT; i++) {
        const long lead = members[i].head_start ? members[i].head_start(seek->oracle) : 0;
        portfolio->members[i].work = lead > 0 ? -lead : members[i].after_work;
        portfolio->members[i].is_out = lead < 0;
        has_leader |= lead > 0;
    }
    /* A head start is all the waiting that the others do. */
    for (int i = 0; has_leader && i < MEMBER_COUNT; i++)
        if (portfolio->members[i].work > 0)
            portfolio->members[i].work = 0;
    portfolio->branching = branching_new(seek, direct_new(seek->oracle, seek->terms));
    if (!portfolio->branching && !has_leader && seek->exclusions == 0 && ascent_suits(seek->oracle))
        portfolio->ascent = ascent_new(seek->oracle, seek->terms);
    return portfolio;
}

/* The size of the trial that is due, or 0. Where checks give few cores it is they that count, and
 * the last trial is taken up again whenever their work has doubled. */
static long trial_due(const struct seek *seek, const struct portfolio *portfolio)
{
    const struct oracle *oracle = seek->oracle;
    const int next = portfolio->trials_made;
    if (!oracle->ops->ask_family || !knowledge_has_diagrams(seek->knowledge))
        return 0;
    if (next >= COUNT_OF(trials))
        return oracle->prefers_family && seek_oracle_work(seek) > 2 * portfolio->work_at_trial
                   ? trials[COUNT_OF(trials) - 1].size
                   : 0;
    /* A family serves all of a series of searches, and a circuit's goes on from the last trial. */
    const bool is_shared = seek->terms->base && oracle->builds_family;
    const long steps = oracle->prefers_family || is_shared ? seek->checks : portfolio->steps;
    return steps >= trials[next].after_steps && seek_oracle_work(seek) >= trials[next].after_work
               ? trials[next].size
               : 0;
}

/* Workers go on between their member's turns, so once it has those it is never held back. */
static bool lags(const struct seek *seek, const struct portfolio *portfolio,
                 const struct member *member)
{
    if (seek_divides(seek, members[member - portfolio->members].seeker))
        return false;
    for (int i = 0; i < MEMBER_COUNT; i++)
        if (portfolio->members[i].bound > member->bound)
            return true;
    return false;
}

static void charge(const struct seek *seek, struct portfolio *portfolio, long work)
{
    struct member *member = portfolio->payer;
    const long handicap =
        lags(seek, portfolio, member) ? LEAST_HANDICAP + member->stall / STALL_PER_HANDICAP : 1;
    member->work += work * (handicap < MOST_HANDICAP ? handicap : MOST_HANDICAP);
}

static void step_a_member(struct seek *seek, struct portfolio *portfolio)
{
    const long work = seek_work(seek);
    if (portfolio->payer)
        charge(seek, portfolio, work - portfolio->work_paid);
    portfolio->work_paid = work;
    int next = 0;
    for (int i = 1; i < MEMBER_COUNT; i++)
        if (!portfolio->members[i].is_out &&
            portfolio->members[i].work < portfolio->members[next].work)
            next = i;
    const struct seeker *seeker = members[next].seeker;
    struct member *member = portfolio->payer = &portfolio->members[next];
    if (!member->state && seeker->promises && !seeker->promises(seek->oracle)) {
        member->is_out = !watchdog_poll();
        return;
    }
    if (!member->state)
        member->state = seeker->new (seek);
    portfolio->steps += seeker == &seeker_hitting;
    const long own_work = seek->work;
    seek->offered = 0;
    if (lags(seek, portfolio, member))
        seeker->step(seek, member->state); /* it has not earned workers */
    else
        seek_give_turn(seek, seeker, member->state);
    member->stall += seek->work - own_work;
    if (seek->offered > member->bound) {
        member->bound = seek->offered;
        member->stall = 0;
    }
}

static void step(struct seek *seek, void *state)
{
    struct portfolio *portfolio = state;
    portfolio->is_its_turn = !portfolio->is_its_turn;
    if (portfolio->branching && (portfolio->is_its_turn || terms_are_plain(seek->terms) ||
                                 branching_is_at_root(portfolio->branching))) {
        if (!branching_step(seek, portfolio->branching))
            DISCARD(branching_free, portfolio->branching);
    } else if (portfolio->ascent) {
        if (seek_work_ascent(seek, portfolio->ascent))
            DISCARD(ascent_free, portfolio->ascent);
    } else if (portfolio->on_trial) {
        portfolio->on_trial = seek_work_family(seek, &portfolio->winners) != FAMILY_GAVE_UP;
    } else if (trial_due(seek, portfolio)) {
        seek->oracle->ops->ask_family(seek->oracle, trial_due(seek, portfolio), false);
        portfolio->trials_made++;
        portfolio->work_at_trial = seek_oracle_work(seek);
        portfolio->on_trial = true;
    } else {
        step_a_member(seek, portfolio);
    }
}

/* The ascent knows of no clauses, and the branching of no ceiling. */
static void reopen(struct seek *seek, void *state)
{
    struct portfolio *portfolio = state;
    for (int i = 0; i < MEMBER_COUNT; i++) {
        const struct seeker *seeker = members[i].seeker;
        portfolio->members[i].bound = 0;
        if (portfolio->members[i].state && seeker->reopen)
            seeker->reopen(seek, portfolio->members[i].state);
        else if (portfolio->members[i].state)
            DISCARD(seeker->free, portfolio->members[i].state);
    }
    DISCARD(ascent_free, portfolio->ascent);
}

static void free_portfolio(void *state)
{
    struct portfolio *portfolio = state;
    branching_free(portfolio->branching);
    ascent_free(portfolio->ascent);
    for (int i = 0; i < MEMBER_COUNT; i++)
        if (portfolio->members[i].state)
            members[i].seeker->free(portfolio->members[i].state);
    dd_store(&portfolio->winners, DD_FALSE);
    free(portfolio);
}

const struct seeker seeker_auto = {
    .name = "auto", .new = new_portfolio, .step = step, .reopen = reopen, .free = free_portfolio};
