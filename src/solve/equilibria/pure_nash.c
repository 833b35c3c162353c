/* Pure Nash equilibria for goals in LTL, by punishment.
 *
 * A play is that of an equilibrium if each loser, by any deviation from it, would come to where the
 * others together can keep it from its goal. So for each set of winners, from the largest down,
 * this looks for a lasso of such safe moves in the product of the game with all the goals'
 * automata. */

#include "../logic/model_checker.h"
#include "product.h"

enum { MOST_GOALS = 16 };

struct search {
    struct run run;
    struct model_checker *checker;
    sentence_list goals;
    struct product product;
    int next_agent;
    int loser_count; /* in the sets of winners that are being tried */
    unsigned winners;
    long explorations; /* steps on the product */
    json_t *states;    /* how many can be reached, once that is told */
    json_t *answer;
    const char *failure;
};

static const char *const EVENT_KINDS[] = {MODEL_CHECKER_EVENTS, "punishment", "product", "check",
                                          NULL};

struct attempt {
    unsigned winners;
    bool found;
};

static void tell_punishment(struct search *self)
{
    const struct player *player = self->product.players.items[self->product.players.count - 1];
    const char *agent = names_at(&self->checker->model->agent_names, player->agent);
    json_t *count = region_count(self->checker->space, player->punishment->won[0]);
    run_say(&self->run, "punishment",
            json_pack("{soso}", "agent", result_text(agent), "states", count),
            "from %s of %s states, the others together can keep %s from its goal",
            json_string_value(count), json_string_value(self->states), agent);
}

/* Sets up one agent's goal, and its punishment. */
static void add_goal(struct search *self)
{
    struct model_checker *checker = self->checker;
    struct sentence *goal = self->goals.items[self->next_agent];
    if (goal && checker->asked != goal)
        model_checker_ask(checker, goal);
    if (!goal) {
        self->next_agent++;
        return;
    }
    if (!model_checker_label(checker, sentence_at(goal, goal->root)->left, true)) {
        self->failure = checker->failure;
        return;
    }
    const struct subgame subgame = {.path = sentence_at(goal, goal->root)->left};
    if (!product_add_player(&self->product, self->next_agent,
                            objective_negate(subgame_objective(checker, goal->root, &subgame)),
                            checker->dead))
        return;
    self->next_agent++;
    tell_punishment(self);
}

static void explore(struct search *self)
{
    const struct product *product = &self->product;
    self->failure = product_explore(&self->product);
    if (self->failure || watchdog_poll())
        return;
    const int nodes = product->graph->movers.count;
    if (!product->is_complete) {
        if (run_is_milestone(++self->explorations))
            run_say(&self->run, "product", json_pack("{si}", "positions", nodes),
                    "the product with the goals' automata has %d positions so far", nodes);
        return;
    }
    int tempting = 0;
    for (int move = 0; move < product->tempted.count; move++)
        tempting += product->tempted.items[move] != 0;
    run_say(&self->run, "product",
            json_pack("{sisisi}", "positions", nodes, "moves", product->tempted.count, "tempting",
                      tempting),
            "the product with the goals' automata has %d position%s; from %d of its %d move%s, "
            "someone could deviate unpunished",
            nodes, text_plural(nodes), tempting, product->tempted.count,
            text_plural(product->tempted.count));
}

static bool is_obstructed(struct search *self)
{
    const struct model_checker *checker = self->checker;
    json_t *starts = region_count(checker->space, checker->space->starts);
    int goals = 0;
    for (int agent = 0; agent < self->goals.count; agent++)
        goals += self->goals.items[agent] != NULL;
    if (!text_equal(json_string_value(starts), "1"))
        self->failure = "pure-nash needs a game with exactly one start";
    else if (checker->fairness.count > 0)
        self->failure = "pure-nash needs a game without fairness constraints";
    else if (goals > MOST_GOALS)
        self->failure = "pure-nash takes the goals of at most 16 agents";
    json_decref(starts);
    return self->failure != NULL;
}

static json_t *names_of(const struct search *self, unsigned players)
{
    json_t *names = json_array();
    for (int i = 0; i < self->product.players.count; i++)
        if (players >> i & 1)
            json_array_append_new(names,
                                  result_text(names_at(&self->checker->model->agent_names,
                                                       self->product.players.items[i]->agent)));
    return names;
}

static bool try_next(struct search *self)
{
    const unsigned end = 1U << self->product.players.count;
    while (self->winners < end &&
           self->product.players.count - __builtin_popcount(self->winners) != self->loser_count)
        self->winners++;
    if (self->winners == end) {
        self->winners = 0;
        return ++self->loser_count > self->product.players.count;
    }
    self->answer = product_find_lasso(&self->product, self->winners);
    struct attempt *attempt = run_emit(&self->run, "check", sizeof(*attempt));
    if (attempt)
        *attempt = (struct attempt){self->winners, self->answer != NULL};
    if (self->answer) {
        result_put(self->answer, "winners", names_of(self, self->winners));
        result_put(self->answer, "losers", names_of(self, ~self->winners));
    }
    self->winners++;
    return self->answer != NULL;
}

static bool step(struct run *run)
{
    struct search *self = (struct search *)run;
    struct model_checker *checker = self->checker;
    if (!checker->is_ready) {
        model_checker_step(checker);
        model_checker_tell_step(checker, run, &self->states);
        self->failure = checker->failure;
        return self->failure || (checker->is_ready && is_obstructed(self));
    }
    const int mark = space_mark(checker->space);
    bool done = false;
    self->product.space = checker->space;
    if (self->next_agent < self->goals.count)
        add_goal(self);
    else if (!self->product.is_complete)
        explore(self);
    else
        done = try_next(self);
    space_release(checker->space, mark);
    return done || self->failure;
}

static void report(const struct run *run, json_t *result)
{
    const struct search *self = (const struct search *)run;
    result_put(result, "found",
               run->finished && !self->failure ? json_boolean(self->answer) : json_null());
    json_object_update(result, self->answer);
    if (self->failure)
        result_put_text(result, "failure", self->failure);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    const struct attempt *attempt = (const struct attempt *)event->payload;
    struct text_builder builder;
    FILE *out = text_begin(&builder);
    result_put(fields, "winners", names_of((const struct search *)run, attempt->winners));
    result_put_flag(fields, "found", attempt->found);
    fprintf(out, "%s equilibrium has the winners ", attempt->found ? "an" : "no");
    result_write_value(out, json_object_get(fields, "winners"));
    char *text = text_end(&builder);
    result_put_text(fields, "text", text);
    free(text);
}

static void free_run(struct run *run)
{
    struct search *self = (struct search *)run;
    product_free(&self->product);
    model_checker_free(self->checker);
    for (int agent = 0; agent < self->goals.count; agent++)
        sentence_free(self->goals.items[agent]);
    free(self->goals.items);
    json_decref(self->states);
    json_decref(self->answer);
    free(self);
}

struct run *pure_nash_start(struct space_cache *spaces, sentence_list goals)
{
    static const struct run_type type = {.event_kinds = EVENT_KINDS,
                                         .step = step,
                                         .report = report,
                                         .describe = describe,
                                         .free = free_run};
    struct search *self = memory_new(1, sizeof(*self));
    *self = (struct search){
        .run = {.type = &type},
        .checker = model_checker_new(
            spaces, &(struct logic_options){.engine = "auto", .memory = MEMORY_PERFECT}),
        .goals = goals};
    return &self->run;
}
