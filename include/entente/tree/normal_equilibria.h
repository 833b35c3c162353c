/* Runs on the reduced normal form of a tree, in exact arithmetic. The tree need not have perfect
 * recall, and a run keeps a reference to it. Each fails past the limits of normal_form.h. */
#ifndef ENTENTE_TREE_NORMAL_EQUILIBRIA_H
#define ENTENTE_TREE_NORMAL_EQUILIBRIA_H

#include "entente/base/run.h"
#include "entente/tree/tree.h"

/* These two report the `equilibria` so far, how many they have `found`, and at the end that
 * `count`. The first is for two players, and ends with a `failure` if its check refutes one. */
struct run *extreme_equilibria_begin(struct tree *tree, struct error *error);
struct run *pure_equilibria_begin(struct tree *tree, struct error *error);

/* Iterated removal of dominated strategies. It reports the `removals` and `survivors` so far, and
 * at the end how many are `remaining`. */
struct run *dominance_begin(struct tree *tree, bool weak, struct error *error);

#endif
