/* What the methods of seeking share. A method proposes coalitions and raises a bound on the wages.
 * The search around it asks the oracle, applies the terms, keeps the best winner, and reports.
 *
 * A method sees only wages. It looks for a coalition whose wages are below the ceiling, that hits
 * every core, and that breaks no clause. The search makes sure that each proposal then fails one of
 * those.
 *
 * Sections, algorithms and propositions in this folder are those of Vanhée's thesis on cheapest
 * winning coalitions (2010). */
#ifndef ENTENTE_SEEKER_H
#define ENTENTE_SEEKER_H

#include "entente/coalition/seek.h"

struct division;
struct ascent;
struct seek;

struct cube_literal {
    int agent;
    bool is_in;
};

/* The coalitions with some agents in and others out. One without literals may stand for a hand of
 * a seeker's own cases. */
struct cube {
    LIST(struct cube_literal) literals;
    int64_t bound;  /* on the wages of those that are still in question */
    int64_t target; /* for the bound, in the present work on it */
    long work;      /* that this has taken, or else the last */
    bool is_taken;
};

struct seeker {
    const char *name;

    /* Whether an oracle offers what it `needs`. Without this, any does. */
    bool (*suits)(struct oracle *oracle);
    const char *needs;

    bool needs_diagrams; /* of the knowledge */
    bool grows_losers;   /* in its own way, so that the search need not */

    /* Whether the problem's structure earns it a place in the portfolio. Without this, any does
     * that suits it. */
    bool (*promises)(struct oracle *oracle);

    void *(*new)(struct seek *seek); /* returns the state that the others get */

    /* Called whenever nothing else is under way. It asks at most one question. */
    void (*step)(struct seek *seek, void *state);

    /* Goes on with a higher ceiling and more clauses. Without this, it begins afresh. */
    void (*reopen)(struct seek *seek, void *state);

    /* Its work so far, or -1 while that cannot be divided. It then needs one of the next two. */
    long (*divisible_work)(const struct seek *seek, const void *state);

    /* Makes the bounds of its steps those of one cube, in which it looks for wages below the
     * target. It may still propose coalitions outside. Unless `known` is 0, the cube is the last
     * one with more literals after so many. */
    void (*confine)(struct seek *seek, void *state, const struct cube *cube, int known);

    /* In a new worker: keeps one of so many hands of its open cases. The bounds of its steps are
     * then those of that hand. */
    void (*deal)(void *state, int hand, int hands);

    void (*free)(void *state);
};

extern const struct seeker seeker_auto, seeker_hitting, seeker_coalition, seeker_position,
    seeker_dichotomy, seeker_maxsat, seeker_landmarks, seeker_ascent;

/* The work for which `seeker_landmarks` is better left alone, or -1 if it is not worth a turn. */
long landmarks_head_start(struct oracle *oracle);

/* A coalition that has all of `members` and none of `core` is not allowed, or too dear. */
struct clause {
    struct set *members, *core;
};

/* The pricing of a winner's plays, and then of larger coalitions while those are too dear as well.
 */
struct pricing {
    struct set *winner; /* NULL if none is under way */
    struct set *larger;
    int recruit;   /* the agent being tried in `larger`; -1 for the winner itself */
    int64_t price; /* of `larger`, at least */
    int64_t enough;
};

struct seek {
    struct run run;
    struct oracle *oracle;
    struct knowledge *knowledge;
    struct seek_options options;
    struct terms *terms;
    int agent_count;
    const int64_t *wages;
    struct random random;

    const struct seeker *seeker;
    void *state;         /* the seeker's, from the first step on */
    void *final_descent; /* that of the descent which takes over once every winner is known */

    struct set *best;     /* NULL until a winner is known */
    int64_t lower, upper; /* on the least total, in units; HITTING_INFINITY if nobody wins */
    int64_t gap;          /* that may be left between them */
    int64_t wage_bound;   /* on those that are still in question, in grains */
    int64_t offered;      /* the highest such bound that has been offered since this was cleared */
    int64_t least_price;  /* of any play: everyone's */
    LIST(struct clause) clauses;
    int exclusions;   /* the first clauses, which hold whatever the cutoff and have no core */
    struct set *idle; /* agents who are known to make no difference to winning */
    bool deciding;    /* every coalition is to be decided, and costs do not matter yet */
    bool collecting;  /* the cheapest is known, and its equals are wanted */
    bool has_sought_path;
    set_list equals;
    long work; /* of the seekers themselves, in the units of the oracle's */
    long checks;
    long family_rounds;
    long found_after; /* checks, when the best coalition was found */
    double check_seconds, path_seconds;

    struct division *division; /* once the search is divided into cubes */
    struct cube *cube;         /* during a step of a seeker that is confined to it */
    int64_t last_rise;         /* of the bound on wages */
    int most_workers;          /* that it has had at one time */
    long workers_oracle_work;

    struct set *asked;
    struct question question; /* open if it has a coalition */
    bool proposed;            /* it is a candidate, and not only a way to learn */
    bool wants_witness;       /* if it wins, a part of it that does is taken too */
    const char *why;
    struct pricing pricing;

    struct set *loser; /* being grown to a maximal one, or NULL */
    int_list recruits;
    int next_recruit;

    /* What comes before the method. */
    enum { CUT_AWAY, BEGIN, PRICE_EVERYONE, TEST_SINGLE, FIND_PATH, SEARCH } stage;
    int next_absentee;
    int *turns; /* of each agent on a path to the goal, once that is looked for */
};

