/* Asks what a report needs and nobody has asked yet. Each question has a share of the time that is
 * left, so a hard one leaves some for the others, and is reported with the bounds that it reached.
 */
#include <math.h>

#include "../session/chance_object.h"
#include "../session/drawings.h"
#include "../session/hiring.h"
#include "../session/models.h"
#include "../session/worlds.h"
#include "account.h"
#include "entente/base/guard.h"
#include "entente/base/pulse.h"
#include "entente/game/model.h"
#include "graphviz.h"

static const double LEAST_SECONDS = 0.01, DRAWING_SECONDS = 5, LATE_DRAWING_SECONDS = 0.5;

struct inquiry {
    struct session *session;
    struct object *subject;
    struct account *account;
    json_t *options;
    double end; /* by the watchdog's clock */
    struct problem *problems[SEARCH_COUNT];

    /* Of the question in hand. */
    const struct query *query;
    struct run *run;
    json_t *result;
    struct error error;
};

struct query {
    const char *what; /* as a report names it */
    enum topic topic;
    double share;
    struct run *(*begin)(struct inquiry *self);
};

static const enum aim AIMS[SEARCH_COUNT] = {
    [TOPIC_WINNER] = AIM_WINNING, [TOPIC_BLOCK] = AIM_BLOCK, [TOPIC_MOVES] = AIM_MOVES};

/* It is kept, since a dual problem has knowledge of its own. */
static struct problem *problem_of(struct inquiry *self)
{
    const enum topic topic = self->query->topic;
    if (!self->problems[topic])
        self->problems[topic] =
            object_problem_for(self->subject, AIMS[topic], self->options, &self->error);
    return self->problems[topic];
}

static const json_t *members_of(const struct inquiry *self, enum topic topic)
{
    return json_object_get(findings_get(self->subject, topic), "coalition");
}

static struct run *start_search(struct inquiry *self, int top, bool without)
{
    const struct seek_options options = {
        .method = "auto",
        .seed = (uint64_t)result_get_number(self->session->settings, "seed"),
        .top = top,
        .without = without};
    const struct problem *problem = problem_of(self);
    return problem ? problem_seek(problem, options, default_checking, &self->error) : NULL;
}

static struct run *begin_search(struct inquiry *self)
{
    return start_search(self, 0, false);
}

static struct run *begin_alternatives(struct inquiry *self)
{
    const enum topic topic = self->query->topic;
    return start_search(self, ALTERNATIVES,
                        topic == TOPIC_WINNER &&
                            json_array_size(members_of(self, topic)) <= MOST_ROWS);
}

static struct run *start_on_answer(struct inquiry *self, bool is_play)
{
    const struct problem *problem = problem_of(self);
    if (!problem)
        return NULL;
    struct set *members = result_to_set(problem->agents, members_of(self, self->query->topic));
    if (!members) {
        error_set(&self->error, "its members are not all known by name");
        return NULL;
    }
    struct run *run =
        is_play ? problem->ops->explain(problem, members, &self->error)
                : necessity_start(problem, members, &default_checking, true, &self->error);
    free(members);
    return run;
}

static struct run *begin_play(struct inquiry *self)
{
    return start_on_answer(self, true);
}

static struct run *begin_needs(struct inquiry *self)
{
    return start_on_answer(self, false);
}

static struct run *begin_formulas(struct inquiry *self)
{
    struct arena *arena = ((struct game_object *)self->subject)->arena;
    const struct logic_options options = logic_options_for("auto", arena_information(arena));
    struct space_cache *spaces = arena_spaces(arena, &self->error);
    return spaces ? holds_start(spaces, NULL, 0, &options, SHOW_NOTHING) : NULL;
}

static void arm(const struct inquiry *self, double seconds)
{
    watchdog_arm(seconds, result_get_number(self->session->settings, "max-memory"));
}

