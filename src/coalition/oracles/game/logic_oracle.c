/* A model and a goal as an oracle: a check is the ATL* question `<<C>> goal`. A loss gives a core
 * of its own only where barricades are sound. The winning family is the same question with the
 * agents as variables of the diagrams, which carries Algorithm 5 of the thesis over to simultaneous
 * moves.
 */
#include <assert.h>
#include <limits.h>

#include "entente/base/guard.h"
#include "entente/solve/arena_state.h"
#include "entente/solve/logic.h"

enum {
    WORK_PER_STEP = 1000,
    EFFORT_PER_WORK = 4,
    LEAST_RATION = 1000000,
    TRIAL_EFFORT_PER_SIZE = 2000,
};

struct logic_oracle {
    struct oracle oracle;
    struct space_cache *spaces; /* which the checker keeps */
    struct arena *arena;        /* NULL unless a loss may rest on a bound on memory */
    struct sentence *goal;
    struct model_checker *checker;
    bool uses_barricades, wants_core;
    long check_effort;

    struct family {
        struct model_checker *checker; /* NULL until it is needed; one trial goes on from another */
        bool is_trial, is_welcome;     /* with engine=explicit, a trial is not */
        long effort, most_effort;
    } family;
};

static void ask(struct oracle *oracle, const struct question *question)
{
    struct logic_oracle *self = (struct logic_oracle *)oracle;
    self->wants_core = self->uses_barricades && question->insight != INSIGHT_NONE;
    model_checker_ask_goal(self->checker, self->goal, question->coalition);
}

static void work(struct oracle *oracle, struct answer *answer)
{
    struct logic_oracle *self = (struct logic_oracle *)oracle;
    const long began = watchdog_effort();
    const bool done = model_checker_step(self->checker);
    const long effort = watchdog_effort() - began;
    self->check_effort += effort;
    /* A seeker shares its time between the checks and the family by this count. */
    oracle->work += WORK_PER_STEP + (oracle->ops->ask_family ? effort / EFFORT_PER_WORK : 0);
    if (model_checker_failure(self->checker))
        watchdog_refuse(model_checker_failure(self->checker));
    else if (done)
        *answer = (struct answer){.verdict = model_checker_holds(self->checker) ? VERDICT_WINS
                                                                                : VERDICT_LOSES,
                                  .source = model_checker_engine(self->checker)};
    if (self->arena && model_checker_rests_on_memory(self->checker))
        arena_note_bounded_loss(self->arena);
    struct set *core = answer->verdict == VERDICT_LOSES && self->wants_core
                           ? model_checker_barricade(self->checker)
                           : NULL;
    if (core)
        LIST_PUSH(answer->cores, core);
    else if (watchdog_poll())
        *answer = (struct answer){0}; /* the core may have been cut short */
}

/* An impatient trial may take its own allowance, and half as long as the checks have had. */
static void ask_family(struct oracle *oracle, long size, bool patient)
{
    struct logic_oracle *self = (struct logic_oracle *)oracle;
    self->family.is_trial = size > 0;
    self->family.most_effort =
        size > 0 && !patient ? TRIAL_EFFORT_PER_SIZE * size + self->check_effort / 2 : LONG_MAX;
}

static enum family_state step_family(struct logic_oracle *self, dd *winners)
{
    if (!self->family.checker) {
        self->family.checker = model_checker_new(
            self->spaces, &(struct logic_options){.engine = "symbolic", .memory = MEMORY_PERFECT});
        model_checker_ask_family(self->family.checker, self->goal);
    }
    struct model_checker *checker = self->family.checker;
    if (!model_checker_step(checker))
        return FAMILY_WORKING;
    if (model_checker_failure(checker)) {
        watchdog_refuse(model_checker_failure(checker));
        return FAMILY_WORKING;
    }
    self->oracle.family_order = model_checker_family(checker, winners);
    return self->oracle.family_order ? FAMILY_COMPLETE : FAMILY_WORKING;
}

static enum family_state work_family(struct oracle *oracle, dd *winners)
{
    struct logic_oracle *self = (struct logic_oracle *)oracle;
    struct family *family = &self->family;
    if (!family->is_trial)
        return step_family(self, winners);
    if (!family->is_welcome || family->effort >= family->most_effort)
        return FAMILY_GAVE_UP;
    /* An operation that is cut short is lost, so each ration is as large as all before it. */
    const long began = watchdog_effort();
    watchdog_ration(LEAST_RATION + family->effort);
    const enum family_state state = step_family(self, winners);
    family->effort += watchdog_effort() - began;
    if (watchdog_end_ration() != STOP_MEMORY || state == FAMILY_COMPLETE)
        return state;
    /* The checks may still fit. */
    DISCARD(model_checker_free, family->checker);
    family->is_welcome = false;
    watchdog_pardon();
    return FAMILY_GAVE_UP;
}

static void warn(const struct oracle *oracle, json_t *result)
{
    const struct logic_oracle *self = (const struct logic_oracle *)oracle;
    const struct model_checker *checker = self->family.checker;
    if (!checker || !(oracle->family_order || model_checker_failure(checker)))
        checker = self->checker;
    model_checker_report_warnings(checker, result);
    if (model_checker_failure(checker))
        result_put_text(result, "failure", model_checker_failure(checker));
}

static void free_checker(struct oracle *oracle)
{
    struct logic_oracle *self = (struct logic_oracle *)oracle;
    model_checker_free(self->checker);
    model_checker_free(self->family.checker);
    sentence_free(self->goal);
    arena_release(self->arena);
    free(self);
}

static const struct oracle_ops CHECKS_ONLY = {
    .ask = ask, .work = work, .free = free_checker, .warn = warn};

struct oracle *logic_oracle_new(struct arena *arena, const struct checker_options *options,
                                struct error *error)
{
    static const struct oracle_ops ops = {.ask = ask,
                                          .work = work,
                                          .ask_family = ask_family,
                                          .work_family = work_family,
                                          .free = free_checker,
                                          .warn = warn};
    struct sentence *goal = arena_goal(arena, error);
    if (!goal)
        return NULL;
    /* No fixpoint finds the winners of uniform strategies. */
    const struct logic_options logic = logic_options_for(options->engine, arena->information);
    struct logic_oracle *self = memory_new(1, sizeof(*self));
    *self = (struct logic_oracle){
        .oracle = {.ops = logic.is_uniform ? &CHECKS_ONLY : &ops,
                   .agents = arena->game->agents,
                   .prefers_family = !logic.is_uniform && !arena->game->model->takes_turns},
        .spaces = arena->spaces,
        .arena = logic.is_uniform ? arena_keep(arena) : NULL,
        .goal = goal,
        .checker = model_checker_new(arena->spaces, &logic),
        .uses_barricades = options->barricades,
        .family.is_welcome = !text_equal(options->engine, "explicit")};
    return &self->oracle;
}

struct oracle *model_rival_new(struct arena *arena, bool barricades)
{
    const struct checker_options options = {.engine = "symbolic", .barricades = barricades};
    struct oracle *rival = logic_oracle_new(arena, &options, NULL);
    assert(rival);             /* the arena of moves was made from the same goal */
    rival->ops = &CHECKS_ONLY; /* in a race, the family is that of the arena of moves */
    return rival;
}
