/* A game in which offers are agents: each guards the moves that it forbids or allows. */
#include "gates.h"

#include "entente/game/symbolic.h"

/* A state is the base game's and then one of these, or a gate's number from FIRST_GATE on. */
enum { PASSED, CONCEDED, BARRED, FIRST_GATE };

struct gate {
    int offer, label;
    bool allows;
    int next; /* of the same move, or else where play goes if no offer is taken */
};

struct gated {
    struct game game;
    struct game_ops ops;
    struct game *base;
    struct set *coalition;
    struct names agents;
    LIST(struct gate) gates;
    int *entry; /* of each label: its first gate, or PASSED */
    struct moves *scratch;
};

static const struct gated *gated_of(const struct game *game)
{
    return (const struct gated *)game;
}

static int stage_of(const struct game *game, const uint64_t *state)
{
    return (int)state[game->state_words - 1];
}

static void start(const struct game *game, int index, uint64_t *state)
{
    gated_of(game)->base->ops->start(gated_of(game)->base, index, state);
    state[game->state_words - 1] = PASSED;
}

static int mover(const struct game *game, const uint64_t *state)
{
    const struct gated *self = gated_of(game);
    if (stage_of(game, state) >= FIRST_GATE)
        return self->gates.items[stage_of(game, state) - FIRST_GATE].offer;
    const bool member = set_has(self->coalition, self->base->ops->mover(self->base, state));
    return game_agent_count(game) - GATED_SIDES + (member ? GATED_SYSTEM : GATED_ENVIRONMENT);
}

static bool needs_offer(const struct gated *self, int label)
{
    return self->entry[label] != PASSED &&
           self->gates.items[self->entry[label] - FIRST_GATE].allows;
}

/* A member whose every move needs an offer can do without, and then the play stops. */
static bool wins_by_stopping(const struct gated *self, const uint64_t *state)
{
    const struct game *base = self->base;
    if (!base->ops->wins_by_staying || !base->ops->wins_by_staying(base, state))
        return false;
    game_moves(base, state, self->scratch);
    for (int i = 0; i < self->scratch->labels.count; i++)
        if (!needs_offer(self, self->scratch->labels.items[i]))
            return false;
    return true;
}

static bool is_goal(const struct game *game, const uint64_t *state)
{
    const struct gated *self = gated_of(game);
    if (stage_of(game, state) != PASSED)
        return stage_of(game, state) == CONCEDED;
    return self->base->ops->is_goal(self->base, state) || wins_by_stopping(self, state);
}

static bool is_lasting(const struct game *game, const uint64_t *state)
{
    return stage_of(game, state) == PASSED &&
           gated_of(game)->base->ops->is_lasting(gated_of(game)->base, state);
}

static void add_move(struct moves *moves, int label, const uint64_t *state, int words, int stage)
{
    moves_add(moves, label, state, words);
    LIST_PUSH(moves->successors, stage);
}

static void list_moves(const struct game *game, const uint64_t *state, struct moves *moves)
{
    const struct gated *self = gated_of(game);
    const int words = self->base->state_words;
    if (stage_of(game, state) >= FIRST_GATE) {
        const struct gate *gate = &self->gates.items[stage_of(game, state) - FIRST_GATE];
        add_move(moves, gate->label, state, words, gate->allows ? PASSED : CONCEDED);
        add_move(moves, gate->label, state, words, gate->next);
    } else if (stage_of(game, state) == PASSED) {
        game_moves(self->base, state, self->scratch);
        for (int i = 0; i < self->scratch->labels.count; i++)
            add_move(moves, self->scratch->labels.items[i],
                     self->scratch->successors.items + (size_t)i * words, words,
                     self->entry[self->scratch->labels.items[i]]);
    }
}

/* The symbolic form needs no gates: a forbidden move leads into any region, and a barred one into
 * none. */
struct gated_form {
    struct symbolic_game form;
    struct symbolic_game *inner;
    const struct gated *game;
    dd *everywhere, *nowhere;
    const dd **by_label;
};

static dd predecessor(const struct symbolic_game *form, int part, const struct set *taken,
                      const struct target *target)
{
    const struct gated_form *self = (const struct gated_form *)form;
    const struct gated *game = self->game;
    for (int label = 0; label < names_count(game->game.actions); label++) {
        int stage = game->entry[label];
        while (stage >= FIRST_GATE) {
            const struct gate *gate = &game->gates.items[stage - FIRST_GATE];
            stage = !set_has(taken, gate->offer) ? gate->next : gate->allows ? PASSED : CONCEDED;
        }
        self->by_label[label] = stage == PASSED     ? target->region
                                : stage == CONCEDED ? self->everywhere
                                                    : self->nowhere;
    }
    return self->inner->predecessor(self->inner, part, game->coalition,
                                    &(struct target){.by_label = self->by_label});
}

