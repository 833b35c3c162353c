/* Iterated removal of dominated strategies, in whole numbers. Each round removes every strategy
 * that a pure or mixed one dominates among the profiles with which the round began.
 *
 * Whether a mixture dominates is a linear program with a constraint for each *line*, a profile of
 * the other players. Few of those bind, so they are generated: the program is solved on some, and
 * its mixture is tried on all. If none dominates on some lines, none does on all. */
#include <assert.h>
#include <string.h>

#include "dictionary.h"
#include "entente/tree/normal_equilibria.h"
#include "exact_game.h"

enum { MOST_LISTED = 100000 };

struct removal {
    int round, strategy;
    struct mixture *by;
};

struct dominance_player {
    int *removed_in; /* of a strategy: the round, or 0 */
    int line_count;  /* when its strategies were last tried */
};

struct dominance {
    struct run run;
    struct exact_game game;
    bool weak, is_complete;
    struct dominance_player *players;
    LIST(struct removal) removals;
    int round, player;

    /* Of the present player in this round. */
    int_list lines;    /* each by the cell of its first strategy */
    int_list own;      /* the strategies with which the round began */
    int_list suspects; /* those that are yet to be tried, the next one last */
    mpz_t *sums;       /* for weak dominance: what each strategy gets in all lines together */
    int sum_count;

    /* Of the next suspect. */
    int_list rivals, constraints;
    struct dictionary *program;
    mpz_t gain, least_gain;
};

static const char *const EVENT_KINDS[] = {"removal", "round", NULL};

static mpz_srcptr payoff(const struct dominance *self, int strategy, int line)
{
    return payoff_table_at(self->game.table, self->player,
                           line + strategy * self->game.form->players[self->player].stride);
}

/* Replaces a list with the strategies that a player had when a round began. */
static void list_strategies(const struct dominance *self, int player, int round, int_list *list)
{
    const int *removed_in = self->players[player].removed_in;
    list->count = 0;
    for (int strategy = 0; strategy < self->game.form->players[player].count; strategy++)
        if (!removed_in[strategy] || removed_in[strategy] >= round)
            LIST_PUSH(*list, strategy);
}

static void list_lines(struct dominance *self)
{
    int_list *lines = &self->lines;
    int_list theirs = {0};
    lines->count = 0;
    LIST_PUSH(*lines, 0);
    for (int other = 0; other < self->game.players; other++) {
        if (other == self->player)
            continue;
        list_strategies(self, other, self->round, &theirs);
        const int before = lines->count;
        LIST_RESERVE(*lines, before * theirs.count);
        lines->count = before * theirs.count;
        /* Backwards, so that the old lines are overwritten last. */
        for (int i = lines->count - 1; i >= 0; i--)
            lines->items[i] = lines->items[i % before] +
                              theirs.items[i / before] * self->game.form->players[other].stride;
    }
    free(theirs.items);
}

/* A best response to a line is not strictly dominated, and the only one is not even weakly. */
static void list_suspects(struct dominance *self)
{
    const int *own = self->own.items;
    bool *is_safe = memory_new(self->own.count, sizeof(bool));
    for (int i = 0; i < self->lines.count; i++) {
        const int line = self->lines.items[i];
        int best = 0;
        int ties = 0;
        for (int k = 1; k < self->own.count; k++) {
            const int order = mpz_cmp(payoff(self, own[k], line), payoff(self, own[best], line));
            ties = order > 0 ? 0 : ties + (order == 0);
            best = order > 0 ? k : best;
        }
        is_safe[best] |= !self->weak || ties == 0;
        for (int k = best + 1; !self->weak && ties > 0 && k < self->own.count; k++)
            is_safe[k] |= mpz_cmp(payoff(self, own[k], line), payoff(self, own[best], line)) == 0;
    }
    for (int k = self->own.count - 1; k >= 0; k--)
        if (!is_safe[k])
            LIST_PUSH(self->suspects, own[k]);
    free(is_safe);
}

static void sum_lines(struct dominance *self)
{
    for (int k = 0; k < self->own.count; k++) {
        mpz_ptr sum = self->sums[self->own.items[k]];
        mpz_set_ui(sum, 0);
        for (int i = 0; i < self->lines.count; i++)
            mpz_add(sum, sum, payoff(self, self->own.items[k], self->lines.items[i]));
    }
}

/* Turns to the next player, or round. Returns false after a round that has removed nothing. */
static bool next_player(struct dominance *self)
{
    if (++self->player == self->game.players) {
        const int count = self->removals.count;
        if (count == 0 || self->removals.items[count - 1].round < self->round)
            return false;
        self->player = 0;
        self->round++;
    }
    int *round = self->player == 0 ? run_emit(&self->run, "round", sizeof(*round)) : NULL;
    if (round)
        *round = self->round;
    list_lines(self);
    /* Against the same lines, what was not dominated before is not now. */
    if (self->lines.count == self->players[self->player].line_count)
        return true;
    self->players[self->player].line_count = self->lines.count;
    list_strategies(self, self->player, self->round, &self->own);
    list_suspects(self);
    if (self->weak)
        sum_lines(self);
    return true;
}

