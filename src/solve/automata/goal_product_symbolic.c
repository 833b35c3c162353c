/* The product of a game with the weak automaton of its goal, symbolically. Each state of the
 * automaton gets a copy of the game's parts, so the diagrams need no more variables. */
#include "entente/game/symbolic.h"
#include "weak_automaton.h"

struct product_form {
    struct symbolic_game form;
    struct symbolic_game *inner;
    const struct product *product;
    dd *scratch; /* a temporary for each decision of one state */

    /* For filling in the parts. */
    dd *staying;    /* a temporary for each state of the automaton */
    dd *everywhere; /* a region of the game */
    struct set *everyone;
};

const struct symbolic_game *product_inner_form(const struct symbolic_game *form)
{
    return ((const struct product_form *)form)->inner;
}

/* The value of a state's decisions in one part of the game. Those that end in a next state have
 * their values in `scratch` already. */
static dd follow_decisions(const struct product_form *self, const struct automaton_state *memory,
                           int part)
{
    const struct game *base = self->product->base;
    for (int i = 0; i < memory->decisions.count; i++) {
        const struct decision *decision = &memory->decisions.items[i];
        if (decision->atom == ATOM_NONE)
            continue;
        const dd atom = decision->atom == ATOM_GOAL ? self->inner->goal[part]
                                                    : base->ops->fact_states(base, decision->atom);
        self->scratch[i] =
            dd_choose(atom, self->scratch[decision->high], self->scratch[decision->low]);
    }
    return self->scratch[memory->decisions.count - 1];
}

/* Where a position meets the goal, or else is among the `later` ones of the next state, if given.
 */
static dd read_position(const struct product_form *self, const struct automaton_state *memory,
                        int part, const dd *later)
{
    for (int i = 0; i < memory->decisions.count; i++) {
        const struct decision *decision = &memory->decisions.items[i];
        if (decision->atom == ATOM_NONE && decision->low >= 0)
            self->scratch[i] = later ? later[decision->low] : DD_FALSE;
        else
            self->scratch[i] = decision->low == AUTOMATON_MET ? DD_TRUE : DD_FALSE;
    }
    return follow_decisions(self, memory, part);
}

/* The states that can be forced into the copy that the automaton goes to. */
static dd predecessor(const struct symbolic_game *form, int part, const struct set *coalition,
                      const struct target *target)
{
    const struct product_form *self = (const struct product_form *)form;
    const struct symbolic_game *inner = self->inner;
    const struct automaton_state *memory =
        &self->product->automaton->states.items[part / inner->part_count];
    for (int i = 0; i < memory->decisions.count; i++) {
        const struct decision *decision = &memory->decisions.items[i];
        const struct target copy = {target->region, target->by_label,
                                    target->offset + decision->low * inner->part_count};
        self->scratch[i] =
            decision->atom == ATOM_NONE && decision->low >= 0
                ? inner->predecessor(inner, part % inner->part_count, coalition, &copy)
                : DD_FALSE;
    }
    return follow_decisions(self, memory, part % inner->part_count);
}

static void free_form(struct symbolic_game *form)
{
    struct product_form *self = (struct product_form *)form;
    symbolic_free(self->inner);
    free(self->scratch);
    free(self->staying);
    free(self->everywhere);
    free(self->everyone);
    free(self);
}

static struct adjacency list_sources(const struct product_form *self)
{
    const struct automaton *automaton = self->product->automaton;
    const struct adjacency *inner = &self->inner->sources;
    const int parts = self->inner->part_count;
    int_list targets = {0};
    int_list sources = {0};
    for (int state = 0; state < automaton->states.count; state++) {
        for (int i = 0; i < automaton->states.items[state].decisions.count; i++) {
            const struct decision *decision = &automaton->states.items[state].decisions.items[i];
            for (int part = 0; decision->atom == ATOM_NONE && decision->low >= 0 && part < parts;
                 part++) {
                for (int j = inner->first[part]; j < inner->first[part + 1]; j++) {
                    LIST_PUSH(targets, decision->low * parts + part);
                    LIST_PUSH(sources, state * parts + inner->items[j]);
                }
            }
        }
    }
    const struct adjacency grouped =
        adjacency_group(self->form.part_count, targets.items, sources.items, targets.count);
    free(targets.items);
    free(sources.items);
    return grouped;
}

