/* The gated game as an oracle over the offers alone: the coalition is always hired, and its
 * opponents never are. */
#include "entente/solve/arena_state.h"
#include "gates.h"

struct offers_oracle {
    struct oracle oracle;
    struct oracle *checker;
    struct names offers;
    struct set *hired;
};

static void ask(struct oracle *oracle, const struct question *question)
{
    struct offers_oracle *self = (struct offers_oracle *)oracle;
    set_clear(self->hired);
    SET_EACH(offer, question->coalition)
        set_add(self->hired, offer);
    set_add(self->hired, names_count(&self->offers) + GATED_SYSTEM);
    /* A plain barricade is not to be had from the symbolic form, but growth is. */
    self->checker->ops->ask(self->checker,
                            &(struct question){self->hired, INSIGHT_SMALL_CORES, question->effort});
}

static void work(struct oracle *oracle, struct answer *answer)
{
    struct offers_oracle *self = (struct offers_oracle *)oracle;
    self->checker->ops->work(self->checker, answer);
    oracle->work = self->checker->work;
    for (int i = 0; i < answer->cores.count; i++) {
        struct set *core = set_new(names_count(&self->offers));
        for (int offer = 0; offer < core->size; offer++)
            if (set_has(answer->cores.items[i], offer))
                set_add(core, offer);
        free(answer->cores.items[i]);
        answer->cores.items[i] = core;
    }
}

static void free_oracle(struct oracle *oracle)
{
    struct offers_oracle *self = (struct offers_oracle *)oracle;
    self->checker->ops->free(self->checker);
    names_free(&self->offers);
    free(self->hired);
    free(self);
}

static bool is_on_its_side(const struct game *game, const struct set *coalition,
                           const struct offer *offer, struct error *error)
{
    for (int i = 0; i < offer->labels.count; i++) {
        const int owner = game->ops->owner(game, offer->labels.items[i]);
        if (game->concurrent_actions && set_has(game->concurrent_actions, offer->labels.items[i]))
            return error_set(error,
                             "the offer '%s' has %s, but that can be taken during the move of "
                             "another agent",
                             offer->name, names_at(game->actions, offer->labels.items[i]));
        if (set_has(coalition, owner) != offer->allows)
            return error_set(
                error, "the offer '%s' %s %s, but that is a move of %s, who is %s the coalition",
                offer->name, offer->allows ? "allows" : "forbids",
                names_at(game->actions, offer->labels.items[i]), names_at(game->agents, owner),
                offer->allows ? "not in" : "in");
    }
    return true;
}

struct oracle *offers_oracle(const struct arena *arena, const struct set *coalition,
                             const struct offer *offers, int count, const char *engine,
                             struct error *error)
{
    static const struct oracle_ops ops = {.ask = ask, .work = work, .free = free_oracle};
    if (!arena_allows_plays(arena, NULL, error))
        return NULL;
    for (int i = 0; i < count; i++)
        if (!is_on_its_side(arena->whole, coalition, &offers[i], error))
            return NULL;
    struct arena *gated =
        arena_around(arena->whole, gated_game(arena->game, coalition, offers, count));
    struct oracle *checker =
        checker_new(gated, &(struct checker_options){.engine = engine, .barricades = true}, error);
    arena_release(gated);
    if (!checker)
        return NULL;
    struct offers_oracle *self = memory_new(1, sizeof(*self));
    *self = (struct offers_oracle){.oracle = {.ops = &ops, .agents = &self->offers},
                                   .checker = checker,
                                   .hired = set_new(count + GATED_SIDES)};
    for (int i = 0; i < count; i++)
        names_intern(&self->offers, offers[i].name);
    return &self->oracle;
}
