/* A normal form for a run to work on, and mixed strategies in whole numbers. */
#include "exact_game.h"

#include <assert.h>

#include "entente/base/exact.h"

bool exact_game_init(struct exact_game *game, struct tree *tree, struct error *error)
{
    struct normal_form *form = normal_form_new(tree, error);
    if (!form)
        return false;
    *game = (struct exact_game){.players = tree->players.count,
                                .form = form,
                                .table = payoff_table_new(form),
                                .names = memory_new(tree->players.count, sizeof(struct names))};
    for (int player = 0; player < game->players; player++)
        game->names[player] = normal_form_names(form, player);
    game->tree = tree_keep(tree);
    return true;
}

void exact_game_free(struct exact_game *game)
{
    for (int player = 0; player < game->players; player++)
        names_free(&game->names[player]);
    free(game->names);
    payoff_table_free(game->table);
    normal_form_free(game->form);
    tree_release(game->tree);
}

json_t *exact_game_names(const struct exact_game *game, int player, const int *strategies,
                         int count)
{
    json_t *names = json_array();
    for (int i = 0; i < count; i++)
        json_array_append_new(names, result_text(names_at(&game->names[player], strategies[i])));
    return names;
}

struct mixture *mixture_new(int player)
{
    struct mixture *self = memory_new(1, sizeof(*self));
    self->player = player;
    mpz_init(self->total);
    return self;
}

struct mixture *mixture_new_pure(int player, int strategy)
{
    struct mixture *self = mixture_new(player);
    mpz_t one;
    mpz_init_set_ui(one, 1);
    mixture_add(self, strategy, one);
    mpz_clear(one);
    return self;
}

void mixture_free(struct mixture *self)
{
    if (!self)
        return;
    for (int i = 0; i < self->weights.count; i++)
        mpz_clear(&self->weights.items[i]);
    mpz_clear(self->total);
    free(self->strategies.items);
    free(self->weights.items);
    free(self);
}

void mixture_add(struct mixture *self, int strategy, mpz_srcptr weight)
{
    assert(mpz_sgn(weight) >= 0);
    if (mpz_sgn(weight) == 0)
        return;
    mpz_t copy;
    mpz_init_set(copy, weight);
    LIST_PUSH(self->weights, *copy);
    LIST_PUSH(self->strategies, strategy);
    mpz_add(self->total, self->total, weight);
}

void mixture_payoff(const struct mixture *self, const struct exact_game *game, int paid, int cell,
                    mpz_t sum)
{
    const int stride = game->form->players[self->player].stride;
    mpz_set_ui(sum, 0);
    for (int i = 0; i < self->strategies.count; i++)
        mpz_addmul(sum, &self->weights.items[i],
                   payoff_table_at(game->table, paid, cell + stride * self->strategies.items[i]));
}

json_t *mixture_describe(const struct mixture *self, const struct exact_game *game, bool exactly)
{
    json_t *shares = json_object();
    for (int i = 0; i < self->strategies.count; i++)
        result_put(shares, names_at(&game->names[self->player], self->strategies.items[i]),
                   fraction_describe(&self->weights.items[i], self->total, exactly));
    return shares;
}

json_t *fraction_describe(mpz_srcptr numerator, mpz_srcptr denominator, bool exactly)
{
    mpq_t fraction;
    mpq_init(fraction);
    mpq_set_num(fraction, numerator);
    mpq_set_den(fraction, denominator);
    mpq_canonicalize(fraction);
    char *text = exactly ? mpq_get_str(NULL, 10, fraction) : NULL;
    json_t *value = text ? result_text(text) : result_number(exact_to_double(fraction));
    free(text);
    mpq_clear(fraction);
    return value;
}
