/* The gated game as an oracle over the offers alone: the coalition is always hired, and its
 * opponents never are. */
#include "entente/solve/arena_state.h"
#include "gates.h"

struct offers_oracle {
    struct oracle oracle;
    struct oracle *checker;
    struct names offers;
    struct set *hired;
    struct arena *arena;     /* of the game without gates */
    int_list labels, owners; /* each move of each offer, and that offer */
};

static void ask(struct oracle *oracle, const struct question *question)
{
    struct offers_oracle *self = (struct offers_oracle *)oracle;
    set_clear(self->hired);
    SET_EACH(offer, question->coalition)
        set_add(self->hired, offer);
    set_add(self->hired, names_count(&self->offers) + GATED_SYSTEM);
    /* A plain barricade is not to be had from the symbolic form, but growth is. */
    self->checker->ops->ask(
        self->checker,
        &(struct question){self->hired,
                           question->insight == INSIGHT_NONE ? INSIGHT_NONE : INSIGHT_SMALL_CORES,
                           question->effort});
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

/* An offer is idle if no play comes to any of its moves. */
static bool find_idle(struct oracle *oracle, struct set *idle)
{
    const struct offers_oracle *self = (struct offers_oracle *)oracle;
    struct set *possible = set_new(names_count(self->arena->game->actions));
    const bool is_done = arena_find_possible_moves(self->arena, possible);
    for (int offer = 0; is_done && offer < idle->size; offer++)
        set_add(idle, offer);
    for (int i = 0; is_done && i < self->labels.count; i++)
        if (set_has(possible, self->labels.items[i]))
            set_remove(idle, self->owners.items[i]);
    free(possible);
    return is_done;
}

static void free_oracle(struct oracle *oracle)
{
    struct offers_oracle *self = (struct offers_oracle *)oracle;
    self->checker->ops->free(self->checker);
    names_free(&self->offers);
    arena_release(self->arena);
    free(self->labels.items);
    free(self->owners.items);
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

struct oracle *offers_oracle(struct arena *arena, const struct set *coalition,
                             const struct offer *offers, int count, const char *engine,
                             struct error *error)
{
    static const struct oracle_ops ops = {
        .ask = ask, .work = work, .find_idle = find_idle, .free = free_oracle};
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
    *self = (struct offers_oracle){
        .oracle = {.ops = &ops, .agents = &self->offers, .hires_offers = true},
        .checker = checker,
        .arena = arena_keep(arena),
        .hired = set_new(count + GATED_SIDES)};
    for (int offer = 0; offer < count; offer++) {
        names_intern(&self->offers, offers[offer].name);
        for (int i = 0; i < offers[offer].labels.count; i++) {
            LIST_PUSH(self->labels, offers[offer].labels.items[i]);
            LIST_PUSH(self->owners, offer);
        }
    }
    return &self->oracle;
}
