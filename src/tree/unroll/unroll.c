/* The unfolding of a concurrent game into a tree with perfect recall, written as .efg in preorder.
 *
 * In each step the players choose, and then chance draws the next state. Each history at which a
 * player chooses is an information set. */
#include "entente/tree/unroll.h"

#include "entente/base/exact.h"
#include "entente/base/file.h"
#include "entente/base/watchdog.h"
#include "entente/formats/gambit.h"
#include "entente/game/features.h"
#include "observer.h"

enum { NODES_BETWEEN_CHECKS = 1 << 12 };

struct player {
    int number; /* in the tree; 0 for an agent that moves by chance */
    struct observer observer;
    struct map sets;
    int *past_at, *history_at, *action_at; /* by step of the play in hand */
};

struct writer {
    const struct unrolling *request;
    struct lookahead lookahead;
    FILE *out;
    struct player *players; /* by agent */
    int *state_at;          /* by step */
    int *outcomes;          /* by state; 0 until it is written */
    struct names payoffs;
    int chance_sets;
    long nodes;
    bool has_stopped;
};

static const char *action_name(const struct writer *self, int agent, int action)
{
    return names_at(&self->request->model->agents.items[agent].actions, action);
}

static void write_built(FILE *out, struct text_builder *builder)
{
    char *text = text_end(builder);
    gambit_write_string(out, text);
    free(text);
}

static bool is_too_long(const struct writer *self)
{
    return ftell(self->out) >> 20 >= FILE_MAX_MEGABYTES;
}

static void write_payoff(FILE *out, struct stepper *stepper, struct fraction payoff)
{
    mpq_t value;
    mpq_init(value);
    mpq_set_si(value, stepper_value(stepper, payoff.numerator),
               stepper_value(stepper, payoff.denominator));
    mpq_canonicalize(value);
    char *text = exact_text(value);
    fprintf(out, " %s", text);
    free(text);
    mpq_clear(value);
}

static void write_leaf(struct writer *self, int state)
{
    if (self->outcomes[state]) {
        fprintf(self->out, "t \"\" %d\n", self->outcomes[state]);
        return;
    }
    struct text_builder builder;
    FILE *list = text_begin(&builder);
    stepper_visit(self->lookahead.stepper, states_at(&self->lookahead.states, state));
    SET_EACH(agent, self->request->players)
        write_payoff(list, self->lookahead.stepper,
                     self->request->model->agents.items[agent].payoff);
    char *payoffs = text_end(&builder);
    self->outcomes[state] = 1 + names_intern(&self->payoffs, payoffs);
    fprintf(self->out, "t \"\" %d \"\" {%s }\n", self->outcomes[state], payoffs);
    free(payoffs);
}

/* A set's label tells the history: the player's choices, and what it could not foresee. Two
 * histories part at a step that both labels mention, so no two labels are the same. */
static void write_history(FILE *out, const struct writer *self, int agent, int last_step)
{
    const struct player *player = &self->players[agent];
    const struct observer *observer = &player->observer;
    if (!observer_write_news(out, observer, "", 0, self->state_at[0], -1))
        fputs("start", out);
    for (int step = 0; step < last_step; step++) {
        const int before = self->state_at[step];
        const int past = player->past_at[step + 1];
        const bool has_chosen = *lookahead_options(&self->lookahead, before, agent) > 1;
        if (has_chosen)
            fprintf(out, "; %s", action_name(self, agent, player->action_at[step]));
        if (observer_is_unsure(observer, past) &&
            !observer_write_news(out, observer, has_chosen ? ": " : "; ", past,
                                 self->state_at[step + 1], before) &&
            !has_chosen)
            fputs("; -", out);
    }
}

