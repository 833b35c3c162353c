/* Equilibria of a normal form as results: payoffs, mixtures and behavioural strategies. */
#include "equilibrium_list.h"

#include <assert.h>
#include <string.h>

#include "entente/tree/profile.h"

struct found {
    long number;
    int mixtures[];
};

int equilibrium_list_keep(struct equilibrium_list *list, struct mixture *mixture)
{
    LIST_PUSH(list->mixtures, mixture);
    return list->mixtures.count - 1;
}

void equilibrium_list_add(struct equilibrium_list *list, const struct exact_game *game,
                          const int *mixtures, struct run *run)
{
    for (int player = 0; list->found < EQUILIBRIUM_LIST_MOST && player < game->players; player++)
        LIST_PUSH(list->profiles, mixtures[player]);
    list->found++;
    const size_t size = game->players * sizeof(int);
    struct found *found = run_emit(run, "equilibrium", sizeof(*found) + size);
    if (found) {
        found->number = list->found;
        memcpy(found->mixtures, mixtures, size);
    }
}

void equilibrium_list_free(struct equilibrium_list *list)
{
    for (int i = 0; i < list->mixtures.count; i++)
        mixture_free(list->mixtures.items[i]);
    free(list->mixtures.items);
    free(list->profiles.items);
}

/* The behavioural strategy that is equivalent to a mixture, by Kuhn's theorem. */
static json_t *describe_behaviour(const struct mixture *mixture, const struct exact_game *game)
{
    const struct tree *tree = game->tree;
    const struct reduced_strategies *own = &game->form->players[mixture->player];
    double *plan = treeplex_vector(&tree->players.items[mixture->player].treeplex);
    mpq_t share;
    mpq_init(share);
    mpq_set_den(share, mixture->total);
    plan[0] = 1;
    for (int i = 0; i < mixture->strategies.count; i++) {
        const int *first = &own->first.items[mixture->strategies.items[i]];
        mpq_set_num(share, &mixture->weights.items[i]);
        const double probability = mpq_get_d(share);
        for (int move = first[0]; move < first[1]; move++)
            plan[tree_sequence(tree, own->actions.items[move])] += probability;
    }
    mpq_clear(share);
    double *profile = profile_new(tree);
    profile_set_plan(tree, profile, mixture->player, plan);
    json_t *behaviour = profile_describe(tree, profile, mixture->player);
    free(profile);
    free(plan);
    return behaviour;
}

/* Every strategy that a player mixes pays it the same, so its first stands for all. That leaves at
 * most one mixture to sum over. */
static json_t *describe_payoff(const struct equilibrium_list *list, const struct exact_game *game,
                               const int *mixtures, int paid, bool exactly)
{
    const int summed = (paid + 1) % game->players;
    const struct mixture *mixture = list->mixtures.items[mixtures[summed]];
    int cell = 0;
    for (int player = 0; player < game->players; player++) {
        const int_list *support = &list->mixtures.items[mixtures[player]]->strategies;
        assert(game->players == 2 || support->count == 1);
        cell += player == summed ? 0 : game->form->players[player].stride * support->items[0];
    }
    mpz_t sum;
    mpz_t denominator;
    mpz_inits(sum, denominator, NULL);
    mixture_payoff(mixture, game, paid, cell, sum);
    mpz_mul(denominator, mixture->total, game->table->denominators[paid]);
    json_t *payoff = fraction_describe(sum, denominator, exactly);
    mpz_clears(sum, denominator, NULL);
    return payoff;
}

enum part { PAYOFF, SHARES, EXACT_PAYOFF, EXACT_SHARES, BEHAVIOUR, PART_COUNT };

/* An equilibrium that is being described. */
struct description {
    const struct equilibrium_list *list;
    const struct exact_game *game;
    const int *mixtures;
    json_t **known; /* each part of each mixture that has been described, or NULL to keep none */
};