static void add_gap(struct account *account, const char *what, const char *why, enum stop stop)
{
    LIST_PUSH(account->gaps,
              (struct gap){.what = what, .why = text_copy(why), .is_limit = stop != STOP_NONE});
    account->has_run_out |= stop == STOP_TIME;
}

static void answer(void *context)
{
    struct inquiry *self = context;
    self->run = self->query->begin(self);
    if (!self->run)
        return;
    const enum stop stop = run_advance(self->run, 0, NULL);
    json_t *result = json_pack("{ss}", "status", stop ? "limit" : "done");
    run_report(self->run, result);
    if (result_has(result, "fault"))
        result_to_error(json_object_get(result, "fault"), &self->error);
    else if (result_has(result, "failure"))
        error_set(&self->error, "%s", result_get_text(result, "failure"));
    if (self->error.message)
        json_decref(result);
    else
        self->result = result;
}

/* Returns a new result, as far as it has got, or NULL. What is missing is noted as a gap. */
static json_t *ask(struct inquiry *self, struct query query)
{
    self->query = &query;
    self->result = NULL;
    arm(self, fmax(LEAST_SECONDS, query.share * (self->end - watchdog_clock())));
    const bool is_whole = guard_limit(answer, self);
    const enum stop stop = watchdog_noticed();
    if (!text_equal(result_get_text(self->result, "status"), "done"))
        add_gap(self->account, query.what,
                stop || !self->error.message ? watchdog_reason() : self->error.message, stop);
    DISCARD(run_free, self->run);
    if (!is_whole || stop == STOP_MEMORY || stop == STOP_SIZE)
        session_shed(self->session);
    error_clear(&self->error);
    arm(self, 0);
    self->query = NULL;
    return self->result;
}

static void search(struct inquiry *self, struct query query)
{
    json_t *result = ask(self, query);
    if (result)
        findings_note(self->subject, query.topic, self->options, result);
    json_decref(result);
}

static bool is_settled(const struct inquiry *self, enum topic topic)
{
    const json_t *found = findings_get(self->subject, topic);
    return found && finding_is_proven(found);
}

static bool lacks_alternatives(const struct inquiry *self, enum topic topic)
{
    const json_t *found = findings_get(self->subject, topic);
    const size_t members = json_array_size(members_of(self, topic));
    if (!is_settled(self, topic) || members == 0)
        return false;
    if (topic == TOPIC_WINNER && members <= MOST_ROWS &&
        json_object_size(json_object_get(found, "without")) < members)
        return true;
    return json_array_size(json_object_get(found, "ranking")) < ALTERNATIVES &&
           !result_get_flag(found, "exhausted");
}

/* The alternatives come before the reasons, since they may put an equal answer first. */
static void ask_about_coalitions(struct inquiry *self)
{
    static const char *const needs[SEARCH_COUNT] = {
        [TOPIC_WINNER] = "Why each member is needed",
        [TOPIC_BLOCK] = "Why each part of the block is needed",
        [TOPIC_MOVES] = "Why each move must be forbidden"};
    if (!is_settled(self, TOPIC_WINNER))
        search(self, (struct query){.what = "The cheapest winning set",
                                    .topic = TOPIC_WINNER,
                                    .share = 0.4,
                                    .begin = begin_search});
    /* Then the problem itself is refused, as for want of a goal. */
    if (self->account->gaps.count > 0 && !self->account->gaps.items[0].is_limit)
        return;
    if (!is_settled(self, TOPIC_BLOCK))
        search(self, (struct query){.what = "The cheapest block",
                                    .topic = TOPIC_BLOCK,
                                    .share = 0.45,
                                    .begin = begin_search});
    if (lacks_alternatives(self, TOPIC_WINNER))
        search(self, (struct query){.what = "The other winning sets",
                                    .topic = TOPIC_WINNER,
                                    .share = 0.25,
                                    .begin = begin_alternatives});
    if (lacks_alternatives(self, TOPIC_BLOCK))
        search(self, (struct query){.what = "The other blocks",
                                    .topic = TOPIC_BLOCK,
                                    .share = 0.2,
                                    .begin = begin_alternatives});
    if (json_is_array(members_of(self, TOPIC_WINNER)) && self->subject->kind != &world_kind)
        self->account->play = ask(self, (struct query){.what = "How the answer wins",
                                                       .topic = TOPIC_WINNER,
                                                       .share = 0.3,
                                                       .begin = begin_play});
    for (int topic = 0; topic < SEARCH_COUNT; topic++)
        if (json_array_size(members_of(self, topic)) > 0)
            self->account->needs[topic] =
                ask(self,
                    (struct query){
                        .what = needs[topic], .topic = topic, .share = 0.4, .begin = begin_needs});
}

