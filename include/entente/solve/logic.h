/* Deciding sentences on models. */
#ifndef ENTENTE_SOLVE_LOGIC_H
#define ENTENTE_SOLVE_LOGIC_H

#include "entente/base/run.h"
#include "entente/game/sentence.h"
#include "entente/game/space.h"
#include "entente/solve/information.h"

enum { MEMORY_PERFECT = -1 };

struct logic_options {
    const char *engine;
    int memory;        /* how many earlier states a strategy sees */
    bool sees_states;  /* and not the actions between them */
    bool omits_blocks; /* a play does not say what an opponent could have done instead */
    bool is_for_table; /* how a goal is won is kept too */

    /* A coalition needs one joint strategy for all starts, which keeps to the memory; and if it
     * `is_observed`, to what each member observes. */
    bool is_uniform, is_observed;
    bool shows_strategies; /* such strategies are evidence */
    bool is_for_play;      /* they are refused, since they cannot mark moves */
};

struct logic_options logic_options_for(const char *engine, struct information information);

/* The work on one model's sentences, one after another. It keeps the space cache. */
struct model_checker *model_checker_new(struct space_cache *spaces,
                                        const struct logic_options *options);
void model_checker_free(struct model_checker *self);

/* The sentence must stay until the next is asked. Without one, steps only explore the model. */
void model_checker_ask(struct model_checker *self, const struct sentence *sentence);

/* Asks a goal for a coalition. What was found for its parts is kept if it was the last to be asked.
 */
void model_checker_ask_goal(struct model_checker *self, struct sentence *goal,
                            const struct set *coalition);

/* Asks a goal for all coalitions at once, of a new model checker with the symbolic engine. */
void model_checker_ask_family(struct model_checker *self, const struct sentence *goal);

/* Once that is done: stores the winners, in which variable v stands for agent order[v], and returns
 * that order, which lasts as long as the model checker. NULL if the watchdog cut in. */
const int *model_checker_family(const struct model_checker *self, dd *winners);

/* Works up to the next subformula, and says whether it is done. */
bool model_checker_step(struct model_checker *checker);

/* Once it is done. A sentence holds if it does at every start; unless there is a failure, which is
 * a constant that says which fragment was left. */
bool model_checker_holds(const struct model_checker *checker);
const char *model_checker_failure(const struct model_checker *self);
const char *model_checker_engine(const struct model_checker *self);

/* Once it is done: its space, and the controllable predecessor there, as a temporary. That keeps to
 * the rules of dead ends and overflow, and knows nothing of fairness. */
struct space *model_checker_space(const struct model_checker *self);
region model_checker_can_force(const struct model_checker *self, const move_order *order,
                               region target);

/* The hazard that is the failure, with a play that meets it as its note; or NULL. */
const struct error *model_checker_fault(const struct model_checker *self);

/* Looks for a play that meets a hazard, if the model has any that are new. Fails if there is one,
 * or if the watchdog stops it. */
bool space_cache_inspect(struct space_cache *spaces, struct error *error);

/* Fails if a model commits an agent to a strategy that reads what it cannot see, or if the watchdog
 * stops it. */
bool space_cache_is_followable(struct space_cache *spaces, struct error *error);

/* Whether some coalition has been found to lose that more memory might let win. */
bool model_checker_rests_on_memory(const struct model_checker *self);

/* If strategies are uniform, adds whether the verdict is `final`, and `seeing_all`: that it was
 * found with perfect information. `without_history` says that a nested coalition has lost. */
void model_checker_report_memory(const struct model_checker *self, json_t *result);

/* After a goal is lost: a new set of the movers next to the states that are won, which is a core.
 * NULL unless the model takes turns and the goal is to reach something. */
struct set *model_checker_barricade(const struct model_checker *self);

/* Adds `warnings`, and all of them as one `warning`, if there are any. */
void model_checker_report_warnings(const struct model_checker *self, json_t *result);

/* Write an object of values or actions as `a=1 b=2`, and one of a play's `moves`, on one line. */
void write_values(FILE *out, json_t *values);
void write_move(FILE *out, const json_t *move);

/* The same for a whole state, whose falsehoods it may sum up. */
void write_state(FILE *out, json_t *values);

/* These runs keep the space cache and take over their sentences. */
struct run *reachable_start(struct space_cache *spaces, const char *engine);

enum showing { SHOW_NOTHING, SHOW_EVIDENCE, SHOW_COUNTEREXAMPLES };

/* Decides a sentence; or without one, that of the model with this number from 1, or all of them for
 * 0. A single one may be followed by plays that show why. */
struct run *holds_start(struct space_cache *spaces, struct sentence *sentence, int number,
                        const struct logic_options *options, enum showing showing);

/* The same for a goal and a coalition, with the verdict as `winning`. */
struct run *goal_start(struct space_cache *spaces, struct sentence *goal,
                       const struct set *coalition, const struct logic_options *options,
                       bool evidence);

/* There is a goal or NULL for each agent. */
struct run *pure_nash_start(struct space_cache *spaces, sentence_list goals);

#endif