static void write_choice(struct writer *self, int agent, int step, const int *options)
{
    struct player *player = &self->players[agent];
    const int fresh = player->sets.count + 1;
    const int set = map_intern(&player->sets, (uint64_t)player->history_at[step], fresh);
    if (set != fresh) {
        fprintf(self->out, "p \"\" %d %d 0\n", player->number, set);
        return;
    }
    struct text_builder builder;
    fputc('p', self->out);
    if (!observer_write(text_begin(&builder), &player->observer, self->state_at[step]))
        fputs("true", builder.stream);
    write_built(self->out, &builder);
    fprintf(self->out, " %d %d", player->number, set);
    write_history(text_begin(&builder), self, agent, step);
    write_built(self->out, &builder);
    fputs(" {", self->out);
    for (int i = 1; i <= *options; i++)
        gambit_write_string(self->out, action_name(self, agent, options[i]));
    fputs(" } 0\n", self->out);
    self->has_stopped |= is_too_long(self);
}

/* A new set of the variables whose values are not the same in all of some outcomes. */
static struct set *open_variables(const struct writer *self, const struct transition *outcomes,
                                  int count)
{
    const struct model *model = self->request->model;
    const struct states *states = &self->lookahead.states;
    struct set *open = set_new(model->variables.count);
    for (int i = 0; i < model->variables.count; i++) {
        const struct variable *variable = &model->variables.items[i];
        const int64_t first = variable_get(variable, states_at(states, outcomes[0].target));
        for (int j = 1; j < count && !variable->is_derived && !set_has(open, i); j++)
            if (variable_get(variable, states_at(states, outcomes[j].target)) != first)
                set_add(open, i);
    }
    return open;
}

static void write_values(FILE *out, const struct writer *self, const struct set *variables,
                         int state)
{
    const struct model *model = self->request->model;
    struct text_builder builder;
    FILE *name = text_begin(&builder);
    SET_EACH(i, variables) {
        fputs(i == set_next(variables, 0) ? "" : FEATURE_JOINT, name);
        feature_write_value(
            name, model, i,
            variable_get(&model->variables.items[i], states_at(&self->lookahead.states, state)));
    }
    write_built(out, &builder);
}

/* The outcomes are named by the actions of the bystander if each is one of those, and otherwise by
 * the values that tell them apart. */
static void write_draw(struct writer *self, const char *title, int bystander,
                       const struct transition *outcomes, int count)
{
    bool are_actions = true;
    for (int i = 0; i < count; i++)
        are_actions &= outcomes[i].action >= 0;
    struct set *open = are_actions ? NULL : open_variables(self, outcomes, count);
    fputc('c', self->out);
    gambit_write_string(
        self->out, are_actions ? names_at(&self->request->model->agent_names, bystander) : title);
    fprintf(self->out, " %d \"\" {", ++self->chance_sets);
    for (int i = 0; i < count; i++) {
        if (are_actions)
            gambit_write_string(self->out, action_name(self, bystander, outcomes[i].action));
        else
            write_values(self->out, self, open, outcomes[i].target);
        fprintf(self->out, " %s", names_at(&self->lookahead.chances, outcomes[i].chance));
    }
    fputs(" } 0\n", self->out);
    free(open);
}

static void write_step(struct writer *self, int step, int state);

static void write_outcomes(struct writer *self, int step, int move)
{
    const int state = self->state_at[step];
    int count = 0;
    const struct transition *outcomes = lookahead_outcomes(&self->lookahead, state, move, &count);
    if (count > 1)
        write_draw(self, "", self->lookahead.menus.items[state].bystander, outcomes, count);
    for (int i = 0; i < count && !self->has_stopped; i++)
        write_step(self, step + 1, outcomes[i].target);
}

/* The rest of a step, from an agent on. `move` has the digits of the players before it. */
static void write_moves(struct writer *self, int step, int agent, int move, int weight)
{
    const int agents = self->request->model->agents.count;
    const int *options = lookahead_options(&self->lookahead, self->state_at[step], agent);
    /* A player with a single option gets no node. */
    for (; agent < agents && (*options == 1 || !self->players[agent].number);
         agent++, options += 1 + *options)
        if (self->players[agent].number)
            self->players[agent].action_at[step] = options[1];
    if (agent == agents) {
        write_outcomes(self, step, move);
        return;
    }
    write_choice(self, agent, step, options);
    for (int i = 0; i < *options && !self->has_stopped; i++) {
        self->players[agent].action_at[step] = options[1 + i];
        write_moves(self, step, agent + 1, move + i * weight, weight * *options);
    }
}