/* For each state of the automaton, the positions of a part that win if they are read for ever. Each
 * round looks at least one reading further, and within as many as it has states it is on a cycle.
 */
static void find_staying(const struct product_form *self, int part)
{
    const struct automaton *automaton = self->product->automaton;
    for (int state = 0; state < automaton->states.count; state++)
        self->staying[state] = automaton->states.items[state].lasting ? DD_TRUE : DD_FALSE;
    bool changed = true;
    for (int round = 0; changed && round < automaton->states.count; round++) {
        changed = false;
        for (int state = automaton->states.count - 1; state >= 0; state--) {
            const dd wins =
                read_position(self, &automaton->states.items[state], part, self->staying);
            changed |= wins != self->staying[state];
            self->staying[state] = wins;
        }
    }
}

/* Fills in the copies of one part of the game. */
static void fill_copies(struct product_form *self, int part)
{
    struct symbolic_game *form = &self->form;
    const struct symbolic_game *inner = self->inner;
    const struct automaton *automaton = self->product->automaton;
    const dd moves = inner->predecessor(inner, part, self->everyone,
                                        &(struct target){.region = self->everywhere});
    for (int state = 0; state < automaton->states.count; state++) {
        const int copy = state * inner->part_count + part;
        const dd met = read_position(self, &automaton->states.items[state], part, NULL);
        form->mover[copy] = inner->mover[part];
        dd_store(&form->start[copy], state == 0 ? inner->start[part] : DD_FALSE);
        dd_store(&form->staying[copy], self->staying[state]);
        dd_store(&form->goal[copy], dd_choose(moves, met, self->staying[state]));
        if (automaton->states.items[state].lasting)
            set_add(form->lasting, copy);
    }
}

/* A goal's diagram can be exponential in its formula. */
static void fill_parts(void *context)
{
    struct product_form *self = context;
    const struct symbolic_game *inner = self->inner;
    for (int part = 0; part < inner->part_count; part++)
        self->everywhere[part] = DD_TRUE;
    for (int part = 0; part < inner->part_count; part++) {
        if (part == 0 || inner->goal[part] != inner->goal[part - 1])
            find_staying(self, part);
        const int mark = dd_mark();
        fill_copies(self, part);
        dd_release(mark);
    }
}

struct symbolic_game *product_symbolic(const struct game *game)
{
    const struct product *product = (const struct product *)game;
    struct symbolic_game *inner = product->base->ops->symbolic(product->base);
    if (!inner)
        return NULL;
    struct product_form *self = memory_new(1, sizeof(*self));
    self->product = product;
    self->inner = inner;
    const struct automaton *automaton = self->product->automaton;
    struct symbolic_game *form = &self->form;
    symbolic_init(form, inner->part_count * automaton->states.count, inner->first_variable,
                  inner->end_variable - inner->first_variable);
    form->predecessor = predecessor;
    form->free = free_form;
    form->sources = list_sources(self);
    form->lasting = set_new(form->part_count);
    int most_decisions = 0;
    for (int i = 0; i < automaton->states.count; i++)
        if (automaton->states.items[i].decisions.count > most_decisions)
            most_decisions = automaton->states.items[i].decisions.count;
    self->scratch = memory_new(most_decisions, sizeof(dd));
    self->staying = memory_new(automaton->states.count, sizeof(dd));
    self->everywhere = memory_new(inner->part_count, sizeof(dd));
    self->everyone = set_new_full(game_agent_count(game));
    form->staying = memory_new(form->part_count, sizeof(dd));
    if (dd_guard(fill_parts, self))
        return form;
    symbolic_free(form);
    return NULL;
}
