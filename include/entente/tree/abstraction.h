/* What a machine can tell apart in a tree, and what it can do there: Definitions 3.1 to 3.3 of the
 * machines paper. */
#ifndef ENTENTE_TREE_ABSTRACTION_H
#define ENTENTE_TREE_ABSTRACTION_H

#include "entente/base/random.h"
#include "entente/base/sheet.h"
#include "entente/machine/moore.h"
#include "entente/tree/tree.h"

/* Three names are true at a set of a player: its coarse observation, its fine one, and `#NUMBER`.
 *
 * The fine one is what the set's label adds to that of the set before it, or without a label, what
 * the others did in between. It differs between sets that follow the same action. The coarse one
 * is the generator's, or else the fine one. */
struct observations {
    const struct tree *tree; /* it has perfect recall */
    int player;
    const struct treeplex *treeplex; /* the player's */
    struct names names;
    int *coarse, *fine; /* by the set's index */
};

struct observations observations_new(const struct tree *tree, int player);
void observations_free(struct observations *self);

static inline const struct tree_player *observations_player(const struct observations *observations)
{
    return &observations->tree->players.items[observations->player];
}

/* Abstract observations and actions. No set has two actions that are one in the abstract. */
struct abstraction {
    int *observations; /* by the set's index */
    int *actions;      /* by sequence */
    int observation_count, action_count;
};

/* Sets with the same mark are one observation, and actions with the same name one action. */
struct abstraction abstraction_new(const struct observations *observations, const int *marks);
void abstraction_free(struct abstraction *self);

/* The coarse abstraction, changed by the text of a CSV file if there is one. The caller frees it,
 * whether or not this succeeds. */
bool abstraction_read(struct abstraction *abstraction, const struct observations *observations,
                      const char *text, const char *file, const struct sheet_options *options,
                      struct error *error);

/* The number of observations, less that of a lone first set if it never comes again. */
int abstraction_mergeable(const struct abstraction *self, const struct observations *observations);

struct merging {
    int merges;
    bool rarest_first; /* else some observations are often left that hardly ever come */
    bool with_start;   /* that of a lone first set takes part too */
};

/* Merges random pairs of those observations. */
void abstraction_merge(struct abstraction *self, const struct observations *observations,
                       const struct merging *merging, struct random *random);

struct moore_labels abstraction_labels(const struct abstraction *self,
                                       const struct observations *observations);

json_t *abstraction_save(const struct abstraction *self, const struct treeplex *treeplex);
bool abstraction_restore(struct abstraction *self, const struct treeplex *treeplex,
                         const json_t *saved);

/* The canonical machine of a pure strategy: a state for each history of observations. Returns -1,
 * or else the index of a set that the observations are too coarse for. The caller frees it. */
int abstraction_canonical_machine(const struct abstraction *self, const struct treeplex *treeplex,
                                  const int_list *pure, struct moore *machine);

/* Moves `state` on at a set, and returns the sequence that a table plays there, or -1. */
static inline int abstraction_move(const struct abstraction *self, const struct treeplex *treeplex,
                                   const struct moore *machine, int set, int *state)
{
    *state = moore_next(machine, *state, self->observations[set]);
    if (*state < 0)
        return -1;
    /* Actions are numbered as they first come, so most are at that position in their set. */
    const int action = machine->states.items[*state].output;
    if (action >= 0 && action < treeplex_action_count(treeplex, set) &&
        self->actions[treeplex->first[set] + action] == action)
        return treeplex->first[set] + action;
    TREEPLEX_SEQUENCES(sequence, treeplex, set)
        if (self->actions[sequence] == action)
            return sequence;
    return -1;
}

/* The strategy that a table plays. Fails if it has no legal action somewhere. */
bool abstraction_play(const struct abstraction *self, const struct treeplex *treeplex,
                      const struct moore *machine, int_list *pure);

#endif
