/* The inside of a model checker. */
#ifndef ENTENTE_LOGIC_MODEL_CHECKER_H
#define ENTENTE_LOGIC_MODEL_CHECKER_H

#include "entente/solve/logic.h"
#include "parity_solver.h"

/* In rising order of what they can do. */
enum method {
    BY_FIXPOINTS,
    BY_AUTOMATA,
    BY_PARITY_GAME,
    BY_ONE_GOAL,
    BY_HISTORY_TREE,
    BY_KNOWLEDGE_SETS,
    BY_BOUNDED_MEMORY
};

struct model_checker {
    struct space_cache *spaces;
    struct model *model;
    struct logic_options options;
    struct space *space; /* NULL until it is explored */
    struct fairness fairness;
    region universe, starts; /* those that begin a fair path */
    bool as_mcmas;  /* it is for an ISPL file's own formulas; all or none of its sentences are */
    region stopped; /* states in which some agent has no action */
    region dead;    /* states without a successor, where a play stays for ever */
    region voids;   /* those of them where a coalition loses instead, as its step has no outcome */
    region picked;  /* the starts that the verdict is about */
    int constraints_found;
    LIST(struct unfair_win {
        struct set *coalition;
        region states; /* where it can make every outcome unfair, as MCMAS reads that */
    }) unfair_wins;
    bool is_ready;
    json_t *warnings;

    const struct sentence *asked;
    const struct sentence *sentence; /* in hand: before it is ready, a fairness constraint */
    bool is_for_family;              /* the root's coalition is whoever is hired */
    int clause_count;
    region *values;
    bool *labelled;
    int latest;          /* the clause that the last step labelled, or -1 */
    int vacuity_checked; /* the last clause for which that was done, or -1 */
    enum method method;
    bool holds;
    const char *failure;
    json_t *strategies; /* that show the verdict, if a table of them does */
    struct objective
        *objective; /* of the root, with its parity solver, if they are for a strategy table */
    struct parity_solver *parity;
    struct unfinished { /* a game that was stopped, to go on with */
        int purpose;
        struct objective *objective;
        struct parity_solver *parity;
    } unfinished;
    struct fault_search *fault_search; /* the search for a play that meets a hazard */
    struct error fault;                /* what that has found */

    /* For uniform strategies. */
    struct view_graph *views;      /* NULL until they are needed */
    struct uniform_label *uniform; /* the work on a clause, or NULL */
    int restricted;                /* the last clause whose value they have decided, or -1 */
    bool rests_on_memory, drops_history, trusts_commitments;
    json_t *news; /* an event of the last step, or NULL */

    struct model_checker_race *race; /* with a twin on the other engine, or NULL */
    bool is_racing;                  /* the step in hand is a turn of a race */
};

struct model_checker_race *model_checker_race_new(struct space_cache *spaces,
                                                  struct logic_options options);
void model_checker_race_free(struct model_checker_race *self);

/* For a new question. Returns the twin, which must be asked it too. */
struct model_checker *model_checker_race_reopen(struct model_checker_race *self);

/* The two halves of `model_checker_step`. */
bool model_checker_race_step(struct model_checker *leader);
bool model_checker_step_alone(struct model_checker *self);

#define MODEL_CHECKER_EVENTS "reach", "subformula", "attempt"

/* Tells a run what the last step has found. It sets `states`, which is NULL at first and the
 * caller's to free, to the number that can be reached. */
void model_checker_tell_step(const struct model_checker *checker, struct run *run, json_t **states);

/* Before work that is the same on either engine: the twin need not repeat it. */
void model_checker_leave_race(struct model_checker *checker);

/* Sets a clause's value, or those of the formulas of states in a formula of paths. Returns false
 * after one piece of work, or if it is stopped. Unless it is needed `everywhere`, only the starts
 * are right. */
bool model_checker_label(struct model_checker *checker, int clause, bool everywhere);

enum { ANY_PLAYS = -1, FAIR_PLAYS = -2, UNFAIR_PLAYS = -3 };

/* Like `parity_solver_region`, but a game that is stopped goes on when it is next played for the
 * same purpose, which is a clause or one of the above. If it `remembers`, the model checker keeps
 * its parity solver.
 */
region model_checker_win(struct model_checker *self, int purpose, struct objective *objective,
                         struct parity_player player, bool remembers);
void model_checker_warn(struct model_checker *self, json_t *warning);
const char *model_checker_method(const struct model_checker *self);

/* Does a little to find out which hazard can be met. At the end it sets the failure. */
void model_checker_trace_fault(struct model_checker *self);
void fault_search_free(struct fault_search *self);

/* Whether a side could win by leaving the play no outcome, or no fair one, if it were let. */
bool model_checker_needs_hope(const struct model_checker *self);

/* Whether a clause means the same alone as where some agents are bound. */
bool clause_stands_alone(const struct sentence *sentence, int clause, const struct set *bound);

/* A coalition's formula, or one with a single goal, as a game. That of a FORM_SOME is the game in
 * which no one tries to avoid its paths. */
struct subgame {
    move_order order;
    int path; /* or the formula of states that the quantifiers do not matter to */
    bool has_path;
};

/* Fails if the clause is none of those. The caller frees the move order in any case. */
bool subgame_of(const struct model_checker *checker, int clause, struct subgame *subgame);

/* For a clause whose parts are labelled. The player is ours, and its regions are temporaries. */
struct objective *subgame_objective(const struct model_checker *self, int number,
                                    const struct subgame *subgame);
struct parity_player subgame_player(const struct model_checker *self, int number,
                                    const struct subgame *subgame);

/* Where our side wins a subgame with perfect information. */
region model_checker_play_subgame(struct model_checker *self, int number,
                                  const struct subgame *subgame, bool everywhere);

/* The states that a knowledge operator's agents cannot tell from some of a region, in any space. */
region knowledge_confusable(struct space *space, region universe, const struct clause *clause,
                            region states);
region connective_value(struct space *space, region universe, const struct clause *clause,
                        const region *values);

/* Decides any clause with strategies as variables of diagrams, in the manner of
 * `model_checker_label`.
 */
bool label_with_strategies(struct model_checker *checker, int clause, bool everywhere,
                           region *value);

/* A new list of the facts that hold in the stepper's state. */
struct stepper;
json_t *describe_facts(struct stepper *stepper);

/* A new object of the actions of those agents that have several. */
json_t *describe_actions(const struct model *model, const int *actions);

/* The search for plays that show why a sentence holds or fails. Each is a *leg*, and the next goes
 * on where the last has reached a part of the sentence. */
struct evidence {
    struct model_checker *checker;
    int clause; /* still to be shown at `state`, or -1 */
    uint64_t *state;
    struct model_play *play;
    json_t *legs;
};

struct evidence evidence_new(struct model_checker *checker);
void evidence_free(struct evidence *self);

/* Says whether it is done. */
bool evidence_step(struct evidence *evidence);

/* A new text that says that a clause holds, or that it does not. */
json_t *describe_claim(const struct sentence *sentence, int number, bool holds);

#endif
