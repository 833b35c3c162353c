/* A model and a goal as an oracle. A loss gives a core of its own only where barricades are sound.
 */
#include <assert.h>

#include "entente/solve/arena_state.h"
#include "entente/solve/logic.h"

enum { WORK_PER_STEP = 1000 };

struct logic_oracle {
    struct oracle oracle;
    struct sentence *goal;
    struct model_checker *checker;
    bool uses_barricades, wants_core;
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
    const bool done = model_checker_step(self->checker);
    oracle->work += WORK_PER_STEP;
    if (model_checker_failure(self->checker))
        watchdog_refuse(model_checker_failure(self->checker));
    else if (done)
        *answer = (struct answer){.verdict = model_checker_holds(self->checker) ? VERDICT_WINS
                                                                                : VERDICT_LOSES,
                                  .source = model_checker_engine(self->checker)};
    struct set *core = answer->verdict == VERDICT_LOSES && self->wants_core
                           ? model_checker_barricade(self->checker)
                           : NULL;
    if (core)
        LIST_PUSH(answer->cores, core);
    else if (watchdog_poll())
        *answer = (struct answer){0}; /* the core may have been cut short */
}

static void warn(const struct oracle *oracle, json_t *result)
{
    const struct model_checker *checker = ((const struct logic_oracle *)oracle)->checker;
    model_checker_report_warnings(checker, result);
    if (model_checker_failure(checker))
        result_put_text(result, "failure", model_checker_failure(checker));
}

static void free_checker(struct oracle *oracle)
{
    struct logic_oracle *self = (struct logic_oracle *)oracle;
    model_checker_free(self->checker);
    sentence_free(self->goal);
    free(self);
}

struct oracle *logic_oracle_new(struct arena *arena, const struct checker_options *options,
                                struct error *error)
{
    static const struct oracle_ops ops = {
        .ask = ask, .work = work, .free = free_checker, .warn = warn};
    struct sentence *goal = arena_goal(arena, error);
    if (!goal)
        return NULL;
    struct logic_oracle *self = memory_new(1, sizeof(*self));
    *self =
        (struct logic_oracle){.oracle = {.ops = &ops, .agents = arena->game->agents},
                              .goal = goal,
                              .checker = model_checker_new(
                                  arena->spaces, &(struct logic_options){.engine = options->engine,
                                                                         .memory = MEMORY_PERFECT}),
                              .uses_barricades = options->barricades};
    return &self->oracle;
}

struct oracle *model_rival_new(struct arena *arena, bool barricades)
{
    const struct checker_options options = {.engine = "symbolic", .barricades = barricades};
    struct oracle *rival = logic_oracle_new(arena, &options, NULL);
    assert(rival); /* the arena of moves was made from the same goal */
    return rival;
}
