/* Which hazard a model can meet, and how. The engines only notice that one can, since it loses a
 * successor. A fork in which it makes a fact true instead gives a shortest play. */
#include <string.h>

#include "model_play.h"

enum { STEPS_SHOWN = 20 };

struct fault_search {
    struct sentence *sentence;
    struct model_checker *checker;
    struct model_play *play;
};

static struct fault_search *fault_search_new(const struct model_checker *checker)
{
    struct model *fork = model_exposing_hazards(checker->model);
    char *text = text_format("E F \"%s\"", names_at(&fork->fact_names, fork->facts.count - 1));
    struct space_cache *spaces = space_cache_new(fork);
    struct fault_search *self = memory_new(1, sizeof(*self));
    self->sentence = sentence_read(fork, &(struct place){.text = text}, 0, (int)strlen(text), NULL);
    self->checker =
        model_checker_new(spaces, &(struct logic_options){.engine = model_checker_engine(checker),
                                                          .memory = MEMORY_PERFECT});
    model_checker_ask(self->checker, self->sentence);
    space_cache_release(spaces);
    game_release(&fork->game);
    free(text);
    return self;
}

void fault_search_free(struct fault_search *self)
{
    if (!self)
        return;
    model_play_free(self->play);
    model_checker_free(self->checker);
    sentence_free(self->sentence);
    free(self);
}

static void begin_play(struct fault_search *self)
{
    struct space *space = self->checker->space;
    const int mark = space_mark(space);
    const region doomed =
        region_and(space, space->starts, self->checker->values[self->sentence->root]);
    uint64_t *start = doomed && !watchdog_poll() ? region_pick(space, doomed) : NULL;
    self->play = start ? model_play_new(self->checker, self->sentence->root, start) : NULL;
    space_release(space, mark);
    free(start);
}

static void write_described(FILE *out, json_t *values, const char *if_none)
{
    write_values(out, values);
    fputs(json_object_size(values) ? "" : if_none, out);
    json_decref(values);
}

/* The states are the fork's, but begin as the model's do. */
static char *describe_play(const struct model *model, const struct turn *turns, int length,
                           bool acts)
{
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    fputs(length || acts ? "This play gets there:\n   from " : "That is at the start: ", out);
    json_t *start = model_describe_state(model, turns[0].state, NULL);
    write_state(out, start);
    json_decref(start);
    if (length > STEPS_SHOWN)
        fprintf(out, "\n     (%d more steps)", length - STEPS_SHOWN);
    for (int i = length > STEPS_SHOWN ? length - STEPS_SHOWN : 0; i < length + acts; i++) {
        fprintf(out, "\n%4d ", i + 1);
        write_described(out, describe_actions(model, turns[i].actions), "a step");
        fputs(i < length ? ": " : "", out);
        if (i < length)
            write_described(out, model_describe_state(model, turns[i + 1].state, turns[i].state),
                            "no change");
    }
    fputc('\n', out);
    return text_end(&builder);
}

static void explain(struct model_checker *self, const struct model_play *play)
{
    struct model *model = self->model;
    const struct turn *last = model_play_now(play) - 1;
    struct stepper *stepper = stepper_new(model);
    stepper_visit(stepper, last->state);
    /* One of the state alone comes first, since it may be the cause of the others. */
    for (int i = 0; !self->fault.message && i < 2 * model->hazards.count; i++) {
        const struct hazard *hazard = &model->hazards.items[i % model->hazards.count];
        const bool acts = pool_at(&model->pool, hazard->condition)->acts;
        if (acts != (i >= model->hazards.count) ||
            !stepper_value(stepper, pool_given(&model->pool, last->actions, hazard->condition)))
            continue;
        hazard_explain(hazard,
                       stepper_value(stepper, pool_given(&model->pool, last->actions,
                                                         hazard->shown < 0 ? 0 : hazard->shown)),
                       &self->fault);
        self->fault.note =
            describe_play(model, play->turns.items, model_play_length(play) - 1, acts);
    }
    self->failure = "a play breaks the game's own rules; `reload` shows it";
    stepper_free(stepper);
}

void model_checker_trace_fault(struct model_checker *self)
{
    struct fault_search *fault_search =
        self->fault_search ? self->fault_search : (self->fault_search = fault_search_new(self));
    struct model_play *play = fault_search->play;
    if (!play) {
        if (model_checker_step(fault_search->checker))
            begin_play(fault_search);
    } else if (model_play_mover(play) == PLAY_OVER) {
        explain(self, play);
    } else if (model_play_prepare(play)) {
        const int advice = model_play_advice(play);
        if (!watchdog_poll())
            model_play_decide(play, advice);
    }
}

bool space_cache_inspect(struct space_cache *spaces, struct error *error)
{
    const struct model *model = space_cache_model(spaces);
    if (model->hazards.count == (model->parent ? model->parent->hazards.count : 0))
        return true;
    struct model_checker *checker = model_checker_new(
        spaces, &(struct logic_options){.engine = "auto", .memory = MEMORY_PERFECT});
    while (!watchdog_poll() && !checker->failure &&
           (!checker->space || checker->space->lost_line == HAZARD_LINE))
        model_checker_step(checker);
    const bool is_sound = checker->space && checker->space->lost_line != HAZARD_LINE;
    if (checker->fault.message)
        error_assign(error, &checker->fault);
    else if (!is_sound)
        error_set(
            error,
            "%s, while making sure that no play has a value out of range or effects that conflict",
            watchdog_reason());
    model_checker_free(checker);
    return is_sound;
}
