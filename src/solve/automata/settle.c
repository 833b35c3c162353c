/* Finds the states of an automaton whose goal is already decided. Progression notices only the
 * tautologies of Boolean logic, and `F p or G not p` is met from the start all the same. */
#include "weak_automaton.h"

static bool leads_into(const struct automaton_state *state, const struct set *states, int ending)
{
    for (int i = 0; i < state->decisions.count; i++) {
        const struct decision *decision = &state->decisions.items[i];
        if (decision->atom == ATOM_NONE &&
            (decision->low < 0 ? decision->low == ending : set_has(states, decision->low)))
            return true;
    }
    return false;
}

/* The states from which a play can stay for ever among those of one sort. */
static struct set *endless(const struct automaton *automaton, bool lasting)
{
    struct set *states = set_new(automaton->states.count);
    for (int i = 0; i < automaton->states.count; i++)
        if (automaton->states.items[i].lasting == lasting)
            set_add(states, i);
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = states->size - 1; i >= 0; i--) {
            if (set_has(states, i) && !leads_into(&automaton->states.items[i], states, 0)) {
                set_remove(states, i);
                changed = true;
            }
        }
    }
    return states;
}

/* Adds the states from which some play reaches those in the set, or an ending. */
static void spread_back(const struct automaton *automaton, struct set *states, int ending)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (int i = states->size - 1; i >= 0; i--) {
            if (!set_has(states, i) && leads_into(&automaton->states.items[i], states, ending)) {
                set_add(states, i);
                changed = true;
            }
        }
    }
}

static void renumber(struct automaton *automaton, const int *numbers)
{
    int kept = 0;
    for (int i = 0; i < automaton->states.count; i++) {
        const struct automaton_state state = automaton->states.items[i];
        for (int j = 0; j < state.decisions.count; j++) {
            struct decision *decision = &state.decisions.items[j];
            if (decision->atom == ATOM_NONE && decision->low >= 0)
                decision->low = decision->high = numbers[decision->low];
        }
        if (i == 0 || numbers[i] >= 0)
            automaton->states.items[kept++] = state;
        else
            free(state.decisions.items);
    }
    automaton->states.count = kept;
}

void automaton_settle(struct automaton *automaton)
{
    struct set *can_win = endless(automaton, true);
    struct set *can_lose = endless(automaton, false);
    for (int i = 0; i < automaton->states.count; i++)
        automaton->states.items[i].lasting = set_has(can_win, i);
    spread_back(automaton, can_win, AUTOMATON_MET);
    spread_back(automaton, can_lose, AUTOMATON_BROKEN);
    int *numbers = memory_new(automaton->states.count, sizeof(int));
    for (int i = 0, open = 0; i < automaton->states.count; i++) {
        numbers[i] = !set_has(can_lose, i)  ? AUTOMATON_MET
                     : !set_has(can_win, i) ? AUTOMATON_BROKEN
                                            : open++;
        automaton->states.items[i].lasting &= numbers[i] >= 0;
        automaton->lasting |= automaton->states.items[i].lasting;
    }
    renumber(automaton, numbers);
    free(numbers);
    free(can_lose);
    free(can_win);
}