/* The work of checks, and all work. Both include that of workers. */
static inline long seek_oracle_work(const struct seek *seek)
{
    return seek->oracle->work + seek->workers_oracle_work;
}

static inline long seek_work(const struct seek *seek)
{
    return seek->work + seek_oracle_work(seek);
}

/* Fills in a zeroed search, which takes over the oracle. */
void seek_init(struct seek *seek, const struct run_type *type, struct oracle *oracle,
               struct knowledge *knowledge, const struct seek_options *options);
void seek_clear(struct seek *seek);

/* The parts of a search's run, for one that carries out several. */
void seek_report(const struct run *run, json_t *result);
void seek_pause(struct run *run);
void seek_save(const struct run *run, json_t *saved);
bool seek_restore(struct run *run, const json_t *saved);

/* A run that goes on to the alternatives that the options ask for. */
struct seek *alternatives_new(struct oracle *oracle, struct knowledge *knowledge,
                              const struct seek_options *options);

/* Drops all but the first `kept` clauses, and the seekers that have relied on any others. */
void seek_keep_clauses(struct seek *seek, int kept);

/* Rules out every coalition that has all these members, until that clause is dropped. */
void seek_exclude(struct seek *seek, const struct set *members);

/* Begins to look for the cheapest winner that is not excluded. None costs less than `lower`. */
void seek_reopen(struct seek *seek, int64_t lower);

/* The same among the coalitions without some open agents, whatever was ruled out before. */
void seek_reopen_without(struct seek *seek, const struct set *agents, int64_t lower);

/* Takes a step of whatever is under way: a question, a pricing, a loser's growth. Returns false
 * if nothing is. */
bool seek_serve(struct seek *seek);

/* How many there were, and what they warn of. */
void seek_report_checks(const struct seek *seek, json_t *result);

/* One step of the whole search. Returns whether it is over. */
bool seek_step(struct seek *seek);

/* Takes a step of a seeker or, in a long search, has workers take many. */
void seek_give_turn(struct seek *seek, const struct seeker *seeker, void *state);

/* Whether a seeker's work is divided, or is to be for a shard. */
bool seek_divides(const struct seek *seek, const struct seeker *seeker);

/* Has a coalition checked. If it loses, it is grown to a maximal loser before the seeker's next
 * step, unless the oracle has done as much. `why` is a constant phrase for the trace. */
void seek_ask(struct seek *seek, const struct question *question, const char *why);

/* The same, and if the oracle sees that a part of it wins, that is taken as a winner too. */
void seek_ask_for_witness(struct seek *seek, const struct question *question, const char *why);

/* The same for a candidate, to which the terms apply. */
void seek_propose(struct seek *seek, const struct question *question, const char *why);

/* Takes one step of the oracle's work on the winning family, and learns from it. */
enum family_state seek_work_family(struct seek *seek, dd *winners);

/* Takes one step of the search for a path to the goal. Returns whether that is over. */
bool seek_work_path(struct seek *seek);

/* Takes one step of a dual ascent, and learns from it. Returns whether that is over. */
bool seek_work_ascent(struct seek *seek, struct ascent *ascent);

/* Takes one step of what comes before the method. */
void seek_prepare(struct seek *seek);

/* Only totals below the cutoff are of interest, and so only wages below the ceiling. */
int64_t seek_cutoff(const struct seek *seek);
int64_t seek_ceiling(const struct seek *seek);
void seek_raise_bound(struct seek *seek, int64_t wage_bound);

/* The same for the whole cost of hiring, in units. Returns whether that leaves anything in
 * question. */
bool seek_raise_hiring_bound(struct seek *seek, int64_t hiring_bound);

/* Takes a winner whose total is known, if it is the best so far. */
void seek_offer(struct seek *seek, const struct set *winner, int64_t total, const char *why);

/* A bound on the total of a coalition; exact if plays are free. */
int64_t seek_least_total(const struct seek *seek, const struct set *coalition);

/* Takes note of a winner. A `candidate` is also priced, and then ruled out of further search. */
void seek_take_winner(struct seek *seek, const struct set *winner, bool candidate, const char *why);

/* The same for a candidate that a method knows to win, without a check. */
void seek_take_found(struct seek *seek, const struct set *winner, const char *why);
void seek_recall_winners(struct seek *seek, const char *why);

/* Whether the terms rule a candidate out unchecked. If so, a clause now says so. */
bool seek_dismisses(struct seek *seek, const struct set *candidate);
void seek_work_pricing(struct seek *seek);

/* The latest clause that a coalition breaks, or NULL. */
const struct clause *seek_broken_clause(const struct seek *seek, const struct set *coalition);

/* Replaces `order` with the agents outside a coalition, the likeliest to help it first or last. */
void seek_order(struct seek *seek, const struct set *coalition, bool strong_first, int_list *order);

/* Events. Each holds the bounds as they are when it is emitted. */
#define SEEK_EVENTS                                                                                \
    "check", "core", "improvement", "bound", "round", "price", "dismissal", "answer", "split",     \
        "abstraction", "conflict", "stratum", "loop", "analysis"
extern const char *const seek_event_kinds[];
void seek_emit(struct seek *seek, const char *kind, const struct set *agents, const char *why);
void seek_emit_check(struct seek *seek, const struct answer *answer);
void seek_emit_price(struct seek *seek, const struct set *coalition, int64_t price, bool exact);
void seek_emit_figure(struct seek *seek, const char *kind, const struct set *agents, int64_t figure,
                      const char *why);
void seek_set_scene(const struct run *run, json_t *scene);
void seek_describe(const struct run *run, const struct event *recorded, json_t *fields);

#endif
