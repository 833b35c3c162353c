/* The unfolding of a concurrent game into a tree with perfect recall, written as .efg in preorder.
 *
 * A player's history is a number, from a table of the history before and what has been added to it.
 * Each history at which it chooses is an information set. */
#include "entente/tree/unroll.h"

#include <inttypes.h>

#include "entente/base/file.h"
#include "entente/base/watchdog.h"
#include "entente/formats/gambit.h"
#include "entente/game/features.h"
#include "observer.h"

enum { NODES_BETWEEN_CHECKS = 1 << 12 };

struct player {
    int number; /* in the tree; 0 for an agent that moves by chance */
    struct observer observer;
    struct map histories, sets;
    int *history_at, *action_at; /* by step of the play in hand */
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

static void write_leaf(struct writer *self, int state)
{
    if (self->outcomes[state]) {
        fprintf(self->out, "t \"\" %d\n", self->outcomes[state]);
        return;
    }
    struct text_builder builder;
    FILE *list = text_begin(&builder);
    stepper_visit(self->lookahead.stepper, states_at(&self->lookahead.graph->states, state));
    SET_EACH(agent, self->request->players)
        fprintf(list, " %" PRId64,
                stepper_value(self->lookahead.stepper,
                              self->request->model->agents.items[agent].payoff.numerator));
    char *payoffs = text_end(&builder);
    self->outcomes[state] = 1 + names_intern(&self->payoffs, payoffs);
    fprintf(self->out, "t \"\" %d \"\" {%s }\n", self->outcomes[state], payoffs);
    free(payoffs);
}

/* A set's label tells the history, with the player's choice and the news of each step. */
static void write_history(FILE *out, const struct writer *self, int agent, int last_step)
{
    const struct player *player = &self->players[agent];
    if (player->observer.tells_starts_apart)
        observer_write(out, &player->observer, self->state_at[0], -1);
    else
        fputs("start", out);
    for (int step = 0; step < last_step; step++) {
        const int before = self->state_at[step];
        const int after = self->state_at[step + 1];
        const bool has_chosen = *lookahead_options(&self->lookahead, before, agent) > 1;
        const bool has_news =
            player->observer.observations[before] != player->observer.observations[after];
        if (has_chosen)
            fprintf(out, "; %s%s", action_name(self, agent, player->action_at[step]),
                    has_news ? ": " : "");
        else
            fputs(has_news ? "; " : "; -", out);
        observer_write(out, &player->observer, after, before);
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
    if (!observer_write(text_begin(&builder), &player->observer, self->state_at[step], -1))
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

static void write_draw(struct writer *self, int agent, const int *options)
{
    fputc('c', self->out);
    gambit_write_string(self->out, names_at(&self->request->model->agent_names, agent));
    fprintf(self->out, " %d \"\" {", ++self->chance_sets);
    for (int i = 1; i <= *options; i++) {
        gambit_write_string(self->out, action_name(self, agent, options[i]));
        fprintf(self->out, " 1/%d", *options);
    }
    fputs(" } 0\n", self->out);
}

static void write_step(struct writer *self, int step, int state);

/* The rest of a step, from an agent on. `move` has the digits of those before it. */
static void write_moves(struct writer *self, int step, int agent, int move, int weight)
{
    const int state = self->state_at[step];
    const int agents = self->request->model->agents.count;
    const int *options = lookahead_options(&self->lookahead, state, agent);
    /* An agent with a single option gets no node. */
    for (; agent < agents && *options == 1; agent++, options += 2)
        self->players[agent].action_at[step] = options[1];
    if (agent == agents) {
        const int first = self->lookahead.graph->first_move.items[state];
        write_step(self, step + 1, self->lookahead.graph->targets.items[first + move]);
        return;
    }
    if (self->players[agent].number)
        write_choice(self, agent, step, options);
    else
        write_draw(self, agent, options);
    for (int i = 0; i < *options && !self->has_stopped; i++) {
        self->players[agent].action_at[step] = options[1 + i];
        write_moves(self, step, agent + 1, move + i * weight, weight * *options);
    }
}

static int extend(struct player *player, int history, int news)
{
    return map_intern(&player->histories, map_pair(history, news), player->histories.count + 1);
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
        const int past =
            step ? extend(player, player->history_at[step - 1], player->action_at[step - 1]) : 0;
        player->history_at[step] = extend(player, past, player->observer.observations[state]);
    }
    write_moves(self, step, 0, 0, 1);
}

/* A start is named by the values that are not the same in all of them. */
static void write_starts(struct writer *self)
{
    const struct model *model = self->request->model;
    const struct states *states = &self->lookahead.graph->states;
    struct set *open = set_new(model->variables.count);
    for (int start = 1; start < self->lookahead.graph->starts.count; start++)
        for (int i = 0; i < model->variables.count; i++)
            if (!model->variables.items[i].is_derived &&
                variable_get(&model->variables.items[i], states_at(states, start)) !=
                    variable_get(&model->variables.items[i], states_at(states, 0)))
                set_add(open, i);
    fprintf(self->out, "c \"start\" %d \"\" {", ++self->chance_sets);
    for (int start = 0; start < self->lookahead.graph->starts.count; start++) {
        struct text_builder builder;
        FILE *name = text_begin(&builder);
        SET_EACH(i, open) {
            fputs(i == set_next(open, 0) ? "" : FEATURE_JOINT, name);
            feature_write_value(name, model, i,
                                variable_get(&model->variables.items[i], states_at(states, start)));
        }
        write_built(self->out, &builder);
        fprintf(self->out, " 1/%d", self->lookahead.graph->starts.count);
    }
    fputs(" } 0\n", self->out);
    free(open);
}

static char *write_text(struct writer *self, struct error *error)
{
    const struct unrolling *request = self->request;
    const int agents = request->model->agents.count;
    struct text_builder builder;
    self->out = text_begin(&builder);
    self->state_at = memory_new(request->horizon, sizeof(int));
    self->outcomes = memory_new(self->lookahead.graph->states.count, sizeof(int));
    self->players = memory_new(agents, sizeof(struct player));

    fputs("EFG 2 R", self->out);
    gambit_write_string(self->out, request->title);
    fputs(" {", self->out);
    for (int agent = 0, count = 0; agent < agents; agent++) {
        struct player *player = &self->players[agent];
        player->action_at = memory_new(request->horizon, sizeof(int));
        if (!set_has(request->players, agent))
            continue;
        player->number = ++count;
        player->observer = observer_new(&self->lookahead, agent);
        player->history_at = memory_new(request->horizon, sizeof(int));
        gambit_write_string(self->out, names_at(&request->model->agent_names, agent));
    }
    fputs(" }\n\"" GAMBIT_NODES_OBSERVE "\"\n", self->out);
    if (self->lookahead.graph->starts.count > 1)
        write_starts(self);
    for (int start = 0; start < self->lookahead.graph->starts.count && !self->has_stopped; start++)
        write_step(self, 0, start);
    if (is_too_long(self)) {
        error_set(error, "the tree would take more than %d MB as text; try a nearer horizon",
                  FILE_MAX_MEGABYTES);
        self->has_stopped = true;
    }

    for (int agent = 0; agent < agents; agent++) {
        struct player *player = &self->players[agent];
        observer_free(&player->observer);
        map_free(&player->histories);
        map_free(&player->sets);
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
    char *text = lookahead_explore(&writer.lookahead, request->model, request->horizon, error)
                     ? write_text(&writer, error)
                     : NULL;
    lookahead_free(&writer.lookahead);
    return text;
}
