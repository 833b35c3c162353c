/* A game that pursues a temporal goal, symbolically. Each state of the automaton gets a copy of the
 * game's parts, so the diagrams need no more variables. */
#include "automaton.h"
#include "entente/symbolic.h"

struct product_form {
    struct symbolic_game form;
    struct symbolic_game *inner;
    const struct product *product;
    dd *scratch; /* a temporary for each decision of one state */
};

const struct symbolic_game *product_inner_form(const struct symbolic_game *form)
{
    return ((const struct product_form *)form)->inner;
}

/* Without a target, the states in which the goal is met. With one, those that can be forced into
 * the copy that the automaton goes to. */
static dd follow_decisions(const struct product_form *self, int part, const struct set *coalition,
                           const struct target *target)
{
    const struct symbolic_game *inner = self->inner;
    const struct game *base = self->product->base;
    const struct automaton_state *memory =
        &self->product->automaton->states.items[part / inner->part_count];
    part %= inner->part_count;
    for (int i = 0; i < memory->decisions.count; i++) {
        const struct decision *decision = &memory->decisions.items[i];
        if (decision->atom != ATOM_NONE) {
            const dd atom = decision->atom == ATOM_GOAL
                                ? inner->goal[part]
                                : base->ops->fact_states(base, decision->atom);
            self->scratch[i] =
                dd_choose(atom, self->scratch[decision->high], self->scratch[decision->low]);
        } else if (target && decision->low >= 0) {
            const struct target copy = {target->region, target->by_label,
                                        target->offset + decision->low * inner->part_count};
            self->scratch[i] = inner->predecessor(inner, part, coalition, &copy);
        } else {
            self->scratch[i] = !target && decision->low == AUTOMATON_MET ? DD_TRUE : DD_FALSE;
        }
    }
    return self->scratch[memory->decisions.count - 1];
}

static dd predecessor(const struct symbolic_game *form, int part, const struct set *coalition,
                      const struct target *target)
{
    return follow_decisions((const struct product_form *)form, part, coalition, target);
}

static void free_form(struct symbolic_game *form)
{
    struct product_form *self = (struct product_form *)form;
    symbolic_free(self->inner);
    free(self->scratch);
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

/* A goal's diagram can be exponential in its formula. */
static void fill_parts(void *context)
{
    struct product_form *self = context;
    struct symbolic_game *form = &self->form;
    const struct symbolic_game *inner = self->inner;
    const struct automaton *automaton = self->product->automaton;
    for (int part = 0; part < form->part_count; part++) {
        const int mark = dd_mark();
        form->mover[part] = inner->mover[part % inner->part_count];
        dd_store(&form->start[part], part < inner->part_count ? inner->start[part] : DD_FALSE);
        dd_store(&form->goal[part], follow_decisions(self, part, NULL, NULL));
        if (automaton->states.items[part / inner->part_count].lasting)
            set_add(form->lasting, part);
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
    if (dd_guard(fill_parts, self))
        return form;
    symbolic_free(form);
    return NULL;
}
