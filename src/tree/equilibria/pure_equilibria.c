/* The pure equilibria of a normal form, for any number of players. Each cell is compared with the
 * best of its *lines*: the cells that differ from it in one player's strategy. A line's best is
 * found only once, so the work is linear in the size of the table. */
#include "entente/tree/normal_equilibria.h"
#include "equilibrium_list.h"

/* These hold one more than a number, so that 0 is for what is not yet known. */
struct pure_player {
    int *responses; /* of a line: a best strategy in it */
    int *mixtures;  /* of a strategy: its number in the list */
};

struct pure {
    struct run run;
    struct exact_game game;
    struct equilibrium_list list;
    struct pure_player *players;
    int cell; /* the next to be tried */
};

struct deviation {
    int cell, player, strategy;
};

static const char *const EVENT_KINDS[] = {"deviation", "equilibrium", NULL};

/* A best response that pays the player more than a cell does, or -1. */
static int better_strategy(struct pure *self, int cell, int player)
{
    const struct payoff_table *table = self->game.table;
    const int stride = table->form->players[player].stride;
    const int count = table->form->players[player].count;
    const int first = cell - stride * normal_form_strategy(table->form, cell, player);
    const int line = cell / (stride * count) * stride + cell % stride;
    int *known = &self->players[player].responses[line];
    if (!*known) {
        int best = 0;
        for (int other = 1; other < count; other++)
            if (mpz_cmp(payoff_table_at(table, player, first + stride * other),
                        payoff_table_at(table, player, first + stride * best)) > 0)
                best = other;
        *known = best + 1;
    }
    mpz_srcptr most = payoff_table_at(table, player, first + stride * (*known - 1));
    return mpz_cmp(most, payoff_table_at(table, player, cell)) > 0 ? *known - 1 : -1;
}

static int mixture_of(struct pure *self, int player, int strategy)
{
    int *known = &self->players[player].mixtures[strategy];
    if (!*known)
        *known = equilibrium_list_keep(&self->list, mixture_new_pure(player, strategy)) + 1;
    return *known - 1;
}

static void try_cell(struct pure *self, int cell)
{
    for (int player = 0; player < self->game.players; player++) {
        const int better = better_strategy(self, cell, player);
        if (better < 0)
            continue;
        struct deviation *deviation = run_emit(&self->run, "deviation", sizeof(*deviation));
        if (deviation)
            *deviation = (struct deviation){.cell = cell, .player = player, .strategy = better};
        return;
    }
    int mixtures[TREE_MAX_PLAYERS];
    for (int player = 0; player < self->game.players; player++)
        mixtures[player] =
            mixture_of(self, player, normal_form_strategy(self->game.form, cell, player));
    equilibrium_list_add(&self->list, &self->game, mixtures, &self->run);
}

static bool step(struct run *run)
{
    struct pure *self = (struct pure *)run;
    if (!payoff_table_fill(self->game.table))
        return false;
    try_cell(self, self->cell);
    return ++self->cell == self->game.form->cell_count;
}

static void report(const struct run *run, json_t *result)
{
    const struct pure *self = (const struct pure *)run;
    result_put_text(result, "method", "pure");
    equilibrium_list_report(&self->list, &self->game, self->cell == self->game.form->cell_count,
                            result);
}

static void describe(const struct run *run, const struct event *event, json_t *fields)
{
    const struct pure *self = (const struct pure *)run;
    const struct exact_game *game = &self->game;
    if (text_equal(event->kind, "equilibrium")) {
        equilibrium_list_describe(&self->list, game, event, fields);
        return;
    }
    const struct deviation *deviation = (const struct deviation *)event->payload;
    const char *deviator = names_at(&game->tree->agents, deviation->player);
    const char *better = names_at(&game->names[deviation->player], deviation->strategy);
    json_t *profile = json_object();
    struct text_builder builder;
    FILE *text = text_begin(&builder);
    for (int player = 0; player < game->players; player++) {
        const char *name = names_at(&game->names[player],
                                    normal_form_strategy(game->form, deviation->cell, player));
        result_put_text(profile, names_at(&game->tree->agents, player), name);
        fprintf(text, "%s%s", player ? ", " : "at (", name);
    }
    fprintf(text, "), %s would rather play %s", deviator, better);
    result_put(fields, "profile", profile);
    result_put_text(fields, "player", deviator);
    result_put_text(fields, "response", better);
    result_put_built(fields, "text", &builder);
}

static void free_run(struct run *run)
{
    struct pure *self = (struct pure *)run;
    for (int player = 0; player < self->game.players; player++) {
        free(self->players[player].responses);
        free(self->players[player].mixtures);
    }
    free(self->players);
    equilibrium_list_free(&self->list);
    exact_game_free(&self->game);
    free(self);
}

static const struct run_type type = {.event_kinds = EVENT_KINDS,
                                     .step = step,
                                     .report = report,
                                     .describe = describe,
                                     .free = free_run};

struct run *pure_equilibria_begin(struct tree *tree, struct error *error)
{
    struct exact_game game;
    if (!exact_game_init(&game, tree, error))
        return NULL;
    struct pure *self = memory_new(1, sizeof(*self));
    *self = (struct pure){.run = {.type = &type},
                          .game = game,
                          .players = memory_new(game.players, sizeof(struct pure_player))};
    for (int player = 0; player < game.players; player++) {
        const int count = game.form->players[player].count;
        self->players[player] = (struct pure_player){
            .responses = memory_new(game.form->cell_count / count, sizeof(int)),
            .mixtures = memory_new(count, sizeof(int))};
    }
    return &self->run;
}
