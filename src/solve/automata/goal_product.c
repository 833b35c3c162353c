/* The product of a game with the weak automaton of its goal, explicitly. Play stops where the goal
 * is broken, and a dead end is a goal if staying there for ever would win. */
#include "entente/game/symbolic.h"
#include "weak_automaton.h"

static const struct product *product_of(const struct game *game)
{
    return (const struct product *)game;
}

static const struct automaton_state *memory_of(const struct product *self, const uint64_t *state)
{
    return &self->automaton->states.items[state[self->base->state_words]];
}

/* The automaton's next state, once it has read a position. */
static int read_position(const struct product *self, const struct automaton_state *memory,
                         const uint64_t *state)
{
    const struct game *base = self->base;
    const struct decision *decision = &memory->decisions.items[memory->decisions.count - 1];
    while (decision->atom != ATOM_NONE) {
        const bool holds = decision->atom == ATOM_GOAL
                               ? base->ops->is_goal(base, state)
                               : base->ops->holds(base, state, decision->atom);
        decision = &memory->decisions.items[holds ? decision->high : decision->low];
    }
    return decision->low;
}

static int progress(const struct game *game, const uint64_t *state)
{
    return read_position(product_of(game), memory_of(product_of(game), state), state);
}

/* Reads the same position until the automaton is sure to be on a cycle. */
static bool wins_by_staying(const struct game *game, const uint64_t *state)
{
    const struct product *self = product_of(game);
    const struct automaton_state *states = self->automaton->states.items;
    int memory = (int)state[self->base->state_words];
    for (int left = self->automaton->states.count; left > 0; left--) {
        const int next = read_position(self, &states[memory], state);
        if (next < 0)
            return next == AUTOMATON_MET;
        if (next == memory)
            break;
        memory = next;
    }
    return states[memory].lasting;
}

static void start(const struct game *game, int index, uint64_t *state)
{
    const struct game *base = product_of(game)->base;
    base->ops->start(base, index, state);
    state[base->state_words] = 0;
}

static int mover(const struct game *game, const uint64_t *state)
{
    return product_of(game)->base->ops->mover(product_of(game)->base, state);
}

static bool is_goal(const struct game *game, const uint64_t *state)
{
    const struct product *self = product_of(game);
    const int next = progress(game, state);
    if (next < 0)
        return next == AUTOMATON_MET;
    if (!wins_by_staying(game, state))
        return false;
    game_moves(self->base, state, self->scratch);
    return self->scratch->labels.count == 0 && !self->scratch->is_partial;
}

static bool is_lasting(const struct game *game, const uint64_t *state)
{
    return memory_of(product_of(game), state)->lasting;
}

static void list_moves(const struct game *game, const uint64_t *state, struct moves *moves)
{
    const struct product *self = product_of(game);
    const int words = self->base->state_words;
    const int next = progress(game, state);
    if (next < 0)
        return;
    game_moves(self->base, state, self->scratch);
    moves->is_partial = self->scratch->is_partial;
    for (int i = 0; i < self->scratch->labels.count; i++) {
        moves_add(moves, self->scratch->labels.items[i],
                  self->scratch->successors.items + (size_t)i * words, words);
        LIST_PUSH(moves->successors, next);
    }
}

static void write_joint_action(FILE *out, const struct game *game, const uint64_t *state, int label)
{
    product_of(game)->base->ops->write_joint_action(out, product_of(game)->base, state, label);
}

static void list_actions(const struct game *game, const uint64_t *state, int label,
                         int_list *actions)
{
    game_actions(product_of(game)->base, state, label, actions);
}

static bool holds(const struct game *game, const uint64_t *state, int fact)
{
    return product_of(game)->base->ops->holds(product_of(game)->base, state, fact);
}

static void list_facts(const struct game *game, const uint64_t *state, int_list *facts)
{
    game_facts(product_of(game)->base, state, facts);
}

static dd fact_states(const struct game *game, int fact)
{
    return product_of(game)->base->ops->fact_states(product_of(game)->base, fact);
}

static int locate(const struct game *game, const struct symbolic_game *form, const uint64_t *state,
                  struct set *variables)
{
    const struct product *self = product_of(game);
    const struct symbolic_game *inner = product_inner_form(form);
    return (int)state[self->base->state_words] * inner->part_count +
           self->base->ops->locate(self->base, inner, state, variables);
}

static void free_product(struct game *game)
{
    struct product *self = (struct product *)game;
    game_release(self->base);
    automaton_free(self->automaton);
    moves_free(self->scratch);
    free(self->scratch);
    free(self);
}

static struct game *product_new(struct game *base, struct automaton *automaton)
{
    struct product *self = memory_new(1, sizeof(*self));
    *self = (struct product){.game = *base,
                             .ops = {.start = start,
                                     .mover = mover,
                                     .is_goal = is_goal,
                                     .moves = list_moves,
                                     .write_joint_action = write_joint_action,
                                     .list_actions = list_actions,
                                     .holds = holds,
                                     .list_facts = list_facts,
                                     .symbolic = base->ops->symbolic ? product_symbolic : NULL,
                                     .locate = locate,
                                     .fact_states = fact_states,
                                     .is_lasting = is_lasting,
                                     .wins_by_staying = wins_by_staying,
                                     .progress = progress,
                                     .free = free_product},
                             .base = base,
                             .automaton = automaton,
                             .scratch = memory_new(1, sizeof(struct moves))};
    self->game.ops = &self->ops;
    self->game.references = 1;
    self->game.state_words++;
    self->game.position_bound *= automaton->states.count;
    self->game.lasting = automaton->lasting;
    self->game.bits = NULL;
    return &self->game;
}

/* Lists the facts of a goal, each once. Returns whether it also mentions the game's own goal. */
static bool list_atoms(const struct formula *goal, const struct game *game, int_list *facts)
{
    struct set *seen = set_new(names_count(game->facts));
    bool own_goal = false;
    for (int i = 0; i < goal->terms.count; i++) {
        const struct term *term = &goal->terms.items[i];
        own_goal |= term->connective == TERM_GOAL;
        if (term->connective == TERM_NAME && !set_has(seen, term->name)) {
            set_add(seen, term->name);
            LIST_PUSH(*facts, term->name);
        }
    }
    free(seen);
    return own_goal;
}

/* `F (p and q)` is a goal such as a file states, for which checkers have faster ways. */
static bool is_plain(const struct formula *goal)
{
    for (int i = 0; i < formula_root(goal); i++)
        if (goal->terms.items[i].connective != TERM_NAME &&
            goal->terms.items[i].connective != TERM_AND)
            return false;
    return goal->terms.items[formula_root(goal)].connective == TERM_EVENTUALLY;
}

struct game *game_with_goal(struct game *game, const struct formula *goal, struct error *error)
{
    const bool needs_memory = goal && !(game->ops->slice && is_plain(goal));
    struct automaton *automaton = needs_memory ? automaton_new(goal, error) : NULL;
    if (needs_memory && !automaton)
        return NULL;
    int_list facts = {0};
    const bool own_goal = !goal || list_atoms(goal, game, &facts);
    struct game *base = game->ops->slice ? game->ops->slice(game, own_goal ? NULL : &facts, &facts)
                                         : game_keep(game);
    free(facts.items);
    return automaton ? product_new(base, automaton) : base;
}
