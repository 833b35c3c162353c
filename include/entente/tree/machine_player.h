/* A machine that plays a tree, and the machine of a strategy. */
#ifndef ENTENTE_TREE_MACHINE_PLAYER_H
#define ENTENTE_TREE_MACHINE_PLAYER_H

#include "entente/base/run.h"
#include "entente/tree/abstraction.h"

struct machine_player {
    const struct machine *machine;
    struct observations observations;
    int *set_facts;            /* by the set's index: the machine's `#NUMBER` for it, or -1 */
    struct set *facts, *legal; /* scratch */
};

/* The machine must have one agent, which names a player. It and the tree must outlive this. */
struct machine_player *machine_player_new(const struct machine *machine, const struct tree *tree,
                                          struct error *error);
void machine_player_free(struct machine_player *self);

/* Moves `state` on at a set, and returns the sequence that the machine plays there, or -1. */
int machine_player_move(const struct machine_player *self, int index, int *state);

/* Finds the strategy that it plays, or says where it has no move. If there are `states`, they are
 * replaced by the machine's state at each sequence of the strategy. */
bool machine_player_strategy(const struct machine_player *self, int_list *pure, int_list *states,
                             struct error *error);

/* A new list of the names in its guards that are never true in this tree. */
json_t *machine_player_unknown_names(const struct machine_player *self);

/* The part of a consistent machine that plays ever use, as a table with a silent start. */
void machine_player_table(const struct machine_player *self, struct moore *table,
                          struct moore_labels *labels);

/* The text of a strategy's canonical machine, or of one as small as a short search finds. */
char *strategy_machine(const struct tree *tree, int player, const int_list *pure, bool small);

/* Minimises a machine by partition refinement. If it plays a tree, unused parts go first. With an
 * abstraction too, it goes on to the smallest machine in those terms. It reports the text as
 * `machine`. */
struct run *minimize_begin(const struct machine *machine,
                           const struct machine_player *machine_player,
                           const struct abstraction *abstraction, struct error *error);

#endif
