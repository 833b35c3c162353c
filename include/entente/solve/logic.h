/* Deciding sentences on models. */
#ifndef ENTENTE_SOLVE_LOGIC_H
#define ENTENTE_SOLVE_LOGIC_H

#include "entente/base/run.h"
#include "entente/game/sentence.h"
#include "entente/game/space.h"

enum { MEMORY_PERFECT = -1 };

struct logic_options {
    const char *engine;
    int memory;         /* how many earlier states a strategy sees */
    bool sees_states;   /* and not the actions between them */
    bool omits_blocks;  /* a play does not say what an opponent could have done instead */
    bool is_for_tactic; /* how a goal is won is kept too */
};

/* The work on one model's sentences, one after another. It keeps the atlas. */
struct inquiry *inquiry_new(struct atlas *atlas, const struct logic_options *options);
void inquiry_free(struct inquiry *self);

/* The sentence must stay until the next is asked. Without one, steps only explore the model. */
void inquiry_ask(struct inquiry *self, const struct sentence *sentence);

/* Asks a goal for a coalition. What was found for its parts is kept if it was the last to be asked.
 */
void inquiry_ask_goal(struct inquiry *self, struct sentence *goal, const struct set *coalition);

/* Works up to the next subformula, and says whether it is done. */
bool inquiry_step(struct inquiry *inquiry);

/* Once it is done. A sentence holds if it does at every start; unless there is a failure, which is
 * a constant that says which fragment was left. */
bool inquiry_holds(const struct inquiry *inquiry);
const char *inquiry_failure(const struct inquiry *self);
const char *inquiry_engine(const struct inquiry *self);

/* The hazard that is the failure, with a play that meets it as its note; or NULL. */
const struct error *inquiry_fault(const struct inquiry *self);

/* Looks for a play that meets a hazard, if the model has any that are new. Fails if there is one,
 * or if the watchdog stops it. */
bool atlas_inspect(struct atlas *atlas, struct error *error);

/* After a goal is lost: a new set of the movers next to the states that are won, which is a core.
 * NULL unless the model takes turns and the goal is to reach something. */
struct set *inquiry_barricade(const struct inquiry *self);

/* Adds `warnings`, and all of them as one `warning`, if there are any. */
void inquiry_report_warnings(const struct inquiry *self, json_t *result);

/* A play in which each action is known to win or to lose. In a step, choosers take their turns in
 * the order of their lineup, and then the outcome is chosen: each of those is one *decision*. */
struct match;

/* For the goal that an inquiry has decided, from its hardest start or else the given one. The
 * inquiry must outlive it. NULL if the goal's automaton is too large. */
struct match *match_of_goal(struct inquiry *inquiry, const uint64_t *start);
void match_free(struct match *self);

/* Does a little of the solving, and says whether it is done. The rest needs it done. */
bool match_prepare(struct match *match);

/* Who decides next: an agent; MATCH_OUTCOME; or MATCH_OVER. */
enum { MATCH_OUTCOME = -1, MATCH_OVER = -2 };
int match_mover(const struct match *self);

/* The mover's actions, or the numbers of the outcomes. */
const int_list *match_choices(const struct match *self);
int match_advice(const struct match *self);

/* Fails if it is not among the choices. */
bool match_decide(struct match *match, int choice);
void match_restart(struct match *self);
const uint64_t *match_start(const struct match *self);
int match_length(const struct match *self);

/* Whether a step is about to begin where one began before, at this step or later. */
bool match_repeats_since(const struct match *match, int step);

/* Adds `start`, `moves`, `state`, `winning`, and while it goes on `mover` and `choices`. */
void match_report(const struct match *self, json_t *result);

/* Write an object of values or actions as `a=1 b=2`, and one of a play's `moves`, on one line. */
void write_values(FILE *out, json_t *values);
void write_move(FILE *out, const json_t *move);

/* The same for a whole state, whose falsehoods it may sum up. */
void write_state(FILE *out, json_t *values);

/* These runs keep the atlas and take over their sentences. */
struct run *reachable_start(struct atlas *atlas, const char *engine);

enum showing { SHOW_NOTHING, SHOW_EVIDENCE, SHOW_COUNTEREXAMPLES };

/* Decides a sentence; or without one, that of the model with this number from 1, or all of them for
 * 0. A single one may be followed by plays that show why. */
struct run *holds_start(struct atlas *atlas, struct sentence *sentence, int number,
                        const struct logic_options *options, enum showing showing);

/* The same for a goal and a coalition, with the verdict as `winning`. */
struct run *goal_start(struct atlas *atlas, struct sentence *goal, const struct set *coalition,
                       const char *engine, bool evidence);

/* There is a goal or NULL for each agent. */
struct run *pure_nash_start(struct atlas *atlas, sentence_list goals);

#endif