static json_t *new_part(const struct description *self, int player, enum part part)
{
    const struct mixture *mixture = self->list->mixtures.items[self->mixtures[player]];
    if (part == PAYOFF || part == EXACT_PAYOFF)
        return describe_payoff(self->list, self->game, self->mixtures, player,
                               part == EXACT_PAYOFF);
    if (part == BEHAVIOUR)
        return describe_behaviour(mixture, self->game);
    return mixture_describe(mixture, self->game, part == EXACT_SHARES);
}

/* With two players a payoff is that of a best response, so it belongs to the other's mixture. */
static json_t *by_player(const struct description *self, enum part part)
{
    const bool is_payoff = part == PAYOFF || part == EXACT_PAYOFF;
    json_t *parts = json_object();
    for (int player = 0; player < self->game->players; player++) {
        const char *name = names_at(&self->game->tree->agents, player);
        if (!self->known || (is_payoff && self->game->players != 2)) {
            result_put(parts, name, new_part(self, player, part));
            continue;
        }
        const size_t owner = self->mixtures[is_payoff ? 1 - player : player];
        json_t **known = &self->known[owner * PART_COUNT + part];
        if (!*known)
            *known = new_part(self, player, part);
        result_put(parts, name, json_incref(*known));
    }
    return parts;
}

static void describe_equilibrium(const struct description *self, json_t *fields)
{
    result_put(fields, "payoffs", by_player(self, PAYOFF));
    result_put(fields, "mixtures", by_player(self, SHARES));
    if (self->game->tree->forgetful_set < 0)
        result_put(fields, "strategy", by_player(self, BEHAVIOUR));
    if (self->game->players != 2)
        return;
    json_t *exact = json_object();
    result_put(exact, "payoffs", by_player(self, EXACT_PAYOFF));
    result_put(exact, "mixtures", by_player(self, EXACT_SHARES));
    result_put(fields, "exact", exact);
}

void equilibrium_list_report(const struct equilibrium_list *list, const struct exact_game *game,
                             bool is_complete, json_t *result)
{
    const size_t parts = (size_t)list->mixtures.count * PART_COUNT;
    struct description description = {
        .list = list, .game = game, .known = memory_new(parts, sizeof(json_t *))};
    json_t *equilibria = json_array();
    result_put(result, "count", is_complete ? result_number((double)list->found) : json_null());
    result_put_number(result, "found", (double)list->found);
    result_put(result, "equilibria", equilibria);
    for (int first = 0; first < list->profiles.count; first += game->players) {
        json_t *equilibrium = json_object();
        json_array_append_new(equilibria, equilibrium);
        description.mixtures = &list->profiles.items[first];
        describe_equilibrium(&description, equilibrium);
    }
    for (size_t i = 0; i < parts; i++)
        json_decref(description.known[i]);
    free(description.known);
    if (list->found > EQUILIBRIUM_LIST_MOST)
        result_put(result, "warning",
                   json_sprintf("only the first %d equilibria are listed", EQUILIBRIUM_LIST_MOST));
}

void equilibrium_list_describe(const struct equilibrium_list *list, const struct exact_game *game,
                               const struct event *event, json_t *fields)
{
    const struct found *found = (const struct found *)event->payload;
    const struct description description = {
        .list = list, .game = game, .mixtures = found->mixtures};
    result_put_number(fields, "found", (double)found->number);
    describe_equilibrium(&description, fields);
    json_t *payoffs = by_player(&description, EXACT_PAYOFF);
    struct text_builder builder;
    FILE *text = text_begin(&builder);
    fprintf(text, "equilibrium %ld", found->number);
    for (int player = 0; player < game->players; player++) {
        const char *name = names_at(&game->tree->agents, player);
        fprintf(text, "%s %s gets %s", player ? "," : ":", name, result_get_text(payoffs, name));
    }
    result_put_built(fields, "text", &builder);
    json_decref(payoffs);
}