static void ask_about_formulas(struct inquiry *self)
{
    if (self->subject->kind != &game_kind || findings_get(self->subject, TOPIC_WINNER))
        return;
    const struct model *model = ((struct game_object *)self->subject)->base->model;
    if (model && model->sentences.count > 0)
        self->account->formulas = ask(self, (struct query){.what = "The formulas of the file",
                                                           .topic = TOPIC_NONE,
                                                           .share = 1,
                                                           .begin = begin_formulas});
}

static void draw(void *context)
{
    struct inquiry *self = context;
    struct account *account = self->account;
    struct marks marks = object_marks(self->subject, account->play);
    if (object_draw_for_page(&account->drawing, self->subject, &marks, &self->error))
        account->picture = graphviz_lay_out(&account->drawing, &self->error);
    marks_clear(&marks);
}

/* Even when the user's time is up, a drawing has a moment. */
static void add_picture(struct inquiry *self, double spent)
{
    const double timeout = result_get_number(self->session->settings, "timeout");
    const double left = timeout > 0 ? fmax(timeout - spent, LATE_DRAWING_SECONDS) : INFINITY;
    arm(self, fmin(left, DRAWING_SECONDS));
    if (!guard_limit(draw, self))
        session_shed(self->session);
    if (!self->account->picture)
        add_gap(self->account, "The drawing",
                self->error.message ? self->error.message : watchdog_reason(), STOP_NONE);
    error_clear(&self->error);
    arm(self, 0);
}

struct account *account_gather(struct session *session, struct object *subject, json_t *deadline,
                               double seconds)
{
    struct account *account = memory_new(1, sizeof(*account));
    *account =
        (struct account){.subject = subject,
                         .words = wording_of(subject),
                         .hiring = object_hiring(subject),
                         .description = json_object(),
                         .deadline = json_incref(deadline ? deadline : findings_deadline(subject))};
    subject->kind->describe(subject, account->description);
    if (deadline && !json_equal(deadline, findings_deadline(subject)))
        DISCARD(findings_free, subject->findings);
    struct inquiry self = {.session = session,
                           .subject = subject,
                           .account = account,
                           .options = json_pack("{sO*}", "deadline", account->deadline),
                           .end = watchdog_clock() + seconds};
    ask_about_coalitions(&self);
    ask_about_formulas(&self);
    for (int topic = 0; topic < SEARCH_COUNT; topic++)
        problem_free(self.problems[topic]);
    if (subject->kind == &game_kind || subject->kind == &circuit_kind ||
        subject->kind == &chance_kind)
        add_picture(&self, watchdog_clock() - (self.end - seconds));
    for (int topic = 0; topic < TOPIC_COUNT; topic++)
        account->found[topic] = findings_get(subject, topic);
    json_decref(self.options);
    return account;
}

void account_free(struct account *account)
{
    json_decref(account->description);
    json_decref(account->deadline);
    json_decref(account->play);
    json_decref(account->formulas);
    for (int topic = 0; topic < SEARCH_COUNT; topic++)
        json_decref(account->needs[topic]);
    for (int i = 0; i < account->gaps.count; i++)
        free(account->gaps.items[i].why);
    free(account->gaps.items);
    drawing_clear(&account->drawing);
    free(account->picture);
    free(account);
}