static bool dominates(const struct dominance *self, int rival, int suspect)
{
    bool is_ever_better = false;
    for (int i = 0; i < self->lines.count; i++) {
        const int line = self->lines.items[i];
        const int order = mpz_cmp(payoff(self, rival, line), payoff(self, suspect, line));
        if (order < 0 || (order == 0 && !self->weak))
            return false;
        is_ever_better |= order > 0;
    }
    return is_ever_better;
}

/* Done with the suspect. It is removed if there is a mixture, which is taken over. */
static void give_verdict(struct dominance *self, struct mixture *by)
{
    const int suspect = self->suspects.items[--self->suspects.count];
    self->constraints.count = 0;
    if (!by)
        return;
    LIST_PUSH(self->removals,
              (struct removal){.round = self->round, .strategy = suspect, .by = by});
    self->players[self->player].removed_in[suspect] = self->round;
    int *number = run_emit(&self->run, "removal", sizeof(*number));
    if (number)
        *number = self->removals.count - 1;
}

/* Tries the pure strategies, and if none dominates, readies the program. A mixture has no need of
 * what has been removed in this round, since it could play what dominates that. */
static void try_pure(struct dominance *self, int suspect)
{
    self->rivals.count = 0;
    for (int k = 0; k < self->own.count; k++) {
        const int rival = self->own.items[k];
        if (rival == suspect)
            continue;
        if (dominates(self, rival, suspect)) {
            give_verdict(self, mixture_new_pure(self->player, rival));
            return;
        }
        if (!self->players[self->player].removed_in[rival])
            LIST_PUSH(self->rivals, rival);
    }
    if (self->rivals.count < 2)
        give_verdict(self, NULL);
    else
        LIST_PUSH(self->constraints, self->lines.items[0]);
}

/* The rivals' weights add up to at most 1, and gain at least a margin, the last column, in each
 * constraint. The objective is that margin, or for weak dominance the gain in all lines. */
static void build_program(struct dominance *self, int suspect)
{
    struct dictionary *program = self->program;
    const int margin = self->rivals.count;
    const int whole = self->constraints.count;
    dictionary_reset(program, whole + 1, margin + 1);
    for (int column = 0; column < margin; column++) {
        const int rival = self->rivals.items[column];
        for (int row = 0; row < whole; row++)
            mpz_sub(dictionary_at(program, row, column),
                    payoff(self, suspect, self->constraints.items[row]),
                    payoff(self, rival, self->constraints.items[row]));
        mpz_set_ui(dictionary_at(program, whole, column), 1);
        if (self->weak)
            mpz_sub(dictionary_cost(program, column), self->sums[suspect], self->sums[rival]);
    }
    for (int row = 0; row < whole; row++)
        mpz_set_ui(dictionary_at(program, row, margin), 1);
    mpz_set_ui(dictionary_value(program, whole), 1);
    mpz_set_si(dictionary_cost(program, margin), self->weak ? 0 : -1);
}

/* Makes constraints of lines in which a mixture fails, and says whether there were any. The lines
 * are cut into more parts as the program grows, and the worst of each part is taken. */
static bool add_constraints(struct dominance *self, const struct mixture *mixture, int suspect)
{
    const int before = self->constraints.count;
    const int parts = 1 + before / 2;
    for (int part = 0; part < parts; part++) {
        int worst = -1;
        mpz_set_ui(self->least_gain, self->weak ? 0 : 1);
        for (int i = part; i < self->lines.count; i += parts) {
            const int line = self->lines.items[i];
            mixture_payoff(mixture, &self->game, self->player, line, self->gain);
            mpz_submul(self->gain, mixture->total, payoff(self, suspect, line));
            if (mpz_cmp(self->gain, self->least_gain) < 0) {
                mpz_swap(self->gain, self->least_gain);
                worst = line;
            }
        }
        if (worst >= 0)
            LIST_PUSH(self->constraints, worst);
    }
    assert(self->constraints.count <= self->lines.count);
    return self->constraints.count > before;
}

static void try_mixed(struct dominance *self, int suspect)
{
    struct dictionary *program = self->program;
    build_program(self, suspect);
    for (int column; (column = dictionary_entering(program)) >= 0;) {
        if (watchdog_poll())
            return;
        dictionary_pivot(program, program, dictionary_leaving(program, column), column);
    }
    if (mpz_sgn(dictionary_value(program, program->rows)) == 0) {
        give_verdict(self, NULL);
        return;
    }
    struct mixture *mixture = mixture_new(self->player);
    for (int column = 0; column < self->rivals.count; column++)
        if (program->place[column] < 0)
            mixture_add(mixture, self->rivals.items[column],
                        dictionary_value(program, ~program->place[column]));
    if (add_constraints(self, mixture, suspect))
        mixture_free(mixture);
    else
        give_verdict(self, mixture);
}

static bool step(struct run *run)
{
    struct dominance *self = (struct dominance *)run;
    if (!payoff_table_fill(self->game.table))
        return false;
    if (self->suspects.count == 0) {
        self->is_complete = !next_player(self);
        return self->is_complete;
    }
    const int suspect = self->suspects.items[self->suspects.count - 1];
    if (self->constraints.count == 0)
        try_pure(self, suspect);
    else
        try_mixed(self, suspect);
    return false;
}