static void free_form(struct symbolic_game *form)
{
    struct gated_form *self = (struct gated_form *)form;
    symbolic_free(self->inner);
    free(self->everywhere);
    free(self->nowhere);
    free(self->by_label);
    free(self);
}

static void add_stops(void *context)
{
    struct gated_form *self = context;
    const struct gated *game = self->game;
    for (int label = 0; label < names_count(game->game.actions); label++)
        self->by_label[label] = needs_offer(game, label) ? self->nowhere : self->everywhere;
    for (int part = 0; part < self->form.part_count; part++) {
        if (self->inner->staying[part] == DD_FALSE ||
            !set_has(game->coalition, self->inner->mover[part]))
            continue;
        const dd moves = self->inner->predecessor(self->inner, part, game->coalition,
                                                  &(struct target){.by_label = self->by_label});
        dd_store(&self->form.goal[part],
                 dd_or(self->form.goal[part], dd_minus(self->inner->staying[part], moves)));
    }
}

static struct symbolic_game *symbolic(const struct game *game)
{
    struct symbolic_game *inner = gated_of(game)->base->ops->symbolic(gated_of(game)->base);
    if (!inner)
        return NULL;
    const int parts = inner->part_count;
    struct gated_form *self = memory_new(1, sizeof(*self));
    *self =
        (struct gated_form){.form = {.sources = adjacency_copy(&inner->sources, parts),
                                     .lasting = inner->lasting ? set_copy(inner->lasting) : NULL,
                                     .predecessor = predecessor,
                                     .free = free_form},
                            .inner = inner,
                            .game = gated_of(game),
                            .everywhere = memory_new(parts, sizeof(dd)),
                            .nowhere = memory_new(parts, sizeof(dd)),
                            .by_label = memory_new(names_count(game->actions), sizeof(dd *))};
    symbolic_init(&self->form, parts, inner->first_variable,
                  inner->end_variable - inner->first_variable);
    for (int part = 0; part < parts; part++) {
        self->form.mover[part] = GAME_EVERYONE;
        dd_store(&self->form.start[part], inner->start[part]);
        dd_store(&self->form.goal[part], inner->goal[part]);
        self->everywhere[part] = DD_TRUE;
    }
    if (!inner->staying || dd_guard(add_stops, self))
        return &self->form;
    symbolic_free(&self->form);
    return NULL;
}

static void free_game(struct game *game)
{
    struct gated *self = (struct gated *)game;
    game_release(self->base);
    names_free(&self->agents);
    moves_free(self->scratch);
    void *const blocks[] = {self->scratch, self->coalition, self->gates.items, self->entry, self};
    for (int i = 0; i < COUNT_OF(blocks); i++)
        free(blocks[i]);
}

static void add_gates(struct gated *self, const struct offer *offer, int number)
{
    for (int i = 0; i < offer->labels.count; i++) {
        int *entry = &self->entry[offer->labels.items[i]];
        LIST_PUSH(self->gates, (struct gate){number, offer->labels.items[i], offer->allows,
                                             *entry == PASSED && offer->allows ? BARRED : *entry});
        *entry = FIRST_GATE + self->gates.count - 1;
    }
}

struct game *gated_game(struct game *base, const struct set *coalition, const struct offer *offers,
                        int count)
{
    struct gated *self = memory_new(1, sizeof(*self));
    *self = (struct gated){.game = *base,
                           .ops = {.start = start,
                                   .mover = mover,
                                   .is_goal = is_goal,
                                   .moves = list_moves,
                                   .symbolic = base->ops->symbolic ? symbolic : NULL,
                                   .is_lasting = is_lasting,
                                   .free = free_game},
                           .base = game_keep(base),
                           .coalition = set_copy(coalition),
                           .entry = memory_new(names_count(base->actions), sizeof(int)),
                           .scratch = memory_new(1, sizeof(struct moves))};
    for (int agent = 0; agent < count + GATED_SIDES; agent++) {
        char *name = text_format("%d", agent);
        names_intern(&self->agents, name);
        free(name);
    }
    for (int i = 0; i < count; i++)
        add_gates(self, &offers[i], i);
    self->game.ops = &self->ops;
    self->game.references = 1;
    self->game.agents = &self->agents;
    self->game.state_words++;
    self->game.bits = NULL;
    return &self->game;
}