static void write_step(struct writer *self, int step, int state)
{
    if (++self->nodes % NODES_BETWEEN_CHECKS == 0)
        self->has_stopped |= watchdog_poll() || is_too_long(self);
    if (step == self->request->horizon || !lookahead_goes_on(&self->lookahead, state)) {
        write_leaf(self, state);
        return;
    }
    self->state_at[step] = state;
    SET_EACH(agent, self->request->players) {
        struct player *player = &self->players[agent];
        player->past_at[step] = step
                                    ? observer_past(&player->observer, player->history_at[step - 1],
                                                    player->action_at[step - 1])
                                    : 0;
        player->history_at[step] =
            observer_history(&player->observer, player->past_at[step], state);
    }
    write_moves(self, step, 0, 0, 1);
}

static void write_starts(struct writer *self)
{
    const int count = self->lookahead.starts;
    char *text = text_format("1/%d", count);
    const int chance = names_intern(&self->lookahead.chances, text);
    struct transition *starts = memory_new(count, sizeof(*starts));
    for (int start = 0; start < count; start++)
        starts[start] = (struct transition){.target = start, .chance = chance, .action = -1};
    write_draw(self, "start", -1, starts, count);
    free(starts);
    free(text);
}

static char *write_text(struct writer *self, struct error *error)
{
    const struct unrolling *request = self->request;
    const int agents = request->model->agents.count;
    struct text_builder builder;
    self->out = text_begin(&builder);
    self->state_at = memory_new(request->horizon, sizeof(int));
    self->outcomes = memory_new(self->lookahead.states.count, sizeof(int));
    self->players = memory_new(agents, sizeof(struct player));

    fputs("EFG 2 R", self->out);
    gambit_write_string(self->out, request->title);
    fputs(" {", self->out);
    for (int agent = 0, count = 0; agent < agents; agent++) {
        struct player *player = &self->players[agent];
        if (!set_has(request->players, agent))
            continue;
        player->number = ++count;
        player->observer = observer_new(&self->lookahead, agent, request->horizon);
        player->past_at = memory_new(request->horizon, sizeof(int));
        player->action_at = memory_new(request->horizon, sizeof(int));
        player->history_at = memory_new(request->horizon, sizeof(int));
        gambit_write_string(self->out, names_at(&request->model->agent_names, agent));
    }
    fputs(" }\n\"" GAMBIT_NODES_OBSERVE "\"\n", self->out);
    self->has_stopped = watchdog_poll();
    if (self->lookahead.starts > 1)
        write_starts(self);
    for (int start = 0; start < self->lookahead.starts && !self->has_stopped; start++)
        write_step(self, 0, start);
    if (is_too_long(self)) {
        error_set(error, "the tree would take more than %d MB as text; try a nearer horizon",
                  FILE_MAX_MEGABYTES);
        self->has_stopped = true;
    }

    for (int agent = 0; agent < agents; agent++) {
        struct player *player = &self->players[agent];
        observer_free(&player->observer);
        map_free(&player->sets);
        free(player->past_at);
        free(player->history_at);
        free(player->action_at);
    }
    free(self->players);
    names_free(&self->payoffs);
    free(self->outcomes);
    free(self->state_at);
    char *text = text_end(&builder);
    if (!self->has_stopped)
        return text;
    free(text);
    return NULL;
}

char *unroll(const struct unrolling *request, struct error *error)
{
    struct writer writer = {.request = request};
    char *text =
        lookahead_explore(&writer.lookahead, request, error) ? write_text(&writer, error) : NULL;
    lookahead_free(&writer.lookahead);
    return text;
}