static void describe_removal(const struct dominance *self, const struct removal *removal,
                             json_t *fields)
{
    const struct exact_game *game = &self->game;
    const int player = removal->by->player;
    result_put_number(fields, "round", removal->round);
    result_put_text(fields, "player", names_at(&game->tree->agents, player));
    result_put_text(fields, "strategy", names_at(&game->names[player], removal->strategy));
    result_put(fields, "by", mixture_describe(removal->by, game, false));
    result_put(fields, "exact", mixture_describe(removal->by, game, true));
}

static void report(const struct run *run, json_t *result)
{
    const struct dominance *self = (const struct dominance *)run;
    const struct exact_game *game = &self->game;
    json_t *strategies = json_object();
    json_t *remaining = self->is_complete ? json_object() : json_null();
    json_t *survivors = json_object();
    int_list left = {0};
    for (int player = 0; player < game->players; player++) {
        const char *name = names_at(&game->tree->agents, player);
        list_strategies(self, player, self->round + 1, &left);
        result_put_number(strategies, name, game->form->players[player].count);
        result_put(survivors, name, exact_game_names(game, player, left.items, left.count));
        if (self->is_complete)
            result_put_number(remaining, name, left.count);
    }
    free(left.items);
    const int count = self->removals.count;
    result_put_flag(result, "weak", self->weak);
    result_put_number(result, "rounds", count ? self->removals.items[count - 1].round : 0);
    result_put(result, "strategies", strategies);
    result_put(result, "remaining", remaining);
    result_put(result, "survivors", survivors);
    json_t *removals = json_array();
    result_put(result, "removals", removals);
    for (int i = 0; i < count && i < MOST_LISTED; i++) {
        json_t *fields = json_object();
        json_array_append_new(removals, fields);
        describe_removal(self, &self->removals.items[i], fields);
    }
    if (count > MOST_LISTED)
        result_put(result, "warning",
                   json_sprintf("only the first %d removals are listed", MOST_LISTED));
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    const struct dominance *self = (const struct dominance *)run;
    int number = 0;
    memcpy(&number, event->payload, sizeof(number));
    if (text_equal(event->kind, "round")) {
        result_put_number(fields, "round", number);
        result_put(fields, "text", json_sprintf("round %d begins", number));
        return;
    }
    describe_removal(self, &self->removals.items[number], fields);
    json_t *shares = json_object_get(fields, "exact");
    struct text_builder builder;
    FILE *text = text_begin(&builder);
    fprintf(text, "%s: %s is %s dominated by", result_get_text(fields, "player"),
            result_get_text(fields, "strategy"), self->weak ? "weakly" : "strictly");
    const char *separator = "";
    const char *name = NULL;
    const json_t *share = NULL;
    json_object_foreach(shares, name, share) {
        fprintf(text, "%s %s", separator, name);
        if (json_object_size(shares) > 1)
            fprintf(text, " (%s)", json_string_value(share));
        separator = ",";
    }
    result_put_built(fields, "text", &builder);
}

static void free_run(struct run *run)
{
    struct dominance *self = (struct dominance *)run;
    for (int player = 0; player < self->game.players; player++)
        free(self->players[player].removed_in);
    for (int i = 0; i < self->removals.count; i++)
        mixture_free(self->removals.items[i].by);
    for (int i = 0; i < self->sum_count; i++)
        mpz_clear(self->sums[i]);
    free(self->sums);
    free(self->players);
    free(self->removals.items);
    free(self->lines.items);
    free(self->own.items);
    free(self->suspects.items);
    free(self->rivals.items);
    free(self->constraints.items);
    dictionary_free(self->program);
    mpz_clears(self->gain, self->least_gain, NULL);
    exact_game_free(&self->game);
    free(self);
}

static const struct run_type type = {.event_kinds = EVENT_KINDS,
                                     .step = step,
                                     .report = report,
                                     .describe = describe,
                                     .free = free_run};

struct run *dominance_begin(struct tree *tree, bool weak, struct error *error)
{
    struct exact_game game;
    if (!exact_game_init(&game, tree, error))
        return NULL;
    struct dominance *self = memory_new(1, sizeof(*self));
    *self = (struct dominance){.run = {.type = &type},
                               .game = game,
                               .weak = weak,
                               .players = memory_new(game.players, sizeof(*self->players)),
                               .round = 1,
                               .player = -1,
                               .program = dictionary_new()};
    mpz_inits(self->gain, self->least_gain, NULL);
    for (int player = 0; player < game.players; player++) {
        const int count = game.form->players[player].count;
        self->players[player].removed_in = memory_new(count, sizeof(int));
        if (weak && count > self->sum_count)
            self->sum_count = count;
    }
    self->sums = memory_new(self->sum_count, sizeof(mpz_t));
    for (int i = 0; i < self->sum_count; i++)
        mpz_init(self->sums[i]);
    return &self->run;
}
