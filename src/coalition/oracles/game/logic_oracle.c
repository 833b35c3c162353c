/* A model and a goal as an oracle. A loss gives a core of its own only where barricades are sound.
 */
#include <assert.h>

#include "entente/solve/arena_state.h"
#include "entente/solve/logic.h"

enum { WORK_PER_STEP = 1000 };

struct model_checker {
    struct oracle oracle;
    struct sentence *goal;
    struct inquiry *inquiry;
    bool uses_barricades, wants_core;
};

static void ask(struct oracle *oracle, const struct question *question)
{
    struct model_checker *self = (struct model_checker *)oracle;
    self->wants_core = self->uses_barricades && question->insight != INSIGHT_NONE;
    inquiry_ask_goal(self->inquiry, self->goal, question->coalition);
}

static void work(struct oracle *oracle, struct answer *answer)
{
    struct model_checker *self = (struct model_checker *)oracle;
    const bool done = inquiry_step(self->inquiry);
    oracle->work += WORK_PER_STEP;
    if (inquiry_failure(self->inquiry))
        watchdog_refuse(inquiry_failure(self->inquiry));
    else if (done)
        *answer = (struct answer){inquiry_holds(self->inquiry) ? VERDICT_WINS : VERDICT_LOSES,
                                  inquiry_engine(self->inquiry)};
    struct set *core = answer->verdict == VERDICT_LOSES && self->wants_core
                           ? inquiry_barricade(self->inquiry)
                           : NULL;
    if (core)
        LIST_PUSH(answer->cores, core);
    else if (watchdog_poll())
        *answer = (struct answer){0}; /* the core may have been cut short */
}

static void warn(const struct oracle *oracle, json_t *result)
{
    const struct inquiry *inquiry = ((const struct model_checker *)oracle)->inquiry;
    inquiry_report_warnings(inquiry, result);
    if (inquiry_failure(inquiry))
        result_put_text(result, "failure", inquiry_failure(inquiry));
}

static void free_checker(struct oracle *oracle)
{
    struct model_checker *self = (struct model_checker *)oracle;
    inquiry_free(self->inquiry);
    sentence_free(self->goal);
    free(self);
}

struct oracle *model_checker_new(struct arena *arena, const struct checker_options *options,
                                 struct error *error)
{
    static const struct oracle_ops ops = {ask, work, .free = free_checker, .warn = warn};
    struct sentence *goal = arena_goal(arena, error);
    if (!goal)
        return NULL;
    struct model_checker *self = memory_new(1, sizeof(*self));
    *self = (struct model_checker){
        {&ops, arena->game->agents},
        goal,
        inquiry_new(arena->atlas, &(struct logic_options){options->engine, MEMORY_PERFECT}),
        options->barricades};
    return &self->oracle;
}

struct oracle *model_rival_new(struct arena *arena, bool barricades)
{
    const struct checker_options options = {.engine = "symbolic", .barricades = barricades};
    struct oracle *rival = model_checker_new(arena, &options, NULL);
    assert(rival); /* the arena of moves was made from the same goal */
    return rival;
}
