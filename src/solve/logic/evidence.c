/* Witnesses and counterexamples. From a start, it goes down the sentence to a part that decides it,
 * shows that by a play or by a state that an agent cannot rule out, and goes on from there. */
#include "entente/game/stepper.h"
#include "model_play.h"

enum { MOST_STEPS = 2000, MOST_LEGS = 20 };

struct evidence evidence_new(struct model_checker *checker)
{
    struct space *space = checker->space;
    const int mark = space_mark(space);
    const region failing =
        region_minus(space, checker->picked, checker->values[checker->sentence->root]);
    const struct evidence evidence = {
        .checker = checker,
        .clause = checker->picked ? checker->sentence->root : -1,
        .state = checker->picked ? region_pick(space, failing ? failing : checker->picked) : NULL,
        .legs = json_array()};
    space_release(space, mark);
    return evidence;
}

void evidence_free(struct evidence *self)
{
    model_play_free(self->play);
    free(self->state);
    json_decref(self->legs);
}

static bool holds_here(const struct evidence *self, int clause)
{
    return region_has(self->checker->space, self->checker->values[clause], self->state);
}

/* A part that a play or a state can show, and that decides the clause here; or -1. */
static int find_showable(const struct evidence *self, int number)
{
    const struct model_checker *checker = self->checker;
    const struct clause *clause = sentence_at(checker->sentence, number);
    if (clause->form == FORM_ATOM || clause->is_path || !checker->labelled[number])
        return -1;
    if (clause->form <= FORM_IFF) {
        int found = -1;
        for (int i = 0; i < 2 && found < 0 && (i ? clause->right : clause->left) >= 0; i++) {
            const int operand = i ? clause->right : clause->left;
            if (clause->form == FORM_NOT || clause->form == FORM_IFF ||
                holds_here(self, operand) == holds_here(self, number))
                found = find_showable(self, operand);
        }
        return found;
    }
    /* These plays are those of perfect information and recall. */
    const bool is_bounded = checker->options.memory != MEMORY_PERFECT &&
                            (!checker->options.is_uniform || checker->method >= BY_HISTORY_TREE);
    if (clause->has_strategies && (is_bounded || checker->restricted >= 0))
        return -1;
    if (clause->form >= FORM_EVERYBODY_KNOWS)
        return holds_here(self, number) ? -1 : number;
    struct subgame subgame;
    const bool is_game = subgame_of(checker, number, &subgame) && subgame.has_path;
    move_order_free(&subgame.order);
    return is_game && (clause->form != FORM_SOME || holds_here(self, number)) ? number : -1;
}

static json_t *add_leg(const struct evidence *self)
{
    json_t *leg = json_pack(
        "{so}", "claim",
        describe_claim(self->checker->sentence, self->clause, holds_here(self, self->clause)));
    json_array_append_new(self->legs, leg);
    return leg;
}

static void move_to(struct evidence *self, const uint64_t *state, int clause)
{
    uint64_t *copy = memory_copy(state, self->checker->model->game.state_words, sizeof(*state));
    free(self->state);
    self->state = copy;
    self->clause = json_array_size(self->legs) < MOST_LEGS ? clause : -1;
}

/* A state that cannot be ruled out, and where the operand fails. */
static void show_ignorance(struct evidence *self)
{
    struct model_checker *checker = self->checker;
    struct space *space = checker->space;
    const struct clause *clause = sentence_at(checker->sentence, self->clause);
    region others = checker->universe;
    if (clause->form != FORM_OUGHT)
        others = knowledge_confusable(space, others, clause,
                                      space_adopt(space, space->ops->single(space, self->state)));
    else
        SET_EACH(agent, clause->agents)
            others = region_and(space, others,
                                region_where(space, checker->model->agents.items[agent].green));
    others = region_minus(space, others, checker->values[clause->left]);
    if (watchdog_poll())
        return;
    uint64_t *other = region_pick(space, others);
    struct stepper *stepper = stepper_new(checker->model);
    json_t *leg = add_leg(self);
    stepper_visit(stepper, other);
    result_put(leg, "start", model_describe_state(checker->model, other, NULL));
    result_put(leg, "differences", model_describe_state(checker->model, other, self->state));
    result_put(leg, "start_facts", describe_facts(stepper));
    result_put(leg, "moves", json_array());
    result_put_text(leg, "state", clause->form == FORM_OUGHT ? "green" : "possible");
    move_to(self, other, clause->left);
    stepper_free(stepper);
    free(other);
}

/* The formula of states that a single temporal operator has come to, or -1. */
static int operand_reached(const struct evidence *self)
{
    const struct sentence *sentence = self->checker->sentence;
    struct subgame subgame;
    subgame_of(self->checker, self->clause, &subgame);
    move_order_free(&subgame.order);
    const struct clause *path = sentence_at(sentence, subgame.path);
    while (path->form == FORM_NOT && path->is_path)
        path = sentence_at(sentence, path->left);
    if (path->form < FORM_NEXT || path->form > FORM_RELEASE || !model_play_is_decided(self->play))
        return -1;
    return path->form == FORM_NEXT ? path->left : path->right;
}

static void play_on(struct evidence *self)
{
    struct model_play *play = self->play;
    if (model_play_mover(play) != PLAY_OVER && !model_play_repeats_since(play, 0) &&
        model_play_length(play) < MOST_STEPS) {
        const int advice = model_play_advice(play);
        if (!watchdog_poll())
            model_play_decide(play, advice);
        return;
    }
    json_t *leg = add_leg(self);
    model_play_report(play, leg);
    static const char *const needless[] = {"mover", "chosen", "choices", "winning"};
    for (int i = 0; i < COUNT_OF(needless); i++)
        json_object_del(leg, needless[i]);
    const struct clause *clause = sentence_at(self->checker->sentence, self->clause);
    if (model_play_is_decided(play) && (clause->form == FORM_SOME || clause->is_dual))
        result_put_text(leg, "state", "reached");
    move_to(self, model_play_state(play), operand_reached(self));
    model_play_free(play);
    self->play = NULL;
}

static void begin_leg(struct evidence *self)
{
    self->clause = find_showable(self, self->clause);
    if (self->clause < 0)
        return;
    if (sentence_at(self->checker->sentence, self->clause)->form >= FORM_EVERYBODY_KNOWS) {
        show_ignorance(self);
        return;
    }
    self->play = model_play_new(self->checker, self->clause, self->state);
    if (!self->play && !watchdog_poll())
        self->clause = -1; /* its automaton is too large */
}

bool evidence_step(struct evidence *self)
{
    const int mark = space_mark(self->checker->space);
    if (!self->play && self->clause >= 0)
        begin_leg(self);
    else if (self->play && model_play_prepare(self->play))
        play_on(self);
    space_release(self->checker->space, mark);
    return self->clause < 0;
}
